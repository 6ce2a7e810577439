/* The release, and marks for what the library exports, by the release that added it. */

#pragma once

#include <glib.h>

G_BEGIN_DECLS

#define UMBER_MAJOR_VERSION 1
#define UMBER_MINOR_VERSION 0
#define UMBER_MICRO_VERSION 0

/* Whether the headers are of that release or a later one. It works in #if. */
#define UMBER_CHECK_VERSION(major, minor, micro) \
  (UMBER_MAJOR_VERSION > (major) || \
   (UMBER_MAJOR_VERSION == (major) && \
    (UMBER_MINOR_VERSION > (minor) || \
     (UMBER_MINOR_VERSION == (minor) && UMBER_MICRO_VERSION >= (micro)))))

#define UMBER_EXPORT __attribute__ ((visibility ("default"))) extern

#define UMBER_AVAILABLE_IN_1_0 UMBER_EXPORT

UMBER_AVAILABLE_IN_1_0
const char *umber_get_version (void);
UMBER_AVAILABLE_IN_1_0
gboolean umber_check_version (int major, int minor, int micro);

G_END_DECLS

/* How a compile reaches files. The search for an include is the same wherever they are kept. */

#pragma once

#include "umber-context.h"
#include "umber-feature.h"

/* An implementation with state starts with this, and finds itself by umber_request_get_files().
 * An identity is the same text for all the names of one file. A zero byte follows all contents. */
typedef struct
{
  /* The file that the request names. */
  GBytes *(*read_source) (UmberRequest *request, char **identity, GError **error);

  /* From these three, NULL without an error means that there is no such file. A path is read only
   * right after it was identified, and only if its identity is new to the compile. */
  char *(*identify) (UmberRequest *request, const char *path, GError **error);
  GBytes *(*read) (UmberRequest *request, const char *path, GError **error);
  /* As umber_find_in_any_case(). */
  char *(*find_in_any_case) (UmberRequest *request, const char *path, gsize n_exact,
                             GError **error);

  /* These two may be NULL. The first is as umber_context_prepare_once(). */
  gconstpointer (*share) (UmberRequest *request, GBytes *file, UmberPrepareFunc prepare,
                          GDestroyNotify destroy);
  /* Hears of each feature before it works, since its plugin is an input too. */
  void (*note_feature) (UmberRequest *request, UmberFeature *feature);
} UmberFiles;

extern const UmberFiles umber_disk_files;

/* Those that were set, or else the request's resolver, or else the disk. */
const UmberFiles *umber_request_get_files (UmberRequest *self);
/* @files must outlive the request and its copies. */
void umber_request_set_files (UmberRequest *self, const UmberFiles *files);

extern const UmberFiles umber_resolver_files;

/* The identity of a source that came as bytes. An include that has it is that source. */
char *umber_identify_given_source (UmberRequest *request);

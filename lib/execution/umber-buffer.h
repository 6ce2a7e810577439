/* Memory that a running shader reads and writes. */

#pragma once

#include <glib-object.h>

#include "umber-version.h"

G_BEGIN_DECLS

#define UMBER_TYPE_BUFFER (umber_buffer_get_type ())

UMBER_AVAILABLE_IN_1_0
G_DECLARE_FINAL_TYPE (UmberBuffer, umber_buffer, UMBER, BUFFER, GObject)

UMBER_AVAILABLE_IN_1_0
UmberBuffer *umber_buffer_new (const guint8 *data, gsize size);

UMBER_AVAILABLE_IN_1_0
guint8 *umber_buffer_get_data (UmberBuffer *self, gsize *size);
UMBER_AVAILABLE_IN_1_0
gboolean umber_buffer_write (UmberBuffer *self, gsize offset, const guint8 *data, gsize size,
                             GError **error);
UMBER_AVAILABLE_IN_1_0
guint64 umber_buffer_get_address (UmberBuffer *self);

G_END_DECLS

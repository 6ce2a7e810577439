/* The buffers that a shader declares, and those that are bound to them. */

#pragma once

#include "memory.h"

Bindings *bindings_new (void);
void bindings_free (Bindings *self);

void bindings_declare (Bindings *self, UmberModule *module);
/* Notes that the shader needs the variable, which holds @shape. Returns its descriptor's number. */
guint bindings_use (Bindings *self, UmberModule *module, UmberValue variable, const Shape *shape);

gboolean bindings_bind (Bindings *self, const char *name, UmberBuffer *buffer, GError **error);
/* Checks that all is there for a dispatch, and forgets which bytes the last one left undefined. */
gboolean bindings_prepare (Bindings *self, GError **error);

/* The descriptor as an array of buffers, though it may have only one. */
Memory *bindings_get_descriptor (Bindings *self, guint number);
Memory *bindings_get_addresses (Bindings *self);
/* NULL unless it is bound. */
Memory *bindings_find_memory (Bindings *self, UmberBuffer *buffer);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Bindings, bindings_free)

/* How a back end tells reflection what only it knows: the names and slots that it gave, or how a
 * kernel is launched.
 *
 * A fact is about a value of the module: a variable, a specialization constant or an entry point.
 * UMBER_NONE stands for the whole shader. It appears under its key in that item's "target" object,
 * and a later fact replaces an earlier one of the same key. Everything is copied, and nothing is
 * worked out unless the caller asks for reflection. docs/reflection.md lists the keys in use. */

#pragma once

#include "umber-context.h"

G_BEGIN_DECLS

UMBER_AVAILABLE_IN_1_0
void umber_context_set_text_fact (UmberContext *self, guint32 value, const char *key,
                                  const char *text);
UMBER_AVAILABLE_IN_1_0
void umber_context_set_number_fact (UmberContext *self, guint32 value, const char *key,
                                    gint64 number);
/* For what has parts, such as the list of a kernel's parameters. */
UMBER_AVAILABLE_IN_1_0
void umber_context_set_fact (UmberContext *self, guint32 value, const char *key, GVariant *fact);

/* The name that member @index of the struct @type has in the code, where it is not its own. */
UMBER_AVAILABLE_IN_1_0
void umber_context_set_member_name (UmberContext *self, guint32 type, guint index,
                                    const char *name);

/* One object of the code that stands for the variables @image and @sampler together. @sampler is
 * UMBER_NONE for an image that is only fetched from or measured, or that has its own. @binding is
 * -1 where the code states none. */
UMBER_AVAILABLE_IN_1_0
void umber_context_add_combined_sampler (UmberContext *self, const char *name, guint32 image,
                                         guint32 sampler, int binding);

G_END_DECLS

/* Each part of a reflection is a view of one object in its JSON, so the two cannot disagree, and a
 * property is read from the key of its own name. A key that is absent or holds something else gives
 * the default. Parts are made when first asked for, by any thread. */

#pragma once

#include <json-glib/json-glib.h>

#include "umber-reflected.h"

#define UMBER_REFLECTED_PARAM (G_PARAM_READABLE | G_PARAM_STATIC_STRINGS)

/* Takes @root. */
void umber_reflected_set_document (UmberReflected *self, JsonNode *root);

void umber_reflected_install (gpointer klass, GParamSpec *pspec);
/* For what a shader numbers with 32 bits and may leave out, such as a binding. */
void umber_reflected_install_slot (gpointer klass, const char *name);
void umber_reflected_install_count (gpointer klass, const char *name);

JsonNode *umber_reflected_read (gpointer self, const char *key);
const char *umber_reflected_read_text (gpointer self, const char *key);
gboolean umber_reflected_read_boolean (gpointer self, const char *key);
/* -1 and 0 where there is none. */
gint64 umber_reflected_read_slot (gpointer self, const char *key);
guint umber_reflected_read_count (gpointer self, const char *key);
int umber_reflected_read_enum (gpointer self, const char *key, GType type);

/* @self owns what these give. Only the part may be NULL. */
gpointer umber_reflected_get_part (gpointer self, const char *key, GType type);
GPtrArray *umber_reflected_get_list (gpointer self, const char *key, GType type);
/* The first of that list with the name, or NULL. */
gpointer umber_reflected_find (gpointer self, const char *key, GType type, const char *name);

/* Makes @part the one under @key, unless there is one. */
void umber_reflected_link (gpointer self, const char *key, gpointer part);

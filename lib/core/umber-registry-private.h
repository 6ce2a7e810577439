/* Features that these give live as long as the registry. */

#pragma once

#include "umber-feature-private.h"
#include "umber-registry.h"

/* A feature of one of @kinds. The error calls it a @noun, and names the nearest. */
UmberFeature *umber_registry_find (UmberRegistry *self, guint kinds, const char *noun,
                                   const char *name, GError **error);
/* The front end or serializer for a source. */
UmberFeature *umber_registry_find_input (UmberRegistry *self, const char *name, GBytes *source,
                                         GError **error);
/* The pass that removes an op, or NULL. */
UmberFeature *umber_registry_find_lowering (UmberRegistry *self, const char *op);

/* The path of a stock pipeline. */
char *umber_registry_find_pipeline (UmberRegistry *self, const char *name, GError **error);

/* A pipeline is described by a stack of JSON documents, of which later ones win. */

#pragma once

#include "umber-json.h"
#include "umber-pipeline-private.h"

typedef struct
{
  JsonNode *root;
  const UmberJsonLiteral *literal; /* instead */
  char *origin; /* NULL if it stands for a call to the builder */
} UmberLayer;

/* The stock pipelines that were built with the library, as one object with a member for each. */
extern const UmberJsonLiteral umber_bundled_pipelines;

UmberJson umber_layer_get_json (const UmberLayer *layer);

/* Checks the keys at the top of a document, which is all that can be checked of it alone. */
gboolean umber_description_check_layer (const UmberJson *layer, GError **error);

UmberPipeline *umber_description_build (UmberRegistry *registry, const UmberLayer *layers,
                                        guint n_layers, GError **error);

/* What the files that read a manifest share. What a manifest says at its top holds for every
 * shader; what a shader says itself wins over that, and the batch's settings win over both. */

#pragma once

#include "umber-json.h"
#include "umber-plan-private.h"

#define UMBER_JSON_SCALARS \
  (UMBER_JSON_BOOLEAN | UMBER_JSON_INTEGER | UMBER_JSON_REAL | UMBER_JSON_STRING)

typedef struct
{
  UmberPlan *plan;
  const UmberBatchSettings *settings;
  UmberJson top;
  guint64 n_permutations; /* so far, with those that are excluded */
  GHashTable *recipes;    /* by a description */
  GHashTable *excluded;   /* the JsonNodes of the values in "exclude" that some shader has */
  GError **error;
} UmberManifestReader;

/* The shader's own member, or else the manifest's. */
static inline UmberJson
umber_manifest_inherit (const UmberManifestReader *reader,
                        const UmberJson           *shader,
                        const char                *key)
{
  UmberJson own = umber_json_member (shader, key);

  return umber_json_exists (&own) ? own : umber_json_member (&reader->top, key);
}

/* Most keys take one thing, or a list of them. What is absent counts as one. */
static inline guint
umber_json_count_items (const UmberJson *json)
{
  return umber_json_is (json, UMBER_JSON_ARRAY) ? umber_json_length (json) : 1;
}

static inline UmberJson
umber_json_item (const UmberJson *json,
                 guint            index)
{
  return umber_json_is (json, UMBER_JSON_ARRAY) ? umber_json_element (json, index) : *json;
}

static inline gboolean
umber_json_check_has_items (const UmberJson  *json,
                            GError          **error)
{
  return umber_json_count_items (json) > 0 || umber_json_fail (json, error, "the list is empty");
}

/* umber-manifest-axes.c */
/* A string as it is, and anything else as JSON writes it. */
char *umber_json_spell (const UmberJson *value);
/* Fills in the axes and the permutations. The rule has @n_families. */
gboolean umber_manifest_read_axes (UmberManifestReader *reader, const UmberJson *shader,
                                   guint64 n_families, UmberRule *rule);
/* For when every shader that the exclusions of @owner apply to has been read. */
gboolean umber_manifest_check_exclusions (const UmberManifestReader *reader, const UmberJson *owner);

/* umber-manifest-recipes.c. @pipeline is an item of the shader's "pipeline". */
const UmberRecipe *umber_manifest_find_recipe (const UmberManifestReader *reader,
                                               const UmberJson *shader, const UmberRule *rule,
                                               const UmberJson *pipeline);
const char *umber_manifest_name_pipeline (const UmberJson *pipeline);

/* umber-manifest-claims.c: refuses two outputs with one path, and an output over a source. */
gboolean umber_manifest_check_claims (const UmberManifestReader *reader);

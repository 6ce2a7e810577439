/* Each call adds a layer to the description, as if a file extended all that came before. */

#include "umber-pipeline-builder-private.h"

#include "umber-arena.h"
#include "umber-core-enum-types.h"
#include "umber-file.h"
#include "umber-option-private.h"

#define MAX_EXTENDS 16

/**
 * UmberPipelineBuilder:
 *
 * Puts a pipeline together from descriptions and single changes, of which later ones win.
 *
 * Names are looked up by [method@Umber.PipelineBuilder.build]. One thread uses a builder at a time.
 *
 * Since: 1.0
 */
struct _UmberPipelineBuilder
{
  GObject parent_instance;

  UmberRegistry *registry;
  GArray *layers;
  UmberArena *changes; /* the literals of the layers that stand for calls */
  GPtrArray *files; /* the paths of the layers that are the user's files */
  gboolean is_confined;
};

G_DEFINE_FINAL_TYPE (UmberPipelineBuilder, umber_pipeline_builder, G_TYPE_OBJECT)

static void
clear_layer (gpointer data)
{
  UmberLayer *layer = data;

  g_clear_pointer (&layer->root, json_node_unref);
  g_free (layer->origin);
}

static void
umber_pipeline_builder_finalize (GObject *object)
{
  UmberPipelineBuilder *self = UMBER_PIPELINE_BUILDER (object);

  g_clear_object (&self->registry);
  g_array_unref (self->layers);
  g_clear_pointer (&self->changes, umber_arena_free);
  g_ptr_array_unref (self->files);

  G_OBJECT_CLASS (umber_pipeline_builder_parent_class)->finalize (object);
}

static void
umber_pipeline_builder_class_init (UmberPipelineBuilderClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = umber_pipeline_builder_finalize;
}

static void
umber_pipeline_builder_init (UmberPipelineBuilder *self)
{
  self->layers = g_array_new (FALSE, FALSE, sizeof (UmberLayer));
  g_array_set_clear_func (self->layers, clear_layer);
  self->files = g_ptr_array_new_null_terminated (1, g_free, TRUE);
}

/**
 * umber_pipeline_builder_new:
 * @registry: (nullable): where names are looked up, or `NULL` for the default registry
 *
 * Returns: (transfer full): a builder that describes nothing yet
 * Since: 1.0
 */
UmberPipelineBuilder *
umber_pipeline_builder_new (UmberRegistry *registry)
{
  UmberPipelineBuilder *self;

  g_return_val_if_fail (registry == NULL || UMBER_IS_REGISTRY (registry), NULL);

  self = g_object_new (UMBER_TYPE_PIPELINE_BUILDER, NULL);
  g_set_object (&self->registry, registry);
  return self;
}

static UmberRegistry *
get_registry (UmberPipelineBuilder *self)
{
  return self->registry != NULL ? self->registry : umber_registry_get_default ();
}

static gboolean load_named (UmberPipelineBuilder *self, const char *name, const UmberJson *extends,
                            guint depth, GError **error);

/* Adds what the document extends, and then the document. */
static gboolean
add_document (UmberPipelineBuilder  *self,
              UmberLayer             layer,
              guint                  depth,
              GError               **error)
{
  UmberJson json = umber_layer_get_json (&layer);
  UmberJson extends = umber_json_member (&json, "extends");

  if (!umber_json_exists (&json) || !umber_description_check_layer (&json, error))
    return FALSE;

  if (umber_json_exists (&extends) && depth == MAX_EXTENDS)
    return umber_json_fail (&extends, error, "pipelines extend one another in a circle, or more "
                            "than the limit of %d deep", MAX_EXTENDS);
  if (umber_json_exists (&extends) &&
      !load_named (self, umber_json_as_string (&extends), &extends, depth + 1, error))
    return FALSE;

  if (layer.root != NULL)
    json_node_ref (layer.root);
  layer.origin = g_strdup (layer.origin);
  g_array_append_val (self->layers, layer);
  return TRUE;
}

/* @extends is where a document has @name; it has no origin if the caller gave the name. */
static gboolean
load_named (UmberPipelineBuilder  *self,
            const char            *name,
            const UmberJson       *extends,
            guint                  depth,
            GError               **error)
{
  g_autofree char *path = NULL;
  g_autoptr (GBytes) text = NULL;
  g_autoptr (JsonNode) root = NULL;
  gboolean is_stock = strpbrk (name, "/\\.") == NULL;
  UmberJson bundled = umber_json_member (&(UmberJson) { .literal = &umber_bundled_pipelines }, name);

  if (!is_stock && self->is_confined)
    return umber_json_fail (extends, error, "'%s' is a file, and a request to a server may name "
                            "only stock pipelines", name);

  if (is_stock)
    path = umber_registry_find_pipeline (get_registry (self), name, error);
  else
    path = umber_path_beside (extends->origin != NULL ? extends->origin : "", name);

  if (path != NULL && umber_json_exists (&bundled))
    return add_document (self, (UmberLayer) { NULL, bundled.literal, path }, depth, error);
  if (path == NULL || (text = umber_read_file (path, NULL, error)) == NULL)
    return umber_json_locate_error (extends, error);

  root = umber_json_parse (path, text, UMBER_ERROR_INVALID_PIPELINE, error);
  if (!add_document (self, (UmberLayer) { root, NULL, path }, depth, error))
    return FALSE;

  if (!is_stock)
    g_ptr_array_add (self->files, g_steal_pointer (&path));
  return TRUE;
}

/**
 * umber_pipeline_builder_load:
 * @self: a builder
 * @name_or_path: (type filename): a JSON file's path if it has a dot or a slash, and otherwise the
 *   name of a stock pipeline
 * @error: return location for an error
 *
 * Adds a description, as if it extended what the builder has.
 *
 * Returns: `FALSE` with @error set if it cannot be read
 * Since: 1.0
 */
gboolean
umber_pipeline_builder_load (UmberPipelineBuilder  *self,
                             const char            *name_or_path,
                             GError               **error)
{
  g_return_val_if_fail (UMBER_IS_PIPELINE_BUILDER (self), FALSE);
  g_return_val_if_fail (name_or_path != NULL, FALSE);
  g_return_val_if_fail (error == NULL || *error == NULL, FALSE);

  return load_named (self, name_or_path, &(UmberJson) { .code = UMBER_ERROR_INVALID_PIPELINE }, 0,
                     error);
}

/**
 * umber_pipeline_builder_load_json:
 * @self: a builder
 * @json: a pipeline's description
 * @error: return location for an error
 *
 * Adds a description, as if it extended what the builder has.
 *
 * Returns: `FALSE` with @error set if it cannot be read
 * Since: 1.0
 */
gboolean
umber_pipeline_builder_load_json (UmberPipelineBuilder  *self,
                                  const char            *json,
                                  GError               **error)
{
  g_return_val_if_fail (UMBER_IS_PIPELINE_BUILDER (self), FALSE);
  g_return_val_if_fail (json != NULL, FALSE);
  g_return_val_if_fail (error == NULL || *error == NULL, FALSE);

  return umber_pipeline_builder_add_layer (self, "<pipeline>", json, error);
}

gboolean
umber_pipeline_builder_add_layer (UmberPipelineBuilder  *self,
                                  const char            *origin,
                                  const char            *json,
                                  GError               **error)
{
  g_autoptr (GBytes) text = g_bytes_new_static (json, strlen (json));
  g_autoptr (JsonNode) root = umber_json_parse (origin != NULL ? origin : "<pipeline>", text,
                                                UMBER_ERROR_INVALID_PIPELINE, error);

  return add_document (self, (UmberLayer) { root, NULL, (char *) origin }, 0, error);
}

const UmberLayer *
umber_pipeline_builder_get_layers (UmberPipelineBuilder *self,
                                   guint                *n_layers)
{
  *n_layers = self->layers->len;
  return (gpointer) self->layers->data;
}

void
umber_pipeline_builder_confine (UmberPipelineBuilder *self)
{
  self->is_confined = TRUE;
}

/**
 * umber_pipeline_builder_get_dependencies:
 * @self: a builder
 *
 * Returns: (transfer none) (array zero-terminated=1) (element-type filename): as for
 *   [method@Umber.Pipeline.get_dependencies]
 * Since: 1.0
 */
const char *const *
umber_pipeline_builder_get_dependencies (UmberPipelineBuilder *self)
{
  g_return_val_if_fail (UMBER_IS_PIPELINE_BUILDER (self), NULL);

  return (const char *const *) self->files->pdata;
}

/* An array or an object, of a copy of @item alone. */
static UmberJsonLiteral
enclose (UmberPipelineBuilder *self,
         UmberJsonTypes        type,
         const char           *key,
         UmberJsonLiteral      item)
{
  if (self->changes == NULL)
    self->changes = umber_arena_new ();

  item.key = umber_arena_strdup (self->changes, key);
  if (item.type == UMBER_JSON_STRING)
    item.string = umber_arena_strdup (self->changes, item.string);
  return (UmberJsonLiteral) {
    type, 1, .items = umber_arena_memdup (self->changes, &item, sizeof item),
  };
}

static UmberJsonLiteral
quote (const char *string)
{
  return (UmberJsonLiteral) { UMBER_JSON_STRING, .string = string };
}

/* Adds a layer that has one member. */
static void
add_change (UmberPipelineBuilder *self,
            const char           *key,
            UmberJsonLiteral      value)
{
  UmberJsonLiteral object = enclose (self, UMBER_JSON_OBJECT, key, value);
  UmberLayer layer = { .literal = umber_arena_memdup (self->changes, &object, sizeof object) };

  g_array_append_val (self->layers, layer);
}

/**
 * umber_pipeline_builder_set_frontend:
 * @self: a builder
 * @name: a front end or a serializer, which then reads every source whatever its extension
 *
 * Since: 1.0
 */
void
umber_pipeline_builder_set_frontend (UmberPipelineBuilder *self,
                                     const char           *name)
{
  g_return_if_fail (UMBER_IS_PIPELINE_BUILDER (self));
  g_return_if_fail (name != NULL);

  add_change (self, "frontend", quote (name));
}

/**
 * umber_pipeline_builder_add_pass:
 * @self: a builder
 * @name: a pass, to run after those so far
 *
 * Since: 1.0
 */
void
umber_pipeline_builder_add_pass (UmberPipelineBuilder *self,
                                 const char           *name)
{
  g_return_if_fail (UMBER_IS_PIPELINE_BUILDER (self));
  g_return_if_fail (name != NULL);

  add_change (self, "passes", enclose (self, UMBER_JSON_ARRAY, NULL, quote (name)));
}

/**
 * umber_pipeline_builder_add_first_pass:
 * @self: a builder
 * @name: a pass, to run before those so far
 *
 * Since: 1.0
 */
void
umber_pipeline_builder_add_first_pass (UmberPipelineBuilder *self,
                                       const char           *name)
{
  g_return_if_fail (UMBER_IS_PIPELINE_BUILDER (self));
  g_return_if_fail (name != NULL);

  add_change (self, "first-passes", enclose (self, UMBER_JSON_ARRAY, NULL, quote (name)));
}

/**
 * umber_pipeline_builder_set_target:
 * @self: a builder
 * @name: a back end or a serializer
 *
 * Since: 1.0
 */
void
umber_pipeline_builder_set_target (UmberPipelineBuilder *self,
                                   const char           *name)
{
  g_return_if_fail (UMBER_IS_PIPELINE_BUILDER (self));
  g_return_if_fail (name != NULL);

  add_change (self, "backend", quote (name));
}

/**
 * umber_pipeline_builder_set_optimize:
 * @self: a builder
 * @optimize: whether the passes under `when-optimizing` run, as they do by default
 *
 * Since: 1.0
 */
void
umber_pipeline_builder_set_optimize (UmberPipelineBuilder *self,
                                     gboolean              optimize)
{
  g_return_if_fail (UMBER_IS_PIPELINE_BUILDER (self));

  add_change (self, "optimize", (UmberJsonLiteral) { UMBER_JSON_BOOLEAN, .number = optimize });
}

/**
 * umber_pipeline_builder_set_warnings:
 * @self: a builder
 * @warnings: what to do with warnings
 *
 * Since: 1.0
 */
void
umber_pipeline_builder_set_warnings (UmberPipelineBuilder *self,
                                     UmberWarnings         warnings)
{
  g_autoptr (GEnumClass) policies = g_type_class_ref (UMBER_TYPE_WARNINGS);
  const GEnumValue *policy = g_enum_get_value (policies, warnings);

  g_return_if_fail (UMBER_IS_PIPELINE_BUILDER (self));
  g_return_if_fail (policy != NULL);

  add_change (self, "warnings", quote (policy->value_nick));
}

/**
 * umber_pipeline_builder_set_option:
 * @self: a builder
 * @name: a feature and one of its options, as in `spirv.target-env`
 * @value: `true` or `false`, a number, a choice's name, or text; a list's items have commas
 *   between them, or are written as a JSON array
 * @error: return location for an error
 *
 * Sets an option wherever the pipeline comes to use the feature.
 *
 * Returns: `FALSE` with @error set if there is no such option, or if it cannot take the value
 * Since: 1.0
 */
gboolean
umber_pipeline_builder_set_option (UmberPipelineBuilder  *self,
                                   const char            *name,
                                   const char            *value,
                                   GError               **error)
{
  g_autoptr (UmberPipeline) trial = NULL;
  UmberJsonLiteral word = quote (value);
  UmberJson json = { .code = UMBER_ERROR_INVALID_PIPELINE, .key = name, .literal = &word };

  g_return_val_if_fail (UMBER_IS_PIPELINE_BUILDER (self), FALSE);
  g_return_val_if_fail (name != NULL && value != NULL, FALSE);
  g_return_val_if_fail (error == NULL || *error == NULL, FALSE);

  trial = umber_pipeline_new_empty (get_registry (self));
  if (!umber_option_read_qualified (trial, &json, error))
    return FALSE;

  add_change (self, "set", enclose (self, UMBER_JSON_OBJECT, name, word));
  return TRUE;
}

/**
 * umber_pipeline_builder_build:
 * @self: a builder
 * @error: return location for an error
 *
 * Loads the plugins that the description needs, and makes its pipeline. The builder can go on to
 * make others.
 *
 * Returns: (transfer full): the pipeline, or `NULL` with @error set
 * Since: 1.0
 */
UmberPipeline *
umber_pipeline_builder_build (UmberPipelineBuilder  *self,
                              GError               **error)
{
  UmberPipeline *pipeline;

  g_return_val_if_fail (UMBER_IS_PIPELINE_BUILDER (self), NULL);
  g_return_val_if_fail (error == NULL || *error == NULL, NULL);

  pipeline = umber_description_build (get_registry (self), (gpointer) self->layers->data,
                                      self->layers->len, error);
  if (pipeline != NULL)
    pipeline->dependencies = g_strdupv ((char **) self->files->pdata);
  return pipeline;
}

/* Builds the pipelines of a manifest, as "umber compile" would from its flags. */

#include "umber-manifest-private.h"

#include "umber-file.h"
#include "umber-target.h"

#define DEFAULT_PIPELINE "vulkan"

/* Shaders that agree on these, and on what a Wish has, share a recipe. */
static const char recipe_keys[][16] = { "target", "optimize", "strip", "zero-initialize", "set" };

typedef struct
{
  const UmberManifestReader *reader;
  const UmberJson *shader;
  const UmberJson *pipeline;
  const char *output; /* its template, or "" */
  gboolean reflects;
  gboolean specializes;
} Wish;

const char *
umber_manifest_name_pipeline (const UmberJson *pipeline)
{
  return umber_json_exists (pipeline) ? umber_json_as_string (pipeline) : DEFAULT_PIPELINE;
}

static gboolean
inherit_boolean (const Wish *wish,
                 const char *key)
{
  UmberJson member = umber_manifest_inherit (wish->reader, wish->shader, key);

  return umber_json_exists (&member) && umber_json_as_boolean (&member);
}

static gboolean
load_pipeline (const Wish           *wish,
               UmberPipelineBuilder *builder)
{
  const char *name = umber_manifest_name_pipeline (wish->pipeline);
  g_autofree char *path = NULL;

  if (strpbrk (name, "/\\.") != NULL)
    name = path = umber_path_beside (wish->shader->origin, name);
  return umber_pipeline_builder_load (builder, name, wish->reader->error) ||
         umber_json_locate_error (wish->pipeline, wish->reader->error);
}

static gboolean
set_options (const UmberManifestReader *reader,
             const UmberJson           *owner,
             UmberPipelineBuilder      *builder)
{
  UmberJson set = umber_json_member (owner, "set");
  g_autoptr (GList) names = umber_json_keys (&set);

  for (GList *name = names; name != NULL; name = name->next)
    {
      UmberJson value = umber_json_member (&set, name->data);
      g_autofree char *text = NULL;

      if (!umber_json_check (&value, UMBER_JSON_SCALARS | UMBER_JSON_STRINGS, reader->error))
        return FALSE;

      text = umber_json_spell (&value);
      if (!umber_pipeline_builder_set_option (builder, name->data, text, reader->error))
        return umber_json_locate_error (&value, reader->error);
    }

  return TRUE;
}

static gboolean
set_given_options (const UmberManifestReader *reader,
                   UmberPipelineBuilder      *builder)
{
  GPtrArray *options = reader->settings->options;

  for (guint i = 0; i < options->len; i += 2)
    if (!umber_pipeline_builder_set_option (builder, options->pdata[i], options->pdata[i + 1],
                                            reader->error))
      {
        g_prefix_error (reader->error, "%s: ", (char *) options->pdata[i]);
        return FALSE;
      }
  return TRUE;
}

static gboolean
build_pipelines (const Wish            *wish,
                 UmberPipelineBuilder  *builder,
                 UmberRecipe           *recipe,
                 GError               **error)
{
  gboolean strips = inherit_boolean (wish, "strip");

  if (inherit_boolean (wish, "zero-initialize"))
    umber_pipeline_builder_add_first_pass (builder, "zero-initialize");
  if (wish->specializes)
    umber_pipeline_builder_add_first_pass (builder, "specialize");

  if (strips && wish->reflects &&
      (recipe->unstripped = umber_pipeline_builder_build (builder, error)) == NULL)
    return FALSE;

  if (strips)
    umber_pipeline_builder_add_pass (builder, "strip");
  recipe->pipeline = umber_pipeline_builder_build (builder, error);
  return recipe->pipeline != NULL;
}

static gboolean
fill_recipe (const Wish  *wish,
             UmberRecipe *recipe)
{
  const UmberManifestReader *reader = wish->reader;
  g_autoptr (UmberPipelineBuilder) builder = umber_pipeline_builder_new (reader->plan->registry);
  UmberJson target = umber_manifest_inherit (reader, wish->shader, "target");
  UmberJson optimize = umber_manifest_inherit (reader, wish->shader, "optimize");

  if (!load_pipeline (wish, builder) || !set_options (reader, &reader->top, builder) ||
      !set_options (reader, wish->shader, builder) || !set_given_options (reader, builder))
    return FALSE;

  if (umber_json_exists (&target))
    umber_pipeline_builder_set_target (builder, umber_json_as_string (&target));
  else
    umber_set_target_for_output (builder, reader->plan->registry, wish->output);
  if (umber_json_exists (&optimize))
    umber_pipeline_builder_set_optimize (builder, umber_json_as_boolean (&optimize));

  return build_pipelines (wish, builder, recipe, reader->error) ||
         umber_json_locate_error (umber_json_exists (&target) ? &target : wish->shader,
                                  reader->error);
}

static char *
describe (const Wish *wish)
{
  GString *description = g_string_new (umber_manifest_name_pipeline (wish->pipeline));

  g_string_append_c (description, '\n');
  g_string_append_c (description, '0' + wish->reflects + 2 * wish->specializes);
  g_string_append (description, umber_path_get_extension (wish->output));
  for (guint i = 0; i < G_N_ELEMENTS (recipe_keys); i++)
    {
      JsonNode *node = umber_json_member (wish->shader, recipe_keys[i]).node;

      if (node != NULL)
        {
          g_autofree char *text = json_to_string (node, FALSE);

          g_string_append_printf (description, "\n%s=%s", recipe_keys[i], text);
        }
    }

  return g_string_free (description, FALSE);
}

const UmberRecipe *
umber_manifest_find_recipe (const UmberManifestReader *reader,
                            const UmberJson           *shader,
                            const UmberRule           *rule,
                            const UmberJson           *pipeline)
{
  const char *output = rule->templates[UMBER_OUTPUT_CODE];
  Wish wish = {
    reader, shader, pipeline, output != NULL ? output : "", rule->makes[UMBER_OUTPUT_REFLECTION],
  };
  g_autofree char *description = NULL;
  UmberRecipe *recipe;

  for (guint i = 0; i < rule->n_axes; i++)
    wish.specializes |= rule->axes[i].specializes;

  recipe = g_hash_table_lookup (reader->recipes, description = describe (&wish));
  if (recipe != NULL)
    return recipe;

  recipe = g_new (UmberRecipe, 1);
  *recipe = (UmberRecipe) { .reflects = wish.reflects, .number = reader->plan->recipes->len };
  g_ptr_array_add (reader->plan->recipes, recipe);
  g_hash_table_insert (reader->recipes, g_steal_pointer (&description), recipe);
  return fill_recipe (&wish, recipe) ? recipe : NULL;
}

/* Reads a manifest into a plan; docs/batch.md has the format. */

#include "umber-manifest-private.h"

#include "umber-file.h"
#include "umber-profile.h"

#define ONE_OR_MORE_PATHS (UMBER_JSON_PATH | UMBER_JSON_PATHS)

#define SHARED_FIELDS                                \
  { "pipeline", ONE_OR_MORE_PATHS },                 \
  { "target", UMBER_JSON_STRING },                   \
  { "optimize", UMBER_JSON_BOOLEAN },                \
  { "strip", UMBER_JSON_BOOLEAN },                   \
  { "zero-initialize", UMBER_JSON_BOOLEAN },         \
  { "specialize", UMBER_JSON_OBJECT },               \
  { "set", UMBER_JSON_OBJECT },                      \
  { "profile", UMBER_JSON_STRING },                  \
  { "entry", UMBER_JSON_STRING | UMBER_JSON_ARRAY }, \
  { "defines", UMBER_JSON_OBJECT },                  \
  { "exclude", UMBER_JSON_ARRAY },                   \
  { "include-dirs", UMBER_JSON_PATHS },              \
  { "output", UMBER_JSON_PATH },                     \
  { "reflect", UMBER_JSON_PATH | UMBER_JSON_BOOLEAN }, \
  { "depfile", UMBER_JSON_PATH | UMBER_JSON_BOOLEAN }

static const UmberJsonField manifest_fields[] = {
  { "version", UMBER_JSON_INTEGER },
  { "$schema", UMBER_JSON_STRING },
  { "shaders", UMBER_JSON_ARRAY, TRUE },
  { "output-dir", UMBER_JSON_PATH },
  { "index", UMBER_JSON_PATH },
  SHARED_FIELDS,
  { NULL },
};

static const UmberJsonField shader_fields[] = {
  { "source", ONE_OR_MORE_PATHS, TRUE },
  { "exclude-sources", ONE_OR_MORE_PATHS },
  SHARED_FIELDS,
  { NULL },
};

static const UmberJsonField entry_fields[] = {
  { "name", UMBER_JSON_STRING, TRUE },
  { "profile", UMBER_JSON_STRING },
  { NULL },
};

static const char output_keys[UMBER_N_OUTPUT_KINDS][8] = {
  [UMBER_OUTPUT_REFLECTION] = "reflect",
  [UMBER_OUTPUT_DEPFILE] = "depfile",
  [UMBER_OUTPUT_CODE] = "output",
};

/* Takes @text. */
static const char *
keep (UmberPlan *plan,
      char      *text)
{
  g_autofree char *taken = text;

  return umber_arena_strdup (plan->arena, taken);
}

static const char *
keep_string (UmberPlan       *plan,
             const UmberJson *json)
{
  if (!umber_json_is (json, UMBER_JSON_STRING))
    return NULL;
  return umber_arena_strdup (plan->arena, umber_json_as_string (json));
}

static char **
expand_glob (UmberPlan  *plan,
             const char *pattern)
{
  UmberGlobbed globbed = { pattern, umber_glob (&plan->glob_scope, pattern) };

  g_array_append_val (plan->globs, globbed);
  return globbed.matches;
}

static char *
tidy_source (const char *source)
{
  g_autofree char *slashed = umber_path_beside ("", source);

  return g_canonicalize_filename (slashed, "/");
}

/* Adds the sources that are not in @seen yet. */
static gboolean
read_sources (const UmberManifestReader *reader,
              const UmberJson           *list,
              GHashTable                *seen,
              GPtrArray                 *sources)
{
  UmberPlan *plan = reader->plan;

  for (guint i = 0; umber_json_exists (list) && i < umber_json_count_items (list); i++)
    {
      UmberJson item = umber_json_item (list, i);
      const char *pattern = keep (plan, umber_path_beside ("", umber_json_as_string (&item)));
      char *only[] = { (char *) pattern, NULL };
      char **matches = umber_is_glob (pattern) ? expand_glob (plan, pattern) : only;

      if (matches[0] == NULL && sources != NULL)
        return umber_json_fail (&item, reader->error, "no file matches '%s'", pattern);

      for (; *matches != NULL; matches++)
        if ((seen == NULL || g_hash_table_add (seen, tidy_source (*matches))) && sources != NULL)
          g_ptr_array_add (sources, *matches);
    }

  return TRUE;
}

static GPtrArray *
list_sources (const UmberManifestReader *reader,
              const UmberJson           *shader)
{
  UmberJson wanted = umber_json_member (shader, "source");
  UmberJson unwanted = umber_json_member (shader, "exclude-sources");
  g_autoptr (GPtrArray) sources = g_ptr_array_new ();
  g_autoptr (GHashTable) seen = NULL;

  if (umber_json_exists (&unwanted) || umber_json_is (&wanted, UMBER_JSON_ARRAY))
    seen = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  if (!umber_json_check_has_items (&wanted, reader->error) ||
      !read_sources (reader, &unwanted, seen, NULL) || !read_sources (reader, &wanted, seen, sources))
    return NULL;
  return g_steal_pointer (&sources);
}

static void
read_include_dirs (UmberPlan       *plan,
                   const UmberJson *owner,
                   UmberRule       *rule)
{
  UmberJson folders = umber_json_member (owner, "include-dirs");

  for (guint i = 0; i < umber_json_length (&folders); i++)
    {
      UmberJson folder = umber_json_element (&folders, i);
      char *path = umber_path_beside (owner->origin, umber_json_as_string (&folder));

      umber_arena_append (plan->arena, rule->include_dirs, rule->n_include_dirs, keep (plan, path));
    }
}

/* In the name of a shader that is alone, braces may be meant as they are. */
static gboolean
read_templates (const UmberManifestReader *reader,
                const UmberJson           *shader,
                gboolean                   is_alone,
                UmberRule                 *rule)
{
  for (UmberOutputKind kind = 0; kind < UMBER_N_OUTPUT_KINDS; kind++)
    {
      UmberJson member = umber_manifest_inherit (reader, shader, output_keys[kind]);
      const char *template = rule->templates[kind] = keep_string (reader->plan, &member);

      rule->makes[kind] = kind == UMBER_OUTPUT_CODE || template != NULL ||
                          (umber_json_exists (&member) && umber_json_as_boolean (&member));
      if (template != NULL && !is_alone && !umber_rule_check_template (rule, template, reader->error))
        return umber_json_locate_error (&member, reader->error);
    }

  return TRUE;
}

static gboolean
read_entry (const UmberManifestReader *reader,
            const UmberJson           *shader,
            const UmberJson           *entry,
            UmberFamily               *family)
{
  UmberJson name = umber_json_is (entry, UMBER_JSON_OBJECT) ? umber_json_member (entry, "name")
                                                            : *entry;
  UmberJson profile = umber_json_member (entry, "profile");

  if (umber_json_exists (entry) && !umber_json_is (entry, UMBER_JSON_STRING) &&
      (!umber_json_check (entry, UMBER_JSON_STRING | UMBER_JSON_OBJECT, reader->error) ||
       !umber_json_check_object (entry, entry_fields, reader->error)))
    return FALSE;

  if (!umber_json_exists (&profile))
    profile = umber_manifest_inherit (reader, shader, "profile");
  family->entry = keep_string (reader->plan, &name);
  family->profile = keep_string (reader->plan, &profile);

  return family->profile == NULL ||
         umber_profile_parse (family->profile, &(UmberProfile) { 0 }, reader->error) ||
         umber_json_locate_error (&profile, reader->error);
}

/* A family for each entry point and pipeline, with no source yet. */
static GArray *
read_models (const UmberManifestReader *reader,
             const UmberJson           *shader,
             const UmberJson           *entries,
             const UmberJson           *pipelines,
             const UmberRule           *rule)
{
  g_autoptr (GArray) models = g_array_new (FALSE, FALSE, sizeof (UmberFamily));
  guint n_pipelines = umber_json_count_items (pipelines);

  if (!umber_json_check_has_items (entries, reader->error) ||
      !umber_json_check_has_items (pipelines, reader->error))
    return NULL;

  for (guint i = 0; i < umber_json_count_items (entries) * n_pipelines; i++)
    {
      UmberJson entry = umber_json_item (entries, i / n_pipelines);
      UmberJson pipeline = umber_json_item (pipelines, i % n_pipelines);
      UmberFamily model = {
        .rule = rule,
        .pipeline = keep (reader->plan,
                          umber_abridge_pipeline (umber_manifest_name_pipeline (&pipeline))),
        .lists_entries = umber_json_is (entries, UMBER_JSON_ARRAY),
        .lists_pipelines = umber_json_is (pipelines, UMBER_JSON_ARRAY),
      };

      if (!read_entry (reader, shader, &entry, &model) ||
          (model.recipe = umber_manifest_find_recipe (reader, shader, rule, &pipeline)) == NULL)
        return NULL;
      g_array_append_val (models, model);
    }

  return g_steal_pointer (&models);
}

static void
add_families (UmberPlan  *plan,
              const char *source,
              GArray     *models)
{
  const char *path = keep (plan, umber_path_beside (plan->manifest, source));

  for (guint i = 0; i < models->len; i++)
    {
      UmberFamily family = g_array_index (models, UmberFamily, i);

      family.source = source;
      family.path = path;
      family.first_shader = plan->n_shaders;
      plan->n_shaders += family.rule->n_permutations;
      g_array_append_val (plan->families, family);
    }
}

static guint64
count_items (const UmberJson *list)
{
  return MIN (umber_json_count_items (list), UMBER_MAX_PERMUTATIONS + 1);
}

static gboolean
read_shader (UmberManifestReader *reader,
             const UmberJson     *shader)
{
  UmberPlan *plan = reader->plan;
  UmberRule *rule = umber_arena_new0 (plan->arena, UmberRule, 1);
  UmberJson entries = umber_manifest_inherit (reader, shader, "entry");
  UmberJson pipelines = umber_manifest_inherit (reader, shader, "pipeline");
  guint64 n_earlier = reader->n_permutations;
  g_autoptr (GPtrArray) sources = NULL;
  g_autoptr (GArray) models = NULL;
  guint64 n_families;

  if (!umber_json_check_object (shader, shader_fields, reader->error) ||
      (sources = list_sources (reader, shader)) == NULL)
    return FALSE;

  /* Among folders the first wins. */
  rule->number = shader->index;
  read_include_dirs (plan, shader, rule);
  read_include_dirs (plan, &reader->top, rule);

  n_families = MAX (sources->len, 1) * count_items (&entries) * count_items (&pipelines);
  if (!umber_manifest_read_axes (reader, shader, n_families, rule) ||
      !read_templates (reader, shader, reader->n_permutations == n_earlier + 1, rule) ||
      (models = read_models (reader, shader, &entries, &pipelines, rule)) == NULL)
    return FALSE;

  for (guint i = 0; i < sources->len && rule->n_permutations > 0; i++)
    add_families (plan, sources->pdata[i], models);
  return TRUE;
}

static void
mark_shared_sources (UmberPlan *plan)
{
  g_autoptr (GHashTable) used = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GHashTable) used_again = g_hash_table_new (g_str_hash, g_str_equal);
  UmberFamily *families = (gpointer) plan->families->data;

  for (guint i = 0; i < plan->families->len; i++)
    if (!g_hash_table_add (used, (char *) families[i].path))
      g_hash_table_add (used_again, (char *) families[i].path);

  for (guint i = 0; i < plan->families->len; i++)
    families[i].shares_source = families[i].rule->n_permutations > 1 ||
                                (g_hash_table_size (used_again) > 0 &&
                                 g_hash_table_contains (used_again, families[i].path));
}

static void
read_folders (const UmberManifestReader *reader)
{
  UmberPlan *plan = reader->plan;
  const char *own = umber_json_get_string (&reader->top, "output-dir");
  const char *given = reader->settings->output_dir;
  const char *index = umber_json_get_string (&reader->top, "index");
  g_autofree char *anchor = g_build_filename (given != NULL ? given : own != NULL ? own : "", "-",
                                              NULL);

  plan->output_anchor = keep (plan, umber_path_beside (given != NULL ? "" : plan->manifest, anchor));
  if (index != NULL)
    plan->index = keep (plan, umber_path_beside (plan->output_anchor, index));
  plan->glob_scope.anchor = plan->manifest;
  plan->glob_scope.output_dir = keep (plan, g_path_get_dirname (plan->output_anchor));
}

static gboolean
read_manifest (UmberManifestReader *reader)
{
  UmberJson shaders = umber_json_member (&reader->top, "shaders");

  if (!umber_json_check_object (&reader->top, manifest_fields, reader->error))
    return FALSE;

  read_folders (reader);
  for (guint i = 0; i < umber_json_length (&shaders); i++)
    {
      UmberJson shader = umber_json_element (&shaders, i);

      if (!read_shader (reader, &shader))
        return FALSE;
    }

  mark_shared_sources (reader->plan);
  return umber_manifest_check_exclusions (reader, &reader->top) &&
         umber_manifest_check_claims (reader);
}

UmberPlan *
umber_plan_new (const UmberBatchSettings  *settings,
                UmberSnapshot             *snapshot,
                GError                   **error)
{
  g_autoptr (UmberPlan) plan = umber_plan_new_empty ();
  g_autoptr (GHashTable) recipes = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GHashTable) excluded = g_hash_table_new (NULL, NULL);
  g_autoptr (JsonNode) root = NULL;
  const UmberPlace *place = umber_snapshot_look (snapshot, settings->manifest);
  GBytes *text = umber_place_read (place, settings->manifest, error);

  if (text == NULL ||
      (root = umber_json_parse (settings->manifest, text, UMBER_ERROR_INVALID_DATA, error)) == NULL)
    return NULL;

  plan->manifest = umber_arena_strdup (plan->arena, settings->manifest);
  plan->registry = g_object_ref (settings->registry != NULL ? settings->registry
                                                            : umber_registry_get_default ());
  if (!read_manifest (&(UmberManifestReader) {
        plan, settings, { root, plan->manifest, UMBER_ERROR_INVALID_DATA }, 0, recipes, excluded,
        error,
      }))
    return NULL;
  return g_steal_pointer (&plan);
}

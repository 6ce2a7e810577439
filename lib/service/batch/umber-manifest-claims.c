/* Names every output once, before anything is compiled, to see that each has a file to itself. */

#include "umber-manifest-private.h"

typedef struct
{
  const UmberManifestReader *reader;
  UmberJson shaders;
  char *current_dir;   /* ends in a slash */
  GHashTable *writers; /* a tidied path → the rule that writes it, or NULL for the batch's own */
} Claims;

/* Most paths need no more than the folder in front, which is far quicker. */
static char *
tidy (const Claims *claims,
      const char   *path)
{
  if (path[0] == '.' || strstr (path, "/.") != NULL || strstr (path, "//") != NULL)
    return g_canonicalize_filename (path, claims->current_dir);
  return g_strconcat (path[0] == '/' ? "" : claims->current_dir, path, NULL);
}

static gboolean
find_writer (const Claims     *claims,
             const char       *path,
             const UmberRule **writer)
{
  g_autofree char *tidied = tidy (claims, path);

  return g_hash_table_lookup_extended (claims->writers, tidied, NULL, (gpointer *) writer);
}

static UmberJson
get_place (const Claims    *claims,
           const UmberRule *rule)
{
  return rule != NULL ? umber_json_element (&claims->shaders, rule->number) : claims->reader->top;
}

/* The batch's own files come last. */
static gboolean
claim (const Claims    *claims,
       const char      *path,
       const UmberRule *rule)
{
  GError **error = claims->reader->error;
  g_autofree char *tidied = NULL;
  const UmberRule *rival;
  UmberJson place;

  if (path == NULL || g_str_equal (path, "/dev/null"))
    return TRUE;

  if (path[0] == '\0' || g_str_has_suffix (path, "/"))
    {
      place = get_place (claims, rule);
      return umber_json_fail (&place, error, "the output '%s' lacks a file's name", path);
    }

  tidied = tidy (claims, path);
  if (!g_hash_table_lookup_extended (claims->writers, tidied, NULL, (gpointer *) &rival))
    return g_hash_table_insert (claims->writers, g_steal_pointer (&tidied), (gpointer) rule);

  place = get_place (claims, rule != NULL ? rule : rival);
  if (rule == NULL)
    return umber_json_fail (&place, error,
                            "'%s' is also the index, the report, the stamp or the depfile", path);
  if (rule == rival)
    return umber_json_fail (&place, error, "'%s' is named twice; a name must tell its shader from "
                            "the others, as \"{source}.{entry}.{permutation}.spv\" does", path);
  return umber_json_fail (&place, error, "'%s' is also an output of $.shaders[%u]", path,
                          rival->number);
}

static gboolean
claim_outputs (const Claims *claims)
{
  const UmberPlan *plan = claims->reader->plan;
  const UmberBatchSettings *settings = claims->reader->settings;

  for (guint number = 0; number < plan->n_shaders; number++)
    {
      UmberShader shader = umber_plan_get_shader (plan, number);

      for (UmberOutputKind kind = UMBER_N_OUTPUT_KINDS; kind-- > 0;)
        {
          g_autofree char *path = umber_plan_locate_output (plan, &shader, kind);

          if (!claim (claims, path, shader.family->rule))
            return FALSE;
        }
    }

  return claim (claims, plan->index, NULL) && claim (claims, settings->report, NULL) &&
         claim (claims, settings->stamp, NULL) && claim (claims, settings->depfile, NULL);
}

static gboolean
spare_input (const Claims *claims,
             const char   *path)
{
  const UmberRule *writer;
  UmberJson place;

  if (!find_writer (claims, path, &writer))
    return TRUE;

  place = get_place (claims, writer);
  return umber_json_fail (&place, claims->reader->error, "it would overwrite the input '%s'", path);
}

gboolean
umber_manifest_check_claims (const UmberManifestReader *reader)
{
  GArray *families = reader->plan->families;
  g_autofree char *here = g_canonicalize_filename (".", NULL);
  g_autofree char *current_dir = g_build_filename (here, "/", NULL);
  g_autoptr (GHashTable) writers = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  Claims claims = { reader, umber_json_member (&reader->top, "shaders"), current_dir, writers };

  if (!claim_outputs (&claims))
    return FALSE;

  for (guint i = 0; i < families->len; i++)
    if (!spare_input (&claims, g_array_index (families, UmberFamily, i).path))
      return FALSE;
  return spare_input (&claims, reader->plan->manifest);
}

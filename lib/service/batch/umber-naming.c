/* The names of outputs. Programs load shaders by them, so the rule in docs/batch.md never changes. */

#include "umber-plan-private.h"

#include "umber-error.h"
#include "umber-file.h"
#include "umber-profile.h"
#include "umber-unknown.h"

/* A permutation whose spelling is longer goes by a digest, as a file's name has 255 bytes. */
#define MAX_SPELLED_LENGTH 160
#define DIGEST_DIGITS 16

typedef void (*Appender) (GString *name, const UmberShader *shader);

/* No shell, build tool or file system makes anything of the bytes that are kept. Dots alone would
 * name a folder. */
static void
append_escaped (GString    *name,
                const char *text)
{
  const char *kept = text != NULL && text[strspn (text, ".")] != '\0' ? "_.+-" : "";

  for (; text != NULL && *text != '\0'; text++)
    if (g_ascii_isalnum (*text) || strchr (kept, *text) != NULL)
      g_string_append_c (name, *text);
    else
      g_string_append_printf (name, "~%02X", (guchar) *text);
}

/* "lit/sky.hlsl" gives "lit/sky". An extension that tells the stage is kept, as in "sky.frag", and
 * a folder that would lead out of the output folder is not. */
static void
append_stem (GString    *name,
             const char *source,
             gboolean    with_folders)
{
  const char *extension = umber_path_get_extension (source);
  const char *slash = strrchr (source, '/');
  const char *end = source + strlen (source);

  if (extension[0] != '\0' && umber_stage_from_file_name (extension - 1) == UMBER_STAGE_NONE)
    end = extension - 1;
  if (slash != NULL && (!with_folders || source[0] == '/' || strstr (source, "../") != NULL))
    source = slash + 1;
  g_string_append_len (name, source, end - source);
}

static void
append_source (GString           *name,
               const UmberShader *shader)
{
  append_stem (name, shader->family->source, TRUE);
}

static void
append_own_name (GString           *name,
                 const UmberShader *shader)
{
  append_stem (name, shader->family->source, FALSE);
}

static void
append_entry (GString           *name,
              const UmberShader *shader)
{
  append_escaped (name, shader->family->entry != NULL ? shader->family->entry : "main");
}

static void
append_pipeline (GString           *name,
                 const UmberShader *shader)
{
  append_escaped (name, shader->family->pipeline);
}

static void
append_permutation (GString           *name,
                    const UmberShader *shader)
{
  const UmberRule *rule = shader->family->rule;
  gsize start = name->len;

  for (const UmberAxis *axis = rule->axes; axis < rule->axes + rule->n_axes; axis++)
    {
      const char *value = axis->values[umber_axis_pick (axis, shader->permutation)];

      if (!axis->is_listed || value == NULL)
        continue;

      if (name->len > start)
        g_string_append_c (name, '.');
      append_escaped (name, axis->name);
      append_escaped (g_string_append_c (name, '-'), value);
    }

  if (name->len - start > MAX_SPELLED_LENGTH)
    {
      g_autofree char *digits = g_compute_checksum_for_string (G_CHECKSUM_SHA256, name->str + start,
                                                               -1);

      g_string_append_len (g_string_truncate (name, start), digits, DIGEST_DIGITS);
    }
}

static void
append_extension (GString           *name,
                  const UmberShader *shader)
{
  UmberFeature *target = umber_pipeline_get_target (shader->family->recipe->pipeline);
  const char *extension = umber_feature_get_extensions (target)[0];

  g_string_append (name, extension != NULL ? extension : umber_feature_get_name (target));
}

static const char placeholders[][12] = {
  "source", "name", "entry", "pipeline", "permutation", "extension",
};

/* The name in the braces that @text starts with, or NULL. */
static char *
read_placeholder (const char *text)
{
  gsize length = strcspn (text + 1, "{}");

  return text[0] == '{' && text[1 + length] == '}' ? g_strndup (text + 1, length) : NULL;
}

static gboolean
append_placeholder (GString           *name,
                    const UmberShader *shader,
                    const char        *word)
{
  const Appender appenders[G_N_ELEMENTS (placeholders)] = {
    append_source, append_own_name, append_entry, append_pipeline, append_permutation,
    append_extension,
  };
  const UmberRule *rule = shader->family->rule;

  for (guint i = 0; i < G_N_ELEMENTS (placeholders); i++)
    if (g_str_equal (word, placeholders[i]))
      {
        appenders[i] (name, shader);
        return TRUE;
      }

  for (const UmberAxis *axis = rule->axes; axis < rule->axes + rule->n_axes; axis++)
    if (axis->is_listed && g_str_equal (word, axis->name))
      {
        append_escaped (name, axis->values[umber_axis_pick (axis, shader->permutation)]);
        return TRUE;
      }

  return FALSE;
}

/* A slash after nothing but empty values is dropped, or it would lead to the root folder. */
static void
append_template (GString           *name,
                 const UmberShader *shader,
                 const char        *template)
{
  for (const char *c = template; *c != '\0'; c++)
    {
      g_autofree char *word = *c == '{' ? read_placeholder (c) : NULL;

      if (word != NULL && append_placeholder (name, shader, word))
        c += strlen (word) + 1;
      else if (*c != '/' && *c != '\\')
        g_string_append_c (name, *c);
      else if (name->len > 0 || c == template)
        g_string_append_c (name, '/');
    }
}

gboolean
umber_rule_check_template (const UmberRule  *rule,
                           const char       *template,
                           GError          **error)
{
  for (const char *c = template; (c = strchr (c, '{')) != NULL; c++)
    {
      g_autofree char *word = read_placeholder (c);
      UmberSuggestion suggestion = { .typed = word };
      g_autofree char *message = NULL;

      if (word == NULL)
        continue;

      for (guint i = 0; i < G_N_ELEMENTS (placeholders); i++)
        umber_suggestion_consider (&suggestion, placeholders[i]);
      for (guint i = 0; i < rule->n_axes; i++)
        if (rule->axes[i].is_listed)
          umber_suggestion_consider (&suggestion, rule->axes[i].name);
      if (g_strcmp0 (suggestion.nearest, word) == 0)
        continue;

      message = umber_describe_unknown ("placeholder", &suggestion);
      g_set_error_literal (error, UMBER_ERROR, UMBER_ERROR_INVALID_DATA, message);
      return FALSE;
    }

  return TRUE;
}

static void
append_part (GString           *name,
             const UmberShader *shader,
             Appender           append)
{
  gsize start = name->len;

  append (g_string_append_c (name, '.'), shader);
  if (name->len == start + 1)
    g_string_truncate (name, start);
}

static void
append_name (GString           *name,
             const UmberShader *shader,
             UmberOutputKind    kind)
{
  const UmberFamily *family = shader->family;

  if (family->rule->templates[kind] != NULL)
    append_template (name, shader, family->rule->templates[kind]);
  else if (kind != UMBER_OUTPUT_CODE)
    {
      append_name (name, shader, UMBER_OUTPUT_CODE);
      g_string_append (name, kind == UMBER_OUTPUT_REFLECTION ? ".json" : ".d");
    }
  else
    {
      append_source (name, shader);
      if (family->lists_entries)
        append_part (name, shader, append_entry);
      if (family->lists_pipelines)
        append_part (name, shader, append_pipeline);
      append_part (name, shader, append_permutation);
      append_part (name, shader, append_extension);
    }
}

char *
umber_shader_name_output (const UmberShader *shader,
                          UmberOutputKind    kind)
{
  GString *name;

  if (!shader->family->rule->makes[kind])
    return NULL;

  name = g_string_new (NULL);
  append_name (name, shader, kind);
  return g_string_free (name, FALSE);
}

char *
umber_plan_locate_output (const UmberPlan   *self,
                          const UmberShader *shader,
                          UmberOutputKind    kind)
{
  g_autofree char *name = umber_shader_name_output (shader, kind);

  return name != NULL ? umber_path_beside (self->output_anchor, name) : NULL;
}

char *
umber_abridge_pipeline (const char *name_or_path)
{
  g_autofree char *slashed = umber_path_beside ("", name_or_path);
  char *name = g_path_get_basename (slashed);

  if (g_str_has_suffix (name, ".json"))
    name[strlen (name) - strlen (".json")] = '\0';
  return name;
}

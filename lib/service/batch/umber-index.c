/* Writes the index, a line for each shader. As a tree of JsonNodes it would take more memory than
 * the rest of a large batch. */

#include "umber-plan-private.h"

static void
append_string (GString    *json,
               const char *text)
{
  g_autofree char *valid = g_utf8_validate (text, -1, NULL) ? NULL : g_utf8_make_valid (text, -1);

  g_string_append_c (json, '"');
  for (const char *c = valid != NULL ? valid : text; *c != '\0'; c++)
    if (*c == '"' || *c == '\\')
      g_string_append_c (g_string_append_c (json, '\\'), *c);
    else if (g_ascii_iscntrl (*c))
      g_string_append_printf (json, "\\u%04x", *c);
    else
      g_string_append_c (json, *c);
  g_string_append_c (json, '"');
}

static void
append_key (GString    *json,
            const char *key)
{
  if (json->str[json->len - 1] != '{')
    g_string_append (json, ", ");
  append_string (json, key);
  g_string_append (json, ": ");
}

static void
append_member (GString    *json,
               const char *key,
               const char *text)
{
  if (text == NULL)
    return;

  append_key (json, key);
  append_string (json, text);
}

static void
append_axes (GString           *json,
             const UmberShader *shader,
             gboolean           specializing)
{
  const UmberRule *rule = shader->family->rule;

  append_key (json, specializing ? "specialize" : "defines");
  g_string_append_c (json, '{');
  for (const UmberAxis *axis = rule->axes; axis < rule->axes + rule->n_axes; axis++)
    if (axis->is_listed && axis->specializes == specializing)
      append_member (json, axis->name, axis->values[umber_axis_pick (axis, shader->permutation)]);
  g_string_append_c (json, '}');
}

static void
append_shader (GString           *json,
               const UmberShader *shader)
{
  g_autofree char *output = umber_shader_name_output (shader, UMBER_OUTPUT_CODE);
  g_autofree char *reflection = umber_shader_name_output (shader, UMBER_OUTPUT_REFLECTION);

  g_string_append (json, "\n  {");
  append_member (json, "source", shader->family->source);
  append_member (json, "entry", shader->family->entry);
  append_member (json, "profile", shader->family->profile);
  append_member (json, "pipeline", shader->family->pipeline);
  append_axes (json, shader, FALSE);
  append_axes (json, shader, TRUE);
  append_member (json, "output", output);
  append_member (json, "reflection", reflection);
  g_string_append_c (json, '}');
}

GBytes *
umber_plan_format_index (const UmberPlan *self,
                         const guint     *failed,
                         guint            n_failed)
{
  GString *json = g_string_new ("{\"version\": 1, \"shaders\": [");
  guint n_skipped = 0;

  for (guint number = 0; number < self->n_shaders; number++)
    {
      UmberShader shader = umber_plan_get_shader (self, number);

      if (n_skipped < n_failed && failed[n_skipped] == number)
        n_skipped++;
      else
        append_shader (number > n_skipped ? g_string_append_c (json, ',') : json, &shader);
    }

  return g_string_free_to_bytes (g_string_append (json, "\n]}\n"));
}

/* The course of writing a shader, and the file that comes of it. */

#include "writer.h"

static gboolean
find_entry_point (GlslWriter *w)
{
  guint32 stage = UMBER_STAGE_NONE;

  UMBER_FOREACH_IN (value, w->module, umber_module_get_root (w->module))
    {
      if (glsl_op (w, value) != UMBER_OP_ENTRY_POINT)
        continue;

      w->at = umber_value_get_location (w->module, value) ? value : glsl_operand (w, value, 0);
      if (w->entry_point)
        {
          glsl_refuse (w, "a GLSL shader has one entry point, and this is a second; compile each "
                          "with its own profile and name");
          return FALSE;
        }
      w->entry_point = value;
    }

  if (!w->entry_point)
    {
      glsl_refuse (w, "a GLSL shader needs an entry point, and the module has none");
      return FALSE;
    }

  glsl_get (w, w->entry_point, UMBER_ATTRIBUTE_STAGE, &stage);
  w->stage = stage;
  return glsl_check_stage (w);
}

static GBytes *
print_shader (GlslWriter *w)
{
  GString *out = g_string_sized_new (4096);
  gsize depth = 0;

  g_string_append_printf (out, "#version %u %s\n", w->options->version, w->options->is_es ? "es" : "core");
  glsl_print_extensions (w, out);
  if (w->options->is_es)
    g_string_append (out, "\nprecision highp float;\nprecision highp int;\n");

  for (guint i = 0; i < GLSL_N_SECTIONS; i++)
    {
      if (depth == 0 && w->sections[i].length > 0 && !g_str_has_suffix (out->str, "\n\n"))
        g_string_append_c (out, '\n');
      glsl_print_lines (&w->sections[i], &depth, out);
    }

  return g_string_free_to_bytes (out);
}

static void
write_entry_point (GlslWriter *w)
{
  UmberRegion body = umber_construct_get_region (w->module, glsl_operand (w, w->entry_point, 0), 0);

  umber_context_set_text_fact (w->context, UMBER_NONE, "language", w->options->is_es ? "essl" : "glsl");
  umber_context_set_number_fact (w->context, UMBER_NONE, "version", w->options->version);

  glsl_put (w, GLSL_SECTION_PROLOGUE, "void main() {");
  glsl_declare_modes (w);
  glsl_survey_variables (w, body);

  /* What stages share is named first, so that its names do not depend on the rest. */
  glsl_reserve_varyings (w);
  glsl_declare_resources (w);
  glsl_declare_ports (w);

  glsl_survey_uses (w, body);
  glsl_emit_from (w, umber_region_get_first (w->module, body));
  glsl_line (w, "}");
}

GBytes *
glsl_write_shader (UmberContext      *context,
                   const GlslOptions *options)
{
  g_autoptr (UmberArena) arena = umber_arena_new ();
  g_autoptr (GHashTable) names = g_hash_table_new (g_str_hash, g_str_equal);
  UmberModule *module = umber_context_get_module (context);
  GlslWriter w = { context, module, options, arena, .names = names };

  w.n_values = umber_module_get_value_bound (module);
  w.values = umber_arena_new0 (arena, GlslValue, w.n_values);
  w.types = umber_arena_new0 (arena, GlslType,
                              umber_type_cache_get_bound (umber_module_get_type_cache (module)));

  if (find_entry_point (&w))
    write_entry_point (&w);

  g_clear_pointer (&w.refusals, g_hash_table_unref);
  return w.refused ? NULL : print_shader (&w);
}

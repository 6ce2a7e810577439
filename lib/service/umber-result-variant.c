/* A result as an a{sv}, for the cache and for the server's answers. Keys are only ever added, and
 * a reader passes over those that it does not know. */

#include "umber-result-private.h"

#include <gio/gio.h>

#include "umber-diagnostic-private.h"
#include "umber-error.h"
#include "umber-variant-private.h"

static const char severities[][8] = { "note", "warning", "error" };

static GVariant *
diagnostic_to_variant (UmberDiagnostic *diagnostic)
{
  UmberDiagnosticParts parts = umber_diagnostic_get_parts (diagnostic);
  GVariantBuilder dict;

  g_variant_builder_init (&dict, G_VARIANT_TYPE_VARDICT);
  umber_variant_put (&dict, "severity", g_variant_new_string (severities[parts.severity]));
  umber_variant_put (&dict, "message", g_variant_new_string (parts.message));
  umber_variant_put (&dict, "file", g_variant_new_string (parts.file));
  umber_variant_put (&dict, "line", g_variant_new_uint32 (parts.line));
  umber_variant_put (&dict, "column", g_variant_new_uint32 (parts.column));
  umber_variant_put (&dict, "length", g_variant_new_uint32 (parts.length));
  umber_variant_put (&dict, "end-line", g_variant_new_uint32 (parts.end_line));
  umber_variant_put (&dict, "end-column", g_variant_new_uint32 (parts.end_column));
  if (parts.code != NULL)
    umber_variant_put (&dict, "code", g_variant_new_string (parts.code));
  if (parts.excerpt != NULL)
    umber_variant_put (&dict, "excerpt", g_variant_new_string (parts.excerpt));
  return g_variant_builder_end (&dict);
}

static GVariant *
diagnostics_to_variant (UmberResult *result)
{
  GVariantBuilder list;

  g_variant_builder_init (&list, G_VARIANT_TYPE ("aa{sv}"));
  for (guint i = 0; i < umber_result_get_n_diagnostics (result); i++)
    g_variant_builder_add_value (&list,
                                 diagnostic_to_variant (umber_result_get_diagnostic (result, i)));
  return g_variant_builder_end (&list);
}

GVariant *
umber_result_to_variant (UmberResult *self,
                         gboolean     with_reflection)
{
  GBytes *code = umber_result_get_code (self);
  g_autofree char *reflection = with_reflection ? umber_result_dup_reflection_json (self) : NULL;
  GVariantBuilder dict;

  g_variant_builder_init (&dict, G_VARIANT_TYPE_VARDICT);
  umber_variant_put (&dict, "succeeded", g_variant_new_boolean (code != NULL));
  umber_variant_put (&dict, "diagnostics", diagnostics_to_variant (self));
  umber_variant_put (&dict, "dependencies",
                     umber_variant_new_texts (umber_result_get_dependencies (self)));
  if (code != NULL)
    umber_variant_put (&dict, "code",
                       g_variant_new_from_bytes (G_VARIANT_TYPE_BYTESTRING, code, TRUE));
  if (reflection != NULL)
    umber_variant_put (&dict, "reflection", umber_variant_new_text (reflection));
  return g_variant_builder_end (&dict);
}

static gboolean
append_diagnostic (GPtrArray *diagnostics,
                   GVariant  *dict)
{
  UmberDiagnosticParts parts = { 0 };
  const char *severity = "";

  g_variant_lookup (dict, "severity", "&s", &severity);
  g_variant_lookup (dict, "message", "&s", &parts.message);
  g_variant_lookup (dict, "file", "&s", &parts.file);
  g_variant_lookup (dict, "line", "u", &parts.line);
  g_variant_lookup (dict, "column", "u", &parts.column);
  g_variant_lookup (dict, "length", "u", &parts.length);
  g_variant_lookup (dict, "end-line", "u", &parts.end_line);
  g_variant_lookup (dict, "end-column", "u", &parts.end_column);
  g_variant_lookup (dict, "code", "&s", &parts.code);
  g_variant_lookup (dict, "excerpt", "&s", &parts.excerpt);

  while (parts.severity <= UMBER_SEVERITY_ERROR && !g_str_equal (severity, severities[parts.severity]))
    parts.severity++;
  if (parts.severity > UMBER_SEVERITY_ERROR || parts.message == NULL || parts.file == NULL)
    return FALSE;

  g_ptr_array_add (diagnostics, umber_diagnostic_new_from_parts (&parts));
  return TRUE;
}

/* Leaves @diagnostics NULL if there are none. */
static gboolean
read_diagnostics (GVariant   *result,
                  GPtrArray **diagnostics)
{
  g_autoptr (GVariant) list = g_variant_lookup_value (result, "diagnostics",
                                                      G_VARIANT_TYPE ("aa{sv}"));

  for (gsize i = 0; list != NULL && i < g_variant_n_children (list); i++)
    {
      g_autoptr (GVariant) dict = g_variant_get_child_value (list, i);

      if (*diagnostics == NULL)
        *diagnostics = g_ptr_array_new_with_free_func (g_object_unref);
      if (!append_diagnostic (*diagnostics, dict))
        return FALSE;
    }

  return list != NULL;
}

static UmberResult *
read_result (GVariant *dict)
{
  g_autoptr (GVariant) code = g_variant_lookup_value (dict, "code", NULL);
  g_autoptr (GVariant) paths = g_variant_lookup_value (dict, "dependencies", NULL);
  g_autoptr (GVariant) reflection = g_variant_lookup_value (dict, "reflection", NULL);
  g_autoptr (GBytes) bytes = umber_variant_dup_bytes (code);
  g_auto (GStrv) dependencies = umber_variant_dup_texts (paths);
  g_autoptr (GPtrArray) diagnostics = NULL;
  gboolean succeeded;

  if (!g_variant_lookup (dict, "succeeded", "b", &succeeded) || succeeded != (bytes != NULL) ||
      dependencies == NULL || !read_diagnostics (dict, &diagnostics))
    return NULL;

  return umber_result_new_from_parts (g_steal_pointer (&bytes),
                                      g_steal_pointer (&diagnostics),
                                      g_steal_pointer (&dependencies),
                                      umber_variant_dup_text (reflection));
}

UmberResult *
umber_result_new_from_variant (GVariant  *variant,
                               GError   **error)
{
  UmberResult *self = g_variant_is_of_type (variant, G_VARIANT_TYPE_VARDICT) ? read_result (variant)
                                                                             : NULL;

  if (self == NULL)
    g_set_error (error, UMBER_ERROR, UMBER_ERROR_INVALID_DATA, "the result is damaged");
  return self;
}

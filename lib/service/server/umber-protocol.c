/* Names errors, and writes requests and pipelines as the arguments of Compile. */

#include "umber-protocol-private.h"

#include "umber-core-enum-types.h"
#include "umber-enum-types.h"
#include "umber-pipeline-builder-private.h"
#include "umber-request-private.h"
#include "umber-variant-private.h"

/* In the order of UmberError and UmberServerError. */
static const char error_names[][16] = {
  "Failed", "InvalidIr", "InvalidPipeline", "InvalidRequest", "InvalidData", "NotFound", "Plugin",
};
static const char server_error_names[][16] = {
  "Unavailable", "Denied", "Busy", "Cancelled", "Crashed", "TimeLimit", "MemoryLimit",
};

static void
name_errors (GQuark     domain,
             const char names[][16],
             guint      n_names)
{
  for (guint code = 0; code < n_names; code++)
    {
      g_autofree char *name = g_strconcat (UMBER_INTERFACE_NAME ".Error.", names[code], NULL);

      g_dbus_error_register_error (domain, (int) code, name);
    }
}

void
umber_protocol_name_errors (void)
{
  name_errors (UMBER_ERROR, error_names, G_N_ELEMENTS (error_names));
  name_errors (UMBER_SERVER_ERROR, server_error_names, G_N_ELEMENTS (server_error_names));
}

static GVariant *
write_nick (GType type,
            int   value)
{
  g_autoptr (GEnumClass) choices = g_type_class_ref (type);
  const GEnumValue *choice = g_enum_get_value (choices, value);

  return g_variant_new_string (choice != NULL ? choice->value_nick : "");
}

static void
write_text (GVariantBuilder *dict,
            const char      *key,
            const char      *text)
{
  if (text != NULL)
    umber_variant_put (dict, key, umber_variant_new_text (text));
}

static void
write_texts (GVariantBuilder   *dict,
             const char        *key,
             const char *const *texts)
{
  if (texts[0] != NULL)
    umber_variant_put (dict, key, umber_variant_new_texts (texts));
}

static void
write_warnings (GVariantBuilder *dict,
                UmberRequest    *request)
{
  g_autoptr (GPtrArray) codes = umber_request_list_warning_codes (request);
  GVariantBuilder policies;

  if (codes->len == 0)
    return;

  g_variant_builder_init (&policies, G_VARIANT_TYPE ("a{ss}"));
  for (guint i = 0; i < codes->len; i++)
    {
      g_autofree char *code = g_utf8_make_valid (codes->pdata[i], -1);
      UmberWarnings policy = umber_request_get_warnings (request, codes->pdata[i], 0);

      g_variant_builder_add (&policies, "{s@s}", code, write_nick (UMBER_TYPE_WARNINGS, policy));
    }
  umber_variant_put (dict, "warnings", g_variant_builder_end (&policies));
}

gboolean
umber_protocol_write_request (GVariantBuilder  *dict,
                              UmberRequest     *request,
                              GUnixFDList      *descriptors,
                              GError          **error)
{
  GBytes *source = umber_request_get_bytes (request);
  UmberStage stage = umber_request_get_stage (request);

  if (source != NULL)
    {
      GVariant *contents = g_bytes_get_size (source) > UMBER_INLINE_LIMIT
                             ? umber_attach_bytes (source, descriptors, error)
                             : g_variant_new_from_bytes (G_VARIANT_TYPE_BYTESTRING, source, TRUE);

      if (contents == NULL)
        return FALSE;
      umber_variant_put (dict, "source", contents);
    }

  write_text (dict, "name", umber_request_get_name (request));
  write_text (dict, "entry", umber_request_get_entry (request));
  write_text (dict, "profile", umber_request_get_profile (request));
  if (stage != UMBER_STAGE_NONE)
    umber_variant_put (dict, "stage", write_nick (UMBER_TYPE_STAGE, stage));
  write_texts (dict, "defines", umber_request_get_defines (request));
  write_texts (dict, "specializations", umber_request_get_specializations (request));
  write_texts (dict, "include-dirs", umber_request_get_include_dirs (request));
  write_warnings (dict, request);
  return TRUE;
}

/* What the layer extends was loaded on this side, and is among the layers before it. */
static char *
print_layer (const UmberLayer *layer)
{
  UmberJson json = umber_layer_get_json (layer);
  g_autoptr (GList) keys = umber_json_keys (&json);
  g_autoptr (JsonObject) rest = json_object_new ();
  g_autoptr (JsonNode) root = json_node_init_object (json_node_alloc (), rest);

  for (GList *key = keys; key != NULL; key = key->next)
    {
      UmberJson member = umber_json_member (&json, key->data);

      if (!g_str_equal (key->data, "extends"))
        json_object_set_member (rest, key->data, umber_json_dup_node (&member));
    }

  return json_to_string (root, FALSE);
}

gboolean
umber_protocol_write_pipeline (GVariantBuilder       *options,
                               UmberPipelineBuilder  *builder,
                               GError               **error)
{
  g_auto (GVariantBuilder) list = G_VARIANT_BUILDER_INIT (G_VARIANT_TYPE ("a(ss)"));
  guint n_layers;
  const UmberLayer *layers = umber_pipeline_builder_get_layers (builder, &n_layers);

  for (guint i = 0; i < n_layers; i++)
    {
      g_autofree char *origin = g_utf8_make_valid (layers[i].origin != NULL ? layers[i].origin : "",
                                                   -1);
      g_autofree char *json = print_layer (&layers[i]);

      if (!g_utf8_validate (json, -1, NULL))
        {
          g_set_error (error, UMBER_ERROR, UMBER_ERROR_INVALID_PIPELINE,
                       "a pipeline that goes to a server must be in UTF-8");
          return FALSE;
        }
      g_variant_builder_add (&list, "(ss)", origin, json);
    }

  umber_variant_put (options, "layers", g_variant_builder_end (&list));
  return TRUE;
}

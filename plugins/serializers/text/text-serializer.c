/* The `text` serializer: the IR in a form that people read and write. */

#include "syntax.h"

#define UMBER_TYPE_TEXT_SERIALIZER (umber_text_serializer_get_type ())

G_DECLARE_FINAL_TYPE (UmberTextSerializer, umber_text_serializer, UMBER, TEXT_SERIALIZER, GObject)

struct _UmberTextSerializer
{
  GObject parent_instance;
};

static gboolean
read_text (UmberSerializer *self,
           UmberContext    *context,
           GError         **error)
{
  g_autoptr (GError) fault = NULL;
  UmberLocation where;

  if (text_parse (umber_context_get_module (context),
                  umber_request_get_name (umber_context_get_request (context)),
                  umber_context_get_source (context), &where, &fault))
    return TRUE;

  umber_context_report_literal (context, UMBER_SEVERITY_ERROR, where, 0, fault->message);
  return FALSE;
}

static gboolean
write_text (UmberSerializer *self,
            UmberContext    *context,
            GError         **error)
{
  GString *text = g_string_new (NULL);
  gboolean is_whole = text_print (umber_context_get_module (context), text);
  g_autoptr (GBytes) code = g_string_free_to_bytes (text);

  if (is_whole)
    umber_context_set_code (context, code);
  else
    umber_context_report (context, UMBER_SEVERITY_ERROR, UMBER_NONE, 0,
                          "as text, constant arrays and structs pass the limit of %d parts",
                          TEXT_MAX_CONSTANT_PARTS);
  return is_whole;
}

static void
serializer_init (UmberSerializerInterface *iface)
{
  iface->read = read_text;
  iface->write = write_text;
}

G_DEFINE_FINAL_TYPE_WITH_CODE (UmberTextSerializer, umber_text_serializer, G_TYPE_OBJECT,
                               G_IMPLEMENT_INTERFACE (UMBER_TYPE_SERIALIZER, serializer_init))

static void
umber_text_serializer_class_init (UmberTextSerializerClass *klass)
{
}

static void
umber_text_serializer_init (UmberTextSerializer *self)
{
}

UMBER_DEFINE_PLUGIN (text, plugin)
{
  umber_plugin_add_feature (plugin, "text", UMBER_TYPE_TEXT_SERIALIZER);
}

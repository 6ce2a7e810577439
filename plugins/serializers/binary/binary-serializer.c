/* The `binary` serializer: the IR in a form that applications ship. */

#include "format.h"

#define UMBER_TYPE_BINARY_SERIALIZER (umber_binary_serializer_get_type ())

G_DECLARE_FINAL_TYPE (UmberBinarySerializer, umber_binary_serializer, UMBER, BINARY_SERIALIZER, GObject)

struct _UmberBinarySerializer
{
  GObject parent_instance;

  Form ranked_forms[N_RANKED_OPS];
};

static gboolean
read_binary (UmberSerializer  *self,
             UmberContext     *context,
             GError          **error)
{
  g_autoptr (GError) fault = NULL;

  if (binary_read (umber_context_get_module (context), umber_context_get_source (context),
                   UMBER_BINARY_SERIALIZER (self)->ranked_forms, &fault))
    return TRUE;

  umber_context_report_literal (context, UMBER_SEVERITY_ERROR, UMBER_NONE, 0, fault->message);
  return FALSE;
}

static gboolean
write_binary (UmberSerializer  *self,
              UmberContext     *context,
              GError          **error)
{
  g_autoptr (GBytes) code = binary_write (umber_context_get_module (context), error);

  if (code != NULL)
    umber_context_set_code (context, code);
  return code != NULL;
}

static void
serializer_init (UmberSerializerInterface *iface)
{
  iface->read = read_binary;
  iface->write = write_binary;
  iface->validates = TRUE;
}

G_DEFINE_FINAL_TYPE_WITH_CODE (UmberBinarySerializer, umber_binary_serializer, G_TYPE_OBJECT,
                               G_IMPLEMENT_INTERFACE (UMBER_TYPE_SERIALIZER, serializer_init))

static void
umber_binary_serializer_class_init (UmberBinarySerializerClass *klass)
{
}

static void
umber_binary_serializer_init (UmberBinarySerializer *self)
{
  binary_describe_ranked_ops (self->ranked_forms);
}

UMBER_DEFINE_PLUGIN (binary, plugin)
{
  umber_plugin_add_feature (plugin, "binary", UMBER_TYPE_BINARY_SERIALIZER);
}

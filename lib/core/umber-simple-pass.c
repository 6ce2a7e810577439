/* Makes a class of a name and a function, so that a pass without options needs no GObject code. */

#include "umber-pass.h"

typedef struct
{
  GObjectClass parent_class;
  const UmberPassInfo *info;
} SimplePassClass;

G_LOCK_DEFINE_STATIC (registration);

static gboolean
simple_pass_run (UmberPass     *self,
                 UmberContext  *context,
                 GError       **error)
{
  return ((SimplePassClass *) G_OBJECT_GET_CLASS (self))->info->run (context);
}

static void
simple_pass_class_init (gpointer klass,
                        gpointer info)
{
  ((SimplePassClass *) klass)->info = info;
}

static void
simple_pass_iface_init (gpointer iface,
                        gpointer data)
{
  ((UmberPassInterface *) iface)->run = simple_pass_run;
}

GType
umber_pass_register_type (const UmberPassInfo *info)
{
  static const GInterfaceInfo interface_info = { simple_pass_iface_init };
  const GTypeInfo type_info = {
    .class_size = sizeof (SimplePassClass),
    .class_init = simple_pass_class_init,
    .class_data = info,
    .instance_size = sizeof (GObject),
  };
  g_autofree char *name = NULL;
  GType type;

  g_return_val_if_fail (info != NULL && info->run != NULL, G_TYPE_INVALID);

  /* Two plugins may each have a pass of one name. */
  name = g_strdup_printf ("UmberSimplePass%p", info);

  G_LOCK (registration);
  type = g_type_from_name (name);
  if (type == G_TYPE_INVALID)
    {
      type = g_type_register_static (G_TYPE_OBJECT, name, &type_info, G_TYPE_FLAG_FINAL);
      g_type_add_interface_static (type, UMBER_TYPE_PASS, &interface_info);
    }
  G_UNLOCK (registration);

  return type;
}

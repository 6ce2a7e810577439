/* A feature is immutable once its registry has it. */

#include "umber-feature-private.h"

#include "umber-backend.h"
#include "umber-frontend.h"
#include "umber-serializer.h"

static const struct
{
  const char *noun;
  GType (*get_interface) (void);
} kinds[UMBER_N_FEATURE_KINDS] = {
  [UMBER_FEATURE_FRONTEND] = { "front end", umber_frontend_get_type },
  [UMBER_FEATURE_PASS] = { "pass", umber_pass_get_type },
  [UMBER_FEATURE_BACKEND] = { "back end", umber_backend_get_type },
  [UMBER_FEATURE_SERIALIZER] = { "serializer", umber_serializer_get_type },
};

/**
 * UmberFeature:
 *
 * What a registry knows of a front end, a pass, a back end or a serializer, without loading it.
 *
 * Since: 1.0
 */
G_DEFINE_FINAL_TYPE (UmberFeature, umber_feature, G_TYPE_OBJECT)

static void
umber_feature_finalize (GObject *object)
{
  UmberFeature *self = UMBER_FEATURE (object);

  g_free (self->name);
  g_free (self->summary);
  g_strfreev (self->extensions);
  g_strfreev (self->lowers);
  g_strfreev (self->acts_on);
  g_free (self->acted_on_ops);
  g_free (self->opening);
  g_clear_pointer (&self->plugin, umber_plugin_unref);
  umber_home_clear (&self->home);

  G_OBJECT_CLASS (umber_feature_parent_class)->finalize (object);
}

static void
umber_feature_class_init (UmberFeatureClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = umber_feature_finalize;
}

static void
umber_feature_init (UmberFeature *self)
{
}

UmberFeature *
umber_feature_new (UmberFeatureKind  kind,
                   const char       *name,
                   const char       *summary)
{
  UmberFeature *self = g_object_new (UMBER_TYPE_FEATURE, NULL);

  self->kind = kind;
  self->name = g_strdup (name);
  self->summary = g_strdup (summary != NULL ? summary : "");
  return self;
}

GType
umber_feature_kind_get_interface (UmberFeatureKind kind)
{
  return kinds[kind].get_interface ();
}

const char *
umber_feature_kind_get_noun (UmberFeatureKind kind)
{
  return kinds[kind].noun;
}

/**
 * umber_feature_get_name:
 * @self: a feature
 *
 * Returns: what pipelines call it
 * Since: 1.0
 */
const char *
umber_feature_get_name (UmberFeature *self)
{
  g_return_val_if_fail (UMBER_IS_FEATURE (self), NULL);

  return self->name;
}

/**
 * umber_feature_get_kind:
 * @self: a feature
 *
 * Returns: what it does
 * Since: 1.0
 */
UmberFeatureKind
umber_feature_get_kind (UmberFeature *self)
{
  g_return_val_if_fail (UMBER_IS_FEATURE (self), UMBER_FEATURE_PASS);

  return self->kind;
}

/**
 * umber_feature_get_summary:
 * @self: a feature
 *
 * Returns: one line about it
 * Since: 1.0
 */
const char *
umber_feature_get_summary (UmberFeature *self)
{
  g_return_val_if_fail (UMBER_IS_FEATURE (self), NULL);

  return self->summary;
}

/**
 * umber_feature_get_extensions:
 * @self: a feature
 *
 * Returns: (transfer none) (array zero-terminated=1): the extensions, without their dots, of the
 *   files that it reads or writes; the first is the usual one
 * Since: 1.0
 */
const char *const *
umber_feature_get_extensions (UmberFeature *self)
{
  static const char *const none[] = { NULL };

  g_return_val_if_fail (UMBER_IS_FEATURE (self), NULL);

  return self->extensions != NULL ? (const char *const *) self->extensions : none;
}

/**
 * umber_feature_get_plugin_name:
 * @self: a feature
 *
 * Returns: (nullable): the plugin that has it, or `NULL` if the application registered it
 * Since: 1.0
 */
const char *
umber_feature_get_plugin_name (UmberFeature *self)
{
  g_return_val_if_fail (UMBER_IS_FEATURE (self), NULL);

  return self->plugin != NULL ? umber_plugin_get_name (self->plugin) : NULL;
}

GObjectClass *
umber_feature_load (UmberFeature  *self,
                    GError       **error)
{
  GType type = self->type;

  if (self->plugin != NULL)
    type = umber_plugin_find_type (self->plugin, self->name,
                                   umber_feature_kind_get_interface (self->kind), error);

  return type != G_TYPE_INVALID ? g_type_class_ref (type) : NULL;
}

gpointer
umber_feature_get_iface (UmberFeature *self,
                         GObject      *object)
{
  if (g_atomic_pointer_get (&self->iface) == NULL)
    g_atomic_pointer_set (&self->iface,
                          g_type_interface_peek (G_OBJECT_GET_CLASS (object),
                                                 umber_feature_kind_get_interface (self->kind)));
  return g_atomic_pointer_get (&self->iface);
}

UmberOp
umber_feature_get_acted_on_op (UmberFeature *self,
                               guint         index)
{
  UmberOp op = g_atomic_int_get (&self->acted_on_ops[index]);

  if (op == UMBER_OP_NONE && (op = umber_op_from_name (self->acts_on[index])) != UMBER_OP_NONE)
    g_atomic_int_set (&self->acted_on_ops[index], op);
  return op;
}

/**
 * umber_feature_list_options:
 * @self: a feature
 * @error: return location for an error
 *
 * Loads the feature's plugin, and lists its options, which are its writable properties.
 *
 * Returns: (transfer container) (element-type GParamSpec): the options, or `NULL` with @error set
 * Since: 1.0
 */
GPtrArray *
umber_feature_list_options (UmberFeature  *self,
                            GError       **error)
{
  g_autofree GParamSpec **properties = NULL;
  GObjectClass *klass;
  GPtrArray *options;
  guint n_properties;

  g_return_val_if_fail (UMBER_IS_FEATURE (self) && self->name != NULL, NULL);

  if (self->lacks_options)
    return g_ptr_array_new ();

  klass = umber_feature_load (self, error);
  if (klass == NULL)
    return NULL;

  properties = g_object_class_list_properties (klass, &n_properties);
  options = g_ptr_array_new ();
  for (guint i = 0; i < n_properties; i++)
    if (properties[i]->flags & G_PARAM_WRITABLE)
      g_ptr_array_add (options, properties[i]);
  return options;
}

gboolean
umber_feature_invoke (UmberFeature  *self,
                      GSourceFunc    function,
                      gpointer       data,
                      GError       **error)
{
  return umber_home_call (&self->home, self->name, function, data, NULL, error);
}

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
  g_free (self->opening);
  g_clear_pointer (&self->plugin, umber_plugin_unref);
  g_clear_pointer (&self->home, g_main_context_unref);
  g_clear_pointer (&self->home_thread, g_thread_unref);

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

typedef struct
{
  GSourceFunc function;
  gpointer data;
  gboolean answer;
  gboolean done;
  GMutex mutex;
  GCond changed;
} Invocation;

static gboolean
run_invocation (gpointer data)
{
  Invocation *invocation = data;

  invocation->answer = invocation->function (invocation->data);

  g_mutex_lock (&invocation->mutex);
  invocation->done = TRUE;
  g_cond_signal (&invocation->changed);
  g_mutex_unlock (&invocation->mutex);
  return G_SOURCE_REMOVE;
}

gboolean
umber_feature_invoke (UmberFeature *self,
                      GSourceFunc   function,
                      gpointer      data)
{
  Invocation invocation = { function, data };
  g_autoptr (GSource) source = NULL;

  if (self->home == NULL || self->home_thread == g_thread_self () ||
      g_main_context_is_owner (self->home))
    return function (data);

  /* Not g_main_context_invoke(), which would run it here if the context happened to be idle. */
  g_mutex_init (&invocation.mutex);
  g_cond_init (&invocation.changed);
  source = g_idle_source_new ();
  g_source_set_priority (source, G_PRIORITY_DEFAULT);
  g_source_set_callback (source, run_invocation, &invocation, NULL);
  g_source_attach (source, self->home);

  g_mutex_lock (&invocation.mutex);
  while (!invocation.done)
    g_cond_wait (&invocation.changed, &invocation.mutex);
  g_mutex_unlock (&invocation.mutex);

  g_cond_clear (&invocation.changed);
  g_mutex_clear (&invocation.mutex);
  return invocation.answer;
}

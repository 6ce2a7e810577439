/* A plugin is known by its manifest. Its module, NAME.so beside that, is opened when one of its
 * features is first needed, and is never closed, since GTypes cannot be taken back. */

#include "umber-plugin-private.h"

#include <gmodule.h>

#include "umber-debug-private.h"
#include "umber-core-enum-types.h"
#include "umber-feature-private.h"
#include "umber-file.h"
#include "umber-json.h"

/* A class is registered when it is first asked for, if it comes as a pass or as a function. */
typedef struct
{
  const char *name; /* lives as long as the process */
  GType type;
  const UmberPassInfo *pass;
  GType (*get_type) (void);
} NamedType;

struct _UmberPlugin
{
  char *name;
  char *module_path; /* NULL if it is linked in */

  GMutex mutex;
  const UmberPluginEntry *entry;
  GArray *types; /* of NamedType; NULL until it is loaded */
};

static const UmberJsonField manifest_fields[] = {
  { "version", UMBER_JSON_INTEGER },
  { "name", UMBER_JSON_STRING, TRUE },
  { "features", UMBER_JSON_ARRAY, TRUE },
  { NULL },
};

static const UmberJsonField feature_fields[] = {
  { "name", UMBER_JSON_STRING, TRUE },
  { "kind", UMBER_JSON_STRING, TRUE },
  { "summary", UMBER_JSON_STRING },
  { "extensions", UMBER_JSON_STRINGS },
  { "lowers", UMBER_JSON_STRINGS },
  { "acts-on", UMBER_JSON_STRINGS },
  { "default", UMBER_JSON_BOOLEAN },
  { "opens-with", UMBER_JSON_STRING },
  { "has-options", UMBER_JSON_BOOLEAN },
  { NULL },
};

static void
clear_plugin (gpointer data)
{
  UmberPlugin *self = data;

  g_free (self->name);
  g_free (self->module_path);
  g_mutex_clear (&self->mutex);
  g_clear_pointer (&self->types, g_array_unref);
}

void
umber_plugin_unref (UmberPlugin *self)
{
  g_atomic_rc_box_release_full (self, clear_plugin);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (UmberPlugin, umber_plugin_unref)

const char *
umber_plugin_get_name (UmberPlugin *self)
{
  return self->name;
}

gconstpointer
umber_plugin_get_address (UmberPlugin *self)
{
  return self->entry;
}

/* Its module is beside @manifest_path, unless it has an @entry. */
static UmberPlugin *
new_plugin (const char             *name,
            const char             *manifest_path,
            const UmberPluginEntry *entry)
{
  UmberPlugin *self = g_atomic_rc_box_new0 (UmberPlugin);
  g_autofree char *file_name = g_strconcat (name, "." G_MODULE_SUFFIX, NULL);

  g_mutex_init (&self->mutex);
  self->name = g_strdup (name);
  self->entry = entry;
  if (entry == NULL)
    self->module_path = umber_path_beside (manifest_path, file_name);
  return self;
}

static UmberFeature *
new_feature (UmberPlugin              *self,
             const UmberFeatureRecord *record)
{
  UmberFeature *feature = umber_feature_new (record->kind, record->name, record->summary);

  feature->extensions = g_strdupv (record->extensions);
  feature->lowers = g_strdupv (record->lowers);
  feature->acts_on = g_strdupv (record->acts_on);
  if (record->acts_on != NULL)
    feature->acted_on_ops = g_new0 (int, g_strv_length (record->acts_on));
  feature->is_default = record->is_default;
  feature->lacks_options = !record->has_options;
  feature->opening = g_strdup (record->opening);
  feature->plugin = g_atomic_rc_box_acquire (self);
  return feature;
}

static char **
dup_list (const UmberJson *object,
          const char      *key)
{
  UmberJson list = umber_json_member (object, key);

  return umber_json_dup_strings (&list);
}

static UmberFeature *
read_feature (UmberPlugin      *self,
              const UmberJson  *json,
              GError          **error)
{
  g_autoptr (GEnumClass) kinds = g_type_class_ref (UMBER_TYPE_FEATURE_KIND);
  UmberJson kind = umber_json_member (json, "kind");
  g_auto (GStrv) extensions = NULL;
  g_auto (GStrv) lowers = NULL;
  g_auto (GStrv) acts_on = NULL;
  int kind_number;

  if (!umber_json_check_object (json, feature_fields, error) ||
      !umber_json_read_nick (&kind, kinds, &kind_number, error))
    return NULL;

  extensions = dup_list (json, "extensions");
  lowers = dup_list (json, "lowers");
  acts_on = dup_list (json, "acts-on");
  return new_feature (self, &(UmberFeatureRecord) {
    umber_json_get_string (json, "name"), kind_number, umber_json_get_string (json, "summary"),
    extensions, lowers, acts_on, umber_json_get_boolean (json, "default", FALSE),
    umber_json_get_string (json, "opens-with"), umber_json_get_boolean (json, "has-options", TRUE),
  });
}

static GPtrArray *
parse_manifest (GBytes      *text,
                const char  *path,
                GError     **error)
{
  g_autoptr (JsonNode) root = umber_json_parse (path, text, UMBER_ERROR_PLUGIN, error);
  UmberJson json = { root, path, UMBER_ERROR_PLUGIN };
  UmberJson list = umber_json_member (&json, "features");
  g_autoptr (GPtrArray) features = g_ptr_array_new_with_free_func (g_object_unref);
  g_autoptr (UmberPlugin) self = NULL;

  if (root == NULL || !umber_json_check_object (&json, manifest_fields, error))
    return NULL;

  self = new_plugin (umber_json_get_string (&json, "name"), path, NULL);
  for (guint i = 0; i < umber_json_length (&list); i++)
    {
      UmberJson element = umber_json_element (&list, i);
      UmberFeature *feature = read_feature (self, &element, error);

      if (feature == NULL)
        return NULL;
      g_ptr_array_add (features, feature);
    }

  return g_steal_pointer (&features);
}

static GPtrArray *
list_bundled_features (const UmberBundledPlugin *bundled,
                       const char               *manifest_path,
                       const UmberPluginEntry   *entry)
{
  g_autoptr (UmberPlugin) self = new_plugin (bundled->name, manifest_path, entry);
  GPtrArray *features = g_ptr_array_new_with_free_func (g_object_unref);

  for (const UmberFeatureRecord *record = bundled->features; record->name != NULL; record++)
    g_ptr_array_add (features, new_feature (self, record));
  return features;
}

GPtrArray *
umber_plugin_read_manifest (const char  *path,
                            GError     **error)
{
  g_autoptr (GBytes) text = umber_read_file (path, NULL, error);

  return text != NULL ? parse_manifest (text, path, error) : NULL;
}

GPtrArray *
umber_plugin_read_bundled (const char *name,
                           const char *manifest_path)
{
  for (const UmberBundledPlugin *bundled = umber_bundled_plugins; bundled->name != NULL; bundled++)
    if (g_str_equal (bundled->name, name))
      return list_bundled_features (bundled, manifest_path, NULL);
  return NULL;
}

GPtrArray *
umber_plugin_read_static (const UmberBundledPlugin *plugin)
{
  return list_bundled_features (plugin, NULL, plugin->entry);
}

void
umber_plugin_add_feature (UmberPlugin *plugin,
                          const char  *name,
                          GType        type)
{
  NamedType named = { g_intern_string (name), type };

  g_return_if_fail (plugin != NULL && name != NULL);
  g_return_if_fail (G_TYPE_IS_OBJECT (type) && !G_TYPE_IS_ABSTRACT (type));

  g_array_append_val (plugin->types, named);
}

void
umber_plugin_add_pass (UmberPlugin         *plugin,
                       const UmberPassInfo *info)
{
  g_return_if_fail (plugin != NULL && info != NULL && info->name != NULL);

  g_array_append_vals (plugin->types, &(NamedType) { info->name, .pass = info }, 1);
}

void
umber_plugin_add_lazy_feature (UmberPlugin *plugin,
                               const char  *name,
                               GType      (*get_type) (void))
{
  g_return_if_fail (plugin != NULL && name != NULL && get_type != NULL);

  g_array_append_vals (plugin->types, &(NamedType) { g_intern_string (name), .get_type = get_type }, 1);
}

static const UmberPluginEntry *
open_module (UmberPlugin  *self,
             GError      **error)
{
  g_autofree char *symbol = g_strconcat ("umber_plugin_entry_", self->name, NULL);
  GModule *module = g_module_open (self->module_path, G_MODULE_BIND_LOCAL);
  gpointer entry = NULL;

  if (umber_debug_is_on (UMBER_DEBUG_REGISTRY))
    umber_debug_print ("opening %s", self->module_path);

  if (module != NULL)
    g_module_make_resident (module);
  if (module == NULL || !g_module_symbol (module, g_strdelimit (symbol, "-", '_'), &entry))
    g_set_error (error, UMBER_ERROR, UMBER_ERROR_PLUGIN, "cannot load the plugin '%s': %s",
                 self->name, g_module_error ());

  return entry;
}

static gboolean
load (UmberPlugin  *self,
      GError      **error)
{
  if (self->entry == NULL && (self->entry = open_module (self, error)) == NULL)
    return FALSE;

  if (self->entry->abi_version != UMBER_PLUGIN_ABI_VERSION)
    {
      g_set_error (error, UMBER_ERROR, UMBER_ERROR_PLUGIN,
                   "the plugin '%s' was built for ABI version %u, and this Umber has version %u",
                   self->name, self->entry->abi_version, UMBER_PLUGIN_ABI_VERSION);
      return FALSE;
    }

  self->types = g_array_new (FALSE, FALSE, sizeof (NamedType));
  self->entry->add_features (self);
  return TRUE;
}

GType
umber_plugin_find_type (UmberPlugin  *self,
                        const char   *name,
                        GType         interface,
                        GError      **error)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->mutex);

  if (self->types == NULL && !load (self, error))
    return G_TYPE_INVALID;

  for (guint i = 0; i < self->types->len; i++)
    {
      NamedType *named = &g_array_index (self->types, NamedType, i);

      if (!g_str_equal (named->name, name))
        continue;
      if (named->type == G_TYPE_INVALID)
        named->type = named->pass != NULL ? umber_pass_register_type (named->pass) : named->get_type ();
      if (g_type_is_a (named->type, interface))
        return named->type;
    }

  g_set_error (error, UMBER_ERROR, UMBER_ERROR_PLUGIN,
               "the plugin '%s' has no %s called '%s', though its manifest lists one", self->name,
               g_type_name (interface), name);
  return G_TYPE_INVALID;
}

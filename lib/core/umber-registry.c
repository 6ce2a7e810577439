/* Features are only ever added, and a later one hides an earlier one of its name and kind. */

#define _GNU_SOURCE

#include "umber-registry-private.h"

#include <dlfcn.h>
#include <stdlib.h>

#include "umber-config.h"
#include "umber-debug-private.h"
#include "umber-file.h"
#include "umber-json.h"
#include "umber-text.h"

/**
 * UmberRegistry:
 *
 * The features and stock pipelines that pipelines can name. Any thread may use it.
 *
 * A new registry knows the plugins that came with the library, and those in the folders of
 * `UMBER_PLUGIN_PATH`. It reads their manifests, and opens a plugin only when it is needed.
 *
 * Since: 1.0
 */
struct _UmberRegistry
{
  GObject parent_instance;

  char *pipeline_dir;

  GMutex mutex;
  GPtrArray *features;
  GByteArray *kinds; /* of those, so that a search reads only the features of its kinds */
  GPtrArray *hidden; /* kept, since pipelines may still use them */
  GPtrArray *problems;
};

G_DEFINE_FINAL_TYPE (UmberRegistry, umber_registry, G_TYPE_OBJECT)

#define LOCK_UNTIL_RETURN(self) \
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&(self)->mutex)

static void
add_feature (UmberRegistry *self,
             UmberFeature  *feature)
{
  LOCK_UNTIL_RETURN (self);

  for (guint i = 0; i < self->features->len; i++)
    {
      UmberFeature *old = self->features->pdata[i];

      if (old->kind == feature->kind && g_str_equal (old->name, feature->name))
        {
          g_ptr_array_add (self->hidden, g_ptr_array_steal_index (self->features, i));
          g_byte_array_remove_index (self->kinds, i);
          break;
        }
    }

  g_ptr_array_add (self->features, g_object_ref (feature));
  g_byte_array_append (self->kinds, &(guint8) { feature->kind }, 1);
}

/* A broken plugin must not stop the others, so its @error is only noted. */
static void
add_plugin (UmberRegistry *self,
            GPtrArray     *features,
            const GError  *error)
{
  if (error != NULL)
    {
      LOCK_UNTIL_RETURN (self);

      g_ptr_array_add (self->problems, g_utf8_make_valid (error->message, -1));
      return;
    }

  for (guint i = 0; i < features->len; i++)
    add_feature (self, features->pdata[i]);
}

static int
compare_names (gconstpointer a,
               gconstpointer b)
{
  return strcmp (*(char *const *) a, *(char *const *) b);
}

/* The names of a folder's JSON files, sorted and without their extension. A plugin is tried out in
 * its build folder, where the build has one of its own. */
static char **
list_json_files (const char *folder)
{
  g_autoptr (GDir) dir = g_dir_open (folder, 0, NULL);
  GPtrArray *names = g_ptr_array_new ();
  const char *name;

  while (dir != NULL && (name = g_dir_read_name (dir)) != NULL)
    if (g_str_has_suffix (name, ".json") && !g_str_equal (name, "compile_commands.json"))
      g_ptr_array_add (names, g_strndup (name, strlen (name) - strlen (".json")));

  g_ptr_array_sort (names, compare_names);
  g_ptr_array_add (names, NULL);
  return (char **) g_ptr_array_free (names, FALSE);
}

/* In the library's own folder, the plugins that were built with it are known by their names. */
static void
add_folder (UmberRegistry *self,
            const char    *path,
            gboolean       is_own)
{
  /* Modules are opened later, perhaps from another working directory. */
  g_autofree char *folder = g_path_is_absolute (path) ? g_strdup (path)
                                                      : g_canonicalize_filename (path, NULL);
  g_auto (GStrv) names = list_json_files (folder);

  for (guint i = 0; names[i] != NULL; i++)
    {
      g_autofree char *manifest = g_strconcat (folder, "/", names[i], ".json", NULL);
      g_autoptr (GPtrArray) features = is_own ? umber_plugin_read_bundled (names[i], manifest) : NULL;
      g_autoptr (GError) error = NULL;

      if (features == NULL)
        features = umber_plugin_read_manifest (manifest, &error);
      if (umber_debug_is_on (UMBER_DEBUG_REGISTRY))
        umber_debug_print ("reading %s", manifest);
      add_plugin (self, features, error);
    }
}

/**
 * umber_registry_add_plugin_dir:
 * @self: a registry
 * @path: (type filename): a folder of plugins and their manifests
 *
 * Adds the plugins in a folder. Their features hide earlier ones of the same name and kind.
 * [method@Umber.Registry.list_problems] tells of manifests that could not be read.
 *
 * Since: 1.0
 */
void
umber_registry_add_plugin_dir (UmberRegistry *self,
                               const char    *path)
{
  g_return_if_fail (UMBER_IS_REGISTRY (self));
  g_return_if_fail (path != NULL);

  add_folder (self, path, FALSE);
}

/* The library finds its files from where it lies, so an installed tree can be moved. A marker file
 * tells a build tree, whose layout differs. */
static void
find_own_folders (char **plugin_dir,
                  char **pipeline_dir)
{
  Dl_info library = { .dli_fname = "" };
  g_autofree char *marker = NULL;
  gboolean built;

  dladdr (umber_bundled_plugins, &library);
  marker = umber_path_beside (library.dli_fname, UMBER_BUILD_MARKER);
  built = g_file_test (marker, G_FILE_TEST_EXISTS);

  *plugin_dir = umber_path_beside (library.dli_fname,
                                   built ? UMBER_BUILD_PLUGIN_DIR : UMBER_PLUGIN_DIR);
  *pipeline_dir = umber_path_beside (library.dli_fname,
                                     built ? UMBER_BUILD_PIPELINE_DIR : UMBER_PIPELINE_DIR);
}

static void
umber_registry_init (UmberRegistry *self)
{
  const char *search_path = secure_getenv ("UMBER_PLUGIN_PATH");
  g_auto (GStrv) folders = g_strsplit (search_path != NULL ? search_path : "", ":", -1);
  g_autofree char *plugin_dir = NULL;

  g_mutex_init (&self->mutex);
  self->features = g_ptr_array_new_with_free_func (g_object_unref);
  self->kinds = g_byte_array_new ();
  self->hidden = g_ptr_array_new_with_free_func (g_object_unref);
  self->problems = g_ptr_array_new_null_terminated (1, g_free, TRUE);

  find_own_folders (&plugin_dir, &self->pipeline_dir);
  add_folder (self, plugin_dir, TRUE);

  for (const UmberBundledPlugin *plugin = umber_bundled_plugins; plugin->name != NULL; plugin++)
    if (plugin->entry != NULL)
      {
        g_autoptr (GPtrArray) features = umber_plugin_read_static (plugin);

        add_plugin (self, features, NULL);
      }

  /* As in any search path, the first folder wins. */
  for (guint i = g_strv_length (folders); i-- > 0;)
    if (folders[i][0] != '\0')
      umber_registry_add_plugin_dir (self, folders[i]);
}

static void
umber_registry_finalize (GObject *object)
{
  UmberRegistry *self = UMBER_REGISTRY (object);

  g_free (self->pipeline_dir);
  g_mutex_clear (&self->mutex);
  g_ptr_array_unref (self->features);
  g_byte_array_unref (self->kinds);
  g_ptr_array_unref (self->hidden);
  g_ptr_array_unref (self->problems);

  G_OBJECT_CLASS (umber_registry_parent_class)->finalize (object);
}

static void
umber_registry_class_init (UmberRegistryClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = umber_registry_finalize;
}

/**
 * umber_registry_new:
 *
 * Returns: (transfer full): a registry whose additions no other code in the process sees
 * Since: 1.0
 */
UmberRegistry *
umber_registry_new (void)
{
  return g_object_new (UMBER_TYPE_REGISTRY, NULL);
}

/**
 * umber_registry_get_default:
 *
 * Returns: (transfer none): the registry that pipelines use unless they are given another
 * Since: 1.0
 */
UmberRegistry *
umber_registry_get_default (void)
{
  static UmberRegistry *registry;

  if (g_once_init_enter (&registry))
    g_once_init_leave (&registry, umber_registry_new ());
  return registry;
}

/**
 * umber_registry_add_feature:
 * @self: a registry
 * @name: what pipelines call it
 * @summary: (nullable): one line about it
 * @type: a class that implements any of the four interfaces
 * @flags: whether it is thread-safe
 * @error: return location for an error
 *
 * Adds a feature of the application's own, which hides an earlier one of the same name and kind.
 *
 * Unless it is thread-safe, it runs only on this thread, or on the thread-default main context of
 * this call. A compile on another thread then waits for that context to be iterated. If it is
 * not iterated for ten seconds, a synchronous compile fails.
 *
 * Returns: `FALSE` with @error set if @type is no feature
 * Since: 1.0
 */
gboolean
umber_registry_add_feature (UmberRegistry      *self,
                            const char         *name,
                            const char         *summary,
                            GType               type,
                            UmberFeatureFlags   flags,
                            GError            **error)
{
  gboolean added = FALSE;

  g_return_val_if_fail (UMBER_IS_REGISTRY (self), FALSE);
  g_return_val_if_fail (name != NULL, FALSE);

  /* The latest wins, and a pipeline's front end or back end is that rather than a serializer. */
  for (guint kind = UMBER_N_FEATURE_KINDS; kind-- > 0;)
    {
      g_autoptr (UmberFeature) feature = NULL;

      if (!G_TYPE_IS_OBJECT (type) || G_TYPE_IS_ABSTRACT (type) ||
          !g_type_is_a (type, umber_feature_kind_get_interface (kind)))
        continue;

      feature = umber_feature_new (kind, name, summary);
      feature->type = type;
      if (!(flags & UMBER_FEATURE_FLAGS_THREAD_SAFE))
        umber_home_init (&feature->home);
      /* A script's class is set up by the script, so that cannot be left to another thread. */
      g_type_class_ref (type);
      add_feature (self, feature);
      added = TRUE;
    }

  if (!added)
    g_set_error (error, UMBER_ERROR, UMBER_ERROR_PLUGIN,
                 "the class of '%s' is no front end, pass, back end or serializer", name);
  return added;
}

typedef gboolean (*Matcher) (const UmberFeature *feature, const char *word);

/* The latest feature of one of @kinds that matches. */
static UmberFeature *
find_match (UmberRegistry *self,
            guint          kinds,
            Matcher        matches,
            const char    *word)
{
  LOCK_UNTIL_RETURN (self);

  for (guint i = self->features->len; i-- > 0;)
    if ((kinds & (1u << self->kinds->data[i])) && matches (self->features->pdata[i], word))
      return self->features->pdata[i];

  return NULL;
}

static gboolean
has_name (const UmberFeature *feature,
          const char         *name)
{
  return g_str_equal (feature->name, name);
}

static gboolean
has_extension (const UmberFeature *feature,
               const char         *extension)
{
  return umber_extensions_contain ((const char *const *) feature->extensions, extension);
}

static gboolean
lowers (const UmberFeature *feature,
        const char         *op)
{
  return feature->lowers != NULL && g_strv_contains ((const char *const *) feature->lowers, op);
}

/* Blanks in the source do not count, so that "# version" is "#version". */
static gboolean
has_opening (const UmberFeature *feature,
             const char         *text)
{
  for (const char *wanted = feature->opening; wanted != NULL && *wanted != '\0'; wanted++, text++)
    if (*(text += strspn (text, " \t")) != *wanted)
      return FALSE;
  return feature->opening != NULL;
}

/* Passes over a byte order mark, white space and comments in the manner of C. */
static const char *
find_first_word (const char *text)
{
  const char *end;

  for (;;)
    {
      text += strspn (text, " \t\r\n");
      if (text[0] == '/' && text[1] == '/')
        text += strcspn (text, "\r\n");
      else if (text[0] == '/' && text[1] == '*' && (end = strstr (text + 2, "*/")) != NULL)
        text = end + 2;
      else
        return text;
    }
}

static gboolean
is_default (const UmberFeature *feature,
            const char         *unused)
{
  return feature->is_default;
}

/* What is missing may well be in a plugin that could not be read. */
static void
set_not_found (UmberRegistry  *self,
               const char     *message,
               GError        **error)
{
  LOCK_UNTIL_RETURN (self);

  if (self->problems->len == 0)
    g_set_error_literal (error, UMBER_ERROR, UMBER_ERROR_NOT_FOUND, message);
  else
    g_set_error (error, UMBER_ERROR, UMBER_ERROR_NOT_FOUND, "%s (a plugin was passed over: %s)",
                 message, (char *) self->problems->pdata[0]);
}

UmberFeature *
umber_registry_find (UmberRegistry  *self,
                     guint           kinds,
                     const char     *noun,
                     const char     *name,
                     GError        **error)
{
  UmberFeature *found = find_match (self, kinds, has_name, name);
  g_autoptr (GPtrArray) features = NULL;
  g_autoptr (GPtrArray) names = NULL;
  g_autofree char *message = NULL;

  if (found != NULL || error == NULL)
    return found;

  features = umber_registry_list_features (self);
  names = g_ptr_array_new_null_terminated (1, NULL, TRUE);
  for (guint i = 0; i < features->len; i++)
    {
      UmberFeature *feature = features->pdata[i];

      if (kinds & (1u << feature->kind))
        g_ptr_array_add (names, feature->name);
    }

  message = umber_describe_unknown_among (noun, name, (char **) names->pdata);
  set_not_found (self, message, error);
  return NULL;
}

static UmberFeature *
find_by_opening (UmberRegistry *self,
                 GBytes        *source)
{
  g_autoptr (GBytes) decoded = umber_decode_text (source);
  const char *text = decoded != NULL ? g_bytes_get_data (decoded, NULL) : NULL;

  return find_match (self, UMBER_KINDS_INPUT, has_opening,
                     find_first_word (text != NULL ? text : ""));
}

UmberFeature *
umber_registry_find_input (UmberRegistry  *self,
                           const char     *name,
                           GBytes         *source,
                           GError        **error)
{
  const char *extension = umber_path_get_extension (name);
  UmberFeature *found = find_match (self, UMBER_KINDS_INPUT, has_extension, extension);
  UmberFeature *writer = NULL;
  g_autofree char *message = NULL;

  if (found == NULL)
    found = find_by_opening (self, source);
  if (found != NULL)
    return found;

  /* A back end's output is certainly not in the default language. */
  writer = find_match (self, UMBER_KINDS (BACKEND), has_extension, extension);
  if (writer == NULL)
    found = find_match (self, UMBER_KINDS (FRONTEND), is_default, NULL);
  if (found != NULL)
    return found;

  message = g_strdup_printf ("no front end reads '%s'", name);
  set_not_found (self, message, error);
  return NULL;
}

UmberFeature *
umber_registry_find_lowering (UmberRegistry *self,
                              const char    *op)
{
  return find_match (self, UMBER_KINDS (PASS), lowers, op);
}

/**
 * umber_registry_lookup:
 * @self: a registry
 * @kind: the kind to look for
 * @name: what pipelines call it
 *
 * Returns: (transfer none) (nullable): the feature of that kind and name
 * Since: 1.0
 */
UmberFeature *
umber_registry_lookup (UmberRegistry    *self,
                       UmberFeatureKind  kind,
                       const char       *name)
{
  g_return_val_if_fail (UMBER_IS_REGISTRY (self), NULL);
  g_return_val_if_fail (kind < UMBER_N_FEATURE_KINDS, NULL);
  g_return_val_if_fail (name != NULL, NULL);

  return find_match (self, 1u << kind, has_name, name);
}

/**
 * umber_registry_find_for_file:
 * @self: a registry
 * @kind: the kind to look for
 * @name: (type filename): a file's name
 *
 * Returns: (transfer none) (nullable): the feature that claims the name's extension
 * Since: 1.0
 */
UmberFeature *
umber_registry_find_for_file (UmberRegistry    *self,
                              UmberFeatureKind  kind,
                              const char       *name)
{
  g_return_val_if_fail (UMBER_IS_REGISTRY (self), NULL);
  g_return_val_if_fail (kind < UMBER_N_FEATURE_KINDS, NULL);
  g_return_val_if_fail (name != NULL, NULL);

  return find_match (self, 1u << kind, has_extension, umber_path_get_extension (name));
}

static int
compare_features (gconstpointer a,
                  gconstpointer b)
{
  const UmberFeature *first = *(UmberFeature *const *) a;
  const UmberFeature *second = *(UmberFeature *const *) b;

  if (first->kind != second->kind)
    return (int) first->kind - (int) second->kind;
  return strcmp (first->name, second->name);
}

/**
 * umber_registry_list_features:
 * @self: a registry
 *
 * Returns: (transfer container) (element-type UmberFeature): the features, by kind and then name
 * Since: 1.0
 */
GPtrArray *
umber_registry_list_features (UmberRegistry *self)
{
  GPtrArray *features;

  g_return_val_if_fail (UMBER_IS_REGISTRY (self), NULL);

  features = g_ptr_array_new ();
  g_mutex_lock (&self->mutex);
  g_ptr_array_extend (features, self->features, NULL, NULL);
  g_mutex_unlock (&self->mutex);

  g_ptr_array_sort (features, compare_features);
  return features;
}

/**
 * umber_registry_list_pipelines:
 * @self: a registry
 *
 * Returns: (transfer full): the names of the stock pipelines
 * Since: 1.0
 */
char **
umber_registry_list_pipelines (UmberRegistry *self)
{
  g_return_val_if_fail (UMBER_IS_REGISTRY (self), NULL);

  return list_json_files (self->pipeline_dir);
}

char *
umber_registry_find_pipeline (UmberRegistry  *self,
                              const char     *name,
                              GError        **error)
{
  g_autofree char *path = g_strconcat (self->pipeline_dir, "/", name, ".json", NULL);
  g_autofree char *message = NULL;
  g_auto (GStrv) names = NULL;

  if (g_file_test (path, G_FILE_TEST_EXISTS))
    return g_steal_pointer (&path);

  names = umber_registry_list_pipelines (self);
  message = umber_describe_unknown_among ("stock pipeline", name, names);
  g_set_error_literal (error, UMBER_ERROR, UMBER_ERROR_INVALID_PIPELINE, message);
  return NULL;
}

/**
 * umber_registry_dup_pipeline_summary:
 * @self: a registry
 * @name: a stock pipeline
 * @error: return location for an error
 *
 * Returns: (transfer full): one line about it, or `NULL` with @error set
 * Since: 1.0
 */
char *
umber_registry_dup_pipeline_summary (UmberRegistry  *self,
                                     const char     *name,
                                     GError        **error)
{
  g_autofree char *path = NULL;
  g_autoptr (JsonNode) root = NULL;
  UmberJson summary;

  g_return_val_if_fail (UMBER_IS_REGISTRY (self), NULL);
  g_return_val_if_fail (name != NULL, NULL);

  if ((path = umber_registry_find_pipeline (self, name, error)) == NULL ||
      (root = umber_json_read (path, UMBER_ERROR_INVALID_PIPELINE, error)) == NULL)
    return NULL;

  summary = umber_json_member (&(UmberJson) { root }, "summary");
  return g_strdup (umber_json_is (&summary, UMBER_JSON_STRING) ? json_node_get_string (summary.node)
                                                               : "");
}

/**
 * umber_registry_list_problems:
 * @self: a registry
 *
 * Returns: (transfer full): a message for each manifest that was passed over
 * Since: 1.0
 */
char **
umber_registry_list_problems (UmberRegistry *self)
{
  char **problems;

  g_return_val_if_fail (UMBER_IS_REGISTRY (self), NULL);

  g_mutex_lock (&self->mutex);
  problems = g_strdupv ((char **) self->problems->pdata);
  g_mutex_unlock (&self->mutex);
  return problems;
}

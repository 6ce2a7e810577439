/* Each file is read once, so a compile sees one version of it by whichever path it comes. */

#include "umber-sources-private.h"

#include "umber-arena.h"
#include "umber-error.h"
#include "umber-file.h"
#include "umber-files-private.h"
#include "umber-request-private.h"

struct _UmberSources
{
  UmberRequest *request;
  const UmberFiles *files;
  GBytes *main;
  char *main_path;
  char *main_identity;
  gboolean main_is_file;

  /* These wait for the first include, which most compiles never meet. */
  GHashTable *by_identity; /* → GBytes */
  GHashTable *by_path;     /* → GBytes */
  UmberArena *arena;       /* for the keys of both */
  GPtrArray *included;     /* owns the GBytes */
  GPtrArray *dependencies; /* keys of by_path */
  GPtrArray *stack;        /* the paths of the includes that are open, outermost first */
};

GBytes *
umber_copy_terminated (GBytes *bytes)
{
  gsize size;
  const char *data = g_bytes_get_data (bytes, &size);

  return g_bytes_new_take (g_string_free (g_string_new_len (data, size), FALSE), size);
}

UmberSources *
umber_sources_new (UmberRequest  *request,
                   GError       **error)
{
  const char *name = umber_request_get_name (request);
  GBytes *given = umber_request_get_bytes (request);
  const UmberFiles *files = umber_request_get_files (request);
  char *identity = given != NULL ? umber_identify_given_source (request) : NULL;
  GBytes *source = given != NULL ? umber_copy_terminated (given)
                                 : files->read_source (request, &identity, error);
  UmberSources *self;

  if (source == NULL)
    return NULL;

  self = g_new0 (UmberSources, 1);
  self->request = request;
  self->files = files;
  self->main = source;
  self->main_path = g_strdup (name);
  self->main_identity = identity;
  self->main_is_file = given == NULL;

  return self;
}

static void
prepare_for_includes (UmberSources *self)
{
  self->by_identity = g_hash_table_new (g_str_hash, g_str_equal);
  self->by_path = g_hash_table_new (g_str_hash, g_str_equal);
  self->arena = umber_arena_new ();
  self->included = g_ptr_array_new_with_free_func ((GDestroyNotify) g_bytes_unref);
  self->dependencies = g_ptr_array_new ();
  self->stack = g_ptr_array_new ();

  g_hash_table_insert (self->by_identity, self->main_identity, self->main);
  g_hash_table_insert (self->by_path, self->main_path, self->main);
  g_ptr_array_add (self->stack, self->main_path);
}

void
umber_sources_free (UmberSources *self)
{
  g_clear_pointer (&self->included, g_ptr_array_unref);
  g_clear_pointer (&self->arena, umber_arena_free);
  g_clear_pointer (&self->by_identity, g_hash_table_unref);
  g_clear_pointer (&self->by_path, g_hash_table_unref);
  g_clear_pointer (&self->dependencies, g_ptr_array_unref);
  g_clear_pointer (&self->stack, g_ptr_array_unref);
  g_bytes_unref (self->main);
  g_free (self->main_path);
  g_free (self->main_identity);
  g_free (self);
}

GBytes *
umber_sources_get_main (UmberSources *self)
{
  return self->main;
}

/* Opens the include at @path. NULL without an error means that there is none. */
static GBytes *
try_path (UmberSources  *self,
          const char    *path,
          GError       **error)
{
  g_autofree char *identity = NULL;
  gpointer kept_path;
  gpointer bytes;

  if (!g_hash_table_lookup_extended (self->by_path, path, &kept_path, &bytes))
    {
      gboolean is_new;

      identity = self->files->identify (self->request, path, error);
      if (identity == NULL)
        return NULL;

      bytes = g_hash_table_lookup (self->by_identity, identity);
      is_new = bytes == NULL;
      if (is_new && (bytes = self->files->read (self->request, path, error)) == NULL)
        return NULL;

      kept_path = umber_arena_strdup (self->arena, path);
      g_hash_table_insert (self->by_path, kept_path, bytes);
      if (is_new)
        {
          g_hash_table_insert (self->by_identity, umber_arena_strdup (self->arena, identity), bytes);
          g_ptr_array_add (self->included, bytes);
          g_ptr_array_add (self->dependencies, kept_path);
        }
    }

  g_ptr_array_add (self->stack, kept_path);
  return bytes;
}

/* A quoted name is looked for beside each open file, from the innermost out, and then in the
 * include folders. For an angled one, the folders come first. */
static char *
get_nth_place (UmberSources *self,
               const char   *name,
               gboolean      angled,
               guint         n)
{
  const char *const *folders = umber_request_get_include_dirs (self->request);
  guint n_open = self->stack->len;
  guint n_places = n_open + g_strv_length ((char **) folders);
  g_autofree char *anchor = NULL;

  if (n >= n_places)
    return NULL;

  if (angled)
    n = (n + n_open) % n_places;
  if (n < n_open)
    return umber_path_beside (self->stack->pdata[n_open - 1 - n], name);

  anchor = g_build_filename (folders[n - n_open], "-", NULL);
  return umber_path_beside (g_strdelimit (anchor, "\\", '/'), name);
}

/* Opens the include at the first place that has it. */
static GBytes *
search (UmberSources  *self,
        const char    *name,
        gboolean       angled,
        gboolean       in_any_case,
        GError       **error)
{
  GBytes *bytes = NULL;

  for (guint n = 0; bytes == NULL && *error == NULL; n++)
    {
      g_autofree char *place = get_nth_place (self, name, angled, n);
      g_autofree char *match = NULL;

      if (place == NULL)
        break;

      if (!in_any_case)
        bytes = try_path (self, place, error);
      else if ((match = self->files->find_in_any_case (self->request, place,
                                                       strlen (place) - strlen (name), error)))
        bytes = try_path (self, match, error);
    }

  return bytes;
}

GBytes *
umber_sources_include (UmberSources  *self,
                       const char    *name,
                       const char    *includer,
                       gboolean       angled,
                       const char   **path,
                       gboolean      *case_differs,
                       GError       **error)
{
  GError *cause = NULL;
  GBytes *bytes;
  guint n_open;

  if (self->stack == NULL)
    prepare_for_includes (self);

  /* Whatever the includer opened earlier has ended by now. */
  n_open = self->stack->len;
  while (n_open > 1 && g_strcmp0 (self->stack->pdata[n_open - 1], includer) != 0)
    n_open--;
  g_ptr_array_set_size (self->stack, n_open);

  bytes = search (self, name, angled, FALSE, &cause);
  *case_differs = bytes == NULL && cause == NULL;
  if (*case_differs)
    bytes = search (self, name, angled, TRUE, &cause);

  if (bytes != NULL)
    *path = self->stack->pdata[n_open];
  else if (cause != NULL)
    g_propagate_error (error, cause);
  else
    g_set_error (error, UMBER_ERROR, UMBER_ERROR_NOT_FOUND, "'%s' file not found", name);
  return bytes;
}

char **
umber_sources_dup_dependencies (UmberSources *self)
{
  guint n_included = self->dependencies != NULL ? self->dependencies->len : 0;
  char **paths = g_new0 (char *, n_included + 2), **next = paths;

  if (self->main_is_file)
    *next++ = g_strdup (self->main_path);
  for (guint i = 0; i < n_included; i++)
    *next++ = g_strdup (self->dependencies->pdata[i]);
  return paths;
}

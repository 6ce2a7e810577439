/* Pipelines, assertions and scratch folders for the tests of the core. */

#define _GNU_SOURCE

#include "support.h"

#include <ftw.h>
#include <glib/gstdio.h>

char *
requote (const char *json)
{
  return g_strdelimit (g_strdup (json), "'", '"');
}

UmberPipeline *
try_pipeline (const char  *json,
              GError     **error)
{
  g_autofree char *text = requote (json);

  return umber_pipeline_new_from_json (text, error);
}

UmberPipeline *
make_pipeline (const char *json)
{
  GError *error = NULL;
  UmberPipeline *pipeline = try_pipeline (json, &error);

  g_assert_no_error (error);
  return pipeline;
}

UmberResult *
compile_text (UmberPipeline *pipeline,
              const char    *text)
{
  g_autoptr (UmberRequest) request = umber_request_new_for_text ("a.uir", text);
  GError *error = NULL;
  UmberResult *result = umber_pipeline_compile (pipeline, request, NULL, &error);

  g_assert_no_error (error);
  return result;
}

void
assert_code (UmberResult *result,
             const char  *expected)
{
  g_autofree char *text = NULL;
  gsize size;
  const char *data;

  g_assert_true (umber_result_get_succeeded (result));
  data = g_bytes_get_data (umber_result_get_code (result), &size);
  text = g_strchomp (g_strndup (data, size));
  g_assert_cmpstr (text, ==, expected);
}

void
assert_messages (GListModel *diagnostics,
                 const char *expected)
{
  g_autoptr (GString) text = g_string_new (NULL);

  for (guint i = 0; i < g_list_model_get_n_items (diagnostics); i++)
    {
      g_autoptr (UmberDiagnostic) diagnostic = g_list_model_get_item (diagnostics, i);

      g_string_append_printf (text, "%s ", umber_diagnostic_get_message (diagnostic));
    }

  g_assert_cmpstr (g_strchomp (text->str), ==, expected);
}

void
assert_formatted (GListModel *diagnostics,
                  const char *expected)
{
  g_autoptr (GString) text = g_string_new (NULL);

  for (guint i = 0; i < g_list_model_get_n_items (diagnostics); i++)
    {
      g_autoptr (UmberDiagnostic) diagnostic = g_list_model_get_item (diagnostics, i);
      g_autofree char *lines = umber_diagnostic_format (diagnostic);

      g_string_append (text, lines);
    }

  g_assert_cmpstr (text->str, ==, expected);
}

static int
remove_entry (const char        *path,
              const struct stat *status,
              int                type,
              struct FTW        *position)
{
  return g_remove (path);
}

static void
remove_scratch_folder (gpointer path)
{
  g_assert_no_errno (g_chdir ("/"));
  g_assert_no_errno (nftw (path, remove_entry, 16, FTW_DEPTH | FTW_PHYS));
  g_free (path);
}

/* G_TEST_OPTION_ISOLATE_DIRS would do, but it leaks. */
void
enter_scratch_folder (void)
{
  char *path = g_dir_make_tmp ("umber-test-XXXXXX", NULL);

  g_assert_nonnull (path);
  g_assert_no_errno (g_chdir (path));
  g_test_queue_destroy (remove_scratch_folder, path);
}

void
write_file (const char *path,
            const char *text)
{
  g_autofree char *folder = g_path_get_dirname (path);

  g_assert_no_errno (g_mkdir_with_parents (folder, 0700));
  g_assert_true (g_file_set_contents (path, text, -1, NULL));
}

void
init_tests (int    *argc,
            char ***argv)
{
  g_test_init (argc, argv, NULL);
  umber_registry_add_plugin_dir (umber_registry_get_default (), TEST_PLUGIN_DIR);
}

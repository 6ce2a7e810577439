/* Runs each case on each engine in each mode, as the test /ENGINE/MODE/FILE. The cases are the
 * files on the command line, or else those in cases/. */

#include <string.h>

#include "engine.h"

typedef struct
{
  const char *name;
  gboolean optimize;
  const char *define;
} Mode;

typedef struct
{
  const char *path;
  const Engine *engine;
  const Mode *mode;
} Test;

const char *cases_folder = CASES_DIR;

/* FOLDED makes hide() in put.hlsli hide nothing, so the optimizer works the values out. */
static const Mode modes[] = { { "O0", FALSE }, { "O", TRUE }, { "folded", TRUE, "FOLDED" } };

static gboolean
try_case (const Test *test,
          GError    **error)
{
  g_autoptr (Case) source = case_load (test->path, error);

  return source != NULL &&
         engine_try (test->engine, source, test->mode->optimize, test->mode->define, error);
}

/* Where UMBER_TEST_MAY_LACK is set, a case is skipped only for the extension that it names. */
static gboolean
may_skip (const char *reason)
{
  const char *allowed = g_getenv ("UMBER_TEST_MAY_LACK");

  return allowed == NULL || g_str_equal (strrchr (reason, ' ') + 1, allowed);
}

static char *
find_excuse (const Test *test,
             const char *message)
{
  g_autoptr (Case) source = test->engine->excuse != NULL ? case_load (test->path, NULL) : NULL;

  return source != NULL ? test->engine->excuse (test->engine, source, message) : NULL;
}

static void
test_case (gconstpointer test)
{
  g_autoptr (GError) error = NULL;
  g_autofree char *excuse = NULL;

  if (try_case (test, &error))
    return;

  excuse = find_excuse (test, error->message);
  if (excuse != NULL)
    {
      g_test_skip (excuse);
      return;
    }

  if (g_error_matches (error, CASE_ERROR, CASE_ERROR_LACKING))
    {
      g_prefix_error_literal (&error, "the device lacks ");
      if (may_skip (error->message))
        {
          g_test_skip (error->message);
          return;
        }
    }

  g_printerr ("%s: %s\n", g_test_get_path (), g_strchomp (error->message));
  g_test_fail ();
}

static void
add_tests (GPtrArray  *tests,
           const char *path)
{
  g_autofree char *file = g_path_get_basename (path);
  g_autofree char *text = NULL;
  gboolean hides = g_file_get_contents (path, &text, NULL, NULL) && strstr (text, "hide(") != NULL;
  g_autoptr (Case) source = case_load (path, NULL);

  for (guint i = 0; engines[i] != NULL; i++)
    for (const Mode *mode = modes; mode < modes + G_N_ELEMENTS (modes); mode++)
      if ((mode->define == NULL || hides)
          && (source == NULL || engines[i]->takes == NULL || engines[i]->takes (source)))
        {
          Test test = { g_intern_string (path), engines[i], mode };
          g_autofree char *name = g_strdup_printf ("/%s/%s/%s", test.engine->name, mode->name, file);

          g_ptr_array_add (tests, g_memdup2 (&test, sizeof test));
          g_test_add_data_func (name, tests->pdata[tests->len - 1], test_case);
        }
}

static void
add_all_cases (GPtrArray *tests)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GPtrArray) paths = cases_list (&error);

  g_assert_no_error (error);
  g_assert_cmpuint (paths->len, >, 0);
  for (guint i = 0; i < paths->len; i++)
    add_tests (tests, paths->pdata[i]);
}

int
main (int    argc,
      char **argv)
{
  g_autoptr (GPtrArray) tests = g_ptr_array_new_with_free_func (g_free);

  g_test_init (&argc, &argv, NULL);
  if (argc == 1)
    add_all_cases (tests);
  for (int i = 1; i < argc; i++)
    add_tests (tests, argv[i]);
  return g_test_run ();
}

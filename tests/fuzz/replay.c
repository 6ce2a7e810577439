/* Runs the fuzz targets on what they once found. A finding is findings/TARGET/NAME, or any file
 * that follows the target's name on the command line. */

#include "fuzz.h"

#include <spirv-tools/libspirv.h>

typedef struct
{
  char *target;
  char *path;
} Finding;

void
fuzz_fail (const char *format,
           ...)
{
  g_autofree char *message = NULL;
  va_list arguments;

  va_start (arguments, format);
  message = g_strdup_vprintf (format, arguments);
  va_end (arguments);

  g_test_fail_printf ("%s", g_strdelimit (message, "\n", ' '));
}

/* Puts the words in place of the text, after the route. */
static void
assemble (GString *input)
{
  Body body = fuzz_get_body (input->str, input->len);
  spv_context context = spvContextCreate (SPV_ENV_UNIVERSAL_1_3);
  spv_diagnostic diagnostic = NULL;
  spv_binary binary = NULL;

  if (spvTextToBinary (context, body.data, body.size, &binary, &diagnostic) != SPV_SUCCESS)
    g_error ("%s", diagnostic->error);

  g_string_truncate (input, input->len - body.size);
  g_string_append_len (input, (const char *) binary->code, (gssize) binary->wordCount * 4);
  spvBinaryDestroy (binary);
  spvContextDestroy (context);
}

static void
replay (gconstpointer data)
{
  const Finding *finding = data;
  g_autoptr (GString) input = NULL;
  g_autofree char *contents = NULL;
  gsize size;

  g_assert_true (g_file_get_contents (finding->path, &contents, &size, NULL));
  input = g_string_new_len (contents, (gssize) size);
  if (g_str_has_suffix (finding->path, ".spvasm"))
    assemble (input);
  fuzz_run (finding->target, input->str, input->len);
}

static void
free_finding (gpointer data)
{
  Finding *finding = data;

  g_free (finding->target);
  g_free (finding->path);
  g_free (finding);
}

static void
add_finding (const char *target,
             const char *path)
{
  g_autofree char *name = g_path_get_basename (path);
  g_autofree char *test = g_strconcat ("/", target, "/", name, NULL);
  Finding *finding = g_new (Finding, 1);

  *finding = (Finding) { g_strdup (target), g_strdup (path) };
  g_test_add_data_func_full (test, finding, replay, free_finding);
}

static void
add_findings_of (const char *target)
{
  g_autofree char *folder = g_test_build_filename (G_TEST_DIST, "findings", target, NULL);
  g_autoptr (GDir) dir = g_dir_open (folder, 0, NULL);
  const char *name;

  while (dir != NULL && (name = g_dir_read_name (dir)) != NULL)
    {
      g_autofree char *path = g_build_filename (folder, name, NULL);

      add_finding (target, path);
    }
}

int
main (int    argc,
      char **argv)
{
  static const char *const targets[] = { "hlsl", "spirv", "text", "binary", "json" };

  g_test_init (&argc, &argv, NULL);
  g_test_set_nonfatal_assertions ();

  for (int i = 2; i < argc; i++)
    add_finding (argv[1], argv[i]);
  for (guint i = 0; argc == 1 && i < G_N_ELEMENTS (targets); i++)
    add_findings_of (targets[i]);
  return g_test_run ();
}

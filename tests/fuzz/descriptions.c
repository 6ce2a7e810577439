/* Takes JSON as a pipeline and as a manifest, in a temporary folder that no path can leave. */

#include "fuzz.h"

#include <gio/gio.h>
#include <glib/gstdio.h>

/* A manifest may rightly ask for a million. */
#define MAX_SHADERS 16

static const struct
{
  const char *name;
  const char *text;
} files[] = {
  { "a.hlsl", "#include \"inc/a.h\"\n"
              "[[vk::constant_id(0)]] const int count = 2;\n"
              "RWStructuredBuffer<float2> data;\n"
              "[numthreads(2, 1, 1)] void main(uint i : SV_GroupIndex)\n"
              "{ for (int n = 0; n < count; n++) data[i] *= A; }\n"
              "float4 pixel(float2 uv : UV) : SV_Target { return uv.xyxy * A; }\n" },
  { "inc/a.h", "#ifndef A\n#define A 1\n#endif\n" },
  { "src/b.frag", "Texture2D t[2];\nfloat4 main() : SV_Target { return t[1].Load(0); }\n" },
  { "src/c.frag", "float4 main() : SV_Target { float2 v = float3(1, 2, 3); return wrong; }\n" },
  { "base.json", "{\"extends\": \"vulkan\", \"optimize\": false}" },
};

static char *root;
static char *home; /* a folder below it, since a path may be ".." */

static void
remove_tree (const char *path)
{
  g_autoptr (GDir) folder = g_dir_open (path, 0, NULL);
  const char *name;

  while (folder != NULL && (name = g_dir_read_name (folder)) != NULL)
    {
      g_autofree char *inner = g_build_filename (path, name, NULL);

      remove_tree (inner);
    }
  g_remove (path);
}

static void
remove_root (void)
{
  remove_tree (root);
}

/* Gives its path. */
static char *
write_file (const char *name,
            const char *data,
            gssize      size)
{
  char *path = g_build_filename (home, name, NULL);
  g_autofree char *folder = g_path_get_dirname (path);

  g_mkdir_with_parents (folder, 0700);
  g_remove (path); /* GLib 2.74 would leave the end of a longer file */
  if (!g_file_set_contents_full (path, data, size, G_FILE_SET_CONTENTS_NONE, 0600, NULL))
    g_error ("cannot write %s", path);
  return path;
}

static void
make_home (void)
{
  root = g_dir_make_tmp ("umber-fuzz-XXXXXX", NULL);
  g_assert_nonnull (root);
  atexit (remove_root);

  home = g_build_filename (root, "home", NULL);
  for (guint i = 0; i < G_N_ELEMENTS (files); i++)
    g_free (write_file (files[i].name, files[i].text, -1));
}

/* A slash, however it is spelled, must follow a letter. So no path is absolute, and ".." can only
 * be the end of one, whatever a placeholder or an escape stands for. */
static gboolean
stays_home (Body json)
{
  for (gsize i = 0; i < json.size; i++)
    {
      gboolean follows_letter = i > 0 && g_ascii_isalpha (json.data[i - 1]);
      char escape[5] = "";

      if (json.data[i] == '/' && !follows_letter && (i == 0 || json.data[i - 1] != '*'))
        return FALSE;
      if (json.data[i] != '\\')
        continue;

      i++;
      memcpy (escape, json.data + i, MIN (json.size - i, sizeof escape - 1));
      if (escape[0] == '\\' ? !follows_letter
                            : escape[0] == '\0' || strchr ("\"bfnrtu", escape[0]) == NULL ||
                                g_str_equal (escape, "u002") || g_str_equal (escape, "u005"))
        return FALSE;
    }

  return TRUE;
}

static gboolean
try_as_pipeline (const char *path)
{
  g_autofree char *source = g_build_filename (home, files[0].name, NULL);
  g_autoptr (UmberRequest) request = NULL;
  g_autoptr (UmberResult) result = NULL;
  g_autoptr (GError) error = NULL;
  g_autoptr (UmberPipeline) pipeline = umber_pipeline_new (path, &error);

  if (pipeline == NULL && !g_utf8_validate (error->message, -1, NULL))
    fuzz_fail ("a pipeline's error is not UTF-8");
  if (pipeline == NULL)
    return FALSE;

  request = umber_request_new_for_path (source);
  umber_request_set_profile (request, "cs_6_0");
  result = umber_pipeline_compile (pipeline, request, NULL, &error);
  fuzz_judge_result (result, error);
  return TRUE;
}

typedef struct
{
  GCancellable *cancellable;
  guint n_shaders;
} Visit;

static void
visit_shader (const char    *output,
              UmberPipeline *pipeline,
              UmberResult   *result,
              gpointer       data)
{
  Visit *visit = data;

  fuzz_judge_result (result, NULL);
  if (++visit->n_shaders == MAX_SHADERS)
    g_cancellable_cancel (visit->cancellable);
}

static gboolean
try_as_manifest (const char *path)
{
  g_autofree char *outputs = g_build_filename (home, "out", NULL);
  g_autofree char *stamp = g_build_filename (outputs, "stamp", NULL);
  g_autofree char *depfile = g_build_filename (outputs, "stamp.d", NULL);
  g_autofree char *report = g_build_filename (outputs, "report.json", NULL);
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (UmberBatch) batch = umber_batch_new (path, NULL);
  g_autoptr (UmberBatchReport) outcome = NULL;
  g_autoptr (GError) error = NULL;

  umber_batch_set_n_threads (batch, 1);
  umber_batch_set_output_dir (batch, outputs);
  umber_batch_set_report_path (batch, report);
  umber_batch_set_stamp (batch, stamp, depfile);

  if (umber_batch_visit (batch, cancellable, visit_shader, &(Visit) { cancellable }, &error))
    outcome = umber_batch_run (batch, NULL, &error);
  if (g_error_matches (error, UMBER_ERROR, UMBER_ERROR_PLUGIN))
    fuzz_fail ("%s", error->message);
  else if (error != NULL && !g_utf8_validate (error->message, -1, NULL))
    fuzz_fail ("a manifest's error is not UTF-8");
  remove_tree (outputs);
  return outcome != NULL;
}

gboolean
fuzz_description (Body json)
{
  g_autofree char *path = NULL;

  if (!stays_home (json))
    return FALSE;
  if (home == NULL)
    make_home ();

  path = write_file ("input.json", json.data, (gssize) json.size);
  return try_as_pipeline (path) || try_as_manifest (path);
}

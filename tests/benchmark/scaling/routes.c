#include "routes.h"

#include <stdlib.h>
#include <string.h>

#define BUFFER_SIZE (1 << 17)
#define HEADER "x = x * x + 1u;\n"

typedef struct
{
  const char *name;
  const char *source; /* a language, or the route whose product it reads */
  const char *frontend, *passes, *backend;
  guint divisor; /* of N, where outside code takes long */
} Route;

/* Those that no stock pipeline has, and no back end here asks for. */
#define OTHER_PASSES                                                                              \
  "'zero-initialize', 'name-values', 'fold', 'inline', 'legalize', 'lower-copies', 'lower-spirv'," \
  "'flatten-resource-arrays', 'dead-variables', 'strip', 'lower-atomics',"                         \
  "'lower-explicit-offsets', 'lower-logical-offsets', 'lower-resource-arrays'"

static const char OPTIMIZER[] = "";

static const Route routes[] = {
  { "raw", "HLSL", "hlsl", NULL, "binary" },
  { "glslang", "GLSL", METERED_GLSL, NULL, "binary", 3 },
  { "text", "raw", "binary", NULL, "text" },
  { "from-text", "text", "text", NULL, "binary" },
  { "optimized", "raw", "binary", OPTIMIZER, "binary" },
  { "other-passes", "raw", "binary", OTHER_PASSES, "binary" },
  { "raw-spirv", "raw", "binary", NULL, "spirv" },
  { "spirv", "optimized", "binary", NULL, "spirv" },
  { "from-raw-spirv", "raw-spirv", "spirv", NULL, "binary" },
  { "from-spirv", "spirv", "spirv", OPTIMIZER, "binary" },
  { "raw-glsl", "raw", "binary", NULL, "glsl" },
  { "essl", "optimized", "binary", NULL, "essl" },
  { "ptx", "optimized", "binary", NULL, "ptx" },
  { "amdgpu", "optimized", "binary", NULL, "amdgpu" },
  { "interpreter", "optimized", "binary", NULL, "interpreter" },
  { "cpu", "optimized", "binary", NULL, "cpu" },
  { "llvm", "optimized", "binary", NULL, "cpu", 40 },
};

const guint n_routes = G_N_ELEMENTS (routes);

static GHashTable *products; /* by route and N */

static char **
read_lines (const char *name)
{
  g_autofree char *path = g_build_filename (AXES_DIR, name, NULL);
  g_autofree char *text = NULL;
  GError *error = NULL;

  g_file_get_contents (path, &text, NULL, &error);
  g_assert_no_error (error);
  return g_strsplit (text, "\n", -1);
}

/* Axes */

static int
compare_axes (gconstpointer a,
              gconstpointer b)
{
  return strcmp ((*(Axis *const *) a)->name, (*(Axis *const *) b)->name);
}

GPtrArray *
axes_load (void)
{
  g_autoptr (GDir) dir = g_dir_open (AXES_DIR, 0, NULL);
  GPtrArray *axes = g_ptr_array_new ();
  const char *name;

  while ((name = g_dir_read_name (dir)) != NULL)
    if (g_str_has_suffix (name, ".axis"))
      {
        Axis axis = { g_strndup (name, strcspn (name, ".")), read_lines (name) };

        g_ptr_array_add (axes, g_memdup2 (&axis, sizeof axis));
      }
  g_ptr_array_sort (axes, compare_axes);
  return axes;
}

static void
append_line (GString    *text,
             const char *line,
             guint       step,
             guint       n)
{
  for (; *line != '\0'; line++)
    if (*line != '$')
      g_string_append_c (text, *line);
    else if (line[1] == '-' || line[1] == 'N')
      g_string_append_printf (text, "%u", *++line == 'N' ? n : step - 1);
    else
      g_string_append_printf (text, "%u", step);
  g_string_append_c (text, '\n');
}

char *
axis_write_shader (const Axis *axis,
                   const char *language,
                   guint       n)
{
  g_auto (GStrv) prelude = read_lines (g_str_equal (language, "HLSL") ? "prelude.hlsl"
                                                                      : "prelude.glsl");
  g_autofree char *start = g_strjoinv ("\n", prelude);
  GString *text = g_string_new (start);

  for (char **line = axis->lines; *line != NULL;)
    {
      guint length = 0;

      while (line[length] != NULL && line[length][0] == '|')
        length++;
      for (guint i = 0; i < n * length; i++)
        append_line (text, line[i % length] + 1, i / length + 1, n);
      if (length == 0)
        append_line (text, *line++, 0, n);
      line += length;
    }
  return g_string_free (text, FALSE);
}

/* Routes */

const char *
route_get_name (guint route)
{
  return routes[route].name;
}

static const char *
find_size (const Axis *axis,
           const char *name)
{
  g_autofree char *key = g_strdup_printf (" %s = ", name);
  const char *found = strstr (axis->lines[0], key);

  return found != NULL ? found + strlen (key) : NULL;
}

guint
route_get_size (guint       route,
                const Axis *axis)
{
  const char *own = find_size (axis, routes[route].name);
  guint n = (guint) strtoul (own != NULL ? own : find_size (axis, "N"), NULL, 10);

  return own != NULL ? n : n / MAX (routes[route].divisor, 1);
}

static UmberPipeline *
get_pipeline (const Route *route)
{
  static UmberPipeline *pipelines[G_N_ELEMENTS (routes)];
  g_autofree char *json = NULL;
  GError *error = NULL;

  if (pipelines[route - routes] != NULL)
    return pipelines[route - routes];

  json = g_strdup_printf ("{'extends': 'vulkan', 'optimize': %s, 'frontend': '%s', 'passes': [%s],"
                          "'backend': '%s'}",
                          route->passes == OPTIMIZER ? "true" : "false", route->frontend,
                          route->passes != NULL ? route->passes : "", route->backend);
  pipelines[route - routes] = umber_pipeline_new_from_json (g_strdelimit (json, "'", '"'), &error);
  g_assert_no_error (error);
  return pipelines[route - routes];
}

static GBytes *
make_header (const char  *path,
             gpointer     unused,
             GError     **error)
{
  return g_bytes_new (HEADER, strlen (HEADER));
}

static UmberRequest *
make_request (const Route *route,
              const Axis  *axis,
              guint        n)
{
  const char *const keeps_all_entry_points[] = { "binary", "text", "spirv", "ptx", "amdgpu", NULL };
  gboolean is_hlsl = g_str_equal (route->source, "HLSL");
  g_autofree char *text = NULL;
  UmberRequest *request;

  if (is_hlsl || g_str_equal (route->source, "GLSL"))
    {
      text = axis_write_shader (axis, route->source, n);
      request = umber_request_new_for_text (axis->name, text);
      umber_request_set_profile (request, is_hlsl ? "lib_6_3" : "cs_6_0");
      umber_request_set_include_resolver (request, make_header, NULL, NULL);
      return request;
    }

  request = umber_request_new_for_bytes (axis->name, route_get_product (route->source, axis, n));
  if (!g_strv_contains (keeps_all_entry_points, route->backend))
    umber_request_set_entry (request, "main");
  return request;
}

/* These back ends do their work when the shader first runs. With zeros in its buffers, none of
 * its loops goes round. */
static void
run (const Route  *route,
     UmberResult  *result,
     UmberBuffer  *zeros,
     GError      **error)
{
  gboolean refuses_llvm = g_str_equal (route->name, "cpu");
  g_autoptr (UmberExecutable) executable = umber_result_create_executable (result, NULL, error);
  g_autoptr (GError) refusal = NULL;
  char binding[16];
  guint number = 0;

  if (executable == NULL)
    return;

  do
    g_snprintf (binding, sizeof binding, "0:%u", number++);
  while (umber_executable_bind_buffer (executable, binding, zeros, NULL));

  meter_refuse_llvm (refuses_llvm);
  umber_executable_dispatch (executable, 1, 1, 1, NULL, &refusal);
  if (refusal != NULL && !strstr (refusal->message, "refused by the meter"))
    g_propagate_error (error, g_steal_pointer (&refusal));
}

static GBytes *
compile (const Route *route,
         const Axis  *axis,
         guint        n,
         Cost        *costs)
{
  const char *const executors[] = { "interpreter", "cpu", NULL };
  gboolean is_glsl = g_str_equal (route->source, "GLSL");
  UmberPipeline *pipeline = get_pipeline (route);
  g_autoptr (UmberRequest) request = make_request (route, axis, n);
  g_autofree char *input = g_strconcat ("from ", is_glsl ? "glsl" : route->frontend, NULL);
  g_autofree char *target = g_strconcat ("to ", route->backend, NULL);
  g_autoptr (UmberBuffer) zeros = umber_buffer_new (NULL, BUFFER_SIZE);
  g_autoptr (UmberResult) result = NULL;
  GError *error = NULL;
  gboolean succeeded;

  meter_start (costs, input, target);
  result = umber_pipeline_compile (pipeline, request, NULL, &error);
  succeeded = result != NULL && umber_result_get_succeeded (result);
  if (succeeded && g_strv_contains (executors, route->backend))
    {
      meter_switch (meter_find_account (target));
      run (route, result, zeros, &error);
    }
  else if (succeeded && g_str_equal (route->name, "spirv"))
    {
      meter_switch (meter_find_account ("reflection"));
      g_free (umber_reflection_to_json (umber_result_get_reflection (result)));
    }
  meter_stop ();

  if (succeeded && error == NULL)
    return g_bytes_ref (umber_result_get_code (result));

  g_printerr ("%s at N = %u, on the route %s: %s\n", axis->name, n, route->name,
              error != NULL
                ? error->message
                : umber_diagnostic_get_message (umber_result_get_diagnostic (result, 0)));
  exit (2);
}

void
route_take (guint       route,
            const Axis *axis,
            guint       n,
            Cost       *costs)
{
  GBytes *product = compile (&routes[route], axis, n, costs);

  g_hash_table_insert (products, g_strdup_printf ("%s %u", routes[route].name, n), product);
}

GBytes *
route_get_product (const char *route,
                   const Axis *axis,
                   guint       n)
{
  g_autofree char *key = g_strdup_printf ("%s %u", route, n);

  for (guint i = 0; i < n_routes; i++)
    if (g_str_equal (routes[i].name, route) && !g_hash_table_contains (products, key))
      route_take (i, axis, n, (Cost[MAX_ACCOUNTS]) { 0 });
  return g_hash_table_lookup (products, key);
}

void
routes_forget_products (void)
{
  g_clear_pointer (&products, g_hash_table_unref);
  products = g_hash_table_new_full (g_str_hash, g_str_equal, g_free,
                                    (GDestroyNotify) g_bytes_unref);
}

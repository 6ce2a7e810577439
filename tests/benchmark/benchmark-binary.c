/* Compares `.uib` with SPIR-V, in bytes and in the time that loading takes, over the modules below a
 * folder. docs/binary-format.md has the method. */

#include <time.h>
#include <umber-plugin.h>
#include <umber.h>

#define SPIRV_HEADER_SIZE 20

typedef enum
{
  FORM_SPIRV,
  FORM_BINARY,
  N_FORMS
} Form;

typedef struct
{
  UmberPipeline *storer;
  UmberPipeline *loader;
  GPtrArray *requests[N_FORMS];
  gsize bytes[N_FORMS];
  guint n_found;
} Corpus;

/* A target that does nothing, so that a compile ends once its input is loaded. */
G_DECLARE_FINAL_TYPE (NullTarget, null_target, BENCHMARK, NULL_TARGET, GObject)

struct _NullTarget
{
  GObject parent_instance;
};

static gboolean
write_nothing (UmberSerializer  *self,
               UmberContext     *context,
               GError          **error)
{
  umber_context_set_code (context, umber_context_get_source (context));
  return TRUE;
}

static void
serializer_init (UmberSerializerInterface *iface)
{
  iface->write = write_nothing;
}

G_DEFINE_FINAL_TYPE_WITH_CODE (NullTarget, null_target, G_TYPE_OBJECT,
                               G_IMPLEMENT_INTERFACE (UMBER_TYPE_SERIALIZER, serializer_init))

static void
null_target_class_init (NullTargetClass *klass)
{
}

static void
null_target_init (NullTarget *self)
{
}

static gboolean
is_debug_opcode (guint    opcode,
                 gboolean keeps_strings)
{
  enum { SOURCE_CONTINUED = 2, STRING = 7, LINE = 8, NO_LINE = 317, MODULE_PROCESSED = 330 };

  if (opcode == STRING)
    return !keeps_strings;
  return (opcode >= SOURCE_CONTINUED && opcode <= LINE) || opcode == NO_LINE ||
         opcode == MODULE_PROCESSED;
}

/* Leaves out names, sources and lines. What is malformed stays, for the front end to refuse. */
static GBytes *
strip_spirv (const guint8 *code,
             gsize         size)
{
  GByteArray *kept = g_byte_array_new ();
  gboolean keeps_strings = FALSE;
  gsize at = MIN (SPIRV_HEADER_SIZE, size);

  g_byte_array_append (kept, code, at);
  for (gsize length; at + 4 <= size; at += length)
    {
      length = 4 * (gsize) (code[at + 2] | code[at + 3] << 8);
      if (length == 0 || length > size - at)
        break;

      /* The format of a printf is a string. */
      keeps_strings |= length > 8 && g_str_has_prefix ((const char *) code + at + 8, "NonSemantic.");
      if (!is_debug_opcode (code[at] | code[at + 1] << 8, keeps_strings))
        g_byte_array_append (kept, code + at, length);
    }
  return g_byte_array_free_to_bytes (g_byte_array_append (kept, code + at, size - at));
}

static void
add_module (Corpus     *corpus,
            const char *path)
{
  g_autofree char *contents = NULL;
  g_autoptr (GBytes) spirv = NULL;
  g_autoptr (UmberRequest) request = NULL;
  g_autoptr (UmberResult) result = NULL;
  GBytes *binary;
  gsize size;

  corpus->n_found++;
  if (g_file_get_contents (path, &contents, &size, NULL))
    {
      spirv = strip_spirv ((const guint8 *) contents, size);
      request = umber_request_new_for_bytes ("module.spv", spirv);
      result = umber_pipeline_compile (corpus->storer, request, NULL, NULL);
    }
  if (result == NULL || !umber_result_get_succeeded (result))
    {
      g_printerr ("%s is left out: Umber cannot read it\n", path);
      return;
    }

  binary = umber_result_get_code (result);
  corpus->bytes[FORM_SPIRV] += g_bytes_get_size (spirv);
  corpus->bytes[FORM_BINARY] += g_bytes_get_size (binary);
  g_ptr_array_add (corpus->requests[FORM_SPIRV], g_steal_pointer (&request));
  g_ptr_array_add (corpus->requests[FORM_BINARY], umber_request_new_for_bytes ("module.uib", binary));
}

static void
add_folder (Corpus     *corpus,
            const char *folder)
{
  g_autoptr (GDir) dir = g_dir_open (folder, 0, NULL);
  const char *name;

  while (dir != NULL && (name = g_dir_read_name (dir)) != NULL)
    {
      g_autofree char *path = g_build_filename (folder, name, NULL);

      if (g_file_test (path, G_FILE_TEST_IS_DIR))
        add_folder (corpus, path);
      else if (g_str_has_suffix (name, ".spv"))
        add_module (corpus, path);
    }
}

/* CPU microseconds for a module. It is a function of its own for profilers. */
G_GNUC_NO_INLINE static double
time_loading (UmberPipeline *loader,
              GPtrArray     *requests)
{
  clock_t start = clock ();

  for (guint i = 0; i < requests->len; i++)
    {
      g_autoptr (UmberResult) result = umber_pipeline_compile (loader, requests->pdata[i], NULL, NULL);

      if (result == NULL || !umber_result_get_succeeded (result))
        g_error ("a %s does not load", umber_request_get_name (requests->pdata[i]));
    }
  return (double) (clock () - start) * G_USEC_PER_SEC / CLOCKS_PER_SEC / requests->len;
}

static int
compare_times (gconstpointer a,
               gconstpointer b)
{
  return (*(const double *) a > *(const double *) b) - (*(const double *) a < *(const double *) b);
}

static void
report (Corpus *corpus,
        int     repetitions)
{
  g_autofree double *times = g_new (double, (gsize) N_FORMS * repetitions);
  double medians[N_FORMS];

  for (int i = 0; i < repetitions; i++)
    for (Form form = 0; form < N_FORMS; form++)
      times[form * repetitions + i] = time_loading (corpus->loader, corpus->requests[form]);

  for (Form form = 0; form < N_FORMS; form++)
    {
      double *own = times + (gsize) form * repetitions;

      qsort (own, repetitions, sizeof *own, compare_times);
      medians[form] = own[repetitions / 2];
    }

  g_print ("modules: %u of %u\n", corpus->requests[FORM_SPIRV]->len, corpus->n_found);
  g_print ("bytes: SPIR-V %" G_GSIZE_FORMAT ", .uib %" G_GSIZE_FORMAT ", %.1f%%\n",
           corpus->bytes[FORM_SPIRV], corpus->bytes[FORM_BINARY],
           100.0 * (double) corpus->bytes[FORM_BINARY] / (double) corpus->bytes[FORM_SPIRV]);
  g_print ("CPU microseconds to load one: SPIR-V %.1f, .uib %.1f, %.2f times as fast\n",
           medians[FORM_SPIRV], medians[FORM_BINARY], medians[FORM_SPIRV] / medians[FORM_BINARY]);
}

static gboolean
run (const char  *folder,
     int          repetitions,
     GError     **error)
{
  g_autoptr (UmberPipeline) storer = NULL;
  g_autoptr (UmberPipeline) loader = NULL;
  g_autoptr (GPtrArray) spirv = g_ptr_array_new_with_free_func (g_object_unref);
  g_autoptr (GPtrArray) binary = g_ptr_array_new_with_free_func (g_object_unref);
  Corpus corpus;

  if (!umber_registry_add_feature (umber_registry_get_default (), "null", "Nothing",
                                   null_target_get_type (), UMBER_FEATURE_FLAGS_THREAD_SAFE, error))
    return FALSE;
  storer = umber_pipeline_new_from_json ("{\"passes\": [\"strip\"], \"backend\": \"binary\"}", error);
  loader = storer != NULL ? umber_pipeline_new_from_json ("{\"backend\": \"null\"}", error) : NULL;
  if (loader == NULL)
    return FALSE;

  corpus = (Corpus) { storer, loader, { spirv, binary } };
  add_folder (&corpus, folder);
  if (spirv->len == 0)
    {
      g_set_error (error, G_FILE_ERROR, G_FILE_ERROR_NOENT, "%s has no .spv file to load", folder);
      return FALSE;
    }

  report (&corpus, repetitions);
  return TRUE;
}

int
main (int    argc,
      char **argv)
{
  int repetitions = 21;
  const GOptionEntry options[] = {
    { "repetitions", 0, 0, G_OPTION_ARG_INT, &repetitions, "How often to load each module", "N" },
    { NULL },
  };
  g_autoptr (GOptionContext) parser = g_option_context_new ("FOLDER");
  g_autoptr (GError) error = NULL;

  g_option_context_add_main_entries (parser, options, NULL);
  if (!g_option_context_parse (parser, &argc, &argv, NULL) || argc != 2 || repetitions < 1)
    {
      g_printerr ("usage: %s [--repetitions N] FOLDER\n", g_get_prgname ());
      return 2;
    }

  if (!run (argv[1], repetitions, &error))
    g_printerr ("%s\n", error->message);
  return error != NULL;
}

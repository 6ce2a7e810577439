/* umber dxc: DXC's command line. Each flag is honoured, ignored where that cannot change what the
 * shader means, or refused by name. As in DXC, every failure has status 1. */

#include "header.h"
#include "job.h"
#include "response-file.h"
#include "umber-file.h"
#include "umber-suggestion.h"

static const char usage[] =
  "Usage: umber dxc -spirv -T PROFILE [-E ENTRY] [-Fo OUT] [FLAG...] [@FLAGS.txt] FILE\n"
  "\n"
  "Takes DXC's flags, and refuses by name those that it cannot honour.\n";

typedef enum
{
  BARE,   /* -Zpr */
  JOINED, /* -fspv-target-env=vulkan1.2 */
  ONE,    /* -Emain, or -E main */
  TWO,    /* -fvk-t-shift 10 0 */
} Form;

typedef enum
{
  REFUSE,
  IGNORE,
  SET,     /* sets the option, to the row's value or else to the flag's */
  COLLECT, /* adds the flag's value to the list that the option is */
  SHIFT,
  DENORMALS,
  REFLECT,
  BIND_GLOBALS,
  SPIRV,
  PROFILE,
  ENTRY,
  OUTPUT,
  HEADER,
  HEADER_VARIABLE,
  PRINT_RULE,
  RULE_BESIDE_SOURCE,
  RULE_FILE,
  MESSAGE_FORMAT,
  DEFINE,
  INCLUDE_DIR,
  OPTIMIZE,
  DO_NOT_OPTIMIZE,
  WARNINGS_FAIL,
  NO_WARNINGS,
  HELP,
  VERSION,
} Action;

typedef struct
{
  const char *name;
  Form form;
  Action action;
  const char *option;
  const char *value;
} Flag;

static const Flag flags[] = {
  { "spirv", BARE, SPIRV },
  { "T", ONE, PROFILE },
  { "E", ONE, ENTRY },
  { "Fo", ONE, OUTPUT },
  { "Fh", ONE, HEADER },
  { "Vn", ONE, HEADER_VARIABLE },
  { "M", BARE, PRINT_RULE },
  { "MD", BARE, RULE_BESIDE_SOURCE },
  { "MF", ONE, RULE_FILE },
  { "fdiagnostics-format=", JOINED, MESSAGE_FORMAT },
  { "D", ONE, DEFINE },
  { "I", ONE, INCLUDE_DIR },
  { "Od", BARE, DO_NOT_OPTIMIZE },
  { "O0", BARE, DO_NOT_OPTIMIZE },
  { "O", BARE, OPTIMIZE },
  { "O1", BARE, OPTIMIZE },
  { "O2", BARE, OPTIMIZE },
  { "O3", BARE, OPTIMIZE },
  { "WX", BARE, WARNINGS_FAIL },
  { "no-warnings", BARE, NO_WARNINGS },
  { "help", BARE, HELP },
  { "?", BARE, HELP },
  { "version", BARE, VERSION },

  { "HV", ONE, SET, "hlsl.hlsl-version" },
  { "enable-16bit-types", BARE, SET, "hlsl.enable-16bit-types", "true" },
  { "Zpr", BARE, SET, "hlsl.row-major", "true" },
  { "Zpc", BARE, SET, "hlsl.row-major", "false" },
  { "Gis", BARE, SET, "hlsl.ieee-strict", "true" },
  { "auto-binding-space", ONE, SET, "hlsl.default-set" },
  { "fvk-use-gl-layout", BARE, SET, "hlsl.layout", "gl" },
  { "fvk-use-dx-layout", BARE, SET, "hlsl.layout", "dx" },
  { "fvk-use-scalar-layout", BARE, SET, "hlsl.layout", "scalar" },
  { "fvk-invert-y", BARE, SET, "hlsl.invert-y", "true" },
  { "fvk-use-dx-position-w", BARE, SET, "hlsl.dx-position-w", "true" },
  { "fvk-support-nonzero-base-instance", BARE, SET, "hlsl.nonzero-base-instance", "true" },
  { "fvk-support-nonzero-base-vertex", BARE, SET, "hlsl.nonzero-base-vertex", "true" },
  { "fvk-auto-shift-bindings", BARE, SET, "hlsl.auto-shift-bindings", "true" },
  { "fvk-stage-io-order=alpha", BARE, SET, "hlsl.io-order", "alphabetical" },
  { "fvk-stage-io-order=decl", BARE, SET, "hlsl.io-order", "declaration" },
  { "fvk-b-shift", TWO, SHIFT, "hlsl.binding-shifts", "b" },
  { "fvk-s-shift", TWO, SHIFT, "hlsl.binding-shifts", "s" },
  { "fvk-t-shift", TWO, SHIFT, "hlsl.binding-shifts", "t" },
  { "fvk-u-shift", TWO, SHIFT, "hlsl.binding-shifts", "u" },
  { "fvk-bind-globals", TWO, BIND_GLOBALS },
  { "fspv-use-unknown-image-format", BARE, SET, "hlsl.unknown-image-format", "true" },
  { "fspv-entrypoint-name=", JOINED, SET, "hlsl.entry-point-name" },
  { "fspv-target-env=", JOINED, SET, "spirv.target-env" },
  { "fspv-extension=", JOINED, COLLECT, "spirv.extensions" },
  { "fspv-preserve-bindings", BARE, SET, "spirv.preserve-bindings", "true" },
  { "fspv-preserve-interface", BARE, SET, "spirv.preserve-interface", "true" },
  { "denorm", ONE, DENORMALS, "hlsl.denormals" },
  { "pack-optimized", BARE, SET, "hlsl.pack-signatures", "true" },
  { "fspv-use-legacy-buffer-matrix-order", BARE, SET, "hlsl.legacy-buffer-matrix-order", "true" },
  { "fspv-reflect", BARE, REFLECT },
  { "fspv-use-vulkan-memory-model", BARE, SET, "spirv.vulkan-memory-model", "true" },
  { "fspv-enable-maximal-reconvergence", BARE, SET, "spirv.maximal-reconvergence", "true" },

  /* Debugging aids, hints, leave to be less exact, and what only DXIL has. */
  { "Zi", BARE, IGNORE },
  { "Zs", BARE, IGNORE },
  { "fspv-debug=", JOINED, IGNORE },
  { "Qembed_debug", BARE, IGNORE },
  { "Qstrip_debug", BARE, IGNORE },
  { "Qstrip_priv", BARE, IGNORE },
  { "Qstrip_reflect", BARE, IGNORE },
  { "Qstrip_rootsignature", BARE, IGNORE },
  { "Vd", BARE, IGNORE },
  { "nologo", BARE, IGNORE },
  { "Wno-", JOINED, IGNORE },
  { "Ges", BARE, IGNORE },
  { "Gfa", BARE, IGNORE },
  { "Gfp", BARE, IGNORE },
  { "all-resources-bound", BARE, IGNORE },
  { "all_resources_bound", BARE, IGNORE },
  { "ffinite-math-only", BARE, IGNORE },
  { "pack-prefix-stable", BARE, IGNORE },
  { "fspv-reduce-load-size", BARE, IGNORE },
  { "fspv-fix-func-call-arguments", BARE, IGNORE },

  { "P", JOINED, REFUSE },
  { "F", JOINED, REFUSE },
  { "H", BARE, REFUSE },
  { "Vi", BARE, REFUSE },
  { "Gec", BARE, REFUSE },
  { "Oconfig", JOINED, REFUSE },
  { "vkbr", BARE, REFUSE },
  { "fcgl", BARE, REFUSE },
  { "flegacy-", JOINED, REFUSE },
  { "fvk-", JOINED, REFUSE },
  { "fspv-", JOINED, REFUSE },
};

/* A flag as it was written. */
typedef struct
{
  const Flag *flag;
  const char *word;
  const char *values[2];
  gboolean separate; /* the values are words of their own */
} Use;

/* The flag with the longest name that @word, without its dash, can be. */
static const Flag *
find_flag (const char *word)
{
  const Flag *best = NULL;

  for (const Flag *flag = flags; flag < flags + G_N_ELEMENTS (flags); flag++)
    {
      gboolean may_go_on = flag->form == JOINED || flag->form == ONE;

      if ((may_go_on ? g_str_has_prefix (word, flag->name) : g_str_equal (word, flag->name)) &&
          (best == NULL || strlen (flag->name) > strlen (best->name)))
        best = flag;
    }

  return best;
}

static Status
refuse_unknown (const char *word)
{
  UmberSuggestion suggestion = { .typed = word + strspn (word, "-") };

  for (const Flag *flag = flags; flag < flags + G_N_ELEMENTS (flags); flag++)
    if (flag->action != REFUSE)
      umber_suggestion_consider (&suggestion, flag->name);

  if (suggestion.likely != NULL)
    return fail ("the flag '%s' is not supported; did you mean '-%s'?", word, suggestion.likely);
  return fail ("the flag '%s' is not supported", word);
}

static void
list_flags (GString    *text,
            const char *heading,
            gboolean    ignored)
{
  static const char *const values[] = { [BARE] = "", [JOINED] = "*", [ONE] = " X", [TWO] = " X Y" };
  gsize line_start;

  g_string_append_printf (text, "\n%s:\n", heading);
  line_start = text->len;

  for (const Flag *flag = flags; flag < flags + G_N_ELEMENTS (flags); flag++)
    {
      if (flag->action == REFUSE || (flag->action == IGNORE) != ignored)
        continue;
      if (text->len - line_start + strlen (flag->name) > 72)
        line_start = g_string_append_c (text, '\n')->len;
      g_string_append_printf (text, "  -%s%s", flag->name, values[flag->form]);
    }

  g_string_append_c (text, '\n');
}

static Status
print_help (void)
{
  g_autoptr (GString) text = g_string_new (usage);

  list_flags (text, "Honoured", FALSE);
  list_flags (text, "Ignored, since they cannot change what a shader means", TRUE);
  return print (text->str);
}

/* A slash starts a flag too. "/Data/a.hlsl" is a path if there is a "/Data", and else a define. */
static gboolean
is_absolute_path (const char *word)
{
  g_autofree char *start = g_strndup (word, 1 + strcspn (word + 1, "/"));

  return g_file_test (start, G_FILE_TEST_EXISTS);
}

/* Sorts the words into flags and the source's path. */
static Status
read_words (char       **words,
            GArray      *uses,
            const char **source)
{
  while (*words != NULL)
    {
      Use use = { .word = *words++ };
      const char *name = use.word + (g_str_has_prefix (use.word, "--") ? 2 : 1);
      guint n_values;

      /* Scripts pass empty words for the flags that they leave out. */
      if (use.word[0] == '\0')
        continue;
      if (use.word[0] == '@')
        return fail ("a response file cannot name another, such as '%s'", use.word);

      if (use.word[0] == '-' || (use.word[0] == '/' && !is_absolute_path (use.word)))
        use.flag = find_flag (name);
      if (use.flag != NULL ? use.flag->action == REFUSE : use.word[0] == '-')
        return refuse_unknown (use.word);

      if (use.flag == NULL)
        {
          if (*source != NULL)
            return fail ("'%s' and '%s' are two source files, or flags that are not supported",
                         *source, use.word);
          *source = use.word;
          continue;
        }

      use.values[0] = name + strlen (use.flag->name);
      n_values = use.flag->form == TWO ? 2 : use.flag->form == ONE && use.values[0][0] == '\0';
      use.separate = n_values > 0;
      for (guint i = 0; i < n_values; i++)
        if ((use.values[i] = *words++) == NULL)
          return fail ("'%s' needs %s", use.word, n_values == 1 ? "a value" : "two values");
      g_array_append_val (uses, use);
    }

  return STATUS_DONE;
}

/* The value of the last flag with @action: "" if it takes none, or NULL if there is no such flag. */
static const char *
find_value (GArray *uses,
            Action  action)
{
  for (guint i = uses->len; i-- > 0;)
    if (g_array_index (uses, Use, i).flag->action == action)
      return g_array_index (uses, Use, i).values[0];
  return NULL;
}

static gboolean
has_action (GArray *uses,
            Action  action)
{
  return find_value (uses, action) != NULL;
}

static gboolean
is_number (const char *word)
{
  return g_ascii_string_to_unsigned (word, 10, 0, G_MAXINT32, NULL, NULL);
}

static Status
check_use (const Use *use,
           const Use *first)
{
  const Flag *flag = use->flag;

  if (flag->form == TWO && !is_number (use->values[0]))
    return fail ("'%s' takes a number from 0 up, not '%s'", use->word, use->values[0]);
  if (flag->form == TWO && !is_number (use->values[1]) &&
      !(flag->action == SHIFT && g_str_equal (use->values[1], "all")))
    return fail ("'%s' takes a set's number, not '%s'", use->word, use->values[1]);

  for (const Use *other = first; flag->action == SET && other < use; other++)
    if (other->flag != flag && g_strcmp0 (other->flag->option, flag->option) == 0)
      return fail ("'%s' and '%s' contradict each other", other->word, use->word);

  return STATUS_DONE;
}

/* The list that the uses up to @last give its option. */
static char *
collect (const Use *first,
         const Use *last)
{
  GString *list = g_string_new (NULL);

  for (const Use *use = first; use <= last; use++)
    {
      if (g_strcmp0 (use->flag->option, last->flag->option) != 0)
        continue;

      if (list->len > 0)
        g_string_append_c (list, ',');
      if (use->flag->action == SHIFT)
        g_string_append_printf (list, "%s:%s:%s", use->flag->value, use->values[0], use->values[1]);
      else
        g_string_append (list, use->values[0]);
    }

  return g_string_free (list, FALSE);
}

static gboolean
apply_use (const Use             *use,
           const Use             *first,
           Job                   *job,
           UmberPipelineBuilder  *builder,
           GError               **error)
{
  const Flag *flag = use->flag;
  const char *value = use->values[0];
  g_autofree char *list = NULL;

  switch (flag->action)
    {
    case SET:
      return umber_pipeline_builder_set_option (builder, flag->option,
                                                flag->value != NULL ? flag->value : value, error);
    case COLLECT:
    case SHIFT:
      list = collect (first, use);
      return umber_pipeline_builder_set_option (builder, flag->option, list, error);
    case BIND_GLOBALS:
      return umber_pipeline_builder_set_option (builder, "hlsl.globals-binding", value, error) &&
             umber_pipeline_builder_set_option (builder, "hlsl.globals-set", use->values[1], error);
    case DENORMALS:
      return umber_pipeline_builder_set_option (builder, flag->option,
                                                g_str_equal (value, "ftz") ? "flush" : value, error);
    case REFLECT:
      return umber_pipeline_builder_set_option (builder, "hlsl.source-types", "true", error) &&
             umber_pipeline_builder_set_option (builder, "spirv.reflect", "true", error);
    case PROFILE:
      umber_request_set_profile (job->request, value);
      break;
    case ENTRY:
      umber_request_set_entry (job->request, value);
      break;
    case DEFINE:
      request_add_define_word (job->request, value);
      break;
    case INCLUDE_DIR:
      umber_request_add_include_dir (job->request, value);
      break;
    case OPTIMIZE:
    case DO_NOT_OPTIMIZE:
      umber_pipeline_builder_set_optimize (builder, flag->action == OPTIMIZE);
      break;
    case WARNINGS_FAIL:
      umber_pipeline_builder_set_warnings (builder, UMBER_WARNINGS_ERROR);
      break;
    default:
      break;
    }

  return TRUE;
}

static char *
name_depfile (GArray     *uses,
              const char *source)
{
  const char *extension = umber_path_get_extension (source);
  gsize stem = extension[0] != '\0' ? (gsize) (extension - 1 - source) : strlen (source);

  if (has_action (uses, RULE_FILE))
    return g_strdup (find_value (uses, RULE_FILE));
  if (has_action (uses, RULE_BESIDE_SOURCE))
    return g_strdup_printf ("%.*s.d", (int) stem, source);
  return has_action (uses, PRINT_RULE) ? g_strdup ("-") : NULL;
}

static Status
name_outputs (Job    *job,
              GArray *uses)
{
  const char *variable = find_value (uses, HEADER_VARIABLE);
  const char *entry = find_value (uses, ENTRY);

  job->output = g_strdup (find_value (uses, OUTPUT));
  job->depfile = name_depfile (uses, umber_request_get_name (job->request));
  job->header = g_strdup (find_value (uses, HEADER));
  job->header_variable = variable != NULL ? g_strdup (variable)
                                          : g_strconcat ("g_", entry ? entry : "main", NULL);

  if (job->header == NULL && variable != NULL)
    return fail ("-Vn names the array in a header, and needs -Fh");
  if (job->header != NULL && !is_c_identifier (job->header_variable))
    return fail ("'%s' is no name for an array in C; give one with -Vn", job->header_variable);
  if (job_outputs_collide (job))
    return fail ("-Fo, -Fh and -MF each need a file of their own");
  return STATUS_DONE;
}

static Status
prepare_job (Job    *job,
             GArray *uses)
{
  g_autoptr (UmberPipelineBuilder) builder = umber_pipeline_builder_new (NULL);
  const Use *first = &g_array_index (uses, Use, 0);
  g_autoptr (GError) error = NULL;

  if (!umber_pipeline_builder_load (builder, DEFAULT_PIPELINE, &error) ||
      !umber_pipeline_builder_set_option (builder, "spirv.target-env", "vulkan1.0", &error))
    return fail ("%s", error->message);
  umber_pipeline_builder_set_frontend (builder, "hlsl");

  for (const Use *use = first; use < first + uses->len; use++)
    {
      if (check_use (use, first) != STATUS_DONE)
        return STATUS_BAD_INPUT;
      if (!apply_use (use, first, job, builder, &error))
        return fail ("'%s%s%s' is not supported: %s", use->word, use->separate ? " " : "",
                     use->separate ? use->values[0] : "", error->message);
    }

  /* This wins over -WX, wherever it stands. */
  if (has_action (uses, NO_WARNINGS))
    umber_pipeline_builder_set_warnings (builder, UMBER_WARNINGS_IGNORE);

  if (!job_build_pipelines (job, builder, FALSE, &error))
    return fail ("%s", error->message);
  return STATUS_DONE;
}

Status
run_dxc (int    argc,
         char **argv)
{
  g_autoptr (GArray) uses = g_array_new (FALSE, FALSE, sizeof (Use));
  g_auto (Job) job = { NULL };
  g_autoptr (GPtrArray) response_files = g_ptr_array_new_null_terminated (1, NULL, TRUE);
  g_autoptr (GError) error = NULL;
  g_auto (GStrv) words = expand_response_files (argv + 1, response_files, &error);
  const char *source = NULL;
  const char *format;

  if (words == NULL)
    return fail ("%s", error->message);
  if (read_words (words, uses, &source) != STATUS_DONE)
    return STATUS_BAD_INPUT;

  format = find_value (uses, MESSAGE_FORMAT);
  if (format != NULL && !set_message_format (g_str_equal (format, "clang") ? "text" : format))
    return fail ("'-fdiagnostics-format=%s' is not supported; clang and json are", format);

  if (has_action (uses, HELP))
    return print_help ();
  if (has_action (uses, VERSION))
    return print_version ();
  if (source == NULL)
    return fail ("no source file was given");
  if (!has_action (uses, SPIRV))
    return fail ("DXIL is not a target of Umber's; add -spirv");
  if (!has_action (uses, PROFILE))
    return fail ("no profile was given; add one such as -T ps_6_0");

  job.request = umber_request_new_for_path (source);
  job.response_files = response_files;
  if (name_outputs (&job, uses) != STATUS_DONE || prepare_job (&job, uses) != STATUS_DONE)
    return STATUS_BAD_INPUT;

  job_run (&job);
  if (job.succeeded && job.output == NULL && job.header == NULL && job.depfile == NULL)
    print_message (UMBER_SEVERITY_NOTE, "the shader compiles, but without -Fo nothing is written");
  return job_report (&job);
}

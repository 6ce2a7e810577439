/* umber compile */

#include <getopt.h>

#include "job.h"
#include "umber-target.h"

static const char usage[] =
  "Usage: umber compile FILE [OPTION...]\n"
  "\n"
  "  -o, --output OUT         Write the code to OUT instead of standard output\n"
  "  -T PROFILE               Stage and shader model, such as ps_6_0\n"
  "  -E ENTRY                 The entry point\n"
  "  -D NAME[=VALUE]          Define a macro\n"
  "  -I DIR                   Look for includes in DIR\n"
  "  -O, -O0                  Optimize, as is the default, or do not\n"
  "  --target NAME            The back end or serializer; see 'umber inspect'\n"
  "  --pipeline NAME|FILE     A stock pipeline or a JSON file (" DEFAULT_PIPELINE ")\n"
  "  --set FEATURE.KEY=VALUE  Set an option; see 'umber inspect FEATURE'\n"
  "  --specialize KEY=VALUE   Fix a specialization constant, by its name or id, and all others\n"
  "  --zero-initialize        Start variables at zero\n"
  "  --strip                  Leave names out of the code\n"
  "  --reflect OUT.json       Describe the shader's interface\n"
  "  --depfile FILE           List the files that were read, for Make or Ninja\n"
  "  --diagnostics text|json  How errors and warnings are written\n"
  "  --server[=SOCKET]        Have 'umber serve' compile, on the session bus or at SOCKET\n";

enum
{
  OPTION_TARGET = 0x100,
  OPTION_PIPELINE,
  OPTION_SET,
  OPTION_SPECIALIZE,
  OPTION_ZERO_INITIALIZE,
  OPTION_STRIP,
  OPTION_REFLECT,
  OPTION_DEPFILE,
  OPTION_DIAGNOSTICS,
  OPTION_SERVER,
};

static const struct option long_options[] = {
  { "help", no_argument, NULL, 'h' },
  { "output", required_argument, NULL, 'o' },
  { "target", required_argument, NULL, OPTION_TARGET },
  { "pipeline", required_argument, NULL, OPTION_PIPELINE },
  { "set", required_argument, NULL, OPTION_SET },
  { "specialize", required_argument, NULL, OPTION_SPECIALIZE },
  { "zero-initialize", no_argument, NULL, OPTION_ZERO_INITIALIZE },
  { "strip", no_argument, NULL, OPTION_STRIP },
  { "reflect", required_argument, NULL, OPTION_REFLECT },
  { "depfile", required_argument, NULL, OPTION_DEPFILE },
  { "diagnostics", required_argument, NULL, OPTION_DIAGNOSTICS },
  { "server", optional_argument, NULL, OPTION_SERVER },
  { NULL },
};

/* All of it points into argv. */
typedef struct
{
  gboolean help;
  const char *source;
  const char *output;
  const char *reflect;
  const char *depfile;
  const char *profile;
  const char *entry;
  const char *pipeline;
  const char *target;
  const char *level;
  gboolean uses_server;
  const char *socket_path;
  Also also;
  GPtrArray *defines;
  GPtrArray *specializations;
  GPtrArray *include_dirs;
  GPtrArray *settings;
} Arguments;

static Status
read_option (Arguments  *arguments,
             int         option,
             char      **argv)
{
  switch (option)
    {
    case 'h':
      arguments->help = TRUE;
      break;
    case 'o':
      arguments->output = optarg;
      break;
    case 'T':
      arguments->profile = optarg;
      break;
    case 'E':
      arguments->entry = optarg;
      break;
    case 'D':
      g_ptr_array_add (arguments->defines, optarg);
      break;
    case 'I':
      g_ptr_array_add (arguments->include_dirs, optarg);
      break;
    case 'O':
      arguments->level = optarg != NULL ? optarg : "3";
      if (strlen (arguments->level) != 1 || strchr ("0123", arguments->level[0]) == NULL)
        return fail_usage ("unknown option '-O%s'", optarg);
      break;
    case OPTION_TARGET:
      arguments->target = optarg;
      break;
    case OPTION_PIPELINE:
      arguments->pipeline = optarg;
      break;
    case OPTION_SET:
      if (strchr (optarg, '=') == NULL)
        return fail_usage ("--set takes FEATURE.KEY=VALUE, not '%s'", optarg);
      g_ptr_array_add (arguments->settings, optarg);
      break;
    case OPTION_SPECIALIZE:
      if (strchr (optarg, '=') == NULL)
        return fail_usage ("--specialize takes KEY=VALUE, not '%s'", optarg);
      g_ptr_array_add (arguments->specializations, optarg);
      break;
    case OPTION_ZERO_INITIALIZE:
      arguments->also |= ALSO_ZERO_INITIALIZE;
      break;
    case OPTION_STRIP:
      arguments->also |= ALSO_STRIP;
      break;
    case OPTION_REFLECT:
      arguments->reflect = optarg;
      break;
    case OPTION_DEPFILE:
      arguments->depfile = optarg;
      break;
    case OPTION_SERVER:
      arguments->uses_server = TRUE;
      arguments->socket_path = optarg;
      break;
    case OPTION_DIAGNOSTICS:
      return read_message_format (optarg);
    default:
      return fail_option (option, argv);
    }

  return STATUS_DONE;
}

static Status
read_arguments (Arguments  *arguments,
                int         argc,
                char      **argv)
{
  int option;

  while ((option = getopt_long (argc, argv, ":ho:T:E:D:I:O::", long_options, NULL)) != -1)
    if (read_option (arguments, option, argv) != STATUS_DONE)
      return STATUS_BAD_USAGE;

  if (arguments->help)
    return STATUS_DONE;
  if (optind == argc)
    return fail_usage ("no source file was given");
  if (optind < argc - 1 && arguments->uses_server && arguments->socket_path == NULL)
    return fail_usage ("two files were given; a socket is named as in --server=SOCKET");
  if (optind < argc - 1)
    return fail_usage ("'%s' is a second source file; 'umber batch' takes many", argv[optind + 1]);
  if (arguments->depfile != NULL && arguments->output == NULL)
    return fail_usage ("--depfile needs -o, to name the target of its rule");

  arguments->source = argv[optind];
  return STATUS_DONE;
}

static UmberRequest *
make_request (const Arguments *arguments)
{
  UmberRequest *request = umber_request_new_for_path (arguments->source);

  umber_request_set_profile (request, arguments->profile);
  umber_request_set_entry (request, arguments->entry);
  for (guint i = 0; i < arguments->defines->len; i++)
    request_add_define_word (request, arguments->defines->pdata[i]);
  for (guint i = 0; i < arguments->specializations->len; i++)
    {
      g_auto (GStrv) parts = g_strsplit (arguments->specializations->pdata[i], "=", 2);

      umber_request_add_specialization (request, parts[0], parts[1]);
    }
  for (guint i = 0; i < arguments->include_dirs->len; i++)
    umber_request_add_include_dir (request, arguments->include_dirs->pdata[i]);
  return request;
}

static UmberPipelineBuilder *
describe_pipeline (const Job        *job,
                   const Arguments  *arguments,
                   GError          **error)
{
  g_autoptr (UmberPipelineBuilder) builder = umber_pipeline_builder_new (NULL);

  if (!umber_pipeline_builder_load (builder, arguments->pipeline, error))
    return NULL;
  if (arguments->target != NULL)
    umber_pipeline_builder_set_target (builder, arguments->target);
  else if (job->output != NULL)
    umber_set_target_for_output (builder, umber_registry_get_default (), job->output);
  if (arguments->level != NULL)
    umber_pipeline_builder_set_optimize (builder, arguments->level[0] != '0');

  for (guint i = 0; i < arguments->settings->len; i++)
    {
      g_auto (GStrv) parts = g_strsplit (arguments->settings->pdata[i], "=", 2);

      if (!umber_pipeline_builder_set_option (builder, parts[0], parts[1], error))
        {
          g_prefix_error (error, "--set %s: ", parts[0]);
          return NULL;
        }
    }

  return g_steal_pointer (&builder);
}

static gboolean
make_pipelines (Job              *job,
                const Arguments  *arguments,
                GError          **error)
{
  g_autoptr (UmberPipelineBuilder) builder = describe_pipeline (job, arguments, error);
  g_autoptr (UmberPipelineBuilder) twin = NULL;

  if (builder == NULL)
    return FALSE;
  if (!arguments->uses_server)
    return job_build_pipelines (job, builder, arguments->also, error);

  if ((arguments->also & ALSO_STRIP) && (twin = describe_pipeline (job, arguments, error)) == NULL)
    return FALSE;
  job_describe_pipelines (job, builder, twin, arguments->also);

  job->client = umber_client_new (arguments->socket_path, NULL, error);
  if (job->client != NULL)
    umber_client_set_reflects (job->client, job->reflect != NULL);
  return job->client != NULL;
}

static gboolean
has_option (UmberFeature *feature,
            const char   *key)
{
  g_autoptr (GPtrArray) options = umber_feature_list_options (feature, NULL);

  for (guint i = 0; options != NULL && i < options->len; i++)
    if (g_str_equal (g_param_spec_get_name (options->pdata[i]), key))
      return TRUE;
  return FALSE;
}

/* `glsl` and `essl` have the same options, so it is easy to set those of the wrong one. */
static void
warn_if_idle (const char   *setting,
              UmberFeature *target)
{
  g_auto (GStrv) words = g_strsplit_set (setting, ".=", 3);
  UmberFeature *backend = umber_registry_lookup (umber_registry_get_default (),
                                                 UMBER_FEATURE_BACKEND, words[0]);
  g_autofree char *text = NULL;

  if (backend == NULL || backend == target || !has_option (backend, words[1]))
    return;

  text = g_strdup_printf ("--set %s.%s has no effect, since the target is '%s'", words[0], words[1],
                          umber_feature_get_name (target));
  print_message (UMBER_SEVERITY_WARNING, text);
}

Status
run_compile (int    argc,
             char **argv)
{
  g_autoptr (GPtrArray) defines = g_ptr_array_new ();
  g_autoptr (GPtrArray) specializations = g_ptr_array_new ();
  g_autoptr (GPtrArray) include_dirs = g_ptr_array_new ();
  g_autoptr (GPtrArray) settings = g_ptr_array_new ();
  Arguments arguments = {
    .pipeline = DEFAULT_PIPELINE,
    .defines = defines,
    .specializations = specializations,
    .include_dirs = include_dirs,
    .settings = settings,
  };
  g_autoptr (GError) error = NULL;
  g_auto (Job) job = { NULL };

  if (read_arguments (&arguments, argc, argv) != STATUS_DONE)
    return STATUS_BAD_USAGE;
  if (arguments.help)
    return print (usage);

  job.request = make_request (&arguments);
  if (!umber_request_validate (job.request, &error))
    return fail_usage ("%s", error->message);

  job.output = g_strdup (arguments.output);
  if (job.output == NULL && arguments.reflect == NULL)
    job.output = g_strdup ("-");
  job.reflect = g_strdup (arguments.reflect);
  job.depfile = g_strdup (arguments.depfile);
  if (job_outputs_collide (&job))
    return fail_usage ("-o, --reflect and --depfile each need a file of their own");

  if (!make_pipelines (&job, &arguments, &error))
    return fail ("%s", error->message);

  for (guint i = 0; job.pipeline != NULL && i < settings->len; i++)
    warn_if_idle (settings->pdata[i], umber_pipeline_get_target (job.pipeline));

  job_run (&job);
  if (job.succeeded && arguments.output != NULL && g_bytes_get_size (job.code) == 0)
    append_message (job.messages, UMBER_SEVERITY_WARNING, arguments.output,
                    "it is empty, since the target makes no code; 'umber run' runs a shader");
  return job_report (&job);
}

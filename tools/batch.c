/* umber batch */

#include <getopt.h>
#include <glib-unix.h>
#include <stdio.h>

#include "command.h"
#include "progress.h"

#define MAX_THREADS 1024
#define MAX_SHARDS 100000

static const char usage[] =
  "Usage: umber batch MANIFEST.json [OPTION...]\n"
  "\n"
  "  -j, --jobs N             Compile N shaders at once (one for each core)\n"
  "  --watch                  Go on, and rebuild what an edit touches\n"
  "  --cache-dir DIR          Keep results in DIR (umber in $XDG_CACHE_HOME)\n"
  "  --no-cache               Compile every shader afresh\n"
  "\n"
  "  --output-dir DIR         Write there instead of where the manifest says\n"
  "  -D NAME[=VALUE]          Define a macro, or pick one of its values\n"
  "  --set FEATURE.KEY=VALUE  Set an option in every pipeline\n"
  "\n"
  "  --report FILE            Write the counts, errors and warnings as JSON\n"
  "  --stamp FILE             Touch FILE if no shader failed\n"
  "  --depfile FILE           List what the stamp depends on, for Make or Ninja\n"
  "  --diagnostics text|json  How errors and warnings are written\n"
  "  -q, --quiet              Show no progress and no summary\n"
  "\n"
  "  --shard I/N              Build every Nth shader, from number I; I counts from 0\n"
  "  --merge REPORT...        Join the reports of all shards, and write the index\n"
  "  --slurm N                Build N shards as a Slurm job array, and merge them\n"
  "  --sbatch ARGUMENT        Pass one more argument to sbatch\n";

enum
{
  OPTION_WATCH = 0x100,
  OPTION_CACHE_DIR,
  OPTION_NO_CACHE,
  OPTION_OUTPUT_DIR,
  OPTION_SET,
  OPTION_REPORT,
  OPTION_STAMP,
  OPTION_DEPFILE,
  OPTION_DIAGNOSTICS,
  OPTION_SHARD,
  OPTION_MERGE,
  OPTION_SLURM,
  OPTION_SBATCH,
};

static const struct option long_options[] = {
  { "help", no_argument, NULL, 'h' },
  { "jobs", required_argument, NULL, 'j' },
  { "watch", no_argument, NULL, OPTION_WATCH },
  { "cache-dir", required_argument, NULL, OPTION_CACHE_DIR },
  { "no-cache", no_argument, NULL, OPTION_NO_CACHE },
  { "output-dir", required_argument, NULL, OPTION_OUTPUT_DIR },
  { "set", required_argument, NULL, OPTION_SET },
  { "report", required_argument, NULL, OPTION_REPORT },
  { "stamp", required_argument, NULL, OPTION_STAMP },
  { "depfile", required_argument, NULL, OPTION_DEPFILE },
  { "diagnostics", required_argument, NULL, OPTION_DIAGNOSTICS },
  { "quiet", no_argument, NULL, 'q' },
  { "shard", required_argument, NULL, OPTION_SHARD },
  { "merge", no_argument, NULL, OPTION_MERGE },
  { "slurm", required_argument, NULL, OPTION_SLURM },
  { "sbatch", required_argument, NULL, OPTION_SBATCH },
  { NULL },
};

/* The texts point into argv. */
typedef struct
{
  gboolean help;
  gboolean watch;
  gboolean merge;
  gboolean no_cache;
  gboolean quiet;
  guint64 n_threads;
  guint64 shard;
  guint64 n_shards;
  guint64 n_slurm_tasks;
  const char *cache_dir;
  const char *output_dir;
  const char *report;
  const char *stamp;
  const char *depfile;
  GPtrArray *defines;
  GPtrArray *settings;
  GPtrArray *sbatch;
} Arguments;

static Status
read_count (const char *flag,
            guint       maximum,
            guint64    *count)
{
  if (!g_ascii_string_to_unsigned (optarg, 10, 1, maximum, count, NULL))
    return fail_usage ("%s takes a number from 1 to %u, not '%s'", flag, maximum, optarg);
  return STATUS_DONE;
}

static Status
read_shard (Arguments *arguments)
{
  g_auto (GStrv) parts = g_strsplit (optarg, "/", 2);

  if (g_strv_length (parts) < 2 ||
      !g_ascii_string_to_unsigned (parts[1], 10, 1, MAX_SHARDS, &arguments->n_shards, NULL) ||
      !g_ascii_string_to_unsigned (parts[0], 10, 0, arguments->n_shards - 1, &arguments->shard, NULL))
    return fail_usage ("--shard takes I/N, with I from 0 to N - 1 and N up to %d, not '%s'",
                       MAX_SHARDS, optarg);
  return STATUS_DONE;
}

static Status
read_path (const char **path)
{
  *path = optarg;
  return optarg[0] != '\0' ? STATUS_DONE : fail_usage ("a path is empty");
}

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
    case 'q':
      arguments->quiet = TRUE;
      break;
    case OPTION_WATCH:
      arguments->watch = TRUE;
      break;
    case OPTION_MERGE:
      arguments->merge = TRUE;
      break;
    case OPTION_NO_CACHE:
      arguments->no_cache = TRUE;
      break;
    case 'D':
      g_ptr_array_add (arguments->defines, optarg);
      break;
    case OPTION_SET:
      if (strchr (optarg, '=') == NULL)
        return fail_usage ("--set takes FEATURE.KEY=VALUE, not '%s'", optarg);
      g_ptr_array_add (arguments->settings, optarg);
      break;
    case OPTION_SBATCH:
      g_ptr_array_add (arguments->sbatch, optarg);
      break;
    case 'j':
      return read_count ("-j", MAX_THREADS, &arguments->n_threads);
    case OPTION_SLURM:
      return read_count ("--slurm", MAX_SHARDS, &arguments->n_slurm_tasks);
    case OPTION_SHARD:
      return read_shard (arguments);
    case OPTION_CACHE_DIR:
      return read_path (&arguments->cache_dir);
    case OPTION_OUTPUT_DIR:
      return read_path (&arguments->output_dir);
    case OPTION_REPORT:
      return read_path (&arguments->report);
    case OPTION_STAMP:
      return read_path (&arguments->stamp);
    case OPTION_DEPFILE:
      return read_path (&arguments->depfile);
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

  while ((option = getopt_long (argc, argv, ":hqj:D:", long_options, NULL)) != -1)
    if (read_option (arguments, option, argv) != STATUS_DONE)
      return STATUS_BAD_USAGE;

  if (arguments->help)
    return STATUS_DONE;
  if (arguments->merge && argc - optind < 2)
    return fail_usage ("--merge takes the manifest, and then the report of each shard");
  if (!arguments->merge && argc - optind != 1)
    return fail_usage ("batch takes one manifest");
  if (arguments->watch + arguments->merge + !!arguments->n_shards + !!arguments->n_slurm_tasks > 1)
    return fail_usage ("--watch, --shard, --merge and --slurm exclude one another");
  if (arguments->sbatch->len > 0 && arguments->n_slurm_tasks == 0)
    return fail_usage ("--sbatch needs --slurm");
  if (arguments->depfile != NULL && arguments->stamp == NULL)
    return fail_usage ("--depfile needs --stamp, to name the target of its rule");
  return STATUS_DONE;
}

void
batch_add_pairs (UmberBatch *batch,
                 GPtrArray  *words,
                 void      (*add) (UmberBatch *batch, const char *name, const char *value))
{
  for (guint i = 0; i < words->len; i++)
    {
      const char *equals = strchr (words->pdata[i], '=');
      g_autofree char *name = g_strndup (words->pdata[i], strcspn (words->pdata[i], "="));

      add (batch, name, equals != NULL ? equals + 1 : NULL);
    }
}

static UmberBatch *
make_batch (const Arguments *arguments,
            const char      *manifest)
{
  UmberBatch *batch = umber_batch_new (manifest, NULL);
  g_autoptr (UmberDiskCache) cache = NULL;

  if (!arguments->no_cache)
    cache = umber_disk_cache_new (arguments->cache_dir);
  umber_batch_set_cache (batch, cache);
  umber_batch_set_n_threads (batch, arguments->n_threads);
  umber_batch_set_shard (batch, arguments->shard, arguments->n_shards);
  umber_batch_set_output_dir (batch, arguments->output_dir);
  umber_batch_set_report_path (batch, arguments->report);
  umber_batch_set_stamp (batch, arguments->stamp, arguments->depfile);
  batch_add_pairs (batch, arguments->defines, umber_batch_add_define);
  batch_add_pairs (batch, arguments->settings, umber_batch_set_option);
  return batch;
}

typedef struct
{
  gboolean quiet;
  ProgressBar *bar;
  Status status;
} Teller;

static gboolean
tell (UmberBatchReport *report,
      const GError     *error,
      gpointer          data)
{
  Teller *teller = data;
  g_autoptr (GString) messages = g_string_new (NULL);
  g_autofree char *summary = NULL;
  GListModel *diagnostics;
  guint n_shaders, n_failed;

  progress_bar_erase (teller->bar);
  if (report == NULL)
    {
      teller->status = fail ("%s", error->message);
      return TRUE;
    }

  diagnostics = umber_batch_report_get_diagnostics (report);
  for (guint i = 0; i < g_list_model_get_n_items (diagnostics); i++)
    {
      g_autoptr (UmberDiagnostic) diagnostic = g_list_model_get_item (diagnostics, i);

      append_diagnostic (messages, diagnostic);
    }
  fputs (messages->str, stderr);

  n_shaders = umber_batch_report_get_n_shaders (report);
  n_failed = umber_batch_report_get_n_failed (report);
  teller->status = n_failed > 0 ? fail ("%u of %u shaders failed", n_failed, n_shaders) : STATUS_DONE;

  summary = g_strdup_printf ("%u shader%s: %u compiled, %u reused, %u failed; %u changed\n", n_shaders,
                             n_shaders == 1 ? "" : "s", umber_batch_report_get_n_compiled (report),
                             umber_batch_report_get_n_reused (report), n_failed,
                             umber_batch_report_get_n_changed (report));
  if (!teller->quiet && print (summary) != STATUS_DONE)
    teller->status = STATUS_BAD_INPUT;
  return TRUE;
}

static gboolean
cancel (gpointer cancellable)
{
  g_cancellable_cancel (cancellable);
  return G_SOURCE_CONTINUE;
}

static void
keep_result (GObject      *batch,
             GAsyncResult *result,
             gpointer      place)
{
  *(GAsyncResult **) place = g_object_ref (result);
}

/* The job would outlive this process, so an interrupt is caught, to cancel it. */
static UmberBatchReport *
run_on_slurm (UmberBatch       *batch,
              const Arguments  *arguments,
              GError          **error)
{
  g_autofree char *program = g_file_read_link ("/proc/self/exe", NULL);
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (GAsyncResult) result = NULL;

  g_unix_signal_add (SIGINT, cancel, cancellable);
  g_unix_signal_add (SIGTERM, cancel, cancellable);
  umber_batch_set_slurm (batch, arguments->n_slurm_tasks, program,
                         (const char *const *) arguments->sbatch->pdata);
  umber_batch_run_async (batch, cancellable, keep_result, &result);
  while (result == NULL)
    g_main_context_iteration (NULL, TRUE);
  return umber_batch_run_finish (batch, result, error);
}

static Status
build (const Arguments  *arguments,
       char            **paths)
{
  g_autoptr (UmberBatch) batch = make_batch (arguments, paths[0]);
  g_autoptr (ProgressBar) bar = arguments->quiet ? NULL : progress_bar_start (batch);
  g_autoptr (UmberBatchReport) report = NULL;
  g_autoptr (GError) error = NULL;
  Teller teller = { arguments->quiet, bar };

  if (arguments->watch)
    umber_batch_watch (batch, NULL, tell, &teller);
  else if (arguments->merge)
    report = umber_batch_merge (batch, (const char *const *) paths + 1, &error);
  else if (arguments->n_slurm_tasks > 0)
    report = run_on_slurm (batch, arguments, &error);
  else
    report = umber_batch_run (batch, NULL, &error);

  if (!arguments->watch)
    tell (report, error, &teller);
  return teller.status;
}

Status
run_batch (int    argc,
           char **argv)
{
  g_autoptr (GPtrArray) defines = g_ptr_array_new ();
  g_autoptr (GPtrArray) settings = g_ptr_array_new ();
  g_autoptr (GPtrArray) sbatch = g_ptr_array_new_null_terminated (1, NULL, TRUE);
  Arguments arguments = { .defines = defines, .settings = settings, .sbatch = sbatch };

  if (read_arguments (&arguments, argc, argv) != STATUS_DONE)
    return STATUS_BAD_USAGE;
  return arguments.help ? print (usage) : build (&arguments, argv + optind);
}

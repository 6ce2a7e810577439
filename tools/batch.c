/* umber batch. Messages come in the manifest's order, however many threads there are. */

#include <getopt.h>

#include "manifest.h"

#define MAX_THREADS 1024

static const char usage[] =
  "Usage: umber batch MANIFEST.json [OPTION...]\n"
  "\n"
  "  -j N        Compile N shaders at once (one for each core)\n"
  "  --no-cache  Compile every shader afresh\n";

static const struct option long_options[] = {
  { "help", no_argument, NULL, 'h' },
  { "jobs", required_argument, NULL, 'j' },
  { "no-cache", no_argument, NULL, 'C' },
  { NULL },
};

static void
run_in_pool (gpointer job,
             gpointer unused)
{
  job_run (job);
}

static void
run_jobs (GArray *jobs,
          guint   n_threads)
{
  GThreadPool *pool = NULL;

  n_threads = MIN (n_threads, jobs->len);
  if (n_threads > 1)
    pool = g_thread_pool_new (run_in_pool, NULL, (int) n_threads, TRUE, NULL);

  for (guint i = 0; i < jobs->len; i++)
    {
      if (pool != NULL)
        g_thread_pool_push (pool, &g_array_index (jobs, Job, i), NULL);
      else
        job_run (&g_array_index (jobs, Job, i));
    }

  if (pool != NULL)
    g_thread_pool_free (pool, FALSE, TRUE);
}

Status
run_batch (int    argc,
           char **argv)
{
  guint64 n_threads = g_get_num_processors ();
  g_autoptr (GError) error = NULL;
  g_autoptr (GArray) jobs = NULL;
  guint n_failed = 0;
  int option;

  while ((option = getopt_long (argc, argv, ":hj:", long_options, NULL)) != -1)
    {
      if (option == 'h')
        return print (usage);
      if (option != 'j' && option != 'C')
        return fail_option (option, argv);
      if (option == 'j' &&
          !g_ascii_string_to_unsigned (optarg, 10, 1, MAX_THREADS, &n_threads, NULL))
        return fail_usage ("-j takes a number from 1 to %d, not '%s'", MAX_THREADS, optarg);
    }
  if (optind != argc - 1)
    return fail_usage ("batch takes one manifest");

  jobs = read_manifest (argv[optind], &error);
  if (jobs == NULL)
    return fail ("%s", error->message);

  run_jobs (jobs, n_threads);
  for (guint i = 0; i < jobs->len; i++)
    n_failed += job_report (&g_array_index (jobs, Job, i)) != STATUS_DONE;

  return n_failed == 0 ? STATUS_DONE : fail ("%u of %u shaders failed", n_failed, jobs->len);
}

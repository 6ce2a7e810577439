/* Runs a batch as a job array, a shard to a task, and merges their reports.
 *
 * The script is a constant. All that comes from the user reaches it as arguments, which sbatch hands
 * on as they are, so there is nothing to quote. */

#include "umber-build-private.h"

#include <glib/gstdio.h>

#include "umber-error.h"
#include "umber-file.h"

/* Slurm's own --output would read a "%" in the folder's name as a pattern. */
static const char script[] =
  "#!/bin/sh\n"
  "cd \"$1\" || exit\n"
  "folder=$2 count=$3 program=$4\n"
  "shift 4\n"
  "exec \"$program\" batch --quiet --jobs \"${SLURM_CPUS_ON_NODE:-1}\" \\\n"
  "  --shard \"$SLURM_ARRAY_TASK_ID/$count\" --report \"$folder/$SLURM_ARRAY_TASK_ID.json\" \\\n"
  "  \"$@\" >\"$folder/$SLURM_ARRAY_TASK_ID.log\" 2>&1\n";

static void G_GNUC_PRINTF (2, 3)
add_word (GPtrArray  *words,
          const char *format,
          ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_ptr_array_add (words, g_strdup_vprintf (format, arguments));
  va_end (arguments);
}

static void
add_pairs (GPtrArray  *words,
           const char *flag,
           GPtrArray  *pairs)
{
  for (guint i = 0; i < pairs->len; i += 2)
    add_word (words, "%s%s=%s", flag, (char *) pairs->pdata[i], (char *) pairs->pdata[i + 1]);
}

static GPtrArray *
make_command (const UmberBatchSettings *settings,
              const char               *folder)
{
  GPtrArray *words = g_ptr_array_new_null_terminated (32, g_free, TRUE);

  add_word (words, "sbatch");
  add_word (words, "--job-name=umber");
  add_word (words, "--output=/dev/null");
  if (settings->n_threads > 0)
    add_word (words, "--cpus-per-task=%u", settings->n_threads);
  for (char **word = settings->sbatch_arguments; word != NULL && *word != NULL; word++)
    add_word (words, "%s", *word);
  add_word (words, "--array=0-%u", settings->n_slurm_tasks - 1);
  add_word (words, "--parsable");
  add_word (words, "--wait");

  add_word (words, "%s/task.sh", folder);
  g_ptr_array_add (words, g_get_current_dir ());
  add_word (words, "%s", folder);
  add_word (words, "%u", settings->n_slurm_tasks);
  add_word (words, "%s", settings->slurm_program);

  if (settings->cache != NULL)
    add_word (words, "--cache-dir=%s", umber_disk_cache_get_path (settings->cache));
  else
    add_word (words, "--no-cache");
  if (settings->output_dir != NULL)
    add_word (words, "--output-dir=%s", settings->output_dir);
  add_pairs (words, "-D", settings->defines);
  add_pairs (words, "--set=", settings->options);
  add_word (words, "--");
  add_word (words, "%s", settings->manifest);
  return words;
}

/* @submission is "JOB" or "JOB;CLUSTER". */
static void
cancel_job (const char *submission)
{
  g_auto (GStrv) parts = g_strsplit (submission, ";", 2);
  g_autoptr (GSubprocess) scancel = g_subprocess_new (G_SUBPROCESS_FLAGS_STDERR_SILENCE, NULL,
                                                      "scancel", parts[0],
                                                      parts[1] != NULL ? "--clusters" : NULL,
                                                      parts[1], NULL);

  if (scancel != NULL)
    g_subprocess_wait (scancel, NULL, NULL);
}

/* Its status says little: a task also fails for a bad shader, which its report tells of. But sbatch
 * may have ended before its job, as when Ctrl+C reaches it first, and then the job must end too. */
static gboolean
run_sbatch (GPtrArray     *words,
            GCancellable  *cancellable,
            GError       **error)
{
  const GSubprocessFlags flags = G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_MERGE;
  g_autoptr (GSubprocess) sbatch = g_subprocess_newv ((const char *const *) words->pdata, flags,
                                                      error);
  g_autoptr (GDataInputStream) output = NULL;
  g_autoptr (GString) complaints = g_string_new (NULL);
  g_autofree char *submission = NULL;
  char *line;

  if (sbatch == NULL)
    return FALSE;

  output = g_data_input_stream_new (g_subprocess_get_stdout_pipe (sbatch));
  while ((line = g_data_input_stream_read_line (output, NULL, cancellable, NULL)) != NULL)
    {
      if (submission == NULL && g_ascii_isdigit (line[0]))
        submission = g_strdup (line);
      else
        g_string_append_printf (complaints, "%s%s", complaints->len > 0 ? "; " : ": ", line);
      g_free (line);
    }

  if (g_cancellable_is_cancelled (cancellable))
    g_subprocess_force_exit (sbatch);
  if (!g_subprocess_wait_check (sbatch, NULL, NULL) && submission != NULL)
    cancel_job (submission);

  if (g_cancellable_set_error_if_cancelled (cancellable, error))
    return FALSE;
  if (submission == NULL)
    g_set_error (error, UMBER_ERROR, UMBER_ERROR_FAILED, "Slurm did not take the job%s",
                 complaints->str);
  else if (g_subprocess_get_if_signaled (sbatch))
    g_set_error (error, UMBER_ERROR, UMBER_ERROR_FAILED,
                 "sbatch was stopped, so its job was cancelled");
  return submission != NULL && !g_subprocess_get_if_signaled (sbatch);
}

static gboolean
fail_task (const char  *folder,
           guint        task,
           GError     **error)
{
  g_autofree char *path = g_strdup_printf ("%s/%u.log", folder, task);
  g_autofree char *log = NULL;
  g_autofree char *shown = NULL;

  if (!g_file_get_contents (path, &log, NULL, NULL))
    log = g_strdup ("it never started, or its node does not share this folder");
  else if (g_strstrip (log)[0] == '\0')
    shown = g_strdup ("it was stopped, perhaps at a limit on time or memory");

  if (shown == NULL)
    shown = g_utf8_make_valid (log, (gssize) strcspn (log, "\n"));
  g_set_error (error, UMBER_ERROR, UMBER_ERROR_FAILED, "the Slurm task of shard %u left no report: %s",
               task, shown);
  return FALSE;
}

static UmberBatchReport *
run_in_folder (const UmberBatchSettings  *settings,
               UmberPlan                 *plan,
               const char                *folder,
               GCancellable              *cancellable,
               GError                   **error)
{
  g_autofree char *script_path = g_strconcat (folder, "/task.sh", NULL);
  g_autoptr (GPtrArray) words = make_command (settings, folder);
  g_autoptr (GPtrArray) reports = g_ptr_array_new_null_terminated (1, g_free, TRUE);

  if (!g_file_set_contents_full (script_path, script, -1, G_FILE_SET_CONTENTS_NONE, 0666, error) ||
      !run_sbatch (words, cancellable, error))
    return NULL;

  for (guint task = 0; task < settings->n_slurm_tasks; task++)
    {
      add_word (reports, "%s/%u.json", folder, task);
      if (!g_file_test (reports->pdata[task], G_FILE_TEST_EXISTS) && !fail_task (folder, task, error))
        return NULL;
    }

  return umber_batch_report_merge (plan, (const char *const *) reports->pdata, error);
}

static void
remove_folder (const char *folder)
{
  g_autoptr (GDir) dir = g_dir_open (folder, 0, NULL);
  const char *name;

  while (dir != NULL && (name = g_dir_read_name (dir)) != NULL)
    {
      g_autofree char *path = g_build_filename (folder, name, NULL);

      g_unlink (path);
    }
  g_rmdir (folder);
}

UmberBatchReport *
umber_plan_build_on_slurm (const UmberBatchSettings  *settings,
                           UmberPlan                 *plan,
                           GCancellable              *cancellable,
                           GError                   **error)
{
  /* The output folder is one that the nodes must share in any case. */
  g_autofree char *output_dir = g_canonicalize_filename (plan->glob_scope.output_dir, NULL);
  g_autofree char *folder = g_build_filename (output_dir, UMBER_TEMPORARY_PREFIX "XXXXXX", NULL);
  UmberBatchReport *report;

  if (g_mkdir_with_parents (output_dir, 0777) != 0 || g_mkdtemp (folder) == NULL)
    {
      umber_set_file_error (error, "write", output_dir);
      return NULL;
    }

  report = run_in_folder (settings, plan, folder, cancellable, error);
  remove_folder (folder);
  return report;
}

/* Compiles and reflects files on a thread with a small stack, as a program that embeds Umber may.
 *
 * A line of input has a pipeline in JSON, a path and a profile or none, with tabs between them. Its
 * answer has the stack that was used and the peak of the process's memory, both in KiB, its CPU
 * seconds so far, and the first error, if there was one. */

#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <umber.h>
#include <unistd.h>

/* The promise is for optimized code. Frames are far larger under a sanitizer. */
#if defined(__OPTIMIZE__) && !defined(__SANITIZE_ADDRESS__)
#define STACK_SIZE ((gsize) 1 << 20)
#else
#define STACK_SIZE ((gsize) 64 << 20)
#endif
#define GUARD_SIZE ((gsize) 1 << 20)

static char *
copy_first_error (UmberResult *result)
{
  for (guint i = 0; i < umber_result_get_n_diagnostics (result); i++)
    {
      UmberDiagnostic *diagnostic = umber_result_get_diagnostic (result, i);

      if (umber_diagnostic_get_severity (diagnostic) == UMBER_SEVERITY_ERROR)
        return g_strdup (umber_diagnostic_get_message (diagnostic));
    }
  g_error ("A compile failed without an error");
}

static gpointer
compile (gpointer line)
{
  g_auto (GStrv) fields = g_strsplit (line, "\t", 3);
  g_autoptr (UmberRequest) request = umber_request_new_for_path (fields[1]);
  g_autoptr (GError) error = NULL;
  g_autoptr (UmberPipeline) pipeline = umber_pipeline_new_from_json (fields[0], &error);
  g_autoptr (UmberResult) result = NULL;
  UmberReflection *reflection;

  if (*fields[2] != '\0')
    umber_request_set_profile (request, fields[2]);
  if (pipeline == NULL || !(result = umber_pipeline_compile (pipeline, request, NULL, &error)))
    return g_strdup (error->message);
  if (!umber_result_get_succeeded (result))
    return copy_first_error (result);

  reflection = umber_result_get_reflection (result);
  if (reflection != NULL)
    g_free (umber_reflection_to_json (reflection));
  return g_strdup ("");
}

/* Only the pages that were touched are in memory. */
static gsize
measure_stack (char *stack)
{
  gsize page_size = (gsize) sysconf (_SC_PAGESIZE), n_untouched = 0;
  g_autofree guchar *pages = g_malloc (STACK_SIZE / page_size);

  g_assert_no_errno (mincore (stack, STACK_SIZE, pages));
  while (!(pages[n_untouched] & 1))
    n_untouched++;
  return STACK_SIZE - n_untouched * page_size;
}

/* Not getrusage(), whose peak starts at the size of the parent. */
static guint64
measure_peak_kib (void)
{
  g_autofree char *status = NULL;

  g_assert_true (g_file_get_contents ("/proc/self/status", &status, NULL, NULL));
  return g_ascii_strtoull (strstr (status, "VmHWM:") + strlen ("VmHWM:"), NULL, 10);
}

static void
answer (char *line)
{
  char *guard = mmap (NULL, GUARD_SIZE + STACK_SIZE, PROT_NONE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK, -1, 0);
  char *stack = guard + GUARD_SIZE;
  g_autofree char *message = NULL;
  pthread_attr_t attributes;
  pthread_t thread;

  g_assert_no_errno (mprotect (stack, STACK_SIZE, PROT_READ | PROT_WRITE));
  pthread_attr_init (&attributes);
  pthread_attr_setstack (&attributes, stack, STACK_SIZE);
  g_assert_cmpint (pthread_create (&thread, &attributes, compile, line), ==, 0);
  pthread_join (thread, (void **) &message);
  pthread_attr_destroy (&attributes);

  printf ("%zu\t%" G_GUINT64_FORMAT "\t%f\t%s\n", measure_stack (stack) >> 10, measure_peak_kib (),
          (double) clock () / CLOCKS_PER_SEC, g_strdelimit (message, "\n", ' '));
  fflush (stdout);
  munmap (guard, GUARD_SIZE + STACK_SIZE);
}

int
main (void)
{
  g_autofree char *line = NULL;
  size_t capacity = 0;

  while (getline (&line, &capacity, stdin) > 0)
    answer (g_strdelimit (line, "\n", '\0'));
  return 0;
}

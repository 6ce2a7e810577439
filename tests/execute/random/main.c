/* Runs the program of each seed on each engine, with and without the optimizer. A program that
 * fails is reduced and printed, and the run goes on. */

#include <glib/gstdio.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

#include "engine.h"
#include "tree.h"

typedef struct
{
  const Engine *engine;
  gboolean optimize;
  GError *error; /* of the smallest program so far */
} Trial;

const char *cases_folder = ".";

static const char *const usual_engines[] = { "interpreter", "cpu", "vulkan1.3", NULL };

static int first_seed = 0;
static int n_seeds = 1;
static int n_statements = 8;
static char **engine_names;
static gboolean only_prints;
static gboolean is_quiet;
static GPtrArray *chosen_engines;
static char *case_path;

/* For a crash to leave behind. */
static char last_words[128];

static void
say_last_words (int number)
{
  if (write (STDERR_FILENO, last_words, strlen (last_words)) >= 0)
    raise (number);
}

static Case *
save_case (const char *text)
{
  g_autoptr (GError) error = NULL;
  Case *source = NULL;

  /* Without flags GLib skips the slow sync, but does not shorten a file that is there. */
  g_unlink (case_path);
  if (g_file_set_contents_full (case_path, text, -1, G_FILE_SET_CONTENTS_NONE, 0600, &error))
    source = case_parse (case_path, text, &error);
  g_assert_no_error (error);
  return source;
}

/* What kind of failure it is: the first error of a compile, or else the message's first word. */
static char *
classify (const GError *error)
{
  const char *refusal = strstr (error->message, "error: ");

  if (refusal != NULL)
    return g_strndup (refusal, strcspn (refusal, "\n"));
  return g_strndup (error->message, strcspn (error->message, " :"));
}

static gboolean
fails_alike (const Tree *tree,
             gpointer    data)
{
  Trial *trial = data;
  g_autofree char *text = tree_print (tree);
  g_autofree char *wanted = classify (trial->error);
  g_autofree char *found = NULL;
  g_autoptr (Case) source = save_case (text);
  g_autoptr (GError) error = NULL;

  if (engine_try (trial->engine, source, trial->optimize, NULL, &error))
    return FALSE;

  found = classify (error);
  if (!g_str_equal (found, wanted))
    return FALSE;

  g_error_free (trial->error);
  trial->error = g_steal_pointer (&error);
  return TRUE;
}

static void
print_reduced (Tree  *tree,
               Trial *trial)
{
  g_autofree char *text = NULL;

  tree_reduce (tree, fails_alike, trial);
  text = tree_print (tree);
  g_print ("Reduced: %s\n%s\n", g_strchomp (trial->error->message), text);
}

static gboolean
try_seed (guint32 seed)
{
  g_autoptr (Tree) tree = tree_generate (seed, n_statements);
  g_autofree char *text = tree_print (tree);
  g_autoptr (Case) source = NULL;

  if (only_prints)
    {
      g_print ("// Seed %u\n%s", seed, text);
      return TRUE;
    }

  source = save_case (text);
  for (guint i = 0; i < 2 * chosen_engines->len; i++)
    {
      Trial trial = { chosen_engines->pdata[i / 2], i % 2 };

      g_snprintf (last_words, sizeof last_words, "Seed %u fails on %s at %s\n", seed,
                  trial.engine->name, trial.optimize ? "-O" : "-O0");
      if (engine_try (trial.engine, source, trial.optimize, NULL, &trial.error))
        continue;

      g_print ("%s%s\n", last_words, g_strchomp (trial.error->message));
      if (!is_quiet)
        print_reduced (tree, &trial);
      g_error_free (trial.error);
      return FALSE;
    }
  return TRUE;
}

static void
choose_engines (const char *const *names)
{
  chosen_engines = g_ptr_array_new ();
  for (; *names != NULL; names++)
    {
      const Engine *const *engine = engines;

      while (*engine != NULL && !g_str_equal ((*engine)->name, *names))
        engine++;
      if (*engine == NULL)
        g_error ("There is no engine '%s'", *names);
      g_ptr_array_add (chosen_engines, (gpointer) *engine);
    }
}

int
main (int    argc,
      char **argv)
{
  static const GOptionEntry entries[] = {
    { "first", 0, 0, G_OPTION_ARG_INT, &first_seed, "The first seed", "N" },
    { "count", 0, 0, G_OPTION_ARG_INT, &n_seeds, "How many seeds", "N" },
    { "size", 0, 0, G_OPTION_ARG_INT, &n_statements, "About how many statements", "N" },
    { "engine", 0, 0, G_OPTION_ARG_STRING_ARRAY, &engine_names, "Run only on these", "NAME" },
    { "print", 0, 0, G_OPTION_ARG_NONE, &only_prints, "Print the programs, and run none" },
    { "quiet", 'q', 0, G_OPTION_ARG_NONE, &is_quiet, "Do not reduce and print what fails" },
    { NULL },
  };
  g_autoptr (GOptionContext) options = g_option_context_new (NULL);
  g_autoptr (GError) error = NULL;
  struct sigaction action = { .sa_handler = say_last_words, .sa_flags = SA_RESETHAND };
  int n_failures = 0;

  g_option_context_add_main_entries (options, entries, NULL);
  if (g_option_context_parse (options, &argc, &argv, &error))
    close (g_file_open_tmp ("random-XXXXXX.hlsl", &case_path, &error));
  if (error != NULL)
    {
      g_printerr ("%s\n", error->message);
      return 2;
    }

  /* Lavapipe compiles for four lanes in about three quarters of the time that eight take. */
  g_setenv ("LP_NATIVE_VECTOR_WIDTH", "128", FALSE);
  choose_engines (engine_names != NULL ? (const char *const *) engine_names : usual_engines);
  sigaction (SIGSEGV, &action, NULL);
  sigaction (SIGABRT, &action, NULL);
  for (int i = 0; i < n_seeds; i++)
    n_failures += !try_seed (first_seed + i);

  g_unlink (case_path);
  if (!only_prints)
    g_print ("%d of %d programs failed\n", n_failures, n_seeds);
  return n_failures > 0;
}

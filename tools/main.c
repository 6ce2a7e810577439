/* Picks the subcommand. The locale is left alone: arguments are bytes, and messages are UTF-8. */

#include <malloc.h>
#include <stdio.h>
#include <unistd.h>

#include "command.h"
#include "umber-config.h"
#include "umber-unknown.h"

static const struct
{
  const char *name;
  Status (*run) (int argc, char **argv);
} commands[] = {
  { "compile", run_compile },
  { "dxc", run_dxc },
  { "batch", run_batch },
  { "run", run_run },
  { "serve", run_serve },
  { "cache", run_cache },
  { "stats", run_stats },
  { "check-backend", run_check_backend },
  { "inspect", run_inspect },
  { "new-plugin", run_new_plugin },
};

static const char usage[] =
  "Usage: umber COMMAND [ARGUMENT...]\n"
  "\n"
  "  compile        Compile one shader\n"
  "  dxc            Compile one shader, from DXC's command line\n"
  "  batch          Compile the shaders of a manifest, on all cores\n"
  "  run            Run a shader on the CPU\n"
  "  serve          Compile for other processes, over D-Bus\n"
  "  cache          Show or clear the cache of batches\n"
  "  stats          Count instructions, registers and spills over a manifest\n"
  "  check-backend  Hold a back end to the interpreter\n"
  "  inspect        List the features, or the options of one\n"
  "  new-plugin     Start a plugin of your own, from a working one\n"
  "\n"
  "'umber COMMAND --help' says more, and 'umber --version' gives the version.\n";

Status
print_version (void)
{
  return print ("umber " UMBER_VERSION "\n");
}

static Status
run (int    argc,
     char **argv)
{
  UmberSuggestion suggestion = { .typed = argc > 1 ? argv[1] : NULL };
  g_autofree char *message = NULL;

  if (argc > 0 && g_str_has_suffix (argv[0], "dxc"))
    return run_dxc (argc, argv);

  if (argc < 2)
    {
      fputs (usage, stderr);
      return STATUS_BAD_USAGE;
    }
  if (g_str_equal (argv[1], "help") && argc > 2)
    return run (3, (char *[]) { argv[0], argv[2], (char[]) { "--help" }, NULL });
  if (g_strv_contains ((const char *[]) { "--help", "-h", "help", NULL }, argv[1]))
    return print (usage);
  if (g_str_equal (argv[1], "--version"))
    return print_version ();

  for (guint i = 0; i < G_N_ELEMENTS (commands); i++)
    {
      if (g_str_equal (argv[1], commands[i].name))
        return commands[i].run (argc - 1, argv + 1);
      umber_suggestion_consider (&suggestion, commands[i].name);
    }

  message = umber_describe_unknown ("command", &suggestion);
  return fail_usage ("%s", message);
}

int
main (int    argc,
      char **argv)
{
  Status status;

#ifdef __GLIBC__
  /* Or a shader's memory is given back, only to be faulted in for the next. */
  mallopt (M_TRIM_THRESHOLD, 32 << 20);
  mallopt (M_MMAP_THRESHOLD, 4 << 20);
#endif

  status = run (argc, argv);

#ifndef __SANITIZE_ADDRESS__
  /* The destructors of GIO's dependencies only free memory, and would be paged in to do so. */
  fflush (NULL);
  _exit (status);
#endif
  return status;
}

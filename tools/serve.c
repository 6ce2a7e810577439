/* umber serve */

#include <getopt.h>
#include <glib-unix.h>
#include <malloc.h>
#include <sys/resource.h>

#include "command.h"

#define BUS_IDLE_SECONDS 60

static const char usage[] =
  "Usage: umber serve [OPTION...]\n"
  "\n"
  "  --socket PATH           Listen on a Unix socket instead of the session bus\n"
  "  -I DIR                  Let requests include the files beneath DIR\n"
  "  -j, --jobs N            How many compiles run at once (one a core)\n"
  "  --queue-limit N         How many requests may wait (256)\n"
  "  --time-limit SECONDS    How long a compile may take (30)\n"
  "  --memory-limit MIB      How much a worker may allocate (1024)\n"
  "  --idle-timeout SECONDS  Exit after so long without a request; 0 is never\n"
  "                          (" G_STRINGIFY (BUS_IDLE_SECONDS) " on the bus, 0 on a socket)\n";

enum
{
  OPTION_SOCKET = 0x100,
  OPTION_QUEUE_LIMIT,
  OPTION_TIME_LIMIT,
  OPTION_MEMORY_LIMIT,
  OPTION_IDLE_TIMEOUT,
};

typedef struct
{
  UmberServer *server;
  const char *socket_path;
  gboolean has_idle_timeout;
  gboolean help;
} Arguments;

/* The property counts in thousandths of what is typed, if @scale says so. */
static Status
set_number (UmberServer *server,
            const char  *flag,
            const char  *property,
            guint        scale)
{
  GParamSpecUInt *range = G_PARAM_SPEC_UINT (
    g_object_class_find_property (G_OBJECT_GET_CLASS (server), property));
  char *end;
  double number = g_ascii_strtod (optarg, &end) * scale;

  if (end == optarg || *end != '\0' || !(number >= range->minimum && number <= range->maximum) ||
      (scale == 1 && number != (guint) number))
    return fail_usage ("%s takes a %s from %.10g to %u, not '%s'", flag,
                       scale == 1 ? "whole number" : "number", (double) range->minimum / scale,
                       range->maximum / scale, optarg);

  g_object_set (server, property, (guint) number, NULL);
  return STATUS_DONE;
}

static Status
read_option (Arguments  *arguments,
             int         option,
             char      **argv)
{
  g_autoptr (GError) error = NULL;

  switch (option)
    {
    case 'h':
      arguments->help = TRUE;
      return STATUS_DONE;
    case OPTION_SOCKET:
      arguments->socket_path = optarg;
      return STATUS_DONE;
    case 'I':
      if (!umber_server_add_include_dir (arguments->server, optarg, &error))
        return fail ("%s", error->message);
      return STATUS_DONE;
    case 'j':
      return set_number (arguments->server, "--jobs", "n-workers", 1);
    case OPTION_QUEUE_LIMIT:
      return set_number (arguments->server, "--queue-limit", "queue-limit", 1);
    case OPTION_TIME_LIMIT:
      return set_number (arguments->server, "--time-limit", "time-limit-ms", 1000);
    case OPTION_MEMORY_LIMIT:
      return set_number (arguments->server, "--memory-limit", "memory-limit-mib", 1);
    case OPTION_IDLE_TIMEOUT:
      arguments->has_idle_timeout = TRUE;
      return set_number (arguments->server, "--idle-timeout", "idle-timeout-ms", 1000);
    default:
      return fail_option (option, argv);
    }
}

static Status
read_arguments (Arguments  *arguments,
                int         argc,
                char      **argv)
{
  const struct option long_options[] = {
    { "help", no_argument, NULL, 'h' },
    { "socket", required_argument, NULL, OPTION_SOCKET },
    { "jobs", required_argument, NULL, 'j' },
    { "queue-limit", required_argument, NULL, OPTION_QUEUE_LIMIT },
    { "time-limit", required_argument, NULL, OPTION_TIME_LIMIT },
    { "memory-limit", required_argument, NULL, OPTION_MEMORY_LIMIT },
    { "idle-timeout", required_argument, NULL, OPTION_IDLE_TIMEOUT },
    { NULL },
  };
  Status status = STATUS_DONE;
  int option;

  while (status == STATUS_DONE &&
         (option = getopt_long (argc, argv, ":hI:j:", long_options, NULL)) != -1)
    status = read_option (arguments, option, argv);

  if (status == STATUS_DONE && optind < argc)
    return fail_usage ("unexpected '%s'; a socket is named by --socket", argv[optind]);
  return status;
}

static void
prepare_process (void)
{
  struct rlimit descriptors;

  /* Each client takes a descriptor, and so does each request that waits. */
  if (getrlimit (RLIMIT_NOFILE, &descriptors) == 0)
    {
      descriptors.rlim_cur = descriptors.rlim_max;
      setrlimit (RLIMIT_NOFILE, &descriptors);
    }

#ifdef __GLIBC__
  /* Clients are let in on passing threads, and each would leave a heap behind. */
  mallopt (M_ARENA_MAX, 1);
#endif
}

static gboolean
on_signal (gpointer server)
{
  umber_server_stop (server);
  return G_SOURCE_CONTINUE;
}

static void
on_stopped (gboolean *has_stopped)
{
  *has_stopped = TRUE;
}

Status
run_serve (int    argc,
           char **argv)
{
  g_autoptr (UmberServer) server = umber_server_new ();
  g_autoptr (GError) error = NULL;
  Arguments arguments = { server };
  Status status = read_arguments (&arguments, argc, argv);
  gboolean has_stopped = FALSE;

  if (status != STATUS_DONE)
    return status;
  if (arguments.help)
    return print (usage);

  if (arguments.socket_path == NULL && !arguments.has_idle_timeout)
    g_object_set (server, "idle-timeout-ms", BUS_IDLE_SECONDS * 1000, NULL);

  prepare_process ();
  g_unix_signal_add (SIGINT, on_signal, server);
  g_unix_signal_add (SIGTERM, on_signal, server);
  g_signal_connect_swapped (server, "stopped", G_CALLBACK (on_stopped), &has_stopped);
  if (!umber_server_start (server, arguments.socket_path, &error))
    return fail ("%s", error->message);

  while (!has_stopped)
    g_main_context_iteration (NULL, TRUE);
  return STATUS_DONE;
}

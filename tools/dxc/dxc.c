/* umber dxc: picks the source and the outputs from DXC's command line, and runs the job. As in DXC,
 * every failure has status 1. */

#include "flags.h"
#include "header.h"
#include "response-file.h"
#include "umber-file.h"

static Status
choose_message_style (const CommandLine *line)
{
  const char *format = command_line_find (line, ACTION_MESSAGE_FORMAT);
  const char *colour = command_line_find (line, ACTION_COLOUR);
  const char *encoding = command_line_find (line, ACTION_ENCODING);

  if (format == NULL || g_str_equal (format, "clang"))
    set_message_format ("text");
  else if (g_str_equal (format, "msvc") || g_str_equal (format, "msvc-fallback"))
    set_message_place (PLACE_MSVC);
  else if (g_str_equal (format, "vi"))
    set_message_place (PLACE_VI);
  else if (!set_message_format (format))
    return fail ("'-fdiagnostics-format=%s' is not supported; clang, msvc, vi and json are", format);

  if (colour == NULL || g_str_equal (colour, "auto"))
    colour = NULL;
  else if (colour[0] != '\0' && !g_str_equal (colour, "always") && !g_str_equal (colour, "never"))
    return fail ("'-fdiagnostics-color=%s' is not supported; always, never and auto are", colour);
  if (colour != NULL || command_line_has (line, ACTION_MESSAGE_FILE))
    set_message_colour (colour != NULL && !g_str_equal (colour, "never"));

  if (encoding != NULL && g_ascii_strcasecmp (encoding, "utf8") != 0)
    return fail ("'-encoding %s' is not supported; utf8 is", encoding);
  return STATUS_DONE;
}

/* FXC's form of -P is followed by the file to write. */
static const char *
take_file_after_p (CommandLine *line)
{
  if (line->after_p == NULL || line->files->len < 2 ||
      command_line_has (line, ACTION_PREPROCESSED_FILE))
    return NULL;

  g_ptr_array_remove (line->files, (char *) line->after_p);
  return line->after_p;
}

/* DXC takes the last word that is no flag, and says nothing of the others. */
static const char *
choose_source (const CommandLine *line)
{
  const char *source = line->files->pdata[line->files->len - 1];

  for (guint i = 0; i + 1 < line->files->len && !command_line_has (line, ACTION_NO_WARNINGS); i++)
    {
      g_autofree char *text = g_strdup_printf ("'%s' is ignored, since the source is '%s'",
                                               (char *) line->files->pdata[i], source);

      print_message (UMBER_SEVERITY_WARNING, text);
    }
  return source;
}

static char *
replace_extension (const char *path,
                   const char *extension)
{
  const char *old = umber_path_get_extension (path);
  gsize stem = old[0] != '\0' ? (gsize) (old - 1 - path) : strlen (path);

  return g_strdup_printf ("%.*s.%s", (int) stem, path, extension);
}

static char *
name_depfile (const CommandLine *line,
              const char        *source)
{
  if (command_line_has (line, ACTION_RULE_FILE))
    return g_strdup (command_line_find (line, ACTION_RULE_FILE));
  if (command_line_has (line, ACTION_RULE_BESIDE_SOURCE))
    return replace_extension (source, "d");
  return command_line_has (line, ACTION_PRINT_RULE) ? g_strdup ("-") : NULL;
}

static void
name_preprocessed (Job               *job,
                   const CommandLine *line,
                   const char        *after_p)
{
  const char *named = after_p != NULL ? after_p : command_line_find (line, ACTION_PREPROCESSED_FILE);

  job->output = named != NULL ? g_strdup (named)
                              : replace_extension (umber_request_get_name (job->request), "i");
  if (command_line_has (line, ACTION_OUTPUT) || command_line_has (line, ACTION_HEADER) ||
      command_line_has (line, ACTION_LISTING))
    print_message (UMBER_SEVERITY_WARNING, "with -P, nothing is written for -Fo, -Fh or -Fc");
}

static Status
name_compiled (Job               *job,
               const CommandLine *line)
{
  const char *variable = command_line_find (line, ACTION_HEADER_VARIABLE);
  const char *entry = command_line_find (line, ACTION_ENTRY);

  job->output = g_strdup (command_line_find (line, ACTION_OUTPUT));
  job->listing = g_strdup (command_line_find (line, ACTION_LISTING));
  job->header = g_strdup (command_line_find (line, ACTION_HEADER));
  job->header_variable = variable != NULL ? g_strdup (variable)
                                          : g_strconcat ("g_", entry ? entry : "main", NULL);
  if (job->output == NULL && job->listing == NULL && job->header == NULL && job->depfile == NULL)
    job->listing = g_strdup ("-");

  if (job->header == NULL && variable != NULL)
    return fail ("-Vn names the array in a header, and needs -Fh");
  if (job->header != NULL && !is_c_identifier (job->header_variable))
    return fail ("'%s' is no name for an array in C; give one with -Vn", job->header_variable);
  return STATUS_DONE;
}

static Status
name_files (Job         *job,
            CommandLine *line)
{
  const char *after_p = take_file_after_p (line);

  job->request = umber_request_new_for_path (choose_source (line));
  job->depfile = name_depfile (line, umber_request_get_name (job->request));
  job->message_file = g_strdup (command_line_find (line, ACTION_MESSAGE_FILE));

  if (command_line_has (line, ACTION_PREPROCESS))
    name_preprocessed (job, line, after_p);
  else if (name_compiled (job, line) != STATUS_DONE)
    return STATUS_BAD_INPUT;

  if (job_outputs_collide (job))
    return fail ("-Fo, -Fc, -Fe, -Fh, -Fi and -MF each need a file of their own");
  return STATUS_DONE;
}

Status
run_dxc (int    argc,
         char **argv)
{
  g_auto (CommandLine) line = { NULL };
  g_auto (Job) job = { NULL };
  g_autoptr (GPtrArray) response_files = g_ptr_array_new_null_terminated (1, NULL, TRUE);
  g_autoptr (GError) error = NULL;
  g_auto (GStrv) words = expand_response_files (argv + 1, response_files, &error);

  if (words == NULL)
    return fail ("%s", error->message);
  if (command_line_read (&line, words) != STATUS_DONE || choose_message_style (&line) != STATUS_DONE)
    return STATUS_BAD_INPUT;

  if (command_line_has (&line, ACTION_HELP))
    return dxc_print_help ();
  if (command_line_has (&line, ACTION_VERSION))
    return print_version ();
  if (line.files->len == 0)
    return fail ("no source file was given");
  if (!command_line_has (&line, ACTION_PREPROCESS) && !command_line_has (&line, ACTION_SPIRV))
    return fail ("DXIL is not a target of Umber's; add -spirv");
  if (!command_line_has (&line, ACTION_PREPROCESS) && !command_line_has (&line, ACTION_PROFILE))
    return fail ("no profile was given; add one such as -T ps_6_0");

  job.response_files = response_files;
  job.shows_includes = command_line_has (&line, ACTION_SHOW_INCLUDES);
  if (name_files (&job, &line) != STATUS_DONE || dxc_configure (&job, &line) != STATUS_DONE)
    return STATUS_BAD_INPUT;

  job_run (&job);
  return job_report (&job);
}

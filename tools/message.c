/* A message is a few lines of text, or one line of JSON. */

#include "message.h"

#include <json-glib/json-glib.h>
#include <stdio.h>
#include <unistd.h>

#define BOLD "\033[1m"
#define GREEN "\033[1;32m"
#define PLAIN "\033[0m"

static const struct
{
  const char *name;
  const char *colour;
} severities[] = {
  [UMBER_SEVERITY_NOTE] = { "note", "\033[1;36m" },
  [UMBER_SEVERITY_WARNING] = { "warning", "\033[1;35m" },
  [UMBER_SEVERITY_ERROR] = { "error", "\033[1;31m" },
};

typedef struct
{
  UmberSeverity severity;
  const char *text;
  const char *file;
  guint line;
  guint column;
  guint length;
  guint end_line;
  guint end_column;
  const char *code;
} Message;

/* Set before any thread starts. */
static gboolean as_json;
static PlaceStyle place_style;
static int forced_colour = -1;

gboolean
set_message_format (const char *name)
{
  as_json = g_str_equal (name, "json");
  return as_json || g_str_equal (name, "text");
}

void
set_message_place (PlaceStyle style)
{
  place_style = style;
}

void
set_message_colour (gboolean coloured)
{
  forced_colour = coloured;
}

static gboolean
wants_colour (void)
{
  const char *refusal = g_getenv ("NO_COLOR");

  if (forced_colour >= 0)
    return forced_colour;
  return isatty (STDERR_FILENO) && (refusal == NULL || refusal[0] == '\0') &&
         g_strcmp0 (g_getenv ("TERM"), "dumb") != 0;
}

static void
set_text_member (JsonObject *object,
                 const char *key,
                 const char *text)
{
  g_autofree char *valid = g_utf8_make_valid (text, -1);

  json_object_set_string_member (object, key, valid);
}

static void
append_json (GString       *messages,
             const Message *message)
{
  g_autoptr (JsonObject) object = json_object_new ();
  g_autoptr (JsonNode) root = json_node_init_object (json_node_alloc (), object);
  g_autofree char *line = NULL;

  set_text_member (object, "severity", severities[message->severity].name);
  set_text_member (object, "message", message->text);
  if (message->code != NULL)
    set_text_member (object, "code", message->code);
  if (message->file != NULL)
    set_text_member (object, "file", message->file);
  if (message->line > 0)
    {
      json_object_set_int_member (object, "line", message->line);
      json_object_set_int_member (object, "column", message->column);
      json_object_set_int_member (object, "length", message->length);
      json_object_set_int_member (object, "end-line", message->end_line);
      json_object_set_int_member (object, "end-column", message->end_column);
    }

  line = json_to_string (root, FALSE);
  g_string_append_printf (messages, "%s\n", line);
}

/* @plain reads "PLACE: SEVERITY: TEXT", and may go on with a source line and a line for a caret. */
static void
append_coloured (GString       *messages,
                 const Message *message,
                 const char    *plain)
{
  g_autofree char *label = g_strdup_printf (" %s:", severities[message->severity].name);
  const char *label_start = strstr (plain + (message->file ? strlen (message->file) : 0), label);
  g_auto (GStrv) lines = g_strsplit (label_start + strlen (label), "\n", -1);
  guint n_lines = g_strv_length (lines) - 1;

  g_string_append_printf (messages, BOLD "%.*s%s%s" PLAIN BOLD "%s" PLAIN "\n",
                          (int) (label_start - plain), plain, severities[message->severity].colour,
                          label, lines[0]);
  for (guint i = 1; i < n_lines; i++)
    g_string_append_printf (messages, message->line > 0 && i == n_lines - 1 ? GREEN "%s" PLAIN "\n"
                                                                            : "%s\n", lines[i]);
}

static void
append (GString       *messages,
        const Message *message,
        const char    *plain)
{
  if (as_json)
    append_json (messages, message);
  else if (wants_colour ())
    append_coloured (messages, message, plain);
  else
    g_string_append (messages, plain);
}

void
append_diagnostic (GString         *messages,
                   UmberDiagnostic *diagnostic)
{
  g_autofree char *plain = umber_diagnostic_format (diagnostic);
  Message message = {
    umber_diagnostic_get_severity (diagnostic), umber_diagnostic_get_message (diagnostic),
    umber_diagnostic_get_file (diagnostic), umber_diagnostic_get_line (diagnostic),
    umber_diagnostic_get_column (diagnostic), umber_diagnostic_get_length (diagnostic),
    umber_diagnostic_get_end_line (diagnostic), umber_diagnostic_get_end_column (diagnostic),
    umber_diagnostic_get_code (diagnostic),
  };

  if (place_style != PLACE_CLANG && message.column > 0)
    {
      g_autofree char *usual = g_steal_pointer (&plain);

      plain = g_strdup_printf (place_style == PLACE_MSVC ? "%s(%u,%u)%s" : "%s +%u:%u%s",
                               message.file, message.line, message.column,
                               strstr (usual + strlen (message.file), ": "));
    }
  append (messages, &message, plain);
}

void
append_diagnostics (GString     *messages,
                    UmberResult *result)
{
  for (guint i = 0; i < umber_result_get_n_diagnostics (result); i++)
    append_diagnostic (messages, umber_result_get_diagnostic (result, i));
}

void
print_diagnostics (UmberResult *result)
{
  g_autoptr (GString) messages = g_string_new (NULL);

  append_diagnostics (messages, result);
  fputs (messages->str, stderr);
}

void
append_message (GString       *messages,
                UmberSeverity  severity,
                const char    *file,
                const char    *text)
{
  g_autofree char *plain = g_strdup_printf ("%s: %s: %s\n", file != NULL ? file : "umber",
                                            severities[severity].name, text);

  append (messages, &(Message) { severity, text, file }, plain);
}

void
print_message (UmberSeverity  severity,
               const char    *text)
{
  g_autoptr (GString) messages = g_string_new (NULL);

  append_message (messages, severity, NULL, text);
  fputs (messages->str, stderr);
}

/* Turns glslang's log into diagnostics. An entry reads
 *
 *   SEVERITY: [STRING:LINE: ]['TOKEN' : ]MESSAGE
 *
 * and goes on in any indented lines after it. At its first error glslang cuts the input off, so
 * what it says after that is about the cut, or a summary. */

#include "unit.h"

#include <string.h>

static const struct
{
  char prefix[24];
  UmberSeverity severity;
} severities[] = {
  { "ERROR: ", UMBER_SEVERITY_ERROR },
  { "WARNING: ", UMBER_SEVERITY_WARNING },
  { "NOTE: ", UMBER_SEVERITY_NOTE },
  { "INTERNAL ERROR: ", UMBER_SEVERITY_ERROR },
  { "UNIMPLEMENTED: ", UMBER_SEVERITY_ERROR },
  { "UNKNOWN ERROR: ", UMBER_SEVERITY_ERROR },
  /* From the writer of SPIR-V */
  { "error: ", UMBER_SEVERITY_ERROR },
  { "warning: ", UMBER_SEVERITY_WARNING },
  { "Missing functionality: ", UMBER_SEVERITY_ERROR },
};

UmberLocation
glsl_text_locate (const GlslText *text,
                  guint           string,
                  guint           line)
{
  const GlslStretch *stretch = string < text->n_stretches ? text->stretches[string] : NULL;

  if (stretch == NULL || stretch->n_lines == 0 || line < stretch->first_line)
    return UMBER_NONE;
  return stretch->lines[MIN (line - stretch->first_line, stretch->n_lines - 1)];
}

guint
glsl_find_word (GlslUnit      *unit,
                UmberLocation *location,
                const char    *word)
{
  gsize size, length = strlen (word);
  const char *line = umber_location_get_line_text (unit->module, *location, &size);
  const char *found = NULL;

  for (gsize i = 0; length > 0 && i + length <= size; i++)
    if (memcmp (line + i, word, length) == 0 &&
        !(i > 0 && glsl_is_word_part (line[i - 1]) && glsl_is_word_part (word[0])) &&
        !(i + length < size && glsl_is_word_part (line[i + length]) &&
          glsl_is_word_part (word[length - 1])))
      {
        /* Of two, either may be meant. */
        if (found != NULL)
          return 0;
        found = line + i;
      }

  if (found == NULL)
    return 0;

  *location += (guint) (found - line) + 1 - umber_location_get_column (unit->module, *location);
  return (guint) length;
}

/* One line of UTF-8, with single blanks and the source's own names. */
static char *
tidy (const char *entry,
      gsize       length)
{
  g_autofree char *valid = g_utf8_make_valid (entry, (gssize) length);
  GString *text = g_string_new (NULL);

  for (const char *p = valid; *p != '\0'; p++)
    if (!g_ascii_isspace (*p))
      g_string_append_c (text, *p);
    else if (p[1] != '\0' && !g_ascii_isspace (p[1]))
      g_string_append_c (text, ' ');

  g_string_replace (text, GLSL_DISGUISE, "", 0);
  return g_string_free (text, FALSE);
}

static UmberLocation
read_position (const GlslText  *text,
               char           **message)
{
  char *colon, *end;
  guint64 string = g_ascii_strtoull (*message, &colon, 10);
  guint64 line;

  if (colon == *message || *colon != ':')
    return UMBER_NONE;

  line = g_ascii_strtoull (colon + 1, &end, 10);
  if (!g_str_has_prefix (end, ": "))
    return UMBER_NONE;

  *message = end + 2;
  return glsl_text_locate (text, (guint) string, (guint) line);
}

static const char *
read_token (char **message)
{
  char *token = *message + 1;
  char *end = **message == '\'' ? strstr (token, "' : ") : NULL;

  if (end == NULL)
    return "";

  *end = '\0';
  *message = end + strlen ("' : ");
  return token;
}

static void
report (GlslUnit       *unit,
        const GlslText *text,
        UmberSeverity   severity,
        char           *message)
{
  UmberLocation location = read_position (text, &message);
  const char *token = read_token (&message);
  guint length = glsl_find_word (unit, &location, token);
  g_autofree char *whole = NULL;

  /* Desktop shaders are right not to state any. */
  if (g_str_has_prefix (message, "all default precisions are highp"))
    return;

  if (g_str_has_prefix (message, "Linking ") && strstr (message, "stage: ") != NULL)
    message = strstr (message, "stage: ") + strlen ("stage: ");
  if (g_str_has_prefix (message, "#version: "))
    location = unit->version_location;
  if (!g_str_equal (token, "#error") && g_ascii_islower (message[message[0] != '\0']))
    message[0] = g_ascii_tolower (message[0]);

  /* Its parser's stack has a fixed size. */
  if (g_str_equal (message, "memory exhausted"))
    message = "the code nests past the limit of glslang's parser, which is 10000 open constructs";

  if (unit->options->shadertoy != NULL && g_str_has_prefix (message, "no function definition") &&
      strstr (message, " mainImage(") != NULL)
    message = "the source does not define 'void mainImage (out vec4 fragColor, in vec2 fragCoord)'";

  whole = *token != '\0' ? g_strdup_printf ("'%s': %s", token, message) : g_strdup (message);
  if (g_hash_table_add (unit->reported, g_strdup_printf ("%u %s", location, whole)))
    umber_context_report_with_code (unit->context, severity,
                                    severity == UMBER_SEVERITY_WARNING ? "glslang" : NULL, location,
                                    length, whole);
}

void
glsl_report_log (GlslUnit       *unit,
                 const GlslText *text,
                 const char     *log)
{
  while (*log != '\0' && !umber_context_has_errors (unit->context))
    {
      gsize length = strcspn (log, "\n");

      while (log[length] == '\n' && log[length + 1] == ' ')
        length += 1 + strcspn (log + length + 1, "\n");

      for (guint i = 0; i < G_N_ELEMENTS (severities); i++)
        if (strncmp (log, severities[i].prefix, strlen (severities[i].prefix)) == 0)
          {
            gsize skipped = strlen (severities[i].prefix);
            g_autofree char *message = tidy (log + skipped, length - skipped);

            report (unit, text, severities[i].severity, message);
          }

      log += length + (log[length] == '\n');
    }
}

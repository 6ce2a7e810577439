/* Between text and json-glib's trees. That parser would recurse until the stack ran out, wrap a
 * large number round, drop the backslash of "a\shaders", keep only the last of two members with one
 * key or of two documents, and blame the wrong token for a slip. So the text is scanned first. */

#include "umber-json.h"

#include <string.h>

#include "umber-file.h"

#define MAX_DEPTH 64

typedef struct
{
  const char *at;
  guint line;
  guint depth;
  guint max_depth;
  guint n_members;
  char last; /* the last bracket, comma or colon; or 'v' after a string, a number or a word */
} Scan;

/* Whether what follows a backslash is "ud", one of @digits, and two more. */
static gboolean
is_surrogate (const char *escape,
              const char *digits)
{
  return escape[0] == 'u' && g_ascii_tolower (escape[1]) == 'd' && strspn (escape + 2, digits) > 0 &&
         g_ascii_isxdigit (escape[3]) && g_ascii_isxdigit (escape[4]);
}

/* Each of these moves past a token, and returns what is wrong with it or NULL. */

static const char *
scan_string (Scan *scan)
{
  for (const char *at = scan->at + 1;; at++)
    {
      at += strcspn (at, "\"\\\n");
      scan->at = at + 1;
      if (*at != '\\')
        return *at == '"' ? NULL : "a string lacks its closing quote";

      at++;
      if (*at == 'u' ? strspn (at + 1, G_CSET_DIGITS "abcdefABCDEF") < 4
                     : *at == '\0' || strchr ("\"\\/bfnrt", *at) == NULL)
        return "a string has an unknown escape; write a backslash as \\\\, or in a path as /";
      if (strncmp (at, "u0000", 5) == 0)
        return "a string cannot hold \\u0000";

      if (is_surrogate (at, "89abAB") && at[5] == '\\' && is_surrogate (at + 6, "cdefCDEF"))
        at += 6;
      else if (is_surrogate (at, "89abcdefABCDEF"))
        return "a string has half of a surrogate pair";
    }
}

static const char *
scan_number (Scan *scan,
             char  before)
{
  char *digits_end;
  guint64 number = g_ascii_strtoull (scan->at, &digits_end, 10);

  scan->at += strspn (scan->at, G_CSET_DIGITS ".eE+-");
  if (number > (guint64) G_MAXINT64 + (before == '-') && digits_end == scan->at)
    return "a whole number does not fit in 64 bits with a sign";
  return NULL;
}

static const char *
scan_word (Scan *scan)
{
  static const char *const words[] = { "true", "false", "null", NULL };
  g_autofree char *word = g_strndup (scan->at, strspn (scan->at, G_CSET_a_2_z G_CSET_A_2_Z));

  scan->at += strlen (word);
  if (!g_strv_contains (words, word))
    return "a word other than true, false and null needs double quotes";
  return NULL;
}

static const char *
scan_mark (Scan *scan,
           char  before)
{
  char mark = *scan->at++;

  scan->last = mark;
  scan->n_members += mark == ':';
  if ((mark == '[' || mark == '{') && ++scan->depth > scan->max_depth)
    return scan->max_depth == MAX_DEPTH
             ? "brackets nest deeper than the limit of " G_STRINGIFY (MAX_DEPTH)
             : "brackets nest too deeply";
  if ((mark == ']' || mark == '}') && before == ',')
    return "a comma stands before a closing bracket";

  scan->depth -= (mark == ']' || mark == '}') && scan->depth > 0;
  return NULL;
}

static const char *
scan_token (Scan *scan)
{
  char first = *scan->at;
  char before = scan->last;
  gboolean after_bracket = before == ']' || before == '}';
  gboolean is_scalar = first == '"' || g_ascii_isalnum (first);

  if (first == '/' || first == '#')
    return "JSON has no comments";
  if (first == '\'' || first == '`')
    return "JSON has only double quotes";
  if (after_bracket && scan->depth == 0)
    return "text follows the bracket that ends the document";
  if ((is_scalar || first == '[' || first == '{') && (after_bracket || before == 'v'))
    return "a comma or a colon is missing between two values";
  if (!is_scalar)
    return scan_mark (scan, before);

  scan->last = 'v';
  if (first == '"')
    return scan_string (scan);
  return g_ascii_isdigit (first) ? scan_number (scan, before) : scan_word (scan);
}

static const char *
scan_text (Scan *scan)
{
  const char *fault = NULL;

  while (fault == NULL && *scan->at != '\0')
    {
      if (g_ascii_isspace (*scan->at))
        scan->line += *scan->at++ == '\n';
      else
        fault = scan_token (scan);
    }

  return fault == NULL && scan->depth > 0 ? "the text ends before its last bracket" : fault;
}

static guint
count_members (JsonNode *node)
{
  JsonObjectIter members;
  JsonNode *member;
  guint count = 0;

  if (JSON_NODE_HOLDS_ARRAY (node))
    for (guint i = 0; i < json_array_get_length (json_node_get_array (node)); i++)
      count += count_members (json_array_get_element (json_node_get_array (node), i));

  if (JSON_NODE_HOLDS_OBJECT (node))
    for (json_object_iter_init (&members, json_node_get_object (node));
         json_object_iter_next (&members, NULL, &member);)
      count += 1 + count_members (member);

  return count;
}

typedef struct
{
  GHashTable *sizes; /* JsonObject → how many members it had */
  char *fault;
} RepeatWatch;

static void
watch_member (JsonParser  *parser,
              JsonObject  *object,
              const char  *key,
              RepeatWatch *watch)
{
  gpointer size = GUINT_TO_POINTER (json_object_get_size (object));

  if (watch->fault == NULL && g_hash_table_lookup (watch->sizes, object) == size)
    watch->fault = g_strdup_printf (":%u: the key '%s' is given twice",
                                    json_parser_get_current_line (parser), key);
  g_hash_table_insert (watch->sizes, object, size);
}

/* Finds the member that did not make its object grow. A signal for each one is slow, so this waits
 * until one is known to be lost. */
static char *
find_repeated_key (const char *text)
{
  g_autoptr (JsonParser) parser = json_parser_new ();
  g_autoptr (GHashTable) sizes = g_hash_table_new (NULL, NULL);
  RepeatWatch watch = { sizes };

  g_signal_connect (parser, "object-member", G_CALLBACK (watch_member), &watch);
  json_parser_load_from_data (parser, text, -1, NULL);
  return watch.fault;
}

/* What is wrong with @text, in words that follow its name; or NULL. */
static char *
load (JsonParser *parser,
      const char *text,
      gsize       size,
      guint       max_depth)
{
  g_autoptr (GError) cause = NULL;
  Scan scan = { .at = text, .line = 1, .max_depth = max_depth };
  const char *fault;

  if (!g_utf8_validate_len (text, size, NULL))
    return g_strdup (": is not in UTF-8, as JSON must be");
  if ((fault = scan_text (&scan)) != NULL)
    return g_strdup_printf (":%u: %s", scan.line, fault);

  if (size > 0 && !json_parser_load_from_data (parser, text, size, &cause))
    return g_str_has_prefix (cause->message, "<data>")
             ? g_strdup (cause->message + strlen ("<data>"))
             : g_strconcat (": ", cause->message, NULL);

  if (json_parser_get_root (parser) == NULL)
    return g_strdup (": is empty");
  if (count_members (json_parser_get_root (parser)) < scan.n_members)
    return find_repeated_key (text);
  return NULL;
}

JsonNode *
umber_json_parse (const char  *origin,
                  GBytes      *text,
                  UmberError   code,
                  GError     **error)
{
  return umber_json_parse_deep (origin, text, MAX_DEPTH, code, error);
}

JsonNode *
umber_json_parse_deep (const char  *origin,
                       GBytes      *text,
                       guint        max_depth,
                       UmberError   code,
                       GError     **error)
{
  g_autoptr (JsonParser) parser = json_parser_new ();
  gsize size;
  const char *data = g_bytes_get_data (text, &size);
  g_autofree char *fault = load (parser, size > 0 ? data : "", size, max_depth);

  if (fault == NULL)
    return json_parser_steal_root (parser);

  g_set_error (error, UMBER_ERROR, code, "%s%s", origin, fault);
  return NULL;
}

JsonNode *
umber_json_read (const char  *path,
                 UmberError   code,
                 GError     **error)
{
  g_autoptr (GBytes) text = umber_read_file (path, NULL, error);

  return text != NULL ? umber_json_parse (path, text, code, error) : NULL;
}

/* json-glib 1.6 ends a number that has no point with ".0", even after its exponent. No string
 * reaches the end of a line, so none is mistaken for such a number. */
static void
mend_exponents (char *text)
{
  for (char *point = strstr (text, ".0"); point != NULL; point = strstr (point + 1, ".0"))
    {
      char *start = point;

      while (start > text && g_ascii_isdigit (start[-1]))
        start--;
      if (start - text > 2 && start[-2] == 'e' && strchr ("+-", start[-1]) != NULL &&
          point[2 + (point[2] == ',')] == '\n')
        {
          memmove (start, start - 2, point - start + 2);
          start[-2] = '.';
          start[-1] = '0';
        }
    }
}

char *
umber_json_print (JsonBuilder *builder)
{
  g_autoptr (JsonNode) root = json_builder_get_root (builder);
  g_autofree char *text = json_to_string (root, TRUE);

  mend_exponents (text);
  return g_strconcat (text, "\n", NULL);
}

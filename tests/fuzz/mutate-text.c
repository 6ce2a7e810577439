/* Changes text by its words, operands and lines. */

#include "mutate.h"

#include <string.h>

typedef struct
{
  gsize start;
  gsize end;
} Span;

enum
{
  ROUTES,
  NUMBERS,
};

static GPtrArray *families;   /* of GStrv */
static GHashTable *family_of; /* a word → the families that have it */

void
mutate_load_dictionary (const char *path)
{
  g_autofree char *text = NULL;
  g_auto (GStrv) lines = NULL;

  if (!g_file_get_contents (path, &text, NULL, NULL))
    g_error ("cannot read %s", path);

  families = g_ptr_array_new ();
  family_of = g_hash_table_new (g_str_hash, g_str_equal);
  lines = g_strsplit (g_strchomp (text), "\n", -1);
  for (guint i = 0; lines[i] != NULL; i++)
    {
      char **family = g_strsplit (lines[i], "\t", -1);

      g_ptr_array_add (families, family);
      for (char **word = family; *word != NULL; word++)
        g_hash_table_insert (family_of, *word,
                             g_slist_prepend (g_hash_table_lookup (family_of, *word), family));
    }
}

static const char *
pick_word (GRand *random,
           char **family)
{
  return family[pick (random, g_strv_length (family))];
}

static const char *
pick_any_word (GRand *random)
{
  return pick_word (random, families->pdata[NUMBERS + pick (random, families->len - NUMBERS)]);
}

static void
replace (GString    *text,
         Span        span,
         const char *with)
{
  g_string_erase (text, (gssize) span.start, (gssize) (span.end - span.start));
  g_string_insert (text, (gssize) span.start, with);
}

static char *
copy (const GString *text,
      Span           span)
{
  return g_strndup (text->str + span.start, span.end - span.start);
}

void
mutate_route (GRand   *random,
              GString *route)
{
  g_auto (GStrv) words = g_strsplit (g_strchomp (route->str), " ", -1);
  guint dropped = 1 + pick (random, 8);

  g_string_truncate (route, 0);
  for (guint i = 0; words[i] != NULL; i++)
    if (i != dropped)
      g_string_append_printf (route, "%s ", words[i]);
  g_string_append_printf (route, "%s\n", pick_word (random, families->pdata[ROUTES]));
}

/* In IR and JSON a hyphen joins, and in HLSL it has spaces around it. */
static gboolean
is_in_word (char c)
{
  return g_ascii_isalnum (c) || (c != '\0' && strchr ("_-%@$'", c) != NULL);
}

static gboolean
is_in_operator (char c)
{
  return c != '\0' && strchr ("+*/<>=!&|^~?:", c) != NULL;
}

static Span
pick_run (GRand         *random,
          const GString *text,
          gboolean     (*belongs) (char))
{
  Span span = { pick (random, text->len) };

  while (span.start < text->len && !belongs (text->str[span.start]))
    span.start++;
  while (span.start > 0 && belongs (text->str[span.start - 1]))
    span.start--;
  for (span.end = span.start; belongs (text->str[span.end]);)
    span.end++;
  return span;
}

/* A word with the members, arguments and indices that follow it. */
static Span
pick_operand (GRand         *random,
              const GString *text)
{
  Span span = pick_run (random, text, is_in_word);

  for (guint depth = 0; span.end < text->len; span.end++)
    {
      char c = text->str[span.end];

      if (c == '(' || c == '[')
        depth++;
      else if (depth > 0)
        depth -= c == ')' || c == ']';
      else if (!is_in_word (c) && c != '.')
        break;
    }
  return span;
}

/* A line, or if it opens a brace all the lines until that is closed. */
static Span
pick_lines (GRand         *random,
            const GString *text)
{
  Span span = { pick (random, text->len) };
  int depth = 0;

  while (span.start > 0 && text->str[span.start - 1] != '\n')
    span.start--;
  for (span.end = span.start; span.end < text->len;)
    {
      char c = text->str[span.end++];

      depth += (c == '{') - (c == '}');
      if (c == '\n' && depth <= 0 && text->str[span.end] != '{')
        break;
    }
  return span;
}

/* Another word of the text, if there is one that starts alike. */
static char *
pick_neighbour (GRand         *random,
                const GString *text,
                char           first)
{
  Span span = pick_run (random, text, is_in_word);

  for (guint i = 0; i < 16; i++, span = pick_run (random, text, is_in_word))
    {
      g_autofree char *word = copy (text, span);

      if (g_ascii_isalpha (first)
            ? g_ascii_isalpha (word[0]) && !g_hash_table_contains (family_of, word)
            : word[0] == first)
        break;
    }
  return copy (text, span);
}

static void
change_word (GRand   *random,
             GString *text,
             Span     span)
{
  g_autofree char *word = copy (text, span);
  GSList *kin = g_hash_table_lookup (family_of, word);
  g_autofree char *other = NULL;

  if (g_ascii_isdigit (word[0]))
    replace (text, span, pick_word (random, families->pdata[NUMBERS]));
  else if (kin != NULL)
    replace (text, span,
             pick_word (random, g_slist_nth_data (kin, pick (random, g_slist_length (kin)))));
  else
    replace (text, span, other = pick_neighbour (random, text, word[0]));
}

void
mutate_text (GRand         *random,
             GString       *text,
             const GString *donor)
{
  Span operand = pick_operand (random, text);
  Span lines = pick_lines (random, text);
  g_autofree char *inner = copy (text, operand);
  g_autofree char *made = NULL;

  switch (pick (random, 14))
    {
    case 0:
      replace (text, operand, made = copy (donor, pick_operand (random, donor)));
      break;
    case 1:
      replace (text, operand, made = g_strdup_printf ("%s(%s)", pick_any_word (random), inner));
      break;
    case 2:
      replace (text, operand, made = g_strdup_printf ("%s %s", pick_any_word (random), inner));
      break;
    case 3:
      replace (text, operand, made = g_strdup_printf ("%s %s", inner, pick_any_word (random)));
      break;
    case 4:
      replace (text, operand, pick (random, 2) ? pick_any_word (random) : "");
      break;
    case 5:
      replace (text, lines, "");
      break;
    case 6:
    case 7:
      lines.end = lines.start;
      replace (text, lines, made = copy (donor, pick_lines (random, donor)));
      break;
    case 8:
      change_word (random, text, pick_run (random, text, is_in_operator));
      break;
    default:
      change_word (random, text, pick_run (random, text, is_in_word));
    }
}

/* Tokens back into text, which gives the same tokens at the same lines of the same files. */

#include "preprocessor.h"

#include <string.h>

/* A longer gap is bridged with #line. */
#define MAX_EMPTY_LINES 8

static void
end_line (HlslPrinter *printer)
{
  if (printer->last_length == 0)
    return;

  g_string_append_c (printer->text, '\n');
  printer->line++;
  printer->last_length = 0;
}

static void
go_to (HlslPreprocessor *pp,
       UmberLocation     location)
{
  HlslPrinter *printer = pp->printer;
  const char *file = umber_location_get_file (pp->module, location);
  guint line = umber_location_get_line (pp->module, location);

  if (g_strcmp0 (file, printer->file) == 0 && line == printer->line)
    return;

  end_line (printer);
  if (g_strcmp0 (file, printer->file) == 0 && line >= printer->line &&
      line <= printer->line + MAX_EMPTY_LINES)
    for (; printer->line < line; printer->line++)
      g_string_append_c (printer->text, '\n');
  else
    {
      g_autofree char *one_line = g_strdelimit (g_strdup (file), "\r\n", ' ');

      g_string_append_printf (printer->text, "#line %u \"", line);
      hlsl_append_escaped (printer->text, one_line, strlen (one_line));
      g_string_append (printer->text, "\"\n");
    }

  printer->file = file;
  printer->line = line;
}

/* Whether the text from @start on would be read as other than one token of @length, and another. */
static gboolean
runs_together (const GString *text,
               gsize          start,
               gsize          length)
{
  const char *first = text->str + start;
  gsize scanned;

  if (length == 1 && ((first[0] == '/' && (first[1] == '/' || first[1] == '*')) ||
                      (first[0] == '.' && first[1] == '.')))
    return TRUE;

  hlsl_scan_token (first, text->str + text->len, &scanned);
  return scanned != length;
}

static void
append_token (HlslPreprocessor *pp,
              const HlslToken  *token)
{
  HlslPrinter *printer = pp->printer;
  GString *text = printer->text;
  gsize length = hlsl_token_spelling_length (token);
  gsize start = text->len;

  g_string_append_len (text, hlsl_token_spelling (token), (gssize) length);
  if (printer->last_length > 0 &&
      (token->flags & (HLSL_TOKEN_AFTER_SPACE | HLSL_TOKEN_STARTS_LINE) ||
       runs_together (text, start - printer->last_length, printer->last_length)))
    g_string_insert_c (text, (gssize) start, ' ');
  printer->last_length = length;

  if (text->len > (gsize) HLSL_MAX_TEXT_MIB << 20)
    hlsl_pp_error (pp, token, "the preprocessed text passes the limit of %d MiB", HLSL_MAX_TEXT_MIB);
}

void
hlsl_pp_print_token (HlslPreprocessor *pp,
                     const HlslToken  *token)
{
  HlslPrinter *printer = pp->printer;

  if (token->kind == HLSL_TOKEN_END)
    {
      end_line (printer);
      return;
    }

  if (token->flags & HLSL_TOKEN_STARTS_LINE || printer->last_length == 0)
    go_to (pp, token->location);
  if (token->flags & HLSL_TOKEN_STARTS_LINE && printer->last_length == 0)
    g_string_append_printf (printer->text, "%*s",
                            (int) umber_location_get_column (pp->module, token->location) - 1, "");
  append_token (pp, token);
}

void
hlsl_pp_print_pragma (HlslPreprocessor *pp,
                      const HlslToken  *tokens,
                      guint             n_tokens)
{
  end_line (pp->printer);
  go_to (pp, tokens[0].location);
  g_string_append (pp->printer->text, "#pragma ");
  for (guint i = 0; i < n_tokens; i++)
    append_token (pp, &tokens[i]);
  end_line (pp->printer);
}

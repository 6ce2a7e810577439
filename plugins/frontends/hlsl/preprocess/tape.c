/* Records a tape, by scanning a whole file as if it had no directives. */

#include "tape.h"

#include "lexer.h"

/* A tape takes up to 16 bytes for each of the file's, and lasts as long as the batch. */
#define MAX_FILE_SIZE (4 << 20)

static void
record_tokens (HlslTape *tape)
{
  g_autoptr (UmberArena) scratch = umber_arena_new ();
  HlslTapeToken *tokens = NULL;
  gsize n_tokens = 0;
  HlslLexer lexer;
  HlslToken token;

  hlsl_lexer_init (&lexer, hlsl_names_new (scratch), &tape->text, UMBER_NONE);
  tape->n_spellings = 1;
  for (hlsl_lexer_next (&lexer, &token); token.kind != HLSL_TOKEN_END;
       hlsl_lexer_next (&lexer, &token))
    {
      guint32 length = hlsl_token_spelling_length (&token);
      HlslTapeToken taped = {
        .offset = lexer.cursor - lexer.start - length,
        .length = length,
        .spelling = token.name != NULL ? hlsl_name_get_number (token.name) : 0,
        .kind = token.kind,
        .flags = token.flags,
        .needs_thought = token.kind == HLSL_TOKEN_HASH || token.kind == HLSL_TOKEN_PASTE ||
                         token.kind == HLSL_TOKEN_STRAY,
        .opens_directive = token.kind == HLSL_TOKEN_HASH && (token.flags & HLSL_TOKEN_STARTS_LINE),
      };

      tape->n_spellings = MAX (tape->n_spellings, taped.spelling + 1);
      umber_arena_append (scratch, tokens, n_tokens, taped);
    }

  umber_arena_append (scratch, tokens, n_tokens,
                      { G_MAXUINT32, .needs_thought = TRUE, .opens_directive = TRUE });
  tape->tokens = umber_arena_memdup (tape->arena, tokens, n_tokens * sizeof *tokens);
}

static gpointer
record (GBytes *file)
{
  GBytes *source = g_bytes_get_size (file) <= MAX_FILE_SIZE ? hlsl_text_decode (file) : NULL;
  HlslTape *tape;

  if (source == NULL)
    return NULL;

  tape = g_new0 (HlslTape, 1);
  tape->arena = umber_arena_new ();
  tape->source = source;
  tape->text = hlsl_text_join_lines (tape->arena, source);
  record_tokens (tape);
  return tape;
}

static void
free_tape (gpointer data)
{
  HlslTape *tape = data;

  umber_arena_free (tape->arena);
  g_bytes_unref (tape->source);
  g_free (tape);
}

const HlslTape *
hlsl_tape_find (UmberContext *context,
                GBytes       *file)
{
  return umber_context_prepare_once (context, file, record, free_tape);
}

/* Reading tokens, and turning a macro's use into a frame to read on from.
 *
 * A macro is active from when its frame is pushed until a read finds that frame empty. Its name,
 * read in that time, is marked HLSL_TOKEN_NO_EXPAND for good. That is all of C's rescanning. */

#include "preprocessor.h"

#include <string.h>

#define SPACING (HLSL_TOKEN_STARTS_LINE | HLSL_TOKEN_AFTER_SPACE)

static void
push_frame (HlslPreprocessor *pp,
            HlslFrame         frame)
{
  if (pp->n_frames == pp->frames_capacity)
    {
      pp->frames_capacity = MAX (pp->frames_capacity * 2, 16);
      pp->frames = g_renew (HlslFrame, pp->frames, pp->frames_capacity);
    }

  pp->frames[pp->n_frames++] = frame;
  if (frame.macro != NULL)
    frame.macro->active = TRUE;
}

static void
pop_frame (HlslPreprocessor *pp)
{
  HlslFrame *frame = &pp->frames[--pp->n_frames];

  if (frame->macro != NULL)
    frame->macro->active = FALSE;
  hlsl_pp_return_list (pp, &frame->owned);
}

static HlslFrame
frame_over (const HlslToken *tokens,
            guint            count)
{
  return (HlslFrame) { .next = tokens, .end = count > 0 ? tokens + count : tokens };
}

/* Until the wall is popped, reads see only these tokens and what they expand to. */
void
hlsl_pp_push_wall (HlslPreprocessor *pp,
                   const HlslToken  *tokens,
                   guint             count)
{
  push_frame (pp, frame_over (tokens, count));
}

void
hlsl_pp_pop_wall (HlslPreprocessor *pp)
{
  while (pp->frames[pp->n_frames - 1].macro != NULL)
    pop_frame (pp);
  pop_frame (pp);
}

/* Returns the frame that the next token comes from, or NULL if it comes from the file. */
static inline HlslFrame *
pop_spent_frames (HlslPreprocessor *pp)
{
  while (pp->n_frames > 0)
    {
      HlslFrame *frame = &pp->frames[pp->n_frames - 1];

      if (frame->next != frame->end || frame->macro == NULL)
        return frame;
      pop_frame (pp);
    }
  return NULL;
}

/* Reads a token and does not expand it. Directives on the way are run. */
void
hlsl_pp_read (HlslPreprocessor *pp,
              HlslToken        *token)
{
  for (;;)
    {
      HlslFrame *frame = pop_spent_frames (pp);

      if (G_UNLIKELY (pp->failed) || (frame != NULL && frame->next == frame->end))
        {
          *token = (HlslToken) { HLSL_TOKEN_END };
          return;
        }

      if (frame != NULL)
        {
          *token = *frame->next++;
          if (token->name != NULL && token->name->macro != NULL && token->name->macro->active)
            token->flags |= HLSL_TOKEN_NO_EXPAND;
          break;
        }

      hlsl_lexer_next (&pp->lexer, token);
      if (G_LIKELY (token->kind != HLSL_TOKEN_HASH) || !(token->flags & HLSL_TOKEN_STARTS_LINE))
        break;
      hlsl_pp_run_directive (pp, token);
    }

  token->flags |= pp->pending_flags;
  pp->pending_flags = 0;
}

/* As in clang, this looks past neither a directive nor the end of a file. */
static gboolean
next_is_open_paren (HlslPreprocessor *pp)
{
  HlslFrame *frame = pop_spent_frames (pp);

  if (frame == NULL)
    return hlsl_lexer_peek (&pp->lexer) == '(';
  return frame->next != frame->end && frame->next->kind == HLSL_TOKEN_OPEN_PAREN;
}

static void
end_argument (HlslPreprocessor *pp,
              HlslMacroUse     *use,
              guint            *start)
{
  HlslArgument argument = { .start = *start, .count = use->written.count - *start };

  g_array_append_val (pp->arguments, argument);
  *start = use->written.count;
}

/* Reads from the opening parenthesis to the closing one, and leaves an argument a parameter. */
static void
read_arguments (HlslPreprocessor *pp,
                HlslMacroUse     *use)
{
  const HlslMacro *macro = use->macro;
  guint needed = macro->n_parameters - macro->variadic;
  guint given = 1;
  guint start = 0;
  guint depth = 0;
  HlslToken token;

  hlsl_pp_read (pp, &token);
  for (;;)
    {
      hlsl_pp_read (pp, &token);
      if (token.kind == HLSL_TOKEN_END)
        {
          hlsl_pp_error (pp, &use->name, "the arguments of macro '%s' have no closing ')'",
                         macro->name->text);
          return;
        }
      if (token.kind == HLSL_TOKEN_CLOSE_PAREN && depth == 0)
        break;

      if (token.kind == HLSL_TOKEN_COMMA && depth == 0 && !(macro->variadic && given > needed))
        {
          if (given++ <= needed)
            end_argument (pp, use, &start);
          continue;
        }

      depth += (token.kind == HLSL_TOKEN_OPEN_PAREN) - (token.kind == HLSL_TOKEN_CLOSE_PAREN);
      hlsl_pp_append (pp, &use->written, &token);
    }

  end_argument (pp, use, &start);
  if (needed == 0 && given == 1 && use->written.count == 0)
    given = 0;

  use->omits_rest = macro->variadic && given == needed;
  if (use->omits_rest)
    end_argument (pp, use, &start);
  else if (given != macro->n_parameters)
    hlsl_pp_error (pp, &use->name, "macro '%s' takes %s%u argument%s, not %u", macro->name->text,
                   macro->variadic ? "at least " : "", needed, needed == 1 ? "" : "s", given);

  hlsl_pp_spend (pp, &use->name, use->written.count);
}

/* The result holds until the next call. This is the one place where expansion recurses. */
const HlslArgument *
hlsl_pp_get_argument (HlslPreprocessor *pp,
                      HlslMacroUse     *use,
                      guint             index,
                      gboolean          expanded)
{
  HlslArgument *argument = &g_array_index (pp->arguments, HlslArgument, use->first_argument + index);
  guint start = use->expanded.count;
  HlslToken token;

  if (!expanded || argument->expanded || argument->count == 0)
    return argument;

  if (++pp->nesting > HLSL_MAX_MACRO_NESTING)
    hlsl_pp_error (pp, &use->name, "macro arguments nest deeper than the limit of %d",
                   HLSL_MAX_MACRO_NESTING);

  hlsl_pp_push_wall (pp, use->written.tokens + argument->start, argument->count);
  for (hlsl_pp_next (pp, &token); token.kind != HLSL_TOKEN_END; hlsl_pp_next (pp, &token))
    hlsl_pp_append (pp, &use->expanded, &token);
  hlsl_pp_pop_wall (pp);
  pp->pending_flags = 0;
  pp->nesting--;

  argument = &g_array_index (pp->arguments, HlslArgument, use->first_argument + index);
  argument->expanded = TRUE;
  argument->expanded_start = start;
  argument->expanded_count = use->expanded.count - start;
  return argument;
}

static void
enter_macro (HlslPreprocessor *pp,
             const HlslToken  *name)
{
  HlslMacroUse use = { name->name->macro, *name, .first_argument = pp->arguments->len };
  HlslTokenList result = hlsl_pp_borrow_list (pp);
  HlslFrame frame;

  if (use.macro->kind == HLSL_MACRO_FUNCTION)
    {
      gboolean was_collecting = pp->collecting;

      use.written = hlsl_pp_borrow_list (pp);
      use.expanded = hlsl_pp_borrow_list (pp);
      pp->collecting = TRUE;
      read_arguments (pp, &use);
      pp->collecting = was_collecting;
    }

  if (hlsl_pp_spend (pp, name, use.macro->n_tokens + 1))
    hlsl_pp_substitute (pp, &use, &result);

  if (use.macro->kind == HLSL_MACRO_FUNCTION)
    {
      g_array_set_size (pp->arguments, use.first_argument);
      hlsl_pp_return_list (pp, &use.expanded);
      hlsl_pp_return_list (pp, &use.written);
    }

  frame = frame_over (result.tokens, result.count);
  frame.macro = use.macro;
  frame.owned = result;
  push_frame (pp, frame);
  pp->pending_flags = name->flags & SPACING;
}

/* @token names a macro. Returns TRUE if its expansion is next to be read, and FALSE if the token
 * stands, perhaps changed. */
gboolean
hlsl_pp_expand (HlslPreprocessor *pp,
                HlslToken        *token)
{
  HlslMacroKind kind = token->name->macro->kind;

  if ((token->flags & HLSL_TOKEN_NO_EXPAND) || kind >= HLSL_MACRO_PRAGMA)
    return FALSE;

  if (kind == HLSL_MACRO_OBJECT || (kind == HLSL_MACRO_FUNCTION && next_is_open_paren (pp)))
    {
      enter_macro (pp, token);
      return TRUE;
    }

  if (kind != HLSL_MACRO_FUNCTION)
    hlsl_pp_expand_built_in (pp, token);
  return FALSE;
}

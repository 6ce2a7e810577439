/* The pragmas that change what a shader means. All others are ignored. */

#include "preprocessor.h"

/* Reads "(" TOKEN ")", with macros expanded as DXC expands them. */
static gboolean
read_operand (HlslPreprocessor *pp,
              HlslToken        *operand)
{
  HlslToken open;
  HlslToken close;

  hlsl_pp_next (pp, &open);
  hlsl_pp_next (pp, operand);
  hlsl_pp_next (pp, &close);
  return open.kind == HLSL_TOKEN_OPEN_PAREN && close.kind == HLSL_TOKEN_CLOSE_PAREN;
}

static void
pack_matrix (HlslPreprocessor *pp,
             const HlslToken  *pragma)
{
  HlslToken order;
  gboolean read = read_operand (pp, &order);

  if (read && hlsl_token_is (&order, "row_major"))
    pp->majorness = HLSL_TOKEN_ROW_MAJOR;
  else if (read && hlsl_token_is (&order, "column_major"))
    pp->majorness = HLSL_TOKEN_COLUMN_MAJOR;
  else
    hlsl_pp_warning (pp, pragma, "pack_matrix takes (row_major) or (column_major), and is ignored");
}

static void
push_or_pop_macro (HlslPreprocessor *pp,
                   const HlslToken  *pragma)
{
  HlslToken string;
  GPtrArray *stack;
  HlslName *name;

  if (!read_operand (pp, &string) || string.kind != HLSL_TOKEN_STRING)
    {
      hlsl_pp_error (pp, pragma, "%s takes a name in quotes and parentheses", pragma->name->text);
      return;
    }

  if (pp->pushed_macros == NULL)
    pp->pushed_macros = g_hash_table_new_full (NULL, NULL, NULL,
                                               (GDestroyNotify) g_ptr_array_unref);

  name = hlsl_pp_unquote (pp, &string);
  stack = g_hash_table_lookup (pp->pushed_macros, name);
  if (stack == NULL)
    {
      stack = g_ptr_array_new ();
      g_hash_table_insert (pp->pushed_macros, name, stack);
    }

  if (hlsl_token_is (pragma, "push_macro"))
    g_ptr_array_add (stack, name->macro);
  else if (stack->len > 0)
    name->macro = g_ptr_array_steal_index (stack, stack->len - 1);
  else
    hlsl_pp_warning (pp, pragma, "macro '%s' was not pushed", name->text);
}

/* Reads as much as it needs of what follows "#pragma". */
void
hlsl_pp_run_pragma (HlslPreprocessor *pp)
{
  HlslToken pragma;

  hlsl_pp_read (pp, &pragma);
  if (hlsl_token_is (&pragma, "once"))
    pp->inclusion->file->once = TRUE;
  else if (hlsl_token_is (&pragma, "pack_matrix"))
    pack_matrix (pp, &pragma);
  else if (hlsl_token_is (&pragma, "push_macro") || hlsl_token_is (&pragma, "pop_macro"))
    push_or_pop_macro (pp, &pragma);
}

/* Reads what follows "_Pragma". */
void
hlsl_pp_run_pragma_operator (HlslPreprocessor *pp,
                             const HlslToken  *operator)
{
  HlslTokenList line;
  HlslLexer lexer;
  HlslToken token;
  HlslName *text;

  if (!read_operand (pp, &token) || token.kind != HLSL_TOKEN_STRING)
    {
      hlsl_pp_error (pp, operator, "_Pragma takes a string in parentheses");
      return;
    }
  if (!hlsl_pp_spend (pp, operator, token.name->length))
    return;

  text = hlsl_pp_unquote (pp, &token);
  line = hlsl_pp_borrow_list (pp);
  hlsl_lexer_init (&lexer, pp->names, &(HlslText) { text->text, text->length }, UMBER_NONE);
  for (hlsl_lexer_next (&lexer, &token); token.kind != HLSL_TOKEN_END;
       hlsl_lexer_next (&lexer, &token))
    {
      token.location = operator->location;
      token.length = operator->length;
      hlsl_pp_append (pp, &line, &token);
    }

  hlsl_pp_push_wall (pp, line.tokens, line.count);
  hlsl_pp_run_pragma (pp);
  hlsl_pp_pop_wall (pp);
  hlsl_pp_return_list (pp, &line);
}

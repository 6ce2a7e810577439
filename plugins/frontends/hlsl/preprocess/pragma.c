/* The pragmas that change what a shader means, or what is said of it. All others are ignored, but
 * stay in preprocessed text. */

#include "preprocessor.h"

#include <string.h>

/* Reads "(" TOKEN ")" into @tokens, with macros expanded as DXC expands them. */
static gboolean
read_parenthesized (HlslPreprocessor *pp,
                    HlslToken         tokens[3])
{
  for (guint i = 0; i < 3; i++)
    hlsl_pp_next (pp, &tokens[i]);
  return tokens[0].kind == HLSL_TOKEN_OPEN_PAREN && tokens[2].kind == HLSL_TOKEN_CLOSE_PAREN;
}

static gboolean
read_operand (HlslPreprocessor *pp,
              HlslToken        *operand)
{
  HlslToken tokens[3];
  gboolean read = read_parenthesized (pp, tokens);

  *operand = tokens[1];
  return read;
}

static void
pack_matrix (HlslPreprocessor *pp,
             const HlslToken  *pragma)
{
  HlslToken line[4] = { *pragma };

  if (!read_parenthesized (pp, line + 1) ||
      !(hlsl_token_is (&line[2], "row_major") || hlsl_token_is (&line[2], "column_major")))
    {
      hlsl_pp_warning (pp, "ignored-pragmas", pragma,
                       "pack_matrix takes (row_major) or (column_major), and is ignored");
      return;
    }

  pp->majorness = hlsl_token_is (&line[2], "row_major") ? HLSL_TOKEN_ROW_MAJOR
                                                        : HLSL_TOKEN_COLUMN_MAJOR;
  if (pp->printer != NULL)
    hlsl_pp_print_pragma (pp, line, G_N_ELEMENTS (line));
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
    hlsl_pp_warning (pp, "ignored-pragmas", pragma, "macro '%s' was not pushed", name->text);
}

static void
add_warning_rule (HlslPreprocessor *pp,
                  const HlslToken  *verb,
                  const HlslToken  *flag)
{
  UmberWarnings treatment = hlsl_token_is (verb, "ignored")   ? UMBER_WARNINGS_IGNORE
                            : hlsl_token_is (verb, "warning") ? UMBER_WARNINGS_REPORT
                                                              : UMBER_WARNINGS_ERROR;
  const char *code = hlsl_pp_unquote (pp, flag)->text + strlen ("-W");
  HlslWarningRule *rule = umber_arena_new0 (pp->arena, HlslWarningRule, 1);
  guint n_rules = 0;

  /* A rule that is repeated does not count against the limit. */
  if (pp->warning_rules != NULL && pp->warning_rules->treatment == treatment &&
      g_str_equal (pp->warning_rules->code, code))
    return;

  *rule = (HlslWarningRule) { code, treatment, pp->warning_rules };
  pp->warning_rules = rule;

  for (const HlslWarningRule *each = rule; each != NULL; each = each->next)
    n_rules++;
  if (n_rules > HLSL_MAX_WARNING_RULES)
    hlsl_pp_error (pp, flag, "the pragmas in force pass the limit of %d", HLSL_MAX_WARNING_RULES);
}

/* "diagnostic" ("push" | "pop" | ("ignored" | "warning" | "error" | "fatal") STRING) */
static void
control_warnings (HlslPreprocessor *pp,
                  const HlslToken  *verb)
{
  if (hlsl_token_is (verb, "push"))
    pp->pushed_rules = g_slist_prepend (pp->pushed_rules, (gpointer) pp->warning_rules);
  else if (hlsl_token_is (verb, "pop") && pp->pushed_rules != NULL)
    {
      pp->warning_rules = pp->pushed_rules->data;
      pp->pushed_rules = g_slist_delete_link (pp->pushed_rules, pp->pushed_rules);
    }
  else if ((hlsl_token_is (verb, "ignored") || hlsl_token_is (verb, "warning") ||
            hlsl_token_is (verb, "error") || hlsl_token_is (verb, "fatal")) &&
           verb[1].kind == HLSL_TOKEN_STRING && g_str_has_prefix (verb[1].name->text, "\"-W"))
    add_warning_rule (pp, verb, verb + 1);
  else
    hlsl_pp_warning (pp, "unknown-pragmas", verb - 1,
                     "this is no push, pop of a push, or rule such as ignored \"-Wconversion\"");

  hlsl_pp_mark_source (pp, verb[-1].location);
}

static void
run_other (HlslPreprocessor *pp,
           const HlslToken  *pragma)
{
  HlslTokenList line = hlsl_pp_borrow_list (pp);
  HlslToken token = *pragma;

  for (hlsl_pp_append (pp, &line, &token); token.kind != HLSL_TOKEN_END;
       hlsl_pp_append (pp, &line, &token))
    hlsl_pp_read (pp, &token);

  if (!pp->failed && (hlsl_token_is (pragma, "dxc") || hlsl_token_is (pragma, "clang")) &&
      hlsl_token_is (&line.tokens[1], "diagnostic"))
    control_warnings (pp, &line.tokens[2]);
  if (pp->printer != NULL && line.count > 1)
    hlsl_pp_print_pragma (pp, line.tokens, line.count - 1);
  hlsl_pp_return_list (pp, &line);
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
  else
    run_other (pp, &pragma);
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

/* A switch becomes a list of arms, each with its labels. */

#include "checker.h"

typedef struct
{
  HlslStmt *statement;
  const HlslType *type;
  GHashTable *labels;
  gboolean was_dead;
  HlslStmt *arm;   /* the last so far */
  HlslStmt **link; /* where its next statement goes */
} Switch;

static UmberValue
label_for (Checker      *c,
           const Switch *s,
           gint64        number)
{
  return umber_constant_from_int (c->unit->module, UMBER_SCALAR (hlsl_scalar_base (s->type->scalar)),
                                  number);
}

/* The default's label is UMBER_NONE. */
static void
add_label (Checker    *c,
           Switch     *s,
           UmberValue  label,
           HlslSpan    span)
{
  gpointer earlier;

  if (s->arm == NULL || s->arm->body != NULL)
    {
      HlslStmt *arm = hlsl_new (c->unit, HlslStmt, HLSL_STMT_CASE, .location = span.location);

      *(s->arm != NULL ? &s->arm->next : &s->statement->body) = arm;
      s->arm = arm;
      s->link = &arm->body;
    }

  if (g_hash_table_lookup_extended (s->labels, GUINT_TO_POINTER (label), NULL, &earlier))
    {
      hlsl_error (c->unit, span, "the switch already has this case");
      hlsl_note (c->unit, (HlslSpan) { GPOINTER_TO_UINT (earlier) }, "the first is here");
    }
  g_hash_table_insert (s->labels, GUINT_TO_POINTER (label), GUINT_TO_POINTER (span.location));
  umber_arena_append (c->unit->arena, s->arm->labels, s->arm->n_labels, label);
}

/* A variable that one case declares is in scope in the later ones, so its memory comes first. */
static void
hoist_declarations (Checker        *c,
                    HlslStmt       *statement,
                    const HlslStmt *statements)
{
  for (; statements != NULL; statements = statements->next)
    if (statements->kind == HLSL_STMT_DECLARE && statements->variable->storage == HLSL_STORAGE_LOCAL)
      {
        statements->variable->is_hoisted = TRUE;
        statement->other = hlsl_new (c->unit, HlslStmt, HLSL_STMT_DECLARE,
                                     .location = statements->location,
                                     .variable = statements->variable, .next = statement->other);
      }
}

static gboolean
has_label (const AstStmt *block)
{
  for (const AstStmt *each = block->body; each != NULL; each = each->next)
    if (each->kind == AST_CASE || (each->kind == AST_BLOCK && has_label (each)))
      return TRUE;
  return FALSE;
}

static void
check_arms (Checker       *c,
            Switch        *s,
            const AstStmt *statements)
{
  gint64 number;

  c->scope = check_new_scope (c);
  for (const AstStmt *each = statements; each != NULL; each = each->next)
    if (each->kind == AST_CASE)
      {
        c->flow.is_dead = s->was_dead;
        if (each->expression == NULL)
          add_label (c, s, UMBER_NONE, each->span);
        else if (check_integer_constant (c, each->expression, "a case", &number))
          add_label (c, s, label_for (c, s, number), each->expression->extent);
      }
    else if (each->kind == AST_BLOCK && has_label (each))
      check_arms (c, s, each->body);
    else
      {
        HlslStmt *checked = check_statement (c, each);

        if (each->kind != AST_BLOCK)
          hoist_declarations (c, s->statement, checked);
        s->link = check_append (s->link, checked);
      }
  check_close_scope (c);
}

/* Whether the selector is of an enum, and each enumerator has its case. */
static gboolean
covers_enum (Checker        *c,
             const Switch   *s,
             const HlslExpr *selector)
{
  const HlslSymbol *missing = NULL;

  if (selector->type->kind != HLSL_TYPE_SCALAR || selector->type->record == NULL)
    return FALSE;

  for (const HlslSymbol *each = selector->type->record->scope->symbols; each; each = each->sibling)
    if (!g_hash_table_contains (s->labels, GUINT_TO_POINTER (label_for (c, s, each->value))))
      missing = each;
  if (missing != NULL && !selector->is_constant)
    hlsl_warn_as (c->unit, "switch", selector->span,
                  "the switch has no case for '%s', and no default", missing->name->text);
  return missing == NULL;
}

HlslStmt *
check_switch (Checker       *c,
              const AstStmt *syntax)
{
  g_autoptr (GHashTable) labels = g_hash_table_new (NULL, NULL);
  HlslStmt *statement = hlsl_new (c->unit, HlslStmt, HLSL_STMT_SWITCH,
                                  .location = syntax->span.location);
  HlslExpr *selector = check_settle (c, check_expression (c, syntax->expression));
  HlslStmt *unreached = NULL;
  Switch s = { statement, hlsl_scalar_type (HLSL_INT), labels, c->flow.is_dead, NULL, &unreached };
  Flow outer = c->flow;

  statement->hints = check_hints (c, syntax, ON_BRANCH);
  statement->expression = selector;
  if (hlsl_is_numeric (selector->type) && selector->type->components == 1)
    {
      if (!hlsl_is_float (selector->type->scalar))
        s.type = hlsl_scalar_type (MAX (selector->type->scalar, HLSL_INT));
      statement->expression = check_cast (c, selector, s.type, selector->span);
    }
  else if (!is_error (selector))
    hlsl_error (c->unit, selector->span, "a switch needs an integer, not '%s'",
                check_name_of (c, selector->type));

  c->flow.is_in_switch = c->flow.is_dead = TRUE;
  c->flow.breaks = FALSE;
  check_arms (c, &s, syntax->body->kind == AST_BLOCK ? syntax->body->body : syntax->body);
  c->flow.is_dead &= !c->flow.breaks;

  if (!g_hash_table_contains (labels, NULL))
    {
      if (!covers_enum (c, &s, selector))
        c->flow.is_dead = outer.is_dead;
      add_label (c, &s, UMBER_NONE, syntax->span);
    }
  c->flow.is_in_switch = outer.is_in_switch;
  c->flow.breaks = outer.breaks;
  return statement;
}

/* Applies the rules of algebra.rules. In the tables, a rule is its pattern and then its
 * replacement, each with every op before its operands. Commuted forms are rules of their own. */

#include "simplify.h"

typedef enum
{
  TERM_OP,
  TERM_NUMBER,
  TERM_VALUE, /* this and the rest are letters */
  TERM_CONSTANT,
  TERM_LIKE_RESULT,
} TermKind;

typedef struct
{
  guint16 kind;
  gint16 which; /* op, number or letter */
} Term;

#define MAX_OPERANDS 3

typedef struct
{
  guint16 first_term;
  guint16 is_inexact;
  guint16 ops[MAX_OPERANDS]; /* what must have made each operand, or UMBER_OP_NONE */
} Rule;

typedef struct
{
  guint16 first;
  guint16 end;
} RuleRange;

#include "algebra-tables.h"

typedef struct
{
  UmberModule *module;
  UmberType type; /* of the result */
  const Term *next;
  UmberValue letters[4];
  UmberValueFlags flags; /* of all the instructions that were matched */
} Match;

static gboolean
is_number (UmberModule *module,
           UmberValue   value,
           int          number)
{
  UmberValue scalar = umber_constant_get_splat (module, value);
  const UmberTypeInfo *type;

  if (!scalar)
    return FALSE;

  type = umber_value_describe_type (module, scalar);
  if (type->traits & UMBER_TRAIT_FLOAT)
    return umber_constant_get_float (module, scalar) == number;
  return umber_constant_get_bits (module, scalar)
         == ((guint64) number & (G_MAXUINT64 >> (64 - type->bits)));
}

static gboolean
match_term (Match      *match,
            UmberValue  value)
{
  UmberModule *module = match->module;
  Term term = *match->next++;
  const UmberValue *operands;
  guint n_operands;

  if (term.kind == TERM_NUMBER)
    return is_number (module, value, term.which);

  if (term.kind != TERM_OP)
    {
      if (match->letters[term.which])
        return match->letters[term.which] == value;

      match->letters[term.which] = value;
      return term.kind == TERM_VALUE
             || (term.kind == TERM_CONSTANT ? is_constant (module, value)
                                            : umber_value_get_type (module, value) == match->type);
    }

  if (umber_value_get_op (module, value) != (UmberOp) term.which)
    return FALSE;

  match->flags |= umber_value_get_flags (module, value);
  operands = umber_value_get_operands (module, value, &n_operands);
  for (guint i = 0; i < n_operands; i++)
    if (!match_term (match, operands[i]))
      return FALSE;
  return TRUE;
}

static UmberValue
build_term (UmberBuilder *builder,
            Match        *match,
            UmberType     number_type)
{
  Term term = *match->next++;
  UmberValue operands[MAX_OPERANDS];
  guint n_operands;

  if (term.kind == TERM_NUMBER)
    return umber_constant_from_int (match->module, number_type, term.which);
  if (term.kind != TERM_OP)
    return match->letters[term.which];

  n_operands = umber_op_describe (term.which)->n_operands;
  g_assert (n_operands <= MAX_OPERANDS);
  number_type = umber_value_get_type (match->module, match->letters[0]);
  for (guint i = 0; i < n_operands; i++)
    operands[i] = build_term (builder, match, number_type);
  return umber_build (builder, term.which, UMBER_NONE, match->flags & UMBER_FLAG_PRECISE, operands,
                      n_operands);
}

/* Most instructions fit no rule, so the ops of their operands are looked up once, and turn nearly
 * every rule away. */
static inline gboolean
may_match (const Rule    *rule,
           const UmberOp *ops)
{
  for (guint i = 0; i < MAX_OPERANDS; i++)
    if (rule->ops[i] != UMBER_OP_NONE && rule->ops[i] != ops[i])
      return FALSE;
  return TRUE;
}

UmberValue
simplify_algebra (Folder     *self,
                  UmberValue  value,
                  UmberOp     op)
{
  UmberModule *module = self->module;
  UmberOp ops[MAX_OPERANDS] = { UMBER_OP_NONE };
  const UmberValue *operands;
  guint n_operands;

  if (op >= G_N_ELEMENTS (rules_by_op) || rules_by_op[op].end == 0)
    return UMBER_NONE;

  operands = umber_value_get_operands (module, value, &n_operands);
  g_assert (n_operands <= MAX_OPERANDS);
  for (guint i = 0; i < n_operands; i++)
    ops[i] = umber_value_get_op (module, operands[i]);

  for (guint i = rules_by_op[op].first; i < rules_by_op[op].end; i++)
    {
      Match match;

      if (!may_match (&rules[i], ops))
        continue;

      match = (Match) { module, umber_value_get_type (module, value), &terms[rules[i].first_term] };
      if (match_term (&match, value) && !(rules[i].is_inexact && (match.flags & UMBER_FLAG_PRECISE)))
        {
          place_before (self->builder, value);
          return build_term (self->builder, &match, match.type);
        }
    }
  return UMBER_NONE;
}

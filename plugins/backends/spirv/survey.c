/* Finds out what writing a function needs to know before it comes to it. */

#include "writer.h"

static void
note_continue (SpirvWriter      *w,
               UmberValue        jump,
               const UmberValue *values)
{
  guint n_receivers;
  const UmberValue *receivers = umber_jump_get_receivers (w->module, jump, &n_receivers);

  for (guint i = 0; i < n_receivers; i++)
    {
      UmberValue *agreed = &w->values[receivers[i]].agreed;

      *agreed = !*agreed || *agreed == values[i] ? values[i] : receivers[i];
    }
}

/* What passes through a variable or a phi is not followed, and counts as divergent. That may
 * decorate too much, but only in a shader that has a non_uniform somewhere. */
static void
spread_divergence (SpirvWriter *w,
                   UmberRegion  body)
{
  UMBER_FOREACH_BELOW (value, w->module, body)
    {
      UmberOp op = umber_value_get_op (w->module, value);
      guint n_operands;
      const UmberValue *operands = umber_value_get_operands (w->module, value, &n_operands);
      gboolean may_diverge = op == UMBER_OP_NON_UNIFORM;

      if (op == UMBER_OP_LOAD)
        may_diverge = umber_deref_get_mode (w->module, operands[0]) <= UMBER_MODE_PRIVATE;

      for (guint i = 0; i < n_operands; i++)
        {
          op = umber_value_get_op (w->module, operands[i]);
          if (op == UMBER_OP_RESULT || op == UMBER_OP_PARAMETER)
            w->values[operands[i]].may_diverge = TRUE;
          may_diverge |= w->values[operands[i]].may_diverge;
        }

      w->values[value].may_diverge = may_diverge;
    }
}

/* Returns whether it is a non_uniform. */
static gboolean
survey_instruction (SpirvWriter *w,
                    UmberValue   value)
{
  UmberOp op = umber_value_get_op (w->module, value);
  guint n_operands;
  const UmberValue *operands = umber_value_get_operands (w->module, value, &n_operands);
  gboolean is_deref = op == UMBER_OP_DEREF_MEMBER || op == UMBER_OP_DEREF_ARRAY;

  for (guint i = 0; i < n_operands; i++)
    {
      w->values[operands[i]].used_by = w->entry.number;
      w->values[operands[i]].is_addressed |= !is_deref;
    }

  if (op == UMBER_OP_STORE)
    w->values[umber_deref_get_root (w->module, operands[0])].is_written = TRUE;
  else if (op == UMBER_OP_CONTINUE)
    note_continue (w, value, operands + 1);
  else if (op == UMBER_OP_IS_HELPER)
    w->entry.demotes = TRUE;
  else if (op == UMBER_OP_EMIT_VERTEX || op == UMBER_OP_END_PRIMITIVE)
    w->entry.has_streams |= umber_value_get_immediate (w->module, value, 0) != 0;

  return op == UMBER_OP_NON_UNIFORM;
}

void
spirv_survey (SpirvWriter *w,
              UmberRegion  body)
{
  gboolean has_non_uniform = FALSE;

  for (guint i = 0; i < w->n_prologue; i++)
    has_non_uniform |= survey_instruction (w, w->prologue[i]);
  UMBER_FOREACH_BELOW (value, w->module, body)
    has_non_uniform |= survey_instruction (w, value);

  if (has_non_uniform)
    spread_divergence (w, body);
}

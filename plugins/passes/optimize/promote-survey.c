/* Finds how each local and private variable is used, and which of them each construct changes. */

#include "promote.h"

/* Writing a part of a value copies the rest, which is too slow for a large one. */
#define MAX_INSERTED_COMPONENTS 256

static void
survey_variable (Promoter  *self,
                 UmberValue declaration)
{
  const UmberTypeInfo *pointer = umber_value_describe_type (self->module, declaration);
  const UmberTypeInfo *type;
  Variable *variable;

  if (pointer->mode != UMBER_MODE_LOCAL && pointer->mode != UMBER_MODE_PRIVATE)
    return;
  type = umber_module_describe (self->module, pointer->element);
  if ((type->traits & self->required) != self->required)
    return;

  variable = umber_arena_new0 (self->arena, Variable, 1);
  variable->declaration = declaration;
  variable->type = type->bare;
  variable->depth = self->n_open;
  note_map_set (&self->variables, declaration, variable);
  umber_arena_append (self->arena, self->declared, self->n_declared, variable);
}

static void
survey_write (Promoter  *self,
              Variable  *variable,
              UmberValue pointer)
{
  if (pointer != variable->declaration
      && umber_module_describe (self->module, variable->type)->components > MAX_INSERTED_COMPONENTS)
    variable->is_indexed = TRUE;

  /* A construct that was open at the last write has the variable already. */
  for (guint i = self->n_open; i > variable->depth; i--)
    {
      Construct *construct = self->open[i - 1];

      if (construct->start <= variable->last_write)
        break;
      umber_arena_append (self->arena, construct->changed, construct->n_changed, variable);
    }
  variable->last_write = self->clock;
  variable->n_writes++;
}

static gboolean
is_computed_lane (UmberModule *module,
                  UmberValue   deref)
{
  const UmberValue *operands = get_operands (module, deref);
  UmberType whole = umber_deref_get_pointee (module, operands[0]);

  return umber_module_describe (module, whole)->kind == UMBER_KIND_VECTOR
         && !is_constant (module, operands[1]);
}

static void
survey_uses (Promoter  *self,
             UmberValue value,
             UmberOp    op)
{
  UmberModule *module = self->module;
  guint n_operands, part;
  const UmberValue *operands = umber_value_get_operands (module, value, &n_operands);

  for (guint i = 0; i < n_operands; i++)
    {
      Variable *variable = note_map_get (&self->variables, operands[i]);

      if (!variable)
        continue;
      if (variable->depth == 0 && !self->sees_all_of_invocation)
        variable->escapes = TRUE;

      if (op == UMBER_OP_DEREF_MEMBER || op == UMBER_OP_DEREF_ARRAY)
        {
          note_map_set (&self->variables, value, variable);
          if (!get_direct_part (module, value, &part) && !is_computed_lane (module, value))
            variable->is_indexed = TRUE;
        }
      else if (umber_value_get_flags (module, value) & UMBER_FLAG_VOLATILE)
        variable->escapes = TRUE;
      else if ((op == UMBER_OP_STORE || op == UMBER_OP_COPY) && i == 0)
        survey_write (self, variable, operands[0]);
      else
        variable->escapes |= op != UMBER_OP_LOAD && op != UMBER_OP_COPY;
    }
}

static void
survey_construct (Promoter  *self,
                  UmberValue owner)
{
  UmberModule *module = self->module;
  guint n_regions = umber_construct_get_n_regions (module, owner);
  Construct *construct = umber_arena_new0 (self->arena, Construct, 1);

  construct->start = ++self->clock;
  note_map_set (&self->constructs, owner, construct);
  self->open[self->n_open++] = construct;

  for (guint i = 0; i < n_regions; i++)
    UMBER_FOREACH_IN (value, module, umber_construct_get_region (module, owner, i))
      {
        UmberOp op = umber_value_get_op (module, value);

        if (op == UMBER_OP_VARIABLE)
          survey_variable (self, value);
        else if (self->n_declared > 0)
          survey_uses (self, value, op);

        if (op == UMBER_OP_FALLTHROUGH)
          construct->has_fallthrough = TRUE;
        else if (is_construct_op (op))
          survey_construct (self, value);
      }
  self->n_open--;
}

/* Each invocation has its own private variables, so to a function that runs once, from the start
 * of the invocation, they are like locals. Marks such functions. */
static void
find_outermost_functions (UmberModule *module,
                          ValueMap    *is_outermost)
{
  UMBER_FOREACH_IN (value, module, umber_module_get_root (module))
    if (umber_value_get_op (module, value) == UMBER_OP_ENTRY_POINT)
      value_map_set (is_outermost, umber_value_get_operand (module, value, 0), TRUE);

  if (umber_module_count_at_most (module, UMBER_OP_CALL) > 0)
    UMBER_FOREACH_BELOW (value, module, umber_module_get_root (module))
      if (umber_value_get_op (module, value) == UMBER_OP_CALL)
        value_map_set (is_outermost, umber_value_get_operand (module, value, 0), FALSE);
}

void
promoter_survey (Promoter *self)
{
  UmberModule *module = self->module;
  ValueMap is_outermost = { self->arena };

  UMBER_FOREACH_IN (value, module, umber_module_get_root (module))
    if (umber_value_get_op (module, value) == UMBER_OP_VARIABLE)
      survey_variable (self, value);
  if (self->n_declared > 0)
    find_outermost_functions (module, &is_outermost);

  FOREACH_FUNCTION (function, module)
    {
      self->sees_all_of_invocation = (gboolean) value_map_get (&is_outermost, function);
      survey_construct (self, function);
    }
}

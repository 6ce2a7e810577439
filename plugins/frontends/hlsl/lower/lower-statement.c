/* Statements, and the bodies of functions. HLSL's control flow is the IR's, so this is direct. */

#include "lowerer.h"

static void lower_statements (Lowerer *l, const HlslStmt *statements);

static void
enter (Lowerer    *l,
       UmberValue  construct,
       guint       index)
{
  umber_builder_enter (l->b, umber_construct_get_region (l->module, construct, index));
}

/* Ends the cursor's region with a jump, unless its statements have ended it. */
static void
jump (Lowerer    *l,
      UmberOp     op,
      UmberValue  target,
      UmberValue  value)
{
  if (!umber_builder_is_terminated (l->b))
    umber_build (l->b, op, UMBER_NONE, 0, (UmberValue[]) { target, value }, value ? 2 : 1);
}

UmberValue
lower_begin_if (Lowerer         *l,
                UmberValue       condition,
                UmberValueFlags  hints)
{
  UmberValue branch = umber_build (l->b, UMBER_OP_IF, UMBER_NONE, hints, &condition, 1);

  enter (l, branch, UMBER_REGION_THEN);
  return branch;
}

void
lower_else (Lowerer    *l,
            UmberValue  branch,
            UmberValue  result)
{
  jump (l, UMBER_OP_EXIT, branch, result);
  enter (l, branch, UMBER_REGION_ELSE);
}

UmberValue
lower_end_if (Lowerer    *l,
              UmberValue  branch,
              UmberValue  result)
{
  jump (l, UMBER_OP_EXIT, branch, result);
  umber_builder_leave (l->b);
  return result ? umber_construct_add_result (l->module, branch,
                                              umber_value_get_type (l->module, result))
                : UMBER_NONE;
}

/* Gives @variable its first value. One that never gets another needs no memory, unless it holds
 * an array, which may be indexed. */
static void
bind_value (Lowerer      *l,
            HlslVariable *variable,
            UmberValue    value)
{
  variable->is_value = !variable->is_written &&
                       (!variable->type->holds_array || lower_is_constant (l, value));
  variable->lowered = variable->is_value ? value : lower_spill (l, value, variable->name);

  if (variable->is_value && variable->name != NULL &&
      umber_value_get_name (l->module, value) == NULL)
    umber_value_set_name (l->module, value, variable->name->text);
}

static void
allocate (Lowerer      *l,
          HlslVariable *variable)
{
  variable->is_value = FALSE;
  variable->lowered = lower_new_local (l, lower_type (l, variable->type), variable->name);
}

static void
lower_declaration (Lowerer      *l,
                   HlslVariable *variable)
{
  gboolean needs_memory_first = variable->is_hoisted || variable->sees_itself ||
                                variable->initializer == NULL;

  if (variable->constant != UMBER_NONE)
    return;

  if (variable->storage == HLSL_STORAGE_LOCAL_STATIC)
    lower_local_static (l, variable);
  else if (!needs_memory_first)
    {
      Place first = lower_place (l, variable->initializer);

      variable->alias = lower_can_alias (variable, &first) ? first.resource : NULL;
      if (variable->alias != NULL)
        variable->lowered = first.index;
      else
        bind_value (l, variable, lower_load (l, &first));
    }
  else
    {
      if (!variable->is_hoisted)
        allocate (l, variable);
      if (variable->initializer != NULL)
        lower_store (l, &(Place) { PLACE_POINTER, variable->type, variable->lowered },
                     lower_expression (l, variable->initializer));
    }
}

static void
lower_if (Lowerer        *l,
          const HlslStmt *statement)
{
  UmberValue condition = lower_expression (l, statement->expression);
  UmberValue branch;

  if (lower_is_constant (l, condition))
    {
      lower_statements (l, umber_constant_get_bits (l->module, condition) ? statement->body
                                                                          : statement->other);
      return;
    }

  umber_builder_set_location (l->b, statement->location);
  branch = lower_begin_if (l, condition, statement->hints);
  lower_statements (l, statement->body);
  lower_else (l, branch, UMBER_NONE);
  lower_statements (l, statement->other);
  lower_end_if (l, branch, UMBER_NONE);
}

static void
leave_unless (Lowerer        *l,
              const HlslExpr *expression,
              UmberValue      loop)
{
  UmberValue condition = expression != NULL ? lower_expression (l, expression) : UMBER_NONE;
  UmberValue branch;

  if (condition == UMBER_NONE || condition == umber_constant_from_bits (l->module, UMBER_BOOL, TRUE))
    return;

  branch = lower_begin_if (l, condition, 0);
  lower_else (l, branch, UMBER_NONE);
  jump (l, UMBER_OP_EXIT, loop, UMBER_NONE);
  umber_builder_leave (l->b);
}

static void
lower_loop (Lowerer        *l,
            const HlslStmt *statement)
{
  UmberValue outer_break = l->break_target, outer_continue = l->continue_target;
  UmberValue loop = umber_build (l->b, UMBER_OP_LOOP, UMBER_NONE, statement->hints, NULL, 0);

  l->break_target = l->continue_target = loop;
  enter (l, loop, UMBER_REGION_BODY);
  leave_unless (l, statement->tests_last ? NULL : statement->expression, loop);
  lower_statements (l, statement->body);
  jump (l, UMBER_OP_CONTINUE, loop, UMBER_NONE);

  enter (l, loop, UMBER_REGION_CONTINUING);
  lower_statements (l, statement->other);
  leave_unless (l, statement->tests_last ? statement->expression : NULL, loop);
  jump (l, UMBER_OP_REPEAT, loop, UMBER_NONE);
  umber_builder_leave (l->b);

  l->break_target = outer_break;
  l->continue_target = outer_continue;
}

static void
lower_switch (Lowerer        *l,
              const HlslStmt *statement)
{
  UmberValue selector = lower_expression (l, statement->expression);
  UmberValue outer_break = l->break_target;

  for (const HlslStmt *shared = statement->other; shared != NULL; shared = shared->next)
    allocate (l, shared->variable);

  umber_builder_set_location (l->b, statement->location);
  l->break_target = umber_build (l->b, UMBER_OP_SWITCH, UMBER_NONE, statement->hints, &selector, 1);
  for (const HlslStmt *arm = statement->body; arm != NULL; arm = arm->next)
    {
      umber_builder_enter (l->b, umber_switch_add_case (l->module, l->break_target, arm->labels,
                                                        arm->n_labels));
      lower_statements (l, arm->body);
      jump (l, arm->next != NULL ? UMBER_OP_FALLTHROUGH : UMBER_OP_EXIT, l->break_target,
            UMBER_NONE);
    }
  umber_builder_leave (l->b);
  l->break_target = outer_break;
}

static void
lower_return (Lowerer        *l,
              const HlslStmt *statement)
{
  UmberValue value = statement->expression != NULL ? lower_expression (l, statement->expression)
                                                   : UMBER_NONE;

  lower_fits (l, value, umber_value_get_type (l->module, l->function));
  umber_build_return (l->b, value);
}

static void
lower_statements (Lowerer        *l,
                  const HlslStmt *statements)
{
  for (const HlslStmt *each = statements; each != NULL && !umber_builder_is_terminated (l->b);
       each = each->next)
    {
      lower_at (l, (HlslSpan) { each->location });
      switch (each->kind)
        {
        case HLSL_STMT_DECLARE:
          lower_declaration (l, each->variable);
          break;
        case HLSL_STMT_IF:
          lower_if (l, each);
          break;
        case HLSL_STMT_SWITCH:
          lower_switch (l, each);
          break;
        case HLSL_STMT_LOOP:
          lower_loop (l, each);
          break;
        case HLSL_STMT_BREAK:
          jump (l, UMBER_OP_EXIT, l->break_target, UMBER_NONE);
          break;
        case HLSL_STMT_CONTINUE:
          jump (l, UMBER_OP_CONTINUE, l->continue_target, UMBER_NONE);
          break;
        case HLSL_STMT_RETURN:
          lower_return (l, each);
          break;
        case HLSL_STMT_DISCARD:
          umber_build_discard (l->b);
          break;
        default:
          lower_expression (l, each->expression);
        }
    }
}

static void
bind_pointer (HlslVariable *variable,
              UmberValue    pointer)
{
  variable->is_value = FALSE;
  variable->lowered = pointer;
}

void
lower_function (Lowerer            *l,
                const HlslInstance *instance)
{
  const HlslFunction *function = instance->function;
  UmberRegion body = umber_construct_get_region (l->module, instance->value, UMBER_REGION_BODY);
  const UmberValue *parameters = umber_region_get_parameters (l->module, body, NULL);
  UmberType result = umber_value_get_type (l->module, instance->value);

  l->function = instance->value;
  umber_builder_enter (l->b, body);
  lower_at (l, function->result.span);

  if (function->self != NULL)
    {
      bind_pointer (function->self, *parameters++);
      function->self->alias = instance->aliases != NULL ? instance->aliases[0] : NULL;
    }
  for (guint i = 0; i < function->n_parameters; i++)
    {
      HlslVariable *parameter = function->parameters[i];

      parameter->alias = instance->aliases != NULL ? instance->aliases[i + (function->self != NULL)]
                                                   : NULL;
      if (parameter->alias != NULL)
        parameter->lowered = hlsl_type_equal (parameter->type, parameter->alias->type)
                               ? UMBER_NONE
                               : parameters[i];
      else if (parameter->modifiers & HLSL_MODIFIER_OUT)
        bind_pointer (parameter, parameters[i]);
      else
        bind_value (l, parameter, parameters[i]);
    }

  lower_statements (l, function->body);
  if (!umber_builder_is_terminated (l->b))
    umber_build_return (l->b, result ? umber_constant_undefined (l->module, result) : UMBER_NONE);
}

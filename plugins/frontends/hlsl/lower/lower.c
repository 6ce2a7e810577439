/* The shader as a whole: a function that sets up the globals and calls the entry point, the
 * functions that this reaches, and the entry point's declaration. */

#include "lowerer.h"

static UmberRegion
body_of (Lowerer    *l,
         UmberValue  function)
{
  return umber_construct_get_region (l->module, function, UMBER_REGION_BODY);
}

gboolean
hlsl_lower (HlslUnit    *unit,
            HlslProgram *program)
{
  g_autoptr (UmberBuilder) b = umber_builder_new (unit->module);
  g_autoptr (UmberBuilder) globals = umber_builder_new (unit->module);
  g_autoptr (UmberBuilder) functions = umber_builder_new (unit->module);
  Lowerer lowerer = { unit, program, unit->module, b, globals, functions }, *l = &lowerer;
  UmberValue start;

  /* One "precise" covers all that feeds it. Marking the whole shader is more, and so is enough. */
  l->is_precise = program->is_precise || unit->options->ieee_strict;
  umber_builder_set_precise (b, l->is_precise);
  l->last_to_lower = &l->to_lower;

  umber_builder_set_location (functions, program->entry->result.span.location);
  start = umber_build_function (functions, UMBER_NONE);
  umber_value_set_name (l->module, start, program->entry->result.name->text);
  umber_builder_move (globals, umber_module_get_root (l->module), start);

  umber_builder_enter (b, body_of (l, start));
  lower_globals (l);
  lower_stage_interface (l);
  umber_build_return (b, UMBER_NONE);

  for (const HlslInstance *each = l->to_lower; each != NULL && unit->n_errors == 0;
       each = each->next_to_lower)
    lower_function (l, each);

  lower_assign_bindings (l);
  if (unit->n_errors == 0)
    lower_declare_entry_point (l, start);
  return unit->n_errors == 0;
}

HlslEvaluator *
hlsl_evaluator_new (HlslUnit *unit)
{
  Lowerer *l = hlsl_new (unit, Lowerer, unit, umber_arena_new0 (unit->arena, HlslProgram, 1),
                         unit->module, umber_builder_new (unit->module));
  UmberValue scratch = umber_build_function (l->b, UMBER_NONE);

  l->globals = l->b;
  umber_builder_enter (l->b, body_of (l, scratch));
  umber_value_remove (l->module, scratch);
  return l;
}

void
hlsl_evaluator_free (HlslEvaluator *evaluator)
{
  umber_builder_free (evaluator->b);
}

UmberValue
hlsl_evaluate (HlslEvaluator  *evaluator,
               const HlslExpr *expression)
{
  UmberValue value;

  if (!expression->is_constant || expression->type->kind < HLSL_TYPE_SCALAR)
    return UMBER_NONE;

  value = lower_expression (evaluator, expression);
  return lower_is_constant (evaluator, value) ? value : UMBER_NONE;
}

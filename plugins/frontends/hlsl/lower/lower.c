/* The module as a whole. For each entry: a function that sets up the globals and calls it, the
 * functions that this reaches, and the entry point's declaration. */

#include "lowerer.h"

static UmberRegion
body_of (Lowerer    *l,
         UmberValue  function)
{
  return umber_construct_get_region (l->module, function, UMBER_REGION_BODY);
}

/* Each entry has its own instances of the functions that it reaches, since what they lower to
 * depends on its stage and on its inputs and outputs. */
static void
lower_entry (Lowerer         *l,
             const HlslEntry *entry)
{
  const HlslVariable *source = &entry->function->result;
  gboolean is_export = entry->stage == UMBER_STAGE_NONE;
  UmberValue start;

  l->unit->stage = entry->stage;
  l->stages = (Stages) { entry, .has_statics = l->stages.has_statics };
  l->to_lower = NULL;
  l->last_to_lower = &l->to_lower;

  umber_builder_set_location (l->functions, source->span.location);
  start = umber_build_function (l->functions, is_export ? lower_type (l, source->type) : UMBER_NONE);
  umber_value_set_name (l->module, start, source->name->text);
  umber_builder_enter (l->b, body_of (l, start));
  if (entry == l->program->entries)
    {
      umber_builder_move (l->globals, umber_module_get_root (l->module), start);
      lower_globals (l);
    }

  if (is_export)
    lower_export (l, start);
  else
    lower_stage (l);

  for (const HlslInstance *each = l->to_lower;
       each != NULL && l->unit->n_errors == 0 && lower_may_add_instance (l, each);
       each = each->next_to_lower)
    lower_function (l, each);
  for (const HlslInstance *each = l->to_lower; each != NULL; each = each->next_to_lower)
    each->function->instances = NULL;

  if (!is_export && l->unit->n_errors == 0)
    lower_declare_entry_point (l, start);
}

gboolean
hlsl_lower (HlslUnit    *unit,
            HlslProgram *program)
{
  g_autoptr (UmberBuilder) b = umber_builder_new (unit->module);
  g_autoptr (UmberBuilder) globals = umber_builder_new (unit->module);
  g_autoptr (UmberBuilder) functions = umber_builder_new (unit->module);
  Lowerer lowerer = { unit, program, unit->module, b, globals, functions }, *l = &lowerer;

  l->is_precise = unit->options->ieee_strict;
  umber_builder_set_precise (b, l->is_precise);

  for (guint i = 0; i < program->n_entries; i++)
    lower_entry (l, &program->entries[i]);
  lower_assign_bindings (l);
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

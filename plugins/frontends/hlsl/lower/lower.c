/* The shader as a whole: a function that sets up the globals and calls the entry point, the
 * functions that this reaches, and the entry point's declaration. */

#include "lowerer.h"

#define MAX_GROUP_THREADS 1024

static UmberRegion
body_of (Lowerer    *l,
         UmberValue  function)
{
  return umber_construct_get_region (l->module, function, UMBER_REGION_BODY);
}

static void
find_workgroup_size (Lowerer    *l,
                     UmberValue *sizes)
{
  const HlslVariable *entry = &l->program->entry->result;
  const HlslAttribute *threads = hlsl_find_attribute (entry->attributes, HLSL_ATTRIBUTE_NUMTHREADS);

  if (threads == NULL)
    hlsl_error (l->unit, entry->span, "a compute shader needs a [numthreads] attribute");
  else if (threads->numbers[0] == 0 || threads->numbers[1] == 0 || threads->numbers[2] == 0)
    hlsl_error (l->unit, threads->span, "a group has at least one thread each way");
  else if ((double) threads->numbers[0] * threads->numbers[1] * threads->numbers[2] >
           MAX_GROUP_THREADS)
    hlsl_error (l->unit, threads->span, "a group has at most %d threads", MAX_GROUP_THREADS);
  else
    for (guint i = 0; i < 3; i++)
      sizes[i] = umber_constant_u32 (l->module, threads->numbers[i]);
}

static void
set_fragment_modes (Lowerer    *l,
                    UmberValue  entry_point)
{
  const HlslAttribute *attributes = l->program->entry->result.attributes;
  gboolean post_depth = hlsl_find_attribute (attributes, HLSL_ATTRIBUTE_POST_DEPTH_COVERAGE) != NULL;

  if (hlsl_find_attribute (attributes, HLSL_ATTRIBUTE_EARLY_DEPTH_STENCIL) != NULL)
    umber_value_set_attribute (l->module, entry_point, UMBER_ATTRIBUTE_EARLY_FRAGMENT_TESTS, 1);
  if (post_depth)
    umber_value_set_attribute (l->module, entry_point, UMBER_ATTRIBUTE_POST_DEPTH_COVERAGE, 1);

  if (l->bounds_depth)
    umber_value_set_attribute (l->module, entry_point, UMBER_ATTRIBUTE_DEPTH_BOUND, l->depth_bound);
  else if (hlsl_find_attribute (attributes, HLSL_ATTRIBUTE_DEPTH_UNCHANGED) != NULL)
    umber_value_set_attribute (l->module, entry_point, UMBER_ATTRIBUTE_DEPTH_BOUND,
                               UMBER_DEPTH_BOUND_UNCHANGED);
}

static void
declare_entry_point (Lowerer    *l,
                     UmberValue  function)
{
  const HlslVariable *entry = &l->program->entry->result;
  const char *name = l->unit->options->entry_point_name;
  UmberValue sizes[3] = { UMBER_NONE }, entry_point;

  if (l->unit->stage == UMBER_STAGE_COMPUTE)
    find_workgroup_size (l, sizes);

  umber_builder_set_location (l->functions, entry->span.location);
  entry_point = umber_build_entry_point (l->functions, function, sizes[0], sizes[1], sizes[2],
                                         l->interface, l->n_interface);
  umber_value_set_name (l->module, entry_point, name != NULL ? name : entry->name->text);
  umber_value_set_attribute (l->module, entry_point, UMBER_ATTRIBUTE_STAGE, l->unit->stage);
  if (l->unit->stage == UMBER_STAGE_FRAGMENT)
    set_fragment_modes (l, entry_point);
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
  declare_entry_point (l, start);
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

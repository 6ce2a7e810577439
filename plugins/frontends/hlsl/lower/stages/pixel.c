/* Pixel shaders: the tests around them, and the order of their accesses. */

#include "stage.h"

static void
read_switch (Lowerer           *l,
             HlslAttributeKind  kind,
             UmberAttribute     mode)
{
  if (stage_find_attribute (l, kind) != NULL)
    stage_set_mode (l, mode, 1);
}

static void
read_stencil_bound (Lowerer           *l,
                    HlslAttributeKind  kind,
                    UmberAttribute     mode)
{
  const HlslAttribute *bound = stage_find_attribute (l, kind);

  if (bound != NULL && hlsl_find_attribute (bound->next, kind) != NULL)
    hlsl_error (l->unit, bound->span, "this face already has a vk::stencil_ref attribute");
  else if (bound != NULL)
    stage_set_mode (l, mode, bound->numbers[0]);
}

static void
read_depth_bound (Stage *stage)
{
  const Port *depth = ports_find_builtin (&stage->outputs, UMBER_BUILTIN_FRAG_DEPTH);
  const HlslAttribute *unchanged = stage_find_attribute (stage->l, HLSL_ATTRIBUTE_DEPTH_UNCHANGED);

  if (depth != NULL && depth->meaning->kind != HLSL_VALUE_BUILTIN)
    stage_set_mode (stage->l, UMBER_ATTRIBUTE_DEPTH_BOUND,
                    depth->meaning->kind == HLSL_VALUE_DEPTH_AT_LEAST ? UMBER_DEPTH_BOUND_GREATER
                                                                      : UMBER_DEPTH_BOUND_LESS);
  else if (unchanged != NULL)
    stage_set_mode (stage->l, UMBER_ATTRIBUTE_DEPTH_BOUND, UMBER_DEPTH_BOUND_UNCHANGED);
}

static UmberInterlock
choose_interlock (const Side *inputs)
{
  if (ports_find_builtin (inputs, UMBER_BUILTIN_SAMPLE_ID) != NULL)
    return UMBER_INTERLOCK_SAMPLE;
  if (ports_find_builtin (inputs, UMBER_BUILTIN_SHADING_RATE) != NULL)
    return UMBER_INTERLOCK_SHADING_RATE;
  return UMBER_INTERLOCK_PIXEL;
}

/* Vulkan lets a fragment take its turn only once, so the turn covers all that the shader does. */
void
lower_pixel_stage (Stage *stage)
{
  Lowerer *l = stage->l;
  Root root = { entry_function (l), HLSL_PIXEL_IN, HLSL_PIXEL_OUT };
  gboolean takes_turns = lower_uses_ordered_views (l, root.function);

  read_switch (l, HLSL_ATTRIBUTE_EARLY_DEPTH_STENCIL, UMBER_ATTRIBUTE_EARLY_FRAGMENT_TESTS);
  read_switch (l, HLSL_ATTRIBUTE_POST_DEPTH_COVERAGE, UMBER_ATTRIBUTE_POST_DEPTH_COVERAGE);
  read_switch (l, HLSL_ATTRIBUTE_EARLY_AND_LATE_TESTS,
               UMBER_ATTRIBUTE_EARLY_AND_LATE_FRAGMENT_TESTS);
  read_switch (l, HLSL_ATTRIBUTE_HELPER_LANES, UMBER_ATTRIBUTE_FULL_QUADS);
  read_stencil_bound (l, HLSL_ATTRIBUTE_FRONT_STENCIL, UMBER_ATTRIBUTE_FRONT_STENCIL_BOUND);
  read_stencil_bound (l, HLSL_ATTRIBUTE_BACK_STENCIL, UMBER_ATTRIBUTE_BACK_STENCIL_BOUND);
  stage_collect (stage, &root, NULL);
  read_depth_bound (stage);
  if (!stage_declare_ports (stage))
    return;

  if (takes_turns)
    {
      stage_set_mode (l, UMBER_ATTRIBUTE_INTERLOCK, choose_interlock (&stage->inputs));
      umber_build_begin_interlock (l->b);
    }
  stage_call (stage, &root, UMBER_NONE);
  if (takes_turns)
    umber_build_end_interlock (l->b);
}

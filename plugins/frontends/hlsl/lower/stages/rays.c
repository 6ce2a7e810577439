/* The six stages of ray tracing. Their parameters have no semantics, and go by position. */

#include "stage.h"

static UmberValue
declare (Lowerer            *l,
         const HlslVariable *parameter,
         UmberMode           mode,
         const char         *role)
{
  HlslModifiers direction = parameter->modifiers & (HLSL_MODIFIER_IN | HLSL_MODIFIER_OUT);
  gboolean is_input = mode == UMBER_MODE_HIT_ATTRIBUTES;

  if (direction != (is_input ? HLSL_MODIFIER_IN : HLSL_MODIFIER_IN | HLSL_MODIFIER_OUT))
    hlsl_error (l->unit, parameter->span, "%s must be an %s parameter", role,
                is_input ? "in" : "inout");
  else if (parameter->type->kind != HLSL_TYPE_STRUCT || parameter->type->holds_object)
    hlsl_error (l->unit, parameter->span, "%s must be a struct without resources", role);

  return lower_new_global (l, mode, lower_type (l, parameter->type), UMBER_NONE,
                           hlsl_variable_name (parameter), parameter->span);
}

/* The payload is not copied in and out, since IgnoreHit() and its kin never return. */
void
lower_ray_stage (Lowerer *l)
{
  HlslFunction *function = entry_function (l);
  UmberStage stage = l->unit->stage;
  gboolean is_hit = stage == UMBER_STAGE_ANY_HIT || stage == UMBER_STAGE_CLOSEST_HIT;
  gboolean is_callable = stage == UMBER_STAGE_CALLABLE;
  guint n_wanted = is_hit ? 2 : is_callable || stage == UMBER_STAGE_MISS ? 1 : 0;
  UmberValue arguments[2] = { UMBER_NONE };

  if (function->result.type->kind != HLSL_TYPE_VOID)
    hlsl_error (l->unit, function->result.span, "the %s shader must return void",
                hlsl_stage_name (stage));
  if (function->n_parameters != n_wanted)
    {
      hlsl_error (l->unit, function->result.span, "the %s shader must take %s",
                  hlsl_stage_name (stage),
                  is_hit         ? "a payload and the hit's attributes"
                  : is_callable  ? "one struct"
                  : n_wanted > 0 ? "a payload"
                                 : "no parameters");
      return;
    }

  if (is_callable)
    arguments[0] = declare (l, function->parameters[0], UMBER_MODE_INCOMING_CALLABLE_DATA,
                            "the data");
  else if (n_wanted > 0)
    arguments[0] = declare (l, function->parameters[0], UMBER_MODE_INCOMING_RAY_PAYLOAD,
                            "the payload");
  if (is_hit)
    arguments[1] = declare (l, function->parameters[1], UMBER_MODE_HIT_ATTRIBUTES, "the attributes");

  lower_initialize_statics (l);
  lower_at (l, function->result.span);
  if (is_hit)
    arguments[1] = umber_build_load (l->b, arguments[1]);
  lower_invoke (l, function, arguments, NULL, n_wanted);
}

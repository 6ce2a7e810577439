/* A function that a library exports. As with DXC, its callers pass every argument as a pointer to
 * a local of theirs. */

#include "stage.h"

/* The caller's entry point knows nothing of this module's statics, so the first call sets them. */
static void
initialize_statics_once (Lowerer *l)
{
  UmberValue *flag = &l->stages.has_statics;
  UmberValue branch;

  if (*flag == UMBER_NONE)
    *flag = lower_new_global (l, UMBER_MODE_PRIVATE, UMBER_BOOL,
                              umber_constant_zero (l->module, UMBER_BOOL), NULL, l->span);

  branch = lower_begin_if (l, umber_build_load (l->b, *flag), 0);
  lower_else (l, branch, UMBER_NONE);
  lower_initialize_statics (l);
  umber_build_store (l->b, *flag, umber_constant_from_bits (l->module, UMBER_BOOL, TRUE));
  lower_end_if (l, branch, UMBER_NONE);
}

void
lower_export (Lowerer    *l,
              UmberValue  exported)
{
  HlslFunction *function = entry_function (l);
  UmberRegion body = umber_builder_get_region (l->b);
  UmberValue *arguments = umber_arena_new0 (l->unit->arena, UmberValue, function->n_parameters);

  umber_value_set_attribute (l->module, exported, UMBER_ATTRIBUTE_EXPORTED, 1);
  if (l->program->n_computed_statics > 0)
    initialize_statics_once (l);

  lower_at (l, function->result.span);
  if (function->result.type->holds_object)
    hlsl_unsupported (l->unit, l->span, "exported functions that return resources");

  for (guint i = 0; i < function->n_parameters; i++)
    {
      const HlslVariable *parameter = function->parameters[i];

      if (parameter->type->holds_object)
        {
          hlsl_unsupported (l->unit, parameter->span, "exported functions that take resources");
          return;
        }

      arguments[i] =
        umber_region_add_parameter (l->module, body,
                                    umber_type_cache_get_pointer (l->unit->types, UMBER_MODE_LOCAL,
                                                                  lower_type (l, parameter->type)));
      if (!(parameter->modifiers & HLSL_MODIFIER_OUT))
        arguments[i] = umber_build_load (l->b, arguments[i]);
    }
  umber_build_return (l->b, lower_invoke (l, function, arguments, NULL, function->n_parameters));
}

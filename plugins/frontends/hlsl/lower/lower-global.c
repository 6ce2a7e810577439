/* Variables that outlive a call: statics, groupshared memory and specialization constants. */

#include "lowerer.h"

UmberValue
lower_new_global (Lowerer    *l,
                  UmberMode   mode,
                  UmberType   type,
                  UmberValue  initializer,
                  const char *name,
                  HlslSpan    span)
{
  UmberValue variable;

  umber_builder_set_location (l->globals, span.location);
  variable = umber_build_variable (l->globals,
                                   umber_type_cache_get_pointer (l->unit->types, mode, type),
                                   initializer);
  umber_value_set_name (l->module, variable, name);
  return variable;
}

/* A static starts as zero, unless its first value is a constant. Returns whether it is done with. */
static gboolean
declare_static (Lowerer      *l,
                HlslVariable *variable)
{
  const HlslExpr *initializer = variable->initializer;
  UmberType type = lower_type (l, variable->type);
  UmberValue first = initializer != NULL && initializer->is_constant
                       ? lower_expression (l, initializer)
                       : UMBER_NONE;
  gboolean is_done = initializer == NULL || lower_is_constant (l, first);

  if (!lower_is_constant (l, first))
    first = variable->type->holds_object ? UMBER_NONE : lower_zero (l, variable->type);

  variable->is_value = is_done && first != UMBER_NONE && !variable->is_written;
  variable->lowered = variable->is_value ? first
                                         : lower_new_global (l, UMBER_MODE_PRIVATE, type, first,
                                                             variable->name->text, variable->span);
  return is_done;
}

static void
initialize (Lowerer            *l,
            const HlslVariable *variable)
{
  lower_store (l, &(Place) { PLACE_POINTER, variable->type, variable->lowered },
               lower_expression (l, variable->initializer));
}

/* A local static gets its value the first time that an invocation comes by. */
void
lower_local_static (Lowerer      *l,
                    HlslVariable *variable)
{
  UmberValue yes = umber_constant_from_bits (l->module, UMBER_BOOL, TRUE);
  UmberValue branch;

  if (variable->lowered == UMBER_NONE && !declare_static (l, variable))
    variable->companion = lower_new_global (l, UMBER_MODE_PRIVATE, UMBER_BOOL,
                                            umber_constant_zero (l->module, UMBER_BOOL), NULL,
                                            variable->span);
  if (variable->companion == UMBER_NONE)
    return;

  branch = lower_begin_if (l, umber_build_load (l->b, variable->companion), 0);
  lower_else (l, branch, UMBER_NONE);
  initialize (l, variable);
  umber_build_store (l->b, variable->companion, yes);
  lower_end_if (l, branch, UMBER_NONE);
}

static void
declare_spec_constant (Lowerer      *l,
                       HlslVariable *variable)
{
  umber_builder_set_location (l->globals, variable->span.location);
  variable->is_value = TRUE;
  variable->lowered = umber_build_spec_constant (l->globals, variable->lowered);
  umber_value_set_name (l->module, variable->lowered, variable->name->text);
  umber_value_set_attribute (l->module, variable->lowered, UMBER_ATTRIBUTE_SPEC_ID,
                             hlsl_find_attribute (variable->attributes, HLSL_ATTRIBUTE_CONSTANT_ID)
                               ->numbers[0]);
}

static void
declare_shared (Lowerer      *l,
                HlslVariable *variable)
{
  UmberMode mode = variable->modifiers & HLSL_MODIFIER_PAYLOAD ? UMBER_MODE_TASK_PAYLOAD
                                                               : UMBER_MODE_WORKGROUP;

  variable->lowered = lower_new_global (l, mode, lower_type (l, variable->type), UMBER_NONE,
                                        variable->name->text, variable->span);
}

static gboolean
matters (const HlslVariable *variable)
{
  return variable->constant == UMBER_NONE &&
         (variable->is_used ||
          (variable->initializer != NULL && variable->initializer->has_effects));
}

void
lower_globals (Lowerer *l)
{
  HlslProgram *program = l->program;

  for (guint i = 0; i < program->n_globals; i++)
    {
      HlslVariable *variable = program->globals[i];

      if (variable == NULL)
        continue;

      lower_at (l, variable->span);
      if (variable->storage == HLSL_STORAGE_RESOURCE)
        lower_declare_resource (l, variable);
      else if (variable->storage == HLSL_STORAGE_SPEC_CONSTANT)
        declare_spec_constant (l, variable);
      else if (variable->storage == HLSL_STORAGE_GROUPSHARED && variable->is_used)
        declare_shared (l, variable);
      else if (variable->storage == HLSL_STORAGE_STATIC && matters (variable) &&
               !declare_static (l, variable))
        umber_arena_append (l->unit->arena, program->computed_statics, program->n_computed_statics,
                            variable);
    }
}

void
lower_initialize_statics (Lowerer *l)
{
  for (guint i = 0; i < l->program->n_computed_statics; i++)
    initialize (l, l->program->computed_statics[i]);
}

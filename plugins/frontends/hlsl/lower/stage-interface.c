/* Reads the inputs, calls the entry point, and writes the outputs. */

#include "ports.h"

static UmberValue
subtract_base (Lowerer      *l,
               UmberValue    value,
               UmberBuiltin  base,
               UmberType     type)
{
  UmberValue start = umber_build_load (l->b, lower_builtin_input (l, base, type));

  return umber_build_isub (l->b, value, umber_build_convert (l->b, start, UMBER_BASE_U32));
}

/* Where Direct3D means another value by a semantic than Vulkan does, options may ask for that. */
static UmberValue
adjust (Lowerer    *l,
        const Port *port,
        UmberValue  value)
{
  UmberBuiltin builtin = port->meaning->builtin;
  const HlslOptions *options = l->unit->options;
  UmberBuilder *b = l->b;

  if (has_location (port))
    return value;
  if (builtin == UMBER_BUILTIN_POSITION && options->invert_y)
    return umber_build_insert (b, value, umber_build_fneg (b, umber_build_extract (b, value, 1)), 1);
  if (builtin == UMBER_BUILTIN_FRAG_COORD && options->dx_position_w)
    return umber_build_insert (b, value,
                               umber_build_fdiv (b,
                                                 umber_constant_from_float (l->module, UMBER_F32,
                                                                            1),
                                                 umber_build_extract (b, value, 3)),
                               3);
  if (builtin == UMBER_BUILTIN_INSTANCE_INDEX && options->nonzero_base_instance)
    return subtract_base (l, value, UMBER_BUILTIN_BASE_INSTANCE, UMBER_U32);
  if (builtin == UMBER_BUILTIN_VERTEX_INDEX && options->nonzero_base_vertex)
    return subtract_base (l, value, UMBER_BUILTIN_BASE_VERTEX, UMBER_I32);
  return value;
}

/* What the port has of its variable, as an HLSL type. */
static const HlslType *
stored_type (Lowerer    *l,
             const Port *port)
{
  if (has_location (port))
    return port_wire_type (l, port->type);
  if (port->meaning->kind == HLSL_VALUE_DISTANCE)
    return hlsl_array_type (l->unit, natural_type (port), port->type->components);
  return port->meaning->kind == HLSL_VALUE_MASK ? hlsl_array_type (l->unit, natural_type (port), 1)
                                                : natural_type (port);
}

static UmberValue
read_port (Lowerer    *l,
           const Port *port)
{
  UmberValue distances[MAX_DISTANCES];
  Piece piece;

  piece.type = stored_type (l, port);
  if (port->meaning->kind != HLSL_VALUE_DISTANCE)
    piece.value = adjust (l, port, umber_build_load (l->b, port->variable));
  else
    {
      for (guint i = 0; i < piece.type->length; i++)
        distances[i] = umber_build_load (l->b, umber_build_deref_part (l->b, port->variable,
                                                                       port->first_distance + i));
      piece.value = umber_build_construct (l->b, lower_type (l, piece.type), distances,
                                           piece.type->length);
    }
  return lower_compose (l, port->type, &piece, 1, FALSE);
}

static void
write_port (Lowerer    *l,
            const Port *port,
            UmberValue  value)
{
  value = lower_compose (l, stored_type (l, port), &(Piece) { value, port->type }, 1, FALSE);
  if (port->meaning->kind != HLSL_VALUE_DISTANCE)
    umber_build_store (l->b, port->variable, adjust (l, port, value));
  else
    for (guint i = 0; i < port->type->components; i++)
      {
        UmberValue target = umber_build_deref_part (l->b, port->variable, port->first_distance + i);

        umber_build_store (l->b, target, umber_build_extract (l->b, value, i));
      }
}

static const Port *
next_port (Side *side)
{
  g_assert (side->next < side->n_ports);

  return &side->ports[side->next++];
}

static UmberValue
read_inputs (Side           *side,
             const HlslType *type)
{
  Lowerer *l = side->l;
  UmberValue *parts;

  if (type->components == 0)
    return umber_constant_zero (l->module, lower_type (l, type));
  if (!is_flattened (type))
    return read_port (l, next_port (side));

  parts = umber_arena_new0 (l->unit->arena, UmberValue, hlsl_type_n_parts (type));
  for (guint i = 0; i < hlsl_type_n_parts (type); i++)
    parts[i] = read_inputs (side, hlsl_type_part (type, i));
  return umber_build_construct (l->b, lower_type (l, type), parts, hlsl_type_n_parts (type));
}

static void
write_outputs (Side           *side,
               const HlslType *type,
               UmberValue      value)
{
  if (type->components == 0)
    return;

  if (!is_flattened (type))
    write_port (side->l, next_port (side), value);
  else
    for (guint i = 0; i < hlsl_type_n_parts (type); i++)
      write_outputs (side, hlsl_type_part (type, i), umber_build_extract (side->l->b, value, i));
}

void
lower_stage_interface (Lowerer *l)
{
  HlslFunction *entry = l->program->entry;
  HlslSide first = l->unit->stage == UMBER_STAGE_VERTEX     ? HLSL_VERTEX_IN
                   : l->unit->stage == UMBER_STAGE_FRAGMENT ? HLSL_PIXEL_IN
                                                            : HLSL_COMPUTE_IN;
  Side inputs = { l, first, UMBER_MODE_INPUT }, outputs = { l, first << 1, UMBER_MODE_OUTPUT };
  UmberValue *arguments = umber_arena_new0 (l->unit->arena, UmberValue, entry->n_parameters);
  UmberValue result;

  if (entry->result.type->kind != HLSL_TYPE_VOID)
    ports_collect (&outputs, &entry->result);
  for (guint i = 0; i < entry->n_parameters; i++)
    {
      const HlslVariable *parameter = entry->parameters[i];

      if (parameter->modifiers & HLSL_MODIFIER_UNIFORM)
        hlsl_unsupported (l->unit, parameter->span, "uniform parameters of an entry point");
      else if (parameter->modifiers & HLSL_MODIFIER_IN)
        ports_collect (&inputs, parameter);
      if (parameter->modifiers & HLSL_MODIFIER_OUT)
        ports_collect (&outputs, parameter);
    }

  if (l->unit->n_errors == 0)
    ports_declare (&inputs);
  if (l->unit->n_errors == 0)
    ports_declare (&outputs);
  if (l->unit->n_errors > 0)
    return;

  lower_at (l, entry->result.span);
  for (guint i = 0; i < entry->n_parameters; i++)
    {
      const HlslVariable *parameter = entry->parameters[i];

      if (!(parameter->modifiers & HLSL_MODIFIER_IN))
        arguments[i] = lower_new_local (l, lower_type (l, parameter->type), parameter->name);
      else if (parameter->modifiers & HLSL_MODIFIER_OUT)
        arguments[i] = lower_spill (l, read_inputs (&inputs, parameter->type), parameter->name);
      else
        arguments[i] = read_inputs (&inputs, parameter->type);
    }

  result = lower_invoke (l, entry, arguments, NULL, entry->n_parameters);

  write_outputs (&outputs, entry->result.type, result);
  for (guint i = 0; i < entry->n_parameters; i++)
    if (entry->parameters[i]->modifiers & HLSL_MODIFIER_OUT)
      write_outputs (&outputs, entry->parameters[i]->type, umber_build_load (l->b, arguments[i]));
}

/* Carries values between a signature's type and the variables of its ports. */

#include "ports.h"

/* The ports in their order, for one vertex or for none. */
typedef struct
{
  Lowerer *l;
  const Side *side;
  guint next;
  UmberValue vertex;
} Cursor;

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
  if (port_inverts_y (l, port))
    return umber_build_insert (b, value, umber_build_fneg (b, umber_build_extract (b, value, 1)), 1);
  if (builtin == UMBER_BUILTIN_FRAG_COORD && options->dx_position_w)
    {
      UmberValue one = umber_constant_from_float (l->module, UMBER_F32, 1);

      return umber_build_insert (b, value,
                                 umber_build_fdiv (b, one, umber_build_extract (b, value, 3)), 3);
    }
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
    return port->wire_type;
  if (shares_array (port))
    return hlsl_array_type (l->unit, natural_type (port), port->type->components);
  return port->meaning->kind == HLSL_VALUE_MASK ? hlsl_array_type (l->unit, natural_type (port), 1)
                                                : natural_type (port);
}

static UmberValue
point_to (const Cursor *cursor,
          const Port   *port)
{
  return cursor->vertex ? umber_build_deref_array (cursor->l->b, port->variable, cursor->vertex)
                        : port->variable;
}

static UmberValue
read_port (Cursor *cursor)
{
  Lowerer *l = cursor->l;
  const Port *port = &cursor->side->ports[cursor->next++];
  Piece piece = { .type = stored_type (l, port) };
  UmberValue source, elements[MAX_DISTANCES];

  if (port->meaning->kind == HLSL_VALUE_ZERO)
    return umber_constant_zero (l->module, lower_type (l, port->type));

  source = point_to (cursor, port);
  if (!shares_array (port))
    piece.value = adjust (l, port, umber_build_load (l->b, source));
  else
    {
      for (guint i = 0; i < piece.type->length; i++)
        elements[i] = umber_build_load (l->b, umber_build_deref_part (l->b, source,
                                                                      port->first_element + i));
      piece.value = umber_build_construct (l->b, lower_type (l, piece.type), elements,
                                           piece.type->length);
    }
  return lower_compose (l, port->type, &piece, 1, FALSE);
}

static void
write_port (Cursor     *cursor,
            UmberValue  value)
{
  Lowerer *l = cursor->l;
  const Port *port = &cursor->side->ports[cursor->next++];
  UmberValue target = point_to (cursor, port);

  value = lower_compose (l, stored_type (l, port), &(Piece) { value, port->type }, 1, FALSE);
  if (!shares_array (port))
    umber_build_store (l->b, target, adjust (l, port, value));
  else
    for (guint i = 0; i < port->type->components; i++)
      {
        UmberValue element = umber_build_deref_part (l->b, target, port->first_element + i);

        umber_build_store (l->b, element, umber_build_extract (l->b, value, i));
      }
}

static UmberValue
read_value (Cursor         *cursor,
            const HlslType *type)
{
  Lowerer *l = cursor->l;
  UmberValue *parts;

  if (type->components == 0)
    return umber_constant_zero (l->module, lower_type (l, type));
  if (!is_flattened (type))
    return read_port (cursor);

  parts = umber_arena_new0 (l->unit->arena, UmberValue, hlsl_type_n_parts (type));
  for (guint i = 0; i < hlsl_type_n_parts (type); i++)
    parts[i] = read_value (cursor, hlsl_type_part (type, i));
  return umber_build_construct (l->b, lower_type (l, type), parts, hlsl_type_n_parts (type));
}

static void
write_value (Cursor         *cursor,
             const HlslType *type,
             UmberValue      value)
{
  if (type->components == 0)
    return;

  if (!is_flattened (type))
    write_port (cursor, value);
  else
    for (guint i = 0; i < hlsl_type_n_parts (type); i++)
      write_value (cursor, hlsl_type_part (type, i), umber_build_extract (cursor->l->b, value, i));
}

static Cursor
start (const Signature *signature,
       UmberValue       vertex)
{
  return (Cursor) { signature->side->l, signature->side, signature->first, vertex };
}

UmberValue
ports_read (const Signature *signature)
{
  Lowerer *l = signature->side->l;
  UmberValue vertices[HLSL_MAX_PATCH_POINTS];
  Cursor cursor = start (signature, UMBER_NONE);

  if (signature->n_vertices == 0)
    return read_value (&cursor, signature->type);

  for (guint i = 0; i < signature->n_vertices; i++)
    {
      cursor = start (signature, umber_constant_u32 (l->module, i));
      vertices[i] = read_value (&cursor, signature->type);
    }
  return umber_build_construct (l->b,
                                lower_type (l, hlsl_array_type (l->unit, signature->type,
                                                                signature->n_vertices)),
                                vertices, signature->n_vertices);
}

void
ports_write (const Signature *signature,
             UmberValue       value,
             UmberValue       vertex)
{
  Cursor cursor = start (signature, vertex);

  write_value (&cursor, signature->type, value);
}

/* Gives ports their variables. */

#include "ports.h"

static UmberValue
add_variable (Lowerer   *l,
              UmberMode  mode,
              UmberType  type)
{
  UmberValue variable = lower_new_global (l, mode, type, UMBER_NONE, NULL, l->span);

  umber_arena_append (l->unit->arena, l->stages.interface, l->stages.n_interface, variable);
  return variable;
}

static UmberValue
get_builtin (Lowerer      *l,
             UmberMode     mode,
             UmberBuiltin  builtin,
             UmberType     type)
{
  UmberValue variable;
  guint32 known;

  for (guint i = 0; i < l->stages.n_interface; i++)
    {
      variable = l->stages.interface[i];
      if (umber_value_get_attribute (l->module, variable, UMBER_ATTRIBUTE_BUILTIN, &known) &&
          known == builtin && umber_deref_get_mode (l->module, variable) == mode)
        return variable;
    }

  variable = add_variable (l, mode, type);
  umber_value_set_attribute (l->module, variable, UMBER_ATTRIBUTE_BUILTIN, builtin);
  return variable;
}

UmberValue
lower_builtin_input (Lowerer      *l,
                     UmberBuiltin  builtin,
                     UmberType     type)
{
  return get_builtin (l, UMBER_MODE_INPUT, builtin, type);
}

/* The distances or factors of one kind lie in one array, in the order of their indices. */
static UmberType
place_in_array (Side *side,
                Port *port)
{
  gboolean is_fixed = port->meaning->kind == HLSL_VALUE_FACTORS;
  guint limit = is_fixed ? port->meaning->lanes : MAX_DISTANCES, total = 0;

  for (guint i = 0; i < side->n_ports; i++)
    if (side->ports[i].meaning == port->meaning)
      {
        total += side->ports[i].type->components;
        if (side->ports[i].index < port->index)
          port->first_element += side->ports[i].type->components;
      }

  if (is_fixed)
    port->first_element = MAX (port->first_element, port->index);
  if (MAX (total, port->first_element + port->type->components) > limit)
    hlsl_error (side->l->unit, port->declaration->span, "'%s' has at most %u values",
                port->meaning->name, limit);
  return umber_type_cache_get_array (side->l->unit->types, UMBER_F32, is_fixed ? limit : total, 0);
}

static UmberType
for_each_vertex (Lowerer    *l,
                 const Port *port,
                 UmberType   type)
{
  return port->n_vertices > 0
           ? umber_type_cache_get_array (l->unit->types, type, port->n_vertices, 0)
           : type;
}

/* A shader may have the barycentrics both with and without perspective. */
static UmberBuiltin
choose_builtin (const Port *port)
{
  return port->meaning->builtin == UMBER_BUILTIN_BARY_COORD &&
             port->modifiers & HLSL_MODIFIER_NOPERSPECTIVE
           ? UMBER_BUILTIN_BARY_COORD_NO_PERSPECTIVE
           : port->meaning->builtin;
}

static void
check_builtin (Side       *side,
               const Port *port)
{
  HlslUnit *unit = side->l->unit;
  HlslSpan span = port->declaration->span;
  const HlslSystemValue *meaning = port->meaning;
  const HlslType *given = hlsl_type_innermost (port->type);
  gboolean is_barycentric = meaning->builtin == UMBER_BUILTIN_BARY_COORD;
  gboolean fits = port->type->components == meaning->lanes ||
                  (port->type->components < meaning->lanes && side->mode == UMBER_MODE_INPUT);

  if (meaning->builtin == UMBER_BUILTIN_POSITION)
    fits = fits && port->type->kind == HLSL_TYPE_VECTOR && hlsl_scalar_bits (given->scalar) == 32;

  if (!shares_array (port) && (!fits || port->index > (is_barycentric ? 1 : 0)))
    hlsl_error (unit, span, "'%s' is %s '%s'", meaning->name,
                is_barycentric ? "one or two of" : "one",
                hlsl_type_name (unit, natural_type (port)));
  else if (hlsl_is_float (given->scalar) != hlsl_is_float (meaning->scalar) &&
           meaning->builtin != UMBER_BUILTIN_FRONT_FACING)
    hlsl_error (unit, span, "'%s' cannot be a '%s'", meaning->name,
                hlsl_type_name (unit, port->type));
  else if (is_barycentric && port->modifiers & HLSL_MODIFIER_NOINTERPOLATION)
    hlsl_error (unit, span, "'%s' cannot be nointerpolation", meaning->name);
}

static void
declare_builtin (Side *side,
                 Port *port)
{
  Lowerer *l = side->l;
  UmberType type = shares_array (port) ? place_in_array (side, port)
                                       : lower_type (l, natural_type (port));

  if (port->meaning->kind == HLSL_VALUE_MASK)
    type = umber_type_cache_get_array (l->unit->types, type, 1, 0);

  port->variable = get_builtin (l, side->mode, choose_builtin (port),
                                for_each_vertex (l, port, type));
  if (port->meaning->builtin == UMBER_BUILTIN_POSITION &&
      port->declaration->modifiers & HLSL_MODIFIER_PRECISE)
    umber_value_set_attribute (l->module, port->variable, UMBER_ATTRIBUTE_INVARIANT, 1);
}

/* A bool travels as a word. A matrix has its locations to itself, but an array of rows shares. */
static const HlslType *
find_wire_type (HlslUnit       *unit,
                const Port     *port,
                const HlslType *type)
{
  const HlslType *element;

  if (type->kind == HLSL_TYPE_ARRAY || (hlsl_is_grid (type) && port->is_packed))
    {
      element = find_wire_type (unit, port, hlsl_type_part (type, 0));
      return element == type->element ? type
                                      : hlsl_array_type (unit, element, hlsl_type_n_parts (type));
    }
  return type->scalar == HLSL_BOOL ? hlsl_type_with_scalar (type, HLSL_UINT) : type;
}

static void
declare_at_location (Side *side,
                     Port *port)
{
  Lowerer *l = side->l;

  port->wire_type = find_wire_type (l->unit, port, port->type);
  port->variable = add_variable (l, side->mode,
                                 for_each_vertex (l, port, lower_type (l, port->wire_type)));
  umber_value_set_attribute (l->module, port->variable, UMBER_ATTRIBUTE_LOCATION, port->location);
  if (port->component > 0)
    umber_value_set_attribute (l->module, port->variable, UMBER_ATTRIBUTE_COMPONENT,
                               port->component);
  if (hlsl_find_attribute (port->declaration->attributes, HLSL_ATTRIBUTE_INDEX) != NULL)
    umber_value_set_attribute (l->module, port->variable, UMBER_ATTRIBUTE_BLEND_INDEX,
                               port->blend_index);
}

static UmberInterpolation
find_interpolation (Lowerer    *l,
                    const Port *port)
{
  HlslSide rasterized = HLSL_VERTEX_OUT | HLSL_GEOMETRY_OUT | HLSL_MESH_VERTEX | HLSL_MESH_PRIMITIVE;
  HlslScalar scalar = hlsl_type_innermost (port->type)->scalar;
  HlslModifiers modifiers = port->modifiers;

  if (port->side != HLSL_PIXEL_IN && !(port->side & rasterized && has_location (port)))
    return 0;

  if (!hlsl_is_float (scalar) && modifiers & ~HLSL_MODIFIER_NOINTERPOLATION)
    {
      if (port->side == HLSL_PIXEL_IN)
        hlsl_error (l->unit, port->declaration->span, "an integer cannot be interpolated");
      else
        hlsl_warn_as (l->unit, "ignored-attributes", port->declaration->span,
                      "an integer cannot be interpolated, so it is flat");
    }
  if (modifiers & HLSL_MODIFIER_NOINTERPOLATION || !hlsl_is_float (scalar) || scalar == HLSL_DOUBLE)
    return has_location (port) ? UMBER_INTERPOLATION_FLAT : 0;

  if (!has_location (port) && port->meaning->builtin == UMBER_BUILTIN_BARY_COORD)
    modifiers &= ~HLSL_MODIFIER_NOPERSPECTIVE;
  return (modifiers & HLSL_MODIFIER_NOPERSPECTIVE ? UMBER_INTERPOLATION_NO_PERSPECTIVE : 0) |
         (modifiers & HLSL_MODIFIER_SAMPLE     ? UMBER_INTERPOLATION_SAMPLE
          : modifiers & HLSL_MODIFIER_CENTROID ? UMBER_INTERPOLATION_CENTROID
                                               : 0);
}

static void
describe_variable (Lowerer    *l,
                   const Port *port)
{
  const HlslVariable *declaration = port->declaration;
  gboolean is_named = declaration->name != NULL && declaration != &l->stages.entry->function->result;
  UmberInterpolation interpolation = find_interpolation (l, port);
  UmberModule *module = l->module;
  UmberValue variable = port->variable;

  umber_value_set_name (module, variable, is_named ? declaration->name->text : port->spelled);
  if (port->spelled != NULL)
    umber_value_set_attribute (module, variable, UMBER_ATTRIBUTE_SEMANTIC,
                               umber_constant_string (module, port->spelled));
  if (interpolation != 0)
    umber_value_set_attribute (module, variable, UMBER_ATTRIBUTE_INTERPOLATION, interpolation);
  if (is_patch_constant (port))
    umber_value_set_attribute (module, variable, UMBER_ATTRIBUTE_PATCH, 1);
  if (port->side == HLSL_MESH_PRIMITIVE && !(declaration->modifiers & HLSL_MODIFIER_INDICES))
    umber_value_set_attribute (module, variable, UMBER_ATTRIBUTE_PER_PRIMITIVE, 1);
  if (port->side == HLSL_GEOMETRY_OUT && l->stages.n_streams > 1)
    umber_value_set_attribute (module, variable, UMBER_ATTRIBUTE_STREAM, port->stream);
}

static void
declare_port (Side *side,
              Port *port)
{
  lower_at (side->l, port->declaration->span);
  if (!has_location (port))
    check_builtin (side, port);
  if (port->meaning->kind == HLSL_VALUE_ZERO)
    return;

  (has_location (port) ? declare_at_location : declare_builtin) (side, port);
  describe_variable (side->l, port);
}

static const char *
find_clash (const Side *side,
            const Port *a,
            const Port *b)
{
  gboolean is_same_index = a->index == b->index;

  if (has_location (a) != has_location (b))
    return NULL;
  if (shares_array (a))
    return a->variable == b->variable && is_same_index ? "semantic" : NULL;
  if (!has_location (a) && a->meaning->builtin == UMBER_BUILTIN_BARY_COORD)
    return a->meaning != b->meaning     ? NULL
           : is_same_index              ? "semantic"
           : a->variable == b->variable ? "kind of barycentrics"
                                        : NULL;
  if (!has_location (a))
    return a->variable == b->variable && side->mode == UMBER_MODE_OUTPUT ? "semantic" : NULL;

  if (is_same_index && is_patch_constant (a) == is_patch_constant (b) && a->stream == b->stream &&
      g_ascii_strcasecmp (a->semantic, b->semantic) == 0)
    return "semantic";
  if ((a->states_location || a->meaning->kind == HLSL_VALUE_TARGET) &&
      a->location < (guint64) b->location + port_count_locations (b->type) &&
      b->location < (guint64) a->location + port_count_locations (a->type) &&
      a->blend_index == b->blend_index)
    return "location";
  return NULL;
}

void
ports_declare (Side *side)
{
  HlslUnit *unit = side->l->unit;

  ports_assign_locations (side);
  for (guint i = 0; i < side->n_ports; i++)
    declare_port (side, &side->ports[i]);

  for (guint i = 0; i < side->n_ports && unit->n_errors == 0; i++)
    for (guint k = 0; k < i; k++)
      {
        const char *clash = find_clash (side, &side->ports[i], &side->ports[k]);

        if (clash != NULL)
          {
            hlsl_error (unit, side->ports[i].declaration->span, "this %s is already in use", clash);
            hlsl_note (unit, side->ports[k].declaration->span, "it is used here");
          }
      }
}

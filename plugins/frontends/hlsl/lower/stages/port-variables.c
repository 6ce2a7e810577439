/* Gives ports their variables, built-ins and locations. */

#include "ports.h"

const HlslType *
port_wire_type (Lowerer        *l,
                const HlslType *type)
{
  if (hlsl_type_innermost (type)->scalar != HLSL_BOOL)
    return type;
  if (type->kind == HLSL_TYPE_ARRAY)
    return hlsl_array_type (l->unit, port_wire_type (l, type->element), type->length);
  return hlsl_type_with_scalar (type, HLSL_UINT);
}

static UmberValue
add_variable (Lowerer    *l,
              UmberMode   mode,
              UmberType   type,
              const char *name,
              HlslSpan    span)
{
  UmberValue variable = lower_new_global (l, mode, type, UMBER_NONE, name, span);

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
    if (umber_value_get_attribute (l->module, l->stages.interface[i], UMBER_ATTRIBUTE_BUILTIN, &known) &&
        known == builtin && umber_deref_get_mode (l->module, l->stages.interface[i]) == mode)
      return l->stages.interface[i];

  variable = add_variable (l, mode, type, NULL, l->span);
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

  if (total > limit)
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

static void
declare_builtin (Side *side,
                 Port *port)
{
  Lowerer *l = side->l;
  const HlslSystemValue *meaning = port->meaning;
  const HlslType *given = hlsl_type_innermost (port->type);
  UmberType type = lower_type (l, natural_type (port));
  gboolean fits = port->type->components <= meaning->lanes &&
                  (side->mode == UMBER_MODE_INPUT || port->type->components == meaning->lanes);

  if (meaning->builtin == UMBER_BUILTIN_POSITION)
    fits = fits && port->type->kind == HLSL_TYPE_VECTOR && hlsl_scalar_bits (given->scalar) == 32;

  if (shares_array (port))
    type = place_in_array (side, port);
  else if (!fits || port->index > 0)
    hlsl_error (l->unit, port->declaration->span, "'%s' is one '%s'", meaning->name,
                hlsl_type_name (l->unit, natural_type (port)));
  if (hlsl_is_float (given->scalar) != hlsl_is_float (meaning->scalar) &&
      meaning->builtin != UMBER_BUILTIN_FRONT_FACING)
    hlsl_error (l->unit, port->declaration->span, "'%s' cannot be a '%s'", meaning->name,
                hlsl_type_name (l->unit, port->type));

  if (meaning->kind == HLSL_VALUE_MASK)
    type = umber_type_cache_get_array (l->unit->types, type, 1, 0);
  if (meaning->kind == HLSL_VALUE_DEPTH_AT_LEAST || meaning->kind == HLSL_VALUE_DEPTH_AT_MOST)
    {
      l->stages.bounds_depth = TRUE;
      l->stages.depth_bound = meaning->kind == HLSL_VALUE_DEPTH_AT_LEAST ? UMBER_DEPTH_BOUND_GREATER
                                                                  : UMBER_DEPTH_BOUND_LESS;
    }

  port->variable = get_builtin (l, side->mode, meaning->builtin, for_each_vertex (l, port, type));
  if (meaning->builtin == UMBER_BUILTIN_POSITION &&
      port->declaration->modifiers & HLSL_MODIFIER_PRECISE)
    umber_value_set_attribute (l->module, port->variable, UMBER_ATTRIBUTE_INVARIANT, 1);
}

static void
set_interpolation (Side       *side,
                   const Port *port)
{
  HlslScalar scalar = hlsl_type_innermost (port->type)->scalar;
  UmberInterpolation interpolation =
    (port->modifiers & HLSL_MODIFIER_NOPERSPECTIVE ? UMBER_INTERPOLATION_NO_PERSPECTIVE : 0) |
    (port->modifiers & HLSL_MODIFIER_SAMPLE     ? UMBER_INTERPOLATION_SAMPLE
     : port->modifiers & HLSL_MODIFIER_CENTROID ? UMBER_INTERPOLATION_CENTROID
                                                : 0);

  if (port->side == HLSL_PIXEL_IN && !hlsl_is_float (scalar) &&
      port->modifiers & HLSL_MODIFIER_INTERPOLATION & ~HLSL_MODIFIER_NOINTERPOLATION)
    hlsl_error (side->l->unit, port->declaration->span, "an integer cannot be interpolated");
  if (port->modifiers & HLSL_MODIFIER_NOINTERPOLATION || !hlsl_is_float (scalar) ||
      scalar == HLSL_DOUBLE)
    interpolation = has_location (port) ? UMBER_INTERPOLATION_FLAT : 0;
  if (interpolation != 0 &&
      (port->side == HLSL_PIXEL_IN ||
       (port->side & (HLSL_VERTEX_OUT | HLSL_GEOMETRY_OUT) && has_location (port))))
    umber_value_set_attribute (side->l->module, port->variable, UMBER_ATTRIBUTE_INTERPOLATION,
                               interpolation);
}

static void
declare_port (Side *side,
              Port *port)
{
  Lowerer *l = side->l;
  const char *semantic;

  lower_at (l, port->declaration->span);
  if (!has_location (port))
    declare_builtin (side, port);
  else
    {
      semantic = port_spell_semantic (l, port);
      port->variable =
        add_variable (l, side->mode,
                      for_each_vertex (l, port, lower_type (l, port_wire_type (l, port->type))),
                      NULL, l->span);
      umber_value_set_attribute (l->module, port->variable, UMBER_ATTRIBUTE_SEMANTIC,
                                 umber_constant_string (l->module, semantic));
    }

  if (port->declaration->name != NULL && port->declaration != &l->program->entry->result)
    umber_value_set_name (l->module, port->variable, port->declaration->name->text);
  else if (port->semantic != NULL)
    umber_value_set_name (l->module, port->variable, port_spell_semantic (l, port));
  set_interpolation (side, port);

  if (port->side == HLSL_PATCH_OUT ||
      (port->side == HLSL_DOMAIN_IN && (has_location (port) || shares_array (port))))
    umber_value_set_attribute (l->module, port->variable, UMBER_ATTRIBUTE_PATCH, 1);
}

/* Locations */

static guint32
get_number (Lowerer        *l,
            const Port     *port,
            UmberAttribute  attribute)
{
  guint32 number = 0;

  umber_value_get_attribute (l->module, port->variable, attribute, &number);
  return number;
}

static int
compare_semantics (gconstpointer a,
                   gconstpointer b,
                   gpointer      lowerer)
{
  return strcmp (port_spell_semantic (lowerer, *(const Port *const *) a),
                 port_spell_semantic (lowerer, *(const Port *const *) b));
}

static void
assign_locations (Side *side)
{
  Lowerer *l = side->l;
  Port **ports = NULL;
  guint n_ports = 0, next = 0;

  for (guint i = 0; i < side->n_ports; i++)
    if (has_location (&side->ports[i]))
      umber_arena_append (l->unit->arena, ports, n_ports, &side->ports[i]);

  /* The two stages of tessellation declare the same ports in different places. */
  if (l->unit->options->io_order == HLSL_IO_ORDER_ALPHABETICAL ||
      l->unit->stage ==
        (side->mode == UMBER_MODE_OUTPUT ? UMBER_STAGE_TESS_CONTROL : UMBER_STAGE_TESS_EVALUATION))
    g_qsort_with_data (ports, (int) n_ports, sizeof (Port *), compare_semantics, l);

  for (guint i = 0; i < n_ports; i++)
    {
      const Port *port = ports[i];
      const HlslAttribute *index = hlsl_find_attribute (port->declaration->attributes,
                                                        HLSL_ATTRIBUTE_INDEX);
      gboolean is_target = port->meaning->kind == HLSL_VALUE_TARGET;

      if ((port->location != NULL) != (ports[0]->location != NULL))
        hlsl_error (l->unit, port->declaration->span,
                    "either all %s have a vk::location, or none has",
                    side->mode == UMBER_MODE_INPUT ? "inputs" : "outputs");
      if (is_target && port->index + port_count_locations (port->type) > 8)
        hlsl_error (l->unit, port->declaration->span, "the last render target is SV_Target7");

      umber_value_set_attribute (l->module, port->variable, UMBER_ATTRIBUTE_LOCATION,
                                 port->location != NULL ? port->location->numbers[0]
                                 : is_target            ? port->index
                                                        : next);
      next += port_count_locations (port->type);

      if (index != NULL && (!is_target || index->numbers[0] > 1))
        hlsl_error (l->unit, index->span,
                    "vk::index is 0 or 1, and applies only to a render target");
      else if (index != NULL)
        umber_value_set_attribute (l->module, port->variable, UMBER_ATTRIBUTE_BLEND_INDEX,
                                   index->numbers[0]);
    }
}

static const char *
find_clash (Side       *side,
            const Port *a,
            const Port *b)
{
  Lowerer *l = side->l;
  guint64 a_start, b_start;

  if (!has_location (a) || !has_location (b))
    return a->variable == b->variable &&
               (shares_array (a) ? a->index == b->index
                                                        : side->mode == UMBER_MODE_OUTPUT)
             ? "semantic"
             : NULL;

  if (a->side == b->side && a->index == b->index &&
      g_ascii_strcasecmp (a->semantic, b->semantic) == 0)
    return "semantic";

  a_start = get_number (l, a, UMBER_ATTRIBUTE_LOCATION);
  b_start = get_number (l, b, UMBER_ATTRIBUTE_LOCATION);
  if (a_start < b_start + port_count_locations (b->type) &&
      b_start < a_start + port_count_locations (a->type) &&
      get_number (l, a, UMBER_ATTRIBUTE_BLEND_INDEX) ==
        get_number (l, b, UMBER_ATTRIBUTE_BLEND_INDEX))
    return "location";
  return NULL;
}

void
ports_declare (Side *side)
{
  HlslUnit *unit = side->l->unit;

  for (guint i = 0; i < side->n_ports; i++)
    declare_port (side, &side->ports[i]);
  assign_locations (side);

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

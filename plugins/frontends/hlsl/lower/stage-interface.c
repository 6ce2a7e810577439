/* A shader's inputs and outputs. The entry point's parameters and result are flattened into ports,
 * one for each semantic; each port gets a variable, and values go between the two in that order. */

#include "lowerer.h"
#include "semantics.h"

#define MAX_DISTANCES 8
#define MAX_PORTS 1024

typedef struct
{
  const HlslVariable *declaration;
  const HlslType *type;
  HlslModifiers modifiers;
  const char *semantic; /* without its index */
  guint index;
  const HlslSystemValue *meaning;
  const HlslAttribute *location;
  UmberValue variable;
  guint first_distance;
} Port;

typedef struct
{
  Lowerer *l;
  HlslSide side;
  UmberMode mode;
  Port *ports;
  guint n_ports;
  guint next; /* the port that is read or written next */
} Side;

/* A semantic on a struct overrides those of its fields, which then count on from its index. */
typedef struct
{
  const char *name;
  guint index;
  HlslSpan span;
} Semantic;

static Semantic
read_semantic (Lowerer              *l,
               const AstAnnotations *annotations)
{
  const HlslName *name = annotations->semantic;
  guint length;

  if (name == NULL)
    return (Semantic) { NULL };

  for (length = name->length; g_ascii_isdigit (name->text[length - 1]);)
    length--;
  return (Semantic) {
    hlsl_names_intern (l->unit->names, name->text, length)->text,
    (guint) MIN (g_ascii_strtoull (name->text + length, NULL, 10), G_MAXINT32), annotations->semantic_span,
  };
}

static guint
count_locations (const HlslType *type)
{
  guint rows = lower_n_rows (hlsl_type_innermost (type));
  const HlslType *innermost = hlsl_type_innermost (type);
  gboolean is_wide = hlsl_scalar_bits (innermost->scalar) == 64 && innermost->components / rows > 2;

  return type->components / innermost->components * rows * (is_wide ? 2 : 1);
}

static gboolean
is_flattened (const HlslType *type)
{
  return hlsl_type_innermost (type)->kind == HLSL_TYPE_STRUCT;
}

static void
add_port (Side               *side,
          const HlslVariable *declaration,
          const HlslType     *type,
          HlslModifiers       modifiers,
          Semantic           *semantic)
{
  HlslUnit *unit = side->l->unit;
  const HlslAttribute *builtin = hlsl_find_attribute (declaration->attributes, HLSL_ATTRIBUTE_BUILTIN);
  Port port = { declaration, type, modifiers, semantic->name, semantic->index };

  if (type->holds_object)
    hlsl_error (unit, declaration->span, "a resource cannot be an input or an output");
  else if (builtin != NULL)
    port.meaning = hlsl_find_system_value (unit, builtin->text, TRUE, side->side, builtin->span);
  else if (semantic->name != NULL)
    port.meaning = hlsl_find_system_value (unit, semantic->name, FALSE, side->side, semantic->span);
  else
    hlsl_error (unit, declaration->span, "this %s of the entry point needs a semantic",
                side->mode == UMBER_MODE_INPUT ? "input" : "output");

  if (port.meaning == NULL)
    return;
  if (side->n_ports == MAX_PORTS)
    hlsl_error (unit, declaration->span, "a shader has at most %d inputs and as many outputs", MAX_PORTS);

  port.location = hlsl_find_attribute (declaration->attributes, HLSL_ATTRIBUTE_LOCATION);
  semantic->index += count_locations (type);
  umber_arena_append (unit->arena, side->ports, side->n_ports, port);
}

static void
collect (Side               *side,
         const HlslVariable *declaration,
         const HlslType     *type,
         HlslModifiers       modifiers,
         Semantic           *inherited)
{
  Semantic own = read_semantic (side->l, declaration->annotations);
  Semantic *semantic = inherited != NULL && inherited->name != NULL ? inherited : &own;

  if (declaration->modifiers & HLSL_MODIFIER_INTERPOLATION)
    modifiers = declaration->modifiers & HLSL_MODIFIER_INTERPOLATION;

  if (!is_flattened (type))
    add_port (side, declaration, type, modifiers, semantic);
  else if (hlsl_find_attribute (declaration->attributes, HLSL_ATTRIBUTE_LOCATION) != NULL)
    hlsl_unsupported (side->l->unit, declaration->span, "locations on whole structs");
  else
    for (guint i = 0; i < hlsl_type_n_parts (type) && side->n_ports <= MAX_PORTS && type->components > 0; i++)
      collect (side, type->kind == HLSL_TYPE_STRUCT ? type->record->fields[i] : declaration,
               hlsl_type_part (type, i), modifiers, semantic);
}

/* Variables */

static UmberValue
add_variable (Lowerer    *l,
              UmberMode   mode,
              UmberType   type,
              const char *name,
              HlslSpan    span)
{
  UmberValue variable = lower_new_global (l, mode, type, UMBER_NONE, name, span);

  umber_arena_append (l->unit->arena, l->interface, l->n_interface, variable);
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

  for (guint i = 0; i < l->n_interface; i++)
    if (umber_value_get_attribute (l->module, l->interface[i], UMBER_ATTRIBUTE_BUILTIN, &known) &&
        known == builtin && umber_deref_get_mode (l->module, l->interface[i]) == mode)
      return l->interface[i];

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

static const HlslType *
natural_type (const Port *port)
{
  return hlsl_lanes_type (port->meaning->scalar, port->meaning->lanes);
}

static gboolean
has_location (const Port *port)
{
  return port->meaning->kind == HLSL_VALUE_ORDINARY || port->meaning->kind == HLSL_VALUE_TARGET;
}

/* The distances of one kind lie in one array, in the order of their indices. */
static UmberType
place_distances (Side *side,
                 Port *port)
{
  guint total = 0;

  for (guint i = 0; i < side->n_ports; i++)
    if (side->ports[i].meaning == port->meaning)
      {
        total += side->ports[i].type->components;
        if (side->ports[i].index < port->index)
          port->first_distance += side->ports[i].type->components;
      }

  if (total > MAX_DISTANCES)
    hlsl_error (side->l->unit, port->declaration->span, "there are at most %d such distances", MAX_DISTANCES);
  return umber_type_cache_get_array (side->l->unit->types, UMBER_F32, total, 0);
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

  if (meaning->kind == HLSL_VALUE_DISTANCE)
    type = place_distances (side, port);
  else if (!fits || port->index > 0)
    hlsl_error (l->unit, port->declaration->span, "'%s' is one '%s'", meaning->name,
                hlsl_type_name (l->unit, natural_type (port)));
  if (hlsl_is_float (given->scalar) != hlsl_is_float (meaning->scalar) && meaning->builtin != UMBER_BUILTIN_FRONT_FACING)
    hlsl_error (l->unit, port->declaration->span, "'%s' cannot be a '%s'", meaning->name,
                hlsl_type_name (l->unit, port->type));

  if (meaning->kind == HLSL_VALUE_MASK)
    type = umber_type_cache_get_array (l->unit->types, type, 1, 0);
  if (meaning->kind == HLSL_VALUE_DEPTH_AT_LEAST || meaning->kind == HLSL_VALUE_DEPTH_AT_MOST)
    {
      l->bounds_depth = TRUE;
      l->depth_bound = meaning->kind == HLSL_VALUE_DEPTH_AT_LEAST ? UMBER_DEPTH_BOUND_GREATER : UMBER_DEPTH_BOUND_LESS;
    }

  port->variable = get_builtin (l, side->mode, meaning->builtin, type);
  if (meaning->builtin == UMBER_BUILTIN_POSITION && port->declaration->modifiers & HLSL_MODIFIER_PRECISE)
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

  if (port->modifiers & HLSL_MODIFIER_NOINTERPOLATION || !hlsl_is_float (scalar) || scalar == HLSL_DOUBLE)
    interpolation = has_location (port) ? UMBER_INTERPOLATION_FLAT : 0;
  if (interpolation != 0 && (side->side == HLSL_PIXEL_IN || (side->side == HLSL_VERTEX_OUT && has_location (port))))
    umber_value_set_attribute (side->l->module, port->variable, UMBER_ATTRIBUTE_INTERPOLATION, interpolation);
}

static const char *
spell_semantic (Lowerer    *l,
                const Port *port)
{
  const HlslName *written = port->declaration->annotations->semantic;
  Semantic own = read_semantic (l, port->declaration->annotations);

  if (own.name == port->semantic && own.index == port->index)
    return written->text;
  return umber_arena_printf (l->unit->arena, "%s%u", port->semantic, port->index);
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
      semantic = spell_semantic (l, port);
      port->variable = add_variable (l, side->mode, lower_memory_type (l, port->type), NULL, l->span);
      umber_value_set_attribute (l->module, port->variable, UMBER_ATTRIBUTE_SEMANTIC,
                                 umber_constant_string (l->module, semantic));
    }

  if (port->declaration->name != NULL && port->declaration != &l->program->entry->result)
    umber_value_set_name (l->module, port->variable, port->declaration->name->text);
  else if (port->semantic != NULL)
    umber_value_set_name (l->module, port->variable, spell_semantic (l, port));
  set_interpolation (side, port);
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
  return strcmp (spell_semantic (lowerer, *(const Port *const *) a), spell_semantic (lowerer, *(const Port *const *) b));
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
  if (l->unit->options->alphabetical_locations)
    g_qsort_with_data (ports, (int) n_ports, sizeof (Port *), compare_semantics, l);

  for (guint i = 0; i < n_ports; i++)
    {
      const Port *port = ports[i];
      const HlslAttribute *index = hlsl_find_attribute (port->declaration->attributes, HLSL_ATTRIBUTE_INDEX);
      gboolean is_target = port->meaning->kind == HLSL_VALUE_TARGET;

      if ((port->location != NULL) != (ports[0]->location != NULL))
        hlsl_error (l->unit, port->declaration->span, "either all %s have a vk::location, or none has",
                    side->mode == UMBER_MODE_INPUT ? "inputs" : "outputs");
      if (is_target && port->index + count_locations (port->type) > 8)
        hlsl_error (l->unit, port->declaration->span, "the last render target is SV_Target7");

      umber_value_set_attribute (l->module, port->variable, UMBER_ATTRIBUTE_LOCATION,
                                 port->location != NULL ? port->location->numbers[0] : is_target ? port->index : next);
      next += count_locations (port->type);

      if (index != NULL && (!is_target || index->numbers[0] > 1))
        hlsl_error (l->unit, index->span, "vk::index is 0 or 1, and applies only to a render target");
      else if (index != NULL)
        umber_value_set_attribute (l->module, port->variable, UMBER_ATTRIBUTE_BLEND_INDEX, index->numbers[0]);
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
    return a->variable == b->variable && (a->meaning->kind == HLSL_VALUE_DISTANCE ? a->index == b->index
                                                                                   : side->mode == UMBER_MODE_OUTPUT)
             ? "semantic" : NULL;

  if (a->index == b->index && g_ascii_strcasecmp (a->semantic, b->semantic) == 0 && a->declaration != b->declaration)
    return "semantic";

  a_start = get_number (l, a, UMBER_ATTRIBUTE_LOCATION);
  b_start = get_number (l, b, UMBER_ATTRIBUTE_LOCATION);
  if (a_start < b_start + count_locations (b->type) && b_start < a_start + count_locations (a->type) &&
      get_number (l, a, UMBER_ATTRIBUTE_BLEND_INDEX) == get_number (l, b, UMBER_ATTRIBUTE_BLEND_INDEX))
    return "location";
  return NULL;
}

static void
declare_side (Side *side)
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

/* Values */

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
adjust (Lowerer      *l,
        UmberBuiltin  builtin,
        UmberValue    value)
{
  const HlslOptions *options = l->unit->options;
  UmberBuilder *b = l->b;

  if (builtin == UMBER_BUILTIN_POSITION && options->invert_y)
    return umber_build_insert (b, value, umber_build_fneg (b, umber_build_extract (b, value, 1)), 1);
  if (builtin == UMBER_BUILTIN_FRAG_COORD && options->dx_position_w)
    return umber_build_insert (b, value, umber_build_fdiv (b, umber_constant_from_float (l->module, UMBER_F32, 1),
                                                           umber_build_extract (b, value, 3)), 3);
  if (builtin == UMBER_BUILTIN_INSTANCE_INDEX && options->nonzero_base_instance)
    return subtract_base (l, value, UMBER_BUILTIN_BASE_INSTANCE, UMBER_U32);
  if (builtin == UMBER_BUILTIN_VERTEX_INDEX && options->nonzero_base_vertex)
    return subtract_base (l, value, UMBER_BUILTIN_BASE_VERTEX, UMBER_I32);
  return value;
}

/* A built-in as an HLSL value: the port's distances, or all of any other. */
static const HlslType *
stored_type (Lowerer    *l,
             const Port *port)
{
  if (port->meaning->kind == HLSL_VALUE_DISTANCE)
    return hlsl_array_type (l->unit, natural_type (port), port->type->components);
  return port->meaning->kind == HLSL_VALUE_MASK ? hlsl_array_type (l->unit, natural_type (port), 1) : natural_type (port);
}

static UmberValue
read_port (Lowerer    *l,
           const Port *port)
{
  UmberValue distances[MAX_DISTANCES];
  Piece piece;

  if (has_location (port))
    return lower_load (l, &(Place) { PLACE_POINTER, port->type, port->variable });

  piece.type = stored_type (l, port);
  if (port->meaning->kind != HLSL_VALUE_DISTANCE)
    piece.value = adjust (l, port->meaning->builtin, umber_build_load (l->b, port->variable));
  else
    {
      for (guint i = 0; i < piece.type->length; i++)
        distances[i] = umber_build_load (l->b, umber_build_deref_part (l->b, port->variable, port->first_distance + i));
      piece.value = umber_build_construct (l->b, lower_type (l, piece.type), distances, piece.type->length);
    }
  return lower_compose (l, port->type, &piece, 1, FALSE);
}

static void
write_port (Lowerer    *l,
            const Port *port,
            UmberValue  value)
{
  if (has_location (port))
    {
      lower_store (l, &(Place) { PLACE_POINTER, port->type, port->variable }, value);
      return;
    }

  value = lower_compose (l, stored_type (l, port), &(Piece) { value, port->type }, 1, FALSE);
  if (port->meaning->kind != HLSL_VALUE_DISTANCE)
    umber_build_store (l->b, port->variable, adjust (l, port->meaning->builtin, value));
  else
    for (guint i = 0; i < port->type->components; i++)
      {
        UmberValue target = umber_build_deref_part (l->b, port->variable, port->first_distance + i);

        umber_build_store (l->b, target, umber_build_extract (l->b, value, i));
      }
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
    return read_port (l, &side->ports[side->next++]);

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
    write_port (side->l, &side->ports[side->next++], value);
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
    collect (&outputs, &entry->result, entry->result.type, 0, NULL);
  for (guint i = 0; i < entry->n_parameters; i++)
    {
      const HlslVariable *parameter = entry->parameters[i];

      if (parameter->modifiers & HLSL_MODIFIER_UNIFORM)
        hlsl_unsupported (l->unit, parameter->span, "uniform parameters of an entry point");
      else if (parameter->modifiers & HLSL_MODIFIER_IN)
        collect (&inputs, parameter, parameter->type, 0, NULL);
      if (parameter->modifiers & HLSL_MODIFIER_OUT)
        collect (&outputs, parameter, parameter->type, 0, NULL);
    }

  if (l->unit->n_errors == 0)
    declare_side (&inputs);
  if (l->unit->n_errors == 0)
    declare_side (&outputs);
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

  result = lower_invoke (l, entry, arguments, entry->n_parameters);

  write_outputs (&outputs, entry->result.type, result);
  for (guint i = 0; i < entry->n_parameters; i++)
    if (entry->parameters[i]->modifiers & HLSL_MODIFIER_OUT)
      write_outputs (&outputs, entry->parameters[i]->type, umber_build_load (l->b, arguments[i]));
}

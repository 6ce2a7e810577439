/* Flattens declarations into ports. */

#include "ports.h"

/* A semantic on a struct overrides those of its fields, which then count on from its index. */
typedef struct
{
  const HlslVariable *owner; /* or NULL if there is none */
  const char *name;
  guint index;
  const char *written;       /* until the first port has it */
} Semantic;

/* So do they from its location, unless they have their own. */
typedef struct
{
  guint32 first;
  guint32 next;
} Location;

/* What a declaration gets from those around it. */
typedef struct
{
  HlslModifiers modifiers;
  Semantic *semantic;
  Location *location;
} Inherited;

static Semantic
read_semantic (Lowerer            *l,
               const HlslVariable *declaration)
{
  const HlslName *name = declaration->annotations->semantic;
  guint length;

  if (name == NULL)
    return (Semantic) { NULL };

  for (length = name->length; g_ascii_isdigit (name->text[length - 1]);)
    length--;
  if (length == name->length)
    return (Semantic) { declaration, name->text, 0, name->text };

  return (Semantic) {
    declaration,
    hlsl_names_intern (l->unit->names, name->text, length)->text,
    (guint) MIN (g_ascii_strtoull (name->text + length, NULL, 10), G_MAXINT32),
    name->text,
  };
}

static const HlslSystemValue *
find_meaning (const Signature    *signature,
              const HlslVariable *declaration,
              const Semantic     *semantic)
{
  HlslUnit *unit = signature->side->l->unit;
  const HlslAttribute *builtin = hlsl_find_attribute (declaration->attributes,
                                                      HLSL_ATTRIBUTE_BUILTIN);

  if (builtin != NULL && hlsl_find_attribute (declaration->attributes, HLSL_ATTRIBUTE_LOCATION))
    hlsl_error (unit, builtin->span, "a vk::builtin cannot have a vk::location");
  else if (builtin != NULL)
    return hlsl_find_system_value (unit, builtin->text, TRUE, signature->where, builtin->span);
  else if (semantic->owner != NULL)
    return hlsl_find_system_value (unit, semantic->name, FALSE, signature->where,
                                   semantic->owner->annotations->semantic_span);
  else
    hlsl_error (unit, declaration->span, "this %s of the entry point needs a semantic",
                signature->side->mode == UMBER_MODE_INPUT ? "input" : "output");
  return NULL;
}

static void
take_location (Port     *port,
               Location *location)
{
  gboolean is_own = hlsl_find_attribute (port->declaration->attributes, HLSL_ATTRIBUTE_LOCATION) &&
                    !is_flattened (port->declaration->type);

  port->states_location = TRUE;
  port->location = port->meaning->kind == HLSL_VALUE_TARGET && !is_own
                     ? location->first + port->index
                     : location->next;
  location->next += port_count_locations (port->type);
}

static void
add_port (const Signature    *signature,
          const HlslVariable *declaration,
          const HlslType     *type,
          Inherited           from)
{
  Side *side = signature->side;
  HlslUnit *unit = side->l->unit;
  Semantic *semantic = from.semantic;
  Port port = {
    declaration,    type,           signature->where, signature->n_vertices,
    from.modifiers, semantic->name, semantic->index,  g_steal_pointer (&semantic->written),
  };

  if (type->holds_object)
    hlsl_error (unit, declaration->span, "a resource cannot be an input or an output");
  else
    port.meaning = find_meaning (signature, declaration, semantic);

  if (port.meaning == NULL)
    return;
  if (side->n_ports == MAX_PORTS)
    hlsl_error (unit, declaration->span, "a shader has at most %d inputs and as many outputs",
                MAX_PORTS);

  if (port.semantic == NULL)
    port.semantic = port.spelled = port.meaning->name;
  else if (port.spelled == NULL)
    port.spelled = umber_arena_printf (unit->arena, "%s%u", port.semantic, port.index);
  if (hlsl_find_attribute (declaration->attributes, HLSL_ATTRIBUTE_BUILTIN) != NULL)
    port.index = 0;
  if (from.location != NULL && has_location (&port))
    take_location (&port, from.location);

  semantic->index += port_count_locations (type);
  umber_arena_append (unit->arena, side->ports, side->n_ports, port);
}

static void collect (const Signature *signature, const HlslVariable *declaration,
                     const HlslType *type, Inherited from);

static void
collect_parts (const Signature *signature,
               const HlslType  *type,
               Inherited        from)
{
  for (guint i = 0; i < hlsl_type_n_parts (type) && signature->side->n_ports <= MAX_PORTS; i++)
    if (type->kind == HLSL_TYPE_STRUCT)
      collect (signature, type->record->fields[i], hlsl_type_part (type, i), from);
    else
      collect_parts (signature, type->element, from);
}

static void
collect (const Signature    *signature,
         const HlslVariable *declaration,
         const HlslType     *type,
         Inherited           from)
{
  Lowerer *l = signature->side->l;
  const HlslAttribute *stated = hlsl_find_attribute (declaration->attributes,
                                                     HLSL_ATTRIBUTE_LOCATION);
  Semantic own = read_semantic (l, declaration);
  Location location = { 0 }, *outer = from.location;

  if (from.semantic == NULL || from.semantic->owner == NULL)
    from.semantic = &own;
  else if (own.owner != NULL)
    hlsl_warn_as (l->unit, "overridden-semantic", declaration->annotations->semantic_span,
                  "the semantic '%s' of what holds this field overrides its own",
                  from.semantic->owner->annotations->semantic->text);

  if (declaration->modifiers & HLSL_MODIFIER_INTERPOLATION)
    from.modifiers = declaration->modifiers & HLSL_MODIFIER_INTERPOLATION;
  if (stated != NULL)
    {
      location.first = location.next = stated->numbers[0];
      from.location = &location;
    }

  if (!is_flattened (type))
    add_port (signature, declaration, type, from);
  else if (type->components > 0)
    collect_parts (signature, type, from);

  if (stated != NULL && outer != NULL)
    outer->next = location.next;
}

Signature *
ports_collect (Side               *side,
               HlslSide            where,
               const HlslVariable *declaration,
               const HlslType     *type,
               guint               n_vertices)
{
  Signature *signature = hlsl_new (side->l->unit, Signature, side, where, type, n_vertices,
                                   side->n_ports);

  if (type->kind != HLSL_TYPE_VOID)
    collect (signature, declaration, type, (Inherited) { 0 });
  return signature;
}

Signature *
ports_collect_builtin (Side                  *side,
                       const HlslSystemValue *meaning,
                       const HlslVariable    *array)
{
  Port port = { array, array->type->element, meaning->sides, array->type->length,
                .meaning = meaning };

  umber_arena_append (side->l->unit->arena, side->ports, side->n_ports, port);
  return hlsl_new (side->l->unit, Signature, side, port.side, port.type, port.n_vertices,
                   side->n_ports - 1);
}

const Port *
ports_find_builtin (const Side   *side,
                    UmberBuiltin  builtin)
{
  for (guint i = 0; i < side->n_ports; i++)
    if (!has_location (&side->ports[i]) && side->ports[i].meaning->builtin == builtin)
      return &side->ports[i];
  return NULL;
}

/* Flattens declarations into ports. */

#include "ports.h"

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
    (guint) MIN (g_ascii_strtoull (name->text + length, NULL, 10), G_MAXINT32),
    annotations->semantic_span,
  };
}

guint
port_count_locations (const HlslType *type)
{
  guint rows = lower_n_rows (hlsl_type_innermost (type));
  const HlslType *innermost = hlsl_type_innermost (type);
  gboolean is_wide = hlsl_scalar_bits (innermost->scalar) == 64 && innermost->components / rows > 2;

  return type->components / innermost->components * rows * (is_wide ? 2 : 1);
}

static void
add_port (const Signature    *signature,
          const HlslVariable *declaration,
          const HlslType     *type,
          HlslModifiers       modifiers,
          Semantic           *semantic)
{
  Side *side = signature->side;
  HlslUnit *unit = side->l->unit;
  const HlslAttribute *builtin = hlsl_find_attribute (declaration->attributes,
                                                      HLSL_ATTRIBUTE_BUILTIN);
  Port port = {
    declaration, type,           signature->where, signature->n_vertices,
    modifiers,   semantic->name, semantic->index,
  };

  if (type->holds_object)
    hlsl_error (unit, declaration->span, "a resource cannot be an input or an output");
  else if (builtin != NULL)
    port.meaning = hlsl_find_system_value (unit, builtin->text, TRUE, signature->where,
                                           builtin->span);
  else if (semantic->name != NULL)
    port.meaning = hlsl_find_system_value (unit, semantic->name, FALSE, signature->where,
                                           semantic->span);
  else
    hlsl_error (unit, declaration->span, "this %s of the entry point needs a semantic",
                side->mode == UMBER_MODE_INPUT ? "input" : "output");

  if (port.meaning == NULL)
    return;
  if (side->n_ports == MAX_PORTS)
    hlsl_error (unit, declaration->span, "a shader has at most %d inputs and as many outputs",
                MAX_PORTS);

  port.location = hlsl_find_attribute (declaration->attributes, HLSL_ATTRIBUTE_LOCATION);
  semantic->index += port_count_locations (type);
  umber_arena_append (unit->arena, side->ports, side->n_ports, port);
}

static void
collect (const Signature    *signature,
         const HlslVariable *declaration,
         const HlslType     *type,
         HlslModifiers       modifiers,
         Semantic           *inherited)
{
  Side *side = signature->side;
  Semantic own = read_semantic (side->l, declaration->annotations);
  Semantic *semantic = inherited != NULL && inherited->name != NULL ? inherited : &own;

  if (declaration->modifiers & HLSL_MODIFIER_INTERPOLATION)
    modifiers = declaration->modifiers & HLSL_MODIFIER_INTERPOLATION;

  if (!is_flattened (type))
    add_port (signature, declaration, type, modifiers, semantic);
  else if (hlsl_find_attribute (declaration->attributes, HLSL_ATTRIBUTE_LOCATION) != NULL)
    hlsl_unsupported (side->l->unit, declaration->span, "locations on whole structs");
  else
    for (guint i = 0;
         i < hlsl_type_n_parts (type) && side->n_ports <= MAX_PORTS && type->components > 0; i++)
      collect (signature, type->kind == HLSL_TYPE_STRUCT ? type->record->fields[i] : declaration,
               hlsl_type_part (type, i), modifiers, semantic);
}

const char *
port_spell_semantic (Lowerer    *l,
                     const Port *port)
{
  const HlslName *written = port->declaration->annotations->semantic;
  Semantic own = read_semantic (l, port->declaration->annotations);

  if (own.name == port->semantic && own.index == port->index)
    return written->text;
  return umber_arena_printf (l->unit->arena, "%s%u", port->semantic, port->index);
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
    collect (signature, declaration, type, 0, NULL);
  return signature;
}

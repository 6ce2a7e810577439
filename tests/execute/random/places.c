/* Variables, and the ways to their parts. An operand may not write what another of the same
 * expression touches, unless a sequence point lies between them. */

#include "generator.h"

Variable *
add_variable (Generator  *g,
              const char *name,
              const Type *type,
              gboolean    is_writable)
{
  Variable *variable = &g->variables[g->n_variables];

  g_assert_cmpuint (g->n_variables, <, MAX_VARIABLES);
  *variable = (Variable) {
    name != NULL ? name : TEXT (g, "v%u", g->n_variables), type, g->tree->n_cells, is_writable,
  };
  g->n_variables++;
  g->tree->n_cells += type->size;
  return variable;
}

guint64
get_bit (Generator      *g,
         const Variable *variable)
{
  return G_GUINT64_CONSTANT (1) << (variable - g->variables);
}

void
note_accesses (Generator *g,
               Accesses   accesses)
{
  g->unsequenced.read |= accesses.read;
  g->unsequenced.written |= accesses.written;
  if (g->callee != NULL)
    {
      g->callee->accesses.read |= accesses.read;
      g->callee->accesses.written |= accesses.written;
    }
  for (guint i = 0; i < g->n_variables; i++)
    g->variables[i].is_unseen |= accesses.written >> i & 1;
}

/* A swizzle that is read may repeat lanes. */
static gboolean
can_swizzle (const Type *type,
             const Type *part,
             gboolean    is_written)
{
  return IS_NUMERIC (type) && part->shape <= SHAPE_VECTOR && part->columns != 1 &&
         SCALAR_OF (type) == SCALAR_OF (part) && (!is_written || part->size <= type->size);
}

gboolean
type_contains (const Type *type,
               const Type *part,
               gboolean    is_written)
{
  for (guint i = 0; i < type->n_parts; i++)
    if (type_contains (type->parts[i], part, is_written))
      return TRUE;
  return type == part || can_swizzle (type, part, is_written);
}

/* The later ones come up more often, and for reading, those whose value nothing has used. */
Variable *
choose_variable (Generator  *g,
                 const Type *part,
                 gboolean    is_written)
{
  guint64 busy = g->unsequenced.written | (is_written ? g->unsequenced.read : 0);
  Variable *chosen = NULL;
  guint total = 0;

  for (guint i = 0; i < g->n_variables; i++)
    {
      Variable *variable = &g->variables[i];
      guint weight = (2 + i) * (variable->is_unseen && !is_written ? 4 : 1);

      if (variable->is_hidden || (busy >> i & 1) ||
          (is_written && (!variable->is_writable || g->is_pure)) ||
          (part != NULL && !type_contains (variable->type, part, is_written)))
        continue;
      total += weight;
      if (below (g, total) < weight)
        chosen = variable;
    }
  return chosen;
}

Node *
name_variable (Generator      *g,
               const Variable *variable)
{
  Node *node = node_new (g->tree, NODE_VARIABLE, variable->type, variable->name, POSTFIX, NULL, 0);

  node->cell = variable->cell;
  return node;
}

Node *
make_part (Generator *g,
           Node      *whole,
           guint      index)
{
  const Type *type = whole->type, *part = type->parts[index];
  Node *node;

  if (type->shape != SHAPE_STRUCT)
    node = NEW (g, PICK, part, TEXT (g, "$[%u]", index), POSTFIX, whole);
  else if (type->has_base && index == 0)
    node = NEW (g, PICK, part, TEXT (g, "(%s)$", part->name), PREFIX, whole);
  else
    node = NEW (g, PICK, part, TEXT (g, "$.%s", spell_member (g, type, index)), POSTFIX, whole);

  /* The members of a base need no cast. */
  if (whole->kind == NODE_PICK && whole->precedence == PREFIX && chance (g, 70))
    {
      whole->format = NULL;
      whole->is_implicit = TRUE;
    }

  for (guint i = 0; i < node->type->size; i++)
    node->lanes[i] = type_get_offset (type, index) + i;
  return node;
}

static Node *
make_swizzle (Generator  *g,
              Node       *whole,
              const Type *part,
              gboolean    is_written)
{
  const Type *type = whole->type;
  Node *node = NEW (g, PICK, part, "$.", POSTFIX, whole);
  guint base = chance (g, 25), taken = 0;

  for (guint i = 0; i < part->size; i++)
    {
      guint lane = below (g, type->size);

      while (is_written && (taken >> lane & 1))
        lane = (lane + 1) % type->size;
      taken |= 1u << lane;
      node->lanes[i] = lane;
      node->format = type->shape == SHAPE_MATRIX
                       ? TEXT (g, "%s_%s%u%u", node->format, base ? "" : "m",
                               lane / type->columns + base, lane % type->columns + base)
                       : TEXT (g, "%s%c", node->format, (base ? "rgba" : "xyzw")[lane]);
    }
  return node;
}

/* Returns the index of a part of @type that leads to @part, or -1. */
static int
choose_part (Generator  *g,
             const Type *type,
             const Type *part,
             gboolean    is_written)
{
  for (guint i = 0, first = below (g, type->n_parts); i < type->n_parts; i++)
    if (type_contains (type->parts[(first + i) % type->n_parts], part, is_written))
      return (first + i) % type->n_parts;
  return -1;
}

Node *
narrow (Generator  *g,
        Node       *whole,
        const Type *part,
        gboolean    is_written,
        int         depth)
{
  const Type *type = whole->type;
  int index = choose_part (g, type, part, is_written);
  gboolean swizzles = can_swizzle (type, part, is_written);
  guint percent_swizzled = type->shape == SHAPE_MATRIX ? 40 : part->size > 1 ? 100 : 70;
  Node *node;

  if (type == part && (!swizzles || chance (g, part->size > 1 ? 75 : 98)))
    return whole;

  if (swizzles && (index < 0 || chance (g, percent_swizzled)))
    {
      const Type *between = numeric_type (SCALAR_OF (type), 0, MAX (part->size, 2));

      /* Now and then by way of another swizzle. */
      if (type->size > between->size && chance (g, 15))
        return narrow (g, make_swizzle (g, whole, between, is_written), part, is_written, depth);
      return make_swizzle (g, whole, part, is_written);
    }

  if (type->shape != SHAPE_STRUCT && depth >= 0 && chance (g, 55))
    node = NEW (g, INDEX, type->parts[0], "$[@]", POSTFIX, whole,
                make_index (g, type->n_parts, depth));
  else
    node = make_part (g, whole, index);
  return narrow (g, node, part, is_written, depth - 1);
}

static const Type *
any_part (Generator  *g,
          const Type *type)
{
  if (type->n_parts == 0 || chance (g, IS_NUMERIC (type) ? 45 : 20))
    return type;
  if (IS_NUMERIC (type) && type->size > 2 && chance (g, 40))
    return numeric_type (SCALAR_OF (type), 0, 2 + below (g, 2));
  return any_part (g, type->parts[below (g, type->n_parts)]);
}

Node *
make_place (Generator  *g,
            Variable   *variable,
            const Type *part,
            gboolean    is_written,
            int         depth)
{
  const Type *type = variable->type;
  Node *node = name_variable (g, variable);

  note_accesses (g, (Accesses) { get_bit (g, variable) });
  if (!is_written && part == type && chance (g, 50))
    variable->is_unseen = FALSE;

  if (part == NULL)
    part = any_part (g, variable->has_bare_members ? type->parts[below (g, type->n_parts)] : type);
  if (variable->has_bare_members && part != type)
    {
      guint index = choose_part (g, type, part, is_written);

      if (type->has_base && index == 0)
        return narrow (g, make_part (g, node, 0), part, is_written, depth);
      node->type = type->parts[index];
      node->format = spell_member (g, type, index);
      node->cell += type_get_offset (type, index);
    }
  return narrow (g, node, part, is_written, depth);
}

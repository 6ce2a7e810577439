/* The types that a program favours, numbers for them, and how they are spelled. */

#include "generator.h"

#define MAX_TYPE_SIZE 14

Scalar
any_scalar (Generator *g,
            guint      set)
{
  Scalar scalar;

  do
    scalar = below (g, N_SCALARS);
  while (!IS_IN (scalar, set & g->scalars) || (scalar == BOOL && set != BOOLS && chance (g, 60)));
  return scalar;
}

const Type *
any_type (Generator *g)
{
  if (chance (g, 25))
    return scalar_type (any_scalar (g, SCALARS));
  return g->types[chance (g, 15) ? g->n_types - 1 : below (g, g->n_types)];
}

Number
any_number (Generator *g,
            Scalar     scalar)
{
  Number top = (Number) 1 << (scalar_infos[scalar].bits - 1), number = (int) below (g, 16) - 5;

  if (scalar == BOOL)
    return below (g, 2);
  if (chance (g, 25))
    return number_convert (ONE_OF (g, int, 0, 1, 1, -1, 2), INT, scalar);
  if (IS_IN (scalar, FLOATS))
    return number * FLOAT_ONE / ONE_OF (g, int, 1, 1, 1, 2);

  if (chance (g, 10))
    number = ONE_OF (g, Number, top, top - 1, 31, 32, 255, 0x10000);
  else if (chance (g, 15))
    {
      number = g_rand_int (g->random);
      number = number << 32 | g_rand_int (g->random);
    }
  return number_convert (number, INT64, scalar);
}

const char *
spell_type (Generator  *g,
            const Type *type)
{
  return type == NULL ? "void" : type == g->template_type ? "T" : type->name;
}

const char *
spell_declaration (Generator  *g,
                   const Type *type,
                   const char *name)
{
  if (type->shape == SHAPE_ARRAY && type != g->template_type && chance (g, 70))
    return spell_declaration (g, type->parts[0], TEXT (g, "%s[%u]", name, type->n_parts));
  return TEXT (g, "%s %s", spell_type (g, type), name);
}

/* S2 has a2, b2 and so on. */
const char *
spell_member (Generator  *g,
              const Type *type,
              guint       index)
{
  return TEXT (g, "%c%s", 'a' + index, type->name + 1);
}

const char *
spell_list (Generator  *g,
            guint       n,
            const char *separator)
{
  g_autoptr (GString) list = g_string_new (NULL);

  for (guint i = 0; i < n; i++)
    g_string_append_printf (list, "%s@", i > 0 ? separator : "");
  return TEXT (g, "%s", list->str);
}

/* No type is larger than the limit, so it has at least one part. */
Type *
make_aggregate (Generator *g,
                Shape      shape,
                const Type *(*choose) (Generator *g))
{
  Type *type = tree_allocate (g->tree, sizeof (Type));
  const Type *part = choose (g);

  type->shape = shape;
  g_snprintf (type->name, sizeof type->name, "%c%u", shape == SHAPE_ARRAY ? 'A' : 'S',
              g->block->len);
  for (guint n = 2 + below (g, 3); n > 0; n--)
    {
      if (type->size + part->size <= MAX_TYPE_SIZE)
        type_add_part (type, part);
      if (shape == SHAPE_STRUCT)
        part = choose (g);
    }
  return type;
}

const char *
spell_members (Generator  *g,
               const Type *type)
{
  const char *text = "";

  for (guint i = type->has_base; i < type->n_parts; i++)
    text = TEXT (g, "%s%s;\n", text,
                 spell_declaration (g, type->parts[i], spell_member (g, type, i)));
  return text;
}

void
choose_types (Generator *g)
{
  g->scalars = BOOLS | 1 << INT | 1 << UINT | 1 << FLOAT;
  for (Scalar scalar = 0; scalar < N_SCALARS; scalar++)
    g->scalars |= chance (g, 18) << scalar;

  for (guint n = 2 + below (g, 2); n > 0; n--)
    {
      Scalar scalar = any_scalar (g, SCALARS);
      guint rows = chance (g, 20) ? ONE_OF (g, guint, 1, 2, 2, 2, 2, 3) : 0;
      guint columns = ONE_OF (g, guint, 1, 2, 2, 2, 2, 2, 2, 3, 3, 3, 4);

      g->types[g->n_types++] = numeric_type (scalar, rows, columns);
    }

  for (guint n = below (g, 4); n > 0; n--)
    {
      Type *type = make_aggregate (g, chance (g, 50) ? SHAPE_ARRAY : SHAPE_STRUCT, any_type);

      type->has_base =
        type->shape == SHAPE_STRUCT && type->parts[0]->shape == SHAPE_STRUCT && chance (g, 60);
      g->definitions[g->n_types] = emit_text (
        g, type->shape == SHAPE_ARRAY
             ? TEXT (g, "typedef %s %s[%u];\n", type->parts[0]->name, type->name, type->n_parts)
             : TEXT (g, "struct %s%s%s {\n%s};\n", type->name, type->has_base ? " : " : "",
                     type->has_base ? type->parts[0]->name : "", spell_members (g, type)));
      g->types[g->n_types++] = type;
    }
}

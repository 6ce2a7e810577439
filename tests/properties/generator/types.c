/* A program's palette of types. It is small, so that values and places often fit one another. */

#include "generator.h"

#define MAX_COMPONENTS 20

static UmberType
make_basic_type (Generator *g)
{
  UmberBase base = PICK (g, g->bases, UmberBase);

  return UMBER_VECTOR (base, chance (g, 55) ? 1 : 2 + below (g, 3));
}

static UmberType
make_struct (Generator *g)
{
  g_autofree char *name = g_strdup_printf ("S%u", g->n_structs++);
  UmberMember members[] = { { "a" }, { "b" }, { "c" }, { "d" } };
  guint n_members = 1 + below (g, G_N_ELEMENTS (members));

  for (guint i = 0; i < n_members; i++)
    {
      members[i].type = any_type (g);
      members[i].offset = UMBER_NO_OFFSET;
    }
  return umber_type_cache_get_struct (g->types, name, members, n_members, FALSE);
}

static UmberType
make_composite_type (Generator *g)
{
  UmberType part = any_type (g);
  const UmberTypeInfo *info = describe (g, part);

  if (info->kind == UMBER_KIND_VECTOR && info->traits & UMBER_TRAIT_FLOAT && chance (g, 70))
    return umber_matrix_type (info->base, 2 + below (g, 3), info->length);
  if (chance (g, 50))
    return umber_type_cache_get_array (g->types, part, 1 + below (g, 4), 0);
  return make_struct (g);
}

void
choose_types (Generator *g)
{
  UmberBase usual[] = { UMBER_BASE_U32, UMBER_BASE_I32, UMBER_BASE_F32, UMBER_BASE_BOOL };
  UmberType first[] = { UMBER_U32, UMBER_VECTOR (UMBER_BASE_F32, 2 + below (g, 3)) };

  g_array_append_vals (g->bases, usual, 1 + below (g, G_N_ELEMENTS (usual)));
  for (guint i = below (g, 4); i > 0; i--)
    g_array_append_vals (g->bases, &(UmberBase) { below (g, UMBER_BASE_F64 + 1) }, 1);

  g_array_append_vals (g->palette, first, 1 + below (g, 2));
  for (guint i = below (g, 5); i > 0; i--)
    g_array_append_vals (g->palette, &(UmberType) { make_basic_type (g) }, 1);

  for (guint i = below (g, 7); i > 0; i--)
    {
      UmberType type = make_composite_type (g);

      if (describe (g, type)->components <= MAX_COMPONENTS)
        g_array_append_val (g->palette, type);
    }
}

UmberType
any_type (Generator *g)
{
  return PICK (g, g->palette, UmberType);
}

UmberType
any_basic_type (Generator *g)
{
  UmberType type = any_type (g);

  return describe (g, type)->kind <= UMBER_KIND_VECTOR && chance (g, 70) ? type : make_basic_type (g);
}

UmberType
any_integer_type (Generator *g)
{
  UmberType type = UMBER_SCALAR (PICK (g, g->bases, UmberBase));

  return describe (g, type)->traits & UMBER_TRAIT_INTEGER ? type : UMBER_U32;
}

/* Later types are the larger ones. */
UmberType
any_buffer_type (Generator *g)
{
  guint index = g->palette->len - 1 - below (g, MIN (g->palette->len, 3));

  while (describe (g, g_array_index (g->palette, UmberType, index))->traits & UMBER_TRAIT_HOLDS_BOOL)
    index--;
  return g_array_index (g->palette, UmberType, index);
}

/* The same type, with a majorness for each matrix inside a struct. */
static UmberType
choose_majorness (Generator *g,
                  UmberType  type)
{
  const UmberTypeInfo *info = describe (g, type);
  UmberMember members[4];

  if (info->kind == UMBER_KIND_ARRAY)
    {
      UmberType element = choose_majorness (g, info->element);

      return info->length > 0 ? umber_type_cache_get_array (g->types, element, info->length, 0)
                              : umber_type_cache_get_open_array (g->types, element, UMBER_NONE, 0);
    }
  if (info->kind != UMBER_KIND_STRUCT)
    return type;

  for (guint i = 0; i < info->length; i++)
    {
      members[i] = info->members[i];
      members[i].type = choose_majorness (g, members[i].type);
      members[i].row_major = chance (g, 50);
    }
  return umber_type_cache_get_struct (g->types, info->name, members, info->length,
                                      (info->traits & UMBER_TRAIT_BLOCK) != 0);
}

UmberType
make_block (Generator  *g,
            UmberType   type,
            UmberLayout layout)
{
  g_autofree char *name = g_strdup_printf ("B%u", g->n_structs++);
  UmberMember member = { "data", type, UMBER_NO_OFFSET };
  UmberType block = umber_type_cache_get_struct (g->types, name, &member, 1, TRUE);

  return umber_type_cache_lay_out (g->types, choose_majorness (g, block), layout);
}

gboolean
type_contains (Generator *g,
               UmberType  whole,
               UmberType  part)
{
  const UmberTypeInfo *info = describe (g, whole);

  if (info->bare == part || part == UMBER_NONE)
    return TRUE;
  for (guint i = 0; i < info->length && info->kind != UMBER_KIND_SCALAR; i++)
    if (type_contains (g, umber_type_cache_get_part (g->types, whole, i), part))
      return TRUE;
  return FALSE;
}

guint
choose_part (Generator *g,
             UmberType  whole,
             UmberType  wanted)
{
  guint length = describe (g, whole)->length, index = below (g, length);

  while (!type_contains (g, umber_type_cache_get_part (g->types, whole, index), wanted))
    index = (index + 1) % length;
  return index;
}

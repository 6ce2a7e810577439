/* Chains of derefs, from a root down to a part of it. Every index is in range. */

#include "generator.h"

void
add_root (Generator *g,
          RootKind   kind,
          UmberValue pointer,
          UmberType  type,
          gboolean   is_writable)
{
  g_array_append_vals (g->roots, &(Root) { kind, pointer, type, is_writable }, 1);
}

UmberValue
load_id (Generator *g)
{
  if (chance (g, 30))
    return EMIT (g, LOAD, EMIT (g, DEREF_ARRAY, g->global_id, u32 (g, 0)));
  return EMIT (g, EXTRACT, EMIT (g, LOAD, g->global_id), u32 (g, 0));
}

/* @array may also be a block that holds one. */
UmberValue
make_element (Generator *g,
              UmberValue array,
              UmberValue index)
{
  if (pointee_of (g, array)->kind == UMBER_KIND_STRUCT)
    array = EMIT (g, DEREF_MEMBER, array, u32 (g, 0));
  return EMIT (g, DEREF_ARRAY, array, index);
}

static UmberValue
open_root (Generator  *g,
           const Root *root)
{
  UmberValue pointer = root->pointer, index;

  switch (root->kind)
    {
    case ROOT_PLAIN:
      return pointee_of (g, pointer)->traits & UMBER_TRAIT_BLOCK
               ? EMIT (g, DEREF_MEMBER, pointer, u32 (g, 0)) : pointer;

    case ROOT_OWN_WORD:
      index = EMIT (g, IMUL, load_id (g), u32 (g, g->own_stride / 4));
      return make_element (g, pointer, EMIT (g, IADD, index, u32 (g, below (g, g->own_stride / 4))));

    case ROOT_ARRAYED:
      index = make_index (g, N_ARRAYED_BUFFERS);
      if (umber_value_get_op (g->module, index) != UMBER_OP_CONSTANT)
        index = EMIT (g, NON_UNIFORM, index);
      pointer = EMIT (g, DEREF_ARRAY, pointer, index);
      break;

    case ROOT_ADDRESS:
      index = EMIT (g, LOAD, EMIT (g, DEREF_MEMBER, pointer, u32 (g, 0)));
      pointer = EMIT_AS (g, DEREF_CAST, g->far_block, index, u32 (g, 0), u32 (g, ONE_OF (g, 0, 16)));
      break;

    default:
      break;
    }

  return make_element (g, pointer, pointer == g->shared ? EMIT (g, LOAD, g->local_index) : load_id (g));
}

UmberValue
descend (Generator *g,
         UmberValue pointer,
         UmberType  wanted)
{
  for (;;)
    {
      const UmberTypeInfo *info = pointee_of (g, pointer);

      if (info->bare == wanted ||
          (wanted == UMBER_NONE && (info->kind == UMBER_KIND_SCALAR || chance (g, 35))))
        return pointer;

      if (info->kind == UMBER_KIND_STRUCT)
        pointer = EMIT (g, DEREF_MEMBER, pointer, u32 (g, choose_part (g, info->bare, wanted)));
      else
        pointer = EMIT (g, DEREF_ARRAY, pointer, make_index (g, info->length));
    }
}

static UmberMode
get_mode (Generator  *g,
          const Root *root)
{
  return root->kind == ROOT_ADDRESS ? UMBER_MODE_DEVICE_ADDRESS
                                    : umber_deref_get_mode (g->module, root->pointer);
}

/* Recent roots are the likelier, so that locals see much use. */
UmberValue
find_place (Generator *g,
            UmberType  wanted,
            guint      modes)
{
  guint n_roots = g->roots->len;
  guint skipped = below (g, chance (g, g->percent_recent) ? MIN (n_roots, 2) : n_roots);

  for (guint i = 0; i < n_roots; i++)
    {
      Root root = g_array_index (g->roots, Root, n_roots - 1 - (skipped + i) % n_roots);

      if (modes & 1u << get_mode (g, &root) && (root.is_writable || !(modes & WRITABLE)) &&
          type_contains (g, root.type, wanted))
        return descend (g, open_root (g, &root), wanted);
    }
  return UMBER_NONE;
}

static void
fill (Generator *g,
      UmberValue pointer)
{
  const UmberTypeInfo *info = pointee_of (g, pointer);
  UmberValue source = chance (g, 30) ? find_place (g, info->bare, TO_READ) : UMBER_NONE;

  if (source != UMBER_NONE)
    EMIT (g, COPY, pointer, source);
  else if (info->kind == UMBER_KIND_SCALAR || chance (g, 70))
    EMIT (g, STORE, pointer, make_value (g, info->bare, 1));
  else
    for (guint i = 0; i < info->length; i++)
      fill (g, umber_build_deref_part (g->builder, pointer, i));
}

UmberValue
declare_local (Generator *g,
               UmberType  type)
{
  UmberValue initializer = chance (g, 35) ? make_constant (g, type) : UMBER_NONE;
  UmberValue variable =
    EMIT_AS (g, VARIABLE, umber_type_cache_get_pointer (g->types, UMBER_MODE_LOCAL, type), initializer);

  if (initializer == UMBER_NONE)
    fill (g, variable);
  add_root (g, ROOT_PLAIN, variable, type, TRUE);
  return variable;
}

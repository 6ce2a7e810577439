/* The statements on memory. */

#include "generator.h"

#define SHARED_MODES (WRITABLE | 1u << UMBER_MODE_STORAGE | 1u << UMBER_MODE_WORKGROUP)

static UmberValueFlags
choose_volatility (Generator *g)
{
  return chance (g, 3) ? UMBER_FLAG_VOLATILE : 0;
}

void
make_local (Generator *g)
{
  declare_local (g, any_type (g));
}

void
make_load (Generator *g)
{
  UmberValue place = find_place (g, UMBER_NONE, TO_READ);
  UmberValue value = offer (g, EMIT (g, LOAD, place));

  flagged (g, value, choose_volatility (g));
  if (chance (g, 70))
    observe (g, value);
}

void
make_store (Generator *g)
{
  UmberValue place = find_place (g, UMBER_NONE, ANY_MODE);
  UmberValue store = EMIT (g, STORE, place, make_value (g, pointee_of (g, place)->bare, 2));

  flagged (g, store, choose_volatility (g));
}

static void
touch (Generator *g,
       UmberValue place,
       guint      percent_loads)
{
  if (chance (g, percent_loads))
    observe (g, offer (g, EMIT (g, LOAD, place)));
  else
    EMIT (g, STORE, place, make_value (g, pointee_of (g, place)->bare, 1));
}

/* Two accesses through one pointer, with other code in between that is likely to use it too. The
 * passes that forward loads and drop stores must see all of that. */
void
make_pair (Generator *g)
{
  UmberValue place = find_place (g, UMBER_NONE, chance (g, 50) ? ANY_MODE : SHARED_MODES);

  add_root (g, ROOT_PLAIN, place, pointee_of (g, place)->bare, TRUE);
  touch (g, place, 40);
  make_statements (g, 1 + below (g, 2));
  touch (g, place, 60);
}

void
make_copy (Generator *g)
{
  UmberValue target = find_place (g, any_type (g), ANY_MODE), source;

  if (target == UMBER_NONE)
    return;
  source = find_place (g, pointee_of (g, target)->bare, TO_READ);

  while (pointee_of (g, target)->kind == UMBER_KIND_ARRAY && chance (g, 75))
    {
      target = EMIT (g, DEREF_WILDCARD, target);
      source = EMIT (g, DEREF_WILDCARD, source);
    }
  if (umber_value_get_op (g->module, target) == UMBER_OP_DEREF_WILDCARD)
    {
      target = descend (g, target, UMBER_NONE);
      source = descend (g, source, pointee_of (g, target)->bare);
    }
  EMIT (g, COPY, target, source);
}

static UmberValue
emit_atomic (Generator    *g,
             UmberCombiner combiner,
             UmberValue    place)
{
  UmberType type = pointee_of (g, place)->bare;
  UmberValue comparand = UMBER_NONE, value;

  if (describe (g, type)->bits == 32 && chance (g, 25))
    type = ONE_OF (g, UMBER_I32, UMBER_U32);
  value = make_value (g, type, 1);
  if (combiner == UMBER_COMBINER_COMPARE_EXCHANGE)
    comparand = chance (g, 50) ? umber_build_convert (g->builder, EMIT (g, LOAD, place),
                                                      describe (g, type)->base)
                               : make_value (g, type, 0);
  return EMIT (g, ATOMIC, u32 (g, combiner), place, value, comparand, u32 (g, UMBER_SCOPE_DEVICE),
               u32 (g, 0));
}

/* On the invocation's own memory, so that the result is defined. */
void
make_atomic (Generator *g)
{
  UmberType type = any_integer_type (g);
  UmberValue place = find_place (g, describe (g, type)->bits >= 32 ? type : UMBER_U32, SHARED_MODES);
  UmberCombiner combiner = below (g, UMBER_COMBINER_COMPARE_EXCHANGE + 1);

  if (place == UMBER_NONE || combiner == UMBER_COMBINER_MUL)
    return;

  if (chance (g, 40))
    touch (g, place, 50);
  offer (g, emit_atomic (g, combiner, place));
  if (chance (g, 40))
    touch (g, place, 50);
}

/* On a word that all share. Each word has its one combiner, so the order does not matter. */
void
make_count (Generator *g)
{
  UmberCombiner combiner = ONE_OF (g, UMBER_COMBINER_ADD, UMBER_COMBINER_XOR);

  emit_atomic (g, combiner, make_element (g, g->counters, u32 (g, combiner)));
}

static void
emit_barrier (Generator *g)
{
  EMIT (g, BARRIER, u32 (g, UMBER_SCOPE_WORKGROUP), u32 (g, UMBER_SCOPE_WORKGROUP),
        u32 (g, UMBER_ORDERING_ACQUIRE | UMBER_ORDERING_RELEASE | UMBER_ORDERING_BUFFERS |
                  UMBER_ORDERING_WORKGROUP));
}

/* Looks at a neighbour's memory once the neighbour has written it. */
void
make_exchange (Generator *g)
{
  UmberValue array = g->shared != UMBER_NONE && chance (g, 70) ? g->shared : g->first;
  UmberValue index, own, other;

  if (!g->is_uniform)
    return;

  index = array == g->shared ? EMIT (g, LOAD, g->local_index) : load_id (g);
  own = make_element (g, array, index);
  other = make_element (g, array, EMIT (g, IXOR, index, u32 (g, 1 + below (g, 3))));
  other = descend (g, other, UMBER_NONE);

  for (guint rounds = 1 + below (g, 2); rounds > 0; rounds--)
    {
      UmberValue place = descend (g, own, pointee_of (g, other)->bare), seen;

      EMIT (g, STORE, place, make_value (g, pointee_of (g, place)->bare, 1));
      EMIT (g, LOAD, other); /* This one races, so it must not stand in for the next. */
      emit_barrier (g);
      seen = EMIT (g, LOAD, other);
      emit_barrier (g);
      observe (g, offer (g, seen));
    }
}

/* A buffer that goes through a local, as one does in HLSL. */
void
make_buffer_value (Generator *g)
{
  Root root = PICK (g, g->roots, Root);
  UmberValue buffer = root.pointer, local;

  if (root.kind == ROOT_ARRAYED)
    {
      UmberValue one = EMIT (g, DEREF_ARRAY, buffer, u32 (g, 0));
      UmberValue other = EMIT (g, DEREF_ARRAY, buffer, u32 (g, 1));

      buffer = EMIT (g, SELECT, make_condition (g), one, other);
    }
  else if (root.kind != ROOT_OWN || buffer == g->shared)
    return;

  local = EMIT_AS (g, VARIABLE,
                   umber_type_cache_get_pointer (g->types, UMBER_MODE_LOCAL, type_of (g, buffer)),
                   UMBER_NONE);
  EMIT (g, STORE, local, buffer);
  buffer = EMIT (g, LOAD, local);
  add_root (g, ROOT_OWN, buffer, root.type, root.is_writable);
  if (chance (g, 50))
    observe (g, EMIT (g, ARRAY_LENGTH, buffer));
}

/* A pointer that is one of two, as with SPIR-V's variable pointers. */
void
make_chosen_pointer (Generator *g)
{
  UmberValue one = find_place (g, UMBER_NONE, SHARED_MODES);
  UmberType type = pointee_of (g, one)->bare;
  UmberValue other = find_place (g, type, WRITABLE | 1u << umber_deref_get_mode (g->module, one));

  if (type_of (g, one) == type_of (g, other))
    add_root (g, ROOT_PLAIN, EMIT (g, SELECT, make_condition (g), one, other), type, TRUE);
}

/* Its first element and its last become roots. */
void
make_specialized_array (Generator *g)
{
  UmberType element = any_type (g);
  UmberType array = umber_type_cache_get_open_array (g->types, element, g->length, 0);
  UmberValue variable, first, last;

  if (g->length == UMBER_NONE)
    return;

  variable = EMIT_AS (g, VARIABLE, umber_type_cache_get_pointer (g->types, UMBER_MODE_LOCAL, array),
                      UMBER_NONE);
  first = EMIT (g, DEREF_ARRAY, variable, u32 (g, 0));
  last = EMIT (g, DEREF_ARRAY, variable, EMIT (g, ISUB, g->length, u32 (g, 1)));
  EMIT (g, STORE, first, make_value (g, element, 1));
  EMIT (g, STORE, last, make_value (g, element, 1));
  add_root (g, ROOT_PLAIN, first, element, TRUE);
  add_root (g, ROOT_PLAIN, last, element, TRUE);
}

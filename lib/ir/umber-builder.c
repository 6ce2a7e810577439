/* The cursor only moves forward between two calls of umber_builder_move(). So whatever the builder
 * remembers lies behind the cursor, and is visible exactly if its region is around the cursor. */

#include "umber-builder-private.h"
#include "umber-constant.h"
#include "umber-deref.h"
#include "umber-evaluate.h"
#include "umber-inline-private.h"
#include "umber-region.h"
#include "umber-value.h"

#define FIRST_SLOTS 64
#define FEW_OPERANDS 8

struct _UmberBuilder
{
  UmberModule *module;
  UmberRegion region;
  UmberValue before;
  UmberLocation location;
  gboolean precise;
  gboolean has_moved;
  UmberHandleSet shared; /* no slots until there is something to remember */
  UmberSlot *first_users; /* by newest operand; these are not in @shared */
  guint n_first_users;
};

static void
forget (UmberBuilder *builder)
{
  umber_handle_set_clear (&builder->shared);
  builder->shared = (UmberHandleSet) { 0 };
  g_clear_pointer (&builder->first_users, g_free);
  builder->n_first_users = 0;
}

UmberBuilder *
umber_builder_new (UmberModule *module)
{
  UmberBuilder *builder = g_new (UmberBuilder, 1);

  *builder = (UmberBuilder) { module, UMBER_ROOT_REGION };
  return builder;
}

void
umber_builder_free (UmberBuilder *builder)
{
  forget (builder);
  g_free (builder);
}

UmberModule *
umber_builder_get_module (UmberBuilder *builder)
{
  return builder->module;
}

UmberRegion
umber_builder_get_region (UmberBuilder *builder)
{
  return builder->region;
}

/* The instruction after the cursor may have been removed since the cursor came there. */
static UmberValue
get_following (UmberBuilder *builder)
{
  if (builder->module->instructions[builder->before].removed)
    builder->before = umber_next_of (builder->module, builder->before);
  return builder->before;
}

gboolean
umber_builder_is_terminated (UmberBuilder *builder)
{
  UmberModule *module = builder->module;
  UmberValue following = get_following (builder);
  UmberValue last = following ? module->instructions[following].previous
                              : module->regions[builder->region].last;

  return (umber_op_row (umber_op_of (module, last))->info.effects & UMBER_EFFECT_TERMINATES) != 0;
}

void
umber_builder_move (UmberBuilder *builder,
                    UmberRegion   region,
                    UmberValue    before)
{
  builder->region = region;
  builder->before = before;
  builder->has_moved = TRUE;
  forget (builder);
}

void
umber_builder_enter (UmberBuilder *builder,
                     UmberRegion   region)
{
  builder->region = region;
  builder->before = UMBER_NONE;
}

void
umber_builder_leave (UmberBuilder *builder)
{
  UmberModule *module = builder->module;
  UmberValue owner = module->regions[builder->region].owner;

  g_return_if_fail (owner != UMBER_NONE);

  builder->region = module->instructions[owner].region;
  builder->before = umber_value_get_next (module, owner);
}

void
umber_builder_advance (UmberBuilder *builder,
                       UmberValue    before)
{
  builder->region = builder->module->instructions[before].region;
  builder->before = before;
  builder->location = builder->module->annotations[before].location;
}

void
umber_builder_set_location (UmberBuilder  *builder,
                            UmberLocation  location)
{
  builder->location = location;
}

gboolean
umber_builder_set_precise (UmberBuilder *builder,
                           gboolean      precise)
{
  gboolean was = builder->precise;

  builder->precise = precise;
  return was;
}

static UmberValue
insert (UmberBuilder         *builder,
        const UmberCandidate *it)
{
  UmberModule *module = builder->module;
  UmberValue value = umber_module_add_value (module, it->op, it->type, it->operands, it->n_operands);

  module->instructions[value].flags = it->flags;
  module->annotations[value].location = builder->location;
  umber_module_link (module, value, builder->region, get_following (builder));

  if (umber_op_owns_regions (it->op))
    {
      module->instructions[value].ownership = module->n_ownerships;
      umber_arena_append (module->arena, module->ownerships, module->n_ownerships, { 0 });
      for (guint i = 0; i < umber_op_row (it->op)->info.n_regions; i++)
        umber_module_add_region (module, value);
    }
  return value;
}

static gboolean
is_same (UmberModule          *module,
         UmberValue            value,
         const UmberCandidate *it,
         gboolean              commutes)
{
  if (module->instructions[value].flags != it->flags)
    return FALSE;
  if (umber_instruction_is (module, value, it->op, it->type, it->operands, it->n_operands))
    return TRUE;
  return commutes && umber_instruction_is (module, value, it->op, it->type,
                                           (UmberValue[]) { it->operands[1], it->operands[0] }, 2);
}

/* Whoever shares instructions that exist will go through about all of them, and in a large module
 * each visit to a hash table misses the cache. But most are the first to use a value of just before,
 * so a table by that value is visited in order. It is too large to clear at each move. */
G_GNUC_NO_INLINE static void
start_tables (UmberBuilder *builder,
              gboolean      shares_existing)
{
  umber_handle_set_init (&builder->shared, FIRST_SLOTS);
  if (shares_existing && !builder->has_moved)
    {
      builder->n_first_users = builder->module->n_values;
      builder->first_users = g_new0 (UmberSlot, builder->n_first_users);
    }
}

static UmberSlot *
get_first_user (UmberBuilder         *builder,
                const UmberCandidate *it)
{
  UmberValue newest = UMBER_NONE;

  for (guint i = 0; builder->first_users != NULL && i < it->n_operands; i++)
    newest = MAX (newest, it->operands[i]);
  return newest < builder->n_first_users ? &builder->first_users[newest] : NULL;
}

/* Returns an equal value that is visible in @region. Failing that, it remembers and returns
 * @existing, or a new instruction if there is none. */
static UmberValue
share (UmberBuilder         *builder,
       const UmberCandidate *it,
       UmberEffects          effects,
       UmberRegion           region,
       UmberValue            existing)
{
  UmberModule *module = builder->module;
  UmberHandleSet *set = &builder->shared;
  gboolean commutes = it->n_operands == 2 && umber_op_has (it->op, UMBER_PROPERTY_COMMUTATIVE);
  const UmberValue *operands = it->operands;
  const UmberInstruction *known;
  UmberValue swapped[2];
  UmberSlot *first_user, *slot;
  guint32 hash;

  if (commutes && operands[0] > operands[1])
    {
      swapped[0] = operands[1];
      swapped[1] = operands[0];
      operands = swapped;
    }
  hash = umber_hash_instruction (it->op, it->type, operands, it->n_operands);

  if (set->slots == NULL)
    start_tables (builder, existing != UMBER_NONE);

  first_user = get_first_user (builder, it);
  slot = first_user != NULL ? first_user : umber_handle_set_first (set, hash);
  while (slot->handle && !(slot->hash == hash && is_same (module, slot->handle, it, commutes)))
    slot = slot == first_user ? umber_handle_set_first (set, hash) : umber_handle_set_next (set, slot);

  known = &module->instructions[slot->handle];
  if (slot->handle && !known->removed &&
      (known->region == region || (!(effects & UMBER_EFFECT_CONVERGENT) &&
                                   umber_region_contains (module, known->region, region))))
    return slot->handle;

  /* One that is out of sight gives its slot to the newer. */
  if (existing == UMBER_NONE)
    existing = insert (builder, it);
  if (slot == first_user)
    *slot = (UmberSlot) { hash, existing };
  else
    umber_handle_set_fill (set, slot, hash, existing);
  return existing;
}

UmberValue
umber_builder_share (UmberBuilder *builder,
                     UmberValue    value)
{
  UmberModule *module = builder->module;
  const UmberInstruction *instruction = &module->instructions[value];
  UmberCandidate it = {
    module, instruction->op, instruction->flags, umber_operands_of (module, value),
    instruction->operands.length, instruction->type,
  };
  UmberEffects effects = umber_effects_of (module, it.op, it.flags, it.operands, it.n_operands);

  if (effects & ~UMBER_EFFECT_CONVERGENT)
    return value;
  return share (builder, &it, effects, instruction->region, value);
}

UmberValue
umber_build_verbatim (UmberBuilder     *builder,
                      UmberOp           op,
                      UmberType         type,
                      UmberValueFlags   flags,
                      const UmberValue *operands,
                      guint             n_operands)
{
  UmberCandidate it = { builder->module, op, flags, operands, n_operands, type };

  if (type == UMBER_NONE)
    it.type = umber_op_derive_type (&it);
  return insert (builder, &it);
}

UmberValue
umber_build (UmberBuilder     *builder,
             UmberOp           op,
             UmberType         type,
             UmberValueFlags   flags,
             const UmberValue *operands,
             guint             n_operands)
{
  UmberModule *module = builder->module;
  UmberCandidate it = { module, op, flags, operands, n_operands, type };
  UmberEffects effects = umber_effects_of (module, op, flags, operands, n_operands);
  UmberValue known;

  if (type == UMBER_NONE)
    it.type = umber_op_derive_type (&it);
  if (effects & ~UMBER_EFFECT_CONVERGENT)
    return insert (builder, &it);

  known = umber_evaluate (module, op, it.type, operands, n_operands);
  if (known != UMBER_NONE)
    return known;

  if (builder->precise && umber_op_row (op)->info.effects == 0 &&
      umber_type_info (module->types, it.type)->traits & UMBER_TRAIT_FLOAT)
    it.flags |= UMBER_FLAG_PRECISE;
  return share (builder, &it, effects, builder->region, UMBER_NONE);
}

UmberValue
umber_build_joined (UmberBuilder     *builder,
                    UmberOp           op,
                    UmberType         type,
                    const UmberValue *head,
                    guint             n_head,
                    const UmberValue *tail,
                    guint             n_tail)
{
  UmberValue few[FEW_OPERANDS] = { 0 };
  g_autofree UmberValue *many = NULL;
  UmberValue *operands = few;

  if (n_head == 0)
    return umber_build (builder, op, type, 0, tail, n_tail);

  if (n_head + n_tail > FEW_OPERANDS)
    operands = many = g_new (UmberValue, n_head + n_tail);
  for (guint i = 0; i < n_head + n_tail; i++)
    operands[i] = i < n_head ? head[i] : tail[i - n_head];
  return umber_build (builder, op, type, 0, operands, n_head + n_tail);
}

UmberValue
umber_build_splat (UmberBuilder *builder,
                   UmberValue    scalar,
                   guint         lanes)
{
  UmberBase base = umber_info_of (builder->module, scalar)->base;

  g_return_val_if_fail (lanes >= 1 && lanes <= 4, UMBER_NONE);

  if (lanes == 1)
    return scalar;
  return umber_build_construct (builder, UMBER_VECTOR (base, lanes),
                                (UmberValue[]) { scalar, scalar, scalar, scalar }, lanes);
}

UmberValue
umber_build_swizzle (UmberBuilder *builder,
                     UmberValue    value,
                     const guint8 *lanes,
                     guint         n_lanes)
{
  UmberValue operands[6] = { value, value };

  g_return_val_if_fail (n_lanes >= 1 && n_lanes <= 4, UMBER_NONE);

  if (umber_info_of (builder->module, value)->kind == UMBER_KIND_SCALAR)
    return umber_build_splat (builder, value, n_lanes);
  if (n_lanes == 1)
    return umber_build_extract (builder, value, lanes[0]);

  for (guint i = 0; i < n_lanes; i++)
    operands[2 + i] = umber_constant_u32 (builder->module, lanes[i]);
  return umber_build (builder, UMBER_OP_SHUFFLE, UMBER_NONE, 0, operands, 2 + n_lanes);
}

UmberValue
umber_build_convert (UmberBuilder *builder,
                     UmberValue    value,
                     UmberBase     base)
{
  UmberModule *module = builder->module;
  const UmberTypeInfo *from = umber_info_of (module, value);
  UmberType type = UMBER_VECTOR (base, from->length);
  const UmberTypeInfo *to = umber_type_info (module->types, type);
  gboolean from_signed = (from->traits & UMBER_TRAIT_SIGNED) != 0;
  gboolean to_signed = (to->traits & UMBER_TRAIT_SIGNED) != 0;
  UmberOp op;

  if (from->base == base)
    return value;

  if (base == UMBER_BASE_BOOL)
    return umber_build (builder, from->traits & UMBER_TRAIT_FLOAT ? UMBER_OP_FNE : UMBER_OP_INE,
                        type, 0, (UmberValue[]) { value, umber_constant_zero (module, from->bare) },
                        2);
  if (from->base == UMBER_BASE_BOOL)
    {
      UmberValue one = umber_constant_from_int (module, type, 1);

      return umber_build_select (builder, value, one, umber_constant_zero (module, type));
    }

  if (from->traits & UMBER_TRAIT_FLOAT)
    op = to->traits & UMBER_TRAIT_FLOAT ? UMBER_OP_FLOAT_TO_FLOAT
         : to_signed                    ? UMBER_OP_FLOAT_TO_SINT
                                        : UMBER_OP_FLOAT_TO_UINT;
  else if (to->traits & UMBER_TRAIT_FLOAT)
    op = from_signed ? UMBER_OP_SINT_TO_FLOAT : UMBER_OP_UINT_TO_FLOAT;
  else if (from_signed == to_signed)
    op = from_signed ? UMBER_OP_SINT_RESIZE : UMBER_OP_UINT_RESIZE;
  else
    {
      /* The width changes first, since the source's sign decides how it is extended. Each signed
       * base is followed by its unsigned twin. */
      value = umber_build_convert (builder, value, to_signed ? base + 1 : base - 1);
      op = UMBER_OP_BITCAST;
    }
  return umber_build (builder, op, type, 0, &value, 1);
}

UmberValue
umber_build_deref_part (UmberBuilder *builder,
                        UmberValue    parent,
                        guint         index)
{
  UmberModule *module = builder->module;

  if (umber_module_describe (module, umber_deref_get_pointee (module, parent))->kind ==
      UMBER_KIND_STRUCT)
    return umber_build_deref_member (builder, parent, index);
  return umber_build_deref_array (builder, parent, umber_constant_u32 (module, index));
}

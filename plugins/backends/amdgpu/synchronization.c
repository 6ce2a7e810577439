/* Barriers, atomics and the clock. In CU mode a workgroup shares one near cache, so within it,
 * order is only a matter of waiting. Stores write through to the device's cache, so beyond it a
 * reader must also drop its near caches. */

#include "places.h"

#define ORDERS_BUFFERS (UMBER_ORDERING_BUFFERS | UMBER_ORDERING_IMAGES)
#define MESSAGE_GET_REALTIME 0x83

static void
emit_control (Selector *self,
              Opcode    opcode,
              guint32   number)
{
  Operand nothing = NO_OPERAND;

  emit_exactly (self, opcode, &nothing, NULL)->fields[FIELD_NUMBER] = number;
}

/* A wave's own accesses are in order already. */
static void
finish_accesses (Selector      *self,
                 UmberScope     scope,
                 UmberOrdering  ordering)
{
  if (scope < UMBER_SCOPE_WORKGROUP || ordering == 0)
    return;

  emit_control (self, S_WAITCNT, WAIT_FOR (ordering & ORDERS_BUFFERS ? 0 : MAX_WAIT, 0));
  if (ordering & ORDERS_BUFFERS)
    emit_control (self, S_WAITCNT_VSCNT, 0);
}

static void
drop_near_caches (Selector      *self,
                  UmberScope     scope,
                  UmberOrdering  ordering)
{
  if (scope == UMBER_SCOPE_DEVICE && ordering & ORDERS_BUFFERS && ordering & UMBER_ORDERING_ACQUIRE)
    {
      emit_control (self, BUFFER_GL1_INV, 0);
      emit_control (self, BUFFER_GL0_INV, 0);
    }
}

void
emit_barrier (Selector      *self,
              UmberScope     execution,
              UmberScope     memory,
              UmberOrdering  ordering)
{
  finish_accesses (self, memory, ordering);
  if (execution >= UMBER_SCOPE_WORKGROUP && count_invocations (self->kernel) > WAVE_SIZE)
    emit_control (self, S_BARRIER, 0);
  drop_near_caches (self, memory, ordering);
}

/* The table has each family's atomics in one order. In LDS, an exchange always gives a result. */
static Opcode
find_atomic (UmberCombiner        combiner,
             const UmberTypeInfo *type,
             Space                space,
             gboolean             is_used)
{
  static const guint8 places[] = {
    [UMBER_COMBINER_ADD] = 0, [UMBER_COMBINER_MIN] = 1, [UMBER_COMBINER_MAX] = 3,
    [UMBER_COMBINER_AND] = 5, [UMBER_COMBINER_OR] = 6, [UMBER_COMBINER_XOR] = 7,
    [UMBER_COMBINER_EXCHANGE] = 8, [UMBER_COMBINER_COMPARE_EXCHANGE] = 9,
  };
  static const Opcode families[][2] = {
    [SPACE_BUFFER] = { BUFFER_ATOMIC_ADD_U32, BUFFER_ATOMIC_ADD_U64 },
    [SPACE_GLOBAL] = { GLOBAL_ATOMIC_ADD_U32, GLOBAL_ATOMIC_ADD_U64 },
    [SPACE_LDS] = { DS_ADD_U32, DS_ADD_U64 },
    { DS_ADD_RTN_U32, DS_ADD_RTN_U64 },
  };
  gboolean is_ordering = combiner == UMBER_COMBINER_MIN || combiner == UMBER_COMBINER_MAX;
  guint family = space + (space == SPACE_LDS && (is_used || combiner >= UMBER_COMBINER_EXCHANGE));

  return families[family][type->bits == 64] + places[combiner] +
         (is_ordering && type->traits & UMBER_TRAIT_UNSIGNED);
}

void
select_atomic (Selector   *self,
               UmberValue  value)
{
  guint n_operands;
  const UmberValue *operands = umber_value_get_operands (self->module, value, &n_operands);
  UmberValue data = operands[n_operands - 4], comparand = operands[n_operands - 3];
  UmberScope scope = umber_value_get_immediate (self->module, value, n_operands - 2);
  UmberOrdering ordering = umber_value_get_immediate (self->module, value, n_operands - 1);
  const UmberTypeInfo *type = type_of (self, value);
  Place place = find_place (self, value, type);
  gboolean is_global = space_of (&place) != SPACE_LDS, is_used = note_of (self, value)->n_uses > 0;
  Opcode opcode = find_atomic (umber_value_get_immediate (self->module, value, 0), type,
                               space_of (&place), is_used);
  Address address = build_address (self, &place, FALSE,
                                   is_global ? MAX_FLAT_OFFSET : MAX_LDS_OFFSET);
  guint width = count_words (type);
  Operand words[4], result = NO_OPERAND;

  /* The comparand follows the data in one run of registers; in LDS it is a source of its own. */
  memcpy (words, get_words (self, data), width * sizeof *words);
  if (comparand != UMBER_NONE)
    memcpy (words + width, get_words (self, comparand), width * sizeof *words);
  address.sources[SOURCE_DATA] = gather (self, VECTOR, words, width_of (opcodes[opcode].sources[1]));
  if (comparand != UMBER_NONE && !is_global)
    address.sources[SOURCE_BASE] = gather (self, VECTOR, words + width, width);

  /* A buffer's atomic leaves its result where its data was. */
  if (is_used && space_of (&place) == SPACE_BUFFER)
    {
      Operand given = address.sources[SOURCE_DATA];

      address.sources[SOURCE_DATA] = new_register (self, VECTOR, given.size);
      umber_machine_emit (self->machine, UMBER_MACHINE_COPY, &address.sources[SOURCE_DATA], 1,
                          &given, 1);
      result = address.sources[SOURCE_DATA];
    }
  else if (is_global ? is_used : opcodes[opcode].results[0] != '\0')
    result = new_register (self, VECTOR, width);

  if (ordering & UMBER_ORDERING_RELEASE)
    finish_accesses (self, scope, ordering);
  emit_access (self, opcode, &result, &address)->fields[FIELD_MODIFIERS] =
    is_global && is_used ? MODIFIER_GLC : 0;
  if (ordering & UMBER_ORDERING_ACQUIRE)
    finish_accesses (self, scope, ordering | (is_global ? UMBER_ORDERING_BUFFERS : 0));
  drop_near_caches (self, scope, ordering);

  if (is_used)
    set_result (self, value, umber_operand_slice (result, 0, width));
}

/* The device's clock serves each scope, since a wave's own wraps at 20 bits. */
void
select_clock (Selector   *self,
              UmberValue  value)
{
  Operand time = new_register (self, SCALAR, 2);

  emit_exactly (self, S_SENDMSG_RTN_B64, &time, NULL)->fields[FIELD_NUMBER] = MESSAGE_GET_REALTIME;
  set_result (self, value, time);
}

/* Takes an offset apart, so that near accesses share a register and differ in an immediate.
 *
 * The IR's sum wraps at 32 bits. The hardware's does so only in LDS: elsewhere a constant may leave
 * the sum only if what remains is not negative. */

#include "places.h"

#define MAX_SCALE (1 << 20)
#define MAX_PAIRED_OFFSET 0x1ff
#define TABLE_STRIDE 16

/* A descriptor's last word: plain 32-bit words, each checked against a size in bytes. */
#define RAW_BUFFER 0x30016fac

Space
space_of (const Place *place)
{
  return place->variable != NULL ? place->variable->space : SPACE_GLOBAL;
}

/* What `lower-derefs` makes of indices. Within bounds, none of them is negative. */
static gboolean
is_sum_of_strides (Selector   *self,
                   UmberValue  value)
{
  for (; op_of (self, value) == UMBER_OP_IADD; value = operand_of (self, value, 0))
    if (op_of (self, operand_of (self, value, 1)) != UMBER_OP_IMUL)
      return FALSE;
  return op_of (self, value) == UMBER_OP_IMUL;
}

static gboolean
may_split (Selector    *self,
           const Place *place,
           UmberValue   rest,
           guint32      number,
           gboolean     is_whole_offset)
{
  return space_of (place) == SPACE_LDS || (is_whole_offset && is_sum_of_strides (self, rest)) ||
         (guint64) number >> count_low_zeros (self, rest) == 0 ||
         get_bound (self, rest) <= G_MAXINT32;
}

/* Finds the constant operand of a term that has two, and the other one. */
static gboolean
find_constant_operand (Selector   *self,
                       UmberValue  term,
                       guint32    *number,
                       UmberValue *rest)
{
  const UmberOpInfo *info = umber_op_describe (op_of (self, term));
  guint n_orders = info->properties & UMBER_PROPERTY_COMMUTATIVE ? 2 : 1;

  for (guint i = 0; i < n_orders && info->n_operands == 2; i++)
    if (get_constant (self, operand_of (self, term, !i), number))
      {
        *rest = operand_of (self, term, i);
        return TRUE;
      }
  return FALSE;
}

/* Takes one op off the term. Returns whether there may be more to take. */
static gboolean
take_step (Selector *self,
           Place    *place,
           gboolean  is_whole_offset)
{
  UmberOp op = op_of (self, place->term);
  guint32 number, factor;
  UmberValue rest;

  if (get_constant (self, place->term, &number))
    {
      place->offset = (guint32) place->offset + number * place->scale;
      place->term = UMBER_NONE;
      return FALSE;
    }
  if (is_word_cast (self, place->term))
    {
      place->term = operand_of (self, place->term, 0);
      return TRUE;
    }
  if (!find_constant_operand (self, place->term, &number, &rest))
    return FALSE;

  factor = op == UMBER_OP_IMUL ? number : 1u << number % 32;
  if (op == UMBER_OP_IADD && may_split (self, place, rest, number, is_whole_offset))
    place->offset = (guint32) place->offset + number * place->scale;
  else if (op == UMBER_OP_ISUB && may_split (self, place, rest, -number, FALSE))
    place->offset = (guint32) place->offset - number * place->scale;
  else if ((op == UMBER_OP_IMUL || op == UMBER_OP_SHL) && factor - 1 < MAX_SCALE / place->scale)
    place->scale *= factor;
  else if (op == UMBER_OP_USHR && place->scale == factor && count_low_zeros (self, rest) >= number)
    place->scale = 1;
  else if (op != UMBER_OP_IAND || number != G_MAXUINT32 >> __builtin_ctz (place->scale))
    return FALSE;

  /* Beneath a mask of bits that the scale drops anyway, a sum may wrap sooner. */
  place->term = rest;
  return op != UMBER_OP_IAND;
}

static Place
find_device_address (Selector   *self,
                     UmberValue  address)
{
  Place place = { .element = address, .is_constant = !self->writes_buffers };
  UmberValue distance = operand_of (self, address, 1);

  if (op_of (self, address) == UMBER_OP_IADD && op_of (self, distance) == UMBER_OP_CONSTANT &&
      umber_constant_get_bits (self->module, distance) <= MAX_FLAT_OFFSET / 2)
    {
      place.element = operand_of (self, address, 0);
      place.offset = umber_constant_get_bits (self->module, distance);
    }
  return place;
}

static Place
find_in_variable (Selector         *self,
                  const UmberValue *operands,
                  guint             lane_size)
{
  const Variable *variable = note_of (self, operands[0])->variable;
  Place place = {
    variable, operands[1], operands[2], MAX (variable->component_size, 1), variable->offset,
    .lane_stride = variable->component_size,
    .is_constant = variable->space <= SPACE_GLOBAL &&
                   (!self->writes_buffers || variable->component_size != 0 ||
                    umber_deref_is_read_only (self->module, operands[0])),
    .is_coherent = umber_value_get_attribute (self->module, operands[0], UMBER_ATTRIBUTE_COHERENT,
                                              NULL),
  };

  /* With a stride of one, the offset is the shader's own index, whose terms may be anything. */
  for (gboolean is_whole_offset = variable->component_size == 0 && lane_size > 1;
       take_step (self, &place, is_whole_offset);)
    is_whole_offset = FALSE;
  return place;
}

Place
find_place (Selector            *self,
            UmberValue           access,
            const UmberTypeInfo *type)
{
  UmberOp op = op_of (self, access);
  gboolean is_atomic = op == UMBER_OP_ATOMIC_AT_OFFSET || op == UMBER_OP_ATOMIC_AT_ADDRESS;
  const UmberValue *operands = umber_value_get_operands (self->module, access, NULL) + is_atomic;
  Place place = op >= UMBER_OP_LOAD_AT_ADDRESS ? find_device_address (self, operands[0])
                                               : find_in_variable (self, operands, type->bits / 8);

  place.lane_stride = MAX (place.lane_stride, type->bits / 8);
  place.is_coherent |= (umber_value_get_flags (self->module, access) & UMBER_FLAG_VOLATILE) != 0;
  place.is_constant &= !place.is_coherent;
  return place;
}

/* An access that starts before its buffer reaches nothing of it, so it must not serve another. */
gboolean
is_beside (const Place *a,
           const Place *b)
{
  return a->variable == b->variable && a->element == b->element && a->term == b->term &&
         (a->term == UMBER_NONE || a->scale == b->scale) && !a->is_coherent && !b->is_coherent &&
         (space_of (a) == SPACE_LDS || (a->offset >= 0 && b->offset >= 0));
}

static guint
alignment_of (Selector    *self,
              const Place *place)
{
  guint32 bits = place->offset | 16;

  if (place->term != UMBER_NONE)
    bits |= place->scale << MIN (count_low_zeros (self, place->term), 4);
  return bits & -bits;
}

/* The scalar cache does not see stores. */
gboolean
is_for_scalar_unit (Selector    *self,
                    const Place *place)
{
  return place->is_constant &&
         !varies (self, place->variable != NULL ? place->term : place->element);
}

/* Addresses */

Operand
make_descriptor (Selector      *self,
                 const Operand *address,
                 Operand        size)
{
  const Operand words[] = { address[0], address[1], size, constant (RAW_BUFFER) };

  return gather (self, SCALAR, words, 4);
}

Operand
get_descriptor (Selector       *self,
                const Variable *buffer,
                UmberValue      element)
{
  Variable table = { SPACE_GLOBAL, buffer->base };
  Place place = { &table, UMBER_NONE, element, TABLE_STRIDE, .is_constant = TRUE };
  Operand entry[4];

  if (!buffer->is_array)
    return buffer->base;

  if (op_of (self, element) == UMBER_OP_CONSTANT)
    take_step (self, &place, FALSE);
  load_words (self, place, entry, 4, 32);
  return make_descriptor (self, entry, entry[2]);
}

static Operand
get_device_address (Selector    *self,
                    const Place *place,
                    gboolean     for_scalar_unit)
{
  const Operand *given = get_words (self, place->element);
  Operand words[2];

  for (guint i = 0; i < 2; i++)
    words[i] = for_scalar_unit ? in_scalar (self, given[i]) : given[i];
  return gather (self, is_vector (words[0]) || is_vector (words[1]) ? VECTOR : SCALAR, words, 2);
}

static Operand
build_distance (Selector    *self,
                const Place *place,
                gboolean     for_scalar_unit,
                guint32      offset)
{
  Operand term;

  if (place->term == UMBER_NONE)
    return constant (offset);

  term = get_operand (self, place->term);
  term = multiply (self, for_scalar_unit ? in_scalar (self, term) : term,
                   get_bound (self, place->term), place->scale);
  return is_constant (term) ? constant (term.bits + offset)
                            : compute (self, UMBER_OP_IADD, term, constant (offset));
}

Address
build_address (Selector    *self,
               const Place *place,
               gboolean     for_scalar_unit,
               gint32       max_offset)
{
  Space space = space_of (place);
  gint32 offset = place->offset >= 0 ? place->offset & max_offset : 0;
  Operand distance = build_distance (self, place, for_scalar_unit, place->offset - offset);
  gboolean is_zero = is_number (distance, 0);
  Address address = { { NO_OPERAND, NO_OPERAND, NO_OPERAND }, offset };
  Operand *sources = address.sources;

  if (space == SPACE_BUFFER)
    sources[SOURCE_BASE] = get_descriptor (self, place->variable, place->element);
  else if (place->variable == NULL)
    sources[SOURCE_BASE] = get_device_address (self, place, for_scalar_unit);
  else if (space == SPACE_GLOBAL)
    sources[SOURCE_BASE] = place->variable->base;

  /* A device address has no distance but its immediate. */
  if (is_vector (sources[SOURCE_BASE]))
    return (Address) { { sources[SOURCE_BASE], NO_OPERAND, NO_OPERAND }, offset };

  if (is_zero && (for_scalar_unit || space == SPACE_BUFFER || space == SPACE_SCRATCH))
    return address;
  if (for_scalar_unit || (space == SPACE_SCRATCH && !is_vector (distance)))
    sources[for_scalar_unit ? SOURCE_ADDRESS : SOURCE_BASE] = gather (self, SCALAR, &distance, 1);
  else
    sources[SOURCE_ADDRESS] = in_vector (self, distance);
  return address;
}

UmberMachineInstruction *
emit_access (Selector      *self,
             Opcode         opcode,
             const Operand *result,
             const Address *address)
{
  UmberMachineInstruction *access = emit_exactly (self, opcode, result, address->sources);

  access->fields[FIELD_NUMBER] = address->offset;
  return access;
}

/* LDS wants an access aligned to its size, but has a form for two words that are not. */
Transfer
plan_transfer (Selector    *self,
               const Place *place,
               guint        n_words,
               guint        bits,
               gboolean     is_store)
{
  static const Opcode of_bytes[][2] = {
    [SPACE_BUFFER] = { BUFFER_LOAD_U8, BUFFER_STORE_B8 },
    [SPACE_GLOBAL] = { GLOBAL_LOAD_U8, GLOBAL_STORE_B8 },
    [SPACE_LDS] = { DS_LOAD_U8, DS_STORE_B8 },
    [SPACE_SCRATCH] = { SCRATCH_LOAD_U8, SCRATCH_STORE_B8 },
  };
  Space space = space_of (place);
  Transfer transfer = { .n_words = MIN (n_words, MAX_VECTOR_WORDS) };
  guint alignment = space == SPACE_LDS ? alignment_of (self, place) : 16;

  if (alignment < 16)
    transfer.n_words = MIN (n_words, 2);

  if (alignment < 8 && transfer.n_words == 2)
    {
      transfer.opcode = is_store ? DS_STORE_2ADDR_B32 : DS_LOAD_2ADDR_B32;
      transfer.address = build_address (self, place, FALSE, MAX_PAIRED_OFFSET & ~3);
      transfer.address.offset = transfer.address.offset / 4 * 0x101 + 0x100;
      return transfer;
    }

  /* The table has each space's accesses in the order of their sizes. */
  transfer.opcode = of_bytes[space][is_store] + (bits < 32 ? bits / 16 : 1 + transfer.n_words);
  transfer.address = build_address (self, place, FALSE,
                                    space == SPACE_LDS ? MAX_LDS_OFFSET : MAX_FLAT_OFFSET);
  return transfer;
}

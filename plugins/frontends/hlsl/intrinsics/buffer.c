/* The methods of structured and byte-address buffers. Each is a block with one unsized array; that
 * of a byte-address buffer is of words. */

#include "table.h"

/* Structured buffers */

static UmberValue
lower_load_element (HlslCall *call)
{
  Place element = lower_buffer_element (call->l, &call->place, call->arguments[0]);

  if (call->operands[1] != NULL)
    hlsl_unsupported (call->l->unit, call->operands[1]->span,
                      "residency checks on structured buffers");
  return lower_load (call->l, &element);
}

static UmberValue
lower_element_dimensions (HlslCall *call)
{
  UmberValue block = lower_buffer_block (call->l, &call->place);
  const UmberTypeInfo *info = umber_module_describe (call->module,
                                                     umber_deref_get_pointee (call->module, block));

  call->arguments[0] = umber_build_array_length (call->b, block);
  call->arguments[1] = u32 (call,
                            umber_module_describe (call->module, info->members[0].type)->stride);
  return UMBER_NONE;
}

/* The index of the element that is added, or taken away. */
static UmberValue
step_counter (HlslCall *call,
              int       step)
{
  UmberValue counter = umber_build_deref_member (call->b,
                                                 lower_buffer_counter (call->l, &call->place), 0);
  UmberValue change = umber_constant_from_int (call->module, UMBER_I32, step);
  UmberValue count = umber_build_atomic (call->b, UMBER_COMBINER_ADD, counter, change, UMBER_NONE,
                                         UMBER_SCOPE_DEVICE, 0);

  return umber_build_convert (call->b, step < 0 ? umber_build_iadd (call->b, count, change) : count,
                              UMBER_BASE_U32);
}

static UmberValue
lower_increment (HlslCall *call)
{
  return step_counter (call, 1);
}

static UmberValue
lower_decrement (HlslCall *call)
{
  return step_counter (call, -1);
}

static UmberValue
lower_append (HlslCall *call)
{
  Place element = lower_buffer_element (call->l, &call->place, step_counter (call, 1));

  lower_store (call->l, &element, call->arguments[0]);
  return UMBER_NONE;
}

static UmberValue
lower_consume (HlslCall *call)
{
  Place element = lower_buffer_element (call->l, &call->place, step_counter (call, -1));

  return lower_load (call->l, &element);
}

/* Byte-address buffers */

/* The word that holds the byte at @offset from the call's address, which is a multiple of 4. */
static UmberValue
word_at (HlslCall *call,
         guint32   offset)
{
  UmberValue index = umber_build_ushr (call->b, call->arguments[0], u32 (call, 2));

  if (offset > 0)
    index = umber_build_iadd (call->b, index, u32 (call, offset / 4));
  return lower_buffer_element (call->l, &call->place, index).value;
}

/* The same for 16 bits, whose address is only a multiple of 2. *@shift is where they are in it. */
static UmberValue
word_around (HlslCall   *call,
             guint32     offset,
             UmberValue *shift)
{
  UmberValue address = umber_build_iadd (call->b, call->arguments[0], u32 (call, offset));

  *shift = umber_build_shl (call->b, umber_build_iand (call->b, address, u32 (call, 2)),
                            u32 (call, 3));
  return lower_buffer_element (call->l, &call->place,
                               umber_build_ushr (call->b, address, u32 (call, 2)))
    .value;
}

static UmberValue
load_scalar (HlslCall   *call,
             HlslScalar  scalar,
             guint32     offset)
{
  UmberBuilder *b = call->b;
  UmberValue words[2] = { 0 }, bits, shift;
  guint n_words = hlsl_scalar_bits (scalar) / 32;

  for (guint i = 0; i < n_words; i++)
    words[i] = umber_build_load (b, word_at (call, offset + 4 * i));

  if (n_words > 0)
    bits = lower_vector (call->l, words, n_words);
  else
    {
      bits = umber_build_load (b, word_around (call, offset, &shift));
      bits = umber_build_convert (b, umber_build_ushr (b, bits, shift), UMBER_BASE_U16);
    }

  if (scalar == HLSL_BOOL)
    return umber_build_convert (b, bits, UMBER_BASE_BOOL);
  return umber_build_bitcast (b, UMBER_SCALAR (hlsl_scalar_base (scalar)), bits);
}

static void
store_scalar (HlslCall   *call,
              UmberValue  value,
              guint32     offset)
{
  UmberBuilder *b = call->b;
  const UmberTypeInfo *info = describe (call, value);
  UmberValue word, shift, kept;

  if (info->base == UMBER_BASE_BOOL)
    store_scalar (call, umber_build_convert (b, value, UMBER_BASE_U32), offset);

  for (guint i = 0; i < info->bits / 32; i++)
    {
      UmberValue words = umber_build_bitcast (b, UMBER_VECTOR (UMBER_BASE_U32, info->bits / 32),
                                              value);

      word = word_at (call, offset + 4 * i);
      umber_build_store (b, word, lower_lane (call->l, words, i));
    }

  /* Atomics, since another invocation may be writing the other half of the word. */
  if (info->bits == 16)
    {
      word = word_around (call, offset, &shift);
      kept = umber_build_inot (b, umber_build_shl (b, u32 (call, 0xffff), shift));
      value = umber_build_convert (b, umber_build_bitcast (b, UMBER_SCALAR (UMBER_BASE_U16), value),
                                   UMBER_BASE_U32);
      value = umber_build_shl (b, value, shift);
      umber_build_atomic (b, UMBER_COMBINER_AND, word, kept, UMBER_NONE, UMBER_SCOPE_DEVICE, 0);
      umber_build_atomic (b, UMBER_COMBINER_OR, word, value, UMBER_NONE, UMBER_SCOPE_DEVICE, 0);
    }
}

/* As in DXC, `row_major` has no say here, wherever it is stated. */
static UmberValue
transfer_numeric (HlslCall       *call,
                  const HlslType *type,
                  guint32         offset,
                  UmberValue      value)
{
  UmberValue components[16] = { 0 };

  for (guint i = 0; i < type->components; i++)
    {
      guint place = call->l->unit->options->legacy_buffer_matrix_order
                      ? i
                      : i % type->columns * type->rows + i / type->columns;
      guint32 at = offset + place * hlsl_scalar_bits (type->scalar) / 8;

      if (value != UMBER_NONE)
        store_scalar (call, lower_component (call->l, value, type, i), at);
      else
        components[i] = load_scalar (call, type->scalar, at);
    }
  return value != UMBER_NONE ? UMBER_NONE : lower_from_components (call->l, type, components);
}

/* Stores @value; or without one, loads a value and returns it. */
static UmberValue
transfer (HlslCall       *call,
          const HlslType *type,
          guint32         offset,
          UmberValue      value)
{
  Lowerer *l = call->l;
  guint n_parts = hlsl_type_n_parts (type);
  UmberValue *parts, unit = UMBER_NONE;
  guint32 end = offset;

  if (!lower_may_take_apart (l, type))
    return value != UMBER_NONE ? UMBER_NONE : lower_undefined (l, type);
  if (hlsl_is_numeric (type))
    return transfer_numeric (call, type, offset, value);

  parts = umber_arena_new0 (l->unit->arena, UmberValue, n_parts);
  for (guint i = 0; i < n_parts; i++)
    {
      const HlslType *part = hlsl_type_part (type, i);
      const HlslVariable *field = type->kind == HLSL_TYPE_STRUCT ? type->record->fields[i] : NULL;
      UmberValue stored = value ? umber_build_extract (l->b, value, i) : UMBER_NONE;

      if (field == NULL || field->first_bit == 0)
        {
          offset = hlsl_round_up (end, hlsl_type_alignment (part));
          end = offset + hlsl_type_size (part);
          unit = UMBER_NONE;
        }

      /* Bit fields that share a word are stored with the last of them. */
      if (stored != UMBER_NONE && field != NULL && field->bits > 0)
        {
          stored = unit = lower_insert_bits (l, unit, stored, field);
          if (i + 1 < n_parts && type->record->fields[i + 1]->first_bit > 0)
            continue;
        }

      parts[i] = transfer (call, part, offset, stored);
      if (value == UMBER_NONE && field != NULL)
        parts[i] = lower_extract_bits (l, parts[i], field);
    }
  return value != UMBER_NONE ? UMBER_NONE
                             : umber_build_construct (l->b, lower_type (l, type), parts, n_parts);
}

static UmberValue
lower_load_bytes (HlslCall *call)
{
  if (call->n_arguments > 1 && call->operands[1] != NULL)
    hlsl_unsupported (call->l->unit, call->operands[1]->span,
                      "residency checks on byte-address buffers");
  return transfer (call, call->node->type, 0, UMBER_NONE);
}

static UmberValue
lower_store_bytes (HlslCall *call)
{
  return transfer (call, call->operands[1]->type, 0, call->arguments[1]);
}

static UmberValue
lower_byte_dimensions (HlslCall *call)
{
  UmberValue words = umber_build_array_length (call->b, lower_buffer_block (call->l, &call->place));

  call->arguments[0] = umber_build_imul (call->b, words, u32 (call, 4));
  return UMBER_NONE;
}

static UmberValue
lower_interlocked (HlslCall *call)
{
  return hlsl_lower_atomic (call, word_at (call, 0), call->arguments + 1);
}

/* Through a view of the same buffer, whose elements have 64 bits. */
static UmberValue
lower_interlocked_long (HlslCall *call)
{
  Lowerer *l = call->l;
  HlslType *type = hlsl_object_type (l->unit, call->place.type->object,
                                     hlsl_scalar_type (HLSL_UINT64));
  UmberValue index = umber_build_ushr (call->b, call->arguments[0], u32 (call, 3));
  Place view = { PLACE_VALUE, type };

  view.value = umber_build_deref_cast (call->b, lower_block_pointer (l, type, UMBER_MODE_STORAGE),
                                       lower_buffer_block (l, &call->place), 0, 0);
  return hlsl_lower_atomic (call, lower_buffer_element (l, &view, index).value, call->arguments + 1);
}

static UmberValue
lower_interlocked_float (HlslCall *call)
{
  return hlsl_lower_bitwise_atomic (call, word_at (call, 0));
}

#define METHOD(name, function, ability, result, ...) \
  { name, function, result, { __VA_ARGS__ }, .needs = HLSL_CAN_##ability }
#define SEVERAL(count)                                                                      \
  METHOD ("Load" #count, lower_load_bytes, LOAD_BYTES, FIXED (HLSL_UINT, count), UINT, STATUS), \
  METHOD ("Store" #count, lower_store_bytes, STORE_BYTES, VOID, UINT, FIXED (HLSL_UINT, count))
#define ATOMIC(name, function, takes, combiner, ...)                                                 \
  { name, function, VOID, { UINT, __VA_ARGS__ }, HLSL_TAKES_##takes, 0, { UMBER_COMBINER_##combiner }, \
    .lanes = 1, .needs = HLSL_CAN_STORE_BYTES }

/* The value's type says whether a minimum or a maximum is signed. */
#define ATOMICS(suffix, function, takes, WORD)                                                   \
  ATOMIC ("InterlockedMax" suffix, function, takes, MAX, T, OPTIONAL (OUT (T))),                 \
  ATOMIC ("InterlockedMin" suffix, function, takes, MIN, T, OPTIONAL (OUT (T))),                 \
  ATOMIC ("InterlockedAdd" suffix, function, takes, ADD, WORD, OPTIONAL (OUT (WORD))),           \
  ATOMIC ("InterlockedAnd" suffix, function, takes, AND, WORD, OPTIONAL (OUT (WORD))),           \
  ATOMIC ("InterlockedOr" suffix, function, takes, OR, WORD, OPTIONAL (OUT (WORD))),             \
  ATOMIC ("InterlockedXor" suffix, function, takes, XOR, WORD, OPTIONAL (OUT (WORD))),           \
  EXCHANGES (suffix, suffix, function, WORD)
#define EXCHANGES(suffix, comparing, function, WORD)                                             \
  ATOMIC ("InterlockedExchange" suffix, function, ANY, EXCHANGE, WORD, OUT (WORD)),              \
  ATOMIC ("InterlockedCompareExchange" comparing, function, ANY, COMPARE_EXCHANGE, WORD, WORD,   \
          OUT (WORD)),                                                                           \
  ATOMIC ("InterlockedCompareStore" comparing, function, ANY, COMPARE_EXCHANGE, WORD, WORD)

const HlslIntrinsic hlsl_buffer_methods[] = {
  METHOD ("Load", lower_load_element, LOAD_ELEMENT, ELEMENT, INT, STATUS),
  METHOD ("GetDimensions", lower_element_dimensions, MEASURE_ELEMENTS, VOID, OUT (UINT), OUT (UINT)),
  METHOD ("IncrementCounter", lower_increment, COUNT, UINT, 0),
  METHOD ("DecrementCounter", lower_decrement, COUNT, UINT, 0),
  METHOD ("Append", lower_append, APPEND, VOID, ELEMENT),
  METHOD ("Consume", lower_consume, CONSUME, ELEMENT, 0),

  { "Load", lower_load_bytes, .rule = HLSL_RULE_LOAD_AS, .needs = HLSL_CAN_LOAD_BYTES },
  { "Store", lower_store_bytes, .rule = HLSL_RULE_STORE_AS, .needs = HLSL_CAN_STORE_BYTES },
  SEVERAL (2),
  SEVERAL (3),
  SEVERAL (4),
  METHOD ("GetDimensions", lower_byte_dimensions, LOAD_BYTES, VOID, OUT (UINT)),

  ATOMICS ("", lower_interlocked, WORDS, UINT),
  ATOMICS ("64", lower_interlocked_long, LONGS, FIXED (HLSL_UINT64, 1)),
  EXCHANGES ("Float", "FloatBitwise", lower_interlocked_float, FLOAT),
  { NULL },
};

/* Follows single lanes and members back through the instructions that move them, or that work lane
 * by lane. What only goes into parts that nothing reads is dead, and becomes undefined. */

#include "dead-components.h"

static inline Parts
get_part_bit (guint index)
{
  return 1u << MIN (index, N_PART_BITS - 1);
}

/* Those of @parts that @value has. */
static Parts
clip_parts (UmberModule *module,
            UmberValue   value,
            Parts        parts)
{
  guint length = umber_value_describe_type (module, value)->length;

  return length > 0 && length < N_PART_BITS ? parts & ((1u << length) - 1) : parts;
}

static guint
count_lanes (UmberModule *module,
             UmberValue   value,
             guint        index)
{
  return umber_value_describe_type (module, umber_value_get_operand (module, value, index))->length;
}

static Parts
trace_construct (UmberModule *module,
                 UmberValue   construct,
                 guint        index,
                 Parts        needed)
{
  if (umber_value_describe_type (module, construct)->kind != UMBER_KIND_VECTOR)
    return needed & get_part_bit (index) ? ALL_PARTS : 0;

  for (guint i = 0; i < index; i++)
    needed >>= count_lanes (module, construct, i);
  return clip_parts (module, umber_value_get_operand (module, construct, index), needed);
}

static Parts
trace_insert (UmberModule *module,
              UmberValue   insert,
              guint        index,
              Parts        needed)
{
  guint part = umber_value_get_immediate (module, insert, 2);

  if (index > 0)
    return needed & get_part_bit (part) ? ALL_PARTS : 0;
  return clip_parts (module, insert, part < N_PART_BITS - 1 ? needed & ~get_part_bit (part) : needed);
}

static Parts
trace_shuffle (UmberModule *module,
               UmberValue   shuffle,
               guint        index,
               Parts        needed)
{
  guint n_lanes = umber_value_describe_type (module, shuffle)->length;
  Parts picked = 0;

  if (index > 1)
    return 0;

  for (guint i = 0; i < n_lanes; i++)
    if (needed & get_part_bit (i))
      picked |= get_part_bit (umber_value_get_immediate (module, shuffle, 2 + i));
  return clip_parts (module, umber_value_get_operand (module, shuffle, index),
                     picked >> (index ? count_lanes (module, shuffle, 0) : 0));
}

Parts
get_needed_parts (UmberModule *module,
                  UmberValue   value,
                  UmberOp      op,
                  guint        index,
                  Parts        needed)
{
  switch (op)
    {
    case UMBER_OP_EXTRACT:
      return get_part_bit (umber_value_get_immediate (module, value, 1));

    case UMBER_OP_CONSTRUCT:
      return trace_construct (module, value, index, needed);

    case UMBER_OP_INSERT:
      return trace_insert (module, value, index, needed);

    case UMBER_OP_SHUFFLE:
      return trace_shuffle (module, value, index, needed);

    case UMBER_OP_SELECT:
    case UMBER_OP_VECTOR_TIMES_SCALAR:
      return index == (op == UMBER_OP_SELECT ? 0 : 1) ? ALL_PARTS : needed;

    default:
      /* A device may trap on an undefined divisor, even in a lane that nothing reads. */
      return (umber_op_describe (op)->properties & UMBER_PROPERTY_LANEWISE) && !is_division_op (op)
               ? needed : ALL_PARTS;
    }
}

void
drop_dead_components (UmberModule *module,
                      UmberValue   gather,
                      const Parts *needed)
{
  guint n_operands;
  const UmberValue *operands = umber_value_get_operands (module, gather, &n_operands);

  for (guint i = 0; i < n_operands; i++)
    if (umber_value_get_region (module, operands[i]) && !needed[operands[i]])
      umber_value_set_operand (module, gather, i,
                               umber_constant_undefined (module,
                                                         umber_value_get_type (module, operands[i])));

  if (umber_value_get_op (module, gather) == UMBER_OP_INSERT
      && !trace_insert (module, gather, 1, needed[gather]))
    umber_value_replace (module, gather, operands[0]);
}

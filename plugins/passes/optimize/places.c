/* Variables are apart from one another, except that buffers may be bound to the same memory, and
 * that blocks of workgroup memory all start at one address. Any other pointer may lead anywhere. */

#include "places.h"

static Step
get_step (UmberModule *module,
          UmberValue   index)
{
  guint64 number;

  if (!index)
    return STEP_WILDCARD;
  if (!is_constant (module, index))
    return index << 1;

  number = (guint64) umber_constant_get_int (module, index);
  return number <= G_MAXINT32 ? (Step) number << 1 | 1 : index << 1;
}

static Modes
get_aliases (UmberModule *module,
             const Place *place,
             UmberValue   origin)
{
  UmberOp op = umber_value_get_op (module, origin);

  if (place->mode & BUFFER_MODES)
    return BUFFER_MODES;
  if (op != UMBER_OP_VARIABLE || place->root != origin)
    return ALL_MODES;
  return place->mode == MODE (WORKGROUP) && points_to_block (module, origin) ? place->mode : 0;
}

void
place_init (Place       *place,
            UmberModule *module,
            UmberValue   pointer)
{
  Step reversed[MAX_STEPS];
  UmberValue origin;

  place->mode = 1u << umber_deref_get_mode (module, pointer);
  for (place->n_steps = 0; place->n_steps < MAX_STEPS; place->n_steps++)
    {
      UmberOp op = umber_value_get_op (module, pointer);

      if ((op != UMBER_OP_DEREF_MEMBER && op != UMBER_OP_DEREF_ARRAY && op != UMBER_OP_DEREF_WILDCARD)
          || ((place->mode & BUFFER_MODES) && points_to_block (module, pointer)))
        break;
      reversed[place->n_steps] = get_step (module, umber_value_get_operand (module, pointer, 1));
      pointer = umber_value_get_operand (module, pointer, 0);
    }
  for (guint i = 0; i < place->n_steps; i++)
    place->steps[i] = reversed[place->n_steps - 1 - i];

  origin = umber_deref_get_root (module, pointer);
  place->root = pointer;
  place->aliases = get_aliases (module, place, origin);
  place->is_tracked = umber_value_get_op (module, origin) == UMBER_OP_VARIABLE
                      && place->n_steps < MAX_STEPS
                      && umber_value_get_op (module, pointer) != UMBER_OP_DEREF_WILDCARD
                      && !umber_value_get_attribute (module, origin, UMBER_ATTRIBUTE_COHERENT, NULL);
}

gboolean
is_plain_access (UmberModule  *module,
                 UmberValue    value,
                 UmberOp       op,
                 UmberEffects  effects)
{
  if (op == UMBER_OP_LOAD)
    return !(effects & UMBER_EFFECT_WRITES);
  return (op == UMBER_OP_STORE || op == UMBER_OP_COPY)
         && !(umber_value_get_flags (module, value) & UMBER_FLAG_VOLATILE);
}

Modes
get_touched_modes (UmberModule *module,
                   UmberValue   value,
                   UmberOp      op)
{
  guint n_operands;
  const UmberValue *operands = umber_value_get_operands (module, value, &n_operands);

  if (op == UMBER_OP_CALL)
    return ALL_MODES;
  if (op == UMBER_OP_IMAGE_STORE)
    return BUFFER_MODES;

  for (guint i = 0; i < n_operands; i++)
    {
      const UmberTypeInfo *type = umber_value_describe_type (module, operands[i]);

      if (type->kind == UMBER_KIND_POINTER
            ? (1u << type->mode) & OWN_MODES
            : is_aggregate (type) && (type->traits & UMBER_TRAIT_HOLDS_RESOURCE))
        return ALL_MODES;
    }
  return ~OWN_MODES;
}

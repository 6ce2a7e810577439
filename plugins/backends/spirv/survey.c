/* Finds out what writing a function needs to know before it comes to it. */

#include "writer.h"

static void
note_continue (SpirvWriter      *w,
               UmberValue        jump,
               const UmberValue *values)
{
  guint n_receivers;
  const UmberValue *receivers = umber_jump_get_receivers (w->module, jump, &n_receivers);

  for (guint i = 0; i < n_receivers; i++)
    {
      UmberValue *agreed = &w->values[receivers[i]].agreed;

      *agreed = !*agreed || *agreed == values[i] ? values[i] : receivers[i];
    }
}

/* What may come from a non_uniform */

typedef struct Follower Follower;

struct Follower
{
  UmberValue value;
  Follower *next;
};

typedef struct
{
  SpirvWriter *w;
  GHashTable *followers; /* by value that does not diverge so far: those that would with it */
} Flood;

/* Marks a list of values, which it uses up, and all that follow them. */
static void
mark_divergent (Flood    *self,
                Follower *pending)
{
  while (pending)
    {
      SpirvValue *known = &self->w->values[pending->value];
      Follower *more = known->may_diverge
                         ? NULL
                         : g_hash_table_lookup (self->followers, GUINT_TO_POINTER (pending->value));

      known->may_diverge = TRUE;
      pending = pending->next;
      while (more)
        {
          Follower *each = more;

          more = each->next;
          each->next = pending;
          pending = each;
        }
    }
}

/* @value diverges if @source does, now or later. */
static void
hand_on (Flood      *self,
         UmberValue  source,
         UmberValue  value)
{
  Follower follower = { value };

  if (self->w->values[source].may_diverge)
    mark_divergent (self, &follower);
  else if (umber_value_get_region (self->w->module, source))
    {
      follower.next = g_hash_table_lookup (self->followers, GUINT_TO_POINTER (source));
      g_hash_table_insert (self->followers, GUINT_TO_POINTER (source),
                           umber_arena_memdup (self->w->arena, &follower, sizeof follower));
    }
}

/* A selection chooses all its phis. */
static void
hand_on_to_phis (Flood      *self,
                 UmberValue  selection)
{
  UmberModule *module = self->w->module;
  guint count;
  const UmberValue *phis = umber_construct_get_results (module, selection, &count);

  for (guint k = 0; k < count; k++)
    hand_on (self, selection, phis[k]);

  for (guint i = 0; i < umber_construct_get_n_regions (module, selection); i++)
    {
      phis = umber_region_get_parameters (module, umber_construct_get_region (module, selection, i),
                                          &count);
      for (guint k = 0; k < count; k++)
        hand_on (self, selection, phis[k]);
    }
}

static void
follow_instruction (Flood      *self,
                    UmberValue  value)
{
  UmberModule *module = self->w->module;
  UmberOp op = umber_value_get_op (module, value);
  UmberOpProperties properties = umber_op_describe (op)->properties;
  guint n_operands, count = 0;
  const UmberValue *operands = umber_value_get_operands (module, value, &n_operands);
  const UmberValue *receivers = NULL;

  if (op == UMBER_OP_NON_UNIFORM)
    mark_divergent (self, &(Follower) { value });
  for (guint i = 0; i < n_operands; i++)
    hand_on (self, operands[i], value);

  if (op == UMBER_OP_LOOP)
    receivers = umber_region_get_parameters (
      module, umber_construct_get_region (module, value, UMBER_REGION_BODY), &count);
  else if (properties & UMBER_PROPERTY_JUMP)
    receivers = umber_jump_get_receivers (module, value, &count);
  else if (properties & UMBER_PROPERTY_CONSTRUCT)
    hand_on_to_phis (self, value);
  else if (umber_value_get_effects (module, value) & UMBER_EFFECT_WRITES)
    for (guint i = 0; i < n_operands; i++)
      {
        const UmberTypeInfo *info = umber_value_describe_type (module, operands[i]);

        if (info->kind == UMBER_KIND_POINTER && info->mode <= UMBER_MODE_PRIVATE)
          hand_on (self, value, umber_deref_get_root (module, operands[i]));
      }

  for (guint i = 0; i < count; i++)
    hand_on (self, operands[n_operands - count + i], receivers[i]);
}

/* Finds what may come from a non_uniform, and no more: each kind of descriptor that is indexed so
 * needs a feature of the device. Of an exported function's parameters, nothing is known. */
static void
spread_divergence (SpirvWriter *w,
                   UmberRegion  body)
{
  g_autoptr (GHashTable) followers = g_hash_table_new (NULL, NULL);
  Flood flood = { w, followers };
  guint n_parameters;
  const UmberValue *parameters = umber_region_get_parameters (w->module, body, &n_parameters);

  for (guint i = 0; i < n_parameters; i++)
    mark_divergent (&flood, &(Follower) { parameters[i] });
  UMBER_FOREACH_BELOW (value, w->module, body)
    follow_instruction (&flood, value);
}

/* What one instruction of SPIR-V can do for several of the IR */

gboolean
spirv_changes_sign (SpirvWriter *w,
                    UmberValue   value)
{
  const UmberTypeInfo *from, *to;
  UmberValue source;

  if (umber_value_get_op (w->module, value) != UMBER_OP_BITCAST)
    return FALSE;

  source = umber_value_get_operand (w->module, value, 0);
  from = umber_value_describe_type (w->module, source);
  to = umber_value_describe_type (w->module, value);
  return from != to && from->bits == to->bits && !((from->traits | to->traits) & UMBER_TRAIT_FLOAT)
         && umber_value_get_op (w->module, source) != UMBER_OP_BITCAST;
}

guint32
spirv_bits (SpirvWriter *w,
            UmberValue   value)
{
  return spirv_value (w, spirv_is_bypassed (w, value) && spirv_changes_sign (w, value)
                           ? umber_value_get_operand (w->module, value, 0)
                           : value);
}

SpvOp
spirv_get_opposite (UmberOp op)
{
  switch (op)
    {
    case UMBER_OP_XOR:
      return SpvOpLogicalEqual;
    case UMBER_OP_FLT:
      return SpvOpFUnordGreaterThanEqual;
    case UMBER_OP_FLE:
      return SpvOpFUnordGreaterThan;
    case UMBER_OP_FNE_ORDERED:
      return SpvOpFUnordEqual;
    default:
      return SpvOpNop;
    }
}

/* An index, or a texel's coordinate. */
static gboolean
is_index (UmberOp op,
          guint   operand)
{
  return operand == 1
         && (op == UMBER_OP_DEREF_ARRAY || (op >= UMBER_OP_FETCH && op <= UMBER_OP_IMAGE_STORE));
}

static void
note_use_of_bits (SpirvWriter *w,
                  UmberValue   operand)
{
  if (spirv_changes_sign (w, operand))
    w->values[operand].is_bypassed = TRUE;
  else if (umber_value_get_op (w->module, operand) == UMBER_OP_EXTRACT)
    w->values[operand].is_needed = TRUE;
}

static void
note_use (SpirvWriter *w,
          UmberValue   user,
          UmberOp      op,
          guint        index,
          UmberValue   operand)
{
  UmberOp source = umber_value_get_op (w->module, operand);

  if (op == UMBER_OP_DEREF_MEMBER || op == UMBER_OP_DEREF_ARRAY
      || (op == UMBER_OP_BITCAST && source != UMBER_OP_EXTRACT && spirv_changes_sign (w, user)))
    return;

  if ((op == UMBER_OP_EXTRACT && (source == UMBER_OP_EXTRACT || source == UMBER_OP_LOAD))
      || (op == UMBER_OP_STORE && index == 1 && source == UMBER_OP_LOAD)
      || (op == UMBER_OP_IMAGE_ATOMIC && index == 1 && source == UMBER_OP_LOAD)
      || (op == UMBER_OP_NOT && spirv_get_opposite (source)))
    {
      w->values[operand].is_bypassed = TRUE;
      return;
    }

  w->values[operand].is_needed = TRUE;
  if (source == UMBER_OP_BITCAST && spirv_changes_sign (w, operand))
    w->values[umber_value_get_operand (w->module, operand, 0)].is_cast = TRUE;
}

/* Returns whether it is a non_uniform. */
static gboolean
survey_instruction (SpirvWriter *w,
                    UmberValue   value)
{
  UmberOp op = umber_value_get_op (w->module, value);
  guint n_operands;
  const UmberValue *operands = umber_value_get_operands (w->module, value, &n_operands);
  gboolean ignores_signs = spirv_ignores_signs (op);

  for (guint i = 0; i < n_operands; i++)
    {
      w->values[operands[i]].used_by = w->entry.number;
      if (ignores_signs || is_index (op, i))
        note_use_of_bits (w, operands[i]);
      else
        note_use (w, value, op, i, operands[i]);
    }

  if (op == UMBER_OP_STORE)
    w->values[umber_deref_get_root (w->module, operands[0])].is_written = TRUE;
  else if (op == UMBER_OP_CONTINUE)
    note_continue (w, value, operands + 1);
  else if (op == UMBER_OP_IS_HELPER)
    w->entry.demotes = TRUE;
  else if (op == UMBER_OP_EMIT_VERTEX || op == UMBER_OP_END_PRIMITIVE)
    w->entry.has_streams |= umber_value_get_immediate (w->module, value, 0) != 0;

  return op == UMBER_OP_NON_UNIFORM;
}

void
spirv_survey (SpirvWriter *w,
              UmberRegion  body)
{
  gboolean has_non_uniform = FALSE;

  for (guint i = 0; i < w->n_prologue; i++)
    has_non_uniform |= survey_instruction (w, w->prologue[i]);
  UMBER_FOREACH_BELOW (value, w->module, body)
    has_non_uniform |= survey_instruction (w, value);

  if (has_non_uniform)
    spread_divergence (w, body);
}

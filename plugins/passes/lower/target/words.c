/* Scalars of other widths in terms of 32-bit words. */

#include "fitting.h"

static gboolean
is_made_by (Fitter     *self,
            UmberValue  value,
            UmberOp     op)
{
  return umber_value_get_op (self->rewriter.module, value) == op;
}

static UmberValue
source_of (Fitter     *self,
           UmberValue  value)
{
  return umber_value_get_operand (self->rewriter.module, value, 0);
}

/* The word that a u8 or a u16 is known to be cut from, if any. */
static UmberValue
find_word (Fitter     *self,
           UmberValue  narrow)
{
  UmberValue word = source_of (self, narrow);

  if (is_made_by (self, narrow, UMBER_OP_UINT_RESIZE) && type_of (self, word) == UMBER_U32)
    return word;
  return UMBER_NONE;
}

guint
split_into_words (Fitter     *self,
                  UmberValue  scalar,
                  UmberValue  words[2])
{
  guint bits = info_of (self, type_of (self, scalar))->bits;

  if (bits == 64)
    {
      UmberValue pair = FIT (self, UMBER_OP_BITCAST, U32X2, scalar);

      words[0] = part_of (self, pair, 0);
      words[1] = part_of (self, pair, 1);
      return 2;
    }

  if (bits > 1)
    scalar = FIT (self, UMBER_OP_BITCAST, unsigned_type (bits), scalar);
  words[0] = bits < 32 ? find_word (self, scalar) : scalar;
  if (words[0] == UMBER_NONE)
    words[0] = fit_conversion (self, scalar, UMBER_U32);
  return 1;
}

UmberValue
join_words (Fitter           *self,
            UmberType         type,
            const UmberValue *words)
{
  guint bits = info_of (self, type)->bits;

  if (type == UMBER_BOOL)
    return fit_conversion (self, words[0], type);
  return FIT (self, UMBER_OP_BITCAST, type,
              bits == 64 ? umber_build_construct (self->rewriter.builder, U32X2, words, 2)
                         : fit_conversion (self, words[0], unsigned_type (bits)));
}

/* Bitcasts */

static UmberValue
regroup (Fitter     *self,
         UmberValue  source,
         UmberType   type)
{
  const UmberTypeInfo *from = info_of (self, type_of (self, source)), *to = info_of (self, type);
  UmberValue words[8] = { 0 }, lanes[4] = { 0 };

  for (guint i = 0; i < from->length; i++)
    {
      UmberValue lane = from->length > 1 ? part_of (self, source, i) : source;
      UmberValue *word = &words[i * from->bits / 32];

      if (from->bits >= 32)
        {
          split_into_words (self, lane, word);
          continue;
        }
      lane = FIT (self, UMBER_OP_BITCAST, unsigned_type (from->bits), lane);
      lane =
        fit_with (self, UMBER_OP_SHL, fit_conversion (self, lane, UMBER_U32), i * from->bits % 32);
      *word = *word != UMBER_NONE ? fit_binary (self, UMBER_OP_IOR, *word, lane) : lane;
    }

  for (guint i = 0; i < to->length; i++)
    {
      const UmberValue *word = &words[i * to->bits / 32];
      UmberValue low = fit_with (self, UMBER_OP_USHR, *word, i * to->bits % 32);

      lanes[i] = join_words (self, to->element, to->bits < 32 ? &low : word);
    }
  return to->length > 1 ? umber_build_construct (self->rewriter.builder, type, lanes, to->length)
                        : lanes[0];
}

static gboolean
is_scalar_or_pair (Fitter    *self,
                   UmberType  type)
{
  return type == U32X2 || info_of (self, type)->kind == UMBER_KIND_SCALAR;
}

UmberValue
expand_bitcast (Fitter     *self,
                const Task *task)
{
  UmberValue source = task->operands[0];

  if (!is_scalar_or_pair (self, task->type) || !is_scalar_or_pair (self, task->operand_type))
    return regroup (self, source, task->type);

  if (is_made_by (self, source, UMBER_OP_BITCAST) &&
      is_scalar_or_pair (self, type_of (self, source_of (self, source))))
    return FIT (self, UMBER_OP_BITCAST, task->type, source_of (self, source));
  return UMBER_NONE;
}

/* Moves */

/* The task again, with @a and, for a select, @b as its data. */
static UmberValue
move (Fitter     *self,
      const Task *task,
      UmberValue  a,
      UmberValue  b)
{
  if (task->op == UMBER_OP_SELECT)
    return FIT (self, task->op, type_of (self, a), task->operands[0], a, b);
  return fit (self, task->op, type_of (self, a), (UmberValue[]) { a, task->operands[1] },
              task->n_operands);
}

/* Not b ^ (c & (a ^ b)): the side that is not chosen may be undefined, and then need not cancel. */
static UmberValue
select_by_logic (Fitter     *self,
                 UmberValue  condition,
                 UmberValue  a,
                 UmberValue  b)
{
  UmberValue first = fit_binary (self, UMBER_OP_AND, condition, a);
  UmberValue otherwise = FIT (self, UMBER_OP_NOT, UMBER_BOOL, condition);

  return fit_binary (self, UMBER_OP_OR, first, fit_binary (self, UMBER_OP_AND, otherwise, b));
}

UmberValue
expand_move (Fitter     *self,
             const Task *task)
{
  Rewriter *rewriter = &self->rewriter;
  const UmberTypeInfo *info = info_of (self, task->type);
  gboolean is_select = task->op == UMBER_OP_SELECT;
  UmberValue a = task->operands[is_select], b = is_select ? task->operands[2] : a;
  UmberValue a_words[2], b_words[2], *parts;

  if (is_select && task->type == UMBER_BOOL)
    return select_by_logic (self, task->operands[0], a, b);

  if (info->kind == UMBER_KIND_SCALAR)
    {
      guint n_words = split_into_words (self, a, a_words);

      split_into_words (self, b, b_words);
      for (guint i = 0; i < n_words; i++)
        a_words[i] = move (self, task, a_words[i], b_words[i]);
      return join_words (self, task->type, a_words);
    }

  if (!rewriter_take_apart (rewriter, task->type))
    return a;

  parts = umber_arena_new0 (rewriter->arena, UmberValue, info->length);
  for (guint i = 0; i < info->length; i++)
    {
      UmberValue part = part_of (self, a, i);

      parts[i] = move (self, task, part, part_of (self, b, i));
    }
  return umber_build_construct (rewriter->builder, task->type, parts, info->length);
}

/* 8 and 16 bits */

static UmberType
widen_type (Fitter    *self,
            UmberType  type)
{
  const UmberTypeInfo *info = info_of (self, type);

  if (info->kind != UMBER_KIND_SCALAR || info->bits == 1 || info->bits >= 32)
    return type;
  return info->traits & UMBER_TRAIT_FLOAT ? UMBER_F32
         : info->traits & UMBER_TRAIT_SIGNED ? UMBER_I32 : UMBER_U32;
}

static gboolean
ignores_high_bits (UmberOp op)
{
  return (op >= UMBER_OP_INEG && op <= UMBER_OP_IMUL) || (op >= UMBER_OP_INOT && op <= UMBER_OP_SHL);
}

static UmberValue
widen (Fitter     *self,
       UmberOp     user,
       UmberValue  value)
{
  UmberType type = widen_type (self, type_of (self, value));
  UmberValue words[2];

  if (type == type_of (self, value) || !ignores_high_bits (user))
    return fit_conversion (self, value, type);

  split_into_words (self, value, words);
  return join_words (self, type, words);
}

UmberValue
expand_narrow (Fitter     *self,
               const Task *task)
{
  UmberType type = widen_type (self, task->type);
  UmberType operand_type = widen_type (self, task->operand_type);
  UmberValue operands[MAX_OPERANDS], a = task->operands[0];

  if (task->op == UMBER_OP_UINT_RESIZE && task->type == UMBER_U32 &&
      find_word (self, a) != UMBER_NONE)
    return fit_with (self, UMBER_OP_IAND, find_word (self, a),
                     (1u << info_of (self, task->operand_type)->bits) - 1);

  if (type == task->type && operand_type == task->operand_type)
    return UMBER_NONE;

  if (task->op == UMBER_OP_UINT_RESIZE || task->op == UMBER_OP_SINT_RESIZE ||
      task->op == UMBER_OP_FLOAT_TO_FLOAT)
    {
      UmberType between = type != task->type ? type : operand_type;

      if (between == task->type || between == task->operand_type)
        return UMBER_NONE;
      return fit_conversion (self, fit_conversion (self, a, between), task->type);
    }

  for (guint i = 0; i < task->n_operands; i++)
    operands[i] = widen (self, task->op, task->operands[i]);
  return fit_conversion (self, fit (self, task->op, type, operands, task->n_operands), task->type);
}

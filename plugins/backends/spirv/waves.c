/* Writes the ops that look at other lanes of a subgroup or a quad. */

#include "writer.h"

#define COMBINERS(Float, Signed, Unsigned)                   \
  { SpvOpGroupNonUniform##Float, SpvOpGroupNonUniform##Signed, \
    SpvOpGroupNonUniform##Unsigned }

static const struct
{
  SpvOp for_others; /* floats, or bools where the combiner is bitwise */
  SpvOp for_signed;
  SpvOp for_unsigned;
} combiners[] = {
  [UMBER_COMBINER_ADD] = COMBINERS (FAdd, IAdd, IAdd),
  [UMBER_COMBINER_MIN] = COMBINERS (FMin, SMin, UMin),
  [UMBER_COMBINER_MAX] = COMBINERS (FMax, SMax, UMax),
  [UMBER_COMBINER_AND] = COMBINERS (LogicalAnd, BitwiseAnd, BitwiseAnd),
  [UMBER_COMBINER_OR] = COMBINERS (LogicalOr, BitwiseOr, BitwiseOr),
  [UMBER_COMBINER_XOR] = COMBINERS (LogicalXor, BitwiseXor, BitwiseXor),
  [UMBER_COMBINER_MUL] = COMBINERS (FMul, IMul, IMul),
};

static const SpvGroupOperation scans[] = {
  [UMBER_SCAN_REDUCE] = SpvGroupOperationReduce,
  [UMBER_SCAN_INCLUSIVE] = SpvGroupOperationInclusiveScan,
  [UMBER_SCAN_EXCLUSIVE] = SpvGroupOperationExclusiveScan,
};

/* Each capability's ops are numbered in a run, which ends with @last. */
static const struct
{
  SpvOp last;
  SpvCapability capability;
} families[] = {
  { SpvOpGroupNonUniformElect, SpvCapabilityGroupNonUniform },
  { SpvOpGroupNonUniformAllEqual, SpvCapabilityGroupNonUniformVote },
  { SpvOpGroupNonUniformBallotFindMSB, SpvCapabilityGroupNonUniformBallot },
  { SpvOpGroupNonUniformShuffleXor, SpvCapabilityGroupNonUniformShuffle },
  { SpvOpGroupNonUniformLogicalXor, SpvCapabilityGroupNonUniformArithmetic },
  { SpvOpGroupNonUniformQuadSwap, SpvCapabilityGroupNonUniformQuad },
};

/* Pushes the scope, and returns the mark before it. */
static gsize
begin (SpirvWriter *w,
       SpvOp        op)
{
  gsize mark = spirv_mark (w);
  guint family = 0;

  while (families[family].last < op)
    family++;

  spirv_require (w, families[family].capability);
  spirv_push (w, spirv_u32 (w, SpvScopeSubgroup));

  return mark;
}

static guint32
write_with_operands (SpirvWriter            *w,
                     const SpirvInstruction *in,
                     SpvOp                   op)
{
  gsize mark = begin (w, op);

  spirv_push_values (w, in->operands, in->n_operands);

  return spirv_pop_compute (w, mark, op, spirv_type (w, in->type));
}

/* For the ops that end with a scan and a value. */
static guint32
write_scan (SpirvWriter            *w,
            const SpirvInstruction *in,
            SpvOp                   op)
{
  gsize mark = begin (w, op);

  spirv_push (w, scans[umber_value_get_immediate (w->module, in->value, in->n_operands - 2)],
              spirv_value (w, in->operands[in->n_operands - 1]));

  return spirv_pop_compute (w, mark, op, spirv_type (w, in->type));
}

guint32
spirv_emit_wave (SpirvWriter            *w,
                 const SpirvInstruction *in)
{
  return write_with_operands (w, in, in->code);
}

guint32
spirv_emit_wave_read (SpirvWriter            *w,
                      const SpirvInstruction *in)
{
  return write_with_operands (w, in, spirv_is_constant (w, in->operands[1])
                                       ? SpvOpGroupNonUniformBroadcast
                                       : SpvOpGroupNonUniformShuffle);
}

guint32
spirv_emit_wave_count_bits (SpirvWriter            *w,
                            const SpirvInstruction *in)
{
  return write_scan (w, in, SpvOpGroupNonUniformBallotBitCount);
}

guint32
spirv_emit_wave_combine (SpirvWriter            *w,
                         const SpirvInstruction *in)
{
  UmberCombiner combiner = umber_value_get_immediate (w->module, in->value, 0);
  UmberTraits traits = umber_module_describe (w->module, in->type)->traits;

  return write_scan (w, in, traits & UMBER_TRAIT_SIGNED     ? combiners[combiner].for_signed
                            : traits & UMBER_TRAIT_UNSIGNED ? combiners[combiner].for_unsigned
                                                            : combiners[combiner].for_others);
}

/* A quad's broadcast needs one lane for all, so a lane that is computed chooses among four. */
guint32
spirv_emit_quad_read (SpirvWriter            *w,
                      const SpirvInstruction *in)
{
  SpvOp op = SpvOpGroupNonUniformQuadBroadcast;
  guint32 chosen = 0;

  if (spirv_is_constant (w, in->operands[1]))
    return write_with_operands (w, in, op);

  for (guint lane = 0; lane < 4; lane++)
    {
      gsize mark = begin (w, op);
      guint32 number = spirv_u32 (w, lane);
      guint32 read, is_wanted;

      spirv_push (w, spirv_value (w, in->operands[0]), number);
      read = spirv_pop_compute (w, mark, op, spirv_type (w, in->type));

      if (lane > 0)
        {
          is_wanted = spirv_compute (w, SpvOpIEqual, spirv_type (w, UMBER_BOOL),
                                     spirv_value (w, in->operands[1]), number);
          read = spirv_select (w, in->type, is_wanted, read, chosen);
        }
      chosen = read;
    }

  return chosen;
}

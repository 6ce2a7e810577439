/* The table that says how each op is written. */

#include <spirv/unified1/GLSL.std.450.h>

#include "writer.h"

typedef struct
{
  SpirvEmitter *emit;
  guint16 code;           /* for the emitter */
  guint16 is_specialized; /* OpSpecConstantOp takes what it writes */
} Row;

#define ROW(OP, emitter, ...) [UMBER_OP_##OP] = { spirv_emit_##emitter, __VA_ARGS__ }
#define CORE(OP, Name) ROW (OP, core, SpvOp##Name)
#define SPEC(OP, Name) ROW (OP, core, SpvOp##Name, TRUE)
#define GLSL(OP, Name) ROW (OP, glsl, GLSLstd450##Name)

static const Row rows[] = {
  ROW (VARIABLE, local, 0),
  ROW (DISCARD, discard, 0),
  ROW (DEBUG_PRINT, debug_print, 0),
  ROW (DEBUG_BREAK, debug_break, 0),
  ROW (READ_CLOCK, clock, 0),
  ROW (SPIRV, verbatim, 0),

  ROW (DEREF_MEMBER, deref, 0),
  ROW (DEREF_ARRAY, deref, 0),
  ROW (DEREF_CAST, cast, 0),
  ROW (LOAD, load, 0),
  ROW (STORE, store, 0),
  ROW (ARRAY_LENGTH, array_length, 0),
  ROW (ATOMIC, atomic, 0),
  ROW (BARRIER, barrier, 0),
  ROW (NON_UNIFORM, same, 0),
  ROW (BEGIN_INTERLOCK, interlock, SpvOpBeginInvocationInterlockEXT),
  ROW (END_INTERLOCK, interlock, SpvOpEndInvocationInterlockEXT),

  ROW (CONSTRUCT, construct, 0, TRUE),
  ROW (EXTRACT, extract, 0, TRUE),
  ROW (INSERT, insert, 0, TRUE),
  ROW (SHUFFLE, shuffle, 0, TRUE),
  CORE (EXTRACT_LANE, VectorExtractDynamic),
  CORE (INSERT_LANE, VectorInsertDynamic),
  ROW (SELECT, select, 0, TRUE),

  ROW (BITCAST, conversion, SpvOpBitcast, TRUE),
  ROW (FLOAT_TO_FLOAT, conversion, SpvOpFConvert, TRUE),
  ROW (SINT_RESIZE, conversion, SpvOpSConvert, TRUE),
  ROW (UINT_RESIZE, conversion, SpvOpUConvert, TRUE),
  CORE (FLOAT_TO_SINT, ConvertFToS),
  CORE (FLOAT_TO_UINT, ConvertFToU),
  CORE (SINT_TO_FLOAT, ConvertSToF),
  CORE (UINT_TO_FLOAT, ConvertUToF),
  GLSL (PACK_HALF, PackHalf2x16),
  GLSL (UNPACK_HALF, UnpackHalf2x16),
  ROW (PACK_UNORM, pack, GLSLstd450PackUnorm4x8),
  ROW (PACK_SNORM, pack, GLSLstd450PackSnorm4x8),
  ROW (UNPACK_UNORM, pack, GLSLstd450UnpackUnorm4x8),
  ROW (UNPACK_SNORM, pack, GLSLstd450UnpackSnorm4x8),
  SPEC (QUANTIZE_HALF, QuantizeToF16),

  ROW (NOT, not, SpvOpLogicalNot, TRUE),
  SPEC (AND, LogicalAnd),
  SPEC (OR, LogicalOr),
  SPEC (XOR, LogicalNotEqual),
  CORE (ANY, Any),
  CORE (ALL, All),

  SPEC (INEG, SNegate),
  SPEC (IADD, IAdd),
  SPEC (ISUB, ISub),
  SPEC (IMUL, IMul),
  SPEC (SDIV, SDiv),
  SPEC (UDIV, UDiv),
  SPEC (UREM, UMod),
  ROW (SREM, srem, 0, TRUE),
  SPEC (SMOD, SMod),
  ROW (SMUL_HIGH, half_of_pair, SpvOpSMulExtended),
  ROW (UMUL_HIGH, half_of_pair, SpvOpUMulExtended),
  GLSL (SABS, SAbs),
  GLSL (SSIGN, SSign),
  GLSL (SMIN, SMin),
  GLSL (SMAX, SMax),
  GLSL (UMIN, UMin),
  GLSL (UMAX, UMax),
  GLSL (SCLAMP, SClamp),
  GLSL (UCLAMP, UClamp),
  SPEC (IEQ, IEqual),
  SPEC (INE, INotEqual),
  SPEC (SLT, SLessThan),
  SPEC (SLE, SLessThanEqual),
  SPEC (ULT, ULessThan),
  SPEC (ULE, ULessThanEqual),

  SPEC (INOT, Not),
  SPEC (IAND, BitwiseAnd),
  SPEC (IOR, BitwiseOr),
  SPEC (IXOR, BitwiseXor),
  SPEC (SHL, ShiftLeftLogical),
  SPEC (SSHR, ShiftRightArithmetic),
  SPEC (USHR, ShiftRightLogical),
  CORE (BIT_COUNT, BitCount),
  CORE (BIT_REVERSE, BitReverse),
  GLSL (FIND_LSB, FindILsb),
  GLSL (FIND_UMSB, FindUMsb),
  GLSL (FIND_SMSB, FindSMsb),
  CORE (SBIT_EXTRACT, BitFieldSExtract),
  CORE (UBIT_EXTRACT, BitFieldUExtract),
  CORE (BIT_INSERT, BitFieldInsert),

  CORE (FNEG, FNegate),
  CORE (FADD, FAdd),
  CORE (FSUB, FSub),
  CORE (FMUL, FMul),
  CORE (FDIV, FDiv),
  CORE (FREM, FRem),
  ROW (FSAT, fsat, 0),
  GLSL (FFMA, Fma),
  GLSL (FABS, FAbs),
  GLSL (FSIGN, FSign),
  GLSL (NMIN, NMin),
  GLSL (NMAX, NMax),
  GLSL (NCLAMP, NClamp),
  GLSL (FLOOR, Floor),
  GLSL (CEIL, Ceil),
  GLSL (TRUNC, Trunc),
  GLSL (ROUND_EVEN, RoundEven),
  GLSL (FRACT, Fract),
  GLSL (MIX, FMix),
  GLSL (STEP, Step),
  GLSL (SMOOTHSTEP, SmoothStep),
  GLSL (SQRT, Sqrt),
  GLSL (RSQRT, InverseSqrt),
  CORE (FEQ, FOrdEqual),
  CORE (FNE, FUnordNotEqual),
  CORE (FLT, FOrdLessThan),
  CORE (FLE, FOrdLessThanEqual),
  CORE (IS_NAN, IsNan),
  CORE (IS_INF, IsInf),
  CORE (FMOD, FMod),
  CORE (FNE_ORDERED, FOrdNotEqual),
  GLSL (LDEXP, Ldexp),
  ROW (FREXP_FRACTION, half_of_pair, SpvOpExtInst),
  ROW (FREXP_EXPONENT, half_of_pair, SpvOpExtInst),

  GLSL (EXP, Exp),
  GLSL (EXP2, Exp2),
  GLSL (LOG, Log),
  GLSL (LOG2, Log2),
  GLSL (POW, Pow),
  GLSL (SIN, Sin),
  GLSL (COS, Cos),
  GLSL (TAN, Tan),
  GLSL (ASIN, Asin),
  GLSL (ACOS, Acos),
  GLSL (ATAN, Atan),
  GLSL (ATAN2, Atan2),
  GLSL (SINH, Sinh),
  GLSL (COSH, Cosh),
  GLSL (TANH, Tanh),
  GLSL (ASINH, Asinh),
  GLSL (ACOSH, Acosh),
  GLSL (ATANH, Atanh),

  CORE (VECTOR_TIMES_SCALAR, VectorTimesScalar),
  CORE (DOT, Dot),
  GLSL (CROSS, Cross),
  GLSL (LENGTH, Length),
  GLSL (DISTANCE, Distance),
  GLSL (NORMALIZE, Normalize),
  GLSL (REFLECT, Reflect),
  GLSL (REFRACT, Refract),
  CORE (MATRIX_TIMES_SCALAR, MatrixTimesScalar),
  CORE (MATRIX_TIMES_VECTOR, MatrixTimesVector),
  CORE (VECTOR_TIMES_MATRIX, VectorTimesMatrix),
  CORE (MATRIX_TIMES_MATRIX, MatrixTimesMatrix),
  CORE (TRANSPOSE, Transpose),
  GLSL (DETERMINANT, Determinant),
  GLSL (INVERSE, MatrixInverse),

  ROW (DDX, derivative, SpvOpDPdx),
  ROW (DDY, derivative, SpvOpDPdy),
  ROW (DDX_COARSE, derivative, SpvOpDPdxCoarse),
  ROW (DDY_COARSE, derivative, SpvOpDPdyCoarse),
  ROW (DDX_FINE, derivative, SpvOpDPdxFine),
  ROW (DDY_FINE, derivative, SpvOpDPdyFine),
  ROW (FWIDTH, derivative, SpvOpFwidth),

  ROW (INTERPOLATE_AT_CENTROID, interpolate, GLSLstd450InterpolateAtCentroid),
  ROW (INTERPOLATE_AT_SAMPLE, interpolate, GLSLstd450InterpolateAtSample),
  ROW (INTERPOLATE_AT_OFFSET, interpolate, GLSLstd450InterpolateAtOffset),

  ROW (SAMPLE, image_access, 0),
  ROW (SAMPLE_LOD, image_access, 0),
  ROW (SAMPLE_GRAD, image_access, 0),
  ROW (GATHER, image_access, 0),
  ROW (FETCH, image_access, 0),
  ROW (IMAGE_LOAD, image_access, 0),
  ROW (IMAGE_STORE, image_access, 0),
  ROW (IMAGE_ATOMIC, image_atomic, 0),
  ROW (IMAGE_SIZE, image_query, SpvOpImageQuerySize),
  ROW (IMAGE_LEVELS, image_query, SpvOpImageQueryLevels),
  ROW (IMAGE_SAMPLES, image_query, SpvOpImageQuerySamples),
  ROW (IMAGE_LOD, image_lod, 0),
  ROW (IS_RESIDENT, is_resident, SpvOpImageSparseTexelsResident),
  ROW (SAMPLER_OF, same, 0),

  ROW (WAVE_ELECT, wave, SpvOpGroupNonUniformElect),
  ROW (WAVE_ANY, wave, SpvOpGroupNonUniformAny),
  ROW (WAVE_ALL, wave, SpvOpGroupNonUniformAll),
  ROW (WAVE_ALL_EQUAL, wave, SpvOpGroupNonUniformAllEqual),
  ROW (WAVE_BALLOT, wave, SpvOpGroupNonUniformBallot),
  ROW (WAVE_COUNT_BITS, wave_count_bits, 0),
  ROW (WAVE_READ_FIRST, wave, SpvOpGroupNonUniformBroadcastFirst),
  ROW (WAVE_READ, wave_read, 0),
  ROW (WAVE_COMBINE, wave_combine, 0),
  ROW (QUAD_READ, quad_read, 0),
  ROW (QUAD_SWAP, wave, SpvOpGroupNonUniformQuadSwap),
  ROW (IS_HELPER, is_helper, 0),

  ROW (EMIT_VERTEX, stream_op, SpvOpEmitVertex),
  ROW (END_PRIMITIVE, stream_op, SpvOpEndPrimitive),
  ROW (SET_MESH_SIZE, mesh_size, SpvOpSetMeshOutputsEXT),
  ROW (LAUNCH_MESHES, launch_meshes, SpvOpEmitMeshTasksEXT),

  ROW (TRACE_RAY, shader_call, SpvOpTraceRayKHR),
  ROW (CALL_SHADER, shader_call, SpvOpExecuteCallableKHR),
  ROW (REPORT_HIT, report_hit, SpvOpReportIntersectionKHR),
  ROW (IGNORE_HIT, hit_verdict, SpvOpIgnoreIntersectionKHR),
  ROW (ACCEPT_HIT, hit_verdict, SpvOpTerminateRayKHR),

  ROW (QUERY_BEGIN, query, SpvOpRayQueryInitializeKHR),
  ROW (QUERY_PROCEED, query, SpvOpRayQueryProceedKHR),
  ROW (QUERY_CONFIRM, query, SpvOpRayQueryConfirmIntersectionKHR),
  ROW (QUERY_GENERATE, query, SpvOpRayQueryGenerateIntersectionKHR),
  ROW (QUERY_END, query, SpvOpRayQueryTerminateKHR),
  ROW (QUERY_GET, query_get, 0),
};

static const Row *
find_row (UmberOp op)
{
  return (guint) op < G_N_ELEMENTS (rows) && rows[op].emit ? &rows[op] : NULL;
}

gboolean
spirv_accepts_op (UmberOp op)
{
  /* Up to here come constants, declarations and control flow, which are not written by a row. */
  return op <= UMBER_OP_UNREACHABLE || find_row (op);
}

gboolean
spirv_ignores_signs (UmberOp op)
{
  switch (op)
    {
    case UMBER_OP_INEG ... UMBER_OP_SDIV:
    case UMBER_OP_SABS ... UMBER_OP_SMOD:
    case UMBER_OP_INOT ... UMBER_OP_BIT_COUNT:
    case UMBER_OP_FIND_LSB ... UMBER_OP_FIND_SMSB:
    case UMBER_OP_SINT_TO_FLOAT:
    case UMBER_OP_UINT_TO_FLOAT:
      return TRUE;
    default:
      return FALSE;
    }
}

/* Gives an integer the signedness that a bitcast would, if nothing needs its own. */
static void
try_recasting (SpirvWriter      *w,
               SpirvInstruction *in)
{
  SpirvValue *known = &w->values[in->value];
  const UmberTypeInfo *info = umber_module_describe (w->module, in->type);

  if (known->is_needed
      || !(in->ignores_signs || in->op == UMBER_OP_FLOAT_TO_SINT
           || (in->op >= UMBER_OP_IMAGE_SIZE && in->op <= UMBER_OP_IMAGE_SAMPLES)))
    return;

  /* Each signed base is followed by its unsigned twin. */
  in->type = UMBER_VECTOR (info->traits & UMBER_TRAIT_SIGNED ? info->base + 1 : info->base - 1,
                           info->length);
  known->is_recast = TRUE;
}

gboolean
spirv_can_specialize (SpirvWriter *w,
                      UmberValue   value)
{
  UmberOp op = umber_value_get_op (w->module, value);
  const Row *row = find_row (op);
  const UmberTypeInfo *info = umber_value_describe_type (w->module, value);
  guint n_operands;
  const UmberValue *operands = umber_value_get_operands (w->module, value, &n_operands);

  if (!row || !row->is_specialized)
    return FALSE;

  for (guint i = 0; i < n_operands; i++)
    {
      const UmberTypeInfo *operand = umber_value_describe_type (w->module, operands[i]);
      gboolean only_changes_sign = operand->bits == info->bits
                                   && !((operand->traits | info->traits) & UMBER_TRAIT_FLOAT);

      if (!spirv_is_constant (w, operands[i])
          || (op == UMBER_OP_CONSTRUCT && info->kind == UMBER_KIND_VECTOR && operand->length > 1)
          || (op == UMBER_OP_BITCAST && !only_changes_sign))
        return FALSE;
    }

  if (op == UMBER_OP_UINT_RESIZE || (op == UMBER_OP_SELECT && info->kind > UMBER_KIND_VECTOR))
    return w->options->version >= SPIRV_1_4;

  return TRUE;
}

void
spirv_emit (SpirvWriter *w,
            UmberValue   value)
{
  SpirvInstruction in = {
    .value = value,
    .op = umber_value_get_op (w->module, value),
    .type = umber_value_get_type (w->module, value),
    .flags = umber_value_get_flags (w->module, value),
  };
  const Row *row = find_row (in.op);
  guint32 first_new_id = w->id_bound;
  guint32 id;

  w->culprit = value;

  if (!row)
    {
      spirv_refuse (w, "SPIR-V cannot express '%s'", umber_op_describe (in.op)->name);
      return;
    }

  in.operands = umber_value_get_operands (w->module, value, &in.n_operands);
  /* Of data that is loaded, only the change of layout can be done without. */
  if (spirv_is_bypassed (w, value)
      && (in.op != UMBER_OP_LOAD
          || umber_value_describe_type (w->module, value)->kind == UMBER_KIND_IMAGE))
    return;

  in.code = row->code;
  in.ignores_signs = spirv_ignores_signs (in.op);
  w->values[value].is_recast = FALSE;
  if (w->values[value].is_cast)
    try_recasting (w, &in);

  id = w->values[value].id = row->emit (w, &in);

  if ((in.flags & UMBER_FLAG_PRECISE) && !w->specializing
      && (row->emit == spirv_emit_core || row->emit == spirv_emit_glsl))
    spirv_decorate (w, id, SpvDecorationNoContraction);
  if ((in.flags & UMBER_FLAG_RELAXED) && id >= first_new_id && in.op != UMBER_OP_VARIABLE)
    spirv_relax (w, id, in.type);
}

/* Arithmetic, by component and on vectors. */

#include "table.h"

static UmberValue
scale (HlslCall   *call,
       UmberValue  x,
       double      factor)
{
  return umber_build_fmul (call->b, x, float_like (call, x, factor));
}

static UmberValue
lower_degrees (HlslCall *call)
{
  return scale (call, call->arguments[0], 180 / G_PI);
}

static UmberValue
lower_radians (HlslCall *call)
{
  return scale (call, call->arguments[0], G_PI / 180);
}

static UmberValue
lower_log10 (HlslCall *call)
{
  return scale (call, umber_build_log2 (call->b, call->arguments[0]), G_LOG_2_BASE_10);
}

static UmberValue
lower_rcp (HlslCall *call)
{
  return umber_build_fdiv (call->b, float_like (call, call->arguments[0], 1), call->arguments[0]);
}

static UmberValue
lower_ldexp (HlslCall *call)
{
  return umber_build_fmul (call->b, call->arguments[0],
                           umber_build_exp2 (call->b, call->arguments[1]));
}

/* A precise mad may not be fused in one shader and not in another, so it never is. */
static UmberValue
lower_mad (HlslCall *call)
{
  const UmberValue *x = call->arguments;

  if (describe (call, x[0])->traits & UMBER_TRAIT_FLOAT && !call->l->is_precise)
    return umber_build_ffma (call->b, x[0], x[1], x[2]);
  return lower_operator (call->l, HLSL_TOKEN_PLUS,
                         lower_operator (call->l, HLSL_TOKEN_STAR, x[0], x[1]), x[2]);
}

static UmberValue
lower_sign (HlslCall *call)
{
  UmberValue x = call->arguments[0];
  gboolean is_unsigned = (describe (call, x)->traits & UMBER_TRAIT_UNSIGNED) != 0;

  x = is_unsigned ? umber_build_convert (call->b, x, UMBER_BASE_BOOL) : hlsl_lower_by_class (call);
  return umber_build_convert (call->b, x, UMBER_BASE_I32);
}

static UmberValue
lower_isfinite (HlslCall *call)
{
  UmberValue is_nan = umber_build_is_nan (call->b, call->arguments[0]);

  return umber_build_not (call->b,
                          umber_build_or (call->b, is_nan,
                                          umber_build_is_inf (call->b, call->arguments[0])));
}

static UmberValue
lower_isnormal (HlslCall *call)
{
  UmberValue x = call->arguments[0];
  UmberValue smallest = float_like (call, x, describe (call, x)->bits == 16 ? 0x1p-14 : 0x1p-126);
  UmberValue is_finite = lower_isfinite (call);

  return umber_build_and (call->b, is_finite,
                          umber_build_fle (call->b, smallest, umber_build_fabs (call->b, x)));
}

static UmberValue
lower_sincos (HlslCall *call)
{
  call->arguments[1] = umber_build_sin (call->b, call->arguments[0]);
  call->arguments[2] = umber_build_cos (call->b, call->arguments[0]);
  return UMBER_NONE;
}

static UmberValue
lower_modf (HlslCall *call)
{
  UmberValue x = call->arguments[0];
  UmberValue is_infinite = umber_build_is_inf (call->b, x);

  call->arguments[1] = umber_build_trunc (call->b, x);
  return umber_build_select (call->b, is_infinite, float_like (call, x, 0),
                             umber_build_fsub (call->b, x, call->arguments[1]));
}

/* The fraction keeps its sign and bits, under the exponent of a half. Zero gives two zeros. */
static UmberValue
lower_frexp (HlslCall *call)
{
  UmberBuilder *b = call->b;
  UmberValue x = call->arguments[0], zero = float_like (call, x, 0);
  const UmberTypeInfo *info = describe (call, x);
  UmberValue is_zero = umber_build_feq (b, x, zero);
  UmberValue bits = umber_build_bitcast (b, UMBER_VECTOR (UMBER_BASE_I32, info->length), x);
  UmberValue exponent = umber_build_sshr (b, bits, int_like (call, bits, 23));
  UmberValue fraction = umber_build_iand (b, bits, int_like (call, bits, 0x807fffff));

  exponent = umber_build_iand (b, exponent, int_like (call, bits, 0xff));
  exponent = umber_build_isub (b, exponent, int_like (call, bits, 126));
  fraction = umber_build_ior (b, fraction, int_like (call, bits, 126 << 23));

  call->arguments[1] = umber_build_select (b, is_zero, zero,
                                           umber_build_convert (b, exponent, info->base));
  return umber_build_select (b, is_zero, x, umber_build_bitcast (b, info->bare, fraction));
}

static UmberValue
lower_dot (HlslCall *call)
{
  return lower_dot_product (call->l, call->arguments[0], call->arguments[1]);
}

static UmberValue
lower_faceforward (HlslCall *call)
{
  UmberValue normal = call->arguments[0];
  UmberValue facing = lower_dot_product (call->l, call->arguments[1], call->arguments[2]);
  UmberValue faces = umber_build_flt (call->b, facing, float_like (call, facing, 0));

  return umber_build_select (call->b, faces, normal, umber_build_fneg (call->b, normal));
}

static UmberValue
lower_dst (HlslCall *call)
{
  UmberValue a = call->arguments[0], b = call->arguments[1];
  UmberValue lanes[4];

  lanes[1] = umber_build_extract (call->b, lower_operator (call->l, HLSL_TOKEN_STAR, a, b), 1);
  lanes[2] = umber_build_extract (call->b, a, 2);
  lanes[3] = umber_build_extract (call->b, b, 3);
  lanes[0] = int_like (call, lanes[1], 1);
  return umber_build_construct (call->b, describe (call, a)->bare, lanes, 4);
}

static UmberValue
lower_lit (HlslCall *call)
{
  UmberBuilder *b = call->b;
  const UmberValue *x = call->arguments;
  UmberValue zero = float_like (call, x[0], 0), one = float_like (call, x[0], 1);
  UmberValue is_dark = umber_build_flt (b, umber_build_nmin (b, x[0], x[1]), zero);
  UmberValue lanes[4] = { one, umber_build_nmax (b, x[0], zero), UMBER_NONE, one };

  lanes[2] = umber_build_select (b, is_dark, zero, umber_build_pow (b, x[1], x[2]));
  return umber_build_construct (b, UMBER_VECTOR (UMBER_BASE_F32, 4), lanes, 4);
}

static UmberValue
lower_color_to_bytes (HlslCall *call)
{
  UmberValue color = umber_build_swizzle (call->b, call->arguments[0], (guint8[]) { 2, 1, 0, 3 }, 4);

  return umber_build_convert (call->b, scale (call, color, 255.001953), UMBER_BASE_I32);
}

/* any() or all() of @truths, which have the shape of the first operand. */
static UmberValue
reduce (HlslCall   *call,
        UmberValue  truths,
        UmberOp     op)
{
  const HlslType *type = call->operands[0]->type;
  UmberValue row = lower_row (call->l, truths, type, 0);

  for (guint i = 1; i < lower_n_rows (type); i++)
    row = lower_operator (call->l, op == UMBER_OP_ANY ? HLSL_TOKEN_OR_OR : HLSL_TOKEN_AND_AND, row,
                          lower_row (call->l, truths, type, i));
  return type->components == 1 ? row : umber_build (call->b, op, UMBER_NONE, 0, &row, 1);
}

static UmberValue
lower_reduction (HlslCall *call)
{
  return reduce (call, call->arguments[0], call->detail[0]);
}

static UmberValue
lower_clip (HlslCall *call)
{
  UmberValue x = call->arguments[0];
  UmberValue below = umber_build_flt (call->b, x, float_like (call, x, 0));
  UmberValue branch;

  if (describe (call, below)->length > 1)
    below = umber_build_any (call->b, below);
  branch = lower_begin_if (call->l, below, 0);
  umber_build_discard (call->b);
  lower_else (call->l, branch, UMBER_NONE);
  lower_end_if (call->l, branch, UMBER_NONE);
  return UMBER_NONE;
}

/* Derivatives exist only in 32 bits. */
static UmberValue
lower_derivative (HlslCall *call)
{
  UmberValue x = call->arguments[0];
  UmberValue wide = umber_build_convert (call->b, x, UMBER_BASE_F32);

  return umber_build_convert (call->b,
                              umber_build (call->b, call->detail[0], UMBER_NONE, 0, &wide, 1),
                              describe (call, x)->base);
}

static UmberValue
lower_printf (HlslCall *call)
{
  return umber_build_debug_print (call->b, call->arguments[0], call->arguments + 1,
                                  call->n_arguments - 1);
}

#define EACH(name, function, takes, result, ...) \
  { name, function, result, { __VA_ARGS__ }, HLSL_TAKES_##takes, PURE | BY_ROW }
#define FLOAT_OP(name, op, ...) \
  { name, hlsl_lower_by_class, T, { __VA_ARGS__ }, HLSL_TAKES_FLOATS, PURE | BY_ROW, { UMBER_OP_##op } }
#define NUMBER_OP(name, function, result, f, s, u, ...)                           \
  { name, function, result, { __VA_ARGS__ }, HLSL_TAKES_NUMBERS, PURE | BY_ROW, \
    { UMBER_OP_##f, UMBER_OP_##s, UMBER_OP_##u } }
#define VECTOR_OP(name, op, result, ...) \
  { name, hlsl_lower_by_class, result, { __VA_ARGS__ }, HLSL_TAKES_FLOATS, PURE | NO_MATRIX, { UMBER_OP_##op } }
#define TEST(name, function, op) \
  { name, function, BOOLS, { T }, HLSL_TAKES_FLOATS, PURE | BY_ROW, { UMBER_OP_##op } }
#define DERIVATIVE(name, op) { name, lower_derivative, T, { T }, HLSL_TAKES_FLOATS, BY_ROW, { UMBER_OP_##op } }
#define BOOLS SHAPED (HLSL_BOOL)
#define FLOATS SHAPED (HLSL_FLOAT)

const HlslIntrinsic hlsl_math_intrinsics[] = {
  NUMBER_OP ("abs", hlsl_lower_by_class, T, FABS, SABS, NONE, T),
  NUMBER_OP ("clamp", hlsl_lower_by_class, T, NCLAMP, SCLAMP, UCLAMP, T, T, T),
  NUMBER_OP ("max", hlsl_lower_by_class, T, NMAX, SMAX, UMAX, T, T),
  NUMBER_OP ("min", hlsl_lower_by_class, T, NMIN, SMIN, UMIN, T, T),
  NUMBER_OP ("sign", lower_sign, SHAPED (HLSL_INT), FSIGN, SSIGN, NONE, T),

  FLOAT_OP ("acos", ACOS, T),
  FLOAT_OP ("asin", ASIN, T),
  FLOAT_OP ("atan", ATAN, T),
  FLOAT_OP ("atan2", ATAN2, T, T),
  FLOAT_OP ("ceil", CEIL, T),
  FLOAT_OP ("cos", COS, T),
  FLOAT_OP ("cosh", COSH, T),
  FLOAT_OP ("exp", EXP, T),
  FLOAT_OP ("exp2", EXP2, T),
  FLOAT_OP ("floor", FLOOR, T),
  FLOAT_OP ("fmod", FREM, T, T),
  FLOAT_OP ("frac", FRACT, T),
  FLOAT_OP ("lerp", MIX, T, T, T),
  FLOAT_OP ("log", LOG, T),
  FLOAT_OP ("log2", LOG2, T),
  FLOAT_OP ("pow", POW, T, T),
  FLOAT_OP ("round", ROUND_EVEN, T),
  FLOAT_OP ("rsqrt", RSQRT, T),
  FLOAT_OP ("sin", SIN, T),
  FLOAT_OP ("sinh", SINH, T),
  FLOAT_OP ("smoothstep", SMOOTHSTEP, T, T, T),
  FLOAT_OP ("sqrt", SQRT, T),
  FLOAT_OP ("step", STEP, T, T),
  FLOAT_OP ("tan", TAN, T),
  FLOAT_OP ("tanh", TANH, T),
  FLOAT_OP ("trunc", TRUNC, T),
  { "fma", hlsl_lower_by_class, T, { T, T, T }, HLSL_TAKES_DOUBLES, PURE | BY_ROW, { UMBER_OP_FFMA } },
  { "saturate", hlsl_lower_by_class, T, { T }, HLSL_TAKES_ALL_FLOATS, PURE | BY_ROW, { UMBER_OP_FSAT } },

  EACH ("degrees", lower_degrees, FLOATS, T, T),
  EACH ("frexp", lower_frexp, FLOATS, FLOATS, FLOATS, OUT (FLOATS)),
  EACH ("ldexp", lower_ldexp, FLOATS, T, T, T),
  EACH ("log10", lower_log10, FLOATS, T, T),
  EACH ("mad", lower_mad, NUMBERS, T, T, T, T),
  EACH ("modf", lower_modf, FLOATS, T, T, OUT (T)),
  EACH ("radians", lower_radians, FLOATS, T, T),
  EACH ("rcp", lower_rcp, ALL_FLOATS, T, T),
  EACH ("sincos", lower_sincos, FLOATS, VOID, T, OUT (T), OUT (T)),

  TEST ("isfinite", lower_isfinite, NONE),
  TEST ("isinf", hlsl_lower_by_class, IS_INF),
  TEST ("isnan", hlsl_lower_by_class, IS_NAN),
  TEST ("isnormal", lower_isnormal, NONE),

  VECTOR_OP ("distance", DISTANCE, LANE, T, T),
  VECTOR_OP ("length", LENGTH, LANE, T),
  VECTOR_OP ("normalize", NORMALIZE, T, T),
  VECTOR_OP ("reflect", REFLECT, T, T, T),
  VECTOR_OP ("refract", REFRACT, T, T, T, LANE),
  { "cross", hlsl_lower_by_class, T, { T, T }, HLSL_TAKES_FLOATS, PURE | NO_MATRIX, { UMBER_OP_CROSS }, .lanes = 3 },
  { "dot", lower_dot, LANE, { T, T }, HLSL_TAKES_NUMBERS, PURE | NO_MATRIX },
  { "dst", lower_dst, T, { T, T }, HLSL_TAKES_NUMBERS, PURE | NO_MATRIX, .lanes = 4 },
  { "faceforward", lower_faceforward, T, { T, T, T }, HLSL_TAKES_FLOATS, PURE | NO_MATRIX },
  { "lit", lower_lit, FIXED (HLSL_FLOAT, 4), { FLOAT, FLOAT, FLOAT }, .flags = PURE },
  { "D3DCOLORtoUBYTE4", lower_color_to_bytes, FIXED (HLSL_INT, 4), { FIXED (HLSL_FLOAT, 4) }, .flags = PURE },

  { "all", lower_reduction, BOOL, { BOOLS }, HLSL_TAKES_ANY, PURE, { UMBER_OP_ALL } },
  { "any", lower_reduction, BOOL, { BOOLS }, HLSL_TAKES_ANY, PURE, { UMBER_OP_ANY } },
  { "and", hlsl_lower_by_class, BOOLS, { BOOLS, BOOLS }, HLSL_TAKES_ANY, PURE | BY_ROW, { UMBER_OP_AND } },
  { "or", hlsl_lower_by_class, BOOLS, { BOOLS, BOOLS }, HLSL_TAKES_ANY, PURE | BY_ROW, { UMBER_OP_OR } },
  { "select", .rule = HLSL_RULE_SELECT },

  DERIVATIVE ("ddx", DDX),
  DERIVATIVE ("ddx_coarse", DDX_COARSE),
  DERIVATIVE ("ddx_fine", DDX_FINE),
  DERIVATIVE ("ddy", DDY),
  DERIVATIVE ("ddy_coarse", DDY_COARSE),
  DERIVATIVE ("ddy_fine", DDY_FINE),
  DERIVATIVE ("fwidth", FWIDTH),

  { "clip", lower_clip, VOID, { T }, HLSL_TAKES_FLOATS, BY_ROW },
  { "DebugBreak", hlsl_lower_op, VOID, .detail = { UMBER_OP_DEBUG_BREAK } },
  { "printf", lower_printf, .rule = HLSL_RULE_PRINTF },
  { NULL },
};

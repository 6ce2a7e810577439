/* Reinterpreting, packing and counting bits. The IR counts only in 32-bit words. */

#include "table.h"

static UmberValue
reinterpret (HlslCall   *call,
             UmberValue  x,
             UmberBase   base)
{
  return umber_build_bitcast (call->b, UMBER_VECTOR (base, describe (call, x)->length), x);
}

static UmberValue
lower_reinterpret (HlslCall *call)
{
  return reinterpret (call, call->arguments[0], hlsl_scalar_base (call->node->type->scalar));
}

/* Calls @function for each lane of the first two arguments, and makes a vector of the results. */
static UmberValue
each_lane (HlslCall    *call,
           UmberValue (*function) (HlslCall *call, UmberValue x, UmberValue y))
{
  guint n_lanes = describe (call, call->arguments[0])->length;
  UmberValue second = call->n_arguments == 2 ? call->arguments[1] : call->arguments[0];
  UmberValue lanes[4] = { 0 };

  for (guint i = 0; i < n_lanes; i++)
    {
      UmberValue x = lower_lane (call->l, call->arguments[0], i);

      lanes[i] = function (call, x, lower_lane (call->l, second, i));
    }
  return lower_vector (call->l, lanes, n_lanes);
}

static UmberValue
pack_half (HlslCall   *call,
           UmberValue  x,
           UmberValue  unused)
{
  return umber_build_pack_half (call->b,
                                lower_vector (call->l, (UmberValue[]) { x, float_like (call, x, 0) },
                                              2));
}

static UmberValue
unpack_half (HlslCall   *call,
             UmberValue  x,
             UmberValue  unused)
{
  return umber_build_extract (call->b, umber_build_unpack_half (call->b, x), 0);
}

static UmberValue
join_double (HlslCall   *call,
             UmberValue  low,
             UmberValue  high)
{
  return umber_build_bitcast (call->b, UMBER_SCALAR (UMBER_BASE_F64),
                              lower_vector (call->l, (UmberValue[]) { low, high }, 2));
}

static UmberValue
low_word (HlslCall   *call,
          UmberValue  x,
          UmberValue  unused)
{
  return umber_build_extract (call->b,
                              umber_build_bitcast (call->b, UMBER_VECTOR (UMBER_BASE_U32, 2), x),
                              0);
}

static UmberValue
high_word (HlslCall   *call,
           UmberValue  x,
           UmberValue  unused)
{
  return umber_build_extract (call->b,
                              umber_build_bitcast (call->b, UMBER_VECTOR (UMBER_BASE_U32, 2), x),
                              1);
}

static UmberValue
lower_f32tof16 (HlslCall *call)
{
  return each_lane (call, pack_half);
}

static UmberValue
lower_f16tof32 (HlslCall *call)
{
  return each_lane (call, unpack_half);
}

static UmberValue
lower_asdouble (HlslCall *call)
{
  return each_lane (call, join_double);
}

static UmberValue
lower_split_double (HlslCall *call)
{
  call->arguments[1] = each_lane (call, low_word);
  call->arguments[2] = each_lane (call, high_word);
  return UMBER_NONE;
}

/* The argument as words, without its sign extended. Only a 64-bit one has a high word. */
static UmberValue
split (HlslCall   *call,
       UmberValue *high)
{
  UmberValue x = call->arguments[0];
  const UmberTypeInfo *info = describe (call, x);

  *high = info->bits == 64 ? each_lane (call, high_word) : UMBER_NONE;
  if (info->traits & UMBER_TRAIT_SIGNED)
    x = reinterpret (call, x, info->base + 1);
  return umber_build_convert (call->b, x, UMBER_BASE_U32);
}

static UmberValue
lower_countbits (HlslCall *call)
{
  UmberValue high, count = umber_build_bit_count (call->b, split (call, &high));

  return high ? umber_build_iadd (call->b, count, umber_build_bit_count (call->b, high)) : count;
}

/* "Not found" is all ones, so it survives the OR, and it is the largest unsigned number. */
static UmberValue
lower_firstbitlow (HlslCall *call)
{
  UmberValue high, position = umber_build_find_lsb (call->b, split (call, &high));

  if (high == UMBER_NONE)
    return position;

  high = umber_build_ior (call->b, umber_build_find_lsb (call->b, high),
                          int_like (call, position, 32));
  return umber_build_umin (call->b, position, high);
}

static UmberValue
lower_firstbithigh (HlslCall *call)
{
  UmberBuilder *b = call->b;
  UmberValue x = call->arguments[0], position, high, has_high;
  const UmberTypeInfo *info = describe (call, x);

  if (info->traits & UMBER_TRAIT_SIGNED && info->bits <= 32)
    return reinterpret (call, umber_build_find_smsb (b, umber_build_convert (b, x, UMBER_BASE_I32)),
                        UMBER_BASE_U32);

  /* A negative number's highest zero is the highest one of its complement. */
  if (info->traits & UMBER_TRAIT_SIGNED)
    call->arguments[0] = umber_build_ixor (b, x, umber_build_sshr (b, x, int_like (call, x, 63)));

  position = umber_build_find_umsb (b, split (call, &high));
  if (high == UMBER_NONE)
    return position;

  has_high = umber_build_convert (b, high, UMBER_BASE_BOOL);
  high = umber_build_ior (b, umber_build_find_umsb (b, high), int_like (call, position, 32));
  return umber_build_select (b, has_high, high, position);
}

static UmberValue
lower_reversebits (HlslCall *call)
{
  UmberBuilder *b = call->b;
  const UmberTypeInfo *info = describe (call, call->arguments[0]);
  UmberValue high, reversed = umber_build_bit_reverse (b, split (call, &high));

  if (info->bits == 16)
    reversed = umber_build_ushr (b, reversed, int_like (call, reversed, 16));
  if (info->bits == 64)
    {
      reversed = umber_build_convert (b, reversed, UMBER_BASE_U64);
      reversed = umber_build_shl (b, reversed, int_like (call, reversed, 32));
      reversed = umber_build_ior (b, reversed,
                                  umber_build_convert (b, umber_build_bit_reverse (b, high),
                                                       UMBER_BASE_U64));
    }
  return umber_build_convert (b, reversed, info->base);
}

#define EACH(name, function, takes, result, ...) \
  { name, function, result, { __VA_ARGS__ }, HLSL_TAKES_##takes, PURE | BY_ROW }
#define UINTS SHAPED (HLSL_UINT)

const HlslIntrinsic hlsl_bit_intrinsics[] = {
  EACH ("asdouble", lower_asdouble, ANY, SHAPED (HLSL_DOUBLE), UINTS, UINTS),
  EACH ("asfloat", lower_reinterpret, 32_BITS, SHAPED (HLSL_FLOAT), T),
  EACH ("asfloat16", lower_reinterpret, 16_BITS, SHAPED (HLSL_FLOAT16), T),
  EACH ("asint", lower_reinterpret, 32_BITS, SHAPED (HLSL_INT), T),
  EACH ("asint16", lower_reinterpret, 16_BITS, SHAPED (HLSL_INT16), T),
  EACH ("asuint", lower_reinterpret, 32_BITS, UINTS, T),
  EACH ("asuint", lower_split_double, ANY, VOID, SHAPED (HLSL_DOUBLE), OUT (UINTS), OUT (UINTS)),
  EACH ("asuint16", lower_reinterpret, 16_BITS, SHAPED (HLSL_UINT16), T),
  EACH ("countbits", lower_countbits, AS_INTEGERS, UINTS, T),
  EACH ("f16tof32", lower_f16tof32, ANY, SHAPED (HLSL_FLOAT), UINTS),
  EACH ("f32tof16", lower_f32tof16, ANY, UINTS, SHAPED (HLSL_FLOAT)),
  EACH ("firstbithigh", lower_firstbithigh, AS_INTEGERS, UINTS, T),
  EACH ("firstbitlow", lower_firstbitlow, AS_INTEGERS, UINTS, T),
  EACH ("reversebits", lower_reversebits, AS_INTEGERS, T, T),
  { NULL },
};

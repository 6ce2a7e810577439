/* Arithmetic on the four bytes of a word, and on numbers that take two lanes. */

#include "table.h"

/* The amounts by which to shift each of four lanes. */
static UmberValue
shifts (HlslCall *call,
        int       first,
        int       step)
{
  UmberValue lanes[4];

  for (int i = 0; i < 4; i++)
    lanes[i] = u32 (call, (guint32) (first + i * step));
  return lower_vector (call->l, lanes, 4);
}

/* The bytes of @word from the lowest on, extended as @base says. */
static UmberValue
unpack (HlslCall   *call,
        UmberValue  word,
        UmberBase   base)
{
  UmberBuilder *b = call->b;
  UmberValue lanes = umber_build_splat (b, umber_build_convert (b, word, base), 4);

  lanes = umber_build_shl (b, lanes, shifts (call, 24, -8));
  return lower_operator (call->l, HLSL_TOKEN_SHIFT_RIGHT, lanes, int_like (call, lanes, 24));
}

static UmberValue
lower_unpack (HlslCall *call)
{
  return umber_build_convert (call->b, unpack (call, call->arguments[0], call->detail[0]),
                              hlsl_scalar_base (call->node->type->scalar));
}

static UmberValue
lower_pack (HlslCall *call)
{
  UmberBuilder *b = call->b;
  UmberValue lanes = umber_build_convert (b, call->arguments[0], UMBER_BASE_U32), word;

  lanes = umber_build_iand (b, lanes, int_like (call, lanes, 0xff));
  lanes = umber_build_shl (b, lanes, shifts (call, 0, 8));
  word = umber_build_extract (b, lanes, 0);
  for (guint i = 1; i < 4; i++)
    word = umber_build_ior (b, word, umber_build_extract (b, lanes, i));
  return word;
}

/* The detail is the highest value of the 256. */
static UmberValue
lower_pack_clamped (HlslCall *call)
{
  UmberValue x = call->arguments[0];

  call->arguments[0] = umber_build_sclamp (call->b, x, int_like (call, x, call->detail[0] - 255),
                                           int_like (call, x, call->detail[0]));
  return lower_pack (call);
}

static UmberValue
lower_dot4add (HlslCall *call)
{
  UmberBase base = describe (call, call->arguments[2])->base;
  UmberValue a = unpack (call, call->arguments[0], base);
  UmberValue b = unpack (call, call->arguments[1], base);

  return umber_build_iadd (call->b, lower_dot_product (call->l, a, b), call->arguments[2]);
}

/* The products are made in 32 bits, where they are exact. */
static UmberValue
lower_dot2add (HlslCall *call)
{
  UmberValue a = umber_build_convert (call->b, call->arguments[0], UMBER_BASE_F32);
  UmberValue b = umber_build_convert (call->b, call->arguments[1], UMBER_BASE_F32);

  return umber_build_fadd (call->b, umber_build_dot (call->b, a, b), call->arguments[2]);
}

/* Lane N sums how far the reference's bytes, but its zeros, are from the source's from byte N on. */
static UmberValue
lower_msad4 (HlslCall *call)
{
  UmberBuilder *b = call->b;
  UmberValue reference = unpack (call, call->arguments[0], UMBER_BASE_U32);
  UmberValue low = unpack (call, umber_build_extract (b, call->arguments[1], 0), UMBER_BASE_U32);
  UmberValue high = unpack (call, umber_build_extract (b, call->arguments[1], 1), UMBER_BASE_U32);
  UmberValue sums = call->arguments[2], zero = int_like (call, sums, 0);

  for (guint i = 0; i < 4; i++)
    {
      UmberValue picks[] = { u32 (call, i), u32 (call, i + 1), u32 (call, i + 2),
                             u32 (call, i + 3) };
      UmberValue source = umber_build_shuffle (b, low, high, picks, 4);
      UmberValue byte = umber_build_splat (b, umber_build_extract (b, reference, i), 4);
      UmberValue larger = umber_build_umax (b, source, byte);
      UmberValue distance = umber_build_isub (b, larger, umber_build_umin (b, source, byte));

      sums = umber_build_iadd (b, sums,
                               umber_build_select (b, umber_build_ieq (b, byte, zero), zero,
                                                   distance));
    }
  return sums;
}

/* Each pair of lanes is a number, with its low word first. */
static UmberValue
lower_add_uint64 (HlslCall *call)
{
  UmberBuilder *b = call->b;
  UmberValue sums = umber_build_iadd (b, call->arguments[0], call->arguments[1]);
  UmberValue carries = umber_build_convert (b, umber_build_ult (b, sums, call->arguments[0]),
                                            UMBER_BASE_U32);
  guint n_lanes = describe (call, sums)->length;
  UmberValue lanes[4] = { 0 };

  for (guint i = 0; i < n_lanes; i++)
    lanes[i] = i % 2 == 0 ? u32 (call, 0) : umber_build_extract (b, carries, i - 1);
  return umber_build_iadd (b, sums, lower_vector (call->l, lanes, n_lanes));
}

#define UINTS(lanes) FIXED (HLSL_UINT, lanes)
#define UNPACK(name, scalar, base) \
  { name, lower_unpack, FIXED (scalar, 4), { UINT }, .flags = PURE, .detail = { UMBER_BASE_##base } }
#define PACK(name, function, lanes, highest) \
  { name, function, UINT, { lanes }, .flags = PURE, .detail = { highest } }

const HlslIntrinsic hlsl_packed_intrinsics[] = {
  UNPACK ("unpack_s8s16", HLSL_INT16, I32),
  UNPACK ("unpack_s8s32", HLSL_INT, I32),
  UNPACK ("unpack_u8u16", HLSL_UINT16, U32),
  UNPACK ("unpack_u8u32", HLSL_UINT, U32),
  PACK ("pack_s8", lower_pack, UINTS (4), 0),
  PACK ("pack_u8", lower_pack, UINTS (4), 0),
  PACK ("pack_clamp_s8", lower_pack_clamped, FIXED (HLSL_INT, 4), 127),
  PACK ("pack_clamp_u8", lower_pack_clamped, FIXED (HLSL_INT, 4), 255),
  { "dot4add_i8packed", lower_dot4add, INT, { UINT, UINT, INT }, .flags = PURE },
  { "dot4add_u8packed", lower_dot4add, UINT, { UINT, UINT, UINT }, .flags = PURE },
  { "dot2add", lower_dot2add, FLOAT, { FIXED (HLSL_FLOAT16, 2), FIXED (HLSL_FLOAT16, 2), FLOAT },
    .flags = PURE },
  { "msad4", lower_msad4, UINTS (4), { UINT, UINTS (2), UINTS (4) }, .flags = PURE },
  { "AddUint64", lower_add_uint64, UINTS (4), { UINTS (4), UINTS (4) }, .flags = PURE },
  { "AddUint64", lower_add_uint64, UINTS (2), { UINTS (2), UINTS (2) }, .flags = PURE },
  { NULL },
};

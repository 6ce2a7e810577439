/* The evaluator's answers at the edges of each op, and the constants that it is built on. */

#include <math.h>

#include "fixture.h"

#define LEFT_ALONE NULL

/* An instruction, with its type if it states one, and the value that it must give. */
static const char *const problems[][2] = {
  { "= iadd 2147483647, 1", "-2147483648" },
  { "= iadd i64(9223372036854775807), i64(1)", "i64(-9223372036854775808)" },
  { "= isub 0u, 1u", "4294967295u" },
  { "= imul u16(65535), u16(65535)", "u16(1)" },
  { "= ineg i64(-9223372036854775808)", "i64(-9223372036854775808)" },
  { "= sabs -2147483648", "-2147483648" },
  { "= ssign i32x3(-9, 0, 9)", "i32x3(-1, 0, 1)" },
  { "= sdiv -7, 2", "-3" },
  { "= srem i32x2(-7, 7), i32x2(2, -2)", "i32x2(-1, 1)" },
  { "= sdiv -2147483648, -1", "-2147483648" },
  { "= sdiv i64(-9223372036854775808), i64(-1)", "i64(-9223372036854775808)" },
  { "= srem i64(-9223372036854775808), i64(-1)", "i64(0)" },
  { "= udiv u64(0xffffffffffffffff), u64(2)", "u64(0x7fffffffffffffff)" },
  { "= sdiv 1, 0", LEFT_ALONE },
  { "= urem u32x2(4), u32x2(3, 0)", LEFT_ALONE },
  { "= smin -1, 1", "-1" },
  { "= umin 0xffffffffu, 1u", "1u" },
  { "= sclamp i32x3(-9, 0, 9), i32x3(-1), i32x3(2)", "i32x3(-1, 0, 2)" },
  { "= slt i8(-1), i8(0)", "true" },
  { "= ult u64(0x8000000000000000), u64(1)", "false" },

  { "= shl 1, 31u", "-2147483648" },
  { "= shl 1, 32", LEFT_ALONE },
  { "= shl u16(1), 16", LEFT_ALONE },
  { "= shl 1, -1", LEFT_ALONE },
  { "= sshr -8, 1", "-4" },
  { "= ushr 0x80000000u, 31", "1u" },
  { "= inot u8(1)", "u8(254)" },
  { "= bit_count u32x2(0, 0xffffffff)", "u32x2(0, 32)" },
  { "= bit_reverse 6u", "0x60000000u" },
  { "= find_lsb u32x2(0, 12)", "u32x2(0xffffffff, 2)" },
  { "= find_umsb u32x2(0, 0x80000001)", "u32x2(0xffffffff, 31)" },
  { "= find_smsb i32x4(0, -1, -5, 5)", "i32x4(-1, -1, 2, 2)" },
  { "= smod i32x4(-7, 7, -7, 6), i32x4(3, -3, -3, -3)", "i32x4(2, -2, -1, 0)" },
  { "= smul_high -2, 3", "-1" },
  { "= umul_high 0xffffffffu, 0xffffffffu", "0xfffffffeu" },
  { "= sbit_extract i32x2(0xf0, 0x70), 4u, 4u", "i32x2(-1, 7)" },
  { "= sbit_extract -1, 32u, 0u", "0" },
  { "= ubit_extract 0xffffffffu, 0u, 32u", "0xffffffffu" },
  { "= ubit_extract 1u, 30u, 3u", LEFT_ALONE },
  { "= bit_insert 0xffffu, 0x15u, 4u, 4u", "0xff5fu" },
  { "= pack_unorm f32x4(-1.0, 0.2, 1.0, 2.0)", "0xffff3300u" },
  { "= pack_snorm f32x2(-2.0, 1.0)", "0x7fff8001u" },
  { ": f32x2 = unpack_unorm 0xffff0000u", "f32x2(0.0, 1.0)" },
  { ": f32x4 = unpack_snorm 0x007f8180u", "f32x4(-1.0, -1.0, 1.0, 0.0)" },
  { "= quantize_half f32x3(2049.0, 1e-6, 1e6)", "f32x3(2048.0, 0.0, inf)" },
  { "= fmod f32x2(-7.0, 7.0), f32x2(3.0, -3.0)", "f32x2(2.0, -2.0)" },
  { "= fne_ordered f32x2(nan, 1.0), f32x2(0.0)", "boolx2(false, true)" },
  { "= ldexp 0.75, 2", "3.0" },
  { "= frexp_fraction f32x2(-3.0, 0.0)", "f32x2(-0.75, 0.0)" },
  { "= frexp_exponent f32x3(-3.0, 0.0, 0.25)", "i32x3(2, 0, -1)" },
  { "= asinh 0.75", "0.6931472" },
  { "= acosh 1.25", "0.6931472" },
  { "= atanh 1.0", LEFT_ALONE },

  { "= fadd 16777216.0, 1.0", "16777216.0" },
  { "= fadd f16(2048.0), f16(1.0)", "f16(2048.0)" },
  { "= fadd -0.0, -0.0", "-0.0" },
  { "= fneg 0.0", "-0.0" },
  { "= fmul 1e30, 1e30", "inf" },
  { "= fdiv -1.0, 0.0", "-inf" },
  { "= frem -5.5, 2.0", "-1.5" },
  { "= frem 0.15, 0.05", "0.0" },
  { "= frem 1.0, 0.0", LEFT_ALONE },
  { "= ffma 4097.0, 4097.0, -16785408.0", "1.0" },
  { "= nmin f32x2(nan, 1.0), f32x2(2.0, nan)", "f32x2(2.0, 1.0)" },
  { "= nclamp nan, 1.0, 2.0", "1.0" },
  { "= fsat f32x4(nan, -1.0, 0.5, inf)", "f32x4(0.0, 0.0, 0.5, 1.0)" },
  { "= round_even f32x4(0.5, 1.5, 2.5, -0.5)", "f32x4(0.0, 2.0, 2.0, -0.0)" },
  { "= fract -0.25", "0.75" },
  { "= step f32x2(1.0), f32x2(1.0, 0.5)", "f32x2(1.0, 0.0)" },
  { "= smoothstep 0.0, 4.0, 1.0", "0.15625" },
  { "= smoothstep 1.0, 1.0, 1.0", LEFT_ALONE },
  { "= mix 2.0, 10.0, 0.25", "4.0" },
  { "= feq f32x2(nan, 0.0), f32x2(nan, -0.0)", "boolx2(false, true)" },
  { "= fne nan, nan", "true" },
  { "= fle nan, inf", "false" },
  { "= is_inf f32x3(-inf, nan, 1.0)", "boolx3(true, false, false)" },
  { "= sqrt -1.0", LEFT_ALONE },
  { "= rsqrt 0.25", "2.0" },
  { "= log2 0.0", LEFT_ALONE },
  { "= pow 2.0, 10.0", "1024.0" },
  { "= pow -2.0, 2.0", LEFT_ALONE },
  { "= acos 1.5", LEFT_ALONE },
  { "= atan2 0.0, -1.0", "3.1415927" },
  { "= ddx 1.0", LEFT_ALONE },

  { ": i32x2 = float_to_sint f32x2(-1.9, 1.9)", "i32x2(-1, 1)" },
  { ": i32 = float_to_sint -2147483648.0", "-2147483648" },
  { ": i32 = float_to_sint 2147483648.0", LEFT_ALONE },
  { ": i64 = float_to_sint 9223372036854775808.0", LEFT_ALONE },
  { ": i32 = float_to_sint nan", LEFT_ALONE },
  { ": u32 = float_to_uint -0.5", "0u" },
  { ": u32 = float_to_uint -1.0", LEFT_ALONE },
  { ": f32 = uint_to_float u64(0xffffffffffffffff)", "18446744073709551616.0" },
  { ": f32 = sint_to_float i64(0x1000001000000001)", "f32(0x5d800001)" }, /* rounded once */
  { ": f16 = float_to_float 1e10", "f16(inf)" },
  { ": i64 = sint_resize i8(-2)", "i64(-2)" },
  { ": u8 = uint_resize 0x1234u", "u8(0x34)" },
  { ": u32 = bitcast f32(0x7f800001)", "0x7f800001u" },
  { ": u64 = bitcast u32x2(1, 2)", "u64(0x200000001)" },
  { ": u8x4 = bitcast -2", "u8x4(254, 255, 255, 255)" },
  { ": f32 = bitcast %bits", "%x" },
  { "= pack_half f32x2(1.0, -2.0)", "0xc0003c00u" },
  { "= unpack_half 0xfc000001u", "f32x2(5.9604645e-8, -inf)" },

  { "= any boolx2(false, true)", "true" },
  { "= all boolx2(false, true)", "false" },
  { "= any boolx2(false)", "false" },
  { "= xor boolx2(true), boolx2(false, true)", "boolx2(true, false)" },
  { "= dot f32x3(1.0, 2.0, 3.0), f32x3(4.0, 5.0, 6.0)", "32.0" },
  { "= cross f32x3(1.0, 2.0, 3.0), f32x3(4.0, 5.0, 6.0)", "f32x3(-3.0, 6.0, -3.0)" },
  { "= length f32x2(3.0, -4.0)", "5.0" },
  { "= normalize f32x2(0.0, -4.0)", "f32x2(0.0, -1.0)" },
  { "= normalize f32x2(0.0)", LEFT_ALONE },

  { ": f32x4 = construct 1.0, f32x2(2.0, 3.0), 4.0", "f32x4(1.0, 2.0, 3.0, 4.0)" },
  { ": f32x2 = construct %v0, %v1", "%v" },
  { ": f32x2 = construct %v1, %v0", LEFT_ALONE },
  { "= extract %joined, 2", "%x" },
  { "= extract %joined, 1", LEFT_ALONE },
  { "= extract %changed, 0", "7.0" },
  { "= extract %changed, 2", "%x" },
  { "= extract undefined<f32x2x2>, 1", "undefined<f32x2>" },
  { "= extract_lane f32x2(1.0, 2.0), 2", LEFT_ALONE },
  { "= extract_lane f32x2(1.0, 2.0), -1", LEFT_ALONE },
  { "= extract_lane f32x2(3.0), %bits", "3.0" },
  { "= insert array<i32, 2>(1, 2), 9, 1", "array<i32, 2>(1, 9)" },
  { "= insert %joined, %x, 2", "%joined" },
  { "= insert_lane f32x2(1.0), 2.0, %bits", LEFT_ALONE },
  { "= shuffle f32x3(0.0), %v, 3, 4", "%v" },
  { "= shuffle %v, %v, 1, 0", LEFT_ALONE },
  { "= shuffle %changed, f32x2(1.0, 2.0), 4, 0", "f32x2(2.0, 7.0)" },
  { "= select false, %x, 1.0", "1.0" },
  { "= select %c, %x, %x", "%x" },
  { "= select boolx2(true, false), i32x2(1), i32x2(2)", "i32x2(1, 2)" },
  { "= select boolx2(true, false), %v, f32x2(2.0)", LEFT_ALONE },
};

static void
test_problem (gconstpointer data)
{
  const char *const *problem = data;
  g_autofree char *text = g_strdup_printf ("func @f (%%x: f32, %%v: f32x2, %%c: bool) {\n"
                                           "  %%bits: u32 = bitcast %%x\n"
                                           "  %%v0 = extract %%v, 0\n"
                                           "  %%v1 = extract %%v, 1\n"
                                           "  %%joined: f32x3 = construct %%v, %%x\n"
                                           "  %%changed = insert %%joined, 7.0, 0\n"
                                           "  %%problem %s\n"
                                           "  return %s [name: \"answer\"]\n"
                                           "}", problem[0], problem[1] ? problem[1] : "");
  g_autoptr (UmberModule) module = parse (text);
  UmberValue value = find (module, "problem"), answer = find (module, "answer");
  UmberValue expected = umber_value_get_operand (module, answer, 0), found;
  guint64 revision = umber_module_get_revision (module);
  guint n_operands;
  const UmberValue *operands = umber_value_get_operands (module, value, &n_operands);

  found = umber_evaluate (module, umber_value_get_op (module, value),
                          umber_value_get_type (module, value), operands, n_operands);
  g_assert_cmpuint (umber_module_get_revision (module), ==, revision);

  umber_value_set_operand (module, answer, 0, found);
  if (found != expected)
    g_error ("expected \"%s\", but got\n%s", problem[1], print (module));
}

static const struct
{
  double number;
  guint16 bits;
} halves[] = {
  { 1, 0x3c00 },
  { -0.0, 0x8000 },
  { 1 + 0x1p-11, 0x3c00 },           /* a tie goes down to even, */
  { 1 + 0x3p-11, 0x3c02 },           /* or up to even; */
  { 1 + 0x1p-11 + 0x1p-40, 0x3c01 }, /* by way of f32, this would be one */
  { 2 - 0x1p-11, 0x4000 },
  { 65519.99, 0x7bff },
  { 65520, 0x7c00 },
  { -INFINITY, 0xfc00 },
  { 0x1p-14 - 0x1p-25, 0x0400 },
  { 0x1p-24, 0x0001 },
  { 0x1p-25, 0x0000 },
  { 0x1.01p-25, 0x0001 },
};

static void
test_half_rounding (void)
{
  g_autoptr (UmberModule) module = umber_module_new ();
  UmberType f16 = UMBER_SCALAR (UMBER_BASE_F16);

  for (guint i = 0; i < G_N_ELEMENTS (halves); i++)
    {
      UmberValue half = umber_constant_from_float (module, f16, halves[i].number);

      g_assert_cmphex (umber_constant_get_bits (module, half), ==, halves[i].bits);
    }

  g_assert_true (isnan (umber_constant_get_float (module,
                                                  umber_constant_from_float (module, f16, NAN))));
}

static void
test_constants_are_interned (void)
{
  g_autoptr (UmberModule) module = umber_module_new ();
  UmberType pair = UMBER_VECTOR (UMBER_BASE_U32, 2);
  UmberValue seven = umber_constant_u32 (module, 7), zero = umber_constant_zero (module, UMBER_F32);
  UmberValue sevens = umber_constant_from_parts (module, pair, VALUES (seven, seven), 2);

  g_assert_cmpuint (umber_constant_from_bits (module, UMBER_U32, 0x100000007), ==, seven);
  g_assert_cmpuint (umber_constant_from_int (module, UMBER_I32, 7), !=, seven);
  g_assert_cmpuint (umber_constant_from_int (module, pair, 7), ==, sevens);
  g_assert_cmpuint (umber_constant_get_splat (module, sevens), ==, seven);
  g_assert_cmpuint (umber_constant_from_int (module, UMBER_F32, 0), ==, zero);
  g_assert_cmpuint (umber_constant_from_float (module, UMBER_F32, -0.0), !=, zero);
  g_assert_cmpuint (umber_constant_from_int (module, UMBER_BOOL, 2), ==,
                    umber_constant_from_bits (module, UMBER_BOOL, 1));

  /* These two texts have one hash. */
  g_assert_cmpuint (g_str_hash ("Aa"), ==, g_str_hash ("B@"));
  g_assert_cmpstr (umber_value_get_name (module, umber_constant_string (module, "Aa")), ==, "Aa");
  g_assert_cmpstr (umber_value_get_name (module, umber_constant_string (module, "B@")), ==, "B@");
  g_assert_cmpuint (umber_constant_string (module, "B@"), ==, umber_constant_string (module, "B@"));

  g_assert_cmpuint (umber_module_get_revision (module), ==, 0);
}

static void
test_zero (void)
{
  g_autoptr (UmberModule) module = parse (
    "struct $S { bool, array<f32x2x2, 2>, i32 }\n"
    "@v: ptr<private, $S> = variable $S(false, (((0.0), (0.0)), ((0.0), (0.0))), 0)");
  UmberValue written = umber_value_get_operand (module, find (module, "v"), 0);

  g_assert_cmpuint (umber_constant_zero (module, umber_value_get_type (module, written)), ==, written);
}

int
main (int    argc,
      char **argv)
{
  g_test_init (&argc, &argv, NULL);

  ADD_ROWS ("/evaluate/problem", problems, test_problem);
  g_test_add_func ("/constant/half-rounding", test_half_rounding);
  g_test_add_func ("/constant/interned", test_constants_are_interned);
  g_test_add_func ("/constant/zero", test_zero);

  return g_test_run ();
}

/* Each pattern and rule of the op table refuses something. The parser checks every instruction
 * against its row, so these never become modules. */

#include "fixture.h"

static const char preamble[] =
  "struct $Plain { f32, i32 }\n"
  "block $Laid { f32 [offset: 0] }\n"
  "block $Loose { f32 }\n"
  "block $Truth { bool [offset: 0] }\n"
  "block $Open { array<u32, stride: 4> [offset: 0] }\n"
  "@n = spec_constant 2 [spec-id: 0]\n"
  "@open: ptr<storage, $Open> = variable\n"
  "@laid: ptr<uniform, $Laid> = variable\n"
  "@in: ptr<input, u32> = variable\n"
  "func @g (%a: f32) {}\n"
  "func @f (%x: f32, %v: f32x2, %w: f32x3, %i: i32x2, %m: f32x3x2, %s: sampler,\n"
  "         %float: ptr<local, f32>, %word: ptr<workgroup, u32>, %short: ptr<workgroup, u16>,\n"
  "         %two: ptr<local, array<f32, 2>>, %three: ptr<local, array<f32, 3>>,\n"
  "         %flat: image<2d, f32>, %deep: image<3d, f32>, %cube: image<cube, f32>,\n"
  "         %many: image<2d, f32, multisampled>, %below: image<subpass, f32>,\n"
  "         %rw: image<2d, u32, storage>) {\n"
  "  %each = deref_wildcard %two\n"
  "  %every = deref_wildcard %three\n"
  "  %list = deref_member @open, 0\n";

#define RELAXED ", scope: device, ordering: none"

static const char *const faults[][2] = {
  { "fadd 1, 1", "operand 'a' must match 'float'" },
  { "fadd %x, %v", "operand 'b' must match 'a'" },
  { "fadd %m, %m", "operand 'a' must match 'float'" },
  { "sin f64(1.0)", "operand 'a' must match 'short_float'" },
  { "sdiv 1u, 1u", "operand 'a' must match 'sint'" },
  { "dot %x, %x", "operand 'a' must match 'float[+]'" },
  { "cross %v, %v", "operand 'a' must match 'float[3]'" },
  { "shl %i, 1", "operand 'count' must match 'int[a]'" },
  { "vector_times_scalar %v, %v", "operand 'b' must match 'a.element'" },
  { "store %float, 1", "operand 'value' must match '*target'" },
  { "load %x", "operand 'source' must match 'pointer'" },
  { "call %x", "operand 'function' must match 'function'" },
  { "return @g", "operand 'value' must match 'any'" },
  { "return $Laid(1.0)", "operand 'value' must match 'any'" },
  { "%r: i32x2 = float_to_sint %x", "its type must match 'sint[a]'" },
  { "%r: $Laid = construct %x", "its type must match 'any'" },
  { "fneg.volatile %x", "a flag that does not apply" },
  { "if.unroll true {}", "a flag that does not apply" },

  { "%r: ptr<input, f32> = variable 1.0", "only a local, private, workgroup or output variable" },
  { "%r: ptr<local, f32> = variable %x", "its initializer must be a constant of its type" },
  { "%r: ptr<local, f32> = variable 1", "its initializer must be a constant of its type" },
  { "%r: ptr<resource, f32> = variable", "a resource is an image, a sampler, an" },
  { "%r: ptr<push-constant, array<$Laid, 2>> = variable", "shader records are not arrays" },
  { "%r: ptr<uniform, $Plain> = variable", "a buffer holds a block" },
  { "%r: ptr<uniform, $Loose> = variable", "a block must be laid out" },
  { "%r: ptr<storage, $Truth> = variable", "a block holds no bool and no resource" },
  { "%r: ptr<uniform, $Open> = variable", "only a storage block has an unsized array" },
  { "%r: ptr<device-address, f32> = variable", "memory at a device address has no variable" },
  { "%r: ptr<local, $Laid> = variable", "outside a buffer, a type has a size and no layout" },
  { "%r: ptr<local, array<f32>> = variable", "outside a buffer, a type has a size and no layout" },
  { "%r: ptr<workgroup, sampler> = variable", "only a local or a private variable may hold a" },
  { "call @g", "it needs one argument for each parameter" },
  { "call @g, 1", "an argument's type is not its parameter's" },

  { "deref_member %two, 0", "its parent must be a struct" },
  { "deref_member @laid, 1", "the struct has no such member" },
  { "deref_array @laid, 0", "its parent must be an array, a matrix or a vector" },
  { "deref_wildcard %list", "its parent must be an array of a known length" },
  { "deref_pointer_as_array %two, 1", "its parent must be a cast" },
  { "%r: ptr<local, f32> = deref_cast 1u, 4, 4", "its source is a pointer or a u64" },
  { "%r: ptr<local, f32> = deref_cast %two, 4, 3", "an alignment is a power of two" },
  { "load %each", "only a copy may go through a wildcard" },
  { "store %each, %x", "only a copy may go through a wildcard" },
  { "load %list", "its type has no size" },
  { "quad_swap 1u, 3", "only the directions 0, 1 and 2" },
  { "store @in, 1u", "its target is read-only" },
  { "copy @in, %word", "its target is read-only" },
  { "copy %two, %three", "its sides have different types" },
  { "copy %list, %list", "its type has no size" },
  { "copy %each, %every", "the wildcards of its sides do not pair up" },
  { "copy %float, %every", "the wildcards of its sides do not pair up" },
  { "array_length @laid", "it needs a block that ends in an unsized array" },
  { "atomic mul, %word, 1u" RELAXED, "there is no atomic product" },
  { "atomic compare-exchange, %word, 1u" RELAXED, "and nothing else, has a comparand" },
  { "atomic add, %word, 1u, comparand: 1u" RELAXED, "and nothing else, has a comparand" },
  { "atomic add, %short, u16(1)" RELAXED, "it needs a 32- or 64-bit scalar" },
  { "atomic exchange, %word, %x" RELAXED, "its value does not fit its target" },
  { "atomic or, %float, u64(1)" RELAXED, "its value does not fit its target" },
  { "atomic add, %float, %x" RELAXED, "a float can only be exchanged" },
  { "atomic add, @in, 1u" RELAXED, "its target is read-only" },

  { "%r: f32 = construct %x", "its type must be a composite of a known length" },
  { "%r: array<f32, @n> = construct", "its type must be a composite of a known length" },
  { "%r: f32x2 = construct %v", "a vector is made of its lanes, or of shorter vectors" },
  { "%r: f32x2 = construct %x, 1", "a vector is made of its lanes, or of shorter vectors" },
  { "%r: $Plain = construct %x, %x", "an operand's type is not its part's" },
  { "%r: $Plain = construct %x", "it has too few parts, or too many" },
  { "%r: f32x3 = construct %v, %v", "it has too few parts, or too many" },
  { "extract %v, 2", "there is no such part" },
  { "insert %v, 1, 0", "there is no such part, or it has another type" },
  { "shuffle %v, %v, 0", "it picks 2 to 4 lanes" },
  { "shuffle %v, %i, 0, 1", "its vectors have different lanes" },
  { "shuffle %v, %w, 0, 5", "there is no such lane" },
  { "select boolx2(true), %w, %w", "its condition is one bool, or one for each lane" },
  { "%r: u32 = bitcast %v", "it keeps the number of bits" },

  { "matrix_times_scalar %m, f16(1.0)", "its operands do not fit together" },
  { "matrix_times_vector %m, %w", "its operands do not fit together" },
  { "vector_times_matrix %v, %m", "its operands do not fit together" },
  { "matrix_times_matrix %m, %m", "its operands do not fit together" },
  { "determinant %m", "its matrix must be square" },

  { "%r: f32 = load_at_offset %float, 0u, 1", "its base must be a variable" },
  { "%r: f32 = load_at_offset @laid, element: 0, 0u, 4", "and nothing else, needs an element" },
  { "%r: bool = load_at_offset @laid, 0u, 4", "a block holds no bool" },
  { "%r: f32 = load_at_offset @laid, 0u, 3", "an alignment is a power of two" },
  { "store_at_offset @laid, 0u, 4, %x", "its target is read-only" },
  { "store_at_address u64(0), 0, %x", "an alignment is a power of two" },
  { "atomic_at_offset mul, @open, 0u, 1u" RELAXED, "there is no atomic product" },
  { "atomic_at_address add, u64(0), u16(1)" RELAXED, "it needs a 32- or 64-bit scalar" },
  { "buffer_size @laid", "it needs a storage buffer" },
  { "resource_at_index @laid", "it needs a resource variable" },

  { "sample %many, %s, %v", "such an image cannot be sampled" },
  { "sample %flat, %s, %w", "its coordinate does not fit the image" },
  { "sample %deep, %s, %w, compare: %x", "a 3D image cannot be compared" },
  { "sample %flat, %s, %v, offset: 1", "its offset does not fit the image" },
  { "sample %cube, %s, %w, offset: i32x3(1)", "its offset does not fit the image" },
  { "sample_grad %flat, %s, %v, %w, %w", "its derivatives do not fit the image" },
  { "gather %deep, %s, %w, 0", "it needs a 2D image or a cube" },
  { "gather %flat, %s, %v, 4", "there is no such component" },
  { "gather %flat, %s, %v, 1, compare: %x", "there is no such component" },
  { "fetch %rw, %i", "it cannot take a storage image" },
  { "fetch %flat, 1, lod: 0", "its coordinate does not fit the image" },
  { "fetch %many, %i", "a multisampled image, and no other, needs a sample" },
  { "fetch %cube, i32x3(0), lod: 0", "a cube cannot be fetched from" },
  { "fetch %flat, %i", "an image with levels, and no other, needs a level" },
  { "image_load %flat, %i", "it needs a storage image" },
  { "image_store %rw, %i, %v", "its texel does not fit the image" },
  { "image_atomic add, %rw, %i, 1" RELAXED, "its value does not fit the image" },
  { "image_size %below", "a subpass input has no size" },
  { "image_size %rw, lod: 0", "an image with levels, and no other, needs a level" },

  { "wave_combine exchange, reduce, 1", "a wave cannot exchange" },
  { "wave_combine xor, reduce, %x", "its combiner does not fit its type" },
  { "wave_combine add, reduce, true", "its combiner does not fit its type" },
};

static void
test_fault (gconstpointer data)
{
  const char *const *fault = data;
  g_autofree char *text = g_strconcat (preamble, fault[0], "\n}", NULL);
  g_autoptr (GError) error = NULL;

  g_assert_null (try_parse (text, strlen (text), &error));
  assert_contains (error->message, "20:1: ");
  assert_contains (error->message, fault[1]);
}

static const struct
{
  const char *instruction;
  UmberType type;
} results[] = {
  { "flt %v, %v", UMBER_VECTOR (UMBER_BASE_BOOL, 2) },
  { "dot %v, %v", UMBER_F32 },
  { "shuffle %v, %w, 4, 3, 2, 1", UMBER_VECTOR (UMBER_BASE_F32, 4) },
  { "extract %m, 1", UMBER_VECTOR (UMBER_BASE_F32, 3) },
  { "matrix_times_vector %m, %v", UMBER_VECTOR (UMBER_BASE_F32, 3) },
  { "vector_times_matrix %w, %m", UMBER_VECTOR (UMBER_BASE_F32, 2) },
  { "matrix_times_matrix %m, undefined<f32x2x4>", UMBER_NUMERIC (UMBER_BASE_F32, 4, 3) },
  { "transpose %m", UMBER_NUMERIC (UMBER_BASE_F32, 3, 2) },
  { "sample %flat, %s, %v, compare: %x", UMBER_F32 },
  { "gather %flat, %s, %v, 0, compare: %x", UMBER_VECTOR (UMBER_BASE_F32, 4) },
  { "image_load %rw, %i", UMBER_VECTOR (UMBER_BASE_U32, 4) },
  { "image_size undefined<image<cube, f32, arrayed>>, lod: 0", UMBER_VECTOR (UMBER_BASE_U32, 3) },
  { "non_uniform 1", UMBER_I32 },
};

static void
test_results (void)
{
  for (guint i = 0; i < G_N_ELEMENTS (results); i++)
    {
      g_autofree char *text = g_strconcat (preamble, "%r = ", results[i].instruction, "\n}", NULL);
      g_autoptr (UmberModule) module = parse (text);

      g_assert_cmpuint (umber_value_get_type (module, find (module, "r")), ==, results[i].type);
    }
}

static void
assert_refused (UmberModule      *module,
                UmberOp           op,
                UmberType         type,
                const UmberValue *operands,
                guint             n_operands,
                const char       *message)
{
  g_autoptr (GError) error = NULL;

  g_assert_false (umber_op_check (module, op, &type, 0, operands, n_operands, &error));
  g_assert_error (error, UMBER_ERROR, UMBER_ERROR_INVALID_IR);
  assert_contains (error->message, message);
}

static void
test_what_text_cannot_say (void)
{
  g_autoptr (UmberModule) module = umber_module_new ();
  UmberType to_void = umber_type_cache_get_pointer (umber_module_get_type_cache (module),
                                                    UMBER_MODE_LOCAL, UMBER_NONE);
  UmberValue one = umber_constant_u32 (module, 1), big = umber_constant_u32 (module, 99);

  assert_refused (module, 9, 0, NULL, 0, "there is no op 9");
  assert_refused (module, UMBER_OP_IADD, 0, &one, 1, "it takes 2 operands, not 1");
  assert_refused (module, UMBER_OP_CALL, 0, NULL, 0, "it takes at least 1 operands, not 0");
  assert_refused (module, UMBER_OP_IADD, 0, VALUES (one, UMBER_NONE), 2, "operand 'b'");
  assert_refused (module, UMBER_OP_IADD, 0, VALUES (one, 1000000), 2, "operand 'b'");
  assert_refused (module, UMBER_OP_EXIT, 0, &one, 1, "operand 'target'");
  assert_refused (module, UMBER_OP_BARRIER, 0, VALUES (one, big, one), 3, "operand 'memory'");
  assert_refused (module, UMBER_OP_BARRIER, 0, VALUES (one, one, big), 3, "operand 'ordering'");
  assert_refused (module, UMBER_OP_VARIABLE, to_void, VALUES (UMBER_NONE), 1, "it holds nothing");
}

int
main (int    argc,
      char **argv)
{
  g_test_init (&argc, &argv, NULL);

  ADD_ROWS ("/op-rules/fault", faults, test_fault);
  g_test_add_func ("/op-rules/results", test_results);
  g_test_add_func ("/op-rules/what-text-cannot-say", test_what_text_cannot_say);

  return g_test_run ();
}

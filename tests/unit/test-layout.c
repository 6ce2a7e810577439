/* Offsets and strides under each rule. They are worked out from "Offset and Stride Assignment" in
 * the Vulkan specification, except for MIXED, whose offsets are those in DXC's SPIR-V.rst. */

#include "fixture.h"

#define STD140 UMBER_LAYOUT_STD140
#define STD430 UMBER_LAYOUT_STD430
#define RELAXED140 UMBER_LAYOUT_RELAXED_STD140
#define RELAXED430 UMBER_LAYOUT_RELAXED_STD430
#define SCALAR UMBER_LAYOUT_SCALAR
#define D3D UMBER_LAYOUT_D3D_CONSTANTS

#define MIXED "f32, f32x3, $Vector, f32x3x2 [row-major], f32x3x2, array<i32, 3>, array<f32x2, 2>"
#define VECTORS "f32, f32x2, f32x2, f32x3, f32"
#define WIDE "f32, f64, f32, f64x3, f32, f64x2"
#define NARROW "f16, f16x3, f16, f16x2, array<f16, 2>, f16"
#define TAILS "$Small, f32, array<f32, 2>, f32, f32x2x2, f32"
#define ARRAYS "f32, array<array<f32x3, 2>, 2>, array<f32x2x3, 2> [row-major], array<$Small>"

typedef struct
{
  const char *members;
  UmberLayout layout;
  const char *expected; /* each offset, then /ARRAY-STRIDE for each level, then :MATRIX-STRIDE */
} Example;

static const Example examples[] = {
  { MIXED, RELAXED140, "0 4 16 32:16 80:16 112/16 160/16" },
  { MIXED, D3D, "0 4 16 32:16 80:16 112/16 160/16" },
  { MIXED, STD140, "0 16 32 48:16 96:16 128/16 176/16" },
  { MIXED, SCALAR, "0 4 16 28:8 52:12 76/4 88/8" },
  { MIXED, RELAXED430, "0 4 16 32:8 64:16 96/4 112/8" },
  { MIXED, STD430, "0 16 32 48:8 80:16 112/4 128/8" },

  { VECTORS, STD140, "0 8 16 32 44" },
  { VECTORS, STD430, "0 8 16 32 44" },
  { VECTORS, RELAXED140, "0 4 16 32 44" },
  { VECTORS, RELAXED430, "0 4 16 32 44" },
  { VECTORS, D3D, "0 4 16 32 44" },
  { VECTORS, SCALAR, "0 4 12 20 32" },

  { WIDE, STD140, "0 8 16 32 56 64" },
  { WIDE, RELAXED430, "0 8 16 32 56 64" },
  { WIDE, SCALAR, "0 8 16 24 48 56" },
  { "f64x2, f64x3", STD430, "0 32" },
  { "f64x2, f64x3", RELAXED430, "0 32" },
  { "f32, i64x3, f32, f64x2", RELAXED140, "0 32 56 64" },
  { "f32, f64x3", D3D, "0 16" },
  { "f32, array<f64x3, 2>", STD140, "0 32/32" },
  { "f32, array<f64x3, 2>", D3D, "0 16/32" },

  { NARROW, STD140, "0 8 14 16 32/16 64" },
  { NARROW, STD430, "0 8 14 16 20/2 24" },
  { NARROW, RELAXED430, "0 2 8 10 14/2 18" },
  { NARROW, SCALAR, "0 2 8 10 14/2 18" },

  { TAILS, STD140, "0 16 32/16 64 80:16 112" },
  { TAILS, RELAXED140, "0 16 32/16 64 80:16 112" },
  { TAILS, STD430, "0 4 8/4 16 24:8 40" },
  { "$Small, f32, array<f32, 2>, f32, f32x2x2", D3D, "0 4 16/16 36 48:16" },
  { "$Vector, f32", STD430, "0 16" },
  { "$Vector, f32", SCALAR, "0 12" },

  { ARRAYS, STD140, "0 16/32/16 80/32:16 144/16" },
  { ARRAYS, STD430, "0 16/32/16 80/32:16 144/4" },
  { ARRAYS, SCALAR, "0 4/24/12 52/24:12 100/4" },

  { "f32, f32 [offset: 40], f32x3, f32 [offset: 4], f32", RELAXED140, "0 40 48 4 8" },
  { "f32, $Empty, f32", STD430, "0 4 4" },
  { "f32, array<f32, 0>, f32", STD430, "0 4/4 4" },
};

static UmberModule *
parse_struct (const char *members,
              UmberType  *type)
{
  g_autofree char *text = g_strdup_printf ("struct $Empty {}\n"
                                           "struct $Small { f32 }\n"
                                           "struct $Vector { f32x3 }\n"
                                           "struct $Crooked { inner: f32 [offset: 2] }\n"
                                           "block $B { %s }\n"
                                           "func @f (%%b: $B) {}", members);
  UmberModule *module = parse (text);

  *type = umber_value_get_type (module, find (module, "b"));
  return module;
}

static void
test_example (gconstpointer data)
{
  const Example *example = data;
  UmberType plain;
  g_autoptr (UmberModule) module = parse_struct (example->members, &plain);
  UmberTypeCache *cache = umber_module_get_type_cache (module);
  UmberType type = umber_type_cache_lay_out (cache, plain, example->layout);
  const UmberTypeInfo *info = umber_module_describe (module, type);
  g_autoptr (GString) found = g_string_new (NULL);
  g_autoptr (GError) error = NULL;

  for (guint i = 0; i < info->length; i++)
    {
      const UmberTypeInfo *part = umber_module_describe (module, info->members[i].type);

      g_string_append_printf (found, "%s%u", i > 0 ? " " : "", info->members[i].offset);
      for (; part->kind == UMBER_KIND_ARRAY; part = umber_module_describe (module, part->element))
        g_string_append_printf (found, "/%u", part->stride);
      if (info->members[i].matrix_stride != 0)
        g_string_append_printf (found, ":%u", info->members[i].matrix_stride);
    }
  g_assert_cmpstr (found->str, ==, example->expected);

  g_assert_cmphex (info->traits & ~UMBER_TRAIT_UNSIZED, ==, UMBER_TRAIT_BLOCK);
  g_assert_cmpuint (info->bare, ==, umber_module_describe (module, plain)->bare);
  g_assert_cmpuint (umber_type_cache_lay_out (cache, type, example->layout), ==, type);
  umber_type_cache_check_layout (cache, type, example->layout, &error);
  g_assert_no_error (error);
}

/* Here, what is expected is a message. */
static const Example misplaced[] = {
  { "a: f32x4 [offset: 0], b: f32 [offset: 12]", SCALAR, "'b' at offset 12 overlaps 'a'" },
  { "b: f32 [offset: 12], a: f32x4 [offset: 0]", SCALAR, "'b' at offset 12 overlaps 'a'" },
  { "a: f32 [offset: 2]", SCALAR, "'a' is not aligned at offset 2" },
  { "a: f32x2 [offset: 4]", STD430, "the next offset that fits is 8" },
  { "a: f32x2 [offset: 12]", RELAXED430, "the next offset that fits is 16" },
  { "a: array<f32, 2> [offset: 4]", RELAXED140, "the next offset that fits is 16" },
  { "a: $Small, b: f32 [offset: 4]", STD140, "'b' at offset 4 overlaps 'a', which ends at 16" },
  { "a: f32x2x2, b: f32", D3D, "'b' at offset 24 overlaps 'a', which ends at 32" },
  { "a: array<$Crooked, 2>", STD430, "'inner' is not aligned" },
};

static void
test_misplaced (gconstpointer data)
{
  const Example *example = data;
  UmberType type;
  g_autoptr (UmberModule) module = parse_struct (example->members, &type);
  UmberTypeCache *cache = umber_module_get_type_cache (module);
  g_autoptr (GError) error = NULL;

  type = umber_type_cache_lay_out (cache, type, example->layout);
  g_assert_false (umber_type_cache_check_layout (cache, type, example->layout, &error));
  assert_contains (error->message, example->expected);
}

static void
test_member_sizes (void)
{
  const guint32 sizes[] = { 4, 12, 12, 2 * 16 + 8, 16 + 12, 2 * 16 + 4, 16 + 8 };
  UmberType type;
  g_autoptr (UmberModule) module = parse_struct (MIXED, &type);
  UmberTypeCache *cache = umber_module_get_type_cache (module);
  const UmberTypeInfo *info = umber_module_describe (module,
                                                     umber_type_cache_lay_out (cache, type, STD140));

  for (guint i = 0; i < G_N_ELEMENTS (sizes); i++)
    g_assert_cmpuint (umber_type_cache_get_member_size (cache, &info->members[i]), ==, sizes[i]);
  g_assert_cmpuint (info->size, ==, 176 + 16 + 8);
}

/* Each level holds the one below twice, so a walk that remembers nothing would never end. */
static void
test_doubling (void)
{
  g_autoptr (UmberModule) module = umber_module_new ();
  UmberTypeCache *cache = umber_module_get_type_cache (module);
  UmberType type = UMBER_F32;

  for (guint level = 0; level < 100; level++)
    {
      UmberMember half = { NULL, type, UMBER_NO_OFFSET };

      type = umber_type_cache_get_struct (cache, NULL, (UmberMember[]) { half, half }, 2, FALSE);
    }

  type = umber_type_cache_lay_out (cache, type, STD430);
  g_assert_cmpuint (umber_module_describe (module, type)->size, ==, G_MAXUINT32);
}

int
main (int    argc,
      char **argv)
{
  g_test_init (&argc, &argv, NULL);

  ADD_ROWS ("/layout/example", examples, test_example);
  ADD_ROWS ("/layout/misplaced", misplaced, test_misplaced);
  g_test_add_func ("/layout/member-sizes", test_member_sizes);
  g_test_add_func ("/layout/doubling", test_doubling);

  return g_test_run ();
}

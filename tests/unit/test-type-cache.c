/* Equal types are equal handles, and the common ones cost nothing. */

#include "fixture.h"

#define F32X3 UMBER_VECTOR (UMBER_BASE_F32, 3)

static volatile guint n_allocations;

#ifdef __SANITIZE_ADDRESS__

void __sanitizer_malloc_hook (const volatile void *block, size_t size);

void
__sanitizer_malloc_hook (const volatile void *block,
                         size_t               size)
{
  n_allocations++;
}

#else

/* These stand in for the C library's own, in every library of the process. */
#define COUNT_CALLS(name, parameters, arguments) \
  void *__libc_##name parameters;                \
  void *name parameters                          \
  {                                              \
    n_allocations++;                             \
    return __libc_##name arguments;              \
  }

COUNT_CALLS (malloc, (size_t size), (size))
COUNT_CALLS (calloc, (size_t nmemb, size_t size), (nmemb, size))
COUNT_CALLS (realloc, (void *ptr, size_t size), (ptr, size))

#endif

static void
assert_matrix (UmberModule *one,
               UmberModule *other,
               UmberBase    base,
               guint        columns,
               guint        rows)
{
  UmberType type = umber_matrix_type (base, columns, rows);
  const UmberTypeInfo *info = umber_module_describe (one, type);

  g_assert_cmpuint (umber_matrix_type (base, columns, rows), ==, type);
  g_assert_true (umber_module_describe (other, type) == info);

  g_assert_cmpint (info->kind, ==, UMBER_KIND_MATRIX);
  g_assert_cmpint (info->base, ==, base);
  g_assert_cmpuint (info->length, ==, columns);
  g_assert_cmpuint (info->element, ==, UMBER_VECTOR (base, rows));
  g_assert_cmpuint (info->components, ==, columns * rows);
}

static void
test_matrices_cost_nothing (void)
{
  guint at_start = n_allocations;
  g_autoptr (UmberModule) one = umber_module_new ();
  g_autoptr (UmberModule) other = umber_module_new ();
  guint n_types = umber_type_cache_get_bound (umber_module_get_type_cache (one));
  guint before = n_allocations;

  g_assert_cmpuint (before, >, at_start); /* so the counter works */

  for (UmberBase base = UMBER_BASE_F16; base <= UMBER_BASE_F64; base++)
    for (guint columns = 2; columns <= 4; columns++)
      for (guint rows = 2; rows <= 4; rows++)
        assert_matrix (one, other, base, columns, rows);

  g_assert_cmpuint (n_allocations, ==, before);
  g_assert_cmpuint (umber_type_cache_get_bound (umber_module_get_type_cache (one)), ==, n_types);
}

static void
test_no_such_matrix (void)
{
  g_assert_cmpuint (umber_matrix_type (UMBER_BASE_I32, 2, 2), ==, UMBER_NONE);
  g_assert_cmpuint (umber_matrix_type (UMBER_BASE_F32, 1, 4), ==, UMBER_NONE);
  g_assert_cmpuint (umber_matrix_type (UMBER_BASE_F32, 4, 1), ==, UMBER_NONE);
  g_assert_cmpuint (umber_matrix_type (UMBER_BASE_F32, 5, 2), ==, UMBER_NONE);
}

/* Each differs from the one before it in one respect. */
static GArray *
make_types (UmberModule *module)
{
  UmberTypeCache *cache = umber_module_get_type_cache (module);
  g_autofree char *name = g_strdup ("S");
  UmberType types[] = {
    umber_type_cache_get_array (cache, UMBER_I32, 4, 0),
    umber_type_cache_get_array (cache, UMBER_F32, 4, 0),
    umber_type_cache_get_array (cache, UMBER_F32, 4, 16),
    umber_type_cache_get_array (cache, UMBER_F32, 0, 16),
    umber_type_cache_get_open_array (cache, UMBER_F32, UMBER_NONE, 16),
    umber_type_cache_get_open_array (cache, UMBER_F32, find (module, "n"), 16),

    umber_type_cache_get_struct (cache, NULL, NULL, 0, FALSE),
    umber_type_cache_get_struct (cache, name, NULL, 0, FALSE),
    umber_type_cache_get_struct (cache, name, NULL, 0, TRUE),
    umber_type_cache_get_struct (cache, name, &(UmberMember) { NULL, F32X3 }, 1, TRUE),
    umber_type_cache_get_struct (cache, name, &(UmberMember) { name, F32X3 }, 1, TRUE),
    umber_type_cache_get_struct (cache, name, &(UmberMember) { name, F32X3, 4 }, 1, TRUE),
    umber_type_cache_get_struct (cache, name, &(UmberMember) { name, F32X3, 4, 16 }, 1, TRUE),
    umber_type_cache_get_struct (cache, name, &(UmberMember) { name, F32X3, 4, 16, TRUE }, 1, TRUE),

    umber_type_cache_get_pointer (cache, UMBER_MODE_LOCAL, UMBER_I32),
    umber_type_cache_get_pointer (cache, UMBER_MODE_LOCAL, UMBER_F32),
    umber_type_cache_get_pointer (cache, UMBER_MODE_INPUT, UMBER_F32),

    umber_type_cache_get_image (cache, UMBER_DIMENSION_1D, UMBER_BASE_U32, 0, 0),
    umber_type_cache_get_image (cache, UMBER_DIMENSION_2D, UMBER_BASE_U32, 0, 0),
    umber_type_cache_get_image (cache, UMBER_DIMENSION_2D, UMBER_BASE_F32, 0, 0),
    umber_type_cache_get_image (cache, UMBER_DIMENSION_2D, UMBER_BASE_F32, UMBER_IMAGE_STORAGE, 0),
    umber_type_cache_get_image (cache, UMBER_DIMENSION_2D, UMBER_BASE_F32, UMBER_IMAGE_STORAGE,
                                UMBER_FORMAT_R8),
    umber_type_cache_get_sampler (cache),
  };
  GArray *all = g_array_new (FALSE, FALSE, sizeof (UmberType));

  /* Enough more to make the table grow. */
  for (guint length = 1; length <= 500; length++)
    g_array_append_vals (all, &(UmberType) { umber_type_cache_get_array (cache, F32X3, length, 0) }, 1);

  return g_array_append_vals (all, types, G_N_ELEMENTS (types));
}

static void
test_interning (void)
{
  g_autoptr (UmberModule) module = parse ("@n = spec_constant 4 [spec-id: 0]");
  g_autoptr (GArray) first = make_types (module);
  guint bound = umber_type_cache_get_bound (umber_module_get_type_cache (module));
  g_autoptr (GArray) second = make_types (module);
  g_autoptr (GHashTable) seen = g_hash_table_new (NULL, NULL);

  g_assert_cmpuint (umber_type_cache_get_bound (umber_module_get_type_cache (module)), ==, bound);
  for (guint i = 0; i < first->len; i++)
    {
      g_assert_cmpuint (g_array_index (first, UmberType, i), ==, g_array_index (second, UmberType, i));
      g_assert_true (g_hash_table_add (seen, GUINT_TO_POINTER (g_array_index (first, UmberType, i))));
    }
}

static const UmberTypeInfo *
describe_parameter (UmberModule *module,
                    const char  *name)
{
  return umber_value_describe_type (module, find (module, name));
}

static void
test_bare_twins (void)
{
  g_autoptr (UmberModule) module = parse (
    "struct $In { m: f32x2x2 [offset: 0, matrix-stride: 16, row-major] }\n"
    "block $Out { list: array<$In, 3, stride: 32> [offset: 16] }\n"
    "struct $In'2 { m: f32x2x2 }\n"
    "struct $Out'2 { list: array<$In'2, 3> }\n"
    "func @f (%laid_out: $Out, %bare: $Out'2) {}");
  UmberType bare = umber_value_get_type (module, find (module, "bare"));

  g_assert_cmpuint (describe_parameter (module, "laid_out")->bare, ==, bare);
  g_assert_cmpuint (describe_parameter (module, "bare")->bare, ==, bare);
  g_assert_cmphex (describe_parameter (module, "laid_out")->traits, ==, UMBER_TRAIT_BLOCK);
  g_assert_cmphex (describe_parameter (module, "bare")->traits, ==, UMBER_TRAIT_NOT_LAID_OUT);
  g_assert_cmpuint (describe_parameter (module, "laid_out")->size, ==, 16 + 2 * 32 + 16 + 8);
  g_assert_cmpuint (describe_parameter (module, "laid_out")->components, ==, 12);
  g_assert_cmpuint (describe_parameter (module, "laid_out")->depth, ==, 3);
}

static void
test_traits_are_inherited (void)
{
  g_autoptr (UmberModule) module = parse (
    "@n = spec_constant 4 [spec-id: 0]\n"
    "struct $S { array<boolx2, @n>, array<sampler> }\n"
    "func @f (%all: array<$S, 2>, %pointer: ptr<local, bool>) {}");

  g_assert_cmphex (describe_parameter (module, "all")->traits, ==,
                   UMBER_TRAIT_HOLDS_BOOL | UMBER_TRAIT_HOLDS_RESOURCE | UMBER_TRAIT_UNSIZED |
                   UMBER_TRAIT_SPECIALIZED | UMBER_TRAIT_NOT_LAID_OUT);
  g_assert_cmphex (describe_parameter (module, "pointer")->traits, ==, UMBER_TRAIT_HOLDS_RESOURCE);
}

static void
test_extreme_sizes (void)
{
  g_autoptr (UmberModule) module = parse (
    "struct $Empty {}\n"
    "func @f (%empty: $Empty, %many: array<$Empty, 9>, %none: array<f32, 0>,\n"
    "         %huge: array<array<f32x4, 65536, stride: 16>, 65536, stride: 1048576>) {}");
  UmberTypeCache *cache = umber_module_get_type_cache (module);
  const char *const names[] = { "empty", "many", "none" };

  for (guint i = 0; i < G_N_ELEMENTS (names); i++)
    {
      g_assert_cmpuint (describe_parameter (module, names[i])->components, ==, 0);
      g_assert_cmpuint (describe_parameter (module, names[i])->size, ==, 0);
      g_assert_false (describe_parameter (module, names[i])->traits & UMBER_TRAIT_UNSIZED);
    }

  g_assert_cmpuint (umber_type_cache_get_part (cache, describe_parameter (module, "none")->bare, 0),
                    ==, UMBER_NONE);
  g_assert_cmpuint (describe_parameter (module, "huge")->components, ==, G_MAXUINT32);
  g_assert_cmpuint (describe_parameter (module, "huge")->size, ==, G_MAXUINT32);
}

int
main (int    argc,
      char **argv)
{
  g_test_init (&argc, &argv, NULL);

  g_test_add_func ("/type-cache/matrices-cost-nothing", test_matrices_cost_nothing);
  g_test_add_func ("/type-cache/no-such-matrix", test_no_such_matrix);
  g_test_add_func ("/type-cache/interning", test_interning);
  g_test_add_func ("/type-cache/bare-twins", test_bare_twins);
  g_test_add_func ("/type-cache/traits-are-inherited", test_traits_are_inherited);
  g_test_add_func ("/type-cache/extreme-sizes", test_extreme_sizes);

  return g_test_run ();
}

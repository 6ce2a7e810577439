/* The builder folds and shares what it may and nothing else, and edits keep the tree whole. */

#include "fixture.h"

typedef struct
{
  UmberModule *module;
  UmberBuilder *b;
  UmberValue x, y, condition, input, global, end;
} Bench;

static void
set_up (Bench        *t,
        gconstpointer unused)
{
  t->module = parse ("@input: ptr<input, f32> = variable [location: 0]\n"
                     "@global: ptr<private, f32> = variable\n"
                     "func @f (%x: f32, %y: f32, %condition: bool) { return [name: \"end\"] }");
  t->b = umber_builder_new (t->module);
  t->x = find (t->module, "x");
  t->y = find (t->module, "y");
  t->condition = find (t->module, "condition");
  t->input = find (t->module, "input");
  t->global = find (t->module, "global");
  t->end = find (t->module, "end");
  umber_builder_advance (t->b, t->end);
}

static void
tear_down (Bench        *t,
           gconstpointer unused)
{
  assert_valid (t->module);
  umber_builder_free (t->b);
  g_object_unref (t->module);
}

static void
assert_body (Bench      *t,
             const char *lines)
{
  g_autofree char *text = print (t->module);
  g_autofree char *expected = g_strconcat ("bool) {\n", lines, "  return", NULL);

  assert_contains (text, expected);
}

static UmberValue
build_verbatim_sum (Bench *t)
{
  return umber_build_verbatim (t->b, UMBER_OP_FADD, UMBER_NONE, 0, VALUES (t->x, t->y), 2);
}

static void
test_folds (Bench        *t,
            gconstpointer unused)
{
  UmberValue two = umber_constant_from_float (t->module, UMBER_F32, 2);

  g_assert_cmpuint (umber_build_fmul (t->b, two, two), ==,
                    umber_constant_from_float (t->module, UMBER_F32, 4));
  assert_body (t, "");

  umber_build_verbatim (t->b, UMBER_OP_FMUL, UMBER_NONE, 0, VALUES (two, two), 2);
  assert_body (t, "  %0 = fmul 2.0, 2.0\n");
}

static void
test_shares (Bench        *t,
             gconstpointer unused)
{
  UmberValue sum = umber_build_fadd (t->b, t->x, t->y);
  UmberValue difference = umber_build_fsub (t->b, t->x, t->y);
  UmberValue bits = umber_build_bitcast (t->b, UMBER_U32, t->x);

  g_assert_cmpuint (umber_build_fadd (t->b, t->x, t->y), ==, sum);
  g_assert_cmpuint (umber_build_fadd (t->b, t->y, t->x), ==, sum);
  g_assert_cmpuint (umber_build_fsub (t->b, t->y, t->x), !=, difference);
  g_assert_cmpuint (umber_build_bitcast (t->b, UMBER_I32, t->x), !=, bits);
  g_assert_cmpuint (umber_builder_share (t->b, build_verbatim_sum (t)), ==, sum);

  umber_value_remove (t->module, sum);
  g_assert_cmpuint (umber_build_fadd (t->b, t->x, t->y), !=, sum);
}

/* The first user of an operand is kept apart from the others, unless the builder has moved. */
static void
test_shares_existing (Bench        *t,
                      gconstpointer unused)
{
  static const UmberOp ops[] = { UMBER_OP_FADD, UMBER_OP_FSUB, UMBER_OP_FMUL };
  UmberValue values[2][G_N_ELEMENTS (ops)];
  g_autoptr (UmberBuilder) sharer = umber_builder_new (t->module);

  for (guint copy = 0; copy < 2; copy++)
    for (guint i = 0; i < G_N_ELEMENTS (ops); i++)
      values[copy][i] =
        umber_build_verbatim (t->b, ops[i], UMBER_NONE, 0, (UmberValue[]) { t->x, t->y }, 2);

  for (guint first = 0; first < 2; first++)
    {
      for (guint copy = 0; copy < 2; copy++)
        for (guint i = 0; i < G_N_ELEMENTS (ops); i++)
          g_assert_cmpuint (umber_builder_share (sharer, values[copy ^ first][i]), ==,
                            values[first][i]);
      umber_builder_move (sharer, umber_builder_get_region (t->b), UMBER_NONE);
    }
}

static void
test_shares_only_steady_loads (Bench        *t,
                               gconstpointer unused)
{
  for (int i = 0; i < 2; i++)
    {
      umber_build_load (t->b, t->input);
      umber_build_load (t->b, t->global);
      umber_build (t->b, UMBER_OP_LOAD, UMBER_NONE, UMBER_FLAG_VOLATILE, &t->input, 1);
    }

  assert_body (t, "  %0 = load @input\n"
                  "  %1 = load @global\n"
                  "  %2 = load.volatile @input\n"
                  "  %3 = load @global\n"
                  "  %4 = load.volatile @input\n");
}

static void
test_shares_only_what_is_visible (Bench        *t,
                                  gconstpointer unused)
{
  UmberValue branch;

  umber_build_fneg (t->b, t->x);
  umber_build_ddx (t->b, t->x);
  branch = umber_build_if (t->b, t->condition);
  for (guint side = 0; side < 2; side++)
    {
      umber_builder_enter (t->b, umber_construct_get_region (t->module, branch, side));
      umber_build_fneg (t->b, t->x);
      umber_build_fneg (t->b, t->y);
      umber_build_ddx (t->b, t->x);
      umber_build_ddx (t->b, t->x);
      g_assert_false (umber_builder_is_terminated (t->b));
      umber_build_exit (t->b, branch, NULL, 0);
      g_assert_true (umber_builder_is_terminated (t->b));
    }
  umber_builder_leave (t->b);
  umber_build_fneg (t->b, t->y);

  assert_body (t, "  %0 = fneg %x\n"
                  "  %1 = ddx %x\n"
                  "  if %condition {\n    %2 = fneg %y\n    %3 = ddx %x\n    exit if\n"
                  "  } else {\n    %4 = fneg %y\n    %5 = ddx %x\n    exit if\n  }\n"
                  "  %6 = fneg %y\n");
}

static void
test_moving_back_forgets (Bench        *t,
                          gconstpointer unused)
{
  UmberValue later = umber_build_fneg (t->b, t->x);

  umber_builder_move (t->b, umber_builder_get_region (t->b), later);
  umber_build_store (t->b, t->global, umber_build_fneg (t->b, t->x));

  assert_body (t, "  %0 = fneg %x\n  store @global, %0\n  %1 = fneg %x\n");
}

static void
test_precise (Bench        *t,
              gconstpointer unused)
{
  umber_build_fadd (t->b, t->x, t->y);
  g_assert_false (umber_builder_set_precise (t->b, TRUE));
  umber_build_fadd (t->b, t->x, t->y);
  umber_build_flt (t->b, t->x, t->y);

  assert_body (t, "  %0 = fadd %x, %y\n  %1 = fadd.precise %x, %y\n  %2 = flt %x, %y\n");
}

static void
test_swizzles (Bench        *t,
               gconstpointer unused)
{
  UmberValue three = umber_build_swizzle (t->b, t->x, (guint8[]) { 0, 0, 0 }, 3);

  g_assert_cmpuint (umber_build_splat (t->b, t->x, 1), ==, t->x);
  g_assert_cmpuint (umber_build_swizzle (t->b, three, (guint8[]) { 2 }, 1), ==, t->x);
  g_assert_cmpuint (umber_build_swizzle (t->b, three, (guint8[]) { 0, 1, 2 }, 3), ==, three);
  umber_build_swizzle (t->b, three, (guint8[]) { 2, 0 }, 2);

  assert_body (t, "  %0: f32x3 = construct %x, %x, %x\n  %1 = shuffle %0, %0, 2, 0\n");
}

static void
test_converts (Bench        *t,
               gconstpointer unused)
{
  static const struct
  {
    UmberBase from, to;
    gint64 number, expected;
  } casts[] = {
    { UMBER_BASE_I8, UMBER_BASE_U32, -1, 0xffffffff }, { UMBER_BASE_U8, UMBER_BASE_I32, 255, 255 },
    { UMBER_BASE_U32, UMBER_BASE_I8, 0x1ff, -1 },      { UMBER_BASE_I32, UMBER_BASE_BOOL, 256, 1 },
    { UMBER_BASE_BOOL, UMBER_BASE_F16, 1, 1 },         { UMBER_BASE_F64, UMBER_BASE_I16, -3, -3 },
    { UMBER_BASE_U32, UMBER_BASE_F64, -1, 0xffffffff },
  };

  for (guint i = 0; i < G_N_ELEMENTS (casts); i++)
    {
      UmberValue from = umber_constant_from_int (t->module, UMBER_VECTOR (casts[i].from, 2),
                                                 casts[i].number);

      g_assert_cmpuint (umber_build_convert (t->b, from, casts[i].to), ==,
                        umber_constant_from_int (t->module, UMBER_VECTOR (casts[i].to, 2),
                                                 casts[i].expected));
    }

  for (UmberBase from = UMBER_BASE_BOOL; from <= UMBER_BASE_F64; from++)
    for (UmberBase to = UMBER_BASE_BOOL; to <= UMBER_BASE_F64; to++)
      {
        UmberValue value = umber_build_convert (t->b, umber_build_convert (t->b, t->x, from), to);

        g_assert_cmpuint (umber_value_get_type (t->module, value), ==, UMBER_SCALAR (to));
      }
}

static void
test_replacing (Bench        *t,
                gconstpointer unused)
{
  UmberValue first = build_verbatim_sum (t);
  UmberValue second = build_verbatim_sum (t);
  UmberValue store = umber_build_store (t->b, t->global, second);
  guint64 revision = umber_module_get_revision (t->module);

  umber_value_set_operand (t->module, store, 1, second);
  umber_value_set_flags (t->module, store, 0);
  umber_value_replace (t->module, first, first);
  g_assert_cmpuint (umber_module_get_revision (t->module), ==, revision);

  umber_value_replace (t->module, second, first);
  umber_value_replace (t->module, first, t->y);
  g_assert_cmpuint (umber_module_get_revision (t->module), >, revision);
  g_assert_cmpuint (umber_value_resolve (t->module, second), ==, t->y);
  assert_body (t, "  store @global, %y\n");
}

static void
test_walk_survives_removal (Bench        *t,
                            gconstpointer unused)
{
  UmberValue scope = umber_build_scope (t->b);
  g_autoptr (GString) seen = g_string_new (NULL);

  umber_builder_enter (t->b, umber_construct_get_region (t->module, scope, 0));
  build_verbatim_sum (t);
  umber_build_exit (t->b, scope, NULL, 0);
  umber_builder_leave (t->b);
  build_verbatim_sum (t);

  UMBER_FOREACH_BELOW (value, t->module, umber_builder_get_region (t->b))
    {
      UmberOp op = umber_value_get_op (t->module, value);

      g_string_append_printf (seen, "%s ", umber_op_describe (op)->name);
      if (op == UMBER_OP_FADD)
        umber_value_remove (t->module, value);
    }

  g_assert_cmpstr (seen->str, ==, "scope fadd exit fadd return ");
  assert_body (t, "  scope {\n    exit scope\n  }\n");
}

static void
test_plugin_ops (Bench        *t,
                 gconstpointer unused)
{
  UmberOp blend = umber_op_register ("acme.blend", 0);
  UmberOp emit = umber_op_register ("acme.emit", UMBER_EFFECT_WRITES);

  g_assert_cmpuint (blend, >=, UMBER_OP_FIRST_REGISTERED);
  g_assert_cmpuint (umber_op_register ("acme.blend", 0), ==, blend);
  g_assert_cmpuint (umber_op_from_name ("acme.emit"), ==, emit);
  g_assert_cmpuint (umber_op_from_name ("acme.other"), ==, UMBER_OP_NONE);
  g_assert_null (umber_op_describe (emit + 1));

  for (int i = 0; i < 2; i++)
    {
      UmberValue one = umber_constant_u32 (t->module, 1);
      UmberValue blended = umber_build (t->b, blend, UMBER_F32, 0, &one, 1);

      umber_build (t->b, emit, UMBER_NONE, 0, VALUES (blended, t->x), 2);
    }

  assert_body (t, "  %0: f32 = acme.blend 1u\n  acme.emit %0, %x\n  acme.emit %0, %x\n");
}

int
main (int    argc,
      char **argv)
{
  g_test_init (&argc, &argv, NULL);

#define ADD(path, test) g_test_add ((path), Bench, NULL, set_up, (test), tear_down)
  ADD ("/builder/folds", test_folds);
  ADD ("/builder/shares", test_shares);
  ADD ("/builder/shares-existing", test_shares_existing);
  ADD ("/builder/shares-only-steady-loads", test_shares_only_steady_loads);
  ADD ("/builder/shares-only-what-is-visible", test_shares_only_what_is_visible);
  ADD ("/builder/moving-back-forgets", test_moving_back_forgets);
  ADD ("/builder/precise", test_precise);
  ADD ("/builder/swizzles", test_swizzles);
  ADD ("/builder/converts", test_converts);
  ADD ("/builder/replacing", test_replacing);
  ADD ("/builder/walk-survives-removal", test_walk_survives_removal);
  ADD ("/builder/plugin-ops", test_plugin_ops);

  return g_test_run ();
}

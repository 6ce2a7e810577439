/* Each rule of the validator refuses something, and blames the right instruction. */

#include "fixture.h"

#define BODY(lines) "func @f (%x: f32) {\n" lines "\nreturn\n}"
#define MAIN "func @main () { return }\n"

typedef struct
{
  const char *text;
  guint line; /* of the culprit */
  const char *message;
} Fault;

static const Fault faults[] = {
  { "func @f () {}", 1, "does not end in a terminator" },
  { BODY ("scope { discard }"), 2, "does not end in a terminator" },
  { BODY ("unreachable"), 2, "it is not the last of its region" },
  { "func @f () -> f32 {\nreturn 1\n}", 2, "its value is not of the function's type" },
  { "func @f () -> f32 {\nreturn\n}", 2, "its value is not of the function's type" },
  { "func @f (%a: array<f32>) { return }", 1, "parameter: its type must match" },
  { BODY ("%r: array<f32, 1, stride: 4> = scope { unreachable }"), 2, "result: its type must match" },
  { "@v: ptr<private, f32> = variable [spec-id: 0]", 1, "an attribute that belongs elsewhere" },
  { "@n = spec_constant 1 [spec-id: 0, binding: 0]", 1, "an attribute that belongs elsewhere" },
  { "@v: ptr<private, f32> = variable\n@w: ptr<private, u32> = deref_cast @v, 0, 0", 2,
    "a buffer or a resource" },
  { "block $B { a: array<u32, stride: 4> [offset: 0] }\n@b: ptr<storage, $B> = variable\n"
    "@n = array_length @b", 3, "it belongs in a function" },
  { BODY ("%a: ptr<local, array<f32, 2>> = variable\n%w = deref_wildcard %a\n"
          "%p = select true, %w, %w"), 4, "only a copy may go through a wildcard" },

  { BODY ("scope {\nexit 1\n}"), 3, "its values are not what its target receives" },
  { BODY ("%r: f32 = scope {\nexit 1\n}"), 3, "its values are not what its target receives" },
  { BODY ("%r: f32 = if true { exit 1.0 }"), 2, "its values are not what its target receives" },
  { BODY ("loop (%i: i32 = 0) { continue } continuing {\nrepeat\n}"), 3, "its values are not what" },
  { BODY ("loop (%i: i32 = 0u) { exit } continuing { unreachable }"), 2, "its operands are not what" },
  { BODY ("switch 1, %x { default { exit } }"), 2, "its operands are not what its region receives" },
  { BODY ("scope { loop { continue } continuing {\nexit scope\n}\nexit }"), 3, "for beyond its loop" },
  { BODY ("loop { continue } continuing {\nreturn\n}"), 3, "it is in a continuing region" },
  { BODY ("loop { continue } continuing {\ncontinue\n}"), 3, "it must be in its loop's body" },
  { BODY ("scope {\ncontinue scope\n}"), 3, "it must be in its loop's body" },
  { BODY ("loop {\nrepeat\n} continuing { repeat }"), 3, "it must end its loop's continuing region" },
  { BODY ("loop { continue } continuing { scope {\nrepeat\n}\nrepeat }"), 3, "it must end its loop's" },
  { BODY ("switch 1 { default {\nfallthrough\n} }"), 3, "and not the last" },

  { BODY ("switch 1 { case 1 { exit } }"), 2, "it has no default case" },
  { BODY ("switch 1 { case 1u, default { exit } }"), 2, "a constant of the selector's type" },
  { BODY ("%i = ineg 1\nswitch 1 { case %i, default { exit } }"), 3, "a constant of the selector's" },
  { BODY ("switch 1 { case 1, default { exit }\ncase 1 { exit } }"), 2, "a label occurs twice" },
  { BODY ("switch 1 { default { exit }\ndefault { exit } }"), 2, "a label occurs twice" },

  { BODY ("%v: ptr<private, f32> = variable"), 2, "in a function, it must be local" },
  { BODY ("%n = spec_constant 1 [spec-id: 0]"), 2, "it belongs in the root region" },
  { "@v: ptr<local, f32> = variable", 1, "a local belongs in a function" },
  { "@n = spec_constant 1", 1, "it must be a scalar with a spec-id" },
  { "@n = spec_constant i32x2(1) [spec-id: 0]", 1, "it must be a scalar with a spec-id" },
  { "discard", 1, "it belongs in a function" },
  { "@v: ptr<private, f32x2> = variable\n@p = deref_array @v, 0", 2, "it belongs in a function" },
  { "@n = fneg 1.0\n@v: ptr<private, array<f32, @n>> = variable", 0, "an array's length must be" },

  { MAIN "entry_point @main", 2, "it has no stage" },
  { "func @f (%x: f32) { return }\nentry_point @f [stage: vertex]", 2, "take and return nothing" },
  { MAIN "entry_point @main, size_x: 1u [stage: compute]", 2, "has three sizes" },
  { MAIN "entry_point @main, size_x: 1u [stage: vertex]", 2, "has three sizes" },
  { MAIN "entry_point @main, @v [stage: vertex]\n@v: ptr<private, f32> = variable", 2,
    "its interface is made of inputs and outputs" },
  { "func @f () {\ncall @g\nreturn\n}\nfunc @g () {\ncall @f\nreturn\n}", 6, "it is recursive" },

  { BODY ("%q: ptr<local, ray-query> = variable\n%0 = load %q"), 3, "a ray query is never a value" },
  { BODY ("%q: ptr<local, array<ray-query, 2>> = variable\ncopy %q, %q"), 3, "cannot be copied" },
  { "func @f (%q: ray-query) { return }", 1, "a ray query is never a value" },
  { "@v: ptr<resource, image<2d, f32, storage|combined>> = variable", 0, "no image can have" },
  { MAIN "entry_point @main [stage: vertex, interlock: pixel]", 2, "belongs elsewhere" },
  { MAIN "entry_point @main [stage: fragment, exported]", 2, "belongs elsewhere" },
  { "@v: ptr<output, array<f32, 3>> = variable [per-vertex]", 1, "belongs elsewhere" },
  { "@v: ptr<resource, sampler> = variable\n@a: ptr<resource, sampler> = deref_cast @v, 0, 0\n"
    "@b: ptr<resource, sampler> = deref_cast @a, 0, 0", 3, "a view of a variable" },
};

static UmberValue
assert_invalid (UmberModule *module,
                const char  *message)
{
  g_autoptr (GError) error = NULL;
  UmberValue culprit;

  g_assert_false (umber_module_find_fault (module, &culprit, &error));
  g_assert_error (error, UMBER_ERROR, UMBER_ERROR_INVALID_IR);
  assert_contains (error->message, message);

  return culprit;
}

static void
test_fault (gconstpointer data)
{
  const Fault *fault = data;
  g_autoptr (UmberModule) module = parse (fault->text);
  UmberValue culprit = assert_invalid (module, fault->message);

  g_assert_cmpuint (umber_location_get_line (module, umber_value_get_location (module, culprit)), ==,
                    fault->line);
}

/* The rest are faults that text cannot spell, made by editing this. */
static const char healthy[] =
  "func @other (%foreign: f32) { return }\n"
  "func @f (%x: f32, %unused: f32) {\n"
  "  %result: f32 = scope ^closed {\n"
  "    %inner = fneg %x\n"
  "    exit %inner [name: \"leave\"]\n"
  "  }\n"
  "  %first = fneg %x\n"
  "  %second = fneg %first\n"
  "  %whole = ineg 1\n"
  "  switch ^cases 1 { default { exit [name: \"break\"] } }\n"
  "  return\n"
  "}\n";

/* An instruction, its new first operand, and the fault. */
static const char *const rewirings[][3] = {
  { "first", "second", "an operand is not visible here" },
  { "first", "first", "an operand is not visible here" },
  { "first", "inner", "an operand is not visible here" },
  { "first", "foreign", "an operand is not visible here" },
  { "inner", "result", "an operand is not visible here" },
  { "break", "closed", "its target is not around it" },
  { "whole", "first", "operand 'a' must match 'int'" },
};

static void
test_rewiring (gconstpointer data)
{
  const char *const *rewiring = data;
  g_autoptr (UmberModule) module = parse (healthy);

  assert_valid (module);
  umber_value_set_operand (module, find (module, rewiring[0]), 0, find (module, rewiring[1]));
  g_assert_cmpuint (assert_invalid (module, rewiring[2]), ==, find (module, rewiring[0]));
}

static void
remove_used (UmberModule  *module,
             UmberBuilder *builder)
{
  umber_value_remove (module, find (module, "first"));
}

static void
remove_parameter (UmberModule  *module,
                  UmberBuilder *builder)
{
  umber_value_remove (module, find (module, "unused"));
}

static void
use_wild_handle (UmberModule  *module,
                 UmberBuilder *builder)
{
  umber_value_set_operand (module, find (module, "first"), 0, 1000000);
}

static void
change_operand_type (UmberModule  *module,
                     UmberBuilder *builder)
{
  umber_value_set_operand (module, find (module, "whole"), 0, umber_constant_u32 (module, 1));
}

static void
add_case_without_labels (UmberModule  *module,
                         UmberBuilder *builder)
{
  umber_switch_add_case (module, find (module, "cases"), NULL, 0);
}

static void
build_floating (UmberModule  *module,
                UmberBuilder *builder)
{
  umber_build_verbatim (builder, UMBER_OP_UNDEFINED, UMBER_F32, 0, NULL, 0);
}

static void
use_short_constant (UmberModule  *module,
                    UmberBuilder *builder)
{
  UmberValue one = umber_constant_u32 (module, 1);
  UmberValue pair = umber_constant_from_parts (module, UMBER_VECTOR (UMBER_BASE_U32, 2), &one, 1);

  umber_build_verbatim (builder, UMBER_OP_INOT, UMBER_NONE, 0, &pair, 1);
}

static void
use_mixed_constant (UmberModule  *module,
                    UmberBuilder *builder)
{
  UmberValue one = umber_constant_u32 (module, 1);
  UmberValue pair = umber_constant_from_parts (module, UMBER_VECTOR (UMBER_BASE_I32, 2),
                                               VALUES (one, one), 2);

  umber_build_verbatim (builder, UMBER_OP_INOT, UMBER_NONE, 0, &pair, 1);
}

static void
make_array_of_void (UmberModule  *module,
                    UmberBuilder *builder)
{
  umber_type_cache_get_array (umber_module_get_type_cache (module), UMBER_NONE, 2, 0);
}

static void
make_arrayed_buffer (UmberModule  *module,
                     UmberBuilder *builder)
{
  umber_type_cache_get_image (umber_module_get_type_cache (module), UMBER_DIMENSION_BUFFER,
                              UMBER_BASE_F32, UMBER_IMAGE_ARRAYED, UMBER_FORMAT_UNKNOWN);
}

static void
set_unknown_builtin (UmberModule  *module,
                     UmberBuilder *builder)
{
  umber_value_set_attribute (module, find (module, "f"), UMBER_ATTRIBUTE_BUILTIN, 9999);
}

static void
set_number_for_string (UmberModule  *module,
                       UmberBuilder *builder)
{
  umber_value_set_attribute (module, find (module, "f"), UMBER_ATTRIBUTE_SEMANTIC,
                             find (module, "first"));
}

static void
nest_types (UmberModule  *module,
            UmberBuilder *builder)
{
  UmberType type = UMBER_F32;

  for (guint i = 0; i <= UMBER_MAX_NESTING; i++)
    type = umber_type_cache_get_array (umber_module_get_type_cache (module), type, 1, 0);
}

static void
nest_scopes (UmberModule  *module,
             UmberBuilder *builder)
{
  for (guint i = 0; i <= UMBER_MAX_NESTING; i++)
    {
      UmberValue scope = umber_build_scope (builder);

      umber_builder_enter (builder, umber_construct_get_region (module, scope, 0));
      umber_builder_advance (builder, umber_build_unreachable (builder));
    }
}

static void
nest_calls (UmberModule  *module,
            UmberBuilder *builder)
{
  g_autoptr (UmberBuilder) root = umber_builder_new (module);

  for (guint i = 0; i <= UMBER_MAX_NESTING; i++)
    {
      UmberValue callee = umber_build_function (root, UMBER_NONE);

      umber_build_call (builder, callee, NULL, 0);
      umber_builder_move (builder, umber_construct_get_region (module, callee, 0), UMBER_NONE);
      umber_builder_advance (builder, umber_build_return (builder, UMBER_NONE));
    }
}

typedef struct
{
  void (*apply) (UmberModule *module, UmberBuilder *builder);
  const char *message;
} Damage;

static const Damage damages[] = {
  { remove_used, "an operand was removed" },
  { remove_parameter, "a removed parameter or result was not pruned" },
  { use_wild_handle, "an operand is of another module" },
  { change_operand_type, "its type is not the one that its operands give" },
  { add_case_without_labels, "a case has no label" },
  { build_floating, "it cannot stand in a region" },
  { use_short_constant, "a constant does not have the parts of its type" },
  { use_mixed_constant, "a constant does not have the parts of its type" },
  { make_array_of_void, "a type has a void part" },
  { make_arrayed_buffer, "no image can have this type" },
  { set_unknown_builtin, "an attribute has a value that it cannot have" },
  { set_number_for_string, "an attribute must be a string" },
  { nest_types, "a type nests more than 512 deep" },
  { nest_scopes, "control flow nests more than 512 deep" },
  { nest_calls, "calls nest more than 512 deep" },
};

static void
test_damage (gconstpointer data)
{
  const Damage *damage = data;
  g_autoptr (UmberModule) module = parse (healthy);
  g_autoptr (UmberBuilder) builder = umber_builder_new (module);

  umber_builder_advance (builder, find (module, "first"));
  damage->apply (module, builder);
  assert_invalid (module, damage->message);
}

int
main (int    argc,
      char **argv)
{
  g_test_init (&argc, &argv, NULL);

  ADD_ROWS ("/validate/fault", faults, test_fault);
  ADD_ROWS ("/validate/rewiring", rewirings, test_rewiring);
  ADD_ROWS ("/validate/damage", damages, test_damage);

  return g_test_run ();
}

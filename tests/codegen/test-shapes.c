/* What the common shapes of code cost, and what the allocator refuses. */

#include "codegen.h"
#include "fixture.h"

#define FUNCTION(body) "func @f (%lane: u32) {\n" body "\n  return\n}\n"
#define PRINT(value) "debug_print \"\", " value "\n"

typedef struct
{
  const char *text;
  const char *ops; /* that are left, in order */
  guint n_vectors;
} Shape;

static const Shape shapes[] = {
  /* Nothing is restored at the end of the program. */
  { FUNCTION ("%c = ult %lane, 3u\n if %c {\n" PRINT ("%lane") "exit if\n}"),
    "less_mask mask_narrow branch_unless print", 2 },
  { FUNCTION ("%c = ult %lane, 3u\n if %c {\n return\n}\n" PRINT ("%lane")),
    "less_mask mask_and_not branch_unless print", 2 },
  /* Cheap code is not jumped over, and an empty side is gone. */
  { FUNCTION ("%c = ult %lane, 3u\n %r: u32 = if %c {\n %a = ixor %lane, 1u\n exit if, %a\n"
              "} else {\n exit if, %lane\n}\n" PRINT ("%r")),
    "less_mask mask_narrow xor mask_move print", 2 },
  /* A uniform branch needs no mask. */
  { FUNCTION ("%u = wave_read_first %lane\n %c = ult %u, 3u\n if %c {\n" PRINT ("%u") "exit if\n}"),
    "move less branch_unless print", 2 },
  /* Lanes leave a loop in two instructions, and its values need no moves. */
  { FUNCTION ("%r: u32 = loop (%i: u32 = %lane) {\n %c = ult 5u, %i\n if %c {\n exit loop, %i\n}\n"
              "%n = ixor %i, 8u\n continue loop, %n\n"
              "} continuing (%k: u32) {\n repeat loop, %k\n}\n" PRINT ("%r")),
    "mask_move less_mask mask_and_not branch_unless xor jump mask_move print", 2 },
  /* A vector is made in place, and one side uses the registers of the other. */
  { FUNCTION ("%a = ixor %lane, 1u\n %b = ixor %lane, 2u\n %v: u32x2 = construct %a, %b\n"
              "%d = ixor %lane, 3u\n %c = ult %lane, 3u\n if %c {\n"
              "%x = ixor %d, 1u\n %w: u32x4 = construct %x, 1u, 2u, 3u\n" PRINT ("%w") "exit if\n"
              "} else {\n" PRINT ("%v") "exit if\n}"),
    "xor xor xor less_mask mask_narrow branch_unless xor move move move print "
    "mask_and_not branch_unless print", 4 },
  /* What is undefined is not moved. */
  { FUNCTION ("%c = ult %lane, 3u\n %r: u32 = if %c {\n exit if, 7u\n} else {\n"
              "exit if, undefined<u32>\n}\n if %c {\n" PRINT ("%r") "exit if\n}"),
    "less_mask mask_narrow move mask_move mask_narrow branch_unless print", 2 },
};

static void
test_shape (gconstpointer data)
{
  const Shape *shape = data;
  g_autoptr (UmberModule) module = parse (shape->text);
  g_autoptr (GString) ops = g_string_new (NULL);
  g_autoptr (UmberMachine) machine = NULL;
  g_autoptr (GError) error = NULL;
  Outcome expected, outcome;
  Target target;

  assert_valid (module);
  target_init (&target, 16, 16, 1);
  machine = target_select (&target, module, find (module, "f"), 0);
  umber_machine_allocate (machine, UMBER_ALLOCATE_CHECK, &error);
  g_assert_no_error (error);

  UMBER_MACHINE_FOREACH_BLOCK (block, machine)
    UMBER_MACHINE_FOREACH_INSTRUCTION (instruction, block)
      g_string_append_printf (ops, " %s",
                              umber_machine_describe_op (machine, instruction->op)->name);
  g_assert_cmpstr (ops->str + 1, ==, shape->ops);
  g_assert_cmpuint (umber_machine_get_usage (machine, VECTORS)->n_registers, ==, shape->n_vectors);

  expected = evaluate (module, find (module, "f"), ALL_LANES);
  g_assert_true (simulate (&target, machine, &outcome));
  g_assert_cmpmem (&outcome, sizeof outcome, &expected, sizeof expected);
}

static void
assert_refused (UmberMachine *machine,
                const char   *message)
{
  g_autoptr (GError) error = NULL;

  g_assert_false (umber_machine_allocate (machine, 0, &error));
  g_assert_error (error, UMBER_ERROR, UMBER_ERROR_PLUGIN);
  assert_contains (error->message, message);
  umber_machine_free (machine);
}

static UmberOperand
define (UmberMachine *machine,
        guint         size)
{
  UmberOperand operand = umber_machine_add_register (machine, SCALARS, size, 1, 0);

  umber_machine_emit (machine, UMBER_MACHINE_INPUT, &operand, 1, NULL, 0);
  return operand;
}

static void
test_refusals (void)
{
  UmberMachineBlock *join;
  UmberMachine *machine;
  UmberOperand both[2];
  Target target;

  target_init (&target, 8, 8, 1);

  machine = umber_machine_new (&target.description);
  join = umber_machine_new_block (machine);
  umber_machine_branch (machine, UMBER_MACHINE_BRANCH_IF, define (machine, 1), join);
  both[0] = define (machine, 1);
  umber_machine_begin_block (machine, join);
  umber_machine_emit (machine, OP_PRINT, NULL, 0, both, 1);
  assert_refused (machine, "%s1 is used where it may not be defined");

  for (guint size = 1; size <= 5; size += 4)
    {
      machine = umber_machine_new (&target.description);
      for (guint i = 0; i < 2; i++)
        {
          both[i] = define (machine, size);
          if (size == 1)
            umber_machine_pin (machine, both[i], 3);
        }
      umber_machine_emit (machine, OP_PRINT, NULL, 0, both, 2);
      assert_refused (machine, "the 8 registers of the file 's' cannot hold");
    }
}

int
main (int    argc,
      char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_set_nonfatal_assertions ();
  ADD_ROWS ("/shape", shapes, test_shape);
  g_test_add_func ("/refusals", test_refusals);
  return g_test_run ();
}

/* Merges the parameters of a loop that start equal and stay equal, and unrolls the loops that take
 * no more instructions that way: those that never run, run once, or only work out constants. */

#include "jumps.h"
#include "passes.h"

/* These bound the work for each parameter. */
#define MAX_DISTANCE 8
#define MAX_COMPARED 32

/* The guess that two parameters of a loop's body are equal, which holds if it holds a trip later. */
typedef struct
{
  UmberModule *module;
  const Jumps *jumps;
  UmberRegion continuing;
  const ValueMap *indices; /* of its parameters */
  UmberValue first;
  UmberValue second;
  guint budget;
} Guess;

static gboolean are_equal (Guess *guess, UmberValue a, UmberValue b);

static gboolean
carry_equals (Guess           *guess,
              const ValueList *jumps,
              guint            a,
              guint            b)
{
  for (guint i = 0; i < jumps->length; i++)
    if (!are_equal (guess, umber_value_get_operand (guess->module, jumps->items[i], a + 1),
                    umber_value_get_operand (guess->module, jumps->items[i], b + 1)))
      return FALSE;
  return TRUE;
}

static gboolean
are_equal (Guess      *guess,
           UmberValue  a,
           UmberValue  b)
{
  UmberModule *module = guess->module;
  UmberOp op = umber_value_get_op (module, a);
  guint n_operands, n_others;
  const UmberValue *operands = umber_value_get_operands (module, a, &n_operands);
  const UmberValue *others = umber_value_get_operands (module, b, &n_others);

  if (a == b || (a == guess->first && b == guess->second))
    return TRUE;
  if (guess->budget == 0 || op != umber_value_get_op (module, b) || n_operands != n_others
      || umber_value_get_type (module, a) != umber_value_get_type (module, b)
      || umber_value_get_flags (module, a) != umber_value_get_flags (module, b))
    return FALSE;

  guess->budget--;
  if (op == UMBER_OP_PARAMETER && umber_value_get_region (module, a) == guess->continuing
      && umber_value_get_region (module, b) == guess->continuing)
    return carry_equals (guess, &guess->jumps->continues, value_map_get (guess->indices, a),
                         value_map_get (guess->indices, b));
  if (op == UMBER_OP_CONSTANT || umber_value_get_effects (module, a) || n_operands == 0)
    return FALSE;

  for (guint i = 0; i < n_operands; i++)
    if (!are_equal (guess, operands[i], others[i]))
      return FALSE;
  return TRUE;
}

static void
merge_parameters (UmberModule *module,
                  NoteMap     *jumps,
                  ValueMap    *indices,
                  UmberValue   loop)
{
  UmberRegion continuing = umber_construct_get_region (module, loop, UMBER_REGION_CONTINUING);
  guint n_parameters, n_later;
  const UmberValue *later = umber_region_get_parameters (module, continuing, &n_later);
  const UmberValue *parameters = umber_region_get_parameters (module, get_body (module, loop),
                                                              &n_parameters);
  const UmberValue *initial = get_operands (module, loop);

  for (guint i = 0; i < n_later; i++)
    value_map_set (indices, later[i], i);

  for (guint i = 1; i < n_parameters; i++)
    for (guint j = i - MIN (i, MAX_DISTANCE); j < i; j++)
      {
        Guess guess = { module, jumps_get (jumps, loop), continuing, indices,
                        parameters[j], parameters[i], MAX_COMPARED };

        if (initial[i] == initial[j] && !umber_value_is_removed (module, parameters[j])
            && carry_equals (&guess, &guess.jumps->entries, j, i))
          {
            umber_value_replace (module, parameters[i], parameters[j]);
            break;
          }
      }
  jumps_prune_receivers (jumps, module, loop);
}

static gboolean
run_simplify_loops (UmberContext *context)
{
  UmberModule *module = umber_context_get_module (context);
  g_autoptr (UmberArena) arena = NULL;
  ValueList loops = { 0 };
  ValueMap indices = { 0 };
  NoteMap jumps;

  if (umber_module_count_at_most (module, UMBER_OP_LOOP) == 0)
    return TRUE;

  indices.arena = arena = umber_arena_new ();
  jumps = note_map_new (arena);
  UMBER_FOREACH_BELOW (value, module, umber_module_get_root (module))
    {
      UmberOp op = umber_value_get_op (module, value);

      if (op == UMBER_OP_LOOP)
        value_list_add (&loops, arena, value);
      else if (op == UMBER_OP_CONTINUE || op == UMBER_OP_REPEAT)
        jumps_add (&jumps, module, value);
    }

  for (guint i = 0; i < loops.length; i++)
    merge_parameters (module, &jumps, &indices, loops.items[i]);
  if (loops.length > 0)
    unroll_shrinking_loops (module);
  return TRUE;
}

const UmberPassInfo optimize_simplify_loops_pass = {
  .name = "simplify-loops",
  .run = run_simplify_loops,
};

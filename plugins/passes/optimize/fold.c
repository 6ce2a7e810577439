/* Works out what is constant: values, branches, and loops that never go round. What is left of a
 * construct becomes a scope, which then goes too, unless something leaves it early. Whatever
 * follows a construct that has no exit is dropped. */

#include "fold.h"
#include "passes.h"

static void fold_region (Folder *self, UmberRegion region);

void
folder_raise (Folder    *self,
              UmberValue construct,
              guint      height)
{
  for (; construct && value_map_get (&self->heights, construct) < height; height++)
    {
      value_map_set (&self->heights, construct, height);
      construct = get_owner (self->module, construct);
    }
}

/* Moves the rest of a region, terminator and all, to the end of @to. */
/* Replaces the jump that ends @to with the region @next, to which it goes. */
static void
append_region (UmberModule *module,
               UmberRegion  to,
               UmberRegion  next)
{
  UmberValue jump = umber_region_get_last (module, to);

  replace_parameters (module, next, get_carried (module, jump));
  umber_value_remove (module, jump);
  move_instructions (module, next, to, UMBER_NONE);
}

static UmberValue
take_branch (Folder     *self,
             UmberValue  branch,
             UmberRegion taken)
{
  UmberModule *module = self->module;
  UmberValue scope;
  UmberRegion body;

  place_before (self->builder, branch);
  scope = build_scope_like (self->builder, branch);
  body = get_body (module, scope);

  replace_parameters (module, taken, get_operands (module, branch) + 1);
  move_instructions (module, taken, body, UMBER_NONE);
  while (is_jump_to (module, umber_region_get_last (module, body), UMBER_OP_FALLTHROUGH, branch))
    {
      taken = get_next_case (module, taken);
      append_region (module, body, taken);
    }

  replace_construct (module, branch, scope);
  return scope;
}

/* For a loop that is never repeated, and continues at the end of its body or not at all. */
static UmberValue
straighten_loop (Folder    *self,
                 UmberValue loop)
{
  UmberModule *module = self->module;
  const Jumps *jumps = jumps_get (&self->jumps, loop);
  UmberValue scope;

  place_before (self->builder, loop);
  scope = build_scope_like (self->builder, loop);

  replace_parameters (module, get_body (module, loop), get_operands (module, loop));
  move_instructions (module, get_body (module, loop), get_body (module, scope), UMBER_NONE);
  if (jumps->continues.length > 0)
    append_region (module, get_body (module, scope),
                   umber_construct_get_region (module, loop, UMBER_REGION_CONTINUING));

  jumps_get (&self->jumps, scope)->exits = jumps->exits;
  folder_raise (self, scope, value_map_get (&self->heights, loop));
  replace_construct (module, loop, scope);
  return scope;
}

static UmberValue
fold_loop (Folder    *self,
           UmberValue loop)
{
  UmberModule *module = self->module;
  const Jumps *jumps = jumps_get (&self->jumps, loop);

  fold_region (self, get_body (module, loop));
  if (jumps->continues.length == 0)
    return straighten_loop (self, loop);

  fold_region (self, umber_construct_get_region (module, loop, UMBER_REGION_CONTINUING));
  if (jumps->entries.length == 0
      && jumps->continues.items[0] == umber_region_get_last (module, get_body (module, loop)))
    return straighten_loop (self, loop);
  return loop;
}

static void
dissolve_scope (Folder    *self,
                UmberValue scope)
{
  UmberModule *module = self->module;
  const ValueList *exits = &jumps_get (&self->jumps, scope)->exits;
  UmberRegion region = umber_value_get_region (module, scope);
  UmberRegion body = get_body (module, scope);
  UmberValue last = umber_region_get_last (module, body);

  if (exits->length == 0)
    {
      umber_value_remove (module, umber_region_get_last (module, region));
      move_instructions (module, body, region, UMBER_NONE);
    }
  else if (exits->length == 1 && exits->items[0] == last)
    {
      replace_results (module, scope, get_carried (module, last));
      move_body (module, body, region, scope);
    }
  else
    return;
  umber_value_remove (module, scope);
}

void
folder_finish_construct (Folder    *self,
                         UmberValue construct)
{
  if (self->rules->rewrite_construct)
    self->rules->rewrite_construct (self, construct);

  if (umber_value_get_op (self->module, construct) == UMBER_OP_SCOPE
      && !umber_value_is_removed (self->module, construct))
    dissolve_scope (self, construct);
}

static void
drop_what_follows (Folder    *self,
                   UmberValue construct)
{
  UmberModule *module = self->module;
  UmberValue next = umber_value_get_next (module, construct);

  if (umber_value_get_op (module, next) == UMBER_OP_UNREACHABLE)
    return;

  for (; next; next = umber_value_get_next (module, next))
    umber_value_remove (module, next);
  umber_builder_move (self->builder, umber_value_get_region (module, construct), UMBER_NONE);
  umber_build_unreachable (self->builder);
}

/* Returns whether what follows the construct can be reached. */
static gboolean
fold_construct (Folder    *self,
                UmberValue construct,
                UmberOp    op)
{
  UmberModule *module = self->module;
  gboolean is_left;

  if (op == UMBER_OP_IF || op == UMBER_OP_SWITCH)
    {
      UmberValue selector = umber_value_get_operand (module, construct, 0);

      if (is_constant (module, selector))
        construct = take_branch (self, construct, get_taken_region (module, construct, selector));
      else if (umber_construct_get_n_regions (module, construct) == 1)
        construct = take_branch (self, construct, get_body (module, construct));
    }

  folder_raise (self, construct, 1);
  if (op == UMBER_OP_LOOP)
    construct = fold_loop (self, construct);
  else
    for (guint i = 0; i < umber_construct_get_n_regions (module, construct); i++)
      fold_region (self, umber_construct_get_region (module, construct, i));

  is_left = jumps_get (&self->jumps, construct)->exits.length > 0;
  if (!is_left)
    drop_what_follows (self, construct);
  folder_finish_construct (self, construct);
  return is_left;
}

/* Most instructions are of these, and nothing folds them. */
static inline gboolean
is_memory_op (UmberOp op)
{
  return op == UMBER_OP_LOAD || op == UMBER_OP_STORE || op == UMBER_OP_DEREF_MEMBER
         || op == UMBER_OP_DEREF_ARRAY;
}

static UmberValue
fold_value (Folder    *self,
            UmberValue value,
            UmberOp    op)
{
  guint n_operands;
  const UmberValue *operands = umber_value_get_operands (self->module, value, &n_operands);
  UmberValue known = umber_evaluate (self->module, op, umber_value_get_type (self->module, value),
                                     operands, n_operands);

  if (!known && self->rules->rewrite_value)
    return self->rules->rewrite_value (self, value, op);
  return known;
}

static void
fold_region (Folder     *self,
             UmberRegion region)
{
  UmberModule *module = self->module;
  UmberValue visited = UMBER_NONE;
  UmberValue value = umber_region_get_first (module, region);

  while (value)
    {
      UmberOp op = umber_value_get_op (module, value);
      UmberValue next = umber_value_get_next (module, value);
      UmberValue replacement;

      if (is_construct_op (op))
        {
          if (!fold_construct (self, value, op))
            return;
          visited = umber_value_get_previous (module, next);
        }
      else if (is_jump_op (op))
        jumps_add (&self->jumps, module, value);
      else if (!is_memory_op (op) && (replacement = fold_value (self, value, op)))
        {
          umber_value_replace (module, value, replacement);
          next = visited ? umber_value_get_next (module, visited)
                         : umber_region_get_first (module, region);
        }
      else
        visited = value;
      value = next;
    }
}

void
fold_module (UmberModule     *module,
             const FoldRules *rules)
{
  g_autoptr (UmberArena) arena = umber_arena_new ();
  g_autoptr (UmberBuilder) builder = umber_builder_new (module);
  Folder self = { module, arena, builder, rules, note_map_new (arena), { arena }, { arena } };

  /* The root region is left alone: only `specialize` folds what specialization constants give. */
  FOREACH_FUNCTION (function, module)
    fold_region (&self, get_body (module, function));
}

static gboolean
run_fold (UmberContext *context)
{
  static const FoldRules no_rules;

  fold_module (umber_context_get_module (context), &no_rules);
  return TRUE;
}

const UmberPassInfo optimize_fold_pass = {
  .name = "fold",
  .run = run_fold,
};

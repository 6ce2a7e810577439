/* The first half of lower-exits, which changes constructs and needs no flag. Afterwards:
 *
 *   - an `if` is left only from its own regions, since any other exit goes to a scope around it;
 *   - a continuing region always runs to its end, bar a last test that leaves the loop;
 *   - a scope that is never left early is gone, and so blocks no exit from a switch. */

#include "exits.h"
#include "tree.h"

typedef struct
{
  guint n_exits;   /* of an if, only those from its own regions */
  UmberValue link; /* heads and chains a loop's continues, or an if's other exits */
} Notes;

typedef struct
{
  UmberModule *module;
  UmberBuilder *builder;
  Notes *notes;             /* by value, for those that the module came with */
  guint n_stops;            /* places so far that control may enter and never leave */
  guint continuing_nesting;
} Reshaper;

static void visit_region (Reshaper *self, UmberRegion region);

/* Makes a scope's results stand for @receivers, which the caller then prunes. */
static void
take_over_receivers (UmberModule      *module,
                     UmberValue        scope,
                     const UmberValue *receivers,
                     guint             n_receivers)
{
  for (guint i = 0; i < n_receivers; i++)
    {
      UmberType type = umber_value_get_type (module, receivers[i]);

      umber_value_replace (module, receivers[i], umber_construct_add_result (module, scope, type));
    }
}

static UmberValue
build_scope (Reshaper   *self,
             UmberValue  before)
{
  umber_builder_move (self->builder, umber_value_get_region (self->module, before), before);
  umber_builder_set_location (self->builder, umber_value_get_location (self->module, before));

  return umber_build_verbatim (self->builder, UMBER_OP_SCOPE, UMBER_NONE, 0, NULL, 0);
}

static UmberValue
build_jump (Reshaper    *self,
            UmberRegion  region,
            UmberOp      op,
            UmberValue   target)
{
  umber_builder_move (self->builder, region, UMBER_NONE);

  return umber_build_verbatim (self->builder, op, UMBER_NONE, 0, &target, 1);
}

static void
dissolve_unless_left_early (UmberModule *module,
                            UmberValue   scope,
                            guint        n_exits)
{
  UmberRegion region = umber_construct_get_region (module, scope, 0);
  UmberValue last = umber_region_get_last (module, region);
  gboolean ends_in_exit = umber_value_get_op (module, last) == UMBER_OP_EXIT
                          && umber_value_get_operand (module, last, 0) == scope;
  guint n_results;
  const UmberValue *results = umber_construct_get_results (module, scope, &n_results);
  UmberValue dead;

  if (n_exits > (ends_in_exit ? 1 : 0))
    return;

  if (ends_in_exit)
    {
      for (guint i = 0; i < n_results; i++)
        umber_value_replace (module, results[i], umber_value_get_operand (module, last, i + 1));
      umber_value_remove (module, last);
    }
  else
    {
      while ((dead = umber_value_get_next (module, scope)))
        umber_value_remove (module, dead);
    }

  move_instructions (module, region, umber_value_get_region (module, scope), scope);
  umber_value_remove (module, scope);
}

static void
wrap_in_scope (Reshaper   *self,
               UmberValue  branch)
{
  UmberModule *module = self->module;
  UmberValue scope = build_scope (self, branch);
  UmberRegion region = umber_construct_get_region (module, scope, 0);
  guint n_results;
  const UmberValue *results = umber_construct_get_results (module, branch, &n_results);
  UmberValue exit;

  take_over_receivers (module, scope, results, n_results);
  umber_construct_prune_results (module, branch);
  umber_value_move (module, branch, region, UMBER_NONE);

  exit = build_jump (self, region, UMBER_OP_EXIT, scope);
  results = umber_construct_get_results (module, scope, &n_results);
  for (guint i = 0; i < n_results; i++)
    {
      UmberType type = umber_value_get_type (module, results[i]);

      umber_value_append_operand (module, exit, umber_construct_add_result (module, branch, type));
    }

  for (exit = self->notes[branch].link; exit; exit = self->notes[exit].link)
    umber_value_set_operand (module, exit, 0, scope);
}

static UmberValue
redirect (Reshaper   *self,
          UmberValue  jump,
          UmberOp     op,
          UmberValue  target)
{
  guint n_operands;
  const UmberValue *operands = umber_value_get_operands (self->module, jump, &n_operands);

  jump = lower_replace_terminator (self->builder, jump, op, operands, n_operands);
  umber_value_set_operand (self->module, jump, 0, target);

  return jump;
}

/* loop { B } continuing { C }  becomes  loop { scope { B }; C } continuing { repeat } */
static void
move_continuing_into_body (Reshaper   *self,
                           UmberValue  loop)
{
  UmberModule *module = self->module;
  UmberRegion body = umber_construct_get_region (module, loop, UMBER_REGION_BODY);
  UmberRegion continuing = umber_construct_get_region (module, loop, UMBER_REGION_CONTINUING);
  UmberValue scope = build_scope (self, umber_region_get_first (module, body));
  UmberValue value;
  guint n_parameters, n_continues = 0;
  const UmberValue *parameters = umber_region_get_parameters (module, continuing, &n_parameters);

  while ((value = umber_value_get_next (module, scope)))
    umber_value_move (module, value, umber_construct_get_region (module, scope, 0), UMBER_NONE);
  for (value = self->notes[loop].link; value; value = self->notes[value].link, n_continues++)
    redirect (self, value, UMBER_OP_EXIT, scope);

  take_over_receivers (module, scope, parameters, n_parameters);
  umber_region_prune_parameters (module, continuing);
  move_instructions (module, continuing, body, UMBER_NONE);

  value = umber_region_get_last (module, body);
  if (umber_value_get_op (module, value) == UMBER_OP_REPEAT)
    redirect (self, value, UMBER_OP_CONTINUE, loop);

  value = build_jump (self, continuing, UMBER_OP_REPEAT, loop);
  parameters = umber_region_get_parameters (module, body, &n_parameters);
  for (guint i = 0; i < n_parameters; i++)
    {
      UmberType type = umber_value_get_type (module, parameters[i]);

      umber_value_append_operand (module, value,
                                  umber_region_add_parameter (module, continuing, type));
    }

  dissolve_unless_left_early (module, scope, n_continues);
}

static gboolean
only_exits (UmberModule *module,
            UmberRegion  region,
            UmberValue   target)
{
  UmberValue first = umber_region_get_first (module, region);

  return umber_value_get_op (module, first) == UMBER_OP_EXIT
         && umber_value_get_operand (module, first, 0) == target;
}

/* Whether @value is an `if` that does nothing but choose whether to leave @loop. */
static gboolean
is_loop_test (UmberModule *module,
              UmberValue   value,
              UmberValue   loop)
{
  if (umber_value_get_op (module, value) != UMBER_OP_IF)
    return FALSE;

  for (guint i = 0; i < 2; i++)
    {
      if (only_exits (module, umber_construct_get_region (module, value, i), loop)
          && only_exits (module, umber_construct_get_region (module, value, 1 - i), value))
        return TRUE;
    }

  return FALSE;
}

static void
visit_continuing (Reshaper   *self,
                  UmberValue  loop)
{
  UmberModule *module = self->module;
  UmberRegion continuing = umber_construct_get_region (module, loop, UMBER_REGION_CONTINUING);
  guint n_stops = self->n_stops;
  guint n_exits = self->notes[loop].n_exits;
  UmberValue last;

  self->continuing_nesting++;
  visit_region (self, continuing);
  self->continuing_nesting--;

  last = umber_region_get_last (module, continuing);
  if (is_loop_test (module, umber_value_get_previous (module, last), loop))
    n_exits++;

  if (self->n_stops > n_stops || self->notes[loop].n_exits > n_exits
      || umber_value_get_op (module, last) != UMBER_OP_REPEAT)
    move_continuing_into_body (self, loop);

  /* Its only exits may be in a continuing region that never runs. */
  if (!self->notes[loop].link)
    self->n_stops++;
}

static void
visit_construct (Reshaper   *self,
                 UmberValue  construct,
                 UmberOp     op)
{
  UmberModule *module = self->module;
  guint n_regions = op == UMBER_OP_LOOP ? 1 : umber_construct_get_n_regions (module, construct);

  for (guint i = 0; i < n_regions; i++)
    visit_region (self, umber_construct_get_region (module, construct, i));

  if (op == UMBER_OP_LOOP)
    visit_continuing (self, construct);
  else if (op == UMBER_OP_SCOPE)
    dissolve_unless_left_early (module, construct, self->notes[construct].n_exits);
  else if (op == UMBER_OP_IF && self->notes[construct].link)
    wrap_in_scope (self, construct);

  if (self->notes[construct].n_exits == 0)
    self->n_stops++;
}

static void
link_to_target (Reshaper   *self,
                UmberValue  jump)
{
  Notes *target = &self->notes[umber_value_get_operand (self->module, jump, 0)];

  self->notes[jump].link = target->link;
  target->link = jump;
}

static gboolean
try_returning (Reshaper   *self,
               UmberValue  exit)
{
  UmberValue last = exit;

  if (self->continuing_nesting > 0)
    return FALSE;

  while (last && umber_value_get_op (self->module, last) != UMBER_OP_RETURN)
    last = lower_get_onward_jump (self->module, last);
  if (last)
    lower_thread_exit (self->builder, exit, last);

  return last != UMBER_NONE;
}

static void
visit_exit (Reshaper   *self,
            UmberValue  exit,
            UmberRegion region)
{
  UmberValue target = umber_value_get_operand (self->module, exit, 0);
  UmberOp op = umber_value_get_op (self->module, target);
  gboolean is_early = umber_region_get_owner (self->module, region) != target;

  if (is_early && (op == UMBER_OP_SCOPE || op == UMBER_OP_IF) && try_returning (self, exit))
    return;

  if (is_early && op == UMBER_OP_IF)
    link_to_target (self, exit);
  else
    self->notes[target].n_exits++;
}

static void
visit_region (Reshaper    *self,
              UmberRegion  region)
{
  UmberValue next;

  for (UmberValue value = umber_region_get_first (self->module, region); value; value = next)
    {
      UmberOp op = umber_value_get_op (self->module, value);

      next = umber_value_get_next (self->module, value);

      if (op == UMBER_OP_EXIT)
        visit_exit (self, value, region);
      else if (op == UMBER_OP_CONTINUE)
        link_to_target (self, value);
      else if (is_stop_op (op))
        self->n_stops++;
      else if (op == UMBER_OP_FUNCTION)
        visit_region (self, umber_construct_get_region (self->module, value, 0));
      else if (is_construct_op (op))
        {
          visit_construct (self, value, op);
          if (umber_value_is_removed (self->module, next))
            break;
        }
    }
}

void
lower_reshape_constructs (UmberBuilder *builder)
{
  UmberModule *module = umber_builder_get_module (builder);
  g_autofree Notes *notes = g_new0 (Notes, umber_module_get_value_bound (module));
  Reshaper self = { .module = module, .builder = builder, .notes = notes };

  visit_region (&self, umber_module_get_root (module));
}

/* Turns structured control flow into blocks, branches and lane masks.
 *
 * A jump goes to a place: the end of a construct, or the start of a region. Where no lanes wait it
 * is a plain branch. Otherwise the lanes are noted in the place's mask, and the wave goes on to the
 * nearest place where any may wait, which is the top of the pending stack. There it takes up those
 * lanes, or if there are none goes on to the next such place. */

#include "umber-machine-private.h"
#include "umber-op-private.h"

typedef enum
{
  NOBODY_WAITS,
  ALL_COME,  /* the mask is set beforehand to the lanes that will come, and there are some */
  SOME_COME, /* the same, but there may be none */
  GATHERED,  /* each jump adds its lanes to the mask, and there may be none */
} Waiting;

typedef struct Place Place;
struct Place
{
  Waiting waiting;
  UmberOperand mask;
  UmberOperand excluded; /* if there is one, lanes of the mask that do not come after all */
  Place *outer;          /* in the pending stack */
  Block *block;
  Block *shortcut; /* for the only jump, if it finds that it need not wait */
  guint n_jumps;
  gboolean is_reached;
};

typedef struct
{
  guint depth;
  gboolean is_escaped; /* by a jump to beyond it */
  Place end;
  Place continuing;
  Place body;
  Place *next_case;
} Construct;

typedef struct
{
  const UmberOperand *items;
  guint count;
} Parts;

typedef union
{
  Construct *construct;
  Parts *parts; /* of a receiver */
} Note;

typedef struct
{
  UmberMachine *machine;
  UmberModule *module;
  UmberDivergence *divergence;
  const UmberSelector *selector;
  gpointer user_data;
  UmberArena *arena; /* for what only the walk needs */
  Note *notes; /* by value; never cleared, since the module may be far larger than the function */
  Place *pending;
  gboolean has_failed;
} Walk;

static const UmberOperand active = { .kind = UMBER_OPERAND_ACTIVE, .size = 1 };
static const UmberOperand no_lanes = { .kind = UMBER_OPERAND_CONSTANT, .size = 1 };
static const UmberOperand nothing;

static void walk_region (Walk *self, UmberRegion region);

/* The survey */

static Construct *
get_construct (Walk       *self,
               UmberValue  value)
{
  g_assert (self->notes[value].construct != NULL);
  return self->notes[value].construct;
}

static Construct *
get_target (Walk       *self,
            UmberValue  jump)
{
  return get_construct (self, umber_value_get_operand (self->module, jump, 0));
}

/* Counts the jumps to each place, and returns the depth of the outermost construct that any goes
 * to. The function's is 0. */
static guint
survey (Walk        *self,
        UmberRegion  region,
        guint        depth)
{
  guint outermost = G_MAXUINT;

  UMBER_FOREACH_IN (value, self->module, region)
    {
      UmberOp op = umber_value_get_op (self->module, value);
      guint reach = G_MAXUINT;

      if (op == UMBER_OP_RETURN)
        reach = 0;
      else if (umber_op_has (op, UMBER_PROPERTY_JUMP))
        {
          Construct *target = get_target (self, value);

          target->end.n_jumps += op == UMBER_OP_EXIT;
          target->continuing.n_jumps += op == UMBER_OP_CONTINUE;
          reach = target->depth;
        }
      else if (umber_op_has (op, UMBER_PROPERTY_CONSTRUCT))
        {
          Construct *construct = umber_arena_new0 (self->arena, Construct, 1);

          self->notes[value].construct = construct;
          construct->depth = depth + 1;
          for (guint i = 0; i < umber_construct_get_n_regions (self->module, value); i++)
            {
              guint inner = survey (self, umber_construct_get_region (self->module, value, i),
                                    depth + 1);

              reach = MIN (reach, inner);
            }
          construct->is_escaped = reach <= depth;
        }
      outermost = MIN (outermost, reach);
    }
  return outermost;
}

/* Masks and edges */

static UmberOperand
new_mask (Walk *self)
{
  const UmberMachineTarget *target = self->machine->target;

  return umber_machine_add_register (self->machine, target->mask_file, target->mask_size,
                                     target->mask_size, UMBER_REGISTER_LANE_MASK);
}

static UmberOperand
emit_mask (Walk           *self,
           UmberMachineOp  op,
           UmberOperand    result,
           UmberOperand    a,
           UmberOperand    b)
{
  umber_machine_emit (self->machine, op, &result, 1, (UmberOperand[]) { a, b },
                      b.kind == UMBER_OPERAND_NONE ? 1 : 2);
  return result;
}

static UmberOperand
test (Walk       *self,
      UmberValue  value,
      UmberValue  label,
      gboolean    per_lane)
{
  return self->selector->test (self->user_data, value, label, per_lane);
}

static gboolean
varies (Walk       *self,
        UmberValue  value)
{
  return self->divergence != NULL && umber_divergence_varies (self->divergence, value);
}

static void
add_lane_edge (Walk  *self,
               Block *to)
{
  BlockPrivate *from = private_of (self->machine->last_block);

  from->has_lane_successors = TRUE;
  umber_arena_append (self->machine->arena, from->lane_successors.items,
                      from->lane_successors.count, to);
}

/* The active lanes have all gone somewhere to wait. */
static void
go_to_pending (Walk *self)
{
  private_of (self->machine->last_block)->has_lane_successors = TRUE;
  umber_machine_end_block (self->machine, UMBER_MACHINE_JUMP, nothing, self->pending->block);
}

static void
skip_if_idle (Walk *self)
{
  Block *next = umber_machine_new_block (self->machine);

  add_lane_edge (self, next);
  umber_machine_end_block (self->machine, UMBER_MACHINE_BRANCH_UNLESS, active,
                           self->pending->block);
  umber_machine_begin_block (self->machine, next);
}

/* Receivers */

static gboolean
is_lane_mask (Walk         *self,
              UmberOperand  part)
{
  return register_of (self->machine, part.unit)->flags & UMBER_REGISTER_LANE_MASK;
}

static gboolean
is_shared_by_lanes (Walk         *self,
                    UmberOperand  part)
{
  return path_of (self->machine, register_of (self->machine, part.unit)) == PATH_WAVE;
}

/* Where lanes wait, the wave may come without having taken any jump, so what all lanes share must
 * be defined beforehand. */
static void
declare (Walk             *self,
         const UmberValue *receivers,
         guint             n_receivers,
         gboolean          waits)
{
  for (guint i = 0; i < n_receivers; i++)
    {
      Parts *parts = self->notes[receivers[i]].parts = umber_arena_new0 (self->arena, Parts, 1);

      parts->items = self->selector->declare (self->user_data, receivers[i], &parts->count);
      parts->items = umber_arena_memdup (self->arena, parts->items,
                                         parts->count * sizeof (UmberOperand));

      for (guint k = 0; waits && k < parts->count; k++)
        if (is_lane_mask (self, parts->items[k]))
          emit_mask (self, UMBER_MACHINE_MASK_MOVE, parts->items[k], no_lanes, nothing);
        else if (is_shared_by_lanes (self, parts->items[k]))
          umber_machine_emit (self->machine, UMBER_MACHINE_UNDEFINED, &parts->items[k], 1, NULL, 0);
    }
}

static void
declare_parameters (Walk        *self,
                    UmberRegion  region,
                    gboolean     waits)
{
  guint n_parameters;
  const UmberValue *parameters = umber_region_get_parameters (self->module, region, &n_parameters);

  declare (self, parameters, n_parameters, waits);
}

/* Each lane comes once, so its bit is still clear. */
static void
merge_lanes (Walk         *self,
             UmberOperand  receiver,
             UmberOperand  sent)
{
  UmberOperand lanes = active;

  if (sent.kind == UMBER_OPERAND_NONE || (sent.kind == UMBER_OPERAND_CONSTANT && sent.bits == 0))
    return;
  if (sent.kind != UMBER_OPERAND_CONSTANT)
    lanes = emit_mask (self, UMBER_MACHINE_MASK_AND, new_mask (self), sent, active);
  emit_mask (self, UMBER_MACHINE_MASK_OR, receiver, receiver, lanes);
}

static void
send (Walk             *self,
      const UmberValue *values,
      const UmberValue *receivers,
      guint             n_receivers,
      gboolean          waits)
{
  UmberOperand *defs, *uses;
  guint n_parts = 0, n_copied = 0;

  for (guint i = 0; i < n_receivers; i++)
    n_parts += self->notes[receivers[i]].parts->count;
  defs = umber_arena_new0 (self->arena, UmberOperand, n_parts);
  uses = umber_arena_new0 (self->arena, UmberOperand, n_parts);

  for (guint i = 0; i < n_receivers; i++)
    {
      const Parts *parts = self->notes[receivers[i]].parts;
      UmberOperand *sent = uses + n_copied;

      self->selector->send (self->user_data, values[i], receivers[i], sent);
      for (guint k = 0; k < parts->count; k++)
        {
          UmberOperand part = parts->items[k];

          if (waits && is_lane_mask (self, part))
            {
              merge_lanes (self, part, sent[k]);
              continue;
            }
          if (waits && is_shared_by_lanes (self, part))
            private_of (self->machine->last_block)->needs_lanes = TRUE;
          defs[n_copied] = part;
          uses[n_copied++] = sent[k];
        }
    }

  if (n_copied > 0)
    umber_machine_emit (self->machine, UMBER_MACHINE_COPY, defs, n_copied, uses, n_copied);
}

/* Places */

static void
open_place (Walk         *self,
            Place        *place,
            Waiting       waiting,
            UmberOperand  mask)
{
  place->block = umber_machine_new_block (self->machine);
  place->waiting = waiting;
  place->mask = mask;
  if (waiting != NOBODY_WAITS)
    {
      place->outer = self->pending;
      self->pending = place;
    }
}

/* Opens a place that the active lanes may come to, or with ALL_COME will. */
static void
open_for_active (Walk    *self,
                 Place   *place,
                 Waiting  waiting)
{
  UmberOperand mask = nothing;

  if (waiting != NOBODY_WAITS)
    mask = emit_mask (self, UMBER_MACHINE_MASK_MOVE, new_mask (self),
                      waiting == GATHERED ? no_lanes : active, nothing);
  open_place (self, place, waiting, mask);
}

/* For lanes that are set aside at a branch. */
static void
reach_from_here (Walk  *self,
                 Place *place)
{
  place->is_reached = TRUE;
  add_lane_edge (self, place->block);
}

static void
jump (Walk             *self,
      Place            *place,
      const UmberValue *values,
      const UmberValue *receivers,
      guint             n_receivers)
{
  if (place == self->pending && place->n_jumps == 1)
    {
      send (self, values, receivers, n_receivers, FALSE);
      place->shortcut = umber_machine_new_block (self->machine);
      umber_machine_end_block (self->machine, UMBER_MACHINE_JUMP, nothing, place->shortcut);
      return;
    }

  send (self, values, receivers, n_receivers, place->waiting != NOBODY_WAITS);
  place->is_reached = TRUE;
  if (place->waiting == NOBODY_WAITS)
    {
      umber_machine_end_block (self->machine, UMBER_MACHINE_JUMP, nothing, place->block);
      return;
    }

  if (place->waiting == GATHERED)
    emit_mask (self, UMBER_MACHINE_MASK_OR, place->mask, place->mask, active);
  add_lane_edge (self, place->block);
  go_to_pending (self);
}

/* Goes on at @place. Returns FALSE if nothing comes there. */
static gboolean
close_place (Walk  *self,
             Place *place)
{
  if (place->waiting == NOBODY_WAITS)
    {
      if (place->is_reached)
        umber_machine_begin_block (self->machine, place->block);
      return place->is_reached;
    }

  self->pending = place->outer;
  umber_machine_begin_block (self->machine, place->block);
  if (!place->is_reached)
    {
      go_to_pending (self);
      if (place->shortcut != NULL)
        umber_machine_begin_block (self->machine, place->shortcut);
      return place->shortcut != NULL;
    }

  emit_mask (self, place->excluded.kind ? UMBER_MACHINE_MASK_AND_NOT : UMBER_MACHINE_MASK_MOVE,
             active, place->mask, place->excluded);
  if (place->waiting != ALL_COME)
    skip_if_idle (self);
  return TRUE;
}

/* Constructs */

static Waiting
get_waiting_after (Walk       *self,
                   UmberValue  value)
{
  if (self->divergence == NULL || !umber_divergence_waits_after (self->divergence, value))
    return NOBODY_WAITS;
  return get_construct (self, value)->is_escaped ? GATHERED : ALL_COME;
}

static void
walk_uniform_if (Walk       *self,
                 UmberValue  value,
                 Place      *end)
{
  Block *otherwise = umber_machine_new_block (self->machine);
  UmberOperand condition;

  open_for_active (self, end, get_waiting_after (self, value));
  condition = test (self, umber_value_get_operand (self->module, value, 0), UMBER_NONE, FALSE);
  umber_machine_branch (self->machine, UMBER_MACHINE_BRANCH_UNLESS, condition, otherwise);
  walk_region (self, umber_construct_get_region (self->module, value, UMBER_REGION_THEN));
  umber_machine_begin_block (self->machine, otherwise);
  walk_region (self, umber_construct_get_region (self->module, value, UMBER_REGION_ELSE));
}

/* Less is further out. */
static guint
rank_terminator (Walk        *self,
                 UmberRegion  region)
{
  UmberValue last = umber_region_get_last (self->module, region);
  UmberOp op = umber_value_get_op (self->module, last);

  if (!umber_op_has (op, UMBER_PROPERTY_JUMP))
    return 0;
  return 2 * get_target (self, last)->depth + (op != UMBER_OP_EXIT);
}

static gboolean
does_nothing (Walk        *self,
              UmberValue   construct,
              UmberRegion  region)
{
  UmberValue first = umber_region_get_first (self->module, region);
  guint n_operands;
  const UmberValue *operands = umber_value_get_operands (self->module, first, &n_operands);

  return umber_value_get_op (self->module, first) == UMBER_OP_EXIT && n_operands == 1 &&
         operands[0] == construct;
}

/* The side that goes further runs first, so that the other may not have to wait at all. */
static void
walk_divergent_if (Walk       *self,
                   UmberValue  value,
                   Place      *end)
{
  UmberRegion then = umber_construct_get_region (self->module, value, UMBER_REGION_THEN);
  UmberRegion otherwise = umber_construct_get_region (self->module, value, UMBER_REGION_ELSE);
  gboolean is_swapped = does_nothing (self, value, then) ||
                        rank_terminator (self, otherwise) < rank_terminator (self, then);
  UmberRegion first = is_swapped ? otherwise : then, second = is_swapped ? then : otherwise;
  UmberMachineOp keep_first = is_swapped ? UMBER_MACHINE_MASK_AND_NOT : UMBER_MACHINE_MASK_AND;
  UmberMachineOp keep_second = is_swapped ? UMBER_MACHINE_MASK_AND : UMBER_MACHINE_MASK_AND_NOT;
  gboolean has_second = !does_nothing (self, value, second) || end->n_jumps == 1;
  Waiting waiting = get_waiting_after (self, value);
  UmberOperand condition = test (self, umber_value_get_operand (self->module, value, 0), UMBER_NONE,
                                 TRUE);
  Place middle = { 0 };

  if (waiting == ALL_COME && !is_swapped)
    {
      UmberOperand all = emit_mask (self, UMBER_MACHINE_MASK_NARROW, new_mask (self), condition,
                                    nothing);

      open_place (self, end, ALL_COME, all);
      if (has_second)
        open_place (self, &middle, SOME_COME, all);
      middle.excluded = condition;
    }
  else
    {
      UmberOperand rest = emit_mask (self, keep_second, new_mask (self), active, condition);

      if (waiting == GATHERED && !has_second)
        open_place (self, end, GATHERED, rest);
      else
        open_for_active (self, end, waiting);
      if (has_second)
        open_place (self, &middle, SOME_COME, rest);
      emit_mask (self, keep_first, active, active, condition);
    }

  reach_from_here (self, has_second ? &middle : end);
  skip_if_idle (self);
  walk_region (self, first);
  if (has_second && close_place (self, &middle))
    walk_region (self, second);
}

typedef struct
{
  UmberRegion region;
  UmberOperand lanes;
  Place entry; /* for the lanes that the selector sends here */
  Place start; /* where they meet those that fall through */
} Case;

/* The labels of @each, or NULL for the default case, which needs no test. */
static const UmberValue *
get_tested_labels (Walk       *self,
                   const Case *each,
                   guint      *n_labels)
{
  const UmberValue *labels = umber_region_get_labels (self->module, each->region, n_labels);

  for (guint i = 0; i < *n_labels; i++)
    if (labels[i] == UMBER_NONE)
      {
        *n_labels = 0;
        return NULL;
      }
  return labels;
}

static void
sort_lanes (Walk       *self,
            UmberValue  selector,
            Case       *cases,
            guint       n_cases)
{
  UmberOperand rest = emit_mask (self, UMBER_MACHINE_MASK_MOVE, new_mask (self), active, nothing);

  for (Case *each = cases; each < cases + n_cases; each++)
    {
      guint n_labels;
      const UmberValue *labels = get_tested_labels (self, each, &n_labels);
      UmberOperand lanes = no_lanes;

      for (guint i = 0; i < n_labels; i++)
        {
          UmberOperand equal = test (self, selector, labels[i], TRUE);

          lanes = i == 0 ? equal
                         : emit_mask (self, UMBER_MACHINE_MASK_OR, new_mask (self), lanes, equal);
        }

      each->lanes = rest;
      if (labels == NULL)
        continue;
      each->lanes = emit_mask (self, UMBER_MACHINE_MASK_AND, new_mask (self), active, lanes);
      emit_mask (self, UMBER_MACHINE_MASK_AND_NOT, rest, rest, each->lanes);
    }
}

static void
branch_to_cases (Walk       *self,
                 UmberValue  selector,
                 Case       *cases,
                 guint       n_cases)
{
  Block *otherwise = NULL;

  for (Case *each = cases; each < cases + n_cases; each++)
    {
      guint n_labels;
      const UmberValue *labels = get_tested_labels (self, each, &n_labels);

      each->entry.is_reached = TRUE;
      if (labels == NULL)
        otherwise = each->entry.block;
      else
        for (guint i = 0; i < n_labels; i++)
          umber_machine_branch (self->machine, UMBER_MACHINE_BRANCH_IF,
                                test (self, selector, labels[i], FALSE), each->entry.block);
    }
  umber_machine_end_block (self->machine, UMBER_MACHINE_JUMP, nothing, otherwise);
}

static gboolean
falls_through (Walk       *self,
               const Case *each)
{
  UmberValue last = umber_region_get_last (self->module, each->region);

  return umber_value_get_op (self->module, last) == UMBER_OP_FALLTHROUGH;
}

static void
walk_switch (Walk       *self,
             UmberValue  value,
             Construct  *construct)
{
  guint n_cases = umber_construct_get_n_regions (self->module, value), n_operands;
  const UmberValue *operands = umber_value_get_operands (self->module, value, &n_operands);
  gboolean is_divergent = varies (self, operands[0]);
  Case *cases = umber_arena_new0 (self->arena, Case, n_cases);

  for (guint i = 0; i < n_cases; i++)
    cases[i].region = umber_construct_get_region (self->module, value, i);

  open_for_active (self, &construct->end, get_waiting_after (self, value));
  if (is_divergent)
    sort_lanes (self, operands[0], cases, n_cases);
  for (guint i = n_cases; i-- > 0;)
    {
      gboolean waits = is_divergent && i > 0 && falls_through (self, &cases[i - 1]);

      declare_parameters (self, cases[i].region, waits);
      open_for_active (self, &cases[i].start, waits ? GATHERED : NOBODY_WAITS);
      open_place (self, &cases[i].entry, is_divergent ? SOME_COME : NOBODY_WAITS, cases[i].lanes);
    }

  if (is_divergent)
    {
      for (guint i = 0; i < n_cases; i++)
        reach_from_here (self, &cases[i].entry);
      go_to_pending (self);
    }
  else
    branch_to_cases (self, operands[0], cases, n_cases);

  for (Case *each = cases; each < cases + n_cases; each++)
    {
      guint n_parameters;
      const UmberValue *parameters = umber_region_get_parameters (self->module, each->region,
                                                                  &n_parameters);

      close_place (self, &each->entry);
      jump (self, &each->start, operands + 1, parameters, n_parameters);
      close_place (self, &each->start);
      construct->next_case = each + 1 < cases + n_cases ? &each[1].start : NULL;
      walk_region (self, each->region);
    }
}

static void
walk_loop (Walk       *self,
           UmberValue  value,
           Construct  *construct)
{
  UmberRegion body = umber_construct_get_region (self->module, value, UMBER_REGION_BODY);
  UmberRegion continuing = umber_construct_get_region (self->module, value,
                                                       UMBER_REGION_CONTINUING);
  gboolean waits = self->divergence != NULL &&
                   umber_divergence_waits_before (self->divergence, continuing);
  guint n_parameters;
  const UmberValue *parameters = umber_region_get_parameters (self->module, body, &n_parameters);
  const UmberValue *operands = umber_value_get_operands (self->module, value, &n_parameters);

  open_for_active (self, &construct->end, get_waiting_after (self, value));
  open_for_active (self, &construct->body, NOBODY_WAITS);
  declare (self, parameters, n_parameters, FALSE);
  jump (self, &construct->body, operands, parameters, n_parameters);

  self->machine->loop_depth++;
  close_place (self, &construct->body);
  declare_parameters (self, continuing, waits);
  open_for_active (self, &construct->continuing, waits ? GATHERED : NOBODY_WAITS);
  walk_region (self, body);
  if (close_place (self, &construct->continuing))
    walk_region (self, continuing);
  self->machine->loop_depth--;
}

/* Returns whether anything comes out of it. */
static gboolean
walk_construct (Walk       *self,
                UmberValue  value)
{
  Construct *construct = get_construct (self, value);
  guint n_results;
  const UmberValue *results = umber_construct_get_results (self->module, value, &n_results);

  declare (self, results, n_results, get_waiting_after (self, value) != NOBODY_WAITS);
  switch (umber_value_get_op (self->module, value))
    {
    case UMBER_OP_IF:
      if (varies (self, umber_value_get_operand (self->module, value, 0)))
        walk_divergent_if (self, value, &construct->end);
      else
        walk_uniform_if (self, value, &construct->end);
      break;
    case UMBER_OP_SWITCH:
      walk_switch (self, value, construct);
      break;
    case UMBER_OP_LOOP:
      walk_loop (self, value, construct);
      break;
    default:
      open_for_active (self, &construct->end, get_waiting_after (self, value));
      walk_region (self, umber_construct_get_region (self->module, value, 0));
    }
  return close_place (self, &construct->end);
}

static void
walk_jump (Walk       *self,
           UmberValue  value,
           UmberOp     op)
{
  Construct *target = get_target (self, value);
  guint n_operands, n_receivers;
  const UmberValue *operands = umber_value_get_operands (self->module, value, &n_operands);
  const UmberValue *receivers = umber_jump_get_receivers (self->module, value, &n_receivers);
  Place *place = op == UMBER_OP_EXIT       ? &target->end
                 : op == UMBER_OP_CONTINUE ? &target->continuing
                 : op == UMBER_OP_REPEAT   ? &target->body
                                           : target->next_case;

  jump (self, place, operands + 1, receivers, n_receivers);
}

static void
walk_region (Walk        *self,
             UmberRegion  region)
{
  UMBER_FOREACH_IN (value, self->module, region)
    {
      UmberOp op = umber_value_get_op (self->module, value);

      if (self->has_failed)
        return;

      if (op == UMBER_OP_RETURN || op == UMBER_OP_UNREACHABLE)
        go_to_pending (self);
      else if (umber_op_has (op, UMBER_PROPERTY_JUMP))
        walk_jump (self, value, op);
      else if (!umber_op_has (op, UMBER_PROPERTY_CONSTRUCT))
        self->has_failed = !self->selector->select (self->user_data, value);
      else if (!walk_construct (self, value))
        return;
    }
}

gboolean
umber_machine_select (UmberMachine        *self,
                      UmberModule         *module,
                      UmberValue           function,
                      UmberDivergence     *divergence,
                      const UmberSelector *selector,
                      gpointer             user_data)
{
  g_autofree Note *notes = g_new (Note, umber_module_get_value_bound (module));
  g_autoptr (UmberArena) arena = umber_arena_new ();
  Walk walk = { self, module, divergence, selector, user_data, arena, notes };
  Place end = { 0 };
  UmberRegion body;

  g_return_val_if_fail (umber_value_get_op (module, function) == UMBER_OP_FUNCTION, FALSE);
  g_return_val_if_fail (umber_value_get_type (module, function) == UMBER_NONE, FALSE);

  body = umber_construct_get_region (module, function, 0);
  notes[function].construct = NULL;
  survey (&walk, body, 0);

  /* Lanes that return wait here for good. */
  open_place (&walk, &end, SOME_COME, nothing);
  walk_region (&walk, body);
  umber_machine_begin_block (self, end.block);
  if (divergence != NULL)
    umber_machine_emit (self, UMBER_MACHINE_UNDEFINED, &active, 1, NULL, 0);
  return !walk.has_failed;
}

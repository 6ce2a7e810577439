/* Unrolls the loops that ask for it, or those that shrink by it. A trial run over constants counts
 * the trips and edits nothing, so a loop that cannot be unrolled is left exactly as it was.
 *
 * The loop becomes a scope, which its exits leave. Inner loops go first, and are tried again in the
 * copies of an outer one, where their bounds may have become constants. */

#include "copier.h"
#include "passes.h"

#define MAX_TRIPS 1024
#define MAX_UNROLLED 65536        /* instructions, for one loop */
#define MAX_MODULE_VALUES 1000000 /* ever made; this bounds nests, and repeats of the pass */

/* How many instructions are tried for each of a loop's own, to learn whether it shrinks. */
#define MAX_SHRINKING_TRIPS 64

typedef struct
{
  UmberModule *module;
  UmberBuilder *builder;
  Copier copier;
  ValueMap is_wanted; /* loops that are unrolled without their flag */
  gboolean only_shrinks;
  guint size; /* of all that the walk has passed */

  /* The trial run */
  UmberValue loop;
  ValueMap known;      /* the constant that a value is, on this trip */
  ValueMap is_left;    /* by construct: whether an exit to it was met */
  gboolean continues;  /* this trip may reach the continuing region */
  gboolean has_chosen; /* this trip has met a branch on a constant */
  guint cost;          /* instructions that were tried */
  guint unrolled_size; /* of those that do not fold */
} Unroller;

/* Roughly, in a target's instructions. A construct stands for its labels and its jumps. */
static inline guint
get_size (UmberOp op)
{
  return op == UMBER_OP_LOOP ? 8 : is_construct_op (op) ? 4 : is_jump_op (op) ? 0 : 1;
}

static UmberValue
get_known (Unroller  *self,
           UmberValue value)
{
  return is_constant (self->module, value) ? value : value_map_get (&self->known, value);
}

/* Returns whether what is known of the receivers has changed. */
static gboolean
receive (Unroller         *self,
         const UmberValue *receivers,
         guint             n_receivers,
         const UmberValue *values,
         gboolean          is_first)
{
  gboolean changed = FALSE;

  for (guint i = 0; i < n_receivers; i++)
    {
      UmberValue known = get_known (self, values[i]);

      if (known != value_map_get (&self->known, receivers[i]))
        {
          value_map_set (&self->known, receivers[i], is_first ? known : UMBER_NONE);
          changed = TRUE;
        }
    }
  return changed;
}

static gboolean
take_jump (Unroller  *self,
           UmberValue jump,
           gboolean   is_first)
{
  guint n_receivers;
  const UmberValue *receivers = umber_jump_get_receivers (self->module, jump, &n_receivers);

  return receive (self, receivers, n_receivers, get_carried (self->module, jump), is_first);
}

static void
try_jump (Unroller  *self,
          UmberValue jump,
          UmberOp    op)
{
  UmberModule *module = self->module;
  UmberValue target = umber_value_get_operand (module, jump, 0);

  if (op == UMBER_OP_CONTINUE && target == self->loop)
    {
      take_jump (self, jump, !self->continues);
      self->continues = TRUE;
    }
  else if (op == UMBER_OP_EXIT && !is_visible_at (module, target, self->loop))
    {
      take_jump (self, jump, !value_map_get (&self->is_left, target));
      value_map_set (&self->is_left, target, TRUE);
    }
}

static UmberValue
try_instruction (Unroller  *self,
                 UmberValue value,
                 UmberOp    op)
{
  UmberModule *module = self->module;
  guint n_operands;
  const UmberValue *operands = umber_value_get_operands (module, value, &n_operands);
  UmberValue known[6] = { 0 };
  gboolean knows_all = TRUE;
  UmberValue result;

  if (n_operands == 0 || n_operands > G_N_ELEMENTS (known) || umber_op_describe (op)->effects)
    return UMBER_NONE;

  for (guint i = 0; i < n_operands; i++)
    {
      known[i] = get_known (self, operands[i]);
      knows_all &= known[i] != UMBER_NONE;

      /* In `i < 4 && other`, one side may settle it. */
      if (known[i] && (op == UMBER_OP_AND || op == UMBER_OP_OR)
          && known[i] == umber_constant_from_bits (module, UMBER_BOOL, op == UMBER_OP_OR))
        return known[i];
    }
  if (op == UMBER_OP_SELECT && known[0] && umber_value_get_type (module, known[0]) == UMBER_BOOL)
    return known[umber_constant_get_bits (module, known[0]) ? 1 : 2];
  if (!knows_all)
    return UMBER_NONE;

  result = umber_evaluate (module, op, umber_value_get_type (module, value), known, n_operands);
  return is_constant (module, result) ? result : UMBER_NONE;
}

static UmberValue try_region (Unroller *self, UmberRegion region);

/* Returns whether it may be left at its end. The parameters of its regions are never known. */
static gboolean
try_construct (Unroller  *self,
               UmberValue construct,
               UmberOp    op)
{
  UmberModule *module = self->module;
  UmberValue selector = UMBER_NONE;

  if (op == UMBER_OP_IF || op == UMBER_OP_SWITCH)
    selector = get_known (self, umber_value_get_operand (module, construct, 0));
  value_map_set (&self->is_left, construct, FALSE);

  /* An inner loop's own trial has left its last values behind. */
  for (guint i = 0; op == UMBER_OP_LOOP && i < 2; i++)
    {
      guint n_parameters;
      const UmberValue *parameters = umber_region_get_parameters (
        module, umber_construct_get_region (module, construct, i), &n_parameters);

      for (guint j = 0; j < n_parameters; j++)
        value_map_set (&self->known, parameters[j], UMBER_NONE);
    }

  if (selector)
    {
      UmberRegion region = get_taken_region (module, construct, selector);

      self->has_chosen = TRUE;
      while (umber_value_get_op (module, try_region (self, region)) == UMBER_OP_FALLTHROUGH)
        region = get_next_case (module, region);
    }
  else
    {
      self->unrolled_size += get_size (op);
      for (guint i = 0; i < umber_construct_get_n_regions (module, construct); i++)
        try_region (self, umber_construct_get_region (module, construct, i));
    }

  return (gboolean) value_map_get (&self->is_left, construct);
}

/* Returns the region's terminator, if that may be reached. */
static UmberValue
try_region (Unroller   *self,
            UmberRegion region)
{
  UmberModule *module = self->module;

  UMBER_FOREACH_IN (value, module, region)
    {
      UmberOp op = umber_value_get_op (module, value);

      self->cost++;
      if (is_jump_op (op))
        try_jump (self, value, op);
      else if (!is_construct_op (op))
        {
          UmberValue known = try_instruction (self, value, op);

          value_map_set (&self->known, value, known);
          self->unrolled_size += !known;
        }
      else if (!try_construct (self, value, op))
        return UMBER_NONE;
    }
  return umber_region_get_last (module, region);
}

/* How often the body is entered at most, or 0 if that is unknown or too often. */
static guint
count_trips (Unroller  *self,
             UmberValue loop,
             guint      max_cost,
             guint      max_size)
{
  UmberModule *module = self->module;
  UmberRegion body = get_body (module, loop);
  UmberRegion continuing = umber_construct_get_region (module, loop, UMBER_REGION_CONTINUING);
  guint n_parameters;
  const UmberValue *parameters = umber_region_get_parameters (module, body, &n_parameters);

  self->loop = loop;
  self->cost = self->unrolled_size = 0;
  receive (self, parameters, n_parameters, get_operands (module, loop), TRUE);

  for (guint n_trips = 1; n_trips <= MAX_TRIPS + 1 && self->cost <= max_cost; n_trips++)
    {
      UmberValue end;

      self->continues = self->has_chosen = FALSE;
      try_region (self, body);
      end = self->continues ? try_region (self, continuing) : UMBER_NONE;
      if (self->unrolled_size > max_size)
        break;
      if (umber_value_get_op (module, end) != UMBER_OP_REPEAT)
        return n_trips;
      if (!take_jump (self, end, TRUE) || !self->has_chosen)
        break;
    }
  return 0;
}

static UmberValue
unroll_loop (Unroller  *self,
             UmberValue loop,
             guint      n_trips)
{
  UmberModule *module = self->module;
  Copier *copier = &self->copier;
  UmberRegion continuing = umber_construct_get_region (module, loop, UMBER_REGION_CONTINUING);
  UmberValue end = UMBER_NONE;
  UmberValue scope;

  place_before (self->builder, loop);
  scope = build_scope_like (self->builder, loop);
  value_map_set (&copier->copies, loop, scope);
  umber_builder_enter (self->builder, get_body (module, scope));
  copier_bind (copier, get_body (module, loop), get_operands (module, loop));

  for (guint i = 0; i < n_trips && !end; i++)
    {
      end = copier_copy_iteration (copier, loop);
      if (!end)
        end = copier_copy_body (copier, continuing);
      if (umber_value_get_op (module, end) == UMBER_OP_REPEAT)
        {
          copier_follow_jump (copier, end);
          end = UMBER_NONE;
        }
    }

  /* The builder may see less than the trial run, which has shown that no further trip starts. */
  if (end)
    copier_copy_terminator (copier, end);
  else
    umber_build_unreachable (self->builder);

  replace_construct (module, loop, scope);
  return scope;
}

static gboolean
is_candidate (Unroller  *self,
              UmberValue loop)
{
  UmberValueFlags flags = umber_value_get_flags (self->module, loop);

  if (self->only_shrinks)
    return !(flags & UMBER_FLAG_DONT_UNROLL);
  return (flags & UMBER_FLAG_UNROLL) || value_map_get (&self->is_wanted, loop);
}

/* How many copies of a loop of this @size to make, or 0 to leave it. */
static guint
plan_trips (Unroller  *self,
            UmberValue loop,
            guint      size)
{
  if (umber_module_get_value_bound (self->module) >= MAX_MODULE_VALUES)
    return 0;
  if (self->only_shrinks)
    return count_trips (self, loop, MIN (size * MAX_SHRINKING_TRIPS, MAX_UNROLLED), size);
  return count_trips (self, loop, MAX_UNROLLED, G_MAXUINT);
}

/* Returns the height of the constructs in @owner, or more. Sets *@has_loops if loops that should be
 * unrolled are left there. */
static guint
unroll_inside (Unroller  *self,
               UmberValue owner,
               guint      depth,
               gboolean  *has_loops)
{
  UmberModule *module = self->module;
  guint n_regions = umber_construct_get_n_regions (module, owner);
  guint highest = 0;

  for (guint i = 0; i < n_regions; i++)
    UMBER_FOREACH_IN (value, module, umber_construct_get_region (module, owner, i))
      {
        UmberOp op = umber_value_get_op (module, value);
        gboolean has_inner_loops = FALSE;
        guint height, n_trips = 0, start = self->size;

        self->size += get_size (op);
        if (!is_construct_op (op))
          continue;

        height = 1 + unroll_inside (self, value, depth + 1, &has_inner_loops);
        if (op == UMBER_OP_LOOP && is_candidate (self, value))
          {
            /* A trip may need a scope of its own. */
            if (depth + height < UMBER_MAX_NESTING)
              n_trips = plan_trips (self, value, self->size - start);
            *has_loops |= n_trips == 0;
          }

        if (n_trips > 0)
          {
            UmberValue scope = unroll_loop (self, value, n_trips);

            if (has_inner_loops)
              height = unroll_inside (self, scope, depth + 1, has_loops);
            height++;
          }
        else
          *has_loops |= has_inner_loops;
        highest = MAX (highest, height);
      }
  return highest;
}

static void
unroll_module (UmberModule      *module,
               const UmberValue *also,
               guint             n_also,
               gboolean          only_shrinks)
{
  g_autoptr (UmberArena) arena = umber_arena_new ();
  g_autoptr (UmberBuilder) builder = umber_builder_new (module);
  Unroller self = { module, builder, copier_new (builder, arena), .is_wanted = { arena },
                    .only_shrinks = only_shrinks, .known = { arena }, .is_left = { arena } };
  gboolean has_loops = FALSE;

  for (guint i = 0; i < n_also; i++)
    value_map_set (&self.is_wanted, also[i], TRUE);

  FOREACH_FUNCTION (function, module)
    unroll_inside (&self, function, 0, &has_loops);
}

void
unroll_loops (UmberModule      *module,
              const UmberValue *also,
              guint             n_also)
{
  unroll_module (module, also, n_also, FALSE);
}

void
unroll_shrinking_loops (UmberModule *module)
{
  unroll_module (module, NULL, 0, TRUE);
}

static gboolean
run_unroll (UmberContext *context)
{
  UmberModule *module = umber_context_get_module (context);

  if (umber_module_count_at_most (module, UMBER_OP_LOOP) == 0)
    return TRUE;

  /* There are far fewer regions than instructions. */
  for (UmberRegion region = 1; region < umber_module_get_region_bound (module); region++)
    {
      UmberValue owner = umber_region_get_owner (module, region);

      if ((umber_value_get_flags (module, owner) & UMBER_FLAG_UNROLL)
          && !umber_value_is_removed (module, owner))
        {
          unroll_loops (module, NULL, 0);
          break;
        }
    }
  return TRUE;
}

const UmberPassInfo optimize_unroll_pass = {
  .name = "unroll",
  .run = run_unroll,
};

/* Leaves only the jumps that SPIR-V has: out of the `if` that a jump stands directly in, out of or
 * around the innermost loop, and out of the innermost switch or scope if no loop is in between.
 *
 * reshape-constructs.c goes first. A jump that is then still too far leaves the outermost construct
 * that it can, its hop, which gains a flag and the jump's values as results. A test of the flag
 * follows the hop and resumes the jump, which the walk comes to next and may split again:
 *
 *   scope {                           scope {
 *     loop { exit scope, %x }   ->      %taken, %y = loop { exit loop, true, %x }
 *     …                                 if %taken { exit scope, %y }
 *
 * There is no flag where the code after the hop goes to the same place anyway. */

#include "exits.h"

/* A destination that is reached by way of a hop. */
typedef struct
{
  UmberOp op;
  UmberValue target;
  const UmberValue *receivers;
  guint n_receivers;
} Route;

typedef struct
{
  UmberValue jump;
  guint route; /* counted from 1; 0 is a plain exit from the hop */
} Departure;

/* A construct around the instruction that the walk is on. */
typedef struct _Frame Frame;
struct _Frame
{
  UmberValue construct;
  guint depth;
  Frame *loop;      /* the innermost one, perhaps this */
  Frame *breakable; /* the innermost loop, switch or scope, perhaps this */
  Route *routes;
  guint n_routes;
  Departure *departures;
  guint n_departures;
};

typedef struct
{
  UmberContext *context;
  UmberModule *module;
  UmberBuilder *builder;
  UmberArena *arena;
  guint16 *depths; /* by construct, for those that the walk began with */
  guint continuing_nesting;
} Router;

static gboolean visit_region (Router *self, UmberRegion region, Frame *frame);

/* The frame of the construct that @jump leaves, if it can get there. */
static Frame *
find_reachable_frame (Router     *self,
                      UmberValue  jump,
                      Frame      *frame)
{
  UmberValue target = umber_value_get_operand (self->module, jump, 0);
  Frame *candidates[] = { frame, frame->breakable, frame->loop };

  for (guint i = 0; i < G_N_ELEMENTS (candidates); i++)
    {
      if (candidates[i] && candidates[i]->construct == target)
        return candidates[i];
    }

  return NULL;
}

/* Counted from 1; 0 if there is none. */
static guint
find_route (Router     *self,
            Frame      *hop,
            UmberValue  jump)
{
  UmberOp op = umber_value_get_op (self->module, jump);

  for (guint i = 0; i < hop->n_routes; i++)
    {
      if (hop->routes[i].op == op
          && hop->routes[i].target == umber_value_get_operand (self->module, jump, 0))
        return i + 1;
    }

  return 0;
}

static void
take_route (Router     *self,
            UmberValue  jump,
            Frame      *frame)
{
  UmberValue target = umber_value_get_operand (self->module, jump, 0);
  Frame *hop = frame->loop && frame->loop->depth > self->depths[target] ? frame->loop
                                                                        : frame->breakable;
  guint index;

  /* Nothing else can be in a jump's way, now that no exit is from an outer `if`. */
  g_assert (hop != NULL);

  index = find_route (self, hop, jump);
  if (index == 0)
    {
      Route route = { umber_value_get_op (self->module, jump), target };

      route.receivers = umber_jump_get_receivers (self->module, jump, &route.n_receivers);
      umber_arena_append (self->arena, hop->routes, hop->n_routes, route);
      index = hop->n_routes;
    }

  umber_arena_append (self->arena, hop->departures, hop->n_departures, { jump, index });
}

static gboolean
is_legal (Router     *self,
          UmberValue  jump,
          Frame      *frame)
{
  return umber_value_get_op (self->module, jump) == UMBER_OP_RETURN
         || find_reachable_frame (self, jump, frame);
}

static void
visit_jump (Router     *self,
            UmberValue  jump,
            Frame      *frame)
{
  UmberValue last = jump;
  Frame *target;

  /* In a continuing region this could leave a construct without exits, and so without an end. */
  while (last && !is_legal (self, last, frame))
    last = self->continuing_nesting ? UMBER_NONE : lower_get_onward_jump (self->module, last);

  if (!last)
    {
      take_route (self, jump, frame);
      return;
    }

  if (last != jump)
    jump = lower_thread_exit (self->builder, jump, last);

  if (umber_value_get_op (self->module, jump) == UMBER_OP_EXIT)
    {
      target = find_reachable_frame (self, jump, frame);
      if (target == target->breakable)
        umber_arena_append (self->arena, target->departures, target->n_departures, { jump, 0 });
    }
}

/* If what follows the hop is one of its routes, or is never reached, sends the plain exits that
 * way too. Returns that route, or 0. */
static guint
join_plain_exits (Router *self,
                  Frame  *hop)
{
  UmberModule *module = self->module;
  UmberValue next = umber_value_get_next (module, hop->construct);
  guint route = find_route (self, hop, next);
  gboolean has_plain_exit = FALSE;
  guint n_results;
  const UmberValue *results = umber_construct_get_results (module, hop->construct, &n_results);

  for (guint i = 0; i < hop->n_departures; i++)
    {
      Departure *departure = &hop->departures[i];

      if (departure->route == 0 && route)
        *departure = (Departure) { lower_thread_exit (self->builder, departure->jump, next), route };
      has_plain_exit |= departure->route == 0;
    }

  if (!route && !has_plain_exit && umber_value_get_op (module, next) == UMBER_OP_UNREACHABLE)
    route = 1;

  if (route)
    {
      umber_value_remove (module, next);
      for (guint i = 0; i < n_results; i++)
        umber_value_remove (module, results[i]);
      umber_construct_prune_results (module, hop->construct);
    }

  return route;
}

static void
append_values (UmberModule      *module,
               UmberValue        exit,
               const UmberValue *receivers,
               guint             n_receivers,
               const UmberValue *values)
{
  for (guint i = 0; i < n_receivers; i++)
    {
      UmberType type = umber_value_get_type (module, receivers[i]);

      umber_value_append_operand (module, exit,
                                  values ? values[i] : umber_constant_undefined (module, type));
    }
}

/* Makes a departure an exit from the hop that gives all its results, old and new. */
static void
rewrite_departure (Router    *self,
                   Frame     *hop,
                   Departure  departure,
                   guint      flagless)
{
  UmberModule *module = self->module;
  guint n_operands, n_results;
  const UmberValue *values = umber_value_get_operands (module, departure.jump, &n_operands) + 1;
  const UmberValue *results = umber_construct_get_results (module, hop->construct, &n_results);
  UmberValue exit = lower_replace_terminator (self->builder, departure.jump, UMBER_OP_EXIT,
                                              &hop->construct, 1);

  append_values (module, exit, results, n_results, departure.route == 0 ? values : NULL);

  for (guint i = 1; i <= hop->n_routes; i++)
    {
      const Route *route = &hop->routes[i - 1];
      gboolean taken = departure.route == i;

      if (i != flagless)
        umber_value_append_operand (module, exit,
                                    umber_constant_from_bits (module, UMBER_BOOL, taken));
      append_values (module, exit, route->receivers, route->n_receivers, taken ? values : NULL);
    }
}

/* Builds the route's jump at the end of @region, with new results of the hop for its values. */
static void
resume_jump (Router      *self,
             Frame       *hop,
             const Route *route,
             UmberRegion  region)
{
  UmberModule *module = self->module;
  UmberValue jump;

  umber_builder_move (self->builder, region, UMBER_NONE);
  jump = umber_build_verbatim (self->builder, route->op, UMBER_NONE, 0, &route->target, 1);

  for (guint i = 0; i < route->n_receivers; i++)
    {
      UmberType type = umber_value_get_type (module, route->receivers[i]);

      umber_value_append_operand (module, jump,
                                  umber_construct_add_result (module, hop->construct, type));
    }
}

static void
finish_hop (Router *self,
            Frame  *hop)
{
  UmberModule *module = self->module;
  UmberBuilder *builder = self->builder;
  UmberRegion region = umber_value_get_region (module, hop->construct);
  guint flagless = join_plain_exits (self, hop);

  for (guint i = 0; i < hop->n_departures; i++)
    rewrite_departure (self, hop, hop->departures[i], flagless);

  for (guint i = 1; i <= hop->n_routes; i++)
    {
      UmberValue flag, test;

      if (i == flagless)
        {
          resume_jump (self, hop, &hop->routes[i - 1], region);
          continue;
        }

      flag = umber_construct_add_result (module, hop->construct, UMBER_BOOL);
      umber_builder_move (builder, region, umber_value_get_next (module, hop->construct));
      test = umber_build_verbatim (builder, UMBER_OP_IF, UMBER_NONE, 0, &flag, 1);

      resume_jump (self, hop, &hop->routes[i - 1],
                   umber_construct_get_region (module, test, UMBER_REGION_THEN));
      umber_builder_move (builder, umber_construct_get_region (module, test, UMBER_REGION_ELSE),
                          UMBER_NONE);
      umber_build_verbatim (builder, UMBER_OP_EXIT, UMBER_NONE, 0, &test, 1);
    }
}

static gboolean
visit_construct (Router     *self,
                 UmberValue  construct,
                 UmberOp     op,
                 Frame      *outer)
{
  Frame frame = { construct, outer->depth + 1, outer->loop, outer->breakable };
  guint n_regions = umber_construct_get_n_regions (self->module, construct);

  /* The function's own frame does not count. */
  if (frame.depth > UMBER_MAX_NESTING + 1)
    {
      umber_context_report (self->context, UMBER_SEVERITY_ERROR,
                            umber_value_get_location (self->module, construct), 0,
                            "control flow nests more than %d deep once its exits are lowered",
                            UMBER_MAX_NESTING);
      return FALSE;
    }

  if (op == UMBER_OP_LOOP)
    frame.loop = &frame;
  if (op != UMBER_OP_IF && op != UMBER_OP_FUNCTION)
    {
      frame.breakable = &frame;
      self->depths[construct] = frame.depth;
    }

  for (guint i = 0; i < n_regions; i++)
    {
      gboolean is_continuing = op == UMBER_OP_LOOP && i == UMBER_REGION_CONTINUING;

      self->continuing_nesting += is_continuing;
      if (!visit_region (self, umber_construct_get_region (self->module, construct, i), &frame))
        return FALSE;
      self->continuing_nesting -= is_continuing;
    }

  if (frame.n_routes > 0)
    finish_hop (self, &frame);

  return TRUE;
}

static gboolean
visit_region (Router      *self,
              UmberRegion  region,
              Frame       *frame)
{
  UMBER_FOREACH_IN (value, self->module, region)
    {
      UmberOp op = umber_value_get_op (self->module, value);

      if (op == UMBER_OP_EXIT || op == UMBER_OP_CONTINUE)
        {
          visit_jump (self, value, frame);
          break;
        }

      if (umber_construct_get_n_regions (self->module, value) > 0
          && !visit_construct (self, value, op, frame))
        return FALSE;
    }

  return TRUE;
}

static gboolean
lower_exits (UmberContext *context)
{
  UmberModule *module = umber_context_get_module (context);
  g_autoptr (UmberBuilder) builder = umber_builder_new (module);
  g_autoptr (UmberArena) arena = umber_arena_new ();
  Router self = { context, module, builder, arena };
  Frame root = { 0 };

  lower_reshape_constructs (builder);
  self.depths = umber_arena_new0 (arena, guint16, umber_module_get_value_bound (module));

  return visit_region (&self, umber_module_get_root (module), &root);
}

const UmberPassInfo optimize_lower_exits_pass = {
  .name = "lower-exits",
  .run = lower_exits,
};

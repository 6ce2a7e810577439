/* All invocations of a workgroup go through the tree together, an instruction at a time. A jump
 * only notes where its lane is bound, and there the lane waits until the walk arrives. So lanes meet
 * again at the end of each construct, and none has to wait at a barrier. */

#include "steps.h"

/* Of regions and calls around one another, each of which takes some of the C stack. */
#define MAX_DEPTH 2048

#define FOREACH_LANE_AT(lane, machine, where)                                                  \
  for (Lane *lane = (machine)->lanes; lane < (machine)->lanes + (machine)->program->n_lanes; \
       (lane)++)                                                                               \
    if ((lane)->place == (where))

gboolean
machine_has_stopped (Machine *self)
{
  return self->error != NULL ||
         g_cancellable_set_error_if_cancelled (self->cancellable, &self->error);
}

void
report_undefined_behavior (Lane       *lane,
                           const Node *node,
                           const char *what)
{
  Machine *machine = lane->machine;
  const char *op = umber_op_describe (node->op)->name;

  if (machine->undefined_behavior == NULL)
    machine->undefined_behavior =
      node->file != NULL ? g_strdup_printf ("%s:%u: '%s' %s", node->file, node->line, op, what)
                         : g_strdup_printf ("'%s' %s", op, what);
}

/* Steps that send a lane elsewhere */

/* No receiver is visible where its value is sent from, so the order does not matter. */
static void
send (Lane              *lane,
      const Node        *node,
      guint              first_operand,
      const Node *const *receivers,
      gconstpointer      destination)
{
  for (guint i = first_operand; i < node->n_operands; i++)
    if (node->operands[i] != NULL)
      copy_cells (result_of (lane, receivers[i - first_operand]), operand_of (lane, node, i),
                  node->operands[i]->shape->n_cells);
  lane->place = destination;
}

static void
enter (Lane         *lane,
       const Node   *node,
       guint         first_operand,
       const Region *region)
{
  send (lane, node, first_operand, region->parameters, region);
}

static guint64
read_selector (Lane       *lane,
               const Node *node)
{
  const Cell *selector = operand_of (lane, node, 0);

  if (selector->certainty != DEFINED)
    report_undefined_behavior (lane, node, "branches on an undefined value");
  return selector->bits;
}

void
run_if (Lane       *lane,
        const Node *node)
{
  lane->place = &node->regions[read_selector (lane, node) ? UMBER_REGION_THEN : UMBER_REGION_ELSE];
}

void
run_switch (Lane       *lane,
            const Node *node)
{
  guint64 selector = read_selector (lane, node);
  const Region *fallback = node->regions;

  for (const Region *region = node->regions; region < node->regions + node->n_regions; region++)
    for (guint i = 0; i < region->n_labels; i++)
      if (region->labels[i] == NULL)
        fallback = region;
      else if (region->labels[i]->constant->bits == selector)
        {
          enter (lane, node, 1, region);
          return;
        }

  enter (lane, node, 1, fallback);
}

void
run_loop_or_scope (Lane       *lane,
                   const Node *node)
{
  enter (lane, node, 0, &node->regions[UMBER_REGION_BODY]);
}

void
run_call (Lane       *lane,
          const Node *node)
{
  enter (lane, node, 1, &node->operands[0]->regions[UMBER_REGION_BODY]);
}

void
run_jump (Lane       *lane,
          const Node *node)
{
  send (lane, node, 1, node->receivers, node->destination);
}

/* The value waits in the function's own cells. */
void
run_return (Lane       *lane,
            const Node *node)
{
  const Node *function = node->destination;

  send (lane, node, 0, &function, function);
}

void
run_unreachable (Lane       *lane,
                 const Node *node)
{
  report_undefined_behavior (lane, node, "is reached");
  lane->place = NULL;
}

void
run_barrier (Lane       *lane,
             const Node *node)
{
  lane->machine->epoch++;
}

void
run_read_clock (Lane       *lane,
                const Node *node)
{
  *result_of (lane, node) = (Cell) { ++lane->machine->clock };
}

void
run_nothing (Lane       *lane,
             const Node *node)
{
}

/* The walk */

static gboolean run_region (Machine *self, const Region *region);

/* Runs a construct or a function until no lane waits for any of its regions. */
static void
run_regions (Machine    *self,
             const Node *owner)
{
  gboolean has_run;

  if (++self->depth > MAX_DEPTH && self->error == NULL)
    g_set_error (&self->error, UMBER_ERROR, UMBER_ERROR_FAILED,
                 "calls and control flow nest more than %d deep", MAX_DEPTH);

  do
    {
      has_run = FALSE;
      for (guint i = 0; i < owner->n_regions && !machine_has_stopped (self); i++)
        has_run |= run_region (self, &owner->regions[i]);
    }
  while (has_run && owner->op == UMBER_OP_LOOP);

  self->depth--;
}

/* Runs what @node has sent its lanes into. Those that come out at its end go on in @region. */
static void
run_inside (Machine      *self,
            const Region *region,
            const Node   *node)
{
  const Node *owner = node->op == UMBER_OP_CALL ? node->operands[0] : node;

  run_regions (self, owner);
  if (self->error != NULL)
    return;

  FOREACH_LANE_AT (lane, self, owner)
    {
      copy_cells (result_of (lane, node), result_of (lane, owner), node->shape->n_cells);
      lane->place = region;
    }
}

/* Returns whether any lane was waiting for it. */
static gboolean
run_region (Machine      *self,
            const Region *region)
{
  for (const Node *node = region->first; node != NULL; node = node->next)
    {
      gboolean has_lanes = FALSE;

      FOREACH_LANE_AT (lane, self, region)
        {
          has_lanes = TRUE;
          node->step (lane, node);
        }

      if (!has_lanes)
        return node != region->first;
      if (node->n_regions > 0 || node->op == UMBER_OP_CALL)
        run_inside (self, region, node);
    }
  return TRUE;
}

static void
run_workgroup (Machine *self)
{
  const Program *program = self->program;

  self->epoch++;
  for (guint i = 0; i < program->n_lanes; i++)
    self->lanes[i].place = &program->root;
  run_region (self, &program->root);

  for (guint i = 0; i < program->n_lanes; i++)
    self->lanes[i].place = &program->function->regions[UMBER_REGION_BODY];
  run_regions (self, program->function);
}

void
machine_dispatch (Machine *self)
{
  const Program *program = self->program;
  gsize n_own_cells = program->n_own_cells * program->n_lanes;
  g_autofree Cell *cells = g_new0 (Cell, n_own_cells + program->n_shared_cells + 1);
  g_autofree Author *authors = g_new0 (Author, program->n_shared_cells + 1);
  g_autofree Memory *variables = g_new (Memory, (gsize) program->n_variables * program->n_lanes + 1);
  g_autofree Lane *lanes = g_new (Lane, program->n_lanes);
  const guint32 *counts = self->n_workgroups;
  guint32 *id = self->workgroup;

  self->lanes = lanes;
  self->shared = cells + n_own_cells;
  self->authors = authors;
  for (gsize i = 0; i < program->n_lanes; i++)
    lanes[i] = (Lane) {
      self, i, NULL, cells + i * program->n_own_cells, variables + i * program->n_variables,
    };

  if (counts[0] == 0 || counts[1] == 0)
    return;
  for (id[2] = 0; id[2] < counts[2] && self->error == NULL; id[2]++)
    for (id[1] = 0; id[1] < counts[1] && self->error == NULL; id[1]++)
      for (id[0] = 0; id[0] < counts[0] && self->error == NULL; id[0]++)
        run_workgroup (self);
}

/* Finds where each unit is live, one unit at a time: from each use backward to the definitions,
 * along the wave's path or a lane's. There is no fixed point to wait for, and the work is the sum
 * of the lives' lengths in blocks.
 *
 * That sum is linear unless more is live than the files hold. So each file has a budget, and once
 * it is spent a long life is taken to be one stretch, which is safe and costs nothing to find. */

#include "umber-machine-private.h"

/* Both are in blocks. */
#define LEAST_BUDGET 4096
#define SHORT_LIFE 8

typedef struct
{
  guint position;
  guint block : 30;
  guint is_def : 1;
  guint is_early : 1;
} Event;

typedef struct
{
  guint start, end; /* positions */
  guint loop_end;   /* the last block of the outermost loop around it, or its own index */
  guint defines, live_in, live_out; /* a unit, plus one, so that nothing is ever cleared */
} BlockState;

typedef struct
{
  UmberMachine *machine;
  Liveness *result;
  BlockState *blocks;
  guint *stack;
  Event *events;
  guint *event_ends; /* by unit; one's start is the end of the one before */
  guint n_segments;
  gint64 budgets[UMBER_MACHINE_MAX_FILES];
} Finder;

/* Afterwards, event_ends has the starts. */
static guint
count_events (Finder *self)
{
  guint position = 0, total = 0;

  FOREACH_BLOCK (block, self->machine)
    {
      self->blocks[block->index].start = position;
      FOREACH_IN_BLOCK (instruction, block)
        {
          FOREACH_USE (use, instruction)
            FOREACH_UNIT (unit, use)
              self->event_ends[unit]++;
          FOREACH_DEF (def, instruction)
            FOREACH_UNIT (unit, def)
              self->event_ends[unit]++;
          position += 2;
        }
      self->blocks[block->index].end = position;
    }
  self->result->n_positions = position;

  for (guint unit = 0; unit < self->machine->n_units; unit++)
    {
      guint count = self->event_ends[unit];

      self->event_ends[unit] = total;
      total += count;
    }
  return total;
}

static void
add_events (Finder             *self,
            const UmberOperand *operand,
            Event               event,
            float               weight)
{
  FOREACH_UNIT (unit, operand)
    {
      self->events[self->event_ends[unit]++] = event;
      self->result->weights[unit] += weight;
    }
}

static void
list_events (Finder *self)
{
  FOREACH_BLOCK (block, self->machine)
    {
      guint position = self->blocks[block->index].start;
      float weight = 1 << 3 * MIN (block->loop_depth, 8);

      FOREACH_IN_BLOCK (instruction, block)
        {
          gboolean is_early = has_flag (self->machine, instruction, UMBER_MACHINE_WRITES_EARLY);

          FOREACH_USE (use, instruction)
            add_events (self, use, (Event) { position, block->index }, weight);
          FOREACH_DEF (def, instruction)
            add_events (self, def, (Event) { position + 1, block->index, TRUE, is_early }, weight);
          position += 2;
        }
    }
}

static void
find_loops (Finder *self)
{
  guint loop_end = 0;

  for (guint i = 0; i < self->machine->n_blocks; i++)
    {
      FOREACH_PREDECESSOR (before, &self->machine->predecessors[PATH_WAVE], i)
        loop_end = MAX (loop_end, *before);
      self->blocks[i].loop_end = MAX (loop_end, i);
    }

  /* A target's own loops need not nest. */
  for (guint i = self->machine->n_blocks; i-- > 0;)
    self->blocks[i].loop_end = self->blocks[self->blocks[i].loop_end].loop_end;
}

/* Marks the blocks that @unit lives into and out of, and widens @span to hold their indices.
 * Returns FALSE if it gives up. */
static gboolean
spread_backward (Finder      *self,
                 guint        unit,
                 const Event *events,
                 const Event *end,
                 Segment     *span)
{
  const Register *reg = register_of (self->machine, unit);
  const Predecessors *predecessors = &self->machine->predecessors[path_of (self->machine, reg)];
  guint stamp = unit + 1, height = 0;
  guint limit = self->budgets[reg->file] > 0 || !may_spill (reg) ? G_MAXUINT : SHORT_LIFE;

  for (const Event *event = events; event < end; event++)
    {
      BlockState *state = &self->blocks[event->block];

      if (event->is_def)
        state->defines = stamp;
      else if (state->defines != stamp && state->live_in != stamp)
        {
          state->live_in = stamp;
          self->stack[height++] = event->block;
        }
    }

  while (height > 0 && span->end - span->start <= limit)
    {
      guint block = self->stack[--height];

      FOREACH_PREDECESSOR (before, predecessors, block)
        {
          guint index = *before;
          BlockState *state = &self->blocks[index];

          span->start = MIN (span->start, index);
          span->end = MAX (span->end, index + 1);
          state->live_out = stamp;
          if (state->defines != stamp && state->live_in != stamp)
            {
              state->live_in = stamp;
              self->stack[height++] = index;
            }
        }
    }

  self->budgets[reg->file] -= span->end - span->start - 1;
  return span->end - span->start <= limit;
}

static void
add_segment (Finder *self,
             guint   unit,
             guint   start,
             guint   end)
{
  Liveness *result = self->result;

  if (self->n_segments > result->first_segments[unit] &&
      result->segments[self->n_segments - 1].end >= start)
    result->segments[self->n_segments - 1].end = end;
  else if (start < end)
    umber_arena_append (self->machine->arena, result->segments, self->n_segments, { start, end });
}

static void
find_segments (Finder      *self,
               guint        unit,
               const Event *event,
               const Event *end)
{
  Segment span = { event->block, end[-1].block + 1 };

  if (!spread_backward (self, unit, event, end, &span))
    {
      add_segment (self, unit, event->position - event->is_early,
                   self->blocks[self->blocks[end[-1].block].loop_end].end);
      return;
    }

  for (guint index = span.start; index < span.end; index++)
    {
      const BlockState *state = &self->blocks[index];
      guint start = state->start;

      for (; event < end && event->block == index; event++)
        {
          if (event->is_def)
            start = event->position - event->is_early;
          add_segment (self, unit, start, event->position + 1);
        }
      if (state->live_out == unit + 1)
        add_segment (self, unit, start, state->end);
    }
}

gboolean
umber_machine_find_liveness (UmberMachine  *self,
                             gboolean       has_budget,
                             Liveness      *liveness,
                             GError       **error)
{
  g_autofree BlockState *blocks = g_new0 (BlockState, self->n_blocks);
  g_autofree guint *stack = g_new (guint, self->n_blocks);
  g_autofree guint *event_ends = g_new0 (guint, self->n_units);
  g_autofree Event *events = NULL;
  Finder finder = { self, liveness, blocks, stack, NULL, event_ends };

  *liveness = (Liveness) {
    .first_segments = umber_arena_new0 (self->arena, guint, self->n_units + 1),
    .segments = umber_arena_new0 (self->arena, Segment, 0), /* FOREACH_SEGMENT() adds to it */
    .weights = umber_arena_new0 (self->arena, float, self->n_units),
  };
  finder.events = events = g_new (Event, count_events (&finder));
  for (guint file = 0; has_budget && file < self->target->n_files; file++)
    finder.budgets[file] = LEAST_BUDGET +
                           (gint64) self->target->files[file].n_registers * self->n_blocks;
  list_events (&finder);
  find_loops (&finder);

  for (guint unit = 0, first = 0; unit < self->n_units; first = event_ends[unit++])
    {
      if (first < event_ends[unit])
        find_segments (&finder, unit, events + first, events + event_ends[unit]);
      liveness->first_segments[unit + 1] = finder.n_segments;

      if (blocks[0].live_in == unit + 1)
        {
          g_set_error (error, UMBER_ERROR, UMBER_ERROR_PLUGIN,
                       "the register %%%s%u is used where it may not be defined",
                       self->target->files[register_of (self, unit)->file].name, unit);
          return FALSE;
        }
    }
  return TRUE;
}

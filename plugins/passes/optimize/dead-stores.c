/* Removes the stores and copies that nothing can see, in one walk from the end to the start.
 *
 * A write is dead if every path from it writes the same place again first. Whatever lets anyone
 * else look counts as a read: a barrier, an atomic, a vertex that is emitted, a discard, the end of
 * the shader. A write to the invocation's own memory is also dead if no read of it comes later. */

#include "passes.h"
#include "places.h"

/* These bound the work for each access. */
#define MAX_OVERWRITTEN 32
#define MAX_READS 16

/* The places that are written on every path from here, before they may be read. */
typedef struct
{
  guint length;
  const Place *items[MAX_OVERWRITTEN];
} Overwritten;

/* What holds where the jumps to a construct arrive. */
typedef struct
{
  Overwritten after;
  Overwritten next_region;
} Targets;

typedef struct
{
  Place *items;
  guint length;
} Reads;

typedef struct
{
  UmberModule *module;
  UmberArena *arena;
  Overwritten overwritten;
  NoteMap targets;  /* by construct */
  NoteMap reads;    /* by own variable: the places in it that may be read from here on */
  Modes read_modes; /* where anything may be */
  gboolean is_in_loop;
} Sweeper;

static void
note_later_read (Sweeper     *self,
                 const Place *place)
{
  Reads *reads;

  self->read_modes |= place->aliases;
  if (!(place->mode & ~self->read_modes))
    return;

  if (!(reads = note_map_get (&self->reads, place->root)))
    note_map_set (&self->reads, place->root, reads = umber_arena_new0 (self->arena, Reads, 1));

  if (reads->length < MAX_READS)
    umber_arena_append (self->arena, reads->items, reads->length, *place);
  else
    reads->items[0].n_steps = 0; /* It stands for the whole variable now. */
}

static gboolean
may_be_read_later (Sweeper     *self,
                   const Place *place)
{
  const Reads *reads = note_map_get (&self->reads, place->root);

  for (guint i = 0; reads && i < reads->length; i++)
    if (places_may_overlap (&reads->items[i], place))
      return TRUE;
  return place_is_in (place, self->read_modes);
}

/* Whether an instruction may read memory, and where. */
static gboolean
get_read_place (UmberModule *module,
                UmberValue   value,
                UmberOp      op,
                Place       *place)
{
  UmberEffects effects = umber_value_get_effects (module, value);

  if (!(effects & (UMBER_EFFECT_READS | UMBER_EFFECT_WRITES)))
    return FALSE;

  if (!is_plain_access (module, value, op, effects))
    {
      Modes touched = get_touched_modes (module, value, op);

      *place = (Place) { .mode = touched, .aliases = touched };
    }
  else if (op != UMBER_OP_STORE)
    place_init (place, module, umber_value_get_operand (module, value, op == UMBER_OP_COPY));
  else
    return FALSE;
  return TRUE;
}

static void
visit_read (Sweeper     *self,
            const Place *place)
{
  Overwritten *overwritten = &self->overwritten;
  guint n_kept = 0;

  for (guint i = 0; i < overwritten->length; i++)
    if (!places_may_overlap (overwritten->items[i], place))
      overwritten->items[n_kept++] = overwritten->items[i];
  overwritten->length = n_kept;

  if (!self->is_in_loop)
    note_later_read (self, place);
}

static gboolean
is_overwritten (const Overwritten *overwritten,
                const Place       *place)
{
  for (guint i = 0; i < overwritten->length; i++)
    if (place_contains (overwritten->items[i], place))
      return TRUE;
  return FALSE;
}

/* Returns whether the write stays. */
static gboolean
visit_write (Sweeper    *self,
             UmberValue  write)
{
  Overwritten *overwritten = &self->overwritten;
  Place place;

  place_init (&place, self->module, umber_value_get_operand (self->module, write, 0));
  if (!place.is_tracked)
    return TRUE;

  if (is_overwritten (overwritten, &place) || !may_be_read_later (self, &place))
    {
      umber_value_remove (self->module, write);
      return FALSE;
    }

  if (overwritten->length == MAX_OVERWRITTEN)
    memmove (overwritten->items, overwritten->items + 1, --overwritten->length * sizeof (Place *));
  overwritten->items[overwritten->length++] = umber_arena_memdup (self->arena, &place, sizeof place);
  return TRUE;
}

static void
intersect (Overwritten       *common,
           const Overwritten *other)
{
  guint n_kept = 0;

  for (guint i = 0; i < common->length; i++)
    if ((i < other->length && other->items[i] == common->items[i])
        || is_overwritten (other, common->items[i]))
      common->items[n_kept++] = common->items[i];
  common->length = n_kept;
}

/* Every read in a loop comes after every write in it. */
static void
note_reads_in_loop (Sweeper    *self,
                    UmberValue  loop)
{
  UmberModule *module = self->module;
  Place place;

  for (guint i = 0; i < 2 && self->read_modes != ALL_MODES; i++)
    {
      UmberRegion region = umber_construct_get_region (module, loop, i);

      UMBER_FOREACH_BELOW (value, module, region)
        if (get_read_place (module, value, umber_value_get_op (module, value), &place))
          note_later_read (self, &place);
    }
}

static void sweep_region (Sweeper *self, UmberRegion region);

static void
sweep_construct (Sweeper    *self,
                 UmberValue  construct,
                 UmberOp     op)
{
  guint n_regions = umber_construct_get_n_regions (self->module, construct);
  gboolean was_in_loop = self->is_in_loop;
  Targets targets = { self->overwritten };
  Overwritten common = { 0 };

  if (op == UMBER_OP_LOOP && !was_in_loop)
    {
      note_reads_in_loop (self, construct);
      self->is_in_loop = TRUE;
    }
  note_map_set (&self->targets, construct, &targets);

  for (guint i = n_regions; i-- > 0;)
    {
      sweep_region (self, umber_construct_get_region (self->module, construct, i));
      targets.next_region = self->overwritten;
      if (i == n_regions - 1 || op == UMBER_OP_LOOP)
        common = self->overwritten;
      else
        intersect (&common, &self->overwritten);
    }

  self->overwritten = common;
  self->is_in_loop = was_in_loop;
}

static void
sweep_region (Sweeper     *self,
              UmberRegion  region)
{
  UmberModule *module = self->module;
  UmberValue value = umber_region_get_last (module, region);
  UmberOp op = umber_value_get_op (module, value);
  Place place;

  /* Nothing is known beyond a repeat, where an index may come to mean another element. */
  if (is_jump_op (op) && op != UMBER_OP_REPEAT)
    {
      const Targets *targets = note_map_get (&self->targets,
                                             umber_value_get_operand (module, value, 0));

      self->overwritten = op == UMBER_OP_EXIT ? targets->after : targets->next_region;
    }
  else
    self->overwritten.length = 0;

  for (; value; value = umber_value_get_previous (module, value))
    {
      op = umber_value_get_op (module, value);
      if (is_construct_op (op))
        sweep_construct (self, value, op);
      else if (op != UMBER_OP_LOAD && is_plain_access (module, value, op, 0)
               && !visit_write (self, value))
        continue;
      else if (get_read_place (module, value, op, &place))
        visit_read (self, &place);
    }
}

static gboolean
run_dead_stores (UmberContext *context)
{
  UmberModule *module = umber_context_get_module (context);
  g_autoptr (UmberArena) arena = NULL;
  Modes unread = may_have_own_variables (module) ? OWN_MODES : 0;
  gboolean has_calls = umber_module_count_at_most (module, UMBER_OP_CALL) > 0;
  guint n_writes = umber_module_count_at_most (module, UMBER_OP_STORE)
                   + umber_module_count_at_most (module, UMBER_OP_COPY);
  Sweeper self = { module };

  if (n_writes < (unread ? 1 : 2))
    return TRUE;

  self.arena = arena = umber_arena_new ();
  self.targets = note_map_new (arena);
  self.reads = note_map_new (arena);
  FOREACH_FUNCTION (function, module)
    {
      /* A caller may read the private variables. */
      self.read_modes = ~unread | (has_calls || is_exported (module, function) ? MODE (PRIVATE) : 0);
      sweep_region (&self, get_body (module, function));
    }
  return TRUE;
}

const UmberPassInfo optimize_dead_stores_pass = {
  .name = "dead-stores",
  .run = run_dead_stores,
};

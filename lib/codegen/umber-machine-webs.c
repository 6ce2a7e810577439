/* Coalescing. A web grows from one register along its copies, and takes in each register that fits
 * beside or between the lives that it has. The widest registers start first, and a web never gets
 * wider than its first, so that joining them makes none harder to place. */

#include "umber-occupancy-private.h"

/* A copy, as one of its registers sees it. */
typedef struct
{
  guint other;
  int shift;  /* from this one's first unit to the other's */
  guint next; /* or 0 */
} Link;

typedef struct
{
  guint reg;
  guint row;
} Member;

typedef struct
{
  UmberMachine *machine;
  const Liveness *liveness;
  Link *links;
  guint n_links;
  guint *first_links; /* by register */
  guint8 *is_taken;   /* by register */
  Member *members;    /* of the web that is growing */
  guint n_members;
  Occupancy occupancy; /* the same, if it has bits */
  gboolean has_bits;
  gint64 credit;       /* what those would cost, less what was spent on doing without */
  guint *units;        /* where the next web's go */
  guint8 *rows;
} Weaver;

static void
add_link (Weaver *self,
          guint   from,
          guint   to,
          int     shift)
{
  guint index = self->n_links;

  umber_arena_append (self->machine->arena, self->links, self->n_links,
                      { to, shift, self->first_links[from] });
  self->first_links[from] = index;
}

static void
link_copy (Weaver      *self,
           Instruction *copy)
{
  UmberMachine *machine = self->machine;

  FOREACH_USE (use, copy)
    {
      const UmberOperand *def = &copy->defs[use - copy->uses];
      const Register *from = register_of (machine, use->unit);
      const Register *to = register_of (machine, def->unit);
      int shift = (int) (use->unit - from->first_unit) - (int) (def->unit - to->first_unit);

      if (from == to || from->file != to->file || path_of (machine, from) != path_of (machine, to))
        continue;
      add_link (self, machine->owners[use->unit], machine->owners[def->unit], shift);
      add_link (self, machine->owners[def->unit], machine->owners[use->unit], -shift);
    }
}

static void
toggle_member (Weaver *self,
               Member  member)
{
  const Register *reg = &self->machine->registers[member.reg];

  for (guint i = 0; i < reg->size; i++)
    occupancy_toggle (&self->occupancy, self->liveness, reg->first_unit + i, member.row + i);
}

static gboolean
is_live_in (const Liveness *liveness,
            guint           unit,
            const Segment  *stretch)
{
  guint low = liveness->first_segments[unit], end = liveness->first_segments[unit + 1];

  for (guint high = end; low < high;)
    if (liveness->segments[(low + high) / 2].end <= stretch->start)
      low = (low + high) / 2 + 1;
    else
      high = (low + high) / 2;
  return low < end && liveness->segments[low].start < stretch->end;
}

static void
toggle_members (Weaver *self)
{
  for (guint i = 0; i < self->n_members; i++)
    toggle_member (self, self->members[i]);
  self->has_bits = !self->has_bits;
}

/* Bits cost as much as a life is long, and thousands of long lives may each be a web of their own.
 * So lives are compared directly, until that has cost as much. */
static gboolean
has_room (Weaver *self,
          guint   unit,
          guint   row)
{
  const guint *first_segments = self->liveness->first_segments;

  if (!self->has_bits && self->credit < 0)
    toggle_members (self);
  if (self->has_bits)
    return occupancy_is_free (&self->occupancy, self->liveness, unit, row, &(Stretch) { 0 });

  self->credit -= (gint64) self->n_members * (1 + first_segments[unit + 1] - first_segments[unit]);
  for (const Member *member = self->members; member < self->members + self->n_members; member++)
    {
      const Register *reg = &self->machine->registers[member->reg];

      if (row >= member->row && row < member->row + reg->size)
        FOREACH_SEGMENT (segment, self->liveness, unit)
          if (is_live_in (self->liveness, reg->first_unit + row - member->row, segment))
            return FALSE;
    }
  return TRUE;
}

static void
add_member (Weaver *self,
            Member  member)
{
  const Register *reg = &self->machine->registers[member.reg];

  self->is_taken[member.reg] = TRUE;
  self->members[self->n_members++] = member;
  if (self->has_bits)
    toggle_member (self, member);
  else
    for (guint unit = reg->first_unit; unit < reg->first_unit + reg->size; unit++)
      FOREACH_SEGMENT (segment, self->liveness, unit)
        self->credit += 2 + (segment->end - segment->start) / 64;
}

static void
try_member (Weaver *self,
            Web    *web,
            guint   index,
            int     row)
{
  const Register *reg = &self->machine->registers[index];

  if (reg->pin != NOT_PINNED)
    {
      if ((int) reg->pin >= row)
        web->wish = (int) reg->pin - row;
      return;
    }

  if (self->is_taken[index] || row < 0 || row + reg->size > web->size || row % reg->alignment != 0)
    return;
  for (guint i = 0; i < reg->size; i++)
    if (!has_room (self, reg->first_unit + i, row + i))
      return;

  add_member (self, (Member) { index, row });
  web->alignment = MAX (web->alignment, reg->alignment);
}

static void
grow (Weaver *self,
      Web    *web)
{
  for (const Member *member = self->members; member < self->members + self->n_members; member++)
    for (guint i = self->first_links[member->reg]; i != 0; i = self->links[i].next)
      try_member (self, web, self->links[i].other, (int) member->row + self->links[i].shift);

  if (self->has_bits)
    toggle_members (self);
}

static void
list_units (Weaver *self,
            Web    *web)
{
  const Liveness *liveness = self->liveness;
  float weight = 0, length = 0;

  for (const Member *member = self->members; member < self->members + self->n_members; member++)
    {
      const Register *reg = &self->machine->registers[member->reg];

      for (guint i = 0, unit = reg->first_unit; i < reg->size; i++, unit++)
        {
          if (liveness->first_segments[unit] == liveness->first_segments[unit + 1])
            continue;

          web->units[web->n_units] = unit;
          web->rows[web->n_units++] = member->row + i;
          weight += liveness->weights[unit];
          FOREACH_SEGMENT (segment, liveness, unit)
            {
              web->span.start = MIN (web->span.start, segment->start);
              web->span.end = MAX (web->span.end, segment->end);
              length += segment->end - segment->start;
            }
        }
    }

  web->density = weight / MAX (length, 1);
  self->units += web->n_units;
  self->rows += web->n_units;
}

static Web
weave (Weaver *self,
       guint   first)
{
  const Register *reg = &self->machine->registers[first];
  Web web = {
    .units = self->units,
    .rows = self->rows,
    .file = reg->file,
    .size = reg->size,
    .alignment = reg->alignment,
    .is_whole_wave = (reg->flags & UMBER_REGISTER_WHOLE_WAVE) != 0,
    .is_pinned = reg->pin != NOT_PINNED,
    .wish = reg->pin,
    .span = { G_MAXUINT, 0 },
  };

  self->n_members = 0;
  self->credit = 0;
  add_member (self, (Member) { first, 0 });
  if (!web.is_pinned && self->first_links[first] != 0)
    grow (self, &web);
  list_units (self, &web);
  return web;
}

WebList
umber_machine_find_webs (UmberMachine   *self,
                         const Liveness *liveness)
{
  g_autofree guint *first_links = g_new0 (guint, self->n_registers);
  g_autofree guint8 *is_taken = g_malloc0 (self->n_registers);
  g_autofree Member *members = g_new (Member, self->n_registers);
  g_auto (Occupancy) occupancy = occupancy_new (liveness, UMBER_MACHINE_MAX_SIZE);
  WebList webs = { umber_arena_new0 (self->arena, Web, self->n_registers) };
  guint64 sizes = 0;
  Weaver weaver = {
    .machine = self,
    .liveness = liveness,
    .first_links = first_links,
    .is_taken = is_taken,
    .members = members,
    .occupancy = occupancy,
    .units = umber_arena_new0 (self->arena, guint, self->n_units),
    .rows = umber_arena_new0 (self->arena, guint8, self->n_units),
  };

  umber_arena_append (self->arena, weaver.links, weaver.n_links, { 0 });
  FOREACH_INSTRUCTION (instruction, block, self)
    if (instruction->op == UMBER_MACHINE_COPY)
      link_copy (&weaver, instruction);

  for (guint i = 0; i < self->n_registers; i++)
    sizes |= G_GUINT64_CONSTANT (1) << self->registers[i].size;
  for (guint size = UMBER_MACHINE_MAX_SIZE; size > 0; size--)
    for (guint i = 0; sizes >> size & 1 && i < self->n_registers; i++)
      if (self->registers[i].size == size && !is_taken[i])
        {
          webs.items[webs.count] = weave (&weaver, i);
          webs.count += webs.items[webs.count].n_units > 0;
        }
  return webs;
}

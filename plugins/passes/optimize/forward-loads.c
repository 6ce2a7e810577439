/* Forwards values from stores and loads to later loads, and loads from a copy's target to its
 * source. A fact says what a place holds, and lasts until something may write there.
 *
 * Where the exits of a construct know different values for one place, the fact is a choice between
 * those. It becomes a result of the construct only if a load asks for it. */

#include "forward-loads.h"

/* It has a value, a source or a choice. */
struct _Fact
{
  Place place;
  UmberValue value;

  UmberValue copy;
  Place *source;

  const Arrivals *exits;
  UmberValue *choice; /* by exit */
};

static Fact *
add_fact (Forwarder   *self,
          const Place *place)
{
  Facts *facts = &self->facts;
  Fact *fact = umber_arena_new0 (self->arena, Fact, 1);

  if (facts->length == MAX_FACTS)
    memmove (facts->items, facts->items + 1, --facts->length * sizeof (Fact *));
  fact->place = *place;
  facts->items[facts->length++] = fact;
  return fact;
}

static void
forget_place (Facts       *facts,
              const Place *written)
{
  guint n_kept = 0;

  for (guint i = 0; i < facts->length; i++)
    {
      Fact *fact = facts->items[i];

      if (!places_may_overlap (&fact->place, written)
          && !(fact->source && places_may_overlap (fact->source, written)))
        facts->items[n_kept++] = fact;
    }
  facts->length = n_kept;
}

static void
forget_modes (Facts *facts,
              Modes  written)
{
  forget_place (facts, &(Place) { .mode = written, .aliases = written });
}

/* Loads */

static UmberValue
get_value (Forwarder *self,
           Fact      *fact)
{
  UmberModule *module = self->module;
  UmberValue construct;

  if (fact->value)
    return fact->value;

  construct = umber_value_get_operand (module, fact->exits->items[0].jump, 0);
  for (guint i = 0; i < fact->exits->length; i++)
    umber_value_append_operand (module, fact->exits->items[i].jump, fact->choice[i]);
  fact->value = umber_construct_add_result (module, construct,
                                            umber_value_get_type (module, fact->choice[0]));
  return fact->value;
}

/* Whether the last @n_steps of @pointer are ones that `extract` can take. */
static gboolean
ends_directly (UmberModule *module,
               UmberValue   pointer,
               guint        n_steps)
{
  guint part;

  for (; n_steps > 0 && get_direct_part (module, pointer, &part); n_steps--)
    pointer = umber_value_get_operand (module, pointer, 0);
  return n_steps == 0;
}

static UmberValue
build_step (UmberBuilder *builder,
            UmberValue    parent,
            Step          step)
{
  if (step == STEP_WILDCARD)
    return umber_build_deref_wildcard (builder, parent);
  if (STEP_IS_DIRECT (step))
    return umber_build_deref_part (builder, parent, STEP_INDEX (step));
  return umber_build_deref_array (builder, parent, STEP_INDEX (step));
}

/* Where a copy took @place from. The wildcards of its two sides pair off from the root down. */
static UmberValue
build_origin (UmberBuilder *builder,
              const Fact   *fact,
              const Place  *place)
{
  UmberValue pointer = fact->source->root;
  guint paired = 0;

  for (guint i = 0; i < fact->source->n_steps; i++)
    {
      Step step = fact->source->steps[i];

      if (step == STEP_WILDCARD)
        {
          while (fact->place.steps[paired] != STEP_WILDCARD)
            paired++;
          step = place->steps[paired++];
        }
      pointer = build_step (builder, pointer, step);
    }

  for (guint i = fact->place.n_steps; i < place->n_steps; i++)
    pointer = build_step (builder, pointer, place->steps[i]);
  return pointer;
}

/* Points an operand of a load or a copy past the copies that brought the data there, and gives its
 * place. The source of a copy is older than its target, so one sweep from the newest follows all. */
static void
bypass_copies (Forwarder  *self,
               UmberValue  reader,
               guint       index,
               Place      *place)
{
  place_init (place, self->module, umber_value_get_operand (self->module, reader, index));

  for (guint i = self->facts.length; i-- > 0;)
    {
      const Fact *fact = self->facts.items[i];
      UmberValue origin;

      if (!fact->source || !place_contains (&fact->place, place))
        continue;

      umber_builder_advance (self->builder, reader);
      origin = build_origin (self->builder, fact, place);
      umber_value_set_operand (self->module, reader, index, origin);
      place_init (place, self->module, origin);
    }
}

static void
visit_load (Forwarder  *self,
            UmberValue  load)
{
  UmberModule *module = self->module;
  Place place;

  bypass_copies (self, load, 0, &place);
  if (!place.is_tracked)
    return;

  for (guint i = self->facts.length; i-- > 0;)
    {
      Fact *fact = self->facts.items[i];
      UmberValue value;

      if (fact->source || !place_contains (&fact->place, &place)
          || !ends_directly (module, umber_value_get_operand (module, load, 0),
                             place.n_steps - fact->place.n_steps))
        continue;

      value = get_value (self, fact);
      umber_builder_advance (self->builder, load);
      for (guint j = fact->place.n_steps; j < place.n_steps; j++)
        value = umber_build_extract (self->builder, value, STEP_INDEX (place.steps[j]));
      umber_value_replace (module, load, value);
      return;
    }
  add_fact (self, &place)->value = load;
}

/* Writes */

static gboolean
is_same_place (const Place *a,
               const Place *b)
{
  return a->root == b->root && a->n_steps == b->n_steps
         && memcmp (a->steps, b->steps, a->n_steps * sizeof (Step)) == 0;
}

static gboolean
holds_already (const Facts *facts,
               const Place *place,
               UmberValue   value)
{
  for (guint i = 0; i < facts->length; i++)
    if (facts->items[i]->value == value && is_same_place (&facts->items[i]->place, place))
      return TRUE;
  return FALSE;
}

static void
visit_store (Forwarder  *self,
             UmberValue  store)
{
  const UmberValue *operands = get_operands (self->module, store);
  UmberMode mode = umber_value_describe_type (self->module, operands[0])->mode;
  /* An output or a buffer that lost its only store would leave the shader's interface. */
  gboolean is_inner = mode == UMBER_MODE_LOCAL || mode == UMBER_MODE_PRIVATE;
  Place place;

  place_init (&place, self->module, operands[0]);
  if ((is_inner && is_undefined (self->module, operands[1]))
      || holds_already (&self->facts, &place, operands[1]))
    {
      umber_value_remove (self->module, store);
      return;
    }

  forget_place (&self->facts, &place);
  if (place.is_tracked)
    add_fact (self, &place)->value = operands[1];
}

static void
visit_copy (Forwarder  *self,
            UmberValue  copy)
{
  Place target, source;
  Fact *fact;

  bypass_copies (self, copy, 1, &source);
  place_init (&target, self->module, umber_value_get_operand (self->module, copy, 0));
  forget_place (&self->facts, &target);
  if (!target.is_tracked || !source.is_tracked || places_may_overlap (&target, &source))
    return;

  fact = add_fact (self, &target);
  fact->copy = copy;
  fact->source = umber_arena_memdup (self->arena, &source, sizeof source);
}

void
forwarder_visit (Forwarder    *self,
                 UmberValue    value,
                 UmberOp       op,
                 UmberEffects  effects)
{
  if (!is_plain_access (self->module, value, op, effects))
    {
      if ((effects & UMBER_EFFECT_WRITES) && self->facts.length > 0)
        forget_modes (&self->facts, get_touched_modes (self->module, value, op));
    }
  else if (op == UMBER_OP_LOAD)
    visit_load (self, value);
  else if (op == UMBER_OP_STORE)
    visit_store (self, value);
  else
    visit_copy (self, value);
}

/* Control flow */

static void
forget_writes_below (Forwarder   *self,
                     UmberRegion  region)
{
  UmberModule *module = self->module;

  UMBER_FOREACH_BELOW (value, module, region)
    {
      UmberEffects effects = umber_value_get_effects (module, value);
      UmberOp op = umber_value_get_op (module, value);
      Place place;

      if (self->facts.length == 0)
        return;
      if (!(effects & UMBER_EFFECT_WRITES))
        continue;

      if (is_plain_access (module, value, op, effects))
        {
          place_init (&place, module, umber_value_get_operand (module, value, 0));
          forget_place (&self->facts, &place);
        }
      else
        forget_modes (&self->facts, get_touched_modes (module, value, op));
    }
}

void
forwarder_enter_loop (Forwarder  *self,
                      UmberValue  loop)
{
  for (guint i = 0; i < 2; i++)
    forget_writes_below (self, umber_construct_get_region (self->module, loop, i));
}

void
forwarder_depart (Forwarder  *self,
                  UmberValue  jump,
                  Arrivals   *arrivals)
{
  const Facts *facts = &self->facts;
  Fact **kept = umber_arena_memdup (self->arena, facts->items, facts->length * sizeof (Fact *));

  umber_arena_append (self->arena, arrivals->items, arrivals->length,
                      (Arrival) { jump, kept, facts->length });
}

void
forwarder_resume (Forwarder     *self,
                  const Arrival *arrival)
{
  self->facts.length = arrival->n_facts;
  memcpy (self->facts.items, arrival->facts, arrival->n_facts * sizeof (Fact *));
}

/* @fact itself, or another with a value for its place, or NULL. Most stay near their @position. */
static const Fact *
find_counterpart (const Arrival *arrival,
                  const Fact    *fact,
                  guint          position)
{
  if (position < arrival->n_facts && arrival->facts[position] == fact)
    return fact;

  for (guint i = 0; i < arrival->n_facts; i++)
    {
      const Fact *other = arrival->facts[i];

      if (other == fact
          || (fact->value && other->value && is_same_place (&other->place, &fact->place)))
        return other;
    }
  return NULL;
}

/* What a fact is about must be in sight for it to be of use. */
static UmberValue
get_subject (UmberModule *module,
             const Fact  *fact)
{
  if (fact->value || fact->copy)
    return fact->value ? fact->value : fact->copy;
  return umber_value_get_operand (module, fact->exits->items[0].jump, 0);
}

static void
add_choice (Forwarder      *self,
            const Fact     *model,
            guint           position,
            const Arrivals *exits)
{
  Fact *fact = add_fact (self, &model->place);

  fact->exits = exits;
  fact->choice = umber_arena_new0 (self->arena, UmberValue, exits->length);
  for (guint i = 0; i < exits->length; i++)
    fact->choice[i] = find_counterpart (&exits->items[i], model, position)->value;
}

void
forwarder_meet (Forwarder      *self,
                UmberValue      construct,
                const Arrivals *arrivals,
                gboolean        are_exits)
{
  UmberModule *module = self->module;

  self->facts.length = 0;
  for (guint i = 0; arrivals->length > 0 && i < arrivals->items[0].n_facts; i++)
    {
      Fact *fact = arrivals->items[0].facts[i];
      gboolean all_know = TRUE, agree = TRUE;

      for (guint j = 1; all_know && j < arrivals->length; j++)
        {
          const Fact *other = find_counterpart (&arrivals->items[j], fact, i);

          all_know = other != NULL;
          agree &= all_know && other->value == fact->value;
        }

      if (agree && is_visible_at (module, get_subject (module, fact), construct))
        self->facts.items[self->facts.length++] = fact;
      else if (all_know && are_exits && fact->value
               && !(umber_value_describe_type (module, fact->value)->traits
                    & UMBER_TRAIT_HOLDS_RESOURCE))
        add_choice (self, fact, i, arrivals);
    }
}

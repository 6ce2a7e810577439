/* Constructs become branches. Each thread of a warp goes its own way, and the hardware promises nothing
 * of where they meet again; so a kernel with wave ops keeps the lanes of its path in %members.
 *
 * Where lanes may part, they split that mask by a vote. Where the IR has them meet, all that set out
 * together come by, also those that are bound for further out. They vote on who stays, which is who
 * has this place in %goal, and the others go on to the next meeting. */

#include "emitter.h"

/* Where a jump lands: the end of a construct, or the start of a region. */
struct Place
{
  guint label;
  Operand party;      /* the lanes that meet there, or NULL if it is no meeting */
  gboolean is_passed; /* by lanes that are bound for another */
  Place *next_meeting;
};

static void emit_region (Emitter *e, UmberRegion region);

static Operand
save_members (Emitter *e)
{
  Operand saved = new_register (e, UMBER_U32);

  emit (e, "mov.b32 %s, %%members", saved);
  return saved;
}

/* Places are opened from the last to the first. */
static Place *
open_place (Emitter *e,
            Operand  party)
{
  Place *place = umber_arena_new0 (e->arena, Place, 1);

  *place = (Place) { e->n_labels++, party, FALSE, e->next_meeting };
  if (party != NULL)
    e->next_meeting = place;
  return place;
}

static void
arrive (Emitter *e,
        Place   *place)
{
  Operand stays;

  emit_label (e, place->label);
  if (place->party == NULL)
    return;

  e->next_meeting = place->next_meeting;
  if (!place->is_passed)
    {
      emit (e, "bar.warp.sync %s", place->party);
      emit (e, "mov.b32 %%members, %s", place->party);
      return;
    }

  stays = new_register (e, UMBER_BOOL);
  emit (e, "setp.eq.u32 %s, %%goal, %u", stays, place->label);
  emit (e, "vote.sync.ballot.b32 %%members, %s, %s", stays, place->party);
  emit (e, "@!%s bra $L%u", stays, place->next_meeting->label);
}

/* The divergence analysis makes a meeting of any place that is reached past one. */
static void
go_to (Emitter    *e,
       Place      *goal,
       const char *guard)
{
  if (goal->party == NULL)
    {
      emit (e, "%sbra $L%u", guard, goal->label);
      return;
    }

  for (Place *place = e->next_meeting; place != goal; place = place->next_meeting)
    place->is_passed = TRUE;
  emit (e, "%smov.b32 %%goal, %u", guard, goal->label);
  emit (e, "%sbra $L%u", guard, e->next_meeting->label);
}

static gboolean
tracks_members (Emitter *e)
{
  return e->divergence != NULL && !e->is_muted;
}

static gboolean
meets_before (Emitter     *e,
              UmberRegion  region)
{
  return tracks_members (e) &&
         (e->may_part_anywhere || umber_divergence_waits_before (e->divergence, region));
}

/* No jump can see its own receivers, so the moves may come in any order. */
static void
send (Emitter          *e,
      const UmberValue *values,
      const UmberValue *receivers,
      guint             n_receivers)
{
  for (guint i = 0; i < n_receivers; i++)
    {
      UmberType type = umber_value_get_type (e->module, receivers[i]);
      Operand receiver = note_of (e, receivers[i])->lanes[0] ?: define (e, receivers[i]);

      emit (e, "mov.%s %s, %s", name_bits (e, type), receiver, lane_of (e, values[i], 0));
    }
}

/* So that even those that no jump reaches have registers. */
static void
define_all (Emitter          *e,
            const UmberValue *receivers,
            guint             n_receivers)
{
  for (guint i = 0; i < n_receivers; i++)
    if (note_of (e, receivers[i])->lanes[0] == NULL)
      define (e, receivers[i]);
}

static void
enter_with (Emitter          *e,
            UmberRegion       region,
            const UmberValue *values)
{
  guint n_parameters;
  const UmberValue *parameters = umber_region_get_parameters (e->module, region, &n_parameters);

  send (e, values, parameters, n_parameters);
}

static void
emit_jump (Emitter    *e,
           UmberValue  jump)
{
  UmberModule *module = e->module;
  UmberOp op = umber_value_get_op (module, jump);
  const UmberValue *operands = umber_value_get_operands (module, jump, NULL);
  guint n_receivers, index = op == UMBER_OP_CONTINUE ? UMBER_REGION_CONTINUING : UMBER_REGION_BODY;
  const UmberValue *receivers = umber_jump_get_receivers (module, jump, &n_receivers);

  if (op == UMBER_OP_FALLTHROUGH)
    index = umber_region_get_index (module, umber_value_get_region (module, jump)) + 1;

  send (e, operands + 1, receivers, n_receivers);
  if (op == UMBER_OP_EXIT)
    go_to (e, note_of (e, operands[0])->end, "");
  else
    go_to (e, e->unit->region_starts[umber_construct_get_region (module, operands[0], index)], "");
}

static void
emit_if (Emitter    *e,
         UmberValue  construct)
{
  UmberRegion then = umber_construct_get_region (e->module, construct, UMBER_REGION_THEN);
  Operand condition = operand_of (e, construct, 0);
  guint otherwise = e->n_labels++;

  if (meets_before (e, then))
    {
      Operand party = note_of (e, construct)->end->party;

      emit (e, "vote.sync.ballot.b32 %%members, %s, %s", condition, party);
      emit (e, "@!%s xor.b32 %%members, %%members, %s", condition, party);
    }

  emit (e, "@!%s bra $L%u", condition, otherwise);
  emit_region (e, then);
  emit_label (e, otherwise);
  emit_region (e, umber_construct_get_region (e->module, construct, UMBER_REGION_ELSE));
}

/* Where lanes may pick different cases, the start of each is a meeting. */
static void
emit_switch (Emitter    *e,
             UmberValue  construct)
{
  UmberModule *module = e->module;
  guint n_cases = umber_construct_get_n_regions (module, construct);
  const UmberValue *operands = umber_value_get_operands (module, construct, NULL);
  Place *fallback = NULL;

  for (guint i = n_cases; i-- > 0;)
    {
      UmberRegion region = umber_construct_get_region (module, construct, i);

      e->unit->region_starts[region] =
        open_place (e, meets_before (e, region) ? note_of (e, construct)->end->party : NULL);
      enter_with (e, region, operands + 1);
    }

  for (guint i = 0; i < n_cases; i++)
    {
      UmberRegion region = umber_construct_get_region (module, construct, i);
      guint n_labels;
      const UmberValue *labels = umber_region_get_labels (module, region, &n_labels);

      for (guint j = 0; j < n_labels; j++)
        if (labels[j] == UMBER_NONE)
          fallback = e->unit->region_starts[region];
        else
          {
            Operand matches = new_register (e, UMBER_BOOL);

            emit (e, "setp.eq.b32 %s, %s, %s", matches, lane_of (e, operands[0], 0),
                  lane_of (e, labels[j], 0));
            go_to (e, e->unit->region_starts[region], umber_arena_printf (e->arena, "@%s ", matches));
          }
    }
  g_assert (fallback != NULL);
  go_to (e, fallback, "");

  for (guint i = 0; i < n_cases; i++)
    {
      arrive (e, e->unit->region_starts[umber_construct_get_region (module, construct, i)]);
      emit_region (e, umber_construct_get_region (module, construct, i));
    }
}

static void
emit_loop (Emitter    *e,
           UmberValue  loop)
{
  UmberRegion body = umber_construct_get_region (e->module, loop, UMBER_REGION_BODY);
  UmberRegion continuing = umber_construct_get_region (e->module, loop, UMBER_REGION_CONTINUING);

  enter_with (e, body, umber_value_get_operands (e->module, loop, NULL));
  arrive (e, e->unit->region_starts[body] = open_place (e, NULL));
  if (umber_value_get_flags (e->module, loop) & UMBER_FLAG_DONT_UNROLL)
    g_string_append (e->body, "  .pragma \"nounroll\";\n");

  e->unit->region_starts[continuing] =
    open_place (e, meets_before (e, continuing) ? save_members (e) : NULL);
  emit_region (e, body);
  arrive (e, e->unit->region_starts[continuing]);
  emit_region (e, continuing);
}

/* Without a wave op inside, the mask matters again only at the end. */
static void
emit_construct (Emitter    *e,
                UmberValue  construct)
{
  UmberOp op = umber_value_get_op (e->module, construct);
  gboolean meets = tracks_members (e) &&
                   (e->may_part_anywhere || umber_divergence_waits_after (e->divergence, construct));
  gboolean was_muted = e->is_muted;
  guint n_results;
  const UmberValue *results = umber_construct_get_results (e->module, construct, &n_results);

  define_all (e, results, n_results);
  note_of (e, construct)->end = open_place (e, meets ? save_members (e) : NULL);
  e->is_muted |= meets && !note_of (e, construct)->holds_wave_ops;

  if (op == UMBER_OP_IF)
    emit_if (e, construct);
  else if (op == UMBER_OP_SWITCH)
    emit_switch (e, construct);
  else if (op == UMBER_OP_LOOP)
    emit_loop (e, construct);
  else
    emit_region (e, umber_construct_get_region (e->module, construct, 0));

  e->is_muted = was_muted;
  arrive (e, note_of (e, construct)->end);
}

static void
emit_region (Emitter     *e,
             UmberRegion  region)
{
  guint n_parameters;
  const UmberValue *parameters = umber_region_get_parameters (e->module, region, &n_parameters);

  define_all (e, parameters, n_parameters);
  UMBER_FOREACH_IN (value, e->module, region)
    {
      const UmberOpInfo *info = umber_op_describe (umber_value_get_op (e->module, value));

      if (umber_context_has_errors (e->context))
        return;

      if (info->properties & UMBER_PROPERTY_CONSTRUCT)
        emit_construct (e, value);
      else if (info->properties & UMBER_PROPERTY_JUMP)
        emit_jump (e, value);
      else if (info->effects & UMBER_EFFECT_TERMINATES)
        go_to (e, note_of (e, e->interface.function)->end, "");
      else if (!emit_arithmetic (e, value) && !emit_access (e, value) && !emit_wave_op (e, value))
        refuse (e, value, "the op '%s' here", info->name);
    }
}

static void
find_wave_ops (Emitter     *e,
               UmberRegion  body)
{
  UmberModule *module = e->module;

  UMBER_FOREACH_BELOW (value, module, body)
    if (needs_members (module, value))
      for (UmberValue owner = value;
           (owner = umber_region_get_owner (module, umber_value_get_region (module, owner))) &&
           !note_of (e, owner)->holds_wave_ops;)
        note_of (e, owner)->holds_wave_ops = TRUE;
}

/* The analysis has lanes agree on what they load from one address. Here each loads in its own time, so
 * that holds only where nobody else can write. */
static gboolean
has_racing_load (Emitter     *e,
                 UmberRegion  body)
{
  UMBER_FOREACH_BELOW (value, e->module, body)
    {
      UmberOp op = umber_value_get_op (e->module, value);
      UmberValue base = umber_value_get_operand (e->module, value, 0);

      if ((op == UMBER_OP_LOAD_AT_ADDRESS ||
           (op == UMBER_OP_LOAD_AT_OFFSET && info_of (e, base)->mode > UMBER_MODE_PRIVATE &&
            umber_value_get_effects (e->module, value) != 0)) &&
          !umber_divergence_varies (e->divergence, value))
        return TRUE;
    }
  return FALSE;
}

void
emit_function (Emitter *e)
{
  UmberValue function = e->interface.function;
  UmberRegion body = umber_construct_get_region (e->module, function, 0);

  find_wave_ops (e, body);
  if (note_of (e, function)->holds_wave_ops)
    {
      if (e->unit->divergence == NULL)
        e->unit->divergence = umber_divergence_new (e->module, NULL, NULL);
      e->divergence = e->unit->divergence;
      e->may_part_anywhere = has_racing_load (e, body);
      emit_first_members (e);
    }

  /* A lane that returns must first pass the meetings that wait for it. At the last, none waits. */
  note_of (e, function)->end = open_place (e, e->divergence != NULL ? "%members" : NULL);
  emit_region (e, body);
  emit_label (e, note_of (e, function)->end->label);
  emit (e, "ret");
}

/* Value numbering, in one walk. The builder's table shares pure values. A load takes what was last
 * loaded from or stored to the same deref, if that is visible and nothing may have written there.
 *
 * Time is the order of the text. Every path from an instruction to one that can see it stays
 * between the two, unless it goes round a loop: so entering a loop counts as writing everywhere. */

#include "passes.h"
#include "tree.h"

typedef struct
{
  UmberModule *module;
  guint clock;
  ValueMap accesses; /* by deref: its last load or store */
  ValueMap times;    /* by access: when that was; by variable: when it was last written */
  guint wrote_anywhere;
  guint wrote_buffers; /* which may overlap one another, and images */
} Sharer;

static gboolean
is_in_buffer (UmberModule *module,
              UmberValue   pointer)
{
  UmberMode mode = umber_deref_get_mode (module, pointer);

  return mode == UMBER_MODE_STORAGE || mode == UMBER_MODE_DEVICE_ADDRESS;
}

static void
note_write (Sharer    *self,
            UmberValue pointer)
{
  UmberValue root = umber_deref_get_root (self->module, pointer);

  self->clock++;
  if (umber_value_get_op (self->module, root) != UMBER_OP_VARIABLE)
    self->wrote_anywhere = self->clock;
  else if (is_in_buffer (self->module, root))
    self->wrote_buffers = self->clock;
  else
    value_map_set (&self->times, root, self->clock);
}

static void
note_access (Sharer    *self,
             UmberValue pointer,
             UmberValue access)
{
  value_map_set (&self->accesses, pointer, access);
  value_map_set (&self->times, access, self->clock);
}

/* What @load is certain to give, or UMBER_NONE. */
static UmberValue
find_loaded (Sharer    *self,
             UmberValue load,
             UmberValue pointer)
{
  UmberModule *module = self->module;
  UmberValue access = value_map_get (&self->accesses, pointer);
  UmberValue root;
  guint written;

  if (!access || !is_visible_at (module, access, load))
    return UMBER_NONE;

  root = umber_deref_get_root (module, pointer);
  if (umber_value_get_op (module, root) != UMBER_OP_VARIABLE
      || umber_value_get_attribute (module, root, UMBER_ATTRIBUTE_COHERENT, NULL))
    return UMBER_NONE;

  written = is_in_buffer (module, root) ? self->wrote_buffers : value_map_get (&self->times, root);
  if (MAX (written, self->wrote_anywhere) > value_map_get (&self->times, access))
    return UMBER_NONE;

  if (umber_value_get_op (module, access) == UMBER_OP_STORE)
    return umber_value_get_operand (module, access, 1);
  return access;
}

static void
visit_effects (Sharer      *self,
               UmberValue   value,
               UmberEffects effects)
{
  UmberModule *module = self->module;
  UmberOp op = umber_value_get_op (module, value);
  UmberValue pointer, known;

  if (op == UMBER_OP_LOAD && !(effects & UMBER_EFFECT_WRITES))
    {
      pointer = umber_value_get_operand (module, value, 0);
      known = find_loaded (self, value, pointer);
      if (known)
        umber_value_replace (module, value, known);
      else
        note_access (self, pointer, value);
    }
  else if (op == UMBER_OP_STORE && !(umber_value_get_flags (module, value) & UMBER_FLAG_VOLATILE))
    {
      pointer = umber_value_get_operand (module, value, 0);
      note_write (self, pointer);
      note_access (self, pointer, value);
    }
  else if (op == UMBER_OP_IMAGE_STORE)
    self->wrote_buffers = ++self->clock;
  else if (op == UMBER_OP_LOOP || (effects & UMBER_EFFECT_WRITES))
    self->wrote_anywhere = ++self->clock;
}

static gboolean
run_share_values (UmberContext *context)
{
  UmberModule *module = umber_context_get_module (context);
  g_autoptr (UmberArena) arena = umber_arena_new ();
  g_autoptr (UmberBuilder) builder = umber_builder_new (module);
  Sharer self = { module, .accesses = { arena }, .times = { arena } };

  FOREACH_FUNCTION (function, module)
    {
      UmberRegion body = get_body (module, function);

      UMBER_FOREACH_BELOW (value, module, body)
        {
          UmberEffects effects = umber_value_get_effects (module, value);
          UmberValue earlier;

          if (effects & ~UMBER_EFFECT_CONVERGENT)
            visit_effects (&self, value, effects);
          else if ((earlier = umber_builder_share (builder, value)) != value)
            umber_value_replace (module, value, earlier);
        }
    }
  return TRUE;
}

const UmberPassInfo optimize_share_values_pass = {
  .name = "share-values",
  .run = run_share_values,
};

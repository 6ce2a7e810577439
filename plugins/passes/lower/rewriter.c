/* The walk that every lowering takes, and the sweep after it. */

#include "rewriter.h"

/* A load of an array costs one instruction and may become one for each element. */
#define MAX_PARTS 500000

Rewriter
rewriter_init (UmberContext *context)
{
  UmberModule *module = umber_context_get_module (context);

  return (Rewriter) {
    context, module, umber_builder_new (module), umber_arena_new (),
    umber_module_get_value_bound (module),
  };
}

void
rewriter_refuse (Rewriter   *self,
                 const char *cause)
{
  UmberOp op = umber_value_get_op (self->module, self->instruction);

  if (!self->has_failed)
    umber_context_report (self->context, UMBER_SEVERITY_ERROR,
                          umber_value_get_location (self->module, self->instruction), 0,
                          "cannot lower this '%s': %s", umber_op_describe (op)->name, cause);
  self->has_failed = TRUE;
}

gboolean
rewriter_take_apart (Rewriter  *self,
                     UmberType  type)
{
  const UmberTypeInfo *info = describe (self, type);

  if (info->length_value != UMBER_NONE)
    rewriter_refuse (self, "an array's length is not known yet; run 'specialize' first");
  else if (info->length > MAX_PARTS - self->n_parts)
    rewriter_refuse (self, "the aggregates that are moved whole have more than "
                           G_STRINGIFY (MAX_PARTS) " parts");
  else
    self->n_parts += info->length;
  return !self->has_failed;
}

void
rewriter_bequeath (Rewriter   *self,
                   UmberValue  value,
                   UmberValue  heir)
{
  UmberModule *module = self->module;
  UmberAttribute attribute;
  guint32 number;

  if (heir < self->first_new || umber_value_get_region (module, heir) == UMBER_NONE ||
      umber_value_get_name (module, heir) != NULL)
    return;

  umber_value_set_name (module, heir, umber_value_get_name (module, value));
  for (guint i = 0; umber_value_get_nth_attribute (module, value, i, &attribute, &number); i++)
    umber_value_set_attribute (module, heir, attribute, number);
}

void
rewriter_replace (Rewriter   *self,
                  UmberValue  replacement)
{
  if (self->has_failed)
    return;

  rewriter_bequeath (self, self->instruction, replacement);
  umber_value_replace (self->module, self->instruction, replacement);
}

const UmberValue *
rewriter_get_receivers (Rewriter    *self,
                        UmberValue   owner,
                        UmberRegion  region,
                        guint       *n_receivers)
{
  return region != UMBER_NONE ? umber_region_get_parameters (self->module, region, n_receivers)
                              : umber_construct_get_results (self->module, owner, n_receivers);
}

UmberValue
rewriter_add_receiver (Rewriter    *self,
                       UmberValue   owner,
                       UmberRegion  region,
                       UmberType    type)
{
  return region != UMBER_NONE ? umber_region_add_parameter (self->module, region, type)
                              : umber_construct_add_result (self->module, owner, type);
}

void
rewriter_prune_receivers (Rewriter    *self,
                          UmberValue   owner,
                          UmberRegion  region)
{
  if (region != UMBER_NONE)
    umber_region_prune_parameters (self->module, region);
  else
    umber_construct_prune_results (self->module, owner);
}

UmberValue
rewriter_unary (Rewriter   *self,
                UmberOp     op,
                UmberValue  a)
{
  return umber_build (self->builder, op, UMBER_NONE, self->flags, &a, 1);
}

UmberValue
rewriter_binary (Rewriter   *self,
                 UmberOp     op,
                 UmberValue  a,
                 UmberValue  b)
{
  return umber_build (self->builder, op, UMBER_NONE, self->flags, (UmberValue[]) { a, b }, 2);
}

UmberValue
rewriter_accumulate (Rewriter   *self,
                     UmberOp     op,
                     UmberValue  total,
                     UmberValue  term)
{
  return total != UMBER_NONE ? rewriter_binary (self, op, total, term) : term;
}

UmberValue
rewriter_index_equals (Rewriter   *self,
                       UmberValue  index,
                       guint       number)
{
  if (describe_value (self, index)->bits < 32)
    index = umber_build_convert (self->builder, index, UMBER_BASE_U32);

  return umber_build_ieq (self->builder, index,
                          umber_constant_from_int (self->module,
                                                   umber_value_get_type (self->module, index),
                                                   number));
}

/* Lowerings run after the optimizer, so each leaves no part to be fished out of what it built. */
static void
fold_extract (Rewriter   *self,
              UmberValue  extract)
{
  UmberModule *module = self->module;
  UmberValue part = umber_evaluate (module, UMBER_OP_EXTRACT, umber_value_get_type (module, extract),
                                    umber_value_get_operands (module, extract, NULL), 2);

  if (part != UMBER_NONE)
    rewriter_replace (self, part);
}

static gboolean
is_scaffolding (Rewriter   *self,
                UmberValue  value)
{
  UmberOp op = umber_value_get_op (self->module, value);

  if (value >= self->first_new)
    return !(umber_value_get_effects (self->module, value) &
             ~(UMBER_EFFECT_READS | UMBER_EFFECT_CONVERGENT));
  if (op == UMBER_OP_DEREF_CAST || has_property (op, UMBER_PROPERTY_DEREF))
    return TRUE;

  /* In the root region, a type may have it for a length. */
  return (op == UMBER_OP_CONSTRUCT || op == UMBER_OP_EXTRACT) && !is_in_root (self, value);
}

static void
count_uses (UmberModule *module,
            UmberValue   user,
            int         *n_uses,
            int          change)
{
  guint n_operands;
  const UmberValue *operands = umber_value_get_operands (module, user, &n_operands);

  for (guint i = 0; i < n_operands; i++)
    n_uses[operands[i]] += change;
}

static void
sweep (Rewriter *self)
{
  UmberModule *module = self->module;
  int *n_uses = umber_arena_new0 (self->arena, int, umber_module_get_value_bound (module));
  UmberValue *suspects[2] = { NULL, NULL }; /* in functions, and in the root region */
  guint n_suspects[2] = { 0, 0 };

  UMBER_FOREACH_BELOW (value, module, umber_module_get_root (module))
    {
      guint list = is_in_root (self, value);

      count_uses (module, value, n_uses, +1);
      if (is_scaffolding (self, value))
        umber_arena_append (self->arena, suspects[list], n_suspects[list], value);
    }

  for (guint list = 0; list < 2; list++)
    for (guint i = n_suspects[list]; i-- > 0;)
      if (n_uses[suspects[list][i]] == 0)
        {
          count_uses (module, suspects[list][i], n_uses, -1);
          umber_value_remove (module, suspects[list][i]);
        }
}

static gboolean
stop_at (Rewriter      *self,
         RewriterVisit *visit,
         UmberValue     value)
{
  UmberModule *module = self->module;

  if (value >= self->first_new)
    return TRUE;

  self->instruction = value;
  self->flags = umber_value_get_flags (module, value);
  umber_builder_advance (self->builder, value);
  visit (self, value);

  if (umber_value_get_op (module, value) == UMBER_OP_EXTRACT &&
      !umber_value_is_removed (module, value) && !is_in_root (self, value))
    fold_extract (self, value);
  return !self->has_failed;
}

gboolean
rewriter_run (Rewriter      *self,
              RewriterVisit *visit)
{
  UmberModule *module = self->module;
  UmberRegion root = umber_module_get_root (module);
  G_GNUC_UNUSED g_autoptr (UmberBuilder) builder = self->builder;
  G_GNUC_UNUSED g_autoptr (UmberArena) arena = self->arena;

  UMBER_FOREACH_IN (value, module, root)
    if (!stop_at (self, visit, value))
      return FALSE;

  UMBER_FOREACH_BELOW (value, module, root)
    if (!is_in_root (self, value) && !stop_at (self, visit, value))
      return FALSE;

  sweep (self);
  return TRUE;
}

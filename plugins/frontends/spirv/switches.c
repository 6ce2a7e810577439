/* Reads switches. A case may fall only into the next, so the cases are put in order first. */

#include "flow.h"

typedef struct _SpvCase Case;
struct _SpvCase
{
  SpvBlock *block;
  SpvList labels;
  Case *falls_into;
  gboolean is_fallen_into;
  gboolean falls_early; /* on a condition, so that a scope must gather the ways */
  guint32 *places;      /* of its phis, among the parameters that all cases share */
};

typedef struct
{
  SpvReader *r;
  SpvBlock *header;
  SpvConstruct *construct;
  Case **cases;
  guint n_cases;
  SpvList operands; /* the selector, then what the phis of cases get from the header */
} Switch;

static void
add_label (Switch     *self,
           guint32     id,
           UmberValue  label)
{
  SpvReader *r = self->r;
  SpvBlock *block = spv_get_block (r, id);

  if (block->case_of != self->header)
    {
      block->case_of = self->header;
      block->as_case = umber_arena_new0 (r->arena, Case, 1);
      block->as_case->block = block;
      umber_arena_append (r->arena, self->cases, self->n_cases, block->as_case);
    }

  spv_list_add (r, &block->as_case->labels, label);
}

static void
read_labels (Switch *self)
{
  SpvReader *r = self->r;
  const UmberTypeInfo *info = spv_describe (r, self->operands.items[0]);
  guint is_wide = info->bits == 64;

  if (info->kind != UMBER_KIND_SCALAR || !(info->traits & UMBER_TRAIT_INTEGER))
    spv_fail (r, "its selector must be an integer");

  for (guint i = 2; i < r->in.n_operands; i += 2 + is_wide)
    {
      guint64 bits = spv_word (r, i) | (is_wide ? (guint64) spv_word (r, i + 1) << 32 : 0);

      add_label (self, spv_word (r, i + 1 + is_wide),
                 umber_constant_from_bits (r->module, info->bare, bits));
    }

  add_label (self, spv_word (r, 1), UMBER_NONE);
}

/* Follows the outermost blocks of a case, stepping over the constructs inside it. */
static void
find_fallthrough (Switch   *self,
                  Case     *source,
                  SpvBlock *merge)
{
  SpvReader *r = self->r;
  SpvBlock *block = source->block == merge || source->block->target ? NULL : source->block;

  while (block)
    {
      guint first, n_sides;

      spv_seek (r, block->merge ? block->merge : block->end);
      first = r->in.op == SpvOpBranchConditional;
      n_sides = block->merge || r->in.op == SpvOpBranch ? 1 : 2 * first;
      block = NULL;

      for (guint i = first; i < first + n_sides; i++)
        {
          SpvBlock *side = spv_get_block (r, spv_word (r, i));

          if (side == merge || side->target || (side->case_of == self->header && !side->as_case))
            continue;

          if (side->case_of != self->header)
            {
              side->case_of = self->header;
              side->as_case = NULL;
              block = side;
            }
          else if (side->as_case != source->falls_into)
            {
              if (source->falls_into || side->as_case->is_fallen_into)
                spv_fail (r, "control flow is not structured: cases fall into one another");

              source->falls_into = side->as_case;
              source->falls_into->is_fallen_into = TRUE;
            }

          source->falls_early |= side->as_case && n_sides == 2;
        }
    }
}

/* The parameters that get one value from the header. */
typedef struct
{
  SpvList places;
  const Case *taker; /* the last case that took some, */
  guint n_taken;     /* and how many */
} Alike;

/* Only a case that is fallen into needs parameters for its phis. Every case gets all parameters, so
 * to keep them few, phis of different cases share one if the header gives them the same value. */
static void
place_phis (Switch *self)
{
  SpvReader *r = self->r;
  UmberValue **initial = umber_arena_new0 (r->arena, UmberValue *, self->n_cases);
  GHashTable *by_value;

  for (guint i = 0; i < self->n_cases; i++)
    if (self->cases[i]->is_fallen_into)
      {
        spv_bind_phis_from (r, self->cases[i]->block, self->header);
        initial[i] = spv_get_phis (r, self->cases[i]->block);
      }

  /* Nothing fails from here on. */
  by_value = g_hash_table_new (NULL, NULL);
  for (guint i = 0; i < self->n_cases; i++)
    {
      Case *it = self->cases[i];
      guint n_phis = it->is_fallen_into ? it->block->phis.length : 0;

      it->places = umber_arena_new0 (r->arena, guint32, n_phis);
      for (guint k = 0; k < n_phis; k++)
        {
          gpointer key = GUINT_TO_POINTER (initial[i][k]);
          Alike *alike = g_hash_table_lookup (by_value, key);

          if (!alike)
            g_hash_table_insert (by_value, key, alike = umber_arena_new0 (r->arena, Alike, 1));
          if (alike->taker != it)
            *alike = (Alike) { alike->places, it };
          if (alike->n_taken == alike->places.length)
            {
              spv_list_add (r, &alike->places, self->operands.length - 1);
              spv_list_add (r, &self->operands, initial[i][k]);
            }
          it->places[k] = alike->places.items[alike->n_taken++];
        }
    }
  g_hash_table_unref (by_value);
}

static void
start_case (Switch *self,
            Case   *it)
{
  SpvReader *r = self->r;
  UmberRegion region = umber_switch_add_case (r->module, self->construct->exits.construct,
                                              it->labels.items, it->labels.length);
  const UmberValue *parameters;

  spv_spend (r, 8 * (guint64) (self->operands.length - 1));
  for (guint i = 1; i < self->operands.length; i++)
    umber_region_add_parameter (r->module, region,
                                umber_value_get_type (r->module, self->operands.items[i]));

  umber_builder_enter (r->builder, region);
  parameters = umber_region_get_parameters (r->module, region, NULL);

  for (guint k = 0; it->is_fallen_into && k < it->block->phis.length; k++)
    {
      spv_begin (r, it->block->phis.items[k]);
      spv_define (r, parameters[it->places[k]]);
    }
}

static void
walk_case (Switch *self,
           Case   *it)
{
  if (it->is_fallen_into)
    spv_walk (self->r, it->block);
  else
    spv_follow (self->r, self->header, it->block);
}

static void
read_case (Switch *self,
           Case   *it)
{
  SpvReader *r = self->r;
  UmberValue construct = self->construct->exits.construct;
  SpvBlock *next = it->falls_into ? it->falls_into->block : NULL;
  SpvTarget *falls;
  SpvConstruct *scope;

  start_case (self, it);

  if (!next)
    {
      walk_case (self, it);
    }
  else if (!it->falls_early && self->operands.length == 1)
    {
      falls = umber_arena_new0 (r->arena, SpvTarget, 1);
      spv_open_target (r, falls, UMBER_OP_FALLTHROUGH, construct, next);
      walk_case (self, it);
      spv_close_target (falls);
    }
  else
    {
      scope = spv_open_construct (r, UMBER_OP_SCOPE, 0, NULL, 0, next);
      umber_builder_enter (r->builder,
                           umber_construct_get_region (r->module, scope->exits.construct, 0));
      walk_case (self, it);

      if (spv_close_construct (r, scope))
        {
          const UmberValue *phis = spv_get_phis (r, next);
          UmberValue jump = umber_build_fallthrough (r->builder, construct, self->operands.items + 1,
                                                     self->operands.length - 1);

          for (guint k = 0; k < next->phis.length; k++)
            umber_value_set_operand (r->module, jump, 1 + it->falls_into->places[k], phis[k]);
        }
    }
}

/* With one case it is only something to break out of. */
static SpvBlock *
read_as_scope (Switch   *self,
               SpvBlock *merge)
{
  SpvReader *r = self->r;
  SpvConstruct *scope = spv_open_construct (r, UMBER_OP_SCOPE, 0, NULL, 0, merge);

  umber_builder_enter (r->builder,
                       umber_construct_get_region (r->module, scope->exits.construct, 0));
  spv_follow (r, self->header, self->cases[0]->block);
  return spv_close_construct (r, scope);
}

SpvBlock *
spv_read_switch (SpvReader       *r,
                 SpvBlock        *header,
                 SpvBlock        *merge,
                 UmberValueFlags  flags)
{
  Switch self = { r, header };
  guint n_read = 0;

  spv_list_add (r, &self.operands, spv_operand (r, 0));
  read_labels (&self);
  if (self.n_cases == 1)
    return read_as_scope (&self, merge);

  for (guint i = 0; i < self.n_cases; i++)
    find_fallthrough (&self, self.cases[i], merge);

  place_phis (&self);
  spv_begin (r, header->end);
  self.construct = spv_open_construct (r, UMBER_OP_SWITCH, flags, self.operands.items,
                                       self.operands.length, merge);

  for (guint i = 0; i < self.n_cases; i++)
    for (Case *it = self.cases[i]->is_fallen_into ? NULL : self.cases[i]; it; it = it->falls_into)
      {
        read_case (&self, it);
        n_read++;
      }

  if (n_read < self.n_cases)
    {
      spv_seek (r, header->end);
      spv_fail (r, "control flow is not structured: cases fall into one another");
    }

  return spv_close_construct (r, self.construct);
}

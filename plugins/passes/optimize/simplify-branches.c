/* Simplifies ifs. A small one becomes selects, and both sides then always run. */

#include "simplify.h"

/* Instructions, in both sides together. */
#define MAX_SPECULATED 8
#define MAX_SPECULATED_ON_REQUEST 64

void
simplify_negation (Folder     *self,
                   UmberValue  branch)
{
  UmberModule *module = self->module;
  UmberValue condition = umber_value_get_operand (module, branch, 0);
  UmberRegion then = umber_construct_get_region (module, branch, UMBER_REGION_THEN);
  UmberRegion otherwise = umber_construct_get_region (module, branch, UMBER_REGION_ELSE);
  UmberValue boundary = umber_region_get_first (module, otherwise);
  UmberValue value;

  if (umber_value_get_op (module, condition) != UMBER_OP_NOT)
    return;

  while ((value = umber_region_get_first (module, then)))
    umber_value_move (module, value, otherwise, boundary);
  for (UmberValue next; boundary; boundary = next)
    {
      next = umber_value_get_next (module, boundary);
      umber_value_move (module, boundary, then, UMBER_NONE);
    }
  umber_value_set_operand (module, branch, 0, umber_value_get_operand (module, condition, 0));
}

static gboolean
is_selectable (UmberModule *module,
               UmberValue   result)
{
  UmberTypeKind kind = umber_value_describe_type (module, result)->kind;

  return kind == UMBER_KIND_SCALAR || kind == UMBER_KIND_VECTOR;
}

void
simplify_to_selects (Folder     *self,
                     UmberValue  branch)
{
  UmberModule *module = self->module;
  UmberValueFlags flags = umber_value_get_flags (module, branch);
  guint budget = flags & UMBER_FLAG_DONT_FLATTEN ? 0
                 : flags & UMBER_FLAG_FLATTEN    ? MAX_SPECULATED_ON_REQUEST
                                                 : MAX_SPECULATED;
  guint n_results;
  const UmberValue *results = umber_construct_get_results (module, branch, &n_results);
  UmberRegion sides[2];
  UmberValue exits[2];

  for (guint i = 0; i < 2; i++)
    {
      sides[i] = umber_construct_get_region (module, branch, i);
      exits[i] = umber_region_get_last (module, sides[i]);
      if (!is_jump_to (module, exits[i], UMBER_OP_EXIT, branch))
        return;

      UMBER_FOREACH_IN (value, module, sides[i])
        if (value != exits[i] && (budget-- == 0 || !may_speculate (module, value)))
          return;
    }
  for (guint i = 0; i < n_results; i++)
    if (!is_selectable (module, results[i]) || (flags & UMBER_FLAG_DONT_FLATTEN))
      return;

  for (guint i = 0; i < 2; i++)
    move_body (module, sides[i], umber_value_get_region (module, branch), branch);

  place_before (self->builder, branch);
  for (guint i = 0; i < n_results; i++)
    umber_value_replace (module, results[i],
                         umber_build_select (self->builder,
                                             umber_value_get_operand (module, branch, 0),
                                             umber_value_get_operand (module, exits[0], i + 1),
                                             umber_value_get_operand (module, exits[1], i + 1)));
  umber_value_remove (module, branch);
}

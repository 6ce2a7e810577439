/* Folds, and on the same walk rewrites values and constructs into simpler ones. No rewrite undoes
 * another, so running the pass again and again comes to an end. */

#include "simplify.h"
#include "passes.h"

static UmberValue
simplify_value (Folder    *folder,
                UmberValue value,
                UmberOp    op)
{
  UmberValue replacement = simplify_algebra (folder, value, op);

  return replacement ? replacement : simplify_composite (folder, value, op);
}

static void
simplify_construct (Folder    *folder,
                    UmberValue construct)
{
  UmberOp op = umber_value_get_op (folder->module, construct);

  if (op == UMBER_OP_SCOPE || op == UMBER_OP_IF)
    simplify_early_exits (folder, construct);
  simplify_receivers (folder, construct);
  if (op == UMBER_OP_IF)
    {
      simplify_negation (folder, construct);
      simplify_to_selects (folder, construct);
    }
}

void
simplify (UmberModule *module)
{
  static const FoldRules rules = { simplify_value, simplify_construct };

  fold_module (module, &rules);
}

static gboolean
run_simplify (UmberContext *context)
{
  simplify (umber_context_get_module (context));
  return TRUE;
}

const UmberPassInfo optimize_simplify_pass = {
  .name = "simplify",
  .run = run_simplify,
};

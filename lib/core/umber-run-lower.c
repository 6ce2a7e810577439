/* Fits a module to a back end, so that any front end works with any back end: passes lower the ops
 * that it does not accept, until a survey finds no more. */

#include "umber-run-private.h"

#include "umber-module-private.h"
#include "umber-region.h"
#include "umber-value.h"

/* One lowering may bring in an op that needs another, but not for ever. */
#define MAX_ROUNDS 8

static gboolean
holds_op (UmberModule *module,
          UmberOp      op)
{
  if (umber_module_count_at_most (module, op) == 0)
    return FALSE;

  UMBER_FOREACH_BELOW (value, module, umber_module_get_root (module))
    if (umber_op_of (module, value) == op)
      return TRUE;
  return FALSE;
}

static gboolean
may_act (UmberFeature *pass,
         UmberModule  *module)
{
  if (pass->acts_on == NULL || pass->acts_on[0] == NULL)
    return TRUE;

  for (guint i = 0; pass->acts_on[i] != NULL; i++)
    if (holds_op (module, umber_feature_get_acted_on_op (pass, i)))
      return TRUE;
  return FALSE;
}

/* A lowering's plugin stays closed until there is work for it. */
static gboolean
run_lowerings (const UmberRun *run,
               GPtrArray      *lowerings)
{
  for (guint i = 0; i < lowerings->len; i++)
    {
      UmberFeature *feature = lowerings->pdata[i];
      UmberInstance pass;

      if (may_act (feature, umber_context_get_module (run->context)) &&
          !(umber_pipeline_get_instance (run->pipeline, feature, &pass, run->error) &&
            umber_run_pass (run, &pass)))
        return FALSE;
    }

  return TRUE;
}

gboolean
umber_run_lower (const UmberRun *run)
{
  g_autoptr (GPtrArray) lowerings = g_ptr_array_new ();
  guint64 accepted = G_MAXUINT64;

  /* A stage that the back end lacks is why it lacks that stage's ops too. */
  if (!umber_run_check_stages (run))
    return FALSE;

  for (guint round = 0;
       round < MAX_ROUNDS && umber_run_find_lowerings (run, lowerings, &accepted); round++)
    {
      if (!run_lowerings (run, lowerings))
        return FALSE;
      g_ptr_array_set_size (lowerings, 0);
    }

  return *run->error == NULL && run_lowerings (run, run->pipeline->lowerings) &&
         umber_run_check_accepted (run, accepted);
}

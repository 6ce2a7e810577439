/* An exit whose construct is followed by another jump may as well be that jump. */

#include "exits.h"

UmberValue
lower_replace_terminator (UmberBuilder     *builder,
                          UmberValue        old,
                          UmberOp           op,
                          const UmberValue *operands,
                          guint             n_operands)
{
  UmberModule *module = umber_builder_get_module (builder);

  umber_value_remove (module, old);
  umber_builder_move (builder, umber_value_get_region (module, old), UMBER_NONE);
  umber_builder_set_location (builder, umber_value_get_location (module, old));

  return umber_build_verbatim (builder, op, UMBER_NONE, 0, operands, n_operands);
}

UmberValue
lower_get_onward_jump (UmberModule *module,
                       UmberValue   jump)
{
  UmberValue next;
  UmberOp op;

  if (umber_value_get_op (module, jump) != UMBER_OP_EXIT)
    return UMBER_NONE;

  next = umber_value_get_next (module, umber_value_get_operand (module, jump, 0));
  op = umber_value_get_op (module, next);

  /* A repeat or a fallthrough may stand nowhere but where it is. */
  return op == UMBER_OP_EXIT || op == UMBER_OP_CONTINUE || op == UMBER_OP_RETURN ? next : UMBER_NONE;
}

static UmberValue
thread_one_step (UmberBuilder *builder,
                 UmberValue    exit,
                 UmberValue    onward)
{
  UmberModule *module = umber_builder_get_module (builder);
  g_autoptr (GHashTable) given = g_hash_table_new (NULL, NULL);
  guint n_results, n_operands;
  const UmberValue *results = umber_jump_get_receivers (module, exit, &n_results);
  const UmberValue *operands = umber_value_get_operands (module, onward, &n_operands);
  UmberValue copy;

  for (guint i = 0; i < n_results; i++)
    g_hash_table_insert (given, GUINT_TO_POINTER (results[i]),
                         GUINT_TO_POINTER (umber_value_get_operand (module, exit, i + 1)));

  copy = lower_replace_terminator (builder, exit, umber_value_get_op (module, onward), operands,
                                   n_operands);

  for (guint i = 0; i < n_operands; i++)
    {
      gpointer value = g_hash_table_lookup (given, GUINT_TO_POINTER (operands[i]));

      if (value)
        umber_value_set_operand (module, copy, i, GPOINTER_TO_UINT (value));
    }

  return copy;
}

UmberValue
lower_thread_exit (UmberBuilder *builder,
                   UmberValue    exit,
                   UmberValue    last)
{
  UmberModule *module = umber_builder_get_module (builder);
  UmberValue onward;

  do
    {
      onward = lower_get_onward_jump (module, exit);
      exit = thread_one_step (builder, exit, onward);
    }
  while (onward != last);

  return exit;
}

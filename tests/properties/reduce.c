/* Tries each instruction in turn, from the last to the first, until none can go. */

#include "reduce.h"

#include "fixture.h"
#include "generator/generate.h"

typedef enum
{
  BY_ZERO,
  BY_FIRST_OPERAND,
  BY_LAST_OPERAND,
  N_EDITS,
} Edit;

static void
replace_by_zero (UmberModule *module,
                 UmberValue   value)
{
  const UmberTypeInfo *info = umber_value_describe_type (module, value);

  if (info->kind == UMBER_KIND_VOID || info->traits & UMBER_TRAIT_HOLDS_RESOURCE ||
      umber_value_get_op (module, value) == UMBER_OP_FUNCTION)
    umber_value_remove (module, value);
  else
    umber_value_replace (module, value, umber_constant_zero (module, info->bare));
}

/* Whether there was such an edit to make. */
static gboolean
apply (UmberModule *module,
       UmberValue   value,
       Edit         edit)
{
  guint n_results, n_operands;
  const UmberValue *results = umber_construct_get_results (module, value, &n_results);
  const UmberValue *operands = umber_value_get_operands (module, value, &n_operands);
  UmberType type = umber_value_get_type (module, value);
  UmberValue operand = n_operands >= edit && edit != BY_ZERO
                         ? operands[edit == BY_FIRST_OPERAND ? 0 : n_operands - 1] : UMBER_NONE;

  if (g_strcmp0 (umber_value_get_name (module, value), LOOP_CONTROL) == 0 ||
      umber_value_get_op (module, value) == UMBER_OP_ENTRY_POINT)
    return FALSE;

  if (edit == BY_ZERO)
    {
      for (guint i = 0; i < n_results; i++)
        replace_by_zero (module, results[i]);
      replace_by_zero (module, value);
    }
  else if (type != UMBER_NONE && umber_value_get_type (module, operand) == type)
    umber_value_replace (module, value, operand);
  else
    return FALSE;
  return TRUE;
}

static GArray *
list_instructions (UmberModule *module)
{
  GArray *values = g_array_new (FALSE, FALSE, sizeof (UmberValue));

  UMBER_FOREACH_BELOW (value, module, umber_module_get_root (module))
    g_array_append_val (values, value);
  return values;
}

/* The text without the instruction at @position, or NULL. */
static char *
try_edit (const char *text,
          guint       position,
          Edit        edit)
{
  g_autoptr (UmberModule) module = parse (text);
  g_autoptr (GArray) values = list_instructions (module);

  if (position < values->len && apply (module, g_array_index (values, UmberValue, position), edit) &&
      umber_module_validate (module, NULL))
    return print (module);
  return NULL;
}

/* A sweep over constructs and stores alone takes away much for few tries. */
static gboolean
sweep (char    **text,
       gboolean  only_effects,
       FailsFunc fails,
       gpointer  data)
{
  g_autoptr (UmberModule) module = parse (*text);
  g_autoptr (GArray) values = list_instructions (module);
  gboolean has_shrunk = FALSE;

  for (guint position = values->len; position-- > 0;)
    {
      UmberValue value = g_array_index (values, UmberValue, position);

      if (umber_value_get_effects (module, value) & UMBER_EFFECT_TERMINATES ||
          (only_effects && umber_value_get_type (module, value) != UMBER_NONE))
        continue;

      for (Edit edit = 0; edit < N_EDITS; edit++)
        {
          g_autofree char *smaller = try_edit (*text, position, edit);

          if (smaller != NULL && fails (smaller, data))
            {
              g_free (*text);
              *text = g_steal_pointer (&smaller);
              has_shrunk = TRUE;
              break;
            }
        }
    }
  return has_shrunk;
}

char *
reduce (const char *text,
        FailsFunc   fails,
        gpointer    data)
{
  char *smallest = g_strdup (text);

  sweep (&smallest, TRUE, fails, data);
  while (sweep (&smallest, FALSE, fails, data))
    ;
  return smallest;
}

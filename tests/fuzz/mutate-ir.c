/* Changes a module as a pass would, so that its types still agree. Few changes to its text or its
 * bits get that far. */

#include "mutate.h"

#include <umber-plugin.h>
#include <umber.h>

#define MAX_TRIES 200
#define MAX_OPERANDS 12
#define HIGHEST_OP 512
#define N_DATA_OPS (UMBER_OP_BITCAST + 1 - UMBER_OP_DEREF_MEMBER)

typedef struct
{
  UmberModule *module;
  UmberValue here;
  GArray *visible;
} Site;

static GRand *dice;

static void
add_values (Site             *site,
            const UmberValue *values,
            guint             n_values)
{
  for (guint i = 0; i < n_values; i++)
    if (umber_value_get_type (site->module, values[i]) != UMBER_NONE)
      g_array_append_val (site->visible, values[i]);
}

/* The nearest come first. */
static void
list_visible (Site *site)
{
  UmberModule *module = site->module;
  const UmberValue *values;
  guint n_values;

  for (UmberValue inner = site->here; inner != UMBER_NONE;)
    {
      UmberRegion region = umber_value_get_region (module, inner);

      for (UmberValue each = inner; (each = umber_value_get_previous (module, each));)
        {
          add_values (site, &each, umber_value_get_op (module, each) != UMBER_OP_FUNCTION);
          values = umber_construct_get_results (module, each, &n_values);
          add_values (site, values, n_values);
        }
      values = umber_region_get_parameters (module, region, &n_values);
      add_values (site, values, n_values);
      inner = umber_region_get_owner (module, region);
    }
}

static UmberType
pick_numeric_type (void)
{
  static const UmberBase usual[] = { UMBER_BASE_F32, UMBER_BASE_U32, UMBER_BASE_I32 };
  UmberBase base = pick (dice, 2) ? usual[pick (dice, 3)] : pick (dice, UMBER_BASE_F64 + 1);

  return UMBER_VECTOR (base, pick (dice, 2) ? 1 : 1 + pick (dice, 4));
}

static UmberValue
make_constant (const Site *site,
               UmberType   type)
{
  static const gint64 numbers[] = { 0, 1, 2, -1, 31, 32, 64, G_MAXINT32, G_MININT32, G_MININT64 };

  if (umber_module_describe (site->module, type)->kind > UMBER_KIND_VECTOR || pick (dice, 6) == 0)
    return umber_constant_undefined (site->module, type);
  return umber_constant_from_int (site->module, type, numbers[pick (dice, G_N_ELEMENTS (numbers))]);
}

static UmberValue
pick_value (const Site *site)
{
  guint count = site->visible->len;

  if (count == 0 || pick (dice, 5) == 0)
    return make_constant (site, pick_numeric_type ());
  return g_array_index (site->visible, UmberValue, pick (dice, 1 + pick (dice, count)));
}

static UmberValue
pick_value_of (const Site *site,
               UmberType   type)
{
  for (guint i = 0; i < 20; i++)
    {
      UmberValue value = pick_value (site);

      if (umber_value_get_type (site->module, value) == type)
        return value;
    }
  return make_constant (site, type);
}

static UmberValue
pick_operand (const Site *site,
              UmberOp     op,
              guint       index)
{
  if (umber_op_operand_is_optional (op, index) && pick (dice, 3) > 0)
    return UMBER_NONE;
  if (umber_op_get_immediate_type (op, index) != G_TYPE_NONE)
    return umber_constant_u32 (site->module, pick (dice, 2u << pick (dice, 4)));
  return pick_value (site);
}

static void
change_operand (const Site *site)
{
  UmberModule *module = site->module;
  UmberOp op = umber_value_get_op (module, site->here);
  guint n_operands;
  const UmberValue *operands = umber_value_get_operands (module, site->here, &n_operands);
  guint index = pick (dice, n_operands);
  UmberType type = n_operands > 0 ? umber_value_get_type (module, operands[index]) : UMBER_NONE;

  if (n_operands > 0)
    umber_value_set_operand (module, site->here, index,
                             type && pick (dice, 4) > 0 ? pick_value_of (site, type)
                                                        : pick_operand (site, op, index));
}

/* Puts @value in place of a later operand of its type, or else it would soon be removed. */
static gboolean
use (const Site *site,
     UmberValue  value)
{
  UmberModule *module = site->module;
  UmberRegion region = umber_value_get_region (module, site->here);

  for (UmberValue user = site->here; user; user = umber_region_walk (module, region, user))
    {
      guint n_operands;
      const UmberValue *operands = umber_value_get_operands (module, user, &n_operands);

      for (guint i = n_operands; i-- > 0;)
        if (umber_value_get_type (module, operands[i]) == umber_value_get_type (module, value) &&
            umber_op_get_immediate_type (umber_value_get_op (module, user), i) == G_TYPE_NONE)
          {
            umber_value_set_operand (module, user, i, value);
            return TRUE;
          }
    }
  return FALSE;
}

/* With @first as an operand, if it is given. UMBER_NONE if no operands were found that fit. */
static UmberValue
try_op (const Site   *site,
        UmberBuilder *builder,
        UmberOp       op,
        UmberValue    first)
{
  const UmberOpInfo *info = umber_op_describe (op);
  UmberValue operands[MAX_OPERANDS + 4];

  if (info == NULL || info->properties & (UMBER_PROPERTY_UNLISTED | UMBER_PROPERTY_CONSTRUCT) ||
      info->effects & UMBER_EFFECT_TERMINATES || op == UMBER_OP_FUNCTION ||
      op == UMBER_OP_ENTRY_POINT)
    return UMBER_NONE;

  for (guint i = 0; i < MAX_TRIES; i++)
    {
      guint n_more = info->properties & UMBER_PROPERTY_VARIADIC ? i % 4 : 0;
      guint n_operands = info->n_operands + n_more;
      UmberType type = i % 2 ? pick_numeric_type ()
                             : umber_value_get_type (site->module, pick_value (site));

      for (guint k = 0; k < n_operands; k++)
        {
          operands[k] = k == 0 && first != UMBER_NONE ? first : pick_operand (site, op, k);
          if (k > 0 && operands[k - 1] && operands[k] && pick (dice, 2) &&
              umber_op_get_immediate_type (op, k) == G_TYPE_NONE)
            operands[k] = pick_value_of (site,
                                         umber_value_get_type (site->module, operands[k - 1]));
        }
      if (umber_op_check (site->module, op, &type, 0, operands, n_operands, NULL))
        return umber_build_verbatim (builder, op, type, 0, operands, n_operands);
    }
  return UMBER_NONE;
}

static void
add_instruction (const Site   *site,
                 UmberBuilder *builder)
{
  UmberModule *module = site->module;
  UmberValue value = UMBER_NONE;

  /* The ops on memory and on composites are few, and have the most cases. */
  for (guint i = 0; i < 20 && value == UMBER_NONE; i++)
    value = try_op (site, builder,
                    pick (dice, 3) ? pick (dice, HIGHEST_OP)
                                   : UMBER_OP_DEREF_MEMBER + pick (dice, N_DATA_OPS),
                    UMBER_NONE);

  for (guint i = 0; i < 6 && umber_value_get_type (module, value) && !use (site, value); i++)
    switch (umber_value_describe_type (module, value)->kind)
      {
      case UMBER_KIND_POINTER:
        value = try_op (site, builder, UMBER_OP_LOAD + pick (dice, 3), value);
        break;
      case UMBER_KIND_SCALAR:
        value = umber_build_convert (builder, value, i % 2 ? UMBER_BASE_F32 : UMBER_BASE_U32);
        break;
      default:
        value = try_op (site, builder, UMBER_OP_EXTRACT, value);
      }
}

/* Leaves a construct around here, if some condition holds. */
static void
add_exit (const Site   *site,
          UmberBuilder *builder)
{
  UmberModule *module = site->module;
  g_autoptr (GArray) operands = g_array_new (FALSE, FALSE, sizeof (UmberValue));
  UmberValue condition = pick_value_of (site, UMBER_BOOL);
  UmberValue target = site->here, branch;
  const UmberValue *receivers;
  guint n_receivers;
  UmberOp op;

  do
    target = umber_region_get_owner (module, umber_value_get_region (module, target));
  while (umber_value_get_op (module, target) != UMBER_OP_FUNCTION && pick (dice, 2));

  op = umber_value_get_op (module, target) == UMBER_OP_FUNCTION                  ? UMBER_OP_RETURN
       : umber_value_get_op (module, target) == UMBER_OP_LOOP && pick (dice, 2) ? UMBER_OP_CONTINUE
                                                                                : UMBER_OP_EXIT;
  if (op == UMBER_OP_CONTINUE)
    receivers = umber_region_get_parameters (
      module, umber_construct_get_region (module, target, UMBER_REGION_CONTINUING), &n_receivers);
  else
    receivers = umber_construct_get_results (module, target, &n_receivers);
  if (op == UMBER_OP_RETURN)
    target = umber_value_get_type (module, target)
               ? pick_value_of (site, umber_value_get_type (module, target)) : UMBER_NONE;

  g_array_append_val (operands, target);
  for (guint i = 0; i < n_receivers; i++)
    g_array_append_vals (operands, &(UmberValue) {
      pick_value_of (site, umber_value_get_type (module, receivers[i])) }, 1);

  branch = umber_build_verbatim (builder, UMBER_OP_IF, UMBER_NONE, 0, &condition, 1);
  umber_builder_move (builder, umber_construct_get_region (module, branch, 0), UMBER_NONE);
  umber_build_verbatim (builder, op, UMBER_NONE, 0, (gpointer) operands->data, operands->len);
  umber_builder_move (builder, umber_construct_get_region (module, branch, 1), UMBER_NONE);
  umber_build_verbatim (builder, UMBER_OP_EXIT, UMBER_NONE, 0, &branch, 1);
}

static void
set_attribute (const Site *site)
{
  UmberAttribute attribute = pick (dice, UMBER_ATTRIBUTE_SPIRV_LACKS);
  GType type = umber_attribute_get_value_type (attribute);

  if (type != G_TYPE_INVALID && type != G_TYPE_STRING)
    umber_value_set_attribute (site->module, site->here, attribute,
                               type == G_TYPE_BOOLEAN ? 1 : pick (dice, 2u << pick (dice, 6)));
}

static gboolean
change_module (UmberContext *context)
{
  UmberModule *module = umber_context_get_module (context);
  g_autoptr (UmberBuilder) builder = umber_builder_new (module);
  g_autoptr (GArray) visible = g_array_new (FALSE, FALSE, sizeof (UmberValue));
  Site site = { module, UMBER_NONE, visible };
  guint n_seen = 0, choice = pick (dice, 8);
  UmberRegion region;

  UMBER_FOREACH_BELOW (value, module, umber_module_get_root (module))
    if (pick (dice, ++n_seen) == 0)
      site.here = value;
  if (site.here == UMBER_NONE)
    return TRUE;

  region = umber_value_get_region (module, site.here);
  list_visible (&site);
  umber_builder_move (builder, region, site.here);

  if (choice < 2)
    change_operand (&site);
  else if (region == umber_module_get_root (module))
    set_attribute (&site);
  else if (choice == 2)
    add_exit (&site, builder);
  else
    add_instruction (&site, builder);
  return TRUE;
}

static UmberPipeline *
make_pipeline (const char *format)
{
  static const UmberPassInfo pass = { "mutate", change_module };
  g_autoptr (UmberRegistry) registry = umber_registry_new ();
  g_autoptr (UmberPipelineBuilder) builder = umber_pipeline_builder_new (registry);

  umber_registry_add_feature (registry, pass.name, "", umber_pass_register_type (&pass),
                              UMBER_FEATURE_FLAGS_THREAD_SAFE, NULL);
  umber_pipeline_builder_set_frontend (builder, format);
  umber_pipeline_builder_add_pass (builder, pass.name);
  umber_pipeline_builder_set_target (builder, format);
  return umber_pipeline_builder_build (builder, NULL);
}

gboolean
mutate_ir (GRand      *random,
           GString    *stored,
           const char *format)
{
  static UmberPipeline *pipeline;
  g_autoptr (GBytes) bytes = g_bytes_new (stored->str, stored->len);
  g_autoptr (UmberRequest) request = umber_request_new_for_bytes ("stored", bytes);
  g_autoptr (UmberResult) result = NULL;
  GBytes *code;

  dice = random;
  if (pipeline == NULL)
    pipeline = make_pipeline (format);

  /* A change that breaks a rule of the IR is an error. */
  result = umber_pipeline_compile (pipeline, request, NULL, NULL);
  if (result == NULL || (code = umber_result_get_code (result)) == NULL)
    return FALSE;

  g_string_append_len (g_string_truncate (stored, 0), g_bytes_get_data (code, NULL),
                       (gssize) g_bytes_get_size (code));
  return TRUE;
}

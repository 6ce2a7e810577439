/* Gives each specialization constant the request's value, or else its default, and works out all
 * that follows: expressions, the lengths of arrays, the sizes of workgroups, and branches. */

#include <errno.h>
#include <math.h>

#include "fold.h"
#include "passes.h"

#define MAX_LENGTH G_MAXINT32

static UmberValue
parse_float (UmberModule *module,
             UmberType    type,
             const char  *text)
{
  char *end;
  double number = g_ascii_strtod (text, &end);
  gboolean overflows = errno == ERANGE && isinf (number);
  UmberValue constant = umber_constant_from_float (module, type, number);

  if (end == text || *end != '\0' || overflows
      || (isfinite (number) && !isfinite (umber_constant_get_float (module, constant))))
    return UMBER_NONE;
  return constant;
}

static UmberValue
parse_integer (UmberModule *module,
               UmberType    type,
               const char  *text)
{
  const UmberTypeInfo *info = umber_module_describe (module, type);
  guint64 highest = G_MAXUINT64 >> (64 - info->bits), bits;
  gint64 number;

  if (g_ascii_strncasecmp (text, "0x", 2) == 0)
    return g_ascii_string_to_unsigned (text + 2, 16, 0, highest, &bits, NULL)
             ? umber_constant_from_bits (module, type, bits) : UMBER_NONE;
  if (!(info->traits & UMBER_TRAIT_SIGNED))
    return g_ascii_string_to_unsigned (text, 10, 0, highest, &bits, NULL)
             ? umber_constant_from_bits (module, type, bits) : UMBER_NONE;
  return g_ascii_string_to_signed (text, 10, -(gint64) (highest / 2) - 1, (gint64) (highest / 2),
                                   &number, NULL)
           ? umber_constant_from_int (module, type, number) : UMBER_NONE;
}

/* UMBER_NONE if @text is no value of @type. */
static UmberValue
parse_constant (UmberModule *module,
                UmberType    type,
                const char  *text)
{
  if (type == UMBER_BOOL && (g_str_equal (text, "true") || g_str_equal (text, "false")))
    return umber_constant_from_bits (module, type, g_str_equal (text, "true"));
  if (umber_module_describe (module, type)->traits & UMBER_TRAIT_FLOAT)
    return parse_float (module, type, text);
  return parse_integer (module, type, text);
}

static gboolean
has_key (UmberModule *module,
         UmberValue   value,
         const char  *key)
{
  guint64 wanted;
  guint32 id;

  if (!umber_value_get_attribute (module, value, UMBER_ATTRIBUTE_SPEC_ID, &id))
    return FALSE;
  if (g_ascii_string_to_unsigned (key, 10, 0, G_MAXUINT32, &wanted, NULL))
    return id == wanted;
  return g_strcmp0 (umber_value_get_name (module, value), key) == 0;
}

/* Makes the value in "KEY=VALUE" the default of the constants with that name or spec-id. */
static gboolean
apply_setting (UmberContext *context,
               const char   *setting)
{
  UmberModule *module = umber_context_get_module (context);
  g_auto (GStrv) sides = g_strsplit (setting, "=", 2);
  gboolean is_known = FALSE;

  UMBER_FOREACH_IN (value, module, umber_module_get_root (module))
    {
      UmberValue constant;

      if (!has_key (module, value, sides[0]))
        continue;

      constant = parse_constant (module, umber_value_get_type (module, value), sides[1]);
      if (!constant)
        {
          g_autoptr (GEnumClass) bases = g_type_class_ref (UMBER_TYPE_BASE);
          UmberBase base = umber_value_describe_type (module, value)->base;

          umber_context_report (context, UMBER_SEVERITY_ERROR,
                                umber_value_get_location (module, value), 0,
                                "the specialization constant '%s' has the type %s, and cannot be '%s'",
                                sides[0], g_enum_get_value (bases, (int) base)->value_nick, sides[1]);
          return FALSE;
        }
      umber_value_set_operand (module, value, 0, constant);
      is_known = TRUE;
    }

  if (!is_known)
    {
      g_autofree char *message = g_strdup_printf ("there is no specialization constant '%s'",
                                                  sides[0]);

      umber_context_report_with_code (context, UMBER_SEVERITY_WARNING, "unknown-specialization",
                                      UMBER_NONE, 0, message);
    }
  return TRUE;
}

/* Whether @value, which may have been replaced, is now fit to count elements or invocations. */
static gboolean
check_count (UmberContext *context,
             UmberValue    value,
             UmberValue    culprit,
             const char   *what)
{
  UmberModule *module = umber_context_get_module (context);
  UmberLocation location = umber_value_get_location (module, culprit);
  UmberValue count = umber_value_resolve (module, value);

  if (!is_constant (module, count))
    umber_context_report (context, UMBER_SEVERITY_ERROR, location, 0,
                          "once specialized, %s is not defined", what);
  else if (umber_constant_get_int (module, count) < 1
           || umber_constant_get_int (module, count) > MAX_LENGTH)
    umber_context_report (context, UMBER_SEVERITY_ERROR, location, 0,
                          "once specialized, %s is %" G_GINT64_FORMAT ", and not from 1 to %d", what,
                          umber_constant_get_int (module, count), MAX_LENGTH);
  else
    return TRUE;
  return FALSE;
}

static gboolean
check_counts (UmberContext *context)
{
  UmberModule *module = umber_context_get_module (context);
  guint n_types = umber_type_cache_get_bound (umber_module_get_type_cache (module));

  for (UmberType type = UMBER_NUMERIC (UMBER_BASE_F64, 4, 4) + 1; type < n_types; type++)
    {
      UmberValue length = umber_module_describe (module, type)->length_value;

      if (length && !check_count (context, length, length, "the length of an array"))
        return FALSE;
    }

  UMBER_FOREACH_IN (value, module, umber_module_get_root (module))
    for (guint i = 1; i <= 3 && umber_value_get_op (module, value) == UMBER_OP_ENTRY_POINT; i++)
      {
        UmberValue size = umber_value_get_operand (module, value, i);

        if (size && !check_count (context, size, value, "a size of the workgroup"))
          return FALSE;
      }
  return TRUE;
}

/* An array may have turned out too short for an element that is named. */
static UmberValue
drop_missing_element (Folder     *folder,
                      UmberValue  value,
                      UmberOp     op)
{
  UmberModule *module = folder->module;
  UmberValue whole = umber_value_get_operand (module, value, 0);

  if ((op != UMBER_OP_EXTRACT && op != UMBER_OP_INSERT)
      || umber_value_get_immediate (module, value, op == UMBER_OP_EXTRACT ? 1 : 2)
           < umber_value_describe_type (module, whole)->length)
    return UMBER_NONE;
  if (op == UMBER_OP_INSERT)
    return whole;
  return umber_constant_undefined (module, umber_value_get_type (module, value));
}

static void
fold_root (UmberModule *module)
{
  UMBER_FOREACH_IN (value, module, umber_module_get_root (module))
    {
      UmberOp op = umber_value_get_op (module, value);
      guint n_operands;
      const UmberValue *operands = umber_value_get_operands (module, value, &n_operands);
      UmberValue known = op == UMBER_OP_SPEC_CONSTANT
                           ? operands[0]
                           : umber_evaluate (module, op, umber_value_get_type (module, value),
                                             operands, n_operands);

      if (known)
        umber_value_replace (module, value, known);
    }
}

static gboolean
run_specialize (UmberContext *context)
{
  static const FoldRules rules = { drop_missing_element };
  UmberModule *module = umber_context_get_module (context);
  const char *const *settings = umber_context_take_specializations (context);

  for (; *settings; settings++)
    if (!apply_setting (context, *settings))
      return FALSE;
  if (umber_module_count_at_most (module, UMBER_OP_SPEC_CONSTANT) == 0)
    return TRUE;

  fold_root (module);
  if (!check_counts (context))
    return FALSE;
  umber_module_resolve_lengths (module);
  fold_module (module, &rules);
  return TRUE;
}

const UmberPassInfo optimize_specialize_pass = {
  .name = "specialize",
  .run = run_specialize,
};

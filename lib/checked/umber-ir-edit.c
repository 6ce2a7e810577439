/* Changes an instruction, for the checked API. A call that fails changes nothing. */

#include "umber-ir-private.h"

#include "umber-constant.h"

/* Constants are shared by all their uses, so none can be changed. */
static UmberModule *
open_for_edit (UmberIrValue  *self,
               GError       **error)
{
  UmberModule *module = umber_ir_open_value (self, UMBER_RIGHTS_EDIT, error);

  if (module == NULL || umber_value_get_region (module, self->handle.id) != UMBER_NONE)
    return module;

  umber_ir_fail (error, "a constant cannot be changed");
  return NULL;
}

static GArray *
copy_operands (UmberModule *module,
               UmberValue   value)
{
  guint n_operands;
  const UmberValue *operands = umber_value_get_operands (module, value, &n_operands);

  return g_array_append_vals (g_array_new (FALSE, FALSE, sizeof *operands), operands, n_operands);
}

/* Whether @value would still fit its row, and have its type. */
static gboolean
check_change (UmberModule      *module,
              UmberValue        value,
              UmberValueFlags   flags,
              GArray           *operands,
              GError          **error)
{
  UmberType type = umber_type_of (module, value);

  return umber_ir_check (module, umber_op_of (module, value), &type, flags, operands, error) &&
         (type == umber_type_of (module, value) ||
          umber_ir_fail (error, "an instruction that gives nothing cannot come to give a value"));
}

/* The validator finds other circles, but would not come back from one of derefs. */
static gboolean
check_not_below (UmberModule  *module,
                 UmberValue    deref,
                 UmberValue    value,
                 GError      **error)
{
  while (deref != value && umber_op_has (umber_op_of (module, deref), UMBER_PROPERTY_DEREF))
    deref = umber_operand_of (module, deref, 0);
  return deref != value || umber_ir_fail (error, "a value cannot be made of itself");
}

static gboolean
change_operands (UmberModule  *module,
                 UmberValue    value,
                 GArray       *operands,
                 GError      **error)
{
  const UmberValue *items = (gpointer) operands->data;

  if ((operands->len > 0 && !check_not_below (module, items[0], value, error)) ||
      !check_change (module, value, umber_value_get_flags (module, value), operands, error))
    return FALSE;

  umber_value_set_operands (module, value, items, operands->len);
  return TRUE;
}

/**
 * umber_ir_value_set_name:
 * @self: a value
 * @name: (nullable): its name, or nothing
 * @error: return location for an error
 *
 * Returns: `FALSE` with @error set if it cannot be changed
 * Since: 1.0
 */
gboolean
umber_ir_value_set_name (UmberIrValue  *self,
                         const char    *name,
                         GError       **error)
{
  UmberModule *module = open_for_edit (self, error);

  if (module != NULL && g_strcmp0 (name, umber_value_get_name (module, self->handle.id)) != 0)
    umber_value_set_name (module, self->handle.id, name);
  return module != NULL;
}

/**
 * umber_ir_value_set_flags:
 * @self: a value
 * @flags: all that it is to have
 * @error: return location for an error
 *
 * Returns: `FALSE` with @error set if a flag does not apply to its op
 * Since: 1.0
 */
gboolean
umber_ir_value_set_flags (UmberIrValue     *self,
                          UmberValueFlags   flags,
                          GError          **error)
{
  UmberModule *module = open_for_edit (self, error);
  g_autoptr (GArray) operands = module != NULL ? copy_operands (module, self->handle.id) : NULL;

  if (module == NULL || !check_change (module, self->handle.id, flags, operands, error))
    return FALSE;

  umber_value_set_flags (module, self->handle.id, flags);
  return TRUE;
}

/**
 * umber_ir_value_set_attribute:
 * @self: a value of the root region
 * @attribute: which one
 * @setting: (nullable): a number, an enum's value or its name, a string or true, as the attribute
 *   needs; nothing or false takes it away
 * @error: return location for an error
 *
 * Returns: `FALSE` with @error set if the attribute cannot have that setting
 * Since: 1.0
 */
gboolean
umber_ir_value_set_attribute (UmberIrValue    *self,
                              UmberAttribute   attribute,
                              const GValue    *setting,
                              GError         **error)
{
  UmberModule *module = open_for_edit (self, error);
  GType type = umber_attribute_get_value_type (attribute);
  gboolean is_absent = umber_ir_is_absent (setting);
  guint32 number = 0;

  if (module == NULL)
    return FALSE;
  if (type == G_TYPE_INVALID)
    return umber_ir_fail (error, "%u is no attribute", attribute);
  if (umber_value_get_region (module, self->handle.id) != UMBER_ROOT_REGION)
    return umber_ir_fail (error, "only what is in the root region has attributes");

  if (!is_absent && type == G_TYPE_STRING)
    {
      if (!G_VALUE_HOLDS_STRING (setting))
        return umber_ir_fail (error, "this attribute is a string");
      number = umber_constant_string (module, g_value_get_string (setting));
    }
  else if (!is_absent && !umber_ir_read_immediate (setting, type, &number, error))
    return FALSE;

  if (is_absent || (type == G_TYPE_BOOLEAN && number == 0))
    umber_value_unset_attribute (module, self->handle.id, attribute);
  else
    umber_value_set_attribute (module, self->handle.id, attribute, number);
  return TRUE;
}

/**
 * umber_ir_value_set_operand:
 * @self: a value
 * @name: as for [method@Umber.IrValue.get_operand]
 * @operand: (nullable): what takes its place
 * @error: return location for an error
 *
 * Returns: `FALSE` with @error set if the op does not take it, or if its type would change
 * Since: 1.0
 */
gboolean
umber_ir_value_set_operand (UmberIrValue  *self,
                            const char    *name,
                            const GValue  *operand,
                            GError       **error)
{
  UmberModule *module = open_for_edit (self, error);
  g_autoptr (GArray) operands = NULL;
  UmberValue value = module != NULL ? self->handle.id : UMBER_NONE;
  guint index;

  if (module == NULL || !umber_ir_find_operand (umber_op_of (module, value), name, &index, error))
    return FALSE;

  operands = copy_operands (module, value);
  if (index == operands->len)
    g_array_append_vals (operands, &(UmberValue) { UMBER_NONE }, 1);

  return umber_ir_read_operand (&(UmberIrSite) {
           module, umber_op_of (module, value), umber_type_of (module, value),
           umber_value_get_region (module, value), operands,
         }, index, operand, error) && change_operands (module, value, operands, error);
}

/**
 * umber_ir_value_set_operands:
 * @self: a value
 * @operands: (array length=n_operands): all that it is to have, as for
 *   [method@Umber.IrBuilder.build]
 * @n_operands: the length of @operands
 * @error: return location for an error
 *
 * Returns: `FALSE` with @error set if the op does not take them, or if its type would change
 * Since: 1.0
 */
gboolean
umber_ir_value_set_operands (UmberIrValue  *self,
                             UmberIrValue **operands,
                             guint          n_operands,
                             GError       **error)
{
  UmberModule *module = open_for_edit (self, error);
  g_autoptr (GArray) read = g_array_new (FALSE, TRUE, sizeof (UmberValue));
  UmberValue value = module != NULL ? self->handle.id : UMBER_NONE;

  return module != NULL && umber_ir_read_operands (&(UmberIrSite) {
           module, umber_op_of (module, value), umber_type_of (module, value),
           umber_value_get_region (module, value), read,
         }, operands, n_operands, error) && change_operands (module, value, read, error);
}

/**
 * umber_ir_value_add_result:
 * @self: an `if`, a `switch`, a `loop` or a `scope`
 * @type: of the result
 * @error: return location for an error
 *
 * Adds a result, for which each `exit` of the construct must then carry a value.
 *
 * Returns: (transfer full): the result, or `NULL` with @error set
 * Since: 1.0
 */
UmberIrValue *
umber_ir_value_add_result (UmberIrValue  *self,
                           UmberIrType   *type,
                           GError       **error)
{
  UmberModule *module = open_for_edit (self, error);
  UmberType plain;

  if (module == NULL || (plain = umber_ir_unwrap_type (module->types, type, error)) == UMBER_NONE ||
      !umber_op_check (module, UMBER_OP_RESULT, &plain, 0, NULL, 0, error))
    return NULL;
  if (!umber_op_has (umber_op_of (module, self->handle.id), UMBER_PROPERTY_CONSTRUCT))
    {
      umber_ir_fail (error, "only a construct has results");
      return NULL;
    }

  return umber_ir_wrap (UMBER_TYPE_IR_VALUE, module,
                        umber_construct_add_result (module, self->handle.id, plain));
}

/**
 * umber_ir_value_add_case:
 * @self: a `switch`
 * @labels: (array length=n_labels): the literals or constants that pick the case. Nothing among
 *   them, or an empty list, makes it the default
 * @n_labels: the length of @labels
 * @error: return location for an error
 *
 * Returns: (transfer full): an empty region after the other cases, or `NULL` with @error set
 * Since: 1.0
 */
UmberIrRegion *
umber_ir_value_add_case (UmberIrValue  *self,
                         UmberIrValue **labels,
                         guint          n_labels,
                         GError       **error)
{
  UmberModule *module = open_for_edit (self, error);
  g_autoptr (GArray) boxes = umber_ir_box_all (labels, n_labels);
  g_autofree UmberValue *plain = g_new0 (UmberValue, n_labels + 1);
  UmberType type;

  if (module == NULL)
    return NULL;
  if (umber_op_of (module, self->handle.id) != UMBER_OP_SWITCH)
    {
      umber_ir_fail (error, "only a switch has cases");
      return NULL;
    }

  type = umber_type_of (module, umber_operand_of (module, self->handle.id, 0));
  for (guint i = 0; i < n_labels; i++)
    if (!umber_ir_read_value (module, &g_array_index (boxes, GValue, i), type, &plain[i], error))
      return NULL;

  return umber_ir_wrap (UMBER_TYPE_IR_REGION, module,
                        umber_switch_add_case (module, self->handle.id, plain, MAX (n_labels, 1)));
}

gboolean
umber_ir_check_unpinned (UmberModule  *module,
                         UmberValue    value,
                         GError      **error)
{
  if (umber_value_get_region (module, value) != UMBER_ROOT_REGION ||
      !(umber_info_of (module, value)->traits & UMBER_TRAIT_INTEGER))
    return TRUE;

  for (guint i = 0; i < module->types->n_own; i++)
    if (umber_resolve (module, module->types->own[i]->length_value) == value)
      return umber_ir_fail (error, "the value is the length of an array, and must stay");
  return TRUE;
}

/* A parameter or a result has left its list by the time that the call returns. */
static void
prune (UmberModule *module,
       UmberValue   removed)
{
  if (umber_op_of (module, removed) == UMBER_OP_PARAMETER)
    umber_region_prune_parameters (module, umber_value_get_region (module, removed));
  else if (umber_op_of (module, removed) == UMBER_OP_RESULT)
    umber_construct_prune_results (module, umber_value_get_construct (module, removed));
}

/**
 * umber_ir_value_replace:
 * @self: a value
 * @replacement: a value of the same type, or a number
 * @error: return location for an error
 *
 * Removes @self, and makes all its uses mean @replacement, in constant time. So @replacement
 * cannot be made of @self: to wrap a value, build it anew first.
 *
 * Returns: `FALSE` with @error set if @replacement does not fit
 * Since: 1.0
 */
gboolean
umber_ir_value_replace (UmberIrValue  *self,
                        const GValue  *replacement,
                        GError       **error)
{
  UmberModule *module = open_for_edit (self, error);
  UmberValue value = module != NULL ? self->handle.id : UMBER_NONE;
  UmberValue other;

  if (module == NULL || !umber_ir_check_unpinned (module, value, error) ||
      !umber_ir_read_value (module, replacement, umber_type_of (module, value), &other, error))
    return FALSE;
  if (other == value)
    return TRUE;
  if (other == UMBER_NONE)
    return umber_ir_fail (error, "a value cannot be replaced with nothing");
  if (umber_ir_uses (module, other, value))
    return umber_ir_fail (error, "a value cannot be made of itself");
  if (!umber_ir_check_type (module, umber_type_of (module, other), umber_type_of (module, value),
                            "the replacement", error) ||
      !check_not_below (module, other, value, error))
    return FALSE;

  umber_value_replace (module, value, other);
  prune (module, value);
  return TRUE;
}

/**
 * umber_ir_value_remove:
 * @self: a value
 * @error: return location for an error
 *
 * Takes an instruction out of its region, with all that it owns; or a parameter or a result out of
 * its list. The module is invalid while anything still uses it.
 *
 * Returns: `FALSE` with @error set if it cannot be removed
 * Since: 1.0
 */
gboolean
umber_ir_value_remove (UmberIrValue  *self,
                       GError       **error)
{
  UmberModule *module = open_for_edit (self, error);

  if (module == NULL || !umber_ir_check_unpinned (module, self->handle.id, error))
    return FALSE;

  umber_value_remove (module, self->handle.id);
  prune (module, self->handle.id);
  return TRUE;
}

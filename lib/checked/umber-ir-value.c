/* Reads an instruction, for the checked API. */

#include "umber-ir-private.h"

#include "umber-constant.h"

/**
 * UmberIrValue:
 *
 * An instruction of a [class@Umber.Module], and the value that it gives. Constants, the parameters
 * of regions and the results of constructs are values too. One value is always the same object, so
 * values can be compared, and used as keys.
 *
 * A value keeps its module alive. Its methods fail with [error@Umber.Error.INVALID_HANDLE] once it
 * is removed, or anything around it; and where the module is a compile's, outside the call of a
 * feature.
 *
 * Ops and their operands have the names of the op table. Wherever an operand is asked for, these
 * will do:
 *
 * - a value of the same module;
 * - a number or a boolean, which becomes a constant of the type that the op needs there, in every
 *   lane. Where the op does not say, that is `i32`, `f32` or `bool`;
 * - a string: the name of an enum's value, as in `workgroup` or `acquire|release`; or the text of
 *   a `string` operand; or the digits of an integer that is too large for the language;
 * - nothing (`None`, `null`), for an operand that may be left out.
 *
 * A list holds only values, so there [func@Umber.literal] wraps a number, a boolean or a string. In
 * JavaScript it wraps `null` too.
 *
 * Since: 1.0
 */
G_DEFINE_FINAL_TYPE (UmberIrValue, umber_ir_value, G_TYPE_OBJECT)

static void
umber_ir_value_finalize (GObject *object)
{
  g_value_unset (&UMBER_IR_VALUE (object)->literal);

  umber_ir_handle_finalize (object);
}

static void
umber_ir_value_class_init (UmberIrValueClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = umber_ir_value_finalize;
}

static void
umber_ir_value_init (UmberIrValue *self)
{
}

/**
 * umber_ir_value_get_id:
 * @self: a value
 *
 * Returns: a number that no other value of its module has, or ever had
 * Since: 1.0
 */
guint
umber_ir_value_get_id (UmberIrValue *self)
{
  g_return_val_if_fail (UMBER_IS_IR_VALUE (self), UMBER_NONE);

  return self->handle.id;
}

/**
 * umber_ir_value_is_removed:
 * @self: a value
 * @error: return location for an error
 *
 * Returns: whether it was removed or replaced, or a construct or a function around it was
 * Since: 1.0
 */
gboolean
umber_ir_value_is_removed (UmberIrValue  *self,
                           GError       **error)
{
  UmberModule *module;

  g_return_val_if_fail (UMBER_IS_IR_VALUE (self), FALSE);

  module = umber_ir_get_module (&self->handle, UMBER_RIGHTS_READ, error);
  return module != NULL && umber_ir_is_gone (module, self->handle.id);
}

/**
 * umber_ir_value_get_op:
 * @self: a value
 * @error: return location for an error
 *
 * Returns: the name of its op, such as `fadd` or `constant`
 * Since: 1.0
 */
const char *
umber_ir_value_get_op (UmberIrValue  *self,
                       GError       **error)
{
  UmberModule *module = umber_ir_open_value (self, UMBER_RIGHTS_READ, error);

  return module != NULL ? umber_op_row (umber_op_of (module, self->handle.id))->info.name : NULL;
}

/**
 * umber_ir_value_get_value_type:
 * @self: a value
 * @error: return location for an error
 *
 * A function's type is what it returns. A construct has none: its results do.
 *
 * Returns: (transfer full) (nullable): its type, if it gives anything
 * Since: 1.0
 */
UmberIrType *
umber_ir_value_get_value_type (UmberIrValue  *self,
                               GError       **error)
{
  UmberModule *module = umber_ir_open_value (self, UMBER_RIGHTS_READ, error);

  if (module == NULL)
    return NULL;
  return umber_ir_wrap_type (module->types, umber_type_of (module, self->handle.id));
}

/**
 * umber_ir_value_get_name:
 * @self: a value
 * @error: return location for an error
 *
 * Returns: (nullable): its name, if it has one
 * Since: 1.0
 */
const char *
umber_ir_value_get_name (UmberIrValue  *self,
                         GError       **error)
{
  UmberModule *module = umber_ir_open_value (self, UMBER_RIGHTS_READ, error);

  return module != NULL ? umber_value_get_name (module, self->handle.id) : NULL;
}

/**
 * umber_ir_value_get_flags:
 * @self: a value
 * @error: return location for an error
 *
 * Returns: what it says beyond its op and operands
 * Since: 1.0
 */
UmberValueFlags
umber_ir_value_get_flags (UmberIrValue  *self,
                          GError       **error)
{
  UmberModule *module = umber_ir_open_value (self, UMBER_RIGHTS_READ, error);

  return module != NULL ? umber_value_get_flags (module, self->handle.id) : 0;
}

/**
 * umber_ir_value_get_location:
 * @self: a value
 * @error: return location for an error
 *
 * Returns: its place in the source, as [method@Umber.Context.report_literal] takes it; or 0
 * Since: 1.0
 */
guint32
umber_ir_value_get_location (UmberIrValue  *self,
                             GError       **error)
{
  UmberModule *module = umber_ir_open_value (self, UMBER_RIGHTS_READ, error);

  return module != NULL ? umber_value_get_location (module, self->handle.id) : UMBER_NONE;
}

/**
 * umber_ir_value_is_pure:
 * @self: a value
 * @error: return location for an error
 *
 * Returns: whether it depends only on its operands and has no effect, so that it may be shared,
 *   moved, and removed when it is unused
 * Since: 1.0
 */
gboolean
umber_ir_value_is_pure (UmberIrValue  *self,
                        GError       **error)
{
  UmberModule *module = umber_ir_open_value (self, UMBER_RIGHTS_READ, error);

  return module != NULL && umber_value_get_effects (module, self->handle.id) == 0;
}

static GValue *
new_box (GType type)
{
  return g_value_init (g_new0 (GValue, 1), type);
}

static GValue *
box_string (UmberModule *module,
            UmberValue   string)
{
  GValue *box = new_box (G_TYPE_STRING);

  g_value_take_string (box, g_utf8_make_valid (umber_value_get_name (module, string), -1));
  return box;
}

/**
 * umber_ir_value_get_constant:
 * @self: a value
 * @error: return location for an error
 *
 * Reads a constant that is a scalar, a vector whose lanes are equal, or a string. The parts of any
 * other are its operands.
 *
 * Returns: (transfer full) (nullable): a boolean, a 64-bit integer, a double or a string; or
 *   nothing if it is no such constant
 * Since: 1.0
 */
GValue *
umber_ir_value_get_constant (UmberIrValue  *self,
                             GError       **error)
{
  UmberModule *module = umber_ir_open_value (self, UMBER_RIGHTS_READ, error);
  UmberValue scalar;
  UmberTraits traits;
  GValue *box;

  if (module == NULL)
    return NULL;
  if (umber_op_of (module, self->handle.id) == UMBER_OP_STRING)
    return box_string (module, self->handle.id);

  scalar = umber_constant_get_splat (module, self->handle.id);
  if (scalar == UMBER_NONE)
    return NULL;

  traits = umber_info_of (module, scalar)->traits;
  if (traits & UMBER_TRAIT_FLOAT)
    g_value_set_double (box = new_box (G_TYPE_DOUBLE), umber_constant_get_float (module, scalar));
  else if (traits & UMBER_TRAIT_SIGNED)
    g_value_set_int64 (box = new_box (G_TYPE_INT64), umber_constant_get_int (module, scalar));
  else if (traits & UMBER_TRAIT_UNSIGNED)
    g_value_set_uint64 (box = new_box (G_TYPE_UINT64), umber_constant_get_bits (module, scalar));
  else
    g_value_set_boolean (box = new_box (G_TYPE_BOOLEAN), umber_constant_get_bits (module, scalar) != 0);
  return box;
}

/**
 * umber_ir_value_get_attribute:
 * @self: a value
 * @attribute: which one
 * @error: return location for an error
 *
 * Returns: (transfer full) (nullable): a number, an enum's value, a string or true; or nothing if
 *   it lacks the attribute
 * Since: 1.0
 */
GValue *
umber_ir_value_get_attribute (UmberIrValue    *self,
                              UmberAttribute   attribute,
                              GError         **error)
{
  UmberModule *module = umber_ir_open_value (self, UMBER_RIGHTS_READ, error);
  GType type = umber_attribute_get_value_type (attribute);
  guint32 number;
  GValue *box;

  if (module == NULL || !umber_value_get_attribute (module, self->handle.id, attribute, &number))
    return NULL;
  if (type == G_TYPE_STRING)
    return box_string (module, number);

  box = new_box (type);
  if (type == G_TYPE_UINT)
    g_value_set_uint (box, number);
  else if (type == G_TYPE_BOOLEAN)
    g_value_set_boolean (box, TRUE);
  else if (G_TYPE_IS_FLAGS (type))
    g_value_set_flags (box, number);
  else
    g_value_set_enum (box, (int) number);
  return box;
}

/**
 * umber_ir_value_get_operand:
 * @self: a value
 * @name: as in the op table, such as `coordinate`; of one that repeats, it gives the first
 * @error: return location for an error
 *
 * Returns: (transfer full) (nullable): the operand, or nothing if it is left out
 * Since: 1.0
 */
UmberIrValue *
umber_ir_value_get_operand (UmberIrValue  *self,
                            const char    *name,
                            GError       **error)
{
  UmberModule *module = umber_ir_open_value (self, UMBER_RIGHTS_READ, error);
  guint index;

  if (module == NULL ||
      !umber_ir_find_operand (umber_op_of (module, self->handle.id), name, &index, error))
    return NULL;
  return umber_ir_wrap (UMBER_TYPE_IR_VALUE, module,
                        umber_operand_of (module, self->handle.id, index));
}

/**
 * umber_ir_value_get_operands:
 * @self: a value
 * @length: (out): the length of the list
 * @error: return location for an error
 *
 * Returns: (transfer full) (array length=length): the operands in the order of the op table, with
 *   nothing in the place of one that is left out
 * Since: 1.0
 */
UmberIrValue **
umber_ir_value_get_operands (UmberIrValue  *self,
                             guint         *length,
                             GError       **error)
{
  UmberModule *module = umber_ir_open_value (self, UMBER_RIGHTS_READ, error);
  const UmberValue *operands;

  *length = 0;
  if (module == NULL)
    return NULL;

  operands = umber_value_get_operands (module, self->handle.id, length);
  return umber_ir_wrap_all (UMBER_TYPE_IR_VALUE, module, operands, *length, length);
}

/**
 * umber_ir_value_find_users:
 * @self: a value
 * @length: (out): the length of the list
 * @error: return location for an error
 *
 * The IR keeps no lists of uses, so this walks all that can see the value. To learn the users of
 * many values, walk once and note the operands.
 *
 * Returns: (transfer full) (array length=length): the instructions that have it as an operand
 * Since: 1.0
 */
UmberIrValue **
umber_ir_value_find_users (UmberIrValue  *self,
                           guint         *length,
                           GError       **error)
{
  UmberModule *module = umber_ir_open_value (self, UMBER_RIGHTS_READ, error);
  g_autoptr (GArray) users = g_array_new (FALSE, FALSE, sizeof (UmberValue));
  UmberRegion region;

  *length = 0;
  if (module == NULL)
    return NULL;

  region = umber_value_get_region (module, self->handle.id);
  if (region == UMBER_NONE)
    region = UMBER_ROOT_REGION;
  UMBER_FOREACH_BELOW (user, module, region)
    if (umber_ir_uses (module, user, self->handle.id))
      g_array_append_val (users, user);
  return umber_ir_wrap_all (UMBER_TYPE_IR_VALUE, module, (gpointer) users->data, users->len, length);
}

/**
 * umber_ir_value_get_parent:
 * @self: a value
 * @error: return location for an error
 *
 * Returns: (transfer full) (nullable): the region in and below which it is visible; a constant has
 *   none, and is visible everywhere
 * Since: 1.0
 */
UmberIrRegion *
umber_ir_value_get_parent (UmberIrValue  *self,
                           GError       **error)
{
  UmberModule *module = umber_ir_open_value (self, UMBER_RIGHTS_READ, error);

  if (module == NULL)
    return NULL;
  return umber_ir_wrap (UMBER_TYPE_IR_REGION, module,
                        umber_value_get_region (module, self->handle.id));
}

/**
 * umber_ir_value_get_regions:
 * @self: a value
 * @length: (out): the length of the list
 * @error: return location for an error
 *
 * Returns: (transfer full) (array length=length): the regions that it owns: the body of a function
 *   or a `scope`, the two branches of an `if`, the body and the continuing region of a `loop`, or
 *   the cases of a `switch`
 * Since: 1.0
 */
UmberIrRegion **
umber_ir_value_get_regions (UmberIrValue  *self,
                            guint         *length,
                            GError       **error)
{
  UmberModule *module = umber_ir_open_value (self, UMBER_RIGHTS_READ, error);
  UmberIrRegion **regions;

  *length = 0;
  if (module == NULL)
    return NULL;

  *length = umber_construct_get_n_regions (module, self->handle.id);
  regions = g_new0 (UmberIrRegion *, *length + 1);
  for (guint i = 0; i < *length; i++)
    regions[i] = umber_ir_wrap (UMBER_TYPE_IR_REGION, module,
                                umber_construct_get_region (module, self->handle.id, i));
  return regions;
}

/**
 * umber_ir_value_get_results:
 * @self: a value
 * @length: (out): the length of the list
 * @error: return location for an error
 *
 * Returns: (transfer full) (array length=length): what a construct receives from its exits
 * Since: 1.0
 */
UmberIrValue **
umber_ir_value_get_results (UmberIrValue  *self,
                            guint         *length,
                            GError       **error)
{
  UmberModule *module = umber_ir_open_value (self, UMBER_RIGHTS_READ, error);
  const UmberValue *results;

  *length = 0;
  if (module == NULL)
    return NULL;

  results = umber_construct_get_results (module, self->handle.id, length);
  return umber_ir_wrap_all (UMBER_TYPE_IR_VALUE, module, results, *length, length);
}

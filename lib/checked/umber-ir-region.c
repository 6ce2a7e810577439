/* Walks a region, for the checked API. */

#include "umber-ir-private.h"

/**
 * UmberIrRegion:
 *
 * A list of instructions. The root region has a module's declarations. Any other belongs to a
 * function or a construct, and ends in a terminator.
 *
 * The lists that it gives are copies, so a loop over one may edit the module. A region is always
 * the same object, and its methods fail as those of an [class@Umber.IrValue] do.
 *
 * Since: 1.0
 */
G_DEFINE_FINAL_TYPE (UmberIrRegion, umber_ir_region, G_TYPE_OBJECT)

static void
umber_ir_region_class_init (UmberIrRegionClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = umber_ir_handle_finalize;
}

static void
umber_ir_region_init (UmberIrRegion *self)
{
}

/**
 * umber_ir_region_get_owner:
 * @self: a region
 * @error: return location for an error
 *
 * Returns: (transfer full) (nullable): its function or construct; the root region has none
 * Since: 1.0
 */
UmberIrValue *
umber_ir_region_get_owner (UmberIrRegion  *self,
                           GError        **error)
{
  UmberModule *module = umber_ir_open_region (self, UMBER_RIGHTS_READ, error);

  if (module == NULL)
    return NULL;
  return umber_ir_wrap (UMBER_TYPE_IR_VALUE, module,
                        umber_region_get_owner (module, self->handle.id));
}

/**
 * umber_ir_region_get_instructions:
 * @self: a region
 * @length: (out): the length of the list
 * @error: return location for an error
 *
 * Returns: (transfer full) (array length=length): its own instructions, in order
 * Since: 1.0
 */
UmberIrValue **
umber_ir_region_get_instructions (UmberIrRegion  *self,
                                  guint          *length,
                                  GError        **error)
{
  UmberModule *module = umber_ir_open_region (self, UMBER_RIGHTS_READ, error);
  g_autoptr (GArray) found = g_array_new (FALSE, FALSE, sizeof (UmberValue));

  *length = 0;
  if (module == NULL)
    return NULL;

  UMBER_FOREACH_IN (value, module, self->handle.id)
    g_array_append_val (found, value);
  return umber_ir_wrap_all (UMBER_TYPE_IR_VALUE, module, (gpointer) found->data, found->len, length);
}

UmberIrValue **
umber_ir_collect (UmberModule *module,
                  UmberRegion  region,
                  UmberOp      op,
                  guint       *length)
{
  g_autoptr (GArray) found = g_array_new (FALSE, FALSE, sizeof (UmberValue));

  UMBER_FOREACH_BELOW (value, module, region)
    if (op == UMBER_OP_NONE || op == umber_op_of (module, value))
      g_array_append_val (found, value);
  return umber_ir_wrap_all (UMBER_TYPE_IR_VALUE, module, (gpointer) found->data, found->len, length);
}

/**
 * umber_ir_region_walk:
 * @self: a region
 * @length: (out): the length of the list
 * @error: return location for an error
 *
 * Returns: (transfer full) (array length=length): the instructions in and below it, in the order
 *   of the text
 * Since: 1.0
 */
UmberIrValue **
umber_ir_region_walk (UmberIrRegion  *self,
                      guint          *length,
                      GError        **error)
{
  UmberModule *module = umber_ir_open_region (self, UMBER_RIGHTS_READ, error);

  *length = 0;
  return module != NULL ? umber_ir_collect (module, self->handle.id, UMBER_OP_NONE, length) : NULL;
}

static UmberIrValue **
wrap_list (UmberIrRegion      *self,
           const UmberValue *(*get_list) (UmberModule *, UmberRegion, guint *),
           guint              *length,
           GError            **error)
{
  UmberModule *module = umber_ir_open_region (self, UMBER_RIGHTS_READ, error);
  const UmberValue *values;

  *length = 0;
  if (module == NULL)
    return NULL;

  values = get_list (module, self->handle.id, length);
  return umber_ir_wrap_all (UMBER_TYPE_IR_VALUE, module, values, *length, length);
}

/**
 * umber_ir_region_get_labels:
 * @self: a region
 * @length: (out): the length of the list
 * @error: return location for an error
 *
 * Returns: (transfer full) (array length=length): the constants that pick this case of a `switch`;
 *   the default case has nothing (`None`, `null`) among them
 * Since: 1.0
 */
UmberIrValue **
umber_ir_region_get_labels (UmberIrRegion  *self,
                            guint          *length,
                            GError        **error)
{
  return wrap_list (self, umber_region_get_labels, length, error);
}

/**
 * umber_ir_region_get_parameters:
 * @self: a region
 * @length: (out): the length of the list
 * @error: return location for an error
 *
 * Returns: (transfer full) (array length=length): what it receives when it is entered
 * Since: 1.0
 */
UmberIrValue **
umber_ir_region_get_parameters (UmberIrRegion  *self,
                                guint          *length,
                                GError        **error)
{
  return wrap_list (self, umber_region_get_parameters, length, error);
}

/**
 * umber_ir_region_add_parameter:
 * @self: any region but the root
 * @type: of the parameter
 * @error: return location for an error
 *
 * Adds a parameter, for which all that enters the region must then bring a value.
 *
 * Returns: (transfer full): the parameter, or `NULL` with @error set
 * Since: 1.0
 */
UmberIrValue *
umber_ir_region_add_parameter (UmberIrRegion  *self,
                               UmberIrType    *type,
                               GError        **error)
{
  UmberModule *module = umber_ir_open_region (self, UMBER_RIGHTS_EDIT, error);
  UmberType plain;

  if (module == NULL || (plain = umber_ir_unwrap_type (module->types, type, error)) == UMBER_NONE ||
      !umber_op_check (module, UMBER_OP_PARAMETER, &plain, 0, NULL, 0, error))
    return NULL;
  if (self->handle.id == UMBER_ROOT_REGION)
    {
      umber_ir_fail (error, "the root region has no parameters");
      return NULL;
    }

  return umber_ir_wrap (UMBER_TYPE_IR_VALUE, module,
                        umber_region_add_parameter (module, self->handle.id, plain));
}

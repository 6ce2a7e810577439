/* Entry points, inputs and outputs: views of the JSON, as umber-reflected-private.h says. */

#include "umber-entry-point.h"

#include "umber-enum-types.h"
#include "umber-json.h"
#include "umber-reflected-private.h"

/**
 * UmberEntryPoint:
 *
 * A function that the device can start.
 *
 * Its modes, such as `early-fragment-tests`, are among its facts.
 *
 * Since: 1.0
 */
struct _UmberEntryPoint
{
  UmberReflected parent_instance;
};

G_DEFINE_FINAL_TYPE (UmberEntryPoint, umber_entry_point, UMBER_TYPE_REFLECTED)

static void
umber_entry_point_class_init (UmberEntryPointClass *klass)
{
  umber_reflected_install (klass, g_param_spec_enum ("stage", NULL, NULL, UMBER_TYPE_STAGE,
                                                     0, UMBER_REFLECTED_PARAM));
}

static void
umber_entry_point_init (UmberEntryPoint *self)
{
}

/**
 * umber_entry_point_get_stage:
 * @self: an entry point
 *
 * Returns: its stage
 * Since: 1.0
 */
UmberStage
umber_entry_point_get_stage (UmberEntryPoint *self)
{
  g_return_val_if_fail (UMBER_IS_ENTRY_POINT (self), 0);

  return umber_reflected_read_enum (self, "stage", UMBER_TYPE_STAGE);
}

/**
 * umber_entry_point_get_inputs:
 * @self: an entry point
 *
 * Returns: (transfer none) (element-type UmberVarying): its inputs, used or not
 * Since: 1.0
 */
GPtrArray *
umber_entry_point_get_inputs (UmberEntryPoint *self)
{
  g_return_val_if_fail (UMBER_IS_ENTRY_POINT (self), NULL);

  return umber_reflected_get_list (self, "inputs", UMBER_TYPE_VARYING);
}

/**
 * umber_entry_point_get_outputs:
 * @self: an entry point
 *
 * Returns: (transfer none) (element-type UmberVarying): its outputs
 * Since: 1.0
 */
GPtrArray *
umber_entry_point_get_outputs (UmberEntryPoint *self)
{
  g_return_val_if_fail (UMBER_IS_ENTRY_POINT (self), NULL);

  return umber_reflected_get_list (self, "outputs", UMBER_TYPE_VARYING);
}

/**
 * umber_entry_point_get_workgroup_size:
 * @self: an entry point
 * @axis: 0, 1 or 2, for x, y or z
 *
 * A size that is a specialization constant counts with its default.
 *
 * Returns: the invocations of a workgroup along @axis, or 0 if it has none or they are computed
 * Since: 1.0
 */
guint
umber_entry_point_get_workgroup_size (UmberEntryPoint *self,
                                      guint            axis)
{
  UmberJson sizes = { 0 }, size;

  g_return_val_if_fail (UMBER_IS_ENTRY_POINT (self), 0);

  sizes.node = umber_reflected_read (self, "workgroup-size");
  if (axis >= umber_json_length (&sizes))
    return 0;

  size = umber_json_element (&sizes, axis);
  return umber_json_is (&size, UMBER_JSON_INTEGER) ? (guint) umber_json_as_integer (&size) : 0;
}

/**
 * UmberVarying:
 *
 * An input, an output or a payload: what one stage hands to another.
 *
 * `interpolation` and `component` are among its facts, and a payload has `kind`.
 *
 * Since: 1.0
 */
struct _UmberVarying
{
  UmberReflected parent_instance;
};

G_DEFINE_FINAL_TYPE (UmberVarying, umber_varying, UMBER_TYPE_REFLECTED)

static void
umber_varying_class_init (UmberVaryingClass *klass)
{
  umber_reflected_install_slot (klass, "location");
  umber_reflected_install (klass, g_param_spec_string ("builtin", NULL, NULL, NULL,
                                                       UMBER_REFLECTED_PARAM));
  umber_reflected_install (klass, g_param_spec_string ("semantic", NULL, NULL, NULL,
                                                       UMBER_REFLECTED_PARAM));
  umber_reflected_install (klass, g_param_spec_boolean ("used", NULL, NULL, FALSE,
                                                        UMBER_REFLECTED_PARAM));
  umber_reflected_install (klass, g_param_spec_object ("data-type", NULL, NULL, UMBER_TYPE_DATA_TYPE,
                                                       UMBER_REFLECTED_PARAM));
}

static void
umber_varying_init (UmberVarying *self)
{
}

/**
 * umber_varying_get_location:
 * @self: an input or an output
 *
 * Returns: its location, or -1 if it has none
 * Since: 1.0
 */
gint64
umber_varying_get_location (UmberVarying *self)
{
  g_return_val_if_fail (UMBER_IS_VARYING (self), -1);

  return umber_reflected_read_slot (self, "location");
}

/**
 * umber_varying_get_builtin:
 * @self: an input or an output
 *
 * Returns: (nullable): the built-in that it is, such as `frag-coord`
 * Since: 1.0
 */
const char *
umber_varying_get_builtin (UmberVarying *self)
{
  g_return_val_if_fail (UMBER_IS_VARYING (self), NULL);

  return umber_reflected_read_text (self, "builtin");
}

/**
 * umber_varying_get_semantic:
 * @self: an input or an output
 *
 * Returns: (nullable): its semantic in HLSL
 * Since: 1.0
 */
const char *
umber_varying_get_semantic (UmberVarying *self)
{
  g_return_val_if_fail (UMBER_IS_VARYING (self), NULL);

  return umber_reflected_read_text (self, "semantic");
}

/**
 * umber_varying_get_used:
 * @self: an input or an output
 *
 * Returns: whether the code that is left after the passes refers to it
 * Since: 1.0
 */
gboolean
umber_varying_get_used (UmberVarying *self)
{
  g_return_val_if_fail (UMBER_IS_VARYING (self), FALSE);

  return umber_reflected_read_boolean (self, "used");
}

/**
 * umber_varying_get_data_type:
 * @self: an input or an output
 *
 * Returns: (transfer none): its type
 * Since: 1.0
 */
UmberDataType *
umber_varying_get_data_type (UmberVarying *self)
{
  g_return_val_if_fail (UMBER_IS_VARYING (self), NULL);

  return umber_reflected_get_part (self, "type", UMBER_TYPE_DATA_TYPE);
}

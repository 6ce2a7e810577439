/* Types and members: views of the JSON, as umber-reflected-private.h says. */

#include "umber-data-type.h"

#include "umber-enum-types.h"
#include "umber-reflected-private.h"

/**
 * UmberDataType:
 *
 * The type of a resource, an input, an output, a constant or a member, with its layout.
 *
 * An image has the facts `dimension`, `flags` and `format`.
 *
 * Since: 1.0
 */
struct _UmberDataType
{
  UmberReflected parent_instance;
};

G_DEFINE_FINAL_TYPE (UmberDataType, umber_data_type, UMBER_TYPE_REFLECTED)

static void
umber_data_type_class_init (UmberDataTypeClass *klass)
{
  umber_reflected_install (klass, g_param_spec_enum ("kind", NULL, NULL, UMBER_TYPE_TYPE_KIND,
                                                     0, UMBER_REFLECTED_PARAM));
  umber_reflected_install (klass, g_param_spec_enum ("base", NULL, NULL, UMBER_TYPE_BASE,
                                                     0, UMBER_REFLECTED_PARAM));
  umber_reflected_install_count (klass, "lanes");
  umber_reflected_install_count (klass, "columns");
  umber_reflected_install_count (klass, "rows");
  umber_reflected_install_slot (klass, "length");
  umber_reflected_install_count (klass, "stride");
  umber_reflected_install (klass, g_param_spec_object ("element", NULL, NULL, UMBER_TYPE_DATA_TYPE,
                                                       UMBER_REFLECTED_PARAM));
  umber_reflected_install_count (klass, "size");
}

static void
umber_data_type_init (UmberDataType *self)
{
}

/**
 * umber_data_type_get_kind:
 * @self: a type
 *
 * Returns: what kind of type it is
 * Since: 1.0
 */
UmberTypeKind
umber_data_type_get_kind (UmberDataType *self)
{
  g_return_val_if_fail (UMBER_IS_DATA_TYPE (self), 0);

  return umber_reflected_read_enum (self, "kind", UMBER_TYPE_TYPE_KIND);
}

/**
 * umber_data_type_get_base:
 * @self: a type
 *
 * Returns: the type of the numbers in a scalar, a vector, a matrix or an image. In a block, a bool
 *   is a `u32`
 * Since: 1.0
 */
UmberBase
umber_data_type_get_base (UmberDataType *self)
{
  g_return_val_if_fail (UMBER_IS_DATA_TYPE (self), 0);

  return umber_reflected_read_enum (self, "base", UMBER_TYPE_BASE);
}

/**
 * umber_data_type_get_lanes:
 * @self: a type
 *
 * Returns: how many numbers a vector has, or else 0
 * Since: 1.0
 */
guint
umber_data_type_get_lanes (UmberDataType *self)
{
  g_return_val_if_fail (UMBER_IS_DATA_TYPE (self), 0);

  return umber_reflected_read_count (self, "lanes");
}

/**
 * umber_data_type_get_columns:
 * @self: a type
 *
 * Returns: how many vectors a matrix has, which HLSL calls its rows; or else 0
 * Since: 1.0
 */
guint
umber_data_type_get_columns (UmberDataType *self)
{
  g_return_val_if_fail (UMBER_IS_DATA_TYPE (self), 0);

  return umber_reflected_read_count (self, "columns");
}

/**
 * umber_data_type_get_rows:
 * @self: a type
 *
 * Returns: how many numbers each vector of a matrix has, or else 0
 * Since: 1.0
 */
guint
umber_data_type_get_rows (UmberDataType *self)
{
  g_return_val_if_fail (UMBER_IS_DATA_TYPE (self), 0);

  return umber_reflected_read_count (self, "rows");
}

/**
 * umber_data_type_get_length:
 * @self: a type
 *
 * Returns: how many elements an array has, or -1 if its buffer, its binding or a specialization
 *   constant decides
 * Since: 1.0
 */
gint64
umber_data_type_get_length (UmberDataType *self)
{
  g_return_val_if_fail (UMBER_IS_DATA_TYPE (self), -1);

  return umber_reflected_read_slot (self, "length");
}

/**
 * umber_data_type_get_stride:
 * @self: a type
 *
 * Returns: the bytes from one element of an array to the next, or 0 outside a block
 * Since: 1.0
 */
guint
umber_data_type_get_stride (UmberDataType *self)
{
  g_return_val_if_fail (UMBER_IS_DATA_TYPE (self), 0);

  return umber_reflected_read_count (self, "stride");
}

/**
 * umber_data_type_get_element:
 * @self: a type
 *
 * Returns: (transfer none) (nullable): the type of an array's elements
 * Since: 1.0
 */
UmberDataType *
umber_data_type_get_element (UmberDataType *self)
{
  g_return_val_if_fail (UMBER_IS_DATA_TYPE (self), NULL);

  return umber_reflected_get_part (self, "element", UMBER_TYPE_DATA_TYPE);
}

/**
 * umber_data_type_get_size:
 * @self: a type
 *
 * Returns: the bytes up to the end of a struct's last member, or 0 outside a block
 * Since: 1.0
 */
guint
umber_data_type_get_size (UmberDataType *self)
{
  g_return_val_if_fail (UMBER_IS_DATA_TYPE (self), 0);

  return umber_reflected_read_count (self, "size");
}

/**
 * umber_data_type_get_members:
 * @self: a type
 *
 * Returns: (transfer none) (element-type UmberField): a struct's members
 * Since: 1.0
 */
GPtrArray *
umber_data_type_get_members (UmberDataType *self)
{
  g_return_val_if_fail (UMBER_IS_DATA_TYPE (self), NULL);

  return umber_reflected_get_list (self, "members", UMBER_TYPE_FIELD);
}

/**
 * umber_data_type_find_member:
 * @self: a type
 * @name: a name in the source
 *
 * Returns: (transfer none) (nullable): the member of that name
 * Since: 1.0
 */
UmberField *
umber_data_type_find_member (UmberDataType *self,
                             const char    *name)
{
  g_return_val_if_fail (UMBER_IS_DATA_TYPE (self), NULL);
  g_return_val_if_fail (name != NULL, NULL);

  return umber_reflected_find (self, "members", UMBER_TYPE_FIELD, name);
}

/**
 * UmberField:
 *
 * A member of a struct or a block.
 *
 * Since: 1.0
 */
struct _UmberField
{
  UmberReflected parent_instance;
};

G_DEFINE_FINAL_TYPE (UmberField, umber_field, UMBER_TYPE_REFLECTED)

static void
umber_field_class_init (UmberFieldClass *klass)
{
  umber_reflected_install (klass, g_param_spec_object ("data-type", NULL, NULL, UMBER_TYPE_DATA_TYPE,
                                                       UMBER_REFLECTED_PARAM));
  umber_reflected_install_count (klass, "offset");
  umber_reflected_install_count (klass, "size");
  umber_reflected_install_count (klass, "matrix-stride");
  umber_reflected_install (klass, g_param_spec_boolean ("row-major", NULL, NULL, FALSE,
                                                        UMBER_REFLECTED_PARAM));
}

static void
umber_field_init (UmberField *self)
{
}

/**
 * umber_field_get_data_type:
 * @self: a member
 *
 * Returns: (transfer none): its type
 * Since: 1.0
 */
UmberDataType *
umber_field_get_data_type (UmberField *self)
{
  g_return_val_if_fail (UMBER_IS_FIELD (self), NULL);

  return umber_reflected_get_part (self, "type", UMBER_TYPE_DATA_TYPE);
}

/**
 * umber_field_get_offset:
 * @self: a member
 *
 * Returns: the bytes from the start of its struct, or 0 outside a block
 * Since: 1.0
 */
guint
umber_field_get_offset (UmberField *self)
{
  g_return_val_if_fail (UMBER_IS_FIELD (self), 0);

  return umber_reflected_read_count (self, "offset");
}

/**
 * umber_field_get_size:
 * @self: a member
 *
 * Returns: the bytes that it covers, or 0 outside a block
 * Since: 1.0
 */
guint
umber_field_get_size (UmberField *self)
{
  g_return_val_if_fail (UMBER_IS_FIELD (self), 0);

  return umber_reflected_read_count (self, "size");
}

/**
 * umber_field_get_matrix_stride:
 * @self: a member
 *
 * Returns: for a matrix or an array of them, the bytes from one stored vector to the next; or else
 *   0
 * Since: 1.0
 */
guint
umber_field_get_matrix_stride (UmberField *self)
{
  g_return_val_if_fail (UMBER_IS_FIELD (self), 0);

  return umber_reflected_read_count (self, "matrix-stride");
}

/**
 * umber_field_get_row_major:
 * @self: a member
 *
 * Returns: whether those vectors are rows in the sense of GLSL and SPIR-V. That is so for HLSL's
 *   `column_major`
 * Since: 1.0
 */
gboolean
umber_field_get_row_major (UmberField *self)
{
  g_return_val_if_fail (UMBER_IS_FIELD (self), FALSE);

  return umber_reflected_read_boolean (self, "row-major");
}

/* Makes types for the checked API. A cache forgets no type, and one that is impossible would make
 * its module invalid for good, so each is checked before it is made. */

#include "umber-ir-private.h"

#include "umber-enum-types.h"

/* Making a type is no edit, so a back end may. */
static gboolean
open_cache (UmberTypeCache  *self,
            GError         **error)
{
  g_return_val_if_fail (UMBER_IS_TYPE_CACHE (self), FALSE);

  return umber_access_check (self, UMBER_RIGHTS_READ, error);
}

static UmberType
unwrap_part (UmberTypeCache  *self,
             UmberIrType     *part,
             GError         **error)
{
  UmberType type = umber_ir_unwrap_type (self, part, error);

  if (umber_type_info (self, type)->depth < UMBER_MAX_NESTING)
    return type;

  umber_ir_fail (error, "a type nests deeper than the limit of %d", UMBER_MAX_NESTING);
  return UMBER_NONE;
}

static gboolean
check_enum (GType    type,
            guint32  number,
            GError **error)
{
  return umber_is_enum_value (type, number) ||
         umber_ir_fail (error, "%u is no %s", number, g_type_name (type));
}

/* Reads "f32", "f32x3" or "f32x3x4". */
static UmberType
parse_numeric (const char *name)
{
  g_autoptr (GEnumClass) bases = g_type_class_ref (UMBER_TYPE_BASE);
  g_auto (GStrv) words = g_strsplit (name, "x", 3);
  const GEnumValue *base = words[0] != NULL ? g_enum_get_value_by_nick (bases, words[0]) : NULL;
  guint64 sizes[2] = { 1, 1 };

  if (base == NULL)
    return UMBER_NONE;
  for (guint i = 1; words[i] != NULL; i++)
    if (!g_ascii_string_to_unsigned (words[i], 10, 2, 4, &sizes[i - 1], NULL))
      return UMBER_NONE;

  return sizes[1] > 1 ? umber_matrix_type (base->value, sizes[1], sizes[0])
                      : UMBER_VECTOR (base->value, sizes[0]);
}

/**
 * umber_type_cache_lookup:
 * @self: a type cache
 * @name: a scalar, a vector or a matrix, such as `bool`, `u32x2` or `f32x3x4`, which has four
 *   columns of three; or `sampler`, `acceleration-structure` or `ray-query`
 * @error: return location for an error
 *
 * Gives a type that one word names.
 *
 * Returns: (transfer full): the type, or `NULL` with @error set
 * Since: 1.0
 */
UmberIrType *
umber_type_cache_lookup (UmberTypeCache  *self,
                         const char      *name,
                         GError         **error)
{
  UmberType type;

  g_return_val_if_fail (name != NULL, NULL);

  if (!open_cache (self, error))
    return NULL;

  if (g_str_equal (name, "sampler"))
    type = umber_type_cache_get_sampler (self);
  else if (g_str_equal (name, "acceleration-structure"))
    type = umber_type_cache_get_acceleration_structure (self);
  else if (g_str_equal (name, "ray-query"))
    type = umber_type_cache_get_ray_query (self);
  else
    type = parse_numeric (name);

  if (type == UMBER_NONE)
    g_set_error (error, UMBER_ERROR, UMBER_ERROR_NOT_FOUND,
                 "unknown type '%s'; names read like 'bool', 'u32x2' and 'f32x4x4'", name);
  return umber_ir_wrap_type (self, type);
}

/**
 * umber_type_cache_make_array:
 * @self: a type cache
 * @element: the type of each element
 * @length: how many there are, or 0 for as many as its buffer or its binding has
 * @error: return location for an error
 *
 * Returns: (transfer full): the type, or `NULL` with @error set
 * Since: 1.0
 */
UmberIrType *
umber_type_cache_make_array (UmberTypeCache  *self,
                             UmberIrType     *element,
                             guint            length,
                             GError         **error)
{
  UmberType part;

  if (!open_cache (self, error) || (part = unwrap_part (self, element, error)) == UMBER_NONE)
    return NULL;

  return umber_ir_wrap_type (self, length > 0
                                     ? umber_type_cache_get_array (self, part, length, 0)
                                     : umber_type_cache_get_open_array (self, part, UMBER_NONE, 0));
}

/**
 * umber_type_cache_make_struct:
 * @self: a type cache
 * @name: (nullable): its name
 * @member_names: (array length=n_member_names): a name for each member
 * @n_member_names: the length of @member_names
 * @members: (array length=n_members): their types
 * @n_members: the length of @members
 * @error: return location for an error
 *
 * Gives a struct without a layout. The names are part of its identity.
 *
 * Returns: (transfer full): the type, or `NULL` with @error set
 * Since: 1.0
 */
UmberIrType *
umber_type_cache_make_struct (UmberTypeCache     *self,
                              const char         *name,
                              const char *const  *member_names,
                              guint               n_member_names,
                              UmberIrType       **members,
                              guint               n_members,
                              GError            **error)
{
  g_autofree UmberMember *plain = g_new0 (UmberMember, n_members + 1);

  if (!open_cache (self, error))
    return NULL;
  if (n_member_names != n_members)
    {
      umber_ir_fail (error, "there are %u names for %u members", n_member_names, n_members);
      return NULL;
    }

  for (guint i = 0; i < n_members; i++)
    {
      plain[i] = (UmberMember) { member_names[i], unwrap_part (self, members[i], error),
                                 UMBER_NO_OFFSET };
      if (plain[i].type == UMBER_NONE)
        return NULL;
    }

  return umber_ir_wrap_type (self, umber_type_cache_get_struct (self, name, plain, n_members, FALSE));
}

/**
 * umber_type_cache_make_block:
 * @self: a type cache
 * @contents: a struct that holds no `bool` and no resource
 * @layout: the rules that give its members their offsets and strides
 * @error: return location for an error
 *
 * Gives the type that a buffer or the push constants hold.
 *
 * Returns: (transfer full): the type, or `NULL` with @error set
 * Since: 1.0
 */
UmberIrType *
umber_type_cache_make_block (UmberTypeCache  *self,
                             UmberIrType     *contents,
                             UmberLayout      layout,
                             GError         **error)
{
  const UmberTypeInfo *info;
  UmberType type;

  if (!open_cache (self, error) || !check_enum (UMBER_TYPE_LAYOUT, layout, error) ||
      (type = umber_ir_unwrap_type (self, contents, error)) == UMBER_NONE)
    return NULL;

  info = umber_type_info (self, umber_type_info (self, type)->bare);
  if (info->kind != UMBER_KIND_STRUCT ||
      info->traits & (UMBER_TRAIT_HOLDS_BOOL | UMBER_TRAIT_HOLDS_RESOURCE))
    {
      umber_ir_fail (error, "a block is a struct that holds no bool and no resource");
      return NULL;
    }

  type = umber_type_cache_get_struct (self, info->name, info->members, info->length, TRUE);
  return umber_ir_wrap_type (self, umber_type_cache_lay_out (self, type, layout));
}

/**
 * umber_type_cache_make_pointer:
 * @self: a type cache
 * @mode: where it points
 * @pointee: what it points to
 * @error: return location for an error
 *
 * Gives the type of a `variable` or a deref.
 *
 * Returns: (transfer full): the type, or `NULL` with @error set
 * Since: 1.0
 */
UmberIrType *
umber_type_cache_make_pointer (UmberTypeCache  *self,
                               UmberMode        mode,
                               UmberIrType     *pointee,
                               GError         **error)
{
  UmberType part;

  if (!open_cache (self, error) || !check_enum (UMBER_TYPE_MODE, mode, error) ||
      (part = unwrap_part (self, pointee, error)) == UMBER_NONE)
    return NULL;

  return umber_ir_wrap_type (self, umber_type_cache_get_pointer (self, mode, part));
}

/**
 * umber_type_cache_make_image:
 * @self: a type cache
 * @dimension: its shape
 * @base: the lanes of a texel, as a shader sees them
 * @flags: its sort
 * @format: the format that it states, if any
 * @error: return location for an error
 *
 * Returns: (transfer full): the type, or `NULL` with @error set
 * Since: 1.0
 */
UmberIrType *
umber_type_cache_make_image (UmberTypeCache   *self,
                             UmberDimension    dimension,
                             UmberBase         base,
                             UmberImageFlags   flags,
                             UmberFormat       format,
                             GError          **error)
{
  UmberTypeInfo image = { .dimension = dimension, .image_flags = flags };

  if (!open_cache (self, error) || !check_enum (UMBER_TYPE_BASE, base, error) ||
      !check_enum (UMBER_TYPE_FORMAT, format, error))
    return NULL;

  image.bits = umber_type_info (self, UMBER_SCALAR (base))->bits;
  if (!umber_is_possible_image (&image))
    {
      umber_ir_fail (error, "no image can have this type");
      return NULL;
    }

  return umber_ir_wrap_type (self, umber_type_cache_get_image (self, dimension, base, flags, format));
}

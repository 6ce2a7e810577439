/* Reads types. What the validator checks of them is left to it. */

#include "reader.h"

static UmberBase
read_base (Reader *r)
{
  guint32 rank = read_number (r, ORDER_TINY);

  if (rank >= N_BASES)
    read_fail (r, "there is no such scalar" LATER);
  return binary_ranked_bases[rank];
}

static UmberType
read_numeric (Reader *r)
{
  UmberBase base = read_base (r);
  guint rows = 1 + (guint) read_bits (r, 2);

  if (rows > 1 && base >= UMBER_BASE_F16 && base <= UMBER_BASE_F64 && read_flag (r))
    return UMBER_NUMERIC (base, 1 + (guint) read_bits (r, 2), rows);
  return UMBER_VECTOR (base, rows);
}

const char *
read_name (Reader *r)
{
  return read_flag (r) ? read_string (r) : NULL;
}

static UmberType
read_part (Reader *r)
{
  UmberType type = read_type (r);

  if (type == UMBER_NONE)
    read_fail (r, "a type has a void part");
  return type;
}

static UmberType
read_array (Reader *r)
{
  UmberType element = read_part (r);
  LengthTag tag = read_tag (r, N_LENGTH_TAGS);
  guint32 length = tag == LENGTH_FIXED         ? read_number (r, ORDER_COUNT)
                   : tag == LENGTH_SPECIALIZED ? read_item (r, &r->globals)
                                               : UMBER_NONE;
  guint32 stride = read_flag (r) ? read_size (r) : 0;

  if (tag == LENGTH_SPECIALIZED && umber_value_get_op (r->module, length) == UMBER_OP_FUNCTION)
    read_fail (r, "an array's length is a function");
  return tag == LENGTH_FIXED ? umber_type_cache_get_array (r->cache, element, length, stride)
                             : umber_type_cache_get_open_array (r->cache, element, length, stride);
}

static UmberType
read_struct (Reader *r)
{
  gboolean is_block = read_flag (r);
  gboolean has_matrices = read_flag (r);
  gboolean has_names = read_flag (r);
  const char *name = has_names ? read_name (r) : NULL;
  guint32 length = read_number (r, ORDER_SMALL), end = 0;
  UmberMember *members = NULL;
  guint n_members = 0;

  while (n_members < length)
    {
      UmberMember member = { has_names ? read_name (r) : NULL, .offset = UMBER_NO_OFFSET };
      OffsetTag tag;

      member.type = read_part (r);
      if (has_matrices && read_flag (r))
        {
          member.matrix_stride = read_size (r);
          member.row_major = read_flag (r);
        }
      tag = read_tag (r, N_OFFSET_TAGS);
      if (tag != OFFSET_NONE)
        {
          member.offset = end + (tag == OFFSET_STATED ? read_size (r) : 0);
          end = binary_predict_offset (r->module, &member);
        }
      umber_arena_append (r->arena, members, n_members, member);
    }
  return umber_type_cache_get_struct (r->cache, name, members, n_members, is_block);
}

UmberType
read_pointer_type (Reader *r,
                   guint   order)
{
  UmberMode mode = read_enum (r, order, UMBER_TYPE_MODE, "mode");

  return umber_type_cache_get_pointer (r->cache, mode, read_type (r));
}

static UmberType
read_image (Reader *r)
{
  UmberDimension dimension = read_enum (r, ORDER_SMALL, UMBER_TYPE_DIMENSION, "dimension");
  UmberBase texel = read_base (r);
  UmberImageFlags flags = read_enum (r, ORDER_TINY, UMBER_TYPE_IMAGE_FLAGS, "set of image flags");

  return umber_type_cache_get_image (r->cache, dimension, texel, flags,
                                     read_enum (r, ORDER_TINY, UMBER_TYPE_FORMAT, "format"));
}

static UmberType
read_definition (Reader *r)
{
  guint64 kind = (guint64) UMBER_KIND_ARRAY + read_number (r, ORDER_SMALL);

  switch (kind)
    {
    case UMBER_KIND_ARRAY:
      return read_array (r);
    case UMBER_KIND_STRUCT:
      return read_struct (r);
    case UMBER_KIND_POINTER:
      return read_pointer_type (r, ORDER_OP);
    case UMBER_KIND_IMAGE:
      return read_image (r);
    case UMBER_KIND_SAMPLER:
      return umber_type_cache_get_sampler (r->cache);
    case UMBER_KIND_ACCELERATION_STRUCTURE:
      return umber_type_cache_get_acceleration_structure (r->cache);
    case UMBER_KIND_RAY_QUERY:
      return umber_type_cache_get_ray_query (r->cache);
    default:
      read_fail (r, "there is no such kind of type" LATER);
    }
}

UmberType
read_type (Reader *r)
{
  UmberType type = UMBER_NONE;

  switch (read_tag (r, N_TYPE_TAGS))
    {
    case TYPE_NUMERIC:
      return read_numeric (r);
    case TYPE_KNOWN:
      return read_item (r, &r->types);
    case TYPE_VOID:
      return UMBER_NONE;
    }

  /* A type nests through known ones too, which takes no recursion here. */
  if (++r->type_depth <= UMBER_MAX_NESTING + 1)
    type = read_definition (r);
  if (type == UMBER_NONE || umber_module_describe (r->module, type)->depth > UMBER_MAX_NESTING)
    read_fail (r, "a type nests more than %d deep", UMBER_MAX_NESTING);
  r->type_depth--;
  list_add (r, &r->types, type);
  return type;
}

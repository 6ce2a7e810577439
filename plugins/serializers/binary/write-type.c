/* Writes types. Each is spelled out where it is first used, and is known by its number after that. */

#include "writer.h"

static void
write_base (Writer    *w,
            UmberBase  base)
{
  guint rank = 0;

  while (binary_ranked_bases[rank] != base)
    rank++;
  write_number (w, rank, ORDER_TINY);
}

static void
write_numeric (Writer              *w,
               const UmberTypeInfo *info)
{
  gboolean is_matrix = info->kind == UMBER_KIND_MATRIX;
  guint rows = is_matrix ? info->components / info->length : info->length;

  write_base (w, info->base);
  write_bits (w, rows - 1, 2);
  if (rows > 1 && info->traits & UMBER_TRAIT_FLOAT && write_flag (w, is_matrix))
    write_bits (w, info->length - 1, 2);
}

void
write_name (Writer     *w,
            const char *name)
{
  if (write_flag (w, name != NULL))
    write_string (w, name);
}

static void
write_length_value (Writer     *w,
                    UmberValue  length)
{
  w->is_invalid |= umber_value_get_region (w->module, length) != umber_module_get_root (w->module);
  write_place (w, w->places[length], w->n_globals);
}

static void
write_array (Writer              *w,
             const UmberTypeInfo *info)
{
  LengthTag tag = info->length_value                                       ? LENGTH_SPECIALIZED
                  : info->length == 0 && info->traits & UMBER_TRAIT_UNSIZED ? LENGTH_UNSIZED
                                                                            : LENGTH_FIXED;

  write_type (w, info->element);
  write_tag (w, tag, N_LENGTH_TAGS);
  if (tag == LENGTH_FIXED)
    write_number (w, info->length, ORDER_COUNT);
  else if (tag == LENGTH_SPECIALIZED)
    write_length_value (w, umber_value_resolve (w->module, info->length_value));
  if (write_flag (w, info->stride != 0))
    write_size (w, info->stride);
}

static void
write_struct (Writer              *w,
              const UmberTypeInfo *info)
{
  gboolean has_names = info->name != NULL, has_matrices = FALSE;
  guint32 end = 0;

  for (guint i = 0; i < info->length; i++)
    {
      has_names |= info->members[i].name != NULL;
      has_matrices |= info->members[i].matrix_stride != 0 || info->members[i].row_major;
    }

  write_flag (w, (info->traits & UMBER_TRAIT_BLOCK) != 0);
  write_flag (w, has_matrices);
  if (write_flag (w, has_names))
    write_name (w, info->name);
  write_number (w, info->length, ORDER_SMALL);

  for (const UmberMember *member = info->members; member < info->members + info->length; member++)
    {
      OffsetTag tag = member->offset == UMBER_NO_OFFSET ? OFFSET_NONE
                      : member->offset == end           ? OFFSET_PREDICTED
                                                        : OFFSET_STATED;

      if (has_names)
        write_name (w, member->name);
      write_type (w, member->type);
      if (has_matrices && write_flag (w, member->matrix_stride != 0 || member->row_major))
        {
          write_size (w, member->matrix_stride);
          write_flag (w, member->row_major);
        }
      write_tag (w, tag, N_OFFSET_TAGS);
      if (tag == OFFSET_STATED)
        write_size (w, member->offset - end);
      if (tag != OFFSET_NONE)
        end = binary_predict_offset (w->module, member);
    }
}

static void
write_definition (Writer              *w,
                  const UmberTypeInfo *info)
{
  write_number (w, info->kind - UMBER_KIND_ARRAY, ORDER_SMALL);
  if (info->kind == UMBER_KIND_ARRAY)
    write_array (w, info);
  else if (info->kind == UMBER_KIND_STRUCT)
    write_struct (w, info);
  else if (info->kind == UMBER_KIND_POINTER)
    {
      write_number (w, info->mode, ORDER_OP);
      write_type (w, info->element);
    }
  else if (info->kind == UMBER_KIND_IMAGE)
    {
      write_number (w, info->dimension, ORDER_SMALL);
      write_base (w, info->base);
      write_number (w, info->image_flags, ORDER_TINY);
      write_number (w, info->format, ORDER_TINY);
    }
}

void
write_type (Writer    *w,
            UmberType  type)
{
  const UmberTypeInfo *info = umber_module_describe (w->module, type);
  TypeTag tag = type == UMBER_NONE              ? TYPE_VOID
                : info->kind < UMBER_KIND_ARRAY ? TYPE_NUMERIC
                : w->type_places[type] != 0     ? TYPE_KNOWN
                                                : TYPE_NEW;

  write_tag (w, tag, N_TYPE_TAGS);
  if (tag == TYPE_NUMERIC)
    write_numeric (w, info);
  else if (tag == TYPE_KNOWN)
    write_place (w, w->type_places[type], w->n_types);
  else if (tag == TYPE_NEW)
    {
      write_definition (w, info);
      w->type_places[type] = ++w->n_types;
    }
}

/* Prints types. A struct is declared when it is first mentioned, after those that it holds. */

#include "printer.h"

static void
print_nicks (Printer *printer,
             GType    type,
             guint32  number)
{
  text_append_nicks (printer->out, type, number, '|');
}

static void
print_member (Printer           *printer,
              const UmberMember *member)
{
  const char *lead = " [";

  print_text (printer, "  ");
  if (member->name != NULL)
    {
      /* Without quotes, a leading $ would start a type. */
      (member->name[0] == '$' ? print_string : print_name) (printer, member->name);
      print_text (printer, ": ");
    }
  print_type (printer, member->type);

  if (member->offset != UMBER_NO_OFFSET)
    {
      g_string_append_printf (printer->out, "%soffset: %u", lead, member->offset);
      lead = ", ";
    }
  if (member->matrix_stride != 0)
    {
      g_string_append_printf (printer->out, "%smatrix-stride: %u", lead, member->matrix_stride);
      lead = ", ";
    }
  if (member->row_major)
    {
      g_string_append_printf (printer->out, "%srow-major", lead);
      lead = ", ";
    }
  print_text (printer, *lead == ',' ? "]\n" : "\n");
}

static void
declare_struct (Printer             *printer,
                const UmberTypeInfo *info,
                Spelling            *spelling)
{
  g_autoptr (GString) members = g_string_new (NULL);
  GString *item = printer->out;

  printer->out = members;
  for (guint i = 0; i < info->length; i++)
    print_member (printer, &info->members[i]);

  *spelling = namespace_add (&printer->structs, info->name);
  printer->out = printer->declarations;
  print_text (printer, info->traits & UMBER_TRAIT_BLOCK ? "block " : "struct ");
  print_spelling (printer, spelling);
  g_string_append_printf (printer->out, " {%s%s}\n\n", info->length ? "\n" : "", members->str);
  printer->out = item;
}

static void
print_array (Printer             *printer,
             const UmberTypeInfo *info)
{
  print_text (printer, "array<");
  print_type (printer, info->element);

  if (info->length_value != UMBER_NONE)
    {
      print_text (printer, ", ");
      print_operand (printer, umber_value_resolve (printer->module, info->length_value));
    }
  else if (info->length != 0 || !(info->traits & UMBER_TRAIT_UNSIZED))
    {
      g_string_append_printf (printer->out, ", %u", info->length);
    }

  if (info->stride != 0)
    g_string_append_printf (printer->out, ", stride: %u", info->stride);
  print_text (printer, ">");
}

static void
print_image (Printer             *printer,
             const UmberTypeInfo *info)
{
  print_text (printer, "image<");
  print_nicks (printer, UMBER_TYPE_DIMENSION, info->dimension);
  print_text (printer, ", ");
  print_nicks (printer, UMBER_TYPE_BASE, info->base);

  if (info->image_flags != 0)
    {
      print_text (printer, ", ");
      print_nicks (printer, UMBER_TYPE_IMAGE_FLAGS, info->image_flags);
    }
  if (info->format != UMBER_FORMAT_UNKNOWN)
    {
      print_text (printer, ", format: ");
      print_nicks (printer, UMBER_TYPE_FORMAT, info->format);
    }
  print_text (printer, ">");
}

void
print_type (Printer  *printer,
            UmberType type)
{
  UmberTypeCache *cache = umber_module_get_type_cache (printer->module);
  const UmberTypeInfo *info;

  if (type >= umber_type_cache_get_bound (cache) ||
      umber_type_cache_describe (cache, type)->depth > PRINT_MAX_DEPTH)
    {
      print_text (printer, "?");
      return;
    }

  info = umber_type_cache_describe (cache, type);
  switch (info->kind)
    {
    case UMBER_KIND_VOID:
      print_text (printer, "?void");
      break;

    case UMBER_KIND_SCALAR:
      print_nicks (printer, UMBER_TYPE_BASE, info->base);
      break;

    case UMBER_KIND_VECTOR:
    case UMBER_KIND_MATRIX:
      print_type (printer, info->element);
      g_string_append_printf (printer->out, "x%u", info->length);
      break;

    case UMBER_KIND_ARRAY:
      print_array (printer, info);
      break;

    case UMBER_KIND_STRUCT:
      if (printer->struct_spellings[type].sigil == 0)
        declare_struct (printer, info, &printer->struct_spellings[type]);
      print_spelling (printer, &printer->struct_spellings[type]);
      break;

    case UMBER_KIND_POINTER:
      print_text (printer, "ptr<");
      print_nicks (printer, UMBER_TYPE_MODE, info->mode);
      print_text (printer, ", ");
      print_type (printer, info->element);
      print_text (printer, ">");
      break;

    case UMBER_KIND_IMAGE:
      print_image (printer, info);
      break;

    case UMBER_KIND_SAMPLER:
    case UMBER_KIND_ACCELERATION_STRUCTURE:
    case UMBER_KIND_RAY_QUERY:
      print_nicks (printer, UMBER_TYPE_TYPE_KIND, info->kind);
      break;
    }
}

/* The IR types of HLSL's values. */

#include "lowerer.h"

static UmberType
lower_numeric (Lowerer        *l,
               const HlslType *type,
               UmberBase       base)
{
  if (!hlsl_is_grid (type))
    return UMBER_VECTOR (base, type->components);
  if (hlsl_is_float (type->scalar))
    return umber_matrix_type (base, type->rows, type->columns);
  return umber_type_cache_get_array (l->unit->types, UMBER_VECTOR (base, type->columns), type->rows,
                                     0);
}

static UmberType
lower_struct (Lowerer    *l,
              HlslRecord *record)
{
  UmberMember *members;

  if (record->lowered != UMBER_NONE)
    return record->lowered;

  members = umber_arena_new0 (l->unit->arena, UmberMember, record->n_fields);
  for (guint i = 0; i < record->n_fields; i++)
    members[i] = (UmberMember) { hlsl_variable_name (record->fields[i]),
                                lower_type (l, record->fields[i]->type), UMBER_NO_OFFSET };
  record->lowered = umber_type_cache_get_struct (l->unit->types, record->name, members,
                                                 record->n_fields, FALSE);
  return record->lowered;
}

/* The format that a storage image or a typed buffer is taken to have, by its texel's type. */
static UmberFormat
guess_format (HlslScalar scalar,
              guint      lanes)
{
  static const guint8 formats[HLSL_N_SCALARS][4] = {
    [HLSL_FLOAT] = { UMBER_FORMAT_R32F, UMBER_FORMAT_RG32F, 0, UMBER_FORMAT_RGBA32F },
    [HLSL_HALF] = { UMBER_FORMAT_R16F, UMBER_FORMAT_RG16F, 0, UMBER_FORMAT_RGBA16F },
    [HLSL_MIN16FLOAT] = { UMBER_FORMAT_R16F, UMBER_FORMAT_RG16F, 0, UMBER_FORMAT_RGBA16F },
    [HLSL_INT] = { UMBER_FORMAT_R32I, UMBER_FORMAT_RG32I, 0, UMBER_FORMAT_RGBA32I },
    [HLSL_MIN16INT] = { UMBER_FORMAT_R16I, UMBER_FORMAT_RG16I, 0, UMBER_FORMAT_RGBA16I },
    [HLSL_UINT] = { UMBER_FORMAT_R32UI, UMBER_FORMAT_RG32UI, 0, UMBER_FORMAT_RGBA32UI },
    [HLSL_MIN16UINT] = { UMBER_FORMAT_R16UI, UMBER_FORMAT_RG16UI, 0, UMBER_FORMAT_RGBA16UI },
    [HLSL_INT64] = { UMBER_FORMAT_R64I },
    [HLSL_UINT64] = { UMBER_FORMAT_R64UI },
  };

  return formats[scalar][lanes - 1];
}

static gboolean
are_twins (UmberBase a,
           UmberBase b)
{
  return MAX (a, b) == MIN (a, b) + 1 &&
         (MIN (a, b) == UMBER_BASE_I32 || MIN (a, b) == UMBER_BASE_I64);
}

/* Where the format's integers have the other signedness, *@texel becomes theirs. DXC allows that of
 * an image that is only read. */
static UmberFormat
read_format (Lowerer             *l,
             const HlslAttribute *attribute,
             gboolean             is_writable,
             UmberBase           *texel)
{
  g_autoptr (GEnumClass) formats = g_type_class_ref (UMBER_TYPE_FORMAT);
  const GEnumValue *found = g_enum_get_value_by_nick (formats, attribute->text);
  UmberSuggestion suggestion = { .typed = attribute->text };
  UmberBase base;

  if (found == NULL)
    {
      for (guint i = 0; i < formats->n_values; i++)
        umber_suggestion_consider (&suggestion, formats->values[i].value_nick);
      hlsl_error (l->unit, attribute->span, "unknown image format '%s'%s", attribute->text,
                  hlsl_suggest (l->unit, &suggestion));
      return UMBER_FORMAT_UNKNOWN;
    }

  if (found->value >= UMBER_FORMAT_R64UI)
    base = found->value == UMBER_FORMAT_R64UI ? UMBER_BASE_U64 : UMBER_BASE_I64;
  else
    base = found->value >= UMBER_FORMAT_RGBA32UI ? UMBER_BASE_U32
           : found->value >= UMBER_FORMAT_RGBA32I ? UMBER_BASE_I32
                                                  : UMBER_BASE_F32;
  if (found->value == UMBER_FORMAT_UNKNOWN)
    return UMBER_FORMAT_UNKNOWN;
  if (base != *texel && (is_writable || !are_twins (base, *texel)))
    hlsl_error (l->unit, attribute->span, "the format '%s' does not hold this type of texel",
                attribute->text);
  else
    *texel = base;
  return found->value;
}

UmberType
lower_image_type (Lowerer             *l,
                  const HlslType      *type,
                  const HlslAttribute *attributes)
{
  const HlslAttribute *format = hlsl_find_attribute (attributes, HLSL_ATTRIBUTE_IMAGE_FORMAT);
  gboolean is_combined = hlsl_find_attribute (attributes, HLSL_ATTRIBUTE_COMBINED_SAMPLER) != NULL;
  const HlslObject *object = type->object;
  HlslScalar scalar = type->element->scalar;
  UmberFormat chosen = UMBER_FORMAT_UNKNOWN;
  UmberBase texel;

  /* Vulkan's texels have 32 bits, or 64 if they are integers. */
  if (scalar == HLSL_INT64 || scalar == HLSL_UINT64)
    texel = hlsl_scalar_base (scalar);
  else
    texel = hlsl_is_float (scalar)                              ? UMBER_BASE_F32
            : hlsl_is_unsigned (scalar) || scalar == HLSL_BOOL ? UMBER_BASE_U32
                                                                : UMBER_BASE_I32;
  if (scalar == HLSL_DOUBLE || (hlsl_scalar_bits (scalar) == 64 && type->element->components > 1))
    hlsl_unsupported (l->unit, l->span, "texels of doubles, or of several 64-bit integers,");

  if (format != NULL)
    chosen = read_format (l, format, (object->abilities & HLSL_CAN_WRITE) != 0, &texel);
  else if (!l->unit->options->unknown_image_format &&
           (object->abilities & HLSL_CAN_WRITE || object->dimension == UMBER_DIMENSION_BUFFER))
    chosen = guess_format (scalar, type->element->components);

  return umber_type_cache_get_image (l->unit->types, object->dimension, texel,
                                     object->image_flags | (is_combined ? UMBER_IMAGE_COMBINED : 0),
                                     chosen);
}

UmberType
lower_counted_buffer_type (Lowerer   *l,
                           UmberType  block_pointer)
{
  UmberMember pair[] = {
    { "block", block_pointer, UMBER_NO_OFFSET },
    { "counter", lower_counter_pointer (l), UMBER_NO_OFFSET },
  };

  return umber_type_cache_get_struct (l->unit->types, "CountedBuffer", pair, 2, FALSE);
}

static UmberType
lower_object (Lowerer        *l,
              const HlslType *type)
{
  UmberType pointer;

  if (type->object->kind == HLSL_OBJECT_STREAM)
    return UMBER_U32;
  if (type->object->kind == HLSL_OBJECT_SAMPLER)
    return umber_type_cache_get_sampler (l->unit->types);
  if (type->object->kind == HLSL_OBJECT_SCENE)
    return umber_type_cache_get_acceleration_structure (l->unit->types);
  if (type->object->kind == HLSL_OBJECT_RAY_QUERY)
    return umber_type_cache_get_pointer (l->unit->types, UMBER_MODE_LOCAL,
                                         umber_type_cache_get_ray_query (l->unit->types));
  if (type->object->kind == HLSL_OBJECT_IMAGE)
    return lower_image_type (l, type, NULL);

  pointer = lower_block_pointer (l, type, lower_buffer_mode (type));
  return type->object->abilities & HLSL_HAS_COUNTER ? lower_counted_buffer_type (l, pointer)
                                                    : pointer;
}

UmberType
lower_type (Lowerer        *l,
            const HlslType *type)
{
  if (hlsl_is_numeric (type))
    return lower_numeric (l, type, hlsl_scalar_base (type->scalar));

  switch (type->kind)
    {
    case HLSL_TYPE_ARRAY:
      return umber_type_cache_get_array (l->unit->types, lower_type (l, type->element),
                                         type->length, 0);
    case HLSL_TYPE_HEAP_ENTRY:
      return UMBER_U32;
    case HLSL_TYPE_STRUCT:
      return lower_struct (l, type->record);
    case HLSL_TYPE_OBJECT:
      return lower_object (l, type);
    default:
      return UMBER_NONE;
    }
}

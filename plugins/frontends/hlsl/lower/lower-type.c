/* HLSL's types as the IR's, both as values and as they lie in buffers. */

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
  return umber_type_cache_get_array (l->unit->types, UMBER_VECTOR (base, type->columns), type->rows, 0);
}

/* Matrices that the IR's layouts would not put where Direct3D does. */
static void
check_matrix_in_memory (Lowerer        *l,
                        const HlslType *type,
                        gboolean        is_row_major,
                        HlslSpan        span)
{
  type = hlsl_type_innermost (type);
  if (type->kind != HLSL_TYPE_MATRIX)
    return;

  if (hlsl_is_grid (type) && !hlsl_is_float (type->scalar) && !is_row_major)
    hlsl_unsupported (l->unit, span, "column-major integer and bool matrices in buffers");
  if (!hlsl_is_grid (type) && l->unit->options->layout == HLSL_LAYOUT_DX)
    hlsl_unsupported (l->unit, span, "matrices of one row or column in the DirectX layout");
}

/* The IR's columns are HLSL's rows, so the two mean opposite things by "row-major". */
static UmberMember
lower_memory_member (Lowerer        *l,
                     const char     *name,
                     const HlslType *type,
                     gboolean        is_row_major,
                     HlslSpan        span)
{
  check_matrix_in_memory (l, type, is_row_major, span);
  return (UmberMember) { name, lower_memory_type (l, type), UMBER_NO_OFFSET,
                         .row_major = !is_row_major && hlsl_is_grid (hlsl_type_innermost (type)) };
}

static guint32
find_offset (const HlslVariable *field)
{
  const HlslAttribute *attribute = hlsl_find_attribute (field->attributes, HLSL_ATTRIBUTE_OFFSET);

  if (attribute != NULL)
    return attribute->numbers[0];
  return field->annotations->has_offset ? field->annotations->offset : UMBER_NO_OFFSET;
}

static UmberMember *
lower_members (Lowerer          *l,
               const HlslRecord *record,
               gboolean          in_memory)
{
  UmberMember *members = umber_arena_new0 (l->unit->arena, UmberMember, record->n_fields);

  for (guint i = 0; i < record->n_fields; i++)
    {
      const HlslVariable *field = record->fields[i];
      const char *name = field->name != NULL ? field->name->text : NULL;

      if (in_memory)
        members[i] = lower_memory_member (l, name, field->type, field->modifiers & HLSL_MODIFIER_ROW_MAJOR, field->span);
      else
        members[i] = (UmberMember) { name, lower_type (l, field->type) };
      members[i].offset = in_memory ? find_offset (field) : UMBER_NO_OFFSET;
    }
  return members;
}

static UmberType
lower_struct (Lowerer    *l,
              HlslRecord *record,
              gboolean    in_memory)
{
  UmberType *known = in_memory ? &record->lowered_for_memory : &record->lowered;

  if (*known == UMBER_NONE)
    *known = umber_type_cache_get_struct (l->unit->types, record->name, lower_members (l, record, in_memory),
                                          record->n_fields, FALSE);
  return *known;
}

UmberType
lower_memory_type (Lowerer        *l,
                   const HlslType *type)
{
  if (type->kind == HLSL_TYPE_STRUCT)
    return lower_struct (l, type->record, TRUE);
  if (type->kind == HLSL_TYPE_ARRAY)
    return umber_type_cache_get_array (l->unit->types, lower_memory_type (l, type->element), type->length, 0);
  return lower_numeric (l, type, type->scalar == HLSL_BOOL ? UMBER_BASE_U32 : hlsl_scalar_base (type->scalar));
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

static UmberFormat
read_format (Lowerer             *l,
             const HlslAttribute *attribute,
             UmberBase            texel)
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
  if (found->value != UMBER_FORMAT_UNKNOWN && base != texel)
    hlsl_error (l->unit, attribute->span, "the format '%s' does not hold this type of texel", attribute->text);
  return found->value;
}

UmberType
lower_image_type (Lowerer             *l,
                  const HlslType      *type,
                  const HlslAttribute *format)
{
  const HlslObject *object = type->object;
  HlslScalar scalar = hlsl_type_leaf (type->element, 0)->scalar;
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
    chosen = read_format (l, format, texel);
  else if (!l->unit->options->unknown_image_format &&
           (object->abilities & HLSL_CAN_WRITE || object->dimension == UMBER_DIMENSION_BUFFER))
    chosen = guess_format (scalar, type->element->components);

  return umber_type_cache_get_image (l->unit->types, object->dimension, texel, object->image_flags, chosen);
}

/* Loose globals may name their registers, and those that do not come after them all. */
static void
place_in_registers (Lowerer          *l,
                    const HlslRecord *record,
                    UmberMember      *members,
                    UmberLayout       layout)
{
  UmberTypeCache *types = l->unit->types;
  UmberMember last = { .offset = UMBER_NO_OFFSET };

  for (guint i = 0; i < record->n_fields; i++)
    if (record->fields[i]->annotations->register_class == 'c')
      {
        members[i].offset = MIN (record->fields[i]->annotations->register_number, G_MAXUINT16) * 16;
        if (last.offset == UMBER_NO_OFFSET || members[i].offset > last.offset)
          last = members[i];
      }

  for (guint i = 0; i < record->n_fields && last.offset != UMBER_NO_OFFSET; i++)
    if (members[i].offset == UMBER_NO_OFFSET)
      {
        UmberType pair = umber_type_cache_get_struct (types, NULL, (UmberMember[]) { last, members[i] }, 2, FALSE);

        pair = umber_type_cache_lay_out (types, pair, layout);
        members[i].offset = umber_type_cache_describe (types, pair)->members[1].offset;
        last = members[i];
      }
}

static gboolean
states_offsets (const HlslType *type)
{
  type = hlsl_type_innermost (type);
  for (guint i = 0; type->kind == HLSL_TYPE_STRUCT && type->components > 0 && i < type->record->n_fields; i++)
    {
      const HlslVariable *field = type->record->fields[i];

      if (field->annotations->register_class == 'c' || find_offset (field) != UMBER_NO_OFFSET ||
          states_offsets (field->type))
        return TRUE;
    }
  return FALSE;
}

UmberType
lower_block_pointer (Lowerer        *l,
                     const HlslType *buffer,
                     gboolean        is_push_constant)
{
  static const UmberLayout layouts[][2] = {
    [HLSL_LAYOUT_VULKAN] = { UMBER_LAYOUT_RELAXED_STD430, UMBER_LAYOUT_RELAXED_STD140 },
    [HLSL_LAYOUT_GL] = { UMBER_LAYOUT_STD430, UMBER_LAYOUT_STD140 },
    [HLSL_LAYOUT_DX] = { UMBER_LAYOUT_SCALAR, UMBER_LAYOUT_D3D_CONSTANTS },
    [HLSL_LAYOUT_SCALAR] = { UMBER_LAYOUT_SCALAR, UMBER_LAYOUT_SCALAR },
  };
  UmberTypeCache *types = l->unit->types;
  HlslLayout option = l->unit->options->layout;
  gboolean is_constants = buffer->object->kind == HLSL_OBJECT_CONSTANTS;
  gboolean is_uniform = buffer->object->register_class == 'b' && !is_push_constant;
  UmberLayout layout = layouts[option][is_uniform || (option == HLSL_LAYOUT_DX && is_constants && !is_push_constant)];
  const HlslType *element = buffer->element != NULL ? buffer->element : hlsl_scalar_type (HLSL_UINT);
  g_autoptr (GError) error = NULL;
  UmberType block;

  if (is_constants)
    {
      UmberMember *members = lower_members (l, element->record, TRUE);

      if (l->program->loose_globals != NULL && buffer == l->program->loose_globals->type)
        place_in_registers (l, element->record, members, layout);
      block = umber_type_cache_get_struct (types, element->record->name, members, element->record->n_fields, TRUE);
    }
  else
    {
      UmberMember member = lower_memory_member (l, "elements", element, buffer->is_row_major, l->span);

      member.type = umber_type_cache_get_open_array (types, member.type, UMBER_NONE, 0);
      block = umber_type_cache_get_struct (types, buffer->object->name, &member, 1, TRUE);
    }

  block = umber_type_cache_lay_out (types, block, layout);
  if (states_offsets (element) && !umber_type_cache_check_layout (types, block, layout, &error))
    hlsl_error (l->unit, l->span, "the offsets do not make a valid layout: %s", error->message);

  return umber_type_cache_get_pointer (types, is_push_constant ? UMBER_MODE_PUSH_CONSTANT
                                              : is_uniform     ? UMBER_MODE_UNIFORM
                                                               : UMBER_MODE_STORAGE, block);
}

UmberType
lower_counter_pointer (Lowerer *l)
{
  UmberType block = umber_type_cache_get_struct (l->unit->types, "Counter", &(UmberMember) { "count", UMBER_I32 }, 1, TRUE);

  return umber_type_cache_get_pointer (l->unit->types, UMBER_MODE_STORAGE, block);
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

  if (type->object->kind == HLSL_OBJECT_SAMPLER)
    return umber_type_cache_get_sampler (l->unit->types);
  if (type->object->kind == HLSL_OBJECT_IMAGE)
    return lower_image_type (l, type, NULL);

  pointer = lower_block_pointer (l, type, FALSE);
  return type->object->abilities & HLSL_HAS_COUNTER ? lower_counted_buffer_type (l, pointer) : pointer;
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
      return umber_type_cache_get_array (l->unit->types, lower_type (l, type->element), type->length, 0);
    case HLSL_TYPE_STRUCT:
      return lower_struct (l, type->record, FALSE);
    case HLSL_TYPE_OBJECT:
      return lower_object (l, type);
    default:
      return UMBER_NONE;
    }
}

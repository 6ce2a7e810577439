/* How buffers hold values. Mostly that is the value's own type with offsets, but:
 *
 * - a bool is a word;
 * - bit fields share a member, where a value has one for each, and an empty struct has none;
 * - an integer or bool matrix that is stored by column is an array of its columns;
 * - in the DirectX layout, a matrix of one row that is stored by column is an array of scalars, and
 *   so is one of one column that is stored by row. */

#include "lowerer.h"

gboolean
lower_is_transposed (const HlslType *type,
                     gboolean        is_row_major)
{
  return hlsl_is_grid (type) && !hlsl_is_float (type->scalar) && !is_row_major;
}

static gboolean
is_scattered (Lowerer        *l,
              const HlslType *type,
              gboolean        is_row_major)
{
  return l->unit->options->layout == HLSL_LAYOUT_DX && type->kind == HLSL_TYPE_MATRIX &&
         (is_row_major ? type->columns : type->rows) == 1;
}

/* The numeric type whose IR type a buffer holds, unless that is scattered. */
static const HlslType *
stored_numeric (const HlslType *type,
                gboolean        is_row_major)
{
  HlslScalar scalar = type->scalar == HLSL_BOOL ? HLSL_UINT : type->scalar;

  return lower_is_transposed (type, is_row_major)
           ? hlsl_matrix_type (scalar, type->columns, type->rows)
           : hlsl_type_with_scalar (type, scalar);
}

/* Types */

static UmberMember *memory_members (Lowerer *l, const HlslRecord *record);

static UmberType
memory_type (Lowerer        *l,
             const HlslType *type,
             gboolean        is_row_major)
{
  UmberTypeCache *types = l->unit->types;
  HlslRecord *record = type->record;

  if (type->kind == HLSL_TYPE_ARRAY)
    return umber_type_cache_get_array (types, memory_type (l, type->element, is_row_major),
                                       type->length, 0);
  if (is_scattered (l, type, is_row_major))
    return umber_type_cache_get_array (types,
                                       memory_type (l, hlsl_scalar_type (type->scalar), FALSE),
                                       type->components, 0);
  if (type->kind != HLSL_TYPE_STRUCT)
    return lower_type (l, stored_numeric (type, is_row_major));

  if (record->lowered_for_memory == UMBER_NONE)
    record->lowered_for_memory = umber_type_cache_get_struct (types, record->name,
                                                              memory_members (l, record),
                                                              record->n_units, FALSE);
  return record->lowered_for_memory;
}

/* The IR's columns are HLSL's rows, so the two mean opposite things by "row-major". */
static UmberMember
memory_member (Lowerer        *l,
               const char     *name,
               const HlslType *type,
               gboolean        is_row_major)
{
  return (UmberMember) { name, memory_type (l, type, is_row_major), UMBER_NO_OFFSET,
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
memory_members (Lowerer          *l,
                const HlslRecord *record)
{
  UmberMember *members = umber_arena_new0 (l->unit->arena, UmberMember, record->n_units);

  for (guint i = 0; i < record->n_fields; i++)
    {
      const HlslVariable *field = record->fields[i];

      if (!hlsl_starts_unit (field))
        continue;
      members[field->unit] = memory_member (l, hlsl_variable_name (field), field->type,
                                            hlsl_is_row_major (field));
      members[field->unit].offset = find_offset (field);
    }
  return members;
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
    if (record->fields[i]->annotations->register_class == 'c' &&
        hlsl_starts_unit (record->fields[i]))
      {
        UmberMember *member = &members[record->fields[i]->unit];

        member->offset = MIN (record->fields[i]->annotations->register_number, G_MAXUINT16) * 16;
        if (last.offset == UMBER_NO_OFFSET || member->offset > last.offset)
          last = *member;
      }

  for (guint i = 0; i < record->n_units && last.offset != UMBER_NO_OFFSET; i++)
    if (members[i].offset == UMBER_NO_OFFSET)
      {
        UmberType pair =
          umber_type_cache_get_struct (types, NULL, (UmberMember[]) { last, members[i] }, 2, FALSE);

        pair = umber_type_cache_lay_out (types, pair, layout);
        members[i].offset = umber_type_cache_describe (types, pair)->members[1].offset;
        last = members[i];
      }
}

static gboolean
states_offsets (const HlslType *type)
{
  type = hlsl_type_innermost (type);
  for (guint i = 0;
       type->kind == HLSL_TYPE_STRUCT && type->components > 0 && i < type->record->n_fields; i++)
    {
      const HlslVariable *field = type->record->fields[i];

      if (field->annotations->register_class == 'c' || find_offset (field) != UMBER_NO_OFFSET ||
          states_offsets (field->type))
        return TRUE;
    }
  return FALSE;
}

static UmberLayout
choose_layout (Lowerer  *l,
               gboolean  is_uniform)
{
  static const UmberLayout layouts[][2] = {
    [HLSL_LAYOUT_VULKAN] = { UMBER_LAYOUT_RELAXED_STD430, UMBER_LAYOUT_RELAXED_STD140 },
    [HLSL_LAYOUT_GL] = { UMBER_LAYOUT_STD430, UMBER_LAYOUT_STD140 },
    [HLSL_LAYOUT_DX] = { UMBER_LAYOUT_SCALAR, UMBER_LAYOUT_D3D_CONSTANTS },
    [HLSL_LAYOUT_SCALAR] = { UMBER_LAYOUT_SCALAR, UMBER_LAYOUT_SCALAR },
  };

  return layouts[l->unit->options->layout][is_uniform];
}

/* @type is a struct that holds @source. */
static UmberType
point_to_laid_out (Lowerer        *l,
                   UmberMode       mode,
                   UmberType       type,
                   UmberLayout     layout,
                   const HlslType *source)
{
  UmberTypeCache *types = l->unit->types;
  g_autoptr (GError) error = NULL;

  type = umber_type_cache_lay_out (types, type, layout);
  if (states_offsets (source) && !umber_type_cache_check_layout (types, type, layout, &error))
    hlsl_error (l->unit, l->span, "the offsets do not make a valid layout: %s", error->message);
  return umber_type_cache_get_pointer (types, mode, type);
}

UmberMode
lower_buffer_mode (const HlslType *buffer)
{
  return buffer->object->register_class == 'b' ? UMBER_MODE_UNIFORM : UMBER_MODE_STORAGE;
}

UmberType
lower_block_pointer (Lowerer        *l,
                     const HlslType *buffer,
                     UmberMode       mode)
{
  UmberTypeCache *types = l->unit->types;
  gboolean is_constants = buffer->object->kind == HLSL_OBJECT_CONSTANTS;
  gboolean is_dx_tbuffer = is_constants && mode == UMBER_MODE_STORAGE &&
                           l->unit->options->layout == HLSL_LAYOUT_DX;
  UmberLayout layout = choose_layout (l, mode == UMBER_MODE_UNIFORM || is_dx_tbuffer);
  const HlslType *element = buffer->element != NULL ? buffer->element : hlsl_scalar_type (HLSL_UINT);
  UmberType block;

  if (is_constants)
    {
      UmberMember *members = memory_members (l, element->record);

      if (l->program->loose_globals != NULL && buffer == l->program->loose_globals->type)
        place_in_registers (l, element->record, members, layout);
      block = umber_type_cache_get_struct (types, element->record->name, members,
                                           element->record->n_units, TRUE);
    }
  else
    {
      UmberMember member = memory_member (l, "elements", element, buffer->is_row_major);

      member.type = umber_type_cache_get_open_array (types, member.type, UMBER_NONE, 0);
      block = umber_type_cache_get_struct (types, buffer->object->name, &member, 1, TRUE);
    }

  return point_to_laid_out (l, mode, block, layout, element);
}

/* The pointee is laid out as in a structured buffer. A struct around it gives a matrix its stride.
 */
Place
lower_pointee (Lowerer        *l,
               UmberValue      address,
               const HlslType *type)
{
  gboolean is_row_major = l->unit->options->row_major;
  UmberMember member = memory_member (l, "pointee", type->element, is_row_major);
  UmberType holder = umber_type_cache_get_struct (l->unit->types, NULL, &member, 1, FALSE);
  UmberType pointer = point_to_laid_out (l, UMBER_MODE_DEVICE_ADDRESS, holder,
                                         choose_layout (l, FALSE), type->element);
  UmberValue cast = umber_build_deref_cast (l->b, pointer, address, 0,
                                            MAX (type->length, hlsl_type_alignment (type->element)));

  return (Place) { PLACE_POINTER, type->element, umber_build_deref_member (l->b, cast, 0),
                   .is_in_buffer = TRUE, .is_row_major = is_row_major };
}

UmberType
lower_counter_pointer (Lowerer *l)
{
  UmberType block = umber_type_cache_get_struct (l->unit->types, "Counter",
                                                 &(UmberMember) { "count", UMBER_I32 }, 1, TRUE);

  return umber_type_cache_get_pointer (l->unit->types, UMBER_MODE_STORAGE, block);
}

/* Bit fields */

static UmberValue
shift (Lowerer       *l,
       HlslTokenKind  op,
       UmberValue     value,
       guint          count)
{
  UmberType type = umber_value_get_type (l->module, value);

  return count > 0 ? lower_operator (l, op, value, umber_constant_from_int (l->module, type, count))
                   : value;
}

/* Shifting up and then down clears the higher bits, or copies the sign into them. */
static UmberValue
keep_bits (Lowerer            *l,
           UmberValue          value,
           guint               first,
           const HlslVariable *field)
{
  guint spare = field->bits > 0 ? hlsl_scalar_bits (field->type->scalar) - field->bits : 0;

  return shift (l, HLSL_TOKEN_SHIFT_RIGHT, shift (l, HLSL_TOKEN_SHIFT_LEFT, value, spare - first),
                spare);
}

UmberValue
lower_extract_bits (Lowerer            *l,
                    UmberValue          unit,
                    const HlslVariable *field)
{
  return keep_bits (l, unit, field->first_bit, field);
}

UmberValue
lower_fit_bits (Lowerer            *l,
                UmberValue          value,
                const HlslVariable *field)
{
  return keep_bits (l, value, 0, field);
}

UmberValue
lower_insert_bits (Lowerer            *l,
                   UmberValue          unit,
                   UmberValue          value,
                   const HlslVariable *field)
{
  UmberType type = umber_value_get_type (l->module, value);
  guint64 mask = G_MAXUINT64 >> (64 - field->bits) << field->first_bit;

  value = umber_build_iand (l->b, shift (l, HLSL_TOKEN_SHIFT_LEFT, value, field->first_bit),
                            umber_constant_from_bits (l->module, type, mask));
  if (unit == UMBER_NONE)
    return value;
  return umber_build_ior (l->b,
                          umber_build_iand (l->b, unit,
                                            umber_constant_from_bits (l->module, type, ~mask)),
                          value);
}

/* Values */

static gboolean
part_is_row_major (const HlslType *whole,
                   guint           index,
                   gboolean        is_row_major)
{
  return whole->kind == HLSL_TYPE_STRUCT ? hlsl_is_row_major (whole->record->fields[index])
                                         : is_row_major;
}

static const HlslType *
scalars_of (Lowerer        *l,
            const HlslType *type)
{
  return hlsl_array_type (l->unit, hlsl_scalar_type (type->scalar), type->components);
}

UmberValue
lower_from_memory (Lowerer        *l,
                   UmberValue      stored,
                   const HlslType *type,
                   gboolean        is_row_major)
{
  guint n_parts = hlsl_type_n_parts (type);
  UmberValue *parts;

  if (!type->is_repacked)
    return stored;
  if (!lower_may_take_apart (l, type))
    return lower_undefined (l, type);

  if (hlsl_is_numeric (type))
    {
      const HlslType *held = stored_numeric (type, is_row_major);

      if (is_scattered (l, type, is_row_major))
        stored = lower_compose (l, held, &(Piece) { stored, scalars_of (l, held) },
                                1, FALSE);
      if (lower_is_transposed (type, is_row_major))
        stored = lower_transposed (l, stored, held);
      return lower_convert (l, stored, hlsl_type_with_scalar (type, held->scalar), type);
    }

  parts = umber_arena_new0 (l->unit->arena, UmberValue, n_parts);
  for (guint i = 0; i < n_parts; i++)
    {
      const HlslVariable *field = type->kind == HLSL_TYPE_STRUCT ? type->record->fields[i] : NULL;
      const HlslType *part = hlsl_type_part (type, i);

      if (part->components == 0)
        parts[i] = lower_zero (l, part);
      else
        parts[i] =
          lower_from_memory (l, umber_build_extract (l->b, stored, field != NULL ? field->unit : i),
                             part, part_is_row_major (type, i, is_row_major));
      if (field != NULL)
        parts[i] = lower_extract_bits (l, parts[i], field);
    }
  return umber_build_construct (l->b, lower_type (l, type), parts, n_parts);
}

UmberValue
lower_to_memory (Lowerer        *l,
                 UmberValue      value,
                 const HlslType *type,
                 gboolean        is_row_major)
{
  const UmberTypeInfo *stored;
  UmberValue *parts;

  if (!type->is_repacked)
    return value;
  if (!lower_may_take_apart (l, type))
    return umber_constant_undefined (
      l->module, umber_module_describe (l->module, memory_type (l, type, is_row_major))->bare);

  if (hlsl_is_numeric (type))
    {
      const HlslType *words = hlsl_type_with_scalar (type,
                                                     stored_numeric (type, is_row_major)->scalar);

      value = lower_convert (l, value, type, words);
      if (is_scattered (l, type, is_row_major))
        return lower_compose (l, scalars_of (l, words),
                              &(Piece) { value, words }, 1, FALSE);
      return lower_is_transposed (type, is_row_major) ? lower_transposed (l, value, words) : value;
    }

  stored = umber_module_describe (l->module, memory_type (l, type, is_row_major));
  parts = umber_arena_new0 (l->unit->arena, UmberValue, stored->length);
  for (guint i = 0; i < hlsl_type_n_parts (type); i++)
    {
      const HlslVariable *field = type->kind == HLSL_TYPE_STRUCT ? type->record->fields[i] : NULL;
      UmberValue *unit, part;

      if (field != NULL && field->type->components == 0)
        continue;

      unit = &parts[field != NULL ? field->unit : i];
      part = lower_to_memory (l, umber_build_extract (l->b, value, i), hlsl_type_part (type, i),
                              part_is_row_major (type, i, is_row_major));
      *unit = field != NULL && field->bits > 0 ? lower_insert_bits (l, *unit, part, field) : part;
    }
  return umber_build_construct (l->b, stored->bare, parts, stored->length);
}

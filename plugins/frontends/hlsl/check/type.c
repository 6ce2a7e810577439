/* The table of numeric types, and what can be asked of any type. */

#include "index.h"
#include "tree.h"

#define NUMERIC(kind, scalar, rows, columns) \
  { kind, scalar, rows, columns, .components = (rows) * (columns),              \
    .is_repacked = (scalar) == HLSL_BOOL ||                                     \
                   ((kind) == HLSL_TYPE_MATRIX && ((scalar) < HLSL_LITERAL_FLOAT || (rows) == 1 || (columns) == 1)) }
#define ROW(kind, scalar, rows)                                     \
  NUMERIC (kind, scalar, rows, 1), NUMERIC (kind, scalar, rows, 2), \
  NUMERIC (kind, scalar, rows, 3), NUMERIC (kind, scalar, rows, 4)
#define SHAPES(scalar)                                                             \
  [scalar] = {                                                                     \
    NUMERIC (HLSL_TYPE_SCALAR, scalar, 1, 1), ROW (HLSL_TYPE_VECTOR, scalar, 1),   \
    ROW (HLSL_TYPE_MATRIX, scalar, 1), ROW (HLSL_TYPE_MATRIX, scalar, 2),          \
    ROW (HLSL_TYPE_MATRIX, scalar, 3), ROW (HLSL_TYPE_MATRIX, scalar, 4),          \
  }

static const HlslType numeric_types[HLSL_N_SCALARS][1 + 4 + 16] = {
  SHAPES (HLSL_BOOL), SHAPES (HLSL_LITERAL_INT), SHAPES (HLSL_MIN16INT), SHAPES (HLSL_MIN16UINT),
  SHAPES (HLSL_INT16), SHAPES (HLSL_UINT16), SHAPES (HLSL_INT), SHAPES (HLSL_UINT),
  SHAPES (HLSL_INT64), SHAPES (HLSL_UINT64), SHAPES (HLSL_LITERAL_FLOAT), SHAPES (HLSL_MIN16FLOAT),
  SHAPES (HLSL_FLOAT16), SHAPES (HLSL_HALF), SHAPES (HLSL_FLOAT), SHAPES (HLSL_DOUBLE),
};

static const struct
{
  const char *name;
  UmberBase base;
  guint bits; /* as stored: a bool takes a word, and so does a type of minimum precision */
} scalars[] = {
  [HLSL_BOOL] = { "bool", UMBER_BASE_BOOL, 32 },
  [HLSL_LITERAL_INT] = { "int", UMBER_BASE_I32, 32 },
  [HLSL_MIN16INT] = { "min16int", UMBER_BASE_I32, 32 },
  [HLSL_MIN16UINT] = { "min16uint", UMBER_BASE_U32, 32 },
  [HLSL_INT16] = { "int16_t", UMBER_BASE_I16, 16 },
  [HLSL_UINT16] = { "uint16_t", UMBER_BASE_U16, 16 },
  [HLSL_INT] = { "int", UMBER_BASE_I32, 32 },
  [HLSL_UINT] = { "uint", UMBER_BASE_U32, 32 },
  [HLSL_INT64] = { "int64_t", UMBER_BASE_I64, 64 },
  [HLSL_UINT64] = { "uint64_t", UMBER_BASE_U64, 64 },
  [HLSL_LITERAL_FLOAT] = { "float", UMBER_BASE_F32, 32 },
  [HLSL_MIN16FLOAT] = { "min16float", UMBER_BASE_F32, 32 },
  [HLSL_FLOAT16] = { "half", UMBER_BASE_F16, 16 },
  [HLSL_HALF] = { "half", UMBER_BASE_F32, 32 },
  [HLSL_FLOAT] = { "float", UMBER_BASE_F32, 32 },
  [HLSL_DOUBLE] = { "double", UMBER_BASE_F64, 64 },
};

const HlslType hlsl_error_type = { HLSL_TYPE_ERROR };
const HlslType hlsl_void_type = { HLSL_TYPE_VOID };
const HlslType hlsl_auto_type = { HLSL_TYPE_AUTO };
const HlslType hlsl_string_type = { HLSL_TYPE_STRING };
const HlslType hlsl_resource_entry_type = { HLSL_TYPE_HEAP_ENTRY, .components = 1 };
const HlslType hlsl_sampler_entry_type = { HLSL_TYPE_HEAP_ENTRY, .components = 1 };

UmberBase
hlsl_scalar_base (HlslScalar scalar)
{
  return scalars[scalar].base;
}

guint
hlsl_scalar_bits (HlslScalar scalar)
{
  return scalars[scalar].bits;
}

HlslScalar
hlsl_scalar_combine (HlslScalar a,
                     HlslScalar b)
{
  HlslScalar low = MIN (a, b), high = MAX (a, b);

  if (hlsl_is_literal (high) && !hlsl_is_literal (low))
    return high == HLSL_LITERAL_INT ? HLSL_INT : HLSL_FLOAT;

  /* Unlike in C, an unsigned operand makes even a wider one unsigned. */
  if (hlsl_is_unsigned (low) && !hlsl_is_float (high) && !hlsl_is_unsigned (high))
    return high + 1;
  return high;
}

const HlslType *
hlsl_scalar_type (HlslScalar scalar)
{
  return &numeric_types[scalar][0];
}

const HlslType *
hlsl_vector_type (HlslScalar scalar,
                  guint      lanes)
{
  return &numeric_types[scalar][lanes];
}

const HlslType *
hlsl_matrix_type (HlslScalar scalar,
                  guint      rows,
                  guint      columns)
{
  return &numeric_types[scalar][4 * rows + columns];
}

const HlslType *
hlsl_lanes_type (HlslScalar scalar,
                 guint      lanes)
{
  return lanes == 1 ? hlsl_scalar_type (scalar) : hlsl_vector_type (scalar, lanes);
}

const HlslType *
hlsl_type_with_scalar (const HlslType *shape,
                       HlslScalar      scalar)
{
  if (shape->kind == HLSL_TYPE_MATRIX)
    return hlsl_matrix_type (scalar, shape->rows, shape->columns);
  return shape->kind == HLSL_TYPE_VECTOR ? hlsl_vector_type (scalar, shape->columns)
                                         : hlsl_scalar_type (scalar);
}

/* Counts stop just past the limit, which the checker then reports. */
static void
absorb (HlslType       *whole,
        const HlslType *part,
        guint32         count)
{
  guint64 components = whole->components + (guint64) part->components * count;
  guint64 weight = whole->weight + (guint64) MAX (MAX (part->weight, part->components), 1) * count;

  whole->weight = (guint32) MIN (weight, HLSL_MAX_COMPONENTS + 1);
  whole->components = (guint32) MIN (components, HLSL_MAX_COMPONENTS + 1);
  whole->n_members = MIN (whole->n_members + part->n_members + (whole->kind == HLSL_TYPE_STRUCT),
                          HLSL_MAX_MEMBERS + 1);
  whole->depth = MAX (whole->depth, part->depth + 1);
  whole->holds_object |= part->holds_object;
  whole->holds_array |= part->holds_array;
  whole->holds_query |= part->holds_query;
  whole->holds_ordered_view |= part->holds_ordered_view;
  whole->is_repacked |= part->is_repacked;
}

const HlslType *
hlsl_array_type (HlslUnit       *unit,
                 const HlslType *element,
                 guint32         length)
{
  HlslType *type;

  if (element->kind == HLSL_TYPE_ERROR)
    return element;

  type = hlsl_new (unit, HlslType, HLSL_TYPE_ARRAY, .holds_array = TRUE, .length = length,
                   .element = element);
  absorb (type, element, length);
  return type;
}

HlslType *
hlsl_object_type (HlslUnit         *unit,
                  const HlslObject *object,
                  const HlslType   *element)
{
  return hlsl_new (unit, HlslType, HLSL_TYPE_OBJECT, .holds_object = TRUE, .components = 1,
                   .holds_query = object->kind == HLSL_OBJECT_RAY_QUERY,
                   .holds_ordered_view = (object->abilities & HLSL_CAN_KEEP_ORDER) != 0,
                   .element = element, .object = object);
}

void
hlsl_struct_add_field (HlslUnit     *unit,
                       HlslType     *type,
                       HlslVariable *field)
{
  HlslRecord *record = type->record;
  const HlslVariable *last = record->n_fields > 0 ? record->fields[record->n_fields - 1] : NULL;

  /* A bit field joins the one before it, if that is of its type and has room. */
  if (field->bits > 0 && last != NULL && last->bits > 0 &&
      last->type->scalar == field->type->scalar &&
      last->first_bit + last->bits + field->bits <= hlsl_scalar_bits (field->type->scalar))
    field->first_bit = last->first_bit + last->bits;
  record->n_units += hlsl_starts_unit (field);
  type->is_repacked |= field->bits > 0 || field->type->components == 0;

  field->unit = record->n_units - 1;
  field->index = record->n_fields;
  umber_arena_append (unit->arena, record->fields, record->n_fields, field);
  absorb (type, field->type, 1);
}

gboolean
hlsl_type_equal (const HlslType *a,
                 const HlslType *b)
{
  if (a == b)
    return TRUE;
  if (a == NULL || b == NULL || a->kind != b->kind ||
      (a->kind != HLSL_TYPE_ARRAY && a->kind != HLSL_TYPE_OBJECT))
    return FALSE;
  return a->length == b->length && a->object == b->object && a->is_row_major == b->is_row_major &&
         hlsl_type_equal (a->element, b->element);
}

gsize
hlsl_type_hash (const HlslType *type)
{
  if (type == NULL || (type->kind != HLSL_TYPE_ARRAY && type->kind != HLSL_TYPE_OBJECT))
    return GPOINTER_TO_SIZE (type);
  return hlsl_mix_key (hlsl_type_hash (type->element),
                       GPOINTER_TO_SIZE (type->object) + type->length);
}

const char *
hlsl_type_name (HlslUnit       *unit,
                const HlslType *type)
{
  const char *scalar = scalars[type->scalar].name;
  const char *name;

  if (type->record != NULL)
    return type->record->name != NULL ? type->record->name : "(unnamed)";

  switch (type->kind)
    {
    case HLSL_TYPE_SCALAR:
      return scalar;
    case HLSL_TYPE_VECTOR:
      return umber_arena_printf (unit->arena, "%s%u", scalar, type->columns);
    case HLSL_TYPE_MATRIX:
      return umber_arena_printf (unit->arena, "%s%ux%u", scalar, type->rows, type->columns);
    case HLSL_TYPE_HEAP_ENTRY:
      return type == &hlsl_sampler_entry_type ? "SamplerDescriptorHeap[]"
                                              : "ResourceDescriptorHeap[]";
    case HLSL_TYPE_OBJECT:
      if (type->holds_query)
        return umber_arena_printf (unit->arena, "%s<%u>", type->object->name, type->length);
      if (type->element == NULL)
        return type->object->name;
      return umber_arena_printf (unit->arena, "%s<%s>", type->object->name,
                                 hlsl_type_name (unit, type->element));
    case HLSL_TYPE_ARRAY:
      if (type->object != NULL)
        return umber_arena_printf (unit->arena, "%s<%s, %u>", type->object->name,
                                   hlsl_type_name (unit, type->element), type->length);
      name = hlsl_type_name (unit, hlsl_type_innermost (type));
      for (; type->kind == HLSL_TYPE_ARRAY; type = type->element)
        name = umber_arena_printf (unit->arena, "%s[%.0u]", name, type->length);
      return name;
    default:
      return type->kind == HLSL_TYPE_STRING ? "string"
             : type->kind == HLSL_TYPE_AUTO ? "auto"
                                            : "void";
    }
}

guint
hlsl_type_n_parts (const HlslType *type)
{
  switch (type->kind)
    {
    case HLSL_TYPE_VECTOR:
      return type->columns;
    case HLSL_TYPE_MATRIX:
      return type->rows;
    case HLSL_TYPE_STRUCT:
      return type->record->n_fields;
    default:
      return type->length;
    }
}

const HlslType *
hlsl_type_part (const HlslType *type,
                guint           index)
{
  switch (type->kind)
    {
    case HLSL_TYPE_VECTOR:
      return hlsl_scalar_type (type->scalar);
    case HLSL_TYPE_MATRIX:
      return hlsl_vector_type (type->scalar, type->columns);
    case HLSL_TYPE_STRUCT:
      return type->record->fields[index]->type;
    default:
      return type->element;
    }
}

const HlslType *
hlsl_type_leaf (const HlslType *type,
                guint32         position)
{
  while (type->kind == HLSL_TYPE_ARRAY || type->kind == HLSL_TYPE_STRUCT)
    {
      guint index = 0;

      if (type->kind == HLSL_TYPE_ARRAY)
        position %= MAX (type->element->components, 1);
      else
        for (; position >= hlsl_type_part (type, index)->components; index++)
          position -= hlsl_type_part (type, index)->components;
      type = hlsl_type_part (type, index);
    }
  return hlsl_is_numeric (type) ? hlsl_scalar_type (type->scalar) : type;
}

const HlslType *
hlsl_type_innermost (const HlslType *type)
{
  while (type->kind == HLSL_TYPE_ARRAY)
    type = type->element;
  return type;
}

static guint32
measure (const HlslType *type,
         guint32        *alignment)
{
  guint32 size = 0;

  *alignment = 1;
  if (type->components == 0)
    return 0;
  if (type->kind == HLSL_TYPE_ARRAY)
    return type->length * measure (type->element, alignment);
  if (type->kind != HLSL_TYPE_STRUCT)
    {
      *alignment = hlsl_scalar_bits (type->scalar) / 8;
      return type->components * *alignment;
    }

  for (guint i = 0; i < type->record->n_fields; i++)
    {
      guint32 field_alignment;
      guint32 field_size = measure (hlsl_type_part (type, i), &field_alignment);

      if (type->record->fields[i]->first_bit == 0)
        size = hlsl_round_up (size, field_alignment) + field_size;
      *alignment = MAX (*alignment, field_alignment);
    }
  return hlsl_round_up (size, *alignment);
}

guint32
hlsl_type_size (const HlslType *type)
{
  guint32 alignment;

  return measure (type, &alignment);
}

guint32
hlsl_type_alignment (const HlslType *type)
{
  guint32 alignment;

  measure (type, &alignment);
  return alignment;
}

guint
hlsl_object_axes (const HlslObject *object)
{
  switch (object->dimension)
    {
    case UMBER_DIMENSION_1D:
    case UMBER_DIMENSION_BUFFER:
      return 1;
    case UMBER_DIMENSION_3D:
    case UMBER_DIMENSION_CUBE:
      return 3;
    default:
      return 2;
    }
}

guint
hlsl_object_coordinates (const HlslObject *object)
{
  return hlsl_object_axes (object) + ((object->image_flags & UMBER_IMAGE_ARRAYED) != 0);
}

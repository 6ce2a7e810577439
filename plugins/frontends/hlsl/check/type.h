/* HLSL's types, which say more than the IR's: float1 is not float, half is not float even when
 * both have 32 bits, and a matrix may hold anything. Numeric types sit in one static table. */

#pragma once

#include "unit.h"

/* In the order of promotion. Each signed integer is followed by its unsigned twin. */
typedef enum
{
  HLSL_BOOL,
  HLSL_LITERAL_INT,
  HLSL_MIN16INT,
  HLSL_MIN16UINT,
  HLSL_INT16,
  HLSL_UINT16,
  HLSL_INT,
  HLSL_UINT,
  HLSL_INT64,
  HLSL_UINT64,
  HLSL_LITERAL_FLOAT,
  HLSL_MIN16FLOAT,
  HLSL_FLOAT16,
  HLSL_HALF, /* without 16-bit types; with them, "half" names the one above */
  HLSL_FLOAT,
  HLSL_DOUBLE,
  HLSL_N_SCALARS
} HlslScalar;

typedef enum
{
  HLSL_TYPE_ERROR, /* of what is already reported: it fits everywhere, so errors do not cascade */
  HLSL_TYPE_VOID,
  HLSL_TYPE_AUTO,  /* until the initializer is seen */
  HLSL_TYPE_STRING,
  HLSL_TYPE_HEAP_ENTRY, /* an index into a descriptor heap, until it is converted to a resource */
  HLSL_TYPE_SCALAR, /* enums and buffer pointers too */
  HLSL_TYPE_VECTOR,
  HLSL_TYPE_MATRIX,
  HLSL_TYPE_ARRAY,
  HLSL_TYPE_STRUCT,
  HLSL_TYPE_OBJECT,
} HlslTypeKind;

typedef enum
{
  HLSL_OBJECT_SAMPLER,
  HLSL_OBJECT_IMAGE,
  HLSL_OBJECT_STRUCTURED,
  HLSL_OBJECT_BYTES,
  HLSL_OBJECT_CONSTANTS, /* ConstantBuffer and TextureBuffer */
  HLSL_OBJECT_SCENE,     /* an acceleration structure */
  HLSL_OBJECT_RAY_QUERY,
  HLSL_OBJECT_STREAM,
  HLSL_OBJECT_POINTER,   /* only marks a uint64_t, which is an address */
  HLSL_OBJECT_INPUT_PATCH, /* this and the next only mark an array, which is read-only */
  HLSL_OBJECT_OUTPUT_PATCH,
} HlslObjectKind;

/* What an object can do. Each method needs one of these. */
typedef enum
{
  HLSL_CAN_WRITE = 1 << 0,
  HLSL_CAN_INDEX = 1 << 1,
  HLSL_CAN_SAMPLE = 1 << 2,
  HLSL_CAN_COMPARE = 1 << 3,
  HLSL_CAN_GATHER = 1 << 4,
  HLSL_CAN_GATHER_APART = 1 << 5, /* with an offset for each texel */
  HLSL_CAN_LOAD_LEVEL = 1 << 6,
  HLSL_CAN_LOAD_SAMPLE = 1 << 7,
  HLSL_CAN_LOAD_TEXEL = 1 << 8,
  HLSL_CAN_MEASURE_IMAGE = 1 << 9,
  HLSL_CAN_LOAD_SUBPASS = 1 << 10,
  HLSL_CAN_LOAD_SUBPASS_SAMPLE = 1 << 11,
  HLSL_CAN_LOAD_ELEMENT = 1 << 12,
  HLSL_CAN_MEASURE_ELEMENTS = 1 << 13,
  HLSL_CAN_COUNT = 1 << 14,
  HLSL_CAN_APPEND = 1 << 15,
  HLSL_CAN_CONSUME = 1 << 16,
  HLSL_CAN_LOAD_BYTES = 1 << 17,
  HLSL_CAN_STORE_BYTES = 1 << 18,
  HLSL_CAN_EMIT = 1 << 19,
  HLSL_CAN_QUERY = 1 << 20,
  HLSL_CAN_POINT = 1 << 21,
  HLSL_CAN_KEEP_ORDER = 1 << 22, /* a rasterizer ordered view */

  HLSL_HAS_COUNTER = HLSL_CAN_COUNT | HLSL_CAN_APPEND | HLSL_CAN_CONSUME,
} HlslAbilities;

typedef struct
{
  char name[35];
  char register_class;
  HlslObjectKind kind;
  HlslAbilities abilities;
  UmberDimension dimension;
  UmberImageFlags image_flags;
  UmberPrimitive primitive; /* of a stream */
} HlslObject;

typedef struct HlslType HlslType;
typedef struct HlslVariable HlslVariable;
typedef struct HlslScope HlslScope;
typedef struct HlslSpecimen HlslSpecimen;

/* A struct or an enum. A struct's base is its first field, which has no name. */
typedef struct
{
  const char *name;
  HlslScope *scope;
  HlslSpecimen *specimen; /* if a template made it */
  const HlslType *base;
  HlslVariable **fields;
  guint n_fields;
  guint n_units;     /* its members in a buffer, where bit fields share one */
  gboolean is_complete;
  gboolean is_scoped;
  gboolean is_interface;
  gboolean has_dependent_base; /* one that a template's parameter decides */
  gboolean is_loose; /* it converts by itself to and from whatever has the same scalars */
  UmberType lowered;
  UmberType lowered_for_memory;
} HlslRecord;

struct HlslType
{
  HlslTypeKind kind;
  HlslScalar scalar;
  guint8 rows;             /* 1, unless it is a matrix */
  guint8 columns;          /* a vector's lanes */
  guint8 holds_object : 1;
  guint8 holds_array : 1;
  guint8 holds_query : 1;
  guint8 holds_ordered_view : 1;
  guint8 is_repacked;      /* a buffer may hold it otherwise: see lower-memory.c */
  guint8 is_row_major;     /* of the matrices that a structured buffer holds directly */
  guint16 depth;
  guint32 components;      /* scalars and objects, when it is flattened */
  guint32 weight;          /* the same, but an empty struct counts too: it bounds every walk */
  guint32 n_members;       /* with those of the structs inside; an array's element counts once */
  guint32 length;          /* of an array; a texture's samples, a pointer's alignment or a ray
                            * query's flags. 0 if it is not said */
  const HlslType *element; /* of an array, or what an object holds */
  HlslRecord *record;
  const HlslObject *object;
};

#define HLSL_MAX_COMPONENTS (1u << 22)
#define HLSL_MAX_MEMBERS 65536
#define HLSL_MAX_PATCH_POINTS 32
#define HLSL_MAX_TYPE_DEPTH 200

extern const HlslType hlsl_error_type, hlsl_void_type, hlsl_auto_type, hlsl_string_type;
extern const HlslType hlsl_resource_entry_type, hlsl_sampler_entry_type;

const HlslType *hlsl_scalar_type (HlslScalar scalar);
const HlslType *hlsl_vector_type (HlslScalar scalar, guint lanes);
const HlslType *hlsl_matrix_type (HlslScalar scalar, guint rows, guint columns);
/* A scalar for one lane, and a vector for more. */
const HlslType *hlsl_lanes_type (HlslScalar scalar, guint lanes);
const HlslType *hlsl_type_with_scalar (const HlslType *shape, HlslScalar scalar);
const HlslType *hlsl_array_type (HlslUnit *unit, const HlslType *element, guint32 length);
HlslType *hlsl_object_type (HlslUnit *unit, const HlslObject *object, const HlslType *element);
void hlsl_struct_add_field (HlslUnit *unit, HlslType *type, HlslVariable *field);

gboolean hlsl_type_equal (const HlslType *a, const HlslType *b);
gsize hlsl_type_hash (const HlslType *type);
const char *hlsl_type_name (HlslUnit *unit, const HlslType *type);

/* The rows of a matrix, the elements of an array, the fields of a struct, the lanes of a vector. */
guint hlsl_type_n_parts (const HlslType *type);
const HlslType *hlsl_type_part (const HlslType *type, guint index);
/* The scalar or the object at @position in the flattened type. */
const HlslType *hlsl_type_leaf (const HlslType *type, guint32 position);
/* What is left when all array lengths are taken off. */
const HlslType *hlsl_type_innermost (const HlslType *type);

/* As sizeof and byte-address buffers see it, where everything is aligned like its scalars. */
guint32 hlsl_type_size (const HlslType *type);
guint32 hlsl_type_alignment (const HlslType *type);

UmberBase hlsl_scalar_base (HlslScalar scalar);
guint hlsl_scalar_bits (HlslScalar scalar);
/* The type in which two scalars meet in an operator. */
HlslScalar hlsl_scalar_combine (HlslScalar a, HlslScalar b);

/* The coordinates within one layer of an image, and with the layer. */
guint hlsl_object_axes (const HlslObject *object);
guint hlsl_object_coordinates (const HlslObject *object);

static inline gboolean
hlsl_is_float (HlslScalar scalar)
{
  return scalar >= HLSL_LITERAL_FLOAT;
}

static inline gboolean
hlsl_is_unsigned (HlslScalar scalar)
{
  return scalar >= HLSL_MIN16UINT && scalar <= HLSL_UINT64 && (scalar - HLSL_MIN16INT) % 2 == 1;
}

static inline gboolean
hlsl_is_literal (HlslScalar scalar)
{
  return scalar == HLSL_LITERAL_INT || scalar == HLSL_LITERAL_FLOAT;
}

static inline gboolean
hlsl_is_numeric (const HlslType *type)
{
  return type->kind >= HLSL_TYPE_SCALAR && type->kind <= HLSL_TYPE_MATRIX;
}

/* A matrix with one row or one column is a vector in the IR. This is any other. */
static inline gboolean
hlsl_is_grid (const HlslType *type)
{
  return type->rows > 1 && type->columns > 1;
}

static inline gboolean
hlsl_is_object (const HlslType *type,
                HlslObjectKind  kind)
{
  return type->kind == HLSL_TYPE_OBJECT && type->object->kind == kind;
}

static inline gboolean
hlsl_is_pointer (const HlslType *type)
{
  return type->kind == HLSL_TYPE_SCALAR && type->object != NULL;
}

static inline guint32
hlsl_round_up (guint32 number,
               guint32 alignment)
{
  return (number + alignment - 1) / alignment * alignment;
}

static inline gboolean
hlsl_is_unsized (const HlslType *type)
{
  return type->kind == HLSL_TYPE_ARRAY && type->length == 0;
}

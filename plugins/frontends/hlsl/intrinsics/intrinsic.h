/* Intrinsic functions, and the methods of resources. Each is a row: a signature for the checker
 * to match, and a function that lowers the call. Overloads are neighbouring rows of one name. */

#pragma once

#include "check/tree.h"

#define HLSL_MAX_INTRINSIC_OPERANDS 9

/* A parameter or a result is a form, perhaps with a scalar and lanes, and flags. */
typedef enum
{
  HLSL_FORM_END,
  HLSL_FORM_VOID,
  HLSL_FORM_FIXED,
  HLSL_FORM_GENERIC,   /* T: the type in which all such arguments meet */
  HLSL_FORM_LANE,      /* T's scalar */
  HLSL_FORM_SHAPED,    /* T's shape, with a scalar of its own */
  HLSL_FORM_TARGET,    /* of an atomic: it is not copied, and it alone decides T */

  /* These go by the method's object. */
  HLSL_FORM_ELEMENT,
  HLSL_FORM_GATHERED,  /* four of the element's scalars */
  HLSL_FORM_SAMPLER,
  HLSL_FORM_COMPARER,
  HLSL_FORM_POSITION,  /* float coordinates, with the layer */
  HLSL_FORM_DIRECTION, /* and without it */
  HLSL_FORM_OFFSET,    /* which a cube does not take */
  HLSL_FORM_TEXEL,     /* int coordinates, with the layer and the level */

  HLSL_FORM_NAMED,     /* an HlslNamedForm, in place of the scalar */

  HLSL_FORM_MASK = 0xf,
  HLSL_FORM_OUT = 1 << 11,
  HLSL_FORM_OPTIONAL = 1 << 12,
  HLSL_FORM_IN = 1 << 13, /* with OUT */
  HLSL_FORM_IN_PLACE = 1 << 14, /* lowering gets the expression, and no value */
} HlslForm;

typedef enum
{
  HLSL_NAMED_SCENE,
  HLSL_NAMED_RAY,
  HLSL_NAMED_DATA,     /* any struct without resources */
  HLSL_NAMED_WRITABLE, /* any writable resource */
  HLSL_NAMED_3X4,
  HLSL_NAMED_4X3,
} HlslNamedForm;

#define HLSL_FORM_SCALAR(form) ((HlslScalar) ((form) >> 4 & 0xf))
#define HLSL_FORM_LANES(form) ((guint) (form) >> 8 & 0x7)

/* What T's scalar may be, and what becomes of another. */
typedef enum
{
  HLSL_TAKES_ANY,
  HLSL_TAKES_NUMBERS,      /* a bool becomes an int */
  HLSL_TAKES_FLOATS,       /* all else becomes a float, and so does a double */
  HLSL_TAKES_ALL_FLOATS,
  HLSL_TAKES_INTEGERS,
  HLSL_TAKES_AS_INTEGERS,  /* a float becomes an int */
  HLSL_TAKES_WORDS,        /* an int stays one, and all else becomes a uint */
  HLSL_TAKES_LONGS,        /* the same in 64 bits, where any signed integer stays signed */
  HLSL_TAKES_DOUBLES,
  HLSL_TAKES_32_BITS,
  HLSL_TAKES_16_BITS,
} HlslScalarClass;

/* Signatures that forms cannot say. check-intrinsic.c has a function for each. */
typedef enum
{
  HLSL_RULE_FORMS,
  HLSL_RULE_MUL,
  HLSL_RULE_TRANSPOSE,
  HLSL_RULE_DETERMINANT,
  HLSL_RULE_SELECT,
  HLSL_RULE_PRINTF,
  HLSL_RULE_DIMENSIONS,
  HLSL_RULE_LOAD_AS,
  HLSL_RULE_STORE_AS,
  HLSL_RULE_LOAD_AT,
  HLSL_RULE_STORE_AT,
  HLSL_RULE_POINTER_CAST, /* this and the four before it take template arguments */
  HLSL_RULE_POINTEE,
} HlslRule;

typedef enum
{
  HLSL_INTRINSIC_PURE = 1 << 0,
  HLSL_INTRINSIC_BY_ROW = 1 << 1, /* lowering sees a matrix one row at a time */
  HLSL_INTRINSIC_NO_MATRIX = 1 << 2,
} HlslIntrinsicFlags;

/* The numbers that shaders pass to Barrier() and to vk::ReadClock(). */
enum
{
  HLSL_UAV_MEMORY = 1,
  HLSL_GROUP_SHARED_MEMORY = 2,
  HLSL_ALL_MEMORY = 15,

  HLSL_GROUP_SYNC = 1,
  HLSL_GROUP_SCOPE = 2,
  HLSL_DEVICE_SCOPE = 4,

  HLSL_VULKAN_DEVICE_SCOPE = 1,
  HLSL_VULKAN_SUBGROUP_SCOPE = 3,
};

typedef struct HlslCall HlslCall;

struct HlslIntrinsic
{
  const char *name;
  UmberValue (*lower) (HlslCall *call);
  guint16 result;
  guint16 parameters[HLSL_MAX_INTRINSIC_OPERANDS];
  guint8 takes;
  guint8 flags;
  guint16 detail[3];   /* for the lowering: often ops, for floats, signed and unsigned integers */
  guint8 lanes;        /* of T, if they are fixed */
  guint8 rule;
  HlslAbilities needs; /* of a method's object */
};

/* Each ends with a row that has no name. */
extern const HlslIntrinsic hlsl_math_intrinsics[], hlsl_matrix_intrinsics[], hlsl_bit_intrinsics[],
  hlsl_sync_intrinsics[], hlsl_wave_intrinsics[], hlsl_texture_methods[], hlsl_buffer_methods[],
  hlsl_stream_methods[], hlsl_packed_intrinsics[], hlsl_partition_intrinsics[],
  hlsl_ray_intrinsics[], hlsl_query_methods[], hlsl_stage_intrinsics[], hlsl_vulkan_intrinsics[],
  hlsl_tessellation_intrinsics[], hlsl_pointer_methods[];

/* What gives a variable its ray queries. It has no name that a shader could call. */
extern const HlslIntrinsic hlsl_query_constructor;

/* The first row of that name: a method of @object, or without one a function. */
const HlslIntrinsic *hlsl_find_intrinsic (const char *name, const HlslObject *object);
const HlslIntrinsic *hlsl_next_overload (const HlslIntrinsic *row, const HlslObject *object);
void hlsl_suggest_intrinsics (UmberSuggestion *suggestion, const HlslObject *object);

/* What to call a built-in that Umber does not have yet, or NULL if @name is none. */
const char *hlsl_find_unsupported_name (const char *name);

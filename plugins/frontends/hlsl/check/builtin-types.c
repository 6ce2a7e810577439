/* The tables of built-in types. */

#include "builtin-types.h"
#include "vocabulary.h"

#define NO_SCALAR HLSL_N_SCALARS
#define ALWAYS(name, scalar) { name, scalar, scalar }
#define EITHER(name, narrow, wide) { name, narrow, wide }

typedef struct
{
  char name[16];
  HlslScalar narrow;
  HlslScalar wide;
} ScalarName;

static const ScalarName scalar_names[] = {
  ALWAYS ("float", HLSL_FLOAT),
  ALWAYS ("uint", HLSL_UINT),
  ALWAYS ("int", HLSL_INT),
  ALWAYS ("bool", HLSL_BOOL),
  ALWAYS ("double", HLSL_DOUBLE),
  ALWAYS ("dword", HLSL_UINT),
  ALWAYS ("float32_t", HLSL_FLOAT),
  ALWAYS ("float64_t", HLSL_DOUBLE),
  ALWAYS ("int32_t", HLSL_INT),
  ALWAYS ("int64_t", HLSL_INT64),
  ALWAYS ("uint32_t", HLSL_UINT),
  ALWAYS ("uint64_t", HLSL_UINT64),
  ALWAYS ("int8_t4_packed", HLSL_UINT),
  ALWAYS ("uint8_t4_packed", HLSL_UINT),
  EITHER ("half", HLSL_FLOAT16, HLSL_HALF),
  EITHER ("min16float", HLSL_FLOAT16, HLSL_MIN16FLOAT),
  EITHER ("min10float", HLSL_FLOAT16, HLSL_MIN16FLOAT),
  EITHER ("min16int", HLSL_INT16, HLSL_MIN16INT),
  EITHER ("min12int", HLSL_INT16, HLSL_MIN16INT),
  EITHER ("min16uint", HLSL_UINT16, HLSL_MIN16UINT),
  EITHER ("float16_t", HLSL_FLOAT16, NO_SCALAR),
  EITHER ("int16_t", HLSL_INT16, NO_SCALAR),
  EITHER ("uint16_t", HLSL_UINT16, NO_SCALAR),
};

#define FILTERS (HLSL_CAN_SAMPLE | HLSL_CAN_COMPARE)
#define LEVELS (HLSL_CAN_INDEX | HLSL_CAN_LOAD_LEVEL)
#define TEXELS (HLSL_CAN_INDEX | HLSL_CAN_LOAD_TEXEL)
#define SAMPLES (HLSL_CAN_INDEX | HLSL_CAN_LOAD_SAMPLE)
#define GATHERS (HLSL_CAN_GATHER | HLSL_CAN_GATHER_APART)
#define ELEMENTS (HLSL_CAN_INDEX | HLSL_CAN_LOAD_ELEMENT | HLSL_CAN_MEASURE_ELEMENTS)

#define ARRAYED UMBER_IMAGE_ARRAYED
#define MULTISAMPLED UMBER_IMAGE_MULTISAMPLED
#define ORDERED (HLSL_CAN_WRITE | HLSL_CAN_KEEP_ORDER)
#define BYTES (HLSL_CAN_LOAD_BYTES | HLSL_CAN_STORE_BYTES)

#define TEXTURE(name, dimension, flags, abilities) \
  { name, 't', HLSL_OBJECT_IMAGE, (abilities) | HLSL_CAN_MEASURE_IMAGE, UMBER_DIMENSION_##dimension, flags }
#define TEXTURES(prefix, cube, flags)                                                      \
  TEXTURE (prefix "1D", 1D, flags, FILTERS | LEVELS),                                      \
  TEXTURE (prefix "1DArray", 1D, (flags) | ARRAYED, FILTERS | LEVELS),                     \
  TEXTURE (prefix "2D", 2D, flags, FILTERS | LEVELS | GATHERS),                            \
  TEXTURE (prefix "2DArray", 2D, (flags) | ARRAYED, FILTERS | LEVELS | GATHERS),           \
  TEXTURE (prefix "2DMS", 2D, (flags) | MULTISAMPLED, SAMPLES),                            \
  TEXTURE (prefix "2DMSArray", 2D, (flags) | MULTISAMPLED | ARRAYED, SAMPLES),             \
  TEXTURE (prefix "3D", 3D, flags, HLSL_CAN_SAMPLE | LEVELS),                              \
  TEXTURE (prefix cube, CUBE, flags, FILTERS | HLSL_CAN_GATHER),                           \
  TEXTURE (prefix cube "Array", CUBE, (flags) | ARRAYED, FILTERS | HLSL_CAN_GATHER)

#define STORAGE(name, dimension, flags, abilities)                      \
  { name, 'u', HLSL_OBJECT_IMAGE, (abilities) | HLSL_CAN_MEASURE_IMAGE, \
    UMBER_DIMENSION_##dimension, (flags) | UMBER_IMAGE_STORAGE }
#define WRITABLES(prefix, writes)                                                         \
  STORAGE (prefix "Texture1D", 1D, 0, TEXELS | (writes)),                                 \
  STORAGE (prefix "Texture1DArray", 1D, ARRAYED, TEXELS | (writes)),                      \
  STORAGE (prefix "Texture2D", 2D, 0, TEXELS | (writes)),                                 \
  STORAGE (prefix "Texture2DArray", 2D, ARRAYED, TEXELS | (writes)),                      \
  STORAGE (prefix "Texture3D", 3D, 0, TEXELS | (writes)),                                 \
  STORAGE (prefix "Buffer", BUFFER, 0, TEXELS | (writes)),                                \
  { prefix "StructuredBuffer", 'u', HLSL_OBJECT_STRUCTURED, ELEMENTS | HLSL_CAN_COUNT | (writes) }, \
  { prefix "ByteAddressBuffer", 'u', HLSL_OBJECT_BYTES, BYTES | (writes) }

/* The first five are also found by their places. */
static const HlslObject objects[] = {
  { "ConstantBuffer", 'b', HLSL_OBJECT_CONSTANTS },
  { "TextureBuffer", 't', HLSL_OBJECT_CONSTANTS },
  { "SamplerState", 's', HLSL_OBJECT_SAMPLER },
  { "SamplerComparisonState", 's', HLSL_OBJECT_SAMPLER },
  { "RaytracingAccelerationStructure", 't', HLSL_OBJECT_SCENE },
  TEXTURES ("Texture", "Cube", 0),
  TEXTURE ("Buffer", BUFFER, 0, TEXELS),
  WRITABLES ("RW", HLSL_CAN_WRITE),
  WRITABLES ("RasterizerOrdered", ORDERED),
  STORAGE ("RWTexture2DMS", 2D, MULTISAMPLED, SAMPLES | HLSL_CAN_WRITE),
  STORAGE ("RWTexture2DMSArray", 2D, MULTISAMPLED | ARRAYED, SAMPLES | HLSL_CAN_WRITE),
  { "SubpassInput", 't', HLSL_OBJECT_IMAGE, HLSL_CAN_LOAD_SUBPASS, UMBER_DIMENSION_SUBPASS },
  { "SubpassInputMS", 't', HLSL_OBJECT_IMAGE, HLSL_CAN_LOAD_SUBPASS_SAMPLE, UMBER_DIMENSION_SUBPASS,
    MULTISAMPLED },
  { "StructuredBuffer", 't', HLSL_OBJECT_STRUCTURED, ELEMENTS },
  { "AppendStructuredBuffer", 'u', HLSL_OBJECT_STRUCTURED,
    HLSL_CAN_MEASURE_ELEMENTS | HLSL_CAN_WRITE | HLSL_CAN_APPEND },
  { "ConsumeStructuredBuffer", 'u', HLSL_OBJECT_STRUCTURED,
    HLSL_CAN_MEASURE_ELEMENTS | HLSL_CAN_WRITE | HLSL_CAN_CONSUME },
  { "ByteAddressBuffer", 't', HLSL_OBJECT_BYTES, HLSL_CAN_LOAD_BYTES },
  { "RayQuery", 0, HLSL_OBJECT_RAY_QUERY, HLSL_CAN_QUERY },
  { "PointStream", 0, HLSL_OBJECT_STREAM, HLSL_CAN_EMIT, .primitive = UMBER_PRIMITIVE_POINTS },
  { "LineStream", 0, HLSL_OBJECT_STREAM, HLSL_CAN_EMIT, .primitive = UMBER_PRIMITIVE_LINES },
  { "TriangleStream", 0, HLSL_OBJECT_STREAM, HLSL_CAN_EMIT, .primitive = UMBER_PRIMITIVE_TRIANGLES },
  { "InputPatch", 0, HLSL_OBJECT_INPUT_PATCH },
  { "OutputPatch", 0, HLSL_OBJECT_OUTPUT_PATCH },
};

/* The members of the namespace vk. The first is also found by its place. */
static const HlslObject vulkan_objects[] = {
  { "BufferPointer", 0, HLSL_OBJECT_POINTER, HLSL_CAN_POINT },
  TEXTURES ("SampledTexture", "CUBE", UMBER_IMAGE_COMBINED),
};

static const char families[][26] = {
  "", "sampler feedback textures", "work graphs", "cooperative matrices", "inline SPIR-V types",
};

#define FLAGS(name) { name, HLSL_BUILTIN_NUMERIC }
#define REFUSED(name, family) { name, HLSL_BUILTIN_UNSUPPORTED, family }
#define FEEDBACK 1
#define GRAPHS 2
#define COOPERATIVE 3
#define INLINE_SPIRV 4

typedef struct
{
  char name[38];
  guint8 kind;
  guint8 family;
} Other;

static const Other others[] = {
  { "RayDesc", HLSL_BUILTIN_STRUCT },
  { "BuiltInTriangleIntersectionAttributes", HLSL_BUILTIN_STRUCT },
  FLAGS ("RAY_FLAG"),
  FLAGS ("COMMITTED_STATUS"),
  FLAGS ("CANDIDATE_TYPE"),
  FLAGS ("MEMORY_TYPE_FLAG"),
  FLAGS ("BARRIER_SEMANTIC_FLAG"),
  REFUSED ("FeedbackTexture2D", FEEDBACK),
  REFUSED ("FeedbackTexture2DArray", FEEDBACK),
  REFUSED ("DispatchNodeInputRecord", GRAPHS),
  REFUSED ("RWDispatchNodeInputRecord", GRAPHS),
  REFUSED ("GroupNodeInputRecords", GRAPHS),
  REFUSED ("RWGroupNodeInputRecords", GRAPHS),
  REFUSED ("ThreadNodeInputRecord", GRAPHS),
  REFUSED ("RWThreadNodeInputRecord", GRAPHS),
  REFUSED ("EmptyNodeInput", GRAPHS),
  REFUSED ("NodeOutput", GRAPHS),
  REFUSED ("NodeOutputArray", GRAPHS),
  REFUSED ("EmptyNodeOutput", GRAPHS),
  REFUSED ("EmptyNodeOutputArray", GRAPHS),
  REFUSED ("GroupNodeOutputRecords", GRAPHS),
  REFUSED ("ThreadNodeOutputRecords", GRAPHS),
  REFUSED ("CooperativeMatrix", COOPERATIVE),
};

/* The parser must know that these take arguments in angle brackets. The last four are functions. */
static const Other vulkan_others[] = {
  REFUSED ("SpirvType", INLINE_SPIRV),
  REFUSED ("SpirvOpaqueType", INLINE_SPIRV),
  REFUSED ("Literal", INLINE_SPIRV),
  REFUSED ("integral_constant", INLINE_SPIRV),
  { "RawBufferLoad", HLSL_BUILTIN_FUNCTION },
  { "RawBufferStore", HLSL_BUILTIN_FUNCTION },
  { "static_pointer_cast", HLSL_BUILTIN_FUNCTION },
  { "reinterpret_pointer_cast", HLSL_BUILTIN_FUNCTION },
};

static const struct
{
  char name[8];
  HlslBuiltinType type;
} simple_types[] = {
  { "void", { HLSL_BUILTIN_VOID } },
  { "auto", { HLSL_BUILTIN_AUTO } },
  { "string", { HLSL_BUILTIN_STRING } },
  { "vector", { HLSL_BUILTIN_VECTOR, TRUE } },
  { "matrix", { HLSL_BUILTIN_MATRIX, TRUE } },
  { "sampler", { HLSL_BUILTIN_OBJECT, .object = &objects[2] } },
};

const HlslObject *
hlsl_scene_object (void)
{
  return &objects[4];
}

const HlslObject *
hlsl_pointer_object (void)
{
  return &vulkan_objects[0];
}

const HlslObject *
hlsl_constants_object (gboolean is_texture)
{
  return &objects[is_texture ? 1 : 0];
}

const HlslObject *
hlsl_sampler_object (gboolean compares)
{
  return &objects[compares ? 3 : 2];
}

static gboolean
is_size (char digit)
{
  return digit >= '1' && digit <= '4';
}

/* Of the "3" or the "3x4" that ends a name, if any. */
static guint
measure_shape (const HlslName *name)
{
  const char *end = name->text + name->length;

  if (name->length < 4 || !is_size (end[-1]))
    return 0;
  return end[-2] == 'x' && is_size (end[-3]) ? 3 : 1;
}

static const HlslType *
apply_shape (HlslScalar  scalar,
             const char *shape)
{
  if (scalar == NO_SCALAR)
    return NULL;
  if (shape[0] == '\0')
    return hlsl_scalar_type (scalar);
  if (shape[1] == '\0')
    return hlsl_vector_type (scalar, shape[0] - '0');
  return hlsl_matrix_type (scalar, shape[0] - '0', shape[2] - '0');
}

static HlslBuiltinType
describe_numeric (const ScalarName *scalar,
                  const char       *shape)
{
  return (HlslBuiltinType) {
    HLSL_BUILTIN_NUMERIC,
    .narrow = apply_shape (scalar->narrow, shape),
    .wide = apply_shape (scalar->wide, shape),
  };
}

static HlslBuiltinType
describe_object (const HlslObject *object,
                 gboolean          is_in_vulkan)
{
  return (HlslBuiltinType) {
    HLSL_BUILTIN_OBJECT,
    .is_template = object->kind != HLSL_OBJECT_SAMPLER && object->kind != HLSL_OBJECT_BYTES &&
                   object->kind != HLSL_OBJECT_SCENE,
    .is_in_vulkan = is_in_vulkan,
    .object = object,
  };
}

static HlslBuiltinType
describe_other (const Other *other,
                gboolean     is_in_vulkan)
{
  return (HlslBuiltinType) {
    other->kind,
    .is_template = other->kind >= HLSL_BUILTIN_FUNCTION,
    .is_in_vulkan = is_in_vulkan,
    .narrow = hlsl_scalar_type (HLSL_UINT),
    .wide = hlsl_scalar_type (HLSL_UINT),
    .family = families[other->family],
  };
}

enum { SCALARS, SIMPLE_TYPES, OBJECTS, VULKAN_OBJECTS, OTHERS, VULKAN_OTHERS };

#define ADD_ROWS(vocabulary, rows, table)         \
  for (guint i = 0; i < G_N_ELEMENTS (rows); i++) \
    hlsl_vocabulary_add (vocabulary, (rows)[i].name, table, i)

static void
add_types (HlslVocabulary *vocabulary)
{
  ADD_ROWS (vocabulary, scalar_names, SCALARS);
  ADD_ROWS (vocabulary, simple_types, SIMPLE_TYPES);
  ADD_ROWS (vocabulary, objects, OBJECTS);
  ADD_ROWS (vocabulary, vulkan_objects, VULKAN_OBJECTS);
  ADD_ROWS (vocabulary, others, OTHERS);
  ADD_ROWS (vocabulary, vulkan_others, VULKAN_OTHERS);
}

gboolean
hlsl_find_builtin_type (const HlslName  *name,
                        HlslBuiltinType *found)
{
  static HlslVocabulary vocabulary;
  guint stem = name->length - measure_shape (name);
  const HlslWord *word = hlsl_vocabulary_find (&vocabulary, add_types, name->text, stem);

  if (word == NULL || (word->table != SCALARS && stem < name->length))
    return FALSE;

  if (word->table == SCALARS)
    *found = describe_numeric (&scalar_names[word->row], name->text + stem);
  else if (word->table == SIMPLE_TYPES)
    *found = simple_types[word->row].type;
  else if (word->table == OBJECTS)
    *found = describe_object (&objects[word->row], FALSE);
  else if (word->table == VULKAN_OBJECTS)
    *found = describe_object (&vulkan_objects[word->row], TRUE);
  else if (word->table == OTHERS)
    *found = describe_other (&others[word->row], FALSE);
  else
    *found = describe_other (&vulkan_others[word->row], TRUE);
  return TRUE;
}

const char *
hlsl_get_vulkan_type (guint index)
{
  if (index < G_N_ELEMENTS (vulkan_objects))
    return vulkan_objects[index].name;
  index -= G_N_ELEMENTS (vulkan_objects);
  return vulkan_others[index].kind != HLSL_BUILTIN_FUNCTION ? vulkan_others[index].name : NULL;
}

void
hlsl_suggest_builtin_types (UmberSuggestion *suggestion)
{
  static const char *const common[] = {
    "float2", "float3", "float4", "float3x3", "float4x4", "void"
  };

  for (guint i = 0; i < G_N_ELEMENTS (common); i++)
    umber_suggestion_consider (suggestion, common[i]);
  for (guint i = 0; i < G_N_ELEMENTS (scalar_names); i++)
    umber_suggestion_consider (suggestion, scalar_names[i].name);
  for (guint i = 0; i < G_N_ELEMENTS (objects); i++)
    umber_suggestion_consider (suggestion, objects[i].name);
  for (guint i = 0; others[i].kind != HLSL_BUILTIN_UNSUPPORTED; i++)
    umber_suggestion_consider (suggestion, others[i].name);
}

gboolean
hlsl_is_reserved_type (const HlslName *name,
                       gboolean        for_global_type)
{
  static const char words[][8] = { "bool",  "double", "float",  "int",   "void",
                                   "dword", "matrix", "string", "vector" };

  for (guint i = 0; i < (for_global_type ? G_N_ELEMENTS (words) : 5); i++)
    if (name->text[0] == words[i][0] && strcmp (name->text, words[i]) == 0)
      return TRUE;
  return FALSE;
}

/* The tables of built-in types. */

#include "builtin-types.h"

#define NO_SCALAR HLSL_N_SCALARS
#define ALWAYS(name, scalar) { name, sizeof (name) - 1, scalar, scalar }
#define EITHER(name, narrow, wide) { name, sizeof (name) - 1, narrow, wide }

static const struct
{
  const char *name;
  gsize length;
  HlslScalar narrow;
  HlslScalar wide;
} scalar_names[] = {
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

#define TEXTURE(name, dimension, flags, abilities) \
  { name, HLSL_OBJECT_IMAGE, 't', (abilities) | HLSL_CAN_MEASURE_IMAGE, UMBER_DIMENSION_##dimension, flags }
#define STORAGE(name, dimension, flags)                                             \
  { name, HLSL_OBJECT_IMAGE, 'u', TEXELS | HLSL_CAN_WRITE | HLSL_CAN_MEASURE_IMAGE, \
    UMBER_DIMENSION_##dimension, (flags) | UMBER_IMAGE_STORAGE }

/* The first four are also found by their places. */
static const HlslObject objects[] = {
  { "ConstantBuffer", HLSL_OBJECT_CONSTANTS, 'b' },
  { "TextureBuffer", HLSL_OBJECT_CONSTANTS, 't' },
  { "SamplerState", HLSL_OBJECT_SAMPLER, 's' },
  { "SamplerComparisonState", HLSL_OBJECT_SAMPLER, 's' },

  TEXTURE ("Texture1D", 1D, 0, FILTERS | LEVELS),
  TEXTURE ("Texture1DArray", 1D, UMBER_IMAGE_ARRAYED, FILTERS | LEVELS),
  TEXTURE ("Texture2D", 2D, 0, FILTERS | LEVELS | GATHERS),
  TEXTURE ("Texture2DArray", 2D, UMBER_IMAGE_ARRAYED, FILTERS | LEVELS | GATHERS),
  TEXTURE ("Texture2DMS", 2D, UMBER_IMAGE_MULTISAMPLED, SAMPLES),
  TEXTURE ("Texture2DMSArray", 2D, UMBER_IMAGE_MULTISAMPLED | UMBER_IMAGE_ARRAYED, SAMPLES),
  TEXTURE ("Texture3D", 3D, 0, HLSL_CAN_SAMPLE | LEVELS),
  TEXTURE ("TextureCube", CUBE, 0, FILTERS | HLSL_CAN_GATHER),
  TEXTURE ("TextureCubeArray", CUBE, UMBER_IMAGE_ARRAYED, FILTERS | HLSL_CAN_GATHER),
  TEXTURE ("Buffer", BUFFER, 0, TEXELS),
  STORAGE ("RWTexture1D", 1D, 0),
  STORAGE ("RWTexture1DArray", 1D, UMBER_IMAGE_ARRAYED),
  STORAGE ("RWTexture2D", 2D, 0),
  STORAGE ("RWTexture2DArray", 2D, UMBER_IMAGE_ARRAYED),
  STORAGE ("RWTexture3D", 3D, 0),
  STORAGE ("RWBuffer", BUFFER, 0),
  { "SubpassInput", HLSL_OBJECT_IMAGE, 't', HLSL_CAN_LOAD_SUBPASS, UMBER_DIMENSION_SUBPASS },
  { "SubpassInputMS", HLSL_OBJECT_IMAGE, 't', HLSL_CAN_LOAD_SUBPASS_SAMPLE, UMBER_DIMENSION_SUBPASS,
    UMBER_IMAGE_MULTISAMPLED },

  { "StructuredBuffer", HLSL_OBJECT_STRUCTURED, 't', ELEMENTS },
  { "RWStructuredBuffer", HLSL_OBJECT_STRUCTURED, 'u', ELEMENTS | HLSL_CAN_WRITE | HLSL_CAN_COUNT },
  { "AppendStructuredBuffer", HLSL_OBJECT_STRUCTURED, 'u',
    HLSL_CAN_MEASURE_ELEMENTS | HLSL_CAN_WRITE | HLSL_CAN_APPEND },
  { "ConsumeStructuredBuffer", HLSL_OBJECT_STRUCTURED, 'u',
    HLSL_CAN_MEASURE_ELEMENTS | HLSL_CAN_WRITE | HLSL_CAN_CONSUME },
  { "ByteAddressBuffer", HLSL_OBJECT_BYTES, 't', HLSL_CAN_LOAD_BYTES },
  { "RWByteAddressBuffer", HLSL_OBJECT_BYTES, 'u',
    HLSL_CAN_LOAD_BYTES | HLSL_CAN_STORE_BYTES | HLSL_CAN_WRITE },

  { "PointStream", HLSL_OBJECT_STREAM, 0, HLSL_CAN_EMIT, .primitive = UMBER_PRIMITIVE_POINTS },
  { "LineStream", HLSL_OBJECT_STREAM, 0, HLSL_CAN_EMIT, .primitive = UMBER_PRIMITIVE_LINES },
  { "TriangleStream", HLSL_OBJECT_STREAM, 0, HLSL_CAN_EMIT, .primitive = UMBER_PRIMITIVE_TRIANGLES },
  { "InputPatch", HLSL_OBJECT_INPUT_PATCH },
  { "OutputPatch", HLSL_OBJECT_OUTPUT_PATCH },
};

static const struct
{
  const char *name;
  const char *family;
} unsupported[] = {
  { "RaytracingAccelerationStructure", "ray tracing types" },
  { "RayDesc", "ray tracing types" },
  { "RayQuery", "ray queries" },
  { "BuiltInTriangleIntersectionAttributes", "ray tracing types" },
  { "RasterizerOrderedBuffer", "rasterizer ordered views" },
  { "RasterizerOrderedByteAddressBuffer", "rasterizer ordered views" },
  { "RasterizerOrderedStructuredBuffer", "rasterizer ordered views" },
  { "RasterizerOrderedTexture1D", "rasterizer ordered views" },
  { "RasterizerOrderedTexture1DArray", "rasterizer ordered views" },
  { "RasterizerOrderedTexture2D", "rasterizer ordered views" },
  { "RasterizerOrderedTexture2DArray", "rasterizer ordered views" },
  { "RasterizerOrderedTexture3D", "rasterizer ordered views" },
  { "RWTexture2DMS", "writable multisampled textures" },
  { "RWTexture2DMSArray", "writable multisampled textures" },
  { "FeedbackTexture2D", "sampler feedback textures" },
  { "FeedbackTexture2DArray", "sampler feedback textures" },
  { "SampledTexture1D", "combined image samplers" },
  { "SampledTexture1DArray", "combined image samplers" },
  { "SampledTexture2D", "combined image samplers" },
  { "SampledTexture2DArray", "combined image samplers" },
  { "SampledTexture2DMS", "combined image samplers" },
  { "SampledTexture2DMSArray", "combined image samplers" },
  { "SampledTexture3D", "combined image samplers" },
  { "SampledTextureCUBE", "combined image samplers" },
  { "SampledTextureCUBEArray", "combined image samplers" },
  { "BufferPointer", "buffer addresses" },
  { "RawBufferLoad", "buffer addresses" },
  { "RawBufferStore", "buffer addresses" },
  { "SpirvType", "inline SPIR-V types" },
  { "SpirvOpaqueType", "inline SPIR-V types" },
};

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

/* The shape that ends a type's name, as in "", "3" and "3x4"; or NULL. */
static const HlslType *
parse_shape (const char *suffix)
{
  if (suffix[0] == '\0')
    return hlsl_scalar_type (HLSL_FLOAT);
  if (!is_size (suffix[0]))
    return NULL;
  if (suffix[1] == '\0')
    return hlsl_vector_type (HLSL_FLOAT, suffix[0] - '0');
  if (suffix[1] == 'x' && is_size (suffix[2]) && suffix[3] == '\0')
    return hlsl_matrix_type (HLSL_FLOAT, suffix[0] - '0', suffix[2] - '0');
  return NULL;
}

static gboolean
is_named (const HlslName *name,
          const char     *text)
{
  return name->text[0] == text[0] && name->text[1] == text[1] && strcmp (name->text, text) == 0;
}

static gboolean
find_lower_case (const HlslName  *name,
                 HlslBuiltinType *found)
{
  for (guint i = 0; i < G_N_ELEMENTS (scalar_names); i++)
    {
      gsize length = scalar_names[i].length;
      const HlslType *shape;

      if (name->text[0] != scalar_names[i].name[0] ||
          strncmp (name->text, scalar_names[i].name, length) != 0 ||
          (shape = parse_shape (name->text + length)) == NULL)
        continue;

      *found = (HlslBuiltinType) {
        HLSL_BUILTIN_NUMERIC, .narrow = hlsl_type_with_scalar (shape, scalar_names[i].narrow),
      };
      if (scalar_names[i].wide != NO_SCALAR)
        found->wide = hlsl_type_with_scalar (shape, scalar_names[i].wide);
      return TRUE;
    }

  if (is_named (name, "void"))
    *found = (HlslBuiltinType) { HLSL_BUILTIN_VOID };
  else if (is_named (name, "auto"))
    *found = (HlslBuiltinType) { HLSL_BUILTIN_AUTO };
  else if (is_named (name, "string"))
    *found = (HlslBuiltinType) { HLSL_BUILTIN_STRING };
  else if (is_named (name, "vector"))
    *found = (HlslBuiltinType) { HLSL_BUILTIN_VECTOR, TRUE };
  else if (is_named (name, "matrix"))
    *found = (HlslBuiltinType) { HLSL_BUILTIN_MATRIX, TRUE };
  else if (is_named (name, "sampler"))
    *found = (HlslBuiltinType) { HLSL_BUILTIN_OBJECT, .object = hlsl_sampler_object (FALSE) };
  else
    return FALSE;
  return TRUE;
}

gboolean
hlsl_find_builtin_type (const HlslName  *name,
                        HlslBuiltinType *found)
{
  if (name->length < 3)
    return FALSE;
  if (!g_ascii_isupper (name->text[0]))
    return find_lower_case (name, found);

  for (guint i = 0; i < G_N_ELEMENTS (objects); i++)
    if (is_named (name, objects[i].name))
      {
        *found = (HlslBuiltinType) {
          HLSL_BUILTIN_OBJECT,
          .object = &objects[i],
          .is_template = objects[i].kind != HLSL_OBJECT_SAMPLER &&
                         objects[i].kind != HLSL_OBJECT_BYTES,
        };
        return TRUE;
      }

  for (guint i = 0; i < G_N_ELEMENTS (unsupported); i++)
    if (is_named (name, unsupported[i].name))
      {
        *found = (HlslBuiltinType) { HLSL_BUILTIN_UNSUPPORTED, TRUE,
                                    .family = unsupported[i].family };
        return TRUE;
      }
  return FALSE;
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
}

gboolean
hlsl_is_reserved_type (const HlslName *name,
                       gboolean        for_global_type)
{
  static const char *const words[] = { "bool",  "double", "float",  "int",   "void",
                                       "dword", "matrix", "string", "vector" };

  for (guint i = 0; i < (for_global_type ? G_N_ELEMENTS (words) : 5); i++)
    if (is_named (name, words[i]))
      return TRUE;
  return FALSE;
}

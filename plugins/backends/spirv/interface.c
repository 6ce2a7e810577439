/* Decorates inputs and outputs, and checks them against what Vulkan allows their stage. */

#include "writer.h"

/* Far more than any device has. Overlaps are not looked for beyond it. */
#define MAX_LOCATIONS 4096

#define VERT SPIRV_STAGE (VERTEX)
#define FRAG SPIRV_STAGE (FRAGMENT)
#define COMP SPIRV_STAGE (COMPUTE)
#define TESC SPIRV_STAGE (TESS_CONTROL)
#define TESE SPIRV_STAGE (TESS_EVALUATION)
#define GEOM SPIRV_STAGE (GEOMETRY)
#define MIDDLE (TESC | TESE | GEOM)
#define LAST (VERT | TESE | GEOM) /* before the rasterizer */
#define GRAPHICS (VERT | MIDDLE | FRAG)

typedef enum
{
  BOOL,
  INT,
  INT3,
  INTS,
  FLOAT,
  FLOAT3,
  FLOAT4,
  FLOATS,
} Shape;

static const struct
{
  char description[32];
  UmberTraits traits;
  guint lanes;
  gboolean is_array;
} shapes[] = {
  [BOOL] = { "a bool", UMBER_TRAIT_BOOL, 1 },
  [INT] = { "a 32-bit integer", UMBER_TRAIT_INTEGER, 1 },
  [INT3] = { "three 32-bit integers", UMBER_TRAIT_INTEGER, 3 },
  [INTS] = { "an array of 32-bit integers", UMBER_TRAIT_INTEGER, 1, TRUE },
  [FLOAT] = { "a 32-bit float", UMBER_TRAIT_FLOAT, 1 },
  [FLOAT3] = { "three 32-bit floats", UMBER_TRAIT_FLOAT, 3 },
  [FLOAT4] = { "four 32-bit floats", UMBER_TRAIT_FLOAT, 4 },
  [FLOATS] = { "an array of 32-bit floats", UMBER_TRAIT_FLOAT, 1, TRUE },
};

typedef struct
{
  SpvBuiltIn builtin;
  SpvCapability capability;
  Shape shape;
  guint read_in; /* stages */
  guint written_in;
  gboolean is_per_vertex;
} Builtin;

#define ROW(NAME, Name, Capability, ...) \
  [UMBER_BUILTIN_##NAME] = { SpvBuiltIn##Name, SpvCapability##Capability, __VA_ARGS__ }

static const Builtin builtins[] = {
  ROW (POSITION, Position, Shader, FLOAT4, MIDDLE, VERT | MIDDLE, TRUE),
  ROW (POINT_SIZE, PointSize, Shader, FLOAT, MIDDLE, VERT | MIDDLE, TRUE),
  ROW (CLIP_DISTANCE, ClipDistance, ClipDistance, FLOATS, MIDDLE | FRAG, VERT | MIDDLE, TRUE),
  ROW (CULL_DISTANCE, CullDistance, CullDistance, FLOATS, MIDDLE | FRAG, VERT | MIDDLE, TRUE),
  ROW (VERTEX_INDEX, VertexIndex, Shader, INT, VERT),
  ROW (INSTANCE_INDEX, InstanceIndex, Shader, INT, VERT),
  ROW (BASE_VERTEX, BaseVertex, DrawParameters, INT, VERT),
  ROW (BASE_INSTANCE, BaseInstance, DrawParameters, INT, VERT),
  ROW (DRAW_INDEX, DrawIndex, DrawParameters, INT, VERT),
  ROW (PRIMITIVE_ID, PrimitiveId, Geometry, INT, MIDDLE | FRAG, GEOM),
  ROW (LAYER, Layer, Geometry, INT, FRAG, LAST),
  ROW (VIEWPORT_INDEX, ViewportIndex, MultiViewport, INT, FRAG, LAST),
  ROW (VIEW_INDEX, ViewIndex, MultiView, INT, GRAPHICS),
  ROW (DEVICE_INDEX, DeviceIndex, DeviceGroup, INT, GRAPHICS | COMP),
  ROW (FRAG_COORD, FragCoord, Shader, FLOAT4, FRAG),
  ROW (FRONT_FACING, FrontFacing, Shader, BOOL, FRAG),
  ROW (FRAG_DEPTH, FragDepth, Shader, FLOAT, 0, FRAG),
  ROW (FRAG_STENCIL_REF, FragStencilRefEXT, StencilExportEXT, INT, 0, FRAG),
  ROW (SAMPLE_ID, SampleId, SampleRateShading, INT, FRAG),
  ROW (SAMPLE_MASK, SampleMask, Shader, INTS, FRAG, FRAG),
  ROW (HELPER_INVOCATION, HelperInvocation, Shader, BOOL, FRAG),
  ROW (FULLY_COVERED, FullyCoveredEXT, FragmentFullyCoveredEXT, BOOL, FRAG),
  ROW (SHADING_RATE, ShadingRateKHR, FragmentShadingRateKHR, INT, FRAG),
  ROW (PRIMITIVE_SHADING_RATE, PrimitiveShadingRateKHR, FragmentShadingRateKHR, INT, 0, VERT | GEOM),
  ROW (WORKGROUP_ID, WorkgroupId, Shader, INT3, COMP),
  ROW (LOCAL_INVOCATION_ID, LocalInvocationId, Shader, INT3, COMP),
  ROW (LOCAL_INVOCATION_INDEX, LocalInvocationIndex, Shader, INT, COMP),
  ROW (GLOBAL_INVOCATION_ID, GlobalInvocationId, Shader, INT3, COMP),
  ROW (SUBGROUP_SIZE, SubgroupSize, GroupNonUniform, INT, GRAPHICS | COMP),
  ROW (SUBGROUP_INVOCATION_ID, SubgroupLocalInvocationId, GroupNonUniform, INT, GRAPHICS | COMP),
  ROW (INVOCATION_ID, InvocationId, Shader, INT, TESC | GEOM),
  ROW (TESS_COORD, TessCoord, Shader, FLOAT3, TESE),
  ROW (TESS_LEVEL_OUTER, TessLevelOuter, Shader, FLOATS, TESE, TESC),
  ROW (TESS_LEVEL_INNER, TessLevelInner, Shader, FLOATS, TESE, TESC),
};

/* An input or an output that is being decorated. */
typedef struct
{
  UmberValue variable;
  guint32 id;
  UmberType type;
  gboolean is_output;
  guint32 component;
  guint32 blend_index;
} Port;

static gboolean
has_shape (SpirvWriter *w,
           UmberType    type,
           Shape        shape)
{
  const UmberTypeInfo *info = umber_module_describe (w->module, type);

  if ((info->kind == UMBER_KIND_ARRAY) != shapes[shape].is_array)
    return FALSE;
  if (info->kind == UMBER_KIND_ARRAY)
    info = umber_module_describe (w->module, info->element);

  return info->kind <= UMBER_KIND_VECTOR && (info->traits & shapes[shape].traits)
         && info->length == shapes[shape].lanes && (info->bits == 32 || shape == BOOL);
}

/* Between the vertex and the fragment stage, a port that is not of a patch has an element for each
 * vertex, unless it is the output of one vertex. */
static UmberType
get_vertex_type (SpirvWriter *w,
                 const Port  *port)
{
  const UmberTypeInfo *info = umber_module_describe (w->module, port->type);

  if (!((port->is_output ? TESC : MIDDLE) & 1u << w->entry.stage)
      || umber_value_get_attribute (w->module, port->variable, UMBER_ATTRIBUTE_PATCH, NULL))
    return port->type;

  if (info->kind != UMBER_KIND_ARRAY)
    spirv_refuse (w, "this must be an array, with an element for each vertex");
  return info->element;
}

static SpvCapability
get_capability (SpirvWriter  *w,
                UmberBuiltin  builtin)
{
  guint stage = 1u << w->entry.stage;

  if (builtin == UMBER_BUILTIN_POINT_SIZE && stage & MIDDLE)
    return stage == GEOM ? SpvCapabilityGeometryPointSize : SpvCapabilityTessellationPointSize;
  if (builtin == UMBER_BUILTIN_PRIMITIVE_ID && stage & (TESC | TESE))
    return SpvCapabilityTessellation;

  if (!(stage & (VERT | TESE))
      || (builtin != UMBER_BUILTIN_LAYER && builtin != UMBER_BUILTIN_VIEWPORT_INDEX))
    return builtins[builtin].capability;

  if (w->options->version < SPIRV_1_5)
    return SpvCapabilityShaderViewportIndexLayerEXT;

  return builtin == UMBER_BUILTIN_LAYER ? SpvCapabilityShaderLayer
                                        : SpvCapabilityShaderViewportIndex;
}

static void
decorate_builtin (SpirvWriter  *w,
                  const Port   *port,
                  UmberBuiltin  builtin)
{
  const Builtin *row = &builtins[builtin < G_N_ELEMENTS (builtins) ? builtin : 0];
  guint32 *is_taken = spirv_memo (w, SpvOpVariable, w->entry.number, port->is_output, ~builtin);

  if (row != &builtins[builtin]
      || !((port->is_output ? row->written_in : row->read_in) & 1u << w->entry.stage))
    spirv_refuse (w, "the built-in '%s' cannot be an %s of a %s shader",
                  spirv_get_nick (UMBER_TYPE_BUILTIN, builtin), port->is_output ? "output" : "input",
                  spirv_get_nick (UMBER_TYPE_STAGE, w->entry.stage));
  else if (!has_shape (w, row->is_per_vertex ? get_vertex_type (w, port) : port->type, row->shape))
    spirv_refuse (w, "the built-in '%s' must be %s", spirv_get_nick (UMBER_TYPE_BUILTIN, builtin),
                  shapes[row->shape].description);
  else if ((*is_taken)++)
    spirv_refuse (w, "the built-in '%s' is declared twice",
                  spirv_get_nick (UMBER_TYPE_BUILTIN, builtin));

  if (w->refused)
    return;

  spirv_require (w, get_capability (w, builtin));
  spirv_decorate (w, port->id, SpvDecorationBuiltIn, row->builtin);

  if (builtin == UMBER_BUILTIN_FRAG_DEPTH)
    spirv_add_mode (w, SpvExecutionModeDepthReplacing);
  else if (builtin == UMBER_BUILTIN_FRAG_STENCIL_REF)
    spirv_add_mode (w, SpvExecutionModeStencilRefReplacingEXT);
  else if (builtin == UMBER_BUILTIN_HELPER_INVOCATION && w->options->version >= SPIRV_1_6)
    spirv_decorate (w, port->id, SpvDecorationVolatile);
}

/* Marks the components that @type takes from @location on, and returns the next free location. */
static guint32
claim_locations (SpirvWriter *w,
                 const Port  *port,
                 UmberType    type,
                 guint32      location)
{
  const UmberTypeInfo *info = umber_module_describe (w->module, type);
  guint n_components = info->length * (info->bits == 64 ? 2 : 1);

  if (info->kind > UMBER_KIND_VECTOR)
    {
      if (port->component > 0 && info->kind != UMBER_KIND_ARRAY)
        spirv_refuse (w, "only scalars, vectors and arrays of them can have a component");

      for (guint i = 0; i < info->length && info->components > 0; i++)
        {
          if (location < MAX_LOCATIONS && !w->refused)
            location = claim_locations (w, port, spirv_get_part (info, i), location);
        }
      return location;
    }

  if (port->component > 0
      && (port->component > 3 || port->component + n_components > 4
          || (info->bits == 64 && port->component % 2)))
    {
      spirv_refuse (w, "this type cannot start at component %u", port->component);
      return location;
    }

  for (guint mask = ((1u << n_components) - 1) << port->component; mask; mask >>= 4, location++)
    {
      guint32 *taken = spirv_memo (w, SpvOpVariable, w->entry.number,
                                   port->is_output + 2 * port->blend_index, location);

      if (*taken & mask & 0xf)
        spirv_refuse (w, "two %s share location %u", port->is_output ? "outputs" : "inputs",
                      location);
      *taken |= mask & 0xf;
    }

  return location;
}

static void
decorate_location (SpirvWriter *w,
                   Port        *port)
{
  guint32 location = 0;

  spirv_require_stage (w, GRAPHICS, "inputs and outputs with locations");
  if (!umber_value_get_attribute (w->module, port->variable, UMBER_ATTRIBUTE_LOCATION, &location))
    spirv_refuse (w, "an input or an output needs a location or a built-in");
  if (umber_module_describe (w->module, port->type)->traits & UMBER_TRAIT_HOLDS_BOOL)
    spirv_refuse (w, "only a built-in input can hold a bool");
  spirv_decorate (w, port->id, SpvDecorationLocation, location);

  if (umber_value_get_attribute (w->module, port->variable, UMBER_ATTRIBUTE_COMPONENT,
                                 &port->component)
      && port->component > 0)
    spirv_decorate (w, port->id, SpvDecorationComponent, port->component);

  if (umber_value_get_attribute (w->module, port->variable, UMBER_ATTRIBUTE_BLEND_INDEX,
                                 &port->blend_index))
    {
      if (!port->is_output || w->entry.stage != UMBER_STAGE_FRAGMENT || port->blend_index > 1)
        spirv_refuse (w, "only a fragment shader's outputs have a blend index, which is 0 or 1");
      spirv_decorate (w, port->id, SpvDecorationIndex, port->blend_index);
    }

  if (location < MAX_LOCATIONS)
    claim_locations (w, port, get_vertex_type (w, port), location);
}

static UmberInterpolation
get_interpolation (SpirvWriter *w,
                   UmberValue   variable)
{
  guint32 interpolation;

  if (!umber_value_get_attribute (w->module, variable, UMBER_ATTRIBUTE_INTERPOLATION,
                                  &interpolation))
    return 0;

  return interpolation;
}

static void
decorate_interpolation (SpirvWriter *w,
                        const Port  *port)
{
  static const SpvDecoration by_bit[] = {
    SpvDecorationFlat, SpvDecorationNoPerspective, SpvDecorationCentroid, SpvDecorationSample,
  };
  const SpirvType *summary = &w->types[port->type];
  UmberInterpolation interpolation = get_interpolation (w, port->variable);

  if (!port->is_output && (summary->holds_integer || (summary->widths & 64)))
    interpolation |= UMBER_INTERPOLATION_FLAT;

  /* Vulkan takes one of each pair. */
  if (interpolation & UMBER_INTERPOLATION_FLAT)
    interpolation &= ~UMBER_INTERPOLATION_NO_PERSPECTIVE;
  if (interpolation & UMBER_INTERPOLATION_SAMPLE)
    {
      interpolation &= ~UMBER_INTERPOLATION_CENTROID;
      spirv_require (w, SpvCapabilitySampleRateShading);
    }

  for (guint i = 0; i < G_N_ELEMENTS (by_bit); i++)
    {
      if (interpolation & 1u << i)
        spirv_decorate (w, port->id, by_bit[i]);
    }
}

void
spirv_decorate_interface (SpirvWriter *w,
                          UmberValue   variable,
                          guint32      id)
{
  Port port = {
    .variable = variable,
    .id = id,
    .type = umber_deref_get_pointee (w->module, variable),
    .is_output = umber_deref_get_mode (w->module, variable) == UMBER_MODE_OUTPUT,
  };
  guint32 builtin;

  if (umber_value_get_attribute (w->module, variable, UMBER_ATTRIBUTE_BUILTIN, &builtin))
    decorate_builtin (w, &port, builtin);
  else
    decorate_location (w, &port);

  /* Only what passes through the rasterizer is interpolated. */
  if ((port.is_output ? LAST : FRAG) & 1u << w->entry.stage)
    decorate_interpolation (w, &port);

  if (umber_value_get_attribute (w->module, variable, UMBER_ATTRIBUTE_PATCH, NULL))
    {
      spirv_require_stage (w, port.is_output ? TESC : TESE, "a port of a whole patch");
      spirv_decorate (w, id, SpvDecorationPatch);
    }

  if (umber_value_get_attribute (w->module, variable, UMBER_ATTRIBUTE_INVARIANT, NULL))
    spirv_decorate (w, id, SpvDecorationInvariant);
}

static gboolean
forces_sample_shading (SpirvWriter *w,
                       UmberValue   input)
{
  guint32 builtin;

  return w->entry.stage == UMBER_STAGE_FRAGMENT
         && ((get_interpolation (w, input) & UMBER_INTERPOLATION_SAMPLE)
             || (umber_value_get_attribute (w->module, input, UMBER_ATTRIBUTE_BUILTIN, &builtin)
                 && builtin == UMBER_BUILTIN_SAMPLE_ID));
}

void
spirv_declare_interface (SpirvWriter      *w,
                         const UmberValue *variables,
                         guint             n_variables)
{
  for (guint i = 0; i < n_variables; i++)
    {
      if (w->options->preserve_interface || w->values[variables[i]].used_by == w->entry.number
          || umber_deref_get_mode (w->module, variables[i]) == UMBER_MODE_OUTPUT
          || forces_sample_shading (w, variables[i]))
        spirv_variable (w, variables[i]);
    }
}

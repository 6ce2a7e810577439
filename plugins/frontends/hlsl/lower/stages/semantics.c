/* The table of system values. */

#include "semantics.h"

#define VALUE(name, sides, builtin, scalar, lanes, kind) \
  { name, sides, UMBER_BUILTIN_##builtin, HLSL_##scalar, lanes, HLSL_VALUE_##kind }
#define BUILTIN(name, sides, builtin, scalar, lanes) \
  VALUE (name, sides, builtin, scalar, lanes, BUILTIN)
#define OTHER(name, sides, what) { name, sides, .kind = HLSL_VALUE_##what }
#define RASTERIZED (HLSL_VERTEX_OUT | HLSL_GEOMETRY_OUT)
#define BETWEEN (RASTERIZED | HLSL_PIXEL_IN)
#define ANY_VERTEX (RASTERIZED | HLSL_CONTROL_POINT | HLSL_MESH_VERTEX)
#define GROUP_IN (HLSL_COMPUTE_IN | HLSL_TASK_IN | HLSL_MESH_IN)
#define CONSTANTS (HLSL_PATCH_OUT | HLSL_DOMAIN_IN)
#define PRIMITIVE_IN \
  (HLSL_HULL_IN | HLSL_PATCH_IN | HLSL_DOMAIN_IN | HLSL_GEOMETRY_IN | HLSL_PIXEL_IN)
#define PASSED_ON (HLSL_VERTEX_IN | HLSL_CONTROL_POINT | CONSTANTS)

static const HlslSystemValue system_values[] = {
  BUILTIN ("SV_Position", ANY_VERTEX, POSITION, FLOAT, 4),
  BUILTIN ("SV_Position", HLSL_PIXEL_IN, FRAG_COORD, FLOAT, 4),
  OTHER ("SV_Position", HLSL_VERTEX_IN | CONSTANTS, ORDINARY),
  OTHER ("SV_Target", HLSL_PIXEL_OUT, TARGET),

  BUILTIN ("SV_DispatchThreadID", GROUP_IN, GLOBAL_INVOCATION_ID, UINT, 3),
  BUILTIN ("SV_GroupID", GROUP_IN, WORKGROUP_ID, UINT, 3),
  BUILTIN ("SV_GroupIndex", GROUP_IN, LOCAL_INVOCATION_INDEX, UINT, 1),
  BUILTIN ("SV_GroupThreadID", GROUP_IN, LOCAL_INVOCATION_ID, UINT, 3),

  BUILTIN ("SV_VertexID", HLSL_VERTEX_IN, VERTEX_INDEX, UINT, 1),
  BUILTIN ("SV_InstanceID", HLSL_VERTEX_IN, INSTANCE_INDEX, UINT, 1),
  OTHER ("SV_InstanceID", BETWEEN | HLSL_CONTROL_POINT, ORDINARY),
  BUILTIN ("SV_StartVertexLocation", HLSL_VERTEX_IN, BASE_VERTEX, INT, 1),
  BUILTIN ("SV_StartInstanceLocation", HLSL_VERTEX_IN, BASE_INSTANCE, UINT, 1),
  BUILTIN ("SV_ViewID", HLSL_VERTEX_IN | PRIMITIVE_IN | HLSL_MESH_IN, VIEW_INDEX, UINT, 1),

  VALUE ("SV_ClipDistance", ANY_VERTEX | HLSL_PIXEL_IN, CLIP_DISTANCE, FLOAT, 1, DISTANCE),
  OTHER ("SV_ClipDistance", PASSED_ON, ORDINARY),
  VALUE ("SV_CullDistance", ANY_VERTEX | HLSL_PIXEL_IN, CULL_DISTANCE, FLOAT, 1, DISTANCE),
  OTHER ("SV_CullDistance", PASSED_ON, ORDINARY),
  BUILTIN ("SV_RenderTargetArrayIndex", BETWEEN | HLSL_MESH_PRIMITIVE, LAYER, UINT, 1),
  OTHER ("SV_RenderTargetArrayIndex", PASSED_ON, ORDINARY),
  BUILTIN ("SV_ViewportArrayIndex", BETWEEN | HLSL_MESH_PRIMITIVE, VIEWPORT_INDEX, UINT, 1),
  OTHER ("SV_ViewportArrayIndex", PASSED_ON, ORDINARY),
  BUILTIN ("SV_ShadingRate", RASTERIZED | HLSL_MESH_PRIMITIVE, PRIMITIVE_SHADING_RATE, UINT, 1),
  BUILTIN ("SV_ShadingRate", HLSL_PIXEL_IN, SHADING_RATE, UINT, 1),
  OTHER ("SV_ShadingRate", HLSL_CONTROL_POINT, ORDINARY),

  BUILTIN ("SV_GSInstanceID", HLSL_GEOMETRY_IN, INVOCATION_ID, UINT, 1),
  BUILTIN ("SV_OutputControlPointID", HLSL_HULL_IN, INVOCATION_ID, UINT, 1),
  BUILTIN ("SV_DomainLocation", HLSL_DOMAIN_IN, TESS_COORD, FLOAT, 3),
  VALUE ("SV_TessFactor", CONSTANTS, TESS_LEVEL_OUTER, FLOAT, 4, FACTORS),
  VALUE ("SV_InsideTessFactor", CONSTANTS, TESS_LEVEL_INNER, FLOAT, 2, FACTORS),

  OTHER ("SV_IsFrontFace", HLSL_GEOMETRY_OUT, ORDINARY),
  BUILTIN ("SV_IsFrontFace", HLSL_PIXEL_IN, FRONT_FACING, BOOL, 1),
  BUILTIN ("SV_PrimitiveID", PRIMITIVE_IN | HLSL_GEOMETRY_OUT | HLSL_MESH_PRIMITIVE, PRIMITIVE_ID,
           UINT, 1),
  BUILTIN ("SV_SampleIndex", HLSL_PIXEL_IN, SAMPLE_ID, UINT, 1),
  BUILTIN ("SV_InnerCoverage", HLSL_PIXEL_IN, FULLY_COVERED, BOOL, 1),
  VALUE ("SV_Coverage", HLSL_PIXEL_IN | HLSL_PIXEL_OUT, SAMPLE_MASK, UINT, 1, MASK),
  BUILTIN ("SV_Barycentrics", HLSL_PIXEL_IN, BARY_COORD, FLOAT, 3),
  BUILTIN ("SV_CullPrimitive", HLSL_MESH_PRIMITIVE, CULL_PRIMITIVE, BOOL, 1),
  VALUE ("SV_CullPrimitive", HLSL_PIXEL_IN, CULL_PRIMITIVE, BOOL, 1, ZERO),

  BUILTIN ("SV_Depth", HLSL_PIXEL_OUT, FRAG_DEPTH, FLOAT, 1),
  VALUE ("SV_DepthGreaterEqual", HLSL_PIXEL_OUT, FRAG_DEPTH, FLOAT, 1, DEPTH_AT_LEAST),
  VALUE ("SV_DepthLessEqual", HLSL_PIXEL_OUT, FRAG_DEPTH, FLOAT, 1, DEPTH_AT_MOST),
  BUILTIN ("SV_StencilRef", HLSL_PIXEL_OUT, FRAG_STENCIL_REF, UINT, 1),
  { "" },
};

static const HlslSystemValue vulkan_builtins[] = {
  BUILTIN ("PointSize", ANY_VERTEX | HLSL_PIXEL_IN, POINT_SIZE, FLOAT, 1),
  BUILTIN ("BaseVertex", HLSL_VERTEX_IN, BASE_VERTEX, INT, 1),
  BUILTIN ("BaseInstance", HLSL_VERTEX_IN, BASE_INSTANCE, UINT, 1),
  BUILTIN ("DrawIndex", HLSL_VERTEX_IN | HLSL_TASK_IN | HLSL_MESH_IN, DRAW_INDEX, UINT, 1),
  BUILTIN ("DeviceIndex", HLSL_VERTEX_IN | PRIMITIVE_IN | GROUP_IN, DEVICE_INDEX, UINT, 1),
  BUILTIN ("HelperInvocation", HLSL_PIXEL_IN, HELPER_INVOCATION, BOOL, 1),
  OTHER ("ViewportMaskNV", HLSL_MESH_PRIMITIVE, UNSUPPORTED),
  { "" },
};

const HlslSystemValue hlsl_mesh_indices[] = {
  BUILTIN ("indices", HLSL_MESH_PRIMITIVE, PRIMITIVE_POINT_INDICES, UINT, 1),
  BUILTIN ("indices", HLSL_MESH_PRIMITIVE, PRIMITIVE_LINE_INDICES, UINT, 2),
  BUILTIN ("indices", HLSL_MESH_PRIMITIVE, PRIMITIVE_TRIANGLE_INDICES, UINT, 3),
};

const HlslSystemValue hlsl_ordinary_value = { .kind = HLSL_VALUE_ORDINARY };

const HlslSystemValue *
hlsl_find_system_value (HlslUnit   *unit,
                        const char *name,
                        gboolean    is_vulkan,
                        HlslSide    side,
                        HlslSpan    span)
{
  static const char sides[][44] = {
    "an input of a vertex shader", "an output of a vertex or domain shader",
    "an input of a pixel shader", "an output of a pixel shader", "an input of a compute shader",
    "an output of this shader", "part of a patch's or a primitive's vertex",
    "an input of a hull shader", "an input of a patch constant function", "a patch constant",
    "an input of a domain shader", "an input of a geometry shader", "an output of a geometry shader",
    "an input of an amplification shader", "an input of a mesh shader", "part of a mesh's vertex",
    "part of a mesh's primitive",
  };
  const HlslSystemValue *table = is_vulkan ? vulkan_builtins : system_values, *row;
  gboolean is_known = !is_vulkan && g_ascii_strncasecmp (name, "SV_", 3) != 0;
  UmberSuggestion suggestion = { .typed = name };

  if (is_known && side & (PASSED_ON | BETWEEN | HLSL_MESH_VERTEX | HLSL_MESH_PRIMITIVE))
    return &hlsl_ordinary_value;

  for (row = table; row->name[0] != '\0'; row++)
    if (g_ascii_strcasecmp (row->name, name) == 0)
      {
        is_known = TRUE;
        if (row->sides & side)
          break;
      }

  if (row->name[0] != '\0' && row->kind != HLSL_VALUE_UNSUPPORTED)
    return row;

  if (row->name[0] != '\0')
    hlsl_error (unit, span, "'%s' as %s is not supported", name, sides[__builtin_ctz (side)]);
  else if (is_known)
    hlsl_error (unit, span, "'%s' cannot be %s", name, sides[__builtin_ctz (side)]);
  else
    {
      for (row = table; row->name[0] != '\0'; row++)
        umber_suggestion_consider (&suggestion, row->name);
      hlsl_error (unit, span, "'%s' is no %s that Umber knows%s", name,
                  is_vulkan ? "built-in" : "system value", hlsl_suggest (unit, &suggestion));
    }
  return NULL;
}

/* The table of system values. */

#include "semantics.h"

#define VALUE(name, sides, builtin, scalar, lanes, kind) \
  { name, sides, UMBER_BUILTIN_##builtin, HLSL_##scalar, lanes, HLSL_VALUE_##kind }
#define BUILTIN(name, sides, builtin, scalar, lanes) VALUE (name, sides, builtin, scalar, lanes, BUILTIN)
#define OTHER(name, sides, what) { name, sides, .kind = HLSL_VALUE_##what }
#define BETWEEN (HLSL_VERTEX_OUT | HLSL_PIXEL_IN)

static const HlslSystemValue system_values[] = {
  BUILTIN ("SV_Position", HLSL_VERTEX_OUT, POSITION, FLOAT, 4),
  BUILTIN ("SV_Position", HLSL_PIXEL_IN, FRAG_COORD, FLOAT, 4),
  OTHER ("SV_Position", HLSL_VERTEX_IN, ORDINARY),
  OTHER ("SV_Target", HLSL_PIXEL_OUT, TARGET),

  BUILTIN ("SV_DispatchThreadID", HLSL_COMPUTE_IN, GLOBAL_INVOCATION_ID, UINT, 3),
  BUILTIN ("SV_GroupID", HLSL_COMPUTE_IN, WORKGROUP_ID, UINT, 3),
  BUILTIN ("SV_GroupIndex", HLSL_COMPUTE_IN, LOCAL_INVOCATION_INDEX, UINT, 1),
  BUILTIN ("SV_GroupThreadID", HLSL_COMPUTE_IN, LOCAL_INVOCATION_ID, UINT, 3),

  BUILTIN ("SV_VertexID", HLSL_VERTEX_IN, VERTEX_INDEX, UINT, 1),
  BUILTIN ("SV_InstanceID", HLSL_VERTEX_IN, INSTANCE_INDEX, UINT, 1),
  OTHER ("SV_InstanceID", BETWEEN, ORDINARY),
  BUILTIN ("SV_StartVertexLocation", HLSL_VERTEX_IN, BASE_VERTEX, INT, 1),
  BUILTIN ("SV_StartInstanceLocation", HLSL_VERTEX_IN, BASE_INSTANCE, UINT, 1),
  BUILTIN ("SV_ViewID", HLSL_VERTEX_IN | HLSL_PIXEL_IN, VIEW_INDEX, UINT, 1),

  VALUE ("SV_ClipDistance", BETWEEN, CLIP_DISTANCE, FLOAT, 1, DISTANCE),
  OTHER ("SV_ClipDistance", HLSL_VERTEX_IN, ORDINARY),
  VALUE ("SV_CullDistance", BETWEEN, CULL_DISTANCE, FLOAT, 1, DISTANCE),
  OTHER ("SV_CullDistance", HLSL_VERTEX_IN, ORDINARY),
  BUILTIN ("SV_RenderTargetArrayIndex", BETWEEN, LAYER, UINT, 1),
  OTHER ("SV_RenderTargetArrayIndex", HLSL_VERTEX_IN, ORDINARY),
  BUILTIN ("SV_ViewportArrayIndex", BETWEEN, VIEWPORT_INDEX, UINT, 1),
  OTHER ("SV_ViewportArrayIndex", HLSL_VERTEX_IN, ORDINARY),
  BUILTIN ("SV_ShadingRate", HLSL_VERTEX_OUT, PRIMITIVE_SHADING_RATE, UINT, 1),
  BUILTIN ("SV_ShadingRate", HLSL_PIXEL_IN, SHADING_RATE, UINT, 1),

  BUILTIN ("SV_IsFrontFace", HLSL_PIXEL_IN, FRONT_FACING, BOOL, 1),
  BUILTIN ("SV_PrimitiveID", HLSL_PIXEL_IN, PRIMITIVE_ID, UINT, 1),
  BUILTIN ("SV_SampleIndex", HLSL_PIXEL_IN, SAMPLE_ID, UINT, 1),
  BUILTIN ("SV_InnerCoverage", HLSL_PIXEL_IN, FULLY_COVERED, BOOL, 1),
  VALUE ("SV_Coverage", HLSL_PIXEL_IN | HLSL_PIXEL_OUT, SAMPLE_MASK, UINT, 1, MASK),
  OTHER ("SV_Barycentrics", HLSL_PIXEL_IN, UNSUPPORTED),

  BUILTIN ("SV_Depth", HLSL_PIXEL_OUT, FRAG_DEPTH, FLOAT, 1),
  VALUE ("SV_DepthGreaterEqual", HLSL_PIXEL_OUT, FRAG_DEPTH, FLOAT, 1, DEPTH_AT_LEAST),
  VALUE ("SV_DepthLessEqual", HLSL_PIXEL_OUT, FRAG_DEPTH, FLOAT, 1, DEPTH_AT_MOST),
  BUILTIN ("SV_StencilRef", HLSL_PIXEL_OUT, FRAG_STENCIL_REF, UINT, 1),
  { NULL },
};

static const HlslSystemValue vulkan_builtins[] = {
  BUILTIN ("PointSize", HLSL_VERTEX_OUT, POINT_SIZE, FLOAT, 1),
  OTHER ("PointSize", HLSL_PIXEL_IN, UNSUPPORTED),
  BUILTIN ("BaseVertex", HLSL_VERTEX_IN, BASE_VERTEX, INT, 1),
  BUILTIN ("BaseInstance", HLSL_VERTEX_IN, BASE_INSTANCE, UINT, 1),
  BUILTIN ("DrawIndex", HLSL_VERTEX_IN, DRAW_INDEX, UINT, 1),
  BUILTIN ("DeviceIndex", HLSL_VERTEX_IN | HLSL_PIXEL_IN | HLSL_COMPUTE_IN, DEVICE_INDEX, UINT, 1),
  BUILTIN ("HelperInvocation", HLSL_PIXEL_IN, HELPER_INVOCATION, BOOL, 1),
  { NULL },
};

const HlslSystemValue *
hlsl_find_system_value (HlslUnit   *unit,
                        const char *name,
                        gboolean    is_vulkan,
                        HlslSide    side,
                        HlslSpan    span)
{
  static const char *const sides[] = {
    "an input of a vertex", "an output of a vertex", "an input of a pixel", "an output of a pixel",
    "an input of a compute", "an output of a compute",
  };
  static const HlslSystemValue ordinary = { .kind = HLSL_VALUE_ORDINARY };
  const HlslSystemValue *table = is_vulkan ? vulkan_builtins : system_values, *row;
  gboolean is_known = !is_vulkan && g_ascii_strncasecmp (name, "SV_", 3) != 0;
  UmberSuggestion suggestion = { .typed = name };

  if (is_known && side & (HLSL_VERTEX_IN | BETWEEN))
    return &ordinary;

  for (row = table; row->name != NULL; row++)
    if (g_ascii_strcasecmp (row->name, name) == 0)
      {
        is_known = TRUE;
        if (row->sides & side)
          break;
      }

  if (row->name != NULL && row->kind != HLSL_VALUE_UNSUPPORTED)
    return row;

  if (row->name != NULL)
    hlsl_error (unit, span, "'%s' as %s shader is not supported", name, sides[__builtin_ctz (side)]);
  else if (is_known)
    hlsl_error (unit, span, "'%s' cannot be %s shader", name, sides[__builtin_ctz (side)]);
  else
    {
      for (row = table; row->name != NULL; row++)
        umber_suggestion_consider (&suggestion, row->name);
      hlsl_error (unit, span, "'%s' is no %s that a vertex, pixel or compute shader has%s", name,
                  is_vulkan ? "built-in" : "system value", hlsl_suggest (unit, &suggestion));
    }
  return NULL;
}

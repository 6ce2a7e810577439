/* What semantics mean to Vulkan. */

#pragma once

#include "check/tree.h"

/* Where data enters or leaves a stage. */
typedef enum
{
  HLSL_VERTEX_IN = 1 << 0,
  HLSL_VERTEX_OUT = 1 << 1,    /* of a vertex or a domain shader */
  HLSL_PIXEL_IN = 1 << 2,
  HLSL_PIXEL_OUT = 1 << 3,
  HLSL_COMPUTE_IN = 1 << 4,
  HLSL_NO_OUTPUT = 1 << 5,
  HLSL_CONTROL_POINT = 1 << 6, /* one of the vertices of a patch or of a primitive */
  HLSL_HULL_IN = 1 << 7,
  HLSL_PATCH_IN = 1 << 8,      /* of the patch constant function */
  HLSL_PATCH_OUT = 1 << 9,
  HLSL_DOMAIN_IN = 1 << 10,
  HLSL_GEOMETRY_IN = 1 << 11,
  HLSL_GEOMETRY_OUT = 1 << 12,
  HLSL_TASK_IN = 1 << 13,
  HLSL_MESH_IN = 1 << 14,
  HLSL_MESH_VERTEX = 1 << 15,
  HLSL_MESH_PRIMITIVE = 1 << 16,
} HlslSide;

typedef enum
{
  HLSL_VALUE_BUILTIN,
  HLSL_VALUE_ORDINARY, /* a location, like any other semantic */
  HLSL_VALUE_TARGET,
  HLSL_VALUE_DISTANCE, /* some floats of an array that all such semantics share */
  HLSL_VALUE_FACTORS,  /* the same, where the array has a fixed number of "lanes" */
  HLSL_VALUE_MASK,     /* the one word of an array */
  HLSL_VALUE_DEPTH_AT_LEAST,
  HLSL_VALUE_DEPTH_AT_MOST,
  HLSL_VALUE_ZERO,     /* an input that has no variable */
  HLSL_VALUE_UNSUPPORTED,
} HlslValueKind;

typedef struct
{
  char name[28];
  HlslSide sides;
  guint8 builtin;
  guint8 scalar;
  guint8 lanes;
  guint8 kind;
} HlslSystemValue;

/* What a semantic of the shader's own means. */
extern const HlslSystemValue hlsl_ordinary_value;
/* The indices of a mesh's points, lines and triangles. */
extern const HlslSystemValue hlsl_mesh_indices[3];

/* @name is a semantic without its index; or with @is_vulkan, the text of a vk::builtin. If it is
 * wrong, or means nothing on this side, that is reported and the result is NULL. */
const HlslSystemValue *hlsl_find_system_value (HlslUnit *unit, const char *name, gboolean is_vulkan,
                                               HlslSide side, HlslSpan span);

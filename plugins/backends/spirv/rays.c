/* Writes the ops of the ray-tracing stages, and ray queries, which any stage may have. */

#include "writer.h"

#define CULLING_FLAGS (SpvRayFlagsSkipTrianglesKHRMask | SpvRayFlagsSkipAABBsKHRMask)

/* The operands of these ops are in SPIR-V's order. */
static guint32
write_as_is (SpirvWriter            *w,
             const SpirvInstruction *in)
{
  gsize mark = spirv_mark (w);

  for (guint i = 0; i < in->n_operands; i++)
    spirv_push (w, spirv_pointer (w, in->operands[i]));

  if (in->type)
    return spirv_pop_compute (w, mark, in->code, spirv_type (w, in->type));

  spirv_pop_write (w, mark, SPIRV_BODY, in->code);
  return 0;
}

/* Flags that are computed need no capability, whatever they come to. */
static void
require_flags (SpirvWriter *w,
               UmberValue   flags)
{
  guint64 bits = umber_value_get_op (w->module, flags) == UMBER_OP_CONSTANT
                   ? umber_constant_get_bits (w->module, flags) : 0;

  if (bits & CULLING_FLAGS)
    spirv_require (w, SpvCapabilityRayTraversalPrimitiveCullingKHR);
  if (bits & SpvRayFlagsForceOpacityMicromap2StateEXTMask)
    {
      spirv_declare_named_extension (w, "SPV_EXT_opacity_micromap");
      spirv_require (w, SpvCapabilityRayTracingOpacityMicromapEXT);
    }
}

static void
require_ray_stage (SpirvWriter *w,
                   guint        stages,
                   const char  *what)
{
  spirv_require_stage (w, stages, what);
  spirv_require (w, SpvCapabilityRayTracingKHR);
}

/* For an op that runs another shader, from which the invocation may return in another wave. */
static void
require_call (SpirvWriter *w,
              guint        stages,
              const char  *what)
{
  require_ray_stage (w, stages, what);
  if (w->entry.reconverges_maximally)
    spirv_refuse (w, "Vulkan does not allow %s under maximal reconvergence", what);
}

guint32
spirv_emit_shader_call (SpirvWriter            *w,
                        const SpirvInstruction *in)
{
  if (in->op == UMBER_OP_TRACE_RAY)
    {
      require_call (w, SPIRV_TRACING_STAGES, "tracing a ray");
      require_flags (w, in->operands[1]);
    }
  else
    {
      require_call (w, SPIRV_TRACING_STAGES | SPIRV_STAGE (CALLABLE), "calling a shader");
    }

  return write_as_is (w, in);
}

guint32
spirv_emit_report_hit (SpirvWriter            *w,
                       const SpirvInstruction *in)
{
  require_call (w, SPIRV_STAGE (INTERSECTION), "reporting a hit");

  return write_as_is (w, in);
}

guint32
spirv_emit_hit_verdict (SpirvWriter            *w,
                        const SpirvInstruction *in)
{
  require_ray_stage (w, SPIRV_STAGE (ANY_HIT),
                     in->op == UMBER_OP_IGNORE_HIT ? "ignoring a hit" : "ending the search");
  spirv_pop_stop (w, spirv_mark (w), in->code);

  return 0;
}

guint32
spirv_emit_query (SpirvWriter            *w,
                  const SpirvInstruction *in)
{
  if (in->op == UMBER_OP_QUERY_BEGIN)
    require_flags (w, in->operands[2]);

  return write_as_is (w, in);
}

#define OF_RAY(NAME, Name) [UMBER_RAY_PROPERTY_##NAME] = { SpvOpRayQueryGet##Name##KHR, FALSE }
#define OF_HIT(NAME, Name) \
  [UMBER_RAY_PROPERTY_##NAME] = { SpvOpRayQueryGetIntersection##Name##KHR, TRUE }

static const struct
{
  guint16 op;
  guint16 names_intersection;
} getters[] = {
  OF_RAY (FLAGS, RayFlags),
  OF_RAY (TMIN, RayTMin),
  OF_RAY (WORLD_ORIGIN, WorldRayOrigin),
  OF_RAY (WORLD_DIRECTION, WorldRayDirection),
  OF_RAY (BOX_IS_OPAQUE, IntersectionCandidateAABBOpaque),
  OF_HIT (TYPE, Type),
  OF_HIT (T, T),
  OF_HIT (INSTANCE_CUSTOM_INDEX, InstanceCustomIndex),
  OF_HIT (INSTANCE_ID, InstanceId),
  OF_HIT (RECORD_OFFSET, InstanceShaderBindingTableRecordOffset),
  OF_HIT (GEOMETRY_INDEX, GeometryIndex),
  OF_HIT (PRIMITIVE_INDEX, PrimitiveIndex),
  OF_HIT (BARYCENTRICS, Barycentrics),
  OF_HIT (FRONT_FACE, FrontFace),
  OF_HIT (OBJECT_ORIGIN, ObjectRayOrigin),
  OF_HIT (OBJECT_DIRECTION, ObjectRayDirection),
  OF_HIT (OBJECT_TO_WORLD, ObjectToWorld),
  OF_HIT (WORLD_TO_OBJECT, WorldToObject),
};

G_STATIC_ASSERT ((int) UMBER_INTERSECTION_COMMITTED
                 == (int) SpvRayQueryIntersectionRayQueryCommittedIntersectionKHR);

guint32
spirv_emit_query_get (SpirvWriter            *w,
                      const SpirvInstruction *in)
{
  UmberRayProperty property = umber_value_get_immediate (w->module, in->value, 1);
  gsize mark = spirv_mark (w);

  spirv_push (w, spirv_pointer (w, in->operands[0]));
  if (getters[property].names_intersection)
    spirv_push (w, spirv_value (w, in->operands[2]));

  return spirv_pop_compute (w, mark, getters[property].op, spirv_type (w, in->type));
}

/* Ray tracing: what its shaders do and know, and ray queries. A query's value is the pointer to its
 * variable, so that a copy means the same query, as in Direct3D. */

#include "table.h"

/* Puts the four fields of a RayDesc in a row, in the order that the ops want too. */
static void
spread_ray (HlslCall   *call,
            UmberValue  ray,
            UmberValue *operands)
{
  for (guint i = 0; i < 4; i++)
    operands[i] = umber_build_extract (call->b, ray, i);
}

/* The variable through which @value goes to another shader, with the value in it. */
static UmberValue
send (HlslCall   *call,
      UmberMode   mode,
      UmberValue  value,
      const char *name)
{
  UmberValue variable = lower_shared_global (call->l, mode, describe (call, value)->bare, name);

  umber_build_store (call->b, variable, value);
  return variable;
}

static UmberValue
lower_trace_ray (HlslCall *call)
{
  UmberValue operands[11];

  memcpy (operands, call->arguments, 6 * sizeof *operands);
  spread_ray (call, call->arguments[6], operands + 6);
  operands[10] = send (call, UMBER_MODE_RAY_PAYLOAD, call->arguments[7], "payload");
  umber_build (call->b, UMBER_OP_TRACE_RAY, UMBER_NONE, 0, operands, G_N_ELEMENTS (operands));
  call->arguments[7] = umber_build_load (call->b, operands[10]);
  return UMBER_NONE;
}

static UmberValue
lower_call_shader (HlslCall *call)
{
  UmberValue data = send (call, UMBER_MODE_CALLABLE_DATA, call->arguments[1], "parameter");

  umber_build_call_shader (call->b, call->arguments[0], data);
  call->arguments[1] = umber_build_load (call->b, data);
  return UMBER_NONE;
}

static UmberValue
lower_report_hit (HlslCall *call)
{
  send (call, UMBER_MODE_HIT_ATTRIBUTES, call->arguments[2], "attributes");
  return umber_build_report_hit (call->b, call->arguments[0], call->arguments[1]);
}

/* Vulkan's transforms have four columns of three, which in HLSL is a float4x3. */
static UmberValue
orient (HlslCall   *call,
        UmberValue  value)
{
  return call->node->type->rows == 3 ? umber_build_transpose (call->b, value) : value;
}

static UmberValue
lower_transform (HlslCall *call)
{
  UmberType type = UMBER_NUMERIC (UMBER_BASE_F32, 4, 3);

  return orient (call,
                 umber_build_load (call->b, lower_builtin_input (call->l, call->detail[0], type)));
}

#define VECTOR FIXED (HLSL_FLOAT, 3)
#define BUILTIN(name, result, builtin) \
  { name, hlsl_lower_builtin, result, .detail = { UMBER_BUILTIN_##builtin } }
#define TRANSFORM(name, shape, builtin) \
  { name, lower_transform, NAMED (shape), .detail = { UMBER_BUILTIN_##builtin } }
#define TRANSFORMS(name, builtin) \
  TRANSFORM (name, 3X4, builtin), TRANSFORM (name "3x4", 3X4, builtin), TRANSFORM (name "4x3", 4X3, builtin)

const HlslIntrinsic hlsl_ray_intrinsics[] = {
  { "TraceRay", lower_trace_ray, VOID,
    { NAMED (SCENE), UINT, UINT, UINT, UINT, UINT, NAMED (RAY), INOUT (NAMED (DATA)) } },
  { "CallShader", lower_call_shader, VOID, { UINT, INOUT (NAMED (DATA)) } },
  { "ReportHit", lower_report_hit, BOOL, { FLOAT, UINT, NAMED (DATA) } },
  { "IgnoreHit", hlsl_lower_op, VOID, .detail = { UMBER_OP_IGNORE_HIT } },
  { "AcceptHitAndEndSearch", hlsl_lower_op, VOID, .detail = { UMBER_OP_ACCEPT_HIT } },
  BUILTIN ("DispatchRaysIndex", FIXED (HLSL_UINT, 3), LAUNCH_ID),
  BUILTIN ("DispatchRaysDimensions", FIXED (HLSL_UINT, 3), LAUNCH_SIZE),
  BUILTIN ("WorldRayOrigin", VECTOR, WORLD_RAY_ORIGIN),
  BUILTIN ("WorldRayDirection", VECTOR, WORLD_RAY_DIRECTION),
  BUILTIN ("ObjectRayOrigin", VECTOR, OBJECT_RAY_ORIGIN),
  BUILTIN ("ObjectRayDirection", VECTOR, OBJECT_RAY_DIRECTION),
  BUILTIN ("RayTMin", FLOAT, RAY_TMIN),
  BUILTIN ("RayTCurrent", FLOAT, RAY_TMAX),
  BUILTIN ("RayFlags", UINT, INCOMING_RAY_FLAGS),
  BUILTIN ("InstanceID", UINT, INSTANCE_CUSTOM_INDEX),
  BUILTIN ("InstanceIndex", UINT, INSTANCE_ID),
  BUILTIN ("GeometryIndex", UINT, RAY_GEOMETRY_INDEX),
  BUILTIN ("PrimitiveIndex", UINT, PRIMITIVE_ID),
  BUILTIN ("HitKind", UINT, HIT_KIND),
  TRANSFORMS ("ObjectToWorld", OBJECT_TO_WORLD),
  TRANSFORMS ("WorldToObject", WORLD_TO_OBJECT),
  { NULL },
};

/* Ray queries */

/* All the queries of one declaration lie in one array, so that a choice among them is an index. */
typedef struct
{
  UmberValue array;
  guint n_taken;
} Pool;

static guint
count_queries (const HlslType *type)
{
  guint n = 0;

  if (!type->holds_query || type->kind == HLSL_TYPE_OBJECT)
    return type->holds_query;
  if (type->kind == HLSL_TYPE_ARRAY)
    return type->length * count_queries (type->element);
  for (guint i = 0; i < hlsl_type_n_parts (type); i++)
    n += count_queries (hlsl_type_part (type, i));
  return n;
}

static UmberValue
take_queries (Lowerer        *l,
              const HlslType *type,
              Pool           *pool)
{
  guint n_parts = hlsl_type_n_parts (type);
  UmberValue *parts;

  if (!type->holds_query || !lower_may_take_apart (l, type))
    return lower_undefined (l, type);
  if (type->kind == HLSL_TYPE_OBJECT)
    return umber_build_deref_part (l->b, pool->array, pool->n_taken++);

  parts = umber_arena_new0 (l->unit->arena, UmberValue, n_parts);
  for (guint i = 0; i < n_parts; i++)
    parts[i] = take_queries (l, hlsl_type_part (type, i), pool);
  return umber_build_construct (l->b, lower_type (l, type), parts, n_parts);
}

static UmberValue
lower_constructor (HlslCall *call)
{
  Lowerer *l = call->l;
  const HlslType *type = call->node->type;
  UmberType query = umber_type_cache_get_ray_query (l->unit->types);
  UmberType array;

  if (type->kind == HLSL_TYPE_OBJECT)
    return lower_new_local (l, query, NULL);

  array = umber_type_cache_get_array (l->unit->types, query, count_queries (type), 0);
  return take_queries (l, type, &(Pool) { lower_new_local (l, array, NULL) });
}

const HlslIntrinsic hlsl_query_constructor = { "RayQuery", lower_constructor };

static UmberValue
lower_trace_inline (HlslCall *call)
{
  UmberValue operands[8] = { lower_load (call->l, &call->place), call->arguments[0] };

  operands[2] = umber_build_ior (call->b, call->arguments[1], u32 (call, call->place.type->length));
  operands[3] = call->arguments[2];
  spread_ray (call, call->arguments[3], operands + 4);
  return umber_build (call->b, UMBER_OP_QUERY_BEGIN, UMBER_NONE, 0, operands, 8);
}

static UmberValue
lower_step (HlslCall *call)
{
  UmberValue operands[] = { lower_load (call->l, &call->place),
                            call->n_arguments > 0 ? call->arguments[0] : UMBER_NONE };

  return umber_build (call->b, call->detail[0], UMBER_NONE, 0, operands, 1 + call->n_arguments);
}

static UmberValue
lower_property (HlslCall *call)
{
  UmberValue value = umber_build_query_get (call->b, lower_load (call->l, &call->place),
                                            call->detail[0], call->detail[1]);

  return call->detail[0] == UMBER_RAY_PROPERTY_BOX_IS_OPAQUE ? umber_build_not (call->b, value)
                                                             : orient (call, value);
}

#define STEP(name, op, result, ...) \
  { name, lower_step, result, { __VA_ARGS__ }, .detail = { UMBER_OP_QUERY_##op }, .needs = HLSL_CAN_QUERY }
#define PROPERTY(name, result, property, intersection)                         \
  { name, lower_property, result, .needs = HLSL_CAN_QUERY,                     \
    .detail = { UMBER_RAY_PROPERTY_##property, UMBER_INTERSECTION_##intersection } }
#define OF_BOTH(name, result, property)                     \
  PROPERTY ("Candidate" name, result, property, CANDIDATE), \
  PROPERTY ("Committed" name, result, property, COMMITTED)

const HlslIntrinsic hlsl_query_methods[] = {
  { "TraceRayInline", lower_trace_inline, VOID, { NAMED (SCENE), UINT, UINT, NAMED (RAY) },
    .needs = HLSL_CAN_QUERY },
  STEP ("Proceed", PROCEED, BOOL, 0),
  STEP ("Abort", END, VOID, 0),
  STEP ("CommitNonOpaqueTriangleHit", CONFIRM, VOID, 0),
  STEP ("CommitProceduralPrimitiveHit", GENERATE, VOID, FLOAT),
  PROPERTY ("RayFlags", UINT, FLAGS, CANDIDATE),
  PROPERTY ("RayTMin", FLOAT, TMIN, CANDIDATE),
  PROPERTY ("WorldRayOrigin", VECTOR, WORLD_ORIGIN, CANDIDATE),
  PROPERTY ("WorldRayDirection", VECTOR, WORLD_DIRECTION, CANDIDATE),
  PROPERTY ("CandidateType", UINT, TYPE, CANDIDATE),
  PROPERTY ("CandidateTriangleRayT", FLOAT, T, CANDIDATE),
  PROPERTY ("CandidateProceduralPrimitiveNonOpaque", BOOL, BOX_IS_OPAQUE, CANDIDATE),
  PROPERTY ("CommittedStatus", UINT, TYPE, COMMITTED),
  PROPERTY ("CommittedRayT", FLOAT, T, COMMITTED),
  OF_BOTH ("InstanceID", UINT, INSTANCE_CUSTOM_INDEX),
  OF_BOTH ("InstanceIndex", UINT, INSTANCE_ID),
  OF_BOTH ("InstanceContributionToHitGroupIndex", UINT, RECORD_OFFSET),
  OF_BOTH ("GeometryIndex", UINT, GEOMETRY_INDEX),
  OF_BOTH ("PrimitiveIndex", UINT, PRIMITIVE_INDEX),
  OF_BOTH ("TriangleBarycentrics", FIXED (HLSL_FLOAT, 2), BARYCENTRICS),
  OF_BOTH ("TriangleFrontFace", BOOL, FRONT_FACE),
  OF_BOTH ("ObjectRayOrigin", VECTOR, OBJECT_ORIGIN),
  OF_BOTH ("ObjectRayDirection", VECTOR, OBJECT_DIRECTION),
  OF_BOTH ("ObjectToWorld3x4", NAMED (3X4), OBJECT_TO_WORLD),
  OF_BOTH ("ObjectToWorld4x3", NAMED (4X3), OBJECT_TO_WORLD),
  OF_BOTH ("WorldToObject3x4", NAMED (3X4), WORLD_TO_OBJECT),
  OF_BOTH ("WorldToObject4x3", NAMED (4X3), WORLD_TO_OBJECT),
  { NULL },
};

/* What only one stage does: a pixel shader's inputs at other places, and the making of meshes. */

#include "table.h"

/* An integer is never interpolated, so it is the same everywhere. */
static UmberValue
lower_evaluate (HlslCall *call)
{
  return describe (call, call->arguments[0])->traits & UMBER_TRAIT_FLOAT ? hlsl_lower_op (call)
                                                                         : call->arguments[0];
}

/* The low four bits of the offset are signed sixteenths of a pixel. */
static UmberValue
lower_evaluate_snapped (HlslCall *call)
{
  UmberBuilder *b = call->b;
  UmberValue offset = call->arguments[1], spare = int_like (call, offset, 28);

  offset = umber_build_sshr (b, umber_build_shl (b, offset, spare), spare);
  offset = umber_build_convert (b, offset, UMBER_BASE_F32);
  call->arguments[1] = umber_build_fmul (b, offset, float_like (call, offset, 1.0 / 16));
  return lower_evaluate (call);
}

/* A groupshared variable that is passed whole is the payload itself, and anything else is copied. */
static UmberValue
lower_dispatch_mesh (HlslCall *call)
{
  Lowerer *l = call->l;
  Place place = lower_place (l, call->operands[3]->operands[0]);
  UmberValue payload = place.value;
  const UmberOrdering ordering = UMBER_ORDERING_WORKGROUP | UMBER_ORDERING_ACQUIRE |
                                 UMBER_ORDERING_RELEASE;

  lower_at (l, call->node->span);
  umber_build_barrier (call->b, UMBER_SCOPE_WORKGROUP, UMBER_SCOPE_WORKGROUP, ordering);
  if (place.type->components == 0)
    payload = UMBER_NONE;
  else if (umber_value_get_op (call->module, payload) != UMBER_OP_VARIABLE ||
           umber_deref_get_mode (call->module, payload) != UMBER_MODE_TASK_PAYLOAD)
    {
      payload = lower_shared_global (l, UMBER_MODE_TASK_PAYLOAD, lower_type (l, place.type),
                                     "payload");
      umber_build_store (call->b, payload, lower_load (l, &place));
    }
  return umber_build_launch_meshes (call->b, call->arguments[0], call->arguments[1],
                                    call->arguments[2], payload);
}

#define AT(name, function, op, ...) \
  { name, function, T, { T, __VA_ARGS__ }, HLSL_TAKES_NUMBERS, BY_ROW, { UMBER_OP_##op } }

const HlslIntrinsic hlsl_stage_intrinsics[] = {
  AT ("EvaluateAttributeCentroid", lower_evaluate, INTERPOLATE_AT_CENTROID, 0),
  AT ("EvaluateAttributeAtSample", lower_evaluate, INTERPOLATE_AT_SAMPLE, UINT),
  AT ("EvaluateAttributeSnapped", lower_evaluate_snapped, INTERPOLATE_AT_OFFSET, FIXED (HLSL_INT, 2)),
  AT ("GetAttributeAtVertex", hlsl_lower_op, INPUT_AT_VERTEX, UINT),
  { "SetMeshOutputCounts", hlsl_lower_op, VOID, { UINT, UINT }, .detail = { UMBER_OP_SET_MESH_SIZE } },
  { "DispatchMesh", lower_dispatch_mesh, VOID, { UINT, UINT, UINT, NAMED (DATA) | HLSL_FORM_IN_PLACE } },
  { NULL },
};

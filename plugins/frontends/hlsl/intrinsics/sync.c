/* Barriers and atomics. HLSL's atomics order nothing: its barriers do. */

#include "table.h"

static UmberValue
lower_barrier (HlslCall *call)
{
  return umber_build_barrier (call->b, call->detail[0], call->detail[1],
                              call->detail[2] | UMBER_ORDERING_ACQUIRE | UMBER_ORDERING_RELEASE);
}

/* @arguments are the comparand if there is one, the value, and room for the original. Without a
 * @target, the call's place is a texel. */
UmberValue
hlsl_lower_atomic (HlslCall   *call,
                   UmberValue  target,
                   UmberValue *arguments)
{
  UmberCombiner combiner = call->detail[0];
  UmberValue comparand = combiner == UMBER_COMBINER_COMPARE_EXCHANGE ? *arguments++ : UMBER_NONE;
  UmberValue original;

  if (target == UMBER_NONE)
    original = umber_build_image_atomic (call->b, combiner, call->place.value,
                                         call->place.coordinate, UMBER_NONE, arguments[0],
                                         comparand, UMBER_SCOPE_DEVICE, 0);
  else
    original = umber_build_atomic (call->b, combiner, target, arguments[0], comparand,
                                   umber_deref_get_mode (call->module, target) ==
                                       UMBER_MODE_WORKGROUP
                                     ? UMBER_SCOPE_WORKGROUP
                                     : UMBER_SCOPE_DEVICE,
                                   0);

  if (arguments + 1 < call->arguments + call->n_arguments)
    arguments[1] = original;
  return UMBER_NONE;
}

static UmberValue
lower_interlocked (HlslCall *call)
{
  const Place *place = &call->place;
  gboolean is_float = hlsl_is_float (call->operands[0]->type->scalar);
  UmberValue target = lower_pointer_to (call->l, place);
  UmberMode mode = target ? umber_deref_get_mode (call->module, target) : UMBER_MODE_LOCAL;
  HlslSpan span = call->operands[0]->span;

  if (is_float && call->detail[0] != UMBER_COMBINER_EXCHANGE)
    hlsl_error (call->l->unit, span, "this atomic needs an integer");
  else if (place->kind == PLACE_TEXEL && (is_float || place->type->components != 1))
    hlsl_error (call->l->unit, span, "an atomic on a texel needs a resource of single integers");
  else if (place->kind != PLACE_TEXEL && mode != UMBER_MODE_WORKGROUP && mode != UMBER_MODE_STORAGE)
    hlsl_error (call->l->unit, span, "an atomic needs groupshared memory or a writable resource");
  else
    hlsl_lower_atomic (call, target, call->arguments + 1);
  return UMBER_NONE;
}

static UmberValue
lower_non_uniform (HlslCall *call)
{
  const UmberTypeInfo *info = describe (call, call->arguments[0]);
  UmberValue lanes[4] = { 0 };

  if (!(info->traits & UMBER_TRAIT_INTEGER))
    hlsl_unsupported (call->l->unit, call->node->span, "non-uniform indices that are not integers");

  for (guint i = 0; i < info->length; i++)
    lanes[i] = umber_build_non_uniform (call->b, lower_lane (call->l, call->arguments[0], i));
  return lower_vector (call->l, lanes, info->length);
}

#define DEVICE_MEMORY (UMBER_ORDERING_BUFFERS | UMBER_ORDERING_IMAGES)
#define BARRIERS(name, scope, memory)                                                          \
  { name, lower_barrier, VOID, .detail = { UMBER_SCOPE_INVOCATION, UMBER_SCOPE_##scope, memory } }, \
  { name "WithGroupSync", lower_barrier, VOID, .detail = { UMBER_SCOPE_WORKGROUP, UMBER_SCOPE_##scope, memory } }
#define ATOMIC(name, combiner, ...) \
  { name, lower_interlocked, VOID, { HLSL_FORM_TARGET, __VA_ARGS__ }, .detail = { UMBER_COMBINER_##combiner } }

const HlslIntrinsic hlsl_sync_intrinsics[] = {
  BARRIERS ("GroupMemoryBarrier", WORKGROUP, UMBER_ORDERING_WORKGROUP),
  BARRIERS ("DeviceMemoryBarrier", DEVICE, DEVICE_MEMORY),
  BARRIERS ("AllMemoryBarrier", DEVICE, DEVICE_MEMORY | UMBER_ORDERING_WORKGROUP),

  ATOMIC ("InterlockedAdd", ADD, T, OPTIONAL (OUT (T))),
  ATOMIC ("InterlockedAnd", AND, T, OPTIONAL (OUT (T))),
  ATOMIC ("InterlockedMax", MAX, T, OPTIONAL (OUT (T))),
  ATOMIC ("InterlockedMin", MIN, T, OPTIONAL (OUT (T))),
  ATOMIC ("InterlockedOr", OR, T, OPTIONAL (OUT (T))),
  ATOMIC ("InterlockedXor", XOR, T, OPTIONAL (OUT (T))),
  ATOMIC ("InterlockedExchange", EXCHANGE, T, OUT (T)),
  ATOMIC ("InterlockedCompareExchange", COMPARE_EXCHANGE, T, T, OUT (T)),
  ATOMIC ("InterlockedCompareStore", COMPARE_EXCHANGE, T, T),

  { "NonUniformResourceIndex", lower_non_uniform, T, { T }, HLSL_TAKES_NUMBERS, NO_MATRIX },
  { "CheckAccessFullyMapped", hlsl_lower_by_class, BOOL, { UINT }, .detail = { [2] = UMBER_OP_IS_RESIDENT } },
  { NULL },
};

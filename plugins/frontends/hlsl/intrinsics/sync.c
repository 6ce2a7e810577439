/* Barriers and atomics. HLSL's atomics order nothing: its barriers do. */

#include "table.h"

#define DEVICE_MEMORY (UMBER_ORDERING_BUFFERS | UMBER_ORDERING_IMAGES)
#define ACQUIRE_RELEASE (UMBER_ORDERING_ACQUIRE | UMBER_ORDERING_RELEASE)

static gboolean
is_group_shared (UmberMode mode)
{
  return mode == UMBER_MODE_WORKGROUP || mode == UMBER_MODE_TASK_PAYLOAD;
}

static UmberValue
lower_barrier (HlslCall *call)
{
  return umber_build_barrier (call->b, call->detail[0], call->detail[1],
                              call->detail[2] | ACQUIRE_RELEASE);
}

/* Barrier (MEMORY, SEMANTICS), where a resource may stand for the memory. */
static UmberValue
lower_flagged_barrier (HlslCall *call)
{
  guint32 memory = HLSL_UAV_MEMORY, semantics = 0;
  UmberOrdering ordering = 0;

  if (call->operands[0]->kind != HLSL_EXPR_REFERENCE)
    hlsl_get_constant_argument (call, 0, "a barrier's kinds of memory", &memory);
  hlsl_get_constant_argument (call, 1, "a barrier's semantics", &semantics);
  if (memory > HLSL_ALL_MEMORY ||
      semantics > (HLSL_GROUP_SYNC | HLSL_GROUP_SCOPE | HLSL_DEVICE_SCOPE))
    hlsl_error (call->l->unit, call->node->span, "the barrier has a flag that means nothing");

  if (semantics & (HLSL_GROUP_SCOPE | HLSL_DEVICE_SCOPE))
    ordering = (memory & HLSL_UAV_MEMORY ? DEVICE_MEMORY : 0) |
               (memory & HLSL_GROUP_SHARED_MEMORY ? UMBER_ORDERING_WORKGROUP : 0);
  if (ordering == 0 && !(semantics & HLSL_GROUP_SYNC))
    return UMBER_NONE;
  return umber_build_barrier (call->b,
                              semantics & HLSL_GROUP_SYNC ? UMBER_SCOPE_WORKGROUP
                                                          : UMBER_SCOPE_INVOCATION,
                              semantics & HLSL_DEVICE_SCOPE ? UMBER_SCOPE_DEVICE
                                                            : UMBER_SCOPE_WORKGROUP,
                              ordering != 0 ? ordering | ACQUIRE_RELEASE : 0);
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
                                         call->place.coordinate,
                                         lower_sample_of (call->l, &call->place), arguments[0],
                                         comparand, UMBER_SCOPE_DEVICE, 0);
  else
    original = umber_build_atomic (call->b, combiner, target, arguments[0], comparand,
                                   is_group_shared (umber_deref_get_mode (call->module, target))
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
  else if (place->kind != PLACE_TEXEL && !is_group_shared (mode) && !lower_is_buffer_mode (mode))
    hlsl_error (call->l->unit, span, "an atomic needs groupshared memory or a writable resource");
  else
    hlsl_lower_atomic (call, target, call->arguments + 1);
  return UMBER_NONE;
}

UmberValue
hlsl_lower_bitwise_atomic (HlslCall   *call,
                           UmberValue  word)
{
  guint last = call->n_arguments - 1;
  gboolean gives_original = call->operands[last]->kind == HLSL_EXPR_OUTPUT;

  for (guint i = 1; i < call->n_arguments - gives_original; i++)
    call->arguments[i] = umber_build_bitcast (call->b, UMBER_U32, call->arguments[i]);
  hlsl_lower_atomic (call, word, call->arguments + 1);
  if (gives_original)
    call->arguments[last] = umber_build_bitcast (call->b, UMBER_F32, call->arguments[last]);
  return UMBER_NONE;
}

/* Vulkan compares only integers, and only a buffer can be seen as words. */
static UmberValue
lower_bitwise (HlslCall *call)
{
  UmberValue target = lower_pointer_to (call->l, &call->place);
  UmberType word = umber_type_cache_get_pointer (call->l->unit->types, UMBER_MODE_STORAGE,
                                                 UMBER_U32);
  HlslSpan span = call->operands[0]->span;

  if (describe (call, call->arguments[1])->base != UMBER_BASE_F32)
    hlsl_error (call->l->unit, span, "this atomic needs a float");
  else if (target == UMBER_NONE || umber_deref_get_mode (call->module, target) != UMBER_MODE_STORAGE)
    hlsl_unsupported (call->l->unit, span,
                      "bitwise float atomics outside structured and byte-address buffers");
  else
    hlsl_lower_bitwise_atomic (call, umber_build_deref_cast (call->b, word, target, 0, 0));
  return UMBER_NONE;
}

static UmberValue
lower_non_uniform (HlslCall *call)
{
  const UmberTypeInfo *info = describe (call, call->arguments[0]);
  UmberValue lanes[4] = { 0 };

  for (guint i = 0; i < info->length; i++)
    {
      UmberValue lane = lower_lane (call->l, call->arguments[0], i);

      if (info->traits & UMBER_TRAIT_FLOAT)
        lane = umber_build_bitcast (call->b, UMBER_SCALAR (unsigned_base (info->bits)), lane);
      lanes[i] = umber_build_bitcast (call->b, info->element,
                                      umber_build_non_uniform (call->b, lane));
    }
  return lower_vector (call->l, lanes, info->length);
}

#define BARRIERS(name, scope, memory)                                                          \
  { name, lower_barrier, VOID, .detail = { UMBER_SCOPE_INVOCATION, UMBER_SCOPE_##scope, memory } }, \
  { name "WithGroupSync", lower_barrier, VOID, .detail = { UMBER_SCOPE_WORKGROUP, UMBER_SCOPE_##scope, memory } }
#define ATOMIC(name, combiner, ...) \
  { name, lower_interlocked, VOID, { HLSL_FORM_TARGET, __VA_ARGS__ }, .detail = { UMBER_COMBINER_##combiner } }
#define BITWISE(name, ...) \
  { name, lower_bitwise, VOID, { HLSL_FORM_TARGET, __VA_ARGS__ }, .detail = { UMBER_COMBINER_COMPARE_EXCHANGE } }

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

  BITWISE ("InterlockedCompareExchangeFloatBitwise", T, T, OUT (T)),
  BITWISE ("InterlockedCompareStoreFloatBitwise", T, T),
  { "Barrier", lower_flagged_barrier, VOID, { UINT, UINT } },
  { "Barrier", lower_flagged_barrier, VOID, { NAMED (WRITABLE) | HLSL_FORM_IN_PLACE, UINT } },
  { "NonUniformResourceIndex", lower_non_uniform, T, { T }, HLSL_TAKES_NUMBERS, NO_MATRIX },
  { "CheckAccessFullyMapped", hlsl_lower_by_class, BOOL, { UINT }, .detail = { [2] = UMBER_OP_IS_RESIDENT } },
  { NULL },
};

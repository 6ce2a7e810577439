/* The functions of the namespace vk. Those on addresses only name memory, so the checker makes each
 * into what a buffer pointer would say, and they have nothing to lower. */

#include "table.h"

static UmberValue
lower_read_clock (HlslCall *call)
{
  guint32 scope = HLSL_VULKAN_DEVICE_SCOPE;

  if (hlsl_get_constant_argument (call, 0, "a clock's scope", &scope) &&
      scope != HLSL_VULKAN_DEVICE_SCOPE && scope != HLSL_VULKAN_SUBGROUP_SCOPE)
    hlsl_error (call->l->unit, call->operands[0]->span,
                "a clock's scope is vk::DeviceScope or vk::SubgroupScope");
  return umber_build_read_clock (call->b, scope == HLSL_VULKAN_DEVICE_SCOPE ? UMBER_SCOPE_DEVICE
                                                                            : UMBER_SCOPE_SUBGROUP);
}

const HlslIntrinsic hlsl_vulkan_intrinsics[] = {
  { "ReadClock", lower_read_clock, FIXED (HLSL_UINT64, 1), { UINT } },
  { "RawBufferLoad", .rule = HLSL_RULE_LOAD_AT },
  { "RawBufferStore", .rule = HLSL_RULE_STORE_AT },
  { "static_pointer_cast", .rule = HLSL_RULE_POINTER_CAST, .detail = { TRUE } }, /* only to a base */
  { "reinterpret_pointer_cast", .rule = HLSL_RULE_POINTER_CAST },
  { NULL },
};

const HlslIntrinsic hlsl_pointer_methods[] = {
  { "Get", .rule = HLSL_RULE_POINTEE, .needs = HLSL_CAN_POINT },
  { NULL },
};

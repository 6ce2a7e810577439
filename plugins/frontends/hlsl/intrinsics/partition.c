/* Wave operations within partitions: the sets of lanes that have the same key. Only one vendor has
 * them in Vulkan, so a loop takes the partitions one by one. All lanes stay in it until the last,
 * and so it does not count on where a device lets lanes meet again. */

#include "table.h"

/* What the lanes for which @is_member holds get. */
typedef UmberValue Visit (HlslCall *call, UmberValue is_member);

/* Keys are compared as bits, since a NaN would match no lane, not even its own. */
static UmberValue
matches_lane (HlslCall   *call,
              UmberValue  key,
              UmberValue  lane)
{
  UmberBuilder *b = call->b;
  const UmberTypeInfo *info = describe (call, key);
  UmberValue same;

  key = umber_build_bitcast (b, UMBER_VECTOR (unsigned_base (info->bits), info->length), key);
  if (info->bits == 16)
    key = umber_build_convert (b, key, UMBER_BASE_U32);
  same = umber_build_ieq (b, key, umber_build_wave_read (b, key, lane));
  return info->length > 1 ? umber_build_all (b, same) : same;
}

static UmberValue
for_each_partition (HlslCall       *call,
                    UmberValue      key,
                    const HlslType *key_type,
                    UmberType       type,
                    Visit          *visit)
{
  Lowerer *l = call->l;
  UmberBuilder *b = call->b;
  UmberValue none = u32 (call, G_MAXUINT32);
  UmberValue index = lower_builtin_input (l, UMBER_BUILTIN_SUBGROUP_INVOCATION_ID, UMBER_U32);
  UmberValue waiting = lower_spill (l, umber_build_load (b, index), NULL); /* or none */
  UmberValue result = lower_spill (l, umber_constant_zero (call->module, type), NULL);
  UmberValue loop = umber_build_loop (b, NULL, 0);
  UmberValue own, first, branch, is_member, given;

  umber_builder_enter (b, umber_construct_get_region (call->module, loop, UMBER_REGION_BODY));
  own = umber_build_load (b, waiting);
  first = umber_build_wave_combine (b, UMBER_COMBINER_MIN, UMBER_SCAN_REDUCE, own);
  branch = lower_begin_if (l, umber_build_ieq (b, first, none), 0);
  umber_build_exit (b, loop, NULL, 0);
  lower_else (l, branch, UMBER_NONE);
  lower_end_if (l, branch, UMBER_NONE);

  is_member = matches_lane (call, lower_row (l, key, key_type, 0), first);
  for (guint row = 1; row < lower_n_rows (key_type); row++)
    is_member = umber_build_and (b, is_member,
                                 matches_lane (call, lower_row (l, key, key_type, row), first));
  given = visit (call, is_member);
  umber_build_store (b, result,
                     umber_build_select (b, is_member, given, umber_build_load (b, result)));
  umber_build_store (b, waiting, umber_build_select (b, is_member, none, own));
  umber_build_continue (b, loop, NULL, 0);

  umber_builder_enter (b, umber_construct_get_region (call->module, loop, UMBER_REGION_CONTINUING));
  umber_build_repeat (b, loop, NULL, 0);
  umber_builder_leave (b);
  return umber_build_load (b, result);
}

static UmberValue
list_members (HlslCall   *call,
              UmberValue  is_member)
{
  return umber_build_wave_ballot (call->b, is_member);
}

static UmberValue
lower_match (HlslCall *call)
{
  return for_each_partition (call, call->arguments[0], call->operands[0]->type,
                             UMBER_VECTOR (UMBER_BASE_U32, 4), list_members);
}

/* The lanes of other partitions put in what changes nothing. */
static UmberValue
scan_members (HlslCall   *call,
              UmberValue  is_member)
{
  UmberCombiner combiner = call->detail[0];
  UmberValue x = call->arguments[0];
  UmberValue neutral =
    int_like (call, x, combiner == UMBER_COMBINER_AND ? -1 : combiner == UMBER_COMBINER_MUL);

  return umber_build_wave_combine (call->b, combiner, UMBER_SCAN_EXCLUSIVE,
                                   umber_build_select (call->b, is_member, x, neutral));
}

/* The bits of inactive lanes do not count. */
static UmberValue
get_mask (HlslCall *call)
{
  UmberValue yes = umber_constant_from_bits (call->module, UMBER_BOOL, TRUE);

  return umber_build_iand (call->b, call->arguments[1], umber_build_wave_ballot (call->b, yes));
}

static UmberValue
lower_prefix (HlslCall *call)
{
  return for_each_partition (call, get_mask (call), call->operands[1]->type,
                             describe (call, call->arguments[0])->bare, scan_members);
}

static UmberValue
lower_prefix_count (HlslCall *call)
{
  UmberValue ballot = umber_build_wave_ballot (call->b, call->arguments[0]);

  return umber_build_wave_count_bits (call->b, UMBER_SCAN_EXCLUSIVE,
                                      umber_build_iand (call->b, ballot, call->arguments[1]));
}

#define MASK FIXED (HLSL_UINT, 4)
#define PREFIX(name, takes, combiner) \
  { name, lower_prefix, T, { T, MASK }, HLSL_TAKES_##takes, BY_ROW, { UMBER_COMBINER_##combiner } }

const HlslIntrinsic hlsl_partition_intrinsics[] = {
  { "WaveMatch", lower_match, MASK, { T }, HLSL_TAKES_NUMBERS },
  { "WaveMultiPrefixCountBits", lower_prefix_count, UINT, { BOOL, MASK } },
  PREFIX ("WaveMultiPrefixBitAnd", INTEGERS, AND),
  PREFIX ("WaveMultiPrefixBitOr", INTEGERS, OR),
  PREFIX ("WaveMultiPrefixBitXor", INTEGERS, XOR),
  PREFIX ("WaveMultiPrefixProduct", NUMBERS, MUL),
  PREFIX ("WaveMultiPrefixSum", NUMBERS, ADD),
  { NULL },
};

/* What the lanes of a wave, or of a quad, know of one another. */

#include "table.h"

static UmberValue
lower_all_equal (HlslCall *call)
{
  guint n_lanes = describe (call, call->arguments[0])->length;
  UmberValue lanes[4] = { 0 };

  for (guint i = 0; i < n_lanes; i++)
    lanes[i] = umber_build_wave_all_equal (call->b, lower_lane (call->l, call->arguments[0], i));
  return lower_vector (call->l, lanes, n_lanes);
}

static UmberValue
lower_count_bits (HlslCall *call)
{
  return umber_build_wave_count_bits (call->b, call->detail[0],
                                      umber_build_wave_ballot (call->b, call->arguments[0]));
}

static UmberValue
lower_combine (HlslCall *call)
{
  return umber_build_wave_combine (call->b, call->detail[0], call->detail[1], call->arguments[0]);
}

static UmberValue
lower_quad_swap (HlslCall *call)
{
  return umber_build_quad_swap (call->b, call->arguments[0], call->detail[0]);
}

static UmberValue
lower_quad_vote (HlslCall *call)
{
  UmberValue vote = call->arguments[0];

  for (guint direction = 0; direction < 2; direction++)
    vote = lower_operator (call->l, call->detail[0], vote,
                           umber_build_quad_swap (call->b, vote, direction));
  return vote;
}

#define OP(name, op, result, ...) { name, hlsl_lower_op, result, { __VA_ARGS__ }, HLSL_TAKES_ANY, BY_ROW, { UMBER_OP_##op } }
#define COMBINE(name, takes, combiner, scan) \
  { name, lower_combine, T, { T }, HLSL_TAKES_##takes, BY_ROW, { UMBER_COMBINER_##combiner, UMBER_SCAN_##scan } }
#define SWAP(name, direction) { name, lower_quad_swap, T, { T }, HLSL_TAKES_ANY, BY_ROW, { direction } }

const HlslIntrinsic hlsl_wave_intrinsics[] = {
  { "WaveGetLaneCount", hlsl_lower_builtin, UINT, .detail = { UMBER_BUILTIN_SUBGROUP_SIZE } },
  { "WaveGetLaneIndex", hlsl_lower_builtin, UINT, .detail = { UMBER_BUILTIN_SUBGROUP_INVOCATION_ID } },
  { "GetGroupWaveCount", hlsl_lower_builtin, UINT, .detail = { UMBER_BUILTIN_NUM_SUBGROUPS } },
  { "GetGroupWaveIndex", hlsl_lower_builtin, UINT, .detail = { UMBER_BUILTIN_SUBGROUP_ID } },
  { "QuadAll", lower_quad_vote, BOOL, { BOOL }, .detail = { HLSL_TOKEN_AND_AND } },
  { "QuadAny", lower_quad_vote, BOOL, { BOOL }, .detail = { HLSL_TOKEN_OR_OR } },
  { "WaveActiveAllEqual", lower_all_equal, SHAPED (HLSL_BOOL), { T }, HLSL_TAKES_ANY, BY_ROW },
  { "WaveActiveCountBits", lower_count_bits, UINT, { BOOL }, .detail = { UMBER_SCAN_REDUCE } },
  { "WavePrefixCountBits", lower_count_bits, UINT, { BOOL }, .detail = { UMBER_SCAN_EXCLUSIVE } },

  OP ("IsHelperLane", IS_HELPER, BOOL, 0),
  OP ("QuadReadLaneAt", QUAD_READ, T, T, UINT),
  OP ("WaveActiveAllTrue", WAVE_ALL, BOOL, BOOL),
  OP ("WaveActiveAnyTrue", WAVE_ANY, BOOL, BOOL),
  OP ("WaveActiveBallot", WAVE_BALLOT, FIXED (HLSL_UINT, 4), BOOL),
  OP ("WaveIsFirstLane", WAVE_ELECT, BOOL, 0),
  OP ("WaveReadLaneAt", WAVE_READ, T, T, UINT),
  OP ("WaveReadLaneFirst", WAVE_READ_FIRST, T, T),

  COMBINE ("WaveActiveBitAnd", INTEGERS, AND, REDUCE),
  COMBINE ("WaveActiveBitOr", INTEGERS, OR, REDUCE),
  COMBINE ("WaveActiveBitXor", INTEGERS, XOR, REDUCE),
  COMBINE ("WaveActiveMax", NUMBERS, MAX, REDUCE),
  COMBINE ("WaveActiveMin", NUMBERS, MIN, REDUCE),
  COMBINE ("WaveActiveProduct", NUMBERS, MUL, REDUCE),
  COMBINE ("WaveActiveSum", NUMBERS, ADD, REDUCE),
  COMBINE ("WavePrefixProduct", NUMBERS, MUL, EXCLUSIVE),
  COMBINE ("WavePrefixSum", NUMBERS, ADD, EXCLUSIVE),

  SWAP ("QuadReadAcrossX", 0),
  SWAP ("QuadReadAcrossY", 1),
  SWAP ("QuadReadAcrossDiagonal", 2),
  { NULL },
};

/* The methods of textures, typed buffers and subpass inputs. */

#include "table.h"

/* Builds a read, and gives its texel. The status, which is the last parameter, asks for residency.
 */
static UmberValue
read_texel (HlslCall         *call,
            UmberOp           op,
            const UmberValue *operands)
{
  guint last = call->n_arguments - 1;
  gboolean is_sparse = call->n_arguments > 0 && call->operands[last] != NULL &&
                       call->operands[last]->kind == HLSL_EXPR_OUTPUT;
  UmberValue result = umber_build (call->b, op, UMBER_NONE, is_sparse ? UMBER_FLAG_SPARSE : 0,
                                   operands, umber_op_describe (op)->n_operands);

  if (!is_sparse)
    return result;

  call->arguments[last] = umber_build_extract (call->b, result, 0);
  return umber_build_extract (call->b, result, 1);
}

static UmberValue
finish_read (HlslCall         *call,
             UmberOp           op,
             const UmberValue *operands)
{
  return lower_from_texel (call->l, read_texel (call, op, operands), call->node->type);
}

/* What the stage lacks is refused here, even if nothing comes to use the result. */
static void
require_quads (HlslCall *call)
{
  UmberStage stage = call->l->unit->stage;

  if (stage != UMBER_STAGE_NONE && (stage < UMBER_STAGE_FRAGMENT || stage > UMBER_STAGE_MESH))
    hlsl_error (
      call->l->unit, call->node->span,
      "'%s' needs derivatives, which only pixel, compute, mesh and amplification shaders have",
      call->node->intrinsic->name);
}

/* The first two operands of a sample. A combined texture's methods take no sampler. */
static void
load_with_sampler (HlslCall   *call,
                   UmberValue *operands)
{
  operands[0] = lower_load (call->l, &call->place);
  operands[1] = call->arguments[0] != UMBER_NONE ? call->arguments[0]
                                                 : umber_build_sampler_of (call->b, operands[0]);
}

typedef enum
{
  COMPARES = 1 << 0,
  HAS_BIAS = 1 << 1,
  HAS_LEVEL = 1 << 2,
  AT_LEVEL_ZERO = 1 << 3,
  HAS_GRADIENTS = 1 << 4,
} Sampling;

/* The parameters always come in one order: sampler, position, comparison, bias or level or
 * gradients, offset, clamp. */
static UmberValue
lower_sample (HlslCall *call)
{
  Sampling sampling = call->detail[0];
  const UmberValue *next = call->arguments + 2;
  UmberValue operands[8] = { [2] = call->arguments[1] };

  load_with_sampler (call, operands);
  if (sampling & COMPARES)
    operands[3] = *next++;
  if (sampling & (HAS_BIAS | HAS_LEVEL | HAS_GRADIENTS))
    operands[5] = *next++;
  if (sampling & HAS_GRADIENTS)
    operands[6] = *next++;
  if (sampling & AT_LEVEL_ZERO)
    operands[5] = umber_constant_zero (call->module, UMBER_F32);
  operands[4] = *next++;

  if (sampling & (HAS_LEVEL | AT_LEVEL_ZERO))
    return finish_read (call, UMBER_OP_SAMPLE_LOD, operands);

  if (!(sampling & HAS_GRADIENTS))
    require_quads (call);
  operands[sampling & HAS_GRADIENTS ? 7 : 6] = *next;
  return finish_read (call, sampling & HAS_GRADIENTS ? UMBER_OP_SAMPLE_GRAD : UMBER_OP_SAMPLE,
                      operands);
}

/* With four offsets, texel N is the Nth of a gather at offset N. */
static UmberValue
lower_gather (HlslCall *call)
{
  gboolean compares = call->detail[1];
  const UmberValue *offsets = call->arguments + 2 + compares;
  UmberValue operands[] = {
    [2] = call->arguments[1],
    compares ? call->arguments[2] : UMBER_NONE,
    offsets[0],
    umber_constant_u32 (call->module, call->detail[0]),
  };
  UmberValue *status = &call->arguments[call->n_arguments - 1];
  UmberValue lanes[4], worst = UMBER_NONE;

  load_with_sampler (call, operands);
  if (offsets + 1 == status)
    return finish_read (call, UMBER_OP_GATHER, operands);

  for (guint i = 0; i < 4; i++)
    {
      operands[4] = offsets[i];
      lanes[i] = umber_build_extract (call->b, read_texel (call, UMBER_OP_GATHER, operands), i);
      if (worst != UMBER_NONE)
        *status = umber_build_select (call->b, umber_build_is_resident (call->b, worst), *status,
                                      worst);
      worst = *status;
    }
  return lower_from_texel (call->l, lower_vector (call->l, lanes, 4), call->node->type);
}

static UmberValue
lower_load_level (HlslCall *call)
{
  static const guint8 lanes[] = { 0, 1, 2, 3 };
  UmberValue location = call->arguments[0];
  guint n_coordinates = describe (call, location)->length - 1;
  UmberValue operands[5] = { lower_load (call->l, &call->place), UMBER_NONE, call->arguments[1] };

  operands[1] = umber_build_swizzle (call->b, location, lanes, n_coordinates);
  operands[3] = umber_build_extract (call->b, location, n_coordinates);
  return finish_read (call, UMBER_OP_FETCH, operands);
}

static UmberValue
lower_load_sample (HlslCall *call)
{
  UmberValue image = lower_load (call->l, &call->place);
  const UmberValue *x = call->arguments;

  if (call->place.type->object->abilities & HLSL_CAN_WRITE)
    return finish_read (call, UMBER_OP_IMAGE_LOAD, (UmberValue[]) { image, x[0], x[1] });
  return finish_read (call, UMBER_OP_FETCH, (UmberValue[]) { image, x[0], x[2], UMBER_NONE, x[1] });
}

static UmberValue
lower_load_texel (HlslCall *call)
{
  UmberValue operands[5] = { lower_load (call->l, &call->place), call->arguments[0] };
  gboolean is_storage = (call->place.type->object->abilities & HLSL_CAN_WRITE) != 0;

  return finish_read (call, is_storage ? UMBER_OP_IMAGE_LOAD : UMBER_OP_FETCH, operands);
}

static UmberValue
lower_load_subpass (HlslCall *call)
{
  UmberValue here = umber_constant_zero (call->module, UMBER_VECTOR (UMBER_BASE_I32, 2));
  UmberValue operands[5] = { lower_load (call->l, &call->place), here };

  if (call->l->unit->stage != UMBER_STAGE_FRAGMENT && call->l->unit->stage != UMBER_STAGE_NONE)
    hlsl_error (call->l->unit, call->node->span, "only a pixel shader can read a subpass input");
  operands[4] = call->n_arguments > 0 ? call->arguments[0] : UMBER_NONE;
  return finish_read (call, UMBER_OP_FETCH, operands);
}

static UmberValue
lower_level_of_detail (HlslCall *call)
{
  UmberValue operands[3] = { [2] = call->arguments[1] };

  require_quads (call);
  load_with_sampler (call, operands);
  return umber_build_extract (call->b,
                              umber_build (call->b, UMBER_OP_IMAGE_LOD, UMBER_NONE, 0, operands, 3),
                              call->detail[0]);
}

/* Vulkan cannot tell where samples lie, so these are the standard patterns, in sixteenths of a
 * pixel. That of N samples starts at place N. Any other sample is at the centre, which is first. */
static UmberValue
lower_sample_position (HlslCall *call)
{
  static const gint8 patterns[32][2] = {
    [2] = { 4, 4 }, { -4, -4 },
    { -2, -6 }, { 6, -2 }, { -6, 2 }, { 2, 6 },
    { 1, -3 }, { -1, 3 }, { 5, 1 }, { -3, -5 }, { -5, 5 }, { -7, -1 }, { 3, 7 }, { 7, -7 },
    { 1, 1 }, { -1, -3 }, { -3, 2 }, { 4, -1 }, { -5, -2 }, { 2, 5 }, { 5, 3 }, { 3, -5 },
    { -2, 6 }, { 0, -7 }, { -4, -6 }, { -6, 4 }, { -8, 0 }, { 7, -4 }, { 6, 7 }, { -7, -8 },
  };
  Lowerer *l = call->l;
  UmberBuilder *b = call->b;
  UmberValue count = umber_build_image_samples (b, lower_load (l, &call->place));
  UmberValue index = umber_build_convert (b, call->arguments[0], UMBER_BASE_U32);
  UmberValue exists = umber_build_ult (b, index, count);
  UmberValue positions[G_N_ELEMENTS (patterns)], table;

  for (guint i = 0; i < G_N_ELEMENTS (patterns); i++)
    {
      UmberValue lanes[] = {
        umber_constant_from_float (call->module, UMBER_F32, patterns[i][0] / 16.0),
        umber_constant_from_float (call->module, UMBER_F32, patterns[i][1] / 16.0)
      };

      positions[i] = lower_vector (l, lanes, 2);
    }
  table = umber_constant_from_parts (call->module,
                                     umber_type_cache_get_array (l->unit->types,
                                                                 UMBER_VECTOR (UMBER_BASE_F32, 2),
                                                                 32, 0),
                                     positions, 32);

  exists = umber_build_and (b, exists, umber_build_ule (b, count, u32 (call, 16)));
  index = umber_build_select (b, exists, umber_build_iadd (b, count, index), u32 (call, 0));
  return umber_build_load (b, umber_build_deref_array (b, lower_find_memory (l, table), index));
}

/* (level?, extent…, layers?, then the number of levels if a level was given, or of samples) */
static UmberValue
lower_dimensions (HlslCall *call)
{
  const HlslObject *object = call->place.type->object;
  gboolean names_level = call->operands[0]->kind != HLSL_EXPR_OUTPUT;
  UmberValue image = lower_load (call->l, &call->place);
  UmberValue level = names_level ? call->arguments[0] : umber_constant_u32 (call->module, 0);
  UmberValue size = umber_build_image_size (call->b, image,
                                            object->abilities & HLSL_CAN_SAMPLE ? level
                                                                                : UMBER_NONE);
  UmberValue *output = call->arguments + names_level;

  for (guint i = 0; i < describe (call, size)->length; i++)
    *output++ = lower_lane (call->l, size, i);

  if (names_level)
    *output = umber_build_image_levels (call->b, image);
  else if (object->image_flags & UMBER_IMAGE_MULTISAMPLED)
    *output = umber_build_image_samples (call->b, image);
  return UMBER_NONE;
}

#define SAMPLER HLSL_FORM_SAMPLER, HLSL_FORM_POSITION
#define COMPARER HLSL_FORM_COMPARER, HLSL_FORM_POSITION, FLOAT
#define DIRECTION HLSL_FORM_DIRECTION
#define OFFSET OPTIONAL (HLSL_FORM_OFFSET)
#define FOUR_OFFSETS HLSL_FORM_OFFSET, HLSL_FORM_OFFSET, HLSL_FORM_OFFSET, HLSL_FORM_OFFSET
#define MIN_LOD OPTIONAL (FLOAT)

#define SAMPLE(name, sampling, ...) \
  { name, lower_sample, ELEMENT, { SAMPLER, __VA_ARGS__, STATUS }, .detail = { sampling }, .needs = HLSL_CAN_SAMPLE }
#define COMPARE(name, sampling, ...)                                                                  \
  { name, lower_sample, FLOAT, { COMPARER, __VA_ARGS__, STATUS }, .detail = { COMPARES | (sampling) }, \
    .needs = HLSL_CAN_COMPARE }
#define GATHER_ROW(name, component, compares, ability, ...)                                           \
  { name, lower_gather, HLSL_FORM_GATHERED, { __VA_ARGS__, STATUS }, .detail = { component, compares }, \
    .needs = HLSL_CAN_##ability }
#define GATHER(name, component, compares, ...)                          \
  GATHER_ROW (name, component, compares, GATHER, __VA_ARGS__, OFFSET), \
  GATHER_ROW (name, component, compares, GATHER_APART, __VA_ARGS__, FOUR_OFFSETS)
#define LEVEL(name, lane, sampler) \
  { name, lower_level_of_detail, FLOAT, { HLSL_FORM_##sampler, DIRECTION }, .detail = { lane }, .needs = HLSL_CAN_SAMPLE }

const HlslIntrinsic hlsl_texture_methods[] = {
  SAMPLE ("Sample", 0, OFFSET, MIN_LOD),
  SAMPLE ("SampleLevel", HAS_LEVEL, FLOAT, OFFSET),
  SAMPLE ("SampleBias", HAS_BIAS, FLOAT, OFFSET, MIN_LOD),
  SAMPLE ("SampleGrad", HAS_GRADIENTS, DIRECTION, DIRECTION, OFFSET, MIN_LOD),
  COMPARE ("SampleCmp", 0, OFFSET, MIN_LOD),
  COMPARE ("SampleCmpLevelZero", AT_LEVEL_ZERO, OFFSET),
  COMPARE ("SampleCmpLevel", HAS_LEVEL, FLOAT, OFFSET),
  COMPARE ("SampleCmpBias", HAS_BIAS, FLOAT, OFFSET, MIN_LOD),
  COMPARE ("SampleCmpGrad", HAS_GRADIENTS, DIRECTION, DIRECTION, OFFSET, MIN_LOD),

  GATHER_ROW ("Gather", 0, FALSE, GATHER, SAMPLER, OFFSET),
  GATHER_ROW ("GatherRaw", 0, FALSE, GATHER_APART, SAMPLER, OFFSET),
  GATHER ("GatherRed", 0, FALSE, SAMPLER),
  GATHER ("GatherGreen", 1, FALSE, SAMPLER),
  GATHER ("GatherBlue", 2, FALSE, SAMPLER),
  GATHER ("GatherAlpha", 3, FALSE, SAMPLER),
  GATHER_ROW ("GatherCmp", 0, TRUE, GATHER, COMPARER, OFFSET),
  GATHER ("GatherCmpRed", 0, TRUE, COMPARER),

  { "Load", lower_load_level, ELEMENT, { HLSL_FORM_TEXEL, OFFSET, STATUS }, .needs = HLSL_CAN_LOAD_LEVEL },
  { "Load", lower_load_sample, ELEMENT, { HLSL_FORM_TEXEL, INT, OFFSET, STATUS }, .needs = HLSL_CAN_LOAD_SAMPLE },
  { "Load", lower_load_texel, ELEMENT, { HLSL_FORM_TEXEL, STATUS }, .needs = HLSL_CAN_LOAD_TEXEL },
  { "SubpassLoad", lower_load_subpass, ELEMENT, .needs = HLSL_CAN_LOAD_SUBPASS },
  { "SubpassLoad", lower_load_subpass, ELEMENT, { INT }, .needs = HLSL_CAN_LOAD_SUBPASS_SAMPLE },

  LEVEL ("CalculateLevelOfDetail", 0, SAMPLER),
  LEVEL ("CalculateLevelOfDetail", 0, COMPARER),
  LEVEL ("CalculateLevelOfDetailUnclamped", 1, SAMPLER),
  LEVEL ("CalculateLevelOfDetailUnclamped", 1, COMPARER),
  { "GetSamplePosition", lower_sample_position, FIXED (HLSL_FLOAT, 2), { INT }, .needs = HLSL_CAN_LOAD_SAMPLE },
  { "GetDimensions", lower_dimensions, .rule = HLSL_RULE_DIMENSIONS, .needs = HLSL_CAN_MEASURE_IMAGE },
  { NULL },
};

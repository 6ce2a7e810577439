/* Writes what reads, writes and asks about images. */

#include "writer.h"

/* Where an op keeps each of its operands; 0 where it has none. The image is first, and SPIR-V
 * wants the rest in the order of these fields. */
typedef struct
{
  SpvOp ops[2][2]; /* by whether it is sparse, then by whether it compares */
  guint8 sampler, coordinate, compare, component, texel;
  guint8 bias, lod, gradients, offset, sample, min_lod;
} Access;

#define OPS(Plain, Compared)                     \
  { { SpvOpImage##Plain, SpvOpImage##Compared }, \
    { SpvOpImageSparse##Plain, SpvOpImageSparse##Compared } }
#define SAMPLING .sampler = 1, .coordinate = 2, .compare = 3, .offset = 4
#define ROW(OP, ...) [UMBER_OP_##OP - UMBER_OP_SAMPLE] = { __VA_ARGS__ }

static const Access accesses[] = {
  ROW (SAMPLE, OPS (SampleImplicitLod, SampleDrefImplicitLod), SAMPLING, .bias = 5, .min_lod = 6),
  ROW (SAMPLE_LOD, OPS (SampleExplicitLod, SampleDrefExplicitLod), SAMPLING, .lod = 5),
  ROW (SAMPLE_GRAD, OPS (SampleExplicitLod, SampleDrefExplicitLod), SAMPLING, .gradients = 5,
       .min_lod = 7),
  ROW (GATHER, OPS (Gather, DrefGather), SAMPLING, .component = 5),
  ROW (FETCH, OPS (Fetch, Fetch), .coordinate = 1, .offset = 2, .lod = 3, .sample = 4),
  ROW (IMAGE_LOAD, OPS (Read, Read), .coordinate = 1, .sample = 2),
  ROW (IMAGE_STORE, { { SpvOpImageWrite } }, .coordinate = 1, .sample = 2, .texel = 3),
};

guint32
spirv_plain_image (SpirvWriter *w,
                   UmberValue   image)
{
  UmberType type = umber_value_get_type (w->module, image);
  guint32 id = spirv_value (w, image);

  if (!(umber_module_describe (w->module, type)->image_flags & UMBER_IMAGE_COMBINED))
    return id;

  id = spirv_compute (w, SpvOpImage, spirv_plain_image_type (w, type), id);
  if (w->values[image].is_non_uniform)
    spirv_decorate_once (w, id, SpvDecorationNonUniform);

  return id;
}

/* Whether two values are one descriptor, which may have been loaded twice. */
static gboolean
is_same_descriptor (SpirvWriter *w,
                    UmberValue   a,
                    UmberValue   b)
{
  UmberOp op = umber_value_get_op (w->module, a);
  guint n_operands;
  const UmberValue *operands = umber_value_get_operands (w->module, a, &n_operands);

  if (a == b)
    return TRUE;
  if (op != umber_value_get_op (w->module, b)
      || (op != UMBER_OP_DEREF_ARRAY && op != UMBER_OP_NON_UNIFORM
          && (op != UMBER_OP_LOAD || umber_value_get_effects (w->module, a))))
    return FALSE;

  for (guint i = 0; i < n_operands; i++)
    {
      if (!is_same_descriptor (w, operands[i], umber_value_get_operand (w->module, b, i)))
        return FALSE;
    }

  return TRUE;
}

/* SPIR-V wants this in the block that uses it. It cannot take a combined image's sampler out. */
guint32
spirv_sampled_image (SpirvWriter *w,
                     UmberValue   image,
                     UmberValue   sampler)
{
  guint32 type = spirv_sampled_image_type (w, umber_value_get_type (w->module, image));
  guint32 operands[2], id, *known;

  if (umber_value_get_op (w->module, sampler) == UMBER_OP_SAMPLER_OF)
    {
      if (!is_same_descriptor (w, image, umber_value_get_operand (w->module, sampler, 0)))
        spirv_refuse (w, "Vulkan cannot use a combined image's sampler with another image");
      return spirv_value (w, image);
    }

  operands[0] = spirv_plain_image (w, image);
  operands[1] = spirv_value (w, sampler);
  known = spirv_memo (w, SpvOpSampledImage, operands[0], operands[1], w->flow.block);
  if (*known)
    return *known;

  id = *known = spirv_compute_list (w, SpvOpSampledImage, type, operands, 2);
  if (w->values[image].is_non_uniform || w->values[sampler].is_non_uniform)
    spirv_decorate_once (w, id, SpvDecorationNonUniform);

  return id;
}

/* Pushes the operand at @index, if there is one. Returns whether there is. */
static gboolean
push_operand (SpirvWriter            *w,
              const SpirvInstruction *in,
              guint                   index)
{
  if (index == 0 || !in->operands[index])
    return FALSE;

  spirv_push (w, spirv_value (w, in->operands[index]));

  return TRUE;
}

static SpvImageOperandsMask
push_offset (SpirvWriter            *w,
             const SpirvInstruction *in,
             guint                   index)
{
  if (index == 0 || spirv_is_zero (w, in->operands[index]) || !push_operand (w, in, index))
    return SpvImageOperandsMaskNone;

  if (spirv_is_constant (w, in->operands[index]))
    return SpvImageOperandsConstOffsetMask;

  if (in->op != UMBER_OP_GATHER)
    spirv_refuse (w, "Vulkan needs the offset of '%s' to be a constant",
                  umber_op_describe (in->op)->name);
  spirv_require (w, SpvCapabilityImageGatherExtended);

  return SpvImageOperandsOffsetMask;
}

/* As for loads and stores, in Vulkan's memory model. */
static SpvImageOperandsMask
push_coherence (SpirvWriter            *w,
                const SpirvInstruction *in)
{
  UmberValue image = in->operands[0];

  if (in->op != UMBER_OP_IMAGE_LOAD && in->op != UMBER_OP_IMAGE_STORE)
    return SpvImageOperandsMaskNone;

  if (umber_value_get_op (w->module, image) == UMBER_OP_LOAD)
    image = umber_deref_get_root (w->module, umber_value_get_operand (w->module, image, 0));
  if (!spirv_has (w, image, UMBER_ATTRIBUTE_COHERENT))
    return SpvImageOperandsNonPrivateTexelMask;

  spirv_push (w, spirv_u32 (w, SpvScopeQueueFamily));

  return SpvImageOperandsNonPrivateTexelMask
         | (in->op == UMBER_OP_IMAGE_LOAD ? SpvImageOperandsMakeTexelVisibleMask
                                          : SpvImageOperandsMakeTexelAvailableMask);
}

/* Pushes a mask and the operands that it announces, or nothing if there are none. */
static void
push_optional_operands (SpirvWriter            *w,
                        const SpirvInstruction *in,
                        const Access           *access)
{
  SpirvWords *stack = &w->buffers[SPIRV_STACK];
  gsize mark = spirv_mark (w);
  guint32 mask = 0;

  spirv_push (w, mask);

  if (push_operand (w, in, access->bias))
    mask |= SpvImageOperandsBiasMask;
  if (push_operand (w, in, access->lod))
    mask |= SpvImageOperandsLodMask;
  if (push_operand (w, in, access->gradients) && push_operand (w, in, access->gradients + 1))
    mask |= SpvImageOperandsGradMask;
  mask |= push_offset (w, in, access->offset);
  if (push_operand (w, in, access->sample))
    mask |= SpvImageOperandsSampleMask;
  if (push_operand (w, in, access->min_lod))
    {
      mask |= SpvImageOperandsMinLodMask;
      spirv_require (w, SpvCapabilityMinLod);
    }
  if (w->options->vulkan_memory_model)
    mask |= push_coherence (w, in);

  stack->data[mark] = mask;
  if (!mask)
    stack->length = mark;
}

static void
require_access (SpirvWriter            *w,
                const SpirvInstruction *in,
                const Access           *access,
                const UmberTypeInfo    *image)
{
  if (in->op == UMBER_OP_SAMPLE)
    spirv_require_derivatives (w, in->op);
  else if (in->op == UMBER_OP_IMAGE_LOAD && image->format == UMBER_FORMAT_UNKNOWN)
    spirv_require (w, SpvCapabilityStorageImageReadWithoutFormat);
  else if (in->op == UMBER_OP_IMAGE_STORE && image->format == UMBER_FORMAT_UNKNOWN)
    spirv_require (w, SpvCapabilityStorageImageWriteWithoutFormat);

  if (in->flags & UMBER_FLAG_SPARSE)
    spirv_require (w, SpvCapabilitySparseResidency);

  if (image->dimension == UMBER_DIMENSION_SUBPASS)
    {
      spirv_require_stage (w, SPIRV_STAGE (FRAGMENT), "a subpass input");
      if ((in->flags & UMBER_FLAG_SPARSE) || !spirv_is_zero (w, in->operands[access->coordinate]))
        spirv_refuse (w, "a subpass input is read only at (0, 0), and is never sparse");
    }
}

guint32
spirv_emit_image_access (SpirvWriter            *w,
                         const SpirvInstruction *in)
{
  const Access *access = &accesses[in->op - UMBER_OP_SAMPLE];
  UmberValue image = in->operands[0];
  const UmberTypeInfo *info = umber_value_describe_type (w->module, image);
  gsize mark = spirv_mark (w);
  gboolean compares;
  SpvOp op;

  require_access (w, in, access, info);

  spirv_push (w, access->sampler ? spirv_sampled_image (w, image, in->operands[access->sampler])
                                 : spirv_plain_image (w, image));
  spirv_push (w, spirv_bits (w, in->operands[access->coordinate]));
  compares = push_operand (w, in, access->compare);
  if (!compares)
    push_operand (w, in, access->component);
  push_operand (w, in, access->texel);
  push_optional_operands (w, in, access);

  if (in->op == UMBER_OP_IMAGE_STORE)
    {
      spirv_pop_write (w, mark, SPIRV_BODY, SpvOpImageWrite);
      return 0;
    }

  op = info->dimension == UMBER_DIMENSION_SUBPASS
         ? SpvOpImageRead
         : access->ops[(in->flags & UMBER_FLAG_SPARSE) != 0][compares];

  return spirv_pop_compute (w, mark, op, spirv_type (w, in->type));
}

static gboolean
has_levels (const UmberTypeInfo *image)
{
  return image->dimension <= UMBER_DIMENSION_CUBE
         && !(image->image_flags & (UMBER_IMAGE_STORAGE | UMBER_IMAGE_MULTISAMPLED));
}

guint32
spirv_emit_image_query (SpirvWriter            *w,
                        const SpirvInstruction *in)
{
  const UmberTypeInfo *info = umber_value_describe_type (w->module, in->operands[0]);
  guint32 image = spirv_plain_image (w, in->operands[0]);
  guint32 type = spirv_type (w, in->type);

  if (in->op == UMBER_OP_IMAGE_LEVELS && !has_levels (info))
    spirv_refuse (w, "this image has no levels to count");
  if (in->op == UMBER_OP_IMAGE_SAMPLES
      && (info->dimension != UMBER_DIMENSION_2D || !(info->image_flags & UMBER_IMAGE_MULTISAMPLED)))
    spirv_refuse (w, "only a multisampled 2D image has samples to count");

  spirv_require (w, SpvCapabilityImageQuery);

  if (in->op == UMBER_OP_IMAGE_SIZE && in->operands[1])
    return spirv_compute (w, SpvOpImageQuerySizeLod, type, image, spirv_value (w, in->operands[1]));

  return spirv_compute (w, in->code, type, image);
}

guint32
spirv_emit_image_lod (SpirvWriter            *w,
                      const SpirvInstruction *in)
{
  const UmberTypeInfo *info = umber_value_describe_type (w->module, in->operands[0]);
  guint n_axes = MIN (info->dimension - UMBER_DIMENSION_1D + 1, 3);
  guint32 type = spirv_type (w, in->type);

  if (!has_levels (info))
    spirv_refuse (w, "this image has no levels to choose from");
  if (umber_value_describe_type (w->module, in->operands[2])->length < n_axes)
    spirv_refuse (w, "this image needs a coordinate of %u lanes", n_axes);

  spirv_require_derivatives (w, in->op);
  spirv_require (w, SpvCapabilityImageQuery);

  return spirv_compute (w, SpvOpImageQueryLod, type,
                        spirv_sampled_image (w, in->operands[0], in->operands[1]),
                        spirv_value (w, in->operands[2]));
}

guint32
spirv_emit_is_resident (SpirvWriter            *w,
                        const SpirvInstruction *in)
{
  spirv_require (w, SpvCapabilitySparseResidency);

  return spirv_emit_core (w, in);
}

/* Writes access chains, loads and stores. A chain of derefs becomes one OpAccessChain from its
 * variable, at the last deref. */

#include "writer.h"

#define MAX_RELAID 1000000

typedef struct
{
  SpvCapability dynamic;
  SpvCapability non_uniform;
} Indexing;

#define INDEXING(Kind) \
  (Indexing) { SpvCapability##Kind##ArrayDynamicIndexing, \
               SpvCapability##Kind##ArrayNonUniformIndexing }

static Indexing
get_indexing (UmberMode            mode,
              const UmberTypeInfo *descriptor)
{
  gboolean is_storage = (descriptor->image_flags & UMBER_IMAGE_STORAGE) != 0;

  if (mode != UMBER_MODE_RESOURCE)
    return mode == UMBER_MODE_UNIFORM ? INDEXING (UniformBuffer) : INDEXING (StorageBuffer);
  if (descriptor->kind == UMBER_KIND_ACCELERATION_STRUCTURE)
    return (Indexing) { SpvCapabilityShader, SpvCapabilityShaderNonUniform };
  if (descriptor->kind == UMBER_KIND_SAMPLER)
    return INDEXING (SampledImage);
  if (descriptor->dimension == UMBER_DIMENSION_SUBPASS)
    return INDEXING (InputAttachment);
  if (descriptor->dimension == UMBER_DIMENSION_BUFFER)
    return is_storage ? INDEXING (StorageTexelBuffer) : INDEXING (UniformTexelBuffer);

  return is_storage ? INDEXING (StorageImage) : INDEXING (SampledImage);
}

/* @deref picks from an array of descriptors. Returns whether lanes may pick different ones. */
static gboolean
pick_descriptor (SpirvWriter *w,
                 UmberValue   deref,
                 UmberValue   index)
{
  const UmberTypeInfo *pointer = umber_value_describe_type (w->module, deref);
  Indexing indexing = get_indexing (pointer->mode,
                                    umber_module_describe (w->module, pointer->element));

  if (spirv_is_constant (w, index))
    return FALSE;

  if (!w->values[index].may_diverge)
    {
      spirv_require (w, indexing.dynamic);
      return FALSE;
    }

  spirv_require (w, SpvCapabilityShaderNonUniform);
  spirv_require (w, indexing.non_uniform);
  spirv_decorate_once (w, spirv_bits (w, index), SpvDecorationNonUniform);

  return TRUE;
}

/* SPIR-V forbids a constant that is negative, even where it is never reached, but takes its bits. */
static guint32
get_index (SpirvWriter *w,
           UmberValue   index)
{
  UmberValue source = index;

  while (umber_value_get_op (w->module, source) == UMBER_OP_NON_UNIFORM
         || spirv_changes_sign (w, source))
    source = umber_value_get_operand (w->module, source, 0);

  if (umber_value_get_op (w->module, source) != UMBER_OP_CONSTANT
      || umber_constant_get_int (w->module, source) >= 0
      || umber_constant_get_int (w->module, source) < G_MININT32)
    return spirv_bits (w, index);

  return spirv_u32 (w, (guint32) umber_constant_get_int (w->module, source));
}

/* Pushes the variable and the indexes. Returns whether the descriptor is non-uniform. */
static gboolean
push_chain (SpirvWriter *w,
            UmberValue   deref)
{
  UmberOp op = umber_value_get_op (w->module, deref);
  guint n_operands;
  const UmberValue *operands = umber_value_get_operands (w->module, deref, &n_operands);
  gboolean is_non_uniform;

  if (op != UMBER_OP_DEREF_MEMBER && op != UMBER_OP_DEREF_ARRAY)
    {
      spirv_push (w, op == UMBER_OP_VARIABLE ? spirv_variable (w, deref) : spirv_value (w, deref));
      if (w->values[deref].port_block)
        spirv_push_place (w, deref, FALSE);
      return FALSE;
    }

  is_non_uniform = push_chain (w, operands[0]);
  spirv_push (w, get_index (w, operands[1]));
  if (w->values[operands[0]].port_block)
    spirv_push_place (w, operands[0], TRUE);

  if (op == UMBER_OP_DEREF_ARRAY && umber_value_get_op (w->module, operands[0]) == UMBER_OP_VARIABLE
      && spirv_mode_has_bindings (umber_deref_get_mode (w->module, deref)))
    return pick_descriptor (w, deref, operands[1]);

  return is_non_uniform;
}

guint32
spirv_emit_deref (SpirvWriter            *w,
                  const SpirvInstruction *in)
{
  SpirvValue *known = &w->values[in->value];
  gsize mark = spirv_mark (w);
  SpvStorageClass storage;
  guint32 type, id;

  if (!known->is_needed)
    return 0;

  known->is_non_uniform = push_chain (w, in->value);
  spirv_check_limit (w, spirv_mark (w) - mark - 1, SPIRV_MAX_INDEXES, "indexes in an access chain");

  storage = spirv_get_storage_class (w, umber_deref_get_mode (w->module, in->value));
  type = spirv_pointer_type (w, storage, spirv_pointee_type (w, in->value));
  id = spirv_pop_compute (w, mark, SpvOpAccessChain, type);
  if (known->is_non_uniform)
    spirv_decorate_once (w, id, SpvDecorationNonUniform);

  return id;
}

guint32
spirv_pointer (SpirvWriter *w,
               UmberValue   pointer)
{
  if (umber_value_get_op (w->module, pointer) == UMBER_OP_VARIABLE)
    return spirv_find_port_block (w, pointer) ? spirv_point_at_member (w, pointer)
                                              : spirv_variable (w, pointer);

  return spirv_value (w, pointer);
}

guint32
spirv_change_layout (SpirvWriter *w,
                     guint32      value,
                     UmberType    from,
                     UmberType    to,
                     guint32      to_id)
{
  const UmberTypeInfo *source, *target;
  gsize mark = spirv_mark (w);

  if (from == to)
    return value;
  if (w->options->version >= SPIRV_1_4)
    return spirv_compute (w, SpvOpCopyLogical, to_id, value);

  source = umber_module_describe (w->module, from);
  target = umber_module_describe (w->module, to);
  if (source->length_value)
    spirv_require_version (w, SPIRV_1_4, "a whole array of specialized length that enters or leaves "
                                         "a buffer needs");
  spirv_check_limit (w, source->length, G_MAXUINT16, "words in an instruction");
  if ((w->n_relaid += source->length) > MAX_RELAID)
    spirv_refuse (w, "before SPIR-V 1.4, arrays and structs enter and leave buffers part by part, "
                     "and pass the limit of %d parts", MAX_RELAID);

  for (guint i = 0; i < source->length && !w->refused; i++)
    {
      UmberType old = spirv_get_part (source, i), new = spirv_get_part (target, i);
      guint32 part = spirv_compute (w, SpvOpCompositeExtract, spirv_type (w, old), value, i);

      spirv_push (w, spirv_change_layout (w, part, old, new, spirv_type (w, new)));
    }

  return spirv_pop_compute (w, mark, SpvOpCompositeConstruct, to_id);
}

/* Whether other invocations may see what is written there. */
static gboolean
is_shared (SpirvWriter *w,
           UmberValue   pointer)
{
  UmberMode mode = umber_deref_get_mode (w->module, pointer);

  return (mode == UMBER_MODE_WORKGROUP || mode == UMBER_MODE_STORAGE
          || mode == UMBER_MODE_DEVICE_ADDRESS)
         && !umber_deref_is_read_only (w->module, pointer);
}

/* Pushes the memory operands of a load or a store, if it has any. In Vulkan's memory model,
 * barriers order only accesses that are not private, and a coherent one needs no barrier. */
static void
push_memory_operands (SpirvWriter            *w,
                      const SpirvInstruction *in,
                      SpvMemoryAccessMask     coherence)
{
  UmberValue pointer = in->operands[0];
  guint32 mask = in->flags & UMBER_FLAG_VOLATILE ? SpvMemoryAccessVolatileMask : 0;

  if (w->uses_addresses && umber_deref_get_mode (w->module, pointer) == UMBER_MODE_DEVICE_ADDRESS)
    mask |= SpvMemoryAccessAlignedMask;

  if (w->options->vulkan_memory_model)
    {
      UmberValue root = umber_deref_get_root (w->module, pointer);

      if (w->values[root].is_volatile)
        mask |= SpvMemoryAccessVolatileMask;
      if (is_shared (w, pointer))
        mask |= SpvMemoryAccessNonPrivatePointerMask
                | (spirv_has (w, root, UMBER_ATTRIBUTE_COHERENT)
                     || umber_value_get_flags (w->module, root) & UMBER_FLAG_COHERENT
                       ? coherence : 0);
    }

  if (mask)
    spirv_push (w, mask);
  if (mask & SpvMemoryAccessAlignedMask)
    spirv_push (w, spirv_get_alignment (w, pointer));
  if (mask & coherence)
    spirv_push (w, spirv_u32 (w, SpvScopeQueueFamily));
}

guint32
spirv_emit_load (SpirvWriter            *w,
                 const SpirvInstruction *in)
{
  UmberValue source = in->operands[0];
  UmberType stored = umber_deref_get_pointee (w->module, source);
  const UmberTypeInfo *info = umber_module_describe (w->module, in->type);
  gsize mark = spirv_mark (w);
  guint32 type, id;

  if (w->entry.stage == UMBER_STAGE_MESH
      && umber_deref_get_mode (w->module, source) == UMBER_MODE_OUTPUT)
    spirv_refuse (w, "Vulkan does not let a mesh shader read its outputs");

  spirv_push (w, spirv_pointer (w, source));
  type = spirv_type (w, in->type);
  push_memory_operands (w, in, SpvMemoryAccessMakePointerVisibleMask);
  id = spirv_pop_compute (w, mark, SpvOpLoad,
                          stored == in->type ? type : spirv_pointee_type (w, source));

  if (info->traits & UMBER_TRAIT_HOLDS_RESOURCE)
    {
      if (info->traits & UMBER_TRAIT_HOLDS_RAY_QUERY)
        spirv_refuse (w, "a ray query cannot be copied");
      if (info->kind < UMBER_KIND_IMAGE)
        spirv_refuse (w, "SPIR-V cannot load several resources at once");

      w->values[in->value].is_non_uniform = w->values[source].is_non_uniform;
      if (w->values[source].is_non_uniform)
        spirv_decorate_once (w, id, SpvDecorationNonUniform);
    }

  if (stored == in->type)
    return id;

  /* A block's id depends on its variable, so it gets no further than here. */
  if (w->values[in->value].is_needed || !w->values[in->value].is_bypassed
      || umber_module_describe (w->module, stored)->traits & UMBER_TRAIT_BLOCK
      || umber_value_get_op (w->module, source) == UMBER_OP_VARIABLE)
    return spirv_change_layout (w, id, stored, in->type, type);

  w->values[in->value].stored = stored;
  return id;
}

void
spirv_check_write (SpirvWriter *w,
                   UmberMode    mode)
{
  if (mode == UMBER_MODE_TASK_PAYLOAD)
    spirv_require_stage (w, SPIRV_STAGE (TASK), "writing to the task payload");
  else if (mode == UMBER_MODE_HIT_ATTRIBUTES)
    spirv_require_stage (w, SPIRV_STAGE (INTERSECTION), "writing to hit attributes");
}

guint32
spirv_emit_store (SpirvWriter            *w,
                  const SpirvInstruction *in)
{
  const UmberTypeInfo *target = umber_value_describe_type (w->module, in->operands[0]);
  UmberType given = w->values[in->operands[1]].stored
                      ?: umber_value_get_type (w->module, in->operands[1]);
  gsize mark = spirv_mark (w);
  guint32 value;

  spirv_push (w, spirv_pointer (w, in->operands[0]));
  spirv_check_write (w, target->mode);
  value = spirv_value (w, in->operands[1]);
  if (target->element != given)
    value = spirv_change_layout (w, value, given, target->element,
                                 spirv_pointee_type (w, in->operands[0]));

  spirv_push (w, value);
  push_memory_operands (w, in, SpvMemoryAccessMakePointerAvailableMask);
  spirv_pop_write (w, mark, SPIRV_BODY, SpvOpStore);

  return 0;
}

guint32
spirv_emit_array_length (SpirvWriter            *w,
                         const SpirvInstruction *in)
{
  UmberType block = umber_deref_get_pointee (w->module, in->operands[0]);
  guint32 pointer = spirv_pointer (w, in->operands[0]);

  return spirv_compute (w, SpvOpArrayLength, spirv_type (w, in->type), pointer,
                        umber_module_describe (w->module, block)->length - 1);
}

/* Declares variables. A global is declared once, except that each entry point has inputs and
 * outputs of its own, since their decorations depend on its stage. */

#include "writer.h"

#define MAX_GLOBALS 65535
#define MAX_LOCALS 524287

static const struct
{
  SpvStorageClass storage;
  SpvCapability for_16_bits; /* 0 where the arithmetic's capability is enough */
  SpvCapability for_8_bits;
} modes[] = {
  [UMBER_MODE_LOCAL] = { SpvStorageClassFunction },
  [UMBER_MODE_PRIVATE] = { SpvStorageClassPrivate },
  [UMBER_MODE_WORKGROUP] = { SpvStorageClassWorkgroup },
  [UMBER_MODE_INPUT] = { SpvStorageClassInput, SpvCapabilityStorageInputOutput16 },
  [UMBER_MODE_OUTPUT] = { SpvStorageClassOutput, SpvCapabilityStorageInputOutput16 },
  [UMBER_MODE_UNIFORM] = { SpvStorageClassUniform,
                           SpvCapabilityUniformAndStorageBuffer16BitAccess,
                           SpvCapabilityUniformAndStorageBuffer8BitAccess },
  [UMBER_MODE_STORAGE] = { SpvStorageClassStorageBuffer,
                           SpvCapabilityStorageBuffer16BitAccess,
                           SpvCapabilityStorageBuffer8BitAccess },
  [UMBER_MODE_PUSH_CONSTANT] = { SpvStorageClassPushConstant,
                                 SpvCapabilityStoragePushConstant16,
                                 SpvCapabilityStoragePushConstant8 },
  [UMBER_MODE_RESOURCE] = { SpvStorageClassUniformConstant },
  [UMBER_MODE_DEVICE_ADDRESS] = { SpvStorageClassPhysicalStorageBuffer },
};

static gboolean
is_buffer_block (SpirvWriter *w,
                 UmberMode    mode)
{
  return mode == UMBER_MODE_STORAGE && w->options->version < SPIRV_1_3;
}

static gboolean
has (SpirvWriter    *w,
     UmberValue      variable,
     UmberAttribute  attribute)
{
  return umber_value_get_attribute (w->module, variable, attribute, NULL);
}

SpvStorageClass
spirv_get_storage_class (SpirvWriter *w,
                         UmberMode    mode)
{
  return is_buffer_block (w, mode) ? SpvStorageClassUniform : modes[mode].storage;
}

guint32
spirv_pointee_type (SpirvWriter *w,
                    UmberValue   pointer)
{
  UmberType type = umber_deref_get_pointee (w->module, pointer);
  SpirvBlockFlags flags = 0;

  if (umber_deref_get_mode (w->module, pointer) != UMBER_MODE_STORAGE)
    return spirv_type (w, type);

  if (is_buffer_block (w, UMBER_MODE_STORAGE))
    flags |= SPIRV_BLOCK_BUFFER;
  if (has (w, umber_deref_get_root (w->module, pointer), UMBER_ATTRIBUTE_READ_ONLY))
    flags |= SPIRV_BLOCK_READ_ONLY;

  return spirv_block_type (w, type, flags);
}

/* @initializer is an id, or 0. */
static guint32
declare_variable (SpirvWriter *w,
                  UmberValue   variable,
                  guint32      initializer)
{
  UmberMode mode = umber_deref_get_mode (w->module, variable);
  SpvStorageClass storage = spirv_get_storage_class (w, mode);
  guint32 type = spirv_pointer_type (w, storage, spirv_pointee_type (w, variable));
  guint32 id = spirv_new_id (w);
  gsize mark = spirv_mark (w);

  spirv_push (w, type, id, storage);
  if (initializer)
    spirv_push (w, initializer);
  spirv_pop_write (w, mark, mode == UMBER_MODE_LOCAL ? SPIRV_FUNCTIONS : SPIRV_GLOBALS,
                   SpvOpVariable);
  spirv_name (w, id, umber_value_get_name (w->module, variable));

  return id;
}

/* 0 if there is none. */
static guint32
declare_initializer (SpirvWriter *w,
                     UmberValue   variable)
{
  UmberValue initializer = umber_value_get_operand (w->module, variable, 0);

  return initializer ? spirv_value (w, initializer) : 0;
}

static void
check_plain_data (SpirvWriter *w,
                  UmberValue   variable)
{
  UmberType type = umber_deref_get_pointee (w->module, variable);

  if (umber_module_describe (w->module, type)->traits & UMBER_TRAIT_HOLDS_RESOURCE)
    spirv_refuse (w, "SPIR-V cannot keep a resource in a variable");
}

guint32
spirv_emit_local (SpirvWriter            *w,
                  const SpirvInstruction *in)
{
  const SpirvValue *local = &w->values[in->value];
  guint32 initializer, id;

  if (local->used_by != w->entry.number)
    return 0;

  check_plain_data (w, in->value);
  spirv_check_limit (w, ++w->entry.n_locals, MAX_LOCALS, "local variables");
  initializer = declare_initializer (w, in->value);

  /* SPIR-V's initializer applies once a call, which is too seldom for what a loop changes. */
  if (!initializer || !local->is_written || w->flow.loop_nesting == 0)
    return declare_variable (w, in->value, initializer);

  id = declare_variable (w, in->value, 0);
  spirv_write (w, SPIRV_BODY, SpvOpStore, id, initializer);

  return id;
}

static void
require_narrow_storage (SpirvWriter *w,
                        UmberValue   variable,
                        UmberMode    mode)
{
  guint widths = w->types[umber_deref_get_pointee (w->module, variable)].widths;

  if ((widths & 16) && modes[mode].for_16_bits)
    spirv_require (w, modes[mode].for_16_bits);

  if ((widths & 8) && modes[mode].for_8_bits)
    spirv_require (w, modes[is_buffer_block (w, mode) ? UMBER_MODE_UNIFORM : mode].for_8_bits);
  else if ((widths & 8) && (mode == UMBER_MODE_INPUT || mode == UMBER_MODE_OUTPUT))
    spirv_refuse (w, "Vulkan has no 8-bit inputs or outputs");
}

/* Which layouts a device takes is the application's to know, but none takes more than this. */
static void
check_layout (SpirvWriter *w,
              UmberType    block)
{
  g_autoptr (GError) error = NULL;

  if (!umber_type_cache_check_layout (umber_module_get_type_cache (w->module), block,
                                      UMBER_LAYOUT_SCALAR, &error))
    spirv_refuse (w, "%s", error->message);
}

static void
decorate_with (SpirvWriter    *w,
               UmberValue      variable,
               guint32         id,
               UmberAttribute  attribute,
               SpvDecoration   decoration)
{
  guint32 number = 0;

  if (!umber_value_get_attribute (w->module, variable, attribute, &number))
    spirv_refuse (w, "this resource lacks its '%s'",
                  spirv_get_nick (UMBER_TYPE_ATTRIBUTE, attribute));

  spirv_decorate (w, id, decoration, number);
}

static void
decorate_descriptor (SpirvWriter *w,
                     UmberValue   variable,
                     guint32      id,
                     UmberMode    mode)
{
  UmberType type = umber_deref_get_pointee (w->module, variable);
  const UmberTypeInfo *info = umber_module_describe (w->module, type);
  gboolean is_storage_image;

  if (info->kind == UMBER_KIND_ARRAY)
    {
      if (info->length == 0 && !info->length_value)
        spirv_require (w, SpvCapabilityRuntimeDescriptorArray);
      type = info->element;
      info = umber_module_describe (w->module, type);
    }

  if (mode != UMBER_MODE_RESOURCE)
    check_layout (w, type);

  decorate_with (w, variable, id, UMBER_ATTRIBUTE_SET, SpvDecorationDescriptorSet);
  decorate_with (w, variable, id, UMBER_ATTRIBUTE_BINDING, SpvDecorationBinding);
  if (info->kind == UMBER_KIND_IMAGE && info->dimension == UMBER_DIMENSION_SUBPASS)
    decorate_with (w, variable, id, UMBER_ATTRIBUTE_INPUT_ATTACHMENT,
                   SpvDecorationInputAttachmentIndex);

  is_storage_image = info->kind == UMBER_KIND_IMAGE && (info->image_flags & UMBER_IMAGE_STORAGE);
  if (is_storage_image && has (w, variable, UMBER_ATTRIBUTE_READ_ONLY))
    spirv_decorate (w, id, SpvDecorationNonWritable);
  if ((is_storage_image || mode == UMBER_MODE_STORAGE)
      && has (w, variable, UMBER_ATTRIBUTE_COHERENT))
    spirv_decorate (w, id, SpvDecorationCoherent);
}

static guint32
declare_global (SpirvWriter *w,
                UmberValue   variable,
                UmberMode    mode)
{
  guint32 id = declare_variable (w, variable, declare_initializer (w, variable));

  spirv_check_limit (w, ++w->n_globals, MAX_GLOBALS, "global variables");
  require_narrow_storage (w, variable, mode);

  if (spirv_mode_has_bindings (mode))
    decorate_descriptor (w, variable, id, mode);
  else if (mode == UMBER_MODE_PUSH_CONSTANT)
    check_layout (w, umber_deref_get_pointee (w->module, variable));
  else
    check_plain_data (w, variable);

  if (mode == UMBER_MODE_INPUT || mode == UMBER_MODE_OUTPUT)
    spirv_decorate_interface (w, variable, id);

  return id;
}

guint32
spirv_variable (SpirvWriter *w,
                UmberValue   variable)
{
  SpirvValue *known = &w->values[variable];
  UmberValue user = w->culprit;
  UmberMode mode;
  gboolean is_interface;

  if (known->listed_by == w->entry.number)
    return known->id;

  mode = umber_deref_get_mode (w->module, variable);
  is_interface = mode == UMBER_MODE_INPUT || mode == UMBER_MODE_OUTPUT;
  known->listed_by = w->entry.number;

  if (mode == UMBER_MODE_LOCAL)
    return known->id;

  if (mode == UMBER_MODE_WORKGROUP)
    spirv_require_stage (w, SPIRV_STAGE (COMPUTE), "workgroup memory");
  if (mode == UMBER_MODE_PUSH_CONSTANT && w->entry.n_push_constant_blocks++ > 0)
    spirv_refuse (w, "Vulkan allows an entry point only one block of push constants");

  if (!known->id || is_interface)
    {
      if (umber_value_get_location (w->module, variable))
        w->culprit = variable;
      known->id = declare_global (w, variable, mode);
      w->culprit = user;
    }

  if (is_interface || w->options->version >= SPIRV_1_4)
    spirv_append (w, SPIRV_INTERFACE, &known->id, 1);

  return known->id;
}

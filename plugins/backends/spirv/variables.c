/* Declares variables. A global is declared once, except that each entry point has inputs and
 * outputs of its own, since their decorations depend on its stage. */

#include "writer.h"

#define MAX_GLOBALS 65535
#define MAX_LOCALS 524287

#define ANYWHERE G_MAXUINT
#define CALLING_STAGES (SPIRV_TRACING_STAGES | SPIRV_STAGE (CALLABLE))
#define NARROW(For16, For8) .for_16_bits = SpvCapability##For16, .for_8_bits = SpvCapability##For8
#define ROW(MODE, Class, ...) [UMBER_MODE_##MODE] = { SpvStorageClass##Class, __VA_ARGS__ }

static const struct
{
  SpvStorageClass storage;
  guint stages;
  char noun[28];
  gboolean is_single; /* an entry point has at most one */
  SpvCapability capability;
  SpvCapability for_16_bits; /* 0 where the arithmetic's capability is enough */
  SpvCapability for_8_bits;
} modes[] = {
  ROW (LOCAL, Function, ANYWHERE),
  ROW (PRIVATE, Private, ANYWHERE),
  ROW (WORKGROUP, Workgroup, SPIRV_WORKGROUP_STAGES, "workgroup memory"),
  ROW (INPUT, Input, ANYWHERE, .for_16_bits = SpvCapabilityStorageInputOutput16),
  ROW (OUTPUT, Output, ANYWHERE, .for_16_bits = SpvCapabilityStorageInputOutput16),
  ROW (UNIFORM, Uniform, ANYWHERE,
       NARROW (UniformAndStorageBuffer16BitAccess, UniformAndStorageBuffer8BitAccess)),
  ROW (STORAGE, StorageBuffer, ANYWHERE, NARROW (StorageBuffer16BitAccess, StorageBuffer8BitAccess)),
  ROW (PUSH_CONSTANT, PushConstant, ANYWHERE, "block of push constants", TRUE,
       NARROW (StoragePushConstant16, StoragePushConstant8)),
  ROW (RESOURCE, UniformConstant, ANYWHERE),
  ROW (DEVICE_ADDRESS, PhysicalStorageBuffer, ANYWHERE,
       NARROW (StorageBuffer16BitAccess, StorageBuffer8BitAccess)),
  ROW (SHADER_RECORD, ShaderRecordBufferKHR, SPIRV_RAY_STAGES, "shader record", TRUE,
       SpvCapabilityRayTracingKHR, NARROW (StorageBuffer16BitAccess, StorageBuffer8BitAccess)),
  ROW (TASK_PAYLOAD, TaskPayloadWorkgroupEXT, SPIRV_STAGE (TASK) | SPIRV_STAGE (MESH),
       "task payload", TRUE, SpvCapabilityMeshShadingEXT),
  ROW (RAY_PAYLOAD, RayPayloadKHR, SPIRV_TRACING_STAGES, "outgoing ray payloads", FALSE,
       SpvCapabilityRayTracingKHR),
  ROW (INCOMING_RAY_PAYLOAD, IncomingRayPayloadKHR,
       SPIRV_STAGE (ANY_HIT) | SPIRV_STAGE (CLOSEST_HIT) | SPIRV_STAGE (MISS),
       "incoming ray payload", TRUE, SpvCapabilityRayTracingKHR),
  ROW (CALLABLE_DATA, CallableDataKHR, CALLING_STAGES, "outgoing callable data", FALSE,
       SpvCapabilityRayTracingKHR),
  ROW (INCOMING_CALLABLE_DATA, IncomingCallableDataKHR, SPIRV_STAGE (CALLABLE),
       "incoming callable variable", TRUE, SpvCapabilityRayTracingKHR),
  ROW (HIT_ATTRIBUTES, HitAttributeKHR, SPIRV_HIT_STAGES, "hit attribute variable", TRUE,
       SpvCapabilityRayTracingKHR),
};

static gboolean
is_buffer_block (SpirvWriter *w,
                 UmberMode    mode)
{
  return mode == UMBER_MODE_STORAGE && w->options->version < SPIRV_1_3
         && !w->options->needs_storage_class;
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

  if (w->uses_addresses && !w->options->vulkan_memory_model
      && umber_value_get_flags (w->module, pointer) & UMBER_FLAG_COHERENT)
    return spirv_block_type (w, type, SPIRV_BLOCK_COHERENT);
  if (umber_deref_get_mode (w->module, pointer) != UMBER_MODE_STORAGE)
    return spirv_type (w, type);

  if (is_buffer_block (w, UMBER_MODE_STORAGE))
    flags |= SPIRV_BLOCK_BUFFER;
  if (spirv_has (w, umber_deref_get_root (w->module, pointer), UMBER_ATTRIBUTE_READ_ONLY))
    flags |= SPIRV_BLOCK_READ_ONLY;

  return spirv_block_type (w, type, flags);
}

static gboolean
holds_pointers (SpirvWriter *w,
                UmberValue   variable)
{
  const UmberTypeInfo *info = umber_module_describe (w->module,
                                                     umber_deref_get_pointee (w->module, variable));

  while (info->kind == UMBER_KIND_ARRAY)
    info = umber_module_describe (w->module, info->element);

  return info->bare == UMBER_SCALAR (UMBER_BASE_U64);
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
  if (umber_value_get_flags (w->module, variable) & UMBER_FLAG_RELAXED)
    spirv_relax (w, id, umber_deref_get_pointee (w->module, variable));
  if (spirv_is_only_stored (w, UMBER_BASE_U64) && holds_pointers (w, variable))
    spirv_decorate_once (w, id, SpvDecorationAliasedPointer);
  if (storage == SpvStorageClassStorageBuffer && w->options->version < SPIRV_1_3)
    spirv_declare_named_extension (w, "SPV_KHR_storage_buffer_storage_class");

  return id;
}

/* 0 if there is none. */
static guint32
declare_initializer (SpirvWriter *w,
                     UmberValue   variable)
{
  UmberValue initializer = umber_value_get_operand (w->module, variable, 0);

  if (!initializer || umber_deref_get_mode (w->module, variable) != UMBER_MODE_WORKGROUP)
    return initializer ? spirv_value (w, initializer) : 0;

  if (!spirv_is_zero (w, initializer))
    spirv_refuse (w, "Vulkan can initialize workgroup memory only with zeros");

  return spirv_null (w, umber_value_get_type (w->module, initializer));
}

static void
check_plain_data (SpirvWriter *w,
                  UmberValue   variable)
{
  UmberType type = umber_deref_get_pointee (w->module, variable);
  const UmberTypeInfo *info = umber_module_describe (w->module, type);

  if (!(info->traits & UMBER_TRAIT_HOLDS_RESOURCE))
    return;

  while (info->kind == UMBER_KIND_ARRAY)
    info = umber_module_describe (w->module, info->element);

  if (info->kind == UMBER_KIND_STRUCT && (info->traits & UMBER_TRAIT_HOLDS_RAY_QUERY))
    spirv_refuse (w, "Vulkan cannot keep a ray query in a struct");
  else if (info->kind != UMBER_KIND_RAY_QUERY)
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
                        UmberType    type,
                        UmberMode    mode)
{
  guint widths = w->types[type].widths;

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

void
spirv_check_storage (SpirvWriter *w,
                     UmberType    type,
                     UmberMode    mode)
{
  require_narrow_storage (w, type, mode);

  if (mode >= UMBER_MODE_UNIFORM && mode <= UMBER_MODE_SHADER_RECORD && mode != UMBER_MODE_RESOURCE)
    check_layout (w, type);
}

guint32
spirv_declare_global (SpirvWriter *w,
                      UmberValue   variable)
{
  UmberMode mode = umber_deref_get_mode (w->module, variable);
  UmberValue user = w->culprit;
  guint32 counter = w->options->annotate ? spirv_declare_counter (w, variable) : 0;
  guint32 id;

  if (umber_value_get_location (w->module, variable))
    w->culprit = variable;

  id = w->values[variable].id = declare_variable (w, variable, declare_initializer (w, variable));
  spirv_check_limit (w, ++w->n_globals, MAX_GLOBALS, "global variables");
  spirv_check_storage (w, umber_deref_get_pointee (w->module, variable), mode);

  if (spirv_mode_has_bindings (mode))
    spirv_decorate_descriptor (w, variable, id);
  else
    check_plain_data (w, variable);

  if (mode == UMBER_MODE_INPUT || mode == UMBER_MODE_OUTPUT)
    spirv_decorate_interface (w, variable, id);
  spirv_add_verbatim_decorations (w, variable, id);
  if (w->options->annotate)
    spirv_reflect (w, variable, id, counter);

  w->culprit = user;

  return id;
}

/* Checks that the entry point may have another variable in @mode. */
static void
use_mode (SpirvWriter *w,
          UmberMode    mode)
{
  if (!spirv_is_stage (w, modes[mode].stages))
    {
      g_autofree char *what = g_strconcat (modes[mode].is_single ? "any " : "", modes[mode].noun,
                                           NULL);

      spirv_require_stage (w, modes[mode].stages, what);
    }

  if (modes[mode].is_single && (w->entry.modes_used & 1u << mode))
    spirv_refuse (w, "Vulkan allows an entry point only one %s", modes[mode].noun);
  if (modes[mode].capability)
    spirv_require (w, modes[mode].capability);

  w->entry.modes_used |= 1u << mode;
}

guint32
spirv_variable (SpirvWriter *w,
                UmberValue   variable)
{
  SpirvValue *known = &w->values[variable];
  SpirvPortBlock *block = spirv_find_port_block (w, variable);
  UmberMode mode;
  gboolean is_interface;

  if (block)
    return spirv_port_block (w, block);
  if (known->listed_by == w->entry.number)
    return known->id;

  mode = umber_deref_get_mode (w->module, variable);
  is_interface = mode == UMBER_MODE_INPUT || mode == UMBER_MODE_OUTPUT;
  known->listed_by = w->entry.number;

  if (mode == UMBER_MODE_LOCAL)
    return known->id;

  use_mode (w, mode);
  if (!known->id || is_interface)
    spirv_declare_global (w, variable);

  if (is_interface || w->options->version >= SPIRV_1_4)
    spirv_append (w, SPIRV_INTERFACE, &known->id, 1);

  return known->id;
}

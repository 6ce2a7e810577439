/* Writes a module: its entry points one by one, then the header and the sections in order. */

#include <string.h>

#include "writer.h"

/* Umber has no number in Khronos's registry of generators. */
#define GENERATOR 0

static GBytes *
join_sections (SpirvWriter *w)
{
  const guint32 header[] = { SpvMagicNumber, w->options->version, GENERATOR, w->id_bound, 0 };
  gsize size = sizeof header;
  guint8 *code;

  for (guint i = 0; i < SPIRV_N_SECTIONS; i++)
    size += w->buffers[i].length * sizeof (guint32);

  code = g_malloc (size);
  memcpy (code, header, sizeof header);
  size = sizeof header;

  for (guint i = 0; i < SPIRV_N_SECTIONS; i++)
    {
      if (w->buffers[i].length > 0)
        memcpy (code + size, w->buffers[i].data, w->buffers[i].length * sizeof (guint32));
      size += w->buffers[i].length * sizeof (guint32);
    }

  return g_bytes_new_take (code, size);
}

static GBytes *
try_writing (UmberContext       *context,
             const SpirvOptions *options,
             guint32            *needed_version)
{
  UmberModule *module = umber_context_get_module (context);
  g_autoptr (UmberArena) arena = umber_arena_new ();
  guint n_types = umber_type_cache_get_bound (umber_module_get_type_cache (module));
  SpirvWriter writer = {
    .options = options,
    .context = context,
    .module = module,
    .arena = arena,
    .id_bound = 1,
    .values = umber_arena_new0 (arena, SpirvValue, umber_module_get_value_bound (module)),
    .types = umber_arena_new0 (arena, SpirvType, n_types),
  };
  SpirvWriter *w = &writer;

  spirv_require (w, SpvCapabilityShader);
  if (options->vulkan_memory_model)
    spirv_require (w, SpvCapabilityVulkanMemoryModel);
  if (options->source_lines)
    spirv_describe_source (w);
  if (options->annotate)
    spirv_find_counters (w);
  spirv_declare_specializations (w);

  UMBER_FOREACH_IN (value, module, umber_module_get_root (module))
    {
      UmberOp op = w->refused ? UMBER_OP_NONE : umber_value_get_op (module, value);

      if (op == UMBER_OP_ENTRY_POINT)
        spirv_write_entry_point (w, value);
      else if (op == UMBER_OP_FUNCTION && options->can_link
               && spirv_has (w, value, UMBER_ATTRIBUTE_EXPORTED))
        spirv_write_export (w, value);
    }

  w->culprit = UMBER_NONE;
  if (w->entry.number == 0 && options->can_link)
    spirv_require (w, SpvCapabilityLinkage);
  else if (w->entry.number == 0)
    spirv_refuse (w, "SPIR-V for Vulkan needs an entry point; a library of functions alone needs "
                     "the target environment universal1.5");

  if (options->only_stored)
    spirv_justify_narrow_types (w);
  spirv_write (w, SPIRV_IMPORTS, SpvOpMemoryModel,
               w->uses_addresses ? SpvAddressingModelPhysicalStorageBuffer64
                                 : SpvAddressingModelLogical,
               options->vulkan_memory_model ? SpvMemoryModelVulkan : SpvMemoryModelGLSL450);

  *needed_version = w->needed_version;
  return w->refused ? NULL : join_sections (w);
}

GBytes *
spirv_write_module (UmberContext *context,
                    SpirvOptions  options)
{
  guint32 needed_version;
  GBytes *code;

  while (!(code = try_writing (context, &options, &needed_version)) && needed_version)
    options.version = needed_version;

  return code;
}

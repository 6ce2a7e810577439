/* Says where a resource is bound, and how its memory is shared. */

#include "writer.h"

static guint32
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

  return number;
}

/* A driver may take two variables for different memory, unless they say otherwise. */
static void
note_alias (SpirvWriter *w,
            guint32      id,
            guint32      set,
            guint32      binding)
{
  guint32 *known = spirv_memo (w, SpvOpDecorate, set, SpvDecorationBinding, binding);
  guint32 first = *known;

  if (!first)
    {
      *known = id;
      return;
    }

  spirv_decorate_once (w, id, SpvDecorationAliased);
  spirv_decorate_once (w, first, SpvDecorationAliased);
}

void
spirv_decorate_descriptor (SpirvWriter *w,
                           UmberValue   variable,
                           guint32      id)
{
  UmberType type = umber_deref_get_pointee (w->module, variable);
  const UmberTypeInfo *info = umber_module_describe (w->module, type);
  guint32 set, binding;
  gboolean is_storage_image;

  if (info->kind == UMBER_KIND_ARRAY)
    {
      if (info->length == 0 && !info->length_value)
        spirv_require (w, SpvCapabilityRuntimeDescriptorArray);
      info = umber_module_describe (w->module, info->element);
    }

  set = decorate_with (w, variable, id, UMBER_ATTRIBUTE_SET, SpvDecorationDescriptorSet);
  binding = decorate_with (w, variable, id, UMBER_ATTRIBUTE_BINDING, SpvDecorationBinding);
  if (info->kind == UMBER_KIND_IMAGE && info->dimension == UMBER_DIMENSION_SUBPASS
      && spirv_has (w, variable, UMBER_ATTRIBUTE_INPUT_ATTACHMENT))
    decorate_with (w, variable, id, UMBER_ATTRIBUTE_INPUT_ATTACHMENT,
                   SpvDecorationInputAttachmentIndex);

  is_storage_image = info->kind == UMBER_KIND_IMAGE && (info->image_flags & UMBER_IMAGE_STORAGE);
  if (!is_storage_image && umber_deref_get_mode (w->module, variable) != UMBER_MODE_STORAGE)
    return;

  note_alias (w, id, set, binding);
  if (is_storage_image && spirv_has (w, variable, UMBER_ATTRIBUTE_READ_ONLY))
    spirv_decorate (w, id, SpvDecorationNonWritable);
  if (spirv_has (w, variable, UMBER_ATTRIBUTE_WRITE_ONLY))
    spirv_decorate (w, id, SpvDecorationNonReadable);

  /* In Vulkan's memory model, each access says so instead. */
  if (spirv_has (w, variable, UMBER_ATTRIBUTE_COHERENT) && !w->options->vulkan_memory_model)
    spirv_decorate (w, id, SpvDecorationCoherent);
}

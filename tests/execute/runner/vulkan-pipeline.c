/* Makes a job's descriptor sets and pipeline, and records its one dispatch or draw. */

#include "vulkan.h"

#include <string.h>

#define PUSH_CONSTANT_BYTES 128

/* Returns VK_DESCRIPTOR_TYPE_MAX_ENUM for a slot that has no descriptor. */
static VkDescriptorType
get_descriptor_type (const Slot *slot)
{
  static const char *const kinds[] = {
    [VK_DESCRIPTOR_TYPE_SAMPLER] = "sampler",
    [VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE] = "sampled-image",
    [VK_DESCRIPTOR_TYPE_STORAGE_IMAGE] = "storage-image",
    [VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER] = "uniform-texel-buffer",
    [VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER] = "storage-texel-buffer",
    [VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER] = "uniform-buffer",
    [VK_DESCRIPTOR_TYPE_STORAGE_BUFFER] = "storage-buffer",
  };

  if (slot->resource->kind == RESOURCE_SCENE && slot->kind != NULL)
    return VK_DESCRIPTOR_TYPE_ACCELERATION_STRUCTURE_KHR;
  for (guint type = 0; type < G_N_ELEMENTS (kinds); type++)
    if (slot->kind != NULL && g_strcmp0 (kinds[type], slot->kind) == 0)
      return type;
  return VK_DESCRIPTOR_TYPE_MAX_ENUM;
}

static void
create_set_layout (Job  *job,
                   guint set)
{
  VkDescriptorSetLayoutBinding bindings[MAX_SLOTS];
  VkDescriptorSetLayoutCreateInfo info = {
    VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
    .pBindings = bindings,
  };

  FOREACH_OBJECT (object, job)
    {
      const Slot *slot = object->slot;
      VkDescriptorType type = get_descriptor_type (slot);

      g_assert_cmpuint (slot->set, <, MAX_SETS);
      if (type != VK_DESCRIPTOR_TYPE_MAX_ENUM && slot->set == set && slot->element == 0)
        bindings[info.bindingCount++] = (VkDescriptorSetLayoutBinding) {
          slot->index, type, slot->n_elements, VK_SHADER_STAGE_ALL,
        };
    }

  VK (vkCreateDescriptorSetLayout (job->gpu->device, &info, NULL, &job->set_layouts[set]));
}

static void
allocate_sets (Job *job)
{
  VkDescriptorPoolSize sizes[VK_DESCRIPTOR_TYPE_STORAGE_BUFFER + 2];
  VkDescriptorPoolCreateInfo pool = {
    VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
    .maxSets = MAX_SETS,
    .poolSizeCount = G_N_ELEMENTS (sizes) - (job->scene == VK_NULL_HANDLE),
    .pPoolSizes = sizes,
  };
  VkDescriptorSetAllocateInfo sets = {
    VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
    .descriptorSetCount = MAX_SETS,
    .pSetLayouts = job->set_layouts,
  };

  for (guint type = 0; type < G_N_ELEMENTS (sizes); type++)
    sizes[type] = (VkDescriptorPoolSize) { type, MAX_SLOTS };
  sizes[G_N_ELEMENTS (sizes) - 1].type = VK_DESCRIPTOR_TYPE_ACCELERATION_STRUCTURE_KHR;
  VK (vkCreateDescriptorPool (job->gpu->device, &pool, NULL, &job->descriptor_pool));

  sets.descriptorPool = job->descriptor_pool;
  VK (vkAllocateDescriptorSets (job->gpu->device, &sets, job->sets));
}

static void
bind_object (Job          *job,
             const Object *object)
{
  const Slot *slot = object->slot;
  VkWriteDescriptorSetAccelerationStructureKHR scene = {
    VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET_ACCELERATION_STRUCTURE_KHR, NULL, 1, &job->scene,
  };
  VkWriteDescriptorSet write = {
    VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
    slot->resource->kind == RESOURCE_SCENE ? &scene : NULL,
    .dstSet = job->sets[slot->set],
    .dstBinding = slot->index,
    .dstArrayElement = slot->element,
    .descriptorCount = 1,
    .descriptorType = get_descriptor_type (slot),
    .pImageInfo = &(VkDescriptorImageInfo) {
      object->sampler, object->view, VK_IMAGE_LAYOUT_GENERAL,
    },
    .pBufferInfo = &(VkDescriptorBufferInfo) { object->buffer, 0, VK_WHOLE_SIZE },
    .pTexelBufferView = &object->buffer_view,
  };

  if (write.descriptorType != VK_DESCRIPTOR_TYPE_MAX_ENUM)
    vkUpdateDescriptorSets (job->gpu->device, 1, &write, 0, NULL);
  else if (g_strcmp0 (slot->kind, "push-constants") == 0)
    {
      g_assert_cmpuint (slot->size, <=, PUSH_CONSTANT_BYTES);
      vkCmdPushConstants (job->commands, job->layout, VK_SHADER_STAGE_ALL, 0, slot->size,
                          slot->memory);
    }
}

void
job_bind_resources (Job *job)
{
  const Case *source = job->program->source;
  VkPipelineBindPoint point = source->draws                ? VK_PIPELINE_BIND_POINT_GRAPHICS
                              : source->needs & NEEDS_RAYS ? VK_PIPELINE_BIND_POINT_RAY_TRACING_KHR
                                                           : VK_PIPELINE_BIND_POINT_COMPUTE;
  VkPipelineLayoutCreateInfo layout = {
    VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
    .setLayoutCount = MAX_SETS,
    .pSetLayouts = job->set_layouts,
    .pushConstantRangeCount = 1,
    .pPushConstantRanges = &(VkPushConstantRange) { VK_SHADER_STAGE_ALL, 0, PUSH_CONSTANT_BYTES },
  };

  g_assert_cmpuint (job->program->n_slots, <=, MAX_SLOTS);
  for (guint set = 0; set < MAX_SETS; set++)
    create_set_layout (job, set);
  allocate_sets (job);
  VK (vkCreatePipelineLayout (job->gpu->device, &layout, NULL, &job->layout));

  FOREACH_OBJECT (object, job)
    bind_object (job, object);
  vkCmdBindDescriptorSets (job->commands, point, job->layout, 0, MAX_SETS, job->sets, 0, NULL);
}

void
job_describe_stages (Job    *job,
                     Stages *stages)
{
  static const VkShaderStageFlagBits stage_bits[] = {
    [UMBER_STAGE_VERTEX] = VK_SHADER_STAGE_VERTEX_BIT,
    [UMBER_STAGE_TESS_CONTROL] = VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT,
    [UMBER_STAGE_TESS_EVALUATION] = VK_SHADER_STAGE_TESSELLATION_EVALUATION_BIT,
    [UMBER_STAGE_GEOMETRY] = VK_SHADER_STAGE_GEOMETRY_BIT,
    [UMBER_STAGE_FRAGMENT] = VK_SHADER_STAGE_FRAGMENT_BIT,
    [UMBER_STAGE_COMPUTE] = VK_SHADER_STAGE_COMPUTE_BIT,
    [UMBER_STAGE_TASK] = VK_SHADER_STAGE_TASK_BIT_EXT,
    [UMBER_STAGE_MESH] = VK_SHADER_STAGE_MESH_BIT_EXT,
    [UMBER_STAGE_RAY_GENERATION] = VK_SHADER_STAGE_RAYGEN_BIT_KHR,
    [UMBER_STAGE_INTERSECTION] = VK_SHADER_STAGE_INTERSECTION_BIT_KHR,
    [UMBER_STAGE_ANY_HIT] = VK_SHADER_STAGE_ANY_HIT_BIT_KHR,
    [UMBER_STAGE_CLOSEST_HIT] = VK_SHADER_STAGE_CLOSEST_HIT_BIT_KHR,
    [UMBER_STAGE_MISS] = VK_SHADER_STAGE_MISS_BIT_KHR,
    [UMBER_STAGE_CALLABLE] = VK_SHADER_STAGE_CALLABLE_BIT_KHR,
  };
  guint count = 0;

  FOREACH_OBJECT (object, job)
    if (object->slot->resource->kind == RESOURCE_CONSTANT)
      {
        g_assert_cmpuint (object->slot->size, <=, sizeof (guint64));
        memcpy (&stages->data[count], object->slot->memory, object->slot->size);
        stages->entries[count] = (VkSpecializationMapEntry) {
          object->slot->index, count * sizeof (guint64), object->slot->size,
        };
        count++;
      }
  stages->specialization = (VkSpecializationInfo) {
    count, stages->entries, count * sizeof (guint64), stages->data,
  };

  for (guint i = 0; i < job->program->n_shaders; i++)
    {
      const Shader *shader = &job->program->shaders[i];
      VkShaderModuleCreateInfo module = { VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO };

      module.pCode = g_bytes_get_data (shader->code, &module.codeSize);
      VK (vkCreateShaderModule (job->gpu->device, &module, NULL, &job->modules[i]));
      stages->stages[i] = (VkPipelineShaderStageCreateInfo) {
        VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
        .stage = stage_bits[shader->stage],
        .module = job->modules[i],
        .pName = shader->entry,
        .pSpecializationInfo = &stages->specialization,
      };
    }
}

void
job_dispatch (Job *job)
{
  const guint *groups = job->program->source->counts;
  VkComputePipelineCreateInfo info = {
    VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
    .layout = job->layout,
  };
  Stages stages = { 0 };

  job_describe_stages (job, &stages);
  info.stage = stages.stages[0];
  VK (vkCreateComputePipelines (job->gpu->device, VK_NULL_HANDLE, 1, &info, NULL, &job->pipeline));

  vkCmdBindPipeline (job->commands, VK_PIPELINE_BIND_POINT_COMPUTE, job->pipeline);
  vkCmdDispatch (job->commands, groups[0], groups[1], groups[2]);
}

/* What a draw reads and writes, besides its descriptors. */
typedef struct
{
  guint n_inputs;
  VkVertexInputBindingDescription bindings[MAX_SLOTS];
  VkVertexInputAttributeDescription attributes[MAX_SLOTS];
  guint n_colors;
  VkFormat formats[MAX_SLOTS];
  VkPipelineColorBlendAttachmentState blends[MAX_SLOTS];
  VkRenderingAttachmentInfo colors[MAX_SLOTS];
  VkRenderingAttachmentInfo depth;
  VkRect2D area;
} Draw;

static void
add_input (Job          *job,
           Draw         *draw,
           const Object *object)
{
  Format format = object->slot->resource->format;
  guint n = draw->n_inputs++;

  draw->bindings[n] = (VkVertexInputBindingDescription) { n, format_get_size (format) };
  draw->attributes[n] = (VkVertexInputAttributeDescription) {
    object->slot->index + object->slot->element, n, format_to_vulkan (format),
  };
  vkCmdBindVertexBuffers (job->commands, n, 1, &object->buffer, &(VkDeviceSize) { 0 });
}

static void
add_target (Draw         *draw,
            const Object *object)
{
  const Resource *resource = object->slot->resource;
  VkRenderingAttachmentInfo attachment = {
    VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
    .imageView = object->view,
    .imageLayout = VK_IMAGE_LAYOUT_GENERAL,
    .loadOp = VK_ATTACHMENT_LOAD_OP_LOAD,
    .storeOp = VK_ATTACHMENT_STORE_OP_STORE,
  };

  draw->area.extent = (VkExtent2D) { resource->extent[0], resource->extent[1] };
  if (resource->format == FORMAT_D32F)
    {
      draw->depth = attachment;
      return;
    }

  draw->formats[draw->n_colors] = format_to_vulkan (resource->format);
  draw->blends[draw->n_colors].colorWriteMask = 0xf;
  draw->colors[draw->n_colors++] = attachment;
}

/* With Direct3D's conventions: y points up in clip space, and front faces are clockwise. */
static void
create_graphics_pipeline (Job        *job,
                          const Draw *draw)
{
  static const VkPrimitiveTopology topologies[] = {
    [TOPOLOGY_TRIANGLES] = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST,
    [TOPOLOGY_POINTS] = VK_PRIMITIVE_TOPOLOGY_POINT_LIST,
    [TOPOLOGY_LINES] = VK_PRIMITIVE_TOPOLOGY_LINE_LIST,
    [TOPOLOGY_LINES_ADJACENCY] = VK_PRIMITIVE_TOPOLOGY_LINE_LIST_WITH_ADJACENCY,
    [TOPOLOGY_TRIANGLES_ADJACENCY] = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST_WITH_ADJACENCY,
  };
  const Case *source = job->program->source;
  float width = (float) draw->area.extent.width;
  float height = (float) draw->area.extent.height;
  gboolean has_depth = draw->depth.imageView != VK_NULL_HANDLE;
  gboolean patches = (source->needs & NEEDS_TESSELLATION) != 0;
  Stages stages = { 0 };
  VkGraphicsPipelineCreateInfo info = {
    VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
    &(VkPipelineRenderingCreateInfo) {
      VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
      .colorAttachmentCount = draw->n_colors,
      .pColorAttachmentFormats = draw->formats,
      .depthAttachmentFormat = has_depth ? VK_FORMAT_D32_SFLOAT : VK_FORMAT_UNDEFINED,
    },
    .stageCount = job->program->n_shaders,
    .pStages = stages.stages,
    .pVertexInputState = &(VkPipelineVertexInputStateCreateInfo) {
      VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
      .vertexBindingDescriptionCount = draw->n_inputs,
      .pVertexBindingDescriptions = draw->bindings,
      .vertexAttributeDescriptionCount = draw->n_inputs,
      .pVertexAttributeDescriptions = draw->attributes,
    },
    .pInputAssemblyState = &(VkPipelineInputAssemblyStateCreateInfo) {
      VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
      .topology = patches ? VK_PRIMITIVE_TOPOLOGY_PATCH_LIST : topologies[source->topology],
    },
    .pTessellationState = &(VkPipelineTessellationStateCreateInfo) {
      VK_STRUCTURE_TYPE_PIPELINE_TESSELLATION_STATE_CREATE_INFO,
      .patchControlPoints = source->patch_size,
    },
    .pViewportState = &(VkPipelineViewportStateCreateInfo) {
      VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
      .viewportCount = 1,
      .pViewports = &(VkViewport) { 0, height, width, -height, 0, 1 },
      .scissorCount = 1,
      .pScissors = &draw->area,
    },
    .pRasterizationState = &(VkPipelineRasterizationStateCreateInfo) {
      VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
      .frontFace = VK_FRONT_FACE_CLOCKWISE,
      .lineWidth = 1,
    },
    .pMultisampleState = &(VkPipelineMultisampleStateCreateInfo) {
      VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
      .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT,
    },
    .pDepthStencilState = &(VkPipelineDepthStencilStateCreateInfo) {
      VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
      .depthTestEnable = has_depth,
      .depthWriteEnable = has_depth,
      .depthCompareOp = VK_COMPARE_OP_LESS,
    },
    .pColorBlendState = &(VkPipelineColorBlendStateCreateInfo) {
      VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
      .attachmentCount = draw->n_colors,
      .pAttachments = draw->blends,
    },
    .layout = job->layout,
  };

  job_describe_stages (job, &stages);
  VK (vkCreateGraphicsPipelines (job->gpu->device, VK_NULL_HANDLE, 1, &info, NULL, &job->pipeline));
}

void
job_draw (Job *job)
{
  const guint *counts = job->program->source->counts;
  Draw draw = { .area.extent = { 1, 1 } };
  VkRenderingInfo rendering = {
    VK_STRUCTURE_TYPE_RENDERING_INFO,
    .layerCount = 1,
    .pColorAttachments = draw.colors,
  };

  FOREACH_OBJECT (object, job)
    {
      if (object->slot->resource->kind == RESOURCE_INPUT)
        add_input (job, &draw, object);
      if (object->slot->resource->kind == RESOURCE_TARGET)
        add_target (&draw, object);
    }
  create_graphics_pipeline (job, &draw);

  rendering.renderArea = draw.area;
  rendering.colorAttachmentCount = draw.n_colors;
  rendering.pDepthAttachment = draw.depth.imageView != VK_NULL_HANDLE ? &draw.depth : NULL;
  vkCmdBeginRendering (job->commands, &rendering);
  vkCmdBindPipeline (job->commands, VK_PIPELINE_BIND_POINT_GRAPHICS, job->pipeline);
  if (job->program->source->needs & NEEDS_MESH)
    EXTENSION (job->gpu, vkCmdDrawMeshTasksEXT) (job->commands, counts[0], counts[1], 1);
  else
    vkCmdDraw (job->commands, counts[0], counts[1], 0, 0);
  vkCmdEndRendering (job->commands);
}

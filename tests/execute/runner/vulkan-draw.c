/* Makes a graphics pipeline, and records its one draw, of vertices or of meshes. */

#include "vulkan.h"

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
  VkSampleCountFlagBits samples;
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
  vkCmdBindVertexBuffers (job->commands, n, 1, &object->buffer.handle, &(VkDeviceSize) { 0 });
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
  draw->samples = resource->samples;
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
      .rasterizationSamples = draw->samples,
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
  Draw draw = { .area.extent = { 1, 1 }, .samples = 1 };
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
  job_bind_resources (job, VK_PIPELINE_BIND_POINT_GRAPHICS);
  create_graphics_pipeline (job, &draw);

  rendering.renderArea = draw.area;
  rendering.colorAttachmentCount = draw.n_colors;
  rendering.pDepthAttachment = draw.depth.imageView != VK_NULL_HANDLE ? &draw.depth : NULL;
  vkCmdBeginRendering (job->commands, &rendering);
  vkCmdBindPipeline (job->commands, VK_PIPELINE_BIND_POINT_GRAPHICS, job->pipeline);
  if (job->program->source->action == ACTION_MESH)
    EXTENSION (job->gpu, vkCmdDrawMeshTasksEXT) (job->commands, counts[0], counts[1], counts[2]);
  else
    vkCmdDraw (job->commands, counts[0], counts[1], 0, 0);
  vkCmdEndRendering (job->commands);
}

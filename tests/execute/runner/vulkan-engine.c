/* Runs SPIR-V: first through spirv-val, then on the device. */

#include <string.h>

#include "engine.h"
#include "vulkan.h"

/* The engine for Vulkan 1.0 takes a later environment where the case needs one. */
static const char *
get_environment (const Engine *engine,
                 const Case   *source)
{
  if (engine != &vulkan_1_0_engine)
    return engine->name;
  if (source->action >= ACTION_MESH || case_has (source, RESOURCE_SCENE))
    return "vulkan1.2";
  return source->needs & (NEEDS_WAVES | NEEDS_VULKAN_1_1) ? "vulkan1.1" : engine->name;
}

static gboolean
configure (const Engine         *engine,
           const Case           *source,
           UmberPipelineBuilder *builder,
           GError              **error)
{
  return umber_pipeline_builder_set_option (builder, "spirv.target-env",
                                            get_environment (engine, source), error);
}

static gboolean
validate (const Engine *engine,
          const Case   *source,
          GBytes       *code,
          GError      **error)
{
  /* DXC's own layout is the relaxed one. */
  const char *layout = source->needs & NEEDS_SCALAR_LAYOUT ? "--scalar-block-layout"
                                                           : "--relax-block-layout";
  /* With inherited descriptors GLib need not fork, which is slow under ASan. */
  GSubprocessFlags flags = G_SUBPROCESS_FLAGS_STDIN_PIPE | G_SUBPROCESS_FLAGS_STDOUT_PIPE
                           | G_SUBPROCESS_FLAGS_STDERR_MERGE | G_SUBPROCESS_FLAGS_INHERIT_FDS;
  g_autoptr (GBytes) output = NULL;
  g_autoptr (GSubprocess) process = g_subprocess_new (
    flags, error, "spirv-val", "--target-env", get_environment (engine, source), layout, "-", NULL);

  if (process == NULL || !g_subprocess_communicate (process, code, NULL, &output, NULL, error))
    return FALSE;
  if (g_subprocess_get_successful (process))
    return TRUE;

  g_set_error (error, CASE_ERROR, 0, "spirv-val: %.*s", (int) g_bytes_get_size (output),
               (const char *) g_bytes_get_data (output, NULL));
  return FALSE;
}

void
job_record_barrier (Job *job)
{
  VkPipelineStageFlags stages = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
  VkMemoryBarrier barrier = {
    VK_STRUCTURE_TYPE_MEMORY_BARRIER,
    .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
    .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
  };

  vkCmdPipelineBarrier (job->commands, stages, stages | VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &barrier,
                        0, NULL, 0, NULL);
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

static void
dispatch (Job *job)
{
  const guint *groups = job->program->source->counts;
  VkComputePipelineCreateInfo info = { VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO };
  Stages stages = { 0 };

  job_bind_resources (job, VK_PIPELINE_BIND_POINT_COMPUTE);
  job_describe_stages (job, &stages);
  info.layout = job->layout;
  info.stage = stages.stages[0];
  VK (vkCreateComputePipelines (job->gpu->device, VK_NULL_HANDLE, 1, &info, NULL, &job->pipeline));

  vkCmdBindPipeline (job->commands, VK_PIPELINE_BIND_POINT_COMPUTE, job->pipeline);
  vkCmdDispatch (job->commands, groups[0], groups[1], groups[2]);
}

static void
record (Job *job)
{
  VkCommandBufferBeginInfo begin = { VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO };
  VkCommandBufferAllocateInfo allocation = {
    VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
    .commandPool = job->gpu->pool,
    .commandBufferCount = 1,
  };

  VK (vkAllocateCommandBuffers (job->gpu->device, &allocation, &job->commands));
  VK (vkBeginCommandBuffer (job->commands, &begin));
  FOREACH_OBJECT (object, job)
    object_upload (object, job->commands);
  job_record_barrier (job);

  job_build_scenes (job);
  if (job->program->source->action == ACTION_DISPATCH)
    dispatch (job);
  else if (job->program->source->action == ACTION_TRACE)
    job_trace (job);
  else
    job_draw (job);
  job_record_barrier (job);

  FOREACH_OBJECT (object, job)
    object_download (object, job->commands);
  job_record_barrier (job);
  VK (vkEndCommandBuffer (job->commands));
}

static void
clear_job (Job *job)
{
  VkDevice device = job->gpu->device;

  vkFreeCommandBuffers (device, job->gpu->pool, 1, &job->commands);
  vkDestroyPipeline (device, job->pipeline, NULL);
  for (guint i = 0; i < G_N_ELEMENTS (job->modules); i++)
    vkDestroyShaderModule (device, job->modules[i], NULL);
  vkDestroyDescriptorPool (device, job->descriptor_pool, NULL);
  vkDestroyPipelineLayout (device, job->layout, NULL);
  for (guint set = 0; set < MAX_SETS; set++)
    vkDestroyDescriptorSetLayout (device, job->set_layouts[set], NULL);
  job_destroy_objects (job);
}

static gboolean
run (const Engine *engine,
     Program      *program,
     GError      **error)
{
  Job job = { gpu_get (), program };
  const char *lack = gpu_find_lack (job.gpu, program);
  VkSubmitInfo submission = {
    VK_STRUCTURE_TYPE_SUBMIT_INFO,
    .commandBufferCount = 1,
    .pCommandBuffers = &job.commands,
  };

  /* What Debian's driver lacks, its spirv-val may not know either. */
  if (lack == NULL || g_getenv ("UMBER_TEST_MAY_LACK") != NULL)
    for (guint i = 0; i < program->n_shaders; i++)
      if ((i == 0 || program->shaders[i].code != program->shaders[i - 1].code)
          && !validate (engine, program->source, program->shaders[i].code, error))
        return FALSE;

  if (lack != NULL)
    {
      g_set_error_literal (error, CASE_ERROR, CASE_ERROR_LACKING, lack);
      return FALSE;
    }

  job_create_objects (&job);
  record (&job);
  VK (vkQueueSubmit (job.gpu->queue, 1, &submission, VK_NULL_HANDLE));
  VK (vkQueueWaitIdle (job.gpu->queue));

  FOREACH_OBJECT (object, &job)
    if (object->slot->size > 0)
      memcpy (object->slot->memory, object->buffer.mapped, object->slot->size);
  clear_job (&job);
  return TRUE;
}

const Engine vulkan_1_0_engine = { "vulkan1.0", "vulkan", configure, run };
const Engine vulkan_1_3_engine = { "vulkan1.3", "vulkan", configure, run };

/* Runs SPIR-V: first through spirv-val, then on the device. */

#include <string.h>

#include "engine.h"
#include "vulkan.h"

static const char *
get_environment (const Engine *engine,
                 const Case   *source)
{
  if (engine != &vulkan_1_0_engine)
    return engine->name;
  if (source->needs & (NEEDS_MESH | NEEDS_RAYS | NEEDS_RAY_QUERIES))
    return "vulkan1.2";
  return source->needs & NEEDS_WAVES ? "vulkan1.1" : engine->name;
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
  g_autoptr (GBytes) output = NULL;
  g_autoptr (GSubprocess) process = g_subprocess_new (
    G_SUBPROCESS_FLAGS_STDIN_PIPE | G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_MERGE,
    error, SPIRV_VAL, "--target-env", get_environment (engine, source), layout, "-", NULL);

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

  FOREACH_OBJECT (object, job)
    if (object->slot->resource->kind == RESOURCE_SCENE)
      job_build_scene (job, object);
  job_bind_resources (job);
  if (job->program->source->draws)
    job_draw (job);
  else if (job->program->source->needs & NEEDS_RAYS)
    job_trace (job);
  else
    job_dispatch (job);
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
  job_clear_rays (job);
  FOREACH_OBJECT (object, job)
    object_clear (object, job->gpu);
  g_free (job->objects);
}

static gboolean
run (const Engine *engine,
     Program      *program,
     GError      **error)
{
  Job job = { gpu_get (), program };
  const char *lack = gpu_find_lack (job.gpu, program->source->needs);
  VkSubmitInfo submission = {
    VK_STRUCTURE_TYPE_SUBMIT_INFO,
    .commandBufferCount = 1,
    .pCommandBuffers = &job.commands,
  };

  for (guint i = 0; i < program->n_shaders; i++)
    if (!validate (engine, program->source, program->shaders[i].code, error))
      return FALSE;

  if (lack != NULL)
    {
      g_set_error (error, CASE_ERROR, CASE_ERROR_DEVICE_LACKS, "the device lacks %s", lack);
      return FALSE;
    }

  job.objects = g_new (Object, program->n_slots);
  job.objects_end = job.objects + program->n_slots;
  FOREACH_OBJECT (object, &job)
    object_init (object, job.gpu, &program->slots[object - job.objects]);

  record (&job);
  VK (vkQueueSubmit (job.gpu->queue, 1, &submission, VK_NULL_HANDLE));
  VK (vkQueueWaitIdle (job.gpu->queue));

  FOREACH_OBJECT (object, &job)
    if (object->mapped != NULL)
      memcpy (object->slot->memory, object->mapped, object->slot->size);
  clear_job (&job);
  return TRUE;
}

const Engine vulkan_1_0_engine = { "vulkan1.0", "vulkan", configure, run };
const Engine vulkan_1_3_engine = { "vulkan1.3", "vulkan", configure, run };

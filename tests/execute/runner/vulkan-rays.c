/* Makes a ray-tracing pipeline, with a group for each of the case's records, and launches it. */

#include "vulkan.h"

#include <string.h>

/* Vulkan fixes the size of a handle, and lets no device align a table to more than 64 bytes. */
#define HANDLE_SIZE 32
#define RECORD_STRIDE 256
#define MAX_RECURSION 8

G_STATIC_ASSERT (HANDLE_SIZE + MAX_RECORD_SIZE <= RECORD_STRIDE);

typedef enum
{
  TABLE_GENERATION,
  TABLE_MISS,
  TABLE_HIT,
  TABLE_CALLABLE,
  N_TABLES,
} Table;

typedef struct
{
  guint count;
  VkRayTracingShaderGroupCreateInfoKHR groups[MAX_SLOTS];
  Table tables[MAX_SLOTS];
  const Slot *slots[MAX_SLOTS];
} Records;

static guint
find_shader (const Program *program,
             const char    *name)
{
  for (guint i = 0; i < program->n_shaders; i++)
    if (g_str_equal (program->shaders[i].entry, name))
      return i;
  g_error ("%s: a record names '%s', which is no shader", program->source->path, name);
}

/* Puts a shader in its place in @group, and returns the table of such groups. */
static Table
add_shader (VkRayTracingShaderGroupCreateInfoKHR *group,
            UmberStage                            stage,
            guint                                 index)
{
  switch (stage)
    {
    case UMBER_STAGE_INTERSECTION:
      group->intersectionShader = index;
      group->type = VK_RAY_TRACING_SHADER_GROUP_TYPE_PROCEDURAL_HIT_GROUP_KHR;
      return TABLE_HIT;
    case UMBER_STAGE_ANY_HIT:
      group->anyHitShader = index;
      return TABLE_HIT;
    case UMBER_STAGE_CLOSEST_HIT:
      group->closestHitShader = index;
      return TABLE_HIT;
    default:
      group->generalShader = index;
      group->type = VK_RAY_TRACING_SHADER_GROUP_TYPE_GENERAL_KHR;
      if (stage == UMBER_STAGE_RAY_GENERATION)
        return TABLE_GENERATION;
      return stage == UMBER_STAGE_MISS ? TABLE_MISS : TABLE_CALLABLE;
    }
}

static void
add_record (Records       *records,
            const Program *program,
            const Slot    *slot)
{
  g_auto (GStrv) names = g_strsplit (slot->resource->name, "+", -1);
  guint n = records->count++;

  records->slots[n] = slot;
  records->groups[n] = (VkRayTracingShaderGroupCreateInfoKHR) {
    VK_STRUCTURE_TYPE_RAY_TRACING_SHADER_GROUP_CREATE_INFO_KHR, NULL,
    VK_RAY_TRACING_SHADER_GROUP_TYPE_TRIANGLES_HIT_GROUP_KHR,
    VK_SHADER_UNUSED_KHR, VK_SHADER_UNUSED_KHR, VK_SHADER_UNUSED_KHR, VK_SHADER_UNUSED_KHR,
  };
  for (char **name = names; *name != NULL; name++)
    {
      guint index = find_shader (program, *name);

      records->tables[n] = add_shader (&records->groups[n], program->shaders[index].stage, index);
    }
}

static VkStridedDeviceAddressRegionKHR
fill_table (Job           *job,
            const Records *records,
            Table          table)
{
  Buffer buffer = job_add_buffer (job, (gsize) records->count * RECORD_STRIDE);
  VkStridedDeviceAddressRegionKHR region = { buffer.address, RECORD_STRIDE };

  for (guint i = 0; i < records->count; i++)
    if (records->tables[i] == table)
      {
        const Slot *slot = records->slots[i];
        guint8 *record = buffer.mapped + region.size;

        VK (EXTENSION (job->gpu, vkGetRayTracingShaderGroupHandlesKHR) (
          job->gpu->device, job->pipeline, i, 1, HANDLE_SIZE, record));
        if (slot->size > 0)
          memcpy (record + HANDLE_SIZE, slot->memory, slot->size);
        region.size += RECORD_STRIDE;
      }
  return region;
}

void
job_trace (Job *job)
{
  const guint *counts = job->program->source->counts;
  VkStridedDeviceAddressRegionKHR tables[N_TABLES];
  Records records = { 0 };
  Stages stages = { 0 };
  VkRayTracingPipelineCreateInfoKHR info = {
    VK_STRUCTURE_TYPE_RAY_TRACING_PIPELINE_CREATE_INFO_KHR,
    .stageCount = job->program->n_shaders,
    .pStages = stages.stages,
    .pGroups = records.groups,
    .maxPipelineRayRecursionDepth = MAX_RECURSION,
  };

  job_bind_resources (job, VK_PIPELINE_BIND_POINT_RAY_TRACING_KHR);
  job_describe_stages (job, &stages);
  FOREACH_OBJECT (object, job)
    if (object->slot->resource->kind == RESOURCE_RECORD)
      add_record (&records, job->program, object->slot);

  info.groupCount = records.count;
  info.layout = job->layout;
  VK (EXTENSION (job->gpu, vkCreateRayTracingPipelinesKHR) (
    job->gpu->device, VK_NULL_HANDLE, VK_NULL_HANDLE, 1, &info, NULL, &job->pipeline));

  for (Table table = 0; table < N_TABLES; table++)
    tables[table] = fill_table (job, &records, table);
  g_assert_cmpuint (tables[TABLE_GENERATION].size, ==, RECORD_STRIDE);

  vkCmdBindPipeline (job->commands, VK_PIPELINE_BIND_POINT_RAY_TRACING_KHR, job->pipeline);
  EXTENSION (job->gpu, vkCmdTraceRaysKHR) (job->commands, &tables[TABLE_GENERATION],
                                           &tables[TABLE_MISS], &tables[TABLE_HIT],
                                           &tables[TABLE_CALLABLE], counts[0], counts[1], counts[2]);
}

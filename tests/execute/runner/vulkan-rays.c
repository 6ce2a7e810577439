/* Builds a job's scene, which is one instance of some boxes, and traces its rays. */

#include "vulkan.h"

#include <string.h>

/* The shaders come in this order, and the last three are one group. */
enum { GENERATE, MISS, CALLABLE, CLOSEST_HIT, ANY_HIT, INTERSECT, N_GROUPS = CLOSEST_HIT + 1 };

#define HANDLE_BYTES 32
#define RECORD_BYTES 64
#define CUSTOM_INDEX 7

/* Its buffer is the job's last. @bytes may be NULL. */
static VkDeviceAddress
add_buffer (Job        *job,
            const void *bytes,
            gsize       size)
{
  VkDevice device = job->gpu->device;
  Object *object = &job->ray_buffers[job->n_ray_buffers++];
  VkBufferCreateInfo info = {
    VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
    .size = MAX (size, 1),
    .usage = VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT
             | VK_BUFFER_USAGE_ACCELERATION_STRUCTURE_STORAGE_BIT_KHR
             | VK_BUFFER_USAGE_ACCELERATION_STRUCTURE_BUILD_INPUT_READ_ONLY_BIT_KHR
             | VK_BUFFER_USAGE_SHADER_BINDING_TABLE_BIT_KHR,
  };
  VkBufferDeviceAddressInfo address = { VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO };
  VkMemoryRequirements requirements;

  g_assert_cmpuint (job->n_ray_buffers, <=, MAX_RAY_BUFFERS);
  VK (vkCreateBuffer (device, &info, NULL, &object->buffer));
  vkGetBufferMemoryRequirements (device, object->buffer, &requirements);
  object->buffer_memory = gpu_allocate (job->gpu, &requirements);
  VK (vkBindBufferMemory (device, object->buffer, object->buffer_memory, 0));
  VK (vkMapMemory (device, object->buffer_memory, 0, VK_WHOLE_SIZE, 0, &object->mapped));
  if (bytes != NULL)
    memcpy (object->mapped, bytes, size);

  address.buffer = object->buffer;
  return vkGetBufferDeviceAddress (device, &address);
}

static VkAccelerationStructureKHR
build (Job                                      *job,
       VkAccelerationStructureTypeKHR            type,
       const VkAccelerationStructureGeometryKHR *geometry,
       guint32                                   count)
{
  const Gpu *gpu = job->gpu;
  const VkAccelerationStructureBuildRangeInfoKHR *range =
    &(VkAccelerationStructureBuildRangeInfoKHR) { count };
  VkAccelerationStructureBuildSizesInfoKHR sizes = {
    VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_BUILD_SIZES_INFO_KHR,
  };
  VkAccelerationStructureCreateInfoKHR creation = {
    VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_CREATE_INFO_KHR,
    .type = type,
  };
  VkAccelerationStructureBuildGeometryInfoKHR info = {
    VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_BUILD_GEOMETRY_INFO_KHR,
    .type = type,
    .geometryCount = 1,
    .pGeometries = geometry,
  };

  EXTENSION (gpu, vkGetAccelerationStructureBuildSizesKHR)
    (gpu->device, VK_ACCELERATION_STRUCTURE_BUILD_TYPE_DEVICE_KHR, &info, &count, &sizes);
  info.scratchData.deviceAddress = add_buffer (job, NULL, sizes.buildScratchSize);
  add_buffer (job, NULL, sizes.accelerationStructureSize);
  creation.buffer = job->ray_buffers[job->n_ray_buffers - 1].buffer;
  creation.size = sizes.accelerationStructureSize;
  VK (EXTENSION (gpu, vkCreateAccelerationStructureKHR) (gpu->device, &creation, NULL,
                                                         &info.dstAccelerationStructure));

  EXTENSION (gpu, vkCmdBuildAccelerationStructuresKHR) (job->commands, 1, &info, &range);
  job_record_barrier (job);
  return info.dstAccelerationStructure;
}

void
job_build_scene (Job          *job,
                 const Object *object)
{
  const Slot *slot = object->slot;
  VkAccelerationStructureGeometryKHR geometry = {
    VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_KHR,
    .geometryType = VK_GEOMETRY_TYPE_AABBS_KHR,
    .geometry.aabbs = {
      VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_AABBS_DATA_KHR,
      .data.deviceAddress = add_buffer (job, slot->memory, slot->size),
      .stride = sizeof (VkAabbPositionsKHR),
    },
    .flags = VK_GEOMETRY_NO_DUPLICATE_ANY_HIT_INVOCATION_BIT_KHR,
  };
  VkAccelerationStructureDeviceAddressInfoKHR boxes = {
    VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_DEVICE_ADDRESS_INFO_KHR,
  };
  VkAccelerationStructureInstanceKHR instance = {
    { { { 1, 0, 0, 0 }, { 0, 1, 0, 0 }, { 0, 0, 1, 10 } } }, CUSTOM_INDEX, 0xff,
  };

  job->boxes = build (job, VK_ACCELERATION_STRUCTURE_TYPE_BOTTOM_LEVEL_KHR, &geometry,
                      slot->size / sizeof (VkAabbPositionsKHR));
  boxes.accelerationStructure = job->boxes;
  instance.accelerationStructureReference =
    EXTENSION (job->gpu, vkGetAccelerationStructureDeviceAddressKHR) (job->gpu->device, &boxes);

  geometry.geometryType = VK_GEOMETRY_TYPE_INSTANCES_KHR;
  geometry.geometry.instances = (VkAccelerationStructureGeometryInstancesDataKHR) {
    VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_INSTANCES_DATA_KHR,
    .data.deviceAddress = add_buffer (job, &instance, sizeof instance),
  };
  job->scene = build (job, VK_ACCELERATION_STRUCTURE_TYPE_TOP_LEVEL_KHR, &geometry, 1);
}

static void
create_pipeline (Job *job)
{
  VkRayTracingShaderGroupCreateInfoKHR groups[N_GROUPS];
  Stages stages = { 0 };
  VkRayTracingPipelineCreateInfoKHR info = {
    VK_STRUCTURE_TYPE_RAY_TRACING_PIPELINE_CREATE_INFO_KHR,
    .stageCount = job->program->n_shaders,
    .pStages = stages.stages,
    .groupCount = N_GROUPS,
    .pGroups = groups,
    .maxPipelineRayRecursionDepth = 2,
    .layout = job->layout,
  };

  for (guint i = 0; i < CLOSEST_HIT; i++)
    groups[i] = (VkRayTracingShaderGroupCreateInfoKHR) {
      VK_STRUCTURE_TYPE_RAY_TRACING_SHADER_GROUP_CREATE_INFO_KHR, NULL,
      VK_RAY_TRACING_SHADER_GROUP_TYPE_GENERAL_KHR,
      i, VK_SHADER_UNUSED_KHR, VK_SHADER_UNUSED_KHR, VK_SHADER_UNUSED_KHR,
    };
  groups[CLOSEST_HIT] = (VkRayTracingShaderGroupCreateInfoKHR) {
    VK_STRUCTURE_TYPE_RAY_TRACING_SHADER_GROUP_CREATE_INFO_KHR, NULL,
    VK_RAY_TRACING_SHADER_GROUP_TYPE_PROCEDURAL_HIT_GROUP_KHR,
    VK_SHADER_UNUSED_KHR, CLOSEST_HIT, ANY_HIT, INTERSECT,
  };

  job_describe_stages (job, &stages);
  VK (EXTENSION (job->gpu, vkCreateRayTracingPipelinesKHR) (job->gpu->device, VK_NULL_HANDLE,
                                                            VK_NULL_HANDLE, 1, &info, NULL,
                                                            &job->pipeline));
}

void
job_trace (Job *job)
{
  const guint *counts = job->program->source->counts;
  guint8 records[N_GROUPS][RECORD_BYTES] = { 0 };
  VkStridedDeviceAddressRegionKHR regions[N_GROUPS];
  VkDeviceAddress table;

  create_pipeline (job);
  for (guint i = 0; i < N_GROUPS; i++)
    VK (EXTENSION (job->gpu, vkGetRayTracingShaderGroupHandlesKHR) (job->gpu->device, job->pipeline,
                                                                    i, 1, HANDLE_BYTES, records[i]));
  table = add_buffer (job, records, sizeof records);
  for (gsize i = 0; i < N_GROUPS; i++)
    regions[i] = (VkStridedDeviceAddressRegionKHR) {
      table + i * RECORD_BYTES, RECORD_BYTES, RECORD_BYTES,
    };

  vkCmdBindPipeline (job->commands, VK_PIPELINE_BIND_POINT_RAY_TRACING_KHR, job->pipeline);
  EXTENSION (job->gpu, vkCmdTraceRaysKHR) (job->commands, &regions[GENERATE], &regions[MISS],
                                           &regions[CLOSEST_HIT], &regions[CALLABLE], counts[0],
                                           counts[1], counts[2]);
}

void
job_clear_rays (Job *job)
{
  if (job->scene != VK_NULL_HANDLE)
    {
      EXTENSION (job->gpu, vkDestroyAccelerationStructureKHR) (job->gpu->device, job->scene, NULL);
      EXTENSION (job->gpu, vkDestroyAccelerationStructureKHR) (job->gpu->device, job->boxes, NULL);
    }
  for (guint i = 0; i < job->n_ray_buffers; i++)
    object_clear (&job->ray_buffers[i], job->gpu);
}

/* Builds the acceleration structures: one for each model, of the geometries with its name, and one
 * for each scene, of the instances that follow it. */

#include "vulkan.h"

#include <string.h>

typedef struct
{
  guint n_geometries;
  VkAccelerationStructureGeometryKHR geometries[MAX_SLOTS];
  guint32 counts[MAX_SLOTS];
} Contents;

static VkAccelerationStructureKHR
build (Job                           *job,
       VkAccelerationStructureTypeKHR type,
       const Contents                *contents)
{
  const Gpu *gpu = job->gpu;
  VkAccelerationStructureBuildRangeInfoKHR ranges[MAX_SLOTS] = { 0 };
  const VkAccelerationStructureBuildRangeInfoKHR *first_range = ranges;
  VkAccelerationStructureBuildGeometryInfoKHR info = {
    VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_BUILD_GEOMETRY_INFO_KHR,
    .type = type,
    .geometryCount = contents->n_geometries,
    .pGeometries = contents->geometries,
  };
  VkAccelerationStructureBuildSizesInfoKHR sizes = {
    VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_BUILD_SIZES_INFO_KHR,
  };
  VkAccelerationStructureCreateInfoKHR creation = {
    VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_CREATE_INFO_KHR,
    .type = type,
  };

  EXTENSION (gpu, vkGetAccelerationStructureBuildSizesKHR) (
    gpu->device, VK_ACCELERATION_STRUCTURE_BUILD_TYPE_DEVICE_KHR, &info, contents->counts, &sizes);
  creation.size = sizes.accelerationStructureSize;
  creation.buffer = job_add_buffer (job, creation.size).handle;
  VK (EXTENSION (gpu, vkCreateAccelerationStructureKHR) (gpu->device, &creation, NULL,
                                                         &info.dstAccelerationStructure));

  for (guint i = 0; i < contents->n_geometries; i++)
    ranges[i].primitiveCount = contents->counts[i];
  info.scratchData.deviceAddress = job_add_buffer (job, sizes.buildScratchSize).address;
  EXTENSION (gpu, vkCmdBuildAccelerationStructuresKHR) (job->commands, 1, &info, &first_range);
  job_record_barrier (job);
  return info.dstAccelerationStructure;
}

static void
add_geometry (Contents     *contents,
              const Object *object)
{
  const Slot *slot = object->slot;
  gboolean is_boxes = slot->resource->kind == RESOURCE_BOXES;
  guint32 count = slot->size / (is_boxes ? BOX_SIZE : TRIANGLE_SIZE);
  VkAccelerationStructureGeometryKHR geometry = {
    VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_KHR,
    .geometryType = is_boxes ? VK_GEOMETRY_TYPE_AABBS_KHR : VK_GEOMETRY_TYPE_TRIANGLES_KHR,
    .flags = slot->resource->flags & FLAG_OPAQUE
               ? VK_GEOMETRY_OPAQUE_BIT_KHR
               : VK_GEOMETRY_NO_DUPLICATE_ANY_HIT_INVOCATION_BIT_KHR,
  };

  if (is_boxes)
    geometry.geometry.aabbs = (VkAccelerationStructureGeometryAabbsDataKHR) {
      VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_AABBS_DATA_KHR,
      .data.deviceAddress = object->buffer.address,
      .stride = BOX_SIZE,
    };
  else
    geometry.geometry.triangles = (VkAccelerationStructureGeometryTrianglesDataKHR) {
      VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_TRIANGLES_DATA_KHR,
      .vertexFormat = VK_FORMAT_R32G32B32_SFLOAT,
      .vertexData.deviceAddress = object->buffer.address,
      .vertexStride = TRIANGLE_SIZE / 3,
      .maxVertex = 3 * count - 1,
      .indexType = VK_INDEX_TYPE_NONE_KHR,
    };

  contents->counts[contents->n_geometries] = count;
  contents->geometries[contents->n_geometries++] = geometry;
}

static VkDeviceAddress
get_model (Job        *job,
           const char *name)
{
  Object *model = job_find_object (job, name);
  Contents contents = { 0 };
  VkAccelerationStructureDeviceAddressInfoKHR info = {
    VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_DEVICE_ADDRESS_INFO_KHR,
  };

  FOREACH_OBJECT (object, job)
    if (object->slot->resource->kind == model->slot->resource->kind
        && g_str_equal (object->slot->resource->name, name))
      add_geometry (&contents, object);
  if (model->structure == VK_NULL_HANDLE)
    model->structure = build (job, VK_ACCELERATION_STRUCTURE_TYPE_BOTTOM_LEVEL_KHR, &contents);

  info.accelerationStructure = model->structure;
  return EXTENSION (job->gpu, vkGetAccelerationStructureDeviceAddressKHR) (job->gpu->device, &info);
}

static VkAccelerationStructureInstanceKHR
describe_instance (Job        *job,
                   const Slot *slot)
{
  VkAccelerationStructureInstanceKHR instance = {
    .transform.matrix = { { 1, 0, 0, 0 }, { 0, 1, 0, 0 }, { 0, 0, 1, 0 } },
    .instanceCustomIndex = slot->resource->id,
    .mask = slot->resource->mask,
    .instanceShaderBindingTableRecordOffset = slot->resource->offset,
    .accelerationStructureReference = get_model (job, slot->resource->name),
  };

  if (slot->size > 0)
    memcpy (&instance.transform, slot->memory, TRANSFORM_SIZE);
  return instance;
}

static void
build_scene (Job    *job,
             Object *scene)
{
  Buffer buffer = job_add_buffer (job, MAX_SLOTS * sizeof (VkAccelerationStructureInstanceKHR));
  VkAccelerationStructureInstanceKHR *instances = (void *) buffer.mapped;
  Contents contents = { 1 };

  contents.geometries[0] = (VkAccelerationStructureGeometryKHR) {
    VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_KHR,
    .geometryType = VK_GEOMETRY_TYPE_INSTANCES_KHR,
    .geometry.instances = {
      VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_INSTANCES_DATA_KHR,
      .data.deviceAddress = buffer.address,
    },
  };

  for (const Object *next = scene + 1;
       next < job->objects_end && next->slot->resource->kind != RESOURCE_SCENE; next++)
    if (next->slot->resource->kind == RESOURCE_INSTANCE)
      instances[contents.counts[0]++] = describe_instance (job, next->slot);
  scene->structure = build (job, VK_ACCELERATION_STRUCTURE_TYPE_TOP_LEVEL_KHR, &contents);
}

void
job_build_scenes (Job *job)
{
  FOREACH_OBJECT (object, job)
    if (object->slot->resource->kind == RESOURCE_SCENE)
      build_scene (job, object);
}

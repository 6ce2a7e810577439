/* What the files of the Vulkan engine share. A call that the driver fails ends the test program. */

#pragma once

#include <vulkan/vulkan.h>

#include "program.h"

#define MAX_SETS 4
#define MAX_SLOTS 64
#define MAX_RAY_BUFFERS 8

#define EXTENSION(gpu, name) ((PFN_##name) vkGetDeviceProcAddr ((gpu)->device, #name))
#define VK(call) g_assert_cmpint ((call), ==, VK_SUCCESS)

typedef struct
{
  VkInstance instance;
  VkPhysicalDevice physical;
  VkDevice device;
  VkQueue queue;
  VkCommandPool pool;
  guint lacks; /* Needs */
} Gpu;

/* A slot on the device. An image's bytes pass through its buffer, both ways. */
typedef struct
{
  Slot *slot;
  VkBuffer buffer;
  VkDeviceMemory buffer_memory;
  void *mapped;
  VkBufferView buffer_view;
  VkImage image;
  VkDeviceMemory image_memory;
  VkImageView view;
  VkSampler sampler;
} Object;

typedef struct
{
  const Gpu *gpu;
  Program *program;
  Object *objects; /* one for each slot */
  Object *objects_end;
  VkCommandBuffer commands;
  VkDescriptorPool descriptor_pool;
  VkDescriptorSetLayout set_layouts[MAX_SETS];
  VkDescriptorSet sets[MAX_SETS];
  VkPipelineLayout layout;
  VkShaderModule modules[MAX_SHADERS];
  VkPipeline pipeline;

  VkAccelerationStructureKHR boxes;
  VkAccelerationStructureKHR scene;
  Object ray_buffers[MAX_RAY_BUFFERS];
  guint n_ray_buffers;
} Job;

typedef struct
{
  VkSpecializationMapEntry entries[MAX_SLOTS];
  guint64 data[MAX_SLOTS];
  VkSpecializationInfo specialization;
  VkPipelineShaderStageCreateInfo stages[MAX_SHADERS];
} Stages;

#define FOREACH_OBJECT(object, job) \
  for (Object *object = (job)->objects; object < (job)->objects_end; object++)

/* vulkan-device.c. The device is opened once, and stays open. */
const Gpu *gpu_get (void);
/* An extension that the device lacks for these Needs, or NULL. */
const char *gpu_find_lack (const Gpu *gpu, guint needs);
VkDeviceMemory gpu_allocate (const Gpu *gpu, const VkMemoryRequirements *requirements);

/* vulkan-objects.c */
VkFormat format_to_vulkan (Format format);
void object_init (Object *object, const Gpu *gpu, Slot *slot);
void object_clear (Object *object, const Gpu *gpu);
void object_upload (const Object *object, VkCommandBuffer commands);
void object_download (const Object *object, VkCommandBuffer commands);

/* vulkan-pipeline.c */
void job_bind_resources (Job *job);
void job_describe_stages (Job *job, Stages *stages);
void job_dispatch (Job *job);
void job_draw (Job *job);

/* vulkan-rays.c */
void job_build_scene (Job *job, const Object *object);
void job_trace (Job *job);
void job_clear_rays (Job *job);

/* vulkan-engine.c */
void job_record_barrier (Job *job);

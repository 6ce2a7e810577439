/* What the files of the Vulkan engine share. A call that the driver fails ends the test program. */

#pragma once

#include <vulkan/vulkan.h>

#include "program.h"

#define MAX_SETS 4
#define MAX_SLOTS 64

#define VK(call) g_assert_cmpint ((call), ==, VK_SUCCESS)

/* The loader exports no function of an extension. */
#define EXTENSION(gpu, name) ((PFN_##name) vkGetDeviceProcAddr ((gpu)->device, #name))

typedef struct
{
  VkInstance instance;
  VkPhysicalDevice physical;
  VkDevice device;
  VkQueue queue;
  VkCommandPool pool;
  GHashTable *extensions; /* the names of those that are on */
} Gpu;

typedef struct
{
  VkBuffer handle;
  VkDeviceMemory memory;
  guint8 *mapped;
  VkDeviceAddress address;
} Buffer;

/* A slot on the device. An image's bytes pass through its buffer, both ways. */
typedef struct
{
  Slot *slot;
  Buffer buffer;
  VkBufferView buffer_view;
  VkImage image;
  VkDeviceMemory image_memory;
  VkImageView view;
  VkSampler sampler;
  VkAccelerationStructureKHR structure; /* of a scene, or in the first geometry of a model */
} Object;

typedef struct
{
  const Gpu *gpu;
  Program *program;
  Object *objects; /* one for each slot */
  Object *objects_end;
  GArray *buffers; /* every Buffer, which the job frees */
  VkCommandBuffer commands;
  VkDescriptorPool descriptor_pool;
  VkDescriptorSetLayout set_layouts[MAX_SETS];
  VkDescriptorSet sets[MAX_SETS];
  VkPipelineLayout layout;
  VkShaderModule modules[MAX_SHADERS];
  VkPipeline pipeline;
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
VkDeviceMemory gpu_allocate (const Gpu *gpu, const VkMemoryRequirements *requirements,
                             VkMemoryPropertyFlags flags);
/* Returns an extension or a version that @program needs and the device lacks, or NULL. */
const char *gpu_find_lack (const Gpu *gpu, const Program *program);

/* vulkan-objects.c */
VkFormat format_to_vulkan (Format format);
Buffer job_add_buffer (Job *job, gsize size);
Object *job_find_object (const Job *job, const char *name);
void job_create_objects (Job *job);
void job_destroy_objects (Job *job);
void object_upload (const Object *object, VkCommandBuffer commands);
void object_download (const Object *object, VkCommandBuffer commands);

/* vulkan-scene.c */
void job_build_scenes (Job *job);

/* vulkan-descriptors.c */
void job_bind_resources (Job *job, VkPipelineBindPoint point);

/* vulkan-engine.c */
void job_record_barrier (Job *job);
void job_describe_stages (Job *job, Stages *stages);

/* vulkan-draw.c and vulkan-rays.c */
void job_draw (Job *job);
void job_trace (Job *job);

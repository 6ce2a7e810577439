/* Opens a Vulkan device with every feature that it has and a case may want. That is lavapipe,
 * unless UMBER_TEST_DEVICE is a part of another's name. */

#include "vulkan.h"

#include <spirv/unified1/spirv.h>
#include <string.h>

typedef struct
{
  const char *name;
  const char *spirv;         /* the extension of SPIR-V that it serves */
  VkStructureType features;
} Extension;

#define FEATURES(name) VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_##name

/* The numbers are those of structures that are newer than Debian 12's headers. */
static const Extension extensions[] = {
  { "VK_KHR_deferred_host_operations" },
  { "VK_KHR_acceleration_structure", NULL, FEATURES (ACCELERATION_STRUCTURE_FEATURES_KHR) },
  { "VK_KHR_ray_query", "SPV_KHR_ray_query", FEATURES (RAY_QUERY_FEATURES_KHR) },
  { "VK_KHR_ray_tracing_pipeline", "SPV_KHR_ray_tracing",
    FEATURES (RAY_TRACING_PIPELINE_FEATURES_KHR) },
  { "VK_EXT_mesh_shader", "SPV_EXT_mesh_shader", FEATURES (MESH_SHADER_FEATURES_EXT) },
  { "VK_EXT_descriptor_indexing", "SPV_EXT_descriptor_indexing" },
  { "VK_EXT_mutable_descriptor_type", NULL, FEATURES (MUTABLE_DESCRIPTOR_TYPE_FEATURES_EXT) },
  { "VK_EXT_fragment_shader_interlock", "SPV_EXT_fragment_shader_interlock",
    FEATURES (FRAGMENT_SHADER_INTERLOCK_FEATURES_EXT) },
  { "VK_KHR_fragment_shader_barycentric", "SPV_KHR_fragment_shader_barycentric",
    FEATURES (FRAGMENT_SHADER_BARYCENTRIC_FEATURES_KHR) },
  { "VK_KHR_shader_clock", "SPV_KHR_shader_clock", FEATURES (SHADER_CLOCK_FEATURES_KHR) },
  { "VK_EXT_shader_image_atomic_int64", "SPV_EXT_shader_image_int64",
    FEATURES (SHADER_IMAGE_ATOMIC_INT64_FEATURES_EXT) },
  { "VK_KHR_compute_shader_derivatives", "SPV_KHR_compute_shader_derivatives",
    FEATURES (COMPUTE_SHADER_DERIVATIVES_FEATURES_NV) },
  { "VK_KHR_shader_maximal_reconvergence", "SPV_KHR_maximal_reconvergence", 1000434000 },
  { "VK_KHR_shader_quad_control", "SPV_KHR_quad_control", 1000235000 },
};

/* Room for any structure of features. */
typedef struct
{
  VkBaseOutStructure base;
  VkBool32 features[16];
} Features;

/* LeakSanitizer calls this. What the driver leaks is not Umber's. */
const char *__lsan_default_suppressions (void); /* NOLINT */

const char *
__lsan_default_suppressions (void) /* NOLINT */
{
  return "leak:libvulkan\nleak:libLLVM\nleak:libdrm\nleak:libVkLayer\n";
}

static VkPhysicalDevice
find_device (VkInstance instance)
{
  const char *wanted = g_getenv ("UMBER_TEST_DEVICE");
  VkPhysicalDevice devices[16];
  guint32 count = G_N_ELEMENTS (devices);

  vkEnumeratePhysicalDevices (instance, &count, devices);
  for (guint32 i = 0; i < count; i++)
    {
      VkPhysicalDeviceProperties properties;

      vkGetPhysicalDeviceProperties (devices[i], &properties);
      if ((wanted != NULL ? strstr (properties.deviceName, wanted) != NULL
                          : properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU)
          && properties.apiVersion >= VK_API_VERSION_1_3)
        return devices[i];
    }

  if (wanted != NULL)
    g_error ("No Vulkan 1.3 device has '%s' in its name", wanted);
  g_error ("There is no Vulkan 1.3 device on the CPU: install mesa-vulkan-drivers");
}

/* Adds those that the device has to its set, and returns the chain of their features. */
static void *
choose_extensions (Gpu      *gpu,
                   Features *features)
{
  g_autofree VkExtensionProperties *offered = NULL;
  VkBaseOutStructure *chain = NULL;
  guint32 count;

  VK (vkEnumerateDeviceExtensionProperties (gpu->physical, NULL, &count, NULL));
  offered = g_new (VkExtensionProperties, count);
  VK (vkEnumerateDeviceExtensionProperties (gpu->physical, NULL, &count, offered));

  gpu->extensions = g_hash_table_new (g_str_hash, g_str_equal);
  for (guint i = 0; i < G_N_ELEMENTS (extensions); i++)
    for (guint j = 0; j < count; j++)
      if (g_str_equal (extensions[i].name, offered[j].extensionName))
        {
          g_hash_table_add (gpu->extensions, (char *) extensions[i].name);
          features[i] = (Features) { { extensions[i].features, chain } };
          if (extensions[i].features != 0)
            chain = &features[i].base;
        }
  return chain;
}

static void
create_device (Gpu *gpu)
{
  Features more[G_N_ELEMENTS (extensions)];
  VkPhysicalDeviceVulkan13Features features_1_3 = {
    VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES, choose_extensions (gpu, more),
  };
  VkPhysicalDeviceVulkan12Features features_1_2 = {
    VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES, &features_1_3,
  };
  VkPhysicalDeviceVulkan11Features features_1_1 = {
    VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES, &features_1_2,
  };
  VkPhysicalDeviceFeatures2 features = {
    VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, &features_1_1,
  };
  VkDeviceCreateInfo info = {
    VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, &features,
    .queueCreateInfoCount = 1,
    .pQueueCreateInfos = &(VkDeviceQueueCreateInfo) {
      VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
      .queueCount = 1,
      .pQueuePriorities = &(float) { 1 },
    },
  };
  VkCommandPoolCreateInfo pool = { VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO };
  g_autofree gpointer *names = g_hash_table_get_keys_as_array (gpu->extensions,
                                                               &info.enabledExtensionCount);

  info.ppEnabledExtensionNames = (const char *const *) names;
  vkGetPhysicalDeviceFeatures2 (gpu->physical, &features);
  VK (vkCreateDevice (gpu->physical, &info, NULL, &gpu->device));
  VK (vkCreateCommandPool (gpu->device, &pool, NULL, &gpu->pool));
  vkGetDeviceQueue (gpu->device, 0, 0, &gpu->queue);
}

const Gpu *
gpu_get (void)
{
  static Gpu gpu;
  VkInstanceCreateInfo info = {
    VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
    .pApplicationInfo = &(VkApplicationInfo) {
      VK_STRUCTURE_TYPE_APPLICATION_INFO,
      .apiVersion = VK_API_VERSION_1_3,
    },
  };

  if (gpu.instance != NULL)
    return &gpu;

  /* Each shader runs once, so the time that lavapipe would spend on tuning it is lost. */
  g_setenv ("GALLIVM_PERF", "nopt", FALSE);
  g_setenv ("MESA_SHADER_CACHE_DISABLE", "true", FALSE);

  if (vkCreateInstance (&info, NULL, &gpu.instance) != VK_SUCCESS)
    g_error ("There is no Vulkan driver: install mesa-vulkan-drivers");
  gpu.physical = find_device (gpu.instance);
  create_device (&gpu);
  return &gpu;
}

VkDeviceMemory
gpu_allocate (const Gpu                  *gpu,
              const VkMemoryRequirements *requirements,
              VkMemoryPropertyFlags       flags)
{
  VkMemoryAllocateInfo info = {
    VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
    &(VkMemoryAllocateFlagsInfo) {
      VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
      .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT,
    },
    requirements->size,
  };
  VkPhysicalDeviceMemoryProperties properties;
  VkDeviceMemory memory;

  vkGetPhysicalDeviceMemoryProperties (gpu->physical, &properties);
  while (!(requirements->memoryTypeBits >> info.memoryTypeIndex & 1)
         || (flags & ~properties.memoryTypes[info.memoryTypeIndex].propertyFlags))
    {
      info.memoryTypeIndex++;
      g_assert_cmpuint (info.memoryTypeIndex, <, properties.memoryTypeCount);
    }

  VK (vkAllocateMemory (gpu->device, &info, NULL, &memory));
  return memory;
}

static gboolean
declares_extension (GBytes     *code,
                    const char *name)
{
  gsize size;
  const guint32 *words = g_bytes_get_data (code, &size);

  /* They follow the header and the capabilities. */
  for (gsize i = 5; i < size / 4; i += words[i] >> SpvWordCountShift)
    {
      SpvOp op = words[i] & SpvOpCodeMask;

      if (op == SpvOpExtension && g_str_equal ((const char *) &words[i + 1], name))
        return TRUE;
      if (op != SpvOpExtension && op != SpvOpCapability)
        break;
    }
  return FALSE;
}

static gboolean
needs_extension (const Program   *program,
                 const Extension *extension)
{
  for (guint i = 0; i < program->n_shaders; i++)
    if (extension->spirv != NULL && declares_extension (program->shaders[i].code, extension->spirv))
      return TRUE;

  for (guint i = 0; i < program->n_slots; i++)
    if (program->slots[i].resource->view != NULL
        && extension->features == FEATURES (MUTABLE_DESCRIPTOR_TYPE_FEATURES_EXT))
      return TRUE;
  return FALSE;
}

const char *
gpu_find_lack (const Gpu     *gpu,
               const Program *program)
{
  VkPhysicalDeviceProperties properties;

  vkGetPhysicalDeviceProperties (gpu->physical, &properties);
  if ((program->source->needs & NEEDS_NEW_DRIVER)
      && properties.apiVersion < VK_MAKE_API_VERSION (0, 1, 4, 0))
    return "Vulkan 1.4";

  for (guint i = 0; i < G_N_ELEMENTS (extensions); i++)
    if (!g_hash_table_contains (gpu->extensions, extensions[i].name)
        && needs_extension (program, &extensions[i]))
      return extensions[i].name;
  return NULL;
}

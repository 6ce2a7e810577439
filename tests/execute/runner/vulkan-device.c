/* Opens the CPU's Vulkan device, lavapipe, with every feature that it has. */

#include "vulkan.h"

#define ALL_RAYS (NEEDS_RAYS | NEEDS_RAY_QUERIES)

/* What older versions of lavapipe lack. */
static const struct
{
  const char *name;
  Needs needs;
  VkStructureType features; /* or 0 */
} extensions[] = {
  { "VK_EXT_mesh_shader", NEEDS_MESH, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MESH_SHADER_FEATURES_EXT },
  { "VK_EXT_fragment_shader_interlock", NEEDS_INTERLOCK,
    VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FRAGMENT_SHADER_INTERLOCK_FEATURES_EXT },
  { "VK_KHR_ray_tracing_pipeline", NEEDS_RAYS,
    VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_RAY_TRACING_PIPELINE_FEATURES_KHR },
  { "VK_KHR_ray_query", NEEDS_RAY_QUERIES,
    VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_RAY_QUERY_FEATURES_KHR },
  { "VK_KHR_acceleration_structure", ALL_RAYS,
    VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ACCELERATION_STRUCTURE_FEATURES_KHR },
  { "VK_KHR_deferred_host_operations", ALL_RAYS },
};

/* Room for the features of any of them. */
typedef struct
{
  VkStructureType type;
  void *next;
  VkBool32 features[8];
} Features;

/* LeakSanitizer calls this. What the driver leaks is not Umber's. */
const char *__lsan_default_suppressions (void); /* NOLINT */

const char *
__lsan_default_suppressions (void) /* NOLINT */
{
  return "leak:libvulkan\nleak:libLLVM\nleak:libdrm\nleak:libVkLayer\n";
}

static VkPhysicalDevice
find_cpu_device (VkInstance instance)
{
  VkPhysicalDevice devices[16];
  guint32 count = G_N_ELEMENTS (devices);

  vkEnumeratePhysicalDevices (instance, &count, devices);
  for (guint32 i = 0; i < count; i++)
    {
      VkPhysicalDeviceProperties properties;

      vkGetPhysicalDeviceProperties (devices[i], &properties);
      if (properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU
          && properties.apiVersion >= VK_API_VERSION_1_3)
        return devices[i];
    }

  g_error ("There is no Vulkan 1.3 device on the CPU: install mesa-vulkan-drivers");
}

static gboolean
has_extension (VkPhysicalDevice  device,
               const char       *name)
{
  g_autofree VkExtensionProperties *all = NULL;
  guint32 count;

  VK (vkEnumerateDeviceExtensionProperties (device, NULL, &count, NULL));
  all = g_new (VkExtensionProperties, count);
  VK (vkEnumerateDeviceExtensionProperties (device, NULL, &count, all));
  for (guint32 i = 0; i < count; i++)
    if (g_str_equal (all[i].extensionName, name))
      return TRUE;
  return FALSE;
}

const char *
gpu_find_lack (const Gpu *gpu,
               guint      needs)
{
  for (guint i = 0; i < G_N_ELEMENTS (extensions); i++)
    if (extensions[i].needs & needs & gpu->lacks)
      return extensions[i].name;
  return NULL;
}

static void
create_device (Gpu *gpu)
{
  const char *names[G_N_ELEMENTS (extensions)];
  Features more[G_N_ELEMENTS (extensions)];
  VkPhysicalDeviceVulkan13Features features_1_3 = {
    VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES,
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
    .ppEnabledExtensionNames = names,
  };
  VkCommandPoolCreateInfo pool = { VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO };

  for (guint i = 0; i < G_N_ELEMENTS (extensions); i++)
    if (!has_extension (gpu->physical, extensions[i].name))
      gpu->lacks |= extensions[i].needs;
    else
      {
        names[info.enabledExtensionCount++] = extensions[i].name;
        more[i] = (Features) { extensions[i].features, features.pNext };
        if (extensions[i].features != 0)
          features.pNext = &more[i];
      }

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
  gpu.physical = find_cpu_device (gpu.instance);
  create_device (&gpu);
  return &gpu;
}

VkDeviceMemory
gpu_allocate (const Gpu                  *gpu,
              const VkMemoryRequirements *requirements)
{
  VkMemoryAllocateFlagsInfo flags = {
    VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO, NULL, VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT,
  };
  VkMemoryAllocateInfo info = { VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, &flags, requirements->size };
  VkPhysicalDeviceMemoryProperties properties;
  VkDeviceMemory memory;

  vkGetPhysicalDeviceMemoryProperties (gpu->physical, &properties);
  while (!(requirements->memoryTypeBits >> info.memoryTypeIndex & 1)
         || !(properties.memoryTypes[info.memoryTypeIndex].propertyFlags
              & VK_MEMORY_PROPERTY_HOST_COHERENT_BIT))
    {
      info.memoryTypeIndex++;
      g_assert_cmpuint (info.memoryTypeIndex, <, properties.memoryTypeCount);
    }

  VK (vkAllocateMemory (gpu->device, &info, NULL, &memory));
  return memory;
}

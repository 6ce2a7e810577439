/* Opens the CPU's Vulkan device, lavapipe, with every feature that it has. */

#include "vulkan.h"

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

static void
create_device (Gpu *gpu)
{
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
  };
  VkCommandPoolCreateInfo pool = { VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO };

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
  VkMemoryAllocateInfo info = { VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, NULL, requirements->size };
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

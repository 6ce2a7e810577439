/* Makes a job's descriptor sets and pipeline layout, and binds them. */

#include "vulkan.h"

#define PUSH_CONSTANT_BYTES 128

static const struct
{
  const char *kind;
  VkDescriptorType type;
} kinds[] = {
  { "sampler", VK_DESCRIPTOR_TYPE_SAMPLER },
  { "combined-image-sampler", VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER },
  { "sampled-image", VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE },
  { "storage-image", VK_DESCRIPTOR_TYPE_STORAGE_IMAGE },
  { "uniform-texel-buffer", VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER },
  { "storage-texel-buffer", VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER },
  { "uniform-buffer", VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER },
  { "storage-buffer", VK_DESCRIPTOR_TYPE_STORAGE_BUFFER },
  { "acceleration-structure", VK_DESCRIPTOR_TYPE_ACCELERATION_STRUCTURE_KHR },
};

/* What an entry of a heap may be. */
static const VkDescriptorType heap_types[] = {
  VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, VK_DESCRIPTOR_TYPE_STORAGE_IMAGE,
  VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER, VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER,
  VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
};

/* Returns VK_DESCRIPTOR_TYPE_MAX_ENUM for a slot that has no descriptor. */
static VkDescriptorType
get_descriptor_type (const Slot *slot)
{
  for (guint i = 0; i < G_N_ELEMENTS (kinds); i++)
    if (g_strcmp0 (kinds[i].kind, slot->kind) == 0)
      return kinds[i].type;
  return VK_DESCRIPTOR_TYPE_MAX_ENUM;
}

static int
compare_bindings (gconstpointer a,
                  gconstpointer b)
{
  return (int) (*(const Slot *const *) a)->index - (int) (*(const Slot *const *) b)->index;
}

/* The first slot of each binding. Lavapipe takes a heap's types from the wrong binding's list
 * unless they are in order. */
static GPtrArray *
list_bindings (const Job *job,
               guint      set)
{
  GPtrArray *slots = g_ptr_array_new ();

  FOREACH_OBJECT (object, job)
    {
      Slot *slot = object->slot;

      g_assert_cmpuint (slot->set, <, MAX_SETS);
      if (slot->set == set && slot->element == 0
          && get_descriptor_type (slot) != VK_DESCRIPTOR_TYPE_MAX_ENUM)
        g_ptr_array_add (slots, slot);
    }
  g_ptr_array_sort (slots, compare_bindings);
  return slots;
}

/* Adds what the set takes from the pool to @sizes. */
static void
create_set_layout (Job    *job,
                   guint   set,
                   GArray *sizes)
{
  g_autoptr (GPtrArray) slots = list_bindings (job, set);
  VkDescriptorSetLayoutBinding bindings[MAX_SLOTS];
  VkMutableDescriptorTypeListEXT lists[MAX_SLOTS] = { 0 };
  VkMutableDescriptorTypeCreateInfoEXT heaps = {
    VK_STRUCTURE_TYPE_MUTABLE_DESCRIPTOR_TYPE_CREATE_INFO_EXT,
    .mutableDescriptorTypeListCount = slots->len,
    .pMutableDescriptorTypeLists = lists,
  };
  VkDescriptorSetLayoutCreateInfo info = {
    VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
    .bindingCount = slots->len,
    .pBindings = bindings,
  };

  for (guint i = 0; i < slots->len; i++)
    {
      const Slot *slot = slots->pdata[i];
      VkDescriptorPoolSize size = { get_descriptor_type (slot), slot->n_elements };

      if (slot->resource->view != NULL)
        {
          size.type = VK_DESCRIPTOR_TYPE_MUTABLE_EXT;
          lists[i] = (VkMutableDescriptorTypeListEXT) { G_N_ELEMENTS (heap_types), heap_types };
          info.pNext = &heaps;
        }
      bindings[i] = (VkDescriptorSetLayoutBinding) {
        slot->index, size.type, size.descriptorCount, VK_SHADER_STAGE_ALL,
      };
      g_array_append_val (sizes, size);
    }

  VK (vkCreateDescriptorSetLayout (job->gpu->device, &info, NULL, &job->set_layouts[set]));
}

static void
allocate_sets (Job *job)
{
  g_autoptr (GArray) sizes = g_array_new (FALSE, FALSE, sizeof (VkDescriptorPoolSize));
  VkDescriptorPoolCreateInfo pool = {
    VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
    .maxSets = MAX_SETS,
  };
  VkDescriptorSetAllocateInfo sets = {
    VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
    .descriptorSetCount = MAX_SETS,
    .pSetLayouts = job->set_layouts,
  };

  for (guint set = 0; set < MAX_SETS; set++)
    create_set_layout (job, set, sizes);
  pool.poolSizeCount = sizes->len;
  pool.pPoolSizes = (VkDescriptorPoolSize *) sizes->data;
  VK (vkCreateDescriptorPool (job->gpu->device, &pool, NULL, &job->descriptor_pool));

  sets.descriptorPool = job->descriptor_pool;
  VK (vkAllocateDescriptorSets (job->gpu->device, &sets, job->sets));
}

static void
bind_object (Job          *job,
             const Object *object)
{
  const Slot *slot = object->slot;
  VkWriteDescriptorSet write = {
    VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
    .dstSet = job->sets[slot->set],
    .dstBinding = slot->index,
    .dstArrayElement = slot->element,
    .descriptorCount = 1,
    .descriptorType = get_descriptor_type (slot),
    .pImageInfo = &(VkDescriptorImageInfo) {
      object->sampler, object->view, VK_IMAGE_LAYOUT_GENERAL,
    },
    .pBufferInfo = &(VkDescriptorBufferInfo) { object->buffer.handle, 0, VK_WHOLE_SIZE },
    .pTexelBufferView = &object->buffer_view,
  };
  VkWriteDescriptorSetAccelerationStructureKHR scene = {
    VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET_ACCELERATION_STRUCTURE_KHR, NULL, 1, &object->structure,
  };

  if (slot->resource->kind == RESOURCE_SCENE)
    write.pNext = &scene;

  if (write.descriptorType != VK_DESCRIPTOR_TYPE_MAX_ENUM)
    vkUpdateDescriptorSets (job->gpu->device, 1, &write, 0, NULL);
  else if (g_strcmp0 (slot->kind, "push-constants") == 0)
    {
      g_assert_cmpuint (slot->size, <=, PUSH_CONSTANT_BYTES);
      vkCmdPushConstants (job->commands, job->layout, VK_SHADER_STAGE_ALL, 0, slot->size,
                          slot->memory);
    }
}

void
job_bind_resources (Job                *job,
                    VkPipelineBindPoint point)
{
  VkPipelineLayoutCreateInfo layout = {
    VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
    .setLayoutCount = MAX_SETS,
    .pSetLayouts = job->set_layouts,
    .pushConstantRangeCount = 1,
    .pPushConstantRanges = &(VkPushConstantRange) { VK_SHADER_STAGE_ALL, 0, PUSH_CONSTANT_BYTES },
  };

  g_assert_cmpuint (job->program->n_slots, <=, MAX_SLOTS);
  allocate_sets (job);
  VK (vkCreatePipelineLayout (job->gpu->device, &layout, NULL, &job->layout));

  FOREACH_OBJECT (object, job)
    bind_object (job, object);
  vkCmdBindDescriptorSets (job->commands, point, job->layout, 0, MAX_SETS, job->sets, 0, NULL);
}

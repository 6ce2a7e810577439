/* Resources and constants: views of the JSON, as umber-reflected-private.h says. */

#include "umber-resource.h"

#include "umber-core-enum-types.h"
#include "umber-reflected-private.h"

/**
 * UmberResource:
 *
 * A buffer, an image, a sampler or the push constants: what the host gives a shader.
 *
 * Since: 1.0
 */
struct _UmberResource
{
  UmberReflected parent_instance;
};

G_DEFINE_FINAL_TYPE (UmberResource, umber_resource, UMBER_TYPE_REFLECTED)

static void
umber_resource_class_init (UmberResourceClass *klass)
{
  umber_reflected_install (klass, g_param_spec_enum ("kind", NULL, NULL, UMBER_TYPE_RESOURCE_KIND,
                                                     0, UMBER_REFLECTED_PARAM));
  umber_reflected_install_slot (klass, "set");
  umber_reflected_install_slot (klass, "binding");
  umber_reflected_install (klass, g_param_spec_boolean ("used", NULL, NULL, FALSE,
                                                        UMBER_REFLECTED_PARAM));
  umber_reflected_install (klass, g_param_spec_boolean ("read-only", NULL, NULL, FALSE,
                                                        UMBER_REFLECTED_PARAM));
  umber_reflected_install (klass, g_param_spec_object ("data-type", NULL, NULL, UMBER_TYPE_DATA_TYPE,
                                                       UMBER_REFLECTED_PARAM));
}

static void
umber_resource_init (UmberResource *self)
{
}

/**
 * umber_resource_get_kind:
 * @self: a resource
 *
 * Returns: what kind of descriptor it takes
 * Since: 1.0
 */
UmberResourceKind
umber_resource_get_kind (UmberResource *self)
{
  g_return_val_if_fail (UMBER_IS_RESOURCE (self), 0);

  return umber_reflected_read_enum (self, "kind", UMBER_TYPE_RESOURCE_KIND);
}

/**
 * umber_resource_get_set:
 * @self: a resource
 *
 * Returns: its descriptor set, or -1 if it has none
 * Since: 1.0
 */
gint64
umber_resource_get_set (UmberResource *self)
{
  g_return_val_if_fail (UMBER_IS_RESOURCE (self), -1);

  return umber_reflected_read_slot (self, "set");
}

/**
 * umber_resource_get_binding:
 * @self: a resource
 *
 * Returns: its binding in that set, or -1. OpenGL's is the target fact `binding`
 * Since: 1.0
 */
gint64
umber_resource_get_binding (UmberResource *self)
{
  g_return_val_if_fail (UMBER_IS_RESOURCE (self), -1);

  return umber_reflected_read_slot (self, "binding");
}

/**
 * umber_resource_get_used:
 * @self: a resource
 *
 * Returns: whether the code that is left after the passes refers to it
 * Since: 1.0
 */
gboolean
umber_resource_get_used (UmberResource *self)
{
  g_return_val_if_fail (UMBER_IS_RESOURCE (self), FALSE);

  return umber_reflected_read_boolean (self, "used");
}

/**
 * umber_resource_get_read_only:
 * @self: a resource
 *
 * Returns: whether it is a storage buffer or a storage image that the shader cannot write
 * Since: 1.0
 */
gboolean
umber_resource_get_read_only (UmberResource *self)
{
  g_return_val_if_fail (UMBER_IS_RESOURCE (self), FALSE);

  return umber_reflected_read_boolean (self, "read-only");
}

/**
 * umber_resource_get_data_type:
 * @self: a resource
 *
 * Returns: (transfer none): its type: a struct for a block, or an array for several resources
 * Since: 1.0
 */
UmberDataType *
umber_resource_get_data_type (UmberResource *self)
{
  g_return_val_if_fail (UMBER_IS_RESOURCE (self), NULL);

  return umber_reflected_get_part (self, "type", UMBER_TYPE_DATA_TYPE);
}

/**
 * UmberCombinedSampler:
 *
 * One object of the code that stands for a texture and a sampler together, as in GLSL.
 *
 * Its name is the one in the code.
 *
 * Since: 1.0
 */
struct _UmberCombinedSampler
{
  UmberReflected parent_instance;
};

G_DEFINE_FINAL_TYPE (UmberCombinedSampler, umber_combined_sampler, UMBER_TYPE_REFLECTED)

static void
umber_combined_sampler_class_init (UmberCombinedSamplerClass *klass)
{
  umber_reflected_install (klass, g_param_spec_object ("image", NULL, NULL, UMBER_TYPE_RESOURCE,
                                                       UMBER_REFLECTED_PARAM));
  umber_reflected_install (klass, g_param_spec_object ("sampler", NULL, NULL, UMBER_TYPE_RESOURCE,
                                                       UMBER_REFLECTED_PARAM));
  umber_reflected_install_slot (klass, "binding");
}

static void
umber_combined_sampler_init (UmberCombinedSampler *self)
{
}

/**
 * umber_combined_sampler_get_image:
 * @self: a combined sampler
 *
 * Returns: (transfer none) (nullable): the texture
 * Since: 1.0
 */
UmberResource *
umber_combined_sampler_get_image (UmberCombinedSampler *self)
{
  g_return_val_if_fail (UMBER_IS_COMBINED_SAMPLER (self), NULL);

  return umber_reflected_get_part (self, "image", UMBER_TYPE_RESOURCE);
}

/**
 * umber_combined_sampler_get_sampler:
 * @self: a combined sampler
 *
 * Returns: (transfer none) (nullable): the sampler, or `NULL` if the texture is not sampled or has
 *   its own
 * Since: 1.0
 */
UmberResource *
umber_combined_sampler_get_sampler (UmberCombinedSampler *self)
{
  g_return_val_if_fail (UMBER_IS_COMBINED_SAMPLER (self), NULL);

  return umber_reflected_get_part (self, "sampler", UMBER_TYPE_RESOURCE);
}

/**
 * umber_combined_sampler_get_binding:
 * @self: a combined sampler
 *
 * Returns: the texture unit that the code states, or -1
 * Since: 1.0
 */
gint64
umber_combined_sampler_get_binding (UmberCombinedSampler *self)
{
  g_return_val_if_fail (UMBER_IS_COMBINED_SAMPLER (self), -1);

  return umber_reflected_read_slot (self, "binding");
}

/**
 * UmberSpecConstant:
 *
 * A specialization constant. Its default is the fact `default`.
 *
 * Since: 1.0
 */
struct _UmberSpecConstant
{
  UmberReflected parent_instance;
};

G_DEFINE_FINAL_TYPE (UmberSpecConstant, umber_spec_constant, UMBER_TYPE_REFLECTED)

static void
umber_spec_constant_class_init (UmberSpecConstantClass *klass)
{
  umber_reflected_install_slot (klass, "spec-id");
  umber_reflected_install (klass, g_param_spec_object ("data-type", NULL, NULL, UMBER_TYPE_DATA_TYPE,
                                                       UMBER_REFLECTED_PARAM));
}

static void
umber_spec_constant_init (UmberSpecConstant *self)
{
}

/**
 * umber_spec_constant_get_spec_id:
 * @self: a specialization constant
 *
 * Returns: the number by which the host sets it, or -1
 * Since: 1.0
 */
gint64
umber_spec_constant_get_spec_id (UmberSpecConstant *self)
{
  g_return_val_if_fail (UMBER_IS_SPEC_CONSTANT (self), -1);

  return umber_reflected_read_slot (self, "spec-id");
}

/**
 * umber_spec_constant_get_data_type:
 * @self: a specialization constant
 *
 * Returns: (transfer none): its type
 * Since: 1.0
 */
UmberDataType *
umber_spec_constant_get_data_type (UmberSpecConstant *self)
{
  g_return_val_if_fail (UMBER_IS_SPEC_CONSTANT (self), NULL);

  return umber_reflected_get_part (self, "type", UMBER_TYPE_DATA_TYPE);
}

/* What the host gives a shader: resources and specialization constants. */

#pragma once

#include "umber-data-type.h"

G_BEGIN_DECLS

/**
 * UmberResourceKind:
 * @UMBER_RESOURCE_UNKNOWN: a kind of a later release
 * @UMBER_RESOURCE_UNIFORM_BUFFER: a block of constants
 * @UMBER_RESOURCE_STORAGE_BUFFER: a structured or byte-address buffer
 * @UMBER_RESOURCE_PUSH_CONSTANTS: a block without a binding
 * @UMBER_RESOURCE_SHADER_RECORD: a block in the shader binding table
 * @UMBER_RESOURCE_SAMPLER: a sampler
 * @UMBER_RESOURCE_SAMPLED_IMAGE: a texture
 * @UMBER_RESOURCE_COMBINED_IMAGE_SAMPLER: a texture with its sampler
 * @UMBER_RESOURCE_STORAGE_IMAGE: a texture that is loaded and stored
 * @UMBER_RESOURCE_UNIFORM_TEXEL_BUFFER: a typed buffer
 * @UMBER_RESOURCE_STORAGE_TEXEL_BUFFER: one that is loaded and stored
 * @UMBER_RESOURCE_INPUT_ATTACHMENT: the input of a subpass
 * @UMBER_RESOURCE_ACCELERATION_STRUCTURE: a scene for rays
 *
 * The kinds of resources, named after Vulkan's descriptor types.
 *
 * Since: 1.0
 */
typedef enum
{
  UMBER_RESOURCE_UNKNOWN,
  UMBER_RESOURCE_UNIFORM_BUFFER,
  UMBER_RESOURCE_STORAGE_BUFFER,
  UMBER_RESOURCE_PUSH_CONSTANTS,
  UMBER_RESOURCE_SHADER_RECORD,
  UMBER_RESOURCE_SAMPLER,
  UMBER_RESOURCE_SAMPLED_IMAGE,
  UMBER_RESOURCE_COMBINED_IMAGE_SAMPLER,
  UMBER_RESOURCE_STORAGE_IMAGE,
  UMBER_RESOURCE_UNIFORM_TEXEL_BUFFER,
  UMBER_RESOURCE_STORAGE_TEXEL_BUFFER,
  UMBER_RESOURCE_INPUT_ATTACHMENT,
  UMBER_RESOURCE_ACCELERATION_STRUCTURE,
} UmberResourceKind;

#define UMBER_TYPE_RESOURCE (umber_resource_get_type ())

UMBER_AVAILABLE_IN_1_0
G_DECLARE_FINAL_TYPE (UmberResource, umber_resource, UMBER, RESOURCE, UmberReflected)

#define UMBER_TYPE_COMBINED_SAMPLER (umber_combined_sampler_get_type ())

UMBER_AVAILABLE_IN_1_0
G_DECLARE_FINAL_TYPE (UmberCombinedSampler, umber_combined_sampler, UMBER, COMBINED_SAMPLER,
                      UmberReflected)

#define UMBER_TYPE_SPEC_CONSTANT (umber_spec_constant_get_type ())

UMBER_AVAILABLE_IN_1_0
G_DECLARE_FINAL_TYPE (UmberSpecConstant, umber_spec_constant, UMBER, SPEC_CONSTANT, UmberReflected)

UMBER_AVAILABLE_IN_1_0
UmberResourceKind umber_resource_get_kind (UmberResource *self);
UMBER_AVAILABLE_IN_1_0
gint64 umber_resource_get_set (UmberResource *self);
UMBER_AVAILABLE_IN_1_0
gint64 umber_resource_get_binding (UmberResource *self);
UMBER_AVAILABLE_IN_1_0
gboolean umber_resource_get_used (UmberResource *self);
UMBER_AVAILABLE_IN_1_0
gboolean umber_resource_get_read_only (UmberResource *self);
UMBER_AVAILABLE_IN_1_0
UmberDataType *umber_resource_get_data_type (UmberResource *self);

UMBER_AVAILABLE_IN_1_0
UmberResource *umber_combined_sampler_get_image (UmberCombinedSampler *self);
UMBER_AVAILABLE_IN_1_0
UmberResource *umber_combined_sampler_get_sampler (UmberCombinedSampler *self);
UMBER_AVAILABLE_IN_1_0
gint64 umber_combined_sampler_get_binding (UmberCombinedSampler *self);

UMBER_AVAILABLE_IN_1_0
gint64 umber_spec_constant_get_spec_id (UmberSpecConstant *self);
UMBER_AVAILABLE_IN_1_0
UmberDataType *umber_spec_constant_get_data_type (UmberSpecConstant *self);

G_END_DECLS

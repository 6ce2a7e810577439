/* How a running shader samples an image. */

#pragma once

#include <glib-object.h>

#include "umber-version.h"

G_BEGIN_DECLS

/**
 * UmberFilter:
 * @UMBER_FILTER_NEAREST: takes one texel or level
 * @UMBER_FILTER_LINEAR: blends those on both sides
 *
 * Since: 1.0
 */
typedef enum
{
  UMBER_FILTER_NEAREST,
  UMBER_FILTER_LINEAR,
} UmberFilter;

/**
 * UmberAddressMode:
 * @UMBER_ADDRESS_MODE_CLAMP: the texel at the edge
 * @UMBER_ADDRESS_MODE_REPEAT: the image again
 * @UMBER_ADDRESS_MODE_MIRROR: the image again, and every other time backwards
 * @UMBER_ADDRESS_MODE_BORDER: the sampler's border colour
 * @UMBER_ADDRESS_MODE_MIRROR_ONCE: the image backwards below 0, and further out its edge
 *
 * What lies beyond an image.
 *
 * Since: 1.0
 */
typedef enum
{
  UMBER_ADDRESS_MODE_CLAMP,
  UMBER_ADDRESS_MODE_REPEAT,
  UMBER_ADDRESS_MODE_MIRROR,
  UMBER_ADDRESS_MODE_BORDER,
  UMBER_ADDRESS_MODE_MIRROR_ONCE,
} UmberAddressMode;

/**
 * UmberBorder:
 * @UMBER_BORDER_TRANSPARENT: black, with an alpha of 0
 * @UMBER_BORDER_BLACK: black, with an alpha of 1
 * @UMBER_BORDER_WHITE: white, with an alpha of 1
 *
 * Since: 1.0
 */
typedef enum
{
  UMBER_BORDER_TRANSPARENT,
  UMBER_BORDER_BLACK,
  UMBER_BORDER_WHITE,
} UmberBorder;

/**
 * UmberComparison:
 *
 * When a sample that compares gives 1, with the shader's reference on the left and the texel on the
 * right. Bit 0 stands for less, bit 1 for equal and bit 2 for greater.
 *
 * Since: 1.0
 */
typedef enum
{
  UMBER_COMPARISON_NEVER,
  UMBER_COMPARISON_LESS,
  UMBER_COMPARISON_EQUAL,
  UMBER_COMPARISON_LESS_OR_EQUAL,
  UMBER_COMPARISON_GREATER,
  UMBER_COMPARISON_NOT_EQUAL,
  UMBER_COMPARISON_GREATER_OR_EQUAL,
  UMBER_COMPARISON_ALWAYS,
} UmberComparison;

#define UMBER_TYPE_SAMPLER (umber_sampler_get_type ())

UMBER_AVAILABLE_IN_1_0
G_DECLARE_FINAL_TYPE (UmberSampler, umber_sampler, UMBER, SAMPLER, GObject)

UMBER_AVAILABLE_IN_1_0
UmberSampler *umber_sampler_new (UmberFilter filter, UmberAddressMode address_mode);

G_END_DECLS

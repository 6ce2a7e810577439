/* What is bound to a shader, as plain C that generated code may read, and what the ops on images do
 * with it. The functions follow Vulkan's formulas, take any operands without leaving the image,
 * and may be called from any thread. */

#pragma once

#include "umber-enums.h"
#include "umber-sampler.h"
#include "umber-texel-format.h"

G_BEGIN_DECLS

#define UMBER_MAX_LEVELS 16

/* Formats */

/* Floats or integers, as the format has them. Channels that it lacks read as (0, 0, 0, 1). */
typedef union
{
  float f[4];
  gint32 i[4];
  guint32 u[4];
  guint64 wide; /* the one channel of a 64-bit format */
} UmberTexel;

typedef enum /*< skip >*/
{
  UMBER_ENCODING_UNORM,
  UMBER_ENCODING_SNORM,
  UMBER_ENCODING_SRGB,  /* alpha is UNORM */
  UMBER_ENCODING_FLOAT, /* of 10 or 11 bits, it has no sign */
  UMBER_ENCODING_SINT,
  UMBER_ENCODING_UINT,
} UmberEncoding;

/* It may gain fields at its end. */
typedef struct
{
  guint8 encoding; /* an UmberEncoding */
  guint8 size;     /* in bytes */
  guint8 bits[4];  /* of each channel from the lowest; 0 past the last */
  guint8 is_bgr;   /* blue lies first and red third */
} UmberTexelInfo;

/* NULL if no format has that number. */
UMBER_AVAILABLE_IN_1_0
const UmberTexelInfo *umber_texel_format_describe (UmberTexelFormat format);
UMBER_AVAILABLE_IN_1_0
void umber_texel_decode (UmberTexelFormat format, const guint8 *bytes, UmberTexel *texel);
/* Clamps to what the format can hold. */
UMBER_AVAILABLE_IN_1_0
void umber_texel_encode (UmberTexelFormat format, const UmberTexel *texel, guint8 *bytes);

/* Descriptors */

typedef struct
{
  UmberFilter mag_filter;
  UmberFilter min_filter;
  UmberFilter mip_filter;
  UmberAddressMode address_modes[3];
  UmberBorder border;
  UmberComparison comparison;
  float lod_bias;
  float min_lod;
  float max_lod;
  guint32 padding[3];
} UmberSamplerState;

/* A buffer, an image, a sampler, or the last two together. What is not bound has zeros for sizes,
 * so a check of bounds is the only one needed. */
typedef struct
{
  guint8 *data;   /* never NULL, aligned to 256; 64 bytes past @size may be read */
  guint32 size;   /* under 2 GiB */
  guint32 memory; /* which of the launch's memories @data is, if @size is not 0 */

  /* Texels lie without gaps by level, layer, slice and row. A level halves the extent, down to 1.
   * A cube has six layers: +x, -x, +y, -y, +z, -z. Either the depth or @n_layers is 1. */
  UmberTexelFormat format;
  guint32 texel_size;
  guint32 extent[3];
  guint32 n_layers;
  guint32 n_levels;
  guint32 n_samples; /* with several there is one level, and a whole image for each sample */
  guint32 level_offsets[UMBER_MAX_LEVELS]; /* in bytes */

  UmberSamplerState sampler;
  guint32 padding[8];
} UmberDescriptor;

/* Single texels: fetch, image_load, image_store, image_atomic. */

/* @z is the slice or the layer, which for a cube is 6 * cube + face. NULL out of bounds. */
UMBER_AVAILABLE_IN_1_0
guint8 *umber_descriptor_locate (const UmberDescriptor *image, guint32 x, guint32 y, guint32 z,
                                 guint32 level);
UMBER_AVAILABLE_IN_1_0
guint8 *umber_descriptor_locate_sample (const UmberDescriptor *image, guint32 x, guint32 y,
                                        guint32 z, guint32 sample);
/* What image_size gives: up to three numbers, which are zeros if there is no such level. */
UMBER_AVAILABLE_IN_1_0
void umber_descriptor_get_size (const UmberDescriptor *image, UmberDimension dimension,
                                guint32 level, guint32 *size);

/* Sampling */

typedef enum /*< skip >*/
{
  UMBER_LOOKUP_ARRAYED = 1 << 0,   /* the coordinate ends with a layer */
  UMBER_LOOKUP_COMPARES = 1 << 1,
  UMBER_LOOKUP_GRADIENTS = 1 << 2, /* the level comes of @ddx and @ddy, and @lod is a bias */
} UmberLookupFlags;

/* The operands of one invocation. Those that an op lacks are zero. It may gain fields at its end,
 * each of which is read only under a new flag. */
typedef struct
{
  UmberDimension dimension;
  UmberLookupFlags flags;
  float coordinate[4];
  gint32 offset[3];
  float reference;
  float lod;
  float min_lod;
  float ddx[3]; /* of the coordinate */
  float ddy[3];
} UmberLookup;

/* sample, sample_lod and sample_grad. A comparison's result is f[0]. */
UMBER_AVAILABLE_IN_1_0
void umber_descriptor_sample (const UmberDescriptor *image, const UmberSamplerState *sampler,
                              const UmberLookup *lookup, UmberTexel *texel);
UMBER_AVAILABLE_IN_1_0
void umber_descriptor_gather (const UmberDescriptor *image, const UmberSamplerState *sampler,
                              const UmberLookup *lookup, guint component, UmberTexel *texel);
/* image_lod, in f[0] and f[1]. */
UMBER_AVAILABLE_IN_1_0
void umber_descriptor_get_lod (const UmberDescriptor *image, const UmberSamplerState *sampler,
                               const UmberLookup *lookup, UmberTexel *texel);

G_END_DECLS

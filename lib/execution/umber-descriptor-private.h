/* What buffers, images and samplers put in a descriptor. */

#pragma once

#include "umber-descriptor.h"
#include "umber-image.h"

/* So that an offset into whatever is bound fits a signed 32-bit lane. */
#define UMBER_MAX_BINDING_SIZE ((guint64) G_MAXINT32)

/* These live as long as their objects. An image's lacks the memory's index and a sampler. */
const UmberDescriptor *umber_image_describe (UmberImage *self);
const UmberSamplerState *umber_sampler_describe (UmberSampler *self);

/* Whether a shader may take the image's texels for scalars of @base. If not, @error says so of the
 * variable @name. */
gboolean umber_image_check_base (UmberImage *self, UmberBase base, const char *name,
                                 GError **error);

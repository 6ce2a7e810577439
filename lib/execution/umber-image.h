/* Texels that a running shader samples, reads or writes. */

#pragma once

#include "umber-buffer.h"
#include "umber-texel-format.h"

G_BEGIN_DECLS

#define UMBER_TYPE_IMAGE (umber_image_get_type ())

UMBER_AVAILABLE_IN_1_0
G_DECLARE_FINAL_TYPE (UmberImage, umber_image, UMBER, IMAGE, GObject)

UMBER_AVAILABLE_IN_1_0
UmberImage *umber_image_new (UmberTexelFormat format, guint width, guint height, GBytes *texels,
                             GError **error);
UMBER_AVAILABLE_IN_1_0
UmberImage *umber_image_new_full (UmberTexelFormat format, guint width, guint height, guint depth,
                                  guint n_layers, guint n_levels, UmberBuffer *buffer,
                                  GError **error);
UMBER_AVAILABLE_IN_1_0
UmberImage *umber_image_new_multisampled (UmberTexelFormat format, guint width, guint height,
                                          guint n_layers, guint n_samples, UmberBuffer *buffer,
                                          GError **error);
UMBER_AVAILABLE_IN_1_0
UmberImage *umber_image_convert (UmberImage *self, UmberTexelFormat format, GError **error);
UMBER_AVAILABLE_IN_1_0
UmberImage *umber_image_generate_levels (UmberImage *self, GError **error);

UMBER_AVAILABLE_IN_1_0
UmberTexelFormat umber_image_get_format (UmberImage *self);
UMBER_AVAILABLE_IN_1_0
guint umber_image_get_width (UmberImage *self);
UMBER_AVAILABLE_IN_1_0
guint umber_image_get_height (UmberImage *self);
UMBER_AVAILABLE_IN_1_0
guint umber_image_get_depth (UmberImage *self);
UMBER_AVAILABLE_IN_1_0
guint umber_image_get_n_layers (UmberImage *self);
UMBER_AVAILABLE_IN_1_0
guint umber_image_get_n_levels (UmberImage *self);
UMBER_AVAILABLE_IN_1_0
guint umber_image_get_n_samples (UmberImage *self);
UMBER_AVAILABLE_IN_1_0
UmberBuffer *umber_image_get_buffer (UmberImage *self);

G_END_DECLS

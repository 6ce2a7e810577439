/* An image is a shape and a format over a buffer, and never changes either. */

#include "umber-descriptor-private.h"

#include "umber-core-enum-types.h"
#include "umber-error.h"

/**
 * UmberImage:
 *
 * Texels for an [class@Umber.Executable]: a texture, a storage image, a typed buffer, a target, or
 * an input or an output of vertices.
 *
 * They lie in a buffer without gaps, by level, layer, slice and row, from the top. The shader says
 * what the shape means: a 1D image or a typed buffer has one row, and a cube six layers.
 *
 * Since: 1.0
 */
struct _UmberImage
{
  GObject parent_instance;

  UmberBuffer *buffer;
  UmberDescriptor descriptor;
};

G_DEFINE_FINAL_TYPE (UmberImage, umber_image, G_TYPE_OBJECT)

static void
umber_image_finalize (GObject *object)
{
  g_clear_object (&UMBER_IMAGE (object)->buffer);

  G_OBJECT_CLASS (umber_image_parent_class)->finalize (object);
}

static void
umber_image_class_init (UmberImageClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = umber_image_finalize;
}

/* A binding can make an image without a constructor, and that one has no texels. */
static void
umber_image_init (UmberImage *self)
{
  self->buffer = umber_buffer_new (NULL, 0);
  self->descriptor = (UmberDescriptor) {
    umber_buffer_get_data (self->buffer, NULL), .format = UMBER_TEXEL_FORMAT_RGBA8, .texel_size = 4,
  };
}

G_GNUC_PRINTF (2, 3)
static gpointer
refuse (GError    **error,
        const char *format,
        ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_propagate_error (error, g_error_new_valist (UMBER_ERROR, UMBER_ERROR_INVALID_REQUEST, format,
                                                arguments));
  va_end (arguments);
  return NULL;
}

static guint
count_levels (const guint32 *extent)
{
  return MIN (g_bit_storage (extent[0] | extent[1] | extent[2]), UMBER_MAX_LEVELS);
}

/* Sets the size and the offsets of levels. FALSE if they are too large. */
static gboolean
lay_out (UmberDescriptor *image)
{
  image->size = 0;
  for (guint level = 0; level < image->n_levels; level++)
    {
      double size = (double) image->texel_size * image->n_layers * image->n_samples;

      for (guint i = 0; i < 3; i++)
        size *= MAX (image->extent[i] >> level, 1);
      if (image->size + size > UMBER_MAX_BINDING_SIZE)
        return FALSE;
      image->level_offsets[level] = image->size;
      image->size += (guint32) size;
    }
  return TRUE;
}

/* @image has a format, an extent, and numbers of layers, levels and samples. */
static UmberImage *
create (UmberDescriptor image,
        UmberBuffer    *buffer,
        GError        **error)
{
  g_autoptr (UmberImage) self = NULL;
  const guint32 *extent = image.extent;
  gsize size;

  g_return_val_if_fail (buffer == NULL || UMBER_IS_BUFFER (buffer), NULL);
  g_return_val_if_fail (error == NULL || *error == NULL, NULL);

  image.texel_size = umber_texel_format_get_size (image.format);
  if (image.texel_size == 0)
    return refuse (error, "there is no texel format %d", image.format);
  if (extent[0] == 0 || extent[1] == 0 || extent[2] == 0 || image.n_layers == 0 ||
      image.n_samples == 0)
    return refuse (error, "an image cannot be empty");
  if (extent[2] > 1 && image.n_layers > 1)
    return refuse (error, "a 3D image cannot have layers");
  if (image.n_levels > 1 && image.n_samples > 1)
    return refuse (error, "a multisampled image cannot have levels");
  if (image.n_levels == 0 || image.n_levels > count_levels (extent))
    return refuse (error, "an image of %ux%ux%u has 1 to %u levels, not %u", extent[0], extent[1],
                   extent[2], count_levels (extent), image.n_levels);
  if (!lay_out (&image))
    return refuse (error, "an image must be under 2 GiB");

  self = g_object_new (UMBER_TYPE_IMAGE, NULL);
  g_object_unref (self->buffer);
  self->buffer = buffer != NULL ? g_object_ref (buffer) : umber_buffer_new (NULL, image.size);
  image.data = umber_buffer_get_data (self->buffer, &size);
  if (size < image.size)
    return refuse (error, "the image needs %u bytes, but is given %" G_GSIZE_FORMAT, image.size, size);

  self->descriptor = image;
  return g_steal_pointer (&self);
}

/**
 * umber_image_new_full:
 * @format: of the texels
 * @width: of the first level, in texels
 * @height: likewise
 * @depth: likewise
 * @n_layers: 1 if @depth is more than that; six for each cube
 * @n_levels: each halves the extent of the one before, down to 1
 * @buffer: (nullable): where the texels are, or `NULL` for a new buffer of zeros
 * @error: return location for an error
 *
 * Makes an image of any shape under 2 GiB. Several images may share a buffer, which may be longer
 * than they need.
 *
 * Returns: (transfer full): the image, or `NULL` with @error set
 * Since: 1.0
 */
UmberImage *
umber_image_new_full (UmberTexelFormat format,
                      guint            width,
                      guint            height,
                      guint            depth,
                      guint            n_layers,
                      guint            n_levels,
                      UmberBuffer     *buffer,
                      GError         **error)
{
  return create ((UmberDescriptor) { .format = format, .extent = { width, height, depth },
                                     .n_layers = n_layers, .n_levels = n_levels, .n_samples = 1 },
                 buffer, error);
}

/**
 * umber_image_new_multisampled:
 * @format: of the texels
 * @width: in texels
 * @height: likewise
 * @n_layers: at least 1
 * @n_samples: of each texel
 * @buffer: (nullable): a whole image for each sample in turn, or `NULL` for a new buffer of zeros
 * @error: return location for an error
 *
 * Makes an image for shaders to load samples from, or to store them to. It cannot be a target.
 *
 * Returns: (transfer full): the image, or `NULL` with @error set
 * Since: 1.0
 */
UmberImage *
umber_image_new_multisampled (UmberTexelFormat format,
                              guint            width,
                              guint            height,
                              guint            n_layers,
                              guint            n_samples,
                              UmberBuffer     *buffer,
                              GError         **error)
{
  return create ((UmberDescriptor) { .format = format, .extent = { width, height, 1 },
                                     .n_layers = n_layers, .n_levels = 1, .n_samples = n_samples },
                 buffer, error);
}

/**
 * umber_image_new:
 * @format: of the texels
 * @width: in texels
 * @height: likewise
 * @texels: (nullable): its rows from the top, without gaps, or `NULL` for zeros
 * @error: return location for an error
 *
 * Returns: (transfer full): a 2D image of one level with a copy of @texels, or `NULL` with @error set
 * Since: 1.0
 */
UmberImage *
umber_image_new (UmberTexelFormat format,
                 guint            width,
                 guint            height,
                 GBytes          *texels,
                 GError         **error)
{
  g_autoptr (UmberBuffer) buffer = NULL;

  if (texels != NULL)
    buffer = umber_buffer_new (g_bytes_get_data (texels, NULL), g_bytes_get_size (texels));
  return umber_image_new_full (format, width, height, 1, 1, 1, buffer, error);
}

/* What kind of number a texel's channels become. */
static const char *
get_class (UmberTexelFormat format)
{
  const UmberTexelInfo *info = umber_texel_format_describe (format);

  return info->encoding < UMBER_ENCODING_SINT ? "floats"
         : info->bits[0] == 64                ? "64-bit integers"
                                              : "integers";
}

static const char *
get_nick (UmberTexelFormat format)
{
  g_autoptr (GEnumClass) formats = g_type_class_ref (UMBER_TYPE_TEXEL_FORMAT);

  return g_enum_get_value (formats, format)->value_nick;
}

gboolean
umber_image_check_base (UmberImage *self,
                        UmberBase   base,
                        const char *name,
                        GError    **error)
{
  const char *wanted = get_class (base >= UMBER_BASE_F16   ? UMBER_TEXEL_FORMAT_R32F
                                  : base >= UMBER_BASE_I64 ? UMBER_TEXEL_FORMAT_R64I
                                                           : UMBER_TEXEL_FORMAT_R32I);

  return g_str_equal (wanted, get_class (self->descriptor.format)) ||
         refuse (error, "'%s' needs an image of %s, not of %s", name, wanted,
                 get_nick (self->descriptor.format));
}

/* An image of the same extent and layers, with the first @n_copied levels filled in. */
static UmberImage *
copy_levels (const UmberDescriptor *from,
             UmberTexelFormat       format,
             guint                  n_levels,
             guint                  n_copied,
             GError               **error)
{
  gsize size = n_copied < from->n_levels ? from->level_offsets[n_copied] : from->size;
  UmberDescriptor shape = *from;
  UmberImage *copy;

  shape.format = format;
  shape.n_levels = n_levels;
  copy = create (shape, NULL, error);
  for (gsize i = 0; copy != NULL && i < size / from->texel_size; i++)
    {
      UmberTexel texel;

      umber_texel_decode (from->format, from->data + i * from->texel_size, &texel);
      umber_texel_encode (format, &texel, copy->descriptor.data + i * copy->descriptor.texel_size);
    }
  return copy;
}

/**
 * umber_image_convert:
 * @self: an image
 * @format: one of floats if that of @self is, and of integers if not
 * @error: return location for an error
 *
 * Converts each texel as a shader's load and store would.
 *
 * Returns: (transfer full): a new image of the same shape, or `NULL` with @error set
 * Since: 1.0
 */
UmberImage *
umber_image_convert (UmberImage      *self,
                     UmberTexelFormat format,
                     GError         **error)
{
  const UmberDescriptor *image;

  g_return_val_if_fail (UMBER_IS_IMAGE (self), NULL);
  g_return_val_if_fail (error == NULL || *error == NULL, NULL);

  image = &self->descriptor;
  if (umber_texel_format_describe (format) != NULL &&
      !g_str_equal (get_class (format), get_class (image->format)))
    return refuse (error, "%s cannot be converted to %s", get_nick (image->format), get_nick (format));
  return copy_levels (image, format, image->n_levels, image->n_levels, error);
}

/* Samples the level before at the centre of each texel, as a linear blit does. */
static void
shrink_into (const UmberDescriptor *image,
             guint                  level)
{
  static const UmberSamplerState sampler = {
    UMBER_FILTER_LINEAR, UMBER_FILTER_LINEAR, .max_lod = UMBER_MAX_LEVELS,
  };
  gboolean is_3d = image->extent[2] > 1;
  UmberLookup lookup = {
    is_3d ? UMBER_DIMENSION_3D : UMBER_DIMENSION_2D, is_3d ? 0 : UMBER_LOOKUP_ARRAYED,
    .lod = (float) level - 1,
  };
  guint32 size[3];

  umber_descriptor_get_size (image, lookup.dimension, level, size);
  for (guint32 i = 0; i < size[0] * size[1] * size[2]; i++)
    {
      guint32 index[3] = { i % size[0], i / size[0] % size[1], i / size[0] / size[1] };
      UmberTexel texel;

      for (guint k = 0; k < 3; k++)
        lookup.coordinate[k] = (float) (k < 2 || is_3d ? (index[k] + 0.5) / size[k] : index[k]);
      umber_descriptor_sample (image, &sampler, &lookup, &texel);
      umber_texel_encode (image->format, &texel,
                          umber_descriptor_locate (image, index[0], index[1], index[2], level));
    }
}

/**
 * umber_image_generate_levels:
 * @self: an image
 * @error: return location for an error
 *
 * Makes mipmaps of the first level, each of the one before by a linear filter.
 *
 * Returns: (transfer full): a new image with all its levels, or `NULL` with @error set
 * Since: 1.0
 */
UmberImage *
umber_image_generate_levels (UmberImage *self,
                             GError    **error)
{
  const UmberDescriptor *image;
  UmberImage *copy;

  g_return_val_if_fail (UMBER_IS_IMAGE (self), NULL);
  g_return_val_if_fail (error == NULL || *error == NULL, NULL);

  image = &self->descriptor;
  copy = copy_levels (image, image->format, count_levels (image->extent), 1, error);
  for (guint level = 1; copy != NULL && level < copy->descriptor.n_levels; level++)
    shrink_into (&copy->descriptor, level);
  return copy;
}

const UmberDescriptor *
umber_image_describe (UmberImage *self)
{
  return &self->descriptor;
}

/**
 * umber_image_get_format:
 * @self: an image
 *
 * Returns: the format of its texels
 * Since: 1.0
 */
UmberTexelFormat
umber_image_get_format (UmberImage *self)
{
  g_return_val_if_fail (UMBER_IS_IMAGE (self), UMBER_TEXEL_FORMAT_RGBA8);

  return self->descriptor.format;
}

/**
 * umber_image_get_width:
 * @self: an image
 *
 * Returns: that of its first level
 * Since: 1.0
 */
guint
umber_image_get_width (UmberImage *self)
{
  g_return_val_if_fail (UMBER_IS_IMAGE (self), 0);

  return self->descriptor.extent[0];
}

/**
 * umber_image_get_height:
 * @self: an image
 *
 * Returns: that of its first level
 * Since: 1.0
 */
guint
umber_image_get_height (UmberImage *self)
{
  g_return_val_if_fail (UMBER_IS_IMAGE (self), 0);

  return self->descriptor.extent[1];
}

/**
 * umber_image_get_depth:
 * @self: an image
 *
 * Returns: that of its first level
 * Since: 1.0
 */
guint
umber_image_get_depth (UmberImage *self)
{
  g_return_val_if_fail (UMBER_IS_IMAGE (self), 0);

  return self->descriptor.extent[2];
}

/**
 * umber_image_get_n_layers:
 * @self: an image
 *
 * Returns: the number of its layers, six for each cube
 * Since: 1.0
 */
guint
umber_image_get_n_layers (UmberImage *self)
{
  g_return_val_if_fail (UMBER_IS_IMAGE (self), 0);

  return self->descriptor.n_layers;
}

/**
 * umber_image_get_n_levels:
 * @self: an image
 *
 * Returns: the number of its levels
 * Since: 1.0
 */
guint
umber_image_get_n_levels (UmberImage *self)
{
  g_return_val_if_fail (UMBER_IS_IMAGE (self), 0);

  return self->descriptor.n_levels;
}

/**
 * umber_image_get_n_samples:
 * @self: an image
 *
 * Returns: the number of samples in each texel
 * Since: 1.0
 */
guint
umber_image_get_n_samples (UmberImage *self)
{
  g_return_val_if_fail (UMBER_IS_IMAGE (self), 0);

  return self->descriptor.n_samples;
}

/**
 * umber_image_get_buffer:
 * @self: an image
 *
 * Returns: (transfer none): where its texels are
 * Since: 1.0
 */
UmberBuffer *
umber_image_get_buffer (UmberImage *self)
{
  g_return_val_if_fail (UMBER_IS_IMAGE (self), NULL);

  return self->buffer;
}

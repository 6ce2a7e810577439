/* The ops on images, a step for each of the Vulkan specification's chapter "Image Operations".
 * Every texel is reached through umber_descriptor_locate(), which checks its bounds. */

#include "umber-descriptor.h"

#include <math.h>

/* Where a lookup falls in an image, whatever the level. */
typedef struct
{
  const UmberDescriptor *image;
  const UmberSamplerState *sampler;
  const UmberLookup *lookup;
  const UmberTexelInfo *format;
  guint n_axes;
  float position[3];  /* from 0 to 1 across the image, or across a cube's face */
  double slopes[2][3]; /* of that, along x and y of the screen */
  guint face;
  guint32 layer;      /* for a cube, of its first face */
} Spot;

static guint32
get_extent (const UmberDescriptor *image,
            guint                  axis,
            guint32                level)
{
  return MAX (image->extent[axis] >> level, 1);
}

guint8 *
umber_descriptor_locate (const UmberDescriptor *image,
                         guint32                x,
                         guint32                y,
                         guint32                z,
                         guint32                level)
{
  gsize width, height;

  if (level >= image->n_levels)
    return NULL;

  width = get_extent (image, 0, level);
  height = get_extent (image, 1, level);
  if (x >= width || y >= height || z >= get_extent (image, 2, level) * image->n_layers)
    return NULL;
  return image->data + image->level_offsets[level] +
         ((z * height + y) * width + x) * image->texel_size;
}

guint8 *
umber_descriptor_locate_sample (const UmberDescriptor *image,
                                guint32                x,
                                guint32                y,
                                guint32                z,
                                guint32                sample)
{
  guint8 *first = sample < image->n_samples ? umber_descriptor_locate (image, x, y, z, 0) : NULL;

  return first != NULL ? first + (gsize) sample * (image->size / image->n_samples) : NULL;
}

static guint
count_axes (UmberDimension dimension)
{
  return dimension == UMBER_DIMENSION_3D                                          ? 3
         : dimension == UMBER_DIMENSION_1D || dimension == UMBER_DIMENSION_BUFFER ? 1
                                                                                  : 2;
}

void
umber_descriptor_get_size (const UmberDescriptor *image,
                           UmberDimension         dimension,
                           guint32                level,
                           guint32               *size)
{
  guint32 n_layers = image->n_layers / (dimension == UMBER_DIMENSION_CUBE ? 6 : 1);

  for (guint i = 0; i < 3; i++)
    size[i] = level >= image->n_levels     ? 0
              : i < count_axes (dimension) ? get_extent (image, i, level)
                                           : n_layers;
}

/* Cubes */

/* Which axis of a direction gives a face's s, its t and its distance, and with which sign. */
static const struct { guint8 axis; gint8 sign; } faces[6][3] = {
  { { 2, -1 }, { 1, -1 }, { 0, 1 } },
  { { 2, 1 }, { 1, -1 }, { 0, -1 } },
  { { 0, 1 }, { 2, 1 }, { 1, 1 } },
  { { 0, 1 }, { 2, -1 }, { 1, -1 } },
  { { 0, 1 }, { 1, -1 }, { 2, 1 } },
  { { 0, -1 }, { 1, -1 }, { 2, -1 } },
};

/* In a tie, z wins over y, and y over x. */
static guint
choose_face (const float *direction)
{
  guint axis = 2;

  for (guint i = 2; i-- > 0;)
    if (fabsf (direction[i]) > fabsf (direction[axis]))
      axis = i;
  return 2 * axis + (direction[axis] < 0);
}

static double
along (guint        face,
       guint        face_axis,
       const float *vector)
{
  return (double) faces[face][face_axis].sign * vector[faces[face][face_axis].axis];
}

static double
project (guint        face,
         guint        face_axis,
         const float *direction)
{
  return along (face, face_axis, direction) / along (face, 2, direction) / 2 + 0.5;
}

static void
place_on_face (Spot *spot)
{
  const float *direction = spot->lookup->coordinate;
  guint face = spot->face = choose_face (direction);
  double distance = along (face, 2, direction);

  for (guint i = 0; i < 2; i++)
    {
      spot->position[i] = (float) project (face, i, direction);
      for (guint k = 0; k < 2; k++)
        {
          const float *change = k == 0 ? spot->lookup->ddx : spot->lookup->ddy;

          spot->slopes[k][i] = (distance * along (face, i, change) -
                                along (face, i, direction) * along (face, 2, change)) /
                               (2 * distance * distance);
        }
    }
}

/* Moves a texel that lies just over one edge of @face onto the face there, and returns that. */
static guint
cross_edge (guint   face,
            gint64  size,
            gint64 *index)
{
  float direction[3] = { 0 };

  for (guint i = 0; i < 3; i++)
    direction[faces[face][i].axis] =
      (float) (faces[face][i].sign * (i < 2 ? 2 * index[i] + 1 - size : size));

  face = choose_face (direction);
  for (guint i = 0; i < 2; i++)
    index[i] = (gint64) (project (face, i, direction) * (double) size);
  return face;
}

/* Placing */

/* A NaN gives @low. */
static double
limit (double number,
       double low,
       double high)
{
  return number > low ? MIN (number, high) : low;
}

static gboolean
is_cube (const Spot *spot)
{
  return spot->lookup->dimension == UMBER_DIMENSION_CUBE;
}

/* FALSE if no image is bound, and then @texel is all there is to say. */
static gboolean
place (Spot       *spot,
       UmberTexel *texel)
{
  const UmberLookup *lookup = spot->lookup;
  guint n_faces = is_cube (spot) ? 6 : 1;
  guint32 n_layers = spot->image->n_layers / n_faces;

  *texel = (UmberTexel) { 0 };
  if (n_layers == 0)
    return FALSE;

  spot->format = umber_texel_format_describe (spot->image->format);
  spot->n_axes = count_axes (lookup->dimension);
  for (guint i = 0; i < spot->n_axes; i++)
    {
      spot->position[i] = lookup->coordinate[i];
      spot->slopes[0][i] = lookup->ddx[i];
      spot->slopes[1][i] = lookup->ddy[i];
    }

  if (is_cube (spot))
    place_on_face (spot);
  if (lookup->flags & UMBER_LOOKUP_ARRAYED)
    spot->layer =
      n_faces * (guint32) limit (nearbyintf (lookup->coordinate[spot->n_axes + is_cube (spot)]), 0,
                                 n_layers - 1);
  return TRUE;
}

/* Before it is clamped. */
static double
get_lod (const Spot *spot)
{
  double lod = (double) spot->lookup->lod + spot->sampler->lod_bias, squares[2] = { 0 };

  if (!(spot->lookup->flags & UMBER_LOOKUP_GRADIENTS))
    return lod;

  for (guint k = 0; k < 2; k++)
    for (guint i = 0; i < spot->n_axes; i++)
      squares[k] += pow (spot->slopes[k][i] * spot->image->extent[i], 2);
  return lod + log2 (MAX (squares[0], squares[1])) / 2;
}

static double
clamp_lod (const Spot *spot,
           double      lod)
{
  return limit (lod, MAX (spot->sampler->min_lod, spot->lookup->min_lod), spot->sampler->max_lod);
}

/* Integers are never blended. */
static gboolean
blends (const Spot *spot,
        UmberFilter filter)
{
  return filter == UMBER_FILTER_LINEAR && spot->format->encoding < UMBER_ENCODING_SINT;
}

/* It has a fraction only if two levels are blended. */
static double
choose_level (const Spot *spot,
              double      lod)
{
  double level = limit (lod, 0, spot->image->n_levels - 1);

  return blends (spot, spot->sampler->mip_filter) ? level : ceil (level + 0.5) - 1;
}

/* Sets @index to the texel that holds the spot, or with a @shift of a half to the first of those
 * that a linear filter takes; and @weights to how far the spot is on to the next. */
static void
find_texel (const Spot *spot,
            guint32     level,
            double      shift,
            gint64     *index,
            double     *weights)
{
  for (guint i = 0; i < spot->n_axes; i++)
    {
      float extent = (float) get_extent (spot->image, i, level);
      double u = is_cube (spot) ? limit (spot->position[i] * extent, 0, nextafterf (extent, 0))
                                : limit (spot->position[i] * extent, -0x1p40, 0x1p40);

      index[i] = (gint64) floor (u - shift) + (is_cube (spot) ? 0 : spot->lookup->offset[i]);
      weights[i] = u - shift - floor (u - shift);
    }
}

/* Reading */

static gint64
modulo (gint64 a,
        gint64 b)
{
  return (a % b + b) % b;
}

static gint64
mirror (gint64 index)
{
  return index >= 0 ? index : -1 - index;
}

/* The border is at -1 and at @size. */
static gint64
wrap (UmberAddressMode mode,
      gint64           index,
      gint64           size)
{
  switch (mode)
    {
    case UMBER_ADDRESS_MODE_REPEAT:
      return modulo (index, size);
    case UMBER_ADDRESS_MODE_MIRROR:
      return size - 1 - mirror (modulo (index, 2 * size) - size);
    case UMBER_ADDRESS_MODE_BORDER:
      return CLAMP (index, -1, size);
    case UMBER_ADDRESS_MODE_MIRROR_ONCE:
      return MIN (mirror (index), size - 1);
    default:
      return CLAMP (index, 0, size - 1);
    }
}

/* The border colour has only the channels of the format. */
static void
read_border (const Spot *spot,
             UmberTexel *texel)
{
  UmberBorder border = spot->sampler->border;

  for (guint i = 0; i < 4; i++)
    {
      gboolean is_one = spot->format->bits[i] == 0
                          ? i == 3
                          : border == UMBER_BORDER_WHITE || (border == UMBER_BORDER_BLACK && i == 3);

      if (spot->format->encoding >= UMBER_ENCODING_SINT)
        texel->i[i] = is_one;
      else
        texel->f[i] = (float) is_one;
    }
}

static float
compare (const Spot *spot,
         float       depth)
{
  UmberComparison comparison = spot->sampler->comparison;
  float reference = spot->lookup->reference;

  if (spot->format->encoding == UMBER_ENCODING_UNORM)
    reference = (float) limit (reference, 0, 1);
  if (isunordered (reference, depth))
    return (float) (comparison == UMBER_COMPARISON_NOT_EQUAL ||
                    comparison == UMBER_COMPARISON_ALWAYS);
  return (float) (comparison >> ((reference >= depth) + (reference > depth)) & 1);
}

static void
read_texel (const Spot   *spot,
            guint32       level,
            guint         face,
            const gint64 *index,
            UmberTexel   *texel)
{
  const guint8 *bytes = umber_descriptor_locate (spot->image, index[0], index[1],
                                                 index[2] + spot->layer + face, level);

  if (bytes != NULL)
    umber_texel_decode (spot->image->format, bytes, texel);
  else
    read_border (spot, texel);

  if (spot->lookup->flags & UMBER_LOOKUP_COMPARES)
    texel->f[0] = compare (spot, texel->f[0]);
}

/* Past a corner there is no texel, and the mean of the three that meet there stands in. */
static void
read_seamlessly (const Spot *spot,
                 guint32     level,
                 gint64      x,
                 gint64      y,
                 UmberTexel *texel)
{
  gint64 size = get_extent (spot->image, 0, level), index[3] = { x, y };
  gint64 near_x = CLAMP (x, 0, size - 1), near_y = CLAMP (y, 0, size - 1);
  UmberTexel others[2];

  if (x == near_x || y == near_y)
    {
      guint face = x == near_x && y == near_y ? spot->face : cross_edge (spot->face, size, index);

      read_texel (spot, level, face, index, texel);
      return;
    }

  read_seamlessly (spot, level, near_x, near_y, texel);
  read_seamlessly (spot, level, x, near_y, &others[0]);
  read_seamlessly (spot, level, near_x, y, &others[1]);
  for (guint i = 0; i < 4 && blends (spot, UMBER_FILTER_LINEAR); i++)
    texel->f[i] = (float) (((double) texel->f[i] + others[0].f[i] + others[1].f[i]) / 3);
}

/* The texel at @first, or one further along each axis that has a bit in @corner. */
static void
read_corner (const Spot   *spot,
             guint32       level,
             const gint64 *first,
             guint         corner,
             UmberTexel   *texel)
{
  gint64 index[3] = { 0 };

  if (is_cube (spot))
    {
      read_seamlessly (spot, level, first[0] + (corner & 1), first[1] + (corner >> 1), texel);
      return;
    }

  for (guint i = 0; i < spot->n_axes; i++)
    index[i] = wrap (spot->sampler->address_modes[i], first[i] + (corner >> i & 1),
                     get_extent (spot->image, i, level));
  read_texel (spot, level, 0, index, texel);
}

/* Filtering */

static void
filter_level (const Spot *spot,
              guint32     level,
              gboolean    is_linear,
              UmberTexel *texel)
{
  gint64 first[3] = { 0 };
  double weights[3] = { 0 }, sums[4] = { 0 };

  find_texel (spot, level, is_linear ? 0.5 : 0, first, weights);
  if (!is_linear)
    {
      read_corner (spot, level, first, 0, texel);
      return;
    }

  for (guint corner = 0; corner < 1u << spot->n_axes; corner++)
    {
      double weight = 1;

      for (guint i = 0; i < spot->n_axes; i++)
        weight *= corner >> i & 1 ? weights[i] : 1 - weights[i];
      if (weight == 0)
        continue;

      read_corner (spot, level, first, corner, texel);
      for (guint i = 0; i < 4; i++)
        sums[i] += weight * texel->f[i];
    }

  for (guint i = 0; i < 4; i++)
    texel->f[i] = (float) sums[i];
}

void
umber_descriptor_sample (const UmberDescriptor   *image,
                         const UmberSamplerState *sampler,
                         const UmberLookup       *lookup,
                         UmberTexel              *texel)
{
  Spot spot = { image, sampler, lookup };
  double lod, level, weight;
  gboolean is_linear;
  UmberTexel smaller;

  if (!place (&spot, texel))
    return;

  lod = clamp_lod (&spot, get_lod (&spot));
  is_linear = blends (&spot, lod > 0 ? sampler->min_filter : sampler->mag_filter);
  weight = modf (choose_level (&spot, lod), &level);
  filter_level (&spot, (guint32) level, is_linear, texel);
  if (weight == 0)
    return;

  filter_level (&spot, (guint32) level + 1, is_linear, &smaller);
  for (guint i = 0; i < 4; i++)
    texel->f[i] = (float) ((1 - weight) * texel->f[i] + weight * smaller.f[i]);
}

void
umber_descriptor_gather (const UmberDescriptor   *image,
                         const UmberSamplerState *sampler,
                         const UmberLookup       *lookup,
                         guint                    component,
                         UmberTexel              *texel)
{
  static const guint8 corners[] = { 2, 3, 1, 0 };
  Spot spot = { image, sampler, lookup };
  gint64 first[3] = { 0 };
  double weights[3];

  if (!place (&spot, texel))
    return;

  find_texel (&spot, 0, 0.5, first, weights);
  for (guint i = 0; i < 4; i++)
    {
      UmberTexel one;

      read_corner (&spot, 0, first, corners[i], &one);
      texel->u[i] = one.u[component];
    }
}

void
umber_descriptor_get_lod (const UmberDescriptor   *image,
                          const UmberSamplerState *sampler,
                          const UmberLookup       *lookup,
                          UmberTexel              *texel)
{
  Spot spot = { image, sampler, lookup };

  if (!place (&spot, texel))
    return;

  texel->f[0] = (float) choose_level (&spot, clamp_lod (&spot, get_lod (&spot)));
  texel->f[1] = (float) get_lod (&spot);
}

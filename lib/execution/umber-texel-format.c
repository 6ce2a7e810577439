/* Converts between a texel's bytes and its channels, by one table of formats. */

#include "umber-descriptor.h"

#include <string.h>

#include "umber-arithmetic-private.h"

#define FORMAT(name, encoding, r, g, b, a, ...)                               \
  [UMBER_TEXEL_FORMAT_##name] = {                                             \
    UMBER_ENCODING_##encoding, ((r) + (g) + (b) + (a)) / 8, { r, g, b, a }, __VA_ARGS__ \
  }
/* With one, two and four channels. */
#define FAMILY(n, suffix, encoding)                                                           \
  FORMAT (R##n##suffix, encoding, n, 0, 0, 0), FORMAT (RG##n##suffix, encoding, n, n, 0, 0), \
    FORMAT (RGBA##n##suffix, encoding, n, n, n, n)

static const UmberTexelInfo formats[] = {
  FAMILY (8, , UNORM),
  FAMILY (16, , UNORM),
  FAMILY (8, SNORM, SNORM),
  FAMILY (16, SNORM, SNORM),
  FAMILY (16, F, FLOAT),
  FAMILY (32, F, FLOAT),
  FAMILY (8, I, SINT),
  FAMILY (16, I, SINT),
  FAMILY (32, I, SINT),
  FAMILY (8, UI, UINT),
  FAMILY (16, UI, UINT),
  FAMILY (32, UI, UINT),
  FORMAT (R64I, SINT, 64, 0, 0, 0),
  FORMAT (R64UI, UINT, 64, 0, 0, 0),
  FORMAT (R11G11B10F, FLOAT, 11, 11, 10, 0),
  FORMAT (RGB10A2, UNORM, 10, 10, 10, 2),
  FORMAT (RGB10A2UI, UINT, 10, 10, 10, 2),
  FORMAT (RGB32F, FLOAT, 32, 32, 32, 0),
  FORMAT (RGB32I, SINT, 32, 32, 32, 0),
  FORMAT (RGB32UI, UINT, 32, 32, 32, 0),
  FORMAT (RGB8, UNORM, 8, 8, 8, 0),
  FORMAT (BGRA8, UNORM, 8, 8, 8, 8, TRUE),
  FORMAT (RGBA8SRGB, SRGB, 8, 8, 8, 8),
  FORMAT (BGRA8SRGB, SRGB, 8, 8, 8, 8, TRUE),
};

const UmberTexelInfo *
umber_texel_format_describe (UmberTexelFormat format)
{
  return (guint) format < G_N_ELEMENTS (formats) && formats[format].size != 0 ? &formats[format]
                                                                              : NULL;
}

/**
 * umber_texel_format_get_size:
 * @format: a format
 *
 * Returns: the bytes of a texel, or 0 if no format has that number
 * Since: 1.0
 */
guint
umber_texel_format_get_size (UmberTexelFormat format)
{
  return (guint) format < G_N_ELEMENTS (formats) ? formats[format].size : 0;
}

static guint32
ones (guint bits)
{
  return G_MAXUINT32 >> (32 - bits);
}

static guint32
bits_of (double number)
{
  return (guint32) encode_float (number, 32);
}

static UmberEncoding
get_encoding (const UmberTexelInfo *info,
              guint                 channel)
{
  return info->encoding == UMBER_ENCODING_SRGB && channel == 3 ? UMBER_ENCODING_UNORM
                                                               : info->encoding;
}

static guint
get_channel (const UmberTexelInfo *info,
             guint                 position)
{
  return info->is_bgr && position < 3 ? 2 - position : position;
}

static guint32
decode_channel (UmberEncoding encoding,
                guint         bits,
                guint32       field)
{
  gint32 extended = (gint32) (field << (32 - bits)) >> (32 - bits);
  double fraction = (double) field / ones (bits);

  switch (encoding)
    {
    case UMBER_ENCODING_UNORM:
      return bits_of (fraction);
    case UMBER_ENCODING_SNORM:
      return bits_of (MAX ((double) extended / ones (bits - 1), -1));
    case UMBER_ENCODING_SRGB:
      return bits_of (fraction <= 0.04045 ? fraction / 12.92
                                          : pow ((fraction + 0.055) / 1.055, 2.4));
    case UMBER_ENCODING_FLOAT: /* A narrow one is a half without its sign and its last bits. */
      return bits == 32 ? field : bits_of (half_to_double (bits < 16 ? field << (15 - bits) : field));
    case UMBER_ENCODING_SINT:
      return (guint32) extended;
    default:
      return field;
    }
}

/* Five bits of exponent and no sign. What is finite stays so. */
static guint32
encode_narrow_float (double number,
                     int    n_fraction_bits)
{
  guint32 infinity = 0x1fu << n_fraction_bits;
  int exponent;

  if (isnan (number))
    return infinity | 1;
  if (number <= 0)
    return 0;
  if (isinf (number))
    return infinity;

  exponent = MAX (ilogb (number), -14);
  return MIN (((guint32) (exponent + 14) << n_fraction_bits) +
                (guint32) nearbyint (ldexp (number, n_fraction_bits - exponent)),
              infinity - 1);
}

static guint32
encode_channel (UmberEncoding encoding,
                guint         bits,
                guint32       word)
{
  float number = (FloatBits) { .bits32 = word }.f32;
  float fraction = number > 0 ? MIN (number, 1) : 0;
  gint32 highest = (gint32) (ones (bits) >> 1);

  switch (encoding)
    {
    case UMBER_ENCODING_UNORM:
      return (guint32) lrintf (fraction * (float) ones (bits));
    case UMBER_ENCODING_SNORM:
      return isnan (number) ? 0 : (guint32) lrintf (CLAMP (number, -1, 1) * (float) highest);
    case UMBER_ENCODING_SRGB:
      return (guint32) lrint (ones (bits) * (fraction <= 0.0031308
                                               ? fraction * 12.92
                                               : 1.055 * pow (fraction, 1 / 2.4) - 0.055));
    case UMBER_ENCODING_FLOAT:
      return bits == 32   ? word
             : bits == 16 ? half_from_double (number)
                          : encode_narrow_float (number, (int) bits - 5);
    case UMBER_ENCODING_SINT:
      return (guint32) CLAMP ((gint32) word, -highest - 1, highest);
    default:
      return MIN (word, ones (bits));
    }
}

/* No channel straddles two words, and the host is little-endian, as buffers are. */

void
umber_texel_decode (UmberTexelFormat format,
                    const guint8    *bytes,
                    UmberTexel      *texel)
{
  const UmberTexelInfo *info = &formats[format];
  guint32 words[4] = { 0 };

  *texel = (UmberTexel) { .u[3] = info->encoding >= UMBER_ENCODING_SINT ? 1 : bits_of (1) };
  memcpy (info->bits[0] == 64 ? texel->u : words, bytes, info->size);

  for (guint i = 0, at = 0; i < 4 && info->bits[i] % 64 != 0; at += info->bits[i++])
    texel->u[get_channel (info, i)] = decode_channel (
      get_encoding (info, i), info->bits[i], words[at / 32] >> at % 32 & ones (info->bits[i]));
}

void
umber_texel_encode (UmberTexelFormat  format,
                    const UmberTexel *texel,
                    guint8           *bytes)
{
  const UmberTexelInfo *info = &formats[format];
  guint32 words[4] = { 0 };

  for (guint i = 0, at = 0; i < 4 && info->bits[i] % 64 != 0; at += info->bits[i++])
    {
      guint32 field =
        encode_channel (get_encoding (info, i), info->bits[i], texel->u[get_channel (info, i)]);

      words[at / 32] |= (field & ones (info->bits[i])) << at % 32;
    }

  memcpy (bytes, info->bits[0] == 64 ? texel->u : words, info->size);
}

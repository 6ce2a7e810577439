/* What the op table's arithmetic needs beyond libm. */

#pragma once

#include <glib.h>
#include <math.h>

static inline guint32
reverse_bits (guint64 word)
{
  guint32 reversed = 0;

  for (int i = 0; i < 32; i++)
    reversed |= (guint32) (word >> i & 1) << (31 - i);
  return reversed;
}

static inline int
highest_bit (guint64 word)
{
  return word != 0 ? 63 - __builtin_clzll (word) : -1;
}

static inline double
hermite (double t)
{
  t = fmin (fmax (t, 0), 1);
  return t * t * (3 - 2 * t);
}

/* Rounds to the nearest 16-bit float, and to even in a tie. */
static inline guint16
half_from_double (double number)
{
  int sign = signbit (number) ? 0x8000 : 0;
  int exponent;

  number = fabs (number);
  if (isnan (number))
    return sign | 0x7e00;
  if (number >= 65520)
    return sign | 0x7c00;

  /* The leading bit of the significand adds one to the exponent, and rounding may add another. */
  exponent = number < 0x1p-14 ? -14 : ilogb (number);
  return sign | (((exponent + 14) << 10) + (int) nearbyint (ldexp (number, 10 - exponent)));
}

static inline double
half_to_double (guint16 half)
{
  int exponent = half >> 10 & 0x1f;
  int fraction = half & 0x3ff;
  double magnitude;

  if (exponent == 0x1f)
    magnitude = fraction != 0 ? NAN : INFINITY;
  else
    magnitude = exponent != 0 ? ldexp (fraction | 0x400, exponent - 25) : ldexp (fraction, -24);
  return half & 0x8000 ? -magnitude : magnitude;
}

static inline double
rounded (double number,
         int    bits)
{
  return bits == 16   ? half_to_double (half_from_double (number))
         : bits == 32 ? (float) number
                      : number;
}

typedef union
{
  guint64 bits64;
  double f64;
  guint32 bits32;
  float f32;
} FloatBits;

/* These two are for floats of 16, 32 or 64 bits. */
static inline guint64
encode_float (double number,
              guint  width)
{
  return width == 16   ? half_from_double (number)
         : width == 32 ? (FloatBits) { .f32 = (float) number }.bits32
                       : (FloatBits) { .f64 = number }.bits64;
}

static inline double
decode_float (guint64 bits,
              guint   width)
{
  return width == 16   ? half_to_double ((guint16) bits)
         : width == 32 ? (FloatBits) { .bits32 = (guint32) bits }.f32
                       : (FloatBits) { .bits64 = bits }.f64;
}

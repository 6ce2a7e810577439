/* HLSL's arithmetic, a lane at a time. */

#include "tree.h"

/* So small that sums and products are exact in whatever order a driver takes them. */
#define MAX_HALF (32 * FLOAT_ONE)
#define MAX_FLOAT (4096 * FLOAT_ONE)

static Number
fit (Number number,
     Scalar scalar)
{
  Number range = (Number) 1 << scalar_infos[scalar].bits;

  if (number == UNDEFINED)
    return UNDEFINED;
  if (scalar == BOOL)
    return number != 0;
  if (IS_IN (scalar, FLOATS))
    return ABS (number) <= (scalar == HALF ? MAX_HALF : MAX_FLOAT) ? number : UNDEFINED;

  number &= range - 1;
  return IS_IN (scalar, SIGNED) && number >= range / 2 ? number - range : number;
}

Number
number_convert (Number number,
                Scalar from,
                Scalar to)
{
  if (number == UNDEFINED || to == BOOL || IS_IN (from, FLOATS) == IS_IN (to, FLOATS))
    return fit (number, to);
  if (IS_IN (to, FLOATS))
    return fit (number * FLOAT_ONE, to);
  return number < 0 && IS_IN (to, UNSIGNED) ? UNDEFINED : number / FLOAT_ONE;
}

/* a * b + c */
static Number
multiply_add (Number a,
              Number b,
              Number c,
              Number one,
              guint  bits)
{
  if (one == 1)
    return (guint64) a * (guint64) b + (guint64) c;
  if (a * b % one != 0 || fit (a * b / one, bits == 16 ? HALF : FLOAT) == UNDEFINED)
    return UNDEFINED;
  return a * b / one + c;
}

/* A device may multiply by the reciprocal of a float, which is exact only for a power of two. */
static gboolean
can_divide (Number a,
            Number b,
            Number one,
            guint  bits)
{
  if (one == 1)
    return b != 0 && (b != -1 || a != -((Number) 1 << (bits - 1)));
  return b > 0 && (b & (b - 1)) == 0 && a * one % b == 0;
}

static Number
round_to_even (Number a,
               Number one)
{
  return (a + one / 2 - !(a & one)) & -one;
}

static Number
reverse_bits (Number a,
              guint  bits)
{
  Number result = 0;

  for (guint i = 0; i < bits; i++)
    result = result << 1 | (a >> i & 1);
  return result;
}

/* Of a float that is no zero, since the sign of one is not kept. */
static Number
get_float_bits (Number a)
{
  union { float value; guint32 bits; } pun = { (float) a / FLOAT_ONE };

  return a != 0 ? (Number) pun.bits : UNDEFINED;
}

#define ROUNDED (1 << HALF | 1 << FLOAT)
#define COUNT(b) ((b) & (bits - 1))
#define MAD(a, b, c) multiply_add (a, b, c, one, bits)
#define DIVIDING(result) (can_divide (a, b, one, bits) ? (result) : UNDEFINED)

/* twice (), pair () and the macros are the prelude's. */
#define OPERATIONS(X)                                                                             \
  X (add,      "$ + #",           SUM,      NUMBERS,    "vv",  SAME, a + b)                       \
  X (subtract, "$ - #",           SUM,      NUMBERS,    "vv",  SAME, a - b)                       \
  X (multiply, "$ * #",           PRODUCT,  NUMBERS,    "vv",  SAME, MAD (a, b, 0))               \
  X (divide,   "$ / #",           PRODUCT,  NUMBERS,    "xd",  SAME, DIVIDING (a * one / b))      \
  X (modulo,   "$ % #",           PRODUCT,  NUMBERS,    "xd",  SAME, DIVIDING (a % b))            \
  X (bit_and,  "$ & #",           BIT_AND,  INTEGERS,   "vv",  SAME, a & b)                       \
  X (bit_or,   "$ | #",           BIT_OR,   INTEGERS,   "vv",  SAME, a | b)                       \
  X (bit_xor,  "$ ^ #",           BIT_XOR,  INTEGERS,   "vv",  SAME, a ^ b)                       \
  X (left,     "$ << #",          SHIFT,    INTEGERS,   "xv",  SAME, (guint64) a << COUNT (b))    \
  X (right,    "$ >> #",          SHIFT,    INTEGERS,   "xv",  SAME, a >> COUNT (b))              \
  X (negate,   "-#",              PREFIX,   NUMBERS,    "x",   SAME, -a)                          \
  X (invert,   "~$",              PREFIX,   INTEGERS,   "x",   SAME, ~a)                          \
  X (not,      "!$",              PREFIX,   SCALARS,    "x",   BOOL, !a)                          \
  X (less,     "$ < #",           RELATION, NUMBERS,    "vv",  BOOL, a < b)                       \
  X (at_most,  "$ <= #",          RELATION, NUMBERS,    "vv",  BOOL, a <= b)                      \
  X (greater,  "$ > #",           RELATION, NUMBERS,    "vv",  BOOL, a > b)                       \
  X (at_least, "$ >= #",          RELATION, NUMBERS,    "vv",  BOOL, a >= b)                      \
  X (equal,    "$ == #",          EQUALITY, SCALARS,    "vv",  BOOL, a == b)                      \
  X (unequal,  "$ != #",          EQUALITY, SCALARS,    "vv",  BOOL, a != b)                      \
  X (and,      "and(@, @)",       POSTFIX,  BOOLS,      "vv",  SAME, a && b)                      \
  X (or,       "or(@, @)",        POSTFIX,  BOOLS,      "vv",  SAME, a || b)                      \
  X (select,   "select(@, @, @)", POSTFIX,  SCALARS,    "cvv", SAME, a ? b : c)                   \
  X (min,      "min(@, @)",       POSTFIX,  NUMBERS,    "vv",  SAME, MIN (a, b))                  \
  X (max,      "max(@, @)",       POSTFIX,  NUMBERS,    "vv",  SAME, MAX (a, b))                  \
  X (clamp,    "clamp(@, 1, 9)",  POSTFIX,  NUMBERS,    "x",   SAME, CLAMP (a, one, 9 * one))     \
  X (abs,      "abs(@)",          POSTFIX,  NUMBERS,    "x",   SAME, ABS (a))                     \
  X (sign,     "sign(@)",         POSTFIX,  SIGNED | FLOATS, "x", INT, (a > 0) - (a < 0))         \
  X (mad,      "mad(@, @, @)",    POSTFIX,  NUMBERS,    "vvv", SAME, MAD (a, b, c))               \
  X (floor,    "floor(@)",        POSTFIX,  ROUNDED,    "x",   SAME, a & -one)                    \
  X (ceil,     "ceil(@)",         POSTFIX,  ROUNDED,    "x",   SAME, -(-a & -one))                \
  X (trunc,    "trunc(@)",        POSTFIX,  ROUNDED,    "x",   SAME, a - a % one)                 \
  X (round,    "round(@)",        POSTFIX,  ROUNDED,    "x",   SAME, round_to_even (a, one))      \
  X (frac,     "frac(@)",         POSTFIX,  ROUNDED,    "x",   SAME, a & (one - 1))               \
  X (fmod,     "fmod(@, @)",      POSTFIX,  ROUNDED,    "xd",  SAME, DIVIDING (a % b))            \
  X (step,     "step(@, @)",      POSTFIX,  ROUNDED,    "vv",  SAME, b >= a ? one : 0)            \
  X (lerp,     "lerp(@, @, 0.5)", POSTFIX,  ROUNDED,    "vv",  SAME, MAD (b - a, one / 2, a))     \
  X (saturate, "saturate(@)",     POSTFIX,  FLOATS,     "x",   SAME, CLAMP (a, 0, one))           \
  X (count,    "countbits(@)",    POSTFIX,  UNSIGNED,   "x",   UINT, __builtin_popcountll (a))    \
  X (reverse,  "reversebits(@)",  POSTFIX,  UNSIGNED,   "x",   SAME, reverse_bits (a, bits))      \
  X (lowest,   "firstbitlow(@)",  POSTFIX,  1 << UINT,  "x",   SAME, g_bit_nth_lsf (a, -1))       \
  X (highest,  "firstbithigh(@)", POSTFIX,  1 << UINT,  "x",   SAME, g_bit_nth_msf (a, -1))       \
  X (asint,    "asint(@)",        POSTFIX,  WORDS,      "x",   INT,  a)                           \
  X (asuint,   "asuint(@)",       POSTFIX,  1 << FLOAT, "x",   UINT, get_float_bits (a))          \
  X (twice,    "twice(@)",        POSTFIX,  NUMBERS,    "x",   SAME, a + a)                       \
  X (pair,     "pair(@, @).gap()", POSTFIX, NUMBERS,    "xx",  SAME, b - a)                       \
  X (larger,   "LARGER(@, @)",    POSTFIX,  NUMBERS,    "mm",  SAME, MAX (a, b))                  \
  X (pasted,   "CALL(m, in, @, @)", POSTFIX, NUMBERS,   "vv",  SAME, MIN (a, b))

#define X(name, format, precedence, accepted, operands, result, expression)          \
  static Number compute_##name (Number a, Number b, Number c, Number one, guint bits) \
  {                                                                                   \
    return (expression);                                                              \
  }
OPERATIONS (X)
#undef X

#define X(name, format, precedence, accepted, operands, result, expression) \
  { format, precedence, accepted, operands, result, compute_##name },
const Operation operations[] = { OPERATIONS (X) };
#undef X

const guint n_operations = G_N_ELEMENTS (operations);

const Operation *
operation_find (const char *format)
{
  const Operation *operation = operations;

  while (!g_str_equal (operation->format, format))
    operation++;
  return operation;
}

Number
operation_apply (const Operation *self,
                 Scalar           scalar,
                 Number           a,
                 Number           b,
                 Number           c)
{
  Number one = IS_IN (scalar, FLOATS) ? FLOAT_ONE : 1;

  if (a == UNDEFINED || b == UNDEFINED || c == UNDEFINED)
    return UNDEFINED;
  return fit (self->compute (a, b, c, one, scalar_infos[scalar].bits),
              self->result == SAME ? scalar : self->result);
}

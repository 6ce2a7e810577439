/* What the reader and the writer of `.uib` agree on. docs/binary-format.md specifies it, and none of
 * it may change within a version. */

#pragma once

#include <umber-plugin.h>

#define BINARY_MAGIC "\x89UIB"
#define BINARY_VERSION 1

#define BINARY_VERSION_AT 4
#define BINARY_CHECKSUM_AT 5
#define BINARY_HEADER_SIZE 9

/* A number's code has an order: so many of its low bits are always written. */
enum
{
  ORDER_TINY = 0,
  ORDER_SMALL = 1,
  ORDER_OP = 2,
  ORDER_COUNT = 3,
};

/* Each of these three is written as so many zero bits, and then a one unless it is the last. */
typedef enum
{
  OPERAND_LOCAL,
  OPERAND_GLOBAL,
  OPERAND_KNOWN,
  OPERAND_CONSTANT,
  OPERAND_UNDEFINED,
  OPERAND_STRING,
  N_OPERAND_TAGS
} OperandTag;

typedef enum
{
  TYPE_NUMERIC,
  TYPE_KNOWN,
  TYPE_NEW,
  TYPE_VOID,
  N_TYPE_TAGS
} TypeTag;

typedef enum
{
  OFFSET_NEXT, /* where the member before it ends */
  OFFSET_NONE,
  OFFSET_STATED,
  N_OFFSET_TAGS
} OffsetTag;

typedef enum
{
  LENGTH_FIXED,
  LENGTH_UNSIZED,
  LENGTH_SPECIALIZED,
  N_LENGTH_TAGS
} LengthTag;

/* Two codes among the ops that are none. Constants and strings never stand in a region. */
#define OP_WITH_EXTRAS UMBER_OP_CONSTANT /* the next instruction has flags, a name or attributes */
#define OP_BY_NAME UMBER_OP_STRING       /* a plugin's */

/* The usual ops and bases, the most usual first. An op is written as its place in this list, or if
 * it has none as its number plus the list's length. */
#define N_RANKED_OPS 60
#define N_BASES 12
extern const guint16 binary_ranked_ops[N_RANKED_OPS];
extern const guint8 binary_ranked_bases[N_BASES];

/* Fills the four bytes at @checksum. */
void binary_checksum (const guint8 *body, gsize size, guint8 *checksum);

/* How many operands an instruction has, where its op or its first operand says; else -1. */
int binary_count_operands (UmberModule *module, UmberOp op, UmberValue first);

/* The bits of a float's fraction. The rest are its exponent and its sign. */
static inline guint
binary_fraction_bits (guint bits)
{
  return bits == 16 ? 10 : bits == 32 ? 23 : 52;
}

/* The bits that tell one of @count things. */
static inline guint
binary_index_bits (guint count)
{
  return count > 1 ? g_bit_storage (count - 1) : 0;
}

/* Gives NULL only for a module that is not valid. */
GBytes *binary_write (UmberModule *module, GError **error);
/* The module is valid afterwards, or else the error's message has the offset and the cause. */
gboolean binary_read (UmberModule *module, GBytes *bytes, GError **error);

/* Works out where the numbers of a value go in a block. It only lists the stores, so that a packer
 * can make all or none of them. */

#pragma once

#include "umber-data-type.h"

#define UMBER_MAX_BLOCK_MIB 256
#define UMBER_MAX_BLOCK_SIZE ((guint64) UMBER_MAX_BLOCK_MIB << 20)

/* A part of a block. */
typedef struct
{
  GByteArray *block;
  UmberDataType *type; /* for a part of a matrix or a vector, that of the whole */
  UmberTypeKind kind;
  guint64 offset;
  guint64 extent; /* how long the block must be to have the element that this lies in */
  guint matrix_stride;
  gboolean row_major;
} UmberSpot;

typedef struct
{
  GByteArray *block;
  guint offset;
  guint size;
  guint extent;
  guint64 bits;
} UmberStore;

UmberSpot umber_spot_for_block (GByteArray *block, UmberDataType *type);

/* Moves @spot along a path such as "lights[2].color". @path is where it is, for messages. */
gboolean umber_spot_follow (UmberSpot *spot, GString *path, const char *steps, GError **error);

/* Appends an UmberStore for each number in @value. */
gboolean umber_spot_plan (const UmberSpot *spot, GString *path, GVariant *value, GArray *stores,
                          GError **error);

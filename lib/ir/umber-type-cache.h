/* Types are interned, so equal types are equal handles. Scalars, vectors and matrices sit in one
 * immutable table, and their handles hold in every module. A module's cache has the rest. */

#pragma once

#include <glib-object.h>

#include "umber-enums.h"
#include "umber-handles.h"

G_BEGIN_DECLS

#define UMBER_TYPE_TYPE_CACHE (umber_type_cache_get_type ())

UMBER_AVAILABLE_IN_1_0
G_DECLARE_FINAL_TYPE (UmberTypeCache, umber_type_cache, UMBER, TYPE_CACHE, GObject)

#ifndef __GI_SCANNER__

/* The shared table's layout. A vector is one column, and a scalar is one lane of it. */
#define UMBER_NUMERIC(base, columns, rows) \
  ((UmberType) (1 + (base) * 16 + ((columns) - 1) * 4 + ((rows) - 1)))
#define UMBER_VECTOR(base, lanes) UMBER_NUMERIC (base, 1, lanes)
#define UMBER_SCALAR(base) UMBER_NUMERIC (base, 1, 1)

#define UMBER_BOOL UMBER_SCALAR (UMBER_BASE_BOOL)
#define UMBER_I32 UMBER_SCALAR (UMBER_BASE_I32)
#define UMBER_U32 UMBER_SCALAR (UMBER_BASE_U32)
#define UMBER_F32 UMBER_SCALAR (UMBER_BASE_F32)

#define UMBER_NO_OFFSET G_MAXUINT32

typedef enum /*< skip >*/
{
  /* The base of a scalar, a vector or a matrix. */
  UMBER_TRAIT_BOOL = 1 << 0,
  UMBER_TRAIT_SIGNED = 1 << 1,
  UMBER_TRAIT_UNSIGNED = 1 << 2,
  UMBER_TRAIT_FLOAT = 1 << 3,
  UMBER_TRAIT_INTEGER = UMBER_TRAIT_SIGNED | UMBER_TRAIT_UNSIGNED,

  /* A struct that is the whole of a buffer or of the push constants. */
  UMBER_TRAIT_BLOCK = 1 << 4,

  /* True of a type when they are true of any part of it. */
  UMBER_TRAIT_HOLDS_RESOURCE = 1 << 5, /* a pointer, or any kind after that in the enum */
  UMBER_TRAIT_HOLDS_BOOL = 1 << 6,
  UMBER_TRAIT_UNSIZED = 1 << 7,        /* an array whose length is known only at run time */
  UMBER_TRAIT_SPECIALIZED = 1 << 8,    /* an array whose length is a specialization constant */
  UMBER_TRAIT_NOT_LAID_OUT = 1 << 9,   /* an offset or a stride is missing */
  UMBER_TRAIT_HOLDS_RAY_QUERY = 1 << 10,
} UmberTraits;

typedef struct
{
  const char *name;      /* or NULL */
  UmberType type;
  guint32 offset;        /* or UMBER_NO_OFFSET */
  guint32 matrix_stride; /* of a matrix or of arrays of them; 0 without a layout */
  gboolean row_major;    /* the stride is between rows, not between columns */
  guint32 padding[4];    /* zero */
} UmberMember;

/* All that is known of a type. It lives as long as the cache, and may gain fields at its end. */
typedef struct
{
  UmberTypeKind kind;
  UmberBase base;          /* scalar, vector, matrix; an image's texels */
  UmberTraits traits;
  guint bits;              /* of the base; 1 for bool */
  guint length;            /* lanes (1 in a scalar), columns, elements or members */
  UmberType element;       /* a lane (a scalar is its own), column, element or pointee */
  UmberType bare;          /* the twin without offsets, strides, majorness and blocks */
  guint32 components;      /* scalars and resources inside; saturates, as does size */
  guint32 size;            /* bytes, if laid out; a struct ends with its last member */
  guint depth;             /* of arrays, structs and pointers around one another */
  guint32 stride;          /* array: bytes from one element to the next, or 0 */
  UmberValue length_value; /* array: the specialization constant that is its length */
  UmberMode mode;          /* pointer */
  UmberDimension dimension;
  UmberImageFlags image_flags;
  UmberFormat format;
  const char *name;        /* struct; or NULL */
  const UmberMember *members;
} UmberTypeInfo;

UMBER_AVAILABLE_IN_1_0
const UmberTypeInfo *umber_type_cache_describe (UmberTypeCache *cache, UmberType type)
  __attribute__ ((returns_nonnull));

/* One more than the highest handle, for arrays that are indexed by type. */
UMBER_AVAILABLE_IN_1_0
guint umber_type_cache_get_bound (UmberTypeCache *cache);

/* 2 to 4 columns of 2 to 4 floats; anything else gives UMBER_NONE. */
UMBER_AVAILABLE_IN_1_0
UmberType umber_matrix_type (UmberBase base, guint columns, guint rows);

UMBER_AVAILABLE_IN_1_0
UmberType umber_type_cache_get_array (UmberTypeCache *cache, UmberType element, guint length,
                                      guint32 stride);
/* Without @length_value, the array is as long as its buffer or its binding. */
UMBER_AVAILABLE_IN_1_0
UmberType umber_type_cache_get_open_array (UmberTypeCache *cache, UmberType element,
                                           UmberValue length_value, guint32 stride);
/* Names are part of a struct's identity. Everything is copied. */
UMBER_AVAILABLE_IN_1_0
UmberType umber_type_cache_get_struct (UmberTypeCache *cache, const char *name,
                                       const UmberMember *members, guint n_members,
                                       gboolean is_block);
UMBER_AVAILABLE_IN_1_0
UmberType umber_type_cache_get_pointer (UmberTypeCache *cache, UmberMode mode, UmberType pointee);
UMBER_AVAILABLE_IN_1_0
UmberType umber_type_cache_get_image (UmberTypeCache *cache, UmberDimension dimension,
                                      UmberBase texel, UmberImageFlags flags, UmberFormat format);
UMBER_AVAILABLE_IN_1_0
UmberType umber_type_cache_get_sampler (UmberTypeCache *cache);
UMBER_AVAILABLE_IN_1_0
UmberType umber_type_cache_get_acceleration_structure (UmberTypeCache *cache);
UMBER_AVAILABLE_IN_1_0
UmberType umber_type_cache_get_ray_query (UmberTypeCache *cache);

/* A lane, column, element or member of @type; UMBER_NONE if it has no such part. */
UMBER_AVAILABLE_IN_1_0
UmberType umber_type_cache_get_part (UmberTypeCache *cache, UmberType type, guint index);

#endif

G_END_DECLS

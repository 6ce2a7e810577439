/* Where an access goes, and how an instruction gets there. */

#pragma once

#include "selector.h"

#define MAX_VECTOR_WORDS 4
#define MAX_SCALAR_WORDS 16
#define MAX_SCALAR_OFFSET 0xfffff
#define MAX_FLAT_OFFSET 0xfff
#define MAX_LDS_OFFSET 0xffff

/* So many bytes from the base: `term` × `scale` + `offset`. */
typedef struct
{
  const Variable *variable; /* NULL for a device address, which is the `element` */
  UmberValue element;
  UmberValue term; /* or UMBER_NONE */
  guint32 scale;
  gint32 offset;

  guint lane_stride;
  gboolean is_constant; /* nothing writes there while the shader runs */
  gboolean is_coherent;
} Place;

typedef struct
{
  Operand sources[3];
  gint32 offset;
} Address;

/* Whether a value of @type there is a row of words without gaps. */
static inline gboolean
is_in_whole_words (const Place         *place,
                   const UmberTypeInfo *type)
{
  return type->bits >= 32 && (type->length == 1 || place->lane_stride == type->bits / 8);
}

/* Of a load, a store or an atomic, whose data has @type. */
Place find_place (Selector *self, UmberValue access, const UmberTypeInfo *type);
/* Whether two places differ only in their offsets. */
gboolean is_beside (const Place *a, const Place *b);
Space space_of (const Place *place);
gboolean is_for_scalar_unit (Selector *self, const Place *place);

/* Of the @size bytes at an address, which is a pair of words. */
Operand make_descriptor (Selector *self, const Operand *address, Operand size);
/* @element is uniform. */
Operand get_descriptor (Selector *self, const Variable *buffer, UmberValue element);

/* With an immediate offset of no more than @max_offset, and no data yet. */
Address build_address (Selector *self, const Place *place, gboolean for_scalar_unit,
                       gint32 max_offset);
UmberMachineInstruction *emit_access (Selector *self, Opcode opcode, const Operand *result,
                                      const Address *address);

/* How the vector unit moves the first of @n_words at a place. */
typedef struct
{
  Opcode opcode;
  guint n_words;
  Address address;
} Transfer;

/* For lanes of 8 or 16 @bits there is one word. */
Transfer plan_transfer (Selector *self, const Place *place, guint n_words, guint bits,
                        gboolean is_store);

/* loads.c and stores.c */
void load_words (Selector *self, Place place, Operand *words, guint n_words, guint bits);
void store_words (Selector *self, Place place, const Operand *words, guint n_words, guint bits);

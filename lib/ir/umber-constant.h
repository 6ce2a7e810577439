/* Constants are interned, so equal constants are equal handles, and they sit in no region.
 * A scalar holds bits. Any other has its parts as operands, which are constants too. */

#pragma once

#include "umber-module.h"

G_BEGIN_DECLS

/* For these three, @type is a scalar or a vector, and every lane gets the same value. Bits
 * beyond the type's are dropped; a float is rounded to the nearest. */
UMBER_AVAILABLE_IN_1_0
UmberValue umber_constant_from_bits (UmberModule *module, UmberType type, guint64 bits);
UMBER_AVAILABLE_IN_1_0
UmberValue umber_constant_from_float (UmberModule *module, UmberType type, double number);
/* Converts, if @type is a float or a bool. */
UMBER_AVAILABLE_IN_1_0
UmberValue umber_constant_from_int (UmberModule *module, UmberType type, gint64 number);

UMBER_AVAILABLE_IN_1_0
UmberValue umber_constant_u32 (UmberModule *module, guint32 number);
UMBER_AVAILABLE_IN_1_0
UmberValue umber_constant_from_parts (UmberModule *module, UmberType type,
                                      const UmberValue *parts, guint n_parts);
/* @type has a known size and holds no resource. */
UMBER_AVAILABLE_IN_1_0
UmberValue umber_constant_zero (UmberModule *module, UmberType type);
/* Any value of the type, perhaps another at each use. Its op is UMBER_OP_UNDEFINED. */
UMBER_AVAILABLE_IN_1_0
UmberValue umber_constant_undefined (UmberModule *module, UmberType type);
/* Its op is UMBER_OP_STRING, and its text is its name. */
UMBER_AVAILABLE_IN_1_0
UmberValue umber_constant_string (UmberModule *module, const char *text);

/* These read a scalar constant. An integer is extended as its type's signedness says. */
UMBER_AVAILABLE_IN_1_0
guint64 umber_constant_get_bits (UmberModule *module, UmberValue constant);
UMBER_AVAILABLE_IN_1_0
gint64 umber_constant_get_int (UmberModule *module, UmberValue constant);
UMBER_AVAILABLE_IN_1_0
double umber_constant_get_float (UmberModule *module, UmberValue constant);

/* The scalar that @value is, or that all its lanes are; UMBER_NONE if it is no such constant. */
UMBER_AVAILABLE_IN_1_0
UmberValue umber_constant_get_splat (UmberModule *module, UmberValue value);

G_END_DECLS

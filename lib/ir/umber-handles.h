/* The IR is named by 32-bit handles, which are never reused. Each belongs to one module. */

#pragma once

#include "umber-version.h"

G_BEGIN_DECLS

typedef guint32 UmberType;
typedef guint32 UmberValue;
typedef guint32 UmberRegion;
typedef guint32 UmberLocation;

/* No handle of any kind. As a type, it is void; as an operand, one that is left out. */
#define UMBER_NONE 0u

G_END_DECLS

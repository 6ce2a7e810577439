/* Memory is reached through derefs: chains of values of pointer type, each a step from its parent.
 * A step's type and mode follow from its parent's; only a cast states its own. */

#pragma once

#include "umber-module.h"

G_BEGIN_DECLS

typedef enum /*< skip >*/
{
  UMBER_DEREF_UNKNOWN, /* a pointer that was passed, loaded or chosen */
  UMBER_DEREF_VARIABLE,
  UMBER_DEREF_MEMBER,
  UMBER_DEREF_ARRAY,   /* an element, a column or a lane */
  UMBER_DEREF_POINTER_AS_ARRAY,
  UMBER_DEREF_CAST,
} UmberDerefKind;

typedef enum /*< skip >*/
{
  UMBER_ARRAY_DEREF_DIRECT,   /* a constant index */
  UMBER_ARRAY_DEREF_INDIRECT, /* an index that is computed */
  UMBER_ARRAY_DEREF_WILDCARD, /* every element, in a copy */
} UmberArrayDerefKind;

UMBER_AVAILABLE_IN_1_0
UmberDerefKind umber_deref_get_kind (UmberModule *module, UmberValue deref);
/* Only for UMBER_DEREF_ARRAY. */
UMBER_AVAILABLE_IN_1_0
UmberArrayDerefKind umber_deref_get_array_kind (UmberModule *module, UmberValue deref);

UMBER_AVAILABLE_IN_1_0
UmberMode umber_deref_get_mode (UmberModule *module, UmberValue deref);
UMBER_AVAILABLE_IN_1_0
UmberType umber_deref_get_pointee (UmberModule *module, UmberValue deref);
/* Where the chain starts: a variable, a cast or an unknown pointer. */
UMBER_AVAILABLE_IN_1_0
UmberValue umber_deref_get_root (UmberModule *module, UmberValue deref);
/* Whether nothing can write there while the shader runs. */
UMBER_AVAILABLE_IN_1_0
gboolean umber_deref_is_read_only (UmberModule *module, UmberValue deref);

G_END_DECLS

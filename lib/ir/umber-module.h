/* A module owns a tree of instructions. Its root region holds variables, specialization
 * constants, functions and entry points; docs/ir.md has the rules. One thread uses it at a time. */

#pragma once

#include "umber-error.h"
#include "umber-type-cache.h"

G_BEGIN_DECLS

#define UMBER_TYPE_MODULE (umber_module_get_type ())

UMBER_AVAILABLE_IN_1_0
G_DECLARE_FINAL_TYPE (UmberModule, umber_module, UMBER, MODULE, GObject)

UMBER_AVAILABLE_IN_1_0
UmberModule *umber_module_new (void);
UMBER_AVAILABLE_IN_1_0
UmberTypeCache *umber_module_get_type_cache (UmberModule *module);
UMBER_AVAILABLE_IN_1_0
guint64 umber_module_get_revision (UmberModule *module);
UMBER_AVAILABLE_IN_1_0
gboolean umber_module_validate (UmberModule *module, GError **error);

#ifndef __GI_SCANNER__

/* Regions and types nest no deeper than this in a valid module, so walks may recurse. */
#define UMBER_MAX_NESTING 512

UMBER_AVAILABLE_IN_1_0
UmberRegion umber_module_get_root (UmberModule *module);

/* One more than the highest handle, for side arrays. */
UMBER_AVAILABLE_IN_1_0
guint umber_module_get_value_bound (UmberModule *module);
UMBER_AVAILABLE_IN_1_0
guint umber_module_get_region_bound (UmberModule *module);

/* Short for umber_type_cache_describe() on the module's cache. */
UMBER_AVAILABLE_IN_1_0
const UmberTypeInfo *umber_module_describe (UmberModule *module, UmberType type)
  __attribute__ ((returns_nonnull));

/* Gives every value a type in which no struct or member has a name. */
UMBER_AVAILABLE_IN_1_0
void umber_module_anonymize_types (UmberModule *module);
/* Gives every value a type in which the lengths that were replaced with constants are fixed. */
UMBER_AVAILABLE_IN_1_0
void umber_module_resolve_lengths (UmberModule *module);

/* As umber_module_validate(), and says which instruction is at fault. */
UMBER_AVAILABLE_IN_1_0
gboolean umber_module_find_fault (UmberModule *module, UmberValue *culprit, GError **error);
/* The same, for a reader that has seen to three things: umber_op_check() took each instruction,
 * each operand is visible where it is used, and each constant has the parts of its type. */
UMBER_AVAILABLE_IN_1_0
gboolean umber_module_find_remaining_fault (UmberModule *module, UmberValue *culprit,
                                            GError **error);

#endif

G_END_DECLS

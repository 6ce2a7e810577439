/* Structured control flow. A region is a list of instructions that ends in a terminator. A
 * construct (if, switch, loop, scope) or a function owns it.
 *
 * There are no phis. A jump carries values to receivers: the results of a construct, or the
 * parameters of a region.
 *
 *   exit C, …         to the results of C, from anywhere inside it
 *   continue L, …     to the parameters of L's continuing region, from anywhere in L's body
 *   repeat L, …       to the parameters of L's body; only as the end of the continuing region
 *   fallthrough S, …  to the parameters of the next case; only as the end of a case
 *
 * A loop's operands are the first values of its body's parameters. A switch's operands, after the
 * selector, are those of whichever case it picks, so all its cases have the same parameters. */

#pragma once

#include "umber-module.h"

G_BEGIN_DECLS

/* The regions of an if and of a loop, by index. A scope and a function have one. */
#define UMBER_REGION_THEN 0
#define UMBER_REGION_ELSE 1
#define UMBER_REGION_BODY 0
#define UMBER_REGION_CONTINUING 1

/* Any value may be asked; most own no region. */
UMBER_AVAILABLE_IN_1_0
guint umber_construct_get_n_regions (UmberModule *module, UmberValue construct);
UMBER_AVAILABLE_IN_1_0
UmberRegion umber_construct_get_region (UmberModule *module, UmberValue construct, guint index);

/* As with operands, arrays of results, parameters and labels stay readable. */
UMBER_AVAILABLE_IN_1_0
const UmberValue *umber_construct_get_results (UmberModule *module, UmberValue construct,
                                               guint *n_results);
UMBER_AVAILABLE_IN_1_0
UmberValue umber_construct_add_result (UmberModule *module, UmberValue construct, UmberType type);
/* Drops the results that were removed or replaced. The caller mends the jumps. */
UMBER_AVAILABLE_IN_1_0
void umber_construct_prune_results (UmberModule *module, UmberValue construct);
UMBER_AVAILABLE_IN_1_0
UmberValue umber_value_get_construct (UmberModule *module, UmberValue result);

/* Labels are constants of the selector's type. Exactly one case has UMBER_NONE among its labels,
 * and is the default. */
UMBER_AVAILABLE_IN_1_0
UmberRegion umber_switch_add_case (UmberModule *module, UmberValue construct,
                                   const UmberValue *labels, guint n_labels);
UMBER_AVAILABLE_IN_1_0
const UmberValue *umber_region_get_labels (UmberModule *module, UmberRegion region,
                                           guint *n_labels);

/* The root region has no owner and no parent. */
UMBER_AVAILABLE_IN_1_0
UmberValue umber_region_get_owner (UmberModule *module, UmberRegion region);
UMBER_AVAILABLE_IN_1_0
guint umber_region_get_index (UmberModule *module, UmberRegion region);
UMBER_AVAILABLE_IN_1_0
UmberRegion umber_region_get_parent (UmberModule *module, UmberRegion region);
/* A region contains itself, and UMBER_NONE, the region of constants, contains all. */
UMBER_AVAILABLE_IN_1_0
gboolean umber_region_contains (UmberModule *module, UmberRegion outer, UmberRegion inner);

UMBER_AVAILABLE_IN_1_0
UmberValue umber_region_get_first (UmberModule *module, UmberRegion region);
UMBER_AVAILABLE_IN_1_0
UmberValue umber_region_get_last (UmberModule *module, UmberRegion region);
/* The instruction after @value in the order of the text, going into the regions that it owns
 * unless it was removed; UMBER_NONE at the end of @region. */
UMBER_AVAILABLE_IN_1_0
UmberValue umber_region_walk (UmberModule *module, UmberRegion region, UmberValue value);

UMBER_AVAILABLE_IN_1_0
const UmberValue *umber_region_get_parameters (UmberModule *module, UmberRegion region,
                                               guint *n_parameters);
UMBER_AVAILABLE_IN_1_0
UmberValue umber_region_add_parameter (UmberModule *module, UmberRegion region, UmberType type);
/* Drops the parameters that were removed or replaced. The caller mends the jumps. */
UMBER_AVAILABLE_IN_1_0
void umber_region_prune_parameters (UmberModule *module, UmberRegion region);

/* Receiver N takes the jump's operand N + 1. */
UMBER_AVAILABLE_IN_1_0
const UmberValue *umber_jump_get_receivers (UmberModule *module, UmberValue jump,
                                            guint *n_receivers);

/* Loops over a region's own instructions, or over all in and below it. The body may remove or
 * replace @value, and insert before it. */
#define UMBER_FOREACH_IN(value, module, region)                           \
  for (UmberValue value = umber_region_get_first (module, region); value; \
       (value) = umber_value_get_next (module, value))
#define UMBER_FOREACH_BELOW(value, module, region)                        \
  for (UmberValue value = umber_region_get_first (module, region); value; \
       (value) = umber_region_walk (module, region, value))

G_END_DECLS

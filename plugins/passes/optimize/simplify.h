/* The families of rewrites that `simplify` is made of. Those for a value give its replacement,
 * built just before it, or UMBER_NONE. */

#pragma once

#include "fold.h"

UmberValue simplify_algebra (Folder *self, UmberValue value, UmberOp op);
UmberValue simplify_composite (Folder *self, UmberValue value, UmberOp op);

/* Where a lane comes from. It has a scalar, a vector or both. */
typedef struct
{
  UmberValue scalar;
  UmberValue vector;
  guint index;
} Lane;

/* Follows a lane back through a few instructions that only move it. */
Lane trace_lane (UmberModule *module, UmberValue vector, guint index);

/* Makes the early exits from a scope or an if into the ends of branches, as far as that goes. */
void simplify_early_exits (Folder *self, UmberValue construct);

/* Replaces the results and parameters that only ever get one value. */
void simplify_receivers (Folder *self, UmberValue construct);

/* Swaps the sides of an if whose condition is negated. */
void simplify_negation (Folder *self, UmberValue branch);

/* Replaces a small if with its instructions and a select for each result. */
void simplify_to_selects (Folder *self, UmberValue branch);

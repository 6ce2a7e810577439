/* What the two halves of `legalize` share. */

#pragma once

#include "fold.h"

/* Whether a value of this type has to resolve at compile time. A device address does not. */
gboolean needs_resolving (UmberModule *module, UmberType type);

/* Rewrites of values that hold resources, for fold_module(). */
extern const FoldRules resource_rules;

/* The sizes past which a module is not valid, other than its nesting. Types and derefs may share
 * their parts, so a small module can stand for more than any walk could finish. */

#pragma once

#include "umber-module.h"

/* Each returns what is too large, or NULL. */
const char *umber_module_find_large_type (UmberModule *module);
const char *umber_module_find_long_chain (UmberModule *module, UmberValue *culprit);

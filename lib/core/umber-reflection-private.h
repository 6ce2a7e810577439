/* Only a result makes a reflection. */

#pragma once

#include "umber-module.h"
#include "umber-reflection.h"

/* Keeps nothing of the module. */
UmberReflection *umber_reflection_new (UmberModule *module);

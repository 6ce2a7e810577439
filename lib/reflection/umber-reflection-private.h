/* How a reflection is made. */

#pragma once

#include <json-glib/json-glib.h>

#include "umber-module.h"
#include "umber-reflection.h"

/* umber-reflect.c. Keeps nothing of the module. */
UmberReflection *umber_reflection_new (UmberModule *module);

/* Takes both: @root is an object, and @text says the same. */
UmberReflection *umber_reflection_new_take (JsonNode *root, char *text);

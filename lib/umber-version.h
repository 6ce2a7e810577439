/* Marks what the library exports, by the release that added it. */

#pragma once

#include <glib.h>

#define UMBER_EXPORT __attribute__ ((visibility ("default"))) extern

#define UMBER_AVAILABLE_IN_1_0 UMBER_EXPORT

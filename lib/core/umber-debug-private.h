/* The switches in UMBER_DEBUG and UMBER_SKIP, which are read once. Only they make the library
 * print. */

#pragma once

#include <glib.h>

typedef enum
{
  UMBER_DEBUG_VALIDATE = 1 << 0,
  UMBER_DEBUG_PRINT = 1 << 1,
  UMBER_DEBUG_ROUNDTRIP = 1 << 2,
  UMBER_DEBUG_TIME = 1 << 3,
  UMBER_DEBUG_REGISTRY = 1 << 4,
} UmberDebugFlags;

gboolean umber_debug_is_on (UmberDebugFlags flags);
gboolean umber_debug_skips (const char *pass);
void umber_debug_print (const char *format, ...) G_GNUC_PRINTF (1, 2);

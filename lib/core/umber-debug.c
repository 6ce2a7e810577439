/* Reads UMBER_DEBUG and UMBER_SKIP, once for the process. */

#include "umber-debug-private.h"

#include <stdio.h>

typedef struct
{
  UmberDebugFlags flags;
  char **skipped;
} Switches;

static const GDebugKey keys[] = {
  { "validate", UMBER_DEBUG_VALIDATE },
  { "print", UMBER_DEBUG_PRINT },
  { "roundtrip", UMBER_DEBUG_ROUNDTRIP },
  { "time", UMBER_DEBUG_TIME },
  { "registry", UMBER_DEBUG_REGISTRY },
};

static const Switches *
get_switches (void)
{
  static Switches switches;
  static gsize ready;

  if (g_once_init_enter (&ready))
    {
      const char *skip = g_getenv ("UMBER_SKIP");

      switches.flags = g_parse_debug_string (g_getenv ("UMBER_DEBUG"), keys, G_N_ELEMENTS (keys));
      switches.skipped = skip != NULL ? g_strsplit_set (skip, ", ", -1) : NULL;
      g_once_init_leave (&ready, TRUE);
    }

  return &switches;
}

gboolean
umber_debug_is_on (UmberDebugFlags flags)
{
  return (get_switches ()->flags & flags) != 0;
}

gboolean
umber_debug_skips (const char *pass)
{
  char **skipped = get_switches ()->skipped;

  return skipped != NULL && g_strv_contains ((const char *const *) skipped, pass);
}

void
umber_debug_print (const char *format,
                   ...)
{
  g_autofree char *message = NULL;
  va_list arguments;

  va_start (arguments, format);
  message = g_strdup_vprintf (format, arguments);
  va_end (arguments);

  fprintf (stderr, "umber: %s\n", message);
}

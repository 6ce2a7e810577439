/* Patterns for the sources of a manifest. */

#pragma once

#include <glib.h>

typedef struct
{
  const char *anchor;     /* patterns are relative to this file's folder */
  const char *output_dir; /* a wildcard never leads into it */
  GHashTable *folders;    /* if not NULL, gathers the paths of those that were listed */
} UmberGlobScope;

static inline gboolean
umber_is_glob (const char *pattern)
{
  return strpbrk (pattern, "*?") != NULL;
}

/* The regular files that match, sorted, and spelled as the manifest would. */
char **umber_glob (const UmberGlobScope *scope, const char *pattern);

/* The members of a set, in the order of their bytes. Free only the array. */
char **umber_sort_paths (GHashTable *set);

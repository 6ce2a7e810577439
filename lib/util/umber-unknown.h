/* The words for a name that is not known. */

#pragma once

#include "umber-suggestion.h"

/* "unknown WHAT 'TYPED'", and the nearest valid name. */
static inline char *
umber_describe_unknown (const char            *what,
                        const UmberSuggestion *suggestion)
{
  if (suggestion->nearest == NULL)
    return g_strdup_printf ("unknown %s '%s'; there are none", what, suggestion->typed);

  return g_strdup_printf (suggestion->likely != NULL ? "unknown %s '%s'; did you mean '%s'?"
                                                     : "unknown %s '%s'; the nearest is '%s'",
                          what, suggestion->typed, suggestion->nearest);
}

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

/* The same, but a short list of @names is given whole, unless @typed is a slip for one of them. */
static inline char *
umber_describe_unknown_among (const char *what,
                              const char *typed,
                              char      **names)
{
  UmberSuggestion suggestion = { .typed = typed };
  g_autofree char *list = g_strjoinv (", ", names);

  for (guint i = 0; names[i] != NULL; i++)
    umber_suggestion_consider (&suggestion, names[i]);
  if (suggestion.nearest == NULL || suggestion.likely != NULL || g_strv_length (names) > 12)
    return umber_describe_unknown (what, &suggestion);
  return g_strdup_printf ("unknown %s '%s'; it is one of %s", what, typed, list);
}

/* "Did you mean": finds, among candidates, the name that a misspelt one is nearest to.
 *
 *   UmberSuggestion suggestion = { .typed = name };
 *
 *   for (…)
 *     umber_suggestion_consider (&suggestion, candidate);
 */

#pragma once

#include "umber-version.h"

G_BEGIN_DECLS

typedef struct
{
  const char *typed;
  const char *nearest; /* of all so far, however far off; the first wins a tie */
  const char *likely;  /* the same, but NULL unless it is near enough to be a slip */
  guint distance;

  /*< private >*/
  gpointer padding[2];
} UmberSuggestion;

/* @candidate is not copied. */
UMBER_AVAILABLE_IN_1_0
void umber_suggestion_consider (UmberSuggestion *suggestion, const char *candidate);

G_END_DECLS

/* Distance counts insertions, deletions, changes and swaps of neighbours. Each costs two, and a
 * change of letter case costs one. */

#include "umber-suggestion.h"

#include <string.h>

/* Longer names are compared by their beginnings. */
#define MAX_LENGTH 64
#define EDIT 2

static guint
cost_of_change (char from,
                char to)
{
  if (from == to)
    return 0;
  return g_ascii_tolower (from) == g_ascii_tolower (to) ? 1 : EDIT;
}

static guint
measure_distance (const char *a,
                  guint       a_length,
                  const char *b,
                  guint       b_length)
{
  guint16 costs[MAX_LENGTH + 1][MAX_LENGTH + 1];

  for (guint i = 0; i <= a_length; i++)
    for (guint j = 0; j <= b_length; j++)
      {
        guint cost = (i + j) * EDIT;

        if (i > 0 && j > 0)
          {
            cost = costs[i - 1][j - 1] + cost_of_change (a[i - 1], b[j - 1]);
            cost = MIN (cost, (guint) MIN (costs[i - 1][j], costs[i][j - 1]) + EDIT);
          }
        if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
          cost = MIN (cost, (guint) costs[i - 2][j - 2] + EDIT);
        costs[i][j] = cost;
      }

  return costs[a_length][b_length];
}

void
umber_suggestion_consider (UmberSuggestion *suggestion,
                           const char      *candidate)
{
  guint length = strnlen (suggestion->typed, MAX_LENGTH);
  guint other_length = strnlen (candidate, MAX_LENGTH);
  guint distance = (MAX (length, other_length) - MIN (length, other_length)) * EDIT;

  /* Their lengths rule most candidates out. */
  if (suggestion->nearest == NULL || distance < suggestion->distance)
    distance = measure_distance (suggestion->typed, length, candidate, other_length);
  if (suggestion->nearest != NULL && distance >= suggestion->distance)
    return;

  suggestion->nearest = candidate;
  suggestion->distance = distance;
  /* A slip gets no more than one letter in three wrong. */
  suggestion->likely = distance <= MAX (length / 3 * EDIT, 1) ? candidate : NULL;
}

/* Each inclusion of a file has a range of locations of its own, which starts with a mark. So the
 * last mark up to a location is always in that location's file. */

#include "source-map.h"

/* As in clang, "conversion" stands for "literal-conversion" and its kin too. */
static gboolean
covers (const char *name,
        const char *code)
{
  return g_str_equal (name, code) || g_str_equal (name, "everything") ||
         (g_str_equal (name, "conversion") && g_str_has_suffix (code, "-conversion"));
}

UmberWarnings
hlsl_warning_rules_find (const HlslWarningRule *rules,
                         const char            *code)
{
  for (; rules != NULL; rules = rules->next)
    if (covers (rules->code, code))
      return rules->treatment;
  return UMBER_WARNINGS_REPORT;
}

static int
compare_marks (gconstpointer a,
               gconstpointer b,
               gpointer      unused)
{
  const HlslSourceMark *first = a, *second = b;

  return (first->location > second->location) - (first->location < second->location);
}

/* The sort is stable, so of the marks at one place the last holds. */
void
hlsl_source_map_sort (HlslSourceMap *map)
{
  if (map->n_marks > 1)
    g_qsort_with_data (map->marks, (int) map->n_marks, sizeof *map->marks, compare_marks, NULL);
}

static HlslSourceMark
find_mark (const HlslSourceMap *map,
           UmberLocation        location)
{
  guint low = 0, high = map->n_marks;

  while (low < high)
    {
      guint middle = (low + high) / 2;

      if (map->marks[middle].location <= location)
        low = middle + 1;
      else
        high = middle;
    }
  return low > 0 ? map->marks[low - 1] : (HlslSourceMark) { 0 };
}

UmberLocation
hlsl_source_map_find_includer (const HlslSourceMap *map,
                               UmberLocation        location)
{
  return find_mark (map, location).included_at;
}

UmberWarnings
hlsl_source_map_find_treatment (const HlslSourceMap *map,
                                UmberLocation        location,
                                const char          *code)
{
  return hlsl_warning_rules_find (find_mark (map, location).rules, code);
}

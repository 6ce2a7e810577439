/* What later phases need to know of a place in the sources, for their messages: which #include led
 * there, and what "#pragma dxc diagnostic" says of warnings there. */

#pragma once

#include <umber-plugin.h>

/* The rules in force somewhere, the latest first. */
typedef struct HlslWarningRule
{
  const char *code;
  UmberWarnings treatment;
  const struct HlslWarningRule *next;
} HlslWarningRule;

/* It holds from its location up to that of the next. */
typedef struct
{
  UmberLocation location;
  UmberLocation included_at;
  const HlslWarningRule *rules;
} HlslSourceMark;

typedef struct
{
  HlslSourceMark *marks; /* sorted, once the preprocessor is done */
  guint n_marks;
} HlslSourceMap;

UmberWarnings hlsl_warning_rules_find (const HlslWarningRule *rules, const char *code);

void hlsl_source_map_sort (HlslSourceMap *map);
/* Where the file that holds @location is included; UMBER_NONE for the main file. */
UmberLocation hlsl_source_map_find_includer (const HlslSourceMap *map, UmberLocation location);
/* UMBER_WARNINGS_REPORT leaves the warning to the request. */
UmberWarnings hlsl_source_map_find_treatment (const HlslSourceMap *map, UmberLocation location,
                                              const char *code);

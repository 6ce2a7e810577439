/* Diagnostics, and names for the stages. */

#include "unit.h"

#include "preprocess/preprocessor.h"

#define MAX_NOTES 8 /* of each kind, for one message */

const HlslMacro *
hlsl_macro_at (HlslUnit *unit,
               HlslSpan  span)
{
  gsize length = 0, start = umber_location_get_column (unit->module, span.location) - 1;
  const char *line = umber_location_get_line_text (unit->module, span.location, &length);

  if (line == NULL || span.length == 0 || start + span.length > length)
    return NULL;
  return hlsl_names_intern (unit->names, line + start, span.length)->macro;
}

/* The name may have become a macro's only later. */
static gboolean
was_expanded (const HlslUnit  *unit,
              const HlslMacro *macro,
              UmberLocation    location)
{
  for (const HlslToken *token = unit->tokens; token != NULL && token->kind != HLSL_TOKEN_END; token++)
    if (token->location == location && token->name != macro->name)
      return TRUE;
  return FALSE;
}

/* Says how the text at @span got into the shader. */
static void
note_origin (HlslUnit *unit,
             HlslSpan  span)
{
  const HlslMacro *macro = hlsl_macro_at (unit, span);
  UmberLocation includer = hlsl_source_map_find_includer (&unit->source_map, span.location);
  const HlslDemand *demand = unit->demand;

  if (macro != NULL && macro->location != UMBER_NONE && was_expanded (unit, macro, span.location))
    hlsl_note (unit, (HlslSpan) { macro->location, macro->name->length },
               "in the macro '%s', which is defined here", macro->name->text);

  if (unit->demand != unit->last_demand)
    for (guint i = 0; demand != NULL && i < MAX_NOTES; demand = demand->outer, i++)
      hlsl_note (unit, demand->span, "in '%s', which is needed here", demand->name);
  unit->last_demand = unit->demand;

  if (includer == unit->last_includer)
    return;
  unit->last_includer = includer;
  for (guint i = 0; includer != UMBER_NONE && i < MAX_NOTES; i++)
    {
      hlsl_note (unit, (HlslSpan) { includer }, "in the file included here");
      includer = hlsl_source_map_find_includer (&unit->source_map, includer);
    }
}

static void G_GNUC_PRINTF (5, 0)
report (HlslUnit      *unit,
        UmberSeverity  severity,
        const char    *name,
        HlslSpan       span,
        const char    *format,
        va_list        arguments)
{
  g_autofree char *message = NULL;
  UmberWarnings treatment = UMBER_WARNINGS_REPORT;
  guint n_recorded;

  if (severity == UMBER_SEVERITY_WARNING && name != NULL && !unit->is_quiet)
    treatment = hlsl_source_map_find_treatment (&unit->source_map, span.location, name);
  if (treatment == UMBER_WARNINGS_ERROR)
    severity = UMBER_SEVERITY_ERROR;
  if (severity != UMBER_SEVERITY_NOTE)
    unit->drops_notes = treatment == UMBER_WARNINGS_IGNORE;
  if (unit->drops_notes)
    return;

  unit->n_errors += severity == UMBER_SEVERITY_ERROR;
  if (unit->is_quiet && (severity != UMBER_SEVERITY_ERROR || unit->quiet_error != NULL))
    return;

  message = g_strdup_vprintf (format, arguments);
  if (unit->is_quiet)
    {
      unit->quiet_error = umber_arena_strdup (unit->arena, message);
      return;
    }

  n_recorded = umber_context_get_n_diagnostics (unit->context);
  umber_context_report_with_code (unit->context, severity, name, span.location, span.length,
                                  message);
  if (severity != UMBER_SEVERITY_NOTE &&
      umber_context_get_n_diagnostics (unit->context) > n_recorded)
    note_origin (unit, span);
}

#define REPORT(severity, name)                            \
  va_list arguments;                                      \
                                                          \
  va_start (arguments, format);                           \
  report (unit, severity, name, span, format, arguments); \
  va_end (arguments)

void
hlsl_error (HlslUnit   *unit,
            HlslSpan    span,
            const char *format,
            ...)
{
  REPORT (UMBER_SEVERITY_ERROR, NULL);
}

void
hlsl_error_aloud (HlslUnit   *unit,
                  HlslSpan    span,
                  const char *format,
                  ...)
{
  gboolean was_quiet = unit->is_quiet;

  unit->is_quiet = FALSE;
  REPORT (UMBER_SEVERITY_ERROR, NULL);
  unit->is_quiet = was_quiet;
}

void
hlsl_warn_as (HlslUnit   *unit,
              const char *name,
              HlslSpan    span,
              const char *format,
              ...)
{
  REPORT (UMBER_SEVERITY_WARNING, name);
}

void
hlsl_note (HlslUnit   *unit,
           HlslSpan    span,
           const char *format,
           ...)
{
  REPORT (UMBER_SEVERITY_NOTE, NULL);
}

void
hlsl_unsupported (HlslUnit   *unit,
                  HlslSpan    span,
                  const char *what)
{
  hlsl_error (unit, span, "%s are not supported", what);
}

const char *
hlsl_suggest (HlslUnit              *unit,
              const UmberSuggestion *suggestion)
{
  if (suggestion->likely == NULL)
    return "";
  return umber_arena_printf (unit->arena, "; did you mean '%s'?", suggestion->likely);
}

HlslName *
hlsl_intern (HlslUnit   *unit,
             const char *text)
{
  return hlsl_names_intern (unit->names, text, strlen (text));
}

const char *
hlsl_stage_prefix (UmberStage stage)
{
  static const char prefixes[][4] = {
    [UMBER_STAGE_NONE] = "lib", [UMBER_STAGE_VERTEX] = "vs", [UMBER_STAGE_TESS_CONTROL] = "hs",
    [UMBER_STAGE_TESS_EVALUATION] = "ds", [UMBER_STAGE_GEOMETRY] = "gs",
    [UMBER_STAGE_FRAGMENT] = "ps", [UMBER_STAGE_COMPUTE] = "cs", [UMBER_STAGE_TASK] = "as",
    [UMBER_STAGE_MESH] = "ms",
  };

  return prefixes[stage < G_N_ELEMENTS (prefixes) ? stage : UMBER_STAGE_NONE];
}

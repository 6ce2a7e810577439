/* Diagnostics, and names for the stages. */

#include "unit.h"

#define DEFINE_REPORTER(name, severity)                                                       \
  void name (HlslUnit *unit, HlslSpan span, const char *format, ...)                          \
  {                                                                                           \
    va_list arguments;                                                                        \
                                                                                              \
    unit->n_errors += (severity) == UMBER_SEVERITY_ERROR;                                     \
    if (unit->is_quiet)                                                                       \
      return;                                                                                 \
    va_start (arguments, format);                                                             \
    umber_context_report_valist (unit->context, severity, span.location, span.length, format, \
                                 arguments);                                                  \
    va_end (arguments);                                                                       \
  }

DEFINE_REPORTER (hlsl_error, UMBER_SEVERITY_ERROR)
DEFINE_REPORTER (hlsl_warn, UMBER_SEVERITY_WARNING)
DEFINE_REPORTER (hlsl_note, UMBER_SEVERITY_NOTE)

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

static const struct
{
  const char *prefix;
  const char *plural;
} stages[] = {
  [UMBER_STAGE_NONE] = { "lib", "libraries and ray tracing shaders" },
  [UMBER_STAGE_VERTEX] = { "vs", "vertex shaders" },
  [UMBER_STAGE_TESS_CONTROL] = { "hs", "hull shaders" },
  [UMBER_STAGE_TESS_EVALUATION] = { "ds", "domain shaders" },
  [UMBER_STAGE_GEOMETRY] = { "gs", "geometry shaders" },
  [UMBER_STAGE_FRAGMENT] = { "ps", "pixel shaders" },
  [UMBER_STAGE_COMPUTE] = { "cs", "compute shaders" },
  [UMBER_STAGE_TASK] = { "as", "amplification shaders" },
  [UMBER_STAGE_MESH] = { "ms", "mesh shaders" },
};

const char *
hlsl_stage_prefix (UmberStage stage)
{
  return stages[stage < G_N_ELEMENTS (stages) ? stage : UMBER_STAGE_NONE].prefix;
}

const char *
hlsl_stage_plural (UmberStage stage)
{
  return stages[stage < G_N_ELEMENTS (stages) ? stage : UMBER_STAGE_NONE].plural;
}

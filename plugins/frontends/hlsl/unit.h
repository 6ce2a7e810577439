/* One translation: what all its phases share. Everything they make lives in its arena. */

#pragma once

#include "options.h"
#include "preprocess/source-map.h"
#include "preprocess/token.h"

/* The text that a message underlines. */
typedef struct
{
  UmberLocation location;
  guint32 length;
} HlslSpan;

/* An instance of a template that is being checked, and what asked for it. */
typedef struct HlslDemand
{
  const char *name;
  HlslSpan span;
  const struct HlslDemand *outer;
} HlslDemand;

typedef struct
{
  UmberContext *context;
  UmberModule *module;
  UmberTypeCache *types;
  UmberArena *arena;
  HlslNames *names;
  const HlslOptions *options;
  UmberStage stage;
  guint n_errors;
  gboolean is_quiet; /* errors are only counted, while a template is tried for a fit */
  const char *quiet_error; /* the first of those */
  const HlslToken *tokens;
  const HlslDemand *demand;
  HlslSourceMap source_map;

  /* Of the last message, whose notes the next need not repeat */
  const HlslDemand *last_demand;
  UmberLocation last_includer;
  gboolean drops_notes;
} HlslUnit;

#define hlsl_new(unit, Type, ...) \
  ((Type *) umber_arena_memdup ((unit)->arena, &(Type) { __VA_ARGS__ }, sizeof (Type)))

/* Keeps the code on the way to a message apart from that which every compile runs. */
#define HLSL_RARE __attribute__ ((cold))

HLSL_RARE void hlsl_error (HlslUnit *unit, HlslSpan span, const char *format, ...)
  G_GNUC_PRINTF (3, 4);
/* The same, but even while a template is tried. It is for limits, which no trial may hide. */
HLSL_RARE void hlsl_error_aloud (HlslUnit *unit, HlslSpan span, const char *format, ...)
  G_GNUC_PRINTF (3, 4);
/* @name is what -Wno-NAME takes. docs/diagnostics.md lists them all. */
HLSL_RARE void hlsl_warn_as (HlslUnit *unit, const char *name, HlslSpan span, const char *format,
                             ...) G_GNUC_PRINTF (4, 5);
HLSL_RARE void hlsl_note (HlslUnit *unit, HlslSpan span, const char *format, ...)
  G_GNUC_PRINTF (3, 4);
/* Refuses HLSL that is right, but that Umber cannot compile yet. @what is a plural. */
HLSL_RARE void hlsl_unsupported (HlslUnit *unit, HlslSpan span, const char *what);

/* The macro whose name is the text at @span, or NULL. */
const HlslMacro *hlsl_macro_at (HlslUnit *unit, HlslSpan span);

/* "; did you mean 'x'?", or nothing. */
const char *hlsl_suggest (HlslUnit *unit, const UmberSuggestion *suggestion);

HlslName *hlsl_intern (HlslUnit *unit, const char *text);

/* The "ps" of ps_6_0. */
const char *hlsl_stage_prefix (UmberStage stage);

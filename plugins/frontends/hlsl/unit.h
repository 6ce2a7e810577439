/* One translation: what all its phases share. Everything they make lives in its arena. */

#pragma once

#include "preprocess/token.h"

/* DXC's number for the next version of the language. */
#define HLSL_202X 2029

typedef enum
{
  HLSL_LAYOUT_VULKAN,
  HLSL_LAYOUT_GL,
  HLSL_LAYOUT_DX,
  HLSL_LAYOUT_SCALAR,
} HlslLayout;

/* The feature's properties; hlsl-frontend.c describes each. */
typedef struct
{
  int version;
  int layout;
  int globals_set;
  int globals_binding;
  guint default_set;
  gboolean enable_16bit_types;
  gboolean row_major;
  gboolean invert_y;
  gboolean dx_position_w;
  gboolean nonzero_base_instance;
  gboolean nonzero_base_vertex;
  gboolean ieee_strict;
  gboolean unknown_image_format;
  gboolean auto_shift_bindings;
  gboolean alphabetical_locations;
  char **binding_shifts;
  char *entry_point_name;
} HlslOptions;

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
} HlslUnit;

/* The text that a message underlines. */
typedef struct
{
  UmberLocation location;
  guint32 length;
} HlslSpan;

#define hlsl_new(unit, Type, ...) \
  ((Type *) umber_arena_memdup ((unit)->arena, &(Type) { __VA_ARGS__ }, sizeof (Type)))

void hlsl_error (HlslUnit *unit, HlslSpan span, const char *format, ...) G_GNUC_PRINTF (3, 4);
void hlsl_warn (HlslUnit *unit, HlslSpan span, const char *format, ...) G_GNUC_PRINTF (3, 4);
void hlsl_note (HlslUnit *unit, HlslSpan span, const char *format, ...) G_GNUC_PRINTF (3, 4);
/* Refuses HLSL that is right, but that Umber cannot compile yet. @what is a plural. */
void hlsl_unsupported (HlslUnit *unit, HlslSpan span, const char *what);

/* "; did you mean 'x'?", or nothing. */
const char *hlsl_suggest (HlslUnit *unit, const UmberSuggestion *suggestion);

HlslName *hlsl_intern (HlslUnit *unit, const char *text);

/* The "ps" of ps_6_0. */
const char *hlsl_stage_prefix (UmberStage stage);
const char *hlsl_stage_plural (UmberStage stage);

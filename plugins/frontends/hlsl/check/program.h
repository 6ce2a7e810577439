/* What the checker hands to lowering: the globals, and where shaders start. */

#pragma once

#include "tree.h"

/* A way into the module. */
typedef struct
{
  HlslFunction *function;
  UmberStage stage;             /* none for a function that a library exports */
  const char *name;             /* in the output */
  HlslFunction *patch_function; /* of a hull shader */
} HlslEntry;

typedef struct
{
  HlslVariable **globals; /* in the order of the source; NULL where one has moved on */
  guint n_globals;
  HlslVariable *loose_globals;
  HlslEntry *entries;
  guint n_entries;
  gboolean has_groups; /* global structs of resources */
  gboolean is_precise;

  /* Lowering's */
  HlslVariable **computed_statics; /* whose first values are no constants */
  guint n_computed_statics;
} HlslProgram;

/* The third phase. Every function is checked, whether an entry point reaches it or not. A unit
 * without a stage is a library, where @entry only says which shader an option may rename. */
gboolean hlsl_check (HlslUnit *unit, const AstDecl *declarations, const char *entry,
                     HlslProgram *program);

/* As [shader] spells it. */
const char *hlsl_stage_name (UmberStage stage);

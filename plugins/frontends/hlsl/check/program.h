/* What the checker hands to lowering: the globals, and where shaders start. */

#pragma once

#include "tree.h"

typedef struct
{
  HlslVariable **globals; /* in the order of the source; NULL where one has moved on */
  guint n_globals;
  HlslVariable *loose_globals;
  HlslFunction *entry;
  HlslFunction *patch_function; /* of a hull shader */
  gboolean has_groups; /* global structs of resources */
  gboolean is_precise;
} HlslProgram;

/* The third phase. Every function is checked, whether the entry point reaches it or not. */
gboolean hlsl_check (HlslUnit *unit, const AstDecl *declarations, const char *entry,
                     HlslProgram *program);

/* Follows #if and its kin, to tell whether an #include is reached. What needs no macro expanded,
 * such as an include guard, is decided here. About the rest glslang is asked, and only if it
 * matters. */

#pragma once

#include "lines.h"

typedef enum
{
  GLSL_NO,
  GLSL_MAYBE,
  GLSL_YES,
} GlslTruth;

typedef struct
{
  GArray *groups;     /* those that are open, outermost first */
  GHashTable *macros; /* name → GlslTruth: whether it is defined */
} GlslConditions;

void glsl_conditions_init (GlslConditions *self);
void glsl_conditions_clear (GlslConditions *self);

/* Takes note of a directive. Returns whether it opens, continues or closes a group. */
gboolean glsl_conditions_follow (GlslConditions *self, const GlslLines *line);

/* Whether the present line is reached, as far as is known. */
GlslTruth glsl_conditions_get_reached (const GlslConditions *self);

/* Settles that, given the @directives so far. */
void glsl_conditions_settle (GlslConditions *self, GlslUnit *unit, GString *directives);

/* glslang has no limit on macros, so they are expanded here first, only to count. Where it is not
 * known which definition holds, all of them are taken, one after the other. */

#pragma once

#include "lines.h"

typedef struct GlslMacros GlslMacros;

GlslMacros *glsl_macros_new (GlslUnit *unit);
void glsl_macros_free (GlslMacros *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (GlslMacros, glsl_macros_free)

/* Takes each line that glslang will get. Both report a limit that is passed, and are then FALSE. */
gboolean glsl_macros_follow (GlslMacros *self, const GlslLines *line);
gboolean glsl_macros_finish (GlslMacros *self);

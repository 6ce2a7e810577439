/* Reads a file a logical line at a time: spliced, and without what its comments say. */

#pragma once

#include "unit.h"

typedef struct
{
  const char *start, *next, *end;
  UmberLocation base;
  gboolean splices_comments; /* a backslash carries a // comment on */

  /* The line that was read last */
  GString *text;          /* from its first token on; it may span lines, in empty comments */
  UmberLocation location; /* of that token */
  UmberLocation stray;    /* of the first byte that GLSL has no use for, or UMBER_NONE */
  UmberLocation open_comment;
} GlslLines;

/* Adds the file to the module's sources, or reports at @included_at why it is not text. */
gboolean glsl_lines_open (GlslLines *self, GlslUnit *unit, const char *path, GBytes *bytes,
                          UmberLocation included_at);
void glsl_lines_clear (GlslLines *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (GlslLines, glsl_lines_clear)

/* FALSE at the end of the file. */
gboolean glsl_lines_read (GlslLines *self);

/* What follows the name, if the line is that directive; otherwise NULL. */
const char *glsl_lines_match (const GlslLines *self, const char *directive);

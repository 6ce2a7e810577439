/* From a file's bytes to text that a lexer can scan without a second thought: no byte order mark,
 * a line feed at the end of each line, and no line splices. */

#pragma once

#include <umber-plugin.h>

/* From @offset on, the text lacks @removed bytes of the source, in all. */
typedef struct
{
  guint32 offset;
  guint32 removed;
} HlslSplice;

typedef struct
{
  const char *start;
  guint32 length; /* a zero byte follows */
  guint32 n_splices;
  HlslSplice *splices;
} HlslText;

/* Returns the source as messages show it, or NULL if it is bad UTF-16. A zero byte follows the
 * data of @bytes, and that of the result. */
GBytes *hlsl_text_decode (GBytes *bytes);

/* The result points into @source or @arena. */
HlslText hlsl_text_join_lines (UmberArena *arena, GBytes *source);

#pragma once

#include <glib.h>

/* What a source gives: its diagnostics, each as "[LINE:COLUMN severity: message]" with the file in
 * front unless it is the main one, and then its tokens. One space parts them all. */
typedef struct
{
  const char *name;
  const char *source;
  const char *expected;
} Case;

typedef struct
{
  const char *path;
  const char *text;
} Header;

/* Each ends with a row of NULL. */
extern const Case cases[];
extern const Header headers[];

/* How the command words its errors and warnings, which all go to standard error. */

#pragma once

#include <umber.h>

typedef enum
{
  PLACE_CLANG, /* a.hlsl:3:9 */
  PLACE_MSVC,  /* a.hlsl(3,9) */
  PLACE_VI,    /* a.hlsl +3:9 */
} PlaceStyle;

/* Takes "text" or "json". Text is the default, and has colour on a terminal. */
gboolean set_message_format (const char *name);
void set_message_place (PlaceStyle style);
/* Overrules what the terminal and the environment say. */
void set_message_colour (gboolean coloured);

void append_diagnostic (GString *messages, UmberDiagnostic *diagnostic);
void append_diagnostics (GString *messages, UmberResult *result);
void print_diagnostics (UmberResult *result);

/* For what has no place in a source. @file may be NULL. */
void append_message (GString *messages, UmberSeverity severity, const char *file, const char *text);
void print_message (UmberSeverity severity, const char *text);

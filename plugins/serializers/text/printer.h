/* The printer's state. It reads the module and never changes it. Passes are debugged by printing,
 * so the module need not be valid: what makes no sense gets a `?`, which the parser refuses. */

#pragma once

#include "syntax.h"

/* Recursion stops here, well past what is valid. */
#define PRINT_MAX_DEPTH (2 * UMBER_MAX_NESTING)

/* Tells apart the things of one sigil. */
typedef struct
{
  char sigil;
  guint n_unnamed;
  GHashTable *n_named; /* by name */
} Namespace;

/* How one thing is written: %name, %name'serial or %serial. */
typedef struct
{
  char sigil; /* 0 until the thing is defined */
  guint serial;
  const char *name;
} Spelling;

typedef struct
{
  UmberModule *module;
  GString *out;
  GString *declarations; /* of the structs mentioned so far, which go before all of that */
  guint depth;
  guint64 n_constant_parts;

  Namespace globals, locals, labels, structs;
  Spelling *value_spellings, *struct_spellings;
  gboolean *needs_label; /* by value */
} Printer;

static inline void
print_text (Printer    *printer,
            const char *text)
{
  g_string_append (printer->out, text);
}

/* print-name.c */
void namespace_init (Namespace *space, char sigil);
void namespace_reset (Namespace *space);
void namespace_clear (Namespace *space);
Spelling namespace_add (Namespace *space, const char *name);
void print_spelling (Printer *printer, const Spelling *spelling);
void print_name (Printer *printer, const char *name);
void print_string (Printer *printer, const char *text);
void print_reference (Printer *printer, UmberValue value);

/* print-type.c */
void print_type (Printer *printer, UmberType type);

/* print-constant.c: a constant in full, or a reference to any other value */
void print_operand (Printer *printer, UmberValue value);

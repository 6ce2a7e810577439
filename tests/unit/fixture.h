/* What the tests of the IR share. Most write their modules in the text form. */

#pragma once

#include <umber-plugin.h>

#define VALUES(...) ((const UmberValue[]) { __VA_ARGS__ })

/* NULL on a fault, with "LINE:COLUMN: message" in @error. */
UmberModule *try_parse (const char *text, gsize length, GError **error);
/* The text must parse, but need not be valid. */
UmberModule *parse (const char *text);
char *print (UmberModule *module);

/* The first instruction, parameter or result with that name, which must exist. */
UmberValue find (UmberModule *module, const char *name);

void assert_valid (UmberModule *module);
void assert_contains (const char *text, const char *part);

/* Adds a test for each row of a table, named by the row's number. */
void add_rows (const char *path, gconstpointer rows, gsize n_rows, gsize row_size,
               GTestDataFunc test);
#define ADD_ROWS(path, rows, test) \
  add_rows ((path), (rows), G_N_ELEMENTS (rows), sizeof (rows)[0], (test))

/* What the tests of the binary form share. */

#pragma once

#include "fixture.h"
#include "format.h"

GBytes *store (UmberModule *module);
/* NULL on a fault. */
UmberModule *try_load (GBytes *bytes, GError **error);
/* The module must be valid, and is printed. */
char *load_as_text (GBytes *bytes);
void assert_survives (UmberModule *module);

/* Makes a file of a body that is spelled as the manual does: "0110" is bits in their order, "5/2"
 * is a number with its order, and "'ab" is bytes. */
GBytes *assemble (const char *body);
/* Puts the checksum right. */
void seal (GByteArray *file);

GBytes *read_file (const char *path);
/* Adds a test for each file with @suffix in @folder, which is relative to the sources of the tests.
 * The test gets the file's path. */
void add_files (const char *path, const char *folder, const char *suffix, GTestDataFunc test);

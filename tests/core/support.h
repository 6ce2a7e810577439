/* What the tests of the core share. JSON is written with ' for ", to spare the backslashes. */

#pragma once

#include <umber-plugin.h>
#include <umber.h>

/* Two negations, of which `peel` removes one at a time. */
#define NEGATIONS "func @f (%x: f32) -> f32 {\n %0 = fneg %x\n %1 = fneg %0\n return %1\n}\n"

char *requote (const char *json);
UmberPipeline *try_pipeline (const char *json, GError **error);
UmberPipeline *make_pipeline (const char *json);

UmberResult *compile_text (UmberPipeline *pipeline, const char *text);
void assert_code (UmberResult *result, const char *expected);
/* The messages, joined by spaces. */
void assert_messages (GListModel *diagnostics, const char *expected);
/* The diagnostics as they are printed. */
void assert_formatted (GListModel *diagnostics, const char *expected);

/* Makes the test's own empty folder the current one. */
void enter_scratch_folder (void);
void write_file (const char *path, const char *text);

void init_tests (int *argc, char ***argv);

/* The fuzz targets, which libFuzzer and the replay both drive. README.md has the form of inputs. */

#pragma once

#include <umber.h>

/* What follows the first line of an input, which is its route. */
typedef struct
{
  const char *data;
  gsize size;
} Body;

/* The driver's: the input that is running has shown a fault. It returns. */
void fuzz_fail (const char *format, ...) G_GNUC_PRINTF (1, 2);

/* targets.c. @target is hlsl, spirv, text, binary or json. Says whether the input gave code. */
gboolean fuzz_run (const char *target, const char *data, gsize size);
Body fuzz_get_body (const char *data, gsize size);
/* Of the binary form: a changed file would never get past it. */
void fuzz_mend_checksum (char *data, gsize size);

/* descriptions.c */
gboolean fuzz_description (Body json);

/* verdict.c. Each fails the input if the outcome is one that no input may have. */
void fuzz_judge_result (UmberResult *result, const GError *error);
void fuzz_judge_reflection (UmberResult *result);
/* @source is the SPIR-V that @code was made from, if any: what is invalid may stay so. */
void fuzz_judge_spirv (GBytes *code, const char *target_env, GBytes *source);

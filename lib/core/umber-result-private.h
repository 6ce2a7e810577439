/* A result is made by a pipeline, or restored from a cache or a server. */

#pragma once

#include "umber-context.h"
#include "umber-pipeline.h"

/* Takes what a finished compile has left in its context. */
UmberResult *umber_result_new (UmberContext *context, UmberPipeline *pipeline);
/* Takes them all. Only @dependencies cannot be NULL. */
UmberResult *umber_result_new_from_parts (GBytes *code, GPtrArray *diagnostics,
                                          char **dependencies, char *reflection_json);

/* NULL if there are none. */
GPtrArray *umber_result_peek_diagnostics (UmberResult *self);
/* Parses nothing. NULL if the result has no reflection. */
char *umber_result_dup_reflection_json (UmberResult *self);

/* lib/service/umber-result-variant.c. The variant is a floating a{sv}; docs/server.md has its keys.
 * One of the wrong shape gives UMBER_ERROR_INVALID_DATA. */
GVariant *umber_result_to_variant (UmberResult *self, gboolean with_reflection);
UmberResult *umber_result_new_from_variant (GVariant *variant, GError **error);

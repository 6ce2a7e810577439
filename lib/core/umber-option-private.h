/* Adds options from JSON to a pipeline's settings. */

#pragma once

#include "umber-json.h"
#include "umber-pipeline-private.h"

/* Reads the member @value, whose key is an option of @feature, into a setting of the pipeline's.
 * With a @step, it holds for that step alone. */
gboolean umber_option_read (UmberPipeline *pipeline, UmberFeature *feature, const UmberStep *step,
                            const UmberJson *value, GError **error);

/* The same for a member whose key reads "FEATURE.OPTION". */
gboolean umber_option_read_qualified (UmberPipeline *pipeline, const UmberJson *value,
                                      GError **error);

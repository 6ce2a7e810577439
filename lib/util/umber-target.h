/* Picks a pipeline's target by the name of its output. */

#pragma once

#include "umber-pipeline-builder.h"

/* Changes nothing if no target claims the extension, or if the builder's own does. */
void umber_set_target_for_output (UmberPipelineBuilder *builder, UmberRegistry *registry,
                                  const char *output);

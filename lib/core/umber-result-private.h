/* Only a pipeline makes a result. */

#pragma once

#include "umber-context.h"
#include "umber-pipeline.h"

/* Takes what a finished compile has left in its context. */
UmberResult *umber_result_new (UmberContext *context, UmberPipeline *pipeline);

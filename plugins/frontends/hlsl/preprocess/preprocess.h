/* The first phase: from the request's source, and what it includes, to tokens. Each file that is
 * read becomes a source of the context's module. */

#pragma once

#include "../unit.h"
#include "source-map.h"

/* Returns tokens that end with HLSL_TOKEN_END, which the caller frees with g_free(), or NULL after
 * an error was reported. */
HlslToken *hlsl_preprocess_to_tokens (HlslUnit *unit);

/* Gives the tokens to the context instead, as its code. */
gboolean hlsl_preprocess_to_text (HlslUnit *unit);

/* The SPIR-V back end's target-env, such as "vulkan1.2", or NULL if there is none. */
const char *hlsl_get_target_environment (UmberContext *context);

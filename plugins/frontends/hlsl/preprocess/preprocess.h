/* The first phase: from the request's source, and what it includes, to tokens. */

#pragma once

#include "token.h"

/* Returns tokens that end with HLSL_TOKEN_END, which the caller frees with g_free(), or NULL after
 * an error was reported. @predefined is a NULL-terminated list of NAME=VALUE, which the request's
 * own defines come after. Each file that is read becomes a source of the context's module. */
HlslToken *hlsl_preprocess (UmberContext      *context,
                            UmberArena        *arena,
                            HlslNames         *names,
                            const char *const *predefined);

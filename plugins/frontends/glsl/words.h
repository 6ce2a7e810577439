/* Walks SPIR-V that glslang has just written, and which therefore needs no checks. */

#pragma once

#include <glib.h>
#include <spirv/unified1/spirv.h>

#define GLSL_HEADER_WORDS 5
#define GLSL_BOUND(words) g_array_index (words, guint32, 3)

#define GLSL_OPCODE(instruction) ((instruction)[0] & SpvOpCodeMask)
#define GLSL_N_WORDS(instruction) ((instruction)[0] >> SpvWordCountShift)
#define GLSL_FIRST_WORD(opcode, n_words) ((guint32) (n_words) << SpvWordCountShift | (opcode))

#define GLSL_FOREACH_INSTRUCTION(instruction, words)                             \
  for (guint32 *instruction = &g_array_index (words, guint32, GLSL_HEADER_WORDS); \
       (instruction) < &g_array_index (words, guint32, (words)->len);            \
       (instruction) += GLSL_N_WORDS (instruction))

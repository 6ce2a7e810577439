/* Puts words into the sections of a module, and remembers what has been declared. */

#include <string.h>

#include "writer.h"

#define MAX_ID_BOUND 0x3fffff
#define MAX_INSTRUCTION_WORDS 0xffff

void
spirv_refuse (SpirvWriter *w,
              const char  *format,
              ...)
{
  va_list arguments;

  if (w->refused)
    return;

  va_start (arguments, format);
  umber_context_report_valist (w->context, UMBER_SEVERITY_ERROR,
                               umber_value_get_location (w->module, w->culprit), 0, format,
                               arguments);
  va_end (arguments);
  w->refused = TRUE;
}

gboolean
spirv_check_limit (SpirvWriter *w,
                   gsize        count,
                   gsize        limit,
                   const char  *things)
{
  if (G_LIKELY (count <= limit))
    return TRUE;

  spirv_refuse (w, "SPIR-V allows no more than %" G_GSIZE_FORMAT " %s", limit, things);

  return FALSE;
}

guint32
spirv_new_id (SpirvWriter *w)
{
  spirv_check_limit (w, ++w->id_bound, MAX_ID_BOUND, "ids in a module");

  return w->id_bound - 1;
}

void
spirv_grow (SpirvWriter *w,
            SpirvWords  *words,
            gsize        n_words)
{
  const guint32 *old = words->data;

  words->capacity = MAX (2 * (words->length + n_words), 128);
  words->data = umber_arena_new0 (w->arena, guint32, words->capacity);
  spirv_copy_words (words->data, old, words->length);
}

/* Returns the room for the operands. */
static inline guint32 *
begin_instruction (SpirvWriter *w,
                   SpirvBuffer  buffer,
                   SpvOp        op,
                   gsize        n_operands)
{
  guint32 *words = spirv_extend (w, buffer, 1 + n_operands);

  spirv_check_limit (w, 1 + n_operands, MAX_INSTRUCTION_WORDS, "words in an instruction");
  words[0] = (guint32) (1 + n_operands) << SpvWordCountShift | op;

  return words + 1;
}

void
spirv_write_list (SpirvWriter   *w,
                  SpirvBuffer    buffer,
                  SpvOp          op,
                  const guint32 *operands,
                  gsize          n_operands)
{
  spirv_copy_words (begin_instruction (w, buffer, op, n_operands), operands, n_operands);
}

guint32
spirv_compute_list (SpirvWriter   *w,
                    SpvOp          op,
                    guint32        type,
                    const guint32 *operands,
                    gsize          n_operands)
{
  guint32 id = spirv_new_id (w);
  guint32 *words;

  if (!w->specializing)
    {
      words = begin_instruction (w, SPIRV_BODY, op, 2 + n_operands);
      spirv_copy_words (words + 2, operands, n_operands);
    }
  else if (op == SpvOpCompositeConstruct)
    {
      words = begin_instruction (w, SPIRV_GLOBALS, SpvOpSpecConstantComposite, 2 + n_operands);
      spirv_copy_words (words + 2, operands, n_operands);
    }
  else
    {
      words = begin_instruction (w, SPIRV_GLOBALS, SpvOpSpecConstantOp, 3 + n_operands);
      words[2] = op;
      spirv_copy_words (words + 3, operands, n_operands);
    }

  words[0] = type;
  words[1] = id;

  return id;
}

void
spirv_push_string (SpirvWriter *w,
                   const char  *text)
{
  gsize length = strlen (text);
  gsize n_words = length / 4 + 1;
  guint32 *words = spirv_extend (w, SPIRV_STACK, n_words);

  words[n_words - 1] = 0;
  memcpy (words, text, length + 1);
  for (gsize i = 0; i < n_words; i++)
    words[i] = GUINT32_FROM_LE (words[i]);
}

/* The words stay where they are until the next push. */
static const guint32 *
pop (SpirvWriter *w,
     gsize        mark,
     gsize       *n_words)
{
  const guint32 *end = spirv_extend (w, SPIRV_STACK, 0);

  *n_words = spirv_mark (w) - mark;
  w->buffers[SPIRV_STACK].length = mark;

  return end - *n_words;
}

void
spirv_pop_write (SpirvWriter *w,
                 gsize        mark,
                 SpirvBuffer  buffer,
                 SpvOp        op)
{
  gsize n_words;
  const guint32 *words = pop (w, mark, &n_words);

  spirv_write_list (w, buffer, op, words, n_words);
}

guint32
spirv_pop_compute (SpirvWriter *w,
                   gsize        mark,
                   SpvOp        op,
                   guint32      type)
{
  gsize n_words;
  const guint32 *words = pop (w, mark, &n_words);

  return spirv_compute_list (w, op, type, words, n_words);
}

void
spirv_name (SpirvWriter *w,
            guint32      id,
            const char  *name)
{
  gsize mark = spirv_mark (w);

  if (!name)
    return;

  spirv_push (w, id);
  spirv_push_string (w, name);
  spirv_pop_write (w, mark, SPIRV_NAMES, SpvOpName);
}

void
spirv_decorate_once (SpirvWriter   *w,
                     guint32        id,
                     SpvDecoration  decoration)
{
  if (!(*spirv_memo (w, SpvOpDecorate, id, decoration, 0))++)
    spirv_decorate (w, id, decoration);
}

/* The slot that has @key, or the empty one where it belongs. */
static inline SpirvMemo *
find_memo (SpirvWriter   *w,
           const guint32  key[4])
{
  guint32 hash = 0;

  for (guint i = 0; i < 4; i++)
    {
      hash = (hash ^ key[i]) * 0x9e3779b1u;
      hash ^= hash >> 16;
    }

  while (w->memos[hash & w->memo_mask].key[0] != SpvOpNop
         && memcmp (w->memos[hash & w->memo_mask].key, key, 4 * sizeof *key) != 0)
    hash++;

  return &w->memos[hash & w->memo_mask];
}

static void
grow_memos (SpirvWriter *w)
{
  const SpirvMemo *old = w->memos;
  guint n_old = old ? w->memo_mask + 1 : 0;

  w->memo_mask = MAX (2 * n_old, 64) - 1;
  w->memos = umber_arena_new0 (w->arena, SpirvMemo, w->memo_mask + 1);

  for (guint i = 0; i < n_old; i++)
    {
      if (old[i].key[0] != SpvOpNop)
        *find_memo (w, old[i].key) = old[i];
    }
}

guint32 *
spirv_memo (SpirvWriter *w,
            SpvOp        op,
            guint32      a,
            guint32      b,
            guint32      c)
{
  SpirvMemo wanted = { { op, a, b, c } };
  SpirvMemo *memo;

  if (2 * w->n_memos >= w->memo_mask)
    grow_memos (w);

  memo = find_memo (w, wanted.key);
  if (memo->key[0] == SpvOpNop)
    {
      *memo = wanted;
      w->n_memos++;
    }

  return &memo->id;
}

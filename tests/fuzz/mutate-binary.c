/* Changes SPIR-V by its instructions and operands, and binary IR by its bits. */

#include "mutate.h"

#include <string.h>

#define SPIRV_BOUND_AT 3
#define SPIRV_HEADER_WORDS 5
#define BINARY_HEADER_BITS 72

typedef struct
{
  guint32 *words;
  guint length;
} Instruction;

/* Those that are whole. */
static GArray *
list_instructions (const GString *code)
{
  GArray *list = g_array_new (FALSE, FALSE, sizeof (Instruction));
  guint32 *words = (gpointer) code->str;

  for (gsize at = SPIRV_HEADER_WORDS; at < code->len / 4; at += words[at] >> 16)
    {
      Instruction each = { words + at, words[at] >> 16 };

      if (each.length == 0 || at + each.length > code->len / 4)
        break;
      g_array_append_val (list, each);
    }
  return list;
}

/* One whose word at @place is @word, if there is one. */
static Instruction
pick_like (GRand   *random,
           GArray  *list,
           guint    place,
           guint32  word)
{
  guint first = pick (random, list->len);

  for (guint i = 0; i < list->len; i++)
    {
      Instruction each = g_array_index (list, Instruction, (first + i) % list->len);

      if (place < each.length && each.words[place] == word)
        return each;
    }
  return g_array_index (list, Instruction, first);
}

static guint32
get_word (Instruction instruction,
          guint       place)
{
  return instruction.words[MIN (place, instruction.length - 1)];
}

void
mutate_spirv (GRand         *random,
              GString       *code,
              const GString *donor)
{
  static const guint32 extremes[] = { 0, 1, 2, 3, 4, 8, 16, 64, 0xffff, 1u << 31, G_MAXUINT32 };
  g_autoptr (GArray) own = list_instructions (code);
  g_autoptr (GArray) lent = list_instructions (donor);
  g_autofree guint32 *copy = NULL;
  Instruction it, other;
  guint place;
  gssize at;

  if (own->len == 0 || lent->len == 0)
    return;

  it = g_array_index (own, Instruction, pick (random, own->len));
  other = g_array_index (lent, Instruction, pick (random, lent->len));
  place = MIN (1 + pick (random, it.length - 1), it.length - 1);
  at = (char *) it.words - code->str;

  switch (pick (random, 12))
    {
    case 0:
      it.words[place] = extremes[pick (random, G_N_ELEMENTS (extremes))];
      break;
    case 1:
    case 2:
      it.words[place] += pick (random, 9) - 4;
      break;
    case 3: /* a neighbouring opcode */
      it.words[0] += pick (random, 17) - 8;
      break;
    case 4:
      it.words[0] = it.length << 16 | (other.words[0] & 0xffff);
      break;
    case 5: /* what another such instruction has there */
      it.words[place] = get_word (pick_like (random, lent, 0, it.words[0]), place);
      break;
    case 6:
      g_string_erase (code, at, (gssize) it.length * 4);
      break;
    case 7: /* one operand more or fewer */
      if (pick (random, 2) && place > 0)
        {
          it.words[0] -= 1 << 16;
          g_string_erase (code, at + (gssize) (it.length - 1) * 4, 4);
        }
      else
        {
          it.words[0] += 1 << 16;
          g_string_insert_len (code, at + (gssize) it.length * 4,
                               (char *) &(guint32) { get_word (other, 2) }, 4);
        }
      break;
    case 8: /* a copy, beside its like or anywhere, perhaps with a new result */
      copy = g_memdup2 (other.words, (gsize) other.length * 4);
      if (pick (random, 2))
        at = (char *) pick_like (random, own, 0, copy[0]).words - code->str;
      if (pick (random, 2) && other.length > 2)
        copy[2] = ((guint32 *) (gpointer) code->str)[SPIRV_BOUND_AT]++;
      g_string_insert_len (code, at, (char *) copy, (gssize) other.length * 4);
      break;
    default: /* another value of the same type */
      other = pick_like (random, own, 2, it.words[place]);
      it.words[place] = get_word (pick_like (random, own, 1, get_word (other, 1)), 2);
    }
}

static void
copy_bits (GString       *to,
           gsize         *n_bits,
           const GString *from,
           gsize          start,
           gsize          end)
{
  for (gsize i = start; i < MIN (end, from->len * 8); i++, (*n_bits)++)
    {
      if (*n_bits % 8 == 0)
        g_string_append_c (to, 0);
      ((guint8 *) to->str)[*n_bits / 8] |= ((guint8) from->str[i / 8] >> i % 8 & 1) << *n_bits % 8;
    }
}

/* Nothing is aligned, so a run of bits takes the place of one that may be longer or shorter. */
void
mutate_bits (GRand         *random,
             GString       *bits,
             const GString *donor)
{
  g_autoptr (GString) old = g_string_new_len (bits->str, (gssize) bits->len);
  gsize at = MAX (pick (random, old->len * 8), BINARY_HEADER_BITS);
  gsize lent_at = pick (random, donor->len * 8);
  guint n_added = pick (random, 2u << pick (random, 6));
  guint n_removed = pick (random, 2) ? n_added : pick (random, 2u << pick (random, 6));
  gsize n_bits = 0;

  g_string_truncate (bits, 0);
  copy_bits (bits, &n_bits, old, 0, at);
  copy_bits (bits, &n_bits, donor, lent_at, lent_at + n_added);
  copy_bits (bits, &n_bits, old, at + n_removed, G_MAXSIZE);
}

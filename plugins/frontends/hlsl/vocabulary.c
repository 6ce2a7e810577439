/* A hash table with chains. It is small, since a process may well compile only one shader. */

#include "vocabulary.h"

#include <string.h>

#define WORDS_A_STEP 128

/* The link to the word, or the empty one at the end of its chain. */
static inline guint16 *
find_link (HlslVocabulary *self,
           const char     *text,
           gsize           length)
{
  const guchar *bytes = (const guchar *) text;
  gsize hash = ((length * 31 + bytes[0]) * 31 + bytes[length / 2]) * 31 + bytes[length - 1];
  guint16 *link = &self->first[hash % G_N_ELEMENTS (self->first)];

  while (*link != 0 && (self->words[*link].length != length ||
                        memcmp (self->words[*link].text, text, length) != 0))
    link = &self->words[*link].next;
  return link;
}

void
hlsl_vocabulary_add (HlslVocabulary *self,
                     const char     *text,
                     guint           table,
                     guint           row)
{
  gsize length = strlen (text);
  guint16 *link;

  if (self->words == NULL || self->n_words % WORDS_A_STEP == WORDS_A_STEP - 1)
    self->words = g_renew (HlslWord, self->words, self->n_words + 1 + WORDS_A_STEP);

  link = find_link (self, text, length);
  if (*link == 0)
    self->words[*link = ++self->n_words] = (HlslWord) { text, length, table, row };
}

const HlslWord *
hlsl_vocabulary_find (HlslVocabulary       *self,
                      HlslVocabularyFiller *fill,
                      const char           *text,
                      gsize                 length)
{
  guint number;

  if (g_once_init_enter (&self->is_filled))
    {
      fill (self);
      g_once_init_leave (&self->is_filled, TRUE);
    }

  number = length > 0 ? *find_link (self, text, length) : 0;
  return number != 0 ? &self->words[number] : NULL;
}

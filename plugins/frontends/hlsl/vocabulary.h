/* Finds the rows of static tables by their names. Every name of every shader is asked about, and
 * most are in no table, so a miss reads no row. */

#pragma once

#include <glib.h>

/* The owner numbers its own tables. */
typedef struct
{
  const char *text;
  guint8 length;
  guint8 table;
  guint16 row;
  guint16 next; /* with the same hash */
} HlslWord;

/* It starts as zeros, is filled by the first search, and lasts for good. */
typedef struct
{
  gsize is_filled;
  HlslWord *words; /* from 1 on */
  guint n_words;
  guint16 first[1024]; /* by hash */
} HlslVocabulary;

typedef void HlslVocabularyFiller (HlslVocabulary *self);

/* Of rows with one name, the first is kept. */
void hlsl_vocabulary_add (HlslVocabulary *self, const char *text, guint table, guint row);
const HlslWord *hlsl_vocabulary_find (HlslVocabulary *self, HlslVocabularyFiller *fill,
                                      const char *text, gsize length);

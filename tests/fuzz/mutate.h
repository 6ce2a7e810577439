/* Changes to inputs that know their grain, and so leave more well formed than libFuzzer's own. */

#pragma once

#include <glib.h>

/* Each line of the file is a family of words that may stand for one another. The first is that of
 * routes, and the second that of numbers. */
void mutate_load_dictionary (const char *path);

/* Each changes its string a little. @donor is another input's, to borrow from. */
void mutate_route (GRand *random, GString *route);
void mutate_text (GRand *random, GString *text, const GString *donor);
void mutate_spirv (GRand *random, GString *code, const GString *donor);
void mutate_bits (GRand *random, GString *bits, const GString *donor);
/* @format is a serializer, and the same at each call. FALSE if nothing valid came of it. */
gboolean mutate_ir (GRand *random, GString *stored, const char *format);

static inline guint
pick (GRand *random,
      gsize  count)
{
  return count > 0 ? (guint) (g_rand_int (random) % count) : 0;
}

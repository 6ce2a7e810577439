/* Damages modules in seeded ways, and compiles them. Each must give code, or an error, which says
 * where in the module it is if it is the reader's.
 *
 * Usage: damage TRIALS FILE.spv… */

#include <stdlib.h>
#include <umber.h>

static void
damage_word (GRand   *random,
             guint32 *words,
             gsize    n_words)
{
  static const guint32 extremes[] = { 0, 1, 0xffff, 0x10000, 0x3fffff, 0x7fffffff, 0xffffffff };
  guint32 *word = &words[g_rand_int_range (random, 0, (gint32) n_words)];

  switch (g_rand_int_range (random, 0, 6))
    {
    case 0:
      *word = extremes[g_rand_int_range (random, 0, G_N_ELEMENTS (extremes))];
      break;
    case 1:
      *word ^= 1u << g_rand_int_range (random, 0, 32);
      break;
    case 2:
      *word = words[g_rand_int_range (random, 0, (gint32) n_words)];
      break;
    default: /* a neighbouring id, or another opcode of the same length */
      *word += (guint32) g_rand_int_range (random, -8, 9);
    }
}

static gboolean
compiles (UmberPipeline *pipeline,
          GBytes        *code,
          gboolean       only_reads)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (UmberRequest) request = umber_request_new_for_bytes ("damaged.spv", code);
  g_autoptr (UmberResult) result = umber_pipeline_compile (pipeline, request, NULL, &error);
  g_autoptr (UmberDiagnostic) first = NULL;

  g_assert_no_error (error);
  if (umber_result_get_succeeded (result))
    return TRUE;

  first = g_list_model_get_item (umber_result_get_diagnostics (result), 0);
  g_assert_nonnull (first);
  if (only_reads && !g_str_has_prefix (umber_diagnostic_get_message (first), "at byte "))
    g_error ("this does not say where: %s", umber_diagnostic_get_message (first));

  return FALSE;
}

int
main (int    argc,
      char **argv)
{
  g_autoptr (UmberPipeline) reading = umber_pipeline_new_from_json ("{\"backend\": \"text\"}", NULL);
  g_autoptr (UmberPipeline) whole = umber_pipeline_new_from_json ("{\"extends\": \"vulkan\"}", NULL);
  guint n_trials = (guint) g_ascii_strtoull (argv[1], NULL, 10), n_read = 0, n_refused = 0;

  for (int i = 2; i < argc; i++)
    {
      g_autofree char *intact = NULL;
      gsize size;

      g_assert_true (g_file_get_contents (argv[i], &intact, &size, NULL));

      for (guint seed = 0; seed < n_trials; seed++)
        {
          g_autoptr (GRand) random = g_rand_new_with_seed (seed);
          guint32 *words = g_memdup2 (intact, size);
          g_autoptr (GBytes) code = NULL;

          for (guint k = 0; k < seed % 3; k++)
            damage_word (random, words, size / 4);

          code = g_bytes_new_take (words, seed % 24 != 0 ? size
                                            : (gsize) g_rand_int_range (random, 0, (gint32) size));
          if (seed % 3 == 0 && seed % 24 != 0)
            damage_word (random, words + size / 8, size / 8);

          if (compiles (reading, code, TRUE))
            n_read += compiles (whole, code, FALSE);
          else
            n_refused++;
        }
    }

  g_print ("%u compiled, %u refused by the reader\n", n_read, n_refused);
  return n_read > 0 && n_refused > 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}

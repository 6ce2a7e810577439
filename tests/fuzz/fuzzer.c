/* Gives libFuzzer the target that UMBER_FUZZ_TARGET names. A fault that leaves the process sound
 * does not end the run: the shortest input for each message is kept in UMBER_FUZZ_FINDINGS. */

#include "fuzz.h"
#include "mutate.h"

#include <time.h>

#define MAX_CPU_SECONDS 10
#define QUICK (CLOCKS_PER_SEC / 25)

int LLVMFuzzerInitialize (int *argc, char ***argv);
int LLVMFuzzerTestOneInput (const char *data, size_t size);
size_t LLVMFuzzerMutate (char *data, size_t size, size_t max_size);
size_t LLVMFuzzerCustomMutator (char *data, size_t size, size_t max_size, unsigned seed);
size_t LLVMFuzzerCustomCrossOver (const char *data, size_t size, const char *other,
                                  size_t other_size, char *out, size_t max_size, unsigned seed);

static const char *target;
static const char *findings;
static GHashTable *shortest; /* a finding's name → the size of its input */
static GRegex *particulars;
static GRand *random_numbers;
static Body input;

/* Most of a corpus comes to be inputs that are refused, and what is made of those is refused too.
 * So most changes go to those of it that gave code, and quickly. */
static GPtrArray *sound_inputs;   /* of GBytes */
static GHashTable *sound_hashes;  /* of inputs that are not among those yet */
static guint last_hash;

void
fuzz_fail (const char *format,
           ...)
{
  g_autofree char *message = NULL, *valid = NULL, *kind = NULL, *name = NULL;
  g_autofree char *path = NULL, *note = NULL;
  va_list arguments;
  gpointer size;

  va_start (arguments, format);
  message = g_strdup_vprintf (format, arguments);
  va_end (arguments);

  valid = g_utf8_make_valid (message, -1);
  kind = g_regex_replace_literal (particulars, valid, -1, 0, "", 0, NULL);
  name = g_strdup_printf ("fault-%08x", g_str_hash (kind));
  if (g_hash_table_lookup_extended (shortest, name, NULL, &size) &&
      GPOINTER_TO_SIZE (size) <= input.size)
    return;

  path = g_build_filename (findings, name, NULL);
  note = g_strconcat (path, ".txt", NULL);
  g_file_set_contents (path, input.data, (gssize) input.size, NULL);
  g_file_set_contents (note, valid, -1, NULL);
  g_hash_table_insert (shortest, g_steal_pointer (&name), GSIZE_TO_POINTER (input.size));
}

static void
fail_on_log (const char     *domain,
             GLogLevelFlags  level,
             const char     *message,
             gpointer        unused)
{
  if (level & G_LOG_FLAG_FATAL)
    g_log_default_handler (domain, level, message, NULL);
  else if (level & (G_LOG_LEVEL_CRITICAL | G_LOG_LEVEL_WARNING))
    fuzz_fail ("%s", message);
}

/* libFuzzer counts only what the modules that are open by now cover. */
static void
open_plugins (void)
{
  g_autoptr (GPtrArray) features = umber_registry_list_features (umber_registry_get_default ());

  for (guint i = 0; i < features->len; i++)
    g_ptr_array_unref (umber_feature_list_options (features->pdata[i], NULL));
}

int
LLVMFuzzerInitialize (int    *argc,
                      char ***argv)
{
  target = g_getenv ("UMBER_FUZZ_TARGET");
  findings = g_getenv ("UMBER_FUZZ_FINDINGS");
  if (target == NULL || findings == NULL)
    g_error ("this is for scripts/fuzz to run");

  mutate_load_dictionary (g_getenv ("UMBER_FUZZ_DICTIONARY"));
  shortest = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  particulars = g_regex_new ("\\n(?s:.*)|'\\d[^']*'|%\\w+|\\d+|\\$\\.\\S*", 0, 0, NULL);
  random_numbers = g_rand_new ();
  sound_inputs = g_ptr_array_new ();
  sound_hashes = g_hash_table_new (NULL, NULL);
  g_log_set_default_handler (fail_on_log, NULL);
  open_plugins ();
  return 0;
}

int
LLVMFuzzerTestOneInput (const char *data,
                        size_t      size)
{
  g_autoptr (GBytes) bytes = g_bytes_new_static (data, size);
  clock_t start = clock ();

  input = (Body) { data, size };
  last_hash = g_bytes_hash (bytes);
  if (fuzz_run (target, data, size) && clock () - start < QUICK)
    g_hash_table_add (sound_hashes, GUINT_TO_POINTER (last_hash));
  if (clock () - start > (clock_t) MAX_CPU_SECONDS * CLOCKS_PER_SEC)
    fuzz_fail ("it takes more than %d s", MAX_CPU_SECONDS);
  return 0;
}

static void
mutate_bytes (GString *body)
{
  gsize size = body->len;

  g_string_set_size (body, size + 64);
  g_string_truncate (body, LLVMFuzzerMutate (body->str, size, body->len));
}

static void
mutate_stored (GString       *body,
               const GString *donor)
{
  fuzz_mend_checksum (body->str, body->len);
  if (pick (random_numbers, 4) > 0 || !mutate_ir (random_numbers, body, target))
    mutate_bits (random_numbers, body, donor);
}

/* libFuzzer offers either the input that ran last, or one of the corpus. */
static Body
choose_input (Body offered)
{
  g_autoptr (GBytes) bytes = g_bytes_new_static (offered.data, offered.size);
  guint hash = g_bytes_hash (bytes);
  GBytes *one, *other;
  Body sound;

  if (hash == last_hash && g_hash_table_contains (sound_hashes, GUINT_TO_POINTER (hash)))
    return offered;
  if (g_hash_table_remove (sound_hashes, GUINT_TO_POINTER (hash)))
    g_ptr_array_add (sound_inputs, g_bytes_new (offered.data, offered.size));
  if (sound_inputs->len == 0 || pick (random_numbers, 4) == 0)
    return offered;

  /* The longer has more in it to go wrong. */
  one = sound_inputs->pdata[pick (random_numbers, sound_inputs->len)];
  other = sound_inputs->pdata[pick (random_numbers, sound_inputs->len)];
  sound.data = g_bytes_get_data (g_bytes_get_size (one) > g_bytes_get_size (other) ? one : other,
                                 &sound.size);
  return sound;
}

/* Changes the route or the body of @whole, and gives the size of what it puts in @out. */
static size_t
mutate (Body    whole,
        Body    lender,
        char   *out,
        size_t  max_size)
{
  Body own = fuzz_get_body (whole.data, whole.size);
  Body lent = fuzz_get_body (lender.data, lender.size);
  g_autoptr (GString) route = g_string_new_len (whole.data, own.data - whole.data);
  g_autoptr (GString) body = g_string_new_len (own.data, (gssize) own.size);
  g_autoptr (GString) donor = g_string_new_len (lent.data, (gssize) lent.size);

  if (route->len == 0 || (!g_str_equal (target, "json") && pick (random_numbers, 10) == 0))
    mutate_route (random_numbers, route);
  else if (pick (random_numbers, 10) == 0)
    mutate_bytes (body);
  else if (g_str_equal (target, "spirv"))
    mutate_spirv (random_numbers, body, donor);
  else if (g_str_equal (target, "binary"))
    mutate_stored (body, donor);
  else if (!g_str_equal (target, "text") || pick (random_numbers, 4) > 0 ||
           !mutate_ir (random_numbers, body, target))
    mutate_text (random_numbers, body, donor);

  g_string_append_len (route, body->str, (gssize) body->len);
  memcpy (out, route->str, MIN (route->len, max_size));
  return MIN (route->len, max_size);
}

size_t
LLVMFuzzerCustomMutator (char     *data,
                         size_t    size,
                         size_t    max_size,
                         unsigned  seed)
{
  Body chosen = choose_input ((Body) { data, size });

  return mutate (chosen, chosen, data, max_size);
}

size_t
LLVMFuzzerCustomCrossOver (const char *data,
                           size_t      size,
                           const char *other,
                           size_t      other_size,
                           char       *out,
                           size_t      max_size,
                           unsigned    seed)
{
  Body lender = choose_input ((Body) { other, other_size });

  return mutate (choose_input ((Body) { data, size }), lender, out, max_size);
}

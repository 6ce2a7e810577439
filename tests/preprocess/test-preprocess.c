/* Runs the table of cases, and tests what a table cannot say: bytes, options, places and limits. */

#include <gio/gio.h>
#include <string.h>

#include "cases.h"
#include "preprocess.h"

typedef struct
{
  UmberContext *context;
  UmberArena *arena;
  HlslToken *tokens;
} Run;

static void
run_clear (Run *run)
{
  g_free (run->tokens);
  umber_arena_free (run->arena);
  g_object_unref (run->context);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Run, run_clear)

static GBytes *
resolve (const char *path,
         gpointer    user_data,
         GError    **error)
{
  g_autofree char *tidy = g_canonicalize_filename (path, "/");

  for (const Header *header = headers; header->path != NULL; header++)
    if (g_str_equal (tidy + 1, header->path))
      return g_bytes_new_static (header->text, strlen (header->text));
  return NULL;
}

static Run
run_source (const char *source,
            gsize       size,
            const char *define,
            const char *value)
{
  g_autoptr (GBytes) bytes = g_bytes_new (source, size);
  g_autoptr (UmberRequest) request = umber_request_new_for_bytes ("main.hlsl", bytes);
  Run run = { .arena = umber_arena_new () };

  umber_request_set_include_resolver (request, resolve, NULL, NULL);
  umber_request_add_include_dir (request, "system");
  if (define != NULL)
    umber_request_add_define (request, define, value);

  run.context = umber_context_new (request, NULL, NULL);
  run.tokens = hlsl_preprocess_to_tokens (&(HlslUnit) {
    .context = run.context, .module = umber_context_get_module (run.context), .arena = run.arena,
    .names = hlsl_names_new (run.arena), .options = &(HlslOptions) { .version = 2021 },
  });
  g_assert_cmpint (run.tokens == NULL, ==, umber_context_has_errors (run.context));
  return run;
}

/* In the form that cases.h describes. */
static char *
describe (const char *source,
          gsize       size,
          const char *define,
          const char *value)
{
  static const char *const severities[] = { "note", "warning", "error" };
  g_auto (Run) run = run_source (source, size, define, value);
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < umber_context_get_n_diagnostics (run.context); i++)
    {
      UmberDiagnostic *diagnostic = umber_context_get_diagnostic (run.context, i);
      const char *file = umber_diagnostic_get_file (diagnostic);
      gboolean is_main = g_str_equal (file, "main.hlsl");

      g_string_append_printf (text, "[%s%s%u:%u %s: %s] ", is_main ? "" : file, is_main ? "" : ":",
                              umber_diagnostic_get_line (diagnostic),
                              umber_diagnostic_get_column (diagnostic),
                              severities[umber_diagnostic_get_severity (diagnostic)],
                              umber_diagnostic_get_message (diagnostic));
    }

  for (const HlslToken *token = run.tokens; token != NULL && token->kind != HLSL_TOKEN_END; token++)
    g_string_append_printf (text, "%s%s%s ", hlsl_token_spelling (token),
                            token->flags & HLSL_TOKEN_ROW_MAJOR ? ":row" : "",
                            token->flags & HLSL_TOKEN_COLUMN_MAJOR ? ":column" : "");

  return g_strchomp (g_string_free (text, FALSE));
}

#define assert_gives(source, size, define, value, expected)                  \
  G_STMT_START                                                               \
  {                                                                          \
    g_autofree char *given = describe ((source), (size), (define), (value)); \
    g_assert_cmpstr (given, ==, (expected));                                 \
  }                                                                          \
  G_STMT_END

#define assert_bytes_give(literal, expected) \
  assert_gives (literal, sizeof (literal) - 1, NULL, NULL, expected)

static void
test_case (gconstpointer data)
{
  const Case *c = data;

  assert_gives (c->source, strlen (c->source), NULL, NULL, c->expected);
}

/* Whatever is cut off a source, the answer is tokens or an error. run_source() checks that. */
static void
test_truncated (void)
{
  for (const Case *c = cases; c->name != NULL; c++)
    for (gsize size = 0; c->source[size] != '\0'; size++)
      g_free (describe (c->source, size, NULL, NULL));
}

static void
test_spliced_anywhere (void)
{
  for (const Case *c = cases; c->name != NULL; c++)
    {
      g_autoptr (GString) spliced = g_string_new (NULL);

      /* Splices move lines, and would break up other splices, a CRLF or a byte order mark. */
      if (strstr (c->source, "__LINE__") != NULL || strstr (c->source, "\\\n") != NULL
          || strchr (c->source, '\r') != NULL || g_regex_match_simple ("\\d:\\d", c->expected, 0, 0))
        continue;

      for (const char *p = c->source; *p != '\0'; p++)
        g_string_append_printf (spliced, "\\\n%c", *p);
      assert_gives (spliced->str, spliced->len, NULL, NULL, c->expected);
    }
}

static void
test_bytes (void)
{
  assert_bytes_give ("\xff\xfe" "a\0/\0/\0\x3a\x26\r\0\n\0" "b\0", "a b");
  assert_bytes_give ("\xfe\xff\0a\0+", "a +");
  assert_bytes_give ("\xff\xfe", "");
  assert_bytes_give ("\xff\xfe" "a\0b",
                     "[0:0 error: 'main.hlsl' starts with UTF-16's byte order mark, "
                     "but is not UTF-16]");
  assert_bytes_give ("/* \0 */ a // \0 b\n#if 0\n\0\n#endif\nc", "a c");
  assert_bytes_give ("a\0b\0",
                     "[1:2 error: stray NUL byte; "
                     "a source is UTF-8, or UTF-16 with a byte order mark]");
}

static void
test_options (void)
{
  assert_gives ("A", 1, "A", "x == 1", "x == 1");
  assert_gives ("A", 1, "A", "", "");
  assert_gives ("A", 1, "A", "(x)", "( x )");
  assert_gives ("F(2)", 4, "F(x)", "x*x", "2 * 2");
  assert_gives ("__spirv__", 9, "__spirv__", "8", "8");
  assert_gives ("A", 1, "A", "/*", "[<command line>:1:3 error: this comment has no closing '*/']");
}

static void
test_places (void)
{
  static const char source[] = "#define TWICE(x) 2 * x\n  TWICE(\n width)";
  static const guint places[][3] = { { 2, 3, 5 }, { 2, 3, 5 }, { 3, 2, 5 }, { 3, 8, 0 } };
  g_auto (Run) run = run_source (source, strlen (source), NULL, NULL);
  UmberModule *module = umber_context_get_module (run.context);

  for (guint i = 0; i < G_N_ELEMENTS (places); i++)
    {
      UmberLocation location = run.tokens[i].location;

      g_assert_cmpuint (umber_location_get_line (module, location), ==, places[i][0]);
      g_assert_cmpuint (umber_location_get_column (module, location), ==, places[i][1]);
      g_assert_cmpuint (run.tokens[i].length, ==, places[i][2]);
    }
}

static void
test_names (void)
{
  g_autoptr (UmberArena) arena = umber_arena_new ();
  g_autoptr (GPtrArray) interned = g_ptr_array_new ();
  HlslNames *names = hlsl_names_new (arena);

  for (guint i = 0; i < 2 * 5000; i++)
    {
      g_autofree char *text = g_strdup_printf ("%0*u", (int) (i % 20), i % 5000);
      HlslName *name = hlsl_names_intern (names, text, strlen (text));

      g_assert_cmpstr (name->text, ==, text);
      g_ptr_array_add (interned, name);
      g_assert_true (name == interned->pdata[i % 5000]);
    }
}

/* The source is @head, @count of @opening, @middle, then @count of @closing. In @opening, "%" is
 * its number and "^" the next. */
typedef struct
{
  const char *name;
  const char *head;
  const char *opening;
  guint count;
  const char *middle;
  const char *closing;
  const char *ending; /* of the first error, or of the tokens */
} Repetition;

static const Repetition repetitions[] = {
  { "include-depth", "#include \"self.h\"", "", 0, "", "", "nests deeper than the limit of 200" },
  { "inclusions", "", "#include \"empty.h\"\n", 65537, "", "", "limit of 65536 inclusions" },
  { "guarded-inclusions", "", "#include \"guarded.h\"\n", 65537, "", "", "guarded" },
  { "input-size", "", "                                ", (1 << 21) + 1, "", "", "of 64 MiB" },
  { "tokens", "", ";;;;;;;;;;;;;;;;", 1 << 17, "", "", "limit of 2097152 tokens" },
  { "parameters", "#define F(", "p%, ", 255, "last)", "", "limit of 255 parameters" },
  { "argument-nesting", "#define F(x) x\n", "F(", 257, "1", ")", "deeper than the limit of 256" },
  { "deepest-argument", "#define F(x) x\n", "F(", 256, "1", ")", "1" },
  { "condition-nesting", "#if ", "-(", 5000, "1", ")", "deeper than the limit of 256" },
  { "doubled-tokens", "", "#define M% M^ M^\n", 40, "#define M40\nM0", "", "of 16777216 tokens" },
  { "doubled-name", "#define C(x) x##x\n#define D(x) C(x)\n", "D(", 40, "a", ")",
    "of 16777216 tokens" },
  { "doubled-string", "#define S(x) #x\n#define D(x) S(x)\n", "D(", 40, "a", ")",
    "of 16777216 tokens" },
  { "long-chain", "", "#define M% M^\n", 50000, "M0", "", "M50000" },
  { "deep-conditionals", "", "#if 1\n", 50000, "deep\n", "#endif\n", "deep" },
};

static void
test_repetition (gconstpointer data)
{
  const Repetition *r = data;
  g_autoptr (GString) source = g_string_new (r->head);
  g_autofree char *result = NULL;

  for (guint i = 0; i < r->count; i++)
    for (const char *p = r->opening; *p != '\0'; p++)
      {
        if (*p == '%' || *p == '^')
          g_string_append_printf (source, "%u", i + (*p == '^'));
        else
          g_string_append_c (source, *p);
      }
  g_string_append (source, r->middle);
  for (guint i = 0; i < r->count; i++)
    g_string_append (source, r->closing);

  result = describe (source->str, source->len, NULL, NULL);
  result[strcspn (result, "]")] = '\0';
  g_assert_cmpuint (strlen (result), >=, strlen (r->ending));
  g_assert_cmpstr (result + strlen (result) - strlen (r->ending), ==, r->ending);
}

int
main (int    argc,
      char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_set_nonfatal_assertions ();

  for (const Case *c = cases; c->name != NULL; c++)
    {
      g_autofree char *path = g_strconcat ("/preprocess/", c->name, NULL);

      g_test_add_data_func (path, c, test_case);
    }
  for (guint i = 0; i < G_N_ELEMENTS (repetitions); i++)
    {
      g_autofree char *path = g_strconcat ("/preprocess/limit/", repetitions[i].name, NULL);

      g_test_add_data_func (path, &repetitions[i], test_repetition);
    }

  g_test_add_func ("/preprocess/truncated", test_truncated);
  g_test_add_func ("/preprocess/spliced-anywhere", test_spliced_anywhere);
  g_test_add_func ("/preprocess/bytes", test_bytes);
  g_test_add_func ("/preprocess/options", test_options);
  g_test_add_func ("/preprocess/places", test_places);
  g_test_add_func ("/preprocess/names", test_names);
  return g_test_run ();
}

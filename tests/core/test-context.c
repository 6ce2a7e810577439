/* What a feature gets from its context: the request, includes, diagnostics and suggestions. */

#include <unistd.h>

#include "support.h"

static UmberContext *
make_context (const char *name,
              const char *text)
{
  g_autoptr (UmberRequest) request = umber_request_new_for_text (name, text);

  return umber_context_new (request, NULL, NULL);
}

static void
assert_reported (UmberContext *context,
                 const char   *expected)
{
  g_autoptr (GListStore) list = g_list_store_new (UMBER_TYPE_DIAGNOSTIC);

  for (guint i = 0; i < umber_context_get_n_diagnostics (context); i++)
    g_list_store_append (list, umber_context_get_diagnostic (context, i));
  assert_formatted (G_LIST_MODEL (list), expected);
}

static void
test_stages (void)
{
  static const struct
  {
    const char *name;
    const char *profile;
    UmberStage stage;
    guint minor;
  } cases[] = {
    { "a.hlsl", NULL, UMBER_STAGE_NONE },
    { "a.frag", NULL, UMBER_STAGE_FRAGMENT },
    { "a.COMP.hlsl", NULL, UMBER_STAGE_COMPUTE },
    { "x.vert/a.fragile", NULL, UMBER_STAGE_NONE },
    { "a.frag", "vs_6_2", UMBER_STAGE_VERTEX, 2 },
    { "a.hlsl", "ps_5_1", UMBER_STAGE_FRAGMENT, 0 },
    { "a.rgen", "lib_6_10", UMBER_STAGE_NONE, 10 },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (UmberRequest) request = umber_request_new_for_path (cases[i].name);
      guint major;
      guint minor;

      umber_request_set_profile (request, cases[i].profile);
      g_assert_true (umber_request_validate (request, NULL));
      g_assert_cmpint (umber_request_get_stage (request), ==, cases[i].stage);
      g_assert_cmpint (umber_request_get_shader_model (request, &major, &minor), ==,
                       cases[i].profile != NULL);
      g_assert_cmpuint (major, ==, 6);
      g_assert_cmpuint (minor, ==, cases[i].minor);
    }
}

static void
test_invalid_requests (void)
{
  static const char *const cases[][3] = {
    { "ps_6", "A" }, { "xs_6_0", "A" }, { "ps_6_0 ", "A" }, { "vs_6_0", "A" },
    { NULL, "" }, { NULL, "1A" }, { NULL, "A B" }, { NULL, "A", "1\n#include <b>" },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (UmberRequest) request = umber_request_new_for_text ("a", "");
      g_autoptr (GError) error = NULL;

      umber_request_set_stage (request, UMBER_STAGE_FRAGMENT);
      umber_request_set_profile (request, cases[i][0]);
      umber_request_add_define (request, cases[i][1], cases[i][2]);
      g_assert_null (umber_context_new (request, NULL, &error));
      g_assert_error (error, UMBER_ERROR, UMBER_ERROR_INVALID_REQUEST);
    }
}

static void
test_named_warnings (void)
{
  g_autoptr (UmberRequest) request = umber_request_new_for_text ("a", "");
  g_autoptr (UmberContext) context = NULL;

  umber_request_set_warnings (request, NULL, UMBER_WARNINGS_ERROR);
  umber_request_set_warnings (request, "off", UMBER_WARNINGS_IGNORE);
  umber_request_set_warnings (request, "mild", UMBER_WARNINGS_REPORT);
  context = umber_context_new (request, NULL, NULL);

  umber_context_report_with_code (context, UMBER_SEVERITY_WARNING, "off", 0, 0, "one");
  umber_context_report_literal (context, UMBER_SEVERITY_NOTE, 0, 0, "of one");
  umber_context_report_with_code (context, UMBER_SEVERITY_WARNING, "mild", 0, 0, "two");
  g_assert_false (umber_context_has_errors (context));
  umber_context_report_with_code (context, UMBER_SEVERITY_WARNING, "other", 0, 0, "three");
  umber_context_report_literal (context, UMBER_SEVERITY_WARNING, 0, 0, "four");
  umber_context_report_with_code (context, UMBER_SEVERITY_ERROR, "off", 0, 0, "five");

  assert_reported (context,
                   "a: warning: two [-Wmild]\na: error: three [-Wother]\na: error: four\n"
                   "a: error: five [-Woff]\n");
  g_assert_cmpstr (umber_diagnostic_get_code (umber_context_get_diagnostic (context, 0)), ==, "mild");
  g_assert_null (umber_context_get_diagnostic (context, 4));
  g_assert_null (umber_context_get_option (context, "spirv", "target-env"));
}

static void
test_carets (void)
{
  static const struct
  {
    const char *text;
    guint offset;
    guint length;
    const char *shown;
  } cases[] = {
    { "one\r\ntwo three\r\n", 9, 5, "a:2:5: error: no\ntwo three\n    ^~~~~\n" },
    { "\tx\t= y;", 5, 0, "a:1:6: error: no\n\tx\t= y;\n\t \t  ^\n" },
    { "/*é日e\xcc\x81*/x", 12, 1, "a:1:13: error: no\n/*é日e\xcc\x81*/x\n        ^\n" },
    { "\xff\x1b\xe6 x", 4, 1, "a:1:5: error: no\n��� x\n    ^\n" },
    { "ab\ncd", 1, 4, "a:1:2: error: no\nab\n ^\n" },
    { "end", 3, 1, "a:1:4: error: no\nend\n   ^\n" },
    { "", 0, 0, "a:1:1: error: no\n\n^\n" },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (UmberContext) context = make_context ("a", cases[i].text);
      UmberLocation start = umber_module_add_source (umber_context_get_module (context), "a",
                                                     umber_context_get_source (context));

      umber_context_report (context, UMBER_SEVERITY_ERROR, start + cases[i].offset, cases[i].length,
                            "%s", "no");
      assert_reported (context, cases[i].shown);
    }
}

static void
test_long_line_is_cut (void)
{
  g_autofree char *filler = g_strnfill (100000, 'x');
  g_autofree char *text = g_strconcat (filler, "!", filler, NULL);
  g_autofree char *expected = g_strdup_printf (
    "a:1:100001: error: no\n...%.160s!%.159s...\n%163s^\n", filler, filler, "");
  g_autoptr (UmberContext) context = make_context ("a", text);
  UmberLocation start = umber_module_add_source (umber_context_get_module (context), "a",
                                                 umber_context_get_source (context));

  umber_context_report_literal (context, UMBER_SEVERITY_ERROR, start + 100000, 1, "no");
  assert_reported (context, expected);
}

static void
test_floods (void)
{
  g_autoptr (UmberContext) context = make_context ("a", "");

  for (guint i = 0; i < 1000; i++)
    umber_context_report_literal (context, UMBER_SEVERITY_WARNING, UMBER_NONE, 0, "hm");
  g_assert_cmpuint (umber_context_get_n_diagnostics (context), ==, 200);
  g_assert_false (umber_context_has_errors (context));

  for (guint i = 0; i < 1000; i++)
    umber_context_report_literal (context, UMBER_SEVERITY_ERROR, UMBER_NONE, 0, "no");
  g_assert_cmpuint (umber_context_get_n_diagnostics (context), ==, 200 + 20 + 1);
  g_assert_true (umber_context_has_too_many_errors (context));
}

static GBytes *
assert_include (UmberContext *context,
                const char   *name,
                const char   *includer,
                gboolean      angled,
                const char   *expected)
{
  g_autoptr (GError) error = NULL;
  const char *path = NULL;
  GBytes *bytes = umber_context_read_include (context, name, includer, angled, 0, &path, &error);

  g_assert_cmpstr (path, ==, expected);
  if (expected == NULL)
    g_assert_error (error, UMBER_ERROR, UMBER_ERROR_NOT_FOUND);
  return bytes;
}

static void
test_include_search (void)
{
  static const char *const files[] = {
    "src/main", "src/both", "src/outer", "src/sub/inner", "src/sub/both", "src/sub/hidden",
    "first/both", "first/shared", "second/shared", "second/rare",
  };
  g_autoptr (UmberRequest) request = umber_request_new_for_path ("src/main");
  g_autoptr (UmberContext) context = NULL;
  GBytes *outer;

  enter_scratch_folder ();
  for (guint i = 0; i < G_N_ELEMENTS (files); i++)
    write_file (files[i], files[i]);
  g_assert_no_errno (symlink ("outer", "src/link"));
  umber_request_add_include_dir (request, "first");
  umber_request_add_include_dir (request, "second/");
  context = umber_context_new (request, NULL, NULL);

  assert_include (context, "both", "src/main", FALSE, "src/both");
  assert_include (context, "both", "src/main", TRUE, "first/both");
  assert_include (context, "shared", "src/main", FALSE, "first/shared");
  assert_include (context, "rare", "src/main", TRUE, "second/rare");
  assert_include (context, "sub", "src/main", FALSE, NULL);

  assert_include (context, "sub\\inner", "src/main", FALSE, "src/sub/inner");
  assert_include (context, "both", "src/sub/inner", FALSE, "src/sub/both");
  outer = assert_include (context, "outer", "src/sub/inner", FALSE, "src/outer");
  g_assert_cmpstr (g_bytes_get_data (outer, NULL), ==, "src/outer");
  assert_include (context, "hidden", "src/outer", FALSE, "src/sub/hidden");
  assert_include (context, "hidden", "src/main", FALSE, NULL);

  g_assert_true (assert_include (context, "link", "src/main", FALSE, "src/link") == outer);
  g_assert_true (assert_include (context, "sub/../main", "src/main", FALSE, "src/sub/../main") ==
                 umber_context_get_source (context));
}

static GBytes *
resolve (const char  *path,
         gpointer     asked,
         GError     **error)
{
  if (g_str_equal (path, "locked"))
    g_set_error (error, G_IO_ERROR, G_IO_ERROR_PERMISSION_DENIED, "no entry");

  g_string_append_printf (asked, "%s ", path);
  return g_str_equal (path, "/lib/a") ? g_bytes_new_static ("text, and more", 4) : NULL;
}

static void
test_include_resolver (void)
{
  g_autoptr (GString) asked = g_string_new (NULL);
  g_autoptr (UmberRequest) request = umber_request_new_for_text ("main", "");
  g_autoptr (UmberContext) context = NULL;
  g_autoptr (GError) error = NULL;
  const char *path;

  enter_scratch_folder ();
  write_file ("a", "on disk");
  umber_request_add_include_dir (request, "/lib");
  umber_request_set_include_resolver (request, resolve, asked, NULL);
  context = umber_context_new (request, NULL, NULL);

  g_assert_cmpstr (g_bytes_get_data (assert_include (context, "a", "main", FALSE, "/lib/a"), NULL),
                   ==, "text");
  g_assert_cmpstr (asked->str, ==, "a /lib/a ");

  g_assert_null (umber_context_read_include (context, "locked", "main", FALSE, 0, &path, &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_PERMISSION_DENIED);
  g_assert_cmpstr (error->message, ==, "cannot read 'locked': no entry");
  g_assert_cmpstr (asked->str, ==, "a /lib/a locked ");
}

static void
test_request_is_held (void)
{
  g_autoptr (GString) asked = g_string_new (NULL);
  g_autoptr (UmberRequest) request = umber_request_new_for_text ("main", "");
  UmberContext *context;

  umber_request_set_include_resolver (request, resolve, asked, NULL);
  context = umber_context_new (request, NULL, NULL);

  g_test_expect_message ("Umber", G_LOG_LEVEL_CRITICAL, "*may_change*");
  umber_request_set_include_resolver (request, NULL, NULL, NULL);
  g_test_assert_expected_messages ();
  assert_include (context, "/lib/a", "main", FALSE, "/lib/a");

  g_object_unref (context);
  umber_request_set_entry (request, "other");
  g_assert_cmpstr (umber_request_get_entry (request), ==, "other");
}

static void
test_suggestions (void)
{
  static const char *const candidates[] = { "normalize", "Texture2D", "dot", "cross", "x" };
  static const char *const cases[][3] = {
    { "normalise", "normalize", "normalize" },
    { "texture2d", "Texture2D", "Texture2D" },
    { "dto", "dot", "dot" },
    { "X", "x", "x" },
    { "y", "x", NULL },
    { "crossbow", "cross", NULL },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      UmberSuggestion suggestion = { .typed = cases[i][0] };

      for (guint j = 0; j < G_N_ELEMENTS (candidates); j++)
        umber_suggestion_consider (&suggestion, candidates[j]);
      g_assert_cmpstr (suggestion.nearest, ==, cases[i][1]);
      g_assert_cmpstr (suggestion.likely, ==, cases[i][2]);
    }
}

int
main (int    argc,
      char **argv)
{
  init_tests (&argc, &argv);
  g_test_add_func ("/context/stages", test_stages);
  g_test_add_func ("/context/invalid-requests", test_invalid_requests);
  g_test_add_func ("/context/named-warnings", test_named_warnings);
  g_test_add_func ("/context/carets", test_carets);
  g_test_add_func ("/context/long-line-is-cut", test_long_line_is_cut);
  g_test_add_func ("/context/floods", test_floods);
  g_test_add_func ("/context/include-search", test_include_search);
  g_test_add_func ("/context/include-resolver", test_include_resolver);
  g_test_add_func ("/context/request-is-held", test_request_is_held);
  g_test_add_func ("/context/suggestions", test_suggestions);
  return g_test_run ();
}

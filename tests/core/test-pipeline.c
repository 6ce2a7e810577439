/* Pipelines from JSON: what runs, in which order, with which options, and what mistakes say. */

#include "support.h"

static void
test_order (void)
{
  static const struct
  {
    const char *members;
    const char *trace;
  } cases[] = {
    { "'passes': []", "last" },
    { "'passes': ['peel', {'name': 'idle'}]", "peel idle last" },
    { "'passes': [{'repeat': ['peel']}]", "peel peel peel last" },
    { "'passes': [{'repeat': ['idle', 'peel']}]", "idle peel idle peel idle peel last" },
    { "'passes': [{'repeat': ['peel', 'idle']}]", "peel idle peel idle peel last" },
    { "'passes': [{'repeat': []}]", "last" },
    { "'passes': [{'when-optimizing': ['peel']}, 'idle']", "peel idle last" },
    { "'passes': [{'when-optimizing': ['peel']}, 'idle'], 'optimize': false", "idle last" },
    { "'passes': ['warn']", "beware warn last" },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *json = g_strdup_printf ("{'backend': 'probe', %s}", cases[i].members);
      g_autoptr (UmberPipeline) pipeline = make_pipeline (json);
      g_autoptr (UmberResult) result = compile_text (pipeline, NEGATIONS);

      assert_messages (umber_result_get_diagnostics (result), cases[i].trace);
    }
}

static void
test_repeat_ends (void)
{
  g_autoptr (UmberPipeline) pipeline = make_pipeline (
    "{'backend': 'probe', 'passes': [{'repeat': ['restless']}]}");
  g_autoptr (UmberResult) result = compile_text (pipeline, NEGATIONS);

  assert_code (result, "fneg fneg");
  g_assert_cmpuint (g_list_model_get_n_items (umber_result_get_diagnostics (result)), ==, 16 + 1);
}

static const struct
{
  const char *key;
  const char *json;
  const char *word;
  const char *seen;
} options[] = {
  { "fast", "true", "true", "TRUE" },
  { "bias", "-5", "-5", "-5" },
  { "width", "4294967295", "4294967295", "4294967295" },
  { "label", "'12'", "12", "\"12\"" },
  { "scope", "'device'", "device", "((UmberScope) UMBER_SCOPE_DEVICE)" },
  { "ordering", "['acquire', 'images']", "acquire,images",
    "((UmberOrdering) UMBER_ORDERING_ACQUIRE | UMBER_ORDERING_IMAGES)" },
  { "words", "['a', 'b']", "a,b", "a+b" },
  { "words", "['a,b', 'c']", "[\"a,b\", \"c\"]", "a,b+c" },
};

static void
test_options (void)
{
  for (guint i = 0; i < G_N_ELEMENTS (options); i++)
    {
      g_autofree char *expected = g_strdup_printf ("%s=%s", options[i].key, options[i].seen);
      g_autofree char *name = g_strconcat ("probe.", options[i].key, NULL);
      g_autofree char *json = g_strdup_printf ("{'backend': {'name': 'probe', '%s': %s}}",
                                               options[i].key, options[i].json);
      g_autoptr (UmberPipelineBuilder) builder = umber_pipeline_builder_new (NULL);
      UmberPipeline *pipelines[2] = { make_pipeline (json) };

      umber_pipeline_builder_set_target (builder, "probe");
      g_assert_true (umber_pipeline_builder_set_option (builder, name, options[i].word, NULL));
      pipelines[1] = umber_pipeline_builder_build (builder, NULL);

      for (guint j = 0; j < G_N_ELEMENTS (pipelines); j++)
        {
          g_autoptr (UmberResult) result = compile_text (pipelines[j], "");

          assert_code (result, expected);
          g_object_unref (pipelines[j]);
        }
    }
}

static void
test_extends (void)
{
  static const struct
  {
    const char *members;
    const char *code;
    const char *trace;
  } cases[] = {
    { "'version': 1, '$schema': 'any'", "bias=1 fneg", "peel idle last" },
    { "'passes': ['peel']", "bias=1", "peel idle peel last" },
    { "'first-passes': ['idle']", "bias=1 fneg", "idle peel idle last" },
    { "'backend': {'bias': 2}", "bias=2 fneg", "peel idle last" },
    { "'backend': {'name': 'probe', 'fast': true}", "fast=TRUE bias=1 fneg", "peel idle last" },
    { "'backend': {'bias': 2}, 'set': {'probe.bias': 3}", "bias=3 fneg", "peel idle last" },
    { "'backend': 'text', 'passes': ['peel']",
      "version 1\n\nfunc @f (%x: f32) -> f32 {\n  return %x\n}", "peel idle peel" },
  };

  enter_scratch_folder ();
  write_file ("sub/base.json",
              "{\"passes\": [\"peel\"], \"backend\": {\"name\": \"probe\", \"bias\": 1}}");
  write_file ("sub/middle.json",
              "\xef\xbb\xbf{\"extends\": \"base.json\",\r\n\"passes\": [\"idle\"]}\r\n");

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *json = g_strdup_printf ("{'extends': 'sub/middle.json', %s}",
                                               cases[i].members);
      g_autoptr (UmberPipeline) pipeline = make_pipeline (json);
      g_autoptr (UmberResult) result = compile_text (pipeline, NEGATIONS);

      g_assert_cmpstrv (umber_pipeline_get_dependencies (pipeline),
                        ((const char *[]) { "sub/base.json", "sub/middle.json", NULL }));
      assert_code (result, cases[i].code);
      assert_messages (umber_result_get_diagnostics (result), cases[i].trace);
    }
}

static void
test_mistakes (void)
{
  static const char *const cases[][2] = {
    { "", "<pipeline>: is empty" },
    { "[]", "<pipeline>: $: expected an object, not a list" },
    { "{'backend': 'probe',\n 'passes' []}", "<pipeline>:2:*" },
    { "{'passes': ['a'\n 'b']}", "<pipeline>:2: a comma or a colon is missing between two values" },
    { "{'passes': ['a',\n]}", "<pipeline>:2: a comma stands before a closing bracket" },
    { "{'passes': ['a'", "<pipeline>:1: the text ends before its last bracket" },
    { "{'passes\n: []}", "<pipeline>:1: a string lacks its closing quote" },
    { "{passes: []}", "<pipeline>:1: a word other than true, false and null needs double quotes" },
    { "{'extends': 'a\\slow.json'}", "<pipeline>:1: a string has an unknown escape; write a *" },
    { "{'extends': 'a\\usual.json'}", "<pipeline>:1: a string has an unknown escape; write a *" },
    { "{'extends': 'a\\", "<pipeline>:1: a string has an unknown escape; write a *" },
    { "{'extends': 'a\\fast.json'}", "*: $.extends: the path has a control character*" },
    { "{'extends': 'vulkan\\u0000'}", "<pipeline>:1: a string cannot hold \\u0000" },
    { "{'extends': '\\ud83d\\ude00\\ud83d'}", "<pipeline>:1: a string has half of a surrogate pair" },
    { "{'set': {'probe.bias': -1.5e-3}}", "*: expected a whole number, not a fraction" },
    { "{'backend': 'probe'} {}", "<pipeline>:1: text follows the bracket that ends the document" },
    { "{\n// why\n}", "<pipeline>:2: JSON has no comments" },
    { "{'passes': [],\n'passes': []}", "<pipeline>:2: the key 'passes' is given twice" },
    { "{'summary': '\xe9'}", "<pipeline>: is not in UTF-8, as JSON must be" },
    { "{}", "<pipeline>: $: a pipeline needs a 'backend'*" },
    { "{'novelty': 1, 'version': 2}", "*: $.version: this release of Umber reads only version 1" },
    { "{'pases': []}", "*: $.pases: unknown key 'pases'; did you mean 'passes'?" },
    { "{'extends': 'vulcan'}", "*: $.extends: unknown stock pipeline *; did you mean 'vulkan'?" },
    { "{'extends': 'circle.json'}", "circle.json: $.extends: *in a circle*" },
    { "{'backend': 'prob'}", "*: $.backend: unknown target 'prob'; did you mean 'probe'?" },
    { "{'backend': 'peel'}", "*: $.backend: unknown target 'peel'; it is one of *probe*" },
    { "{'backend': {'name': 3}}", "*: $.backend.name: expected a string, not a whole number" },
    { "{'backend': {'fast': true}}", "*: $.backend: the key 'name' is missing*'set' takes*" },
    { "{'target': 'probe'}", "*: $.target: unknown key 'target'; did you mean 'backend'?" },
    { "{'optimize': false, 'passes': [{'when-optimizing': ['peal']}]}",
      "*: $.passes[0].when-optimizing[0]: unknown pass 'peal'*" },
    { "{'backend': {'name': 'probe', 'bias': 1, 'label': 'taboo', 'fast': true}}",
      "<pipeline>: $.backend.label: that is no word for a label" },
    { "{'set': {'probe.scope': 2}}", "*: $.set['probe.scope']: unknown value '2'*" },
    { "{'frontend': 'txet'}", "*: $.frontend: unknown front end 'txet'; did you mean 'text'?" },
    { "{'passes': 'peel'}", "*: $.passes: expected a list, not a string" },
    { "{'passes': [null]}", "*: $.passes[0]: expected a string or an object, not null" },
    { "{'passes': [{}]}", "*: $.passes[0]: expected one of the keys*" },
    { "{'passes': [{'repaet': []}]}", "*: $.passes[0].repaet: *did you mean 'repeat'?" },
    { "{'passes': ['idle', {'repeat': ['idle', 'peal']}]}",
      "*: $.passes[1].repeat[1]: unknown pass 'peal'; did you mean 'peel'?" },
    { "{'passes': [{'name': 'peel', 'n': 2}]}", "*: $.passes[0].n: *option 'n'; there are none" },
    { "{'backend': {'name': 'probe', 'widht': 1}}", "*: $.backend.widht: *did you mean 'width'?" },
    { "{'set': {'probe.bias': 6}}", "*: $.set['probe.bias']: expected a number from -5 to 5" },
    { "{'set': {'probe.bias': 1.5}}", "*: expected a whole number, not a fraction" },
    { "{'set': {'probe.bias': 18446744073709551617}}", "*: a whole number does not fit*" },
    { "{'set': {'probe.width': -1}}", "*: expected a number from 1 to 4294967295" },
    { "{'set': {'probe.fast': 'true'}}", "*: expected a boolean, not a string" },
    { "{'set': {'probe.scope': 'devise'}}", "*: unknown value 'devise'; did you mean 'device'?" },
    { "{'set': {'probe.ordering': ['image']}}", "*['probe.ordering'][0]: *did you mean 'images'?" },
    { "{'set': {'probe.words': ['a', 1]}}", "*['probe.words'][1]: expected a string" },
    { "{'set': {'prove.fast': true}}", "*: unknown feature 'prove'; did you mean 'probe'?" },
    { "{'set': {'fast': true}}", "*: $.set.fast: an option's name reads FEATURE.KEY" },
    { "{'warnings': 'errors'}", "*: $.warnings: unknown value 'errors'; did you mean 'error'?" },
  };

  enter_scratch_folder ();
  write_file ("circle.json", "{\"extends\": \"circle.json\"}");

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (GError) error = NULL;
      g_autoptr (UmberPipeline) pipeline = try_pipeline (cases[i][0], &error);

      g_test_message ("case %u", i);
      g_assert_error (error, UMBER_ERROR, UMBER_ERROR_INVALID_PIPELINE);
      g_assert_null (pipeline);
      if (!g_pattern_match_simple (cases[i][1], error->message))
        g_assert_cmpstr (error->message, ==, cases[i][1]);
    }
}

/* json-glib takes some comments and single quotes, which must not hide the depth. */
static void
test_deep_nesting (void)
{
  static const char *const prefixes[] = { "", "['\"',", "/* \" */", "// \"\n", "# \"\n" };
  g_autofree char *brackets = g_strnfill (1000000, '[');

  for (guint i = 0; i < G_N_ELEMENTS (prefixes); i++)
    {
      g_autofree char *json = g_strconcat (prefixes[i], brackets, NULL);
      g_autoptr (GError) error = NULL;

      g_assert_null (umber_pipeline_new_from_json (json, &error));
      g_assert_error (error, UMBER_ERROR, UMBER_ERROR_INVALID_PIPELINE);
    }
}

static void
test_warnings (void)
{
  g_autoptr (UmberPipeline) strict = make_pipeline (
    "{'backend': 'probe', 'passes': ['warn', 'idle'], 'warnings': 'error'}");
  g_autoptr (UmberPipeline) quiet = make_pipeline (
    "{'backend': 'text', 'passes': ['warn'], 'warnings': 'ignore'}");
  g_autoptr (UmberResult) failed = compile_text (strict, "");
  g_autoptr (UmberResult) passed = compile_text (quiet, "");

  g_assert_false (umber_result_get_succeeded (failed));
  g_assert_null (umber_result_get_code (failed));
  g_assert_null (umber_result_get_reflection (failed));
  assert_formatted (umber_result_get_diagnostics (failed),
                    "a.uir: error: beware\na.uir: note: warn\n");

  g_assert_true (umber_result_get_succeeded (passed));
  g_assert_cmpuint (g_list_model_get_n_items (umber_result_get_diagnostics (passed)), ==, 0);
}

int
main (int    argc,
      char **argv)
{
  init_tests (&argc, &argv);
  g_test_add_func ("/pipeline/order", test_order);
  g_test_add_func ("/pipeline/repeat-ends", test_repeat_ends);
  g_test_add_func ("/pipeline/options", test_options);
  g_test_add_func ("/pipeline/extends", test_extends);
  g_test_add_func ("/pipeline/mistakes", test_mistakes);
  g_test_add_func ("/pipeline/deep-nesting", test_deep_nesting);
  g_test_add_func ("/pipeline/warnings", test_warnings);
  return g_test_run ();
}

/* The interpreter as its users meet it: bindings, limits, and what it does with shaders that go
 * wrong. The values that right shaders give are the business of the execution tests. */

#include <string.h>
#include <umber.h>

#include "fixture.h"

#define N_WORDS 4
#define MARKED 0xdeadu /* in a row's words: it is undefined, whatever it is */

static const char frame[] =
  "block $Words { data: array<u32, stride: 4> [offset: 0] }\n"
  "@words: ptr<storage, $Words> = variable [set: 0, binding: 3]\n"
  "@index: ptr<input, u32> = variable [builtin: local-invocation-index]\n"
  "%s\n"
  "func @main () {\n"
  "%%i = load @index\n"
  "%%data = deref_member @words, 0\n"
  "%%own = deref_array %%data, %%i\n"
  "%s\n"
  "return\n"
  "}\n"
  "entry_point @main, size_x: 4u, size_y: 1u, size_z: 1u, interface: @index "
  "[name: \"main\", stage: compute]\n";

static UmberResult *
compile (const char *name,
         const char *text,
         const char *target)
{
  g_autofree char *json = g_strdup_printf ("{\"backend\": \"%s\"}", target);
  g_autoptr (GError) error = NULL;
  g_autoptr (UmberPipeline) pipeline = umber_pipeline_new_from_json (json, &error);
  g_autoptr (UmberRequest) request = umber_request_new_for_text (name, text);
  UmberResult *result = umber_pipeline_compile (pipeline, request, NULL, &error);

  g_assert_no_error (error);
  return result;
}

static char *
dup_first_message (UmberResult *result)
{
  g_autoptr (UmberDiagnostic) first = g_list_model_get_item (umber_result_get_diagnostics (result), 0);

  return first != NULL ? umber_diagnostic_format (first) : NULL;
}

static UmberExecutable *
try_load (const char *globals,
          const char *body,
          GError    **error)
{
  g_autofree char *text = g_strdup_printf (frame, globals, body);
  g_autoptr (UmberResult) result = compile ("test.uir", text, "interpreter");
  g_autofree char *message = dup_first_message (result);

  g_assert_cmpstr (message, ==, NULL);
  return umber_result_create_executable (result, NULL, error);
}

static UmberExecutable *
load (const char *globals,
      const char *body)
{
  g_autoptr (GError) error = NULL;
  UmberExecutable *executable = try_load (globals, body, &error);

  g_assert_no_error (error);
  return executable;
}

/* The buffer holds 10, 11, 12 and so on. */
static UmberBuffer *
bind (UmberExecutable *executable,
      const char      *name)
{
  static const guint32 words[N_WORDS] = { 10, 11, 12, 13 };
  UmberBuffer *buffer = umber_buffer_new ((const guint8 *) words, sizeof words);
  g_autoptr (GError) error = NULL;

  umber_executable_bind_buffer (executable, name, buffer, &error);
  g_assert_no_error (error);
  return buffer;
}

static guint32 *
words_of (UmberBuffer *buffer)
{
  return (guint32 *) umber_buffer_get_data (buffer, NULL);
}

static void
assert_fails (gboolean    succeeded,
              GError    **error,
              const char *message)
{
  g_assert_false (succeeded);
  assert_contains ((*error)->message, message);
  g_clear_error (error);
}

/* Runs */

typedef struct
{
  const char *globals;
  const char *body;
  guint32 words[N_WORDS];
  const char *undefined_behavior;
} Run;

#define SHARED "@s: ptr<workgroup, array<u32, 4>> = variable"
#define WRITE_SHARED "%a = deref_array @s, %i\n store %a, %i\n"
#define READ_NEIGHBOUR "%n = ixor %i, 1u\n %b = deref_array @s, %n\n copy %own, %b"
#define PAIR "%l: ptr<local, array<u32, 2>> = variable array<u32, 2>(7, 8)\n"
#define BUILTIN(name, type) "@b: ptr<input, " type "> = variable [builtin: " name "]"
#define PUT "\n store %own, %v"
#define PUT_LANE "\n %e = extract_lane %v, %i\n store %own, %e"
#define PUT_SIGNED "\n %s: i32x4 = float_to_sint %f\n %v: u32x4 = bitcast %s" PUT_LANE

static const Run runs[] = {
  /* Out of bounds */
  { "", "%n = iadd %i, 2u\n %p = deref_array %data, %n\n store %p, %i", { 10, 11, 0, 1 },
    "test.uir:11: 'store' is out of bounds" },
  { "", "%p = deref_array %data, -1\n store %p, 0u", { 10, 11, 12, 13 }, "out of bounds" },
  { "", "%p = deref_array %data, u64(0x4000000000000000)\n store %p, 0u", { 10, 11, 12, 13 },
    "out of bounds" },
  { "", PAIR "%p = deref_array %l, %i\n copy %own, %p", { 7, 8, MARKED, MARKED }, "out of bounds" },
  { "", PAIR "%m: ptr<local, u32> = variable 5u\n %p = deref_array %l, %i\n store %p, 0u\n"
    "copy %own, %m", { 5, 5, 5, 5 }, "out of bounds" },
  { "", PAIR "%c: ptr<local, u32> = deref_cast %l, 4, 0\n %p = deref_pointer_as_array %c, %i\n"
    "copy %own, %p", { 7, 8, MARKED, MARKED }, "out of bounds" },
  { "", PAIR "%v: u32 = load_at_offset %l, %i, 1" PUT, { 7, 8, MARKED, MARKED }, "out of bounds" },
  { "", "%v: u32x2 = load_at_offset @words, 12u, 4\n %e = extract %v, 0\n store %own, %e",
    { 13, 13, 13, 13 }, "out of bounds" },
  { "", "%v: u32 = load_at_offset @words, 4u, 8" PUT, { 11, 11, 11, 11 }, "less aligned" },
  { "", "store_at_address u64(64), 4, 1u", { 10, 11, 12, 13 }, "out of bounds" },
  { "", "%v = array_length @words" PUT, { 4, 4, 4, 4 } },

  /* Undefined values */
  { "", "%v = udiv 6u, %i" PUT, { MARKED, 6, 3, 2 } },
  { "", "%q = udiv 6u, %i\n %c = ieq %i, 0u\n %v = select %c, 9u, %q" PUT, { 9, 6, 3, 2 } },
  { "", "%q = sdiv -2147483648, -1\n %v: u32 = bitcast %q" PUT,
    { 1u << 31, 1u << 31, 1u << 31, 1u << 31 } },
  { "", "%c = ult %i, 2u\n %b = and %c, undefined<bool>\n %v = select %b, 1u, 2u" PUT,
    { MARKED, MARKED, 2, 2 } },
  { "", "%v = insert undefined<u32x4>, 5u, 2" PUT_LANE, { MARKED, MARKED, 5, MARKED } },
  { "", "%l: ptr<local, u32> = variable\n copy %own, %l", { MARKED, MARKED, MARKED, MARKED } },
  { "", "%f: f32 = uint_to_float %i\n %q = fdiv %f, %f\n %v: u32 = bitcast %q" PUT,
    { MARKED, 0x3f800000, 0x3f800000, 0x3f800000 } },
  { "", "%f: f32 = uint_to_float %i\n %q = fdiv %f, %f\n %n = is_nan %q\n %v = select %n, 1u, 0u" PUT,
    { 1, 0, 0, 0 } },
  { "", "%c = ult %i, 3u\n if %c {\n %v = quad_swap %i, 0" PUT "\n exit\n }", { 1, 0, MARKED, 13 } },
  { "", "if undefined<bool> {\n exit\n }", { 10, 11, 12, 13 }, "'if' branches on an undefined" },
  { "", "%c = ieq %i, 1u\n if %c {\n unreachable\n }\n store %own, 0u", { 0, 11, 0, 0 },
    "'unreachable' is reached" },

  /* Shared memory */
  { SHARED, WRITE_SHARED "barrier workgroup, workgroup, acquire|release|workgroup\n" READ_NEIGHBOUR,
    { 1, 0, 3, 2 } },
  { SHARED, WRITE_SHARED READ_NEIGHBOUR, { MARKED, MARKED, MARKED, MARKED } },
  { "@s: ptr<workgroup, u32> = variable 5u",
    "%v = atomic add, @s, 2u, scope: workgroup, ordering: none" PUT, { 5, 7, 9, 11 } },
  { "@s: ptr<workgroup, u32> = variable 5u",
    "%o = atomic add, @s, 2u, scope: workgroup, ordering: none\n %v = load @s" PUT,
    { MARKED, MARKED, MARKED, MARKED } },
  { SHARED, WRITE_SHARED "%o = atomic add, %a, 2u, scope: workgroup, ordering: none\n"
    "%v = load %a" PUT, { 2, 3, 4, 5 } },

  /* What HLSL does not reach */
  { BUILTIN ("num-workgroups", "u32x3"), "%l = load @b\n %v = extract %l, 2" PUT, { 1, 1, 1, 1 } },
  { BUILTIN ("subgroup-le-mask", "u32x4"), "%l = load @b\n %v = extract %l, 0" PUT, { 1, 3, 7, 15 } },
  { BUILTIN ("subgroup-gt-mask", "u32x4"), "%l = load @b\n %v = extract %l, 0" PUT,
    { ~1u, ~3u, ~7u, ~15u } },
  { "", "%v = wave_combine min, exclusive, %i" PUT, { ~0u, 0, 0, 0 } },
  { "", "%m = wave_combine max, exclusive, -5\n %v: u32 = bitcast %m" PUT, { 1u << 31, -5, -5, -5 } },
  { "", "%v = pack_snorm f32x4(-2.0, 1.0, 0.25, 0.0)" PUT,
    { 0x207f81, 0x207f81, 0x207f81, 0x207f81 } },
  { "", "%u: f32x4 = unpack_snorm 0x007f8180u\n %f = fmul %u, f32x4(8.0)" PUT_SIGNED,
    { -8, -8, 8, 0 } },
  { "", "%m = inverse f32x2x2((1.0, 3.0), (2.0, 5.0))\n %a = extract %m, 0\n %b = extract %m, 1\n"
    "%f: f32x4 = construct %a, %b" PUT_SIGNED, { -5, 3, 2, -1 } },
  { "@n = spec_constant 1u [spec-id: 0]\n @m = iadd @n, 2u",
    "%l: ptr<local, array<u32, @m>> = variable\n %p = deref_array %l, %i\n store %p, @m\n"
    "copy %own, %p", { 3, 3, 3, MARKED }, "out of bounds" },
};

static void
test_run (gconstpointer data)
{
  const Run *row = data;
  g_autoptr (UmberExecutable) executable = load (row->globals, row->body);
  g_autoptr (UmberBuffer) buffer = bind (executable, "words");
  g_autoptr (GBytes) marks = NULL;
  g_autofree char *undefined_behavior = NULL;

  g_assert_true (umber_executable_dispatch (executable, 1, 1, 1, NULL, NULL));
  g_signal_emit_by_name (executable, "get-undefined-bytes", buffer, &marks);
  g_object_get (executable, "undefined-behavior", &undefined_behavior, NULL);

  for (guint i = 0; i < N_WORDS; i++)
    {
      gboolean is_marked = marks != NULL && ((const guint32 *) g_bytes_get_data (marks, NULL))[i];

      g_assert_cmphex (is_marked ? MARKED : words_of (buffer)[i], ==, row->words[i]);
    }

  if (row->undefined_behavior == NULL)
    g_assert_cmpstr (undefined_behavior, ==, NULL);
  else
    assert_contains (undefined_behavior != NULL ? undefined_behavior : "", row->undefined_behavior);
}

static void
test_reads_zero (void)
{
  g_autoptr (UmberExecutable) executable =
    load ("", "%p = deref_array %data, 4u\n %l = load %p\n %v = iadd %l, 1u" PUT);
  g_autoptr (UmberBuffer) buffer = bind (executable, "words");

  g_assert_true (umber_executable_dispatch (executable, 1, 1, 1, NULL, NULL));
  g_assert_cmpuint (words_of (buffer)[0], ==, 1);
}

/* They are flushed, unless the entry point says otherwise. */
static void
test_denormals (void)
{
  g_autofree char *text = g_strdup_printf (
    frame, "entry_point @main, size_x: 4u, size_y: 1u, size_z: 1u, interface: @index "
    "[name: \"keep\", stage: compute, denormals: preserve]",
    "%l = load %own\n %f: f32 = bitcast %l\n %s = fadd %f, %f\n %v: u32 = bitcast %s" PUT);
  g_autoptr (UmberResult) result = compile ("test.uir", text, "interpreter");

  for (guint keeps = 0; keeps < 2; keeps++)
    {
      g_autoptr (UmberExecutable) executable =
        umber_result_create_executable (result, keeps ? "keep" : "main", NULL);
      g_autoptr (UmberBuffer) buffer = bind (executable, "words");

      g_assert_true (umber_executable_dispatch (executable, 1, 1, 1, NULL, NULL));
      g_assert_cmpuint (words_of (buffer)[0], ==, keeps ? 20 : 0);
    }
}

/* Bindings */

static void
test_names (void)
{
  g_autoptr (UmberExecutable) executable =
    load ("@many: ptr<storage, array<$Words, 3>> = variable [set: 2, binding: 0]\n"
          "block $Push { n: u32 [offset: 12] }\n @push: ptr<push-constant, $Push> = variable",
          "%b = deref_array @many, 2\n %d = deref_member %b, 0\n %p = deref_array %d, %i\n"
          "%n = deref_member @push, 0\n %x = load %n\n %y = load %p\n %v = imul %x, %y" PUT);
  g_autoptr (UmberBuffer) replaced = bind (executable, "words");
  g_autoptr (UmberBuffer) words = bind (executable, "0:3");
  g_autoptr (UmberBuffer) small = umber_buffer_new (NULL, 15);
  g_autoptr (UmberBuffer) element = NULL;
  g_autoptr (UmberBuffer) pushed = NULL;
  g_autoptr (GError) error = NULL;

  assert_fails (umber_executable_bind_buffer (executable, "word", small, &error), &error,
                "no buffer 'word'");
  assert_fails (umber_executable_bind_buffer (executable, "words[0]", small, &error), &error,
                "no buffer 'words[0]'");
  assert_fails (umber_executable_bind_buffer (executable, "many[3]", small, &error), &error,
                "no buffer 'many[3]'");
  assert_fails (umber_executable_bind_buffer (executable, "many", small, &error), &error,
                "such as 'many[0]'");
  assert_fails (umber_executable_dispatch (executable, 1, 1, 1, NULL, &error), &error,
                "no buffer is bound to 'many'");

  element = bind (executable, "many[2]");
  g_assert_true (umber_executable_bind_buffer (executable, "push", small, NULL));
  assert_fails (umber_executable_dispatch (executable, 1, 1, 1, NULL, &error), &error,
                "'push' needs 16 bytes, but its buffer has 15");

  pushed = bind (executable, "push-constants");
  g_assert_true (umber_executable_dispatch (executable, 1, 1, 1, NULL, NULL));
  g_assert_cmpuint (words_of (words)[1], ==, 143);
  g_assert_cmpuint (words_of (replaced)[1], ==, 11);
}

/* An executable needs neither its result nor its pipeline, and runs any number of times. */
static void
test_dispatches (void)
{
  g_autoptr (UmberExecutable) executable = load ("", "%l = load %own\n %v = iadd %l, 1u" PUT);
  g_autoptr (UmberBuffer) buffer = bind (executable, "words");

  g_assert_true (umber_executable_dispatch (executable, 2, 3, 4, NULL, NULL));
  g_assert_true (umber_executable_dispatch (executable, 0, G_MAXUINT, G_MAXUINT, NULL, NULL));
  g_assert_true (umber_executable_dispatch (executable, 1, 1, 1, NULL, NULL));
  g_assert_cmpuint (words_of (buffer)[0], ==, 35);
}

/* Ending and refusing */

static gpointer
cancel_soon (gpointer cancellable)
{
  g_usleep (10000);
  g_cancellable_cancel (cancellable);
  return NULL;
}

static void
test_cancel (void)
{
  g_autoptr (UmberExecutable) executable =
    load ("", "loop {\n continue\n } continuing {\n repeat\n }");
  g_autoptr (UmberBuffer) buffer = bind (executable, "words");
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (GError) error = NULL;
  GThread *thread = g_thread_new ("canceller", cancel_soon, cancellable);

  g_assert_false (umber_executable_dispatch (executable, G_MAXUINT, 1, 1, cancellable, &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
  g_thread_join (thread);
}

static void
test_limits (void)
{
  g_autoptr (GString) functions = g_string_new ("func @f0 () {\n return\n }\n");
  g_autoptr (UmberExecutable) deep = NULL;
  g_autoptr (UmberBuffer) buffer = NULL;
  g_autoptr (GError) error = NULL;

  assert_fails (try_load ("", "%l: ptr<local, array<array<f32x4, 4000000000>, 4000000000>> = variable",
                          &error) != NULL, &error, "more than 33554432 scalars");
  assert_fails (try_load (BUILTIN ("frag-coord", "f32x4"), "%l = load @b", &error) != NULL, &error,
                "no value for the input 'b'");

  for (guint i = 1; i <= 500; i++)
    g_string_append_printf (functions, "func @f%u () {\n scope {\n scope {\n scope {\n scope {\n"
                            "call @f%u\n exit }\n exit }\n exit }\n exit }\n return }\n", i, i - 1);
  deep = load (functions->str, "call @f500");
  buffer = bind (deep, "words");
  assert_fails (umber_executable_dispatch (deep, 1, 1, 1, NULL, &error), &error, "nest more than");
}

static const char *const refusals[][3] = {
  { "a.geom.hlsl", "struct V { float4 p : SV_Position; };\n"
    "[maxvertexcount(1)] void main(point V v[1], inout PointStream<V> s) {}", "the stage 'geometry'" },
  { "a.comp.hlsl", "[numthreads(1, 1, 1)] void main() { RayQuery<0> q; q.Proceed(); }",
    "this type of 'ray-query'" },
};

static void
test_refusal (gconstpointer data)
{
  const char *const *row = data;
  g_autoptr (UmberResult) result = compile (row[0], row[1], "interpreter");
  g_autofree char *message = dup_first_message (result);
  g_autoptr (GError) error = NULL;

  assert_contains (message, row[2]);
  assert_fails (umber_result_create_executable (result, NULL, &error) != NULL, &error,
                "did not compile");
}

static void
test_entry_points (void)
{
  g_autofree char *text = g_strdup_printf (
    frame, "entry_point @main, size_x: 1025u, size_y: 1u, size_z: 1u [name: \"big\", stage: compute]",
    "");
  g_autoptr (UmberResult) result = compile ("test.uir", text, "interpreter");
  g_autoptr (UmberResult) printed = compile ("test.uir", text, "text");
  g_autoptr (UmberExecutable) executable = NULL;
  g_autoptr (GError) error = NULL;

  assert_fails (umber_result_create_executable (result, NULL, &error) != NULL, &error, "name one");
  assert_fails (umber_result_create_executable (result, "mian", &error) != NULL, &error,
                "no entry point 'mian'");
  assert_fails (umber_result_create_executable (result, "big", &error) != NULL, &error,
                "1 to 1024 invocations");
  assert_fails (umber_result_create_executable (printed, "main", &error) != NULL, &error,
                "the target 'text' cannot run shaders");

  g_assert_nonnull (umber_result_get_reflection (result));
  executable = umber_result_create_executable (result, "main", &error);
  g_assert_no_error (error);
}

int
main (int    argc,
      char **argv)
{
  g_test_init (&argc, &argv, NULL);

  ADD_ROWS ("/interpreter/run", runs, test_run);
  ADD_ROWS ("/interpreter/refusal", refusals, test_refusal);
  g_test_add_func ("/interpreter/reads-zero", test_reads_zero);
  g_test_add_func ("/interpreter/denormals", test_denormals);
  g_test_add_func ("/interpreter/names", test_names);
  g_test_add_func ("/interpreter/dispatches", test_dispatches);
  g_test_add_func ("/interpreter/cancel", test_cancel);
  g_test_add_func ("/interpreter/limits", test_limits);
  g_test_add_func ("/interpreter/entry-points", test_entry_points);
  return g_test_run ();
}

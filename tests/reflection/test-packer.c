/* The bytes that a packer gives, against offsets and encodings that are worked out from the rules. */

#include <string.h>

#include "reflect.h"

static const char source[] =
  "struct Light { float3 color; bool on; float2 reach[2]; };\n"
  "cbuffer Frame { float time; int count; float2 size; Light lights[2]; };\n"
  "cbuffer Matrices { row_major float2x3 by_rows; column_major float2x3 by_columns; };\n"
  "struct Sizes { half h; int16_t i16; uint16_t u16; double d; int64_t i64; uint64_t u64; };\n"
  "[[vk::push_constant]] Sizes sizes;\n"
  "struct Particle { float3 place; float count; float mass; };\n"
  "StructuredBuffer<Particle> particles;\n"
  "struct Layer { float count; };\n"
  "ConstantBuffer<Layer> layers[3];\n"
  "cbuffer tint { float2 tint; };\n"
  "Texture2D photo;\n"
  "float4 main() : SV_Target { return time; }\n";

typedef struct
{
  UmberReflection *reflection;
  UmberPacker *packer;
} Fixture;

static void
set_up (Fixture       *f,
        gconstpointer  unused)
{
  f->reflection = reflect ("{\"extends\": \"vulkan\", \"set\": {\"hlsl.enable-16bit-types\": true}}",
                           "a.frag.hlsl", source);
  f->packer = umber_packer_new (f->reflection);
}

static void
tear_down (Fixture       *f,
           gconstpointer  unused)
{
  g_object_unref (f->packer);
  g_object_unref (f->reflection);
}

static void
set (Fixture    *f,
     const char *name,
     const char *text)
{
  GError *error = NULL;

  umber_packer_set_text (f->packer, name, text, &error);
  g_assert_no_error (error);
}

static void
assert_block (Fixture       *f,
              const char    *name,
              gconstpointer  expected,
              gsize          size)
{
  g_autoptr (GBytes) bytes =
    umber_packer_dup_bytes (f->packer, umber_reflection_find_resource (f->reflection, name));

  g_assert_cmpmem (g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes), expected, size);
}

#define ASSERT_FLOATS(f, name, ...) \
  assert_block (f, name, (float[]) { __VA_ARGS__ }, sizeof (float[]) { __VA_ARGS__ })

static void
test_members (Fixture       *f,
              gconstpointer  unused)
{
  struct
  {
    float time;
    gint32 count;
    float size[2];
    struct { float color[3]; guint32 on; float reach[2][4]; } lights[2];
  } frame = { 0 };
  UmberResource *block = umber_reflection_find_resource (f->reflection, "Frame");

  g_assert_false (umber_packer_has_written (f->packer, block));
  assert_block (f, "Frame", &frame, sizeof frame);

  g_assert_true (umber_packer_set_number (f->packer, "time", frame.time = 1.5f, NULL));
  g_assert_true (umber_packer_set_number (f->packer, "Frame.count", frame.count = -3, NULL));
  g_assert_true (umber_packer_set_numbers (f->packer, "size", (double[]) { 640, 480 }, 2, NULL));
  g_assert_true (umber_packer_set_json (
    f->packer, NULL, "{\"lights[1]\": {\"on\": true, \"reach\": [[1, 2], [3, 4]]}}", NULL));
  set (f, "lights[0]", " 1 0.5, 0.25,false,5,6,7,8 ");
  set (f, "lights[1].color[2]", "9");

  frame.size[0] = 640, frame.size[1] = 480;
  frame.lights[0] = (typeof (frame.lights[0])) { { 1, 0.5f, 0.25f }, 0, { { 5, 6 }, { 7, 8 } } };
  frame.lights[1] = (typeof (frame.lights[0])) { { 0, 0, 9 }, 1, { { 1, 2 }, { 3, 4 } } };
  assert_block (f, "Frame", &frame, sizeof frame);
  g_assert_true (umber_packer_has_written (f->packer, block));
  g_assert_null (umber_packer_dup_bytes (f->packer,
                                         umber_reflection_find_resource (f->reflection, "photo")));
}

static void
test_matrices (Fixture       *f,
               gconstpointer  unused)
{
  set (f, "by_rows", "1,2,3, 4,5,6");
  set (f, "by_columns", "[[1, 2, 3], [4, 5, 6]]");
  ASSERT_FLOATS (f, "Matrices", 1, 2, 3, 0, 4, 5, 6, 0, 1, 4, 0, 0, 2, 5, 0, 0, 3, 6, 0, 0);

  set (f, "by_rows[0][2]", "7");
  set (f, "by_columns[1]", "8,9,10");
  ASSERT_FLOATS (f, "Matrices", 1, 2, 7, 0, 4, 5, 6, 0, 1, 8, 0, 0, 2, 9, 0, 0, 3, 10, 0, 0);
}

static void
test_widths (Fixture       *f,
             gconstpointer  unused)
{
  const struct
  {
    guint16 h;
    gint16 i16;
    guint16 u16, padding;
    double d;
    gint64 i64;
    guint64 u64;
  } sizes = { 0xbe00, G_MININT16, G_MAXUINT16, 0, 0.1, G_MININT64 + 1, G_MAXUINT64 - 1 };

  set (f, "sizes", "-1.5, -32768, 0xffff, 0.1, 0, 18446744073709551614");
  g_assert_true (umber_packer_set_variant (f->packer, "i64", g_variant_new_int64 (sizes.i64),
                                           NULL));
  assert_block (f, "sizes", &sizes, sizeof sizes);
}

static void
test_unsized (Fixture       *f,
              gconstpointer  unused)
{
  assert_block (f, "particles", NULL, 0);
  set (f, "particles[1].place", "1,2,3");
  ASSERT_FLOATS (f, "particles", 0, 0, 0, 0, 0, 0, 0, 0, 1, 2, 3, 0, 0, 0, 0, 0);
  set (f, "particles", "1,2,3,4,5, 6,7,8,9,10");
  ASSERT_FLOATS (f, "particles", 1, 2, 3, 4, 5, 0, 0, 0, 6, 7, 8, 9, 10, 0, 0, 0);
}

static void
test_names (Fixture       *f,
            gconstpointer  unused)
{
  set (f, "tint", "1,2");
  set (f, "tint.tint[1]", "3");
  ASSERT_FLOATS (f, "tint", 1, 3, 0, 0);
  set (f, "layers.count", "4");
  ASSERT_FLOATS (f, "layers", 4, 0, 0, 0);

  g_assert_true (umber_packer_has_member (f->packer, "lights[1].reach[1]"));
  g_assert_false (umber_packer_has_member (f->packer, "lights[2]"));
  g_assert_false (umber_packer_has_member (f->packer, "count"));
  g_assert_false (umber_packer_has_member (f->packer, "photo"));
}

static void
test_errors (Fixture       *f,
             gconstpointer  unused)
{
  static const char *const cases[][3] = {
    { "tmie", "1", "unknown block or member 'tmie'; did you mean 'time'?" },
    { "count", "1", "several blocks have a member 'count'; write BLOCK.count" },
    { "lights[0].colour", "1", "in 'lights[0]': unknown member 'colour'; did you mean 'color'?" },
    { "lights[2]", "1", "'lights' has only the elements 0 to 1, not 2" },
    { "lights[-1]", "1", "'lights' takes a whole number as its index, not '-1'" },
    { "lights[1", "1", "'lights' is followed by a '[' without its ']'" },
    { "time[0]", "1", "'time' has no elements" },
    { "time.x", "1", "'time' is no struct, so it has no member 'x'" },
    { "time", "", "'time' takes 1 number, not 0" },
    { "time", "1,5", "'time' takes 1 number, not 2" },
    { "time", "1e39", "'time' is of the type f32, which cannot hold 1e39" },
    { "time", "[[1]]", "'time' has no parts, so it takes no list of lists" },
    { "size", "1", "'size' takes 2 numbers, not 1" },
    { "size", "1,wide", "'size[1]' takes a number, not 'wide'" },
    { "size", "[1, null]", "'size[1]' takes a number, not 'null'" },
    { "size", "[1, 2", "size:1: the text ends before its last bracket" },
    { "by_rows", "[[1, 2], [3, 4], [5, 6]]", "'by_rows' has 2 parts, not 3" },
    { "Frame", "{\"time\": 1, \"count\": 0.1}",
      "'Frame.count' is of the type i32, which cannot hold 0.1" },
    { "h", "65520", "'h' is of the type f16, which cannot hold 65520" },
    { "i16", "32768", "'i16' is of the type i16, which cannot hold 32768" },
    { "i16", "-32769", "'i16' is of the type i16, which cannot hold -32769" },
    { "u16", "-1", "'u16' is of the type u16, which cannot hold -1" },
    { "u64", "18446744073709551616",
      "'u64' is of the type u64, which cannot hold 18446744073709551616" },
    { "particles", "1,2,3", "'particles' takes 5 numbers for each element, and is given 3" },
    { "particles[4000000000].mass", "1",
      "'particles[4000000000].mass' lies past the limit of 256 MiB" },
  };
  const GPtrArray *resources = umber_reflection_get_resources (f->reflection);

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (GError) error = NULL;

      g_assert_false (umber_packer_set_text (f->packer, cases[i][0], cases[i][1], &error));
      g_assert_cmpstr (error->message, ==, cases[i][2]);
    }

  /* Not even the good half of a bad value was stored. */
  for (guint i = 0; i < resources->len; i++)
    g_assert_false (umber_packer_has_written (f->packer, resources->pdata[i]));
}

int
main (int    argc,
      char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add ("/packer/members", Fixture, NULL, set_up, test_members, tear_down);
  g_test_add ("/packer/matrices", Fixture, NULL, set_up, test_matrices, tear_down);
  g_test_add ("/packer/widths", Fixture, NULL, set_up, test_widths, tear_down);
  g_test_add ("/packer/unsized", Fixture, NULL, set_up, test_unsized, tear_down);
  g_test_add ("/packer/names", Fixture, NULL, set_up, test_names, tear_down);
  g_test_add ("/packer/errors", Fixture, NULL, set_up, test_errors, tear_down);
  return g_test_run ();
}

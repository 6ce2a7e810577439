/* One number leads back to a file, a line and a column. */

#include "fixture.h"

static UmberLocation
add_source (UmberModule *module,
            const char  *name,
            const char  *text)
{
  g_autoptr (GBytes) bytes = g_bytes_new (text, strlen (text));

  return umber_module_add_source (module, name, bytes);
}

static void
assert_place (UmberModule  *module,
              UmberLocation location,
              const char   *expected)
{
  gsize length;
  const char *line = umber_location_get_line_text (module, location, &length);
  g_autofree char *found = g_strdup_printf ("%s:%u:%u:%.*s",
                                            umber_location_get_file (module, location),
                                            umber_location_get_line (module, location),
                                            umber_location_get_column (module, location),
                                            (int) length, line);

  g_assert_cmpstr (found, ==, expected);
}

static void
test_line_endings (void)
{
  g_autoptr (UmberModule) module = umber_module_new ();
  UmberLocation start = add_source (module, "a", "lf\ncrlf\r\ncr\r\n\nmac\rend");

  assert_place (module, start, "a:1:1:lf");
  assert_place (module, start + 2, "a:1:3:lf");
  assert_place (module, start + 6, "a:2:4:crlf");
  assert_place (module, start + 9, "a:3:1:cr");
  assert_place (module, start + 13, "a:4:1:");
  assert_place (module, start + 18, "a:6:1:end");
  assert_place (module, start + 21, "a:6:4:end");
}

static void
test_several_sources (void)
{
  g_autoptr (UmberModule) module = umber_module_new ();
  UmberLocation first = add_source (module, "first", "one\n");
  UmberLocation empty = add_source (module, "empty", "");
  UmberLocation last = add_source (module, "last", "two");

  assert_place (module, first + 4, "first:2:1:");
  assert_place (module, empty, "empty:1:1:");
  assert_place (module, last + 1, "last:1:2:two");
}

static void
test_marks (void)
{
  g_autoptr (UmberModule) module = umber_module_new ();
  UmberLocation start = add_source (module, "real", "a\nb\nc\nd\ne\n");

  umber_module_mark_line (module, start + 2, "other", 100);
  umber_module_mark_line (module, start + 7, NULL, 7);

  assert_place (module, start, "real:1:1:a");
  assert_place (module, start + 2, "other:100:1:b");
  assert_place (module, start + 4, "other:101:1:c");
  assert_place (module, start + 6, "other:7:1:d");
  assert_place (module, start + 8, "other:8:1:e");
}

static void
test_nowhere (void)
{
  g_autoptr (UmberModule) module = umber_module_new ();
  const UmberLocation nowhere[] = { UMBER_NONE, add_source (module, "a", "abc") + 4 };

  for (guint i = 0; i < G_N_ELEMENTS (nowhere); i++)
    {
      gsize length;

      g_assert_null (umber_location_get_file (module, nowhere[i]));
      g_assert_cmpuint (umber_location_get_line (module, nowhere[i]), ==, 0);
      g_assert_cmpuint (umber_location_get_column (module, nowhere[i]), ==, 0);
      g_assert_null (umber_location_get_line_text (module, nowhere[i], &length));
    }
}

int
main (int    argc,
      char **argv)
{
  g_test_init (&argc, &argv, NULL);

  g_test_add_func ("/location/line-endings", test_line_endings);
  g_test_add_func ("/location/several-sources", test_several_sources);
  g_test_add_func ("/location/marks", test_marks);
  g_test_add_func ("/location/nowhere", test_nowhere);

  return g_test_run ();
}

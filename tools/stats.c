/* umber stats. A run is a JSON object of shaders by name: each an object of counts, or null if it
 * failed. */

#include <getopt.h>
#include <stdio.h>

#include "command.h"
#include "umber-json.h"
#include "umber-output.h"

#define CODE_SIZE "code-size"
/* So that no sum over a manifest overflows. */
#define MAX_COUNT (G_GINT64_CONSTANT (1) << 40)

static const char usage[] =
  "Usage: umber stats MANIFEST.json [OPTION...]\n"
  "       umber stats --diff BEFORE.json AFTER.json\n"
  "\n"
  "Compiles the shaders of a manifest, and lists what their back end counts, such as instructions,\n"
  "registers and spills. No code is written.\n"
  "\n"
  "  -o, --output FILE        Also save the counts as JSON\n"
  "  -D NAME[=VALUE]          Define a macro, or pick one of its values\n"
  "  --set FEATURE.KEY=VALUE  Set an option in every pipeline\n"
  "  --diff                   Show how two saved runs differ\n";

enum
{
  OPTION_SET = 0x100,
  OPTION_DIFF,
};

static const struct option long_options[] = {
  { "help", no_argument, NULL, 'h' },
  { "output", required_argument, NULL, 'o' },
  { "set", required_argument, NULL, OPTION_SET },
  { "diff", no_argument, NULL, OPTION_DIFF },
  { NULL },
};

/* Tables. The first column is of names, and the others are of numbers. */

typedef struct
{
  guint n_columns;
  GPtrArray *cells;
} Table;

#define ADD_CELL(table, ...) g_ptr_array_add ((table)->cells, g_strdup_printf (__VA_ARGS__))

static void
append_table (GString     *text,
              const Table *table)
{
  g_autofree glong *widths = g_new0 (glong, table->n_columns);

  for (guint i = 0; i < table->cells->len; i++)
    widths[i % table->n_columns] = MAX (widths[i % table->n_columns],
                                        g_utf8_strlen (table->cells->pdata[i], -1));

  for (guint i = 0; i < table->cells->len; i++)
    {
      const char *cell = table->cells->pdata[i];
      guint column = i % table->n_columns;
      int padding = widths[column] - g_utf8_strlen (cell, -1);

      if (column == 0)
        g_string_append_printf (text, "%s%*s", cell, padding, "");
      else
        g_string_append_printf (text, "  %*s%s", padding, "", cell);
      if (column == table->n_columns - 1)
        g_string_append_c (text, '\n');
    }
}

/* Runs */

#define FOREACH_KEY(key, object)                                                  \
  for (g_autoptr (GList) keys = json_object_get_members (object); keys != NULL;   \
       keys = g_list_delete_link (keys, keys))                                    \
    for (const char *key = keys->data; key != NULL; key = NULL)

/* NULL for a shader that failed, or that the run lacks. */
static JsonObject *
get_counts (JsonObject *run,
            const char *shader)
{
  return json_object_has_member (run, shader) ? json_object_get_object_member (run, shader) : NULL;
}

/* -1 if it was not counted. */
static gint64
get_count (JsonObject *run,
           const char *shader,
           const char *statistic)
{
  JsonObject *counts = get_counts (run, shader);

  return counts != NULL ? json_object_get_int_member_with_default (counts, statistic, -1) : -1;
}

/* In the order in which they first appear. The run owns the names. */
static GPtrArray *
list_statistics (JsonObject *run)
{
  GPtrArray *names = g_ptr_array_new ();

  FOREACH_KEY (shader, run)
    {
      JsonObject *counts = get_counts (run, shader);
      g_autoptr (GList) found = counts != NULL ? json_object_get_members (counts) : NULL;

      for (const GList *link = found; link != NULL; link = link->next)
        if (!g_ptr_array_find_with_equal_func (names, link->data, g_str_equal, NULL))
          g_ptr_array_add (names, link->data);
    }
  return names;
}

static Status
print_run (JsonObject *run)
{
  g_autoptr (GPtrArray) names = list_statistics (run);
  g_autoptr (GPtrArray) cells = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GString) text = g_string_new (NULL);
  g_autofree gint64 *totals = g_new0 (gint64, names->len + 1);
  Table table = { 1 + names->len, cells };

  ADD_CELL (&table, "shader");
  for (guint i = 0; i < names->len; i++)
    ADD_CELL (&table, "%s", (const char *) names->pdata[i]);

  FOREACH_KEY (shader, run)
    {
      ADD_CELL (&table, "%s", shader);
      for (guint i = 0; i < names->len; i++)
        {
          gint64 count = get_count (run, shader, names->pdata[i]);

          if (count < 0)
            ADD_CELL (&table, "-");
          else
            ADD_CELL (&table, "%" G_GINT64_FORMAT, count);
          totals[i] += MAX (count, 0);
        }
    }

  ADD_CELL (&table, "total");
  for (guint i = 0; i < names->len; i++)
    ADD_CELL (&table, "%" G_GINT64_FORMAT, totals[i]);
  append_table (text, &table);
  return print (text->str);
}

/* Measuring */

typedef struct
{
  JsonObject *run;
  UmberFileSet *inputs;
  guint n_failed;
} Survey;

static void
add_inputs (Survey            *survey,
            const char *const *paths)
{
  for (; *paths != NULL; paths++)
    umber_file_set_add (survey->inputs, *paths);
}

static void
measure_shader (const char    *output,
                UmberPipeline *pipeline,
                UmberResult   *result,
                gpointer       data)
{
  g_autoptr (GVariant) statistics = umber_result_dup_statistics (result);
  g_autofree char *shader = g_utf8_make_valid (output, -1);
  Survey *survey = data;
  JsonObject *counts;
  GVariantIter iter;
  const char *name;
  guint64 count;

  add_inputs (survey, umber_pipeline_get_dependencies (pipeline));
  add_inputs (survey, umber_result_get_dependencies (result));
  if (!umber_result_get_succeeded (result))
    {
      print_diagnostics (result);
      json_object_set_null_member (survey->run, shader);
      survey->n_failed++;
      return;
    }

  counts = json_object_new ();
  g_variant_iter_init (&iter, statistics);
  while (g_variant_iter_next (&iter, "{&st}", &name, &count))
    json_object_set_int_member (counts, name, MIN (count, MAX_COUNT));
  if (!json_object_has_member (counts, CODE_SIZE))
    json_object_set_int_member (counts, CODE_SIZE, g_bytes_get_size (umber_result_get_code (result)));
  json_object_set_object_member (survey->run, shader, counts);
}

static gboolean
save_run (const Survey *survey,
          const char   *path,
          GError      **error)
{
  g_autoptr (JsonBuilder) json = json_builder_begin_object (json_builder_new ());
  g_autoptr (GBytes) contents = NULL;
  char *text;

  json_builder_add_int_value (json_builder_set_member_name (json, "version"), 1);
  json_builder_add_value (json_builder_set_member_name (json, "statistics"),
                          json_node_init_object (json_node_alloc (), survey->run));
  text = umber_json_print (json_builder_end_object (json));
  contents = g_bytes_new_take (text, strlen (text));
  return umber_write_outputs (&(UmberOutput) { path, contents }, 1, survey->inputs, FALSE, error);
}

static Status
measure (UmberBatch *batch,
         const char *manifest,
         const char *output)
{
  g_autoptr (JsonObject) run = json_object_new ();
  g_autoptr (UmberFileSet) inputs = umber_file_set_new ();
  g_autoptr (GError) error = NULL;
  Survey survey = { run, inputs };

  umber_file_set_add (inputs, manifest);
  if (!umber_batch_visit (batch, NULL, measure_shader, &survey, &error) ||
      (output != NULL && !save_run (&survey, output, &error)))
    return fail ("%s", error->message);
  if (g_strcmp0 (output, "-") != 0 && print_run (run) != STATUS_DONE)
    return STATUS_BAD_INPUT;
  return survey.n_failed == 0 ? STATUS_DONE
                              : fail ("%u of %u shaders failed", survey.n_failed,
                                      json_object_get_size (run));
}

/* Comparing */

static gboolean
check_counts (const UmberJson *counts,
              GError         **error)
{
  g_autoptr (GList) names = umber_json_keys (counts);

  for (const GList *link = names; link != NULL; link = link->next)
    {
      UmberJson count = umber_json_member (counts, link->data);

      if (!umber_json_is (&count, UMBER_JSON_INTEGER) ||
          (guint64) umber_json_as_integer (&count) > MAX_COUNT)
        return umber_json_fail (&count, error, "this is no count");
    }
  return umber_json_check (counts, UMBER_JSON_OBJECT | UMBER_JSON_NULL, error);
}

static JsonObject *
load_run (const char *path,
          GError    **error)
{
  static const UmberJsonField fields[] = {
    { "version", UMBER_JSON_INTEGER }, { "statistics", UMBER_JSON_OBJECT, TRUE }, { NULL },
  };
  g_autoptr (JsonNode) root = umber_json_read (path, UMBER_ERROR_INVALID_DATA, error);
  UmberJson json = { root, path, UMBER_ERROR_INVALID_DATA };
  UmberJson run = umber_json_member (&json, "statistics");
  g_autoptr (GList) shaders = umber_json_keys (&run);

  if (root != NULL && !umber_json_exists (&run))
    umber_json_fail (&json, error, "--diff takes files that 'umber stats -o' wrote");
  if (!umber_json_exists (&run) || !umber_json_check_object (&json, fields, error))
    return NULL;

  for (const GList *link = shaders; link != NULL; link = link->next)
    {
      UmberJson counts = umber_json_member (&run, link->data);

      if (!check_counts (&counts, error))
        return NULL;
    }
  return json_node_dup_object (run.node);
}

static void
add_change (Table *table,
            gint64 before,
            gint64 after)
{
  ADD_CELL (table, "%" G_GINT64_FORMAT, before);
  ADD_CELL (table, "%" G_GINT64_FORMAT, after);
  if (before == after || before == 0)
    ADD_CELL (table, before == after ? "0" : "-");
  else
    ADD_CELL (table, "%+.1f%%", 100.0 * (after - before) / before);
}

/* Only the shaders that have the statistic in both runs count. */
static void
compare_statistic (JsonObject *before,
                   JsonObject *after,
                   const char *name,
                   Table      *changes,
                   Table      *totals)
{
  gint64 old_total = 0, new_total = 0;
  guint n_better = 0, n_worse = 0, n_shared = 0;

  FOREACH_KEY (shader, before)
    {
      gint64 old = get_count (before, shader, name), new = get_count (after, shader, name);

      if (old < 0 || new < 0)
        continue;
      old_total += old;
      new_total += new;
      n_better += new < old;
      n_worse += new > old;
      n_shared++;
      if (old != new)
        {
          ADD_CELL (changes, "%s of %s", name, shader);
          add_change (changes, old, new);
        }
    }

  ADD_CELL (totals, "%s", name);
  add_change (totals, old_total, new_total);
  ADD_CELL (totals, "%u", n_shared);
  ADD_CELL (totals, "%u", n_better);
  ADD_CELL (totals, "%u", n_worse);
}

static void
append_lone_shaders (GString    *text,
                     JsonObject *run,
                     JsonObject *other,
                     const char *when)
{
  FOREACH_KEY (shader, run)
    if (get_counts (run, shader) != NULL && get_counts (other, shader) == NULL)
      g_string_append_printf (text, "compiled only %s: %s\n", when, shader);
}

static Status
compare (char **paths)
{
  static const char *const headings[] = {
    "total", "before", "after", "change", "shaders", "better", "worse",
  };
  g_autoptr (GError) error = NULL;
  g_autoptr (JsonObject) before = load_run (paths[0], &error);
  g_autoptr (JsonObject) after = before != NULL ? load_run (paths[1], &error) : NULL;
  g_autoptr (GPtrArray) names = after != NULL ? list_statistics (before) : NULL;
  g_autoptr (GPtrArray) change_cells = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GPtrArray) total_cells = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GString) text = g_string_new (NULL);
  Table changes = { 4, change_cells }, totals = { G_N_ELEMENTS (headings), total_cells };

  if (after == NULL)
    return fail ("%s", error->message);

  for (guint i = 0; i < G_N_ELEMENTS (headings); i++)
    ADD_CELL (&totals, "%s", headings[i]);
  for (guint i = 0; i < names->len; i++)
    compare_statistic (before, after, names->pdata[i], &changes, &totals);

  append_table (text, &changes);
  append_lone_shaders (text, before, after, "before");
  append_lone_shaders (text, after, before, "after");
  g_string_append (text, text->len > 0 ? "\n" : "");
  append_table (text, &totals);
  return print (text->str);
}

Status
run_stats (int    argc,
           char **argv)
{
  g_autoptr (GPtrArray) defines = g_ptr_array_new ();
  g_autoptr (GPtrArray) settings = g_ptr_array_new ();
  g_autoptr (UmberBatch) batch = NULL;
  const char *output = NULL;
  gboolean compares = FALSE;
  int option;

  while ((option = getopt_long (argc, argv, ":ho:D:", long_options, NULL)) != -1)
    if (option == 'h')
      return print (usage);
    else if (option == 'o')
      output = optarg;
    else if (option == OPTION_DIFF)
      compares = TRUE;
    else if (option == OPTION_SET && strchr (optarg, '=') == NULL)
      return fail_usage ("--set takes FEATURE.KEY=VALUE, not '%s'", optarg);
    else if (option == 'D' || option == OPTION_SET)
      g_ptr_array_add (option == 'D' ? defines : settings, optarg);
    else
      return fail_option (option, argv);

  if (compares && (argc - optind != 2 || output != NULL || defines->len + settings->len > 0))
    return fail_usage ("--diff takes two saved runs, and no other option");
  if (compares)
    return compare (argv + optind);
  if (argc - optind != 1)
    return fail_usage ("stats takes one manifest, or --diff and two saved runs");

  batch = umber_batch_new (argv[optind], NULL);
  batch_add_pairs (batch, defines, umber_batch_add_define);
  batch_add_pairs (batch, settings, umber_batch_set_option);
  return measure (batch, argv[optind], output);
}

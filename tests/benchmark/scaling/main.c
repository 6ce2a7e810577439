/* Shows what ten times the input costs each feature. docs/performance.md has the method. */

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "routes.h"

#define GROWTH 10
#define LIMIT 12

/* Arrays and tables double, so one pair of sizes may see them grow 8 or 16 times. Three pairs that
 * are spread evenly over one doubling see 10 between them. */
static const double spread[] = { 1, 1.26, 1.587 };

#define N_SIZES (2 * G_N_ELEMENTS (spread))

/* One feature on one axis, on the route where it does worst. */
typedef struct
{
  double time, memory; /* ratios */
  Cost large;
  guint route;
} Cell;

static char **wanted_axes, **wanted_features, **wanted_routes;
static char *language, *callgrind_output;
static int most_runs = 10, size_to_print = 2;
static gboolean only_own, only_checks, is_verbose;

static const GOptionEntry options[] = {
  { "axis", 'a', 0, G_OPTION_ARG_STRING_ARRAY, &wanted_axes, "Only this column", "NAME" },
  { "feature", 'f', 0, G_OPTION_ARG_STRING_ARRAY, &wanted_features, "Only this row", "NAME" },
  { "route", 'r', 0, G_OPTION_ARG_STRING_ARRAY, &wanted_routes, "Only this route", "NAME" },
  { "own", 0, 0, G_OPTION_ARG_NONE, &only_own, "Leave out the rows glslang and LLVM" },
  { "runs", 0, 0, G_OPTION_ARG_INT, &most_runs, "The most runs of a compile", "COUNT" },
  { "count", 0, 0, G_OPTION_ARG_FILENAME, &callgrind_output,
    "Count instructions in place of time, under callgrind with this output", "FILE" },
  { "verbose", 'v', 0, G_OPTION_ARG_NONE, &is_verbose, "Show every route's costs" },
  { "check", 0, 0, G_OPTION_ARG_NONE, &only_checks, "Only check the axes and the routes" },
  { "print", 0, 0, G_OPTION_ARG_STRING, &language, "Only print the shaders", "HLSL|GLSL" },
  { "size", 'n', 0, G_OPTION_ARG_INT, &size_to_print, "Their N", "N" },
  { NULL },
};

static gboolean
is_wanted (char      **wanted,
           const char *name)
{
  return name != NULL && (wanted == NULL || g_strv_contains ((const char *const *) wanted, name));
}

static gboolean
is_shown (guint account)
{
  const char *const outside[] = { "glslang", "LLVM", NULL };
  const char *name = meter_get_account_name (account);

  return is_wanted (wanted_features, name) && !g_str_equal (name, UNSHOWN) &&
         !(only_own && g_strv_contains (outside, name));
}

static double
get_worse_ratio (const Cell *cell)
{
  return MAX (cell->time, cell->memory);
}

/* Measuring */

/* Also loads the route's plugins. */
static gboolean
leads_to_shown_feature (guint       route,
                        const Axis *axis)
{
  Cost costs[MAX_ACCOUNTS] = { 0 };

  if (route_get_size (route, axis) == 0 || !is_wanted (wanted_routes, route_get_name (route)))
    return FALSE;

  route_take (route, axis, 2, costs);
  for (guint account = 0; account < MAX_ACCOUNTS; account++)
    if (costs[account].seconds > 0 && is_shown (account))
      return TRUE;
  return FALSE;
}

/* Keeps the least costs of each size. */
static void
run_sizes (guint       route,
           const Axis *axis,
           Cost        least[N_SIZES][MAX_ACCOUNTS])
{
  for (guint i = 0; i < (callgrind_output != NULL ? 2 : N_SIZES); i++)
    {
      guint n = (guint) (route_get_size (route, axis) * spread[i / 2]) * (i % 2 ? GROWTH : 1);
      Cost costs[MAX_ACCOUNTS] = { 0 };

      route_take (route, axis, n, costs);
      for (guint account = 0; account < MAX_ACCOUNTS; account++)
        {
          Cost *best = &least[i][account];

          if (best->seconds == 0)
            *best = costs[account];
          best->seconds = MIN (best->seconds, costs[account].seconds);
          best->bytes = MIN (best->bytes, costs[account].bytes);
        }
    }
}

static Cell
work_out_cell (Cost  least[N_SIZES][MAX_ACCOUNTS],
               guint account,
               guint route)
{
  Cost sums[2] = { 0 };

  for (guint i = 0; i < N_SIZES; i++)
    {
      sums[i % 2].seconds += least[i][account].seconds;
      sums[i % 2].bytes += least[i][account].bytes;
    }
  if (sums[0].seconds == 0 || !is_shown (account))
    return (Cell) { 0 };
  return (Cell) {
    sums[1].seconds / sums[0].seconds, callgrind_output == NULL ? sums[1].bytes / sums[0].bytes : 0,
    least[1][account], route,
  };
}

static void
print_cell (const Cell *cell,
            const Axis *axis,
            guint       account)
{
  g_print ("%s, %s (route %s): ", axis->name, meter_get_account_name (account),
           route_get_name (cell->route));
  if (callgrind_output != NULL)
    g_print ("instructions x%.1f; %.2f million", cell->time, cell->large.seconds * 1e3);
  else
    g_print ("time x%.1f, memory x%.1f; %.2f ms and %.1f MB", cell->time, cell->memory,
             cell->large.seconds * 1e3, cell->large.bytes / 1e6);
  g_print (" at N = %u\n", GROWTH * route_get_size (cell->route, axis));
}

/* Noise only adds time. After two runs, more are spent only where they may change the verdict. */
static void
measure_route (guint       route,
               const Axis *axis,
               Cell       *column)
{
  Cost least[N_SIZES][MAX_ACCOUNTS] = { 0 };
  gboolean is_close = TRUE;

  for (int run = 0; run < most_runs && (run < 2 || is_close); run++)
    {
      run_sizes (route, axis, least);
      is_close = FALSE;
      for (guint account = 0; account < MAX_ACCOUNTS; account++)
        {
          double time = work_out_cell (least, account, route).time;

          is_close |= time > LIMIT && time < 2 * LIMIT;
        }
    }

  for (guint account = 0; account < MAX_ACCOUNTS; account++)
    {
      Cell cell = work_out_cell (least, account, route), *worst = &column[account];
      double time = MAX (cell.time, worst->time), memory = MAX (cell.memory, worst->memory);

      if (is_verbose && cell.time > 0)
        print_cell (&cell, axis, account);
      if (get_worse_ratio (&cell) > get_worse_ratio (worst))
        *worst = cell;
      worst->time = time;
      worst->memory = memory;
    }
}

/* The matrix */

static void
print_row (GPtrArray *axes,
           Cell       cells[][MAX_ACCOUNTS],
           guint      account)
{
  g_print ("%-23s", meter_get_account_name (account));
  for (guint i = 0; i < axes->len; i++)
    {
      const Cell *cell = &cells[i][account];
      g_autofree char *text =
        callgrind_output != NULL
          ? g_strdup_printf ("%.1f", cell->time)
          : g_strdup_printf ("%.0f/%.0f", ceil (cell->time), ceil (cell->memory));

      g_print (" %6s%c", cell->time > 0 ? text : "-", get_worse_ratio (cell) > LIMIT ? '!' : ' ');
    }
  g_print ("\n");
}

static gboolean
measure (GPtrArray *axes)
{
  g_autofree Cell (*cells)[MAX_ACCOUNTS] = g_malloc0_n (axes->len, sizeof *cells);
  guint n_cells = 0, n_over = 0;

  for (guint i = 0; i < axes->len; i++)
    {
      routes_forget_products ();
      for (guint route = 0; route < n_routes; route++)
        if (leads_to_shown_feature (route, axes->pdata[i]))
          measure_route (route, axes->pdata[i], cells[i]);
    }

  g_print ("%-23s", callgrind_output != NULL ? "instructions" : "time/memory");
  for (guint i = 0; i < axes->len; i++)
    g_print (" %6.6s ", ((Axis *) axes->pdata[i])->name);
  g_print ("\n");
  for (guint account = 0; account < MAX_ACCOUNTS; account++)
    if (is_shown (account))
      print_row (axes, cells, account);

  for (guint i = 0; i < axes->len; i++)
    for (guint account = 0; account < MAX_ACCOUNTS; account++)
      {
        n_cells += cells[i][account].time > 0;
        if (get_worse_ratio (&cells[i][account]) <= LIMIT)
          continue;
        print_cell (&cells[i][account], axes->pdata[i], account);
        n_over++;
      }
  g_print ("%u of %u cells are above %u\n", n_over, n_cells, LIMIT);
  return n_over == 0 && n_cells > 0;
}

/* Checking */

static gboolean
check (GPtrArray *axes)
{
  g_autoptr (GPtrArray) features = umber_registry_list_features (umber_registry_get_default ());
  Cost costs[MAX_ACCOUNTS] = { 0 };
  gboolean passes = TRUE;

  for (guint i = 0; i < axes->len; i++)
    {
      const Axis *axis = axes->pdata[i];

      routes_forget_products ();
      for (guint route = 0; route < n_routes; route++)
        if (route_get_size (route, axis) > 0)
          route_take (route, axis, 2, costs);

      if (g_bytes_get_size (route_get_product ("spirv", axis, 12)) <
          g_bytes_get_size (route_get_product ("spirv", axis, 2)) + 200)
        {
          g_printerr ("the optimizer leaves too little of the axis %s\n", axis->name);
          passes = FALSE;
        }
    }

  for (guint i = 0; i < features->len; i++)
    {
      const char *name = umber_feature_get_name (features->pdata[i]);

      if (umber_feature_get_kind (features->pdata[i]) == UMBER_FEATURE_PASS &&
          costs[meter_find_account (name)].seconds == 0)
        {
          g_printerr ("no route has the pass %s\n", name);
          passes = FALSE;
        }
    }
  return passes;
}

int
main (int    argc,
      char **argv)
{
  g_autoptr (GOptionContext) context = g_option_context_new (NULL);
  g_autoptr (GPtrArray) axes = axes_load ();
  g_autoptr (GError) error = NULL;

  g_option_context_add_main_entries (context, options, NULL);
  if (!g_option_context_parse (context, &argc, &argv, &error) || argc > 1)
    {
      g_printerr ("%s\n", error != NULL ? error->message : "it takes only options");
      return 2;
    }

  for (guint i = axes->len; i-- > 0;)
    if (!is_wanted (wanted_axes, ((Axis *) axes->pdata[i])->name))
      g_ptr_array_remove_index (axes, i);

  if (language != NULL)
    {
      for (guint i = 0; i < axes->len; i++)
        {
          g_autofree char *text = axis_write_shader (axes->pdata[i], language, size_to_print);

          g_print ("%s", text);
        }
      return 0;
    }

  if (callgrind_output != NULL)
    most_runs = 1;
  meter_install (callgrind_output);
  return (only_checks ? check (axes) : measure (axes)) ? 0 : 1;
}

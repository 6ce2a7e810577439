/* Groups the diagnostics of a batch, so that each is told once however many shaders have it. */

#include "umber-batch-report-private.h"

#include "umber-diagnostic-private.h"

/**
 * UmberBatchReport:
 *
 * How a batch went: its counts, and its errors and warnings. Any thread may read it.
 *
 * Since: 1.0
 */
G_DEFINE_FINAL_TYPE (UmberBatchReport, umber_batch_report, G_TYPE_OBJECT)

static void
free_problem (gpointer data)
{
  UmberProblem *problem = data;

  g_ptr_array_unref (problem->diagnostics);
  g_array_unref (problem->shaders);
  g_free (problem);
}

static void
umber_batch_report_finalize (GObject *object)
{
  UmberBatchReport *self = UMBER_BATCH_REPORT (object);

  g_clear_pointer (&self->plan, umber_plan_unref);
  g_array_unref (self->failed);
  g_hash_table_unref (self->inputs);
  g_ptr_array_unref (self->problems);
  g_hash_table_unref (self->problems_by_text);
  g_clear_object (&self->diagnostics);

  G_OBJECT_CLASS (umber_batch_report_parent_class)->finalize (object);
}

static void
umber_batch_report_class_init (UmberBatchReportClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = umber_batch_report_finalize;
}

static void
umber_batch_report_init (UmberBatchReport *self)
{
  self->failed = g_array_new (FALSE, FALSE, sizeof (guint));
  self->inputs = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  self->problems = g_ptr_array_new_with_free_func (free_problem);
  self->problems_by_text = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
}

UmberBatchReport *
umber_batch_report_new (UmberPlan *plan,
                        guint      shard,
                        guint      n_shards)
{
  UmberBatchReport *self = g_object_new (UMBER_TYPE_BATCH_REPORT, NULL);

  self->plan = umber_plan_ref (plan);
  self->shard = shard;
  self->n_shards = n_shards;
  return self;
}

/* What makes two problems one. A full disk is a single problem, though it fails many files. */
static char *
identify_problem (UmberDiagnostic *diagnostic)
{
  const char *message = umber_diagnostic_get_message (diagnostic);

  if (umber_diagnostic_get_line (diagnostic) == 0 && g_str_has_prefix (message, "cannot write '"))
    return g_strdup_printf ("%d %s", umber_diagnostic_get_severity (diagnostic),
                            strrchr (message, '\''));
  return umber_diagnostic_format (diagnostic);
}

void
umber_batch_report_add_problem (UmberBatchReport *self,
                                const guint      *shaders,
                                guint             n_shaders,
                                guint             position,
                                GPtrArray        *diagnostics)
{
  g_autoptr (GPtrArray) taken = diagnostics;
  g_autofree char *text = identify_problem (diagnostics->pdata[0]);
  UmberProblem *problem = g_hash_table_lookup (self->problems_by_text, text);

  if (problem == NULL)
    {
      problem = g_new (UmberProblem, 1);
      *problem = (UmberProblem) { NULL, G_MAXUINT, 0, g_array_new (FALSE, FALSE, sizeof (guint)) };
      g_ptr_array_add (self->problems, problem);
      g_hash_table_insert (self->problems_by_text, g_steal_pointer (&text), problem);
    }

  g_array_append_vals (problem->shaders, shaders, n_shaders);
  if (shaders[0] < problem->first)
    {
      g_clear_pointer (&problem->diagnostics, g_ptr_array_unref);
      *problem = (UmberProblem) { g_steal_pointer (&taken), shaders[0], position, problem->shaders };
    }
}

void
umber_batch_report_add_diagnostics (UmberBatchReport *self,
                                    guint             shader,
                                    GPtrArray        *diagnostics)
{
  GPtrArray *group = NULL;

  for (guint i = 0; i <= diagnostics->len; i++)
    {
      UmberDiagnostic *diagnostic = i < diagnostics->len ? diagnostics->pdata[i] : NULL;

      if (group != NULL &&
          (diagnostic == NULL || umber_diagnostic_get_severity (diagnostic) != UMBER_SEVERITY_NOTE))
        umber_batch_report_add_problem (self, &shader, 1, i, g_steal_pointer (&group));
      if (diagnostic == NULL)
        break;

      if (group == NULL)
        group = g_ptr_array_new_with_free_func (g_object_unref);
      g_ptr_array_add (group, g_object_ref (diagnostic));
    }
}

static UmberDiagnostic *
new_diagnostic (const UmberShader *shader,
                UmberSeverity      severity,
                const char        *message)
{
  g_autofree char *file = g_utf8_make_valid (shader->family->path, -1);
  g_autofree char *valid = g_utf8_make_valid (message, -1);

  return umber_diagnostic_new_from_parts (
    &(UmberDiagnosticParts) { .severity = severity, .message = valid, .file = file });
}

void
umber_batch_report_add_error (UmberBatchReport *self,
                              guint             number,
                              UmberSeverity     severity,
                              const GError     *error)
{
  UmberShader shader = umber_plan_get_shader (self->plan, number);
  GPtrArray *group = g_ptr_array_new_with_free_func (g_object_unref);

  g_ptr_array_add (group, new_diagnostic (&shader, severity, error->message));
  umber_batch_report_add_problem (self, &number, 1, G_MAXINT + severity, group);
}

static int
compare_numbers (gconstpointer a,
                 gconstpointer b)
{
  return (*(const guint *) a > *(const guint *) b) - (*(const guint *) a < *(const guint *) b);
}

static void
sort_as_set (GArray *array)
{
  guint *numbers = (guint *) array->data;
  guint n_kept = 0;

  g_array_sort (array, compare_numbers);
  for (guint i = 0; i < array->len; i++)
    if (i == 0 || numbers[i] != numbers[n_kept - 1])
      numbers[n_kept++] = numbers[i];
  g_array_set_size (array, n_kept);
}

static int
compare_problems (gconstpointer a,
                  gconstpointer b)
{
  const UmberProblem *one = *(UmberProblem *const *) a;
  const UmberProblem *other = *(UmberProblem *const *) b;

  return one->first != other->first ? compare_numbers (&one->first, &other->first)
                                    : compare_numbers (&one->position, &other->position);
}

void
umber_batch_report_finish (UmberBatchReport *self)
{
  sort_as_set (self->failed);
  g_ptr_array_sort (self->problems, compare_problems);
  for (guint i = 0; i < self->problems->len; i++)
    sort_as_set (((UmberProblem *) self->problems->pdata[i])->shaders);
}

/**
 * umber_batch_report_get_n_shaders:
 * @self: a report
 *
 * Returns: how many shaders the batch or the shard has; each was compiled, reused or failed
 * Since: 1.0
 */
guint
umber_batch_report_get_n_shaders (UmberBatchReport *self)
{
  g_return_val_if_fail (UMBER_IS_BATCH_REPORT (self), 0);

  return self->n_compiled + self->n_reused + self->failed->len;
}

/**
 * umber_batch_report_get_n_compiled:
 * @self: a report
 *
 * Returns: how many shaders were compiled with success
 * Since: 1.0
 */
guint
umber_batch_report_get_n_compiled (UmberBatchReport *self)
{
  g_return_val_if_fail (UMBER_IS_BATCH_REPORT (self), 0);

  return self->n_compiled;
}

/**
 * umber_batch_report_get_n_reused:
 * @self: a report
 *
 * Returns: how many shaders came from the cache, or were untouched since the last round of a watch
 * Since: 1.0
 */
guint
umber_batch_report_get_n_reused (UmberBatchReport *self)
{
  g_return_val_if_fail (UMBER_IS_BATCH_REPORT (self), 0);

  return self->n_reused;
}

/**
 * umber_batch_report_get_n_failed:
 * @self: a report
 *
 * Returns: how many shaders did not compile, or could not be written
 * Since: 1.0
 */
guint
umber_batch_report_get_n_failed (UmberBatchReport *self)
{
  g_return_val_if_fail (UMBER_IS_BATCH_REPORT (self), 0);

  return self->failed->len;
}

/**
 * umber_batch_report_get_n_changed:
 * @self: a report
 *
 * Returns: how many shaders had a file written, since it was missing or had other contents
 * Since: 1.0
 */
guint
umber_batch_report_get_n_changed (UmberBatchReport *self)
{
  g_return_val_if_fail (UMBER_IS_BATCH_REPORT (self), 0);

  return self->n_changed;
}

static gboolean
all_agree (const UmberPlan   *plan,
           GArray            *numbers,
           const UmberShader *first,
           const UmberAxis   *axis)
{
  for (guint i = 0; i < numbers->len; i++)
    {
      UmberShader other = umber_plan_get_shader (plan, g_array_index (numbers, guint, i));

      if (other.family->rule != first->family->rule ||
          umber_axis_pick (axis, other.permutation) != umber_axis_pick (axis, first->permutation))
        return FALSE;
    }
  return TRUE;
}

/* "in 12 shaders with SHADOWS=1, such as 'lit.SHADOWS-1.FOG-0.spv'": what they all have in common is
 * most often the cause. NULL where the source's name says it all. */
static UmberDiagnostic *
describe_shaders (const UmberPlan    *plan,
                  const UmberProblem *problem)
{
  UmberShader first = umber_plan_get_shader (plan, problem->first);
  const UmberRule *rule = first.family->rule;
  g_autofree char *output = umber_shader_name_output (&first, UMBER_OUTPUT_CODE);
  g_autoptr (GString) text = g_string_new (NULL);
  const char *joint = " with ";

  if (problem->shaders->len == 1 && !first.family->shares_source)
    return NULL;

  g_string_printf (text, problem->shaders->len == 1 ? "in %u shader" : "in %u shaders",
                   problem->shaders->len);
  for (const UmberAxis *axis = rule->axes; axis < rule->axes + rule->n_axes; axis++)
    if (axis->is_listed && axis->n_values > 1 && all_agree (plan, problem->shaders, &first, axis))
      {
        const char *value = axis->values[umber_axis_pick (axis, first.permutation)];

        g_string_append_printf (text, value != NULL ? "%s%s=%s" : "%s%s unset%s", joint, axis->name,
                                value != NULL ? value : "");
        joint = " ";
      }

  g_string_append_printf (text, problem->shaders->len == 1 ? ": '%s'" : ", such as '%s'", output);
  return new_diagnostic (&first, UMBER_SEVERITY_NOTE, text->str);
}

static GListModel *
list_diagnostics (UmberBatchReport *self)
{
  GListStore *store = g_list_store_new (UMBER_TYPE_DIAGNOSTIC);

  for (guint i = 0; i < self->problems->len; i++)
    {
      const UmberProblem *problem = self->problems->pdata[i];
      g_autoptr (UmberDiagnostic) note = describe_shaders (self->plan, problem);

      for (guint j = 0; j < problem->diagnostics->len; j++)
        g_list_store_append (store, problem->diagnostics->pdata[j]);
      if (note != NULL)
        g_list_store_append (store, note);
    }

  return G_LIST_MODEL (store);
}

/**
 * umber_batch_report_get_diagnostics:
 * @self: a report
 *
 * Lists each error and warning once, in the order of the manifest. After its own notes comes one
 * that says which shaders have it, unless its source is that of only one.
 *
 * Returns: (transfer none): a list of [class@Umber.Diagnostic]
 * Since: 1.0
 */
GListModel *
umber_batch_report_get_diagnostics (UmberBatchReport *self)
{
  g_return_val_if_fail (UMBER_IS_BATCH_REPORT (self), NULL);

  if (g_once_init_enter (&self->diagnostics))
    g_once_init_leave (&self->diagnostics, list_diagnostics (self));
  return self->diagnostics;
}

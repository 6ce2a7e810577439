/* Compares outputs with what is on disk, and writes the files that tell of the whole batch. */

#include "umber-delivery-private.h"

#include <errno.h>
#include <sys/time.h>

#include "umber-depfile.h"
#include "umber-file.h"
#include "umber-result-private.h"

/* SPIR-V has a zero among its first bytes, and so do most formats that are not text. */
#define SNIFFED_BYTES 16

void
umber_delivery_clear (UmberDelivery *self)
{
  for (guint i = 0; i < self->n_outputs; i++)
    {
      g_free ((char *) self->outputs[i].path);
      g_bytes_unref (self->outputs[i].contents);
    }
  self->n_outputs = 0;
}

static gboolean
may_be_text (GBytes *bytes)
{
  gsize size;
  const char *data = g_bytes_get_data (bytes, &size);

  return size == 0 || memchr (data, '\0', MIN (size, SNIFFED_BYTES)) == NULL ||
         g_str_has_prefix (data, "\xff\xfe") || g_str_has_prefix (data, "\xfe\xff");
}

/* Takes @path and @contents. */
static void
add_output (UmberDelivery *self,
            char          *path,
            GBytes        *contents)
{
  self->outputs[self->n_outputs++] = (UmberOutput) { path, contents };
}

void
umber_delivery_drop_unchanged (UmberDelivery *self)
{
  UmberDelivery all = *self;

  *self = (UmberDelivery) { 0 };
  for (guint i = 0; i < all.n_outputs; i++)
    {
      const char *path = all.outputs[i].path;
      GBytes *contents = all.outputs[i].contents;
      g_autoptr (GBytes) old = NULL;
      struct stat status;
      gboolean is_new = lstat (path, &status) != 0 && errno == ENOENT && !g_str_equal (path, "-");

      if (!is_new && (S_ISREG (status.st_mode) || g_file_test (path, G_FILE_TEST_IS_REGULAR)))
        old = umber_read_file (path, NULL, NULL);

      if (old != NULL && g_bytes_equal (old, contents))
        {
          g_free ((char *) path);
          g_bytes_unref (contents);
          continue;
        }

      self->outputs[self->n_outputs++] = (UmberOutput) { path, contents, is_new };
      self->replaces |= !is_new;
      self->replaces_text |= old != NULL && may_be_text (old);
    }
}

static GBytes *
take_text (char *text)
{
  return g_bytes_new_take (text, strlen (text));
}

static GBytes *
format_rule (const char         *target,
             const UmberShader  *shader,
             UmberResult        *result,
             GError            **error)
{
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  g_auto (GStrv) paths = NULL;

  g_strv_builder_addv (builder, (const char **) umber_result_get_dependencies (result));
  g_strv_builder_addv (builder, (const char **) umber_pipeline_get_dependencies (
                                  shader->family->recipe->pipeline));
  paths = g_strv_builder_end (builder);
  return umber_format_depfile (target, (const char *const *) paths, error);
}

gboolean
umber_delivery_prepare (UmberDelivery      *self,
                        const UmberPlan    *plan,
                        const UmberShader  *shader,
                        UmberResult        *result,
                        GError            **error)
{
  g_autofree char *code_path = umber_plan_locate_output (plan, shader, UMBER_OUTPUT_CODE);
  const gboolean *makes = shader->family->rule->makes;
  GBytes *rule = NULL;

  if (makes[UMBER_OUTPUT_DEPFILE] && (rule = format_rule (code_path, shader, result, error)) == NULL)
    return FALSE;

  if (makes[UMBER_OUTPUT_REFLECTION])
    add_output (self, umber_plan_locate_output (plan, shader, UMBER_OUTPUT_REFLECTION),
                take_text (umber_result_dup_reflection_json (result)));
  if (rule != NULL)
    add_output (self, umber_plan_locate_output (plan, shader, UMBER_OUTPUT_DEPFILE), rule);
  add_output (self, g_steal_pointer (&code_path), g_bytes_ref (umber_result_get_code (result)));
  return TRUE;
}

gsize
umber_delivery_get_size (const UmberDelivery *self)
{
  gsize size = 0;

  for (guint i = 0; i < self->n_outputs; i++)
    size += g_bytes_get_size (self->outputs[i].contents);
  return size;
}

/* A folder that a glob lists changes when a source is added to it. */
static GBytes *
format_batch_rule (const char        *stamp,
                   UmberBatchReport  *report,
                   GError           **error)
{
  g_autofree char **folders = umber_sort_paths (report->plan->glob_scope.folders);
  g_autofree char **inputs = NULL;

  umber_plan_list_descriptions (report->plan, report->inputs);
  for (guint i = 0; folders[i] != NULL; i++)
    g_hash_table_add (report->inputs, g_strdup (folders[i]));

  inputs = umber_sort_paths (report->inputs);
  return umber_format_depfile (stamp, (const char *const *) inputs, error);
}

static gboolean
write_sparing_inputs (const UmberOutput  *outputs,
                      guint               n_outputs,
                      UmberBatchReport   *report,
                      UmberSnapshot      *snapshot,
                      GError            **error)
{
  g_autoptr (UmberFileSet) inputs = umber_file_set_new ();
  g_autofree char **paths = n_outputs > 0 ? umber_sort_paths (report->inputs) : NULL;

  if (n_outputs == 0)
    return TRUE;

  umber_snapshot_list_files (snapshot, inputs);
  for (guint i = 0; paths[i] != NULL; i++)
    umber_file_set_add (inputs, paths[i]);
  return umber_write_outputs (outputs, n_outputs, inputs, TRUE, error);
}

static gboolean
is_edited_since (gpointer path,
                 gpointer unused,
                 gpointer time)
{
  struct stat status;

  return stat (path, &status) == 0 && S_ISREG (status.st_mode) &&
         status.st_mtim.tv_sec * G_USEC_PER_SEC + status.st_mtim.tv_nsec / 1000 > *(gint64 *) time;
}

/* An input that was saved during the run must be newer than the stamp, or nothing would build it. */
static gboolean
date_stamp (const char        *stamp,
            UmberBatchReport  *report,
            gint64             start,
            GError           **error)
{
  struct timeval time = { start / G_USEC_PER_SEC, start % G_USEC_PER_SEC };

  if (g_hash_table_find (report->inputs, is_edited_since, &start) == NULL &&
      !umber_plan_has_stale_globs (report->plan))
    return TRUE;
  return utimes (stamp, (struct timeval[]) { time, time }) == 0 ||
         umber_set_file_error (error, "write", stamp);
}

gboolean
umber_deliver_summaries (const UmberBatchSettings  *settings,
                         UmberBatchReport          *report,
                         UmberSnapshot             *snapshot,
                         GError                   **error)
{
  const UmberPlan *plan = report->plan;
  gboolean stamps = settings->stamp != NULL && report->failed->len == 0;
  g_autoptr (GBytes) nothing = g_bytes_new_static ("", 0);
  g_auto (UmberDelivery) delivery = { 0 };
  GBytes *rule;

  if (plan->index != NULL && report->n_shards == 0)
    add_output (&delivery, g_strdup (plan->index),
                umber_plan_format_index (plan, (guint *) report->failed->data, report->failed->len));
  if (settings->report != NULL)
    add_output (&delivery, g_strdup (settings->report),
                take_text (umber_batch_report_to_json (report)));

  if (stamps && settings->depfile != NULL)
    {
      if ((rule = format_batch_rule (settings->stamp, report, error)) == NULL)
        return FALSE;
      add_output (&delivery, g_strdup (settings->depfile), rule);
    }

  umber_delivery_drop_unchanged (&delivery);
  return write_sparing_inputs (delivery.outputs, delivery.n_outputs, report, snapshot, error) &&
         write_sparing_inputs (&(UmberOutput) { settings->stamp, nothing }, stamps, report, snapshot,
                               error) &&
         (!stamps || date_stamp (settings->stamp, report, umber_snapshot_get_time (snapshot), error));
}

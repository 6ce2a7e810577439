/* --check-passes: the interpreter runs the module as each pass left it, and every result is held
 * against the first, wherever that was defined. */

#include "run.h"

#include <math.h>
#include <string.h>

#include "umber-descriptor.h"

typedef struct
{
  const char *feature;
  GBytes *ir;
} Snapshot;

/* What a run left. */
typedef struct
{
  UmberExecutable *executable;
  GPtrArray *things;
  char *printed;
} Outcome;

static void
outcome_free (Outcome *self)
{
  g_clear_object (&self->executable);
  g_ptr_array_unref (self->things);
  g_free (self->printed);
  g_free (self);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Outcome, outcome_free)

static void
clear_snapshot (gpointer snapshot)
{
  g_bytes_unref (((Snapshot *) snapshot)->ir);
}

GArray *
snapshots_new (void)
{
  GArray *snapshots = g_array_new (FALSE, FALSE, sizeof (Snapshot));

  g_array_set_clear_func (snapshots, clear_snapshot);
  return snapshots;
}

void
take_snapshot (UmberFeature *feature,
               GBytes       *ir,
               gpointer      data)
{
  GArray *snapshots = data;
  Snapshot snapshot = { umber_feature_get_name (feature), g_bytes_ref (ir) };

  g_array_append_val (snapshots, snapshot);
}

/* Running */

static UmberResult *
compile (UmberPipeline  *pipeline,
         const Snapshot *snapshot,
         GCancellable   *cancellable,
         GError        **error)
{
  g_autofree char *name = g_strdup_printf ("after-%s.uir", snapshot->feature);
  g_autoptr (UmberRequest) request = umber_request_new_for_bytes (name, snapshot->ir);
  g_autoptr (UmberResult) result = umber_pipeline_compile (pipeline, request, cancellable, error);

  if (result == NULL || umber_result_get_succeeded (result))
    return g_steal_pointer (&result);

  g_set_error_literal (error, UMBER_ERROR, UMBER_ERROR_INVALID_IR,
                       umber_diagnostic_get_message (umber_result_get_diagnostic (result, 0)));
  return NULL;
}

/* Outputs count whether they are saved or not, and with all their bits. */
static void
catch_outputs (Outcome         *outcome,
               const Options   *options,
               UmberEntryPoint *entry_point)
{
  GPtrArray *outputs = umber_entry_point_get_outputs (entry_point);

  for (guint i = 0; i < outputs->len; i++)
    {
      UmberVarying *output = outputs->pdata[i];
      UmberDataType *type = umber_varying_get_data_type (output);
      g_autofree char *location = g_strdup_printf ("%u", (guint) umber_varying_get_location (output));
      const char *name = umber_varying_get_semantic (output) ?: umber_varying_get_builtin (output);

      if (umber_data_type_get_kind (type) <= UMBER_KIND_VECTOR)
        things_add_output (outcome->things, options, name ?: location,
                           umber_data_type_get_base (type) >= UMBER_BASE_F16
                             ? UMBER_TEXEL_FORMAT_RGBA32F
                             : UMBER_TEXEL_FORMAT_RGBA32I,
                           NULL);
    }
}

static Outcome *
run_snapshot (const Options  *options,
              UmberPipeline  *pipeline,
              const Snapshot *snapshot,
              GPtrArray      *things,
              GCancellable   *cancellable,
              GError        **error)
{
  g_autoptr (UmberResult) result = compile (pipeline, snapshot, cancellable, error);
  g_autoptr (Outcome) outcome = g_new0 (Outcome, 1);
  UmberReflection *reflection;

  outcome->things = things_copy (things);
  if (result == NULL ||
      (outcome->executable = umber_result_create_executable (result, NULL, error)) == NULL)
    return NULL;

  reflection = umber_result_get_reflection (result);
  catch_outputs (outcome, options, umber_reflection_get_entry_points (reflection)->pdata[0]);
  if (!set_up (outcome->executable, options, reflection, outcome->things, error) ||
      !launch (outcome->executable, options, cancellable, error))
    return NULL;

  outcome->printed = umber_executable_take_printed (outcome->executable);
  return g_steal_pointer (&outcome);
}

static char *
dup_undefined_behavior (const Outcome *outcome)
{
  char *description;

  g_object_get (outcome->executable, "undefined-behavior", &description, NULL);
  return description;
}

/* Comparing */

static gboolean
are_near (float  a,
          float  b,
          double tolerance)
{
  return a == b || (isnan (a) && isnan (b)) ||
         (isfinite (a) && isfinite (b) && fabsf (a - b) <= tolerance * fmaxf (fmaxf (fabsf (a), fabsf (b)), 1));
}

/* A buffer's words have no type. Small integers and their negatives are no normal floats. */
static gboolean
is_plain_float (float number)
{
  return number == 0 || (fabsf (number) > 0x1p-64f && fabsf (number) < 0x1p64f);
}

/* A word of a buffer, or a texel. NULL if they agree, and if not how they differ. */
static char *
compare_unit (UmberImage   *image,
              const guint8 *before,
              const guint8 *after,
              double        tolerance)
{
  UmberTexelFormat format = image != NULL ? umber_image_get_format (image) : UMBER_TEXEL_FORMAT_R32F;
  const UmberTexelInfo *info = umber_texel_format_describe (format);
  UmberTexel a, b;

  umber_texel_decode (format, before, &a);
  umber_texel_decode (format, after, &b);
  for (guint i = 0; i < 4; i++)
    {
      gboolean is_float = image != NULL ? info->encoding < UMBER_ENCODING_SINT
                                        : is_plain_float (a.f[i]) && is_plain_float (b.f[i]);
      /* The least change of a float may tip its rounding to a narrower format. */
      double step = tolerance == 0 || info->bits[i] % 32 == 0 ? 0
                    : info->encoding == UMBER_ENCODING_FLOAT  ? ldexp (1, 6 - info->bits[i])
                                                              : ldexp (2.5, -info->bits[i]);

      if (is_float && !are_near (a.f[i], b.f[i], MAX (tolerance, step)))
        return g_strdup_printf ("from %.9g to %.9g", a.f[i], b.f[i]);
      if (!is_float && a.u[i] != b.u[i])
        return g_strdup_printf ("from 0x%x to 0x%x", a.u[i], b.u[i]);
    }
  return NULL;
}

static char *
compare_thing (const Outcome *first,
               const Thing   *before,
               const Thing   *after,
               double         tolerance)
{
  gsize size, unit = before->image != NULL
                       ? umber_texel_format_get_size (umber_image_get_format (before->image))
                       : sizeof (guint32);
  const guint8 *old = umber_buffer_get_data (before->buffer, &size);
  const guint8 *new = umber_buffer_get_data (after->buffer, NULL);
  g_autoptr (GBytes) undefined = NULL;
  const guint8 *marks;

  g_signal_emit_by_name (first->executable, "get-undefined-bytes", before->buffer, &undefined);
  marks = undefined != NULL ? g_bytes_get_data (undefined, NULL) : NULL;

  for (gsize at = 0; at < size; at += unit)
    {
      gsize length = MIN (unit, size - at);
      g_autofree char *change = NULL;

      if (memcmp (old + at, new + at, length) != 0 && !(marks && memchr (marks + at, TRUE, length)) &&
          (change = compare_unit (before->image, old + at, new + at, tolerance)) != NULL)
        return g_strdup_printf ("%s %" G_GSIZE_FORMAT " of '%s' goes %s",
                                before->image != NULL ? "texel" : "word", at / unit, before->name, change);
    }
  return NULL;
}

static int
compare_lines (gconstpointer a,
               gconstpointer b)
{
  return strcmp (*(const char *const *) a, *(const char *const *) b);
}

/* Invocations print in no set order. */
static char **
sort_lines (const char *text)
{
  char **lines = g_strsplit (text, "\n", -1);

  qsort (lines, g_strv_length (lines), sizeof *lines, compare_lines);
  return lines;
}

static char *
compare_outcomes (const Outcome *first,
                  const Outcome *later,
                  double         tolerance)
{
  g_auto (GStrv) old_lines = sort_lines (first->printed);
  g_auto (GStrv) new_lines = sort_lines (later->printed);
  char *change = NULL;

  for (guint i = 0; i < first->things->len && change == NULL; i++)
    {
      const Thing *before = first->things->pdata[i];
      const Thing *after = i < later->things->len ? later->things->pdata[i] : NULL;

      if (after == NULL || !g_str_equal (before->name, after->name))
        return g_strdup_printf ("the output '%s' is gone", before->name);
      change = compare_thing (first, before, after, tolerance);
    }

  if (change == NULL && !g_strv_equal ((const char *const *) old_lines, (const char *const *) new_lines))
    return g_strdup ("it prints something else");
  return change;
}

G_GNUC_PRINTF (1, 2)
static void
warn (const char *format,
      ...)
{
  g_autofree char *message = NULL;
  va_list arguments;

  va_start (arguments, format);
  message = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  print_message (UMBER_SEVERITY_WARNING, message);
}

static UmberPipeline *
create_pipeline (const Options *options,
                 GError       **error)
{
  g_autoptr (UmberPipelineBuilder) builder = umber_pipeline_builder_new (NULL);

  /* Folding keeps denormals, and would be blamed for that. */
  umber_pipeline_builder_set_target (builder, "interpreter");
  umber_pipeline_builder_set_option (builder, "interpreter.denormals", "preserve", NULL);
  FOREACH_PAIR (pair, options, LIST_SET)
    if (g_str_has_prefix (pair->name, "interpreter.") &&
        !umber_pipeline_builder_set_option (builder, pair->name, pair->value, error))
      return NULL;
  return umber_pipeline_builder_build (builder, error);
}

/* Given values, `specialize` is meant to change the result, so nothing before it counts. */
static guint
find_start (const Options *options,
            GArray        *snapshots)
{
  FOREACH_PAIR (pair, options, LIST_SPECIALIZE)
    for (guint i = 0; i < snapshots->len; i++)
      if (g_str_equal (g_array_index (snapshots, Snapshot, i).feature, "specialize"))
        return i;
  return 0;
}

gboolean
check_passes (const Options *options,
              GArray        *snapshots,
              GPtrArray     *things,
              GCancellable  *cancellable,
              GError       **error)
{
  g_autoptr (UmberPipeline) pipeline = create_pipeline (options, error);
  g_autoptr (Outcome) first = NULL;
  guint start = find_start (options, snapshots);

  for (guint i = start; i < snapshots->len && pipeline != NULL; i++)
    {
      const Snapshot *it = &g_array_index (snapshots, Snapshot, i);
      g_autoptr (GError) cause = NULL;
      g_autoptr (Outcome) outcome = NULL;
      g_autofree char *change = NULL;

      if (i > start && g_bytes_equal (it->ir, it[-1].ir))
        continue;

      outcome = run_snapshot (options, pipeline, it, things, cancellable, &cause);
      if (outcome == NULL && g_cancellable_is_cancelled (cancellable))
        return set_error (error, "the shader did not end in time after '%s' (step %u)", it->feature, i);
      if (outcome == NULL && first != NULL && g_error_matches (cause, UMBER_ERROR, UMBER_ERROR_INVALID_IR))
        return set_error (error, "the pass '%s' (step %u) leaves what cannot run: %s", it->feature, i,
                          cause->message);

      if (outcome == NULL)
        warn ("the shader is not checked after '%s' (step %u): %s", it->feature, i, cause->message);
      else if (first == NULL && (change = dup_undefined_behavior (outcome)) != NULL)
        warn ("a pass may rightly change the result, since %s", change);
      else if (first != NULL && (change = compare_outcomes (first, outcome, options->tolerance)) != NULL)
        return set_error (error, "the pass '%s' (step %u) changes the result: %s", it->feature, i, change);

      if (first == NULL)
        first = g_steal_pointer (&outcome);
    }

  return pipeline != NULL && (first != NULL || set_error (error, "no pass could be checked"));
}

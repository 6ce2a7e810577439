/* Watches the module between features. A plugin's work is checked only when UMBER_DEBUG asks for
 * it; that of an application's own feature, often a script, always is. */

#include "umber-run-private.h"

#include "umber-context-private.h"
#include "umber-debug-private.h"

/* The module of @run as a serializer writes it. */
static GBytes *
write_module (const UmberRun      *run,
              const UmberInstance *serializer)
{
  return umber_run_write (run, serializer) ? umber_context_steal_code (run->context) : NULL;
}

/* To the trace's function, or without one to standard error. */
static gboolean
print_module (const UmberRun *run,
              UmberFeature   *feature,
              UmberTraceFunc  trace)
{
  UmberFeature *printer = umber_registry_find_for_file (run->pipeline->registry,
                                                        UMBER_FEATURE_SERIALIZER, "module.uir");
  g_autoptr (GBytes) text = NULL;
  UmberInstance instance;

  /* A front end that only preprocesses has left code, and no module. */
  if (printer == NULL || umber_context_get_code (run->context) != NULL)
    return TRUE;
  if (!umber_pipeline_get_instance (run->pipeline, printer, &instance, run->error) ||
      (text = write_module (run, &instance)) == NULL)
    return FALSE;

  if (trace != NULL)
    trace (feature, text, run->trace_data);
  else
    umber_debug_print ("after %s\n%.*s", feature->name, (int) g_bytes_get_size (text),
                       (const char *) g_bytes_get_data (text, NULL));
  return TRUE;
}

/* Whether what a serializer writes reads back as a module that it writes the same. */
static gboolean
round_trip (const UmberRun     *run,
            UmberFeature       *serializer,
            const UmberFeature *feature)
{
  g_autoptr (UmberRequest) request = NULL;
  g_autoptr (UmberContext) context = NULL;
  g_autoptr (GBytes) first = NULL;
  g_autoptr (GBytes) second = NULL;
  UmberInstance instance;
  UmberRun again = *run;

  if (!umber_pipeline_get_instance (run->pipeline, serializer, &instance, run->error) ||
      (first = write_module (run, &instance)) == NULL)
    return FALSE;

  request = umber_request_new_for_bytes (serializer->name, first);
  again.context = context = umber_context_new (request, NULL, NULL);
  if (umber_run_read (&again, &instance))
    second = write_module (&again, &instance);

  if (second != NULL && g_bytes_equal (first, second))
    return TRUE;
  if (*run->error == NULL)
    g_set_error (run->error, UMBER_ERROR, UMBER_ERROR_PLUGIN,
                 "after '%s', the serializer '%s' does not read back what it wrote", feature->name,
                 serializer->name);
  return FALSE;
}

static gboolean
round_trip_all (const UmberRun     *run,
                const UmberFeature *feature)
{
  g_autoptr (GPtrArray) features = umber_registry_list_features (run->pipeline->registry);

  for (guint i = 0; i < features->len; i++)
    {
      UmberFeature *other = features->pdata[i];

      if (other->kind == UMBER_FEATURE_SERIALIZER && !round_trip (run, other, feature))
        return FALSE;
    }

  return TRUE;
}

gboolean
umber_run_validate (const UmberRun *run,
                    UmberFeature   *feature)
{
  g_autoptr (GError) unprinted = NULL;

  if ((feature->plugin != NULL && !umber_debug_is_on (UMBER_DEBUG_VALIDATE)) ||
      umber_module_validate (umber_context_get_module (run->context), run->error))
    return TRUE;

  if (umber_debug_is_on (UMBER_DEBUG_PRINT))
    print_module (&(UmberRun) { run->pipeline, run->context, &unprinted }, feature, NULL);
  g_prefix_error (run->error, "the %s '%s' left invalid IR: ",
                  umber_feature_kind_get_noun (feature->kind), feature->name);
  return FALSE;
}

gboolean
umber_run_watch (const UmberRun *run,
                 UmberFeature   *feature)
{
  return (!umber_debug_is_on (UMBER_DEBUG_PRINT) || print_module (run, feature, NULL)) &&
         (run->trace == NULL || print_module (run, feature, run->trace)) &&
         (!umber_debug_is_on (UMBER_DEBUG_ROUNDTRIP) || round_trip_all (run, feature));
}

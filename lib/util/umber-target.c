#include "umber-target.h"

#include "umber-file.h"

static gboolean
claims (UmberFeature *feature,
        const char   *extension)
{
  return umber_extensions_contain (umber_feature_get_extensions (feature), extension);
}

static gboolean
has_rival (UmberRegistry *registry,
           UmberFeature  *target,
           const char    *extension)
{
  g_autoptr (GPtrArray) features = umber_registry_list_features (registry);

  for (guint i = 0; i < features->len; i++)
    if (features->pdata[i] != target && claims (features->pdata[i], extension) &&
        umber_feature_get_kind (features->pdata[i]) != UMBER_FEATURE_FRONTEND)
      return TRUE;
  return FALSE;
}

void
umber_set_target_for_output (UmberPipelineBuilder *builder,
                             UmberRegistry        *registry,
                             const char           *output)
{
  const char *extension = umber_path_get_extension (output);
  UmberFeature *target = umber_registry_find_for_file (registry, UMBER_FEATURE_SERIALIZER, output);
  g_autoptr (UmberPipeline) as_it_is = NULL;

  if (target == NULL)
    target = umber_registry_find_for_file (registry, UMBER_FEATURE_BACKEND, output);
  if (target == NULL)
    return;

  /* Building loads plugins, so it is done only where the answer can matter. */
  if (has_rival (registry, target, extension))
    as_it_is = umber_pipeline_builder_build (builder, NULL);
  if (as_it_is == NULL || !claims (umber_pipeline_get_target (as_it_is), extension))
    umber_pipeline_builder_set_target (builder, umber_feature_get_name (target));
}

#include "engine.h"

const Engine *const engines[] = {
  &vulkan_1_0_engine, &vulkan_1_3_engine, &interpreter_engine, &lowered_engine, &cpu_engine,
  &meagre_engine, &meagre_wide_engine, &ptxas_engine, &ptx_engine, &rdna3_engine, &rdna3_spills_engine,
#ifdef HAVE_GL
  &gl_4_5_engine, &gl_3_3_engine, &es_3_2_engine, &es_3_0_engine,
#endif
  NULL,
};

gboolean
engine_try (const Engine *engine,
            const Case   *source,
            gboolean      optimize,
            const char   *define,
            GError      **error)
{
  g_autoptr (UmberPipelineBuilder) builder = umber_pipeline_builder_new (NULL);
  g_autoptr (Program) program = NULL;

  if (!umber_pipeline_builder_load (builder, engine->pipeline, error)
      || !engine->configure (engine, source, builder, error))
    return FALSE;

  umber_pipeline_builder_set_optimize (builder, optimize);
  program = program_compile (source, builder, define, error);
  return program != NULL && engine->run (engine, program, error) &&
         (engine->only_checks_code || program_check (program, error));
}

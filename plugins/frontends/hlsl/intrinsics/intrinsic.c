/* Finds rows by name. A compile does that once for each function that it uses. */

#include "intrinsic.h"
#include "vocabulary.h"

static const HlslIntrinsic *const functions[] = {
  hlsl_math_intrinsics, hlsl_matrix_intrinsics, hlsl_bit_intrinsics, hlsl_sync_intrinsics,
  hlsl_wave_intrinsics, hlsl_packed_intrinsics, hlsl_partition_intrinsics, hlsl_ray_intrinsics,
  hlsl_stage_intrinsics, hlsl_tessellation_intrinsics, NULL,
};
static const HlslIntrinsic *const methods[] = {
  hlsl_texture_methods, hlsl_buffer_methods, hlsl_stream_methods, hlsl_query_methods,
  hlsl_pointer_methods, NULL,
};

static const struct
{
  const char *family;
  const char *names; /* patterns, between spaces */
} unsupported[] = {
  { "queries of the render target's samples", "GetRenderTargetSample*" },
  { "comparing gathers of green, blue or alpha", "GatherCmpGreen GatherCmpBlue GatherCmpAlpha" },
  { "work graphs", "GetRemainingRecursionLevels NODE_*_MEMORY" },
  { "cooperative matrices", "khr WaveMatrix* __builtin_MatVec* __builtin_LinAlg_*" },
  { "inline SPIR-V intrinsics", "ext_execution_mode* ext_result_id ext_type" },
  { "abort() and errorf()", "abort errorf" },
  { "Direct3D 9 texture functions", "tex1D* tex2D* tex3D* texCUBE* sampler1D sampler2D sampler3D samplerCUBE" },
};

static gboolean
applies (const HlslIntrinsic *row,
         const HlslObject    *object)
{
  return object == NULL || (row->needs & object->abilities) != 0;
}

static void
add_functions (HlslVocabulary *vocabulary)
{
  for (guint table = 0; functions[table] != NULL; table++)
    for (guint row = 0; functions[table][row].name != NULL; row++)
      hlsl_vocabulary_add (vocabulary, functions[table][row].name, table, row);
}

static const HlslIntrinsic *
find_function (const char *name)
{
  static HlslVocabulary vocabulary;
  const HlslWord *found = hlsl_vocabulary_find (&vocabulary, add_functions, name, strlen (name));

  return found != NULL ? &functions[found->table][found->row] : NULL;
}

const HlslIntrinsic *
hlsl_find_intrinsic (const char       *name,
                     const HlslObject *object)
{
  if (object == NULL)
    return find_function (name);

  for (const HlslIntrinsic *const *table = methods; *table != NULL; table++)
    for (const HlslIntrinsic *row = *table; row->name != NULL; row++)
      if (applies (row, object) && strcmp (row->name, name) == 0)
        return row;
  return NULL;
}

const HlslIntrinsic *
hlsl_next_overload (const HlslIntrinsic *row,
                    const HlslObject    *object)
{
  for (const HlslIntrinsic *next = row + 1; g_strcmp0 (next->name, row->name) == 0; next++)
    if (applies (next, object))
      return next;
  return NULL;
}

void
hlsl_suggest_intrinsics (UmberSuggestion  *suggestion,
                         const HlslObject *object)
{
  for (const HlslIntrinsic *const *table = object != NULL ? methods : functions; *table != NULL;
       table++)
    for (const HlslIntrinsic *row = *table; row->name != NULL; row++)
      if (applies (row, object))
        umber_suggestion_consider (suggestion, row->name);
}

const char *
hlsl_find_unsupported_name (const char *name)
{
  for (guint i = 0; i < G_N_ELEMENTS (unsupported); i++)
    {
      g_auto (GStrv) patterns = g_strsplit (unsupported[i].names, " ", -1);

      for (char **pattern = patterns; *pattern != NULL; pattern++)
        if (g_pattern_match_simple (*pattern, name))
          return unsupported[i].family;
    }
  return NULL;
}

/* Compiles a case through the public API. */

#include "program.h"

static UmberStage
get_stage (JsonObject *entry_point)
{
  g_autoptr (GEnumClass) stages = g_type_class_ref (UMBER_TYPE_STAGE);

  return g_enum_get_value_by_nick (stages,
                                   json_object_get_string_member (entry_point, "stage"))->value;
}

static gboolean
read_result (Program     *self,
             UmberResult *result,
             GError     **error)
{
  g_autofree char *json = umber_reflection_to_json (umber_result_get_reflection (result));
  g_autoptr (JsonNode) node = json_from_string (json, NULL);
  JsonObject *root = json_node_get_object (node);
  JsonArray *entry_points = json_object_get_array_member (root, "entry-points");

  for (guint i = 0; i < json_array_get_length (entry_points); i++)
    {
      JsonObject *entry_point = json_array_get_object_element (entry_points, i);
      UmberStage stage = get_stage (entry_point);

      g_assert_cmpuint (self->n_shaders, <, MAX_SHADERS);
      self->shaders[self->n_shaders++] = (Shader) {
        stage,
        g_intern_string (json_object_get_string_member (entry_point, "name")),
        umber_result_get_code (result),
        g_object_ref (result),
      };
      if (stage == UMBER_STAGE_VERTEX
          && !program_place (self, entry_point, "inputs", "location", error))
        return FALSE;
    }

  return program_place (self, root, "resources", "binding", error)
         && program_place (self, root, "specialization-constants", "spec-id", error);
}

/* Vulkan takes the values when it makes its pipeline. Any other target needs them now. */
static void
add_specializations (const Case   *source,
                     UmberRequest *request)
{
  for (guint i = 0; i < source->resources->len; i++)
    {
      const Resource *resource = source->resources->pdata[i];
      g_autofree char *text = NULL;

      if (resource->kind != RESOURCE_CONSTANT)
        continue;
      text = value_to_string (&g_array_index (resource->initial, Value, 0));
      umber_request_add_specialization (request, resource->name, text);
    }
}

/* A file CASE.ENTRY.spv beside the case runs in place of Umber's code for that stage. */
static void
take_foreign_code (Program    *self,
                   const char *entry)
{
  g_autofree char *path = g_strconcat (self->source->path, ".", entry, ".spv", NULL);
  Shader *shader = &self->shaders[self->n_shaders - 1];
  char *code;
  gsize size;

  if (entry != NULL && g_file_get_contents (path, &code, &size, NULL))
    {
      shader->code = g_bytes_new_take (code, size);
      g_object_set_data_full (G_OBJECT (shader->result), "foreign", shader->code,
                              (GDestroyNotify) g_bytes_unref);
    }
}

static gboolean
compile (Program       *self,
         UmberPipeline *pipeline,
         const char    *entry,
         const char    *profile,
         GError       **error)
{
  g_autoptr (UmberRequest) request = umber_request_new_for_path (self->source->path);
  g_autoptr (GString) messages = g_string_new (NULL);
  g_autoptr (UmberResult) result = NULL;
  g_autofree char *stage_macro = g_strconcat ("STAGE_", entry, NULL);

  /* All of GLSL's entry points are called main, so a macro picks one. */
  if (g_str_has_suffix (self->source->path, ".glsl"))
    umber_request_add_define (request, stage_macro, NULL);
  else
    umber_request_set_entry (request, entry);
  umber_request_set_profile (request, profile);
  umber_request_add_include_dir (request, cases_folder);
  if (!g_str_equal (umber_feature_get_name (umber_pipeline_get_target (pipeline)), "spirv"))
    add_specializations (self->source, request);
  if (self->define != NULL)
    umber_request_add_define (request, self->define, NULL);

  result = umber_pipeline_compile (pipeline, request, NULL, error);
  if (result == NULL)
    return FALSE;

  if (umber_result_get_succeeded (result))
    {
      if (!read_result (self, result, error))
        return FALSE;
      take_foreign_code (self, entry);
      return TRUE;
    }

  for (guint i = 0; i < umber_result_get_n_diagnostics (result); i++)
    {
      g_autofree char *message = umber_diagnostic_format (umber_result_get_diagnostic (result, i));

      g_string_append (messages, message);
    }
  g_set_error_literal (error, CASE_ERROR, CASE_ERROR_REFUSED, messages->str);
  return FALSE;
}

static UmberPipeline *
build_pipeline (const Case           *source,
                UmberPipelineBuilder *builder,
                GError              **error)
{
  for (guint i = 0; i < source->options->len; i++)
    {
      g_auto (GStrv) option = g_strsplit (source->options->pdata[i], "=", 2);

      if (!umber_pipeline_builder_set_option (builder, option[0], option[1], error))
        return NULL;
    }
  for (guint i = 0; i < source->passes->len; i++)
    umber_pipeline_builder_add_pass (builder, source->passes->pdata[i]);
  return umber_pipeline_builder_build (builder, error);
}

static gboolean
add_shaders (Program       *self,
             UmberPipeline *pipeline,
             GError       **error)
{
  static const struct { Action action; const char *entry; const char *profile; guint needs; } all[] = {
    { ACTION_DISPATCH, "main", "cs_6_6" },
    { ACTION_DRAW, "vs", "vs_6_6" },
    { ACTION_DRAW, "hs", "hs_6_6", NEEDS_TESSELLATION },
    { ACTION_DRAW, "ds", "ds_6_6", NEEDS_TESSELLATION },
    { ACTION_DRAW, "gs", "gs_6_6", NEEDS_GEOMETRY },
    { ACTION_DRAW, "ps", "ps_6_6" },
    { ACTION_MESH, "as", "as_6_6", NEEDS_AMPLIFICATION },
    { ACTION_MESH, "ms", "ms_6_6" },
    { ACTION_MESH, "ps", "ps_6_6" },
  };

  if (self->source->action == ACTION_TRACE || (self->source->needs & NEEDS_LIBRARY))
    return compile (self, pipeline, NULL, "lib_6_6", error);

  for (guint i = 0; i < G_N_ELEMENTS (all); i++)
    if (all[i].action == self->source->action && (all[i].needs & ~self->source->needs) == 0
        && !compile (self, pipeline, all[i].entry, all[i].profile, error))
      return FALSE;
  return TRUE;
}

static gboolean
must_be_declared (const Program  *self,
                  const Resource *resource)
{
  /* A constant is gone once it is specialized. */
  return resource->kind != RESOURCE_TARGET && resource->kind != RESOURCE_CONSTANT
         && resource->kind < RESOURCE_INSTANCE
         && !case_takes_address (self->source, resource);
}

Program *
program_compile (const Case           *source,
                 UmberPipelineBuilder *builder,
                 const char           *define,
                 GError              **error)
{
  g_autoptr (UmberPipeline) pipeline = build_pipeline (source, builder, error);
  g_autoptr (Program) self = g_new0 (Program, 1);

  self->source = source;
  self->define = define;
  self->n_slots = source->resources->len;
  self->slots = g_new0 (Slot, self->n_slots);
  for (guint i = 0; i < self->n_slots; i++)
    {
      Slot *slot = &self->slots[i];

      slot->resource = source->resources->pdata[i];
      slot->size = resource_get_size (slot->resource);
      slot->memory = g_malloc0 (slot->size);
      values_store (slot->resource->initial, slot->memory);
    }

  if (pipeline == NULL || !add_shaders (self, pipeline, error))
    return NULL;

  for (const Slot *slot = self->slots; slot < self->slots + self->n_slots; slot++)
    if (slot->n_elements == 0 && must_be_declared (self, slot->resource))
      {
        g_set_error (error, CASE_ERROR, 0, "no shader declares %s", slot->resource->name);
        return NULL;
      }

  return g_steal_pointer (&self);
}

gboolean
program_check (const Program *self,
               GError       **error)
{
  g_autoptr (GString) faults = g_string_new (NULL);

  for (const Slot *slot = self->slots; slot < self->slots + self->n_slots; slot++)
    values_compare (slot->resource->expected, slot->memory, self->source->path,
                    slot->resource->name, faults);

  if (faults->len > 0)
    g_set_error_literal (error, CASE_ERROR, 0, faults->str);
  return faults->len == 0;
}

void
program_free (Program *self)
{
  for (guint i = 0; i < self->n_shaders; i++)
    g_object_unref (self->shaders[i].result);
  for (guint i = 0; i < self->n_slots; i++)
    g_free (self->slots[i].memory);
  g_free (self->slots);
  g_free (self);
}

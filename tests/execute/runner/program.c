/* Compiles a case through the public API, and ties its resources to the shaders' by name. */

#include "program.h"

#include <json-glib/json-glib.h>
#include <string.h>

/* What a case needs without saying so. */
enum { DISPATCHES = 1 << 28, DRAWS = 1 << 29, DRAWS_VERTICES = 1 << 30 };

static const char *
get_word (JsonObject *object,
          const char *key)
{
  return g_intern_string (json_object_get_string_member_with_default (object, key, NULL));
}

static guint
get_number (JsonObject *object,
            const char *key)
{
  return json_object_get_int_member_with_default (object, key, 0);
}

static gboolean
is_arrayed (JsonObject *type)
{
  JsonArray *flags = json_object_get_array_member (type, "flags");

  for (guint i = 0; i < json_array_get_length (flags); i++)
    if (g_str_equal (json_array_get_string_element (flags, i), "arrayed"))
      return TRUE;
  return FALSE;
}

static Slot *
find_slot (Program    *self,
           const char *name)
{
  guint index;

  if (!g_ptr_array_find (self->source->resources, case_find (self->source, name), &index))
    return NULL;
  return &self->slots[index];
}

/* Fills in the slots of one thing that reflection lists. */
static gboolean
place (Program    *self,
       JsonObject *variable,
       const char *index_key,
       GError    **error)
{
  JsonObject *type = json_object_get_object_member (variable, "type");
  gboolean is_array = g_str_equal (get_word (type, "kind"), "array");
  guint length = is_array ? get_number (type, "length") : 1;
  const char *name = get_word (variable, json_object_has_member (variable, "semantic") ? "semantic"
                                                                                       : "name");

  if (name == NULL || json_object_has_member (variable, "builtin"))
    return TRUE;
  if (is_array)
    type = json_object_get_object_member (type, "element");

  for (guint i = 0; i < length; i++)
    {
      g_autofree char *element = is_array ? g_strdup_printf ("%s[%u]", name, i) : g_strdup (name);
      Slot *slot = find_slot (self, element);

      if (slot == NULL && json_object_get_boolean_member_with_default (variable, "used", FALSE))
        {
          g_set_error (error, CASE_ERROR, 0, "the case does not declare %s", element);
          return FALSE;
        }
      if (slot == NULL)
        continue;

      slot->kind = get_word (variable, "kind");
      slot->dimension = get_word (type, "dimension");
      slot->arrayed = slot->dimension != NULL && is_arrayed (type);
      slot->set = get_number (variable, "set");
      slot->index = get_number (variable, index_key);
      slot->element = i;
      slot->n_elements = length;
    }
  return TRUE;
}

static gboolean
place_all (Program    *self,
           JsonObject *parent,
           const char *key,
           const char *index_key,
           GError    **error)
{
  JsonArray *variables = json_object_get_array_member (parent, key);

  for (guint i = 0; i < json_array_get_length (variables); i++)
    if (!place (self, json_array_get_object_element (variables, i), index_key, error))
      return FALSE;
  return TRUE;
}

static gboolean
read_reflection (Program     *self,
                 Shader      *shader,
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

      if (g_strcmp0 (get_word (entry_point, "name"), shader->entry) == 0)
        return place_all (self, root, "resources", "binding", error)
               && place_all (self, root, "specialization-constants", "spec-id", error)
               && (shader->stage != UMBER_STAGE_VERTEX
                   || place_all (self, entry_point, "inputs", "location", error));
    }

  g_set_error (error, CASE_ERROR, 0, "there is no entry point '%s'", shader->entry);
  return FALSE;
}

static gboolean
add_shader (Program       *self,
            UmberPipeline *pipeline,
            Shader         wanted,
            const char    *profile,
            GError       **error)
{
  g_autoptr (UmberRequest) request = umber_request_new_for_path (self->source->path);
  g_autoptr (GString) messages = g_string_new (NULL);
  g_autoptr (UmberResult) result = NULL;
  Shader *shader = &self->shaders[self->n_shaders++];
  GListModel *diagnostics;

  g_assert_cmpuint (self->n_shaders, <=, MAX_SHADERS);
  *shader = wanted;
  umber_request_set_entry (request, shader->entry);
  umber_request_set_profile (request, profile);
  umber_request_add_include_dir (request, CASES_DIR);
  if (self->define != NULL)
    umber_request_add_define (request, self->define, NULL);

  result = umber_pipeline_compile (pipeline, request, NULL, error);
  if (result == NULL)
    return FALSE;

  if (umber_result_get_succeeded (result))
    {
      shader->code = g_bytes_ref (umber_result_get_code (result));
      return read_reflection (self, shader, result, error);
    }

  diagnostics = umber_result_get_diagnostics (result);
  for (guint i = 0; i < g_list_model_get_n_items (diagnostics); i++)
    {
      g_autoptr (UmberDiagnostic) diagnostic = g_list_model_get_item (diagnostics, i);
      g_autofree char *message = umber_diagnostic_format (diagnostic);

      g_string_append (messages, message);
    }
  g_set_error_literal (error, CASE_ERROR, 0, messages->str);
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
  static const struct { Shader shader; const char *profile; guint needs; } stages[] = {
    { { UMBER_STAGE_COMPUTE, "main" }, "cs_6_6", DISPATCHES },
    { { UMBER_STAGE_TASK, "as" }, "as_6_6", NEEDS_AMPLIFICATION },
    { { UMBER_STAGE_MESH, "ms" }, "ms_6_6", NEEDS_MESH },
    { { UMBER_STAGE_VERTEX, "vs" }, "vs_6_6", DRAWS_VERTICES },
    { { UMBER_STAGE_TESS_CONTROL, "hs" }, "hs_6_6", NEEDS_TESSELLATION },
    { { UMBER_STAGE_TESS_EVALUATION, "ds" }, "ds_6_6", NEEDS_TESSELLATION },
    { { UMBER_STAGE_GEOMETRY, "gs" }, "gs_6_6", NEEDS_GEOMETRY },
    { { UMBER_STAGE_FRAGMENT, "ps" }, "ps_6_6", DRAWS },

    /* In the order of vulkan-rays.c */
    { { UMBER_STAGE_RAY_GENERATION, "generate" }, "lib_6_6", NEEDS_RAYS },
    { { UMBER_STAGE_MISS, "miss" }, "lib_6_6", NEEDS_RAYS },
    { { UMBER_STAGE_CALLABLE, "callable" }, "lib_6_6", NEEDS_RAYS },
    { { UMBER_STAGE_CLOSEST_HIT, "closest_hit" }, "lib_6_6", NEEDS_RAYS },
    { { UMBER_STAGE_ANY_HIT, "any_hit" }, "lib_6_6", NEEDS_RAYS },
    { { UMBER_STAGE_INTERSECTION, "intersect" }, "lib_6_6", NEEDS_RAYS },
  };
  guint needs = self->source->needs;

  if (self->source->draws)
    needs |= needs & NEEDS_MESH ? DRAWS : DRAWS | DRAWS_VERTICES;
  else if (!(needs & NEEDS_RAYS))
    needs |= DISPATCHES;

  for (guint i = 0; i < G_N_ELEMENTS (stages); i++)
    if (stages[i].needs & needs
        && !add_shader (self, pipeline, stages[i].shader,
                        needs & NEEDS_LIBRARY ? "lib_6_6" : stages[i].profile, error))
      return FALSE;
  return TRUE;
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
    if (slot->n_elements == 0 && slot->resource->kind != RESOURCE_TARGET)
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
    g_clear_pointer (&self->shaders[i].code, g_bytes_unref);
  for (guint i = 0; i < self->n_slots; i++)
    g_free (self->slots[i].memory);
  g_free (self->slots);
  g_free (self);
}

/* Runs the compute cases that have no images on the interpreter. No pass has to come before it, so
 * at -O0 it runs just what the front end made. */

#include <string.h>

#include "engine.h"

static gboolean
takes (const Case *source)
{
  for (guint i = 0; i < source->resources->len; i++)
    {
      const Resource *resource = source->resources->pdata[i];

      if (resource->kind != RESOURCE_BUFFER && resource->kind != RESOURCE_CONSTANT)
        return FALSE;
    }
  return source->action == ACTION_DISPATCH;
}

static gboolean
configure (const Engine         *engine,
           const Case           *source,
           UmberPipelineBuilder *builder,
           GError              **error)
{
  static const char *const lowerings[] = {
    "inline", "legalize", "lower-derefs", "lower-matrices", "lower-vectors",
  };

  if (case_has (source, RESOURCE_CONSTANT))
    umber_pipeline_builder_add_pass (builder, "specialize");
  for (guint i = 0; i < G_N_ELEMENTS (lowerings) && engine == &lowered_engine; i++)
    umber_pipeline_builder_add_pass (builder, lowerings[i]);
  umber_pipeline_builder_set_target (builder, "interpreter");
  return TRUE;
}

static void
resolve_addresses (const Program *program,
                   GPtrArray     *buffers,
                   guint          index)
{
  const GArray *values = program->slots[index].resource->initial;
  guint8 *memory = umber_buffer_get_data (buffers->pdata[index], NULL);

  for (guint i = 0; i < values->len; i++)
    {
      const Value *value = &g_array_index (values, Value, i);

      if (value->base != NULL)
        {
          UmberBuffer *base = buffers->pdata[program_find_slot (program, value->base) - program->slots];

          memcpy (memory, &(guint64) { umber_buffer_get_address (base) + value->bits }, 8);
        }
      memory += value->size;
    }
}

static gboolean
run (const Engine *engine,
     Program      *program,
     GError      **error)
{
  g_autoptr (UmberExecutable) executable =
    umber_result_create_executable (program->shaders[0].result, "main", error);
  g_autoptr (GPtrArray) buffers = g_ptr_array_new_with_free_func (g_object_unref);
  g_autofree char *undefined_behavior = NULL;
  const guint *counts = program->source->counts;

  if (executable == NULL)
    return FALSE;

  for (guint i = 0; i < program->n_slots; i++)
    g_ptr_array_add (buffers, umber_buffer_new (program->slots[i].memory, program->slots[i].size));

  /* One that the shader does not declare is there for its address. */
  for (guint i = 0; i < program->n_slots; i++)
    {
      const Slot *slot = &program->slots[i];

      resolve_addresses (program, buffers, i);
      if (!umber_executable_bind_buffer (executable, slot->kind != NULL ? slot->resource->name : NULL,
                                         buffers->pdata[i], error))
        return FALSE;
    }

  if (!umber_executable_dispatch (executable, counts[0], counts[1], counts[2], NULL, error))
    return FALSE;

  for (guint i = 0; i < program->n_slots; i++)
    if (program->slots[i].size > 0)
      memcpy (program->slots[i].memory, umber_buffer_get_data (buffers->pdata[i], NULL),
              program->slots[i].size);

  g_object_get (executable, "undefined-behavior", &undefined_behavior, NULL);
  if (undefined_behavior != NULL)
    g_set_error_literal (error, CASE_ERROR, 0, undefined_behavior);
  return undefined_behavior == NULL;
}

const Engine interpreter_engine = { "interpreter", "vulkan", configure, run, takes };
const Engine lowered_engine = { "lowered", "vulkan", configure, run, takes };

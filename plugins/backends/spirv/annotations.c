/* Writes what is only for tools: source lines and what HLSL called things; and hints. */

#include "writer.h"

/* Only 32-bit numbers have a precision to relax, and what holds or samples them. */
void
spirv_relax (SpirvWriter *w,
             guint32      id,
             UmberType    type)
{
  const UmberTypeInfo *info = umber_module_describe (w->module, type);

  while (info->kind == UMBER_KIND_ARRAY)
    info = umber_module_describe (w->module, info->element);

  if (info->bits == 32 || info->kind == UMBER_KIND_SAMPLER)
    spirv_decorate (w, id, SpvDecorationRelaxedPrecision);
}

/* Lines */

/* A literal is UTF-8, which a file's name need not be. */
static guint32
get_file_id (SpirvWriter *w,
             const char  *name)
{
  g_autofree char *valid = NULL;
  guint32 *id;

  if (name == w->last_file)
    return w->last_file_id;

  valid = g_utf8_make_valid (name, -1);
  id = spirv_memo (w, SpvOpString, umber_constant_string (w->module, valid), 0, 0);
  if (!*id)
    *id = spirv_declare_string (w, valid);

  w->last_file = name;
  return w->last_file_id = *id;
}

/* Only HLSL has a shader model, which is its version. */
void
spirv_describe_source (SpirvWriter *w)
{
  UmberRequest *request = umber_context_get_request (w->context);
  guint major, minor;
  gboolean is_hlsl = umber_request_get_shader_model (request, &major, &minor);

  spirv_write (w, SPIRV_STRINGS, SpvOpSource,
               is_hlsl ? SpvSourceLanguageHLSL : SpvSourceLanguageUnknown,
               is_hlsl ? 100 * major + 10 * minor : 0,
               get_file_id (w, umber_request_get_name (request)));
}

/* An OpLine holds until the next one, or the end of its block. */
void
spirv_mark_line (SpirvWriter *w,
                 UmberValue   value)
{
  UmberLocation location = umber_value_get_location (w->module, value);
  const char *file = umber_location_get_file (w->module, location);
  guint32 line[3] = { w->flow.block };

  if (!file)
    return;

  line[1] = get_file_id (w, file);
  line[2] = umber_location_get_line (w->module, location);
  if (memcmp (line, w->flow.line, sizeof line) == 0)
    return;

  memcpy (w->flow.line, line, sizeof line);
  spirv_write (w, SPIRV_BODY, SpvOpLine, line[1], line[2],
               umber_location_get_column (w->module, location));
}

/* Reflection */

/* Remembers a storage buffer in the set of @variable, at the binding that @attribute gives. */
static UmberValue *
find_buffer (SpirvWriter    *w,
             UmberValue      variable,
             UmberAttribute  attribute)
{
  guint32 set, binding;

  if (umber_value_get_op (w->module, variable) != UMBER_OP_VARIABLE
      || umber_deref_get_mode (w->module, variable) != UMBER_MODE_STORAGE
      || !umber_value_get_attribute (w->module, variable, UMBER_ATTRIBUTE_SET, &set)
      || !umber_value_get_attribute (w->module, variable, attribute, &binding))
    return NULL;

  return spirv_memo (w, SpvOpDecorateId, set, binding, 0);
}

static void
note_buffer (SpirvWriter *w,
             UmberValue   value)
{
  UmberValue *buffer = find_buffer (w, value, UMBER_ATTRIBUTE_BINDING);

  if (buffer)
    *buffer = value;
}

/* Only a buffer that the module keeps anyway can be named as a counter. */
void
spirv_find_counters (SpirvWriter *w)
{
  UMBER_FOREACH_BELOW (value, w->module, umber_module_get_root (w->module))
    {
      guint n_operands;
      const UmberValue *operands = umber_value_get_operands (w->module, value, &n_operands);

      if (w->options->preserve_bindings)
        note_buffer (w, value);
      for (guint i = 0; i < n_operands; i++)
        note_buffer (w, operands[i]);
    }
}

guint32
spirv_declare_counter (SpirvWriter *w,
                       UmberValue   variable)
{
  const UmberValue *found = find_buffer (w, variable, UMBER_ATTRIBUTE_COUNTER_BINDING);
  UmberValue counter = found ? *found : UMBER_NONE;

  if (!counter || spirv_has (w, counter, UMBER_ATTRIBUTE_COUNTER_BINDING))
    return 0;

  return w->values[counter].id ? w->values[counter].id : spirv_declare_global (w, counter);
}

static gboolean
decorate_with_text (SpirvWriter    *w,
                    UmberValue      variable,
                    guint32         id,
                    UmberAttribute  attribute,
                    SpvDecoration   decoration)
{
  gsize mark = spirv_mark (w);
  UmberValue text;

  if (!umber_value_get_attribute (w->module, variable, attribute, &text))
    return FALSE;

  spirv_require_extension (w, SPIRV_EXTENSION_HLSL_FUNCTIONALITY);
  spirv_push (w, id, decoration);
  spirv_push_string (w, umber_value_get_name (w->module, text));
  spirv_pop_write (w, mark, SPIRV_DECORATIONS, SpvOpDecorateString);

  return TRUE;
}

void
spirv_reflect (SpirvWriter *w,
               UmberValue   variable,
               guint32      id,
               guint32      counter)
{
  decorate_with_text (w, variable, id, UMBER_ATTRIBUTE_SEMANTIC, SpvDecorationUserSemantic);
  if (decorate_with_text (w, variable, id, UMBER_ATTRIBUTE_SOURCE_TYPE,
                          SpvDecorationUserTypeGOOGLE))
    spirv_require_extension (w, SPIRV_EXTENSION_USER_TYPE);

  if (counter)
    {
      spirv_require_extension (w, SPIRV_EXTENSION_HLSL_FUNCTIONALITY);
      spirv_write (w, SPIRV_DECORATIONS, SpvOpDecorateId, id, SpvDecorationCounterBuffer, counter);
    }
}

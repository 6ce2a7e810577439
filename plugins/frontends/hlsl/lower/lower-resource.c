/* Global resources, and the ways from a buffer to its memory. */

#include "lowerer.h"

/* Declares a variable of as many of @single as @owner has resources. */
static UmberValue
add_descriptor (Lowerer      *l,
                HlslVariable *owner,
                UmberMode     mode,
                UmberType     single,
                gboolean      is_counter)
{
  const char *name = is_counter
                       ? umber_arena_printf (l->unit->arena, "counter.var.%s", owner->name->text)
                       : owner->name->text;
  UmberValue variable;

  if (hlsl_is_unsized (owner->type))
    single = umber_type_cache_get_open_array (l->unit->types, single, UMBER_NONE, 0);
  else if (owner->type->kind == HLSL_TYPE_ARRAY)
    single = umber_type_cache_get_array (l->unit->types, single, owner->type->components, 0);
  variable = lower_new_global (l, mode, single, UMBER_NONE, name, owner->span);

  /* What one fragment writes in its turn, the next must see. */
  if (owner->modifiers & HLSL_MODIFIER_COHERENT || owner->type->holds_ordered_view)
    umber_value_set_attribute (l->module, variable, UMBER_ATTRIBUTE_COHERENT, 1);
  if (mode != UMBER_MODE_PUSH_CONSTANT && mode != UMBER_MODE_SHADER_RECORD)
    umber_arena_append (l->unit->arena, l->descriptors, l->n_descriptors,
                        { owner, variable, is_counter });
  return variable;
}

/* An RWStructuredBuffer's counter takes a binding only once something may use it. */
static UmberValue
get_counter (Lowerer      *l,
             HlslVariable *buffer)
{
  if (buffer->companion == UMBER_NONE)
    buffer->companion =
      add_descriptor (l, buffer, UMBER_MODE_STORAGE,
                      umber_module_describe (l->module, lower_counter_pointer (l))->element, TRUE);
  return buffer->companion;
}

/* As DXC writes it for tools, such as "texture2dms:<float4,8>". */
static const char *
spell_source_type (Lowerer            *l,
                   const HlslVariable *variable)
{
  const HlslType *type = hlsl_type_innermost (variable->type);
  g_autofree char *object = g_ascii_strdown (type->object->name, -1);

  if (type->element == NULL)
    return umber_arena_strdup (l->unit->arena, object);
  if (type->object->kind == HLSL_OBJECT_CONSTANTS &&
      type->element->record->name == variable->name->text)
    return type->object->register_class == 'b' ? "cbuffer" : "tbuffer";
  return umber_arena_printf (l->unit->arena, "%s:<%s%s%.0u>", object,
                             hlsl_type_name (l->unit, type->element), type->length > 0 ? "," : "",
                             type->length);
}

static gboolean
is_loaded (const HlslObject *object)
{
  return object->kind == HLSL_OBJECT_SAMPLER || object->kind == HLSL_OBJECT_IMAGE ||
         object->kind == HLSL_OBJECT_SCENE;
}

static UmberMode
find_mode (const HlslVariable *variable)
{
  const HlslType *type = hlsl_type_innermost (variable->type);

  if (is_loaded (type->object))
    return UMBER_MODE_RESOURCE;
  if (hlsl_find_attribute (variable->attributes, HLSL_ATTRIBUTE_PUSH_CONSTANT) != NULL)
    return UMBER_MODE_PUSH_CONSTANT;
  if (hlsl_find_attribute (variable->attributes, HLSL_ATTRIBUTE_SHADER_RECORD) != NULL)
    return UMBER_MODE_SHADER_RECORD;
  return lower_buffer_mode (type);
}

/* @starts has a bit for each remainder by 16 that an offset may have. */
static guint16
advance (guint16 starts,
         guint32 bytes)
{
  return starts << bytes % 16 | starts >> (16 - bytes % 16);
}

/* The relaxed layout keeps a vector within 16 bytes as if its struct began at a multiple of 16,
 * which in an array or in another struct it may not. Those are DXC's offsets, so they stay. Like
 * spirv-val, this looks only at the first element of an array without a length. */
static const UmberMember *
find_straddler (UmberModule *module,
                UmberType    type,
                guint16      starts)
{
  const UmberTypeInfo *info = umber_module_describe (module, type);
  const UmberMember *found = NULL;

  for (; info->kind == UMBER_KIND_ARRAY; info = umber_module_describe (module, info->element))
    for (guint i = 1; i < MIN (info->length, 16); i++)
      starts |= advance (starts, info->stride);

  for (guint i = 0; info->kind == UMBER_KIND_STRUCT && i < info->length && found == NULL; i++)
    {
      const UmberMember *member = &info->members[i];
      const UmberTypeInfo *part = umber_module_describe (module, member->type);
      guint16 offsets = advance (starts, member->offset);

      if (part->kind != UMBER_KIND_VECTOR)
        found = find_straddler (module, member->type, offsets);
      else if (part->size <= 16 && offsets >> (17 - part->size) != 0)
        found = member;
    }
  return found;
}

static void
warn_of_straddler (Lowerer            *l,
                   const HlslVariable *variable,
                   UmberType           block)
{
  const UmberMember *member = find_straddler (l->module, block, 1);

  if (member != NULL)
    hlsl_warn_as (l->unit, "vector-straddle", variable->span,
                  "in '%s', the vector '%s' crosses a multiple of 16 bytes, so the device needs "
                  "scalarBlockLayout; pad its struct or reorder the members",
                  variable->name->text, member->name);
}

void
lower_declare_resource (Lowerer      *l,
                        HlslVariable *variable)
{
  const HlslType *type = hlsl_type_innermost (variable->type);
  const HlslObject *object = type->object;
  const HlslAttribute *attributes = variable->attributes;
  const HlslAttribute *attachment = hlsl_find_attribute (attributes,
                                                         HLSL_ATTRIBUTE_INPUT_ATTACHMENT);
  UmberMode mode = find_mode (variable);
  UmberType single;

  if (object->kind == HLSL_OBJECT_IMAGE)
    single = lower_image_type (l, type, attributes);
  else if (mode == UMBER_MODE_RESOURCE)
    single = lower_type (l, type);
  else
    single = umber_module_describe (l->module, lower_block_pointer (l, type, mode))->element;

  if (mode != UMBER_MODE_RESOURCE && mode != UMBER_MODE_UNIFORM &&
      l->unit->options->layout == HLSL_LAYOUT_VULKAN)
    warn_of_straddler (l, variable, single);

  variable->lowered = add_descriptor (l, variable, mode, single, FALSE);
  if (mode == UMBER_MODE_STORAGE && !(object->abilities & HLSL_CAN_WRITE))
    umber_value_set_attribute (l->module, variable->lowered, UMBER_ATTRIBUTE_READ_ONLY, 1);
  if (attachment != NULL)
    umber_value_set_attribute (l->module, variable->lowered, UMBER_ATTRIBUTE_INPUT_ATTACHMENT,
                               attachment->numbers[0]);
  if (l->unit->options->source_types)
    umber_value_set_attribute (l->module, variable->lowered, UMBER_ATTRIBUTE_SOURCE_TYPE,
                               umber_constant_string (l->module, spell_source_type (l, variable)));

  if (object->abilities & (HLSL_CAN_APPEND | HLSL_CAN_CONSUME))
    get_counter (l, variable);
}

static gboolean
is_ordered (const HlslVariable *variable,
            const HlslVariable *unused)
{
  return variable->type->holds_ordered_view;
}

gboolean
lower_uses_ordered_views (Lowerer      *l,
                          HlslFunction *entry)
{
  return lower_may_reach (l, entry, is_ordered, NULL);
}

static UmberValue
select_element (Lowerer     *l,
                UmberValue   variable,
                const Place *place)
{
  return place->index ? umber_build_deref_array (l->b, variable, place->index) : variable;
}

UmberValue
lower_buffer_block (Lowerer     *l,
                    const Place *buffer)
{
  UmberValue value;

  if (buffer->kind == PLACE_BINDING)
    return select_element (l, buffer->resource->lowered, buffer);

  value = lower_load (l, buffer);
  return buffer->type->object->abilities & HLSL_HAS_COUNTER ? umber_build_extract (l->b, value, 0)
                                                            : value;
}

UmberValue
lower_buffer_counter (Lowerer     *l,
                      const Place *buffer)
{
  if (buffer->kind == PLACE_BINDING)
    return select_element (l, get_counter (l, buffer->resource), buffer);
  return umber_build_extract (l->b, lower_load (l, buffer), 1);
}

Place
lower_buffer_element (Lowerer     *l,
                      const Place *buffer,
                      UmberValue   index)
{
  UmberValue elements = umber_build_deref_member (l->b, lower_buffer_block (l, buffer), 0);
  const HlslType *element = buffer->type->element;

  return (Place) { PLACE_POINTER, element != NULL ? element : hlsl_scalar_type (HLSL_UINT),
                   umber_build_deref_array (l->b, elements, index), .is_in_buffer = TRUE,
                   .is_row_major = buffer->type->is_row_major };
}

/* Vulkan's arrays of resources have one dimension. */
Place
lower_binding_element (Lowerer    *l,
                       Place       array,
                       UmberValue  index)
{
  if (array.index != UMBER_NONE)
    {
      UmberValue row = umber_build_convert (l->b, array.index, UMBER_BASE_U32);

      row = umber_build_imul (l->b, row, umber_constant_u32 (l->module, array.type->length));
      index = umber_build_iadd (l->b, row, umber_build_convert (l->b, index, UMBER_BASE_U32));
    }
  return (Place) { PLACE_BINDING, array.type->element, .resource = array.resource, .index = index };
}

static UmberValue
load_array (Lowerer     *l,
            const Place *place)
{
  guint length = place->type->length;
  UmberValue *elements;

  if (length == 0)
    hlsl_error (l->unit, l->span, "an unbounded array can only be indexed");
  if (length == 0 || !lower_may_take_apart (l, place->type))
    return lower_undefined (l, place->type);

  elements = umber_arena_new0 (l->unit->arena, UmberValue, length);
  for (guint i = 0; i < length; i++)
    {
      Place element = lower_binding_element (l, *place, umber_constant_u32 (l->module, i));

      elements[i] = lower_load_binding (l, &element);
    }
  return umber_build_construct (l->b,
                                umber_type_cache_get_array (l->unit->types,
                                                            umber_value_get_type (l->module,
                                                                                  elements[0]),
                                                            length, 0),
                                elements, length);
}

/* Attributes make an image's IR type differ from that of a local which could hold it. So the shader
 * sees it through a cast, which `legalize` takes away again. */
static UmberValue
hide_attributes (Lowerer        *l,
                 UmberValue      pointer,
                 const HlslType *type)
{
  UmberType plain = lower_type (l, type), declared = umber_deref_get_pointee (l->module, pointer);

  if (plain == declared || umber_module_describe (l->module, plain)->base !=
                             umber_module_describe (l->module, declared)->base)
    return pointer;
  return umber_build_deref_cast (l->b,
                                 umber_type_cache_get_pointer (l->unit->types, UMBER_MODE_RESOURCE,
                                                               plain),
                                 pointer, 0, 0);
}

UmberValue
lower_load_binding (Lowerer     *l,
                    const Place *place)
{
  const HlslObject *object = place->type->object;
  UmberValue pair[2];

  if (object == NULL)
    return load_array (l, place);

  pair[0] = select_element (l, place->resource->lowered, place);
  if (is_loaded (object))
    return umber_build_load (l->b, hide_attributes (l, pair[0], place->type));
  if (!(object->abilities & HLSL_HAS_COUNTER))
    return pair[0];

  pair[1] = lower_buffer_counter (l, place);
  return umber_build_construct (l->b,
                                lower_counted_buffer_type (l, umber_value_get_type (l->module,
                                                                                    pair[0])),
                                pair, 2);
}

gboolean
lower_can_alias (const HlslVariable *variable,
                 const Place        *place)
{
  return place->kind == PLACE_BINDING && place->type->kind == HLSL_TYPE_ARRAY &&
         !variable->is_written;
}

/* Describes a module's interface from its variables and their attributes, so it serves every front
 * end and target alike. docs/reflection.md has the format. */

#include "umber-reflection-private.h"

#include <math.h>

#include "umber-attribute.h"
#include "umber-constant.h"
#include "umber-describe-private.h"
#include "umber-enum-types.h"
#include "umber-json.h"
#include "umber-layout.h"
#include "umber-region.h"
#include "umber-value.h"

/* A struct is spelled out at each use, so a few nested ones could fill the memory. */
#define MAX_MEMBERS 50000

typedef struct
{
  UmberModule *module;
  JsonBuilder *json;
  guint8 *used; /* by value */
  guint n_members;
  GHashTable *resources; /* UmberValue → one more than its index among them */
  GHashTable *types;     /* UmberType → its JsonNode, unless it is a struct or an array */
} Writer;

static JsonBuilder *
key (Writer     *writer,
     const char *name)
{
  return json_builder_set_member_name (writer->json, name);
}

static void
write_text (Writer     *writer,
            const char *name,
            const char *text)
{
  g_autofree char *valid = text != NULL ? g_utf8_make_valid (text, -1) : NULL;

  if (valid != NULL)
    json_builder_add_string_value (key (writer, name), valid);
}

static void
write_enum (Writer     *writer,
            const char *name,
            GType       type,
            guint       number)
{
  g_autoptr (GEnumClass) klass = g_type_class_ref (type);
  const GEnumValue *value = g_enum_get_value (klass, (int) number);

  write_text (writer, name, value != NULL ? value->value_nick : NULL);
}

static void
write_flags (Writer     *writer,
             const char *name,
             GType       type,
             guint       flags)
{
  g_autoptr (GFlagsClass) klass = g_type_class_ref (type);

  json_builder_begin_array (key (writer, name));
  for (guint i = 0; i < klass->n_values; i++)
    if (flags & klass->values[i].value)
      json_builder_add_string_value (writer->json, klass->values[i].value_nick);
  json_builder_end_array (writer->json);
}

static void
write_facts (Writer       *writer,
             const GArray *facts)
{
  if (facts == NULL)
    return;

  json_builder_begin_object (key (writer, "target"));
  for (guint i = 0; i < facts->len; i++)
    {
      const UmberFact *fact = &g_array_index (facts, UmberFact, i);

      json_builder_add_value (key (writer, fact->key), json_gvariant_serialize (fact->value));
    }
  json_builder_end_object (writer->json);
}

/* Each attribute goes under its own name, so that a new one needs no code here. */
static void
write_attributes (Writer     *writer,
                  UmberValue  value)
{
  g_autoptr (GEnumClass) attributes = g_type_class_ref (UMBER_TYPE_ATTRIBUTE);
  UmberModule *module = writer->module;
  UmberAttribute attribute;
  guint32 number;

  write_text (writer, "name", umber_value_get_name (module, value));

  for (guint i = 0; umber_value_get_nth_attribute (module, value, i, &attribute, &number); i++)
    {
      const char *name = g_enum_get_value (attributes, attribute)->value_nick;
      GType type = umber_attribute_get_value_type (attribute);

      if (type == G_TYPE_BOOLEAN)
        json_builder_add_boolean_value (key (writer, name), TRUE);
      else if (type == G_TYPE_STRING)
        write_text (writer, name, umber_value_get_name (module, number));
      else if (G_TYPE_IS_ENUM (type))
        write_enum (writer, name, type, number);
      else if (G_TYPE_IS_FLAGS (type))
        write_flags (writer, name, type, number);
      else
        json_builder_add_int_value (key (writer, name), number);
    }

  write_facts (writer, umber_module_get_facts (module, value));
}

static void write_type (Writer *writer, const char *name, UmberType type);

static void
write_members (Writer              *writer,
               const UmberTypeInfo *info)
{
  UmberTypeCache *types = umber_module_get_type_cache (writer->module);

  writer->n_members += info->length;
  if (writer->n_members > MAX_MEMBERS)
    {
      json_builder_add_boolean_value (key (writer, "truncated"), TRUE);
      return;
    }

  json_builder_begin_array (key (writer, "members"));
  for (const UmberMember *member = info->members; member < info->members + info->length; member++)
    {
      json_builder_begin_object (writer->json);
      write_text (writer, "name", member->name);
      if (member->offset != UMBER_NO_OFFSET)
        {
          json_builder_add_int_value (key (writer, "offset"), member->offset);
          json_builder_add_int_value (key (writer, "size"),
                                      umber_type_cache_get_member_size (types, member));
        }
      if (member->matrix_stride != 0)
        {
          json_builder_add_int_value (key (writer, "matrix-stride"), member->matrix_stride);
          json_builder_add_boolean_value (key (writer, "row-major"), member->row_major);
        }
      write_facts (writer, umber_module_get_member_facts (writer->module, member));
      write_type (writer, "type", member->type);
      json_builder_end_object (writer->json);
    }
  json_builder_end_array (writer->json);
}

static void
spell_type (Writer              *writer,
            const UmberTypeInfo *info)
{
  json_builder_begin_object (writer->json);
  write_enum (writer, "kind", UMBER_TYPE_TYPE_KIND, info->kind);

  switch (info->kind)
    {
    case UMBER_KIND_SCALAR:
      write_enum (writer, "base", UMBER_TYPE_BASE, info->base);
      break;

    case UMBER_KIND_VECTOR:
      write_enum (writer, "base", UMBER_TYPE_BASE, info->base);
      json_builder_add_int_value (key (writer, "lanes"), info->length);
      break;

    case UMBER_KIND_MATRIX:
      write_enum (writer, "base", UMBER_TYPE_BASE, info->base);
      json_builder_add_int_value (key (writer, "columns"), info->length);
      json_builder_add_int_value (key (writer, "rows"),
                                  umber_module_describe (writer->module, info->element)->length);
      break;

    case UMBER_KIND_ARRAY:
      if (info->length_value != UMBER_NONE)
        write_text (writer, "length-constant",
                    umber_value_get_name (writer->module, info->length_value));
      else if (info->length > 0 || !(info->traits & UMBER_TRAIT_UNSIZED))
        json_builder_add_int_value (key (writer, "length"), info->length);
      if (info->stride != 0)
        json_builder_add_int_value (key (writer, "stride"), info->stride);
      write_type (writer, "element", info->element);
      break;

    case UMBER_KIND_STRUCT:
      write_text (writer, "name", info->name);
      if (!(info->traits & UMBER_TRAIT_NOT_LAID_OUT))
        json_builder_add_int_value (key (writer, "size"), info->size);
      write_members (writer, info);
      break;

    case UMBER_KIND_IMAGE:
      write_enum (writer, "base", UMBER_TYPE_BASE, info->base);
      write_enum (writer, "dimension", UMBER_TYPE_DIMENSION, info->dimension);
      write_flags (writer, "flags", UMBER_TYPE_IMAGE_FLAGS, info->image_flags);
      write_enum (writer, "format", UMBER_TYPE_FORMAT, info->format);
      break;

    default:
      break;
    }

  json_builder_end_object (writer->json);
}

/* A few simple types make up most of a document, so all their uses share one object. */
static void
write_type (Writer     *writer,
            const char *name,
            UmberType   type)
{
  const UmberTypeInfo *info = umber_module_describe (writer->module, type);
  JsonNode *node = g_hash_table_lookup (writer->types, GUINT_TO_POINTER (type));

  key (writer, name);
  if (info->kind == UMBER_KIND_STRUCT || info->kind == UMBER_KIND_ARRAY)
    {
      spell_type (writer, info);
      return;
    }

  if (node == NULL)
    {
      g_autoptr (JsonBuilder) json = json_builder_new ();

      spell_type (&(Writer) { writer->module, json }, info);
      node = json_builder_get_root (json);
      g_hash_table_insert (writer->types, GUINT_TO_POINTER (type), node);
    }
  json_builder_add_value (writer->json, json_node_copy (node));
}

/* Named after Vulkan's descriptor types. NULL for a variable that is no resource. */
static const char *
get_resource_kind (UmberModule *module,
                   UmberValue   variable)
{
  const UmberTypeInfo *pointer = umber_value_describe_type (module, variable);
  const UmberTypeInfo *info = umber_module_describe (module, pointer->element);
  gboolean storage;

  if (pointer->mode == UMBER_MODE_UNIFORM)
    return "uniform-buffer";
  if (pointer->mode == UMBER_MODE_STORAGE)
    return "storage-buffer";
  if (pointer->mode == UMBER_MODE_PUSH_CONSTANT)
    return "push-constants";
  if (pointer->mode == UMBER_MODE_SHADER_RECORD)
    return "shader-record";
  if (pointer->mode != UMBER_MODE_RESOURCE)
    return NULL;

  while (info->kind == UMBER_KIND_ARRAY)
    info = umber_module_describe (module, info->element);
  storage = (info->image_flags & UMBER_IMAGE_STORAGE) != 0;

  if (info->kind == UMBER_KIND_SAMPLER)
    return "sampler";
  if (info->kind == UMBER_KIND_ACCELERATION_STRUCTURE)
    return "acceleration-structure";
  if (info->image_flags & UMBER_IMAGE_COMBINED)
    return "combined-image-sampler";
  if (info->dimension == UMBER_DIMENSION_SUBPASS)
    return "input-attachment";
  if (info->dimension == UMBER_DIMENSION_BUFFER)
    return storage ? "storage-texel-buffer" : "uniform-texel-buffer";
  return storage ? "storage-image" : "sampled-image";
}

/* What one shader hands to another, other than by location. */
static gboolean
is_payload (UmberModule *module,
            UmberValue   variable)
{
  UmberMode mode = umber_value_describe_type (module, variable)->mode;

  return mode >= UMBER_MODE_TASK_PAYLOAD && mode <= UMBER_MODE_HIT_ATTRIBUTES;
}

static void
write_variable (Writer     *writer,
                UmberValue  variable)
{
  json_builder_begin_object (writer->json);
  write_attributes (writer, variable);
  write_text (writer, "kind", get_resource_kind (writer->module, variable));
  if (is_payload (writer->module, variable))
    write_enum (writer, "kind", UMBER_TYPE_MODE,
                umber_value_describe_type (writer->module, variable)->mode);
  json_builder_add_boolean_value (key (writer, "used"), writer->used[variable]);
  write_type (writer, "type", umber_value_describe_type (writer->module, variable)->element);
  json_builder_end_object (writer->json);
}

/* A constant, or the default of a specialization constant. What JSON has no number for is null. */
static void
write_number (Writer     *writer,
              UmberValue  value)
{
  UmberModule *module = writer->module;
  UmberTraits traits;

  if (umber_value_get_op (module, value) == UMBER_OP_SPEC_CONSTANT)
    value = umber_value_get_operand (module, value, 0);
  traits = umber_value_get_op (module, value) == UMBER_OP_CONSTANT
             ? umber_value_describe_type (module, value)->traits : 0;

  if (traits & UMBER_TRAIT_BOOL)
    json_builder_add_boolean_value (writer->json, umber_constant_get_bits (module, value) != 0);
  else if (traits & UMBER_TRAIT_INTEGER)
    json_builder_add_int_value (writer->json, umber_constant_get_int (module, value));
  else if ((traits & UMBER_TRAIT_FLOAT) && isfinite (umber_constant_get_float (module, value)))
    json_builder_add_double_value (writer->json, umber_constant_get_float (module, value));
  else
    json_builder_add_null_value (writer->json);
}

static void
write_interface (Writer     *writer,
                 const char *name,
                 UmberValue  entry_point,
                 UmberMode   mode)
{
  guint n_operands;
  const UmberValue *operands = umber_value_get_operands (writer->module, entry_point, &n_operands);

  json_builder_begin_array (key (writer, name));
  for (guint i = 4; i < n_operands; i++)
    if (umber_value_describe_type (writer->module, operands[i])->mode == mode)
      write_variable (writer, operands[i]);
  json_builder_end_array (writer->json);
}

static void
write_entry_point (Writer     *writer,
                   UmberValue  entry_point)
{
  json_builder_begin_object (writer->json);
  write_attributes (writer, entry_point);

  if (umber_value_get_operand (writer->module, entry_point, 1) != UMBER_NONE)
    {
      json_builder_begin_array (key (writer, "workgroup-size"));
      for (guint i = 1; i <= 3; i++)
        write_number (writer, umber_value_get_operand (writer->module, entry_point, i));
      json_builder_end_array (writer->json);
    }

  write_interface (writer, "inputs", entry_point, UMBER_MODE_INPUT);
  write_interface (writer, "outputs", entry_point, UMBER_MODE_OUTPUT);
  json_builder_end_object (writer->json);
}

static void
write_resource (Writer     *writer,
                UmberValue  variable)
{
  if (get_resource_kind (writer->module, variable) == NULL)
    return;

  write_variable (writer, variable);
  g_hash_table_insert (writer->resources, GUINT_TO_POINTER (variable),
                       GUINT_TO_POINTER (g_hash_table_size (writer->resources) + 1));
}

static void
write_payload (Writer     *writer,
               UmberValue  variable)
{
  if (is_payload (writer->module, variable))
    write_variable (writer, variable);
}

static void
write_export (Writer     *writer,
              UmberValue  function)
{
  if (!umber_value_get_attribute (writer->module, function, UMBER_ATTRIBUTE_EXPORTED, NULL))
    return;

  json_builder_begin_object (writer->json);
  write_text (writer, "name", umber_value_get_name (writer->module, function));
  json_builder_end_object (writer->json);
}

static void
write_spec_constant (Writer     *writer,
                     UmberValue  constant)
{
  json_builder_begin_object (writer->json);
  write_attributes (writer, constant);
  key (writer, "default");
  write_number (writer, constant);
  write_type (writer, "type", umber_value_get_type (writer->module, constant));
  json_builder_end_object (writer->json);
}

/* By its index too, for a stripped shader has no names. */
static void
write_reference (Writer     *writer,
                 const char *name_key,
                 const char *index_key,
                 UmberValue  resource)
{
  guint place = GPOINTER_TO_UINT (g_hash_table_lookup (writer->resources,
                                                       GUINT_TO_POINTER (resource)));

  if (place == 0)
    return;

  write_text (writer, name_key, umber_value_get_name (writer->module, resource));
  json_builder_add_int_value (key (writer, index_key), place - 1);
}

static void
write_combined_samplers (Writer       *writer,
                         const GArray *pairings)
{
  if (pairings == NULL)
    return;

  json_builder_begin_array (key (writer, "combined-samplers"));
  for (guint i = 0; i < pairings->len; i++)
    {
      const UmberPairing *pairing = &g_array_index (pairings, UmberPairing, i);

      json_builder_begin_object (writer->json);
      write_text (writer, "name", pairing->name);
      if (pairing->binding >= 0)
        json_builder_add_int_value (key (writer, "binding"), pairing->binding);
      write_reference (writer, "image", "image-index", pairing->image);
      write_reference (writer, "sampler", "sampler-index", pairing->sampler);
      json_builder_end_object (writer->json);
    }
  json_builder_end_array (writer->json);
}

static const struct
{
  const char *key;
  UmberOp op;
  void (*write) (Writer *writer, UmberValue value);
} sections[] = {
  { "entry-points", UMBER_OP_ENTRY_POINT, write_entry_point },
  { "resources", UMBER_OP_VARIABLE, write_resource },
  { "specialization-constants", UMBER_OP_SPEC_CONSTANT, write_spec_constant },
  { "payloads", UMBER_OP_VARIABLE, write_payload },
  { "exports", UMBER_OP_FUNCTION, write_export },
};

/* An entry point lists all that it declares, which is no use. */
static guint8 *
find_used_values (UmberModule *module)
{
  guint8 *used = g_new0 (guint8, umber_module_get_value_bound (module));
  UmberRegion root = umber_module_get_root (module);

  UMBER_FOREACH_BELOW (value, module, root)
    {
      guint n_operands;
      const UmberValue *operands = umber_value_get_operands (module, value, &n_operands);

      if (umber_value_get_op (module, value) != UMBER_OP_ENTRY_POINT)
        for (guint i = 0; i < n_operands; i++)
          used[operands[i]] = TRUE;
    }

  return used;
}

UmberReflection *
umber_reflection_new (UmberModule *module)
{
  g_autoptr (JsonBuilder) json = json_builder_new ();
  g_autoptr (GHashTable) resources = g_hash_table_new (NULL, NULL);
  g_autoptr (GHashTable) types =
    g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) json_node_unref);
  g_autofree guint8 *used = find_used_values (module);
  Writer writer = { module, json, used, .resources = resources, .types = types };

  json_builder_begin_object (json);
  json_builder_add_int_value (key (&writer, "version"), 1);

  for (guint i = 0; i < G_N_ELEMENTS (sections); i++)
    {
      json_builder_begin_array (key (&writer, sections[i].key));
      UMBER_FOREACH_IN (value, module, umber_module_get_root (module))
        if (umber_value_get_op (module, value) == sections[i].op)
          sections[i].write (&writer, value);
      json_builder_end_array (json);
    }

  write_combined_samplers (&writer, umber_module_get_pairings (module));
  write_facts (&writer, umber_module_get_facts (module, UMBER_NONE));
  json_builder_end_object (json);
  return umber_reflection_new_take (json_builder_get_root (json), umber_json_print (json));
}

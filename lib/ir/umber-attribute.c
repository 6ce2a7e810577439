/* Attributes, and what their numbers mean. */

#include "umber-enum-types.h"
#include "umber-module-private.h"

/* Few values have attributes, and those have few: a list, in the order of the enum. */
struct _UmberAttributeNode
{
  UmberAttributeNode *next;
  UmberAttribute attribute;
  guint32 number;
};

GType
umber_attribute_get_value_type (UmberAttribute attribute)
{
  switch (attribute)
    {
    case UMBER_ATTRIBUTE_SET:
    case UMBER_ATTRIBUTE_BINDING:
    case UMBER_ATTRIBUTE_INPUT_ATTACHMENT:
    case UMBER_ATTRIBUTE_LOCATION:
    case UMBER_ATTRIBUTE_COMPONENT:
    case UMBER_ATTRIBUTE_BLEND_INDEX:
    case UMBER_ATTRIBUTE_SPEC_ID:
    case UMBER_ATTRIBUTE_OUTPUT_VERTICES:
    case UMBER_ATTRIBUTE_INVOCATIONS:
    case UMBER_ATTRIBUTE_OUTPUT_PRIMITIVES:
    case UMBER_ATTRIBUTE_STREAM:
    case UMBER_ATTRIBUTE_COUNTER_BINDING:
    case UMBER_ATTRIBUTE_SPIRV_VERSION:
      return G_TYPE_UINT;
    case UMBER_ATTRIBUTE_READ_ONLY:
    case UMBER_ATTRIBUTE_COHERENT:
    case UMBER_ATTRIBUTE_INVARIANT:
    case UMBER_ATTRIBUTE_PATCH:
    case UMBER_ATTRIBUTE_EARLY_FRAGMENT_TESTS:
    case UMBER_ATTRIBUTE_POST_DEPTH_COVERAGE:
    case UMBER_ATTRIBUTE_FULL_QUADS:
    case UMBER_ATTRIBUTE_EARLY_AND_LATE_FRAGMENT_TESTS:
    case UMBER_ATTRIBUTE_PER_PRIMITIVE:
    case UMBER_ATTRIBUTE_PER_VERTEX:
    case UMBER_ATTRIBUTE_EXPORTED:
    case UMBER_ATTRIBUTE_WRITE_ONLY:
      return G_TYPE_BOOLEAN;
    case UMBER_ATTRIBUTE_SEMANTIC:
    case UMBER_ATTRIBUTE_SOURCE_TYPE:
    case UMBER_ATTRIBUTE_SPIRV:
    case UMBER_ATTRIBUTE_SPIRV_REQUIRES:
    case UMBER_ATTRIBUTE_SPIRV_BLOCK:
    case UMBER_ATTRIBUTE_SPIRV_LACKS:
      return G_TYPE_STRING;
    case UMBER_ATTRIBUTE_BUILTIN:
      return UMBER_TYPE_BUILTIN;
    case UMBER_ATTRIBUTE_INTERPOLATION:
      return UMBER_TYPE_INTERPOLATION;
    case UMBER_ATTRIBUTE_STAGE:
      return UMBER_TYPE_STAGE;
    case UMBER_ATTRIBUTE_DEPTH_BOUND:
    case UMBER_ATTRIBUTE_FRONT_STENCIL_BOUND:
    case UMBER_ATTRIBUTE_BACK_STENCIL_BOUND:
      return UMBER_TYPE_DEPTH_BOUND;
    case UMBER_ATTRIBUTE_INPUT_PRIMITIVE:
    case UMBER_ATTRIBUTE_OUTPUT_PRIMITIVE:
      return UMBER_TYPE_PRIMITIVE;
    case UMBER_ATTRIBUTE_SPACING:
      return UMBER_TYPE_SPACING;
    case UMBER_ATTRIBUTE_WINDING:
      return UMBER_TYPE_WINDING;
    case UMBER_ATTRIBUTE_INTERLOCK:
      return UMBER_TYPE_INTERLOCK;
    case UMBER_ATTRIBUTE_DENORMALS:
      return UMBER_TYPE_DENORMALS;
    }
  return G_TYPE_INVALID;
}

/* The link at which @attribute is, or would go. */
static UmberAttributeNode **
find_link (UmberModule    *module,
           UmberValue      value,
           UmberAttribute  attribute)
{
  UmberAttributeNode **link = &module->annotations[value].attributes;

  while (*link != NULL && (*link)->attribute < attribute)
    link = &(*link)->next;
  return link;
}

gboolean
umber_value_get_attribute (UmberModule    *module,
                           UmberValue      value,
                           UmberAttribute  attribute,
                           guint32        *number)
{
  const UmberAttributeNode *node = *find_link (module, value, attribute);

  if (node == NULL || node->attribute != attribute)
    return FALSE;

  if (number != NULL)
    *number = node->number;
  return TRUE;
}

void
umber_value_set_attribute (UmberModule    *module,
                           UmberValue      value,
                           UmberAttribute  attribute,
                           guint32         number)
{
  UmberAttributeNode **link = find_link (module, value, attribute);

  if (*link == NULL || (*link)->attribute != attribute)
    *link = umber_arena_memdup (module->arena, &(UmberAttributeNode) { *link, attribute },
                                sizeof (UmberAttributeNode));
  (*link)->number = number;
  module->revision++;
}

void
umber_value_unset_attribute (UmberModule    *module,
                             UmberValue      value,
                             UmberAttribute  attribute)
{
  UmberAttributeNode **link = find_link (module, value, attribute);

  if (*link == NULL || (*link)->attribute != attribute)
    return;

  *link = (*link)->next;
  module->revision++;
}

gboolean
umber_value_get_nth_attribute (UmberModule    *module,
                               UmberValue      value,
                               guint           index,
                               UmberAttribute *attribute,
                               guint32        *number)
{
  const UmberAttributeNode *node = module->annotations[value].attributes;

  for (; node != NULL && index > 0; index--)
    node = node->next;
  if (node == NULL)
    return FALSE;

  *attribute = node->attribute;
  *number = node->number;
  return TRUE;
}

#define STAGE(NAME) (1u << UMBER_STAGE_##NAME)
#define MODE(NAME) (1u << UMBER_MODE_##NAME)

/* Those that may stand only in some places: on entry points of these stages, or on variables in
 * these modes. They are in the order of the enum. The rest are ignored where they mean nothing. */
static const struct
{
  UmberAttribute attribute;
  UmberOp op;
  guint where;
} places[] = {
  { UMBER_ATTRIBUTE_BINDING, UMBER_OP_VARIABLE, G_MAXUINT },
  { UMBER_ATTRIBUTE_BUILTIN, UMBER_OP_VARIABLE, G_MAXUINT },
  { UMBER_ATTRIBUTE_SPEC_ID, UMBER_OP_SPEC_CONSTANT, G_MAXUINT },
  { UMBER_ATTRIBUTE_STAGE, UMBER_OP_ENTRY_POINT, G_MAXUINT },
  { UMBER_ATTRIBUTE_OUTPUT_PRIMITIVES, UMBER_OP_ENTRY_POINT, STAGE (MESH) },
  { UMBER_ATTRIBUTE_INTERLOCK, UMBER_OP_ENTRY_POINT, STAGE (FRAGMENT) },
  { UMBER_ATTRIBUTE_DENORMALS, UMBER_OP_ENTRY_POINT, G_MAXUINT },
  { UMBER_ATTRIBUTE_FULL_QUADS, UMBER_OP_ENTRY_POINT, G_MAXUINT },
  { UMBER_ATTRIBUTE_EARLY_AND_LATE_FRAGMENT_TESTS, UMBER_OP_ENTRY_POINT, STAGE (FRAGMENT) },
  { UMBER_ATTRIBUTE_FRONT_STENCIL_BOUND, UMBER_OP_ENTRY_POINT, STAGE (FRAGMENT) },
  { UMBER_ATTRIBUTE_BACK_STENCIL_BOUND, UMBER_OP_ENTRY_POINT, STAGE (FRAGMENT) },
  { UMBER_ATTRIBUTE_PER_PRIMITIVE, UMBER_OP_VARIABLE, MODE (INPUT) | MODE (OUTPUT) },
  { UMBER_ATTRIBUTE_PER_VERTEX, UMBER_OP_VARIABLE, MODE (INPUT) },
  { UMBER_ATTRIBUTE_STREAM, UMBER_OP_VARIABLE, MODE (OUTPUT) },
  { UMBER_ATTRIBUTE_SOURCE_TYPE, UMBER_OP_VARIABLE, G_MAXUINT },
  { UMBER_ATTRIBUTE_COUNTER_BINDING, UMBER_OP_VARIABLE, MODE (STORAGE) },
  { UMBER_ATTRIBUTE_EXPORTED, UMBER_OP_FUNCTION, G_MAXUINT },
};

gboolean
umber_attribute_fits (UmberModule    *module,
                      UmberValue      value,
                      UmberAttribute  attribute)
{
  UmberOp op = umber_op_of (module, value);
  guint32 place = op == UMBER_OP_VARIABLE ? umber_info_of (module, value)->mode : 0;

  if (attribute < places[0].attribute)
    return TRUE;
  if (op == UMBER_OP_ENTRY_POINT)
    umber_value_get_attribute (module, value, UMBER_ATTRIBUTE_STAGE, &place);

  for (guint i = 0; i < G_N_ELEMENTS (places); i++)
    if (places[i].attribute == attribute)
      return places[i].op == op && place < 32 && (places[i].where & 1u << place);
  return TRUE;
}

/* The type rules of the ops that reach memory and resources without derefs. */

#include "umber-deref.h"
#include "umber-rule-private.h"

static gboolean
holds_blocks (UmberMode mode)
{
  return mode == UMBER_MODE_UNIFORM || mode == UMBER_MODE_STORAGE ||
         mode == UMBER_MODE_PUSH_CONSTANT || mode == UMBER_MODE_SHADER_RECORD;
}

/* The variable is operand @base, and the element of it is the next. */
static const char *
check_base (const UmberCandidate *it,
            guint                 base)
{
  UmberMode mode = info_of (it, base)->mode;
  gboolean has_elements = (holds_blocks (mode) || mode == UMBER_MODE_RESOURCE) &&
                          pointee_of (it, base)->kind == UMBER_KIND_ARRAY;

  REQUIRE (umber_op_of (it->module, it->operands[base]) == UMBER_OP_VARIABLE,
           "its base must be a variable");
  REQUIRE ((it->operands[base + 1] != UMBER_NONE) == has_elements,
           "an array of buffers or of resources, and nothing else, needs an element");
  return NULL;
}

static const char *
check_access (const UmberCandidate *it,
              guint                 base,
              UmberType             type)
{
  REQUIRE (!(pointee_of (it, base)->traits & UMBER_TRAIT_HOLDS_RESOURCE),
           "what holds a resource has no offsets");
  REQUIRE (!holds_blocks (info_of (it, base)->mode) || describe (it, type)->base != UMBER_BASE_BOOL,
           "a block holds no bool");
  REQUIRE (it->op == UMBER_OP_LOAD_AT_OFFSET ||
             !umber_deref_is_read_only (it->module, it->operands[base]),
           "its target is read-only");
  return check_base (it, base);
}

static const char *
check_alignment (const UmberCandidate *it,
                 guint                 operand)
{
  REQUIRE (__builtin_popcount (immediate_of (it, operand)) == 1, "an alignment is a power of two");
  return NULL;
}

const char *
umber_rule_load_at_offset (UmberCandidate *it)
{
  const char *fault = check_access (it, 0, it->type);

  return fault != NULL ? fault : check_alignment (it, 3);
}

const char *
umber_rule_store_at_offset (UmberCandidate *it)
{
  const char *fault = check_access (it, 0, type_of (it, 4));

  return fault != NULL ? fault : check_alignment (it, 3);
}

const char *
umber_rule_atomic_at_offset (UmberCandidate *it)
{
  const char *fault = check_access (it, 1, type_of (it, 4));

  return fault != NULL ? fault : umber_check_atomic_value (it, 4);
}

const char *
umber_rule_access_at_address (UmberCandidate *it)
{
  return check_alignment (it, 1);
}

const char *
umber_rule_atomic_at_address (UmberCandidate *it)
{
  return umber_check_atomic_value (it, 2);
}

const char *
umber_rule_buffer_size (UmberCandidate *it)
{
  REQUIRE (info_of (it, 0)->mode == UMBER_MODE_STORAGE, "it needs a storage buffer");
  return check_base (it, 0);
}

const char *
umber_rule_resource_at_index (UmberCandidate *it)
{
  const UmberTypeInfo *held = pointee_of (it, 0);

  it->type = held->kind == UMBER_KIND_ARRAY ? held->element : info_of (it, 0)->element;
  REQUIRE (info_of (it, 0)->mode == UMBER_MODE_RESOURCE, "it needs a resource variable");
  return check_base (it, 0);
}

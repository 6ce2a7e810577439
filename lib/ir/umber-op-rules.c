/* The type rules that the op table's patterns cannot say, for the ops on memory and on data. */

#include "umber-deref.h"
#include "umber-region.h"
#include "umber-rule-private.h"

/* Declarations and calls */

const char *
umber_rule_variable (UmberCandidate *it)
{
  const UmberTypeInfo *pointer = describe (it, it->type);
  const UmberTypeInfo *held = describe (it, pointer->element);
  const UmberTypeInfo *single = held->kind == UMBER_KIND_ARRAY ? describe (it, held->element) : held;

  REQUIRE (held->kind != UMBER_KIND_VOID, "it holds nothing");
  if (it->operands[0] != UMBER_NONE)
    {
      REQUIRE (pointer->mode <= UMBER_MODE_WORKGROUP || pointer->mode == UMBER_MODE_OUTPUT,
               "only a local, private, workgroup or output variable has an initializer");
      REQUIRE (umber_op_of (it->module, it->operands[0]) == UMBER_OP_CONSTANT &&
                 type_of (it, 0) == pointer->element,
               "its initializer must be a constant of its type");
    }

  switch (pointer->mode)
    {
    case UMBER_MODE_RESOURCE:
      REQUIRE (single->kind >= UMBER_KIND_IMAGE && single->kind != UMBER_KIND_RAY_QUERY,
               "a resource is an image, a sampler, an acceleration structure or an array of them");
      return NULL;

    case UMBER_MODE_PUSH_CONSTANT:
    case UMBER_MODE_SHADER_RECORD:
      REQUIRE (single == held, "push constants and shader records are not arrays");
      G_GNUC_FALLTHROUGH;
    case UMBER_MODE_UNIFORM:
    case UMBER_MODE_STORAGE:
      REQUIRE (single->traits & UMBER_TRAIT_BLOCK, "a buffer holds a block");
      REQUIRE (!(single->traits & UMBER_TRAIT_NOT_LAID_OUT), "a block must be laid out");
      REQUIRE (!(single->traits & (UMBER_TRAIT_HOLDS_BOOL | UMBER_TRAIT_HOLDS_RESOURCE)),
               "a block holds no bool and no resource");
      REQUIRE (pointer->mode == UMBER_MODE_STORAGE || !(single->traits & UMBER_TRAIT_UNSIZED),
               "only a storage block has an unsized array");
      return NULL;

    case UMBER_MODE_DEVICE_ADDRESS:
      return "memory at a device address has no variable";

    default:
      REQUIRE (held->bare == pointer->element && !(held->traits & UMBER_TRAIT_UNSIZED),
               "outside a buffer, a type has a size and no layout");
      REQUIRE (pointer->mode <= UMBER_MODE_PRIVATE || !(held->traits & UMBER_TRAIT_HOLDS_RESOURCE),
               "only a local or a private variable may hold a resource");
      return NULL;
    }
}

const char *
umber_rule_call (UmberCandidate *it)
{
  UmberRegion body = umber_construct_get_region (it->module, it->operands[0], UMBER_REGION_BODY);
  guint n_parameters;
  const UmberValue *parameters = umber_region_get_parameters (it->module, body, &n_parameters);

  it->type = type_of (it, 0);
  REQUIRE (it->n_operands == n_parameters + 1, "it needs one argument for each parameter");
  for (guint i = 0; i < n_parameters; i++)
    REQUIRE (type_of (it, i + 1) == umber_type_of (it->module, parameters[i]),
             "an argument's type is not its parameter's");
  return NULL;
}

/* Memory */

static const char *
point_to (UmberCandidate *it,
          UmberType       part)
{
  it->type = umber_type_cache_get_pointer (it->module->types, info_of (it, 0)->mode, part);
  return NULL;
}

static gboolean
has_wildcard (UmberModule *module,
              UmberValue   deref,
              UmberValue  *wildcard)
{
  while (umber_op_of (module, deref) != UMBER_OP_DEREF_WILDCARD)
    {
      if (!umber_op_has (umber_op_of (module, deref), UMBER_PROPERTY_DEREF))
        return FALSE;
      deref = umber_operand_of (module, deref, 0);
    }
  *wildcard = deref;
  return TRUE;
}

static const char *
check_single (const UmberCandidate *it,
              guint                 operand)
{
  UmberValue wildcard;

  REQUIRE (!has_wildcard (it->module, it->operands[operand], &wildcard),
           "only a copy may go through a wildcard");
  REQUIRE (!(pointee_of (it, operand)->traits & UMBER_TRAIT_UNSIZED), "its type has no size");
  return NULL;
}

/* Only the mode counts. A variable's attribute may come to light in any pass, as when a call is
 * inlined, so that is for `legalize` to refuse. */
static gboolean
is_writable (const UmberCandidate *it,
             guint                 operand)
{
  UmberMode mode = info_of (it, operand)->mode;

  return mode == UMBER_MODE_STORAGE || mode == UMBER_MODE_PRIVATE ||
         !umber_deref_is_read_only (it->module, it->operands[operand]);
}

static const char *
check_target (const UmberCandidate *it,
              guint                 operand)
{
  REQUIRE (is_writable (it, operand), "its target is read-only");
  return check_single (it, operand);
}

const char *
umber_rule_deref_member (UmberCandidate *it)
{
  const UmberTypeInfo *parent = pointee_of (it, 0);

  REQUIRE (parent->kind == UMBER_KIND_STRUCT, "its parent must be a struct");
  REQUIRE (immediate_of (it, 1) < parent->length, "the struct has no such member");
  return point_to (it, parent->members[immediate_of (it, 1)].type);
}

const char *
umber_rule_deref_array (UmberCandidate *it)
{
  const UmberTypeInfo *parent = pointee_of (it, 0);

  REQUIRE (parent->kind >= UMBER_KIND_VECTOR && parent->kind <= UMBER_KIND_ARRAY,
           "its parent must be an array, a matrix or a vector");
  return point_to (it, parent->element);
}

const char *
umber_rule_deref_wildcard (UmberCandidate *it)
{
  const UmberTypeInfo *parent = pointee_of (it, 0);

  REQUIRE (parent->kind == UMBER_KIND_ARRAY && parent->length > 0,
           "its parent must be an array of a known length");
  return point_to (it, parent->element);
}

const char *
umber_rule_deref_pointer_as_array (UmberCandidate *it)
{
  UmberOp parent = umber_op_of (it->module, it->operands[0]);

  REQUIRE (parent == UMBER_OP_DEREF_CAST || parent == UMBER_OP_DEREF_POINTER_AS_ARRAY,
           "its parent must be a cast, which gives the stride");
  return NULL;
}

const char *
umber_rule_deref_cast (UmberCandidate *it)
{
  guint32 alignment = immediate_of (it, 2);

  REQUIRE (info_of (it, 0)->kind == UMBER_KIND_POINTER ||
           type_of (it, 0) == UMBER_SCALAR (UMBER_BASE_U64), "its source is a pointer or a u64");
  REQUIRE ((alignment & (alignment - 1)) == 0, "an alignment is a power of two");
  return NULL;
}

const char *
umber_rule_load (UmberCandidate *it)
{
  return check_single (it, 0);
}

const char *
umber_rule_store (UmberCandidate *it)
{
  return check_target (it, 0);
}

const char *
umber_rule_copy (UmberCandidate *it)
{
  UmberModule *module = it->module;
  UmberValue sides[2] = { it->operands[0], it->operands[1] };

  REQUIRE (is_writable (it, 0), "its target is read-only");
  REQUIRE (pointee_of (it, 0)->bare == pointee_of (it, 1)->bare, "its sides have different types");
  REQUIRE (!(pointee_of (it, 0)->traits & UMBER_TRAIT_UNSIZED), "its type has no size");

  for (;;)
    {
      guint lengths[2] = { 0, 0 };

      for (int i = 0; i < 2; i++)
        if (has_wildcard (module, sides[i], &sides[i]))
          {
            sides[i] = umber_operand_of (module, sides[i], 0);
            lengths[i] = describe (it, umber_deref_get_pointee (module, sides[i]))->length;
          }
      REQUIRE (lengths[0] == lengths[1], "the wildcards of its sides do not pair up");
      if (lengths[0] == 0)
        return NULL;
    }
}

const char *
umber_rule_array_length (UmberCandidate *it)
{
  const UmberTypeInfo *block = pointee_of (it, 0);

  REQUIRE (block->traits & UMBER_TRAIT_BLOCK && block->length > 0 &&
           describe (it, block->members[block->length - 1].type)->traits & UMBER_TRAIT_UNSIZED,
           "it needs a block that ends in an unsized array");
  return NULL;
}

const char *
umber_check_atomic_value (const UmberCandidate *it,
                          guint                 operand)
{
  const UmberTypeInfo *value = info_of (it, operand);

  REQUIRE (value->bits >= 32, "it needs a 32- or 64-bit scalar");
  REQUIRE (value->traits & UMBER_TRAIT_INTEGER || immediate_of (it, 0) == UMBER_COMBINER_EXCHANGE,
           "a float can only be exchanged");
  return check_combiner (it, operand + 1);
}

const char *
umber_rule_atomic (UmberCandidate *it)
{
  const UmberTypeInfo *target = pointee_of (it, 1), *value = info_of (it, 2);
  const char *fault = check_target (it, 1);

  REQUIRE (target->kind == UMBER_KIND_SCALAR && target->bits == value->bits &&
             (target->traits & UMBER_TRAIT_FLOAT || value->traits & UMBER_TRAIT_INTEGER),
           "its value does not fit its target");
  return fault != NULL ? fault : umber_check_atomic_value (it, 2);
}

/* Composites */

const char *
umber_rule_construct (UmberCandidate *it)
{
  const UmberTypeInfo *info = describe (it, it->type);
  guint n_parts = 0;

  REQUIRE (info->kind >= UMBER_KIND_VECTOR && info->kind <= UMBER_KIND_STRUCT &&
           (info->length > 0 || !(info->traits & UMBER_TRAIT_SPECIALIZED)),
           "its type must be a composite of a known length");

  for (guint i = 0; i < it->n_operands; i++)
    if (info->kind == UMBER_KIND_VECTOR)
      {
        REQUIRE (info_of (it, i)->kind <= UMBER_KIND_VECTOR && info_of (it, i)->base == info->base &&
                 it->n_operands > 1, "a vector is made of its lanes, or of shorter vectors");
        n_parts += info_of (it, i)->length;
      }
    else
      REQUIRE (type_of (it, i) == umber_type_cache_get_part (it->module->types, it->type, n_parts++),
               "an operand's type is not its part's");

  REQUIRE (n_parts == info->length, "it has too few parts, or too many");
  return NULL;
}

const char *
umber_rule_extract (UmberCandidate *it)
{
  it->type = umber_type_cache_get_part (it->module->types, type_of (it, 0), immediate_of (it, 1));
  REQUIRE (it->type != UMBER_NONE, "there is no such part");
  return NULL;
}

const char *
umber_rule_insert (UmberCandidate *it)
{
  REQUIRE (umber_type_cache_get_part (it->module->types, type_of (it, 0), immediate_of (it, 2)) ==
           type_of (it, 1), "there is no such part, or it has another type");
  return NULL;
}

const char *
umber_rule_shuffle (UmberCandidate *it)
{
  REQUIRE (it->n_operands >= 4 && it->n_operands <= 6, "it picks 2 to 4 lanes");
  it->type = UMBER_VECTOR (info_of (it, 0)->base, it->n_operands - 2);

  REQUIRE (info_of (it, 0)->base == info_of (it, 1)->base, "its vectors have different lanes");
  for (guint i = 2; i < it->n_operands; i++)
    REQUIRE (immediate_of (it, i) < info_of (it, 0)->length + info_of (it, 1)->length,
             "there is no such lane");
  return NULL;
}

const char *
umber_rule_select (UmberCandidate *it)
{
  REQUIRE (type_of (it, 0) == UMBER_BOOL ||
           (info_of (it, 1)->kind == UMBER_KIND_VECTOR &&
            info_of (it, 1)->length == info_of (it, 0)->length),
           "its condition is one bool, or one for each lane");
  return NULL;
}

const char *
umber_rule_bitcast (UmberCandidate *it)
{
  REQUIRE (describe (it, it->type)->size == info_of (it, 0)->size, "it keeps the number of bits");
  return NULL;
}

const char *
umber_rule_pack (UmberCandidate *it)
{
  REQUIRE (info_of (it, 0)->length != 3 && describe (it, it->type)->length != 3,
           "a word holds two lanes or four");
  return NULL;
}

/* Matrices */

/* A product's operands have one base, and the length that they share agrees. */
static const char *
multiply (UmberCandidate *it,
          gboolean        lengths_agree,
          guint           columns,
          guint           rows)
{
  REQUIRE (lengths_agree && info_of (it, 0)->base == info_of (it, 1)->base,
           "its operands do not fit together");
  it->type = UMBER_NUMERIC (info_of (it, 0)->base, columns, rows);
  return NULL;
}

static guint
rows_of (const UmberCandidate *it,
         guint                 operand)
{
  return describe (it, info_of (it, operand)->element)->length;
}

const char *
umber_rule_matrix_times_scalar (UmberCandidate *it)
{
  return multiply (it, TRUE, info_of (it, 0)->length, rows_of (it, 0));
}

const char *
umber_rule_matrix_times_vector (UmberCandidate *it)
{
  return multiply (it, info_of (it, 0)->length == info_of (it, 1)->length, 1, rows_of (it, 0));
}

const char *
umber_rule_vector_times_matrix (UmberCandidate *it)
{
  return multiply (it, info_of (it, 0)->length == rows_of (it, 1), 1, info_of (it, 1)->length);
}

const char *
umber_rule_matrix_times_matrix (UmberCandidate *it)
{
  return multiply (it, info_of (it, 0)->length == rows_of (it, 1), info_of (it, 1)->length,
                   rows_of (it, 0));
}

const char *
umber_rule_transpose (UmberCandidate *it)
{
  it->type = umber_matrix_type (info_of (it, 0)->base, rows_of (it, 0), info_of (it, 0)->length);
  return NULL;
}

const char *
umber_rule_determinant (UmberCandidate *it)
{
  it->type = UMBER_SCALAR (info_of (it, 0)->base);
  REQUIRE (info_of (it, 0)->length == rows_of (it, 0), "its matrix must be square");
  return NULL;
}

const char *
umber_rule_inverse (UmberCandidate *it)
{
  REQUIRE (info_of (it, 0)->length == rows_of (it, 0), "its matrix must be square");
  return NULL;
}

/* Waves */

const char *
umber_rule_quad_swap (UmberCandidate *it)
{
  REQUIRE (immediate_of (it, 1) <= 2, "a quad has only the directions 0, 1 and 2");
  return NULL;
}

const char *
umber_rule_wave_combine (UmberCandidate *it)
{
  UmberCombiner combiner = immediate_of (it, 0);
  gboolean is_bitwise = combiner >= UMBER_COMBINER_AND && combiner <= UMBER_COMBINER_XOR;

  REQUIRE (combiner < UMBER_COMBINER_EXCHANGE, "a wave cannot exchange");
  REQUIRE (!(info_of (it, 2)->traits & (is_bitwise ? UMBER_TRAIT_FLOAT : UMBER_TRAIT_BOOL)),
           "its combiner does not fit its type");
  return NULL;
}

/* Checks every rule of the IR, in one walk over the tree. The op table checks each instruction
 * alone; this file adds what depends on where it stands. */

#include "umber-deref.h"
#include "umber-limits-private.h"
#include "umber-module-private.h"
#include "umber-region.h"
#include "umber-value.h"

typedef enum
{
  VISIBLE = 1 << 0,
  OPEN = 1 << 1,       /* a construct around the walk, or a function on the path of calls */
  CHECKED = 1 << 2,    /* a constant, or a function whose calls are known to end */
  IS_LABEL = 1 << 3,
  HAS_WILDCARD = 1 << 4,
} Marks;

typedef struct
{
  UmberModule *module;
  gboolean is_well_formed; /* as umber_module_find_remaining_fault() may assume */
  gboolean has_queries;    /* some type holds a ray query */
  guint8 *marks;     /* by value */
  guint16 *depths;   /* of each open construct; of a checked function, the calls below it */
  guint depth;
  guint fence;       /* the depth of the innermost loop whose continuing region the walk is in */
  UmberValue function;
  UmberValue culprit;
  GError **error;
} Validator;

#define TOO_DEEP "more than " G_STRINGIFY (UMBER_MAX_NESTING) " deep"

#define REQUIRE(condition, fault) \
  G_STMT_START                    \
  {                               \
    if (!(condition))             \
      return fail (v, (fault));   \
  }                               \
  G_STMT_END

static gboolean check_region (Validator *v, UmberRegion region);

static gboolean
fail (Validator  *v,
      const char *fault)
{
  const char *op = umber_op_row (umber_op_of (v->module, v->culprit))->info.name;

  g_set_error (v->error, UMBER_ERROR, UMBER_ERROR_INVALID_IR, "%s: %s", op ? op : "module", fault);
  return FALSE;
}

static gboolean
types_agree (UmberModule      *module,
             const UmberValue *values,
             guint             n_values,
             const UmberValue *receivers,
             guint             n_receivers)
{
  for (guint i = 0; i < MIN (n_values, n_receivers); i++)
    if (umber_type_of (module, values[i]) != umber_type_of (module, receivers[i]))
      return FALSE;
  return n_values == n_receivers;
}

gboolean
umber_is_possible_image (const UmberTypeInfo *image)
{
  static const UmberImageFlags allowed[] = {
    [UMBER_DIMENSION_1D] = UMBER_IMAGE_STORAGE | UMBER_IMAGE_ARRAYED,
    [UMBER_DIMENSION_2D] = UMBER_IMAGE_STORAGE | UMBER_IMAGE_ARRAYED | UMBER_IMAGE_MULTISAMPLED,
    [UMBER_DIMENSION_3D] = UMBER_IMAGE_STORAGE,
    [UMBER_DIMENSION_CUBE] = UMBER_IMAGE_STORAGE | UMBER_IMAGE_ARRAYED,
    [UMBER_DIMENSION_BUFFER] = UMBER_IMAGE_STORAGE,
    [UMBER_DIMENSION_SUBPASS] = UMBER_IMAGE_MULTISAMPLED,
  };
  UmberImageFlags flags = image->image_flags;

  if (image->dimension <= UMBER_DIMENSION_CUBE && !(flags & UMBER_IMAGE_STORAGE))
    flags &= ~UMBER_IMAGE_COMBINED;

  return image->bits >= 16 && image->dimension < G_N_ELEMENTS (allowed) &&
         (flags & ~allowed[image->dimension]) == 0;
}

static gboolean
check_attributes (Validator  *v,
                  UmberValue  value)
{
  UmberAttribute attribute;
  guint32 number;

  for (guint i = 0; umber_value_get_nth_attribute (v->module, value, i, &attribute, &number); i++)
    {
      GType type = umber_attribute_get_value_type (attribute);

      if (type == G_TYPE_STRING)
        REQUIRE (number < v->module->n_values && umber_op_of (v->module, number) == UMBER_OP_STRING,
                 "an attribute must be a string");
      else if (type != G_TYPE_UINT && type != G_TYPE_BOOLEAN)
        REQUIRE (type != G_TYPE_INVALID && umber_is_enum_value (type, number),
                 "an attribute has a value that it cannot have");
      REQUIRE (umber_attribute_fits (v->module, value, attribute),
               "it has an attribute that belongs elsewhere");
    }
  return TRUE;
}

static gboolean
check_types (Validator *v)
{
  UmberModule *module = v->module;

  for (UmberType type = UMBER_N_SHARED_TYPES; type < umber_type_cache_get_bound (module->types);
       type++)
    {
      const UmberTypeInfo *info = umber_module_describe (module, type);
      guint n_parts = info->kind == UMBER_KIND_STRUCT ? info->length
                                                      : info->kind == UMBER_KIND_ARRAY;

      v->has_queries |= info->kind == UMBER_KIND_RAY_QUERY;
      REQUIRE (info->depth <= UMBER_MAX_NESTING, "a type nests " TOO_DEEP);
      for (guint i = 0; i < n_parts; i++)
        {
          UmberType part = info->kind == UMBER_KIND_STRUCT ? info->members[i].type : info->element;

          REQUIRE (umber_module_describe (module, part)->kind != UMBER_KIND_VOID,
                   "a type has a void part");
        }

      if (info->kind == UMBER_KIND_IMAGE)
        REQUIRE (umber_is_possible_image (info), "no image can have this type");
      if (info->length_value != UMBER_NONE)
        REQUIRE (info->length_value < module->n_values &&
                 umber_value_get_region (module, info->length_value) == UMBER_ROOT_REGION &&
                 umber_info_of (module, info->length_value)->kind == UMBER_KIND_SCALAR &&
                 umber_info_of (module, info->length_value)->traits & UMBER_TRAIT_INTEGER,
                 "an array's length must be an integer in the root region");
    }
  return TRUE;
}

static gboolean
check_constant (Validator  *v,
                UmberValue  constant)
{
  UmberModule *module = v->module;
  const UmberInstruction *instruction = &module->instructions[constant];
  const UmberTypeInfo *info = umber_info_of (module, constant);

  if (v->marks[constant] & CHECKED || instruction->op != UMBER_OP_CONSTANT)
    return TRUE;
  v->marks[constant] |= CHECKED;

  REQUIRE (info->kind >= UMBER_KIND_SCALAR && info->kind <= UMBER_KIND_STRUCT &&
           !(info->traits & UMBER_TRAIT_SPECIALIZED) &&
           instruction->operands.length == (info->kind == UMBER_KIND_SCALAR ? 0 : info->length),
           "a constant does not have the parts of its type");
  for (guint i = 0; i < instruction->operands.length; i++)
    {
      UmberValue part = instruction->operands.items[i];

      REQUIRE (part < module->n_values && umber_op_of (module, part) == UMBER_OP_CONSTANT &&
                 umber_type_of (module, part) ==
                   umber_type_cache_get_part (module->types, instruction->type, i),
               "a constant does not have the parts of its type");
      if (!check_constant (v, part))
        return FALSE;
    }
  return TRUE;
}

static gboolean
check_not_query (Validator *v,
                 UmberType  type)
{
  REQUIRE (!(umber_type_info (v->module->types, type)->traits & UMBER_TRAIT_HOLDS_RAY_QUERY),
           "a ray query is never a value, and cannot be copied");
  return TRUE;
}

G_GNUC_NO_INLINE static gboolean
check_form (Validator  *v,
            UmberValue  value)
{
  UmberModule *module = v->module;
  const UmberInstruction *instruction = &module->instructions[value];
  UmberList operands = instruction->operands;
  UmberType type = instruction->type;

  for (guint i = 0; i < operands.length; i++)
    {
      UmberValue operand;

      REQUIRE (operands.items[i] < module->n_values, "an operand is of another module");
      operand = operands.items[i] = umber_resolve (module, operands.items[i]);

      if (umber_op_of (module, operand) <= UMBER_OP_STRING)
        {
          if (!(v->marks[operand] & CHECKED) && !check_constant (v, operand))
            return FALSE;
        }
      else if (i == 0 && umber_op_has (instruction->op, UMBER_PROPERTY_JUMP))
        REQUIRE (v->marks[operand] & OPEN, "its target is not around it");
      else
        {
          REQUIRE (!module->instructions[operand].removed, "an operand was removed");
          REQUIRE (v->marks[operand] & VISIBLE, "an operand is not visible here");
        }
    }

  if (!umber_op_check (module, instruction->op, &type, instruction->flags, operands.items,
                       operands.length, v->error))
    return FALSE;
  REQUIRE (type == instruction->type, "its type is not the one that its operands give");
  return TRUE;
}

static inline gboolean
check_operands (Validator  *v,
                UmberValue  value)
{
  UmberModule *module = v->module;
  const UmberInstruction *instruction = &module->instructions[value];
  UmberType type = instruction->type;

  if (!v->is_well_formed && !check_form (v, value))
    return FALSE;
  if (!v->has_queries)
    return TRUE;

  if (instruction->op == UMBER_OP_COPY || instruction->op == UMBER_OP_STORE)
    type = umber_info_of (module, umber_operand_of (module, value, 0))->element;
  return check_not_query (v, type);
}

static gboolean
check_jump (Validator  *v,
            UmberValue  jump)
{
  UmberModule *module = v->module;
  guint n_operands, n_receivers;
  const UmberValue *operands = umber_value_get_operands (module, jump, &n_operands);
  const UmberValue *receivers = umber_jump_get_receivers (module, jump, &n_receivers);
  const UmberRegionData *region = &module->regions[module->instructions[jump].region];
  UmberValue target = operands[0];
  UmberOp kind = umber_op_of (module, target);

  switch (umber_op_of (module, jump))
    {
    case UMBER_OP_EXIT:
      REQUIRE (v->depths[target] >= v->fence, "it leaves a continuing region for beyond its loop");
      break;
    case UMBER_OP_CONTINUE:
      REQUIRE (kind == UMBER_OP_LOOP && v->depths[target] > v->fence,
               "it must be in its loop's body");
      break;
    case UMBER_OP_REPEAT:
      REQUIRE (kind == UMBER_OP_LOOP && region->owner == target &&
               region->index == UMBER_REGION_CONTINUING, "it must end its loop's continuing region");
      break;
    default:
      REQUIRE (kind == UMBER_OP_SWITCH && region->owner == target &&
               region->index + 1 < umber_construct_get_n_regions (module, target),
               "it must end a case of its switch, and not the last");
    }

  REQUIRE (types_agree (module, operands + 1, n_operands - 1, receivers, n_receivers),
           "its values are not what its target receives");
  return TRUE;
}

static gboolean
check_labels (Validator  *v,
              UmberValue  construct)
{
  UmberModule *module = v->module;
  UmberType type = umber_type_of (module, umber_operand_of (module, construct, 0));
  guint n_cases = umber_construct_get_n_regions (module, construct);

  for (guint i = 0; i < n_cases; i++)
    {
      const UmberList *labels =
        &module->regions[umber_construct_get_region (module, construct, i)].labels;

      REQUIRE (labels->length > 0, "a case has no label");
      for (guint k = 0; k < labels->length; k++)
        {
          UmberValue label = labels->items[k];

          REQUIRE (label == UMBER_NONE ||
                   (label < module->n_values && umber_op_of (module, label) == UMBER_OP_CONSTANT &&
                    umber_type_of (module, label) == type),
                   "a label must be a constant of the selector's type");
          REQUIRE (!(v->marks[label] & IS_LABEL), "a label occurs twice");
          v->marks[label] |= IS_LABEL;
        }
    }
  REQUIRE (v->marks[UMBER_NONE] & IS_LABEL, "it has no default case");

  for (guint i = 0; i < n_cases; i++)
    {
      const UmberList *labels =
        &module->regions[umber_construct_get_region (module, construct, i)].labels;

      for (guint k = 0; k < labels->length; k++)
        v->marks[labels->items[k]] &= ~IS_LABEL;
    }
  return TRUE;
}

/* Makes parameters or results visible. */
static gboolean
show (Validator        *v,
      const UmberValue *values,
      guint             n_values)
{
  for (guint i = 0; i < n_values; i++)
    {
      UmberType type = umber_type_of (v->module, values[i]);

      REQUIRE (!v->module->instructions[values[i]].removed,
               "a removed parameter or result was not pruned");
      if (!umber_op_check (v->module, umber_op_of (v->module, values[i]), &type, 0, NULL, 0,
                           v->error) ||
          !check_not_query (v, type))
        return FALSE;
      v->marks[values[i]] |= VISIBLE;
    }
  return TRUE;
}

static void
hide (Validator        *v,
      const UmberValue *values,
      guint             n_values)
{
  for (guint i = 0; i < n_values; i++)
    v->marks[values[i]] &= ~VISIBLE;
}

static gboolean
check_construct (Validator  *v,
                 UmberValue  construct)
{
  UmberModule *module = v->module;
  UmberOp op = umber_op_of (module, construct);
  guint outer_fence = v->fence;
  guint n_initial, n_results;
  const UmberValue *initial = umber_value_get_operands (module, construct, &n_initial);
  const UmberValue *results = umber_construct_get_results (module, construct, &n_results);

  REQUIRE (v->depth < UMBER_MAX_NESTING, "control flow nests " TOO_DEEP);
  if (op == UMBER_OP_SWITCH && !check_labels (v, construct))
    return FALSE;
  if (op == UMBER_OP_IF || op == UMBER_OP_SWITCH)
    {
      initial++;
      n_initial--;
    }

  v->depths[construct] = ++v->depth;
  v->marks[construct] |= OPEN;
  for (guint i = 0; i < umber_construct_get_n_regions (module, construct); i++)
    {
      UmberRegion region = umber_construct_get_region (module, construct, i);
      const UmberList *parameters = &module->regions[region].parameters;

      if (op == UMBER_OP_LOOP && i == UMBER_REGION_CONTINUING)
        v->fence = v->depth;
      else
        REQUIRE (types_agree (module, initial, n_initial, parameters->items, parameters->length),
                 "its operands are not what its region receives");

      if (!check_region (v, region))
        return FALSE;
      v->culprit = construct;
    }
  v->marks[construct] &= ~OPEN;
  v->fence = outer_fence;
  v->depth--;

  return show (v, results, n_results);
}

static gboolean
check_statement (Validator         *v,
                 UmberValue         value,
                 const UmberOpInfo *info)
{
  UmberModule *module = v->module;
  UmberOp op = umber_op_of (module, value);

  REQUIRE (!(info->properties & UMBER_PROPERTY_UNLISTED), "it cannot stand in a region");
  if (!check_operands (v, value))
    return FALSE;

  if (info->properties & UMBER_PROPERTY_CONSTRUCT)
    return check_construct (v, value);
  if (info->properties & UMBER_PROPERTY_JUMP)
    return check_jump (v, value);

  if (op == UMBER_OP_RETURN)
    {
      REQUIRE (v->fence == 0, "it is in a continuing region");
      REQUIRE (umber_type_of (module, umber_operand_of (module, value, 0)) ==
               umber_type_of (module, v->function), "its value is not of the function's type");
    }
  else if (op == UMBER_OP_VARIABLE)
    REQUIRE (umber_deref_get_mode (module, value) == UMBER_MODE_LOCAL,
             "in a function, it must be local");
  else
    REQUIRE (op < UMBER_OP_SPEC_CONSTANT || op > UMBER_OP_ENTRY_POINT,
             "it belongs in the root region");
  return TRUE;
}

static gboolean
check_region (Validator   *v,
              UmberRegion  region)
{
  UmberModule *module = v->module;
  const UmberList *parameters = &module->regions[region].parameters;
  UmberValue last = module->regions[region].last;

  REQUIRE (umber_value_get_effects (module, last) & UMBER_EFFECT_TERMINATES,
           "a region of it does not end in a terminator");
  if (!show (v, parameters->items, parameters->length))
    return FALSE;

  for (UmberValue value = module->regions[region].first; value;
       value = module->instructions[value].next)
    {
      UmberOp op = umber_op_of (module, value);
      const UmberOpInfo *info;

      v->culprit = value;

      /* These may stand anywhere in a function. */
      if (!v->has_queries && op > UMBER_OP_UNREACHABLE && op < UMBER_OP_FIRST_REGISTERED)
        {
          if (!v->is_well_formed && !check_form (v, value))
            return FALSE;
          v->marks[value] |= VISIBLE;
          continue;
        }

      info = &umber_op_row (op)->info;
      if (!check_statement (v, value, info))
        return FALSE;
      REQUIRE (value == last || !(info->effects & UMBER_EFFECT_TERMINATES),
               "it is not the last of its region");
      v->marks[value] |= VISIBLE;
    }
  if (v->is_well_formed)
    return TRUE;

  hide (v, parameters->items, parameters->length);
  for (UmberValue value = module->regions[region].first; value;
       value = module->instructions[value].next)
    {
      hide (v, &value, 1);
      if (umber_op_owns_regions (umber_op_of (module, value)))
        {
          const UmberList *results =
            &module->ownerships[module->instructions[value].ownership].results;

          hide (v, results->items, results->length);
        }
    }
  return TRUE;
}

static gboolean
check_entry_point (Validator  *v,
                   UmberValue  entry)
{
  UmberModule *module = v->module;
  guint n_operands;
  const UmberValue *operands = umber_value_get_operands (module, entry, &n_operands);
  UmberRegion body = umber_construct_get_region (module, operands[0], UMBER_REGION_BODY);
  guint32 stage = UMBER_STAGE_NONE;
  gboolean has_workgroup;

  umber_value_get_attribute (module, entry, UMBER_ATTRIBUTE_STAGE, &stage);
  has_workgroup = stage == UMBER_STAGE_COMPUTE || stage == UMBER_STAGE_TASK ||
                  stage == UMBER_STAGE_MESH;

  REQUIRE (stage != UMBER_STAGE_NONE, "it has no stage");
  REQUIRE (umber_type_of (module, operands[0]) == UMBER_NONE &&
             module->regions[body].parameters.length == 0,
           "its function must take and return nothing");
  for (guint i = 1; i <= 3; i++)
    REQUIRE ((operands[i] != UMBER_NONE) == has_workgroup,
             "a stage with workgroups, and no other, has three sizes");
  for (guint i = 4; i < n_operands; i++)
    REQUIRE (umber_op_of (module, operands[i]) == UMBER_OP_VARIABLE &&
             (umber_deref_get_mode (module, operands[i]) == UMBER_MODE_INPUT ||
              umber_deref_get_mode (module, operands[i]) == UMBER_MODE_OUTPUT),
             "its interface is made of inputs and outputs");
  return TRUE;
}

static gboolean
is_descriptor (UmberModule *module,
               UmberValue   value)
{
  UmberMode mode = umber_deref_get_mode (module, value);

  return umber_op_of (module, value) == UMBER_OP_VARIABLE &&
         (mode == UMBER_MODE_UNIFORM || mode == UMBER_MODE_STORAGE || mode == UMBER_MODE_RESOURCE);
}

/* Everything in the root region but the bodies of functions and the entry points, which may use
 * what comes after them. */
static gboolean
check_declaration (Validator  *v,
                   UmberValue  value)
{
  UmberModule *module = v->module;
  UmberOp op = umber_op_of (module, value);

  if (!check_operands (v, value))
    return FALSE;

  if (op == UMBER_OP_VARIABLE)
    REQUIRE (umber_deref_get_mode (module, value) != UMBER_MODE_LOCAL,
             "a local belongs in a function");
  else if (op == UMBER_OP_SPEC_CONSTANT)
    REQUIRE (umber_info_of (module, value)->kind == UMBER_KIND_SCALAR &&
             umber_value_get_attribute (module, value, UMBER_ATTRIBUTE_SPEC_ID, NULL),
             "it must be a scalar with a spec-id");
  else if (op == UMBER_OP_DEREF_CAST)
    REQUIRE (is_descriptor (module, umber_operand_of (module, value, 0)),
             "outside a function, it must be a view of a variable that is a buffer or a resource");
  else if (op != UMBER_OP_FUNCTION)
    REQUIRE (umber_op_row (op)->info.effects == 0 && !umber_op_has (op, UMBER_PROPERTY_UNLISTED) &&
             !(umber_info_of (module, value)->traits & UMBER_TRAIT_HOLDS_RESOURCE) &&
             umber_info_of (module, umber_value_get_operand (module, value, 0))->kind !=
               UMBER_KIND_POINTER,
             "it belongs in a function");
  return TRUE;
}

static gboolean
check_calls (Validator  *v,
             UmberValue  function,
             guint       depth)
{
  UmberModule *module = v->module;
  UmberRegion body = umber_construct_get_region (module, function, UMBER_REGION_BODY);

  REQUIRE (depth + v->depths[function] <= UMBER_MAX_NESTING, "calls nest " TOO_DEEP);
  if (v->marks[function] & CHECKED)
    return TRUE;
  REQUIRE (!(v->marks[function] & OPEN), "it is recursive");

  v->marks[function] |= OPEN;
  UMBER_FOREACH_BELOW (value, module, body)
    if (umber_op_of (module, value) == UMBER_OP_CALL)
      {
        UmberValue callee = umber_operand_of (module, value, 0);

        v->culprit = value;
        if (!check_calls (v, callee, depth + 1))
          return FALSE;
        v->depths[function] = MAX (v->depths[function], v->depths[callee] + 1);
      }
  v->marks[function] |= CHECKED;
  return TRUE;
}

/* Anywhere else a wildcard would be out of sight, until some pass brought it to a load. */
static gboolean
check_wildcards (Validator *v)
{
  UmberModule *module = v->module;

  UMBER_FOREACH_BELOW (value, module, UMBER_ROOT_REGION)
    {
      UmberOp op = umber_op_of (module, value);
      guint n_operands;
      const UmberValue *operands = umber_value_get_operands (module, value, &n_operands);
      gboolean has_wildcard = op == UMBER_OP_DEREF_WILDCARD;

      for (guint i = 0; i < n_operands; i++)
        has_wildcard |= (v->marks[operands[i]] & HAS_WILDCARD) != 0;

      v->culprit = value;
      if (has_wildcard && umber_op_has (op, UMBER_PROPERTY_DEREF))
        v->marks[value] |= HAS_WILDCARD;
      else
        REQUIRE (!has_wildcard || op == UMBER_OP_COPY, "only a copy may go through a wildcard");
    }
  return TRUE;
}

static gboolean
check_module (Validator *v)
{
  UmberModule *module = v->module;
  const char *excess;

  if (!check_types (v))
    return FALSE;
  excess = umber_module_find_large_type (module);
  REQUIRE (excess == NULL, excess);

  UMBER_FOREACH_IN (value, module, UMBER_ROOT_REGION)
    {
      v->culprit = value;
      if (!check_attributes (v, value) ||
          (umber_op_of (module, value) != UMBER_OP_ENTRY_POINT && !check_declaration (v, value)))
        return FALSE;
      v->marks[value] |= VISIBLE;
    }

  UMBER_FOREACH_IN (value, module, UMBER_ROOT_REGION)
    {
      v->culprit = v->function = value;
      if (umber_op_of (module, value) == UMBER_OP_FUNCTION &&
          !check_region (v, umber_construct_get_region (module, value, UMBER_REGION_BODY)))
        return FALSE;
      if (umber_op_of (module, value) == UMBER_OP_ENTRY_POINT &&
          !(check_operands (v, value) && check_entry_point (v, value)))
        return FALSE;
    }

  excess = umber_module_find_long_chain (module, &v->culprit);
  REQUIRE (excess == NULL, excess);

  if (umber_module_count_at_most (module, UMBER_OP_DEREF_WILDCARD) > 0 && !check_wildcards (v))
    return FALSE;

  if (umber_module_count_at_most (module, UMBER_OP_CALL) == 0)
    return TRUE;
  UMBER_FOREACH_IN (value, module, UMBER_ROOT_REGION)
    if (umber_op_of (module, value) == UMBER_OP_FUNCTION && !check_calls (v, value, 0))
      return FALSE;
  return TRUE;
}

static gboolean
find_fault (UmberModule  *module,
            gboolean      is_well_formed,
            UmberValue   *culprit,
            GError      **error)
{
  g_autofree guint8 *marks = g_new0 (guint8, module->n_values);
  g_autofree guint16 *depths = g_new0 (guint16, module->n_values);
  Validator v = { module, is_well_formed, .marks = marks, .depths = depths, .error = error };
  gboolean valid = check_module (&v);

  if (culprit != NULL)
    *culprit = valid ? UMBER_NONE : v.culprit;
  return valid;
}

gboolean
umber_module_find_fault (UmberModule  *module,
                         UmberValue   *culprit,
                         GError      **error)
{
  return find_fault (module, FALSE, culprit, error);
}

gboolean
umber_module_find_remaining_fault (UmberModule  *module,
                                   UmberValue   *culprit,
                                   GError      **error)
{
  return find_fault (module, TRUE, culprit, error);
}

/**
 * umber_module_validate: (skip)
 * @module: a module
 * @error: return location for an error
 *
 * Checks every rule of the IR. The first fault gives [error@Umber.Error.INVALID_IR].
 *
 * Returns: whether the module is valid
 * Since: 1.0
 */
gboolean
umber_module_validate (UmberModule  *module,
                       GError      **error)
{
  g_return_val_if_fail (UMBER_IS_MODULE (module), FALSE);
  g_return_val_if_fail (error == NULL || *error == NULL, FALSE);

  return umber_module_find_fault (module, NULL, error);
}

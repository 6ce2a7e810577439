/* Calls of functions and of intrinsics. Arguments are evaluated from the left; outputs go through
 * copies, which are written back from the left once the callee has returned.
 *
 * A copy of memory that other invocations share would undo their writes. Such an output is passed
 * where it is, wherever the callee has no other way to it and so cannot tell. To an address there
 * may always be another. */

#include "intrinsics/table.h"

static gboolean
takes (Lowerer            *l,
       const HlslInstance *instance,
       const UmberValue   *arguments,
       HlslVariable      **aliases,
       guint               n_arguments)
{
  UmberRegion body = umber_construct_get_region (l->module, instance->value, UMBER_REGION_BODY);
  const UmberValue *parameters = umber_region_get_parameters (l->module, body, NULL);

  for (guint i = 0; i < n_arguments; i++)
    if (umber_value_get_type (l->module, parameters[i]) !=
          umber_value_get_type (l->module, arguments[i]) ||
        (aliases != NULL ? aliases[i] : NULL) !=
          (instance->aliases != NULL ? instance->aliases[i] : NULL))
      return FALSE;
  return TRUE;
}

static HlslInstance *
add_instance (Lowerer          *l,
              HlslFunction     *function,
              const UmberValue *arguments,
              guint             n_arguments)
{
  HlslInstance *instance = hlsl_new (l->unit, HlslInstance, function, .next = function->instances);
  UmberRegion body;

  instance->number = instance->next != NULL ? instance->next->number + 1 : 1;
  umber_builder_set_location (l->functions, function->result.span.location);
  instance->value = umber_build_function (l->functions, lower_type (l, function->result.type));
  umber_value_set_name (l->module, instance->value, function->result.name->text);

  body = umber_construct_get_region (l->module, instance->value, UMBER_REGION_BODY);
  for (guint i = 0; i < n_arguments; i++)
    umber_region_add_parameter (l->module, body, umber_value_get_type (l->module, arguments[i]));

  function->instances = *l->last_to_lower = instance;
  l->last_to_lower = &instance->next_to_lower;
  return instance;
}

UmberValue
lower_invoke (Lowerer          *l,
              HlslFunction     *function,
              const UmberValue *arguments,
              HlslVariable    **aliases,
              guint             n_arguments)
{
  HlslInstance *instance = function->instances;
  UmberValue call;

  while (instance != NULL && !takes (l, instance, arguments, aliases, n_arguments))
    instance = instance->next;
  if (instance == NULL)
    instance = add_instance (l, function, arguments, n_arguments);
  instance->aliases = aliases;

  call = umber_build_call (l->b, instance->value, arguments, n_arguments);
  return function->result.type->kind != HLSL_TYPE_VOID ? call : UMBER_NONE;
}

/* A method works on its object where it lies, or on a copy if that cannot be written. */
static UmberValue
pass_object (Lowerer         *l,
             const HlslExpr  *reference,
             HlslVariable   **alias)
{
  Place place = lower_place (l, reference->operands[0]);

  if (place.kind == PLACE_OUTPUT)
    *alias = place.resource;
  if (place.kind == PLACE_OUTPUT || (place.kind == PLACE_POINTER && reference->is_writable))
    return place.value;
  return lower_spill (l, lower_load (l, &place), NULL);
}

/* A resource that is worked out, as by a call, is like one in a local: it may be any. */
static const HlslVariable *
find_root (Lowerer        *l,
           const HlslExpr *path)
{
  for (; path->kind != HLSL_EXPR_VARIABLE; path = path->operands[0])
    if (path->type->holds_object && path->kind != HLSL_EXPR_FIELD && path->kind != HLSL_EXPR_INDEX &&
        path->kind < HLSL_EXPR_OUTPUT)
      return hlsl_new (l->unit, HlslVariable, .type = path->type);
    else if (path->n_operands == 0)
      return NULL;
  return path->variable;
}

static gboolean
may_hold_buffer (const HlslVariable *variable)
{
  const HlslType *type = hlsl_type_innermost (variable->type);

  if (type->kind != HLSL_TYPE_OBJECT)
    return type->holds_object;
  return type->object->kind >= HLSL_OBJECT_STRUCTURED && type->object->kind <= HLSL_OBJECT_CONSTANTS;
}

/* Whether @other may be, or lead to, the memory of @root. */
static gboolean
may_be_same (const HlslVariable *root,
             const HlslVariable *other)
{
  if (root == other || other == NULL)
    return TRUE;
  return may_hold_buffer (root) && may_hold_buffer (other) &&
         (root->storage != HLSL_STORAGE_RESOURCE || other->storage != HLSL_STORAGE_RESOURCE ||
          root->heap != HLSL_HEAP_NONE || other->heap != HLSL_HEAP_NONE);
}

static gboolean
search_calls (HlslFunction       *function,
              VariableTest       *test,
              const HlslVariable *other,
              guint               search)
{
  if (function->last_search == search)
    return FALSE;
  function->last_search = search;

  for (guint i = 0; i < function->n_shared; i++)
    if (test (function->shared[i], other))
      return TRUE;
  for (const HlslCallee *call = function->callees; call != NULL; call = call->next)
    if (search_calls (call->function, test, other, search))
      return TRUE;
  return FALSE;
}

gboolean
lower_may_reach (Lowerer            *l,
                 HlslFunction       *function,
                 VariableTest       *test,
                 const HlslVariable *other)
{
  return search_calls (function, test, other, ++l->n_searches);
}

static guint
count_steps (const HlslExpr *path)
{
  return path->kind == HLSL_EXPR_VARIABLE ? 0 : 1 + count_steps (path->operands[0]);
}

static gboolean
get_position (Lowerer        *l,
              const HlslExpr *element,
              guint64        *position)
{
  UmberValue index = element->operands[1]->is_constant ? lower_expression (l, element->operands[1])
                                                       : UMBER_NONE;

  if (!lower_is_constant (l, index))
    return FALSE;
  *position = umber_constant_get_bits (l->module, index);
  return TRUE;
}

static gboolean
are_other_parts (Lowerer        *l,
                 const HlslExpr *a,
                 const HlslExpr *b)
{
  const HlslType *whole = a->operands[0]->type;
  guint64 first, second;

  /* Two resources may be one buffer. */
  if (a->kind != b->kind || a->type->holds_object || b->type->holds_object ||
      !hlsl_type_equal (whole, b->operands[0]->type))
    return FALSE;
  if (a->kind == HLSL_EXPR_FIELD)
    return a->field != b->field;

  /* Below a swizzle, two numbers may mean one component. */
  if (a->operands[0]->kind == HLSL_EXPR_SWIZZLE || b->operands[0]->kind == HLSL_EXPR_SWIZZLE)
    return FALSE;
  if (a->kind == HLSL_EXPR_SWIZZLE)
    {
      for (guint i = 0; i < a->type->components; i++)
        if (memchr (b->picks, a->picks[i], b->type->components) != NULL)
          return FALSE;
      return TRUE;
    }
  return a->kind == HLSL_EXPR_INDEX && get_position (l, a, &first) &&
         get_position (l, b, &second) && first != second;
}

/* Whether two paths from one variable part somewhere, and so cannot overlap. */
static gboolean
are_apart (Lowerer        *l,
           const HlslExpr *a,
           const HlslExpr *b)
{
  guint n_a = count_steps (a), n_b = count_steps (b);

  for (; n_a > n_b; n_a--)
    a = a->operands[0];
  for (; n_b > n_a; n_b--)
    b = b->operands[0];
  for (; n_a > 0; n_a--, a = a->operands[0], b = b->operands[0])
    if (are_other_parts (l, a, b))
      return TRUE;
  return FALSE;
}

static gboolean
may_overlap (Lowerer        *l,
             const HlslExpr *output,
             const HlslExpr *other)
{
  const HlslVariable *root = find_root (l, output), *other_root = find_root (l, other);

  return root == other_root ? !are_apart (l, output->operands[0], other->operands[0])
                            : may_be_same (root, other_root);
}

static gboolean
is_only_way (Lowerer        *l,
             const HlslExpr *call,
             const HlslExpr *output)
{
  const HlslVariable *root = find_root (l, output);

  for (guint i = 0; root != NULL && i < call->n_operands; i++)
    if (call->operands[i] != output && call->operands[i]->kind >= HLSL_EXPR_OUTPUT &&
        may_overlap (l, output, call->operands[i]))
      return FALSE;
  return root != NULL && !lower_may_reach (l, call->function, may_be_same, root);
}

/* Leaves *@place without a type if nothing is to be written back. An output that the callee leaves
 * alone is undefined, but shaders count on it keeping its value, as it does with DXC. */
static UmberValue
pass_output (Lowerer         *l,
             const HlslExpr  *call,
             const HlslExpr  *output,
             Place           *place,
             HlslVariable   **alias)
{
  const HlslType *given = output->operands[0]->type;
  gboolean is_same = hlsl_type_equal (given, output->type);
  UmberValue pointer;

  *place = lower_place (l, output->operands[0]);
  if (is_same && place->kind == PLACE_OUTPUT && place->n_picks == 0)
    {
      place->type = NULL;
      *alias = place->resource;
      return place->value;
    }
  if (is_same && place->kind == PLACE_POINTER &&
      umber_deref_get_mode (l->module, place->value) > UMBER_MODE_PRIVATE &&
      umber_deref_get_mode (l->module, place->value) != UMBER_MODE_DEVICE_ADDRESS &&
      !(place->is_in_buffer && given->is_repacked) &&
      (pointer = lower_pointer_to (l, place)) != UMBER_NONE && is_only_way (l, call, output))
    {
      place->type = NULL;
      return pointer;
    }

  if (output->copies_in || (is_same && place->kind == PLACE_POINTER))
    return lower_spill (l, lower_convert (l, lower_load (l, place), given, output->type), NULL);
  return lower_new_local (l, lower_type (l, output->type), NULL);
}

/* An array of resources is passed as the number of its row, and is otherwise known to the callee. */
static UmberValue
pass_resources (Lowerer            *l,
                const HlslExpr     *argument,
                const HlslVariable *parameter,
                HlslVariable      **alias)
{
  Place place = lower_place (l, argument);

  if (!lower_can_alias (parameter, &place))
    return lower_load (l, &place);

  *alias = place.resource;
  return place.index != UMBER_NONE ? place.index : umber_constant_u32 (l->module, 0);
}

static void
write_back (Lowerer        *l,
            const HlslExpr *output,
            const Place    *place,
            UmberValue      value)
{
  /* A global resource may be an inout argument, but stays what it is. */
  if (value != UMBER_NONE && !(output->type->holds_object && place->kind != PLACE_POINTER))
    lower_store (l, place, lower_convert (l, value, output->type, output->operands[0]->type));
}

static gboolean
is_output (const HlslExpr *operand)
{
  return operand != NULL && operand->kind == HLSL_EXPR_OUTPUT;
}

UmberValue
lower_call (Lowerer        *l,
            const HlslExpr *call)
{
  UmberValue *arguments = umber_arena_new0 (l->unit->arena, UmberValue, call->n_operands);
  HlslFunction *function = call->function;
  HlslVariable **aliases = umber_arena_new0 (l->unit->arena, HlslVariable *, call->n_operands);
  Place *places = NULL;
  UmberValue result;

  for (guint i = 0; i < call->n_operands; i++)
    if (is_output (call->operands[i]))
      {
        places = places != NULL ? places
                                : umber_arena_new0 (l->unit->arena, Place, call->n_operands);
        arguments[i] = pass_output (l, call, call->operands[i], &places[i], &aliases[i]);
      }
    else if (call->operands[i]->kind == HLSL_EXPR_REFERENCE)
      arguments[i] = pass_object (l, call->operands[i], &aliases[i]);
    else if (call->operands[i]->type->holds_object)
      arguments[i] = pass_resources (l, call->operands[i],
                                     function->parameters[i - (function->self != NULL)],
                                     &aliases[i]);
    else
      arguments[i] = lower_expression (l, call->operands[i]);

  lower_at (l, call->span);
  result = lower_invoke (l, function, arguments, aliases, call->n_operands);

  for (guint i = 0; places != NULL && i < call->n_operands; i++)
    if (places[i].type != NULL)
      write_back (l, call->operands[i], &places[i], umber_build_load (l->b, arguments[i]));
  return result;
}

/* Lowers an intrinsic once for each row of its matrices. */
static UmberValue
lower_by_row (HlslCall       *call,
              const HlslType *shape)
{
  Lowerer *l = call->l;
  UmberValue *whole = call->arguments;
  UmberValue row_arguments[4][HLSL_MAX_INTRINSIC_OPERANDS] = { 0 };
  UmberValue rows[4] = { 0 }, result;

  for (guint row = 0; row < shape->rows; row++)
    {
      call->arguments = row_arguments[row];
      for (guint i = 0; i < call->n_arguments; i++)
        if (!is_output (call->operands[i]))
          call->arguments[i] = lower_row (l, whole[i], call->operands[i]->type, row);
      rows[row] = call->node->intrinsic->lower (call);
    }
  result = lower_from_rows (l, rows, shape->rows);

  for (guint i = 0; i < call->n_arguments; i++)
    if (is_output (call->operands[i]))
      {
        for (guint row = 0; row < shape->rows; row++)
          rows[row] = row_arguments[row][i];
        whole[i] = lower_from_rows (l, rows, shape->rows);
      }
  call->arguments = whole;
  return result;
}

UmberValue
lower_intrinsic (Lowerer        *l,
                 const HlslExpr *node)
{
  const HlslIntrinsic *row = node->intrinsic;
  gboolean is_method = row->needs != 0;
  HlslCall call = {
    l, l->b, l->module, node, row->detail,
    .arguments = umber_arena_new0 (l->unit->arena, UmberValue, node->n_operands),
    .n_arguments = node->n_operands - is_method,
    .operands = node->operands + is_method,
  };
  Place *places = NULL;
  UmberValue result;

  if (node->n_operands > 0 && node->operands[0]->kind == HLSL_EXPR_REFERENCE)
    call.place = lower_place (l, node->operands[0]->operands[0]);

  for (guint i = 0; i < call.n_arguments; i++)
    if (is_output (call.operands[i]))
      {
        places = places != NULL ? places
                                : umber_arena_new0 (l->unit->arena, Place, call.n_arguments);
        places[i] = lower_place (l, call.operands[i]->operands[0]);
        if (call.operands[i]->copies_in)
          call.arguments[i] = lower_load (l, &places[i]);
      }
    else if (call.operands[i] != NULL && call.operands[i]->kind != HLSL_EXPR_REFERENCE)
      call.arguments[i] = lower_expression (l, call.operands[i]);

  lower_at (l, node->span);
  if (row->flags & HLSL_INTRINSIC_BY_ROW && call.n_arguments > 0 &&
      hlsl_is_grid (call.operands[0]->type))
    result = lower_by_row (&call, call.operands[0]->type);
  else
    result = row->lower (&call);

  for (guint i = 0; places != NULL && i < call.n_arguments; i++)
    if (is_output (call.operands[i]))
      write_back (l, call.operands[i], &places[i], call.arguments[i]);
  return node->type->kind != HLSL_TYPE_VOID ? result : UMBER_NONE;
}

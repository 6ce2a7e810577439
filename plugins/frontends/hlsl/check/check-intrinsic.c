/* Matches a call against the rows of an intrinsic. */

#include "checker.h"
#include "intrinsics/intrinsic.h"

typedef struct
{
  Checker *c;
  const HlslIntrinsic *row;
  const AstExpr *callee;
  HlslExpr *object; /* or NULL */
  HlslExpr **arguments;
  guint n_arguments;
} Call;

static HlslExpr *
finish (const Call      *call,
        const HlslType  *type,
        HlslExpr       **operands,
        guint            n_operands)
{
  gboolean is_pure = (call->row->flags & HLSL_INTRINSIC_PURE) != 0;
  HlslExpr *with_object[1 + HLSL_MAX_INTRINSIC_OPERANDS], *node;

  if (call->object != NULL)
    {
      with_object[0] = check_node (call->c, HLSL_EXPR_REFERENCE, call->object->type,
                                   call->object->span, call->object);
      memcpy (with_object + 1, operands, n_operands++ * sizeof (HlslExpr *));
      operands = with_object;
    }

  node = check_new_expression (call->c, HLSL_EXPR_INTRINSIC, type, call->callee->span, operands,
                               n_operands);
  node->intrinsic = call->row;
  node->is_constant &= is_pure;
  node->has_effects |= !is_pure;
  return node;
}

static gboolean
are_numeric (const Call *call,
             guint       count)
{
  for (guint i = 0; i < call->n_arguments; i++)
    if (!hlsl_is_numeric (call->arguments[i]->type))
      return FALSE;
  return call->n_arguments == count;
}

/* Forms */

/* What the row makes of a scalar, or HLSL_N_SCALARS if it does not take it. */
static HlslScalar
admit (HlslScalarClass takes,
       HlslScalar      scalar)
{
  gboolean is_float = hlsl_is_float (scalar);

  switch (takes)
    {
    case HLSL_TAKES_NUMBERS:
      return scalar == HLSL_BOOL ? HLSL_INT : scalar;
    case HLSL_TAKES_FLOATS:
      return is_float && scalar < HLSL_HALF ? scalar : HLSL_FLOAT;
    case HLSL_TAKES_ALL_FLOATS:
      return is_float ? scalar : HLSL_FLOAT;
    case HLSL_TAKES_INTEGERS:
      return is_float ? HLSL_N_SCALARS : scalar == HLSL_BOOL ? HLSL_UINT : scalar;
    case HLSL_TAKES_AS_INTEGERS:
      return is_float ? HLSL_INT : scalar == HLSL_BOOL ? HLSL_UINT : scalar;
    case HLSL_TAKES_LONGS:
      return is_float || hlsl_is_unsigned (scalar) ? HLSL_UINT64 : HLSL_INT64;
    case HLSL_TAKES_WORDS:
      return scalar == HLSL_INT ? scalar : HLSL_UINT;
    case HLSL_TAKES_DOUBLES:
      return scalar == HLSL_DOUBLE ? scalar : HLSL_N_SCALARS;
    case HLSL_TAKES_32_BITS:
      return scalar != HLSL_BOOL && hlsl_scalar_bits (scalar) == 32 ? scalar : HLSL_N_SCALARS;
    case HLSL_TAKES_16_BITS:
      return hlsl_scalar_bits (scalar) == 16 ? scalar : HLSL_N_SCALARS;
    default:
      return scalar;
    }
}

/* Untyped literals take the type that they would have alone, unless the row wants another. */
static HlslScalar
settle (const Call *call,
        HlslScalar  scalar)
{
  HlslScalar settled = HLSL_INT;

  if (!hlsl_is_literal (scalar))
    return scalar;
  if (call->row->takes == HLSL_TAKES_DOUBLES)
    return HLSL_DOUBLE;
  if (call->row->takes == HLSL_TAKES_16_BITS && call->c->unit->options->enable_16bit_types)
    return scalar == HLSL_LITERAL_INT ? HLSL_INT16 : HLSL_FLOAT16;
  if (scalar == HLSL_LITERAL_FLOAT)
    return HLSL_FLOAT;

  for (guint i = 0; i < call->n_arguments; i++)
    if (call->arguments[i]->type->scalar == HLSL_LITERAL_INT)
      settled = MAX (settled, check_settle (call->c, call->arguments[i])->type->scalar);
  return settled;
}

/* Unlike an operator, an intrinsic does not mix vectors with matrices, and cuts both ways. */
static const HlslType *
meet (const HlslType *a,
      const HlslType *b)
{
  if (a->kind == HLSL_TYPE_MATRIX && b->kind == HLSL_TYPE_MATRIX && a->components > 1 &&
      b->components > 1)
    return hlsl_matrix_type (a->scalar, MIN (a->rows, b->rows), MIN (a->columns, b->columns));
  return a->kind == b->kind || a->kind == HLSL_TYPE_SCALAR || b->kind == HLSL_TYPE_SCALAR
           ? check_common_shape (a, b)
           : NULL;
}

/* T, for the arguments as they are placed by parameter; or NULL. */
static const HlslType *
deduce (const Call      *call,
        HlslExpr *const *placed)
{
  const HlslIntrinsic *row = call->row;
  const HlslType *shape = hlsl_scalar_type (HLSL_INT);
  HlslScalar scalar = HLSL_N_SCALARS;

  for (guint i = 0; i < HLSL_MAX_INTRINSIC_OPERANDS && row->parameters[i] != HLSL_FORM_END; i++)
    {
      HlslForm form = row->parameters[i] & (HLSL_FORM_MASK | HLSL_FORM_OUT);
      const HlslType *type = placed[i] != NULL ? placed[i]->type : NULL;

      if (type == NULL ||
          (form != HLSL_FORM_GENERIC && form != HLSL_FORM_SHAPED && form != HLSL_FORM_TARGET))
        continue;
      if (!hlsl_is_numeric (type) || (shape = meet (shape, type)) == NULL)
        return NULL;

      if (form == HLSL_FORM_TARGET)
        return type->kind == HLSL_TYPE_SCALAR && type->scalar != HLSL_BOOL &&
                   hlsl_scalar_bits (type->scalar) >= 32
                 ? hlsl_scalar_type (type->scalar)
                 : NULL;
      if (form == HLSL_FORM_GENERIC)
        scalar = scalar == HLSL_N_SCALARS ? type->scalar
                                          : hlsl_scalar_combine (scalar, type->scalar);
    }

  if (scalar == HLSL_N_SCALARS)
    return shape;

  scalar = admit (row->takes, settle (call, scalar));
  if (scalar == HLSL_N_SCALARS)
    return NULL;
  if (row->flags & HLSL_INTRINSIC_NO_MATRIX && shape->kind == HLSL_TYPE_MATRIX &&
      shape->components > 1)
    return NULL;
  if (row->lanes > 1 && shape->kind != HLSL_TYPE_SCALAR &&
      (shape->kind != HLSL_TYPE_VECTOR || shape->columns < row->lanes))
    return NULL;
  return row->lanes != 0 ? hlsl_lanes_type (scalar, row->lanes)
                         : hlsl_type_with_scalar (shape, scalar);
}

static gboolean
is_builtin_struct (const HlslType *type,
                   const char     *name)
{
  return type->kind == HLSL_TYPE_STRUCT && g_strcmp0 (type->record->name, name) == 0 &&
         type->record->n_fields > 0 && type->record->fields[0]->span.location == UMBER_NONE;
}

/* NULL if the argument, of the type @given, is of another sort. */
static const HlslType *
resolve_by_name (const Call     *call,
                 HlslNamedForm   form,
                 const HlslType *given)
{
  if (hlsl_is_object (given, HLSL_OBJECT_CONSTANTS))
    given = given->element;

  switch (form)
    {
    case HLSL_NAMED_SCENE:
      return hlsl_object_type (call->c->unit, hlsl_scene_object (), NULL);
    case HLSL_NAMED_RAY:
      return is_builtin_struct (given, "RayDesc") ? given : NULL;
    case HLSL_NAMED_DATA:
      return given->kind == HLSL_TYPE_STRUCT && !given->holds_object ? given : NULL;
    case HLSL_NAMED_WRITABLE:
      return given->kind == HLSL_TYPE_OBJECT && given->object->abilities & HLSL_CAN_WRITE ? given
                                                                                          : NULL;
    case HLSL_NAMED_3X4:
      return hlsl_matrix_type (HLSL_FLOAT, 3, 4);
    default:
      return hlsl_matrix_type (HLSL_FLOAT, 4, 3);
    }
}

static const HlslType *
resolve (const Call     *call,
         guint16         form,
         const HlslType *generic,
         const HlslType *given)
{
  switch (form & HLSL_FORM_MASK)
    {
    case HLSL_FORM_VOID:
      return &hlsl_void_type;
    case HLSL_FORM_NAMED:
      return resolve_by_name (call, (HlslNamedForm) HLSL_FORM_SCALAR (form), given);
    case HLSL_FORM_GENERIC:
    case HLSL_FORM_TARGET:
      return generic;
    case HLSL_FORM_LANE:
      return hlsl_scalar_type (generic->scalar);
    case HLSL_FORM_SHAPED:
      return hlsl_type_with_scalar (generic, HLSL_FORM_SCALAR (form));
    default:
      return check_form_type (call->c, form, call->object);
    }
}

/* Puts each argument at its parameter, and counts the parameters. FALSE if the counts disagree. */
static gboolean
place_arguments (const Call  *call,
                 HlslExpr   **placed,
                 guint       *n_parameters)
{
  guint next = 0, i;

  for (i = 0; i < HLSL_MAX_INTRINSIC_OPERANDS && call->row->parameters[i] != HLSL_FORM_END; i++)
    {
      guint16 form = call->row->parameters[i];

      if (check_form_is_left_out (form, call->object))
        continue;
      if (next < call->n_arguments)
        placed[i] = call->arguments[next++];
      else if (!(form & HLSL_FORM_OPTIONAL))
        return FALSE;
    }
  *n_parameters = i;
  return next == call->n_arguments;
}

/* A float is first made an integer of the kind that the operation has, whatever its target is. */
static HlslExpr *
convert_for_atomic (const Call     *call,
                    HlslExpr       *value,
                    const HlslType *type)
{
  gboolean is_signed = call->row->detail[0] == UMBER_COMBINER_MIN ||
                       call->row->detail[0] == UMBER_COMBINER_MAX;

  if (hlsl_is_float (value->type->scalar) && !hlsl_is_float (type->scalar) &&
      hlsl_scalar_bits (type->scalar) == 32)
    value = check_convert (call->c, value, hlsl_scalar_type (is_signed ? HLSL_INT : HLSL_UINT));
  return check_convert (call->c, value, type);
}

/* The one use of a groupshared variable in place is as the payload of an amplification shader. */
static HlslExpr *
leave_in_place (Checker  *c,
                HlslExpr *argument)
{
  if (argument->kind == HLSL_EXPR_VARIABLE && c->unit->stage == UMBER_STAGE_TASK &&
      argument->variable->storage == HLSL_STORAGE_GROUPSHARED)
    argument->variable->modifiers |= HLSL_MODIFIER_PAYLOAD;
  return check_node (c, HLSL_EXPR_REFERENCE, argument->type, argument->span, argument);
}

static HlslExpr *
match_forms (const Call *call)
{
  Checker *c = call->c;
  const guint16 *forms = call->row->parameters;
  HlslExpr *placed[HLSL_MAX_INTRINSIC_OPERANDS] = { NULL };
  const HlslType *types[HLSL_MAX_INTRINSIC_OPERANDS] = { NULL };
  const HlslType *generic;
  guint n_parameters;

  if (!place_arguments (call, placed, &n_parameters) || (generic = deduce (call, placed)) == NULL)
    return NULL;

  for (guint i = 0; i < n_parameters; i++)
    if (placed[i] != NULL)
      {
        types[i] = resolve (call, forms[i], generic, placed[i]->type);
        if (types[i] == NULL || (forms[i] == HLSL_FORM_LANE && placed[i]->type->components > 1))
          return NULL;
        if ((forms[i] & HLSL_FORM_OUT
               ? check_conversion_cost (types[i], placed[i]->type)
               : check_conversion_cost (placed[i]->type, types[i])) == CHECK_NO_CONVERSION)
          return NULL;
      }

  for (guint i = 0; i < n_parameters; i++)
    if (types[i] == NULL)
      continue;
    else if (forms[i] & HLSL_FORM_OUT)
      placed[i] = check_output (c, placed[i], types[i], (forms[i] & HLSL_FORM_IN) != 0);
    else if (forms[i] & HLSL_FORM_IN_PLACE)
      placed[i] = leave_in_place (c, check_convert (c, placed[i], types[i]));
    else if (forms[0] == HLSL_FORM_TARGET && i > 0)
      placed[i] = convert_for_atomic (call, placed[i], types[i]);
    else if (forms[i] != HLSL_FORM_TARGET)
      placed[i] = check_convert (c, placed[i], types[i]);
    else if (check_writable (c, placed[i]))
      placed[i] = check_node (c, HLSL_EXPR_REFERENCE, types[i], placed[i]->span, placed[i]);

  return finish (call, resolve (call, call->row->result, generic, &hlsl_void_type), placed,
                 n_parameters);
}

/* Rules of their own */

/* A vector is a row on the left and a column on the right. The longer side is cut to fit. */
static HlslExpr *
match_mul (const Call *call)
{
  const HlslType *a, *b, *result;
  gboolean a_is_matrix, b_is_matrix;
  HlslExpr *operands[2];
  HlslScalar scalar;
  guint inner;

  if (!are_numeric (call, 2))
    return NULL;

  a = call->arguments[0]->type;
  b = call->arguments[1]->type;
  scalar = admit (HLSL_TAKES_NUMBERS, settle (call, hlsl_scalar_combine (a->scalar, b->scalar)));
  if (a->kind == HLSL_TYPE_SCALAR || b->kind == HLSL_TYPE_SCALAR)
    return check_operation (call->c, HLSL_TOKEN_STAR, call->arguments[0], call->arguments[1],
                            call->callee->span);

  a_is_matrix = a->kind == HLSL_TYPE_MATRIX;
  b_is_matrix = b->kind == HLSL_TYPE_MATRIX;
  inner = MIN (a->columns, b_is_matrix ? b->rows : b->columns);

  if (a_is_matrix)
    result = b_is_matrix ? hlsl_matrix_type (scalar, a->rows, b->columns)
                         : hlsl_vector_type (scalar, a->rows);
  else
    result = b_is_matrix ? hlsl_vector_type (scalar, b->columns) : hlsl_scalar_type (scalar);

  operands[0] = check_convert (call->c, call->arguments[0],
                               a_is_matrix ? hlsl_matrix_type (scalar, a->rows, inner)
                                           : hlsl_vector_type (scalar, inner));
  operands[1] = check_convert (call->c, call->arguments[1],
                               b_is_matrix ? hlsl_matrix_type (scalar, inner, b->columns)
                                           : hlsl_vector_type (scalar, inner));
  return finish (call, result, operands, 2);
}

static HlslExpr *
match_transpose (const Call *call)
{
  HlslExpr *matrix;

  if (!are_numeric (call, 1) || call->arguments[0]->type->kind == HLSL_TYPE_VECTOR)
    return NULL;

  matrix = check_settle (call->c, call->arguments[0]);
  return finish (call,
                 hlsl_matrix_type (matrix->type->scalar, matrix->type->columns, matrix->type->rows),
                 &matrix, 1);
}

static HlslExpr *
match_determinant (const Call *call)
{
  const HlslType *type;
  HlslExpr *matrix;
  HlslScalar scalar;
  guint size;

  if (!are_numeric (call, 1) || (type = call->arguments[0]->type)->kind == HLSL_TYPE_VECTOR)
    return NULL;

  scalar = admit (HLSL_TAKES_FLOATS, settle (call, type->scalar));
  size = MIN (type->rows, type->columns);
  matrix = check_convert (call->c, call->arguments[0], hlsl_matrix_type (scalar, size, size));
  return finish (call, hlsl_scalar_type (scalar), &matrix, 1);
}

static HlslExpr *
match_select (const Call *call)
{
  return call->n_arguments == 3
           ? check_select (call->c, HLSL_EXPR_SELECT, call->arguments, call->callee->span)
           : NULL;
}

static HlslExpr *
match_printf (const Call *call)
{
  if (call->n_arguments == 0 || call->arguments[0]->kind != HLSL_EXPR_STRING)
    return NULL;

  for (guint i = 1; i < call->n_arguments; i++)
    {
      if (!hlsl_is_numeric (call->arguments[i]->type) || hlsl_is_grid (call->arguments[i]->type))
        return NULL;
      call->arguments[i] = check_settle (call->c, call->arguments[i]);
    }
  return finish (call, &hlsl_void_type, call->arguments, call->n_arguments);
}

static HlslExpr *
match_dimensions (const Call *call)
{
  const HlslObject *object = call->object->type->object;
  const HlslType *uint_type = hlsl_scalar_type (HLSL_UINT);
  guint n_sizes = hlsl_object_coordinates (object) - (object->dimension == UMBER_DIMENSION_CUBE) +
                  !!(object->image_flags & UMBER_IMAGE_MULTISAMPLED);
  gboolean names_level = object->abilities & HLSL_CAN_SAMPLE && call->n_arguments == n_sizes + 2;
  HlslExpr *operands[HLSL_MAX_INTRINSIC_OPERANDS];

  if (!are_numeric (call, names_level ? n_sizes + 2 : n_sizes))
    return NULL;

  for (guint i = 0; i < call->n_arguments; i++)
    operands[i] = i == 0 && names_level
                    ? check_convert (call->c, call->arguments[i], uint_type)
                    : check_output (call->c, call->arguments[i], uint_type, FALSE);
  return finish (call, &hlsl_void_type, operands, call->n_arguments);
}

/* The T of Load<T> and Store<T>, which is plain data. */
static const HlslType *
find_raw_type (const Call     *call,
               const HlslType *otherwise)
{
  const AstExpr *argument = call->callee->arguments;
  const HlslType *type = argument != NULL ? check_type_argument (call->c, argument) : otherwise;

  if (!check_is_storable (call->c, type, call->callee->span))
    return &hlsl_error_type;
  return type->holds_object || (argument != NULL && argument->next != NULL) ? NULL : type;
}

static const HlslType *
find_stored_type (const Call *call)
{
  return find_raw_type (call,
                        check_settle (call->c, check_contents (call->c, call->arguments[1]))->type);
}

static HlslExpr *
match_load_as (const Call *call)
{
  const HlslType *uint_type = hlsl_scalar_type (HLSL_UINT);
  const HlslType *type = find_raw_type (call, uint_type);
  HlslExpr *operands[2];

  if (type == NULL || call->n_arguments < 1 || call->n_arguments > 2)
    return NULL;

  operands[0] = check_convert (call->c, call->arguments[0], uint_type);
  if (call->n_arguments == 2)
    operands[1] = check_output (call->c, call->arguments[1], uint_type, FALSE);
  return finish (call, type, operands, call->n_arguments);
}

static HlslExpr *
match_store_as (const Call *call)
{
  HlslExpr *operands[2];
  const HlslType *type;

  if (call->n_arguments != 2 || (type = find_stored_type (call)) == NULL)
    return NULL;

  operands[0] = check_convert (call->c, call->arguments[0], hlsl_scalar_type (HLSL_UINT));
  operands[1] = check_convert (call->c, call->arguments[1], type);
  return finish (call, &hlsl_void_type, operands, 2);
}

static HlslExpr *
follow_pointer (const Call *call,
                HlslExpr   *pointer)
{
  const HlslType *pointee = pointer->type->element;
  HlslExpr *node;

  if (is_error (pointer) || !check_is_storable (call->c, pointee, call->callee->span))
    return check_error (call->c, call->callee->span);
  if (pointee->holds_object || pointee->components == 0)
    return check_fail (call->c, call->callee->span, "a buffer holds data, not '%s'",
                       check_name_of (call->c, pointee));
  node = check_node (call->c, HLSL_EXPR_CONTENTS, pointee, call->callee->span, pointer);
  node->is_constant = FALSE;
  return node;
}

static HlslExpr *
match_pointee (const Call *call)
{
  return call->n_arguments == 0 ? follow_pointer (call, call->object) : NULL;
}

/* The @type at the address that is the first argument. The one at @index may be the alignment. */
static HlslExpr *
follow_address (const Call     *call,
                const HlslType *type,
                guint           index)
{
  Checker *c = call->c;
  HlslExpr *address = check_convert (c, call->arguments[0], hlsl_scalar_type (HLSL_UINT64));
  guint32 alignment = index < call->n_arguments ? check_alignment (c, call->arguments[index]) : 4;

  if (type->kind == HLSL_TYPE_ERROR)
    return check_error (c, address->span);
  return follow_pointer (call,
                         check_node (c, HLSL_EXPR_CONVERT, check_pointer_type (c, type, alignment),
                                     address->span, address));
}

/* A value, which cannot be written as the contents of a pointer can. */
static HlslExpr *
match_load_at (const Call *call)
{
  const HlslType *type = find_raw_type (call, hlsl_scalar_type (HLSL_UINT));

  if (type == NULL || call->n_arguments < 1 || call->n_arguments > 2)
    return NULL;
  return check_node (call->c, HLSL_EXPR_CONVERT, type, call->callee->span,
                     follow_address (call, type, 1));
}

static HlslExpr *
match_store_at (const Call *call)
{
  Checker *c = call->c;
  const HlslType *type;
  HlslExpr *target;

  if (call->n_arguments < 2 || call->n_arguments > 3 || (type = find_stored_type (call)) == NULL)
    return NULL;
  target = follow_address (call, type, 2);
  return check_cast (c, check_node (c, HLSL_EXPR_ASSIGN, type, call->callee->span, target,
                                    check_convert (c, call->arguments[1], type)),
                     &hlsl_void_type, call->callee->span);
}

/* cast<T, ALIGNMENT> (pointer). A base is at the start of its struct, so the address stays. */
static HlslExpr *
match_pointer_cast (const Call *call)
{
  Checker *c = call->c;
  const HlslType *from, *to, *base;

  if (call->n_arguments != 1 || !hlsl_is_pointer (from = call->arguments[0]->type))
    return NULL;
  to = check_object_type (c, hlsl_pointer_object (), call->callee);
  if (to->kind == HLSL_TYPE_ERROR)
    return check_error (c, call->callee->span);

  for (base = from->element; base != NULL && !hlsl_type_equal (base, to->element);)
    base = base->record != NULL ? base->record->base : NULL;
  if (call->row->detail[0] && base == NULL)
    return check_fail (c, call->callee->span, "'%s' is not a base of '%s'",
                       check_name_of (c, to->element), check_name_of (c, from->element));
  return check_node (c, HLSL_EXPR_CONVERT, to, call->callee->span, call->arguments[0]);
}

HlslExpr *
check_intrinsic (Checker              *c,
                 const HlslIntrinsic  *rows,
                 const AstExpr        *callee,
                 HlslExpr             *object,
                 HlslExpr            **arguments,
                 guint                 n_arguments)
{
  static HlslExpr *(*const rules[]) (const Call *) = {
    [HLSL_RULE_FORMS] = match_forms,
    [HLSL_RULE_MUL] = match_mul,
    [HLSL_RULE_TRANSPOSE] = match_transpose,
    [HLSL_RULE_DETERMINANT] = match_determinant,
    [HLSL_RULE_SELECT] = match_select,
    [HLSL_RULE_PRINTF] = match_printf,
    [HLSL_RULE_DIMENSIONS] = match_dimensions,
    [HLSL_RULE_LOAD_AS] = match_load_as,
    [HLSL_RULE_STORE_AS] = match_store_as,
    [HLSL_RULE_LOAD_AT] = match_load_at,
    [HLSL_RULE_STORE_AT] = match_store_at,
    [HLSL_RULE_POINTER_CAST] = match_pointer_cast,
    [HLSL_RULE_POINTEE] = match_pointee,
  };
  Call call = { c, rows, callee, object, arguments, n_arguments };
  HlslExpr *node;

  if (callee->has_template_arguments &&
      (rows->rule < HLSL_RULE_LOAD_AS || rows->rule > HLSL_RULE_POINTER_CAST))
    return check_fail (c, callee->span, "'%s' takes no template arguments here", rows->name);

  do
    if ((node = rules[call.row->rule] (&call)) != NULL)
      return node;
  while ((call.row = hlsl_next_overload (call.row, object != NULL ? object->type->object : NULL)) !=
         NULL);

  return NULL;
}

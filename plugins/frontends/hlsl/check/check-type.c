/* From a type as it is written to the type. */

#include "checker.h"

guint
check_count_arguments (const AstExpr *name)
{
  guint count = 0;

  for (const AstExpr *argument = name->arguments; argument != NULL; argument = argument->next)
    count++;
  return count;
}

Qualified
check_qualified_argument (Checker       *c,
                          const AstExpr *argument)
{
  if (argument->kind == AST_TYPE)
    return check_type (c, argument->type);

  if (argument->kind != AST_NAME)
    return (Qualified) { check_bad_type (c, argument->span, "expected a type") };
  return check_type (c, &(AstType) { argument->span, .name = (AstExpr *) argument });
}

const HlslType *
check_type_argument (Checker       *c,
                     const AstExpr *argument)
{
  return check_qualified_argument (c, argument).type;
}

/* vector<T = float, N = 4> and matrix<T = float, R = 4, C = 4> */
static const HlslType *
check_shape_template (Checker       *c,
                      const AstExpr *name,
                      guint          n_sizes)
{
  const AstExpr *argument = name->arguments;
  const HlslType *scalar = hlsl_scalar_type (HLSL_FLOAT);
  gint64 sizes[2] = { 4, 4 };

  if (check_count_arguments (name) > 1 + n_sizes)
    return check_bad_type (c, name->span, "'%s' takes at most %u arguments", name->name->text,
                           1 + n_sizes);

  if (argument != NULL)
    {
      scalar = check_type_argument (c, argument);
      if (scalar->kind == HLSL_TYPE_ERROR)
        return scalar;
      if (scalar->kind != HLSL_TYPE_SCALAR)
        return check_bad_type (c, argument->span, "a %s holds scalars, not '%s'", name->name->text,
                               check_name_of (c, scalar));

      for (guint i = 0; (argument = argument->next) != NULL && i < G_N_ELEMENTS (sizes); i++)
        if (!check_integer_constant (c, argument, "a size", &sizes[i]))
          return &hlsl_error_type;
        else if (sizes[i] < 1 || sizes[i] > 4)
          return check_bad_type (c, argument->span, "a size must be from 1 to 4");
    }

  return n_sizes == 1 ? hlsl_vector_type (scalar->scalar, (guint) sizes[0])
                      : hlsl_matrix_type (scalar->scalar, (guint) sizes[0], (guint) sizes[1]);
}

static const HlslType *
check_builtin_type (Checker               *c,
                    const HlslBuiltinType *builtin,
                    const AstExpr         *name)
{
  switch (builtin->kind)
    {
    case HLSL_BUILTIN_NUMERIC:
      if (name->has_template_arguments)
        return check_bad_type (c, name->span, "'%s' is not a template", name->name->text);
      if (c->unit->options->enable_16bit_types)
        return builtin->narrow;
      return builtin->wide != NULL
               ? builtin->wide
               : check_bad_type (c, name->span, "'%s' needs the option enable-16bit-types",
                                 name->name->text);
    case HLSL_BUILTIN_OBJECT:
      return check_object_type (c, builtin->object, name);
    case HLSL_BUILTIN_VECTOR:
      return check_shape_template (c, name, 1);
    case HLSL_BUILTIN_MATRIX:
      return check_shape_template (c, name, 2);
    case HLSL_BUILTIN_VOID:
      return &hlsl_void_type;
    case HLSL_BUILTIN_AUTO:
      return c->unit->options->version >= 2021
               ? &hlsl_auto_type
               : check_bad_type (c, name->span, "'auto' needs HLSL 2021");
    case HLSL_BUILTIN_STRING:
      return &hlsl_string_type;
    default:
      check_refuse (c, name->span, builtin->family);
      return &hlsl_error_type;
    }
}

const HlslType *
check_named_type (Checker          *c,
                  const HlslSymbol *symbol,
                  const AstExpr    *name)
{
  if (symbol->kind == HLSL_SYMBOL_BUILTIN_TYPE)
    return check_builtin_type (c, symbol->builtin, name);
  if (check_is_variable_template (symbol))
    return check_bad_type (c, name->span, "'%s' is not a type", name->name->text);
  if (symbol->kind == HLSL_SYMBOL_TYPE_TEMPLATE ||
      (symbol->templates != NULL && name->has_template_arguments &&
       symbol->kind == HLSL_SYMBOL_TYPE))
    return check_type_template (c, symbol->templates, name).type;
  if (symbol->kind == HLSL_SYMBOL_TYPE && (!name->has_template_arguments || symbol->name == NULL))
    return symbol->type;
  if (symbol->kind == HLSL_SYMBOL_TYPE)
    return check_bad_type (c, name->span, "'%s' is not a template", name->name->text);
  return check_bad_type (c, name->span, "'%s' is not a type", name->name->text);
}

static const HlslType *
make_unsigned (Checker        *c,
               const HlslType *type,
               HlslSpan        span)
{
  if (type->kind == HLSL_TYPE_ERROR || (hlsl_is_numeric (type) && hlsl_is_unsigned (type->scalar)))
    return type;
  if (!hlsl_is_numeric (type) || hlsl_is_float (type->scalar) || type->scalar == HLSL_BOOL)
    return check_bad_type (c, span, "'%s' cannot be unsigned", check_name_of (c, type));
  return hlsl_type_with_scalar (type, type->scalar + 1);
}

/* Where only a type can stand, a variable does not hide one: "Light Light; Light other;". */
static const HlslSymbol *
look_past_variables (Checker          *c,
                     const HlslSymbol *symbol)
{
  if (symbol->kind > HLSL_SYMBOL_UNIFORM)
    return symbol;

  for (HlslScope *scope = symbol->scope; scope != NULL; scope = scope->parent)
    for (const HlslSymbol *other = check_find_here (scope, symbol->name); other != NULL;
         other = other->hidden)
      if (other->kind == HLSL_SYMBOL_TYPE)
        return other;
  return symbol;
}

/* With the modifiers that a typedef or an alias carries. */
static Qualified
check_qualified_name (Checker          *c,
                      const HlslSymbol *symbol,
                      const AstExpr    *name)
{
  if (symbol->kind == HLSL_SYMBOL_TYPE_TEMPLATE && !check_is_variable_template (symbol))
    return check_type_template (c, symbol->templates, name);
  return (Qualified) { check_named_type (c, symbol, name), symbol->modifiers };
}

static Qualified
check_type_of (Checker       *c,
               const AstExpr *sample)
{
  const HlslExpr *value = check_settle (c, check_unevaluated (c, sample));

  return (Qualified) {
    value->type,
    value->kind == HLSL_EXPR_VARIABLE ? value->variable->modifiers & HLSL_MODIFIER_CONST : 0,
  };
}

Qualified
check_type (Checker       *c,
            const AstType *syntax)
{
  Qualified named = { &hlsl_error_type }, result;
  const HlslSymbol *symbol;
  const HlslType *innermost;

  check_descend (c);
  if (syntax->definition != NULL)
    named.type = check_definition (c, syntax->definition);
  else if (syntax->sample != NULL)
    named = check_type_of (c, syntax->sample);
  else if ((symbol = check_lookup (c, syntax->name, "type")) != NULL)
    {
      symbol = look_past_variables (c, symbol);
      named = check_qualified_name (c, symbol, syntax->name);
    }
  check_ascend (c);

  result = (Qualified) { named.type, named.modifiers | syntax->modifiers };
  if (result.type->kind == HLSL_TYPE_MATRIX && !(result.modifiers & HLSL_MODIFIER_MAJORNESS))
    result.modifiers |= syntax->packing;

  if (syntax->modifiers & HLSL_MODIFIER_UNSIGNED)
    result.type = make_unsigned (c, result.type, syntax->span);

  innermost = hlsl_type_innermost (result.type);
  if (innermost->kind == HLSL_TYPE_ERROR)
    return result;
  if ((result.modifiers & HLSL_MODIFIER_MAJORNESS) == HLSL_MODIFIER_MAJORNESS)
    check_fail (c, syntax->span, "a matrix is either row_major or column_major");
  else if (syntax->modifiers & HLSL_MODIFIER_MAJORNESS && innermost->kind != HLSL_TYPE_MATRIX)
    check_fail (c, syntax->span, "only a matrix is row_major or column_major");
  if (syntax->modifiers & HLSL_MODIFIER_NORMALIZED && !hlsl_is_float (innermost->scalar))
    check_fail (c, syntax->span, "only a float is snorm or unorm");

  if (result.modifiers & HLSL_MODIFIER_COHERENT)
    check_note_coherent (c, innermost);
  c->program->is_precise |= (syntax->modifiers & HLSL_MODIFIER_PRECISE) != 0;
  result.type = check_lengths (c, result.type, syntax->lengths);
  return result;
}

HlslModifiers
check_majorness (Checker       *c,
                 HlslModifiers  modifiers)
{
  if (modifiers & HLSL_MODIFIER_MAJORNESS)
    return modifiers;
  return modifiers |
         (c->unit->options->row_major ? HLSL_MODIFIER_ROW_MAJOR : HLSL_MODIFIER_COLUMN_MAJOR);
}

const HlslType *
check_lengths (Checker        *c,
               const HlslType *element,
               const AstExpr  *lengths)
{
  gint64 length = 0;

  if (lengths == NULL)
    return element;

  element = check_lengths (c, element, lengths->next);
  if (lengths->kind != AST_UNSIZED)
    {
      if (!check_integer_constant (c, lengths, "an array's length", &length))
        return &hlsl_error_type;
      if (length < 1 || length > HLSL_MAX_COMPONENTS)
        return check_bad_type (c, lengths->span, "an array's length must be from 1 to %u",
                               HLSL_MAX_COMPONENTS);
    }
  if (!check_is_storable (c, element, lengths->span))
    return &hlsl_error_type;
  return hlsl_array_type (c->unit, element, (guint32) length);
}

gboolean
check_is_storable (Checker        *c,
                   const HlslType *type,
                   HlslSpan        span)
{
  if (type->kind == HLSL_TYPE_ERROR)
    return FALSE;

  check_complete (c, type, span);
  if (type->kind < HLSL_TYPE_SCALAR)
    check_fail (c, span, "nothing can be stored as '%s'", check_name_of (c, type));
  else if (hlsl_is_unsized (type))
    check_fail (c, span, "the array needs a length");
  else if (type->kind == HLSL_TYPE_STRUCT && !type->record->is_complete)
    check_fail (c, span, "'%s' is not defined yet", check_name_of (c, type));
  else if (type->kind == HLSL_TYPE_STRUCT && type->record->is_interface)
    check_fail (c, span, "'%s' is an interface, which can only be a base", check_name_of (c, type));
  else if (type->weight > HLSL_MAX_COMPONENTS)
    check_fail (c, span, "the type has more than %u components", HLSL_MAX_COMPONENTS);
  else if (type->depth > HLSL_MAX_TYPE_DEPTH)
    check_fail (c, span, "the type nests more than %d levels deep", HLSL_MAX_TYPE_DEPTH);
  else
    return check_member_count (c, type, span);
  return FALSE;
}

gboolean
check_member_count (Checker        *c,
                    const HlslType *type,
                    HlslSpan        span)
{
  if (type->n_members > HLSL_MAX_MEMBERS)
    check_fail (c, span, "the type has more than %d members, with those of the structs inside it",
                HLSL_MAX_MEMBERS);
  return type->n_members <= HLSL_MAX_MEMBERS;
}

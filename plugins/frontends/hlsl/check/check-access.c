/* Reaching into values: fields, swizzles and indices, and which of them can be written. */

#include "checker.h"
#include "intrinsics/intrinsic.h"

HlslExpr *
check_contents (Checker  *c,
                HlslExpr *object)
{
  if (!hlsl_is_object (object->type, HLSL_OBJECT_CONSTANTS))
    return object;
  return check_node (c, HLSL_EXPR_CONTENTS, object->type->element, object->span, object);
}

HlslExpr *
check_field (Checker  *c,
             HlslExpr *object,
             guint     index,
             HlslSpan  span)
{
  HlslExpr *node;

  if (is_error (object))
    return object;

  node = check_node (c, HLSL_EXPR_FIELD, hlsl_type_part (object->type, index), span, object);
  node->field = index;
  return node;
}

/* Reads one of x, y, z, w or of r, g, b, a, from the same set as @first. */
static gboolean
read_lane (const char     **text,
           const char      *first,
           const HlslType  *type,
           guint8          *pick)
{
  const char *set = strchr ("xyzw", *first) != NULL ? "xyzw" : "rgba";
  const char *found = strchr (set, *(*text)++);

  *pick = found != NULL ? (guint8) (found - set) : G_MAXUINT8;
  return *pick < type->columns;
}

/* Reads _m01, which counts from 0, or _12, which counts from 1, in the same way as @first. */
static gboolean
read_cell (const char     **text,
           const char      *first,
           const HlslType  *type,
           guint8          *pick)
{
  gboolean from_zero = first[1] == 'm';
  const char *digits = *text + 1 + from_zero;
  guint row, column;

  if ((*text)[0] != '_' || ((*text)[1] == 'm') != from_zero || digits[0] == '\0' ||
      digits[1] == '\0')
    return FALSE;

  row = (guint) (digits[0] - (from_zero ? '0' : '1'));
  column = (guint) (digits[1] - (from_zero ? '0' : '1'));
  *pick = (guint8) (row * type->columns + column);
  *text = digits + 2;
  return row < type->rows && column < type->columns;
}

static HlslExpr *
check_swizzle (Checker       *c,
               HlslExpr      *object,
               const AstExpr *syntax)
{
  const HlslType *type = object->type;
  const char *first = syntax->name->text, *text = first;
  guint8 picks[4] = { 0 };
  guint n_picks = 0;
  HlslExpr *node;

  while (*text != '\0')
    if (n_picks == 4 ||
        !(type->kind == HLSL_TYPE_MATRIX ? read_cell : read_lane) (&text, first, type,
                                                                   &picks[n_picks++]))
      return check_fail (c, syntax->span, "'%s' is not a swizzle of '%s'", first,
                         check_name_of (c, type));

  node = check_node (c, HLSL_EXPR_SWIZZLE, hlsl_lanes_type (type->scalar, n_picks), syntax->span,
                     object);
  memcpy (node->picks, picks, sizeof picks);
  return node;
}

HlslExpr *
check_no_member (Checker        *c,
                 const HlslType *type,
                 const AstExpr  *syntax)
{
  UmberSuggestion suggestion = { .typed = syntax->name->text };

  if (type->kind == HLSL_TYPE_OBJECT)
    hlsl_suggest_intrinsics (&suggestion, type->object);
  for (const HlslType *each = type; each != NULL && each->kind == HLSL_TYPE_STRUCT;
       each = each->record->base)
    check_suggest_from (&suggestion, each->record->scope);

  return check_fail (c, syntax->span, "'%s' has no member '%s'%s", check_name_of (c, type),
                     syntax->name->text, hlsl_suggest (c->unit, &suggestion));
}

const HlslSymbol *
check_member_symbol (Checker        *c,
                     const HlslType *type,
                     const AstExpr  *syntax)
{
  HlslScope *scope = type->kind == HLSL_TYPE_STRUCT ? type->record->scope : NULL;
  const HlslSymbol *symbol;

  if (scope != NULL && syntax->right != NULL &&
      (scope = check_lookup_scope (c, syntax->right)) == NULL)
    return NULL;

  symbol = scope != NULL ? check_find_member (scope, syntax->name) : NULL;
  if (symbol == NULL)
    check_no_member (c, type, syntax);
  return symbol;
}

HlslExpr *
check_member (Checker       *c,
              const AstExpr *syntax)
{
  HlslExpr *object = check_contents (c, check_expression (c, syntax->left));
  const HlslType *type = object->type;
  const char *name = syntax->name->text;
  const HlslSymbol *symbol;

  if (is_error (object))
    return object;
  if (hlsl_is_pointer (type))
    return check_fail (c, syntax->span, "a buffer pointer has no members; use .Get().%s", name);
  if (hlsl_is_numeric (type))
    return check_swizzle (c, check_settle_large (c, object), syntax);

  if (type->kind == HLSL_TYPE_ARRAY && strcmp (name, "Length") == 0 &&
      (type->object != NULL || c->unit->options->version == 2016))
    return check_new_integer (c, HLSL_UINT, type->length, syntax->span);
  if (type->kind == HLSL_TYPE_OBJECT &&
      ((type->object->abilities & HLSL_CAN_LOAD_LEVEL && strcmp (name, "mips") == 0) ||
       (type->object->abilities & HLSL_CAN_LOAD_SAMPLE && strcmp (name, "sample") == 0)))
    return check_node (c, HLSL_EXPR_SLICE, &hlsl_void_type, syntax->span, object);

  symbol = check_member_symbol (c, type, syntax);
  if (symbol == NULL)
    return check_error (c, syntax->span);
  if (symbol->kind != HLSL_SYMBOL_FIELD)
    return check_symbol_use (c, symbol, syntax);
  return check_field (c, check_subobject (c, object, symbol->type), symbol->variable->index,
                      syntax->span);
}

/* An index keeps its signedness, so that the usual int needs no cast. */
static HlslExpr *
check_subscript (Checker  *c,
                 HlslExpr *index,
                 guint     lanes)
{
  gboolean is_signed = hlsl_is_numeric (index->type) && index->type->scalar == HLSL_INT;

  if (hlsl_is_numeric (index->type) && index->type->components > lanes)
    return check_fail (c, index->span, "the index must be %s, not '%s'",
                       lanes == 1 ? "a scalar" : "shorter", check_name_of (c, index->type));
  return check_convert (c, index, hlsl_lanes_type (is_signed ? HLSL_INT : HLSL_UINT, lanes));
}

static HlslExpr *
check_texel (Checker  *c,
             HlslExpr *image,
             HlslExpr *coordinate,
             HlslExpr *level,
             HlslSpan  span)
{
  coordinate = check_subscript (c, coordinate, hlsl_object_coordinates (image->type->object));
  return check_node (c, HLSL_EXPR_TEXEL, image->type->element, span, image, coordinate, level);
}

/* As in C, an array of one at the end of a struct may stand for more. */
static gboolean
is_open_ended (const HlslExpr *array)
{
  return hlsl_is_unsized (array->type) ||
         (array->type->length == 1 && array->kind == HLSL_EXPR_FIELD &&
          array->field + 1 == array->operands[0]->type->record->n_fields);
}

/* Only a plain number is an error: a named constant may be out of range where that is guarded. */
static void
check_bounds (Checker        *c,
              const HlslExpr *whole,
              const HlslExpr *index)
{
  gint64 number;

  if (c->scope->is_in_template || !check_known_integer (c, index, &number) ||
      (guint64) number < hlsl_type_n_parts (whole->type) || is_open_ended (whole))
    return;

  if (index->kind == HLSL_EXPR_LITERAL)
    hlsl_error (c->unit, index->span, "the index %d is outside '%s'", (gint32) number,
                check_name_of (c, whole->type));
  else if (!c->flow.is_dead)
    hlsl_warn_as (c->unit, "array-bounds", index->span, "the index %d is outside '%s'",
                  (gint32) number, check_name_of (c, whole->type));
}

static HlslExpr *
check_element (Checker       *c,
               const AstExpr *syntax)
{
  HlslExpr *object = check_expression (c, syntax->left);
  HlslExpr *index = check_expression (c, syntax->right);
  const HlslType *type = object->type;
  gboolean is_indexed_object = type->kind == HLSL_TYPE_OBJECT &&
                               type->object->abilities & HLSL_CAN_INDEX;
  HlslExpr *node;

  if (is_error (object) || is_error (index))
    return check_error (c, syntax->span);

  if ((node = check_overloaded_operator (c, HLSL_TOKEN_OPEN_BRACKET,
                                         (HlslExpr *[]) { object, index }, 2, syntax->span)))
    return node;
  if (object->kind == HLSL_EXPR_SLICE && object->n_operands == 2)
    return check_texel (c, object->operands[0], index, object->operands[1], syntax->span);
  if (is_indexed_object && type->object->kind == HLSL_OBJECT_IMAGE)
    return check_texel (c, object, index, NULL, syntax->span);

  index = check_subscript (c, index, 1);
  if (object->kind == HLSL_EXPR_SLICE)
    return check_node (c, HLSL_EXPR_SLICE, &hlsl_void_type, syntax->span, object->operands[0],
                       index);
  if (!is_indexed_object && (type->kind < HLSL_TYPE_VECTOR || type->kind > HLSL_TYPE_ARRAY))
    return check_fail (c, syntax->span, "'%s' cannot be indexed", check_name_of (c, type));

  if (index->is_constant && !is_indexed_object)
    check_bounds (c, object, index);
  return check_node (c, HLSL_EXPR_INDEX, hlsl_type_part (type, 0), syntax->span, object, index);
}

HlslExpr *
check_index (Checker       *c,
             const AstExpr *syntax)
{
  const HlslSymbol *heap = syntax->left->kind == AST_NAME && syntax->left->left == NULL
                             ? check_find_visible (c, syntax->left->name)
                             : NULL;

  if (heap == NULL || heap->kind != HLSL_SYMBOL_HEAP)
    return check_element (c, syntax);
  return check_node (c, HLSL_EXPR_CONVERT, heap->type, syntax->span,
                     check_convert (c, check_subscript (c, check_expression (c, syntax->right), 1),
                                    hlsl_scalar_type (HLSL_UINT)));
}

static const char *
mark_variable (Checker      *c,
               HlslVariable *variable)
{
  if (variable->modifiers & HLSL_MODIFIER_CONST)
    return umber_arena_printf (c->unit->arena, "'%s' is const", variable->name->text);
  if (variable->storage == HLSL_STORAGE_RESOURCE)
    return umber_arena_printf (c->unit->arena, "'%s' is bound by the application",
                               variable->name->text);

  variable->is_written = TRUE;
  return NULL;
}

static gboolean
repeats_a_pick (const HlslExpr *swizzle)
{
  guint seen = 0;

  for (guint i = 0; i < swizzle->type->components; i++)
    seen |= 1u << swizzle->picks[i];
  return (guint) __builtin_popcount (seen) != swizzle->type->components;
}

static const char *
mark_element (Checker        *c,
              const HlslExpr *parent)
{
  const HlslObject *object = parent->type->object;

  if (object == NULL)
    return check_mark_written (c, parent);
  if (object->abilities & HLSL_CAN_WRITE)
    return NULL;
  return umber_arena_printf (c->unit->arena, "a %s is read-only", object->name);
}

const char *
check_mark_written (Checker        *c,
                    const HlslExpr *target)
{
  switch (target->kind)
    {
    case HLSL_EXPR_VARIABLE:
      return mark_variable (c, target->variable);

    case HLSL_EXPR_CONTENTS:
      return hlsl_is_pointer (target->operands[0]->type)
               ? NULL
               : "it is a uniform, which only the application sets";

    case HLSL_EXPR_INDEX:
    case HLSL_EXPR_TEXEL:
      return mark_element (c, target->operands[0]);

    case HLSL_EXPR_SWIZZLE:
      if (repeats_a_pick (target))
        return "the swizzle names a component twice";
      return check_mark_written (c, target->operands[0]);

    case HLSL_EXPR_FIELD:
      if (target->operands[0]->type->record->fields[target->field]->modifiers & HLSL_MODIFIER_CONST)
        return "the field is const";
      return check_mark_written (c, target->operands[0]);

    case HLSL_EXPR_ASSIGN:
    case HLSL_EXPR_UPDATE:
      if (!target->is_postfix)
        return NULL;
      G_GNUC_FALLTHROUGH;
    default:
      return "it is a value, not a variable";
    }
}

gboolean
check_writable (Checker        *c,
                const HlslExpr *target)
{
  const char *obstacle;

  if (is_error (target))
    return FALSE;

  obstacle = check_mark_written (c, target);
  if (obstacle != NULL)
    hlsl_error (c->unit, target->span, "this cannot be written: %s", obstacle);
  return obstacle == NULL;
}

/* Lists in braces and constructors. HLSL flattens both: only the order of the scalars counts. */

#include "checker.h"

static gboolean
objects_line_up (const HlslType *type,
                 guint32         position,
                 const HlslType *part)
{
  for (guint32 i = 0; i < part->components && position + i < type->components; i++)
    {
      const HlslType *wanted = hlsl_type_leaf (type, position + i),
                     *given = hlsl_type_leaf (part, i);

      if ((wanted->holds_object || given->holds_object) && !hlsl_type_equal (wanted, given))
        return FALSE;
    }
  return TRUE;
}

/* The parts have at least as many components as @type. */
HlslExpr *
check_compose (Checker         *c,
               const HlslType  *type,
               HlslExpr       **parts,
               guint            n_parts,
               HlslSpan         span)
{
  guint32 position = 0;

  for (guint i = 0; i < n_parts; position += parts[i++]->type->components)
    {
      const HlslType *part = parts[i]->type;

      if (part->kind == HLSL_TYPE_HEAP_ENTRY)
        {
          parts[i] = check_convert (c, parts[i], hlsl_type_leaf (type, position));
          if (is_error (parts[i]))
            return parts[i];
        }
      else if ((type->holds_object || part->holds_object) && !objects_line_up (type, position, part))
        return check_fail (c, parts[i]->span, "'%s' does not fit at this place in '%s'",
                           check_name_of (c, part), check_name_of (c, type));

      if (hlsl_is_numeric (part) && hlsl_is_literal (part->scalar) && position < type->components)
        {
          HlslScalar scalar = hlsl_type_leaf (type, position)->scalar;

          if (part->components == 1 || hlsl_is_numeric (hlsl_type_innermost (type)))
            parts[i] = check_cast (c, parts[i], hlsl_type_with_scalar (part, scalar),
                                   parts[i]->span);
        }
    }
  return check_new_expression (c, HLSL_EXPR_COMPOSE, type, span, parts, n_parts);
}

typedef struct
{
  HlslExpr **parts;
  guint n_parts;
  guint64 components;
  gboolean failed;
} Flattened;

static void
flatten (Checker       *c,
         const AstExpr *list,
         gboolean       keeps_buffers,
         Flattened     *flat)
{
  for (; list != NULL; list = list->next)
    {
      HlslExpr *part;

      if (list->kind == AST_LIST)
        {
          check_descend (c);
          flatten (c, list->arguments, keeps_buffers, flat);
          check_ascend (c);
          continue;
        }

      part = check_expression (c, list);
      if (!keeps_buffers)
        part = check_contents (c, part);
      if (part->type->kind != HLSL_TYPE_HEAP_ENTRY)
        flat->failed |= !check_is_storable (c, part->type, part->span);
      flat->components += part->type->components;
      umber_arena_append (c->unit->arena, flat->parts, flat->n_parts, part);
    }
}

static HlslExpr *
compose_exactly (Checker        *c,
                 const HlslType *type,
                 Flattened      *flat,
                 HlslSpan        span)
{
  if (flat->failed || !check_is_storable (c, type, span))
    return check_error (c, span);
  if (flat->components != type->components)
    return check_fail (c, span, "'%s' has %u components, but is given %" G_GUINT64_FORMAT,
                       check_name_of (c, type), type->components, flat->components);
  return check_compose (c, type, flat->parts, flat->n_parts, span);
}

HlslExpr *
check_initializer (Checker         *c,
                   const AstExpr   *syntax,
                   const HlslType **type)
{
  gboolean lacks_length = hlsl_is_unsized (*type);
  Flattened flat = { 0 };
  HlslExpr *value;

  if ((*type)->kind == HLSL_TYPE_AUTO)
    {
      value = check_settle (c, check_expression (c, syntax));
      *type = value->type;
    }
  else if (syntax->kind == AST_LIST)
    {
      flatten (c, syntax->arguments, (*type)->holds_object, &flat);
      if (lacks_length)
        {
          guint32 each = MAX ((*type)->element->components, 1);
          guint64 length = CLAMP ((flat.components + each - 1) / each, 1, HLSL_MAX_COMPONENTS + 1);

          *type = hlsl_array_type (c->unit, (*type)->element, (guint32) length);
        }
      value = compose_exactly (c, *type, &flat, syntax->span);
    }
  else
    {
      value = check_expression (c, syntax);
      if (lacks_length && value->type->kind == HLSL_TYPE_ARRAY &&
          hlsl_type_equal (value->type->element, (*type)->element))
        *type = value->type;
      else if (lacks_length && !is_error (value))
        value = check_fail (c, value->span, "an array without a length needs a list to give it one");
      if (syntax->kind == AST_BINARY && syntax->op == HLSL_TOKEN_COMMA && hlsl_is_numeric (*type) &&
          value->type->components == 1 && (*type)->components > 1)
        hlsl_warn_as (c->unit, "comma-in-init", value->span,
                      "only the last of these is used; did you mean '%s(...)'?",
                      check_name_of (c, *type));
      value = check_assigned (c, value, *type);
    }

  if (lacks_length && is_error (value))
    *type = &hlsl_error_type;
  return value;
}

HlslExpr *
check_constructor (Checker        *c,
                   const HlslType *type,
                   const AstExpr  *call)
{
  HlslSpan span = call->left->span;
  Flattened flat = { 0 };

  flatten (c, call->arguments, FALSE, &flat);
  if (flat.failed || type->kind == HLSL_TYPE_ERROR)
    return check_error (c, span);
  if (hlsl_is_object (type, HLSL_OBJECT_RAY_QUERY) && flat.n_parts == 0)
    return check_new_queries (c, type, span);
  if (!hlsl_is_numeric (type) && flat.n_parts == 1)
    return check_cast (c, flat.parts[0], type, span);
  if (!hlsl_is_numeric (type))
    return check_fail (c, span, "'%s' has no constructor; initialize it with a list in braces",
                       check_name_of (c, type));

  if (flat.n_parts == 1 && flat.components == type->components &&
      hlsl_is_numeric (flat.parts[0]->type) && !hlsl_is_grid (type) &&
      flat.parts[0]->type->kind != HLSL_TYPE_MATRIX)
    return check_cast (c, flat.parts[0], type, span);
  return compose_exactly (c, type, &flat, span);
}

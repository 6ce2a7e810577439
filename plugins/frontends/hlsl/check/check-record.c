/* Definitions of structs and enums. */

#include "checker.h"

static const HlslType empty_struct = { HLSL_TYPE_STRUCT, .depth = 1 };

static HlslType *
new_record (Checker    *c,
            const char *name,
            HlslType    blank)
{
  HlslType *type = umber_arena_memdup (c->unit->arena, &blank, sizeof blank);

  type->record = hlsl_new (c->unit, HlslRecord, name, check_new_scope (c));
  type->record->scope->owner = type;
  return type;
}

HlslType *
check_new_struct (Checker    *c,
                  const char *name)
{
  return new_record (c, name, empty_struct);
}

/* The type that an earlier "struct S;" made, or a new one. */
static HlslType *
declare_record (Checker       *c,
                const AstDecl *syntax,
                HlslType       blank)
{
  const HlslSymbol *older = syntax->name != NULL ? check_find_here (c->scope, syntax->name) : NULL;
  HlslType *type;

  if (older != NULL && older->kind == HLSL_SYMBOL_TYPE && older->type->kind == blank.kind &&
      older->type->record != NULL && !older->type->record->is_complete &&
      older->type->record->scope->n_symbols == 0)
    return older->type->record->scope->owner;

  type = new_record (c, syntax->name != NULL ? syntax->name->text : NULL, blank);
  type->record->is_scoped = syntax->is_scoped;
  type->record->is_interface = syntax->is_interface;
  type->record->is_loose = c->unit->options->version < 2021 || syntax->name == NULL;
  check_declare (c, c->scope, HLSL_SYMBOL_TYPE, syntax->name, syntax->span)->type = type;
  return type;
}

/* A field without a name, whose members are the struct's own. */
static void
embed (Checker        *c,
       HlslType       *type,
       const HlslType *part,
       HlslSpan        span)
{
  HlslScope *scope = type->record->scope;

  umber_arena_append (c->unit->arena, scope->imports, scope->n_imports, part->record->scope);
  hlsl_struct_add_field (c->unit, type,
                         hlsl_new (c->unit, HlslVariable, NULL, span, part, HLSL_STORAGE_FIELD,
                                   .annotations = &hlsl_no_annotations));
}

void
check_anonymous_struct (Checker        *c,
                        const HlslType *type,
                        HlslSpan        span)
{
  if (c->function != NULL || c->scope->owner == NULL)
    hlsl_error (c->unit, span, "a struct without a name needs a variable, or a struct around it");
  else if (check_is_storable (c, type, span))
    embed (c, c->scope->owner, type, span);
}

/* Whether any of the @expressions names something of the template around them. */
static gboolean
is_dependent (Checker       *c,
              const AstExpr *expressions)
{
  for (const AstExpr *each = expressions; each != NULL; each = each->next)
    {
      const HlslSymbol *symbol = each->kind == AST_NAME && each->left == NULL
                                   ? check_find_visible (c, each->name)
                                   : NULL;

      if ((symbol != NULL && symbol->scope->is_in_template) ||
          (each->kind == AST_TYPE && is_dependent (c, each->type->name)) ||
          is_dependent (c, each->left) || is_dependent (c, each->right) ||
          is_dependent (c, each->arguments))
        return TRUE;
    }
  return FALSE;
}

/* An interface holds nothing and cannot be called through, so it adds nothing to a struct. */
static void
add_base (Checker       *c,
          HlslType      *type,
          const AstType *syntax)
{
  const HlslType *base = check_type (c, syntax).type;

  if (type->record->is_interface)
    hlsl_error (c->unit, syntax->span, "an interface has no base");
  else if ((base->record != NULL && base->record->is_interface) ||
           !check_is_storable (c, base, syntax->span))
    return;
  else if (base->kind != HLSL_TYPE_STRUCT || base->record == NULL)
    hlsl_error (c->unit, syntax->span, "a base must be a struct, not '%s'", check_name_of (c, base));
  else if (type->record->base != NULL)
    hlsl_error (c->unit, syntax->span, "a struct has one base, besides interfaces");
  else
    {
      type->record->has_dependent_base = c->scope->is_in_template && is_dependent (c, syntax->name);
      embed (c, type, type->record->base = base, syntax->span);
    }
}

gboolean
check_has_subobject (const HlslType *type,
                     const HlslType *part)
{
  const HlslScope *scope = type->kind == HLSL_TYPE_STRUCT ? type->record->scope : NULL;

  for (guint i = 0; type != part && scope != NULL && i < scope->n_imports; i++)
    if (scope->imports[i]->owner != NULL && check_has_subobject (scope->imports[i]->owner, part))
      return TRUE;
  return type == part;
}

HlslExpr *
check_subobject (Checker        *c,
                 HlslExpr       *object,
                 const HlslType *type)
{
  const HlslType *whole = object->type;

  if (whole == type || is_error (object))
    return object;

  for (guint i = 0; whole->kind == HLSL_TYPE_STRUCT && i < whole->record->n_fields; i++)
    if (whole->record->fields[i]->name == NULL &&
        check_has_subobject (hlsl_type_part (whole, i), type))
      return check_subobject (c, check_field (c, object, i, object->span), type);
  return check_fail (c, object->span, "'%s' is not a base of '%s'", check_name_of (c, type),
                     check_name_of (c, whole));
}

void
check_struct_members (Checker       *c,
                      HlslType      *type,
                      const AstDecl *syntax)
{
  Checker outside = *c;

  if (!syntax->has_members)
    return;
  for (const AstType *base = syntax->type; base != NULL; base = base->next)
    add_base (c, type, base);

  c->scope = type->record->scope;
  c->buffer = NULL;
  c->function = NULL;
  check_declarations (c, syntax->members);
  if (syntax->is_interface && type->record->n_fields > 0)
    hlsl_error (c->unit, type->record->fields[0]->span, "an interface has only methods");
  type->record->is_complete = TRUE;
  check_method_bodies (c);

  c->scope = outside.scope;
  c->buffer = outside.buffer;
  c->function = outside.function;
}

static void
declare_enumerator (Checker        *c,
                    HlslScope      *scope,
                    const AstDecl  *syntax,
                    const HlslType *type,
                    gint64          value)
{
  HlslSymbol *symbol = check_declare (c, scope, HLSL_SYMBOL_ENUMERATOR, syntax->name, syntax->span);

  symbol->type = type;
  symbol->value = value;
}

static const HlslType *
check_enum (Checker       *c,
            const AstDecl *syntax)
{
  const HlslType *base = syntax->type != NULL ? check_type (c, syntax->type).type
                                              : hlsl_scalar_type (HLSL_INT);
  HlslScope *outer = c->scope;
  HlslType *type;
  gint64 value = 0;

  if (base->kind != HLSL_TYPE_SCALAR || hlsl_is_float (base->scalar) || base->scalar == HLSL_BOOL)
    {
      if (base->kind != HLSL_TYPE_ERROR)
        hlsl_error (c->unit, syntax->span, "an enum is based on an integer, not on '%s'",
                    check_name_of (c, base));
      base = hlsl_scalar_type (HLSL_INT);
    }

  type = declare_record (c, syntax, *base);
  type->record->is_complete = syntax->has_members;
  c->scope = type->record->scope;
  for (const AstDecl *each = syntax->members; each != NULL; each = each->next)
    {
      guint n_errors = c->unit->n_errors;

      if (each->initializer != NULL)
        check_integer_constant (c, each->initializer, "an enumerator's value", &value);
      declare_enumerator (c, c->scope, each, type, value);
      if (!syntax->is_scoped && c->unit->n_errors == n_errors)
        declare_enumerator (c, outer, each, type, value);
      value = (gint64) ((guint64) value + 1);
    }
  c->scope = outer;
  return type;
}

static const HlslType *
define_here (Checker       *c,
             const AstDecl *definition)
{
  HlslType *type;

  /* Without braces, "struct S" names the S that there is, and only otherwise declares one. */
  for (HlslScope *scope = c->scope; !definition->has_members && scope != NULL; scope = scope->parent)
    {
      const HlslSymbol *symbol = check_find_member (scope, definition->name);

      if (symbol == NULL || symbol->kind != HLSL_SYMBOL_TYPE)
        continue;
      if (symbol->type->record == NULL ||
          !g_str_has_prefix (symbol->type->record->name, symbol->name->text))
        hlsl_error (c->unit, definition->span, "'%s' is a typedef", symbol->name->text);
      return symbol->type;
    }

  check_attributes (c, definition->attributes, ON_OTHER);
  if (definition->kind == AST_ENUM)
    return check_enum (c, definition);

  type = declare_record (c, definition, empty_struct);
  check_struct_members (c, type, definition);
  return type;
}

const HlslType *
check_definition (Checker       *c,
                  const AstDecl *definition)
{
  HlslScope *outer = c->scope;
  const HlslType *type = &hlsl_error_type;

  if (definition->specialized != NULL && definition->has_members)
    hlsl_error (c->unit, definition->span, "a specialization starts with 'template <>'");
  else if (definition->specialized != NULL)
    type = check_qualified_argument (c, definition->specialized).type;
  else if (definition->qualifier == NULL ||
           (c->scope = check_lookup_scope (c, definition->qualifier)) != NULL)
    type = define_here (c, definition);
  c->scope = outer;
  return type;
}

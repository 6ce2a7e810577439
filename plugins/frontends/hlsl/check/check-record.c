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
  check_declare (c, c->scope, HLSL_SYMBOL_TYPE, syntax->name, syntax->span)->type = type;
  return type;
}

static void
add_base (Checker       *c,
          HlslType      *type,
          const AstType *syntax)
{
  const HlslType *base = check_type (c, syntax).type;
  HlslScope *scope = type->record->scope;

  if (!check_is_storable (c, base, syntax->span))
    return;
  if (base->kind != HLSL_TYPE_STRUCT)
    {
      hlsl_error (c->unit, syntax->span, "a base must be a struct, not '%s'",
                  check_name_of (c, base));
      return;
    }

  type->record->base = base;
  umber_arena_append (c->unit->arena, scope->imports, scope->n_imports, base->record->scope);
  hlsl_struct_add_field (c->unit, type,
                         hlsl_new (c->unit, HlslVariable, NULL, syntax->span, base,
                                   HLSL_STORAGE_FIELD, .annotations = &hlsl_no_annotations));
}

void
check_struct_members (Checker       *c,
                      HlslType      *type,
                      const AstDecl *syntax)
{
  Checker outside = *c;

  if (!syntax->has_members)
    return;
  if (syntax->type != NULL)
    add_base (c, type, syntax->type);

  c->scope = type->record->scope;
  c->buffer = NULL;
  c->function = NULL;
  check_declarations (c, syntax->members);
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

const HlslType *
check_definition (Checker       *c,
                  const AstDecl *definition)
{
  HlslType *type;

  if (definition->specialized != NULL)
    return check_qualified_argument (c, definition->specialized).type;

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

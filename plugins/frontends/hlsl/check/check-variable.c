/* Variables, and where each kind of them lives. */

#include "checker.h"

HlslVariable *
check_new_variable (Checker       *c,
                    const AstDecl *syntax,
                    Qualified      base,
                    Subject        subject)
{
  HlslVariable *variable = hlsl_new (c->unit, HlslVariable, syntax->name, syntax->span);

  if (subject != ON_PARAMETER && subject != ON_FUNCTION)
    check_complete (c, base.type, syntax->span);
  variable->type = check_lengths (c, base.type, syntax->lengths);
  variable->modifiers = check_majorness (c, base.modifiers);
  variable->annotations = syntax->annotations;
  variable->attributes = check_attributes (c, syntax->attributes, subject);

  if (subject != ON_PARAMETER && base.modifiers & (HLSL_MODIFIER_IN | HLSL_MODIFIER_OUT))
    hlsl_error (c->unit, syntax->span, "only a parameter is in or out");
  if (subject == ON_FUNCTION && base.modifiers & (HLSL_MODIFIER_UNIFORM | HLSL_MODIFIER_GROUPSHARED))
    hlsl_error (c->unit, syntax->span, "a function cannot be uniform or groupshared");
  if (syntax->annotations->bits != NULL &&
      (subject != ON_FIELD || base.modifiers & HLSL_MODIFIER_STATIC))
    hlsl_error (c->unit, syntax->annotations->bits->span,
                "only a struct's field can be a bit field");
  if (syntax->annotations->has_offset && (c->buffer == NULL || subject != ON_GLOBAL))
    hlsl_error (c->unit, syntax->annotations->register_span, "packoffset applies only in a cbuffer");
  return variable;
}

HlslSymbol *
check_declare_variable (Checker        *c,
                        HlslSymbolKind  kind,
                        HlslVariable   *variable)
{
  HlslSymbol *symbol = check_declare (c, c->scope, kind, variable->name, variable->span);

  symbol->variable = variable;
  return symbol;
}

void
check_add_global (Checker      *c,
                  HlslVariable *variable,
                  HlslStorage   storage)
{
  variable->storage = storage;
  variable->index = c->program->n_globals;
  umber_arena_append (c->unit->arena, c->program->globals, c->program->n_globals, variable);
}

void
check_require_storable (Checker      *c,
                        HlslVariable *variable)
{
  if (!check_is_storable (c, variable->type, variable->span))
    variable->type = &hlsl_error_type;
}

static void
initialize (Checker       *c,
            HlslVariable  *variable,
            const AstExpr *initializer)
{
  if (initializer == NULL ||
      !(hlsl_is_unsized (variable->type) || variable->type->kind == HLSL_TYPE_AUTO))
    check_require_storable (c, variable);
  if (initializer == NULL && variable->type->holds_query)
    variable->initializer = check_new_queries (c, variable->type, variable->span);
  if (initializer == NULL)
    return;

  variable->initializer = check_initializer (c, initializer, &variable->type);
  if (variable->type->kind < HLSL_TYPE_SCALAR)
    check_require_storable (c, variable);
  if (variable->modifiers & HLSL_MODIFIER_CONST)
    variable->constant = hlsl_evaluate (c->evaluator, variable->initializer);
}

static void
check_uniform (Checker       *c,
               HlslVariable  *variable,
               const AstDecl *syntax)
{
  HlslVariable *buffer = check_uniform_buffer (c, syntax);

  initialize (c, variable, syntax->initializer);
  if (syntax->initializer != NULL)
    hlsl_warn_as (c->unit, "ignored-initializer", syntax->span,
                  "'%s' is a uniform, so its initializer is ignored; make it static",
                  variable->name->text);

  variable->storage = HLSL_STORAGE_FIELD;
  hlsl_struct_add_field (c->unit, buffer->type->element->record->scope->owner, variable);
  check_member_count (c, buffer->type->element, syntax->span);
  check_declare_variable (c, HLSL_SYMBOL_UNIFORM, variable)->buffer = buffer;
}

static void
check_spec_constant (Checker       *c,
                     HlslVariable  *variable,
                     const AstDecl *syntax)
{
  variable->modifiers |= HLSL_MODIFIER_CONST;
  initialize (c, variable, syntax->initializer);
  if (variable->constant == UMBER_NONE &&
      (variable->initializer == NULL || !is_error (variable->initializer)))
    hlsl_error (c->unit, syntax->span, "a specialization constant needs a constant as its default");

  /* The default is not its value. */
  variable->lowered = variable->constant;
  variable->constant = UMBER_NONE;
  check_add_global (c, variable, HLSL_STORAGE_SPEC_CONSTANT);
  check_declare_variable (c, HLSL_SYMBOL_VARIABLE, variable);
}

/* DXC lays a cbuffer out with its groupshared variables, so applications leave room for them. */
static void
reserve_room (Checker            *c,
              const HlslVariable *variable)
{
  HlslVariable *field = umber_arena_memdup (c->unit->arena, variable, sizeof *variable);

  field->storage = HLSL_STORAGE_FIELD;
  hlsl_struct_add_field (c->unit, c->buffer->type->element->record->scope->owner, field);
}

static void
check_static (Checker       *c,
              HlslVariable  *variable,
              const AstDecl *syntax)
{
  gboolean is_shared = (variable->modifiers & HLSL_MODIFIER_GROUPSHARED) != 0;

  if (variable->modifiers & (HLSL_MODIFIER_UNIFORM | HLSL_MODIFIER_EXTERN))
    hlsl_error (c->unit, syntax->span,
                "a static or groupshared variable cannot be uniform or extern");
  if (is_shared && variable->type->holds_object)
    hlsl_error (c->unit, syntax->span, "a groupshared variable cannot hold a resource");
  if (is_shared && syntax->initializer != NULL)
    hlsl_warn_as (c->unit, "ignored-initializer", syntax->span,
                  "the initializer of a groupshared variable is ignored");

  /* A member may get its length with its value, outside its struct. */
  if (syntax->initializer != NULL || c->scope->owner == NULL || !hlsl_is_unsized (variable->type) ||
      variable->type->holds_object)
    initialize (c, variable, syntax->initializer);
  if (is_shared)
    variable->constant = UMBER_NONE;
  if (is_shared && c->buffer != NULL && !variable->type->holds_object)
    reserve_room (c, variable);
  check_add_global (c, variable, is_shared ? HLSL_STORAGE_GROUPSHARED : HLSL_STORAGE_STATIC);
  check_declare_variable (c, HLSL_SYMBOL_VARIABLE, variable);
}

static void
check_global (Checker       *c,
              HlslVariable  *variable,
              const AstDecl *syntax)
{
  const HlslType *type = variable->type;

  if (type->kind == HLSL_TYPE_ERROR)
    check_declare_variable (c, HLSL_SYMBOL_VARIABLE, variable);
  else if (type->kind == HLSL_TYPE_STRING && syntax->initializer != NULL)
    {
      variable->initializer = check_convert (c, check_expression (c, syntax->initializer), type);
      check_declare_variable (c, HLSL_SYMBOL_VARIABLE, variable);
    }
  else if (variable->modifiers & (HLSL_MODIFIER_STATIC | HLSL_MODIFIER_GROUPSHARED))
    check_static (c, variable, syntax);
  else if (type->holds_object)
    check_resource (c, variable, syntax);
  else if (type->kind == HLSL_TYPE_SCALAR &&
           hlsl_find_attribute (variable->attributes, HLSL_ATTRIBUTE_CONSTANT_ID))
    check_spec_constant (c, variable, syntax);
  else if (type->kind != HLSL_TYPE_STRUCT || !check_attributed_block (c, variable))
    check_uniform (c, variable, syntax);

  check_attribute_subjects (c, variable,
                            variable->storage == HLSL_STORAGE_FIELD && c->buffer != NULL);
}

static void
check_bit_field (Checker       *c,
                 HlslVariable  *field,
                 const AstExpr *width)
{
  const HlslType *type = field->type;
  gint64 bits;

  if (type->kind == HLSL_TYPE_ERROR ||
      !check_integer_constant (c, width, "a bit field's width", &bits))
    return;

  if (c->unit->options->version < 2021)
    hlsl_error (c->unit, width->span, "bit fields need HLSL 2021");
  else if (type->kind != HLSL_TYPE_SCALAR || hlsl_is_float (type->scalar) ||
           type->scalar == HLSL_BOOL)
    hlsl_error (c->unit, field->span, "a bit field is an integer, not '%s'",
                check_name_of (c, type));
  else if (bits < 1 || bits > hlsl_scalar_bits (type->scalar))
    hlsl_error (c->unit, width->span, "this bit field has 1 to %u bits",
                hlsl_scalar_bits (type->scalar));
  else
    field->bits = (guint) bits;
}

static void
check_struct_member (Checker       *c,
                     HlslVariable  *variable,
                     const AstDecl *syntax)
{
  if (variable->modifiers & HLSL_MODIFIER_STATIC)
    {
      check_static (c, variable, syntax);
      return;
    }

  if (syntax->initializer != NULL)
    hlsl_error (c->unit, syntax->span, "a field has no initializer");
  if (variable->modifiers &
      (HLSL_MODIFIER_UNIFORM | HLSL_MODIFIER_EXTERN | HLSL_MODIFIER_GROUPSHARED))
    hlsl_error (c->unit, syntax->span, "a field cannot be uniform, extern or groupshared");

  check_require_storable (c, variable);
  if (syntax->annotations->bits != NULL)
    check_bit_field (c, variable, syntax->annotations->bits);
  variable->storage = HLSL_STORAGE_FIELD;
  hlsl_struct_add_field (c->unit, c->scope->owner, variable);
  check_declare_variable (c, HLSL_SYMBOL_FIELD, variable)->type = c->scope->owner;
}

/* The definition of a static member outside its struct: "const float S::pi = 3.14;". */
static void
check_member_definition (Checker       *c,
                         const AstDecl *syntax)
{
  HlslScope *outer = c->scope;
  HlslScope *home = check_lookup_scope (c, syntax->qualifier);
  const HlslSymbol *symbol = home != NULL ? check_find_here (home, syntax->name) : NULL;

  if (symbol != NULL && symbol->kind == HLSL_SYMBOL_VARIABLE &&
      symbol->variable->storage == HLSL_STORAGE_STATIC &&
      (symbol->variable->initializer == NULL || syntax->initializer == NULL))
    {
      c->scope = check_member_scope (c, home);
      if (hlsl_is_unsized (symbol->variable->type) && syntax->lengths != NULL &&
          syntax->lengths->kind != AST_UNSIZED)
        symbol->variable->type = check_lengths (c, hlsl_type_innermost (symbol->variable->type),
                                                syntax->lengths);
      initialize (c, symbol->variable, syntax->initializer);
      c->scope = outer;

      /* It is initialized here, after all that its initializer may use. */
      c->program->globals[symbol->variable->index] = NULL;
      check_add_global (c, symbol->variable, HLSL_STORAGE_STATIC);
    }
  else if (home != NULL)
    hlsl_error (c->unit, syntax->span, "'%s' is not a static member that lacks a value",
                syntax->name->text);
}

static HlslStmt *
check_local (Checker       *c,
             HlslVariable  *variable,
             const AstDecl *syntax)
{
  if (variable->modifiers &
      (HLSL_MODIFIER_UNIFORM | HLSL_MODIFIER_EXTERN | HLSL_MODIFIER_GROUPSHARED))
    hlsl_error (c->unit, syntax->span, "a local variable cannot be uniform, extern or groupshared");
  if ((variable->modifiers & (HLSL_MODIFIER_CONST | HLSL_MODIFIER_STATIC)) == HLSL_MODIFIER_CONST &&
      syntax->initializer == NULL)
    hlsl_warn_as (c->unit, "default-const-init", syntax->span, "the const '%s' never gets a value",
                  variable->name->text);

  if (variable->modifiers & HLSL_MODIFIER_STATIC)
    variable->storage = HLSL_STORAGE_LOCAL_STATIC;

  /* As in C, the name is in scope in its own initializer. Used there, it needs memory. */
  check_declare_variable (c, HLSL_SYMBOL_VARIABLE, variable);
  initialize (c, variable, syntax->initializer);
  variable->sees_itself = variable->is_used;

  return hlsl_new (c->unit, HlslStmt, HLSL_STMT_DECLARE, .location = syntax->span.location,
                   .variable = variable);
}

HlslStmt *
check_variable (Checker       *c,
                const AstDecl *syntax,
                Qualified      base)
{
  if (syntax->qualifier != NULL)
    check_member_definition (c, syntax);
  else if (c->function != NULL)
    return check_local (c, check_new_variable (c, syntax, base, ON_LOCAL), syntax);
  else if (c->scope->owner != NULL)
    check_struct_member (c, check_new_variable (c, syntax, base, ON_FIELD), syntax);
  else
    check_global (c, check_new_variable (c, syntax, base, ON_GLOBAL), syntax);
  return NULL;
}

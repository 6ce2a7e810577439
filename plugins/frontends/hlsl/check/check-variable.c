/* Variables, and where each kind of them lives. */

#include "checker.h"

#define MAX_GROUP_SIZE 4096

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

static HlslSymbol *
declare (Checker        *c,
         HlslSymbolKind  kind,
         HlslVariable   *variable)
{
  HlslSymbol *symbol = check_declare (c, c->scope, kind, variable->name, variable->span);

  symbol->variable = variable;
  return symbol;
}

static void
add_global (Checker      *c,
            HlslVariable *variable,
            HlslStorage   storage)
{
  variable->storage = storage;
  variable->index = c->program->n_globals;
  umber_arena_append (c->unit->arena, c->program->globals, c->program->n_globals, variable);
}

static void
require_storable (Checker      *c,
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
    require_storable (c, variable);
  if (initializer == NULL)
    return;

  variable->initializer = check_initializer (c, initializer, &variable->type);
  if (variable->type->kind < HLSL_TYPE_SCALAR)
    require_storable (c, variable);
  if (variable->modifiers & HLSL_MODIFIER_CONST)
    variable->constant = hlsl_evaluate (c->evaluator, variable->initializer);
}

/* An attribute that its variable cannot honour is an error, since dropping it would move data. */
static void
check_attribute_subjects (Checker            *c,
                          const HlslVariable *variable,
                          gboolean            is_uniform)
{
  const HlslType *type = hlsl_type_innermost (variable->type);
  gboolean is_bound = variable->storage == HLSL_STORAGE_RESOURCE && variable != c->push_constants;
  gboolean is_group = type->kind == HLSL_TYPE_STRUCT && type->holds_object &&
                      !(variable->modifiers & HLSL_MODIFIER_STATIC);
  gboolean is_image = is_bound && hlsl_is_object (type, HLSL_OBJECT_IMAGE);
  gboolean is_subpass = is_image && type->object->dimension == UMBER_DIMENSION_SUBPASS;

  if (type->kind == HLSL_TYPE_ERROR)
    return;

  for (const HlslAttribute *each = variable->attributes; each != NULL; each = each->next)
    {
      const char *wanted = NULL;

      if (each->kind == HLSL_ATTRIBUTE_BINDING && !is_bound && !is_group)
        wanted = "a resource or a cbuffer";
      else if (each->kind == HLSL_ATTRIBUTE_COUNTER_BINDING &&
               !(is_bound && type->object->abilities & HLSL_HAS_COUNTER))
        wanted = "a buffer with a counter";
      else if (each->kind == HLSL_ATTRIBUTE_IMAGE_FORMAT && !is_image)
        wanted = "a texture or a typed buffer";
      else if (each->kind == HLSL_ATTRIBUTE_INPUT_ATTACHMENT && !is_subpass)
        wanted = "a subpass input";
      else if (each->kind == HLSL_ATTRIBUTE_OFFSET && !is_uniform)
        wanted = "a member of a struct or a cbuffer";
      else if (each->kind == HLSL_ATTRIBUTE_PUSH_CONSTANT && variable != c->push_constants)
        wanted = "one global struct";
      else if (each->kind == HLSL_ATTRIBUTE_CONSTANT_ID &&
               variable->storage != HLSL_STORAGE_SPEC_CONSTANT)
        wanted = "a global scalar that is not static";

      if (wanted != NULL)
        hlsl_error (c->unit, each->span, "this attribute applies only to %s", wanted);
    }

  if (is_subpass &&
      hlsl_find_attribute (variable->attributes, HLSL_ATTRIBUTE_INPUT_ATTACHMENT) == NULL)
    hlsl_error (c->unit, variable->span, "a subpass input needs a vk::input_attachment_index");
}

static void
add_resource (Checker      *c,
              HlslVariable *variable)
{
  const HlslObject *object = hlsl_type_innermost (variable->type)->object;
  char register_class = variable->annotations->register_class;

  add_global (c, variable, HLSL_STORAGE_RESOURCE);
  if (c->push_constants == NULL && hlsl_is_object (variable->type, HLSL_OBJECT_CONSTANTS) &&
      hlsl_find_attribute (variable->attributes, HLSL_ATTRIBUTE_PUSH_CONSTANT) != NULL)
    c->push_constants = variable;
  else if (register_class != 0 && register_class != object->register_class)
    hlsl_error (c->unit, variable->annotations->register_span,
                "a %s takes a '%c' register, not a '%c' one", object->name, object->register_class,
                register_class);
}

/* The variable behind a cbuffer. Its struct grows as the members are declared. */
static HlslVariable *
new_buffer (Checker       *c,
            const AstDecl *syntax,
            HlslName      *name)
{
  HlslType *contents = check_new_struct (c, name->text);
  HlslVariable *buffer = hlsl_new (c->unit, HlslVariable, name, syntax->span);

  contents->record->is_complete = TRUE;
  buffer->type = hlsl_object_type (c->unit, hlsl_constants_object (syntax->is_texture), contents);
  buffer->annotations = syntax->kind == AST_BUFFER ? syntax->annotations : &hlsl_no_annotations;
  return buffer;
}

void
check_buffer (Checker       *c,
              const AstDecl *syntax)
{
  HlslVariable *outer = c->buffer;
  HlslVariable *buffer = new_buffer (c, syntax, syntax->name);

  buffer->attributes = check_attributes (c, syntax->attributes, ON_GLOBAL);
  c->buffer = buffer;
  check_declarations (c, syntax->members);
  c->buffer = outer;

  /* It is bound after the resources inside it, and not at all if it has nothing else. */
  if (buffer->type->element->record->n_fields > 0)
    {
      add_resource (c, buffer);
      check_attribute_subjects (c, buffer, FALSE);
    }
}

static void
check_uniform (Checker       *c,
               HlslVariable  *variable,
               const AstDecl *syntax)
{
  HlslVariable *buffer = c->buffer != NULL ? c->buffer : c->program->loose_globals;

  if (buffer == NULL)
    {
      buffer = c->program->loose_globals = new_buffer (c, syntax, hlsl_intern (c->unit, "$Globals"));
      add_resource (c, buffer);
    }

  initialize (c, variable, syntax->initializer);
  if (syntax->initializer != NULL)
    hlsl_warn (c->unit, syntax->span,
               "'%s' is a uniform, so its initializer is ignored; make it static",
               variable->name->text);

  variable->storage = HLSL_STORAGE_FIELD;
  hlsl_struct_add_field (c->unit, buffer->type->element->record->scope->owner, variable);
  declare (c, HLSL_SYMBOL_UNIFORM, variable)->buffer = buffer;
}

static void
check_push_constants (Checker      *c,
                      HlslVariable *variable)
{
  require_storable (c, variable);
  if (variable->type->kind == HLSL_TYPE_ERROR)
    return;

  variable->type = hlsl_object_type (c->unit, hlsl_constants_object (FALSE), variable->type);
  add_resource (c, variable);
  check_declare (c, c->scope, HLSL_SYMBOL_UNIFORM, variable->name, variable->span)->buffer =
    variable;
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
  add_global (c, variable, HLSL_STORAGE_SPEC_CONSTANT);
  declare (c, HLSL_SYMBOL_VARIABLE, variable);
}

/* Vulkan has no structs of resources. Each part of a global one is a resource of its own, with the
 * next binding, and the struct is a static that is made of them. */
static HlslExpr *
split_resources (Checker        *c,
                 HlslVariable   *group,
                 const HlslType *type,
                 const char     *name,
                 guint          *offset)
{
  guint n_parts = hlsl_type_n_parts (type);
  HlslVariable *resource;
  HlslExpr **parts;

  if (hlsl_type_innermost (type)->kind == HLSL_TYPE_OBJECT)
    {
      resource = hlsl_new (c->unit, HlslVariable, hlsl_intern (c->unit, name), group->span, type,
                           .annotations = group->annotations, .attributes = group->attributes,
                           .group = group, .group_offset = *offset);
      *offset += type->components;
      add_global (c, resource, HLSL_STORAGE_RESOURCE);
      return check_variable_use (c, resource, group->span);
    }

  if (!type->holds_object || type->components > MAX_GROUP_SIZE)
    {
      if (type->kind != HLSL_TYPE_ERROR)
        hlsl_unsupported (c->unit, group->span,
                          type->holds_object ? "global structs of so many resources"
                                             : "global structs that mix resources and data");
      return check_error (c, group->span);
    }

  parts = umber_arena_new0 (c->unit->arena, HlslExpr *, n_parts);
  for (guint i = 0; i < n_parts; i++)
    {
      const char *field = type->kind == HLSL_TYPE_STRUCT
                            ? hlsl_variable_name (type->record->fields[i])
                            : NULL;
      const char *part = type->kind == HLSL_TYPE_ARRAY
                           ? umber_arena_printf (c->unit->arena, "%s[%u]", name, i)
                         : field != NULL ? umber_arena_printf (c->unit->arena, "%s.%s", name, field)
                                         : name;

      parts[i] = split_resources (c, group, hlsl_type_part (type, i), part, offset);
      if (is_error (parts[i]))
        return parts[i];
    }
  return check_new_expression (c, HLSL_EXPR_COMPOSE, type, group->span, parts, n_parts);
}

static void
check_resource (Checker       *c,
                HlslVariable  *variable,
                const AstDecl *syntax)
{
  if (hlsl_type_innermost (variable->type)->kind != HLSL_TYPE_OBJECT)
    {
      require_storable (c, variable);
      variable->initializer = split_resources (c, variable, variable->type, variable->name->text,
                                               &(guint) { 0 });
      variable->modifiers |= HLSL_MODIFIER_CONST;
      c->program->has_groups = TRUE;
      add_global (c, variable, HLSL_STORAGE_STATIC);
    }
  else if (syntax->initializer != NULL)
    hlsl_error (c->unit, syntax->span, "a global resource has no initializer, unless it is static");
  else if (hlsl_is_unsized (variable->type) || check_is_storable (c, variable->type, syntax->span))
    add_resource (c, variable);

  /* In a cbuffer that has a register, Direct3D and DXC's Vulkan output bind it differently. */
  if (c->buffer != NULL && variable->annotations->register_class == 0 &&
      hlsl_find_attribute (variable->attributes, HLSL_ATTRIBUTE_BINDING) == NULL &&
      (c->buffer->annotations->register_class != 0 || c->buffer->attributes != NULL))
    hlsl_unsupported (c->unit, syntax->span,
                      "resources without a register inside a cbuffer that has one");
  declare (c, HLSL_SYMBOL_VARIABLE, variable);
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
  if (is_shared && c->buffer != NULL)
    hlsl_error (c->unit, syntax->span, "a cbuffer cannot hold a groupshared variable");
  if (is_shared && syntax->initializer != NULL)
    hlsl_warn (c->unit, syntax->span, "the initializer of a groupshared variable is ignored");

  initialize (c, variable, syntax->initializer);
  if (is_shared)
    variable->constant = UMBER_NONE;
  add_global (c, variable, is_shared ? HLSL_STORAGE_GROUPSHARED : HLSL_STORAGE_STATIC);
  declare (c, HLSL_SYMBOL_VARIABLE, variable);
}

static void
check_global (Checker       *c,
              HlslVariable  *variable,
              const AstDecl *syntax)
{
  const HlslType *type = variable->type;

  if (type->kind == HLSL_TYPE_ERROR)
    declare (c, HLSL_SYMBOL_VARIABLE, variable);
  else if (type->kind == HLSL_TYPE_STRING && syntax->initializer != NULL)
    {
      variable->initializer = check_convert (c, check_expression (c, syntax->initializer), type);
      declare (c, HLSL_SYMBOL_VARIABLE, variable);
    }
  else if (variable->modifiers & (HLSL_MODIFIER_STATIC | HLSL_MODIFIER_GROUPSHARED))
    check_static (c, variable, syntax);
  else if (type->holds_object)
    check_resource (c, variable, syntax);
  else if (type->kind == HLSL_TYPE_SCALAR &&
           hlsl_find_attribute (variable->attributes, HLSL_ATTRIBUTE_CONSTANT_ID))
    check_spec_constant (c, variable, syntax);
  else if (type->kind == HLSL_TYPE_STRUCT &&
           hlsl_find_attribute (variable->attributes, HLSL_ATTRIBUTE_PUSH_CONSTANT))
    check_push_constants (c, variable);
  else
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

  require_storable (c, variable);
  if (syntax->annotations->bits != NULL)
    check_bit_field (c, variable, syntax->annotations->bits);
  variable->storage = HLSL_STORAGE_FIELD;
  hlsl_struct_add_field (c->unit, c->scope->owner, variable);
  declare (c, HLSL_SYMBOL_FIELD, variable)->type = c->scope->owner;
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
      initialize (c, symbol->variable, syntax->initializer);
      c->scope = outer;

      /* It is initialized here, after all that its initializer may use. */
      c->program->globals[symbol->variable->index] = NULL;
      add_global (c, symbol->variable, HLSL_STORAGE_STATIC);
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
    hlsl_warn (c->unit, syntax->span, "the const '%s' never gets a value", variable->name->text);

  if (variable->modifiers & HLSL_MODIFIER_STATIC)
    variable->storage = HLSL_STORAGE_LOCAL_STATIC;

  /* As in C, the name is in scope in its own initializer. Used there, it needs memory. */
  declare (c, HLSL_SYMBOL_VARIABLE, variable);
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

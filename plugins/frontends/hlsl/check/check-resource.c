/* Globals that the application binds: resources, structs of them, and blocks of uniforms. */

#include "checker.h"

#define MAX_GROUP_SIZE 4096

static gboolean
is_shader_record (const HlslVariable *variable)
{
  return hlsl_find_attribute (variable->attributes, HLSL_ATTRIBUTE_SHADER_RECORD) != NULL;
}

/* An attribute that its variable cannot honour is an error, since dropping it would move data. */
void
check_attribute_subjects (Checker            *c,
                          const HlslVariable *variable,
                          gboolean            is_uniform)
{
  const HlslType *type = hlsl_type_innermost (variable->type);
  gboolean is_bound = variable->storage == HLSL_STORAGE_RESOURCE && variable != c->push_constants &&
                      !is_shader_record (variable);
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
      else if (each->kind == HLSL_ATTRIBUTE_COMBINED_SAMPLER &&
               !(is_bound && (type->object->kind == HLSL_OBJECT_SAMPLER ||
                              type->object->abilities & HLSL_CAN_SAMPLE)))
        wanted = "a sampler, or a texture that can be sampled";
      else if (each->kind == HLSL_ATTRIBUTE_SHADER_RECORD &&
               (variable == c->push_constants ||
                !hlsl_is_object (variable->type, HLSL_OBJECT_CONSTANTS)))
        wanted = "a cbuffer or a global struct";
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
}

/* As in Direct3D 9, a texture and its sampler may have one register. */
static gboolean
takes_register (const HlslObject *object,
                char              register_class)
{
  gboolean is_sampled = object->kind == HLSL_OBJECT_SAMPLER || object->abilities & HLSL_CAN_SAMPLE;

  return register_class == object->register_class ||
         (is_sampled && (register_class == 's' || register_class == 't'));
}

static void
add_resource (Checker      *c,
              HlslVariable *variable)
{
  const HlslObject *object = hlsl_type_innermost (variable->type)->object;
  char register_class = variable->annotations->register_class;

  check_add_global (c, variable, HLSL_STORAGE_RESOURCE);
  if (c->push_constants == NULL && hlsl_is_object (variable->type, HLSL_OBJECT_CONSTANTS) &&
      hlsl_find_attribute (variable->attributes, HLSL_ATTRIBUTE_PUSH_CONSTANT) != NULL)
    c->push_constants = variable;
  else if (register_class != 0 && !takes_register (object, register_class))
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

HlslVariable *
check_uniform_buffer (Checker       *c,
                      const AstDecl *syntax)
{
  if (c->buffer == NULL && c->program->loose_globals == NULL)
    {
      c->program->loose_globals = new_buffer (c, syntax, hlsl_intern (c->unit, "$Globals"));
      add_resource (c, c->program->loose_globals);
    }
  return c->buffer != NULL ? c->buffer : c->program->loose_globals;
}

gboolean
check_attributed_block (Checker      *c,
                        HlslVariable *variable)
{
  if (hlsl_find_attribute (variable->attributes, HLSL_ATTRIBUTE_PUSH_CONSTANT) == NULL &&
      !is_shader_record (variable))
    return FALSE;

  check_require_storable (c, variable);
  if (variable->type->kind == HLSL_TYPE_ERROR)
    return TRUE;
  variable->type = hlsl_object_type (c->unit, hlsl_constants_object (FALSE), variable->type);
  add_resource (c, variable);
  check_declare (c, c->scope, HLSL_SYMBOL_UNIFORM, variable->name, variable->span)->buffer =
    variable;
  return TRUE;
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
      check_add_global (c, resource, HLSL_STORAGE_RESOURCE);
      return check_variable_use (c, resource, group->span);
    }

  if (!type->holds_object || type->components > MAX_GROUP_SIZE)
    {
      if (type->holds_object)
        hlsl_error (c->unit, group->span, "a global struct holds more than %d resources",
                    MAX_GROUP_SIZE);
      else if (type->kind != HLSL_TYPE_ERROR)
        hlsl_unsupported (c->unit, group->span, "global structs that mix resources and data");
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

void
check_resource (Checker       *c,
                HlslVariable  *variable,
                const AstDecl *syntax)
{
  if (variable->type->holds_query)
    hlsl_error (c->unit, syntax->span, "a global ray query must be static");
  else if (hlsl_is_object (hlsl_type_innermost (variable->type), HLSL_OBJECT_STREAM))
    hlsl_error (c->unit, syntax->span, "a stream is a parameter of a geometry shader, not a global");
  else if (hlsl_type_innermost (variable->type)->kind != HLSL_TYPE_OBJECT)
    {
      check_require_storable (c, variable);
      variable->initializer = split_resources (c, variable, variable->type, variable->name->text,
                                               &(guint) { 0 });
      variable->modifiers |= HLSL_MODIFIER_CONST;
      c->program->has_groups = TRUE;
      check_add_global (c, variable, HLSL_STORAGE_STATIC);
    }
  else if (syntax->initializer != NULL)
    hlsl_error (c->unit, syntax->span, "a global resource has no initializer, unless it is static");
  else if (hlsl_is_unsized (variable->type) || check_is_storable (c, variable->type, syntax->span))
    add_resource (c, variable);

  check_declare_variable (c, HLSL_SYMBOL_VARIABLE, variable);
}

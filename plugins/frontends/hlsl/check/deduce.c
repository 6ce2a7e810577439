/* Matches the syntax of a template's parameters against types, and against other such syntax. */

#include "template.h"

typedef struct
{
  Checker *c;
  const HlslTemplate *template;
  Argument *arguments;
  guint n_stated; /* these first ones are not deduced */
} Deduction;

gboolean
arguments_equal (const Argument *a,
                 const Argument *b,
                 guint           count)
{
  for (guint i = 0; i < count; i++)
    if (a[i].is_value != b[i].is_value || a[i].is_const != b[i].is_const ||
        a[i].template != b[i].template ||
        (a[i].is_value ? a[i].value != b[i].value : !hlsl_type_equal (a[i].type, b[i].type)))
      return FALSE;
  return TRUE;
}

gsize
arguments_hash (const Argument *arguments,
                guint           count)
{
  gsize key = 0;

  for (const Argument *each = arguments; each < arguments + count; each++)
    key = hlsl_mix_key (key + GPOINTER_TO_SIZE (each->template),
                        each->is_value ? (gsize) each->value : hlsl_type_hash (each->type));
  return key;
}

/* A type that is only a name stands as that name. */
static const AstExpr *
unwrap (const AstExpr *pattern)
{
  return pattern->kind == AST_TYPE && pattern->type->lengths == NULL && pattern->type->name != NULL
           ? pattern->type->name : pattern;
}

/* Which parameter @pattern is, or -1. */
static int
find_parameter (const HlslTemplate *template,
                const AstExpr      *pattern)
{
  int index = 0;

  if (pattern->kind != AST_NAME || pattern->left != NULL)
    return -1;
  for (const AstDecl *each = template->syntax->members; each != NULL; each = each->next, index++)
    if (each->name == pattern->name)
      return index;
  return -1;
}

static Argument
number (gint64 value)
{
  return (Argument) { hlsl_scalar_type (HLSL_INT), value, TRUE };
}

/* The arguments that made @type, if it is an instance of the template @name. */
static guint
take_apart (const HlslType  *type,
            const HlslName  *name,
            Argument        *room,
            const Argument **arguments)
{
  g_assert (type != NULL);
  for (const HlslType *each = type; each != NULL && each->record != NULL;
       each = each->record->base)
    if (each->record->specimen != NULL &&
        ast_named_by (each->record->specimen->template->syntax)->name == name)
      {
        *arguments = each->record->specimen->arguments;
        return each->record->specimen->template->n_parameters;
      }

  *arguments = room;
  if (type->object != NULL)
    {
      room[0] = (Argument) { type->element };
      room[type->element != NULL] = number (type->length);
      return strcmp (name->text, type->object->name) == 0 ? 1 + (type->element != NULL) : 0;
    }

  room[0] = (Argument) { hlsl_scalar_type (type->scalar) };
  room[1] = number (type->kind == HLSL_TYPE_MATRIX ? type->rows : type->columns);
  room[2] = number (type->columns);
  if (type->kind == HLSL_TYPE_VECTOR)
    return strcmp (name->text, "vector") == 0 ? 2 : 0;
  return type->kind == HLSL_TYPE_MATRIX && strcmp (name->text, "matrix") == 0 ? 3 : 0;
}

static gboolean match_list (Deduction *d, const AstExpr *patterns, const Argument *given,
                            guint n_given);
static gboolean match (Deduction *d, const AstExpr *pattern, Argument given);

/* @lengths are those of a declarator or of an abstract type. */
static gboolean
match_type (Deduction     *d,
            const AstType *pattern,
            const AstExpr *lengths,
            Argument       given)
{
  for (; lengths != NULL; lengths = lengths->next, given.type = given.type->element)
    if (given.type->kind != HLSL_TYPE_ARRAY || !match (d, lengths, number (given.type->length)))
      return FALSE;

  given.is_const &= !(pattern->modifiers & HLSL_MODIFIER_CONST);
  return pattern->name == NULL || match (d, pattern->name, given);
}

static gboolean
settle (Deduction *d,
        int        index,
        Argument   given)
{
  if (index < (int) d->n_stated)
    return TRUE;
  if (d->arguments[index].type == NULL)
    d->arguments[index] = given;
  return arguments_equal (&d->arguments[index], &given, 1);
}

static const HlslTemplate *
find_alias (Checker        *c,
            const HlslName *name)
{
  /* Any other template has a namesake in each of its instances. */
  if (hlsl_index_find (&c->alias_names, GPOINTER_TO_SIZE (name)) == NULL)
    return NULL;

  for (const HlslSymbol *symbol = name->symbol; symbol != NULL; symbol = symbol->namesake)
    if (symbol->kind == HLSL_SYMBOL_TYPE_TEMPLATE &&
        symbol->templates->syntax->pattern->kind == AST_TYPEDEF)
      return symbol->templates;
  return NULL;
}

/* @pattern is a template with its arguments. */
static gboolean
match_instance (Deduction      *d,
                const AstExpr  *pattern,
                const HlslType *type)
{
  const HlslSpecimen *specimen = type->record != NULL ? type->record->specimen : NULL;
  int index = find_parameter (d->template, pattern);
  const HlslTemplate *alias;
  const Argument *inner;
  Argument room[3];
  guint n_inner;

  if (index >= 0)
    return specimen == NULL ||
           (settle (d, index, (Argument) { &hlsl_void_type, .template = specimen->template }) &&
            match_list (d, pattern->arguments, specimen->arguments,
                        specimen->template->n_parameters));

  /* An alias can only name what was declared before it, which ends the descent. */
  n_inner = take_apart (type, pattern->name, room, &inner);
  if (n_inner == 0 && (alias = find_alias (d->c, pattern->name)) != NULL &&
      alias->order < d->template->order)
    {
      Deduction through = { d->c, alias, template_new_arguments (d->c, alias) };
      const AstType *aliased = alias->syntax->pattern->type;

      match_type (&through, aliased, aliased->lengths, (Argument) { type });
      inner = through.arguments;
      n_inner = alias->n_parameters;
    }
  return match_list (d, pattern->arguments, inner, n_inner);
}

static gboolean
match (Deduction     *d,
       const AstExpr *pattern,
       Argument       given)
{
  if (given.type == NULL)
    return TRUE;
  if (pattern->kind == AST_TYPE)
    return match_type (d, pattern->type, given.is_value ? NULL : pattern->type->lengths, given);
  if (pattern->kind != AST_NAME)
    return TRUE;
  if (!pattern->has_template_arguments)
    return settle (d, find_parameter (d->template, pattern), given);
  return given.is_value || match_instance (d, pattern, given.type);
}

static gboolean
match_list (Deduction      *d,
            const AstExpr  *patterns,
            const Argument *given,
            guint           n_given)
{
  for (guint i = 0; patterns != NULL && i < n_given; patterns = patterns->next, i++)
    if (!match (d, patterns, given[i]))
      return FALSE;
  return TRUE;
}

gboolean
deduce_from_arguments (Checker            *c,
                       const HlslTemplate *template,
                       Argument           *arguments,
                       const AstExpr      *patterns,
                       const Argument     *given,
                       guint               n_given)
{
  return match_list (&(Deduction) { c, template, arguments }, patterns, given, n_given);
}

gboolean
deduce_from_call (Checker               *c,
                  const HlslTemplate    *template,
                  Argument              *arguments,
                  guint                  n_stated,
                  const HlslType *const *types,
                  guint                  n_types)
{
  const AstDecl *parameter = template->syntax->pattern->members;
  Deduction d = { c, template, arguments, n_stated };

  /* An untyped literal gives a type only where no other argument has. */
  for (guint pass = 0; pass < 2; pass++, parameter = template->syntax->pattern->members)
    for (guint i = 0; parameter != NULL && i < n_types; parameter = parameter->next, i++)
      {
        const HlslType *type = types[i];
        gboolean is_untyped = hlsl_is_numeric (type) && hlsl_is_literal (type->scalar);

        if (is_untyped)
          type = hlsl_type_with_scalar (type, hlsl_is_float (type->scalar) ? HLSL_FLOAT : HLSL_INT);
        if (is_untyped == (pass == 1) &&
            !match_type (&d, parameter->type, parameter->lengths, (Argument) { type }) &&
            !is_untyped)
          return FALSE;
      }
  return TRUE;
}

void
deduce_from_result (Checker            *c,
                    const HlslTemplate *template,
                    Argument           *arguments,
                    const HlslType     *result)
{
  const AstDecl *function = template->syntax->pattern;

  match_type (&(Deduction) { c, template, arguments }, function->type, function->lengths,
              (Argument) { result });
}

/* Ordering */

typedef struct
{
  const HlslTemplate *general;
  const HlslTemplate *special;
  const AstExpr *bound[64]; /* what each of the general one's parameters has stood for */
} Ordering;

static gboolean covers_list (Ordering *o, const AstExpr *general, const AstExpr *special);

/* Without @o, this is plain equality. */
static gboolean
covers (Ordering      *o,
        const AstExpr *general,
        const AstExpr *special)
{
  int index;

  if (general == NULL || special == NULL)
    return general == special;

  general = unwrap (general);
  special = unwrap (special);
  index = o != NULL ? find_parameter (o->general, general) : -1;
  if (index >= 0 && general->has_template_arguments)
    return special->has_template_arguments &&
           covers_list (o, general->arguments, special->arguments);
  if (index >= 0 && index < (int) G_N_ELEMENTS (o->bound))
    {
      if (o->bound[index] == NULL)
        o->bound[index] = special;
      return covers (NULL, o->bound[index], special);
    }

  if (general->kind != special->kind || (o != NULL && find_parameter (o->special, special) >= 0))
    return FALSE;
  if (general->kind == AST_TYPE || general->kind == AST_CAST)
    return covers (o, general->type->name, special->type->name) &&
           covers_list (o, general->type->lengths, special->type->lengths) &&
           covers (o, general->left, special->left);
  return general->name == special->name && general->op == special->op &&
         covers (o, general->left, special->left) && covers (o, general->right, special->right) &&
         covers_list (o, general->arguments, special->arguments);
}

static gboolean
covers_list (Ordering      *o,
             const AstExpr *general,
             const AstExpr *special)
{
  for (; general != NULL && special != NULL; general = general->next, special = special->next)
    if (!covers (o, general, special))
      return FALSE;
  return general == special;
}

gboolean
template_is_member_of (const HlslTemplate *member,
                       const HlslTemplate *definition)
{
  const AstExpr *own = ast_named_by (member->syntax)->qualifier->arguments;
  const AstExpr *specialized = ast_named_by (definition->syntax)->specialized;

  if (member->n_parameters == 0)
    return TRUE;
  if (specialized != NULL)
    return covers_list (&(Ordering) { member, definition }, own, specialized->arguments) &&
           covers_list (&(Ordering) { definition, member }, specialized->arguments, own);

  for (int i = 0; own != NULL; own = own->next, i++)
    if (find_parameter (member, unwrap (own)) != i)
      return FALSE;
  return TRUE;
}

static AstExpr
type_of (const AstDecl *parameter,
         AstType       *room)
{
  *room = *parameter->type;
  room->lengths = parameter->lengths;
  return (AstExpr) { AST_TYPE, .type = room };
}

gboolean
template_covers (const HlslTemplate *a,
                 const HlslTemplate *b)
{
  const AstDecl *general = ast_named_by (a->syntax), *special = ast_named_by (b->syntax);
  Ordering ordering = { a, b };

  if (general->kind != AST_FUNCTION)
    return covers_list (&ordering, general->specialized->arguments, special->specialized->arguments);

  for (general = general->members, special = special->members; general != NULL && special != NULL;
       general = general->next, special = special->next)
    {
      AstType rooms[2];
      AstExpr types[] = { type_of (general, &rooms[0]), type_of (special, &rooms[1]) };

      /* What a parameter stands for is kept, and so must outlive this turn. */
      if (types[1].type->lengths != NULL && find_parameter (a, unwrap (&types[0])) >= 0)
        continue;
      if (!covers (&ordering, &types[0], &types[1]))
        return FALSE;
    }
  return TRUE;
}

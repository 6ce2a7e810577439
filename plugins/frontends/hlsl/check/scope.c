/* Symbols hang both on their scope and on their name. A scope with many has an index too. */

#include "checker.h"
#include "intrinsics/intrinsic.h"

#define FEW_SYMBOLS 12

HlslScope *
check_new_scope (Checker *c)
{
  return hlsl_new (c->unit, HlslScope, .parent = c->scope,
                   .horizon = c->scope != NULL ? c->scope->horizon : 0,
                   .is_in_template = c->scope != NULL && c->scope->is_in_template);
}

/* Leaves a scope that nothing can look into again, so that its names' lists stay short. */
void
check_close_scope (Checker *c)
{
  for (HlslSymbol *symbol = c->scope->symbols; symbol != NULL; symbol = symbol->sibling)
    {
      HlslSymbol **link = &symbol->name->symbol;

      while (*link != symbol)
        link = &(*link)->namesake;
      *link = symbol->namesake;
    }
  c->scope = c->scope->parent;
}

HlslSymbol *
check_find_here (HlslScope      *scope,
                 const HlslName *name)
{
  HlslSymbol *symbol = name->symbol;

  if (symbol == NULL || symbol->scope == scope)
    return symbol;

  if (scope->by_name != NULL)
    {
      const HlslIndexEntry *entry = hlsl_index_find (scope->by_name, GPOINTER_TO_SIZE (name));

      return entry != NULL ? entry->item : NULL;
    }

  for (symbol = scope->symbols; symbol != NULL && symbol->name != name;)
    symbol = symbol->sibling;
  return symbol;
}

/* A search marks the scopes that it has been to, for many imports may lead to one. */
void
check_end_search (HlslScope *scope)
{
  if (!scope->is_being_searched)
    return;

  scope->is_being_searched = FALSE;
  for (guint i = 0; i < scope->n_imports; i++)
    check_end_search (scope->imports[i]);
}

static HlslSymbol *
search (HlslScope      *scope,
        const HlslName *name)
{
  HlslSymbol *symbol = check_find_here (scope, name);

  if (symbol != NULL || scope->n_imports == 0 || scope->is_being_searched)
    return symbol;

  scope->is_being_searched = TRUE;
  for (guint i = 0; symbol == NULL && i < scope->n_imports; i++)
    symbol = search (scope->imports[i], name);
  return symbol;
}

HlslSymbol *
check_find_member (HlslScope      *scope,
                   const HlslName *name)
{
  HlslSymbol *symbol = search (scope, name);

  check_end_search (scope);
  return symbol;
}

/* Adds the @count newest from @symbol on, the oldest first. */
static void
index_symbols (Checker    *c,
               HlslSymbol *symbol,
               guint       count)
{
  if (count > 1)
    index_symbols (c, symbol->sibling, count - 1);
  hlsl_index_add (c->unit->arena, symbol->scope->by_name, GPOINTER_TO_SIZE (symbol->name), symbol);
}

HlslSymbol *
check_add_symbol (Checker        *c,
                  HlslScope      *scope,
                  HlslSymbolKind  kind,
                  HlslName       *name,
                  HlslSpan        span)
{
  HlslSymbol *hidden = check_find_here (scope, name);

  scope->symbols = name->symbol = hlsl_new (c->unit, HlslSymbol, kind, name, span, scope,
                                            name->symbol, scope->symbols, hidden,
                                            .order = c->n_declared);
  if (scope->n_symbols++ == FEW_SYMBOLS)
    scope->by_name = umber_arena_new0 (c->unit->arena, HlslIndex, 1);
  if (scope->by_name != NULL)
    index_symbols (c, scope->symbols, scope->n_symbols - scope->by_name->n_entries);
  return scope->symbols;
}

HlslSymbol *
check_declare (Checker        *c,
               HlslScope      *scope,
               HlslSymbolKind  kind,
               HlslName       *name,
               HlslSpan        span)
{
  const HlslSymbol *older = name != NULL ? check_find_here (scope, name) : NULL;

  /* A shader may take a built-in's name, and a variable may hide the type that it is of. */
  gboolean clashes = older != NULL && older->span.location != UMBER_NONE &&
                     !older->is_loop_counter &&
                     !(older->kind == HLSL_SYMBOL_FUNCTION && kind == HLSL_SYMBOL_FUNCTION) &&
                     !(older->kind == HLSL_SYMBOL_TYPE && older->type->record != NULL &&
                       kind <= HLSL_SYMBOL_UNIFORM);

  if (name != NULL && hlsl_is_reserved_type (name, scope == c->global && kind == HLSL_SYMBOL_TYPE))
    hlsl_error (c->unit, span, "'%s' is a built-in type", name->text);
  if (clashes)
    {
      hlsl_error (c->unit, span, "'%s' is already defined", name->text);
      hlsl_note (c->unit, older->span, "the first definition is here");
    }
  if (clashes || name == NULL)
    return hlsl_new (c->unit, HlslSymbol, kind, name, span, scope);
  return check_add_symbol (c, scope, kind, name, span);
}

static HlslSymbol *
find_global (Checker  *c,
             HlslName *name)
{
  HlslSymbol *symbol = check_find_member (c->global, name);

  return symbol != NULL ? symbol : check_declare_builtin (c, name);
}

/* A template is checked late and with its arguments, but its plain names mean what they did where
 * it stands: nothing that its namespace got later, and nothing of a base that was unknown there. */
static gboolean
is_behind_template (const Checker    *c,
                    const HlslScope  *scope,
                    const HlslSymbol *symbol)
{
  const HlslRecord *record = scope->owner != NULL ? scope->owner->record : NULL;

  if (record == NULL)
    return symbol->scope->name != NULL && symbol->order > c->scope->horizon;
  return record->has_dependent_base && symbol->scope->owner != NULL &&
         check_has_subobject (record->base, symbol->scope->owner);
}

HlslSymbol *
check_find_visible (Checker  *c,
                    HlslName *name)
{
  HlslSymbol *symbol = NULL, *last_resort = NULL;

  for (HlslScope *scope = c->scope; name->symbol != NULL && symbol == NULL && scope != c->global;
       scope = scope->parent)
    if ((symbol = check_find_member (scope, name)) != NULL && c->scope->horizon != 0 &&
        is_behind_template (c, scope, symbol))
      {
        last_resort = last_resort != NULL ? last_resort : symbol;
        symbol = NULL;
      }

  if (symbol == NULL)
    symbol = find_global (c, name);
  return symbol != NULL ? symbol : last_resort;
}

void
check_suggest_from (UmberSuggestion *suggestion,
                    const HlslScope *scope)
{
  for (const HlslSymbol *symbol = scope->symbols; symbol != NULL; symbol = symbol->sibling)
    umber_suggestion_consider (suggestion, symbol->name->text);
}

/* Considers what @scope has or imports, and only types and namespaces if the name must be one. */
static void
suggest_within (UmberSuggestion *suggestion,
                HlslScope       *scope,
                gboolean         wants_type)
{
  if (scope->is_being_searched)
    return;

  scope->is_being_searched = TRUE;
  for (const HlslSymbol *symbol = scope->symbols; symbol != NULL; symbol = symbol->sibling)
    if (!wants_type || check_is_type (symbol) || symbol->kind == HLSL_SYMBOL_NAMESPACE)
      umber_suggestion_consider (suggestion, symbol->name->text);
  for (guint i = 0; i < scope->n_imports; i++)
    suggest_within (suggestion, scope->imports[i], wants_type);
}

/* The whole name of something that is called @name in a namespace or in an enum, or NULL. */
static const char *
find_elsewhere (Checker        *c,
                const HlslName *name)
{
  for (const HlslSymbol *symbol = name->symbol; symbol != NULL; symbol = symbol->namesake)
    {
      const HlslScope *scope = symbol->scope;
      const char *text = name->text;

      if (symbol->kind == HLSL_SYMBOL_ENUMERATOR && scope->owner != NULL &&
          scope->owner->record->is_scoped && scope->owner->record->name != NULL)
        {
          text = umber_arena_printf (c->unit->arena, "%s::%s", scope->owner->record->name, text);
          scope = scope->parent;
        }
      for (; scope->name != NULL; scope = scope->parent)
        text = umber_arena_printf (c->unit->arena, "%s::%s", scope->name->text, text);
      if (scope == c->global && text != name->text)
        return text;
    }
  return NULL;
}

static const char *
suggest (Checker        *c,
         const HlslName *name,
         HlslScope      *within,
         gboolean        wants_type)
{
  UmberSuggestion suggestion = { .typed = name->text, .likely = find_elsewhere (c, name) };

  if (suggestion.likely != NULL)
    return hlsl_suggest (c->unit, &suggestion);

  for (HlslScope *scope = within != NULL ? within : c->scope; scope != NULL;
       scope = within != NULL ? NULL : scope->parent)
    {
      suggest_within (&suggestion, scope, wants_type);
      check_end_search (scope);
    }
  if (within == NULL)
    {
      check_suggest_builtins (&suggestion);
      hlsl_suggest_keywords (&suggestion);
    }
  return hlsl_suggest (c->unit, &suggestion);
}

static void
report_unknown (Checker       *c,
                const AstExpr *name,
                HlslScope     *within,
                const char    *what)
{
  const char *family = hlsl_find_unsupported_name (name->name->text);
  gboolean is_heard = !c->unit->is_quiet && !umber_context_has_too_many_errors (c->unit->context);

  if (family != NULL)
    check_refuse (c, name->span, family);
  else if (within != NULL && within->owner != NULL && within->n_symbols == 0 &&
           !within->owner->record->is_complete)
    hlsl_error (c->unit, name->span, "'%s' is not defined, so it has no '%s'",
                check_name_of (c, within->owner), name->name->text);
  else
    hlsl_error (c->unit, name->span, "unknown %s '%s'%s", what, name->name->text,
                is_heard ? suggest (c, name->name, within, g_str_has_suffix (what, "type")) : "");
}

HlslScope *
check_lookup_scope (Checker       *c,
                    const AstExpr *name)
{
  const HlslSymbol *symbol = check_lookup (c, name, "namespace or type");
  const HlslType *type;

  if (symbol == NULL)
    return NULL;
  if (symbol->kind == HLSL_SYMBOL_NAMESPACE)
    return symbol->members;

  type = check_is_type (symbol) ? check_named_type (c, symbol, name) : &hlsl_void_type;
  check_complete (c, type, name->span);
  if (type->record != NULL)
    return type->record->scope;
  if (type->kind != HLSL_TYPE_ERROR)
    hlsl_error (c->unit, name->span, "'%s' is not a namespace, a struct or an enum",
                name->name->text);
  return NULL;
}

HlslSymbol *
check_lookup (Checker       *c,
              const AstExpr *name,
              const char    *what)
{
  HlslScope *within = NULL;
  HlslSymbol *symbol = NULL;

  if (name->left != NULL)
    {
      if ((symbol = check_find_in_std (c, name)) != NULL)
        return symbol;
      check_descend (c);
      within = check_lookup_scope (c, name->left);
      check_ascend (c);
      if (within == NULL)
        return NULL;
      symbol = check_find_member (within, name->name);
    }
  else
    symbol = name->op == HLSL_TOKEN_SCOPE ? find_global (c, name->name)
                                          : check_find_visible (c, name->name);

  if (symbol == NULL)
    report_unknown (c, name, within, what);
  return symbol;
}

/* In a template, it sees the members, and then the parameters by the names that they have here. */
HlslScope *
check_member_scope (Checker   *c,
                    HlslScope *home)
{
  HlslScope *scope;

  if (!c->scope->is_in_template || home == c->scope)
    return home;

  scope = check_new_scope (c);
  scope->owner = home->owner;
  umber_arena_append (c->unit->arena, scope->imports, scope->n_imports, home);
  return scope;
}

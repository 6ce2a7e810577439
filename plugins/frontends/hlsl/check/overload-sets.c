/* Finds the functions that a call may mean, as C++ does. It looks neither at every function that
 * has the name nor at every overload, for a generated shader may have thousands of either. */

#include "template.h"

#define FEW_OVERLOADS 8

/* The overloads of one symbol */

/* A function is in it once for each count of arguments that it could take. */
struct HlslOverloadIndex
{
  HlslIndex by_key;
  guint count;
  gboolean takes_look_alikes;
  gboolean gives_enums; /* through an `out` parameter, so that a number may be its argument */
};

static const HlslType *
look_through_buffer (const HlslType *type)
{
  return hlsl_is_object (type, HLSL_OBJECT_CONSTANTS) ? type->element : type;
}

/* Numbers are all alike to it. */
static gsize
extend_key (gsize           key,
            const HlslType *type)
{
  type = look_through_buffer (type);
  return hlsl_mix_key (key,
                       hlsl_is_numeric (type) && type->record == NULL ? 1 : hlsl_type_hash (type));
}

static gboolean
may_be_look_alike (const HlslType *type)
{
  return type->kind == HLSL_TYPE_ARRAY || (type->record != NULL && type->record->is_loose);
}

static void
index_overload (Checker           *c,
                HlslOverloadIndex *index,
                HlslFunction      *function)
{
  gsize key = 0;

  index->count++;
  hlsl_index_add (c->unit->arena, &index->by_key, key, function);
  for (guint i = 0; i < function->n_parameters; i++)
    {
      const HlslType *type = function->parameters[i]->type;

      key = extend_key (key, type);
      hlsl_index_add (c->unit->arena, &index->by_key, key, function);
      index->takes_look_alikes |= may_be_look_alike (type);
      index->gives_enums |= function->parameters[i]->modifiers & HLSL_MODIFIER_OUT &&
                            hlsl_is_numeric (type) && type->record != NULL;
    }
}

void
overload_build_index (Checker    *c,
                      HlslSymbol *symbol)
{
  g_autoptr (GPtrArray) newest_first = g_ptr_array_new ();

  for (HlslFunction *each = symbol->overloads; each != NULL; each = each->next_overload)
    g_ptr_array_add (newest_first, each);

  symbol->overload_index = umber_arena_new0 (c->unit->arena, HlslOverloadIndex, 1);
  for (guint i = newest_first->len; i-- > 0;)
    index_overload (c, symbol->overload_index, newest_first->pdata[i]);
}

guint
overload_count (const HlslSymbol *symbol)
{
  guint count = 0;

  if (symbol->overload_index != NULL)
    return symbol->overload_index->count;
  for (const HlslFunction *each = symbol->overloads; each != NULL; each = each->next_overload)
    count++;
  return count;
}

void
overload_add (Checker      *c,
              HlslSymbol   *symbol,
              HlslFunction *function)
{
  function->next_overload = symbol->overloads;
  symbol->overloads = function;

  if (symbol->overload_index != NULL)
    index_overload (c, symbol->overload_index, function);
  else if (overload_count (symbol) > FEW_OVERLOADS)
    overload_build_index (c, symbol);
}

HlslFunction *
overload_find_same (const HlslSymbol   *symbol,
                    const HlslFunction *function)
{
  HlslFunction *each = symbol->overloads;
  gsize key = 0;

  if (symbol->overload_index == NULL)
    {
      while (each != NULL && !check_have_same_parameters (each, function))
        each = each->next_overload;
      return each;
    }

  for (guint i = 0; i < function->n_parameters; i++)
    key = extend_key (key, function->parameters[i]->type);
  HLSL_FOREACH_ENTRY (entry, &symbol->overload_index->by_key, key)
    if (check_have_same_parameters (entry->item, function))
      return entry->item;
  return NULL;
}

/* An entry of a heap is any resource at no cost, so nothing is alike to it. */
const HlslIndexEntry *
overload_find_alike (const HlslSymbol *symbol,
                     const Call       *call)
{
  gsize key = 0;

  for (guint i = 0; i < call->n_arguments; i++)
    key = extend_key (key, call->arguments[i]->type);
  return hlsl_index_find (&symbol->overload_index->by_key, key);
}

gboolean
overload_may_convert (const HlslSymbol *symbol,
                      const Call       *call)
{
  for (guint i = 0; i < call->n_arguments; i++)
    {
      const HlslType *type = look_through_buffer (call->arguments[i]->type);

      if (may_be_look_alike (type) ||
          (type->record != NULL && (hlsl_is_numeric (type) || type->record->base != NULL ||
                                    symbol->overload_index->takes_look_alikes)))
        return TRUE;
    }
  return symbol->overload_index->gives_enums;
}

/* The symbols of one name */

typedef struct
{
  UmberArena *arena;
  HlslScope **items;
  guint count;
} Scopes;

/* With those that it has through "using namespace". */
static void
list_scope (Scopes    *scopes,
            HlslScope *scope)
{
  if (scope == NULL || scope->is_listed)
    return;

  scope->is_listed = TRUE;
  umber_arena_append (scopes->arena, scopes->items, scopes->count, scope);
  for (guint i = 0; i < scope->n_imports; i++)
    list_scope (scopes, scope->imports[i]);
}

/* The namespaces in which @type, its bases and the types that it is made from are declared. */
static void
list_homes (Scopes         *scopes,
            const HlslType *type,
            guint          *patience)
{
  const HlslSpecimen *specimen = type->record != NULL ? type->record->specimen : NULL;
  HlslScope *home = type->record != NULL ? type->record->scope : NULL;

  if (*patience == 0)
    return;
  --*patience;

  if (type->element != NULL)
    {
      list_homes (scopes, type->element, patience);
      return;
    }

  while (home != NULL && (home->owner != NULL || home->is_in_template))
    home = home->parent;
  for (guint i = 0; specimen != NULL && i < specimen->template->n_parameters; i++)
    list_homes (scopes, specimen->arguments[i].type, patience);
  if (home == NULL)
    return;

  umber_arena_append (scopes->arena, scopes->items, scopes->count, home);
  if (type->record->base != NULL)
    list_homes (scopes, type->record->base, patience);
}

/* A namespace may be in it more than once. */
static Scopes
find_homes (Checker    *c,
            const Call *call)
{
  Scopes homes = { c->unit->arena };

  for (guint i = 0; i < call->n_arguments; i++)
    list_homes (&homes, call->arguments[i]->type, &(guint) { HLSL_MAX_TYPE_DEPTH });
  return homes;
}

static gboolean
is_among (const Scopes    *scopes,
          const HlslScope *scope)
{
  for (guint i = 0; i < scopes->count; i++)
    if (scopes->items[i] == scope)
      return TRUE;
  return FALSE;
}

static gboolean
search_imports (HlslScope       *scope,
                const HlslScope *space)
{
  gboolean found = scope == space;

  if (scope->is_being_searched)
    return FALSE;

  scope->is_being_searched = TRUE;
  for (guint i = 0; !found && i < scope->n_imports; i++)
    found = search_imports (scope->imports[i], space);
  return found;
}

/* Whether @scope is @space, or has it through "using namespace". */
static gboolean
reaches (HlslScope       *scope,
         const HlslScope *space)
{
  gboolean found = search_imports (scope, space);

  check_end_search (scope);
  return found;
}

/* The scope around the call in which the names of @space appear, or NULL. Those of a namespace
 * that is used appear in the nearest scope that holds both it and the call. */
static const HlslScope *
find_level (Checker         *c,
            const HlslScope *space)
{
  gboolean is_visible = FALSE;

  for (HlslScope *scope = c->scope; scope != NULL && !is_visible; scope = scope->parent)
    is_visible = reaches (scope, space);

  for (; is_visible && space != NULL; space = space->parent)
    for (const HlslScope *scope = c->scope; scope != NULL; scope = scope->parent)
      if (scope == space)
        return scope;
  return NULL;
}

/* Whether @other is in the same set of overloads as @found, whose name may say that it is @within
 * a scope. */
static gboolean
joins (Checker          *c,
       const HlslSymbol *other,
       const HlslSymbol *found,
       const Scopes     *homes,
       HlslScope        *within)
{
  if (found != NULL && other->scope == found->scope)
    return TRUE;
  if (other->scope->owner != NULL || (found != NULL && found->scope->owner != NULL))
    return FALSE;
  if (found == NULL || within == NULL)
    return is_among (homes, other->scope) ||
           (found != NULL && find_level (c, other->scope) == find_level (c, found->scope));

  return within != found->scope && reaches (within, other->scope);
}

/* All in which a function may join, and some more. */
static Scopes
find_scopes_in_question (Checker      *c,
                         const Scopes *homes,
                         HlslScope    *found_in,
                         HlslScope    *within)
{
  Scopes scopes = { c->unit->arena };

  list_scope (&scopes, found_in);
  list_scope (&scopes, within);
  for (HlslScope *scope = c->scope; scope != NULL; scope = scope->parent)
    list_scope (&scopes, scope);
  for (guint i = 0; i < homes->count; i++)
    list_scope (&scopes, homes->items[i]);

  for (guint i = 0; i < scopes.count; i++)
    scopes.items[i]->is_listed = FALSE;
  return scopes;
}

Joiners
overload_find_joiners (Checker          *c,
                       const HlslSymbol *found,
                       const Call       *call)
{
  const AstExpr *callee = call->callee;
  const HlslSymbol *newest = callee->name->symbol;
  HlslScope *within = callee->op == HLSL_TOKEN_SCOPE ? c->global : NULL;
  Joiners joiners = { 0 };
  Scopes homes, scopes;

  if (newest == NULL || (newest == found && newest->namesake == NULL) ||
      (found != NULL && found->scope->owner != NULL && !found->scope->has_aliases))
    return joiners;

  if (found != NULL && found->scope->owner == NULL && callee->left != NULL)
    within = check_lookup_scope (c, callee->left);
  homes = find_homes (c, call);
  scopes = find_scopes_in_question (c, &homes, found != NULL ? found->scope : NULL, within);

  for (guint i = 0; i < scopes.count; i++)
    for (const HlslSymbol *other = check_find_here (scopes.items[i], callee->name); other != NULL;
         other = other->hidden)
      if (other != found && other->kind == HLSL_SYMBOL_FUNCTION &&
          joins (c, other, found, &homes, within))
        umber_arena_append (c->unit->arena, joiners.items, joiners.count, other);
  return joiners;
}

/* A template sees what was declared before it, and what the types of the arguments bring along.
 * Vectors, matrices and resources bring the global namespace. */
gboolean
overload_is_late (Checker          *c,
                  const HlslSymbol *symbol,
                  guint             order,
                  const Call       *call)
{
  Scopes homes;

  if (c->scope->horizon == 0 || order <= c->scope->horizon || symbol->scope->owner != NULL)
    return FALSE;

  for (guint i = 0; i < call->n_arguments && symbol->scope == c->global; i++)
    if (hlsl_type_innermost (call->arguments[i]->type)->kind != HLSL_TYPE_SCALAR)
      return FALSE;

  homes = find_homes (c, call);
  return !is_among (&homes, symbol->scope);
}

/* Ranks the functions that a call may mean as HLSL does: by the sum of what their arguments'
 * conversions cost. */

#include "template.h"

/* Of the overloads that do not fit, only the oldest are kept for a message. */
#define MAX_MISFITS 32

/* Ranking */

/* Whether @argument is groupshared memory that one pointer can stand for. */
static gboolean
is_groupshared (const HlslExpr *argument)
{
  for (; argument->kind != HLSL_EXPR_VARIABLE; argument = argument->operands[0])
    if (argument->kind == HLSL_EXPR_FIELD
          ? argument->operands[0]->type->record->fields[argument->field]->bits > 0
          : argument->kind != HLSL_EXPR_INDEX ||
              argument->operands[0]->type->kind != HLSL_TYPE_ARRAY)
      return FALSE;
  return (argument->variable->modifiers & (HLSL_MODIFIER_GROUPSHARED | HLSL_MODIFIER_CONST)) ==
         HLSL_MODIFIER_GROUPSHARED;
}

static guint64
rate_argument (const HlslExpr     *argument,
               const HlslVariable *parameter)
{
  gboolean converts_back = parameter->modifiers & HLSL_MODIFIER_OUT &&
                           hlsl_is_numeric (parameter->type);
  guint64 in = 0, out = 0;

  if (parameter->modifiers & HLSL_MODIFIER_GROUPSHARED)
    return hlsl_type_equal (argument->type, parameter->type) && is_groupshared (argument)
             ? 0
             : CHECK_NO_CONVERSION;

  if (parameter->modifiers & HLSL_MODIFIER_IN || !converts_back)
    in = check_conversion_cost (argument->type, parameter->type);
  if (converts_back && argument->type->components > parameter->type->components)
    return CHECK_NO_CONVERSION;
  if (converts_back)
    out = check_conversion_cost (parameter->type, argument->type);
  return in == CHECK_NO_CONVERSION || out == CHECK_NO_CONVERSION ? CHECK_NO_CONVERSION : in + out;
}

static guint64
rate (const HlslFunction *function,
      const Call         *call)
{
  guint64 total = 0;

  if (function == NULL || call->n_arguments > function->n_parameters)
    return CHECK_NO_CONVERSION;

  for (guint i = 0; i < function->n_parameters; i++)
    {
      const HlslVariable *parameter = function->parameters[i];
      guint64 cost = i < call->n_arguments            ? rate_argument (call->arguments[i], parameter)
                     : parameter->initializer != NULL ? 0
                                                      : CHECK_NO_CONVERSION;

      if (cost == CHECK_NO_CONVERSION)
        return cost;
      total += cost;
    }
  return total;
}

static gboolean
has_const_object (Checker    *c,
                  const Call *call)
{
  if (call->object == NULL)
    return c->function != NULL && c->function->is_const;
  return call->object->kind != HLSL_EXPR_CALL && check_mark_written (c, call->object) != NULL;
}

static gboolean
beats (Checker         *c,
       const Call      *call,
       const Candidate *a,
       const Candidate *b)
{
  if (a->cost != b->cost || a->cost == CHECK_NO_CONVERSION || !a->function || !b->function)
    return a->cost < b->cost;
  if (a->function->is_const != b->function->is_const)
    return a->function->is_const == has_const_object (c, call);
  return b->template != NULL &&
         (a->template == NULL || template_is_more_specialized (a->template, b->template));
}

/* A late candidate counts only where nothing else fits, and C++ would refuse the call. */
static void
choose (Checker    *c,
        Candidates *candidates,
        const Call *call)
{
  const Candidate *end = candidates->all + candidates->count;
  gboolean takes_late = TRUE;

  for (const Candidate *each = candidates->all; each < end; each++)
    takes_late &= each->is_late || each->cost == CHECK_NO_CONVERSION;
  for (const Candidate *each = candidates->all; each < end; each++)
    if ((takes_late || !each->is_late) && beats (c, call, each, candidates->best))
      candidates->best = each;

  candidates->is_clear = candidates->best->function != NULL;
  for (const Candidate *each = candidates->all; each < end; each++)
    if (each != candidates->best && each->function != candidates->best->function &&
        (takes_late || !each->is_late))
      candidates->is_clear &= beats (c, call, candidates->best, each);
}

/* Gathering */

/* Returns whether these make the other overloads of @symbol needless. */
static gboolean
gather_alike (Checker          *c,
              Candidates       *found,
              const HlslSymbol *symbol,
              const Call       *call)
{
  guint64 enough = overload_may_convert (symbol, call) ? 0 : CHECK_NO_CONVERSION - 1;
  gboolean suffice = FALSE;
  guint before = found->count;

  for (const HlslIndexEntry *entry = overload_find_alike (symbol, call); entry != NULL;
       entry = hlsl_index_find_older (entry))
    {
      HlslFunction *each = entry->item;
      Candidate candidate = { each, NULL, rate (each, call), NULL,
                              overload_is_late (c, symbol, each->order, call) };

      suffice |= candidate.cost <= enough && !candidate.is_late;
      if (candidate.cost != CHECK_NO_CONVERSION)
        umber_arena_append (c->unit->arena, found->all, found->count, candidate);
    }

  if (!suffice)
    found->count = before;
  return suffice;
}

static void
gather_overloads (Checker          *c,
                  Candidates       *found,
                  const HlslSymbol *symbol,
                  const Call       *call)
{
  guint n_older = overload_count (symbol);

  for (HlslFunction *each = symbol->overloads; each != NULL; each = each->next_overload)
    {
      guint64 cost = rate (each, call);

      if (n_older-- <= MAX_MISFITS || cost != CHECK_NO_CONVERSION)
        umber_arena_append (c->unit->arena, found->all, found->count,
                            { each, NULL, cost, NULL,
                              overload_is_late (c, symbol, each->order, call) });
    }
}

static void
gather (Checker          *c,
        Candidates       *found,
        const HlslSymbol *symbol,
        const Call       *call)
{
  if (!call->callee->has_template_arguments &&
      (symbol->overload_index == NULL || !gather_alike (c, found, symbol, call)))
    gather_overloads (c, found, symbol, call);

  for (HlslTemplate *each = symbol->templates; each != NULL; each = each->next)
    {
      const char *fault;
      HlslFunction *instance = template_function_for (c, each, call, &fault);

      umber_arena_append (c->unit->arena, found->all, found->count,
                          { instance, each, rate (instance, call), fault,
                            overload_is_late (c, symbol, each->order, call) });
    }
}

Candidates
overload_resolve (Checker          *c,
                  const HlslSymbol *symbol,
                  const Call       *call)
{
  static const Candidate none = { .cost = CHECK_NO_CONVERSION };
  Joiners joiners = overload_find_joiners (c, symbol, call);
  Candidates found = { .best = &none };

  if (symbol != NULL && (symbol->overloads != NULL || symbol->templates != NULL))
    gather (c, &found, symbol, call);

  for (guint i = 0; i < joiners.count; i++)
    gather (c, &found, joiners.items[i], call);

  if (found.count > 0)
    choose (c, &found, call);
  return found;
}

/* Explaining */

static const char *
explain (Checker            *c,
         const HlslFunction *function,
         const Call         *call)
{
  guint fewest = function->n_parameters, i = 0;
  const HlslVariable *parameter;

  while (fewest > 0 && function->parameters[fewest - 1]->initializer != NULL)
    fewest--;
  if (call->n_arguments < fewest || call->n_arguments > function->n_parameters)
    return overload_say_count (c, fewest, function->n_parameters);

  while (rate_argument (call->arguments[i], function->parameters[i]) != CHECK_NO_CONVERSION)
    i++;
  parameter = function->parameters[i];
  return umber_arena_printf (c->unit->arena,
                             parameter->modifiers & HLSL_MODIFIER_GROUPSHARED
                               ? "argument %u, a '%s', is not a groupshared '%s'"
                             : parameter->modifiers & HLSL_MODIFIER_OUT
                               ? "argument %u, a '%s', cannot take a '%s' as an output"
                               : "argument %u cannot be converted from '%s' to '%s'",
                             i + 1, check_name_of (c, call->arguments[i]->type),
                             check_name_of (c, parameter->type));
}

const char *
overload_say_count (Checker *c,
                    guint    fewest,
                    guint    most)
{
  if (fewest < most)
    return umber_arena_printf (c->unit->arena, "it takes %u to %u arguments", fewest, most);
  return umber_arena_printf (c->unit->arena, "it takes %u argument%s", most, most == 1 ? "" : "s");
}

HlslExpr *
overload_report (Checker          *c,
                 const Candidates *candidates,
                 const Call       *call)
{
  guint64 lowest = candidates->best->cost;
  HlslExpr *error = check_fail (c, call->callee->span,
                                lowest == CHECK_NO_CONVERSION
                                  ? "'%s' cannot be called with (%s)"
                                  : "the call of '%s' with (%s) is ambiguous",
                                call->callee->name->text,
                                check_argument_types (c, call->arguments, call->n_arguments));

  /* Those that tie, or all if none fits. The list has the newest first. */
  for (guint i = candidates->count; i-- > 0;)
    {
      const Candidate *each = &candidates->all[i];

      if (each->cost != lowest)
        continue;
      if (each->function == NULL)
        hlsl_note (c->unit, each->template->syntax->pattern->span,
                   "there is a template, but %s", each->fault ? each->fault : "it does not fit");
      else
        hlsl_note (c->unit, each->function->result.span, "there is '%s'%s%s",
                   check_signature (c, each->function),
                   lowest == CHECK_NO_CONVERSION ? ", but " : "",
                   lowest == CHECK_NO_CONVERSION ? explain (c, each->function, call) : "");
    }
  return error;
}

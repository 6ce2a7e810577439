/* Inlines every call into the entry points and the exported functions, from the outside in, and
 * drops all other functions.
 * A body is moved to its last call, so a function that is called once is never copied. */

#include "copier.h"
#include "passes.h"

/* A call tree may double with each level, so copying needs an end. */
#define MAX_COPIED 500000

typedef struct
{
  UmberRegion body;
  ValueList calls;
  ValueList returns; /* until they are made one */
  guint height;      /* of the constructs in it */
  guint n_uses;      /* calls that are still to be inlined, and entry points */
  gboolean is_entry;
} Function;

typedef struct
{
  UmberContext *context;
  UmberModule *module;
  UmberArena *arena;
  UmberBuilder *builder;
  Copier copier;
  NoteMap functions; /* those that an entry point reaches */
  ValueList pending; /* calls, with the next one last */
} Inliner;

/* A function's record is made, and so queued for its survey, by its first use. */
static Function *
use_function (Inliner   *self,
              UmberValue value)
{
  Function *function = note_map_get (&self->functions, value);

  if (!function)
    {
      function = umber_arena_new0 (self->arena, Function, 1);
      function->body = get_body (self->module, value);
      note_map_set (&self->functions, value, function);
    }
  function->n_uses++;
  return function;
}

static void
survey_region (Inliner    *self,
               Function   *function,
               UmberRegion region,
               guint       height)
{
  UmberModule *module = self->module;

  function->height = MAX (function->height, height);
  UMBER_FOREACH_IN (value, module, region)
    {
      UmberOp op = umber_value_get_op (module, value);

      if (op == UMBER_OP_CALL)
        {
          use_function (self, umber_value_get_operand (module, value, 0));
          value_list_add (&function->calls, self->arena, value);
        }
      else if (op == UMBER_OP_RETURN)
        value_list_add (&function->returns, self->arena, value);
      else if (is_construct_op (op))
        for (guint i = 0; i < umber_construct_get_n_regions (module, value); i++)
          survey_region (self, function, umber_construct_get_region (module, value, i), height + 1);
    }
}

static gboolean
returns_early (UmberModule    *module,
               const Function *function)
{
  return function->returns.length > 0
         && function->returns.items[0] != umber_region_get_last (module, function->body);
}

/* Wraps the body in a scope, which every return leaves instead. */
static void
merge_returns (Inliner  *self,
               Function *function)
{
  UmberModule *module = self->module;
  UmberType type = umber_value_get_type (module, umber_region_get_owner (module, function->body));
  UmberValue first = umber_region_get_first (module, function->body);
  UmberValue scope, result, value;

  place_before (self->builder, first);
  scope = umber_build_scope (self->builder);
  result = type ? umber_construct_add_result (module, scope, type) : UMBER_NONE;
  while ((value = umber_value_get_next (module, scope)))
    umber_value_move (module, value, get_body (module, scope), UMBER_NONE);

  for (guint i = 0; i < function->returns.length; i++)
    {
      UmberValue old = function->returns.items[i];
      UmberValue returned = umber_value_get_operand (module, old, 0);

      place_before (self->builder, old);
      umber_build_exit (self->builder, scope, &returned, type ? 1 : 0);
      umber_value_remove (module, old);
    }
  umber_builder_move (self->builder, function->body, UMBER_NONE);
  umber_build_return (self->builder, result);

  function->returns.length = 0;
  function->height++;
}

static void
queue_calls (Inliner         *self,
             const ValueList *calls)
{
  for (guint i = calls->length; i-- > 0;)
    value_list_add (&self->pending, self->arena, calls->items[i]);
}

/* What a body gives to its caller, if @end is where it stopped. */
static UmberValue
get_returned (UmberModule *module,
              UmberValue   end)
{
  if (umber_value_get_op (module, end) != UMBER_OP_RETURN)
    return UMBER_NONE;
  return umber_value_get_operand (module, end, 0);
}

static UmberValue
move_to_call (Inliner   *self,
              Function  *callee,
              UmberValue call)
{
  UmberModule *module = self->module;

  replace_parameters (module, callee->body, get_operands (module, call) + 1);
  move_body (module, callee->body, umber_value_get_region (module, call), call);
  queue_calls (self, &callee->calls);
  return get_returned (module, umber_region_get_last (module, callee->body));
}

static UmberValue
copy_to_call (Inliner   *self,
              Function  *callee,
              UmberValue call)
{
  Copier *copier = &self->copier;
  UmberValue end;

  copier->calls.length = 0;
  place_before (self->builder, call);
  copier_bind (copier, callee->body, get_operands (self->module, call) + 1);
  end = copier_copy_body (copier, callee->body);

  for (guint i = 0; i < copier->calls.length; i++)
    use_function (self, umber_value_get_operand (self->module, copier->calls.items[i], 0));
  queue_calls (self, &copier->calls);
  return copier_get (copier, get_returned (self->module, end));
}

static gboolean
inline_call (Inliner   *self,
             UmberValue call)
{
  UmberModule *module = self->module;
  Function *callee = note_map_get (&self->functions, umber_value_get_operand (module, call, 0));
  UmberType type = umber_value_get_type (module, call);
  UmberValue returned;

  if (returns_early (module, callee))
    merge_returns (self, callee);

  if (get_nesting (module, call) + callee->height
      > UMBER_MAX_NESTING)
    {
      umber_context_report (self->context, UMBER_SEVERITY_ERROR,
                            umber_value_get_location (module, call), 0,
                            "inlining this call would nest control flow more than %d deep",
                            UMBER_MAX_NESTING);
      return FALSE;
    }
  if (self->copier.n_copied > MAX_COPIED)
    {
      umber_context_report (self->context, UMBER_SEVERITY_ERROR,
                            umber_value_get_location (module, call), 0,
                            "the shader is too large: inlining has copied over %d instructions",
                            MAX_COPIED);
      return FALSE;
    }

  if (--callee->n_uses == 0)
    returned = move_to_call (self, callee, call);
  else
    returned = copy_to_call (self, callee, call);

  if (!type)
    umber_value_remove (module, call);
  else
    umber_value_replace (module, call, returned ? returned : umber_constant_undefined (module, type));
  return TRUE;
}

static gboolean
run_inline (UmberContext *context)
{
  UmberModule *module = umber_context_get_module (context);
  g_autoptr (UmberArena) arena = umber_arena_new ();
  g_autoptr (UmberBuilder) builder = umber_builder_new (module);
  Inliner self = { context, module, arena, builder, copier_new (builder, arena),
                   note_map_new (arena) };
  gboolean has_calls = umber_module_count_at_most (module, UMBER_OP_CALL) > 0;

  UMBER_FOREACH_IN (value, module, umber_module_get_root (module))
    if (umber_value_get_op (module, value) == UMBER_OP_ENTRY_POINT)
      use_function (&self, umber_value_get_operand (module, value, 0))->is_entry = TRUE;
    else if (umber_value_get_op (module, value) == UMBER_OP_FUNCTION && is_exported (module, value))
      use_function (&self, value)->is_entry = TRUE;

  for (guint i = 0; has_calls && i < self.functions.n_notes; i++)
    {
      Function *function = self.functions.notes[i];

      survey_region (&self, function, function->body, 0);
      if (function->is_entry)
        queue_calls (&self, &function->calls);
    }

  while (self.pending.length > 0)
    if (!inline_call (&self, self.pending.items[--self.pending.length]))
      return FALSE;

  FOREACH_FUNCTION (value, module)
    {
      const Function *function = note_map_get (&self.functions, value);

      if (!function || !function->is_entry)
        umber_value_remove (module, value);
    }
  return TRUE;
}

const UmberPassInfo optimize_inline_pass = {
  .name = "inline",
  .run = run_inline,
};

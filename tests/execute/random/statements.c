/* Statements. Each maker adds to the open block, or adds nothing where it cannot serve. */

#include "generator.h"

#define MAX_DEPTH 4
#define MAX_LOCALS (MAX_VARIABLES - 16) /* which leaves room for counters and arguments */
#define MAX_CASES 4

typedef enum { LOOP_FOR, LOOP_WHILE, LOOP_DO } LoopForm;

static int
choose_depth (Generator *g)
{
  return ONE_OF (g, int, 1, 1, 2, 2, 2, 3);
}

/* The end of a full expression is a sequence point. */
static Node *
full (Generator *g,
      Node      *node)
{
  g->unsequenced = (Accesses) { 0 };
  return node;
}

void
emit (Generator *g,
      Node      *statement)
{
  g_ptr_array_add (g->block, full (g, statement));
}

static void
emit_expression (Generator *g,
                 Node      *expression)
{
  if (full (g, expression) != NULL)
    emit (g, STATEMENT (g, SEQUENCE, "@;\n", expression));
}

static Node *
make_empty (Generator  *g,
            NodeKind    kind,
            const char *format)
{
  return node_new (g->tree, kind, NULL, format, POSTFIX, NULL, 0);
}

Node *
emit_text (Generator  *g,
           const char *text)
{
  Node *node = make_empty (g, NODE_TEXT, text);

  emit (g, node);
  return node;
}

GPtrArray *
begin_block (Generator *g)
{
  GPtrArray *outer = g->block;

  g->block = g_ptr_array_new ();
  return outer;
}

Node *
end_block (Generator *g,
           GPtrArray *outer)
{
  g_autoptr (GPtrArray) block = g->block;

  g->block = outer;
  return node_new (g->tree, NODE_SEQUENCE, NULL, spell_list (g, block->len, ""), POSTFIX,
                   (Node **) block->pdata, block->len);
}

/* Observing */

static void
see (Generator *g,
     Node      *value)
{
  while (value->type->shape > SHAPE_VECTOR)
    value = make_part (g, value, below (g, value->type->n_parts));
  note_accesses (g, (Accesses) { .written = 1 << HASH_VARIABLE });
  emit (g, STATEMENT (g, SEE, "see(@);\n", value));
}

/* Some stay unread, for the passes that remove dead code. */
void
see_variables (Generator *g,
               guint      first)
{
  FOREACH_VARIABLE (variable, g, first)
    if (variable->is_unseen && !variable->is_hidden && chance (g, 90))
      {
        note_accesses (g, (Accesses) { get_bit (g, variable) });
        if (variable->type->shape <= SHAPE_VECTOR)
          see (g, name_variable (g, variable));
        else
          for (guint i = 0; i < variable->type->n_parts; i++)
            see (g, make_part (g, name_variable (g, variable), i));
        variable->is_unseen = FALSE;
      }
}

static void
emit_see (Generator *g)
{
  const Type *type = any_type (g);

  see (g, make_expression (g, type, choose_depth (g)));
}

/* Variables */

static Node *
make_declaration (Generator  *g,
                  const char *qualifier,
                  const Type *type,
                  Node       *value,
                  const char *end)
{
  Variable *variable = add_variable (g, NULL, type, !g_str_has_suffix (qualifier, "const "));
  const char *format = TEXT (g, "%s%s%s%s", qualifier, spell_declaration (g, type, variable->name),
                             value != NULL ? " = @" : "", end);
  Node *node = node_new (g->tree, NODE_SET, NULL, format, POSTFIX, &value, value != NULL);

  variable->is_unseen = TRUE;
  node->cell = variable->cell;
  node->n_cells = type->size;
  return full (g, node);
}

void
declare (Generator  *g,
         const char *qualifier,
         const Type *type)
{
  if (type == NULL)
    type = any_type (g);
  emit (g, make_declaration (g, qualifier, type, make_initializer (g, type, choose_depth (g)),
                             ";\n"));
}

static Node *
assign (Generator *g,
        Node      *place)
{
  Node *value = make_converted (g, place->type, 1);

  return full (g, STATEMENT (g, SEQUENCE, "@;\n",
                             NEW (g, ASSIGN, place->type, "# = $", ASSIGNMENT, place, value)));
}

/* Gives @variable its first value: at once, part by part, or on each side of a branch. With
 * @leaves_gap, one part or side may be left out, and any read that meets the gap is repaired. */
void
initialize (Generator *g,
            Variable  *variable,
            gboolean   leaves_gap)
{
  const Type *type = variable->type;

  variable->is_hidden = TRUE;
  if (type->n_parts > 0 && chance (g, 50))
    for (guint i = leaves_gap; i < type->n_parts; i++)
      emit (g, assign (g, make_part (g, name_variable (g, variable), i)));
  else if (chance (g, 50))
    emit (g, assign (g, name_variable (g, variable)));
  else
    {
      Node *condition = full (g, make_condition (g, 1));
      Node *first = assign (g, name_variable (g, variable));

      emit (g, STATEMENT (g, CHOICE, "if (@) {\n@} else {\n@}\n", condition, first,
                          leaves_gap ? make_empty (g, NODE_TEXT, "")
                                     : assign (g, name_variable (g, variable))));
    }
  variable->is_hidden = FALSE;
  variable->is_unseen = TRUE;
}

static void
emit_declaration (Generator *g)
{
  const Type *type = any_type (g);

  if (g->n_variables >= MAX_LOCALS)
    return;

  if (chance (g, 85))
    declare (g, chance (g, 80) ? "" : chance (g, 70) ? "const " : "precise ", type);
  else
    {
      emit (g, make_declaration (g, "", type, NULL, ";\n"));
      initialize (g, &g->variables[g->n_variables - 1], chance (g, 30));
    }
}

static void
emit_assignment (Generator *g)
{
  emit_expression (g, make_assignment (g, NULL, 1 + choose_depth (g)));
}

/* Its value is used before long, or else the call might leave no trace. */
void
emit_call (Generator *g,
           Callee    *callee)
{
  const Function *function = callee->function;
  Node *call = full (g, make_call (g, callee, 2));

  if (call == NULL && g->n_variables < MAX_LOCALS)
    {
      for (guint i = 0; i < function->n_parameters; i++)
        if (function->parameters[i].passing & PASS_OUT)
          declare (g, "", function->parameters[i].type);
      call = full (g, make_call (g, callee, 2));
    }

  if (call != NULL && call->type != NULL && g->n_variables < MAX_LOCALS)
    emit (g, make_declaration (g, "", call->type, call, ";\n"));
  else
    emit_expression (g, call);
}

static void
emit_any_call (Generator *g)
{
  Callee *callee = &g->callees[below (g, g->n_callees)];

  if (g->n_callees > 0 && (!callee->is_called || chance (g, 20)))
    emit_call (g, callee);
}

/* Memory */

static void
emit_store (Generator *g)
{
  FOREACH_VARIABLE (variable, g, 0)
    if (variable->store != NULL)
      {
        Node *node = STATEMENT (g, SET, variable->store, make_expression (g, variable->type, 2));

        node->cell = variable->cell;
        node->n_cells = variable->type->size;
        note_accesses (g, (Accesses) { .written = get_bit (g, variable) });
        emit (g, node);
      }
}

static void
emit_atomic (Generator *g)
{
  static const char *const atomics[][2] = {
    { "Add", "$ + #" }, { "And", "$ & #" },     { "Or", "$ | #" },
    { "Xor", "$ ^ #" }, { "Min", "min(@, @)" }, { "Max", "max(@, @)" },
  };
  const char *const *atomic = atomics[below (g, G_N_ELEMENTS (atomics))];
  const Type *type = scalar_type (chance (g, 50) ? INT : UINT);
  Variable *variable = choose_variable (g, type, TRUE);
  Node *node;

  if (variable == NULL || !g_str_has_suffix (variable->name, "[id]"))
    return;

  /* No lane of a vector or a matrix. */
  for (node = name_variable (g, variable); !IS_NUMERIC (node->type);)
    node = make_part (g, node, below (g, node->type->n_parts));
  if (node->type != type)
    return;

  note_accesses (g, (Accesses) { get_bit (g, variable) });
  node = STATEMENT (g, ASSIGN, TEXT (g, "Interlocked%s(@, @);\n", atomic[0]), node,
                    make_expression (g, type, 1));
  node->operation = operation_find (atomic[1]);
  note_accesses (g, (Accesses) { .written = get_bit (g, variable) });
  emit (g, node);
}

/* The one way to another invocation's memory. */
static void
emit_exchange (Generator *g)
{
  static const char barrier[] = "GroupMemoryBarrierWithGroupSync();\n";

  /* All invocations must get here together. */
  if (g->callee != NULL || g->depth > 0 || g->n_variables >= MAX_LOCALS)
    return;

  FOREACH_VARIABLE (variable, g, 0)
    if (variable->shared != NULL)
      {
        Node *value = name_variable (g, variable);

        value->kind = NODE_NEIGHBOR;
        value->format = TEXT (g, "%s[(id + 1) %% %u]", variable->shared, g->tree->n_invocations);
        emit (g, make_declaration (g, barrier, variable->type, value, TEXT (g, ";\n%s", barrier)));
      }
}

/* Control flow */

void
emit_return (Generator *g)
{
  const Type *type = g->callee->function->result;

  if (type != NULL)
    emit (g, STATEMENT (g, RETURN, "return @;\n", make_converted (g, type, choose_depth (g))));
  else
    emit (g, make_empty (g, NODE_RETURN, "return;\n"));
}

static void
emit_jump (Generator *g)
{
  if (g->may_continue && chance (g, 40))
    emit (g, make_empty (g, NODE_CONTINUE, "continue;\n"));
  else if (g->may_break && chance (g, 70))
    emit (g, make_empty (g, NODE_BREAK, "break;\n"));
  else if (g->callee != NULL)
    emit_return (g);
}

static Node *
make_body (Generator *g,
           guint      percent_jumps)
{
  GPtrArray *outer = begin_block (g);
  guint n_variables = g->n_variables;

  g->depth++;
  emit_statements (g, ONE_OF (g, guint, 1, 1, 2, 2, 3));
  see_variables (g, n_variables);
  if (chance (g, percent_jumps))
    emit_jump (g);
  g->depth--;
  g->n_variables = n_variables;
  return end_block (g, outer);
}

static void
emit_if (Generator *g)
{
  const char *attribute = ONE_OF (g, const char *, "", "", "", "[branch] ", "[flatten] ");
  Node *condition = full (g, make_condition (g, choose_depth (g)));
  Node *first = make_body (g, 40);

  if (chance (g, 40))
    emit (g, STATEMENT (g, CHOICE, TEXT (g, "%sif (@) {\n@} else {\n@}\n", attribute),
                        condition, first, make_body (g, 20)));
  else
    emit (g, STATEMENT (g, CHOICE, TEXT (g, "%sif (@) {\n@}\n", attribute), condition, first));
}

static void
emit_switch (Generator *g)
{
  guint n_cases = 1 + below (g, MAX_CASES), first = below (g, n_cases + 1);
  guint fallback = below (g, n_cases + 2);
  Node *operands[1 + MAX_CASES] = { full (g, make_index (g, n_cases + 1, 2)) }, *node;
  const char *format = "switch (@) {\n";
  gboolean could_break = g->may_break;

  g->may_break = TRUE;
  for (guint i = 1; i <= n_cases; i++)
    {
      operands[i] = STATEMENT (g, SEQUENCE, "{\n@}\n", make_body (g, 15));
      if (chance (g, 60))
        operands[i] =
          STATEMENT (g, SEQUENCE, "@@", operands[i], make_empty (g, NODE_BREAK, "break;\n"));
    }
  g->may_break = could_break;

  node = node_new (g->tree, NODE_SWITCH, NULL, "", POSTFIX, operands, 1 + n_cases);
  for (guint i = 1; i <= n_cases; i++)
    {
      node->lanes[i] = i == fallback ? DEFAULT_LABEL : (first + i) % (n_cases + 1);
      format = i == fallback ? TEXT (g, "%sdefault:\n@", format)
                             : TEXT (g, "%scase %u:\n@", format, node->lanes[i]);
    }
  node->format = TEXT (g, "%s}\n", format);
  emit (g, node);
}

static Node *
make_loop_body (Generator *g)
{
  gboolean could_break = g->may_break, could_continue = g->may_continue;
  Node *body;

  g->may_break = g->may_continue = TRUE;
  body = make_body (g, 5);
  g->may_break = could_break;
  g->may_continue = could_continue;
  return body;
}

/* @test, or that and something else. */
static Node *
make_loop_condition (Generator *g,
                     Node      *test)
{
  if (chance (g, 80))
    return test;
  return full (g, NEW (g, LAZY, test->type, "$ && #", LOGICAL_AND, test, make_condition (g, 1)));
}

/* Only a loop's head changes its counter, which goes up to a few trips or down from them. */
static void
emit_loop (Generator *g)
{
  const char *attribute = ONE_OF (g, const char *, "", "", "[unroll] ", "[loop] ");
  guint n_trips = ONE_OF (g, guint, 1, 2, 2, 3, 3, 4);
  LoopForm form = ONE_OF (g, LoopForm, LOOP_FOR, LOOP_FOR, LOOP_FOR, LOOP_FOR, LOOP_WHILE, LOOP_DO);
  Scalar scalar = any_scalar (g, chance (g, 85) ? WORDS : NUMBERS);
  gboolean is_up = chance (g, 70), is_postfix = chance (g, 50);
  gboolean varies = IS_IN (scalar, INTEGERS) && chance (g, 35);
  Node *zero = literal_new (g->tree, scalar, 0, TRUE);
  Node *end = literal_new (g->tree, scalar, number_convert (n_trips, INT, scalar), TRUE);
  Node *start, *step, *test, *body;
  Variable *counter = &g->variables[g->n_variables];

  if (varies)
    end = apply (g, "$ & #", make_expression (g, end->type, 1),
                 literal_new (g->tree, scalar, n_trips, TRUE));
  start = make_declaration (g, "", zero->type, is_up ? zero : end, ";");
  counter->is_writable = FALSE;
  if (IS_IN (scalar, INTEGERS) && form != LOOP_DO)
    counter->limit = form == LOOP_FOR && is_up ? n_trips : n_trips + 1;

  /* A counter that starts at zero must not wrap before it is tested. */
  is_postfix |= form == LOOP_WHILE || (form == LOOP_DO && varies);
  step = increment (g, name_variable (g, counter), is_up, is_postfix);
  test = form == LOOP_FOR ? name_variable (g, counter) : step;
  if (is_up)
    test = apply (g, form == LOOP_FOR && !varies && chance (g, 30) ? "$ != #" : "$ < #", test, end);
  else
    test = apply (g, "$ > #", test, zero);
  test = make_loop_condition (g, test);
  body = make_loop_body (g);
  g->n_variables--;

  if (form == LOOP_FOR)
    emit (g, STATEMENT (g, FOR, TEXT (g, "%sfor (@ @; @) {\n@}\n", attribute), start, test,
                        step, body));
  else if (form == LOOP_WHILE)
    emit (g, STATEMENT (g, FOR, TEXT (g, "{\n@\n%swhile (@) @{\n@}\n}\n", attribute), start, test,
                        make_empty (g, NODE_TEXT, ""), body));
  else
    emit (g, STATEMENT (g, SEQUENCE, "{\n@\n@}\n", start,
                        STATEMENT (g, DO, TEXT (g, "%sdo {\n@} while (@);\n", attribute), body,
                                   test)));
}

static const struct
{
  void (*emit) (Generator *g);
  guint weight;
  gboolean nests;
} kinds[] = {
  { emit_assignment, 30 }, { emit_declaration, 12 }, { emit_see, 4 },      { emit_any_call, 8 },
  { emit_store, 4 },       { emit_atomic, 12 },      { emit_exchange, 6 }, { emit_if, 12, TRUE },
  { emit_loop, 9, TRUE },  { emit_switch, 3, TRUE },
};

void
choose_weights (Generator *g)
{
  for (guint i = 0, total = 0; i < G_N_ELEMENTS (kinds); i++)
    g->weights[i] = total += kinds[i].weight * ONE_OF (g, guint, 1, 2, 2, 5);
}

void
emit_statements (Generator *g,
                 guint      count)
{
  /* Even past the budget, a block gets one. */
  while (count > 0 && (g->budget > 0 || g->block->len == 0))
    {
      guint roll = below (g, g->weights[G_N_ELEMENTS (kinds) - 1]), before = g->block->len, i = 0;

      while (roll >= g->weights[i])
        i++;
      if (kinds[i].nests && (g->depth >= MAX_DEPTH || g->budget < 2))
        continue;

      g->budget--;
      kinds[i].emit (g);
      if (g->block->len > before)
        count--;
      else
        g->budget++;
    }
}

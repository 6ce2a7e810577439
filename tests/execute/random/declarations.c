/* A whole program: its buffers, globals and functions, and main. */

#include "generator.h"

#include <string.h>

/* Buffers */

/* Integer matrices, and those of one line, have layouts of their own. */
static gboolean
is_storable (const Type *type)
{
  for (guint i = 0; i < type->n_parts; i++)
    if (!is_storable (type->parts[i]))
      return FALSE;
  return type->shape != SHAPE_MATRIX ||
         (IS_IN (SCALAR_OF (type), FLOATS) && type->rows > 1 && type->columns > 1);
}

static const Type *
any_storable_type (Generator *g)
{
  const Type *type = any_type (g);

  return is_storable (type) ? type : any_storable_type (g);
}

static Variable *
add_buffer (Generator  *g,
            const char *declaration,
            const char *access,
            Buffer      buffer)
{
  Variable *variable = add_variable (g, access, buffer.type, FALSE);
  Node *node = emit_text (g, declaration);
  guint size = buffer.type->size;

  buffer.initial = tree_allocate (g->tree, g->tree->n_invocations * size * sizeof (Number));
  for (guint i = 0; i < g->tree->n_invocations * size; i++)
    buffer.initial[i] = i >= size && (buffer.layout & LAYOUT_UNIFORM)
                          ? buffer.initial[i - size]
                          : any_number (g, buffer.type->scalars[i % size]);

  node->kind = NODE_BUFFER;
  node->cell = variable->cell;
  node->n_cells = size;
  node->buffer = memcpy (tree_allocate (g->tree, sizeof buffer), &buffer, sizeof buffer);
  return variable;
}

static void
add_constants (Generator *g,
               Layout     layout)
{
  const Type *type = make_aggregate (g, SHAPE_STRUCT, any_storable_type);

  add_buffer (g, TEXT (g, "cbuffer constants {\n%s};\n", spell_members (g, type)), "",
              (Buffer) { "constants", type, layout | LAYOUT_UNIFORM })->has_bare_members = TRUE;
}

static void
add_structured_buffer (Generator  *g,
                       const char *name,
                       Layout      layout,
                       gboolean    is_written)
{
  const Type *type;

  do
    type = any_storable_type (g);
  while (type->shape == SHAPE_ARRAY);
  add_buffer (g, TEXT (g, "%sStructuredBuffer<%s> %s;\n", is_written ? "RW" : "", type->name, name),
              TEXT (g, "%s[id]", name), (Buffer) { name, type, layout, is_written })
    ->is_writable = is_written;
}

static void
add_byte_address_buffer (Generator *g)
{
  const Type *type = any_storable_type (g);
  guint stride = layout_get_stride (LAYOUT_PACKED, type);

  /* Invocations share no word. */
  if (stride % 4 == 0)
    add_buffer (g, "RWByteAddressBuffer bytes;\n",
                TEXT (g, "bytes.Load<%s>(id * %u)", type->name, stride),
                (Buffer) { "bytes", type, LAYOUT_PACKED, TRUE })
      ->store = TEXT (g, "bytes.Store<%s>(id * %u, @);\n", type->name, stride);
}

static void
add_globals (Generator *g)
{
  Layout layout =
    ONE_OF (g, Layout, 0, LAYOUT_RELAXED, LAYOUT_RELAXED, LAYOUT_RELAXED | LAYOUT_ROW_MAJOR);

  g->tree->options = TEXT (g, "//! option hlsl.enable-16bit-types=true\n%s%s",
                           layout & LAYOUT_RELAXED ? "" : "//! option hlsl.layout=gl\n",
                           layout & LAYOUT_ROW_MAJOR ? "//! option hlsl.row-major=true\n" : "");
  add_variable (g, "hash", scalar_type (UINT), FALSE)->is_hidden = TRUE;
  add_constants (g, layout);
  for (guint n = below (g, 3); n > 0; n--)
    declare (g, n > 1 && chance (g, 50) ? "static const " : "static ", NULL);

  g->id = add_variable (g, "id", scalar_type (UINT), FALSE);
  g->id->cell = CELL_ID;
  add_structured_buffer (g, "inputs", layout, FALSE);
  if (chance (g, 35))
    add_structured_buffer (g, "outputs", layout, TRUE);
  if (chance (g, 20))
    add_byte_address_buffer (g);
  if (chance (g, 25))
    {
      Variable *variable = add_variable (g, "common[id]", any_type (g), TRUE);

      variable->shared = "common";
      emit_text (g, TEXT (g, "groupshared %s common[%u];\n", variable->type->name,
                          g->tree->n_invocations));
    }
}

/* Functions */

static const char *
add_parameter (Generator  *g,
               const char *name,
               const Type *type,
               Passing     passing)
{
  static const char *const keywords[] = { [PASS_IN] = "", "out ", "inout " };
  Function *function = g->callee->function;
  gboolean is_const = passing == PASS_IN && chance (g, 15);
  Variable *variable = add_variable (g, name, type, !is_const);

  variable->is_hidden = passing == PASS_OUT;
  variable->has_bare_members = name != NULL;
  function->parameters[function->n_parameters++] = (Parameter) { type, passing, variable->cell };
  return TEXT (g, "%s%s", is_const ? "const " : keywords[passing],
               spell_declaration (g, type, variable->name));
}

static const char *
add_parameters (Generator  *g,
                const Type *first)
{
  const char *text = "";

  for (guint i = 0, n = 1 + below (g, MAX_PARAMETERS - 1); i < n; i++)
    {
      const Type *type = i == 0 ? first : any_type (g);
      Passing passing =
        ONE_OF (g, Passing, PASS_IN, PASS_IN, PASS_IN, PASS_INOUT, PASS_INOUT, PASS_OUT);

      text = TEXT (g, "%s%s%s", text, i > 0 ? ", " : "", add_parameter (g, NULL, type, passing));
    }
  return text;
}

/* It is declared in its struct and defined after the globals, so that it can use them. */
static const char *
begin_method (Generator *g,
              guint      owner)
{
  Function *function = g->callee->function;
  Node *definition = g->definitions[owner];
  gboolean is_operator = strstr (definition->format, "operator") == NULL && chance (g, 25);
  const char *name = is_operator ? "operator()" : TEXT (g, "f%u", g->n_callees);
  const char *parameters, *result;
  guint n_types = g->n_types;

  /* The later types are not declared yet. */
  g->n_types = owner + 1;
  function->result = chance (g, 70) ? any_type (g) : NULL;
  add_parameter (g, "this", g->types[owner], PASS_INOUT);
  parameters = add_parameters (g, any_type (g));
  g->n_types = n_types;

  g->callee->call = TEXT (g, "$%s%s(%s)", is_operator ? "" : ".", is_operator ? "" : name,
                          spell_list (g, function->n_parameters - 1, ", "));
  result = spell_type (g, function->result);
  definition->format = TEXT (g, "%.*s%s %s(%s);\n};\n", (int) strlen (definition->format) - 3,
                             definition->format, result, name, parameters);
  return TEXT (g, "%s %s::%s(%s)", result, g->types[owner]->name, name, parameters);
}

/* Overloads differ in their first parameter, by more than its shape, and get exact arguments. */
static gboolean
can_overload (Generator  *g,
              const Type *first)
{
  for (guint i = 0; i < g->n_callees; i++)
    {
      const Type *other = g->callees[i].function->parameters[0].type;

      if (other->size == first->size && SCALAR_OF (other) == SCALAR_OF (first))
        return FALSE;
    }
  return first->shape != SHAPE_ARRAY;
}

static const char *
begin_function (Generator *g)
{
  Callee *callee = g->callee;
  const Type *first = any_type (g);
  gboolean is_template = chance (g, 20);
  gboolean is_overload = !is_template && can_overload (g, first) && chance (g, 40);
  const char *name = is_overload ? "overloaded" : TEXT (g, "f%u", g->n_callees), *parameters;

  g->template_type = is_template ? first : NULL;
  callee->takes_exact_types = is_template || is_overload;
  callee->function->result = chance (g, 80) ? any_type (g) : NULL;
  parameters = add_parameters (g, first);
  callee->call = TEXT (g, "%s%s(%s)", name,
                       is_template && chance (g, 30) ? TEXT (g, "<%s>", first->name) : "",
                       spell_list (g, callee->function->n_parameters, ", "));
  return TEXT (g, "%s%s %s(%s)", is_template ? "template<typename T> " : "",
               spell_type (g, callee->function->result), name, parameters);
}

static void
add_function (Generator *g,
              guint      n_statements)
{
  Callee *callee = g->callee = &g->callees[g->n_callees];
  Function *function = callee->function = tree_allocate (g->tree, sizeof (Function));
  guint n_globals = g->n_variables, owner = below (g, g->n_types);
  const char *head =
    g->types[owner]->shape == SHAPE_STRUCT ? begin_method (g, owner) : begin_function (g);
  GPtrArray *outer = begin_block (g);

  for (guint i = 0; i < function->n_parameters; i++)
    if (function->parameters[i].passing == PASS_OUT)
      initialize (g, &g->variables[n_globals + i], FALSE);

  g->budget = n_statements;
  emit_statements (g, n_statements);
  see_variables (g, n_globals);
  if (function->result != NULL)
    emit_return (g);
  function->body = end_block (g, outer);
  emit (g, STATEMENT (g, TEXT, TEXT (g, "\n%s {\n@}\n", head), function->body));

  callee->accesses.read &= (G_GUINT64_CONSTANT (1) << n_globals) - 1;
  callee->accesses.written &= (G_GUINT64_CONSTANT (1) << n_globals) - 1;
  g->n_variables = n_globals;
  g->template_type = NULL;
  g->callee = NULL;
  g->n_callees++;
}

static Node *
make_main (Generator *g,
           guint      n_statements)
{
  GPtrArray *outer = begin_block (g);

  FOREACH_VARIABLE (variable, g, 0)
    if (variable->shared != NULL)
      initialize (g, variable, FALSE);

  declare (g, "", NULL);
  g->budget = n_statements;
  emit_statements (g, n_statements);
  for (guint i = g->n_callees; i-- > 0;)
    if (!g->callees[i].is_called)
      emit_call (g, &g->callees[i]);
  see_variables (g, 0);
  return end_block (g, outer);
}

Tree *
tree_generate (guint32 seed,
               guint   n_statements)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (seed);
  Generator generator = { tree_new (), random }, *g = &generator;
  Tree *tree = g->tree;
  guint n_functions = below (g, MIN (2 + n_statements / 6, MAX_FUNCTIONS));

  /* The largest group has more than one wave on lavapipe and in native code. */
  tree->n_invocations = ONE_OF (g, guint, 3, 4, 6, 8, 8, 18);
  begin_block (g);
  choose_weights (g);
  choose_types (g);
  add_globals (g);
  for (guint i = 0; i < n_functions; i++)
    add_function (g, n_statements / (n_functions + 1));
  tree->main = make_main (g, n_statements / (n_functions + 1));
  tree->globals = end_block (g, NULL);
  tree_repair (tree);
  return tree;
}

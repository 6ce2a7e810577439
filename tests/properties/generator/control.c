/* Constructs, jumps and calls. Every loop counts its trips, and no jump gets around the count. */

#include "generator.h"

#define MAX_CASES 4

/* What was visible before a region. */
typedef struct
{
  guint n_values;
  guint n_roots;
} Mark;

static UmberRegion
region_of (Generator *g,
           UmberValue construct,
           guint      index)
{
  return umber_construct_get_region (g->module, construct, index);
}

static Mark
enter (Generator  *g,
       UmberRegion region)
{
  Mark mark = { g->values->len, g->roots->len };
  guint n_parameters;
  const UmberValue *parameters = umber_region_get_parameters (g->module, region, &n_parameters);

  umber_builder_enter (g->builder, region);
  g_array_append_vals (g->values, parameters, n_parameters);
  return mark;
}

static void
leave (Generator *g,
       Mark       mark)
{
  umber_builder_leave (g->builder);
  g_array_set_size (g->values, mark.n_values);
  g_array_set_size (g->roots, mark.n_roots);
}

static UmberType
any_carried_type (Generator *g)
{
  return chance (g, 15) ? UMBER_BOOL : any_type (g);
}

static void
open_construct (Generator *g,
                UmberValue construct)
{
  for (guint i = below (g, MAX_CARRIED); i > 0; i--)
    umber_construct_add_result (g->module, construct, any_carried_type (g));
  g->open[g->n_open++] = (Open) { construct };
}

static void
close_construct (Generator *g)
{
  guint n_results;
  const UmberValue *results =
    umber_construct_get_results (g->module, g->open[--g->n_open].construct, &n_results);

  for (guint i = 0; i < n_results; i++)
    if (offer (g, results[i]) && chance (g, 60))
      observe (g, results[i]);
}

/* Jumps */

/* The first receiver gets @counter, if there is one. */
static void
jump (Generator        *g,
      UmberOp           op,
      UmberValue        target,
      UmberValue        counter,
      const UmberValue *receivers,
      guint             n_receivers)
{
  UmberValue operands[2 + MAX_CARRIED] = { target, counter };

  for (guint i = counter != UMBER_NONE; i < n_receivers; i++)
    operands[1 + i] = make_value (g, type_of (g, receivers[i]), below (g, 2));
  emit (g, op, UMBER_NONE, operands, 1 + n_receivers);
}

static void
jump_to_region (Generator *g,
                UmberOp    op,
                UmberValue target,
                guint      index,
                UmberValue counter)
{
  guint n_parameters;
  const UmberValue *parameters =
    umber_region_get_parameters (g->module, region_of (g, target, index), &n_parameters);

  jump (g, op, target, counter, parameters, n_parameters);
}

static void
make_exit (Generator *g,
           UmberValue target)
{
  guint n_results;
  const UmberValue *results = umber_construct_get_results (g->module, target, &n_results);

  jump (g, UMBER_OP_EXIT, target, UMBER_NONE, results, n_results);
}

void
make_return (Generator *g)
{
  UmberType type = type_of (g, g->function);

  if (g->is_main)
    save_hash (g);
  EMIT (g, RETURN, type != UMBER_NONE ? make_value (g, type, 1) : UMBER_NONE);
}

/* Ends a region. So many times in a hundred, the jump is not the one that comes naturally. */
static void
make_terminator (Generator *g,
                 guint      percent_far)
{
  const Open *target = &g->open[g->n_open - 1];
  gboolean is_far = g->n_open > g->fence && chance (g, percent_far);

  if (is_far && g->may_return && chance (g, 20))
    {
      make_return (g);
      return;
    }

  if (is_far)
    target = &g->open[g->fence + below (g, g->n_open - g->fence)];
  if (target->is_in_body && !(is_far && chance (g, 50)))
    jump_to_region (g, UMBER_OP_CONTINUE, target->construct, UMBER_REGION_CONTINUING, target->counter);
  else
    make_exit (g, target->construct);
}

/* Constructs */

static guint
choose_length (Generator *g)
{
  return ONE_OF (g, 0, 1, 1, 2, 2, 3, 4);
}

static void
make_branch (Generator  *g,
             UmberRegion region,
             guint       percent_far)
{
  Mark mark = enter (g, region);

  make_statements (g, choose_length (g));
  make_terminator (g, percent_far);
  leave (g, mark);
}

void
make_if (Generator *g)
{
  UmberValue construct = EMIT (g, IF, make_condition (g));
  guint likelier = below (g, 2);

  flagged (g, construct, ONE_OF (g, 0, 0, 0, 0, UMBER_FLAG_FLATTEN, UMBER_FLAG_DONT_FLATTEN));
  open_construct (g, construct);
  for (guint i = 0; i < 2; i++)
    make_branch (g, region_of (g, construct, i), i == likelier ? 45 : 8);
  close_construct (g);
}

/* As `if (c) break;` does, but to anywhere. */
void
make_early_jump (Generator *g)
{
  UmberValue construct = EMIT (g, IF, make_condition (g));
  guint leaving = below (g, 2);

  g->open[g->n_open++] = (Open) { construct };
  for (guint i = 0; i < 2; i++)
    {
      Mark mark = enter (g, region_of (g, construct, i));

      make_terminator (g, i == leaving ? 100 : 0);
      leave (g, mark);
    }
  g->n_open--;
}

void
make_scope (Generator *g)
{
  UmberValue construct = emit (g, UMBER_OP_SCOPE, UMBER_NONE, NULL, 0);

  open_construct (g, construct);
  make_branch (g, region_of (g, construct, 0), 10);
  close_construct (g);
}

static void
add_cases (Generator *g,
           UmberValue construct,
           UmberType  type,
           guint      n_cases)
{
  guint fallback = below (g, n_cases), next = below (g, 8);

  for (guint i = 0; i < n_cases; i++)
    {
      UmberValue labels[2] = { UMBER_NONE, UMBER_NONE };
      guint n_labels = chance (g, 25) ? 2 : 1;

      for (guint k = i == fallback; k < n_labels; k++)
        labels[k] = integer (g, type, (int) ((next += 3) % 8) - 2);
      umber_switch_add_case (g->module, construct, labels, n_labels);
    }
}

void
make_switch (Generator *g)
{
  UmberType type = any_integer_type (g);
  UmberValue operands[MAX_CARRIED], construct;
  guint n_operands = chance (g, 60) ? 1 : 1 + below (g, MAX_CARRIED);
  guint n_cases = 1 + below (g, MAX_CASES);

  operands[0] = EMIT (g, IAND, make_value (g, type, 1), integer (g, type, 7));
  operands[0] = EMIT (g, ISUB, operands[0], integer (g, type, 2));
  for (guint i = 1; i < n_operands; i++)
    operands[i] = make_value (g, any_carried_type (g), 0);

  construct = emit (g, UMBER_OP_SWITCH, UMBER_NONE, operands, n_operands);
  open_construct (g, construct);
  add_cases (g, construct, type, n_cases);
  for (guint i = 0; i < n_cases; i++)
    for (guint k = 1; k < n_operands; k++)
      umber_region_add_parameter (g->module, region_of (g, construct, i), type_of (g, operands[k]));

  for (guint i = 0; i < n_cases; i++)
    {
      Mark mark = enter (g, region_of (g, construct, i));

      make_statements (g, choose_length (g));
      if (i + 1 < n_cases && chance (g, 35))
        jump_to_region (g, UMBER_OP_FALLTHROUGH, construct, i + 1, UMBER_NONE);
      else
        make_terminator (g, 20);
      leave (g, mark);
    }
  close_construct (g);
}

/* Loops */

typedef struct
{
  UmberValue construct;
  UmberValue variable; /* that holds the counter, unless parameters do */
  UmberValue step;
  UmberValue end;
  UmberOp test; /* of the lesser and the greater; it holds while the loop goes on */
  gboolean counts_down;
  gboolean tests_first;
} Loop;

static UmberValue
controlling (Generator *g,
             UmberValue value)
{
  umber_value_set_name (g->module, value, LOOP_CONTROL);
  return value;
}

/* Returns the counter's first value. */
static UmberValue
plan_count (Generator *g,
            Loop      *loop,
            gboolean   is_uniform)
{
  UmberType type = any_integer_type (g);
  gboolean is_signed = (describe (g, type)->traits & UMBER_TRAIT_SIGNED) != 0;
  int size = 1 + (int) below (g, 2), trips = (int) below (g, 4) + !loop->tests_first;
  int step = loop->counts_down ? -size : size;
  int start = (int) below (g, 3) - is_signed + (loop->counts_down ? size * trips : 0);

  loop->step = integer (g, type, step);
  loop->end = integer (g, type, start + step * trips);
  loop->test = chance (g, 30) ? UMBER_OP_INE : is_signed ? UMBER_OP_SLT : UMBER_OP_ULT;

  if (!is_uniform && !loop->counts_down && chance (g, 50))
    {
      loop->end = controlling (g, EMIT (g, IAND, make_value (g, type, 1), integer (g, type, 3)));
      loop->test = is_signed ? ONE_OF (g, UMBER_OP_SLT, UMBER_OP_SLE)
                             : ONE_OF (g, UMBER_OP_ULT, UMBER_OP_ULE);
    }
  return integer (g, type, start);
}

static void
test_counter (Generator  *g,
              const Loop *loop,
              UmberValue  counter)
{
  UmberValue sides[2] = { counter, loop->end }, condition, branch;
  guint leaving = below (g, 2);

  condition = controlling (g, emit (g, loop->test, UMBER_NONE,
                                    LIST (sides[loop->counts_down], sides[!loop->counts_down])));
  if (leaving == UMBER_REGION_THEN)
    condition = controlling (g, EMIT (g, NOT, condition));
  branch = controlling (g, EMIT (g, IF, condition));

  for (guint i = 0; i < 2; i++)
    {
      Mark mark = enter (g, region_of (g, branch, i));

      make_exit (g, i == leaving ? loop->construct : branch);
      leave (g, mark);
    }
}

static UmberValue
get_counter (Generator  *g,
             const Loop *loop)
{
  guint n_parameters;

  if (loop->variable != UMBER_NONE)
    return offer (g, controlling (g, EMIT (g, LOAD, loop->variable)));
  return umber_region_get_parameters (g->module, umber_builder_get_region (g->builder),
                                      &n_parameters)[0];
}

static void
make_body (Generator  *g,
           const Loop *loop)
{
  Mark mark = enter (g, region_of (g, loop->construct, UMBER_REGION_BODY));
  UmberValue counter = get_counter (g, loop);

  g->open[g->n_open - 1] = (Open) { loop->construct, loop->variable ? UMBER_NONE : counter, TRUE };
  if (loop->tests_first)
    test_counter (g, loop, counter);
  make_statements (g, 1 + choose_length (g));
  make_terminator (g, 6);
  leave (g, mark);
}

static void
make_continuing (Generator  *g,
                 const Loop *loop)
{
  Mark mark = enter (g, region_of (g, loop->construct, UMBER_REGION_CONTINUING));
  UmberValue next;

  g->open[g->n_open - 1].is_in_body = FALSE;
  g->fence = MAX (g->fence, g->n_open - 1);
  g->may_return = FALSE;
  make_statements (g, chance (g, 45) ? choose_length (g) : 0);

  next = controlling (g, EMIT (g, IADD, get_counter (g, loop), loop->step));
  if (loop->variable != UMBER_NONE)
    controlling (g, EMIT (g, STORE, loop->variable, next));
  if (!loop->tests_first)
    test_counter (g, loop, next);

  if (chance (g, 4))
    make_exit (g, loop->construct);
  else
    jump_to_region (g, UMBER_OP_REPEAT, loop->construct, UMBER_REGION_BODY,
                    loop->variable ? UMBER_NONE : next);
  leave (g, mark);
}

/* Where all invocations are together, a loop may keep them so: nothing jumps out of it, or on to
 * its next trip. */
void
make_loop (Generator *g)
{
  Loop loop = { .counts_down = chance (g, 25) };
  guint fence = g->fence, n_operands = 0;
  gboolean may_return = g->may_return;
  UmberValue operands[1 + MAX_CARRIED], start;
  UmberType type;

  loop.tests_first = chance (g, 65);
  start = plan_count (g, &loop, g->is_uniform);
  type = type_of (g, start);
  if (chance (g, 30))
    loop.variable = controlling (g, EMIT_AS (g, VARIABLE, umber_type_cache_get_pointer (
                                                            g->types, UMBER_MODE_LOCAL, type), start));
  else
    operands[n_operands++] = start;
  for (guint i = below (g, MAX_CARRIED); i > 0; i--)
    operands[n_operands++] = make_value (g, any_carried_type (g), 0);

  loop.construct = emit (g, UMBER_OP_LOOP, UMBER_NONE, operands, n_operands);
  flagged (g, loop.construct, ONE_OF (g, 0, 0, UMBER_FLAG_UNROLL, UMBER_FLAG_UNROLL,
                                      UMBER_FLAG_DONT_UNROLL));
  for (guint i = 0; i < n_operands; i++)
    {
      type = type_of (g, operands[i]);
      umber_region_add_parameter (g->module, region_of (g, loop.construct, UMBER_REGION_BODY), type);
      if (i == 0 || chance (g, 80))
        umber_region_add_parameter (g->module,
                                    region_of (g, loop.construct, UMBER_REGION_CONTINUING), type);
    }

  open_construct (g, loop.construct);
  if (g->is_uniform)
    g->fence = g->n_open;
  make_body (g, &loop);
  make_continuing (g, &loop);
  g->fence = fence;
  g->may_return = may_return;
  close_construct (g);
}

/* A load of read-only memory is pure, and so the most tempting to move. */
static UmberValue
find_guarded_place (Generator *g)
{
  UmberValue place =
    find_place (g, UMBER_NONE, 1u << UMBER_MODE_UNIFORM | 1u << UMBER_MODE_PUSH_CONSTANT);

  return place != UMBER_NONE ? place : find_place (g, UMBER_NONE, TO_READ);
}

/* Work that is right only in its branch, so that a pass must not move it out. */
void
make_guarded (Generator *g)
{
  UmberValue number = EMIT (g, IAND, make_value (g, UMBER_U32, 1), u32 (g, 7));
  UmberValue place = find_guarded_place (g), value, construct, result;
  const UmberTypeInfo *whole = pointee_of (g, place);
  gboolean indexes = whole->kind >= UMBER_KIND_VECTOR && whole->kind <= UMBER_KIND_ARRAY;
  UmberValue dividend = make_value (g, UMBER_U32, 0);
  gboolean is_certain = !indexes && chance (g, 30);
  UmberValue part = indexes && chance (g, 50) ? EMIT (g, DEREF_ARRAY, place, number) : UMBER_NONE;
  Mark mark;

  construct = EMIT (g, IF, indexes || is_certain
                             ? EMIT (g, ULT, number, u32 (g, is_certain ? 8 : whole->length))
                             : EMIT (g, INE, number, u32 (g, 0)));

  mark = enter (g, region_of (g, construct, UMBER_REGION_THEN));
  if (chance (g, 15))
    value = EMIT (g, WAVE_COMBINE, u32 (g, UMBER_COMBINER_ADD), u32 (g, UMBER_SCAN_REDUCE), number);
  else if (indexes)
    value = EMIT (g, LOAD, part != UMBER_NONE ? part : EMIT (g, DEREF_ARRAY, place, number));
  else
    value = is_certain ? dividend : EMIT (g, UDIV, dividend, number);
  result = umber_construct_add_result (g->module, construct, type_of (g, value));
  EMIT (g, EXIT, construct, value);
  leave (g, mark);

  mark = enter (g, region_of (g, construct, UMBER_REGION_ELSE));
  if (!is_certain)
    make_exit (g, construct);
  else if (chance (g, 50))
    EMIT (g, EXIT, construct, umber_constant_undefined (g->module, UMBER_U32));
  else
    emit (g, UMBER_OP_UNREACHABLE, UMBER_NONE, NULL, 0);
  leave (g, mark);

  observe (g, offer (g, result));
}

/* Calls */

static UmberValue
make_argument (Generator *g,
               UmberType  type)
{
  const UmberTypeInfo *info = describe (g, type);
  UmberValue place;

  if (info->kind != UMBER_KIND_POINTER)
    return make_value (g, type, 1);
  if (info->mode == UMBER_MODE_STORAGE)
    return g->first;

  place = find_place (g, info->element, WRITABLE | 1u << info->mode);
  return place != UMBER_NONE ? place : declare_local (g, info->element);
}

void
make_call (Generator *g)
{
  UmberValue operands[1 + MAX_CARRIED], call;
  const UmberValue *parameters;
  guint n_parameters;

  if (g->functions->len == 0)
    return;

  operands[0] = PICK (g, g->functions, UmberValue);
  parameters = umber_region_get_parameters (g->module, region_of (g, operands[0], 0), &n_parameters);
  for (guint i = 0; i < n_parameters; i++)
    operands[1 + i] = make_argument (g, type_of (g, parameters[i]));

  call = emit (g, UMBER_OP_CALL, UMBER_NONE, operands, 1 + n_parameters);
  if (type_of (g, call) != UMBER_NONE)
    observe (g, offer (g, call));
}

/* Makes every resource resolve at compile time. Afterwards an image or a sampler is only ever
 * loaded from its variable, every deref chain starts at a variable or a cast, no other value or
 * variable holds a resource, the offsets of samples are constants, and what is interpolated is
 * loaded from an input.
 *
 * It tries stronger means only when weaker ones have stopped helping, so that a shader which is
 * compiled without optimization stays as it was written, as far as it can. */

#include "legalize.h"
#include "passes.h"

/* A round sees through one more level of indirection, such as an index that a variable holds. */
#define MAX_ROUNDS 64

typedef enum
{
  MEANS_RESOURCES, /* promote the variables that hold resources */
  MEANS_VARIABLES, /* promote all, and simplify */
  MEANS_POINTERS,  /* branch where a chosen pointer is used */
  MEANS_LOOPS,     /* unroll the loops around what is unresolved */
  MEANS_ALL_LOOPS,
  MEANS_INDICES,   /* last, since a computed index asks more of the device */
  N_MEANS,
} Means;

typedef struct
{
  UmberModule *module;
  UmberArena *arena;
  ValueList faults; /* instructions, in the order of the text */
  UmberValue first_use;
  const char *message; /* about the first use */
  ValueList loops;
  gboolean reads_inputs;
} Survey;

/* Which operands of an op are resources or pointers, and which must be a constant. */
typedef struct
{
  guint8 n_resources; /* from @first on */
  guint8 first;
  guint8 offset;
  guint8 writes; /* through operand @first */
} Needs;

static const Needs needs_by_op[] = {
  [UMBER_OP_DEREF_MEMBER] = { 1 },
  [UMBER_OP_DEREF_ARRAY] = { 1 },
  [UMBER_OP_DEREF_WILDCARD] = { 1 },
  [UMBER_OP_DEREF_CAST] = { 1 },
  [UMBER_OP_LOAD] = { 1 },
  [UMBER_OP_STORE] = { 1, .writes = TRUE },
  [UMBER_OP_COPY] = { 2, .writes = TRUE },
  [UMBER_OP_ARRAY_LENGTH] = { 1 },
  [UMBER_OP_ATOMIC] = { 1, .first = 1, .writes = TRUE },
  [UMBER_OP_SAMPLE] = { 2, .offset = 4 },
  [UMBER_OP_SAMPLE_LOD] = { 2, .offset = 4 },
  [UMBER_OP_SAMPLE_GRAD] = { 2, .offset = 4 },
  [UMBER_OP_GATHER] = { 2 },
  [UMBER_OP_FETCH] = { 1, .offset = 2 },
  [UMBER_OP_IMAGE_LOAD] = { 1 },
  [UMBER_OP_IMAGE_STORE] = { 1 },
  [UMBER_OP_IMAGE_ATOMIC] = { 1, .first = 1 },
  [UMBER_OP_IMAGE_SIZE] = { 1 },
  [UMBER_OP_IMAGE_LEVELS] = { 1 },
  [UMBER_OP_IMAGE_SAMPLES] = { 1 },
  [UMBER_OP_IMAGE_LOD] = { 2 },
  [UMBER_OP_SAMPLER_OF] = { 1 },
  [UMBER_OP_TRACE_RAY] = { 1 },
  [UMBER_OP_QUERY_BEGIN] = { 2 },
  [UMBER_OP_QUERY_PROCEED ... UMBER_OP_QUERY_GET] = { 1 },
};

static gboolean
is_linked_pointer (UmberModule *module,
                   UmberValue   parameter)
{
  const UmberTypeInfo *type = umber_value_describe_type (module, parameter);

  return type->kind == UMBER_KIND_POINTER && type->mode == UMBER_MODE_LOCAL
         && !needs_resolving (module, type->element)
         && is_exported (module, get_owner (module, parameter));
}

/* Whether @value, which holds a resource, may stand as it is. Its operands are checked apart. */
static gboolean
is_resolved (UmberModule *module,
             UmberValue   value,
             UmberOp      op)
{
  UmberValue source;
  UmberMode mode;

  switch (op)
    {
    case UMBER_OP_DEREF_MEMBER:
    case UMBER_OP_DEREF_ARRAY:
    case UMBER_OP_DEREF_WILDCARD:
    case UMBER_OP_DEREF_CAST:
    case UMBER_OP_SAMPLER_OF:
    case UMBER_OP_RESOURCE_AT_INDEX:
    case UMBER_OP_SPIRV:
      return TRUE;

    case UMBER_OP_DEREF_POINTER_AS_ARRAY:
      return !is_chosen_pointer (module, value);

    case UMBER_OP_PARAMETER:
      return is_linked_pointer (module, value)
             || !needs_resolving (module, umber_value_get_type (module, value));

    case UMBER_OP_VARIABLE:
      mode = umber_deref_get_mode (module, value);
      return mode == UMBER_MODE_RESOURCE
             || !needs_resolving (module, umber_deref_get_pointee (module, value));

    case UMBER_OP_LOAD:
      source = umber_value_get_operand (module, value, 0);
      if (umber_deref_get_mode (module, source) == UMBER_MODE_RESOURCE)
        return !is_aggregate (umber_value_describe_type (module, value));
      G_GNUC_FALLTHROUGH;

    default:
      return !needs_resolving (module, umber_value_get_type (module, value));
    }
}

/* Casts do not hide it. */
static gboolean
is_read_only (UmberModule *module,
              UmberValue   pointer)
{
  UmberValue root = umber_deref_get_root (module, pointer);

  while (umber_value_get_op (module, root) == UMBER_OP_DEREF_CAST)
    root = umber_deref_get_root (module, umber_value_get_operand (module, root, 0));
  return umber_value_get_op (module, root) == UMBER_OP_VARIABLE
         && umber_deref_is_read_only (module, root);
}

/* What is wrong with an instruction's use of resources, or NULL. */
static const char *
check_use (UmberModule *module,
           UmberValue   value,
           const Needs *needs)
{
  UmberValue offset = needs->offset ? umber_value_get_operand (module, value, needs->offset)
                                    : UMBER_NONE;

  for (guint i = needs->first; i < needs->first + needs->n_resources; i++)
    {
      UmberValue resource = umber_value_get_operand (module, value, i);
      UmberOp op = umber_value_get_op (module, resource);

      if (op == UMBER_OP_VARIABLE || is_resolved (module, resource, op))
        continue;
      if (op == UMBER_OP_UNDEFINED)
        return "this uses a resource that was never assigned";
      return "cannot tell at compile time which resource this uses";
    }

  if (needs->writes && is_read_only (module, umber_value_get_operand (module, value, needs->first)))
    return "this writes to a read-only variable";
  if (offset && !is_constant (module, offset))
    return "the offset must be known at compile time";
  return NULL;
}

static gboolean
are_resolved (UmberModule      *module,
              const UmberValue *receivers,
              guint             n_receivers)
{
  for (guint i = 0; i < n_receivers; i++)
    if (!is_resolved (module, receivers[i], umber_value_get_op (module, receivers[i])))
      return FALSE;
  return TRUE;
}

static gboolean
are_receivers_resolved (UmberModule *module,
                        UmberValue   owner)
{
  guint n_receivers;
  const UmberValue *receivers = umber_construct_get_results (module, owner, &n_receivers);

  if (!are_resolved (module, receivers, n_receivers))
    return FALSE;

  for (guint i = 0; i < umber_construct_get_n_regions (module, owner); i++)
    {
      receivers = umber_region_get_parameters (module, umber_construct_get_region (module, owner, i),
                                               &n_receivers);
      if (!are_resolved (module, receivers, n_receivers))
        return FALSE;
    }
  return TRUE;
}

/* Returns whether the module is legal. */
static gboolean
survey_module (Survey *self)
{
  UmberModule *module = self->module;
  UmberRegion root = umber_module_get_root (module);

  *self = (Survey) { module, self->arena };
  UMBER_FOREACH_BELOW (value, module, root)
    {
      UmberOp op = umber_value_get_op (module, value);
      const char *message = NULL;
      gboolean is_legal = TRUE;

      if (op < G_N_ELEMENTS (needs_by_op) && needs_by_op[op].n_resources > 0)
        message = check_use (module, value, &needs_by_op[op]);
      else if (is_input_read (op))
        {
          self->reads_inputs = TRUE;
          message = check_input_read (module, value);
        }

      if (is_construct_op (op) || op == UMBER_OP_FUNCTION)
        is_legal = are_receivers_resolved (module, value);
      else if (umber_value_get_type (module, value) > UMBER_NUMERIC (UMBER_BASE_F64, 4, 4))
        is_legal = is_resolved (module, value, op);

      if (op == UMBER_OP_LOOP)
        value_list_add (&self->loops, self->arena, value);
      if (message || !is_legal)
        value_list_add (&self->faults, self->arena, value);
      if (message && !self->first_use)
        {
          self->first_use = value;
          self->message = message;
        }
    }
  return self->faults.length == 0;
}

static void
unroll_around_faults (const Survey *survey)
{
  UmberModule *module = survey->module;
  ValueList loops = { 0 };

  for (guint i = 0; i < survey->faults.length; i++)
    for (UmberValue value = survey->faults.items[i]; value; value = get_owner (module, value))
      if (umber_value_get_op (module, value) == UMBER_OP_LOOP)
        value_list_add (&loops, survey->arena, value);
  unroll_loops (module, loops.items, loops.length);
}

/* Returns FALSE if the module has grown too large to go on. */
static gboolean
apply_means (const Survey *survey,
             Means         means)
{
  UmberModule *module = survey->module;
  UmberTraits required = means == MEANS_RESOURCES ? UMBER_TRAIT_HOLDS_RESOURCE : 0;
  gboolean is_split;

  if (means == MEANS_POINTERS)
    resolve_variable_pointers (module);
  else if (means == MEANS_LOOPS)
    unroll_around_faults (survey);
  else if (means == MEANS_ALL_LOOPS)
    unroll_loops (module, survey->loops.items, survey->loops.length);
  else if (means == MEANS_INDICES)
    choose_by_index (module);

  is_split = split_variables (module, required);
  promote_variables (module, required);
  if (means != MEANS_RESOURCES)
    simplify (module);
  fold_module (module, &resource_rules);
  remove_dead_code (module);
  return (is_split || means != MEANS_RESOURCES)
         && umber_module_get_value_bound (module) <= MAX_VALUES_FOR_SPLITTING;
}

/* A use says more to the author than a variable or a branch does. */
static void
report_fault (UmberContext *context,
              const Survey *survey)
{
  UmberValue culprit = survey->first_use ? survey->first_use : survey->faults.items[0];

  umber_context_report_literal (context, UMBER_SEVERITY_ERROR,
                                umber_value_get_location (survey->module, culprit), 0,
                                survey->first_use
                                  ? survey->message
                                  : "cannot tell at compile time which resource this holds");
}

static gboolean
run_legalize (UmberContext *context)
{
  UmberModule *module = umber_context_get_module (context);
  g_autoptr (UmberArena) arena = umber_arena_new ();
  Survey survey = { module, arena };
  Means means = MEANS_RESOURCES;
  gboolean has_room = TRUE;

  for (guint round = 0; !survey_module (&survey); round++)
    {
      guint64 revision = umber_module_get_revision (module);

      if (!has_room)
        {
          umber_context_report (context, UMBER_SEVERITY_ERROR,
                                umber_value_get_location (module, survey.faults.items[0]), 0,
                                "finding out which resources are used passes the limit of %d "
                                "values", MAX_VALUES_FOR_SPLITTING);
          return FALSE;
        }
      if (means == N_MEANS || round == MAX_ROUNDS)
        {
          report_fault (context, &survey);
          return FALSE;
        }

      has_room = apply_means (&survey, means);
      if (umber_module_get_revision (module) == revision)
        means++;
      else
        means = MIN (means, MEANS_VARIABLES);
    }

  if (survey.reads_inputs)
    rewrite_input_reads (module);
  if (umber_module_count_at_most (module, UMBER_OP_DEREF_CAST) > 0)
    remove_descriptor_casts (module);
  return TRUE;
}

const UmberPassInfo optimize_legalize_pass = {
  .name = "legalize",
  .run = run_legalize,
};

/* Makes a program of an entry point and of all that it reaches. */

#include "program.h"

#include "steps.h"

#define FIRST_OF_INTERFACE 4 /* among an entry point's operands */
#define MAX_LANES 1024
#define MAX_CELLS (1u << 25) /* of a workgroup, constants included */

typedef struct
{
  UmberModule *module;
  Program *program;
  UmberArena *arena;
  UmberExecutable *executable;

  Node **nodes;       /* by value, for those that are needed */
  UmberValue *folded; /* by value: what one in the root region comes to, if anything */
  Shape **shapes;     /* by type */
  GArray *wanted;     /* values of the root region that are yet to be loaded */
  guint64 n_constant_cells;
  GError *error;
} Loader;

#define REFUSE(self, ...)                                                                 \
  G_STMT_START                                                                            \
  {                                                                                       \
    if ((self)->error == NULL)                                                            \
      g_set_error (&(self)->error, UMBER_ERROR, UMBER_ERROR_INVALID_REQUEST, __VA_ARGS__); \
  }                                                                                       \
  G_STMT_END

/* Sizes */

static UmberValue
get_folded (Loader    *self,
            UmberValue value)
{
  return umber_value_get_op (self->module, value) == UMBER_OP_CONSTANT ? value : self->folded[value];
}

/* Gives specialization constants their defaults, for the sizes that are needed before a run. */
static void
fold_root (Loader *self)
{
  UmberModule *module = self->module;

  UMBER_FOREACH_IN (value, module, umber_module_get_root (module))
    {
      UmberOp op = umber_value_get_op (module, value);
      guint n_operands, n_known = 0;
      const UmberValue *operands = umber_value_get_operands (module, value, &n_operands);
      UmberValue *known = umber_arena_new0 (self->arena, UmberValue, n_operands);

      while (n_known < n_operands && (known[n_known] = get_folded (self, operands[n_known])))
        n_known++;

      if (op == UMBER_OP_SPEC_CONSTANT)
        self->folded[value] = operands[0];
      else if (n_known == n_operands)
        self->folded[value] = umber_evaluate (module, op, umber_value_get_type (module, value),
                                              known, n_known);
    }
}

static guint32
get_size (Loader    *self,
          UmberValue value)
{
  UmberValue constant = get_folded (self, value);

  if (umber_value_get_op (self->module, constant) == UMBER_OP_CONSTANT)
    return CLAMP (umber_constant_get_int (self->module, constant), 0, G_MAXUINT32);

  REFUSE (self, "the size of an array or of the workgroup cannot be worked out");
  return 0;
}

/* The number of cells stops growing once it is too large. */
static const Shape *
get_shape (Loader   *self,
           UmberType type)
{
  const UmberTypeInfo *info = umber_module_describe (self->module, type);
  Shape *shape = self->shapes[type];

  if (shape != NULL)
    return shape;

  shape = self->shapes[type] = umber_arena_new0 (self->arena, Shape, 1);
  shape->info = info;
  shape->length = info->length_value ? get_size (self, info->length_value) : info->length;
  shape->element = get_shape (self, info->element);

  if (info->kind == UMBER_KIND_STRUCT)
    {
      shape->members = umber_arena_new0 (self->arena, const Shape *, info->length);
      shape->starts = umber_arena_new0 (self->arena, guint64, info->length);
      for (guint i = 0; i < info->length; i++)
        {
          shape->members[i] = get_shape (self, info->members[i].type);
          shape->starts[i] = shape->n_cells;
          shape->n_cells += shape->members[i]->n_cells;
        }
    }
  else if (shape_has_parts (shape))
    shape->n_cells = shape->length * shape->element->n_cells;
  else
    shape->n_cells = info->kind != UMBER_KIND_VOID;

  shape->n_cells = MIN (shape->n_cells, MAX_CELLS + 1);
  return shape;
}

static guint32
reserve (guint64     *n_cells,
         const Shape *shape)
{
  *n_cells += shape->n_cells;
  return (guint32) (*n_cells - shape->n_cells);
}

/* Values */

static void
spell_out (Loader      *self,
           UmberValue   constant,
           const Shape *shape,
           Cell        *cells)
{
  if (umber_value_get_op (self->module, constant) == UMBER_OP_UNDEFINED)
    fill_cells (cells, shape->n_cells, undefined_cell ());
  else if (shape->info->kind == UMBER_KIND_SCALAR)
    cells->bits = umber_constant_get_bits (self->module, constant);
  else
    for (guint i = 0; i < shape->length && shape->n_cells > 0; i++)
      spell_out (self, umber_value_get_operand (self->module, constant, i),
                 shape_get_part (shape, i), cells + shape_get_start (shape, i));
}

/* Gives the value its type and its place, the first time that it is met. */
static Node *
get_node (Loader    *self,
          UmberValue value)
{
  UmberModule *module = self->module;
  Node *node = self->nodes[value];

  if (value == UMBER_NONE || node != NULL)
    return node;

  node = self->nodes[value] = umber_arena_new0 (self->arena, Node, 1);
  node->op = umber_value_get_op (module, value);
  node->flags = umber_value_get_flags (module, value);
  node->shape = get_shape (self, umber_value_get_type (module, value));

  if (node->op == UMBER_OP_STRING)
    node->text = umber_value_get_name (module, value);
  else if (node->op != UMBER_OP_CONSTANT && node->op != UMBER_OP_UNDEFINED)
    node->slot = reserve (&self->program->n_own_cells, node->shape);
  else if ((self->n_constant_cells += node->shape->n_cells) <= MAX_CELLS)
    {
      Cell *cells = umber_arena_new0 (self->arena, Cell, node->shape->n_cells);

      spell_out (self, value, node->shape, cells);
      node->constant = cells;
    }

  if (umber_value_get_region (module, value) == umber_module_get_root (module))
    g_array_append_val (self->wanted, value);
  return node;
}

static const Node **
get_nodes (Loader           *self,
           const UmberValue *values,
           guint             n_values)
{
  const Node **nodes = umber_arena_new0 (self->arena, const Node *, n_values);

  for (guint i = 0; i < n_values; i++)
    nodes[i] = get_node (self, values[i]);
  return nodes;
}

/* Instructions */

static void
load_variable (Loader    *self,
               UmberValue value,
               Node      *node)
{
  Program *program = self->program;
  UmberMode mode = node->shape->info->mode;
  const char *name = umber_value_get_name (self->module, value);
  guint32 slot = umber_executable_get_slot (self->executable, value);

  if (mode_is_bound (mode))
    node->number = slot;
  else
    {
      node->word = slot;
      node->number = program->n_variables++;
      node->storage =
        reserve (mode == UMBER_MODE_WORKGROUP ? &program->n_shared_cells : &program->n_own_cells,
                 node->shape->element);
    }

  if (mode == UMBER_MODE_INPUT && slot == UMBER_NO_SLOT &&
      !(umber_value_get_attribute (self->module, value, UMBER_ATTRIBUTE_BUILTIN, &node->builtin) &&
        is_compute_builtin (node->builtin)))
    REFUSE (self, "the interpreter has no value for the input '%s'", name != NULL ? name : "");
}

static void
load_jump (Loader    *self,
           UmberValue jump,
           Node      *node)
{
  UmberModule *module = self->module;
  const Node *target = node->operands[0];
  guint n_receivers;
  const UmberValue *receivers = umber_jump_get_receivers (module, jump, &n_receivers);
  guint index = umber_region_get_index (module, umber_value_get_region (module, jump));

  node->receivers = get_nodes (self, receivers, n_receivers);
  if (node->op == UMBER_OP_EXIT)
    node->destination = target;
  else if (node->op == UMBER_OP_FALLTHROUGH)
    node->destination = &target->regions[index + 1];
  else
    node->destination =
      &target->regions[node->op == UMBER_OP_REPEAT ? UMBER_REGION_BODY : UMBER_REGION_CONTINUING];
}

static void
load_print (Loader           *self,
            const UmberValue *operands,
            Node             *node)
{
  UmberType *types = umber_arena_new0 (self->arena, UmberType, node->n_operands - 1);

  for (guint i = 1; i < node->n_operands; i++)
    types[i - 1] = umber_value_get_type (self->module, operands[i]);
  node->argument_types = types;
}

static void load_instruction (Loader *self, UmberValue value, const Node *function);

static void
load_region (Loader     *self,
             UmberRegion handle,
             Region     *region,
             const Node *function)
{
  UmberModule *module = self->module;
  guint n_parameters;
  const UmberValue *parameters = umber_region_get_parameters (module, handle, &n_parameters);
  const UmberValue *labels = umber_region_get_labels (module, handle, &region->n_labels);
  const Node **link = &region->first;

  region->parameters = get_nodes (self, parameters, n_parameters);
  region->labels = get_nodes (self, labels, region->n_labels);
  UMBER_FOREACH_IN (value, module, handle)
    {
      load_instruction (self, value, function);
      *link = self->nodes[value];
      link = &self->nodes[value]->next;
    }
}

static void
load_instruction (Loader     *self,
                  UmberValue  value,
                  const Node *function)
{
  UmberModule *module = self->module;
  Node *node = get_node (self, value);
  const UmberOpInfo *info = umber_op_describe (node->op);
  const UmberValue *operands = umber_value_get_operands (module, value, &node->n_operands);
  UmberLocation location = umber_value_get_location (module, value);
  Region *regions;

  node->step = find_step (node->op);
  node->operands = get_nodes (self, operands, node->n_operands);
  node->file = umber_location_get_file (module, location);
  node->line = umber_location_get_line (module, location);

  if (node->step == run_derivative || node->op == UMBER_OP_SAMPLE || node->op == UMBER_OP_IMAGE_LOD)
    self->program->has_square_quads = self->program->workgroup_size[1] > 1;

  if (!can_run (node->op))
    REFUSE (self, "the interpreter does not support the op '%s'", info->name);
  else if (node->op == UMBER_OP_VARIABLE)
    load_variable (self, value, node);
  else if (node->op == UMBER_OP_COPY) /* What is copied waits in the copy's own cells. */
    node->slot = reserve (&self->program->n_own_cells, node->operands[0]->shape->element);
  else if (node->op == UMBER_OP_DEBUG_PRINT)
    load_print (self, operands, node);
  else if (node->op == UMBER_OP_RETURN)
    node->destination = function;
  else if (node->op == UMBER_OP_DEREF_WILDCARD)
    node->n_matches =
      MAX (node->operands[0]->n_matches, 1) * node->operands[0]->shape->element->length;
  else if (info->properties & UMBER_PROPERTY_DEREF)
    node->n_matches = node->operands[0]->n_matches;
  else if (info->properties & UMBER_PROPERTY_JUMP)
    load_jump (self, value, node);

  node->n_regions = umber_construct_get_n_regions (module, value);
  if (node->n_regions == 0)
    return;

  node->regions = regions = umber_arena_new0 (self->arena, Region, node->n_regions);
  for (guint i = 0; i < node->n_regions; i++)
    load_region (self, umber_construct_get_region (module, value, i), &regions[i], function);
}

/* The entry point */

static void
load_workgroup_size (Loader    *self,
                     UmberValue entry_point)
{
  Program *program = self->program;

  program->n_lanes = 1;
  for (guint i = 0; i < 3; i++)
    {
      guint32 size = i == 0 ? UMBER_BUNDLE_SIZE : 1;

      if (program->stage == UMBER_STAGE_COMPUTE)
        size = get_size (self, umber_value_get_operand (self->module, entry_point, 1 + i));

      program->workgroup_size[i] = size;
      program->n_lanes *= MIN (size, MAX_LANES + 1);
    }

  if (program->n_lanes == 0 || program->n_lanes > MAX_LANES)
    REFUSE (self, "a workgroup must have 1 to %d invocations", MAX_LANES);
}

static void
load_entry_point (Loader    *self,
                  UmberValue entry_point)
{
  UmberModule *module = self->module;
  Program *program = self->program;
  const Node **link = &program->root.first;
  guint n_operands;
  const UmberValue *operands = umber_value_get_operands (module, entry_point, &n_operands);

  program->stage = umber_executable_get_stage (self->executable);
  program->n_words = umber_executable_get_n_words (self->executable);
  program->has_full_quads =
    umber_value_get_attribute (module, entry_point, UMBER_ATTRIBUTE_FULL_QUADS, NULL);
  umber_value_get_attribute (module, entry_point, UMBER_ATTRIBUTE_DENORMALS, &program->denormals);
  load_workgroup_size (self, entry_point);
  program->function = get_node (self, operands[0]);

  /* An output may have no more than an initializer. */
  for (guint i = FIRST_OF_INTERFACE; i < n_operands; i++)
    if (umber_deref_get_mode (module, operands[i]) == UMBER_MODE_OUTPUT)
      get_node (self, operands[i]);

  for (guint i = 0; i < self->wanted->len; i++)
    {
      UmberValue value = g_array_index (self->wanted, UmberValue, i);

      load_instruction (self, value, self->nodes[value]);
    }

  UMBER_FOREACH_IN (value, module, umber_module_get_root (module))
    if (self->nodes[value] != NULL && self->nodes[value]->step != NULL)
      {
        *link = self->nodes[value];
        link = &self->nodes[value]->next;
      }

  if (program->has_square_quads && (program->workgroup_size[0] | program->workgroup_size[1]) % 2 != 0)
    REFUSE (self, "derivatives need a workgroup whose width and height are even");
  if (program->n_own_cells * program->n_lanes + program->n_shared_cells + self->n_constant_cells >
      MAX_CELLS)
    REFUSE (self, "the values and variables of a workgroup have more than %u scalars", MAX_CELLS);
}

Program *
program_new (UmberExecutable *executable,
             UmberModule     *module,
             const char      *entry,
             UmberDenormals   denormals,
             GError         **error)
{
  g_autoptr (Program) program = g_new0 (Program, 1);
  g_autoptr (GArray) wanted = g_array_new (FALSE, FALSE, sizeof (UmberValue));
  UmberArena *arena = umber_arena_new ();
  guint n_values = umber_module_get_value_bound (module);
  guint n_types = umber_type_cache_get_bound (umber_module_get_type_cache (module));
  Loader loader = {
    module, program, arena, executable, umber_arena_new0 (arena, Node *, n_values),
    umber_arena_new0 (arena, UmberValue, n_values), umber_arena_new0 (arena, Shape *, n_types),
    wanted,
  };
  UmberValue entry_point = umber_executable_load (executable, module, entry, &loader.error);

  program->module = g_object_ref (module);
  program->arena = arena;
  program->denormals = denormals;
  if (loader.error == NULL)
    {
      fold_root (&loader);
      load_entry_point (&loader, entry_point);
    }

  if (loader.error == NULL)
    return g_steal_pointer (&program);
  g_propagate_error (error, loader.error);
  return NULL;
}

void
program_free (Program *self)
{
  umber_arena_free (self->arena);
  g_object_unref (self->module);
  g_free (self);
}

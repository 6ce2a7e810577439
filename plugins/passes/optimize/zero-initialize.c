/* Makes zero whatever a shader could read before it is written: locals, private variables, outputs,
 * undefined values and, if asked, workgroup memory.
 *
 * A variable that can have an initializer gets one. Any other global is cleared by a new function,
 * which then calls the entry point's own, and takes its place. */

#include "passes.h"
#include "tree.h"

/* Anything larger is cleared by a loop. */
#define MAX_CONSTANT_COMPONENTS 1024

#define FIRST_INTERFACE_OPERAND 4

G_DECLARE_FINAL_TYPE (OptimizeZeroInitialize, optimize_zero_initialize, OPTIMIZE, ZERO_INITIALIZE,
                      GObject)

struct _OptimizeZeroInitialize
{
  GObject parent_instance;
  gboolean clears_workgroup;
};

typedef struct
{
  UmberModule *module;
  UmberBuilder *builder;
  gboolean clears_workgroup;

  UmberValue entry;
  guint32 stage;
  ValueList used; /* the globals that it uses, oldest first */
  ValueMap users; /* by global: the last entry point that did */
} Clearer;

/* Clearing one place */

static gboolean
has_zero (UmberModule *module,
          UmberType    type)
{
  const UmberTypeInfo *info = umber_module_describe (module, type);

  return !(info->traits & (UMBER_TRAIT_HOLDS_RESOURCE | UMBER_TRAIT_SPECIALIZED))
         && info->components <= MAX_CONSTANT_COMPONENTS;
}

static void build_clearing (UmberBuilder *builder, UmberValue pointer);

/* Clears the elements of an array from @first on, @stride apart. Anything else is one element. */
static void
build_clearing_loop (UmberBuilder *builder,
                     UmberValue    pointer,
                     UmberValue    first,
                     UmberValue    stride)
{
  UmberModule *module = umber_builder_get_module (builder);
  const UmberTypeInfo *type = describe_pointee (module, pointer);
  gboolean is_array = type->kind == UMBER_KIND_ARRAY;
  UmberValue specialized = umber_value_resolve (module, type->length_value);
  UmberValue length = specialized ? umber_build_convert (builder, specialized, UMBER_BASE_U32)
                                  : umber_constant_u32 (module, is_array ? type->length : 1);
  UmberValue loop = umber_build_loop (builder, &first, 1);
  UmberRegion continuing = umber_construct_get_region (module, loop, UMBER_REGION_CONTINUING);
  UmberValue index = umber_region_add_parameter (module, get_body (module, loop), UMBER_U32);
  UmberValue test;

  umber_builder_enter (builder, get_body (module, loop));
  test = umber_build_if (builder, umber_build_ule (builder, length, index));
  for (guint i = 0; i < 2; i++)
    {
      umber_builder_enter (builder, umber_construct_get_region (module, test, i));
      umber_build_exit (builder, i == UMBER_REGION_THEN ? loop : test, NULL, 0);
      umber_builder_leave (builder);
    }
  build_clearing (builder, is_array ? umber_build_deref_array (builder, pointer, index) : pointer);
  umber_build_continue (builder, loop, &index, 1);

  umber_builder_enter (builder, continuing);
  index = umber_region_add_parameter (module, continuing, UMBER_U32);
  index = umber_build_iadd (builder, index, stride);
  umber_build_repeat (builder, loop, &index, 1);
  umber_builder_leave (builder);
}

/* Resources have no zero, and are left as they are. */
static void
build_clearing (UmberBuilder *builder,
                UmberValue    pointer)
{
  UmberModule *module = umber_builder_get_module (builder);
  const UmberTypeInfo *type = describe_pointee (module, pointer);

  if (has_zero (module, type->bare))
    umber_build_store (builder, pointer, umber_constant_zero (module, type->bare));
  else if (type->kind == UMBER_KIND_STRUCT)
    for (guint i = 0; i < type->length; i++)
      build_clearing (builder, umber_build_deref_member (builder, pointer, i));
  else if (type->kind == UMBER_KIND_ARRAY
           && umber_module_describe (module, type->element)->kind < UMBER_KIND_POINTER)
    build_clearing_loop (builder, pointer, umber_constant_u32 (module, 0),
                         umber_constant_u32 (module, 1));
}

/* Returns whether a local or a private variable has an initializer now. */
static gboolean
initialize (UmberModule *module,
            UmberValue   variable)
{
  UmberType type = umber_deref_get_pointee (module, variable);

  if (!umber_value_get_operand (module, variable, 0) && has_zero (module, type))
    umber_value_set_operand (module, variable, 0, umber_constant_zero (module, type));
  return umber_value_get_operand (module, variable, 0) != UMBER_NONE;
}

/* Functions */

static void
define_operands (UmberModule *module,
                 UmberValue   value)
{
  guint n_operands;
  const UmberValue *operands = umber_value_get_operands (module, value, &n_operands);

  for (guint i = 0; i < n_operands; i++)
    {
      UmberType type = umber_value_get_type (module, operands[i]);

      if (is_undefined (module, operands[i]) && has_zero (module, type))
        umber_value_set_operand (module, value, i, umber_constant_zero (module, type));
    }
}

static void
clear_locals (Clearer    *self,
              UmberValue  function)
{
  UmberModule *module = self->module;

  UMBER_FOREACH_BELOW (value, module, get_body (module, function))
    if (umber_value_get_op (module, value) != UMBER_OP_VARIABLE)
      define_operands (module, value);
    else if (!initialize (module, value))
      {
        place_before (self->builder, umber_value_get_next (module, value));
        build_clearing (self->builder, value);
      }
}

/* Entry points */

static gboolean
needs_clearing (Clearer    *self,
                UmberValue  value,
                UmberMode   mode)
{
  UmberModule *module = self->module;

  return umber_value_get_op (module, value) == UMBER_OP_VARIABLE
         && umber_deref_get_mode (module, value) == mode && !umber_value_get_operand (module, value, 0)
         && !umber_deref_is_read_only (module, value);
}

/* Loads an integer input, which is declared if the entry point lacks it. One of another type is
 * for the back end to refuse. */
static UmberValue
load_builtin (Clearer      *self,
              UmberBuiltin  builtin,
              UmberBase     base)
{
  UmberModule *module = self->module;
  guint n_operands;
  const UmberValue *operands = umber_value_get_operands (module, self->entry, &n_operands);
  UmberRegion region = umber_builder_get_region (self->builder);
  UmberValue input = UMBER_NONE;
  guint32 number;

  for (guint i = FIRST_INTERFACE_OPERAND; i < n_operands; i++)
    if (umber_value_get_attribute (module, operands[i], UMBER_ATTRIBUTE_BUILTIN, &number)
        && number == builtin && describe_pointee (module, operands[i])->kind == UMBER_KIND_SCALAR
        && describe_pointee (module, operands[i])->traits & UMBER_TRAIT_INTEGER)
      input = operands[i];

  if (!input)
    {
      UmberType type = umber_type_cache_get_pointer (umber_module_get_type_cache (module),
                                                     UMBER_MODE_INPUT, UMBER_SCALAR (base));

      place_before (self->builder, umber_region_get_owner (module, region));
      input = umber_build_variable (self->builder, type, UMBER_NONE);
      umber_value_set_attribute (module, input, UMBER_ATTRIBUTE_BUILTIN, builtin);
      umber_value_append_operand (module, self->entry, input);
      umber_builder_move (self->builder, region, UMBER_NONE);
    }
  return umber_build_load (self->builder, input);
}

/* The invocations share the work on each variable. */
static void
clear_workgroup_variable (Clearer    *self,
                          UmberValue  variable)
{
  UmberBuilder *builder = self->builder;
  const UmberValue *sizes = get_operands (self->module, self->entry) + 1;
  UmberValue area = umber_build_imul (builder, sizes[0], sizes[1]);
  UmberValue count = umber_build_imul (builder, area, sizes[2]);
  UmberValue index = load_builtin (self, UMBER_BUILTIN_LOCAL_INVOCATION_INDEX, UMBER_BASE_U32);

  index = umber_build_convert (builder, index, UMBER_BASE_U32);
  build_clearing_loop (builder, variable, index, count);
}

static gboolean
clear_workgroup (Clearer *self)
{
  gboolean any = FALSE;

  for (guint i = 0; i < self->used.length; i++)
    if (needs_clearing (self, self->used.items[i], UMBER_MODE_WORKGROUP))
      {
        clear_workgroup_variable (self, self->used.items[i]);
        any = TRUE;
      }
  return any;
}

/* To write a built-in that the shader never does would give it a meaning. A patch's outputs are
 * shared, and a mesh's may be written only once their number is set. */
static gboolean
is_cleared_output (Clearer    *self,
                   UmberValue  variable)
{
  UmberModule *module = self->module;

  return umber_deref_get_mode (module, variable) == UMBER_MODE_OUTPUT
         && self->stage != UMBER_STAGE_MESH
         && (self->stage != UMBER_STAGE_TESS_CONTROL
             || describe_pointee (module, variable)->kind == UMBER_KIND_ARRAY)
         && !umber_value_get_attribute (module, variable, UMBER_ATTRIBUTE_PATCH, NULL)
         && !umber_value_get_operand (module, variable, 0)
         && (value_map_get (&self->users, variable) == self->entry
             || umber_value_get_attribute (module, variable, UMBER_ATTRIBUTE_LOCATION, NULL));
}

static void
clear_outputs (Clearer *self)
{
  UmberModule *module = self->module;
  guint n_operands;
  const UmberValue *operands = umber_value_get_operands (module, self->entry, &n_operands);

  for (guint i = FIRST_INTERFACE_OPERAND; i < n_operands; i++)
    {
      UmberValue pointer = operands[i];

      if (!is_cleared_output (self, pointer))
        continue;
      if (self->stage == UMBER_STAGE_TESS_CONTROL)
        pointer = umber_build_deref_array (self->builder, pointer,
                                           load_builtin (self, UMBER_BUILTIN_INVOCATION_ID,
                                                         UMBER_BASE_I32));
      build_clearing (self->builder, pointer);
    }
}

/* A vertex that is emitted takes the outputs with it. */
static void
clear_after_vertices (Clearer *self)
{
  UmberModule *module = self->module;

  for (guint i = 0; i < self->used.length; i++)
    if (umber_value_get_op (module, self->used.items[i]) == UMBER_OP_FUNCTION)
      UMBER_FOREACH_BELOW (value, module, get_body (module, self->used.items[i]))
        if (umber_value_get_op (module, value) == UMBER_OP_EMIT_VERTEX)
          {
            place_before (self->builder, umber_value_get_next (module, value));
            clear_outputs (self);
          }
}

static void
clear_globals (Clearer    *self,
               UmberValue  entry)
{
  UmberModule *module = self->module;
  UmberBuilder *builder = self->builder;
  UmberValue function = umber_value_get_operand (module, entry, 0);
  UmberValue wrapper;

  self->entry = entry;
  umber_value_get_attribute (module, entry, UMBER_ATTRIBUTE_STAGE, &self->stage);
  self->used = note_used_globals (module, function, entry, &self->users);
  qsort (self->used.items, self->used.length, sizeof (UmberValue), compare_values);
  if (self->stage == UMBER_STAGE_GEOMETRY)
    clear_after_vertices (self);

  place_before (builder, entry);
  wrapper = umber_build_function (builder, UMBER_NONE);
  umber_builder_enter (builder, get_body (module, wrapper));

  clear_outputs (self);
  for (guint i = 0; i < self->used.length; i++)
    if (needs_clearing (self, self->used.items[i], UMBER_MODE_PRIVATE)
        && !initialize (module, self->used.items[i]))
      build_clearing (builder, self->used.items[i]);
  if (self->clears_workgroup && umber_value_get_operand (module, entry, 1) && clear_workgroup (self))
    umber_build_barrier (builder, UMBER_SCOPE_WORKGROUP, UMBER_SCOPE_WORKGROUP,
                         UMBER_ORDERING_ACQUIRE | UMBER_ORDERING_RELEASE | UMBER_ORDERING_WORKGROUP);

  if (!umber_region_get_first (module, get_body (module, wrapper)))
    {
      umber_value_remove (module, wrapper);
      return;
    }
  umber_build_call (builder, function, NULL, 0);
  umber_build_return (builder, UMBER_NONE);
  umber_value_set_name (module, wrapper, umber_value_get_name (module, function));
  umber_value_set_operand (module, entry, 0, wrapper);
}

/* The class */

static gboolean
run_zero_initialize (UmberPass     *pass,
                     UmberContext  *context,
                     GError       **error)
{
  UmberModule *module = umber_context_get_module (context);
  g_autoptr (UmberArena) arena = umber_arena_new ();
  g_autoptr (UmberBuilder) builder = umber_builder_new (module);
  Clearer self = { module, builder, OPTIMIZE_ZERO_INITIALIZE (pass)->clears_workgroup,
                   .users = { arena } };

  UMBER_FOREACH_IN (value, module, umber_module_get_root (module))
    {
      UmberOp op = umber_value_get_op (module, value);

      if (op == UMBER_OP_FUNCTION)
        clear_locals (&self, value);
      else if (op == UMBER_OP_ENTRY_POINT)
        clear_globals (&self, value);
      else if (op == UMBER_OP_VARIABLE && umber_deref_get_mode (module, value) == UMBER_MODE_PRIVATE)
        initialize (module, value);
    }
  return TRUE;
}

static void
pass_iface_init (UmberPassInterface *iface)
{
  iface->run = run_zero_initialize;
}

G_DEFINE_FINAL_TYPE_WITH_CODE (OptimizeZeroInitialize, optimize_zero_initialize, G_TYPE_OBJECT,
                               G_IMPLEMENT_INTERFACE (UMBER_TYPE_PASS, pass_iface_init))

static void
optimize_zero_initialize_get_property (GObject    *object,
                                       guint       id,
                                       GValue     *value,
                                       GParamSpec *pspec)
{
  g_value_set_boolean (value, OPTIMIZE_ZERO_INITIALIZE (object)->clears_workgroup);
}

static void
optimize_zero_initialize_set_property (GObject      *object,
                                       guint         id,
                                       const GValue *value,
                                       GParamSpec   *pspec)
{
  OPTIMIZE_ZERO_INITIALIZE (object)->clears_workgroup = g_value_get_boolean (value);
}

static void
optimize_zero_initialize_class_init (OptimizeZeroInitializeClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);

  object_class->get_property = optimize_zero_initialize_get_property;
  object_class->set_property = optimize_zero_initialize_set_property;
  g_object_class_install_property (object_class, 1,
                                   g_param_spec_boolean ("workgroup", NULL,
                                                         "Clear workgroup memory too", FALSE,
                                                         G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS));
}

static void
optimize_zero_initialize_init (OptimizeZeroInitialize *self)
{
}

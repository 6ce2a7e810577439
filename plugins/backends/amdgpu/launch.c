/* The launch ABI, which docs/amdgpu.md describes: lays out a kernel's arguments, and makes its
 * buffers' addresses and its built-ins of what the hardware hands a wave. What goes unused is dead
 * code. */

#include "places.h"

#define LOCAL_ID_BITS 10
#define MAX_PUSH_CONSTANTS 4096

typedef struct
{
  Operand local_id[3], workgroup_id[3];
  Operand *loaded; /* the words of the arguments, but for the push constants */
} Launch;

static gboolean
get_attribute (Selector       *self,
               UmberValue      variable,
               UmberAttribute  attribute,
               guint32        *number)
{
  return umber_value_get_attribute (self->module, variable, attribute, number);
}

/* What the hardware hands over */

static void
receive_inputs (Selector *self,
                Launch   *launch)
{
  static const guint8 files[] = { SCALAR, SCALAR, VECTOR }, sizes[] = { 2, 3, 1 };
  static const guint8 indices[] = { 0, N_USER_SGPRS, 0 };
  const guint32 *size = self->kernel->workgroup_size;
  Operand pinned[3], copies[3];

  for (guint i = 0; i < 3; i++)
    {
      pinned[i] = umber_machine_add_register (self->machine, files[i], sizes[i], 1, 0);
      copies[i] = i == 1 ? umber_machine_add_register (self->machine, SCALAR, 3, 1, 0)
                         : new_register (self, files[i], sizes[i]);
      umber_machine_pin (self->machine, pinned[i], indices[i]);
    }
  umber_machine_emit (self->machine, UMBER_MACHINE_INPUT, pinned, 3, NULL, 0);
  umber_machine_emit (self->machine, UMBER_MACHINE_COPY, copies, 3, pinned, 3);

  self->arguments = copies[0];
  for (guint i = 0; i < 3; i++)
    {
      launch->workgroup_id[i] = word_of (copies[1], i);
      launch->workgroup_id[i].index = 1; /* so that no two pass for an aligned pair */
      launch->local_id[i] = size[i] == 1 ? constant (0)
                            : i == 0 && size[1] * size[2] == 1 ? copies[2]
                            : extract_bits (self, copies[2], i * LOCAL_ID_BITS, LOCAL_ID_BITS,
                                            FALSE);
    }

  self->local_index = multiply_add (self, launch->local_id[2], size[1], launch->local_id[1]);
  self->local_index = multiply_add (self, self->local_index, size[0], launch->local_id[0]);
}

/* Arguments */

static guint
hash_argument (gconstpointer data)
{
  const Argument *argument = data;

  return (argument->set * 65599 + argument->binding) * 5 + argument->kind;
}

static gboolean
is_same_argument (gconstpointer first,
                  gconstpointer second)
{
  const Argument *a = first, *b = second;

  return a->kind == b->kind && a->set == b->set && a->binding == b->binding;
}

/* Returns its offset. Variables that share a binding share its arguments. */
static guint32
add_argument (Selector     *self,
              ArgumentKind  kind,
              UmberValue    variable,
              guint32       size)
{
  static const guint8 alignments[] = {
    [ARGUMENT_BUFFER] = 16, [ARGUMENT_BUFFER_TABLE] = 8, [ARGUMENT_BUFFER_SIZE] = 4,
    [ARGUMENT_WORKGROUP_COUNT] = 4, [ARGUMENT_PUSH_CONSTANTS] = 16,
  };
  Kernel *kernel = self->kernel;
  Argument argument = { kind, .size = size };
  gpointer index;

  get_attribute (self, variable, UMBER_ATTRIBUTE_SET, &argument.set);
  get_attribute (self, variable, UMBER_ATTRIBUTE_BINDING, &argument.binding);
  if (g_hash_table_lookup_extended (self->argument_indices, &argument, NULL, &index))
    {
      Argument *known = &g_array_index (kernel->arguments, Argument, GPOINTER_TO_UINT (index));

      known->size = MAX (known->size, size);
      kernel->argument_size = MAX (kernel->argument_size, known->offset + size);
      return known->offset;
    }

  g_hash_table_insert (self->argument_indices,
                       umber_arena_memdup (self->arena, &argument, sizeof argument),
                       GUINT_TO_POINTER (kernel->arguments->len));
  argument.offset = round_up (kernel->argument_size, alignments[kind]);
  kernel->argument_size = argument.offset + size;
  g_array_append_val (kernel->arguments, argument);
  return argument.offset;
}

static gboolean
is_buffer (Selector   *self,
           UmberValue  variable)
{
  UmberMode mode = umber_deref_get_mode (self->module, variable);

  return mode == UMBER_MODE_UNIFORM || mode == UMBER_MODE_STORAGE;
}

static const UmberTypeInfo *
pointee_of (Selector   *self,
            UmberValue  variable)
{
  return umber_module_describe (self->module, umber_deref_get_pointee (self->module, variable));
}

static gboolean
is_array (Selector   *self,
          UmberValue  variable)
{
  return pointee_of (self, variable)->kind == UMBER_KIND_ARRAY;
}

static gboolean
is_workgroup_count (Selector   *self,
                    UmberValue  variable)
{
  guint32 builtin;

  return get_attribute (self, variable, UMBER_ATTRIBUTE_BUILTIN, &builtin) &&
         builtin == UMBER_BUILTIN_NUM_WORKGROUPS;
}

/* A buffer's address and size lie as they do in its descriptor. The push constants come last, and
 * are loaded where they are used. */
static void
load_arguments (Selector         *self,
                Launch           *launch,
                const UmberValue *variables,
                guint             n_variables)
{
  Variable block = { SPACE_GLOBAL, self->arguments };
  guint n_words;

  for (guint i = 0; i < n_variables; i++)
    if (is_buffer (self, variables[i]) && is_array (self, variables[i]))
      add_argument (self, ARGUMENT_BUFFER_TABLE, variables[i], 8);
    else if (is_buffer (self, variables[i]))
      {
        add_argument (self, ARGUMENT_BUFFER, variables[i], 8);
        add_argument (self, ARGUMENT_BUFFER_SIZE, variables[i], 4);
      }
    else if (is_workgroup_count (self, variables[i]))
      add_argument (self, ARGUMENT_WORKGROUP_COUNT, variables[i], 12);

  n_words = self->kernel->argument_size / 4;
  block.fixed_size = self->kernel->argument_size = round_up (4 * n_words, n_words > 8 ? 64 : 16);
  launch->loaded = umber_arena_new0 (self->arena, Operand, n_words);
  load_words (self, (Place) { &block, .is_constant = TRUE }, launch->loaded, n_words, 32);
}

static gboolean
bind_buffer (Selector     *self,
             const Launch *launch,
             UmberValue    value)
{
  Variable *variable = note_of (self, value)->variable;
  ArgumentKind kind = is_array (self, value) ? ARGUMENT_BUFFER_TABLE : ARGUMENT_BUFFER;
  const Operand *words = launch->loaded + add_argument (self, kind, value, 8) / 4;

  variable->is_array = kind == ARGUMENT_BUFFER_TABLE;
  variable->base = variable->is_array ? join (self, words, 2)
                                      : make_descriptor (self, words, words[2]);

  return get_attribute (self, value, UMBER_ATTRIBUTE_BINDING, NULL) ||
         refuse (self, value, "a buffer without a binding");
}

static gboolean
bind_push_constants (Selector   *self,
                     UmberValue  value)
{
  Variable *variable = note_of (self, value)->variable;
  guint32 size = pointee_of (self, value)->size;

  if (size > MAX_PUSH_CONSTANTS)
    return refuse (self, value, "more than %u bytes of push constants", MAX_PUSH_CONSTANTS);

  variable->space = SPACE_GLOBAL;
  variable->base = self->arguments;
  variable->offset = add_argument (self, ARGUMENT_PUSH_CONSTANTS, value, size);
  variable->fixed_size = round_up (size, 16);
  self->kernel->argument_size = round_up (self->kernel->argument_size, 16);
  return TRUE;
}

/* Built-ins */

static Operand
make_lane_mask (Selector     *self,
                UmberBuiltin  builtin,
                Operand       lane)
{
  gboolean is_inverted = builtin == UMBER_BUILTIN_SUBGROUP_LE_MASK ||
                         builtin == UMBER_BUILTIN_SUBGROUP_LT_MASK;
  guint32 first = builtin == UMBER_BUILTIN_SUBGROUP_EQ_MASK ? 1
                  : builtin == UMBER_BUILTIN_SUBGROUP_GE_MASK ||
                    builtin == UMBER_BUILTIN_SUBGROUP_LT_MASK ? ~0u : ~1u;
  Operand mask = compute (self, UMBER_OP_SHL, constant (first), lane);

  return is_inverted ? compute (self, UMBER_OP_INOT, mask, constant (0)) : mask;
}

/* Waves are filled in the order of the local index. */
static gboolean
compute_builtin (Selector     *self,
                 const Launch *launch,
                 UmberValue    variable)
{
  guint n_waves = round_up (count_invocations (self->kernel), WAVE_SIZE) / WAVE_SIZE;
  Operand lane = EMIT (self, V_MBCNT_LO_U32_B32, ALL_LANES, constant (0));
  Operand *words = umber_arena_new0 (self->arena, Operand, 4);
  guint32 builtin = UMBER_BUILTIN_POSITION;

  if (pointee_of (self, variable)->bits != 32)
    return refuse (self, variable, "this input");

  get_attribute (self, variable, UMBER_ATTRIBUTE_BUILTIN, &builtin);
  note_of (self, variable)->variable->space = SPACE_BUILTIN;
  note_of (self, variable)->words = words;
  for (guint i = 0; i < 4; i++)
    words[i] = constant (0);

  switch (builtin)
    {
    case UMBER_BUILTIN_WORKGROUP_ID:
      memcpy (words, launch->workgroup_id, 3 * sizeof *words);
      return TRUE;
    case UMBER_BUILTIN_LOCAL_INVOCATION_ID:
      memcpy (words, launch->local_id, 3 * sizeof *words);
      return TRUE;
    case UMBER_BUILTIN_NUM_WORKGROUPS:
      memcpy (words,
              launch->loaded + add_argument (self, ARGUMENT_WORKGROUP_COUNT, variable, 12) / 4,
              3 * sizeof *words);
      return TRUE;
    case UMBER_BUILTIN_GLOBAL_INVOCATION_ID:
      for (guint i = 0; i < 3; i++)
        words[i] = multiply_add (self, launch->workgroup_id[i], self->kernel->workgroup_size[i],
                                 launch->local_id[i]);
      return TRUE;
    case UMBER_BUILTIN_LOCAL_INVOCATION_INDEX:
      words[0] = self->local_index;
      return TRUE;
    case UMBER_BUILTIN_SUBGROUP_SIZE:
      words[0] = constant (WAVE_SIZE);
      return TRUE;
    case UMBER_BUILTIN_NUM_SUBGROUPS:
      words[0] = constant (n_waves);
      return TRUE;
    case UMBER_BUILTIN_SUBGROUP_ID:
      if (n_waves > 1)
        words[0] = compute (self, UMBER_OP_USHR, in_scalar (self, self->local_index), constant (5));
      return TRUE;
    case UMBER_BUILTIN_SUBGROUP_INVOCATION_ID:
      words[0] = lane;
      return TRUE;
    case UMBER_BUILTIN_SUBGROUP_EQ_MASK ... UMBER_BUILTIN_SUBGROUP_LT_MASK:
      words[0] = make_lane_mask (self, builtin, lane);
      return TRUE;
    case UMBER_BUILTIN_DEVICE_INDEX:
      return TRUE;
    default:
      return refuse (self, variable, "this input");
    }
}

static gboolean
bind_variable (Selector     *self,
               const Launch *launch,
               UmberValue    variable)
{
  const char *name = umber_value_get_name (self->module, variable);

  switch (umber_deref_get_mode (self->module, variable))
    {
    case UMBER_MODE_LOCAL:
    case UMBER_MODE_PRIVATE:
    case UMBER_MODE_WORKGROUP:
      return place_variable (self, variable);
    case UMBER_MODE_UNIFORM:
    case UMBER_MODE_STORAGE:
      return bind_buffer (self, launch, variable);
    case UMBER_MODE_PUSH_CONSTANT:
      return bind_push_constants (self, variable);
    case UMBER_MODE_INPUT:
      return compute_builtin (self, launch, variable);
    case UMBER_MODE_RESOURCE:
      return refuse (self, variable, "textures, images, typed buffers or samplers, such as '%s'",
                     name != NULL ? name : "this");
    default:
      return refuse (self, variable, "this kind of variable");
    }
}

gboolean
emit_prologue (Selector         *self,
               const UmberValue *variables,
               guint             n_variables)
{
  g_autoptr (GHashTable) indices = g_hash_table_new (hash_argument, is_same_argument);
  Launch launch;

  self->argument_indices = indices;
  receive_inputs (self, &launch);
  load_arguments (self, &launch, variables, n_variables);
  for (guint i = 0; i < n_variables; i++)
    if (!bind_variable (self, &launch, variables[i]))
      return FALSE;

  for (guint i = 0; i < n_variables; i++)
    if (umber_deref_get_mode (self->module, variables[i]) == UMBER_MODE_PRIVATE)
      initialize_variable (self, variables[i]);
  if (self->clears_workgroup_memory)
    clear_workgroup_memory (self);
  return TRUE;
}

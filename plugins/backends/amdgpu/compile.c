/* Takes each entry point through the steps, and tells reflection how to launch it. */

#include "kernel.h"

/* A workgroup's waves must all fit on the two SIMDs of one compute unit, which hand out their
 * registers in blocks. */
#define N_SIMDS 2
#define VGPRS_PER_SIMD 1536
#define VGPR_BLOCK 24

/* Kept from the allocator at first, for spilled scalars and reductions. */
#define USUAL_RESERVE 4
#define MIN_VGPRS 16

#define MAX_SCRATCH 262136

typedef struct
{
  UmberContext *context;
  UmberModule *module;
  UmberDivergence *divergence;
  UmberAllocateFlags flags;
  Notes notes;
  GHashTable *symbols; /* the kernels' names */
} Compilation;

static void
kernel_clear (gpointer data)
{
  Kernel *kernel = data;

  g_free (kernel->name);
  g_free (kernel->label_offsets);
  g_clear_pointer (&kernel->instructions, g_array_unref);
  g_clear_pointer (&kernel->arguments, g_array_unref);
  g_clear_pointer (&kernel->tables, g_byte_array_unref);
}

static void
kernel_reset (Kernel *kernel)
{
  kernel_clear (kernel);
  *kernel = (Kernel) {
    .instructions = g_array_sized_new (FALSE, FALSE, sizeof (Instruction), 256),
    .tables = g_byte_array_new (),
    .arguments = g_array_new (FALSE, FALSE, sizeof (Argument)),
  };
}

static guint
count_available_vgprs (const Kernel *kernel)
{
  guint waves_per_simd = (count_invocations (kernel) - 1) / (N_SIMDS * WAVE_SIZE) + 1;

  return MIN (VGPRS_PER_SIMD / waves_per_simd / VGPR_BLOCK * VGPR_BLOCK, N_VGPRS);
}

static gboolean
generate (Compilation  *self,
          Kernel       *kernel,
          UmberValue    entry_point,
          guint         reserve,
          GError      **error)
{
  UmberMachineFile files[] = {
    [SCALAR] = { "s", N_SGPRS, FALSE },
    [VECTOR] = { "v", N_VGPRS, TRUE },
  };
  UmberMachineTarget target = {
    files, G_N_ELEMENTS (files), &opcodes[0].machine, N_OPCODES, sizeof (OpcodeInfo), SCALAR, 1,
  };
  g_autoptr (UmberMachine) machine = umber_machine_new (&target);

  kernel_reset (kernel);
  if (!select_kernel (kernel, machine, self->context, self->divergence, &self->notes, entry_point))
    return FALSE;

  schedule_loads (machine);
  files[VECTOR].n_registers = count_available_vgprs (kernel) - reserve;
  if (!umber_machine_allocate (machine, self->flags, error))
    return FALSE;

  expand_machine (kernel, machine);
  return TRUE;
}

static gboolean
compile_kernel (Compilation  *self,
                Kernel       *kernel,
                UmberValue    entry_point,
                GError      **error)
{
  for (guint reserve = USUAL_RESERVE; generate (self, kernel, entry_point, reserve, error);)
    {
      guint available = count_available_vgprs (kernel);

      if (kernel->n_vgprs <= available && kernel->private_memory <= MAX_SCRATCH)
        {
          insert_waits (kernel);
          avoid_hazards (kernel);
          lay_out (kernel);
          return TRUE;
        }

      reserve = MAX (2 * reserve, kernel->n_vgprs - MIN (kernel->n_vgprs, available));
      if (reserve + MIN_VGPRS > available || kernel->private_memory > MAX_SCRATCH)
        {
          umber_context_report (self->context, UMBER_SEVERITY_ERROR,
                                umber_value_get_location (self->module, entry_point), 0,
                                "the target 'amdgpu' has no room for so many values at once");
          break;
        }
    }
  return FALSE;
}

/* An identifier that no earlier kernel has. */
static char *
make_symbol (const Compilation *self,
             const char        *name)
{
  GString *symbol = g_string_new (name);

  g_strcanon (symbol->str, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS, '_');
  if (symbol->len == 0 || g_ascii_isdigit (symbol->str[0]))
    g_string_prepend_c (symbol, '_');

  while (g_hash_table_contains (self->symbols, symbol->str))
    g_string_append_printf (symbol, "_%u", g_hash_table_size (self->symbols));
  g_hash_table_add (self->symbols, symbol->str);
  return g_string_free (symbol, FALSE);
}

/* Reflection */

static GVariant *
make_entry (const char *key,
            GVariant   *value)
{
  return g_variant_new_dict_entry (g_variant_new_string (key), g_variant_new_variant (value));
}

static GVariant *
describe_argument (const Argument *argument)
{
  GVariant *entries[5] = {
    make_entry ("kind", g_variant_new_string (argument_kind_name (argument->kind))),
    make_entry ("offset", g_variant_new_uint32 (argument->offset)),
    make_entry ("size", g_variant_new_uint32 (argument->size)),
  };

  if (argument->kind > ARGUMENT_BUFFER_SIZE)
    return g_variant_new_array (NULL, entries, 3);

  entries[3] = make_entry ("set", g_variant_new_uint32 (argument->set));
  entries[4] = make_entry ("binding", g_variant_new_uint32 (argument->binding));
  return g_variant_new_array (NULL, entries, 5);
}

static GVariant *
describe_arguments (const GArray *arguments)
{
  g_autofree GVariant **items = g_new (GVariant *, arguments->len);

  for (guint i = 0; i < arguments->len; i++)
    items[i] = describe_argument (&g_array_index (arguments, Argument, i));
  return g_variant_new_array (G_VARIANT_TYPE_VARDICT, items, arguments->len);
}

static guint
count_instructions (const Kernel *kernel)
{
  guint count = 0;

  FOREACH_INSTRUCTION (instruction, kernel->instructions)
    count += instruction->opcode != LABEL;
  return count;
}

static void
describe_kernel (UmberContext *context,
                 const Kernel *kernel,
                 UmberValue    entry_point)
{
  const struct
  {
    const char *name;
    guint32 amount;
  } statistics[] = {
    { "workgroup-memory", kernel->workgroup_memory },
    { "private-memory", kernel->private_memory },
    { "instructions", count_instructions (kernel) },
    { "code-size", kernel->code_size },
    { "vector-registers", kernel->n_vgprs },
    { "scalar-registers", kernel->n_sgprs },
    { "spills", kernel->n_scalar_spills + kernel->n_vector_spills },
  };

  umber_context_set_text_fact (context, entry_point, "name", kernel->name);
  umber_context_set_number_fact (context, entry_point, "wave-size", WAVE_SIZE);
  umber_context_set_number_fact (context, entry_point, "argument-size", kernel->argument_size);
  umber_context_set_fact (context, entry_point, "arguments", describe_arguments (kernel->arguments));

  for (guint i = 0; i < G_N_ELEMENTS (statistics); i++)
    {
      umber_context_set_number_fact (context, entry_point, statistics[i].name, statistics[i].amount);
      umber_context_add_statistic (context, statistics[i].name, statistics[i].amount);
    }
}

/* Divergence */

static gboolean
is_input (UmberModule *module,
          UmberValue   value,
          gpointer     unused)
{
  return umber_value_get_op (module, value) == UMBER_OP_VARIABLE &&
         umber_deref_get_mode (module, value) == UMBER_MODE_INPUT;
}

/* Where each workgroup has one invocation, even its ids are uniform. */
static UmberDivergence *
find_divergence (UmberModule *module)
{
  UmberValue one = umber_constant_u32 (module, 1);
  gboolean has_one_lane = TRUE;

  UMBER_FOREACH_IN (value, module, umber_module_get_root (module))
    for (guint i = 1; i <= 3 && umber_value_get_op (module, value) == UMBER_OP_ENTRY_POINT; i++)
      has_one_lane &= umber_value_get_operand (module, value, i) == one;
  return umber_divergence_new (module, has_one_lane ? is_input : NULL, NULL);
}

GArray *
compile_kernels (UmberContext        *context,
                 UmberAllocateFlags   flags,
                 GError             **error)
{
  UmberModule *module = umber_context_get_module (context);
  g_autoptr (UmberDivergence) divergence = find_divergence (module);
  g_autoptr (GArray) kernels = g_array_new (FALSE, TRUE, sizeof (Kernel));
  g_autoptr (GHashTable) symbols = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (UmberArena) arena = umber_arena_new ();
  Compilation self = { context, module, divergence, flags, .symbols = symbols };

  if (make_buffer_choices_uniform (module, divergence))
    {
      umber_divergence_free (divergence);
      self.divergence = divergence = find_divergence (module);
    }

  self.notes = make_notes (arena, module);
  g_array_set_clear_func (kernels, kernel_clear);
  UMBER_FOREACH_IN (value, module, umber_module_get_root (module))
    if (umber_value_get_op (module, value) == UMBER_OP_ENTRY_POINT)
      {
        Kernel *kernel;

        g_array_set_size (kernels, kernels->len + 1);
        kernel = &g_array_index (kernels, Kernel, kernels->len - 1);
        if (!compile_kernel (&self, kernel, value, error))
          return NULL;
        kernel->name = make_symbol (&self, umber_value_get_name (module, value));
        describe_kernel (context, kernel, value);
      }

  if (kernels->len == 0)
    umber_context_report (context, UMBER_SEVERITY_ERROR, UMBER_NONE, 0,
                          "the target 'amdgpu' needs an entry point");
  return kernels->len > 0 ? g_steal_pointer (&kernels) : NULL;
}

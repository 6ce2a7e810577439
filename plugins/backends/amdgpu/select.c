/* Surveys an entry point, and hands each of its instructions to the file that selects it. */

#include "selector.h"

#define MAX_INVOCATIONS 1024

typedef void (*SelectFunc) (Selector *self, UmberValue value);

gboolean
refuse (Selector   *self,
        UmberValue  value,
        const char *format,
        ...)
{
  g_autofree char *what = NULL;
  va_list arguments;

  va_start (arguments, format);
  what = g_strdup_vprintf (format, arguments);
  va_end (arguments);

  umber_context_report (self->context, UMBER_SEVERITY_ERROR,
                        umber_value_get_location (self->module, value), 0,
                        "the target 'amdgpu' does not support %s", what);
  return FALSE;
}

/* What is selected */

static void
select_barrier (Selector   *self,
                UmberValue  value)
{
  emit_barrier (self, umber_value_get_immediate (self->module, value, 0),
                umber_value_get_immediate (self->module, value, 1),
                umber_value_get_immediate (self->module, value, 2));
}

static SelectFunc
find_access (UmberOp   op,
             UmberBase base)
{
  switch (op)
    {
    case UMBER_OP_LOAD_AT_OFFSET:
    case UMBER_OP_LOAD_AT_ADDRESS:
      return base != UMBER_BASE_BOOL ? select_load : NULL;
    case UMBER_OP_STORE_AT_OFFSET:
    case UMBER_OP_STORE_AT_ADDRESS:
      return base != UMBER_BASE_BOOL ? select_store : NULL;
    case UMBER_OP_ATOMIC_AT_OFFSET:
    case UMBER_OP_ATOMIC_AT_ADDRESS:
      return base >= UMBER_BASE_I32 && base <= UMBER_BASE_U64 ? select_atomic : NULL;
    default:
      return op == UMBER_OP_BUFFER_SIZE ? select_buffer_size : NULL;
    }
}

/* Of a scalar's or a vector's handle, which needs no module. */
static UmberBase
base_of (UmberType type)
{
  return (type - UMBER_BOOL) / (UMBER_SCALAR (1) - UMBER_SCALAR (0));
}

static SelectFunc
find_function (UmberOp   op,
               UmberType result,
               UmberType operand)
{
  UmberBase base = base_of (operand);
  gboolean has_vectors = result != UMBER_SCALAR (base_of (result)) || operand != UMBER_SCALAR (base);

  if (op >= UMBER_OP_LOAD_AT_OFFSET)
    return find_access (op, base);
  if (op == UMBER_OP_BITCAST || (op == UMBER_OP_FLOAT_TO_FLOAT && result == operand))
    return select_cast;
  if (op == UMBER_OP_WAVE_BALLOT || op == UMBER_OP_WAVE_COUNT_BITS)
    return select_wave;
  if (has_vectors)
    return NULL;

  return can_select_cast (op) ? select_cast
         : can_select_integer (op, base) ? select_integer
         : can_select_float (op, base_of (result), base) ? select_float
         : can_select_logic (op, base) ? select_logic
         : can_select_wave (op, base) ? select_wave : NULL;
}

gboolean
can_select (UmberOp   op,
            UmberType result,
            UmberType operand)
{
  if (op == UMBER_OP_PARAMETER)
    return result == UMBER_SCALAR (base_of (result));
  if (op == UMBER_OP_SWITCH)
    return result == UMBER_I32 || result == UMBER_U32;
  return find_function (op, result, operand) != NULL;
}

/* Arithmetic that cannot be selected is lowered, or refused with its types. An image is refused
 * later, by its variable's name. */
gboolean
can_select_op (UmberOp op)
{
  switch (op)
    {
    case UMBER_OP_CONSTANT ... UMBER_OP_VARIABLE:
    case UMBER_OP_FUNCTION ... UMBER_OP_UNREACHABLE:
    case UMBER_OP_BARRIER:
    case UMBER_OP_READ_CLOCK:
    case UMBER_OP_NON_UNIFORM:
    case UMBER_OP_CONSTRUCT ... UMBER_OP_REFRACT:
    case UMBER_OP_SAMPLE ... UMBER_OP_SAMPLER_OF:
    case UMBER_OP_WAVE_ELECT ... UMBER_OP_QUAD_SWAP:
    case UMBER_OP_LOAD_AT_OFFSET ... UMBER_OP_RESOURCE_AT_INDEX:
      return TRUE;
    default:
      return FALSE;
    }
}

/* The course of selection */

static SelectFunc
find_function_for_value (Selector   *self,
                         UmberValue  value)
{
  UmberOp op = op_of (self, value);
  UmberType result, operand;

  if (umber_value_get_signature (self->module, value, &result, &operand))
    return find_function (op, result, operand);
  if (op == UMBER_OP_CONSTRUCT || op == UMBER_OP_EXTRACT)
    return type_of (self, op == UMBER_OP_EXTRACT ? operand_of (self, value, 0) : value)->kind ==
           UMBER_KIND_VECTOR ? select_cast : NULL;
  return op == UMBER_OP_VARIABLE ? initialize_variable
         : op == UMBER_OP_READ_CLOCK ? select_clock
         : op == UMBER_OP_BARRIER ? select_barrier : NULL;
}

static gboolean
select_instruction (gpointer   selector,
                    UmberValue value)
{
  Selector *self = selector;
  UmberOp op = op_of (self, value);
  SelectFunc select = find_function_for_value (self, value);

  if (select == NULL)
    return refuse (self, value, "the op '%s' on these types", umber_op_describe (op)->name);
  if (op == UMBER_OP_ATOMIC_AT_OFFSET &&
      note_of (self, operand_of (self, value, 1))->variable->space == SPACE_SCRATCH)
    return refuse (self, value, "an atomic on an invocation's own variable");
  if (op == UMBER_OP_LOAD_AT_OFFSET && type_of (self, value)->bits != 32 &&
      note_of (self, operand_of (self, value, 0))->variable->space == SPACE_BUILTIN)
    return refuse (self, value, "reading an input as another type");
  if (op == UMBER_OP_BARRIER &&
      umber_value_get_immediate (self->module, value, 0) == UMBER_SCOPE_DEVICE)
    return refuse (self, value, "a barrier that waits for the whole device");

  self->region = umber_value_get_region (self->module, value);
  select (self, value);
  self->region = UMBER_NONE;
  return TRUE;
}

/* A float stays with the unit that can work on it. */
static const Operand *
declare_receiver (gpointer    selector,
                  UmberValue  receiver,
                  guint      *n_parts)
{
  Selector *self = selector;
  const UmberTypeInfo *type = type_of (self, receiver);
  gboolean is_per_lane = varies (self, receiver) || type->traits & UMBER_TRAIT_FLOAT;

  *n_parts = count_words (type);
  if (type->base == UMBER_BASE_BOOL)
    set_result (self, receiver,
                umber_machine_add_register (self->machine, SCALAR, 1, 1,
                                            is_per_lane ? UMBER_REGISTER_LANE_MASK : 0));
  else
    set_result (self, receiver, new_register (self, is_per_lane ? VECTOR : SCALAR, *n_parts));
  return note_of (self, receiver)->words;
}

static void
send_value (gpointer    selector,
            UmberValue  value,
            UmberValue  receiver,
            Operand    *parts)
{
  Selector *self = selector;
  const Operand *words = get_words (self, value), *targets = note_of (self, receiver)->words;

  for (guint i = 0; i < count_words (type_of (self, value)); i++)
    parts[i] = op_of (self, value) == UMBER_OP_UNDEFINED ? (Operand) { UMBER_OPERAND_NONE }
               : is_vector (targets[i]) ? words[i] : in_scalar (self, words[i]);
}

/* The survey */

static void
note_variable (Selector   *self,
               UmberValue  value,
               UmberOp     user,
               GArray     *variables)
{
  Variable **variable = &note_of (self, value)->variable;
  gboolean is_write = (umber_op_describe (user)->effects & UMBER_EFFECT_WRITES) != 0;

  if (*variable == NULL)
    {
      *variable = umber_arena_new0 (self->arena, Variable, 1);
      g_array_append_val (variables, value);
    }

  (*variable)->is_written |= is_write;
  if (umber_deref_get_mode (self->module, value) == UMBER_MODE_STORAGE)
    self->writes_buffers |= is_write;
}

static void
survey (Selector    *self,
        UmberRegion  body,
        GArray      *variables)
{
  UMBER_FOREACH_BELOW (value, self->module, body)
    {
      UmberOp op = op_of (self, value);
      guint n_operands;
      const UmberValue *operands = umber_value_get_operands (self->module, value, &n_operands);

      self->writes_buffers |= op == UMBER_OP_STORE_AT_ADDRESS || op == UMBER_OP_ATOMIC_AT_ADDRESS;
      for (guint i = 0; i < n_operands; i++)
        {
          Value *used = note_of (self, operands[i]);

          used->n_uses++;
          used->n_sum_uses += op == UMBER_OP_FADD || op == UMBER_OP_FSUB;
          used->used_lanes |= op == UMBER_OP_EXTRACT
                                ? 1 << umber_value_get_immediate (self->module, value, 1) % 4 : 15;
          if (op >= UMBER_OP_LOAD_AT_OFFSET && op_of (self, operands[i]) == UMBER_OP_VARIABLE)
            note_variable (self, operands[i], op, variables);
        }
    }
}

static gboolean
read_entry_point (Selector   *self,
                  UmberValue  entry_point)
{
  Kernel *kernel = self->kernel;
  guint32 denormals = UMBER_DENORMALS_FLUSH;
  double n_invocations = 1;

  umber_value_get_attribute (self->module, entry_point, UMBER_ATTRIBUTE_DENORMALS, &denormals);
  kernel->keeps_denormals = denormals == UMBER_DENORMALS_PRESERVE;

  for (guint i = 0; i < 3; i++)
    {
      kernel->workgroup_size[i] = 1;
      get_constant (self, operand_of (self, entry_point, 1 + i), &kernel->workgroup_size[i]);
      n_invocations *= kernel->workgroup_size[i];
    }

  return (n_invocations >= 1 && n_invocations <= MAX_INVOCATIONS) ||
         refuse (self, entry_point, "a workgroup of %.0f invocations: it takes 1 to %u",
                 n_invocations, MAX_INVOCATIONS);
}

Notes
make_notes (UmberArena  *arena,
            UmberModule *module)
{
  guint n_types = umber_type_cache_get_bound (umber_module_get_type_cache (module));

  return (Notes) {
    umber_arena_new0 (arena, Value, umber_module_get_value_bound (module)),
    umber_arena_new0 (arena, guint8, n_types),
  };
}

gboolean
select_kernel (Kernel          *kernel,
               UmberMachine    *machine,
               UmberContext    *context,
               UmberDivergence *divergence,
               Notes           *notes,
               UmberValue       entry_point)
{
  static const UmberSelector callbacks = {
    select_instruction, declare_receiver, send_value, test_value,
  };
  UmberModule *module = umber_context_get_module (context);
  UmberValue function = umber_value_get_operand (module, entry_point, 0);
  g_autoptr (GArray) variables = g_array_new (FALSE, FALSE, sizeof (UmberValue));
  Selector self = {
    kernel, machine, umber_machine_get_arena (machine), context, module, divergence, notes,
    .region = umber_construct_get_region (module, function, 0),
  };

  notes->round++;
  survey (&self, self.region, variables);
  if (!read_entry_point (&self, entry_point) ||
      !emit_prologue (&self, (const UmberValue *) (gpointer) variables->data, variables->len))
    return FALSE;

  self.region = UMBER_NONE;
  if (!umber_machine_select (machine, module, function, divergence, &callbacks, &self))
    return FALSE;

  emit_exactly (&self, S_ENDPGM, NULL, NULL);
  return TRUE;
}

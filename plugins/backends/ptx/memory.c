/* Variables, and accesses to them. Outside blocks, each component takes a cell as large as the
 * variable's widest scalar. */

#include "emitter.h"

/* Far beyond any memory but a table's, and soon enough to refuse quickly. */
#define MAX_COMPONENTS (1u << 24)

/* Where an access goes. */
typedef struct
{
  const char *space;
  const char *manner; /* what comes before the space in a load or a store */
  const char *guard;  /* what comes before the instruction */
  Operand base;
  guint64 offset;
  guint cell_size;
} Address;

/* Variables */

void
emit_argument (Emitter        *e,
               const Argument *argument)
{
  gboolean is_size = argument->kind == ARGUMENT_BUFFER_SIZE;
  Operand result = new_register (e, is_size ? UMBER_U32 : U64);

  note_of (e, argument->variable)->lanes[is_size] = result;
  if (argument->kind == ARGUMENT_PUSH_CONSTANTS)
    {
      emit (e, "mov.u64 %s, $arguments", result);
      emit (e, "add.u64 %s, %s, %u", result, result, (guint) argument->offset);
      return;
    }

  emit (e, "ld.param.%s %s, [$arguments+%u]", is_size ? "u32" : "u64", result,
        (guint) argument->offset);
  if (!is_size)
    emit (e, "cvta.to.global.u64 %s, %s", result, result);
}

static guint
get_cell_size (Emitter   *e,
               UmberType  type)
{
  const UmberTypeInfo *info = umber_module_describe (e->module, type);
  guint size = 1;

  if (info->kind == UMBER_KIND_ARRAY)
    return get_cell_size (e, info->element);
  if (info->kind != UMBER_KIND_STRUCT)
    return MAX (info->bits / 8, 1);

  for (guint i = 0; i < info->length; i++)
    if (umber_module_describe (e->module, info->members[i].type)->components > 0)
      {
        guint own = get_cell_size (e, info->members[i].type);

        size = MAX (size, own);
      }
  return size;
}

static void
list_scalars (Emitter    *e,
              UmberValue  constant,
              guint      *count)
{
  const UmberTypeInfo *info = info_of (e, constant);

  if (info->kind == UMBER_KIND_SCALAR)
    {
      g_string_append_printf (e->tables, "%s%s%#" G_GINT64_MODIFIER "x", *count > 0 ? "," : "",
                              *count % 8 == 0 ? "\n  " : " ",
                              umber_constant_get_bits (e->module, constant));
      ++*count;
    }
  else
    for (guint i = 0; i < info->length && info->components > 0; i++)
      list_scalars (e, umber_value_get_operand (e->module, constant, i), count);
}

/* Returns a register with its address. */
static Operand
emit_table (Emitter    *e,
            UmberValue  constant,
            guint       cell_size)
{
  Operand address = new_register (e, U64);
  guint number = e->n_labels++, count = 0;

  g_string_append_printf (e->tables, "\n.global .align 16 .b%u $%s$%u[%u]", 8 * cell_size,
                          e->interface.name, number, info_of (e, constant)->components);
  if (constant != umber_constant_zero (e->module, umber_value_get_type (e->module, constant)))
    {
      g_string_append (e->tables, " = {");
      list_scalars (e, constant, &count);
      g_string_append (e->tables, "\n}");
    }
  g_string_append (e->tables, ";\n");
  emit (e, "mov.u64 %s, $%s$%u", address, e->interface.name, number);
  return address;
}

/* The threads of a workgroup share the work on its memory. */
static void
initialize (Emitter    *e,
            UmberValue  variable,
            Operand     table,
            guint64     size)
{
  gboolean is_shared = info_of (e, variable)->mode == UMBER_MODE_WORKGROUP;
  guint cell_size = note_of (e, variable)->cell_size, top = e->n_labels++, end = e->n_labels++;
  Operand offset = new_register (e, U64), address = new_register (e, U64);
  Operand cell = new_register (e, U64), is_done = new_register (e, UMBER_BOOL);

  emit (e, "mul.wide.u32 %s, %s, %u", offset, is_shared ? emit_local_index (e) : "0", cell_size);
  emit_label (e, top);
  emit (e, "setp.ge.u64 %s, %s, %" G_GUINT64_FORMAT, is_done, offset, size);
  emit (e, "@%s bra $L%u", is_done, end);
  emit (e, "add.u64 %s, %s, %s", address, table, offset);
  emit (e, "ld.global.nc.u%u %s, [%s]", 8 * cell_size, cell, address);
  emit (e, "add.u64 %s, %s, %s", address, note_of (e, variable)->lanes[0], offset);
  emit (e, "st.%s.u%u [%s], %s", is_shared ? "shared" : "local", 8 * cell_size, address, cell);
  emit (e, "add.u64 %s, %s, %u", offset, offset, cell_size * (is_shared ? count_invocations (e) : 1));
  emit (e, "bra $L%u", top);
  emit_label (e, end);
  if (is_shared)
    emit (e, "barrier.sync 0");
}

static gboolean
is_table (Emitter    *e,
          UmberValue  variable)
{
  return umber_value_get_operand (e->module, variable, 0) != UMBER_NONE &&
         !(e->interface.uses[variable] & USE_WRITE);
}

void
emit_variable (Emitter    *e,
               UmberValue  variable)
{
  const UmberTypeInfo *pointer = info_of (e, variable);
  gboolean is_shared = pointer->mode == UMBER_MODE_WORKGROUP;
  UmberValue initializer = umber_value_get_operand (e->module, variable, 0);
  guint64 *total = is_shared ? &e->workgroup_memory : &e->private_memory, size;
  guint32 n_components = umber_module_describe (e->module, pointer->element)->components;
  guint cell_size, number;
  Operand table = NULL;

  if (e->interface.uses[variable] == 0)
    return;
  if (n_components > MAX_COMPONENTS)
    {
      refuse (e, variable, "a variable of more than %u scalars", MAX_COMPONENTS);
      return;
    }

  cell_size = note_of (e, variable)->cell_size = (guint8) get_cell_size (e, pointer->element);
  size = (guint64) cell_size * MAX (n_components, 1);
  if (initializer != UMBER_NONE)
    note_of (e, variable)->lanes[0] = table = emit_table (e, initializer, cell_size);
  if (is_table (e, variable))
    return;

  number = e->n_labels++;
  g_string_append_printf (e->declarations, "  .%s .align 16 .b8 $V%u[%" G_GUINT64_FORMAT "];\n",
                          is_shared ? "shared" : "local", number, size);
  *total = (*total + 15) / 16 * 16 + size;
  note_of (e, variable)->lanes[0] = new_register (e, U64);
  emit (e, "mov.u64 %s, $V%u", note_of (e, variable)->lanes[0], number);
  if (table != NULL)
    initialize (e, variable, table, size);
}

/* Addresses */

/* An offset wraps at 32 bits, so a constant term of it cannot become the instruction's. */
static Operand
index_into (Emitter    *e,
            Operand     base,
            UmberValue  index,
            guint       stride,
            guint64    *offset)
{
  Operand result;

  if (umber_value_get_op (e->module, index) == UMBER_OP_CONSTANT &&
      umber_constant_get_bits (e->module, index) * stride <= G_MAXINT32 / 2)
    {
      *offset = umber_constant_get_bits (e->module, index) * stride;
      return base;
    }

  *offset = 0;
  result = new_register (e, U64);
  emit (e, "mad.wide.u32 %s, %s, %u, %s", result, lane_of (e, index, 0), stride, base);
  return result;
}

/* A field of an element in an array of buffers. */
static Operand
load_from_table (Emitter          *e,
                 const UmberValue *operands,
                 UmberType         type,
                 gsize             field)
{
  guint64 offset;
  Operand table = note_of (e, operands[0])->lanes[0];
  Operand entry = index_into (e, table, operands[1], sizeof (TableEntry), &offset);
  Operand result = new_register (e, type);

  emit (e, "ld.global.nc.%s %s, [%s+%u]", name_type (e, type), result, entry,
        (guint) (offset + field));
  return result;
}

static Operand
to_global (Emitter *e,
           Operand  generic)
{
  Operand result = new_register (e, U64);

  emit (e, "cvta.to.global.u64 %s, %s", result, generic);
  return result;
}

static const char *
get_space (Emitter    *e,
           UmberValue  variable)
{
  UmberMode mode = info_of (e, variable)->mode;

  if (mode == UMBER_MODE_PUSH_CONSTANT)
    return ".param";
  if (mode == UMBER_MODE_UNIFORM || is_table (e, variable))
    return ".global.nc";
  return mode == UMBER_MODE_STORAGE ? ".global" : mode == UMBER_MODE_WORKGROUP ? ".shared" : ".local";
}

static Operand
get_buffer_size (Emitter          *e,
                 const UmberValue *operands)
{
  return operands[1] == UMBER_NONE ? note_of (e, operands[0])->lanes[1]
                                   : load_from_table (e, operands, UMBER_U32,
                                                      offsetof (TableEntry, size));
}

/* A guard that holds if all of @data lies inside the variable. A buffer is trusted to be as long as
 * the part of its type that has a size. */
static const char *
check_bounds (Emitter             *e,
              const UmberValue    *operands,
              const UmberTypeInfo *data)
{
  const UmberTypeInfo *held = umber_module_describe (e->module, info_of (e, operands[0])->element);
  gboolean counts_cells = note_of (e, operands[0])->cell_size != 0;
  guint32 extent = counts_cells ? data->length : data->size, size;
  Operand limit, is_inside;

  if (operands[1] != UMBER_NONE)
    held = umber_module_describe (e->module, held->element);
  size = counts_cells ? held->components : held->size;
  if (umber_value_get_op (e->module, operands[2]) == UMBER_OP_CONSTANT &&
      umber_constant_get_bits (e->module, operands[2]) + extent <= size)
    return "";

  if (held->traits & UMBER_TRAIT_UNSIZED)
    {
      limit = new_register (e, UMBER_U32);
      emit (e, "max.u32 %s, %s, %u", limit, get_buffer_size (e, operands), extent - 1);
      emit (e, "sub.u32 %s, %s, %u", limit, limit, extent - 1);
    }
  else
    limit = umber_arena_printf (e->arena, "%u", MAX (size, extent - 1) - (extent - 1));

  is_inside = new_register (e, UMBER_BOOL);
  emit (e, "setp.lt.u32 %s, %s, %s", is_inside, lane_of (e, operands[2], 0), limit);
  return umber_arena_printf (e->arena, "@%s ", is_inside);
}

/* What the access gives is zero where its guard fails. */
static void
define_result (Emitter       *e,
               UmberValue     access,
               const Address *address)
{
  const UmberTypeInfo *info = info_of (e, access);

  define (e, access);
  for (guint i = 0; i < info->length && address->guard[0] != '\0'; i++)
    emit (e, "mov.%s %s, 0", name_bits (e, info->element), note_of (e, access)->lanes[i]);
}

/* @operands start with the variable or the address. */
static Address
locate (Emitter             *e,
        UmberValue           access,
        const UmberValue    *operands,
        const UmberTypeInfo *data)
{
  UmberValue variable = operands[0];
  gboolean is_watched = (umber_value_get_flags (e->module, access) & UMBER_FLAG_VOLATILE) != 0;
  Address address = { ".global", "", "" };

  if (info_of (e, variable)->kind != UMBER_KIND_POINTER)
    address.base = to_global (e, lane_of (e, operands[0], 0));
  else
    {
      address.space = get_space (e, variable);
      address.cell_size = note_of (e, variable)->cell_size;
      address.base = operands[1] == UMBER_NONE
                       ? note_of (e, variable)->lanes[0]
                       : to_global (e, load_from_table (e, operands, U64,
                                                        offsetof (TableEntry, address)));
      address.base =
        index_into (e, address.base, operands[2], MAX (address.cell_size, 1), &address.offset);
      address.guard = e->interface.checks_bounds ? check_bounds (e, operands, data) : "";
      is_watched |= umber_value_get_attribute (e->module, variable, UMBER_ATTRIBUTE_COHERENT, NULL);
    }

  if (is_watched && g_str_equal (address.space, ".global"))
    address.manner = ".relaxed.gpu";
  else if (is_watched && g_str_equal (address.space, ".shared"))
    address.manner = ".relaxed.cta";
  return address;
}

/* Loads and stores */

/* Moves @count scalars of @bits each, in one instruction. */
static void
transfer (Emitter       *e,
          const Address *address,
          gboolean       is_store,
          guint          distance,
          guint          bits,
          const Operand *lanes,
          guint          count)
{
  g_autoptr (GString) data = g_string_new (count > 1 ? "{" : "");
  const char *vector = count == 4 ? ".v4" : count == 2 ? ".v2" : "";
  guint offset = (guint) address->offset + distance;

  for (guint i = 0; i < count; i++)
    g_string_append (g_string_append (data, i > 0 ? ", " : ""), lanes[i]);
  g_string_append (data, count > 1 ? "}" : "");

  if (is_store)
    emit (e, "%sst%s%s%s.b%u [%s+%u], %s", address->guard, address->manner, address->space, vector,
          bits, address->base, offset, data->str);
  else
    emit (e, "%sld%s%s%s.b%u %s, [%s+%u]", address->guard, address->manner, address->space, vector,
          bits, data->str, address->base, offset);
}

/* An access that is not aligned to its size traps. */
static void
transfer_halves (Emitter       *e,
                 const Address *address,
                 gboolean       is_store,
                 guint          distance,
                 Operand        whole)
{
  Operand halves[2];

  halves[0] = new_register (e, UMBER_U32);
  halves[1] = new_register (e, UMBER_U32);
  if (is_store)
    emit (e, "mov.b64 {%s, %s}, %s", halves[0], halves[1], whole);
  for (guint i = 0; i < 2; i++)
    transfer (e, address, is_store, distance + 4 * i, 32, &halves[i], 1);
  if (!is_store)
    emit (e, "%smov.b64 %s, {%s, %s}", address->guard, whole, halves[0], halves[1]);
}

static void
emit_transfer (Emitter    *e,
               UmberValue  access,
               gboolean    is_store)
{
  guint n_operands;
  const UmberValue *operands = umber_value_get_operands (e->module, access, &n_operands);
  UmberValue data = is_store ? operands[n_operands - 1] : access;
  const UmberTypeInfo *info = info_of (e, data);
  Address address = locate (e, access, operands, info);
  guint size = info->bits / 8, stride = MAX (address.cell_size, size);
  guint64 alignment = umber_value_get_immediate (e->module, access, n_operands - 1 - is_store);
  Operand lanes[4] = { NULL };

  alignment = MIN (alignment * MAX (address.cell_size, 1), 16);
  if (!is_store)
    define_result (e, access, &address);
  for (guint i = 0; i < info->length; i++)
    lanes[i] = lane_of (e, data, i);

  for (guint i = 0, count; i < info->length; i += count)
    {
      count = stride == size ? 4 : 1;
      while (count > 1 && (i + count > info->length || (guint64) count * size > alignment))
        count /= 2;

      if (size == 8 && alignment < 8)
        transfer_halves (e, &address, is_store, i * stride, lanes[i]);
      else
        transfer (e, &address, is_store, i * stride, info->bits, lanes + i, count);
    }
}

static void
emit_atomic (Emitter    *e,
             UmberValue  atomic)
{
  static const char *const names[] = {
    "add", "min", "max", "and", "or", "xor",
    [UMBER_COMBINER_EXCHANGE] = "exch", [UMBER_COMBINER_COMPARE_EXCHANGE] = "cas",
  };
  static const char *const orders[] = { "relaxed", "acquire", "release", "acq_rel" };
  guint n_operands;
  const UmberValue *operands = umber_value_get_operands (e->module, atomic, &n_operands);
  UmberCombiner combiner = umber_value_get_immediate (e->module, atomic, 0);
  UmberScope scope = umber_value_get_immediate (e->module, atomic, n_operands - 2);
  UmberOrdering ordering = umber_value_get_immediate (e->module, atomic, n_operands - 1);
  const UmberTypeInfo *info = info_of (e, atomic);
  Address address = locate (e, atomic, operands + 1, info);
  gboolean is_shared = g_str_equal (address.space, ".shared");
  Operand sources = operand_of (e, atomic, n_operands - 4);

  if (!is_shared && !g_str_equal (address.space, ".global"))
    refuse (e, atomic, "an atomic on an invocation's own memory");
  if (combiner == UMBER_COMBINER_COMPARE_EXCHANGE)
    sources =
      umber_arena_printf (e->arena, "%s, %s", operand_of (e, atomic, n_operands - 3), sources);

  define_result (e, atomic, &address);
  emit (e, "%satom.%s.%s%s.%s.%c%u %s, [%s+%u], %s", address.guard,
        orders[ordering & (UMBER_ORDERING_ACQUIRE | UMBER_ORDERING_RELEASE)],
        scope == UMBER_SCOPE_DEVICE && (!is_shared || ordering != 0) ? "gpu" : "cta", address.space,
        names[combiner],
        combiner > UMBER_COMBINER_MAX                                        ? 'b'
        : combiner != UMBER_COMBINER_ADD && info->traits & UMBER_TRAIT_SIGNED ? 's' : 'u',
        info->bits, note_of (e, atomic)->lanes[0], address.base, (guint) address.offset, sources);
}

gboolean
emit_access (Emitter    *e,
             UmberValue  value)
{
  UmberOp op = umber_value_get_op (e->module, value);
  const UmberValue *operands = umber_value_get_operands (e->module, value, NULL);

  if (op == UMBER_OP_VARIABLE)
    emit_variable (e, value);
  else if (op == UMBER_OP_LOAD_AT_OFFSET && info_of (e, operands[0])->mode == UMBER_MODE_INPUT)
    emit_builtin_load (e, value);
  else if (op == UMBER_OP_LOAD_AT_OFFSET || op == UMBER_OP_LOAD_AT_ADDRESS)
    emit_transfer (e, value, FALSE);
  else if (op == UMBER_OP_STORE_AT_OFFSET || op == UMBER_OP_STORE_AT_ADDRESS)
    emit_transfer (e, value, TRUE);
  else if (op == UMBER_OP_ATOMIC_AT_OFFSET || op == UMBER_OP_ATOMIC_AT_ADDRESS)
    emit_atomic (e, value);
  else if (op == UMBER_OP_BUFFER_SIZE)
    note_of (e, value)->lanes[0] = get_buffer_size (e, operands);
  else
    return FALSE;
  return TRUE;
}

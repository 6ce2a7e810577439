/* An entry point as a kernel: its limits, its prologue and its frame. */

#include "emitter.h"

/* What every GPU from sm_70 on allows. */
#define MAX_INVOCATIONS 1024
#define MAX_DEPTH 64
#define MAX_ARGUMENT_SIZE 4096
#define MAX_WORKGROUP_MEMORY (48 * 1024)
#define MAX_PRIVATE_MEMORY (511 * 1024)

static void
check_limit (Emitter    *e,
             UmberValue  entry_point,
             guint64     amount,
             guint       limit,
             const char *unit)
{
  if (amount > limit)
    refuse (e, entry_point, "more than %u %s; this shader has %" G_GUINT64_FORMAT, limit, unit,
            amount);
}

static void
check_interface (Emitter    *e,
                 UmberValue  entry_point)
{
  const guint32 *size = e->interface.size;
  double n_invocations = (double) size[0] * size[1] * size[2];

  if (n_invocations == 0)
    refuse (e, entry_point, "a workgroup whose size is zero or unknown");
  check_limit (e, entry_point, (guint64) MIN (n_invocations, 0x1p63), MAX_INVOCATIONS,
               "invocations in a workgroup");
  check_limit (e, entry_point, size[2], MAX_DEPTH, "invocations along a workgroup's z");
  check_limit (e, entry_point, e->interface.argument_size, MAX_ARGUMENT_SIZE,
               "bytes of buffer addresses and push constants");
}

static void
emit_globals (Emitter *e)
{
  for (guint i = 0; i < e->interface.n_arguments; i++)
    emit_argument (e, &e->interface.arguments[i]);

  for (guint i = 0; i < e->interface.n_globals; i++)
    {
      UmberValue variable = e->interface.globals[i];
      UmberMode mode = info_of (e, variable)->mode;

      if (mode == UMBER_MODE_INPUT)
        emit_builtin (e, variable);
      else if (mode <= UMBER_MODE_WORKGROUP)
        emit_variable (e, variable);
      else if (mode < UMBER_MODE_UNIFORM || mode > UMBER_MODE_PUSH_CONSTANT)
        refuse (e, variable, "this kind of variable");
    }
}

static void
write_kernel (Emitter *e,
              GString *code)
{
  const Interface *interface = &e->interface;

  declare_registers (e);
  g_string_append_printf (code, "%s\n.visible .entry %s (", e->tables->str, interface->name);
  if (interface->argument_size > 0)
    g_string_append_printf (code, ".param .align 16 .b8 $arguments[%u]",
                            (guint) interface->argument_size);
  g_string_append_printf (code, ")\n.reqntid %u, %u, %u\n{\n%s\n%s}\n", interface->size[0],
                          interface->size[1], interface->size[2], e->declarations->str, e->body->str);
}

static void
describe_kernel (Emitter    *e,
                 UmberValue  entry_point)
{
  interface_describe (&e->interface, e->context, entry_point);
  umber_context_set_number_fact (e->context, entry_point, "workgroup-memory",
                                 (gint64) e->workgroup_memory);
  umber_context_set_number_fact (e->context, entry_point, "private-memory",
                                 (gint64) e->private_memory);
  umber_context_set_number_fact (e->context, entry_point, "instructions", e->n_instructions);
  umber_context_add_statistic (e->context, "instructions", e->n_instructions);
  umber_context_add_statistic (e->context, "workgroup-memory", e->workgroup_memory);
  umber_context_add_statistic (e->context, "private-memory", e->private_memory);
}

static void
emit_kernel (UmberContext   *context,
             Unit           *unit,
             UmberValue      entry_point,
             const Options  *options,
             GString        *code)
{
  UmberModule *module = umber_context_get_module (context);
  g_autoptr (UmberArena) arena = umber_arena_new ();
  g_autoptr (GString) tables = g_string_new (NULL);
  g_autoptr (GString) declarations = g_string_new (NULL);
  g_autoptr (GString) body = g_string_new (NULL);
  guint32 wanted = options->denormals;
  Emitter e = {
    context, module, unit, entry_point, arena,
    interface_of (arena, &unit->roster, entry_point, options), FALSE, tables, declarations, body,
  };

  umber_value_get_attribute (module, entry_point, UMBER_ATTRIBUTE_DENORMALS, &wanted);
  e.flushes = wanted == UMBER_DENORMALS_FLUSH;

  check_interface (&e, entry_point);
  emit_globals (&e);
  emit_function (&e);
  check_limit (&e, entry_point, e.workgroup_memory, MAX_WORKGROUP_MEMORY,
               "bytes of workgroup memory");
  check_limit (&e, entry_point, e.private_memory, MAX_PRIVATE_MEMORY,
               "bytes of an invocation's own arrays");

  write_kernel (&e, code);
  describe_kernel (&e, entry_point);
}

void
emit_kernels (UmberContext  *context,
              const Options *options,
              GString       *code)
{
  UmberModule *module = umber_context_get_module (context);
  g_autoptr (UmberArena) arena = umber_arena_new ();
  Unit unit = {
    .roster = roster_of (arena, module),
    .notes = umber_arena_new0 (arena, Note, umber_module_get_value_bound (module)),
    .region_starts = umber_arena_new0 (arena, Place *, umber_module_get_region_bound (module)),
  };

  UMBER_FOREACH_IN (value, module, umber_module_get_root (module))
    if (umber_value_get_op (module, value) == UMBER_OP_ENTRY_POINT)
      emit_kernel (context, &unit, value, options, code);
    else if (umber_value_get_attribute (module, value, UMBER_ATTRIBUTE_EXPORTED, NULL))
      umber_context_report (context, UMBER_SEVERITY_ERROR,
                            umber_value_get_location (module, value), 0,
                            "the target 'ptx' does not support exported functions");

  g_clear_pointer (&unit.divergence, umber_divergence_free);
}

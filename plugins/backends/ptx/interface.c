#include "interface.h"

#include <string.h>

/* ptxas keeps these for itself. */
static gboolean
is_plain_name (const char *name)
{
  static const char *const reserved[] = { "WARP_SZ", "function_name", "inlined_at", NULL };

  return name != NULL && g_ascii_isalpha (name[0]) && !g_strv_contains (reserved, name) &&
         name[strspn (name, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_")] == '\0';
}

/* No plain name starts with an underscore, so the others, and repeats, can go by number. */
static const char *
name_kernel (UmberArena  *arena,
             UmberModule *module,
             UmberValue   entry_point)
{
  const char *name = umber_value_get_name (module, entry_point);
  gboolean is_usable = is_plain_name (name);
  guint number = 0;

  for (UmberValue other = entry_point; (other = umber_value_get_previous (module, other));)
    if (umber_value_get_op (module, other) == UMBER_OP_ENTRY_POINT)
      {
        is_usable &= g_strcmp0 (umber_value_get_name (module, other), name) != 0;
        number++;
      }
  return is_usable ? name : umber_arena_printf (arena, "_kernel%u", number);
}

static void
note_uses (Interface   *self,
           UmberModule *module)
{
  UMBER_FOREACH_BELOW (value, module, umber_construct_get_region (module, self->function, 0))
    {
      UmberOp op = umber_value_get_op (module, value);
      UmberValue base = umber_value_get_operand (module, value, op == UMBER_OP_ATOMIC_AT_OFFSET);

      if (op >= UMBER_OP_LOAD_AT_OFFSET && op <= UMBER_OP_ATOMIC_AT_OFFSET)
        self->uses[base] |= USE_ACCESS | (op != UMBER_OP_LOAD_AT_OFFSET ? USE_WRITE : 0);
      else if (op == UMBER_OP_BUFFER_SIZE)
        self->uses[base] |= USE_SIZE;
      else if (op >= UMBER_OP_LOAD_AT_ADDRESS && op <= UMBER_OP_ATOMIC_AT_ADDRESS)
        self->uses_addresses = TRUE;
    }
}

static gboolean
needs_argument (const Interface *self,
                UmberModule     *module,
                UmberValue       variable,
                ArgumentKind     kind)
{
  UmberMode mode = umber_deref_get_mode (module, variable);
  const UmberTypeInfo *held =
    umber_module_describe (module, umber_deref_get_pointee (module, variable));

  if (mode == UMBER_MODE_PUSH_CONSTANT)
    return kind == ARGUMENT_PUSH_CONSTANTS;
  if (mode != UMBER_MODE_UNIFORM && mode != UMBER_MODE_STORAGE)
    return FALSE;
  if (held->kind == UMBER_KIND_ARRAY)
    return kind == ARGUMENT_BUFFER_TABLE;
  if (kind == ARGUMENT_BUFFER_SIZE)
    return self->uses[variable] & USE_SIZE ||
           (self->checks_bounds && held->traits & UMBER_TRAIT_UNSIZED);
  return kind == ARGUMENT_BUFFER && self->uses[variable] & USE_ACCESS;
}

static void
add_argument (Interface    *self,
              UmberArena   *arena,
              UmberModule  *module,
              UmberValue    variable,
              ArgumentKind  kind)
{
  Argument argument = { kind, variable, self->argument_size, kind == ARGUMENT_BUFFER_SIZE ? 4 : 8 };

  if (kind == ARGUMENT_PUSH_CONSTANTS)
    {
      argument.offset = (argument.offset + 15) / 16 * 16;
      argument.size =
        umber_module_describe (module, umber_deref_get_pointee (module, variable))->size;
    }
  self->argument_size = argument.offset + argument.size;
  umber_arena_append (arena, self->arguments, self->n_arguments, argument);
}

Interface
interface_of (UmberArena    *arena,
              UmberModule   *module,
              UmberValue     entry_point,
              const Options *options)
{
  Interface self = {
    name_kernel (arena, module, entry_point), umber_value_get_operand (module, entry_point, 0),
    .uses = umber_arena_new0 (arena, guint8, umber_module_get_value_bound (module)),
    .checks_bounds = options->checks_bounds,
  };

  for (guint axis = 0; axis < 3; axis++)
    {
      UmberValue size = umber_value_get_operand (module, entry_point, 1 + axis);

      if (umber_value_get_op (module, size) == UMBER_OP_CONSTANT)
        self.size[axis] = (guint32) umber_constant_get_bits (module, size);
    }

  note_uses (&self, module);
  for (ArgumentKind kind = ARGUMENT_BUFFER; kind <= ARGUMENT_PUSH_CONSTANTS; kind++)
    UMBER_FOREACH_IN (value, module, umber_module_get_root (module))
      if (self.uses[value] != 0 && needs_argument (&self, module, value, kind))
        add_argument (&self, arena, module, value, kind);
  return self;
}

static GVariant *
describe_argument (const Argument *argument,
                   UmberModule    *module)
{
  static const char *const kinds[] = { "buffer", "buffer-table", "buffer-size", "push-constants" };
  GVariantBuilder facts = G_VARIANT_BUILDER_INIT (G_VARIANT_TYPE_VARDICT);
  guint32 number;

  g_variant_builder_add (&facts, "{sv}", "kind", g_variant_new_string (kinds[argument->kind]));
  g_variant_builder_add (&facts, "{sv}", "offset", g_variant_new_int64 ((gint64) argument->offset));
  g_variant_builder_add (&facts, "{sv}", "size", g_variant_new_int64 (argument->size));
  if (umber_value_get_attribute (module, argument->variable, UMBER_ATTRIBUTE_SET, &number))
    g_variant_builder_add (&facts, "{sv}", "set", g_variant_new_int64 (number));
  if (umber_value_get_attribute (module, argument->variable, UMBER_ATTRIBUTE_BINDING, &number))
    g_variant_builder_add (&facts, "{sv}", "binding", g_variant_new_int64 (number));
  return g_variant_builder_end (&facts);
}

void
interface_describe (const Interface *self,
                    UmberContext    *context,
                    UmberValue       entry_point)
{
  GVariantBuilder list = G_VARIANT_BUILDER_INIT (G_VARIANT_TYPE ("aa{sv}"));

  for (guint i = 0; i < self->n_arguments; i++)
    g_variant_builder_add_value (&list, describe_argument (&self->arguments[i],
                                                           umber_context_get_module (context)));

  umber_context_set_text_fact (context, entry_point, "name", self->name);
  umber_context_set_number_fact (context, entry_point, "wave-size", WAVE_SIZE);
  umber_context_set_number_fact (context, entry_point, "argument-size", (gint64) self->argument_size);
  umber_context_set_fact (context, entry_point, "arguments", g_variant_builder_end (&list));
}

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
name_kernel (Roster     *self,
             UmberValue  entry_point,
             guint       number,
             GHashTable *taken)
{
  const char *name = umber_value_get_name (self->module, entry_point);

  if (is_plain_name (name) && g_hash_table_add (taken, (char *) name))
    return name;
  return umber_arena_printf (self->arena, "_kernel%u", number);
}

Roster
roster_of (UmberArena  *arena,
           UmberModule *module)
{
  g_autoptr (GHashTable) taken = g_hash_table_new (g_str_hash, g_str_equal);
  guint bound = umber_module_get_value_bound (module), n_ranks = 0, n_kernels = 0;
  Roster self = {
    .module = module,
    .ranks = umber_arena_new0 (arena, guint32, bound),
    .uses = umber_arena_new0 (arena, guint8, bound),
    .arena = arena,
  };

  umber_arena_append (arena, self.names, n_ranks, NULL);
  UMBER_FOREACH_IN (value, module, umber_module_get_root (module))
    {
      gboolean is_kernel = umber_value_get_op (module, value) == UMBER_OP_ENTRY_POINT;
      const char *name = is_kernel ? name_kernel (&self, value, n_kernels++, taken) : NULL;

      self.ranks[value] = n_ranks;
      umber_arena_append (arena, self.names, n_ranks, name);
    }
  return self;
}

static void
note_use (Roster     *roster,
          UmberValue  variable,
          Use         use)
{
  if (roster->uses[variable] == 0)
    umber_arena_append (roster->arena, roster->used, roster->n_used, variable);
  roster->uses[variable] |= use;
}

static void
note_uses (Interface *self,
           Roster    *roster)
{
  UmberModule *module = roster->module;

  while (roster->n_used > 0)
    roster->uses[roster->used[--roster->n_used]] = 0;

  UMBER_FOREACH_BELOW (value, module, umber_construct_get_region (module, self->function, 0))
    {
      UmberOp op = umber_value_get_op (module, value);
      UmberValue base = umber_value_get_operand (module, value, op == UMBER_OP_ATOMIC_AT_OFFSET);

      if (op >= UMBER_OP_LOAD_AT_OFFSET && op <= UMBER_OP_ATOMIC_AT_OFFSET)
        note_use (roster, base, USE_ACCESS | (op != UMBER_OP_LOAD_AT_OFFSET ? USE_WRITE : 0));
      else if (op == UMBER_OP_BUFFER_SIZE)
        note_use (roster, base, USE_SIZE);
      else if (op >= UMBER_OP_LOAD_AT_ADDRESS && op <= UMBER_OP_ATOMIC_AT_ADDRESS)
        self->uses_addresses = TRUE;
    }
}

static int
compare_ranks (gconstpointer a,
               gconstpointer b,
               gpointer      data)
{
  const guint32 *ranks = data;

  return (int) ranks[*(const UmberValue *) a] - (int) ranks[*(const UmberValue *) b];
}

static void
list_globals (Interface  *self,
              UmberArena *arena,
              Roster     *roster)
{
  for (guint i = 0; i < roster->n_used; i++)
    if (roster->ranks[roster->used[i]] != 0)
      umber_arena_append (arena, self->globals, self->n_globals, roster->used[i]);

  if (self->n_globals > 1)
    g_qsort_with_data (self->globals, (int) self->n_globals, sizeof (UmberValue), compare_ranks,
                       roster->ranks);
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
              Roster        *roster,
              UmberValue     entry_point,
              const Options *options)
{
  UmberModule *module = roster->module;
  Interface self = {
    roster->names[roster->ranks[entry_point]], umber_value_get_operand (module, entry_point, 0),
    .uses = roster->uses,
    .checks_bounds = options->checks_bounds,
  };

  for (guint axis = 0; axis < 3; axis++)
    {
      UmberValue size = umber_value_get_operand (module, entry_point, 1 + axis);

      if (umber_value_get_op (module, size) == UMBER_OP_CONSTANT)
        self.size[axis] = (guint32) umber_constant_get_bits (module, size);
    }

  note_uses (&self, roster);
  list_globals (&self, arena, roster);
  for (ArgumentKind kind = ARGUMENT_BUFFER; kind <= ARGUMENT_PUSH_CONSTANTS; kind++)
    for (guint i = 0; i < self.n_globals; i++)
      if (needs_argument (&self, module, self.globals[i], kind))
        add_argument (&self, arena, module, self.globals[i], kind);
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

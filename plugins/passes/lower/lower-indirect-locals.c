/* Turns the computed indices of local and private variables into selects over every element, so that
 * a variable can be promoted to registers. That is worth it only if none of its computed indices
 * stays, so a survey first finds the variables that have one which must. */

#include "passes.h"
#include "rewriter.h"

#define DEFAULT_MAX_SELECTS 64

struct _UmberLowerIndirectLocals
{
  GObject parent_instance;
  guint max_selects;
};

/* What is known of a variable, or of a deref of its members and elements. */
typedef struct
{
  UmberValue variable;
  guint64 n_choices;    /* the places that it may mean, as far as the budget */
  guint n_steps;        /* from the parent of its first computed index; 0 without one */
  gboolean must_stay;   /* only of the variable */
} Chain;

typedef struct
{
  Rewriter rewriter;
  guint max_selects;
  Chain *chains; /* by value */
} Lowering;

static gboolean
is_indirect (UmberModule *module,
             UmberValue   deref)
{
  return umber_deref_get_kind (module, deref) == UMBER_DEREF_ARRAY &&
         umber_deref_get_array_kind (module, deref) == UMBER_ARRAY_DEREF_INDIRECT;
}

static const UmberTypeInfo *
describe_pointee (Rewriter   *self,
                  UmberValue  pointer)
{
  return describe (self, umber_deref_get_pointee (self->module, pointer));
}

static void
extend_chain (Lowering   *self,
              UmberValue  deref,
              UmberValue  parent)
{
  Chain chain = self->chains[parent];

  if (is_indirect (self->rewriter.module, deref))
    {
      guint length = describe_pointee (&self->rewriter, parent)->length;

      chain.n_choices = MIN (chain.n_choices * length, (guint64) self->max_selects + 1);
      chain.n_steps++;
    }
  else if (chain.n_steps > 0)
    chain.n_steps++;
  self->chains[deref] = chain;
}

static gboolean
can_select (Lowering   *self,
            UmberValue  user,
            guint       operand,
            UmberValue  pointer)
{
  UmberOp op = umber_value_get_op (self->rewriter.module, user);
  const UmberTypeInfo *info = describe_pointee (&self->rewriter, pointer);
  guint64 n_selects = self->chains[pointer].n_choices * MAX (info->components, 1);

  return (op == UMBER_OP_LOAD || op == UMBER_OP_STORE) && operand == 0 &&
         !(umber_value_get_flags (self->rewriter.module, user) & UMBER_FLAG_VOLATILE) &&
         !(info->traits & (UMBER_TRAIT_HOLDS_RESOURCE | UMBER_TRAIT_SPECIALIZED)) &&
         n_selects > 0 && n_selects <= self->max_selects;
}

static void
survey (Lowering   *self,
        UmberValue  value)
{
  UmberModule *module = self->rewriter.module;
  UmberOp op = umber_value_get_op (module, value);
  guint n_operands;
  const UmberValue *operands = umber_value_get_operands (module, value, &n_operands);

  if (op == UMBER_OP_VARIABLE && !self->chains[value].variable &&
      umber_deref_get_mode (module, value) <= UMBER_MODE_PRIVATE)
    self->chains[value] = (Chain) { value, 1 };
  else if (op == UMBER_OP_DEREF_MEMBER || op == UMBER_OP_DEREF_ARRAY)
    extend_chain (self, value, operands[0]);
  else
    for (guint i = 0; i < n_operands; i++)
      if (self->chains[operands[i]].n_steps > 0 && !can_select (self, value, i, operands[i]))
        self->chains[self->chains[operands[i]].variable].must_stay = TRUE;
}

/* The rest of a chain, to be taken from @base. */
typedef struct
{
  UmberValue base;
  const UmberValue *steps;
  guint n_steps;
} Path;

/* Takes the path's first step with @index, and goes on as far as the next computed one. */
static Path
follow (Rewriter *self,
        Path      path,
        guint     index)
{
  path.base = umber_build_deref_part (self->builder, path.base, index);
  for (path.steps++, path.n_steps--; path.n_steps > 0 && !is_indirect (self->module, *path.steps);
       path.steps++, path.n_steps--)
    {
      UmberValue operands[] = { path.base, umber_value_get_operand (self->module, *path.steps, 1) };

      path.base = umber_build (self->builder, umber_value_get_op (self->module, *path.steps),
                               UMBER_NONE, 0, operands, 2);
    }
  return path;
}

static UmberValue
build_is_chosen (Rewriter *self,
                 Path      path,
                 guint     index)
{
  return rewriter_index_equals (self, umber_value_get_operand (self->module, *path.steps, 1), index);
}

/* An index that is out of range reads zero. */
static UmberValue
load_by_selects (Rewriter *self,
                 Path      path)
{
  UmberValue chosen;

  if (path.n_steps == 0)
    return rewriter_unary (self, UMBER_OP_LOAD, path.base);

  chosen = umber_constant_zero (self->module, umber_value_get_type (self->module, self->instruction));
  for (guint i = 0; i < describe_pointee (self, path.base)->length; i++)
    {
      UmberValue candidate = load_by_selects (self, follow (self, path, i));

      chosen = umber_build_select (self->builder, build_is_chosen (self, path, i), candidate, chosen);
    }
  return chosen;
}

static void
store_by_selects (Rewriter   *self,
                  Path        path,
                  UmberValue  condition,
                  UmberValue  value)
{
  if (path.n_steps == 0)
    {
      UmberValue old = umber_build_load (self->builder, path.base);

      rewriter_binary (self, UMBER_OP_STORE, path.base,
                       umber_build_select (self->builder, condition, value, old));
      return;
    }

  for (guint i = 0; i < describe_pointee (self, path.base)->length; i++)
    {
      UmberValue is_chosen = build_is_chosen (self, path, i);

      if (condition != UMBER_NONE)
        is_chosen = umber_build_and (self->builder, condition, is_chosen);
      store_by_selects (self, follow (self, path, i), is_chosen, value);
    }
}

static void
visit (Rewriter   *rewriter,
       UmberValue  value)
{
  Lowering *self = (Lowering *) rewriter;
  UmberModule *module = rewriter->module;
  UmberOp op = umber_value_get_op (module, value);
  UmberValue pointer = umber_value_get_operand (module, value, 0), *steps;
  const Chain *chain;
  Path path;

  if ((op != UMBER_OP_LOAD && op != UMBER_OP_STORE) || pointer >= rewriter->first_new)
    return;

  chain = &self->chains[pointer];
  if (chain->variable == UMBER_NONE || chain->n_steps == 0 || self->chains[chain->variable].must_stay)
    return;

  steps = umber_arena_new0 (rewriter->arena, UmberValue, chain->n_steps);
  for (guint i = chain->n_steps; i-- > 0; pointer = umber_value_get_operand (module, pointer, 0))
    steps[i] = pointer;
  path = (Path) { pointer, steps, chain->n_steps };

  if (op == UMBER_OP_LOAD)
    rewriter_replace (rewriter, load_by_selects (rewriter, path));
  else
    {
      store_by_selects (rewriter, path, UMBER_NONE, umber_value_get_operand (module, value, 1));
      umber_value_remove (module, value);
    }
}

static gboolean
umber_lower_indirect_locals_run (UmberPass     *pass,
                                 UmberContext  *context,
                                 GError       **error)
{
  Lowering self = { rewriter_init (context), UMBER_LOWER_INDIRECT_LOCALS (pass)->max_selects };
  UmberModule *module = self.rewriter.module;

  self.chains = rewriter_new_table (&self.rewriter, Chain);

  /* A function may use a variable that comes after it. */
  UMBER_FOREACH_IN (value, module, umber_module_get_root (module))
    survey (&self, value);
  UMBER_FOREACH_BELOW (value, module, umber_module_get_root (module))
    survey (&self, value);

  return rewriter_run (&self.rewriter, visit);
}

static void
pass_iface_init (UmberPassInterface *iface)
{
  iface->run = umber_lower_indirect_locals_run;
}

G_DEFINE_FINAL_TYPE_WITH_CODE (UmberLowerIndirectLocals, umber_lower_indirect_locals, G_TYPE_OBJECT,
                               G_IMPLEMENT_INTERFACE (UMBER_TYPE_PASS, pass_iface_init))

static void
umber_lower_indirect_locals_get_property (GObject    *object,
                                          guint       id,
                                          GValue     *value,
                                          GParamSpec *spec)
{
  g_value_set_uint (value, UMBER_LOWER_INDIRECT_LOCALS (object)->max_selects);
}

static void
umber_lower_indirect_locals_set_property (GObject      *object,
                                          guint         id,
                                          const GValue *value,
                                          GParamSpec   *spec)
{
  UMBER_LOWER_INDIRECT_LOCALS (object)->max_selects = g_value_get_uint (value);
}

static void
umber_lower_indirect_locals_class_init (UmberLowerIndirectLocalsClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);

  object_class->get_property = umber_lower_indirect_locals_get_property;
  object_class->set_property = umber_lower_indirect_locals_set_property;

  g_object_class_install_property (
    object_class, 1,
    g_param_spec_uint ("max-selects", NULL, "The most scalars that one load or store chooses among",
                       0, 4096, DEFAULT_MAX_SELECTS, G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS));
}

static void
umber_lower_indirect_locals_init (UmberLowerIndirectLocals *self)
{
  self->max_selects = DEFAULT_MAX_SELECTS;
}

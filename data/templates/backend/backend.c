/* The `acme` feature: what it accepts, its option, and the course of a compile. */

#include "compiler.h"
#include "emulator.h"

#define ACME_TYPE_BACKEND (acme_backend_get_type ())
G_DECLARE_FINAL_TYPE (AcmeBackend, acme_backend, ACME, BACKEND, GObject)

/* Many threads use it at once, so it holds only options. */
struct _AcmeBackend
{
  GObject parent_instance;

  gboolean forces_spills;
};

enum
{
  PROP_FORCE_SPILLS = 1,
};

/* The only one, or UMBER_NONE once an error is reported. */
static UmberValue
find_entry_point (Compiler *self)
{
  UmberValue entry = UMBER_NONE;
  guint count = 0;

  UMBER_FOREACH_IN (value, self->module, umber_module_get_root (self->module))
    if (umber_value_get_op (self->module, value) == UMBER_OP_ENTRY_POINT)
      {
        entry = value;
        count++;
      }

  if (count == 1)
    return entry;
  umber_context_report (self->context, UMBER_SEVERITY_ERROR, UMBER_NONE, 0,
                        "the target 'acme' takes one entry point, not %u", count);
  return UMBER_NONE;
}

static gboolean
describe_entry_point (Compiler   *self,
                      UmberValue  entry)
{
  guint32 denormals = UMBER_DENORMALS_FLUSH;
  guint64 n_lanes = 1;

  for (guint axis = 0; axis < 3; axis++)
    {
      UmberValue size = umber_value_get_operand (self->module, entry, 1 + axis);

      self->header.group_size[axis] = size ? umber_constant_get_bits (self->module, size) : 1;
      n_lanes *= self->header.group_size[axis];
      if (n_lanes > MAX_WORKGROUP_SIZE)
        return refuse (self, entry,
                       "workgroups of over " G_STRINGIFY (MAX_WORKGROUP_SIZE) " lanes");
    }

  umber_value_get_attribute (self->module, entry, UMBER_ATTRIBUTE_DENORMALS, &denormals);
  self->header.flushes_denormals = denormals == UMBER_DENORMALS_FLUSH;
  umber_context_set_number_fact (self->context, entry, "wave-size", WAVE_SIZE);
  return TRUE;
}

static gboolean
acme_backend_emit (UmberBackend  *backend,
                   UmberContext  *context,
                   GError       **error)
{
  AcmeBackend *self = ACME_BACKEND (backend);
  UmberModule *module = umber_context_get_module (context);
  g_autoptr (UmberMachine) machine = umber_machine_new (&acme_target);
  g_autoptr (UmberDivergence) divergence = umber_divergence_new (module, NULL, NULL);
  g_autofree Value *values = g_new0 (Value, umber_module_get_value_bound (module));
  g_autoptr (GBytes) code = NULL;
  Compiler compiler = { context, module, machine, divergence, values };
  UmberValue entry = find_entry_point (&compiler);

  if (entry == UMBER_NONE || !describe_entry_point (&compiler, entry) ||
      !select_function (&compiler, umber_value_get_operand (module, entry, 0)) ||
      !umber_machine_allocate (machine, self->forces_spills ? UMBER_ALLOCATE_FORCE_SPILLS : 0,
                               error))
    return FALSE;

  code = encode (&compiler);
  umber_context_set_code (context, code);
  return TRUE;
}

/* `lower-to-target` rewrites whatever the next two functions turn down, as far as it can. */
static const char *const *
acme_backend_get_lowerings (UmberBackend *backend)
{
  static const char *const names[] = {
    "specialize", "inline", "legalize", "lower-copies", "lower-indirect-locals", "split-variables",
    "promote-variables", "lower-derefs", "lower-matrices", "simplify", "lower-to-target",
    "dead-code", NULL,
  };

  return names;
}

static gboolean
acme_backend_accepts_type (UmberBackend *backend,
                           UmberModule  *module,
                           UmberType     type)
{
  const UmberTypeInfo *info = umber_module_describe (module, type);

  if (info->kind == UMBER_KIND_SCALAR)
    return info->bits == 32 || type == UMBER_BOOL;
  return info->kind <= UMBER_KIND_POINTER;
}

static gboolean
acme_backend_accepts_signature (UmberBackend *backend,
                                UmberOp       op,
                                UmberType     result,
                                UmberType     operand)
{
  return can_select (op, result, operand);
}

static gboolean
acme_backend_accepts_stage (UmberBackend *backend,
                            UmberStage    stage)
{
  return stage == UMBER_STAGE_COMPUTE;
}

static void
backend_iface_init (UmberBackendInterface *iface)
{
  iface->emit = acme_backend_emit;
  iface->get_lowerings = acme_backend_get_lowerings;
  iface->accepts_type = acme_backend_accepts_type;
  iface->accepts_signature = acme_backend_accepts_signature;
  iface->accepts_stage = acme_backend_accepts_stage;
}

static UmberExecutable *
acme_backend_create_executable (UmberExecutor  *executor,
                                UmberModule    *module,
                                GBytes         *code,
                                const char     *entry,
                                GError        **error)
{
  return acme_executable_new (module, code, entry, error);
}

static void
executor_iface_init (UmberExecutorInterface *iface)
{
  iface->create_executable = acme_backend_create_executable;
}

G_DEFINE_FINAL_TYPE_WITH_CODE (AcmeBackend, acme_backend, G_TYPE_OBJECT,
                               G_IMPLEMENT_INTERFACE (UMBER_TYPE_BACKEND, backend_iface_init)
                               G_IMPLEMENT_INTERFACE (UMBER_TYPE_EXECUTOR, executor_iface_init))

static void
acme_backend_get_property (GObject    *object,
                           guint       id,
                           GValue     *value,
                           GParamSpec *pspec)
{
  g_value_set_boolean (value, ACME_BACKEND (object)->forces_spills);
}

static void
acme_backend_set_property (GObject      *object,
                           guint         id,
                           const GValue *value,
                           GParamSpec   *pspec)
{
  ACME_BACKEND (object)->forces_spills = g_value_get_boolean (value);
}

static void
acme_backend_class_init (AcmeBackendClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);

  object_class->get_property = acme_backend_get_property;
  object_class->set_property = acme_backend_set_property;
  g_object_class_install_property (
    object_class, PROP_FORCE_SPILLS,
    g_param_spec_boolean ("force-spills", NULL, "Spill most registers, to test the code for that",
                          FALSE, G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS));
}

static void
acme_backend_init (AcmeBackend *self)
{
}

UMBER_DEFINE_PLUGIN (acme, plugin)
{
  umber_plugin_add_feature (plugin, "acme", ACME_TYPE_BACKEND);
}

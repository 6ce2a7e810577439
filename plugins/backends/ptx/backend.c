/* The `ptx` feature: what it accepts, and a kernel for each entry point. */

#include "emitter.h"
#include "executable.h"

#define UMBER_TYPE_PTX (umber_ptx_get_type ())
G_DECLARE_FINAL_TYPE (UmberPtx, umber_ptx, UMBER, PTX, GObject)

struct _UmberPtx
{
  GObject parent_instance;

  Options options;
};

enum
{
  PROP_DENORMALS = 1,
  PROP_CHECK_BOUNDS,
};

static gboolean
umber_ptx_emit (UmberBackend *backend,
                UmberContext *context,
                GError      **error)
{
  GString *text = g_string_new (".version 6.0\n.target sm_70\n.address_size 64\n");
  g_autoptr (GBytes) code = NULL;

  emit_kernels (context, &UMBER_PTX (backend)->options, text);
  code = g_string_free_to_bytes (text);
  umber_context_set_code (context, code);
  return !umber_context_has_errors (context);
}

static const char *const *
umber_ptx_get_lowerings (UmberBackend *backend)
{
  static const char *const names[] = {
    "specialize", "inline", "legalize", "lower-copies", "split-variables", "promote-variables",
    "lower-derefs", "lower-matrices", "simplify", "lower-to-target", "dead-code", NULL,
  };

  return names;
}

/* umber_ptx_accepts_signature() has the last word on arithmetic. An image is refused for its type,
 * which says more than resource_at_index does. */
static gboolean
umber_ptx_accepts_op (UmberBackend *backend,
                      UmberOp       op)
{
  return (op <= UMBER_OP_UNREACHABLE || op == UMBER_OP_DEBUG_BREAK || op == UMBER_OP_READ_CLOCK ||
          op == UMBER_OP_BARRIER || (op >= UMBER_OP_CONSTRUCT && op <= UMBER_OP_REFRACT) ||
          (op >= UMBER_OP_WAVE_ELECT && op <= UMBER_OP_QUAD_SWAP) ||
          (op >= UMBER_OP_LOAD_AT_OFFSET && op <= UMBER_OP_RESOURCE_AT_INDEX));
}

static gboolean
is_shaped (UmberType type,
           guint     min_lanes,
           guint     max_lanes,
           UmberBase first)
{
  for (UmberBase base = first; base <= UMBER_BASE_F64; base++)
    if (type >= UMBER_VECTOR (base, min_lanes) && type <= UMBER_VECTOR (base, max_lanes))
      return TRUE;
  return FALSE;
}

static gboolean
umber_ptx_accepts_signature (UmberBackend *backend,
                             UmberOp       op,
                             UmberType     result,
                             UmberType     operand)
{
  switch (op)
    {
    case UMBER_OP_PARAMETER:
      return is_shaped (result, 1, 1, UMBER_BASE_BOOL);
    case UMBER_OP_LOAD_AT_OFFSET:
    case UMBER_OP_STORE_AT_OFFSET:
    case UMBER_OP_LOAD_AT_ADDRESS:
    case UMBER_OP_STORE_AT_ADDRESS:
      return is_shaped (result, 1, 4, UMBER_BASE_I8);
    case UMBER_OP_SWITCH:
    case UMBER_OP_WAVE_READ_FIRST:
    case UMBER_OP_WAVE_READ:
    case UMBER_OP_QUAD_READ:
    case UMBER_OP_QUAD_SWAP:
      return result == UMBER_U32 || result == UMBER_I32 || result == UMBER_F32;
    case UMBER_OP_ATOMIC_AT_OFFSET:
    case UMBER_OP_ATOMIC_AT_ADDRESS:
    case UMBER_OP_BUFFER_SIZE:
    case UMBER_OP_READ_CLOCK:
    case UMBER_OP_WAVE_ELECT:
    case UMBER_OP_WAVE_ANY:
    case UMBER_OP_WAVE_ALL:
    case UMBER_OP_WAVE_BALLOT:
    case UMBER_OP_WAVE_COUNT_BITS:
      return TRUE;
    default:
      return has_arithmetic (op, result, operand);
    }
}

static gboolean
umber_ptx_accepts_type (UmberBackend *backend,
                        UmberModule  *module,
                        UmberType     type)
{
  return umber_module_describe (module, type)->kind <= UMBER_KIND_POINTER;
}

static gboolean
umber_ptx_accepts_stage (UmberBackend *backend,
                         UmberStage    stage)
{
  return stage == UMBER_STAGE_COMPUTE;
}

static void
backend_iface_init (UmberBackendInterface *iface)
{
  iface->emit = umber_ptx_emit;
  iface->get_lowerings = umber_ptx_get_lowerings;
  iface->accepts_op = umber_ptx_accepts_op;
  iface->accepts_signature = umber_ptx_accepts_signature;
  iface->accepts_type = umber_ptx_accepts_type;
  iface->accepts_stage = umber_ptx_accepts_stage;
}

static UmberExecutable *
umber_ptx_create_executable (UmberExecutor *executor,
                             UmberModule   *module,
                             GBytes        *code,
                             const char    *entry,
                             GError       **error)
{
  return ptx_executable_new (module, code, entry, &UMBER_PTX (executor)->options, error);
}

static void
executor_iface_init (UmberExecutorInterface *iface)
{
  iface->create_executable = umber_ptx_create_executable;
}

G_DEFINE_FINAL_TYPE_WITH_CODE (UmberPtx, umber_ptx, G_TYPE_OBJECT,
                               G_IMPLEMENT_INTERFACE (UMBER_TYPE_BACKEND, backend_iface_init)
                               G_IMPLEMENT_INTERFACE (UMBER_TYPE_EXECUTOR, executor_iface_init))

static void
umber_ptx_get_property (GObject    *object,
                        guint       id,
                        GValue     *value,
                        GParamSpec *pspec)
{
  const Options *options = &UMBER_PTX (object)->options;

  if (id == PROP_DENORMALS)
    g_value_set_enum (value, options->denormals);
  else
    g_value_set_boolean (value, options->checks_bounds);
}

static void
umber_ptx_set_property (GObject      *object,
                        guint         id,
                        const GValue *value,
                        GParamSpec   *pspec)
{
  Options *options = &UMBER_PTX (object)->options;

  if (id == PROP_DENORMALS)
    options->denormals = g_value_get_enum (value);
  else
    options->checks_bounds = g_value_get_boolean (value);
}

static void
umber_ptx_class_init (UmberPtxClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);

  object_class->get_property = umber_ptx_get_property;
  object_class->set_property = umber_ptx_set_property;
  g_object_class_install_property (
    object_class, PROP_DENORMALS,
    g_param_spec_enum ("denormals", NULL,
                       "What becomes of denormal 32-bit floats, unless the shader says",
                       UMBER_TYPE_DENORMALS, UMBER_DENORMALS_FLUSH,
                       G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS));
  g_object_class_install_property (
    object_class, PROP_CHECK_BOUNDS,
    g_param_spec_boolean ("check-bounds", NULL,
                          "Read zeros and drop writes outside a buffer or an array",
                          TRUE, G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS));
}

static void
umber_ptx_init (UmberPtx *self)
{
  self->options = (Options) { UMBER_DENORMALS_FLUSH, TRUE };
}

UMBER_DEFINE_PLUGIN (ptx, plugin)
{
  umber_plugin_add_feature (plugin, "ptx", UMBER_TYPE_PTX);
}

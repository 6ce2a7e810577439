/* The `spirv` feature: its options, and what it asks of the pipeline. */

#include "writer.h"

#define UMBER_TYPE_SPIRV_BACKEND (umber_spirv_backend_get_type ())
G_DECLARE_FINAL_TYPE (UmberSpirvBackend, umber_spirv_backend, UMBER, SPIRV_BACKEND, GObject)

struct _UmberSpirvBackend
{
  GObject parent_instance;

  SpirvOptions options;
  GStrv extensions;
};

enum
{
  PROP_TARGET_ENV = 1,
  PROP_PRESERVE_BINDINGS,
  PROP_PRESERVE_INTERFACE,
  PROP_EXTENSIONS,
};

/* Each environment stands for the newest SPIR-V that it takes. */
static const GEnumValue environments[] = {
  { SPIRV_1_0, "VULKAN_1_0", "vulkan1.0" },
  { SPIRV_1_3, "VULKAN_1_1", "vulkan1.1" },
  { SPIRV_1_4, "VULKAN_1_1_SPIRV_1_4", "vulkan1.1spirv1.4" },
  { SPIRV_1_5, "VULKAN_1_2", "vulkan1.2" },
  { SPIRV_1_6, "VULKAN_1_3", "vulkan1.3" },
  { 0 },
};

static gboolean
umber_spirv_backend_emit (UmberBackend  *backend,
                          UmberContext  *context,
                          GError       **error)
{
  g_autoptr (GBytes) code = spirv_write_module (context, &UMBER_SPIRV_BACKEND (backend)->options);

  if (code)
    umber_context_set_code (context, code);

  return code != NULL;
}

static const char *const *
umber_spirv_backend_get_lowerings (UmberBackend *backend)
{
  static const char *const lowerings[] = {
    "inline", "legalize", "lower-copies", "lower-exits", NULL,
  };

  return lowerings;
}

static gboolean
umber_spirv_backend_accepts_op (UmberBackend *backend,
                                UmberOp       op)
{
  return spirv_accepts_op (op);
}

static gboolean
umber_spirv_backend_accepts_stage (UmberBackend *backend,
                                   UmberStage    stage)
{
  return spirv_accepts_stage (stage);
}

static void
backend_iface_init (UmberBackendInterface *iface)
{
  iface->emit = umber_spirv_backend_emit;
  iface->get_lowerings = umber_spirv_backend_get_lowerings;
  iface->accepts_op = umber_spirv_backend_accepts_op;
  iface->accepts_stage = umber_spirv_backend_accepts_stage;
}

G_DEFINE_FINAL_TYPE_WITH_CODE (UmberSpirvBackend, umber_spirv_backend, G_TYPE_OBJECT,
                               G_IMPLEMENT_INTERFACE (UMBER_TYPE_BACKEND, backend_iface_init))

static void
umber_spirv_backend_get_property (GObject    *object,
                                  guint       id,
                                  GValue     *value,
                                  GParamSpec *pspec)
{
  UmberSpirvBackend *self = UMBER_SPIRV_BACKEND (object);

  switch (id)
    {
    case PROP_TARGET_ENV:
      g_value_set_enum (value, (int) self->options.version);
      break;
    case PROP_PRESERVE_BINDINGS:
      g_value_set_boolean (value, self->options.preserve_bindings);
      break;
    case PROP_PRESERVE_INTERFACE:
      g_value_set_boolean (value, self->options.preserve_interface);
      break;
    case PROP_EXTENSIONS:
      g_value_set_boxed (value, self->extensions);
      break;
    default:
      G_OBJECT_WARN_INVALID_PROPERTY_ID (object, id, pspec);
    }
}

static void
umber_spirv_backend_set_property (GObject      *object,
                                  guint         id,
                                  const GValue *value,
                                  GParamSpec   *pspec)
{
  UmberSpirvBackend *self = UMBER_SPIRV_BACKEND (object);

  switch (id)
    {
    case PROP_TARGET_ENV:
      self->options.version = g_value_get_enum (value);
      break;
    case PROP_PRESERVE_BINDINGS:
      self->options.preserve_bindings = g_value_get_boolean (value);
      break;
    case PROP_PRESERVE_INTERFACE:
      self->options.preserve_interface = g_value_get_boolean (value);
      break;
    case PROP_EXTENSIONS:
      g_strfreev (self->extensions);
      self->extensions = g_value_dup_boxed (value);
      spirv_options_set_extensions (&self->options, (const char *const *) self->extensions);
      break;
    default:
      G_OBJECT_WARN_INVALID_PROPERTY_ID (object, id, pspec);
    }
}

static void
umber_spirv_backend_finalize (GObject *object)
{
  g_strfreev (UMBER_SPIRV_BACKEND (object)->extensions);

  G_OBJECT_CLASS (umber_spirv_backend_parent_class)->finalize (object);
}

static void
umber_spirv_backend_class_init (UmberSpirvBackendClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GParamFlags flags = G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS;
  GParamSpec *properties[] = {
    [PROP_TARGET_ENV] =
      g_param_spec_enum ("target-env", NULL, "The oldest Vulkan that must take the code",
                         g_enum_register_static ("UmberSpirvTargetEnv", environments), SPIRV_1_0,
                         flags),
    [PROP_PRESERVE_BINDINGS] =
      g_param_spec_boolean ("preserve-bindings", NULL, "Keep resources that are not used", FALSE,
                            flags),
    [PROP_PRESERVE_INTERFACE] =
      g_param_spec_boolean ("preserve-interface", NULL, "Keep inputs that are not used", FALSE,
                            flags),
    [PROP_EXTENSIONS] =
      g_param_spec_boxed ("extensions", NULL,
                          "The only SPIR-V extensions to allow, where KHR is all of Khronos's",
                          G_TYPE_STRV, flags),
  };

  object_class->get_property = umber_spirv_backend_get_property;
  object_class->set_property = umber_spirv_backend_set_property;
  object_class->finalize = umber_spirv_backend_finalize;

  for (guint id = 1; id < G_N_ELEMENTS (properties); id++)
    g_object_class_install_property (object_class, id, properties[id]);
}

static void
umber_spirv_backend_init (UmberSpirvBackend *self)
{
  self->options.version = SPIRV_1_0;
  spirv_options_set_extensions (&self->options, NULL);
}

UMBER_DEFINE_PLUGIN (spirv, plugin)
{
  umber_plugin_add_feature (plugin, "spirv", UMBER_TYPE_SPIRV_BACKEND);
}

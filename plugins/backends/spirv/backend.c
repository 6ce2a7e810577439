/* The `spirv` feature: its options, and what it asks of the pipeline. */

#include "writer.h"

#define UMBER_TYPE_SPIRV_BACKEND (umber_spirv_backend_get_type ())
G_DECLARE_FINAL_TYPE (UmberSpirvBackend, umber_spirv_backend, UMBER, SPIRV_BACKEND, GObject)

struct _UmberSpirvBackend
{
  GObject parent_instance;

  SpirvOptions options;
  int environment;
  GStrv extensions;
};

enum
{
  PROP_TARGET_ENV = 1,
  PROP_EXTENSIONS,
  PROP_FIRST_SWITCH,
};

#define SWITCH(name, field, summary) { name, summary, offsetof (SpirvOptions, field) }

static const struct
{
  char name[24];
  char summary[60];
  guint32 offset;
} switches[] = {
  SWITCH ("preserve-bindings", preserve_bindings, "Keep resources that are not used"),
  SWITCH ("preserve-interface", preserve_interface, "Keep inputs that are not used"),
  SWITCH ("source-lines", source_lines, "Say which line each instruction comes from"),
  SWITCH ("annotate", annotate, "Decorate with semantics, source types and counters"),
  SWITCH ("vulkan-memory-model", vulkan_memory_model, "Use Vulkan's memory model"),
  SWITCH ("maximal-reconvergence", maximal_reconvergence, "Reconverge as early as possible"),
};

/* Each environment stands for the newest SPIR-V that it takes. A version's low byte is free, and
 * tells apart those that take the same. */
#define VERSION_MASK (~0xffu)
#define UNIVERSAL_1_5 (SPIRV_1_5 + 1)
#define VULKAN_1_4 (SPIRV_1_6 + 1)
#define AUTOMATIC (SPIRV_1_5 + 2)

static const GEnumValue environments[] = {
  { SPIRV_1_0, "VULKAN_1_0", "vulkan1.0" },
  { SPIRV_1_3, "VULKAN_1_1", "vulkan1.1" },
  { SPIRV_1_4, "VULKAN_1_1_SPIRV_1_4", "vulkan1.1spirv1.4" },
  { SPIRV_1_5, "VULKAN_1_2", "vulkan1.2" },
  { SPIRV_1_6, "VULKAN_1_3", "vulkan1.3" },
  { VULKAN_1_4, "VULKAN_1_4", "vulkan1.4" },
  { UNIVERSAL_1_5, "UNIVERSAL_1_5", "universal1.5" },
  { AUTOMATIC, "AUTO", "auto" },
  { 0 },
};

/* Those of the functions, which come last. */
static guint
count_instructions (GBytes *code)
{
  gsize size;
  const guint32 *words = g_bytes_get_data (code, &size);
  guint count = 0;

  for (gsize at = 5; at < size / sizeof *words; at += words[at] >> SpvWordCountShift)
    count += count > 0 || (words[at] & SpvOpCodeMask) == SpvOpFunction;
  return count;
}

static gboolean
umber_spirv_backend_emit (UmberBackend  *backend,
                          UmberContext  *context,
                          GError       **error)
{
  SpirvOptions options = UMBER_SPIRV_BACKEND (backend)->options;
  g_autoptr (GBytes) code = NULL;

  spirv_follow_source (umber_context_get_module (context), &options);
  code = spirv_write_module (context, options);
  if (code == NULL)
    return FALSE;

  umber_context_set_code (context, code);
  umber_context_add_statistic (context, "instructions", count_instructions (code));
  return TRUE;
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
umber_spirv_backend_set_up (UmberBackend  *backend,
                            GError       **error)
{
  for (char **name = UMBER_SPIRV_BACKEND (backend)->extensions; name && *name; name++)
    {
      if (!spirv_is_extension_name (*name))
        {
          g_set_error (error, UMBER_ERROR, UMBER_ERROR_INVALID_PIPELINE,
                       "'%s' is not a SPIR-V extension: expected KHR, or a name such as "
                       "SPV_KHR_ray_query", *name);
          return FALSE;
        }
    }

  return TRUE;
}

static void
backend_iface_init (UmberBackendInterface *iface)
{
  iface->set_up = umber_spirv_backend_set_up;
  iface->emit = umber_spirv_backend_emit;
  iface->get_lowerings = umber_spirv_backend_get_lowerings;
  iface->accepts_op = umber_spirv_backend_accepts_op;
}

G_DEFINE_FINAL_TYPE_WITH_CODE (UmberSpirvBackend, umber_spirv_backend, G_TYPE_OBJECT,
                               G_IMPLEMENT_INTERFACE (UMBER_TYPE_BACKEND, backend_iface_init))

static gboolean *
get_switch (UmberSpirvBackend *self,
            guint              id)
{
  return G_STRUCT_MEMBER_P (&self->options, switches[id - PROP_FIRST_SWITCH].offset);
}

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
      g_value_set_enum (value, self->environment);
      break;
    case PROP_EXTENSIONS:
      g_value_set_boxed (value, self->extensions);
      break;
    default:
      g_value_set_boolean (value, *get_switch (self, id));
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
      self->environment = g_value_get_enum (value);
      self->options.version = self->environment & VERSION_MASK;
      self->options.can_link = self->environment == UNIVERSAL_1_5;
      self->options.follows_source = self->environment == AUTOMATIC;
      break;
    case PROP_EXTENSIONS:
      g_strfreev (self->extensions);
      self->extensions = g_value_dup_boxed (value);
      spirv_options_set_extensions (&self->options, (const char *const *) self->extensions);
      break;
    default:
      *get_switch (self, id) = g_value_get_boolean (value);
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
  for (guint i = 0; i < G_N_ELEMENTS (switches); i++)
    g_object_class_install_property (object_class, PROP_FIRST_SWITCH + i,
                                     g_param_spec_boolean (switches[i].name, NULL,
                                                           switches[i].summary, FALSE, flags));
}

static void
umber_spirv_backend_init (UmberSpirvBackend *self)
{
  self->options.version = self->environment = SPIRV_1_0;
  spirv_options_set_extensions (&self->options, NULL);
}

UMBER_DEFINE_PLUGIN (spirv, plugin)
{
  umber_plugin_add_feature (plugin, "spirv", UMBER_TYPE_SPIRV_BACKEND);
}

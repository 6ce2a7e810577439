/* The features `glsl` and `essl`: their options, and what they ask of the pipeline. */

#include "writer.h"

typedef struct
{
  GObject parent_instance;

  GlslOptions options;
} UmberGlslBackend;

typedef GObjectClass UmberGlslBackendClass;

/* The two differ only in their versions. */
typedef UmberGlslBackend UmberDesktopGlslBackend, UmberEsslBackend;
typedef UmberGlslBackendClass UmberDesktopGlslBackendClass, UmberEsslBackendClass;

GType umber_glsl_backend_get_type (void);
GType umber_desktop_glsl_backend_get_type (void);
GType umber_essl_backend_get_type (void);

enum
{
  PROP_VERSION = 1,
  PROP_SPACING,
  PROP_WINDING,
  PROP_IMAGE_FORMAT,
  PROP_EXTENSIONS,
  PROP_FIRST_SWITCH,
};

#define SWITCH(name, field, summary) { name, summary, offsetof (GlslOptions, field) }

static const struct
{
  char name[20];
  char summary[72];
  guint32 offset;
} switches[] = {
  SWITCH ("flip-y", flip_y, "Negate the y of the position"),
  SWITCH ("zero-to-one-depth", zero_to_one_depth, "The position's z runs from 0 to w; make it run from -w"),
  SWITCH ("origin-upper-left", origin_upper_left, "Count gl_FragCoord from the top"),
  SWITCH ("omit-bindings", omit_bindings, "Leave bindings to the application"),
  SWITCH ("keep-varying-names", keep_varying_names, "Link varyings by their own names where they have no locations"),
  SWITCH ("stage-suffix", stage_suffix, "End the names of blocks and uniforms with the stage"),
  SWITCH ("relax-nans", relax_nans, "Use min, max and clamp, whatever they make of a NaN"),
  SWITCH ("draw-uniforms", draw_uniforms, "Take a draw's first vertex, first instance and index from uniforms"),
  SWITCH ("point-mode", point_mode, "Tessellate into points, if the shader does not say"),
};

#define VERSION(number) { number, "V" #number, #number }

static const GEnumValue desktop_versions[] = {
  VERSION (330), VERSION (400), VERSION (410), VERSION (420), VERSION (430), VERSION (440),
  VERSION (450), VERSION (460), { 0 },
};

static const GEnumValue es_versions[] = { VERSION (300), VERSION (310), VERSION (320), { 0 } };

static const GEnumValue spacings[] = {
  { -1, "UNSET", "unset" },
  { UMBER_SPACING_EQUAL, "EQUAL", "equal" },
  { UMBER_SPACING_FRACTIONAL_EVEN, "FRACTIONAL_EVEN", "fractional-even" },
  { UMBER_SPACING_FRACTIONAL_ODD, "FRACTIONAL_ODD", "fractional-odd" },
  { 0 },
};

static GlslOptions *
get_options (gpointer backend)
{
  return &((UmberGlslBackend *) backend)->options;
}

static gboolean
umber_glsl_backend_emit (UmberBackend  *backend,
                         UmberContext  *context,
                         GError       **error)
{
  g_autoptr (GBytes) code = glsl_write_shader (context, get_options (backend));

  if (code)
    umber_context_set_code (context, code);

  return code != NULL;
}

static const char *const *
umber_glsl_backend_get_lowerings (UmberBackend *backend)
{
  static const char *const lowerings[] = {
    "specialize", "inline", "legalize", "lower-copies", "lower-exits", NULL,
  };

  return lowerings;
}

/* What a version lacks is refused when it is met, with the version that has it. */
static gboolean
umber_glsl_backend_accepts_op (UmberBackend *backend,
                               UmberOp       op)
{
  return op != UMBER_OP_SPIRV && op <= UMBER_OP_QUERY_GET;
}

static gboolean
umber_glsl_backend_set_up (UmberBackend  *backend,
                           GError       **error)
{
  for (char **name = get_options (backend)->extensions; name && *name; name++)
    {
      if (!g_str_has_prefix (*name, "GL_") && !g_str_equal (*name, "all"))
        {
          g_set_error (error, UMBER_ERROR, UMBER_ERROR_INVALID_PIPELINE,
                       "'%s' is not a GLSL extension: expected all, or a name such as "
                       "GL_EXT_clip_cull_distance", *name);
          return FALSE;
        }
    }

  return TRUE;
}

static void
backend_iface_init (UmberBackendInterface *iface)
{
  iface->set_up = umber_glsl_backend_set_up;
  iface->emit = umber_glsl_backend_emit;
  iface->get_lowerings = umber_glsl_backend_get_lowerings;
  iface->accepts_op = umber_glsl_backend_accepts_op;
}

G_DEFINE_ABSTRACT_TYPE_WITH_CODE (UmberGlslBackend, umber_glsl_backend, G_TYPE_OBJECT,
                                  G_IMPLEMENT_INTERFACE (UMBER_TYPE_BACKEND, backend_iface_init))
G_DEFINE_FINAL_TYPE (UmberDesktopGlslBackend, umber_desktop_glsl_backend, umber_glsl_backend_get_type ())
G_DEFINE_FINAL_TYPE (UmberEsslBackend, umber_essl_backend, umber_glsl_backend_get_type ())

static int *
get_option (GObject *object,
            guint    id)
{
  static const guint32 offsets[] = {
    [PROP_VERSION] = offsetof (GlslOptions, version),
    [PROP_SPACING] = offsetof (GlslOptions, spacing),
    [PROP_WINDING] = offsetof (GlslOptions, winding),
    [PROP_IMAGE_FORMAT] = offsetof (GlslOptions, image_format),
  };

  return G_STRUCT_MEMBER_P (get_options (object), id < PROP_FIRST_SWITCH
                                                    ? offsets[id]
                                                    : switches[id - PROP_FIRST_SWITCH].offset);
}

static void
get_property (GObject    *object,
              guint       id,
              GValue     *value,
              GParamSpec *pspec)
{
  if (id == PROP_EXTENSIONS)
    g_value_set_boxed (value, get_options (object)->extensions);
  else if (id < PROP_FIRST_SWITCH)
    g_value_set_enum (value, *get_option (object, id));
  else
    g_value_set_boolean (value, *get_option (object, id));
}

static void
set_property (GObject      *object,
              guint         id,
              const GValue *value,
              GParamSpec   *pspec)
{
  if (id == PROP_EXTENSIONS)
    {
      g_strfreev (get_options (object)->extensions);
      get_options (object)->extensions = g_value_dup_boxed (value);
    }
  else
    {
      *get_option (object, id) = id < PROP_FIRST_SWITCH ? g_value_get_enum (value)
                                                        : g_value_get_boolean (value);
    }
}

static void
umber_glsl_backend_finalize (GObject *object)
{
  g_strfreev (get_options (object)->extensions);

  G_OBJECT_CLASS (umber_glsl_backend_parent_class)->finalize (object);
}

static void
install_options (GObjectClass *klass,
                 GType         versions,
                 int           default_version)
{
  GParamFlags flags = G_PARAM_READWRITE | G_PARAM_CONSTRUCT | G_PARAM_STATIC_STRINGS;
  GParamSpec *properties[] = {
    [PROP_VERSION] =
      g_param_spec_enum ("version", NULL, "The number after #version", versions, default_version,
                         flags),
    [PROP_SPACING] =
      g_param_spec_enum ("spacing", NULL, "How to tessellate, if the shader does not say",
                         g_type_from_name ("UmberGlslSpacing"), -1, flags),
    [PROP_WINDING] =
      g_param_spec_enum ("winding", NULL, "Of tessellated triangles, if the shader does not say",
                         UMBER_TYPE_WINDING, UMBER_WINDING_CLOCKWISE, flags),
    [PROP_IMAGE_FORMAT] =
      g_param_spec_enum ("image-format", NULL, "The format of a storage image that states none",
                         UMBER_TYPE_FORMAT, UMBER_FORMAT_UNKNOWN, flags),
    [PROP_EXTENSIONS] =
      g_param_spec_boxed ("extensions", NULL, "The only extensions to use, or all", G_TYPE_STRV,
                          flags),
  };

  klass->get_property = get_property;
  klass->set_property = set_property;

  for (guint id = 1; id < G_N_ELEMENTS (properties); id++)
    g_object_class_install_property (klass, id, properties[id]);
  for (guint i = 0; i < G_N_ELEMENTS (switches); i++)
    g_object_class_install_property (klass, PROP_FIRST_SWITCH + i,
                                     g_param_spec_boolean (switches[i].name, NULL,
                                                           switches[i].summary, FALSE, flags));
}

static void
umber_glsl_backend_class_init (UmberGlslBackendClass *klass)
{
  klass->finalize = umber_glsl_backend_finalize;
  g_enum_register_static ("UmberGlslSpacing", spacings);
}

static void
umber_glsl_backend_init (UmberGlslBackend *self)
{
}

static void
umber_desktop_glsl_backend_class_init (UmberDesktopGlslBackendClass *klass)
{
  install_options (klass, g_enum_register_static ("UmberGlslVersion", desktop_versions), 450);
}

static void
umber_desktop_glsl_backend_init (UmberDesktopGlslBackend *self)
{
}

static void
umber_essl_backend_class_init (UmberEsslBackendClass *klass)
{
  install_options (klass, g_enum_register_static ("UmberEsslVersion", es_versions), 320);
}

static void
umber_essl_backend_init (UmberEsslBackend *self)
{
  self->options.is_es = TRUE;
}

UMBER_DEFINE_PLUGIN (glsl_backend, plugin)
{
  umber_plugin_add_lazy_feature (plugin, "glsl", umber_desktop_glsl_backend_get_type);
  umber_plugin_add_lazy_feature (plugin, "essl", umber_essl_backend_get_type);
  umber_plugin_add_pass (plugin, &glsl_name_values_pass);
}

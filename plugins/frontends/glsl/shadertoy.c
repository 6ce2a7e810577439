/* The front end for Shadertoy's sources: GLSL ES 300 after a prologue of ours. docs/shadertoy.md
 * says what that declares. */

#include "unit.h"

#define N_CHANNELS 4

#define GLSL_TYPE_SHADERTOY (glsl_shadertoy_get_type ())
G_DECLARE_FINAL_TYPE (GlslShadertoy, glsl_shadertoy, GLSL, SHADERTOY, GObject)

typedef enum
{
  ORIGIN_AUTO,
  ORIGIN_TOP_LEFT,
  ORIGIN_BOTTOM_LEFT,
} Origin;

struct _GlslShadertoy
{
  GObject parent_instance;

  Origin origin;
  gboolean opaque;
  char **channels;
  const char *samplers[N_CHANNELS];
};

enum
{
  PROP_ORIGIN = 1,
  PROP_OPAQUE,
  PROP_CHANNELS,
};

static const struct
{
  char name[8];
  char sampler[16];
} channel_kinds[] = { { "2d", "sampler2D" }, { "3d", "sampler3D" }, { "cube", "samplerCube" } };

static const char declarations[] =
  "#extension GL_EXT_shader_non_constant_global_initializers : enable\n"
  "precision highp float;\n"
  "precision highp int;\n"
  "precision highp sampler2D;\n"
  "precision highp sampler3D;\n"
  "precision highp samplerCube;\n"
  "#define mediump highp\n" /* or mainImage could differ from its prototype */
  "#define lowp highp\n"
  "#define HW_PERFORMANCE 1\n"
  "layout (std140, binding = 0) uniform Shadertoy\n"
  "{\n"
  "  vec3 iResolution;\n"
  "  float iTime;\n"
  "  float iTimeDelta;\n"
  "  float iFrameRate;\n"
  "  int iFrame;\n"
  "  float iSampleRate;\n"
  "  vec4 iMouse;\n"
  "  vec4 iDate;\n"
  "  float iChannelTime[4];\n"
  "  vec3 iChannelResolution[4];\n"
  "};\n"
  "layout (location = 0) out vec4 shadertoy_color;\n"
  "void mainImage (out vec4 fragColor, in vec2 fragCoord);\n";

/* A global, since the source may hide iResolution behind a name of its own. The product cannot
 * be assigned to. */
static const char turning_over[] =
  "vec4 shadertoy_coord = vec4 (gl_FragCoord.x, iResolution.y - gl_FragCoord.y, gl_FragCoord.zw);\n"
  "#define gl_FragCoord (1.0 * shadertoy_coord)\n"
  "#define dFdy(p) (-dFdy (p))\n";

/* It stands before the source, out of the reach of its macros. */
static const char main_format[] =
  "void main ()\n"
  "{\n"
  "  vec4 color;\n"
  "  mainImage (color, gl_FragCoord.xy);\n"
  "  shadertoy_color = %s;\n"
  "}\n";

static void glsl_shadertoy_frontend_init (UmberFrontendInterface *interface);

G_DEFINE_FINAL_TYPE_WITH_CODE (GlslShadertoy, glsl_shadertoy, G_TYPE_OBJECT,
                               G_IMPLEMENT_INTERFACE (UMBER_TYPE_FRONTEND,
                                                      glsl_shadertoy_frontend_init))

static void
glsl_shadertoy_get_property (GObject    *object,
                             guint       id,
                             GValue     *value,
                             GParamSpec *pspec)
{
  GlslShadertoy *self = GLSL_SHADERTOY (object);

  if (id == PROP_ORIGIN)
    g_value_set_enum (value, self->origin);
  else if (id == PROP_OPAQUE)
    g_value_set_boolean (value, self->opaque);
  else
    g_value_set_boxed (value, self->channels);
}

static void
glsl_shadertoy_set_property (GObject      *object,
                             guint         id,
                             const GValue *value,
                             GParamSpec   *pspec)
{
  GlslShadertoy *self = GLSL_SHADERTOY (object);

  if (id == PROP_ORIGIN)
    self->origin = g_value_get_enum (value);
  else if (id == PROP_OPAQUE)
    self->opaque = g_value_get_boolean (value);
  else
    {
      g_strfreev (self->channels);
      self->channels = g_value_dup_boxed (value);
    }
}

static void
glsl_shadertoy_finalize (GObject *object)
{
  g_strfreev (GLSL_SHADERTOY (object)->channels);

  G_OBJECT_CLASS (glsl_shadertoy_parent_class)->finalize (object);
}

static void
glsl_shadertoy_class_init (GlslShadertoyClass *klass)
{
  static const GEnumValue origins[] = {
    { ORIGIN_AUTO, "auto", "auto" },
    { ORIGIN_TOP_LEFT, "top-left", "top-left" },
    { ORIGIN_BOTTOM_LEFT, "bottom-left", "bottom-left" },
    { 0 },
  };
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GParamFlags flags = G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS;

  object_class->get_property = glsl_shadertoy_get_property;
  object_class->set_property = glsl_shadertoy_set_property;
  object_class->finalize = glsl_shadertoy_finalize;

  g_object_class_install_property (
    object_class, PROP_ORIGIN,
    g_param_spec_enum ("origin", NULL, "Where the first pixel is shown; auto goes by the target",
                       g_enum_register_static ("GlslShadertoyOrigin", origins), ORIGIN_AUTO, flags));
  g_object_class_install_property (
    object_class, PROP_OPAQUE,
    g_param_spec_boolean ("opaque", NULL, "Write an alpha of 1, and not that of mainImage", TRUE,
                          flags));
  g_object_class_install_property (
    object_class, PROP_CHANNELS,
    g_param_spec_boxed ("channels", NULL, "2d, 3d or cube, from iChannel0 on; the rest are 2d",
                        G_TYPE_STRV, flags));

  glsl_start_glslang ();
}

static void
glsl_shadertoy_init (GlslShadertoy *self)
{
  self->opaque = TRUE;
  for (guint i = 0; i < N_CHANNELS; i++)
    self->samplers[i] = channel_kinds[0].sampler;
}

static const char *
find_sampler (const char *channel)
{
  for (guint i = 0; i < G_N_ELEMENTS (channel_kinds); i++)
    if (g_str_equal (channel, channel_kinds[i].name))
      return channel_kinds[i].sampler;
  return NULL;
}

static gboolean
starts_at_top (GlslShadertoy *self,
               UmberContext  *context)
{
  UmberFeature *target = umber_context_get_target (context);

  if (self->origin != ORIGIN_AUTO)
    return self->origin == ORIGIN_TOP_LEFT;
  return target == NULL || !g_strv_contains ((const char *const[]) { "glsl", "essl", NULL },
                                             umber_feature_get_name (target));
}

static GBytes *
write_prologue (GlslShadertoy *self,
                UmberContext  *context)
{
  GString *text = g_string_new (declarations);

  for (guint i = 0; i < N_CHANNELS; i++)
    g_string_append_printf (text, "layout (binding = %u) uniform %s iChannel%u;\n", i + 1,
                            self->samplers[i], i);
  if (starts_at_top (self, context))
    g_string_append (text, turning_over);
  g_string_append_printf (text, main_format, self->opaque ? "vec4 (color.rgb, 1.0)" : "color");
  return g_string_free_to_bytes (text);
}

/* WebGL makes an `out` parameter zero at each call. glslang passes every argument in a variable of
 * its own, and has written all the others by the time of the call. */
static void
clear_out_arguments (UmberModule *module)
{
  g_autoptr (UmberBuilder) builder = umber_builder_new (module);
  g_autoptr (GHashTable) untouched = g_hash_table_new (NULL, NULL);

  UMBER_FOREACH_BELOW (value, module, umber_module_get_root (module))
    {
      UmberOp op = umber_value_get_op (module, value);
      guint n_operands;

      if (op == UMBER_OP_VARIABLE && umber_deref_get_mode (module, value) == UMBER_MODE_LOCAL)
        g_hash_table_add (untouched, GUINT_TO_POINTER (value));

      umber_value_get_operands (module, value, &n_operands);
      for (guint i = 0; i < n_operands; i++)
        {
          UmberValue operand = umber_value_get_operand (module, value, i);

          if (!g_hash_table_remove (untouched, GUINT_TO_POINTER (operand)) || op != UMBER_OP_CALL)
            continue;
          umber_builder_move (builder, umber_value_get_region (module, value), value);
          umber_builder_set_location (builder, umber_value_get_location (module, value));
          umber_build_store (builder, operand,
                             umber_constant_zero (module, umber_deref_get_pointee (module, operand)));
        }
    }
}

static gboolean
glsl_shadertoy_translate (UmberFrontend  *frontend,
                          UmberContext   *context,
                          GError        **error)
{
  UmberStage stage = umber_request_get_stage (umber_context_get_request (context));
  g_autoptr (GBytes) prologue = write_prologue (GLSL_SHADERTOY (frontend), context);
  g_autoptr (GHashTable) locations = g_hash_table_new (g_str_hash, g_str_equal);

  if (stage != UMBER_STAGE_NONE && stage != UMBER_STAGE_FRAGMENT)
    {
      umber_context_report_literal (context, UMBER_SEVERITY_ERROR, UMBER_NONE, 0,
                                    "a Shadertoy source is a fragment shader, but the profile or "
                                    "the file's name asks for another stage");
      return FALSE;
    }
  if (!glsl_translate (context, &(GlslOptions) { 0, locations, prologue }, UMBER_STAGE_FRAGMENT,
                       error))
    return FALSE;

  clear_out_arguments (umber_context_get_module (context));
  return TRUE;
}

static gboolean
glsl_shadertoy_set_up (UmberFrontend  *frontend,
                       GError        **error)
{
  GlslShadertoy *self = GLSL_SHADERTOY (frontend);

  for (guint i = 0; self->channels != NULL && self->channels[i] != NULL; i++)
    {
      if (i == N_CHANNELS || find_sampler (self->channels[i]) == NULL)
        {
          g_set_error (error, UMBER_ERROR, UMBER_ERROR_INVALID_PIPELINE,
                       "'%s' cannot be iChannel%u: there are %d channels, each 2d, 3d or cube",
                       self->channels[i], i, N_CHANNELS);
          return FALSE;
        }
      self->samplers[i] = find_sampler (self->channels[i]);
    }
  return TRUE;
}

static void
glsl_shadertoy_frontend_init (UmberFrontendInterface *interface)
{
  interface->set_up = glsl_shadertoy_set_up;
  interface->translate = glsl_shadertoy_translate;
}

void
glsl_add_shadertoy (UmberPlugin *plugin)
{
  umber_plugin_add_feature (plugin, "shadertoy", GLSL_TYPE_SHADERTOY);
}

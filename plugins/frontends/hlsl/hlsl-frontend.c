/* The HLSL front end as a feature: its options, and its four phases in order. */

#include "lower/lower.h"
#include "preprocess/preprocess.h"

#define HLSL_TYPE_FRONTEND (hlsl_frontend_get_type ())
G_DECLARE_FINAL_TYPE (HlslFrontend, hlsl_frontend, HLSL, FRONTEND, GObject)

struct _HlslFrontend
{
  GObject parent_instance;
  HlslOptions options;
};

static void hlsl_frontend_interface_init (UmberFrontendInterface *interface);

G_DEFINE_FINAL_TYPE_WITH_CODE (HlslFrontend, hlsl_frontend, G_TYPE_OBJECT,
                               G_IMPLEMENT_INTERFACE (UMBER_TYPE_FRONTEND, hlsl_frontend_interface_init))

G_GNUC_UNUSED static GType hlsl_layout_get_type (void);
G_DEFINE_ENUM_TYPE (HlslLayout, hlsl_layout,
                    G_DEFINE_ENUM_VALUE (HLSL_LAYOUT_VULKAN, "vulkan"),
                    G_DEFINE_ENUM_VALUE (HLSL_LAYOUT_GL, "gl"),
                    G_DEFINE_ENUM_VALUE (HLSL_LAYOUT_DX, "dx"),
                    G_DEFINE_ENUM_VALUE (HLSL_LAYOUT_SCALAR, "scalar"))

#define DEFAULT_VERSION 2021
#define DEFAULT_MAJOR 6

/* Options */

#define OPTION(name, field, type, blurb, ...) { name, offsetof (HlslOptions, field), G_TYPE_##type, blurb, __VA_ARGS__ }

static const struct
{
  const char *name;
  gsize offset;
  GType type;
  const char *blurb;
  int initial, lowest, highest;
} options[] = {
  OPTION ("hlsl-version", version, INT, "The language's version: 2016, 2017, 2018, 2021, or 2029 for 202x", DEFAULT_VERSION, 2016, HLSL_202X),
  OPTION ("enable-16bit-types", enable_16bit_types, BOOLEAN, "Give half and the minimum precisions 16 bits"),
  OPTION ("row-major", row_major, BOOLEAN, "Store matrices row by row, unless they say otherwise"),
  OPTION ("layout", layout, ENUM, "The rules for offsets in buffers"),
  OPTION ("ieee-strict", ieee_strict, BOOLEAN, "Treat all arithmetic as precise"),
  OPTION ("invert-y", invert_y, BOOLEAN, "Negate the y of the position that a vertex shader writes"),
  OPTION ("dx-position-w", dx_position_w, BOOLEAN, "Give a pixel shader the w of its position, not 1/w"),
  OPTION ("nonzero-base-instance", nonzero_base_instance, BOOLEAN, "Count SV_InstanceID from the first instance"),
  OPTION ("nonzero-base-vertex", nonzero_base_vertex, BOOLEAN, "Count SV_VertexID from the first vertex"),
  OPTION ("alphabetical-locations", alphabetical_locations, BOOLEAN, "Number inputs and outputs by their semantics"),
  OPTION ("unknown-image-format", unknown_image_format, BOOLEAN, "Do not guess an image's format from its texels"),
  OPTION ("default-set", default_set, UINT, "The set of a resource that names none"),
  OPTION ("binding-shifts", binding_shifts, BOXED, "What to add to registers, each as CLASS:SHIFT:SPACE, such as t:10:0 or b:4:all"),
  OPTION ("auto-shift-bindings", auto_shift_bindings, BOOLEAN, "Shift the resources without a register too"),
  OPTION ("globals-set", globals_set, INT, "The set of the loose globals, with globals-binding", -1, -1, G_MAXINT),
  OPTION ("globals-binding", globals_binding, INT, "The binding of the loose globals; -1 is the next free one", -1, -1, G_MAXINT),
  OPTION ("entry-point-name", entry_point_name, STRING, "The entry point's name in the output, if not its function's"),
};

static gpointer
find_option (GObject *object,
             guint    id)
{
  return (char *) &HLSL_FRONTEND (object)->options + options[id - 1].offset;
}

static void
hlsl_frontend_get_property (GObject    *object,
                            guint       id,
                            GValue     *value,
                            GParamSpec *pspec)
{
  gpointer field = find_option (object, id);

  switch (options[id - 1].type)
    {
    case G_TYPE_BOOLEAN: g_value_set_boolean (value, *(gboolean *) field); break;
    case G_TYPE_INT: g_value_set_int (value, *(int *) field); break;
    case G_TYPE_UINT: g_value_set_uint (value, *(guint *) field); break;
    case G_TYPE_ENUM: g_value_set_enum (value, *(int *) field); break;
    case G_TYPE_STRING: g_value_set_string (value, *(char **) field); break;
    default: g_value_set_boxed (value, *(char ***) field);
    }
}

static void
hlsl_frontend_set_property (GObject      *object,
                            guint         id,
                            const GValue *value,
                            GParamSpec   *pspec)
{
  gpointer field = find_option (object, id);

  switch (options[id - 1].type)
    {
    case G_TYPE_BOOLEAN: *(gboolean *) field = g_value_get_boolean (value); break;
    case G_TYPE_INT: *(int *) field = g_value_get_int (value); break;
    case G_TYPE_UINT: *(guint *) field = g_value_get_uint (value); break;
    case G_TYPE_ENUM: *(int *) field = g_value_get_enum (value); break;
    case G_TYPE_STRING:
      g_free (*(char **) field);
      *(char **) field = g_value_dup_string (value);
      break;
    default:
      g_strfreev (*(char ***) field);
      *(char ***) field = g_value_dup_boxed (value);
    }
}

static GParamSpec *
describe_option (guint i)
{
  const GParamFlags flags = G_PARAM_READWRITE | G_PARAM_CONSTRUCT | G_PARAM_STATIC_STRINGS;
  const char *name = options[i].name, *blurb = options[i].blurb;

  switch (options[i].type)
    {
    case G_TYPE_BOOLEAN: return g_param_spec_boolean (name, NULL, blurb, FALSE, flags);
    case G_TYPE_INT: return g_param_spec_int (name, NULL, blurb, options[i].lowest, options[i].highest, options[i].initial, flags);
    case G_TYPE_UINT: return g_param_spec_uint (name, NULL, blurb, 0, G_MAXINT, 0, flags);
    case G_TYPE_ENUM: return g_param_spec_enum (name, NULL, blurb, hlsl_layout_get_type (), HLSL_LAYOUT_VULKAN, flags);
    case G_TYPE_STRING: return g_param_spec_string (name, NULL, blurb, NULL, flags);
    default: return g_param_spec_boxed (name, NULL, blurb, G_TYPE_STRV, flags);
    }
}

static void
hlsl_frontend_finalize (GObject *object)
{
  HlslFrontend *self = HLSL_FRONTEND (object);

  g_strfreev (self->options.binding_shifts);
  g_free (self->options.entry_point_name);

  G_OBJECT_CLASS (hlsl_frontend_parent_class)->finalize (object);
}

static void
hlsl_frontend_class_init (HlslFrontendClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);

  object_class->get_property = hlsl_frontend_get_property;
  object_class->set_property = hlsl_frontend_set_property;
  object_class->finalize = hlsl_frontend_finalize;

  for (guint i = 0; i < G_N_ELEMENTS (options); i++)
    g_object_class_install_property (object_class, i + 1, describe_option (i));
}

static void
hlsl_frontend_init (HlslFrontend *self)
{
}

/* Translating */

static gboolean
check_request (HlslUnit *unit)
{
  const HlslOptions *chosen = unit->options;
  const char *profile = umber_request_get_profile (umber_context_get_request (unit->context));
  HlslSpan nowhere = { UMBER_NONE };
  guint32 shift;
  gint64 space;
  char letter;

  if (unit->stage == UMBER_STAGE_NONE && profile == NULL)
    hlsl_error (unit, nowhere, "the stage is not known; give a profile, such as ps_6_0");
  else if (unit->stage != UMBER_STAGE_VERTEX && unit->stage != UMBER_STAGE_FRAGMENT && unit->stage != UMBER_STAGE_COMPUTE)
    hlsl_error (unit, nowhere, "%s are not supported: only vertex, pixel and compute shaders are",
                hlsl_stage_plural (unit->stage));

  if (chosen->version > 2018 && chosen->version != 2021 && chosen->version != HLSL_202X)
    hlsl_error (unit, nowhere, "there is no HLSL %d", chosen->version);
  for (char **each = chosen->binding_shifts; each != NULL && *each != NULL; each++)
    if (!hlsl_parse_binding_shift (*each, &letter, &shift, &space))
      hlsl_error (unit, nowhere, "the binding shift '%s' is not like t:10:0 or b:4:all", *each);
  return unit->n_errors == 0;
}

static HlslToken *
preprocess (HlslUnit *unit)
{
  /* Direct3D's numbers for the stages. */
  int stage = unit->stage == UMBER_STAGE_FRAGMENT ? 0 : unit->stage == UMBER_STAGE_VERTEX ? 1 : 5;
  char version[32], target[32], major[40], minor[40];
  guint model[2] = { 0, 0 };
  const char *predefined[] = {
    "__spirv__=1", "__hlsl_dx_compiler=1", version, target, major, minor,
    "__SHADER_STAGE_PIXEL=0", "__SHADER_STAGE_VERTEX=1", "__SHADER_STAGE_GEOMETRY=2", "__SHADER_STAGE_HULL=3",
    "__SHADER_STAGE_DOMAIN=4", "__SHADER_STAGE_COMPUTE=5", "__SHADER_STAGE_LIBRARY=6", "__SHADER_STAGE_MESH=13",
    "__SHADER_STAGE_AMPLIFICATION=14",
    unit->options->enable_16bit_types ? "__HLSL_ENABLE_16_BIT=1" : NULL, NULL,
  };

  umber_request_get_shader_model (umber_context_get_request (unit->context), &model[0], &model[1]);
  g_snprintf (version, sizeof version, "__HLSL_VERSION=%d", unit->options->version);
  g_snprintf (target, sizeof target, "__SHADER_TARGET_STAGE=%d", stage);
  g_snprintf (major, sizeof major, "__SHADER_TARGET_MAJOR=%u", MAX (model[0], DEFAULT_MAJOR));
  g_snprintf (minor, sizeof minor, "__SHADER_TARGET_MINOR=%u", model[0] >= DEFAULT_MAJOR ? model[1] : 0);
  return hlsl_preprocess (unit->context, unit->arena, unit->names, predefined);
}

static gboolean
hlsl_frontend_translate (UmberFrontend  *frontend,
                         UmberContext   *context,
                         GError        **error)
{
  g_autoptr (UmberArena) arena = umber_arena_new ();
  g_autofree HlslToken *tokens = NULL;
  UmberRequest *request = umber_context_get_request (context);
  UmberModule *module = umber_context_get_module (context);
  const char *entry = umber_request_get_entry (request);
  HlslUnit unit = {
    context, module, umber_module_get_type_cache (module), arena, hlsl_names_new (arena),
    &HLSL_FRONTEND (frontend)->options, umber_request_get_stage (request),
  };
  HlslProgram program = { 0 };
  AstDecl *declarations;

  return check_request (&unit) &&
         (tokens = preprocess (&unit)) != NULL &&
         hlsl_parse (&unit, tokens, &declarations) &&
         hlsl_check (&unit, declarations, entry != NULL ? entry : "main", &program) &&
         hlsl_lower (&unit, &program);
}

static void
hlsl_frontend_interface_init (UmberFrontendInterface *interface)
{
  interface->translate = hlsl_frontend_translate;
}

UMBER_DEFINE_PLUGIN (hlsl, plugin)
{
  umber_plugin_add_feature (plugin, "hlsl", HLSL_TYPE_FRONTEND);
}

/* The HLSL front end as a feature: its four phases in order. */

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
                               G_IMPLEMENT_INTERFACE (UMBER_TYPE_FRONTEND,
                                                      hlsl_frontend_interface_init))

static void
hlsl_frontend_get_property (GObject    *object,
                            guint       id,
                            GValue     *value,
                            GParamSpec *pspec)
{
  hlsl_options_get (&HLSL_FRONTEND (object)->options, id, value);
}

static void
hlsl_frontend_set_property (GObject      *object,
                            guint         id,
                            const GValue *value,
                            GParamSpec   *pspec)
{
  hlsl_options_set (&HLSL_FRONTEND (object)->options, id, value);
}

static void
hlsl_frontend_finalize (GObject *object)
{
  hlsl_options_clear (&HLSL_FRONTEND (object)->options);

  G_OBJECT_CLASS (hlsl_frontend_parent_class)->finalize (object);
}

static void
hlsl_frontend_class_init (HlslFrontendClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);

  object_class->get_property = hlsl_frontend_get_property;
  object_class->set_property = hlsl_frontend_set_property;
  object_class->finalize = hlsl_frontend_finalize;
  hlsl_options_install (object_class);
}

static void
hlsl_frontend_init (HlslFrontend *self)
{
}

static gboolean
check_stage (HlslUnit *unit)
{
  const char *profile = umber_request_get_profile (umber_context_get_request (unit->context));
  HlslSpan nowhere = { UMBER_NONE };

  if (unit->stage == UMBER_STAGE_NONE && profile == NULL)
    hlsl_error (unit, nowhere, "the stage is not known; give a profile, such as ps_6_0");
  return unit->n_errors == 0;
}

/* A file such as a.frag that does not state a version of GLSL ends up here. */
static void
note_glsl (HlslUnit *unit)
{
  const char *source = g_bytes_get_data (umber_context_get_source (unit->context), NULL);

  if (strstr (source, "gl_Frag") != NULL || strstr (source, "gl_Position") != NULL)
    hlsl_note (unit, (HlslSpan) { UMBER_NONE },
               "this is read as HLSL; GLSL must start with #version, or have a name that ends in "
               ".glsl");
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

  if (unit.options->preprocess_only)
    return hlsl_preprocess_to_text (&unit);

  if (!check_stage (&unit) || (tokens = hlsl_preprocess_to_tokens (&unit)) == NULL)
    return FALSE;
  if (hlsl_parse (&unit, tokens, &declarations) &&
      hlsl_check (&unit, declarations, entry != NULL ? entry : "main", &program))
    return hlsl_lower (&unit, &program);

  note_glsl (&unit);
  return FALSE;
}

static gboolean
hlsl_frontend_set_up (UmberFrontend  *frontend,
                      GError        **error)
{
  return hlsl_options_check (&HLSL_FRONTEND (frontend)->options, error);
}

static void
hlsl_frontend_interface_init (UmberFrontendInterface *interface)
{
  interface->set_up = hlsl_frontend_set_up;
  interface->translate = hlsl_frontend_translate;
}

UMBER_DEFINE_PLUGIN (hlsl, plugin)
{
  umber_plugin_add_feature (plugin, "hlsl", HLSL_TYPE_FRONTEND);
}

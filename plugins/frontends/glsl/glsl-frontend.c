/* The GLSL front end as a feature: its options, and the steps of unit.h in order. */

#include "tokens.h"

#include <string.h>

#define GLSL_TYPE_FRONTEND (glsl_frontend_get_type ())
G_DECLARE_FINAL_TYPE (GlslFrontend, glsl_frontend, GLSL, FRONTEND, GObject)

struct _GlslFrontend
{
  GObject parent_instance;
  char **locations;
  GlslOptions options;
};

enum
{
  PROP_FIRST_BINDING = 1,
  PROP_LOCATIONS,
};

static void glsl_frontend_interface_init (UmberFrontendInterface *interface);

G_DEFINE_FINAL_TYPE_WITH_CODE (GlslFrontend, glsl_frontend, G_TYPE_OBJECT,
                               G_IMPLEMENT_INTERFACE (UMBER_TYPE_FRONTEND,
                                                      glsl_frontend_interface_init))

static void
glsl_frontend_get_property (GObject    *object,
                            guint       id,
                            GValue     *value,
                            GParamSpec *pspec)
{
  GlslFrontend *self = GLSL_FRONTEND (object);

  if (id == PROP_FIRST_BINDING)
    g_value_set_uint (value, self->options.first_binding);
  else
    g_value_set_boxed (value, self->locations);
}

static void
glsl_frontend_set_property (GObject      *object,
                            guint         id,
                            const GValue *value,
                            GParamSpec   *pspec)
{
  GlslFrontend *self = GLSL_FRONTEND (object);

  if (id == PROP_FIRST_BINDING)
    self->options.first_binding = g_value_get_uint (value);
  else
    {
      g_strfreev (self->locations);
      self->locations = g_value_dup_boxed (value);
    }
}

static void
glsl_frontend_finalize (GObject *object)
{
  GlslFrontend *self = GLSL_FRONTEND (object);

  g_strfreev (self->locations);
  g_hash_table_unref (self->options.locations);

  G_OBJECT_CLASS (glsl_frontend_parent_class)->finalize (object);
}

static void
glsl_frontend_class_init (GlslFrontendClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GParamFlags flags = G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS;

  object_class->get_property = glsl_frontend_get_property;
  object_class->set_property = glsl_frontend_set_property;
  object_class->finalize = glsl_frontend_finalize;

  g_object_class_install_property (
    object_class, PROP_FIRST_BINDING,
    g_param_spec_uint ("first-binding", NULL, "The lowest binding for a resource that states none",
                       0, G_MAXUINT16, 0, flags));
  g_object_class_install_property (
    object_class, PROP_LOCATIONS,
    g_param_spec_boxed ("locations", NULL, "NAME:LOCATION, for inputs and outputs that state none",
                        G_TYPE_STRV, flags));

  glsl_start_glslang ();
}

static void
glsl_frontend_init (GlslFrontend *self)
{
  self->options.locations = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
}

static gboolean
check_request (GlslUnit *unit)
{
  const char *entry = umber_request_get_entry (umber_context_get_request (unit->context));

  if (unit->stage == UMBER_STAGE_NONE)
    return glsl_fail (unit, UMBER_NONE, 0,
                      "the stage is not known; give a profile, such as ps_6_0, or a name such as "
                      "a.frag.glsl");
  if (unit->options->shadertoy != NULL && g_strcmp0 (entry, "mainImage") == 0)
    return TRUE;
  if (entry != NULL && !g_str_equal (entry, "main"))
    return glsl_fail (unit, UMBER_NONE, 0, "the entry point of GLSL is 'main', not '%s'", entry);
  return TRUE;
}

static GBytes *
make_spirv (GlslUnit *unit)
{
  g_autoptr (GString) assembled_string = g_string_new (NULL);
  g_autoptr (GString) bridged_string = g_string_new (NULL);
  g_autofree char *preprocessed = NULL;
  g_autoptr (GArray) tokens = NULL;
  g_autoptr (GArray) words = NULL;
  GlslText assembled = { assembled_string }, bridged = { bridged_string };

  if (glsl_assemble (unit, &assembled) &&
      (preprocessed = glsl_preprocess (unit, &assembled)) != NULL &&
      (tokens = glsl_tokenize (unit, &assembled, preprocessed)) != NULL &&
      glsl_check_sizes (unit, tokens) &&
      glsl_check_uniforms (unit, tokens) &&
      glsl_bridge (unit, tokens, &bridged) &&
      (words = glsl_compile (unit, &bridged)) != NULL &&
      glsl_place (unit, words))
    return glsl_relabel (unit, &bridged, words);
  return NULL;
}

gboolean
glsl_translate (UmberContext       *context,
                const GlslOptions  *options,
                UmberStage          stage,
                GError            **error)
{
  g_autoptr (UmberArena) arena = umber_arena_new ();
  g_autoptr (GHashTable) names = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GHashTable) reported = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GHashTable) lines = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GBytes) spirv = NULL;
  GlslUnit unit = {
    .context = context,
    .module = umber_context_get_module (context),
    .arena = arena,
    .options = options,
    .stage = stage,
    .version = { 450, GLSL_PROFILE_CORE },
    .names = names,
    .reported = reported,
    .lines = lines,
  };

  if (!check_request (&unit) || (spirv = make_spirv (&unit)) == NULL)
    return FALSE;
  if (!umber_context_translate (context, "spirv", spirv, error))
    return FALSE;

  glsl_finish (&unit);
  return TRUE;
}

static gboolean
glsl_frontend_translate (UmberFrontend  *frontend,
                         UmberContext   *context,
                         GError        **error)
{
  return glsl_translate (context, &GLSL_FRONTEND (frontend)->options,
                         umber_request_get_stage (umber_context_get_request (context)), error);
}

static gboolean
glsl_frontend_set_up (UmberFrontend  *frontend,
                      GError        **error)
{
  GlslFrontend *self = GLSL_FRONTEND (frontend);

  for (char **each = self->locations; each != NULL && *each != NULL; each++)
    {
      const char *colon = *each;
      guint64 location;

      while (glsl_is_word_part (*colon))
        colon++;
      if (colon == *each || *colon != ':' ||
          !g_ascii_string_to_unsigned (colon + 1, 10, 0, GLSL_MAX_LOCATIONS - 1, &location, NULL))
        {
          g_set_error (error, UMBER_ERROR, UMBER_ERROR_INVALID_PIPELINE,
                       "'%s' is not a name and a location below %d, such as uv:2", *each,
                       GLSL_MAX_LOCATIONS);
          return FALSE;
        }

      g_hash_table_insert (self->options.locations, g_strndup (*each, colon - *each),
                           GUINT_TO_POINTER (location + 1));
    }
  return TRUE;
}

static void
glsl_frontend_interface_init (UmberFrontendInterface *interface)
{
  interface->set_up = glsl_frontend_set_up;
  interface->translate = glsl_frontend_translate;
}

UMBER_DEFINE_PLUGIN (glsl, plugin)
{
  umber_plugin_add_feature (plugin, "glsl", GLSL_TYPE_FRONTEND);
  glsl_add_shadertoy (plugin);
}

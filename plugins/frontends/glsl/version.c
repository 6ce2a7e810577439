/* The versions of GLSL, and how they differ for us. */

#include "unit.h"

static const guint16 es_versions[] = { 100, 300, 310, 320, 0 };
static const guint16 desktop_versions[] = {
  110, 120, 130, 140, 150, 330, 400, 410, 420, 430, 440, 450, 460, 0,
};

static gboolean
is_among (guint64        number,
          const guint16 *versions)
{
  while (*versions != 0 && *versions != number)
    versions++;
  return *versions != 0;
}

gboolean
glsl_read_version (GlslUnit      *unit,
                   const char    *text,
                   UmberLocation  location)
{
  char *rest;
  guint64 number = g_ascii_strtoull (text, &rest, 10);
  const char *profile = g_strstrip (umber_arena_strdup (unit->arena, rest));
  gboolean is_es = is_among (number, es_versions);
  gboolean is_compatible = g_str_equal (profile, "compatibility");

  if (!is_es && !is_among (number, desktop_versions))
    return glsl_fail (unit, location, 0,
                      "this is no version of GLSL, which has 110 to 150, 330 and 400 to 460, "
                      "and for OpenGL ES 100 and 300 es to 320 es");
  if (number < 150 && *profile != '\0')
    return glsl_fail (unit, location, 0, "version %u takes no profile", (guint) number);
  if (number >= 150 && is_es && !g_str_equal (profile, "es"))
    return glsl_fail (unit, location, 0, "version %u takes the profile 'es'", (guint) number);
  if (!is_es && *profile != '\0' && !is_compatible && !g_str_equal (profile, "core"))
    return glsl_fail (unit, location, 0, "version %u takes the profile 'core' or 'compatibility'",
                      (guint) number);

  unit->version.number = (guint) number;
  unit->version.profile = is_es           ? GLSL_PROFILE_ES
                          : is_compatible ? GLSL_PROFILE_COMPATIBILITY
                                          : GLSL_PROFILE_CORE;
  unit->version_location = location;
  return TRUE;
}

/* ES 100 becomes desktop GLSL, since later ES does not let a shader overload what is built in. */
GlslVersion
glsl_version_for_vulkan (GlslVersion version)
{
  if (version.profile == GLSL_PROFILE_ES && version.number >= 300)
    return (GlslVersion) { MAX (version.number, 310), GLSL_PROFILE_ES };
  return (GlslVersion) { MAX (version.number, 140), GLSL_PROFILE_CORE };
}

gboolean
glsl_version_is_for_vulkan (GlslVersion version)
{
  GlslVersion nearest = glsl_version_for_vulkan (version);

  return nearest.number == version.number && nearest.profile == version.profile;
}

guint
glsl_version_get_line_bias (GlslVersion version)
{
  return version.profile != GLSL_PROFILE_ES && version.number < 330;
}

gboolean
glsl_version_has_splices (GlslVersion version)
{
  return version.number >= (version.profile == GLSL_PROFILE_ES ? 300 : 420);
}

void
glsl_version_print (GlslVersion  version,
                    GString     *string)
{
  static const char profiles[][16] = { "", " compatibility", " es" };

  g_string_append_printf (string, "#version %u%s\n", version.number,
                          version.number >= 150 ? profiles[version.profile] : "");
}

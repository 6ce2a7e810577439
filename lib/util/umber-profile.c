/* The names of stages and shader models. */

#include "umber-profile.h"

#include <string.h>

#include "umber-error.h"

static const struct
{
  const char *profile;
  const char *extension;
  UmberStage stage;
} stages[] = {
  { "vs_", "vert", UMBER_STAGE_VERTEX },
  { "hs_", "tesc", UMBER_STAGE_TESS_CONTROL },
  { "ds_", "tese", UMBER_STAGE_TESS_EVALUATION },
  { "gs_", "geom", UMBER_STAGE_GEOMETRY },
  { "ps_", "frag", UMBER_STAGE_FRAGMENT },
  { "cs_", "comp", UMBER_STAGE_COMPUTE },
  { "as_", "task", UMBER_STAGE_TASK },
  { "ms_", "mesh", UMBER_STAGE_MESH },
  { "lib_", NULL, UMBER_STAGE_NONE },
  { NULL, "rgen", UMBER_STAGE_RAY_GENERATION },
  { NULL, "rint", UMBER_STAGE_INTERSECTION },
  { NULL, "rahit", UMBER_STAGE_ANY_HIT },
  { NULL, "rchit", UMBER_STAGE_CLOSEST_HIT },
  { NULL, "rmiss", UMBER_STAGE_MISS },
  { NULL, "rcall", UMBER_STAGE_CALLABLE },
};

/* As in DXC, the models before 6 mean 6.0, and "6_x" means the latest. */
static const struct
{
  const char *name;
  guint minor;
} models[] = {
  { "4_0", 0 }, { "4_1", 0 }, { "5_0", 0 }, { "5_1", 0 }, { "6_0", 0 }, { "6_1", 1 },
  { "6_2", 2 }, { "6_3", 3 }, { "6_4", 4 }, { "6_5", 5 }, { "6_6", 6 }, { "6_7", 7 },
  { "6_8", 8 }, { "6_9", 9 }, { "6_10", 10 }, { "6_x", 10 },
};

gboolean
umber_profile_parse (const char    *text,
                     UmberProfile  *profile,
                     GError       **error)
{
  for (guint i = 0; i < G_N_ELEMENTS (stages); i++)
    {
      if (stages[i].profile == NULL || !g_str_has_prefix (text, stages[i].profile))
        continue;

      for (guint j = 0; j < G_N_ELEMENTS (models); j++)
        if (g_str_equal (text + strlen (stages[i].profile), models[j].name))
          {
            *profile = (UmberProfile) { stages[i].stage, 6, models[j].minor };
            return TRUE;
          }
    }

  g_set_error (error, UMBER_ERROR, UMBER_ERROR_INVALID_REQUEST,
               "unknown profile '%s'; it is vs, ps, cs, gs, hs, ds, as, ms or lib, and a shader "
               "model up to 6_10, as in 'ps_6_0'", text);
  return FALSE;
}

UmberStage
umber_stage_from_file_name (const char *name)
{
  const char *slash = strrchr (name, '/');
  UmberStage stage = UMBER_STAGE_NONE;

  for (const char *dot = strchr (slash != NULL ? slash : name, '.'); dot != NULL;
       dot = strchr (dot + 1, '.'))
    {
      gsize length = strcspn (dot + 1, ".");

      for (guint i = 0; i < G_N_ELEMENTS (stages); i++)
        if (stages[i].extension != NULL && strlen (stages[i].extension) == length &&
            g_ascii_strncasecmp (dot + 1, stages[i].extension, length) == 0)
          stage = stages[i].stage;
    }

  return stage;
}

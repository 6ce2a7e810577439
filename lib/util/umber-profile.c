/* The names of stages and shader models. */

#include "umber-profile.h"

#include <string.h>

#include "umber-error.h"

static const struct
{
  char profile[5]; /* either may be empty */
  char extension[6];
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
  { "lib_", "", UMBER_STAGE_NONE },
  { "", "rgen", UMBER_STAGE_RAY_GENERATION },
  { "", "rint", UMBER_STAGE_INTERSECTION },
  { "", "rahit", UMBER_STAGE_ANY_HIT },
  { "", "rchit", UMBER_STAGE_CLOSEST_HIT },
  { "", "rmiss", UMBER_STAGE_MISS },
  { "", "rcall", UMBER_STAGE_CALLABLE },
};

/* As in DXC, the models before 6 mean 6.0, and "6_x" means the latest. */
static const struct
{
  char name[5];
  guint8 minor;
} models[] = {
  { "4_0", 0 }, { "4_1", 0 }, { "5_0", 0 }, { "5_1", 0 }, { "6_0", 0 }, { "6_1", 1 },
  { "6_2", 2 }, { "6_3", 3 }, { "6_4", 4 }, { "6_5", 5 }, { "6_6", 6 }, { "6_7", 7 },
  { "6_8", 8 }, { "6_9", 9 }, { "6_10", 10 }, { "6_x", 10 },
};

/* What follows @prefix in @text, or NULL. */
static const char *
skip_prefix (const char *text,
             const char *prefix)
{
  for (; *prefix != '\0'; prefix++, text++)
    if (*text != *prefix)
      return NULL;
  return text;
}

gboolean
umber_profile_parse (const char    *text,
                     UmberProfile  *profile,
                     GError       **error)
{
  for (guint i = 0; stages[i].profile[0] != '\0'; i++)
    {
      const char *model = skip_prefix (text, stages[i].profile), *end;

      for (guint j = 0; model != NULL && j < G_N_ELEMENTS (models); j++)
        if ((end = skip_prefix (model, models[j].name)) != NULL && *end == '\0')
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
        if (length > 0 && strlen (stages[i].extension) == length &&
            g_ascii_strncasecmp (dot + 1, stages[i].extension, length) == 0)
          stage = stages[i].stage;
    }

  return stage;
}

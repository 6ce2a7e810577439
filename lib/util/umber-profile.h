/* How users name a stage: by a profile such as "ps_6_0", or by a file's extension. */

#pragma once

#include "umber-enums.h"

typedef struct
{
  UmberStage stage;
  guint major;
  guint minor;
} UmberProfile;

/* @profile is left alone on failure. */
gboolean umber_profile_parse (const char *text, UmberProfile *profile, GError **error);

UmberStage umber_stage_from_file_name (const char *name);

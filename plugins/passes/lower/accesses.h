/* What the lowerings of derefs share. They differ in the modes and the ops that they take on. */

#pragma once

#include "place.h"

typedef enum
{
  ACCESSES_ALL,
  ACCESSES_ATOMIC,
} Accesses;

/* Rewrites the accesses to memory in @modes, a set of MODE_BIT()s, so that they use no derefs. */
gboolean accesses_rewrite (UmberContext *context, guint modes, Accesses which);

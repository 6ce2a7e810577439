/* Which memory an access means, and whether two accesses may mean the same. */

#pragma once

#include "tree.h"

/* A set of UmberMode. */
typedef guint32 Modes;

#define MODE(name) (1u << UMBER_MODE_##name)
#define ALL_MODES G_MAXUINT32
#define OWN_MODES (MODE (LOCAL) | MODE (PRIVATE)) /* which nothing but the invocation sees */
#define BUFFER_MODES (MODE (STORAGE) | MODE (DEVICE_ADDRESS))

#define MAX_STEPS 8

/* A part's number if it is odd, the handle of a computed index if it is even, or a wildcard. */
typedef guint32 Step;

#define STEP_WILDCARD 0
#define STEP_IS_DIRECT(step) ((step) & 1)
#define STEP_INDEX(step) ((step) >> 1)

/* A deref chain, in a form that is quick to compare. */
typedef struct
{
  UmberValue root;     /* a variable, one of an array of buffers, or a pointer from anywhere */
  Modes mode;
  Modes aliases;       /* where places with other roots may be the same memory */
  gboolean is_tracked; /* it is in a known variable, and changes only where the shader can tell */
  guint n_steps;
  Step steps[MAX_STEPS];
} Place;

void place_init (Place *place, UmberModule *module, UmberValue pointer);

static inline gboolean
places_may_overlap (const Place *a,
                    const Place *b)
{
  if (a->root != b->root)
    return (a->aliases & b->mode) || (b->aliases & a->mode);

  for (guint i = 0; i < MIN (a->n_steps, b->n_steps); i++)
    if (a->steps[i] != b->steps[i] && STEP_IS_DIRECT (a->steps[i] & b->steps[i]))
      return FALSE;
  return TRUE;
}

/* Whether all of @inner is certain to lie in @outer. */
static inline gboolean
place_contains (const Place *outer,
                const Place *inner)
{
  if (outer->root != inner->root || outer->n_steps > inner->n_steps)
    return FALSE;

  for (guint i = 0; i < outer->n_steps; i++)
    if (outer->steps[i] != inner->steps[i] && outer->steps[i] != STEP_WILDCARD)
      return FALSE;
  return TRUE;
}

static inline gboolean
place_is_in (const Place *place,
             Modes        modes)
{
  return ((place->mode | place->aliases) & modes) != 0;
}

/* Whether @value is a load, a store or a copy that does nothing but that. */
gboolean is_plain_access (UmberModule *module, UmberValue value, UmberOp op, UmberEffects effects);

/* Where any other instruction with effects may read or write, or let others do so. */
Modes get_touched_modes (UmberModule *module, UmberValue value, UmberOp op);

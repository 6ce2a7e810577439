/* A launch is made on the caller's thread, of what is bound at that moment, and owns all that it
 * points to. So it can run on another thread while the caller binds something else. */

#pragma once

#include "umber-arena.h"
#include "umber-descriptor-private.h"
#include "umber-launch.h"

/* What runs have printed. */
typedef struct
{
  GMutex mutex;
  GString *text;
} UmberPrintout;

typedef enum
{
  UMBER_FLOW_CONSTANT, /* @bits in every lane */
  UMBER_FLOW_PLANE,    /* floats that change across the picture */
  UMBER_FLOW_VERTEX_INDEX,
  UMBER_FLOW_IS_HELPER,
  UMBER_FLOW_FROM_IMAGE,
  UMBER_FLOW_TO_IMAGE,
  UMBER_FLOW_NOWHERE, /* an output that is not bound */
} UmberFlowKind;

/* Where a scalar or a vector of a bundle comes from, or where it goes. */
typedef struct
{
  UmberFlowKind kind;
  guint first_word;
  guint n_words;
  UmberBase base;
  guint first_channel;
  gboolean shares_texel; /* with another output */
  const UmberDescriptor *image;
  guint32 bits[4];
  float planes[4][3]; /* the value at (0, 0), and its change with x and with y */
} UmberFlow;

typedef struct
{
  UmberLaunch launch;

  UmberArena *arena;
  GPtrArray *objects; /* references */
  UmberModule *module; /* the executable's, as is the printout */
  UmberPrintout *printout;

  UmberStage stage;
  guint32 start[2]; /* the pixels to shade, or in the first of each the vertices */
  guint32 end[2];
  guint32 instance;
  guint32 picture[2];  /* the size of the targets */
  UmberImage *canvas;  /* of a render: it stands in for the first target */
  UmberFlow *flows;
  guint n_flows;
  guint32 coverage_word; /* of the sample mask that the shader writes, or UMBER_NO_SLOT */
} UmberJob;

#define UMBER_TILE_SIZE 8

static inline const UmberJob *
umber_job_from_launch (const UmberLaunch *launch)
{
  return (const UmberJob *) launch;
}

/* Tiles lie on a grid that starts at pixel (0, 0), so the quads are the same for any rectangle. */
static inline guint32
umber_job_count_tiles (const UmberJob *job,
                       guint           axis)
{
  return (job->end[axis] - 1) / UMBER_TILE_SIZE - job->start[axis] / UMBER_TILE_SIZE + 1;
}

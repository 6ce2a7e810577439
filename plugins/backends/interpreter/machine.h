/* Runs a program, a workgroup at a time. */

#pragma once

#include "memory.h"

typedef struct
{
  const Program *program;
  Bindings *bindings;
  guint wave_size;
  guint32 n_workgroups[3];
  GCancellable *cancellable;

  guint32 workgroup[3];
  Lane *lanes;
  Cell *shared;
  Author *authors; /* of those */
  guint64 epoch; /* goes up with each barrier */
  guint64 clock;
  guint depth;

  char *undefined_behavior; /* the first */
  GError *error;
} Machine;

/* An invocation. */
struct Lane
{
  Machine *machine;
  guint index;
  gconstpointer place; /* the region that it runs or waits for, or the node that it has left */
  Cell *cells;
  Memory *variables;
};

/* The first five fields are the caller's to fill in, and the last two its to free. */
void machine_dispatch (Machine *self);

/* Whether there is an error by now, as there is once the run is cancelled. */
gboolean machine_has_stopped (Machine *self);

/* The run goes on, but a device might have done anything. @what follows the op's name. */
void report_undefined_behavior (Lane *lane, const Node *node, const char *what);

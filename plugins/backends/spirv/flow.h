/* Turns regions into blocks, and what jumps carry into phis.
 *
 * Blocks come in the order of the text, so all the edges into one are known when it starts, bar a
 * loop's back edge, which is patched in. A block without edges ends at once, and the code that
 * would follow it is left out. */

#pragma once

#include "writer.h"

typedef struct
{
  guint32 block;
  const UmberValue *values;
} Edge;

/* A block that has not been started. */
typedef struct
{
  guint32 label;
  Edge *edges;
  guint n_edges;
} Target;

/* A construct around the instruction at hand. */
typedef struct _SpirvFrame Frame;
struct _SpirvFrame
{
  UmberValue construct;
  Frame *loop;      /* the innermost one, perhaps this */
  Frame *breakable; /* the innermost loop, switch or scope, perhaps this */
  Target merge;     /* without a label in an `if` that is only a loop's test */
  Target next;      /* the continuing region, or the case after this one */

  /* A loop's */
  guint32 header;
  gsize phis;          /* where the header's phis start in the body's words */
  gsize continue_word; /* and where its OpLoopMerge names the continue target */
  gboolean is_continuing;
};

/* blocks.c */

void flow_refuse_unlowered (SpirvWriter *w);
void flow_start_block (SpirvWriter *w, guint32 label);
void flow_branch (SpirvWriter *w, guint32 label);
void flow_leave_header (SpirvWriter *w);
void flow_add_edge (SpirvWriter *w, Target *target, const UmberValue *values);
guint32 flow_phi_type (SpirvWriter *w, UmberValue receiver);
void flow_receive_parameters (SpirvWriter *w, const Target *target, UmberRegion region);
void flow_finish_construct (SpirvWriter *w, Frame *frame);
const UmberValue *flow_get_carried (SpirvWriter *w, UmberValue jump);
Target *flow_find_target (SpirvWriter *w, UmberValue value, Frame *frame);
void flow_jump_to (SpirvWriter *w, Target *target, UmberValue jump);
void flow_write_jump (SpirvWriter *w, UmberValue jump, Frame *frame);
void flow_branch_on_condition (SpirvWriter *w, Frame *frame, const guint32 labels[2]);
UmberValue flow_get_first_of (SpirvWriter *w, Frame *frame, guint region);
gboolean flow_is_exit_from (SpirvWriter *w, UmberValue value, Frame *frame);

/* loops.c */

void flow_write_back_edge (SpirvWriter *w, Frame *loop);
void flow_write_loop (SpirvWriter *w, UmberValue construct);
void flow_write_loop_test (SpirvWriter *w, Frame *frame, guint leaving);

/* selections.c */

void flow_write_selection (SpirvWriter *w, UmberValue construct, UmberOp op, Frame *outer);

/* regions.c */

void flow_write_region (SpirvWriter *w, UmberRegion region, Frame *frame);

/* Turns blocks into regions, and phis into what jumps carry.
 *
 * The walk follows branches, and reads each block once. While a construct is open, its merge block
 * and the like are targets: a branch to one becomes a jump, and ends the walk of its region. A block
 * that is reached twice in any other way is unstructured. One that is never reached is not read. */

#pragma once

#include "reader.h"

typedef struct
{
  SpvBlock *from;
  UmberValue jump;
} SpvEdge;

/* Where the jumps of one kind to one construct go. */
typedef struct
{
  UmberOp op;
  UmberValue construct;
  guint depth;
  gboolean is_closed;
  SpvBlock *block; /* NULL if the block was already the target of an outer construct */
  SpvEdge *edges;
  guint n_edges;
} SpvTarget;

struct _SpvConstruct
{
  SpvTarget exits;
  SpvTarget continues;
};

struct _SpvBlock
{
  guint32 id;
  guint32 at;    /* the words of its label, */
  guint32 merge; /* its merge instruction or 0, */
  guint32 end;   /* and its terminator */
  SpvList phis;
  gboolean is_read;
  SpvTarget *target;

  /* Its edge into the block whose phis are being filled, and how many of those it has. */
  const SpvTarget *edge_to;
  UmberValue jump;
  guint n_carried;

  /* For the switch whose header is @case_of, which is only looking through it if it is no case. */
  SpvBlock *case_of;
  struct _SpvCase *as_case;
};

/* blocks.c */

SpvBlock *spv_get_block (SpvReader *r, guint32 id);

/* Builds a construct, and makes @merge its target. */
SpvConstruct *spv_open_construct (SpvReader *r, UmberOp op, UmberValueFlags flags,
                                  const UmberValue *operands, guint n_operands, SpvBlock *merge);

/* Moves the cursor after it. Returns the merge block, with its phis bound, or NULL if no branch
 * leads there. */
SpvBlock *spv_close_construct (SpvReader *r, SpvConstruct *construct);

void spv_open_target (SpvReader *r, SpvTarget *target, UmberOp op, UmberValue construct,
                      SpvBlock *block);
void spv_close_target (SpvTarget *target);
void spv_jump (SpvReader *r, SpvBlock *from, SpvTarget *target);

/* Makes each jump to @target carry a value for each phi of @block. */
void spv_fill_jumps (SpvReader *r, const SpvTarget *target, const SpvBlock *block);

/* Binds the phis of @block to what they get from @from, or to new results or parameters. */
void spv_bind_phis_from (SpvReader *r, const SpvBlock *block, const SpvBlock *from);
void spv_bind_phis (SpvReader *r, const SpvBlock *block, UmberValue construct, UmberRegion region);

/* What the phis of @block are bound to. */
UmberValue *spv_get_phis (SpvReader *r, const SpvBlock *block);

/* flow.c */

/* As spv_walk(), for a branch that may be a jump. */
void spv_follow (SpvReader *r, SpvBlock *from, SpvBlock *to);

/* switches.c */

/* With the OpSwitch at hand. Returns as spv_close_construct() does. */
SpvBlock *spv_read_switch (SpvReader *r, SpvBlock *header, SpvBlock *merge, UmberValueFlags flags);

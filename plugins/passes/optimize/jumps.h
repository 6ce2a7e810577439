/* The IR has no predecessor lists, so a walk that edits receivers collects the jumps on its way. */

#pragma once

#include "tree.h"

/* The jumps to one construct. */
typedef struct
{
  ValueList exits;
  ValueList continues;
  ValueList entries; /* repeats or fallthroughs: they share receivers with its operands */
  ValueList held;    /* exits through it to its owner, while simplify-exits.c works on those */
} Jumps;

/* Makes the record if @map has none. */
Jumps *jumps_get (NoteMap *map, UmberValue construct);
void jumps_add (NoteMap *map, UmberModule *module, UmberValue jump);

/* Which operand of a loop or a switch goes to its first parameter. */
guint get_first_initial (UmberModule *module, UmberValue construct);

/* Drops the results and parameters of @construct that were removed or replaced, and what is carried
 * to them. The cases of a switch must have lost the same ones. */
void jumps_prune_receivers (NoteMap *map, UmberModule *module, UmberValue construct);

/* Which of its construct's results, or of its region's parameters, @receiver is. */
guint get_receiver_position (UmberModule *module, UmberValue receiver);

/* Copies instructions through the builder, for inlining and unrolling. So constants fold on the
 * way, and a branch that is not taken is never copied. */

#pragma once

#include "tree.h"

typedef struct
{
  UmberModule *module;
  UmberBuilder *builder;
  UmberArena *arena;
  ValueMap copies;      /* a value without one stands for itself */
  ValueMap early_jumps; /* by construct, on demand */
  ValueMap agreed;      /* by new result: the constant that all exits so far carry, or itself */
  ValueMap iterations;  /* by loop: the scope that its continues leave instead */
  ValueList operands;   /* scratch space */
  ValueList calls;      /* every call that was made */
  guint n_copied;
} Copier;

Copier copier_new (UmberBuilder *builder, UmberArena *arena);

/* From now on, the parameters of @region stand for @values. */
void copier_bind (Copier *copier, UmberRegion region, const UmberValue *values);
/* Goes on as if @jump had been taken: its receivers stand for the copies of what it carries. */
void copier_follow_jump (Copier *copier, UmberValue jump);
UmberValue copier_get (Copier *copier, UmberValue value);

/* Copies @region to the cursor, up to a terminator, and returns that without copying it. It is the
 * region's own, or that of a branch which turned out to be certain. */
UmberValue copier_copy_body (Copier *copier, UmberRegion region);
void copier_copy_terminator (Copier *copier, UmberValue terminator);

/* Copies the body of @loop and binds the parameters of its continuing region. Returns UMBER_NONE,
 * or a terminator as above if the body does not continue. */
UmberValue copier_copy_iteration (Copier *copier, UmberValue loop);

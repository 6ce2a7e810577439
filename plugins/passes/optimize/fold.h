/* The walk that `fold` is, and that `simplify` and `legalize` add their own rewrites to. */

#pragma once

#include "jumps.h"

typedef struct _Folder Folder;

typedef struct
{
  /* Gives what replaces an instruction, or UMBER_NONE. What it builds is visited next. */
  UmberValue (*rewrite_value) (Folder *self, UmberValue value, UmberOp op);
  /* Comes after the construct's regions, and may remove it. */
  void (*rewrite_construct) (Folder *self, UmberValue construct);
} FoldRules;

struct _Folder
{
  UmberModule *module;
  UmberArena *arena;
  UmberBuilder *builder;
  const FoldRules *rules;
  NoteMap jumps;    /* those that the walk has passed */
  ValueMap heights; /* by construct: how deeply it nests at most, itself included */
  ValueMap scratch;
};

void fold_module (UmberModule *module, const FoldRules *rules);

/* Applies the rules to a construct that was visited or has changed, and drops a needless scope. */
void folder_finish_construct (Folder *self, UmberValue construct);

/* Notes that @construct is at least so high, and those around it higher. */
void folder_raise (Folder *self, UmberValue construct, guint height);

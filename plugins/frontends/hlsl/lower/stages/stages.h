/* What the rest of lowering knows of stages, and of their inputs and outputs. */

#pragma once

#include "check/program.h"

#define HLSL_MAX_STREAMS 4

typedef struct Lowerer Lowerer;
typedef struct Signature Signature;

typedef struct
{
  UmberAttribute attribute;
  guint32 number;
} StageMode;

/* What is known of the entry that is being lowered. Meanwhile the unit has its stage. */
typedef struct
{
  const HlslEntry *entry;
  UmberValue *interface;
  guint n_interface;
  StageMode *modes;
  guint n_modes;
  UmberValue group_size[3];
  const Signature *streams[HLSL_MAX_STREAMS];
  guint n_streams;
  UmberValue has_statics; /* a flag that all exports share */
} Stages;

/* lower-global.c */
/* Gives the statics whose first values are computed those values, at the cursor. */
void lower_initialize_statics (Lowerer *l);

/* stage.c and export.c */
/* Each fills the entry's outermost function, where the cursor is. */
void lower_stage (Lowerer *l);
void lower_export (Lowerer *l, UmberValue exported);

/* stage-modes.c */
void lower_declare_entry_point (Lowerer *l, UmberValue function);

/* tessellation.c */
/* FALSE unless the entry is a hull shader. */
gboolean lower_get_partitioning (Lowerer *l, UmberSpacing *spacing);

/* port-variables.c */
UmberValue lower_builtin_input (Lowerer *l, UmberBuiltin builtin, UmberType type);

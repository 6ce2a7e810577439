/* What the rest of lowering knows of stages, and of their inputs and outputs. */

#pragma once

#include "check/program.h"

typedef struct Lowerer Lowerer;
typedef struct Signature Signature;

typedef struct
{
  UmberValue *interface;
  guint n_interface;
  const Signature *stream;
  UmberPrimitive input_primitive;
  UmberPrimitive output_primitive;
  gboolean bounds_depth;
  UmberDepthBound depth_bound;
} Stages;

/* stage-interface.c */
/* Reads the inputs, calls the entry point and writes the outputs. */
void lower_stage_interface (Lowerer *l);

/* stage-modes.c */
/* The entry point's attribute of that kind. If it is missing, that is an error about @name. */
const HlslAttribute *lower_require_attribute (Lowerer *l, HlslAttributeKind kind, const char *name);
void lower_declare_entry_point (Lowerer *l, UmberValue function);

/* port-variables.c */
UmberValue lower_builtin_input (Lowerer *l, UmberBuiltin builtin, UmberType type);

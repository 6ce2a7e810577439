/* The outputs of a mesh shader as places. */

#pragma once

#include "lower/lowerer.h"

/* What a parameter stands for if it is all of these outputs. Its argument is a u32 of no meaning. */
HlslVariable *mesh_new_output (Lowerer *l, const Signature *signature);

Place mesh_place (HlslVariable *parameter, PlaceKind output);
Place mesh_field (Lowerer *l, const Place *parent, const HlslVariable *field);
/* Of an array, or the row of a matrix. Lanes are picks, as in any place. */
Place mesh_element (Lowerer *l, const Place *parent, UmberValue index);
/* An error: outputs can only be written. */
UmberValue mesh_load (Lowerer *l, const Place *place);
void mesh_store (Lowerer *l, const Place *place, UmberValue value);

/* Whether @variable stands for an output or for the payload. */
static inline gboolean
mesh_is_parameter (const HlslVariable *variable)
{
  return variable->alias != NULL && variable->alias->modifiers & HLSL_MODIFIER_MESH;
}

/* A shader's inputs and outputs. The entry point's parameters and result are flattened into ports,
 * one for each semantic; each port gets a variable, and values go between the two in that order. */

#pragma once

#include "lowerer.h"
#include "semantics.h"

#define MAX_DISTANCES 8
#define MAX_PORTS 1024

typedef struct
{
  const HlslVariable *declaration;
  const HlslType *type;
  HlslModifiers modifiers;
  const char *semantic; /* without its index */
  guint index;
  const HlslSystemValue *meaning;
  const HlslAttribute *location;
  UmberValue variable;
  guint first_distance;
} Port;

typedef struct
{
  Lowerer *l;
  HlslSide side;
  UmberMode mode;
  Port *ports;
  guint n_ports;
  guint next; /* the port that is read or written next */
} Side;

/* ports.c */
void ports_collect (Side *side, const HlslVariable *declaration);
guint port_count_locations (const HlslType *type);
const char *port_spell_semantic (Lowerer *l, const Port *port);

/* port-variables.c */
void ports_declare (Side *side);
/* Of a port that has a location: the port's own, but with words for bools. */
const HlslType *port_wire_type (Lowerer *l, const HlslType *type);

static inline gboolean
is_flattened (const HlslType *type)
{
  return hlsl_type_innermost (type)->kind == HLSL_TYPE_STRUCT;
}

static inline const HlslType *
natural_type (const Port *port)
{
  return hlsl_lanes_type (port->meaning->scalar, port->meaning->lanes);
}

static inline gboolean
has_location (const Port *port)
{
  return port->meaning->kind == HLSL_VALUE_ORDINARY || port->meaning->kind == HLSL_VALUE_TARGET;
}

/* A shader's inputs and outputs. The entry point's parameters and result are flattened into ports,
 * one for each semantic; each port gets a variable, and values go between the two in that order. */

#pragma once

#include "lower/lowerer.h"
#include "semantics.h"

#define MAX_DISTANCES 32
#define MAX_PORTS 1024

typedef struct
{
  const HlslVariable *declaration;
  const HlslType *type;
  HlslSide side;
  guint n_vertices;     /* if its variable has an element for each */
  HlslModifiers modifiers;
  const char *semantic; /* without its index */
  guint index;
  const char *spelled;  /* with it, as DXC spells it */
  const HlslSystemValue *meaning;
  guint stream;

  gboolean states_location;
  guint32 location;
  guint component;
  gboolean is_packed;   /* others may have components of its locations */
  guint blend_index;
  const HlslType *wire_type; /* of the variable at that location */

  UmberValue variable;
  guint first_element;  /* in an array that it shares */
} Port;

typedef struct
{
  Lowerer *l;
  UmberMode mode;
  Port *ports;
  guint n_ports;
} Side;

/* The ports of one parameter or result. */
struct Signature
{
  Side *side;
  HlslSide where;
  const HlslType *type; /* of one vertex, if there are several */
  guint n_vertices;
  guint first;
};

/* ports.c */
Signature *ports_collect (Side *side, HlslSide where, const HlslVariable *declaration,
                          const HlslType *type, guint n_vertices);
/* One port for an array that has no semantic. */
Signature *ports_collect_builtin (Side *side, const HlslSystemValue *meaning,
                                  const HlslVariable *array);
/* The first that is this built-in, or NULL. */
const Port *ports_find_builtin (const Side *side, UmberBuiltin builtin);

/* port-locations.c */
guint port_count_locations (const HlslType *type);
void ports_assign_locations (Side *side);

/* port-variables.c */
void ports_declare (Side *side);

/* port-values.c */
/* With several vertices, an array of them all. */
UmberValue ports_read (const Signature *signature);
/* With several vertices, @vertex says which. */
void ports_write (const Signature *signature, UmberValue value, UmberValue vertex);

static inline gboolean
is_flattened (const HlslType *type)
{
  return hlsl_type_innermost (type)->kind == HLSL_TYPE_STRUCT;
}

static inline gboolean
shares_array (const Port *port)
{
  return port->meaning->kind == HLSL_VALUE_DISTANCE || port->meaning->kind == HLSL_VALUE_FACTORS;
}

static inline const HlslType *
natural_type (const Port *port)
{
  return hlsl_lanes_type (port->meaning->scalar, shares_array (port) ? 1 : port->meaning->lanes);
}

static inline gboolean
has_location (const Port *port)
{
  return port->meaning->kind == HLSL_VALUE_ORDINARY || port->meaning->kind == HLSL_VALUE_TARGET;
}

static inline gboolean
is_patch_constant (const Port *port)
{
  return port->side == HLSL_PATCH_OUT ||
         (port->side == HLSL_DOMAIN_IN && (has_location (port) || shares_array (port)));
}

static inline gboolean
port_inverts_y (Lowerer    *l,
                const Port *port)
{
  return l->unit->options->invert_y && !has_location (port) &&
         port->meaning->builtin == UMBER_BUILTIN_POSITION && port->side != HLSL_CONTROL_POINT;
}

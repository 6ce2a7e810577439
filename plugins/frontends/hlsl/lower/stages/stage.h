/* What the files of the stages share. */

#pragma once

#include "ports.h"

typedef struct
{
  Lowerer *l;
  Side inputs;
  Side outputs;
  const Signature *input_patch;
} Stage;

/* How a stage passes one parameter. With nothing set, it is undefined. */
typedef struct
{
  const Signature *reads;
  const Signature *writes;
  UmberValue value;    /* instead of what it reads */
  HlslVariable *alias; /* then the value is the whole argument: see mesh-outputs.c */
} Argument;

/* A function that a stage calls, and the ports of its parameters and its result. */
typedef struct Root
{
  HlslFunction *function;
  HlslSide in;
  HlslSide out;
  guint n_vertices;          /* of the outputs */
  const struct Root *before; /* the hull shader, for its patch constant function */
  Argument *arguments;
  const Signature *result;
} Root;

/* Finds the argument of a parameter that only some stages have. FALSE if it is none of those. */
typedef gboolean (*CollectFunc) (Stage *stage, const Root *root, const HlslVariable *parameter,
                                 Argument *argument);

/* What the text of an attribute may be. A list ends with an empty one. */
typedef struct
{
  char text[16];
  guint32 number;
} Choice;

/* stage.c */
void stage_collect (Stage *stage, Root *root, CollectFunc collect_special);
/* Whether there has been no error. */
gboolean stage_declare_ports (Stage *stage);
/* The first call initializes the statics. @vertex is the outputs' element, if they have several. */
void stage_call (Stage *stage, const Root *root, UmberValue vertex);

/* stage-modes.c */
const HlslAttribute *stage_find_attribute (Lowerer *l, HlslAttributeKind kind);
/* If it is missing, that is an error about @name. */
const HlslAttribute *stage_require_attribute (Lowerer *l, HlslAttributeKind kind, const char *name);
/* NULL without an attribute, or after an error. */
const Choice *stage_choose (Lowerer *l, const HlslAttribute *attribute, const Choice *choices);
void stage_set_mode (Lowerer *l, UmberAttribute attribute, guint32 number);
gboolean stage_get_mode (Lowerer *l, UmberAttribute attribute, guint32 *number);
void stage_read_group_size (Lowerer *l);
/* Those that are not particular to one kind of shader, or that Vulkan has no use for. */
void stage_read_common_attributes (Lowerer *l);

/* Each has a file. */
void lower_hull_stage (Stage *stage);
void lower_domain_stage (Stage *stage);
void lower_geometry_stage (Stage *stage);
void lower_pixel_stage (Stage *stage);
void lower_mesh_stage (Stage *stage);
void lower_ray_stage (Lowerer *l);

static inline gboolean
is_patch (const HlslType *type)
{
  return type->kind == HLSL_TYPE_ARRAY && type->object != NULL;
}

static inline HlslFunction *
entry_function (Lowerer *l)
{
  return l->stages.entry->function;
}

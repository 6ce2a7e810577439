/* What every stage does: it reads the inputs, calls the shader's function, and writes the
 * outputs. */

#include "stage.h"

static const char *
describe_special (const HlslVariable *parameter)
{
  if (hlsl_is_object (parameter->type, HLSL_OBJECT_STREAM))
    return "a stream, which is for geometry shaders";
  if (parameter->modifiers & HLSL_MODIFIER_PRIMITIVE)
    return "a primitive, which is for geometry shaders";
  if (parameter->modifiers & HLSL_MODIFIER_MESH)
    return "vertices, indices, primitives or a payload, which are for mesh shaders";
  if (is_patch (parameter->type))
    return parameter->type->object->kind == HLSL_OBJECT_INPUT_PATCH ? "an InputPatch"
                                                                    : "an OutputPatch";
  return NULL;
}

/* As in DXC, "uniform" says nothing of a parameter: it is an input like any other. */
void
stage_collect (Stage       *stage,
               Root        *root,
               CollectFunc  collect_special)
{
  HlslUnit *unit = stage->l->unit;
  const HlslFunction *function = root->function;

  root->arguments = umber_arena_new0 (unit->arena, Argument, function->n_parameters);
  root->result = ports_collect (&stage->outputs, root->out, &function->result,
                                function->result.type, root->n_vertices);

  for (guint i = 0; i < function->n_parameters; i++)
    {
      const HlslVariable *parameter = function->parameters[i];
      const char *special = describe_special (parameter);
      Argument *argument = &root->arguments[i];

      if (special == NULL && parameter->modifiers & HLSL_MODIFIER_IN)
        argument->reads = ports_collect (&stage->inputs, root->in, parameter, parameter->type, 0);
      if (special == NULL && parameter->modifiers & HLSL_MODIFIER_OUT)
        argument->writes = ports_collect (&stage->outputs, root->out, parameter, parameter->type,
                                          root->n_vertices);
      if (special != NULL &&
          (collect_special == NULL || !collect_special (stage, root, parameter, argument)))
        hlsl_error (unit, parameter->span, "this function cannot take %s", special);
    }
}

gboolean
stage_declare_ports (Stage *stage)
{
  HlslUnit *unit = stage->l->unit;

  if (unit->n_errors == 0)
    ports_declare (&stage->inputs);
  if (unit->n_errors == 0)
    ports_declare (&stage->outputs);
  return unit->n_errors == 0;
}

static UmberValue
pass (Lowerer            *l,
      const HlslVariable *parameter,
      const Argument     *argument)
{
  UmberValue value = argument->value;

  if (argument->alias != NULL)
    return value;

  if (argument->reads != NULL)
    value = ports_read (argument->reads);
  else if (value == UMBER_NONE)
    value = lower_undefined (l, parameter->type);
  return parameter->modifiers & HLSL_MODIFIER_OUT ? lower_spill (l, value, parameter->name) : value;
}

void
stage_call (Stage      *stage,
            const Root *root,
            UmberValue  vertex)
{
  Lowerer *l = stage->l;
  HlslFunction *function = root->function;
  guint n = function->n_parameters;
  UmberValue *values = umber_arena_new0 (l->unit->arena, UmberValue, n);
  HlslVariable **aliases = umber_arena_new0 (l->unit->arena, HlslVariable *, n);

  if (root->before == NULL)
    lower_initialize_statics (l);

  lower_at (l, function->result.span);
  for (guint i = 0; i < n; i++)
    {
      values[i] = pass (l, function->parameters[i], &root->arguments[i]);
      aliases[i] = root->arguments[i].alias;
    }

  ports_write (root->result, lower_invoke (l, function, values, aliases, n), vertex);
  for (guint i = 0; i < n; i++)
    if (root->arguments[i].writes != NULL)
      ports_write (root->arguments[i].writes, umber_build_load (l->b, values[i]), vertex);
}

static void
lower_plain_stage (Stage    *stage,
                   HlslSide  in,
                   HlslSide  out)
{
  Root root = { entry_function (stage->l), in, out };

  stage_collect (stage, &root, NULL);
  if (stage_declare_ports (stage))
    stage_call (stage, &root, UMBER_NONE);
}

void
lower_stage (Lowerer *l)
{
  UmberStage kind = l->unit->stage;

  /* Streams and mesh outputs are written by functions that are lowered after this returns. */
  Stage *stage = hlsl_new (l->unit, Stage, l, { l, UMBER_MODE_INPUT }, { l, UMBER_MODE_OUTPUT });

  stage_read_common_attributes (l);

  switch (kind)
    {
    case UMBER_STAGE_VERTEX:
      lower_plain_stage (stage, HLSL_VERTEX_IN, HLSL_VERTEX_OUT);
      break;
    case UMBER_STAGE_TESS_CONTROL:
      lower_hull_stage (stage);
      break;
    case UMBER_STAGE_TESS_EVALUATION:
      lower_domain_stage (stage);
      break;
    case UMBER_STAGE_GEOMETRY:
      lower_geometry_stage (stage);
      break;
    case UMBER_STAGE_FRAGMENT:
      lower_pixel_stage (stage);
      break;
    case UMBER_STAGE_COMPUTE:
    case UMBER_STAGE_TASK:
      stage_read_group_size (l);
      lower_plain_stage (stage, kind == UMBER_STAGE_TASK ? HLSL_TASK_IN : HLSL_COMPUTE_IN,
                         HLSL_NO_OUTPUT);
      break;
    case UMBER_STAGE_MESH:
      lower_mesh_stage (stage);
      break;
    default:
      lower_ray_stage (l);
    }
  umber_build_return (l->b, UMBER_NONE);
}

/* Reads the inputs, calls the entry point, and writes the outputs. A hull shader then waits for its
 * whole patch, and its first invocation does the same for the patch constant function. */

#include "ports.h"

typedef struct
{
  Lowerer *l;
  Side inputs;
  Side outputs;
  const Signature *input_patch;
  const Signature *output_patch;
} Stage;

/* A function that the stage calls, and the ports of its parameters and its result. */
typedef struct
{
  HlslFunction *function;
  HlslSide in;
  HlslSide out;
  guint n_vertices; /* of the outputs */
  const Signature **reads;
  const Signature **writes;
  const Signature *result;
} Root;

static const Signature *
collect_primitive (Stage              *stage,
                   const HlslVariable *parameter)
{
  static const struct
  {
    HlslModifiers modifier;
    UmberPrimitive primitive;
    guint n_vertices;
  } primitives[] = {
    { HLSL_MODIFIER_POINT, UMBER_PRIMITIVE_POINTS, 1 },
    { HLSL_MODIFIER_LINE, UMBER_PRIMITIVE_LINES, 2 },
    { HLSL_MODIFIER_TRIANGLE, UMBER_PRIMITIVE_TRIANGLES, 3 },
    { HLSL_MODIFIER_LINEADJ, UMBER_PRIMITIVE_LINES_ADJACENCY, 4 },
    { HLSL_MODIFIER_TRIANGLEADJ, UMBER_PRIMITIVE_TRIANGLES_ADJACENCY, 6 },
  };
  Lowerer *l = stage->l;
  const HlslType *type = parameter->type;
  guint i = 0;

  while (!(parameter->modifiers & primitives[i].modifier) && i + 1 < G_N_ELEMENTS (primitives))
    i++;

  if (l->unit->stage != UMBER_STAGE_GEOMETRY)
    hlsl_error (l->unit, parameter->span, "only a geometry shader takes a primitive");
  else if (type->kind != HLSL_TYPE_ARRAY || type->length != primitives[i].n_vertices)
    hlsl_error (l->unit, parameter->span, "this primitive is an array of %u",
                primitives[i].n_vertices);
  else if (stage->input_patch != NULL && l->stages.input_primitive != primitives[i].primitive)
    hlsl_error (l->unit, parameter->span, "the shader already takes another kind of primitive");
  else
    {
      l->stages.input_primitive = primitives[i].primitive;
      stage->input_patch = ports_collect (&stage->inputs, HLSL_CONTROL_POINT, parameter,
                                          type->element, type->length);
    }
  return stage->input_patch;
}

/* A hull shader's two functions see one input patch, and the second sees what the first gave. */
static const Signature *
collect_patch (Stage              *stage,
               const Root         *root,
               const HlslVariable *parameter)
{
  const HlslType *type = parameter->type;
  gboolean is_output = type->object->kind == HLSL_OBJECT_OUTPUT_PATCH;
  const Signature *patch = stage->output_patch;

  if (!(root->in & (HLSL_PATCH_IN | (is_output ? HLSL_DOMAIN_IN : HLSL_HULL_IN))))
    {
      hlsl_error (stage->l->unit, parameter->span, "this function cannot take an %s",
                  type->object->name);
      return NULL;
    }

  if (!is_output || root->in == HLSL_DOMAIN_IN)
    {
      if (stage->input_patch == NULL)
        stage->input_patch = ports_collect (&stage->inputs, HLSL_CONTROL_POINT, parameter,
                                            type->element, type->length);
      patch = stage->input_patch;
    }

  if (patch->n_vertices != type->length || !hlsl_type_equal (patch->type, type->element))
    hlsl_error (stage->l->unit, parameter->span, "this patch has %u points of '%s'",
                patch->n_vertices, hlsl_type_name (stage->l->unit, patch->type));
  return patch;
}

static void
collect_stream (Stage              *stage,
                const HlslVariable *parameter)
{
  Lowerer *l = stage->l;

  if (l->unit->stage != UMBER_STAGE_GEOMETRY)
    hlsl_error (l->unit, parameter->span, "only a geometry shader takes a stream");
  else if (l->stages.stream != NULL)
    hlsl_unsupported (l->unit, parameter->span, "geometry shaders with several streams");

  l->stages.output_primitive = parameter->type->object->primitive;
  l->stages.stream = ports_collect (&stage->outputs, HLSL_GEOMETRY_OUT, parameter,
                             parameter->type->element, 0);
}

static void
collect_root (Stage *stage,
              Root  *root)
{
  HlslUnit *unit = stage->l->unit;
  const HlslFunction *function = root->function;

  root->reads = umber_arena_new0 (unit->arena, const Signature *, function->n_parameters);
  root->writes = umber_arena_new0 (unit->arena, const Signature *, function->n_parameters);
  root->result = ports_collect (&stage->outputs, root->out, &function->result,
                                function->result.type, root->n_vertices);

  for (guint i = 0; i < function->n_parameters; i++)
    {
      const HlslVariable *parameter = function->parameters[i];
      const HlslType *type = parameter->type;

      if (parameter->modifiers & HLSL_MODIFIER_UNIFORM)
        hlsl_unsupported (unit, parameter->span, "uniform parameters of an entry point");
      else if (hlsl_is_object (type, HLSL_OBJECT_STREAM))
        collect_stream (stage, parameter);
      else if (parameter->modifiers & HLSL_MODIFIER_PRIMITIVE)
        root->reads[i] = collect_primitive (stage, parameter);
      else if (type->kind == HLSL_TYPE_ARRAY && type->object != NULL)
        root->reads[i] = collect_patch (stage, root, parameter);
      else
        {
          if (parameter->modifiers & HLSL_MODIFIER_IN)
            root->reads[i] = ports_collect (&stage->inputs, root->in, parameter, type, 0);
          if (parameter->modifiers & HLSL_MODIFIER_OUT)
            root->writes[i] = ports_collect (&stage->outputs, root->out, parameter, type,
                                             root->n_vertices);
        }
    }
}

static void
call_root (Lowerer    *l,
           const Root *root,
           UmberValue  vertex)
{
  HlslFunction *function = root->function;
  UmberValue *arguments = umber_arena_new0 (l->unit->arena, UmberValue, function->n_parameters);

  lower_at (l, function->result.span);
  for (guint i = 0; i < function->n_parameters; i++)
    {
      const HlslVariable *parameter = function->parameters[i];

      arguments[i] = root->reads[i] != NULL
                       ? ports_read (root->reads[i])
                       : umber_constant_undefined (l->module, lower_type (l, parameter->type));
      if (parameter->modifiers & HLSL_MODIFIER_OUT)
        arguments[i] = lower_spill (l, arguments[i], parameter->name);
    }

  ports_write (root->result, lower_invoke (l, function, arguments, NULL, function->n_parameters),
               vertex);
  for (guint i = 0; i < function->n_parameters; i++)
    if (root->writes[i] != NULL)
      ports_write (root->writes[i], umber_build_load (l->b, arguments[i]), vertex);
}

static gboolean
declare_ports (Stage *stage)
{
  HlslUnit *unit = stage->l->unit;

  if (unit->n_errors == 0)
    ports_declare (&stage->inputs);
  if (unit->n_errors == 0)
    ports_declare (&stage->outputs);
  return unit->n_errors == 0;
}

static void
lower_hull (Stage *stage)
{
  Lowerer *l = stage->l;
  const HlslAttribute *points = lower_require_attribute (l, HLSL_ATTRIBUTE_OUTPUT_POINTS,
                                                         "outputcontrolpoints");
  Root hull = { l->program->entry, HLSL_HULL_IN, HLSL_CONTROL_POINT,
                points != NULL ? points->numbers[0] : 1 };
  Root constants = { l->program->patch_function, HLSL_PATCH_IN, HLSL_PATCH_OUT };
  UmberValue invocation, branch;

  if (points != NULL && (hull.n_vertices < 1 || hull.n_vertices > HLSL_MAX_PATCH_POINTS))
    hlsl_error (l->unit, points->span, "a patch has 1 to %d points", HLSL_MAX_PATCH_POINTS);

  collect_root (stage, &hull);
  stage->output_patch = hull.result;
  collect_root (stage, &constants);
  if (!declare_ports (stage))
    return;

  invocation = umber_build_load (l->b,
                                 lower_builtin_input (l, UMBER_BUILTIN_INVOCATION_ID, UMBER_U32));
  call_root (l, &hull, invocation);
  umber_build_barrier (l->b, UMBER_SCOPE_WORKGROUP, UMBER_SCOPE_INVOCATION, 0);

  branch = lower_begin_if (l, umber_build_ieq (l->b, invocation, umber_constant_u32 (l->module, 0)),
                           0);
  call_root (l, &constants, UMBER_NONE);
  lower_else (l, branch, UMBER_NONE);
  lower_end_if (l, branch, UMBER_NONE);
}

void
lower_stage_interface (Lowerer *l)
{
  static const HlslSide sides[][2] = {
    [UMBER_STAGE_VERTEX] = { HLSL_VERTEX_IN, HLSL_VERTEX_OUT },
    [UMBER_STAGE_TESS_EVALUATION] = { HLSL_DOMAIN_IN, HLSL_VERTEX_OUT },
    [UMBER_STAGE_GEOMETRY] = { HLSL_GEOMETRY_IN, HLSL_NO_OUTPUT },
    [UMBER_STAGE_FRAGMENT] = { HLSL_PIXEL_IN, HLSL_PIXEL_OUT },
    [UMBER_STAGE_COMPUTE] = { HLSL_COMPUTE_IN, HLSL_NO_OUTPUT },
  };
  UmberStage kind = l->unit->stage;
  Root root = { l->program->entry, sides[kind][0], sides[kind][1] };

  /* A stream's methods are lowered after this returns. */
  Stage *stage = hlsl_new (l->unit, Stage, l, { l, UMBER_MODE_INPUT }, { l, UMBER_MODE_OUTPUT });

  if (kind == UMBER_STAGE_TESS_CONTROL)
    {
      lower_hull (stage);
      return;
    }

  collect_root (stage, &root);
  if (kind == UMBER_STAGE_GEOMETRY && l->unit->n_errors == 0 &&
      (stage->input_patch == NULL || l->stages.stream == NULL))
    hlsl_error (l->unit, root.function->result.span,
                "a geometry shader takes a primitive and a stream");
  if (declare_ports (stage))
    call_root (l, &root, UMBER_NONE);
}

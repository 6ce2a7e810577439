/* Mesh shaders: their vertices, indices and primitives, and the payload that they are given. */

#include "mesh.h"
#include "stage.h"

static const Choice topologies[] = {
  { "point", UMBER_PRIMITIVE_POINTS },
  { "line", UMBER_PRIMITIVE_LINES },
  { "triangle", UMBER_PRIMITIVE_TRIANGLES },
  { "" },
};

static const char *
name_role (HlslModifiers role)
{
  return role == HLSL_MODIFIER_VERTICES     ? "vertices"
         : role == HLSL_MODIFIER_INDICES    ? "indices"
         : role == HLSL_MODIFIER_PRIMITIVES ? "primitives"
                                            : "payload";
}

static const HlslVariable *
find_parameter (const Root    *root,
                HlslModifiers  role)
{
  for (guint i = 0; i < root->function->n_parameters; i++)
    if (root->function->parameters[i]->modifiers & role)
      return root->function->parameters[i];
  return NULL;
}

/* It may be large, so it is read where it lies unless the shader writes to its parameter. */
static void
collect_payload (Lowerer            *l,
                 const HlslVariable *parameter,
                 Argument           *argument)
{
  if (parameter->type->kind != HLSL_TYPE_STRUCT || parameter->type->holds_object)
    hlsl_error (l->unit, parameter->span, "the payload must be a struct without resources");

  argument->value = lower_new_global (l, UMBER_MODE_TASK_PAYLOAD, lower_type (l, parameter->type),
                                      UMBER_NONE, hlsl_variable_name (parameter), parameter->span);
  if (parameter->is_written)
    argument->value = umber_build_load (l->b, argument->value);
  else
    argument->alias = hlsl_new (l->unit, HlslVariable, .type = &hlsl_void_type,
                                .modifiers = HLSL_MODIFIER_PAYLOAD);
}

static const Signature *
collect_indices (Stage              *stage,
                 const HlslVariable *parameter)
{
  Lowerer *l = stage->l;
  const HlslSystemValue *meaning;
  const HlslType *wanted;
  guint32 topology;

  if (!stage_get_mode (l, UMBER_ATTRIBUTE_OUTPUT_PRIMITIVE, &topology))
    return NULL;

  meaning = &hlsl_mesh_indices[topology - UMBER_PRIMITIVE_POINTS];
  wanted = hlsl_lanes_type (HLSL_UINT, meaning->lanes);
  if (!hlsl_type_equal (parameter->type->element, wanted))
    hlsl_error (l->unit, parameter->span, "the indices of this topology are an array of '%s'",
                hlsl_type_name (l->unit, wanted));
  return ports_collect_builtin (&stage->outputs, meaning, parameter);
}

static const Signature *
collect_output (Stage              *stage,
                const HlslVariable *parameter,
                HlslModifiers       role)
{
  const HlslType *type = parameter->type;

  if (type->kind == HLSL_TYPE_ARRAY && role == HLSL_MODIFIER_INDICES)
    return collect_indices (stage, parameter);
  if (type->kind == HLSL_TYPE_ARRAY && type->element->kind == HLSL_TYPE_STRUCT)
    return ports_collect (&stage->outputs,
                          role == HLSL_MODIFIER_VERTICES ? HLSL_MESH_VERTEX : HLSL_MESH_PRIMITIVE,
                          parameter, type->element, type->length);

  hlsl_error (stage->l->unit, parameter->span, "the %s must be an array%s", name_role (role),
              role == HLSL_MODIFIER_INDICES ? "" : " of structs");
  return NULL;
}

static gboolean
collect_special (Stage              *stage,
                 const Root         *root,
                 const HlslVariable *parameter,
                 Argument           *argument)
{
  Lowerer *l = stage->l;
  HlslModifiers role = parameter->modifiers & HLSL_MODIFIER_MESH;
  HlslModifiers direction = role == HLSL_MODIFIER_PAYLOAD ? HLSL_MODIFIER_IN : HLSL_MODIFIER_OUT;
  const Signature *signature;

  if (role == 0)
    return FALSE;

  if ((role & (role - 1)) != 0)
    hlsl_error (l->unit, parameter->span,
                "a parameter is only one of vertices, indices, primitives and payload");
  else if (find_parameter (root, role) != parameter)
    hlsl_error (l->unit, parameter->span, "the shader already has its %s", name_role (role));
  else if ((parameter->modifiers & (HLSL_MODIFIER_IN | HLSL_MODIFIER_OUT)) != direction)
    hlsl_error (l->unit, parameter->span, "the %s must be an %s parameter", name_role (role),
                direction == HLSL_MODIFIER_IN ? "in" : "out");
  else if (role == HLSL_MODIFIER_PAYLOAD)
    collect_payload (l, parameter, argument);
  else if ((signature = collect_output (stage, parameter, role)) != NULL)
    {
      argument->alias = mesh_new_output (l, signature);
      argument->value = umber_constant_u32 (l->module, 0);
    }
  return TRUE;
}

static void
read_sizes (Lowerer    *l,
            const Root *root)
{
  const HlslVariable *vertices = find_parameter (root, HLSL_MODIFIER_VERTICES);
  const HlslVariable *indices = find_parameter (root, HLSL_MODIFIER_INDICES);
  const HlslVariable *primitives = find_parameter (root, HLSL_MODIFIER_PRIMITIVES);

  if (vertices == NULL || indices == NULL)
    hlsl_error (l->unit, root->function->result.span, "a mesh shader needs an 'out %s' parameter",
                vertices == NULL ? "vertices" : "indices");
  else if (primitives != NULL && primitives->type->length != indices->type->length)
    hlsl_error (l->unit, primitives->span, "there must be as many primitives as indices, %u",
                indices->type->length);
  else
    {
      stage_set_mode (l, UMBER_ATTRIBUTE_OUTPUT_VERTICES, vertices->type->length);
      stage_set_mode (l, UMBER_ATTRIBUTE_OUTPUT_PRIMITIVES, indices->type->length);
    }
}

void
lower_mesh_stage (Stage *stage)
{
  Lowerer *l = stage->l;
  Root root = { entry_function (l), HLSL_MESH_IN, HLSL_NO_OUTPUT };
  const Choice *topology =
    stage_choose (l, stage_require_attribute (l, HLSL_ATTRIBUTE_OUTPUT_TOPOLOGY, "outputtopology"),
                  topologies);

  if (topology != NULL)
    stage_set_mode (l, UMBER_ATTRIBUTE_OUTPUT_PRIMITIVE, topology->number);
  stage_read_group_size (l);
  stage_collect (stage, &root, collect_special);
  if (l->unit->n_errors == 0)
    read_sizes (l, &root);
  if (stage_declare_ports (stage))
    stage_call (stage, &root, UMBER_NONE);
}

/* Hull and domain shaders. A hull shader's invocations each make one point, and then wait for the
 * whole patch; the first of them goes on to the patch constant function. */

#include "stage.h"

enum { POINTS, LINES, CLOCKWISE, COUNTERCLOCKWISE };

static const Choice domains[] = {
  { "tri", UMBER_PRIMITIVE_TRIANGLES },
  { "quad", UMBER_PRIMITIVE_QUADS },
  { "isoline", UMBER_PRIMITIVE_ISOLINES },
  { "" },
};

static const Choice partitionings[] = {
  { "integer", UMBER_SPACING_EQUAL },
  { "fractional_even", UMBER_SPACING_FRACTIONAL_EVEN },
  { "fractional_odd", UMBER_SPACING_FRACTIONAL_ODD },
  { "" },
};

static const Choice topologies[] = {
  { "point", POINTS },
  { "line", LINES },
  { "triangle_cw", CLOCKWISE },
  { "triangle_ccw", COUNTERCLOCKWISE },
  { "" },
};

static const Choice *
read_choice (Lowerer           *l,
             HlslAttributeKind  kind,
             const char        *name,
             const Choice      *choices,
             UmberAttribute     mode)
{
  const Choice *choice = stage_choose (l, stage_require_attribute (l, kind, name), choices);

  if (choice != NULL)
    stage_set_mode (l, mode, choice->number);
  return choice;
}

static const Choice *
read_domain (Lowerer *l)
{
  return read_choice (l, HLSL_ATTRIBUTE_DOMAIN, "domain", domains, UMBER_ATTRIBUTE_INPUT_PRIMITIVE);
}

/* Lines are what isolines give anyway. Vulkan makes triangles of the other domains whatever is
 * asked, and DXC lets a shader ask for lines there. */
static void
read_topology (Lowerer      *l,
               const Choice *domain)
{
  const HlslAttribute *attribute = stage_require_attribute (l, HLSL_ATTRIBUTE_OUTPUT_TOPOLOGY,
                                                            "outputtopology");
  const Choice *topology = stage_choose (l, attribute, topologies);

  if (topology == NULL || domain == NULL)
    return;

  if (topology->number == POINTS)
    stage_set_mode (l, UMBER_ATTRIBUTE_OUTPUT_PRIMITIVE, UMBER_PRIMITIVE_POINTS);
  else if (topology->number == LINES && domain->number != UMBER_PRIMITIVE_ISOLINES)
    hlsl_warn_as (l->unit, "ignored-attributes", attribute->span,
                  "the domain '%s' gives triangles or points, not lines", domain->text);
  else if (topology->number != LINES && domain->number == UMBER_PRIMITIVE_ISOLINES)
    hlsl_error (l->unit, attribute->span,
                "the domain 'isoline' gives lines or points, not triangles");
  else if (topology->number != LINES)
    stage_set_mode (l, UMBER_ATTRIBUTE_WINDING,
                    topology->number == CLOCKWISE ? UMBER_WINDING_CLOCKWISE
                                                  : UMBER_WINDING_COUNTERCLOCKWISE);
}

static guint
read_n_points (Lowerer *l)
{
  const HlslAttribute *points = stage_require_attribute (l, HLSL_ATTRIBUTE_OUTPUT_POINTS,
                                                         "outputcontrolpoints");

  if (points == NULL)
    return 1;
  if (points->numbers[0] < 1 || points->numbers[0] > HLSL_MAX_PATCH_POINTS)
    hlsl_error (l->unit, points->span, "a patch has 1 to %d points", HLSL_MAX_PATCH_POINTS);
  stage_set_mode (l, UMBER_ATTRIBUTE_OUTPUT_VERTICES, points->numbers[0]);
  return points->numbers[0];
}

gboolean
lower_get_partitioning (Lowerer      *l,
                        UmberSpacing *spacing)
{
  guint32 number = UMBER_SPACING_EQUAL;
  gboolean is_known = stage_get_mode (l, UMBER_ATTRIBUTE_SPACING, &number);

  *spacing = number;
  return is_known;
}

/* Patches */

static gboolean
is_first_of_its_kind (const HlslFunction *function,
                      const HlslVariable *patch)
{
  guint i = 0;

  while (function->parameters[i]->type->object != patch->type->object)
    i++;
  return function->parameters[i] == patch;
}

/* The hull shader gives its point as its result or in a parameter. */
static const Signature *
find_points (const Root     *hull,
             const HlslType *type)
{
  for (guint i = 0; i < hull->function->n_parameters; i++)
    if (hull->arguments[i].writes != NULL && !hlsl_type_equal (hull->result->type, type) &&
        hlsl_type_equal (hull->arguments[i].writes->type, type))
      return hull->arguments[i].writes;
  return hull->result;
}

/* A hull shader's two functions see one input patch, and the second sees what the first gave. */
static gboolean
collect_patch (Stage              *stage,
               const Root         *root,
               const HlslVariable *parameter,
               Argument           *argument)
{
  HlslUnit *unit = stage->l->unit;
  const HlslType *type = parameter->type;
  gboolean is_output = is_patch (type) && type->object->kind == HLSL_OBJECT_OUTPUT_PATCH;
  const Signature *patch;

  if (!is_patch (type) || (is_output && root->in == HLSL_HULL_IN))
    return FALSE;

  if (is_output && root->in == HLSL_PATCH_IN)
    patch = find_points (root->before, type->element);
  else if (stage->input_patch != NULL)
    patch = stage->input_patch;
  else
    patch = stage->input_patch = ports_collect (&stage->inputs, HLSL_CONTROL_POINT, parameter,
                                                type->element, type->length);

  if (parameter->modifiers & HLSL_MODIFIER_OUT)
    hlsl_error (unit, parameter->span, "a patch cannot be an output");
  else if (!is_first_of_its_kind (root->function, parameter))
    hlsl_error (unit, parameter->span, "this function already takes an %s", type->object->name);
  else if (patch->n_vertices != type->length || !hlsl_type_equal (patch->type, type->element))
    hlsl_error (unit, parameter->span, "this patch has %u points of '%s'", patch->n_vertices,
                hlsl_type_name (unit, patch->type));
  argument->reads = patch;
  return TRUE;
}

void
lower_hull_stage (Stage *stage)
{
  Lowerer *l = stage->l;
  Root hull = { entry_function (l), HLSL_HULL_IN, HLSL_CONTROL_POINT, read_n_points (l) };
  Root constants = { l->stages.entry->patch_function, HLSL_PATCH_IN, HLSL_PATCH_OUT,
                     .before = &hull };
  UmberValue invocation, branch;

  read_topology (l, read_domain (l));
  read_choice (l, HLSL_ATTRIBUTE_PARTITIONING, "partitioning", partitionings,
               UMBER_ATTRIBUTE_SPACING);
  stage_collect (stage, &hull, collect_patch);
  stage_collect (stage, &constants, collect_patch);
  if (!stage_declare_ports (stage))
    return;

  invocation = umber_build_load (l->b,
                                 lower_builtin_input (l, UMBER_BUILTIN_INVOCATION_ID, UMBER_U32));
  stage_call (stage, &hull, invocation);
  umber_build_barrier (l->b, UMBER_SCOPE_WORKGROUP, UMBER_SCOPE_INVOCATION, 0);

  branch = lower_begin_if (l, umber_build_ieq (l->b, invocation, umber_constant_u32 (l->module, 0)),
                           0);
  stage_call (stage, &constants, UMBER_NONE);
  lower_else (l, branch, UMBER_NONE);
  lower_end_if (l, branch, UMBER_NONE);
}

void
lower_domain_stage (Stage *stage)
{
  Root root = { entry_function (stage->l), HLSL_DOMAIN_IN, HLSL_VERTEX_OUT };

  read_domain (stage->l);
  stage_collect (stage, &root, collect_patch);
  if (stage_declare_ports (stage))
    stage_call (stage, &root, UMBER_NONE);
}

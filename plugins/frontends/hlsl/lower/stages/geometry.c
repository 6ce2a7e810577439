/* Geometry shaders, and the methods of their streams. A stream's value is its number. */

#include "stage.h"
#include "intrinsics/table.h"

static void
agree_on (Lowerer            *l,
          const HlslVariable *parameter,
          UmberAttribute      mode,
          UmberPrimitive      primitive,
          const char         *verb)
{
  guint32 known;

  if (!stage_get_mode (l, mode, &known))
    stage_set_mode (l, mode, primitive);
  else if (known != primitive)
    hlsl_error (l->unit, parameter->span, "the shader already %s another kind of primitive", verb);
}

static void
collect_primitive (Stage              *stage,
                   const HlslVariable *parameter,
                   Argument           *argument)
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

  agree_on (l, parameter, UMBER_ATTRIBUTE_INPUT_PRIMITIVE, primitives[i].primitive, "takes");
  if ((parameter->modifiers & HLSL_MODIFIER_PRIMITIVE) != primitives[i].modifier)
    hlsl_error (l->unit, parameter->span, "a primitive is of one kind");
  else if (parameter->modifiers & HLSL_MODIFIER_OUT)
    hlsl_error (l->unit, parameter->span, "a primitive cannot be an output");
  else if (type->components == 0)
    return; /* empty vertices only say what the primitive is */
  else if (type->kind != HLSL_TYPE_ARRAY || type->length != primitives[i].n_vertices)
    hlsl_error (l->unit, parameter->span, "this primitive is an array of %u",
                primitives[i].n_vertices);
  else
    argument->reads = ports_collect (&stage->inputs, HLSL_CONTROL_POINT, parameter, type->element,
                                     type->length);
}

/* A shader has each built-in once. It is the first stream's that names it, and the others pass
 * that semantic like any other. */
static void
number_ports (Side  *side,
              guint  first,
              guint  stream)
{
  for (guint i = first; i < side->n_ports; i++)
    {
      Port *port = &side->ports[i];

      port->stream = stream;
      if (!has_location (port) &&
          ports_find_builtin (side, port->meaning->builtin) < &side->ports[first])
        port->meaning = &hlsl_ordinary_value;
    }
}

static void
collect_stream (Stage              *stage,
                const HlslVariable *parameter,
                Argument           *argument)
{
  Lowerer *l = stage->l;
  guint number = l->stages.n_streams;

  agree_on (l, parameter, UMBER_ATTRIBUTE_OUTPUT_PRIMITIVE, parameter->type->object->primitive,
            "makes");
  if (!(parameter->modifiers & HLSL_MODIFIER_OUT))
    hlsl_error (l->unit, parameter->span, "a stream is an inout parameter");
  else if (number == HLSL_MAX_STREAMS)
    hlsl_error (l->unit, parameter->span, "a shader has at most %d streams", HLSL_MAX_STREAMS);
  else
    {
      l->stages.streams[l->stages.n_streams++] =
        ports_collect (&stage->outputs, HLSL_GEOMETRY_OUT, parameter, parameter->type->element, 0);
      number_ports (&stage->outputs, l->stages.streams[number]->first, number);
      argument->value = umber_constant_u32 (l->module, number);
    }
}

static gboolean
collect_special (Stage              *stage,
                 const Root         *root,
                 const HlslVariable *parameter,
                 Argument           *argument)
{
  if (hlsl_is_object (parameter->type, HLSL_OBJECT_STREAM))
    collect_stream (stage, parameter, argument);
  else if (parameter->modifiers & HLSL_MODIFIER_PRIMITIVE)
    collect_primitive (stage, parameter, argument);
  else
    return FALSE;
  return TRUE;
}

static void
read_count (Lowerer             *l,
            const HlslAttribute *attribute,
            UmberAttribute       mode)
{
  if (attribute != NULL && attribute->numbers[0] == 0)
    hlsl_error (l->unit, attribute->span, "this count is at least 1");
  else if (attribute != NULL)
    stage_set_mode (l, mode, attribute->numbers[0]);
}

void
lower_geometry_stage (Stage *stage)
{
  Lowerer *l = stage->l;
  Root root = { entry_function (l), HLSL_GEOMETRY_IN, HLSL_NO_OUTPUT };
  guint32 primitive;

  read_count (l, stage_require_attribute (l, HLSL_ATTRIBUTE_MAX_VERTICES, "maxvertexcount"),
              UMBER_ATTRIBUTE_OUTPUT_VERTICES);
  read_count (l, stage_find_attribute (l, HLSL_ATTRIBUTE_INSTANCE), UMBER_ATTRIBUTE_INVOCATIONS);
  stage_collect (stage, &root, collect_special);

  if (l->unit->n_errors == 0 &&
      (!stage_get_mode (l, UMBER_ATTRIBUTE_INPUT_PRIMITIVE, &primitive) || l->stages.n_streams == 0))
    hlsl_error (l->unit, root.function->result.span,
                "a geometry shader takes a primitive and a stream");
  if (stage_declare_ports (stage))
    stage_call (stage, &root, UMBER_NONE);
}

/* Methods */

static void
use_stream (HlslCall *call,
            guint     number)
{
  if (call->n_arguments == 0)
    umber_build_end_primitive (call->b, number);
  else
    {
      ports_write (call->l->stages.streams[number], call->arguments[0], UMBER_NONE);
      umber_build_emit_vertex (call->b, number);
    }
}

/* Its type tells a stream from most others. The test for the rest folds once calls are inlined. */
static UmberValue
lower_method (HlslCall *call)
{
  Lowerer *l = call->l;
  guint alike[HLSL_MAX_STREAMS], n_alike = 0;

  for (guint i = 0; i < l->stages.n_streams; i++)
    if (hlsl_type_equal (l->stages.streams[i]->type, call->place.type->element))
      alike[n_alike++] = i;

  if (n_alike == 0)
    hlsl_error (l->unit, call->node->span, "this is not the stream of a geometry shader");
  else if (n_alike == 1)
    use_stream (call, alike[0]);
  else
    for (guint i = 0; i < n_alike; i++)
      {
        UmberValue number = umber_constant_u32 (l->module, alike[i]);
        UmberValue branch =
          lower_begin_if (l, umber_build_ieq (l->b, lower_load (l, &call->place), number), 0);

        use_stream (call, alike[i]);
        lower_else (l, branch, UMBER_NONE);
        lower_end_if (l, branch, UMBER_NONE);
      }
  return UMBER_NONE;
}

const HlslIntrinsic hlsl_stream_methods[] = {
  { "Append", lower_method, VOID, { ELEMENT }, .needs = HLSL_CAN_EMIT },
  { "RestartStrip", lower_method, VOID, .needs = HLSL_CAN_EMIT },
  { NULL },
};

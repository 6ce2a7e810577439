/* The stages that work on whole primitives: their execution modes, and the ops that make
 * primitives. */

#include "writer.h"

#define N_PRIMITIVES (UMBER_PRIMITIVE_ISOLINES + 1)

/* Adds the mode that @modes has for the entry point's attribute. Returns whether it has that. */
static gboolean
add_mode_for (SpirvWriter            *w,
              UmberAttribute          attribute,
              const SpvExecutionMode *modes)
{
  guint32 number;

  if (!umber_value_get_attribute (w->module, w->entry.value, attribute, &number))
    return FALSE;

  if (modes[number] == 0)
    spirv_refuse (w, "the %s of a %s shader cannot be %s",
                  spirv_get_nick (UMBER_TYPE_ATTRIBUTE, attribute),
                  spirv_get_nick (UMBER_TYPE_STAGE, w->entry.stage),
                  spirv_get_nick (umber_attribute_get_value_type (attribute), number));
  spirv_add_mode (w, modes[number]);
  return TRUE;
}

static guint32
get_count (SpirvWriter    *w,
           UmberAttribute  attribute)
{
  guint32 count = 0;

  umber_value_get_attribute (w->module, w->entry.value, attribute, &count);
  return count;
}

static gboolean
add_output_vertices (SpirvWriter *w)
{
  guint32 count = get_count (w, UMBER_ATTRIBUTE_OUTPUT_VERTICES);

  if (count > 0)
    spirv_add_mode (w, SpvExecutionModeOutputVertices, count);
  return count > 0;
}

void
spirv_add_geometry_modes (SpirvWriter *w)
{
  static const SpvExecutionMode inputs[N_PRIMITIVES] = {
    [UMBER_PRIMITIVE_POINTS] = SpvExecutionModeInputPoints,
    [UMBER_PRIMITIVE_LINES] = SpvExecutionModeInputLines,
    [UMBER_PRIMITIVE_TRIANGLES] = SpvExecutionModeTriangles,
    [UMBER_PRIMITIVE_LINES_ADJACENCY] = SpvExecutionModeInputLinesAdjacency,
    [UMBER_PRIMITIVE_TRIANGLES_ADJACENCY] = SpvExecutionModeInputTrianglesAdjacency,
  };
  static const SpvExecutionMode outputs[N_PRIMITIVES] = {
    [UMBER_PRIMITIVE_POINTS] = SpvExecutionModeOutputPoints,
    [UMBER_PRIMITIVE_LINES] = SpvExecutionModeOutputLineStrip,
    [UMBER_PRIMITIVE_TRIANGLES] = SpvExecutionModeOutputTriangleStrip,
  };
  guint32 invocations = 1;

  spirv_require (w, SpvCapabilityGeometry);
  umber_value_get_attribute (w->module, w->entry.value, UMBER_ATTRIBUTE_INVOCATIONS, &invocations);
  spirv_add_mode (w, SpvExecutionModeInvocations, invocations);

  if (!add_mode_for (w, UMBER_ATTRIBUTE_INPUT_PRIMITIVE, inputs)
      || !add_mode_for (w, UMBER_ATTRIBUTE_OUTPUT_PRIMITIVE, outputs) || !add_output_vertices (w)
      || invocations == 0)
    spirv_refuse (w, "a geometry shader needs an input and an output primitive, and at least one "
                     "output vertex and one invocation");
}

/* Either of the two stages may state any of these. */
void
spirv_add_tessellation_modes (SpirvWriter *w)
{
  static const SpvExecutionMode domains[N_PRIMITIVES] = {
    [UMBER_PRIMITIVE_TRIANGLES] = SpvExecutionModeTriangles,
    [UMBER_PRIMITIVE_QUADS] = SpvExecutionModeQuads,
    [UMBER_PRIMITIVE_ISOLINES] = SpvExecutionModeIsolines,
  };
  static const SpvExecutionMode outputs[N_PRIMITIVES] = {
    [UMBER_PRIMITIVE_POINTS] = SpvExecutionModePointMode,
  };
  static const SpvExecutionMode spacings[] = {
    [UMBER_SPACING_EQUAL] = SpvExecutionModeSpacingEqual,
    [UMBER_SPACING_FRACTIONAL_EVEN] = SpvExecutionModeSpacingFractionalEven,
    [UMBER_SPACING_FRACTIONAL_ODD] = SpvExecutionModeSpacingFractionalOdd,
  };
  static const SpvExecutionMode windings[] = {
    [UMBER_WINDING_CLOCKWISE] = SpvExecutionModeVertexOrderCw,
    [UMBER_WINDING_COUNTERCLOCKWISE] = SpvExecutionModeVertexOrderCcw,
  };

  spirv_require (w, SpvCapabilityTessellation);
  add_mode_for (w, UMBER_ATTRIBUTE_INPUT_PRIMITIVE, domains);
  add_mode_for (w, UMBER_ATTRIBUTE_OUTPUT_PRIMITIVE, outputs);
  add_mode_for (w, UMBER_ATTRIBUTE_SPACING, spacings);
  add_mode_for (w, UMBER_ATTRIBUTE_WINDING, windings);
  add_output_vertices (w);
}

void
spirv_add_mesh_modes (SpirvWriter *w)
{
  static const SpvExecutionMode outputs[N_PRIMITIVES] = {
    [UMBER_PRIMITIVE_POINTS] = SpvExecutionModeOutputPoints,
    [UMBER_PRIMITIVE_LINES] = SpvExecutionModeOutputLinesEXT,
    [UMBER_PRIMITIVE_TRIANGLES] = SpvExecutionModeOutputTrianglesEXT,
  };
  guint32 n_primitives = get_count (w, UMBER_ATTRIBUTE_OUTPUT_PRIMITIVES);

  spirv_require (w, SpvCapabilityMeshShadingEXT);
  if (w->entry.stage == UMBER_STAGE_TASK)
    return;

  if (!add_mode_for (w, UMBER_ATTRIBUTE_OUTPUT_PRIMITIVE, outputs) || !add_output_vertices (w)
      || n_primitives == 0)
    spirv_refuse (w, "a mesh shader needs an output primitive, and room for at least one vertex "
                     "and one primitive");
  spirv_add_mode (w, SpvExecutionModeOutputPrimitivesEXT, n_primitives);
}

/* Once a shader has a second stream, every op must name its own. */
guint32
spirv_emit_stream_op (SpirvWriter            *w,
                      const SpirvInstruction *in)
{
  spirv_require_stage (w, SPIRV_STAGE (GEOMETRY), "a stream of vertices");
  spirv_require (w, SpvCapabilityGeometry);

  if (!w->entry.has_streams)
    {
      spirv_write_list (w, SPIRV_BODY, in->code, NULL, 0);
      return 0;
    }

  spirv_require (w, SpvCapabilityGeometryStreams);
  spirv_write (w, SPIRV_BODY,
               in->code == SpvOpEmitVertex ? SpvOpEmitStreamVertex : SpvOpEndStreamPrimitive,
               spirv_value (w, in->operands[0]));
  return 0;
}

/* Too large a count is undefined where it is reached, and as a constant it is not valid SPIR-V. */
static guint32
limit_mesh_count (SpirvWriter    *w,
                  UmberValue      count,
                  UmberAttribute  limit,
                  const char     *things)
{
  g_autofree char *message = NULL;

  if (w->entry.stage != UMBER_STAGE_MESH
      || umber_value_get_op (w->module, count) != UMBER_OP_CONSTANT
      || umber_constant_get_bits (w->module, count) <= get_count (w, limit))
    return spirv_value (w, count);

  message = g_strdup_printf ("this is more %s than the %u that the mesh has room for", things,
                             get_count (w, limit));
  umber_context_report_with_code (w->context, UMBER_SEVERITY_WARNING, "mesh-size",
                                  umber_value_get_location (w->module, w->culprit), 0, message);
  return spirv_u32 (w, get_count (w, limit));
}

guint32
spirv_emit_mesh_size (SpirvWriter            *w,
                      const SpirvInstruction *in)
{
  guint32 vertices, primitives;

  spirv_require_stage (w, SPIRV_STAGE (MESH), "setting a mesh's size");
  spirv_require (w, SpvCapabilityMeshShadingEXT);
  vertices = limit_mesh_count (w, in->operands[0], UMBER_ATTRIBUTE_OUTPUT_VERTICES, "vertices");
  primitives = limit_mesh_count (w, in->operands[1], UMBER_ATTRIBUTE_OUTPUT_PRIMITIVES, "primitives");

  spirv_write (w, SPIRV_BODY, in->code, vertices, primitives);
  return 0;
}

guint32
spirv_emit_launch_meshes (SpirvWriter            *w,
                          const SpirvInstruction *in)
{
  gsize mark = spirv_mark (w);

  spirv_require_stage (w, SPIRV_STAGE (TASK), "launching meshes");
  spirv_require (w, SpvCapabilityMeshShadingEXT);

  spirv_push_values (w, in->operands, 3);
  if (in->operands[3])
    spirv_push (w, spirv_pointer (w, in->operands[3]));
  spirv_pop_stop (w, mark, in->code);
  return 0;
}

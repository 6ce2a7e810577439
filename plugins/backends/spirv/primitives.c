/* The stages that work on whole primitives: their execution modes, and a geometry shader's output.
 */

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

static gboolean
add_output_vertices (SpirvWriter *w)
{
  guint32 count = 0;

  umber_value_get_attribute (w->module, w->entry.value, UMBER_ATTRIBUTE_OUTPUT_VERTICES, &count);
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

guint32
spirv_emit_stream_op (SpirvWriter            *w,
                      const SpirvInstruction *in)
{
  spirv_require_stage (w, SPIRV_STAGE (GEOMETRY), "a stream of vertices");
  if (umber_value_get_immediate (w->module, in->value, 0) != 0)
    spirv_refuse (w, "streams other than the first are not supported");

  spirv_write_list (w, SPIRV_BODY, in->code, NULL, 0);
  return 0;
}

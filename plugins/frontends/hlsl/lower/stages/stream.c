/* The methods of a geometry shader's stream. There is only one, so its value says nothing. */

#include "ports.h"
#include "intrinsics/table.h"

static UmberValue
lower_append (HlslCall *call)
{
  const Signature *stream = call->l->stages.stream;

  if (stream != NULL && hlsl_type_equal (stream->type, call->operands[0]->type))
    ports_write (stream, call->arguments[0], UMBER_NONE);
  else
    hlsl_error (call->l->unit, call->node->span, "this is not the stream of a geometry shader");
  return umber_build_emit_vertex (call->b, 0);
}

static UmberValue
lower_restart (HlslCall *call)
{
  return umber_build_end_primitive (call->b, 0);
}

const HlslIntrinsic hlsl_stream_methods[] = {
  { "Append", lower_append, VOID, { ELEMENT }, .needs = HLSL_CAN_EMIT },
  { "RestartStrip", lower_restart, VOID, .needs = HLSL_CAN_EMIT },
  { NULL },
};

/* Ops that read a fragment's input at another place take a value, which may have come through
 * calls, structs and swizzles. Here each of its lanes is traced back to the load of an input. */

#include "legalize.h"
#include "passes.h"
#include "simplify.h"

static Lane
find_origin (UmberModule *module,
             UmberValue   value,
             guint        index)
{
  UmberValue whole = umber_value_get_operand (module, value, 0);
  Lane lane = { value }, next;

  if (umber_value_describe_type (module, value)->kind == UMBER_KIND_VECTOR)
    lane = (Lane) { UMBER_NONE, value, index };
  else if (umber_value_get_op (module, value) == UMBER_OP_EXTRACT
           && umber_value_describe_type (module, whole)->kind == UMBER_KIND_VECTOR)
    lane = (Lane) { value, whole, umber_value_get_immediate (module, value, 1) };

  while (lane.vector && (next = trace_lane (module, lane.vector, lane.index)).vector != lane.vector)
    lane = next;
  return lane;
}

/* The input variable that @value is loaded from, or UMBER_NONE. */
static UmberValue
find_input (UmberModule *module,
            UmberValue   value)
{
  if (!has_read_only_source (module, value))
    return UMBER_NONE;
  while (umber_value_get_op (module, value) == UMBER_OP_EXTRACT)
    value = umber_value_get_operand (module, value, 0);
  value = umber_deref_get_root (module, umber_value_get_operand (module, value, 0));
  return umber_deref_get_mode (module, value) == UMBER_MODE_INPUT ? value : UMBER_NONE;
}

static gboolean
is_flat (UmberModule *module,
         UmberValue   input)
{
  guint32 interpolation = 0;

  umber_value_get_attribute (module, input, UMBER_ATTRIBUTE_INTERPOLATION, &interpolation);
  return (interpolation & UMBER_INTERPOLATION_FLAT) != 0;
}

static gboolean
is_fixed_builtin (UmberModule *module,
                  UmberValue   input)
{
  guint32 builtin;

  return umber_value_get_attribute (module, input, UMBER_ATTRIBUTE_BUILTIN, &builtin)
         && builtin != UMBER_BUILTIN_BARY_COORD && builtin != UMBER_BUILTIN_BARY_COORD_NO_PERSPECTIVE;
}

const char *
check_input_read (UmberModule *module,
                  UmberValue   read)
{
  UmberValue value = umber_value_get_operand (module, read, 0);

  for (guint i = 0; i < umber_value_describe_type (module, value)->length; i++)
    {
      Lane lane = find_origin (module, value, i);
      UmberValue input = find_input (module, lane.vector ? lane.vector : lane.scalar);

      if (!input || is_fixed_builtin (module, input))
        return "this needs a value that comes straight from an input, and not from a built-in one";
      if (umber_value_get_op (module, read) == UMBER_OP_INPUT_AT_VERTEX && !is_flat (module, input))
        return "only an input that is not interpolated can be read at a vertex";
    }
  return NULL;
}

typedef struct
{
  UmberModule *module;
  UmberBuilder *builder;
  ValueMap by_vertex; /* by input: the array that takes its place */
} Rewriter;

static UmberValue
get_vertices (Rewriter  *self,
              UmberValue input)
{
  UmberModule *module = self->module;
  UmberValue vertices = value_map_get (&self->by_vertex, input);

  if (vertices)
    return vertices;
  vertices = build_variable_like (self->builder, input,
                                  umber_type_cache_get_array (umber_module_get_type_cache (module),
                                                              umber_deref_get_pointee (module, input),
                                                              3, 0));
  umber_value_set_attribute (module, vertices, UMBER_ATTRIBUTE_PER_VERTEX, TRUE);
  value_map_set (&self->by_vertex, input, vertices);
  return vertices;
}

/* What @read gives for the whole of @origin, which is from one input. */
static UmberValue
read_origin (Rewriter  *self,
             UmberValue read,
             UmberValue origin)
{
  UmberModule *module = self->module;
  UmberBuilder *builder = self->builder;
  UmberOp op = umber_value_get_op (module, read);
  UmberValue input = find_input (module, origin);
  UmberValue vertices = op == UMBER_OP_INPUT_AT_VERTEX ? get_vertices (self, input) : UMBER_NONE;
  UmberValue operands[2] = { UMBER_NONE, umber_value_get_operand (module, read, 1) };
  UmberValue source;

  place_before (builder, read);
  source = build_source (builder, origin);
  if (vertices)
    return umber_build_load (builder,
                             build_rerooted (builder, source,
                                             umber_build_deref_array (builder, vertices, operands[1])));
  if (is_flat (module, input))
    return origin;
  operands[0] = umber_build_load (builder, source);
  return umber_build (builder, op, UMBER_NONE, 0, operands, umber_op_describe (op)->n_operands);
}

static void
rewrite_read (Rewriter  *self,
              UmberValue read)
{
  UmberModule *module = self->module;
  UmberValue value = umber_value_get_operand (module, read, 0);
  const UmberTypeInfo *type = umber_value_describe_type (module, value);
  UmberValue lanes[4] = { 0 }, origin = UMBER_NONE, whole = UMBER_NONE;
  gboolean is_whole = TRUE;

  for (guint i = 0; i < type->length; i++)
    {
      Lane lane = find_origin (module, value, i);

      if (origin != (lane.vector ? lane.vector : lane.scalar))
        whole = read_origin (self, read, origin = lane.vector ? lane.vector : lane.scalar);
      is_whole &= origin == value;
      lanes[i] = lane.vector && !is_whole ? umber_build_extract (self->builder, whole, lane.index)
                                          : whole;
    }
  umber_value_replace (module, read,
                       is_whole || type->length == 1
                         ? lanes[0]
                         : umber_build_construct (self->builder, type->bare, lanes, type->length));
}

/* A flat input has the value of its first vertex. */
static void
redirect_to_vertices (Rewriter  *self,
                      UmberValue user)
{
  UmberModule *module = self->module;
  guint n_operands;
  const UmberValue *operands = umber_value_get_operands (module, user, &n_operands);

  for (guint i = 0; i < n_operands; i++)
    {
      UmberValue replacement = value_map_get (&self->by_vertex, operands[i]);

      if (!replacement)
        continue;
      place_before (self->builder, user);
      if (umber_value_get_op (module, user) != UMBER_OP_ENTRY_POINT)
        replacement = umber_build_deref_part (self->builder, replacement, 0);
      umber_value_set_operand (module, user, i, replacement);
    }
}

void
rewrite_input_reads (UmberModule *module)
{
  g_autoptr (UmberArena) arena = umber_arena_new ();
  g_autoptr (UmberBuilder) builder = umber_builder_new (module);
  Rewriter self = { module, builder, { arena } };
  UmberRegion root = umber_module_get_root (module);

  UMBER_FOREACH_BELOW (value, module, root)
    if (is_input_read (umber_value_get_op (module, value)))
      rewrite_read (&self, value);

  UMBER_FOREACH_BELOW (value, module, root)
    if (value_map_get (&self.by_vertex, value))
      umber_value_remove (module, value);
    else
      redirect_to_vertices (&self, value);
  remove_dead_code (module);
}

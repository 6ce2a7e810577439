/* The built-in inputs. A workgroup is a block, and a wave is a warp: 32 threads in the order of their
 * local index. */

#include "emitter.h"

static Operand
read_special (Emitter    *e,
              const char *name,
              const char *axis)
{
  Operand result = new_register (e, UMBER_U32);

  emit (e, "mov.u32 %s, %%%s%s", result, name, axis);
  return result;
}

static Operand
scale_and_add (Emitter *e,
               Operand  a,
               guint32  factor,
               Operand  b)
{
  Operand result = new_register (e, UMBER_U32);

  emit (e, "mad.lo.u32 %s, %s, %u, %s", result, a, factor, b);
  return result;
}

static const char *const axes[] = { ".x", ".y", ".z" };

Operand
emit_local_index (Emitter *e)
{
  const guint32 *size = e->interface.size;
  Operand index = read_special (e, "tid", axes[0]);

  for (guint axis = 1, stride = size[0]; axis < 3; stride *= size[axis++])
    if (size[axis] > 1)
      index = scale_and_add (e, read_special (e, "tid", axes[axis]), stride, index);
  return index;
}

/* NULL for what a compute shader does not have. */
static Operand
emit_lane (Emitter      *e,
           UmberBuiltin  builtin,
           guint         lane)
{
  static const char *const relations[] = { "eq", "ge", "gt", "le", "lt" };
  Operand first;

  switch (builtin)
    {
    case UMBER_BUILTIN_NUM_WORKGROUPS:
      return read_special (e, "nctaid", axes[lane % 3]);
    case UMBER_BUILTIN_WORKGROUP_ID:
      return read_special (e, "ctaid", axes[lane % 3]);
    case UMBER_BUILTIN_LOCAL_INVOCATION_ID:
      return read_special (e, "tid", axes[lane % 3]);
    case UMBER_BUILTIN_GLOBAL_INVOCATION_ID:
      first = read_special (e, "ctaid", axes[lane % 3]);
      return scale_and_add (e, first, e->interface.size[lane % 3],
                            read_special (e, "tid", axes[lane % 3]));
    case UMBER_BUILTIN_LOCAL_INVOCATION_INDEX:
      return emit_local_index (e);
    case UMBER_BUILTIN_SUBGROUP_INVOCATION_ID:
      return read_special (e, "laneid", "");
    case UMBER_BUILTIN_SUBGROUP_ID: /* %warpid is where the warp runs now, which may change. */
      first = emit_local_index (e);
      emit (e, "shr.u32 %s, %s, 5", first, first);
      return first;
    case UMBER_BUILTIN_SUBGROUP_SIZE:
      return G_STRINGIFY (WAVE_SIZE);
    case UMBER_BUILTIN_NUM_SUBGROUPS:
      return umber_arena_printf (e->arena, "%u", (count_invocations (e) + WAVE_SIZE - 1) / WAVE_SIZE);
    case UMBER_BUILTIN_DEVICE_INDEX:
      return "0";
    default:
      if (builtin < UMBER_BUILTIN_SUBGROUP_EQ_MASK || builtin > UMBER_BUILTIN_SUBGROUP_LT_MASK)
        return NULL;
      return lane > 0 ? "0"
                      : read_special (e, "lanemask_",
                                      relations[builtin - UMBER_BUILTIN_SUBGROUP_EQ_MASK]);
    }
}

void
emit_builtin (Emitter    *e,
              UmberValue  variable)
{
  const UmberTypeInfo *held = umber_module_describe (e->module, info_of (e, variable)->element);
  guint32 builtin = UMBER_BUILTIN_POSITION;

  umber_value_get_attribute (e->module, variable, UMBER_ATTRIBUTE_BUILTIN, &builtin);
  for (guint lane = 0; lane < 4; lane++)
    note_of (e, variable)->lanes[lane] =
      lane < held->components ? emit_lane (e, builtin, lane) : "0";
  if (note_of (e, variable)->lanes[0] == NULL || held->bits != 32)
    refuse (e, variable, "this input");
}

void
emit_builtin_load (Emitter    *e,
                   UmberValue  load)
{
  const Operand *lanes = note_of (e, umber_value_get_operand (e->module, load, 0))->lanes;
  UmberValue offset = umber_value_get_operand (e->module, load, 2);
  Operand result;

  if (info_of (e, load)->bits != 32)
    refuse (e, load, "reading an input as another type");

  if (umber_value_get_op (e->module, offset) == UMBER_OP_CONSTANT)
    {
      for (guint i = 0; i < info_of (e, load)->length; i++)
        note_of (e, load)->lanes[i] = lanes[(umber_constant_get_bits (e->module, offset) + i) % 4];
      return;
    }

  if (info_of (e, load)->length > 1)
    refuse (e, load, "reading several lanes of an input from a computed offset");

  result = define (e, load);
  emit (e, "mov.b32 %s, %s", result, lanes[0]);
  for (guint i = 1; i < 4; i++)
    {
      Operand is_meant = new_register (e, UMBER_BOOL);

      emit (e, "setp.eq.u32 %s, %s, %u", is_meant, lane_of (e, offset, 0), i);
      emit (e, "selp.b32 %s, %s, %s, %s", result, lanes[i], result, is_meant);
    }
}

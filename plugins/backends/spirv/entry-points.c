/* Writes an entry point: its function, its interface and its execution modes. */

#include "writer.h"

/* The operands of entry_point. */
#define FUNCTION 0
#define SIZES 1
#define INTERFACE 4

static gboolean
get_attribute (SpirvWriter    *w,
               UmberAttribute  attribute,
               guint32        *number)
{
  return umber_value_get_attribute (w->module, w->entry.value, attribute, number);
}

static void
add_fragment_modes (SpirvWriter *w)
{
  static const SpvExecutionMode depth_modes[] = {
    [UMBER_DEPTH_BOUND_GREATER] = SpvExecutionModeDepthGreater,
    [UMBER_DEPTH_BOUND_LESS] = SpvExecutionModeDepthLess,
    [UMBER_DEPTH_BOUND_UNCHANGED] = SpvExecutionModeDepthUnchanged,
  };
  gboolean post_depth_coverage = get_attribute (w, UMBER_ATTRIBUTE_POST_DEPTH_COVERAGE, NULL);
  guint32 bound;

  spirv_add_mode (w, SpvExecutionModeOriginUpperLeft);

  if (post_depth_coverage || get_attribute (w, UMBER_ATTRIBUTE_EARLY_FRAGMENT_TESTS, NULL))
    spirv_add_mode (w, SpvExecutionModeEarlyFragmentTests);

  if (post_depth_coverage)
    {
      spirv_require (w, SpvCapabilitySampleMaskPostDepthCoverage);
      spirv_add_mode (w, SpvExecutionModePostDepthCoverage);
    }

  if (get_attribute (w, UMBER_ATTRIBUTE_DEPTH_BOUND, &bound) && bound < G_N_ELEMENTS (depth_modes))
    spirv_add_mode (w, depth_modes[bound]);
}

static UmberValue
get_size (SpirvWriter *w,
          UmberValue   entry_point,
          guint        axis)
{
  return umber_value_get_operand (w->module, entry_point, SIZES + axis);
}

/* The workgroup's size unless the application specializes it; 0 if that takes working out. */
static guint32
get_default_size (SpirvWriter *w,
                  guint        axis)
{
  UmberValue size = get_size (w, w->entry.value, axis);

  if (umber_value_get_op (w->module, size) == UMBER_OP_SPEC_CONSTANT)
    size = umber_value_get_operand (w->module, size, 0);

  return umber_value_get_op (w->module, size) == UMBER_OP_CONSTANT
           ? (guint32) umber_constant_get_bits (w->module, size)
           : 0;
}

static guint32
get_size_id (SpirvWriter *w,
             guint        axis)
{
  UmberValue size = get_size (w, w->entry.value, axis);

  if (!spirv_is_constant (w, size))
    spirv_refuse (w, "SPIR-V cannot work out this workgroup size from specialization constants");

  return spirv_value (w, size);
}

/* Before Vulkan 1.3 a size is specialized by a built-in that holds for the whole module. */
static void
share_workgroup_size (SpirvWriter *w,
                      gboolean     is_specialized)
{
  guint32 id;

  if (!w->first_compute)
    w->first_compute = w->entry.value;

  for (guint axis = 0; axis < 3; axis++)
    {
      if ((is_specialized || w->has_workgroup_size_builtin)
          && get_size (w, w->entry.value, axis) != get_size (w, w->first_compute, axis))
        spirv_refuse (w, "before vulkan1.3, a module with a specialized workgroup size can have "
                         "no other size");
    }

  if (!is_specialized || w->has_workgroup_size_builtin)
    return;

  w->has_workgroup_size_builtin = TRUE;
  id = spirv_new_id (w);
  spirv_write (w, SPIRV_GLOBALS, SpvOpSpecConstantComposite,
               spirv_type (w, UMBER_VECTOR (UMBER_BASE_U32, 3)), id, get_size_id (w, 0),
               get_size_id (w, 1), get_size_id (w, 2));
  spirv_decorate (w, id, SpvDecorationBuiltIn, SpvBuiltInWorkgroupSize);
}

static void
add_compute_modes (SpirvWriter *w)
{
  gboolean is_specialized = FALSE;
  guint32 sizes[3];

  for (guint axis = 0; axis < 3; axis++)
    {
      UmberValue size = get_size (w, w->entry.value, axis);

      sizes[axis] = MAX (get_default_size (w, axis), 1);
      if (umber_value_get_op (w->module, size) != UMBER_OP_CONSTANT)
        is_specialized = TRUE;
      else if (get_default_size (w, axis) == 0)
        spirv_refuse (w, "a workgroup cannot have a size of 0");
    }

  if (w->options->version < SPIRV_1_6)
    share_workgroup_size (w, is_specialized);

  if (is_specialized && w->options->version >= SPIRV_1_6)
    spirv_write (w, SPIRV_EXECUTION_MODES, SpvOpExecutionModeId, w->entry.function,
                 SpvExecutionModeLocalSizeId, get_size_id (w, 0), get_size_id (w, 1),
                 get_size_id (w, 2));
  else
    spirv_add_mode (w, SpvExecutionModeLocalSize, sizes[0], sizes[1], sizes[2]);
}

/* A compute shader's quads are formed as in Direct3D: runs of four in a workgroup of one
 * dimension, and squares in any other. */
void
spirv_require_derivatives (SpirvWriter *w,
                           UmberOp      op)
{
  guint32 width, height;
  gboolean is_linear;

  if (w->entry.stage == UMBER_STAGE_FRAGMENT || w->entry.has_derivative_group)
    return;

  if (w->entry.stage != UMBER_STAGE_COMPUTE)
    {
      spirv_refuse (w, "'%s' needs derivatives, which a %s shader does not have",
                    umber_op_describe (op)->name,
                    spirv_get_nick (UMBER_TYPE_STAGE, w->entry.stage));
      return;
    }

  width = get_default_size (w, 0);
  height = get_default_size (w, 1);
  is_linear = height == 1 && get_default_size (w, 2) == 1;
  if (is_linear ? width % 4 : width % 2 || height % 2)
    spirv_refuse (w, "'%s' needs derivatives, and so a workgroup of 4n by 1 by 1, or with an even "
                     "width and height", umber_op_describe (op)->name);

  /* The two extensions differ only in name. */
  if (spirv_allows_extension (w, SPIRV_EXTENSION_COMPUTE_DERIVATIVES_NV)
      && !spirv_allows_extension (w, SPIRV_EXTENSION_COMPUTE_DERIVATIVES))
    spirv_require_extension (w, SPIRV_EXTENSION_COMPUTE_DERIVATIVES_NV);
  else
    spirv_require_extension (w, SPIRV_EXTENSION_COMPUTE_DERIVATIVES);

  spirv_require (w, is_linear ? SpvCapabilityComputeDerivativeGroupLinearNV
                              : SpvCapabilityComputeDerivativeGroupQuadsNV);
  spirv_add_mode (w, is_linear ? SpvExecutionModeDerivativeGroupLinearNV
                               : SpvExecutionModeDerivativeGroupQuadsNV);
  w->entry.has_derivative_group = TRUE;
}

static void
preserve_bindings (SpirvWriter *w)
{
  UMBER_FOREACH_IN (value, w->module, umber_module_get_root (w->module))
    {
      if (umber_value_get_op (w->module, value) == UMBER_OP_VARIABLE
          && spirv_mode_has_bindings (umber_deref_get_mode (w->module, value)))
        spirv_variable (w, value);
    }
}

static void
write_function (SpirvWriter *w,
                UmberRegion  body)
{
  SpirvWords *code = &w->buffers[SPIRV_BODY];

  w->flow = (SpirvFlow) { .block = spirv_new_id (w) };
  spirv_write (w, SPIRV_FUNCTIONS, SpvOpFunction, spirv_type (w, UMBER_NONE), w->entry.function,
               SpvFunctionControlMaskNone, spirv_main_type (w));
  spirv_write (w, SPIRV_FUNCTIONS, SpvOpLabel, w->flow.block);

  for (guint i = 0; i < w->n_prologue; i++)
    spirv_emit (w, w->prologue[i]);
  spirv_write_body (w, body);

  spirv_append (w, SPIRV_FUNCTIONS, code->data, code->length);
  spirv_write_list (w, SPIRV_FUNCTIONS, SpvOpFunctionEnd, NULL, 0);
  code->length = 0;
}

static void
declare_entry_point (SpirvWriter *w)
{
  static const SpvExecutionModel models[] = {
    [UMBER_STAGE_VERTEX] = SpvExecutionModelVertex,
    [UMBER_STAGE_TESS_CONTROL] = SpvExecutionModelTessellationControl,
    [UMBER_STAGE_TESS_EVALUATION] = SpvExecutionModelTessellationEvaluation,
    [UMBER_STAGE_GEOMETRY] = SpvExecutionModelGeometry,
    [UMBER_STAGE_FRAGMENT] = SpvExecutionModelFragment,
    [UMBER_STAGE_COMPUTE] = SpvExecutionModelGLCompute,
  };
  SpirvWords *interface = &w->buffers[SPIRV_INTERFACE];
  const char *name = umber_value_get_name (w->module, w->entry.value);
  gsize mark = spirv_mark (w);
  UmberValue interned;

  if (!name)
    name = "main";
  interned = umber_constant_string (w->module, name);

  if ((*spirv_memo (w, SpvOpEntryPoint, w->entry.stage, interned, 0))++)
    spirv_refuse (w, "two entry points of one stage are called '%s'", name);

  spirv_push (w, models[w->entry.stage], w->entry.function);
  spirv_push_string (w, name);
  spirv_append (w, SPIRV_STACK, interface->data, interface->length);
  spirv_pop_write (w, mark, SPIRV_ENTRY_POINTS, SpvOpEntryPoint);
  spirv_name (w, w->entry.function, name);
  interface->length = 0;
}

gboolean
spirv_accepts_stage (UmberStage stage)
{
  return stage >= UMBER_STAGE_VERTEX && stage <= UMBER_STAGE_COMPUTE;
}

void
spirv_write_entry_point (SpirvWriter *w,
                         UmberValue   entry_point)
{
  guint n_operands;
  const UmberValue *operands = umber_value_get_operands (w->module, entry_point, &n_operands);
  UmberRegion body = umber_construct_get_region (w->module, operands[FUNCTION], 0);
  guint32 stage = UMBER_STAGE_NONE;

  umber_value_get_attribute (w->module, entry_point, UMBER_ATTRIBUTE_STAGE, &stage);
  w->culprit = entry_point;
  w->entry = (SpirvEntry) {
    .value = entry_point,
    .stage = stage,
    .number = w->entry.number + 1,
    .function = spirv_new_id (w),
    .demotes = w->options->version >= SPIRV_1_6
               || (w->options->named_extensions & 1u << SPIRV_EXTENSION_DEMOTE),
  };

  if (!spirv_accepts_stage (stage))
    {
      spirv_refuse (w, "%s shaders are not supported", spirv_get_nick (UMBER_TYPE_STAGE, stage));
      return;
    }

  if (stage == UMBER_STAGE_FRAGMENT)
    add_fragment_modes (w);
  else if (stage == UMBER_STAGE_COMPUTE)
    add_compute_modes (w);
  else if (stage == UMBER_STAGE_GEOMETRY)
    spirv_add_geometry_modes (w);
  else if (stage != UMBER_STAGE_VERTEX)
    spirv_add_tessellation_modes (w);

  spirv_survey (w, body);
  spirv_declare_interface (w, operands + INTERFACE, n_operands - INTERFACE);
  if (w->options->preserve_bindings)
    preserve_bindings (w);
  write_function (w, body);

  w->culprit = entry_point;
  declare_entry_point (w);
}

/* Gives an entry point its execution modes. Those of whole primitives are in primitives.c. */

#include "writer.h"

/* The first of entry_point's operands that size its workgroup. */
#define SIZES 1

static gboolean
get_attribute (SpirvWriter    *w,
               UmberAttribute  attribute,
               guint32        *number)
{
  return umber_value_get_attribute (w->module, w->entry.value, attribute, number);
}

/* @unchanged is the first of a face's three modes, which are numbered in a run. */
static void
add_stencil_bound (SpirvWriter      *w,
                   UmberAttribute    attribute,
                   SpvExecutionMode  unchanged)
{
  guint32 bound;

  if (!get_attribute (w, attribute, &bound))
    return;

  spirv_require (w, SpvCapabilityStencilExportEXT);
  spirv_require_extension (w, SPIRV_EXTENSION_EARLY_AND_LATE_TESTS);
  spirv_add_mode (w, unchanged + (bound == UMBER_DEPTH_BOUND_GREATER ? 1
                                  : bound == UMBER_DEPTH_BOUND_LESS  ? 2
                                                                     : 0));
}

static void
add_interlock (SpirvWriter *w)
{
  static const guint32 interlocks[][2] = {
    [UMBER_INTERLOCK_PIXEL] = { SpvCapabilityFragmentShaderPixelInterlockEXT,
                                SpvExecutionModePixelInterlockOrderedEXT },
    [UMBER_INTERLOCK_SAMPLE] = { SpvCapabilityFragmentShaderSampleInterlockEXT,
                                 SpvExecutionModeSampleInterlockOrderedEXT },
    [UMBER_INTERLOCK_SHADING_RATE] = { SpvCapabilityFragmentShaderShadingRateInterlockEXT,
                                       SpvExecutionModeShadingRateInterlockOrderedEXT },
  };
  guint32 interlock;

  if (!get_attribute (w, UMBER_ATTRIBUTE_INTERLOCK, &interlock))
    return;

  spirv_require (w, interlocks[interlock][0]);
  spirv_add_mode (w, interlocks[interlock][1]);

  /* An invocation that has begun its turn must live to end it. */
  w->entry.demotes = TRUE;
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

  if (get_attribute (w, UMBER_ATTRIBUTE_EARLY_AND_LATE_FRAGMENT_TESTS, NULL))
    {
      spirv_require_extension (w, SPIRV_EXTENSION_EARLY_AND_LATE_TESTS);
      spirv_add_mode (w, SpvExecutionModeEarlyAndLateFragmentTestsAMD);
    }

  add_stencil_bound (w, UMBER_ATTRIBUTE_FRONT_STENCIL_BOUND,
                     SpvExecutionModeStencilRefUnchangedFrontAMD);
  add_stencil_bound (w, UMBER_ATTRIBUTE_BACK_STENCIL_BOUND,
                     SpvExecutionModeStencilRefUnchangedBackAMD);
  add_interlock (w);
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
add_workgroup_size (SpirvWriter *w)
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

/* A workgroup's quads are formed as in Direct3D: runs of four in a workgroup of one
 * dimension, and squares in any other. */
void
spirv_require_derivatives (SpirvWriter *w,
                           UmberOp      op)
{
  guint32 width, height;
  gboolean is_linear;

  if (w->entry.has_derivative_group
      || spirv_is_stage (w, SPIRV_STAGE (FRAGMENT) | SPIRV_STAGE (NONE)))
    return;

  if (!spirv_is_stage (w, SPIRV_WORKGROUP_STAGES))
    {
      spirv_refuse (w, "'%s' needs derivatives, which %s shader does not have",
                    umber_op_describe (op)->name, spirv_name_stage (w));
      return;
    }

  width = get_default_size (w, 0);
  height = get_default_size (w, 1);
  is_linear = height == 1 && get_default_size (w, 2) == 1;
  if (is_linear ? width % 4 : width % 2 || height % 2)
    spirv_refuse (w, "'%s' needs derivatives, and so a workgroup of 4n by 1 by 1, or with an even "
                     "width and height", umber_op_describe (op)->name);

  /* The two extensions differ only in that the older one is just for compute shaders. */
  if (w->entry.stage == UMBER_STAGE_COMPUTE
      && spirv_allows_extension (w, SPIRV_EXTENSION_COMPUTE_DERIVATIVES_NV)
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
add_denormal_mode (SpirvWriter *w)
{
  guint32 denormals;
  gboolean flushes;

  if (!get_attribute (w, UMBER_ATTRIBUTE_DENORMALS, &denormals))
    return;

  flushes = denormals == UMBER_DENORMALS_FLUSH;
  spirv_require (w, flushes ? SpvCapabilityDenormFlushToZero : SpvCapabilityDenormPreserve);
  spirv_add_mode (w, flushes ? SpvExecutionModeDenormFlushToZero : SpvExecutionModeDenormPreserve,
                  32);
}

/* Helpers stay in their wave only under maximal reconvergence. */
static void
add_wave_modes (SpirvWriter *w)
{
  gboolean has_full_quads = get_attribute (w, UMBER_ATTRIBUTE_FULL_QUADS, NULL);

  if (has_full_quads || w->options->maximal_reconvergence)
    {
      spirv_require_extension (w, SPIRV_EXTENSION_MAXIMAL_RECONVERGENCE);
      spirv_add_mode (w, SPIRV_MODE_MAXIMALLY_RECONVERGES);
      w->entry.reconverges_maximally = TRUE;
    }

  if (has_full_quads && w->entry.stage == UMBER_STAGE_FRAGMENT)
    {
      spirv_require (w, SPIRV_CAPABILITY_QUAD_CONTROL);
      spirv_add_mode (w, SPIRV_MODE_REQUIRE_FULL_QUADS);
    }
}

void
spirv_add_modes (SpirvWriter *w)
{
  if (spirv_is_stage (w, SPIRV_WORKGROUP_STAGES))
    add_workgroup_size (w);

  if (w->entry.stage == UMBER_STAGE_FRAGMENT)
    add_fragment_modes (w);
  else if (w->entry.stage == UMBER_STAGE_GEOMETRY)
    spirv_add_geometry_modes (w);
  else if (spirv_is_stage (w, SPIRV_STAGE (TESS_CONTROL) | SPIRV_STAGE (TESS_EVALUATION)))
    spirv_add_tessellation_modes (w);
  else if (spirv_is_stage (w, SPIRV_STAGE (TASK) | SPIRV_STAGE (MESH)))
    spirv_add_mesh_modes (w);
  else if (spirv_is_stage (w, SPIRV_RAY_STAGES))
    spirv_require (w, SpvCapabilityRayTracingKHR);

  add_denormal_mode (w);
  add_wave_modes (w);
  spirv_add_verbatim_modes (w);
}

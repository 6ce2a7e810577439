/* Process*TessFactors: inside factors that suit a patch's edges, as Direct3D works them out. */

#include "table.h"

typedef enum
{
  BY_AVERAGE,
  BY_MAXIMUM,
  BY_MINIMUM,
} Blend;

/* With odd spacing, an inside factor below this would make the patch's inside vanish. */
#define SMALL_ODD_FACTOR 3

static UmberSpacing
get_spacing (HlslCall *call)
{
  UmberSpacing spacing = UMBER_SPACING_EQUAL;

  if (!lower_get_partitioning (call->l, &spacing))
    hlsl_error (call->l->unit, call->node->span, "'%s' needs the partitioning of a hull shader",
                call->node->intrinsic->name);
  return spacing;
}

static UmberValue
clamp_factors (HlslCall     *call,
               UmberValue    x,
               UmberSpacing  spacing)
{
  return umber_build_nclamp (call->b, x,
                             float_like (call, x, spacing == UMBER_SPACING_FRACTIONAL_EVEN ? 2 : 1),
                             float_like (call, x,
                                         spacing == UMBER_SPACING_FRACTIONAL_ODD ? 63 : 64));
}

static UmberValue
round_factors (HlslCall     *call,
               UmberValue    x,
               UmberSpacing  spacing)
{
  return spacing == UMBER_SPACING_EQUAL ? umber_build_ceil (call->b, x) : x;
}

static UmberValue
lower_isoline (HlslCall *call)
{
  UmberSpacing spacing = get_spacing (call);

  for (guint i = 0; i < 2; i++)
    call->arguments[2 + i] = round_factors (call, clamp_factors (call, call->arguments[i], spacing),
                                            spacing);
  return UMBER_NONE;
}

/* One factor of all the edges; or for two axes, one of each pair. */
static UmberValue
blend_edges (HlslCall   *call,
             UmberValue  edges,
             guint       n_axes,
             Blend       blend)
{
  static const UmberOp ops[] = { UMBER_OP_FADD, UMBER_OP_NMAX, UMBER_OP_NMIN };
  guint n_edges = describe (call, edges)->length / n_axes;
  UmberValue axes[2] = { 0 }, result;

  for (guint i = 0; i < n_axes * n_edges; i++)
    {
      UmberValue pair[] = { axes[i / n_edges], umber_build_extract (call->b, edges, i) };

      axes[i / n_edges] = pair[0] ? umber_build (call->b, ops[blend], UMBER_NONE, 0, pair, 2)
                                  : pair[1];
    }
  result = lower_vector (call->l, axes, n_axes);
  return blend == BY_AVERAGE
           ? umber_build_fmul (call->b, result, float_like (call, result, 1.0 / n_edges))
           : result;
}

/* Each small lane of @inside becomes that of @other, but no larger than the limit. */
static UmberValue
replace_small (HlslCall   *call,
               UmberValue  inside,
               UmberValue  other)
{
  UmberValue limit = float_like (call, inside, SMALL_ODD_FACTOR);
  UmberValue is_small = umber_build_flt (call->b, inside, limit);

  return umber_build_select (call->b, is_small, umber_build_nmin (call->b, other, limit), inside);
}

/* (edges, scale, out rounded edges, out rounded inside, out unrounded inside) */
static UmberValue
lower_patch (HlslCall *call)
{
  UmberBuilder *b = call->b;
  UmberValue *x = call->arguments;
  UmberSpacing spacing = get_spacing (call);
  Blend blend = call->detail[0];
  guint n_axes = describe (call, x[1])->length;
  UmberValue edges = umber_build_nmax (b, x[0], float_like (call, x[0], 1));
  UmberValue scale = umber_build_fsat (b, x[1]);
  UmberValue inside = umber_build_fmul (b, blend_edges (call, edges, n_axes, blend), scale);

  inside = clamp_factors (call, inside, spacing);
  if (spacing == UMBER_SPACING_FRACTIONAL_ODD)
    inside = replace_small (call, inside,
                            blend_edges (call, edges, n_axes,
                                         blend == BY_MAXIMUM ? blend : BY_AVERAGE));
  if (spacing == UMBER_SPACING_FRACTIONAL_ODD && n_axes == 2)
    inside =
      replace_small (call, inside,
                     umber_build_nmax (b, inside,
                                       umber_build_swizzle (b, inside, (guint8[]) { 1, 0 }, 2)));
  if (n_axes == 1)
    inside = umber_build_splat (b, inside, call->operands[3]->type->components);

  x[2] = round_factors (call, clamp_factors (call, x[0], spacing), spacing);
  x[3] = round_factors (call, inside, spacing);
  x[4] = inside;
  return UMBER_NONE;
}

#define FLOATS(lanes) FIXED (HLSL_FLOAT, lanes)
#define PATCH(name, blend, edges, axes, insides)                                                 \
  { name, lower_patch, VOID, .detail = { blend },                                                \
    .parameters = { FLOATS (edges), FLOATS (axes), OUT (FLOATS (edges)), OUT (FLOATS (insides)), \
                    OUT (FLOATS (insides)) } }
#define PATCHES(name, ...)                       \
  PATCH (name "Avg", BY_AVERAGE, __VA_ARGS__),   \
  PATCH (name "Max", BY_MAXIMUM, __VA_ARGS__),   \
  PATCH (name "Min", BY_MINIMUM, __VA_ARGS__)

const HlslIntrinsic hlsl_tessellation_intrinsics[] = {
  { "ProcessIsolineTessFactors", lower_isoline, VOID, { FLOAT, FLOAT, OUT (FLOAT), OUT (FLOAT) } },
  PATCHES ("ProcessTriTessFactors", 3, 1, 1),
  PATCHES ("ProcessQuadTessFactors", 4, 1, 2),
  PATCHES ("Process2DQuadTessFactors", 4, 2, 2),
  { NULL },
};

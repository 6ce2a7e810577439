/* Says what an intrinsic takes, when a call fits none of its rows. */

#include "intrinsics/intrinsic.h"
#include "overload.h"

static const char *
spell_scalars (HlslScalarClass takes)
{
  switch (takes)
    {
    case HLSL_TAKES_INTEGERS: return "integers";
    case HLSL_TAKES_DOUBLES: return "doubles";
    case HLSL_TAKES_32_BITS: return "32-bit numbers";
    case HLSL_TAKES_16_BITS: return "16-bit numbers";
    default: return "numbers";
    }
}

/* The type that @form is for this call, or NULL if that depends on the arguments. */
static const HlslType *
find_type (Checker    *c,
           guint16     form,
           const Call *call)
{
  const HlslType *type = call->object != NULL ? call->object->type : NULL;
  HlslForm kind = form & HLSL_FORM_MASK;

  if (kind == HLSL_FORM_FIXED)
    return hlsl_lanes_type (HLSL_FORM_SCALAR (form), HLSL_FORM_LANES (form));
  if (type == NULL)
    return NULL;

  switch (kind)
    {
    case HLSL_FORM_ELEMENT:
      return type->element;
    case HLSL_FORM_SAMPLER:
    case HLSL_FORM_COMPARER:
      return hlsl_object_type (c->unit, hlsl_sampler_object (kind == HLSL_FORM_COMPARER), NULL);
    case HLSL_FORM_POSITION:
      return hlsl_lanes_type (HLSL_FLOAT, hlsl_object_coordinates (type->object));
    case HLSL_FORM_DIRECTION:
    case HLSL_FORM_OFFSET:
      return hlsl_lanes_type (kind == HLSL_FORM_OFFSET ? HLSL_INT : HLSL_FLOAT,
                              hlsl_object_axes (type->object));
    case HLSL_FORM_TEXEL:
      return hlsl_lanes_type (HLSL_INT, hlsl_object_coordinates (type->object) +
                                          !!(type->object->abilities & HLSL_CAN_LOAD_LEVEL));
    default:
      return NULL;
    }
}

static const char *
spell_form (Checker    *c,
            guint16     form,
            const Call *call)
{
  static const char named[][32] = {
    [HLSL_NAMED_SCENE] = "RaytracingAccelerationStructure", [HLSL_NAMED_RAY] = "RayDesc",
    [HLSL_NAMED_DATA] = "struct", [HLSL_NAMED_WRITABLE] = "resource",
    [HLSL_NAMED_3X4] = "float3x4", [HLSL_NAMED_4X3] = "float4x3",
  };
  const HlslType *type = find_type (c, form, call);

  switch (form & HLSL_FORM_MASK)
    {
    case HLSL_FORM_LANE:
      return "scalar";
    case HLSL_FORM_SHAPED:
      return umber_arena_printf (c->unit->arena, "%sN",
                                 check_name_of (c, hlsl_scalar_type (HLSL_FORM_SCALAR (form))));
    case HLSL_FORM_NAMED:
      return (guint) HLSL_FORM_SCALAR (form) < G_N_ELEMENTS (named) ? named[HLSL_FORM_SCALAR (form)]
                                                                    : "object";
    default:
      return type != NULL ? check_name_of (c, type) : "T";
    }
}

/* A cube and a storage image take no offset, and a combined texture has its sampler. */
static gboolean
is_left_out (HlslForm    form,
             const Call *call)
{
  const HlslObject *object = call->object != NULL ? call->object->type->object : NULL;

  if (object != NULL && form == HLSL_FORM_OFFSET)
    return object->dimension == UMBER_DIMENSION_CUBE || object->image_flags & UMBER_IMAGE_STORAGE;
  return object != NULL && (form == HLSL_FORM_SAMPLER || form == HLSL_FORM_COMPARER) &&
         object->image_flags & UMBER_IMAGE_COMBINED;
}

static void
note_row (Checker             *c,
          const HlslIntrinsic *row,
          const Call          *call)
{
  g_autoptr (GString) text = g_string_new (NULL);
  const char *why = NULL;
  guint fewest = 0, count = 0;
  gboolean is_generic = FALSE;

  for (guint i = 0; i < HLSL_MAX_INTRINSIC_OPERANDS && row->parameters[i] != HLSL_FORM_END; i++)
    {
      guint16 form = row->parameters[i];
      const HlslType *type = find_type (c, form, call);

      if (is_left_out (form & HLSL_FORM_MASK, call))
        continue;
      g_string_append_printf (text, form & HLSL_FORM_OPTIONAL ? "%s[%s%s]" : "%s%s%s",
                              count > 0 ? ", " : "", form & HLSL_FORM_OUT ? "out " : "",
                              spell_form (c, form, call));
      is_generic |= (form & HLSL_FORM_MASK) == HLSL_FORM_GENERIC;

      if (why == NULL && type != NULL && count < call->n_arguments &&
          check_conversion_cost (call->arguments[count]->type, type) == CHECK_NO_CONVERSION)
        why = umber_arena_printf (c->unit->arena, "argument %u cannot be converted from '%s' to '%s'",
                                  count + 1, check_name_of (c, call->arguments[count]->type),
                                  check_name_of (c, type));
      count++;
      fewest += !(form & HLSL_FORM_OPTIONAL);
    }

  if (call->n_arguments < fewest || call->n_arguments > count)
    why = overload_say_count (c, fewest, count);
  else if (why == NULL && is_generic)
    why = umber_arena_printf (c->unit->arena, "T is one %s of %s",
                              row->lanes > 1 ? umber_arena_printf (c->unit->arena, "%u-vector",
                                                                   row->lanes)
                              : row->lanes == 1                         ? "scalar"
                              : row->flags & HLSL_INTRINSIC_NO_MATRIX ? "scalar or vector"
                                                                      : "scalar, vector or matrix",
                              spell_scalars (row->takes));
  hlsl_note (c->unit, call->callee->span, "there is '%s(%s)'%s%s", row->name, text->str,
             why != NULL ? ", but " : "", why != NULL ? why : "");
}

HlslExpr *
overload_report_intrinsic (Checker             *c,
                           const HlslIntrinsic *rows,
                           const Call          *call)
{
  HlslExpr *error = check_fail (c, call->callee->span, "'%s'%s%s cannot be called with (%s)",
                                rows->name, call->object != NULL ? " of " : "",
                                call->object != NULL ? check_name_of (c, call->object->type) : "",
                                check_argument_types (c, call->arguments, call->n_arguments));

  for (const HlslIntrinsic *row = rows; row != NULL;
       row = hlsl_next_overload (row, call->object != NULL ? call->object->type->object : NULL))
    if (row->rule == HLSL_RULE_FORMS)
      note_row (c, row, call);
  return error;
}

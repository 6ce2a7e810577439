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
  const HlslType *type = check_form_type (c, form, call->object);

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
      const HlslType *type = check_form_type (c, form, call->object);

      if (check_form_is_left_out (form, call->object))
        continue;
      g_string_append_printf (text, form & HLSL_FORM_OPTIONAL ? "%s[%s%s]" : "%s%s%s",
                              count > 0 ? ", " : "", form & HLSL_FORM_OUT ? "out " : "",
                              spell_form (c, form, call));
      is_generic |= (form & HLSL_FORM_MASK) == HLSL_FORM_GENERIC;

      if (why == NULL && type != NULL && count < call->n_arguments &&
          check_conversion_cost (call->arguments[count]->type, type) == CHECK_NO_CONVERSION)
        why = umber_arena_printf (c->unit->arena,
                                  "argument %u cannot be converted from '%s' to '%s'", count + 1,
                                  check_name_of (c, call->arguments[count]->type),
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

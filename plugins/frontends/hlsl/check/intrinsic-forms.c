/* What a parameter of an intrinsic is before the arguments are known. */

#include "checker.h"
#include "intrinsics/intrinsic.h"

/* Without 16-bit types, a half has 32 bits. */
static const HlslType *
find_fixed_type (Checker *c,
                 guint16  form)
{
  HlslScalar scalar = HLSL_FORM_SCALAR (form);

  if (scalar == HLSL_FLOAT16 && !c->unit->options->enable_16bit_types)
    scalar = HLSL_HALF;
  return hlsl_lanes_type (scalar, HLSL_FORM_LANES (form));
}

const HlslType *
check_form_type (Checker        *c,
                 guint16         form,
                 const HlslExpr *object)
{
  const HlslType *type = object != NULL ? object->type : NULL;
  HlslForm kind = form & HLSL_FORM_MASK;

  if (kind == HLSL_FORM_FIXED)
    return find_fixed_type (c, form);
  if (type == NULL)
    return NULL;

  switch (kind)
    {
    case HLSL_FORM_ELEMENT:
      return type->element;
    case HLSL_FORM_GATHERED:
      return hlsl_vector_type (type->element->scalar, 4);
    case HLSL_FORM_SAMPLER:
    case HLSL_FORM_COMPARER:
      return hlsl_object_type (c->unit, hlsl_sampler_object (kind == HLSL_FORM_COMPARER), NULL);
    case HLSL_FORM_POSITION:
      return hlsl_lanes_type (HLSL_FLOAT, hlsl_object_coordinates (type->object));
    case HLSL_FORM_DIRECTION:
      return hlsl_lanes_type (HLSL_FLOAT, hlsl_object_axes (type->object));
    case HLSL_FORM_OFFSET:
      return hlsl_lanes_type (HLSL_INT, hlsl_object_axes (type->object));
    case HLSL_FORM_TEXEL:
      return hlsl_lanes_type (HLSL_INT, hlsl_object_coordinates (type->object) +
                                          !!(type->object->abilities & HLSL_CAN_LOAD_LEVEL));
    default:
      return NULL;
    }
}

/* A cube and a storage image take no offset, and a combined texture has its sampler. */
gboolean
check_form_is_left_out (guint16         form,
                        const HlslExpr *object)
{
  const HlslObject *texture = object != NULL ? object->type->object : NULL;
  HlslForm kind = form & HLSL_FORM_MASK;

  if (texture == NULL)
    return FALSE;
  if (kind == HLSL_FORM_OFFSET)
    return texture->dimension == UMBER_DIMENSION_CUBE || texture->image_flags & UMBER_IMAGE_STORAGE;
  return (kind == HLSL_FORM_SAMPLER || kind == HLSL_FORM_COMPARER) &&
         texture->image_flags & UMBER_IMAGE_COMBINED;
}

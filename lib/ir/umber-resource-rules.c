/* The type rules of the ops on images, and of those that hand data to other stages. */

#include "umber-rule-private.h"

/* Images */

static const guint8 axes_of[] = {
  [UMBER_DIMENSION_1D] = 1, [UMBER_DIMENSION_2D] = 2, [UMBER_DIMENSION_3D] = 3,
  [UMBER_DIMENSION_CUBE] = 3, [UMBER_DIMENSION_BUFFER] = 1, [UMBER_DIMENSION_SUBPASS] = 2,
};

static gboolean
has_flag (const UmberTypeInfo *image,
          UmberImageFlags      flag)
{
  return (image->image_flags & flag) != 0;
}

static gboolean
has_levels (const UmberTypeInfo *image)
{
  return image->dimension <= UMBER_DIMENSION_CUBE &&
         !has_flag (image, UMBER_IMAGE_STORAGE | UMBER_IMAGE_MULTISAMPLED);
}

UmberType
umber_get_sparse_texel (UmberTypeCache *cache,
                        UmberType       texel)
{
  UmberMember members[] = {
    { "residency", UMBER_U32, UMBER_NO_OFFSET },
    { "texel", texel, UMBER_NO_OFFSET },
  };

  return umber_type_cache_get_struct (cache, UMBER_SPARSE_TEXEL, members, 2, FALSE);
}

static void
give_texel (UmberCandidate *it,
            guint           lanes)
{
  it->type = UMBER_VECTOR (info_of (it, 0)->base, lanes);
  if (it->flags & UMBER_FLAG_SPARSE)
    it->type = umber_get_sparse_texel (it->module->types, it->type);
}

static const char *
check_offset (const UmberCandidate *it,
              guint                 operand)
{
  UmberDimension dimension = info_of (it, 0)->dimension;

  REQUIRE (it->operands[operand] == UMBER_NONE ||
           (dimension <= UMBER_DIMENSION_3D && info_of (it, operand)->length == axes_of[dimension]),
           "its offset does not fit the image");
  return NULL;
}

static const char *
check_sampling (const UmberCandidate *it)
{
  const UmberTypeInfo *image = info_of (it, 0);

  REQUIRE (has_levels (image), "such an image cannot be sampled");
  REQUIRE (info_of (it, 2)->length ==
             (guint) axes_of[image->dimension] + has_flag (image, UMBER_IMAGE_ARRAYED),
           "its coordinate does not fit the image");
  REQUIRE (it->operands[3] == UMBER_NONE || image->dimension != UMBER_DIMENSION_3D,
           "a 3D image cannot be compared");
  return check_offset (it, 4);
}

const char *
umber_rule_sample (UmberCandidate *it)
{
  give_texel (it, it->operands[3] != UMBER_NONE ? 1 : 4);
  REQUIRE (it->op != UMBER_OP_SAMPLE_GRAD ||
           info_of (it, 5)->length == axes_of[info_of (it, 0)->dimension],
           "its derivatives do not fit the image");
  return check_sampling (it);
}

const char *
umber_rule_gather (UmberCandidate *it)
{
  UmberDimension dimension = info_of (it, 0)->dimension;

  give_texel (it, 4);
  REQUIRE (dimension == UMBER_DIMENSION_2D || dimension == UMBER_DIMENSION_CUBE,
           "it needs a 2D image or a cube");
  REQUIRE (immediate_of (it, 5) < (it->operands[3] != UMBER_NONE ? 1 : 4),
           "there is no such component");
  return check_sampling (it);
}

/* The image is operand @first, and its coordinate is the next. */
static const char *
check_texel_access (const UmberCandidate *it,
                    guint                 first,
                    guint                 sample,
                    gboolean              is_storage)
{
  const UmberTypeInfo *image = info_of (it, first);
  gboolean has_layer = has_flag (image, UMBER_IMAGE_ARRAYED) &&
                       image->dimension != UMBER_DIMENSION_CUBE;

  REQUIRE (has_flag (image, UMBER_IMAGE_STORAGE) == is_storage,
           is_storage ? "it needs a storage image" : "it cannot take a storage image");
  REQUIRE (info_of (it, first + 1)->length == (guint) axes_of[image->dimension] + has_layer,
           "its coordinate does not fit the image");
  REQUIRE ((it->operands[sample] != UMBER_NONE) == has_flag (image, UMBER_IMAGE_MULTISAMPLED),
           "a multisampled image, and no other, needs a sample");
  return NULL;
}

const char *
umber_rule_fetch (UmberCandidate *it)
{
  const char *fault = check_texel_access (it, 0, 4, FALSE);

  give_texel (it, 4);
  REQUIRE (info_of (it, 0)->dimension != UMBER_DIMENSION_CUBE, "a cube cannot be fetched from");
  REQUIRE ((it->operands[3] != UMBER_NONE) == has_levels (info_of (it, 0)),
           "an image with levels, and no other, needs a level");
  return fault != NULL ? fault : check_offset (it, 2);
}

const char *
umber_rule_image_load (UmberCandidate *it)
{
  give_texel (it, 4);
  return check_texel_access (it, 0, 2, TRUE);
}

const char *
umber_rule_image_store (UmberCandidate *it)
{
  REQUIRE (info_of (it, 3)->base == info_of (it, 0)->base, "its texel does not fit the image");
  return check_texel_access (it, 0, 2, TRUE);
}

const char *
umber_rule_image_atomic (UmberCandidate *it)
{
  const char *fault = check_texel_access (it, 1, 3, TRUE);
  UmberBase base = info_of (it, 1)->base;

  REQUIRE (info_of (it, 4)->base == (base == UMBER_BASE_F32 ? UMBER_BASE_U32 : base),
           "its value does not fit the image");
  return fault != NULL ? fault : check_combiner (it, 5);
}

const char *
umber_rule_image_size (UmberCandidate *it)
{
  const UmberTypeInfo *image = info_of (it, 0);
  guint axes = image->dimension == UMBER_DIMENSION_CUBE ? 2 : axes_of[image->dimension];

  it->type = UMBER_VECTOR (UMBER_BASE_U32, axes + has_flag (image, UMBER_IMAGE_ARRAYED));
  REQUIRE (image->dimension != UMBER_DIMENSION_SUBPASS, "a subpass input has no size");
  REQUIRE ((it->operands[1] != UMBER_NONE) == has_levels (image),
           "an image with levels, and no other, needs a level");
  return NULL;
}

const char *
umber_rule_sampler_of (UmberCandidate *it)
{
  it->type = umber_type_cache_get_sampler (it->module->types);
  REQUIRE (info_of (it, 0)->image_flags & UMBER_IMAGE_COMBINED, "its image must be a combined one");
  return NULL;
}

/* Meshes and rays */

static gboolean
is_variable_in (const UmberCandidate *it,
                guint                 operand,
                UmberMode             mode)
{
  return umber_op_of (it->module, it->operands[operand]) == UMBER_OP_VARIABLE &&
         info_of (it, operand)->mode == mode;
}

const char *
umber_rule_launch_meshes (UmberCandidate *it)
{
  REQUIRE (it->operands[3] == UMBER_NONE || is_variable_in (it, 3, UMBER_MODE_TASK_PAYLOAD),
           "its payload must be a task-payload variable");
  return NULL;
}

const char *
umber_rule_trace_ray (UmberCandidate *it)
{
  REQUIRE (is_variable_in (it, 10, UMBER_MODE_RAY_PAYLOAD) ||
             is_variable_in (it, 10, UMBER_MODE_INCOMING_RAY_PAYLOAD),
           "its payload must be a ray-payload variable");
  return NULL;
}

const char *
umber_rule_call_shader (UmberCandidate *it)
{
  REQUIRE (is_variable_in (it, 1, UMBER_MODE_CALLABLE_DATA) ||
             is_variable_in (it, 1, UMBER_MODE_INCOMING_CALLABLE_DATA),
           "its data must be a callable-data variable");
  return NULL;
}

const char *
umber_rule_query (UmberCandidate *it)
{
  REQUIRE (pointee_of (it, 0)->kind == UMBER_KIND_RAY_QUERY, "it needs a pointer to a ray query");
  return NULL;
}

const char *
umber_rule_query_get (UmberCandidate *it)
{
  switch ((UmberRayProperty) immediate_of (it, 1))
    {
    case UMBER_RAY_PROPERTY_TMIN:
    case UMBER_RAY_PROPERTY_T:
      it->type = UMBER_F32;
      break;
    case UMBER_RAY_PROPERTY_BARYCENTRICS:
      it->type = UMBER_VECTOR (UMBER_BASE_F32, 2);
      break;
    case UMBER_RAY_PROPERTY_WORLD_ORIGIN:
    case UMBER_RAY_PROPERTY_WORLD_DIRECTION:
    case UMBER_RAY_PROPERTY_OBJECT_ORIGIN:
    case UMBER_RAY_PROPERTY_OBJECT_DIRECTION:
      it->type = UMBER_VECTOR (UMBER_BASE_F32, 3);
      break;
    case UMBER_RAY_PROPERTY_OBJECT_TO_WORLD:
    case UMBER_RAY_PROPERTY_WORLD_TO_OBJECT:
      it->type = UMBER_NUMERIC (UMBER_BASE_F32, 4, 3);
      break;
    case UMBER_RAY_PROPERTY_FRONT_FACE:
    case UMBER_RAY_PROPERTY_BOX_IS_OPAQUE:
      it->type = UMBER_BOOL;
      break;
    default:
      it->type = UMBER_U32;
    }
  return umber_rule_query (it);
}

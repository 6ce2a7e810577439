/* The built-in templates of resources, patches, ray queries and buffer pointers. */

#include "checker.h"
#include "intrinsics/intrinsic.h"

static const HlslType *
check_object_template (Checker          *c,
                       const HlslObject *object,
                       const AstExpr    *name)
{
  gboolean is_image = object->kind == HLSL_OBJECT_IMAGE;
  guint n_arguments = check_count_arguments (name);
  Qualified element = { hlsl_vector_type (HLSL_FLOAT, 4) };
  const char *wanted = NULL;
  gint64 samples;
  HlslType *type;

  /* A multisampled texture may say how many samples it has, which Vulkan does not need. */
  if (n_arguments > (object->image_flags & UMBER_IMAGE_MULTISAMPLED ? 2 : 1))
    return check_bad_type (c, name->span, "'%s' has too many template arguments", object->name);
  if (n_arguments == 0 && (!is_image || object->abilities & HLSL_CAN_WRITE))
    return check_bad_type (c, name->span, "'%s' needs the type of what it holds, as in %s<float4>",
                 object->name, object->name);

  if (n_arguments > 0)
    element = check_qualified_argument (c, name->arguments);
  if (!check_is_storable (c, element.type, name->span))
    return &hlsl_error_type;

  if (is_image)
    wanted = element.type->kind > HLSL_TYPE_VECTOR ? "a scalar or a vector" : NULL;
  else if (object->kind == HLSL_OBJECT_CONSTANTS && element.type->kind != HLSL_TYPE_STRUCT)
    wanted = "a struct";
  else if (element.type->holds_object)
    wanted = "data, and no resource";
  if (wanted != NULL)
    return check_bad_type (c, name->span, "'%s' holds %s, not '%s'", object->name, wanted,
                 check_name_of (c, element.type));

  type = hlsl_object_type (c->unit, object, element.type);
  if (n_arguments == 2 &&
      check_integer_constant (c, name->arguments->next, "the number of samples", &samples))
    type->length = (guint32) samples;
  type->is_row_major = hlsl_type_innermost (element.type)->kind == HLSL_TYPE_MATRIX &&
                       check_majorness (c, element.modifiers) & HLSL_MODIFIER_ROW_MAJOR;
  return type;
}

static const HlslType *
check_patch (Checker          *c,
             const HlslObject *object,
             const AstExpr    *name)
{
  const HlslType *array;
  HlslType *patch;

  if (check_count_arguments (name) != 2)
    return check_bad_type (c, name->span, "'%s' needs the type and the number of its points",
                           object->name);

  array = check_lengths (c, check_type_argument (c, name->arguments), name->arguments->next);
  if (array->kind == HLSL_TYPE_ERROR)
    return array;
  if (array->length > HLSL_MAX_PATCH_POINTS)
    return check_bad_type (c, name->span, "a patch has at most %d points", HLSL_MAX_PATCH_POINTS);

  patch = umber_arena_memdup (c->unit->arena, array, sizeof *array);
  patch->object = object;
  return patch;
}

static const HlslType *
check_query (Checker          *c,
             const HlslObject *object,
             const AstExpr    *name)
{
  HlslType *type = hlsl_object_type (c->unit, object, NULL);
  gint64 flags;

  if (check_count_arguments (name) != 1)
    return check_bad_type (c, name->span,
                           "'RayQuery' takes its flags, as in RayQuery<RAY_FLAG_NONE>");
  if (!check_integer_constant (c, name->arguments, "a ray query's flags", &flags))
    return &hlsl_error_type;
  type->length = (guint32) flags;
  return type;
}

HlslExpr *
check_new_queries (Checker        *c,
                   const HlslType *type,
                   HlslSpan        span)
{
  HlslExpr *node = check_new_expression (c, HLSL_EXPR_INTRINSIC, type, span, NULL, 0);

  node->intrinsic = &hlsl_query_constructor;
  node->is_constant = FALSE;
  return node;
}

/* To the rest of the checker it is an enum class of 64 bits: plain data, which converts to nothing
 * by itself. Such types are told apart by their addresses. */
const HlslType *
check_pointer_type (Checker        *c,
                    const HlslType *pointee,
                    guint32         alignment)
{
  HlslMadeObjects *made = &c->made;
  HlslType *type;

  for (guint i = 0; i < made->n_pointers; i++)
    if (made->pointers[i]->length == alignment &&
        hlsl_type_equal (made->pointers[i]->element, pointee))
      return made->pointers[i];

  type = umber_arena_memdup (c->unit->arena, hlsl_scalar_type (HLSL_UINT64), sizeof *type);
  type->object = hlsl_pointer_object ();
  type->element = pointee;
  type->length = alignment;
  type->record = hlsl_new (c->unit, HlslRecord,
                           umber_arena_printf (c->unit->arena, "vk::BufferPointer<%.100s%s%.0u>",
                                               check_name_of (c, pointee), alignment ? ", " : "",
                                               alignment),
                           check_new_scope (c), .is_complete = TRUE, .is_scoped = TRUE);
  umber_arena_append (c->unit->arena, made->pointers, made->n_pointers, type);
  return type;
}

guint32
check_alignment (Checker  *c,
                 HlslExpr *value)
{
  UmberValue constant = hlsl_evaluate (c->evaluator,
                                       check_convert (c, value, hlsl_scalar_type (HLSL_INT64)));
  gint64 bytes = constant != UMBER_NONE ? umber_constant_get_int (c->unit->module, constant) : 0;

  if (bytes > 0 && bytes <= G_MAXINT32 && (bytes & (bytes - 1)) == 0)
    return (guint32) bytes;
  if (!is_error (value))
    hlsl_error (c->unit, value->span, "an alignment must be a constant power of two");
  return 0;
}

/* The pointee may be a struct that is not defined yet, as in a linked list. */
static const HlslType *
check_pointer (Checker       *c,
               const AstExpr *name)
{
  guint n_arguments = check_count_arguments (name);
  const HlslType *pointee;

  if (n_arguments < 1 || n_arguments > 2)
    return check_bad_type (c, name->span, "'%s' takes a type, and perhaps an alignment",
                           name->name->text);
  pointee = check_type_argument (c, name->arguments);
  if (pointee->kind != HLSL_TYPE_STRUCT && !check_is_storable (c, pointee, name->span))
    return &hlsl_error_type;
  return check_pointer_type (c, pointee,
                             n_arguments == 2
                               ? check_alignment (c, check_expression (c, name->arguments->next))
                               : 0);
}

const HlslType *
check_object_type (Checker          *c,
                   const HlslObject *object,
                   const AstExpr    *name)
{
  switch (object->kind)
    {
    case HLSL_OBJECT_SAMPLER:
    case HLSL_OBJECT_BYTES:
    case HLSL_OBJECT_SCENE:
      return hlsl_object_type (c->unit, object, NULL);
    case HLSL_OBJECT_RAY_QUERY:
      return check_query (c, object, name);
    case HLSL_OBJECT_POINTER:
      return check_pointer (c, name);
    case HLSL_OBJECT_INPUT_PATCH:
    case HLSL_OBJECT_OUTPUT_PATCH:
      return check_patch (c, object, name);
    default:
      return check_object_template (c, object, name);
    }
}

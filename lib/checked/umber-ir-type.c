/* A type's object holds those of its parts from the start, so it never reads the cache again. */

#include "umber-ir-private.h"

#include "umber-enum-types.h"

/**
 * UmberIrType:
 *
 * A type of one module, from its [class@Umber.TypeCache] or from a value. Equal types are the same
 * object. A type never changes, and any thread may read it at any time.
 *
 * Where there is no type, as for the result of a `store`, there is no object either.
 *
 * Since: 1.0
 */
G_DEFINE_FINAL_TYPE (UmberIrType, umber_ir_type, G_TYPE_OBJECT)

/**
 * UmberIrType:kind:
 *
 * What it is, and so which of the other properties mean anything.
 */
/**
 * UmberIrType:base:
 *
 * The lanes of a scalar, a vector or a matrix, or the texels of an image.
 */
/**
 * UmberIrType:length:
 *
 * The number of lanes, columns, elements or members; 0 for an array whose length is not fixed.
 */
/**
 * UmberIrType:element:
 *
 * A lane, a column, an element, or what a pointer points to.
 */
/**
 * UmberIrType:name:
 *
 * The name of a struct, if it has one.
 */
/**
 * UmberIrType:size:
 *
 * In bytes, if it is laid out.
 */
/**
 * UmberIrType:stride:
 *
 * The bytes from one element of a laid-out array to the next.
 */
/**
 * UmberIrType:block:
 *
 * Whether it is a struct that is the whole of a buffer.
 */
/**
 * UmberIrType:mode:
 *
 * Where a pointer points.
 */
/**
 * UmberIrType:dimension:
 *
 * The shape of an image.
 */
/**
 * UmberIrType:image-flags:
 *
 * The sort of an image.
 */
/**
 * UmberIrType:format:
 *
 * The format that an image states.
 */
enum
{
  PROP_KIND = 1,
  PROP_BASE,
  PROP_LENGTH,
  PROP_ELEMENT,
  PROP_NAME,
  PROP_SIZE,
  PROP_STRIDE,
  PROP_BLOCK,
  PROP_MODE,
  PROP_DIMENSION,
  PROP_IMAGE_FLAGS,
  PROP_FORMAT,
  N_PROPS
};

static void
umber_ir_type_finalize (GObject *object)
{
  UmberIrType *self = UMBER_IR_TYPE (object);

  g_clear_object (&self->element);
  g_clear_pointer (&self->members, g_ptr_array_unref);

  umber_ir_handle_finalize (object);
}

static void
umber_ir_type_get_property (GObject    *object,
                            guint       id,
                            GValue     *value,
                            GParamSpec *pspec)
{
  UmberIrType *self = UMBER_IR_TYPE (object);
  const UmberTypeInfo *info = self->info;
  const guint numbers[N_PROPS] = {
    [PROP_KIND] = info->kind, [PROP_BASE] = info->base, [PROP_LENGTH] = info->length,
    [PROP_SIZE] = info->size, [PROP_STRIDE] = info->stride, [PROP_MODE] = info->mode,
    [PROP_DIMENSION] = info->dimension, [PROP_FORMAT] = info->format,
  };

  if (id == PROP_ELEMENT)
    g_value_set_object (value, info->kind == UMBER_KIND_SCALAR ? self : self->element);
  else if (id == PROP_NAME)
    g_value_take_string (value, info->name != NULL ? g_utf8_make_valid (info->name, -1) : NULL);
  else if (id == PROP_BLOCK)
    g_value_set_boolean (value, (info->traits & UMBER_TRAIT_BLOCK) != 0);
  else if (id == PROP_IMAGE_FLAGS)
    g_value_set_flags (value, info->image_flags);
  else if (G_VALUE_HOLDS_ENUM (value))
    g_value_set_enum (value, (int) numbers[id]);
  else
    g_value_set_uint (value, numbers[id]);
}

static void
umber_ir_type_class_init (UmberIrTypeClass *klass)
{
  const GParamFlags flags = G_PARAM_READABLE | G_PARAM_STATIC_STRINGS;
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GParamSpec *properties[N_PROPS] = {
    [PROP_KIND] = g_param_spec_enum ("kind", NULL, NULL, UMBER_TYPE_TYPE_KIND, 0, flags),
    [PROP_BASE] = g_param_spec_enum ("base", NULL, NULL, UMBER_TYPE_BASE, 0, flags),
    [PROP_LENGTH] = g_param_spec_uint ("length", NULL, NULL, 0, G_MAXUINT, 0, flags),
    [PROP_ELEMENT] = g_param_spec_object ("element", NULL, NULL, UMBER_TYPE_IR_TYPE, flags),
    [PROP_NAME] = g_param_spec_string ("name", NULL, NULL, NULL, flags),
    [PROP_SIZE] = g_param_spec_uint ("size", NULL, NULL, 0, G_MAXUINT, 0, flags),
    [PROP_STRIDE] = g_param_spec_uint ("stride", NULL, NULL, 0, G_MAXUINT, 0, flags),
    [PROP_BLOCK] = g_param_spec_boolean ("block", NULL, NULL, FALSE, flags),
    [PROP_MODE] = g_param_spec_enum ("mode", NULL, NULL, UMBER_TYPE_MODE, 0, flags),
    [PROP_DIMENSION] = g_param_spec_enum ("dimension", NULL, NULL, UMBER_TYPE_DIMENSION, 0, flags),
    [PROP_IMAGE_FLAGS] = g_param_spec_flags ("image-flags", NULL, NULL, UMBER_TYPE_IMAGE_FLAGS, 0,
                                             flags),
    [PROP_FORMAT] = g_param_spec_enum ("format", NULL, NULL, UMBER_TYPE_FORMAT, 0, flags),
  };

  object_class->finalize = umber_ir_type_finalize;
  object_class->get_property = umber_ir_type_get_property;
  for (guint id = 1; id < N_PROPS; id++)
    g_object_class_install_property (object_class, id, properties[id]);
}

static void
umber_ir_type_init (UmberIrType *self)
{
  self->info = &umber_shared_types[UMBER_NONE];
}

UmberIrType *
umber_ir_wrap_type (UmberTypeCache *cache,
                    UmberType       type)
{
  UmberIrType *self = umber_ir_wrap (UMBER_TYPE_IR_TYPE, cache, type);
  const UmberTypeInfo *info = umber_type_info (cache, type);

  if (self == NULL || self->info == info)
    return self;

  self->info = info;
  if (info->kind == UMBER_KIND_STRUCT)
    {
      self->members = g_ptr_array_new_full (info->length, g_object_unref);
      for (guint i = 0; i < info->length; i++)
        g_ptr_array_add (self->members, umber_ir_wrap_type (cache, info->members[i].type));
    }
  else if (info->kind != UMBER_KIND_SCALAR)
    self->element = umber_ir_wrap_type (cache, info->element);
  return self;
}

static const UmberMember *
find_member (UmberIrType *self,
             guint        index)
{
  g_return_val_if_fail (UMBER_IS_IR_TYPE (self), NULL);

  return self->members != NULL && index < self->members->len ? &self->info->members[index] : NULL;
}

/**
 * umber_ir_type_get_member:
 * @self: a type
 * @index: from 0
 *
 * Returns: (transfer none) (nullable): the type of a struct's member, if there is such a member
 * Since: 1.0
 */
UmberIrType *
umber_ir_type_get_member (UmberIrType *self,
                          guint        index)
{
  return find_member (self, index) != NULL ? self->members->pdata[index] : NULL;
}

/**
 * umber_ir_type_get_member_name:
 * @self: a type
 * @index: from 0
 *
 * Returns: (nullable): the name of a struct's member, if it has one
 * Since: 1.0
 */
const char *
umber_ir_type_get_member_name (UmberIrType *self,
                               guint        index)
{
  const UmberMember *member = find_member (self, index);

  return member != NULL ? member->name : NULL;
}

/**
 * umber_ir_type_get_member_layout:
 * @self: a type
 * @index: from 0
 * @offset: (out): in bytes
 * @matrix_stride: (out): the bytes between the columns of a matrix, or else 0
 * @row_major: (out): whether that stride is between rows instead
 *
 * Returns: whether there is such a member, and it is laid out
 * Since: 1.0
 */
gboolean
umber_ir_type_get_member_layout (UmberIrType *self,
                                 guint        index,
                                 guint       *offset,
                                 guint       *matrix_stride,
                                 gboolean    *row_major)
{
  const UmberMember *member = find_member (self, index);
  gboolean is_laid_out = member != NULL && member->offset != UMBER_NO_OFFSET;

  *offset = is_laid_out ? member->offset : 0;
  *matrix_stride = is_laid_out ? member->matrix_stride : 0;
  *row_major = is_laid_out && member->row_major;
  return is_laid_out;
}

static void
append_nick (GString *text,
             GType    type,
             int      number)
{
  g_autoptr (GEnumClass) klass = g_type_class_ref (type);

  g_string_append (text, g_enum_get_value (klass, number)->value_nick);
}

static void
append_type (GString     *text,
             UmberIrType *self)
{
  const UmberTypeInfo *info = self != NULL ? self->info : &umber_shared_types[UMBER_NONE];
  UmberIrType *element = self != NULL ? self->element : NULL;

  switch (info->kind)
    {
    case UMBER_KIND_SCALAR:
      append_nick (text, UMBER_TYPE_BASE, info->base);
      break;

    case UMBER_KIND_VECTOR:
    case UMBER_KIND_MATRIX:
      append_type (text, element);
      g_string_append_printf (text, "x%u", info->length);
      break;

    case UMBER_KIND_ARRAY:
      g_string_append (text, "array<");
      append_type (text, element);
      g_string_append_printf (text, info->length > 0 ? ", %u>" : ">", info->length);
      break;

    case UMBER_KIND_STRUCT:
      g_string_append_printf (text, "$%s", info->name != NULL ? info->name : "");
      break;

    case UMBER_KIND_POINTER:
      g_string_append (text, "ptr<");
      append_nick (text, UMBER_TYPE_MODE, info->mode);
      g_string_append (text, ", ");
      append_type (text, element);
      g_string_append_c (text, '>');
      break;

    case UMBER_KIND_IMAGE:
      g_string_append (text, "image<");
      append_nick (text, UMBER_TYPE_DIMENSION, info->dimension);
      g_string_append (text, ", ");
      append_nick (text, UMBER_TYPE_BASE, info->base);
      g_string_append_c (text, '>');
      break;

    default:
      append_nick (text, UMBER_TYPE_TYPE_KIND, info->kind);
    }
}

/**
 * umber_ir_type_to_string:
 * @self: a type
 *
 * Spells the type much as the text form does: `f32x4`, `array<u32, 8>`, `ptr<uniform, $Scene>`.
 * Layouts, and the flags and format of an image, are left out.
 *
 * Returns: (transfer full): the text
 * Since: 1.0
 */
char *
umber_ir_type_to_string (UmberIrType *self)
{
  g_autoptr (GString) text = g_string_new (NULL);

  g_return_val_if_fail (self == NULL || UMBER_IS_IR_TYPE (self), NULL);

  append_type (text, self);
  return g_utf8_make_valid (text->str, -1);
}

char *
umber_ir_spell_type (UmberTypeCache *cache,
                     UmberType       type)
{
  g_autoptr (UmberIrType) self = umber_ir_wrap_type (cache, type);

  return umber_ir_type_to_string (self);
}

/* Follows derefs to places, and loads and stores those in whatever form they have. */

#include "writer.h"

/* Of all the loads and stores that go part by part, since each of them is one instruction. */
#define MAX_PARTS 262144

static const char lane_names[][2] = { "x", "y", "z", "w" };

static gboolean
is_raw (GlslPlace place)
{
  return place.form == GLSL_PLACE_WORDS || place.form == GLSL_PLACE_QUADS;
}

/* Words */

/* Moves from an array, a matrix or a vector to its first part, and gives the bytes to the next. */
static guint32
enter_raw (GlslWriter *w,
           GlslPlace  *place)
{
  const UmberTypeInfo *info = glsl_info (w, place->type);
  guint32 lane = info->bits / 8, stride = place->lane_stride ?: lane;

  place->type = info->element;
  place->lane_stride = 0;
  if (info->kind != UMBER_KIND_MATRIX)
    return info->kind == UMBER_KIND_ARRAY ? info->stride : stride;

  place->lane_stride = place->row_major ? place->matrix_stride : 0;
  return place->row_major ? lane : place->matrix_stride;
}

static const char *
scale (GlslWriter *w,
       GlslExpr    expr,
       guint32     factor)
{
  if (factor == 1)
    return glsl_within (w, expr, GLSL_SUM);
  return glsl_join (w, glsl_within (w, expr, GLSL_PRODUCT), " * ", glsl_number (w, factor), "u");
}

static GlslPlace
index_raw (GlslWriter *w,
           GlslPlace   place,
           UmberValue  index)
{
  guint32 stride = enter_raw (w, &place);
  guint32 unit = place.form == GLSL_PLACE_QUADS && stride % 16 == 0 && place.unit != 4 ? 16 : 4;
  GlslExpr term = glsl_cast (w, glsl_take_pinned (w, index), glsl_type_of (w, index), UMBER_BASE_U32);
  const char *before = NULL;

  if (place.index != NULL)
    before = glsl_join (w, scale (w, (GlslExpr) { place.index, GLSL_SUM }, place.unit / unit), " + ");

  place.index = glsl_join (w, before, scale (w, term, stride / unit));
  place.unit = unit;
  return place;
}

static const char *
spell_offset (GlslWriter *w,
              GlslPlace   place,
              guint32     unit)
{
  const char *constant = glsl_number (w, place.offset / unit);

  if (place.index == NULL)
    return constant;
  return place.offset >= unit ? glsl_join (w, place.index, " + ", constant, "u") : place.index;
}

/* The uint at the start of a place that has no declaration of its own. */
const char *
glsl_word (GlslWriter *w,
           GlslPlace   place)
{
  const char *word;

  if (place.form == GLSL_PLACE_WORDS)
    return glsl_join (w, place.text, ".words[", spell_offset (w, place, 4), "]");
  if (place.unit != 4)
    return glsl_join (w, place.text, ".words[", spell_offset (w, place, 16), "].",
                      lane_names[place.offset / 4 % 4]);

  word = glsl_join (w, "(", spell_offset (w, place, 4), ")");
  return glsl_join (w, place.text, ".words[", word, " / 4u][", word, " % 4u]");
}

static GlslPlace
next_word (GlslPlace place)
{
  place.offset += 4;
  return place;
}

static GlslExpr
load_raw_scalar (GlslWriter *w,
                 GlslPlace   place)
{
  GlslExpr words = glsl_primary (glsl_word (w, place));
  const UmberTypeInfo *info = glsl_info (w, place.type);

  glsl_type (w, place.type);
  if (info->bits != 64)
    return glsl_from_bits (w, words, UMBER_U32, place.type);

  words = glsl_call (w, "uvec2", words.text, glsl_word (w, next_word (place)));
  if (info->base == UMBER_BASE_F64)
    return glsl_call (w, "packDouble2x32", words.text);
  return glsl_cast (w, glsl_call (w, "packUint2x32", words.text), UMBER_SCALAR (UMBER_BASE_U64),
                    info->base);
}

static void
store_raw_scalar (GlslWriter *w,
                  GlslPlace   place,
                  GlslExpr    value)
{
  const UmberTypeInfo *info = glsl_info (w, place.type);
  UmberType pair = UMBER_VECTOR (UMBER_BASE_U32, 2);

  if (info->bits != 64)
    {
      glsl_assign (w, glsl_word (w, place), glsl_from_bits (w, value, place.type, UMBER_U32));
      return;
    }

  value = info->base == UMBER_BASE_F64
            ? glsl_call (w, "unpackDouble2x32", value.text)
            : glsl_call (w, "unpackUint2x32", glsl_cast (w, value, place.type, UMBER_BASE_U64).text);
  value = glsl_pin (w, value, pair);
  glsl_assign (w, glsl_word (w, place), glsl_part (w, value, pair, 0));
  glsl_assign (w, glsl_word (w, next_word (place)), glsl_part (w, value, pair, 1));
}

/* Steps */

static GlslPlace
subscript (GlslWriter *w,
           GlslPlace   place,
           const char *index)
{
  place.text = glsl_join (w, place.text, "[", index, "]", place.suffix);
  place.suffix = NULL;
  return place;
}

/* Only a struct of a block, or an array of a built-in, can differ from its values' type. */
static GlslPlace
narrow (GlslWriter *w,
        GlslPlace   place,
        UmberType   type)
{
  place.type = type;
  if (place.packing)
    place.form = glsl_form (w, type, place.packing);
  else if (glsl_info (w, type)->kind != UMBER_KIND_ARRAY || !place.stored)
    place.form = GLSL_PLACE_WHOLE;

  return place;
}

GlslPlace
glsl_place_part (GlslWriter *w,
                 GlslPlace   place,
                 guint       index)
{
  UmberType whole = place.type;
  const UmberTypeInfo *info = glsl_info (w, whole);

  if (is_raw (place) && info->kind == UMBER_KIND_STRUCT)
    {
      place.type = info->members[index].type;
      place.offset += info->members[index].offset;
      place.matrix_stride = info->members[index].matrix_stride;
      place.row_major = info->members[index].row_major;
      return place;
    }

  if (is_raw (place))
    {
      guint32 stride = enter_raw (w, &place);

      place.offset += index * stride;
      return place;
    }

  if (place.form == GLSL_PLACE_SPLIT)
    place.text = glsl_join (w, place.text, "_",
                            info->kind == UMBER_KIND_VECTOR ? lane_names[index] : glsl_number (w, index));
  else if (info->kind == UMBER_KIND_ARRAY)
    place = subscript (w, place, glsl_number (w, index));
  else
    place.text = glsl_part (w, glsl_primary (place.text), whole, index).text;

  place = narrow (w, place, glsl_part_type (info, index));
  if (place.packing && info->kind == UMBER_KIND_STRUCT)
    place.form = glsl_member_form (w, whole, place.packing, index);
  return place;
}

static gboolean
is_invocation_id (GlslWriter *w,
                  UmberValue  index)
{
  guint32 builtin;

  while (glsl_op (w, index) == UMBER_OP_BITCAST)
    index = glsl_operand (w, index, 0);

  return glsl_op (w, index) == UMBER_OP_LOAD
         && glsl_get (w, glsl_operand (w, index, 0), UMBER_ATTRIBUTE_BUILTIN, &builtin)
         && builtin == UMBER_BUILTIN_INVOCATION_ID;
}

/* GLSL has rules for indices into outputs. Returns the text to use, if it must be a certain one. */
static const char *
check_output_index (GlslWriter *w,
                    UmberValue  deref,
                    gboolean    is_target)
{
  UmberValue variable = glsl_operand (w, deref, 0), index = glsl_operand (w, deref, 1);

  if (glsl_op (w, variable) != UMBER_OP_VARIABLE
      || umber_deref_get_mode (w->module, variable) != UMBER_MODE_OUTPUT)
    return NULL;

  if (w->stage == UMBER_STAGE_FRAGMENT && glsl_op (w, index) != UMBER_OP_CONSTANT
      && glsl_info (w, umber_deref_get_pointee (w->module, variable))->kind == UMBER_KIND_ARRAY)
    glsl_require (w, GLSL_DESKTOP, "a computed index into a fragment's outputs");
  if (!is_target || !glsl_is_arrayed (w, variable))
    return NULL;

  if (!is_invocation_id (w, index))
    glsl_require (w, GLSL_NEVER, "a store to a control point that may be another invocation's");
  return "gl_InvocationID";
}

static GlslPlace
follow_index (GlslWriter *w,
              GlslPlace   place,
              UmberValue  deref,
              gboolean    is_target)
{
  UmberValue index = glsl_operand (w, deref, 1);
  const UmberTypeInfo *info = glsl_info (w, place.type);
  const char *text = check_output_index (w, deref, is_target);

  /* A constant out of range is an error in GLSL, where in the IR it is only undefined to reach it. */
  if (text == NULL && glsl_op (w, index) == UMBER_OP_CONSTANT)
    return glsl_place_part (w, place, MIN (umber_constant_get_bits (w->module, index),
                                           info->length > 0 ? info->length - 1 : G_MAXINT32));
  if (is_raw (place))
    return index_raw (w, place, index);

  if (text != NULL)
    glsl_take (w, index);
  else
    text = glsl_index (w, index, place.form == GLSL_PLACE_SPLIT
                                   || (place.form == GLSL_PLACE_PARTS && !place.packing)
                                   || (place.packing && glsl_form (w, place.type, place.packing)));

  if (place.form == GLSL_PLACE_SPLIT && is_target)
    {
      place.form = GLSL_PLACE_LANE;
      place.index = text;
      return place;
    }

  if (place.form == GLSL_PLACE_SPLIT)
    place.text = glsl_load (w, place).text;
  return narrow (w, subscript (w, place, text), info->element);
}

GlslPlace
glsl_place (GlslWriter *w,
            UmberValue  deref,
            gboolean    is_target)
{
  UmberOp op = glsl_op (w, deref);
  UmberType type = umber_deref_get_pointee (w->module, deref);
  const UmberTypeInfo *info = glsl_info (w, type);
  GlslPlace place = { 0 };

  if (op == UMBER_OP_VARIABLE
      || (op == UMBER_OP_DEREF_ARRAY && info->kind == UMBER_KIND_STRUCT && (info->traits & UMBER_TRAIT_BLOCK)))
    {
      place = glsl_variable (w, umber_deref_get_root (w->module, deref))->place;
      if (op != UMBER_OP_VARIABLE)
        place.text = glsl_join (w, place.text, glsl_subscript (w, deref, UMBER_NONE));
    }
  else if (op == UMBER_OP_DEREF_MEMBER || op == UMBER_OP_DEREF_ARRAY)
    {
      place = glsl_place (w, glsl_operand (w, deref, 0), is_target);
      return op == UMBER_OP_DEREF_ARRAY
               ? follow_index (w, place, deref, is_target)
               : glsl_place_part (w, place, umber_value_get_immediate (w->module, deref, 1));
    }
  else
    {
      glsl_require (w, GLSL_NEVER, umber_deref_get_mode (w->module, deref) == UMBER_MODE_DEVICE_ADDRESS
                                     ? "memory at a device address" : "a cast of a pointer");
    }

  if (place.text == NULL || place.type != type)
    {
      if (!w->refused)
        glsl_require (w, GLSL_NEVER, "a load or a store of a whole array of buffers");
      return (GlslPlace) { GLSL_PLACE_WHOLE, "refused", type };
    }

  return place;
}

/* Loads and stores */

static gboolean
take_apart (GlslWriter *w,
            GlslPlace   place)
{
  const UmberTypeInfo *info = glsl_info (w, place.type);

  if (info->kind == UMBER_KIND_SCALAR)
    return TRUE;

  if (MAX (info->components, info->length) > MAX_PARTS - w->n_parts_moved)
    {
      glsl_refuse (w, "what has another layout in GLSL is moved part by part, and that passes the "
                      "limit of %d parts", MAX_PARTS);
      return FALSE;
    }

  w->n_parts_moved += info->length;
  return TRUE;
}

GlslExpr
glsl_load (GlslWriter *w,
           GlslPlace   place)
{
  const UmberTypeInfo *info = glsl_info (w, place.type);
  const char **parts;

  if (place.form == GLSL_PLACE_WHOLE && place.stored)
    return glsl_cast (w, glsl_primary (place.text),
                      UMBER_VECTOR (glsl_info (w, place.stored)->base, info->length), info->base);
  if (place.form == GLSL_PLACE_WHOLE || !take_apart (w, place))
    return glsl_primary (place.text);
  if (info->kind == UMBER_KIND_SCALAR)
    return load_raw_scalar (w, place);
  if (info->length == 0)
    return glsl_undefined (w, info->bare);

  parts = umber_arena_new0 (w->arena, const char *, info->length);
  for (guint i = 0; i < info->length; i++)
    parts[i] = glsl_load (w, glsl_place_part (w, place, i)).text;

  return glsl_call_with (w, glsl_type (w, info->bare), parts, info->length);
}

static void
store_lane (GlslWriter *w,
            GlslPlace   place,
            GlslExpr    value)
{
  const UmberTypeInfo *info = glsl_info (w, place.type);

  value = glsl_pin (w, value, info->element);
  place.form = GLSL_PLACE_SPLIT;
  for (guint i = 0; i < info->length; i++)
    glsl_line (w, "if (int(", place.index, ") == ", glsl_number (w, i), ") ",
               glsl_place_part (w, place, i).text, " = ", value.text, ";");
}

void
glsl_store (GlslWriter *w,
            GlslPlace   place,
            GlslExpr    value)
{
  const UmberTypeInfo *info = glsl_info (w, place.type);

  if (place.form == GLSL_PLACE_WHOLE)
    {
      glsl_assign (w, place.text,
                   place.stored ? glsl_cast (w, value, place.type, glsl_info (w, place.stored)->base)
                                : value);
    }
  else if (place.form == GLSL_PLACE_LANE)
    {
      store_lane (w, place, value);
    }
  else if (info->kind == UMBER_KIND_SCALAR)
    {
      store_raw_scalar (w, place, value);
    }
  else if (take_apart (w, place))
    {
      value = glsl_pin (w, value, info->bare);
      for (guint i = 0; i < info->length; i++)
        glsl_store (w, glsl_place_part (w, place, i), glsl_part (w, value, info->bare, i));
    }
}

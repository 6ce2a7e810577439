/* Writes what builds, takes apart and chooses between values. */

#include "writer.h"

static GlslExpr
write_construct (GlslWriter            *w,
                 const GlslInstruction *in)
{
  const char *type = glsl_type (w, in->type);
  GlslExpr lane;

  if (in->n_operands == 0)
    return glsl_call (w, type, "0");
  if (!glsl_is_splat (w, in->value))
    return glsl_apply (w, type, in);

  lane = glsl_take (w, in->operands[0]);
  return glsl_related (w, glsl_call (w, type, lane.text), GLSL_SPLAT_OF, lane);
}

static GlslExpr
write_extract (GlslWriter            *w,
               const GlslInstruction *in)
{
  return glsl_part (w, glsl_take (w, in->operands[0]), glsl_type_of (w, in->operands[0]),
                    umber_value_get_immediate (w->module, in->value, 1));
}

/* A constant out of range is an error in GLSL, where in the IR it only gives what is undefined. */
static const char *
spell_lane (GlslWriter *w,
            UmberValue  vector,
            UmberValue  lane)
{
  if (glsl_op (w, lane) != UMBER_OP_CONSTANT)
    return glsl_index (w, lane, FALSE);
  return glsl_number (w, MIN (umber_constant_get_bits (w->module, lane),
                              glsl_info_of (w, vector)->length - 1));
}

static GlslExpr
write_extract_lane (GlslWriter            *w,
                    const GlslInstruction *in)
{
  const char *vector = glsl_within (w, glsl_take (w, in->operands[0]), GLSL_PRIMARY);
  const char *lane = spell_lane (w, in->operands[0], in->operands[1]);

  return glsl_primary (glsl_join (w, vector, "[", lane, "]"));
}

/* Changes a copy of the whole, or the whole itself if nothing needs that afterwards. */
static GlslExpr
write_insert (GlslWriter            *w,
              const GlslInstruction *in)
{
  UmberValue whole = in->operands[0];
  GlslLocal *local = glsl_find_dead_local (w, whole, in->value, w->values[in->value].position);
  GlslExpr part = glsl_take (w, in->operands[1]);
  const char *lane = NULL;

  if (in->op == UMBER_OP_INSERT_LANE)
    lane = spell_lane (w, whole, in->operands[2]);

  if (local != NULL)
    glsl_settle_all (w);
  else
    local = glsl_declare (w, in->type, umber_value_get_name (w->module, in->value),
                          glsl_op (w, whole) == UMBER_OP_UNDEFINED ? NULL : glsl_text (w, whole));

  glsl_assign (w, lane != NULL ? glsl_join (w, local->name, "[", lane, "]")
                               : glsl_part (w, glsl_simple (local->name), in->type,
                                            umber_value_get_immediate (w->module, in->value, 2)).text,
               part);
  glsl_hold (w, in->value, local);
  return GLSL_NOTHING;
}

static GlslExpr
swizzle (GlslWriter *w,
         GlslExpr    vector,
         const char *lanes)
{
  return (GlslExpr) { glsl_join (w, glsl_within (w, vector, GLSL_PRIMARY), ".", lanes), GLSL_PRIMARY,
                      vector.is_simple };
}

/* Each run of lanes from one source is a swizzle. */
static GlslExpr
write_shuffle (GlslWriter            *w,
               const GlslInstruction *in)
{
  guint n_first = glsl_info_of (w, in->operands[0])->length;
  gboolean has_one_source = in->operands[0] == in->operands[1];
  struct { guint source; char lanes[5]; } runs[4] = { 0 };
  guint n_runs = 0, n_uses[2] = { 0 };
  GlslExpr sources[2], part = GLSL_NOTHING;
  const char *texts[4];

  for (guint i = 2; i < in->n_operands; i++)
    {
      guint lane = umber_value_get_immediate (w->module, in->value, i);
      guint source = lane >= n_first && !has_one_source;

      if (n_runs == 0 || runs[n_runs - 1].source != source)
        {
          runs[n_runs++].source = source;
          n_uses[source]++;
        }
      *strchr (runs[n_runs - 1].lanes, '\0') = "xyzw"[lane >= n_first ? lane - n_first : lane];
    }

  for (guint i = 0; i < (has_one_source ? 1 : 2); i++)
    sources[i] = n_uses[i] > 1 ? glsl_take_pinned (w, in->operands[i])
                               : glsl_take (w, in->operands[i]);

  for (guint i = 0; i < n_runs; i++)
    {
      guint length = glsl_info_of (w, in->operands[runs[i].source])->length;
      gboolean is_whole = strlen (runs[i].lanes) == length && g_str_has_prefix ("xyzw", runs[i].lanes);

      part = is_whole ? sources[runs[i].source] : swizzle (w, sources[runs[i].source], runs[i].lanes);
      texts[i] = part.text;
    }

  return n_runs == 1 ? part : glsl_call_with (w, glsl_type (w, in->type), texts, n_runs);
}

static gboolean
is_one (GlslWriter *w,
        UmberValue  value)
{
  UmberValue lane = umber_constant_get_splat (w->module, value);

  if (lane && (glsl_info_of (w, lane)->traits & UMBER_TRAIT_FLOAT))
    return umber_constant_get_float (w->module, lane) == 1;
  return lane && umber_constant_get_bits (w->module, lane) == 1;
}

static GlslExpr
select_lanes (GlslWriter            *w,
              const GlslInstruction *in)
{
  const char *texts[3];

  if (!(glsl_info (w, in->type)->traits & UMBER_TRAIT_FLOAT) && !glsl_has (w, GLSL_INTEGER_MIX))
    return glsl_apply (w, glsl_helper (w, GLSL_HELPER_SELECT, in->type), in);

  for (guint i = 0; i < 3; i++)
    texts[2 - i] = glsl_text (w, in->operands[i]);
  return glsl_call_with (w, "mix", texts, 3);
}

/* ES need not have ?: for arrays, nor for structs that hold them. */
static GlslExpr
select_aggregate (GlslWriter            *w,
                  const GlslInstruction *in)
{
  const char *condition = glsl_text (w, in->operands[0]);
  GlslExpr chosen = glsl_take_for_branch (w, in->operands[1]);
  GlslLocal *local = glsl_declare (w, in->type, umber_value_get_name (w->module, in->value),
                                   glsl_text (w, in->operands[2]));

  glsl_line (w, "if (", condition, ") {");
  glsl_assign (w, local->name, chosen);
  glsl_line (w, "}");
  glsl_hold (w, in->value, local);
  return GLSL_NOTHING;
}

static GlslExpr
write_select (GlslWriter            *w,
              const GlslInstruction *in)
{
  const UmberTypeInfo *info = glsl_info (w, in->type);
  const UmberTypeInfo *chooser = glsl_info_of (w, in->operands[0]);
  const char *condition, *a, *b;

  if (info->kind == chooser->kind && is_one (w, in->operands[1]) && glsl_is_zero (w, in->operands[2]))
    return glsl_cast (w, glsl_take (w, in->operands[0]), glsl_type_of (w, in->operands[0]), info->base);
  if (chooser->kind == UMBER_KIND_VECTOR)
    return select_lanes (w, in);
  if (info->kind > UMBER_KIND_MATRIX)
    return select_aggregate (w, in);

  condition = glsl_within (w, glsl_take (w, in->operands[0]), GLSL_OR);
  a = glsl_within (w, glsl_take_for_branch (w, in->operands[1]), GLSL_OR);
  b = glsl_within (w, glsl_take_for_branch (w, in->operands[2]), GLSL_CONDITIONAL);
  return (GlslExpr) { glsl_join (w, condition, " ? ", a, " : ", b), GLSL_CONDITIONAL };
}

static GlslExpr
write_operand (GlslWriter            *w,
               const GlslInstruction *in)
{
  return glsl_take (w, in->operands[0]);
}

GlslEmitter
glsl_find_composite (UmberOp op)
{
  switch (op)
    {
    case UMBER_OP_CONSTRUCT:
      return write_construct;
    case UMBER_OP_EXTRACT:
      return write_extract;
    case UMBER_OP_EXTRACT_LANE:
      return write_extract_lane;
    case UMBER_OP_INSERT:
    case UMBER_OP_INSERT_LANE:
      return write_insert;
    case UMBER_OP_SHUFFLE:
      return write_shuffle;
    case UMBER_OP_SELECT:
      return write_select;
    case UMBER_OP_NON_UNIFORM:
      return write_operand;
    default:
      return NULL;
    }
}

/* The ops across a vector's lanes, in terms of scalars. */

#include "arithmetic.h"

Parts
parts_of_value (Rewriter   *self,
                UmberValue  value)
{
  Parts parts = { { value }, describe_value (self, value)->length };

  for (guint i = 0; parts.length > 1 && i < parts.length; i++)
    parts.items[i] = umber_build_extract (self->builder, value, i);
  return parts;
}

UmberValue
parts_join (Rewriter    *self,
            UmberType    type,
            const Parts *parts)
{
  if (parts->length == 1)
    return parts->items[0];
  return umber_build_construct (self->builder, type, parts->items, parts->length);
}

static Parts
single (UmberValue scalar)
{
  return (Parts) { { scalar }, 1 };
}

static UmberValue
number_like (Rewriter   *self,
             UmberValue  model,
             double      number)
{
  return umber_constant_from_float (self->module, umber_value_get_type (self->module, model), number);
}

/* A single lane of @b goes with each of @a. */
static Parts
combine (Rewriter *self,
         UmberOp   op,
         Parts     a,
         Parts     b)
{
  for (guint i = 0; i < a.length; i++)
    a.items[i] = rewriter_binary (self, op, a.items[i], b.items[b.length > 1 ? i : 0]);
  return a;
}

static UmberValue
reduce (Rewriter *self,
        UmberOp   op,
        Parts     a)
{
  UmberValue total = UMBER_NONE;

  for (guint i = 0; i < a.length; i++)
    total = rewriter_accumulate (self, op, total, a.items[i]);
  return total;
}

static UmberValue
dot (Rewriter *self,
     Parts     a,
     Parts     b)
{
  return reduce (self, UMBER_OP_FADD, combine (self, UMBER_OP_FMUL, a, b));
}

static UmberValue
length (Rewriter *self,
        Parts     a)
{
  if (a.length == 1)
    return rewriter_unary (self, UMBER_OP_FABS, a.items[0]);
  return rewriter_unary (self, UMBER_OP_SQRT, dot (self, a, a));
}

/* A division for each lane is slower, and closer. */
static Parts
normalize (Rewriter *self,
           Parts     a)
{
  if (a.length == 1 || self->flags & UMBER_FLAG_PRECISE)
    return combine (self, UMBER_OP_FDIV, a, single (length (self, a)));
  return combine (self, UMBER_OP_FMUL, a,
                  single (rewriter_unary (self, UMBER_OP_RSQRT, dot (self, a, a))));
}

static Parts
cross (Rewriter *self,
       Parts     a,
       Parts     b)
{
  Parts product = { .length = 3 };

  for (guint i = 0; i < 3; i++)
    {
      guint next = (i + 1) % 3, last = (i + 2) % 3;
      UmberValue forth = rewriter_binary (self, UMBER_OP_FMUL, a.items[next], b.items[last]);
      UmberValue back = rewriter_binary (self, UMBER_OP_FMUL, a.items[last], b.items[next]);

      product.items[i] = rewriter_binary (self, UMBER_OP_FSUB, forth, back);
    }
  return product;
}

/* I - 2 (N · I) N */
static Parts
reflect (Rewriter *self,
         Parts     incident,
         Parts     normal)
{
  UmberValue cosine = dot (self, normal, incident);
  UmberValue twice = rewriter_binary (self, UMBER_OP_FADD, cosine, cosine);

  return combine (self, UMBER_OP_FSUB, incident, combine (self, UMBER_OP_FMUL, normal, single (twice)));
}

/* With k = 1 - eta² (1 - (N · I)²): zero if k < 0, or else eta I - (eta (N · I) + √k) N */
static Parts
refract (Rewriter   *self,
         Parts       incident,
         Parts       normal,
         UmberValue  eta)
{
  UmberValue zero = number_like (self, eta, 0), one = number_like (self, eta, 1);
  UmberValue cosine = dot (self, normal, incident);
  UmberValue k, root, bend, is_reflected;
  Parts ray;

  k = rewriter_binary (self, UMBER_OP_FSUB, one, rewriter_binary (self, UMBER_OP_FMUL, cosine, cosine));
  k = rewriter_binary (self, UMBER_OP_FMUL, rewriter_binary (self, UMBER_OP_FMUL, eta, eta), k);
  k = rewriter_binary (self, UMBER_OP_FSUB, one, k);
  root = rewriter_unary (self, UMBER_OP_SQRT, k);
  bend = rewriter_binary (self, UMBER_OP_FMUL, eta, cosine);
  bend = rewriter_binary (self, UMBER_OP_FADD, bend, root);

  ray = combine (self, UMBER_OP_FMUL, incident, single (eta));
  ray = combine (self, UMBER_OP_FSUB, ray, combine (self, UMBER_OP_FMUL, normal, single (bend)));

  is_reflected = umber_build_flt (self->builder, k, zero);
  for (guint i = 0; i < ray.length; i++)
    ray.items[i] = umber_build_select (self->builder, is_reflected, zero, ray.items[i]);
  return ray;
}

static UmberValue
extract_lane (Rewriter   *self,
              Parts       vector,
              UmberValue  lane)
{
  UmberValue chosen = vector.items[0];

  for (guint i = 1; i < vector.length; i++)
    chosen = umber_build_select (self->builder, rewriter_index_equals (self, lane, i),
                                 vector.items[i], chosen);
  return chosen;
}

static Parts
insert_lane (Rewriter   *self,
             Parts       vector,
             UmberValue  value,
             UmberValue  lane)
{
  for (guint i = 0; i < vector.length; i++)
    vector.items[i] = umber_build_select (self->builder, rewriter_index_equals (self, lane, i), value,
                                          vector.items[i]);
  return vector;
}

static Parts
shuffle (Rewriter         *self,
         Parts             a,
         Parts             b,
         const UmberValue *picks,
         guint             n_picks)
{
  Parts picked = { .length = n_picks };

  for (guint i = 0; i < n_picks; i++)
    {
      guint64 pick = umber_constant_get_bits (self->module, picks[i]);

      picked.items[i] = pick < a.length ? a.items[pick] : b.items[pick - a.length];
    }
  return picked;
}

Parts
vector_op_expand (Rewriter         *self,
                  UmberOp           op,
                  const UmberValue *operands,
                  guint             n_operands)
{
  Parts a = parts_of_value (self, operands[0]);
  Parts b = n_operands > 1 ? parts_of_value (self, operands[1]) : a;

  switch (op)
    {
    case UMBER_OP_INSERT:
    case UMBER_OP_INSERT_LANE:
      return insert_lane (self, a, operands[1], operands[2]);
    case UMBER_OP_EXTRACT_LANE:
      return single (extract_lane (self, a, operands[1]));
    case UMBER_OP_SHUFFLE:
      return shuffle (self, a, b, operands + 2, n_operands - 2);
    case UMBER_OP_ANY:
      return single (reduce (self, UMBER_OP_OR, a));
    case UMBER_OP_ALL:
      return single (reduce (self, UMBER_OP_AND, a));
    case UMBER_OP_VECTOR_TIMES_SCALAR:
      return combine (self, UMBER_OP_FMUL, a, b);
    case UMBER_OP_DOT:
      return single (dot (self, a, b));
    case UMBER_OP_CROSS:
      return cross (self, a, b);
    case UMBER_OP_LENGTH:
      return single (length (self, a));
    case UMBER_OP_DISTANCE:
      return single (length (self, combine (self, UMBER_OP_FSUB, a, b)));
    case UMBER_OP_NORMALIZE:
      return normalize (self, a);
    case UMBER_OP_REFLECT:
      return reflect (self, a, b);
    default:
      return refract (self, a, b, operands[2]);
    }
}

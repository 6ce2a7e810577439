/* The ops that see a value's bits as lanes of another width. */

#include "steps.h"

/* Cuts the bits of @source, whose lanes are @from bits wide, into @n_lanes of @to bits. */
static void
regroup (Cell       *result,
         guint       n_lanes,
         guint       to,
         const Cell *source,
         guint       from)
{
  guint piece = MIN (from, to);

  fill_cells (result, n_lanes, (Cell) { 0 });
  for (guint position = 0; position < n_lanes * to; position += piece)
    {
      const Cell *in = &source[position / from];
      Cell *out = &result[position / to];

      out->bits |= (in->bits >> position % from & G_MAXUINT64 >> (64 - piece)) << position % to;
      if (in->certainty != DEFINED)
        out->certainty = UNDEFINED;
    }
}

void
run_bitcast (Lane       *lane,
             const Node *node)
{
  regroup (result_of (lane, node), node->shape->length, node->shape->info->bits,
           operand_of (lane, node, 0), operand_type (node, 0)->bits);
}

void
run_pack_half (Lane       *lane,
               const Node *node)
{
  Cell halves[2];

  for (guint i = 0; i < 2; i++)
    halves[i] = convert (UMBER_OP_FLOAT_TO_FLOAT, UMBER_BASE_F16, UMBER_BASE_F32,
                         operand_of (lane, node, 0)[i]);
  regroup (result_of (lane, node), 1, 32, halves, 16);
}

void
run_unpack_half (Lane       *lane,
                 const Node *node)
{
  Cell halves[2];

  regroup (halves, 2, 16, operand_of (lane, node, 0), 32);
  for (guint i = 0; i < 2; i++)
    result_of (lane, node)[i] =
      convert (UMBER_OP_FLOAT_TO_FLOAT, UMBER_BASE_F32, UMBER_BASE_F16, halves[i]);
}

static UmberBase
get_field_base (guint    n_fields,
                gboolean is_signed)
{
  return (n_fields == 2 ? UMBER_BASE_U16 : UMBER_BASE_U8) - is_signed;
}

/* The field that stands for 1, as a double. */
static Cell
get_unit (guint    n_fields,
          gboolean is_signed)
{
  return number (UMBER_BASE_F64, (n_fields == 2 ? 0xffff : 0xff) >> is_signed);
}

void
run_pack_fractions (Lane       *lane,
                    const Node *node)
{
  const UmberBase wide = UMBER_BASE_F64;
  gboolean is_signed = node->op == UMBER_OP_PACK_SNORM;
  guint n_fields = operand_type (node, 0)->length;
  Cell fields[4] = { { 0 } };

  for (guint i = 0; i < n_fields; i++)
    {
      Cell x = convert (UMBER_OP_FLOAT_TO_FLOAT, wide, UMBER_BASE_F32, operand_of (lane, node, 0)[i]);

      x = calculate (UMBER_OP_NMAX, wide, x, number (wide, -is_signed));
      x = calculate (UMBER_OP_NMIN, wide, x, number (wide, 1));
      x = calculate (UMBER_OP_FMUL, wide, x, get_unit (n_fields, is_signed));
      x = convert (UMBER_OP_ROUND_EVEN, wide, wide, x);
      fields[i] = convert (UMBER_OP_FLOAT_TO_SINT, UMBER_BASE_I32, wide, x);
    }
  regroup (result_of (lane, node), 1, 32, fields, n_fields == 2 ? 16 : 8);
}

void
run_unpack_fractions (Lane       *lane,
                      const Node *node)
{
  const UmberBase wide = UMBER_BASE_F64;
  gboolean is_signed = node->op == UMBER_OP_UNPACK_SNORM;
  guint n_fields = node->shape->length;
  Cell *fields = result_of (lane, node);

  regroup (fields, n_fields, n_fields == 2 ? 16 : 8, operand_of (lane, node, 0), 32);
  for (guint i = 0; i < n_fields; i++)
    {
      Cell x = convert (is_signed ? UMBER_OP_SINT_TO_FLOAT : UMBER_OP_UINT_TO_FLOAT, wide,
                        get_field_base (n_fields, is_signed), fields[i]);

      x = calculate (UMBER_OP_FDIV, wide, x, get_unit (n_fields, is_signed));
      x = calculate (UMBER_OP_NMAX, wide, x, number (wide, -1));
      fields[i] = convert (UMBER_OP_FLOAT_TO_FLOAT, UMBER_BASE_F32, wide, x);
    }
}

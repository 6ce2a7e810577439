/* The format's tables, and what both sides derive in place of storing it. */

#include "format.h"

#define OP(name) UMBER_OP_##name

const guint16 binary_ranked_ops[N_RANKED_OPS] = {
  OP (LOAD), OP (STORE), OP (EXTRACT), OP (DEREF_MEMBER),

  OP (VARIABLE), OP (DEREF_ARRAY), OP (CONSTRUCT), OP (SHUFFLE), OP (FMUL), OP (FADD), OP (EXIT),
  OP (VECTOR_TIMES_SCALAR),

  OP (FSUB), OP (FDIV), OP (IF), OP (RETURN), OP (FUNCTION), OP (ENTRY_POINT), OP_WITH_EXTRAS,
  OP (VECTOR_TIMES_MATRIX), OP (MATRIX_TIMES_VECTOR), OP (NORMALIZE), OP (DOT), OP (IADD),
  OP (CALL), OP (BITCAST), OP (FNEG), OP (INSERT),

  OP (MATRIX_TIMES_MATRIX), OP (NMAX), OP (NMIN), OP (NCLAMP), OP (FLT), OP (FLE), OP (FEQ),
  OP (SELECT), OP (SAMPLE), OP (SAMPLE_LOD), OP (FETCH), OP (LOOP), OP (CONTINUE), OP (REPEAT),
  OP (SLT), OP (ULT), OP (IEQ), OP (IMUL), OP (ISUB), OP (IAND), OP (AND), OP (SINT_TO_FLOAT),
  OP (UINT_TO_FLOAT), OP (POW), OP (MIX), OP (SIN), OP (COS), OP (LENGTH), OP (SQRT),
  OP (REFLECT), OP (FFMA), OP (DEREF_CAST),
};

const guint8 binary_ranked_bases[N_BASES] = {
  UMBER_BASE_F32, UMBER_BASE_I32, UMBER_BASE_U32, UMBER_BASE_BOOL, UMBER_BASE_F16, UMBER_BASE_U64,
  UMBER_BASE_F64, UMBER_BASE_I64, UMBER_BASE_U16, UMBER_BASE_I16, UMBER_BASE_U8, UMBER_BASE_I8,
};

void
binary_checksum (const guint8 *body,
                 gsize         size,
                 guint8       *checksum)
{
  g_autoptr (GChecksum) md5 = g_checksum_new (G_CHECKSUM_MD5);
  guint8 digest[16];

  g_checksum_update (md5, body, (gssize) size);
  g_checksum_get_digest (md5, digest, &(gsize) { sizeof digest });
  memcpy (checksum, digest, BINARY_HEADER_SIZE - BINARY_CHECKSUM_AT);
}

int
binary_count_operands (UmberModule *module,
                       UmberOp      op,
                       UmberValue   first)
{
  const UmberOpInfo *info = umber_op_describe (op);
  guint region = op == UMBER_OP_CONTINUE ? UMBER_REGION_CONTINUING : UMBER_REGION_BODY;
  guint n_carried = 0;

  if (!(info->properties & UMBER_PROPERTY_VARIADIC))
    return (int) info->n_operands;
  if (op != UMBER_OP_CALL && !(info->properties & UMBER_PROPERTY_JUMP))
    return -1;

  if (op == UMBER_OP_EXIT)
    umber_construct_get_results (module, first, &n_carried);
  else if (region < umber_construct_get_n_regions (module, first))
    umber_region_get_parameters (module, umber_construct_get_region (module, first, region),
                                 &n_carried);
  return 1 + (int) n_carried;
}

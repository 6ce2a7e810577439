/* What the files of intrinsics share: the notation of their rows, and a call as lowering sees it. */

#pragma once

#include "intrinsic.h"
#include "lower/lowerer.h"

#define FIXED(scalar, lanes) (HLSL_FORM_FIXED | (scalar) << 4 | (lanes) << 8)
#define SHAPED(scalar) (HLSL_FORM_SHAPED | (scalar) << 4)
#define OUT(form) ((form) | HLSL_FORM_OUT)
#define NAMED(name) (HLSL_FORM_NAMED | HLSL_NAMED_##name << 4)
#define INOUT(form) (OUT (form) | HLSL_FORM_IN)
#define OPTIONAL(form) ((form) | HLSL_FORM_OPTIONAL)

#define T HLSL_FORM_GENERIC
#define LANE HLSL_FORM_LANE
#define VOID HLSL_FORM_VOID
#define ELEMENT HLSL_FORM_ELEMENT
#define BOOL FIXED (HLSL_BOOL, 1)
#define INT FIXED (HLSL_INT, 1)
#define UINT FIXED (HLSL_UINT, 1)
#define FLOAT FIXED (HLSL_FLOAT, 1)
#define STATUS OPTIONAL (OUT (UINT))

#define PURE HLSL_INTRINSIC_PURE
#define BY_ROW HLSL_INTRINSIC_BY_ROW
#define NO_MATRIX HLSL_INTRINSIC_NO_MATRIX

struct HlslCall
{
  Lowerer *l;
  UmberBuilder *b;
  UmberModule *module;
  const HlslExpr *node;
  const guint16 *detail;

  Place place;     /* a method's object, or an atomic's target */
  UmberValue *arguments; /* by parameter; UMBER_NONE if left out. Lowering sets the outputs. */
  guint n_arguments;
  HlslExpr *const *operands; /* by parameter too, for their types */
};

/* Builds the op that the row gives for the first argument's class. With none, gives that argument.
 */
UmberValue hlsl_lower_by_class (HlslCall *call);

UmberValue hlsl_lower_atomic (HlslCall *call, UmberValue target, UmberValue *arguments);

/* The same, on the bits of floats, which are the arguments after the first. */
UmberValue hlsl_lower_bitwise_atomic (HlslCall *call, UmberValue word);
/* Builds the op that is the row's first detail. */
UmberValue hlsl_lower_op (HlslCall *call);
/* Loads the built-in that is the row's first detail. */
UmberValue hlsl_lower_builtin (HlslCall *call);
/* Whether the argument is known at compile time. If not, that is an error about @what. */
gboolean hlsl_get_constant_argument (HlslCall *call, guint index, const char *what, guint32 *number);

static inline const UmberTypeInfo *
describe (const HlslCall *call,
          UmberValue      value)
{
  return umber_value_describe_type (call->module, value);
}

static inline UmberBase
unsigned_base (guint bits)
{
  return bits == 16 ? UMBER_BASE_U16 : bits == 64 ? UMBER_BASE_U64 : UMBER_BASE_U32;
}

static inline UmberValue
u32 (const HlslCall *call,
     guint32         number)
{
  return umber_constant_u32 (call->module, number);
}

/* A constant of @like's type. */
static inline UmberValue
float_like (const HlslCall *call,
            UmberValue      like,
            double          number)
{
  return umber_constant_from_float (call->module, umber_value_get_type (call->module, like), number);
}

static inline UmberValue
int_like (const HlslCall *call,
          UmberValue      like,
          gint64          number)
{
  return umber_constant_from_int (call->module, umber_value_get_type (call->module, like), number);
}

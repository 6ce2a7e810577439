/* Spells out the atomics that the IR lacks, in its atomics on integers. A float is handled as its
 * bits, so a target needs no more than compare-exchange. */

#include "lowering.h"

typedef struct
{
  const SpvSite *site;
  UmberOp op;
  UmberValue place[3]; /* a pointer; or an image, a coordinate and a sample */
  UmberValue value;
  UmberScope scope;
  UmberOrdering ordering;
  UmberType type; /* of what is in memory */
  UmberType bits; /* the integer that stands for it */
} Atomic;

static guint
list_operands (const Atomic  *self,
               UmberCombiner  combiner,
               UmberValue     value,
               UmberValue     comparand,
               UmberValue     operands[8])
{
  UmberModule *module = self->site->module;
  guint n = 0;

  operands[n++] = umber_constant_u32 (module, combiner);
  for (guint i = 0; i < (self->op == UMBER_OP_ATOMIC ? 1 : 3); i++)
    operands[n++] = self->place[i];
  operands[n++] = value;
  operands[n++] = comparand;
  operands[n++] = umber_constant_u32 (module, self->scope);
  operands[n++] = umber_constant_u32 (module, self->ordering);
  return n;
}

static UmberValue
build_atomic (const Atomic  *self,
              UmberCombiner  combiner,
              UmberValue     value,
              UmberValue     comparand)
{
  UmberValue operands[8];
  guint n_operands = list_operands (self, combiner, value, comparand, operands);

  return umber_build (self->site->b, self->op, UMBER_NONE, 0, operands, n_operands);
}

static UmberValue
reinterpret (const Atomic *self,
             UmberValue    value,
             UmberType     type)
{
  if (umber_value_get_type (self->site->module, value) == type)
    return value;
  return umber_build (self->site->b, UMBER_OP_BITCAST, type, 0, &value, 1);
}

/* Operands */

static gboolean
find_target (Atomic *self)
{
  const SpvSite *site = self->site;
  UmberType type = UMBER_NONE;
  const UmberTypeInfo *info;

  if (!umber_op_check (site->module, UMBER_OP_LOAD, &type, 0, site->operands, 1, NULL))
    return FALSE;

  info = umber_module_describe (site->module, type);
  if (self->op == UMBER_OP_ATOMIC)
    self->place[0] = site->operands[0];
  else if (info->kind == UMBER_KIND_IMAGE)
    {
      self->place[0] = umber_build_load (site->b, site->operands[0]);
      self->place[1] = site->operands[1];
      if (info->image_flags & UMBER_IMAGE_MULTISAMPLED)
        self->place[2] = site->operands[2];
      info = umber_module_describe (site->module, UMBER_VECTOR (info->base, 1));
    }
  else
    return FALSE;

  self->type = self->bits = info->bare;
  if (info->traits & UMBER_TRAIT_FLOAT)
    self->bits = UMBER_VECTOR (info->bits == 64 ? UMBER_BASE_U64 : UMBER_BASE_U32, 1);
  return info->kind == UMBER_KIND_SCALAR && info->bits >= 32;
}

static gboolean
take_apart (Atomic        *self,
            const SpvSite *site)
{
  UmberModule *module = site->module;
  gboolean is_on_texel = site->words[1] == '@';
  const UmberValue *rest = site->operands + (is_on_texel ? 3 : 1);

  *self = (Atomic) {
    site, is_on_texel ? UMBER_OP_IMAGE_ATOMIC : UMBER_OP_ATOMIC,
    .value = rest[site->op == SpvOpAtomicCompareExchange ? 3 : 2],
  };
  return spv_lower_ordering (site, rest, &self->scope, &self->ordering) && find_target (self) &&
         self->type == (site->type ? site->type : umber_value_get_type (module, self->value));
}

static gboolean
is_writable (const Atomic *self)
{
  UmberModule *module = self->site->module;
  UmberValue zero = umber_constant_zero (module, self->bits), operands[8];
  guint n_operands = list_operands (self, UMBER_COMBINER_OR, zero, UMBER_NONE, operands);

  return umber_op_check (module, self->op, &(UmberType) { 0 }, 0, operands, n_operands, NULL) &&
         (self->op != UMBER_OP_ATOMIC || !umber_deref_is_read_only (module, self->place[0]));
}

/* Instructions */

/* A load changes no bit. What is read-only takes no atomic, but may be written by another name. */
static UmberValue
load (const SpvSite *site)
{
  UmberValue value;
  Atomic self;

  if (!take_apart (&self, site))
    return UMBER_NONE;

  if (is_writable (&self))
    {
      value = umber_constant_zero (site->module, self.bits);
      value = build_atomic (&self, UMBER_COMBINER_OR, value, UMBER_NONE);
      return reinterpret (&self, value, self.type);
    }
  if (self.op != UMBER_OP_ATOMIC)
    return UMBER_NONE;

  value = umber_build (site->b, UMBER_OP_LOAD, UMBER_NONE, UMBER_FLAG_VOLATILE, self.place, 1);
  if (self.ordering & UMBER_ORDERING_ACQUIRE)
    umber_build_barrier (site->b, UMBER_SCOPE_INVOCATION, self.scope, self.ordering);
  return value;
}

static UmberValue
exchange (const SpvSite *site)
{
  UmberValue bits;
  Atomic self;

  if (!take_apart (&self, site) || !is_writable (&self))
    return UMBER_NONE;

  bits = reinterpret (&self, self.value, self.bits);
  bits = build_atomic (&self, UMBER_COMBINER_EXCHANGE, bits, UMBER_NONE);
  return site->type ? reinterpret (&self, bits, self.type) : bits;
}

/* The IR has these, but not in Vulkan's memory model. */
static UmberValue
update (const SpvSite *site)
{
  UmberValue comparand = UMBER_NONE;
  Atomic self;

  if (!take_apart (&self, site) || !is_writable (&self))
    return UMBER_NONE;

  if (site->op == SpvOpAtomicCompareExchange)
    comparand = site->operands[site->n_operands - 1];
  else if (site->op == SpvOpAtomicISub)
    self.value = umber_build_ineg (site->b, self.value);
  else if (self.value == UMBER_NONE)
    self.value = umber_constant_from_int (site->module, self.type,
                                          site->op == SpvOpAtomicIIncrement ? 1 : -1);
  return build_atomic (&self, spv_get_atomic (site->op)->combiner, self.value, comparand);
}

static UmberValue
combine (const Atomic *self,
         UmberValue    old)
{
  const SpvSite *site = self->site;
  const UmberTypeInfo *info = umber_module_describe (site->module, self->type);
  UmberType type = self->type;
  UmberValue operands[2];
  UmberOp op;

  switch (site->op)
    {
    case SpvOpAtomicFAddEXT:
      op = UMBER_OP_FADD;
      break;
    case SpvOpAtomicFMinEXT:
    case SpvOpAtomicFMaxEXT:
      op = site->op == SpvOpAtomicFMinEXT ? UMBER_OP_NMIN : UMBER_OP_NMAX;
      break;
    case SpvOpAtomicSMin:
    case SpvOpAtomicSMax:
      op = site->op == SpvOpAtomicSMin ? UMBER_OP_SMIN : UMBER_OP_SMAX;
      type = UMBER_VECTOR (spv_base_with_sign (info, TRUE), 1);
      break;
    default:
      op = site->op == SpvOpAtomicUMin ? UMBER_OP_UMIN : UMBER_OP_UMAX;
      type = UMBER_VECTOR (spv_base_with_sign (info, FALSE), 1);
    }

  operands[0] = reinterpret (self, old, type);
  operands[1] = reinterpret (self, self->value, type);
  return umber_build (site->b, op, UMBER_NONE,
                      info->traits & UMBER_TRAIT_FLOAT ? UMBER_FLAG_PRECISE : 0, operands, 2);
}

/* Guesses what is there, at first zero, until it was right. Comparing bits lets a NaN end the loop
 * too. */
static UmberValue
retry (const SpvSite *site)
{
  UmberModule *module = site->module;
  UmberBuilder *b = site->b;
  UmberValue guess, loop, seen, test;
  UmberRegion body, continuing;
  Atomic self;

  if (!take_apart (&self, site) || !is_writable (&self))
    return UMBER_NONE;

  guess = umber_constant_zero (module, self.bits);
  loop = umber_build_loop (b, &guess, 1);
  body = umber_construct_get_region (module, loop, UMBER_REGION_BODY);
  continuing = umber_construct_get_region (module, loop, UMBER_REGION_CONTINUING);
  guess = umber_region_add_parameter (module, body, self.bits);

  umber_builder_enter (b, body);
  seen = build_atomic (&self, UMBER_COMBINER_COMPARE_EXCHANGE,
                       reinterpret (&self, combine (&self, guess), self.bits), guess);
  test = umber_build_if (b, umber_build_ieq (b, seen, guess));
  umber_builder_enter (b, umber_construct_get_region (module, test, UMBER_REGION_THEN));
  umber_build_exit (b, loop, &seen, 1);
  umber_builder_enter (b, umber_construct_get_region (module, test, UMBER_REGION_ELSE));
  umber_build_exit (b, test, NULL, 0);
  umber_builder_leave (b);
  umber_build_continue (b, loop, &seen, 1);

  umber_builder_enter (b, continuing);
  guess = umber_region_add_parameter (module, continuing, self.bits);
  umber_build_repeat (b, loop, &guess, 1);
  umber_builder_leave (b);
  return reinterpret (&self, umber_construct_add_result (module, loop, self.bits), self.type);
}

static UmberValue
bound (const SpvSite *site)
{
  gboolean is_signed = umber_module_describe (site->module, site->type)->traits & UMBER_TRAIT_SIGNED;

  return spv_get_atomic (site->op)->sign == (is_signed ? 's' : 'u') ? update (site) : retry (site);
}

/* Each is on memory or on a texel. A minimum or a maximum may be in the other signedness. */
#define ATOMICS(First, Last, result, words, value, expand)                               \
  { SpvOpAtomic##First, SpvOpAtomic##Last, " % % %" words, result ".cc" value, expand }, \
  { SpvOpAtomic##First, SpvOpAtomic##Last, " @ % %" words, result ".Ikcc" value, expand }

const SpvLowering spv_atomic_lowerings[] = {
  ATOMICS (Load, Load, "N", "", "", load),
  ATOMICS (Store, Store, "-", " %", "N", exchange),
  ATOMICS (Exchange, Exchange, "N", " %", "r", exchange),
  ATOMICS (CompareExchange, CompareExchange, "k", " % % %", "crr", update),
  ATOMICS (IIncrement, IDecrement, "k", "", "", update),
  ATOMICS (IAdd, ISub, "k", " %", "r", update),
  ATOMICS (SMin, UMax, "k", " %", "r", bound),
  ATOMICS (And, Xor, "k", " %", "r", update),
  ATOMICS (FMinEXT, FMaxEXT, "F", " %", "r", retry),
  ATOMICS (FAddEXT, FAddEXT, "F", " %", "r", retry),
  { 0 },
};

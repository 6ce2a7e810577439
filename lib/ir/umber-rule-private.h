/* What the type rules share. A rule returns what is wrong with an instruction, or NULL. */

#pragma once

#include "umber-module-private.h"

#define REQUIRE(condition, fault) \
  G_STMT_START                    \
  {                               \
    if (!(condition))             \
      return (fault);             \
  }                               \
  G_STMT_END

static inline const UmberTypeInfo *
describe (const UmberCandidate *it,
          UmberType             type)
{
  return umber_type_info (it->module->types, type);
}

static inline UmberType
type_of (const UmberCandidate *it,
         guint                 operand)
{
  return umber_type_of (it->module, it->operands[operand]);
}

static inline const UmberTypeInfo *
info_of (const UmberCandidate *it,
         guint                 operand)
{
  return describe (it, type_of (it, operand));
}

static inline const UmberTypeInfo *
pointee_of (const UmberCandidate *it,
            guint                 operand)
{
  return describe (it, info_of (it, operand)->element);
}

static inline guint32
immediate_of (const UmberCandidate *it,
              guint                 operand)
{
  return (guint32) it->module->instructions[it->operands[operand]].bits;
}

static inline const char *
check_combiner (const UmberCandidate *it,
                guint                 comparand)
{
  UmberCombiner combiner = immediate_of (it, 0);

  REQUIRE (combiner != UMBER_COMBINER_MUL, "there is no atomic product");
  REQUIRE ((combiner == UMBER_COMBINER_COMPARE_EXCHANGE) == (it->operands[comparand] != UMBER_NONE),
           "compare-exchange, and nothing else, has a comparand");
  return NULL;
}

/* What all atomics on memory ask of their value, which is @operand, and of the comparand after it. */
const char *umber_check_atomic_value (const UmberCandidate *it, guint operand);

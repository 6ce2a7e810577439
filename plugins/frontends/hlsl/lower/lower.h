/* The last phase: from the checked program to IR. Only what the entry point reaches is lowered. */

#pragma once

#include "check/program.h"

gboolean hlsl_lower (HlslUnit *unit, HlslProgram *program);

/* Works out constant expressions for the checker. It lowers them where nothing is kept, and the
 * builder folds them, so there is no second set of arithmetic to keep right. */
typedef struct Lowerer HlslEvaluator;

HlslEvaluator *hlsl_evaluator_new (HlslUnit *unit);
void hlsl_evaluator_free (HlslEvaluator *evaluator);
/* A constant of the module, or UMBER_NONE. */
UmberValue hlsl_evaluate (HlslEvaluator *evaluator, const HlslExpr *expression);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (HlslEvaluator, hlsl_evaluator_free)

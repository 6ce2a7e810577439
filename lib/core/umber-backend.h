/* A target. umber-context.h has the rules that all features share. */

#pragma once

#include "umber-context.h"
#include "umber-ir-type.h"
#include "umber-op.h"

G_BEGIN_DECLS

#define UMBER_TYPE_BACKEND (umber_backend_get_type ())

UMBER_AVAILABLE_IN_1_0
G_DECLARE_INTERFACE (UmberBackend, umber_backend, UMBER, BACKEND, GObject)

/**
 * UmberBackendInterface:
 * @parent: the parent interface
 * @set_up: runs once the options are set, if it is given; an error refuses the pipeline
 * @emit: gives the code for the context's module to umber_context_set_code()
 * @get_lowerings: names the passes that always run before @emit, in order; the list ends with
 *   `NULL`, and lives as long as the back end
 * @accepts_op: whether @emit takes the op; the answer is asked for once, and kept
 * @accepts_type: whether @emit takes the type, whose parts are asked about separately
 * @accepts_stage: whether @emit takes entry points of the stage
 * @accepts_op_name: @accepts_op, for languages other than C
 * @accepts_ir_type: @accepts_type, for languages other than C
 * @accepts_signature: whether @emit takes the op with that result and that operand, which are scalars
 *   or vectors; `lower-to-target` expands what it does not take. Any thread may ask
 *
 * Only @emit is required, and without the others a back end accepts everything.
 *
 * Where a module has an op that is not accepted, the pipeline first runs a pass whose manifest says
 * that it lowers the op, unless a named lowering says so too. Then come the named lowerings. Whatever
 * is still not accepted is refused by name, at its source line, and never reaches @emit.
 *
 * Since: 1.0
 */
struct _UmberBackendInterface
{
  GTypeInterface parent;

  gboolean (*set_up) (UmberBackend *self, GError **error);
  gboolean (*emit) (UmberBackend *self, UmberContext *context, GError **error);
  const char *const *(*get_lowerings) (UmberBackend *self);
  gboolean (*accepts_op) (UmberBackend *self, UmberOp op);
  gboolean (*accepts_type) (UmberBackend *self, UmberModule *module, UmberType type);
  gboolean (*accepts_stage) (UmberBackend *self, UmberStage stage);
  gboolean (*accepts_op_name) (UmberBackend *self, const char *op);
  gboolean (*accepts_ir_type) (UmberBackend *self, UmberIrType *type);
  gboolean (*accepts_signature) (UmberBackend *self, UmberOp op, UmberType result,
                                 UmberType operand);

  /*< private >*/
  gpointer padding[16];
};

#ifndef __GI_SCANNER__

/* The types by which a back end is asked about an instruction: that of its result, and that of its
 * first operand that is data. If it has only one of the two, that is both. FALSE for what a back end
 * is never asked about, such as jumps, composites and ops on anything but scalars and vectors. */
UMBER_AVAILABLE_IN_1_0
gboolean umber_value_get_signature (UmberModule *module, UmberValue value, UmberType *result,
                                    UmberType *operand);

/* For lowerings: whether the pipeline's back end takes the op, both types and the signature, by its
 * functions for C. With UMBER_OP_NONE only the types count. TRUE if the target is no back end. */
UMBER_AVAILABLE_IN_1_0
gboolean umber_context_target_accepts (UmberContext *self, UmberOp op, UmberType result,
                                       UmberType operand);

#endif

G_END_DECLS

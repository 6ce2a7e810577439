/* The passes of this plugin. `legalize` is made of the others, and so calls them directly. */

#pragma once

#include <umber-plugin.h>

extern const UmberPassInfo optimize_dead_code_pass;
extern const UmberPassInfo optimize_dead_stores_pass;
extern const UmberPassInfo optimize_dead_variables_pass;
extern const UmberPassInfo optimize_flatten_resource_arrays_pass;
extern const UmberPassInfo optimize_fold_pass;
extern const UmberPassInfo optimize_hoist_invariants_pass;
extern const UmberPassInfo optimize_inline_pass;
extern const UmberPassInfo optimize_legalize_pass;
extern const UmberPassInfo optimize_lower_copies_pass;
extern const UmberPassInfo optimize_lower_exits_pass;
extern const UmberPassInfo optimize_promote_variables_pass;
extern const UmberPassInfo optimize_share_values_pass;
extern const UmberPassInfo optimize_simplify_loops_pass;
extern const UmberPassInfo optimize_simplify_pass;
extern const UmberPassInfo optimize_specialize_pass;
extern const UmberPassInfo optimize_split_variables_pass;
extern const UmberPassInfo optimize_strip_pass;
extern const UmberPassInfo optimize_unroll_pass;

GType optimize_zero_initialize_get_type (void);

/* Aggregates are not taken apart once a module has made so many values. */
#define MAX_VALUES_FOR_SPLITTING 2500000

/* These two touch only the variables whose types have all the @required traits. The first returns
 * FALSE if it left one whole for that limit. */
gboolean split_variables (UmberModule *module, UmberTraits required);
void promote_variables (UmberModule *module, UmberTraits required);

void simplify (UmberModule *module);
void remove_dead_code (UmberModule *module);

/* Unrolls the loops with UMBER_FLAG_UNROLL, and those of @also. */
void unroll_loops (UmberModule *module, const UmberValue *also, guint n_also);
/* Unrolls the loops that take no more instructions that way. */
void unroll_shrinking_loops (UmberModule *module);

/* The walk that every lowering takes: once over the module, in an order in which operands come
 * before their users, and then back over it to drop the scaffolding that nothing came to use. */

#pragma once

#include <umber-plugin.h>

typedef struct
{
  UmberContext *context;
  UmberModule *module;
  UmberBuilder *builder;    /* its cursor is just before the instruction */
  UmberArena *arena;
  UmberValue first_new;     /* values from here on were made by the pass */
  UmberValue instruction;   /* the one that is being visited */
  UmberValueFlags flags;    /* its flags */
  guint n_parts;            /* of aggregates, taken apart so far */
  gboolean has_failed;
} Rewriter;

/* A pass's own state starts with the Rewriter. */
typedef void RewriterVisit (Rewriter *self, UmberValue instruction);

Rewriter rewriter_init (UmberContext *context);

/* Visits the root region's own instructions, and then those in functions, and frees the rewriter.
 * FALSE if it refused. */
gboolean rewriter_run (Rewriter *self, RewriterVisit *visit);

/* Reports why the instruction cannot be lowered, which ends the walk after this visit. */
void rewriter_refuse (Rewriter *self, const char *cause);

/* Whether the parts of a value of @type can be listed, within the budget. If not, it refuses. */
gboolean rewriter_take_apart (Rewriter *self, UmberType type);

/* Gives @heir the name and the attributes of @value, if the pass made it and it has no name yet. */
void rewriter_bequeath (Rewriter *self, UmberValue value, UmberValue heir);
/* Replaces the instruction, and keeps its name. */
void rewriter_replace (Rewriter *self, UmberValue replacement);

/* The receivers of @owner: the parameters of its @region, or its results if that is UMBER_NONE. */
const UmberValue *rewriter_get_receivers (Rewriter *self, UmberValue owner, UmberRegion region,
                                          guint *n_receivers);
UmberValue rewriter_add_receiver (Rewriter *self, UmberValue owner, UmberRegion region,
                                  UmberType type);
void rewriter_prune_receivers (Rewriter *self, UmberValue owner, UmberRegion region);

/* A table with an item for each value that the module had before the pass. */
#define rewriter_new_table(self, Type) umber_arena_new0 ((self)->arena, Type, (self)->first_new)

/* Arithmetic that is `precise` if the instruction is. */
UmberValue rewriter_unary (Rewriter *self, UmberOp op, UmberValue a);
UmberValue rewriter_binary (Rewriter *self, UmberOp op, UmberValue a, UmberValue b);
/* Adds a term to a sum, or to any other run of @op, which starts as UMBER_NONE. */
UmberValue rewriter_accumulate (Rewriter *self, UmberOp op, UmberValue total, UmberValue term);
/* Whether an integer of any type is @number. */
UmberValue rewriter_index_equals (Rewriter *self, UmberValue index, guint number);

static inline const UmberTypeInfo *
describe (const Rewriter *self,
          UmberType       type)
{
  return umber_module_describe (self->module, type);
}

static inline const UmberTypeInfo *
describe_value (const Rewriter *self,
                UmberValue      value)
{
  return umber_value_describe_type (self->module, value);
}

static inline UmberType
get_part_type (const Rewriter *self,
               UmberType       type,
               guint           index)
{
  return umber_type_cache_get_part (umber_module_get_type_cache (self->module), type, index);
}

static inline gboolean
has_property (UmberOp           op,
              UmberOpProperties properties)
{
  return (umber_op_describe (op)->properties & properties) != 0;
}

static inline gboolean
is_in_root (const Rewriter *self,
            UmberValue      value)
{
  return umber_value_get_region (self->module, value) == umber_module_get_root (self->module);
}

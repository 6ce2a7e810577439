/* Small questions about the tree, and small edits of it, that several passes share. */

#pragma once

#include <stdlib.h>

#include "tables.h"

#define FOREACH_FUNCTION(function, module)                            \
  UMBER_FOREACH_IN (function, module, umber_module_get_root (module)) \
  if (umber_value_get_op (module, function) == UMBER_OP_FUNCTION)

static inline gboolean
is_constant (UmberModule *module,
             UmberValue   value)
{
  return umber_value_get_op (module, value) == UMBER_OP_CONSTANT;
}

static inline gboolean
is_undefined (UmberModule *module,
              UmberValue   value)
{
  return umber_value_get_op (module, value) == UMBER_OP_UNDEFINED;
}

static inline gboolean
is_construct_op (UmberOp op)
{
  return op == UMBER_OP_IF || op == UMBER_OP_SWITCH || op == UMBER_OP_LOOP || op == UMBER_OP_SCOPE;
}

static inline gboolean
is_jump_op (UmberOp op)
{
  return op == UMBER_OP_EXIT || op == UMBER_OP_CONTINUE || op == UMBER_OP_REPEAT
         || op == UMBER_OP_FALLTHROUGH;
}

static inline gboolean
is_division_op (UmberOp op)
{
  return op == UMBER_OP_SDIV || op == UMBER_OP_UDIV || op == UMBER_OP_SREM || op == UMBER_OP_UREM
         || op == UMBER_OP_SMOD;
}

/* Whether a target may end the invocation at such an op. */
static inline gboolean
is_stop_op (UmberOp op)
{
  return op == UMBER_OP_DISCARD || op == UMBER_OP_UNREACHABLE || op == UMBER_OP_LAUNCH_MESHES
         || op == UMBER_OP_IGNORE_HIT || op == UMBER_OP_ACCEPT_HIT;
}

static inline gboolean
is_aggregate (const UmberTypeInfo *type)
{
  return type->kind == UMBER_KIND_STRUCT || type->kind == UMBER_KIND_ARRAY;
}

static inline const UmberTypeInfo *
describe_pointee (UmberModule *module,
                  UmberValue   pointer)
{
  return umber_module_describe (module, umber_deref_get_pointee (module, pointer));
}

static inline gboolean
points_to_block (UmberModule *module,
                 UmberValue   pointer)
{
  return (describe_pointee (module, pointer)->traits & UMBER_TRAIT_BLOCK) != 0;
}

/* Whether @value is a function that stays for a linker, which may call it with any pointers. */
static inline gboolean
is_exported (UmberModule *module,
             UmberValue   value)
{
  return umber_value_get_attribute (module, value, UMBER_ATTRIBUTE_EXPORTED, NULL);
}

/* Whether @value is a jump with this op and this target. */
static inline gboolean
is_jump_to (UmberModule *module,
            UmberValue   value,
            UmberOp      op,
            UmberValue   target)
{
  return umber_value_get_op (module, value) == op
         && umber_value_get_operand (module, value, 0) == target;
}

static inline gboolean
is_result_of (UmberModule *module,
              UmberValue   value,
              UmberValue   construct)
{
  return umber_value_get_op (module, value) == UMBER_OP_RESULT
         && umber_value_get_construct (module, value) == construct;
}

/* The construct or the function that holds @value. */
static inline UmberValue
get_owner (UmberModule *module,
           UmberValue   value)
{
  return umber_region_get_owner (module, umber_value_get_region (module, value));
}

/* The region of a function or a scope, or the body of a loop. */
static inline UmberRegion
get_body (UmberModule *module,
          UmberValue   owner)
{
  return umber_construct_get_region (module, owner, UMBER_REGION_BODY);
}

/* Whether what @value stands for is known just before @instruction, given that it is known later. */
static inline gboolean
is_visible_at (UmberModule *module,
               UmberValue   value,
               UmberValue   instruction)
{
  return umber_region_contains (module, umber_value_get_region (module, value),
                                umber_value_get_region (module, instruction));
}

/* For qsort() and bsearch(): the older comes first. */
static inline int
compare_values (gconstpointer a,
                gconstpointer b)
{
  UmberValue first = *(const UmberValue *) a, second = *(const UmberValue *) b;

  return (first > second) - (first < second);
}

/* FALSE if no variable is local or private. It takes no walk. */
gboolean may_have_own_variables (UmberModule *module);

/* Maps a value of the root region to @user in @users, and so all there that it uses, however
 * remotely. Returns those that were not mapped so before. */
ValueList note_used_globals (UmberModule *module, UmberValue global, UmberValue user,
                             ValueMap *users);

/* How many constructs are around @instruction. */
guint get_nesting (UmberModule *module, UmberValue instruction);

/* The region that an if or a switch runs, if its first operand is the constant @selector. */
UmberRegion get_taken_region (UmberModule *module, UmberValue branch, UmberValue selector);
UmberRegion get_next_case (UmberModule *module, UmberRegion region);

/* Whether a deref names one member, or one element that is certain to exist, and which. */
gboolean get_direct_part (UmberModule *module, UmberValue deref, guint *part);

/* Whether @value is loaded from read-only memory, or is a part of what is. If so,
 * build_source() gives a deref from which it can be loaded again. */
gboolean has_read_only_source (UmberModule *module, UmberValue value);
UmberValue build_source (UmberBuilder *builder, UmberValue value);

/* Whether @value may be moved out of a branch or a loop; see speculate.c. */
gboolean may_speculate (UmberModule *module, UmberValue value);

/* Puts the cursor just before @instruction, with its location. */
void place_before (UmberBuilder *builder, UmberValue instruction);

/* The same chain of derefs as @deref, at the cursor, but starting from @root. */
UmberValue build_rerooted (UmberBuilder *builder, UmberValue deref, UmberValue root);
/* A variable beside @variable, with its name, mode and attributes, that holds @type. */
UmberValue build_variable_like (UmberBuilder *builder, UmberValue variable, UmberType type);

/* Moves all that is in @from; or only what comes before its terminator. */
void move_instructions (UmberModule *module, UmberRegion from, UmberRegion to, UmberValue before);
void move_body (UmberModule *module, UmberRegion from, UmberRegion to, UmberValue before);

/* Replaces a region's parameters, or a construct's results, with @values. */
void replace_parameters (UmberModule *module, UmberRegion region, const UmberValue *values);
void replace_results (UmberModule *module, UmberValue construct, const UmberValue *values);

/* An empty scope at the cursor, with results like those of @construct. */
UmberValue build_scope_like (UmberBuilder *builder, UmberValue construct);

/* The scope from build_scope_like() takes over the results of @construct and the exits to it. */
void replace_construct (UmberModule *module, UmberValue construct, UmberValue scope);

static inline const UmberValue *
get_operands (UmberModule *module,
              UmberValue   value)
{
  return umber_value_get_operands (module, value, NULL);
}

/* What a jump gives to its receivers. */
static inline const UmberValue *
get_carried (UmberModule *module,
             UmberValue   jump)
{
  return get_operands (module, jump) + 1;
}

/* Turns each matrix into an array of its columns: in values, and in the memory that only the shader
 * sees. Other memory keeps the types that the application knows, and is reached column by column.
 *
 * A value whose type changes is not replaced but given a twin, so that its users can still see what
 * it was. Each of them then takes the twin. */

#include "arithmetic.h"
#include "passes.h"

typedef struct
{
  Rewriter rewriter;
  UmberValue *twins;     /* by value */
  UmberType *twin_types; /* by type */
  guint n_types;
} Lowering;

/* Types */

static UmberType get_twin_type (Lowering *self, UmberType type);

static gboolean
is_own_memory (UmberMode mode)
{
  return mode == UMBER_MODE_LOCAL || mode == UMBER_MODE_PRIVATE || mode == UMBER_MODE_WORKGROUP;
}

static UmberType
make_twin_type (Lowering  *self,
                UmberType  type)
{
  UmberTypeCache *types = umber_module_get_type_cache (self->rewriter.module);
  const UmberTypeInfo *info = describe (&self->rewriter, type);
  UmberMember *members;

  switch (info->kind)
    {
    case UMBER_KIND_MATRIX:
      return umber_type_cache_get_array (types, info->element, info->length, 0);

    case UMBER_KIND_POINTER:
      if (!is_own_memory (info->mode))
        return type;
      return umber_type_cache_get_pointer (types, info->mode, get_twin_type (self, info->element));

    case UMBER_KIND_ARRAY:
      if (get_twin_type (self, info->element) == info->element)
        return type;
      if (info->length_value != UMBER_NONE || (info->length == 0 && info->traits & UMBER_TRAIT_UNSIZED))
        return umber_type_cache_get_open_array (types, get_twin_type (self, info->element),
                                                info->length_value, info->stride);
      return umber_type_cache_get_array (types, get_twin_type (self, info->element), info->length,
                                         info->stride);

    case UMBER_KIND_STRUCT:
      members = umber_arena_new0 (self->rewriter.arena, UmberMember, info->length);
      for (guint i = 0; i < info->length; i++)
        {
          members[i] = info->members[i];
          members[i].type = get_twin_type (self, members[i].type);
        }
      return umber_type_cache_get_struct (types, info->name, members, info->length,
                                          (info->traits & UMBER_TRAIT_BLOCK) != 0);

    default:
      return type;
    }
}

/* A type without matrices is its own twin, as are all that the pass has made. */
static UmberType
get_twin_type (Lowering  *self,
               UmberType  type)
{
  if (type == UMBER_NONE || type >= self->n_types)
    return type;
  if (self->twin_types[type] == UMBER_NONE)
    self->twin_types[type] = make_twin_type (self, type);
  return self->twin_types[type];
}

static gboolean
type_changes (Lowering  *self,
              UmberType  type)
{
  return get_twin_type (self, type) != type;
}

/* A function's type is only what it returns. */
static gboolean
value_changes (Lowering   *self,
               UmberValue  value)
{
  return umber_value_get_op (self->rewriter.module, value) != UMBER_OP_FUNCTION &&
         type_changes (self, umber_value_get_type (self->rewriter.module, value));
}

/* Values */

/* From a type to its twin, or back: for the ops that take or give a matrix and are not lowered. */
static UmberValue
convert (Rewriter   *self,
         UmberValue  value,
         UmberType   type)
{
  const UmberTypeInfo *info = describe (self, type);
  UmberValue *parts;

  if (umber_value_get_type (self->module, value) == type)
    return value;
  if (info->kind == UMBER_KIND_POINTER)
    rewriter_refuse (self, "it needs a pointer to a matrix");
  if (!rewriter_take_apart (self, type))
    return umber_constant_undefined (self->module, type);

  parts = umber_arena_new0 (self->arena, UmberValue, info->length);
  for (guint i = 0; i < info->length; i++)
    parts[i] = convert (self, umber_build_extract (self->builder, value, i),
                        get_part_type (self, type, i));
  return umber_build_construct (self->builder, type, parts, info->length);
}

static UmberValue *get_twin_operands (Lowering *self, UmberValue value, guint *n_operands);

static UmberValue
get_twin (Lowering   *self,
          UmberValue  value)
{
  UmberModule *module = self->rewriter.module;
  UmberType type = get_twin_type (self, umber_value_get_type (module, value));
  UmberValue *parts;
  guint n_parts;

  if (!value_changes (self, value))
    return value;
  if (self->twins[value] != UMBER_NONE)
    return self->twins[value];

  switch (umber_value_get_op (module, value))
    {
    case UMBER_OP_UNDEFINED:
      return umber_constant_undefined (module, type);

    case UMBER_OP_CONSTANT:
      parts = get_twin_operands (self, value, &n_parts);
      return self->twins[value] = umber_constant_from_parts (module, type, parts, n_parts);

    default:
      return convert (&self->rewriter, value, type);
    }
}

static UmberValue *
get_twin_operands (Lowering   *self,
                   UmberValue  value,
                   guint      *n_operands)
{
  const UmberValue *operands = umber_value_get_operands (self->rewriter.module, value, n_operands);
  UmberValue *twins = umber_arena_new0 (self->rewriter.arena, UmberValue, *n_operands);

  for (guint i = 0; i < *n_operands; i++)
    twins[i] = get_twin (self, operands[i]);
  return twins;
}

static void
succeed (Lowering   *self,
         UmberValue  value,
         UmberValue  heir)
{
  rewriter_bequeath (&self->rewriter, value, heir);
  if (value_changes (self, value))
    {
      self->twins[value] = heir;
      umber_value_remove (self->rewriter.module, value);
    }
  else
    umber_value_replace (self->rewriter.module, value, heir);
}

/* Memory that keeps its matrices */

static gboolean
keeps_matrices (Lowering   *self,
                UmberValue  pointer)
{
  const UmberTypeInfo *info = describe_value (&self->rewriter, pointer);

  return !is_own_memory (info->mode) &&
         type_changes (self, describe (&self->rewriter, info->element)->bare);
}

static UmberValue
load_columns (Lowering   *self,
              UmberValue  pointer)
{
  Rewriter *rewriter = &self->rewriter;
  UmberType bare = describe (rewriter, umber_deref_get_pointee (rewriter->module, pointer))->bare;
  guint n_parts = describe (rewriter, bare)->length;
  UmberValue *parts;

  if (!keeps_matrices (self, pointer))
    return rewriter_unary (rewriter, UMBER_OP_LOAD, pointer);
  if (!rewriter_take_apart (rewriter, bare))
    return umber_constant_undefined (rewriter->module, get_twin_type (self, bare));

  parts = umber_arena_new0 (rewriter->arena, UmberValue, n_parts);
  for (guint i = 0; i < n_parts; i++)
    parts[i] = load_columns (self, umber_build_deref_part (rewriter->builder, pointer, i));
  return umber_build_construct (rewriter->builder, get_twin_type (self, bare), parts, n_parts);
}

static void
store_columns (Lowering   *self,
               UmberValue  pointer,
               UmberValue  value)
{
  Rewriter *rewriter = &self->rewriter;
  UmberType type = umber_deref_get_pointee (rewriter->module, pointer);

  if (!keeps_matrices (self, pointer))
    rewriter_binary (rewriter, UMBER_OP_STORE, pointer, value);
  else if (rewriter_take_apart (rewriter, type))
    for (guint i = 0; i < describe (rewriter, type)->length; i++)
      {
        UmberValue part = umber_build_deref_part (rewriter->builder, pointer, i);

        store_columns (self, part, umber_build_extract (rewriter->builder, value, i));
      }
}

/* Only one side has its matrices still, so the two are in different modes and do not overlap. */
static void
copy_columns (Rewriter   *self,
              UmberValue  target,
              UmberValue  source)
{
  const UmberTypeInfo *to = describe (self, umber_deref_get_pointee (self->module, target));
  const UmberTypeInfo *from = describe (self, umber_deref_get_pointee (self->module, source));

  if (to->bare == from->bare)
    rewriter_binary (self, UMBER_OP_COPY, target, source);
  else if (to->kind == UMBER_KIND_ARRAY && from->kind == UMBER_KIND_ARRAY && to->length > 0)
    {
      target = umber_build_deref_wildcard (self->builder, target);
      copy_columns (self, target, umber_build_deref_wildcard (self->builder, source));
    }
  else if (rewriter_take_apart (self, to->bare))
    for (guint i = 0; i < to->length; i++)
      {
        UmberValue part = umber_build_deref_part (self->builder, target, i);

        copy_columns (self, part, umber_build_deref_part (self->builder, source, i));
      }
}

/* Instructions */

/* Gives @region twins of the parameters of @model, which is itself unless a function is made anew.
 * Without regions, it is about the results of @owner. */
static void
renew_receivers (Lowering    *self,
                 UmberValue   owner,
                 UmberRegion  region,
                 UmberRegion  model)
{
  Rewriter *rewriter = &self->rewriter;
  guint n_receivers;
  const UmberValue *receivers = rewriter_get_receivers (rewriter, owner, model, &n_receivers);
  gboolean any_changes = region != model;

  for (guint i = 0; i < n_receivers; i++)
    any_changes |= value_changes (self, receivers[i]);
  if (!any_changes)
    return;

  for (guint i = 0; i < n_receivers; i++)
    {
      UmberType type = get_twin_type (self, umber_value_get_type (rewriter->module, receivers[i]));

      succeed (self, receivers[i], rewriter_add_receiver (rewriter, owner, region, type));
    }
  rewriter_prune_receivers (rewriter, owner, region);
}

static void
visit_function (Lowering   *self,
                UmberValue  function)
{
  UmberModule *module = self->rewriter.module;
  UmberType type = umber_value_get_type (module, function);
  UmberRegion old_body = umber_construct_get_region (module, function, UMBER_REGION_BODY);
  UmberValue heir = type_changes (self, type)
                      ? umber_build_function (self->rewriter.builder, get_twin_type (self, type))
                      : function;
  UmberRegion body = umber_construct_get_region (module, heir, UMBER_REGION_BODY);

  renew_receivers (self, heir, body, old_body);
  while (body != old_body && umber_region_get_first (module, old_body) != UMBER_NONE)
    umber_value_move (module, umber_region_get_first (module, old_body), body, UMBER_NONE);
  rewriter_replace (&self->rewriter, heir);
}

/* Whether the op does to an array of columns what it does to a matrix. */
static gboolean
takes_twins (UmberOp op)
{
  switch (op)
    {
    case UMBER_OP_VARIABLE:
    case UMBER_OP_RETURN:
    case UMBER_OP_CALL:
    case UMBER_OP_DEREF_CAST:
    case UMBER_OP_LOAD:
    case UMBER_OP_STORE:
    case UMBER_OP_CONSTRUCT:
    case UMBER_OP_EXTRACT:
    case UMBER_OP_INSERT:
    case UMBER_OP_SELECT:
    case UMBER_OP_LOAD_AT_OFFSET:
    case UMBER_OP_STORE_AT_OFFSET:
    case UMBER_OP_ATOMIC_AT_OFFSET:
      return TRUE;
    default:
      return has_property (op, UMBER_PROPERTY_CONSTRUCT | UMBER_PROPERTY_JUMP | UMBER_PROPERTY_DEREF);
    }
}

static void
rewrite (Lowering   *self,
         UmberValue  value,
         UmberOp     op)
{
  Rewriter *rewriter = &self->rewriter;
  UmberModule *module = rewriter->module;
  UmberType type = get_twin_type (self, umber_value_get_type (module, value));
  guint n_operands;
  UmberValue *twins = get_twin_operands (self, value, &n_operands);

  if (is_matrix_op (op))
    {
      Parts parts = matrix_op_expand (rewriter, op, twins);

      succeed (self, value, parts_join (rewriter, type, &parts));
    }
  else if (op == UMBER_OP_LOAD && keeps_matrices (self, twins[0]))
    succeed (self, value, load_columns (self, twins[0]));
  else if (op == UMBER_OP_STORE && keeps_matrices (self, twins[0]))
    {
      store_columns (self, twins[0], twins[1]);
      umber_value_remove (module, value);
    }
  else if (op == UMBER_OP_COPY)
    {
      copy_columns (rewriter, twins[0], twins[1]);
      umber_value_remove (module, value);
    }
  else if (takes_twins (op) && value_changes (self, value))
    succeed (self, value,
             umber_build (rewriter->builder, op, type, rewriter->flags, twins, n_operands));
  else
    {
      for (guint i = 0; !takes_twins (op) && i < n_operands; i++)
        twins[i] = convert (rewriter, twins[i],
                            umber_value_get_type (module, umber_value_get_operand (module, value, i)));
      umber_value_set_operands (module, value, twins, n_operands);
    }
}

static void
visit (Rewriter   *rewriter,
       UmberValue  value)
{
  Lowering *self = (Lowering *) rewriter;
  UmberModule *module = rewriter->module;
  UmberOp op = umber_value_get_op (module, value);
  guint n_operands;
  const UmberValue *operands = umber_value_get_operands (module, value, &n_operands);
  gboolean is_affected = takes_twins (op) && value_changes (self, value);

  if (op == UMBER_OP_FUNCTION)
    visit_function (self, value);
  else if (has_property (op, UMBER_PROPERTY_CONSTRUCT))
    {
      for (guint i = 0; i < umber_construct_get_n_regions (module, value); i++)
        {
          UmberRegion region = umber_construct_get_region (module, value, i);

          renew_receivers (self, value, region, region);
        }
      renew_receivers (self, value, UMBER_NONE, UMBER_NONE);
    }

  /* A variable that keeps its type keeps its initializer. */
  for (guint i = 0; i < n_operands && op != UMBER_OP_VARIABLE; i++)
    is_affected |= value_changes (self, operands[i]);
  if (is_affected)
    rewrite (self, value, op);
}

static gboolean
lower_matrices (UmberContext *context)
{
  Lowering self = { rewriter_init (context) };

  self.n_types = umber_type_cache_get_bound (umber_module_get_type_cache (self.rewriter.module));
  self.twin_types = umber_arena_new0 (self.rewriter.arena, UmberType, self.n_types);
  self.twins = rewriter_new_table (&self.rewriter, UmberValue);
  return rewriter_run (&self.rewriter, visit);
}

const UmberPassInfo lower_matrices_pass = {
  .name = "lower-matrices",
  .run = lower_matrices,
};

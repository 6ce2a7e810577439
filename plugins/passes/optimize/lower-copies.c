/* Turns each copy into loads and stores. The wildcards of its two chains are paired off from the
 * root down, and each pair becomes a run of constant indices or, if that would be long, a loop. */

#include "passes.h"

/* The most loads that one copy becomes. */
#define MAX_UNROLLED 16

/* The part of a deref chain that is still to be rebuilt. */
typedef struct
{
  UmberValue base;         /* has no wildcard */
  const UmberValue *steps; /* the first is a wildcard */
  guint n_steps;
} Path;

static void expand (UmberBuilder *builder, Path target, Path source, UmberValueFlags flags,
                    guint budget);

static gboolean
is_step (UmberModule *module,
         UmberValue   value)
{
  return umber_op_describe (umber_value_get_op (module, value))->properties & UMBER_PROPERTY_DEREF;
}

/* How many steps lead to @deref from the parent of its first wildcard; 0 if it has none. */
static guint
count_wild_steps (UmberModule *module,
                  UmberValue   deref)
{
  guint n_steps = 0;

  for (guint i = 1; is_step (module, deref); i++, deref = umber_value_get_operand (module, deref, 0))
    {
      if (umber_value_get_op (module, deref) == UMBER_OP_DEREF_WILDCARD)
        n_steps = i;
    }

  return n_steps;
}

static Path
trace_path (UmberModule *module,
            UmberArena  *arena,
            UmberValue   deref)
{
  guint n_steps = count_wild_steps (module, deref);
  UmberValue *steps = umber_arena_new0 (arena, UmberValue, n_steps);

  for (guint i = n_steps; i-- > 0; deref = umber_value_get_operand (module, deref, 0))
    steps[i] = deref;

  return (Path) { deref, steps, n_steps };
}

/* Puts @index for the path's first wildcard, and goes on as far as the next. */
static Path
step_to_element (UmberBuilder *builder,
                 Path          path,
                 UmberValue    index)
{
  UmberModule *module = umber_builder_get_module (builder);

  path.base = umber_build_deref_array (builder, path.base, index);

  for (path.steps++, path.n_steps--; path.n_steps > 0; path.steps++, path.n_steps--)
    {
      UmberOp op = umber_value_get_op (module, path.steps[0]);
      UmberValue operands[] = { path.base, UMBER_NONE };

      if (op == UMBER_OP_DEREF_WILDCARD)
        break;

      operands[1] = umber_value_get_operand (module, path.steps[0], 1);
      path.base = umber_build (builder, op, UMBER_NONE, 0, operands, 2);
    }

  return path;
}

static void
expand_element (UmberBuilder    *builder,
                Path             target,
                Path             source,
                UmberValue       index,
                UmberValueFlags  flags,
                guint            budget)
{
  target = step_to_element (builder, target, index);
  source = step_to_element (builder, source, index);
  expand (builder, target, source, flags, budget);
}

/* loop (i = 0) { if i == length { exit loop }; element i; continue i } (j) { repeat j + 1 } */
static void
expand_as_loop (UmberBuilder    *builder,
                Path             target,
                Path             source,
                UmberValueFlags  flags,
                guint            length)
{
  UmberModule *module = umber_builder_get_module (builder);
  UmberValue zero = umber_constant_u32 (module, 0);
  UmberValue loop = umber_build (builder, UMBER_OP_LOOP, UMBER_NONE, 0, &zero, 1);
  UmberRegion body = umber_construct_get_region (module, loop, UMBER_REGION_BODY);
  UmberRegion continuing = umber_construct_get_region (module, loop, UMBER_REGION_CONTINUING);
  UmberValue index = umber_region_add_parameter (module, body, UMBER_U32);
  UmberValue done, test;

  umber_builder_enter (builder, body);
  done = umber_build_ieq (builder, index, umber_constant_u32 (module, length));
  test = umber_build (builder, UMBER_OP_IF, UMBER_NONE, 0, &done, 1);
  for (guint i = 0; i < 2; i++)
    {
      umber_builder_enter (builder, umber_construct_get_region (module, test, i));
      umber_build (builder, UMBER_OP_EXIT, UMBER_NONE, 0, i == UMBER_REGION_THEN ? &loop : &test, 1);
      umber_builder_leave (builder);
    }
  expand_element (builder, target, source, index, flags, MAX_UNROLLED);
  umber_build (builder, UMBER_OP_CONTINUE, UMBER_NONE, 0, (UmberValue[]) { loop, index }, 2);
  umber_builder_leave (builder);

  umber_builder_enter (builder, continuing);
  index = umber_build_iadd (builder, umber_region_add_parameter (module, continuing, UMBER_U32),
                            umber_constant_u32 (module, 1));
  umber_build (builder, UMBER_OP_REPEAT, UMBER_NONE, 0, (UmberValue[]) { loop, index }, 2);
  umber_builder_leave (builder);
}

static void
expand (UmberBuilder    *builder,
        Path             target,
        Path             source,
        UmberValueFlags  flags,
        guint            budget)
{
  UmberModule *module = umber_builder_get_module (builder);
  const UmberTypeInfo *array;

  if (source.n_steps == 0)
    {
      UmberValue value = umber_build (builder, UMBER_OP_LOAD, UMBER_NONE, flags, &source.base, 1);

      umber_build (builder, UMBER_OP_STORE, UMBER_NONE, flags,
                   (UmberValue[]) { target.base, value }, 2);
      return;
    }

  array = umber_module_describe (module, umber_deref_get_pointee (module, source.base));

  if (array->length > budget)
    expand_as_loop (builder, target, source, flags, array->length);
  else
    for (guint i = 0; i < array->length; i++)
      expand_element (builder, target, source, umber_constant_u32 (module, i), flags,
                      budget / array->length);
}

static gboolean
may_be_aliased (UmberModule *module,
                UmberValue   deref)
{
  UmberMode mode = umber_deref_get_mode (module, deref);

  return mode == UMBER_MODE_STORAGE || mode == UMBER_MODE_DEVICE_ADDRESS;
}

static gboolean
may_overlap (UmberModule *module,
             UmberValue   target,
             UmberValue   source)
{
  UmberValue target_root = umber_deref_get_root (module, target);
  UmberValue source_root = umber_deref_get_root (module, source);

  if (may_be_aliased (module, target) && may_be_aliased (module, source))
    return TRUE;

  return umber_deref_get_mode (module, target) == umber_deref_get_mode (module, source)
         && (target_root == source_root
             || umber_value_get_op (module, target_root) != UMBER_OP_VARIABLE
             || umber_value_get_op (module, source_root) != UMBER_OP_VARIABLE);
}

/* A local that holds what @pointer points to now. */
static UmberValue
build_snapshot (UmberBuilder    *builder,
                UmberValue       pointer,
                UmberValueFlags  flags)
{
  UmberModule *module = umber_builder_get_module (builder);
  UmberValue value = umber_build (builder, UMBER_OP_LOAD, UMBER_NONE, flags, &pointer, 1);
  UmberType type = umber_type_cache_get_pointer (umber_module_get_type_cache (module),
                                                 UMBER_MODE_LOCAL,
                                                 umber_value_get_type (module, value));
  UmberValue local = umber_build_variable (builder, type, UMBER_NONE);

  umber_build_store (builder, local, value);

  return local;
}

static void
lower_copy (UmberBuilder *builder,
            UmberArena   *arena,
            UmberValue    copy)
{
  UmberModule *module = umber_builder_get_module (builder);
  Path target = trace_path (module, arena, umber_value_get_operand (module, copy, 0));
  Path source = trace_path (module, arena, umber_value_get_operand (module, copy, 1));
  UmberValueFlags flags = umber_value_get_flags (module, copy);

  umber_builder_move (builder, umber_value_get_region (module, copy), copy);
  umber_builder_set_location (builder, umber_value_get_location (module, copy));

  /* A copy reads everything before it writes: think of a[*][2] = a[0][*]. */
  if (source.n_steps > 0 && may_overlap (module, target.base, source.base))
    source.base = build_snapshot (builder, source.base, flags);

  expand (builder, target, source, flags, MAX_UNROLLED);
  umber_value_remove (module, copy);
}

static gboolean
lower_copies (UmberContext *context)
{
  UmberModule *module = umber_context_get_module (context);
  g_autoptr (UmberBuilder) builder = NULL;
  g_autoptr (UmberArena) arena = NULL;
  gboolean has_wildcards = FALSE;

  UMBER_FOREACH_BELOW (value, module, umber_module_get_root (module))
    {
      UmberOp op = umber_value_get_op (module, value);

      has_wildcards |= op == UMBER_OP_DEREF_WILDCARD;

      if (op == UMBER_OP_COPY)
        {
          if (!builder)
            {
              builder = umber_builder_new (module);
              arena = umber_arena_new ();
            }
          lower_copy (builder, arena, value);
        }
      else if (has_wildcards && count_wild_steps (module, value) > 0)
        {
          /* The copies that use it can still read it. */
          umber_value_remove (module, value);
        }
    }

  return TRUE;
}

const UmberPassInfo optimize_lower_copies_pass = {
  .name = "lower-copies",
  .run = lower_copies,
};

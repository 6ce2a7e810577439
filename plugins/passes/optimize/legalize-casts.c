/* Takes away the casts of descriptors, which no target has. A cast of an image only hides its format
 * or its sampler, on which no op's type depends, so the ops get the image itself. A cast of a buffer,
 * or of a word in it, becomes a second variable on the same binding. Any other cast stays, for
 * the back end to refuse. */

#include "legalize.h"
#include "passes.h"

typedef struct
{
  UmberModule *module;
  UmberBuilder *builder;
  ValueMap next_view; /* by variable: another on its binding, of another type */
  ValueMap stays;     /* by cast: a user needs what it states */
} Remover;

static gboolean
is_descriptor_cast (UmberModule *module,
                    UmberValue   value)
{
  UmberValue source = umber_value_get_operand (module, value, 0);

  return umber_value_get_op (module, value) == UMBER_OP_DEREF_CAST
         && umber_value_describe_type (module, source)->kind == UMBER_KIND_POINTER
         && umber_deref_get_mode (module, source) == umber_deref_get_mode (module, value)
         && umber_value_get_attribute (module, umber_deref_get_root (module, source),
                                       UMBER_ATTRIBUTE_BINDING, NULL);
}

/* Whether the ops that take what is @seen can take what is @held. */
static gboolean
hides_only_attributes (UmberModule         *module,
                       const UmberTypeInfo *seen,
                       const UmberTypeInfo *held)
{
  if (seen->kind != held->kind)
    return FALSE;
  if (seen->kind == UMBER_KIND_ARRAY)
    return hides_only_attributes (module, umber_module_describe (module, seen->element),
                                  umber_module_describe (module, held->element));
  return seen->base == held->base && seen->dimension == held->dimension
         && (seen->image_flags | (held->image_flags & UMBER_IMAGE_COMBINED)) == held->image_flags;
}

static gboolean
is_resource_cast (UmberModule *module,
                  UmberValue   value)
{
  return is_descriptor_cast (module, value)
         && hides_only_attributes (module, describe_pointee (module, value),
                                   describe_pointee (module, get_operands (module, value)[0]));
}

/* Whether @pointer is to the block of a buffer, and not to one that is nested in that. */
static gboolean
points_to_buffer (UmberModule *module,
                  UmberValue   pointer)
{
  UmberValue parent = umber_value_get_op (module, pointer) == UMBER_OP_DEREF_ARRAY
                        ? umber_value_get_operand (module, pointer, 0) : pointer;

  return umber_value_get_op (module, parent) == UMBER_OP_VARIABLE
         && points_to_block (module, pointer);
}

/* Whether a variable could hold what @cast points to. */
static gboolean
is_possible_view (UmberModule *module,
                  UmberValue   cast)
{
  UmberType type = umber_value_get_type (module, cast);

  return points_to_block (module, cast)
         && umber_op_check (module, UMBER_OP_VARIABLE, &type, 0, &(UmberValue) { UMBER_NONE }, 1,
                            NULL);
}

static UmberValue
get_view (Remover   *self,
          UmberValue variable,
          UmberType  block)
{
  UmberModule *module = self->module;
  UmberTypeCache *types = umber_module_get_type_cache (module);
  const UmberTypeInfo *held = describe_pointee (module, variable);
  UmberValue view = variable;
  UmberType type = block;

  if (held->kind == UMBER_KIND_ARRAY)
    type = held->length > 0 ? umber_type_cache_get_array (types, block, held->length, 0)
                            : umber_type_cache_get_open_array (types, block, held->length_value, 0);

  for (; umber_deref_get_pointee (module, view) != type; view = value_map_get (&self->next_view, view))
    if (!value_map_get (&self->next_view, view))
      value_map_set (&self->next_view, view, build_variable_like (self->builder, variable, type));
  return view;
}

static void
remove_block_cast (Remover   *self,
                   UmberValue cast)
{
  UmberModule *module = self->module;
  UmberValue source = umber_value_get_operand (module, cast, 0);
  UmberValue view = get_view (self, umber_deref_get_root (module, source),
                              umber_deref_get_pointee (module, cast));

  place_before (self->builder, cast);
  umber_value_replace (module, cast, build_rerooted (self->builder, source, view));
}

/* The word of its block at which @deref starts. *@member is the last that the chain names. */
static UmberValue
build_word_index (Remover            *self,
                  UmberValue          deref,
                  UmberValue         *block,
                  const UmberMember **member)
{
  UmberModule *module = self->module;
  UmberBuilder *builder = self->builder;
  const UmberValue *step = get_operands (module, deref);
  const UmberTypeInfo *whole;
  UmberValue start, index;
  guint32 stride;

  if (points_to_buffer (module, deref))
    {
      *block = deref;
      return umber_constant_u32 (module, 0);
    }

  start = build_word_index (self, step[0], block, member);
  whole = umber_module_describe (module, umber_deref_get_pointee (module, step[0]));
  if (whole->kind == UMBER_KIND_STRUCT)
    {
      *member = &whole->members[umber_value_get_immediate (module, deref, 1)];
      return umber_build_iadd (builder, start, umber_constant_u32 (module, (*member)->offset / 4));
    }

  if (whole->kind == UMBER_KIND_ARRAY)
    stride = whole->stride;
  else if ((*member)->matrix_stride != 0 && (whole->kind == UMBER_KIND_VECTOR) == !!(*member)->row_major)
    stride = (*member)->matrix_stride;
  else
    stride = 4;
  index = umber_build_convert (builder, step[1], UMBER_BASE_U32);
  index = umber_build_imul (builder, index, umber_constant_u32 (module, stride / 4));
  return umber_build_iadd (builder, start, index);
}

static void
remove_word_cast (Remover   *self,
                  UmberValue cast)
{
  UmberModule *module = self->module;
  UmberBuilder *builder = self->builder;
  UmberTypeCache *types = umber_module_get_type_cache (module);
  UmberValue source = umber_value_get_operand (module, cast, 0), block, index, words;
  UmberMember all = { "elements", umber_type_cache_get_open_array (types, UMBER_U32, UMBER_NONE, 4) };
  UmberValue view = get_view (self, umber_deref_get_root (module, source),
                              umber_type_cache_get_struct (types, "Words", &all, 1, TRUE));
  const UmberMember *member = &all;

  place_before (builder, cast);
  index = build_word_index (self, source, &block, &member);
  words = umber_build_deref_member (builder, build_rerooted (builder, block, view), 0);
  umber_value_replace (module, cast, umber_build_deref_array (builder, words, index));
}

/* Whether two loads of resources are from the same binding, and the same element of it. */
static gboolean
share_descriptor (UmberModule *module,
                  UmberValue   image,
                  UmberValue   sampler)
{
  UmberValue pointers[] = { umber_value_get_operand (module, image, 0),
                            umber_value_get_operand (module, sampler, 0) };
  guint32 places[2][3] = { { 0 } };

  for (guint i = 0; i < 2; i++)
    {
      UmberValue variable = umber_deref_get_root (module, pointers[i]);

      umber_value_get_attribute (module, variable, UMBER_ATTRIBUTE_SET, &places[i][0]);
      umber_value_get_attribute (module, variable, UMBER_ATTRIBUTE_BINDING, &places[i][1]);
      places[i][2] = umber_value_get_operand (module, pointers[i], 1);
    }
  return memcmp (places[0], places[1], sizeof places[0]) == 0;
}

/* A sampler that is declared on a combined image's binding is that image's own. */
static void
use_own_sampler (Remover   *self,
                 UmberValue sample)
{
  UmberModule *module = self->module;
  UmberValue image = umber_value_get_operand (module, sample, 0);
  UmberValue sampler = umber_value_get_operand (module, sample, 1);

  if (umber_value_describe_type (module, image)->image_flags & UMBER_IMAGE_COMBINED
      && umber_value_get_op (module, sampler) == UMBER_OP_LOAD
      && share_descriptor (module, image, sampler))
    {
      place_before (self->builder, sample);
      umber_value_set_operand (module, sample, 1, umber_build_sampler_of (self->builder, image));
    }
}

static gboolean
takes_any_resource (UmberOp op)
{
  return (op >= UMBER_OP_SAMPLE && op <= UMBER_OP_SAMPLER_OF) || op == UMBER_OP_TRACE_RAY
         || op == UMBER_OP_QUERY_BEGIN || op == UMBER_OP_SPIRV;
}

/* A step needs a cast's stride, and whatever hands a loaded resource on needs its very type. */
static void
keep_needed_casts (Remover   *self,
                   UmberValue user)
{
  UmberModule *module = self->module;
  UmberOp op = umber_value_get_op (module, user);
  guint n_operands;
  const UmberValue *operands = umber_value_get_operands (module, user, &n_operands);

  if (op == UMBER_OP_DEREF_POINTER_AS_ARRAY)
    value_map_set (&self->stays, operands[0], user);

  for (guint i = 0; i < n_operands && !takes_any_resource (op); i++)
    if (umber_value_get_op (module, operands[i]) == UMBER_OP_LOAD)
      {
        UmberValue pointer = umber_value_get_operand (module, operands[i], 0);

        if (umber_deref_get_mode (module, pointer) == UMBER_MODE_RESOURCE)
          value_map_set (&self->stays, umber_deref_get_root (module, pointer), user);
      }
}

static void
visit (Remover   *self,
       UmberValue value)
{
  UmberModule *module = self->module;
  UmberOp op = umber_value_get_op (module, value);
  UmberValue first = umber_value_get_operand (module, value, 0), cast;

  if (value_map_get (&self->stays, op == UMBER_OP_LOAD ? umber_deref_get_root (module, first) : value))
    return;

  if (is_descriptor_cast (module, value) && is_possible_view (module, value)
      && points_to_buffer (module, first))
    remove_block_cast (self, value);
  else if (is_descriptor_cast (module, value)
           && umber_deref_get_mode (module, first) == UMBER_MODE_STORAGE
           && umber_deref_get_pointee (module, first) == UMBER_F32
           && umber_deref_get_pointee (module, value) == UMBER_U32)
    remove_word_cast (self, value);
  else if (op == UMBER_OP_LOAD && umber_deref_get_mode (module, first) == UMBER_MODE_RESOURCE
           && is_resource_cast (module, cast = umber_deref_get_root (module, first)))
    {
      place_before (self->builder, value);
      first = build_rerooted (self->builder, first, umber_value_get_operand (module, cast, 0));
      umber_value_replace (module, value, umber_build_load (self->builder, first));
    }
  else if ((op >= UMBER_OP_SAMPLE && op <= UMBER_OP_GATHER) || op == UMBER_OP_IMAGE_LOD)
    use_own_sampler (self, value);
}

void
remove_descriptor_casts (UmberModule *module)
{
  g_autoptr (UmberArena) arena = umber_arena_new ();
  g_autoptr (UmberBuilder) builder = umber_builder_new (module);
  Remover self = { module, builder, { arena }, { arena } };
  UmberRegion root = umber_module_get_root (module);
  gboolean has_any = FALSE;

  UMBER_FOREACH_BELOW (value, module, root)
    keep_needed_casts (&self, value);

  UMBER_FOREACH_BELOW (value, module, root)
    {
      has_any |= is_descriptor_cast (module, value);
      visit (&self, value);
    }
  if (has_any)
    remove_dead_code (module);
}

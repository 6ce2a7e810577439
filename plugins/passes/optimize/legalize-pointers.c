/* Resolves SPIR-V's variable pointers: those into buffers or workgroup memory that are chosen or
 * stepped on at run time.
 *
 * A *shape* is a chain of derefs from a variable, without its indices. Each chosen pointer becomes
 * integers, which are the number of its shape and its indices, and each use of it a switch over the
 * shapes of its type. Most of that folds again. */

#include "legalize.h"
#include "passes.h"

#define MAX_SHAPES 256
#define MAX_INDICES 8
#define MAX_CHOSEN_OPERANDS 2

#define ANY_ELEMENT G_MAXUINT

typedef struct _Shape Shape;
struct _Shape
{
  const Shape *parent; /* or NULL */
  guint step;          /* a member, ANY_ELEMENT, or without a parent the variable */
  UmberType type;      /* of the pointer */
  guint number;
  guint n_indices;
  gboolean is_read_only;
  gboolean may_be_chosen;
};

/* The number of a shape, and then its indices from the last to the first. */
typedef struct
{
  UmberValue words[1 + MAX_INDICES];
} Encoding;

typedef struct
{
  UmberModule *module;
  UmberArena *arena;
  UmberBuilder *builder;
  Shape *shapes[MAX_SHAPES];
  guint n_shapes;
  guint n_chosen;
  guint n_words;
  gboolean may_choose_blocks;
  gboolean is_stuck;
  NoteMap encodings; /* by chosen pointer */
} Resolver;

static gboolean
may_vary (UmberModule *module,
          UmberValue   value)
{
  const UmberTypeInfo *type = umber_value_describe_type (module, value);

  return type->kind == UMBER_KIND_POINTER
         && (type->mode == UMBER_MODE_STORAGE || type->mode == UMBER_MODE_WORKGROUP);
}

gboolean
is_chosen_pointer (UmberModule *module,
                   UmberValue   value)
{
  UmberValue root = umber_deref_get_root (module, value);
  UmberOp op = umber_value_get_op (module, root);

  if (!may_vary (module, value))
    return FALSE;
  if (op == UMBER_OP_DEREF_CAST)
    return umber_value_get_type (module, root)
           == umber_value_get_type (module, umber_value_get_operand (module, root, 0));
  if (op == UMBER_OP_PARAMETER)
    return umber_value_get_op (module, get_owner (module, root)) != UMBER_OP_FUNCTION;
  return op == UMBER_OP_RESULT || op == UMBER_OP_UNDEFINED;
}

/* Anywhere else, a choice between two whole buffers is the author's mistake. */
static gboolean
is_from_spirv (UmberModule *module)
{
  UMBER_FOREACH_IN (value, module, umber_module_get_root (module))
    if (umber_value_get_attribute (module, value, UMBER_ATTRIBUTE_SPIRV_VERSION, NULL))
      return TRUE;
  return FALSE;
}

static gboolean
names_a_part (UmberOp op)
{
  return op == UMBER_OP_DEREF_MEMBER || op == UMBER_OP_DEREF_ARRAY;
}

static gboolean
is_sender (UmberOp op)
{
  return is_jump_op (op) || op == UMBER_OP_LOOP || op == UMBER_OP_SWITCH;
}

/* Shapes */

/* The shape of @deref, if that of its parent is @parent. NULL if there are too many. */
static Shape *
get_shape_below (Resolver    *self,
                 const Shape *parent,
                 UmberValue   deref)
{
  UmberModule *module = self->module;
  guint step = !parent ? deref
               : umber_value_get_op (module, deref) == UMBER_OP_DEREF_MEMBER
                 ? umber_value_get_immediate (module, deref, 1) : ANY_ELEMENT;
  guint n_indices = parent ? parent->n_indices + (step == ANY_ELEMENT) : 0;
  Shape *shape;

  for (guint i = 0; i < self->n_shapes; i++)
    if (self->shapes[i]->parent == parent && self->shapes[i]->step == step)
      return self->shapes[i];
  if (self->n_shapes == MAX_SHAPES || n_indices > MAX_INDICES)
    return NULL;

  shape = umber_arena_new0 (self->arena, Shape, 1);
  *shape = (Shape) { parent, step, umber_value_get_type (module, deref), self->n_shapes, n_indices,
                     parent ? parent->is_read_only : umber_deref_is_read_only (module, deref) };
  self->n_words = MAX (self->n_words, 1 + n_indices);
  return self->shapes[self->n_shapes++] = shape;
}

/* NULL unless @pointer is a plain chain from a variable. */
static Shape *
get_shape (Resolver   *self,
           UmberValue  pointer)
{
  UmberOp op = umber_value_get_op (self->module, pointer);
  const Shape *parent = NULL;

  if (names_a_part (op))
    parent = get_shape (self, umber_value_get_operand (self->module, pointer, 0));
  return parent || op == UMBER_OP_VARIABLE ? get_shape_below (self, parent, pointer) : NULL;
}

static gboolean
may_mean (Resolver    *self,
          UmberValue   chosen,
          const Shape *shape)
{
  return shape->may_be_chosen && shape->type == umber_value_get_type (self->module, chosen);
}

static void
note_choice (Resolver *self,
             Shape    *shape)
{
  self->is_stuck |= !shape;
  if (shape && !shape->may_be_chosen)
    {
      shape->may_be_chosen = TRUE;
      self->n_chosen++;
    }
}

/* Whether a step of the stride that @cast states may not be one to the next element. */
static gboolean
has_other_stride (UmberModule *module,
                  UmberValue   cast,
                  const Shape *shape)
{
  guint32 stated = umber_value_get_immediate (module, cast, 1);
  UmberType whole = shape->parent ? umber_module_describe (module, shape->parent->type)->element
                                  : UMBER_NONE;
  guint32 stride = umber_module_describe (module, whole)->stride;

  return stated != 0 && stride != 0 && stated != stride;
}

/* What makes a pointer of a chosen one, and is no step, would need an encoding of its own. */
static gboolean
may_switch_around (UmberModule *module,
                   UmberValue   use)
{
  guint n_operands, n_chosen = 0;
  const UmberValue *operands = umber_value_get_operands (module, use, &n_operands);

  for (guint i = 0; i < n_operands; i++)
    n_chosen += is_chosen_pointer (module, operands[i]);
  return n_chosen == 0
         || (n_chosen <= MAX_CHOSEN_OPERANDS
             && get_nesting (module, use) + n_chosen <= UMBER_MAX_NESTING
             && !(umber_value_describe_type (module, use)->traits & UMBER_TRAIT_HOLDS_RESOURCE));
}

static void
survey_value (Resolver   *self,
              UmberValue  value)
{
  UmberModule *module = self->module;
  UmberOp op = umber_value_get_op (module, value);
  guint n_operands;
  const UmberValue *operands = umber_value_get_operands (module, value, &n_operands);
  gboolean is_derived = is_chosen_pointer (module, value);

  for (guint i = 0; i < n_operands && (is_sender (op) || is_derived); i++)
    if (may_vary (module, operands[i]) && !is_chosen_pointer (module, operands[i]))
      {
        note_choice (self, get_shape (self, operands[i]));
        self->is_stuck |= points_to_block (module, operands[i]) && !self->may_choose_blocks;
      }

  for (guint i = 0; i < self->n_shapes && is_derived; i++)
    if (!may_mean (self, operands[0], self->shapes[i]))
      continue;
    else if (names_a_part (op))
      note_choice (self, get_shape_below (self, self->shapes[i], value));
    else if (op == UMBER_OP_DEREF_CAST)
      self->is_stuck |= has_other_stride (module, value, self->shapes[i]);

  if (!is_sender (op) && (!is_derived || op == UMBER_OP_DEREF_WILDCARD))
    self->is_stuck |= !may_switch_around (module, value);
}

/* Encodings */

static void
push_index (Resolver   *self,
            Encoding   *encoding,
            UmberValue  index)
{
  memmove (&encoding->words[2], &encoding->words[1], (MAX_INDICES - 1) * sizeof (UmberValue));
  encoding->words[1] = umber_build_convert (self->builder, index, UMBER_BASE_U32);
}

static Encoding
encode (Resolver   *self,
        UmberValue  pointer)
{
  UmberModule *module = self->module;
  const Encoding *known = note_map_get (&self->encodings, pointer);
  UmberOp op = umber_value_get_op (module, pointer);
  Encoding encoding;

  if (known)
    return *known;

  if (op == UMBER_OP_VARIABLE || op == UMBER_OP_UNDEFINED)
    for (guint i = 0; i < G_N_ELEMENTS (encoding.words); i++)
      encoding.words[i] = umber_constant_u32 (module, 0);
  else
    encoding = encode (self, umber_value_get_operand (module, pointer, 0));

  if (op == UMBER_OP_DEREF_ARRAY)
    push_index (self, &encoding, umber_value_get_operand (module, pointer, 1));
  if (op != UMBER_OP_UNDEFINED)
    encoding.words[0] = umber_constant_u32 (module, get_shape (self, pointer)->number);
  return encoding;
}

/* For a deref or a cast that is chosen. */
static void
encode_step (Resolver   *self,
             UmberValue  step,
             UmberOp     op)
{
  UmberModule *module = self->module;
  UmberBuilder *builder = self->builder;
  const UmberValue *operands = get_operands (module, step);
  Encoding encoding = encode (self, operands[0]);
  UmberValue parent = encoding.words[0];

  if (op == UMBER_OP_DEREF_POINTER_AS_ARRAY)
    encoding.words[1] = umber_build_iadd (builder, encoding.words[1],
                                          umber_build_convert (builder, operands[1], UMBER_BASE_U32));
  else if (op == UMBER_OP_DEREF_ARRAY)
    push_index (self, &encoding, operands[1]);

  for (guint i = 0; i < self->n_shapes && names_a_part (op); i++)
    if (may_mean (self, operands[0], self->shapes[i]))
      {
        const Shape *shape = get_shape_below (self, self->shapes[i], step);
        UmberValue number = umber_constant_u32 (module, shape->number);
        UmberValue is_meant = umber_build_ieq (builder, parent, umber_constant_u32 (module, i));

        encoding.words[0] = umber_build_select (builder, is_meant, number, encoding.words[0]);
      }
  note_map_set (&self->encodings, step, umber_arena_memdup (self->arena, &encoding, sizeof encoding));
}

/* The results of @construct, or the parameters of a @region of it, get words beside their pointers. */
static void
encode_receivers (Resolver    *self,
                  UmberValue   construct,
                  UmberRegion  region)
{
  UmberModule *module = self->module;
  guint n_receivers;
  const UmberValue *receivers = region ? umber_region_get_parameters (module, region, &n_receivers)
                                       : umber_construct_get_results (module, construct, &n_receivers);

  for (guint i = 0; i < n_receivers; i++)
    if (may_vary (module, receivers[i]))
      {
        Encoding *encoding = umber_arena_new0 (self->arena, Encoding, 1);

        for (guint j = 0; j < G_N_ELEMENTS (encoding->words); j++)
          if (j >= self->n_words)
            encoding->words[j] = umber_constant_u32 (module, 0);
          else if (region)
            encoding->words[j] = umber_region_add_parameter (module, region, UMBER_U32);
          else
            encoding->words[j] = umber_construct_add_result (module, construct, UMBER_U32);
        note_map_set (&self->encodings, receivers[i], encoding);
      }
}

static void
send_encodings (Resolver   *self,
                UmberValue  sender)
{
  guint n_operands;
  const UmberValue *operands = umber_value_get_operands (self->module, sender, &n_operands);

  for (guint i = 0; i < n_operands; i++)
    if (may_vary (self->module, operands[i]))
      {
        Encoding encoding = encode (self, operands[i]);

        for (guint j = 0; j < self->n_words; j++)
          umber_value_append_operand (self->module, sender, encoding.words[j]);
      }
}

/* Uses */

static UmberValue
decode (UmberBuilder     *builder,
        const Shape      *shape,
        const UmberValue *indices)
{
  UmberModule *module = umber_builder_get_module (builder);
  UmberValue parent;

  if (!shape->parent)
    return shape->step;
  if (shape->step != ANY_ELEMENT)
    return umber_build_deref_member (builder, decode (builder, shape->parent, indices), shape->step);

  parent = decode (builder, shape->parent, indices + 1);
  if (!shape->parent->parent && umber_deref_get_mode (module, parent) == UMBER_MODE_STORAGE)
    return umber_build_deref_array (builder, parent, umber_build_non_uniform (builder, indices[0]));
  return umber_build_deref_array (builder, parent, indices[0]);
}

/* Builds @use with other @operands, of which those from @first on may still be chosen pointers. */
static UmberValue
build_use (Resolver   *self,
           UmberValue  use,
           UmberValue *operands,
           guint       n_operands,
           guint       first)
{
  UmberModule *module = self->module;
  UmberBuilder *builder = self->builder;
  UmberOp op = umber_value_get_op (module, use);
  UmberType type = umber_value_get_type (module, use);
  UmberValue pointer, branch, result;
  gboolean is_written;
  Encoding encoding;

  while (first < n_operands && !is_chosen_pointer (module, operands[first]))
    first++;
  if (first == n_operands)
    return umber_build (builder, op, type, umber_value_get_flags (module, use), operands, n_operands);

  pointer = operands[first];
  is_written = op == UMBER_OP_ATOMIC || ((op == UMBER_OP_STORE || op == UMBER_OP_COPY) && first == 0);
  encoding = encode (self, pointer);
  branch = umber_build_switch (builder, encoding.words[0], NULL, 0);

  for (guint i = 0; i < self->n_shapes; i++)
    {
      gboolean is_default = umber_construct_get_n_regions (module, branch) == 0;
      UmberValue label = is_default ? UMBER_NONE : umber_constant_u32 (module, i);

      if (!may_mean (self, pointer, self->shapes[i]) || (is_written && self->shapes[i]->is_read_only))
        continue;

      umber_builder_enter (builder, umber_switch_add_case (module, branch, &label, 1));
      operands[first] = decode (builder, self->shapes[i], &encoding.words[1]);
      result = build_use (self, use, operands, n_operands, first + 1);
      umber_build_exit (builder, branch, &result, type ? 1 : 0);
      umber_builder_leave (builder);
    }
  operands[first] = pointer;

  if (umber_construct_get_n_regions (module, branch) > 0)
    return type ? umber_construct_add_result (module, branch, type) : UMBER_NONE;

  /* The pointer can only be null. */
  umber_value_remove (module, branch);
  return type ? umber_constant_undefined (module, type) : UMBER_NONE;
}

static void
rewrite_use (Resolver   *self,
             UmberValue  use)
{
  UmberModule *module = self->module;
  guint n_operands;
  const UmberValue *operands = umber_value_get_operands (module, use, &n_operands);

  for (guint i = 0; i < n_operands; i++)
    if (is_chosen_pointer (module, operands[i]))
      {
        UmberValue *copy = umber_arena_memdup (self->arena, operands, n_operands * sizeof *operands);
        UmberValue result = build_use (self, use, copy, n_operands, i);

        if (umber_value_get_type (module, use))
          umber_value_replace (module, use, result);
        else
          umber_value_remove (module, use);
        return;
      }
}

static void
rewrite_value (Resolver   *self,
               UmberValue  value)
{
  UmberModule *module = self->module;
  UmberOp op = umber_value_get_op (module, value);

  place_before (self->builder, value);
  if (is_sender (op))
    send_encodings (self, value);
  else if (is_chosen_pointer (module, value))
    encode_step (self, value, op);
  else
    rewrite_use (self, value);

  if (!is_construct_op (op))
    return;
  encode_receivers (self, value, UMBER_NONE);
  for (guint i = 0; i < umber_construct_get_n_regions (module, value); i++)
    encode_receivers (self, value, umber_construct_get_region (module, value, i));
}

void
resolve_variable_pointers (UmberModule *module)
{
  g_autoptr (UmberArena) arena = umber_arena_new ();
  g_autoptr (UmberBuilder) builder = umber_builder_new (module);
  Resolver self = { module, arena, builder, .n_words = 1,
                    .may_choose_blocks = is_from_spirv (module), .encodings = note_map_new (arena) };
  UmberRegion root = umber_module_get_root (module);
  guint n_chosen;

  /* A loop may bring a shape back to a step that the walk has passed. */
  do
    {
      n_chosen = self.n_chosen;
      UMBER_FOREACH_BELOW (value, module, root)
        survey_value (&self, value);
    }
  while (self.n_chosen > n_chosen && !self.is_stuck);

  if (self.n_chosen == 0 || self.is_stuck)
    return;
  UMBER_FOREACH_BELOW (value, module, root)
    rewrite_value (&self, value);
  remove_dead_code (module);
}

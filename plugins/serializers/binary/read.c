/* Reads instructions and regions. Each instruction is checked against its row of the op table
 * before it is built, and the form can name only what is visible, so the validator is left with the
 * rules about where things stand. */

#include "reader.h"

typedef struct
{
  const Form *form;
  gboolean has_extras;
  guint32 start;
} Head;

static void read_region (Reader *r, UmberRegion region);

/* Takes @fault, which is about the instruction at the byte @start. */
G_NORETURN static void
fail_with (Reader  *r,
           guint32  start,
           GError  *fault)
{
  const char *message = umber_arena_strdup (r->arena, fault->message);

  g_error_free (fault);
  r->position = (gsize) start * 8;
  read_fail (r, "%s", message);
}

static UmberOp
read_plugin_op (Reader *r)
{
  const char *name = read_string (r);
  UmberOp op = umber_op_from_name (name);

  if (op < UMBER_OP_FIRST_REGISTERED)
    read_fail (r, "no plugin that is loaded has the op '%.80s'", name);
  return op;
}

static const Form *
read_rare_form (Reader  *r,
                UmberOp  op)
{
  Form *form = umber_arena_new0 (r->arena, Form, 1);

  if (op >= UMBER_OP_FIRST_REGISTERED || umber_op_describe (op) == NULL)
    read_fail (r, "there is no op %u" LATER, op);

  *form = binary_describe_op (op == OP_BY_NAME ? read_plugin_op (r) : op);
  return form;
}

G_ALWAYS_INLINE static inline const Form *
read_form (Reader *r)
{
  guint32 code = read_number (r, ORDER_OP);

  return code < N_RANKED_OPS ? &r->ranked_forms[code] : read_rare_form (r, code - N_RANKED_OPS);
}

G_ALWAYS_INLINE static inline Head
read_head (Reader *r)
{
  Head head = { .start = (guint32) (r->position / 8) };

  head.form = read_form (r);
  head.has_extras = head.form->op == OP_WITH_EXTRAS;
  if (head.has_extras)
    head.form = read_form (r);

  if (head.form->info->properties & UMBER_PROPERTY_UNLISTED)
    read_fail (r, "%s: it is no instruction", head.form->info->name);
  if (binary_is_declaration (head.form->op))
    head.has_extras = read_flag (r);
  return head;
}

static guint32
read_attribute (Reader         *r,
                UmberAttribute  attribute)
{
  GType type = umber_attribute_get_value_type (attribute);

  switch (type)
    {
    case G_TYPE_INVALID:
      read_fail (r, "there is no attribute %u" LATER, attribute);
    case G_TYPE_BOOLEAN:
      return TRUE;
    case G_TYPE_STRING:
      return umber_constant_string (r->module, read_string (r));
    case G_TYPE_UINT:
      return read_number (r, ORDER_SMALL);
    default:
      return read_enum (r, ORDER_SMALL, type, "attribute with the value");
    }
}

static void
read_description (Reader     *r,
                  UmberValue  value)
{
  const char *name = read_name (r);
  guint64 next = 0;
  guint32 step;

  if (name != NULL)
    umber_value_set_name (r->module, value, name);

  while ((step = read_number (r, ORDER_TINY)) != 0)
    {
      UmberAttribute attribute = (UmberAttribute) MIN (next + step - 1, G_MAXINT);

      next += step;
      umber_value_set_attribute (r->module, value, attribute, read_attribute (r, attribute));
    }
}

/* Adds parameters to @region, or without one results to @owner. Their types are those of @initial,
 * or without that the file's. */
static void
read_receivers (Reader      *r,
                UmberValue   owner,
                UmberRegion  region,
                const List  *initial)
{
  guint32 count = initial != NULL ? initial->length : read_number (r, ORDER_TINY);

  for (guint32 i = 0; i < count; i++)
    {
      UmberType type = initial != NULL ? umber_value_get_type (r->module, initial->items[i])
                                       : read_type (r);
      UmberValue receiver = region ? umber_region_add_parameter (r->module, region, type)
                                   : umber_construct_add_result (r->module, owner, type);

      if (read_flag (r))
        read_description (r, receiver);
    }
}

static UmberRegion
read_case (Reader     *r,
           UmberValue  construct)
{
  guint64 n_labels = (guint64) read_number (r, ORDER_TINY) + 1;

  for (r->operands.length = 0; r->operands.length < n_labels;)
    list_add (r, &r->operands, read_flag (r) ? read_operand (r) : UMBER_NONE);
  return umber_switch_add_case (r->module, construct, r->operands.items, r->operands.length);
}

static void
read_signature (Reader     *r,
                UmberValue  owner,
                UmberOp     op)
{
  guint n_regions = umber_construct_get_n_regions (r->module, owner);
  List initial;

  initial.items = (guint32 *) umber_value_get_operands (r->module, owner, &initial.length);
  if (op == UMBER_OP_IF || op == UMBER_OP_SWITCH)
    initial = (List) { initial.items + 1, initial.length - 1 };

  if (op != UMBER_OP_FUNCTION)
    read_receivers (r, owner, UMBER_NONE, NULL);
  if (op == UMBER_OP_SWITCH)
    n_regions = read_number (r, ORDER_SMALL);

  for (guint i = 0; i < n_regions; i++)
    read_receivers (r, owner,
                    op == UMBER_OP_SWITCH ? read_case (r, owner)
                                          : umber_construct_get_region (r->module, owner, i),
                    op == UMBER_OP_FUNCTION || (op == UMBER_OP_LOOP && i == UMBER_REGION_CONTINUING)
                      ? NULL
                      : &initial);
}

static UmberType
read_stated_type (Reader  *r,
                  UmberOp  op)
{
  if (op == UMBER_OP_VARIABLE)
    return read_pointer_type (r, ORDER_SMALL);
  if (op != UMBER_OP_DEREF_CAST)
    return read_type (r);
  if (!read_flag (r))
    r->last_cast = read_type (r);
  return r->last_cast;
}

static UmberValueFlags
read_flags (Reader *r)
{
  /* Most have none, and are spared the look at the enum. */
  if (peek_bits (r) & 1)
    return read_number (r, ORDER_TINY);
  return read_enum (r, ORDER_TINY, UMBER_TYPE_VALUE_FLAGS, "set of flags");
}

G_ALWAYS_INLINE static inline void
read_operands (Reader     *r,
               const Form *form)
{
  guint64 count = form->info->n_operands;
  guint32 last = count > 0 ? 1u << (count - 1) : 0;

  r->operands.length = 0;
  r->names_function = FALSE;
  if (form->is_plain)
    {
      for (guint i = 0; i < count; i++)
        list_add (r, &r->operands, read_operand (r));
      return;
    }

  if (binary_carries (form->op))
    {
      UmberValue target = form->op == UMBER_OP_CALL ? read_operand (r) : read_recent (r, &r->open);

      list_add (r, &r->operands, target);
      count = 1 + binary_count_carried (r->module, form->op, target);
    }
  else if (form->info->properties & UMBER_PROPERTY_VARIADIC)
    count = count - 1 + read_number (r, ORDER_SMALL);

  for (guint32 bit = 1u << r->operands.length; r->operands.length < count; bit = MIN (bit << 1, last))
    list_add (r, &r->operands,
              form->optional & bit && !read_flag (r) ? UMBER_NONE
              : form->immediate & bit ? umber_constant_u32 (r->module, read_number (r, ORDER_SMALL))
                                      : read_operand (r));
}

/* *@type is what the instruction gives. */
G_ALWAYS_INLINE static inline UmberValue
read_rest (Reader     *r,
           const Head *head,
           UmberType  *type)
{
  UmberOp op = head->form->op;
  UmberOpProperties properties = head->form->info->properties;
  UmberValueFlags flags = head->has_extras ? read_flags (r) : 0;
  GError *fault = NULL;
  UmberType stated = properties & UMBER_PROPERTY_STATES_TYPE ? read_stated_type (r, op) : UMBER_NONE;
  UmberValue value;

  *type = stated;
  read_operands (r, head->form);
  if (flags || r->names_function || r->is_odd || !read_is_usual (r, op, type))
    {
      *type = stated;
      if (!umber_op_check (r->module, op, type, flags, r->operands.items, r->operands.length, &fault))
        fail_with (r, head->start, fault);
      r->is_odd |= op == UMBER_OP_DEREF_WILDCARD ||
                   (op == UMBER_OP_FUNCTION &&
                    umber_builder_get_region (r->builder) != umber_module_get_root (r->module));
    }

  value = umber_build_verbatim (r->builder, op, *type, flags, r->operands.items, r->operands.length);
  if (value == r->culprit)
    r->culprit_start = head->start;

  if (head->has_extras)
    read_description (r, value);
  if (op == UMBER_OP_FUNCTION || properties & UMBER_PROPERTY_CONSTRUCT)
    read_signature (r, value, op);
  return value;
}

static void
add_locals (Reader           *r,
            const UmberValue *values,
            guint             n_values)
{
  for (guint i = 0; i < n_values; i++)
    list_add (r, &r->locals, values[i]);
}

static void
read_construct (Reader     *r,
                UmberValue  construct)
{
  guint n_results;
  const UmberValue *results = umber_construct_get_results (r->module, construct, &n_results);

  if (r->open.length == UMBER_MAX_NESTING)
    read_fail (r, "constructs nest more than %d deep", UMBER_MAX_NESTING);

  list_add (r, &r->open, construct);
  for (guint i = 0; i < umber_construct_get_n_regions (r->module, construct); i++)
    read_region (r, umber_construct_get_region (r->module, construct, i));
  r->open.length--;
  add_locals (r, results, n_results);
}

static void
read_region (Reader      *r,
             UmberRegion  region)
{
  UmberRegion outer = umber_builder_get_region (r->builder);
  guint n_outer = r->locals.length, n_parameters;
  const UmberValue *parameters = umber_region_get_parameters (r->module, region, &n_parameters);
  const UmberOpInfo *info;

  add_locals (r, parameters, n_parameters);
  umber_builder_enter (r->builder, region);
  do
    {
      Head head = read_head (r);
      UmberType type;
      UmberValue value = read_rest (r, &head, &type);

      info = head.form->info;
      if (info->properties & UMBER_PROPERTY_CONSTRUCT)
        read_construct (r, value);
      else if (type != UMBER_NONE)
        list_add (r, &r->locals, value);
    }
  while (!(info->effects & UMBER_EFFECT_TERMINATES));
  umber_builder_enter (r->builder, outer);
  r->locals.length = n_outer;
}

static void
read_root (Reader *r)
{
  UmberRegion root = umber_module_get_root (r->module);
  struct { Head head; guint n_before; } *entries = NULL;
  guint n_entries = 0;
  UmberType type;

  for (guint32 count = read_number (r, ORDER_COUNT); count > 0; count--)
    {
      Head head = read_head (r);

      if (head.form->op == UMBER_OP_ENTRY_POINT)
        umber_arena_append (r->arena, entries, n_entries, { head, r->globals.length });
      else
        list_add (r, &r->globals, read_rest (r, &head, &type));
    }

  for (guint i = 0; i < n_entries; i++)
    {
      guint next = entries[i].n_before;

      umber_builder_move (r->builder, root,
                          next < r->globals.length ? r->globals.items[next] : UMBER_NONE);
      read_rest (r, &entries[i].head, &type);
    }
  for (guint i = 0; i < r->globals.length; i++)
    if (umber_value_get_op (r->module, r->globals.items[i]) == UMBER_OP_FUNCTION)
      read_region (r, umber_construct_get_region (r->module, r->globals.items[i], UMBER_REGION_BODY));
}

static void
read_header (Reader *r,
             GBytes *bytes)
{
  guint8 checksum[BINARY_HEADER_SIZE - BINARY_CHECKSUM_AT];
  gsize size;
  const guint8 *data = g_bytes_get_data (bytes, &size);

  if (size < BINARY_VERSION_AT || memcmp (data, BINARY_MAGIC, BINARY_VERSION_AT) != 0)
    read_fail (r, "this is not Umber's binary IR");

  r->position = (gsize) BINARY_VERSION_AT * 8;
  if (size > BINARY_VERSION_AT && data[BINARY_VERSION_AT] != BINARY_VERSION)
    read_fail (r, "the format has version %u, and this Umber reads version %d",
               data[BINARY_VERSION_AT], BINARY_VERSION);
  if (size < BINARY_HEADER_SIZE)
    read_fail (r, "the file ends too early");
  if (size > BINARY_MAX_MIB << 20)
    read_fail (r, "the file is larger than %d MiB", BINARY_MAX_MIB);

  r->position = (gsize) BINARY_CHECKSUM_AT * 8;
  binary_checksum (data + BINARY_HEADER_SIZE, size - BINARY_HEADER_SIZE, checksum);
  if (memcmp (checksum, data + BINARY_CHECKSUM_AT, sizeof checksum) != 0)
    read_fail (r, "the checksum is wrong, so the file is damaged or cut short");

  r->bytes = memcpy (umber_arena_alloc (r->arena, size + sizeof (guint64)), data, size);
  r->position = (gsize) BINARY_HEADER_SIZE * 8;
  r->end = size * 8;
}

/* Returns the byte where @culprit starts, or 0 if the file cannot be read. */
static guint32
read_module (UmberModule  *module,
             GBytes       *bytes,
             const Form   *ranked_forms,
             UmberValue    culprit,
             GError      **error)
{
  g_autoptr (UmberArena) arena = umber_arena_new ();
  g_autoptr (UmberBuilder) builder = umber_builder_new (module);
  Reader reader = {
    module, umber_module_get_type_cache (module), builder, arena, ranked_forms, .error = error,
    .culprit = culprit, .culprit_start = BINARY_HEADER_SIZE,
  };

  if (setjmp (reader.failure) != 0)
    return 0;

  /* An empty constant points into the stack too. */
  list_grow (&reader, &reader.operands);
  read_header (&reader, bytes);
  read_root (&reader);
  if (reader.position + 8 <= reader.end)
    read_fail (&reader, "the file goes on after the module");
  return reader.culprit_start;
}

gboolean
binary_read (UmberModule  *module,
             GBytes       *bytes,
             const Form   *ranked_forms,
             GError      **error)
{
  g_autoptr (UmberModule) again = NULL;
  UmberValue culprit;

  if (!read_module (module, bytes, ranked_forms, UMBER_NONE, error))
    return FALSE;
  if (umber_module_find_remaining_fault (module, &culprit, error))
    return TRUE;

  /* The same file gives the same handles, so a good one need not note where each instruction is. */
  again = umber_module_new ();
  g_prefix_error (error, "at byte %u: ", read_module (again, bytes, ranked_forms, culprit, NULL));
  return FALSE;
}

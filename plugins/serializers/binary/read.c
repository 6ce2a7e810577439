/* Reads instructions and regions. Each instruction is checked against its row of the op table
 * before it is built, so the builder never sees nonsense. */

#include "reader.h"

typedef struct
{
  UmberOp op;
  gboolean has_extras;
  guint32 start;
} Head;

static void read_region (Reader *r, UmberRegion region);

void
read_fail (Reader     *r,
           const char *format,
           ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_propagate_prefixed_error (r->error,
                              g_error_new_valist (UMBER_ERROR, UMBER_ERROR_INVALID_IR, format, arguments),
                              "at byte %" G_GSIZE_FORMAT ": ", r->position / 8);
  va_end (arguments);
  longjmp (r->failure, 1);
}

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
read_op (Reader *r)
{
  guint32 code = read_number (r, ORDER_OP);
  UmberOp op = code < N_RANKED_OPS ? binary_ranked_ops[code] : code - N_RANKED_OPS;
  const char *name;

  if (op >= UMBER_OP_FIRST_REGISTERED || umber_op_describe (op) == NULL)
    read_fail (r, "there is no op %u; a later Umber may have written this", op);
  if (op != OP_BY_NAME)
    return op;

  op = umber_op_from_name (name = read_string (r));
  if (op < UMBER_OP_FIRST_REGISTERED)
    read_fail (r, "no plugin that is loaded has the op '%.80s'", name);
  return op;
}

static Head
read_head (Reader *r)
{
  Head head = { .start = (guint32) (r->position / 8) };
  const UmberOpInfo *info;

  head.op = read_op (r);
  head.has_extras = head.op == OP_WITH_EXTRAS;
  if (head.has_extras)
    head.op = read_op (r);

  info = umber_op_describe (head.op);
  if (info->properties & UMBER_PROPERTY_FLOATING)
    read_fail (r, "a %s is no instruction", info->name);
  if (info->effects & UMBER_EFFECT_DECLARES)
    head.has_extras = read_flag (r);
  return head;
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
      GType type = umber_attribute_get_value_type (attribute);

      next += step;
      if (type == G_TYPE_INVALID)
        read_fail (r, "there is no attribute %u; a later Umber may have written this", attribute);
      umber_value_set_attribute (r->module, value, attribute,
                                 type == G_TYPE_STRING ? umber_constant_string (r->module, read_string (r))
                                 : type == G_TYPE_BOOLEAN ? TRUE
                                                          : read_number (r, ORDER_SMALL));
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

static UmberValue
read_nth_operand (Reader  *r,
                  UmberOp  op,
                  guint    index)
{
  if (umber_op_operand_is_optional (op, index) && !read_flag (r))
    return UMBER_NONE;
  if (umber_op_get_immediate_type (op, index) != G_TYPE_NONE)
    return umber_constant_u32 (r->module, read_number (r, ORDER_SMALL));
  return read_operand (r);
}

static void
read_operands (Reader            *r,
               UmberOp            op,
               const UmberOpInfo *info)
{
  UmberValue first = UMBER_NONE;
  gint64 count;

  r->operands.length = 0;
  if (info->properties & UMBER_PROPERTY_JUMP || op == UMBER_OP_CALL)
    {
      first = op == UMBER_OP_CALL ? read_operand (r) : read_recent (r, &r->open);
      list_add (r, &r->operands, first);
    }

  count = binary_count_operands (r->module, op, first);
  if (count < 0)
    count = (gint64) info->n_operands - 1 + read_number (r, ORDER_SMALL);
  while (r->operands.length < count)
    list_add (r, &r->operands, read_nth_operand (r, op, r->operands.length));
}

static UmberValue
read_rest (Reader     *r,
           const Head *head)
{
  const UmberOpInfo *info = umber_op_describe (head->op);
  UmberValueFlags flags = head->has_extras ? read_number (r, ORDER_TINY) : 0;
  UmberType type = info->properties & UMBER_PROPERTY_STATES_TYPE ? read_stated_type (r, head->op)
                                                                 : UMBER_NONE;
  GError *fault = NULL;
  UmberValue value;

  read_operands (r, head->op, info);
  if (!umber_op_check (r->module, head->op, &type, flags, r->operands.items, r->operands.length,
                       &fault))
    fail_with (r, head->start, fault);
  value = umber_build_verbatim (r->builder, head->op, type, flags, r->operands.items,
                                r->operands.length);
  list_add (r, &r->starts, value);
  list_add (r, &r->starts, head->start);

  if (head->has_extras)
    read_description (r, value);
  if (head->op == UMBER_OP_FUNCTION || info->properties & UMBER_PROPERTY_CONSTRUCT)
    read_signature (r, value, head->op);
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
      UmberValue value = read_rest (r, &head);

      info = umber_op_describe (head.op);
      if (info->properties & UMBER_PROPERTY_CONSTRUCT)
        read_construct (r, value);
      else if (umber_value_get_type (r->module, value) != UMBER_NONE)
        add_locals (r, &value, 1);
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

  for (guint32 count = read_number (r, ORDER_COUNT); count > 0; count--)
    {
      Head head = read_head (r);

      if (head.op == UMBER_OP_ENTRY_POINT)
        umber_arena_append (r->arena, entries, n_entries, { head, r->globals.length });
      else
        list_add (r, &r->globals, read_rest (r, &head));
    }

  for (guint i = 0; i < n_entries; i++)
    {
      guint next = entries[i].n_before;

      umber_builder_move (r->builder, root,
                          next < r->globals.length ? r->globals.items[next] : UMBER_NONE);
      read_rest (r, &entries[i].head);
    }
  for (guint i = 0; i < r->globals.length; i++)
    if (umber_value_get_op (r->module, r->globals.items[i]) == UMBER_OP_FUNCTION)
      read_region (r, umber_construct_get_region (r->module, r->globals.items[i], UMBER_REGION_BODY));
}

static void
read_header (Reader *r)
{
  guint8 checksum[BINARY_HEADER_SIZE - BINARY_CHECKSUM_AT];
  guint version;

  if (r->size < BINARY_VERSION_AT || memcmp (r->bytes, BINARY_MAGIC, BINARY_VERSION_AT) != 0)
    read_fail (r, "this is not Umber's binary IR");
  if (r->size > G_MAXINT32)
    read_fail (r, "the file is larger than 2 GiB");
  skip_bits (r, BINARY_VERSION_AT * 8);

  version = peek_bits (r) & 0xff;
  if (version != BINARY_VERSION && r->size > BINARY_VERSION_AT)
    read_fail (r, "the format has version %u, and this Umber reads %d", version, BINARY_VERSION);
  skip_bits (r, 8);

  if (r->size >= BINARY_HEADER_SIZE)
    {
      binary_checksum (r->bytes + BINARY_HEADER_SIZE, r->size - BINARY_HEADER_SIZE, checksum);
      if (memcmp (checksum, r->bytes + BINARY_CHECKSUM_AT, sizeof checksum) != 0)
        read_fail (r, "the checksum is wrong, so the file is damaged or cut short");
    }
  skip_bits (r, sizeof checksum * 8);
}

static void
read_module (Reader *r)
{
  GError *fault = NULL;
  UmberValue culprit;
  guint32 start = BINARY_HEADER_SIZE;

  read_header (r);
  read_root (r);
  if (r->position + 8 <= r->size * 8)
    read_fail (r, "the file goes on after the module");
  if (umber_module_find_fault (r->module, &culprit, &fault))
    return;

  for (guint i = 0; i < r->starts.length; i += 2)
    if (r->starts.items[i] == culprit)
      start = r->starts.items[i + 1];
  fail_with (r, start, fault);
}

gboolean
binary_read (UmberModule  *module,
             GBytes       *bytes,
             GError      **error)
{
  g_autoptr (UmberArena) arena = umber_arena_new ();
  g_autoptr (UmberBuilder) builder = umber_builder_new (module);
  Reader reader = {
    module, umber_module_get_type_cache (module), builder, arena, g_bytes_get_data (bytes, NULL),
    g_bytes_get_size (bytes), .error = error,
  };

  if (setjmp (reader.failure) != 0)
    return FALSE;
  read_module (&reader);
  return TRUE;
}

/* Writes instructions and regions. An instruction's form comes from its row of the op table. The
 * root region comes first, since entry points and bodies may use what stands after them. */

#include "writer.h"

static void write_region (Writer *w, UmberRegion region);

static void
write_op (Writer  *w,
          UmberOp  op)
{
  if (op >= UMBER_OP_FIRST_REGISTERED)
    {
      write_op (w, OP_BY_NAME);
      write_string (w, umber_op_describe (op)->name);
    }
  else if (op < G_N_ELEMENTS (w->ranks) && w->ranks[op] != 0)
    write_number (w, w->ranks[op] - 1, ORDER_OP);
  else
    write_number (w, N_RANKED_OPS + op, ORDER_OP);
}

static gboolean
has_extras (Writer     *w,
            UmberValue  value)
{
  return umber_value_get_flags (w->module, value) != 0 ||
         umber_value_get_name (w->module, value) != NULL ||
         umber_value_get_nth_attribute (w->module, value, 0, &(UmberAttribute) { 0 }, &(guint32) { 0 });
}

/* Attributes come in order, so each is its distance from the last. */
static void
write_description (Writer     *w,
                   UmberValue  value)
{
  UmberAttribute attribute;
  guint32 number, next = 0;

  write_name (w, umber_value_get_name (w->module, value));
  for (guint i = 0; umber_value_get_nth_attribute (w->module, value, i, &attribute, &number); i++)
    {
      GType type = umber_attribute_get_value_type (attribute);

      write_number (w, 1 + attribute - next, ORDER_TINY);
      next = attribute + 1;
      if (type == G_TYPE_STRING)
        write_string (w, umber_value_get_name (w->module, number));
      else if (type != G_TYPE_BOOLEAN)
        write_number (w, number, ORDER_SMALL);
    }
  write_number (w, 0, ORDER_TINY);
}

/* Parameters or results. Those that the owner's operands start have no types of their own. */
static void
write_receivers (Writer           *w,
                 const UmberValue *receivers,
                 guint             n_receivers,
                 gboolean          states_types)
{
  if (states_types)
    write_number (w, n_receivers, ORDER_TINY);
  for (guint i = 0; i < n_receivers; i++)
    {
      if (states_types)
        write_type (w, umber_value_get_type (w->module, receivers[i]));
      if (write_flag (w, has_extras (w, receivers[i])))
        write_description (w, receivers[i]);
    }
}

static void
write_labels (Writer      *w,
              UmberRegion  region)
{
  guint n_labels;
  const UmberValue *labels = umber_region_get_labels (w->module, region, &n_labels);

  write_number (w, n_labels - 1, ORDER_TINY);
  for (guint i = 0; i < n_labels; i++)
    if (write_flag (w, labels[i] != UMBER_NONE))
      write_operand (w, labels[i]);
}

/* All that the jumps inside a construct, or the calls of a function, need to know of it. */
static void
write_signature (Writer     *w,
                 UmberValue  owner,
                 UmberOp     op)
{
  UmberModule *module = w->module;
  guint n_regions = umber_construct_get_n_regions (module, owner), count;
  const UmberValue *receivers = umber_construct_get_results (module, owner, &count);

  if (op != UMBER_OP_FUNCTION)
    write_receivers (w, receivers, count, TRUE);
  if (op == UMBER_OP_SWITCH)
    write_number (w, n_regions, ORDER_SMALL);

  for (guint i = 0; i < n_regions; i++)
    {
      UmberRegion region = umber_construct_get_region (module, owner, i);

      if (op == UMBER_OP_SWITCH)
        write_labels (w, region);
      receivers = umber_region_get_parameters (module, region, &count);
      write_receivers (w, receivers, count,
                       op == UMBER_OP_FUNCTION ||
                         (op == UMBER_OP_LOOP && i == UMBER_REGION_CONTINUING));
    }
}

static void
write_stated_type (Writer    *w,
                   UmberOp    op,
                   UmberType  type)
{
  const UmberTypeInfo *info = umber_module_describe (w->module, type);

  if (op == UMBER_OP_VARIABLE)
    {
      write_number (w, info->mode, ORDER_SMALL);
      write_type (w, info->element);
    }
  else if (op != UMBER_OP_DEREF_CAST)
    write_type (w, type);
  else if (!write_flag (w, type == w->last_cast))
    write_type (w, w->last_cast = type);
}

static void
write_operands (Writer     *w,
                UmberValue  value,
                UmberOp     op)
{
  const UmberOpInfo *info = umber_op_describe (op);
  guint n_operands;
  const UmberValue *operands = umber_value_get_operands (w->module, value, &n_operands);

  if (info->properties & UMBER_PROPERTY_VARIADIC && !binary_carries (op))
    write_number (w, n_operands - (info->n_operands - 1), ORDER_SMALL);

  for (guint i = 0; i < n_operands; i++)
    if (i == 0 && binary_carries (op) && op != UMBER_OP_CALL)
      write_number (w, w->n_open - w->places[operands[0]], ORDER_TINY);
    else if (umber_op_operand_is_optional (op, i) && !write_flag (w, operands[i] != UMBER_NONE))
      continue;
    else if (umber_op_get_immediate_type (op, i) != G_TYPE_NONE)
      write_number (w, umber_value_get_immediate (w->module, value, i), ORDER_SMALL);
    else
      write_operand (w, operands[i]);
}

/* Writes its op, and tells whether it has extras: by a bit where those are usual. */
static gboolean
write_head (Writer     *w,
            UmberValue  value,
            UmberOp     op)
{
  gboolean extras = has_extras (w, value);
  gboolean declares = binary_is_declaration (op);

  if (extras && !declares)
    write_op (w, OP_WITH_EXTRAS);
  write_op (w, op);
  return declares ? write_flag (w, extras) : extras;
}

static void
write_rest (Writer     *w,
            UmberValue  value,
            UmberOp     op,
            gboolean    extras)
{
  const UmberOpInfo *info = umber_op_describe (op);

  if (extras)
    write_number (w, umber_value_get_flags (w->module, value), ORDER_TINY);
  if (info->properties & UMBER_PROPERTY_STATES_TYPE)
    write_stated_type (w, op, umber_value_get_type (w->module, value));
  write_operands (w, value, op);
  if (extras)
    write_description (w, value);
  if (op == UMBER_OP_FUNCTION || info->properties & UMBER_PROPERTY_CONSTRUCT)
    write_signature (w, value, op);
}

static void
add_locals (Writer           *w,
            const UmberValue *values,
            guint             n_values)
{
  for (guint i = 0; i < n_values; i++)
    w->places[values[i]] = ++w->n_locals;
}

static void
write_construct (Writer     *w,
                 UmberValue  construct)
{
  guint n_results;
  const UmberValue *results = umber_construct_get_results (w->module, construct, &n_results);

  w->places[construct] = ++w->n_open;
  for (guint i = 0; i < umber_construct_get_n_regions (w->module, construct); i++)
    write_region (w, umber_construct_get_region (w->module, construct, i));
  w->n_open--;
  add_locals (w, results, n_results);
}

/* Its terminator ends it. */
static void
write_region (Writer      *w,
              UmberRegion  region)
{
  guint n_outer = w->n_locals, n_parameters;
  const UmberValue *parameters = umber_region_get_parameters (w->module, region, &n_parameters);

  add_locals (w, parameters, n_parameters);
  UMBER_FOREACH_IN (value, w->module, region)
    {
      UmberOp op = umber_value_get_op (w->module, value);

      write_rest (w, value, op, write_head (w, value, op));
      if (umber_op_describe (op)->properties & UMBER_PROPERTY_CONSTRUCT)
        write_construct (w, value);
      else if (umber_value_get_type (w->module, value) != UMBER_NONE)
        add_locals (w, &value, 1);
    }
  w->n_locals = n_outer;
}

static void
write_root (Writer *w)
{
  UmberModule *module = w->module;
  UmberRegion root = umber_module_get_root (module);
  guint count = 0;

  UMBER_FOREACH_IN (value, module, root)
    count++;
  write_number (w, count, ORDER_COUNT);

  UMBER_FOREACH_IN (value, module, root)
    {
      UmberOp op = umber_value_get_op (module, value);
      gboolean extras = write_head (w, value, op);

      if (op == UMBER_OP_ENTRY_POINT)
        continue;
      write_rest (w, value, op, extras);
      w->places[value] = ++w->n_globals;
    }

  UMBER_FOREACH_IN (value, module, root)
    if (umber_value_get_op (module, value) == UMBER_OP_ENTRY_POINT)
      write_rest (w, value, UMBER_OP_ENTRY_POINT, has_extras (w, value));
  UMBER_FOREACH_IN (value, module, root)
    if (umber_value_get_op (module, value) == UMBER_OP_FUNCTION)
      write_region (w, umber_construct_get_region (module, value, UMBER_REGION_BODY));
}

GBytes *
binary_write (UmberModule  *module,
              GError      **error)
{
  static const guint8 header[BINARY_HEADER_SIZE] = BINARY_MAGIC;
  g_autoptr (GByteArray) bytes = g_byte_array_new ();
  g_autoptr (GHashTable) strings = g_hash_table_new (g_str_hash, g_str_equal);
  g_autofree guint32 *places = g_new0 (guint32, umber_module_get_value_bound (module));
  g_autofree guint32 *type_places =
    g_new0 (guint32, umber_type_cache_get_bound (umber_module_get_type_cache (module)));
  Writer w = { module, bytes, .places = places, .type_places = type_places, .strings = strings };

  for (guint i = 0; i < N_RANKED_OPS; i++)
    w.ranks[binary_ranked_ops[i]] = i + 1;

  g_byte_array_append (bytes, header, sizeof header);
  write_root (&w);
  g_byte_array_append (bytes, (guint8 *) &(guint64) { GUINT64_TO_LE (w.pending) },
                       (w.n_pending + 7) / 8);
  if (w.is_invalid)
    {
      g_set_error (error, UMBER_ERROR, UMBER_ERROR_INVALID_IR,
                   "a value is used before it is defined, which the binary form cannot say");
      return NULL;
    }

  if (bytes->len > BINARY_MAX_MIB << 20)
    {
      g_set_error (error, UMBER_ERROR, UMBER_ERROR_INVALID_IR,
                   "the binary form would be larger than %d MiB", BINARY_MAX_MIB);
      return NULL;
    }

  bytes->data[BINARY_VERSION_AT] = BINARY_VERSION;
  binary_checksum (bytes->data + BINARY_HEADER_SIZE, bytes->len - BINARY_HEADER_SIZE,
                   bytes->data + BINARY_CHECKSUM_AT);
  return g_byte_array_free_to_bytes (g_steal_pointer (&bytes));
}

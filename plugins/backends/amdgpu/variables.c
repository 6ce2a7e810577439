/* Places the variables that have no layout. Each scalar takes as many bytes as the variable's
 * widest. Workgroup memory is in LDS, what an invocation writes is in scratch, and what nothing
 * writes is a table behind the code. */

#include "places.h"

#define MAX_WORKGROUP_MEMORY 65536
#define MAX_PRIVATE_MEMORY 131072
#define MAX_TABLES (16 << 20)

static guint
widest_scalar (Selector  *self,
               UmberType  type)
{
  guint8 *known = self->notes->widths;
  const UmberTypeInfo *info = umber_module_describe (self->module, type);

  if (known[type] != 0)
    return known[type];

  known[type] = info->kind == UMBER_KIND_ARRAY ? widest_scalar (self, info->element)
                                               : MAX (info->bits / 8, 1);
  for (guint i = 0; info->kind == UMBER_KIND_STRUCT && i < info->length; i++)
    {
      guint width = widest_scalar (self, info->members[i].type);

      known[type] = MAX (known[type], width);
    }
  return known[type];
}

/* Into @bytes, which are zero. Returns whether they still are. */
static gboolean
flatten (Selector   *self,
         UmberValue  initializer,
         guint       component_size,
         guint8     *bytes)
{
  gboolean is_zero = TRUE;
  const UmberValue *parts;
  guint n_parts;
  guint64 bits;

  if (op_of (self, initializer) != UMBER_OP_CONSTANT)
    return TRUE;

  if (type_of (self, initializer)->kind == UMBER_KIND_SCALAR)
    {
      bits = GUINT64_TO_LE (umber_constant_get_bits (self->module, initializer));
      memcpy (bytes, &bits, component_size);
      return bits == 0;
    }

  parts = umber_value_get_operands (self->module, initializer, &n_parts);
  for (guint i = 0; i < n_parts; i++)
    {
      is_zero &= flatten (self, parts[i], component_size, bytes);
      bytes += type_of (self, parts[i])->components * component_size;
    }
  return is_zero;
}

static gboolean
claim (Selector   *self,
       UmberValue  value,
       guint32    *used,
       guint32     limit,
       const char *what)
{
  Variable *variable = note_of (self, value)->variable;

  variable->offset = round_up (*used,
                               variable->fixed_size >= 16 ? 16 : MAX (variable->component_size, 4));
  if (variable->fixed_size > limit - variable->offset)
    return refuse (self, value, "more than %u bytes of %s", limit, what);

  *used = variable->offset + variable->fixed_size;
  return TRUE;
}

static gboolean
place_in_lds (Selector   *self,
              UmberValue  value)
{
  Variable *variable = note_of (self, value)->variable;
  UmberValue initializer = operand_of (self, value, 0);

  variable->space = SPACE_LDS;
  if (!claim (self, value, &self->kernel->workgroup_memory, MAX_WORKGROUP_MEMORY,
              "workgroup memory"))
    return FALSE;

  self->clears_workgroup_memory |= initializer != UMBER_NONE;
  return initializer == UMBER_NONE ||
         flatten (self, initializer, variable->component_size,
                  umber_arena_alloc (self->arena, variable->fixed_size)) ||
         refuse (self, value, "workgroup memory that starts as anything but zero");
}

static gboolean
place_in_tables (Selector   *self,
                 UmberValue  value)
{
  Variable *variable = note_of (self, value)->variable;
  GByteArray *tables = self->kernel->tables;
  guint32 start = tables->len, end = start;
  Operand address, words[2];

  if (!claim (self, value, &end, MAX_TABLES, "constant tables"))
    return FALSE;

  g_byte_array_set_size (tables, end + (end == 0) * 4);
  memset (tables->data + start, 0, tables->len - start);
  flatten (self, operand_of (self, value, 0), variable->component_size,
           tables->data + variable->offset);

  address = emit_with (self, TABLES_ADDRESS, NULL, NULL);
  words[0] = word_of (address, 0);
  words[1] = word_of (address, 1);
  variable->base = make_descriptor (self, words, constant (end));
  return TRUE;
}

gboolean
place_variable (Selector   *self,
                UmberValue  value)
{
  Variable *variable = note_of (self, value)->variable;
  UmberType type = umber_deref_get_pointee (self->module, value);
  guint64 n_components = umber_module_describe (self->module, type)->components;

  variable->component_size = widest_scalar (self, type);
  variable->fixed_size = round_up (MIN (n_components * variable->component_size, G_MAXINT32), 4);

  if (umber_deref_get_mode (self->module, value) == UMBER_MODE_WORKGROUP)
    return place_in_lds (self, value);
  if (!variable->is_written)
    return place_in_tables (self, value);

  variable->space = SPACE_SCRATCH;
  return claim (self, value, &self->kernel->private_memory, MAX_PRIVATE_MEMORY, "private memory");
}

void
initialize_variable (Selector   *self,
                     UmberValue  value)
{
  const Variable *variable = note_of (self, value)->variable;
  g_autofree guint32 *image = NULL;
  Operand words[MAX_VECTOR_WORDS];

  if (variable == NULL || variable->space != SPACE_SCRATCH ||
      operand_of (self, value, 0) == UMBER_NONE)
    return;

  image = g_malloc0 (variable->fixed_size);
  flatten (self, operand_of (self, value, 0), variable->component_size, (guint8 *) image);
  for (guint first = 0; first < variable->fixed_size / 4; first += MAX_VECTOR_WORDS)
    {
      guint count = MIN (variable->fixed_size / 4 - first, MAX_VECTOR_WORDS);

      for (guint i = 0; i < count; i++)
        words[i] = constant (GUINT32_FROM_LE (image[first + i]));
      store_words (self, (Place) { variable, .offset = variable->offset + 4 * first }, words, count,
                   32);
    }
}

/* The invocations share the work. Those beyond the end clear the last words again. */
void
clear_workgroup_memory (Selector *self)
{
  const Operand words[] = { constant (0), constant (0), constant (0), constant (0) };
  guint32 size = round_up (self->kernel->workgroup_memory, 16);
  guint32 step = 16 * count_invocations (self->kernel);
  Operand zeros = gather (self, VECTOR, words, 4);
  Operand first = multiply (self, self->local_index, G_MAXUINT32, 16);

  self->kernel->workgroup_memory = size;
  for (guint32 offset = 0; offset < size; offset += step)
    {
      Operand distance = offset + step <= size ? first
                         : compute (self, UMBER_OP_UMIN, first, constant (size - offset - 16));

      emit_access (self, DS_STORE_B128, NULL,
                   &(Address) { { in_vector (self, distance), zeros, NO_OPERAND }, offset });
    }
  emit_barrier (self, UMBER_SCOPE_WORKGROUP, UMBER_SCOPE_WORKGROUP, UMBER_ORDERING_WORKGROUP);
}

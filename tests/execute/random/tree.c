/* Types and nodes. All that a tree allocates lives as long as the tree. */

#include "tree.h"

#include <string.h>

const ScalarInfo scalar_infos[N_SCALARS] = {
  { "bool", 32 },    { "int16_t", 16 },  { "uint16_t", 16 }, { "int", 32 },   { "uint", 32 },
  { "int64_t", 64 }, { "uint64_t", 64 }, { "half", 16 },     { "float", 32 }, { "double", 64 },
};

Tree *
tree_new (void)
{
  Tree *self = g_new0 (Tree, 1);

  self->allocations = g_ptr_array_new_with_free_func (g_free);
  self->n_cells = N_FIXED_CELLS;
  return self;
}

void
tree_free (Tree *self)
{
  g_ptr_array_unref (self->allocations);
  g_free (self->memory);
  g_free (self);
}

gpointer
tree_allocate (Tree *self,
               gsize size)
{
  gpointer memory = g_malloc0 (MAX (size, 1));

  g_ptr_array_add (self->allocations, memory);
  return memory;
}

const char *
tree_printf (Tree       *self,
             const char *format,
             ...)
{
  va_list arguments;
  char *text;

  va_start (arguments, format);
  text = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  g_ptr_array_add (self->allocations, text);
  return text;
}

void
type_add_part (Type       *type,
               const Type *part)
{
  memcpy (&type->scalars[type->size], part->scalars, part->size * sizeof (Scalar));
  type->size += part->size;
  type->parts[type->n_parts++] = part;
}

guint
type_get_offset (const Type *type,
                 guint       part)
{
  guint offset = 0;

  for (guint i = 0; i < part; i++)
    offset += type->parts[i]->size;
  return offset;
}

const Type *
numeric_type (Scalar scalar,
              guint  rows,
              guint  columns)
{
  static Type types[N_SCALARS][5][5];
  Type *type = &types[scalar][rows][columns];

  if (type->size > 0)
    return type;

  type->shape = rows > 0 ? SHAPE_MATRIX : columns > 0 ? SHAPE_VECTOR : SHAPE_SCALAR;
  type->rows = rows;
  type->columns = columns;
  g_snprintf (type->name, sizeof type->name, "%s%.0u%s%.0u", scalar_infos[scalar].name, rows,
              rows > 0 ? "x" : "", columns);
  for (guint i = 0; i < (rows > 0 ? rows : columns); i++)
    type_add_part (type, numeric_type (scalar, 0, rows > 0 ? columns : 0));
  if (columns == 0)
    type->scalars[type->size++] = scalar;
  return type;
}

Node *
node_new (Tree        *tree,
          NodeKind     kind,
          const Type  *type,
          const char  *format,
          Precedence   precedence,
          Node *const *operands,
          guint        n_operands)
{
  Node *node = tree_allocate (tree, sizeof (Node) + n_operands * sizeof (Node *));

  *node = (Node) { kind, type, format, precedence, format == NULL, n_operands, (Node **) &node[1] };
  for (guint i = 0; i < n_operands; i++)
    node->operands[i] = operands[i];
  return node;
}

static const char *
spell (Tree    *tree,
       Scalar   scalar,
       Number   number,
       gboolean is_bare)
{
  if (scalar == BOOL)
    return number != 0 ? "true" : "false";
  if (IS_IN (scalar, FLOATS))
    return tree_printf (tree, number % FLOAT_ONE == 0 ? "%.1f%s" : "%.10g%s",
                        (double) number / FLOAT_ONE,
                        is_bare ? "" : scalar == HALF ? "h" : scalar == FLOAT ? "f" : "L");
  if (is_bare)
    return tree_printf (tree, "%d", (int) number);
  if (scalar == UINT)
    return tree_printf (tree, number < 1000 ? "%uu" : "0x%xu", (guint) number);
  if (number == (int) number)
    return tree_printf (tree, "%s(%d)", scalar_infos[scalar].name, (int) number);
  return tree_printf (tree, "%s(0x%llxull)", scalar_infos[scalar].name,
                      (unsigned long long) number);
}

Node *
literal_new (Tree    *tree,
             Scalar   scalar,
             Number   number,
             gboolean is_bare)
{
  Node *node = node_new (tree, NODE_LITERAL, numeric_type (scalar, 0, 0), "", PREFIX, NULL, 0);

  node->is_implicit = is_bare && number == (int) number;
  node->format = spell (tree, scalar, number, node->is_implicit);
  node->number = number;
  return node;
}

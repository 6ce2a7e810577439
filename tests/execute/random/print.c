/* Writes a tree as an execution case: its text, what its buffers hold, and what it must leave. */

#include "tree.h"

#include <string.h>

static const char prelude[] =
  "static uint id, hash;\n"
  "template<typename T> void see(T x) { hash = hash * 31 + uint(x); }\n"
  "void see(uint64_t x) { see(uint(x) + uint(x >> 32) * 7); }\n"
  "void see(int64_t x) { see(uint64_t(x)); }\n"
  "void see(float x) { see(int(x * 16)); }\n"
  "void see(double x) { see(int(x * 16)); }\n"
  "void see(half x) { see(int(x * 16)); }\n"
  "template<typename T> void see(vector<T, 1> v) { see(v.x); }\n"
  "template<typename T> void see(vector<T, 2> v) { see(v.x); see(v.y); }\n"
  "template<typename T> void see(vector<T, 3> v) { see(v.xy); see(v.z); }\n"
  "template<typename T> void see(vector<T, 4> v) { see(v.xyz); see(v.w); }\n"
  "template<typename T> T twice(T x) { return x + x; }\n"
  "template<typename T> struct Pair { T ends[2]; T gap() { return ends[1] - ends[0]; } };\n"
  "template<typename T> Pair<T> pair(T a, T b) { Pair<T> p = { a, b }; return p; }\n"
  "#define LARGER(a, b) select((a) > (b), a, b)\n"
  "#define CALL(head, tail, ...) head##tail(__VA_ARGS__)\n";

typedef struct
{
  const Tree *tree;
  GString *text;
  guint depth;
  guint offset; /* in the buffer whose values are being written */
} Printer;

/* Layouts */

static guint
round_up (guint offset,
          guint alignment)
{
  return (offset + alignment - 1) / alignment * alignment;
}

/* The type whose parts lie one after the other. */
static const Type *
get_stored_type (Layout      layout,
                 const Type *type)
{
  if (type->shape != SHAPE_MATRIX || (layout & LAYOUT_ROW_MAJOR))
    return type;
  return numeric_type (SCALAR_OF (type), type->columns, type->rows);
}

static guint
get_alignment (Layout      layout,
               const Type *type)
{
  guint alignment = layout & LAYOUT_UNIFORM ? 16 : 1;

  if (type->shape <= SHAPE_VECTOR)
    return scalar_infos[SCALAR_OF (type)].bits / 8 *
           (layout & LAYOUT_PACKED ? 1 : type->size + (type->size == 3));

  type = get_stored_type (layout, type);
  for (guint i = 0; i < type->n_parts; i++)
    alignment = MAX (alignment, get_alignment (layout, type->parts[i]));
  return alignment;
}

/* Stores where each scalar of a @type at @start goes, and returns its end. */
static guint
lay_out (Layout      layout,
         const Type *type,
         guint       start,
         guint      *offsets)
{
  guint end = start, bytes = scalar_infos[SCALAR_OF (type)].bits / 8;

  if (type->shape <= SHAPE_VECTOR)
    {
      for (guint i = 0; i < type->size; i++, end += bytes)
        offsets[i] = end;
      return end;
    }

  for (guint i = 0; i < get_stored_type (layout, type)->n_parts; i++)
    {
      const Type *part = get_stored_type (layout, type)->parts[i];
      guint alignment = get_alignment (layout, type->shape == SHAPE_STRUCT ? part : type);

      /* The relaxed rule only keeps a vector from crossing 16 bytes, unless its lanes are wide. */
      bytes = scalar_infos[SCALAR_OF (part)].bits / 8;
      if ((layout & LAYOUT_RELAXED) && type->shape == SHAPE_STRUCT && part->shape == SHAPE_VECTOR &&
          bytes <= 4)
        alignment = round_up (end - start, bytes) % 16 + bytes * part->size > 16 ? 16 : bytes;
      end = lay_out (layout, part, start + round_up (end - start, alignment), offsets);
      offsets += part->size;
    }
  return round_up (end, get_alignment (layout, type));
}

guint
layout_get_stride (Layout      layout,
                   const Type *type)
{
  guint offsets[MAX_SCALARS];

  return round_up (lay_out (layout, type, 0, offsets), get_alignment (layout, type));
}

/* Lists the matrices in @value column by column. */
static void
reorder (const Type   *type,
         const Number *value,
         Number       *stored)
{
  if (IS_NUMERIC (type))
    for (guint i = 0, rows = MAX (type->rows, 1); i < type->size; i++)
      stored[i] = value[i % rows * type->columns + i / rows];
  else
    for (guint i = 0, offset = 0; i < type->n_parts; offset += type->parts[i++]->size)
      reorder (type->parts[i], &value[offset], &stored[offset]);
}

static void
pad (Printer *p,
     guint    offset)
{
  if (offset > p->offset)
    g_string_append_printf (p->text, " %u*0s", (offset - p->offset) / 2);
  p->offset = offset;
}

static void
print_value (Printer      *p,
             const Buffer *buffer,
             const Number *value)
{
  const Type *type = buffer->type;
  guint offsets[MAX_SCALARS] = { 0 };
  Number stored[MAX_SCALARS] = { 0 };

  lay_out (buffer->layout, type, 0, offsets);
  if (buffer->layout & LAYOUT_ROW_MAJOR)
    memcpy (stored, value, type->size * sizeof (Number));
  else
    reorder (type, value, stored);
  p->offset = 0;
  for (guint i = 0; i < type->size; i++)
    {
      guint bits = scalar_infos[type->scalars[i]].bits;

      pad (p, offsets[i]);
      if (IS_IN (type->scalars[i], FLOATS))
        g_string_append_printf (p->text, " %.4f%s", (double) stored[i] / FLOAT_ONE,
                                bits == 16 ? "h" : bits == 64 ? "d" : "");
      else
        g_string_append_printf (p->text, " 0x%llx%s",
                                (unsigned long long) stored[i] & ~0ull >> (64 - bits),
                                bits == 16 ? "s" : bits == 64 ? "l" : "");
      p->offset += bits / 8;
    }
  pad (p, layout_get_stride (buffer->layout, type));
}

static void
print_directives (Printer    *p,
                  const Node *node)
{
  const Buffer *buffer = node->buffer;
  guint n_values = buffer->layout & LAYOUT_UNIFORM ? 1 : p->tree->n_invocations;

  g_string_append_printf (p->text, "//! buffer %s", buffer->name);
  for (guint i = 0; i < n_values; i++)
    print_value (p, buffer, &buffer->initial[i * node->n_cells]);

  if (buffer->is_written)
    g_string_append_printf (p->text, "\n//! expect %s", buffer->name);
  for (guint i = 0; i < n_values && buffer->is_written; i++)
    print_value (p, buffer, &p->tree->memory[i * p->tree->n_cells + node->cell]);
  g_string_append_c (p->text, '\n');
}

/* Text */

static void
print_character (Printer *p,
                 char     character)
{
  char last = p->text->str[p->text->len - 1];

  p->depth += last == '{' && character == '\n';
  p->depth -= last == '\n' && character == '}';
  for (guint i = 0; i < p->depth && last == '\n'; i++)
    g_string_append (p->text, "  ");
  g_string_append_c (p->text, character);
}

static void
print_node (Printer    *p,
            const Node *node,
            Precedence  least)
{
  Node **operand;

  while (node->format == NULL)
    node = node->operands[0];
  operand = node->operands;

  if (node->kind == NODE_BUFFER)
    print_directives (p, node);
  if (node->precedence < least)
    print_character (p, '(');
  for (const char *c = node->format; *c != '\0'; c++)
    if (strchr ("$#@", *c) != NULL)
      print_node (p, *operand++, *c == '@' ? ASSIGNMENT : node->precedence + (*c == '#'));
    else
      print_character (p, *c);
  if (node->precedence < least)
    print_character (p, ')');
}

char *
tree_print (const Tree *self)
{
  Printer p = { self, g_string_new (self->options), 0 };

  g_string_append_printf (p.text, "%s\n", prelude);
  print_node (&p, self->globals, COMMA);

  g_string_append_printf (p.text, "\n//! buffer hashes %u*0\n//! expect hashes", self->n_invocations);
  for (guint i = 0; i < self->n_invocations; i++)
    g_string_append_printf (p.text, " 0x%x", (guint) self->memory[i * self->n_cells + CELL_HASH]);
  g_string_append_printf (p.text,
                          "\nRWStructuredBuffer<uint> hashes;\n\n[numthreads(%u, 1, 1)]\n"
                          "void main(uint index : SV_GroupIndex) {\n  id = hash = index;\n",
                          self->n_invocations);
  p.depth = 1;
  print_node (&p, self->main, COMMA);
  g_string_append (p.text, "  hashes[id] = hash;\n}\n");
  return g_string_free (p.text, FALSE);
}

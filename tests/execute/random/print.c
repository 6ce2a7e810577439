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
} Printer;

static void
print_directives (Printer    *p,
                  const Node *node)
{
  const Buffer *buffer = node->buffer;
  guint n_values = buffer->layout & LAYOUT_UNIFORM ? 1 : p->tree->n_invocations;

  if (buffer_needs_scalar_layout (buffer))
    g_string_append (p->text, "//! needs scalar-layout\n");
  g_string_append_printf (p->text, "//! buffer %s", buffer->name);
  for (guint i = 0; i < n_values; i++)
    buffer_print_value (buffer, &buffer->initial[i * node->n_cells], p->text);

  if (buffer->is_written)
    g_string_append_printf (p->text, "\n//! expect %s", buffer->name);
  for (guint i = 0; i < n_values && buffer->is_written; i++)
    buffer_print_value (buffer, &p->tree->memory[i * p->tree->n_cells + node->cell], p->text);
  g_string_append_c (p->text, '\n');
}

/* Lines are indented by their braces. */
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

  g_string_append_printf (p.text, "\n//! buffer hashes %u*0\n//! expect hashes",
                          self->n_invocations);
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

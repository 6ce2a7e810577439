/* The grammar says what each word of an instruction is. A first walk names the ids, and a second
 * prints. What the grammar does not know is printed as raw words, which spirv-as takes too. */

#include "spirv-listing.h"

#include <math.h>
#include <spirv/unified1/spirv.h>
#include <stdlib.h>
#include <string.h>

#define HEADER_WORDS 5
#define OPCODE_COLUMN 15
#define MAX_NAME 80

/* An opcode, a value of an enum, or a bit of a mask; sorted by kind and then by value. */
typedef struct
{
  guint32 value;
  guint32 name;     /* in grammar_names */
  guint16 operands; /* in grammar_operands: the kinds of those that follow it */
  guint8 kind;
} Term;

#include "spirv-grammar.h"

typedef struct
{
  guint8 width;
  guint8 is_float;
  guint8 is_signed;
} Scalar;

typedef struct
{
  char *name;
  guint32 type;
  Scalar scalar; /* if it is such a type */
} Id;

typedef struct
{
  GString *text;
  Id *ids;
  GHashTable *names;
  guint32 glsl;         /* the id of that set of instructions */
  const guint32 *start; /* of the instruction at hand */
  const guint32 *next;
  const guint32 *end;
} Lister;

static int
compare_terms (const void *a,
               const void *b)
{
  const Term *first = a, *second = b;

  if (first->kind != second->kind)
    return first->kind - second->kind;
  return (first->value > second->value) - (first->value < second->value);
}

static const Term *
find_term (guint8  kind,
           guint32 value)
{
  return bsearch (&(Term) { value, .kind = kind }, grammar_terms, G_N_ELEMENTS (grammar_terms),
                  sizeof (Term), compare_terms);
}

static SpvOp
get_opcode (const guint32 *instruction)
{
  return instruction[0] & SpvOpCodeMask;
}

static const guint32 *
get_end (const guint32 *instruction)
{
  return instruction + (instruction[0] >> SpvWordCountShift);
}

/* Which word is the result's id: 1, 2 after a type, or 0 if there is none. */
static guint
find_result (const guint32 *instruction)
{
  const Term *term = find_term (KIND_OPCODE, get_opcode (instruction));
  guint8 first = term != NULL ? grammar_operands[term->operands] : KIND_END;

  return first == KIND_RESULT_TYPE ? 2 : first == KIND_RESULT;
}

/* Infinities, NaNs and denormals are exact only in hexadecimal. */
static void
append_float (GString *text,
              guint64  bits,
              guint    width)
{
  int n_fraction = width == 16 ? 10 : width == 32 ? 23 : 52;
  int bias = (1 << (width - n_fraction - 2)) - 1;
  int exponent = (int) (bits >> n_fraction) & (2 * bias + 1);
  guint64 one = G_GUINT64_CONSTANT (1) << n_fraction;
  guint64 fraction = bits & (one - 1);
  gboolean is_denormal = exponent == 0 && fraction != 0;

  if (bits >> (width - 1) & 1)
    g_string_append_c (text, '-');

  if (!is_denormal && exponent <= 2 * bias)
    {
      double value = exponent > 0 ? ldexp ((double) (one | fraction), exponent - bias - n_fraction) : 0;

      g_string_append_printf (text, "%.*g", width == 64 ? 17 : 9, value);
      return;
    }

  if (is_denormal)
    for (exponent = 1; fraction < one; exponent--)
      fraction <<= 1;
  g_string_append_printf (text, "0x1.%0*" G_GINT64_MODIFIER "xp%+d", (n_fraction + 3) / 4,
                          (fraction & (one - 1)) << (4 - n_fraction % 4) % 4, exponent - bias);
}

/* Appends the literal at @words, of the scalar @type, and returns how many words it has. */
static guint
append_number (GString       *text,
               Scalar         type,
               const guint32 *words)
{
  gboolean is_wide = type.width > 32;
  guint64 bits = is_wide ? words[0] | (guint64) words[1] << 32 : words[0];

  if (type.is_float)
    append_float (text, bits, type.width);
  else if (type.is_signed)
    g_string_append_printf (text, "%" G_GINT64_FORMAT, is_wide ? (gint64) bits : (gint32) bits);
  else
    g_string_append_printf (text, "%" G_GUINT64_FORMAT, bits);
  return is_wide ? 2 : 1;
}

static void
append_id (const Lister *self,
           GString      *text,
           guint32       id)
{
  if (self->ids[id].name != NULL)
    g_string_append (text, self->ids[id].name);
  else
    g_string_append_printf (text, "%u", id);
}

static void
suggest_scalar_name (GString *name,
                     Scalar   type)
{
  static const char integers[][6] = { "char", "short", "int", "long" };
  static const char floats[][7] = { "float8", "half", "float", "double" };
  guint size = g_bit_storage (type.width) - 4;

  if (type.is_float)
    g_string_append (name, floats[size]);
  else
    g_string_append_printf (name, "%s%s", type.is_signed ? "" : "u", integers[size]);
}

/* Types and constants are called as in other listings, such as v4float and uint_3. */
static void
suggest_name (const Lister  *self,
              GString       *name,
              const guint32 *words)
{
  const Term *storage;

  switch (get_opcode (words))
    {
    case SpvOpTypeVoid:
    case SpvOpTypeBool:
      g_string_append (name, get_opcode (words) == SpvOpTypeVoid ? "void" : "bool");
      break;
    case SpvOpTypeInt:
    case SpvOpTypeFloat:
      suggest_scalar_name (name, self->ids[words[1]].scalar);
      break;
    case SpvOpTypeVector:
    case SpvOpTypeMatrix:
      g_string_printf (name, get_opcode (words) == SpvOpTypeVector ? "v%u" : "mat%u", words[3]);
      append_id (self, name, words[2]);
      break;
    case SpvOpTypePointer:
      storage = find_term (KIND_STORAGECLASS, words[2]);
      g_string_printf (name, "_ptr_%s_", storage != NULL ? grammar_names + storage->name : "");
      append_id (self, name, words[3]);
      break;
    case SpvOpConstant:
      append_id (self, name, words[1]);
      append_number (g_string_append_c (name, '_'), self->ids[words[1]].scalar, words + 3);
      g_strdelimit (name->str, "-", 'n');
      break;
    default:
      break;
    }
}

/* An id keeps its number if it gets no name that is its own. */
static void
give_name (Lister  *self,
           guint32  id,
           GString *name)
{
  if (name->len == 0 || self->ids[id].name != NULL)
    return;

  g_string_truncate (name, MAX_NAME);
  g_strcanon (name->str, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS, '_');
  if (g_ascii_isdigit (name->str[0]))
    g_string_prepend_c (name, '_');
  if (g_hash_table_contains (self->names, name->str))
    g_string_append_printf (name, "_%u", id);
  if (g_hash_table_contains (self->names, name->str))
    return;

  self->ids[id].name = g_strdup (name->str);
  g_hash_table_add (self->names, self->ids[id].name);
}

static void
name_ids (Lister        *self,
          const guint32 *words,
          const guint32 *end)
{
  g_autoptr (GString) name = g_string_new (NULL);

  for (; words < end; words = get_end (words))
    {
      guint result = find_result (words);

      if (get_opcode (words) == SpvOpName)
        give_name (self, words[1], g_string_assign (name, (const char *) (words + 2)));
      if (get_opcode (words) == SpvOpExtInstImport &&
          g_str_equal ((const char *) (words + 2), "GLSL.std.450"))
        self->glsl = words[1];
      if (result == 0)
        continue;

      if (get_opcode (words) == SpvOpTypeInt)
        self->ids[words[1]].scalar = (Scalar) { words[2], .is_signed = words[3] };
      else if (get_opcode (words) == SpvOpTypeFloat)
        self->ids[words[1]].scalar = (Scalar) { words[2], .is_float = TRUE };
      self->ids[words[result]].type = result == 2 ? words[1] : 0;
      suggest_name (self, g_string_truncate (name, 0), words);
      give_name (self, words[result], name);
    }
}

static void
print_string (Lister *self)
{
  const char *string = (const char *) self->next;

  g_string_append (self->text, " \"");
  for (const char *c = string; *c != '\0'; c++)
    {
      if (*c == '"' || *c == '\\')
        g_string_append_c (self->text, '\\');
      g_string_append_c (self->text, *c);
    }
  g_string_append_c (self->text, '"');
  self->next += strlen (string) / 4 + 1;
}

static void
print_raw (Lister *self)
{
  while (self->next < self->end)
    g_string_append_printf (self->text, " !%u", *self->next++);
}

static void print_operand (Lister *self, guint8 kind);

/* An optional operand is there if words are left for it. */
static void
print_operands (Lister       *self,
                const guint8 *kinds)
{
  for (; *kinds != KIND_END && self->next < self->end; kinds += !(*kinds & KIND_REPEATS))
    print_operand (self, *kinds & ~KIND_REPEATS);
}

static void
print_mask (Lister *self,
            guint8  kind)
{
  const Term *terms[32];
  guint32 mask = *self->next;
  guint n_terms = 0;

  do
    {
      if ((terms[n_terms++] = find_term (kind, mask & -mask)) == NULL)
        {
          print_raw (self);
          return;
        }
      mask &= mask - 1;
    }
  while (mask != 0);

  self->next++;
  for (guint i = 0; i < n_terms; i++)
    g_string_append_printf (self->text, "%c%s", i > 0 ? '|' : ' ', grammar_names + terms[i]->name);
  for (guint i = 0; i < n_terms; i++)
    print_operands (self, grammar_operands + terms[i]->operands);
}

/* An opcode in a specialization constant loses its "Op", and has no result of its own. */
static void
print_term (Lister *self,
            guint8  kind)
{
  guint skipped = kind == KIND_CONSTANT_OPCODE ? 2 : 0;
  const Term *term = find_term (skipped ? KIND_OPCODE : kind, *self->next);

  if (term == NULL)
    {
      print_raw (self);
      return;
    }

  self->next++;
  g_string_append_printf (self->text, " %s", grammar_names + term->name + skipped);
  print_operands (self, grammar_operands + term->operands + skipped);
}

static void
print_operand (Lister *self,
               guint8  kind)
{
  const Id *ids = self->ids;

  switch (kind)
    {
    case KIND_RESULT:
      self->next++;
      break;
    case KIND_RESULT_TYPE:
    case KIND_ID:
      append_id (self, g_string_append (self->text, " %"), *self->next++);
      break;
    case KIND_INTEGER:
      g_string_append_printf (self->text, " %u", *self->next++);
      break;
    case KIND_STRING:
      print_string (self);
      break;
    case KIND_NUMBER:
      self->next += append_number (g_string_append_c (self->text, ' '),
                                   ids[self->start[1]].scalar, self->next);
      break;
    case KIND_CASE:
      self->next += append_number (g_string_append_c (self->text, ' '),
                                   ids[ids[self->start[1]].type].scalar, self->next);
      print_operand (self, KIND_ID);
      break;
    case KIND_EXTENDED_OPCODE:
      print_operand (self, self->start[3] == self->glsl ? KIND_GLSL_OPCODE : KIND_INTEGER);
      break;
    default:
      if (kind >= KIND_FIRST_MASK)
        print_mask (self, kind);
      else
        print_term (self, kind);
    }
}

static void
print_instruction (Lister        *self,
                   const guint32 *words)
{
  const Term *term = find_term (KIND_OPCODE, get_opcode (words));
  guint result = find_result (words);
  g_autoptr (GString) head = g_string_new (NULL);

  if (result != 0)
    {
      append_id (self, g_string_append_c (head, '%'), words[result]);
      g_string_append (head, " =");
    }
  g_string_append_printf (self->text, "%*s", OPCODE_COLUMN - 1, head->str);

  self->start = words;
  self->next = words + (term != NULL);
  self->end = get_end (words);
  if (term != NULL)
    {
      g_string_append_printf (self->text, " %s", grammar_names + term->name);
      print_operands (self, grammar_operands + term->operands);
    }
  print_raw (self);
  g_string_append_c (self->text, '\n');
}

GBytes *
format_spirv_listing (GBytes *code)
{
  gsize size;
  const guint32 *words = g_bytes_get_data (code, &size);
  const guint32 *end = words + size / sizeof *words;
  g_autofree Id *ids = g_new0 (Id, words[3]);
  g_autoptr (GHashTable) names = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  Lister self = { g_string_new (NULL), ids, names };

  g_string_printf (self.text, "; SPIR-V\n; Version: %u.%u\n; Generator: Umber\n; Bound: %u\n"
                   "; Schema: %u\n", words[1] >> 16, words[1] >> 8 & 0xff, words[3], words[4]);

  name_ids (&self, words + HEADER_WORDS, end);
  for (words += HEADER_WORDS; words < end; words = get_end (words))
    print_instruction (&self, words);
  return g_string_free_to_bytes (self.text);
}

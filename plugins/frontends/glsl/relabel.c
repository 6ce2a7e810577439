/* glslang has seen one nameless text, with some names in disguise. This puts the source's own files,
 * lines and names into its SPIR-V. */

#include "tokens.h"
#include "words.h"

#include <string.h>

typedef struct
{
  GlslUnit *unit;
  GArray *out;
  GArray *strings;   /* an OpString for each file */
  GHashTable *files; /* name → id */
  guint32 uninvited[2];
} Relabeller;

/* Appends the first @n_kept words of an instruction, and then @text as its last operand. */
static void
append_with_text (GArray        *out,
                  const guint32 *words,
                  guint          n_kept,
                  const char    *text)
{
  guint start = out->len, length = (guint) MIN (strlen (text), G_MAXUINT16);
  guint n_words = n_kept + length / 4 + 1;

  g_array_append_vals (out, words, n_kept);
  g_array_set_size (out, start + n_words);
  g_array_index (out, guint32, start) = GLSL_FIRST_WORD (GLSL_OPCODE (words), n_words);
  memcpy (&g_array_index (out, guint32, start + n_kept), text, length);
}

static guint32
get_file_id (Relabeller *self,
             const char *name)
{
  guint32 id = GPOINTER_TO_UINT (g_hash_table_lookup (self->files, name));

  if (id == 0)
    {
      g_autofree char *valid = g_utf8_make_valid (name, -1);

      id = GLSL_BOUND (self->out)++;
      append_with_text (self->strings, (guint32[]) { SpvOpString, id }, 2, valid);
      g_hash_table_insert (self->files, (gpointer) name, GUINT_TO_POINTER (id));
    }
  return id;
}

static void
append_line (Relabeller    *self,
             UmberLocation  location)
{
  UmberModule *module = self->unit->module;
  guint32 words[4] = { GLSL_FIRST_WORD (SpvOpNoLine, 1) };

  if (location != UMBER_NONE)
    {
      words[0] = GLSL_FIRST_WORD (SpvOpLine, 4);
      words[1] = get_file_id (self, umber_location_get_file (module, location));
      words[2] = umber_location_get_line (module, location);
      words[3] = umber_location_get_column (module, location);
      g_hash_table_insert (self->unit->lines, glsl_name_line (self->unit, location),
                           GUINT_TO_POINTER (location));
    }
  g_array_append_vals (self->out, words, GLSL_N_WORDS (words));
}

/* glslang declares these two in every vertex shader. Returns the id of one that the source lacks. */
static guint32
find_uninvited (GlslUnit   *unit,
                GArray     *words,
                const char *name,
                const char *old_name)
{
  if (unit->stage != UMBER_STAGE_VERTEX || g_hash_table_contains (unit->names, name) ||
      g_hash_table_contains (unit->names, old_name))
    return 0;

  GLSL_FOREACH_INSTRUCTION (instruction, words)
    if (GLSL_OPCODE (instruction) == SpvOpName && g_str_equal ((char *) &instruction[2], name))
      return instruction[1];
  return 0;
}

static gboolean
is_uninvited (const Relabeller *self,
              guint32           id)
{
  return id == self->uninvited[0] || id == self->uninvited[1];
}

static gboolean
is_dropped (const Relabeller *self,
            const guint32    *words)
{
  switch (GLSL_OPCODE (words))
    {
    case SpvOpSource:
    case SpvOpSourceContinued:
    case SpvOpModuleProcessed:
      return TRUE;
    case SpvOpName:
    case SpvOpDecorate:
      return is_uninvited (self, words[1]);
    case SpvOpVariable:
      return is_uninvited (self, words[2]);
    default:
      return FALSE;
    }
}

static void
append_entry_point (Relabeller    *self,
                    const guint32 *words)
{
  guint start = self->out->len;

  append_with_text (self->out, words, 3, "main");
  for (guint i = self->out->len - start; i < GLSL_N_WORDS (words); i++)
    if (!is_uninvited (self, words[i]))
      g_array_append_val (self->out, words[i]);
  g_array_index (self->out, guint32, start) =
    GLSL_FIRST_WORD (SpvOpEntryPoint, self->out->len - start);
}

GBytes *
glsl_relabel (GlslUnit       *unit,
              const GlslText *text,
              GArray         *words)
{
  g_autoptr (GArray) strings = g_array_new (FALSE, TRUE, sizeof (guint32));
  g_autoptr (GHashTable) files = g_hash_table_new (g_str_hash, g_str_equal);
  g_autofree UmberLocation *declared = g_new0 (UmberLocation, GLSL_BOUND (words));
  Relabeller self = { unit, g_array_sized_new (FALSE, TRUE, 4, words->len), strings, files };
  guint first_string = 0;
  gsize size;

  self.uninvited[0] = find_uninvited (unit, words, "gl_VertexIndex", "gl_VertexID");
  self.uninvited[1] = find_uninvited (unit, words, "gl_InstanceIndex", "gl_InstanceID");

  g_array_append_vals (self.out, words->data, GLSL_HEADER_WORDS);
  GLSL_FOREACH_INSTRUCTION (instruction, words)
    {
      guint opcode = GLSL_OPCODE (instruction);

      if (is_dropped (&self, instruction))
        continue;
      if (opcode == SpvOpString && first_string == 0)
        first_string = self.out->len;

      if (opcode == SpvOpEntryPoint)
        append_entry_point (&self, instruction);
      else if (opcode == SpvOpLine)
        append_line (&self, glsl_text_locate (text, 0, instruction[2]));
      else if (opcode == SpvOpName || opcode == SpvOpMemberName)
        {
          guint n_kept = opcode == SpvOpName ? 2 : 3;
          const char *name = glsl_undisguise ((const char *) &instruction[n_kept]);
          const GlslName *known = g_hash_table_lookup (unit->names, name);

          append_with_text (self.out, instruction, n_kept, name);
          if (opcode == SpvOpName && known != NULL)
            declared[instruction[1]] = known->location;
        }
      else if (opcode == SpvOpVariable && instruction[3] != SpvStorageClassFunction)
        {
          append_line (&self, declared[instruction[2]]);
          g_array_append_vals (self.out, instruction, GLSL_N_WORDS (instruction));
          append_line (&self, UMBER_NONE);
        }
      else
        g_array_append_vals (self.out, instruction, GLSL_N_WORDS (instruction));
    }

  g_array_insert_vals (self.out, first_string, strings->data, strings->len);
  size = self.out->len * sizeof (guint32);
  return g_bytes_new_take (g_array_free (self.out, FALSE), size);
}

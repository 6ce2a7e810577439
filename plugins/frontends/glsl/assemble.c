/* Makes one text of the source, the defines and the includes, since glslang's C interface would
 * look for includes on the disk by itself. Each stretch of a file gets a source string number, so no
 * file's name is ever written into the text. */

#include "conditions.h"
#include "macros.h"

#include <string.h>

#define MAX_INCLUDE_DEPTH 200
#define MAX_INCLUSIONS 100000
#define MAX_INPUT_MIB 64

/* glslang's preprocessor recurses on these. */
#define MAX_PARENTHESES 256

/* Stands for __FILE__, which would give our own numbers. */
#define FILE_MACRO GLSL_DISGUISE "file"

/* Extensions that we provide ourselves. */
static const char own_extensions[][32] = {
  "GL_ARB_compatibility", "GL_ARB_draw_buffers",         "GL_ARB_shading_language_include",
  "GL_EXT_draw_buffers",  "GL_GOOGLE_include_directive",
};

typedef struct
{
  GlslUnit *unit;
  GlslText *text;
  GString *directives; /* the text without its code */
  GlslConditions conditions;
  GlslMacros *macros;
  GHashTable *included_once; /* GBytes */
  gsize input_size;
  guint n_inclusions;
  int n_parentheses;
} Assembler;

typedef struct
{
  GlslLines lines;
  const char *path;
  GBytes *bytes;
  guint depth;
  guint string;      /* the source string number of its present stretch */
  guint file_number; /* what __FILE__ gives */
  guint next_line;   /* the number that glslang would give to the next line that we write */
} File;

static gboolean add_file (Assembler *self, File *file);

static gboolean
spend (Assembler     *self,
       gsize          size,
       UmberLocation  location)
{
  self->input_size += size;
  return self->input_size <= (gsize) MAX_INPUT_MIB << 20 ||
         glsl_fail (self->unit, location, 0, "the source and its includes pass the limit of %d MiB",
                    MAX_INPUT_MIB);
}

static void
write_directive (Assembler  *self,
                 const char *text)
{
  g_string_append (self->text->string, text);
  g_string_append (self->directives, text);
}

static GlslStretch *
get_stretch (Assembler *self,
             File      *file)
{
  return self->text->stretches[file->string];
}

/* Tells glslang that the next line is the next of @file. */
static void
resume (Assembler *self,
        File      *file)
{
  const GlslStretch *stretch = get_stretch (self, file);
  char text[128];

  file->next_line = stretch->first_line + stretch->n_lines;
  g_snprintf (text, sizeof text, "#undef " FILE_MACRO "\n#define " FILE_MACRO " %u\n#line %u %u\n",
              file->file_number, file->next_line - glsl_version_get_line_bias (self->unit->version),
              file->string);
  write_directive (self, text);
}

static void
start_stretch (Assembler *self,
               File      *file,
               guint      first_line)
{
  GlslStretch *stretch = umber_arena_new0 (self->unit->arena, GlslStretch, 1);

  stretch->first_line = first_line;
  file->string = self->text->n_stretches;
  umber_arena_append (self->unit->arena, self->text->stretches, self->text->n_stretches, stretch);
  resume (self, file);
}

/* Notes where the lines from @p on start, past their indentation. Returns the number of that which
 * has the logical line's first token. */
static guint
note_lines (Assembler  *self,
            File       *file,
            const char *p)
{
  const GlslLines *lines = &file->lines;
  GlslStretch *stretch = get_stretch (self, file);
  guint number = 0;

  while (p < lines->next)
    {
      UmberLocation start = lines->base + (UmberLocation) (p - lines->start);

      if (start <= lines->location)
        number = stretch->first_line + stretch->n_lines;
      umber_arena_append (self->unit->arena, stretch->lines, stretch->n_lines,
                          start + (UmberLocation) strspn (p, " \t"));

      while (p < lines->next && *p != '\n' && (*p != '\r' || p[1] == '\n'))
        p++;
      p++;
    }
  return number;
}

/* glslang reads a string's escapes each of the three times that it sees it. */
static void
protect_escapes (GString *line)
{
  g_autoptr (GString) safe = NULL;

  if (strchr (line->str, '\\') == NULL || strchr (line->str, '"') == NULL)
    return;

  safe = g_string_new (NULL);
  for (const char *p = line->str; *p != '\0'; p++)
    if (*p != '\\' || p[1] == '\0')
      g_string_append_c (safe, *p);
    else if (*++p == '\\' || *p == '"')
      g_string_append_printf (safe, "\\\\\\\\\\\\\\%c", *p);
    else
      g_string_append_printf (safe, "\\\\\\\\%c", *p);
  g_string_assign (line, safe->str);
}

static gboolean
write_line (Assembler *self,
            File      *file,
            guint      number)
{
  GString *line = file->lines.text;

  if (!glsl_macros_follow (self->macros, &file->lines))
    return FALSE;

  for (; file->next_line < number; file->next_line++)
    write_directive (self, "\n");

  g_string_replace (line, "__FILE__", FILE_MACRO, 0);
  if (glsl_lines_match (&file->lines, "error") == NULL)
    protect_escapes (line);
  g_string_append_c (line, '\n');
  g_string_append_len (self->text->string, line->str, (gssize) line->len);

  for (const char *p = line->str; *p != '\0'; p++)
    {
      file->next_line += *p == '\n';
      if (*p == '\n' || line->str[0] == '#')
        g_string_append_c (self->directives, *p);

      self->n_parentheses = *p == ';' ? 0 : self->n_parentheses + (*p == '(') - (*p == ')');
      if (self->n_parentheses > MAX_PARENTHESES)
        return glsl_fail (self->unit, file->lines.location, 0,
                          "parentheses nest deeper than the limit of %d", MAX_PARENTHESES);
    }
  return TRUE;
}

static gboolean
include (Assembler  *self,
         File       *file,
         const char *operand)
{
  GlslUnit *unit = self->unit;
  UmberLocation location = file->lines.location;
  gboolean angled = *operand == '<';
  const char *end = angled || *operand == '"' ? strchr (operand + 1, angled ? '>' : '"') : NULL;
  g_autoptr (GError) error = NULL;
  g_autofree char *name = NULL;
  File inner = { .depth = file->depth + 1, .file_number = file->file_number };
  gboolean added;

  if (end == NULL || end == operand + 1 || end[1 + strspn (end + 1, " ")] != '\0')
    return glsl_fail (unit, location, 0, "#include takes \"FILE\" or <FILE>, and nothing more");
  if (file->depth == MAX_INCLUDE_DEPTH)
    return glsl_fail (unit, location, 0, "#include nests deeper than the limit of %d",
                      MAX_INCLUDE_DEPTH);
  if (self->n_inclusions++ == MAX_INCLUSIONS)
    return glsl_fail (unit, location, 0, "the source passes the limit of %d inclusions",
                      MAX_INCLUSIONS);

  name = g_strndup (operand + 1, end - operand - 1);
  inner.bytes = umber_context_read_include (unit->context, name, file->path, angled, location,
                                            &inner.path, &error);
  if (inner.bytes == NULL)
    return glsl_fail (unit, location, 0, "%s", error->message);
  if (g_hash_table_contains (self->included_once, inner.bytes))
    return TRUE;

  added = spend (self, g_bytes_get_size (inner.bytes), location) &&
          glsl_lines_open (&inner.lines, unit, inner.path, inner.bytes, location) &&
          add_file (self, &inner);
  glsl_lines_clear (&inner.lines);
  resume (self, file);
  return added;
}

static gboolean
read_number (const char **text,
             guint       *number)
{
  char *end;
  guint64 value;

  if (!g_ascii_isdigit (**text))
    return FALSE;

  value = g_ascii_strtoull (*text, &end, 10);
  *number = (guint) value;
  *text = end + strspn (end, " ");
  return value < G_MAXINT32 / 2;
}

static gboolean
renumber (Assembler  *self,
          File       *file,
          const char *rest)
{
  const GlslLines *lines = &file->lines;
  g_autofree char *name = NULL;
  const char *quote;
  guint line;
  gboolean valid = read_number (&rest, &line);

  if (valid && *rest == '"' && (quote = strchr (rest + 1, '"')) != NULL)
    {
      name = g_strndup (rest + 1, quote - rest - 1);
      rest = quote + 1 + strspn (quote + 1, " ");
    }
  else if (valid && *rest != '\0')
    valid = read_number (&rest, &file->file_number);

  if (!valid || *rest != '\0')
    return glsl_fail (self->unit, lines->location, 0,
                      "#line takes a number, and then perhaps another or a \"FILE\", but no macro");

  line += glsl_version_get_line_bias (self->unit->version);
  if (lines->next < lines->end)
    umber_module_mark_line (self->unit->module,
                            lines->base + (UmberLocation) (lines->next - lines->start), name, line);
  start_stretch (self, file, line);
  return TRUE;
}

static gboolean
starts_with_word (const char *text,
                  const char *word)
{
  return text != NULL && g_str_has_prefix (text, word) && !glsl_is_word_part (text[strlen (word)]);
}

static gboolean
asks_for_own_extension (const GlslLines *line)
{
  const char *rest = glsl_lines_match (line, "extension");

  for (guint i = 0; i < G_N_ELEMENTS (own_extensions); i++)
    if (starts_with_word (rest, own_extensions[i]))
      return TRUE;
  return FALSE;
}

static gboolean
refuse_stray (Assembler       *self,
              const GlslLines *line)
{
  char byte = line->start[line->stray - line->base];

  if (byte == '\0')
    return glsl_fail (self->unit, line->stray, 1,
                      "the source has a NUL byte; if it is UTF-16, it needs a byte order mark");
  if (g_ascii_isprint (byte))
    return glsl_fail (self->unit, line->stray, 1, "'%c' may stand only in a comment", byte);
  return glsl_fail (self->unit, line->stray, 1, "the byte 0x%02x may stand only in a comment",
                    (guchar) byte);
}

static gboolean
add_line (Assembler *self,
          File      *file,
          guint      number)
{
  const GlslLines *line = &file->lines;
  const char *pragma = glsl_lines_match (line, "pragma");
  const char *included = glsl_lines_match (line, "include");
  const char *numbering = glsl_lines_match (line, "line");
  gboolean is_once = starts_with_word (pragma, "once");
  gboolean has_stray = line->stray != UMBER_NONE && pragma == NULL &&
                       glsl_lines_match (line, "error") == NULL;

  if (glsl_conditions_follow (&self->conditions, line))
    return write_line (self, file, number);
  if (line->location == self->unit->version_location || asks_for_own_extension (line))
    return TRUE;

  if ((included != NULL || numbering != NULL || is_once || has_stray) &&
      glsl_conditions_get_reached (&self->conditions) == GLSL_MAYBE)
    {
      if (!spend (self, self->directives->len, line->location))
        return FALSE;
      glsl_conditions_settle (&self->conditions, self->unit, self->directives);
    }

  if (glsl_conditions_get_reached (&self->conditions) == GLSL_NO)
    return TRUE;
  if (included != NULL)
    return include (self, file, included);
  if (numbering != NULL)
    return renumber (self, file, numbering);
  if (has_stray)
    return refuse_stray (self, line);
  if (!is_once)
    return write_line (self, file, number);

  g_hash_table_add (self->included_once, file->bytes);
  return TRUE;
}

static gboolean
add_file (Assembler *self,
          File      *file)
{
  GlslLines *lines = &file->lines;

  start_stretch (self, file, 1);
  for (const char *start = lines->next; glsl_lines_read (lines); start = lines->next)
    {
      guint number = note_lines (self, file, start);

      if (lines->open_comment != UMBER_NONE)
        return glsl_fail (self->unit, lines->open_comment, 2, "this comment has no closing '*/'");
      if (lines->text->len > 0 && !add_line (self, file, number))
        return FALSE;
    }
  return TRUE;
}

/* A zero byte follows the data of @bytes. */
static gboolean
add_own_text (Assembler  *self,
              const char *name,
              GBytes     *bytes)
{
  File file = { .path = name, .bytes = bytes };
  gboolean added = glsl_lines_open (&file.lines, self->unit, file.path, bytes, UMBER_NONE) &&
                   add_file (self, &file);

  glsl_lines_clear (&file.lines);
  return added;
}

/* Each is a file of its own, so that no value reaches into what follows. */
static gboolean
add_define (Assembler  *self,
            const char *define)
{
  int length = (int) strcspn (define, "=");
  char *text = g_strdup_printf ("#undef %.*s\n#define %.*s %s", length, define, length, define,
                                define + length + 1);
  g_autoptr (GBytes) bytes = g_bytes_new_take (text, strlen (text));

  return add_own_text (self, "<command line>", bytes);
}

static gboolean
add_defines (Assembler *self)
{
  const char *const *defines =
    umber_request_get_defines (umber_context_get_request (self->unit->context));

  for (; *defines != NULL; defines++)
    if (!add_define (self, *defines))
      return FALSE;
  return TRUE;
}

static gboolean
find_version (GlslUnit  *unit,
              GlslLines *lines)
{
  const char *rest;

  lines->splices_comments = FALSE;
  while (glsl_lines_read (lines) && lines->text->len == 0)
    continue;

  if (unit->options->shadertoy != NULL)
    unit->version = (GlslVersion) { 300, GLSL_PROFILE_ES };
  rest = glsl_lines_match (lines, "version");
  if (rest != NULL && !glsl_read_version (unit, rest, lines->location))
    return FALSE;
  if (unit->options->shadertoy != NULL && unit->version.number != 300)
    return glsl_fail (unit, lines->location, 0,
                      "a Shadertoy source is of version 300 es, and needs no #version");

  lines->next = lines->start;
  lines->location = lines->open_comment = UMBER_NONE;
  lines->splices_comments = glsl_version_has_splices (unit->version);
  return TRUE;
}

gboolean
glsl_assemble (GlslUnit *unit,
               GlslText *text)
{
  g_autoptr (GString) directives = g_string_new (NULL);
  g_autoptr (GHashTable) included_once = g_hash_table_new (NULL, NULL);
  g_autoptr (GlslMacros) macros = glsl_macros_new (unit);
  Assembler self = { unit, text, directives, .macros = macros, .included_once = included_once };
  File file = {
    .path = umber_request_get_name (umber_context_get_request (unit->context)),
    .bytes = umber_context_get_source (unit->context),
  };
  gboolean added = spend (&self, g_bytes_get_size (file.bytes), UMBER_NONE) &&
                   glsl_lines_open (&file.lines, unit, file.path, file.bytes, UMBER_NONE) &&
                   find_version (unit, &file.lines);

  text->version = unit->version;
  glsl_version_print (text->version, text->string);
  g_string_append (directives, text->string->str);

  glsl_conditions_init (&self.conditions);
  if (unit->options->shadertoy != NULL)
    added = added && add_own_text (&self, "<shadertoy>", unit->options->shadertoy);
  added = added && add_defines (&self) && add_file (&self, &file) && glsl_macros_finish (macros);
  glsl_conditions_clear (&self.conditions);
  glsl_lines_clear (&file.lines);
  return added;
}

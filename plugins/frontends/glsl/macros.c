/* A preprocessor that keeps no output. docs/limits.md lists the limits. */

#include "macros.h"

#include <string.h>

#define MAX_EXPANSION (1 << 21)
#define MAX_PASTED_LENGTH 1024 /* glslang's own limit */

/* glslang recurses on each of these. */
#define MAX_NESTING 256
#define MAX_CONDITION_TOKENS 16384
#define MAX_BRANCHES 4096

typedef struct Definition Definition;

typedef struct
{
  const char *text;
  Definition *definitions; /* the newest first */
  gboolean is_expanding;
  guint parameter;         /* one more than its index, while a #define is read */
} Word;

typedef struct
{
  Word *word;
  UmberLocation location;
  guint parameter : 30;    /* in a body: as in Word */
  guint stays : 1;         /* it was met within its own expansion */
  guint ends_expansion : 1;
} Token;

/* The lines from an #if, an #elif or an #else to the next. */
typedef struct Branch
{
  struct Branch *outer;
  guint number;   /* in the file, so those inside it have higher ones */
  guint position; /* in its group */
  gboolean is_closed;
} Branch;

/* An #undef counts as one without a body. */
struct Definition
{
  const Branch *branch;
  Definition *older;
  gboolean takes_arguments;
  const Token *body;
  guint length;
};

struct GlslMacros
{
  GlslUnit *unit;
  GHashTable *words; /* text → Word */
  GString *scratch;
  GArray *code;      /* that is yet to be expanded, for a macro's use may span lines */
  int n_parentheses; /* that are open in it */
  Branch *branch;
  guint n_branches;
  guint64 spent;
  UmberLocation location;
};

#define AT(tokens, index) g_array_index (tokens, Token, index)

static GArray *
new_tokens (void)
{
  return g_array_new (FALSE, FALSE, sizeof (Token));
}

static gboolean
is (const Token *token,
    const char  *text)
{
  return strcmp (token->word->text, text) == 0;
}

/* Of the scratch text. */
static Word *
intern (GlslMacros *self)
{
  Word *word = g_hash_table_lookup (self->words, self->scratch->str);

  if (word == NULL)
    {
      word = umber_arena_new0 (self->unit->arena, Word, 1);
      word->text = umber_arena_strdup (self->unit->arena, self->scratch->str);
      g_hash_table_insert (self->words, (gpointer) word->text, word);
    }
  return word;
}

static void
split (GlslMacros    *self,
       const char    *p,
       UmberLocation  location,
       GArray        *tokens)
{
  while (*(p += strspn (p, " ")) != '\0')
    {
      const char *start = p++;

      if (g_str_has_prefix (start, "/*\n*/"))
        {
          p = start + strlen ("/*\n*/");
          continue;
        }

      p += *start == '#' && *p == '#';
      while (glsl_is_word_part (*start) && glsl_is_word_part (*p))
        p++;
      g_string_append_len (g_string_truncate (self->scratch, 0), start, p - start);
      g_array_append_vals (tokens, &(Token) { intern (self), location }, 1);
    }
}

/* Expansion. What is still to be read is a stack, with the next token on top. */

static gboolean
spend (GlslMacros *self,
       gsize       n_tokens)
{
  self->spent += n_tokens;
  return self->spent <= MAX_EXPANSION ||
         glsl_fail (self->unit, self->location, 0, "macro expansion passes the limit of %d tokens",
                    MAX_EXPANSION);
}

static void
push (GArray       *stack,
      const GArray *tokens)
{
  for (guint i = tokens->len; i-- > 0;)
    g_array_append_val (stack, AT (tokens, i));
}

/* NULL at the end. */
static const Token *
peek (GArray *stack)
{
  for (; stack->len > 0; g_array_set_size (stack, stack->len - 1))
    {
      const Token *top = &AT (stack, stack->len - 1);

      if (!top->ends_expansion)
        return top;
      top->word->is_expanding = FALSE;
    }
  return NULL;
}

static Token
pop (GArray *stack)
{
  Token top = AT (stack, stack->len - 1);

  g_array_set_size (stack, stack->len - 1);
  return top;
}

/* One in a branch that is still open hides the older ones. */
static const Definition *
get_alternative (const Definition *definition)
{
  return definition->branch->is_closed ? definition->older : NULL;
}

typedef struct
{
  GArray *written;
  GArray *expanded; /* NULL until it is needed */
} Argument;

static void
clear_argument (gpointer data)
{
  Argument *argument = data;

  g_array_unref (argument->written);
  g_clear_pointer (&argument->expanded, g_array_unref);
}

static gboolean
read_arguments (GlslMacros *self,
                GArray     *stack,
                GArray     *arguments)
{
  guint depth = 0;

  do
    {
      Token token = pop (stack);

      depth += is (&token, "(") - is (&token, ")");
      if (depth == 1 && (arguments->len == 0 || is (&token, ",")))
        g_array_append_vals (arguments, &(Argument) { new_tokens () }, 1);
      else if (depth > 0)
        g_array_append_val (g_array_index (arguments, Argument, arguments->len - 1).written, token);
      if (!spend (self, 1))
        return FALSE;
    }
  while (depth > 0 && peek (stack) != NULL);
  return TRUE;
}

static void
paste (GlslMacros *self,
       GArray     *tokens,
       guint       right)
{
  g_string_assign (self->scratch, AT (tokens, right - 1).word->text);
  g_string_append (self->scratch, AT (tokens, right).word->text);
  self->spent += self->scratch->len;
  g_string_truncate (self->scratch, MAX_PASTED_LENGTH);
  AT (tokens, right - 1) = (Token) { intern (self) };
  g_array_remove_index (tokens, right);
}

static gboolean expand (GlslMacros *self, const GArray *tokens, GArray *output, guint depth);

static gboolean
substitute (GlslMacros       *self,
            const Definition *definition,
            GArray           *arguments,
            GArray           *output,
            guint             depth)
{
  const Token *body = definition->body;

  for (guint i = 0; i < definition->length; i++)
    {
      gboolean joins_last = i > 0 && is (&body[i - 1], "##");
      gboolean is_pasted = joins_last || (i + 1 < definition->length && is (&body[i + 1], "##"));
      guint start = output->len;

      if (body[i].parameter > 0 && body[i].parameter <= arguments->len)
        {
          Argument *argument = &g_array_index (arguments, Argument, body[i].parameter - 1);
          const GArray *tokens;

          if (!is_pasted && argument->expanded == NULL &&
              !expand (self, argument->written, argument->expanded = new_tokens (), depth + 1))
            return FALSE;
          tokens = is_pasted ? argument->written : argument->expanded;
          g_array_append_vals (output, tokens->data, tokens->len);
        }
      else if (!is (&body[i], "##"))
        g_array_append_val (output, body[i]);

      if (joins_last && start > 0 && output->len > start)
        paste (self, output, start);
      if (!spend (self, MAX (output->len - start, 1)))
        return FALSE;
    }
  return TRUE;
}

/* Puts what the macro @word becomes on the stack, or clears *@is_used. */
static gboolean
replace (GlslMacros *self,
         Word       *word,
         GArray     *stack,
         guint       depth,
         gboolean   *is_used)
{
  g_autoptr (GArray) arguments = g_array_new (FALSE, FALSE, sizeof (Argument));
  g_autoptr (GArray) replacement = new_tokens ();

  g_array_set_clear_func (arguments, clear_argument);
  *is_used = FALSE;
  for (const Definition *each = word->definitions; each != NULL; each = get_alternative (each))
    {
      if (each->takes_arguments && arguments->len == 0 && peek (stack) != NULL &&
          is (peek (stack), "(") && !read_arguments (self, stack, arguments))
        return FALSE;
      if (!spend (self, 1))
        return FALSE;
      if (each->body == NULL || (each->takes_arguments && arguments->len == 0))
        continue;
      if (!substitute (self, each, arguments, replacement, depth))
        return FALSE;
      *is_used = TRUE;
    }

  word->is_expanding = TRUE;
  g_array_append_vals (stack, &(Token) { word, .ends_expansion = TRUE }, 1);
  push (stack, replacement);
  return TRUE;
}

static gboolean
expand (GlslMacros   *self,
        const GArray *tokens,
        GArray       *output,
        guint         depth)
{
  g_autoptr (GArray) stack = new_tokens ();

  if (depth > MAX_NESTING)
    return glsl_fail (self->unit, self->location, 0,
                      "macros nest in each other's arguments deeper than the limit of %d",
                      MAX_NESTING);

  push (stack, tokens);
  while (peek (stack) != NULL)
    {
      Token token = pop (stack);
      gboolean is_used = FALSE;

      if (depth == 0 && token.location != UMBER_NONE)
        self->location = token.location;
      token.stays |= token.word->is_expanding;
      if (token.word->definitions != NULL && !token.stays &&
          !replace (self, token.word, stack, depth, &is_used))
        return FALSE;
      if (!is_used && output != NULL)
        g_array_append_val (output, token);
    }
  return TRUE;
}

/* Directives */

static void
define (GlslMacros *self,
        const char *text,
        gboolean    has_body)
{
  g_autoptr (GArray) tokens = new_tokens ();
  Definition *definition = umber_arena_new0 (self->unit->arena, Definition, 1);
  guint start = 1, n_parameters = 0;
  Word *word;

  split (self, text, UMBER_NONE, tokens);
  if (tokens->len == 0)
    return;

  word = AT (tokens, 0).word;
  definition->takes_arguments = has_body && text[strlen (word->text)] == '(';
  if (definition->takes_arguments)
    for (start = 2; start < tokens->len && !is (&AT (tokens, start++), ")");)
      if (!is (&AT (tokens, start - 1), ","))
        AT (tokens, start - 1).word->parameter = ++n_parameters;

  for (guint i = start; i < tokens->len; i++)
    AT (tokens, i).parameter = AT (tokens, i).word->parameter;
  for (guint i = 0; i < start; i++)
    AT (tokens, i).word->parameter = 0;

  if (has_body)
    {
      const Token *all = umber_arena_memdup (self->unit->arena, tokens->data,
                                             tokens->len * sizeof (Token));

      definition->body = all + start;
      definition->length = tokens->len - start;
    }

  /* It replaces for good what this branch has said, itself or in branches inside it. */
  while (word->definitions != NULL && word->definitions->branch->number >= self->branch->number)
    word->definitions = word->definitions->older;
  definition->branch = self->branch;
  definition->older = word->definitions;
  word->definitions = definition;
}

static void
open_branch (GlslMacros *self,
             guint       position)
{
  Branch branch = { self->branch, self->n_branches++, position };

  self->branch = umber_arena_memdup (self->unit->arena, &branch, sizeof branch);
}

/* Returns its position. glslang reports a branch that is in no group. */
static guint
close_branch (GlslMacros *self)
{
  Branch *branch = self->branch;

  branch->is_closed = branch->outer != NULL;
  self->branch = branch->is_closed ? branch->outer : branch;
  return branch->position;
}

static gboolean
measure_condition (GlslMacros *self,
                   const char *text)
{
  g_autoptr (GArray) tokens = new_tokens ();
  g_autoptr (GArray) expanded = new_tokens ();

  if (self->branch->position > MAX_BRANCHES)
    return glsl_fail (self->unit, self->location, 0, "an #if passes the limit of %d branches",
                      MAX_BRANCHES);

  split (self, text, self->location, tokens);
  return expand (self, tokens, expanded, 0) &&
         (expanded->len <= MAX_CONDITION_TOKENS ||
          glsl_fail (self->unit, self->location, 0, "the condition passes the limit of %d tokens",
                     MAX_CONDITION_TOKENS));
}

static gboolean
follow_directive (GlslMacros      *self,
                  const GlslLines *line)
{
  const char *rest, *condition;

  self->location = line->location;
  if ((condition = glsl_lines_match (line, "if")) != NULL ||
      glsl_lines_match (line, "ifdef") != NULL || glsl_lines_match (line, "ifndef") != NULL)
    open_branch (self, 1);
  else if ((condition = glsl_lines_match (line, "elif")) != NULL ||
           glsl_lines_match (line, "else") != NULL)
    open_branch (self, close_branch (self) + 1);
  else if (glsl_lines_match (line, "endif") != NULL)
    close_branch (self);
  else if ((rest = glsl_lines_match (line, "define")) != NULL)
    define (self, rest, TRUE);
  else if ((rest = glsl_lines_match (line, "undef")) != NULL)
    define (self, rest, FALSE);

  return condition == NULL || measure_condition (self, condition);
}

gboolean
glsl_macros_follow (GlslMacros      *self,
                    const GlslLines *line)
{
  guint first = self->code->len;

  if (line->text->str[0] == '#')
    return glsl_macros_finish (self) && follow_directive (self, line);

  split (self, line->text->str, line->location, self->code);
  for (guint i = first; i < self->code->len; i++)
    self->n_parentheses += is (&AT (self->code, i), "(") - is (&AT (self->code, i), ")");
  return self->n_parentheses > 0 || strchr (line->text->str, ';') == NULL ||
         glsl_macros_finish (self);
}

gboolean
glsl_macros_finish (GlslMacros *self)
{
  gboolean is_within = expand (self, self->code, NULL, 0);

  g_array_set_size (self->code, 0);
  self->n_parentheses = 0;
  return is_within;
}

GlslMacros *
glsl_macros_new (GlslUnit *unit)
{
  GlslMacros *self = g_new (GlslMacros, 1);

  *self = (GlslMacros) {
    unit, g_hash_table_new (g_str_hash, g_str_equal), g_string_new (NULL), new_tokens (),
  };
  open_branch (self, 0);
  return self;
}

void
glsl_macros_free (GlslMacros *self)
{
  g_hash_table_unref (self->words);
  g_string_free (self->scratch, TRUE);
  g_array_unref (self->code);
  g_free (self);
}

/* Logic of three values, in which "and" is the lesser of two truths and "or" the greater. */

#include "conditions.h"

#include <string.h>

#define MARKER GLSL_DISGUISE "reached"

typedef struct
{
  GlslTruth reached; /* the present branch, with all that is around it */
  GlslTruth taken;   /* this branch or an earlier one */
} Group;

void
glsl_conditions_init (GlslConditions *self)
{
  self->groups = g_array_new (FALSE, FALSE, sizeof (Group));
  self->macros = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
}

void
glsl_conditions_clear (GlslConditions *self)
{
  g_array_unref (self->groups);
  g_hash_table_unref (self->macros);
}

static GlslTruth
negate (GlslTruth truth)
{
  return GLSL_YES - truth;
}

static GlslTruth
get_reached_at (const GlslConditions *self,
                guint                 depth)
{
  return depth > 0 ? g_array_index (self->groups, Group, depth - 1).reached : GLSL_YES;
}

GlslTruth
glsl_conditions_get_reached (const GlslConditions *self)
{
  return get_reached_at (self, self->groups->len);
}

static char *
copy_word (const char *text)
{
  gsize length = 0;

  while (glsl_is_word_part (text[length]))
    length++;
  return g_strndup (text, length);
}

static GlslTruth
is_defined (const GlslConditions *self,
            const char           *text)
{
  g_autofree char *name = copy_word (text);
  gpointer truth;

  if (g_hash_table_lookup_extended (self->macros, name, NULL, &truth))
    return GPOINTER_TO_UINT (truth);

  /* Only glslang knows what it defines. */
  if (g_str_has_prefix (name, "GL_") || g_str_has_prefix (name, "__") || g_str_equal (name, "VULKAN"))
    return GLSL_MAYBE;
  return GLSL_NO;
}

static void
set_defined (GlslConditions *self,
             const char     *text,
             GlslTruth       defined)
{
  GlslTruth reached = glsl_conditions_get_reached (self);

  if (reached != GLSL_NO && is_defined (self, text) != defined)
    g_hash_table_insert (self->macros, copy_word (text),
                         GUINT_TO_POINTER (reached == GLSL_YES ? defined : GLSL_MAYBE));
}

static GlslTruth
evaluate (const char *expression)
{
  if ((*expression != '0' && *expression != '1') || expression[1 + strspn (expression + 1, " ")])
    return GLSL_MAYBE;
  return *expression == '1' ? GLSL_YES : GLSL_NO;
}

static void
enter_branch (GlslConditions *self,
              GlslTruth       condition)
{
  Group *group;

  /* glslang reports a branch that is in no group. */
  if (self->groups->len == 0)
    return;

  group = &g_array_index (self->groups, Group, self->groups->len - 1);
  group->reached = MIN (condition, negate (group->taken));
  group->reached = MIN (group->reached, get_reached_at (self, self->groups->len - 1));
  group->taken = MAX (group->taken, condition);
}

static void
open_group (GlslConditions *self,
            GlslTruth       condition)
{
  Group group = { GLSL_NO, GLSL_NO };

  g_array_append_val (self->groups, group);
  enter_branch (self, condition);
}

gboolean
glsl_conditions_follow (GlslConditions  *self,
                        const GlslLines *line)
{
  const char *rest;

  if ((rest = glsl_lines_match (line, "if")) != NULL)
    open_group (self, evaluate (rest));
  else if ((rest = glsl_lines_match (line, "ifdef")) != NULL)
    open_group (self, is_defined (self, rest));
  else if ((rest = glsl_lines_match (line, "ifndef")) != NULL)
    open_group (self, negate (is_defined (self, rest)));
  else if ((rest = glsl_lines_match (line, "elif")) != NULL)
    enter_branch (self, evaluate (rest));
  else if (glsl_lines_match (line, "else") != NULL)
    enter_branch (self, GLSL_YES);
  else if (glsl_lines_match (line, "endif") != NULL)
    g_array_set_size (self->groups, MAX (self->groups->len, 1) - 1);
  else
    {
      if ((rest = glsl_lines_match (line, "define")) != NULL)
        set_defined (self, rest, GLSL_YES);
      else if ((rest = glsl_lines_match (line, "undef")) != NULL)
        set_defined (self, rest, GLSL_NO);
      return FALSE;
    }

  return TRUE;
}

/* An error in the directives stops glslang short of the marker, and is reported later. */
void
glsl_conditions_settle (GlslConditions *self,
                        GlslUnit       *unit,
                        GString        *directives)
{
  gsize length = directives->len;

  g_string_append (directives, MARKER "\n");
  if (glsl_preprocesses_to (unit, directives->str, MARKER))
    for (guint i = 0; i < self->groups->len; i++)
      g_array_index (self->groups, Group, i) = (Group) { GLSL_YES, GLSL_YES };
  else
    g_array_index (self->groups, Group, self->groups->len - 1).reached = GLSL_NO;
  g_string_truncate (directives, length);
}

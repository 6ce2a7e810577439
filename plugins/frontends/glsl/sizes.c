/* Refuses structs and constants that are built of one another until glslang, which walks them as
 * trees, would not finish. docs/limits.md lists the limits. */

#include "tokens.h"

#include <string.h>

#define MAX_STRUCT_DEPTH 200
#define MAX_MEMBERS 65536
#define MAX_CONSTANT_DEPTH 8192
#define MAX_COPIED_PARTS 1048576

static gboolean
refuse (GlslUnit        *unit,
        const GlslToken *token,
        int              limit,
        const char      *what)
{
  return glsl_fail (unit, token->location, 0, "'%s' passes the limit of %d %s", token->name->text,
                    limit, what);
}

static int
get_nesting_step (const GlslToken *token)
{
  return *token->text == '\0' ? 0 : !!strchr ("([{", *token->text) - !!strchr (")]}", *token->text);
}

/* @name stands before the opening brace. */
static gboolean
measure_struct (GlslUnit        *unit,
                const GlslToken *name)
{
  GlslExtent whole = { 0 }, member = { 0 };
  int nesting = 0;

  for (const GlslToken *token = name + 2; *token->text != '\0' && nesting >= 0; token++)
    {
      char c = *token->text;

      /* glslang refuses a struct that is defined in another. */
      if (c == '{')
        break;

      nesting += get_nesting_step (token);
      if (nesting == 0 && member.depth == 0 && token->name != NULL && token[1].name != NULL)
        member = token->name->as_struct;
      if (nesting == 0 && (c == ',' || c == ';'))
        {
          whole.n_parts += 1 + member.n_parts;
          whole.depth = MAX (whole.depth, 1 + member.depth);
        }
      if (c == ';')
        member = (GlslExtent) { 0 };
    }

  name->name->as_struct = whole;
  if (whole.depth > MAX_STRUCT_DEPTH)
    return refuse (unit, name, MAX_STRUCT_DEPTH, "structs within one another");
  return whole.n_parts <= MAX_MEMBERS ||
         refuse (unit, name, MAX_MEMBERS, "members, with those of the structs inside it");
}

/* Of the initializer from *@next on, which is moved past it. Only what depends on specialization
 * has a depth, for glslang folds the rest. */
static GlslExtent
measure_initializer (const GlslToken **next,
                     guint64          *n_copied)
{
  const GlslToken *token = *next;
  GlslExtent extent = { 0 };
  guint n_operators = 0;

  for (int nesting = 0; *token->text != '\0' && *token->text != ';'; token++)
    {
      GlslExtent used = token->name != NULL ? token->name->as_constant : (GlslExtent) { 0 };

      nesting += get_nesting_step (token);
      if (nesting < 0 || (nesting == 0 && *token->text == ','))
        break;

      n_operators += g_ascii_ispunct (*token->text) && *token->text != ',' && token->name == NULL;
      used.depth += glsl_is_word (token, "gl_WorkGroupSize");
      extent.depth = MAX (extent.depth, used.depth);
      extent.n_parts += *token->text == ',';
      if (*token[1].text != '[' && *token[1].text != '.')
        *n_copied += used.n_parts;
    }

  extent.depth += extent.depth > 0 ? n_operators : 0;
  *next = token;
  return extent;
}

/* Moves *@next from the word "const" to the end of its declaration. */
static gboolean
measure_constants (GlslUnit         *unit,
                   const GlslToken **next,
                   gboolean          is_specialized)
{
  const GlslToken *token = *next, *name = NULL;
  gboolean is_aggregate = FALSE;

  for (int nesting = 0; *token->text != '\0' && *token->text != ';' && nesting >= 0;)
    if (nesting == 0 && *token->text == '=' && name != NULL)
      {
        GlslExtent *extent = &name->name->as_constant;
        guint64 n_copied = 0;

        token++;
        *extent = measure_initializer (&token, &n_copied);
        extent->depth += is_specialized;
        extent->n_parts = is_aggregate ? 1 + extent->n_parts + n_copied : 0;
        if (extent->depth > MAX_CONSTANT_DEPTH)
          return refuse (unit, name, MAX_CONSTANT_DEPTH, "operators on a specialization constant");
        if (is_aggregate && n_copied > MAX_COPIED_PARTS)
          return refuse (unit, name, MAX_COPIED_PARTS, "parts that come from other constants");
      }
    else
      {
        name = nesting == 0 && token->name != NULL ? token : name;
        is_aggregate |= *token->text == '[' ||
                        (token->name != NULL && token->name->as_struct.depth > 0);
        nesting += get_nesting_step (token++);
      }

  *next = token - 1;
  return TRUE;
}

gboolean
glsl_check_sizes (GlslUnit *unit,
                  GArray   *tokens)
{
  const GlslToken *token = &g_array_index (tokens, GlslToken, 1);
  gboolean is_specialized = FALSE;

  for (; *token->text != '\0'; token++)
    {
      is_specialized |= glsl_is_word (token, "constant_id");
      is_specialized &= *token->text != ';';
      if (glsl_is_word (token, "struct") && token[1].name != NULL && *token[2].text == '{' &&
          !measure_struct (unit, token + 1))
        return FALSE;
      if (glsl_is_word (token, "const") && !measure_constants (unit, &token, is_specialized))
        return FALSE;
    }
  return TRUE;
}

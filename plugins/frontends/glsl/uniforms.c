/* Refuses two things before glslang sees them. As it moves loose uniforms into their block, it
 * would drop an initializer, and glslang 12 crashes on a uniform whose name is taken. */

#include "tokens.h"

#include <string.h>

static gboolean
is_among (const GlslToken *token,
          const char      *characters)
{
  return token->length > 0 && strchr (characters, *token->text) != NULL;
}

/* Whether a word stands after a type, or later in such a list. */
static gboolean
is_declarator (const GlslToken *token)
{
  if (token[-1].name == NULL)
    return is_among (&token[-1], ",]}");
  if (glsl_is_type (&token[-1]))
    return TRUE;

  /* It may be a type of some extension. */
  return is_among (&token[1], ";,=[") && !glsl_is_type (token) &&
         !glsl_is_listed (token->name->text, " buffer in out uniform ") &&
         !glsl_is_listed (token[-1].name->text,
                          " const flat highp in lowp mediump out shared uniform ");
}

/* Takes the name of a struct or a block, and the members' of a block without an instance. */
static void
take_names_of_body (const GlslToken *opener,
                    const GlslToken *closer)
{
  if (opener[-1].name == NULL)
    return;

  opener[-1].name->flags |= GLSL_NAME_GLOBAL;
  if (*closer[1].text != ';' || glsl_is_word (&opener[-1], "struct") ||
      glsl_is_word (&opener[-2], "struct"))
    return;

  for (const GlslToken *token = opener; token < closer; token++)
    if (token->name != NULL && is_among (&token[1], ";,[") && is_declarator (token))
      token->name->flags |= GLSL_NAME_GLOBAL;
}

gboolean
glsl_check_uniforms (GlslUnit *unit,
                     GArray   *tokens)
{
  const GlslToken *first = &g_array_index (tokens, GlslToken, 0), *declarator = NULL;
  gboolean is_uniform = FALSE, in_function = FALSE;

  /* This stays outside all brackets. */
  for (const GlslToken *token = first + 1; token->length > 0; token++)
    {
      gboolean follows_function = in_function;

      in_function = *token->text == '{' && *token[-1].text == ')';
      is_uniform = (is_uniform && *token->text != ';') || glsl_is_word (token, "uniform");

      if (is_uniform && *token->text == '=' && declarator != NULL)
        return glsl_refuse_word (unit, declarator,
                                 "cannot have an initializer: a uniform lies in a buffer that the "
                                 "host fills");

      if (token->name != NULL && !follows_function && *token[1].text != '{' && is_declarator (token))
        {
          declarator = token;
          if (is_uniform && g_str_has_prefix (token->name->text, "gl_"))
            return glsl_refuse_word (unit, token, "cannot be declared: such names are reserved");
          if (is_uniform && (token->name->flags & GLSL_NAME_GLOBAL))
            return glsl_refuse_word (unit, token, "is declared already");
          if (*token[1].text != '(')
            token->name->flags |= GLSL_NAME_GLOBAL;
        }

      if (token->partner != 0 && *token->text == '{')
        take_names_of_body (token, first + token->partner);
      if (token->partner != 0)
        token = first + token->partner;
    }
  return TRUE;
}

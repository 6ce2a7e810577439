/* The preprocessed shader, and what can be told of its names without parsing it. */

#pragma once

#include "unit.h"

typedef enum
{
  GLSL_NAME_VARIABLE = 1 << 0, /* or a parameter or a member, in any scope */
  GLSL_NAME_FUNCTION = 1 << 1,
  GLSL_NAME_STRUCT = 1 << 2,
  GLSL_NAME_BOUND = 1 << 3, /* it is in a declaration that states a binding */
  GLSL_NAME_GLOBAL = 1 << 4,
} GlslNameFlags;

typedef struct
{
  guint depth;
  guint64 n_parts;
} GlslExtent;

typedef struct
{
  const char *text;
  GlslNameFlags flags;    /* what the shader declares by this name */
  guint order;            /* grows with where it first stands outside all brackets; or 0 */
  UmberLocation location; /* of that line */
  GlslExtent as_struct;   /* see sizes.c */
  GlslExtent as_constant;
} GlslName;

/* A word, a number, a string, a whole directive, or one character of anything else. */
typedef struct
{
  const char *text;
  guint length;
  gboolean after_space;
  UmberLocation location; /* of its line */
  GlslName *name;         /* of a word */
  guint partner;          /* the index of what closes a bracket, or 0 */
  const char *suffix;     /* for the bridge to write after it */
} GlslToken;

/* The tokens point into @preprocessed, which came of @text. An empty one stands before them, and
 * three after. NULL after an error. */
GArray *glsl_tokenize (GlslUnit *unit, const GlslText *text, const char *preprocessed);

/* restart.c: the tokens with an initializer for each local. Their partners are stale. */
GArray *glsl_restart_locals (GlslUnit *unit, GArray *tokens);

gboolean glsl_check_sizes (GlslUnit *unit, GArray *tokens);
gboolean glsl_check_uniforms (GlslUnit *unit, GArray *tokens);

/* Writes the tokens as Vulkan GLSL. */
gboolean glsl_bridge (GlslUnit *unit, GArray *tokens, GlslText *text);

/* Whether @word is in @list, in which each has a blank before and after it. */
gboolean glsl_is_listed (const char *word, const char *list);
gboolean glsl_is_word (const GlslToken *token, const char *word);
/* Whether it is a struct, or a type that OpenGL has without extensions. */
gboolean glsl_is_type (const GlslToken *token);
/* Reports the word, followed by @reason, and is FALSE. */
gboolean glsl_refuse_word (GlslUnit *unit, const GlslToken *token, const char *reason);

/* Templates. One is kept as its syntax, and each instance checks that anew, in a scope where the
 * parameters name the arguments. */

#pragma once

#include "checker.h"

/* A type; or a value, with its type. Neither, while it is still to be deduced. */
typedef struct
{
  const HlslType *type;
  gint64 value;
  gboolean is_value;
} Argument;

/* A template with its arguments, and what they make of it. */
struct HlslSpecimen
{
  HlslTemplate *template;
  const Argument *arguments;
  const HlslType *type;
  gboolean is_begun;      /* a struct gets its members only when something needs them */
  HlslFunction *function; /* NULL if the arguments do not fit */
  HlslSpecimen *next;
};

struct HlslTemplate
{
  const AstDecl *syntax;
  const AstDecl *first;  /* its first declaration, which may have had the defaults */
  HlslScope *scope;
  guint n_parameters;
  HlslSpecimen *specimens;
  HlslTemplate *specializations;
  HlslTemplate *members; /* that are defined outside the struct */
  HlslTemplate *next;
};

/* deduce.c. Each fills in the @arguments of @template that the patterns give, and is FALSE if two
 * disagree. What is deduced need not fit: the caller checks the patterns with it. */
gboolean deduce_from_arguments (Checker *c, const HlslTemplate *template, Argument *arguments,
                                const AstExpr *patterns, const Argument *given, guint n_given);
gboolean deduce_from_call (Checker *c, const HlslTemplate *template, Argument *arguments,
                           guint n_stated, const HlslType *const *types, guint n_types);
gboolean arguments_equal (const Argument *a, const Argument *b, guint count);
/* Whether each use of @b is one of @a too. */
gboolean template_covers (const HlslTemplate *a, const HlslTemplate *b);

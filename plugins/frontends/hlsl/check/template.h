/* Templates. One is kept as its syntax, and each instance checks that anew, in a scope where the
 * parameters name the arguments. */

#pragma once

#include "overload.h"

/* A type; a value, with its type; or a template, with void. It has no type while it is still to be
 * deduced. */
typedef struct
{
  const HlslType *type;
  gint64 value;
  gboolean is_value;
  gboolean is_const;
  HlslTemplate *template;
} Argument;

/* A template with its arguments, and what they make of it. */
struct HlslSpecimen
{
  HlslTemplate *template;
  const Argument *arguments;
  const HlslType *type;
  gboolean is_begun;      /* a struct gets its members only when something needs them */
  const HlslTemplate *definition; /* then: the template, or a specialization */
  HlslFunction *function; /* NULL if the arguments do not fit */
  const char *fault;      /* and then why */
  HlslSpecimen *next;
};

struct HlslTemplate
{
  const AstDecl *syntax;
  const AstDecl *first;  /* its first declaration, which may have had the defaults */
  HlslScope *scope;
  guint n_parameters;
  guint order;           /* as a function has */
  guint horizon;         /* as a scope has */
  HlslSpecimen *specimens;
  HlslIndex specimens_by_arguments;
  HlslTemplate *specializations;
  HlslIndex explicit_specializations; /* by their arguments; they are not in that list */
  HlslTemplate *members; /* that are defined outside the struct */
  HlslTemplate *next;
};

/* What an instance must not see of the place that asks for it. */
typedef struct
{
  HlslScope *scope;
  HlslFunction *function;
  HlslVariable *buffer;
  const HlslDemand *demand;
  Flow flow;
  gboolean was_quiet;
  gboolean is_trial;
  guint n_errors;
} Outside;

/* check-template.c */
guint template_count_members (const AstDecl *syntax);

/* template-instance.c */
Argument *template_new_arguments (Checker *c, const HlslTemplate *template);
int template_read_arguments (Checker *c, const HlslTemplate *template, const AstExpr *name,
                             Argument *arguments);
gboolean template_bind (Checker *c, const HlslTemplate *template, Argument *arguments,
                        HlslSpan span);
Outside template_enter (Checker *c, gboolean is_trial);
gboolean template_leave (Checker *c, const Outside *outside);
gboolean template_spend (Checker *c, HlslSpan span);
HlslSpecimen *template_find_specimen (const HlslTemplate *template, const Argument *arguments);
HlslSpecimen *template_add_specimen (Checker *c, HlslTemplate *template, const Argument *arguments,
                                     HlslSpan span);

/* template-struct.c */
gboolean template_index_specialization (Checker *c, HlslTemplate *template,
                                        HlslTemplate *specialization);
void template_define_member (Checker *c, const HlslTemplate *member, const HlslSpecimen *specimen);

/* template-function.c */
void template_declare_function (Checker *c, HlslTemplate *template);
/* The instance of @template for a call; or NULL, and then *@fault says why. */
HlslFunction *template_function_for (Checker *c, HlslTemplate *template, const Call *call,
                                     const char **fault);

/* deduce.c. Each fills in the @arguments of @template that the patterns give, and is FALSE if two
 * disagree. What is deduced need not fit: the caller checks the patterns with it. */
gboolean deduce_from_arguments (Checker *c, const HlslTemplate *template, Argument *arguments,
                                const AstExpr *patterns, const Argument *given, guint n_given);
gboolean deduce_from_call (Checker *c, const HlslTemplate *template, Argument *arguments,
                           guint n_stated, const HlslType *const *types, guint n_types);
void deduce_from_result (Checker *c, const HlslTemplate *template, Argument *arguments,
                         const HlslType *result);
gboolean arguments_equal (const Argument *a, const Argument *b, guint count);
gsize arguments_hash (const Argument *arguments, guint count);
/* Whether @member, which is defined outside a struct template, is of this @definition of it. */
gboolean template_is_member_of (const HlslTemplate *member, const HlslTemplate *definition);
/* Whether each use of @b is one of @a too. */
gboolean template_covers (const HlslTemplate *a, const HlslTemplate *b);

static inline gboolean
template_is_more_specialized (const HlslTemplate *a,
                              const HlslTemplate *b)
{
  return template_covers (b, a) && !template_covers (a, b);
}

/* The choice of a function for a call. */

#pragma once

#include "checker.h"

typedef struct
{
  const AstExpr *callee;
  HlslExpr *object; /* or NULL */
  HlslExpr **arguments;
  guint n_arguments;
} Call;

typedef struct
{
  HlslFunction *function;       /* NULL if its template has no instance for the call */
  const HlslTemplate *template; /* or NULL */
  guint64 cost;
  const char *fault;            /* why there is no instance, if that is known */
  gboolean is_late;             /* declared after the template that the call is in */
} Candidate;

typedef struct
{
  Candidate *all;
  guint count;
  const Candidate *best; /* no other beats it. If none fits, it has no function */
  gboolean is_clear;     /* it beats all others */
} Candidates;

/* @symbol is what the callee's name was found to be, or NULL. Others of that name may join in. */
Candidates overload_resolve (Checker *c, const HlslSymbol *symbol, const Call *call);
/* Says why there is no clear choice, and gives an error. */
HlslExpr *overload_report (Checker *c, const Candidates *candidates, const Call *call);
/* "it takes 2 arguments" */
const char *overload_say_count (Checker *c, guint fewest, guint most);

/* overload-sets.c */

typedef struct
{
  const HlslSymbol **items;
  guint count;
} Joiners;

/* The other functions that are in one set of overloads with @found, which may be NULL. */
Joiners overload_find_joiners (Checker *c, const HlslSymbol *found, const Call *call);
gboolean overload_is_late (Checker *c, const HlslSymbol *symbol, guint order, const Call *call);
guint overload_count (const HlslSymbol *symbol);
/* These two are for a symbol with an index. The first entry of the overloads that want no other
 * conversions than among numbers; and whether any other overload may fit, at a cost above 0. */
const HlslIndexEntry *overload_find_alike (const HlslSymbol *symbol, const Call *call);
gboolean overload_may_convert (const HlslSymbol *symbol, const Call *call);

/* explain-intrinsic.c. The same for the @rows of an intrinsic, of which none fits. */
HlslExpr *overload_report_intrinsic (Checker *c, const HlslIntrinsic *rows, const Call *call);

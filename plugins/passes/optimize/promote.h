/* What the survey of `promote-variables` hands to its rewrite. */

#pragma once

#include "tree.h"

typedef struct
{
  UmberValue declaration;
  UmberType type;
  guint depth;         /* how many constructs were open at its declaration */
  guint last_write;    /* on the survey's clock */
  guint n_writes;
  gboolean is_indexed; /* in a way that no value can be */
  gboolean escapes;    /* may be accessed where this pass cannot see it */
  UmberValue current;
  UmberValue only_store; /* once the rewrite has passed it */
} Variable;

/* A jump, and the values that the changed variables have there. */
typedef struct
{
  UmberValue jump;
  UmberValue *values;
} Arrival;

typedef struct
{
  Arrival *items;
  guint length;
} Arrivals;

typedef struct
{
  guint start;        /* on the survey's clock */
  Variable **changed; /* declared outside, and written inside */
  guint n_changed;
  gboolean has_fallthrough;
  Arrivals exits;
  Arrivals continues;
} Construct;

typedef struct
{
  UmberModule *module;
  UmberArena *arena;
  UmberBuilder *builder;
  UmberTraits required;
  NoteMap variables;  /* by pointer */
  NoteMap constructs; /* functions too */
  Variable **declared;
  guint n_declared;

  Construct **open;
  guint n_open;
  guint clock;
  gboolean sees_all_of_invocation; /* the function is an entry point's, and nothing calls it */
} Promoter;

static inline gboolean
is_promoted (const Variable *variable)
{
  return variable && !variable->is_indexed && !variable->escapes;
}

void promoter_survey (Promoter *self);

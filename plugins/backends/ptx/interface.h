/* How a kernel is launched. The emitter and the executor both work it out from the module. */

#pragma once

#include <umber-plugin.h>

#define WAVE_SIZE 32

typedef struct
{
  UmberDenormals denormals;
  gboolean checks_bounds;
} Options;

/* In the order in which they lie. */
typedef enum
{
  ARGUMENT_BUFFER,
  ARGUMENT_BUFFER_TABLE,
  ARGUMENT_BUFFER_SIZE,
  ARGUMENT_PUSH_CONSTANTS,
} ArgumentKind;

typedef struct
{
  ArgumentKind kind;
  UmberValue variable;
  guint64 offset;
  guint32 size;
} Argument;

/* An element of an array of buffers. */
typedef struct
{
  guint64 address;
  guint32 size;
  guint32 zero;
} TableEntry;

/* What a kernel does with a variable. */
typedef enum
{
  USE_ACCESS = 1 << 0,
  USE_WRITE = 1 << 1,
  USE_SIZE = 1 << 2,
} Use;

/* What is worked out once for all of a module's kernels, so that each costs only its own size. */
typedef struct
{
  UmberModule *module;
  guint32 *ranks;     /* by value: they rise along the root region from 1, and are 0 elsewhere */
  const char **names; /* by rank, of an entry point's kernel */
  guint8 *uses;       /* by variable, in the latest kernel */
  UmberValue *used;   /* the variables that have any */
  guint n_used;
  UmberArena *arena;
} Roster;

typedef struct
{
  const char *name;
  UmberValue function;
  guint32 size[3]; /* of a workgroup; 0 if that is no constant */
  Argument *arguments;
  guint n_arguments;
  guint64 argument_size;
  UmberValue *globals; /* the variables of the root region that it uses, in their order there */
  guint n_globals;
  const guint8 *uses; /* the roster's */
  gboolean uses_addresses;
  gboolean checks_bounds;
} Interface;

Roster roster_of (UmberArena *arena, UmberModule *module);

/* It is good until the next one is made from @roster. */
Interface interface_of (UmberArena *arena, Roster *roster, UmberValue entry_point,
                        const Options *options);

/* Tells reflection. */
void interface_describe (const Interface *self, UmberContext *context, UmberValue entry_point);

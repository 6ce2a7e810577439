/* Writes one kernel, in one walk. PTX has any number of registers, so each value gets its own, and
 * ptxas does the rest. An operand is simply its text. */

#pragma once

#include "interface.h"

#define U64 UMBER_SCALAR (UMBER_BASE_U64)

typedef const char *Operand;

typedef enum
{
  FILE_PREDICATES,
  FILE_16_BITS, /* also for 8 bits, above which it holds anything */
  FILE_32_BITS,
  FILE_64_BITS,
  N_FILES,
} RegisterFile;

typedef struct Place Place;

/* What a kernel knows of a value. */
typedef struct
{
  Operand lanes[4];      /* a variable has its address, or a built-in's lanes */
  Place *end;            /* of a construct */
  UmberValue kernel;     /* the entry point that wrote this; to any other it is blank */
  guint8 cell_size;      /* of a variable: the bytes of a component, or 0 in a block */
  guint8 holds_wave_ops; /* a construct */
} Note;

/* The tables that are as large as the module. Its kernels use them in turn. */
typedef struct
{
  Roster roster;
  Note *notes;                 /* by value */
  Place **region_starts;
  UmberDivergence *divergence; /* once a kernel has needed it */
} Unit;

typedef struct
{
  UmberContext *context;
  UmberModule *module;
  Unit *unit;
  UmberValue entry_point;
  UmberArena *arena;
  Interface interface;
  gboolean flushes; /* denormal 32-bit floats */

  GString *tables;       /* before the kernel */
  GString *declarations; /* at its start */
  GString *body;
  guint n_registers[N_FILES];
  guint n_labels;
  guint n_instructions;
  guint64 workgroup_memory, private_memory;

  /* flow.c */
  UmberDivergence *divergence; /* NULL if the kernel has no wave ops */
  gboolean may_part_anywhere;
  Place *next_meeting;
  gboolean is_muted;
} Emitter;

/* text.c */

/* Writes an instruction. */
void emit (Emitter *e, const char *format, ...) G_GNUC_PRINTF (2, 3);
void emit_label (Emitter *e, guint label);
void refuse (Emitter *e, UmberValue value, const char *format, ...) G_GNUC_PRINTF (3, 4);
void declare_registers (Emitter *e);

/* As in u32 or f16, and as in b32: what the register of a scalar is. */
const char *name_type (Emitter *e, UmberType type);
const char *name_bits (Emitter *e, UmberType type);

Operand new_register (Emitter *e, UmberType type);
/* Gives each lane of @value a register, and returns the first. */
Operand define (Emitter *e, UmberValue value);
Operand lane_of (Emitter *e, UmberValue value, guint lane);
Operand operand_of (Emitter *e, UmberValue instruction, guint index);

/* Each emit_*() for a group of ops returns FALSE for any other op. */

/* arithmetic.c */

gboolean has_arithmetic (UmberOp op, UmberType result, UmberType operand);
gboolean emit_arithmetic (Emitter *e, UmberValue value);

/* builtins.c */

Operand emit_local_index (Emitter *e);
void emit_builtin (Emitter *e, UmberValue variable);
void emit_builtin_load (Emitter *e, UmberValue load);

/* memory.c */

void emit_argument (Emitter *e, const Argument *argument);
void emit_variable (Emitter *e, UmberValue variable);
gboolean emit_access (Emitter *e, UmberValue value);

/* waves.c. The register %members holds the lanes that are on this lane's path. */

gboolean needs_members (UmberModule *module, UmberValue value);
void emit_first_members (Emitter *e);
gboolean emit_wave_op (Emitter *e, UmberValue value);

/* flow.c */

void emit_function (Emitter *e);

/* kernel.c */

/* Appends a kernel for each entry point to @code, or reports why it cannot. */
void emit_kernels (UmberContext *context, const Options *options, GString *code);

static inline Note *
note_of (Emitter    *e,
         UmberValue  value)
{
  Note *note = &e->unit->notes[value];

  if (note->kernel != e->entry_point)
    *note = (Note) { .kernel = e->entry_point };
  return note;
}

static inline const UmberTypeInfo *
info_of (Emitter    *e,
         UmberValue  value)
{
  return umber_value_describe_type (e->module, value);
}

static inline guint32
count_invocations (Emitter *e)
{
  return e->interface.size[0] * e->interface.size[1] * e->interface.size[2];
}

/* The inside of a machine, and the steps of allocation in their order. */

#pragma once

#include "umber-codegen.h"

typedef UmberMachineInstruction Instruction;
typedef UmberMachineBlock Block;

/* Control flow has two graphs over the same blocks. The wave runs both sides of a branch that its
 * lanes part on, and each lane runs one. */
typedef enum
{
  PATH_WAVE,
  PATH_LANE,
  N_PATHS,
} Path;

typedef struct
{
  Block **items;
  guint count;
} BlockList;

typedef struct
{
  Block base;
  BlockList lane_successors;
  gboolean has_lane_successors; /* or else they are the wave's */
  gboolean needs_lanes;         /* however cheap it is, it must not run without any */
} BlockPrivate;

/* The blocks that lead to each block on one path, all by their indices. They are in one array,
 * since liveness goes through them once for each long life. */
typedef struct
{
  guint *indices;
  guint *starts; /* by block, and one more */
} Predecessors;

#define FOREACH_PREDECESSOR(each, predecessors, block)                              \
  for (const guint *each = (predecessors)->indices + (predecessors)->starts[block]; \
       each < (predecessors)->indices + (predecessors)->starts[(block) + 1]; each++)

#define NOT_PINNED G_MAXUINT

typedef struct
{
  guint first_unit;
  guint pin;
  guint8 file, size, alignment;
  guint8 flags; /* UmberRegisterFlags */
} Register;

struct _UmberMachine
{
  const UmberMachineTarget *target;
  UmberArena *arena;
  UmberArena *block_arena, *instruction_arena; /* which keep each kind side by side */

  Block *first_block, *last_block;
  guint n_blocks;
  guint loop_depth;
  Predecessors predecessors[N_PATHS];

  Block *block; /* the cursor */
  Instruction *before;

  Register *registers;
  guint n_registers;
  guint *owners; /* the register, by unit */
  guint n_units;

  gboolean is_allocated;
  UmberMachineUsage usage[UMBER_MACHINE_MAX_FILES];
};

/* Instructions mostly lie in their order. In a kernel that has outgrown the cache, a walk would still
 * wait for each, since only the one before says where it is. Most take two lines of the cache. */
static inline Instruction *
step_from (const Instruction *instruction)
{
  __builtin_prefetch ((const char *) instruction + 2048);
  __builtin_prefetch ((const char *) instruction + 2048 + 64);
  return instruction->next;
}

#define FOREACH_IN_BLOCK(instruction, block)                   \
  for (Instruction *instruction = (block)->first; instruction; \
       (instruction) = step_from (instruction))
#define FOREACH_BLOCK(block, machine) \
  for (Block *block = (machine)->first_block; block; (block) = (block)->next)
#define FOREACH_INSTRUCTION(instruction, block, machine) \
  FOREACH_BLOCK (block, machine)                         \
    FOREACH_IN_BLOCK (instruction, block)
#define FOREACH_REGISTER(operand, operands, count)                                    \
  for (UmberOperand *operand = (operands); operand < (operands) + (count); operand++) \
    if (operand->kind == UMBER_OPERAND_REGISTER)
#define FOREACH_DEF(operand, instruction) \
  FOREACH_REGISTER (operand, (instruction)->defs, (instruction)->n_defs)
#define FOREACH_USE(operand, instruction) \
  FOREACH_REGISTER (operand, (instruction)->uses, (instruction)->n_uses)
#define FOREACH_UNIT(each, operand) \
  for (guint each = (operand)->unit; each < (operand)->unit + (operand)->size; each++)

static inline BlockPrivate *
private_of (Block *block)
{
  return (BlockPrivate *) block;
}

static inline Register *
register_of (UmberMachine *machine,
             guint         unit)
{
  return &machine->registers[machine->owners[unit]];
}

/* The graph along which a register must keep its value. */
static inline Path
path_of (UmberMachine   *machine,
         const Register *reg)
{
  return machine->target->files[reg->file].is_per_lane && !(reg->flags & UMBER_REGISTER_WHOLE_WAVE)
           ? PATH_LANE
           : PATH_WAVE;
}

static inline gboolean
may_spill (const Register *reg)
{
  return reg->pin == NOT_PINNED && !(reg->flags & UMBER_REGISTER_WHOLE_WAVE);
}

static inline gboolean
has_flag (UmberMachine        *machine,
          const Instruction   *instruction,
          UmberMachineOpFlags  flag)
{
  return (umber_machine_describe_op (machine, instruction->op)->flags & flag) != 0;
}

static inline guint
round_up (guint number,
          guint alignment)
{
  return (number + alignment - 1) & -alignment;
}

/* umber_machine_branch(), without the new block. */
void umber_machine_end_block (UmberMachine *self, UmberMachineOp op, UmberOperand tested,
                              Block *target);
char *umber_machine_instruction_to_string (UmberMachine *self, const Instruction *instruction);
void umber_machine_find_predecessors (UmberMachine *self);

/* Liveness. Instruction N reads at position 2N, and writes at 2N + 1. */

typedef struct
{
  guint start, end; /* the end is not in it */
} Segment;

typedef struct
{
  Segment *segments;     /* each unit's, in rising order */
  guint *first_segments; /* by unit, and one more */
  float *weights;        /* by unit: roughly how often it is read or written */
  guint n_positions;
} Liveness;

#define FOREACH_SEGMENT(segment, liveness, unit)                                         \
  for (const Segment *segment = (liveness)->segments + (liveness)->first_segments[unit]; \
       segment < (liveness)->segments + (liveness)->first_segments[(unit) + 1]; segment++)

gboolean umber_machine_find_liveness (UmberMachine *self, gboolean has_budget, Liveness *liveness,
                                      GError **error);

/* A web is registers that are joined by copies, and can lie on top of one another. */

typedef struct
{
  guint *units; /* those that are live somewhere, */
  guint8 *rows; /* and the real register of each, counted from the web's first */
  guint n_units;
  guint8 file, size, alignment;
  gboolean is_whole_wave;
  gboolean is_pinned; /* at `wish` */
  guint wish;         /* an index that would save a copy, or NOT_PINNED */
  Segment span;
  float density; /* what spilling it would cost, for each position that is freed */

  gboolean is_spilled;
  guint index;
} Web;

typedef struct
{
  Web *items;
  guint count;
} WebList;

WebList umber_machine_find_webs (UmberMachine *self, const Liveness *liveness);

/* Where each unit lives. Above all homes, each file has registers that are used only in passing. */

typedef struct
{
  guint index;
  gboolean is_slot;
} Home;

typedef struct
{
  Home *homes; /* by unit */
  guint first_spares[UMBER_MACHINE_MAX_FILES];
} Assignment;

/* How many spare registers an instruction may need, if all that it has in @file is spilled. */
guint umber_machine_count_spares (UmberMachine *self, guint file);
void umber_machine_assign_slots (UmberMachine *self, WebList webs, guint file,
                                 Assignment *assignment);
/* Fills in each operand's index, with reloads before and spills after where it lives in a slot. */
void umber_machine_rewrite (UmberMachine *self, const Assignment *assignment);

/* Puts before each copy the moves that do it. The copy stays, for the checker. */
void umber_machine_insert_moves (UmberMachine *self, const Assignment *assignment);
/* All the steps so far. */
gboolean umber_machine_place_registers (UmberMachine *self, gboolean force_spills, GError **error);
gboolean umber_machine_check (UmberMachine *self, GError **error);
void umber_machine_tidy (UmberMachine *self);

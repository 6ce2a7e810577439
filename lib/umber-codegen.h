/* What back ends for machine code share. docs/codegen.md explains it; the course is:
 *
 *   machine = umber_machine_new (&target);
 *   …emit a prologue…
 *   umber_machine_select (machine, module, function, divergence, &selector, self);
 *   …emit the instruction that ends the program…
 *   umber_machine_allocate (machine, flags, error);
 *   …encode each instruction of each block…
 *
 * One thread uses a machine at a time, and all that it hands out lives as long as it does. */

#pragma once

#include "umber-plugin.h"

G_BEGIN_DECLS

/* The target */

#define UMBER_MACHINE_MAX_FILES 8
#define UMBER_MACHINE_MAX_SIZE 32

/* Registers that stand in for one another. Those with a use of their own, such as condition codes,
 * are in no file: they are special operands. */
typedef struct
{
  const char *name;
  guint n_registers;    /* that the allocator may use, from 0 up */
  gboolean is_per_lane; /* each lane has its own, and an instruction writes only the active ones */

  /*< private >*/
  gpointer padding[2];
} UmberMachineFile;

typedef enum
{
  /* It stays even if nothing reads what it defines. So does any op that defines no register. */
  UMBER_MACHINE_HAS_EFFECTS = 1 << 0,
  /* It may write before it has read, so what it defines shares no register with what it uses. */
  UMBER_MACHINE_WRITES_EARLY = 1 << 1,
  /* It is quick, and does no harm when no lane is active: a few such are not worth a branch. */
  UMBER_MACHINE_IS_CHEAP = 1 << 2,
} UmberMachineOpFlags;

/* The start of a row in the target's table of ops. An op's number is its row's. */
typedef struct
{
  const char *name;
  UmberMachineOpFlags flags;

  /*< private >*/
  guint32 padding[3];
} UmberMachineOpInfo;

typedef struct
{
  const UmberMachineFile *files;
  guint n_files;
  const UmberMachineOpInfo *ops;
  guint n_ops;
  gsize op_stride; /* the size of a row, which may go on with columns of the target's own */
  guint mask_file; /* where a lane mask is kept, */
  guint mask_size; /* and in how many registers */

  /*< private >*/
  gpointer padding[4];
} UmberMachineTarget;

/* The ops that every target has besides its own. */
typedef enum
{
  /* These three are gone after allocation. */
  UMBER_MACHINE_COPY = 0xff00, /* each def gets the use of its index and size, all at once */
  UMBER_MACHINE_INPUT,         /* defines pinned registers that the hardware has filled */
  UMBER_MACHINE_UNDEFINED,     /* defines registers as anything */

  /* Allocation makes these, of one register each. They must leave special operands as they are,
   * and those of a file that is not per lane must work when no lane is active. */
  UMBER_MACHINE_MOVE,   /* register = constant, or register of any file */
  UMBER_MACHINE_SPILL,  /* slot = register of the same file */
  UMBER_MACHINE_RELOAD, /* register = slot of the same file */

  /* Lane masks. Any def or use may be the active mask, and any use a constant. They may change
   * special operands. */
  UMBER_MACHINE_MASK_MOVE,    /* d = a */
  UMBER_MACHINE_MASK_AND,     /* d = a & b */
  UMBER_MACHINE_MASK_AND_NOT, /* d = a & ~b */
  UMBER_MACHINE_MASK_OR,      /* d = a | b */
  UMBER_MACHINE_MASK_NARROW,  /* d = active, and active &= a; d may be a's register */

  /* A branch is the last of its block. What it tests is the active mask, or is from the
   * selector's `test`. */
  UMBER_MACHINE_JUMP,
  UMBER_MACHINE_BRANCH_IF,     /* a is not zero */
  UMBER_MACHINE_BRANCH_UNLESS, /* a is zero */
} UmberMachineOp;

/* Operands */

typedef enum
{
  UMBER_OPERAND_NONE,
  UMBER_OPERAND_REGISTER,
  UMBER_OPERAND_CONSTANT,
  UMBER_OPERAND_ACTIVE,  /* the mask of the lanes that run */
  UMBER_OPERAND_SPECIAL, /* the target's own, told apart by `bits` */
  UMBER_OPERAND_SLOT,    /* where a register is spilled; each file numbers its own from 0 */
} UmberOperandKind;

/* A virtual register is a row of units, each of which gets one real register. An operand is any
 * run of them, and each unit lives and dies alone: so a part of a vector is read or written in
 * place, and a vector is put together by a copy to its parts. */
typedef struct
{
  guint8 kind; /* UmberOperandKind */
  guint8 file;
  guint8 size;       /* in units */
  guint32 modifiers; /* the target's own; a copy ignores them */
  union
  {
    guint64 bits; /* of a constant; a copy to two units gives each 32 of them */
    struct
    {
      guint32 unit;  /* the first; no two registers share one, whatever their files */
      guint32 index; /* after allocation, the first real register or slot */
    };
  };
} UmberOperand;

static inline UmberOperand
umber_operand_constant (guint64 bits)
{
  return (UmberOperand) { .kind = UMBER_OPERAND_CONSTANT, .size = 1, .bits = bits };
}

static inline UmberOperand
umber_operand_special (guint64 which)
{
  return (UmberOperand) { .kind = UMBER_OPERAND_SPECIAL, .size = 1, .bits = which };
}

static inline UmberOperand
umber_operand_active (void)
{
  return (UmberOperand) { .kind = UMBER_OPERAND_ACTIVE, .size = 1 };
}

/* @size units of a register, from its @first. */
static inline UmberOperand
umber_operand_slice (UmberOperand operand,
                     guint        first,
                     guint        size)
{
  operand.unit += first;
  operand.index += first;
  operand.size = size;
  return operand;
}

/* Code */

typedef struct _UmberMachine UmberMachine;
typedef struct _UmberMachineBlock UmberMachineBlock;
typedef struct _UmberMachineInstruction UmberMachineInstruction;

/* Only the library makes instructions and blocks, so they may gain fields at their ends. */
struct _UmberMachineInstruction
{
  UmberMachineInstruction *previous, *next;
  guint op; /* a row of the target's table, or an UmberMachineOp */
  guint n_defs, n_uses;
  UmberOperand *defs, *uses;
  UmberMachineBlock *target; /* of a branch */
  guint32 fields[4];         /* the target's own, zero at first */
};

/* The wave goes on to the next block unless a branch is taken. The last block ends the program. */
struct _UmberMachineBlock
{
  UmberMachineInstruction *first, *last;
  UmberMachineBlock *next;
  guint index; /* rises along `next`, from 0 */
  guint loop_depth;
};

#define UMBER_MACHINE_FOREACH_BLOCK(block, machine)                               \
  for (UmberMachineBlock *block = umber_machine_get_first_block (machine); block; \
       (block) = (block)->next)
/* The body may remove @instruction, and insert before it. */
#define UMBER_MACHINE_FOREACH_INSTRUCTION(instruction, block)              \
  for (UmberMachineInstruction *instruction = (block)->first; instruction; \
       (instruction) = (instruction)->next)

/* @target must outlive the machine, which starts with one empty block. */
UMBER_AVAILABLE_IN_1_0
UmberMachine *umber_machine_new (const UmberMachineTarget *target);
UMBER_AVAILABLE_IN_1_0
void umber_machine_free (UmberMachine *self);
UMBER_AVAILABLE_IN_1_0
UmberArena *umber_machine_get_arena (UmberMachine *self);
UMBER_AVAILABLE_IN_1_0
const UmberMachineOpInfo *umber_machine_describe_op (UmberMachine *self, guint op);
/* For people, at any stage. */
UMBER_AVAILABLE_IN_1_0
char *umber_machine_to_string (UmberMachine *self);

typedef enum
{
  /* A bool with a bit for each lane. As a receiver, it merges those of lanes that come apart. */
  UMBER_REGISTER_LANE_MASK = 1 << 0,
  /* Of a per-lane file, but written in inactive lanes too, as by a reduction. It shares a real
   * register only with its like, and is never spilled. */
  UMBER_REGISTER_WHOLE_WAVE = 1 << 1,
} UmberRegisterFlags;

/* Its first real register will be a multiple of @alignment, a power of two. Each unit must be
 * defined on every path to a use. Most are defined once; for an op that works in place, copy to a
 * new register, and give that as both def and use. */
UMBER_AVAILABLE_IN_1_0
UmberOperand umber_machine_add_register (UmberMachine *self, guint file, guint size,
                                         guint alignment, UmberRegisterFlags flags);
/* Fixes a register at @index. It is never spilled, so keep its life short with a copy, which costs
 * nothing where it is not needed. */
UMBER_AVAILABLE_IN_1_0
void umber_machine_pin (UmberMachine *self, UmberOperand operand, guint index);
/* One more than the highest unit, for side arrays. */
UMBER_AVAILABLE_IN_1_0
guint umber_machine_get_unit_bound (UmberMachine *self);

/* Adds an instruction at the cursor. Operands are copied; for NULL, the caller fills them in. */
UMBER_AVAILABLE_IN_1_0
UmberMachineInstruction *umber_machine_emit (UmberMachine *self, guint op,
                                             const UmberOperand *defs, guint n_defs,
                                             const UmberOperand *uses, guint n_uses);
/* Puts the cursor before an instruction of @block, or with NULL at its end. */
UMBER_AVAILABLE_IN_1_0
void umber_machine_set_cursor (UmberMachine *self, UmberMachineBlock *block,
                               UmberMachineInstruction *before);
/* The cursor's. */
UMBER_AVAILABLE_IN_1_0
UmberMachineBlock *umber_machine_get_block (UmberMachine *self);
UMBER_AVAILABLE_IN_1_0
void umber_machine_block_remove (UmberMachineBlock *block, UmberMachineInstruction *instruction);

UMBER_AVAILABLE_IN_1_0
UmberMachineBlock *umber_machine_get_first_block (UmberMachine *self);
UMBER_AVAILABLE_IN_1_0
guint umber_machine_get_n_blocks (UmberMachine *self);
/* Where the wave may go from @block. Returns how many places those are. */
UMBER_AVAILABLE_IN_1_0
guint umber_machine_block_get_successors (const UmberMachineBlock *block,
                                          UmberMachineBlock *successors[2]);

/* For control flow of the target's own, such as a loop around a compare-and-swap. A new block may
 * be branched to at once. Beginning it makes it the last, and puts the cursor there. A loop is
 * entered only at its first block. */
UMBER_AVAILABLE_IN_1_0
UmberMachineBlock *umber_machine_new_block (UmberMachine *self);
UMBER_AVAILABLE_IN_1_0
void umber_machine_begin_block (UmberMachine *self, UmberMachineBlock *block);
/* Ends the last block with one of the three branches, and begins another. */
UMBER_AVAILABLE_IN_1_0
void umber_machine_branch (UmberMachine *self, UmberMachineOp op, UmberOperand tested,
                           UmberMachineBlock *target);

/* Selection */

/* The target's half of selection; each function may emit. Code never runs with no lane active,
 * unless its op is cheap. What is emitted in a region may be used only in and below that region,
 * so a constant that is put in a register must not be remembered beyond it. */
typedef struct
{
  /* Emits an instruction that is no construct, jump or return. FALSE ends the selection. */
  gboolean (*select) (gpointer user_data, UmberValue value);

  /* Makes the registers of a receiver: a construct's result or a region's parameter. One that
   * varies needs per-lane registers or lane masks. It is called once, before `send` and any use. */
  const UmberOperand *(*declare) (gpointer user_data, UmberValue receiver, guint *n_parts);

  /* Gives @value as @receiver takes it: for each of those parts, a register of any file but of the
   * same size, a constant, or UMBER_OPERAND_NONE if it is undefined. For a lane mask it is a lane
   * mask, or a constant of all or no bits. */
  void (*send) (gpointer user_data, UmberValue value, UmberValue receiver, UmberOperand *parts);

  /* Tests whether @value is true or, if there is a @label, equal to that constant. With @per_lane
   * it gives a lane mask, as a register or a constant, whose inactive bits may be anything.
   * Without, it gives what the very next instruction will branch on, which may be special. */
  UmberOperand (*test) (gpointer user_data, UmberValue value, UmberValue label, gboolean per_lane);

  /*< private >*/
  gpointer padding[4];
} UmberSelector;

/* Walks @function, which returns nothing, and turns its control flow into branches and lane masks.
 * Without @divergence there are only branches, for a target whose lanes go their own ways. It
 * leaves the cursor in the last block, where the active mask is undefined. */
UMBER_AVAILABLE_IN_1_0
gboolean umber_machine_select (UmberMachine *self, UmberModule *module, UmberValue function,
                               UmberDivergence *divergence, const UmberSelector *selector,
                               gpointer user_data);

/* Allocation */

typedef enum
{
  /* Proves that each use finds what was defined for it. UMBER_DEBUG=validate does so too. */
  UMBER_ALLOCATE_CHECK = 1 << 0,
  /* Spills most registers, needed or not, to test the target's code for that. */
  UMBER_ALLOCATE_FORCE_SPILLS = 1 << 1,
} UmberAllocateFlags;

/* It may gain fields at its end. */
typedef struct
{
  guint n_registers; /* one more than the highest in use */
  guint n_slots;
  guint n_spills, n_reloads; /* instructions */
} UmberMachineUsage;

/* Allocation does this first. An instruction that defines a special operand always stays. Copies
 * come out with one unit in each operand. */
UMBER_AVAILABLE_IN_1_0
void umber_machine_remove_dead_code (UmberMachine *self);
/* Gives each register operand its `index`, turns copies into moves, and drops the branches and the
 * changes of mask that are then idle. Fails if a file is too small for some instruction, if pinned
 * registers collide, or if a unit is used that may not be defined. */
UMBER_AVAILABLE_IN_1_0
gboolean umber_machine_allocate (UmberMachine *self, UmberAllocateFlags flags, GError **error);
UMBER_AVAILABLE_IN_1_0
const UmberMachineUsage *umber_machine_get_usage (UmberMachine *self, guint file);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (UmberMachine, umber_machine_free)

G_END_DECLS

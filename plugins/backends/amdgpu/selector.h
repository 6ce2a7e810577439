/* Instruction selection: one walk over an entry point, which lib/codegen leads.
 *
 * A value is a row of words, each a constant or one register. What is 64 bits wide has two words a
 * lane, and what is narrower than 32 has one, whose upper bits may be anything. A bool is a lane
 * mask, whose inactive bits may be anything.
 *
 * Work goes to the scalar unit if all its sources are there already and that unit can do it. So a
 * word in a scalar register is uniform, but one in a vector register need not vary.
 *
 * Every instruction is selected, even one that its users will look through. What is left unread
 * goes as dead code. */

#pragma once

#include "kernel.h"

typedef UmberOperand Operand;

#define MAX_WORDS 8
#define N_SHARED 256

typedef enum
{
  SPACE_BUFFER, /* behind a descriptor, with which the hardware checks the bounds */
  SPACE_GLOBAL,
  SPACE_LDS,
  SPACE_SCRATCH,
  SPACE_BUILTIN, /* no memory: the variable has words, as a value does */
} Space;

/* Where a variable is. */
typedef struct
{
  Space space;
  Operand base; /* a descriptor; or the address of the arguments, or of a table of buffers */
  guint32 offset;         /* in the arguments, the tables, LDS or scratch */
  guint32 component_size; /* the bytes that each scalar takes, where there is no layout */
  guint32 fixed_size;     /* the bytes that are sure to be there */
  gboolean is_written;
  gboolean is_array;      /* of buffers */
} Variable;

struct Value
{
  Operand *words;
  const UmberMachineInstruction *producer; /* of its only word, if that is worth looking into */
  UmberMachineBlock *block;
  Variable *variable;
  guint n_uses, n_sum_uses;
  guint used_lanes; /* a bit for each */
  guint round;      /* of the selection that wrote this; to any other it is blank */
};

/* An instruction that need not be emitted again. */
typedef struct
{
  UmberMachineInstruction *instruction;
  UmberMachineBlock *block;
  UmberRegion region;
  guint time;
} Shared;

typedef struct
{
  Kernel *kernel;
  UmberMachine *machine;
  UmberArena *arena;
  UmberContext *context;
  UmberModule *module;
  UmberDivergence *divergence;

  Notes *notes;
  gboolean writes_buffers;
  gboolean clears_workgroup_memory;
  Operand arguments;
  GHashTable *argument_indices; /* by Argument, during the prologue */
  Operand local_index;
  Operand stored[MAX_WORDS]; /* words that wait to go with the next store */
  guint n_stored;

  UmberRegion region; /* where what is emitted may be shared, or UMBER_NONE for nowhere */
  UmberMachineInstruction *latest;
  guint time;
  Shared shared[N_SHARED];
} Selector;

#define NO_OPERAND umber_operand_special (NULL_REGISTER)
#define ALL_LANES constant (G_MAXUINT32)

static inline Operand
constant (guint32 bits)
{
  return umber_operand_constant (bits);
}

static inline gboolean
is_constant (Operand operand)
{
  return operand.kind == UMBER_OPERAND_CONSTANT;
}

static inline gboolean
is_number (Operand operand,
           guint64 bits)
{
  return is_constant (operand) && operand.bits == bits;
}

static inline gboolean
is_vector (Operand operand)
{
  return operand.kind == UMBER_OPERAND_REGISTER && operand.file == VECTOR;
}

static inline Operand
word_of (Operand operand,
         guint   index)
{
  return umber_operand_slice (operand, index, 1);
}

static inline UmberOp
op_of (Selector   *self,
       UmberValue  value)
{
  return umber_value_get_op (self->module, value);
}

static inline UmberValue
operand_of (Selector   *self,
            UmberValue  value,
            guint       index)
{
  return umber_value_get_operand (self->module, value, index);
}

static inline const UmberTypeInfo *
type_of (Selector   *self,
         UmberValue  value)
{
  return umber_value_describe_type (self->module, value);
}

static inline guint
count_words (const UmberTypeInfo *type)
{
  return type->length * (type->bits == 64 ? 2 : 1);
}

/* From one type of 32 bits to another. */
static inline gboolean
is_word_cast (Selector   *self,
              UmberValue  value)
{
  return op_of (self, value) == UMBER_OP_BITCAST && type_of (self, value)->bits == 32 &&
         type_of (self, value)->length == 1 &&
         type_of (self, operand_of (self, value, 0))->bits == 32;
}

static inline gboolean
varies (Selector   *self,
        UmberValue  value)
{
  return umber_divergence_varies (self->divergence, value);
}

/* values.c */
Value *note_of (Selector *self, UmberValue value);
const Operand *get_words (Selector *self, UmberValue value);
/* A scalar as one operand, which is a pair or a constant of 64 bits if it is so wide. */
Operand get_operand (Selector *self, UmberValue value);
/* That of an operand of @value. */
Operand get_source (Selector *self, UmberValue value, guint index);
gboolean get_constant (Selector *self, UmberValue value, guint32 *bits);
void set_words (Selector *self, UmberValue value, const Operand *words);
void set_result (Selector *self, UmberValue value, Operand result);
/* What made @value, if it is near and no one else needs it, so that a user may take its place. */
const UmberMachineInstruction *get_sole_producer (Selector *self, UmberValue value);
/* No lane's value is above this. */
guint32 get_bound (Selector *self, UmberValue value);
guint count_low_zeros (Selector *self, UmberValue value);

/* emit.c */
Operand new_register (Selector *self, guint file, guint size);
/* These give the words in one run of registers. `join` keeps them where they are if it can. */
Operand gather (Selector *self, guint file, const Operand *words, guint n_words);
Operand join (Selector *self, const Operand *words, guint n_words);
Operand in_vector (Selector *self, Operand word);
/* Of the first active lane. */
Operand in_scalar (Selector *self, Operand word);
/* Emits arithmetic on any sources, and gives its first result. `latest` is then the instruction. */
Operand emit_with (Selector *self, Opcode opcode, const Operand *given, const guint32 fields[3]);
#define EMIT(self, opcode, ...) emit_with (self, opcode, (const Operand[4]) { __VA_ARGS__ }, NULL)
/* The sources must be where the instruction wants them. */
UmberMachineInstruction *emit_exactly (Selector *self, Opcode opcode, const Operand *results,
                                       const Operand *sources);

/* integers.c */
gboolean can_select_integer (UmberOp op, UmberBase base);
void select_integer (Selector *self, UmberValue value);
/* An op of the IR on words, with @b ignored if it has one operand. */
Operand compute (Selector *self, UmberOp op, Operand a, Operand b);
Operand extract_bits (Selector *self, Operand word, guint offset, guint count, gboolean is_signed);
Operand multiply (Selector *self, Operand word, guint32 bound, guint32 factor);
Operand multiply_add (Selector *self, Operand small, guint32 factor, Operand addend);

/* casts.c */
gboolean can_select_cast (UmberOp op);
void select_cast (Selector *self, UmberValue value);

/* floats.c */
gboolean can_select_float (UmberOp op, UmberBase result, UmberBase operand);
void select_float (Selector *self, UmberValue value);
/* With the modifiers that stand for `fneg` and `fabs`. */
Operand get_float (Selector *self, UmberValue value);

/* logic.c */
gboolean can_select_logic (UmberOp op, UmberBase operand);
void select_logic (Selector *self, UmberValue value);
Operand compare (Selector *self, UmberOp op, Operand a, Operand b);
Operand choose (Selector *self, Operand mask, Operand if_true, Operand if_false);
Operand mask_of_test (Selector *self, Opcode test, Operand a, Operand b);
Operand test_value (gpointer selector, UmberValue value, UmberValue label, gboolean per_lane);

/* waves.c */
gboolean can_select_wave (UmberOp op, UmberBase operand);
void select_wave (Selector *self, UmberValue value);

/* loads.c, stores.c and synchronization.c */
void select_load (Selector *self, UmberValue value);
void select_buffer_size (Selector *self, UmberValue value);
void select_store (Selector *self, UmberValue value);
void select_atomic (Selector *self, UmberValue value);
void select_clock (Selector *self, UmberValue value);
void emit_barrier (Selector *self, UmberScope execution, UmberScope memory, UmberOrdering ordering);

/* launch.c: the prologue, for the variables that the entry point uses */
gboolean emit_prologue (Selector *self, const UmberValue *variables, guint n_variables);

/* variables.c */
gboolean place_variable (Selector *self, UmberValue value);
void initialize_variable (Selector *self, UmberValue value);
void clear_workgroup_memory (Selector *self);

/* select.c. Reports "the target 'amdgpu' does not support …", and returns FALSE. */
gboolean refuse (Selector *self, UmberValue value, const char *format, ...) G_GNUC_PRINTF (3, 4);

/* A compiled entry point, and the steps from its instructions to the output. */

#pragma once

#include "isa.h"

/* What a kernel's first instruction is aligned to. */
#define KERNEL_ALIGNMENT 256
/* The processor fetches three lines of 128 bytes ahead, so as much follows the last kernel. */
#define PREFETCH_PADDING 384
#define CODE_END 0xbf9f0000u
#define DESCRIPTOR_SIZE 64
#define TARGET_NAME "amdgcn-amd-amdhsa--gfx1100"

/* gfx1100 sets up a wave's scalar registers wrongly unless they are 16 in all. The address of the
 * arguments comes first, and the workgroup's three ids come last. */
#define N_ENTRY_SGPRS 16
#define N_USER_SGPRS (N_ENTRY_SGPRS - 3)

/* The register files. */
enum
{
  SCALAR,
  VECTOR,
};

/* What a machine instruction's own fields hold. */
enum
{
  FIELD_MODIFIERS,
  FIELD_NUMBER,
  FIELD_OPCODE, /* that a sequence tests or combines with */
};

/* The number of a copy to a new register, where one to a receiver has 0. */
#define OWN_COPY 1

/* The label of a kernel's constant tables, which follow its instructions. */
#define TABLES_LABEL 0

typedef enum
{
  ARGUMENT_BUFFER,
  ARGUMENT_BUFFER_TABLE,
  ARGUMENT_BUFFER_SIZE,
  ARGUMENT_WORKGROUP_COUNT,
  ARGUMENT_PUSH_CONSTANTS,
} ArgumentKind;

typedef struct
{
  ArgumentKind kind;
  guint32 set, binding;
  guint32 offset, size;
} Argument;

typedef struct
{
  char *name;
  GArray *instructions;
  guint n_labels;
  GByteArray *tables;

  GArray *arguments;
  guint32 argument_size;
  guint32 workgroup_size[3];
  gboolean keeps_denormals;

  guint32 workgroup_memory, private_memory;
  guint n_sgprs, n_vgprs;
  guint n_scalar_spills, n_vector_spills;

  /* Known once it is laid out. */
  guint32 *label_offsets;
  guint32 code_size;
} Kernel;

typedef struct Value Value;

/* The tables of selection that are as large as the module. Its kernels use them in turn. */
typedef struct
{
  Value *values;
  guint8 *widths; /* by type: the bytes of its widest scalar, or 0 until that is asked for */
  guint round;
} Notes;

#define FOREACH_INSTRUCTION(instruction, array)                                   \
  for (Instruction *instruction = (Instruction *) (gpointer) (array)->data,       \
                   *instruction##_end = (array)->len ? instruction + (array)->len \
                                                     : instruction;               \
       instruction != instruction##_end; instruction++)

/* One without operands. */
static inline Instruction
make_control (Opcode opcode,
              gint32 number)
{
  return (Instruction) {
    opcode, 0, { NULL_REGISTER, NULL_REGISTER }, { NULL_REGISTER, NULL_REGISTER, NULL_REGISTER },
    .number = number,
  };
}

static inline void
append_control (GArray *instructions,
                Opcode  opcode,
                gint32  number)
{
  Instruction instruction = make_control (opcode, number);

  g_array_append_val (instructions, instruction);
}

static inline guint32
round_up (guint32 number,
          guint32 multiple)
{
  return (number + multiple - 1) / multiple * multiple;
}

static inline guint
count_invocations (const Kernel *kernel)
{
  return kernel->workgroup_size[0] * kernel->workgroup_size[1] * kernel->workgroup_size[2];
}

/* compile.c. Gives a kernel for each entry point, and fails as a back end does. */
GArray *compile_kernels (UmberContext *context, UmberAllocateFlags flags, GError **error);

/* buffer-choices.c: edits the module, and returns whether it did. */
gboolean make_buffer_choices_uniform (UmberModule *module, UmberDivergence *divergence);

/* select.c, schedule.c, expand.c, waits.c, hazards.c and encode.c, in the order of their turns */
Notes make_notes (UmberArena *arena, UmberModule *module);
gboolean select_kernel (Kernel *kernel, UmberMachine *machine, UmberContext *context,
                        UmberDivergence *divergence, Notes *notes, UmberValue entry_point);
void schedule_loads (UmberMachine *machine);
void expand_machine (Kernel *kernel, UmberMachine *machine);
void insert_waits (Kernel *kernel);
void avoid_hazards (Kernel *kernel);
void lay_out (Kernel *kernel);
void encode (const Kernel *kernel, GByteArray *text);

/* descriptor.c. @entry is the distance from the descriptor to the first instruction. */
void write_descriptor (const Kernel *kernel, guint64 entry, guint8 bytes[DESCRIPTOR_SIZE]);
void print_descriptor (const Kernel *kernel, GString *listing);

/* What the selection takes. */
gboolean can_select_op (UmberOp op);
gboolean can_select (UmberOp op, UmberType result, UmberType operand);

/* metadata.c */
const char *argument_kind_name (ArgumentKind kind);
void write_metadata (const Kernel *kernels, guint n_kernels, gboolean as_text, GString *out);

/* code-object.c and listing.c */
GBytes *write_code_object (const Kernel *kernels, guint n_kernels);
GBytes *write_listing (const Kernel *kernels, guint n_kernels);

/* The state of one translation from SPIR-V, and what its parts offer one another.
 *
 * One scan finds every id, decoration and block. Then come the declarations in their order, and
 * the functions that the entry points reach, each in one walk along its branches.
 *
 * No word is trusted. Operands are fetched through checks, every instruction is held against the op
 * table before it is built, and the first fault ends the translation with a longjmp(). So all
 * memory is the arena's, or hangs from the reader. */

#pragma once

#include <setjmp.h>
#include <spirv/unified1/spirv.h>
#include <umber-plugin.h>

#define SPV_LIST(...) \
  (const guint32[]) { __VA_ARGS__ }, sizeof ((const guint32[]) { __VA_ARGS__ }) / sizeof (guint32)

#define SPV_U64 UMBER_SCALAR (UMBER_BASE_U64)

/* The numbers below are the core's, which the grammar has whole. Others may be newer than it. */
#define SPV_FIRST_EXTENSION 4096
#define SPV_CAPABILITY_ATOMIC_HALF_VECTORS 5404
#define SPV_NO_CAPABILITY G_MAXUINT16
#define SPV_N_DIRECT_OPCODES 512

/* For a decoration of the whole id. */
#define SPV_NO_MEMBER G_MAXUINT32

typedef struct
{
  guint16 opcode;
  guint8 has_type;
  guint8 has_result;
  guint8 may_pass; /* through, as the op `spirv` */
  guint8 n_required;

  /* If it may: i for an id and l for a literal, in capitals where they repeat; m for image
   * operands. */
  char operands[16];
} SpvForm;

typedef enum
{
  SpvNamesOp,
  SpvNamesBuiltIn,
  SpvNamesCapability,
  SpvNamesDecoration,
  SpvNamesExecutionMode,
  SpvNamesExecutionModel,
  SpvNamesStorageClass,
} SpvNames;

typedef struct _SpvBlock SpvBlock;
typedef struct _SpvConstruct SpvConstruct;
typedef struct _SpvDecorationNode SpvDecorationNode;
typedef struct _SpvEntry SpvEntry;
typedef struct _SpvPointer SpvPointer;
typedef struct _SpvPort SpvPort;
typedef struct _SpvType SpvType;

struct _SpvDecorationNode
{
  SpvDecorationNode *next;
  const guint32 *arguments;
  guint32 n_arguments;
  guint32 member;
  guint32 at;
  SpvDecoration decoration;
};

/* How memory may be used, by the decorations of a variable or of a struct's members. */
typedef enum
{
  SPV_ACCESS_NON_WRITABLE = 1 << 0, /* these two hold of a struct if they do of every member, */
  SPV_ACCESS_NON_READABLE = 1 << 1,
  SPV_ACCESS_COHERENT = 1 << 2, /* and these if they do of any */
  SPV_ACCESS_VOLATILE = 1 << 3,
  SPV_ACCESS_ALIASED = 1 << 4,
} SpvAccess;

struct _SpvType
{
  SpvOp op;
  UmberType stored; /* in a buffer */
  UmberType bare;   /* anywhere else. A pointer to a device address is a u64 */
  UmberValue zero;  /* once it has been asked for */
  SpvType *element; /* a lane, a column, an element, or what a pointer points to */
  SpvType **members;
  SpvDecorationNode **member_decorations;
  SpvStorageClass storage;
  guint32 stride;      /* of a pointer */
  guint32 n_locations; /* as an input or an output; saturates */
  guint32 alignment;   /* of its widest scalar */
  guint32 size;        /* of a struct that is laid out */
  const char *layout_fault;
  guint32 layout_fault_at;
  SpvAccess access;
  guint is_buffer_block : 1;     /* it is, or is an array of, a BufferBlock */
  guint has_port_members : 1;    /* some member inside says how it is passed between stages */
};

/* An input or an output, or a part of one. One with parts has no variable of its own. */
struct _SpvPort
{
  UmberValue variable;
  SpvPort *parts;
  guint n_parts;
  guint is_arrayed : 1; /* the vertex's index comes before the part's, and after the variable */
  guint is_optional : 1;
  guint is_used : 1;
};

/* A pointer is kept as its steps, and becomes derefs where it is used. */
struct _SpvPointer
{
  SpvPointer *parent;
  SpvType *pointee;
  SpvPort *port;    /* if it points to one that has parts */
  UmberValue value; /* the step's index; without a parent, the start; with a port, the vertex */
  UmberValue deref; /* the last that was built for it */
  guint is_address : 1;
  guint is_volatile : 1;
  guint is_non_uniform : 1; /* its step is */
  guint is_descriptors : 1; /* it points to an array of them */
};

typedef enum
{
  SPV_KIND_NONE, /* not translated yet */
  SPV_KIND_TYPE,
  SPV_KIND_VALUE,
  SPV_KIND_POINTER,
  SPV_KIND_SAMPLED_IMAGE,
  SPV_KIND_TEXEL,
  SPV_KIND_NULL, /* of a specialized length, which no constant of the IR has */
  SPV_KIND_BLOCK,
  SPV_KIND_FUNCTION,
  SPV_KIND_STRING,
  SPV_KIND_GLSL_SET,
  SPV_KIND_OTHER_SET,
} SpvKind;

/* All that is known of an id. */
struct _SpvEntry
{
  SpvType *type; /* its own, if it is one */
  SpvDecorationNode *decorations;
  union
  {
    SpvPointer *pointer; /* also the image of a texel */
    SpvBlock *block;
    const char *text;
    UmberValue sampler;
  };
  UmberValue value; /* also a sampled image's image, and a texel's coordinate */
  UmberValue sample;
  guint32 at;      /* the word where it is defined, or 0 */
  guint32 name_at; /* and where its OpName is */
  guint8 kind;
  guint8 stage; /* of an entry point that lists it */
  guint8 is_relaxed : 1;
  guint8 is_precise : 1;
  guint8 is_non_uniform : 1;
  guint32 listed_by; /* the word of the last entry point that took it */
};

typedef struct
{
  SpvMemoryAccessMask mask;
  guint32 alignment; /* or 0 */
  guint32 available; /* the ids of scopes, or 0 */
  guint32 visible;
  gboolean passes;   /* through, since the IR's loads and stores cannot say all this */
} SpvMemoryOperands;

/* The instruction at hand. */
typedef struct
{
  guint32 at;
  SpvOp op;
  const SpvForm *form;
  const guint32 *operands; /* those after the type and the result */
  guint n_operands;
  SpvType *type;
  SpvEntry *result;
  UmberValueFlags flags; /* for what is built */
} SpvInstruction;

typedef struct
{
  guint32 *items;
  guint length;
} SpvList;

typedef struct
{
  UmberValue first;
  guint32 at; /* the instruction that made the values from there on */
} SpvOrigin;

typedef struct
{
  UmberContext *context;
  UmberModule *module;
  UmberTypeCache *types;
  UmberArena *arena;
  UmberBuilder *builder;
  UmberBuilder *detour; /* for what is built away from the cursor */
  jmp_buf on_fault;
  gint64 budget;

  const guint32 *words;
  guint32 n_words;
  guint32 minor_version;
  guint32 bound;
  SpvEntry *entries;  /* by id, unless the ids are sparse */
  GHashTable *sparse; /* then this has them */
  SpvInstruction in;

  /* The words where instructions start. */
  SpvList requirements;
  SpvList entry_points;
  SpvList modes;
  SpvList declarations;
  SpvList functions; /* those that are declared in the IR, in that order */

  SpvOrigin *origins;
  guint n_origins;
  SpvOrigin origin; /* the latest, which may have made nothing */

  guint8 *capabilities; /* a bit for each, with those that it implies; NULL until one is asked for */
  const char **extensions;
  guint n_extensions;

  SpvList non_uniform; /* ids */
  SpvList buffers;     /* ids of the variables that have an access to settle */
  SpvList late_stores; /* pairs: a global and its initializer, which is specialized */
  SpvList payloads;    /* ids */
  UmberValue workgroup_size;
  guint n_workgroup_blocks;
  guint n_port_blocks;

  guint n_lines;
  guint n_lines_read;
  UmberLocation first_line;
  UmberLocation first_byte; /* in a module without lines, whose values are located by their bytes */
  UmberLocation location;
  const char *file;

  SpvConstruct **constructs; /* in the order of their handles */
  guint n_constructs;
  guint depth;
  GHashTable *lifted;
  UmberValue *scratch;
  guint n_scratch;
  GString *text; /* of what is passing through */

  guint bases;  /* a bit for each UmberBase that has a type */
  guint stages; /* a bit for that of each entry point */
  guint passes_through : 1;
  guint can_link : 1;
  guint has_nv_rays : 1;
  guint has_vulkan_memory_model : 1;
  guint has_unordered_interlock : 1;
  guint is_all_non_uniform : 1;
  guint is_precise : 1;   /* no float arithmetic may be rewritten, */
  guint keeps_floats : 1; /* or even folded */
} SpvReader;

/* module.c */

gboolean spv_read_module (UmberContext *context);

/* Reports a fault of the instruction at hand, and ends the translation. */
G_NORETURN void spv_fail (SpvReader *r, const char *format, ...) G_GNUC_PRINTF (2, 3);
G_NORETURN void spv_fail_with (SpvReader *r, GError *error); /* which it frees */
G_NORETURN void spv_refuse (SpvReader *r, const char *what, const char *name);

/* For work that a few words can ask any amount of. */
void spv_spend (SpvReader *r, guint64 amount);

/* Declares a function unless that has been done. Its body is read later. */
UmberValue spv_declare_function (SpvReader *r, guint32 id);
void spv_read_line (SpvReader *r);

#define spv_list_add(r, list, item) \
  umber_arena_append ((r)->arena, (list)->items, (list)->length, item)

/* grammar.c */

/* The rows of the core's opcodes. One that is unknown has the row of another. */
G_GNUC_INTERNAL extern const guint16 spv_form_of_opcode[SPV_N_DIRECT_OPCODES];
G_GNUC_INTERNAL extern const SpvForm spv_forms[];

/* NULL for an opcode that is not known. */
const SpvForm *spv_search_forms (guint32 opcode);
const char *spv_get_name (SpvReader *r, SpvNames kind, guint32 number);
/* Those that enable it, or that a capability implies, up to SPV_NO_CAPABILITY. */
const guint16 *spv_get_capabilities (SpvNames kind, guint32 number);
/* Fails for one that is unknown or malformed, or that the module has not enabled. */
void spv_check_enumerant (SpvReader *r, SpvNames kind, guint32 number, guint n_parameters);

/* requirements.c */

gboolean spv_has_capability (SpvReader *r, SpvCapability capability);
void spv_need_capability (SpvReader *r, SpvCapability capability);
gboolean spv_has_extension (SpvReader *r, const char *name);
/* The attributes `spirv-requires` and `spirv-lacks`, or UMBER_NONE. */
UmberValue spv_list_requirements (SpvReader *r);
UmberValue spv_list_lacks (SpvReader *r);

/* scan.c */

void spv_scan (SpvReader *r, GBytes *source);
SpvEntry *spv_find_sparse (SpvReader *r, guint32 id) __attribute__ ((cold));

/* Makes the instruction at word @at the one at hand, and returns where the next is. */
guint32 spv_seek (SpvReader *r, guint32 at);

/* The same, for one that is to be translated: its type must be known. */
guint32 spv_begin (SpvReader *r, guint32 at);

/* The string that starts at operand *@index, which is moved past it. */
const char *spv_get_string (SpvReader *r, guint *index);

/* NULL if it has none. */
const char *spv_get_debug_name (SpvReader *r, const SpvEntry *entry);
const SpvDecorationNode *spv_find_decoration (const SpvDecorationNode *list,
                                              SpvDecoration decoration);
guint32 spv_get_argument (SpvReader *r, const SpvDecorationNode *node);

/* The names of members and the modes of functions are kept among the decorations, as these. A mode
 * has its number in place of a member. */
#define SPV_DECORATION_NAME SpvDecorationMax
#define SPV_DECORATION_MODE (SpvDecorationMax - 1)

static inline guint32
spv_word (SpvReader *r,
          guint      index)
{
  if (G_UNLIKELY (index >= r->in.n_operands))
    spv_fail (r, "it has too few operands");

  return r->in.operands[index];
}

static inline SpvEntry *
spv_find (SpvReader *r,
          guint32    id)
{
  if (G_UNLIKELY (id == 0 || id >= r->bound))
    spv_fail (r, "the id %u is outside the module's bound", id);

  return G_LIKELY (r->entries) ? &r->entries[id] : spv_find_sparse (r, id);
}

static inline const UmberTypeInfo *
spv_describe (SpvReader  *r,
              UmberValue  value)
{
  return umber_value_describe_type (r->module, value);
}

/* types.c */

void spv_read_type (SpvReader *r);
SpvType *spv_get_type (SpvReader *r, guint32 id);
SpvAccess spv_get_access (SpvDecoration decoration);

static inline gboolean
spv_is_address (const SpvType *type)
{
  return type->op == SpvOpTypePointer && type->bare == SPV_U64;
}

/* layouts.c */

/* For each type, once it is complete. */
void spv_survey_layout (SpvReader *r, SpvType *type);
/* For what a buffer holds. */
void spv_check_layout (SpvReader *r, SpvType *type, gboolean is_at_address);

/* constants.c */

void spv_read_constant (SpvReader *r);

/* Whether @id is an integer constant that cannot be specialized, and if so which. */
gboolean spv_get_constant (SpvReader *r, guint32 id, guint64 *number);

/* variables.c */

void spv_read_global (SpvReader *r);
void spv_read_local (SpvReader *r);

/* Once all globals are known. */
void spv_settle_access (SpvReader *r);
UmberValue spv_build_variable (SpvReader *r, UmberMode mode, UmberType type, UmberValue initializer,
                               const char *name);

/* ports.c */

void spv_read_port (SpvReader *r, UmberMode mode, UmberValue initializer);

/* Adds the variables of an input or an output to an entry point's interface. */
void spv_list_port (SpvReader *r, const SpvEntry *entry, UmberValue entry_point);
/* Whether an input or an output of this type has a variable for each part. */
gboolean spv_must_split (SpvReader *r, const SpvType *type);

/* port-blocks.c */

/* The attribute `spirv-block` for the variables of an input or an output, or UMBER_NONE. */
UmberValue spv_describe_port_block (SpvReader *r, const SpvEntry *entry, const SpvPort *port);

/* entry-points.c */

/* Picks those that the request asks for, and notes what they say of the rest of the module. */
void spv_survey_entry_points (SpvReader *r);
void spv_read_entry_points (SpvReader *r);

/* values.c */

/* The value of any id, as the cursor sees it. */
UmberValue spv_value (SpvReader *r, guint32 id);

static inline UmberValue
spv_operand (SpvReader *r,
             guint      index)
{
  return spv_value (r, spv_word (r, index));
}

/* Room for operands, until the next call. */
UmberValue *spv_get_scratch (SpvReader *r, guint length);

/* Checks an instruction, and builds it. */
UmberValue spv_build_with (SpvReader *r, UmberOp op, UmberType type, UmberValueFlags flags,
                           const UmberValue *operands, guint n_operands);
#define spv_build(r, OP, ...) spv_build_as (r, OP, UMBER_NONE, __VA_ARGS__)
#define spv_build_as(r, OP, type, ...) \
  spv_build_with (r, UMBER_OP_##OP, type, (r)->in.flags, SPV_LIST (__VA_ARGS__))
#define spv_u32(r, number) umber_constant_u32 ((r)->module, number)

/* These change only the signedness of integers, and leave all else as it is. */
UmberType spv_type_with_sign (SpvReader *r, UmberType type, gboolean is_signed);
UmberValue spv_with_sign (SpvReader *r, UmberValue value, gboolean is_signed);
UmberValue spv_with_sign_of (SpvReader *r, UmberValue value, UmberType type);

/* Gives the instruction at hand its value, which must be of its type but for signedness. */
void spv_define (SpvReader *r, UmberValue value);

/* A struct of two, as the result. */
void spv_define_pair (SpvReader *r, UmberValue first, UmberValue second);

/* pointers.c */

SpvPointer *spv_new_pointer (SpvReader *r, SpvType *pointee, UmberValue start);
SpvPointer *spv_get_pointer (SpvReader *r, guint32 id);
SpvPointer *spv_step (SpvReader *r, SpvPointer *parent, UmberValue index);

/* @alignment is what an access says of a pointer to a device address, or 0. */
UmberValue spv_build_deref (SpvReader *r, SpvPointer *pointer, guint32 alignment);
UmberValue spv_build_address (SpvReader *r, SpvPointer *pointer);
void spv_read_access_chain (SpvReader *r);
void spv_read_pointer_comparison (SpvReader *r);

/* memory.c */

void spv_store (SpvReader *r, SpvPointer *pointer, UmberValue value);
void spv_read_load (SpvReader *r);
void spv_read_store (SpvReader *r);
void spv_read_copy (SpvReader *r);

/* arithmetic.c. From here on, a function that returns whether it read the instruction at hand leaves
 * to pass through what the IR has no equal of. */

/* An instruction that is one op. */
typedef struct
{
  guint16 op;
  guint8 quirks;

  /* A letter for each operand, and after "=" for a stated type: s for signed, u for unsigned, r
   * for the result's signedness, e for that of the other operand, and "." for its own. */
  char signs[13];
} SpvRow;

#define SPV_SWAPS 1      /* its two operands */
#define SPV_NEGATES 2    /* its result */
#define SPV_ONLY_32_BITS 4

gboolean spv_read_row (SpvReader *r, const SpvRow *row);
gboolean spv_read_arithmetic (SpvReader *r);

/* composites.c */

gboolean spv_read_composite (SpvReader *r);

/* extended.c */

void spv_read_import (SpvReader *r);
gboolean spv_read_extended (SpvReader *r);

/* images.c */

gboolean spv_read_image (SpvReader *r);
gboolean spv_is_image_access (SpvOp op);
/* For one that is to pass through. It is to be tried out. */
gboolean spv_check_image_access (SpvReader *r);
void spv_get_sampled_image (SpvReader *r, guint32 id, UmberValue pair[2]);

/* synchronization.c */

typedef struct
{
  guint8 combiner;
  char sign; /* as in SpvRow; 0 in an empty row */
} SpvCombination;

/* These two return whether the IR has an equal. */
gboolean spv_translate_scope (guint64 number, UmberScope *scope);
gboolean spv_translate_semantics (guint64 mask, UmberOrdering *ordering);
const SpvCombination *spv_get_atomic (SpvOp op);
const SpvCombination *spv_get_reduction (SpvOp op);
gboolean spv_read_atomic (SpvReader *r);
gboolean spv_read_barrier (SpvReader *r);
gboolean spv_read_wave (SpvReader *r);

/* lower-spirv.c */

extern const UmberPassInfo spv_lower_spirv_pass;

/* instructions.c */

/* Translates any instruction of a block but a phi, a merge or a terminator. */
void spv_read_instruction (SpvReader *r);

/* signatures.c */

/* For the instruction at hand, which is to pass through. */
void spv_check_signature (SpvReader *r);
void spv_check_scope (SpvReader *r, guint32 id, gboolean is_of_execution);

/* verbatim.c */

/* Reads the instruction at hand only for the checks that this makes, and throws away what is built. */
gboolean spv_try_out (SpvReader *r, gboolean (*read) (SpvReader *r));
void spv_pass_instruction (SpvReader *r, gboolean is_checked);
/* Stores @value, or without one loads. */
UmberValue spv_pass_access (SpvReader *r, SpvPointer *pointer, UmberValue value,
                            const SpvMemoryOperands *access);
UmberValue spv_pass_null (SpvReader *r, const SpvType *type);

/* Adds a clause to the text that is passing through. */
void spv_pass_clause (SpvReader *r, SpvNames kind, guint32 number, const guint32 *words,
                      guint n_words);

typedef enum
{
  SPV_ON_PORT,
  SPV_ON_GLOBAL, /* any other */
  SPV_ON_RESULT,
} SpvBearer;

/* The same for a decoration, unless it is only a promise or a remark. */
void spv_pass_decoration (SpvReader *r, const SpvDecorationNode *node, SpvBearer bearer);

/* The text so far as a string, or UMBER_NONE if there is none. */
UmberValue spv_take_text (SpvReader *r);

/* Makes the text so far, if there is any, an attribute of @value. */
void spv_attach_text (SpvReader *r, UmberValue value, UmberAttribute attribute);

/* flow.c, blocks.c and switches.c, which share flow.h */

/* Reads on from @block, whose phis are bound, to the end of the cursor's region. */
void spv_walk (SpvReader *r, SpvBlock *block);

/* @value, or what carries it out of the constructs that hide it from the cursor. */
UmberValue spv_reach (SpvReader *r, UmberValue value);

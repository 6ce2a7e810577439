/* The state of one translation to SPIR-V, and what its parts offer one another.
 *
 * Each entry point's function is surveyed, then written in one walk. Types, constants, variables
 * and capabilities are declared when they are first asked for, so nothing unused is written.
 *
 * A part that meets what SPIR-V cannot express calls spirv_refuse() and carries on with any id.
 * The walk stops before the next instruction, and the words are thrown away. */

#pragma once

#include <spirv/unified1/spirv.h>
#include <umber-plugin.h>

#define SPIRV_1_0 0x10000u
#define SPIRV_1_3 0x10300u
#define SPIRV_1_4 0x10400u
#define SPIRV_1_5 0x10500u
#define SPIRV_1_6 0x10600u

#define SPIRV_STAGE(NAME) (1u << UMBER_STAGE_##NAME)
#define SPIRV_WORKGROUP_STAGES (SPIRV_STAGE (COMPUTE) | SPIRV_STAGE (TASK) | SPIRV_STAGE (MESH))
#define SPIRV_HIT_STAGES \
  (SPIRV_STAGE (INTERSECTION) | SPIRV_STAGE (ANY_HIT) | SPIRV_STAGE (CLOSEST_HIT))
/* Those that may trace a ray. */
#define SPIRV_TRACING_STAGES \
  (SPIRV_STAGE (RAY_GENERATION) | SPIRV_STAGE (CLOSEST_HIT) | SPIRV_STAGE (MISS))
#define SPIRV_RAY_STAGES (SPIRV_HIT_STAGES | SPIRV_TRACING_STAGES | SPIRV_STAGE (CALLABLE))

#define SPIRV_MAX_INDEXES 255
#define SPIRV_MAX_STRUCT_MEMBERS 16383

/* Newer than the oldest headers that Umber builds with. */
#define SPIRV_CAPABILITY_QUAD_CONTROL 5087
#define SPIRV_MODE_REQUIRE_FULL_QUADS 5089
#define SPIRV_MODE_MAXIMALLY_RECONVERGES 6023

typedef enum
{
  SPIRV_EXTENSION_NONE,
  SPIRV_EXTENSION_16BIT_STORAGE,
  SPIRV_EXTENSION_8BIT_STORAGE,
  SPIRV_EXTENSION_BARYCENTRIC,
  SPIRV_EXTENSION_CLOCK,
  SPIRV_EXTENSION_COMPUTE_DERIVATIVES,
  SPIRV_EXTENSION_COMPUTE_DERIVATIVES_NV,
  SPIRV_EXTENSION_DEMOTE,
  SPIRV_EXTENSION_DESCRIPTOR_INDEXING,
  SPIRV_EXTENSION_DEVICE_ADDRESS,
  SPIRV_EXTENSION_DEVICE_GROUP,
  SPIRV_EXTENSION_DRAW_PARAMETERS,
  SPIRV_EXTENSION_EARLY_AND_LATE_TESTS,
  SPIRV_EXTENSION_FLOAT_CONTROLS,
  SPIRV_EXTENSION_FULLY_COVERED,
  SPIRV_EXTENSION_HLSL_FUNCTIONALITY,
  SPIRV_EXTENSION_IMAGE_INT64,
  SPIRV_EXTENSION_INTERLOCK,
  SPIRV_EXTENSION_MAXIMAL_RECONVERGENCE,
  SPIRV_EXTENSION_MEMORY_MODEL,
  SPIRV_EXTENSION_MESH_SHADER,
  SPIRV_EXTENSION_MULTIVIEW,
  SPIRV_EXTENSION_NON_SEMANTIC_INFO,
  SPIRV_EXTENSION_POST_DEPTH_COVERAGE,
  SPIRV_EXTENSION_QUAD_CONTROL,
  SPIRV_EXTENSION_RAY_QUERY,
  SPIRV_EXTENSION_RAY_TRACING,
  SPIRV_EXTENSION_SHADING_RATE,
  SPIRV_EXTENSION_STENCIL_EXPORT,
  SPIRV_EXTENSION_USER_TYPE,
  SPIRV_EXTENSION_VIEWPORT_INDEX_LAYER,
  SPIRV_N_EXTENSIONS,
} SpirvExtension;

typedef struct
{
  guint32 version;
  gboolean follows_source;    /* the version is that of its SPIR-V, raised as far as is needed */
  const char *const *extension_names;
  guint32 allowed_extensions; /* a bit for each SpirvExtension */
  guint32 named_extensions;   /* those that were allowed one by one */
  gboolean preserve_bindings;
  gboolean preserve_interface;
  gboolean source_lines;
  gboolean annotate;
  gboolean vulkan_memory_model;
  gboolean maximal_reconvergence;
  gboolean has_nv_rays; /* SPV_NV_ray_tracing passes through, and stands in for the KHR one */
  gboolean has_khr_ballot;      /* SPV_KHR_shader_ballot does, and brings the subgroup's built-ins */
  gboolean needs_storage_class; /* even before SPIR-V 1.3, a BufferBlock will not do */
  guint only_stored;            /* a bit for each UmberBase that does without its capability */
  gboolean can_link;          /* the environment is not Vulkan, which has no linker */
} SpirvOptions;

typedef struct
{
  guint32 *data;
  gsize length;
  gsize capacity;
} SpirvWords;

typedef enum
{
  /* The sections of a module, in its order. */
  SPIRV_CAPABILITIES,
  SPIRV_EXTENSIONS,
  SPIRV_IMPORTS,
  SPIRV_ENTRY_POINTS,
  SPIRV_EXECUTION_MODES,
  SPIRV_STRINGS,
  SPIRV_NAMES,
  SPIRV_DECORATIONS,
  SPIRV_GLOBALS,
  SPIRV_FUNCTIONS, /* local variables go straight here, ahead of the body */
  SPIRV_N_SECTIONS,

  SPIRV_BODY = SPIRV_N_SECTIONS, /* of the function at hand */
  SPIRV_INTERFACE,               /* the ids that its entry point lists */
  SPIRV_STACK,                   /* operands of instructions that are being put together */
  SPIRV_N_BUFFERS,
} SpirvBuffer;

/* What a block's type says of the buffer, since SPIR-V puts it there and not on the variable. */
typedef enum
{
  SPIRV_BLOCK_BUFFER = 1 << 0,
  SPIRV_BLOCK_READ_ONLY = 1 << 1,
  SPIRV_BLOCK_COHERENT = 1 << 2, /* at a device address */
} SpirvBlockFlags;

typedef struct
{
  guint32 id;
  guint32 used_by;   /* the number of the last entry point that has it as an operand */
  guint32 listed_by; /* a global: the number of the last one that declared it */
  UmberValue agreed; /* a continuing region's parameter: what every continue gives it, or itself */
  UmberType stored;  /* an aggregate that still has this layout from its load */
  guint32 port_block; /* an input or an output: the number of the block that it is in, from 1, */
  guint32 place;      /* and which of that block's variables it is */
  guint has_needed_element : 1;
  guint is_zero : 1;        /* a composite constant, once it has been found so */
  guint is_specialized : 1; /* a specialization constant, or worked out from them as one */
  guint is_needed : 1;      /* some user wants its id, as it is */
  guint is_bypassed : 1;    /* some user can do without: see survey.c */
  guint is_cast : 1;        /* an integer that is needed with the other signedness */
  guint is_recast : 1;      /* and so was computed with that */
  guint is_written : 1;     /* a variable */
  guint is_volatile : 1;    /* an input whose loads must say so */
  guint may_diverge : 1;    /* it may come from a non_uniform */
  guint is_non_uniform : 1; /* a resource or a pointer into one, chosen by such an index */
} SpirvValue;

typedef struct
{
  guint32 id;
  guint8 widths; /* the bits of all its scalars, or-ed */
  guint8 holds_integer;
  guint16 struct_depth;
} SpirvType;

/* The entry point at hand, or the exported function, which has no stage. */
typedef struct
{
  UmberValue value;
  UmberStage stage;
  guint number; /* counted from 1 */
  guint32 function;
  guint32 modes_used; /* a bit for each UmberMode that it has a variable of */
  guint n_locals;
  gboolean demotes; /* a discard makes a helper, and does not end its block */
  gboolean has_derivative_group;
  gboolean has_streams;
  gboolean reconverges_maximally;
} SpirvEntry;

/* Where the function's body has got to. */
typedef struct
{
  guint32 block;        /* the open one, or 0 after a terminator */
  guint32 after_test;   /* the last block that began by not leaving a loop */
  struct _SpirvFrame *unmerged_loop; /* whose header is open, and lacks its OpLoopMerge */
  guint loop_nesting;
  guint continuing_nesting;
  guint32 line[3];      /* the block, the file and the line of the last OpLine */
} SpirvFlow;

typedef struct
{
  guint32 key[4];
  guint32 id;
} SpirvMemo;

typedef struct _SpirvPortBlock SpirvPortBlock;

typedef struct
{
  const SpirvOptions *options;
  UmberContext *context;
  UmberModule *module;
  UmberArena *arena;
  UmberValue culprit; /* where a refusal points */
  gboolean refused;
  guint32 needed_version; /* if it stopped without a message, to start again with this */

  SpirvWords buffers[SPIRV_N_BUFFERS];
  guint32 id_bound;
  guint64 n_relaid; /* parts that have changed their layout one by one */
  SpirvMemo *memos;
  guint n_memos;
  guint memo_mask;

  SpirvValue *values;
  SpirvType *types;
  guint32 extensions;
  guint32 glsl_set;
  const char *last_file;      /* that a line was in, and its string */
  guint32 last_file_id;
  gboolean uses_addresses;
  guint n_globals;
  SpirvPortBlock *port_blocks;
  guint n_port_blocks;
  gboolean specializing;      /* what is computed becomes a specialization constant */
  UmberValue *prologue;       /* the root's expressions that cannot: each function computes them */
  guint n_prologue;
  UmberValue first_compute;   /* entry point */
  gboolean has_workgroup_size_builtin;

  SpirvEntry entry;
  SpirvFlow flow;
} SpirvWriter;

typedef struct
{
  UmberValue value;
  UmberOp op;
  UmberType type;
  UmberValueFlags flags;
  const UmberValue *operands;
  guint n_operands;
  gboolean ignores_signs;
  guint32 code; /* from the op's row in instructions.c */
} SpirvInstruction;

/* Writes an instruction, and returns the id of its result if it has one. */
typedef guint32 SpirvEmitter (SpirvWriter *w, const SpirvInstruction *in);

static inline gboolean
spirv_has (SpirvWriter    *w,
           UmberValue      value,
           UmberAttribute  attribute)
{
  return umber_value_get_attribute (w->module, value, attribute, NULL);
}

static inline gboolean
spirv_is_stage (SpirvWriter *w,
                guint        stages)
{
  return (stages & 1u << w->entry.stage) != 0;
}

/* A u64 that is only stored is written as a pointer. */
static inline gboolean
spirv_is_only_stored (SpirvWriter *w,
                      UmberBase    base)
{
  return (w->options->only_stored & 1u << base) != 0;
}

/* Whether every user of @value does its work too, so that it need not be written. */
static inline gboolean
spirv_is_bypassed (SpirvWriter *w,
                   UmberValue   value)
{
  return w->values[value].is_bypassed && !w->values[value].is_needed
         && !w->values[value].is_specialized;
}

/* words.c */

#define SPIRV_LIST(...) \
  (const guint32[]) { __VA_ARGS__ }, sizeof ((const guint32[]) { __VA_ARGS__ }) / sizeof (guint32)

void spirv_refuse (SpirvWriter *w, const char *format, ...) G_GNUC_PRINTF (2, 3)
  __attribute__ ((cold));
/* Refuses, and returns FALSE, if there are more @things than SPIR-V allows. */
gboolean spirv_check_limit (SpirvWriter *w, gsize count, gsize limit, const char *things);
guint32 spirv_new_id (SpirvWriter *w);

void spirv_grow (SpirvWriter *w, SpirvWords *words, gsize n_words);

/* Lengthens a buffer, and returns the new words. */
static inline guint32 *
spirv_extend (SpirvWriter *w,
              SpirvBuffer  buffer,
              gsize        n_words)
{
  SpirvWords *words = &w->buffers[buffer];

  if (G_UNLIKELY (words->length + n_words >= words->capacity))
    spirv_grow (w, words, n_words);
  words->length += n_words;

  return words->data + words->length - n_words;
}

/* Most runs are too short to be worth a call to memcpy(). */
static inline void
spirv_copy_words (guint32       *to,
                  const guint32 *from,
                  gsize          n_words)
{
  for (gsize i = 0; i < n_words; i++)
    to[i] = from[i];
}

static inline void
spirv_append (SpirvWriter   *w,
              SpirvBuffer    buffer,
              const guint32 *words,
              gsize          n_words)
{
  spirv_copy_words (spirv_extend (w, buffer, n_words), words, n_words);
}

void spirv_write_list (SpirvWriter *w, SpirvBuffer buffer, SpvOp op, const guint32 *operands,
                       gsize n_operands);
#define spirv_write(w, buffer, op, ...) spirv_write_list (w, buffer, op, SPIRV_LIST (__VA_ARGS__))
#define spirv_decorate(w, ...) spirv_write (w, SPIRV_DECORATIONS, SpvOpDecorate, __VA_ARGS__)

void spirv_decorate_once (SpirvWriter *w, guint32 id, SpvDecoration decoration);

/* Writes an instruction with a type and a new id, into the body or as a specialization constant. */
guint32 spirv_compute_list (SpirvWriter *w, SpvOp op, guint32 type, const guint32 *operands,
                            gsize n_operands);
#define spirv_compute(w, op, type, ...) spirv_compute_list (w, op, type, SPIRV_LIST (__VA_ARGS__))

/* An instruction of any length is pushed word by word, then popped back to its mark. Working out
 * a word may write other instructions meanwhile. */
static inline gsize
spirv_mark (SpirvWriter *w)
{
  return w->buffers[SPIRV_STACK].length;
}

#define spirv_push(w, ...) spirv_append (w, SPIRV_STACK, SPIRV_LIST (__VA_ARGS__))
void spirv_push_string (SpirvWriter *w, const char *text);
void spirv_pop_write (SpirvWriter *w, gsize mark, SpirvBuffer buffer, SpvOp op);
guint32 spirv_pop_compute (SpirvWriter *w, gsize mark, SpvOp op, guint32 type);

/* Does nothing without a name. */
void spirv_name (SpirvWriter *w, guint32 id, const char *name);

/* What has been written for a key, or 0, for the caller to set before it next calls this. By
 * custom @op is that of the instruction. */
guint32 *spirv_memo (SpirvWriter *w, SpvOp op, guint32 a, guint32 b, guint32 c);

/* capabilities.c */

gboolean spirv_is_extension_name (const char *name);
void spirv_options_set_extensions (SpirvOptions *options, const char *const *names);
gboolean spirv_allows_extension (SpirvWriter *w, SpirvExtension extension);
void spirv_declare_named_extension (SpirvWriter *w, const char *name);
void spirv_declare_extension (SpirvWriter *w, SpirvExtension extension);
/* Declares it, unless the version has taken it in. */
void spirv_require_extension (SpirvWriter *w, SpirvExtension extension);
void spirv_require (SpirvWriter *w, SpvCapability capability);
/* Refuses, with a message that starts as @what, if the target is older than SPIR-V 1.3 or 1.4. */
void spirv_require_version (SpirvWriter *w, guint32 version, const char *what);
/* Once all is written: a narrow type that ended up in no storage needs its arithmetic after all. */
void spirv_justify_narrow_types (SpirvWriter *w);
/* Refuses @what unless the entry point's stage is one of @stages. An exported function may be
 * linked into any. */
void spirv_require_stage (SpirvWriter *w, guint stages, const char *what);
/* The stage at hand with its article, for a message. */
const char *spirv_name_stage (SpirvWriter *w);
/* A value of one of the IR's enums, for a message. */
const char *spirv_get_nick (GType type, guint number);

/* types.c */

guint32 spirv_type (SpirvWriter *w, UmberType type);
/* @flags apply if @type is a block or an array of them. */
guint32 spirv_block_type (SpirvWriter *w, UmberType type, SpirvBlockFlags flags);
/* A new type with the length and the stride of @info. */
guint32 spirv_array_type (SpirvWriter *w, const UmberTypeInfo *info, guint32 element);
guint32 spirv_pointer_type (SpirvWriter *w, SpvStorageClass storage, guint32 pointee);
guint32 spirv_sampled_image_type (SpirvWriter *w, UmberType image);
/* The type of @image without the sampler that it may come with. */
guint32 spirv_plain_image_type (SpirvWriter *w, UmberType image);

static inline UmberType
spirv_get_part (const UmberTypeInfo *info,
                guint                index)
{
  return info->kind == UMBER_KIND_STRUCT ? info->members[index].type : info->element;
}

/* constants.c */

/* The id of any operand but a pointer. */
guint32 spirv_value (SpirvWriter *w, UmberValue value);
void spirv_push_values (SpirvWriter *w, const UmberValue *values, guint n_values);
guint32 spirv_u32 (SpirvWriter *w, guint32 number);
/* A scalar or a vector whose lanes all have @bits. */
guint32 spirv_splat (SpirvWriter *w, UmberType type, guint64 bits);
/* Pushes a scalar constant as the literal of a switch or a constant. */
void spirv_push_literal (SpirvWriter *w, UmberValue constant);
guint32 spirv_declare_string (SpirvWriter *w, const char *text);
guint32 spirv_null (SpirvWriter *w, UmberType type);
/* Whether @value is a constant without a set bit. */
gboolean spirv_is_zero (SpirvWriter *w, UmberValue value);
void spirv_declare_specializations (SpirvWriter *w);
/* Whether @value is a constant to SPIR-V, specialized or not. */
gboolean spirv_is_constant (SpirvWriter *w, UmberValue value);

/* variables.c */

SpvStorageClass spirv_get_storage_class (SpirvWriter *w, UmberMode mode);
guint32 spirv_pointee_type (SpirvWriter *w, UmberValue pointer);
/* Declares a global for the entry point at hand, unless that has been done. */
guint32 spirv_variable (SpirvWriter *w, UmberValue variable);
/* Only declares it, which does not make it the entry point's. */
guint32 spirv_declare_global (SpirvWriter *w, UmberValue variable);
/* Checks a type that has been declared, for what its layout and its widths need in @mode. */
void spirv_check_storage (SpirvWriter *w, UmberType type, UmberMode mode);
SpirvEmitter spirv_emit_local;

static inline gboolean
spirv_mode_has_bindings (UmberMode mode)
{
  return mode == UMBER_MODE_UNIFORM || mode == UMBER_MODE_STORAGE || mode == UMBER_MODE_RESOURCE;
}

/* descriptors.c */

void spirv_decorate_descriptor (SpirvWriter *w, UmberValue variable, guint32 id);

/* builtins.c */

/* Whether a built-in of the stage at hand has an element for each vertex or primitive. */
gboolean spirv_builtin_is_arrayed (SpirvWriter *w, UmberBuiltin builtin);
gboolean spirv_builtin_is_per_primitive (UmberBuiltin builtin);
SpvBuiltIn spirv_claim_builtin (SpirvWriter *w, UmberBuiltin builtin, gboolean is_output);
/* @type is that of one such element. */
void spirv_decorate_builtin (SpirvWriter *w, UmberValue variable, guint32 id, UmberBuiltin builtin,
                             UmberType type);

/* interface.c */

/* Returns the first location after the variable's own. */
guint32 spirv_decorate_interface (SpirvWriter *w, UmberValue variable, guint32 id);
void spirv_declare_interface (SpirvWriter *w, const UmberValue *variables, guint n_variables);

/* port-blocks.c */

/* Finds the blocks in the interface of the entry point at hand, once its @body is surveyed. */
void spirv_gather_port_blocks (SpirvWriter *w, UmberRegion body, const UmberValue *variables,
                               guint n_variables);
/* NULL for a variable that stands alone. */
SpirvPortBlock *spirv_find_port_block (SpirvWriter *w, UmberValue variable);
/* Declares it, unless that has been done. */
guint32 spirv_port_block (SpirvWriter *w, SpirvPortBlock *block);
/* Pushes the indexes that lead from its block to @variable, if this is where they go: after the
 * vertex's index in a block that has one, and otherwise first. */
void spirv_push_place (SpirvWriter *w, UmberValue variable, gboolean has_vertex);
guint32 spirv_point_at_member (SpirvWriter *w, UmberValue variable);

/* entry-points.c */

void spirv_write_entry_point (SpirvWriter *w, UmberValue entry_point);
void spirv_write_export (SpirvWriter *w, UmberValue function);

/* modes.c */

void spirv_add_modes (SpirvWriter *w);
#define spirv_add_mode(w, ...) \
  spirv_write (w, SPIRV_EXECUTION_MODES, SpvOpExecutionMode, (w)->entry.function, __VA_ARGS__)
/* Prepares the entry point for an op that looks at its neighbours in a quad. */
void spirv_require_derivatives (SpirvWriter *w, UmberOp op);

/* primitives.c */

void spirv_add_geometry_modes (SpirvWriter *w);
void spirv_add_tessellation_modes (SpirvWriter *w);
void spirv_add_mesh_modes (SpirvWriter *w);
SpirvEmitter spirv_emit_stream_op, spirv_emit_mesh_size, spirv_emit_launch_meshes;

/* rays.c */

SpirvEmitter spirv_emit_shader_call, spirv_emit_report_hit, spirv_emit_hit_verdict,
  spirv_emit_query, spirv_emit_query_get;

/* fragments.c */

SpirvEmitter spirv_emit_discard, spirv_emit_is_helper, spirv_emit_interlock, spirv_emit_interpolate;

/* annotations.c */

void spirv_describe_source (SpirvWriter *w);
void spirv_relax (SpirvWriter *w, guint32 id, UmberType type);
void spirv_mark_line (SpirvWriter *w, UmberValue value);
void spirv_find_counters (SpirvWriter *w);
/* The id of @variable's counter, or 0. SPIR-V wants it declared before its buffer. */
guint32 spirv_declare_counter (SpirvWriter *w, UmberValue variable);
void spirv_reflect (SpirvWriter *w, UmberValue variable, guint32 id, guint32 counter);

/* survey.c */

void spirv_survey (SpirvWriter *w, UmberRegion body);

/* Whether @value is a bitcast that changes only the signedness of what is not one itself. */
gboolean spirv_changes_sign (SpirvWriter *w, UmberValue value);

/* The id of an integer for an instruction that takes either signedness, or of any other operand. */
guint32 spirv_bits (SpirvWriter *w, UmberValue value);

/* The instruction that gives the opposite of the comparison @op, or SpvOpNop. */
SpvOp spirv_get_opposite (UmberOp op);

/* The files of flow.h */

void spirv_write_body (SpirvWriter *w, UmberRegion body);
/* Chooses between two ids with a branch. */
guint32 spirv_branch_between (SpirvWriter *w, guint32 type, guint32 condition, guint32 a,
                              guint32 b);
/* Ends the block with a terminator that has no successor, and the operands since @mark. */
void spirv_pop_stop (SpirvWriter *w, gsize mark, SpvOp op);

/* instructions.c */

gboolean spirv_accepts_op (UmberOp op);

/* Whether SPIR-V takes the integer operands of @op with either signedness. */
gboolean spirv_ignores_signs (UmberOp op);
/* Whether OpSpecConstantOp, or its like, can do what @value does. */
gboolean spirv_can_specialize (SpirvWriter *w, UmberValue value);
/* Writes any instruction but a construct or a terminator. */
void spirv_emit (SpirvWriter *w, UmberValue value);

/* arithmetic.c */

SpirvEmitter spirv_emit_core, spirv_emit_glsl, spirv_emit_conversion, spirv_emit_construct,
  spirv_emit_extract, spirv_emit_insert, spirv_emit_shuffle, spirv_emit_select, spirv_emit_srem,
  spirv_emit_fsat, spirv_emit_derivative, spirv_emit_same, spirv_emit_debug_print,
  spirv_emit_debug_break, spirv_emit_pack, spirv_emit_half_of_pair, spirv_emit_not;
guint32 spirv_import (SpirvWriter *w, const char *name);
guint32 spirv_import_glsl (SpirvWriter *w);
guint32 spirv_select (SpirvWriter *w, UmberType type, guint32 condition, guint32 a, guint32 b);

/* memory.c */

SpirvEmitter spirv_emit_deref, spirv_emit_load, spirv_emit_store, spirv_emit_array_length;
/* The id of a variable or a deref. */
guint32 spirv_pointer (SpirvWriter *w, UmberValue pointer);

/* Makes a value of @from into one of its twin @to, whose id is @to_id. */
guint32 spirv_change_layout (SpirvWriter *w, guint32 value, UmberType from, UmberType to,
                             guint32 to_id);
/* Refuses a write to memory that the stage at hand may only read. */
void spirv_check_write (SpirvWriter *w, UmberMode mode);

/* addresses.c */

SpirvEmitter spirv_emit_cast;
/* The bytes to which a pointer at a device address is known to be aligned. */
guint32 spirv_get_alignment (SpirvWriter *w, UmberValue pointer);

/* synchronization.c */

SpirvEmitter spirv_emit_atomic, spirv_emit_image_atomic, spirv_emit_barrier, spirv_emit_clock;

/* images.c */

SpirvEmitter spirv_emit_image_access, spirv_emit_image_query, spirv_emit_image_lod,
  spirv_emit_is_resident;

/* The image by itself, even if it came with a sampler. */
guint32 spirv_plain_image (SpirvWriter *w, UmberValue image);
guint32 spirv_sampled_image (SpirvWriter *w, UmberValue image, UmberValue sampler);

/* waves.c */

SpirvEmitter spirv_emit_wave, spirv_emit_wave_read, spirv_emit_wave_count_bits,
  spirv_emit_wave_combine, spirv_emit_quad_read;

/* verbatim.c */

SpirvEmitter spirv_emit_verbatim;

/* An attribute's text, or an empty one. */
const char *spirv_get_text (UmberModule *module, UmberValue value, UmberAttribute attribute);
gboolean spirv_has_clause (const char *text, guint32 number);

/* For the entry point at hand. */
void spirv_add_verbatim_modes (SpirvWriter *w);
void spirv_add_verbatim_decorations (SpirvWriter *w, UmberValue variable, guint32 id);

/* Whether @value has the decoration or the mode @number among those that pass through. */
gboolean spirv_has_verbatim (SpirvWriter *w, UmberValue value, guint32 number);

/* source.c */

/* Fits @options to what the module's entry points say of the SPIR-V that they were read from. */
void spirv_follow_source (UmberModule *module, SpirvOptions *options);

/* In the next two files, @held has for each type a bit for each UmberBase in it, and this one for a
 * vector or an image of 64-bit integers. */
#define SPIRV_HOLDS_LONG_VECTOR (1u << 31)

/* narrow.c */

void spirv_widen_moves (UmberModule *module, guint bases);
/* The bases that are used in other ways than SPIR-V allows for what is only stored. */
guint spirv_find_narrow_arithmetic (UmberModule *module, const guint *held);

/* halves.c */

gboolean spirv_has_only_addresses (UmberModule *module, const guint *held);
void spirv_halve_addresses (UmberModule *module);

/* module.c */

/* NULL once an error has been reported. */
GBytes *spirv_write_module (UmberContext *context, SpirvOptions options);

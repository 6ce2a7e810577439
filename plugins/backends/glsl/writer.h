/* Writes one entry point as GLSL. All that it makes lives in one arena.
 *
 * A survey counts uses. One walk then gives each value an expression: a value with one use in its
 * own region stays *pending* as text, to be nested into that use, and any other gets a variable.
 * Whatever is pending and reads memory gets its variable before the next write, and all that is
 * pending does before a construct, so nesting never moves a value past what could change it. */

#pragma once

#include <string.h>
#include <umber-plugin.h>

typedef struct
{
  gboolean is_es;
  guint version;
  gboolean flip_y;
  gboolean zero_to_one_depth;
  gboolean origin_upper_left;
  gboolean omit_bindings;
  gboolean keep_varying_names;
  gboolean stage_suffix;
  gboolean relax_nans;
  gboolean draw_uniforms;
  int spacing; /* or -1; it and the next two are for a shader that does not say */
  int winding;
  gboolean point_mode;
  int image_format; /* for a storage image that states none */
  char **extensions; /* the only ones to use; or NULL */
} GlslOptions;

/* What only some versions have; features.c says which. */
typedef enum
{
  GLSL_ALWAYS,
  GLSL_ARRAYS_OF_ARRAYS,
  GLSL_ATOMICS_64,
  GLSL_BINDINGS,
  GLSL_BIT_FUNCTIONS,
  GLSL_BLEND_INDEX,
  GLSL_CLIP_DISTANCE,
  GLSL_CLOCK,
  GLSL_COMPONENTS,
  GLSL_COMPUTE,
  GLSL_CUBE_ARRAYS,
  GLSL_CULL_DISTANCE,
  GLSL_DEMOTION,
  GLSL_DEPTH_BOUND,
  GLSL_DESKTOP,
  GLSL_DEVICE_CLOCK,
  GLSL_DOUBLES,
  GLSL_DRAW_PARAMETERS,
  GLSL_EARLY_LAYERS,
  GLSL_FINE_DERIVATIVES,
  GLSL_FRAGMENT_LAYER,
  GLSL_GATHER,
  GLSL_GEOMETRY,
  GLSL_GEOMETRY_POINT_SIZE,
  GLSL_HELPERS,
  GLSL_IMAGES,
  GLSL_IMAGE_ATOMICS,
  GLSL_IMAGE_SIZE,
  GLSL_INT64,
  GLSL_INTEGER_MIX,
  GLSL_INTERLOCK,
  GLSL_LEVEL_COUNT,
  GLSL_LOD_CLAMP,
  GLSL_LOD_QUERY,
  GLSL_MORE_FORMATS,
  GLSL_MULTISAMPLING,
  GLSL_NEVER,
  GLSL_NO_PERSPECTIVE,
  GLSL_PACK_16,
  GLSL_PACK_8,
  GLSL_PACK_UNORM_16,
  GLSL_POST_DEPTH_COVERAGE,
  GLSL_RESIDENCY,
  GLSL_SAMPLE_COUNT,
  GLSL_SHADER_5, /* what came with gpu_shader5, tessellation and sample shading */
  GLSL_SHADOW_LOD,
  GLSL_SHADOW_ARRAY_OFFSET,
  GLSL_STENCIL_EXPORT,
  GLSL_STORAGE_BUFFERS,
  GLSL_STREAMS,
  GLSL_TESSELLATION_POINT_SIZE,
  GLSL_TEXEL_BUFFERS,
  GLSL_UNFORMATTED_LOADS,
  GLSL_VARYING_LOCATIONS,
  GLSL_VERTEX_DOUBLES,
  GLSL_VIEWPORTS,
  GLSL_WAVES,
  GLSL_WAVE_ARITHMETIC,
  GLSL_WAVE_BALLOTS,
  GLSL_WAVE_INT64,
  GLSL_WAVE_QUADS,
  GLSL_WAVE_SHUFFLES,
  GLSL_WAVE_VOTES,
  GLSL_N_FEATURES,
} GlslFeature;

/* From the tightest to the loosest. */
typedef enum
{
  GLSL_PRIMARY,
  GLSL_UNARY,
  GLSL_PRODUCT,
  GLSL_SUM,
  GLSL_SHIFT,
  GLSL_RELATION,
  GLSL_BIT_AND,
  GLSL_BIT_XOR,
  GLSL_BIT_OR,
  GLSL_AND,
  GLSL_OR,
  GLSL_CONDITIONAL,
} GlslPrecedence;

/* How an expression stands to its `other`, which may serve in its place. */
typedef enum
{
  GLSL_UNRELATED,
  GLSL_SPLAT_OF,
  GLSL_SIGN_CAST_OF,
  GLSL_OPPOSITE_OF,
} GlslKinship;

typedef struct _GlslExpr GlslExpr;
struct _GlslExpr
{
  const char *text;
  GlslPrecedence precedence;
  gboolean is_simple; /* cheap to repeat, and no store changes it */
  gboolean is_computed; /* a literal that calls a function, and so cannot initialize a global */
  GlslKinship kinship;
  const GlslExpr *other;
  guint left_length;  /* of the left operand, where `x op= y` could stand for `x = x op y` */
};

/* A variable of main() that holds values of the IR, one after another. */
typedef struct
{
  const char *name;
  UmberType type;
  guint line;         /* of its declaration */
  UmberValue claimed; /* by the last construct that took it for a result */
} GlslLocal;

typedef enum
{
  GLSL_STD140 = 1,
  GLSL_STD430,
} GlslPacking;

typedef enum
{
  GLSL_PLACE_WHOLE, /* the text names it, and it has the type of its values */
  GLSL_PLACE_PARTS, /* the text names it, but its type is another, so it goes part by part */
  GLSL_PLACE_SPLIT, /* each part has a name of its own: the text with a suffix */
  GLSL_PLACE_LANE,  /* a computed lane of a split vector */
  GLSL_PLACE_WORDS, /* it lies in an array of uint */
  GLSL_PLACE_QUADS, /* it lies in an array of uvec4 */
} GlslPlaceForm;

/* Memory, as the code reaches it. */
typedef struct
{
  GlslPlaceForm form;
  const char *text;
  UmberType type;
  UmberType stored;     /* a built-in's scalar type, or UMBER_NONE */
  gboolean is_narrow;   /* a built-in that is lowp or mediump */
  const char *suffix;   /* follows the next index, as in gl_in[0].gl_Position */
  GlslPacking packing;  /* in a block */
  guint32 matrix_stride;
  gboolean row_major;
  const char *index;    /* of a lane; or the computed part of an offset, in units */
  guint32 unit;         /* in bytes, as are the next two */
  guint32 offset;
  guint32 lane_stride;
} GlslPlace;

/* A uniform that stands for an image together with a sampler. */
typedef struct _GlslSampler GlslSampler;
struct _GlslSampler
{
  UmberValue sampler; /* a variable, or UMBER_NONE */
  gboolean compares;
  UmberValue user;
  const char *name;
  int binding;
  GlslSampler *next;
};

typedef enum
{
  GLSL_READ = 1 << 0,
  GLSL_WRITTEN = 1 << 1,
  GLSL_MEASURED = 1 << 2,
  GLSL_VOLATILE = 1 << 3,
} GlslUsage;

typedef struct
{
  GlslUsage usage;
  UmberValue first_user;
  GlslPlace place;
  int binding;
  const char *writer;    /* a storage image's name for stores */
  GlslSampler *samplers; /* a texture's */
} GlslVariable;

/* Why an expression cannot be moved freely. */
typedef enum
{
  GLSL_READS = 1 << 0,
  GLSL_CONVERGENT = 1 << 1,
} GlslTaints;

typedef struct
{
  GlslExpr expr;
  GlslLocal *local;       /* that holds it, and may be used again once it is dead */
  GlslVariable *variable;
  guint n_uses;
  guint position;         /* in the order of the text */
  guint end;              /* of a construct: the position of the last thing in it */
  guint last_use;
  UmberValue user;        /* the last one */
  UmberValue source;      /* of a receiver: a value whose variable it might take over */
  const char *hint;       /* of a receiver: the name of a value that it gets */
  guint taints : 2;
  guint is_alias : 1;     /* it is spelled anew at each use, which counts as one of its operands */
  guint is_pending : 1;
  guint has_exact_user : 1;
  guint continues_early : 1; /* of a loop: not only from the end of its body */
} GlslValue;

/* A laid-out struct, as one packing can declare it. */
typedef struct _GlslShape GlslShape;

typedef struct
{
  const char *name;
  const char **members;
  const char *undefined; /* a variable that stands for any value */
  GlslShape *shapes[GLSL_STD430 + 1];
} GlslType;

/* A loop, a switch or a scope around what is being written. */
typedef struct _GlslFrame GlslFrame;
struct _GlslFrame
{
  UmberValue construct;
  UmberOp op;
  GlslFrame *outer;
  GlslFrame *loop;       /* the innermost one, perhaps this */
  guint flag_lines;      /* of a loop: two lines kept for its flags */
  const char *flags[2];  /* of a loop: set by a `break` and a `continue` that cannot reach it */
  gboolean is_crossed[2];
};

typedef struct
{
  UmberValue *items;
  guint length;
} GlslList;

/* In the order of the file. */
typedef enum
{
  GLSL_SECTION_MODES,
  GLSL_SECTION_STRUCTS,
  GLSL_SECTION_BLOCKS,
  GLSL_SECTION_UNIFORMS,
  GLSL_SECTION_INPUTS,
  GLSL_SECTION_OUTPUTS,
  GLSL_SECTION_GLOBALS,
  GLSL_SECTION_HELPERS,
  GLSL_SECTION_PROLOGUE, /* the start of main() */
  GLSL_SECTION_MAIN,
  GLSL_N_SECTIONS,
} GlslSection;

/* Without indentation, which follows from the braces. A line that is NULL is left out. */
typedef struct
{
  const char **items;
  guint length;
} GlslLines;

typedef struct
{
  UmberContext *context;
  UmberModule *module;
  const GlslOptions *options;
  UmberArena *arena;

  UmberValue entry_point;
  UmberStage stage;
  UmberValue at; /* what a refusal points to */
  gboolean refused;
  GHashTable *refusals;
  guint n_parts_moved;
  gboolean extensions[GLSL_N_FEATURES];
  gboolean demotes;
  gboolean has_non_uniform;
  gboolean writes_position;
  const char *first_instance; /* the uniform that stands for it */

  GHashTable *names; /* each with how often it was asked for */
  guint n_temporaries;
  GlslValue *values;
  guint n_values;
  GlslType *types;

  GlslLines sections[GLSL_N_SECTIONS];
  GlslTaints taints; /* of the expression that is being made */
  GlslList pending;
  GlslList unstable; /* those of them that are tainted */
  GlslFrame *frame;
  guint loop_depth;
  guint n_assignments;
  guint declaration;    /* the line of the last variable that was declared without a value */
  const char *declared;
  guint last_if[2];     /* the first and the last line of the last `if` */
} GlslWriter;

typedef struct
{
  UmberValue value;
  UmberOp op;
  UmberType type;
  UmberValueFlags flags;
  const UmberValue *operands;
  guint n_operands;
} GlslInstruction;

/* Gives the instruction's expression. One without a result writes its statements instead. */
typedef GlslExpr (*GlslEmitter) (GlslWriter *w, const GlslInstruction *in);

#define GLSL_NOTHING ((GlslExpr) { NULL })

static inline UmberOp
glsl_op (GlslWriter *w,
         UmberValue  value)
{
  return umber_value_get_op (w->module, value);
}

static inline UmberValue
glsl_operand (GlslWriter *w,
              UmberValue  value,
              guint       index)
{
  return umber_value_get_operand (w->module, value, index);
}

static inline UmberType
glsl_type_of (GlslWriter *w,
              UmberValue  value)
{
  return umber_value_get_type (w->module, value);
}

static inline const UmberTypeInfo *
glsl_info (GlslWriter *w,
           UmberType   type)
{
  return umber_module_describe (w->module, type);
}

static inline const UmberTypeInfo *
glsl_info_of (GlslWriter *w,
              UmberValue  value)
{
  return umber_value_describe_type (w->module, value);
}

static inline UmberType
glsl_part_type (const UmberTypeInfo *info,
                guint                index)
{
  return info->kind == UMBER_KIND_STRUCT ? info->members[index].type : info->element;
}

static inline gboolean
glsl_get (GlslWriter     *w,
          UmberValue      value,
          UmberAttribute  attribute,
          guint32        *number)
{
  return umber_value_get_attribute (w->module, value, attribute, number);
}

static inline GlslExpr
glsl_primary (const char *text)
{
  return (GlslExpr) { text };
}

static inline GlslExpr
glsl_simple (const char *text)
{
  return (GlslExpr) { text, GLSL_PRIMARY, TRUE };
}

/* name-values.c */
extern const UmberPassInfo glsl_name_values_pass;

/* shader.c */
GBytes *glsl_write_shader (UmberContext *context, const GlslOptions *options);

/* features.c. @what is the subject of "… needs GLSL 430". */
gboolean glsl_has (GlslWriter *w, GlslFeature feature);
void glsl_require (GlslWriter *w, GlslFeature feature, const char *what);
void glsl_require_op (GlslWriter *w, GlslFeature feature, UmberOp op);
void glsl_refuse (GlslWriter *w, const char *format, ...) G_GNUC_PRINTF (2, 3);
void glsl_point_at (GlslWriter *w, UmberValue variable);
void glsl_print_extensions (GlslWriter *w, GString *out);
const char *glsl_nick (GType type, guint number);

/* text.c */
#define GLSL_TEXTS(...) \
  (const char *const[]) { __VA_ARGS__ }, G_N_ELEMENTS (((const char *const[]) { __VA_ARGS__ }))
/* These two pass over a text that is NULL. */
#define glsl_join(w, ...) glsl_join_with (w, "", GLSL_TEXTS (__VA_ARGS__))
#define glsl_call(w, name, ...) glsl_call_with (w, name, GLSL_TEXTS (__VA_ARGS__))
#define glsl_put(w, section, ...) glsl_add_line (w, section, glsl_join (w, __VA_ARGS__))
#define glsl_line(w, ...) glsl_put (w, GLSL_SECTION_MAIN, __VA_ARGS__)
#define glsl_lines(w) (&(w)->sections[GLSL_SECTION_MAIN])
const char *glsl_join_with (GlslWriter *w, const char *separator, const char *const *texts,
                            guint n_texts);
GlslExpr glsl_call_with (GlslWriter *w, const char *name, const char *const *arguments,
                         guint n_arguments);
const char *glsl_number (GlslWriter *w, guint64 number);
guint glsl_add_line (GlslWriter *w, GlslSection section, const char *line);
guint glsl_reserve_line (GlslWriter *w);
void glsl_print_lines (const GlslLines *lines, gsize *depth, GString *out);

/* names.c */
const char *glsl_name (GlslWriter *w, const char *wanted, const char *fallback);
const char *glsl_temporary_name (GlslWriter *w, const char *wanted);
const char *glsl_member_name (GlslWriter *w, UmberType type, guint index);
gboolean glsl_has_member (GlslWriter *w, UmberType type, const char *name);
gboolean glsl_is_first (GlslWriter *w, const char *key);
gboolean glsl_mentions (const char *text, const char *name);

/* types.c */
const char *glsl_type (GlslWriter *w, UmberType type);
const char *glsl_dimensions (GlslWriter *w, UmberType *type);
const char *glsl_declarator (GlslWriter *w, UmberType type, const char *name);
gboolean glsl_has_base (GlslWriter *w, UmberBase base);

/* constants.c */
GlslExpr glsl_constant (GlslWriter *w, UmberValue constant);
GlslExpr glsl_literal (GlslWriter *w, UmberValue constant);
void glsl_define_global (GlslWriter *w, UmberType type, const char *name, GlslExpr value,
                         gboolean is_constant);
GlslExpr glsl_undefined (GlslWriter *w, UmberType type);
gboolean glsl_is_zero (GlslWriter *w, UmberValue value);

/* survey.c */
void glsl_survey_variables (GlslWriter *w, UmberRegion body);
void glsl_survey_uses (GlslWriter *w, UmberRegion body);
GlslVariable *glsl_variable (GlslWriter *w, UmberValue variable);
UmberValue glsl_resource_root (GlslWriter *w, UmberValue resource);
gboolean glsl_is_splat (GlslWriter *w, UmberValue value);

/* values.c. Each use of a value takes it once; what is taken pinned may be repeated. */
GlslExpr glsl_take (GlslWriter *w, UmberValue value);
GlslExpr glsl_take_pinned (GlslWriter *w, UmberValue value);
GlslExpr glsl_take_as (GlslWriter *w, UmberValue value, UmberBase base);
GlslExpr glsl_take_for_branch (GlslWriter *w, UmberValue value);
const char *glsl_text (GlslWriter *w, UmberValue value);
const char *glsl_text_as (GlslWriter *w, UmberValue value, UmberBase base);
GlslExpr glsl_pin (GlslWriter *w, GlslExpr expr, UmberType type);
GlslLocal *glsl_declare (GlslWriter *w, UmberType type, const char *name, const char *initial);
void glsl_hold (GlslWriter *w, UmberValue value, GlslLocal *local);
GlslLocal *glsl_find_dead_local (GlslWriter *w, UmberValue value, UmberValue heir, guint position);
void glsl_define (GlslWriter *w, const GlslInstruction *in, GlslExpr expr);
void glsl_settle_reads (GlslWriter *w);
void glsl_settle_convergent (GlslWriter *w);
void glsl_settle_all (GlslWriter *w);
void glsl_assign (GlslWriter *w, const char *target, GlslExpr expr);
void glsl_perform (GlslWriter *w, const char *text);

/* expressions.c */
const char *glsl_within (GlslWriter *w, GlslExpr expr, GlslPrecedence loosest);
GlslExpr glsl_unary (GlslWriter *w, const char *symbol, GlslExpr operand);
GlslExpr glsl_binary (GlslWriter *w, GlslExpr left, const char *symbol, GlslPrecedence precedence,
                      GlslExpr right);
GlslExpr glsl_not (GlslWriter *w, GlslExpr condition);
GlslExpr glsl_cast (GlslWriter *w, GlslExpr expr, UmberType from, UmberBase to);
GlslExpr glsl_from_bits (GlslWriter *w, GlslExpr expr, UmberType from, UmberType to);
GlslExpr glsl_part (GlslWriter *w, GlslExpr whole, UmberType type, guint index);
GlslExpr glsl_related (GlslWriter *w, GlslExpr expr, GlslKinship kinship, GlslExpr other);
const char *glsl_index (GlslWriter *w, UmberValue index, gboolean pinned);

/* helpers.c */
typedef enum
{
  GLSL_HELPER_FREM,
  GLSL_HELPER_FREXP_EXPONENT,
  GLSL_HELPER_FREXP_FRACTION,
  GLSL_HELPER_NCLAMP,
  GLSL_HELPER_NMAX,
  GLSL_HELPER_NMIN,
  GLSL_HELPER_ORDERED_NOT_EQUAL,
  GLSL_HELPER_QUANTIZE,
  GLSL_HELPER_SATURATE,
  GLSL_HELPER_SELECT,
  GLSL_HELPER_SMOD,
  GLSL_HELPER_SMUL_HIGH,
  GLSL_HELPER_SREM,
  GLSL_HELPER_UMUL_HIGH,
} GlslHelper;
const char *glsl_helper (GlslWriter *w, GlslHelper helper, UmberType type);

/* instructions.c */
void glsl_emit_instruction (GlslWriter *w, UmberValue value);
GlslExpr glsl_spell (GlslWriter *w, UmberValue alias);
GlslExpr glsl_apply (GlslWriter *w, const char *function, const GlslInstruction *in);

/* Each of these finds what writes an op, or gives NULL. */
GlslEmitter glsl_find_arithmetic (UmberOp op);
GlslEmitter glsl_find_composite (UmberOp op);
GlslEmitter glsl_find_image_op (UmberOp op);
GlslEmitter glsl_find_memory_op (UmberOp op);
GlslEmitter glsl_find_stage_op (UmberOp op);
GlslEmitter glsl_find_wave_op (UmberOp op);

/* layouts.c */
gboolean glsl_fits (GlslWriter *w, UmberType block, GlslPacking packing);
void glsl_declare_members (GlslWriter *w, UmberType block, GlslPacking packing);
GlslPlaceForm glsl_member_form (GlslWriter *w, UmberType type, GlslPacking packing, guint index);
GlslPlaceForm glsl_form (GlslWriter *w, UmberType type, GlslPacking packing);

/* resources.c */
void glsl_declare_resources (GlslWriter *w);
GlslSampler *glsl_find_sampler (GlslWriter *w, UmberValue image, UmberValue sampler,
                                gboolean compares);

/* bindings.c */
void glsl_choose_bindings (GlslWriter *w);
guint glsl_count_elements (GlslWriter *w, UmberValue variable, UmberType *element);

/* opaque-types.c */
gboolean glsl_is_row (GlslWriter *w, UmberType image);
const char *glsl_sampler_type (GlslWriter *w, UmberType image, gboolean compares);
const char *glsl_image_type (GlslWriter *w, UmberType image);
UmberFormat glsl_get_format (GlslWriter *w, UmberType image);
const char *glsl_image_format (GlslWriter *w, UmberValue variable, UmberType image);
const char *glsl_subscript (GlslWriter *w, UmberValue first, UmberValue second);

/* places.c */
GlslPlace glsl_place (GlslWriter *w, UmberValue deref, gboolean is_target);
GlslPlace glsl_place_part (GlslWriter *w, GlslPlace place, guint index);
GlslExpr glsl_load (GlslWriter *w, GlslPlace place);
void glsl_store (GlslWriter *w, GlslPlace place, GlslExpr value);
const char *glsl_word (GlslWriter *w, GlslPlace place);

/* memory.c */
const char *glsl_combiner_name (UmberCombiner combiner);
GlslExpr glsl_ordered (GlslWriter *w, const GlslInstruction *in, GlslExpr atomic);

/* ports.c, builtins.c and stages.c */
#define GLSL_FIRST_PORT 4 /* among the operands of an entry point */
void glsl_reserve_varyings (GlslWriter *w);
void glsl_declare_ports (GlslWriter *w);
gboolean glsl_is_arrayed (GlslWriter *w, UmberValue port);
void glsl_declare_builtin (GlslWriter *w, UmberValue variable, UmberBuiltin builtin);
gboolean glsl_check_stage (GlslWriter *w);
void glsl_declare_modes (GlslWriter *w);
void glsl_require_derivatives (GlslWriter *w, UmberOp op);
void glsl_finish_vertex (GlslWriter *w);

/* receivers.c */
GlslLocal *glsl_declare_receiver (GlslWriter *w, UmberValue receiver, const char *initial);
void glsl_declare_results (GlslWriter *w, UmberValue construct);
void glsl_carry (GlslWriter *w, UmberValue jump);
gboolean glsl_is_in_place (GlslWriter *w, UmberValue value, UmberValue receiver);

/* flow.c and loops.c */
void glsl_emit (GlslWriter *w, UmberValue value);
void glsl_emit_from (GlslWriter *w, UmberValue first);
void glsl_emit_loop (GlslWriter *w, UmberValue construct);

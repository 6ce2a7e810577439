/* What the preprocessor's files share.
 *
 * Tokens are pulled from a stack of frames, one for each macro that is being expanded, and when
 * that is empty from the innermost file. The first error ends the work: from then on every read
 * gives HLSL_TOKEN_END, so each loop unwinds by itself and few functions need to report failure. */

#pragma once

#include "../options.h"
#include "lexer.h"
#include "source-map.h"

/* The limits, which docs/preprocessor.md states. */
#define HLSL_MAX_INPUT_MIB 64
#define HLSL_MAX_INCLUDE_DEPTH 200
#define HLSL_MAX_INCLUSIONS 65536
#define HLSL_MAX_PARAMETERS 255
#define HLSL_MAX_MACRO_NESTING 256
#define HLSL_MAX_CONDITION_NESTING 256
#define HLSL_MAX_TOKENS (1 << 21)
#define HLSL_MAX_EXPANSION (1 << 24)
#define HLSL_MAX_TEXT_MIB 256
#define HLSL_MAX_WARNING_RULES 1024

#define HLSL_MAX_INCLUDE_NOTES 8

/* Kinds of token that never leave the preprocessor. */
enum
{
  HLSL_TOKEN_PARAMETER = HLSL_N_TOKEN_KINDS, /* in a body; its location is its index */
  HLSL_TOKEN_VA_OPT,      /* in a body; its location counts the tokens that follow and are its own */
  HLSL_TOKEN_PLACEMARKER, /* what an empty argument leaves, until pasting is done */
};

typedef struct
{
  HlslToken *tokens;
  guint32 count;
  guint32 capacity;
} HlslTokenList;

typedef enum
{
  HLSL_MACRO_OBJECT,
  HLSL_MACRO_FUNCTION,
  HLSL_MACRO_FILE,
  HLSL_MACRO_BASE_FILE,
  HLSL_MACRO_LINE,
  HLSL_MACRO_INCLUDE_LEVEL,
  HLSL_MACRO_COUNTER,
  HLSL_MACRO_HAS_FEATURE,
  HLSL_MACRO_HAS_NOTHING, /* a question about clang, to which the answer is no */
  HLSL_MACRO_PRAGMA,      /* this and the next are operators, which count as defined */
  HLSL_MACRO_HAS_INCLUDE,
} HlslMacroKind;

struct HlslMacro
{
  HlslName *name;
  UmberLocation location;
  guint8 kind;
  guint8 n_parameters;
  guint8 variadic;
  guint8 active; /* it has a frame, so its name does not expand */
  guint32 n_tokens;
  HlslToken body[];
};

/* Ranges in a use's two lists. An argument is expanded once, when that is first needed. */
typedef struct
{
  guint32 start;
  guint32 count;
  guint32 expanded_start;
  guint32 expanded_count;
  gboolean expanded;
} HlslArgument;

typedef struct
{
  HlslMacro *macro;
  HlslToken name;
  HlslTokenList written;
  HlslTokenList expanded;
  guint first_argument; /* in the preprocessor's stack of them */
  gboolean omits_rest;  /* the use has no "..." argument, not even an empty one */
} HlslMacroUse;

typedef struct
{
  const HlslToken *next;
  const HlslToken *end;
  HlslMacro *macro;    /* without one the frame is a wall: at its end, reads give HLSL_TOKEN_END */
  HlslTokenList owned;
} HlslFrame;

/* What is known of a file, however often and by whichever path it is included. */
typedef struct
{
  GBytes *source;
  HlslText text;
  const HlslTape *tape; /* or NULL */
  HlslName **spellings;
  HlslName *guard; /* while this is defined, the file is as good as empty */
  gboolean once;
} HlslFile;

typedef struct HlslInclusion HlslInclusion;

struct HlslInclusion
{
  HlslInclusion *parent;
  HlslFile *file;
  const char *path;
  HlslLexer parent_lexer;
  UmberLocation included_at;
  UmberLocation first_token;
  guint first_conditional;
  guint depth;
};

typedef struct
{
  HlslToken directive;
  HlslName *guard; /* the macro that it tests, if it may turn out to enclose its whole file */
  gboolean taken;
  gboolean after_else;
} HlslConditional;

typedef struct
{
  GString *text;
  const char *file;
  guint line;
  gsize last_length; /* of the last token, or 0 at the start of a line */
} HlslPrinter;

typedef struct
{
  UmberContext *context;
  const HlslOptions *options;
  UmberModule *module;
  UmberArena *arena;
  HlslNames *names;
  HlslPrinter *printer; /* or NULL */
  gboolean failed;

  HlslLexer lexer;
  HlslInclusion *inclusion;
  GHashTable *files; /* GBytes, by address, to HlslFile */
  gsize input_size;
  guint n_inclusions;

  GArray *conditionals;

  HlslFrame *frames;
  guint n_frames;
  guint frames_capacity;
  GArray *arguments;
  HlslTokenList spare_lists[32];
  guint n_spare_lists;
  GString *spelling;
  guint nesting;         /* of arguments that are being expanded */
  gboolean collecting;   /* a use's arguments are being read */
  guint8 pending_flags;  /* of a macro's name, for the token that takes its place */
  gsize expansion;       /* tokens copied and bytes spelled so far */
  guint counter;
  gboolean in_options;

  guint8 majorness;
  GHashTable *pushed_macros; /* HlslName to a GPtrArray of its macros */
  const HlslWarningRule *warning_rules;
  GSList *pushed_rules;
  HlslSourceMap source_map;

  HlslName *defined;
  HlslName *va_args;
  HlslName *va_opt;
} HlslPreprocessor;

/* preprocess.c */
void hlsl_pp_error (HlslPreprocessor *pp, const HlslToken *at, const char *format, ...)
  G_GNUC_PRINTF (3, 4);
void hlsl_pp_warning (HlslPreprocessor *pp, const char *code, const HlslToken *at,
                      const char *format, ...) G_GNUC_PRINTF (4, 5);
void hlsl_pp_expected (HlslPreprocessor *pp, const HlslToken *found, const char *what);
gboolean hlsl_pp_spend (HlslPreprocessor *pp, const HlslToken *at, gsize amount);
HlslTokenList hlsl_pp_borrow_list (HlslPreprocessor *pp);
void hlsl_pp_return_list (HlslPreprocessor *pp, HlslTokenList *list);
gboolean hlsl_pp_grow_list (HlslPreprocessor *pp, HlslTokenList *list);

/* expand.c */
void hlsl_pp_read (HlslPreprocessor *pp, HlslToken *token);
gboolean hlsl_pp_expand (HlslPreprocessor *pp, HlslToken *token);
void hlsl_pp_push_wall (HlslPreprocessor *pp, const HlslToken *tokens, guint count);
void hlsl_pp_pop_wall (HlslPreprocessor *pp);
const HlslArgument *hlsl_pp_get_argument (HlslPreprocessor *pp, HlslMacroUse *use, guint index,
                                          gboolean expanded);

/* substitute.c */
void hlsl_pp_substitute (HlslPreprocessor *pp, HlslMacroUse *use, HlslTokenList *result);
void hlsl_append_escaped (GString *string, const char *text, gsize length);

/* macro.c */
void hlsl_pp_define (HlslPreprocessor *pp);
void hlsl_pp_define_option (HlslPreprocessor *pp, const char *definition);
gboolean hlsl_pp_read_macro_name (HlslPreprocessor *pp, HlslToken *name);

/* predefined.c */
void hlsl_pp_predefine (HlslPreprocessor *pp);
void hlsl_pp_expand_built_in (HlslPreprocessor *pp, HlslToken *token);

/* print.c */
void hlsl_pp_print_token (HlslPreprocessor *pp, const HlslToken *token);
void hlsl_pp_print_pragma (HlslPreprocessor *pp, const HlslToken *tokens, guint n_tokens);

/* directive.c */
void hlsl_pp_run_directive (HlslPreprocessor *pp, const HlslToken *hash);
void hlsl_pp_end_directive (HlslPreprocessor *pp, const HlslToken *directive);
HlslName *hlsl_pp_unquote (HlslPreprocessor *pp, const HlslToken *string);

/* condition.c */
gboolean hlsl_pp_evaluate (HlslPreprocessor *pp, HlslName **only_undefined);

/* include.c */
void hlsl_pp_enter_file (HlslPreprocessor *pp, const HlslToken *at, const char *path, GBytes *bytes);
gboolean hlsl_pp_leave_file (HlslPreprocessor *pp);
void hlsl_pp_check_comments (HlslPreprocessor *pp);
void hlsl_file_clear (gpointer file);
void hlsl_pp_include (HlslPreprocessor *pp, const HlslToken *directive);
gboolean hlsl_pp_has_include (HlslPreprocessor *pp);

/* pragma.c */
void hlsl_pp_run_pragma (HlslPreprocessor *pp);
void hlsl_pp_run_pragma_operator (HlslPreprocessor *pp, const HlslToken *operator);

static inline void
hlsl_pp_append (HlslPreprocessor *pp,
                HlslTokenList    *list,
                const HlslToken  *token)
{
  if (G_LIKELY (list->count < list->capacity) || hlsl_pp_grow_list (pp, list))
    list->tokens[list->count++] = *token;
}

/* The open file, and the rules for warnings that are now in force, hold from @location on. */
static inline void
hlsl_pp_mark_source (HlslPreprocessor *pp,
                     UmberLocation     location)
{
  umber_arena_append (pp->arena, pp->source_map.marks, pp->source_map.n_marks,
                      { location, pp->inclusion->included_at, pp->warning_rules });
}

/* Reads the next token that is not a macro to expand. */
static inline void
hlsl_pp_next (HlslPreprocessor *pp,
              HlslToken        *token)
{
  do
    hlsl_pp_read (pp, token);
  while (token->name != NULL && token->name->macro != NULL && hlsl_pp_expand (pp, token));
}

static inline gboolean
hlsl_token_is (const HlslToken *token,
               const char      *identifier)
{
  return token->kind == HLSL_TOKEN_IDENTIFIER && g_str_equal (token->name->text, identifier);
}

/* Tokens, and the table that interns their spellings. A spelling is hashed once, and from then on
 * what it means to each phase is a field away. */

#pragma once

#include <umber-plugin.h>

#define HLSL_PUNCTUATORS(X)                                                                     \
  X (OPEN_PAREN, "(") X (CLOSE_PAREN, ")") X (OPEN_BRACKET, "[") X (CLOSE_BRACKET, "]")         \
  X (OPEN_BRACE, "{") X (CLOSE_BRACE, "}") X (COMMA, ",") X (SEMICOLON, ";") X (COLON, ":")     \
  X (SCOPE, "::") X (DOT, ".") X (ELLIPSIS, "...") X (ARROW, "->") X (QUESTION, "?")            \
  X (HASH, "#") X (PASTE, "##") X (NOT, "!") X (TILDE, "~") X (INCREMENT, "++")                 \
  X (DECREMENT, "--") X (AND_AND, "&&") X (OR_OR, "||") X (EQUAL, "==") X (NOT_EQUAL, "!=")     \
  X (LESS, "<") X (LESS_EQUAL, "<=") X (GREATER, ">") X (GREATER_EQUAL, ">=")                   \
  X (PLUS, "+") X (MINUS, "-") X (STAR, "*") X (SLASH, "/") X (PERCENT, "%") X (AND, "&")       \
  X (OR, "|") X (XOR, "^") X (SHIFT_LEFT, "<<") X (SHIFT_RIGHT, ">>") X (ASSIGN, "=")           \
  X (PLUS_ASSIGN, "+=") X (MINUS_ASSIGN, "-=") X (STAR_ASSIGN, "*=") X (SLASH_ASSIGN, "/=")     \
  X (PERCENT_ASSIGN, "%=") X (AND_ASSIGN, "&=") X (OR_ASSIGN, "|=") X (XOR_ASSIGN, "^=")        \
  X (SHIFT_LEFT_ASSIGN, "<<=") X (SHIFT_RIGHT_ASSIGN, ">>=")

typedef enum
{
  HLSL_TOKEN_END,
  HLSL_TOKEN_IDENTIFIER, /* keywords too */
  HLSL_TOKEN_NUMBER,     /* a preprocessing number, not yet known to be a good one */
  HLSL_TOKEN_STRING,     /* spelled with its quotes and escapes, as is a character */
  HLSL_TOKEN_CHARACTER,
  HLSL_TOKEN_STRAY,      /* anything else: an error if it outlives preprocessing */
#define X(name, spelling) HLSL_TOKEN_##name,
  HLSL_PUNCTUATORS (X)
#undef X
  HLSL_N_TOKEN_KINDS
} HlslTokenKind;

typedef enum
{
  HLSL_TOKEN_STARTS_LINE = 1 << 0,
  HLSL_TOKEN_AFTER_SPACE = 1 << 1,
  HLSL_TOKEN_NO_EXPAND = 1 << 2,
  HLSL_TOKEN_ROW_MAJOR = 1 << 3,    /* the #pragma pack_matrix in force, if any */
  HLSL_TOKEN_COLUMN_MAJOR = 1 << 4,
} HlslTokenFlags;

typedef struct HlslMacro HlslMacro;
typedef struct HlslSymbol HlslSymbol;

/* Every field after the length starts as zero, and belongs to the phase named. */
typedef struct
{
  const char *text;   /* terminated */
  guint32 length;
  guint8 keyword;     /* parse */
  guint8 role;        /* parse */
  guint8 classified;  /* parse */
  guint8 parameter;   /* preprocess */
  HlslMacro *macro;   /* preprocess */
  HlslSymbol *symbol; /* check */
} HlslName;

typedef struct
{
  guint8 kind;
  guint8 flags;
  guint16 length;         /* of the source text at the location; saturates */
  UmberLocation location; /* of the macro's use, for a token from a macro's body */
  HlslName *name;         /* the spelling; NULL for punctuators and the end */
} HlslToken;

typedef struct HlslNames HlslNames;
typedef void (*HlslNameWatcher) (HlslName *name, gpointer data);

/* The table and its names live in @arena. */
HlslNames *hlsl_names_new (UmberArena *arena);
HlslName *hlsl_names_intern (HlslNames *names, const char *text, gsize length);
/* Names are numbered from 1, as they are first met. */
guint32 hlsl_name_get_number (const HlslName *name);
/* Has @watcher called for each new name that starts with two underscores. It may be NULL. */
void hlsl_names_watch_reserved (HlslNames *names, HlslNameWatcher watcher, gpointer data);

const char *hlsl_token_kind_spelling (HlslTokenKind kind);
const char *hlsl_token_spelling (const HlslToken *token);
/* Of any token but the end. */
gsize hlsl_token_spelling_length (const HlslToken *token);

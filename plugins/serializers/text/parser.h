/* The parser's state. Only the first fault counts: from then on every token is the end of the
 * text, so all loops stop by themselves. A function need only ask before it builds something. */

#pragma once

#include "syntax.h"

/* Punctuation is its own character. */
enum
{
  TOKEN_END = 0,
  TOKEN_NEWLINE = '\n',
  TOKEN_STRING = '"',
  TOKEN_LOCAL = '%',
  TOKEN_GLOBAL = '@',
  TOKEN_STRUCT = '$',
  TOKEN_LABEL = '^',
  TOKEN_WORD = 'w', /* keywords, nicks and numbers */
  TOKEN_ARROW = 'a',
};

typedef struct
{
  char kind;
  const char *start, *end; /* in the source */
  const char *text;        /* as it is written */
  const char *name;        /* what a string holds, or what a name means to the IR; may be NULL */
} Token;

typedef struct
{
  Token token, next;
} Lookahead;

typedef struct
{
  UmberModule *module;
  UmberTypeCache *types;
  UmberBuilder *builder;
  UmberArena *arena;

  const char *source, *source_end;
  UmberLocation source_location;
  Token token, next; /* one to look at, and one to look ahead */

  GHashTable *globals; /* the handles of @values, by spelling */
  GHashTable *locals;  /* those of the function's %values and ^labels */
  GHashTable *structs; /* the declarations of $structs */
  guint region_depth, type_depth;

  GError *error;
  UmberLocation error_location;
} Parser;

/* lex.c */
void parser_seek (Parser *parser, const char *position);
Lookahead parser_mark (Parser *parser);
void parser_return (Parser *parser, const Lookahead *mark);
UmberLocation parser_locate (Parser *parser, const Token *token);
Token parser_take (Parser *parser);
gboolean parser_accept (Parser *parser, char kind);
Token parser_expect (Parser *parser, char kind, const char *description);
gboolean parser_sees_word (Parser *parser, const char *word);
gboolean parser_accept_word (Parser *parser, const char *word);
/* Whether a word and a colon are next; the second function takes them, if the word is @key. */
gboolean parser_sees_key (Parser *parser);
gboolean parser_accept_key (Parser *parser, const char *key);
/* Skips blank lines, and says whether an item follows in a list that @closer ends. */
gboolean parser_has_more (Parser *parser, char closer);
/* These three return UMBER_NONE. */
guint32 parser_fail (Parser *parser, const Token *token, const char *format, ...)
  G_GNUC_PRINTF (3, 4);
guint32 parser_fail_expecting (Parser *parser, const char *description);
guint32 parser_fail_unknown (Parser *parser, const Token *token, const char *noun,
                             const UmberSuggestion *suggestion);

/* parse-name.c */
void parser_bind (Parser *parser, const Token *name, guint32 handle);
guint32 parse_reference (Parser *parser);

/* parse-type.c */
/* The number of @nick, which is all or part of @word. */
guint32 parser_read_nick (Parser *parser, const Token *word, GType type, const char *nick);
guint32 parse_immediate (Parser *parser, GType type);
UmberType parse_type (Parser *parser);
/* The first only notes a declaration, and the second reads one unless a use already has. */
void parser_declare_struct (Parser *parser);
void parse_struct (Parser *parser);

/* parse-constant.c */
UmberValue parse_operand (Parser *parser);

/* A result or a parameter, which is read before the value that it describes can be made. */
typedef struct
{
  Token name;
  UmberType type;
  const char *attributes; /* where they are in the source, or NULL */
  UmberValue initial;
} Receiver;

typedef struct
{
  Receiver *items;
  guint length;
} Receivers;

/* parse-instruction.c */
UmberValueFlags parse_flags (Parser *parser, const Token *word, const char *suffix);
void parse_attributes (Parser *parser, UmberValue value);
Receivers parse_parameters (Parser *parser, gboolean may_initialize);
void parser_add_parameters (Parser *parser, UmberRegion region, const Receivers *parameters);
void parse_region (Parser *parser, UmberRegion region, const Receivers *parameters);
UmberValue parse_instruction (Parser *parser);

/* The checker's files on what the language has built in: its names, its objects and resources. */

#pragma once

#include "builtin-types.h"
#include "tree.h"

typedef struct Checker Checker;

/* What is made once for each type that a shader asks for. */
typedef struct
{
  HlslVariable **heap_views;
  guint n_heap_views;
  const HlslType **pointers;
  guint n_pointers;
} HlslMadeObjects;

/* check-builtin.c */
/* Declares @name in the global scope if it is built in; else gives NULL. */
HlslSymbol *check_declare_builtin (Checker *c, HlslName *name);
void check_suggest_builtins (UmberSuggestion *suggestion);

/* check-object.c */
const HlslType *check_object_type (Checker *c, const HlslObject *object, const AstExpr *name);
const HlslType *check_pointer_type (Checker *c, const HlslType *pointee, guint32 alignment);
/* What @value is, if that is a constant power of two; else 0, after an error. */
guint32 check_alignment (Checker *c, HlslExpr *value);
/* A value of @type in which each ray query is a new one, and all else is undefined. */
HlslExpr *check_new_queries (Checker *c, const HlslType *type, HlslSpan span);

/* check-heap.c */
gboolean check_heap_holds (const HlslType *entry, const HlslType *type);
/* The resource of @type at an entry of a heap. */
HlslExpr *check_heap_resource (Checker *c, HlslExpr *entry, const HlslType *type);
/* Notes that something of @type is globallycoherent, and so may be what the heap has of it. */
void check_note_coherent (Checker *c, const HlslType *type);

/* check-resource.c */
void check_resource (Checker *c, HlslVariable *variable, const AstDecl *syntax);
void check_buffer (Checker *c, const AstDecl *syntax);
/* The cbuffer that is being declared, or else that of the loose globals. */
HlslVariable *check_uniform_buffer (Checker *c, const AstDecl *syntax);
/* Whether an attribute makes a block of @variable, which is a struct; if so, declares it. */
gboolean check_attributed_block (Checker *c, HlslVariable *variable);
void check_attribute_subjects (Checker *c, const HlslVariable *variable, gboolean is_uniform);

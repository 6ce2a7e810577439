/* Walks a JSON document so that an error can say where it is, as in
 * "fast.json: $.passes[2]: unknown pass 'fuld'; did you mean 'fold'?".
 * Both the library and the command link this in. */

#pragma once

#include <json-glib/json-glib.h>

#include "umber-error.h"
#include "umber-unknown.h"

typedef enum
{
  UMBER_JSON_BOOLEAN = 1 << 0,
  UMBER_JSON_INTEGER = 1 << 1,
  UMBER_JSON_REAL = 1 << 2,
  UMBER_JSON_STRING = 1 << 3,
  UMBER_JSON_ARRAY = 1 << 4,
  UMBER_JSON_STRINGS = 1 << 5, /* an array of nothing else */
  UMBER_JSON_OBJECT = 1 << 6,
  UMBER_JSON_NULL = 1 << 7,

  UMBER_JSON_PRINTABLE = 1 << 8, /* a condition on strings: they have no control characters */
  UMBER_JSON_PATH = UMBER_JSON_STRING | UMBER_JSON_PRINTABLE,
  UMBER_JSON_PATHS = UMBER_JSON_STRINGS | UMBER_JSON_PRINTABLE,
} UmberJsonTypes;

typedef struct _UmberJsonLiteral UmberJsonLiteral;

/* JSON that was never text, such as a stock pipeline or a call to a builder. Walking it does not
 * load json-glib. It has no fractions and no nulls. */
struct _UmberJsonLiteral
{
  UmberJsonTypes type;
  guint n_items;
  const char *key; /* if it is a member */
  union
  {
    gint64 number; /* a boolean's too */
    const char *string;
    const UmberJsonLiteral *items;
  };
};

typedef struct _UmberJson UmberJson;

/* A place in a document. It lives on the stack, no longer than its parent. */
struct _UmberJson
{
  JsonNode *node;     /* NULL for a member that is absent, and in a literal */
  const char *origin; /* the document's name; NULL for one made up from a caller's arguments */
  UmberError code;
  const UmberJson *parent;
  const char *key;
  guint index;
  const UmberJsonLiteral *literal;
};

typedef struct
{
  const char *key;
  UmberJsonTypes types;
  gboolean required;
} UmberJsonField;

/* umber-json-text.c. A zero byte follows the data of @text. */
JsonNode *umber_json_parse (const char *origin, GBytes *text, UmberError code, GError **error);
/* For a document that mirrors a shader's types, and so may nest as they do. */
JsonNode *umber_json_parse_deep (const char *origin, GBytes *text, guint max_depth, UmberError code,
                                 GError **error);
JsonNode *umber_json_read (const char *path, UmberError code, GError **error);
/* Indented, and with a last newline. */
char *umber_json_print (JsonBuilder *builder);

UmberJson umber_json_member (const UmberJson *object, const char *key);
UmberJson umber_json_element (const UmberJson *array, guint index);
/* 0 for anything but an array. */
guint umber_json_length (const UmberJson *array);
/* The keys in the document's order, and none for anything but an object. Free only the list. */
GList *umber_json_keys (const UmberJson *object);
gboolean umber_json_exists (const UmberJson *json);
gboolean umber_json_is (const UmberJson *json, UmberJsonTypes types);

JsonNode *umber_json_dup_node (const UmberJson *json);

/* These read a value whose type was checked. */
const char *umber_json_as_string (const UmberJson *json);
gint64 umber_json_as_integer (const UmberJson *json);
gboolean umber_json_as_boolean (const UmberJson *json);

/* So do these. What is absent gives NULL, @fallback or an empty list. */
const char *umber_json_get_string (const UmberJson *object, const char *key);
gboolean umber_json_get_boolean (const UmberJson *object, const char *key, gboolean fallback);
char **umber_json_dup_strings (const UmberJson *array);

gboolean umber_json_check (const UmberJson *json, UmberJsonTypes types, GError **error);
/* Refuses keys that are not among @fields, which end with an empty one. A "version" must be 1. */
gboolean umber_json_check_object (const UmberJson *json, const UmberJsonField *fields,
                                  GError **error);
/* Reads a string, or a number's digits, as the nick of a value in a GEnumClass or a GFlagsClass. */
gboolean umber_json_read_nick (const UmberJson *json, gpointer klass, int *number, GError **error);

/* As in "fast.json: $.passes[2]". The document must have an origin. */
char *umber_json_describe_place (const UmberJson *json);

/* Each returns FALSE. The last one puts the place before an error that is already set. */
gboolean umber_json_fail (const UmberJson *json, GError **error, const char *format, ...)
  G_GNUC_PRINTF (3, 4);
gboolean umber_json_fail_unknown (const UmberJson *json, GError **error, const char *what,
                                  const UmberSuggestion *suggestion);
gboolean umber_json_locate_error (const UmberJson *json, GError **error);

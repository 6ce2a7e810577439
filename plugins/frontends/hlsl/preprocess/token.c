/* Spellings: those of the punctuators, and the table that interns all others. */

#include "token.h"

#include <string.h>

/* Enough for a small shader, which would take longer to clear a large table than to fill it. */
#define INITIAL_SLOTS 256

typedef struct
{
  HlslName name;
  guint32 hash;
  guint32 number;
  char text[];
} Entry;

struct HlslNames
{
  UmberArena *arena;
  Entry **slots; /* open addressing, at most half full */
  guint32 mask;
  guint32 count;
  HlslNameWatcher watcher;
  gpointer watcher_data;
};

static inline guint32
load32 (const char *bytes)
{
  guint32 word;

  memcpy (&word, bytes, sizeof word);
  return word;
}

static inline guint64
mix (guint64 hash,
     guint64 word)
{
  hash = (hash ^ word) * G_GUINT64_CONSTANT (0x9e3779b97f4a7c15);
  return hash ^ (hash >> 32);
}

/* Takes eight bytes a step. The last loads overlap earlier ones, so no loop handles the tail. */
static inline guint32
hash_text (const char *text,
           gsize       length)
{
  const guchar *bytes = (const guchar *) text;
  guint64 hash = length << 24;
  gsize i;

  if (length == 0)
    return 0;
  if (length < 4)
    return (guint32) mix (hash, bytes[0] | bytes[length / 2] << 8 | bytes[length - 1] << 16);

  for (i = 0; i + 8 < length; i += 8)
    hash = mix (hash, load32 (text + i) | (guint64) load32 (text + i + 4) << 32);
  hash = mix (hash, load32 (text + MIN (i, length - 4))
                      | (guint64) load32 (text + length - 4) << 32);
  return (guint32) mix (hash, 0);
}

HlslNames *
hlsl_names_new (UmberArena *arena)
{
  HlslNames *names = umber_arena_new0 (arena, HlslNames, 1);

  names->arena = arena;
  names->slots = umber_arena_new0 (arena, Entry *, INITIAL_SLOTS);
  names->mask = INITIAL_SLOTS - 1;
  return names;
}

static void
grow (HlslNames *names)
{
  guint32 mask = names->mask * 4 + 3;
  Entry **slots = umber_arena_new0 (names->arena, Entry *, (gsize) mask + 1);

  for (guint32 i = 0; i <= names->mask; i++)
    if (names->slots[i] != NULL)
      {
        guint32 slot = names->slots[i]->hash & mask;

        while (slots[slot] != NULL)
          slot = (slot + 1) & mask;
        slots[slot] = names->slots[i];
      }

  names->slots = slots;
  names->mask = mask;
}

HlslName *
hlsl_names_intern (HlslNames  *names,
                   const char *text,
                   gsize       length)
{
  guint32 hash = hash_text (text, length);
  guint32 slot = hash & names->mask;
  Entry *entry;

  for (; (entry = names->slots[slot]) != NULL; slot = (slot + 1) & names->mask)
    if (entry->hash == hash && entry->name.length == length
        && memcmp (entry->text, text, length) == 0)
      return &entry->name;

  entry = umber_arena_alloc (names->arena, offsetof (Entry, text) + length + 1);
  entry->hash = hash;
  entry->number = ++names->count;
  entry->name.text = memcpy (entry->text, text, length);
  entry->name.length = (guint32) length;
  names->slots[slot] = entry;

  if (names->count > names->mask / 2)
    grow (names);
  if (G_UNLIKELY (entry->text[0] == '_') && entry->text[1] == '_' && names->watcher != NULL)
    names->watcher (&entry->name, names->watcher_data);
  return &entry->name;
}

guint32
hlsl_name_get_number (const HlslName *name)
{
  return ((const Entry *) name)->number;
}

void
hlsl_names_watch_reserved (HlslNames       *names,
                           HlslNameWatcher  watcher,
                           gpointer         data)
{
  names->watcher = watcher;
  names->watcher_data = data;
}

const char *
hlsl_token_kind_spelling (HlslTokenKind kind)
{
  static const char spellings[HLSL_N_TOKEN_KINDS][16] = {
    [HLSL_TOKEN_END] = "end of file",
    [HLSL_TOKEN_IDENTIFIER] = "identifier",
    [HLSL_TOKEN_NUMBER] = "number",
    [HLSL_TOKEN_STRING] = "string",
    [HLSL_TOKEN_CHARACTER] = "character",
    [HLSL_TOKEN_STRAY] = "stray character",
#define X(name, spelling) [HLSL_TOKEN_##name] = { spelling },
    HLSL_PUNCTUATORS (X)
#undef X
  };

  return spellings[kind];
}

const char *
hlsl_token_spelling (const HlslToken *token)
{
  return token->name != NULL ? token->name->text : hlsl_token_kind_spelling (token->kind);
}

gsize
hlsl_token_spelling_length (const HlslToken *token)
{
  return token->name != NULL ? token->name->length : strlen (hlsl_token_spelling (token));
}

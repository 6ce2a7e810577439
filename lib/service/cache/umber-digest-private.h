/* SHA-256, as the cache's keys use it. */

#pragma once

#include <glib.h>
#include <string.h>

typedef struct
{
  guint8 bytes[32];
} UmberDigest;

/* The zero byte goes in too, so that "a", "bc" differs from "ab", "c". NULL differs from "". */
static inline void
umber_checksum_add_text (GChecksum  *checksum,
                         const char *text)
{
  g_checksum_update (checksum, (const guchar *) (text != NULL ? "+" : "-"), 1);
  if (text != NULL)
    g_checksum_update (checksum, (const guchar *) text, (gssize) strlen (text) + 1);
}

static inline void
umber_checksum_add_texts (GChecksum         *checksum,
                          const char *const *texts)
{
  for (; texts != NULL && *texts != NULL; texts++)
    umber_checksum_add_text (checksum, *texts);
  umber_checksum_add_text (checksum, NULL);
}

static inline void
umber_checksum_add_number (GChecksum *checksum,
                           guint32    number)
{
  g_checksum_update (checksum, (const guchar *) &number, sizeof number);
}

static inline void
umber_checksum_add_digest (GChecksum         *checksum,
                           const UmberDigest *digest)
{
  g_checksum_update (checksum, digest->bytes, sizeof digest->bytes);
}

static inline UmberDigest
umber_checksum_finish (GChecksum *checksum)
{
  UmberDigest digest = { 0 };

  g_checksum_get_digest (checksum, digest.bytes, &(gsize) { sizeof digest.bytes });
  return digest;
}

static inline gboolean
umber_digest_equal (const UmberDigest *a,
                    const UmberDigest *b)
{
  return memcmp (a, b, sizeof *a) == 0;
}

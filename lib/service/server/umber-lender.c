/* Both sides of the questions that a worker asks about a client's files. */

#include "umber-lender-private.h"

#include <sys/socket.h>
#include <unistd.h>

#include "umber-channel-private.h"
#include "umber-files-private.h"
#include "umber-request-private.h"
#include "umber-variant-private.h"

typedef struct
{
  GSource source;
  int channel;
  UmberRequest *request;
  GHashTable *lent; /* identity → GBytes: as in process, a file is read by one of its names only */
} Lender;

static GBytes *
read_include (Lender      *self,
              const char  *path,
              char       **identity,
              GError     **error)
{
  const UmberFiles *files = umber_request_get_files (self->request);
  GBytes *source = umber_request_get_bytes (self->request);
  g_autofree char *source_identity = source != NULL ? umber_identify_given_source (self->request)
                                                    : NULL;
  GBytes *contents;

  if ((*identity = files->identify (self->request, path, error)) == NULL)
    return NULL;

  /* The source itself, by another name. A worker knows it by the empty identity. */
  if (g_strcmp0 (*identity, source_identity) == 0)
    {
      (*identity)[0] = '\0';
      return g_bytes_ref (source);
    }

  contents = g_hash_table_lookup (self->lent, *identity);
  if (contents != NULL)
    return g_bytes_ref (contents);

  contents = files->read (self->request, path, error);
  if (contents != NULL)
    g_hash_table_insert (self->lent, g_strdup (*identity), g_bytes_ref (contents));
  return contents;
}

static GVariant *
answer (Lender   *self,
        GVariant *question)
{
  g_auto (GVariantBuilder) dict = G_VARIANT_BUILDER_INIT (G_VARIANT_TYPE_VARDICT);
  const UmberFiles *files = umber_request_get_files (self->request);
  g_autoptr (GVariant) asked = g_variant_lookup_value (question, "path", NULL);
  g_autofree char *path = umber_variant_dup_text (asked);
  g_autofree char *match = NULL;
  g_autofree char *identity = NULL;
  g_autoptr (GBytes) contents = NULL;
  g_autoptr (GError) error = NULL;
  guint32 n_exact;

  if (path == NULL)
    contents = files->read_source (self->request, &identity, &error);
  else if (g_variant_lookup (question, "any-case-from", "u", &n_exact))
    match = files->find_in_any_case (self->request, path, MIN (n_exact, strlen (path)), &error);
  else
    contents = read_include (self, path, &identity, &error);

  if (error != NULL)
    return umber_channel_wrap_error (error);

  if (match != NULL)
    umber_variant_put (&dict, "path", umber_variant_new_text (match));
  if (contents != NULL)
    {
      umber_variant_put (&dict, "identity", umber_variant_new_text (identity));
      umber_variant_put (&dict, "contents",
                         g_variant_new_from_bytes (G_VARIANT_TYPE_BYTESTRING, contents, TRUE));
    }
  return g_variant_builder_end (&dict);
}

static gboolean
lender_dispatch (GSource     *source,
                 GSourceFunc  callback,
                 gpointer     user_data)
{
  Lender *self = (Lender *) source;
  g_autoptr (GVariant) question = umber_channel_receive (self->channel, G_VARIANT_TYPE_VARDICT,
                                                         UMBER_MAX_MESSAGE_MIB, NULL);

  if (question != NULL && umber_channel_send (self->channel, answer (self, question), NULL))
    return G_SOURCE_CONTINUE;

  /* A worker must not wait for an answer that could not be sent. */
  shutdown (self->channel, SHUT_RDWR);
  return G_SOURCE_REMOVE;
}

static void
lender_finalize (GSource *source)
{
  Lender *self = (Lender *) source;

  close (self->channel);
  g_object_unref (self->request);
  g_hash_table_unref (self->lent);
}

GSource *
umber_lender_new (int           channel,
                  UmberRequest *request)
{
  static GSourceFuncs functions = { .dispatch = lender_dispatch, .finalize = lender_finalize };
  Lender *self = (Lender *) g_source_new (&functions, sizeof (Lender));

  self->channel = channel;
  self->request = g_object_ref (request);
  self->lent = g_hash_table_new_full (g_str_hash, g_str_equal, g_free,
                                      (GDestroyNotify) g_bytes_unref);
  g_source_add_unix_fd (&self->source, channel, G_IO_IN);
  return &self->source;
}

static GVariant *
ask (int               channel,
     GVariantBuilder  *question,
     GError          **error)
{
  g_autoptr (GVariant) reply = NULL;

  if (umber_channel_send (channel, g_variant_builder_end (question), NULL))
    reply = umber_channel_receive (channel, G_VARIANT_TYPE_VARDICT, UMBER_MAX_MESSAGE_MIB, NULL);

  if (reply == NULL)
    g_set_error (error, G_IO_ERROR, G_IO_ERROR_CLOSED, "the client no longer lends its files");
  else if (!umber_channel_unwrap_error (reply, error))
    return g_steal_pointer (&reply);
  return NULL;
}

GBytes *
umber_borrow_file (int          channel,
                   const char  *path,
                   char       **identity,
                   GError     **error)
{
  GVariantBuilder question = G_VARIANT_BUILDER_INIT (G_VARIANT_TYPE_VARDICT);
  g_autoptr (GVariant) reply = NULL;
  g_autoptr (GVariant) known_as = NULL;
  g_autoptr (GVariant) contents = NULL;
  g_autoptr (GBytes) bytes = NULL;

  if (path != NULL)
    umber_variant_put (&question, "path", umber_variant_new_text (path));
  if ((reply = ask (channel, &question, error)) == NULL)
    return NULL;

  known_as = g_variant_lookup_value (reply, "identity", NULL);
  contents = g_variant_lookup_value (reply, "contents", NULL);
  bytes = umber_variant_dup_bytes (contents);
  if (bytes == NULL || (*identity = umber_variant_dup_text (known_as)) == NULL)
    return NULL;
  return g_steal_pointer (&bytes);
}

char *
umber_borrow_in_any_case (int          channel,
                          const char  *path,
                          gsize        n_exact,
                          GError     **error)
{
  GVariantBuilder question = G_VARIANT_BUILDER_INIT (G_VARIANT_TYPE_VARDICT);
  g_autoptr (GVariant) reply = NULL;
  g_autoptr (GVariant) match = NULL;

  umber_variant_put (&question, "path", umber_variant_new_text (path));
  umber_variant_put (&question, "any-case-from", g_variant_new_uint32 (n_exact));
  if ((reply = ask (channel, &question, error)) == NULL)
    return NULL;

  match = g_variant_lookup_value (reply, "path", NULL);
  return umber_variant_dup_text (match);
}

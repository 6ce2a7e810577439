/* D-Bus takes a call through two more threads each way, and perhaps a daemon, and each takes it
 * apart. That costs more than most compiles. Here the bytes only pass from socket to socket. */

#include "umber-shortcut-private.h"

#include <glib-unix.h>
#include <sys/socket.h>
#include <unistd.h>

#include "umber-protocol-private.h"

typedef struct
{
  GSource source;
  int channel;
  UmberPool *pool;
  GHashTable *open;
  UmberTicket ticket; /* it has arguments while the pool has it */
} Shortcut;

static void
answer (UmberTicket  *ticket,
        GVariant     *result,
        GUnixFDList  *descriptors,
        const GError *error)
{
  Shortcut *self = ticket->caller;

  /* A client must not wait for an answer that could not be sent. */
  if (!umber_channel_send (self->channel, error != NULL ? umber_channel_wrap_error (error) : result,
                           descriptors))
    shutdown (self->channel, SHUT_RDWR);

  g_clear_pointer (&ticket->arguments, g_variant_unref);
  g_clear_object (&ticket->descriptors);
}

static gboolean
is_same (const UmberTicket *ticket,
         gconstpointer      other)
{
  return ticket == other;
}

static gboolean
shortcut_dispatch (GSource     *source,
                   GSourceFunc  callback,
                   gpointer     user_data)
{
  Shortcut *self = (Shortcut *) source;
  UmberTicket *ticket = &self->ticket;

  if (ticket->arguments != NULL)
    umber_pool_cancel (self->pool, is_same, ticket);
  else
    ticket->arguments = umber_channel_receive (self->channel, UMBER_CALL_TYPE, UMBER_MAX_CALL_MIB,
                                               &ticket->descriptors);

  if (ticket->arguments != NULL)
    umber_pool_submit (self->pool, ticket);
  else
    g_hash_table_remove (self->open, self);
  return G_SOURCE_CONTINUE;
}

static void
shortcut_finalize (GSource *source)
{
  close (((Shortcut *) source)->channel);
}

void
umber_shortcut_open (int         channel,
                     UmberPool  *pool,
                     GHashTable *open)
{
  static GSourceFuncs functions = { .dispatch = shortcut_dispatch, .finalize = shortcut_finalize };
  Shortcut *self = (Shortcut *) g_source_new (&functions, sizeof (Shortcut));

  self->channel = channel;
  self->pool = pool;
  self->open = open;
  self->ticket = (UmberTicket) { .answer = answer, .caller = self };

  g_unix_set_fd_nonblocking (channel, TRUE, NULL);
  g_source_add_unix_fd (&self->source, channel, G_IO_IN);
  g_source_attach (&self->source, g_main_context_get_thread_default ());
  g_hash_table_add (open, self);
}

static void
close_shortcut (gpointer source)
{
  g_source_destroy (source);
  g_source_unref (source);
}

GHashTable *
umber_shortcut_set_new (void)
{
  return g_hash_table_new_full (NULL, NULL, close_shortcut, NULL);
}

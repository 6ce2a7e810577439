/* Variants and file descriptors between two processes, over a SOCK_SEQPACKET pair.
 *
 * A message is one packet, and the two sides take turns, so sending never blocks and a process
 * that dies leaves no half message. What is too large for a packet travels in a memory file. */

#pragma once

#include <gio/gio.h>
#include <gio/gunixfdlist.h>

/* Up to this size, copying costs less than a memory file does. */
#define UMBER_INLINE_LIMIT (64 << 10)
/* For a message on which nothing else sets a limit. */
#define UMBER_MAX_MESSAGE_MIB 2047
/* As many as a message bus passes on. */
#define UMBER_MAX_DESCRIPTORS 16

gboolean umber_channel_open (int ends[2], GError **error);

/* Takes @message if it is floating. @descriptors may be NULL. */
gboolean umber_channel_send (int channel, GVariant *message, GUnixFDList *descriptors);
/* NULL once the other side is gone, or has sent too much. Nonsense reads as empty values.
 * @descriptors may be NULL, and is left alone if none came. */
GVariant *umber_channel_receive (int channel, const GVariantType *type, guint max_mebibytes,
                                 GUnixFDList **descriptors);

/* An a{sv} that holds only @error, and the way back, which gives FALSE for any other. */
GVariant *umber_channel_wrap_error (const GError *error);
gboolean umber_channel_unwrap_error (GVariant *message, GError **error);

/* Puts @bytes in a memory file, adds that to @descriptors and gives its floating handle. */
GVariant *umber_attach_bytes (GBytes *bytes, GUnixFDList *descriptors, GError **error);
/* The descriptor behind a handle, or -1. The list keeps it. */
int umber_peek_handle (GVariant *handle, GUnixFDList *descriptors);
/* The bytes of an "s", an "ay" or an "h", with a zero byte after them. */
GBytes *umber_read_contents (GVariant *contents, GUnixFDList *descriptors, GError **error);
/* Likewise for the whole of a regular file, whatever its position. */
GBytes *umber_read_descriptor (int descriptor, GError **error);

/* The two ways between client and server: the session bus, and a Unix socket. Each fails with an
 * UmberServerError. */

#pragma once

#include <gio/gio.h>

/* Of the bus itself. */
#define BUS_NAME "org.freedesktop.DBus"
#define BUS_PATH "/org/freedesktop/DBus"

/* A connection of our own, since the shared one ends the process when the bus goes. */
GDBusConnection *umber_connect_to_bus (GCancellable *cancellable, GError **error);
/* Only to a server of this user, who is about to be lent this process's files. */
GDBusConnection *umber_connect_to_socket (const char *path, GCancellable *cancellable,
                                          GError **error);

/* Admits only this user, and takes the place of a socket that a dead server has left. */
GDBusServer *umber_listen_on_socket (const char *path, GError **error);

/* Calls a method of the bus itself that returns a "u". Takes @arguments if they are floating. */
gboolean umber_ask_bus (GDBusConnection *bus, const char *method, GVariant *arguments,
                        guint32 *answer, GError **error);

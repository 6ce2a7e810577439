/* Makes connections and listens for them, between processes of one user. */

#include "umber-transport-private.h"

#include <gio/gunixsocketaddress.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include "umber-server.h"

/* Turns any @error but a cancellation into UMBER_SERVER_ERROR_UNAVAILABLE. */
static gpointer G_GNUC_PRINTF (2, 3)
explain (GError     **error,
         const char  *format,
         ...)
{
  g_autofree char *action = NULL;
  va_list arguments;

  if (error == NULL || g_error_matches (*error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    return NULL;

  va_start (arguments, format);
  action = g_strdup_vprintf (format, arguments);
  va_end (arguments);

  g_dbus_error_strip_remote_error (*error);
  g_prefix_error (error, "cannot %s: ", action);
  (*error)->domain = UMBER_SERVER_ERROR;
  (*error)->code = UMBER_SERVER_ERROR_UNAVAILABLE;
  return NULL;
}

GDBusConnection *
umber_connect_to_bus (GCancellable  *cancellable,
                      GError       **error)
{
  g_autofree char *address = g_dbus_address_get_for_bus_sync (G_BUS_TYPE_SESSION, cancellable, error);
  GDBusConnection *bus = NULL;

  if (address != NULL)
    bus = g_dbus_connection_new_for_address_sync (address,
                                                  G_DBUS_CONNECTION_FLAGS_AUTHENTICATION_CLIENT |
                                                    G_DBUS_CONNECTION_FLAGS_MESSAGE_BUS_CONNECTION,
                                                  NULL, cancellable, error);
  return bus != NULL ? bus : explain (error, "reach the session bus");
}

/* GIO would cut a long path short, and so name another socket. */
static gboolean
check_length (const char  *path,
              GError     **error)
{
  const gsize limit = sizeof ((struct sockaddr_un *) NULL)->sun_path - 1;

  if (path[0] != '\0' && strlen (path) <= limit)
    return TRUE;

  g_set_error (error, G_IO_ERROR, G_IO_ERROR_INVALID_FILENAME,
               "a socket's path has from 1 to %" G_GSIZE_FORMAT " bytes", limit);
  return FALSE;
}

static GSocket *
open_socket (const char    *path,
             GCancellable  *cancellable,
             GError       **error)
{
  g_autoptr (GSocketAddress) address = g_unix_socket_address_new (path);
  g_autoptr (GSocket) socket = NULL;

  if (!check_length (path, error))
    return NULL;

  socket = g_socket_new (G_SOCKET_FAMILY_UNIX, G_SOCKET_TYPE_STREAM, 0, error);
  if (socket == NULL || !g_socket_connect (socket, address, cancellable, error))
    return NULL;
  return g_steal_pointer (&socket);
}

/* GSocket does not wait when too many clients are connecting at once. */
static GSocket *
open_socket_patiently (const char    *path,
                       GCancellable  *cancellable,
                       GError       **error)
{
  while (!g_cancellable_set_error_if_cancelled (cancellable, error))
    {
      g_autoptr (GError) cause = NULL;
      GSocket *socket = open_socket (path, cancellable, &cause);

      if (socket != NULL)
        return socket;
      if (!g_error_matches (cause, G_IO_ERROR, G_IO_ERROR_WOULD_BLOCK))
        {
          g_propagate_error (error, g_steal_pointer (&cause));
          break;
        }
      g_usleep (G_TIME_SPAN_MILLISECOND);
    }

  return NULL;
}

GDBusConnection *
umber_connect_to_socket (const char    *path,
                         GCancellable  *cancellable,
                         GError       **error)
{
  g_autoptr (GSocket) socket = open_socket_patiently (path, cancellable, error);
  g_autoptr (GCredentials) server = socket != NULL ? g_socket_get_credentials (socket, error) : NULL;
  g_autoptr (GSocketConnection) stream = NULL;
  GDBusConnection *connection;

  if (server == NULL)
    return explain (error, "reach a server at '%s'", path);
  if (g_credentials_get_unix_user (server, NULL) != geteuid ())
    {
      g_set_error (error, UMBER_SERVER_ERROR, UMBER_SERVER_ERROR_DENIED,
                   "the server at '%s' belongs to another user", path);
      return NULL;
    }

  stream = g_socket_connection_factory_create_connection (socket);
  connection = g_dbus_connection_new_sync (G_IO_STREAM (stream), NULL,
                                           G_DBUS_CONNECTION_FLAGS_AUTHENTICATION_CLIENT, NULL,
                                           cancellable, error);
  return connection != NULL ? connection : explain (error, "reach a server at '%s'", path);
}

static void
remove_if_abandoned (const char *path)
{
  g_autoptr (GSocket) socket = NULL;
  g_autoptr (GError) error = NULL;
  struct stat status;

  if (lstat (path, &status) == 0 && S_ISSOCK (status.st_mode))
    socket = open_socket (path, NULL, &error);
  if (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CONNECTION_REFUSED))
    unlink (path);
}

/* The one by which the kernel vouches for the peer. */
static gboolean
allows_mechanism (GDBusAuthObserver *observer,
                  const char        *mechanism)
{
  return g_str_equal (mechanism, "EXTERNAL");
}

static void
say_hello (GDBusConnection       *connection,
           const char            *sender,
           const char            *object_path,
           const char            *interface_name,
           const char            *method,
           GVariant              *arguments,
           GDBusMethodInvocation *call,
           gpointer               data)
{
  g_dbus_method_invocation_return_value (call, g_variant_new ("(s)", ":1.1"));
}

/* gdbus takes any address for a bus's, and gives up unless its Hello is answered. */
static gboolean
pose_as_bus (GDBusServer     *listener,
             GDBusConnection *connection)
{
  static const GDBusInterfaceVTable functions = { say_hello };
  g_autoptr (GDBusNodeInfo) bus = g_dbus_node_info_new_for_xml (
    "<node><interface name='" BUS_NAME "'>"
    "<method name='Hello'><arg type='s' direction='out'/></method>"
    "</interface></node>", NULL);

  g_dbus_connection_register_object (connection, BUS_PATH, bus->interfaces[0], &functions, NULL, NULL,
                                     NULL);
  return FALSE;
}

GDBusServer *
umber_listen_on_socket (const char  *path,
                        GError     **error)
{
  g_autoptr (GDBusAuthObserver) observer = g_dbus_auth_observer_new ();
  g_autofree char *escaped = g_dbus_address_escape_value (path);
  g_autofree char *address = g_strconcat ("unix:path=", escaped, NULL);
  g_autofree char *guid = g_dbus_generate_guid ();
  GDBusServer *listener = NULL;

  g_signal_connect (observer, "allow-mechanism", G_CALLBACK (allows_mechanism), NULL);
  remove_if_abandoned (path);
  if (check_length (path, error))
    listener = g_dbus_server_new_sync (address, G_DBUS_SERVER_FLAGS_AUTHENTICATION_REQUIRE_SAME_USER,
                                       guid, observer, NULL, error);
  if (listener == NULL)
    return explain (error, "listen on '%s'", path);

  chmod (path, S_IRUSR | S_IWUSR);
  g_signal_connect (listener, "new-connection", G_CALLBACK (pose_as_bus), NULL);
  return listener;
}

gboolean
umber_ask_bus (GDBusConnection  *bus,
               const char       *method,
               GVariant         *arguments,
               guint32          *answer,
               GError          **error)
{
  g_autoptr (GVariant) reply = g_dbus_connection_call_sync (
    bus, BUS_NAME, BUS_PATH, BUS_NAME, method, arguments, G_VARIANT_TYPE ("(u)"),
    G_DBUS_CALL_FLAGS_NONE, -1, NULL, error);

  if (reply == NULL)
    {
      explain (error, "call %s on the session bus", method);
      return FALSE;
    }

  g_variant_get (reply, "(u)", answer);
  return TRUE;
}

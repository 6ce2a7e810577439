/* Exports the D-Bus interface, keeps track of who calls it, and hands their compiles to a pool. */

#include "umber-protocol-private.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "umber-config.h"
#include "umber-error.h"
#include "umber-file.h"
#include "umber-interface-xml.h"
#include "umber-shortcut-private.h"
#include "umber-transport-private.h"

/* Of the bus's RequestName. */
#define NAME_FLAG_DO_NOT_QUEUE 4
#define NAME_REPLY_PRIMARY_OWNER 1

#define IDLE_CHECK_MILLISECONDS 1000

/**
 * UmberServer:
 *
 * Compiles for [class@Umber.Client], and for any other D-Bus client of the same user.
 *
 * The compiles run in worker processes, so a plugin that crashes or hangs fails one request. Workers
 * have the installed plugins and those in `UMBER_PLUGIN_PATH`, but no feature that the application
 * has registered.
 *
 * A server belongs to the thread that starts it, and works while that thread's default main context
 * runs. Its properties count as they are when it starts.
 *
 * Since: 1.0
 */
struct _UmberServer
{
  GObject parent_instance;

  UmberPoolLimits limits;
  guint idle_timeout;
  GPtrArray *include_dirs;

  /* While it runs. */
  UmberPool *pool;
  GDBusNodeInfo *description;
  GHashTable *connections; /* → the id of its object: the bus alone, or one a client */
  GHashTable *shortcuts;
  GSource *idle_check;
  GDBusServer *listener;

  GDBusConnection *bus;
  guint departures;      /* a subscription */
  GHashTable *admitted;  /* the names on the bus that are known to be this user's */
  gboolean has_resigned; /* it has given up its name, and finishes what had arrived */
};

enum
{
  PROP_N_WORKERS = 1,
  PROP_QUEUE_LIMIT,
  PROP_TIME_LIMIT,
  PROP_MEMORY_LIMIT,
  PROP_IDLE_TIMEOUT,
  N_PROPS
};

static guint stopped_signal;

G_DEFINE_FINAL_TYPE (UmberServer, umber_server, G_TYPE_OBJECT)

GQuark
umber_server_error_quark (void)
{
  return g_quark_from_static_string ("umber-server-error-quark");
}

/* A socket checks its peer as it connects. A bus is asked about each sender, once. */
static gboolean
admits (UmberServer  *self,
        const char   *sender,
        GError      **error)
{
  guint32 user;

  if (self->bus == NULL || g_hash_table_contains (self->admitted, sender))
    return TRUE;
  if (umber_ask_bus (self->bus, "GetConnectionUnixUser", g_variant_new ("(s)", sender), &user, NULL) &&
      user == geteuid ())
    return g_hash_table_add (self->admitted, g_strdup (sender));

  g_set_error (error, UMBER_SERVER_ERROR, UMBER_SERVER_ERROR_DENIED,
               "the server belongs to another user");
  return FALSE;
}

static void
answer_call (UmberTicket  *ticket,
             GVariant     *result,
             GUnixFDList  *descriptors,
             const GError *error)
{
  if (error != NULL)
    g_dbus_method_invocation_return_gerror (ticket->caller, error);
  else
    g_dbus_method_invocation_return_value_with_unix_fd_list (
      ticket->caller, g_variant_new_tuple (&result, 1), descriptors);
  g_free (ticket);
}

/* The calls of one client: all of them, or those with an id. */
typedef struct
{
  GDBusConnection *connection;
  const char *sender; /* NULL on a socket */
  const guint32 *id;
} Calls;

static gboolean
is_among (const UmberTicket *ticket,
          gconstpointer      data)
{
  const Calls *calls = data;
  g_autoptr (GVariant) options = NULL;
  guint32 id;

  if (ticket->answer != answer_call ||
      g_dbus_method_invocation_get_connection (ticket->caller) != calls->connection ||
      (calls->sender != NULL &&
       g_strcmp0 (g_dbus_method_invocation_get_sender (ticket->caller), calls->sender) != 0))
    return FALSE;

  options = g_variant_get_child_value (ticket->arguments, 1);
  return calls->id == NULL || (g_variant_lookup (options, "id", "u", &id) && id == *calls->id);
}

static GUnixFDList *
get_descriptors (GDBusMethodInvocation *call)
{
  return g_dbus_message_get_unix_fd_list (g_dbus_method_invocation_get_message (call));
}

static void
submit (UmberServer           *self,
        GDBusMethodInvocation *call)
{
  UmberTicket ticket = {
    g_dbus_method_invocation_get_parameters (call), get_descriptors (call), answer_call, call,
  };

  umber_pool_submit (self->pool, g_memdup2 (&ticket, sizeof ticket));
}

static void
open_shortcut (UmberServer           *self,
               GDBusMethodInvocation *call)
{
  g_autoptr (GVariant) handle =
    g_variant_get_child_value (g_dbus_method_invocation_get_parameters (call), 0);
  int channel = fcntl (umber_peek_handle (handle, get_descriptors (call)), F_DUPFD_CLOEXEC, 0);

  if (channel < 0)
    {
      g_dbus_method_invocation_return_error (call, UMBER_ERROR, UMBER_ERROR_INVALID_REQUEST,
                                             "cannot take the socket: %s", g_strerror (errno));
      return;
    }

  umber_shortcut_open (channel, self->pool, self->shortcuts);
  g_dbus_method_invocation_return_value (call, NULL);
}

static void
on_method_call (GDBusConnection       *connection,
                const char            *sender,
                const char            *object_path,
                const char            *interface_name,
                const char            *method,
                GVariant              *arguments,
                GDBusMethodInvocation *call,
                gpointer               data)
{
  UmberServer *self = data;
  GError *error = NULL;
  guint32 id;

  if (!admits (self, sender, &error))
    g_dbus_method_invocation_take_error (call, error);
  else if (g_str_equal (method, "Compile"))
    submit (self, call);
  else if (g_str_equal (method, "OpenShortcut"))
    open_shortcut (self, call);
  else
    {
      g_variant_get (arguments, "(u)", &id);
      umber_pool_cancel (self->pool, is_among,
                         &(Calls) { connection, self->bus != NULL ? sender : NULL, &id });
      g_dbus_method_invocation_return_value (call, NULL);
    }
}

static GVariant *
on_get_property (GDBusConnection  *connection,
                 const char       *sender,
                 const char       *object_path,
                 const char       *interface_name,
                 const char       *name,
                 GError          **error,
                 gpointer          data)
{
  UmberServer *self = data;

  if (!admits (self, sender, error))
    return NULL;
  if (g_str_equal (name, "Queued"))
    return g_variant_new_uint32 (umber_pool_count_queued (self->pool));
  if (g_str_equal (name, "Running"))
    return g_variant_new_uint32 (umber_pool_count_running (self->pool));
  return g_variant_new_string (UMBER_VERSION);
}

static void
withdraw (UmberServer     *self,
          GDBusConnection *connection)
{
  g_signal_handlers_disconnect_by_data (connection, self);
  g_dbus_connection_unregister_object (
    connection, GPOINTER_TO_UINT (g_hash_table_lookup (self->connections, connection)));
  g_hash_table_remove (self->connections, connection);
}

static void
on_closed (GDBusConnection *connection,
           gboolean         by_peer,
           GError          *cause,
           UmberServer     *self)
{
  if (connection == self->bus)
    {
      umber_server_stop (self);
      return;
    }

  umber_pool_cancel (self->pool, is_among, &(Calls) { connection });
  withdraw (self, connection);
}

static gboolean
export (UmberServer     *self,
        GDBusConnection *connection)
{
  static const GDBusInterfaceVTable functions = { on_method_call, on_get_property };
  guint id = g_dbus_connection_register_object (connection, UMBER_OBJECT_PATH,
                                                self->description->interfaces[0], &functions, self,
                                                NULL, NULL);

  g_hash_table_insert (self->connections, g_object_ref (connection), GUINT_TO_POINTER (id));
  g_signal_connect (connection, "closed", G_CALLBACK (on_closed), self);

  /* A client may have gone while it waited to be let in. */
  if (connection != self->bus && g_dbus_connection_is_closed (connection))
    withdraw (self, connection);
  return TRUE;
}

static void
on_name_changed (GDBusConnection *bus,
                 const char      *sender,
                 const char      *object_path,
                 const char      *interface_name,
                 const char      *signal_name,
                 GVariant        *arguments,
                 gpointer         data)
{
  UmberServer *self = data;
  const char *name;
  const char *new_owner;

  if (!g_variant_is_of_type (arguments, G_VARIANT_TYPE ("(sss)")))
    return;

  g_variant_get (arguments, "(&s&s&s)", &name, NULL, &new_owner);
  if (new_owner[0] == '\0' && g_hash_table_remove (self->admitted, name))
    umber_pool_cancel (self->pool, is_among, &(Calls) { bus, name });
}

static gboolean
join_bus (UmberServer  *self,
          GError      **error)
{
  guint32 reply;

  self->bus = umber_connect_to_bus (NULL, error);
  if (self->bus == NULL)
    return FALSE;

  export (self, self->bus);
  self->departures = g_dbus_connection_signal_subscribe (
    self->bus, BUS_NAME, BUS_NAME, "NameOwnerChanged", BUS_PATH, NULL, G_DBUS_SIGNAL_FLAGS_NONE,
    on_name_changed, self, NULL);

  if (!umber_ask_bus (self->bus, "RequestName",
                      g_variant_new ("(su)", UMBER_BUS_NAME, NAME_FLAG_DO_NOT_QUEUE), &reply, error))
    return FALSE;
  if (reply != NAME_REPLY_PRIMARY_OWNER)
    g_set_error (error, UMBER_SERVER_ERROR, UMBER_SERVER_ERROR_UNAVAILABLE,
                 "another server already has the name " UMBER_BUS_NAME " on the session bus");
  return reply == NAME_REPLY_PRIMARY_OWNER;
}

static gboolean
open_socket (UmberServer  *self,
             const char   *path,
             GError      **error)
{
  self->listener = umber_listen_on_socket (path, error);
  if (self->listener == NULL)
    return FALSE;

  g_signal_connect_swapped (self->listener, "new-connection", G_CALLBACK (export), self);
  g_dbus_server_start (self->listener);
  return TRUE;
}

/* On the bus the name goes first. Calls that were on their way are still served, and later ones
 * start another server. Nothing starts one for a socket, so there a client keeps it alive. */
static gboolean
check_idleness (gpointer data)
{
  UmberServer *self = data;
  gint64 idle_time = umber_pool_get_idle_time (self->pool);
  guint32 reply;

  if (idle_time < self->idle_timeout * G_TIME_SPAN_MILLISECOND ||
      (self->bus == NULL && g_hash_table_size (self->connections) > 0))
    return G_SOURCE_CONTINUE;

  if (self->bus != NULL && !self->has_resigned)
    {
      umber_ask_bus (self->bus, "ReleaseName", g_variant_new ("(s)", UMBER_BUS_NAME), &reply, NULL);
      g_hash_table_remove_all (self->shortcuts);
      self->has_resigned = TRUE;
    }
  else
    umber_server_stop (self);
  return G_SOURCE_CONTINUE;
}

static void
close_when_flushed (GObject      *connection,
                    GAsyncResult *result,
                    gpointer      data)
{
  g_dbus_connection_close (G_DBUS_CONNECTION (connection), NULL, NULL, NULL);
}

static void
shut_down (UmberServer *self)
{
  g_autoptr (GList) connections = g_hash_table_get_keys (self->connections);

  if (self->idle_check != NULL)
    g_source_destroy (self->idle_check);
  if (self->listener != NULL)
    {
      g_signal_handlers_disconnect_by_data (self->listener, self);
      g_dbus_server_stop (self->listener);
    }
  if (self->bus != NULL)
    g_dbus_connection_signal_unsubscribe (self->bus, self->departures);

  g_clear_pointer (&self->pool, umber_pool_free);
  g_hash_table_remove_all (self->shortcuts);
  for (GList *link = connections; link != NULL; link = link->next)
    {
      g_dbus_connection_flush (link->data, NULL, close_when_flushed, NULL);
      withdraw (self, link->data);
    }

  g_clear_pointer (&self->idle_check, g_source_unref);
  g_clear_object (&self->listener);
  g_clear_object (&self->bus);
  g_hash_table_remove_all (self->admitted);
  self->has_resigned = FALSE;
}

static void
umber_server_finalize (GObject *object)
{
  UmberServer *self = UMBER_SERVER (object);

  shut_down (self);
  g_ptr_array_unref (self->include_dirs);
  g_dbus_node_info_unref (self->description);
  g_hash_table_unref (self->connections);
  g_hash_table_unref (self->shortcuts);
  g_hash_table_unref (self->admitted);

  G_OBJECT_CLASS (umber_server_parent_class)->finalize (object);
}

static guint *
get_field (UmberServer *self,
           guint        id)
{
  guint *fields[N_PROPS] = {
    [PROP_N_WORKERS] = &self->limits.n_workers,
    [PROP_QUEUE_LIMIT] = &self->limits.queue_limit,
    [PROP_TIME_LIMIT] = &self->limits.time_limit,
    [PROP_MEMORY_LIMIT] = &self->limits.memory_limit,
    [PROP_IDLE_TIMEOUT] = &self->idle_timeout,
  };

  return fields[id];
}

static void
umber_server_get_property (GObject    *object,
                           guint       id,
                           GValue     *value,
                           GParamSpec *pspec)
{
  g_value_set_uint (value, *get_field (UMBER_SERVER (object), id));
}

static void
umber_server_set_property (GObject      *object,
                           guint         id,
                           const GValue *value,
                           GParamSpec   *pspec)
{
  *get_field (UMBER_SERVER (object), id) = g_value_get_uint (value);
}

static void
umber_server_class_init (UmberServerClass *klass)
{
  const GParamFlags flags = G_PARAM_READWRITE | G_PARAM_CONSTRUCT | G_PARAM_STATIC_STRINGS;
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GParamSpec *properties[N_PROPS] = { NULL };

  object_class->finalize = umber_server_finalize;
  object_class->get_property = umber_server_get_property;
  object_class->set_property = umber_server_set_property;

  /**
   * UmberServer:n-workers:
   *
   * How many compiles run at once, each in a process. 0 is one a core.
   *
   * Since: 1.0
   */
  properties[PROP_N_WORKERS] = g_param_spec_uint ("n-workers", NULL, NULL, 0, 1024, 0, flags);

  /**
   * UmberServer:queue-limit:
   *
   * How many requests may wait for a worker. One more fails with [error@Umber.ServerError.BUSY].
   *
   * Since: 1.0
   */
  properties[PROP_QUEUE_LIMIT] = g_param_spec_uint ("queue-limit", NULL, NULL, 0, 65536, 256, flags);

  /**
   * UmberServer:time-limit-ms:
   *
   * How many milliseconds a worker may spend on a request.
   *
   * Since: 1.0
   */
  properties[PROP_TIME_LIMIT] = g_param_spec_uint ("time-limit-ms", NULL, NULL, 1, G_MAXUINT, 30000,
                                                   flags);

  /**
   * UmberServer:memory-limit-mib:
   *
   * How many MiB a worker may allocate.
   *
   * Since: 1.0
   */
  properties[PROP_MEMORY_LIMIT] = g_param_spec_uint ("memory-limit-mib", NULL, NULL, 16, G_MAXUINT,
                                                     1024, flags);

  /**
   * UmberServer:idle-timeout-ms:
   *
   * After how many milliseconds without a request the server stops. 0 is never.
   *
   * Since: 1.0
   */
  properties[PROP_IDLE_TIMEOUT] = g_param_spec_uint ("idle-timeout-ms", NULL, NULL, 0, G_MAXUINT, 0,
                                                     flags);

  for (guint id = 1; id < N_PROPS; id++)
    g_object_class_install_property (object_class, id, properties[id]);

  /**
   * UmberServer::stopped:
   * @self: the server
   *
   * The server was told to stop, was idle, or has lost its bus.
   *
   * Since: 1.0
   */
  stopped_signal = g_signal_new ("stopped", UMBER_TYPE_SERVER, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                 G_TYPE_NONE, 0);
  umber_protocol_name_errors ();
}

static void
umber_server_init (UmberServer *self)
{
  self->include_dirs = g_ptr_array_new_null_terminated (1, g_free, TRUE);
  self->description = g_dbus_node_info_new_for_xml (umber_interface_xml, NULL);
  self->connections = g_hash_table_new_full (NULL, NULL, g_object_unref, NULL);
  self->shortcuts = umber_shortcut_set_new ();
  self->admitted = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
}

/**
 * umber_server_new:
 *
 * Returns: (transfer full): a server that has not started
 * Since: 1.0
 */
UmberServer *
umber_server_new (void)
{
  return g_object_new (UMBER_TYPE_SERVER, NULL);
}

/**
 * umber_server_add_include_dir:
 * @self: a server that is not running
 * @path: (type filename): a folder
 * @error: return location for an error
 *
 * Lets every request include the files beneath a folder, which is searched after the request's own.
 * The server reads no others: neither `..` nor a symbolic link leads out of it.
 *
 * Returns: `FALSE` with @error set if there is no such folder
 * Since: 1.0
 */
gboolean
umber_server_add_include_dir (UmberServer  *self,
                              const char   *path,
                              GError      **error)
{
  g_autofree char *inside = NULL;
  char *real;

  g_return_val_if_fail (UMBER_IS_SERVER (self) && self->pool == NULL, FALSE);
  g_return_val_if_fail (path != NULL, FALSE);

  inside = g_build_filename (path, ".", NULL);
  real = realpath (inside, NULL);
  if (real == NULL)
    return umber_set_file_error (error, "open the folder", path);

  g_ptr_array_add (self->include_dirs, real);
  return TRUE;
}

/**
 * umber_server_start:
 * @self: a server that is not running
 * @socket_path: (nullable) (type filename): a Unix socket to make, or `NULL` for the session bus
 * @error: return location for an error
 *
 * Starts the workers and takes requests. Once it has returned, clients can connect.
 *
 * Returns: `FALSE` with @error set if it cannot, as when another server has the socket or the name
 * Since: 1.0
 */
gboolean
umber_server_start (UmberServer  *self,
                    const char   *socket_path,
                    GError      **error)
{
  UmberPoolLimits limits;

  g_return_val_if_fail (UMBER_IS_SERVER (self) && self->pool == NULL, FALSE);
  g_return_val_if_fail (error == NULL || *error == NULL, FALSE);

  limits = self->limits;
  if (limits.n_workers == 0)
    limits.n_workers = g_get_num_processors ();

  self->pool = umber_pool_new (&limits, (const char *const *) self->include_dirs->pdata, error);
  if (self->pool == NULL ||
      !(socket_path != NULL ? open_socket (self, socket_path, error) : join_bus (self, error)))
    {
      shut_down (self);
      return FALSE;
    }

  if (self->idle_timeout > 0)
    {
      /* Below the priority of calls, so that those which have arrived are seen first. */
      self->idle_check = g_timeout_source_new (MIN (self->idle_timeout, IDLE_CHECK_MILLISECONDS));
      g_source_set_priority (self->idle_check, G_PRIORITY_LOW);
      g_source_set_callback (self->idle_check, check_idleness, self, NULL);
      g_source_attach (self->idle_check, g_main_context_get_thread_default ());
    }

  return TRUE;
}

/**
 * umber_server_stop:
 * @self: a server
 *
 * Fails the requests that it has, ends its workers, and gives up its socket or its name. It may be
 * started again.
 *
 * Since: 1.0
 */
void
umber_server_stop (UmberServer *self)
{
  g_return_if_fail (UMBER_IS_SERVER (self));

  if (self->pool == NULL)
    return;

  shut_down (self);
  g_signal_emit (self, stopped_signal, 0);
}

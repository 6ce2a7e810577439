/* A compile is one call of Compile. While it is out, a lender on the caller's main context answers
 * the worker's questions about files.
 *
 * A call that is answered on D-Bus leaves a shortcut for a later one. A shortcut promises nothing:
 * if it closes, the call is made again on D-Bus, which starts a server or says why there is none. */

#include "umber-client.h"

#include <glib-unix.h>
#include <unistd.h>

#include "umber-lender-private.h"
#include "umber-protocol-private.h"
#include "umber-request-private.h"
#include "umber-result-private.h"
#include "umber-transport-private.h"
#include "umber-variant-private.h"

#define MAX_IDLE_SHORTCUTS 16

/**
 * UmberClient:
 *
 * A connection to a [class@Umber.Server]. Any number of threads may compile through it at once.
 *
 * A compile gives what it would in this process, from this process's files and include resolver.
 * But no plugin runs here, so none can crash or hang the application.
 *
 * Since: 1.0
 */
struct _UmberClient
{
  GObject parent_instance;

  GDBusConnection *connection;
  const char *destination; /* NULL on a socket */
  gboolean reflects;
  int last_id;

  GMutex mutex; /* for these two */
  int idle_shortcuts[MAX_IDLE_SHORTCUTS];
  guint n_idle_shortcuts;
};

typedef struct
{
  guint32 id;
  UmberRequest *request;
  GVariant *arguments;
  GUnixFDList *attached; /* an attempt has these, and then its lender */
  GSource *lender;
} Compile;

enum
{
  PROP_REFLECTS = 1,
};

G_DEFINE_FINAL_TYPE (UmberClient, umber_client, G_TYPE_OBJECT)

static void
umber_client_finalize (GObject *object)
{
  UmberClient *self = UMBER_CLIENT (object);

  for (guint i = 0; i < self->n_idle_shortcuts; i++)
    close (self->idle_shortcuts[i]);
  g_mutex_clear (&self->mutex);
  g_clear_object (&self->connection);

  G_OBJECT_CLASS (umber_client_parent_class)->finalize (object);
}

static void
umber_client_get_property (GObject    *object,
                           guint       id,
                           GValue     *value,
                           GParamSpec *pspec)
{
  g_value_set_boolean (value, umber_client_get_reflects (UMBER_CLIENT (object)));
}

static void
umber_client_set_property (GObject      *object,
                           guint         id,
                           const GValue *value,
                           GParamSpec   *pspec)
{
  umber_client_set_reflects (UMBER_CLIENT (object), g_value_get_boolean (value));
}

static void
umber_client_class_init (UmberClientClass *klass)
{
  const GParamFlags flags = G_PARAM_READWRITE | G_PARAM_EXPLICIT_NOTIFY | G_PARAM_STATIC_STRINGS;
  GObjectClass *object_class = G_OBJECT_CLASS (klass);

  object_class->finalize = umber_client_finalize;
  object_class->get_property = umber_client_get_property;
  object_class->set_property = umber_client_set_property;

  /**
   * UmberClient:reflects:
   *
   * Whether results have reflection. The server must work it out whether it is used or not.
   *
   * Since: 1.0
   */
  g_object_class_install_property (object_class, PROP_REFLECTS,
                                   g_param_spec_boolean ("reflects", NULL, NULL, TRUE, flags));
  umber_protocol_name_errors ();
}

static void
umber_client_init (UmberClient *self)
{
  self->reflects = TRUE;
  g_mutex_init (&self->mutex);
}

/**
 * umber_client_new:
 * @socket_path: (nullable) (type filename): a server's Unix socket, or `NULL` for the session bus
 * @cancellable: (nullable): cancels connecting
 * @error: return location for an error
 *
 * On the bus, a compile starts the server whenever none is running. On a socket, the client is of
 * no more use once its server has gone.
 *
 * Returns: (transfer full): a client, or `NULL` with an [error@Umber.ServerError]
 * Since: 1.0
 */
UmberClient *
umber_client_new (const char    *socket_path,
                  GCancellable  *cancellable,
                  GError       **error)
{
  GDBusConnection *connection;
  UmberClient *self;

  g_return_val_if_fail (cancellable == NULL || G_IS_CANCELLABLE (cancellable), NULL);
  g_return_val_if_fail (error == NULL || *error == NULL, NULL);

  connection = socket_path != NULL ? umber_connect_to_socket (socket_path, cancellable, error)
                                   : umber_connect_to_bus (cancellable, error);
  if (connection == NULL)
    return NULL;

  self = g_object_new (UMBER_TYPE_CLIENT, NULL);
  self->connection = connection;
  self->destination = socket_path != NULL ? NULL : UMBER_BUS_NAME;
  return self;
}

/**
 * umber_client_get_reflects:
 * @self: a client
 *
 * Returns: whether its results have reflection
 * Since: 1.0
 */
gboolean
umber_client_get_reflects (UmberClient *self)
{
  g_return_val_if_fail (UMBER_IS_CLIENT (self), FALSE);

  return g_atomic_int_get (&self->reflects);
}

/**
 * umber_client_set_reflects:
 * @self: a client
 * @reflects: whether later results have reflection, as they do by default
 *
 * Since: 1.0
 */
void
umber_client_set_reflects (UmberClient *self,
                           gboolean     reflects)
{
  g_return_if_fail (UMBER_IS_CLIENT (self));

  if (g_atomic_int_exchange (&self->reflects, !!reflects) != !!reflects)
    g_object_notify (G_OBJECT (self), "reflects");
}

/* Puts the contents of the file that stands for @key in its place. */
static gboolean
fetch_attached (GVariantDict  *result,
                const char    *key,
                GUnixFDList   *descriptors,
                GError       **error)
{
  g_autoptr (GVariant) handle = g_variant_dict_lookup_value (result, key, G_VARIANT_TYPE_HANDLE);
  g_autoptr (GBytes) bytes = handle != NULL ? umber_read_contents (handle, descriptors, error) : NULL;

  if (bytes != NULL)
    g_variant_dict_insert_value (result, key,
                                 g_variant_new_from_bytes (G_VARIANT_TYPE_BYTESTRING, bytes, TRUE));
  return handle == NULL || bytes != NULL;
}

static UmberResult *
read_result (GVariant     *dict,
             GUnixFDList  *descriptors,
             GError      **error)
{
  g_autoptr (GVariant) result = g_variant_ref (dict);

  if (descriptors != NULL)
    {
      g_autoptr (GVariantDict) whole = g_variant_dict_new (result);

      if (!fetch_attached (whole, "code", descriptors, error) ||
          !fetch_attached (whole, "reflection", descriptors, error))
        return NULL;
      g_variant_unref (result);
      result = g_variant_ref_sink (g_variant_dict_end (whole));
    }

  return umber_result_new_from_variant (result, error);
}

/* An error of the compile reads as it would in process. Any other says that the server is gone. */
static void
tidy_error (GError **error)
{
  gboolean is_remote = g_dbus_error_strip_remote_error (*error);

  if (g_error_matches (*error, G_IO_ERROR, G_IO_ERROR_CANCELLED) ||
      (is_remote && (*error)->domain != G_DBUS_ERROR))
    return;

  g_prefix_error (error, "the server does not answer: ");
  (*error)->domain = UMBER_SERVER_ERROR;
  (*error)->code = UMBER_SERVER_ERROR_UNAVAILABLE;
}

/* -1 if none is idle. */
static int
take_shortcut (UmberClient *self)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->mutex);

  return self->n_idle_shortcuts > 0 ? self->idle_shortcuts[--self->n_idle_shortcuts] : -1;
}

static void
keep_shortcut (UmberClient *self,
               int          shortcut)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->mutex);

  if (self->n_idle_shortcuts < MAX_IDLE_SHORTCUTS)
    self->idle_shortcuts[self->n_idle_shortcuts++] = shortcut;
  else
    close (shortcut);
}

/* Without waiting for an answer, or starting a server. */
static void
tell_server (UmberClient *self,
             const char  *method,
             GVariant    *arguments,
             GUnixFDList *descriptors)
{
  g_dbus_connection_call_with_unix_fd_list (
    self->connection, self->destination, UMBER_OBJECT_PATH, UMBER_INTERFACE_NAME, method, arguments,
    NULL, G_DBUS_CALL_FLAGS_NO_AUTO_START, -1, descriptors, NULL, NULL, NULL);
}

static void
open_shortcut (UmberClient *self)
{
  g_autoptr (GUnixFDList) descriptors = NULL;
  int ends[2];

  if (!umber_channel_open (ends, NULL))
    return;

  descriptors = g_unix_fd_list_new_from_array (&ends[1], 1);
  tell_server (self, "OpenShortcut", g_variant_new ("(h)", 0), descriptors);
  keep_shortcut (self, ends[0]);
}

static void
stop_lending (Compile *compile)
{
  if (compile->lender != NULL)
    g_source_destroy (compile->lender);
  g_clear_pointer (&compile->lender, g_source_unref);
}

/* Gives the descriptors of an attempt. */
static GUnixFDList *
start_lending (GTask   *task,
               GError **error)
{
  Compile *compile = g_task_get_task_data (task);
  int n_attached;
  const int *attached = g_unix_fd_list_peek_fds (compile->attached, &n_attached);
  g_autoptr (GUnixFDList) descriptors = g_unix_fd_list_new ();
  gboolean is_whole = TRUE;
  int ends[2];

  stop_lending (compile);
  if (!umber_channel_open (ends, error))
    return NULL;

  compile->lender = umber_lender_new (ends[0], compile->request);
  g_source_attach (compile->lender, g_task_get_context (task));

  for (int i = 0; is_whole && i <= n_attached; i++)
    is_whole = g_unix_fd_list_append (descriptors, i < n_attached ? attached[i] : ends[1], error) >= 0;
  close (ends[1]);
  return is_whole ? g_steal_pointer (&descriptors) : NULL;
}

/* Takes @error, without which there is a @dict. */
static void
finish (GTask       *task,
        GVariant    *dict,
        GUnixFDList *descriptors,
        GError      *error)
{
  UmberResult *result = error == NULL ? read_result (dict, descriptors, &error) : NULL;

  stop_lending (g_task_get_task_data (task));
  if (result != NULL)
    g_task_return_pointer (task, result, g_object_unref);
  else
    g_task_return_error (task, error);
}

static void
on_reply (GObject      *connection,
          GAsyncResult *outcome,
          gpointer      data)
{
  g_autoptr (GTask) task = data;
  UmberClient *self = g_task_get_source_object (task);
  Compile *compile = g_task_get_task_data (task);
  g_autoptr (GUnixFDList) descriptors = NULL;
  GError *error = NULL;
  g_autoptr (GVariant) reply = g_dbus_connection_call_with_unix_fd_list_finish (
    self->connection, &descriptors, outcome, &error);
  g_autoptr (GVariant) dict = reply != NULL ? g_variant_get_child_value (reply, 0) : NULL;

  if (reply != NULL)
    open_shortcut (self);
  else if (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    tell_server (self, "Cancel", g_variant_new ("(u)", compile->id), NULL);
  else
    tidy_error (&error);
  finish (task, dict, descriptors, error);
}

static void
call_on_dbus (GTask *task)
{
  UmberClient *self = g_task_get_source_object (task);
  Compile *compile = g_task_get_task_data (task);
  GError *error = NULL;
  g_autoptr (GUnixFDList) descriptors = start_lending (task, &error);

  if (descriptors == NULL)
    {
      finish (task, NULL, NULL, error);
      return;
    }

  /* The server has the time limit, so the call has none. */
  g_dbus_connection_call_with_unix_fd_list (
    self->connection, self->destination, UMBER_OBJECT_PATH, UMBER_INTERFACE_NAME, "Compile",
    compile->arguments, G_VARIANT_TYPE ("(a{sv})"), G_DBUS_CALL_FLAGS_NONE, G_MAXINT, descriptors,
    g_task_get_cancellable (task), on_reply, g_object_ref (task));
}

/* Closing the shortcut cancels its call. */
static gboolean
on_shortcut_ready (int          shortcut,
                   GIOCondition condition,
                   gpointer     task)
{
  g_autoptr (GUnixFDList) descriptors = NULL;
  g_autoptr (GVariant) answer = NULL;
  GError *error = NULL;

  if (!g_cancellable_set_error_if_cancelled (g_task_get_cancellable (task), &error))
    answer = umber_channel_receive (shortcut, G_VARIANT_TYPE_VARDICT, UMBER_MAX_MESSAGE_MIB,
                                    &descriptors);

  if (answer != NULL)
    keep_shortcut (g_task_get_source_object (task), shortcut);
  else
    close (shortcut);

  if (answer == NULL && error == NULL)
    {
      g_main_context_push_thread_default (g_task_get_context (task));
      call_on_dbus (task);
      g_main_context_pop_thread_default (g_task_get_context (task));
      return G_SOURCE_REMOVE;
    }

  if (answer != NULL)
    umber_channel_unwrap_error (answer, &error);
  finish (task, answer, descriptors, error);
  return G_SOURCE_REMOVE;
}

static gboolean
call_on_shortcut (GTask *task,
                  int    shortcut)
{
  Compile *compile = g_task_get_task_data (task);
  g_autoptr (GUnixFDList) descriptors = start_lending (task, NULL);
  g_autoptr (GSource) source = NULL;

  if (descriptors == NULL || !umber_channel_send (shortcut, compile->arguments, descriptors))
    {
      close (shortcut);
      return FALSE;
    }

  source = g_unix_fd_source_new (shortcut, G_IO_IN);
  if (g_task_get_cancellable (task) != NULL)
    {
      g_autoptr (GSource) cancelled = g_cancellable_source_new (g_task_get_cancellable (task));

      g_source_set_dummy_callback (cancelled);
      g_source_add_child_source (source, cancelled);
    }
  g_task_attach_source (task, source, G_SOURCE_FUNC (on_shortcut_ready));
  return TRUE;
}

static GVariant *
write_arguments (UmberClient           *self,
                 UmberPipelineBuilder  *pipeline,
                 UmberRequest          *request,
                 guint32                id,
                 GUnixFDList           *descriptors,
                 GError               **error)
{
  g_auto (GVariantBuilder) dict = G_VARIANT_BUILDER_INIT (G_VARIANT_TYPE_VARDICT);
  g_auto (GVariantBuilder) options = G_VARIANT_BUILDER_INIT (G_VARIANT_TYPE_VARDICT);
  GVariant *both[2];

  if (!umber_request_validate (request, error) ||
      !umber_protocol_write_request (&dict, request, descriptors, error) ||
      (pipeline != NULL && !umber_protocol_write_pipeline (&options, pipeline, error)))
    return NULL;

  umber_variant_put (&dict, "lender", g_variant_new_handle (g_unix_fd_list_get_length (descriptors)));
  umber_variant_put (&options, "id", g_variant_new_uint32 (id));
  umber_variant_put (&options, "inline-limit", g_variant_new_uint32 (UMBER_INLINE_LIMIT));
  if (umber_client_get_reflects (self))
    umber_variant_put (&options, "reflection", g_variant_new_boolean (TRUE));

  both[0] = g_variant_builder_end (&dict);
  both[1] = g_variant_builder_end (&options);
  return g_variant_ref_sink (g_variant_new_tuple (both, G_N_ELEMENTS (both)));
}

static void
compile_free (gpointer data)
{
  Compile *compile = data;

  g_object_unref (compile->request);
  g_object_unref (compile->attached);
  g_clear_pointer (&compile->arguments, g_variant_unref);
  g_free (compile);
}

/**
 * umber_client_compile_async:
 * @self: a client
 * @pipeline: (nullable): as for [method@Umber.Client.compile]
 * @request: the shader; it is copied, so the caller may go on to change it
 * @cancellable: (nullable): cancels the compile, in the server too
 * @callback: (scope async): called on this thread's default main context
 * @user_data: passed to @callback
 *
 * Starts a compile. Its files are read, and its include resolver is called, on this thread's default
 * main context, which must keep running.
 *
 * Since: 1.0
 */
void
umber_client_compile_async (UmberClient          *self,
                            UmberPipelineBuilder *pipeline,
                            UmberRequest         *request,
                            GCancellable         *cancellable,
                            GAsyncReadyCallback   callback,
                            gpointer              user_data)
{
  g_autoptr (GTask) task = NULL;
  GError *error = NULL;
  Compile *compile;
  int shortcut;

  g_return_if_fail (UMBER_IS_CLIENT (self) && self->connection != NULL);
  g_return_if_fail (pipeline == NULL || UMBER_IS_PIPELINE_BUILDER (pipeline));
  g_return_if_fail (UMBER_IS_REQUEST (request));

  compile = g_new0 (Compile, 1);
  compile->id = (guint32) g_atomic_int_add (&self->last_id, 1);
  compile->request = umber_request_copy (request);
  compile->attached = g_unix_fd_list_new ();
  compile->arguments = write_arguments (self, pipeline, request, compile->id, compile->attached,
                                        &error);

  task = g_task_new (self, cancellable, callback, user_data);
  g_task_set_source_tag (task, umber_client_compile_async);
  g_task_set_task_data (task, compile, compile_free);

  if (compile->arguments == NULL)
    g_task_return_error (task, error);
  else if ((shortcut = take_shortcut (self)) < 0 || !call_on_shortcut (task, shortcut))
    call_on_dbus (task);
}

/**
 * umber_client_compile_finish:
 * @self: a client
 * @result: what the callback was given
 * @error: return location for an error
 *
 * Returns: (transfer full): as for [method@Umber.Client.compile]
 * Since: 1.0
 */
UmberResult *
umber_client_compile_finish (UmberClient   *self,
                             GAsyncResult  *result,
                             GError       **error)
{
  g_return_val_if_fail (g_task_is_valid (result, self), NULL);

  return g_task_propagate_pointer (G_TASK (result), error);
}

static void
keep_outcome (GObject      *client,
              GAsyncResult *outcome,
              gpointer      place)
{
  *(GAsyncResult **) place = g_object_ref (outcome);
}

/**
 * umber_client_compile:
 * @self: a client
 * @pipeline: (nullable): describes the pipeline, which the server builds and keeps; or `NULL` for
 *   `vulkan`
 * @request: the shader
 * @cancellable: (nullable): cancels the compile, in the server too
 * @error: return location for an error
 *
 * As [method@Umber.Pipeline.compile], but in the server. @error may also be that of building the
 * pipeline, or an [error@Umber.ServerError]. The result cannot make an executable.
 *
 * Returns: (transfer full): the result, or `NULL` with @error set
 * Since: 1.0
 */
UmberResult *
umber_client_compile (UmberClient           *self,
                      UmberPipelineBuilder  *pipeline,
                      UmberRequest          *request,
                      GCancellable          *cancellable,
                      GError               **error)
{
  g_autoptr (GMainContext) context = NULL;
  g_autoptr (GAsyncResult) outcome = NULL;

  g_return_val_if_fail (UMBER_IS_CLIENT (self) && self->connection != NULL, NULL);
  g_return_val_if_fail (pipeline == NULL || UMBER_IS_PIPELINE_BUILDER (pipeline), NULL);
  g_return_val_if_fail (UMBER_IS_REQUEST (request), NULL);
  g_return_val_if_fail (error == NULL || *error == NULL, NULL);

  context = g_main_context_new ();
  g_main_context_push_thread_default (context);
  umber_client_compile_async (self, pipeline, request, cancellable, keep_outcome, &outcome);
  while (outcome == NULL)
    g_main_context_iteration (context, TRUE);

  /* What is still queued there would keep the context alive for ever. */
  while (g_main_context_iteration (context, FALSE))
    continue;
  g_main_context_pop_thread_default (context);

  return umber_client_compile_finish (self, outcome, error);
}

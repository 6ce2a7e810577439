/* UmberClient against an UmberServer on another thread, and both against a pipeline. */

#include <gio/gunixfdlist.h>
#include <glib-unix.h>
#include <glib/gstdio.h>
#include <sys/socket.h>
#include <umber.h>
#include <unistd.h>

#define SHADER "float4 tint; float4 main (float4 c : COLOR) : SV_Target { return c * tint * GAIN; }\n"

typedef struct
{
  char *folder;
  char *socket_path;
  GMainLoop *loop;
  GThread *thread;
  GAsyncQueue *started;
  UmberServer *server;
  UmberClient *client;
  GDBusConnection *raw;
} Fixture;

static gpointer
serve (gpointer data)
{
  Fixture *f = data;
  GMainContext *context = g_main_loop_get_context (f->loop);
  g_autoptr (GError) error = NULL;

  g_main_context_push_thread_default (context);
  umber_server_start (f->server, f->socket_path, &error);
  g_assert_no_error (error);
  g_signal_connect_swapped (f->server, "stopped", G_CALLBACK (g_main_loop_quit), f->loop);
  g_async_queue_push (f->started, f);
  g_main_loop_run (f->loop);
  g_main_context_pop_thread_default (context);
  return NULL;
}

static GDBusConnection *
connect_raw (Fixture *f)
{
  g_autofree char *path = g_dbus_address_escape_value (f->socket_path);
  g_autofree char *address = g_strconcat ("unix:path=", path, NULL);

  return g_dbus_connection_new_for_address_sync (
    address, G_DBUS_CONNECTION_FLAGS_AUTHENTICATION_CLIENT, NULL, NULL, NULL);
}

/* The server has one worker, and a queue of @queue_limit. */
static void
set_up (Fixture       *f,
        gconstpointer  queue_limit)
{
  /* It outlives the test, as an application's would: the server leaves last steps on it. */
  static GMainContext *context;

  if (context == NULL)
    context = g_main_context_new ();

  f->folder = g_dir_make_tmp (NULL, NULL);
  f->socket_path = g_build_filename (f->folder, "socket", NULL);
  f->loop = g_main_loop_new (context, FALSE);
  f->started = g_async_queue_new ();
  f->server = g_object_new (UMBER_TYPE_SERVER, "n-workers", 1, "time-limit-ms", 600000,
                            "queue-limit", GPOINTER_TO_UINT (queue_limit), NULL);
  f->thread = g_thread_new ("server", serve, f);
  g_async_queue_pop (f->started);

  f->client = umber_client_new (f->socket_path, NULL, NULL);
  f->raw = connect_raw (f);
  g_assert_nonnull (f->client);
}

static gboolean
stop (gpointer server)
{
  umber_server_stop (server);
  return G_SOURCE_REMOVE;
}

static void
stop_server (Fixture *f)
{
  g_autoptr (GSource) source = g_idle_source_new ();

  g_source_set_callback (source, stop, f->server, NULL);
  g_source_attach (source, g_main_loop_get_context (f->loop));
  g_thread_join (g_steal_pointer (&f->thread));
}

static void
tear_down (Fixture       *f,
           gconstpointer  data)
{
  if (f->thread != NULL)
    stop_server (f);

  g_assert_cmpint (g_rmdir (f->folder), ==, 0);
  g_object_unref (f->raw);
  g_object_unref (f->client);
  g_object_unref (f->server);
  g_async_queue_unref (f->started);
  g_main_loop_unref (f->loop);
  g_free (f->socket_path);
  g_free (f->folder);
}

static UmberRequest *
new_request (const char *text,
             const char *gain)
{
  UmberRequest *request = umber_request_new_for_text ("a.hlsl", text);

  umber_request_set_profile (request, "ps_6_0");
  umber_request_add_define (request, "GAIN", gain);
  return request;
}

static UmberPipelineBuilder *
new_builder (const char *json)
{
  UmberPipelineBuilder *builder = umber_pipeline_builder_new (NULL);

  g_assert_true (umber_pipeline_builder_load_json (builder, json, NULL));
  return builder;
}

/* All that a result holds but its code. */
static char *
describe (UmberResult *result)
{
  g_autofree char *paths = g_strjoinv (",", (char **) umber_result_get_dependencies (result));
  GString *text = g_string_new (paths);

  for (guint i = 0; i < umber_result_get_n_diagnostics (result); i++)
    {
      g_autoptr (GObject) diagnostic = g_list_model_get_item (umber_result_get_diagnostics (result), i);
      g_autofree char *lines = umber_diagnostic_format (UMBER_DIAGNOSTIC (diagnostic));
      guint n_properties;
      g_autofree GParamSpec **properties =
        g_object_class_list_properties (G_OBJECT_GET_CLASS (diagnostic), &n_properties);

      g_string_append_printf (text, "\n%s", lines);
      for (guint j = 0; j < n_properties; j++)
        {
          g_auto (GValue) value = G_VALUE_INIT;
          g_autofree char *shown = NULL;

          g_object_get_property (diagnostic, properties[j]->name, &value);
          shown = g_strdup_value_contents (&value);
          g_string_append_printf (text, " %s", shown);
        }
    }

  if (umber_result_get_succeeded (result))
    {
      g_autofree char *json = umber_reflection_to_json (umber_result_get_reflection (result));

      g_string_append (text, json);
    }
  return g_string_free (text, FALSE);
}

/* Also that the description of the result has @expected in it. Gives the size of the code. */
static gsize
assert_as_in_process (UmberClient  *client,
                      const char   *json,
                      UmberRequest *request,
                      const char   *expected)
{
  g_autoptr (UmberPipelineBuilder) builder = json != NULL ? new_builder (json) : NULL;
  g_autoptr (UmberPipeline) pipeline = json != NULL ? umber_pipeline_new_from_json (json, NULL)
                                                    : umber_pipeline_new ("vulkan", NULL);
  g_autoptr (GError) error = NULL;
  g_autoptr (UmberResult) here = umber_pipeline_compile (pipeline, request, NULL, NULL);
  g_autoptr (UmberResult) there = umber_client_compile (client, builder, request, NULL, &error);
  g_autofree char *wanted = describe (here);
  g_autofree char *found = NULL;

  g_assert_no_error (error);
  found = describe (there);
  g_assert_cmpstr (found, ==, wanted);
  if (strstr (found, expected) == NULL)
    g_error ("'%s' is not in: %s", expected, found);
  if (!umber_result_get_succeeded (here))
    return 0;

  g_assert_true (g_bytes_equal (umber_result_get_code (here), umber_result_get_code (there)));
  return g_bytes_get_size (umber_result_get_code (there));
}

static void
test_results (Fixture       *f,
              gconstpointer  data)
{
  g_autoptr (UmberRequest) good = new_request (SHADER, "2");
  g_autoptr (UmberRequest) bad = new_request ("void f () {}\nvoid f () {}\n" SHADER, "2");
  g_autoptr (UmberRequest) lossy = new_request (
    "float3 other (float4 c : COLOR) : SV_Target { return c; }", "\xe9");
  g_autoptr (UmberRequest) staged = umber_request_new_for_text ("caf\xe9", "void main () {}");
  g_autoptr (UmberRequest) empty = new_request ("", "1");

  assert_as_in_process (f->client, NULL, good, "\"tint\"");
  assert_as_in_process (f->client, "{\"extends\": \"vulkan\", \"backend\": \"text\"}", good, "tint");
  assert_as_in_process (f->client, NULL, bad, "a.hlsl:1:6: note: ");
  assert_as_in_process (f->client, NULL, empty, "error");

  umber_request_set_entry (lossy, "other");
  assert_as_in_process (f->client, NULL, lossy, "warning: ");
  umber_request_set_warnings (lossy, NULL, UMBER_WARNINGS_IGNORE);
  umber_request_set_warnings (lossy, "conversion", UMBER_WARNINGS_ERROR);
  assert_as_in_process (f->client, NULL, lossy, "error: ");

  umber_request_set_stage (staged, UMBER_STAGE_VERTEX);
  assert_as_in_process (f->client, NULL, staged, "vertex");
}

static void
test_errors (Fixture       *f,
             gconstpointer  data)
{
  g_autoptr (UmberPipelineBuilder) builder = new_builder (
    "{\"extends\": \"vulkan\", \"passes\": [\"inlin\"]}");
  g_autoptr (UmberRequest) request = new_request (SHADER, "2");
  g_autofree char *path = g_build_filename (f->folder, "absent.hlsl", NULL);
  g_autoptr (UmberRequest) absent = umber_request_new_for_path (path);
  g_autoptr (UmberResult) result = NULL;
  g_autoptr (GError) wanted = NULL;
  g_autoptr (GError) error = NULL;

  g_assert_null (umber_pipeline_builder_build (builder, &wanted));
  g_assert_null (umber_client_compile (f->client, builder, request, NULL, &error));
  g_assert_error (error, UMBER_ERROR, UMBER_ERROR_INVALID_PIPELINE);
  g_assert_cmpstr (error->message, ==, wanted->message);
  g_clear_error (&error);

  g_assert_null (umber_client_compile (f->client, NULL, absent, NULL, &error));
  g_assert_error (error, G_FILE_ERROR, G_FILE_ERROR_NOENT);
  g_clear_error (&error);

  umber_client_set_reflects (f->client, FALSE);
  result = umber_client_compile (f->client, NULL, request, NULL, NULL);
  g_assert_nonnull (umber_result_get_code (result));
  g_assert_null (umber_result_get_reflection (result));
  g_assert_null (umber_result_create_executable (result, NULL, &error));
  g_assert_error (error, UMBER_ERROR, UMBER_ERROR_INVALID_REQUEST);
}

static GBytes *
resolve (const char  *path,
         gpointer     text,
         GError     **error)
{
  if (g_str_has_suffix (path, "locked.h"))
    g_set_error (error, G_IO_ERROR, G_IO_ERROR_PERMISSION_DENIED, "it is locked");
  return g_str_equal (path, "lib/b.h") ? g_bytes_new (text, strlen (text)) : NULL;
}

static void
test_resolver (Fixture       *f,
               gconstpointer  data)
{
  const char *const cases[][2] = {
    { "#include \"b.h\"\n#include \"lib/../lib/b.h\"\n", "lib/b.h{" },
    { "#include \"locked.h\"\n", "cannot read 'locked.h': it is locked" },
    { "#include \"B.h\"\n", "'B.h' file not found" },
    { "#pragma once\n#include \"./a.hlsl\"\n" SHADER, "tint" },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (UmberRequest) request = new_request (cases[i][0], "3");

      umber_request_add_include_dir (request, "lib");
      umber_request_set_include_resolver (request, resolve, "#pragma once\n" SHADER, NULL);
      assert_as_in_process (f->client, NULL, request, cases[i][1]);
    }
}

static void
test_large_data (Fixture       *f,
                 gconstpointer  data)
{
  g_autoptr (GString) text = g_string_new (NULL);
  g_autofree char *blanks = g_strnfill (9 << 20, ' ');
  g_autoptr (UmberRequest) direct = NULL;
  g_autoptr (UmberRequest) included = new_request ("#include \"lib/b.h\"\n", "1");

  for (guint i = 0; i < 1500; i++)
    g_string_append_printf (text, "float4 a_uniform_with_a_name_that_takes_up_room_%u;\n", i);
  g_string_append (text, SHADER);

  umber_request_set_include_resolver (included, resolve, text->str, NULL);
  g_assert_cmpuint (assert_as_in_process (f->client, NULL, included, "room_1499"), >, 64 << 10);

  /* More than a call may hold inline. */
  g_string_append (text, blanks);
  direct = new_request (text->str, "1");
  g_assert_cmpuint (assert_as_in_process (f->client, NULL, direct, "room_1499"), >, 64 << 10);
}

/* Takes @arguments, and gives the error's message. */
static char *
call_in_vain (Fixture     *f,
              GVariant    *arguments,
              GUnixFDList *descriptors)
{
  g_autoptr (GError) error = NULL;

  g_assert_null (g_dbus_connection_call_with_unix_fd_list_sync (
    f->raw, NULL, "/org/umber/Compiler1", "org.umber.Compiler1", "Compile", arguments, NULL, 0,
    G_MAXINT, descriptors, NULL, NULL, &error));
  g_assert_error (error, UMBER_ERROR, UMBER_ERROR_INVALID_REQUEST);
  g_dbus_error_strip_remote_error (error);
  return g_strdup (error->message);
}

static void
test_bad_data (Fixture       *f,
               gconstpointer  data)
{
  const char *format = "({'name': <'a.frag'>, 'source': %v}, @a{sv} {})";
  g_autoptr (GUnixFDList) descriptors = NULL;
  g_autofree char *blanks = g_strnfill (9 << 20, ' ');
  g_autofree char *too_large = call_in_vain (
    f, g_variant_new_parsed (format, g_variant_new_string (blanks)), NULL);
  int pipe_ends[2];

  g_assert_cmpstr (too_large, ==, "a call may hold up to 8 MiB and 16 descriptors");

  g_assert_true (g_unix_open_pipe (pipe_ends, FD_CLOEXEC, NULL));
  descriptors = g_unix_fd_list_new_from_array (pipe_ends, 2);
  for (int handle = -1; handle <= 2; handle++)
    {
      g_autofree char *message = call_in_vain (
        f, g_variant_new_parsed (format, g_variant_new_handle (handle)), descriptors);

      g_assert_cmpstr (message, ==, "cannot read 'a.frag': the descriptor is not that of a regular "
                       "file or a memory file");
    }
}

/* Takes @descriptor. */
static gboolean
open_shortcut (Fixture *f,
               int      descriptor,
               int      handle)
{
  g_autoptr (GUnixFDList) descriptors = g_unix_fd_list_new_from_array (&descriptor, 1);
  g_autoptr (GVariant) reply = g_dbus_connection_call_with_unix_fd_list_sync (
    f->raw, NULL, "/org/umber/Compiler1", "org.umber.Compiler1", "OpenShortcut",
    g_variant_new ("(h)", handle), NULL, 0, G_MAXINT, descriptors, NULL, NULL, NULL);

  return reply != NULL;
}

/* Gives the answer as text. */
static char *
exchange_packets (int           shortcut,
                  gconstpointer call,
                  gsize         size)
{
  char packet[4096] = { 0 };
  g_autoptr (GBytes) bytes = NULL;
  g_autoptr (GVariant) answer = NULL;
  gssize n;

  memcpy (packet + 1, call, size);
  g_assert_cmpint (send (shortcut, packet, size + 1, 0), >, 0);
  while ((n = recv (shortcut, packet, sizeof packet, 0)) < 0)
    g_assert_cmpint (errno, ==, EINTR);

  g_assert_cmpint (n, >, 1);
  bytes = g_bytes_new (packet + 1, n - 1);
  answer = g_variant_ref_sink (g_variant_new_from_bytes (G_VARIANT_TYPE_VARDICT, bytes, FALSE));
  return g_variant_print (answer, FALSE);
}

static void
test_shortcut (Fixture       *f,
               gconstpointer  data)
{
  g_autoptr (GVariant) call = g_variant_ref_sink (g_variant_new_parsed (
    "({'name': <'a.vert'>, 'source': <'void main () {}'>}, @a{sv} {})"));
  g_autofree char *refusal = NULL;
  g_autofree char *result = NULL;
  int ends[2];

  g_assert_true (g_unix_open_pipe (ends, FD_CLOEXEC, NULL));
  g_assert_false (open_shortcut (f, ends[1], 1));
  g_assert_true (open_shortcut (f, ends[0], 0));

  g_assert_no_errno (socketpair (AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends));
  g_assert_true (open_shortcut (f, ends[1], 0));
  refusal = exchange_packets (ends[0], "nonsense", 8);
  result = exchange_packets (ends[0], g_variant_get_data (call), g_variant_get_size (call));
  g_assert_true (g_str_has_prefix (refusal, "{'error': <('umber-error-quark', 3, "));
  g_assert_nonnull (strstr (result, "'code': <[byte 0x03, 0x02, 0x23, 0x07"));
  close (ends[0]);
}

/* The server closes a shortcut on which too much comes, and D-Bus then gives the reason. */
static void
test_closed_shortcut (Fixture       *f,
                      gconstpointer  data)
{
  g_autofree char *blanks = g_strnfill (9 << 20, ' ');
  g_autoptr (UmberRequest) small = new_request (SHADER, "2");
  g_autoptr (UmberRequest) large = new_request (SHADER, blanks);
  g_autoptr (GError) error = NULL;

  assert_as_in_process (f->client, NULL, small, "tint");
  g_assert_null (umber_client_compile (f->client, NULL, large, NULL, &error));
  g_assert_cmpstr (error->message, ==, "a call may hold up to 8 MiB and 16 descriptors");
  assert_as_in_process (f->client, NULL, small, "tint");
}

static guint
get_count (Fixture    *f,
           const char *property)
{
  g_autoptr (GVariant) reply = g_dbus_connection_call_sync (
    f->raw, NULL, "/org/umber/Compiler1", "org.freedesktop.DBus.Properties", "Get",
    g_variant_new ("(ss)", "org.umber.Compiler1", property), NULL, 0, G_MAXINT, NULL, NULL);
  g_autoptr (GVariant) value = NULL;

  g_variant_get (reply, "(v)", &value);
  return g_variant_get_uint32 (value);
}

static void
await_counts (Fixture *f,
              guint    n_running,
              guint    n_queued)
{
  while (get_count (f, "Running") != n_running || get_count (f, "Queued") != n_queued)
    if (!g_main_context_iteration (NULL, FALSE))
      g_usleep (2000);
}

typedef struct
{
  GCancellable *cancellable;
  UmberResult *result;
  GError *error;
} Pending;

static void
on_compiled (GObject      *client,
             GAsyncResult *outcome,
             gpointer      data)
{
  Pending *pending = data;

  pending->result = umber_client_compile_finish (UMBER_CLIENT (client), outcome, &pending->error);
}

static void
start (Fixture    *f,
       Pending    *pending,
       const char *pass)
{
  g_autoptr (UmberPipelineBuilder) builder = new_builder ("{\"extends\": \"vulkan\"}");
  g_autoptr (UmberRequest) request = new_request (SHADER, "2");

  *pending = (Pending) { g_cancellable_new () };
  umber_pipeline_builder_add_pass (builder, pass);
  umber_client_compile_async (f->client, builder, request, pending->cancellable, on_compiled, pending);
}

/* With a @domain of 0 it must succeed. */
static void
assert_ends (Pending *pending,
             GQuark   domain,
             int      code)
{
  while (pending->result == NULL && pending->error == NULL)
    g_main_context_iteration (NULL, TRUE);

  if (domain == 0)
    g_assert_no_error (pending->error);
  else
    g_assert_error (pending->error, domain, code);
  g_clear_object (&pending->cancellable);
  g_clear_object (&pending->result);
  g_clear_error (&pending->error);
}

static void
test_queue_and_cancel (Fixture       *f,
                       gconstpointer  data)
{
  Pending hanging, waiting, dropped, surplus;

  start (f, &hanging, "hang");
  await_counts (f, 1, 0);
  start (f, &dropped, "hang");
  start (f, &waiting, "strip");
  await_counts (f, 1, 2);
  start (f, &surplus, "strip");
  assert_ends (&surplus, UMBER_SERVER_ERROR, UMBER_SERVER_ERROR_BUSY);

  /* An id means nothing to another client. */
  g_variant_unref (g_dbus_connection_call_sync (f->raw, NULL, "/org/umber/Compiler1",
                                                "org.umber.Compiler1", "Cancel",
                                                g_variant_new ("(u)", 1), NULL, 0, -1, NULL, NULL));
  g_assert_cmpuint (get_count (f, "Queued"), ==, 2);

  g_cancellable_cancel (dropped.cancellable);
  assert_ends (&dropped, G_IO_ERROR, G_IO_ERROR_CANCELLED);
  await_counts (f, 1, 1);

  g_cancellable_cancel (hanging.cancellable);
  assert_ends (&hanging, G_IO_ERROR, G_IO_ERROR_CANCELLED);
  assert_ends (&waiting, 0, 0);
}

/* Leaves the client @n shortcuts. */
static void
warm_up (Fixture *f,
         guint    n)
{
  g_autofree Pending *pending = g_new (Pending, n);

  for (guint i = 0; i < n; i++)
    start (f, &pending[i], "strip");
  for (guint i = 0; i < n; i++)
    assert_ends (&pending[i], 0, 0);
}

static void
test_warm_queue_and_cancel (Fixture       *f,
                            gconstpointer  data)
{
  Pending crashing;

  warm_up (f, 3);
  start (f, &crashing, "crash");
  assert_ends (&crashing, UMBER_SERVER_ERROR, UMBER_SERVER_ERROR_CRASHED);
  test_queue_and_cancel (f, data);
}

static void
test_stop (Fixture       *f,
           gconstpointer  data)
{
  g_autoptr (GError) error = NULL;
  Pending hanging, waiting, late;

  start (f, &hanging, "hang");
  await_counts (f, 1, 0);
  start (f, &waiting, "strip");
  await_counts (f, 1, 1);
  stop_server (f);
  assert_ends (&hanging, UMBER_SERVER_ERROR, UMBER_SERVER_ERROR_UNAVAILABLE);
  assert_ends (&waiting, UMBER_SERVER_ERROR, UMBER_SERVER_ERROR_UNAVAILABLE);

  start (f, &late, "strip");
  assert_ends (&late, UMBER_SERVER_ERROR, UMBER_SERVER_ERROR_UNAVAILABLE);
  g_assert_null (umber_client_new (f->socket_path, NULL, &error));
  g_assert_error (error, UMBER_SERVER_ERROR, UMBER_SERVER_ERROR_UNAVAILABLE);
}

static void
test_warm_stop (Fixture       *f,
                gconstpointer  data)
{
  warm_up (f, 2);
  test_stop (f, data);
}

static gpointer
compile_some (gpointer client)
{
  for (guint i = 0; i < 10; i++)
    {
      g_autofree char *gain = g_strdup_printf ("%u", g_random_int_range (2, 1000000));
      g_autoptr (UmberRequest) request = new_request ("#include \"lib/b.h\"\n", gain);

      umber_request_set_include_resolver (request, resolve, SHADER, NULL);
      assert_as_in_process (client, NULL, request, "tint");
    }
  return NULL;
}

static void
test_threads (Fixture       *f,
              gconstpointer  data)
{
  GThread *threads[4];

  for (guint i = 0; i < G_N_ELEMENTS (threads); i++)
    threads[i] = g_thread_new ("client", compile_some, f->client);
  for (guint i = 0; i < G_N_ELEMENTS (threads); i++)
    g_thread_join (threads[i]);
}

int
main (int    argc,
      char **argv)
{
  g_test_init (&argc, &argv, NULL);

#define ADD(name, queue_limit, test) \
  g_test_add ("/client/" name, Fixture, GUINT_TO_POINTER (queue_limit), set_up, test, tear_down)
  ADD ("results", 0, test_results);
  ADD ("errors", 0, test_errors);
  ADD ("resolver", 0, test_resolver);
  ADD ("large-data", 0, test_large_data);
  ADD ("bad-data", 0, test_bad_data);
  ADD ("stop", 1, test_stop);
  ADD ("queue-and-cancel", 2, test_queue_and_cancel);
  ADD ("shortcut/packets", 0, test_shortcut);
  ADD ("shortcut/closed", 0, test_closed_shortcut);
  ADD ("shortcut/stop", 1, test_warm_stop);
  ADD ("shortcut/queue-and-cancel", 2, test_warm_queue_and_cancel);
  ADD ("threads", 4, test_threads);

  return g_test_run ();
}

/* A worker has one call at a time, so whatever ends it is that call's fault alone. Until it ends,
 * the pool never waits for a worker. It passes calls and results on unread. */

#define _GNU_SOURCE

#include "umber-pool-private.h"

#include <dlfcn.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include "umber-config.h"
#include "umber-error.h"
#include "umber-file.h"
#include "umber-protocol-private.h"

/* Most compiles that are cancelled end by themselves sooner than a new worker would start. */
#define GRACE_MICROSECONDS (100 * 1000)

/* A worker's start is no compile's fault, so it has a limit of its own. */
#define START_SECONDS 60
#define EXIT_SECONDS 10

/* A source that wakes for the process's answer, and at its deadline. It is counted, since it must
 * hear of the process's end even after the pool has gone. */
typedef struct
{
  GSource source;
  UmberPool *pool; /* NULL once that is freed */
  GSubprocess *process;
  int channel;
  gpointer channel_tag;

  gboolean has_started; /* a call may be sent before that */
  gboolean is_free;
  gboolean was_used;
  UmberTicket *call; /* NULL also while it finishes one that was cancelled */
} Worker;

struct _UmberPool
{
  UmberPoolLimits limits;
  char **command;
  GMainContext *context;

  GPtrArray *workers;
  GQueue queue;
  gint64 last_answer_time;
};

static void dispatch_calls (UmberPool *self);
static gboolean start_worker (UmberPool *self, GError **error);

static void G_GNUC_PRINTF (4, 5)
refuse (UmberPool        *self,
        UmberTicket      *call,
        UmberServerError  code,
        const char       *format,
        ...)
{
  g_autoptr (GError) error = NULL;
  va_list arguments;

  va_start (arguments, format);
  error = g_error_new_valist (UMBER_SERVER_ERROR, code, format, arguments);
  va_end (arguments);

  call->answer (call, NULL, NULL, error);
  self->last_answer_time = g_get_monotonic_time ();
}

/* Its call, if any, is answered once it has ended. */
static void
kill_worker (Worker *worker)
{
  worker->is_free = FALSE;
  g_subprocess_force_exit (worker->process);
  g_source_destroy (&worker->source);
}

static void
restart_clock (Worker *worker)
{
  gint64 allowed = worker->pool->limits.time_limit * G_TIME_SPAN_MILLISECOND;

  if (!worker->has_started)
    allowed = START_SECONDS * G_TIME_SPAN_SECOND;
  else if (worker->call == NULL)
    allowed = GRACE_MICROSECONDS;
  g_source_set_ready_time (&worker->source, worker->is_free ? -1 : g_get_monotonic_time () + allowed);
}

static gboolean
is_result (GVariant *answer)
{
  g_autoptr (GVariant) succeeded = g_variant_lookup_value (answer, "succeeded", NULL);

  return succeeded != NULL;
}

static void
take_answer (Worker *worker)
{
  g_autoptr (GUnixFDList) descriptors = NULL;
  g_autoptr (GVariant) answer = umber_channel_receive (worker->channel, G_VARIANT_TYPE_VARDICT,
                                                       UMBER_MAX_MESSAGE_MIB, &descriptors);
  g_autoptr (GError) error = NULL;
  UmberTicket *call;

  if (answer != NULL && !worker->has_started)
    {
      worker->has_started = TRUE;
      restart_clock (worker);
      return;
    }

  if (answer == NULL || worker->is_free ||
      !(is_result (answer) || umber_channel_unwrap_error (answer, &error)))
    {
      kill_worker (worker);
      return;
    }

  call = g_steal_pointer (&worker->call);
  worker->is_free = TRUE;
  worker->pool->last_answer_time = g_get_monotonic_time ();
  restart_clock (worker);
  dispatch_calls (worker->pool);

  if (call != NULL)
    call->answer (call, answer, descriptors, error);
}

static gboolean
worker_dispatch (GSource     *source,
                 GSourceFunc  callback,
                 gpointer     user_data)
{
  Worker *worker = (Worker *) source;

  if (g_source_query_unix_fd (source, worker->channel_tag) != 0)
    {
      take_answer (worker);
      return G_SOURCE_CONTINUE;
    }

  if (worker->call != NULL && !worker->has_started)
    refuse (worker->pool, g_steal_pointer (&worker->call), UMBER_SERVER_ERROR_UNAVAILABLE,
            "the server's worker did not start within %d seconds", START_SECONDS);
  else if (worker->call != NULL)
    refuse (worker->pool, g_steal_pointer (&worker->call), UMBER_SERVER_ERROR_TIME_LIMIT,
            "the compile took longer than the server's limit of %u ms",
            worker->pool->limits.time_limit);
  kill_worker (worker);
  return G_SOURCE_REMOVE;
}

static void
worker_finalize (GSource *source)
{
  Worker *worker = (Worker *) source;

  close (worker->channel);
  g_object_unref (worker->process);
}

static void
explain_death (Worker *worker)
{
  UmberPool *pool = worker->pool;
  UmberTicket *call = g_steal_pointer (&worker->call);

  if (g_subprocess_get_if_signaled (worker->process))
    refuse (pool, call, UMBER_SERVER_ERROR_CRASHED, "the server's worker died of signal %d (%s)",
            g_subprocess_get_term_sig (worker->process),
            g_strsignal (g_subprocess_get_term_sig (worker->process)));
  else if (g_subprocess_get_exit_status (worker->process) == UMBER_WORKER_OUT_OF_MEMORY)
    refuse (pool, call, UMBER_SERVER_ERROR_MEMORY_LIMIT,
            "the compile needs more memory than the server's limit of %u MiB",
            pool->limits.memory_limit);
  else
    refuse (pool, call, UMBER_SERVER_ERROR_CRASHED, "the server's worker exited with status %d",
            g_subprocess_get_exit_status (worker->process));
}

static void
on_worker_ended (GObject      *process,
                 GAsyncResult *result,
                 gpointer      data)
{
  g_autoptr (GSource) source = data;
  Worker *worker = data;
  UmberPool *pool = worker->pool;

  if (!g_subprocess_wait_finish (G_SUBPROCESS (process), result, NULL) || pool == NULL)
    return;

  g_source_destroy (source);
  g_ptr_array_remove (pool->workers, worker);
  if (worker->call != NULL)
    explain_death (worker);

  /* One that never had a call may be unable to start, so only the next call replaces it. */
  if (worker->was_used)
    start_worker (pool, NULL);
  dispatch_calls (pool);
}

static gboolean
start_worker (UmberPool  *self,
              GError    **error)
{
  static GSourceFuncs functions = { .dispatch = worker_dispatch, .finalize = worker_finalize };
  g_autoptr (GSubprocessLauncher) launcher = g_subprocess_launcher_new (G_SUBPROCESS_FLAGS_NONE);
  GSubprocess *process;
  Worker *worker;
  int ends[2];

  if (!umber_channel_open (ends, error))
    return FALSE;

  g_subprocess_launcher_take_fd (launcher, ends[1], UMBER_WORKER_CHANNEL);
  process = g_subprocess_launcher_spawnv (launcher, (const char *const *) self->command, error);
  if (process == NULL)
    {
      close (ends[0]);
      return FALSE;
    }

  worker = (Worker *) g_source_new (&functions, sizeof (Worker));
  worker->pool = self;
  worker->process = process;
  worker->channel = ends[0];
  worker->channel_tag = g_source_add_unix_fd (&worker->source, worker->channel, G_IO_IN);
  worker->is_free = TRUE;
  g_source_attach (&worker->source, self->context);
  g_subprocess_wait_async (process, NULL, on_worker_ended, g_source_ref (&worker->source));
  g_ptr_array_add (self->workers, worker);
  return TRUE;
}

/* Gives it the first call of the queue. A worker that died while idle must not cost that call;
 * but one that @is_new does, or a broken installation would start workers for ever. */
static void
assign (Worker   *worker,
        gboolean  is_new)
{
  UmberTicket *call = g_queue_peek_head (&worker->pool->queue);

  if (!umber_channel_send (worker->channel, call->arguments, call->descriptors))
    {
      kill_worker (worker);
      if (!is_new)
        return;
    }

  worker->call = g_queue_pop_head (&worker->pool->queue);
  worker->is_free = FALSE;
  worker->was_used = TRUE;
  restart_clock (worker);
}

/* The first, so that a lone client keeps to one warm cache. */
static Worker *
find_free_worker (UmberPool *self)
{
  for (guint i = 0; i < self->workers->len; i++)
    if (((Worker *) self->workers->pdata[i])->is_free)
      return self->workers->pdata[i];
  return NULL;
}

static void
dispatch_calls (UmberPool *self)
{
  while (!g_queue_is_empty (&self->queue))
    {
      Worker *worker = find_free_worker (self);
      g_autoptr (GError) error = NULL;

      if (worker != NULL)
        assign (worker, FALSE);
      else if (self->workers->len == self->limits.n_workers)
        return;
      else if (start_worker (self, &error))
        assign (find_free_worker (self), TRUE);
      else
        refuse (self, g_queue_pop_head (&self->queue), UMBER_SERVER_ERROR_UNAVAILABLE,
                "the server cannot start a worker: %s", error->message);
    }
}

/* As the library finds its plugins: from where it lies. */
static char *
find_program (void)
{
  static const char anchor[] = "";
  Dl_info library = { .dli_fname = "" };
  g_autofree char *marker = NULL;

  dladdr (anchor, &library);
  marker = umber_path_beside (library.dli_fname, UMBER_BUILD_MARKER);
  return umber_path_beside (library.dli_fname, g_file_test (marker, G_FILE_TEST_EXISTS)
                                                 ? UMBER_BUILD_WORKER
                                                 : UMBER_WORKER);
}

UmberPool *
umber_pool_new (const UmberPoolLimits  *limits,
                const char *const      *folders,
                GError                **error)
{
  g_autoptr (GStrvBuilder) command = g_strv_builder_new ();
  g_autofree char *program = find_program ();
  g_autofree char *memory_limit = g_strdup_printf ("%u", limits->memory_limit);
  UmberPool *self = g_new0 (UmberPool, 1);

  g_strv_builder_add_many (command, program, memory_limit, NULL);
  g_strv_builder_addv (command, (const char **) folders);

  self->limits = *limits;
  self->command = g_strv_builder_end (command);
  self->context = g_main_context_ref_thread_default ();
  self->workers = g_ptr_array_new_with_free_func ((GDestroyNotify) g_source_unref);
  self->last_answer_time = g_get_monotonic_time ();

  while (self->workers->len < limits->n_workers)
    if (!start_worker (self, error))
      {
        g_prefix_error (error, "cannot start a worker: ");
        umber_pool_free (self);
        return NULL;
      }

  return self;
}

/* An idle worker is let exit by itself, so that its plugins clean up before the server's end kills
 * it. Its side of the channel closes when it has. */
static void
await_exit (Worker *worker)
{
  if (worker->is_free)
    TEMP_FAILURE_RETRY (poll (&(struct pollfd) { worker->channel }, 1, EXIT_SECONDS * 1000));
  kill_worker (worker);
}

void
umber_pool_free (UmberPool *self)
{
  for (guint i = 0; i < self->workers->len; i++)
    {
      Worker *worker = self->workers->pdata[i];

      if (worker->call != NULL)
        g_queue_push_tail (&self->queue, g_steal_pointer (&worker->call));
      if (!worker->is_free || !worker->has_started)
        kill_worker (worker);

      shutdown (worker->channel, SHUT_WR);
      worker->pool = NULL;
    }

  for (guint i = 0; i < self->workers->len; i++)
    await_exit (self->workers->pdata[i]);

  while (!g_queue_is_empty (&self->queue))
    refuse (self, g_queue_pop_head (&self->queue), UMBER_SERVER_ERROR_UNAVAILABLE,
            "the server has stopped");

  g_ptr_array_unref (self->workers);
  g_main_context_unref (self->context);
  g_strfreev (self->command);
  g_free (self);
}

void
umber_pool_submit (UmberPool   *self,
                   UmberTicket *call)
{
  if (g_variant_get_size (call->arguments) > UMBER_MAX_CALL_MIB << 20 ||
      (call->descriptors != NULL &&
       g_unix_fd_list_get_length (call->descriptors) > UMBER_MAX_DESCRIPTORS))
    {
      g_autoptr (GError) error = g_error_new (UMBER_ERROR, UMBER_ERROR_INVALID_REQUEST,
                                              "a call may hold up to %d MiB and %d descriptors",
                                              UMBER_MAX_CALL_MIB, UMBER_MAX_DESCRIPTORS);

      call->answer (call, NULL, NULL, error);
      return;
    }

  g_queue_push_tail (&self->queue, call);
  dispatch_calls (self);
  if (self->queue.length > self->limits.queue_limit)
    refuse (self, g_queue_pop_tail (&self->queue), UMBER_SERVER_ERROR_BUSY,
            "the server's queue is full, at its limit of %u requests", self->limits.queue_limit);
}

static void
answer_cancelled (UmberPool   *self,
                  UmberTicket *call)
{
  refuse (self, call, UMBER_SERVER_ERROR_CANCELLED, "the compile was cancelled");
}

void
umber_pool_cancel (UmberPool       *self,
                   UmberTicketTest  is_meant,
                   gconstpointer    data)
{
  for (GList *link = self->queue.head, *next; link != NULL; link = next)
    {
      next = link->next;
      if (is_meant (link->data, data))
        {
          answer_cancelled (self, link->data);
          g_queue_delete_link (&self->queue, link);
        }
    }

  for (guint i = 0; i < self->workers->len; i++)
    {
      Worker *worker = self->workers->pdata[i];

      if (worker->call != NULL && is_meant (worker->call, data))
        {
          answer_cancelled (self, g_steal_pointer (&worker->call));
          restart_clock (worker);
        }
    }
}

guint
umber_pool_count_queued (UmberPool *self)
{
  return self->queue.length;
}

guint
umber_pool_count_running (UmberPool *self)
{
  guint n_running = 0;

  for (guint i = 0; i < self->workers->len; i++)
    n_running += ((Worker *) self->workers->pdata[i])->call != NULL;
  return n_running;
}

gint64
umber_pool_get_idle_time (UmberPool *self)
{
  if (umber_pool_count_queued (self) + umber_pool_count_running (self) > 0)
    return 0;
  return g_get_monotonic_time () - self->last_answer_time;
}

/* A worker compiles one call after another, until its channel closes. Only here are plugins loaded
 * and calls looked into, so nothing that a call holds can take the server down. */

#define _GNU_SOURCE

#include "umber-protocol-private.h"

#include <fcntl.h>
#include <linux/landlock.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "umber-error.h"
#include "umber-result-private.h"
#include "umber-variant-private.h"
#include "umber-worker-files-private.h"

#define MAX_PIPELINES 64

/* Well within the 64 MiB that D-Bus allows an array. */
#define MAX_INLINE_RESULT_MIB 32

typedef struct
{
  char **folders;
  GHashTable *pipelines; /* the GBytes of a description → its pipeline */
} Worker;

/* GLib ends a process that runs out of memory. Its status then tells the server why. */
static void
on_fatal_error (const char     *domain,
                GLogLevelFlags  level,
                const char     *message,
                gpointer        user_data)
{
  if (strstr (message, "failed to allocate") != NULL)
    _exit (UMBER_WORKER_OUT_OF_MEMORY);
  g_log_default_handler (domain, level, message, NULL);
}

static void
limit_memory (guint64 mebibytes)
{
  /* A sanitizer reserves terabytes. */
#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)
  setrlimit (RLIMIT_DATA, &(struct rlimit) { mebibytes << 20, mebibytes << 20 });
#endif
  g_log_set_handler ("GLib", G_LOG_LEVEL_ERROR | G_LOG_FLAG_FATAL | G_LOG_FLAG_RECURSION,
                     on_fatal_error, NULL);
}

/* Umber writes no file here. Where the kernel has Landlock, no plugin can either, whatever options
 * a call gives it. */
static void
forbid_writing (void)
{
  struct landlock_ruleset_attr rights = {
    .handled_access_fs = LANDLOCK_ACCESS_FS_WRITE_FILE | LANDLOCK_ACCESS_FS_REMOVE_DIR |
                         LANDLOCK_ACCESS_FS_REMOVE_FILE | LANDLOCK_ACCESS_FS_MAKE_CHAR |
                         LANDLOCK_ACCESS_FS_MAKE_DIR | LANDLOCK_ACCESS_FS_MAKE_REG |
                         LANDLOCK_ACCESS_FS_MAKE_SOCK | LANDLOCK_ACCESS_FS_MAKE_FIFO |
                         LANDLOCK_ACCESS_FS_MAKE_BLOCK | LANDLOCK_ACCESS_FS_MAKE_SYM,
  };
  int ruleset = (int) syscall (SYS_landlock_create_ruleset, &rights, sizeof rights, 0);

  setrlimit (RLIMIT_CORE, &(struct rlimit) { 0, 0 });
  if (ruleset < 0)
    return;

  prctl (PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
  syscall (SYS_landlock_restrict_self, ruleset, 0);
  close (ruleset);
}

static void
append_part (GByteArray *key,
             GVariant   *part)
{
  gssize size = part != NULL ? (gssize) g_variant_get_size (part) : -1;

  g_byte_array_append (key, (gpointer) &size, sizeof size);
  if (size > 0)
    g_byte_array_append (key, g_variant_get_data (part), size);
}

static GBytes *
identify_pipeline (const UmberCall *call)
{
  GByteArray *key = g_byte_array_new ();

  append_part (key, call->pipeline);
  append_part (key, call->layers);
  return g_byte_array_free_to_bytes (key);
}

static UmberPipeline *
get_pipeline (Worker           *self,
              const UmberCall  *call,
              GError          **error)
{
  g_autoptr (GBytes) key = identify_pipeline (call);
  UmberPipeline *pipeline = g_hash_table_lookup (self->pipelines, key);

  if (pipeline != NULL || (pipeline = umber_call_make_pipeline (call, error)) == NULL)
    return pipeline;

  if (g_hash_table_size (self->pipelines) == MAX_PIPELINES)
    g_hash_table_remove_all (self->pipelines);
  g_hash_table_insert (self->pipelines, g_steal_pointer (&key), pipeline);
  return pipeline;
}

static UmberResult *
compile (Worker           *self,
         const UmberCall  *call,
         GError          **error)
{
  UmberPipeline *pipeline = get_pipeline (self, call, error);
  G_GNUC_UNUSED g_autoptr (UmberWorkerFiles) files = NULL;
  g_autoptr (UmberRequest) request = NULL;

  if (pipeline == NULL || (request = umber_call_make_request (call, error)) == NULL)
    return NULL;

  files = umber_worker_files_new (request, call, self->folders);
  return umber_pipeline_compile (pipeline, request, NULL, error);
}

/* Makes the value of @key a descriptor if it is over @limit, or else a string if it is to be. */
static gboolean
convey (GVariantDict  *result,
        const char    *key,
        gsize          limit,
        gboolean       as_text,
        GUnixFDList   *descriptors,
        GError       **error)
{
  g_autoptr (GVariant) value = g_variant_dict_lookup_value (result, key, NULL);
  g_autoptr (GBytes) bytes = umber_variant_dup_bytes (value);
  gsize size = 0;
  const char *data = bytes != NULL ? g_bytes_get_data (bytes, &size) : NULL;

  if (size > limit)
    {
      GVariant *handle = umber_attach_bytes (bytes, descriptors, error);

      if (handle == NULL)
        return FALSE;
      g_variant_dict_insert_value (result, key, handle);
    }
  else if (data != NULL && as_text && g_utf8_validate_len (data, size, NULL))
    g_variant_dict_insert_value (result, key, g_variant_new_string (data));
  return TRUE;
}

static GVariant *
write_result (UmberResult      *result,
              const UmberCall  *call,
              GUnixFDList      *descriptors,
              GError          **error)
{
  gboolean with_reflection = call->reflection != NULL && g_variant_get_boolean (call->reflection);
  gboolean as_text = call->text != NULL && g_variant_get_boolean (call->text);
  guint32 limit = call->inline_limit != NULL ? g_variant_get_uint32 (call->inline_limit) : G_MAXUINT32;
  g_autoptr (GVariant) dict = g_variant_ref_sink (umber_result_to_variant (result, with_reflection));
  g_autoptr (GVariantDict) changed = NULL;

  if (as_text || g_variant_get_size (dict) > limit)
    {
      changed = g_variant_dict_new (dict);
      if (!convey (changed, "code", limit, as_text, descriptors, error) ||
          !convey (changed, "reflection", limit, FALSE, descriptors, error))
        return NULL;
      g_variant_unref (dict);
      dict = g_variant_ref_sink (g_variant_dict_end (changed));
    }

  if (g_variant_get_size (dict) <= MAX_INLINE_RESULT_MIB << 20)
    return g_steal_pointer (&dict);

  g_set_error (error, UMBER_ERROR, UMBER_ERROR_INVALID_REQUEST,
               "the result is larger than the limit of %d MiB; with 'inline-limit' it comes in files",
               MAX_INLINE_RESULT_MIB);
  return NULL;
}

static gboolean
serve_one (Worker *self)
{
  g_auto (UmberCall) call = { NULL };
  g_autoptr (GUnixFDList) returned = g_unix_fd_list_new ();
  g_autoptr (GVariant) arguments = umber_channel_receive (UMBER_WORKER_CHANNEL, UMBER_CALL_TYPE,
                                                          UMBER_MAX_CALL_MIB, &call.descriptors);
  g_autoptr (UmberResult) result = NULL;
  g_autoptr (GVariant) reply = NULL;
  g_autoptr (GError) error = NULL;

  if (arguments == NULL)
    return FALSE;

  if (umber_call_read (&call, arguments, &error) && (result = compile (self, &call, &error)) != NULL)
    reply = write_result (result, &call, returned, &error);

  return umber_channel_send (UMBER_WORKER_CHANNEL,
                             reply != NULL ? reply : umber_channel_wrap_error (error), returned);
}

/* Loads the usual plugins before the first call waits for them. */
static void
warm_up (Worker *self)
{
  g_autoptr (UmberRequest) request = umber_request_new_for_text ("warm-up.vert", "void main () {}");
  UmberPipeline *pipeline = get_pipeline (self, &(UmberCall) { NULL }, NULL);
  G_GNUC_UNUSED g_autoptr (UmberResult) result =
    pipeline != NULL ? umber_pipeline_compile (pipeline, request, NULL, NULL) : NULL;
}

int
umber_private_worker_main (int    argc,
                           char **argv)
{
  Worker self = { argv + 2 };
  guint64 memory_limit;

  if (argc < 2 || !g_ascii_string_to_unsigned (argv[1], 10, 1, G_MAXUINT32, &memory_limit, NULL) ||
      fcntl (UMBER_WORKER_CHANNEL, F_SETFD, FD_CLOEXEC) != 0)
    return 2;

  /* One that hangs would never notice that its server has gone. */
  prctl (PR_SET_PDEATHSIG, SIGKILL);
  /* Ctrl+C reaches a whole process group, and is the server's to act on. */
  signal (SIGINT, SIG_IGN);
  limit_memory (memory_limit);
  forbid_writing ();

  self.pipelines = g_hash_table_new_full (g_bytes_hash, g_bytes_equal,
                                          (GDestroyNotify) g_bytes_unref, g_object_unref);
  warm_up (&self);
  if (umber_channel_send (UMBER_WORKER_CHANNEL, g_variant_new ("a{sv}", NULL), NULL))
    while (serve_one (&self))
      continue;

  g_hash_table_unref (self.pipelines);
  return 0;
}

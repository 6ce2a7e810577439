/* A trail is a row of steps, each a letter, a text and a zero byte. The permutations of a shader
 * leave few different trails, so each state is worked out once. */

#include "umber-tracer-private.h"

#include "umber-build-id-private.h"
#include "umber-files-private.h"
#include "umber-registry-private.h"

typedef enum
{
  STEP_SOURCE = 's',   /* a path */
  STEP_INCLUDE = 'i',  /* a path */
  STEP_ANY_CASE = 'c', /* "N_EXACT:PATH" */
  STEP_FEATURE = 'f',  /* the kind as a digit, and the name */
} Step;

typedef struct
{
  UmberSnapshotFile *file;
  GBytes *bytes;
  gboolean is_shared;
} Reading;

struct _UmberTracer
{
  UmberFiles files;

  UmberSnapshot *snapshot;
  UmberRegistry *registry;
  GHashTable *states; /* a trail → its UmberDigest, or NULL */
  GHashTable *builds; /* a UmberPlugin → its UmberDigest, or NULL */

  /* Of the compile in progress */
  gboolean shares_source;
  gboolean shares_includes;
  GArray *readings;
  GString *trail; /* NULL if none is kept */
  GHashTable *visited;
};

static UmberTracer *
get_tracer (UmberRequest *request)
{
  return (UmberTracer *) umber_request_get_files (request);
}

/* Whether the trail lacks a step about @subject so far. If so, the caller goes on with its text. */
static gboolean
begin_step (UmberTracer   *self,
            Step           step,
            gconstpointer  subject)
{
  if (self->trail == NULL || !g_hash_table_add (self->visited, (gpointer) subject))
    return FALSE;

  g_string_append_c (self->trail, step);
  return TRUE;
}

static void
end_step (UmberTracer *self,
          const char  *text)
{
  g_string_append_len (self->trail, text, (gssize) strlen (text) + 1);
}

static GBytes *
read_file (UmberTracer       *self,
           const UmberPlace  *place,
           const char        *path,
           gboolean           is_shared,
           GError           **error)
{
  Reading reading = { place->file, umber_place_read (place, path, error), is_shared };

  if (reading.bytes == NULL)
    return NULL;

  g_array_append_val (self->readings, reading);
  return g_bytes_ref (reading.bytes);
}

static GBytes *
read_source (UmberRequest  *request,
             char         **identity,
             GError       **error)
{
  UmberTracer *self = get_tracer (request);
  const char *path = umber_request_get_name (request);
  const UmberPlace *place = umber_snapshot_look (self->snapshot, path);
  GBytes *bytes = read_file (self, place, path, self->shares_source, error);

  if (begin_step (self, STEP_SOURCE, place))
    end_step (self, path);
  if (bytes != NULL)
    *identity = g_strdup (umber_snapshot_file_get_identity (place->file));
  return bytes;
}

static char *
identify (UmberRequest  *request,
          const char    *path,
          GError       **error)
{
  UmberTracer *self = get_tracer (request);
  const UmberPlace *place = umber_snapshot_look (self->snapshot, path);

  if (begin_step (self, STEP_INCLUDE, place))
    end_step (self, path);
  return place->is_regular ? g_strdup (umber_snapshot_file_get_identity (place->file)) : NULL;
}

static GBytes *
read_include (UmberRequest  *request,
              const char    *path,
              GError       **error)
{
  UmberTracer *self = get_tracer (request);

  return read_file (self, umber_snapshot_look (self->snapshot, path), path, self->shares_includes,
                    error);
}

static char *
find_in_any_case (UmberRequest  *request,
                  const char    *path,
                  gsize          n_exact,
                  GError       **error)
{
  UmberTracer *self = get_tracer (request);
  const UmberCaseMatch *match = umber_snapshot_match_case (self->snapshot, path, n_exact);

  if (begin_step (self, STEP_ANY_CASE, match))
    {
      g_string_append_printf (self->trail, "%zu:", n_exact);
      end_step (self, path);
    }
  if (match->error != NULL)
    g_propagate_error (error, g_error_copy (match->error));
  return g_strdup (match->path);
}

static gconstpointer
share (UmberRequest     *request,
       GBytes           *bytes,
       UmberPrepareFunc  prepare,
       GDestroyNotify    destroy)
{
  UmberTracer *self = get_tracer (request);

  /* A front end asks about the file that it has just read. */
  for (guint i = self->readings->len; i-- > 0;)
    {
      const Reading *reading = &g_array_index (self->readings, Reading, i);

      if (reading->bytes == bytes)
        return reading->is_shared ? umber_snapshot_file_share (reading->file, prepare, destroy)
                                  : NULL;
    }
  return NULL;
}

static void
note_feature (UmberRequest *request,
              UmberFeature *feature)
{
  UmberTracer *self = get_tracer (request);

  if (begin_step (self, STEP_FEATURE, feature))
    {
      g_string_append_c (self->trail, '0' + feature->kind);
      end_step (self, feature->name);
    }
}

UmberTracer *
umber_tracer_new (UmberSnapshot *snapshot,
                  UmberRegistry *registry,
                  gboolean       keeps_trails)
{
  UmberTracer *self = g_new0 (UmberTracer, 1);

  self->files.read_source = read_source;
  self->files.identify = identify;
  self->files.read = read_include;
  self->files.find_in_any_case = find_in_any_case;
  self->files.share = share;
  self->files.note_feature = keeps_trails ? note_feature : NULL;

  self->snapshot = snapshot;
  self->registry = registry;
  self->states = g_hash_table_new_full (g_bytes_hash, g_bytes_equal, (GDestroyNotify) g_bytes_unref,
                                        g_free);
  self->builds = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  self->readings = g_array_new (FALSE, FALSE, sizeof (Reading));
  self->trail = keeps_trails ? g_string_new (NULL) : NULL;
  self->visited = g_hash_table_new (NULL, NULL);
  return self;
}

void
umber_tracer_free (UmberTracer *self)
{
  g_hash_table_unref (self->states);
  g_hash_table_unref (self->builds);
  g_array_unref (self->readings);
  if (self->trail != NULL)
    g_string_free (self->trail, TRUE);
  g_hash_table_unref (self->visited);
  g_free (self);
}

void
umber_tracer_begin (UmberTracer  *self,
                    UmberRequest *request,
                    gboolean      shares_source,
                    gboolean      shares_includes)
{
  self->shares_source = shares_source;
  self->shares_includes = shares_includes;
  g_array_set_size (self->readings, 0);
  if (self->trail != NULL)
    {
      g_string_truncate (self->trail, 0);
      g_hash_table_remove_all (self->visited);
    }
  umber_request_set_files (request, &self->files);
}

GBytes *
umber_tracer_end (UmberTracer *self)
{
  g_autoptr (GBytes) trail = g_bytes_new_static (self->trail->str, self->trail->len);
  gpointer kept = NULL;

  umber_tracer_get_state (self, trail);
  g_hash_table_lookup_extended (self->states, trail, &kept, NULL);
  return kept;
}

typedef struct
{
  UmberTracer *tracer;
  GChecksum *checksum;
  GHashTable *numbers; /* a file → its number in the trail, from 1 */
} Answers;

/* "#pragma once" tells a copy from a link, so it also counts which paths lead to one file. */
static gboolean
answer_file (Answers           *answers,
             UmberSnapshotFile *file)
{
  const UmberDigest *digest = file != NULL ? umber_snapshot_file_get_digest (file) : NULL;
  guint number = GPOINTER_TO_UINT (g_hash_table_lookup (answers->numbers, file));

  if (digest != NULL && number == 0)
    {
      number = g_hash_table_size (answers->numbers) + 1;
      g_hash_table_insert (answers->numbers, file, GUINT_TO_POINTER (number));
    }

  umber_checksum_add_number (answers->checksum, number);
  if (digest != NULL)
    umber_checksum_add_digest (answers->checksum, digest);
  return file == NULL || digest != NULL;
}

/* A plugin that was installed since may claim the source. */
static gboolean
answer_source (Answers    *answers,
               const char *path)
{
  UmberTracer *self = answers->tracer;
  const UmberPlace *place = umber_snapshot_look (self->snapshot, path);
  GBytes *source = umber_place_read (place, path, NULL);
  UmberFeature *reader;

  if (source == NULL)
    return FALSE;

  reader = umber_registry_find_input (self->registry, path, source, NULL);
  umber_checksum_add_text (answers->checksum, reader != NULL ? reader->name : NULL);
  return answer_file (answers, place->file);
}

static gboolean
answer_include (Answers    *answers,
                const char *path)
{
  const UmberPlace *place = umber_snapshot_look (answers->tracer->snapshot, path);

  return answer_file (answers, place->is_regular ? place->file : NULL);
}

static gboolean
answer_any_case (Answers    *answers,
                 const char *text)
{
  char *colon;
  gsize n_exact = g_ascii_strtoull (text, &colon, 10);
  const UmberCaseMatch *match;

  if (*colon != ':' || n_exact > strlen (colon + 1))
    return FALSE;

  match = umber_snapshot_match_case (answers->tracer->snapshot, colon + 1, n_exact);
  umber_checksum_add_text (answers->checksum, match->path);
  umber_checksum_add_number (answers->checksum, match->error != NULL);
  return TRUE;
}

static const UmberDigest *
get_build (UmberTracer  *self,
           UmberFeature *feature)
{
  g_autoptr (GChecksum) checksum = NULL;
  UmberDigest *build = NULL;

  if (g_hash_table_lookup_extended (self->builds, feature->plugin, NULL, (gpointer *) &build))
    return build;

  checksum = g_checksum_new (G_CHECKSUM_SHA256);
  if (umber_feature_load (feature, NULL) != NULL &&
      umber_checksum_add_build (checksum, umber_plugin_get_address (feature->plugin)))
    {
      build = g_new (UmberDigest, 1);
      *build = umber_checksum_finish (checksum);
    }

  g_hash_table_insert (self->builds, feature->plugin, build);
  return build;
}

static gboolean
answer_feature (Answers    *answers,
                const char *text)
{
  guint kind = text[0] - '0';
  UmberFeature *feature = NULL;
  const UmberDigest *build = NULL;

  if (kind < UMBER_N_FEATURE_KINDS)
    feature = umber_registry_lookup (answers->tracer->registry, kind, text + 1);
  if (feature != NULL && feature->plugin != NULL)
    build = get_build (answers->tracer, feature);
  if (build != NULL)
    umber_checksum_add_digest (answers->checksum, build);
  return build != NULL;
}

static gboolean
answer (Answers    *answers,
        const char *step)
{
  umber_checksum_add_text (answers->checksum, step);
  switch (step[0])
    {
    case STEP_SOURCE:
      return answer_source (answers, step + 1);
    case STEP_INCLUDE:
      return answer_include (answers, step + 1);
    case STEP_ANY_CASE:
      return answer_any_case (answers, step + 1);
    case STEP_FEATURE:
      return answer_feature (answers, step + 1);
    default:
      return FALSE;
    }
}

static UmberDigest *
find_state (UmberTracer *self,
            const char  *steps,
            gsize        size)
{
  g_autoptr (GChecksum) checksum = g_checksum_new (G_CHECKSUM_SHA256);
  g_autoptr (GHashTable) numbers = g_hash_table_new (NULL, NULL);
  UmberDigest state;

  if (size == 0 || steps[size - 1] != '\0')
    return NULL;

  for (const char *step = steps; step < steps + size; step += strlen (step) + 1)
    if (!answer (&(Answers) { self, checksum, numbers }, step))
      return NULL;

  state = umber_checksum_finish (checksum);
  return g_memdup2 (&state, sizeof state);
}

const UmberDigest *
umber_tracer_get_state (UmberTracer *self,
                        GBytes      *trail)
{
  gsize size;
  const char *steps = g_bytes_get_data (trail, &size);
  gpointer state;

  /* The key is a copy, since @trail may be a part of something large. */
  if (!g_hash_table_lookup_extended (self->states, trail, NULL, &state))
    g_hash_table_insert (self->states, g_bytes_new (steps, size),
                         state = find_state (self, steps, size));
  return state;
}

/* The ways to run an executable. Each makes a job on the caller's thread, and runs it there or on
 * another. */

#include "umber-executable-private.h"

#include <gio/gio.h>

#include "umber-enum-types.h"

#define MAX_PICTURE_SIZE 65536

static void
job_free (gpointer data)
{
  UmberJob *job = data;

  umber_arena_free (job->arena);
  g_ptr_array_unref (job->objects);
  g_clear_object (&job->canvas);
  g_free (job);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (UmberJob, job_free)

/* The bytes of each block that has had a member set, under the block's name. */
static GHashTable *
pack_uniforms (UmberExecutablePrivate *priv)
{
  GHashTable *packed =
    g_hash_table_new_full (g_str_hash, g_str_equal, NULL, (GDestroyNotify) g_bytes_unref);
  GPtrArray *blocks;

  if (priv->uniforms == NULL)
    return packed;

  blocks = umber_reflection_get_resources (priv->reflection);
  for (guint i = 0; i < blocks->len; i++)
    {
      const char *name = umber_reflected_get_name (blocks->pdata[i]);

      if (name != NULL && umber_packer_has_written (priv->uniforms, blocks->pdata[i]))
        g_hash_table_insert (packed, (char *) name,
                             umber_packer_dup_bytes (priv->uniforms, blocks->pdata[i]));
    }
  return packed;
}

static gboolean
check_stage (UmberStage has,
             UmberStage wanted,
             GError   **error)
{
  g_autoptr (GEnumClass) stages = g_type_class_ref (UMBER_TYPE_STAGE);

  return has == wanted ||
         umber_executable_refuse (error, "only a %s shader is run so, and the stage of this one is %s",
                                  g_enum_get_value (stages, wanted)->value_nick,
                                  g_enum_get_value (stages, has)->value_nick);
}

/* @wish says what is to be run. The job takes its canvas. */
static UmberJob *
make_job (UmberExecutable *self,
          const UmberJob  *wish,
          GError         **error)
{
  UmberExecutablePrivate *priv = umber_executable_get_private (self);
  g_autoptr (UmberJob) job = g_memdup2 (wish, sizeof *wish);
  g_autoptr (GHashTable) packed = NULL;

  job->arena = umber_arena_new ();
  job->objects = g_ptr_array_new_with_free_func (g_object_unref);
  job->module = priv->module;
  job->printout = &priv->printout;
  if (!check_stage (priv->stage, job->stage, error))
    return NULL;

  packed = pack_uniforms (priv);
  if (!umber_resource_table_fill (priv->resources, packed, job, error) ||
      !umber_port_table_fill (priv->ports, job, error))
    return NULL;
  return g_steal_pointer (&job);
}

static UmberJob *
plan_dispatch (UmberExecutable *self,
               guint            x,
               guint            y,
               guint            z,
               GError         **error)
{
  UmberJob wish = { .launch.n_workgroups = { x, y, z }, .stage = UMBER_STAGE_COMPUTE };

  return make_job (self, &wish, error);
}

static UmberJob *
plan_pixels (UmberExecutable *self,
             UmberJob        *wish,
             guint            width,
             guint            height,
             GError         **error)
{
  wish->stage = UMBER_STAGE_FRAGMENT;
  wish->end[0] = wish->start[0] + width;
  wish->end[1] = wish->start[1] + height;
  if (width > 0 && height > 0)
    wish->launch.n_bundles = umber_job_count_tiles (wish, 0) * umber_job_count_tiles (wish, 1);
  return make_job (self, wish, error);
}

static gboolean
check_picture (guint64  width,
               guint64  height,
               GError **error)
{
  return MAX (width, height) <= MAX_PICTURE_SIZE ||
         umber_executable_refuse (error, "a picture has at most %d pixels each way", MAX_PICTURE_SIZE);
}

static UmberJob *
plan_render (UmberExecutable *self,
             guint            width,
             guint            height,
             GError         **error)
{
  UmberJob wish = { 0 };

  if (check_picture (width, height, error))
    wish.canvas = umber_image_new (UMBER_TEXEL_FORMAT_RGBA8, width, height, NULL, error);
  return wish.canvas != NULL ? plan_pixels (self, &wish, width, height, error) : NULL;
}

static UmberJob *
plan_shade_pixels (UmberExecutable *self,
                   guint            x,
                   guint            y,
                   guint            width,
                   guint            height,
                   GError         **error)
{
  if (!check_picture ((guint64) x + width, (guint64) y + height, error))
    return NULL;
  return plan_pixels (self, &(UmberJob) { .start = { x, y } }, width, height, error);
}

static UmberJob *
plan_shade_vertices (UmberExecutable *self,
                     guint            n_vertices,
                     guint            instance,
                     GError         **error)
{
  UmberJob wish = {
    .launch.n_bundles = ((guint64) n_vertices + UMBER_BUNDLE_SIZE - 1) / UMBER_BUNDLE_SIZE,
    .stage = UMBER_STAGE_VERTEX, .end = { n_vertices }, .instance = instance,
  };

  return make_job (self, &wish, error);
}

/* Running */

static void
stop (GCancellable *cancellable,
      UmberLaunch  *launch)
{
  g_atomic_int_set (&launch->stop, TRUE);
}

static gboolean
is_empty (const UmberLaunch *launch)
{
  const guint32 *counts = launch->n_workgroups;

  return launch->n_bundles == 0 && (counts[0] == 0 || counts[1] == 0 || counts[2] == 0);
}

/* Without a job, @error says why there is none. */
static gboolean
run_job (UmberExecutable *self,
         UmberJob        *job,
         GCancellable    *cancellable,
         GError         **error)
{
  UmberExecutablePrivate *priv = umber_executable_get_private (self);
  gboolean succeeded = TRUE;
  gulong handler = 0;

  if (job == NULL)
    return FALSE;
  g_return_val_if_fail (UMBER_EXECUTABLE_GET_CLASS (self)->run != NULL, FALSE);

  if (cancellable != NULL)
    handler = g_cancellable_connect (cancellable, G_CALLBACK (stop), &job->launch, NULL);

  g_mutex_lock (&priv->run_mutex);
  if (!is_empty (&job->launch) && !g_atomic_int_get (&job->launch.stop))
    succeeded = UMBER_EXECUTABLE_GET_CLASS (self)->run (self, &job->launch, error);
  g_mutex_unlock (&priv->run_mutex);

  g_cancellable_disconnect (cancellable, handler);
  if (!succeeded || !job->launch.stop)
    return succeeded;

  g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_CANCELLED, "the run was cancelled");
  return FALSE;
}

static GBytes *
get_picture (const UmberJob *job)
{
  const UmberDescriptor *canvas = umber_image_describe (job->canvas);

  return g_bytes_new_with_free_func (canvas->data, canvas->size, g_object_unref,
                                     g_object_ref (job->canvas));
}

static void
run_in_thread (GTask        *task,
               gpointer      self,
               gpointer      job,
               GCancellable *cancellable)
{
  GError *error = NULL;

  if (run_job (self, job, cancellable, &error))
    g_task_return_boolean (task, TRUE);
  else
    g_task_return_error (task, error);
}

/* It takes the task, and the job or else the error. */
static void
start_task (GTask    *task,
            gpointer  source_tag,
            UmberJob *job,
            GError   *error)
{
  g_task_set_source_tag (task, source_tag);
  if (job != NULL)
    {
      g_task_set_task_data (task, job, job_free);
      g_task_run_in_thread (task, run_in_thread);
    }
  else
    g_task_return_error (task, error);
  g_object_unref (task);
}

/**
 * umber_executable_dispatch:
 * @self: an executable of a compute shader
 * @x: the number of workgroups along x
 * @y: along y
 * @z: along z
 * @cancellable: (nullable): ends the run
 * @error: return location for an error
 *
 * Runs each workgroup to its end.
 *
 * Returns: whether the shader ran to its end
 * Since: 1.0
 */
gboolean
umber_executable_dispatch (UmberExecutable *self,
                           guint            x,
                           guint            y,
                           guint            z,
                           GCancellable    *cancellable,
                           GError         **error)
{
  g_autoptr (UmberJob) job = NULL;

  g_return_val_if_fail (UMBER_IS_EXECUTABLE (self), FALSE);
  g_return_val_if_fail (error == NULL || *error == NULL, FALSE);

  job = plan_dispatch (self, x, y, z, error);
  return run_job (self, job, cancellable, error);
}

/**
 * umber_executable_dispatch_async:
 * @self: an executable of a compute shader
 * @x: the number of workgroups along x
 * @y: along y
 * @z: along z
 * @cancellable: (nullable): ends the run
 * @callback: (scope async): called on this thread's default main context
 * @user_data: passed to @callback
 *
 * Runs [method@Umber.Executable.dispatch] on another thread.
 *
 * Since: 1.0
 */
void
umber_executable_dispatch_async (UmberExecutable    *self,
                                 guint               x,
                                 guint               y,
                                 guint               z,
                                 GCancellable       *cancellable,
                                 GAsyncReadyCallback callback,
                                 gpointer            user_data)
{
  GError *error = NULL;
  UmberJob *job;

  g_return_if_fail (UMBER_IS_EXECUTABLE (self));

  job = plan_dispatch (self, x, y, z, &error);
  start_task (g_task_new (self, cancellable, callback, user_data),
              umber_executable_dispatch_async, job, error);
}

/**
 * umber_executable_dispatch_finish:
 * @self: an executable
 * @result: what the callback was given
 * @error: return location for an error
 *
 * Returns: whether the shader ran to its end
 * Since: 1.0
 */
gboolean
umber_executable_dispatch_finish (UmberExecutable *self,
                                  GAsyncResult    *result,
                                  GError         **error)
{
  g_return_val_if_fail (g_task_is_valid (result, self), FALSE);
  g_return_val_if_fail (g_async_result_is_tagged (result, umber_executable_dispatch_async),
                        FALSE);

  return g_task_propagate_boolean (G_TASK (result), error);
}

/**
 * umber_executable_render:
 * @self: an executable of a pixel shader
 * @width: in pixels
 * @height: likewise
 * @cancellable: (nullable): ends the run
 * @error: return location for an error
 *
 * Runs the shader for each pixel of a new picture, which takes the output at location 0. Its rows go
 * from the top without gaps, and a pixel is four bytes: red, green, blue and alpha. One that is
 * discarded is zero.
 *
 * ```c
 * texture = gdk_memory_texture_new (width, height, GDK_MEMORY_R8G8B8A8, pixels, 4 * width);
 * ```
 *
 * Returns: (transfer full): the pixels, or `NULL` with @error set
 * Since: 1.0
 */
GBytes *
umber_executable_render (UmberExecutable *self,
                         guint            width,
                         guint            height,
                         GCancellable    *cancellable,
                         GError         **error)
{
  g_autoptr (UmberJob) job = NULL;

  g_return_val_if_fail (UMBER_IS_EXECUTABLE (self), NULL);
  g_return_val_if_fail (error == NULL || *error == NULL, NULL);

  job = plan_render (self, width, height, error);
  return run_job (self, job, cancellable, error) ? get_picture (job) : NULL;
}

/**
 * umber_executable_render_async:
 * @self: an executable of a pixel shader
 * @width: in pixels
 * @height: likewise
 * @cancellable: (nullable): ends the run
 * @callback: (scope async): called on this thread's default main context
 * @user_data: passed to @callback
 *
 * Runs [method@Umber.Executable.render] on another thread.
 *
 * Since: 1.0
 */
void
umber_executable_render_async (UmberExecutable    *self,
                               guint               width,
                               guint               height,
                               GCancellable       *cancellable,
                               GAsyncReadyCallback callback,
                               gpointer            user_data)
{
  GError *error = NULL;
  UmberJob *job;

  g_return_if_fail (UMBER_IS_EXECUTABLE (self));

  job = plan_render (self, width, height, &error);
  start_task (g_task_new (self, cancellable, callback, user_data),
              umber_executable_render_async, job, error);
}

/**
 * umber_executable_render_finish:
 * @self: an executable
 * @result: what the callback was given
 * @error: return location for an error
 *
 * Returns: (transfer full): the pixels, or `NULL` with @error set
 * Since: 1.0
 */
GBytes *
umber_executable_render_finish (UmberExecutable *self,
                                GAsyncResult    *result,
                                GError         **error)
{
  g_return_val_if_fail (g_task_is_valid (result, self), NULL);
  g_return_val_if_fail (g_async_result_is_tagged (result, umber_executable_render_async),
                        NULL);

  if (!g_task_propagate_boolean (G_TASK (result), error))
    return NULL;
  return get_picture (g_task_get_task_data (G_TASK (result)));
}

/**
 * umber_executable_shade_pixels:
 * @self: an executable of a pixel shader
 * @x: the left edge of the rectangle
 * @y: its top edge
 * @width: in pixels
 * @height: likewise
 * @cancellable: (nullable): ends the run
 * @error: return location for an error
 *
 * Runs the shader for each pixel of a rectangle in the images that are bound to its outputs, which
 * all have one size. Other pixels, and those that are discarded, keep what they have.
 *
 * Returns: whether the shader ran to its end
 * Since: 1.0
 */
gboolean
umber_executable_shade_pixels (UmberExecutable *self,
                               guint            x,
                               guint            y,
                               guint            width,
                               guint            height,
                               GCancellable    *cancellable,
                               GError         **error)
{
  g_autoptr (UmberJob) job = NULL;

  g_return_val_if_fail (UMBER_IS_EXECUTABLE (self), FALSE);
  g_return_val_if_fail (error == NULL || *error == NULL, FALSE);

  job = plan_shade_pixels (self, x, y, width, height, error);
  return run_job (self, job, cancellable, error);
}

/**
 * umber_executable_shade_pixels_async:
 * @self: an executable of a pixel shader
 * @x: the left edge of the rectangle
 * @y: its top edge
 * @width: in pixels
 * @height: likewise
 * @cancellable: (nullable): ends the run
 * @callback: (scope async): called on this thread's default main context
 * @user_data: passed to @callback
 *
 * Runs [method@Umber.Executable.shade_pixels] on another thread.
 *
 * Since: 1.0
 */
void
umber_executable_shade_pixels_async (UmberExecutable    *self,
                                     guint               x,
                                     guint               y,
                                     guint               width,
                                     guint               height,
                                     GCancellable       *cancellable,
                                     GAsyncReadyCallback callback,
                                     gpointer            user_data)
{
  GError *error = NULL;
  UmberJob *job;

  g_return_if_fail (UMBER_IS_EXECUTABLE (self));

  job = plan_shade_pixels (self, x, y, width, height, &error);
  start_task (g_task_new (self, cancellable, callback, user_data),
              umber_executable_shade_pixels_async, job, error);
}

/**
 * umber_executable_shade_pixels_finish:
 * @self: an executable
 * @result: what the callback was given
 * @error: return location for an error
 *
 * Returns: whether the shader ran to its end
 * Since: 1.0
 */
gboolean
umber_executable_shade_pixels_finish (UmberExecutable *self,
                                      GAsyncResult    *result,
                                      GError         **error)
{
  g_return_val_if_fail (g_task_is_valid (result, self), FALSE);
  g_return_val_if_fail (g_async_result_is_tagged (result, umber_executable_shade_pixels_async),
                        FALSE);

  return g_task_propagate_boolean (G_TASK (result), error);
}

/**
 * umber_executable_shade_vertices:
 * @self: an executable of a vertex shader
 * @n_vertices: how many there are
 * @instance: the index of the instance
 * @cancellable: (nullable): ends the run
 * @error: return location for an error
 *
 * Runs the shader for each vertex, from index 0.
 *
 * Returns: whether the shader ran to its end
 * Since: 1.0
 */
gboolean
umber_executable_shade_vertices (UmberExecutable *self,
                                 guint            n_vertices,
                                 guint            instance,
                                 GCancellable    *cancellable,
                                 GError         **error)
{
  g_autoptr (UmberJob) job = NULL;

  g_return_val_if_fail (UMBER_IS_EXECUTABLE (self), FALSE);
  g_return_val_if_fail (error == NULL || *error == NULL, FALSE);

  job = plan_shade_vertices (self, n_vertices, instance, error);
  return run_job (self, job, cancellable, error);
}

/**
 * umber_executable_shade_vertices_async:
 * @self: an executable of a vertex shader
 * @n_vertices: how many there are
 * @instance: the index of the instance
 * @cancellable: (nullable): ends the run
 * @callback: (scope async): called on this thread's default main context
 * @user_data: passed to @callback
 *
 * Runs [method@Umber.Executable.shade_vertices] on another thread.
 *
 * Since: 1.0
 */
void
umber_executable_shade_vertices_async (UmberExecutable    *self,
                                       guint               n_vertices,
                                       guint               instance,
                                       GCancellable       *cancellable,
                                       GAsyncReadyCallback callback,
                                       gpointer            user_data)
{
  GError *error = NULL;
  UmberJob *job;

  g_return_if_fail (UMBER_IS_EXECUTABLE (self));

  job = plan_shade_vertices (self, n_vertices, instance, &error);
  start_task (g_task_new (self, cancellable, callback, user_data),
              umber_executable_shade_vertices_async, job, error);
}

/**
 * umber_executable_shade_vertices_finish:
 * @self: an executable
 * @result: what the callback was given
 * @error: return location for an error
 *
 * Returns: whether the shader ran to its end
 * Since: 1.0
 */
gboolean
umber_executable_shade_vertices_finish (UmberExecutable *self,
                                        GAsyncResult    *result,
                                        GError         **error)
{
  g_return_val_if_fail (g_task_is_valid (result, self), FALSE);
  g_return_val_if_fail (g_async_result_is_tagged (result, umber_executable_shade_vertices_async),
                        FALSE);

  return g_task_propagate_boolean (G_TASK (result), error);
}

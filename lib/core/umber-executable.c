/* What all executables promise. Each back end that runs code has a subclass. */

#include "umber-executable.h"

/**
 * UmberExecutable:
 *
 * One entry point of a compiled shader, with the resources that are bound to it.
 * [method@Umber.Result.create_executable] makes one, and one thread uses it at a time.
 *
 * Since: 1.0
 */
G_DEFINE_ABSTRACT_TYPE (UmberExecutable, umber_executable, G_TYPE_OBJECT)

static void
umber_executable_class_init (UmberExecutableClass *klass)
{
}

static void
umber_executable_init (UmberExecutable *self)
{
}

static gboolean
refuse (const char *action,
        GError    **error)
{
  g_set_error (error, G_IO_ERROR, G_IO_ERROR_NOT_SUPPORTED, "this executable cannot %s", action);
  return FALSE;
}

/**
 * umber_executable_bind_buffer:
 * @self: an executable
 * @name: (nullable): which of the shader's buffers it is
 * @buffer: the memory; the executable keeps a reference
 * @error: return location for an error
 *
 * Binds a uniform buffer, a storage buffer or the push constants, in place of what was bound there.
 *
 * @name is the one that reflection gives; or a set and a binding, as in `0:3`; or `push-constants`.
 * For an element of an array of buffers its index follows, as in `lights[2]`. A name that the
 * shader does not have fails with [error@Umber.Error.NOT_FOUND]. Without a name, the shader reaches
 * the buffer only by its address.
 *
 * Returns: whether the buffer was bound
 * Since: 1.0
 */
gboolean
umber_executable_bind_buffer (UmberExecutable  *self,
                              const char       *name,
                              UmberBuffer      *buffer,
                              GError          **error)
{
  g_return_val_if_fail (UMBER_IS_EXECUTABLE (self), FALSE);
  g_return_val_if_fail (UMBER_IS_BUFFER (buffer), FALSE);
  g_return_val_if_fail (error == NULL || *error == NULL, FALSE);

  if (UMBER_EXECUTABLE_GET_CLASS (self)->bind_buffer == NULL)
    return refuse ("bind buffers", error);
  return UMBER_EXECUTABLE_GET_CLASS (self)->bind_buffer (self, name, buffer, error);
}

/**
 * umber_executable_dispatch:
 * @self: an executable
 * @x: the number of workgroups along x
 * @y: along y
 * @z: along z
 * @cancellable: (nullable): ends the shader, even in an endless loop
 * @error: return location for an error
 *
 * Runs a compute shader to its end. It cannot touch memory outside its buffers and variables: such
 * a read gives zero, and such a write is dropped.
 *
 * If a buffer that the shader uses is not bound, or is shorter than its type, nothing runs, and
 * [error@Umber.Error.INVALID_REQUEST] names it.
 *
 * Returns: whether the shader ran to its end
 * Since: 1.0
 */
gboolean
umber_executable_dispatch (UmberExecutable  *self,
                           guint             x,
                           guint             y,
                           guint             z,
                           GCancellable     *cancellable,
                           GError          **error)
{
  g_return_val_if_fail (UMBER_IS_EXECUTABLE (self), FALSE);
  g_return_val_if_fail (cancellable == NULL || G_IS_CANCELLABLE (cancellable), FALSE);
  g_return_val_if_fail (error == NULL || *error == NULL, FALSE);

  if (UMBER_EXECUTABLE_GET_CLASS (self)->dispatch == NULL)
    return refuse ("dispatch", error);
  return UMBER_EXECUTABLE_GET_CLASS (self)->dispatch (self, x, y, z, cancellable, error);
}

/* A buffer's bytes never move, so executables may keep pointers to them. */

#include "umber-buffer.h"

#include <string.h>

/* The most that Vulkan lets a device ask of a buffer's offset. */
#define ALIGNMENT 256

/**
 * UmberBuffer:
 *
 * Bytes for an [class@Umber.Executable] to work on, in place. One buffer may be bound under several
 * names, and to several executables.
 *
 * Since: 1.0
 */
struct _UmberBuffer
{
  GObject parent_instance;

  guint8 *data;
  gsize size;
};

G_DEFINE_FINAL_TYPE (UmberBuffer, umber_buffer, G_TYPE_OBJECT)

static void
umber_buffer_finalize (GObject *object)
{
  g_aligned_free (UMBER_BUFFER (object)->data);

  G_OBJECT_CLASS (umber_buffer_parent_class)->finalize (object);
}

static void
umber_buffer_class_init (UmberBufferClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = umber_buffer_finalize;
}

static void
umber_buffer_init (UmberBuffer *self)
{
}

/**
 * umber_buffer_new:
 * @data: (array length=size) (nullable): what it starts with, or `NULL` for zeros
 * @size: in bytes
 *
 * Returns: (transfer full): a buffer with a copy of @data
 * Since: 1.0
 */
UmberBuffer *
umber_buffer_new (const guint8 *data,
                  gsize         size)
{
  UmberBuffer *self = g_object_new (UMBER_TYPE_BUFFER, NULL);

  self->data = g_aligned_alloc0 (size / ALIGNMENT + 1, ALIGNMENT, ALIGNMENT);
  self->size = size;
  if (data != NULL)
    memcpy (self->data, data, size);
  return self;
}

/**
 * umber_buffer_get_data:
 * @self: a buffer
 * @size: (out) (optional): the number of bytes
 *
 * Gives the bytes themselves, which C may read and write while no shader runs on them.
 *
 * Returns: (transfer none) (array length=size): the bytes
 * Since: 1.0
 */
guint8 *
umber_buffer_get_data (UmberBuffer *self,
                       gsize       *size)
{
  g_return_val_if_fail (UMBER_IS_BUFFER (self), NULL);

  if (size != NULL)
    *size = self->size;
  return self->data;
}

/**
 * umber_buffer_get_address:
 * @self: a buffer
 *
 * Gives the device address at which a shader finds the first byte, if the buffer is bound to its
 * executable. It is a multiple of 256.
 *
 * Returns: the address
 * Since: 1.0
 */
guint64
umber_buffer_get_address (UmberBuffer *self)
{
  g_return_val_if_fail (UMBER_IS_BUFFER (self), 0);

  return (guintptr) self->data;
}

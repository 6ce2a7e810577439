/* A buffer's bytes never move, so executables may keep pointers to them. */

#include "umber-buffer.h"

#include <string.h>

#include "umber-error.h"

/* The most that Vulkan lets a device ask of a buffer's offset. */
#define ALIGNMENT 256
/* Generated code may load a whole vector at the last byte. */
#define SLACK 64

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

  gpointer block; /* from calloc, which leaves the pages of a large one untouched */
  guint8 *data;
  gsize size;
};

G_DEFINE_FINAL_TYPE (UmberBuffer, umber_buffer, G_TYPE_OBJECT)

static void
umber_buffer_finalize (GObject *object)
{
  g_free (UMBER_BUFFER (object)->block);

  G_OBJECT_CLASS (umber_buffer_parent_class)->finalize (object);
}

static void
umber_buffer_class_init (UmberBufferClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = umber_buffer_finalize;
}

static void
allocate (UmberBuffer *self,
          gsize        size)
{
  g_free (self->block);
  self->block = g_malloc0 (ALIGNMENT + size + SLACK);
  self->data = (guint8 *) self->block + -(guintptr) self->block % ALIGNMENT;
  self->size = size;
}

/* A binding can make a buffer without a constructor. */
static void
umber_buffer_init (UmberBuffer *self)
{
  allocate (self, 0);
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

  allocate (self, size);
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
 * umber_buffer_write:
 * @self: a buffer
 * @offset: where the first byte goes
 * @data: (array length=size): the bytes
 * @size: their number
 * @error: return location for an error
 *
 * Changes some of the bytes, for languages to which [method@Umber.Buffer.get_data] gives a copy.
 *
 * Returns: whether they fit
 * Since: 1.0
 */
gboolean
umber_buffer_write (UmberBuffer  *self,
                    gsize         offset,
                    const guint8 *data,
                    gsize         size,
                    GError      **error)
{
  g_return_val_if_fail (UMBER_IS_BUFFER (self), FALSE);
  g_return_val_if_fail (data != NULL || size == 0, FALSE);
  g_return_val_if_fail (error == NULL || *error == NULL, FALSE);

  if (offset > self->size || size > self->size - offset)
    {
      g_set_error (error, UMBER_ERROR, UMBER_ERROR_INVALID_REQUEST,
                   "the buffer has only %" G_GSIZE_FORMAT " bytes", self->size);
      return FALSE;
    }

  if (size > 0)
    memmove (self->data + offset, data, size);
  return TRUE;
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

/* A shader that is ready to run, and what is bound to it. */

#pragma once

#include <gio/gio.h>

#include "umber-buffer.h"

G_BEGIN_DECLS

#define UMBER_TYPE_EXECUTABLE (umber_executable_get_type ())

UMBER_AVAILABLE_IN_1_0
G_DECLARE_DERIVABLE_TYPE (UmberExecutable, umber_executable, UMBER, EXECUTABLE, GObject)

/**
 * UmberExecutableClass:
 * @parent_class: the parent class
 * @bind_buffer: does [method@Umber.Executable.bind_buffer]
 * @dispatch: does [method@Umber.Executable.dispatch]
 *
 * A function that is left out fails with `G_IO_ERROR_NOT_SUPPORTED`.
 *
 * Since: 1.0
 */
struct _UmberExecutableClass
{
  GObjectClass parent_class;

  gboolean (*bind_buffer) (UmberExecutable *self, const char *name, UmberBuffer *buffer,
                           GError **error);
  gboolean (*dispatch) (UmberExecutable *self, guint x, guint y, guint z,
                        GCancellable *cancellable, GError **error);

  /*< private >*/
  gpointer padding[16];
};

UMBER_AVAILABLE_IN_1_0
gboolean umber_executable_bind_buffer (UmberExecutable *self, const char *name, UmberBuffer *buffer,
                                       GError **error);
UMBER_AVAILABLE_IN_1_0
gboolean umber_executable_dispatch (UmberExecutable *self, guint x, guint y, guint z,
                                    GCancellable *cancellable, GError **error);

G_END_DECLS

/* A shader that is ready to run, and what is bound to it. */

#pragma once

#include "umber-enums.h"
#include "umber-gio-types.h"
#include "umber-image.h"
#include "umber-packer.h"
#include "umber-sampler.h"

G_BEGIN_DECLS

typedef struct _UmberLaunch UmberLaunch;

#define UMBER_TYPE_EXECUTABLE (umber_executable_get_type ())

UMBER_AVAILABLE_IN_1_0
G_DECLARE_DERIVABLE_TYPE (UmberExecutable, umber_executable, UMBER, EXECUTABLE, GObject)

/**
 * UmberExecutableClass:
 * @parent_class: the parent class
 * @run: runs the shader to its end, on any thread; `umber-launch.h` says how
 *
 * Since: 1.0
 */
struct _UmberExecutableClass
{
  GObjectClass parent_class;

  gboolean (*run) (UmberExecutable *self, const UmberLaunch *launch, GError **error);

  /*< private >*/
  gpointer padding[16];
};

UMBER_AVAILABLE_IN_1_0
UmberStage umber_executable_get_stage (UmberExecutable *self);

UMBER_AVAILABLE_IN_1_0
gboolean umber_executable_bind_buffer (UmberExecutable *self, const char *name, UmberBuffer *buffer,
                                       GError **error);
UMBER_AVAILABLE_IN_1_0
gboolean umber_executable_bind_image (UmberExecutable *self, const char *name, UmberImage *image,
                                      GError **error);
UMBER_AVAILABLE_IN_1_0
gboolean umber_executable_bind_sampler (UmberExecutable *self, const char *name,
                                        UmberSampler *sampler, GError **error);
UMBER_AVAILABLE_IN_1_0
UmberPacker *umber_executable_get_uniforms (UmberExecutable *self);
UMBER_AVAILABLE_IN_1_0
gboolean umber_executable_set_uniform (UmberExecutable *self, const char *name,
                                       const double *numbers, gsize n_numbers, GError **error);

UMBER_AVAILABLE_IN_1_0
gboolean umber_executable_set_input (UmberExecutable *self, const char *name, const double *numbers,
                                     gsize n_numbers, GError **error);
UMBER_AVAILABLE_IN_1_0
gboolean umber_executable_bind_input (UmberExecutable *self, const char *name, UmberImage *vertices,
                                      GError **error);
UMBER_AVAILABLE_IN_1_0
gboolean umber_executable_bind_output (UmberExecutable *self, const char *name, UmberImage *image,
                                       GError **error);

UMBER_AVAILABLE_IN_1_0
gboolean umber_executable_dispatch (UmberExecutable *self, guint x, guint y, guint z,
                                    GCancellable *cancellable, GError **error);
UMBER_AVAILABLE_IN_1_0
void umber_executable_dispatch_async (UmberExecutable *self, guint x, guint y, guint z,
                                      GCancellable *cancellable, GAsyncReadyCallback callback,
                                      gpointer user_data);
UMBER_AVAILABLE_IN_1_0
gboolean umber_executable_dispatch_finish (UmberExecutable *self, GAsyncResult *result,
                                           GError **error);

UMBER_AVAILABLE_IN_1_0
GBytes *umber_executable_render (UmberExecutable *self, guint width, guint height,
                                 GCancellable *cancellable, GError **error);
UMBER_AVAILABLE_IN_1_0
void umber_executable_render_async (UmberExecutable *self, guint width, guint height,
                                    GCancellable *cancellable, GAsyncReadyCallback callback,
                                    gpointer user_data);
UMBER_AVAILABLE_IN_1_0
GBytes *umber_executable_render_finish (UmberExecutable *self, GAsyncResult *result,
                                        GError **error);

UMBER_AVAILABLE_IN_1_0
gboolean umber_executable_shade_pixels (UmberExecutable *self, guint x, guint y, guint width,
                                        guint height, GCancellable *cancellable, GError **error);
UMBER_AVAILABLE_IN_1_0
void umber_executable_shade_pixels_async (UmberExecutable *self, guint x, guint y, guint width,
                                          guint height, GCancellable *cancellable,
                                          GAsyncReadyCallback callback, gpointer user_data);
UMBER_AVAILABLE_IN_1_0
gboolean umber_executable_shade_pixels_finish (UmberExecutable *self, GAsyncResult *result,
                                               GError **error);

UMBER_AVAILABLE_IN_1_0
gboolean umber_executable_shade_vertices (UmberExecutable *self, guint n_vertices, guint instance,
                                          GCancellable *cancellable, GError **error);
UMBER_AVAILABLE_IN_1_0
void umber_executable_shade_vertices_async (UmberExecutable *self, guint n_vertices, guint instance,
                                            GCancellable *cancellable, GAsyncReadyCallback callback,
                                            gpointer user_data);
UMBER_AVAILABLE_IN_1_0
gboolean umber_executable_shade_vertices_finish (UmberExecutable *self, GAsyncResult *result,
                                                 GError **error);

UMBER_AVAILABLE_IN_1_0
char *umber_executable_take_printed (UmberExecutable *self);

G_END_DECLS

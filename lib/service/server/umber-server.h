/* Compiles for other processes, over D-Bus. */

#pragma once

#include <gio/gio.h>

#include "umber-version.h"

G_BEGIN_DECLS

#define UMBER_SERVER_ERROR (umber_server_error_quark ())

/**
 * UmberServerError:
 * @UMBER_SERVER_ERROR_UNAVAILABLE: there is no server, it went away, or it cannot start
 * @UMBER_SERVER_ERROR_DENIED: client and server belong to different users
 * @UMBER_SERVER_ERROR_BUSY: the queue is full; the request may be made again later
 * @UMBER_SERVER_ERROR_CANCELLED: `Cancel` was called; a client's own cancellable gives
 *   `G_IO_ERROR_CANCELLED` instead
 * @UMBER_SERVER_ERROR_CRASHED: the worker died during the compile
 * @UMBER_SERVER_ERROR_TIME_LIMIT: the compile took too long
 * @UMBER_SERVER_ERROR_MEMORY_LIMIT: the compile needed too much memory
 *
 * What can go wrong with a server, beyond what can in one process.
 *
 * Since: 1.0
 */
typedef enum
{
  UMBER_SERVER_ERROR_UNAVAILABLE,
  UMBER_SERVER_ERROR_DENIED,
  UMBER_SERVER_ERROR_BUSY,
  UMBER_SERVER_ERROR_CANCELLED,
  UMBER_SERVER_ERROR_CRASHED,
  UMBER_SERVER_ERROR_TIME_LIMIT,
  UMBER_SERVER_ERROR_MEMORY_LIMIT,
} UmberServerError;

UMBER_AVAILABLE_IN_1_0
GQuark umber_server_error_quark (void);

#define UMBER_TYPE_SERVER (umber_server_get_type ())

UMBER_AVAILABLE_IN_1_0
G_DECLARE_FINAL_TYPE (UmberServer, umber_server, UMBER, SERVER, GObject)

UMBER_AVAILABLE_IN_1_0
UmberServer *umber_server_new (void);

UMBER_AVAILABLE_IN_1_0
gboolean umber_server_add_include_dir (UmberServer *self, const char *path, GError **error);

UMBER_AVAILABLE_IN_1_0
gboolean umber_server_start (UmberServer *self, const char *socket_path, GError **error);
UMBER_AVAILABLE_IN_1_0
void umber_server_stop (UmberServer *self);

G_END_DECLS

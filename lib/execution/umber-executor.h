/* A back end that can also run its code. */

#pragma once

#include "umber-backend.h"
#include "umber-executable.h"

G_BEGIN_DECLS

#define UMBER_TYPE_EXECUTOR (umber_executor_get_type ())

UMBER_AVAILABLE_IN_1_0
G_DECLARE_INTERFACE (UmberExecutor, umber_executor, UMBER, EXECUTOR, UmberBackend)

/**
 * UmberExecutorInterface:
 * @parent: the parent interface
 * @create_executable: does [method@Umber.Executor.create_executable]
 *
 * Since: 1.0
 */
struct _UmberExecutorInterface
{
  GTypeInterface parent;

  UmberExecutable *(*create_executable) (UmberExecutor *self, UmberModule *module, GBytes *code,
                                         const char *entry, GError **error);

  /*< private >*/
  gpointer padding[8];
};

UMBER_AVAILABLE_IN_1_0
UmberExecutable *umber_executor_create_executable (UmberExecutor *self, UmberModule *module,
                                                   GBytes *code, const char *entry, GError **error);

G_END_DECLS

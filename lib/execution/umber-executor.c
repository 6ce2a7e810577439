/* The interface by which a result reaches the back end that can run it. */

#include "umber-executor.h"

/**
 * UmberExecutor:
 *
 * A back end that can run the code that it emits. Applications reach it through
 * [method@Umber.Result.create_executable].
 *
 * Since: 1.0
 */
G_DEFINE_INTERFACE (UmberExecutor, umber_executor, UMBER_TYPE_BACKEND)

static void
umber_executor_default_init (UmberExecutorInterface *iface)
{
}

/**
 * umber_executor_create_executable: (skip)
 * @self: an executor
 * @module: the module that it emitted code for
 * @code: that code
 * @entry: (nullable): the name of an entry point, or `NULL` for the only one
 * @error: return location for an error
 *
 * Makes an entry point ready to run. Other threads may use @module once this has returned, so the
 * executable reads nothing of it later but its types and names.
 *
 * Returns: (transfer full): the executable, or `NULL` with @error set
 * Since: 1.0
 */
UmberExecutable *
umber_executor_create_executable (UmberExecutor  *self,
                                  UmberModule    *module,
                                  GBytes         *code,
                                  const char     *entry,
                                  GError        **error)
{
  g_return_val_if_fail (UMBER_IS_EXECUTOR (self), NULL);
  g_return_val_if_fail (UMBER_EXECUTOR_GET_IFACE (self)->create_executable != NULL, NULL);
  g_return_val_if_fail (UMBER_IS_MODULE (module), NULL);
  g_return_val_if_fail (code != NULL, NULL);
  g_return_val_if_fail (error == NULL || *error == NULL, NULL);

  return UMBER_EXECUTOR_GET_IFACE (self)->create_executable (self, module, code, entry, error);
}

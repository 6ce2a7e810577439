/* The checked API's ways into a module. A serializer is called as a compile would call it, by a
 * pipeline that has nothing else. */

#include "umber-ir-private.h"

#include "umber-context-private.h"
#include "umber-run-private.h"

static gboolean
open_module (UmberModule  *self,
             GError      **error)
{
  g_return_val_if_fail (UMBER_IS_MODULE (self), FALSE);

  return umber_access_check (self->types, UMBER_RIGHTS_READ, error);
}

/**
 * umber_module_get_root_region:
 * @self: a module
 * @error: return location for an error
 *
 * Returns: (transfer full): the region of its variables, specialization constants, functions and
 *   entry points; or `NULL` with @error set
 * Since: 1.0
 */
UmberIrRegion *
umber_module_get_root_region (UmberModule  *self,
                              GError      **error)
{
  if (!open_module (self, error))
    return NULL;
  return umber_ir_wrap (UMBER_TYPE_IR_REGION, self, UMBER_ROOT_REGION);
}

/**
 * umber_module_find:
 * @self: a module
 * @op: a name from the op table, such as `sample`
 * @length: (out): the length of the list
 * @error: return location for an error
 *
 * Constants, parameters and results are in no region's list, and so are not found.
 *
 * Returns: (transfer full) (array length=length): all instructions with that op, in the order of
 *   the text
 * Since: 1.0
 */
UmberIrValue **
umber_module_find (UmberModule  *self,
                   const char   *op,
                   guint        *length,
                   GError      **error)
{
  UmberOp number;

  *length = 0;
  if (!open_module (self, error) || (number = umber_ir_find_op (op, error)) == UMBER_OP_NONE)
    return NULL;
  return umber_ir_collect (self, UMBER_ROOT_REGION, number, length);
}

/**
 * umber_module_check: (rename-to umber_module_validate)
 * @self: a module
 * @error: return location for an error
 *
 * Checks every rule of the IR. The first fault gives [error@Umber.Error.INVALID_IR].
 *
 * Returns: whether the module is valid
 * Since: 1.0
 */
gboolean
umber_module_check (UmberModule  *self,
                    GError      **error)
{
  return open_module (self, error) && umber_module_validate (self, error);
}

static UmberPipeline *
new_pipeline (const char  *serializer,
              GError     **error)
{
  g_autoptr (UmberPipeline) pipeline = umber_pipeline_new_empty (umber_registry_get_default ());

  g_return_val_if_fail (serializer != NULL, NULL);

  pipeline->target.feature = umber_registry_find (pipeline->registry, UMBER_KINDS (SERIALIZER),
                                                  "serializer", serializer, error);
  if (pipeline->target.feature == NULL || !umber_pipeline_complete (pipeline, error))
    return NULL;
  return g_steal_pointer (&pipeline);
}

/* There is no result to hold diagnostics, so the first error becomes the GError. */
static void
explain_failure (UmberContext  *context,
                 GError        *cause,
                 GError       **error)
{
  for (guint i = 0; cause == NULL && i < umber_context_get_n_diagnostics (context); i++)
    {
      UmberDiagnostic *diagnostic = umber_context_get_diagnostic (context, i);
      g_autofree char *text = umber_diagnostic_format (diagnostic);

      if (umber_diagnostic_get_severity (diagnostic) == UMBER_SEVERITY_ERROR)
        cause = g_error_new_literal (UMBER_ERROR, UMBER_ERROR_INVALID_DATA, g_strchomp (text));
    }

  g_propagate_error (error, cause != NULL ? cause : g_error_new_literal (
                       UMBER_ERROR, UMBER_ERROR_PLUGIN, "the serializer gave no code"));
}

/**
 * umber_module_serialize:
 * @self: a valid module
 * @serializer: `text`, `binary`, or another serializer of the default registry
 * @error: return location for an error
 *
 * Stores the module. To compile it, give the bytes to a request whose name has the serializer's
 * extension, such as `a.uib`.
 *
 * Returns: (transfer full): the bytes, or `NULL` with @error set
 * Since: 1.0
 */
GBytes *
umber_module_serialize (UmberModule  *self,
                        const char   *serializer,
                        GError      **error)
{
  g_autoptr (UmberRequest) request = umber_request_new_for_text ("<module>", "");
  g_autoptr (UmberPipeline) pipeline = new_pipeline (serializer, error);
  g_autoptr (UmberContext) context = NULL;
  GError *cause = NULL;
  GBytes *bytes = NULL;
  UmberAccess before;

  if (pipeline == NULL || !umber_module_check (self, error))
    return NULL;

  context = umber_context_new (request, NULL, NULL);
  umber_context_set_module (context, self);
  before = umber_context_begin (context, pipeline);
  if (umber_run_write (&(UmberRun) { pipeline, context, &cause }, &pipeline->target))
    bytes = umber_context_steal_code (context);
  if (bytes == NULL)
    explain_failure (context, cause, error);
  umber_context_end (context);
  umber_access_restore (self, before);
  return bytes;
}

/**
 * umber_module_deserialize:
 * @serializer: `text`, `binary`, or another serializer of the default registry
 * @bytes: what it wrote, such as the code of a pipeline that has it as its target
 * @error: return location for an error
 *
 * Reads a stored module, and validates it. A fault gives [error@Umber.Error.INVALID_DATA].
 *
 * Returns: (transfer full): a module of the caller's own, or `NULL` with @error set
 * Since: 1.0
 */
UmberModule *
umber_module_deserialize (const char  *serializer,
                          GBytes      *bytes,
                          GError     **error)
{
  g_autoptr (UmberPipeline) pipeline = NULL;
  g_autoptr (UmberRequest) request = NULL;
  g_autoptr (UmberContext) context = NULL;
  UmberModule *self = NULL;
  GError *cause = NULL;
  UmberAccess before;

  g_return_val_if_fail (bytes != NULL, NULL);

  pipeline = new_pipeline (serializer, error);
  if (pipeline == NULL)
    return NULL;

  request = umber_request_new_for_bytes ("<module>", bytes);
  context = umber_context_new (request, NULL, NULL);
  before = umber_context_begin (context, pipeline);
  if (umber_run_read (&(UmberRun) { pipeline, context, &cause }, &pipeline->target))
    self = g_object_ref (umber_context_get_module (context));
  else
    explain_failure (context, cause, error);
  umber_context_end (context);

  if (self != NULL)
    umber_access_restore (self, before);
  return self;
}

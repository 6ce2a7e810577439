/* A stored form of the IR. umber-context.h has the rules that all features share. */

#pragma once

#include "umber-context.h"

G_BEGIN_DECLS

#define UMBER_TYPE_SERIALIZER (umber_serializer_get_type ())

UMBER_AVAILABLE_IN_1_0
G_DECLARE_INTERFACE (UmberSerializer, umber_serializer, UMBER, SERIALIZER, GObject)

/**
 * UmberSerializerInterface:
 * @parent: the parent interface
 * @set_up: runs once the options are set, if it is given; an error refuses the pipeline
 * @read: fills the context's module from its source; the pipeline then validates the module, and
 *   reports a fault at the location of the instruction that has it
 * @write: gives the context's module, in this form, to umber_context_set_code()
 * @validates: whether @read validates the module itself, so that the pipeline need not
 *
 * Since: 1.0
 */
struct _UmberSerializerInterface
{
  GTypeInterface parent;

  gboolean (*set_up) (UmberSerializer *self, GError **error);
  gboolean (*read) (UmberSerializer *self, UmberContext *context, GError **error);
  gboolean (*write) (UmberSerializer *self, UmberContext *context, GError **error);
  gboolean validates;

  /*< private >*/
  gpointer padding[8];
};

G_END_DECLS

/* A source language. umber-context.h has the rules that all features share. */

#pragma once

#include "umber-context.h"

G_BEGIN_DECLS

#define UMBER_TYPE_FRONTEND (umber_frontend_get_type ())

UMBER_AVAILABLE_IN_1_0
G_DECLARE_INTERFACE (UmberFrontend, umber_frontend, UMBER, FRONTEND, GObject)

/**
 * UmberFrontendInterface:
 * @parent: the parent interface
 * @set_up: runs once the options are set, if it is given; an error refuses the pipeline
 * @translate: fills the context's module from its source
 *
 * Since: 1.0
 */
struct _UmberFrontendInterface
{
  GTypeInterface parent;

  gboolean (*set_up) (UmberFrontend *self, GError **error);
  gboolean (*translate) (UmberFrontend *self, UmberContext *context, GError **error);

  /*< private >*/
  gpointer padding[8];
};

G_END_DECLS

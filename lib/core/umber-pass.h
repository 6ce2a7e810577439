/* A rewrite of the IR. umber-context.h has the rules that all features share. */

#pragma once

#include "umber-context.h"

G_BEGIN_DECLS

#define UMBER_TYPE_PASS (umber_pass_get_type ())

UMBER_AVAILABLE_IN_1_0
G_DECLARE_INTERFACE (UmberPass, umber_pass, UMBER, PASS, GObject)

/**
 * UmberPassInterface:
 * @parent: the parent interface
 * @set_up: runs once the options are set, if it is given; an error refuses the pipeline
 * @run: edits the context's module, and leaves it valid
 *
 * Since: 1.0
 */
struct _UmberPassInterface
{
  GTypeInterface parent;

  gboolean (*set_up) (UmberPass *self, GError **error);
  gboolean (*run) (UmberPass *self, UmberContext *context, GError **error);

  /*< private >*/
  gpointer padding[8];
};

#ifndef __GI_SCANNER__

/* A pass without options. It returns FALSE once it has reported an error. The pipeline looks for
 * cancellation between passes; one that has a GError to give implements the interface instead. */
typedef struct
{
  const char *name;
  gboolean (*run) (UmberContext *context);

  gpointer padding[8];
} UmberPassInfo;

/* Makes the class of such a pass. @info lives for good, and gives the same class each time. */
UMBER_AVAILABLE_IN_1_0
GType umber_pass_register_type (const UmberPassInfo *info);

#endif

G_END_DECLS

/* A feature's fields, and how its class is loaded and called. */

#pragma once

#include "umber-feature.h"
#include "umber-home-private.h"
#include "umber-op.h"
#include "umber-plugin-private.h"

/* Sets of kinds */
#define UMBER_KINDS(kind) (1u << UMBER_FEATURE_##kind)
#define UMBER_KINDS_INPUT (UMBER_KINDS (FRONTEND) | UMBER_KINDS (SERIALIZER))
#define UMBER_KINDS_TARGET (UMBER_KINDS (BACKEND) | UMBER_KINDS (SERIALIZER))
#define UMBER_KINDS_ALL (UMBER_KINDS_INPUT | UMBER_KINDS_TARGET | UMBER_KINDS (PASS))
#define UMBER_N_FEATURE_KINDS (UMBER_FEATURE_SERIALIZER + 1)

struct _UmberFeature
{
  GObject parent_instance;

  char *name;
  UmberFeatureKind kind;
  char *summary;
  char **extensions;
  char **lowers;       /* the names of the ops that a pass removes */
  char **acts_on;      /* if there are any: the ops without which a pass does nothing */
  char *opening; /* what a source that it reads starts with, or NULL */
  gboolean lacks_options; /* so its plugin need not be opened to look for one */
  gboolean is_default; /* the front end for extensions that nobody claims */

  /* It comes either from a plugin, or from the application. */
  UmberPlugin *plugin;
  GType type;

  UmberHome home; /* blank if it is thread-safe */

  /* What every compile would look up. Each is 0 until some thread has done so. */
  gpointer iface;
  int *acted_on_ops; /* for each name in acts_on */
};

UmberFeature *umber_feature_new (UmberFeatureKind kind, const char *name, const char *summary);

GType umber_feature_kind_get_interface (UmberFeatureKind kind);
/* "front end", for messages. */
const char *umber_feature_kind_get_noun (UmberFeatureKind kind);

/* Opens the plugin if need be. The class lives for good. */
GObjectClass *umber_feature_load (UmberFeature *self, GError **error);

/* The functions of the feature's kind. @object is one of its class. */
gpointer umber_feature_get_iface (UmberFeature *self, GObject *object);
/* UMBER_OP_NONE while no op has the name acts_on[@index]. */
UmberOp umber_feature_get_acted_on_op (UmberFeature *self, guint index);

/* Calls @function on a thread where the feature may run, and waits for its answer. @error is
 * for a call that could not be made. */
gboolean umber_feature_invoke (UmberFeature *self, GSourceFunc function, gpointer data,
                               GError **error);
/* umber-interfaces.c. @object is a new one of a feature's class. */
gboolean umber_feature_set_up (GObject *object, GError **error);

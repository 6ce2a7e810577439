/* The parts of a pipeline, which a description fills in and a run walks. */

#pragma once

#include "umber-pipeline-builder.h"
#include "umber-registry-private.h"

/* A feature, and the object that has its options. */
typedef struct
{
  UmberFeature *feature;
  GObject *object;
} UmberInstance;

/* A pass, or a list of steps that repeats. */
typedef struct
{
  UmberInstance pass;
  GPtrArray *repeated;
} UmberStep;

/* An option's value, for all uses of a feature or for one step. */
typedef struct
{
  UmberFeature *feature;
  const UmberStep *step;
  GParamSpec *option;
  GValue value;
  char *place; /* where it was set, as an error's message begins */
} UmberSetting;

struct _UmberPipeline
{
  GObject parent_instance;

  UmberRegistry *registry;
  GPtrArray *settings; /* later ones win */
  UmberWarnings warnings;
  char **dependencies;

  UmberFeature *frontend; /* or NULL, and each source picks its own */
  GPtrArray *steps;
  GPtrArray *lowerings; /* the UmberFeatures that the back end asks for */
  UmberInstance target;

  GMutex mutex;
  GHashTable *objects; /* UmberFeature → its object, made when a compile first needs it */
};

/* A builder makes an empty pipeline, fills in what was described, and then completes it. */
UmberPipeline *umber_pipeline_new_empty (UmberRegistry *registry);
UmberStep *umber_steps_add_pass (GPtrArray *steps, UmberFeature *pass);
UmberStep *umber_steps_add_repeat (GPtrArray *steps);
gboolean umber_pipeline_complete (UmberPipeline *self, GError **error);

/* For a feature that a shader turns out to need. The pipeline owns the object. */
gboolean umber_pipeline_get_instance (UmberPipeline *self, UmberFeature *feature,
                                      UmberInstance *instance, GError **error);

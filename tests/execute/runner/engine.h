/* A way to run cases: a stock pipeline, and a device for its code. */

#pragma once

#include "program.h"

/* The code of a CASE_ERROR that skips the case: its code is valid, but the device cannot run it. */
#define CASE_ERROR_DEVICE_LACKS 1

typedef struct Engine Engine;

struct Engine
{
  const char *name;
  const char *pipeline;

  /* Sets the back end's options. */
  gboolean (*configure) (const Engine *engine, const Case *source, UmberPipelineBuilder *builder,
                         GError **error);
  /* Checks the code, runs it, and leaves each resource's final bytes in its slot. */
  gboolean (*run) (const Engine *engine, Program *program, GError **error);
};

extern const Engine vulkan_1_0_engine;
extern const Engine vulkan_1_3_engine;

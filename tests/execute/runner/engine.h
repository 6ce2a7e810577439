/* A way to run cases: a stock pipeline, and a device for its code. */

#pragma once

#include "program.h"

typedef struct Engine Engine;

/* In the domain CASE_ERROR: the device cannot run the case. The message is what it lacks. */
#define CASE_ERROR_LACKING 1

struct Engine
{
  const char *name;
  const char *pipeline;

  /* Sets the back end's options. */
  gboolean (*configure) (const Engine *engine, const Case *source, UmberPipelineBuilder *builder,
                         GError **error);
  /* Checks the code, runs it, and leaves each resource's final bytes in its slot. */
  gboolean (*run) (const Engine *engine, Program *program, GError **error);
  /* Whether the case is of a kind that it runs. Without this, all are. */
  gboolean (*takes) (const Case *source);
  /* Why a case that failed with @message is skipped, or NULL. Without this, none is. */
  char *(*excuse) (const Engine *engine, const Case *source, const char *message);
  /* @run leaves no values to compare. */
  gboolean only_checks_code;
};

/* Compiles and runs @source, and compares the values. @define is a macro to define, or NULL. */
gboolean engine_try (const Engine *engine, const Case *source, gboolean optimize, const char *define,
                     GError **error);

/* All of these, and then NULL. */
extern const Engine *const engines[];

extern const Engine vulkan_1_0_engine;
extern const Engine vulkan_1_3_engine;
extern const Engine gl_4_5_engine;
extern const Engine gl_3_3_engine;
extern const Engine es_3_2_engine;
extern const Engine es_3_0_engine;
extern const Engine interpreter_engine;
extern const Engine lowered_engine;
extern const Engine cpu_engine;
extern const Engine meagre_engine;
extern const Engine meagre_wide_engine;
extern const Engine ptxas_engine;
extern const Engine ptx_engine;
extern const Engine rdna3_engine;
extern const Engine rdna3_spills_engine;

/* A manifest, read and checked. Its shaders are numbered, and each is worked out from its number
 * when it is needed, so a plan takes four bytes a permutation. It is immutable. */

#pragma once

#include "umber-arena.h"
#include "umber-disk-cache.h"
#include "umber-glob-private.h"
#include "umber-pipeline.h"
#include "umber-registry.h"
#include "umber-snapshot-private.h"

#define UMBER_MAX_PERMUTATIONS 1000000

/* What a batch's user says, beyond the manifest. Any pointer but the lists may be NULL. */
typedef struct
{
  char *manifest;
  UmberRegistry *registry;
  UmberDiskCache *cache;
  char *output_dir;
  GPtrArray *defines; /* a name, its value, a name… */
  GPtrArray *options; /* likewise */

  guint n_threads;
  guint shard;
  guint n_shards; /* 0 for a batch that is whole */

  char *report;
  char *stamp;
  char *depfile;

  guint n_slurm_tasks;
  char *slurm_program;
  char **sbatch_arguments;
} UmberBatchSettings;

/* A define or a specialization constant. */
typedef struct
{
  const char *name;
  gboolean specializes;
  gboolean is_listed;  /* its values came as a list, so they are in the outputs' names */
  const char **values; /* NULL leaves it out */
  guint n_values;
  guint stride; /* how many permutations in a row share a value */
} UmberAxis;

typedef enum
{
  UMBER_OUTPUT_REFLECTION,
  UMBER_OUTPUT_DEPFILE,
  UMBER_OUTPUT_CODE, /* last: once a build system sees it, the rest is there too */
  UMBER_N_OUTPUT_KINDS
} UmberOutputKind;

/* An item of the manifest's "shaders". */
typedef struct
{
  guint number;
  UmberAxis *axes;
  guint n_axes;
  guint32 *permutations; /* those that are not excluded */
  guint n_permutations;
  const char **include_dirs;
  guint n_include_dirs;

  gboolean makes[UMBER_N_OUTPUT_KINDS];
  const char *templates[UMBER_N_OUTPUT_KINDS]; /* NULL for the usual name */
} UmberRule;

typedef struct
{
  UmberPipeline *pipeline;
  UmberPipeline *unstripped; /* gives the reflection, if the pipeline strips names */
  gboolean reflects;
  guint number;
} UmberRecipe;

/* The permutations of one source, entry point and pipeline. */
typedef struct
{
  const UmberRule *rule;
  const UmberRecipe *recipe;
  const char *source; /* as the manifest spells it */
  const char *path;   /* as the process reaches it */
  const char *entry;  /* or NULL, as may be the profile */
  const char *profile;
  const char *pipeline;
  gboolean lists_entries;
  gboolean lists_pipelines;
  gboolean shares_source;
  guint first_shader;
} UmberFamily;

typedef struct
{
  const UmberFamily *family;
  guint32 permutation;
} UmberShader;

typedef struct
{
  const char *pattern;
  char **matches;
} UmberGlobbed;

typedef struct
{
  UmberArena *arena;
  UmberRegistry *registry;
  const char *manifest;
  const char *output_anchor; /* a name in the output folder */
  const char *index;         /* its path, or NULL */

  GArray *families;
  guint n_shaders;
  GPtrArray *recipes;

  UmberGlobScope glob_scope;
  GArray *globs;
} UmberPlan;

/* umber-manifest.c. All is checked that can be without reading a source. */
UmberPlan *umber_plan_new (const UmberBatchSettings *settings, UmberSnapshot *snapshot,
                           GError **error);

/* umber-plan.c */
UmberPlan *umber_plan_new_empty (void);
UmberPlan *umber_plan_ref (UmberPlan *self);
void umber_plan_unref (UmberPlan *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (UmberPlan, umber_plan_unref)

UmberShader umber_plan_get_shader (const UmberPlan *self, guint number);
UmberRequest *umber_shader_make_request (const UmberShader *shader);
/* Adds the paths of the manifest and the pipelines' files to a set that owns its strings. */
void umber_plan_list_descriptions (const UmberPlan *self, GHashTable *paths);
gboolean umber_plan_has_stale_globs (const UmberPlan *self);

static inline guint
umber_axis_pick (const UmberAxis *axis,
                 guint32          permutation)
{
  return permutation / axis->stride % axis->n_values;
}

/* umber-naming.c. A name is relative to the output folder, and NULL if there is no such output. */
char *umber_shader_name_output (const UmberShader *shader, UmberOutputKind kind);
char *umber_plan_locate_output (const UmberPlan *self, const UmberShader *shader,
                                UmberOutputKind kind);
/* The name of a pipeline, without the folders and the extension of a file. */
char *umber_abridge_pipeline (const char *name_or_path);
/* Refuses a placeholder in @template that means nothing for @rule. */
gboolean umber_rule_check_template (const UmberRule *rule, const char *template, GError **error);

/* umber-index.c. @failed has the sorted numbers of the shaders to leave out. */
GBytes *umber_plan_format_index (const UmberPlan *self, const guint *failed, guint n_failed);

/* All the calls into glslang. */

#include "unit.h"

#include <glslang/Include/glslang_c_interface.h>
#include <glslang/Public/resource_limits_c.h>
#include <pthread.h>
#include <string.h>

/* glslang takes a kilobyte or so for each level of a tree, and the caller's stack may be small. */
#define STACK_SIZE ((size_t) 32 << 20)

static const glslang_stage_t stages[] = {
  [UMBER_STAGE_VERTEX] = GLSLANG_STAGE_VERTEX,
  [UMBER_STAGE_TESS_CONTROL] = GLSLANG_STAGE_TESSCONTROL,
  [UMBER_STAGE_TESS_EVALUATION] = GLSLANG_STAGE_TESSEVALUATION,
  [UMBER_STAGE_GEOMETRY] = GLSLANG_STAGE_GEOMETRY,
  [UMBER_STAGE_FRAGMENT] = GLSLANG_STAGE_FRAGMENT,
  [UMBER_STAGE_COMPUTE] = GLSLANG_STAGE_COMPUTE,
  [UMBER_STAGE_TASK] = GLSLANG_STAGE_TASK,
  [UMBER_STAGE_MESH] = GLSLANG_STAGE_MESH,
  [UMBER_STAGE_RAY_GENERATION] = GLSLANG_STAGE_RAYGEN,
  [UMBER_STAGE_INTERSECTION] = GLSLANG_STAGE_INTERSECT,
  [UMBER_STAGE_ANY_HIT] = GLSLANG_STAGE_ANYHIT,
  [UMBER_STAGE_CLOSEST_HIT] = GLSLANG_STAGE_CLOSESTHIT,
  [UMBER_STAGE_MISS] = GLSLANG_STAGE_MISS,
  [UMBER_STAGE_CALLABLE] = GLSLANG_STAGE_CALLABLE,
};

typedef struct
{
  char name[20];
  glslang_target_client_version_t vulkan;
  glslang_target_language_version_t spirv;
} Environment;

/* The first also serves where the pipeline names none of them. */
static const Environment environments[] = {
  { "vulkan1.2", GLSLANG_TARGET_VULKAN_1_2, GLSLANG_TARGET_SPV_1_5 },
  { "vulkan1.0", GLSLANG_TARGET_VULKAN_1_0, GLSLANG_TARGET_SPV_1_0 },
  { "vulkan1.1", GLSLANG_TARGET_VULKAN_1_1, GLSLANG_TARGET_SPV_1_3 },
  { "vulkan1.1spirv1.4", GLSLANG_TARGET_VULKAN_1_1, GLSLANG_TARGET_SPV_1_4 },
  { "vulkan1.3", GLSLANG_TARGET_VULKAN_1_3, GLSLANG_TARGET_SPV_1_6 },
  { "vulkan1.4", GLSLANG_TARGET_VULKAN_1_3, GLSLANG_TARGET_SPV_1_6 },
};

/* Its tables of built-ins then last as long as the process, and all threads share them. */
void
glsl_start_glslang (void)
{
  glslang_initialize_process ();
}

static const Environment *
find_environment (GlslUnit *unit)
{
  const GValue *target = umber_context_get_option (unit->context, "spirv", "target-env");
  const GEnumValue *choice;

  if (target == NULL || !G_VALUE_HOLDS_ENUM (target))
    return environments;

  choice = g_enum_get_value (g_type_class_peek (G_VALUE_TYPE (target)), g_value_get_enum (target));
  for (guint i = 0; i < G_N_ELEMENTS (environments); i++)
    if (g_str_equal (choice->value_nick, environments[i].name))
      return &environments[i];
  return environments;
}

/* The shader points into @input. A version that Vulkan lacks can only be preprocessed. */
static glslang_shader_t *
create_shader (GlslUnit        *unit,
               const char      *source,
               GlslVersion      version,
               glslang_input_t *input)
{
  const Environment *environment = find_environment (unit);
  gboolean for_vulkan = glsl_version_is_for_vulkan (version);
  glslang_shader_t *shader;

  *input = (glslang_input_t) {
    .language = GLSLANG_SOURCE_GLSL,
    .stage = stages[unit->stage],
    .client = for_vulkan ? GLSLANG_CLIENT_VULKAN : GLSLANG_CLIENT_NONE,
    .client_version = environment->vulkan,
    .target_language = for_vulkan ? GLSLANG_TARGET_SPV : GLSLANG_TARGET_NONE,
    .target_language_version = environment->spirv,
    .code = source,
    .default_version = 100, /* also the value of the macro VULKAN */
    .default_profile = GLSLANG_NO_PROFILE,
    .resource = glslang_default_resource (),
  };

  /* Mapping only lets numbers be missing. It is never run: it overlooks the stated locations, and
   * gives no binding to what is unused. */
  shader = glslang_shader_create (input);
  glslang_shader_set_options (shader, GLSLANG_SHADER_VULKAN_RULES_RELAXED |
                                        GLSLANG_SHADER_AUTO_MAP_BINDINGS |
                                        GLSLANG_SHADER_AUTO_MAP_LOCATIONS);
  return shader;
}

/* Reports @log, and makes sure that a failure has an error. */
static gboolean
conclude (GlslUnit       *unit,
          const GlslText *text,
          gboolean        succeeded,
          const char     *log)
{
  if (log != NULL)
    glsl_report_log (unit, text, log);
  if (umber_context_has_errors (unit->context))
    return FALSE;
  return succeeded || glsl_fail (unit, UMBER_NONE, 0, "glslang failed, and did not say why");
}

/* What glslang does on its own thread. */
typedef struct
{
  glslang_input_t input;
  glslang_shader_t *shader;
  glslang_program_t *program; /* NULL to preprocess only */
  gboolean is_read;
  gboolean is_linked;
} Job;

static void
job_clear (Job *job)
{
  g_clear_pointer (&job->program, glslang_program_delete);
  g_clear_pointer (&job->shader, glslang_shader_delete);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Job, job_clear)

static void *
work (void *data)
{
  glslang_spv_options_t options = { .generate_debug_info = true, .disable_optimizer = true };
  Job *job = data;

  job->is_read = glslang_shader_preprocess (job->shader, &job->input) &&
                 (job->program == NULL || glslang_shader_parse (job->shader, &job->input));
  if (!job->is_read || job->program == NULL)
    return NULL;

  glslang_program_add_shader (job->program, job->shader);
  job->is_linked = glslang_program_link (job->program,
                                         GLSLANG_MSG_SPV_RULES_BIT | GLSLANG_MSG_VULKAN_RULES_BIT);
  if (job->is_linked)
    glslang_program_SPIRV_generate_with_options (job->program, job->input.stage, &options);
  return NULL;
}

/* Returns whether the job was done, however it went. GThread cannot size a stack. */
static gboolean
run (GlslUnit    *unit,
     Job         *job,
     const char  *source,
     GlslVersion  version)
{
  pthread_attr_t attributes;
  pthread_t thread;
  int fault;

  job->shader = create_shader (unit, source, version, &job->input);
  pthread_attr_init (&attributes);
  pthread_attr_setstacksize (&attributes, STACK_SIZE);
  fault = pthread_create (&thread, &attributes, work, job);
  pthread_attr_destroy (&attributes);
  if (fault != 0)
    return glsl_fail (unit, UMBER_NONE, 0, "cannot start a thread for glslang: %s",
                      g_strerror (fault));

  pthread_join (thread, NULL);
  return TRUE;
}

gboolean
glsl_preprocesses_to (GlslUnit   *unit,
                      const char *source,
                      const char *word)
{
  g_auto (Job) job = { 0 };

  return run (unit, &job, source, unit->version) &&
         strstr (glslang_shader_get_preprocessed_code (job.shader), word) != NULL;
}

char *
glsl_preprocess (GlslUnit       *unit,
                 const GlslText *text)
{
  g_auto (Job) job = { 0 };

  if (!run (unit, &job, text->string->str, text->version) ||
      !conclude (unit, text, job.is_read, glslang_shader_get_info_log (job.shader)))
    return NULL;
  return g_strdup (glslang_shader_get_preprocessed_code (job.shader));
}

GArray *
glsl_compile (GlslUnit       *unit,
              const GlslText *text)
{
  g_auto (Job) job = { .program = glslang_program_create () };

  if (!run (unit, &job, text->string->str, text->version) ||
      !conclude (unit, text, job.is_read, glslang_shader_get_info_log (job.shader)) ||
      !conclude (unit, text, job.is_linked, glslang_program_get_info_log (job.program)) ||
      !conclude (unit, text, glslang_program_SPIRV_get_size (job.program) > 0,
                 glslang_program_SPIRV_get_messages (job.program)))
    return NULL;

  return g_array_append_vals (g_array_new (FALSE, FALSE, sizeof (guint32)),
                              glslang_program_SPIRV_get_ptr (job.program),
                              (guint) glslang_program_SPIRV_get_size (job.program));
}

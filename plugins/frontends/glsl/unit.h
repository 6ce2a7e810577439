/* One compile of GLSL. glslang does the language, and the steps around it do what its C interface
 * cannot:
 *
 *   assemble   the source, the defines and the includes become one text, which glslang preprocesses
 *              once macros has counted what that would take
 *   tokens     that text is split up, and what it declares is noted, and measured by sizes
 *   bridge     the tokens are written out as Vulkan GLSL, which glslang compiles
 *   place      the inputs, outputs and resources in its SPIR-V get the numbers that they lack
 *   relabel    its names and lines become the source's, for the SPIR-V front end to read
 *   finish     the module gets what SPIR-V could not carry */

#pragma once

#include <umber-plugin.h>

/* Starts each name that glslang must not recognize. Messages and the SPIR-V lose it again. */
#define GLSL_DISGUISE "umber_disguised_"

#define GLSL_MAX_LOCATIONS 4096

typedef enum
{
  GLSL_PROFILE_CORE,
  GLSL_PROFILE_COMPATIBILITY,
  GLSL_PROFILE_ES,
} GlslProfile;

typedef struct
{
  guint number;
  GlslProfile profile;
} GlslVersion;

/* Where the lines are that glslang knows by one source string number. */
typedef struct
{
  guint first_line;
  guint n_lines;
  UmberLocation *lines;
} GlslStretch;

/* A text for glslang. */
typedef struct
{
  GString *string;
  GlslVersion version;
  GlslStretch **stretches; /* by source string number */
  guint n_stretches;
} GlslText;

typedef struct
{
  guint first_binding;
  GHashTable *locations; /* name → one more than its location */
  GBytes *shadertoy;     /* what stands before a source of Shadertoy's; NULL for plain GLSL */
} GlslOptions;

typedef struct
{
  UmberContext *context;
  UmberModule *module;
  UmberArena *arena;
  const GlslOptions *options;
  UmberStage stage;

  GlslVersion version;
  UmberLocation version_location; /* UMBER_NONE without a #version */
  GHashTable *names;              /* text → GlslName */
  GHashTable *reported;           /* what glslang has said already, for it reads a shader thrice */
  GHashTable *lines;              /* glsl_name_line() → location, for each OpLine */
  gboolean all_invariant;
} GlslUnit;

/* Reports an error, and is FALSE. */
#define glsl_fail(unit, location, length, ...) \
  (umber_context_report ((unit)->context, UMBER_SEVERITY_ERROR, location, length, __VA_ARGS__), FALSE)

static inline gboolean
glsl_is_word_part (char c)
{
  return g_ascii_isalnum (c) || c == '_';
}

static inline const char *
glsl_undisguise (const char *name)
{
  if (name == NULL)
    return "";
  return g_str_has_prefix (name, GLSL_DISGUISE) ? name + sizeof GLSL_DISGUISE - 1 : name;
}

/* glsl-frontend.c: all the steps. */

gboolean glsl_translate (UmberContext *context, const GlslOptions *options, UmberStage stage,
                         GError **error);

/* shadertoy.c */

void glsl_add_shadertoy (UmberPlugin *plugin);

/* version.c */

/* Reads what follows "#version" into the unit. */
gboolean glsl_read_version (GlslUnit *unit, const char *text, UmberLocation location);
/* The nearest version of Vulkan GLSL. */
GlslVersion glsl_version_for_vulkan (GlslVersion version);
gboolean glsl_version_is_for_vulkan (GlslVersion version);
/* What to add to the number of a #line for that of the next line. */
guint glsl_version_get_line_bias (GlslVersion version);
gboolean glsl_version_has_splices (GlslVersion version);
void glsl_version_print (GlslVersion version, GString *string);

/* assemble.c */

gboolean glsl_assemble (GlslUnit *unit, GlslText *text);

/* glslang.c */

void glsl_start_glslang (void);
/* Each reports what glslang says, and gives NULL after an error. */
char *glsl_preprocess (GlslUnit *unit, const GlslText *text);
GArray *glsl_compile (GlslUnit *unit, const GlslText *text);
/* Whether preprocessing @source gives @word. Nothing is reported. */
gboolean glsl_preprocesses_to (GlslUnit *unit, const char *source, const char *word);

/* log.c */

UmberLocation glsl_text_locate (const GlslText *text, guint string, guint line);
/* Moves @location from the start of a line to @word, if the line has it. Returns its length or 0. */
guint glsl_find_word (GlslUnit *unit, UmberLocation *location, const char *word);
void glsl_report_log (GlslUnit *unit, const GlslText *text, const char *log);

/* place.c and relabel.c: each edits the words of a module that glslang made from @text. */

gboolean glsl_place (GlslUnit *unit, GArray *words);
GBytes *glsl_relabel (GlslUnit *unit, const GlslText *text, GArray *words);

/* finish.c */

char *glsl_name_line (GlslUnit *unit, UmberLocation location);
void glsl_finish (GlslUnit *unit);

/* The built-in inputs and outputs: what GLSL calls each, and which stages and versions have it. */

#include "writer.h"

#define VERT (1u << UMBER_STAGE_VERTEX)
#define TESC (1u << UMBER_STAGE_TESS_CONTROL)
#define TESE (1u << UMBER_STAGE_TESS_EVALUATION)
#define GEOM (1u << UMBER_STAGE_GEOMETRY)
#define FRAG (1u << UMBER_STAGE_FRAGMENT)
#define COMP (1u << UMBER_STAGE_COMPUTE)
#define MIDDLE (TESC | TESE | GEOM)
#define EARLY (VERT | MIDDLE)
#define ALL (EARLY | FRAG | COMP)

typedef struct
{
  char name[22]; /* without "gl_" */
  guint8 base;
  guint8 read_in; /* stages */
  guint8 written_in;
  guint8 feature;
  guint8 is_narrow; /* in ES */
} Builtin;

#define ROW(NAME, name, BASE, ...) [UMBER_BUILTIN_##NAME] = { name, UMBER_BASE_##BASE, __VA_ARGS__ }

static const Builtin builtins[] = {
  ROW (POSITION, "Position", F32, MIDDLE, EARLY),
  ROW (POINT_SIZE, "PointSize", F32, MIDDLE, EARLY),
  ROW (CLIP_DISTANCE, "ClipDistance", F32, MIDDLE | FRAG, EARLY, GLSL_CLIP_DISTANCE),
  ROW (CULL_DISTANCE, "CullDistance", F32, MIDDLE | FRAG, EARLY, GLSL_CULL_DISTANCE),
  ROW (VERTEX_INDEX, "VertexID", I32, VERT),
  ROW (INSTANCE_INDEX, "InstanceID", I32, VERT),
  ROW (BASE_VERTEX, "BaseVertex", I32, VERT, 0, GLSL_DRAW_PARAMETERS),
  ROW (BASE_INSTANCE, "BaseInstance", I32, VERT, 0, GLSL_DRAW_PARAMETERS),
  ROW (DRAW_INDEX, "DrawID", I32, VERT, 0, GLSL_DRAW_PARAMETERS),
  ROW (PRIMITIVE_ID, "PrimitiveID", I32, MIDDLE | FRAG, GEOM, GLSL_GEOMETRY),
  ROW (LAYER, "Layer", I32, FRAG, VERT | TESE | GEOM),
  ROW (VIEWPORT_INDEX, "ViewportIndex", I32, FRAG, VERT | TESE | GEOM, GLSL_VIEWPORTS),
  ROW (FRAG_COORD, "FragCoord", F32, FRAG),
  ROW (FRONT_FACING, "FrontFacing", BOOL, FRAG),
  ROW (FRAG_DEPTH, "FragDepth", F32, 0, FRAG),
  ROW (FRAG_STENCIL_REF, "FragStencilRefARB", I32, 0, FRAG, GLSL_STENCIL_EXPORT),
  ROW (SAMPLE_ID, "SampleID", I32, FRAG, 0, GLSL_SHADER_5, TRUE),
  ROW (SAMPLE_MASK, "SampleMask", I32, FRAG, FRAG, GLSL_SHADER_5),
  ROW (SAMPLE_POSITION, "SamplePosition", F32, FRAG, 0, GLSL_SHADER_5, TRUE),
  ROW (POINT_COORD, "PointCoord", F32, FRAG, 0, GLSL_ALWAYS, TRUE),
  ROW (HELPER_INVOCATION, "HelperInvocation", BOOL, FRAG, 0, GLSL_HELPERS),
  ROW (WORKGROUP_ID, "WorkGroupID", U32, COMP),
  ROW (NUM_WORKGROUPS, "NumWorkGroups", U32, COMP),
  ROW (LOCAL_INVOCATION_ID, "LocalInvocationID", U32, COMP),
  ROW (LOCAL_INVOCATION_INDEX, "LocalInvocationIndex", U32, COMP),
  ROW (GLOBAL_INVOCATION_ID, "GlobalInvocationID", U32, COMP),
  ROW (INVOCATION_ID, "InvocationID", I32, TESC | GEOM, 0, GLSL_SHADER_5),
  ROW (PATCH_VERTICES, "PatchVerticesIn", I32, TESC | TESE),
  ROW (TESS_COORD, "TessCoord", F32, TESE),
  ROW (TESS_LEVEL_OUTER, "TessLevelOuter", F32, TESE, TESC),
  ROW (TESS_LEVEL_INNER, "TessLevelInner", F32, TESE, TESC),
  ROW (SUBGROUP_SIZE, "SubgroupSize", U32, ALL, 0, GLSL_WAVES, TRUE),
  ROW (SUBGROUP_INVOCATION_ID, "SubgroupInvocationID", U32, ALL, 0, GLSL_WAVES, TRUE),
  ROW (SUBGROUP_ID, "SubgroupID", U32, COMP, 0, GLSL_WAVES),
  ROW (NUM_SUBGROUPS, "NumSubgroups", U32, COMP, 0, GLSL_WAVES),
  ROW (SUBGROUP_EQ_MASK, "SubgroupEqMask", U32, ALL, 0, GLSL_WAVE_BALLOTS),
  ROW (SUBGROUP_GE_MASK, "SubgroupGeMask", U32, ALL, 0, GLSL_WAVE_BALLOTS),
  ROW (SUBGROUP_GT_MASK, "SubgroupGtMask", U32, ALL, 0, GLSL_WAVE_BALLOTS),
  ROW (SUBGROUP_LE_MASK, "SubgroupLeMask", U32, ALL, 0, GLSL_WAVE_BALLOTS),
  ROW (SUBGROUP_LT_MASK, "SubgroupLtMask", U32, ALL, 0, GLSL_WAVE_BALLOTS),
};

/* What a built-in needs in this stage, beyond what it does in any. */
static GlslFeature
get_stage_feature (GlslWriter   *w,
                   UmberBuiltin  builtin)
{
  guint stage = 1u << w->stage;

  if (builtin == UMBER_BUILTIN_POINT_SIZE && (stage & MIDDLE))
    return stage == GEOM ? GLSL_GEOMETRY_POINT_SIZE : GLSL_TESSELLATION_POINT_SIZE;
  if ((builtin != UMBER_BUILTIN_LAYER && builtin != UMBER_BUILTIN_VIEWPORT_INDEX) || stage == GEOM)
    return GLSL_ALWAYS;
  return stage == FRAG ? GLSL_FRAGMENT_LAYER : GLSL_EARLY_LAYERS;
}

/* Reflection has its name under that of the built-in. */
static const char *
declare_draw_uniform (GlslWriter   *w,
                      UmberBuiltin  builtin)
{
  const char *key = glsl_nick (UMBER_TYPE_BUILTIN, builtin);
  const char *name;

  if (builtin == UMBER_BUILTIN_BASE_INSTANCE && w->first_instance != NULL)
    return w->first_instance;

  name = glsl_name (w, key, NULL);
  glsl_put (w, GLSL_SECTION_UNIFORMS, "uniform int ", name, ";");
  umber_context_set_text_fact (w->context, UMBER_NONE, key, name);
  if (builtin == UMBER_BUILTIN_BASE_INSTANCE)
    w->first_instance = name;
  return name;
}

static const char *
name_builtin (GlslWriter   *w,
              UmberBuiltin  builtin,
              gboolean      is_output)
{
  gboolean has_twin = builtin == UMBER_BUILTIN_SAMPLE_MASK
                      || (builtin == UMBER_BUILTIN_PRIMITIVE_ID && w->stage == UMBER_STAGE_GEOMETRY);

  if (builtins[builtin].feature == GLSL_DRAW_PARAMETERS && w->options->draw_uniforms)
    return declare_draw_uniform (w, builtin);

  /* Vulkan counts from the draw's first instance, which only the last version can tell. */
  if (builtin == UMBER_BUILTIN_INSTANCE_INDEX && w->options->draw_uniforms)
    return glsl_join (w, "(gl_InstanceID + ", declare_draw_uniform (w, UMBER_BUILTIN_BASE_INSTANCE), ")");
  if (builtin == UMBER_BUILTIN_INSTANCE_INDEX && glsl_has (w, GLSL_DRAW_PARAMETERS))
    return "(gl_InstanceID + gl_BaseInstance)";

  return glsl_join (w, "gl_", builtins[builtin].name, has_twin && !is_output ? "In" : NULL);
}

static void
redeclare (GlslWriter      *w,
           UmberValue       variable,
           UmberBuiltin     builtin,
           const GlslPlace *place,
           gboolean         is_output)
{
  GlslSection section = is_output ? GLSL_SECTION_OUTPUTS : GLSL_SECTION_INPUTS;
  guint32 bound;

  if (place->suffix != NULL)
    return;

  if (builtin == UMBER_BUILTIN_CLIP_DISTANCE || builtin == UMBER_BUILTIN_CULL_DISTANCE)
    glsl_put (w, section, is_output ? "out " : "in ", glsl_declarator (w, place->type, place->text), ";");
  if (is_output && glsl_get (w, variable, UMBER_ATTRIBUTE_INVARIANT, NULL))
    glsl_put (w, section, "invariant ", place->text, ";");

  if (builtin == UMBER_BUILTIN_FRAG_COORD && w->options->origin_upper_left)
    {
      glsl_require (w, GLSL_DESKTOP, "the option 'origin-upper-left'");
      glsl_put (w, section, "layout(origin_upper_left) in vec4 gl_FragCoord;");
    }

  if (builtin == UMBER_BUILTIN_FRAG_DEPTH
      && glsl_get (w, w->entry_point, UMBER_ATTRIBUTE_EARLY_FRAGMENT_TESTS, NULL))
    glsl_require (w, GLSL_DESKTOP, "writing the depth after early tests");

  /* It is only a promise, so it may go where the version cannot make it. */
  if (builtin == UMBER_BUILTIN_FRAG_DEPTH && glsl_has (w, GLSL_DEPTH_BOUND)
      && glsl_get (w, w->entry_point, UMBER_ATTRIBUTE_DEPTH_BOUND, &bound))
    glsl_put (w, section, "layout(depth_", glsl_nick (UMBER_TYPE_DEPTH_BOUND, bound),
              ") out float gl_FragDepth;");
}

void
glsl_declare_builtin (GlslWriter   *w,
                      UmberValue    variable,
                      UmberBuiltin  builtin)
{
  gboolean is_output = umber_deref_get_mode (w->module, variable) == UMBER_MODE_OUTPUT;
  const char *what = glsl_join (w, "the built-in '", glsl_nick (UMBER_TYPE_BUILTIN, builtin), "'");
  UmberType type = umber_deref_get_pointee (w->module, variable);
  GlslPlace *place = &glsl_variable (w, variable)->place;
  const Builtin *row = builtin < G_N_ELEMENTS (builtins) ? &builtins[builtin] : NULL;

  if (row == NULL || row->name[0] == '\0')
    {
      glsl_require (w, GLSL_NEVER, what);
      return;
    }

  if (!((is_output ? row->written_in : row->read_in) & 1u << w->stage))
    glsl_refuse (w, "%s cannot be an %s of a %s shader", what, is_output ? "output" : "input",
                 glsl_nick (UMBER_TYPE_STAGE, w->stage));

  if (row->feature != GLSL_DRAW_PARAMETERS)
    glsl_require (w, row->feature, what);
  else if (!w->options->draw_uniforms)
    glsl_require (w, row->feature, glsl_join (w, what, " (the option 'draw-uniforms' makes it a uniform)"));
  if (glsl_has (w, row->feature))
    glsl_require (w, get_stage_feature (w, builtin), what);

  *place = (GlslPlace) {
    glsl_info (w, type)->kind == UMBER_KIND_ARRAY ? GLSL_PLACE_PARTS : GLSL_PLACE_WHOLE,
    name_builtin (w, builtin, is_output), type, UMBER_SCALAR (row->base),
    .is_narrow = row->is_narrow && w->options->is_es,
  };

  if (glsl_is_arrayed (w, variable))
    {
      place->suffix = glsl_join (w, ".", place->text);
      place->text = is_output ? "gl_out" : "gl_in";
    }

  w->writes_position |= builtin == UMBER_BUILTIN_POSITION && is_output && place->suffix == NULL;
  redeclare (w, variable, builtin, place, is_output);
}

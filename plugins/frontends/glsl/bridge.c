/* Writes a shader of any version as Vulkan GLSL that means the same. It works on preprocessed
 * tokens, so the shader's macros have seen its own version and its own words. */

#include "tokens.h"

#include <string.h>

#define MAX_DRAW_BUFFERS 8

/* Names that an older version leaves to the shader, beside those that start with "texture". */
static const char later_keywords[] =
  " VULKAN active buffer case centroid common filter flat highp invariant isampler1D isampler2D"
  " isampler3D isamplerCube layout lowp mat2x2 mat2x3 mat2x4 mat3x2 mat3x3 mat3x4 mat4x2 mat4x3"
  " mat4x4 mediump noperspective partition patch precise precision sample sampler sampler1DArray"
  " sampler2DArray samplerBuffer samplerShadow shared smooth subpassInput superp uint usampler1D"
  " usampler2D usampler3D usamplerCube uvec2 uvec3 uvec4 ";

/* The functions that every version has in the same forms, which a shader may overload. */
static const char lasting_functions[] =
  " acos all any asin atan ceil cos cross dFdx dFdy degrees distance dot equal exp exp2"
  " faceforward floor fract fwidth greaterThan greaterThanEqual inversesqrt length lessThan"
  " lessThanEqual log log2 main matrixCompMult mix mod normalize not notEqual pow radians reflect"
  " refract sin smoothstep sqrt step tan ";

/* Those that took only floats before version 130. */
static const struct
{
  char name[8];
  guint n_parameters; /* those after the first may be scalars */
} float_functions[] = { { "abs", 1 }, { "sign", 1 }, { "min", 2 }, { "max", 2 }, { "clamp", 3 } };

static const struct
{
  char old[32];
  char new[40];
} replacements[] = {
  { "gl_FragDepthEXT", "gl_FragDepth" },
  { "gl_InstanceID", "gl_InstanceIndex" },
  { "gl_MaxDrawBuffers", G_STRINGIFY (MAX_DRAW_BUFFERS) },
  { "gl_MaxFragmentUniformVectors", "(gl_MaxFragmentUniformComponents / 4)" },
  { "gl_MaxVertexUniformVectors", "(gl_MaxVertexUniformComponents / 4)" },
  { "gl_VertexID", "gl_VertexIndex" },
};

static const char fixed_function[] =
  " ftransform gl_BackColor gl_BackLightModelProduct gl_BackLightProduct gl_BackMaterial"
  " gl_BackSecondaryColor gl_ClipPlane gl_ClipVertex gl_Color gl_DepthRange gl_Fog gl_FogCoord"
  " gl_FogFragCoord gl_FrontColor gl_FrontLightModelProduct gl_FrontLightProduct gl_FrontMaterial"
  " gl_FrontSecondaryColor gl_LightModel gl_LightSource gl_ModelViewMatrix"
  " gl_ModelViewMatrixInverse gl_ModelViewProjectionMatrix gl_MultiTexCoord0 gl_MultiTexCoord1"
  " gl_MultiTexCoord2 gl_MultiTexCoord3 gl_Normal gl_NormalMatrix gl_NormalScale gl_NumSamples"
  " gl_Point gl_ProjectionMatrix gl_ProjectionMatrixInverse gl_SecondaryColor gl_TexCoord"
  " gl_TextureEnvColor gl_TextureMatrix gl_Vertex ";

static const char only_in_opengl[] =
  " iimage2DRect image2DRect isampler2DRect pixel_center_integer sampler2DRect sampler2DRectShadow"
  " samplerExternalOES uimage2DRect usampler2DRect ";

typedef struct
{
  GlslUnit *unit;
  GlslToken *tokens;
  GString *out;
  gboolean is_upgraded; /* the new version may have functions that the shader's own has not */
} Bridge;

static gboolean
is_float_function (const char *word)
{
  for (guint i = 0; i < G_N_ELEMENTS (float_functions); i++)
    if (g_str_equal (word, float_functions[i].name))
      return TRUE;
  return FALSE;
}

static gboolean
needs_disguise (const Bridge    *self,
                const GlslToken *token)
{
  const GlslName *name = token->name;
  gboolean is_call = *token[1].text == '(';

  if (g_str_has_prefix (name->text, GLSL_DISGUISE))
    return TRUE;
  if (!(name->flags & (GLSL_NAME_STRUCT | (is_call ? GLSL_NAME_FUNCTION : GLSL_NAME_VARIABLE))))
    return FALSE;
  if (glsl_is_listed (name->text, later_keywords))
    return TRUE;
  if (!is_call || (name->flags & GLSL_NAME_STRUCT))
    return g_str_has_prefix (name->text, "texture");
  if (is_float_function (name->text))
    return self->unit->version.number < 130;
  if (self->is_upgraded)
    return !glsl_is_listed (name->text, lasting_functions);
  return glsl_is_listed (name->text, " texture1D texture2D texture3D textureCube ");
}

/* Steps over the first of @choices that *@text starts with, and returns it, or else "". */
static const char *
accept (const char        **text,
        const char *const  *choices)
{
  for (; *choices != NULL; choices++)
    if (g_str_has_prefix (*text, *choices))
      {
        *text += strlen (*choices);
        return *choices;
      }
  return "";
}

#define ACCEPT(text, ...) accept (text, (const char *const[]) { __VA_ARGS__, NULL })

/* Puts text around the call that starts at @token. */
static void
wrap_call (Bridge          *self,
           const GlslToken *token,
           const char      *before,
           const char      *after)
{
  g_string_append (self->out, before);
  self->tokens[token[1].partner].suffix = after;
}

/* lookup: ("texture" | "shadow") shape ["Array"] ["Proj"] ["Lod" | "Grad"] ["EXT" | "ARB"] */
static gboolean
write_old_lookup (Bridge          *self,
                  const GlslToken *token)
{
  const char *p = token->name->text;
  const char *kind = ACCEPT (&p, "texture", "shadow");
  const char *shape = ACCEPT (&p, "1DArray", "2DArray", "1D", "2D", "3D", "Cube");
  const char *projection = ACCEPT (&p, "Proj");
  const char *level = ACCEPT (&p, "Lod", "Grad");
  const char *vendor = ACCEPT (&p, "EXT", "ARB");

  if (*kind == '\0' || *shape == '\0' || *p != '\0')
    return FALSE;

  /* The desktop's comparisons give a luminance. */
  if (g_str_equal (kind, "shadow") && !g_str_equal (vendor, "EXT"))
    wrap_call (self, token, "vec4(vec3(", "), 1.0)");
  g_string_append_printf (self->out, "texture%s%s", projection, level);
  return TRUE;
}

static void
write_call (Bridge          *self,
            const GlslToken *token)
{
  if (write_old_lookup (self, token))
    return;

  /* Version 120 converts integers to call these, and so gets a float. */
  if (self->unit->version.number == 120 && is_float_function (token->name->text))
    wrap_call (self, token, "(1.0 * ", ")");
  g_string_append (self->out, token->name->text);
}

static const char *
replace (const Bridge *self,
         const char   *word)
{
  UmberStage stage = self->unit->stage;

  if (g_str_equal (word, "attribute") && stage == UMBER_STAGE_VERTEX)
    return "in";
  if (g_str_equal (word, "varying") && (stage == UMBER_STAGE_VERTEX || stage == UMBER_STAGE_FRAGMENT))
    return stage == UMBER_STAGE_VERTEX ? "out" : "in";
  if (!g_str_has_prefix (word, "gl_"))
    return word;

  if (stage == UMBER_STAGE_FRAGMENT && glsl_is_listed (word, " gl_FragColor gl_FragData "))
    return umber_arena_printf (self->unit->arena, GLSL_DISGUISE "%s", word);
  if (g_str_equal (word, "gl_MaxVaryingVectors") && self->unit->version.number == 100)
    return "(gl_MaxVaryingComponents / 4)";

  /* Ray tracing has a gl_InstanceID of its own. */
  if (g_str_equal (word, "gl_InstanceID") && stage != UMBER_STAGE_VERTEX)
    return word;

  for (guint i = 0; i < G_N_ELEMENTS (replacements); i++)
    if (g_str_equal (word, replacements[i].old))
      return replacements[i].new;
  return word;
}

static gboolean
write_word (Bridge          *self,
            const GlslToken *token)
{
  const GlslName *name = token->name;

  if (needs_disguise (self, token))
    g_string_append_printf (self->out, GLSL_DISGUISE "%s", name->text);
  else if (name->flags & (GLSL_NAME_FUNCTION | GLSL_NAME_STRUCT))
    g_string_append (self->out, name->text);
  else if (name->flags == 0 && (name->text[0] == 'g' || name->text[0] == 'f') &&
           glsl_is_listed (name->text, fixed_function))
    return glsl_refuse_word (self->unit, token,
                             "needs OpenGL's built-in state; declare an input, an output or a "
                             "uniform for it");
  else if (!(name->flags & GLSL_NAME_VARIABLE) && glsl_is_listed (name->text, only_in_opengl))
    return glsl_refuse_word (self->unit, token, "is not supported: only OpenGL has it");
  else if (*token[1].text == '(' && token[1].partner != 0)
    write_call (self, token);
  else
    g_string_append (self->out, replace (self, name->text));
  return TRUE;
}

/* As many as the shader can reach. */
static guint
count_fragment_data (const Bridge   *self,
                     const GlslName *name,
                     guint           n_tokens)
{
  guint64 count = 1;

  for (const GlslToken *token = self->tokens; token < self->tokens + n_tokens; token++)
    if (token->name == name)
      {
        if (*token[1].text != '[' || !g_ascii_isdigit (*token[2].text) || *token[3].text != ']')
          return MAX_DRAW_BUFFERS;
        count = MAX (count, g_ascii_strtoull (token[2].text, NULL, 0) + 1);
      }
  return (guint) MIN (count, MAX_DRAW_BUFFERS);
}

static gboolean
declare_outputs (Bridge *self,
                 guint   n_tokens)
{
  const GlslName *color = g_hash_table_lookup (self->unit->names, "gl_FragColor");
  const GlslName *data = g_hash_table_lookup (self->unit->names, "gl_FragData");
  const GlslToken *token = self->tokens;

  if (color != NULL && data != NULL)
    {
      while (token->name != data)
        token++;
      return glsl_refuse_word (self->unit, token, "cannot be used together with 'gl_FragColor'");
    }

  if (color != NULL)
    g_string_append (self->out, "out highp vec4 " GLSL_DISGUISE "gl_FragColor; ");
  if (data != NULL)
    g_string_append_printf (self->out, "out highp vec4 " GLSL_DISGUISE "gl_FragData[%u]; ",
                            count_fragment_data (self, data, n_tokens));
  return TRUE;
}

/* ES 100 lets a shader add, say, a max() of integers, which is built in by now. So the shader's is
 * disguised, and the forms for floats are declared beside it. On the desktop they are hidden. */
static void
declare_float_forms (Bridge     *self,
                     const char *name,
                     guint       n_parameters)
{
  static const char types[][8] = { "float", "vec2", "vec3", "vec4" };

  for (guint form = 0; form < (n_parameters > 1 ? 7 : 4); form++)
    {
      const char *type = types[form < 4 ? form : form - 3];

      g_string_append_printf (self->out, "%s " GLSL_DISGUISE "%s(%s a", type, name, type);
      for (guint i = 1; i < n_parameters; i++)
        g_string_append_printf (self->out, ", %s %c", form < 4 ? type : "float", 'a' + i);
      g_string_append_printf (self->out, ") { return %s(%.*s); } ", name,
                              (int) n_parameters * 3 - 2, "a, b, c");
    }
}

static gboolean
write_prelude (Bridge *self,
               guint   n_tokens)
{
  for (guint i = 0; i < G_N_ELEMENTS (float_functions) && self->unit->version.number == 100; i++)
    {
      const GlslName *name = g_hash_table_lookup (self->unit->names, float_functions[i].name);

      if (name != NULL && (name->flags & GLSL_NAME_FUNCTION))
        declare_float_forms (self, name->text, float_functions[i].n_parameters);
    }

  return self->unit->stage != UMBER_STAGE_FRAGMENT || declare_outputs (self, n_tokens);
}

gboolean
glsl_bridge (GlslUnit *unit,
             GArray   *tokens,
             GlslText *text)
{
  GlslStretch *stretch = umber_arena_new0 (unit->arena, GlslStretch, 1);
  Bridge self = { unit, (GlslToken *) (gpointer) tokens->data, text->string };

  text->version = glsl_version_for_vulkan (unit->version);
  self.is_upgraded = text->version.number != unit->version.number ||
                     unit->version_location == UMBER_NONE;

  stretch->first_line = 3;
  umber_arena_append (unit->arena, text->stretches, text->n_stretches, stretch);
  glsl_version_print (text->version, self.out);
  if (!write_prelude (&self, tokens->len))
    return FALSE;

  for (const GlslToken *token = self.tokens + 1; token->length > 0; token++)
    {
      if (token == self.tokens + 1 || token->location != token[-1].location ||
          *token->text == '#' || *token[-1].text == '#')
        {
          g_string_append_c (self.out, '\n');
          umber_arena_append (unit->arena, stretch->lines, stretch->n_lines, token->location);
        }
      else if (token->after_space)
        g_string_append_c (self.out, ' ');

      /* Preprocessing has run this pragma's words together, and glslang no longer knows it. */
      if (strncmp (token->text, "#pragma STDGLinvariant(all)", MAX (token->length, 8)) == 0)
        unit->all_invariant = TRUE;

      if (token->name == NULL)
        g_string_append_len (self.out, token->text, token->length);
      else if (!write_word (&self, token))
        return FALSE;
      if (token->suffix != NULL)
        g_string_append (self.out, token->suffix);
    }

  g_string_append_c (self.out, '\n');
  return TRUE;
}

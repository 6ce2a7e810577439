/* Gives each thing a name that is as near to its own as GLSL allows. No two things in a shader
 * share one, so nothing is ever hidden. */

#include <stdlib.h>

#include "writer.h"

/* GLSL allows 1,024 characters, and a combined sampler has two names. */
#define MAX_LENGTH 200

/* Keywords, reserved words and macros of any version, in the order of strcmp(). */
static const char keywords[][22] = {
  "VULKAN", "active", "asm", "atomic_uint", "attribute", "bool", "break", "buffer", "case", "cast",
  "centroid", "class", "coherent", "common", "const", "continue", "default", "demote",
  "devicecoherent", "discard", "do", "double", "else", "enum", "extern", "external", "false",
  "filter", "fixed", "flat", "float", "float16_t", "float32_t", "float64_t", "for", "goto", "half",
  "highp", "if", "in", "inline", "inout", "input", "int", "int16_t", "int32_t", "int64_t", "int8_t",
  "interface", "invariant", "isubpassInput", "isubpassInputMS", "layout", "length", "long", "lowp",
  "mediump", "namespace", "noinline", "nonprivate", "noperspective", "out", "output", "packed",
  "partition", "patch", "precise", "precision", "public", "queuefamilycoherent", "readonly",
  "resource", "restrict", "return", "row_major", "sample", "sampler", "samplerShadow",
  "shadercallcoherent", "shared", "short", "sizeof", "smooth", "static", "struct",
  "subgroupcoherent", "subpassInput", "subpassInputMS", "subroutine", "superp", "switch",
  "template", "this", "true", "typedef", "uint", "uint16_t", "uint32_t", "uint64_t", "uint8_t",
  "uniform", "union", "unsigned", "using", "usubpassInput", "usubpassInputMS", "varying", "void",
  "volatile", "while", "workgroupcoherent", "writeonly",
};

/* Built-in functions, and ours, which a variable would hide. A member may have such a name. */
static const char functions[][22] = {
  "EmitStreamVertex", "EmitVertex", "EndPrimitive", "EndStreamPrimitive", "abs", "acos", "acosh",
  "all", "any", "anyInvocation", "asin", "asinh", "atan", "atanh", "barrier", "bitCount", "ceil",
  "clamp", "cos", "cosh", "cross", "degrees", "determinant", "distance", "dot", "doubleBitsToInt64",
  "doubleBitsToUint64", "equal", "exp", "exp2", "faceforward", "findLSB", "findMSB",
  "floatBitsToInt", "floatBitsToUint", "floor", "fma", "fract", "frem", "frexp", "frexpExponent",
  "frexpFraction", "fwidth", "fwidthCoarse", "fwidthFine", "greaterThan", "greaterThanEqual",
  "groupMemoryBarrier", "helperInvocationEXT", "imageLoad", "imageSamples", "imageSize",
  "imageStore", "imulExtended", "int64BitsToDouble", "intBitsToFloat", "inverse", "inversesqrt",
  "isinf", "isnan", "ldexp", "lessThan", "lessThanEqual", "log", "log2", "main", "matrixCompMult",
  "max", "min", "mix", "mod", "modf", "nclamp", "nmax", "nmin", "noise1", "noise2", "noise3",
  "noise4", "normalize", "not", "notEqual", "orderedNotEqual", "outerProduct", "pow",
  "quantizeHalf", "radians", "reflect", "refract", "round", "roundEven", "saturate", "select",
  "sign", "sin", "sinh", "smod", "smoothstep", "smulHigh", "sqrt", "srem", "step", "tan", "tanh",
  "texelFetch", "texelFetchOffset", "texture", "textureSamples", "textureSize",
  "transpose", "trunc", "uaddCarry", "uint64BitsToDouble", "uintBitsToFloat", "umulExtended",
  "umulHigh", "usubBorrow",
};

/* These start families of built-in functions, in which a capital or a digit follows. */
static const char families[][16] = {
  "allInvocations", "atomic", "bitfield", "clock", "dFdx", "dFdy", "imageAtomic", "interpolateAt",
  "memoryBarrier", "packDouble", "packHalf", "packInt", "packSnorm", "packUint", "packUnorm",
  "sparseImage", "sparseTexel", "sparseTexels", "sparseTexture", "subgroup", "textureClamp",
  "textureOffset", "textureGather", "textureGrad", "textureLod", "textureProj", "textureQuery",
  "unpackDouble", "unpackHalf", "unpackInt", "unpackSnorm", "unpackUint", "unpackUnorm",
};

static int
compare_words (const void *a,
               const void *b)
{
  return strcmp (a, b);
}

#define IS_AMONG(name, words) \
  (bsearch (name, words, G_N_ELEMENTS (words), sizeof (words)[0], compare_words) != NULL)

static const char *
skip (const char *text,
      const char *prefix)
{
  return text != NULL && g_str_has_prefix (text, prefix) ? text + strlen (prefix) : NULL;
}

/* Such as dvec3, f16mat2x4 and usampler2DArray, without their first letters. */
static gboolean
is_bare_type (const char *name)
{
  static const char opaque[][8] = { "sampler", "image", "texture", "shadow" };
  const char *rest = name[0] == 'v' ? skip (name, "vec") : skip (name, "mat");

  if (rest != NULL)
    return g_ascii_isdigit (rest[0]) && (rest[1] == '\0' || rest[1] == 'x');

  for (guint i = 0; i < G_N_ELEMENTS (opaque) && rest == NULL; i++)
    rest = skip (name, opaque[i]);

  return rest != NULL && strchr (rest, '_') == NULL
         && ((g_ascii_isdigit (rest[0]) && rest[1] == 'D') || skip (rest, "Cube")
             || skip (rest, "Buffer") || skip (rest, "External"));
}

static gboolean
is_keyword (const char *name)
{
  return IS_AMONG (name, keywords) || is_bare_type (name)
         || (strchr ("bdfhiu", name[0]) && is_bare_type (name + 1 + strspn (name + 1, "123468")));
}

static gboolean
is_function (const char *name)
{
  for (guint i = 0; i < G_N_ELEMENTS (families); i++)
    {
      const char *rest = families[i][0] == name[0] ? skip (name, families[i]) : NULL;

      if (rest != NULL && !g_ascii_islower (*rest) && strchr (rest, '_') == NULL)
        return TRUE;
    }

  return IS_AMONG (name, functions);
}

/* Leaves letters, digits and single underscores. */
static const char *
make_identifier (GlslWriter *w,
                 const char *wanted,
                 const char *fallback)
{
  char name[MAX_LENGTH + 1];
  gsize length = 0;

  for (const char *c = wanted; c != NULL && *c != '\0' && length < MAX_LENGTH; c++)
    {
      if (g_ascii_isalnum (*c))
        name[length++] = *c;
      else if (length > 0 ? name[length - 1] != '_' : *c == '_')
        name[length++] = '_';
    }
  name[length] = '\0';

  if (name[name[0] == '_'] == '\0')
    return fallback;
  if (g_ascii_isdigit (name[0]) || skip (name, "gl_") || skip (name, "GL_")
      || g_str_equal (name, "gl") || g_str_equal (name, "GL"))
    return glsl_join (w, "_", name);
  return umber_arena_strdup (w->arena, name);
}

gboolean
glsl_is_first (GlslWriter *w,
               const char *key)
{
  return !g_hash_table_contains (w->names, key)
         && g_hash_table_insert (w->names, (gpointer) key, GUINT_TO_POINTER (1));
}

/* Numbers @name until it is new among those whose keys start with @space. */
static const char *
make_unique (GlslWriter *w,
             const char *space,
             const char *name)
{
  const char *key = space != NULL ? glsl_join (w, space, name) : name;
  const char *joint = g_str_has_suffix (name, "_") ? NULL : "_";
  const char *numbered;
  guint count;

  if (glsl_is_first (w, key))
    return name;

  count = GPOINTER_TO_UINT (g_hash_table_lookup (w->names, key));
  do
    numbered = glsl_join (w, name, joint, glsl_number (w, ++count));
  while (!glsl_is_first (w, glsl_join (w, space, numbered)));
  g_hash_table_insert (w->names, (gpointer) key, GUINT_TO_POINTER (count));

  return numbered;
}

const char *
glsl_name (GlslWriter *w,
           const char *wanted,
           const char *fallback)
{
  const char *name = make_identifier (w, wanted, fallback);

  return make_unique (w, NULL, is_keyword (name) || is_function (name) ? glsl_join (w, name, "_")
                                                                       : name);
}

/* @wanted may be NULL. */
const char *
glsl_temporary_name (GlslWriter *w,
                     const char *wanted)
{
  const char *name;

  if (wanted != NULL)
    return glsl_name (w, wanted, "t");

  do
    name = glsl_join (w, "t", glsl_number (w, ++w->n_temporaries));
  while (!glsl_is_first (w, name));

  return name;
}

static const char *
get_member_space (GlslWriter *w,
                  UmberType   type)
{
  return glsl_join (w, glsl_number (w, glsl_info (w, type)->bare), ".");
}

/* A struct and its laid-out twins have the same names. */
const char *
glsl_member_name (GlslWriter *w,
                  UmberType   type,
                  guint       index)
{
  const UmberTypeInfo *info = glsl_info (w, type);
  GlslType *known = &w->types[type];

  if (known->members == NULL)
    {
      GlslType *bare = &w->types[info->bare];
      const char *space = get_member_space (w, type);
      gboolean is_new = bare->members == NULL;

      if (is_new)
        bare->members = umber_arena_new0 (w->arena, const char *, info->length);
      known->members = bare->members;

      for (guint i = 0; i < info->length; i++)
        {
          const char *own = info->members[i].name;

          if (is_new)
            {
              const char *name = make_identifier (w, own, "member");

              bare->members[i] = make_unique (w, space, is_keyword (name) ? glsl_join (w, name, "_")
                                                                          : name);
            }
          if (g_strcmp0 (own, known->members[i]) != 0)
            umber_context_set_member_name (w->context, type, i, known->members[i]);
        }
    }

  return known->members[index];
}

gboolean
glsl_has_member (GlslWriter *w,
                 UmberType   type,
                 const char *name)
{
  glsl_member_name (w, type, 0);
  return g_hash_table_contains (w->names, glsl_join (w, get_member_space (w, type), name));
}

static gboolean
is_in_name (char c)
{
  return g_ascii_isalnum (c) || c == '_';
}

gboolean
glsl_mentions (const char *text,
               const char *name)
{
  gsize length = strlen (name);

  for (const char *at = strstr (text, name); at != NULL; at = strstr (at + 1, name))
    {
      if ((at == text || (!is_in_name (at[-1]) && at[-1] != '.')) && !is_in_name (at[length]))
        return TRUE;
    }

  return FALSE;
}

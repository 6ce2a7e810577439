/* The macros that DXC defines. All their names start with two underscores, and each is made only
 * when its name is first read, so a shader pays nothing for those that it does not mention. */

#include "preprocess.h"
#include "preprocessor.h"

#include <string.h>

#define LIBRARY 6

static const struct
{
  char name[30];
  guint16 number;
} numbers[] = {
  { "__hlsl_dx_compiler", 1 }, { "__umber__", 1 },
  { "__DXC_VERSION_MAJOR", 1 }, { "__DXC_VERSION_MINOR", 10 },
  { "__DXC_VERSION_RELEASE", 0 }, { "__DXC_VERSION_COMMITS", 0 },
  { "__SHADER_STAGE_PIXEL", 0 }, { "__SHADER_STAGE_VERTEX", 1 }, { "__SHADER_STAGE_GEOMETRY", 2 },
  { "__SHADER_STAGE_HULL", 3 }, { "__SHADER_STAGE_DOMAIN", 4 }, { "__SHADER_STAGE_COMPUTE", 5 },
  { "__SHADER_STAGE_LIBRARY", LIBRARY }, { "__SHADER_STAGE_MESH", 13 },
  { "__SHADER_STAGE_AMPLIFICATION", 14 },

  /* What DXC has kept of clang 3.7. */
  { "__llvm__", 1 }, { "__clang__", 1 },
  { "__clang_major__", 3 }, { "__clang_minor__", 7 }, { "__clang_patchlevel__", 0 },
  { "__GNUC__", 4 }, { "__GNUC_MINOR__", 2 }, { "__GNUC_PATCHLEVEL__", 1 },
  { "__GXX_ABI_VERSION", 1002 }, { "__FLT_RADIX__", 2 },
  { "__BYTE_ORDER__", 1234 }, { "__LITTLE_ENDIAN__", 1 }, { "__ORDER_LITTLE_ENDIAN__", 1234 },
  { "__ORDER_BIG_ENDIAN__", 4321 }, { "__ORDER_PDP_ENDIAN__", 3412 },
};

/* Output must be the same on any day, so the clock stands at its start. */
static const struct
{
  char name[14];
  char spelling[27];
} strings[] = {
  { "__DATE__", "\"Jan  1 1970\"" },
  { "__TIME__", "\"00:00:00\"" },
  { "__TIMESTAMP__", "\"Thu Jan  1 00:00:00 1970\"" },
};

static const struct
{
  char name[31];
  guint8 kind;
} built_ins[] = {
  { "__FILE__", HLSL_MACRO_FILE },
  { "__BASE_FILE__", HLSL_MACRO_BASE_FILE },
  { "__LINE__", HLSL_MACRO_LINE },
  { "__INCLUDE_LEVEL__", HLSL_MACRO_INCLUDE_LEVEL },
  { "__COUNTER__", HLSL_MACRO_COUNTER },
  { "__has_include", HLSL_MACRO_HAS_INCLUDE },
  { "__has_feature", HLSL_MACRO_HAS_FEATURE },
  { "__has_extension", HLSL_MACRO_HAS_FEATURE },
  { "__has_attribute", HLSL_MACRO_HAS_NOTHING },
  { "__has_builtin", HLSL_MACRO_HAS_NOTHING },
  { "__has_cpp_attribute", HLSL_MACRO_HAS_NOTHING },
  { "__has_declspec_attribute", HLSL_MACRO_HAS_NOTHING },
  { "__has_warning", HLSL_MACRO_HAS_NOTHING },
};

/* Direct3D's number for the stage, or -1 if there is none. */
static int
number_stage (UmberRequest *request)
{
  switch (umber_request_get_stage (request))
    {
    case UMBER_STAGE_FRAGMENT: return 0;
    case UMBER_STAGE_VERTEX: return 1;
    case UMBER_STAGE_GEOMETRY: return 2;
    case UMBER_STAGE_TESS_CONTROL: return 3;
    case UMBER_STAGE_TESS_EVALUATION: return 4;
    case UMBER_STAGE_COMPUTE: return 5;
    case UMBER_STAGE_MESH: return 13;
    case UMBER_STAGE_TASK: return 14;
    case UMBER_STAGE_NONE: return umber_request_get_profile (request) != NULL ? LIBRARY : -1;
    default: return LIBRARY;
    }
}

const char *
hlsl_get_target_environment (UmberContext *context)
{
  const GValue *target = umber_context_get_option (context, "spirv", "target-env");

  if (target == NULL || !G_VALUE_HOLDS_ENUM (target))
    return NULL;
  return g_enum_get_value (g_type_class_peek (G_VALUE_TYPE (target)), g_value_get_enum (target))
    ->value_nick;
}

/* It is -1 where text is only preprocessed, for no stated target. */
static int
find_spirv_minor (HlslPreprocessor *pp)
{
  static const struct
  {
    char name[19];
    guint8 minor;
  } environments[] = {
    { "vulkan1.1", 3 }, { "vulkan1.1spirv1.4", 4 }, { "vulkan1.2", 5 }, { "universal1.5", 5 },
    { "auto", 5 }, { "vulkan1.3", 6 }, { "vulkan1.4", 6 },
  };
  const char *target = hlsl_get_target_environment (pp->context);

  if (target == NULL)
    return pp->options->preprocess_only ? -1 : 0;

  for (guint i = 0; i < G_N_ELEMENTS (environments); i++)
    if (g_str_equal (target, environments[i].name))
      return environments[i].minor;
  return 0;
}

/* The number that @name stands for, or -1. */
static int
find_number (HlslPreprocessor *pp,
             const char       *name)
{
  UmberRequest *request = umber_context_get_request (pp->context);
  guint major, minor;

  for (guint i = 0; i < G_N_ELEMENTS (numbers); i++)
    if (g_str_equal (name, numbers[i].name))
      return numbers[i].number;

  if (g_str_equal (name, "__HLSL_VERSION"))
    return pp->options->version;
  if (g_str_equal (name, "__HLSL_ENABLE_16_BIT"))
    return pp->options->enable_16bit_types ? 1 : -1;
  if (g_str_equal (name, "__SPIRV_MINOR_VERSION__"))
    return find_spirv_minor (pp);
  if (g_str_equal (name, "__spirv__") || g_str_equal (name, "__SPIRV_MAJOR_VERSION__"))
    return find_spirv_minor (pp) >= 0 ? 1 : -1;
  if (g_str_equal (name, "__SHADER_TARGET_STAGE"))
    return number_stage (request);

  umber_request_get_shader_model (request, &major, &minor);
  if (g_str_equal (name, "__SHADER_TARGET_MAJOR"))
    return (int) major;
  return g_str_equal (name, "__SHADER_TARGET_MINOR") ? (int) minor : -1;
}

static HlslMacro *
new_macro (HlslPreprocessor *pp,
           HlslName         *name,
           HlslMacroKind     kind)
{
  name->macro = umber_arena_alloc (pp->arena, sizeof (HlslMacro) + sizeof (HlslToken));
  name->macro->name = name;
  name->macro->kind = kind;
  return name->macro;
}

static HlslName *
intern (HlslPreprocessor *pp,
        const char       *text)
{
  return hlsl_names_intern (pp->names, text, strlen (text));
}

static void
define_as_token (HlslPreprocessor *pp,
                 HlslName         *name,
                 HlslTokenKind     kind,
                 const char       *text)
{
  HlslMacro *macro = new_macro (pp, name, HLSL_MACRO_OBJECT);
  HlslName *spelling = intern (pp, text);

  macro->body[macro->n_tokens++] =
    (HlslToken) { kind, .length = spelling->length, .name = spelling };
}

static void
define_if_predefined (HlslName *name,
                      gpointer  data)
{
  HlslPreprocessor *pp = data;
  int number = find_number (pp, name->text);

  if (number >= 0)
    define_as_token (pp, name, HLSL_TOKEN_NUMBER, umber_arena_printf (pp->arena, "%d", number));

  for (guint i = 0; i < G_N_ELEMENTS (strings); i++)
    if (g_str_equal (name->text, strings[i].name))
      define_as_token (pp, name, HLSL_TOKEN_STRING, strings[i].spelling);

  for (guint i = 0; i < G_N_ELEMENTS (built_ins); i++)
    if (g_str_equal (name->text, built_ins[i].name))
      new_macro (pp, name, built_ins[i].kind);
}

void
hlsl_pp_predefine (HlslPreprocessor *pp)
{
  new_macro (pp, intern (pp, "_Pragma"), HLSL_MACRO_PRAGMA);
  pp->defined = intern (pp, "defined");
  pp->va_args = intern (pp, "__VA_ARGS__");
  pp->va_opt = intern (pp, "__VA_OPT__");
  hlsl_names_watch_reserved (pp->names, define_if_predefined, pp);
}

/* Reads what follows a name such as "__has_feature", whose operand is not expanded. */
static gboolean
answer_query (HlslPreprocessor *pp,
              const HlslToken  *query)
{
  HlslMacroKind kind = query->name->macro->kind;
  gboolean is_known = FALSE;
  HlslToken token;

  hlsl_pp_read (pp, &token);
  if (token.kind != HLSL_TOKEN_OPEN_PAREN)
    hlsl_pp_error (pp, query, "'%s' takes a name in parentheses", query->name->text);

  for (hlsl_pp_read (pp, &token); !pp->failed && token.kind != HLSL_TOKEN_CLOSE_PAREN;
       hlsl_pp_read (pp, &token))
    {
      if (token.kind == HLSL_TOKEN_END)
        hlsl_pp_error (pp, query, "'%s' has no closing ')'", query->name->text);
      is_known = hlsl_token_is (&token, "hlsl_vk_buffer_pointer");
    }
  return is_known && kind == HLSL_MACRO_HAS_FEATURE;
}

static guint
compute_number (HlslPreprocessor *pp,
                const HlslToken  *token)
{
  switch (token->name->macro->kind)
    {
    case HLSL_MACRO_LINE: return umber_location_get_line (pp->module, token->location);
    case HLSL_MACRO_INCLUDE_LEVEL: return pp->inclusion->depth;
    case HLSL_MACRO_COUNTER: return pp->counter++;
    default: return (guint) answer_query (pp, token);
    }
}

void
hlsl_pp_expand_built_in (HlslPreprocessor *pp,
                         HlslToken        *token)
{
  HlslMacroKind kind = token->name->macro->kind;

  if (kind == HLSL_MACRO_FILE || kind == HLSL_MACRO_BASE_FILE)
    {
      const char *file = kind == HLSL_MACRO_FILE
                           ? umber_location_get_file (pp->module, token->location)
                           : umber_request_get_name (umber_context_get_request (pp->context));

      g_string_assign (pp->spelling, "\"");
      hlsl_append_escaped (pp->spelling, file, strlen (file));
      g_string_append_c (pp->spelling, '"');
      token->kind = HLSL_TOKEN_STRING;
    }
  else
    {
      g_string_printf (pp->spelling, "%u", compute_number (pp, token));
      token->kind = HLSL_TOKEN_NUMBER;
    }

  token->name = hlsl_names_intern (pp->names, pp->spelling->str, pp->spelling->len);
  hlsl_pp_spend (pp, token, pp->spelling->len);
}

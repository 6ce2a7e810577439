/* Declares the blocks, uniforms, textures, images and other globals that the shader uses, and tells
 * reflection their names. */

#include "writer.h"

static const char *
name_of (GlslWriter *w,
         UmberValue  variable)
{
  const char *name = umber_value_get_name (w->module, variable);

  return name != NULL && *name != '\0' ? name : NULL;
}

/* Stages that are linked share whatever has one name, and must agree on it. Vulkan's need not. */
static const char *
name_uniform (GlslWriter *w,
              const char *wanted,
              const char *fallback)
{
  if (w->options->stage_suffix)
    wanted = glsl_join (w, wanted ?: fallback, "_", glsl_nick (UMBER_TYPE_STAGE, w->stage));

  return glsl_name (w, wanted, fallback);
}

static gboolean
is_array (GlslWriter *w,
          UmberValue  variable)
{
  return variable && glsl_info (w, umber_deref_get_pointee (w->module, variable))->kind == UMBER_KIND_ARRAY;
}

/* An array of any shape becomes a flat one, and so do the pairs of two arrays. */
static const char *
spell_length (GlslWriter *w,
              UmberValue  variable,
              UmberValue  sampler)
{
  guint64 count = glsl_count_elements (w, variable, NULL);

  if (!is_array (w, variable) && !is_array (w, sampler))
    return NULL;

  count *= sampler ? glsl_count_elements (w, sampler, NULL) : 1;
  if (count == 0)
    glsl_require (w, GLSL_NEVER, "an array of resources without a length");
  if (count >= G_MAXUINT16)
    glsl_require (w, GLSL_NEVER, "an array of 65,535 resources or more");
  return glsl_join (w, "[", glsl_number (w, count), "]");
}

/* ES has no call that binds a storage block or an image, so there those always say where they are. */
static gboolean
states_binding (GlslWriter *w,
                gboolean    is_storage)
{
  return glsl_has (w, GLSL_BINDINGS)
         && (!w->options->omit_bindings || (is_storage && w->options->is_es));
}

static const char *
spell_layout (GlslWriter *w,
              const char *first,
              int         binding)
{
  const char *qualifiers[] = {
    first, binding >= 0 ? glsl_join (w, "binding = ", glsl_number (w, binding)) : NULL,
  };

  if (first == NULL && binding < 0)
    return NULL;
  return glsl_join (w, glsl_call_with (w, "layout", qualifiers, 2).text, " ");
}

static int
describe (GlslWriter *w,
          UmberValue  variable,
          const char *name,
          gboolean    is_storage)
{
  int binding = states_binding (w, is_storage) ? glsl_variable (w, variable)->binding : -1;

  umber_context_set_text_fact (w->context, variable, "name", name);
  if (binding >= 0)
    umber_context_set_number_fact (w->context, variable, "binding", binding);
  return binding;
}

static const char *
spell_coherence (GlslWriter *w,
                 UmberValue  variable)
{
  if (glsl_variable (w, variable)->usage & GLSL_VOLATILE)
    return "coherent volatile ";
  return glsl_get (w, variable, UMBER_ATTRIBUTE_COHERENT, NULL) ? "coherent " : NULL;
}

/* Blocks */

/* Each stage has its own loose uniforms. */
static const char *
name_block (GlslWriter *w,
            UmberValue  variable,
            UmberType   type)
{
  const char *name = name_of (w, variable) ?: glsl_info (w, type)->name;

  if (g_strcmp0 (name, "$Globals") == 0 || g_strcmp0 (name, "gl_DefaultUniformBlock") == 0)
    return glsl_name (w, glsl_join (w, "Globals_", glsl_nick (UMBER_TYPE_STAGE, w->stage)), NULL);

  return name_uniform (w, name, "Block");
}

/* The block has the name that the application knows, so the code needs another. */
static const char *
name_instance (GlslWriter *w,
               const char *block,
               gboolean    is_storage)
{
  char *name = umber_arena_strdup (w->arena, block);

  if (g_str_has_prefix (name, "Globals_"))
    return glsl_name (w, "globals", NULL);
  if (!g_ascii_isupper (name[0]))
    return glsl_name (w, glsl_join (w, is_storage ? "b_" : "u_", name), NULL);

  for (char *c = name; g_ascii_isupper (*c) && (c == name || !g_ascii_islower (c[1])); c++)
    *c = g_ascii_tolower (*c);
  return glsl_name (w, name, NULL);
}

static void
declare_block (GlslWriter *w,
               UmberValue  variable,
               gboolean    is_storage)
{
  GlslPlace *place = &glsl_variable (w, variable)->place;
  const char *length = spell_length (w, variable, UMBER_NONE);
  GlslPacking packing = is_storage ? GLSL_STD430 : GLSL_STD140;
  gboolean is_read_only = glsl_get (w, variable, UMBER_ATTRIBUTE_READ_ONLY, NULL);
  const char *name;
  UmberType type;

  if (is_storage)
    glsl_require (w, GLSL_STORAGE_BUFFERS, "a storage buffer");

  glsl_count_elements (w, variable, &type);
  if (!glsl_fits (w, type, packing) && glsl_fits (w, type, GLSL_STD140))
    packing = GLSL_STD140;

  name = name_block (w, variable, type);
  *place = (GlslPlace) { GLSL_PLACE_PARTS, name_instance (w, name, is_storage), type,
                         .packing = packing };
  umber_context_set_text_fact (w->context, variable, "instance", place->text);

  glsl_put (w, GLSL_SECTION_BLOCKS,
            spell_layout (w, packing == GLSL_STD140 ? "std140" : "std430",
                          describe (w, variable, name, is_storage)),
            is_storage ? spell_coherence (w, variable) : NULL,
            is_storage && is_read_only ? "readonly " : NULL, is_storage ? "buffer " : "uniform ",
            name, " {");

  if (glsl_fits (w, type, packing))
    {
      glsl_declare_members (w, type, packing);
    }
  else
    {
      place->form = is_storage ? GLSL_PLACE_WORDS : GLSL_PLACE_QUADS;
      glsl_put (w, GLSL_SECTION_BLOCKS, is_storage ? "uint words[" : "uvec4 words[",
                is_storage ? NULL : glsl_number (w, MAX ((glsl_info (w, type)->size + 15) / 16, 1)), "];");
    }

  glsl_put (w, GLSL_SECTION_BLOCKS, "} ", place->text, length, ";");
  glsl_put (w, GLSL_SECTION_BLOCKS, "");
}

static void
describe_members (GlslWriter *w,
                  UmberType   type)
{
  const UmberTypeInfo *info = glsl_info (w, type);

  if (info->kind == UMBER_KIND_ARRAY)
    describe_members (w, info->element);
  if (info->kind != UMBER_KIND_STRUCT || w->types[type].members != NULL)
    return;

  for (guint i = 0; i < info->length; i++)
    {
      glsl_member_name (w, type, i);
      describe_members (w, info->members[i].type);
    }
}

/* Push constants, private variables and workgroup memory have no layout. */
static void
declare_plain (GlslWriter *w,
               UmberValue  variable,
               UmberMode   mode)
{
  UmberType type = umber_deref_get_pointee (w->module, variable);
  UmberValue initial = mode == UMBER_MODE_PRIVATE ? glsl_operand (w, variable, 0) : UMBER_NONE;
  GlslVariable *known = glsl_variable (w, variable);
  gboolean is_uniform = mode == UMBER_MODE_PUSH_CONSTANT;
  const char *name = is_uniform ? name_uniform (w, name_of (w, variable), "push_constants")
                                : glsl_name (w, name_of (w, variable), "global");
  const char *storage = is_uniform ? "uniform " : mode == UMBER_MODE_WORKGROUP ? "shared " : NULL;

  if (mode == UMBER_MODE_WORKGROUP && w->stage != UMBER_STAGE_COMPUTE)
    glsl_require (w, GLSL_NEVER, "workgroup memory in a stage without workgroups");

  if (is_uniform)
    {
      umber_context_set_text_fact (w->context, variable, "name", name);
      describe_members (w, type);
    }

  known->place = (GlslPlace) { GLSL_PLACE_WHOLE, name, type };
  if (initial)
    glsl_define_global (w, type, name, glsl_literal (w, initial), !(known->usage & GLSL_WRITTEN));
  else
    glsl_put (w, is_uniform ? GLSL_SECTION_UNIFORMS : GLSL_SECTION_GLOBALS, storage,
              glsl_declarator (w, type, name), ";");

  if (mode == UMBER_MODE_WORKGROUP && glsl_operand (w, variable, 0))
    {
      glsl_line (w, "if (gl_LocalInvocationIndex == 0u) {");
      glsl_assign (w, name, glsl_constant (w, glsl_operand (w, variable, 0)));
      glsl_line (w, "}");
      glsl_line (w, "barrier();");
    }
}

/* Images */

static void
declare_texture (GlslWriter *w,
                 UmberValue  variable,
                 UmberType   type)
{
  const char *image = name_of (w, variable) ?: "image";

  for (GlslSampler *pair = glsl_variable (w, variable)->samplers; pair != NULL; pair = pair->next)
    {
      int binding = states_binding (w, FALSE) ? pair->binding : -1;
      const char *sampler = pair->sampler ? name_of (w, pair->sampler) ?: "sampler" : NULL;

      w->at = pair->user;
      pair->name = name_uniform (w, glsl_join (w, image, sampler ? "_" : NULL, sampler), "image");
      umber_context_add_combined_sampler (w->context, pair->name, variable, pair->sampler, binding);
      glsl_put (w, GLSL_SECTION_UNIFORMS, spell_layout (w, NULL, binding), "uniform ",
                glsl_sampler_type (w, type, pair->compares), " ", pair->name,
                spell_length (w, variable, pair->sampler), ";");
    }
}

static gboolean
has_one_word (UmberFormat format)
{
  return format == UMBER_FORMAT_R32F || format == UMBER_FORMAT_R32I || format == UMBER_FORMAT_R32UI;
}

/* ES reads and writes through one uniform only in three formats. For others there are two. */
static void
declare_image (GlslWriter *w,
               UmberValue  variable,
               UmberType   type)
{
  GlslVariable *known = glsl_variable (w, variable);
  gboolean reads = known->usage & GLSL_READ, writes = known->usage & GLSL_WRITTEN;
  gboolean needs_two = reads && writes && w->options->is_es && !has_one_word (glsl_get_format (w, type));
  const char *name = name_uniform (w, name_of (w, variable), "image");
  const char *spelling = glsl_image_type (w, type);
  const char *format = glsl_image_format (w, variable, type);
  const char *head = glsl_join (w, spell_layout (w, format, describe (w, variable, name, TRUE)),
                                "uniform ", spell_coherence (w, variable));
  const char *length = spell_length (w, variable, UMBER_NONE);

  known->place.text = known->writer = name;
  glsl_put (w, GLSL_SECTION_UNIFORMS, head, !writes || needs_two ? "readonly " : NULL,
            reads ? NULL : "writeonly ", spelling, " ", name, length, ";");

  if (needs_two)
    {
      known->writer = glsl_name (w, glsl_join (w, name, "_writer"), NULL);
      umber_context_set_text_fact (w->context, variable, "writer", known->writer);
      glsl_put (w, GLSL_SECTION_UNIFORMS, head, "writeonly ", spelling, " ", known->writer, length, ";");
    }
}

/* With no @sampler and @compares false, any uniform that does not compare will do. */
GlslSampler *
glsl_find_sampler (GlslWriter *w,
                   UmberValue  image,
                   UmberValue  sampler,
                   gboolean    compares)
{
  GlslSampler *spare = NULL;

  for (GlslSampler *pair = glsl_variable (w, image)->samplers; pair != NULL; pair = pair->next)
    {
      if (pair->sampler == sampler && pair->compares == compares)
        return pair;
      if (spare == NULL && !pair->compares && !is_array (w, pair->sampler))
        spare = pair;
    }

  return spare;
}

/* A texture that is only fetched from or measured still needs a uniform. */
static void
add_spare_sampler (GlslWriter *w,
                   UmberValue  variable)
{
  GlslVariable *known = glsl_variable (w, variable);
  GlslSampler **end = &known->samplers;
  UmberType type;

  glsl_count_elements (w, variable, &type);
  if (glsl_info (w, type)->kind != UMBER_KIND_IMAGE
      || (glsl_info (w, type)->image_flags & UMBER_IMAGE_STORAGE) || !known->usage
      || glsl_find_sampler (w, variable, UMBER_NONE, FALSE) != NULL)
    return;

  /* A texture that compares can be measured, but not fetched from. */
  if (!(known->usage & GLSL_READ) && *end != NULL && !is_array (w, (*end)->sampler))
    return;

  while (*end != NULL)
    end = &(*end)->next;
  *end = umber_arena_memdup (w->arena, &(GlslSampler) { .user = known->first_user }, sizeof **end);
}

static void
declare_global (GlslWriter *w,
                UmberValue  variable)
{
  UmberMode mode = umber_deref_get_mode (w->module, variable);
  UmberType type;

  switch (mode)
    {
    case UMBER_MODE_UNIFORM:
    case UMBER_MODE_STORAGE:
      declare_block (w, variable, mode == UMBER_MODE_STORAGE);
      break;
    case UMBER_MODE_PUSH_CONSTANT:
    case UMBER_MODE_PRIVATE:
    case UMBER_MODE_WORKGROUP:
      declare_plain (w, variable, mode);
      break;
    case UMBER_MODE_RESOURCE:
      glsl_count_elements (w, variable, &type);
      if (glsl_info (w, type)->image_flags & UMBER_IMAGE_STORAGE)
        declare_image (w, variable, type);
      else
        declare_texture (w, variable, type);
      break;
    case UMBER_MODE_INPUT:
    case UMBER_MODE_OUTPUT:
      break;
    default:
      glsl_require (w, GLSL_NEVER, glsl_join (w, "a variable in the mode '",
                                              glsl_nick (UMBER_TYPE_MODE, mode), "'"));
    }
}

void
glsl_declare_resources (GlslWriter *w)
{
  UmberRegion root = umber_module_get_root (w->module);

  UMBER_FOREACH_IN (value, w->module, root)
    {
      if (glsl_op (w, value) == UMBER_OP_VARIABLE)
        add_spare_sampler (w, value);
    }

  glsl_choose_bindings (w);

  UMBER_FOREACH_IN (value, w->module, root)
    {
      if (glsl_op (w, value) != UMBER_OP_VARIABLE || !glsl_variable (w, value)->first_user)
        continue;

      glsl_point_at (w, value);
      declare_global (w, value);
    }
}

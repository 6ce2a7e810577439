/* Declares inputs and outputs. The IR links stages by location. Where varyings cannot state one, it
 * goes into the name by which they link: that of a block on the desktop, since a geometry shader has
 * an input and an output at one location, and that of the variable in ES, which has no such stage. */

#include "writer.h"

typedef struct
{
  UmberValue variable;
  UmberType type; /* of one vertex */
  gboolean is_output;
  gboolean is_arrayed;
  gboolean is_varying;
  guint32 location;
  GlslSection section;
} Port;

gboolean
glsl_is_arrayed (GlslWriter *w,
                 UmberValue  port)
{
  gboolean is_output = umber_deref_get_mode (w->module, port) == UMBER_MODE_OUTPUT;
  guint32 builtin;

  if (glsl_get (w, port, UMBER_ATTRIBUTE_PATCH, NULL)
      || (glsl_get (w, port, UMBER_ATTRIBUTE_BUILTIN, &builtin) && builtin > UMBER_BUILTIN_CULL_DISTANCE)
      || glsl_info (w, umber_deref_get_pointee (w->module, port))->kind != UMBER_KIND_ARRAY)
    return FALSE;

  return w->stage == UMBER_STAGE_TESS_CONTROL
         || (!is_output && (w->stage == UMBER_STAGE_TESS_EVALUATION || w->stage == UMBER_STAGE_GEOMETRY));
}

/* Whether the type has an integer or a double, which cannot be interpolated. */
static gboolean
must_be_flat (GlslWriter *w,
              UmberType   type)
{
  const UmberTypeInfo *info = glsl_info (w, type);

  if (info->kind == UMBER_KIND_ARRAY)
    return must_be_flat (w, info->element);

  for (guint i = 0; info->kind == UMBER_KIND_STRUCT && i < info->length; i++)
    {
      if (must_be_flat (w, info->members[i].type))
        return TRUE;
    }

  return info->kind != UMBER_KIND_STRUCT && info->base != UMBER_BASE_F32;
}

static const char *
spell_qualifiers (GlslWriter *w,
                  const Port *port)
{
  gboolean is_patch = glsl_get (w, port->variable, UMBER_ATTRIBUTE_PATCH, NULL);
  const char *method = NULL, *sampling = NULL;
  guint32 flags = 0;

  if (!port->is_varying || is_patch)
    return NULL;

  /* Older versions want both sides to agree, even where nothing is interpolated. */
  glsl_get (w, port->variable, UMBER_ATTRIBUTE_INTERPOLATION, &flags);
  if ((flags & UMBER_INTERPOLATION_FLAT) || must_be_flat (w, port->type))
    {
      method = "flat ";
    }
  else if (flags & UMBER_INTERPOLATION_NO_PERSPECTIVE)
    {
      glsl_require (w, GLSL_NO_PERSPECTIVE, "interpolation without perspective");
      method = "noperspective ";
    }

  if (flags & UMBER_INTERPOLATION_SAMPLE)
    {
      glsl_require (w, GLSL_SHADER_5, "interpolation at each sample");
      sampling = "sample ";
    }
  else if (flags & UMBER_INTERPOLATION_CENTROID)
    {
      sampling = "centroid ";
    }

  return glsl_join (w, port->is_output && glsl_get (w, port->variable, UMBER_ATTRIBUTE_INVARIANT, NULL)
                         ? "invariant " : NULL, method, sampling);
}

static const char *
spell_number (GlslWriter     *w,
              const Port     *port,
              UmberAttribute  attribute,
              const char     *key,
              GlslFeature     feature,
              const char     *what)
{
  guint32 number;

  if (!glsl_get (w, port->variable, attribute, &number) || number == 0)
    return NULL;

  glsl_require (w, feature, what);
  return glsl_join (w, key, " = ", glsl_number (w, number));
}

static const char *
spell_layout (GlslWriter *w,
              const Port *port,
              gboolean    has_location)
{
  const char *parts[] = {
    has_location ? glsl_join (w, "location = ", glsl_number (w, port->location)) : NULL,
    spell_number (w, port, UMBER_ATTRIBUTE_COMPONENT, "component", GLSL_COMPONENTS,
                  "sharing a location"),
    spell_number (w, port, UMBER_ATTRIBUTE_BLEND_INDEX, "index", GLSL_BLEND_INDEX, "a blend index"),
    spell_number (w, port, UMBER_ATTRIBUTE_STREAM, "stream", GLSL_STREAMS, "a second stream"),
  };
  const char *layout = glsl_join_with (w, ", ", parts, G_N_ELEMENTS (parts));

  return *layout != '\0' ? glsl_join (w, "layout(", layout, ") ") : NULL;
}

static void
check_type (GlslWriter *w,
            const Port *port)
{
  const UmberTypeInfo *info = glsl_info (w, port->type);
  const UmberTypeInfo *element = info->kind == UMBER_KIND_ARRAY ? glsl_info (w, info->element) : info;

  if (glsl_get (w, port->variable, UMBER_ATTRIBUTE_PER_VERTEX, NULL))
    glsl_require (w, GLSL_NEVER, "an input with the value of each vertex");
  if (glsl_get (w, port->variable, UMBER_ATTRIBUTE_PER_PRIMITIVE, NULL))
    glsl_require (w, GLSL_NEVER, "an input of a mesh's primitive");
  if (info->traits & UMBER_TRAIT_HOLDS_BOOL)
    glsl_refuse (w, "only a built-in input can hold a bool");

  if (port->is_varying && info->depth > 1)
    glsl_require (w, GLSL_DESKTOP, "a varying with arrays or structs in one another");
  else if (!port->is_varying && element->kind > (port->is_output ? UMBER_KIND_VECTOR : UMBER_KIND_MATRIX))
    glsl_require (w, GLSL_NEVER, port->is_output ? "a fragment's output of this type"
                                                 : "a vertex's input of this type");
  else if (!port->is_varying && element->base == UMBER_BASE_F64)
    glsl_require (w, port->is_output ? GLSL_NEVER : GLSL_VERTEX_DOUBLES,
                  port->is_output ? "a fragment's output of doubles" : "a vertex's input of doubles");
}

/* A vertex shader often has an input and an output of one name. */
static const char *
name_port (GlslWriter *w,
           const Port *port)
{
  const char *name = umber_value_get_name (w->module, port->variable);

  if (name != NULL && port->is_output && g_hash_table_contains (w->names, name))
    name = glsl_join (w, "out_", name);

  return glsl_name (w, name, port->is_output ? "result" : "argument");
}

/* ES has no arrays of attributes, so each element is one. */
static void
declare_split_attribute (GlslWriter *w,
                         Port       *port,
                         GlslPlace  *place)
{
  const UmberTypeInfo *info = glsl_info (w, port->type);
  const UmberTypeInfo *element = glsl_info (w, info->element);

  place->form = GLSL_PLACE_SPLIT;
  place->text = glsl_name (w, glsl_join (w, place->text, "_element"), NULL);
  for (guint i = 0; i < info->length; i++)
    {
      const char *name = glsl_place_part (w, *place, i).text;

      if (!glsl_is_first (w, name))
        glsl_refuse (w, "the name '%s' is needed for an element of an input", name);
      glsl_put (w, port->section, spell_layout (w, port, TRUE), "in ",
                glsl_declarator (w, info->element, name), ";");
      port->location += element->kind == UMBER_KIND_MATRIX ? element->length : 1;
    }
}

static void
declare_port (GlslWriter *w,
              Port       *port)
{
  GlslPlace *place = &glsl_variable (w, port->variable)->place;
  gboolean has_location = !port->is_varying || glsl_has (w, GLSL_VARYING_LOCATIONS);
  gboolean links_by_number = !has_location && !w->options->keep_varying_names;
  const char *number = glsl_number (w, port->location);
  const char *layout = spell_layout (w, port, has_location);
  const char *qualifiers = spell_qualifiers (w, port);
  const char *storage = glsl_join (w, glsl_get (w, port->variable, UMBER_ATTRIBUTE_PATCH, NULL) ? "patch "
                                                                                              : NULL,
                                   port->is_output ? "out " : "in ");
  const char *brackets = port->is_arrayed ? "[]" : NULL;
  const char *name = name_port (w, port), *linked = name;

  check_type (w, port);
  *place = (GlslPlace) { port->is_arrayed ? GLSL_PLACE_PARTS : GLSL_PLACE_WHOLE, name,
                         umber_deref_get_pointee (w->module, port->variable) };
  if (has_location)
    umber_context_set_number_fact (w->context, port->variable, "location", port->location);

  if (links_by_number && w->options->is_es)
    {
      place->text = linked = glsl_join (w, "varying", number);
      glsl_put (w, port->section, qualifiers, storage, glsl_declarator (w, port->type, linked), "; // ", name);
    }
  else if (links_by_number)
    {
      linked = glsl_join (w, "Varying", number, ".value");
      glsl_put (w, port->section, layout, storage, "Varying", number, " { ", qualifiers,
                glsl_declarator (w, port->type, "value"), "; } ", name, brackets, ";");
      *(port->is_arrayed ? &place->suffix : &place->text) = glsl_join (w, brackets ? NULL : name, ".value");
    }
  else if (w->options->is_es && !port->is_varying && !port->is_output
           && glsl_info (w, port->type)->kind == UMBER_KIND_ARRAY)
    {
      declare_split_attribute (w, port, place);
      linked = glsl_place_part (w, *place, 0).text;
    }
  else
    {
      if (port->is_arrayed && glsl_info (w, port->type)->kind == UMBER_KIND_ARRAY)
        glsl_require (w, GLSL_ARRAYS_OF_ARRAYS, "an array for each vertex");
      glsl_put (w, port->section, layout, qualifiers, storage,
                glsl_declarator (w, port->type, glsl_join (w, name, brackets)), ";");
    }

  umber_context_set_text_fact (w->context, port->variable, "name", linked);
}

/* Whether an input makes the shader run once a sample, which it does even if nothing reads it. */
static gboolean
asks_for_samples (GlslWriter *w,
                  UmberValue  input)
{
  guint32 number;

  return (glsl_get (w, input, UMBER_ATTRIBUTE_INTERPOLATION, &number) && (number & UMBER_INTERPOLATION_SAMPLE))
         || (glsl_get (w, input, UMBER_ATTRIBUTE_BUILTIN, &number)
             && (number == UMBER_BUILTIN_SAMPLE_ID || number == UMBER_BUILTIN_SAMPLE_POSITION));
}

static void
declare (GlslWriter *w,
         UmberValue  variable,
         gboolean    is_output)
{
  GlslVariable *known = glsl_variable (w, variable);
  UmberValue initial = glsl_operand (w, variable, 0);
  gboolean is_used = known->usage != 0 || initial;
  gboolean counts = w->stage == UMBER_STAGE_FRAGMENT && asks_for_samples (w, variable);
  Port port = {
    variable, umber_deref_get_pointee (w->module, variable), is_output, glsl_is_arrayed (w, variable),
    w->stage != (is_output ? UMBER_STAGE_FRAGMENT : UMBER_STAGE_VERTEX),
    .section = is_output ? GLSL_SECTION_OUTPUTS : GLSL_SECTION_INPUTS,
  };
  guint32 builtin;

  glsl_point_at (w, variable);
  if (port.is_arrayed)
    port.type = glsl_info (w, port.type)->element;

  if (glsl_get (w, variable, UMBER_ATTRIBUTE_BUILTIN, &builtin))
    {
      if (is_used || counts)
        glsl_declare_builtin (w, variable, builtin);
    }
  else if (!glsl_get (w, variable, UMBER_ATTRIBUTE_LOCATION, &port.location))
    {
      glsl_refuse (w, "an input or an output needs a location or a built-in");
    }
  else if (is_used || is_output || counts)
    {
      declare_port (w, &port);
    }

  if (w->refused)
    return;

  /* In GLSL it is a use that counts. */
  if (counts && !is_used)
    glsl_line (w, known->place.text, "; // runs the shader for each sample");
  if (initial && port.is_arrayed)
    glsl_require (w, GLSL_NEVER, "an initializer of the control points");
  else if (initial)
    glsl_store (w, known->place, glsl_constant (w, initial));
}

void
glsl_declare_ports (GlslWriter *w)
{
  guint n_operands;
  const UmberValue *operands = umber_value_get_operands (w->module, w->entry_point, &n_operands);

  for (guint is_output = 0; is_output < 2; is_output++)
    for (guint i = GLSL_FIRST_PORT; i < n_operands; i++)
      {
        if (umber_deref_get_mode (w->module, operands[i]) == (is_output ? UMBER_MODE_OUTPUT : UMBER_MODE_INPUT))
          declare (w, operands[i], is_output);
      }
}

/* Keeps the names by which varyings link from anything else. */
void
glsl_reserve_varyings (GlslWriter *w)
{
  guint n_operands;
  const UmberValue *operands = umber_value_get_operands (w->module, w->entry_point, &n_operands);
  guint32 location;

  if (glsl_has (w, GLSL_VARYING_LOCATIONS) || w->options->keep_varying_names)
    return;

  for (guint i = GLSL_FIRST_PORT; i < n_operands; i++)
    {
      if (glsl_get (w, operands[i], UMBER_ATTRIBUTE_LOCATION, &location))
        glsl_is_first (w, glsl_join (w, w->options->is_es ? "varying" : "Varying", glsl_number (w, location)));
    }
}

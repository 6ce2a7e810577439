/* Gives an executable all that the command line has for it, and runs it. */

#include "run.h"

#include <math.h>
#include <string.h>

#include "umber-unknown.h"

/* Of an array of samplers with no length, so many get the default. */
#define N_OPEN_SAMPLERS 16

static gboolean
bind_thing (UmberExecutable *executable,
            const Thing     *thing,
            GError         **error)
{
  switch (thing->kind)
    {
    case THING_BUFFER:
      return umber_executable_bind_buffer (executable, thing->name, thing->buffer, error);
    case THING_IMAGE:
      return umber_executable_bind_image (executable, thing->name, thing->image, error);
    case THING_ATTRIBUTE:
      return umber_executable_bind_input (executable, thing->name, thing->image, error);
    default:
      return umber_executable_bind_output (executable, thing->name, thing->image, error);
    }
}

/* Samplers */

static gboolean
parse_number (const char *text,
              double     *number,
              GError    **error)
{
  char *end;

  *number = g_ascii_strtod (text, &end);
  return (end != text && *end == '\0') || set_error (error, "'%s' is not a number", text);
}

static gboolean
refuse_word (const char      *noun,
             UmberSuggestion *suggestion,
             GError         **error)
{
  g_autofree char *message = umber_describe_unknown (noun, suggestion);

  return set_error (error, "%s", message);
}

/* FALSE if the property has no value with that nick. */
static gboolean
set_nick (UmberSampler    *sampler,
          GParamSpec      *property,
          UmberSuggestion *nick)
{
  const GEnumClass *values = G_PARAM_SPEC_ENUM (property)->enum_class;

  for (guint i = 0; i < values->n_values; i++)
    {
      umber_suggestion_consider (nick, values->values[i].value_nick);
      if (g_str_equal (nick->typed, values->values[i].value_nick))
        {
          g_object_set (sampler, property->name, values->values[i].value, NULL);
          return TRUE;
        }
    }
  return FALSE;
}

/* A word alone goes to every property that has such a value. */
static gboolean
read_sampler_word (UmberSampler *sampler,
                   char         *word,
                   GError      **error)
{
  g_autofree GParamSpec **properties = g_object_class_list_properties (G_OBJECT_GET_CLASS (sampler), NULL);
  char *equals = strchr (word, '=');
  UmberSuggestion name = { word }, value = { equals != NULL ? equals + 1 : word };
  gboolean has_property = equals == NULL, was_set = FALSE;
  double number;

  if (equals != NULL)
    *equals = '\0';

  for (GParamSpec **property = properties; *property != NULL; property++)
    {
      umber_suggestion_consider (&name, (*property)->name);
      if (equals != NULL && !g_str_equal (word, (*property)->name))
        continue;

      has_property = TRUE;
      if (G_IS_PARAM_SPEC_ENUM (*property))
        was_set |= set_nick (sampler, *property, &value);
      else if (equals != NULL)
        {
          if (!parse_number (value.typed, &number, error))
            return FALSE;
          g_object_set (sampler, word, fmin (fmax (number, -G_MAXFLOAT), G_MAXFLOAT), NULL);
          was_set = TRUE;
        }
    }

  return was_set || refuse_word (has_property ? "value" : "property", has_property ? &value : &name, error);
}

static UmberSampler *
create_default_sampler (void)
{
  return umber_sampler_new (UMBER_FILTER_LINEAR, UMBER_ADDRESS_MODE_CLAMP);
}

static gboolean
bind_sampler (UmberExecutable *executable,
              const Pair      *pair,
              GError         **error)
{
  g_autoptr (UmberSampler) sampler = create_default_sampler ();
  g_auto (GStrv) words = g_strsplit (pair->value, ",", -1);

  for (char **word = words; *word != NULL; word++)
    if (!read_sampler_word (sampler, g_strstrip (*word), error))
      return FALSE;
  return umber_executable_bind_sampler (executable, pair->name, sampler, error);
}

/* By set and binding, which even a stripped shader has. */
static void
bind_default_samplers (UmberExecutable *executable,
                       GPtrArray       *resources)
{
  g_autoptr (UmberSampler) sampler = create_default_sampler ();

  for (guint i = 0; i < resources->len; i++)
    {
      UmberResource *resource = resources->pdata[i];
      UmberResourceKind kind = umber_resource_get_kind (resource);
      UmberDataType *type = umber_resource_get_data_type (resource);
      gboolean is_array = umber_data_type_get_kind (type) == UMBER_KIND_ARRAY;
      gint64 length = is_array ? umber_data_type_get_length (type) : 1;
      gboolean is_bound = kind == UMBER_RESOURCE_SAMPLER || kind == UMBER_RESOURCE_COMBINED_IMAGE_SAMPLER;

      for (guint k = 0; k < (length > 0 ? length : N_OPEN_SAMPLERS) && is_bound; k++)
        {
          g_autofree char *name =
            g_strdup_printf (is_array ? "%u:%u[%u]" : "%u:%u", (guint) umber_resource_get_set (resource),
                             (guint) umber_resource_get_binding (resource), k);

          is_bound = umber_executable_bind_sampler (executable, name, sampler, NULL);
        }
    }
}

/* Values */

static gboolean
set_input (UmberExecutable *executable,
           const Pair      *pair,
           GError         **error)
{
  g_auto (GStrv) words = g_strsplit (pair->value, ",", -1);
  guint n_numbers = g_strv_length (words);
  g_autofree double *numbers = g_new (double, n_numbers);

  for (guint i = 0; i < n_numbers; i++)
    if (!parse_number (g_strstrip (words[i]), &numbers[i], error))
      return FALSE;
  return umber_executable_set_input (executable, pair->name, numbers, n_numbers, error);
}

/* Shadertoy's size needs no telling. */
static gboolean
set_uniforms (UmberPacker   *uniforms,
              const Options *options,
              GError       **error)
{
  const double size[] = { options->counts[0], options->counts[1], 1 };

  if (options->stage == UMBER_STAGE_FRAGMENT &&
      umber_packer_has_member (uniforms, "Shadertoy.iResolution"))
    umber_packer_set_numbers (uniforms, "Shadertoy.iResolution", size, G_N_ELEMENTS (size), NULL);

  FOREACH_PAIR (pair, options, LIST_UNIFORM)
    if (!umber_packer_set_text (uniforms, pair->name, pair->value, error))
      return blame_pair (pair, error);
  return TRUE;
}

gboolean
set_up (UmberExecutable *executable,
        const Options   *options,
        UmberReflection *reflection,
        GPtrArray       *things,
        GError         **error)
{
  for (guint i = 0; i < things->len; i++)
    if (!bind_thing (executable, things->pdata[i], error))
      return FALSE;

  bind_default_samplers (executable, umber_reflection_get_resources (reflection));
  FOREACH_PAIR (pair, options, LIST_SAMPLER)
    if (!bind_sampler (executable, pair, error))
      return blame_pair (pair, error);
  FOREACH_PAIR (pair, options, LIST_INPUT)
    if (!set_input (executable, pair, error))
      return blame_pair (pair, error);
  return set_uniforms (umber_executable_get_uniforms (executable), options, error);
}

gboolean
launch (UmberExecutable *executable,
        const Options   *options,
        GCancellable    *cancellable,
        GError         **error)
{
  const guint *counts = options->counts;

  if (options->stage == UMBER_STAGE_FRAGMENT)
    return umber_executable_shade_pixels (executable, 0, 0, counts[0], counts[1], cancellable, error);
  if (options->stage == UMBER_STAGE_VERTEX)
    return umber_executable_shade_vertices (executable, counts[0], 0, cancellable, error);
  return umber_executable_dispatch (executable, counts[0], counts[1], counts[2], cancellable, error);
}

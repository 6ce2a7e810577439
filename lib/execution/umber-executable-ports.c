/* The inputs and outputs of a vertex or a pixel shader, and what is bound to them. A port is a
 * scalar or a vector, so an array, a matrix or a struct is several. */

#include "umber-executable-private.h"

#include <string.h>

#include "umber-arithmetic-private.h"
#include "umber-attribute.h"
#include "umber-deref.h"
#include "umber-enum-types.h"
#include "umber-value.h"

#define MAX_WORDS 4096
#define NO_BUILTIN G_MAXUINT32

typedef struct
{
  char *name; /* for messages */
  UmberMode mode;
  guint32 builtin;
  GPtrArray *neighbours; /* the ports at its location, itself among them; or NULL */
  gboolean is_used;
  UmberFlow flow; /* as far as the shader settles it */

  UmberImage *image;
  gboolean is_set;
  double corners[3][4]; /* top left, top right, bottom left */
} Port;

struct _UmberPortTable
{
  GPtrArray *ports;
  GHashTable *inputs;
  GHashTable *outputs;
  guint n_words;
};

static void
free_port (gpointer data)
{
  Port *port = data;

  g_clear_object (&port->image);
  g_free (port->name);
  g_free (port);
}

UmberPortTable *
umber_port_table_new (void)
{
  UmberPortTable *self = g_new0 (UmberPortTable, 1);

  self->ports = g_ptr_array_new_with_free_func (free_port);
  self->inputs = umber_name_table_new ();
  self->outputs = umber_name_table_new ();
  return self;
}

void
umber_port_table_free (UmberPortTable *self)
{
  g_ptr_array_unref (self->ports);
  g_hash_table_unref (self->inputs);
  g_hash_table_unref (self->outputs);
  g_free (self);
}

guint
umber_port_table_get_n_words (UmberPortTable *self)
{
  return self->n_words;
}

static GHashTable *
get_names (UmberPortTable *self,
           UmberMode       mode)
{
  return mode == UMBER_MODE_INPUT ? self->inputs : self->outputs;
}

/* Declaring */

typedef struct
{
  UmberPortTable *table;
  UmberModule *module;
  Port model;
  const char *names[3]; /* the best first; NULL where it has none */
  gboolean has_parts;
  gboolean has_location;
  guint32 location;
  guint n_ports;
} Declaration;

static void
add_port (Declaration         *declaration,
          const UmberTypeInfo *type)
{
  UmberPortTable *self = declaration->table;
  Port *port = g_memdup2 (&declaration->model, sizeof (Port));
  GHashTable *names = get_names (self, port->mode);
  guint index = declaration->n_ports++;

  port->flow.first_word = self->n_words;
  port->flow.n_words = type->length;
  port->flow.first_channel = MIN (port->flow.first_channel, 4 - type->length);
  port->flow.base = type->base;
  self->n_words += type->length;
  g_ptr_array_add (self->ports, port);

  for (guint i = 0; i < G_N_ELEMENTS (declaration->names); i++)
    if (declaration->names[i] != NULL)
      {
        char *name = declaration->has_parts ? g_strdup_printf ("%s[%u]", declaration->names[i], index)
                                            : g_strdup (declaration->names[i]);

        if (port->name == NULL)
          port->name = g_strdup (name);
        umber_name_table_add (names, name, port);
      }

  if (declaration->has_location)
    port->neighbours =
      umber_name_table_add (names, g_strdup_printf ("%u", declaration->location + index), port);
  if (port->name == NULL)
    port->name = g_strdup_printf ("%u", declaration->location + index);
}

static gboolean
add_ports (Declaration *declaration,
           UmberType    type)
{
  const UmberTypeInfo *info = umber_module_describe (declaration->module, type);
  UmberTypeCache *types = umber_module_get_type_cache (declaration->module);

  if (info->kind == UMBER_KIND_SCALAR || info->kind == UMBER_KIND_VECTOR)
    {
      add_port (declaration, info);
      return info->bits <= 32;
    }

  for (guint i = 0; i < info->length && info->components > 0; i++)
    if (!add_ports (declaration, umber_type_cache_get_part (types, type, i)))
      return FALSE;
  return TRUE;
}

static gboolean
is_of_waves (guint32 builtin)
{
  return builtin == UMBER_BUILTIN_SUBGROUP_SIZE || builtin == UMBER_BUILTIN_SUBGROUP_INVOCATION_ID ||
         (builtin >= UMBER_BUILTIN_SUBGROUP_EQ_MASK && builtin <= UMBER_BUILTIN_SUBGROUP_LT_MASK);
}

gboolean
umber_port_table_declare (UmberPortTable *self,
                          UmberModule    *module,
                          UmberValue      variable,
                          gboolean        is_used,
                          guint32        *slot,
                          GError        **error)
{
  g_autoptr (GEnumClass) builtins = g_type_class_ref (UMBER_TYPE_BUILTIN);
  UmberType type = umber_deref_get_pointee (module, variable);
  const UmberTypeInfo *info = umber_module_describe (module, type);
  const char *name = umber_value_get_name (module, variable);
  Declaration declaration = {
    self, module, { NULL, umber_deref_get_mode (module, variable), NO_BUILTIN, NULL, is_used },
    .names[1] = name, .has_parts = info->kind > UMBER_KIND_VECTOR,
  };
  guint32 semantic, blend_index = 0;

  if (umber_value_get_attribute (module, variable, UMBER_ATTRIBUTE_SEMANTIC, &semantic))
    declaration.names[0] = umber_value_get_name (module, semantic);
  if (umber_value_get_attribute (module, variable, UMBER_ATTRIBUTE_BUILTIN,
                                 &declaration.model.builtin))
    declaration.names[2] = g_enum_get_value (builtins, (int) declaration.model.builtin)->value_nick;
  umber_value_get_attribute (module, variable, UMBER_ATTRIBUTE_COMPONENT,
                             &declaration.model.flow.first_channel);
  umber_value_get_attribute (module, variable, UMBER_ATTRIBUTE_BLEND_INDEX, &blend_index);
  declaration.has_location =
    umber_value_get_attribute (module, variable, UMBER_ATTRIBUTE_LOCATION, &declaration.location) &&
    blend_index == 0;

  if (is_of_waves (declaration.model.builtin))
    return TRUE;
  if (info->components > MAX_WORDS - self->n_words)
    return umber_executable_refuse (error, "inputs and outputs have more than %d scalars", MAX_WORDS);

  *slot = self->n_words;
  if (info->traits & (UMBER_TRAIT_UNSIZED | UMBER_TRAIT_SPECIALIZED | UMBER_TRAIT_HOLDS_RESOURCE) ||
      !add_ports (&declaration, type))
    return umber_executable_refuse (error, "'%s' cannot be run: an input or an output needs a fixed "
                                    "number of scalars, of 32 bits at most", name != NULL ? name : "");
  return TRUE;
}

/* Binding */

static GPtrArray *
find_ports (UmberPortTable *self,
            UmberMode       mode,
            const char     *name,
            GError        **error)
{
  GPtrArray *ports = g_hash_table_lookup (get_names (self, mode), name);

  if (ports == NULL)
    umber_executable_refuse_name (error, mode == UMBER_MODE_INPUT ? "input" : "output", name,
                                  get_names (self, mode));
  return ports;
}

gboolean
umber_port_table_bind (UmberPortTable *self,
                       UmberMode       mode,
                       const char     *name,
                       UmberImage     *image,
                       GError        **error)
{
  GPtrArray *ports = find_ports (self, mode, name, error);

  if (ports != NULL && image != NULL && umber_image_get_n_samples (image) > 1)
    return umber_executable_refuse (error, "'%s' cannot take a multisampled image", name);

  for (guint i = 0; ports != NULL && i < ports->len; i++)
    {
      Port *port = ports->pdata[i];

      if (image != NULL && !umber_image_check_base (image, port->flow.base, name, error))
        return FALSE;
      g_set_object (&port->image, image);
    }
  return ports != NULL;
}

static gboolean
is_float (const Port *port)
{
  return port->flow.base >= UMBER_BASE_F16;
}

gboolean
umber_port_table_set (UmberPortTable *self,
                      UmberStage      stage,
                      const char     *name,
                      const double   *numbers,
                      gsize           n_numbers,
                      GError        **error)
{
  GPtrArray *ports = find_ports (self, UMBER_MODE_INPUT, name, error);
  gboolean may_vary;
  guint n_words;
  Port *port;

  if (ports == NULL)
    return FALSE;
  if (ports->len > 1)
    return umber_executable_refuse (error, "several inputs are called '%s'", name);

  port = ports->pdata[0];
  n_words = port->flow.n_words;
  may_vary = stage == UMBER_STAGE_FRAGMENT && is_float (port);
  if (n_numbers != n_words && !(may_vary && n_numbers == 3 * (gsize) n_words))
    return umber_executable_refuse (error, "the input '%s' takes %u number%s%s, not %" G_GSIZE_FORMAT,
                                    name, n_words, n_words > 1 ? "s" : "",
                                    may_vary ? " for all of the picture or for each of three corners"
                                             : "", n_numbers);
  for (guint i = 0; i < n_words && !is_float (port); i++)
    if (numbers[i] != trunc (numbers[i]) || numbers[i] < G_MININT32 || numbers[i] > G_MAXUINT32)
      return umber_executable_refuse (error, "the input '%s' takes integers of 32 bits", name);

  for (guint i = 0; i < 3 * n_words; i++)
    port->corners[i / n_words][i % n_words] = numbers[i % n_numbers];
  port->is_set = TRUE;
  g_clear_object (&port->image);
  return TRUE;
}

/* Launching */

/* Of an input that was given no values. */
static void
set_default_corners (const UmberJob *job,
                     const Port     *port,
                     double          corners[3][4])
{
  gboolean is_position = port->builtin == UMBER_BUILTIN_FRAG_COORD;
  double all = 0;

  if (is_position || port->builtin == UMBER_BUILTIN_POINT_COORD ||
      (port->builtin == NO_BUILTIN && is_float (port)))
    {
      corners[1][0] = is_position ? job->picture[0] : 1;
      corners[2][1] = is_position ? job->picture[1] : 1;
      corners[0][3] = corners[1][3] = corners[2][3] = 1;
      return;
    }

  if (port->builtin == UMBER_BUILTIN_INSTANCE_INDEX)
    all = job->instance;
  else if (port->builtin == UMBER_BUILTIN_SAMPLE_POSITION)
    all = 0.5;
  else if (port->builtin == UMBER_BUILTIN_FRONT_FACING || port->builtin == UMBER_BUILTIN_SAMPLE_MASK ||
           port->builtin == UMBER_BUILTIN_FULLY_COVERED)
    all = 1;

  for (guint i = 0; i < 12; i++)
    corners[i / 4][i % 4] = all;
}

static void
describe_values (const UmberJob *job,
                 const Port     *port,
                 UmberFlow      *flow)
{
  double defaults[3][4] = { 0 };
  const double (*corners)[4] = port->is_set ? port->corners : (const double (*)[4]) defaults;

  set_default_corners (job, port, defaults);
  flow->kind = UMBER_FLOW_CONSTANT;
  for (guint i = 0; i < flow->n_words; i++)
    {
      flow->planes[i][0] = (float) corners[0][i];
      flow->bits[i] = is_float (port) ? (guint32) encode_float (corners[0][i], 32)
                                      : (guint32) (gint64) corners[0][i];
      for (guint axis = 0; axis < 2 && is_float (port); axis++)
        if (islessgreater (corners[1 + axis][i], corners[0][i]))
          {
            flow->kind = UMBER_FLOW_PLANE;
            flow->planes[i][1 + axis] =
              (float) ((corners[1 + axis][i] - corners[0][i]) / MAX (job->picture[axis], 1));
          }
    }

  if (port->builtin == UMBER_BUILTIN_VERTEX_INDEX && !port->is_set)
    flow->kind = UMBER_FLOW_VERTEX_INDEX;
  if (port->builtin == UMBER_BUILTIN_HELPER_INVOCATION)
    flow->kind = UMBER_FLOW_IS_HELPER;
}

static UmberImage *
get_image (UmberPortTable *self,
           const UmberJob *job,
           const Port     *port)
{
  gboolean is_first_target =
    port->neighbours != NULL && port->neighbours == g_hash_table_lookup (self->outputs, "0");

  return job->canvas != NULL && is_first_target ? job->canvas : port->image;
}

/* All targets have one size. Without any, the picture ends where the rectangle does. */
static gboolean
measure_picture (UmberPortTable *self,
                 UmberJob       *job,
                 GError        **error)
{
  gboolean is_known = job->canvas != NULL;

  if (job->canvas != NULL && !g_hash_table_contains (self->outputs, "0"))
    return umber_executable_refuse (error, "the shader has no output at location 0 to render");

  memcpy (job->picture, job->end, sizeof job->picture);
  for (guint i = 0; i < self->ports->len; i++)
    {
      const Port *port = self->ports->pdata[i];
      UmberImage *image = get_image (self, job, port);
      const guint32 *extent = image != NULL ? umber_image_describe (image)->extent : NULL;

      if (image == NULL)
        continue;
      if (!umber_image_check_base (image, port->flow.base, port->name, error))
        return FALSE;
      if (extent[0] < job->picture[0] || extent[1] < job->picture[1] ||
          (is_known && memcmp (extent, job->picture, sizeof job->picture) != 0))
        return umber_executable_refuse (error, "'%s' needs an image of %ux%u, but has one of %ux%u",
                                        port->name, job->picture[0], job->picture[1], extent[0],
                                        extent[1]);

      memcpy (job->picture, extent, sizeof job->picture);
      is_known = TRUE;
    }
  return TRUE;
}

static gboolean
check_vertices (const UmberJob *job,
                const Port     *port,
                GError        **error)
{
  const UmberDescriptor *image = port->image != NULL ? umber_image_describe (port->image) : NULL;

  if (image != NULL && image->size / image->texel_size < job->end[0])
    return umber_executable_refuse (error, "'%s' needs %u vertices, but its image has %u", port->name,
                                    job->end[0], image->size / image->texel_size);
  if (image == NULL && port->mode == UMBER_MODE_INPUT && port->builtin == NO_BUILTIN && !port->is_set)
    return umber_executable_refuse (error, "nothing is bound to the input '%s'", port->name);
  return TRUE;
}

gboolean
umber_port_table_fill (UmberPortTable *self,
                       UmberJob       *job,
                       GError        **error)
{
  if (job->stage == UMBER_STAGE_FRAGMENT && !measure_picture (self, job, error))
    return FALSE;

  job->coverage_word = UMBER_NO_SLOT;
  job->flows = umber_arena_new0 (job->arena, UmberFlow, self->ports->len);
  for (guint i = 0; i < self->ports->len; i++)
    {
      const Port *port = self->ports->pdata[i];
      gboolean is_input = port->mode == UMBER_MODE_INPUT;
      UmberImage *image = get_image (self, job, port);
      UmberFlow flow = port->flow;

      if (is_input && !port->is_used)
        continue;
      if (job->stage == UMBER_STAGE_VERTEX && !check_vertices (job, port, error))
        return FALSE;

      if (image != NULL)
        {
          g_ptr_array_add (job->objects, g_object_ref (image));
          flow.kind = is_input ? UMBER_FLOW_FROM_IMAGE : UMBER_FLOW_TO_IMAGE;
          flow.image = umber_image_describe (image);
          flow.shares_texel = port->neighbours != NULL && port->neighbours->len > 1;
        }
      else if (is_input)
        describe_values (job, port, &flow);
      else
        flow.kind = UMBER_FLOW_NOWHERE;

      if (!is_input && port->is_used && port->builtin == UMBER_BUILTIN_SAMPLE_MASK)
        job->coverage_word = MIN (job->coverage_word, flow.first_word);
      job->flows[job->n_flows++] = flow;
    }
  return TRUE;
}

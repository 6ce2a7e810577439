/* A sampler's properties are the fields of its descriptor. */

#include "umber-descriptor-private.h"

#include "umber-core-enum-types.h"

/* Vulkan's VK_LOD_CLAMP_NONE. */
#define MAX_LOD 1000

/**
 * UmberSampler:
 *
 * Filters and address modes, with the meanings that Vulkan gives them. A run takes the properties
 * as they are when it is asked for.
 *
 * Since: 1.0
 */
struct _UmberSampler
{
  GObject parent_instance;

  UmberSamplerState state;
};

G_DEFINE_FINAL_TYPE (UmberSampler, umber_sampler, G_TYPE_OBJECT)

/* A property's id is one more than its field's offset. */
#define PROPERTY(field) (G_STRUCT_OFFSET (UmberSamplerState, field) + 1)

static gpointer
find_field (GObject *object,
            guint    id)
{
  return G_STRUCT_MEMBER_P (&UMBER_SAMPLER (object)->state, id - 1);
}

static void
umber_sampler_get_property (GObject    *object,
                            guint       id,
                            GValue     *value,
                            GParamSpec *pspec)
{
  if (G_VALUE_HOLDS_FLOAT (value))
    g_value_set_float (value, *(float *) find_field (object, id));
  else
    g_value_set_enum (value, *(int *) find_field (object, id));
}

static void
umber_sampler_set_property (GObject      *object,
                            guint         id,
                            const GValue *value,
                            GParamSpec   *pspec)
{
  if (G_VALUE_HOLDS_FLOAT (value))
    *(float *) find_field (object, id) = g_value_get_float (value);
  else
    *(int *) find_field (object, id) = g_value_get_enum (value);
}

#define FLAGS (G_PARAM_READWRITE | G_PARAM_CONSTRUCT | G_PARAM_STATIC_STRINGS)
#define ADD_ENUM(field, name, blurb, type, initial)            \
  g_object_class_install_property (object_class, PROPERTY (field), \
                                   g_param_spec_enum (name, NULL, blurb, type, initial, FLAGS))
#define ADD_LOD(field, name, blurb, initial) \
  g_object_class_install_property (          \
    object_class, PROPERTY (field),          \
    g_param_spec_float (name, NULL, blurb, -G_MAXFLOAT, G_MAXFLOAT, initial, FLAGS))

static void
umber_sampler_class_init (UmberSamplerClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);

  object_class->get_property = umber_sampler_get_property;
  object_class->set_property = umber_sampler_set_property;

  ADD_ENUM (mag_filter, "mag-filter", "For texels larger than a pixel", UMBER_TYPE_FILTER, 0);
  ADD_ENUM (min_filter, "min-filter", "For texels smaller than a pixel", UMBER_TYPE_FILTER, 0);
  ADD_ENUM (mip_filter, "mip-filter", "Between levels", UMBER_TYPE_FILTER, 0);
  ADD_ENUM (address_modes[0], "address-u", "Beyond the width", UMBER_TYPE_ADDRESS_MODE, 0);
  ADD_ENUM (address_modes[1], "address-v", "Beyond the height", UMBER_TYPE_ADDRESS_MODE, 0);
  ADD_ENUM (address_modes[2], "address-w", "Beyond the depth", UMBER_TYPE_ADDRESS_MODE, 0);
  ADD_ENUM (border, "border", "The colour of the border", UMBER_TYPE_BORDER, 0);
  ADD_ENUM (comparison, "comparison", "For samples that compare", UMBER_TYPE_COMPARISON,
            UMBER_COMPARISON_LESS);
  ADD_LOD (lod_bias, "lod-bias", "Added to the level of detail", 0);
  ADD_LOD (min_lod, "min-lod", "The least level of detail", 0);
  ADD_LOD (max_lod, "max-lod", "The greatest level of detail", MAX_LOD);
}

static void
umber_sampler_init (UmberSampler *self)
{
}

/**
 * umber_sampler_new:
 * @filter: within a level and between levels
 * @address_mode: along every axis
 *
 * Returns: (transfer full): a sampler, whose other properties have their defaults
 * Since: 1.0
 */
UmberSampler *
umber_sampler_new (UmberFilter      filter,
                   UmberAddressMode address_mode)
{
  return g_object_new (UMBER_TYPE_SAMPLER, "mag-filter", filter, "min-filter", filter, "mip-filter",
                       filter, "address-u", address_mode, "address-v", address_mode, "address-w",
                       address_mode, NULL);
}

const UmberSamplerState *
umber_sampler_describe (UmberSampler *self)
{
  return &self->state;
}

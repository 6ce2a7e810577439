/* The buffers, images and samplers that a shader declares, and what is bound to them.
 *
 * Each variable has bindings of its own, since HLSL's t0, u0, b0 and s0 all become binding 0. But
 * variables of one kind at one set and binding may be views of one descriptor, so each takes what
 * is bound to the others, until it is named itself. */

#include "umber-executable-private.h"

#include <string.h>

#include "umber-attribute.h"
#include "umber-deref.h"
#include "umber-value.h"

#define MAX_ELEMENTS 65536

/* What an element has room for. */
typedef enum
{
  PART_BUFFER,
  PART_IMAGE,
  PART_SAMPLER,
  N_PARTS,
} Part;

static const char part_nouns[N_PARTS][8] = { "buffer", "image", "sampler" };

typedef struct
{
  gpointer objects[N_PARTS];
  guint8 was_named[N_PARTS];
} Element;

typedef struct
{
  char *name; /* for messages */
  GPtrArray *views; /* the variables at its set and binding, itself among them */
  UmberMode mode;
  const UmberTypeInfo *type; /* of an element */
  gboolean is_array;
  guint32 length;
  gboolean is_used;
  GArray *elements;
} Variable;

struct _UmberResourceTable
{
  GPtrArray *variables;
  GHashTable *names;
  GHashTable *unnamed; /* buffers that are there for their addresses */
};

static void
clear_element (gpointer data)
{
  Element *element = data;

  for (Part part = 0; part < N_PARTS; part++)
    g_clear_object (&element->objects[part]);
}

static void
free_variable (gpointer data)
{
  Variable *variable = data;

  g_array_unref (variable->elements);
  g_free (variable->name);
  g_free (variable);
}

UmberResourceTable *
umber_resource_table_new (void)
{
  UmberResourceTable *self = g_new0 (UmberResourceTable, 1);

  self->variables = g_ptr_array_new_with_free_func (free_variable);
  self->names = umber_name_table_new ();
  self->unnamed = g_hash_table_new_full (NULL, NULL, g_object_unref, NULL);
  return self;
}

void
umber_resource_table_free (UmberResourceTable *self)
{
  g_ptr_array_unref (self->variables);
  g_hash_table_unref (self->names);
  g_hash_table_unref (self->unnamed);
  g_free (self);
}

/* Declaring */

static gboolean
takes (const Variable *variable,
       Part            part)
{
  const UmberTypeInfo *type = variable->type;

  if (part == PART_SAMPLER)
    return type->kind == UMBER_KIND_SAMPLER || (type->image_flags & UMBER_IMAGE_COMBINED &&
                                                type->dimension != UMBER_DIMENSION_BUFFER);
  return part == PART_IMAGE ? type->kind == UMBER_KIND_IMAGE : variable->mode != UMBER_MODE_RESOURCE;
}

static char *
dup_place (UmberModule *module,
           UmberValue   variable)
{
  guint32 set = 0, binding;

  if (umber_deref_get_mode (module, variable) == UMBER_MODE_PUSH_CONSTANT)
    return g_strdup ("push-constants");
  if (!umber_value_get_attribute (module, variable, UMBER_ATTRIBUTE_BINDING, &binding))
    return g_strdup_printf ("variable %u", variable);

  umber_value_get_attribute (module, variable, UMBER_ATTRIBUTE_SET, &set);
  return g_strdup_printf ("%u:%u", set, binding);
}

gboolean
umber_resource_table_declare (UmberResourceTable *self,
                              UmberModule        *module,
                              UmberValue          value,
                              gboolean            is_used,
                              guint32            *slot,
                              GError            **error)
{
  const UmberTypeInfo *type = umber_module_describe (module, umber_deref_get_pointee (module, value));
  const char *name = umber_value_get_name (module, value);
  char *place = dup_place (module, value);
  Variable *variable = g_new (Variable, 1);

  *variable = (Variable) {
    g_strdup (name != NULL ? name : place), NULL, umber_deref_get_mode (module, value), type,
    type->kind == UMBER_KIND_ARRAY, 1, is_used, g_array_new (FALSE, TRUE, sizeof (Element)),
  };
  g_array_set_clear_func (variable->elements, clear_element);

  /* An array of arrays counts its elements in one run. */
  for (; type->kind == UMBER_KIND_ARRAY; type = umber_module_describe (module, type->element))
    variable->length = MIN ((guint64) variable->length * (type->length ?: MAX_ELEMENTS), MAX_ELEMENTS);
  variable->type = type;

  *slot = self->variables->len;
  g_ptr_array_add (self->variables, variable);
  variable->views = umber_name_table_add (self->names, place, variable);
  if (name != NULL)
    umber_name_table_add (self->names, g_strdup (name), variable);

  return !is_used || takes (variable, PART_BUFFER) || takes (variable, PART_IMAGE) ||
         takes (variable, PART_SAMPLER) ||
         umber_executable_refuse (error, "'%s' is no buffer, image or sampler, nor an array of "
                                  "those, so nothing can be bound to it", variable->name);
}

/* Binding */

static gboolean
check_image (const Variable *variable,
             UmberImage     *image,
             GError        **error)
{
  static const struct { guint8 n_axes, n_faces; char noun[16]; } shapes[] = {
    [UMBER_DIMENSION_1D] = { 1, 1, "1D image" },
    [UMBER_DIMENSION_2D] = { 2, 1, "2D image" },
    [UMBER_DIMENSION_3D] = { 3, 1, "3D image" },
    [UMBER_DIMENSION_CUBE] = { 2, 6, "cube" },
    [UMBER_DIMENSION_BUFFER] = { 1, 1, "typed buffer" },
    [UMBER_DIMENSION_SUBPASS] = { 2, 1, "2D image" },
  };
  const UmberDescriptor *has = umber_image_describe (image);
  const UmberTypeInfo *type = variable->type;
  guint n_axes = shapes[type->dimension].n_axes, n_faces = shapes[type->dimension].n_faces;
  gboolean is_arrayed = (type->image_flags & UMBER_IMAGE_ARRAYED) != 0;

  if ((n_axes < 2 && has->extent[1] > 1) || (n_axes < 3 && has->extent[2] > 1) ||
      (is_arrayed ? has->n_layers % n_faces != 0 : has->n_layers != n_faces) ||
      (n_faces > 1 && has->extent[0] != has->extent[1]))
    return umber_executable_refuse (
      error, "'%s' is %s %s%s, and cannot take an image of %ux%ux%u with %u layer%s", variable->name,
      is_arrayed ? "an array of" : "a", shapes[type->dimension].noun, is_arrayed ? "s" : "",
      has->extent[0], has->extent[1], has->extent[2], has->n_layers, has->n_layers != 1 ? "s" : "");

  if (has->n_samples > 1 && !(type->image_flags & UMBER_IMAGE_MULTISAMPLED))
    return umber_executable_refuse (error, "'%s' cannot take a multisampled image", variable->name);
  return umber_image_check_base (image, type->base, variable->name, error);
}

/* Cuts a "[N]" off the end of @name, if it has one. */
static gboolean
cut_index (char    *name,
           guint64 *index)
{
  char *bracket = strrchr (name, '[');
  g_autofree char *digits = NULL;

  if (bracket == NULL || !g_str_has_suffix (bracket, "]"))
    return FALSE;

  digits = g_strndup (bracket + 1, strlen (bracket) - 2);
  if (!g_ascii_string_to_unsigned (digits, 10, 0, G_MAXUINT32, index, NULL))
    return FALSE;
  *bracket = '\0';
  return TRUE;
}

typedef struct
{
  Part part;
  gpointer object;
  gboolean has_index;
  guint64 index;
} Offer;

/* It leaves @error alone where the name is simply not that of such a thing. */
static gboolean
accepts (const Variable *variable,
         const Offer    *offer,
         GError        **error)
{
  const char *name = variable->name;

  if (!takes (variable, offer->part) || (offer->has_index && !variable->is_array))
    return FALSE;
  if (variable->is_array && !offer->has_index)
    {
      g_set_error (error, UMBER_ERROR, UMBER_ERROR_NOT_FOUND,
                   "'%s' is an array of %ss: bind an element, such as '%s[0]'", name,
                   part_nouns[offer->part], name);
      return FALSE;
    }

  if (offer->index >= variable->length)
    return variable->length == MAX_ELEMENTS &&
           umber_executable_refuse (error, "only the first %d elements of '%s' can be bound",
                                    MAX_ELEMENTS, name);
  return offer->part != PART_IMAGE || check_image (variable, offer->object, error);
}

static void
put (Variable    *variable,
     const Offer *offer,
     gboolean     is_named)
{
  Element *element;

  g_array_set_size (variable->elements, MAX (variable->elements->len, offer->index + 1));
  element = &g_array_index (variable->elements, Element, offer->index);
  if (is_named || !element->was_named[offer->part])
    {
      g_set_object (&element->objects[offer->part], offer->object);
      element->was_named[offer->part] = is_named;
    }
}

static void
share_with_views (const Variable *variable,
                  Offer           offer)
{
  for (guint i = 0; i < variable->views->len; i++)
    {
      Variable *view = variable->views->pdata[i];

      offer.has_index = view->is_array;
      if (view->mode == variable->mode && accepts (view, &offer, NULL) &&
          !((view->type->image_flags ^ variable->type->image_flags) & UMBER_IMAGE_STORAGE))
        put (view, &offer, FALSE);
    }
}

/* @named are the variables of that name, if there are any. */
static gboolean
refuse_name (UmberResourceTable *self,
             const char         *name,
             const GPtrArray    *named,
             Part                offered,
             GError            **error)
{
  for (Part part = 0; part < N_PARTS && named != NULL && !takes (named->pdata[0], offered); part++)
    if (takes (named->pdata[0], part))
      {
        g_set_error (error, UMBER_ERROR, UMBER_ERROR_NOT_FOUND, "'%s' takes %s %s, and no %s", name,
                     part == PART_IMAGE ? "an" : "a", part_nouns[part], part_nouns[offered]);
        return FALSE;
      }
  return umber_executable_refuse_name (error, part_nouns[offered], name,
                                       named == NULL ? self->names : NULL);
}

gboolean
umber_resource_table_bind (UmberResourceTable *self,
                           const char         *name,
                           gpointer            object,
                           GError            **error)
{
  Offer offer = {
    UMBER_IS_BUFFER (object) ? PART_BUFFER : UMBER_IS_IMAGE (object) ? PART_IMAGE : PART_SAMPLER,
    object,
  };
  g_autofree char *stem = g_strdup (name);
  g_autoptr (GError) reason = NULL;
  gboolean was_taken = FALSE;
  GPtrArray *named;

  if (name == NULL)
    {
      g_hash_table_add (self->unnamed, g_object_ref (object));
      return TRUE;
    }

  offer.has_index = !g_hash_table_contains (self->names, name) && cut_index (stem, &offer.index);
  named = g_hash_table_lookup (self->names, stem);
  for (guint i = 0; named != NULL && i < named->len; i++)
    {
      Variable *variable = named->pdata[i];

      if (!accepts (variable, &offer, reason == NULL ? &reason : NULL))
        continue;

      was_taken = TRUE;
      put (variable, &offer, TRUE);
      if (named != variable->views)
        share_with_views (variable, offer);
    }

  if (!was_taken && reason == NULL)
    refuse_name (self, name, named, offer.part, error);
  else if (!was_taken)
    g_propagate_error (error, g_steal_pointer (&reason));
  return was_taken;
}

/* Launching */

/* As in Vulkan, an array may be bound in part. */
static gboolean
check_parts (const Variable *variable,
             const Element  *elements,
             guint           n_elements,
             GError        **error)
{
  gboolean has_uniforms = !variable->is_array && (variable->mode == UMBER_MODE_UNIFORM ||
                                                  variable->mode == UMBER_MODE_PUSH_CONSTANT);

  for (Part part = 0; part < N_PARTS; part++)
    {
      gboolean is_missing = takes (variable, part);

      for (guint i = 0; i < n_elements && is_missing; i++)
        is_missing = elements[i].objects[part] == NULL;
      if (is_missing)
        return umber_executable_refuse (error, "no %s is bound to '%s'%s", part_nouns[part],
                                        variable->name,
                                        has_uniforms ? ", and none of its members is set" : "");
    }
  return TRUE;
}

/* An element of a heap need only fit one of the types that are taken from that. */
static guint32
get_least_size (const Variable *variable)
{
  guint32 least = variable->type->size;

  for (guint i = 0; i < variable->views->len && variable->is_array; i++)
    {
      const Variable *view = variable->views->pdata[i];

      if (view->is_array && takes (view, PART_BUFFER) && g_str_equal (view->name, variable->name))
        least = MIN (least, view->type->size);
    }
  return least;
}

static gboolean
check_size (const Variable *variable,
            guint           index,
            gsize           size,
            GError        **error)
{
  g_autofree char *name = NULL;

  if (size >= get_least_size (variable) && size <= UMBER_MAX_BINDING_SIZE)
    return TRUE;

  name = variable->is_array ? g_strdup_printf ("%s[%u]", variable->name, index)
                            : g_strdup (variable->name);
  if (size > UMBER_MAX_BINDING_SIZE)
    return umber_executable_refuse (error, "the buffer of '%s' must be under 2 GiB", name);
  return umber_executable_refuse (error, "'%s' needs %u bytes, but its buffer has %" G_GSIZE_FORMAT,
                                  name, get_least_size (variable), size);
}

static UmberBuffer *
get_buffer (const Element *element)
{
  return element->objects[PART_IMAGE] != NULL ? umber_image_get_buffer (element->objects[PART_IMAGE])
                                              : element->objects[PART_BUFFER];
}

static UmberDescriptor
describe (const Element *element,
          UmberBuffer   *empty)
{
  UmberDescriptor descriptor = { 0 };
  gsize size;

  descriptor.data = umber_buffer_get_data (get_buffer (element) ?: empty, &size);
  descriptor.size = (guint32) size;
  if (element->objects[PART_IMAGE] != NULL)
    descriptor = *umber_image_describe (element->objects[PART_IMAGE]);
  if (element->objects[PART_SAMPLER] != NULL)
    descriptor.sampler = *umber_sampler_describe (element->objects[PART_SAMPLER]);
  return descriptor;
}

typedef struct
{
  UmberJob *job;
  UmberBuffer *empty;
  GHashTable *buffers; /* all that the job reaches */
  GHashTable *packed;
} Filling;

static gboolean
fill_binding (const Filling  *filling,
              const Variable *variable,
              UmberBinding   *binding,
              GError        **error)
{
  const Element *elements = (const Element *) variable->elements->data;
  GBytes *bytes = g_hash_table_lookup (filling->packed, variable->name);
  guint n_elements = variable->elements->len;
  Element packed = { 0 };
  UmberDescriptor *descriptors;

  if (bytes != NULL && takes (variable, PART_BUFFER))
    {
      if (n_elements > 0 && elements->was_named[PART_BUFFER])
        return umber_executable_refuse (error, "'%s' has both a buffer and uniforms that were set "
                                        "by name", variable->name);
      packed.objects[PART_BUFFER] =
        umber_buffer_new (g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes));
      g_ptr_array_add (filling->job->objects, packed.objects[PART_BUFFER]);
      elements = &packed;
      n_elements = 1;
    }

  if (variable->is_used && !check_parts (variable, elements, n_elements, error))
    return FALSE;

  descriptors = umber_arena_new0 (filling->job->arena, UmberDescriptor, MAX (n_elements, 1) + 1);
  *binding = (UmberBinding) { descriptors, MAX (n_elements, 1) };
  for (guint i = 0; i <= binding->n_elements; i++)
    {
      const Element *element = i < n_elements ? &elements[i] : &(Element) { 0 };
      gsize size;

      descriptors[i] = describe (element, filling->empty);
      if (get_buffer (element) != NULL)
        g_hash_table_add (filling->buffers, get_buffer (element));
      if (variable->is_used && element->objects[PART_BUFFER] != NULL &&
          umber_buffer_get_data (element->objects[PART_BUFFER], &size) &&
          !check_size (variable, i, size, error))
        return FALSE;
    }
  return TRUE;
}

static int
compare_memories (gconstpointer a,
                  gconstpointer b)
{
  guintptr first = (guintptr) ((const UmberMemory *) a)->data;
  guintptr second = (guintptr) ((const UmberMemory *) b)->data;

  return (first > second) - (first < second);
}

static void
list_memories (const Filling *filling)
{
  UmberJob *job = filling->job;
  UmberLaunch *launch = &job->launch;
  UmberMemory *memories =
    umber_arena_new0 (job->arena, UmberMemory, g_hash_table_size (filling->buffers));
  GHashTableIter buffers;
  gpointer buffer;

  g_hash_table_iter_init (&buffers, filling->buffers);
  while (g_hash_table_iter_next (&buffers, &buffer, NULL))
    {
      gsize size;
      guint8 *data = umber_buffer_get_data (buffer, &size);

      memories[launch->n_memories++] = (UmberMemory) { data, size };
      g_ptr_array_add (job->objects, g_object_ref (buffer));
    }
  qsort (memories, launch->n_memories, sizeof *memories, compare_memories);
  launch->memories = memories;

  for (guint i = 0; i < launch->n_bindings; i++)
    for (guint k = 0; k < launch->bindings[i].n_elements; k++)
      {
        UmberDescriptor *descriptor = (UmberDescriptor *) &launch->bindings[i].elements[k];

        if (descriptor->size > 0)
          descriptor->memory =
            umber_launch_find_memory (launch, (guintptr) descriptor->data, 1) - memories;
      }
}

gboolean
umber_resource_table_fill (UmberResourceTable *self,
                           GHashTable         *packed,
                           UmberJob           *job,
                           GError            **error)
{
  g_autoptr (GHashTable) buffers = g_hash_table_new (NULL, NULL);
  UmberBinding *bindings = umber_arena_new0 (job->arena, UmberBinding, self->variables->len);
  Filling filling = { job, umber_buffer_new (NULL, 0), buffers, packed };
  GHashTableIter unnamed;
  gpointer buffer;

  g_ptr_array_add (job->objects, filling.empty);
  for (guint i = 0; i < self->variables->len; i++)
    if (!fill_binding (&filling, self->variables->pdata[i], &bindings[i], error))
      return FALSE;

  g_hash_table_iter_init (&unnamed, self->unnamed);
  while (g_hash_table_iter_next (&unnamed, &buffer, NULL))
    g_hash_table_add (buffers, buffer);

  job->launch.bindings = bindings;
  job->launch.n_bindings = self->variables->len;
  list_memories (&filling);
  return TRUE;
}

const UmberMemory *
umber_launch_find_memory (const UmberLaunch *launch,
                          guint64            address,
                          guint64            size)
{
  guint low = 0, high = launch->n_memories;

  while (low < high)
    {
      const UmberMemory *memory = &launch->memories[(low + high) / 2];
      guint64 offset = address - (guintptr) memory->data;

      if (offset < memory->size)
        return size <= memory->size - offset ? memory : NULL;
      if (address < (guintptr) memory->data)
        high = memory - launch->memories;
      else
        low = memory - launch->memories + 1;
    }
  return NULL;
}

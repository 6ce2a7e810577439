/* Variables that share a set and a binding are views of one descriptor, and names that share a
 * buffer see one memory. */

#include "bindings.h"

#include <string.h>

typedef struct
{
  Memory memory;
  char *name; /* for messages */
  gboolean is_array;
  guint32 length; /* 0 if any number of buffers may be bound */
  gboolean is_used;
  guint64 least_size;
} Descriptor;

typedef struct
{
  Memory memory;
  guint n_uses;
  UmberBuffer *buffer;
} BoundBuffer;

struct Bindings
{
  GPtrArray *descriptors;
  GHashTable *numbers; /* of descriptors, by each of their names */
  Memory addresses;
};

static void
descriptor_free (gpointer data)
{
  Descriptor *descriptor = data;

  g_hash_table_unref (descriptor->memory.parts);
  g_free (descriptor->name);
  g_free (descriptor);
}

static void
bound_buffer_free (gpointer data)
{
  BoundBuffer *bound = data;

  g_object_unref (bound->buffer);
  g_free (bound->memory.undefined);
  g_free (bound);
}

Bindings *
bindings_new (void)
{
  Bindings *self = g_new0 (Bindings, 1);

  self->descriptors = g_ptr_array_new_with_free_func (descriptor_free);
  self->numbers = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  self->addresses.kind = MEMORY_ADDRESSES;
  self->addresses.parts = g_hash_table_new_full (NULL, NULL, NULL, bound_buffer_free);
  return self;
}

void
bindings_free (Bindings *self)
{
  g_ptr_array_unref (self->descriptors);
  g_hash_table_unref (self->numbers);
  g_hash_table_unref (self->addresses.parts);
  g_free (self);
}

/* Declaring */

static Descriptor *
find_descriptor (Bindings   *self,
                 const char *name,
                 guint      *number)
{
  gpointer found;

  if (!g_hash_table_lookup_extended (self->numbers, name, NULL, &found))
    return NULL;
  *number = GPOINTER_TO_UINT (found);
  return self->descriptors->pdata[*number];
}

/* The name that a variable has in common with the other views of its descriptor. */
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

static void
declare (Bindings    *self,
         UmberModule *module,
         UmberValue   variable)
{
  const UmberTypeInfo *held =
    umber_module_describe (module, umber_deref_get_pointee (module, variable));
  const char *name = umber_value_get_name (module, variable);
  char *place = dup_place (module, variable);
  guint number = self->descriptors->len;
  Descriptor *descriptor = find_descriptor (self, place, &number);

  if (descriptor == NULL)
    {
      descriptor = g_new0 (Descriptor, 1);
      descriptor->memory = (Memory) { MEMORY_BUFFERS, .parts = g_hash_table_new (NULL, NULL) };
      descriptor->name = g_strdup (name != NULL ? name : place);
      descriptor->length = 1;
      g_ptr_array_add (self->descriptors, descriptor);
    }

  if (held->kind == UMBER_KIND_ARRAY)
    {
      descriptor->is_array = TRUE;
      descriptor->length =
        held->length == 0 || descriptor->length == 0 ? 0 : MAX (descriptor->length, held->length);
    }

  g_hash_table_insert (self->numbers, place, GUINT_TO_POINTER (number));
  if (name != NULL && !g_hash_table_contains (self->numbers, name))
    g_hash_table_insert (self->numbers, g_strdup (name), GUINT_TO_POINTER (number));
}

void
bindings_declare (Bindings    *self,
                  UmberModule *module)
{
  UMBER_FOREACH_IN (value, module, umber_module_get_root (module))
    if (umber_value_get_op (module, value) == UMBER_OP_VARIABLE &&
        mode_is_buffer (umber_deref_get_mode (module, value)))
      declare (self, module, value);
}

guint
bindings_use (Bindings    *self,
              UmberModule *module,
              UmberValue   variable,
              const Shape *shape)
{
  g_autofree char *place = dup_place (module, variable);
  const Shape *block = shape->info->kind == UMBER_KIND_ARRAY ? shape->element : shape;
  guint number = 0;
  Descriptor *descriptor = find_descriptor (self, place, &number);

  descriptor->is_used = TRUE;
  descriptor->least_size = MAX (descriptor->least_size, block->info->size);
  return number;
}

/* Binding */

/* Takes a "[N]" off the end of @name, if it has one. */
static gboolean
cut_index (char    *name,
           guint64 *index)
{
  char *bracket = strrchr (name, '[');
  g_autofree char *digits = NULL;

  if (bracket == NULL || !g_str_has_suffix (bracket, "]"))
    return FALSE;

  digits = g_strndup (bracket + 1, strlen (bracket) - 2);
  *bracket = '\0';
  return g_ascii_string_to_unsigned (digits, 10, 0, G_MAXUINT32 - 1, index, NULL);
}

static Descriptor *
find_element (Bindings   *self,
              const char *name,
              guint64    *index,
              GError    **error)
{
  g_autofree char *stem = g_strdup (name);
  guint number;
  Descriptor *descriptor = find_descriptor (self, name, &number);

  if (descriptor != NULL && descriptor->is_array)
    {
      g_set_error (error, UMBER_ERROR, UMBER_ERROR_NOT_FOUND,
                   "'%s' is an array of buffers: bind an element, such as '%s[0]'", name, name);
      return NULL;
    }
  if (descriptor != NULL)
    return descriptor;

  if (cut_index (stem, index) && (descriptor = find_descriptor (self, stem, &number)) != NULL &&
      descriptor->is_array && (descriptor->length == 0 || *index < descriptor->length))
    return descriptor;

  g_set_error (error, UMBER_ERROR, UMBER_ERROR_NOT_FOUND, "the shader has no buffer '%s'", name);
  return NULL;
}

static BoundBuffer *
acquire (Bindings    *self,
         UmberBuffer *buffer)
{
  BoundBuffer *bound = g_hash_table_lookup (self->addresses.parts, buffer);

  if (bound == NULL)
    {
      bound = g_new0 (BoundBuffer, 1);
      bound->buffer = g_object_ref (buffer);
      bound->memory.kind = MEMORY_BYTES;
      bound->memory.bytes = umber_buffer_get_data (buffer, &bound->memory.size);
      g_hash_table_insert (self->addresses.parts, buffer, bound);
    }

  bound->n_uses++;
  return bound;
}

gboolean
bindings_bind (Bindings    *self,
               const char  *name,
               UmberBuffer *buffer,
               GError     **error)
{
  guint64 index = 0;
  Descriptor *descriptor;
  BoundBuffer *old;

  if (name == NULL)
    return acquire (self, buffer) != NULL;
  if ((descriptor = find_element (self, name, &index, error)) == NULL)
    return FALSE;

  old = g_hash_table_lookup (descriptor->memory.parts, GUINT_TO_POINTER (index));
  g_hash_table_insert (descriptor->memory.parts, GUINT_TO_POINTER (index), acquire (self, buffer));
  if (old != NULL && --old->n_uses == 0)
    g_hash_table_remove (self->addresses.parts, old->buffer);
  return TRUE;
}

/* Running */

/* As in Vulkan, an array may be bound in part. */
static gboolean
check_descriptor (const Descriptor *descriptor,
                  GError          **error)
{
  GHashTableIter elements;
  const Memory *memory;

  if (g_hash_table_size (descriptor->memory.parts) == 0)
    {
      g_set_error (error, UMBER_ERROR, UMBER_ERROR_INVALID_REQUEST, "no buffer is bound to '%s'",
                   descriptor->name);
      return FALSE;
    }

  g_hash_table_iter_init (&elements, descriptor->memory.parts);
  while (g_hash_table_iter_next (&elements, NULL, (gpointer *) &memory))
    if (memory->size < descriptor->least_size)
      {
        g_set_error (error, UMBER_ERROR, UMBER_ERROR_INVALID_REQUEST,
                     "'%s' needs %" G_GUINT64_FORMAT " bytes, but its buffer has %" G_GSIZE_FORMAT,
                     descriptor->name, descriptor->least_size, memory->size);
        return FALSE;
      }
  return TRUE;
}

gboolean
bindings_prepare (Bindings *self,
                  GError  **error)
{
  GHashTableIter buffers;
  Memory *memory;

  g_hash_table_iter_init (&buffers, self->addresses.parts);
  while (g_hash_table_iter_next (&buffers, NULL, (gpointer *) &memory))
    g_clear_pointer (&memory->undefined, g_free);

  for (guint i = 0; i < self->descriptors->len; i++)
    {
      const Descriptor *descriptor = self->descriptors->pdata[i];

      if (descriptor->is_used && !check_descriptor (descriptor, error))
        return FALSE;
    }
  return TRUE;
}

Memory *
bindings_get_descriptor (Bindings *self,
                         guint     number)
{
  return &((Descriptor *) self->descriptors->pdata[number])->memory;
}

Memory *
bindings_get_addresses (Bindings *self)
{
  return &self->addresses;
}

Memory *
bindings_find_memory (Bindings    *self,
                      UmberBuffer *buffer)
{
  return g_hash_table_lookup (self->addresses.parts, buffer);
}

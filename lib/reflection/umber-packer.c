/* Finds the block that a name is in, and keeps the bytes of each. */

#include "umber-packer.h"

#include <string.h>

#include "umber-json.h"
#include "umber-packing-private.h"

#define UNIFORM_BUFFER_ALIGNMENT 16

/**
 * UmberPacker:
 *
 * The bytes of a shader's uniform buffers, storage buffers and push constants, set by name.
 *
 * A name is a member of any block, such as `time` or `lights[2].color`, and may start with its
 * block's, as in `Frame.time`. A list of numbers fills a value in the order of its constructor in
 * the source, however it is stored. A call that fails changes nothing.
 *
 * One thread uses it at a time.
 *
 * Since: 1.0
 */
struct _UmberPacker
{
  GObject parent_instance;

  GHashTable *bytes;   /* UmberResource → GByteArray, which is empty until something is set */
  GHashTable *blocks;  /* its own name, or its type's → UmberResource */
  GHashTable *holders; /* a member's name → UmberResource, or NULL if several have it */
};

G_DEFINE_FINAL_TYPE (UmberPacker, umber_packer, G_TYPE_OBJECT)

static void
umber_packer_finalize (GObject *object)
{
  UmberPacker *self = UMBER_PACKER (object);

  g_hash_table_unref (self->blocks);
  g_hash_table_unref (self->holders);
  g_hash_table_unref (self->bytes);

  G_OBJECT_CLASS (umber_packer_parent_class)->finalize (object);
}

static void
umber_packer_class_init (UmberPackerClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = umber_packer_finalize;
}

static void
umber_packer_init (UmberPacker *self)
{
  self->bytes = g_hash_table_new_full (NULL, NULL, g_object_unref,
                                       (GDestroyNotify) g_byte_array_unref);
  self->blocks = g_hash_table_new (g_str_hash, g_str_equal);
  self->holders = g_hash_table_new (g_str_hash, g_str_equal);
}

/* NULL for a resource that is no block, nor an array of them. */
static UmberDataType *
get_block_type (UmberResource *resource)
{
  UmberDataType *type = umber_resource_get_data_type (resource);

  while (type != NULL && umber_data_type_get_kind (type) != UMBER_KIND_STRUCT)
    type = umber_data_type_get_element (type);
  return type;
}

static void
add_block (UmberPacker   *self,
           UmberResource *block,
           UmberDataType *type)
{
  const GPtrArray *members = umber_data_type_get_members (type);
  char *own_name = (char *) umber_reflected_get_name (UMBER_REFLECTED (block));
  char *type_name = (char *) umber_reflected_get_name (UMBER_REFLECTED (type));

  g_hash_table_insert (self->bytes, g_object_ref (block), g_byte_array_new ());
  if (type_name != NULL && !g_hash_table_contains (self->blocks, type_name))
    g_hash_table_insert (self->blocks, type_name, block);
  if (own_name != NULL)
    g_hash_table_insert (self->blocks, own_name, block);

  for (guint i = 0; i < members->len; i++)
    {
      char *name = (char *) umber_reflected_get_name (members->pdata[i]);

      if (name != NULL)
        g_hash_table_insert (self->holders, name,
                             g_hash_table_contains (self->holders, name) ? NULL : block);
    }
}

/**
 * umber_packer_new:
 * @reflection: a shader's interface
 *
 * Returns: (transfer full): a packer for all its blocks, in which everything is zero
 * Since: 1.0
 */
UmberPacker *
umber_packer_new (UmberReflection *reflection)
{
  const GPtrArray *resources;
  UmberPacker *self;

  g_return_val_if_fail (UMBER_IS_REFLECTION (reflection), NULL);

  self = g_object_new (UMBER_TYPE_PACKER, NULL);
  resources = umber_reflection_get_resources (reflection);
  for (guint i = 0; i < resources->len; i++)
    if (get_block_type (resources->pdata[i]) != NULL)
      add_block (self, resources->pdata[i], get_block_type (resources->pdata[i]));
  return self;
}

static gboolean
refuse_name (UmberPacker  *self,
             const char   *name,
             GError      **error)
{
  g_autoptr (GList) names = NULL;
  UmberSuggestion suggestion = { .typed = name };
  g_autofree char *unknown = NULL;

  if (error == NULL)
    return FALSE;

  if (g_hash_table_contains (self->holders, name))
    {
      g_set_error (error, UMBER_ERROR, UMBER_ERROR_INVALID_REQUEST,
                   "several blocks have a member '%s'; write BLOCK.%s", name, name);
      return FALSE;
    }

  names = g_list_sort (g_list_concat (g_hash_table_get_keys (self->holders),
                                      g_hash_table_get_keys (self->blocks)),
                       (GCompareFunc) strcmp);
  for (const GList *each = names; each != NULL; each = each->next)
    umber_suggestion_consider (&suggestion, each->data);
  unknown = umber_describe_unknown ("block or member", &suggestion);
  g_set_error_literal (error, UMBER_ERROR, UMBER_ERROR_NOT_FOUND, unknown);
  return FALSE;
}

static gboolean
follow (UmberPacker    *self,
        UmberResource  *block,
        const char     *steps,
        UmberSpot      *spot,
        GString        *path,
        GError        **error)
{
  *spot = umber_spot_for_block (g_hash_table_lookup (self->bytes, block), get_block_type (block));
  return umber_spot_follow (spot, path, steps, error);
}

/* A word may name both a member and a block. It means the member, unless the rest then fails. */
static gboolean
locate (UmberPacker  *self,
        const char   *name,
        UmberSpot    *spot,
        GString      *path,
        GError      **error)
{
  gsize length = strcspn (name, ".[");
  g_autofree char *first = g_strndup (name, length);
  UmberResource *holder = g_hash_table_lookup (self->holders, first);
  UmberResource *block = g_hash_table_lookup (self->blocks, first);

  if (holder == NULL && block == NULL)
    return refuse_name (self, first, error);
  if (holder != NULL && follow (self, holder, name, spot, g_string_truncate (path, 0),
                                block == NULL ? error : NULL))
    return TRUE;
  return block != NULL &&
         follow (self, block, name + length, spot, g_string_assign (path, first), error);
}

/**
 * umber_packer_has_member:
 * @self: a packer
 * @name: a name
 *
 * Returns: whether @name leads to exactly one place in a block
 * Since: 1.0
 */
gboolean
umber_packer_has_member (UmberPacker *self,
                         const char  *name)
{
  g_autoptr (GString) path = g_string_new (NULL);
  UmberSpot spot;

  g_return_val_if_fail (UMBER_IS_PACKER (self), FALSE);
  g_return_val_if_fail (name != NULL, FALSE);

  return locate (self, name, &spot, path, NULL);
}

static gboolean
plan (UmberPacker  *self,
      const char   *name,
      GVariant     *value,
      GArray       *stores,
      GError      **error)
{
  g_autoptr (GString) path = g_string_new (NULL);
  UmberSpot spot;

  return locate (self, name, &spot, path, error) &&
         umber_spot_plan (&spot, path, value, stores, error);
}

static gboolean
plan_all (UmberPacker  *self,
          GVariant     *values,
          GArray       *stores,
          GError      **error)
{
  if (!g_variant_is_of_type (values, G_VARIANT_TYPE ("a{s*}")))
    {
      g_set_error (error, UMBER_ERROR, UMBER_ERROR_INVALID_REQUEST,
                   "a value without a name must be an object of names and their values");
      return FALSE;
    }

  for (gsize i = 0; i < g_variant_n_children (values); i++)
    {
      g_autoptr (GVariant) value = NULL;
      g_autofree char *name = NULL;

      g_variant_get_child (values, i, "{s*}", &name, &value);
      if (!plan (self, name, value, stores, error))
        return FALSE;
    }
  return TRUE;
}

static void
make_store (const UmberStore *store)
{
  guint64 bits = GUINT64_TO_LE (store->bits);
  guint length = store->block->len;

  if (store->extent > length)
    memset (g_byte_array_set_size (store->block, store->extent)->data + length, 0,
            store->extent - length);
  memcpy (store->block->data + store->offset, &bits, store->size);
}

/**
 * umber_packer_set_variant:
 * @self: a packer
 * @name: (nullable): what to set, or `NULL` if @value is a dictionary of names
 * @value: a number, a boolean, a string that spells one, or a list, a tuple or a dictionary of them
 * @error: return location for an error
 *
 * A dictionary sets the members that it names. A list has either all the numbers of the value, or
 * one item for each of its parts.
 *
 * An unknown name fails with [error@Umber.Error.NOT_FOUND], and a value that does not fit with
 * [error@Umber.Error.INVALID_REQUEST].
 *
 * Returns: whether it was set
 * Since: 1.0
 */
gboolean
umber_packer_set_variant (UmberPacker  *self,
                          const char   *name,
                          GVariant     *value,
                          GError      **error)
{
  g_autoptr (GArray) stores = g_array_new (FALSE, FALSE, sizeof (UmberStore));
  g_autoptr (GVariant) held = NULL;

  g_return_val_if_fail (value != NULL, FALSE);
  held = g_variant_ref_sink (value);
  g_return_val_if_fail (UMBER_IS_PACKER (self), FALSE);

  if (name != NULL ? !plan (self, name, held, stores, error) : !plan_all (self, held, stores, error))
    return FALSE;

  for (guint i = 0; i < stores->len; i++)
    make_store (&g_array_index (stores, UmberStore, i));
  return TRUE;
}

/**
 * umber_packer_set_number:
 * @self: a packer
 * @name: a scalar of any type
 * @number: its value, which must be whole for an integer, and is 0 or 1 for a bool
 * @error: return location for an error
 *
 * Returns: whether it was set
 * Since: 1.0
 */
gboolean
umber_packer_set_number (UmberPacker  *self,
                         const char   *name,
                         double        number,
                         GError      **error)
{
  return umber_packer_set_variant (self, name, g_variant_new_double (number), error);
}

/**
 * umber_packer_set_numbers:
 * @self: a packer
 * @name: a vector, a matrix, an array or a struct
 * @numbers: (array length=n_numbers): all its numbers, as its constructor would take them
 * @n_numbers: how many they are
 * @error: return location for an error
 *
 * Returns: whether it was set
 * Since: 1.0
 */
gboolean
umber_packer_set_numbers (UmberPacker   *self,
                          const char    *name,
                          const double  *numbers,
                          gsize          n_numbers,
                          GError       **error)
{
  GVariant *list;

  g_return_val_if_fail (numbers != NULL || n_numbers == 0, FALSE);

  list = g_variant_new_fixed_array (G_VARIANT_TYPE_DOUBLE, numbers, n_numbers, sizeof *numbers);
  return umber_packer_set_variant (self, name, list, error);
}

/**
 * umber_packer_set_json:
 * @self: a packer
 * @name: (nullable): what to set, or `NULL` if @json is an object of names
 * @json: the value
 * @error: return location for an error
 *
 * As [method@Umber.Packer.set_variant], for what `json.dumps()` or `JSON.stringify()` gives.
 *
 * Returns: whether it was set
 * Since: 1.0
 */
gboolean
umber_packer_set_json (UmberPacker  *self,
                       const char   *name,
                       const char   *json,
                       GError      **error)
{
  g_autoptr (GBytes) text = NULL;
  g_autoptr (JsonNode) root = NULL;
  GVariant *value;

  g_return_val_if_fail (json != NULL, FALSE);

  text = g_bytes_new_static (json, strlen (json));
  root = umber_json_parse (name != NULL ? name : "values", text, UMBER_ERROR_INVALID_REQUEST, error);
  value = root != NULL ? json_gvariant_deserialize (root, NULL, error) : NULL;
  return value != NULL && umber_packer_set_variant (self, name, value, error);
}

/**
 * umber_packer_set_text:
 * @self: a packer
 * @name: what to set
 * @text: numbers between commas or blanks, such as `1, 0.5, 0xff, true`; or a JSON list or object
 * @error: return location for an error
 *
 * Sets a value as a person types it. Integers keep all their 64 bits.
 *
 * Returns: whether it was set
 * Since: 1.0
 */
gboolean
umber_packer_set_text (UmberPacker  *self,
                       const char   *name,
                       const char   *text,
                       GError      **error)
{
  g_autofree char *valid = NULL;
  g_auto (GStrv) words = NULL;

  g_return_val_if_fail (text != NULL, FALSE);

  valid = g_strstrip (g_utf8_make_valid (text, -1));
  if (*valid == '[' || *valid == '{')
    return umber_packer_set_json (self, name, valid, error);

  words = g_regex_split_simple ("\\s*,\\s*|\\s+", valid, G_REGEX_RAW, 0);
  return umber_packer_set_variant (self, name, g_variant_new_strv ((const char **) words, -1),
                                   error);
}

/**
 * umber_packer_has_written:
 * @self: a packer
 * @block: a resource of its reflection
 *
 * Returns: whether any value was set in @block
 * Since: 1.0
 */
gboolean
umber_packer_has_written (UmberPacker   *self,
                          UmberResource *block)
{
  const GByteArray *written;

  g_return_val_if_fail (UMBER_IS_PACKER (self), FALSE);

  written = g_hash_table_lookup (self->bytes, block);
  return written != NULL && written->len > 0;
}

/**
 * umber_packer_dup_bytes:
 * @self: a packer
 * @block: a resource of its reflection
 *
 * Gives the bytes to upload. A uniform buffer's are padded to a multiple of 16, and an array without
 * a length ends with the last element that was set. For an array of blocks they are those of one.
 *
 * Returns: (transfer full) (nullable): a copy of them; or `NULL` if @block is no block of this
 *   packer, or is larger than 256 MiB
 * Since: 1.0
 */
GBytes *
umber_packer_dup_bytes (UmberPacker   *self,
                        UmberResource *block)
{
  const GByteArray *written;
  guint8 *data;
  guint size;

  g_return_val_if_fail (UMBER_IS_PACKER (self), NULL);

  written = g_hash_table_lookup (self->bytes, block);
  if (written == NULL || umber_data_type_get_size (get_block_type (block)) > UMBER_MAX_BLOCK_SIZE)
    return NULL;

  size = MAX (written->len, umber_data_type_get_size (get_block_type (block)));
  if (umber_resource_get_kind (block) == UMBER_RESOURCE_UNIFORM_BUFFER)
    size += -size % UNIFORM_BUFFER_ALIGNMENT;

  data = g_malloc0 (size);
  if (written->len > 0)
    memcpy (data, written->data, written->len);
  return g_bytes_new_take (data, size);
}

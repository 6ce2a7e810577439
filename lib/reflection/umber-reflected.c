/* Reads the JSON behind a part of a reflection, and makes the parts below it. */

#include "umber-reflected-private.h"

/**
 * UmberReflected:
 *
 * A [class@Umber.Reflection], or any part of one.
 *
 * It is immutable, any thread may read it, and it stays good when the whole is gone.
 *
 * Since: 1.0
 */
typedef struct
{
  JsonNode **document; /* in an atomic box, since json-glib's own counts are for one thread */
  JsonObject *json;
  GData *parts;
} UmberReflectedPrivate;

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE (UmberReflected, umber_reflected, G_TYPE_OBJECT)

static void
clear_document (gpointer document)
{
  json_node_unref (*(JsonNode **) document);
}

static void
umber_reflected_finalize (GObject *object)
{
  UmberReflectedPrivate *priv = umber_reflected_get_instance_private (UMBER_REFLECTED (object));

  g_datalist_clear (&priv->parts);
  if (priv->document != NULL)
    g_atomic_rc_box_release_full (priv->document, clear_document);

  G_OBJECT_CLASS (umber_reflected_parent_class)->finalize (object);
}

static void
umber_reflected_get_property (GObject    *object,
                              guint       id,
                              GValue     *value,
                              GParamSpec *pspec)
{
  UmberReflected *self = UMBER_REFLECTED (object);
  const char *key = g_str_equal (pspec->name, "data-type") ? "type" : pspec->name;

  if (g_str_equal (key, "target-name"))
    g_value_set_string (value, umber_reflected_get_target_name (self));
  else if (G_VALUE_HOLDS_STRING (value))
    g_value_set_string (value, umber_reflected_read_text (self, key));
  else if (G_VALUE_HOLDS_BOOLEAN (value))
    g_value_set_boolean (value, umber_reflected_read_boolean (self, key));
  else if (G_VALUE_HOLDS_INT64 (value))
    g_value_set_int64 (value, umber_reflected_read_slot (self, key));
  else if (G_VALUE_HOLDS_UINT (value))
    g_value_set_uint (value, umber_reflected_read_count (self, key));
  else if (G_VALUE_HOLDS_ENUM (value))
    g_value_set_enum (value, umber_reflected_read_enum (self, key, pspec->value_type));
  else
    g_value_set_object (value, umber_reflected_get_part (self, key, pspec->value_type));
}

void
umber_reflected_install (gpointer    klass,
                         GParamSpec *pspec)
{
  /* The name tells the properties apart, so they can share a number. */
  G_OBJECT_CLASS (klass)->get_property = umber_reflected_get_property;
  g_object_class_install_property (klass, 1, pspec);
}

void
umber_reflected_install_slot (gpointer    klass,
                              const char *name)
{
  umber_reflected_install (klass, g_param_spec_int64 (name, NULL, NULL, -1, G_MAXUINT32, -1,
                                                      UMBER_REFLECTED_PARAM));
}

void
umber_reflected_install_count (gpointer    klass,
                               const char *name)
{
  umber_reflected_install (klass, g_param_spec_uint (name, NULL, NULL, 0, G_MAXUINT, 0,
                                                     UMBER_REFLECTED_PARAM));
}

static void
umber_reflected_class_init (UmberReflectedClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = umber_reflected_finalize;

  umber_reflected_install (klass, g_param_spec_string ("name", NULL, NULL, NULL,
                                                       UMBER_REFLECTED_PARAM));
  umber_reflected_install (klass, g_param_spec_string ("target-name", NULL, NULL, NULL,
                                                       UMBER_REFLECTED_PARAM));
}

static void
umber_reflected_init (UmberReflected *self)
{
}

void
umber_reflected_set_document (UmberReflected *self,
                              JsonNode       *root)
{
  UmberReflectedPrivate *priv = umber_reflected_get_instance_private (self);

  priv->document = g_atomic_rc_box_new (JsonNode *);
  *priv->document = root;
  priv->json = json_node_get_object (root);
}

/* Reading */

static gboolean
holds (JsonNode *node,
       GType     type)
{
  return node != NULL && json_node_get_value_type (node) == type;
}

JsonNode *
umber_reflected_read (gpointer    self,
                      const char *key)
{
  UmberReflectedPrivate *priv = umber_reflected_get_instance_private (self);

  return priv->json != NULL ? json_object_get_member (priv->json, key) : NULL;
}

static JsonNode *
read_of_target (UmberReflected *self,
                const char     *key)
{
  JsonNode *target = umber_reflected_read (self, "target");

  if (!holds (target, JSON_TYPE_OBJECT))
    return NULL;
  return json_object_get_member (json_node_get_object (target), key);
}

const char *
umber_reflected_read_text (gpointer    self,
                           const char *key)
{
  JsonNode *node = umber_reflected_read (self, key);

  return holds (node, G_TYPE_STRING) ? json_node_get_string (node) : NULL;
}

gboolean
umber_reflected_read_boolean (gpointer    self,
                              const char *key)
{
  JsonNode *node = umber_reflected_read (self, key);

  return holds (node, G_TYPE_BOOLEAN) && json_node_get_boolean (node);
}

gint64
umber_reflected_read_slot (gpointer    self,
                           const char *key)
{
  JsonNode *node = umber_reflected_read (self, key);
  gint64 number = holds (node, G_TYPE_INT64) ? json_node_get_int (node) : -1;

  return number >= 0 && number <= G_MAXUINT32 ? number : -1;
}

guint
umber_reflected_read_count (gpointer    self,
                            const char *key)
{
  gint64 number = umber_reflected_read_slot (self, key);

  return (guint) MAX (number, 0);
}

int
umber_reflected_read_enum (gpointer    self,
                           const char *key,
                           GType       type)
{
  g_autoptr (GEnumClass) klass = g_type_class_ref (type);
  const char *nick = umber_reflected_read_text (self, key);
  const GEnumValue *value = nick != NULL ? g_enum_get_value_by_nick (klass, nick) : NULL;

  return value != NULL ? value->value : 0;
}

/* Parts */

static gpointer
recall (UmberReflected *self,
        const char     *key)
{
  UmberReflectedPrivate *priv = umber_reflected_get_instance_private (self);

  return g_datalist_get_data (&priv->parts, key);
}

/* Of two threads that made the same, the first wins. */
static gpointer
keep (UmberReflected *self,
      const char     *key,
      gpointer        made,
      GDestroyNotify  destroy)
{
  UmberReflectedPrivate *priv = umber_reflected_get_instance_private (self);
  GQuark quark = g_quark_from_string (key);

  if (!g_datalist_id_replace_data (&priv->parts, quark, NULL, made, destroy, NULL))
    destroy (made);
  return recall (self, key);
}

static UmberReflected *
new_part (UmberReflected *self,
          JsonNode       *node,
          GType           type)
{
  UmberReflectedPrivate *priv = umber_reflected_get_instance_private (self);
  UmberReflected *part = g_object_new (type, NULL);
  UmberReflectedPrivate *part_priv = umber_reflected_get_instance_private (part);

  part_priv->document = g_atomic_rc_box_acquire (priv->document);
  part_priv->json = holds (node, JSON_TYPE_OBJECT) ? json_node_get_object (node) : NULL;
  return part;
}

gpointer
umber_reflected_get_part (gpointer    self,
                          const char *key,
                          GType       type)
{
  JsonNode *node = umber_reflected_read (self, key);
  gpointer part = recall (self, key);

  if (part != NULL || !holds (node, JSON_TYPE_OBJECT))
    return part;
  return keep (self, key, new_part (self, node, type), g_object_unref);
}

void
umber_reflected_link (gpointer    self,
                      const char *key,
                      gpointer    part)
{
  keep (self, key, g_object_ref (part), g_object_unref);
}

GPtrArray *
umber_reflected_get_list (gpointer    self,
                          const char *key,
                          GType       type)
{
  JsonNode *node = umber_reflected_read (self, key);
  JsonArray *items = holds (node, JSON_TYPE_ARRAY) ? json_node_get_array (node) : NULL;
  GPtrArray *list = recall (self, key);

  if (list != NULL)
    return list;

  list = g_ptr_array_new_with_free_func (g_object_unref);
  for (guint i = 0; items != NULL && i < json_array_get_length (items); i++)
    g_ptr_array_add (list, new_part (self, json_array_get_element (items, i), type));
  return keep (self, key, list, (GDestroyNotify) g_ptr_array_unref);
}

gpointer
umber_reflected_find (gpointer    self,
                      const char *key,
                      GType       type,
                      const char *name)
{
  const GPtrArray *list = umber_reflected_get_list (self, key, type);
  g_autofree char *index_key = g_strconcat (key, " by name", NULL);
  GHashTable *index = recall (self, index_key);

  if (index == NULL)
    {
      index = g_hash_table_new (g_str_hash, g_str_equal);
      for (guint i = list->len; i-- > 0;)
        if (umber_reflected_get_name (list->pdata[i]) != NULL)
          g_hash_table_insert (index, (char *) umber_reflected_get_name (list->pdata[i]),
                               list->pdata[i]);
      index = keep (self, index_key, index, (GDestroyNotify) g_hash_table_unref);
    }

  return g_hash_table_lookup (index, name);
}

/**
 * umber_reflected_get_name:
 * @self: a part of a reflection
 *
 * Returns: (nullable): its name in the source, or `NULL` if it has none, as after `strip`
 * Since: 1.0
 */
const char *
umber_reflected_get_name (UmberReflected *self)
{
  g_return_val_if_fail (UMBER_IS_REFLECTED (self), NULL);

  return umber_reflected_read_text (self, "name");
}

/**
 * umber_reflected_get_target_name:
 * @self: a part of a reflection
 *
 * Gives the name by which to ask OpenGL, say, for a block, an input or a member.
 *
 * Returns: (nullable): what the back end says that the code calls it, or else its own name
 * Since: 1.0
 */
const char *
umber_reflected_get_target_name (UmberReflected *self)
{
  JsonNode *name;

  g_return_val_if_fail (UMBER_IS_REFLECTED (self), NULL);

  name = read_of_target (self, "name");
  return holds (name, G_TYPE_STRING) ? json_node_get_string (name) : umber_reflected_get_name (self);
}

static GVariant *
to_variant (JsonNode *node)
{
  GVariant *fact = node != NULL ? json_gvariant_deserialize (node, NULL, NULL) : NULL;

  return fact != NULL ? g_variant_ref_sink (fact) : NULL;
}

/**
 * umber_reflected_get_fact:
 * @self: a part of a reflection
 * @key: a key of its JSON, such as `interpolation` or `dimension`
 *
 * Reaches what has no function of its own. A number is an `x` or a `d`, a list an `av`, and an
 * object an `a{sv}`.
 *
 * Returns: (transfer full) (nullable): the value, or `NULL` if the key does not apply
 * Since: 1.0
 */
GVariant *
umber_reflected_get_fact (UmberReflected *self,
                          const char     *key)
{
  g_return_val_if_fail (UMBER_IS_REFLECTED (self), NULL);
  g_return_val_if_fail (key != NULL, NULL);

  return to_variant (umber_reflected_read (self, key));
}

/**
 * umber_reflected_get_target_fact:
 * @self: a part of a reflection
 * @key: a key of its `target` object, such as `binding`
 *
 * As [method@Umber.Reflected.get_fact], for what the back end described.
 *
 * Returns: (transfer full) (nullable): the value, or `NULL` if the back end gave none
 * Since: 1.0
 */
GVariant *
umber_reflected_get_target_fact (UmberReflected *self,
                                 const char     *key)
{
  g_return_val_if_fail (UMBER_IS_REFLECTED (self), NULL);
  g_return_val_if_fail (key != NULL, NULL);

  return to_variant (read_of_target (self, key));
}

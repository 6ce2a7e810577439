/* The whole of a reflection: its JSON, and the lists at the top of it. */

#include "umber-reflection-private.h"

#include <string.h>

#include "umber-json.h"
#include "umber-reflected-private.h"

/* A struct takes three levels, and a few lead to the outermost. */
#define MAX_DEPTH (3 * UMBER_MAX_NESTING + 16)

/**
 * UmberReflection:
 *
 * A shader's interface: entry points, inputs, outputs, resources and specialization constants.
 *
 * Since: 1.0
 */
struct _UmberReflection
{
  UmberReflected parent_instance;

  char *text;
};

G_DEFINE_FINAL_TYPE (UmberReflection, umber_reflection, UMBER_TYPE_REFLECTED)

static void
umber_reflection_finalize (GObject *object)
{
  g_free (UMBER_REFLECTION (object)->text);

  G_OBJECT_CLASS (umber_reflection_parent_class)->finalize (object);
}

static void
umber_reflection_class_init (UmberReflectionClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = umber_reflection_finalize;
}

static void
umber_reflection_init (UmberReflection *self)
{
}

UmberReflection *
umber_reflection_new_take (JsonNode *root,
                           char     *text)
{
  UmberReflection *self = g_object_new (UMBER_TYPE_REFLECTION, NULL);

  umber_reflected_set_document (UMBER_REFLECTED (self), root);
  self->text = text;
  return self;
}

/* A key means the same wherever it stands. Others may be of a later release, and are let be. */
static const struct
{
  UmberJsonTypes types;
  char keys[128];
} key_types[] = {
  { UMBER_JSON_ARRAY, " combined-samplers entry-points exports inputs members outputs payloads"
                      " resources specialization-constants " },
  { UMBER_JSON_OBJECT, " element type " },
  { UMBER_JSON_INTEGER, " binding columns image-index lanes length location matrix-stride offset rows"
                        " sampler-index set size spec-id stride " },
  { UMBER_JSON_STRING, " base builtin kind name semantic stage " },
  { UMBER_JSON_BOOLEAN, " read-only row-major used " },
};

static UmberJsonTypes
get_key_type (const char *key)
{
  g_autofree char *word = g_strconcat (" ", key, " ", NULL);

  for (guint i = 0; i < G_N_ELEMENTS (key_types); i++)
    if (strstr (key_types[i].keys, word) != NULL)
      return key_types[i].types;
  return 0;
}

static gboolean
check_item (const UmberJson  *item,
            GError          **error)
{
  g_autoptr (GList) keys = umber_json_keys (item);

  if (!umber_json_check (item, UMBER_JSON_OBJECT, error))
    return FALSE;

  for (GList *key = keys; key != NULL; key = key->next)
    {
      UmberJson member = umber_json_member (item, key->data);
      UmberJsonTypes type = get_key_type (key->data);

      if (type != 0 && !umber_json_check (&member, type, error))
        return FALSE;
      if (type == UMBER_JSON_OBJECT && !check_item (&member, error))
        return FALSE;

      for (guint i = 0; type == UMBER_JSON_ARRAY && i < umber_json_length (&member); i++)
        {
          UmberJson element = umber_json_element (&member, i);

          if (!check_item (&element, error))
            return FALSE;
        }
    }

  return TRUE;
}

static gboolean
check_document (const UmberJson  *root,
                GError          **error)
{
  UmberJson version = umber_json_member (root, "version");
  UmberJson entry_points = umber_json_member (root, "entry-points");

  if (umber_json_is (&version, UMBER_JSON_INTEGER) && umber_json_as_integer (&version) != 1)
    return umber_json_fail (&version, error, "this release of Umber reads only version 1");
  if (!check_item (root, error))
    return FALSE;
  return umber_json_exists (&entry_points) ||
         umber_json_fail (root, error, "the key 'entry-points' is missing");
}

/**
 * umber_reflection_new_from_json:
 * @json: what [method@Umber.Reflection.to_json] or `umber compile --reflect` gave
 * @error: return location for an error
 *
 * Rebuilds a reflection that was stored or sent. Other text fails with
 * [error@Umber.Error.INVALID_DATA].
 *
 * Returns: (transfer full): the reflection, or `NULL` with @error set
 * Since: 1.0
 */
UmberReflection *
umber_reflection_new_from_json (const char  *json,
                                GError     **error)
{
  UmberJson document = { NULL, "reflection", UMBER_ERROR_INVALID_DATA };
  g_autoptr (GBytes) text = NULL;
  g_autoptr (JsonNode) root = NULL;

  g_return_val_if_fail (json != NULL, NULL);
  g_return_val_if_fail (error == NULL || *error == NULL, NULL);

  text = g_bytes_new_static (json, strlen (json));
  root = umber_json_parse_deep (document.origin, text, MAX_DEPTH, document.code, error);
  document.node = root;
  if (root == NULL || !check_document (&document, error))
    return NULL;
  return umber_reflection_new_take (g_steal_pointer (&root), g_strdup (json));
}

/**
 * umber_reflection_to_json:
 * @self: a reflection
 *
 * Returns: (transfer full): all that it holds, as a JSON object
 * Since: 1.0
 */
char *
umber_reflection_to_json (UmberReflection *self)
{
  g_return_val_if_fail (UMBER_IS_REFLECTION (self), NULL);

  return g_strdup (self->text);
}

/**
 * umber_reflection_get_entry_points:
 * @self: a reflection
 *
 * Returns: (transfer none) (element-type UmberEntryPoint): its entry points
 * Since: 1.0
 */
GPtrArray *
umber_reflection_get_entry_points (UmberReflection *self)
{
  g_return_val_if_fail (UMBER_IS_REFLECTION (self), NULL);

  return umber_reflected_get_list (self, "entry-points", UMBER_TYPE_ENTRY_POINT);
}

/**
 * umber_reflection_find_entry_point:
 * @self: a reflection
 * @name: a name in the source
 *
 * Returns: (transfer none) (nullable): the first entry point of that name
 * Since: 1.0
 */
UmberEntryPoint *
umber_reflection_find_entry_point (UmberReflection *self,
                                   const char      *name)
{
  g_return_val_if_fail (UMBER_IS_REFLECTION (self), NULL);
  g_return_val_if_fail (name != NULL, NULL);

  return umber_reflected_find (self, "entry-points", UMBER_TYPE_ENTRY_POINT, name);
}

/**
 * umber_reflection_get_resources:
 * @self: a reflection
 *
 * Returns: (transfer none) (element-type UmberResource): all resources that the shader declares,
 *   used or not
 * Since: 1.0
 */
GPtrArray *
umber_reflection_get_resources (UmberReflection *self)
{
  g_return_val_if_fail (UMBER_IS_REFLECTION (self), NULL);

  return umber_reflected_get_list (self, "resources", UMBER_TYPE_RESOURCE);
}

/**
 * umber_reflection_find_resource:
 * @self: a reflection
 * @name: a name in the source
 *
 * Returns: (transfer none) (nullable): the first resource of that name
 * Since: 1.0
 */
UmberResource *
umber_reflection_find_resource (UmberReflection *self,
                                const char      *name)
{
  g_return_val_if_fail (UMBER_IS_REFLECTION (self), NULL);
  g_return_val_if_fail (name != NULL, NULL);

  return umber_reflected_find (self, "resources", UMBER_TYPE_RESOURCE, name);
}

/**
 * umber_reflection_get_specialization_constants:
 * @self: a reflection
 *
 * Returns: (transfer none) (element-type UmberSpecConstant): its specialization constants
 * Since: 1.0
 */
GPtrArray *
umber_reflection_get_specialization_constants (UmberReflection *self)
{
  g_return_val_if_fail (UMBER_IS_REFLECTION (self), NULL);

  return umber_reflected_get_list (self, "specialization-constants", UMBER_TYPE_SPEC_CONSTANT);
}

/**
 * umber_reflection_get_payloads:
 * @self: a reflection
 *
 * Returns: (transfer none) (element-type UmberVarying): what its task, mesh and ray shaders hand
 *   one another
 * Since: 1.0
 */
GPtrArray *
umber_reflection_get_payloads (UmberReflection *self)
{
  g_return_val_if_fail (UMBER_IS_REFLECTION (self), NULL);

  return umber_reflected_get_list (self, "payloads", UMBER_TYPE_VARYING);
}

static void
link_resource (UmberReflection      *self,
               UmberCombinedSampler *combined,
               const char           *key,
               const char           *index_key)
{
  const GPtrArray *resources = umber_reflection_get_resources (self);
  gint64 index = umber_reflected_read_slot (combined, index_key);

  if (index >= 0 && index < resources->len)
    umber_reflected_link (combined, key, resources->pdata[index]);
}

/**
 * umber_reflection_get_combined_samplers:
 * @self: a reflection
 *
 * Returns: (transfer none) (element-type UmberCombinedSampler): the pairs of a texture and a
 *   sampler that the code uses, if the target needs them combined
 * Since: 1.0
 */
GPtrArray *
umber_reflection_get_combined_samplers (UmberReflection *self)
{
  GPtrArray *list;

  g_return_val_if_fail (UMBER_IS_REFLECTION (self), NULL);

  list = umber_reflected_get_list (self, "combined-samplers", UMBER_TYPE_COMBINED_SAMPLER);
  for (guint i = 0; i < list->len; i++)
    {
      link_resource (self, list->pdata[i], "image", "image-index");
      link_resource (self, list->pdata[i], "sampler", "sampler-index");
    }
  return list;
}

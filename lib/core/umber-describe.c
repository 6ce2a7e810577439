/* Keeps what a back end says of its code until reflection is asked for. */

#include "umber-describe-private.h"

#include "umber-context-private.h"

typedef struct
{
  GHashTable *of_values;  /* UmberValue → GArray of UmberFact */
  GHashTable *of_members; /* UmberMember → the same */
  GArray *pairings;
} Description;

#define DESCRIPTION_KEY "umber-description"

static void
clear_fact (gpointer data)
{
  UmberFact *fact = data;

  g_free (fact->key);
  g_variant_unref (fact->value);
}

static void
clear_pairing (gpointer data)
{
  g_free (((UmberPairing *) data)->name);
}

static void
free_description (gpointer data)
{
  Description *description = data;

  g_hash_table_unref (description->of_values);
  g_hash_table_unref (description->of_members);
  g_array_unref (description->pairings);
  g_free (description);
}

static Description *
peek_description (UmberModule *module)
{
  return g_object_get_data (G_OBJECT (module), DESCRIPTION_KEY);
}

static Description *
ensure_description (UmberModule *module)
{
  Description *description = peek_description (module);

  if (description != NULL)
    return description;

  description = g_new (Description, 1);
  description->of_values = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) g_array_unref);
  description->of_members = g_hash_table_new_similar (description->of_values);
  description->pairings = g_array_new (FALSE, FALSE, sizeof (UmberPairing));
  g_array_set_clear_func (description->pairings, clear_pairing);
  g_object_set_data_full (G_OBJECT (module), DESCRIPTION_KEY, description, free_description);
  return description;
}

static void
add_fact (GHashTable    *table,
          gconstpointer  subject,
          const char    *key,
          GVariant      *value)
{
  UmberFact fact = { g_utf8_make_valid (key, -1), g_variant_ref_sink (value) };
  GArray *facts = g_hash_table_lookup (table, subject);

  if (facts == NULL)
    {
      facts = g_array_new (FALSE, FALSE, sizeof (UmberFact));
      g_array_set_clear_func (facts, clear_fact);
      g_hash_table_insert (table, (gpointer) subject, facts);
    }
  g_array_append_val (facts, fact);
}

static GVariant *
new_text (const char *text)
{
  return g_variant_new_take_string (g_utf8_make_valid (text, -1));
}

/**
 * umber_context_set_fact:
 * @self: a context
 * @value: the handle of a variable, a specialization constant or an entry point; or 0 for the shader
 * @key: what the fact is called, in lower case and with hyphens
 * @fact: the fact
 *
 * Tells reflection something that only the back end knows. The caller gets it from
 * [method@Umber.Reflected.get_target_fact].
 *
 * Since: 1.0
 */
void
umber_context_set_fact (UmberContext *self,
                        guint32       value,
                        const char   *key,
                        GVariant     *fact)
{
  g_return_if_fail (umber_context_is_usable (self));
  g_return_if_fail (key != NULL && fact != NULL);

  add_fact (ensure_description (umber_context_get_module (self))->of_values,
            GUINT_TO_POINTER (value), key, fact);
}

/**
 * umber_context_set_text_fact:
 * @self: a context
 * @value: as for [method@Umber.Context.set_fact]
 * @key: what the fact is called; `name` is what the code calls @value
 * @text: the fact
 *
 * As [method@Umber.Context.set_fact], for a string.
 *
 * Since: 1.0
 */
void
umber_context_set_text_fact (UmberContext *self,
                             guint32       value,
                             const char   *key,
                             const char   *text)
{
  g_return_if_fail (text != NULL);

  umber_context_set_fact (self, value, key, new_text (text));
}

/**
 * umber_context_set_number_fact:
 * @self: a context
 * @value: as for [method@Umber.Context.set_fact]
 * @key: what the fact is called
 * @number: the fact
 *
 * As [method@Umber.Context.set_fact], for a whole number.
 *
 * Since: 1.0
 */
void
umber_context_set_number_fact (UmberContext *self,
                               guint32       value,
                               const char   *key,
                               gint64        number)
{
  umber_context_set_fact (self, value, key, g_variant_new_int64 (number));
}

/**
 * umber_context_set_member_name:
 * @self: a context
 * @type: the handle of a struct
 * @index: which of its members
 * @name: what the code calls that member
 *
 * Gives a member its [property@Umber.Reflected:target-name].
 *
 * Since: 1.0
 */
void
umber_context_set_member_name (UmberContext *self,
                               guint32       type,
                               guint         index,
                               const char   *name)
{
  UmberModule *module;
  const UmberTypeInfo *info;

  g_return_if_fail (umber_context_is_usable (self));
  g_return_if_fail (name != NULL);

  module = umber_context_get_module (self);
  g_return_if_fail (type < umber_type_cache_get_bound (umber_module_get_type_cache (module)));
  info = umber_module_describe (module, type);
  g_return_if_fail (info->kind == UMBER_KIND_STRUCT && index < info->length);

  add_fact (ensure_description (module)->of_members, &info->members[index], "name", new_text (name));
}

/**
 * umber_context_add_combined_sampler:
 * @self: a context
 * @name: what the code calls it
 * @image: the handle of the image's variable
 * @sampler: that of the sampler's, or 0 if it takes none
 * @binding: the binding that the code states, or -1
 *
 * Adds a [class@Umber.CombinedSampler] to the reflection.
 *
 * Since: 1.0
 */
void
umber_context_add_combined_sampler (UmberContext *self,
                                    const char   *name,
                                    guint32       image,
                                    guint32       sampler,
                                    int           binding)
{
  g_return_if_fail (umber_context_is_usable (self));
  g_return_if_fail (name != NULL);

  g_array_append_vals (ensure_description (umber_context_get_module (self))->pairings,
                       &(UmberPairing) { g_strdup (name), image, sampler, binding }, 1);
}

const GArray *
umber_module_get_facts (UmberModule *module,
                        UmberValue   value)
{
  const Description *all = peek_description (module);

  return all != NULL ? g_hash_table_lookup (all->of_values, GUINT_TO_POINTER (value)) : NULL;
}

const GArray *
umber_module_get_member_facts (UmberModule       *module,
                               const UmberMember *member)
{
  const Description *all = peek_description (module);

  return all != NULL ? g_hash_table_lookup (all->of_members, member) : NULL;
}

const GArray *
umber_module_get_pairings (UmberModule *module)
{
  const Description *all = peek_description (module);

  return all != NULL && all->pairings->len > 0 ? all->pairings : NULL;
}

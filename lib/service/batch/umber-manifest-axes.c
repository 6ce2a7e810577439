/* Reads defines and specialization values, and finds the permutations that are not excluded. A
 * permutation is a number whose digits pick the values, the last axis changing fastest. */

#include "umber-manifest-private.h"

#define VALUES (UMBER_JSON_SCALARS | UMBER_JSON_NULL)

/* Holds for the permutations in which the axis has a value that is marked. */
typedef struct
{
  const UmberAxis *axis;
  guint8 *marks;
} Condition;

/* Leaves out the permutations for which all its conditions hold. */
typedef struct
{
  Condition *conditions;
  guint n_conditions;
} Exclusion;

typedef struct
{
  UmberManifestReader *reader;
  UmberArena *arena;
  UmberRule *rule;
  Exclusion *exclusions;
  guint n_exclusions;
} Axes;

char *
umber_json_spell (const UmberJson *value)
{
  char digits[G_ASCII_DTOSTR_BUF_SIZE];
  double number;

  if (umber_json_is (value, UMBER_JSON_STRING))
    return g_strdup (umber_json_as_string (value));
  if (!umber_json_is (value, UMBER_JSON_REAL))
    return json_to_string (value->node, FALSE);

  /* As short as it was typed, and still a float to a shader. */
  number = json_node_get_double (value->node);
  if (g_ascii_strtod (g_ascii_formatd (digits, sizeof digits, "%.15g", number), NULL) != number)
    g_ascii_dtostr (digits, sizeof digits, number);
  return g_strconcat (digits, strpbrk (digits, ".e") == NULL ? ".0" : "", NULL);
}

static char *
spell_for_axis (const UmberAxis *axis,
                const UmberJson *value)
{
  if (umber_json_is (value, UMBER_JSON_NULL))
    return NULL;

  /* "#if" takes numbers. */
  if (umber_json_is (value, UMBER_JSON_BOOLEAN) && !axis->specializes)
    return g_strdup (umber_json_as_boolean (value) ? "1" : "0");
  return umber_json_spell (value);
}

static gboolean
check_defines (const UmberAxis  *axis,
               GError          **error)
{
  g_autoptr (UmberRequest) request = umber_request_new_for_path ("");

  for (guint i = 0; i < axis->n_values; i++)
    umber_request_add_define (request, axis->name, axis->values[i]);
  return umber_request_validate (request, error);
}

static gboolean
read_axis (const Axes      *axes,
           const UmberJson *list,
           gboolean         specializes)
{
  GError **error = axes->reader->error;
  UmberAxis axis = {
    umber_arena_strdup (axes->arena, list->key), specializes, umber_json_is (list, UMBER_JSON_ARRAY),
  };

  if (!umber_json_check_has_items (list, error))
    return FALSE;

  for (guint i = 0; i < umber_json_count_items (list); i++)
    {
      UmberJson value = umber_json_item (list, i);
      g_autofree char *text = NULL;

      if (!umber_json_check (&value, VALUES, error))
        return FALSE;
      text = spell_for_axis (&axis, &value);
      umber_arena_append (axes->arena, axis.values, axis.n_values,
                          umber_arena_strdup (axes->arena, text));
    }

  if (!specializes && !check_defines (&axis, error))
    return umber_json_locate_error (list->parent, error);

  umber_arena_append (axes->arena, axes->rule->axes, axes->rule->n_axes, axis);
  return TRUE;
}

/* The manifest's come first, less those that the shader has too. */
static gboolean
read_axes (const Axes      *axes,
           const UmberJson *shader,
           const char      *key)
{
  UmberJson owners[] = {
    umber_json_member (&axes->reader->top, key), umber_json_member (shader, key),
  };

  for (guint i = 0; i < G_N_ELEMENTS (owners); i++)
    {
      g_autoptr (GList) names = umber_json_keys (&owners[i]);

      for (GList *name = names; name != NULL; name = name->next)
        {
          UmberJson list = umber_json_member (&owners[i], name->data);

          if ((i == 1 || umber_json_member (&owners[1], name->data).node == NULL) &&
              !read_axis (axes, &list, g_str_equal (key, "specialize")))
            return FALSE;
        }
    }

  return TRUE;
}

static UmberAxis *
find_axis (const UmberRule *rule,
           const char      *name)
{
  for (guint i = 0; i < rule->n_axes; i++)
    if (g_str_equal (rule->axes[i].name, name))
      return &rule->axes[i];
  return NULL;
}

static guint
find_value (const UmberAxis *axis,
            const char      *value)
{
  guint index = 0;

  while (index < axis->n_values && g_strcmp0 (axis->values[index], value) != 0)
    index++;
  return index;
}

/* A define of the batch's own is added to the values, and then all others are excluded. So an axis
 * keeps its place in the names, and the manifest's exclusions their meaning. */
static gboolean
add_given_defines (const Axes *axes)
{
  GPtrArray *defines = axes->reader->settings->defines;
  UmberRule *rule = axes->rule;

  for (guint i = 0; i < defines->len; i += 2)
    {
      const char *name = umber_arena_strdup (axes->arena, defines->pdata[i]);
      const char *value = umber_arena_strdup (axes->arena, defines->pdata[i + 1]);
      UmberAxis *axis = find_axis (rule, name);

      if (axis == NULL || axis->specializes)
        {
          umber_arena_append (axes->arena, rule->axes, rule->n_axes, { name });
          axis = &rule->axes[rule->n_axes - 1];
        }
      if (find_value (axis, value) == axis->n_values)
        umber_arena_append (axes->arena, axis->values, axis->n_values, value);
      if (!check_defines (axis, axes->reader->error))
        return FALSE;
    }

  return TRUE;
}

/* The value that the batch gives @axis, or NULL. */
static const char *
find_given_value (const Axes      *axes,
                  const UmberAxis *axis)
{
  GPtrArray *defines = axes->reader->settings->defines;

  for (guint i = defines->len; i > 0 && !axis->specializes; i -= 2)
    if (g_str_equal (defines->pdata[i - 2], axis->name))
      return defines->pdata[i - 1];
  return NULL;
}

static gboolean
read_condition (const Axes      *axes,
                const UmberJson *list,
                Condition       *condition)
{
  const UmberAxis *axis = condition->axis = find_axis (axes->rule, list->key);

  if (!umber_json_check_has_items (list, axes->reader->error))
    return FALSE;

  if (axis != NULL)
    condition->marks = umber_arena_new0 (axes->arena, guint8, axis->n_values);

  for (guint i = 0; i < umber_json_count_items (list); i++)
    {
      UmberJson value = umber_json_item (list, i);
      g_autofree char *text = NULL;
      guint index;

      if (!umber_json_check (&value, VALUES, axes->reader->error))
        return FALSE;
      if (axis == NULL)
        continue;

      index = find_value (axis, text = spell_for_axis (axis, &value));
      if (index < axis->n_values)
        {
          condition->marks[index] = TRUE;
          g_hash_table_add (axes->reader->excluded, value.node);
        }
    }

  return TRUE;
}

static gboolean
read_exclusion (Axes            *axes,
                const UmberJson *json)
{
  g_autoptr (GList) names = umber_json_keys (json);
  Exclusion exclusion = { NULL };

  if (!umber_json_check (json, UMBER_JSON_OBJECT, axes->reader->error))
    return FALSE;
  if (names == NULL)
    return umber_json_fail (json, axes->reader->error, "it would exclude every permutation");

  for (GList *name = names; name != NULL; name = name->next)
    {
      UmberJson list = umber_json_member (json, name->data);
      Condition condition = { NULL };

      if (!read_condition (axes, &list, &condition))
        return FALSE;
      umber_arena_append (axes->arena, exclusion.conditions, exclusion.n_conditions, condition);
    }

  umber_arena_append (axes->arena, axes->exclusions, axes->n_exclusions, exclusion);
  return TRUE;
}

static gboolean
read_exclusions (Axes            *axes,
                 const UmberJson *owner)
{
  UmberJson list = umber_json_member (owner, "exclude");

  for (guint i = 0; i < umber_json_length (&list); i++)
    {
      UmberJson exclusion = umber_json_element (&list, i);

      if (!read_exclusion (axes, &exclusion))
        return FALSE;
    }
  return TRUE;
}

static void
exclude_all_but_given (Axes            *axes,
                       const UmberAxis *axis)
{
  const char *given = find_given_value (axes, axis);
  Condition *condition;

  if (given == NULL)
    return;

  condition = umber_arena_new0 (axes->arena, Condition, 1);
  *condition = (Condition) { axis, umber_arena_new0 (axes->arena, guint8, axis->n_values) };
  for (guint i = 0; i < axis->n_values; i++)
    condition->marks[i] = g_strcmp0 (axis->values[i], given) != 0;
  umber_arena_append (axes->arena, axes->exclusions, axes->n_exclusions, { condition, 1 });
}

static gboolean
is_excluded (const Axes *axes,
             guint32     permutation)
{
  for (guint i = 0; i < axes->n_exclusions; i++)
    {
      const Condition *condition = axes->exclusions[i].conditions;
      const Condition *end = condition + axes->exclusions[i].n_conditions;

      while (condition < end && condition->axis != NULL &&
             condition->marks[umber_axis_pick (condition->axis, permutation)])
        condition++;
      if (condition == end)
        return TRUE;
    }
  return FALSE;
}

gboolean
umber_manifest_read_axes (UmberManifestReader *reader,
                          const UmberJson     *shader,
                          guint64              n_families,
                          UmberRule           *rule)
{
  Axes axes = { reader, reader->plan->arena, rule };
  guint64 count = 1;

  /* Loops add the count to this, which C forbids for a null pointer. */
  rule->axes = umber_arena_new0 (axes.arena, UmberAxis, 0);
  if (!read_axes (&axes, shader, "defines") || !read_axes (&axes, shader, "specialize") ||
      !add_given_defines (&axes) || !read_exclusions (&axes, &reader->top) ||
      !read_exclusions (&axes, shader) ||
      (axes.n_exclusions > 0 && !umber_manifest_check_exclusions (reader, shader)))
    return FALSE;

  for (guint i = rule->n_axes; i-- > 0 && count <= UMBER_MAX_PERMUTATIONS;)
    {
      rule->axes[i].stride = count;
      count *= rule->axes[i].n_values;
      exclude_all_but_given (&axes, &rule->axes[i]);
    }

  reader->n_permutations += MIN (count, G_MAXINT) * MIN (MAX (n_families, 1), G_MAXINT);
  if (reader->n_permutations > UMBER_MAX_PERMUTATIONS)
    return umber_json_fail (shader, reader->error, "with this shader, the manifest has more than "
                            "the limit of %d permutations", UMBER_MAX_PERMUTATIONS);

  rule->permutations = umber_arena_new0 (axes.arena, guint32, count);
  for (guint32 permutation = 0; permutation < count; permutation++)
    if (!is_excluded (&axes, permutation))
      rule->permutations[rule->n_permutations++] = permutation;
  return TRUE;
}

/* A value that nothing has is a slip of the keyboard, and would exclude nothing. */
static gboolean
check_values_exist (const UmberManifestReader *reader,
                    const UmberJson           *list)
{
  for (guint i = 0; i < umber_json_count_items (list); i++)
    {
      UmberJson value = umber_json_item (list, i);
      g_autofree char *text = NULL;

      if (!g_hash_table_contains (reader->excluded, value.node))
        return umber_json_fail (&value, reader->error, "no permutation has %s=%s", list->key,
                                text = umber_json_spell (&value));
    }
  return TRUE;
}

gboolean
umber_manifest_check_exclusions (const UmberManifestReader *reader,
                                 const UmberJson           *owner)
{
  UmberJson exclusions = umber_json_member (owner, "exclude");

  for (guint i = 0; i < umber_json_length (&exclusions); i++)
    {
      UmberJson exclusion = umber_json_element (&exclusions, i);
      g_autoptr (GList) names = umber_json_keys (&exclusion);

      for (GList *name = names; name != NULL; name = name->next)
        {
          UmberJson list = umber_json_member (&exclusion, name->data);

          if (!check_values_exist (reader, &list))
            return FALSE;
        }
    }

  return TRUE;
}

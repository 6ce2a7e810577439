/* From a shader's number to its request. */

#include "umber-plan-private.h"

static void
free_recipe (gpointer data)
{
  UmberRecipe *recipe = data;

  g_clear_object (&recipe->pipeline);
  g_clear_object (&recipe->unstripped);
  g_free (recipe);
}

static void
clear_globbed (gpointer data)
{
  g_strfreev (((UmberGlobbed *) data)->matches);
}

UmberPlan *
umber_plan_new_empty (void)
{
  UmberPlan *self = g_atomic_rc_box_new0 (UmberPlan);

  self->arena = umber_arena_new ();
  self->families = g_array_new (FALSE, FALSE, sizeof (UmberFamily));
  self->recipes = g_ptr_array_new_with_free_func (free_recipe);
  self->glob_scope.folders = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  self->globs = g_array_new (FALSE, FALSE, sizeof (UmberGlobbed));
  g_array_set_clear_func (self->globs, clear_globbed);
  return self;
}

UmberPlan *
umber_plan_ref (UmberPlan *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
clear_plan (gpointer data)
{
  UmberPlan *self = data;

  g_array_unref (self->families);
  g_ptr_array_unref (self->recipes);
  g_hash_table_unref (self->glob_scope.folders);
  g_array_unref (self->globs);
  g_clear_object (&self->registry);
  umber_arena_free (self->arena);
}

void
umber_plan_unref (UmberPlan *self)
{
  g_atomic_rc_box_release_full (self, clear_plan);
}

UmberShader
umber_plan_get_shader (const UmberPlan *self,
                       guint            number)
{
  const UmberFamily *family = (gpointer) self->families->data;

  /* No family is empty, so this means that each has one shader. */
  if (self->families->len == self->n_shaders)
    return (UmberShader) { &family[number], family[number].rule->permutations[0] };

  for (guint count = self->families->len; count > 1; count -= count / 2)
    if (family[count / 2].first_shader <= number)
      family += count / 2;

  return (UmberShader) { family, family->rule->permutations[number - family->first_shader] };
}

UmberRequest *
umber_shader_make_request (const UmberShader *shader)
{
  const UmberRule *rule = shader->family->rule;
  UmberRequest *request = umber_request_new_for_path (shader->family->path);

  umber_request_set_entry (request, shader->family->entry);
  umber_request_set_profile (request, shader->family->profile);
  for (guint i = 0; i < rule->n_include_dirs; i++)
    umber_request_add_include_dir (request, rule->include_dirs[i]);

  for (const UmberAxis *axis = rule->axes; axis < rule->axes + rule->n_axes; axis++)
    {
      const char *value = axis->values[umber_axis_pick (axis, shader->permutation)];

      if (value != NULL && axis->specializes)
        umber_request_add_specialization (request, axis->name, value);
      else if (value != NULL)
        umber_request_add_define (request, axis->name, value);
    }

  return request;
}

void
umber_plan_list_descriptions (const UmberPlan *self,
                              GHashTable      *paths)
{
  g_hash_table_add (paths, g_strdup (self->manifest));
  for (guint i = 0; i < self->recipes->len; i++)
    {
      const UmberRecipe *recipe = self->recipes->pdata[i];

      for (const char *const *path = umber_pipeline_get_dependencies (recipe->pipeline);
           *path != NULL; path++)
        g_hash_table_add (paths, g_strdup (*path));
    }
}

gboolean
umber_plan_has_stale_globs (const UmberPlan *self)
{
  UmberGlobScope scope = { self->glob_scope.anchor, self->glob_scope.output_dir };

  for (guint i = 0; i < self->globs->len; i++)
    {
      const UmberGlobbed *old = &g_array_index (self->globs, UmberGlobbed, i);
      g_auto (GStrv) matches = umber_glob (&scope, old->pattern);

      if (!g_strv_equal ((const char *const *) matches, (const char *const *) old->matches))
        return TRUE;
    }
  return FALSE;
}

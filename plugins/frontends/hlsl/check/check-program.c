/* The program as a whole, and the choice of its entry points. */

#include "checker.h"
#include "preprocess/preprocess.h"

static const char stage_names[][16] = {
  [UMBER_STAGE_VERTEX] = "vertex",
  [UMBER_STAGE_TESS_CONTROL] = "hull",
  [UMBER_STAGE_TESS_EVALUATION] = "domain",
  [UMBER_STAGE_GEOMETRY] = "geometry",
  [UMBER_STAGE_FRAGMENT] = "pixel",
  [UMBER_STAGE_COMPUTE] = "compute",
  [UMBER_STAGE_TASK] = "amplification",
  [UMBER_STAGE_MESH] = "mesh",
  [UMBER_STAGE_RAY_GENERATION] = "raygeneration",
  [UMBER_STAGE_INTERSECTION] = "intersection",
  [UMBER_STAGE_ANY_HIT] = "anyhit",
  [UMBER_STAGE_CLOSEST_HIT] = "closesthit",
  [UMBER_STAGE_MISS] = "miss",
  [UMBER_STAGE_CALLABLE] = "callable",
};

const char *
hlsl_stage_name (UmberStage stage)
{
  return stage_names[stage];
}

/* The overloads of a function that a shader starts from. @name may be qualified, as in
 * "effects::main". */
static HlslFunction *
find_root (Checker    *c,
           const char *name,
           const char *role,
           HlslSpan    span)
{
  UmberSuggestion suggestion = { .typed = name };
  const HlslSymbol *symbol;
  HlslScope *scope = c->global;
  const char *rest = name, *colons;

  while (
    (colons = strstr (rest, "::")) != NULL &&
    (symbol = check_find_member (scope, hlsl_names_intern (c->unit->names, rest, colons - rest))) &&
    symbol->kind == HLSL_SYMBOL_NAMESPACE)
    {
      scope = symbol->members;
      rest = colons + 2;
    }

  symbol = check_find_member (scope, hlsl_intern (c->unit, rest));
  if (symbol != NULL && symbol->overloads != NULL)
    return symbol->overloads;

  for (symbol = scope->symbols; symbol != NULL; symbol = symbol->sibling)
    if (symbol->overloads != NULL)
      umber_suggestion_consider (&suggestion, symbol->name->text);
  hlsl_error (c->unit, span, "there is no function '%s' to be the %s%s", name, role,
              hlsl_suggest (c->unit, &suggestion));
  return NULL;
}

static gboolean
holds_factors (const HlslVariable *variable)
{
  const HlslName *semantic = variable->annotations->semantic;
  const HlslType *type = variable->type;

  for (guint i = 0; type->kind == HLSL_TYPE_STRUCT && i < type->record->n_fields; i++)
    if (holds_factors (type->record->fields[i]))
      return TRUE;
  return semantic != NULL &&
         g_ascii_strncasecmp (semantic->text, "SV_TessFactor", strlen ("SV_TessFactor")) == 0;
}

static gboolean
gives_factors (const HlslFunction *function)
{
  for (guint i = 0; i < function->n_parameters; i++)
    if (function->parameters[i]->modifiers & HLSL_MODIFIER_OUT &&
        holds_factors (function->parameters[i]))
      return TRUE;
  return holds_factors (&function->result);
}

/* Of several overloads, it is the last that gives tessellation factors. */
static HlslFunction *
find_patch_function (Checker            *c,
                     const HlslFunction *hull)
{
  const HlslAttribute *named = hlsl_find_attribute (hull->result.attributes,
                                                    HLSL_ATTRIBUTE_PATCH_FUNCTION);
  HlslFunction *found;

  if (named == NULL)
    {
      hlsl_error (c->unit, hull->result.span, "the shader needs a [patchconstantfunc] attribute");
      return NULL;
    }

  found = find_root (c, named->text, "patch constant function", named->span);
  if (found != NULL && found->next_overload != NULL)
    {
      while (found != NULL && !gives_factors (found))
        found = found->next_overload;
      if (found == NULL)
        hlsl_error (c->unit, named->span, "no overload of '%s' gives an SV_TessFactor", named->text);
    }

  if (found == hull)
    hlsl_error (c->unit, named->span, "a hull shader cannot be its own patch constant function");
  else if (found != NULL)
    check_note_call (c, found, found->result.span);
  return found;
}

static UmberStage
read_stage (Checker             *c,
            const HlslAttribute *shader)
{
  UmberSuggestion suggestion = { .typed = shader->text };

  for (guint stage = UMBER_STAGE_VERTEX; stage < G_N_ELEMENTS (stage_names); stage++)
    if (strcmp (stage_names[stage], shader->text) == 0)
      return stage;

  for (guint stage = UMBER_STAGE_VERTEX; stage < G_N_ELEMENTS (stage_names); stage++)
    umber_suggestion_consider (&suggestion, stage_names[stage]);
  if (strcmp (shader->text, "node") == 0)
    hlsl_unsupported (c->unit, shader->span, "node shaders and work graphs");
  else
    hlsl_error (c->unit, shader->span, "'%s' is no stage%s", shader->text,
                hlsl_suggest (c->unit, &suggestion));
  return UMBER_STAGE_NONE;
}

/* The function's [shader] attributes agree with the profile's stage, and with each other. */
static UmberStage
find_stage (Checker            *c,
            const HlslFunction *function)
{
  UmberStage stage = c->unit->stage;

  for (const HlslAttribute *each = function->result.attributes; each != NULL; each = each->next)
    {
      UmberStage named = each->kind == HLSL_ATTRIBUTE_SHADER ? read_stage (c, each)
                                                             : UMBER_STAGE_NONE;

      if (stage == UMBER_STAGE_NONE)
        stage = named;
      else if (named != UMBER_STAGE_NONE && named != stage)
        hlsl_error (c->unit, each->span, "the stage of '%s' is '%s', so it cannot be '%s'",
                    function->result.name->text, stage_names[stage], each->text);
    }
  return stage;
}

static void
add_entry (Checker      *c,
           HlslFunction *function,
           gboolean      is_named)
{
  const char *other_name = is_named ? c->unit->options->entry_point_name : NULL;
  HlslEntry entry = { function, find_stage (c, function), function->result.name->text };

  check_note_call (c, function, function->result.span);
  if (other_name != NULL && entry.stage != UMBER_STAGE_NONE)
    entry.name = other_name;
  if (entry.stage == UMBER_STAGE_TESS_CONTROL)
    entry.patch_function = find_patch_function (c, function);
  umber_arena_append (c->unit->arena, c->program->entries, c->program->n_entries, entry);
}

static void
check_shader (Checker    *c,
              const char *name)
{
  HlslFunction *function = find_root (c, name, "entry point", (HlslSpan) { 0 });

  if (function != NULL && function->next_overload != NULL)
    hlsl_error (c->unit, function->result.span, "the entry point '%s' is overloaded", name);
  else if (function != NULL)
    add_entry (c, function, TRUE);
}

/* Libraries */

static void
add_library_entries (Checker         *c,
                     const HlslScope *scope,
                     const char      *named)
{
  for (const HlslSymbol *symbol = scope->symbols; symbol != NULL; symbol = symbol->sibling)
    if (symbol->kind == HLSL_SYMBOL_NAMESPACE && symbol->members->parent == scope)
      add_library_entries (c, symbol->members, named);
    else
      for (HlslFunction *each = symbol->overloads; each != NULL; each = each->next_overload)
        if (hlsl_find_attribute (each->result.attributes, HLSL_ATTRIBUTE_SHADER) != NULL ||
            (each->result.modifiers & HLSL_MODIFIER_EXPORT && each->is_defined))
          add_entry (c, each, strcmp (symbol->name->text, named) == 0);
}

static int
compare_places (gconstpointer a,
                gconstpointer b,
                gpointer      unused)
{
  UmberLocation first = ((const HlslEntry *) a)->function->result.span.location;
  UmberLocation second = ((const HlslEntry *) b)->function->result.span.location;

  return (first > second) - (first < second);
}

static gboolean
targets_vulkan (Checker *c)
{
  const char *target = hlsl_get_target_environment (c->unit->context);

  return target != NULL && !g_str_has_prefix (target, "universal");
}

/* Vulkan has no linking, so what an export could not do must not cost the shaders beside it. With
 * no shaders the exports stay, and the back end says why it cannot write them. */
static void
drop_exports (HlslProgram *program)
{
  guint n_shaders = 0;

  for (guint i = 0; i < program->n_entries; i++)
    if (program->entries[i].stage != UMBER_STAGE_NONE)
      program->entries[n_shaders++] = program->entries[i];
  if (n_shaders > 0)
    program->n_entries = n_shaders;
}

static void
check_library (Checker    *c,
               const char *named)
{
  g_autoptr (GHashTable) by_name = g_hash_table_new (g_str_hash, g_str_equal);
  HlslProgram *program = c->program;

  add_library_entries (c, c->global, named);
  g_qsort_with_data (program->entries, (int) program->n_entries, sizeof (HlslEntry), compare_places,
                     NULL);

  for (guint i = 0; i < program->n_entries; i++)
    {
      const HlslEntry *entry = &program->entries[i];
      const HlslFunction *namesake = g_hash_table_lookup (by_name, entry->name);

      if (namesake != NULL)
        {
          hlsl_error (c->unit, entry->function->result.span, "the library already has a '%s'",
                      entry->name);
          hlsl_note (c->unit, namesake->result.span, "it is here");
        }
      g_hash_table_insert (by_name, (char *) entry->name, entry->function);
    }

  if (program->n_entries == 0)
    hlsl_error (c->unit, (HlslSpan) { 0 },
                "the library is empty: no function has a [shader] attribute, or is marked export");
  else if (targets_vulkan (c))
    drop_exports (program);
}

gboolean
hlsl_check (HlslUnit      *unit,
            const AstDecl *declarations,
            const char    *entry,
            HlslProgram   *program)
{
  g_autoptr (HlslEvaluator) evaluator = hlsl_evaluator_new (unit);
  Checker checker = { unit, program, evaluator }, *c = &checker;

  c->scope = c->global = check_new_scope (c);
  check_declarations (c, declarations);
  check_template_bodies (c);
  if (unit->n_errors > 0)
    return FALSE;

  if (unit->stage == UMBER_STAGE_NONE)
    check_library (c, entry);
  else
    check_shader (c, entry);

  if (unit->n_errors == 0)
    check_reach (c, &c->initializers, 0);
  if (unit->n_errors == 0 && program->is_precise)
    check_precise (c);
  return unit->n_errors == 0;
}

/* Attributes in brackets, by a table of what each applies to and takes. */

#include "checker.h"

#define ON_STAGE_DATA (ON_FIELD | ON_PARAMETER | ON_FUNCTION)
#define TEXT (-1)
#define UNREAD (-2)
#define STENCIL(name, face, bound) \
  { name, HLSL_ATTRIBUTE_##face##_STENCIL, ON_FUNCTION, .implied = UMBER_DEPTH_BOUND_##bound }

typedef struct
{
  char name[32];
  guint8 kind;
  guint8 subjects;
  gint8 fewest; /* numbers; or TEXT for one string, or UNREAD for anything */
  gint8 most;
  guint8 implied;
} Row;

static const Row vulkan_rows[] = {
  { "location", HLSL_ATTRIBUTE_LOCATION, ON_STAGE_DATA, 1, 1 },
  { "binding", HLSL_ATTRIBUTE_BINDING, ON_GLOBAL, 1, 2 },
  { "push_constant", HLSL_ATTRIBUTE_PUSH_CONSTANT, ON_GLOBAL },
  { "constant_id", HLSL_ATTRIBUTE_CONSTANT_ID, ON_GLOBAL, 1, 1 },
  { "offset", HLSL_ATTRIBUTE_OFFSET, ON_FIELD | ON_GLOBAL, 1, 1 },
  { "builtin", HLSL_ATTRIBUTE_BUILTIN, ON_STAGE_DATA, TEXT },
  { "combinedImageSampler", HLSL_ATTRIBUTE_COMBINED_SAMPLER, ON_GLOBAL },
  { "shader_record_ext", HLSL_ATTRIBUTE_SHADER_RECORD, ON_GLOBAL },
  { "aliased_pointer" }, /* every buffer pointer may be an alias */
  { "counter_binding", HLSL_ATTRIBUTE_COUNTER_BINDING, ON_GLOBAL, 1, 1 },
  { "depth_unchanged", HLSL_ATTRIBUTE_DEPTH_UNCHANGED, ON_FUNCTION },
  { "image_format", HLSL_ATTRIBUTE_IMAGE_FORMAT, ON_GLOBAL | ON_FIELD | ON_LOCAL | ON_PARAMETER,
    TEXT },
  { "index", HLSL_ATTRIBUTE_INDEX, ON_STAGE_DATA, 1, 1 },
  { "input_attachment_index", HLSL_ATTRIBUTE_INPUT_ATTACHMENT, ON_GLOBAL, 1, 1 },
  { "post_depth_coverage", HLSL_ATTRIBUTE_POST_DEPTH_COVERAGE, ON_FUNCTION },
  { "early_and_late_tests", HLSL_ATTRIBUTE_EARLY_AND_LATE_TESTS, ON_FUNCTION },
  STENCIL ("stencil_ref_unchanged_front", FRONT, UNCHANGED),
  STENCIL ("stencil_ref_greater_equal_front", FRONT, GREATER),
  STENCIL ("stencil_ref_less_equal_front", FRONT, LESS),
  STENCIL ("stencil_ref_unchanged_back", BACK, UNCHANGED),
  STENCIL ("stencil_ref_greater_equal_back", BACK, GREATER),
  STENCIL ("stencil_ref_less_equal_back", BACK, LESS),
  { "" },
};

static const Row plain_rows[] = {
  { "numthreads", HLSL_ATTRIBUTE_NUMTHREADS, ON_FUNCTION, 3, 3 },
  { "unroll", HLSL_ATTRIBUTE_UNROLL, ON_LOOP, 0, 1 },
  { "loop", HLSL_ATTRIBUTE_LOOP, ON_LOOP },
  { "fastopt", HLSL_ATTRIBUTE_LOOP, ON_LOOP },
  { "branch", HLSL_ATTRIBUTE_BRANCH, ON_BRANCH },
  { "flatten", HLSL_ATTRIBUTE_FLATTEN, ON_BRANCH },
  { "earlydepthstencil", HLSL_ATTRIBUTE_EARLY_DEPTH_STENCIL, ON_FUNCTION },
  { "maxvertexcount", HLSL_ATTRIBUTE_MAX_VERTICES, ON_FUNCTION, 1, 1 },
  { "instance", HLSL_ATTRIBUTE_INSTANCE, ON_FUNCTION, 1, 1 },
  { "domain", HLSL_ATTRIBUTE_DOMAIN, ON_FUNCTION, TEXT },
  { "partitioning", HLSL_ATTRIBUTE_PARTITIONING, ON_FUNCTION, TEXT },
  { "outputtopology", HLSL_ATTRIBUTE_OUTPUT_TOPOLOGY, ON_FUNCTION, TEXT },
  { "outputcontrolpoints", HLSL_ATTRIBUTE_OUTPUT_POINTS, ON_FUNCTION, 1, 1 },
  { "patchconstantfunc", HLSL_ATTRIBUTE_PATCH_FUNCTION, ON_FUNCTION, TEXT },
  { "shader", HLSL_ATTRIBUTE_SHADER, ON_FUNCTION, TEXT },
  { "WaveSize", HLSL_ATTRIBUTE_WAVE_SIZE, ON_FUNCTION, 1, 3 },
  { "WaveOpsIncludeHelperLanes", HLSL_ATTRIBUTE_HELPER_LANES, ON_FUNCTION },
  { "clipplanes", HLSL_ATTRIBUTE_CLIP_PLANES, ON_FUNCTION, UNREAD },

  /* Hints, and what only Direct3D needs */
  { "RootSignature" }, { "allow_uav_condition" }, { "call" }, { "forcecase" }, { "noinline" },
  { "maxtessfactor" }, { "raypayload" }, { "GroupSharedLimit" },
  { "" },
};

const HlslAttribute *
hlsl_find_attribute (const HlslAttribute *list,
                     HlslAttributeKind    kind)
{
  while (list != NULL && list->kind != kind)
    list = list->next;
  return list;
}

static void
report_unknown (Checker            *c,
                const AstAttribute *syntax,
                const Row          *rows)
{
  const char *name = syntax->name->text;
  UmberSuggestion suggestion = { .typed = name };

  for (const Row *row = rows; row->name[0] != '\0'; row++)
    umber_suggestion_consider (&suggestion, row->name);

  if (rows != vulkan_rows)
    hlsl_warn_as (c->unit, "unknown-attributes", syntax->span, "the attribute '%s' is ignored%s",
                  name, hlsl_suggest (c->unit, &suggestion));
  else if (g_str_has_prefix (name, "ext_") || strcmp (name, "spvexecutionmode") == 0)
    check_refuse (c, syntax->span,
                  umber_arena_printf (c->unit->arena, "inline SPIR-V attributes such as 'vk::%s'",
                                      name));
  else if (suggestion.likely == NULL || strcmp (name, "shader_record_nv") == 0)
    check_refuse (c, syntax->span, umber_arena_printf (c->unit->arena, "'vk::%s' attributes", name));
  else
    hlsl_error (c->unit, syntax->span, "unknown attribute '%s'%s", name,
                hlsl_suggest (c->unit, &suggestion));
}

/* Unlike an array's length, it cannot be a vector of one lane. */
static gboolean
read_number (Checker       *c,
             const AstExpr *argument,
             const Row     *row,
             guint32       *number)
{
  const HlslExpr *value = check_expression (c, argument);
  UmberValue constant = UMBER_NONE;
  gint64 integer;

  if (is_error (value))
    return FALSE;
  if (value->type->kind != HLSL_TYPE_SCALAR || hlsl_is_float (value->type->scalar) ||
      (value->kind != HLSL_EXPR_LITERAL &&
       (constant = hlsl_evaluate (c->evaluator, value)) == UMBER_NONE))
    {
      hlsl_error (c->unit, value->span,
                  "an attribute's argument must be an integer that is known at compile time");
      return FALSE;
    }

  integer = constant ? umber_constant_get_int (c->unit->module, constant) : value->integer;
  *number = (guint32) integer;
  if (integer >= 0 && integer < G_MAXUINT32)
    return TRUE;
  hlsl_error (c->unit, argument->span, "the argument of '%s' is out of range", row->name);
  return FALSE;
}

static gboolean
read_arguments (Checker            *c,
                const AstAttribute *syntax,
                const Row          *row,
                HlslAttribute      *attribute)
{
  const AstExpr *argument = syntax->arguments;

  attribute->numbers[0] = row->implied;
  if (row->fewest == UNREAD)
    return TRUE;
  if (row->fewest == TEXT)
    {
      if (argument != NULL && argument->kind == AST_STRING && argument->next == NULL)
        attribute->text = argument->name->text;
      else
        hlsl_error (c->unit, syntax->span, "'%s' takes one string", row->name);
      return attribute->text != NULL;
    }

  for (; argument != NULL && (int) attribute->n_numbers < row->most; argument = argument->next)
    if (!read_number (c, argument, row, &attribute->numbers[attribute->n_numbers++]))
      return FALSE;

  if (argument == NULL && (int) attribute->n_numbers >= row->fewest)
    return TRUE;
  if (row->fewest < row->most)
    hlsl_error (c->unit, syntax->span, "'%s' takes %d to %d arguments", row->name, row->fewest,
                row->most);
  else
    hlsl_error (c->unit, syntax->span, "'%s' takes %d argument%s", row->name, row->most,
                row->most == 1 ? "" : "s");
  return FALSE;
}

const HlslAttribute *
check_attributes (Checker            *c,
                  const AstAttribute *syntax,
                  Subject             subject)
{
  const HlslAttribute *list = NULL;

  for (; syntax != NULL; syntax = syntax->next)
    {
      const Row *rows = syntax->space != NULL && strcmp (syntax->space->text, "vk") == 0
                          ? vulkan_rows
                          : plain_rows;
      HlslAttribute attribute = { .span = syntax->span, .next = list };
      const Row *row = rows;

      while (row->name[0] != '\0' && g_ascii_strcasecmp (row->name, syntax->name->text) != 0)
        row++;
      attribute.kind = row->kind;

      if (row->name[0] == '\0')
        report_unknown (c, syntax, rows);
      else if (row->kind == HLSL_ATTRIBUTE_IGNORED)
        continue;
      else if (!(row->subjects & subject) && rows == vulkan_rows)
        hlsl_error (c->unit, syntax->span, "'vk::%s' does not apply here", row->name);
      else if (!(row->subjects & subject))
        hlsl_warn_as (c->unit,
                      row->subjects == ON_FUNCTION ? "ignored-attributes" : "attribute-statement",
                      syntax->span, "'%s' does not apply here, and is ignored", row->name);
      else if (read_arguments (c, syntax, row, &attribute))
        list = umber_arena_memdup (c->unit->arena, &attribute, sizeof attribute);
    }
  return list;
}

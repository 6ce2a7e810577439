/* Attributes in brackets, by a table of what each applies to and takes. */

#include "checker.h"

#define ON_STAGE_DATA (ON_FIELD | ON_PARAMETER | ON_FUNCTION)
#define TEXT (-1)

typedef struct
{
  const char *name;
  HlslAttributeKind kind;
  Subject subjects;
  int fewest; /* numbers; or TEXT for one string */
  int most;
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
  { "image_format", HLSL_ATTRIBUTE_IMAGE_FORMAT, ON_GLOBAL | ON_FIELD | ON_LOCAL | ON_PARAMETER, TEXT },
  { "index", HLSL_ATTRIBUTE_INDEX, ON_STAGE_DATA, 1, 1 },
  { "input_attachment_index", HLSL_ATTRIBUTE_INPUT_ATTACHMENT, ON_GLOBAL, 1, 1 },
  { "post_depth_coverage", HLSL_ATTRIBUTE_POST_DEPTH_COVERAGE, ON_FUNCTION },
  { NULL },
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

  /* Hints, and what only Direct3D or a library needs */
  { "RootSignature" }, { "allow_uav_condition" }, { "call" }, { "forcecase" }, { "noinline" },
  { "maxtessfactor" }, { "shader" },
  { NULL },
};

/* These would change what a shader computes. */
static const char *const refused[] = { "WaveOpsIncludeHelperLanes", "clipplanes", NULL };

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
  UmberSuggestion suggestion = { .typed = syntax->name->text };
  gboolean is_refused = rows == vulkan_rows;

  for (guint i = 0; refused[i] != NULL; i++)
    is_refused |= g_ascii_strcasecmp (refused[i], syntax->name->text) == 0;
  for (const Row *row = rows; row->name != NULL; row++)
    umber_suggestion_consider (&suggestion, row->name);

  if (is_refused && suggestion.likely == NULL)
    check_refuse (c, syntax->span,
                  umber_arena_printf (c->unit->arena, "'%s%s' attributes",
                                      rows == vulkan_rows ? "vk::" : "", syntax->name->text));
  else if (is_refused)
    hlsl_error (c->unit, syntax->span, "unknown attribute '%s'%s", syntax->name->text,
                hlsl_suggest (c->unit, &suggestion));
  else
    hlsl_warn (c->unit, syntax->span, "the attribute '%s' is ignored%s", syntax->name->text,
               hlsl_suggest (c->unit, &suggestion));
}

static gboolean
read_arguments (Checker            *c,
                const AstAttribute *syntax,
                const Row          *row,
                HlslAttribute      *attribute)
{
  const AstExpr *argument = syntax->arguments;

  if (row->fewest == TEXT)
    {
      if (argument != NULL && argument->kind == AST_STRING && argument->next == NULL)
        attribute->text = argument->name->text;
      else
        hlsl_error (c->unit, syntax->span, "'%s' takes one string", row->name);
      return attribute->text != NULL;
    }

  for (; argument != NULL && (int) attribute->n_numbers < row->most; argument = argument->next)
    {
      gint64 number;

      if (!check_integer_constant (c, argument, "an attribute's argument", &number))
        return FALSE;
      if (number < 0 || number >= G_MAXUINT32)
        {
          hlsl_error (c->unit, argument->span, "the argument of '%s' is out of range", row->name);
          return FALSE;
        }
      attribute->numbers[attribute->n_numbers++] = (guint32) number;
    }

  if (argument == NULL && (int) attribute->n_numbers >= row->fewest)
    return TRUE;
  hlsl_error (c->unit, syntax->span, "'%s' takes %s%d argument%s", row->name,
              row->fewest < row->most ? "at most " : "", row->most, row->most == 1 ? "" : "s");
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

      while (row->name != NULL && g_ascii_strcasecmp (row->name, syntax->name->text) != 0)
        row++;
      attribute.kind = row->kind;

      if (row->name == NULL)
        report_unknown (c, syntax, rows);
      else if (row->kind == HLSL_ATTRIBUTE_IGNORED)
        continue;
      else if (!(row->subjects & subject) && rows == vulkan_rows)
        hlsl_error (c->unit, syntax->span, "'vk::%s' does not apply here", row->name);
      else if (!(row->subjects & subject))
        hlsl_warn (c->unit, syntax->span, "'%s' does not apply here, and is ignored", row->name);
      else if (read_arguments (c, syntax, row, &attribute))
        list = umber_arena_memdup (c->unit->arena, &attribute, sizeof attribute);
    }
  return list;
}

/* Declares the entry point, with what its attributes say of its stage. */

#include "lower/lowerer.h"

#define MAX_GROUP_THREADS 1024

/* What the text of an attribute may be, and what each sets. */
typedef struct
{
  const char *text;
  UmberAttribute attribute; /* or NOTHING */
  guint32 number;
} Choice;

#define NOTHING UMBER_ATTRIBUTE_STAGE

static const Choice domains[] = {
  { "tri", UMBER_ATTRIBUTE_INPUT_PRIMITIVE, UMBER_PRIMITIVE_TRIANGLES },
  { "quad", UMBER_ATTRIBUTE_INPUT_PRIMITIVE, UMBER_PRIMITIVE_QUADS },
  { "isoline", UMBER_ATTRIBUTE_INPUT_PRIMITIVE, UMBER_PRIMITIVE_ISOLINES },
  { NULL },
};

static const Choice partitionings[] = {
  { "integer", UMBER_ATTRIBUTE_SPACING, UMBER_SPACING_EQUAL },
  { "fractional_even", UMBER_ATTRIBUTE_SPACING, UMBER_SPACING_FRACTIONAL_EVEN },
  { "fractional_odd", UMBER_ATTRIBUTE_SPACING, UMBER_SPACING_FRACTIONAL_ODD },
  { NULL },
};

static const Choice topologies[] = {
  { "triangle_cw", UMBER_ATTRIBUTE_WINDING, UMBER_WINDING_CLOCKWISE },
  { "triangle_ccw", UMBER_ATTRIBUTE_WINDING, UMBER_WINDING_COUNTERCLOCKWISE },
  { "point", UMBER_ATTRIBUTE_OUTPUT_PRIMITIVE, UMBER_PRIMITIVE_POINTS },
  { "line", NOTHING },
  { NULL },
};

static const HlslAttribute *
find (Lowerer           *l,
      HlslAttributeKind  kind)
{
  return hlsl_find_attribute (l->program->entry->result.attributes, kind);
}

const HlslAttribute *
lower_require_attribute (Lowerer           *l,
                         HlslAttributeKind  kind,
                         const char        *name)
{
  const HlslAttribute *attribute = find (l, kind);

  if (attribute == NULL)
    hlsl_error (l->unit, l->program->entry->result.span, "the shader needs a [%s] attribute", name);
  return attribute;
}

static void
set_choice (Lowerer             *l,
            UmberValue           entry_point,
            const HlslAttribute *attribute,
            const Choice        *choices)
{
  const Choice *choice = choices;

  if (attribute == NULL)
    return;

  while (choice->text != NULL && g_ascii_strcasecmp (choice->text, attribute->text) != 0)
    choice++;
  if (choice->text == NULL)
    hlsl_error (l->unit, attribute->span, "Vulkan has no '%s'; it has '%s', for one",
                attribute->text, choices->text);
  else if (choice->attribute != NOTHING)
    umber_value_set_attribute (l->module, entry_point, choice->attribute, choice->number);
}

static void
set_number (Lowerer             *l,
            UmberValue           entry_point,
            const HlslAttribute *attribute,
            UmberAttribute       target)
{
  if (attribute != NULL)
    umber_value_set_attribute (l->module, entry_point, target,
                               attribute->n_numbers > 0 ? attribute->numbers[0] : 1);
}

static void
find_workgroup_size (Lowerer    *l,
                     UmberValue *sizes)
{
  const HlslAttribute *threads = lower_require_attribute (l, HLSL_ATTRIBUTE_NUMTHREADS,
                                                          "numthreads");
  double total = 1;

  for (guint i = 0; threads != NULL && i < 3; i++)
    {
      sizes[i] = umber_constant_u32 (l->module, threads->numbers[i]);
      total *= threads->numbers[i];
    }
  if (threads != NULL && (total < 1 || total > MAX_GROUP_THREADS))
    hlsl_error (l->unit, threads->span, "a group has 1 to %d threads", MAX_GROUP_THREADS);
}

static void
set_modes (Lowerer    *l,
           UmberValue  entry)
{
  switch (l->unit->stage)
    {
    case UMBER_STAGE_TESS_CONTROL:
      set_choice (l, entry, find (l, HLSL_ATTRIBUTE_DOMAIN), domains);
      set_choice (l, entry, find (l, HLSL_ATTRIBUTE_PARTITIONING), partitionings);
      set_choice (l, entry, find (l, HLSL_ATTRIBUTE_OUTPUT_TOPOLOGY), topologies);
      set_number (l, entry, find (l, HLSL_ATTRIBUTE_OUTPUT_POINTS), UMBER_ATTRIBUTE_OUTPUT_VERTICES);
      break;

    case UMBER_STAGE_TESS_EVALUATION:
      set_choice (l, entry, lower_require_attribute (l, HLSL_ATTRIBUTE_DOMAIN, "domain"), domains);
      break;

    case UMBER_STAGE_GEOMETRY:
      umber_value_set_attribute (l->module, entry, UMBER_ATTRIBUTE_INPUT_PRIMITIVE,
                                 l->stages.input_primitive);
      umber_value_set_attribute (l->module, entry, UMBER_ATTRIBUTE_OUTPUT_PRIMITIVE,
                                 l->stages.output_primitive);
      set_number (l, entry,
                  lower_require_attribute (l, HLSL_ATTRIBUTE_MAX_VERTICES, "maxvertexcount"),
                  UMBER_ATTRIBUTE_OUTPUT_VERTICES);
      set_number (l, entry, find (l, HLSL_ATTRIBUTE_INSTANCE), UMBER_ATTRIBUTE_INVOCATIONS);
      break;

    case UMBER_STAGE_FRAGMENT:
      set_number (l, entry, find (l, HLSL_ATTRIBUTE_EARLY_DEPTH_STENCIL),
                  UMBER_ATTRIBUTE_EARLY_FRAGMENT_TESTS);
      set_number (l, entry, find (l, HLSL_ATTRIBUTE_POST_DEPTH_COVERAGE),
                  UMBER_ATTRIBUTE_POST_DEPTH_COVERAGE);
      if (l->stages.bounds_depth || find (l, HLSL_ATTRIBUTE_DEPTH_UNCHANGED) != NULL)
        umber_value_set_attribute (l->module, entry, UMBER_ATTRIBUTE_DEPTH_BOUND,
                                   l->stages.bounds_depth ? l->stages.depth_bound : UMBER_DEPTH_BOUND_UNCHANGED);
      break;

    default:
      break;
    }
}

void
lower_declare_entry_point (Lowerer    *l,
                           UmberValue  function)
{
  const HlslVariable *source = &l->program->entry->result;
  const char *name = l->unit->options->entry_point_name;
  UmberValue sizes[3] = { UMBER_NONE }, entry;

  if (l->unit->stage == UMBER_STAGE_COMPUTE)
    find_workgroup_size (l, sizes);

  umber_builder_set_location (l->functions, source->span.location);
  entry = umber_build_entry_point (l->functions, function, sizes[0], sizes[1], sizes[2],
                                   l->stages.interface, l->stages.n_interface);
  umber_value_set_name (l->module, entry, name != NULL ? name : source->name->text);
  umber_value_set_attribute (l->module, entry, UMBER_ATTRIBUTE_STAGE, l->unit->stage);
  set_modes (l, entry);
}

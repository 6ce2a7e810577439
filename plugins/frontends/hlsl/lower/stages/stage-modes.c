/* Reads the attributes of the shader's function, and declares the entry point with the modes that
 * its stage has gathered. */

#include "stage.h"

#define MAX_GROUP_THREADS 1024

const HlslAttribute *
stage_find_attribute (Lowerer           *l,
                      HlslAttributeKind  kind)
{
  return hlsl_find_attribute (entry_function (l)->result.attributes, kind);
}

const HlslAttribute *
stage_require_attribute (Lowerer           *l,
                         HlslAttributeKind  kind,
                         const char        *name)
{
  const HlslAttribute *attribute = stage_find_attribute (l, kind);

  if (attribute == NULL)
    hlsl_error (l->unit, entry_function (l)->result.span, "the shader needs a%s [%s] attribute",
                name[0] == 'o' ? "n" : "", name);
  return attribute;
}

const Choice *
stage_choose (Lowerer             *l,
              const HlslAttribute *attribute,
              const Choice        *choices)
{
  const char *all = "";

  if (attribute == NULL)
    return NULL;

  for (const Choice *each = choices; each->text[0] != '\0'; each++)
    if (g_ascii_strcasecmp (each->text, attribute->text) == 0)
      return each;

  for (const Choice *each = choices; each->text[0] != '\0'; each++)
    all = umber_arena_printf (l->unit->arena, "%s%s'%s'", all,
                              each == choices ? "" : each[1].text[0] != '\0' ? ", " : " or ",
                              each->text);
  hlsl_error (l->unit, attribute->span, "Vulkan has no '%s' here; it is %s", attribute->text, all);
  return NULL;
}

void
stage_set_mode (Lowerer        *l,
                UmberAttribute  attribute,
                guint32         number)
{
  umber_arena_append (l->unit->arena, l->stages.modes, l->stages.n_modes, { attribute, number });
}

gboolean
stage_get_mode (Lowerer        *l,
                UmberAttribute  attribute,
                guint32        *number)
{
  for (guint i = 0; i < l->stages.n_modes; i++)
    if (l->stages.modes[i].attribute == attribute)
      {
        *number = l->stages.modes[i].number;
        return TRUE;
      }
  return FALSE;
}

void
stage_read_group_size (Lowerer *l)
{
  const HlslAttribute *threads = stage_require_attribute (l, HLSL_ATTRIBUTE_NUMTHREADS,
                                                          "numthreads");
  double total = 1;

  for (guint i = 0; threads != NULL && i < 3; i++)
    {
      l->stages.group_size[i] = umber_constant_u32 (l->module, threads->numbers[i]);
      total *= threads->numbers[i];
    }
  if (threads != NULL && (total < 1 || total > MAX_GROUP_THREADS))
    hlsl_error (l->unit, threads->span, "a group has 1 to %d threads", MAX_GROUP_THREADS);
}

/* The numbers are a size; or the least, the most and perhaps the preferred one. */
static void
check_wave_size (HlslUnit            *unit,
                 const HlslAttribute *size)
{
  const guint32 *lanes = size->numbers;
  gboolean are_sizes = TRUE;

  for (guint i = 0; i < size->n_numbers; i++)
    are_sizes &= lanes[i] >= 4 && lanes[i] <= 128 && (lanes[i] & (lanes[i] - 1)) == 0;

  if (unit->stage != UMBER_STAGE_COMPUTE)
    hlsl_error (unit, size->span, "only a compute shader has a [WaveSize]");
  else if (!are_sizes)
    hlsl_error (unit, size->span, "a wave's size is a power of two from 4 to 128");
  else if (size->n_numbers > 1 && lanes[1] < lanes[0])
    hlsl_error (unit, size->span, "the least size of a wave comes before the most");
  else if (size->n_numbers > 2 && (lanes[2] < lanes[0] || lanes[2] > lanes[1]))
    hlsl_error (unit, size->span, "the preferred size of a wave is outside its range");
  else
    hlsl_warn_as (unit, "ignored-attributes", size->span,
                  "[WaveSize] is ignored: in Vulkan the pipeline sets the size, with "
                  "VK_EXT_subgroup_size_control");
}

void
stage_read_common_attributes (Lowerer *l)
{
  const HlslAttribute *wave_size = stage_find_attribute (l, HLSL_ATTRIBUTE_WAVE_SIZE);
  const HlslAttribute *planes = stage_find_attribute (l, HLSL_ATTRIBUTE_CLIP_PLANES);
  HlslDenormals denormals = l->unit->options->denormals;

  stage_set_mode (l, UMBER_ATTRIBUTE_STAGE, l->unit->stage);
  if (denormals != HLSL_DENORMALS_ANY)
    stage_set_mode (l, UMBER_ATTRIBUTE_DENORMALS,
                    denormals == HLSL_DENORMALS_FLUSH ? UMBER_DENORMALS_FLUSH
                                                      : UMBER_DENORMALS_PRESERVE);
  if (wave_size != NULL)
    check_wave_size (l->unit, wave_size);
  if (planes != NULL)
    hlsl_warn_as (l->unit, "ignored-attributes", planes->span,
                  "[clipplanes] is ignored, as it is by DXC for Vulkan; write SV_ClipDistance");
}

void
lower_declare_entry_point (Lowerer    *l,
                           UmberValue  function)
{
  const Stages *stages = &l->stages;
  const UmberValue *size = stages->group_size;
  UmberValue entry;

  umber_builder_set_location (l->functions, entry_function (l)->result.span.location);
  entry = umber_build_entry_point (l->functions, function, size[0], size[1], size[2],
                                   stages->interface, stages->n_interface);
  umber_value_set_name (l->module, entry, stages->entry->name);
  for (guint i = 0; i < stages->n_modes; i++)
    umber_value_set_attribute (l->module, entry, stages->modes[i].attribute,
                               stages->modes[i].number);
}

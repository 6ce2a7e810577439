/* Gives ports their locations as DXC does, so that its shaders and Umber's fit in one pipeline. */

#include "ports.h"

#define MAX_PACKED_LOCATIONS 1024
#define N_TARGETS 8

/* In one row, where 64 bits count twice. */
static guint
count_components (const HlslType *type)
{
  const HlslType *innermost = hlsl_type_innermost (type);

  return innermost->components / lower_n_rows (innermost) *
         (hlsl_scalar_bits (innermost->scalar) == 64 ? 2 : 1);
}

guint
port_count_locations (const HlslType *type)
{
  const HlslType *innermost = hlsl_type_innermost (type);

  return type->components / innermost->components * lower_n_rows (innermost) *
         (count_components (type) > 4 ? 2 : 1);
}

/* A patch constant may share its semantic with part of a control point. */
static int
compare_semantics (gconstpointer a,
                   gconstpointer b,
                   gpointer      unused)
{
  const Port *first = *(const Port *const *) a, *second = *(const Port *const *) b;
  int order = strcmp (first->spelled, second->spelled);

  return order != 0 ? order : is_patch_constant (first) - is_patch_constant (second);
}

static int
compare_patch_first (gconstpointer a,
                     gconstpointer b,
                     gpointer      unused)
{
  return is_patch_constant (*(const Port *const *) b) - is_patch_constant (*(const Port *const *) a);
}

/* The first location from @from on where all the port's rows fit beside what is @used, and with it
 * the port's component; else @end. */
static guint
find_room (Port         *port,
           const guint8 *used,
           guint         from,
           guint         end)
{
  guint n = port_count_locations (port->type), width = count_components (port->type);
  gboolean is_wide = hlsl_scalar_bits (hlsl_type_innermost (port->type)->scalar) == 64;

  for (guint start = from; start + n <= end; start++)
    {
      guint taken = 0;

      for (guint i = start; i < start + n && taken + width <= 4; i++)
        taken = MAX (taken, used[i]);
      if (taken + width <= 4)
        {
          port->component = is_wide ? 2 : taken;
          return start;
        }
    }
  return end;
}

static void
pack (HlslUnit  *unit,
      Port     **ports,
      guint      n_ports)
{
  guint8 used[MAX_PACKED_LOCATIONS] = { 0 };
  guint stream_start = 0, end = 0;

  g_qsort_with_data (ports, (int) n_ports, sizeof (Port *), compare_patch_first, NULL);
  for (guint i = 0; i < n_ports; i++)
    {
      Port *port = ports[i];
      guint n = port_count_locations (port->type);

      if (i > 0 && port->stream != ports[i - 1]->stream)
        stream_start = end;
      port->is_packed = TRUE;
      port->location = find_room (port, used, stream_start, end);
      end = MAX (end, port->location + n);
      if (end > MAX_PACKED_LOCATIONS)
        {
          hlsl_error (unit, port->declaration->span, "at most %d locations can be packed",
                      MAX_PACKED_LOCATIONS);
          return;
        }
      memset (used + port->location, (int) (port->component + count_components (port->type)), n);
    }
}

/* Locations for ports that state none. */
static void
number (Side  *side,
        Port **ports,
        guint  n_ports)
{
  HlslUnit *unit = side->l->unit;
  gboolean is_alphabetical = unit->options->io_order == HLSL_IO_ORDER_ALPHABETICAL;
  guint next = 0;

  if (unit->options->pack_signatures && !is_alphabetical &&
      !(ports[0]->side & (HLSL_VERTEX_IN | HLSL_PIXEL_OUT)))
    {
      pack (unit, ports, n_ports);
      return;
    }

  /* The two stages of tessellation declare the same ports in different places. */
  if (is_alphabetical ||
      unit->stage ==
        (side->mode == UMBER_MODE_OUTPUT ? UMBER_STAGE_TESS_CONTROL : UMBER_STAGE_TESS_EVALUATION))
    g_qsort_with_data (ports, (int) n_ports, sizeof (Port *), compare_semantics, NULL);

  for (guint i = 0; i < n_ports; i++)
    {
      ports[i]->location = ports[i]->meaning->kind == HLSL_VALUE_TARGET ? ports[i]->index : next;
      next += port_count_locations (ports[i]->type);
    }
}

static void
check_target (HlslUnit *unit,
              Port     *port)
{
  const HlslAttribute *index = hlsl_find_attribute (port->declaration->attributes,
                                                    HLSL_ATTRIBUTE_INDEX);
  gboolean is_target = port->meaning->kind == HLSL_VALUE_TARGET;

  if (is_target && port->index + port_count_locations (port->type) > N_TARGETS)
    hlsl_error (unit, port->declaration->span, "the last render target is SV_Target%d",
                N_TARGETS - 1);

  if (index != NULL && (!is_target || index->numbers[0] > 1))
    hlsl_error (unit, index->span, "vk::index is 0 or 1, and applies only to a render target");
  else if (index != NULL && port->location != 0)
    hlsl_error (unit, index->span, "both sources of a blend must have vk::location(0)");
  else if (index != NULL)
    port->blend_index = index->numbers[0];
}

void
ports_assign_locations (Side *side)
{
  HlslUnit *unit = side->l->unit;
  Port **ports = NULL;
  guint n_ports = 0;

  for (guint i = 0; i < side->n_ports; i++)
    if (has_location (&side->ports[i]))
      umber_arena_append (unit->arena, ports, n_ports, &side->ports[i]);

  for (guint i = 1; i < n_ports; i++)
    if (ports[i]->states_location != ports[0]->states_location)
      {
        hlsl_error (unit, ports[i]->declaration->span,
                    "either all %s have a vk::location, or none has",
                    side->mode == UMBER_MODE_INPUT ? "inputs" : "outputs");
        return;
      }

  if (n_ports > 0 && !ports[0]->states_location)
    number (side, ports, n_ports);
  for (guint i = 0; i < side->n_ports; i++)
    check_target (unit, &side->ports[i]);
}

/* What could not be said in SPIR-V, and is put into the module once that has been read. */

#include "unit.h"

char *
glsl_name_line (GlslUnit      *unit,
                UmberLocation  location)
{
  return g_strdup_printf ("%u:%s", umber_location_get_line (unit->module, location),
                          umber_location_get_file (unit->module, location));
}

/* The SPIR-V front end has only the lines' numbers. Ours let a later message quote them. */
static void
restore_locations (GlslUnit *unit)
{
  UmberModule *module = unit->module;
  UmberLocation theirs = UMBER_NONE, ours = UMBER_NONE;

  UMBER_FOREACH_BELOW (value, module, umber_module_get_root (module))
    {
      UmberLocation location = umber_value_get_location (module, value);

      if (location != theirs && location != UMBER_NONE)
        {
          g_autofree char *line = glsl_name_line (unit, location);

          ours = GPOINTER_TO_UINT (g_hash_table_lookup (unit->lines, line));
          theirs = location;
        }
      if (location != UMBER_NONE && ours != UMBER_NONE)
        umber_value_set_location (module, value, ours);
    }
}

static void
finish_variable (GlslUnit   *unit,
                 UmberValue  variable)
{
  UmberModule *module = unit->module;
  const UmberTypeInfo *pointer = umber_value_describe_type (module, variable);
  const UmberTypeInfo *pointee = umber_module_describe (module, pointer->element);
  const char *name = umber_value_get_name (module, variable);

  /* OpenGL knows a block by this name in any case. */
  if ((name == NULL || *name == '\0') && (pointee->traits & UMBER_TRAIT_BLOCK))
    umber_value_set_name (module, variable, pointee->name);

  if (unit->all_invariant && pointer->mode == UMBER_MODE_OUTPUT &&
      unit->stage != UMBER_STAGE_FRAGMENT)
    umber_value_set_attribute (module, variable, UMBER_ATTRIBUTE_INVARIANT, 1);
}

void
glsl_finish (GlslUnit *unit)
{
  restore_locations (unit);

  UMBER_FOREACH_IN (value, unit->module, umber_module_get_root (unit->module))
    if (umber_value_get_op (unit->module, value) == UMBER_OP_VARIABLE)
      finish_variable (unit, value);
}

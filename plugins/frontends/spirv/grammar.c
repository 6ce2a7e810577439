/* What Khronos's grammar says of opcodes and enumerants. */

#include "reader.h"

#include "grammar-tables.h"

/* The numbers below are the core's, which the grammar has whole. Others may be newer than it. */
#define FIRST_EXTENSION 4096

static int
compare_opcode (const void *opcode,
                const void *form)
{
  return (int) *(const guint32 *) opcode - ((const SpvForm *) form)->opcode;
}

const SpvForm *
spv_find_form (guint32 opcode)
{
  const SpvForm *form;

  if (opcode >= G_N_ELEMENTS (form_of_opcode))
    return bsearch (&opcode, forms, G_N_ELEMENTS (forms), sizeof *forms, compare_opcode);

  form = &forms[form_of_opcode[opcode]];
  return form->opcode == opcode ? form : NULL;
}

const char *
spv_get_name (SpvReader *r,
              SpvNames   kind,
              guint32    number)
{
  for (guint i = 0; i < G_N_ELEMENTS (names); i++)
    if (names[i].kind == kind && names[i].number == number)
      return names[i].name;

  return umber_arena_printf (r->arena, "Unknown%u", number);
}

void
spv_check_enumerant (SpvReader *r,
                     SpvNames   kind,
                     guint32    number,
                     guint      n_parameters)
{
  for (guint i = 0; i < G_N_ELEMENTS (names); i++)
    if (names[i].kind == kind && names[i].number == number)
      {
        if (names[i].n_parameters >= 0 && n_parameters != (guint) names[i].n_parameters)
          spv_fail (r, "%s has %u operands, and takes %d", names[i].name, n_parameters,
                    names[i].n_parameters);
        return;
      }

  if (number < FIRST_EXTENSION || number > G_MAXUINT16)
    spv_fail (r, "SPIR-V has no %s %u",
              kind == SpvNamesDecoration   ? "decoration"
              : kind == SpvNamesCapability ? "capability"
                                           : "execution mode",
              number);
}

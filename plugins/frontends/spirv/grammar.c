/* What Khronos's grammar says of opcodes and enumerants. */

#include "reader.h"

#include "grammar-tables.h"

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

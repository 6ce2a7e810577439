/* A machine as text, for people. %v4:2 is two units from the fourth, in the file `v`. After
 * allocation its real registers follow, as in %v4:2@10. */

#include "umber-machine-private.h"

static void
print_operand (UmberMachine       *self,
               const UmberOperand *operand,
               GString            *text)
{
  switch (operand->kind)
    {
    case UMBER_OPERAND_REGISTER:
      g_string_append_printf (text, "%%%s%u", self->target->files[operand->file].name,
                              operand->unit);
      if (operand->size > 1)
        g_string_append_printf (text, ":%u", operand->size);
      if (self->is_allocated)
        g_string_append_printf (text, "@%u", operand->index);
      break;
    case UMBER_OPERAND_SLOT:
      g_string_append_printf (text, "%s[%u]", self->target->files[operand->file].name,
                              operand->index);
      break;
    case UMBER_OPERAND_CONSTANT:
      g_string_append_printf (text, "%#" G_GINT64_MODIFIER "x", operand->bits);
      break;
    case UMBER_OPERAND_SPECIAL:
      g_string_append_printf (text, "special%" G_GUINT64_FORMAT, operand->bits);
      break;
    default:
      g_string_append (text, operand->kind == UMBER_OPERAND_ACTIVE ? "active" : "_");
    }
}

static void
print_operands (UmberMachine       *self,
                const UmberOperand *operands,
                guint               count,
                GString            *text)
{
  for (guint i = 0; i < count; i++)
    {
      g_string_append (text, i > 0 ? ", " : " ");
      print_operand (self, &operands[i], text);
    }
}

char *
umber_machine_instruction_to_string (UmberMachine      *self,
                                     const Instruction *instruction)
{
  GString *text = g_string_new (NULL);

  print_operands (self, instruction->defs, instruction->n_defs, text);
  g_string_append (text, instruction->n_defs > 0 ? " = " : " ");
  g_string_append (text, umber_machine_describe_op (self, instruction->op)->name);
  print_operands (self, instruction->uses, instruction->n_uses, text);
  if (instruction->target != NULL)
    g_string_append_printf (text, " b%u", instruction->target->index);
  return g_strchug (g_string_free (text, FALSE));
}

char *
umber_machine_to_string (UmberMachine *self)
{
  GString *text = g_string_new (NULL);

  FOREACH_BLOCK (block, self)
    {
      g_string_append_printf (text, "b%u:\n", block->index);
      FOREACH_IN_BLOCK (instruction, block)
        {
          g_autofree char *line = umber_machine_instruction_to_string (self, instruction);

          g_string_append_printf (text, "  %s\n", line);
        }
    }
  return g_string_free (text, FALSE);
}

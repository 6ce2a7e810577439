/* Carries what Umber does not model, as text that the SPIR-V back end turns into words again.
 * docs/spirv-frontend.md has the notation. */

#include "reader.h"

typedef struct
{
  SpvReader *r;
  SpvList operands;
} Carrier;

void
spv_pass_clause (SpvReader     *r,
                 SpvNames       kind,
                 guint32        number,
                 const guint32 *words,
                 guint          n_words)
{
  spv_spend (r, 16 + n_words);
  r->passes_through = TRUE;
  g_string_append_printf (r->text, "%s%s=%u", r->text->len > 0 ? "; " : "",
                          spv_get_name (r, kind, number), number);

  for (guint i = 0; i < n_words; i++)
    g_string_append_printf (r->text, " %u", words[i]);
}

void
spv_pass_decoration (SpvReader               *r,
                     const SpvDecorationNode *node)
{
  switch ((guint) node->decoration)
    {
    case SPV_DECORATION_NAME:
    case SpvDecorationRelaxedPrecision:
    case SpvDecorationNoContraction:
    case SpvDecorationRestrict:
    case SpvDecorationRestrictPointer:
    case SpvDecorationAliasedPointer:
    case SpvDecorationAlignment:
    case SpvDecorationUniform:
    case SpvDecorationUniformId:
    case SpvDecorationNoSignedWrap:
    case SpvDecorationNoUnsignedWrap:
    case SpvDecorationRowMajor:
    case SpvDecorationColMajor:
    case SpvDecorationMatrixStride:
    case SpvDecorationCounterBuffer:
    case SpvDecorationUserSemantic:
    case SpvDecorationUserTypeGOOGLE:
      return;

    default:
      if ((r->words[node->at] & SpvOpCodeMask) == SpvOpDecorateId
          || node->decoration == SpvDecorationLinkageAttributes)
        spv_refuse (r, "the decoration", spv_get_name (r, SpvNamesDecoration, node->decoration));

      spv_check_enumerant (r, SpvNamesDecoration, node->decoration, node->n_arguments);
      spv_pass_clause (r, SpvNamesDecoration, node->decoration, node->arguments, node->n_arguments);
    }
}

void
spv_attach_text (SpvReader      *r,
                 UmberValue      value,
                 UmberAttribute  attribute)
{
  if (r->text->len == 0)
    return;

  umber_value_set_attribute (r->module, value, attribute,
                             umber_constant_string (r->module, r->text->str));
  g_string_truncate (r->text, 0);
}

/* Instructions */

UmberValue
spv_pass_null (SpvReader     *r,
               const SpvType *type)
{
  if (umber_builder_get_region (r->builder) == umber_module_get_root (r->module))
    spv_refuse (r, "a null of specialized length outside a function", NULL);

  r->passes_through = TRUE;
  return spv_build_with (r, UMBER_OP_SPIRV, type->bare, 0,
                         SPV_LIST (umber_constant_string (r->module, "ConstantNull=46")));
}

static void
add (Carrier    *self,
     UmberValue  operand)
{
  spv_list_add (self->r, &self->operands, operand);
}

static void
add_id (Carrier *self,
        guint32  id)
{
  SpvReader *r = self->r;
  const SpvEntry *entry = spv_find (r, id);
  UmberValue pair[2];

  if (entry->kind == SPV_KIND_TEXEL)
    {
      g_string_append (r->text, " @");
      add (self, spv_build_deref (r, entry->pointer, 0));
      add (self, spv_reach (r, entry->value));
      add (self, spv_reach (r, entry->sample));
    }
  else if (entry->type && entry->type->op == SpvOpTypeSampledImage)
    {
      g_string_append (r->text, " &");
      spv_get_sampled_image (r, id, pair);
      add (self, pair[0]);
      add (self, pair[1]);
    }
  else
    {
      g_string_append (r->text, " %");
      add (self, entry->type && spv_is_address (entry->type)
                   ? spv_build_deref (r, spv_get_pointer (r, id), 0) : spv_value (r, id));
    }
}

static guint32
add_literal (Carrier *self,
             guint    index)
{
  g_string_append_printf (self->r->text, " %u", spv_word (self->r, index));
  return spv_word (self->r, index);
}

/* By the letters of SpvForm.operands, from operand @index on. */
static void
add_operands (Carrier    *self,
              const char *letters,
              guint       index)
{
  SpvReader *r = self->r;

  while (index < r->in.n_operands)
    {
      char letter = *letters;
      guint32 mask;

      letters += g_ascii_islower (letter) != 0;
      switch (g_ascii_tolower (letter))
        {
        case 'i':
          add_id (self, spv_word (r, index++));
          break;

        case 'l':
          add_literal (self, index++);
          break;

        case 'm':
          add_literal (self, index++);
          letters = "I";
          break;

        case 'a':
          mask = add_literal (self, index++);
          if (mask & SpvMemoryAccessAlignedMask)
            add_literal (self, index++);
          if (mask & SpvMemoryAccessMakePointerAvailableMask)
            add_id (self, spv_word (r, index++));
          if (mask & SpvMemoryAccessMakePointerVisibleMask)
            add_id (self, spv_word (r, index++));
          break;

        default:
          spv_fail (r, "it has too many operands");
        }
    }
}

/* SPV_NV_ray_tracing names a payload by its location, which the IR must see as a use. */
static void
add_payloads (Carrier *self)
{
  SpvReader *r = self->r;

  spv_spend (r, r->payloads.length);
  for (guint i = 0; i < r->payloads.length; i++)
    {
      const SpvEntry *payload = spv_find (r, r->payloads.items[i]);

      if (spv_find_decoration (payload->decorations, SpvDecorationLocation))
        {
          g_string_append (r->text, " !");
          add (self, payload->value);
        }
    }
}

static void
add_extended (Carrier *self)
{
  SpvReader *r = self->r;
  const char *set = spv_find (r, spv_word (r, 0))->text;

  spv_spend (r, strlen (set));
  if (!g_str_equal (set, "GLSL.std.450")
      && (!g_str_has_prefix (set, "SPV_") || strpbrk (set, " ;=")))
    spv_refuse (r, "the instructions of", set);

  g_string_append_printf (r->text, " #%s", set);
  add_operands (self, "lI", 1);
}

void
spv_pass_instruction (SpvReader *r)
{
  UmberType type = r->in.type ? r->in.type->bare : UMBER_NONE;
  Carrier carrier = { r };
  UmberValue value;

  if (!r->in.form->may_pass && r->in.op != SpvOpExtInst)
    spv_refuse (r, "this instruction in a function", NULL);
  if (r->in.n_operands < r->in.form->n_required)
    spv_fail (r, "it has too few operands");
  if (r->in.type && (r->in.type->op == SpvOpTypePointer || r->in.type->op == SpvOpTypeSampledImage
                     || (!type && r->in.op != SpvOpExtInst)))
    spv_refuse (r, "this instruction with such a result", NULL);

  add (&carrier, UMBER_NONE);
  spv_pass_clause (r, SpvNamesOp, r->in.op, NULL, 0);

  if (r->in.op == SpvOpExtInst)
    add_extended (&carrier);
  else
    add_operands (&carrier, r->in.form->operands, 0);

  if (r->in.op == SpvOpTraceNV || r->in.op == SpvOpExecuteCallableNV
      || r->in.op == SpvOpTraceMotionNV)
    add_payloads (&carrier);

  for (const SpvDecorationNode *node = type ? r->in.result->decorations : NULL; node;
       node = node->next)
    spv_pass_decoration (r, node);
  if (type && r->in.flags & UMBER_FLAG_PRECISE)
    spv_pass_clause (r, SpvNamesDecoration, SpvDecorationNoContraction, NULL, 0);

  carrier.operands.items[0] = umber_constant_string (r->module, r->text->str);
  g_string_truncate (r->text, 0);
  value = spv_build_with (r, UMBER_OP_SPIRV, type, r->in.flags, carrier.operands.items,
                          carrier.operands.length);
  if (type)
    spv_define (r, value);
}

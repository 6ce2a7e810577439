/* Writes what passes through from SPIR-V without a meaning in the IR. It comes as text, in clauses
 * of the form "Name=NUMBER WORD…" with "; " between them; docs/spirv-frontend.md has the words. */

#include "writer.h"

#define SHARED_MODES                                                                   \
  (1u << UMBER_MODE_WORKGROUP | 1u << UMBER_MODE_STORAGE | 1u << UMBER_MODE_RESOURCE \
   | 1u << UMBER_MODE_DEVICE_ADDRESS | 1u << UMBER_MODE_TASK_PAYLOAD)

typedef struct
{
  const char *rest;
  const UmberValue *operands; /* those that no word has taken yet */
  guint n_operands;
} Cursor;

static void
refuse_text (SpirvWriter *w,
             Cursor      *at)
{
  spirv_refuse (w, "the SPIR-V that passes through is malformed at '%.20s'", at->rest);
  at->rest = "";
}

const char *
spirv_get_text (UmberModule    *module,
                UmberValue      value,
                UmberAttribute  attribute)
{
  UmberValue text;

  return umber_value_get_attribute (module, value, attribute, &text)
           ? umber_value_get_name (module, text)
           : "";
}

static guint32
read_number (SpirvWriter *w,
             Cursor      *at)
{
  char *end;
  guint64 number = g_ascii_strtoull (at->rest, &end, 10);

  if (!g_ascii_isdigit (*at->rest) || number > G_MAXUINT32)
    refuse_text (w, at);
  else
    at->rest = end;

  return (guint32) number;
}

static char *
read_name (SpirvWriter *w,
           Cursor      *at)
{
  gsize length = strcspn (at->rest, " ;=");
  char *name = umber_arena_alloc (w->arena, length + 1);

  memcpy (name, at->rest, length);
  at->rest += length;
  return name;
}

/* Reads "Name=NUMBER". */
static guint32
read_head (SpirvWriter *w,
           Cursor      *at)
{
  at->rest += strcspn (at->rest, " ;=");
  at->rest += *at->rest == '=';
  return read_number (w, at);
}

static void
end_clause (SpirvWriter *w,
            Cursor      *at)
{
  if (g_str_has_prefix (at->rest, "; "))
    at->rest += 2;
  else if (*at->rest)
    refuse_text (w, at);
}

gboolean
spirv_has_clause (const char *text,
                  guint32     number)
{
  for (text = strchr (text, '='); text; text = strchr (text + 1, '='))
    {
      if (g_ascii_strtoull (text + 1, NULL, 10) == number)
        return TRUE;
    }

  return FALSE;
}

/* Operands */

static guint32
get_operand_id (SpirvWriter *w,
                UmberValue   value)
{
  UmberTypeKind kind = umber_value_describe_type (w->module, value)->kind;

  return kind == UMBER_KIND_IMAGE ? spirv_plain_image (w, value) : spirv_pointer (w, value);
}

static guint32
get_texel_pointer (SpirvWriter      *w,
                   const UmberValue *operands)
{
  UmberType image = umber_value_describe_type (w->module, operands[0])->element;
  UmberType texel = UMBER_SCALAR (umber_module_describe (w->module, image)->base);
  guint32 type = spirv_pointer_type (w, SpvStorageClassImage, spirv_type (w, texel));
  guint32 pointer = spirv_pointer (w, operands[0]);
  guint32 coordinate = spirv_value (w, operands[1]);
  guint32 id = spirv_compute (w, SpvOpImageTexelPointer, type, pointer, coordinate,
                              spirv_value (w, operands[2]));

  if (w->values[operands[0]].is_non_uniform)
    spirv_decorate_once (w, id, SpvDecorationNonUniform);

  return id;
}

/* For the words that stand for one operand of the op, or for several. */
static void
push_operands (SpirvWriter *w,
               Cursor      *at)
{
  char sign = *at->rest;
  guint count = sign == '@' ? 3 : sign == '&' ? 2 : 1;
  const UmberValue *taken = at->operands;
  UmberTypeKind kind = at->n_operands < count ? UMBER_KIND_VOID
                                              : umber_value_describe_type (w->module, *taken)->kind;

  if (kind == UMBER_KIND_VOID || (sign == '&' && kind != UMBER_KIND_IMAGE)
      || (sign == '@' && kind != UMBER_KIND_POINTER))
    {
      refuse_text (w, at);
      return;
    }

  at->rest++;
  at->operands += count;
  at->n_operands -= count;

  if (sign == '@')
    spirv_push (w, get_texel_pointer (w, taken));
  else if (sign == '&')
    spirv_push (w, spirv_sampled_image (w, taken[0], taken[1]));
  else if (sign == '%')
    spirv_push (w, get_operand_id (w, taken[0]));
  else
    spirv_pointer (w, taken[0]);
}

static guint32
get_float_type (SpirvWriter *w,
                guint32      bits)
{
  return spirv_type (w, UMBER_SCALAR (bits == 16   ? UMBER_BASE_F16
                                      : bits == 32 ? UMBER_BASE_F32
                                                   : UMBER_BASE_F64));
}

/* Pushes the rest of a clause, and goes to the next. */
static void
push_words (SpirvWriter *w,
            Cursor      *at)
{
  while (*at->rest == ' ')
    {
      char sign = *++at->rest;

      at->rest += sign == '#' || sign == 'u' || sign == 'f';
      if (sign == '%' || sign == '&' || sign == '@' || sign == '!')
        push_operands (w, at);
      else if (sign == '#')
        spirv_push (w, spirv_import (w, read_name (w, at)));
      else if (sign == 'u')
        spirv_push (w, spirv_u32 (w, read_number (w, at)));
      else if (sign == 'f')
        spirv_push (w, get_float_type (w, read_number (w, at)));
      else
        spirv_push (w, read_number (w, at));
    }

  end_clause (w, at);
}

/* Clauses */

/* For what says how memory is shared: that cannot be rewritten for another model. */
static void
require_own_memory_model (SpirvWriter *w)
{
  if (w->options->vulkan_memory_model
      && !spirv_has_clause (spirv_get_text (w->module, w->entry.value, UMBER_ATTRIBUTE_SPIRV_REQUIRES),
                            SpvCapabilityVulkanMemoryModel))
    spirv_refuse (w, "this passes through from SPIR-V, and cannot be put in Vulkan's memory model");
}

static gboolean
reaches_shared_memory (SpirvWriter            *w,
                       const SpirvInstruction *in)
{
  for (guint i = 1; i < in->n_operands; i++)
    {
      const UmberTypeInfo *info = umber_value_describe_type (w->module, in->operands[i]);

      if (info->image_flags & UMBER_IMAGE_STORAGE
          || (info->kind == UMBER_KIND_POINTER && SHARED_MODES & 1u << info->mode))
        return TRUE;
    }

  return FALSE;
}

static void
write_decorations (SpirvWriter *w,
                   Cursor      *at,
                   guint32      id)
{
  while (*at->rest)
    {
      gsize mark = spirv_mark (w);
      guint32 decoration = read_head (w, at);

      if (decoration == SpvDecorationVolatile || decoration == SpvDecorationCoherent)
        require_own_memory_model (w);
      spirv_push (w, id, decoration);
      push_words (w, at);
      if ((*spirv_memo (w, SpvOpDecorate, id, decoration, 0))++)
        w->buffers[SPIRV_STACK].length = mark;
      else
        spirv_pop_write (w, mark, SPIRV_DECORATIONS, SpvOpDecorate);
    }
}

guint32
spirv_emit_verbatim (SpirvWriter            *w,
                     const SpirvInstruction *in)
{
  Cursor at = {
    umber_value_get_name (w->module, in->operands[0]), in->operands + 1, in->n_operands - 1,
  };
  gsize mark = spirv_mark (w);
  SpvOp op = read_head (w, &at) & SpvOpCodeMask;
  guint32 id = 0;

  if (op == SpvOpControlBarrier || op == SpvOpMemoryBarrier || reaches_shared_memory (w, in))
    require_own_memory_model (w);

  push_words (w, &at);
  if (op == SpvOpConstantNull && spirv_mark (w) == mark)
    id = spirv_null (w, in->type);
  else if (in->type || op == SpvOpExtInst)
    id = spirv_pop_compute (w, mark, op, spirv_type (w, in->type));
  else
    spirv_pop_write (w, mark, SPIRV_BODY, op);

  if (id)
    write_decorations (w, &at, id);
  if (*at.rest || at.n_operands > 0)
    refuse_text (w, &at);

  return id;
}

void
spirv_add_verbatim_decorations (SpirvWriter *w,
                                UmberValue   variable,
                                guint32      id)
{
  Cursor at = { spirv_get_text (w->module, variable, UMBER_ATTRIBUTE_SPIRV) };

  write_decorations (w, &at, id);
}

static void
add_requirements (SpirvWriter *w)
{
  Cursor at = { spirv_get_text (w->module, w->entry.value, UMBER_ATTRIBUTE_SPIRV_REQUIRES) };
  guint32 minor = 0;

  umber_value_get_attribute (w->module, w->entry.value, UMBER_ATTRIBUTE_SPIRV_VERSION, &minor);
  if (*at.rest && minor > (w->options->version >> 8 & 0xff))
    spirv_refuse (w, "some of this shader passes through as SPIR-V 1.%u, which the target "
                     "environment does not take", minor);

  while (*at.rest)
    {
      if (g_str_has_prefix (at.rest, "SPV_"))
        spirv_declare_named_extension (w, read_name (w, &at));
      else
        spirv_require (w, read_head (w, &at));

      end_clause (w, &at);
    }
}

void
spirv_add_verbatim_modes (SpirvWriter *w)
{
  Cursor at = { spirv_get_text (w->module, w->entry.value, UMBER_ATTRIBUTE_SPIRV) };

  add_requirements (w);

  while (*at.rest)
    {
      gsize mark = spirv_mark (w);
      guint32 mode = read_head (w, &at);
      gboolean has_ids = at.rest[0] == ' ' && g_ascii_isalpha (at.rest[1]);
      gboolean is_written = mode == SPIRV_MODE_MAXIMALLY_RECONVERGES
                            && w->entry.reconverges_maximally;

      w->entry.has_derivative_group |= mode == SpvExecutionModeDerivativeGroupQuadsNV
                                       || mode == SpvExecutionModeDerivativeGroupLinearNV;
      spirv_push (w, w->entry.function, mode);
      push_words (w, &at);
      is_written |= (*spirv_memo (w, SpvOpExecutionMode, w->entry.function, mode,
                                  spirv_mark (w) > mark + 2 ? w->buffers[SPIRV_STACK].data[mark + 2] : 0))++;
      if (is_written)
        w->buffers[SPIRV_STACK].length = mark;
      else
        spirv_pop_write (w, mark, SPIRV_EXECUTION_MODES,
                         has_ids ? SpvOpExecutionModeId : SpvOpExecutionMode);
    }
}

gboolean
spirv_has_verbatim (SpirvWriter *w,
                    UmberValue   value,
                    guint32      number)
{
  return spirv_has_clause (spirv_get_text (w->module, value, UMBER_ATTRIBUTE_SPIRV), number);
}

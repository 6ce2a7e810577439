/* Lines, types and operands. */

#include "emitter.h"

static const struct
{
  const char *prefix;
  const char *type;
} files[N_FILES] = { { "%p", "pred" }, { "%h", "b16" }, { "%r", "b32" }, { "%d", "b64" } };

void
emit (Emitter    *e,
      const char *format,
      ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_string_append (e->body, "  ");
  g_string_append_vprintf (e->body, format, arguments);
  g_string_append (e->body, ";\n");
  va_end (arguments);
  e->n_instructions++;
}

/* A branch to the very next line goes. */
void
emit_label (Emitter *e,
            guint    label)
{
  char branch[32];
  gsize length = (gsize) g_snprintf (branch, sizeof branch, "  bra $L%u;\n", label);

  if (e->body->len >= length && g_str_equal (e->body->str + e->body->len - length, branch))
    {
      g_string_truncate (e->body, e->body->len - length);
      e->n_instructions--;
    }
  g_string_append_printf (e->body, "$L%u:\n", label);
}

void
refuse (Emitter    *e,
        UmberValue  value,
        const char *format,
        ...)
{
  g_autofree char *what = NULL;
  va_list arguments;

  va_start (arguments, format);
  what = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  umber_context_report (e->context, UMBER_SEVERITY_ERROR, umber_value_get_location (e->module, value),
                        0, "the target 'ptx' does not support %s", what);
}

void
declare_registers (Emitter *e)
{
  for (RegisterFile file = 0; file < N_FILES; file++)
    if (e->n_registers[file] > 0)
      g_string_append_printf (e->declarations, "  .reg .%s %s<%u>;\n", files[file].type,
                              files[file].prefix, e->n_registers[file]);
}

static RegisterFile
get_file (Emitter   *e,
          UmberType  type)
{
  guint bits = umber_module_describe (e->module, type)->bits;

  return bits == 1 ? FILE_PREDICATES : FILE_16_BITS + bits / 32;
}

const char *
name_type (Emitter   *e,
           UmberType  type)
{
  static const char *const names[] = {
    "pred", "s8", "u8", "s16", "u16", "s32", "u32", "s64", "u64", "f16", "f32", "f64",
  };

  return names[umber_module_describe (e->module, type)->base];
}

const char *
name_bits (Emitter   *e,
           UmberType  type)
{
  return files[get_file (e, type)].type;
}

Operand
new_register (Emitter   *e,
              UmberType  type)
{
  RegisterFile file = get_file (e, type);

  return umber_arena_printf (e->arena, "%s%u", files[file].prefix, e->n_registers[file]++);
}

Operand
define (Emitter    *e,
        UmberValue  value)
{
  const UmberTypeInfo *info = info_of (e, value);

  if (info->kind > UMBER_KIND_VECTOR)
    refuse (e, value, "a choice among buffers");
  for (guint i = 0; i < (info->kind == UMBER_KIND_VECTOR ? info->length : 1); i++)
    note_of (e, value)->lanes[i] = new_register (e, info->element);
  return note_of (e, value)->lanes[0];
}

/* Instructions take no literal for a predicate or a 16-bit float. */
static Operand
spell_constant (Emitter   *e,
                UmberType  type,
                guint64    bits)
{
  UmberBase base = umber_module_describe (e->module, type)->base;
  Operand holder;

  if (base == UMBER_BASE_F32)
    return umber_arena_printf (e->arena, "0f%08" G_GINT64_MODIFIER "X", bits);
  if (base == UMBER_BASE_F64)
    return umber_arena_printf (e->arena, "0d%016" G_GINT64_MODIFIER "X", bits);
  if (base != UMBER_BASE_BOOL && base != UMBER_BASE_F16)
    return umber_arena_printf (e->arena,
                               bits < 65536 ? "%" G_GUINT64_FORMAT : "%#" G_GINT64_MODIFIER "x",
                               bits);

  holder = new_register (e, type);
  emit (e, "mov.%s %s, %u", name_bits (e, type), holder, (guint) bits);
  return holder;
}

Operand
lane_of (Emitter    *e,
         UmberValue  value,
         guint       lane)
{
  UmberOp op = umber_value_get_op (e->module, value);
  const UmberTypeInfo *info = info_of (e, value);

  if (note_of (e, value)->lanes[lane] != NULL)
    return note_of (e, value)->lanes[lane];

  if (op == UMBER_OP_CONSTANT && info->kind == UMBER_KIND_VECTOR)
    return lane_of (e, umber_value_get_operand (e->module, value, lane), 0);
  if (op == UMBER_OP_CONSTANT && info->kind == UMBER_KIND_SCALAR)
    return spell_constant (e, info->element, umber_constant_get_bits (e->module, value));

  if (op != UMBER_OP_UNDEFINED && !umber_context_has_errors (e->context))
    refuse (e, value, "this '%s', which cannot be worked out before the shader runs",
            umber_op_describe (op)->name);
  return spell_constant (e, info->element, 0);
}

Operand
operand_of (Emitter    *e,
            UmberValue  instruction,
            guint       index)
{
  return lane_of (e, umber_value_get_operand (e->module, instruction, index), 0);
}

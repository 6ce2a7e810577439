/* What the printer and the parser must agree on. Nicks come from the IR's GTypes, so the text form
 * knows a new enumerant as soon as the IR does. */

#include "syntax.h"

static void
append_flags (GString *out,
              GType    type,
              guint32  flags,
              char     separator)
{
  g_autoptr (GFlagsClass) class = g_type_class_ref (type);

  if (flags == 0)
    g_string_append (out, "none");

  while (flags != 0)
    {
      const GFlagsValue *flag = g_flags_get_first_value (class, flags);

      if (flag == NULL)
        {
          g_string_append_printf (out, "%u", flags);
          return;
        }

      g_string_append (out, flag->value_nick);
      flags &= ~flag->value;
      if (flags != 0)
        g_string_append_c (out, separator);
    }
}

void
text_append_nicks (GString *out,
                   GType    type,
                   guint32  number,
                   char     separator)
{
  g_autoptr (GEnumClass) class = G_TYPE_IS_ENUM (type) ? g_type_class_ref (type) : NULL;
  const GEnumValue *value = class ? g_enum_get_value (class, (int) number) : NULL;

  if (G_TYPE_IS_FLAGS (type))
    append_flags (out, type, number, separator);
  else if (value != NULL)
    g_string_append (out, value->value_nick);
  else
    g_string_append_printf (out, "%u", number);
}

gboolean
text_find_nick (GType       type,
                const char *nick,
                guint32    *number)
{
  if (G_TYPE_IS_ENUM (type))
    {
      g_autoptr (GEnumClass) class = g_type_class_ref (type);
      const GEnumValue *value = g_enum_get_value_by_nick (class, nick);

      *number = value ? value->value : 0;
      return value != NULL;
    }

  if (G_TYPE_IS_FLAGS (type))
    {
      g_autoptr (GFlagsClass) class = g_type_class_ref (type);
      const GFlagsValue *flag = g_flags_get_value_by_nick (class, nick);

      *number = flag ? flag->value : 0;
      return flag != NULL;
    }

  return FALSE;
}

UmberValue
text_find_construct (UmberModule *module,
                     UmberRegion  region,
                     UmberOp      kind)
{
  for (; region != UMBER_NONE; region = umber_region_get_parent (module, region))
    {
      UmberValue owner = umber_region_get_owner (module, region);
      UmberOp op = umber_value_get_op (module, owner);

      if (op == UMBER_OP_NONE || op == UMBER_OP_FUNCTION)
        break;
      if (op == kind || kind == UMBER_OP_NONE)
        return owner;
    }

  return UMBER_NONE;
}

UmberOp
text_get_default_target (UmberOp jump)
{
  if (jump == UMBER_OP_CONTINUE || jump == UMBER_OP_REPEAT)
    return UMBER_OP_LOOP;

  return jump == UMBER_OP_FALLTHROUGH ? UMBER_OP_SWITCH : UMBER_OP_NONE;
}

const char *
text_get_region_keyword (UmberOp construct)
{
  return construct == UMBER_OP_LOOP ? "continuing" : "else";
}

guint64
text_get_plain_nan (guint bits)
{
  return bits == 16 ? 0x7e00 : bits == 32 ? 0x7fc00000 : G_GUINT64_CONSTANT (0x7ff8) << 48;
}

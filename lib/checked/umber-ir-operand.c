/* Reads a binding's operands by the op table, which says what type a bare number must have. */

#include "umber-ir-private.h"

#include "umber-constant.h"
#include "umber-unknown.h"

static void
set_unknown (GError                **error,
             const char             *what,
             const UmberSuggestion  *suggestion)
{
  g_autofree char *message = umber_describe_unknown (what, suggestion);

  g_set_error_literal (error, UMBER_ERROR, UMBER_ERROR_NOT_FOUND, message);
}

UmberOp
umber_ir_find_op (const char  *name,
                  GError     **error)
{
  UmberSuggestion suggestion = { .typed = name != NULL ? name : "" };
  UmberOp op = umber_op_from_name (suggestion.typed);

  if (op != UMBER_OP_NONE)
    return op;

  for (guint i = 0; i < umber_n_ops; i++)
    umber_suggestion_consider (&suggestion, umber_op_row (umber_ops_by_name[i])->info.name);
  set_unknown (error, "op", &suggestion);
  return UMBER_OP_NONE;
}

gboolean
umber_ir_find_operand (UmberOp      op,
                       const char  *name,
                       guint       *index,
                       GError     **error)
{
  const UmberOpRow *row = umber_op_row (op);
  UmberSuggestion suggestion = { .typed = name != NULL ? name : "" };
  g_autofree char *what = NULL;

  for (*index = 0; *index < row->info.n_operands; ++*index)
    if (g_str_equal (row->operands[*index].name, suggestion.typed))
      return TRUE;

  for (guint i = 0; i < row->info.n_operands; i++)
    umber_suggestion_consider (&suggestion, row->operands[i].name);
  what = g_strconcat (row->info.name, " operand", NULL);
  set_unknown (error, what, &suggestion);
  return FALSE;
}

gboolean
umber_ir_uses (UmberModule *module,
               UmberValue   user,
               UmberValue   value)
{
  guint n_operands;
  const UmberValue *operands = umber_value_get_operands (module, user, &n_operands);

  for (guint i = 0; i < n_operands; i++)
    if (operands[i] == value)
      return TRUE;
  return FALSE;
}

static UmberValue
get_operand (const UmberIrSite *site,
             guint              index)
{
  return index < site->operands->len ? g_array_index (site->operands, UmberValue, index) : UMBER_NONE;
}

static UmberType
get_operand_type (const UmberIrSite *site,
                  guint              index)
{
  return umber_type_of (site->module, get_operand (site, index));
}

/* What a call or a jump gives its operand @index to. */
static UmberValue
find_receiver (const UmberIrSite *site,
               guint              index)
{
  UmberValue target = get_operand (site, 0);
  UmberRegion region = umber_construct_get_region (site->module, target,
                                                   site->op == UMBER_OP_CONTINUE);
  guint n_receivers;
  const UmberValue *receivers =
    site->op == UMBER_OP_EXIT ? umber_construct_get_results (site->module, target, &n_receivers)
                              : umber_region_get_parameters (site->module, region, &n_receivers);

  return index - 1 < n_receivers ? receivers[index - 1] : UMBER_NONE;
}

static UmberValue
find_function (const UmberIrSite *site)
{
  UmberValue owner = umber_region_get_owner (site->module, site->region);

  while (owner != UMBER_NONE && umber_op_of (site->module, owner) != UMBER_OP_FUNCTION)
    owner = umber_region_get_owner (site->module, umber_value_get_region (site->module, owner));
  return owner;
}

/* For the ops whose rows say `any`, and whose rules say more. */
static UmberType
expect_by_rule (const UmberIrSite *site,
                guint              index)
{
  UmberModule *module = site->module;
  const UmberTypeInfo *stated = umber_type_info (module->types, site->type);

  if (site->op == UMBER_OP_CALL || umber_op_has (site->op, UMBER_PROPERTY_JUMP))
    return umber_type_of (module, find_receiver (site, index));

  switch (site->op)
    {
    case UMBER_OP_RETURN:
      return umber_type_of (module, find_function (site));
    case UMBER_OP_VARIABLE:
      return stated->element;
    case UMBER_OP_CONSTANT:
    case UMBER_OP_CONSTRUCT:
      return stated->kind == UMBER_KIND_STRUCT
               ? umber_type_cache_get_part (module->types, site->type, index) : stated->element;
    case UMBER_OP_INSERT:
      return umber_type_cache_get_part (module->types, get_operand_type (site, 0),
                                        umber_constant_get_bits (module, get_operand (site, 2)));
    default:
      return UMBER_NONE;
    }
}

static UmberType
expect_by_pattern (const UmberIrSite *site,
                   guint              index)
{
  const UmberOpRow *row = umber_op_row (site->op);
  const UmberPattern *pattern = umber_op_get_pattern (site->op, index);
  UmberType other = get_operand_type (site, pattern->operand);

  if (pattern->match == UMBER_MATCH_SAME_OF)
    return other;
  if (pattern->match == UMBER_MATCH_ELEMENT_OF || pattern->match == UMBER_MATCH_POINTEE_OF)
    return umber_type_info (site->module->types, other)->element;

  for (guint later = index + 1; later < row->info.n_operands; later++)
    if (row->operands[later].match == UMBER_MATCH_SAME_OF && row->operands[later].operand == index &&
        get_operand (site, later) != UMBER_NONE)
      return get_operand_type (site, later);
  return row->result.match == UMBER_MATCH_SAME_OF && row->result.operand == index ? site->type
                                                                                  : UMBER_NONE;
}

/* The most usual type that the pattern allows, and that is like the number. */
static UmberType
choose_type (const UmberIrSite *site,
             guint              index,
             const GValue      *given)
{
  static const UmberBase usual[] = { UMBER_BASE_I32, UMBER_BASE_U32, UMBER_BASE_F32, UMBER_BASE_U64,
                                     UMBER_BASE_BOOL };
  const UmberPattern *pattern = umber_op_get_pattern (site->op, index);
  gboolean is_real = G_VALUE_HOLDS_DOUBLE (given) || G_VALUE_HOLDS_FLOAT (given);
  UmberBase base = G_VALUE_HOLDS_BOOLEAN (given) ? UMBER_BASE_BOOL
                   : is_real                     ? UMBER_BASE_F32
                   : G_VALUE_HOLDS_UINT (given)  ? UMBER_BASE_U32
                                                 : UMBER_BASE_I32;
  guint lanes = pattern->min_lanes;

  for (guint i = 0; i < G_N_ELEMENTS (usual) && pattern->bases && !(pattern->bases & 1 << base); i++)
    base = usual[i];
  if (pattern->match == UMBER_MATCH_LANES_OF)
    lanes = umber_info_of (site->module, get_operand (site, pattern->operand))->length;
  return UMBER_VECTOR (base, CLAMP (lanes, 1, 4));
}

static gboolean
is_immediate (const UmberIrSite *site,
              guint              index)
{
  return umber_op_get_pattern (site->op, index)->match == UMBER_MATCH_INDEX;
}

static gboolean
is_literal (const GValue *given)
{
  return !umber_ir_is_absent (given) && !G_VALUE_HOLDS_OBJECT (given);
}

static gboolean
read_literal (const UmberIrSite  *site,
              guint               index,
              const GValue       *given,
              UmberValue         *operand,
              GError            **error)
{
  const UmberPattern *pattern = umber_op_get_pattern (site->op, index);
  UmberType type = get_operand_type (site, index);
  guint32 number;

  if (is_immediate (site, index))
    {
      if (!umber_ir_read_immediate (given, umber_op_get_immediate_type (site->op, index), &number,
                                    error))
        return FALSE;
      *operand = umber_constant_u32 (site->module, number);
      return TRUE;
    }
  if (pattern->op == UMBER_OP_STRING && G_VALUE_HOLDS_STRING (given))
    {
      *operand = umber_constant_string (site->module, g_value_get_string (given));
      return TRUE;
    }

  if (type == UMBER_NONE)
    type = expect_by_rule (site, index);
  if (type == UMBER_NONE)
    type = expect_by_pattern (site, index);
  if (type == UMBER_NONE)
    type = choose_type (site, index, given);
  return umber_ir_read_value (site->module, given, type, operand, error);
}

gboolean
umber_ir_read_operand (const UmberIrSite  *site,
                       guint               index,
                       const GValue       *given,
                       GError            **error)
{
  UmberValue *operand = &g_array_index (site->operands, UmberValue, index);
  const char *name = umber_op_get_operand_name (site->op, index);

  given = umber_ir_unbox (given);
  if (is_literal (given) ? read_literal (site, index, given, operand, error)
                         : umber_ir_read_value (site->module, given, UMBER_NONE, operand, error))
    return TRUE;

  g_prefix_error (error, "%s: operand '%s': ", umber_op_row (site->op)->info.name,
                  name != NULL ? name : "?");
  return FALSE;
}

gboolean
umber_ir_read_operands (const UmberIrSite  *site,
                        UmberIrValue      **given,
                        guint               n_given,
                        GError            **error)
{
  g_autoptr (GArray) boxes = umber_ir_box_all (given, n_given);
  const GValue *boxed = (gpointer) boxes->data;
  guint n_operands = n_given;

  while (umber_op_operand_is_optional (site->op, n_operands))
    n_operands++;
  g_array_set_size (site->operands, n_operands);

  /* Numbers come last, since they take their types from the rest. */
  for (int numbers = FALSE; numbers <= TRUE; numbers++)
    for (guint i = 0; i < n_given; i++)
      if (numbers == (is_literal (umber_ir_unbox (&boxed[i])) && !is_immediate (site, i)) &&
          !umber_ir_read_operand (site, i, &boxed[i], error))
        return FALSE;
  return TRUE;
}

gboolean
umber_ir_check_type (UmberModule  *module,
                     UmberType     found,
                     UmberType     wanted,
                     const char   *what,
                     GError      **error)
{
  g_autofree char *found_spelling = NULL;
  g_autofree char *wanted_spelling = NULL;

  if (found == wanted)
    return TRUE;

  found_spelling = umber_ir_spell_type (module->types, found);
  wanted_spelling = umber_ir_spell_type (module->types, wanted);
  return umber_ir_fail (error, "the type of %s is %s, and must be %s", what, found_spelling,
                        wanted_spelling);
}

gboolean
umber_ir_check (UmberModule      *module,
                UmberOp           op,
                UmberType        *type,
                UmberValueFlags   flags,
                GArray           *operands,
                GError          **error)
{
  UmberType wanted = *type;

  return umber_op_check (module, op, type, flags, (gpointer) operands->data, operands->len, error) &&
         (wanted == UMBER_NONE || umber_ir_check_type (module, *type, wanted, "the result", error));
}

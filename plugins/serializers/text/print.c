/* Prints instructions and regions. An instruction's form comes from its row of the op table; only
 * the constructs are known by name. */

#include "printer.h"

static void print_instruction (Printer *printer, UmberValue value);

static void
print_indent (Printer *printer)
{
  for (guint i = 0; i < printer->depth; i++)
    print_text (printer, "  ");
}

static void
print_flags (Printer    *printer,
             UmberValue  value)
{
  UmberValueFlags flags = umber_value_get_flags (printer->module, value);

  if (flags == 0)
    return;

  print_text (printer, ".");
  text_append_nicks (printer->out, UMBER_TYPE_VALUE_FLAGS, flags, '.');
}

/* @name is that of an instruction that has no other place for it, or NULL. */
static void
print_attributes (Printer    *printer,
                  UmberValue  value,
                  const char *name)
{
  UmberAttribute attribute;
  guint32 number;
  guint i;

  if (name != NULL)
    {
      print_text (printer, " [name: ");
      print_string (printer, name);
    }

  for (i = 0; umber_value_get_nth_attribute (printer->module, value, i, &attribute, &number); i++)
    {
      GType type = umber_attribute_get_value_type (attribute);

      print_text (printer, i == 0 && name == NULL ? " [" : ", ");
      text_append_nicks (printer->out, UMBER_TYPE_ATTRIBUTE, attribute, '|');
      if (type == G_TYPE_BOOLEAN)
        continue;

      print_text (printer, ": ");
      if (type == G_TYPE_STRING)
        print_operand (printer, number);
      else
        text_append_nicks (printer->out, type, number, '|');
    }

  if (i > 0 || name != NULL)
    print_text (printer, "]");
}

static void
define (Printer    *printer,
        Namespace  *space,
        UmberValue  value)
{
  Spelling *spelling = &printer->value_spellings[value];

  if (spelling->sigil == 0)
    *spelling = namespace_add (space, umber_value_get_name (printer->module, value));

  print_spelling (printer, spelling);
}

/* Prints the results of a construct, or parameters, with as many first values as there are. */
static void
print_receivers (Printer          *printer,
                 const UmberValue *receivers,
                 guint             n_receivers,
                 const UmberValue *initial,
                 guint             n_initial)
{
  for (guint i = 0; i < n_receivers; i++)
    {
      print_text (printer, i > 0 ? ", " : "");
      define (printer, &printer->locals, receivers[i]);
      print_text (printer, ": ");
      print_type (printer, umber_value_get_type (printer->module, receivers[i]));
      print_attributes (printer, receivers[i], NULL);

      if (i < n_initial)
        {
          print_text (printer, " = ");
          print_operand (printer, initial[i]);
        }
    }
}

static void
print_parameters (Printer          *printer,
                  UmberRegion       region,
                  const UmberValue *initial,
                  guint             n_initial)
{
  guint n_parameters;
  const UmberValue *parameters = umber_region_get_parameters (printer->module, region,
                                                              &n_parameters);
  UmberValue owner = umber_region_get_owner (printer->module, region);

  if (n_parameters == 0 && umber_value_get_op (printer->module, owner) != UMBER_OP_FUNCTION)
    return;

  print_text (printer, " (");
  print_receivers (printer, parameters, n_parameters, initial, n_initial);
  print_text (printer, ")");
}

static void
print_region (Printer     *printer,
              UmberRegion  region)
{
  if (printer->depth > PRINT_MAX_DEPTH)
    {
      print_text (printer, " { ? }");
      return;
    }

  print_text (printer, " {\n");
  printer->depth++;
  UMBER_FOREACH_IN (value, printer->module, region)
    print_instruction (printer, value);
  printer->depth--;
  print_indent (printer);
  print_text (printer, "}");
}

static void
print_case (Printer     *printer,
            UmberRegion  region)
{
  guint n_labels;
  const UmberValue *labels = umber_region_get_labels (printer->module, region, &n_labels);

  print_indent (printer);
  print_text (printer, n_labels == 1 && labels[0] == UMBER_NONE ? "" : "case ");
  for (guint i = 0; i < n_labels; i++)
    {
      print_text (printer, i > 0 ? ", " : "");
      if (labels[i] == UMBER_NONE)
        print_text (printer, "default");
      else
        print_operand (printer, labels[i]);
    }

  print_parameters (printer, region, NULL, 0);
  print_region (printer, region);
  print_text (printer, "\n");
}

static void
print_cases (Printer    *printer,
             UmberValue  construct)
{
  print_text (printer, " {\n");
  printer->depth++;
  for (guint i = 0; i < umber_construct_get_n_regions (printer->module, construct); i++)
    print_case (printer, umber_construct_get_region (printer->module, construct, i));
  printer->depth--;
  print_indent (printer);
  print_text (printer, "}");
}

/* Whether @region is what the parser supplies for an if that has no else. */
static gboolean
is_empty_else (UmberModule *module,
               UmberRegion  region)
{
  UmberValue owner = umber_region_get_owner (module, region);
  UmberValue first = umber_region_get_first (module, region);
  const UmberValue *operands;
  guint n_operands;

  if (umber_value_get_op (module, owner) != UMBER_OP_IF ||
      umber_value_get_op (module, first) != UMBER_OP_EXIT ||
      first != umber_region_get_last (module, region) ||
      umber_value_get_flags (module, first) != 0 || umber_value_get_name (module, first) != NULL)
    return FALSE;

  operands = umber_value_get_operands (module, first, &n_operands);
  return n_operands == 1 && operands[0] == owner;
}

static void
print_regions (Printer          *printer,
               UmberValue        construct,
               const UmberValue *initial,
               guint             n_initial)
{
  UmberModule *module = printer->module;
  UmberOp op = umber_value_get_op (module, construct);

  if (op == UMBER_OP_SWITCH)
    {
      print_cases (printer, construct);
      return;
    }

  for (guint i = 0; i < umber_construct_get_n_regions (module, construct); i++)
    {
      UmberRegion region = umber_construct_get_region (module, construct, i);

      if (i > 0 && is_empty_else (module, region))
        break;
      if (i > 0)
        g_string_append_printf (printer->out, " %s", text_get_region_keyword (op));

      print_parameters (printer, region, initial, i == 0 ? n_initial : 0);
      print_region (printer, region);
    }
}

/* Whether @jump goes to the innermost construct of its target's kind, which needs no label. */
static gboolean
goes_to_innermost (UmberModule *module,
                   UmberValue   jump,
                   UmberValue   target)
{
  return target != UMBER_NONE &&
         target == text_find_construct (module, umber_value_get_region (module, jump),
                                        umber_value_get_op (module, target));
}

/* Returns FALSE if the target goes without saying. */
static gboolean
print_target (Printer    *printer,
              UmberValue  jump,
              UmberValue  target)
{
  UmberModule *module = printer->module;
  UmberOp kind;

  if (!goes_to_innermost (module, jump, target))
    {
      print_text (printer, " ");
      print_reference (printer, target);
      return TRUE;
    }

  kind = umber_value_get_op (module, target);
  if (kind == text_get_default_target (umber_value_get_op (module, jump)))
    return FALSE;

  g_string_append_printf (printer->out, " %s", umber_op_describe (kind)->name);
  return TRUE;
}

static void
print_immediate (Printer    *printer,
                 GType       type,
                 UmberValue  operand)
{
  UmberModule *module = printer->module;

  if (type != G_TYPE_NONE && umber_value_get_op (module, operand) == UMBER_OP_CONSTANT &&
      umber_value_get_type (module, operand) == UMBER_U32)
    text_append_nicks (printer->out, type, umber_constant_get_bits (module, operand), '|');
  else
    print_operand (printer, operand);
}

/* From the first optional operand on, all have their names, so that a gap misleads nobody. */
static void
print_operands (Printer          *printer,
                UmberValue        value,
                const UmberValue *operands,
                guint             n_operands)
{
  UmberOp op = umber_value_get_op (printer->module, value);
  const UmberOpInfo *info = umber_op_describe (op);
  gboolean is_variadic = (info->properties & UMBER_PROPERTY_VARIADIC) != 0;
  gboolean any = FALSE, named = FALSE;

  for (guint i = 0; i < n_operands; i++)
    {
      gboolean in_row = i < info->n_operands;

      if (i == 0 && (info->properties & UMBER_PROPERTY_JUMP))
        {
          any = print_target (printer, value, operands[0]);
          continue;
        }

      if (in_row && umber_op_operand_is_optional (op, i))
        {
          named = info->n_operands > 1;
          if (operands[i] == UMBER_NONE)
            continue;
        }

      print_text (printer, any ? ", " : " ");
      any = TRUE;
      if (named && in_row)
        g_string_append_printf (printer->out, "%s: ", umber_op_get_operand_name (op, i));

      if (in_row || is_variadic)
        print_immediate (printer, umber_op_get_immediate_type (op, MIN (i, info->n_operands - 1)),
                         operands[i]);
      else
        print_operand (printer, operands[i]);
    }
}

static void
print_construct (Printer    *printer,
                 UmberValue  construct)
{
  UmberModule *module = printer->module;
  UmberOp op = umber_value_get_op (module, construct);
  guint n_operands, n_results, n_parameters = 0, n_initial;
  const UmberValue *operands = umber_value_get_operands (module, construct, &n_operands);
  const UmberValue *results = umber_construct_get_results (module, construct, &n_results);

  print_receivers (printer, results, n_results, NULL, 0);
  print_text (printer, n_results > 0 ? " = " : "");
  print_text (printer, umber_op_describe (op)->name);
  print_flags (printer, construct);

  if (printer->needs_label[construct] || umber_value_get_name (module, construct) != NULL)
    {
      print_text (printer, " ");
      define (printer, &printer->labels, construct);
    }

  /* A loop's operands stand beside the parameters that they start. */
  if (op == UMBER_OP_LOOP)
    umber_region_get_parameters (module,
                                 umber_construct_get_region (module, construct, UMBER_REGION_BODY),
                                 &n_parameters);
  n_initial = n_parameters >= n_operands ? n_operands : 0;

  print_operands (printer, construct, operands, n_operands - n_initial);
  print_attributes (printer, construct, NULL);
  print_regions (printer, construct, operands, n_initial);
}

static void
print_function (Printer    *printer,
                UmberValue  function)
{
  UmberRegion body = umber_construct_get_region (printer->module, function, 0);
  UmberType type = umber_value_get_type (printer->module, function);

  namespace_reset (&printer->locals);
  namespace_reset (&printer->labels);

  print_text (printer, "func");
  print_flags (printer, function);
  print_text (printer, " ");
  define (printer, &printer->globals, function);
  print_parameters (printer, body, NULL, 0);
  if (type != UMBER_NONE)
    {
      print_text (printer, " -> ");
      print_type (printer, type);
    }
  print_attributes (printer, function, NULL);
  print_region (printer, body);
}

static void
print_plain (Printer    *printer,
             UmberValue  value)
{
  UmberModule *module = printer->module;
  const UmberOpInfo *info = umber_op_describe (umber_value_get_op (module, value));
  UmberType type = umber_value_get_type (module, value);
  guint n_operands;
  const UmberValue *operands = umber_value_get_operands (module, value, &n_operands);

  if (type != UMBER_NONE)
    {
      define (printer, &printer->locals, value);
      if (info->properties & UMBER_PROPERTY_STATES_TYPE)
        {
          print_text (printer, ": ");
          print_type (printer, type);
        }
      print_text (printer, " = ");
    }

  print_text (printer, info->name);
  print_flags (printer, value);
  print_operands (printer, value, operands, n_operands);
  print_attributes (printer, value, type ? NULL : umber_value_get_name (module, value));
}

static void
print_instruction (Printer    *printer,
                   UmberValue  value)
{
  UmberOp op = umber_value_get_op (printer->module, value);

  print_indent (printer);
  if (op == UMBER_OP_FUNCTION)
    print_function (printer, value);
  else if (umber_op_describe (op)->properties & UMBER_PROPERTY_CONSTRUCT)
    print_construct (printer, value);
  else
    print_plain (printer, value);
  print_text (printer, "\n");
}

/* Finds what the text mentions before it gets there: globals, and constructs that need labels. */
static void
look_ahead (Printer *printer)
{
  UmberModule *module = printer->module;
  UmberRegion root = umber_module_get_root (module);

  UMBER_FOREACH_BELOW (value, module, root)
    {
      UmberOp op = umber_value_get_op (module, value);
      guint n_operands;
      const UmberValue *operands = umber_value_get_operands (module, value, &n_operands);

      if (umber_value_get_region (module, value) == root &&
          (op == UMBER_OP_FUNCTION || umber_value_get_type (module, value) != UMBER_NONE))
        printer->value_spellings[value] = namespace_add (&printer->globals,
                                                         umber_value_get_name (module, value));

      if ((umber_op_describe (op)->properties & UMBER_PROPERTY_JUMP) && n_operands > 0 &&
          !goes_to_innermost (module, value, operands[0]))
        printer->needs_label[operands[0]] = TRUE;
    }
}

static void
print_root (Printer *printer)
{
  UmberModule *module = printer->module;
  gboolean after_function = FALSE;

  UMBER_FOREACH_IN (value, module, umber_module_get_root (module))
    {
      gboolean is_function = umber_value_get_op (module, value) == UMBER_OP_FUNCTION;

      if (printer->out->len > 0 && (is_function || after_function))
        print_text (printer, "\n");
      print_instruction (printer, value);
      after_function = is_function;
    }
}

gboolean
text_print (UmberModule *module,
            GString     *out)
{
  guint n_values = umber_module_get_value_bound (module);
  guint n_types = umber_type_cache_get_bound (umber_module_get_type_cache (module));
  g_autoptr (UmberArena) arena = umber_arena_new ();
  g_autoptr (GString) items = g_string_new (NULL);
  Printer printer = {
    .module = module,
    .out = items,
    .declarations = out,
    .value_spellings = umber_arena_new0 (arena, Spelling, n_values),
    .struct_spellings = umber_arena_new0 (arena, Spelling, n_types),
    .needs_label = umber_arena_new0 (arena, gboolean, n_values),
  };

  namespace_init (&printer.globals, '@');
  namespace_init (&printer.locals, '%');
  namespace_init (&printer.labels, '^');
  namespace_init (&printer.structs, '$');

  g_string_append (out, "version " G_STRINGIFY (TEXT_VERSION) "\n\n");
  look_ahead (&printer);
  print_root (&printer);
  g_string_append (out, items->str);

  namespace_clear (&printer.globals);
  namespace_clear (&printer.locals);
  namespace_clear (&printer.labels);
  namespace_clear (&printer.structs);
  return printer.n_constant_parts <= TEXT_MAX_CONSTANT_PARTS;
}

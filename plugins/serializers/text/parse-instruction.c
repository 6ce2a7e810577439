/* Reads instructions and regions. Each instruction is checked against its row of the op table
 * before it is built, so the builder never sees nonsense. */

#include "parser.h"

typedef struct
{
  UmberValue *items;
  guint length;
} Operands;

/* Reads the ".flag.flag" that ends @word. */
UmberValueFlags
parse_flags (Parser      *parser,
             const Token *word,
             const char  *suffix)
{
  char *rest = *suffix == '.' ? umber_arena_strdup (parser->arena, suffix + 1) : NULL;
  UmberValueFlags flags = 0;

  while (rest != NULL)
    flags |= parser_read_nick (parser, word, UMBER_TYPE_VALUE_FLAGS, strsep (&rest, "."));

  return flags;
}

static UmberOp
fail_unknown_op (Parser      *parser,
                 const Token *word)
{
  UmberSuggestion suggestion = { .typed = word->text };

  for (UmberOp op = UMBER_OP_NONE; op <= UMBER_OP_LAST_REGISTERED; op++)
    if (umber_op_describe (op) != NULL)
      umber_suggestion_consider (&suggestion, umber_op_describe (op)->name);

  return parser_fail_unknown (parser, word, "op", &suggestion);
}

/* A plugin's op has dots of its own, so the flags are taken off the end until an op is left. */
static UmberOp
parse_op (Parser          *parser,
          UmberValueFlags *flags)
{
  Token word = parser_expect (parser, TOKEN_WORD, "an op");
  char *name = umber_arena_strdup (parser->arena, word.text);
  gsize length = strlen (name);
  UmberOp op = umber_op_from_name (name);

  /* No op has more flags than there are bits for them. */
  for (guint i = 0; op == UMBER_OP_NONE && i < 32 && strchr (name, '.') != NULL; i++)
    {
      length = strrchr (name, '.') - name;
      name[length] = '\0';
      op = umber_op_from_name (name);
    }

  if (op == UMBER_OP_NONE)
    return fail_unknown_op (parser, &word);
  if (op == UMBER_OP_FUNCTION || (umber_op_describe (op)->properties & UMBER_PROPERTY_UNLISTED))
    return parser_fail (parser, &word, "a %s is not written as an instruction", name);

  *flags = parse_flags (parser, &word, word.text + length);
  return op;
}

/* attribute = WORD [":" (immediate | STRING)]
 *
 * With UMBER_NONE for @value, this and the next only check. */
static void
parse_attribute (Parser     *parser,
                 UmberValue  value)
{
  Token start = parser->token;
  UmberAttribute attribute;
  guint32 number = 1;
  GType type;

  if (parser_accept_key (parser, "name"))
    {
      Token name = parser_expect (parser, TOKEN_STRING, "a string");

      if (value != UMBER_NONE)
        umber_value_set_name (parser->module, value, name.name);
      return;
    }

  attribute = parse_immediate (parser, UMBER_TYPE_ATTRIBUTE);
  type = umber_attribute_get_value_type (attribute);
  if (type != G_TYPE_BOOLEAN)
    parser_expect (parser, ':', "':'");

  if (type == G_TYPE_STRING && parser->token.kind != TOKEN_STRING)
    parser_fail_expecting (parser, "a string");
  else if (type != G_TYPE_BOOLEAN)
    number = type == G_TYPE_STRING ? parse_operand (parser) : parse_immediate (parser, type);

  if (parser->error != NULL || value == UMBER_NONE)
    return;

  if (umber_value_get_attribute (parser->module, value, attribute, NULL))
    parser_fail (parser, &start, "'%s' is given twice", start.text);
  umber_value_set_attribute (parser->module, value, attribute, number);
}

/* attributes = ["[" attribute {"," attribute} "]"] */
void
parse_attributes (Parser     *parser,
                  UmberValue  value)
{
  if (!parser_accept (parser, '['))
    return;

  do
    parse_attribute (parser, value);
  while (parser_accept (parser, ','));

  parser_expect (parser, ']', "',' or ']'");
}

/* Passes over the attributes of a value that is not made yet, and returns where they are. */
static const char *
skip_attributes (Parser *parser)
{
  const char *start = parser->token.kind == '[' ? parser->token.start : NULL;

  parse_attributes (parser, UMBER_NONE);
  return start;
}

static void
apply_attributes (Parser     *parser,
                  const char *attributes,
                  UmberValue  value)
{
  Lookahead here = parser_mark (parser);

  if (attributes == NULL)
    return;

  parser_seek (parser, attributes);
  parse_attributes (parser, value);
  parser_return (parser, &here);
}

/* result = NAME [":" type] attributes */
static Receiver
parse_receiver (Parser *parser,
                char    sigil)
{
  const char *description = sigil == TOKEN_GLOBAL ? "a name that starts with '@'"
                                                  : "a name that starts with '%'";
  Receiver receiver = { .name = parser_expect (parser, sigil, description) };

  if (parser_accept (parser, ':'))
    receiver.type = parse_type (parser);
  receiver.attributes = skip_attributes (parser);

  return receiver;
}

static void
describe_value (Parser         *parser,
                const Receiver *receiver,
                UmberValue      value)
{
  umber_value_set_location (parser->module, value, parser_locate (parser, &receiver->name));
  if (receiver->name.name != NULL)
    umber_value_set_name (parser->module, value, receiver->name.name);
  apply_attributes (parser, receiver->attributes, value);
}

static gboolean
require_type (Parser         *parser,
              const Receiver *receiver)
{
  if (receiver->type == UMBER_NONE)
    parser_fail (parser, &receiver->name, "%s needs a type", receiver->name.text);

  return parser->error == NULL;
}

/* parameters = ["(" [result ["=" operand] {"," …}] ")"] */
Receivers
parse_parameters (Parser   *parser,
                  gboolean  may_initialize)
{
  Receivers parameters = { 0 };

  if (!parser_accept (parser, '('))
    return parameters;

  while (parser_has_more (parser, ')'))
    {
      Receiver parameter;

      if (parameters.length > 0)
        parser_expect (parser, ',', "',' or ')'");

      parameter = parse_receiver (parser, TOKEN_LOCAL);
      require_type (parser, &parameter);
      if (may_initialize && parser_accept (parser, '='))
        parameter.initial = parse_operand (parser);
      umber_arena_append (parser->arena, parameters.items, parameters.length, parameter);
    }

  parser_expect (parser, ')', "')'");
  return parameters;
}

void
parser_add_parameters (Parser          *parser,
                       UmberRegion      region,
                       const Receivers *parameters)
{
  for (guint i = 0; i < parameters->length && parser->error == NULL; i++)
    describe_value (parser, &parameters->items[i],
                    umber_region_add_parameter (parser->module, region, parameters->items[i].type));
}

static void
bind_receivers (Parser           *parser,
                const Receivers  *receivers,
                const UmberValue *values)
{
  for (guint i = 0; i < receivers->length && parser->error == NULL; i++)
    parser_bind (parser, &receivers->items[i].name, values[i]);
}

/* region = "{" {instruction} "}"
 *
 * The region has its parameters already, and here they get their names. */
void
parse_region (Parser          *parser,
              UmberRegion      region,
              const Receivers *parameters)
{
  Token opening = parser_expect (parser, '{', "'{'");
  guint n_values;

  if (parser->region_depth > UMBER_MAX_NESTING)
    parser_fail (parser, &opening, "constructs nest more than %d deep", UMBER_MAX_NESTING);

  umber_builder_move (parser->builder, region, UMBER_NONE);
  bind_receivers (parser, parameters,
                  umber_region_get_parameters (parser->module, region, &n_values));

  parser->region_depth++;
  while (parser_has_more (parser, '}'))
    parse_instruction (parser);
  parser->region_depth--;

  parser_expect (parser, '}', "'}'");
  umber_builder_leave (parser->builder);
}

static void
parse_inner_region (Parser      *parser,
                    UmberRegion  region)
{
  Receivers parameters = parse_parameters (parser, FALSE);

  parser_add_parameters (parser, region, &parameters);
  parse_region (parser, region, &parameters);
}

/* case = ("case" label {"," label} | "default") parameters region */
static void
parse_case (Parser     *parser,
            UmberValue  construct)
{
  gboolean is_list = parser_accept_word (parser, "case");
  Operands labels = { 0 };

  if (!is_list && !parser_sees_word (parser, "default"))
    parser_fail_expecting (parser, "'case' or 'default'");

  do
    {
      UmberValue label = parser_accept_word (parser, "default") ? UMBER_NONE
                                                                : parse_operand (parser);

      umber_arena_append (parser->arena, labels.items, labels.length, label);
    }
  while (is_list && parser_accept (parser, ','));

  if (parser->error == NULL)
    parse_inner_region (parser, umber_switch_add_case (parser->module, construct, labels.items,
                                                       labels.length));
}

/* @parameters are those of the first region, which were read for their initial values. */
static void
parse_regions (Parser          *parser,
               UmberValue       construct,
               const Receivers *parameters)
{
  UmberModule *module = parser->module;
  UmberOp op = umber_value_get_op (module, construct);
  UmberRegion region;

  if (op == UMBER_OP_SWITCH)
    {
      parser_expect (parser, '{', "'{'");
      while (parser_has_more (parser, '}'))
        parse_case (parser, construct);
      parser_expect (parser, '}', "'}'");
      return;
    }

  region = umber_construct_get_region (module, construct, 0);
  parser_add_parameters (parser, region, parameters);
  parse_region (parser, region, parameters);
  if (umber_construct_get_n_regions (module, construct) == 1)
    return;

  region = umber_construct_get_region (module, construct, 1);
  if (parser_accept_word (parser, text_get_region_keyword (op)))
    {
      parse_inner_region (parser, region);
    }
  else if (op == UMBER_OP_IF)
    {
      umber_builder_move (parser->builder, region, UMBER_NONE);
      umber_builder_set_location (parser->builder, umber_value_get_location (module, construct));
      umber_build_verbatim (parser->builder, UMBER_OP_EXIT, UMBER_NONE, 0, &construct, 1);
      umber_builder_leave (parser->builder);
    }
  else
    {
      parser_fail_expecting (parser, "'continuing'");
    }
}

static gboolean
sees_operand (Parser *parser)
{
  return parser->token.kind != TOKEN_END && strchr ("\n[({}", parser->token.kind) == NULL;
}

/* target = [(^NAME | "if" | "switch" | "loop" | "scope") [","]] */
static UmberValue
parse_target (Parser  *parser,
              UmberOp  jump)
{
  Token start = parser->token;
  UmberOp kind = start.kind == TOKEN_WORD ? umber_op_from_name (start.text) : UMBER_OP_NONE;
  gboolean is_written = kind && (umber_op_describe (kind)->properties & UMBER_PROPERTY_CONSTRUCT);
  UmberValue target;

  if (!is_written)
    kind = text_get_default_target (jump);

  if (start.kind == TOKEN_LABEL)
    target = parse_reference (parser);
  else
    target = text_find_construct (parser->module, umber_builder_get_region (parser->builder), kind);

  if (target == UMBER_NONE)
    return parser_fail (parser, &start, "there is no %s around this %s",
                        kind ? umber_op_describe (kind)->name : "construct",
                        umber_op_describe (jump)->name);

  if (is_written)
    parser_take (parser);
  if ((is_written || start.kind == TOKEN_LABEL) && sees_operand (parser))
    parser_expect (parser, ',', "','");

  return target;
}

/* Which operand of the row comes next: the one that is named, or else the first that is missing.
 * @n_fixed leaves out one that repeats. Returns the row's length if there is no room. */
static guint
parse_slot (Parser           *parser,
            UmberOp           op,
            const UmberValue *given,
            guint             n_fixed)
{
  const UmberOpInfo *info = umber_op_describe (op);
  Token start = parser->token;
  guint slot = 0;

  if (!parser_sees_key (parser))
    {
      while (slot < n_fixed && (given[slot] != UMBER_NONE ||
                                (umber_op_operand_is_optional (op, slot) && info->n_operands > 1)))
        slot++;
      if (slot == info->n_operands)
        parser_fail (parser, &start, "too many operands for %s", info->name);

      return slot;
    }

  while (slot < info->n_operands &&
         !parser_accept_key (parser, umber_op_get_operand_name (op, slot)))
    slot++;

  if (slot == info->n_operands)
    parser_fail (parser, &start, "%s has no operand '%s'", info->name, start.text);
  else if (slot < n_fixed && given[slot] != UMBER_NONE)
    parser_fail (parser, &start, "'%s' is given twice", start.text);

  return slot;
}

/* operands = [target] [[WORD ":"] (operand | immediate) {"," …}] */
static Operands
parse_operands (Parser  *parser,
                UmberOp  op)
{
  const UmberOpInfo *info = umber_op_describe (op);
  guint n_fixed = info->n_operands - (info->properties & UMBER_PROPERTY_VARIADIC ? 1 : 0);
  Operands operands = { 0 };

  while (operands.length < n_fixed)
    {
      gboolean is_target = operands.length == 0 && (info->properties & UMBER_PROPERTY_JUMP);

      umber_arena_append (parser->arena, operands.items, operands.length,
                          is_target ? parse_target (parser, op) : UMBER_NONE);
    }

  for (gboolean more = sees_operand (parser); more; more = parser_accept (parser, ','))
    {
      guint slot = parse_slot (parser, op, operands.items, n_fixed);
      GType type = parser->error ? G_TYPE_NONE : umber_op_get_immediate_type (op, slot);
      UmberValue operand = type == G_TYPE_NONE
                             ? parse_operand (parser)
                             : umber_constant_u32 (parser->module, parse_immediate (parser, type));

      if (slot < n_fixed)
        operands.items[slot] = operand;
      else
        umber_arena_append (parser->arena, operands.items, operands.length, operand);
    }

  for (guint i = 0; i < n_fixed; i++)
    if (operands.items[i] == UMBER_NONE && !umber_op_operand_is_optional (op, i))
      parser_fail_expecting (parser, umber_arena_printf (parser->arena, "the operand '%s'",
                                                         umber_op_get_operand_name (op, i)));

  return operands;
}

/* What an instruction has before its operands. */
typedef struct
{
  Token start;
  Receivers results;
  UmberOp op;
  UmberValueFlags flags;
} Head;

static UmberValue
build (Parser         *parser,
       const Head     *head,
       UmberType       type,
       const Operands *operands)
{
  g_autoptr (GError) error = NULL;

  if (parser->error != NULL)
    return UMBER_NONE;

  if (!umber_op_check (parser->module, head->op, &type, head->flags, operands->items,
                       operands->length, &error))
    return parser_fail (parser, &head->start, "%s", error->message);

  umber_builder_set_location (parser->builder, parser_locate (parser, &head->start));
  return umber_build_verbatim (parser->builder, head->op, type, head->flags, operands->items,
                               operands->length);
}

/* construct = [^NAME] operands attributes regions */
static UmberValue
parse_construct (Parser     *parser,
                 const Head *head)
{
  UmberModule *module = parser->module;
  Token label = parser->token.kind == TOKEN_LABEL ? parser_take (parser) : (Token) { 0 };
  Operands operands = parse_operands (parser, head->op);
  const char *attributes = skip_attributes (parser);
  Receivers parameters = { 0 };
  UmberValue construct;
  guint n_results;

  if (head->op != UMBER_OP_SWITCH)
    parameters = parse_parameters (parser, head->op == UMBER_OP_LOOP);
  for (guint i = 0; i < parameters.length; i++)
    if (parameters.items[i].initial != UMBER_NONE)
      umber_arena_append (parser->arena, operands.items, operands.length,
                          parameters.items[i].initial);

  construct = build (parser, head, UMBER_NONE, &operands);
  if (construct == UMBER_NONE)
    return UMBER_NONE;

  if (label.kind == TOKEN_LABEL)
    {
      umber_value_set_name (module, construct, label.name);
      parser_bind (parser, &label, construct);
    }
  apply_attributes (parser, attributes, construct);

  for (guint i = 0; i < head->results.length && require_type (parser, &head->results.items[i]); i++)
    describe_value (parser, &head->results.items[i],
                    umber_construct_add_result (module, construct, head->results.items[i].type));

  parse_regions (parser, construct, &parameters);
  bind_receivers (parser, &head->results,
                  umber_construct_get_results (module, construct, &n_results));

  return construct;
}

/* plain = operands attributes */
static UmberValue
parse_plain (Parser     *parser,
             const Head *head)
{
  const UmberOpInfo *info = umber_op_describe (head->op);
  const Receiver *result = head->results.items;
  Operands operands = parse_operands (parser, head->op);
  UmberValue value;
  UmberType type;

  if (result != NULL && (info->properties & UMBER_PROPERTY_STATES_TYPE))
    require_type (parser, result);

  value = build (parser, head, result ? result->type : UMBER_NONE, &operands);
  if (value == UMBER_NONE)
    return UMBER_NONE;

  type = umber_value_get_type (parser->module, value);
  if (head->results.length > (type != UMBER_NONE))
    return parser_fail (parser, &head->start, "this %s gives %s value", info->name,
                        type ? "only one" : "no");
  if (result != NULL && result->type != UMBER_NONE && result->type != type)
    return parser_fail (parser, &head->start, "this %s gives another type than %s has", info->name,
                        result->name.text);

  if (result != NULL)
    {
      describe_value (parser, result, value);
      parser_bind (parser, &result->name, value);
    }
  parse_attributes (parser, value);

  return value;
}

/* instruction = [result {"," result} "="] OP{"."FLAG} (construct | plain) */
UmberValue
parse_instruction (Parser *parser)
{
  char sigil = parser->region_depth == 0 ? TOKEN_GLOBAL : TOKEN_LOCAL;
  Head head = { .start = parser->token };
  UmberValue value;

  if (head.start.kind == TOKEN_GLOBAL || head.start.kind == TOKEN_LOCAL)
    {
      do
        umber_arena_append (parser->arena, head.results.items, head.results.length,
                            parse_receiver (parser, sigil));
      while (parser_accept (parser, ','));
      parser_expect (parser, '=', "'='");
    }

  head.op = parse_op (parser, &head.flags);
  if (parser->error != NULL)
    return UMBER_NONE;

  if (!(umber_op_describe (head.op)->properties & UMBER_PROPERTY_CONSTRUCT))
    value = parse_plain (parser, &head);
  else if (parser->region_depth > 0)
    value = parse_construct (parser, &head);
  else
    value = parser_fail (parser, &head.start, "control flow belongs in a function");

  if (parser->token.kind != (parser->region_depth > 0 ? '}' : TOKEN_END))
    parser_expect (parser, TOKEN_NEWLINE, "the end of the line");

  return value;
}

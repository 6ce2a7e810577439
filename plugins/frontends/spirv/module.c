/* The course of a translation, its functions and source lines, and how it ends early. */

#include "reader.h"

/* What may be spent on a module, in about the cost of an operand. */
#define BASE_BUDGET (1 << 20)
#define BUDGET_PER_BYTE 4

/* Faults */

void
spv_fail (SpvReader  *r,
          const char *format,
          ...)
{
  const char *name = r->in.form ? spv_get_name (r, SpvNamesOp, r->in.form->opcode) : NULL;
  va_list arguments;

  va_start (arguments, format);
  g_string_vprintf (r->text, format, arguments);
  va_end (arguments);

  umber_context_report (r->context, UMBER_SEVERITY_ERROR, r->location, 0,
                        "at byte %" G_GUINT64_FORMAT "%s%s: %s", (guint64) r->in.at * 4,
                        name ? ", Op" : "", name ? name : "", r->text->str);
  longjmp (r->on_fault, 1);
}

void
spv_fail_with (SpvReader *r,
               GError    *error)
{
  const char *cause = umber_arena_strdup (r->arena, error->message);

  g_error_free (error);
  spv_fail (r, "%s", cause);
}

void
spv_refuse (SpvReader  *r,
            const char *what,
            const char *name)
{
  spv_fail (r, "Umber does not support %s%s%s", what, name ? " " : "", name ? name : "");
}

void
spv_spend (SpvReader *r,
           guint64    amount)
{
  r->budget -= (gint64) MIN (amount, G_MAXUINT32);
  if (r->budget < 0)
    spv_fail (r, "the module expands past the limit of %d operands, and %d for each of its bytes",
              BASE_BUDGET, BUDGET_PER_BYTE);
}

/* Blames the instruction that made the value at fault. */
static void
validate (SpvReader *r)
{
  GError *error = NULL;
  UmberValue culprit;
  guint32 at = 0;

  if (umber_module_find_fault (r->module, &culprit, &error))
    return;

  umber_arena_append (r->arena, r->origins, r->n_origins, r->origin);
  for (guint i = 0; i < r->n_origins && r->origins[i].first <= culprit; i++)
    at = r->origins[i].at;

  r->in = (SpvInstruction) { 0 };
  if (at)
    spv_seek (r, at);

  r->location = r->first_byte ? UMBER_NONE : umber_value_get_location (r->module, culprit);
  spv_fail_with (r, error);
}

/* Lines */

/* The source is not at hand, so each OpLine gets an empty line that is marked as its own. */
static void
prepare_lines (SpvReader *r)
{
  g_autoptr (GBytes) text = g_bytes_new_take (g_strnfill (r->n_lines, '\n'), r->n_lines);

  r->first_line = umber_module_add_source (r->module, "", text);
}

void
spv_read_line (SpvReader *r)
{
  const SpvEntry *file = r->in.op == SpvOpLine ? spv_find (r, spv_word (r, 0)) : NULL;

  r->location = UMBER_NONE;
  if (file && file->kind == SPV_KIND_STRING && r->first_line && r->n_lines_read < r->n_lines)
    {
      UmberRequest *request = umber_context_get_request (r->context);
      const char *name = file->text[0] ? file->text : umber_request_get_name (request);

      if (name != r->file)
        spv_spend (r, strlen (name) / 16);

      umber_module_mark_line (r->module, r->first_line + r->n_lines_read,
                              name != r->file ? name : NULL, spv_word (r, 1));
      r->location = r->first_line + r->n_lines_read++;
      r->file = name;
    }

  umber_builder_set_location (r->builder, r->location);
}

/* Functions */

/* Goes through a function's parameters, and returns the word of its first label. */
static guint32
read_parameters (SpvReader *r,
                 guint32    at,
                 UmberValue function)
{
  UmberRegion body = umber_construct_get_region (r->module, function, UMBER_REGION_BODY);

  for (guint32 next; next = spv_begin (r, at), r->in.op != SpvOpLabel; at = next)
    {
      if (r->in.op == SpvOpFunctionEnd)
        spv_refuse (r, "functions without a body", NULL);
      if (r->in.op == SpvOpFunctionParameter)
        spv_define (r, umber_region_add_parameter (r->module, body, r->in.type->bare));
    }

  return at;
}

UmberValue
spv_declare_function (SpvReader *r,
                      guint32    id)
{
  SpvEntry *entry = spv_find (r, id);
  SpvInstruction user = r->in;
  guint32 next;

  if (entry->kind == SPV_KIND_FUNCTION)
    return entry->value;
  if (!entry->at)
    spv_fail (r, "the module ends without the function %u, so it may be cut short", id);
  if ((r->words[entry->at] & SpvOpCodeMask) != SpvOpFunction)
    spv_fail (r, "the id %u is not a function", id);

  next = spv_begin (r, entry->at);
  umber_builder_move (r->detour, umber_module_get_root (r->module), UMBER_NONE);
  entry->kind = SPV_KIND_FUNCTION;
  entry->value = umber_build (r->detour, UMBER_OP_FUNCTION, r->in.type->bare, 0, NULL, 0);
  umber_value_set_name (r->module, entry->value, spv_get_debug_name (r, entry));

  spv_seek (r, read_parameters (r, next, entry->value));
  entry->block = r->in.result->block;
  spv_list_add (r, &r->functions, id);
  r->in = user;
  return entry->value;
}

static void
read_function (SpvReader *r,
               SpvEntry  *function)
{
  umber_builder_enter (r->builder,
                       umber_construct_get_region (r->module, function->value, UMBER_REGION_BODY));

  for (guint i = 0; function->stage && i < r->late_stores.length; i += 2)
    {
      spv_spend (r, 8);
      spv_build_with (r, UMBER_OP_STORE, UMBER_NONE, 0, &r->late_stores.items[i], 2);
    }

  spv_walk (r, function->block);
}

/* Only an export matters: an import has no body, and is refused where it is called. */
static void
read_linkage (SpvReader *r)
{
  const SpvDecorationNode *linkage = spv_find_decoration (r->in.result->decorations,
                                                          SpvDecorationLinkageAttributes);
  UmberValue function;

  if (!linkage || linkage->n_arguments < 2
      || linkage->arguments[linkage->n_arguments - 1] == SpvLinkageTypeImport)
    return;

  function = spv_declare_function (r, r->words[r->in.at + 2]);
  spv_seek (r, linkage->at);
  umber_value_set_name (r->module, function, spv_get_string (r, &(guint) { 2 }));
  umber_value_set_attribute (r->module, function, UMBER_ATTRIBUTE_EXPORTED, TRUE);
}

/* The module */

static void
read_declaration (SpvReader *r)
{
  switch (r->in.op)
    {
    case SpvOpLine:
    case SpvOpNoLine:
      spv_read_line (r);
      break;

    case SpvOpString:
      r->in.result->text = spv_get_string (r, &(guint) { 0 });
      r->in.result->kind = SPV_KIND_STRING;
      break;

    case SpvOpExtInstImport:
      spv_read_import (r);
      break;

    case SpvOpVariable:
      spv_read_global (r);
      break;

    case SpvOpFunction:
      read_linkage (r);
      break;

    default:
      if (r->in.type)
        spv_read_constant (r);
      else
        spv_read_type (r);
    }
}

static void
translate (SpvReader *r)
{
  spv_scan (r, umber_context_get_source (r->context));
  if (r->n_lines > 0)
    prepare_lines (r);
  else
    r->first_byte = umber_module_add_source (r->module, NULL, umber_context_get_source (r->context));

  spv_survey_entry_points (r);

  for (guint i = 0; i < r->declarations.length; i++)
    {
      spv_begin (r, r->declarations.items[i]);
      read_declaration (r);
    }

  spv_settle_access (r);

  for (guint i = 0; i < r->entry_points.length; i++)
    {
      spv_seek (r, r->entry_points.items[i]);
      spv_declare_function (r, spv_word (r, 1));
    }

  for (guint i = 0; i < r->functions.length; i++)
    read_function (r, spv_find (r, r->functions.items[i]));

  r->location = UMBER_NONE;
  umber_builder_set_location (r->builder, UMBER_NONE);
  umber_builder_move (r->builder, umber_module_get_root (r->module), UMBER_NONE);
  spv_read_entry_points (r);
  validate (r);
}

static gboolean
try_translating (SpvReader *r)
{
  if (setjmp (r->on_fault))
    return FALSE;

  translate (r);
  return TRUE;
}

gboolean
spv_read_module (UmberContext *context)
{
  UmberModule *module = umber_context_get_module (context);
  g_autoptr (UmberArena) arena = umber_arena_new ();
  g_autoptr (UmberBuilder) builder = umber_builder_new (module);
  g_autoptr (UmberBuilder) detour = umber_builder_new (module);
  g_autoptr (GString) text = g_string_new (NULL);
  gsize size = g_bytes_get_size (umber_context_get_source (context));
  SpvReader reader = {
    .context = context,
    .module = module,
    .types = umber_module_get_type_cache (module),
    .arena = arena,
    .builder = builder,
    .detour = detour,
    .budget = BASE_BUDGET + (gint64) size * BUDGET_PER_BYTE,
    .text = text,
  };
  gboolean succeeded = try_translating (&reader);

  g_clear_pointer (&reader.sparse, g_hash_table_unref);
  g_clear_pointer (&reader.lifted, g_hash_table_unref);
  return succeeded;
}

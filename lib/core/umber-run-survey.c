/* Asks a back end about what a module holds: first to find the lowerings that it needs, and after
 * those to refuse what is left, at its source line. */

#include "umber-run-private.h"

#include "umber-attribute.h"
#include "umber-constant.h"
#include "umber-enum-types.h"
#include "umber-ir-private.h"
#include "umber-module-private.h"

/* A set of small numbers. */
typedef struct
{
  guint8 *marks;
  gsize length;
} Seen;

typedef struct
{
  const UmberRun *run;
  UmberModule *module;
  UmberBackend *backend;
  UmberBackendInterface *iface;
  GPtrArray *lowerings;
  guint64 *accepted; /* a revision that had only ops that the back end accepts */
  UmberArena *arena;
  Seen seen_ops; /* the back end is asked about each once, and each is refused once */
  Seen seen_types;
  Seen seen_values;
  Seen refused_ops; /* for the types that they are used with */
} Survey;

static void
make_room (Survey *survey,
           Seen   *seen,
           gsize   number)
{
  Seen old = *seen;

  seen->length = MAX (2 * number, 512);
  seen->marks = umber_arena_alloc (survey->arena, seen->length);
  if (old.length > 0)
    memcpy (seen->marks, old.marks, old.length);
}

static inline gboolean
is_new (Survey *survey,
        Seen   *seen,
        guint   number)
{
  if (G_UNLIKELY (number >= seen->length))
    make_room (survey, seen, number);

  if (seen->marks[number])
    return FALSE;
  seen->marks[number] = TRUE;
  return TRUE;
}

static gboolean
accepts_op (const Survey *survey,
            UmberOp       op)
{
  if (survey->iface->accepts_op != NULL)
    return survey->iface->accepts_op (survey->backend, op);
  return survey->iface->accepts_op_name == NULL ||
         survey->iface->accepts_op_name (survey->backend, umber_op_describe (op)->name);
}

static gboolean
accepts_type (const Survey *survey,
              UmberType     type)
{
  g_autoptr (UmberIrType) object = NULL;

  if (survey->iface->accepts_type != NULL)
    return survey->iface->accepts_type (survey->backend, survey->module, type);

  object = umber_ir_wrap_type (umber_module_get_type_cache (survey->module), type);
  return survey->iface->accepts_ir_type (survey->backend, object);
}

static inline gboolean
is_new_refusal (Survey  *survey,
                UmberOp  op)
{
  return is_new (survey, &survey->seen_ops, op) && !accepts_op (survey, op);
}

/* A back end that names the pass for an op has chosen when it runs, perhaps after `inline`. */
static gboolean
is_left_to_named_lowering (const Survey *survey,
                           UmberOp       op)
{
  GPtrArray *named = survey->run->pipeline->lowerings;

  for (guint i = 0; i < named->len; i++)
    {
      const UmberFeature *pass = named->pdata[i];

      if (pass->lowers != NULL &&
          g_strv_contains ((const char *const *) pass->lowers, umber_op_describe (op)->name))
        return TRUE;
    }

  return FALSE;
}

static gboolean
find_lowerings (gpointer data)
{
  Survey *survey = data;
  UmberRegion root = umber_module_get_root (survey->module);
  gboolean accepts_all = TRUE;

  UMBER_FOREACH_BELOW (value, survey->module, root)
    {
      UmberOp op = umber_op_of (survey->module, value);
      UmberFeature *pass;

      if (!is_new_refusal (survey, op))
        continue;

      accepts_all = FALSE;
      if (is_left_to_named_lowering (survey, op))
        continue;

      pass = umber_registry_find_lowering (survey->run->pipeline->registry,
                                           umber_op_describe (op)->name);
      if (pass != NULL && !g_ptr_array_find (survey->lowerings, pass, NULL))
        g_ptr_array_add (survey->lowerings, pass);
    }

  if (accepts_all)
    *survey->accepted = umber_module_get_revision (survey->module);
  return survey->lowerings->len > 0;
}

static void
refuse (Survey     *survey,
        UmberValue  value,
        const char *what,
        const char *name)
{
  umber_context_report (survey->run->context, UMBER_SEVERITY_ERROR,
                        umber_value_get_location (survey->module, value), 0,
                        "the target '%s' does not support %s '%s'",
                        survey->run->pipeline->target.feature->name, what, name);
}

static const char *
get_nick (GType type,
          int   number)
{
  g_autoptr (GEnumClass) klass = g_type_class_ref (type);

  return g_enum_get_value (klass, number)->value_nick;
}

/* Parts come first, so that a vector of doubles is refused for its doubles. */
static gboolean
check_type (Survey     *survey,
            UmberValue  user,
            UmberType   type)
{
  const UmberTypeInfo *info;

  if (type == UMBER_NONE || !is_new (survey, &survey->seen_types, type))
    return TRUE;

  info = umber_module_describe (survey->module, type);
  if (!check_type (survey, user, info->element))
    return FALSE;
  for (guint i = 0; info->kind == UMBER_KIND_STRUCT && i < info->length; i++)
    if (!check_type (survey, user, info->members[i].type))
      return FALSE;

  if (accepts_type (survey, type))
    return TRUE;

  if (info->kind == UMBER_KIND_SCALAR)
    refuse (survey, user, "the type", get_nick (UMBER_TYPE_BASE, info->base));
  else
    refuse (survey, user, "this type of", get_nick (UMBER_TYPE_TYPE_KIND, info->kind));
  return FALSE;
}

/* What is reached by offsets in bytes is only bytes. */
static gboolean
is_block_at_offset (Survey     *survey,
                    UmberOp     user,
                    UmberValue  operand)
{
  const UmberTypeInfo *info = umber_value_describe_type (survey->module, operand);

  return user >= UMBER_OP_LOAD_AT_OFFSET && user <= UMBER_OP_BUFFER_SIZE &&
         info->kind == UMBER_KIND_POINTER && info->mode >= UMBER_MODE_UNIFORM &&
         info->mode <= UMBER_MODE_PUSH_CONSTANT;
}

/* A global's type matters only where the global is used. */
static void
check_types (Survey     *survey,
             UmberValue  value,
             UmberOp     op)
{
  guint n_operands;
  const UmberValue *operands = umber_value_get_operands (survey->module, value, &n_operands);

  if (op == UMBER_OP_ENTRY_POINT || op == UMBER_OP_SPEC_CONSTANT ||
      (op == UMBER_OP_VARIABLE &&
       umber_value_describe_type (survey->module, value)->mode != UMBER_MODE_LOCAL))
    return;

  check_type (survey, value, umber_value_get_type (survey->module, value));
  for (guint i = 0; i < n_operands; i++)
    if (!is_block_at_offset (survey, op, operands[i]))
      check_type (survey, value, umber_value_get_type (survey->module, operands[i]));
}

static char *
name_type (Survey    *survey,
           UmberType  type)
{
  const UmberTypeInfo *info = umber_module_describe (survey->module, type);

  return g_strdup_printf (info->length > 1 ? "%sx%u" : "%s", get_nick (UMBER_TYPE_BASE, info->base),
                          info->length);
}

static void
check_signature (Survey     *survey,
                 UmberValue  value,
                 UmberOp     op)
{
  g_autofree char *from = NULL, *to = NULL;
  UmberType result, operand;

  if (!umber_value_get_signature (survey->module, value, &result, &operand) ||
      survey->iface->accepts_signature (survey->backend, op, result, operand) ||
      !accepts_op (survey, op) || !is_new (survey, &survey->refused_ops, op))
    return;

  from = name_type (survey, operand);
  to = name_type (survey, result);
  umber_context_report (survey->run->context, UMBER_SEVERITY_ERROR,
                        umber_value_get_location (survey->module, value), 0,
                        result == operand
                          ? "the target '%s' does not support the op '%s' on %s"
                          : "the target '%s' does not support the op '%s' from %s to %s",
                        survey->run->pipeline->target.feature->name, umber_op_describe (op)->name,
                        from, to);
}

/* The mode for a workgroup's quads that the IR implies, if any. They are squares where it has several
 * rows and takes derivatives, and without quad ops it makes no difference. */
static const char *
get_implied_quads (UmberModule *module,
                   UmberValue   entry_point)
{
  UmberValue function = umber_value_get_operand (module, entry_point, 0);
  UmberValue height = umber_value_get_operand (module, entry_point, 2);
  gboolean has_derivatives = FALSE, may_see_quads = FALSE;

  if (umber_value_get_op (module, height) != UMBER_OP_CONSTANT)
    return NULL;
  if (umber_constant_get_bits (module, height) == 1)
    return "DerivativeGroupLinearNV=5290";

  UMBER_FOREACH_BELOW (value, module, umber_construct_get_region (module, function, 0))
    {
      UmberOp op = umber_value_get_op (module, value);

      has_derivatives |= (op >= UMBER_OP_DDX && op <= UMBER_OP_FWIDTH) || op == UMBER_OP_SAMPLE ||
                         op == UMBER_OP_IMAGE_LOD;
      may_see_quads |= op == UMBER_OP_QUAD_READ || op == UMBER_OP_QUAD_SWAP || op == UMBER_OP_CALL;
    }
  return has_derivatives || !may_see_quads ? "DerivativeGroupQuadsNV=5289" : NULL;
}

/* Whether decorations or modes say nothing beyond the IR: that a variable may alias others, that it
 * is not written through, that it is volatile as its accesses are, that lanes reconverge, or how
 * they form quads. */
static gboolean
is_redundant (UmberModule *module,
              UmberValue   value,
              const char  *decorations)
{
  static const char *const redundant[] = {
    "Aliased=20", "Volatile=21", "NonWritable=24", "MaximallyReconvergesKHR=6023", "Unknown6023=6023",
    NULL,
  };
  g_auto (GStrv) clauses = g_strsplit (decorations, "; ", -1);
  gboolean is_entry_point = umber_value_get_op (module, value) == UMBER_OP_ENTRY_POINT;
  const char *quads = is_entry_point ? get_implied_quads (module, value) : NULL;

  for (char **clause = clauses; *clause != NULL; clause++)
    if (!g_strv_contains (redundant, *clause) && g_strcmp0 (*clause, quads) != 0)
      return FALSE;
  return TRUE;
}

static void
check_pass_through (Survey     *survey,
                    UmberValue  value)
{
  guint32 text;

  if (umber_value_get_attribute (survey->module, value, UMBER_ATTRIBUTE_SPIRV, &text) &&
      is_new (survey, &survey->seen_values, value) &&
      !is_redundant (survey->module, value, umber_value_get_name (survey->module, text)))
    refuse (survey, value, "what SPIR-V says with", umber_value_get_name (survey->module, text));
}

/* Only a target that takes SPIR-V's own ops knows its modes and decorations. */
static void
check_spirv_attributes (Survey     *survey,
                        UmberValue  value,
                        UmberOp     op)
{
  guint n_operands;
  const UmberValue *operands = umber_value_get_operands (survey->module, value, &n_operands);

  if (op == UMBER_OP_ENTRY_POINT)
    check_pass_through (survey, value);
  for (guint i = 0; i < n_operands; i++)
    check_pass_through (survey, operands[i]);
}

static void
refuse_op (Survey     *survey,
           UmberValue  value,
           UmberOp     op)
{
  UmberModule *module = survey->module;

  if (op == UMBER_OP_SPIRV)
    {
      const char *text = umber_value_get_name (module, umber_value_get_operand (module, value, 0));
      g_autofree char *name = g_strndup (text, strcspn (text, "="));

      refuse (survey, value, "SPIR-V's instruction", name);
    }
  else
    refuse (survey, value, "the op", umber_op_describe (op)->name);
}

static gboolean
check_module (gpointer data)
{
  Survey *survey = data;
  UmberModule *module = survey->module;
  UmberRegion root = umber_module_get_root (module);
  gboolean knows_spirv = accepts_op (survey, UMBER_OP_SPIRV);
  gboolean minds_ops = *survey->accepted != umber_module_get_revision (module);
  gboolean minds_types = survey->iface->accepts_type != NULL ||
                         survey->iface->accepts_ir_type != NULL;
  gboolean minds_bodies = minds_ops || minds_types || survey->iface->accepts_signature != NULL ||
                          !knows_spirv;

  for (UmberValue value = umber_region_get_first (module, root); value != UMBER_NONE;
       value = minds_bodies ? umber_region_walk (module, root, value)
                            : umber_value_get_next (module, value))
    {
      UmberOp op = umber_op_of (module, value);

      if (minds_ops && is_new_refusal (survey, op))
        refuse_op (survey, value, op);
      if (minds_types)
        check_types (survey, value, op);
      if (survey->iface->accepts_signature != NULL)
        check_signature (survey, value, op);
      if (!knows_spirv)
        check_spirv_attributes (survey, value, op);
    }

  return !umber_context_has_errors (survey->run->context);
}

static gboolean
check_stages (gpointer data)
{
  Survey *survey = data;
  UmberModule *module = survey->module;
  guint32 stage;

  UMBER_FOREACH_IN (value, module, umber_module_get_root (module))
    if (umber_op_of (module, value) == UMBER_OP_ENTRY_POINT &&
        umber_value_get_attribute (module, value, UMBER_ATTRIBUTE_STAGE, &stage) &&
        !survey->iface->accepts_stage (survey->backend, stage))
      refuse (survey, value, "the stage", get_nick (UMBER_TYPE_STAGE, (int) stage));

  return !umber_context_has_errors (survey->run->context);
}

/* A survey asks the back end, so it runs where that may. */
static gboolean
take_survey (const UmberRun *run,
             GSourceFunc     function,
             GPtrArray      *lowerings,
             guint64        *accepted)
{
  const UmberInstance *target = &run->pipeline->target;
  g_autoptr (UmberArena) arena = umber_arena_new ();
  Survey survey = {
    run, umber_context_get_module (run->context), (UmberBackend *) target->object,
    umber_feature_get_iface (target->feature, target->object), lowerings, accepted, arena,
  };

  return umber_context_lend (run->context, target->feature, UMBER_RIGHTS_READ, function, &survey,
                             run->error);
}

gboolean
umber_run_find_lowerings (const UmberRun *run,
                          GPtrArray      *lowerings,
                          guint64        *accepted)
{
  return take_survey (run, find_lowerings, lowerings, accepted);
}

gboolean
umber_run_check_accepted (const UmberRun *run,
                          guint64         accepted)
{
  return take_survey (run, check_module, NULL, &accepted);
}

gboolean
umber_run_check_stages (const UmberRun *run)
{
  const UmberInstance *target = &run->pipeline->target;
  UmberBackendInterface *iface = umber_feature_get_iface (target->feature, target->object);

  return iface->accepts_stage == NULL || take_survey (run, check_stages, NULL, NULL);
}

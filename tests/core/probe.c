/* A plugin that shows what a pipeline did with it. Each pass leaves a note with its name, and the
 * back end writes out its options and the ops that reached it. */

#include <gio/gio.h>
#include <umber-plugin.h>

static gboolean
trace (UmberContext *context,
       const char   *name)
{
  umber_context_report_literal (context, UMBER_SEVERITY_NOTE, UMBER_NONE, 0, name);
  return TRUE;
}

static UmberValue
find (UmberModule *module,
      UmberOp      op)
{
  UMBER_FOREACH_BELOW (value, module, umber_module_get_root (module))
    if (umber_value_get_op (module, value) == op)
      return value;
  return UMBER_NONE;
}

/* Replaces the first @from with @to of its first operand. */
static void
swap_op (UmberContext *context,
         UmberOp       from,
         UmberOp       to)
{
  UmberModule *module = umber_context_get_module (context);
  g_autoptr (UmberBuilder) builder = umber_builder_new (module);
  UmberValue value = find (module, from);
  UmberValue operand = umber_value_get_operand (module, value, 0);

  umber_builder_move (builder, umber_value_get_region (module, value), value);
  umber_value_replace (module, value,
                       umber_build_verbatim (builder, to, UMBER_F32, 0,
                                             (UmberValue[]) { operand, operand },
                                             umber_op_describe (to)->n_operands));
}

static gboolean
run_last (UmberContext *context)
{
  return trace (context, "last");
}

static gboolean
run_idle (UmberContext *context)
{
  return trace (context, "idle");
}

static gboolean
run_peel (UmberContext *context)
{
  UmberModule *module = umber_context_get_module (context);
  UmberValue value = find (module, UMBER_OP_FNEG);

  if (value != UMBER_NONE)
    umber_value_replace (module, value, umber_value_get_operand (module, value, 0));
  return trace (context, "peel");
}

static gboolean
run_restless (UmberContext *context)
{
  swap_op (context, UMBER_OP_FNEG, UMBER_OP_FNEG);
  return trace (context, "restless");
}

static gboolean
run_lower_fsat (UmberContext *context)
{
  swap_op (context, UMBER_OP_FSAT, UMBER_OP_STEP);
  return trace (context, "lower-fsat");
}

static gboolean
run_lower_step (UmberContext *context)
{
  swap_op (context, UMBER_OP_STEP, UMBER_OP_FABS);
  return trace (context, "lower-step");
}

static gboolean
run_warn (UmberContext *context)
{
  umber_context_report_literal (context, UMBER_SEVERITY_WARNING, UMBER_NONE, 0, "beware");
  return trace (context, "warn");
}

static gboolean
run_vandal (UmberContext *context)
{
  UmberModule *module = umber_context_get_module (context);

  umber_value_remove (module, find (module, UMBER_OP_RETURN));
  return TRUE;
}

static gboolean
run_mute (UmberContext *context)
{
  return FALSE;
}

static gboolean
run_cancel (UmberContext *context)
{
  g_cancellable_cancel (umber_context_get_cancellable (context));
  return FALSE;
}

static const UmberPassInfo passes[] = {
  { "last", .run = run_last },
  { "idle", .run = run_idle },
  { "peel", .run = run_peel },
  { "restless", .run = run_restless },
  { "lower-fsat", .run = run_lower_fsat },
  { "lower-step", .run = run_lower_step },
  { "warn", .run = run_warn },
  { "vandal", .run = run_vandal },
  { "mute", .run = run_mute },
  { "cancel", .run = run_cancel },
};

G_DECLARE_FINAL_TYPE (ProbeBackend, probe_backend, PROBE, BACKEND, GObject)

struct _ProbeBackend
{
  GObject parent_instance;

  GString *options;
};

static gboolean
probe_backend_emit (UmberBackend  *backend,
                    UmberContext  *context,
                    GError       **error)
{
  UmberModule *module = umber_context_get_module (context);
  GString *text = g_string_new (PROBE_BACKEND (backend)->options->str);
  g_autoptr (GBytes) code = NULL;

  UMBER_FOREACH_BELOW (value, module, umber_module_get_root (module))
    {
      const UmberOpInfo *op = umber_op_describe (umber_value_get_op (module, value));

      if (op->properties & UMBER_PROPERTY_LANEWISE)
        g_string_append_printf (text, "%s ", op->name);
    }

  code = g_string_free_to_bytes (text);
  umber_context_set_code (context, code);
  return TRUE;
}

static const char *const *
probe_backend_get_lowerings (UmberBackend *backend)
{
  static const char *const lowerings[] = { "last", NULL };

  return lowerings;
}

static gboolean
probe_backend_accepts_op (UmberBackend *backend,
                          UmberOp       op)
{
  return op != UMBER_OP_FSAT && op != UMBER_OP_STEP && op != UMBER_OP_FDIV &&
         op != UMBER_OP_SPIRV;
}

static gboolean
probe_backend_accepts_type (UmberBackend *backend,
                            UmberModule  *module,
                            UmberType     type)
{
  return type != UMBER_SCALAR (UMBER_BASE_F64);
}

static gboolean
probe_backend_accepts_stage (UmberBackend *backend,
                             UmberStage    stage)
{
  return stage != UMBER_STAGE_VERTEX;
}

static gboolean
probe_backend_set_up (UmberBackend  *backend,
                      GError       **error)
{
  if (strstr (PROBE_BACKEND (backend)->options->str, "taboo") == NULL)
    return TRUE;

  g_set_error (error, G_IO_ERROR, G_IO_ERROR_INVALID_ARGUMENT, "that is no word for a label");
  return FALSE;
}

static void
probe_backend_iface_init (UmberBackendInterface *iface)
{
  iface->set_up = probe_backend_set_up;
  iface->emit = probe_backend_emit;
  iface->get_lowerings = probe_backend_get_lowerings;
  iface->accepts_op = probe_backend_accepts_op;
  iface->accepts_type = probe_backend_accepts_type;
  iface->accepts_stage = probe_backend_accepts_stage;
}

G_DEFINE_FINAL_TYPE_WITH_CODE (ProbeBackend, probe_backend, G_TYPE_OBJECT,
                               G_IMPLEMENT_INTERFACE (UMBER_TYPE_BACKEND, probe_backend_iface_init))

static void
probe_backend_set_property (GObject      *object,
                            guint         id,
                            const GValue *value,
                            GParamSpec   *pspec)
{
  g_autofree char *text = G_VALUE_HOLDS (value, G_TYPE_STRV)
                            ? g_strjoinv ("+", g_value_get_boxed (value))
                            : g_strdup_value_contents (value);

  g_string_append_printf (PROBE_BACKEND (object)->options, "%s=%s ", pspec->name, text);
}

static void
probe_backend_finalize (GObject *object)
{
  g_string_free (PROBE_BACKEND (object)->options, TRUE);

  G_OBJECT_CLASS (probe_backend_parent_class)->finalize (object);
}

static void
probe_backend_class_init (ProbeBackendClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GParamSpec *options[] = {
    NULL,
    g_param_spec_boolean ("fast", NULL, "Whether to hurry", FALSE, G_PARAM_WRITABLE),
    g_param_spec_int ("bias", NULL, NULL, -5, 5, 0, G_PARAM_WRITABLE),
    g_param_spec_uint ("width", NULL, NULL, 1, G_MAXUINT, 32, G_PARAM_WRITABLE),
    g_param_spec_string ("label", NULL, NULL, NULL, G_PARAM_WRITABLE),
    g_param_spec_enum ("scope", NULL, NULL, UMBER_TYPE_SCOPE, 0, G_PARAM_WRITABLE),
    g_param_spec_flags ("ordering", NULL, NULL, UMBER_TYPE_ORDERING, 0, G_PARAM_WRITABLE),
    g_param_spec_boxed ("words", NULL, NULL, G_TYPE_STRV, G_PARAM_WRITABLE),
  };

  object_class->set_property = probe_backend_set_property;
  object_class->finalize = probe_backend_finalize;
  g_object_class_install_properties (object_class, G_N_ELEMENTS (options), options);
}

static void
probe_backend_init (ProbeBackend *self)
{
  self->options = g_string_new (NULL);
}

G_DECLARE_FINAL_TYPE (ProbeFrontend, probe_frontend, PROBE, FRONTEND, GObject)

struct _ProbeFrontend
{
  GObject parent_instance;
};

static gboolean
probe_frontend_translate (UmberFrontend  *frontend,
                          UmberContext   *context,
                          GError        **error)
{
  const char *rest = strchr (g_bytes_get_data (umber_context_get_source (context), NULL), '\n');
  g_autoptr (GBytes) source = g_bytes_new (rest, strlen (rest));

  return trace (context, "probed") && umber_context_translate (context, "hlsl", source, error);
}

static void
probe_frontend_iface_init (UmberFrontendInterface *iface)
{
  iface->translate = probe_frontend_translate;
}

G_DEFINE_FINAL_TYPE_WITH_CODE (ProbeFrontend, probe_frontend, G_TYPE_OBJECT,
                               G_IMPLEMENT_INTERFACE (UMBER_TYPE_FRONTEND, probe_frontend_iface_init))

static void
probe_frontend_class_init (ProbeFrontendClass *klass)
{
}

static void
probe_frontend_init (ProbeFrontend *self)
{
}

UMBER_DEFINE_PLUGIN (probe, plugin)
{
  umber_plugin_add_feature (plugin, "probe", probe_backend_get_type ());
  umber_plugin_add_lazy_feature (plugin, "probe", probe_frontend_get_type);
  for (guint i = 0; i < G_N_ELEMENTS (passes); i++)
    umber_plugin_add_pass (plugin, &passes[i]);
}

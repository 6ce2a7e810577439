/* What DXC's flags mean for the request and the pipeline. Later flags win over earlier ones. */

#include "flags.h"

typedef struct
{
  UmberRequest *request;
  UmberPipelineBuilder *builder;
  GData *setters;  /* by option: the last Use that set it */
  GData *lists;    /* by option: its items, each after a comma */
  GData *warnings; /* by code: an UmberWarnings, plus 1 */
  GError *error;
} Setup;

static void
setup_clear (Setup *setup)
{
  g_object_unref (setup->builder);
  g_datalist_clear (&setup->setters);
  g_datalist_clear (&setup->lists);
  g_datalist_clear (&setup->warnings);
  g_clear_error (&setup->error);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Setup, setup_clear)

/* Does nothing after an error. */
static void
set (Setup      *setup,
     const char *option,
     const char *value)
{
  if (setup->error == NULL)
    umber_pipeline_builder_set_option (setup->builder, option, value, &setup->error);
}

static void
free_list (gpointer list)
{
  g_string_free (list, TRUE);
}

/* Returns the list, for the caller to append the item to. */
static GString *
start_item (Setup      *setup,
            const char *option)
{
  GString *list = g_datalist_get_data (&setup->lists, option);

  if (list == NULL)
    {
      list = g_string_new (NULL);
      g_datalist_set_data_full (&setup->lists, option, list, free_list);
    }
  return g_string_append_c (list, ',');
}

static void
set_list (GQuark   option,
          gpointer list,
          gpointer setup)
{
  set (setup, g_quark_to_string (option), ((GString *) list)->str + 1);
}

static gboolean
is_number (const char *word)
{
  return g_ascii_string_to_unsigned (word, 10, 0, G_MAXINT32, NULL, NULL);
}

static Status
check_numbers (const Use *use)
{
  gboolean is_shift = g_str_has_suffix (use->flag->name, "-shift");
  const char *first = use->values[0];

  if (use->flag->form == FORM_FOUR &&
      (first[0] == '\0' || strchr ("bstuBSTU", first[0]) == NULL || !is_number (first + 1)))
    return fail ("'%s' takes a register such as t0, not '%s'", use->word, first);

  for (guint i = use->flag->form == FORM_FOUR; use->values[i] != NULL; i++)
    if (!is_number (use->values[i]) && !(is_shift && i == 1 && g_str_equal (use->values[i], "all")))
      return fail ("'%s' takes a number from 0 up, not '%s'", use->word, use->values[i]);
  return STATUS_DONE;
}

static Status
apply_setting (Setup     *setup,
               const Use *use)
{
  const char *setting = use->flag->setting;
  const char *equals = strchr (setting, '=');
  g_autofree char *option = g_strndup (setting, strcspn (setting, "="));
  const Use *earlier = g_datalist_get_data (&setup->setters, option);

  if (use->flag->action == ACTION_COLLECT)
    {
      g_autofree char *values = g_strjoinv (":", (char **) use->values);

      g_string_append_printf (start_item (setup, option), "%s%s%s", equals ? equals + 1 : "",
                              equals ? ":" : "", values);
      return STATUS_DONE;
    }

  if (earlier != NULL && !g_str_equal (earlier->flag->setting, setting))
    return fail ("'%s' and '%s' contradict each other", earlier->word, use->word);

  g_datalist_set_data (&setup->setters, option, (Use *) use);
  set (setup, option, equals != NULL ? equals + 1 : use->values[0]);
  return STATUS_DONE;
}

static void
treat_warning (Setup         *setup,
               const char    *code,
               UmberWarnings  treatment)
{
  /* In clang, some names stand for others too. */
  static const struct
  {
    char group[13];
    char member[36];
  } members[] = {
    { "attributes", "ignored-attributes" }, { "attributes", "unknown-attributes" },
    { "conversion", "constant-conversion" }, { "conversion", "literal-conversion" },
    { "conversion", "implicit-const-int-float-conversion" },
    { "parentheses", "shift-op-parentheses" },
    { "unused", "unused-value" }, { "unused", "unused-variable" },
    { "unused-value", "unused-comparison" },
  };

  g_datalist_set_data (&setup->warnings, code, GUINT_TO_POINTER (treatment + 1));
  for (guint i = 0; i < G_N_ELEMENTS (members); i++)
    if (g_str_equal (code, members[i].group))
      treat_warning (setup, members[i].member, treatment);
}

static void
enable_warning (Setup      *setup,
                const char *code)
{
  static const char *const all[] = { "", "all", "extra", "everything", NULL };

  g_string_append (start_item (setup, "hlsl.warnings"), g_strv_contains (all, code) ? "all" : code);
  if (GPOINTER_TO_UINT (g_datalist_get_data (&setup->warnings, code)) == UMBER_WARNINGS_IGNORE + 1)
    g_datalist_remove_data (&setup->warnings, code);
}

/* @text is what follows "-W". */
static void
apply_warning (Setup      *setup,
               const char *text)
{
  if (g_str_equal (text, "X") || g_str_equal (text, "error"))
    umber_pipeline_builder_set_warnings (setup->builder, UMBER_WARNINGS_ERROR);
  else if (g_str_equal (text, "no-error"))
    umber_pipeline_builder_set_warnings (setup->builder, UMBER_WARNINGS_REPORT);
  else if (g_str_has_prefix (text, "no-error="))
    treat_warning (setup, text + strlen ("no-error="), UMBER_WARNINGS_REPORT);
  else if (g_str_has_prefix (text, "no-"))
    treat_warning (setup, text + strlen ("no-"), UMBER_WARNINGS_IGNORE);
  else if (g_str_has_prefix (text, "error="))
    {
      enable_warning (setup, text + strlen ("error="));
      treat_warning (setup, text + strlen ("error="), UMBER_WARNINGS_ERROR);
    }
  else
    enable_warning (setup, text);
}

static void
request_treatment (GQuark   quark,
                   gpointer treatment,
                   gpointer request)
{
  const char *code = g_quark_to_string (quark);

  umber_request_set_warnings (request, g_str_equal (code, "everything") ? NULL : code,
                              GPOINTER_TO_UINT (treatment) - 1);
}

static Status
apply_debug (Setup     *setup,
             const Use *use)
{
  static const char kinds[][19] = {
    "file", "source", "line", "rich", "rich-with-source", "vulkan", "vulkan-with-source",
  };

  for (guint i = 0; i < G_N_ELEMENTS (kinds); i++)
    if (g_str_equal (use->values[0], kinds[i]))
      {
        set (setup, "spirv.source-lines", "true");
        return STATUS_DONE;
      }
  return g_str_equal (use->values[0], "tool") ? STATUS_DONE : dxc_refuse_flag (use->word, use->flag);
}

static void
apply_denormals (Setup      *setup,
                 const char *value)
{
  g_autofree char *mode = g_ascii_strdown (value, -1);

  set (setup, "hlsl.denormals", g_str_equal (mode, "ftz") ? "flush" : mode);
}

static Status
apply_use (Setup     *setup,
           const Use *use)
{
  const char *value = use->values[0];

  if (use->flag->action != ACTION_IGNORE && use->values[1] != NULL &&
      check_numbers (use) != STATUS_DONE)
    return STATUS_BAD_INPUT;

  switch (use->flag->action)
    {
    case ACTION_SET:
    case ACTION_COLLECT:
      return apply_setting (setup, use);
    case ACTION_BIND_GLOBALS:
      set (setup, "hlsl.globals-binding", value);
      set (setup, "hlsl.globals-set", use->values[1]);
      break;
    case ACTION_DEBUG:
      return apply_debug (setup, use);
    case ACTION_DEFINE:
      request_add_define_word (setup->request, value);
      break;
    case ACTION_DENORMALS:
      apply_denormals (setup, value);
      break;
    case ACTION_ENTRY:
      umber_request_set_entry (setup->request, value);
      break;
    case ACTION_FLATTEN:
      set (setup, "hlsl.binding-per-element", "true");
      umber_pipeline_builder_add_pass (setup->builder, "inline");
      umber_pipeline_builder_add_pass (setup->builder, "legalize");
      umber_pipeline_builder_add_pass (setup->builder, "lower-copies");
      umber_pipeline_builder_add_pass (setup->builder, "flatten-resource-arrays");
      break;
    case ACTION_INCLUDE_DIR:
      umber_request_add_include_dir (setup->request, value);
      break;
    case ACTION_OPTIMIZE:
    case ACTION_DO_NOT_OPTIMIZE:
      umber_pipeline_builder_set_optimize (setup->builder, use->flag->action == ACTION_OPTIMIZE);
      break;
    case ACTION_PROFILE:
      umber_request_set_profile (setup->request, value);
      break;
    case ACTION_REFLECT:
      set (setup, "hlsl.source-types", "true");
      set (setup, "spirv.annotate", "true");
      break;
    case ACTION_WARNING:
      apply_warning (setup, value);
      break;
    default:
      break;
    }

  return STATUS_DONE;
}

/* Without -spirv, which only -P allows, the pipeline states no target for macros to tell of. */
static void
start_pipeline (Setup             *setup,
                const CommandLine *line)
{
  if (command_line_has (line, ACTION_SPIRV))
    {
      umber_pipeline_builder_load (setup->builder, DEFAULT_PIPELINE, &setup->error);
      set (setup, "spirv.target-env", "vulkan1.0");
    }
  else
    umber_pipeline_builder_set_target (setup->builder, "spirv");

  umber_pipeline_builder_set_frontend (setup->builder, "hlsl");
  if (command_line_has (line, ACTION_PREPROCESS))
    set (setup, "hlsl.preprocess-only", "true");
}

Status
dxc_configure (Job               *job,
               const CommandLine *line)
{
  g_auto (Setup) setup = { job->request, umber_pipeline_builder_new (NULL) };

  start_pipeline (&setup, line);
  for (guint i = 0; setup.error == NULL && i < line->uses->len; i++)
    {
      const Use *use = &g_array_index (line->uses, Use, i);

      if (apply_use (&setup, use) != STATUS_DONE)
        return STATUS_BAD_INPUT;
      if (setup.error != NULL)
        return fail ("'%s%s%s' is not supported: %s", use->word, use->separate ? " " : "",
                     use->separate ? use->values[0] : "", setup.error->message);
    }
  g_datalist_foreach (&setup.lists, set_list, &setup);

  /* This wins over all else, wherever it stands. */
  if (command_line_has (line, ACTION_NO_WARNINGS))
    umber_pipeline_builder_set_warnings (setup.builder, UMBER_WARNINGS_IGNORE);
  else
    g_datalist_foreach (&setup.warnings, request_treatment, job->request);

  if (setup.error != NULL || !job_build_pipelines (job, setup.builder, 0, &setup.error))
    return fail ("%s", setup.error->message);
  return STATUS_DONE;
}

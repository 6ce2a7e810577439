/* All of DXC's flags. Each is honoured, ignored where that cannot change what a shader means, or
 * refused by name. docs/dxc.md says the same, and a test holds the two together. */

#include "flags.h"
#include "umber-suggestion.h"

static const char usage[] =
  "Usage: umber dxc -spirv -T PROFILE [-E ENTRY] [-Fo OUT] [FLAG...] [@FLAGS.txt] FILE\n"
  "\n"
  "Takes DXC's flags, and refuses by name those that it cannot honour.\n";

#define FLAG(name, form, action, ...) { name, FORM_##form, ACTION_##action, __VA_ARGS__ }

static const Flag flags[] = {
  FLAG ("spirv", BARE, SPIRV),
  FLAG ("T", ONE, PROFILE),
  FLAG ("E", ONE, ENTRY),
  FLAG ("Fo", ONE, OUTPUT),
  FLAG ("D", ONE, DEFINE),
  FLAG ("I", ONE, INCLUDE_DIR),
  FLAG ("fspv-target-env=", JOINED, SET, "spirv.target-env"),
  FLAG ("Od", BARE, DO_NOT_OPTIMIZE),
  FLAG ("O0", BARE, DO_NOT_OPTIMIZE),
  FLAG ("O", BARE, OPTIMIZE),
  FLAG ("O1", BARE, OPTIMIZE),
  FLAG ("O2", BARE, OPTIMIZE),
  FLAG ("O3", BARE, OPTIMIZE),
  FLAG ("Fc", ONE, LISTING),
  FLAG ("Fe", ONE, MESSAGE_FILE),
  FLAG ("Fh", ONE, HEADER),
  FLAG ("Vn", ONE, HEADER_VARIABLE),
  FLAG ("P", BARE, PREPROCESS),
  FLAG ("Fi", ONE, PREPROCESSED_FILE),
  FLAG ("M", BARE, PRINT_RULE),
  FLAG ("MD", BARE, RULE_BESIDE_SOURCE),
  FLAG ("MF", ONE, RULE_FILE),
  FLAG ("H", BARE, SHOW_INCLUDES),
  FLAG ("Vi", BARE, SHOW_INCLUDES),
  FLAG ("encoding", ONE, ENCODING),
  FLAG ("W", JOINED, WARNING),
  FLAG ("all-warnings", BARE, WARNING),
  FLAG ("no-warnings", BARE, NO_WARNINGS),
  FLAG ("fdiagnostics-format=", JOINED, MESSAGE_FORMAT),
  FLAG ("fdiagnostics-color", BARE, COLOUR),
  FLAG ("fdiagnostics-color=", JOINED, COLOUR),
  FLAG ("help", BARE, HELP),
  FLAG ("help-hidden", BARE, HELP),
  FLAG ("?", BARE, HELP),
  FLAG ("version", BARE, VERSION),

  FLAG ("HV", ONE, SET, "hlsl.hlsl-version"),
  FLAG ("enable-16bit-types", BARE, SET, "hlsl.enable-16bit-types=true"),
  FLAG ("Zpr", BARE, SET, "hlsl.row-major=true"),
  FLAG ("Zpc", BARE, SET, "hlsl.row-major=false"),
  FLAG ("Gis", BARE, SET, "hlsl.ieee-strict=true"),
  FLAG ("precise-output", ONE, SET, "hlsl.ieee-strict=true"),
  FLAG ("denorm", ONE, DENORMALS),
  FLAG ("flegacy-macro-expansion", BARE, SET, "hlsl.legacy-macro-expansion=true"),
  FLAG ("ignore-line-directives", BARE, SET, "hlsl.ignore-line-directives=true"),
  FLAG ("pack-optimized", BARE, SET, "hlsl.pack-signatures=true"),
  FLAG ("pack_optimized", BARE, SET, "hlsl.pack-signatures=true"),
  FLAG ("fvk-use-gl-layout", BARE, SET, "hlsl.layout=gl"),
  FLAG ("fvk-use-dx-layout", BARE, SET, "hlsl.layout=dx"),
  FLAG ("fvk-use-scalar-layout", BARE, SET, "hlsl.layout=scalar"),
  FLAG ("fvk-invert-y", BARE, SET, "hlsl.invert-y=true"),
  FLAG ("fvk-use-dx-position-w", BARE, SET, "hlsl.dx-position-w=true"),
  FLAG ("fvk-support-nonzero-base-instance", BARE, SET, "hlsl.nonzero-base-instance=true"),
  FLAG ("fvk-support-nonzero-base-vertex", BARE, SET, "hlsl.nonzero-base-vertex=true"),
  FLAG ("fvk-stage-io-order=alpha", BARE, SET, "hlsl.io-order=alphabetical"),
  FLAG ("fvk-stage-io-order=decl", BARE, SET, "hlsl.io-order=declaration"),
  FLAG ("fspv-use-legacy-buffer-matrix-order", BARE, SET, "hlsl.legacy-buffer-matrix-order=true"),
  FLAG ("fspv-use-unknown-image-format", BARE, SET, "hlsl.unknown-image-format=true"),
  FLAG ("fspv-entrypoint-name=", JOINED, SET, "hlsl.entry-point-name"),

  FLAG ("auto-binding-space", ONE, SET, "hlsl.default-set"),
  FLAG ("fvk-auto-shift-bindings", BARE, SET, "hlsl.auto-shift-bindings=true"),
  FLAG ("fvk-b-shift", TWO, COLLECT, "hlsl.binding-shifts=b"),
  FLAG ("fvk-s-shift", TWO, COLLECT, "hlsl.binding-shifts=s"),
  FLAG ("fvk-t-shift", TWO, COLLECT, "hlsl.binding-shifts=t"),
  FLAG ("fvk-u-shift", TWO, COLLECT, "hlsl.binding-shifts=u"),
  FLAG ("fvk-bind-globals", TWO, BIND_GLOBALS),
  FLAG ("fvk-bind-register", FOUR, COLLECT, "hlsl.register-bindings"),
  FLAG ("vkbr", FOUR, COLLECT, "hlsl.register-bindings"),
  FLAG ("fvk-bind-resource-heap", TWO, COLLECT, "hlsl.heap-bindings=resource"),
  FLAG ("fvk-bind-sampler-heap", TWO, COLLECT, "hlsl.heap-bindings=sampler"),
  FLAG ("fvk-bind-counter-heap", TWO, COLLECT, "hlsl.heap-bindings=counter"),
  FLAG ("fspv-flatten-resource-arrays", BARE, FLATTEN),

  FLAG ("Zi", BARE, SET, "spirv.source-lines=true"),
  FLAG ("fspv-debug=", JOINED, DEBUG),
  FLAG ("fspv-reflect", BARE, REFLECT),
  FLAG ("fspv-extension=", JOINED, COLLECT, "spirv.extensions"),
  FLAG ("fspv-preserve-bindings", BARE, SET, "spirv.preserve-bindings=true"),
  FLAG ("fspv-preserve-interface", BARE, SET, "spirv.preserve-interface=true"),
  FLAG ("fspv-use-vulkan-memory-model", BARE, SET, "spirv.vulkan-memory-model=true"),
  FLAG ("fspv-enable-maximal-reconvergence", BARE, SET, "spirv.maximal-reconvergence=true"),

  /* Hints, and leave to be less exact. */
  FLAG ("Gfa", BARE, IGNORE),
  FLAG ("Gfp", BARE, IGNORE),
  FLAG ("all-resources-bound", BARE, IGNORE),
  FLAG ("all_resources_bound", BARE, IGNORE),
  FLAG ("ffinite-math-only", BARE, IGNORE),
  FLAG ("fno-finite-math-only", BARE, IGNORE),
  FLAG ("fspv-reduce-load-size", BARE, IGNORE),
  FLAG ("fspv-fix-func-call-arguments", BARE, IGNORE),
  FLAG ("fspv-max-id", ONE, IGNORE),
  FLAG ("disable-lifetime-markers", BARE, IGNORE),
  FLAG ("enable-lifetime-markers", BARE, IGNORE),
  FLAG ("fnew-inlining-behavior", BARE, IGNORE),
  FLAG ("structurize-returns", BARE, IGNORE),
  FLAG ("preserve-intermediate-values", BARE, IGNORE),
  FLAG ("memdep-block-scan-limit", ONE, IGNORE),
  FLAG ("opt-enable", ONE, IGNORE),
  FLAG ("opt-disable", ONE, IGNORE),
  FLAG ("opt-select", TWO, IGNORE),

  /* What Umber does anyway. */
  FLAG ("pack-prefix-stable", BARE, IGNORE),
  FLAG ("pack_prefix_stable", BARE, IGNORE),
  FLAG ("flegacy-resource-reservation", BARE, IGNORE),
  FLAG ("fspv-use-emulated-heap", BARE, IGNORE),

  /* Checks, messages and the looks of a listing. */
  FLAG ("Vd", BARE, IGNORE),
  FLAG ("Ges", BARE, IGNORE),
  FLAG ("nologo", BARE, IGNORE),
  FLAG ("verbose", BARE, IGNORE),
  FLAG ("Qunused-arguments", BARE, IGNORE),
  FLAG ("ferror-limit=", JOINED, IGNORE),
  FLAG ("fdiagnostics-show-option", BARE, IGNORE),
  FLAG ("fno-diagnostics-show-option", BARE, IGNORE),
  FLAG ("fdisable-loc-tracking", BARE, IGNORE),
  FLAG ("disable-exception-handling", BARE, IGNORE),
  FLAG ("Cc", BARE, IGNORE),
  FLAG ("Ni", BARE, IGNORE),
  FLAG ("No", BARE, IGNORE),
  FLAG ("Lx", BARE, IGNORE),

  /* Parts of DXIL and of its container. */
  FLAG ("Zs", BARE, IGNORE),
  FLAG ("Zss", BARE, IGNORE),
  FLAG ("Zsb", BARE, IGNORE),
  FLAG ("Qembed_debug", BARE, IGNORE),
  FLAG ("Qpdb_in_private", BARE, IGNORE),
  FLAG ("Qsource_in_debug_module", BARE, IGNORE),
  FLAG ("Qstrip_debug", BARE, IGNORE),
  FLAG ("Qstrip_priv", BARE, IGNORE),
  FLAG ("Qstrip_reflect", BARE, IGNORE),
  FLAG ("Qstrip_rootsignature", BARE, IGNORE),
  FLAG ("Qkeep_reflect_in_dxil", BARE, IGNORE),
  FLAG ("Qstrip_reflect_from_dxil", BARE, IGNORE),
  FLAG ("rootsig-define", ONE, IGNORE),
  FLAG ("force-rootsig-ver", ONE, IGNORE),
  FLAG ("force_rootsig_ver", ONE, IGNORE),
  FLAG ("validator-version", ONE, IGNORE),
  FLAG ("select-validator", ONE, IGNORE),
  FLAG ("no-legacy-cbuf-layout", BARE, IGNORE),
  FLAG ("not_use_legacy_cbuf_load", BARE, IGNORE),
  FLAG ("enable-payload-qualifiers", BARE, IGNORE),
  FLAG ("disable-payload-qualifiers", BARE, IGNORE),
  FLAG ("export-shaders-only", BARE, IGNORE),

  /* What would change the meaning. */
  FLAG ("Gec", BARE, REFUSE),
  FLAG ("res-may-alias", BARE, REFUSE),
  FLAG ("res_may_alias", BARE, REFUSE),
  FLAG ("exports", ONE, REFUSE),
  FLAG ("default-linkage", ONE, REFUSE),
  FLAG ("import-binding-table", ONE, REFUSE),
  FLAG ("binding-table-define", ONE, REFUSE),
  FLAG ("fspv-use-descriptor-heap", BARE, REFUSE),
  FLAG ("Oconfig=", JOINED, REFUSE),
  FLAG ("ignore-semdef", ONE, REFUSE),
  FLAG ("override-semdef", ONE, REFUSE),
  FLAG ("ignore-opt-semdefs", BARE, REFUSE),

  /* Other outputs and other jobs. */
  FLAG ("Fd", ONE, REFUSE),
  FLAG ("Fre", ONE, REFUSE),
  FLAG ("Frs", ONE, REFUSE),
  FLAG ("Fsh", ONE, REFUSE),
  FLAG ("metal", BARE, REFUSE),
  FLAG ("link", BARE, REFUSE),
  FLAG ("dumpbin", BARE, REFUSE),
  FLAG ("recompile", BARE, REFUSE),
  FLAG ("setprivate", ONE, REFUSE),
  FLAG ("getprivate", ONE, REFUSE),
  FLAG ("setrootsignature", ONE, REFUSE),
  FLAG ("extractrootsignature", BARE, REFUSE),
  FLAG ("verifyrootsignature", ONE, REFUSE),

  /* DXC's own workings. */
  FLAG ("fcgl", BARE, REFUSE),
  FLAG ("ast-dump", BARE, REFUSE),
  FLAG ("ast-dump-implicit", BARE, REFUSE),
  FLAG ("Odump", BARE, REFUSE),
  FLAG ("verify", BARE, REFUSE),
  FLAG ("external", ONE, REFUSE),
  FLAG ("external-fn", ONE, REFUSE),
  FLAG ("fspv-print-all", BARE, REFUSE),
  FLAG ("print-before-all", BARE, REFUSE),
  FLAG ("print-after-all", BARE, REFUSE),
  FLAG ("print-before", ONE, REFUSE),
  FLAG ("print-after", ONE, REFUSE),
  FLAG ("ftime-report", BARE, REFUSE),
  FLAG ("ftime-trace", BARE, REFUSE),
  FLAG ("ftime-trace=", JOINED, REFUSE),
  FLAG ("ftime-trace-granularity=", JOINED, REFUSE),
};

const Flag *
dxc_find_flag (const char *name)
{
  const Flag *best = NULL;

  for (const Flag *flag = flags; flag < flags + G_N_ELEMENTS (flags); flag++)
    {
      gsize length;

      if (flag->name[0] != name[0] || !g_str_has_prefix (name, flag->name))
        continue;

      /* No name is longer than the whole word, or goes on after a joined flag's "=". */
      length = strlen (flag->name);
      if (name[length] == '\0' || name[length - 1] == '=')
        return flag;
      if ((flag->form == FORM_JOINED || flag->form == FORM_ONE) &&
          (best == NULL || length > strlen (best->name)))
        best = flag;
    }

  return best;
}

Status
dxc_refuse_flag (const char *word,
                 const Flag *flag)
{
  UmberSuggestion suggestion = { .typed = word + strspn (word, "-/") };

  for (guint i = 0; flag == NULL && i < G_N_ELEMENTS (flags); i++)
    if (flags[i].action != ACTION_REFUSE)
      umber_suggestion_consider (&suggestion, flags[i].name);

  if (suggestion.likely != NULL)
    return fail ("the flag '%s' is not supported; did you mean '-%s'?", word, suggestion.likely);
  return fail ("the flag '%s' is not supported", word);
}

/* Lists the flags whose actions are from @first to @last. */
static void
list_flags (GString    *text,
            const char *heading,
            Action      first,
            Action      last)
{
  static const char values[][9] = {
    [FORM_ONE] = " X", [FORM_TWO] = " X Y", [FORM_FOUR] = " X Y Z W", [FORM_JOINED] = "*",
  };
  gsize line_start;

  g_string_append_printf (text, "\n%s:\n", heading);
  line_start = text->len;

  for (const Flag *flag = flags; flag < flags + G_N_ELEMENTS (flags); flag++)
    {
      if (flag->action < first || flag->action > last)
        continue;
      if (text->len - line_start + strlen (flag->name) > 72)
        line_start = g_string_append_c (text, '\n')->len;
      g_string_append_printf (text, "  -%s%s", flag->name, values[flag->form]);
    }

  g_string_append_c (text, '\n');
}

Status
dxc_print_help (void)
{
  g_autoptr (GString) text = g_string_new (usage);

  list_flags (text, "Honoured", ACTION_SET, ACTION_VERSION);
  list_flags (text, "Ignored, since they cannot change what a shader means", ACTION_IGNORE,
              ACTION_IGNORE);
  list_flags (text, "Refused", ACTION_REFUSE, ACTION_REFUSE);
  return print (text->str);
}

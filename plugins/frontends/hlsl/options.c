/* One table gives each option its GObject property and its field. */

#include "options.h"

static const GEnumValue versions[] = {
  { 2021, "2021", "2021" }, { 2016, "2016", "2016" }, { 2017, "2017", "2017" },
  { 2018, "2018", "2018" }, { HLSL_202X, "202X", "202x" }, { 0 },
};

static const GEnumValue layouts[] = {
  { HLSL_LAYOUT_VULKAN, "VULKAN", "vulkan" }, { HLSL_LAYOUT_GL, "GL", "gl" },
  { HLSL_LAYOUT_DX, "DX", "dx" }, { HLSL_LAYOUT_SCALAR, "SCALAR", "scalar" }, { 0 },
};

static const GEnumValue io_orders[] = {
  { HLSL_IO_ORDER_DECLARATION, "DECLARATION", "declaration" },
  { HLSL_IO_ORDER_ALPHABETICAL, "ALPHABETICAL", "alphabetical" }, { 0 },
};

static const GEnumValue denormals[] = {
  { HLSL_DENORMALS_ANY, "ANY", "any" }, { HLSL_DENORMALS_PRESERVE, "PRESERVE", "preserve" },
  { HLSL_DENORMALS_FLUSH, "FLUSH", "flush" }, { 0 },
};

/* The default is false, 0, nothing, an enum's first value, or for a signed number -1. The table
 * holds no pointers, which would each be relocated at every start. */
typedef struct
{
  char name[27];
  guint8 offset;
  guint8 type;
  char blurb[83];
} Option;

#define OPTION(name, field, type, blurb) { name, offsetof (HlslOptions, field), G_TYPE_##type, blurb }

G_STATIC_ASSERT (sizeof (HlslOptions) <= G_MAXUINT8);

static const Option table[] = {
  OPTION ("hlsl-version", version, ENUM, "The language's version"),
  OPTION ("enable-16bit-types", enable_16bit_types, BOOLEAN,
          "Give half and the minimum precisions 16 bits"),
  OPTION ("row-major", row_major, BOOLEAN, "Store matrices row by row, unless they say otherwise"),
  OPTION ("layout", layout, ENUM, "The rules for offsets in buffers"),
  OPTION ("ieee-strict", ieee_strict, BOOLEAN, "Treat all arithmetic as precise"),
  OPTION ("invert-y", invert_y, BOOLEAN, "Negate the y of the position that a shader writes"),
  OPTION ("dx-position-w", dx_position_w, BOOLEAN,
          "Give a pixel shader the w of its position, not 1/w"),
  OPTION ("nonzero-base-instance", nonzero_base_instance, BOOLEAN,
          "Count SV_InstanceID from the first instance"),
  OPTION ("nonzero-base-vertex", nonzero_base_vertex, BOOLEAN,
          "Count SV_VertexID from the first vertex"),
  OPTION ("io-order", io_order, ENUM, "The order in which inputs and outputs get locations"),
  OPTION ("unknown-image-format", unknown_image_format, BOOLEAN,
          "Do not guess an image's format from its texels"),
  OPTION ("default-set", default_set, UINT, "The set of a resource that names none"),
  OPTION ("binding-shifts", binding_shifts, BOXED,
          "What to add to registers, each as CLASS:SHIFT:SPACE, such as t:10:0 or b:4:all"),
  OPTION ("auto-shift-bindings", auto_shift_bindings, BOOLEAN,
          "Shift the resources without a register too"),
  OPTION ("globals-set", globals_set, INT, "The set of the loose globals; -1 is the default set"),
  OPTION ("globals-binding", globals_binding, INT,
          "The binding of the loose globals; -1 is the next free one"),
  OPTION ("entry-point-name", entry_point_name, STRING,
          "The entry point's name in the output, if not its function's"),
  OPTION ("denormals", denormals, ENUM, "What arithmetic does with denormal 32-bit floats"),
  OPTION ("pack-signatures", pack_signatures, BOOLEAN, "Let small inputs and outputs share locations"),
  OPTION ("legacy-buffer-matrix-order", legacy_buffer_matrix_order, BOOLEAN,
          "Take the matrices in byte-address buffers to lie row by row"),
  OPTION ("source-types", source_types, BOOLEAN, "Record each resource's type as HLSL spells it"),
  OPTION ("register-bindings", register_bindings, BOXED,
          "Where every register goes, each as REGISTER:SPACE:BINDING:SET, such as t5:0:1:2"),
  OPTION ("heap-bindings", heap_bindings, BOXED,
          "Where the resource, sampler and counter heaps go, each as HEAP:BINDING:SET"),
  OPTION ("binding-per-element", binding_per_element, BOOLEAN,
          "Keep a binding for each element of an array, as flatten-resource-arrays needs"),
  OPTION ("warnings", warnings, BOXED, "Names of warnings to turn on, or all"),
  OPTION ("preprocess-only", preprocess_only, BOOLEAN, "Give the preprocessed text as the code"),
  OPTION ("legacy-macro-expansion", legacy_macro_expansion, BOOLEAN,
          "Expand the operands of ## before pasting them, as FXC does"),
  OPTION ("ignore-line-directives", ignore_line_directives, BOOLEAN, "Let #line change nothing"),
};

static GType
register_enum (const Option *option)
{
  switch (option->offset)
    {
    case offsetof (HlslOptions, version): return g_enum_register_static ("UmberHlslVersion", versions);
    case offsetof (HlslOptions, layout): return g_enum_register_static ("UmberHlslLayout", layouts);
    case offsetof (HlslOptions, io_order):
      return g_enum_register_static ("UmberHlslIoOrder", io_orders);
    default: return g_enum_register_static ("UmberHlslDenormals", denormals);
    }
}

/* An object starts as zeros, so only an option with another default is set when one is made. */
static GParamSpec *
describe (const Option *option)
{
  const GParamFlags flags = G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS;
  gboolean is_version = option->offset == offsetof (HlslOptions, version);
  const char *name = option->name, *blurb = option->blurb;

  switch (option->type)
    {
    case G_TYPE_BOOLEAN:
      return g_param_spec_boolean (name, NULL, blurb, FALSE, flags);
    case G_TYPE_INT:
      return g_param_spec_int (name, NULL, blurb, -1, G_MAXINT, -1, flags | G_PARAM_CONSTRUCT);
    case G_TYPE_UINT:
      return g_param_spec_uint (name, NULL, blurb, 0, G_MAXINT, 0, flags);
    case G_TYPE_ENUM:
      return g_param_spec_enum (name, NULL, blurb, register_enum (option),
                                is_version ? versions[0].value : 0,
                                is_version ? flags | G_PARAM_CONSTRUCT : flags);
    case G_TYPE_STRING:
      return g_param_spec_string (name, NULL, blurb, NULL, flags);
    default:
      return g_param_spec_boxed (name, NULL, blurb, G_TYPE_STRV, flags);
    }
}

void
hlsl_options_install (GObjectClass *object_class)
{
  for (guint i = 0; i < G_N_ELEMENTS (table); i++)
    g_object_class_install_property (object_class, i + 1, describe (&table[i]));
}

void
hlsl_options_get (HlslOptions *options,
                  guint        id,
                  GValue      *value)
{
  gpointer field = G_STRUCT_MEMBER_P (options, table[id - 1].offset);

  switch (table[id - 1].type)
    {
    case G_TYPE_BOOLEAN: g_value_set_boolean (value, *(gboolean *) field); break;
    case G_TYPE_INT: g_value_set_int (value, *(int *) field); break;
    case G_TYPE_UINT: g_value_set_uint (value, *(guint *) field); break;
    case G_TYPE_ENUM: g_value_set_enum (value, *(int *) field); break;
    case G_TYPE_STRING: g_value_set_string (value, *(char **) field); break;
    default: g_value_set_boxed (value, *(char ***) field);
    }
}

void
hlsl_options_set (HlslOptions  *options,
                  guint         id,
                  const GValue *value)
{
  gpointer field = G_STRUCT_MEMBER_P (options, table[id - 1].offset);

  switch (table[id - 1].type)
    {
    case G_TYPE_BOOLEAN: *(gboolean *) field = g_value_get_boolean (value); break;
    case G_TYPE_INT: *(int *) field = g_value_get_int (value); break;
    case G_TYPE_UINT: *(guint *) field = g_value_get_uint (value); break;
    case G_TYPE_ENUM: *(int *) field = g_value_get_enum (value); break;
    case G_TYPE_STRING:
      g_free (*(char **) field);
      *(char **) field = g_value_dup_string (value);
      break;
    default:
      g_strfreev (*(char ***) field);
      *(char ***) field = g_value_dup_boxed (value);
    }
}

void
hlsl_options_clear (HlslOptions *options)
{
  g_strfreev (options->binding_shifts);
  g_strfreev (options->register_bindings);
  g_strfreev (options->heap_bindings);
  g_strfreev (options->warnings);
  g_free (options->entry_point_name);
}

gboolean
hlsl_parse_binding_shift (const char *text,
                          char       *register_class,
                          guint32    *shift,
                          gint64     *space)
{
  g_auto (GStrv) fields = g_strsplit (text, ":", -1);
  guint64 number;

  if (g_strv_length (fields) != 3 || strlen (fields[0]) != 1 ||
      strchr ("bstu", fields[0][0]) == NULL ||
      !g_ascii_string_to_unsigned (fields[1], 10, 0, G_MAXINT32, &number, NULL))
    return FALSE;

  *register_class = fields[0][0];
  *shift = (guint32) number;
  *space = -1;
  return strcmp (fields[2], "all") == 0 ||
         g_ascii_string_to_signed (fields[2], 10, 0, G_MAXUINT32, space, NULL);
}

/* Whether @text is @count numbers with colons between them. */
static gboolean
parse_numbers (const char *text,
               guint32    *numbers,
               guint       count)
{
  g_auto (GStrv) fields = g_strsplit (text, ":", -1);
  guint64 number;

  if (g_strv_length (fields) != count)
    return FALSE;

  for (guint i = 0; i < count; i++)
    {
      if (!g_ascii_string_to_unsigned (fields[i], 10, 0, G_MAXINT32, &number, NULL))
        return FALSE;
      numbers[i] = (guint32) number;
    }
  return TRUE;
}

gboolean
hlsl_parse_register_binding (const char          *text,
                             HlslRegisterBinding *binding)
{
  char letter = g_ascii_tolower (text[0]);
  guint32 numbers[4];

  if (letter == '\0' || strchr ("bstu", letter) == NULL || !parse_numbers (text + 1, numbers, 4))
    return FALSE;

  *binding = (HlslRegisterBinding) { letter, numbers[0], numbers[1], { numbers[3], numbers[2] } };
  return TRUE;
}

const char *
hlsl_bound_heap_name (HlslBoundHeap heap)
{
  static const char names[HLSL_N_BOUND_HEAPS][9] = { "resource", "sampler", "counter" };

  return names[heap];
}

gboolean
hlsl_parse_heap_binding (const char    *text,
                         HlslBoundHeap *heap,
                         HlslSlot      *slot)
{
  guint32 numbers[2];

  for (*heap = 0; *heap < HLSL_N_BOUND_HEAPS; ++*heap)
    {
      const char *name = hlsl_bound_heap_name (*heap);

      if (g_str_has_prefix (text, name) && text[strlen (name)] == ':' &&
          parse_numbers (text + strlen (name) + 1, numbers, 2))
        {
          *slot = (HlslSlot) { numbers[1], numbers[0] };
          return TRUE;
        }
    }
  return FALSE;
}

static gboolean
refuse_item (GError     **error,
             const char  *what,
             const char  *item,
             const char  *example)
{
  g_set_error (error, UMBER_ERROR, UMBER_ERROR_INVALID_PIPELINE, "the %s '%s' is not like %s", what,
               item, example);
  return FALSE;
}

gboolean
hlsl_options_check (const HlslOptions  *options,
                    GError            **error)
{
  for (char **each = options->binding_shifts; each != NULL && *each != NULL; each++)
    if (!hlsl_parse_binding_shift (*each, &(char) { 0 }, &(guint32) { 0 }, &(gint64) { 0 }))
      return refuse_item (error, "binding shift", *each, "t:10:0 or b:4:all");

  for (char **each = options->register_bindings; each != NULL && *each != NULL; each++)
    if (!hlsl_parse_register_binding (*each, &(HlslRegisterBinding) { 0 }))
      return refuse_item (error, "register binding", *each, "t5:0:1:2");

  for (char **each = options->heap_bindings; each != NULL && *each != NULL; each++)
    if (!hlsl_parse_heap_binding (*each, &(HlslBoundHeap) { 0 }, &(HlslSlot) { 0 }))
      return refuse_item (error, "heap binding", *each, "resource:0:1, sampler:1:1 or counter:2:1");
  return TRUE;
}

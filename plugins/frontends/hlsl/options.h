/* What a pipeline can say of the front end. */

#pragma once

#include <umber-plugin.h>

/* DXC's number for the next version of the language. */
#define HLSL_202X 2029

typedef enum
{
  HLSL_LAYOUT_VULKAN,
  HLSL_LAYOUT_GL,
  HLSL_LAYOUT_DX,
  HLSL_LAYOUT_SCALAR,
} HlslLayout;

typedef enum
{
  HLSL_IO_ORDER_DECLARATION,
  HLSL_IO_ORDER_ALPHABETICAL,
} HlslIoOrder;

typedef enum
{
  HLSL_DENORMALS_ANY,
  HLSL_DENORMALS_PRESERVE,
  HLSL_DENORMALS_FLUSH,
} HlslDenormals;

/* The feature's properties; options.c describes each. */
typedef struct
{
  int version;
  int layout;
  int io_order;
  int denormals;
  int globals_set;
  int globals_binding;
  guint default_set;
  gboolean enable_16bit_types;
  gboolean row_major;
  gboolean invert_y;
  gboolean dx_position_w;
  gboolean nonzero_base_instance;
  gboolean nonzero_base_vertex;
  gboolean ieee_strict;
  gboolean unknown_image_format;
  gboolean auto_shift_bindings;
  gboolean pack_signatures;
  gboolean legacy_buffer_matrix_order;
  gboolean source_types;
  gboolean binding_per_element;
  gboolean preprocess_only;
  gboolean legacy_macro_expansion;
  gboolean ignore_line_directives;
  char **binding_shifts;
  char **register_bindings;
  char **heap_bindings;
  char **warnings;
  char *entry_point_name;
} HlslOptions;

void hlsl_options_install (GObjectClass *object_class);
void hlsl_options_get (HlslOptions *options, guint id, GValue *value);
void hlsl_options_set (HlslOptions *options, guint id, const GValue *value);
void hlsl_options_clear (HlslOptions *options);
gboolean hlsl_options_check (const HlslOptions *options, GError **error);

/* Reads one of the binding shifts, such as "t:10:0". @space is -1 for "all". */
gboolean hlsl_parse_binding_shift (const char *text, char *register_class, guint32 *shift,
                                   gint64 *space);

typedef struct
{
  guint32 set;
  guint32 binding;
} HlslSlot;

typedef struct
{
  char register_class;
  guint32 number;
  guint32 space;
  HlslSlot slot;
} HlslRegisterBinding;

/* In the order in which they get free bindings. */
typedef enum
{
  HLSL_BOUND_HEAP_RESOURCES,
  HLSL_BOUND_HEAP_SAMPLERS,
  HLSL_BOUND_HEAP_COUNTERS,
  HLSL_N_BOUND_HEAPS,
} HlslBoundHeap;

/* These read items such as "t5:0:1:2" and "sampler:1:2", which end with the binding and the set. */
gboolean hlsl_parse_register_binding (const char *text, HlslRegisterBinding *binding);
gboolean hlsl_parse_heap_binding (const char *text, HlslBoundHeap *heap, HlslSlot *slot);
const char *hlsl_bound_heap_name (HlslBoundHeap heap);

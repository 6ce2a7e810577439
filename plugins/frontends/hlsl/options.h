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
  char **binding_shifts;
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

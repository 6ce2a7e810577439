/* The names of the types that every shader has, which the parser needs too. */

#pragma once

#include "type.h"

typedef enum
{
  HLSL_BUILTIN_VOID,
  HLSL_BUILTIN_AUTO,
  HLSL_BUILTIN_STRING,
  HLSL_BUILTIN_NUMERIC,
  HLSL_BUILTIN_VECTOR, /* the templates vector<> and matrix<> */
  HLSL_BUILTIN_MATRIX,
  HLSL_BUILTIN_OBJECT,
  HLSL_BUILTIN_STRUCT,
  HLSL_BUILTIN_FUNCTION, /* no type, but it takes one in angle brackets */
  HLSL_BUILTIN_UNSUPPORTED,
} HlslBuiltinKind;

typedef struct
{
  HlslBuiltinKind kind;
  gboolean is_template;
  gboolean is_in_vulkan;    /* a member of the namespace vk */
  const HlslType *narrow;   /* numeric: what it is with 16-bit types */
  const HlslType *wide;     /* and without them; or NULL */
  const HlslObject *object;
  const char *family;       /* unsupported: what to call such types */
} HlslBuiltinType;

gboolean hlsl_find_builtin_type (const HlslName *name, HlslBuiltinType *found);
/* The types of the namespace vk, one by one until NULL. */
const char *hlsl_get_vulkan_type (guint index);

/* What cbuffer and tbuffer blocks are. */
const HlslObject *hlsl_constants_object (gboolean is_texture);
const HlslObject *hlsl_sampler_object (gboolean compares);
const HlslObject *hlsl_scene_object (void);
const HlslObject *hlsl_pointer_object (void);

void hlsl_suggest_builtin_types (UmberSuggestion *suggestion);
/* Whether nothing may be declared with this name, or at least no global type. */
gboolean hlsl_is_reserved_type (const HlslName *name, gboolean for_global_type);

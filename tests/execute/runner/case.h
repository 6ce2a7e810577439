/* What a case's comments say, as ../README.md describes them. Nothing here belongs to one API. */

#pragma once

#include "values.h"

typedef enum
{
  RESOURCE_BUFFER,
  RESOURCE_TEXTURE,
  RESOURCE_SAMPLER,
  RESOURCE_CONSTANT,
  RESOURCE_INPUT,
  RESOURCE_TARGET,
  RESOURCE_SCENE,
} ResourceKind;

/* Each with its name and the bytes of a texel. */
#define TEXEL_FORMATS(X)                                                     \
  X (R32F, "r32f", 4) X (RG32F, "rg32f", 8) X (RGB32F, "rgb32f", 12)         \
  X (RGBA32F, "rgba32f", 16) X (R32I, "r32i", 4) X (RG32I, "rg32i", 8)       \
  X (RGBA32I, "rgba32i", 16) X (R32UI, "r32ui", 4) X (RG32UI, "rg32ui", 8)   \
  X (RGBA32UI, "rgba32ui", 16) X (RGBA8, "rgba8", 4) X (D32F, "d32f", 4)

typedef enum
{
  FORMAT_NONE,
#define X(id, name, size) FORMAT_##id,
  TEXEL_FORMATS (X)
#undef X
} Format;

typedef enum
{
  SAMPLER_LINEAR = 1 << 0,
  SAMPLER_REPEAT = 1 << 1,
  SAMPLER_LESS = 1 << 2,
} SamplerFlags;

typedef enum
{
  NEEDS_WAVES = 1 << 0,
  NEEDS_SCALAR_LAYOUT = 1 << 1,
  NEEDS_GEOMETRY = 1 << 2,
  NEEDS_TESSELLATION = 1 << 3,
  NEEDS_MESH = 1 << 4,
  NEEDS_AMPLIFICATION = 1 << 5,
  NEEDS_LIBRARY = 1 << 6,
  NEEDS_INTERLOCK = 1 << 7,
  NEEDS_RAYS = 1 << 8,
  NEEDS_RAY_QUERIES = 1 << 9,
} Needs;

typedef enum
{
  TOPOLOGY_TRIANGLES,
  TOPOLOGY_POINTS,
  TOPOLOGY_LINES,
  TOPOLOGY_LINES_ADJACENCY,
  TOPOLOGY_TRIANGLES_ADJACENCY,
} Topology;

typedef struct
{
  ResourceKind kind;
  char *name; /* ends with "[N]" for an element of an array */
  Format format;
  guint extent[3];
  guint layers;
  guint levels;
  guint samples;
  guint sampler; /* SamplerFlags */
  GArray *initial;
  GArray *expected;
} Resource;

typedef struct
{
  char *path;
  GPtrArray *options; /* NAME=VALUE */
  GPtrArray *passes;
  GPtrArray *resources;
  guint needs;
  gboolean draws;
  guint counts[3]; /* of workgroups, or of vertices and instances */
  Topology topology;
  guint patch_size;
} Case;

Case *case_load (const char *path, GError **error);
Case *case_parse (const char *path, const char *text, GError **error);
void case_free (Case *self);
Resource *case_find (const Case *self, const char *name);

guint format_get_size (Format format);
/* Of one level, with all its layers. */
gsize resource_get_level_size (const Resource *resource, guint level);
gsize resource_get_size (const Resource *resource);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Case, case_free)

/* Fills a bundle's inputs and stores its outputs. Beside a short shader this is much of the work, so
 * the usual cases go four lanes, which is a quad, at a time. */

#include "umber-launch-private.h"

#include <string.h>

#include "umber-arithmetic-private.h"

#define N_QUADS (UMBER_BUNDLE_SIZE / 4)

typedef float Floats __attribute__ ((vector_size (16), aligned (4), may_alias));
typedef gint32 Words __attribute__ ((vector_size (16), aligned (4), may_alias));

/* Within a tile. */
static inline guint
get_x (guint lane)
{
  return umber_bundle_get_pixel (&(UmberBundle) { 0 }, lane, 0);
}

static inline guint
get_y (guint lane)
{
  return get_x (lane >> 1);
}

static void
place_vertices (const UmberJob *job,
                guint32         index,
                UmberBundle    *bundle)
{
  guint32 n_left = job->end[0] - index * UMBER_BUNDLE_SIZE;

  bundle->origin[0] = index * UMBER_BUNDLE_SIZE;
  bundle->origin[1] = 0;
  bundle->running = G_MAXUINT64 >> (UMBER_BUNDLE_SIZE - MIN (n_left, UMBER_BUNDLE_SIZE));
  bundle->live = bundle->running;
}

static void
place_pixels (const UmberJob *job,
              guint32         index,
              UmberBundle    *bundle)
{
  guint32 n_across = umber_job_count_tiles (job, 0);
  guint32 x = (job->start[0] / UMBER_TILE_SIZE + index % n_across) * UMBER_TILE_SIZE;
  guint32 y = (job->start[1] / UMBER_TILE_SIZE + index / n_across) * UMBER_TILE_SIZE;

  bundle->origin[0] = x;
  bundle->origin[1] = y;
  bundle->running = bundle->live = G_MAXUINT64;
  if (x >= job->start[0] && y >= job->start[1] && x + UMBER_TILE_SIZE <= job->end[0] &&
      y + UMBER_TILE_SIZE <= job->end[1])
    return;

  bundle->running = bundle->live = 0;
  for (guint lane = 0; lane < UMBER_BUNDLE_SIZE; lane++)
    if (x + get_x (lane) >= job->start[0] && x + get_x (lane) < job->end[0] &&
        y + get_y (lane) >= job->start[1] && y + get_y (lane) < job->end[1])
      {
        bundle->live |= (guint64) 1 << lane;
        bundle->running |= (guint64) 0xf << (lane & ~3u);
      }
}

static guint8 *
locate (const UmberJob    *job,
        const UmberFlow   *flow,
        const UmberBundle *bundle,
        guint              lane)
{
  gsize index = job->stage == UMBER_STAGE_VERTEX
                  ? bundle->origin[0] + lane
                  : (bundle->origin[1] + get_y (lane)) * job->picture[0] + bundle->origin[0] +
                      get_x (lane);

  return flow->image->data + index * flow->image->texel_size;
}

/* Between the scalars of a shader and the 32 bits of a texel's channel. */

static guint32
narrow (UmberBase base,
        guint32   word)
{
  if (base == UMBER_BASE_F16)
    return half_from_double (decode_float (word, 32));
  return base == UMBER_BASE_BOOL ? word != 0
         : base <= UMBER_BASE_U8 ? (guint8) word
                                 : (guint16) word;
}

static guint32
widen (UmberBase base,
       guint32   word)
{
  if (base == UMBER_BASE_F16)
    return (guint32) encode_float (half_to_double (word), 32);
  return base == UMBER_BASE_I8    ? (guint32) (gint8) word
         : base == UMBER_BASE_I16 ? (guint32) (gint16) word
                                  : word;
}

static gboolean
is_narrow (UmberBase base)
{
  return base < UMBER_BASE_I32 || base == UMBER_BASE_F16;
}

/* Inputs */

static void
fill_constant (Words  *quads,
               guint32 bits)
{
  for (guint i = 0; i < N_QUADS; i++)
    quads[i] = (Words) { 0 } + (gint32) bits;
}

static void
fill_plane (Floats        *quads,
            const float   *plane,
            const guint32 *origin)
{
  Floats x = (Floats) { 0.5f, 1.5f, 0.5f, 1.5f } + (float) origin[0];
  Floats y = (Floats) { 0.5f, 0.5f, 1.5f, 1.5f } + (float) origin[1];
  float start = plane[0], across = plane[1], down = plane[2];

#pragma GCC unroll 16
  for (guint i = 0; i < N_QUADS; i++)
    quads[i] = start + across * (x + (float) get_x (4 * i)) + down * (y + (float) get_y (4 * i));
}

static void
read_vertices (const UmberJob  *job,
               const UmberFlow *flow,
               UmberBundle     *bundle)
{
  for (guint lane = 0; lane < UMBER_BUNDLE_SIZE && bundle->live >> lane & 1; lane++)
    {
      UmberTexel texel;

      umber_texel_decode (flow->image->format, locate (job, flow, bundle, lane), &texel);
      for (guint i = 0; i < flow->n_words; i++)
        bundle->words[flow->first_word + i][lane] = texel.u[flow->first_channel + i];
    }
}

static void
fill_flow (const UmberJob  *job,
           const UmberFlow *flow,
           UmberBundle     *bundle)
{
  UmberBundleWord *words = bundle->words + flow->first_word;

  for (guint i = 0; i < flow->n_words; i++)
    if (flow->kind == UMBER_FLOW_PLANE)
      fill_plane ((Floats *) words[i], flow->planes[i], bundle->origin);
    else
      fill_constant ((Words *) words[i], flow->bits[i]);

  if (flow->kind == UMBER_FLOW_FROM_IMAGE)
    read_vertices (job, flow, bundle);
  else if (flow->kind == UMBER_FLOW_VERTEX_INDEX)
    for (guint lane = 0; lane < UMBER_BUNDLE_SIZE; lane++)
      words[0][lane] = bundle->origin[0] + lane;
  else if (flow->kind == UMBER_FLOW_IS_HELPER)
    for (guint lane = 0; lane < UMBER_BUNDLE_SIZE; lane++)
      words[0][lane] = ~bundle->live >> lane & 1;

  for (guint i = 0; i < flow->n_words && is_narrow (flow->base); i++)
    for (guint lane = 0; lane < UMBER_BUNDLE_SIZE; lane++)
      words[i][lane] = narrow (flow->base, words[i][lane]);
}

void
umber_launch_begin_bundle (const UmberLaunch *launch,
                           guint32            index,
                           UmberBundle       *bundle)
{
  const UmberJob *job = umber_job_from_launch (launch);

  if (job->stage == UMBER_STAGE_VERTEX)
    place_vertices (job, index, bundle);
  else
    place_pixels (job, index, bundle);

  for (guint i = 0; i < job->n_flows; i++)
    fill_flow (job, &job->flows[i], bundle);
}

/* Outputs */

static void
write_lane (const UmberJob    *job,
            const UmberFlow   *flow,
            const UmberBundle *bundle,
            guint              lane)
{
  UmberTexel texel = { .u[3] = flow->base >= UMBER_BASE_F16 ? (guint32) encode_float (1, 32) : 1 };
  guint8 *bytes = locate (job, flow, bundle, lane);

  if (flow->shares_texel)
    umber_texel_decode (flow->image->format, bytes, &texel);
  for (guint i = 0; i < flow->n_words; i++)
    texel.u[flow->first_channel + i] = widen (flow->base, bundle->words[flow->first_word + i][lane]);
  umber_texel_encode (flow->image->format, &texel, bytes);
}

/* As umber_texel_encode() does it. Adding 2^23 leaves the rounded number in the lowest bits. */
static inline Words
to_bytes (Floats channel)
{
  Words is_full = channel >= 1;
  Words scaled = (Words) (channel * 255 + 0x1p23f) & (channel > 0);

  return (scaled | is_full) & 0xff;
}

static void
write_rgba8_tile (const UmberBundleWord *words,
                  guint8                *corner,
                  gsize                  stride)
{
  const Floats *quads = (const Floats *) words;

#pragma GCC unroll 8
  for (guint i = 0; i < N_QUADS; i += 2)
    {
      guint8 *row = corner + get_y (4 * i) * stride + (gsize) get_x (4 * i) * 4;
      Words pair[2];

#pragma GCC unroll 2
      for (guint k = 0; k < 2; k++)
        pair[k] = to_bytes (quads[i + k]) | to_bytes (quads[N_QUADS + i + k]) << 8 |
                  to_bytes (quads[2 * N_QUADS + i + k]) << 16 |
                  to_bytes (quads[3 * N_QUADS + i + k]) << 24;

      *(Words *) row = (Words) { pair[0][0], pair[0][1], pair[1][0], pair[1][1] };
      *(Words *) (row + stride) = (Words) { pair[0][2], pair[0][3], pair[1][2], pair[1][3] };
    }
}

static void
write_rgba32_tile (const UmberBundleWord *words,
                   guint8                *corner,
                   gsize                  stride)
{
  const Words *quads = (const Words *) words;

  for (guint i = 0; i < N_QUADS; i++)
    {
      guint8 *row = corner + get_y (4 * i) * stride + (gsize) get_x (4 * i) * 16;
      Words r = quads[i], g = quads[N_QUADS + i];
      Words b = quads[2 * N_QUADS + i], a = quads[3 * N_QUADS + i];

#pragma GCC unroll 4
      for (guint k = 0; k < 4; k++)
        ((Words *) (row + k / 2 * stride))[k % 2] = (Words) { r[k], g[k], b[k], a[k] };
    }
}

static void
write_flow (const UmberJob    *job,
            const UmberFlow   *flow,
            const UmberBundle *bundle,
            guint64            live)
{
  const UmberBundleWord *words = (const UmberBundleWord *) bundle->words + flow->first_word;
  gsize stride = (gsize) job->picture[0] * flow->image->texel_size;
  gboolean is_whole_tile = live == G_MAXUINT64 && job->stage == UMBER_STAGE_FRAGMENT &&
                           flow->n_words == 4 && flow->base == UMBER_BASE_F32;

  if (is_whole_tile && flow->image->format == UMBER_TEXEL_FORMAT_RGBA8)
    write_rgba8_tile (words, locate (job, flow, bundle, 0), stride);
  else if (is_whole_tile && flow->image->format == UMBER_TEXEL_FORMAT_RGBA32F)
    write_rgba32_tile (words, locate (job, flow, bundle, 0), stride);
  else
    for (; live != 0; live &= live - 1)
      write_lane (job, flow, bundle, __builtin_ctzll (live));
}

void
umber_launch_end_bundle (const UmberLaunch *launch,
                         guint32            index,
                         const UmberBundle *bundle)
{
  const UmberJob *job = umber_job_from_launch (launch);
  guint64 live = bundle->live;

  for (guint lane = 0; lane < UMBER_BUNDLE_SIZE && job->coverage_word != UMBER_NO_SLOT; lane++)
    live &= ~((guint64) (~bundle->words[job->coverage_word][lane] & 1) << lane);

  for (guint i = 0; i < job->n_flows; i++)
    if (job->flows[i].kind == UMBER_FLOW_TO_IMAGE)
      write_flow (job, &job->flows[i], bundle, live);
}

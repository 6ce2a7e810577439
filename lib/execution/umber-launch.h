/* A back end's side of UmberExecutable. Its subclass calls umber_executable_load() once, and
 * implements `run`, which is given a launch: all that one run needs, checked, as plain C.
 *
 * A compute shader is run for each workgroup. A vertex or a pixel shader is run for each bundle:
 *
 *   UmberBundle bundle = { .words = g_new (UmberBundleWord, umber_executable_get_n_words (self)) };
 *
 *   for (guint i = 0; i < launch->n_bundles; i++)
 *     {
 *       umber_launch_begin_bundle (launch, i, &bundle);
 *       …run the shader in the lanes of bundle.running…
 *       umber_launch_end_bundle (launch, i, &bundle);
 *     }
 *
 * Runs of one executable never overlap. Any threads may call a launch's functions at once. */

#pragma once

#include "umber-descriptor.h"
#include "umber-executable.h"
#include "umber-module.h"

G_BEGIN_DECLS

/* Loading */

/* Finds the entry point called @entry, or with NULL the only one, and notes what it declares and
 * uses. Returns it, or UMBER_NONE with @error set. */
UMBER_AVAILABLE_IN_1_0
UmberValue umber_executable_load (UmberExecutable *self, UmberModule *module, const char *entry,
                                  GError **error);

#define UMBER_NO_SLOT G_MAXUINT32

/* For a buffer, an image, a sampler or an array of those, its index in a launch's bindings. For an
 * input or an output of a vertex or a pixel shader, its first word in a bundle. UMBER_NO_SLOT for
 * anything else, and so for the built-ins of workgroups and waves, which are the back end's. */
UMBER_AVAILABLE_IN_1_0
guint32 umber_executable_get_slot (UmberExecutable *self, UmberValue variable);
/* Of a bundle. */
UMBER_AVAILABLE_IN_1_0
guint umber_executable_get_n_words (UmberExecutable *self);

/* Running */

/* What is bound to a variable. One that is no array has one element. After the last comes an empty
 * descriptor, so elements[MIN (index, n_elements)] is always safe. */
typedef struct
{
  const UmberDescriptor *elements;
  guint32 n_elements;
} UmberBinding;

/* The bytes of a bound buffer or image. Their device address is @data. */
typedef struct
{
  guint8 *data;
  guint64 size;
} UmberMemory;

/* It may gain fields at its end. */
struct _UmberLaunch
{
  const UmberBinding *bindings;
  guint32 n_bindings;
  const UmberMemory *memories; /* each once, by rising address */
  guint32 n_memories;

  guint32 n_workgroups[3]; /* of a compute shader; none is 0 */
  guint32 n_bundles;       /* of any other */

  /* Another thread sets it to 1 when the run is cancelled. Every loop polls it, and `run` then
   * returns TRUE as soon as it can. */
  gint stop;
};

/* The memory that holds all @size bytes from a device address, or NULL. */
UMBER_AVAILABLE_IN_1_0
const UmberMemory *umber_launch_find_memory (const UmberLaunch *launch, guint64 address,
                                             guint64 size);

/* debug_print, for one invocation. @types are those of the arguments, which are scalars and
 * vectors, and @scalars are the bits of all their lanes, one after the other. */
UMBER_AVAILABLE_IN_1_0
void umber_launch_print (const UmberLaunch *launch, const char *format, const UmberType *types,
                         guint n_types, const guint64 *scalars);

/* Bundles */

#define UMBER_BUNDLE_SIZE 64

/* One scalar of an input or an output, in each lane. A narrower one has the low bits, and a bool is
 * 0 or 1. A variable's scalars follow one another as lower-logical-offsets counts them. */
typedef guint32 UmberBundleWord[UMBER_BUNDLE_SIZE];

/* Vertices in their order, or 8 by 8 pixels in Z order: so each four lanes are a quad, in which bit
 * 0 of the lane is x and bit 1 is y. The masks have a bit for each lane. */
typedef struct
{
  UmberBundleWord *words; /* the back end's memory */
  guint64 running;        /* for pixels, whole quads */
  guint64 live;           /* those that are no helpers; `discard` clears a lane's bit */
  guint32 origin[2];      /* the pixel of lane 0 */

  /*< private >*/
  guint64 padding[4];
} UmberBundle;

/* A lane's x (0) or y (1) in the picture. */
static inline guint32
umber_bundle_get_pixel (const UmberBundle *bundle,
                        guint              lane,
                        guint              axis)
{
  lane >>= axis;
  return bundle->origin[axis] + ((lane & 1) | (lane >> 1 & 2) | (lane >> 2 & 4));
}

/* Sets the masks and the words of the inputs, and zeroes those of the outputs. */
UMBER_AVAILABLE_IN_1_0
void umber_launch_begin_bundle (const UmberLaunch *launch, guint32 index, UmberBundle *bundle);
/* Writes the outputs of the live lanes where they are bound. */
UMBER_AVAILABLE_IN_1_0
void umber_launch_end_bundle (const UmberLaunch *launch, guint32 index, const UmberBundle *bundle);

G_END_DECLS

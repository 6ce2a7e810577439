/* Nothing in Umber knows of the meter. It puts its own functions into the features' interfaces, and
 * stands in front of glibc's allocator, of glslang and of LLVM. */

#define _GNU_SOURCE

#include "meter.h"

#include <dlfcn.h>
#include <errno.h>
#include <glib/gstdio.h>
#include <malloc.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <umber-plugin.h>
#include <valgrind/callgrind.h>

typedef gboolean (*Work) (gpointer feature, UmberContext *context, GError **error);

/* What a class had in its interface. */
typedef struct
{
  Work read, run, write;
  const char *pass;
} Original;

static const char *accounts[MAX_ACCOUNTS];
static GHashTable *originals; /* by type */
static const char *loading;   /* the pass whose class is being made */
static const char *dump_prefix;
static gboolean refuses_llvm;
static gssize heap, heap_peak;

static struct
{
  Cost *costs;
  const char *input, *target;
  guint account;
  double since;
  gssize heap_at_start;
} meter;

/* Accounts */

guint
meter_find_account (const char *name)
{
  guint account = 0;

  while (accounts[account] != NULL && !g_str_equal (accounts[account], name))
    account++;
  g_assert (account < MAX_ACCOUNTS - 1);
  if (accounts[account] == NULL)
    accounts[account] = g_intern_string (name);
  return account;
}

const char *
meter_get_account_name (guint account)
{
  return accounts[account];
}

/* Each dump is a file that tells of the instructions since the one before. */
static double
read_callgrind (void)
{
  static guint n_dumps;
  static double total;
  g_autofree char *path = NULL, *text = NULL;
  GError *error = NULL;

  CALLGRIND_DUMP_STATS;
  path = g_strdup_printf ("%s.%u", dump_prefix, ++n_dumps);
  g_file_get_contents (path, &text, NULL, &error);
  g_assert_no_error (error);
  g_unlink (path);
  total += strtod (strstr (text, "\nsummary: ") + strlen ("\nsummary: "), NULL) * 1e-9;
  CALLGRIND_ZERO_STATS;
  return total;
}

static double
read_seconds (clockid_t clock)
{
  struct timespec now;

  clock_gettime (clock, &now);
  return (double) now.tv_sec + (double) now.tv_nsec * 1e-9;
}

static double
read_clock (void)
{
  return dump_prefix != NULL ? read_callgrind () : read_seconds (CLOCK_THREAD_CPUTIME_ID);
}

void
meter_start (Cost       *costs,
             const char *input,
             const char *target)
{
  meter.costs = costs;
  meter.input = input;
  meter.target = target;
  meter.account = meter_find_account ("core");
  meter.since = read_clock ();
  meter.heap_at_start = heap_peak = heap;
}

guint
meter_switch (guint account)
{
  guint previous = meter.account;
  Cost *cost = &meter.costs[previous];
  double now;

  cost->bytes = MAX (cost->bytes, (double) (heap_peak - meter.heap_at_start));
  now = read_clock ();
  cost->seconds += now - meter.since;
  meter.account = account;
  meter.since = now;
  heap_peak = heap;
  return previous;
}

void
meter_stop (void)
{
  meter_switch (meter.account);
}

/* Features */

static const Original *
get_original (gpointer feature)
{
  GType type = G_OBJECT_TYPE (feature);

  while (!g_hash_table_contains (originals, GSIZE_TO_POINTER (type)))
    type = g_type_parent (type);
  return g_hash_table_lookup (originals, GSIZE_TO_POINTER (type));
}

static gboolean
charge (const char    *name,
        Work           work,
        gpointer       feature,
        UmberContext  *context,
        GError       **error)
{
  guint caller = meter_switch (meter_find_account (name));
  gboolean succeeded = work (feature, context, error);

  meter_switch (caller);
  return succeeded;
}

/* The front end for GLSL calls the one for SPIR-V. */
static gboolean
charge_read (gpointer       feature,
             UmberContext  *context,
             GError       **error)
{
  const char *name = meter.input;

  meter.input = "from spirv";
  return charge (name, get_original (feature)->read, feature, context, error);
}

static gboolean
charge_run (gpointer       feature,
            UmberContext  *context,
            GError       **error)
{
  const Original *original = get_original (feature);

  return charge (original->pass, original->run, feature, context, error);
}

static gboolean
charge_write (gpointer       feature,
              UmberContext  *context,
              GError       **error)
{
  return charge (meter.target, get_original (feature)->write, feature, context, error);
}

#define HOOK(field, slot) (original->field = (Work) (slot), (slot) = (gpointer) charge_##field)

static void
hook_interface (gpointer data,
                gpointer vtable)
{
  GTypeInterface *iface = vtable;
  Original *original = g_new0 (Original, 1);

  if (iface->g_type == UMBER_TYPE_FRONTEND)
    HOOK (read, ((UmberFrontendInterface *) vtable)->translate);
  else if (iface->g_type == UMBER_TYPE_PASS)
    HOOK (run, ((UmberPassInterface *) vtable)->run);
  else if (iface->g_type == UMBER_TYPE_BACKEND)
    HOOK (write, ((UmberBackendInterface *) vtable)->emit);
  else if (iface->g_type == UMBER_TYPE_SERIALIZER)
    {
      HOOK (read, ((UmberSerializerInterface *) vtable)->read);
      HOOK (write, ((UmberSerializerInterface *) vtable)->write);
    }
  else
    {
      g_free (original);
      return;
    }

  original->pass = loading;
  g_hash_table_insert (originals, GSIZE_TO_POINTER (iface->g_instance_type), original);
}

GType glsl_frontend_get_type (void);

void
meter_install (const char *callgrind_output)
{
  g_autoptr (GPtrArray) features = umber_registry_list_features (umber_registry_get_default ());

  /* Or else only the large inputs would pay the kernel for their pages at each run. */
  mallopt (M_MMAP_MAX, 0);
  mallopt (M_TRIM_THRESHOLD, G_MAXINT);

  dump_prefix = callgrind_output;
  originals = g_hash_table_new (NULL, NULL);
  g_type_add_interface_check (NULL, hook_interface);
  umber_registry_add_feature (umber_registry_get_default (), METERED_GLSL, NULL,
                              glsl_frontend_get_type (), UMBER_FEATURE_FLAGS_THREAD_SAFE, NULL);

  /* A class does not know its feature's name, so the passes are loaded one by one. */
  for (guint i = 0; i < features->len; i++)
    if (umber_feature_get_kind (features->pdata[i]) == UMBER_FEATURE_PASS)
      {
        g_autofree char *json = NULL;

        loading = umber_feature_get_name (features->pdata[i]);
        json = g_strdup_printf ("{\"passes\": [\"%s\"], \"backend\": \"text\"}", loading);
        g_object_unref (umber_pipeline_new_from_json (json, NULL));
      }
}

/* glslang */

static double
read_other_threads (void)
{
  return read_seconds (CLOCK_PROCESS_CPUTIME_ID) - read_seconds (CLOCK_THREAD_CPUTIME_ID);
}

/* It has a thread of its own. */
static gpointer
charge_glslang (gpointer (*function) (gpointer, gpointer),
                gpointer unit,
                gpointer text)
{
  guint account = meter_find_account ("glslang"), caller = meter_switch (account);
  double before = read_other_threads ();
  gpointer result = function (unit, text);

  if (dump_prefix == NULL)
    meter.costs[account].seconds += read_other_threads () - before;
  meter_switch (caller);
  return result;
}

#define CHARGE_GLSLANG(function)                             \
  gpointer __real_##function (gpointer unit, gpointer text); \
  gpointer __wrap_##function (gpointer unit, gpointer text); \
  gpointer __wrap_##function (gpointer unit, gpointer text)  \
  {                                                          \
    return charge_glslang (__real_##function, unit, text);   \
  }

CHARGE_GLSLANG (glsl_preprocess)
CHARGE_GLSLANG (glsl_compile)

/* LLVM */

void
meter_refuse_llvm (gboolean refuses)
{
  refuses_llvm = refuses;
}

gpointer LLVMOrcCreateLLJIT (gpointer jit, gpointer builder);

/* With this call the back end `cpu` has written LLVM's IR, and hands it over. */
gpointer
LLVMOrcCreateLLJIT (gpointer jit,
                    gpointer builder)
{
  gpointer (*create_jit) (gpointer, gpointer);
  gpointer (*create_error) (const char *);
  gpointer plugin;
  Dl_info caller;

  meter_switch (meter_find_account (refuses_llvm ? UNSHOWN : "LLVM"));
  dladdr (__builtin_return_address (0), &caller);
  plugin = dlopen (caller.dli_fname, RTLD_LAZY | RTLD_NOLOAD);
  create_jit = dlsym (plugin, "LLVMOrcCreateLLJIT");
  create_error = dlsym (plugin, "LLVMCreateStringError");
  return refuses_llvm ? create_error ("refused by the meter") : create_jit (jit, builder);
}

/* The heap. The names that glibc gives its parameters are reserved. */

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */

gpointer __libc_malloc (gsize size);
gpointer __libc_calloc (gsize count, gsize size);
gpointer __libc_realloc (gpointer block, gsize size);
gpointer __libc_memalign (gsize alignment, gsize size);
void __libc_free (gpointer block);

static gpointer
count_block (gpointer block)
{
  heap += (gssize) malloc_usable_size (block);
  heap_peak = MAX (heap_peak, heap);
  return block;
}

gpointer
malloc (gsize size)
{
  return count_block (__libc_malloc (size));
}

gpointer
calloc (gsize count,
        gsize size)
{
  return count_block (__libc_calloc (count, size));
}

gpointer
realloc (gpointer block,
         gsize    size)
{
  heap -= (gssize) malloc_usable_size (block);
  return count_block (__libc_realloc (block, size));
}

gpointer
aligned_alloc (gsize alignment,
               gsize size)
{
  return count_block (__libc_memalign (alignment, size));
}

int
posix_memalign (gpointer *block,
                gsize     alignment,
                gsize     size)
{
  *block = aligned_alloc (alignment, size);
  return *block != NULL ? 0 : ENOMEM;
}

void
free (gpointer block)
{
  heap -= (gssize) malloc_usable_size (block);
  __libc_free (block);
}

/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */

/* A run copies the buffers to the GPU and back. But a buffer's device address is where the host has
 * it, so for a shader that follows addresses, the GPU works in the host's memory instead. */

#include "executable.h"

#include <string.h>
#include <unistd.h>

#include "cuda.h"

#define UMBER_TYPE_PTX_EXECUTABLE (umber_ptx_executable_get_type ())
G_DECLARE_FINAL_TYPE (UmberPtxExecutable, umber_ptx_executable, UMBER, PTX_EXECUTABLE,
                      UmberExecutable)

struct _UmberPtxExecutable
{
  UmberExecutable parent_instance;

  const Cuda *cuda;
  UmberArena *arena;
  Interface interface;
  gpointer module;
  gpointer function;
};

G_DEFINE_FINAL_TYPE (UmberPtxExecutable, umber_ptx_executable, UMBER_TYPE_EXECUTABLE)

typedef struct
{
  UmberPtxExecutable *executable;
  const Cuda *cuda;
  const UmberLaunch *launch;
  CudaAddress *addresses; /* by memory */
  gboolean *is_written;   /* by memory */
  GArray *allocations;
  GPtrArray *mappings;
  GError **error;
} Run;

/* Two runs may share pages, which can be mapped only once. */
G_LOCK_DEFINE_STATIC (mappings);

static gboolean
upload (Run           *run,
        gconstpointer  data,
        gsize          size,
        CudaAddress   *address)
{
  if (!cuda_check (run->cuda, run->cuda->allocate (address, MAX (size, 1)), "allocate a buffer",
                   run->error))
    return FALSE;

  g_array_append_val (run->allocations, *address);
  return size == 0 ||
         cuda_check (run->cuda, run->cuda->upload (*address, data, size), "fill a buffer",
                     run->error);
}

static gboolean
map_pages (Run    *run,
           guint8 *start,
           guint8 *end)
{
  const Cuda *cuda = run->cuda;
  CudaAddress address;

  if (!cuda_check (cuda, cuda->map (start, (gsize) (end - start), CUDA_HOST_REGISTER_DEVICE_MAP),
                   "map a buffer", run->error))
    return FALSE;

  g_ptr_array_add (run->mappings, start);
  if (!cuda_check (cuda, cuda->locate (&address, start, 0), "map a buffer", run->error))
    return FALSE;
  if (address != (guintptr) start)
    g_set_error_literal (run->error, UMBER_ERROR, UMBER_ERROR_FAILED,
                         "the shader uses device addresses, and this GPU cannot share the host's");
  return address == (guintptr) start;
}

/* The memories come by rising address, and those that share a page are mapped as one. */
static gboolean
map_memories (Run *run)
{
  guintptr page = (guintptr) sysconf (_SC_PAGESIZE);
  guint8 *start = NULL, *end = NULL;

  for (guint i = 0; i < run->launch->n_memories; i++)
    {
      const UmberMemory *memory = &run->launch->memories[i];
      guint8 *first = memory->data - (guintptr) memory->data % page, *last = memory->data + memory->size;

      if (start != NULL && first > end && !map_pages (run, g_steal_pointer (&start), end))
        return FALSE;
      start = start != NULL ? start : first;
      end = last + (page - (guintptr) last % page) % page;
      run->addresses[i] = (guintptr) memory->data;
    }
  return start == NULL || map_pages (run, start, end);
}

/* A memory is copied when the first argument names it. */
static gboolean
place_buffer (Run                   *run,
              const UmberDescriptor *buffer,
              Use                    use,
              TableEntry            *entry)
{
  *entry = (TableEntry) { 0, buffer->size };
  if (buffer->size == 0)
    return TRUE;

  if (run->addresses[buffer->memory] == 0 &&
      !upload (run, buffer->data, run->launch->memories[buffer->memory].size,
               &run->addresses[buffer->memory]))
    return FALSE;

  run->is_written[buffer->memory] |= use & USE_WRITE && run->mappings->len == 0;
  entry->address = run->addresses[buffer->memory];
  return TRUE;
}

static gboolean
fill_argument (Run            *run,
               const Argument *argument,
               guint8         *place)
{
  guint32 slot = umber_executable_get_slot (UMBER_EXECUTABLE (run->executable), argument->variable);
  const UmberBinding *binding = &run->launch->bindings[slot];
  Use use = run->executable->interface.uses[argument->variable];
  g_autofree TableEntry *entries = g_new0 (TableEntry, binding->n_elements + 1);
  CudaAddress address;

  if (argument->kind == ARGUMENT_PUSH_CONSTANTS)
    memcpy (place, binding->elements->data, MIN (argument->size, binding->elements->size));
  else if (argument->kind == ARGUMENT_BUFFER_SIZE)
    memcpy (place, &binding->elements->size, sizeof (guint32));
  else
    {
      for (guint i = 0; i < binding->n_elements; i++)
        if (!place_buffer (run, &binding->elements[i], use, &entries[i]))
          return FALSE;

      address = entries->address;
      if (argument->kind == ARGUMENT_BUFFER_TABLE &&
          !upload (run, entries, binding->n_elements * sizeof *entries, &address))
        return FALSE;
      memcpy (place, &address, sizeof address);
    }
  return TRUE;
}

static gboolean
launch_kernel (Run *run)
{
  const Cuda *cuda = run->cuda;
  const UmberLaunch *launch = run->launch;
  const Interface *interface = &run->executable->interface;
  g_autofree guint8 *block = g_malloc0 (interface->argument_size + 1);
  const guint32 *grid = launch->n_workgroups, *size = interface->size;

  if (interface->uses_addresses && !map_memories (run))
    return FALSE;
  for (guint i = 0; i < interface->n_arguments; i++)
    if (!fill_argument (run, &interface->arguments[i], block + interface->arguments[i].offset))
      return FALSE;

  if (!cuda_check (cuda, cuda->launch (run->executable->function, grid[0], grid[1], grid[2], size[0],
                                       size[1], size[2], 0, NULL, (gpointer[]) { block }, NULL),
                   "start the kernel", run->error) ||
      !cuda_check (cuda, cuda->synchronize (NULL), "finish the kernel", run->error))
    return FALSE;

  for (guint i = 0; i < launch->n_memories; i++)
    if (run->is_written[i] &&
        !cuda_check (cuda, cuda->download (launch->memories[i].data, run->addresses[i],
                                           launch->memories[i].size),
                     "read a buffer back", run->error))
      return FALSE;
  return TRUE;
}

static gboolean
umber_ptx_executable_run (UmberExecutable   *executable,
                          const UmberLaunch *launch,
                          GError           **error)
{
  UmberPtxExecutable *self = UMBER_PTX_EXECUTABLE (executable);
  const Cuda *cuda = self->cuda;
  g_autofree CudaAddress *addresses = g_new0 (CudaAddress, launch->n_memories + 1);
  g_autofree gboolean *is_written = g_new0 (gboolean, launch->n_memories + 1);
  g_autoptr (GArray) allocations = g_array_new (FALSE, FALSE, sizeof (CudaAddress));
  g_autoptr (GPtrArray) mappings = g_ptr_array_new ();
  Run run = { self, cuda, launch, addresses, is_written, allocations, mappings, error };
  gboolean succeeded;

  if (!cuda_check (cuda, cuda->push_context (cuda->context), "use the GPU", error))
    return FALSE;

  G_LOCK (mappings);
  succeeded = launch_kernel (&run);
  for (guint i = 0; i < mappings->len; i++)
    cuda->unmap (mappings->pdata[i]);
  G_UNLOCK (mappings);

  for (guint i = 0; i < allocations->len; i++)
    cuda->release (g_array_index (allocations, CudaAddress, i));
  cuda->pop_context (&(gpointer) { NULL });
  return succeeded;
}

static void
umber_ptx_executable_finalize (GObject *object)
{
  UmberPtxExecutable *self = UMBER_PTX_EXECUTABLE (object);

  if (self->module != NULL && self->cuda->push_context (self->cuda->context) == 0)
    {
      self->cuda->unload_module (self->module);
      self->cuda->pop_context (&(gpointer) { NULL });
    }
  umber_arena_free (self->arena);

  G_OBJECT_CLASS (umber_ptx_executable_parent_class)->finalize (object);
}

static void
umber_ptx_executable_class_init (UmberPtxExecutableClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = umber_ptx_executable_finalize;
  UMBER_EXECUTABLE_CLASS (klass)->run = umber_ptx_executable_run;
}

static void
umber_ptx_executable_init (UmberPtxExecutable *self)
{
  self->arena = umber_arena_new ();
}

static gboolean
load_kernel (UmberPtxExecutable *self,
             GBytes             *code,
             GError            **error)
{
  const Cuda *cuda = self->cuda;
  g_autofree char *text = g_strndup (g_bytes_get_data (code, NULL), g_bytes_get_size (code));
  char log[1024] = "";
  int options[] = { CUDA_JIT_ERROR_LOG_BUFFER, CUDA_JIT_ERROR_LOG_BUFFER_SIZE };
  gpointer values[] = { log, GSIZE_TO_POINTER (sizeof log - 1) }, module;

  if (!cuda_check (cuda, cuda->load_module (&module, text, G_N_ELEMENTS (options), options, values),
                   "load the PTX", error))
    {
      if (log[0] != '\0')
        g_prefix_error (error, "%s\n", g_strchomp (log));
      return FALSE;
    }

  self->module = module;
  return cuda_check (cuda, cuda->get_function (&self->function, module, self->interface.name),
                     "find the kernel", error);
}

UmberExecutable *
ptx_executable_new (UmberModule   *module,
                    GBytes        *code,
                    const char    *entry,
                    const Options *options,
                    GError       **error)
{
  g_autoptr (UmberPtxExecutable) self = g_object_new (UMBER_TYPE_PTX_EXECUTABLE, NULL);
  UmberValue entry_point = umber_executable_load (UMBER_EXECUTABLE (self), module, entry, error);
  gboolean is_loaded;
  Roster roster;

  if (entry_point == UMBER_NONE || (self->cuda = cuda_get (error)) == NULL ||
      !cuda_check (self->cuda, self->cuda->push_context (self->cuda->context), "use the GPU", error))
    return NULL;

  roster = roster_of (self->arena, module);
  self->interface = interface_of (self->arena, &roster, entry_point, options);
  is_loaded = load_kernel (self, code, error);
  self->cuda->pop_context (&(gpointer) { NULL });
  return is_loaded ? UMBER_EXECUTABLE (g_steal_pointer (&self)) : NULL;
}

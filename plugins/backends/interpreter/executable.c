/* Beyond what every executable does, this one tells what was undefined in its last dispatch. */

#include "executable.h"

#include "bindings.h"
#include "machine.h"

#define UMBER_TYPE_INTERPRETER_EXECUTABLE (umber_interpreter_executable_get_type ())
G_DECLARE_FINAL_TYPE (UmberInterpreterExecutable, umber_interpreter_executable, UMBER,
                      INTERPRETER_EXECUTABLE, UmberExecutable)

struct _UmberInterpreterExecutable
{
  UmberExecutable parent_instance;

  Program *program;
  Bindings *bindings;
  guint wave_size;
  char *undefined_behavior;
};

enum
{
  PROP_UNDEFINED_BEHAVIOR = 1,
};

G_DEFINE_FINAL_TYPE (UmberInterpreterExecutable, umber_interpreter_executable, UMBER_TYPE_EXECUTABLE)

static gboolean
umber_interpreter_executable_bind_buffer (UmberExecutable *executable,
                                          const char      *name,
                                          UmberBuffer     *buffer,
                                          GError         **error)
{
  return bindings_bind (UMBER_INTERPRETER_EXECUTABLE (executable)->bindings, name, buffer, error);
}

static gboolean
umber_interpreter_executable_dispatch (UmberExecutable *executable,
                                       guint            x,
                                       guint            y,
                                       guint            z,
                                       GCancellable    *cancellable,
                                       GError         **error)
{
  UmberInterpreterExecutable *self = UMBER_INTERPRETER_EXECUTABLE (executable);
  Machine machine = { self->program, self->bindings, self->wave_size, { x, y, z }, cancellable };

  if (bindings_prepare (self->bindings, &machine.error))
    machine_dispatch (&machine);

  g_free (self->undefined_behavior);
  self->undefined_behavior = machine.undefined_behavior;
  if (machine.error == NULL)
    return TRUE;
  g_propagate_error (error, machine.error);
  return FALSE;
}

static GBytes *
get_undefined_bytes (UmberInterpreterExecutable *self,
                     UmberBuffer                *buffer)
{
  const Memory *memory = bindings_find_memory (self->bindings, buffer);

  if (memory == NULL || memory->undefined == NULL ||
      memchr (memory->undefined, TRUE, memory->size) == NULL)
    return NULL;
  return g_bytes_new (memory->undefined, memory->size);
}

static void
umber_interpreter_executable_get_property (GObject    *object,
                                           guint       id,
                                           GValue     *value,
                                           GParamSpec *pspec)
{
  g_value_set_string (value, UMBER_INTERPRETER_EXECUTABLE (object)->undefined_behavior);
}

static void
umber_interpreter_executable_finalize (GObject *object)
{
  UmberInterpreterExecutable *self = UMBER_INTERPRETER_EXECUTABLE (object);

  g_clear_pointer (&self->program, program_free);
  bindings_free (self->bindings);
  g_free (self->undefined_behavior);

  G_OBJECT_CLASS (umber_interpreter_executable_parent_class)->finalize (object);
}

static void
umber_interpreter_executable_class_init (UmberInterpreterExecutableClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  UmberExecutableClass *executable_class = UMBER_EXECUTABLE_CLASS (klass);

  object_class->get_property = umber_interpreter_executable_get_property;
  object_class->finalize = umber_interpreter_executable_finalize;
  executable_class->bind_buffer = umber_interpreter_executable_bind_buffer;
  executable_class->dispatch = umber_interpreter_executable_dispatch;

  g_object_class_install_property (object_class, PROP_UNDEFINED_BEHAVIOR,
                                   g_param_spec_string ("undefined-behavior", NULL, NULL, NULL,
                                                        G_PARAM_READABLE | G_PARAM_STATIC_STRINGS));
  g_signal_new_class_handler ("get-undefined-bytes", G_TYPE_FROM_CLASS (klass),
                              G_SIGNAL_RUN_LAST | G_SIGNAL_ACTION, G_CALLBACK (get_undefined_bytes),
                              NULL, NULL, NULL, G_TYPE_BYTES, 1, UMBER_TYPE_BUFFER);
}

static void
umber_interpreter_executable_init (UmberInterpreterExecutable *self)
{
  self->bindings = bindings_new ();
}

UmberExecutable *
interpreter_executable_new (UmberModule *module,
                            const char  *entry,
                            guint        wave_size,
                            GError     **error)
{
  g_autoptr (UmberInterpreterExecutable) self = g_object_new (UMBER_TYPE_INTERPRETER_EXECUTABLE, NULL);

  self->wave_size = wave_size;
  self->program = program_new (module, entry, self->bindings, error);
  return self->program != NULL ? UMBER_EXECUTABLE (g_steal_pointer (&self)) : NULL;
}

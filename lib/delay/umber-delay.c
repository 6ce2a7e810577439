/* What a stub calls the first time. Threads that race here find the same address. */

#include <dlfcn.h>
#include <errno.h>
#include <glib.h>
#include <string.h>

gpointer umber_delay_find (const char *library, gpointer *slot);

/* The function's name follows that of its @library. */
gpointer
umber_delay_find (const char *library,
                  gpointer   *slot)
{
  int callers_errno = errno;
  void *handle = dlopen (library, RTLD_LAZY);
  gpointer function = handle != NULL ? dlsym (handle, library + strlen (library) + 1) : NULL;

  /* Without the stubs, the loader would have refused to start the program. */
  if (function == NULL)
    g_error ("%s", dlerror ());

  g_atomic_pointer_set (slot, function);
  errno = callers_errno;
  return function;
}

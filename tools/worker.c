/* umber-worker, which only a server runs. */

#include <malloc.h>

#include "umber-protocol-private.h"

int
main (int    argc,
      char **argv)
{
#ifdef __GLIBC__
  /* Or a shader's memory is given back, only to be faulted in for the next. */
  mallopt (M_TRIM_THRESHOLD, 8 << 20);
  mallopt (M_MMAP_THRESHOLD, 4 << 20);
#endif

  return umber_private_worker_main (argc, argv);
}

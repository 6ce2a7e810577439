/* All the files that a compile in a worker can reach: those that came with the call, those that
 * the client lends, and those beneath the server's folders, in that order. */

#pragma once

#include "umber-call-private.h"

typedef struct _UmberWorkerFiles UmberWorkerFiles;

/* Becomes the files of @request, which was made from @call, and adds @folders to its include
 * folders. They are absolute, and no other path of this process's disk is ever opened. */
UmberWorkerFiles *umber_worker_files_new (UmberRequest *request, const UmberCall *call,
                                          char **folders);
void umber_worker_files_free (UmberWorkerFiles *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (UmberWorkerFiles, umber_worker_files_free)

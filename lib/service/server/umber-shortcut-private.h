/* The server's end of a socket on which a client makes calls of Compile, one at a time. */

#pragma once

#include "umber-pool-private.h"

/* Takes @channel, and serves it on this thread's default main context. The source is in the set
 * @open until the client leaves. It may be removed sooner while @pool does not have its call. */
void umber_shortcut_open (int channel, UmberPool *pool, GHashTable *open);

/* An empty set, from which a shortcut is closed by removing it. */
GHashTable *umber_shortcut_set_new (void);

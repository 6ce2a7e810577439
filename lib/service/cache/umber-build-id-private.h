/* Tells one build of a library or a plugin from another. */

#pragma once

#include <glib.h>

/* Adds the build ID of the loaded module that holds @address, and those of the libraries that it
 * links. Returns FALSE if the module has none. */
gboolean umber_checksum_add_build (GChecksum *checksum, gconstpointer address);

/* The error domain. */

#include "umber-error.h"

G_DEFINE_QUARK (umber-error-quark, umber_error)

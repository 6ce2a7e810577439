/* Only a context makes diagnostics. */

#pragma once

#include "umber-diagnostic.h"
#include "umber-location.h"

/* Copies what it needs of the module. @file stands in where @location has none. */
UmberDiagnostic *umber_diagnostic_new (UmberSeverity severity, const char *code,
                                       const char *message, UmberModule *module,
                                       UmberLocation location, guint length, const char *file);

/* The list model that holds a compile's diagnostics. */

#pragma once

#include <gio/gio.h>

#include "umber-diagnostic.h"

G_DECLARE_FINAL_TYPE (UmberDiagnosticList, umber_diagnostic_list, UMBER, DIAGNOSTIC_LIST, GObject)

/* Shares @items, which no longer change. NULL stands for none. */
GListModel *umber_diagnostic_list_new (GPtrArray *items);

/* Has a server compile, with the same requests and results as a pipeline. */

#pragma once

#include "umber-pipeline-builder.h"
#include "umber-server.h"

G_BEGIN_DECLS

#define UMBER_TYPE_CLIENT (umber_client_get_type ())

UMBER_AVAILABLE_IN_1_0
G_DECLARE_FINAL_TYPE (UmberClient, umber_client, UMBER, CLIENT, GObject)

UMBER_AVAILABLE_IN_1_0
UmberClient *umber_client_new (const char *socket_path, GCancellable *cancellable, GError **error);

UMBER_AVAILABLE_IN_1_0
gboolean umber_client_get_reflects (UmberClient *self);
UMBER_AVAILABLE_IN_1_0
void umber_client_set_reflects (UmberClient *self, gboolean reflects);

UMBER_AVAILABLE_IN_1_0
UmberResult *umber_client_compile (UmberClient *self, UmberPipelineBuilder *pipeline,
                                   UmberRequest *request, GCancellable *cancellable, GError **error);
UMBER_AVAILABLE_IN_1_0
void umber_client_compile_async (UmberClient *self, UmberPipelineBuilder *pipeline,
                                 UmberRequest *request, GCancellable *cancellable,
                                 GAsyncReadyCallback callback, gpointer user_data);
UMBER_AVAILABLE_IN_1_0
UmberResult *umber_client_compile_finish (UmberClient *self, GAsyncResult *result, GError **error);

G_END_DECLS

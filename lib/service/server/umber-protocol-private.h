/* What the server, its workers and its clients agree on. docs/server.md describes it. */

#pragma once

#include "umber-channel-private.h"
#include "umber-pipeline-builder.h"
#include "umber-server.h"

#define UMBER_BUS_NAME "org.umber.Compiler1"
#define UMBER_INTERFACE_NAME UMBER_BUS_NAME
#define UMBER_OBJECT_PATH "/org/umber/Compiler1"

/* The arguments of Compile: a request and options. A worker says with an empty a{sv} that it has
 * started. It gets them as they came, and answers with a result or a wrapped error. */
#define UMBER_CALL_TYPE G_VARIANT_TYPE ("(a{sv}a{sv})")

/* With the queue's limit, this bounds the server's memory. */
#define UMBER_MAX_CALL_MIB 8

/* A worker is run as: umber-worker MEMORY-LIMIT [INCLUDE-FOLDER...] */
#define UMBER_WORKER_CHANNEL 3
#define UMBER_WORKER_OUT_OF_MEMORY 86 /* an exit status */

/* The whole of a worker. It is exported for that program alone. */
UMBER_EXPORT
int umber_private_worker_main (int argc, char **argv);

/* Gives the errors of Umber their names on D-Bus. */
void umber_protocol_name_errors (void);

/* Each adds to an a{sv}. A large source goes to @descriptors. */
gboolean umber_protocol_write_request (GVariantBuilder *dict, UmberRequest *request,
                                       GUnixFDList *descriptors, GError **error);
gboolean umber_protocol_write_pipeline (GVariantBuilder *options, UmberPipelineBuilder *builder,
                                        GError **error);

/* A call of Compile, as a worker reads it. */

#pragma once

#include "umber-channel-private.h"
#include "umber-pipeline.h"

/* The values of a call's two dictionaries, each NULL or of a type that its key takes. Looking a key
 * up in a serialized variant is slow, so they are gone through once. */
typedef struct
{
  GVariant *name;
  GVariant *source;
  GVariant *entry;
  GVariant *profile;
  GVariant *stage;
  GVariant *defines;
  GVariant *specializations;
  GVariant *include_dirs;
  GVariant *warnings;
  GVariant *files;
  GVariant *lender;

  GVariant *pipeline;
  GVariant *layers;
  GVariant *reflection;
  GVariant *text;
  GVariant *inline_limit;
  GVariant *id;

  GUnixFDList *descriptors; /* or NULL */
} UmberCall;

/* Refuses keys that are unknown or of the wrong type. */
gboolean umber_call_read (UmberCall *self, GVariant *arguments, GError **error);
void umber_call_clear (UmberCall *self);

UmberRequest *umber_call_make_request (const UmberCall *self, GError **error);
UmberPipeline *umber_call_make_pipeline (const UmberCall *self, GError **error);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (UmberCall, umber_call_clear)

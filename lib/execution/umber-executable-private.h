/* The parts of an executable. */

#pragma once

#include "umber-launch-private.h"
#include "umber-packer.h"
#include "umber-pipeline.h"

typedef struct _UmberResourceTable UmberResourceTable;
typedef struct _UmberPortTable UmberPortTable;

typedef struct
{
  UmberModule *module; /* for its types */
  UmberStage stage;
  GArray *slots; /* by value */
  UmberResourceTable *resources;
  UmberPortTable *ports;
  UmberResult *result;         /* if @module is its own, which other threads may be using */
  UmberReflection *reflection; /* this and the packer are made when that is first asked for */
  UmberPacker *uniforms;
  UmberPrintout printout;
  GMutex run_mutex;
} UmberExecutablePrivate;

UmberExecutablePrivate *umber_executable_get_private (UmberExecutable *self);

/* Tells a new executable whom to ask for the reflection of @module. */
void umber_executable_set_result (UmberExecutable *self, UmberResult *result, UmberModule *module);

/* These set @error and return FALSE. */
#define umber_executable_refuse(error, ...) \
  (g_set_error (error, UMBER_ERROR, UMBER_ERROR_INVALID_REQUEST, __VA_ARGS__), FALSE)
/* The keys of @names are what the shader does have. */
gboolean umber_executable_refuse_name (GError **error, const char *noun, const char *name,
                                       GHashTable *names);

/* A table of names, each of which stands for a GPtrArray of things. It takes @name. */
GHashTable *umber_name_table_new (void);
GPtrArray *umber_name_table_add (GHashTable *names, char *name, gpointer thing);

/* umber-executable-resources.c: buffers, images and samplers */

UmberResourceTable *umber_resource_table_new (void);
void umber_resource_table_free (UmberResourceTable *self);
gboolean umber_resource_table_declare (UmberResourceTable *self, UmberModule *module,
                                       UmberValue value, gboolean is_used, guint32 *slot,
                                       GError **error);
/* @object is a buffer, an image or a sampler. Only a buffer may come without a name. */
gboolean umber_resource_table_bind (UmberResourceTable *self, const char *name, gpointer object,
                                    GError **error);
/* Gives the job its bindings and memories. @packed has the GBytes of the blocks whose members were
 * set one by one, each under its name. */
gboolean umber_resource_table_fill (UmberResourceTable *self, GHashTable *packed, UmberJob *job,
                                    GError **error);

/* umber-executable-ports.c: inputs and outputs */

UmberPortTable *umber_port_table_new (void);
void umber_port_table_free (UmberPortTable *self);
gboolean umber_port_table_declare (UmberPortTable *self, UmberModule *module, UmberValue variable,
                                   gboolean is_used, guint32 *slot, GError **error);
guint umber_port_table_get_n_words (UmberPortTable *self);
gboolean umber_port_table_bind (UmberPortTable *self, UmberMode mode, const char *name,
                                UmberImage *image, GError **error);
gboolean umber_port_table_set (UmberPortTable *self, UmberStage stage, const char *name,
                               const double *numbers, gsize n_numbers, GError **error);
/* Gives the job its flows, and for pixels the size of its picture. */
gboolean umber_port_table_fill (UmberPortTable *self, UmberJob *job, GError **error);

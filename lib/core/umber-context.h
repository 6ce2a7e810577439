/* One compile, as its features see it.
 *
 * A feature belongs to an immutable pipeline, and many threads run it at once, so it keeps nothing
 * of a compile in itself. Its GObject properties are its options (boolean, int, uint, double,
 * string, enum, flags or strv), and are set before it first runs.
 *
 * A feature fails in one of two ways. For a bad shader it reports an error and returns FALSE with
 * no GError. For anything else, such as being cancelled, it sets the GError. */

#pragma once

#include "umber-diagnostic.h"
#include "umber-feature.h"
#include "umber-module.h"
#include "umber-request.h"

G_BEGIN_DECLS

#define UMBER_TYPE_CONTEXT (umber_context_get_type ())

UMBER_AVAILABLE_IN_1_0
G_DECLARE_FINAL_TYPE (UmberContext, umber_context, UMBER, CONTEXT, GObject)

/* A pipeline makes its own. This one, with an empty module, is for a feature's unit tests. */
UMBER_AVAILABLE_IN_1_0
UmberContext *umber_context_new (UmberRequest *request, GCancellable *cancellable, GError **error);

/* Empty until a front end or a serializer fills it. */
UMBER_AVAILABLE_IN_1_0
UmberModule *umber_context_get_module (UmberContext *self);
UMBER_AVAILABLE_IN_1_0
UmberRequest *umber_context_get_request (UmberContext *self);
UMBER_AVAILABLE_IN_1_0
GCancellable *umber_context_get_cancellable (UmberContext *self);

/* The request's source, untouched. Whoever reads it gives it to umber_module_add_source(). Here and
 * in an include, a zero byte follows the data. */
UMBER_AVAILABLE_IN_1_0
GBytes *umber_context_get_source (UmberContext *self);

/* umber_module_add_source(), for languages other than C. */
UMBER_AVAILABLE_IN_1_0
guint32 umber_context_add_source (UmberContext *self, const char *name, GBytes *text,
                                  GError **error);

/* Finds and reads an included file, and records the dependency. @includer is the request's name or
 * an earlier @path. The context owns the bytes and *@path, and the same file gives the same GBytes,
 * however it is reached. The error's message is fit to report as it is. */
UMBER_AVAILABLE_IN_1_0
GBytes *umber_context_read_include (UmberContext *self, const char *name, const char *includer,
                                    gboolean angled, guint32 location, const char **path,
                                    GError **error);

/* Has the front end of that name fill the module from @source, for a front end whose language
 * goes by way of another. It fails as that front end's own function does. */
UMBER_AVAILABLE_IN_1_0
gboolean umber_context_translate (UmberContext *self, const char *frontend, GBytes *source,
                                  GError **error);

/* The request's specializations. A compile in which no feature takes them fails. */
UMBER_AVAILABLE_IN_1_0
const char *const *umber_context_take_specializations (UmberContext *self);

/* The pipeline's back end or serializer; NULL in a feature's unit test. */
UMBER_AVAILABLE_IN_1_0
UmberFeature *umber_context_get_target (UmberContext *self);

/* The value that the pipeline gives a feature's option, or NULL if it leaves the default. */
UMBER_AVAILABLE_IN_1_0
const GValue *umber_context_get_option (UmberContext *self, const char *feature,
                                        const char *option);

/* What a back end or a serializer made. The context takes a reference of its own. A front end that
 * sets it, as one does that only preprocesses, ends the compile. */
UMBER_AVAILABLE_IN_1_0
void umber_context_set_code (UmberContext *self, GBytes *code);

/* Adds to a count that `umber stats` shows, such as "instructions". Less is better. */
UMBER_AVAILABLE_IN_1_0
void umber_context_add_statistic (UmberContext *self, const char *name, guint64 amount);

UMBER_AVAILABLE_IN_1_0
gboolean umber_context_has_errors (UmberContext *self);
/* Whether so many errors were reported that looking for more is of no use. */
UMBER_AVAILABLE_IN_1_0
gboolean umber_context_has_too_many_errors (UmberContext *self);
UMBER_AVAILABLE_IN_1_0
guint umber_context_get_n_diagnostics (UmberContext *self);
UMBER_AVAILABLE_IN_1_0
UmberDiagnostic *umber_context_get_diagnostic (UmberContext *self, guint index);

/* Reports on the @length bytes from @location; 0 is a bare caret. UMBER_NONE stands for the whole
 * source. A note belongs to the warning or error before it, and is dropped with it. */
UMBER_AVAILABLE_IN_1_0
void umber_context_report_literal (UmberContext *self, UmberSeverity severity, guint32 location,
                                   guint length, const char *message);
/* The same, for a kind of diagnostic that has a name, by which a request may switch it off. */
UMBER_AVAILABLE_IN_1_0
void umber_context_report_with_code (UmberContext *self, UmberSeverity severity, const char *code,
                                     guint32 location, guint length, const char *message);

#ifndef __GI_SCANNER__

/* Where several compiles read @file, which is the source or an include, gives what @prepare made of
 * it for the first of them; and else NULL. That must depend on the bytes alone, and many threads
 * read it at once. It outlives the compile. */
typedef gpointer (*UmberPrepareFunc) (GBytes *file);
UMBER_AVAILABLE_IN_1_0
gconstpointer umber_context_prepare_once (UmberContext *self, GBytes *file,
                                          UmberPrepareFunc prepare, GDestroyNotify destroy);

UMBER_AVAILABLE_IN_1_0
void umber_context_report (UmberContext *self, UmberSeverity severity, UmberLocation location,
                           guint length, const char *format, ...) G_GNUC_PRINTF (5, 6);
UMBER_AVAILABLE_IN_1_0
void umber_context_report_valist (UmberContext *self, UmberSeverity severity,
                                  UmberLocation location, guint length, const char *format,
                                  va_list arguments) G_GNUC_PRINTF (5, 0);

#endif

G_END_DECLS

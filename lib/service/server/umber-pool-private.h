/* The server's workers, and the queue of calls that wait for one. Every call that is given to a
 * pool is answered exactly once. It lives on the thread-default main context of its creation. */

#pragma once

#include <gio/gio.h>
#include <gio/gunixfdlist.h>

typedef struct _UmberPool UmberPool;

typedef struct
{
  guint n_workers;
  guint queue_limit;
  guint time_limit;   /* in milliseconds */
  guint memory_limit; /* in MiB */
} UmberPoolLimits;

/* A call of Compile, however it came. The pool borrows it until it answers, with @error or else
 * with @result. */
typedef struct _UmberTicket UmberTicket;
struct _UmberTicket
{
  GVariant *arguments;
  GUnixFDList *descriptors; /* or NULL */
  void (*answer) (UmberTicket *ticket, GVariant *result, GUnixFDList *descriptors,
                  const GError *error);
  gpointer caller;
};

typedef gboolean (*UmberTicketTest) (const UmberTicket *ticket, gconstpointer data);

UmberPool *umber_pool_new (const UmberPoolLimits *limits, const char *const *folders,
                           GError **error);
void umber_pool_free (UmberPool *self);

void umber_pool_submit (UmberPool *self, UmberTicket *call);
void umber_pool_cancel (UmberPool *self, UmberTicketTest is_meant, gconstpointer data);

guint umber_pool_count_queued (UmberPool *self);
guint umber_pool_count_running (UmberPool *self);
/* In microseconds since a call was last answered, and 0 while one is not. */
gint64 umber_pool_get_idle_time (UmberPool *self);

/* A client lends its files to the worker that compiles for it. The worker asks for each over a
 * channel of their own, so an include costs one round trip, and none through D-Bus. */

#pragma once

#include "umber-request.h"

/* The client's side, which answers from the request's resolver or from the disk. It takes
 * @channel, and keeps @request, which must not change. */
GSource *umber_lender_new (int channel, UmberRequest *request);

/* The worker's side, which is as in UmberFiles. A NULL @path is the request's source. */
GBytes *umber_borrow_file (int channel, const char *path, char **identity, GError **error);
char *umber_borrow_in_any_case (int channel, const char *path, gsize n_exact, GError **error);

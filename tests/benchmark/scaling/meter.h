/* Charges this thread's CPU time, and the peak of the heap, to whichever feature is at work. */

#pragma once

#include <umber.h>

#define MAX_ACCOUNTS 64
#define UNSHOWN "" /* the account of what is not to be measured */

/* The front end `glsl`, in a copy that charges glslang's share to an account of its own. */
#define METERED_GLSL "metered-glsl"

typedef struct
{
  double seconds; /* or billions of instructions */
  double bytes; /* the most that was allocated at once since meter_start(), the module included */
} Cost;

/* Hooks into the features' classes, so it must come before the first pipeline. With the name of
 * callgrind's output, it counts instructions in place of time. */
void meter_install (const char *callgrind_output);

/* The number of an account, which is opened if it is new. */
guint meter_find_account (const char *name);
const char *meter_get_account_name (guint account);

/* Fills @costs, by account. What no feature does goes to "core". */
void meter_start (Cost *costs, const char *input, const char *target);
/* Returns the account that was charged until now. */
guint meter_switch (guint account);
void meter_stop (void);

/* Makes the back end `cpu` fail once its own work is done, since LLVM's takes far longer. */
void meter_refuse_llvm (gboolean refuses);

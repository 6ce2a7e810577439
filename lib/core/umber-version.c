/* The release of the library that runs, which may be later than a program's headers. */

#include "umber-version.h"

#include "umber-config.h"

/**
 * umber_get_version:
 *
 * Returns: the library's release, such as `1.0.0`
 * Since: 1.0
 */
const char *
umber_get_version (void)
{
  return UMBER_VERSION;
}

/**
 * umber_check_version:
 * @major: the first number of a release
 * @minor: its second
 * @micro: its third
 *
 * Returns: whether the library is of that release or a later one
 * Since: 1.0
 */
gboolean
umber_check_version (int major,
                     int minor,
                     int micro)
{
  return UMBER_CHECK_VERSION (major, minor, micro);
}

/* The passes that back ends ask for. */

#pragma once

#include <umber-plugin.h>

extern const UmberPassInfo lower_copies_pass;
extern const UmberPassInfo lower_exits_pass;

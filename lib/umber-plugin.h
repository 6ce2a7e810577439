/* The one header that a plugin includes: the IR, its builder, and the interfaces. */

#pragma once

#include "umber-arena.h"
#include "umber-attribute.h"
#include "umber-builder.h"
#include "umber-constant.h"
#include "umber-deref.h"
#include "umber-enum-types.h"
#include "umber-evaluate.h"
#include "umber-layout.h"
#include "umber-location.h"
#include "umber-module.h"
#include "umber-op.h"
#include "umber-region.h"
#include "umber-type-cache.h"
#include "umber-value.h"

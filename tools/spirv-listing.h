/* SPIR-V as text, in the syntax that spirv-as reads. */

#pragma once

#include <glib.h>

/* @code is what the back end wrote: it is trusted to be a valid module. */
GBytes *format_spirv_listing (GBytes *code);

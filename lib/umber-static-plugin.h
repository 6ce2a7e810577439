/* The build puts this before each source of a plugin that is linked into the library. Such a plugin
 * never meets another release, so it may have the accessors inlined. Its sources do not know: as a
 * module, they call the library. */

#pragma once

#include "umber-plugin.h"

/* The analyzer is to judge a plugin by the installed headers. */
#ifndef __clang_analyzer__

#include "umber-inline-private.h"

#define umber_construct_get_n_regions umber_n_regions_of
#define umber_construct_get_region umber_nth_region_of
#define umber_deref_get_mode umber_mode_of
#define umber_deref_get_pointee umber_pointee_of
#define umber_module_describe umber_info_of_type
#define umber_module_get_root umber_root_of
#define umber_region_get_first umber_first_of
#define umber_region_get_owner umber_owner_of
#define umber_region_walk umber_walk_from
#define umber_value_describe_type umber_info_of
#define umber_value_get_effects umber_effects_of_value
#define umber_value_get_flags umber_flags_of
#define umber_value_get_immediate umber_immediate_of
#define umber_value_get_next umber_next_of
#define umber_value_get_op umber_op_of
#define umber_value_get_operand umber_operand_of
#define umber_value_get_operands umber_list_operands
#define umber_value_get_region umber_region_of
#define umber_value_get_type umber_type_of
#define umber_value_resolve umber_resolve

/* A size that is known takes a few moves. Any other takes a call in any case. */
#define umber_arena_alloc(arena, size) \
  (__builtin_constant_p (size) ? umber_arena_take_zeroed : umber_arena_alloc) (arena, size)
#define umber_arena_memdup umber_arena_take_copy

#endif

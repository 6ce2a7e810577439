/* Puts values, by name, into the bytes of a shader's blocks. */

#pragma once

#include "umber-reflection.h"

G_BEGIN_DECLS

#define UMBER_TYPE_PACKER (umber_packer_get_type ())

UMBER_AVAILABLE_IN_1_0
G_DECLARE_FINAL_TYPE (UmberPacker, umber_packer, UMBER, PACKER, GObject)

UMBER_AVAILABLE_IN_1_0
UmberPacker *umber_packer_new (UmberReflection *reflection);

UMBER_AVAILABLE_IN_1_0
gboolean umber_packer_has_member (UmberPacker *self, const char *name);

UMBER_AVAILABLE_IN_1_0
gboolean umber_packer_set_number (UmberPacker *self, const char *name, double number, GError **error);
UMBER_AVAILABLE_IN_1_0
gboolean umber_packer_set_numbers (UmberPacker *self, const char *name, const double *numbers,
                                   gsize n_numbers, GError **error);
UMBER_AVAILABLE_IN_1_0
gboolean umber_packer_set_text (UmberPacker *self, const char *name, const char *text,
                                GError **error);
UMBER_AVAILABLE_IN_1_0
gboolean umber_packer_set_json (UmberPacker *self, const char *name, const char *json,
                                GError **error);
UMBER_AVAILABLE_IN_1_0
gboolean umber_packer_set_variant (UmberPacker *self, const char *name, GVariant *value,
                                   GError **error);

UMBER_AVAILABLE_IN_1_0
gboolean umber_packer_has_written (UmberPacker *self, UmberResource *block);
UMBER_AVAILABLE_IN_1_0
GBytes *umber_packer_dup_bytes (UmberPacker *self, UmberResource *block);

G_END_DECLS

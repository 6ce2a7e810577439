/* What the checked API's files share.
 *
 * Its calls keep only those rules of the IR without which the validator, or a later call, could
 * not run: handles are of this module, regions form a tree, deref chains end, types are possible,
 * and an instruction fits its row when it is built. All else is the validator's to find. */

#pragma once

#include "umber-access-private.h"
#include "umber-ir-builder.h"
#include "umber-ir-module.h"
#include "umber-module-private.h"
#include "umber-region.h"
#include "umber-value.h"

/* How the instances of values, regions and types start. A bare constructor leaves it blank. */
typedef struct
{
  GObject parent_instance;

  gpointer owner; /* the module; a type has the type cache */
  guint32 id;
} UmberIrHandle;

struct _UmberIrValue
{
  UmberIrHandle handle;

  GValue literal; /* only from umber_literal(), which leaves the handle blank */
};

struct _UmberIrRegion
{
  UmberIrHandle handle;
};

struct _UmberIrType
{
  UmberIrHandle handle;

  const UmberTypeInfo *info;
  UmberIrType *element;
  GPtrArray *members;
};

/* umber-ir-handle.c */

/* Sets UMBER_ERROR_INVALID_IR, and returns FALSE. */
gboolean umber_ir_fail (GError **error, const char *format, ...) G_GNUC_PRINTF (2, 3);

void umber_ir_handle_finalize (GObject *object);
/* A reference to the one object of the class @type for a handle, or NULL for UMBER_NONE. */
gpointer umber_ir_wrap (GType type, gpointer owner, guint32 id);
/* The same for each. The array ends with NULL too, so that an empty one is no failure. */
gpointer umber_ir_wrap_all (GType type, UmberModule *module, const guint32 *ids, guint n_ids,
                            guint *length);

/* The module of a value or a region, if the caller has @rights to it. */
UmberModule *umber_ir_get_module (UmberIrHandle *handle, UmberRights rights, GError **error);
/* The same, if that is still in the module too. */
UmberModule *umber_ir_open_value (UmberIrValue *value, UmberRights rights, GError **error);
UmberModule *umber_ir_open_region (UmberIrRegion *region, UmberRights rights, GError **error);
/* Whether it was removed, or anything around it. */
gboolean umber_ir_is_gone (UmberModule *module, UmberValue value);

/* The handles of arguments, or UMBER_NONE with @error set. */
UmberValue umber_ir_unwrap_value (UmberModule *module, UmberIrValue *value, GError **error);
UmberType umber_ir_unwrap_type (UmberTypeCache *cache, UmberIrType *type, GError **error);

/* umber-ir-type.c */

UmberIrType *umber_ir_wrap_type (UmberTypeCache *cache, UmberType type);
/* As the text form writes it. */
char *umber_ir_spell_type (UmberTypeCache *cache, UmberType type);

/* umber-ir-region.c */

/* All in and below @region that have @op, or any if that is UMBER_OP_NONE. */
UmberIrValue **umber_ir_collect (UmberModule *module, UmberRegion region, UmberOp op,
                                 guint *length);

/* umber-ir-edit.c */

/* Types name the values that are their lengths, so those cannot go anywhere. */
gboolean umber_ir_check_unpinned (UmberModule *module, UmberValue value, GError **error);

/* umber-ir-literal.c */

gboolean umber_ir_is_absent (const GValue *given);
/* What @given stands for, which is itself unless it holds what umber_literal() made. */
const GValue *umber_ir_unbox (const GValue *given);
/* A list's items as an array of GValue, as single operands are given. */
GArray *umber_ir_box_all (UmberIrValue **items, guint n_items);
/* One name of an enum, or any number of names of flags. */
gboolean umber_ir_read_nicks (const char *text, const char *separator, GType type, guint32 *number,
                              GError **error);
/* A number or names, for G_TYPE_UINT, G_TYPE_BOOLEAN, an enum or flags. */
gboolean umber_ir_read_immediate (const GValue *given, GType type, guint32 *number, GError **error);
/* A value, or nothing, or a number, which becomes a constant of @type. */
gboolean umber_ir_read_value (UmberModule *module, const GValue *given, UmberType type,
                              UmberValue *value, GError **error);

/* umber-ir-operand.c */

/* An instruction whose operands are being read. */
typedef struct
{
  UmberModule *module;
  UmberOp op;
  UmberType type; /* if it is known */
  UmberRegion region;
  GArray *operands;
} UmberIrSite;

UmberOp umber_ir_find_op (const char *name, GError **error);
gboolean umber_ir_find_operand (UmberOp op, const char *name, guint *index, GError **error);
gboolean umber_ir_uses (UmberModule *module, UmberValue user, UmberValue value);

/* A number takes the type of the operand that is there, if one is. */
gboolean umber_ir_read_operand (const UmberIrSite *site, guint index, const GValue *given,
                                GError **error);
/* Fills an empty list. Optional operands that are not given at the end are left out. */
gboolean umber_ir_read_operands (const UmberIrSite *site, UmberIrValue **given, guint n_given,
                                 GError **error);

gboolean umber_ir_check_type (UmberModule *module, UmberType found, UmberType wanted,
                              const char *what, GError **error);
/* As umber_op_check(), and that *@type comes out again unless it is UMBER_NONE. */
gboolean umber_ir_check (UmberModule *module, UmberOp op, UmberType *type, UmberValueFlags flags,
                         GArray *operands, GError **error);

/* A handle has at most one object at a time, so a binding's own equality and hashing work. The
 * object keeps its module alive, and the module knows it only weakly. */

#include "umber-ir-private.h"

gboolean
umber_ir_fail (GError     **error,
               const char  *format,
               ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_propagate_error (error, g_error_new_valist (UMBER_ERROR, UMBER_ERROR_INVALID_IR, format,
                                                arguments));
  va_end (arguments);
  return FALSE;
}

static gpointer
refuse (GError     **error,
        const char  *message)
{
  g_set_error_literal (error, UMBER_ERROR, UMBER_ERROR_INVALID_HANDLE, message);
  return NULL;
}

void
umber_ir_handle_finalize (GObject *object)
{
  g_clear_object (&((UmberIrHandle *) object)->owner);

  G_OBJECT_CLASS (g_type_class_peek (G_TYPE_OBJECT))->finalize (object);
}

static void
free_weak_ref (gpointer data)
{
  g_weak_ref_clear (data);
  g_free (data);
}

/* An entry outlives its object, so a garbage collector's thread never touches the table. */
static GWeakRef *
find_entry (GType     type,
            gpointer  owner,
            guint32   id)
{
  GHashTable *table = g_object_get_qdata (owner, g_type_qname (type));
  GWeakRef *entry;

  if (table == NULL)
    {
      table = g_hash_table_new_full (NULL, NULL, NULL, free_weak_ref);
      g_object_set_qdata_full (owner, g_type_qname (type), table,
                               (GDestroyNotify) g_hash_table_unref);
    }

  entry = g_hash_table_lookup (table, GUINT_TO_POINTER (id));
  if (entry == NULL)
    {
      entry = g_new0 (GWeakRef, 1);
      g_hash_table_insert (table, GUINT_TO_POINTER (id), entry);
    }
  return entry;
}

gpointer
umber_ir_wrap (GType     type,
               gpointer  owner,
               guint32   id)
{
  UmberIrHandle *handle;
  GWeakRef *entry;

  if (id == UMBER_NONE)
    return NULL;

  entry = find_entry (type, owner, id);
  handle = g_weak_ref_get (entry);
  if (handle == NULL)
    {
      handle = g_object_new (type, NULL);
      handle->owner = g_object_ref (owner);
      handle->id = id;
      g_weak_ref_set (entry, handle);
    }
  return handle;
}

gpointer
umber_ir_wrap_all (GType          type,
                   UmberModule   *module,
                   const guint32 *ids,
                   guint          n_ids,
                   guint         *length)
{
  gpointer *objects = g_new0 (gpointer, n_ids + 1);

  for (guint i = 0; i < n_ids; i++)
    objects[i] = umber_ir_wrap (type, module, ids[i]);
  *length = n_ids;
  return objects;
}

UmberModule *
umber_ir_get_module (UmberIrHandle  *handle,
                     UmberRights     rights,
                     GError        **error)
{
  UmberModule *module = handle->owner;

  if (module == NULL)
    return refuse (error, "the object is of no module");
  return umber_access_check (module->types, rights, error) ? module : NULL;
}

gboolean
umber_ir_is_gone (UmberModule *module,
                  UmberValue   value)
{
  while (value != UMBER_NONE && !umber_value_is_removed (module, value))
    value = umber_op_of (module, value) == UMBER_OP_RESULT
              ? umber_value_get_construct (module, value)
              : umber_region_get_owner (module, umber_value_get_region (module, value));
  return value != UMBER_NONE;
}

UmberModule *
umber_ir_open_value (UmberIrValue  *value,
                     UmberRights    rights,
                     GError       **error)
{
  UmberModule *module;

  if (!UMBER_IS_IR_VALUE (value))
    return refuse (error, "the object is no value");

  module = umber_ir_get_module (&value->handle, rights, error);
  if (module != NULL && umber_ir_is_gone (module, value->handle.id))
    return refuse (error, "the instruction was removed");
  return module;
}

UmberModule *
umber_ir_open_region (UmberIrRegion  *region,
                      UmberRights     rights,
                      GError        **error)
{
  UmberModule *module;

  if (!UMBER_IS_IR_REGION (region))
    return refuse (error, "the object is no region");

  module = umber_ir_get_module (&region->handle, rights, error);
  if (module != NULL &&
      umber_ir_is_gone (module, umber_region_get_owner (module, region->handle.id)))
    return refuse (error, "the region was removed");
  return module;
}

UmberValue
umber_ir_unwrap_value (UmberModule   *module,
                       UmberIrValue  *value,
                       GError       **error)
{
  if (UMBER_IS_IR_VALUE (value) && value->handle.owner != module)
    refuse (error, "the value is of another module");
  else if (umber_ir_open_value (value, UMBER_RIGHTS_READ, error) != NULL)
    return value->handle.id;
  return UMBER_NONE;
}

UmberType
umber_ir_unwrap_type (UmberTypeCache  *cache,
                      UmberIrType     *type,
                      GError         **error)
{
  if (UMBER_IS_IR_TYPE (type) && type->handle.owner == cache)
    return type->handle.id;

  refuse (error, UMBER_IS_IR_TYPE (type) ? "the type is of another module" : "the object is no type");
  return UMBER_NONE;
}

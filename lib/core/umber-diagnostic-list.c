/* Not a GListStore: a binding could empty that or dispose of it, and each read of one moves a
 * cursor, so that two threads cannot share it. */

#include "umber-diagnostic-list-private.h"

struct _UmberDiagnosticList
{
  GObject parent_instance;

  GPtrArray *items;
};

static GType
get_item_type (GListModel *list)
{
  return UMBER_TYPE_DIAGNOSTIC;
}

static guint
get_n_items (GListModel *list)
{
  return UMBER_DIAGNOSTIC_LIST (list)->items->len;
}

static gpointer
get_item (GListModel *list,
          guint       position)
{
  GPtrArray *items = UMBER_DIAGNOSTIC_LIST (list)->items;

  return position < items->len ? g_object_ref (items->pdata[position]) : NULL;
}

static void
list_model_init (GListModelInterface *iface)
{
  iface->get_item_type = get_item_type;
  iface->get_n_items = get_n_items;
  iface->get_item = get_item;
}

G_DEFINE_FINAL_TYPE_WITH_CODE (UmberDiagnosticList, umber_diagnostic_list, G_TYPE_OBJECT,
                               G_IMPLEMENT_INTERFACE (G_TYPE_LIST_MODEL, list_model_init))

static void
umber_diagnostic_list_finalize (GObject *object)
{
  g_ptr_array_unref (UMBER_DIAGNOSTIC_LIST (object)->items);

  G_OBJECT_CLASS (umber_diagnostic_list_parent_class)->finalize (object);
}

static void
umber_diagnostic_list_class_init (UmberDiagnosticListClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = umber_diagnostic_list_finalize;
}

static void
umber_diagnostic_list_init (UmberDiagnosticList *self)
{
}

GListModel *
umber_diagnostic_list_new (GPtrArray *items)
{
  UmberDiagnosticList *self = g_object_new (umber_diagnostic_list_get_type (), NULL);

  self->items = items != NULL ? g_ptr_array_ref (items) : g_ptr_array_new ();
  return G_LIST_MODEL (self);
}

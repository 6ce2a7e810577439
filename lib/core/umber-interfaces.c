/* The four kinds of feature. None has behaviour of its own: a pipeline calls their functions. */

#include "umber-backend.h"
#include "umber-feature-private.h"
#include "umber-frontend.h"
#include "umber-pass.h"
#include "umber-serializer.h"

/**
 * UmberFrontend:
 *
 * A feature that turns a source language into IR.
 *
 * Since: 1.0
 */
G_DEFINE_INTERFACE (UmberFrontend, umber_frontend, G_TYPE_OBJECT)

static void
umber_frontend_default_init (UmberFrontendInterface *iface)
{
}

/**
 * UmberPass:
 *
 * A feature that rewrites IR.
 *
 * Since: 1.0
 */
G_DEFINE_INTERFACE (UmberPass, umber_pass, G_TYPE_OBJECT)

static void
umber_pass_default_init (UmberPassInterface *iface)
{
}

/**
 * UmberBackend:
 *
 * A feature that turns IR into a target's code.
 *
 * Since: 1.0
 */
G_DEFINE_INTERFACE (UmberBackend, umber_backend, G_TYPE_OBJECT)

static void
umber_backend_default_init (UmberBackendInterface *iface)
{
}

/**
 * UmberSerializer:
 *
 * A feature that stores IR and reads it back, and so serves as a target and as an input.
 *
 * Since: 1.0
 */
G_DEFINE_INTERFACE (UmberSerializer, umber_serializer, G_TYPE_OBJECT)

static void
umber_serializer_default_init (UmberSerializerInterface *iface)
{
}

#define TRY_SET_UP(KIND)                                                             \
  if (UMBER_IS_##KIND (object) && UMBER_##KIND##_GET_IFACE (object)->set_up != NULL) \
    return UMBER_##KIND##_GET_IFACE (object)->set_up (UMBER_##KIND (object), error)

/* Where two interfaces have a function of one name, a binding may fill in only one of them. */
gboolean
umber_feature_set_up (GObject  *object,
                      GError  **error)
{
  TRY_SET_UP (FRONTEND);
  TRY_SET_UP (PASS);
  TRY_SET_UP (BACKEND);
  TRY_SET_UP (SERIALIZER);
  return TRUE;
}

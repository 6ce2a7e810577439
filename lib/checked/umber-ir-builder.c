/* A place in a region, at which the checked API builds. */

#include "umber-ir-private.h"

#include "umber-builder.h"
#include "umber-constant.h"
#include "umber-enum-types.h"

/**
 * UmberIrBuilder:
 *
 * Builds instructions one after another, at a place in a region. Builders are cheap: make one for
 * each place.
 *
 * It builds just what it is asked for, and leaves folding to the passes. Each instruction is
 * checked against the op table at once. Whether its operands are visible there is checked with the
 * whole module, by [method@Umber.Module.validate] or after the feature returns.
 *
 * Since: 1.0
 */
struct _UmberIrBuilder
{
  GObject parent_instance;

  UmberIrValue *following; /* what it builds before; without one, it builds at the end of: */
  UmberIrRegion *region;
  UmberLocation location;
};

G_DEFINE_FINAL_TYPE (UmberIrBuilder, umber_ir_builder, G_TYPE_OBJECT)

static void
umber_ir_builder_finalize (GObject *object)
{
  UmberIrBuilder *self = UMBER_IR_BUILDER (object);

  g_clear_object (&self->following);
  g_clear_object (&self->region);

  G_OBJECT_CLASS (umber_ir_builder_parent_class)->finalize (object);
}

static void
umber_ir_builder_class_init (UmberIrBuilderClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = umber_ir_builder_finalize;
}

static void
umber_ir_builder_init (UmberIrBuilder *self)
{
}

static UmberIrBuilder *
new_builder (UmberModule *module,
             UmberRegion  region,
             UmberValue   following,
             UmberValue   located)
{
  UmberIrBuilder *self = g_object_new (UMBER_TYPE_IR_BUILDER, NULL);

  self->following = umber_ir_wrap (UMBER_TYPE_IR_VALUE, module, following);
  self->region = umber_ir_wrap (UMBER_TYPE_IR_REGION, module, region);
  self->location = umber_value_get_location (module, located);
  return self;
}

/**
 * umber_ir_builder_new_at_end:
 * @region: where to build
 * @error: return location for an error
 *
 * Returns: (transfer full): a builder that adds to the end of @region, or `NULL` with @error set
 * Since: 1.0
 */
UmberIrBuilder *
umber_ir_builder_new_at_end (UmberIrRegion  *region,
                             GError        **error)
{
  UmberModule *module = umber_ir_open_region (region, UMBER_RIGHTS_EDIT, error);

  if (module == NULL)
    return NULL;
  return new_builder (module, region->handle.id, UMBER_NONE,
                      umber_region_get_owner (module, region->handle.id));
}

static gboolean
check_in_list (UmberModule  *module,
               UmberValue    value,
               GError      **error)
{
  const UmberOpInfo *info = &umber_op_row (umber_op_of (module, value))->info;

  return !(info->properties & UMBER_PROPERTY_UNLISTED) ||
         umber_ir_fail (error, "%s: it has no place among a region's instructions", info->name);
}

static UmberIrBuilder *
new_beside (UmberIrValue  *instruction,
            gboolean       after,
            GError       **error)
{
  UmberModule *module = umber_ir_open_value (instruction, UMBER_RIGHTS_EDIT, error);
  UmberValue value = module != NULL ? instruction->handle.id : UMBER_NONE;

  if (module == NULL || !check_in_list (module, value, error))
    return NULL;
  return new_builder (module, umber_value_get_region (module, value),
                      after ? umber_value_get_next (module, value) : value, value);
}

/**
 * umber_ir_builder_new_before:
 * @instruction: where to build
 * @error: return location for an error
 *
 * What it builds has the source location of @instruction. It fails once that is removed.
 *
 * Returns: (transfer full): a builder, or `NULL` with @error set
 * Since: 1.0
 */
UmberIrBuilder *
umber_ir_builder_new_before (UmberIrValue  *instruction,
                             GError       **error)
{
  return new_beside (instruction, FALSE, error);
}

/**
 * umber_ir_builder_new_after:
 * @instruction: where to build
 * @error: return location for an error
 *
 * What it builds has the source location of @instruction, and goes before what follows that now.
 *
 * Returns: (transfer full): a builder, or `NULL` with @error set
 * Since: 1.0
 */
UmberIrBuilder *
umber_ir_builder_new_after (UmberIrValue  *instruction,
                            GError       **error)
{
  return new_beside (instruction, TRUE, error);
}

/**
 * umber_ir_builder_set_location:
 * @self: a builder
 * @location: from [method@Umber.Context.add_source] or [method@Umber.IrValue.get_location]
 *
 * Sets the place in the source of what is built from now on.
 *
 * Since: 1.0
 */
void
umber_ir_builder_set_location (UmberIrBuilder *self,
                               guint32         location)
{
  g_return_if_fail (UMBER_IS_IR_BUILDER (self));

  self->location = location;
}

typedef struct
{
  UmberModule *module;
  UmberRegion region;
  UmberValue before;
} Place;

static gboolean
find_place (UmberIrBuilder  *self,
            Place           *place,
            GError         **error)
{
  g_return_val_if_fail (UMBER_IS_IR_BUILDER (self), FALSE);

  place->module = self->following != NULL
                    ? umber_ir_open_value (self->following, UMBER_RIGHTS_EDIT, error)
                    : umber_ir_open_region (self->region, UMBER_RIGHTS_EDIT, error);
  if (place->module == NULL)
    {
      g_prefix_error (error, "the builder has lost its place: ");
      return FALSE;
    }

  place->before = self->following != NULL ? self->following->handle.id : UMBER_NONE;
  place->region = self->following != NULL ? umber_value_get_region (place->module, place->before)
                                          : self->region->handle.id;
  return TRUE;
}

/* Reads "fadd.precise". A plugin's own op has a dot too, so the longest name wins. */
static UmberOp
parse_op (const char       *text,
          UmberValueFlags  *flags,
          GError          **error)
{
  g_autofree char *name = g_strdup (text != NULL ? text : "");
  const char *suffixes = "";
  guint32 number = 0;
  UmberOp op;
  char *dot;

  while (umber_op_from_name (name) == UMBER_OP_NONE && (dot = strrchr (name, '.')) != NULL)
    {
      *dot = '\0';
      suffixes = text + (dot + 1 - name);
    }

  op = umber_ir_find_op (name, error);
  if (op == UMBER_OP_NONE ||
      !umber_ir_read_nicks (suffixes, ".", UMBER_TYPE_VALUE_FLAGS, &number, error))
    return UMBER_OP_NONE;

  *flags = number;
  return op;
}

/* One lane stands for all. */
static UmberValue
make_constant (const UmberIrSite  *site,
               GError            **error)
{
  UmberModule *module = site->module;
  const UmberTypeInfo *info = umber_type_info (module->types, site->type);
  const UmberValue *parts = (gpointer) site->operands->data;
  guint n_parts = site->operands->len;
  gboolean fits = n_parts == info->length && info->kind <= UMBER_KIND_STRUCT &&
                  !(info->traits & UMBER_TRAIT_SPECIALIZED);

  if (info->kind <= UMBER_KIND_VECTOR && n_parts == 1 &&
      umber_type_of (module, parts[0]) == info->element)
    return umber_constant_from_bits (module, site->type, umber_constant_get_bits (module, parts[0]));

  for (guint i = 0; fits && i < n_parts; i++)
    fits = umber_type_of (module, parts[i]) == umber_type_cache_get_part (module->types, site->type, i);
  if (fits)
    return umber_constant_from_parts (module, site->type, parts, n_parts);

  umber_ir_fail (error, "constant: its operands are not the parts of its type");
  return UMBER_NONE;
}

static UmberValue
insert (UmberIrBuilder     *self,
        const Place        *place,
        const UmberIrSite  *site,
        UmberValueFlags     flags,
        GError            **error)
{
  g_autoptr (UmberBuilder) builder = NULL;

  if (site->op == UMBER_OP_CONSTANT)
    return make_constant (site, error);
  if (site->op == UMBER_OP_UNDEFINED)
    return umber_constant_undefined (site->module, site->type);
  if (umber_op_has (site->op, UMBER_PROPERTY_UNLISTED))
    {
      umber_ir_fail (error, "%s: it is not made by a builder", umber_op_row (site->op)->info.name);
      return UMBER_NONE;
    }

  builder = umber_builder_new (site->module);
  umber_builder_move (builder, place->region, place->before);
  umber_builder_set_location (builder, self->location);
  return umber_build_verbatim (builder, site->op, site->type, flags,
                               (gpointer) site->operands->data, site->operands->len);
}

/**
 * umber_ir_builder_build_typed:
 * @self: a builder
 * @op: as for [method@Umber.IrBuilder.build]
 * @type: (nullable): the type of the result
 * @operands: (array length=n_operands): as for [method@Umber.IrBuilder.build]
 * @n_operands: the length of @operands
 * @error: return location for an error
 *
 * Builds an op that states its type, such as `variable`, `function`, `construct` or a conversion.
 * With any other, @type is checked.
 *
 * It makes `constant` and `undefined` too. A constant's operands are its parts, or one number for
 * all lanes.
 *
 * Returns: (transfer full): the instruction, or `NULL` with @error set
 * Since: 1.0
 */
UmberIrValue *
umber_ir_builder_build_typed (UmberIrBuilder  *self,
                              const char      *op,
                              UmberIrType     *type,
                              UmberIrValue   **operands,
                              guint            n_operands,
                              GError         **error)
{
  g_autoptr (GArray) read = g_array_new (FALSE, TRUE, sizeof (UmberValue));
  UmberValueFlags flags = 0;
  UmberIrSite site;
  Place place;

  if (!find_place (self, &place, error))
    return NULL;

  site = (UmberIrSite) { place.module, parse_op (op, &flags, error), UMBER_NONE, place.region, read };
  if (site.op == UMBER_OP_NONE ||
      (type != NULL && !(site.type = umber_ir_unwrap_type (site.module->types, type, error))) ||
      !umber_ir_read_operands (&site, operands, n_operands, error) ||
      !umber_ir_check (site.module, site.op, &site.type, flags, read, error))
    return NULL;

  return umber_ir_wrap (UMBER_TYPE_IR_VALUE, site.module, insert (self, &place, &site, flags, error));
}

/**
 * umber_ir_builder_build:
 * @self: a builder
 * @op: a name from the op table, perhaps with flags, as in `fadd.precise`
 * @operands: (array length=n_operands): values and literals, as [class@Umber.IrValue]
 *   describes, in the order of the op table. Optional ones at the end need not be given
 * @n_operands: the length of @operands
 * @error: return location for an error
 *
 * Builds an instruction whose type follows from its operands. A construct comes with its regions,
 * which are empty.
 *
 * Returns: (transfer full): the instruction, or `NULL` with @error set
 * Since: 1.0
 */
UmberIrValue *
umber_ir_builder_build (UmberIrBuilder  *self,
                        const char      *op,
                        UmberIrValue   **operands,
                        guint            n_operands,
                        GError         **error)
{
  return umber_ir_builder_build_typed (self, op, NULL, operands, n_operands, error);
}

/**
 * umber_ir_builder_move_here:
 * @self: a builder
 * @instruction: one of the same module
 * @error: return location for an error
 *
 * Moves an instruction, with all that it owns, to where the next would be built.
 *
 * Returns: `FALSE` with @error set if it cannot stand there
 * Since: 1.0
 */
gboolean
umber_ir_builder_move_here (UmberIrBuilder  *self,
                            UmberIrValue    *instruction,
                            GError         **error)
{
  UmberValue value;
  Place place;

  if (!find_place (self, &place, error) ||
      (value = umber_ir_unwrap_value (place.module, instruction, error)) == UMBER_NONE ||
      !check_in_list (place.module, value, error) ||
      !umber_ir_check_unpinned (place.module, value, error))
    return FALSE;

  for (UmberRegion around = place.region; around != UMBER_NONE;
       around = umber_region_get_parent (place.module, around))
    if (umber_region_get_owner (place.module, around) == value)
      return umber_ir_fail (error, "an instruction cannot be moved into itself");

  if (value != place.before)
    umber_value_move (place.module, value, place.region, place.before);
  return TRUE;
}

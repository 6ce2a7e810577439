/* Writes to the outputs of a mesh shader. HLSL has arrays of structs where Vulkan has an array for
 * each port. Other invocations write beside this one and nothing may be read, so each assignment
 * goes straight to the components that it names.
 *
 * A place in them is a Part, which says the way there but for its indices, and a value that holds
 * those. A function that is handed one has an instance for the Part, and takes the value. */

#include "mesh.h"
#include "ports.h"

typedef struct Part
{
  HlslVariable alias; /* first, so that a place's resource is its Part */
  const Signature *signature;
  const HlslType *type;
  const struct Part *parent;
  const HlslVariable *field; /* or NULL for any element */
  guint n_indices;
  guint first_port;          /* of a field, among those of its struct */
  struct Part **children;
} Part;

static guint
count_ports (const HlslType *type)
{
  guint n = 0;

  if (type->components == 0 || !is_flattened (type))
    return type->components > 0;
  if (type->kind == HLSL_TYPE_ARRAY)
    return type->length * count_ports (type->element);
  for (guint i = 0; i < type->record->n_fields; i++)
    n += count_ports (type->record->fields[i]->type);
  return n;
}

static Part *
new_part (Lowerer         *l,
          const Signature *signature,
          const HlslType  *type)
{
  guint n_children = type->kind == HLSL_TYPE_STRUCT ? type->record->n_fields : 1;

  return hlsl_new (l->unit, Part, { .type = &hlsl_void_type, .modifiers = HLSL_MODIFIER_VERTICES },
                   signature, type,
                   .children = umber_arena_new0 (l->unit->arena, Part *, n_children));
}

static Part *
get_child (Lowerer            *l,
           const Part         *parent,
           const HlslVariable *field)
{
  guint position = field != NULL ? field->index : 0;
  Part *child = parent->children[position];

  if (child != NULL)
    return child;

  child = new_part (l, parent->signature, hlsl_type_part (parent->type, position));
  child->parent = parent;
  child->field = field;
  child->n_indices = parent->n_indices + (field == NULL);
  for (guint i = 0; i < position; i++)
    child->first_port += count_ports (hlsl_type_part (parent->type, i));
  parent->children[position] = child;
  return child;
}

static Place
place_of (Part       *part,
          PlaceKind   kind,
          UmberValue  indices)
{
  return (Place) { kind, part->type, indices, .resource = &part->alias,
                   .bit_field = part->field != NULL && part->field->bits > 0 ? part->field : NULL };
}

HlslVariable *
mesh_new_output (Lowerer         *l,
                 const Signature *signature)
{
  return &new_part (l, signature, hlsl_array_type (l->unit, signature->type, signature->n_vertices))
            ->alias;
}

Place
mesh_place (HlslVariable *parameter,
            PlaceKind     output)
{
  if (parameter->alias->modifiers & HLSL_MODIFIER_PAYLOAD)
    return (Place) { PLACE_POINTER, parameter->type, parameter->lowered };
  return place_of ((Part *) parameter->alias, output, parameter->lowered);
}

Place
mesh_field (Lowerer            *l,
            const Place        *parent,
            const HlslVariable *field)
{
  return place_of (get_child (l, (Part *) parent->resource, field), parent->kind, parent->value);
}

Place
mesh_element (Lowerer     *l,
              const Place *parent,
              UmberValue   index)
{
  Part *part = get_child (l, (Part *) parent->resource, NULL);
  UmberValue *indices = umber_arena_new0 (l->unit->arena, UmberValue, part->n_indices);
  UmberType type = umber_type_cache_get_array (l->unit->types, UMBER_U32, part->n_indices, 0);

  for (guint i = 0; i + 1 < part->n_indices; i++)
    indices[i] = umber_build_extract (l->b, parent->value, i);
  indices[part->n_indices - 1] = umber_build_convert (l->b, index, UMBER_BASE_U32);
  return place_of (part, parent->kind, umber_build_construct (l->b, type, indices, part->n_indices));
}

UmberValue
mesh_load (Lowerer     *l,
           const Place *place)
{
  hlsl_error (l->unit, l->span, "a mesh shader cannot read its outputs");
  return lower_undefined (l, place->type);
}

/* Storing. It follows the path from a vertex down to the place, whose last Part is followed by
 * NULL: first through structs to a port, and then into that. */

typedef struct
{
  Lowerer *l;
  const Place *place;
  UmberValue value;
  UmberValue vertex;
} Store;

static UmberValue
number (const Store *store,
        guint32      value)
{
  return umber_constant_u32 (store->l->module, value);
}

static UmberValue
index_of (const Store *store,
          const Part  *element)
{
  return umber_build_extract (store->l->b, store->place->value, element->n_indices - 1);
}

static guint
count_written (const Place *place)
{
  if (place->index != UMBER_NONE)
    return 1;
  return place->n_picks > 0 ? place->n_picks : place->type->components;
}

/* Which component of the place's whole type the value's @i-th goes to. */
static UmberValue
find_position (const Store *store,
               guint        i)
{
  const Place *place = store->place;
  UmberValue picks[4] = { 0 };

  if (place->index == UMBER_NONE || place->n_picks == 1)
    return number (store, place->n_picks > 0 ? place->picks[i] : i);
  if (memcmp (place->picks, (guint8[]) { 0, 1, 2, 3 }, place->n_picks) == 0)
    return umber_build_convert (store->l->b, place->index, UMBER_BASE_U32);

  for (guint k = 0; k < place->n_picks; k++)
    picks[k] = number (store, place->picks[k]);
  return umber_build_extract_lane (store->l->b, lower_vector (store->l, picks, place->n_picks),
                                   place->index);
}

/* The value as an array of @scalar. */
static UmberValue
flatten (const Store *store,
         HlslScalar   scalar)
{
  const Place *place = store->place;
  guint n = count_written (place);
  Piece piece = { store->value,
                  place->n_picks > 0 ? hlsl_lanes_type (place->type->scalar, n) : place->type };

  return lower_compose (store->l, hlsl_array_type (store->l->unit, hlsl_scalar_type (scalar), n),
                        &piece, 1, FALSE);
}

/* The variable has the port's own shape. */
static void
store_at_location (const Store       *store,
                   const Part *const *rest,
                   const Port        *port)
{
  Lowerer *l = store->l;
  const HlslType *type = store->place->type, *wire = port->wire_type;
  UmberValue pointer = umber_build_deref_array (l->b, port->variable, store->vertex), lanes;

  for (; *rest != NULL; rest++, wire = hlsl_type_part (wire, 0))
    pointer = umber_build_deref_array (l->b, pointer, index_of (store, *rest));

  if (store->place->n_picks == 0)
    {
      umber_build_store (l->b, pointer,
                         lower_compose (l, wire, &(Piece) { store->value, type }, 1, FALSE));
      return;
    }

  lanes = flatten (store, hlsl_type_innermost (wire)->scalar);
  for (guint i = 0; i < count_written (store->place); i++)
    {
      UmberValue position = find_position (store, i), target = pointer;

      if (hlsl_is_grid (type))
        {
          UmberValue columns = number (store, type->columns);

          target = umber_build_deref_array (l->b, target,
                                            umber_build_udiv (l->b, position, columns));
          position = umber_build_urem (l->b, position, columns);
        }
      if (type->components > 1)
        target = umber_build_deref_array (l->b, target, position);
      umber_build_store (l->b, target, umber_build_extract (l->b, lanes, i));
    }
}

/* The variable is a scalar, or a row of them. */
static void
store_in_builtin (const Store       *store,
                  const Part *const *rest,
                  const Port        *port)
{
  UmberBuilder *b = store->l->b;
  UmberValue pointer = umber_build_deref_array (b, port->variable, store->vertex);
  UmberValue first = number (store, port->first_element);
  UmberValue lanes = flatten (store, port->meaning->scalar);
  gboolean is_row = shares_array (port) || port->meaning->lanes > 1;

  for (; *rest != NULL; rest++)
    first = umber_build_iadd (b, first,
                              umber_build_imul (b, index_of (store, *rest),
                                                number (store, (*rest)->type->components)));

  for (guint i = 0; i < count_written (store->place); i++)
    {
      UmberValue position = umber_build_iadd (b, first, find_position (store, i));
      UmberValue lane = umber_build_extract (b, lanes, i);

      if (port_inverts_y (store->l, port))
        {
          UmberValue is_y = umber_build_ieq (b, position, number (store, 1));

          lane = umber_build_select (b, is_y, umber_build_fneg (b, lane), lane);
        }
      umber_build_store (b, is_row ? umber_build_deref_array (b, pointer, position) : pointer, lane);
    }
}

static void
store_below (const Store       *store,
             const Part *const *path,
             guint              first_port)
{
  Lowerer *l = store->l;
  const Part *part = path[0], *next = path[1];
  Signature signature = *part->signature;
  const Port *port = &signature.side->ports[first_port];

  signature.type = part->type;
  signature.first = first_port;

  if (next == NULL && store->place->n_picks == 0)
    ports_write (&signature, store->value, store->vertex);
  else if (!is_flattened (part->type))
    (has_location (port) ? store_at_location : store_in_builtin) (store, path + 1, port);
  else if (next != NULL && next->field != NULL)
    store_below (store, path + 1, first_port + next->first_port);
  else /* Each element of an array of structs has its own ports. */
    for (guint i = 0; next != NULL && i < part->type->length; i++)
      {
        UmberValue is_it = umber_build_ieq (l->b, index_of (store, next), number (store, i));
        UmberValue branch = lower_begin_if (l, is_it, 0);

        store_below (store, path + 1, first_port + i * count_ports (next->type));
        lower_else (l, branch, UMBER_NONE);
        lower_end_if (l, branch, UMBER_NONE);
      }
}

void
mesh_store (Lowerer     *l,
            const Place *place,
            UmberValue   value)
{
  const Part *part = (const Part *) place->resource, **path;
  Store store = { l, place, value };
  guint length = 0;

  if (part->parent == NULL)
    {
      for (guint i = 0; i < part->type->length; i++)
        ports_write (part->signature, umber_build_extract (l->b, value, i), number (&store, i));
      return;
    }

  for (const Part *each = part; each->parent != NULL; each = each->parent)
    length++;
  path = umber_arena_new0 (l->unit->arena, const Part *, length + 1);
  for (; length > 0; part = part->parent)
    path[--length] = part;

  store.vertex = umber_build_extract (l->b, place->value, 0);
  store_below (&store, path, part->signature->first);
}

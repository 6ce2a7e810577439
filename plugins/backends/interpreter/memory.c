/* Reads and writes values a scalar at a time, in whatever layout their memory has. */

#include "steps.h"

Memory *
memory_of (Memory                *buffers,
           const UmberDescriptor *descriptor)
{
  return descriptor->size > 0 ? &buffers[descriptor->memory] : buffers - 1;
}

void
memory_mark (Memory  *self,
             guint64  offset,
             gsize    n_bytes,
             gboolean is_undefined)
{
  if (is_undefined && self->undefined == NULL)
    self->undefined = g_malloc0 (self->size);
  if (self->undefined != NULL)
    memset (self->undefined + offset, is_undefined, n_bytes);
}

gboolean
memory_is_marked (const Memory *self,
                  guint64       offset,
                  gsize         n_bytes)
{
  return self->undefined != NULL && memchr (self->undefined + offset, TRUE, n_bytes) != NULL;
}

static guint64
get_byte_offset (Cell        *pointer,
                 const Shape *whole,
                 guint64      index)
{
  const UmberTypeInfo *info = whole->info;
  gboolean rows_are_apart = pointer->row_major && pointer->matrix_stride != 0;

  switch (info->kind)
    {
    case UMBER_KIND_STRUCT:
      pointer->matrix_stride = info->members[index].matrix_stride;
      pointer->row_major = info->members[index].row_major != FALSE;
      return info->members[index].offset;
    case UMBER_KIND_ARRAY:
      return index * info->stride;
    case UMBER_KIND_MATRIX:
      return index * (rows_are_apart ? info->bits / 8 : pointer->matrix_stride);
    default:
      return index * (rows_are_apart ? pointer->matrix_stride : info->bits / 8);
    }
}

Cell
pointer_to_part (Cell         pointer,
                 const Shape *whole,
                 guint64      index)
{
  Memory *memory = pointer.memory;
  gboolean is_open = whole->length == 0 && whole->info->traits & UMBER_TRAIT_UNSIZED;

  if (memory == NULL || index >= (is_open ? G_MAXUINT32 : whole->length))
    pointer.memory = NULL;
  else if (memory->kind == MEMORY_BUFFERS)
    pointer.memory =
      memory_of (memory->buffers, &memory->binding->elements[MIN (index, memory->binding->n_elements)]);
  else if (memory->kind == MEMORY_CELLS || memory->kind == MEMORY_DESCRIPTORS)
    pointer.bits += shape_get_start (whole, index);
  else
    pointer.bits += get_byte_offset (&pointer, whole, index);
  return pointer;
}

/* The cells or the bytes that hold a scalar, or NULL. *@offset is set to where it is in them. */
static Memory *
locate (Lane       *lane,
        const Node *node,
        Cell        pointer,
        guint       n_bytes,
        guint64    *offset)
{
  Memory *memory = pointer.memory;

  if (pointer.certainty != DEFINED)
    report_undefined_behavior (lane, node, "goes through an undefined pointer or index");

  *offset = pointer.bits;
  if (memory != NULL && memory->kind == MEMORY_ADDRESSES)
    {
      const UmberLaunch *launch = lane->machine->launch;
      const UmberMemory *found = umber_launch_find_memory (launch, pointer.bits, n_bytes);

      memory = found != NULL ? &memory->buffers[found - launch->memories] : NULL;
      *offset -= found != NULL ? (guintptr) found->data : 0;
    }

  if (memory != NULL && *offset < memory->size &&
      (memory->kind == MEMORY_CELLS || n_bytes <= memory->size - *offset))
    return memory;

  report_undefined_behavior (lane, node, "is out of bounds");
  return NULL;
}

static gboolean
is_atomic (const Node *node)
{
  return node->step == run_atomic;
}

/* Whether another invocation wrote the cell since the last barrier, so that a device need not have
 * done so yet. */
static gboolean
races (const Lane   *lane,
       const Node   *node,
       const Memory *memory,
       guint64       offset)
{
  const Author *author = memory->authors != NULL ? &memory->authors[offset] : NULL;

  return author != NULL && author->epoch == lane->machine->epoch && author->lane != lane &&
         !(author->is_atomic && is_atomic (node));
}

static void
sign (Author     *author,
      const Lane *lane,
      const Node *node)
{
  guint64 epoch = lane->machine->epoch;
  gboolean joins_others = is_atomic (node) && author->epoch == epoch && author->lane != lane;

  *author = (Author) { epoch, joins_others ? NULL : lane, is_atomic (node) };
}

static Cell
read_scalar (Lane       *lane,
             const Node *node,
             Cell        pointer,
             guint       n_bytes)
{
  guint64 offset;
  const Memory *memory = locate (lane, node, pointer, n_bytes, &offset);
  Cell cell = { 0 };

  if (memory == NULL)
    return undefined_cell ();

  if (memory->kind == MEMORY_CELLS)
    {
      cell = memory->cells[offset];
      if (races (lane, node, memory, offset))
        cell.certainty = UNDEFINED;
      return cell;
    }

  for (guint i = 0; i < n_bytes; i++)
    cell.bits |= (guint64) memory->bytes[offset + i] << 8 * i;
  if (memory_is_marked (memory, offset, n_bytes))
    cell.certainty = UNDEFINED;
  return cell;
}

static void
write_scalar (Lane       *lane,
              const Node *node,
              Cell        pointer,
              guint       n_bytes,
              Cell        cell)
{
  guint64 offset;
  Memory *memory = locate (lane, node, pointer, n_bytes, &offset);

  if (memory == NULL)
    return;

  if (memory->kind == MEMORY_CELLS)
    {
      const Cell *old = &memory->cells[offset];

      if (races (lane, node, memory, offset) &&
          (old->bits != cell.bits || old->certainty == UNDEFINED))
        cell.certainty = UNDEFINED;
      if (memory->authors != NULL)
        sign (&memory->authors[offset], lane, node);
      memory->cells[offset] = cell;
      return;
    }

  if (lane->is_helper)
    return;
  for (guint i = 0; i < n_bytes; i++)
    memory->bytes[offset + i] = (guint8) (cell.bits >> 8 * i);
  memory_mark (memory, offset, n_bytes, cell.certainty != DEFINED);
}

void
memory_read (Lane        *lane,
             const Node  *node,
             Cell         pointer,
             const Shape *shape,
             Cell        *cells)
{
  if (shape->info->kind > UMBER_KIND_POINTER && pointer.memory != NULL &&
      pointer.memory->kind == MEMORY_DESCRIPTORS)
    *cells = pointer;
  else if (!shape_has_parts (shape))
    *cells = read_scalar (lane, node, pointer, shape->info->size);
  else
    for (guint i = 0; i < shape->length && shape->n_cells > 0; i++)
      memory_read (lane, node, pointer_to_part (pointer, shape, i), shape_get_part (shape, i),
                   cells + shape_get_start (shape, i));
}

void
memory_write (Lane        *lane,
              const Node  *node,
              Cell         pointer,
              const Shape *shape,
              const Cell  *cells)
{
  if (!shape_has_parts (shape))
    write_scalar (lane, node, pointer, shape->info->size, *cells);
  else
    for (guint i = 0; i < shape->length && shape->n_cells > 0; i++)
      memory_write (lane, node, pointer_to_part (pointer, shape, i), shape_get_part (shape, i),
                    cells + shape_get_start (shape, i));
}

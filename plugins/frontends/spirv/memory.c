/* Reads loads, stores and copies. */

#include "reader.h"

typedef struct
{
  UmberValueFlags flags;
  guint32 alignment;
} Access;

/* Reads memory operands from operand *@index on, and says whether the IR can keep them. In Vulkan's
 * memory model it takes every access to buffers and workgroup memory for one that is not private. */
static gboolean
read_access (SpvReader *r,
             guint      pointer,
             guint     *index,
             Access    *access)
{
  guint32 mask = *index < r->in.n_operands ? spv_word (r, (*index)++) : 0;
  guint32 kept = SpvMemoryAccessVolatileMask | SpvMemoryAccessAlignedMask
                 | SpvMemoryAccessNontemporalMask;
  SpvStorageClass storage = spv_find (r, spv_word (r, pointer))->type->storage;

  if (storage != SpvStorageClassOutput && storage != SpvStorageClassTaskPayloadWorkgroupEXT)
    kept |= SpvMemoryAccessNonPrivatePointerMask;

  access->flags = mask & SpvMemoryAccessVolatileMask ? UMBER_FLAG_VOLATILE : 0;
  access->alignment = mask & SpvMemoryAccessAlignedMask ? spv_word (r, (*index)++) : 0;
  return (mask & ~kept) == 0;
}

static UmberValueFlags
get_flags (const SpvPointer *pointer,
           Access            access)
{
  return access.flags | (pointer->is_volatile ? UMBER_FLAG_VOLATILE : 0);
}

/* A block of inputs or outputs is loaded and stored part by part. */
static guint
count_parts (SpvReader        *r,
             const SpvPointer *pointer)
{
  const UmberTypeInfo *info = umber_module_describe (r->module, pointer->pointee->bare);

  if (info->traits & UMBER_TRAIT_SPECIALIZED)
    spv_refuse (r, "this use of a whole block of inputs or outputs", NULL);

  spv_spend (r, 32 * (guint64) info->length);
  return info->length;
}

static UmberValue
load (SpvReader  *r,
      SpvPointer *pointer,
      Access      access)
{
  UmberValue *parts;
  guint n_parts;

  if (!pointer->port)
    return spv_build_with (r, UMBER_OP_LOAD, UMBER_NONE, get_flags (pointer, access),
                           SPV_LIST (spv_build_deref (r, pointer, access.alignment)));

  n_parts = count_parts (r, pointer);
  parts = umber_arena_new0 (r->arena, UmberValue, n_parts);
  for (guint i = 0; i < n_parts; i++)
    parts[i] = load (r, spv_step (r, pointer, spv_u32 (r, i)), access);

  return spv_build_with (r, UMBER_OP_CONSTRUCT, pointer->pointee->bare, 0, parts, n_parts);
}

static void
store (SpvReader  *r,
       SpvPointer *pointer,
       UmberValue  value,
       Access      access)
{
  if (!pointer->port)
    {
      spv_build_with (r, UMBER_OP_STORE, UMBER_NONE, get_flags (pointer, access),
                      SPV_LIST (spv_build_deref (r, pointer, access.alignment), value));
      return;
    }

  for (guint i = 0, n_parts = count_parts (r, pointer); i < n_parts; i++)
    {
      UmberValue index = spv_u32 (r, i);

      store (r, spv_step (r, pointer, index), spv_build (r, EXTRACT, value, index), access);
    }
}

void
spv_store (SpvReader  *r,
           SpvPointer *pointer,
           UmberValue  value)
{
  store (r, pointer, spv_with_sign_of (r, value, pointer->pointee->bare), (Access) { 0 });
}

/* What passes through keeps the type in memory, so that must be a value's too. */
static gboolean
leave_to_pass (SpvReader        *r,
               const SpvPointer *pointer)
{
  const SpvType *type = pointer->pointee;

  if (type->stored != type->bare)
    spv_refuse (r, "these memory operands on a whole array or struct", NULL);

  return FALSE;
}

gboolean
spv_read_load (SpvReader *r)
{
  SpvPointer *pointer = spv_get_pointer (r, spv_word (r, 0));
  Access access;

  if (!read_access (r, 0, &(guint) { 1 }, &access))
    return leave_to_pass (r, pointer);

  spv_define (r, load (r, pointer, access));
  return TRUE;
}

gboolean
spv_read_store (SpvReader *r)
{
  SpvPointer *pointer = spv_get_pointer (r, spv_word (r, 0));
  Access access;

  if (!read_access (r, 0, &(guint) { 2 }, &access))
    return leave_to_pass (r, pointer);

  store (r, pointer, spv_operand (r, 1), access);
  return TRUE;
}

/* One set of memory operands serves both sides. */
gboolean
spv_read_copy (SpvReader *r)
{
  SpvPointer *target = spv_get_pointer (r, spv_word (r, 0));
  SpvPointer *source = spv_get_pointer (r, spv_word (r, 1));
  guint index = 2;
  Access writing, reading;

  if (!read_access (r, 0, &index, &writing))
    return leave_to_pass (r, target);

  index = index < r->in.n_operands ? index : 2;
  if (!read_access (r, 1, &index, &reading))
    return leave_to_pass (r, source);

  store (r, target, load (r, source, reading), writing);
  return TRUE;
}

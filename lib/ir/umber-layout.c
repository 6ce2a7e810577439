/* The rules are those of Vulkan's "Offset and Stride Assignment", and Direct3D's for constants. */

#include "umber-error.h"
#include "umber-layout.h"
#include "umber-type-cache-private.h"

#define REGISTER_SIZE 16

typedef struct
{
  gboolean aligns_vectors;   /* to 2 or 4 lanes, in arrays and matrices at least */
  gboolean relaxes_vectors;  /* a member vector needs only not to straddle a register */
  gboolean fills_registers;  /* arrays, matrices and structs start at a register */
  gboolean pads_tails;       /* nothing lies between an aggregate's end and its alignment */
} Rules;

static const Rules rules_of[] = {
  [UMBER_LAYOUT_STD140] = { TRUE, FALSE, TRUE, TRUE },
  [UMBER_LAYOUT_STD430] = { TRUE, FALSE, FALSE, TRUE },
  [UMBER_LAYOUT_RELAXED_STD140] = { TRUE, TRUE, TRUE, TRUE },
  [UMBER_LAYOUT_RELAXED_STD430] = { TRUE, TRUE, FALSE, TRUE },
  [UMBER_LAYOUT_SCALAR] = { FALSE, FALSE, FALSE, TRUE },
  [UMBER_LAYOUT_D3D_CONSTANTS] = { FALSE, TRUE, TRUE, FALSE },
};

typedef struct
{
  UmberType type;
  guint32 alignment;
  guint32 size; /* up to where the next member may start */
  guint32 matrix_stride;
} Placement;

static Placement place (UmberTypeCache *cache, UmberType type, gboolean row_major,
                        UmberLayout layout);

static guint32
round_up (guint64 number,
          guint32 alignment)
{
  return umber_saturate ((number + alignment - 1) / alignment * alignment);
}

/* Places @count copies of @item one after the other, and returns the stride. */
static guint32
repeat (Placement   *item,
        guint        count,
        const Rules *rules)
{
  guint32 stride;

  if (rules->fills_registers)
    item->alignment = MAX (item->alignment, REGISTER_SIZE);
  /* A stride of 0 would mean that there is no layout. */
  stride = round_up (MAX (item->size, 1), item->alignment);

  if (rules->pads_tails || count == 0)
    item->size = umber_saturate ((guint64) stride * count);
  else
    item->size = umber_saturate ((guint64) stride * (count - 1) + item->size);
  return stride;
}

static gboolean
straddles (guint32 offset,
           guint32 size)
{
  if (size > REGISTER_SIZE)
    return offset % REGISTER_SIZE != 0;
  return offset % REGISTER_SIZE + size > REGISTER_SIZE;
}

/* The first offset from @offset on at which a member may lie. */
static guint32
align_member (const UmberTypeInfo *info,
              const Placement     *member,
              guint32              offset,
              const Rules         *rules)
{
  if (info->kind != UMBER_KIND_VECTOR || !rules->relaxes_vectors)
    return round_up (offset, member->alignment);

  offset = round_up (offset, info->bits / 8);
  return straddles (offset, member->size) ? round_up (offset, REGISTER_SIZE) : offset;
}

/* Where a member goes that states no offset. As in DXC, a vector of 64-bit lanes makes no use of
 * the relaxation. */
static guint32
choose_offset (const UmberTypeInfo *info,
               const Placement     *member,
               guint32              offset,
               const Rules         *rules)
{
  if (info->bits == 64)
    offset = round_up (offset, member->alignment);
  return align_member (info, member, offset, rules);
}

static Placement
place_members (UmberTypeCache      *cache,
               const UmberTypeInfo *info,
               UmberLayout          layout)
{
  const Rules *rules = &rules_of[layout];
  g_autofree UmberMember *members = g_memdup2 (info->members, info->length * sizeof (UmberMember));
  gboolean takes_register = rules->fills_registers && (info->length > 0 || rules->pads_tails);
  Placement whole = { .alignment = takes_register ? REGISTER_SIZE : 1 };
  guint32 next = 0;

  for (guint i = 0; i < info->length; i++)
    {
      UmberMember *member = &members[i];
      Placement part = place (cache, member->type, member->row_major, layout);

      if (member->offset == UMBER_NO_OFFSET)
        member->offset = MIN (choose_offset (umber_type_info (cache, part.type), &part, next, rules),
                              UMBER_NO_OFFSET - 1);
      member->type = part.type;
      member->matrix_stride = part.matrix_stride;
      member->row_major = member->row_major && part.matrix_stride != 0;

      next = umber_saturate ((guint64) member->offset + part.size);
      whole.size = MAX (whole.size, next);
      whole.alignment = MAX (whole.alignment, part.alignment);
    }

  if (rules->pads_tails)
    whole.size = round_up (whole.size, whole.alignment);
  whole.type = umber_type_cache_get_struct (cache, info->name, members, info->length,
                                            (info->traits & UMBER_TRAIT_BLOCK) != 0);
  return whole;
}

/* Remembered, since a struct that holds another twice would double the work at each level. */
static Placement
place_struct (UmberTypeCache *cache,
              UmberType       type,
              UmberLayout     layout)
{
  gpointer key = GSIZE_TO_POINTER (type * G_N_ELEMENTS (rules_of) + layout);
  Placement *known;

  if (cache->placements == NULL)
    cache->placements = g_hash_table_new (NULL, NULL);

  known = g_hash_table_lookup (cache->placements, key);
  if (known == NULL)
    {
      known = umber_arena_new0 (cache->arena, Placement, 1);
      *known = place_members (cache, umber_type_info (cache, type), layout);
      g_hash_table_insert (cache->placements, key, known);
    }
  return *known;
}

static Placement
place (UmberTypeCache *cache,
       UmberType       type,
       gboolean        row_major,
       UmberLayout     layout)
{
  const Rules *rules = &rules_of[layout];
  const UmberTypeInfo *info = umber_type_info (cache, type);
  Placement result = { type, MAX (info->bits / 8, 1), info->size };
  guint32 stride;
  guint rows;

  switch (info->kind)
    {
    case UMBER_KIND_VECTOR:
      if (rules->aligns_vectors)
        result.alignment *= info->length == 2 ? 2 : 4;
      return result;

    case UMBER_KIND_MATRIX:
      rows = umber_type_info (cache, info->element)->length;
      result = place (cache, UMBER_VECTOR (info->base, row_major ? info->length : rows), FALSE,
                      layout);
      result.matrix_stride = repeat (&result, row_major ? rows : info->length, rules);
      result.type = type;
      return result;

    case UMBER_KIND_ARRAY:
      result = place (cache, info->element, row_major, layout);
      stride = repeat (&result, info->length, rules);
      if (info->length == 0 && info->traits & (UMBER_TRAIT_UNSIZED | UMBER_TRAIT_SPECIALIZED))
        result.type = umber_type_cache_get_open_array (cache, result.type, info->length_value,
                                                       stride);
      else
        result.type = umber_type_cache_get_array (cache, result.type, info->length, stride);
      return result;

    case UMBER_KIND_STRUCT:
      return place_struct (cache, type, layout);

    default:
      return result;
    }
}

UmberType
umber_type_cache_lay_out (UmberTypeCache *cache,
                          UmberType       type,
                          UmberLayout     layout)
{
  g_return_val_if_fail (layout < G_N_ELEMENTS (rules_of), UMBER_NONE);

  return place (cache, type, FALSE, layout).type;
}

guint32
umber_type_cache_get_member_size (UmberTypeCache    *cache,
                                  const UmberMember *member)
{
  const UmberTypeInfo *info = umber_type_info (cache, member->type);
  guint64 size = 0;

  /* The last element of an array, and the last vector of a matrix, end with their data. */
  for (; info->kind == UMBER_KIND_ARRAY; info = umber_type_info (cache, info->element))
    {
      if (info->length == 0)
        return 0;
      size = umber_saturate (size + (guint64) info->stride * (info->length - 1));
    }

  if (info->kind == UMBER_KIND_MATRIX)
    {
      guint vectors = member->row_major ? info->components / info->length : info->length;

      return umber_saturate (size + (guint64) member->matrix_stride * (vectors - 1) +
                             info->size / vectors);
    }
  return umber_saturate (size + info->size);
}

/* The bytes that SPIR-V takes a member to cover: unlike Direct3D, it has no room in the tail of a
 * matrix's last column. */
static guint64
claim (UmberTypeCache    *cache,
       const UmberMember *member)
{
  const UmberTypeInfo *info = umber_type_info (cache, member->type);
  guint64 size = umber_type_cache_get_member_size (cache, member);

  while (info->kind == UMBER_KIND_ARRAY)
    info = umber_type_info (cache, info->element);

  if (size > 0 && info->kind == UMBER_KIND_MATRIX && !member->row_major)
    return size - info->size / info->length + member->matrix_stride;
  if (size > 0 && info->kind == UMBER_KIND_STRUCT)
    {
      const UmberMember *last = &info->members[info->length - 1];
      guint64 end = size - info->size + last->offset + claim (cache, last);

      return MAX (size, end);
    }
  return size;
}

static int
compare_offsets (gconstpointer a,
                 gconstpointer b,
                 gpointer      unused)
{
  guint32 first = ((const UmberMember *) a)->offset;
  guint32 second = ((const UmberMember *) b)->offset;

  return (first > second) - (first < second);
}

static gboolean
check_struct (UmberTypeCache  *cache,
              UmberType        type,
              UmberLayout      layout,
              GHashTable      *checked,
              GError         **error)
{
  const UmberTypeInfo *info = umber_type_info (cache, type);
  g_autofree UmberMember *members = NULL;
  const char *previous = NULL;
  guint32 next = 0;

  while (info->kind == UMBER_KIND_ARRAY)
    info = umber_type_info (cache, info->element);
  if (info->kind != UMBER_KIND_STRUCT || !g_hash_table_add (checked, (gpointer) info))
    return TRUE;

  members = g_memdup2 (info->members, info->length * sizeof (UmberMember));
  g_qsort_with_data (members, (int) info->length, sizeof (UmberMember), compare_offsets, NULL);

  for (guint i = 0; i < info->length; i++)
    {
      const UmberMember *member = &members[i];
      const char *name = member->name != NULL ? member->name : "";
      Placement part = place (cache, member->type, member->row_major, layout);
      guint32 aligned = align_member (umber_type_info (cache, member->type), &part, member->offset,
                                      &rules_of[layout]);

      if (member->offset < next)
        {
          g_set_error (error, UMBER_ERROR, UMBER_ERROR_INVALID_IR,
                       "'%s' at offset %u overlaps '%s', which ends at %u",
                       name, member->offset, previous, next);
          return FALSE;
        }
      if (aligned != member->offset)
        {
          g_set_error (error, UMBER_ERROR, UMBER_ERROR_INVALID_IR,
                       "'%s' is not aligned at offset %u; the next offset that fits is %u",
                       name, member->offset, aligned);
          return FALSE;
        }
      if (!check_struct (cache, member->type, layout, checked, error))
        return FALSE;

      previous = name;
      next = umber_saturate (member->offset + MAX (part.size, claim (cache, member)));
    }
  return TRUE;
}

gboolean
umber_type_cache_check_layout (UmberTypeCache  *cache,
                               UmberType        type,
                               UmberLayout      layout,
                               GError         **error)
{
  g_autoptr (GHashTable) checked = NULL;

  g_return_val_if_fail (layout < G_N_ELEMENTS (rules_of), FALSE);

  checked = g_hash_table_new (NULL, NULL);
  return check_struct (cache, type, layout, checked, error);
}

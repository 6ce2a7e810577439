/* The table of numeric types, and the interning of all others. */

#include "umber-layout.h"
#include "umber-type-cache-private.h"

/**
 * UmberTypeCache:
 *
 * The types of one [class@Umber.Module]. Each is stored once, so equal types are equal handles.
 *
 * Since: 1.0
 */
G_DEFINE_FINAL_TYPE (UmberTypeCache, umber_type_cache, G_TYPE_OBJECT)

#define INHERITED_TRAITS                                                        \
  (UMBER_TRAIT_HOLDS_RESOURCE | UMBER_TRAIT_HOLDS_BOOL | UMBER_TRAIT_UNSIZED | \
   UMBER_TRAIT_SPECIALIZED | UMBER_TRAIT_NOT_LAID_OUT | UMBER_TRAIT_HOLDS_RAY_QUERY)

#define NUMERIC(kind_, base_, traits_, bits_, columns, rows, length_, element_)     \
  [UMBER_NUMERIC (base_, columns, rows)] = {                                        \
    .kind = (kind_), .base = (base_), .traits = (traits_), .bits = (bits_),         \
    .length = (length_), .element = (element_),                                     \
    .bare = UMBER_NUMERIC (base_, columns, rows), .components = (columns) * (rows), \
    .size = (columns) * (rows) * (bits_) / 8,                                       \
  }
#define LANES(kind, base, traits, bits, lanes) \
  NUMERIC (kind, base, traits, bits, 1, lanes, lanes, UMBER_SCALAR (base))
#define VECTORS(base, traits, bits)                                                             \
  LANES (UMBER_KIND_SCALAR, base, traits, bits, 1), LANES (UMBER_KIND_VECTOR, base, traits, bits, 2), \
  LANES (UMBER_KIND_VECTOR, base, traits, bits, 3), LANES (UMBER_KIND_VECTOR, base, traits, bits, 4)
#define MATRIX(base, bits, columns, rows)                                            \
  NUMERIC (UMBER_KIND_MATRIX, base, UMBER_TRAIT_FLOAT, bits, columns, rows, columns, \
           UMBER_VECTOR (base, rows))
#define MATRICES(base, bits, columns) \
  MATRIX (base, bits, columns, 2), MATRIX (base, bits, columns, 3), MATRIX (base, bits, columns, 4)
#define FLOATS(base, bits)                                           \
  VECTORS (base, UMBER_TRAIT_FLOAT, bits), MATRICES (base, bits, 2), \
  MATRICES (base, bits, 3), MATRICES (base, bits, 4)

const UmberTypeInfo umber_shared_types[UMBER_N_SHARED_TYPES] = {
  VECTORS (UMBER_BASE_BOOL, UMBER_TRAIT_BOOL | UMBER_TRAIT_HOLDS_BOOL, 1),
  VECTORS (UMBER_BASE_I8, UMBER_TRAIT_SIGNED, 8),
  VECTORS (UMBER_BASE_U8, UMBER_TRAIT_UNSIGNED, 8),
  VECTORS (UMBER_BASE_I16, UMBER_TRAIT_SIGNED, 16),
  VECTORS (UMBER_BASE_U16, UMBER_TRAIT_UNSIGNED, 16),
  VECTORS (UMBER_BASE_I32, UMBER_TRAIT_SIGNED, 32),
  VECTORS (UMBER_BASE_U32, UMBER_TRAIT_UNSIGNED, 32),
  VECTORS (UMBER_BASE_I64, UMBER_TRAIT_SIGNED, 64),
  VECTORS (UMBER_BASE_U64, UMBER_TRAIT_UNSIGNED, 64),
  FLOATS (UMBER_BASE_F16, 16),
  FLOATS (UMBER_BASE_F32, 32),
  FLOATS (UMBER_BASE_F64, 64),
};

static void
umber_type_cache_finalize (GObject *object)
{
  UmberTypeCache *cache = UMBER_TYPE_CACHE (object);

  umber_arena_free (cache->arena);
  umber_handle_set_clear (&cache->interned);
  g_clear_pointer (&cache->placements, g_hash_table_unref);

  G_OBJECT_CLASS (umber_type_cache_parent_class)->finalize (object);
}

static void
umber_type_cache_class_init (UmberTypeCacheClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = umber_type_cache_finalize;
}

static void
umber_type_cache_init (UmberTypeCache *cache)
{
  cache->arena = umber_arena_new ();
  umber_handle_set_init (&cache->interned, 128);
}

const UmberTypeInfo *
umber_type_cache_describe (UmberTypeCache *cache,
                           UmberType       type)
{
  return umber_type_info (cache, type);
}

guint
umber_type_cache_get_bound (UmberTypeCache *cache)
{
  return UMBER_N_SHARED_TYPES + cache->n_own;
}

UmberType
umber_matrix_type (UmberBase base,
                   guint     columns,
                   guint     rows)
{
  if (base < UMBER_BASE_F16 || base > UMBER_BASE_F64 || columns - 2 > 2 || rows - 2 > 2)
    return UMBER_NONE;

  return UMBER_NUMERIC (base, columns, rows);
}

static guint32
hash_key (const UmberTypeInfo *key)
{
  guint32 hash = key->kind | key->mode << 4 | key->dimension << 8 | key->format << 12;

  hash = umber_hash_mix (hash, key->element);
  hash = umber_hash_mix (hash, key->length ^ key->length_value);
  if (key->name != NULL)
    hash = umber_hash_mix (hash, g_str_hash (key->name));
  for (guint i = 0; key->kind == UMBER_KIND_STRUCT && i < key->length; i++)
    hash = umber_hash_mix (hash, key->members[i].type + (key->members[i].offset << 12));
  return hash;
}

static gboolean
members_equal (const UmberMember *a,
               const UmberMember *b)
{
  return a->type == b->type && a->offset == b->offset && a->matrix_stride == b->matrix_stride &&
         !a->row_major == !b->row_major && g_strcmp0 (a->name, b->name) == 0;
}

static gboolean
keys_equal (const UmberTypeInfo *a,
            const UmberTypeInfo *b)
{
  const UmberTraits stated = UMBER_TRAIT_BLOCK |
                             (a->kind == UMBER_KIND_ARRAY ? UMBER_TRAIT_UNSIZED : 0);

  if (a->kind != b->kind || a->element != b->element || a->length != b->length ||
      a->mode != b->mode || a->stride != b->stride || a->length_value != b->length_value ||
      a->base != b->base || a->dimension != b->dimension || a->image_flags != b->image_flags ||
      a->format != b->format || (a->traits ^ b->traits) & stated)
    return FALSE;

  for (guint i = 0; a->kind == UMBER_KIND_STRUCT && i < a->length; i++)
    if (!members_equal (&a->members[i], &b->members[i]))
      return FALSE;
  return g_strcmp0 (a->name, b->name) == 0;
}

/* The handle of @key. If it is new, *@added is its entry, for the caller to complete. */
static UmberType
intern (UmberTypeCache      *cache,
        const UmberTypeInfo *key,
        UmberTypeInfo      **added)
{
  UmberHandleSet *set = &cache->interned;
  guint32 hash = hash_key (key);
  UmberType type = umber_type_cache_get_bound (cache);
  UmberTypeInfo *info;
  UmberSlot *slot;

  for (slot = umber_handle_set_first (set, hash); slot->handle;
       slot = umber_handle_set_next (set, slot))
    if (slot->hash == hash && keys_equal (key, umber_type_info (cache, slot->handle)))
      return slot->handle;

  info = umber_arena_memdup (cache->arena, key, sizeof *key);
  info->bare = type;
  umber_arena_append (cache->arena, cache->own, cache->n_own, info);
  umber_handle_set_fill (set, slot, hash, type);
  if (added != NULL)
    *added = info;
  return type;
}

static UmberType
intern_array (UmberTypeCache *cache,
              UmberTypeInfo   key)
{
  const UmberTypeInfo *element = umber_type_info (cache, key.element);
  UmberTraits own_traits = key.traits;
  UmberTypeInfo *added = NULL;
  UmberType type;

  key.kind = UMBER_KIND_ARRAY;
  key.traits |= (element->traits & INHERITED_TRAITS) | (key.stride ? 0 : UMBER_TRAIT_NOT_LAID_OUT);
  key.components = umber_saturate ((guint64) key.length * element->components);
  key.size = umber_saturate ((guint64) key.length * key.stride);
  key.depth = element->depth + 1;

  type = intern (cache, &key, &added);
  if (added != NULL && (key.stride != 0 || element->bare != key.element))
    added->bare = intern_array (cache, (UmberTypeInfo) {
      .element = element->bare, .length = key.length, .length_value = key.length_value,
      .traits = own_traits,
    });
  return type;
}

UmberType
umber_type_cache_get_array (UmberTypeCache *cache,
                            UmberType       element,
                            guint           length,
                            guint32         stride)
{
  return intern_array (cache,
                       (UmberTypeInfo) { .element = element, .length = length, .stride = stride });
}

UmberType
umber_type_cache_get_open_array (UmberTypeCache *cache,
                                 UmberType       element,
                                 UmberValue      length_value,
                                 guint32         stride)
{
  return intern_array (cache, (UmberTypeInfo) {
    .element = element, .length_value = length_value, .stride = stride,
    .traits = length_value ? UMBER_TRAIT_SPECIALIZED : UMBER_TRAIT_UNSIZED,
  });
}

/* Takes a copy of the names and members, and works out what follows from them. */
static void
complete_struct (UmberTypeCache *cache,
                 UmberTypeInfo  *info)
{
  gsize size = info->length * sizeof (UmberMember);
  UmberMember *members = umber_arena_memdup (cache->arena, info->members, size);
  g_autofree UmberMember *bare = g_new (UmberMember, info->length);
  gboolean is_bare = !(info->traits & UMBER_TRAIT_BLOCK);

  info->name = umber_arena_strdup (cache->arena, info->name);
  info->members = members;
  info->depth = 1;

  for (guint i = 0; i < info->length; i++)
    {
      UmberMember *member = &members[i];
      const UmberTypeInfo *part = umber_type_info (cache, member->type);

      member->name = umber_arena_strdup (cache->arena, member->name);
      info->traits |= part->traits & INHERITED_TRAITS;
      info->components = umber_saturate ((guint64) info->components + part->components);
      info->depth = MAX (info->depth, part->depth + 1);

      if (member->offset == UMBER_NO_OFFSET)
        info->traits |= UMBER_TRAIT_NOT_LAID_OUT;
      else
        {
          guint64 end = (guint64) member->offset + umber_type_cache_get_member_size (cache, member);

          info->size = MAX (info->size, umber_saturate (end));
        }

      bare[i] = (UmberMember) { member->name, part->bare, UMBER_NO_OFFSET };
      is_bare = is_bare && members_equal (member, &bare[i]);
    }

  if (!is_bare)
    info->bare = umber_type_cache_get_struct (cache, info->name, bare, info->length, FALSE);
}

UmberType
umber_type_cache_get_struct (UmberTypeCache    *cache,
                             const char        *name,
                             const UmberMember *members,
                             guint              n_members,
                             gboolean           is_block)
{
  UmberTypeInfo key = {
    .kind = UMBER_KIND_STRUCT, .name = name, .members = members, .length = n_members,
    .traits = is_block ? UMBER_TRAIT_BLOCK : 0,
  };
  UmberTypeInfo *added = NULL;
  UmberType type = intern (cache, &key, &added);

  if (added != NULL)
    complete_struct (cache, added);
  return type;
}

static UmberType
intern_resource (UmberTypeCache *cache,
                 UmberTypeInfo  *key)
{
  key->traits = UMBER_TRAIT_HOLDS_RESOURCE |
                (key->kind == UMBER_KIND_RAY_QUERY ? UMBER_TRAIT_HOLDS_RAY_QUERY : 0);
  key->components = 1;
  return intern (cache, key, NULL);
}

UmberType
umber_type_cache_get_pointer (UmberTypeCache *cache,
                              UmberMode       mode,
                              UmberType       pointee)
{
  return intern_resource (cache, &(UmberTypeInfo) {
    .kind = UMBER_KIND_POINTER, .mode = mode, .element = pointee,
    .depth = umber_type_info (cache, pointee)->depth + 1,
  });
}

UmberType
umber_type_cache_get_image (UmberTypeCache  *cache,
                            UmberDimension   dimension,
                            UmberBase        texel,
                            UmberImageFlags  flags,
                            UmberFormat      format)
{
  return intern_resource (cache, &(UmberTypeInfo) {
    .kind = UMBER_KIND_IMAGE, .dimension = dimension, .image_flags = flags, .format = format,
    .base = texel, .bits = umber_type_info (cache, UMBER_SCALAR (texel))->bits,
  });
}

UmberType
umber_type_cache_get_sampler (UmberTypeCache *cache)
{
  return intern_resource (cache, &(UmberTypeInfo) { .kind = UMBER_KIND_SAMPLER });
}

UmberType
umber_type_cache_get_acceleration_structure (UmberTypeCache *cache)
{
  return intern_resource (cache, &(UmberTypeInfo) { .kind = UMBER_KIND_ACCELERATION_STRUCTURE });
}

UmberType
umber_type_cache_get_ray_query (UmberTypeCache *cache)
{
  return intern_resource (cache, &(UmberTypeInfo) { .kind = UMBER_KIND_RAY_QUERY });
}

UmberType
umber_type_cache_get_part (UmberTypeCache *cache,
                           UmberType       type,
                           guint           index)
{
  const UmberTypeInfo *info = umber_type_info (cache, type);

  switch (info->kind)
    {
    case UMBER_KIND_STRUCT:
      return index < info->length ? info->members[index].type : UMBER_NONE;
    case UMBER_KIND_ARRAY:
      if (info->length == 0 && info->traits & (UMBER_TRAIT_UNSIZED | UMBER_TRAIT_SPECIALIZED))
        return info->element;
      G_GNUC_FALLTHROUGH;
    case UMBER_KIND_VECTOR:
    case UMBER_KIND_MATRIX:
      return index < info->length ? info->element : UMBER_NONE;
    default:
      return UMBER_NONE;
    }
}

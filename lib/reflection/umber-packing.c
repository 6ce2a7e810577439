/* Walks a block's type along a path, and then beside a value. */

#include "umber-packing-private.h"

#include <errno.h>
#include <string.h>

#include "umber-arithmetic-private.h"
#include "umber-enum-types.h"
#include "umber-error.h"
#include "umber-unknown.h"

#define UNSIZED (-1)

static const guint8 base_sizes[] = {
  [UMBER_BASE_BOOL] = 4, [UMBER_BASE_I8] = 1,  [UMBER_BASE_U8] = 1,  [UMBER_BASE_I16] = 2,
  [UMBER_BASE_U16] = 2,  [UMBER_BASE_I32] = 4, [UMBER_BASE_U32] = 4, [UMBER_BASE_I64] = 8,
  [UMBER_BASE_U64] = 8,  [UMBER_BASE_F16] = 2, [UMBER_BASE_F32] = 4, [UMBER_BASE_F64] = 8,
};

/* The message follows the path in quotes. It is FALSE. */
#define refuse(error, path, format, ...)                                                    \
  (g_set_error (error, UMBER_ERROR, UMBER_ERROR_INVALID_REQUEST, "'%s' " format, (path)->str, \
                ##__VA_ARGS__),                                                             \
   FALSE)

/* Spots */

static UmberSpot
enter (UmberSpot      spot,
       UmberDataType *type,
       guint64        offset)
{
  spot.type = type;
  spot.kind = type != NULL ? umber_data_type_get_kind (type) : UMBER_KIND_VOID;
  spot.offset = MIN (spot.offset + offset, UMBER_MAX_BLOCK_SIZE);
  return spot;
}

static UmberSpot
enter_member (UmberSpot   spot,
              UmberField *member)
{
  spot.matrix_stride = umber_field_get_matrix_stride (member);
  spot.row_major = umber_field_get_row_major (member);
  return enter (spot, umber_field_get_data_type (member), umber_field_get_offset (member));
}

static gint64
count_parts (const UmberSpot *spot)
{
  switch (spot->kind)
    {
    case UMBER_KIND_VECTOR:
      return umber_data_type_get_lanes (spot->type) + umber_data_type_get_rows (spot->type);
    case UMBER_KIND_MATRIX:
      return umber_data_type_get_columns (spot->type);
    case UMBER_KIND_ARRAY:
      return umber_data_type_get_length (spot->type);
    case UMBER_KIND_STRUCT:
      return umber_data_type_get_members (spot->type)->len;
    default:
      return 0;
    }
}

static UmberSpot
enter_part (UmberSpot spot,
            guint     index)
{
  guint64 step = base_sizes[umber_data_type_get_base (spot.type)];
  gboolean is_matrix = spot.kind == UMBER_KIND_MATRIX;

  if (spot.kind == UMBER_KIND_STRUCT)
    return enter_member (spot, umber_data_type_get_members (spot.type)->pdata[index]);

  if (spot.kind == UMBER_KIND_ARRAY)
    {
      step = umber_data_type_get_stride (spot.type);
      if (count_parts (&spot) == UNSIZED)
        spot.extent = MAX (spot.extent, spot.offset + step * index + step);
      return enter (spot, umber_data_type_get_element (spot.type), step * index);
    }

  if (umber_data_type_get_kind (spot.type) == UMBER_KIND_MATRIX && is_matrix != spot.row_major)
    step = spot.matrix_stride;
  spot = enter (spot, spot.type, step * index);
  spot.kind = is_matrix ? UMBER_KIND_VECTOR : UMBER_KIND_SCALAR;
  return spot;
}

UmberSpot
umber_spot_for_block (GByteArray    *block,
                      UmberDataType *type)
{
  return enter ((UmberSpot) { block }, type, 0);
}

/* The source knows a structured buffer as the array that is all its block. */
static UmberSpot
see_as_array (const UmberSpot *spot)
{
  UmberSpot only;

  if (spot->kind != UMBER_KIND_STRUCT || count_parts (spot) != 1)
    return *spot;

  only = enter_part (*spot, 0);
  return count_parts (&only) == UNSIZED ? only : *spot;
}

/* Paths */

static gboolean
follow_name (UmberSpot   *spot,
             GString     *path,
             const char  *name,
             GError     **error)
{
  UmberSuggestion suggestion = { .typed = name };
  g_autofree char *unknown = NULL;
  const GPtrArray *members;
  UmberField *member;

  if (spot->kind != UMBER_KIND_STRUCT)
    return refuse (error, path, "is no struct, so it has no member '%s'", name);

  if ((member = umber_data_type_find_member (spot->type, name)) != NULL)
    {
      *spot = enter_member (*spot, member);
      g_string_append_printf (path, "%s%s", path->len > 0 ? "." : "", name);
      return TRUE;
    }

  members = umber_data_type_get_members (spot->type);
  for (guint i = 0; i < members->len && error != NULL; i++)
    if (umber_reflected_get_name (members->pdata[i]) != NULL)
      umber_suggestion_consider (&suggestion, umber_reflected_get_name (members->pdata[i]));
  unknown = umber_describe_unknown ("member", &suggestion);
  g_set_error (error, UMBER_ERROR, UMBER_ERROR_NOT_FOUND, "in '%s': %s", path->str, unknown);
  return FALSE;
}

static gboolean
follow_index (UmberSpot   *spot,
              GString     *path,
              const char  *digits,
              GError     **error)
{
  gint64 n_parts;
  guint64 index;

  *spot = see_as_array (spot);
  n_parts = count_parts (spot);
  if (spot->kind == UMBER_KIND_STRUCT || n_parts == 0)
    return refuse (error, path, "has no elements");
  if (!g_ascii_string_to_unsigned (digits, 10, 0, G_MAXUINT32, &index, NULL))
    return refuse (error, path, "takes a whole number as its index, not '%s'", digits);
  if (n_parts != UNSIZED && (gint64) index >= n_parts)
    return refuse (error, path, "has only the elements 0 to %u, not %s", (guint) n_parts - 1, digits);

  *spot = enter_part (*spot, (guint) index);
  g_string_append_printf (path, "[%s]", digits);
  return TRUE;
}

gboolean
umber_spot_follow (UmberSpot   *spot,
                   GString     *path,
                   const char  *steps,
                   GError     **error)
{
  while (*steps != '\0')
    {
      gboolean is_index = *steps == '[';
      const char *start = steps + (is_index || *steps == '.');
      gsize length = strcspn (start, is_index ? "]" : ".[");
      g_autofree char *step = g_strndup (start, length);

      if (is_index && start[length] != ']')
        return refuse (error, path, "is followed by a '[' without its ']'");
      if (!(is_index ? follow_index : follow_name) (spot, path, step, error))
        return FALSE;
      steps = start + length + is_index;
    }
  return TRUE;
}

/* Numbers */

/* A double alone would not hold every integer of 64 bits. */
typedef struct
{
  double real;
  gboolean is_whole;
  guint64 magnitude;
} Number;

static Number
from_real (double real)
{
  gboolean is_whole = fabs (real) < 0x1p64 && real == trunc (real);

  return (Number) { real, is_whole, is_whole ? (guint64) fabs (real) : 0 };
}

static gboolean
parse_number (const char *text,
              Number     *number)
{
  const char *digits = text + (*text == '-' || *text == '+');
  gboolean is_hexadecimal = g_ascii_strncasecmp (digits, "0x", 2) == 0;
  guint64 magnitude;
  char *end;

  if (g_str_equal (text, "true") || g_str_equal (text, "false"))
    {
      *number = from_real (*text == 't');
      return TRUE;
    }

  *number = from_real (g_ascii_strtod (text, &end));
  if (end == text || *end != '\0' || (errno == ERANGE && isinf (number->real)))
    return FALSE;

  if (g_ascii_string_to_unsigned (digits + 2 * is_hexadecimal, is_hexadecimal ? 16 : 10, 0,
                                  G_MAXUINT64, &magnitude, NULL))
    *number = (Number) { number->real, TRUE, magnitude };
  return TRUE;
}

/* What the user would call it. */
static char *
spell (GVariant *value)
{
  char digits[G_ASCII_DTOSTR_BUF_SIZE];

  if (g_variant_is_of_type (value, G_VARIANT_TYPE_STRING))
    return g_variant_dup_string (value, NULL);
  if (g_variant_is_of_type (value, G_VARIANT_TYPE_DOUBLE))
    return g_strdup (g_ascii_formatd (digits, sizeof digits, "%.15g", g_variant_get_double (value)));
  if (g_variant_is_of_type (value, G_VARIANT_TYPE_MAYBE))
    return g_strdup ("null");
  return g_variant_print (value, FALSE);
}

static gboolean
read_number (GVariant *value,
             Number   *number)
{
  g_autofree char *text = NULL;

  if (g_variant_is_of_type (value, G_VARIANT_TYPE_DOUBLE))
    {
      *number = from_real (g_variant_get_double (value));
      return TRUE;
    }

  text = spell (value);
  return parse_number (text, number);
}

static gboolean
encode (Number     number,
        UmberBase  base,
        guint64   *bits)
{
  guint width = base_sizes[base] * 8;
  gboolean is_signed = base == UMBER_BASE_I8 || base == UMBER_BASE_I16 || base == UMBER_BASE_I32 ||
                       base == UMBER_BASE_I64;
  guint64 greatest = G_MAXUINT64 >> (64 - width + is_signed);

  if (base >= UMBER_BASE_F16)
    {
      *bits = encode_float (number.real, width);
      return !isfinite (number.real) || isfinite (decode_float (*bits, width));
    }

  *bits = number.real < 0 ? -number.magnitude : number.magnitude;
  if (number.real < 0)
    return number.is_whole && is_signed && number.magnitude - 1 <= greatest;
  return number.is_whole && number.magnitude <= greatest;
}

/* Values */

typedef struct
{
  GString *path;
  GArray *stores;
  GError **error;
} Plan;

static gboolean
plan_number (Plan            *plan,
             const UmberSpot *spot,
             GVariant        *value)
{
  UmberBase base = umber_data_type_get_base (spot->type);
  guint64 extent = MAX (spot->extent, spot->offset + base_sizes[base]);
  UmberStore store = { spot->block, (guint) spot->offset, base_sizes[base], (guint) extent };
  Number number;
  gboolean is_number = read_number (value, &number);

  if (!is_number || !encode (number, base, &store.bits))
    {
      g_autoptr (GEnumClass) bases = g_type_class_ref (UMBER_TYPE_BASE);
      g_autofree char *text = spell (value);

      return is_number ? refuse (plan->error, plan->path, "is of the type %s, which cannot hold %s",
                                 g_enum_get_value (bases, base)->value_nick, text)
                       : refuse (plan->error, plan->path, "takes a number, not '%s'", text);
    }

  if (extent > UMBER_MAX_BLOCK_SIZE)
    return refuse (plan->error, plan->path, "lies past the limit of %d MiB", UMBER_MAX_BLOCK_MIB);

  g_array_append_val (plan->stores, store);
  return TRUE;
}

/* An array without a length counts as empty. It saturates. */
static guint64
count_numbers (const UmberSpot *spot)
{
  gint64 n_parts = count_parts (spot);
  guint64 count = spot->kind == UMBER_KIND_SCALAR;

  for (guint i = 0; i < (spot->kind == UMBER_KIND_STRUCT ? n_parts : MIN (n_parts, 1)); i++)
    {
      UmberSpot part = enter_part (*spot, i);

      count += count_numbers (&part) * (spot->kind == UMBER_KIND_STRUCT ? 1 : n_parts);
    }
  return MIN (count, G_MAXUINT32);
}

static UmberSpot
enter_named_part (Plan            *plan,
                  const UmberSpot *spot,
                  guint            index)
{
  const char *name = NULL;

  if (spot->kind == UMBER_KIND_STRUCT)
    name = umber_reflected_get_name (umber_data_type_get_members (spot->type)->pdata[index]);

  if (name != NULL)
    g_string_append_printf (plan->path, ".%s", name);
  else
    g_string_append_printf (plan->path, "[%u]", index);
  return enter_part (*spot, index);
}

static GVariant *
unbox (GVariant *owned)
{
  while (g_variant_is_of_type (owned, G_VARIANT_TYPE_VARIANT))
    {
      g_autoptr (GVariant) box = owned;

      owned = g_variant_get_variant (box);
    }
  return owned;
}

static gboolean
has_parts (GVariant *value)
{
  return g_variant_is_of_type (value, G_VARIANT_TYPE_ARRAY) ||
         g_variant_is_of_type (value, G_VARIANT_TYPE_TUPLE);
}

/* Takes as many of @numbers as the spot has, which were counted. */
static gboolean
fill (Plan            *plan,
      const UmberSpot *spot,
      gint64           n_parts,
      GVariantIter    *numbers)
{
  gsize path_length = plan->path->len;

  if (spot->kind == UMBER_KIND_SCALAR)
    {
      g_autoptr (GVariant) number = unbox (g_variant_iter_next_value (numbers));

      return plan_number (plan, spot, number);
    }

  for (guint i = 0; i < n_parts; i++)
    {
      UmberSpot part = enter_named_part (plan, spot, i);
      guint n_stores = plan->stores->len;

      if (!fill (plan, &part, count_parts (&part), numbers))
        return FALSE;
      g_string_truncate (plan->path, path_length);

      /* However many empty elements there are, one shows it. */
      if (plan->stores->len == n_stores && spot->kind != UMBER_KIND_STRUCT)
        break;
    }
  return TRUE;
}

static gboolean
plan_numbers (Plan            *plan,
              const UmberSpot *spot,
              GVariant        *list)
{
  GVariantIter numbers;
  gsize given = g_variant_iter_init (&numbers, list);
  gint64 n_parts = count_parts (spot);
  UmberSpot unit = n_parts == UNSIZED ? enter_part (*spot, 0) : *spot;
  guint wanted = (guint) count_numbers (&unit);

  if (n_parts != UNSIZED && given != wanted)
    return refuse (plan->error, plan->path, "takes %u number%s, not %zu", wanted,
                   wanted == 1 ? "" : "s", given);
  if (n_parts == UNSIZED && (wanted == 0 || given % wanted != 0))
    return refuse (plan->error, plan->path, "takes %u numbers for each element, and is given %zu",
                   wanted, given);

  return fill (plan, spot, n_parts == UNSIZED ? (gint64) (given / wanted) : n_parts, &numbers);
}

static gboolean plan_value (Plan *plan, const UmberSpot *spot, GVariant *boxed);

static gboolean
plan_parts (Plan            *plan,
            const UmberSpot *spot,
            GVariant        *list)
{
  gsize given = g_variant_n_children (list), path_length = plan->path->len;
  gint64 n_parts = count_parts (spot);

  if (n_parts == 0)
    return refuse (plan->error, plan->path, "has no parts, so it takes no list of lists");
  if (n_parts != UNSIZED && (gint64) given != n_parts)
    return refuse (plan->error, plan->path, "has %u parts, not %zu", (guint) n_parts, given);

  for (guint i = 0; i < given; i++)
    {
      g_autoptr (GVariant) value = g_variant_get_child_value (list, i);
      UmberSpot part = enter_named_part (plan, spot, i);

      if (!plan_value (plan, &part, value))
        return FALSE;
      g_string_truncate (plan->path, path_length);
    }
  return TRUE;
}

static gboolean
plan_members (Plan            *plan,
              const UmberSpot *spot,
              GVariant        *dictionary)
{
  gsize path_length = plan->path->len;

  for (gsize i = 0; i < g_variant_n_children (dictionary); i++)
    {
      g_autoptr (GVariant) value = NULL;
      g_autofree char *steps = NULL;
      UmberSpot member = *spot;

      g_variant_get_child (dictionary, i, "{s*}", &steps, &value);
      if (!umber_spot_follow (&member, plan->path, steps, plan->error) ||
          !plan_value (plan, &member, value))
        return FALSE;
      g_string_truncate (plan->path, path_length);
    }
  return TRUE;
}

static gboolean
is_flat (GVariant *list)
{
  for (gsize i = 0; i < g_variant_n_children (list); i++)
    {
      g_autoptr (GVariant) item = unbox (g_variant_get_child_value (list, i));

      if (has_parts (item))
        return FALSE;
    }
  return TRUE;
}

static gboolean
plan_value (Plan            *plan,
            const UmberSpot *spot,
            GVariant        *boxed)
{
  g_autoptr (GVariant) value = unbox (g_variant_ref (boxed));
  g_autoptr (GVariant) alone = NULL;
  UmberSpot whole = see_as_array (spot);

  if (g_variant_is_of_type (value, G_VARIANT_TYPE ("a{s*}")))
    return plan_members (plan, spot, value);
  if (has_parts (value))
    return (is_flat (value) ? plan_numbers : plan_parts) (plan, &whole, value);

  alone = g_variant_ref_sink (g_variant_new_tuple (&value, 1));
  return plan_numbers (plan, &whole, alone);
}

gboolean
umber_spot_plan (const UmberSpot  *spot,
                 GString          *path,
                 GVariant         *value,
                 GArray           *stores,
                 GError          **error)
{
  return plan_value (&(Plan) { path, stores, error }, spot, value);
}

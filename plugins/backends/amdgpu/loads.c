/* Loads. Each takes along the later ones that lie beside it, so that one instruction serves all. */

#include "places.h"

#define MAX_COMPANIONS 32

/* How many instructions ahead companions are sought. Vector registers are the dearer. */
#define SCALAR_REACH 256
#define VECTOR_REACH 32

/* The words of a load that something reads, in bytes from the base. */
typedef struct
{
  UmberValue load;
  gint64 origin, start, end;
} Span;

/* Whether more may be read there than the shader asks for. */
static gboolean
is_safe_to_read (const Place *place,
                 guint        size)
{
  return space_of (place) == SPACE_BUFFER ||
         (place->variable != NULL && place->term == UMBER_NONE && place->offset >= 0 &&
          place->offset + size <= place->variable->offset + place->variable->fixed_size);
}

static guint
load_scalars (Selector    *self,
              const Place *place,
              Operand     *result,
              guint        n_words)
{
  guint power = g_bit_storage (MIN (n_words, MAX_SCALAR_WORDS)) - 1;
  Opcode of_one_word = space_of (place) == SPACE_BUFFER ? S_BUFFER_LOAD_B32 : S_LOAD_B32;
  Address address = build_address (self, place, TRUE, MAX_SCALAR_OFFSET);

  if (n_words < MAX_SCALAR_WORDS && n_words > 1u << power && is_safe_to_read (place, 8 << power))
    power++;

  *result = new_register (self, SCALAR, 1 << power);
  emit_access (self, of_one_word + power, result, &address);
  return MIN (n_words, result->size);
}

static guint
load_vectors (Selector    *self,
              const Place *place,
              Operand     *result,
              guint        n_words,
              guint        bits)
{
  Transfer transfer = plan_transfer (self, place, n_words, bits, FALSE);

  *result = new_register (self, VECTOR, transfer.n_words);
  emit_access (self, transfer.opcode, result, &transfer.address)->fields[FIELD_MODIFIERS] =
    place->is_coherent && space_of (place) <= SPACE_GLOBAL ? MODIFIER_GLC : 0;
  return transfer.n_words;
}

void
load_words (Selector *self,
            Place     place,
            Operand  *words,
            guint     n_words,
            guint     bits)
{
  gboolean is_scalar = bits >= 32 && is_for_scalar_unit (self, &place);

  while (n_words > 0)
    {
      Operand result;
      guint n_loaded = is_scalar ? load_scalars (self, &place, &result, n_words)
                                 : load_vectors (self, &place, &result, n_words, bits);

      for (guint i = 0; i < n_loaded; i++)
        *words++ = word_of (result, i);
      n_words -= n_loaded;
      place.offset = (guint32) place.offset + 4 * n_loaded;
    }
}

void
select_buffer_size (Selector   *self,
                    UmberValue  value)
{
  const Variable *buffer = note_of (self, operand_of (self, value, 0))->variable;

  set_result (self, value, word_of (get_descriptor (self, buffer, operand_of (self, value, 1)), 2));
}

/* Companions */

static Span
span_of (Selector    *self,
         UmberValue   load,
         const Place *place)
{
  const UmberTypeInfo *type = type_of (self, load);
  guint lanes = MAX (note_of (self, load)->used_lanes % (1 << type->length), 1);
  guint size = type->bits / 8;
  gint64 origin = place->offset;

  return (Span) { load, origin, origin + __builtin_ctz (lanes) * size,
                  origin + g_bit_storage (lanes) * size };
}

/* A construct may be what keeps a later load in bounds. */
static gboolean
may_pass (Selector    *self,
          const Place *place,
          UmberValue   instruction)
{
  UmberEffects effects = umber_op_describe (op_of (self, instruction))->effects;

  if (effects & UMBER_EFFECT_DECLARES)
    return place->is_constant && is_safe_to_read (place, 0);
  return place->is_constant || !(effects & UMBER_EFFECT_WRITES);
}

static guint
find_neighbours (Selector    *self,
                 const Place *place,
                 guint        reach,
                 Span         spans[MAX_COMPANIONS])
{
  UmberValue first = spans[0].load, next = umber_value_get_next (self->module, first);
  guint n_spans = 1;

  for (; next != UMBER_NONE && reach-- > 0 && n_spans < MAX_COMPANIONS &&
         may_pass (self, place, next);
       next = umber_value_get_next (self->module, next))
    if (op_of (self, next) == op_of (self, first) && note_of (self, next)->words == NULL &&
        (place->variable == NULL || operand_of (self, next, 0) == operand_of (self, first, 0)))
      {
        Place other = find_place (self, next, type_of (self, next));

        if (is_beside (place, &other) && is_in_whole_words (&other, type_of (self, next)) &&
            (other.offset - (guint32) place->offset) % 4 == 0)
          spans[n_spans++] = span_of (self, next, &other);
      }
  return n_spans;
}

/* The scalar unit may read the gaps between loads: its registers are cheap. */
static Span
widen (const Span *spans,
       guint       n_spans,
       gboolean    is_scalar)
{
  guint max_size = 4 * (is_scalar ? MAX_SCALAR_WORDS : MAX_VECTOR_WORDS);
  Span all = spans[0];

  for (guint round = 0; round < 2; round++)
    for (const Span *span = spans + 1; span < spans + n_spans; span++)
      if (MAX (all.end, span->end) - MIN (all.start, span->start) <= max_size &&
          (is_scalar || (span->start <= all.end && span->end >= all.start)))
        {
          all.start = MIN (all.start, span->start);
          all.end = MAX (all.end, span->end);
        }
  return all;
}

static void
load_with_companions (Selector   *self,
                      UmberValue  load,
                      Place       place)
{
  gboolean is_scalar = is_for_scalar_unit (self, &place);
  Span spans[MAX_COMPANIONS] = { span_of (self, load, &place) };
  guint n_spans = find_neighbours (self, &place, is_scalar ? SCALAR_REACH : VECTOR_REACH, spans);
  Span all = widen (spans, n_spans, is_scalar);
  Operand loaded[MAX_SCALAR_WORDS];

  place.offset = all.start;
  load_words (self, place, loaded, (all.end - all.start) / 4, 32);

  for (const Span *span = spans; span < spans + n_spans; span++)
    if (span->start >= all.start && span->end <= all.end)
      {
        Operand words[MAX_WORDS] = { 0 };

        memcpy (words + (span->start - span->origin) / 4, loaded + (span->start - all.start) / 4,
                (span->end - span->start) / 4 * sizeof *words);
        set_words (self, span->load, words);
      }
}

static void
load_builtin (Selector   *self,
              UmberValue  load)
{
  UmberValue variable = operand_of (self, load, 0);
  const Operand *all = note_of (self, variable)->words;
  Operand index = get_source (self, load, 2), words[4];

  for (guint lane = 0; lane < type_of (self, load)->length; lane++)
    {
      words[lane] = all[is_constant (index) ? (index.bits + lane) % 4 : lane];
      for (guint i = 1; !is_constant (index) && i + lane < 4; i++)
        words[lane] = choose (self, compare (self, UMBER_OP_IEQ, index, constant (i)), all[i + lane],
                              words[lane]);
    }
  set_words (self, load, words);
}

void
select_load (Selector   *self,
             UmberValue  value)
{
  const UmberTypeInfo *type = type_of (self, value);
  guint n_lane_words = count_words (type) / type->length;
  Operand words[MAX_WORDS];
  Place place;

  if (note_of (self, value)->words != NULL)
    return;

  place = find_place (self, value, type);
  if (space_of (&place) == SPACE_BUILTIN)
    load_builtin (self, value);
  else if (is_in_whole_words (&place, type))
    load_with_companions (self, value, place);
  else
    {
      for (guint lane = 0; lane < type->length; lane++, place.offset += place.lane_stride)
        load_words (self, place, words + lane * n_lane_words, n_lane_words, type->bits);
      set_words (self, value, words);
    }
}

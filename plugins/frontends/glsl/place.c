/* Gives a location to each input and output, and a binding to each resource, that states none.
 * docs/glsl.md has the rules. */

#include "tokens.h"
#include "words.h"

#include <string.h>

/* What is known of an id. */
typedef struct
{
  const guint32 *definition;
  const char *name;
  guint32 *binding; /* glslang writes 0 for one that is missing */
  guint32 set;
  guint32 location;
  guint32 n_locations; /* of a type; saturates */
  gboolean has_location, has_placed_members, is_builtin, is_block;
  gboolean is_patch, is_per_vertex, holds_resource;
} Id;

typedef struct
{
  guint32 id;
  const Id *element; /* its type, without arrays */
  const char *name;
  const GlslName *declaration; /* NULL for what glslang or the bridge has declared */
} Variable;

typedef struct
{
  GlslUnit *unit;
  GArray *words;
  Id *ids;
  GArray *member_locations; /* of OpMemberDecorate */
  GArray *decorations;      /* the words of new ones */
  guint first_type;         /* the index of its first word */
} Placer;

static void
read_decoration (Id      *target,
                 guint32 *operands)
{
  switch (operands[0])
    {
    case SpvDecorationBinding:
      target->binding = &operands[1];
      break;
    case SpvDecorationDescriptorSet:
      target->set = operands[1];
      break;
    case SpvDecorationLocation:
      target->has_location = TRUE;
      target->location = operands[1];
      break;
    default:
      target->is_builtin |= operands[0] == SpvDecorationBuiltIn;
      target->is_block |= operands[0] == SpvDecorationBlock ||
                          operands[0] == SpvDecorationBufferBlock;
      target->is_patch |= operands[0] == SpvDecorationPatch;
      target->is_per_vertex |= operands[0] == SpvDecorationPerVertexKHR;
    }
}

static void
read_type (Id            *ids,
           const guint32 *words)
{
  Id *type = &ids[words[1]];
  guint64 count = 1;

  type->definition = words;
  switch (GLSL_OPCODE (words))
    {
    case SpvOpTypeVector:
      count += words[3] > 2 && GLSL_N_WORDS (ids[words[2]].definition) > 2 &&
               ids[words[2]].definition[2] == 64;
      break;
    case SpvOpTypeMatrix:
      count = (guint64) ids[words[2]].n_locations * words[3];
      break;
    case SpvOpTypeArray:
      /* A specialization constant counts with its default. */
      count = ids[words[3]].definition != NULL ? ids[words[3]].definition[3] : GLSL_MAX_LOCATIONS + 1;
      count *= ids[words[2]].n_locations;
      type->holds_resource = ids[words[2]].holds_resource;
      break;
    case SpvOpTypeStruct:
      count = 0;
      for (guint i = 2; i < GLSL_N_WORDS (words); i++)
        {
          count += ids[words[i]].n_locations;
          type->holds_resource |= ids[words[i]].holds_resource;
        }
      break;
    default:
      type->holds_resource = GLSL_OPCODE (words) >= SpvOpTypeImage &&
                             GLSL_OPCODE (words) <= SpvOpTypeSampledImage;
    }
  type->n_locations = (guint32) MIN (count, GLSL_MAX_LOCATIONS + 1);
}

static void
read_module (Placer *self)
{
  GLSL_FOREACH_INSTRUCTION (words, self->words)
    {
      guint opcode = GLSL_OPCODE (words);

      if (opcode == SpvOpName)
        self->ids[words[1]].name = (const char *) &words[2];
      else if (opcode == SpvOpDecorate)
        read_decoration (&self->ids[words[1]], &words[2]);
      else if (opcode == SpvOpMemberDecorate && words[3] == SpvDecorationLocation)
        {
          self->ids[words[1]].has_placed_members = TRUE;
          g_array_append_val (self->member_locations, words);
        }
      else if (opcode == SpvOpMemberDecorate)
        read_decoration (&self->ids[words[1]], &words[3]);
      else if (opcode >= SpvOpTypeVoid && opcode <= SpvOpTypePointer)
        {
          if (self->first_type == 0)
            self->first_type = (guint) (words - &g_array_index (self->words, guint32, 0));
          read_type (self->ids, words);
        }
      else if (opcode == SpvOpConstant || opcode == SpvOpSpecConstant ||
               (opcode == SpvOpVariable && words[3] != SpvStorageClassFunction))
        self->ids[words[2]].definition = words;
    }
}

static gboolean
is_defined_by (const Id *id,
               SpvOp     opcode)
{
  return id->definition != NULL && GLSL_OPCODE (id->definition) == opcode;
}

static const Id *
strip_arrays (const Placer *self,
              const Id     *type)
{
  while (is_defined_by (type, SpvOpTypeArray) || is_defined_by (type, SpvOpTypeRuntimeArray))
    type = &self->ids[type->definition[2]];
  return type;
}

static const Id *
get_pointee (const Placer *self,
             guint32       variable)
{
  const guint32 *words = self->ids[variable].definition;

  g_assert (words != NULL && self->ids[words[1]].definition != NULL);
  return &self->ids[self->ids[words[1]].definition[3]];
}

/* A block goes by its own name, and not by its instance's. */
static GArray *
list_variables (const Placer    *self,
                SpvStorageClass  first,
                SpvStorageClass  second,
                SpvStorageClass  third)
{
  GArray *variables = g_array_new (FALSE, FALSE, sizeof (Variable));

  for (guint32 id = 1; id < GLSL_BOUND (self->words); id++)
    {
      const guint32 *words = self->ids[id].definition;
      Variable variable = { id };

      if (!is_defined_by (&self->ids[id], SpvOpVariable) ||
          (words[3] != first && words[3] != second && words[3] != third))
        continue;

      variable.element = strip_arrays (self, get_pointee (self, id));
      variable.name = glsl_undisguise (variable.element->is_block ? variable.element->name
                                                                  : self->ids[id].name);
      variable.declaration = g_hash_table_lookup (self->unit->names, variable.name);
      if (!self->ids[id].is_builtin && !variable.element->is_builtin)
        g_array_append_val (variables, variable);
    }
  return variables;
}

static int
compare_names (gconstpointer a,
               gconstpointer b)
{
  return strcmp (((const Variable *) a)->name, ((const Variable *) b)->name);
}

static int
compare_declarations (gconstpointer a,
                      gconstpointer b)
{
  const GlslName *first = ((const Variable *) a)->declaration;
  const GlslName *second = ((const Variable *) b)->declaration;
  guint x = first != NULL ? first->order : 0, y = second != NULL ? second->order : 0;

  return x != y ? (x > y) - (x < y) : compare_names (a, b);
}

static gboolean
refuse (const Placer   *self,
        const Variable *variable,
        const char     *reason)
{
  UmberLocation location = variable->declaration != NULL ? variable->declaration->location
                                                         : UMBER_NONE;
  guint length = glsl_find_word (self->unit, &location, variable->name);

  return glsl_fail (self->unit, location, length, "'%s' %s", variable->name, reason);
}

static gboolean
check_resources (const Placer   *self,
                 const Variable *variable)
{
  const guint32 *type = variable->element->definition;
  Variable culprit = *variable;

  if (!is_defined_by (variable->element, SpvOpTypeStruct) || !variable->element->holds_resource)
    return TRUE;

  /* The block of loose uniforms is not in the source, but the struct is. */
  for (guint i = 2; culprit.declaration == NULL && i < GLSL_N_WORDS (type); i++)
    if (self->ids[type[i]].holds_resource)
      {
        culprit.name = glsl_undisguise (strip_arrays (self, &self->ids[type[i]])->name);
        culprit.declaration = g_hash_table_lookup (self->unit->names, culprit.name);
      }
  return refuse (self, &culprit, "has a sampler in a uniform struct; declare that on its own");
}

static gboolean
states_binding (const Placer   *self,
                const Variable *variable)
{
  return *self->ids[variable->id].binding != 0 ||
         (variable->declaration != NULL && (variable->declaration->flags & GLSL_NAME_BOUND));
}

static gboolean
place_resources (Placer *self)
{
  g_autoptr (GArray) variables = list_variables (
    self, SpvStorageClassUniformConstant, SpvStorageClassUniform, SpvStorageClassStorageBuffer);
  g_autoptr (GHashTable) stated = g_hash_table_new (NULL, NULL);
  guint32 next[64] = { 0 }; /* by set, of which glslang allows no more */

  g_array_sort (variables, compare_declarations);
  for (guint round = 0; round < 2; round++)
    for (guint i = 0; i < variables->len; i++)
      {
        const Variable *variable = &g_array_index (variables, Variable, i);
        const Id *id = &self->ids[variable->id];
        guint32 set = id->set % G_N_ELEMENTS (next);

        if (round == 0 && !check_resources (self, variable))
          return FALSE;
        if (id->binding == NULL || states_binding (self, variable) != (round == 0))
          continue;

        if (round == 0)
          g_hash_table_add (stated, GUINT_TO_POINTER (*id->binding * G_N_ELEMENTS (next) + set));
        else
          do
            *id->binding = self->unit->options->first_binding + next[set]++;
          while (g_hash_table_contains (stated,
                                        GUINT_TO_POINTER (*id->binding * G_N_ELEMENTS (next) + set)));
      }
  return TRUE;
}

/* The outer array of some stages' variables is over the vertices, which share their locations. */
static guint32
count_locations (const Placer   *self,
                 const Variable *variable,
                 gboolean        is_input)
{
  const Id *id = &self->ids[variable->id], *type = get_pointee (self, variable->id);
  UmberStage stage = self->unit->stage;
  gboolean over_vertices = stage == UMBER_STAGE_TESS_CONTROL || stage == UMBER_STAGE_MESH ||
                           (is_input && stage == UMBER_STAGE_TESS_EVALUATION) ||
                           (is_input && stage == UMBER_STAGE_GEOMETRY) || id->is_per_vertex ||
                           variable->element->is_per_vertex;

  if (over_vertices && !id->is_patch && !variable->element->is_patch &&
      is_defined_by (type, SpvOpTypeArray))
    type = &self->ids[type->definition[2]];
  return type->n_locations;
}

/* Returns whether they were all there, and free. */
static gboolean
occupy (guint8  *taken,
        guint32  first,
        guint32  count)
{
  gboolean were_free;

  if (first > GLSL_MAX_LOCATIONS || count > GLSL_MAX_LOCATIONS - first)
    return FALSE;

  were_free = memchr (taken + first, TRUE, count) == NULL;
  memset (taken + first, TRUE, count);
  return were_free;
}

static void
occupy_members (const Placer *self,
                const Id     *block,
                guint8       *taken)
{
  for (guint i = 0; i < self->member_locations->len; i++)
    {
      const guint32 *words = g_array_index (self->member_locations, const guint32 *, i);

      if (&self->ids[words[1]] == block)
        occupy (taken, words[4], self->ids[block->definition[2 + words[2]]].n_locations);
    }
}

static guint32
find_room (const guint8 *taken,
           guint32       count)
{
  guint32 first = 0;

  for (guint32 end = 0; end < GLSL_MAX_LOCATIONS && end - first < count; end++)
    if (taken[end])
      first = end + 1;
  return first;
}

static void
set_location (Placer  *self,
              guint32  id,
              guint32  location)
{
  guint32 words[] = { GLSL_FIRST_WORD (SpvOpDecorate, 4), id, SpvDecorationLocation, location };

  self->ids[id].has_location = TRUE;
  g_array_append_vals (self->decorations, words, G_N_ELEMENTS (words));
}

static gboolean
place_interface (Placer          *self,
                 SpvStorageClass  storage)
{
  g_autoptr (GArray) variables = list_variables (self, storage, storage, storage);
  gboolean is_input = storage == SpvStorageClassInput;
  gboolean faces_host = self->unit->stage == (is_input ? UMBER_STAGE_VERTEX : UMBER_STAGE_FRAGMENT);
  guint8 taken[GLSL_MAX_LOCATIONS] = { 0 };

  g_array_sort (variables, faces_host ? compare_declarations : compare_names);

  /* The shader's own come first, then the option's, then the rest. */
  for (guint round = 0; round < 3; round++)
    for (guint i = 0; i < variables->len; i++)
      {
        const Variable *variable = &g_array_index (variables, Variable, i);
        const Id *id = &self->ids[variable->id];
        guint32 count = count_locations (self, variable, is_input);
        guint32 given = GPOINTER_TO_UINT (g_hash_table_lookup (self->unit->options->locations,
                                                               variable->name));
        gboolean is_placed = id->has_location || variable->element->has_placed_members;
        guint32 location;

        if (round == 0 && variable->element->has_placed_members)
          occupy_members (self, variable->element, taken);
        else if (round == 0 && is_placed)
          occupy (taken, id->location, count);
        if (round == 0 || is_placed || (round == 1 && given == 0))
          continue;

        location = given != 0 ? given - 1 : find_room (taken, count);
        if (!occupy (taken, location, count))
          return refuse (self, variable,
                         given != 0 ? "does not fit at the location that the option gives it"
                                    : "finds no room; state its location");
        set_location (self, variable->id, location);
      }
  return TRUE;
}

gboolean
glsl_place (GlslUnit *unit,
            GArray   *words)
{
  g_autoptr (GArray) member_locations = g_array_new (FALSE, FALSE, sizeof (const guint32 *));
  g_autoptr (GArray) decorations = g_array_new (FALSE, FALSE, sizeof (guint32));
  g_autofree Id *ids = g_new0 (Id, GLSL_BOUND (words));
  Placer self = { unit, words, ids, member_locations, decorations };

  read_module (&self);
  if (!place_resources (&self) || !place_interface (&self, SpvStorageClassInput) ||
      !place_interface (&self, SpvStorageClassOutput))
    return FALSE;

  g_array_insert_vals (words, self.first_type, decorations->data, decorations->len);
  return TRUE;
}

/* A name is looked up here once, when the parser first needs to know what it is. */

#include "check/builtin-types.h"
#include "parser.h"
#include "vocabulary.h"

typedef struct
{
  char text[20];
  Keyword keyword;
  HlslModifiers modifier;
} Word;

#define HARD(text, modifier) { text, KEYWORD_MODIFIER, HLSL_MODIFIER_##modifier }
#define SOFT(text, modifier) { text, KEYWORD_SOFT_MODIFIER, HLSL_MODIFIER_##modifier }
#define RESERVED(text) { text, KEYWORD_RESERVED }

static const Word words[] = {
  { "Technique", KEYWORD_TECHNIQUE },
  { "_Static_assert", KEYWORD_ASSERT },
  { "__decltype", KEYWORD_DECLTYPE },
  RESERVED ("asm"),
  { "break", KEYWORD_BREAK },
  { "case", KEYWORD_CASE },
  RESERVED ("catch"),
  { "cbuffer", KEYWORD_CBUFFER },
  SOFT ("center", LINEAR),
  HARD ("centroid", CENTROID),
  RESERVED ("char"),
  { "class", KEYWORD_CLASS },
  HARD ("column_major", COLUMN_MAJOR),
  HARD ("const", CONST),
  RESERVED ("const_cast"),
  { "continue", KEYWORD_CONTINUE },
  { "default", KEYWORD_DEFAULT },
  RESERVED ("delete"),
  { "discard", KEYWORD_DISCARD },
  { "do", KEYWORD_DO },
  RESERVED ("dynamic_cast"),
  { "else", KEYWORD_ELSE },
  { "enum", KEYWORD_ENUM },
  RESERVED ("explicit"),
  HARD ("export", EXPORT),
  HARD ("extern", EXTERN),
  { "false", KEYWORD_FALSE },
  { "for", KEYWORD_FOR },
  RESERVED ("friend"),
  SOFT ("globallycoherent", COHERENT),
  RESERVED ("goto"),
  HARD ("groupshared", GROUPSHARED),
  { "if", KEYWORD_IF },
  HARD ("in", IN),
  SOFT ("indices", INDICES),
  HARD ("inline", HINT),
  { "inout", KEYWORD_MODIFIER, HLSL_MODIFIER_IN | HLSL_MODIFIER_OUT },
  { "interface", KEYWORD_INTERFACE },
  SOFT ("line", LINE),
  SOFT ("lineadj", LINEADJ),
  HARD ("linear", LINEAR),
  RESERVED ("long"),
  RESERVED ("mutable"),
  { "namespace", KEYWORD_NAMESPACE },
  RESERVED ("new"),
  HARD ("nointerpolation", NOINTERPOLATION),
  HARD ("noperspective", NOPERSPECTIVE),
  { "operator", KEYWORD_OPERATOR },
  HARD ("out", OUT),
  { "packoffset", KEYWORD_PACKOFFSET },
  SOFT ("payload", PAYLOAD),
  SOFT ("point", POINT),
  SOFT ("precise", PRECISE),
  SOFT ("primitives", PRIMITIVES),
  RESERVED ("private"),
  RESERVED ("protected"),
  RESERVED ("public"),
  { "register", KEYWORD_REGISTER },
  RESERVED ("reinterpret_cast"),
  SOFT ("reordercoherent", COHERENT),
  { "return", KEYWORD_RETURN },
  HARD ("row_major", ROW_MAJOR),
  SOFT ("sample", SAMPLE),
  SOFT ("shared", HINT),
  RESERVED ("short"),
  RESERVED ("signed"),
  { "sizeof", KEYWORD_SIZEOF },
  HARD ("snorm", NORMALIZED),
  HARD ("static", STATIC),
  RESERVED ("static_cast"),
  { "struct", KEYWORD_STRUCT },
  { "switch", KEYWORD_SWITCH },
  { "tbuffer", KEYWORD_TBUFFER },
  { "technique", KEYWORD_TECHNIQUE },
  { "technique10", KEYWORD_TECHNIQUE },
  { "technique11", KEYWORD_TECHNIQUE },
  { "template", KEYWORD_TEMPLATE },
  RESERVED ("throw"),
  SOFT ("triangle", TRIANGLE),
  SOFT ("triangleadj", TRIANGLEADJ),
  { "true", KEYWORD_TRUE },
  RESERVED ("try"),
  { "typedef", KEYWORD_TYPEDEF },
  { "typename", KEYWORD_TYPENAME },
  HARD ("uniform", UNIFORM),
  RESERVED ("union"),
  HARD ("unorm", NORMALIZED),
  HARD ("unsigned", UNSIGNED),
  { "using", KEYWORD_USING },
  SOFT ("vertices", VERTICES),
  RESERVED ("virtual"),
  HARD ("volatile", HINT),
  { "while", KEYWORD_WHILE },
};

static void
add_words (HlslVocabulary *vocabulary)
{
  for (guint i = 0; i < G_N_ELEMENTS (words); i++)
    hlsl_vocabulary_add (vocabulary, words[i].text, 0, i);
}

static const Word *
find_word (const HlslName *name)
{
  static HlslVocabulary vocabulary;
  const HlslWord *found = hlsl_vocabulary_find (&vocabulary, add_words, name->text, name->length);

  return found != NULL ? &words[found->row] : NULL;
}

void
hlsl_classify (HlslName *name)
{
  const Word *word = find_word (name);
  HlslBuiltinType builtin;

  if (word != NULL)
    name->keyword = word->keyword;
  else if (hlsl_find_builtin_type (name, &builtin))
    name->role = ROLE_TYPE | (builtin.is_template ? ROLE_TEMPLATE : 0);
  name->classified = SEEN_AT_ALL | name->role | (name->role != 0 ? SEEN_MEMBER_TYPE : 0);
}

void
hlsl_suggest_keywords (UmberSuggestion *suggestion)
{
  for (guint i = 0; i < G_N_ELEMENTS (words); i++)
    if (words[i].keyword != KEYWORD_RESERVED)
      umber_suggestion_consider (suggestion, words[i].text);
}

HlslModifiers
hlsl_modifier_of (const HlslName *name)
{
  const Word *word = find_word (name);

  return word != NULL ? word->modifier : 0;
}

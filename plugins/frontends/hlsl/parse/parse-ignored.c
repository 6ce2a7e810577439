/* What only Direct3D's runtime reads, and is skipped here without being checked: the objects,
 * techniques, annotations and state blocks of effects, and the subobjects of libraries. */

#include "parser.h"

static const char effect_types[][32] = {
  "BlendState", "ComputeShader", "DepthStencilState", "DepthStencilView", "DomainShader",
  "GeometryShader", "HullShader", "PixelShader", "RasterizerState", "RenderTargetView", "Texture",
  "VertexShader", "pixelfragment", "pixelshader", "texture", "vertexfragment", "vertexshader",
};

static const char subobject_types[][32] = {
  "GlobalRootSignature", "LocalRootSignature", "ProceduralPrimitiveHitGroup",
  "RaytracingPipelineConfig", "RaytracingPipelineConfig1", "RaytracingShaderConfig",
  "StateObjectConfig", "SubobjectToExportsAssociation", "TriangleHitGroup",
};

static gboolean
is_among (const HlslName *name,
          const char      table[][32],
          gsize           count)
{
  for (gsize i = 0; i < count; i++)
    if (strcmp (table[i], name->text) == 0)
      return TRUE;
  return FALSE;
}

static void
warn_of_effect (Parser     *p,
                const char *what)
{
  hlsl_warn_as (p->unit, "effects-syntax", span_of (p->token), "the %s of an effect is ignored",
                what);
}

/* technique: "technique" identifier? annotations? "{" … "}" */
void
parser_skip_technique (Parser *p)
{
  warn_of_effect (p, "technique");
  while (before (p, HLSL_TOKEN_OPEN_BRACE))
    advance (p);
  parser_skip_past (p, HLSL_TOKEN_OPEN_BRACE, HLSL_TOKEN_CLOSE_BRACE);
}

/* After a declarator: ("<" … ">")? (("=" "sampler_state")? "{" … "}")? */
void
parser_skip_effect_state (Parser *p)
{
  if (at (p, HLSL_TOKEN_LESS))
    {
      warn_of_effect (p, "annotation");
      parser_skip_past (p, HLSL_TOKEN_LESS, HLSL_TOKEN_GREATER);
    }

  if (at (p, HLSL_TOKEN_ASSIGN) && p->token[1].kind == HLSL_TOKEN_IDENTIFIER &&
      p->token[2].kind == HLSL_TOKEN_OPEN_BRACE &&
      strcmp (p->token[1].name->text, "sampler_state") == 0)
    p->token += 2;
  if (at (p, HLSL_TOKEN_OPEN_BRACE))
    {
      warn_of_effect (p, "state block");
      parser_skip_past (p, HLSL_TOKEN_OPEN_BRACE, HLSL_TOKEN_CLOSE_BRACE);
      if (at (p, HLSL_TOKEN_ASSIGN))
        parser_fail_expecting (p, "';'");
    }
}

/* Skips the declarators after @type, and their semicolon, if it is one of these types. A shader
 * may have a type of its own by the same name. */
gboolean
parser_skip_ignored_objects (Parser        *p,
                             const AstType *type)
{
  const AstExpr *name = type->name;

  if (name == NULL || name->name->role != 0 || name->left != NULL || !is_name (p->token))
    return FALSE;
  if (is_among (name->name, effect_types, G_N_ELEMENTS (effect_types)))
    warn_of_effect (p, "object");
  else if (!is_among (name->name, subobject_types, G_N_ELEMENTS (subobject_types)))
    return FALSE;

  while (before (p, HLSL_TOKEN_SEMICOLON) && !at (p, HLSL_TOKEN_CLOSE_BRACE))
    if (at (p, HLSL_TOKEN_OPEN_BRACE))
      parser_skip_past (p, HLSL_TOKEN_OPEN_BRACE, HLSL_TOKEN_CLOSE_BRACE);
    else if (at (p, HLSL_TOKEN_OPEN_PAREN))
      parser_skip_past (p, HLSL_TOKEN_OPEN_PAREN, HLSL_TOKEN_CLOSE_PAREN);
    else if (at (p, HLSL_TOKEN_LESS))
      parser_skip_past (p, HLSL_TOKEN_LESS, HLSL_TOKEN_GREATER);
    else
      advance (p);
  parser_expect (p, HLSL_TOKEN_SEMICOLON);
  return TRUE;
}

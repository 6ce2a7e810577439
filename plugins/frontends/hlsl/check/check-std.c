/* The namespace std, as far as DXC declares it: is_same, true_type and false_type. */

#include "checker.h"

static HlslSymbol *
find_truth (Checker  *c,
            gboolean  truth)
{
  HlslSymbol *value;
  HlslType *type;

  if (c->truths[truth] != NULL)
    return c->truths[truth];

  type = check_new_struct (c, truth ? "std::true_type" : "std::false_type");
  type->record->is_complete = TRUE;
  type->record->scope->parent = c->global;
  value = check_declare (c, type->record->scope, HLSL_SYMBOL_ENUMERATOR,
                         hlsl_intern (c->unit, "value"), (HlslSpan) { 0 });
  value->type = hlsl_scalar_type (HLSL_BOOL);
  value->value = truth;

  c->truths[truth] = hlsl_new (c->unit, HlslSymbol, HLSL_SYMBOL_TYPE, .scope = c->global,
                               .type = type);
  return c->truths[truth];
}

HlslSymbol *
check_find_in_std (Checker       *c,
                   const AstExpr *name)
{
  const AstExpr *first = name->arguments;
  const char *text = name->name->text;
  const HlslSymbol *own = name->left->name->symbol;
  Qualified a, b;

  if (name->left->left != NULL || strcmp (name->left->name->text, "std") != 0 ||
      (own != NULL && own->kind == HLSL_SYMBOL_NAMESPACE &&
       check_find_member (own->members, name->name) != NULL))
    return NULL;

  if (strcmp (text, "true_type") == 0 || strcmp (text, "false_type") == 0)
    return find_truth (c, text[0] == 't');
  if (strcmp (text, "is_same") != 0 || first == NULL || first->next == NULL ||
      first->next->next != NULL)
    return NULL;

  a = check_qualified_argument (c, first);
  b = check_qualified_argument (c, first->next);
  return find_truth (c, hlsl_type_equal (a.type, b.type) &&
                          !((a.modifiers ^ b.modifiers) & HLSL_MODIFIER_CONST));
}

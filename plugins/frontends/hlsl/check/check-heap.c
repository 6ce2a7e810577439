/* Descriptor heaps. An entry has no type until it is converted to a resource, and then it is an
 * element of a view: an unbounded array of that type, which shares the heap's binding. */

#include "checker.h"

gboolean
check_heap_holds (const HlslType *entry,
                  const HlslType *type)
{
  return type->kind == HLSL_TYPE_OBJECT && type->object->register_class != 0 &&
         (type->object->kind == HLSL_OBJECT_SAMPLER) == (entry == &hlsl_sampler_entry_type);
}

/* A view is not among the globals: lowering declares it, if an entry point comes to use it. */
static HlslVariable *
get_view (Checker        *c,
          const HlslType *type,
          HlslSpan        span)
{
  HlslMadeObjects *made = &c->made;
  gboolean is_sampler = type->object->kind == HLSL_OBJECT_SAMPLER;
  HlslVariable *view;

  for (guint i = 0; i < made->n_heap_views; i++)
    if (hlsl_type_equal (made->heap_views[i]->type->element, type))
      return made->heap_views[i];

  view = hlsl_new (c->unit, HlslVariable,
                   hlsl_intern (c->unit,
                                is_sampler ? "SamplerDescriptorHeap" : "ResourceDescriptorHeap"),
                   span, hlsl_array_type (c->unit, type, 0), HLSL_STORAGE_RESOURCE,
                   .annotations = &hlsl_no_annotations,
                   .heap = is_sampler ? HLSL_HEAP_SAMPLERS : HLSL_HEAP_RESOURCES);
  umber_arena_append (c->unit->arena, made->heap_views, made->n_heap_views, view);
  return view;
}

HlslExpr *
check_heap_resource (Checker        *c,
                     HlslExpr       *entry,
                     const HlslType *type)
{
  HlslVariable *view = get_view (c, type, entry->span);

  if (!view->is_used)
    view->span = entry->span;
  return check_node (c, HLSL_EXPR_INDEX, type, entry->span,
                     check_variable_use (c, view, entry->span), entry);
}

void
check_note_coherent (Checker        *c,
                     const HlslType *type)
{
  if (check_heap_holds (&hlsl_resource_entry_type, type))
    get_view (c, type, (HlslSpan) { 0 })->modifiers |= HLSL_MODIFIER_COHERENT;
}

/* The names that every shader has. Nothing is declared at start-up: a name is looked for in the
 * tables when it is first met. */

#include "checker.h"
#include "intrinsics/intrinsic.h"

typedef struct
{
  char name[43];
  guint32 value;
} Constant;

static const Constant constants[] = {
  { "RAY_FLAG_NONE", 0x0 },
  { "RAY_FLAG_FORCE_OPAQUE", 0x1 },
  { "RAY_FLAG_FORCE_NON_OPAQUE", 0x2 },
  { "RAY_FLAG_ACCEPT_FIRST_HIT_AND_END_SEARCH", 0x4 },
  { "RAY_FLAG_SKIP_CLOSEST_HIT_SHADER", 0x8 },
  { "RAY_FLAG_CULL_BACK_FACING_TRIANGLES", 0x10 },
  { "RAY_FLAG_CULL_FRONT_FACING_TRIANGLES", 0x20 },
  { "RAY_FLAG_CULL_OPAQUE", 0x40 },
  { "RAY_FLAG_CULL_NON_OPAQUE", 0x80 },
  { "RAY_FLAG_SKIP_TRIANGLES", 0x100 },
  { "RAY_FLAG_SKIP_PROCEDURAL_PRIMITIVES", 0x200 },
  { "COMMITTED_NOTHING", 0 },
  { "COMMITTED_TRIANGLE_HIT", 1 },
  { "COMMITTED_PROCEDURAL_PRIMITIVE_HIT", 2 },
  { "CANDIDATE_NON_OPAQUE_TRIANGLE", 0 },
  { "CANDIDATE_PROCEDURAL_PRIMITIVE", 1 },
  { "HIT_KIND_NONE", 0 },
  { "HIT_KIND_TRIANGLE_FRONT_FACE", 0xfe },
  { "HIT_KIND_TRIANGLE_BACK_FACE", 0xff },
  { "UAV_MEMORY", HLSL_UAV_MEMORY },
  { "GROUP_SHARED_MEMORY", HLSL_GROUP_SHARED_MEMORY },
  { "ALL_MEMORY", HLSL_ALL_MEMORY },
  { "GROUP_SYNC", HLSL_GROUP_SYNC },
  { "GROUP_SCOPE", HLSL_GROUP_SCOPE },
  { "DEVICE_SCOPE", HLSL_DEVICE_SCOPE },
};

static const Constant vulkan_constants[] = {
  { "CrossDeviceScope", 0 },
  { "DeviceScope", HLSL_VULKAN_DEVICE_SCOPE },
  { "WorkgroupScope", 2 },
  { "SubgroupScope", HLSL_VULKAN_SUBGROUP_SCOPE },
  { "InvocationScope", 4 },
  { "QueueFamilyScope", 5 },
};

/* All their fields are floats. */
static const struct
{
  char owner[38];
  char name[13];
  guint8 lanes;
} fields[] = {
  { "RayDesc", "Origin", 3 },
  { "RayDesc", "TMin", 1 },
  { "RayDesc", "Direction", 3 },
  { "RayDesc", "TMax", 1 },
  { "BuiltInTriangleIntersectionAttributes", "barycentrics", 2 },
};

static const HlslSpan nowhere;

static HlslSymbol *
declare_constant (Checker        *c,
                  HlslScope      *scope,
                  const Constant *constant)
{
  HlslSymbol *symbol = check_add_symbol (c, scope, HLSL_SYMBOL_ENUMERATOR,
                                         hlsl_intern (c->unit, constant->name), nowhere);

  symbol->type = hlsl_scalar_type (HLSL_UINT);
  symbol->value = constant->value;
  return symbol;
}

static HlslSymbol *
declare_intrinsic (Checker             *c,
                   HlslScope           *scope,
                   HlslName            *name,
                   const HlslIntrinsic *intrinsic)
{
  HlslSymbol *symbol = check_add_symbol (c, scope, HLSL_SYMBOL_FUNCTION, name, nowhere);

  symbol->intrinsic = intrinsic;
  return symbol;
}

static const HlslType *
make_struct (Checker        *c,
             const HlslName *name)
{
  HlslType *type = check_new_struct (c, name->text);

  type->record->scope->parent = c->global;
  type->record->is_complete = TRUE;
  for (guint i = 0; i < G_N_ELEMENTS (fields); i++)
    if (strcmp (fields[i].owner, name->text) == 0)
      {
        HlslVariable *field = hlsl_new (c->unit, HlslVariable, hlsl_intern (c->unit, fields[i].name),
                                        nowhere, hlsl_lanes_type (HLSL_FLOAT, fields[i].lanes),
                                        HLSL_STORAGE_FIELD, .annotations = &hlsl_no_annotations);
        HlslSymbol *symbol = check_add_symbol (c, type->record->scope, HLSL_SYMBOL_FIELD,
                                               field->name, nowhere);

        hlsl_struct_add_field (c->unit, type, field);
        symbol->variable = field;
        symbol->type = type;
      }
  return type;
}

static HlslSymbol *
declare_type (Checker               *c,
              HlslScope             *scope,
              HlslName              *name,
              const HlslBuiltinType *builtin)
{
  HlslSymbol *symbol = check_add_symbol (c, scope, HLSL_SYMBOL_BUILTIN_TYPE, name, nowhere);

  if (builtin->kind == HLSL_BUILTIN_STRUCT)
    {
      symbol->kind = HLSL_SYMBOL_TYPE;
      symbol->type = make_struct (c, name);
    }
  else
    symbol->builtin = umber_arena_memdup (c->unit->arena, builtin, sizeof *builtin);
  return symbol;
}

/* Its members are declared all at once, so that it is a namespace like any other. */
static HlslSymbol *
declare_vulkan (Checker  *c,
                HlslName *name)
{
  HlslSymbol *symbol = check_add_symbol (c, c->global, HLSL_SYMBOL_NAMESPACE, name, nowhere);
  HlslScope *scope = symbol->members = hlsl_new (c->unit, HlslScope, .parent = c->global);
  HlslBuiltinType builtin;
  const char *text;

  for (guint i = 0; i < G_N_ELEMENTS (vulkan_constants); i++)
    declare_constant (c, scope, &vulkan_constants[i]);
  for (const HlslIntrinsic *row = hlsl_vulkan_intrinsics; row->name != NULL; row++)
    declare_intrinsic (c, scope, hlsl_intern (c->unit, row->name), row);
  for (guint i = 0; (text = hlsl_get_vulkan_type (i)) != NULL; i++)
    if (hlsl_find_builtin_type (name = hlsl_intern (c->unit, text), &builtin))
      declare_type (c, scope, name, &builtin);
  return symbol;
}

static HlslSymbol *
declare_heap (Checker        *c,
              HlslName       *name,
              const HlslType *entry)
{
  HlslSymbol *symbol = check_add_symbol (c, c->global, HLSL_SYMBOL_HEAP, name, nowhere);

  symbol->type = entry;
  return symbol;
}

HlslSymbol *
check_declare_builtin (Checker  *c,
                       HlslName *name)
{
  const HlslIntrinsic *intrinsic;
  HlslBuiltinType builtin;

  if (hlsl_find_builtin_type (name, &builtin) && !builtin.is_in_vulkan)
    return declare_type (c, c->global, name, &builtin);
  if ((intrinsic = hlsl_find_intrinsic (name->text, NULL)) != NULL)
    return declare_intrinsic (c, c->global, name, intrinsic);
  if (strcmp (name->text, "vk") == 0)
    return declare_vulkan (c, name);
  if (!g_ascii_isupper (name->text[0]))
    return NULL;

  if (strcmp (name->text, "ResourceDescriptorHeap") == 0)
    return declare_heap (c, name, &hlsl_resource_entry_type);
  if (strcmp (name->text, "SamplerDescriptorHeap") == 0)
    return declare_heap (c, name, &hlsl_sampler_entry_type);
  for (guint i = 0; g_ascii_isupper (name->text[1]) && i < G_N_ELEMENTS (constants); i++)
    if (strcmp (name->text, constants[i].name) == 0)
      return declare_constant (c, c->global, &constants[i]);
  return NULL;
}

void
check_suggest_builtins (UmberSuggestion *suggestion)
{
  hlsl_suggest_builtin_types (suggestion);
  hlsl_suggest_intrinsics (suggestion, NULL);
  umber_suggestion_consider (suggestion, "ResourceDescriptorHeap");
  umber_suggestion_consider (suggestion, "SamplerDescriptorHeap");
  for (guint i = 0; i < G_N_ELEMENTS (constants); i++)
    umber_suggestion_consider (suggestion, constants[i].name);
}

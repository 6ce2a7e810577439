// One module has both stages. They share a function, and each runs the initializers for itself.

//! needs library
//! buffer numbers 5.0
//! draw 3
//! target colour rgba32f
//! expect colour 11.0 12.0 11.0 0.5

StructuredBuffer<float> numbers;
static StructuredBuffer<float> kept = numbers;

// For Vulkan, an export is a function like any other.
export float first(StructuredBuffer<float> buffer) { return buffer[0]; }

static float counter = first(kept) * 2;

export float next() { return ++counter; }

namespace stages
{
  [shader("vertex")]
  float4 vs(uint id : SV_VertexID, out float2 counted : COUNTED) : SV_Position
  {
    counted.x = next();
    counted.y = next();
    return float4(id == 1 ? 3 : -1, id == 2 ? 3 : -1, 0.5, 1);
  }
}

[shader("pixel")]
float4 ps(nointerpolation float2 counted : COUNTED, float4 position : SV_Position) : SV_Target
{
  return float4(counted, next(), position.x);
}

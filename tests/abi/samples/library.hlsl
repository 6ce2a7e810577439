// Something for each key of reflection, with pixel.hlsl.
[[vk::constant_id(0)]] const int count = 2;

struct Hit { float distance; };

cbuffer Frame { float4x4 turn; float3 lights[2]; };
StructuredBuffer<float> weights;
RWTexture2D<float> picture;

export float twice(float x) { return 2 * x; }

[shader("compute")] [numthreads(1, 1, 1)]
void spread(uint index : SV_GroupIndex) { picture[index.xx] = weights[count] * lights[1].x; }

[shader("miss")]
void miss(inout Hit hit) { hit.distance = turn[0].x; }

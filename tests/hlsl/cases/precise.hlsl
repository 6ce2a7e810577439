//--- only what feeds it: ps_6_0
float4 main(float a : A, float b : B) : SV_Target
{
  float product = a * b;
  float loose = a - b;
  precise float sum = product + a;
  return sum / loose;
}
//! FMul FAdd
//--- through branches, loops and jumps: ps_6_0
float4 main(float a : A, float b : B) : SV_Target
{
  precise float sum = 0;
  float step = a;
  for (float limit = a * b; limit > 0; limit = sqrt(limit))
    {
      if (a - b > limit)
        break;
      sum += step;
      step = step / b;
    }
  return sum;
}
//! FMul FSub FAdd FDiv
//--- through calls, outputs and statics: ps_6_0
static float kept;
float scale(float x, float y) { return x * y; }
void give(float x, out float y) { y = x + 1; }
void keep(float x) { kept = x / 3.1; }
precise float get() { return kept; }
float4 main(float a : A, float b : B) : SV_Target
{
  float given;
  give(scale(a, b), given);
  keep(given);
  return get() - b;
}
//! FMul FAdd FDiv
//--- one field of an output: vs_6_0
struct Out { precise float4 position : SV_Position; float4 color : COLOR; };
void place(inout Out o, float4 p) { o.position = p * p; }
Out main(float4 p : P, float4 q : Q)
{
  Out o;
  place(o, p + q);
  o.color = p - q;
  return o;
}
//! FMul FAdd
//--- a whole struct, from a list and a cast: ps_6_0
struct Pair { float a, b; };
struct Other { float c, d; };
typedef precise Pair Exact;
float4 main(float x : X, float y : Y) : SV_Target
{
  Other other = { x * y, 0 };
  other.d = x + y;
  Exact exact = (Pair) other;
  return exact.a - exact.b;
}
//! FMul FAdd
//--- through memory, and a mad that is not fused: cs_6_0
RWStructuredBuffer<float> data;
StructuredBuffer<float> given;
groupshared float tile[4];
[numthreads(4, 1, 1)]
void main(uint i : SV_GroupIndex)
{
  tile[i] = given[i] / given[0];
  GroupMemoryBarrierWithGroupSync();
  data[i] = tile[3 - i] - 1;
  precise float x = mad(data[0], given[1], given[2]);
  data[4] = x;
}
//! FDiv FSub FMul FAdd
//- Fma
//--- a prototype's parameter: ps_6_0
float pass(precise float x);
float pass(float x) { return x; }
float4 main(float a : A, float b : B) : SV_Target { return pass(a * b) + b; }
//! FMul

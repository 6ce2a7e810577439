RWStructuredBuffer<uint> data;
uint factor;

[numthreads(4, 1, 1)]
void main(uint i : SV_DispatchThreadID)
{
  data[i] *= factor;
}

RWStructuredBuffer<uint> data;

[numthreads(4, 1, 1)]
void main(uint i : SV_DispatchThreadID)
{
  data[i] += i;
}

// A discarded pixel writes nothing more, from wherever it was discarded.
#include "cover.hlsli"

//! target color r32f size=8x1 8*-1.0
//! draw 3
//! expect color 0.0 -1.0 -1.0 3.0 -1.0 5.0 -1.0 7.0

//! buffer reached 8*0
//! expect reached 2 1 1 2 1 2 1 2
RWStructuredBuffer<int> reached;

void reject(int x)
{
  for (int i = 1; i < x; i++)
    if (i * i == x)
      discard;
}

float ps(Covered pixel) : SV_Target
{
  int x = pixel.position.x;
  reached[x] = 1;
  if (x == 1)
    discard;
  clip(x == 2 ? -0.5 : 0);
  reject(x);
  clip(float3(1, abs(x - 6) - 0.5, 0));
  reached[x] = 2;
  return x;
}

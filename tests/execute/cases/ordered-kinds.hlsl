// Five triangles cover one pixel, and append a digit to each kind of rasterizer ordered view. The
// second returns early, and the fourth is discarded half way.

//! draw 3x5
//! texture image r32ui 0
//! texture volume r32f size=1x1x2 0.0 0.0
//! texture typed r32ui 0
//! buffer bytes 0
//! expect image 12345
//! expect volume 0.0 1345.0
//! expect typed 135
//! expect bytes 113355

RasterizerOrderedTexture2D<uint> image;
RasterizerOrderedTexture3D<float> volume;
RasterizerOrderedBuffer<uint> typed;
RasterizerOrderedByteAddressBuffer bytes;

float4 vs(uint id : SV_VertexID, uint instance : SV_InstanceID, out uint digit : DIGIT) : SV_Position
{
  digit = instance + 1;
  return float4(id == 1 ? 3 : -1, id == 2 ? 3 : -1, 0.5, 1);
}

void append(RasterizerOrderedByteAddressBuffer to, uint digit)
{
  to.Store(0, to.Load(0) * 10 + digit);
}

void ps(uint digit : DIGIT, float4 position : SV_Position)
{
  image[position.xy] = image[position.xy] * 10 + digit;
  if (digit == 2)
    return;
  volume[uint3(0, 0, 1)] = volume[uint3(0, 0, 1)] * 10 + digit;
  if (digit == 4)
    discard;
  typed[0] = typed[0] * 10 + digit;
  for (uint i = 0; i < 2; i++)
    append(bytes, digit);
}
